"""What checking returns."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import singledispatch
from types import MappingProxyType
from typing import Any

from pacsym.readers.document import Document, Step
from pacsym.terms.errors import InputError
from pacsym.terms.printing import show
from pacsym.terms.term import Term

VERDICTS = ("proved", "refuted", "undefined", "vacuous", "unknown", "skipped")
SKIPS = {"undecided": "not decided", "no claim": "not claims", "unread": "not read"}  # with their words in a summary


@singledispatch
def describe(result: object) -> str:
    """`reports/text.py`, which stands above this module, registers the text of each kind of result."""
    return object.__repr__(result)


class _Shown:
    """The same text in a terminal and in Jupyter."""

    def __repr__(self) -> str:
        return describe(self)


@dataclass(frozen=True)
class Given:
    """A fact that a proof or a counter-model rests on. A convention has no file and no line."""

    file: str | None
    line: int | None
    statement: str


@dataclass(frozen=True)
class Fix:
    """An edit of the author's source, in the file of its step, after which the step is proved."""

    line: int
    column: int
    old: str
    new: str


@dataclass(repr=False, eq=False)
class StepResult(_Shown):
    """True only when proved."""

    step: Step
    verdict: str
    reason: str
    cites: tuple[str, ...] = ()
    point: dict[Term, Term] | None = None  # the counterexample, as terms
    model: Any = None
    certificate: Any = None  # as data, where it was asked for
    suggestion: str | None = None
    warning: str | None = None
    seconds: float = 0.0
    theorem: str = ""
    erratum: bool = False
    standing: str = "passed"  # what it does to the exit code: "passed", "failed", "open" or "skipped"
    sides: Sides | None = None
    given: tuple[Given, ...] = ()
    doubt: str | None = None  # why an unknown step of lecture notes is probably a slip
    fix: Fix | None = None
    skip: str | None = None  # of a skipped step: one of SKIPS
    borrows: bool = False  # its proof took the terms of a lemma to exist, beyond its own
    lapsed: bool = False  # it is unknown, as its stored proof was rejected

    def __bool__(self) -> bool:
        return self.verdict == "proved"

    @property
    def outcome(self) -> str:
        """The verdict, with "doubted" and the kinds of skip told apart."""
        return "doubted" if self.doubt else SKIPS[self.skip] if self.skip else self.verdict

    @property
    def file(self) -> str:
        return self.step.place.file

    @property
    def line(self) -> int:
        return self.step.place.line

    @property
    def column(self) -> int:
        return self.step.place.column

    @property
    def statement(self) -> str:
        return self.step.written if self.step.claim is None else show(self.step.claim)

    @property
    def counterexample(self) -> dict[str, str] | None:
        return None if self.point is None else {name.name: show(value) for name, value in self.point.items()}


@dataclass(frozen=True)
class Sides:
    """Both sides of a step at a point that the user chose: decimals, or truth values beside an arrow."""

    left: str = ""
    right: str = ""
    ratio: str = ""  # of the larger side to the smaller, where both have one sign
    remark: str = ""  # why there are no values, or which assumption the point breaks


@dataclass(frozen=True)
class Solved:
    """A `solve` line. `solution` is there only when the kernel accepted the whole derivation."""

    step: Step
    derivation: tuple[Term, ...]
    solution: Term | None
    sufficient_only: bool


@dataclass(repr=False, eq=False)
class Report(_Shown):
    """True only when `ok`."""

    steps: list[StepResult] = field(default_factory=list)
    errors: list[InputError] = field(default_factory=list)
    solved: list[Solved] = field(default_factory=list)
    texts: dict[str, str] = field(default_factory=dict)  # of each file
    seconds: float = 0.0
    strict: bool = False
    documents: list[Document] = field(default_factory=list)  # those that were asked for
    inputs: list[str] = field(default_factory=list)  # every path that was opened, or could not be

    def __bool__(self) -> bool:
        return self.ok

    @property
    def ok(self) -> bool:
        return self.exit_code == 0

    @property
    def exit_code(self) -> int:
        standings = {step.standing for step in self.steps}
        if self.errors or not self.steps:
            return 2
        return (
            1 if "failed" in standings else 3 if "open" in standings or (self.strict and "skipped" in standings) else 0
        )

    @property
    def cites(self) -> tuple[str, ...]:
        return tuple(sorted({name for step in self.steps for name in step.cites}))

    @property
    def counts(self) -> dict[str, int]:
        tally = Counter(step.verdict for step in self.steps)
        return {verdict: tally[verdict] for verdict in VERDICTS if tally[verdict]}


class Solution(Report):
    """The report of one `solve`: true only when there is a checked solution."""

    _symbols: Mapping[str, Any] = MappingProxyType({})  # the caller's SymPy symbols, by name

    @property
    def solution(self) -> str | None:
        return next((show(solved.solution) for solved in self.solved if solved.solution is not None), None)

    @property
    def sufficient_only(self) -> bool:
        return any(solved.sufficient_only for solved in self.solved)

    def as_sympy(self) -> Any:
        """The solution as a SymPy relation, in the symbols that were passed; None if there is no solution."""
        from pacsym.search.sympy_bridge import for_caller

        found = [solved.solution for solved in self.solved if solved.solution is not None]
        return for_caller(found[0], self._symbols) if found else None


def settle_block(name: str, erratum: bool, results: list[StepResult]) -> None:
    """Say of each step whether it passes. An erratum passes as a whole, as soon as one of its steps is false."""
    verdicts = {result.verdict for result in results}
    for result in results:
        result.theorem, result.erratum = name, erratum
        standings = {"proved": "passed", "unknown": "open", "skipped": "skipped"}
        result.standing = standings.get(result.verdict, "failed")
        if erratum and verdicts & {"refuted", "undefined"}:
            result.standing = "passed"
        elif erratum and verdicts == {"proved"}:
            result.standing = "failed"
