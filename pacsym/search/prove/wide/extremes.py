"""Suprema, maxima and minimisers."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from typing import TypeAlias

from pacsym.algebra.derivative import derivative
from pacsym.algebra.polynomial import Poly
from pacsym.algebra.signs import NEG, NIL, POS
from pacsym.algebra.wide.domains import spare
from pacsym.algebra.wide.draws import replaced
from pacsym.algebra.wide.gradients import gradient
from pacsym.kernel import Proof
from pacsym.kernel.lemmas import lemma
from pacsym.kernel.wide.context import WideContext
from pacsym.kernel.wide.rules import parts_of, statement
from pacsym.search.prove.prover import text
from pacsym.search.prove.roots import roots
from pacsym.search.prove.wide.atoms import (
    atoms_of,
    closed_parts,
    compared,
    gap_of,
    has_binder,
    is_comparison,
    linear_in,
    members,
    sides,
)
from pacsym.search.prove.wide.engine import FAILURES, WideProver
from pacsym.terms import build
from pacsym.terms.binders import BINDER_TABLE
from pacsym.terms.term import (
    BINDERS,
    ONE,
    REAL,
    RELATIONS,
    ZERO,
    Term,
    body_at,
    call,
    conjuncts,
    substitute,
    subterms,
)
from pacsym.terms.types import is_vector
from pacsym.terms.typing import is_finite

Attained: TypeAlias = Callable[[Term, Term, WideContext, Term], Proof | None]


def by_bounding(prover: WideProver, context: WideContext, goal: Term, depth: int) -> Proof | None:
    """A supremum on the small side is below what all its terms are below. A maximum is one of its terms."""
    normal, (gap, op), (small, _, large) = context.normal, gap_of(context, goal), sides(goal)
    if op == ">=" and large.op == "inf_over":  # as written, which the tactics for its terms go by
        return prover.applying(context, goal, lemma("least", _named(context, large), small), depth, prover.finishing())
    suprema = [base for base in atoms_of(context, compared(gap, op)) if base.op == "sup"]
    for base in suprema if op != "=" else ():
        parts = linear_in(gap, base)
        sign = normal.signs.of(parts[0]) if parts else NEG | POS
        if parts and sign == NEG and (op == ">=" or not is_finite(base.domain)):
            bound = parts[1].term / (-parts[0]).term
            return prover.applying(
                context, goal, lemma("least", _named(context, base), bound), depth, prover.finishing()
            )
        if sign & NEG and is_finite(base.domain):
            if proof := _by_its_term(prover, context, goal, base, depth):
                return proof
        elif parts and sign == NEG | NIL:
            return prover.by("cases", context, goal, (parts[0].term < 0,), depth - 1)
    return None


def by_an_average(prover: WideProver, context: WideContext, goal: Term, depth: int) -> Proof | None:
    """A maximum on the large side is above the average of its terms. A sum in the goal may give the weights."""
    gap, op = gap_of(context, goal)
    for extreme in (part for part in closed_parts(goal) if part.op in ("max_over", "min_over") and op != "="):
        sign, x = BINDER_TABLE[extreme.op].extreme, context.fresh(extreme.variable)
        sums = [part for part in closed_parts(goal) if part.op == "sum" and part.domain is extreme.domain]
        bases = [base for base in context.normal(extreme).bases if base.op == "sup"]
        parts = linear_in(gap, bases[0]) if len(bases) == 1 and is_finite(extreme.domain) else None
        if parts is None or context.normal.signs.of(parts[0]) != POS:
            continue
        divisors = {each for part in closed_parts(goal) if part.op == "/" for each in closed_parts(part.args[1])}
        weight = next((body_at(each, x) for each in sums if each in divisors), ONE)
        if weight is ONE and any(each.free & (extreme.free - extreme.domain.free) for each in sums):
            continue  # the goal has its own average
        total, weighed, slack = (
            call("sum", x, extreme.domain, weight if each is None else each if weight is ONE else weight * each)
            for each in (None, body_at(extreme, x), sign * (extreme - body_at(extreme, x)))
        )
        step = replaced(goal, extreme, weighed / context.normal.term(total))
        then = partial(_having, prover, step, depth - 1)
        return prover.applying(context, goal, lemma("positive", slack, text(">=")), 1, then)
    return None


def _having(prover: WideProver, step: Term, depth: int, context: WideContext, goal: Term) -> Proof | None:
    """The goal from this step and the latest fact."""
    return prover.by("have", context, goal, (step,), depth, prover.finishing(step, *context.facts[-1:]))


def _named(context: WideContext, base: Term) -> Term:
    x = context.fresh(base.variable)
    return call(base.op, x, base.domain, body_at(base, x))


def at_the_maximum(prover: WideProver, context: WideContext, goal: Term, extreme: Term, then: Attained) -> Proof | None:
    """Name a member at which a maximum or a minimum is attained. `then` is told the name, and the fact about it."""
    named, x = lemma("attained", extreme), context.fresh(extreme.variable)
    exists = parts_of(statement(context, named))[1]
    there = partial(then, x, body_at(exists, x))
    return prover.applying(
        context, goal, named, 1, lambda inner, goal: prover.by("witness", inner, goal, (exists, x), 0, there)
    )


def is_attained(context: WideContext, extreme: Term) -> bool:
    return any(fact.op == "=" and fact.args[1] is extreme for fact in context.facts)


def _by_its_term(prover: WideProver, context: WideContext, goal: Term, base: Term, depth: int) -> Proof | None:
    gap, op = gap_of(context, goal)

    def there(x: Term, attains: Term, inner: WideContext, goal: Term) -> Proof | None:
        step = compared(_outside(gap.term, base, body_at(base, x)), op)
        return prover.by("have", inner, goal, (step,), depth - 1, prover.finishing(step, attains))

    return None if is_attained(context, base) else at_the_maximum(prover, context, goal, base, there)


def _outside(term: Term, old: Term, new: Term) -> Term:
    """Replace where no binder is above."""
    if term is old:
        return new
    return (
        term
        if term.op in BINDERS or term.op == "sort"
        else term.with_args(_outside(arg, old, new) for arg in term.args)
    )


def by_choosing(prover: WideProver, context: WideContext, goal: Term, depth: int) -> Proof | None:
    """A supremum on the large side is above its term at a good point."""
    gap, op = gap_of(context, goal)
    for base in [base for base in gap.bases if base.op == "sup"] if op != "=" else ():
        parts = linear_in(gap, base)
        if parts is None or context.normal.signs.of(parts[0]) & NEG:
            continue
        for value in list(dict.fromkeys(good_points(context, base, goal)))[:4]:
            step = compared(parts[0].term * build.instantiate(base.body, {base.variable: value}) + parts[1].term, op)
            then = partial(_having, prover, step, depth - 1)
            if proof := prover.applying(context, goal, lemma("upper", base, value), min(depth - 1, 2), then):
                return proof
        if (vector := _direction(context, base)) is not None and not any(
            context.normal.holds(call(op, call("norm", vector), 0)) for op in (">", "=")
        ):
            return prover.by("cases", context, goal, (call("norm", vector) > 0,), depth - 1)
    return None


def by_any_member(prover: WideProver, context: WideContext, goal: Term, depth: int) -> Proof | None:
    """A supremum on the large side, also one under a mean, is above its term at some fixed member."""
    gap, op = gap_of(context, goal)
    for monomial, c in gap if op != "=" else ():
        for part in (part for base, _ in monomial for part in subterms(base) if c > 0 and part.op == "sup"):
            fixed = part.domain.free <= context.names and all(own is not part.domain for _, own in context.scope)
            if fixed and context.normal.holds(call("inhabited", part.domain)):
                return with_a_member(prover, context, goal, part.domain, part.variable, depth - 1)
    return None


def with_a_member(
    prover: WideProver, context: WideContext, goal: Term, domain: Term, like: Term, depth: int
) -> Proof | None:
    named = lemma("meaning", call("inhabited", domain))
    exists = statement(context, named).args[1]
    return prover.by(
        "witness",
        context,
        goal,
        (exists, context.fresh(like)),
        lambda inner, goal: prover.scalar(inner, goal, [named], 1),
        depth,
    )


def _slope(context: WideContext, base: Term) -> tuple[Term, Term] | None:
    """A bound vector, and the gradient in it of the body or of what the body is the size of."""
    if not is_vector(base.variable.sort):
        return None
    x = context.fresh(base.variable)
    body = body_at(base, x)
    found = gradient(body.args[0] if body.op == "abs" else body, x)
    return None if found is None else (x, context.naming(x, base.domain).normal.term(found[0]))


def _direction(context: WideContext, base: Term) -> Term | None:
    """The vector v, if the body is `dot(w, v)`, or its size, in the bound vector w."""
    found = _slope(context, base)
    return None if found is None or found[0] in found[1].free else found[1]


def as_inner_product(context: WideContext, extreme: Term) -> Term | None:
    """A supremum of something linear in a vector, or of its size, as that of one inner product."""
    if (vector := _direction(context, extreme)) is None:
        return None
    x = spare(extreme.variable.sort, extreme)
    product = call("dot", x, vector)
    return call(extreme.op, x, extreme.domain, call("abs", product) if extreme.body.op == "abs" else product)


def _edges(context: WideContext, domain: Term) -> list[Term]:
    """The values at which a filter cuts off the variable or its norm."""
    if domain.op != "filter":
        return []
    x = context.fresh(domain.variable)
    normal, found = context.naming(x, domain.domain).normal, []
    for part in conjuncts(body_at(domain, x)):
        if part.op not in RELATIONS or not (gap := normal.gap(part)):
            continue
        moving = [base for base in gap.bases if x in base.free]
        for power in (1, 2) if len(moving) == 1 else ():
            c, rest = gap.items.get(((moving[0], power),)), Poly({m: c for m, c in gap if m != ((moving[0], power),)})
            if c is not None and x not in rest.term.free:
                edge = rest.scaled(-1 / c).term
                found.append(edge if power == 1 else call("sqrt", edge))
    return found


def good_points(context: WideContext, base: Term, goal: Term) -> Iterator[Term]:
    x = spare(base.variable.sort, base)
    yield from members(context, x.sort, base.domain, [])[:2]
    if x.sort is REAL:
        try:
            y = context.fresh(base.variable)
            inner = context.naming(y, base.domain)
            yield from (
                root
                for root in roots(inner.normal, inner.normal(derivative(body_at(base, y), y)), y)
                if y not in root.free
            )
        except FAILURES:
            pass
        yield from _edges(context, base.domain)
    elif (found := _slope(context, base)) is not None:
        y, slope = found
        if y not in slope.free:
            for radius in _edges(context, base.domain) if context.normal.holds(call("norm", slope) > 0) else ():
                yield call("scale", radius / call("norm", slope), slope)
        else:
            parts = context.naming(y, base.domain).normal.vector(slope)
            if y in parts and y not in parts[y].term.free:
                yield call("shrink", call("opposite", substitute(slope, {y: call("origin", x.sort)})), parts[y].term)
        yield call("origin", x.sort)
    elif base.domain.op == "range":
        yield from base.domain.args
    yield from members(context, x.sort, base.domain, [goal])[:2] if base.domain.op != "filter" else ()


def by_both_ways(prover: WideProver, context: WideContext, goal: Term, depth: int) -> Proof | None:
    if goal.op != "=" or not any(part.op in ("sup", "inf_over", "max_over", "min_over") for part in closed_parts(goal)):
        return None
    ways = call("<=", *goal.args), call(">=", *goal.args)
    return prover.by("have", context, goal, (call("and", *ways),), depth, prover.finishing(*ways))


def existence(prover: WideProver, context: WideContext, goal: Term, depth: int) -> Proof | None:
    """That a supremum is finite, or that a minimiser exists."""
    (term,) = goal.args
    if term.op in ("argmin", "argmax"):
        best = call("sup", term.variable, term.domain, term.body if term.op == "argmax" else -term.body)
        lemmas = [lemma("minimiser", term, value) for value in dict.fromkeys(good_points(context, best, goal))]
    elif term.op in BINDERS and BINDER_TABLE[term.op].extreme:
        lemmas = [
            lemma("least", _named(context, term), bound)
            for bound in dict.fromkeys(_bounds(prover, context, term, goal))
        ]
    else:
        return None
    proofs = (prover.applying(context, goal, named, max(depth - 1, 1), 0) for named in lemmas[:4])
    return next(filter(None, proofs), None)


def _bounds(prover: WideProver, context: WideContext, term: Term, goal: Term) -> Iterator[Term]:
    sign, x = BINDER_TABLE[term.op].extreme, spare(term.variable.sort, term)
    upward = call("sup", x, term.domain, body_at(term, x) if sign > 0 else -body_at(term, x))
    if (vector := _direction(context, upward)) is not None:
        rest = substitute(upward.body, {x: call("origin", x.sort)})
        for radius in _edges(context, term.domain):
            for dual in ("norm", "norm_inf", "norm_one"):
                if any(
                    part.op == {"norm": "norm", "norm_inf": "norm_one", "norm_one": "norm_inf"}[dual]
                    for part in subterms(term.domain)
                ):
                    yield sign * (radius * call(dual, vector) + rest)
    said = (clause.conclusion for clause in reversed(context.normal.clauses) if not clause.variables)
    for claim in (*closed_parts(context.step.claim), *said):
        if is_comparison(claim) and term in claim.args and not has_binder(bound := claim.args[claim.args[0] is term]):
            yield bound
    for claim in closed_parts(context.step.claim):
        if is_comparison(claim) and term in claim.args:
            yield claim.args[claim.args[0] is term]
    for value in list(good_points(context, upward, goal))[:3]:
        yield build.instantiate(term.body, {term.variable: value})
    yield ZERO
