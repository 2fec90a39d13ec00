"""What is to be decided, and what may be used for it."""

from dataclasses import dataclass, replace
from functools import cached_property

from pacsym.terms.term import Term
from pacsym.terms.typing import is_wide

INDUCTION = "induction"  # a hint that names no theorem


@dataclass(frozen=True)
class Theorem:
    """A proved step or an axiom: for all values of its variables, the assumptions give the claim, which is defined.

    `name` is unique among the theorems of a problem; the steps of one block are `block`, `block.2` and so on.
    An axiom has its own name in `cites`.
    """

    name: str
    assumptions: tuple[Term, ...]
    claim: Term
    cites: frozenset[str] = frozenset()
    through: tuple[Term, ...] = ()  # the links of a chain, whose terms were taken to exist too
    borrows: bool = False  # its proof was granted more than its statement shows

    @cached_property
    def is_wide(self) -> bool:
        return any(map(is_wide, (self.claim, *self.assumptions, *self.through)))


@dataclass(frozen=True)
class Problem:
    """One step, with every `define` written out."""

    claim: Term
    assumptions: tuple[Term, ...] = ()
    declared: tuple[Term, ...] = ()  # every variable of the block so far, in order: a counterexample gives them all
    earlier: tuple[
        Theorem, ...
    ] = ()  # proved steps of the same block, oldest first, whose assumptions are all in force
    theorems: tuple[Theorem, ...] = ()  # from other blocks, `use` and the library
    hints: tuple[str, ...] = ()  # the names after `by`

    @cached_property
    def is_wide(self) -> bool:
        return any(map(is_wide, (self.claim, *self.assumptions)))


def is_wide_step(step: Problem | Theorem) -> bool:
    """Does it go beyond the language of format 1?"""
    return step.is_wide


def narrowed(problem: Problem) -> Problem:
    """A problem of format 1, without the names and theorems that its rules cannot read."""
    return replace(
        problem,
        declared=tuple(name for name in problem.declared if not is_wide(name)),
        earlier=tuple(step for step in problem.earlier if not step.is_wide),
        theorems=tuple(step for step in problem.theorems if not step.is_wide),
    )
