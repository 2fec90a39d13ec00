"""What goes into the reading of a step, and what comes out."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import NamedTuple

from pacsym.notes.meaning.comments import Comments
from pacsym.notes.meaning.notation import in_notation
from pacsym.readers.latex.nodes import Nodes
from pacsym.terms.term import Term


@dataclass(frozen=True)
class Said:
    """One formula. Each of `for_all` is bound around it, and is written as under a quantifier: `t`, `x > 0`."""

    nodes: Nodes
    for_all: tuple[Nodes, ...] = ()


@dataclass(frozen=True)
class Hint:
    """What the prose says of a name. `kind` is one of `phrases.KINDS`, "copied" (it has independent copies),
    "ghost" (it is such a copy) or "dependent" (less is said of it than independence).
    """

    name: Nodes
    kind: str


@dataclass(frozen=True)
class Setting:
    """`around` are other formulas in scope, nearest first. They need not be true: they only show types."""

    comments: Comments = field(default_factory=Comments)
    conventions: bool = True  # m, n and d are integers
    hints: tuple[Hint, ...] = ()
    around: tuple[Nodes, ...] = ()
    manners: frozenset[str] = frozenset()  # of `phrases.MANNERS`


class Convention(NamedTuple):
    """Something that a reading takes for granted about `names`. Its condition, if any, is to be assumed."""

    text: str
    condition: Term | None
    names: frozenset[Term]


@dataclass(frozen=True)
class Meaning:
    """One reading of a claim, with its facts typed alike. A fact is None where it could not be read."""

    claim: Term
    facts: tuple[Term | None, ...]
    declared: tuple[Term, ...]
    conventions: tuple[Convention, ...]
    opaque: tuple[str, ...]  # the parts of the claim that were not understood
    unknown: tuple[Term, ...]  # its unknown functions and sequences
    notation: dict[Term, str] = field(compare=False)
    usual: bool = True  # false of all the readings of a formula that has no usual one
    warning: str = ""
    excuse: str = ""  # why the step may hold though the claim fails

    def written(self, term: Term) -> str:
        """The term in the author's notation."""
        return in_notation(term, self.notation)
