"""What is in mind where a step stands."""

from __future__ import annotations

from dataclasses import dataclass, field

from pacsym.notes.facts import Fact, Known, Theorem
from pacsym.notes.meaning import Comments
from pacsym.notes.scopes import Scope
from pacsym.readers.latex.nodes import Nodes


@dataclass(eq=False)
class Site:
    comments: Comments
    section: str
    formulas: tuple[int, int]  # the numbers of the first formula of its section, and of its own
    in_prose: bool  # any words come before it
    known: Known | None = None
    order: int = 0
    beside: list[Fact] = field(default_factory=list)  # from its own display
    cited: list[Fact] = field(default_factory=list)
    cites_more: bool = False  # it also points at something that gives no fact
    asserted: bool = False  # the words say that it follows, or a theorem states it
    likely: bool = False  # the words give it a probability
    at_once: frozenset[str] = frozenset()  # the names for all of which it is then said to hold
    foreign: bool = False  # its sentence is in a language whose words are not known
    manners: frozenset[str] = frozenset()  # of `phrases.MANNERS`
    reasons: frozenset[str] = frozenset()  # of `phrases.REASONS`
    failure: Nodes = ()  # the δ of "with probability at least 1 - δ"
    tolerance: Nodes = ()  # the ε of the last "ε-representative"
    in_case: bool = False
    supposed: tuple[Fact, ...] = ()  # it is the first thing said under their "if", so they are about what it is about
    lemmas: tuple[Theorem, ...] = ()  # the last few of its section, which it may use without saying so
    stating: Theorem | None = None
    proving: tuple[Theorem, ...] = ()
    result: Scope | None = None
