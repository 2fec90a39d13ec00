"""What an editor shows of a step or an error. Lines and columns count from 0 here, and columns count characters."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from pacsym.checking.results import Given, StepResult
from pacsym.reports.text import details, grounds, headline, label, printable
from pacsym.terms.errors import InputError, Place


class Spot(NamedTuple):
    line: int
    column: int


class Edit(NamedTuple):
    start: Spot
    end: Spot
    old: str
    new: str


@dataclass(frozen=True)
class Mark:
    at: Spot  # the sign of the relation
    start: Spot
    end: Spot
    kind: str  # the outcome of a step, or "error"
    level: str | None  # "error", "warning" or "information"; a mark without one shows only on hover
    message: str
    hover: str
    given: tuple[Given, ...] = ()
    fix: Edit | None = None
    stale: bool = False  # it was made for an earlier text

    def moved(self, lines: int) -> Mark:
        at, start, end = (Spot(spot.line + lines, spot.column) for spot in (self.at, self.start, self.end))
        return replace(self, at=at, start=start, end=end, given=(), fix=None, stale=True)


def _spot(place: Place) -> Spot:
    return Spot(max(place.line - 1, 0), max(place.column - 1, 0))


def _end_of_line(start: Spot, lines: Sequence[str]) -> Spot:
    length = len(lines[start.line].rstrip()) if start.line < len(lines) else 0
    return Spot(start.line, max(length, start.column))


def step_mark(result: StepResult, lines: Sequence[str]) -> Mark:
    step, at = result.step, _spot(result.step.place)
    start, end = at, _end_of_line(at, lines)
    if step.span and all(place.file == step.place.file for place in step.span):
        start, end = min(at, _spot(step.span[0])), max(at, _spot(step.span[1]))
    level = {"failed": "error", "open": "information"}.get("open" if step.is_gap else result.standing)
    message = [f"{label(result)}: {headline(result)}", *details(result)]
    hover = list(message)
    if step.claim is not None and headline(result) != result.statement:
        hover.append(f"read as: {result.statement}")
    if result.verdict != "proved":  # the details of a proof have them
        hover += grounds(result)
    if result.cites:
        hover.append(f"relies on: {', '.join(result.cites)}")
    return Mark(
        at,
        start,
        end,
        result.outcome,
        "warning" if result.doubt else level,
        "\n".join(map(printable, message)),
        "\n".join(map(printable, hover)),
        tuple(fact for fact in result.given if fact.file and fact.line),
        _edit(result, lines),
    )


def _edit(result: StepResult, lines: Sequence[str]) -> Edit | None:
    """Only where the text is what the fix expects."""
    if (fix := result.fix) is None:
        return None
    start, old = Spot(fix.line - 1, fix.column - 1), fix.old.split("\n")
    end = Spot(start.line + len(old) - 1, len(old[-1]) + (start.column if len(old) == 1 else 0))
    found = "\n".join(lines[start.line : end.line + 1])[start.column :]
    return Edit(start, end, fix.old, fix.new) if found.startswith(fix.old) else None


def error_mark(error: InputError, lines: Sequence[str], *, own: bool) -> Mark:
    """An error in another file, such as the root, stands on the first line."""
    at = _spot(error.place) if own and error.place else Spot(0, 0)
    message = printable(error.message if own else str(error))
    return Mark(at, at, _end_of_line(at, lines), "error", "error", message, message)


def mark_at(marks: Sequence[Mark], spot: Spot) -> list[Mark]:
    """Two links of a chain share a side, so the one with the nearer sign is meant. A `solve` has several marks."""
    steps = [mark for mark in marks if mark.kind != "error" and mark.start.line <= spot.line <= mark.end.line]

    def distance(mark: Mark) -> tuple[bool, int, int]:
        return not mark.start <= spot <= mark.end, abs(mark.at.line - spot.line), abs(mark.at.column - spot.column)

    return [mark for mark in steps if mark.at == min(steps, key=distance).at]
