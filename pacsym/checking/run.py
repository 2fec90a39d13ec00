"""Checks files: blocks side by side, and the steps of a block in order.

What a step may use is fixed by the text alone, so no result depends on the number of workers. A step gets the proved
steps before it in its block, the theorems named after `by`, the used files, the file's earlier axioms, the library,
and the earlier blocks whose claims it resembles.
If that leaves it unknown, it is tried once more with the theorems of the blocks before it.
"""

from __future__ import annotations

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from itertools import zip_longest
from typing import TYPE_CHECKING, Any

from pacsym.checking.facts import Facts, follows
from pacsym.checking.jobs import Question
from pacsym.checking.library import is_library_file, library_names, reserved_names
from pacsym.checking.results import Report, Solved, StepResult, settle_block
from pacsym.checking.scheduler import Steering, Task, Work, run_tasks
from pacsym.checking.shapes import conclusions, resembles
from pacsym.checking.sources import File
from pacsym.counting.work import cores
from pacsym.readers.document import Block, Step
from pacsym.readers.scope import nearest
from pacsym.readers.selection import EVERYTHING, Selection
from pacsym.terms.errors import InputError
from pacsym.terms.statements import INDUCTION, Problem, Theorem
from pacsym.terms.term import Term
from pacsym.terms.typing import is_wide

if TYPE_CHECKING:
    from pacsym.checking.notes import NoteSteps

WINDOW = 40  # the most earlier steps, and earlier blocks, that a step gets unasked: a long file takes linear time


@dataclass(eq=False)
class Unit:
    """A block, as it is being checked."""

    block: Block
    results: list[StepResult] = field(default_factory=list)
    solved: list[Solved] = field(default_factory=list)
    facts: Facts = field(init=False)
    task: Task = field(init=False)

    @cached_property
    def conclusions(self) -> list[Term]:
        return conclusions(self.block)

    def theorems(self, name: str) -> list[Theorem]:
        own = self.facts.name
        return [replace(each, name=name + each.name[len(own) :]) for each in self.facts.theorems]


@dataclass
class View:
    """What one block can see. `names` is shared by the file: each block in sight has a name of its own there."""

    names: dict[Unit, str]
    given: tuple[Unit, ...]
    before: tuple[Unit, ...]
    hinted: dict[str, Unit]
    with_library: bool
    to_mend: bool


class Run:
    """`method` decides the steps: a `Search`, or a `Replay` of stored certificates."""

    def __init__(
        self,
        files: Sequence[File],
        method: Any,
        advance: Callable[[], None] = lambda: None,
        only: Selection = EVERYTHING,
    ) -> None:
        self.method, self.advance, self.only = method, advance, only
        self.units: dict[File, list[Unit]] = {}
        self.errors: list[InputError] = []
        self.tasks: list[Task] = []
        self.steering: Steering | None = None
        for file in files:
            self._plan(file)

    @property
    def size(self) -> int:
        return sum(len(unit.block.steps) for units in self.units.values() for unit in units)

    def report(self, reported: Sequence[File], jobs: int | None = None, steering: Steering | None = None) -> Report:
        started = time.perf_counter()
        self.steering = steering
        run_tasks(self.tasks, jobs or cores(), steering)
        units = [unit for file in reported for unit in self.units[file]]
        return Report(
            [result for unit in units for result in unit.results if result.step.place in self.only],
            self.errors,
            [solved for unit in units for solved in unit.solved if solved.step.place in self.only],
            {file.document.path: file.document.text for file in reported},
            time.perf_counter() - started,
        )

    def _plan(self, file: File) -> None:
        with_library = not is_library_file(file.path)
        library = library_names() if with_library else ()
        names: dict[Unit, str] = {}
        latest: dict[str, Unit] = {}
        taken: dict[str, int] = dict.fromkeys(reserved_names() if with_library else (), 1)

        def christen(unit: Unit) -> str:
            """A block that has the name of another, or a reserved one, goes by `name'`, then by `name'2`."""
            name = unit.block.name or "step"
            count, taken[name] = taken.get(name, 0), taken.get(name, 0) + 1
            names[unit] = name + ("" if not count else "'" if count == 1 else f"'{count}")
            return names[unit]

        given = tuple(unit for used in file.used for unit in self.units[used] if unit.block.kind != "erratum")
        for unit in given:
            christen(unit)
            latest[unit.block.name] = unit
        before: tuple[Unit, ...] = ()
        self.units[file] = []
        if any(step.note is not None for block in file.document.blocks for step in block.steps[:1]):
            from pacsym.checking.notes import NoteSteps  # a .pac file is spared the reader of LaTeX

            view = View(names, given, (), {}, with_library, True)
            notes = NoteSteps(partial(self._decide, earlier=(), view=view), self.method.cache)
        for block in file.document.blocks:
            if block.steps and block.steps[0].note is not None:
                self._plan_notes(file, block, notes)
                continue
            unit = Unit(block)
            unit.facts = Facts(christen(unit))
            hints = {hint: step for step in block.steps for hint in step.hints}
            if lacking := [hint for hint in hints if hint not in latest and hint not in (*library, INDUCTION)]:
                advice = nearest(lacking[0], [*latest, *library])
                message = f"no earlier theorem or library theorem is named {lacking[0]}{advice}"
                self.errors.append(file.document.error(message, hints[lacking[0]].place))
                continue
            hinted = {hint: latest[hint] for hint in hints if hint in latest}
            view = View(names, given, before, hinted, with_library, to_mend=block.kind != "erratum")
            unit.task = Task(self._block(unit, view), block.place)
            if any(step.place in self.only for step in block.steps):
                self.tasks.append(unit.task)
            self.units[file].append(unit)
            if block.kind != "erratum":
                latest[block.name] = unit
                given += (unit,) * (block.kind == "axiom")
                before = (*before[1 - WINDOW :], unit)

    def _plan_notes(self, file: File, block: Block, notes: NoteSteps) -> None:
        """A step of lecture notes waits only for those that it turns out to rest on."""
        for step in block.steps:
            notes.add(step)
        unit = Unit(replace(block, steps=tuple(step for step in block.steps if step.place in self.only)))

        def listed(step: Step) -> Work[StepResult]:
            result = yield notes.task(step)
            self._settle(result)
            self.advance()
            return result

        def collected() -> Work[None]:
            for task in tasks:
                unit.results.append((yield task))

        tasks = [Task(listed(step), step.place) for step in unit.block.steps]
        unit.task = Task(collected())
        self.tasks += [*tasks, unit.task]
        self.units[file].append(unit)

    def _block(self, unit: Unit, view: View) -> Work[None]:
        block = unit.block
        for step, following in zip_longest(block.steps, block.steps[1:]):
            if block.kind == "axiom":
                # The kernel reads `regularity` in `cites` as its own proviso, which a later step may discharge.
                cited = "regularity'" if block.name == "regularity" else block.name
                unit.facts.add(step, frozenset((cited,)), following)
            elif step.claim is None or step.skipped:
                unit.results.append(StepResult(step, "skipped", step.skipped))
            elif step.solve_for is not None:
                yield from self._solve(unit, view, step)
            else:
                yield from self._step(unit, view, step, following)
            self.advance()
        self._settle(*unit.results, name=block.name, erratum=block.kind == "erratum")

    def _settle(self, *results: StepResult, name: str = "", erratum: bool = False) -> None:
        """These results are final, so an editor can show them."""
        settle_block(name, erratum, list(results))
        if self.steering:
            for result in results:
                self.steering.found(result)

    def _step(self, unit: Unit, view: View, step: Step, following: Step | None = None) -> Work[bool]:
        in_force = set(step.assumptions)
        earlier = tuple(each for each in unit.facts.theorems[-WINDOW:] if in_force.issuperset(each.assumptions))
        result = yield from self._decide(step, earlier, view)
        unit.results.append(result)
        if unit.block.kind != "erratum":
            self._settle(result, name=unit.block.name)
        borrows = result.borrows and view.with_library  # the library's own steps are trusted as they stand
        cites = frozenset(result.cites) if result else None
        unit.facts.add(step, cites, following, borrows=borrows, lapsed=result.lapsed)
        return bool(result)

    def _question(
        self, step: Step, earlier: tuple[Theorem, ...], view: View, more: tuple[Unit, ...] = ()
    ) -> Work[Question]:
        assert step.claim is not None
        hinted = [view.hinted[hint] for hint in step.hints if hint in view.hinted]
        theorems: list[Theorem] = []
        for unit in dict.fromkeys((*hinted, *view.given, *more)):
            yield unit.task
            theorems += unit.theorems(view.names[unit])[-WINDOW if unit in more and unit not in hinted else 0 :]
        hints = tuple(view.names[view.hinted[hint]] if hint in view.hinted else hint for hint in step.hints)
        problem = Problem(step.claim, step.assumptions, step.declared, earlier, tuple(theorems), hints)
        return Question(problem, view.with_library, view.to_mend)

    def _decide(self, step: Step, earlier: tuple[Theorem, ...], view: View) -> Work[StepResult]:
        assert step.claim is not None
        blocks = view.before if view.before and is_wide(step.claim) else ()
        alike = tuple(unit for unit in blocks if resembles(step.claim, unit.conclusions))
        question = yield from self._question(step, earlier, view, alike)
        result, finished = yield from self.method.decide(step, question)
        if result.verdict != "unknown" or not finished:
            return result
        wider = yield from self._question(step, earlier, view, view.before)
        if set(wider.problem.theorems) == set(question.problem.theorems):
            return result
        second, finished = yield from self.method.decide(step, wider)
        return replace(second if second.verdict != "unknown" else result, seconds=result.seconds + second.seconds)

    def _solve(self, unit: Unit, view: View, step: Step) -> Work[None]:
        solved, reason = yield from self.method.invert(step, (yield from self._question(step, (), view)))
        if solved.solution is None:
            unit.results.append(StepResult(step, "unknown", reason))
            unit.solved.append(solved)
            return
        proved = True
        for claim in _completed(solved):
            proved &= yield from self._step(unit, view, replace(step, claim=claim, solve_for=None))
        unit.solved.append(solved if proved else replace(solved, solution=None, sufficient_only=False))


def _completed(solved: Solved) -> tuple[Term, ...]:
    """The derivation is a guess of the search: unless its arrows join the solution to the condition, add that step."""
    condition, solution, claims = solved.step.claim, solved.solution, solved.derivation
    assert condition is not None and solution is not None
    if follows(solution, condition, claims) and (solved.sufficient_only or follows(condition, solution, claims)):
        return claims
    return *claims, Term("=>", (solution, condition)) if solved.sufficient_only else Term("<=>", (condition, solution))
