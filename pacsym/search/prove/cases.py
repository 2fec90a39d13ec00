"""Proofs by cases."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from pacsym.algebra.polynomial import COMPOUNDS, atom, factored
from pacsym.algebra.signs import NEG, NIL, POS
from pacsym.kernel import Context, Proof
from pacsym.search.prove.arithmetic import atoms_of
from pacsym.search.prove.calculus import turning_points
from pacsym.search.prove.prover import Prover
from pacsym.search.prove.roots import roots
from pacsym.terms.term import (
    FALSE,
    INT,
    ORDERS,
    RELATIONS,
    Term,
    as_rational,
    call,
    equal,
    is_numeric_variable,
    negate,
    number,
    subterms,
    variables,
)

_ALGEBRAIC = ("var", "num", "+", "-", "*", "/", "neg", *RELATIONS)


def by_parts(prover: Prover, context: Context, goal: Term, level: int) -> Proof | None:
    if goal.op in ("<=>", "or", "not") and goal is not FALSE:
        return prover.by("split", context, goal, (), level)
    if goal.op == "!=":
        side = "<" if prover.probe.signs(context, goal.args[0] - goal.args[1]) == NEG else ">"
        return prover.by("have", context, goal, [call(side, *goal.args)], level, 1)
    return None


def by_signs(prover: Prover, context: Context, goal: Term, level: int) -> Proof | None:
    """Split on a sign that the normal form needs; where the term vanishes, solve for a variable."""
    for term in _missing_signs(context, goal):
        for base, _ in factored(context.normal(term))[1]:
            sign = context.normal.signs.of_base(base)
            if sign in (POS, NEG, NIL) or not all(map(is_numeric_variable, base.free)) or not _is_simple(base):
                continue
            if sign & NIL:
                return prover.by(
                    "cases", context, goal, [equal(base, 0)], partial(_at_root, prover, base, level), level
                )
            return prover.by("cases", context, goal, [base > 0], level)
    return None


def _missing_signs(context: Context, goal: Term) -> Iterator[Term]:
    """The terms whose signs keep an atom opaque."""
    signs, known = context.normal.signs, [fact for fact in context.facts if fact.op in RELATIONS]
    for term in subterms(*atoms_of(context, goal, *known)):
        op, args = term.op, term.args
        if not term.free or not term.free <= context.names | goal.free or term in COMPOUNDS:
            continue
        if op == "^" and (as_rational(args[1]) is None or signs.of(context.normal(args[0])) & NEG):
            yield from [args[0]] * (context.normal(term).bases == [term])
        elif op in ("abs", "log"):
            yield args[0]
        elif op == "kl":
            yield from (args[0], 1 - args[0], args[1], 1 - args[1])
        elif op in ("min", "max"):
            yield args[0] - args[1]
        elif op == "range" and signs.of(context.normal(args[1] - args[0] + 1)) & NEG:
            yield args[1] - args[0] + 1


def _is_simple(term: Term) -> bool:
    return term.size < 40 and not any(part.op in ("exp", "log", "sum", "Phi") for part in subterms(term))


def _at_root(prover: Prover, base: Term, level: int, context: Context, goal: Term) -> Proof | None:
    for name in variables(base)[::-1]:
        for root in roots(context.normal, atom(base), name)[:1]:
            if prover.prove(context, equal(name, root), 1):
                return prover.by("substitute", context, goal, (name, root), 1, level)
    return prover.prove(context, goal, level - 1)


def by_contraposition(prover: Prover, context: Context, goal: Term, level: int) -> Proof | None:
    """Where the hard inequality is an assumption, show that it fails if the goal does."""
    hard = [fact for fact in context.facts if fact.op in ORDERS and fact.size > goal.size / 2]
    hard = [fact for fact in hard if not all(part.op in _ALGEBRAIC for part in subterms(fact))]
    if not hard or not (goal.op in ORDERS or goal is FALSE) or level < 4:
        return None
    fact = max(hard, key=lambda fact: fact.size)

    def without(context: Context, goal: Term) -> Proof | None:
        return prover.by("keep", context, goal, [other for other in context.facts if other is not fact], level - 1)

    def absurd(context: Context, goal: Term) -> Proof | None:
        return prover.by("have", context, goal, [negate(fact)], without, 1)

    return prover.by("cases", context, goal, [goal], 1, absurd)


def by_regions(prover: Prover, context: Context, goal: Term, level: int) -> Proof | None:
    """Take the least value of an integer apart, or cut a variable's range where the gap turns."""
    for cut, level_below in _cuts(prover, context, goal, level) if level >= 4 else ():
        if proof := prover.by("cases", context, goal, [cut], level_below):
            return proof
    return None


def _cuts(prover: Prover, context: Context, goal: Term, level: int) -> Iterator[tuple[Term, int]]:
    for name in filter(is_numeric_variable, variables(goal)):
        for point in turning_points(prover, context, goal, name)[:3]:
            yield name <= point, level - 1
    for term in sorted(context.normal.doubts, key=lambda term: term.size)[:2]:
        if _is_simple(term) and prover.probe.signs(context, term) | NIL == NEG | NIL | POS:
            yield term > 0, level - 1
    for name in variables(goal):
        low, high = context.normal.signs.bounds.get(name, (None, None))
        if name.sort is INT and low is not None:
            few = high is not None and high - low <= 40
            yield equal(name, number(low)), level if few else level - 1
