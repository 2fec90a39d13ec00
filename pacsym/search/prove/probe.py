"""Tests subgoals at sample points, so that no work is spent on a false one."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import suppress
from copy import copy
from functools import lru_cache
from itertools import chain, islice, tee

from pacsym.algebra.signs import NEG, NIL, POS
from pacsym.kernel import Context
from pacsym.search.budget import Budget, OutOfWork
from pacsym.search.refute.points import Gauge, Space
from pacsym.terms.functions import FUNCTIONS, plainly_integer
from pacsym.terms.term import (
    CONNECTIVES,
    INT,
    REAL,
    RELATIONS,
    Term,
    call,
    is_numeric_variable,
    subterms,
    var,
    variables,
)
from pacsym.terms.vocabulary import SIGNATURES, kind
from pacsym.values.evaluator import Number, Point

ENOUGH, FEW = 16, 6
MAX_TERMS = 60  # of a sum at a point
USUAL_WORK, MOST_WORK = 15_000, 60_000  # on the points of one context: once it has a few, and while it has none
Draws = Iterator[tuple[list[Point], float]]  # each point with the work that it took, and then the work that was in vain


class Probe:
    """A term that has no value without a model, such as `P(A)`, counts as one more variable."""

    def __init__(self, budget: Budget) -> None:
        self.gauge = Gauge(budget, MAX_TERMS)
        self._points: dict[tuple[tuple[Term, ...], frozenset[Term]], tuple[list[Point], Draws]] = {}
        self._stand_ins: dict[Term, Term] = {}

    def visible(self, context: Context, term: Term) -> Term:
        """The term with a variable for each part that cannot be evaluated."""
        if all(map(is_numeric_variable, term.free)):
            return term
        if (key := ("visible", term)) not in context.memo:
            if term.op in RELATIONS:
                context.memo[key] = term.with_args(self._abstracted(context.normal(side).term) for side in term.args)
            elif term.op in CONNECTIVES:
                context.memo[key] = term.with_args(self.visible(context, arg) for arg in term.args)
            else:
                context.memo[key] = self._abstracted(term)
        return context.memo[key]

    def _abstracted(self, term: Term) -> Term:
        if all(map(is_numeric_variable, term.free)):
            return term
        if term.op in FUNCTIONS:
            return term.with_args(map(self._abstracted, term.args))
        name = self._stand_ins.setdefault(term, var(f"?{len(self._stand_ins)}", INT if plainly_integer(term) else REAL))
        return name if kind(term) == "number" else name > 0

    def points(self, context: Context, *about: Term) -> list[Point]:
        """Points at which the facts hold, with a value for every variable of `about` too."""
        return list(self._one_by_one(context, *about))

    def _one_by_one(self, context: Context, *about: Term) -> Iterator[Point]:
        """A point is drawn only when it is asked for, as the first is often enough to refute a goal."""
        if "facts" not in context.memo:
            context.memo["facts"] = tuple(self.visible(context, fact) for fact in context.facts)
        facts = context.memo["facts"]
        shown = [self.visible(context, term) for term in about]
        names = frozenset().union(*(term.free for term in (*facts, *shown)))
        if (facts, names) not in self._points:
            kept, usable = self._inherited(context, facts, names), tuple(fact for fact in facts if fact.op != "forall")
            more = copy(_drawn(usable, tuple(variables(*facts, *shown)))) if len(kept) < FEW else iter(())
            self._points[facts, names] = kept, more
        kept, more = self._points[facts, names]
        yield from kept
        for found, work in more:
            new = list(map(dict, found))  # evaluation writes to a point
            kept += new
            self.gauge.budget.spend(work)
            yield from new

    def _inherited(self, context: Context, facts: tuple[Term, ...], names: frozenset[Term]) -> list[Point]:
        older = context.parent
        while older is not None:
            known = older.memo.get("facts")
            if known is not None and (known, names) in self._points:
                new = call("and", *(fact for fact in facts[len(known) :] if fact.op != "forall"))
                return [point for point in self._points[known, names][0] if self.gauge.truth(new, point) is not False]
            older = older.parent
        return []

    def refutes(self, context: Context, goal: Term) -> bool:
        shown = self.visible(context, goal)
        return any(self.gauge.truth(shown, point, None) is False for point in self._one_by_one(context, goal))

    def values(self, context: Context, term: Term, *about: Term) -> list[Number | None]:
        shown = self.visible(context, term)
        return [self.gauge.value(shown, point) for point in self.points(context, term, *about)]

    def signs(self, context: Context, term: Term) -> int:
        """Those seen, until both strict ones are. A term with a call of the vocabulary is dear, and gets few points."""
        shown, seen = self.visible(context, term), 0
        is_dear = any(part.op in SIGNATURES and part.op not in FUNCTIONS for part in subterms(shown))
        for point in islice(self._one_by_one(context, term), FEW if is_dear else None):
            if (seen := seen | signs_of([self.gauge.estimate(shown, point)])) & NEG and seen & POS:
                break
        return seen


@lru_cache(maxsize=256)
def _drawn(facts: tuple[Term, ...], names: tuple[Term, ...]) -> Draws:
    """Each caller reads a copy. The steps of a block ask the same, and each pays as if it were the first."""
    return tee(_draws(facts, names), 1)[0]


def _draws(facts: tuple[Term, ...], names: tuple[Term, ...]) -> Draws:
    budget, before = Budget(MOST_WORK), float(MOST_WORK)
    space = Space(facts, names, Gauge(budget, MAX_TERMS))
    samples = chain(islice(space.points(20), ENOUGH // 2), islice(space.points(30, 30), ENOUGH // 2))
    with suppress(OutOfWork):
        for count, sample in enumerate(samples, 1):
            yield [sample.values], before - budget.left
            before, budget.floor = budget.left, (MOST_WORK - USUAL_WORK) * min(1, 2 * count / FEW)
    yield [], before - budget.left


def signs_of(values: Iterable[Number | None]) -> int:
    """The signs that were seen. A ball around 0 counts as 0."""
    seen = 0
    for value in values:
        seen |= 0 if value is None else POS if value > 0 else NEG if value < 0 else NIL
    return seen
