"""A `.pac` file as pytest sees it: a test for each theorem and erratum, and a failing one for each error."""

import os
from collections import Counter
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

import pytest

from pacsym.checking.jobs import MAX_SECONDS, Search
from pacsym.checking.run import Run
from pacsym.checking.scheduler import run_tasks
from pacsym.checking.sources import Sources
from pacsym.counting.work import cores
from pacsym.readers.document import Block
from pacsym.reports.text import error_text, step_text
from pacsym.terms.errors import InputError


class PacFile(pytest.File):
    @cached_property
    def sources(self) -> Sources:
        # Messages name the file as an editor started in the same folder would find it.
        inside = self.path.is_relative_to(Path.cwd())
        return Sources([os.path.relpath(self.path) if inside else str(self.path)])

    @cached_property
    def plan(self) -> Run:
        seconds = self.config.getini("pacsym_timeout")
        try:
            if 0 < float(seconds) <= MAX_SECONDS:
                return Run(list(self.sources.files.values()), Search(float(seconds)))
        except ValueError:
            pass
        raise self.CollectError(f"pacsym_timeout={seconds} must be a number above 0 and at most {MAX_SECONDS:,}")

    def collect(self) -> Iterator[pytest.Item]:
        # An error is a failing test, as an error in collection would stop every other test of the run.
        found: list[tuple[str, type[_Located], Any]] = [
            ("error", BadText, error) for error in (*self.sources.errors, *self.plan.errors)
        ]
        for file in self.sources.reported:
            blocks = [unit.block for unit in self.plan.units[file] if unit.block.kind != "axiom" and unit.block.steps]
            found += [(block.name or "steps", Theorem, block) for block in blocks]
        seen: Counter[str] = Counter()
        for name, kind, subject in found:
            seen[name] += 1
            yield kind.from_parent(self, name=name if seen[name] == 1 else f"{name}[{seen[name]}]", subject=subject)


class _Located(pytest.Item):
    parent: PacFile

    def __init__(self, *, subject: Any, **keywords: Any) -> None:
        super().__init__(**keywords)
        self.subject = subject

    def reportinfo(self) -> tuple[Path, int, str]:
        place = self.subject.place
        return self.path, max(0, place.line - 1) if place else 0, self.name

    def repr_failure(self, excinfo: pytest.ExceptionInfo[BaseException], style: Any = None) -> Any:
        return str(excinfo.value) if isinstance(excinfo.value, AssertionError) else super().repr_failure(excinfo, style)


class BadText(_Located):
    subject: InputError

    def runtest(self) -> None:
        raise AssertionError(error_text(self.subject))


class Theorem(_Located):
    subject: Block

    def runtest(self) -> None:
        plan = self.parent.plan
        unit = next(unit for units in plan.units.values() for unit in units if unit.block is self.subject)
        try:
            # A theorem may rest on any block before it, selected or not.
            run_tasks(plan.tasks[: plan.tasks.index(unit.task) + 1], cores())
        except BaseException:
            del self.parent.plan  # a task that was cut short cannot be resumed
            raise
        if faults := [step_text(result) for result in unit.results if result.standing in ("failed", "open")]:
            raise AssertionError("\n".join(faults))
