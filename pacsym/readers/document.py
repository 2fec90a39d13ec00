"""What a reader makes of a file: blocks of steps, each with its place."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from pacsym.terms.errors import InputError, Place
from pacsym.terms.term import Term


@dataclass(frozen=True)
class Step:
    """One claim, with every `define` written out. Without a claim the step is skipped, and `skipped` says why."""

    place: Place
    claim: Term | None
    assumptions: tuple[Term, ...] = ()
    declared: tuple[Term, ...] = ()  # every variable in force, in order
    hints: tuple[str, ...] = ()  # the names after `by`
    chain: int | None = None  # the same number on the consecutive links of one chain, within its block
    solve_for: Term | None = None  # on a `solve` line: the claim is the condition to invert for this variable
    skipped: str = ""
    written: str = ""  # as it stands in the file; the statement of a skipped step
    source: str = ""  # in lecture notes: the relation in the author's own LaTeX
    span: tuple[Place, Place] | None = None  # of `source`: its first character, and just past its last
    section: str = ""  # the title of the section that it stands in
    notation: Mapping[str, str] = field(default_factory=dict, compare=False)  # each name as its author writes it
    is_gap: bool = False  # it stands for text that could not be read at all, such as a file that is missing
    note: Any = None  # on a step from lecture notes, which stands alone: what `checking.notes` needs to judge it


@dataclass(frozen=True)
class Block:
    """Its steps are checked in order. A proved one is a fact for those after it that have all of its assumptions."""

    name: str
    place: Place
    steps: tuple[Step, ...]
    kind: str = "theorem"  # or "erratum" or "axiom"
    source: str = ""  # of an axiom


@dataclass
class Document:
    path: str
    text: str
    blocks: list[Block] = field(default_factory=list)
    uses: list[tuple[str, Place]] = field(default_factory=list)  # each path as written, relative to this file
    errors: list[InputError] = field(default_factory=list)
    passages: Sequence[Any] = field(default=(), repr=False)  # of lecture notes: all of their text, for the page
    theorems: Mapping[str, str] = field(default_factory=dict)  # the printed title of each of their environments

    def error(self, message: str, place: Place) -> InputError:
        """With the line that holds it."""
        return InputError(message, place, "".join(self.text.split("\n")[place.line - 1 : place.line]))


def composed(signs: Sequence[str]) -> str | None:
    """The relation or arrow between the ends of a chain, or None where its links give none."""
    for neutral, families in (("=", (("<", "<="), (">", ">="))), ("<=>", (("=>",),)), ("same", ())):
        rest = [sign for sign in signs if sign != neutral]
        if not rest or (neutral == "=" and rest == ["!="]):
            return rest[0] if rest else neutral
        for family in families:
            if set(rest) <= set(family):
                return min(rest, key=family.index)
    return None
