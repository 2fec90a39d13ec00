"""What all normalisers of one step share: the views, the rules to rewrite with, and the count of work."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from pacsym.algebra.polynomial import TooLarge
from pacsym.algebra.wide.clauses import Clause
from pacsym.algebra.wide.regularity import Regularity
from pacsym.terms.term import (
    Term,
)

MAX_UNFOLDED = 12


class Exhausted(ArithmeticError):
    """The normal form has taken more work than any step may have."""


@dataclass(eq=False)
class Meter:
    """What all normalisers of one step share."""

    rewrites: int = 0
    doubted: int = 0
    nesting: int = 0
    unfolding: set[Term] = field(default_factory=set)
    comparing: set[Term] = field(default_factory=set)
    charge: Callable[[], None] = lambda: None  # lets a search count the work
    unfolded: int = 0

    @contextmanager
    def unfolded_once(self) -> Iterator[None]:
        """Equations may lead in a circle."""
        if self.unfolded >= MAX_UNFOLDED:
            raise TooLarge("the equations unfold without end")
        self.unfolded += 1
        try:
            yield
        finally:
            self.unfolded -= 1


@dataclass(frozen=True)
class Setting:
    """`views` choose among equally valid normal forms; `rules` are equations to rewrite with, from left to right."""

    meter: Meter
    regularity: Regularity
    views: frozenset[str] = frozenset()
    rules: tuple[tuple[Clause, Term, Term], ...] = ()

    def blank(self) -> Setting:
        return Setting(self.meter, Regularity())
