"""The potential method: a sum over the rounds is bounded by where a sequence starts, such as `norm(w[1] - u)^2`.

The potential at the start is at least the sum of its drops, so it is enough to compare the rounds one by one.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from pacsym.algebra.signs import NEG
from pacsym.algebra.wide.draws import replaced
from pacsym.kernel import Proof
from pacsym.kernel.wide.context import WideContext
from pacsym.search.prove.wide.atoms import closed_parts, sides
from pacsym.search.prove.wide.averages import by_merging
from pacsym.search.prove.wide.engine import WideProver
from pacsym.search.prove.wide.summing import joins_rounds
from pacsym.search.prove.wide.views import viewing
from pacsym.terms.matching import anchors
from pacsym.terms.term import INT, ONE, ORDERS, Term, as_rational, call, equal, subterms, var
from pacsym.terms.typing import type_of

MOST_POTENTIALS = 2
_ROUND = var("t", INT)
_LINEAR = ("+", "-", "*", "/", "neg", *ORDERS)


class _Start(NamedTuple):
    written: Term  # in the goal: the potential, or a bound on it
    potential: Term
    first: Term  # the index


def by_a_potential(prover: WideProver, context: WideContext, goal: Term, depth: int) -> Proof | None:
    ranges = [part.domain for part in closed_parts(goal) if part.op == "sum" and part.domain.op == "range"]
    is_plain = not any(part.op in ("min_over", "max_over") for part in closed_parts(goal))
    if goal.op == "=" or not ranges or not is_plain or not (sequences := _stepped(context)):
        return None
    low = context.normal.term(ranges[0].args[0])
    starts = _starts(context, goal, sequences, (low, context.normal.term(low - 1)))
    proofs = (
        _by_drops(prover, context, goal, start, sequences, ranges[0], depth)
        for start in islice(starts, MOST_POTENTIALS)
    )
    return next(filter(None, proofs), None)


def _stepped(context: WideContext) -> frozenset[Term]:
    """The sequences that a fact has at two neighbouring indices."""
    return frozenset(
        part.args[0]
        for clause in context.normal.clauses
        for name in clause.variables
        for part in (anchors(clause.conclusion) if name.sort is INT else ())
        if part.op == "apply" and any(joins_rounds(part.with_args((part.args[0], arg)), name) for arg in _indices(part))
    )


def _indices(member: Term) -> list[Term]:
    return [arg for arg in member.args[1:] if type_of(arg) is INT]


def _members(term: Term, sequences: frozenset[Term]) -> list[Term]:
    return [part for part in subterms(term) if part.op == "apply" and part.args[0] in sequences]


def _starts(context: WideContext, goal: Term, sequences: frozenset[Term], firsts: tuple[Term, ...]) -> Iterator[_Start]:
    def first_index(term: Term) -> Term | None:
        own = {arg for member in _members(term, sequences) for arg in _indices(member)}
        return next((index for index in firsts if index in own), None)

    pieces = list(dict.fromkeys(_pieces(goal)))
    for piece in pieces:
        if (index := first_index(piece)) is not None:
            yield _Start(piece, piece, index)
    for fact in (fact for fact in context.facts if fact.op in ORDERS):
        small, _, large = sides(fact)
        for written, potential in ((large**2, small**2), (large, small)) if large.free else ():
            if written in pieces and (index := first_index(small)) is not None:
                yield _Start(written, potential, index)
                break


def _pieces(term: Term) -> Iterator[Term]:
    """What the term is linear in, outside its sums. A gap such as `f(w[1]) - f(u)` stays whole, as it has a sign."""
    if term.op == "-" and not any(arg.op in (*_LINEAR, "sum") for arg in term.args):
        yield term
    elif term.op in _LINEAR:
        for arg in term.args[:1] if term.op == "/" else term.args:
            yield from _pieces(arg)
    elif as_rational(term) is None and term.op != "sum":
        yield term


def _at(term: Term, sequences: frozenset[Term], old: Term, new: Term) -> Term:
    for member in _members(term, sequences):
        term = replaced(term, member, member.with_args(new if arg is old else arg for arg in member.args))
    return term


def _by_drops(
    prover: WideProver,
    context: WideContext,
    goal: Term,
    start: _Start,
    sequences: frozenset[Term],
    rounds: Term,
    depth: int,
) -> Proof | None:
    (written, potential, first), (low, high), normal = start, rounds.args, context.normal
    small, _, large = sides(goal)
    slope = replaced(large - small, written, ONE + 1) - replaced(large - small, written, ONE)
    if normal.signs.of(normal(slope)) == NEG:
        return None
    t = context.fresh(_ROUND)
    before, after = (t, t + 1) if normal(first) == normal(low) else (t - 1, t)
    drop = _at(potential, sequences, first, before) - _at(potential, sequences, first, after)
    last = _at(potential, sequences, first, normal.term(high + 1 + first - low))
    drops = call("sum", t, rounds, drop)
    steps = [last >= 0, equal(drops, potential - last), potential <= written, replaced(goal, written, drops)]

    def telescoping(inner: WideContext, goal: Term) -> Proof | None:
        return viewing(prover, inner, goal, "prefixes", 1) or prover.prove(inner, goal, 1)

    def each_round(inner: WideContext, goal: Term) -> Proof | None:
        return by_merging(prover, inner, goal, depth)

    def finish(inner: WideContext, goal: Term) -> Proof | None:
        signs = [fact for fact in context.facts if fact.op in ORDERS and fact.size <= 7]
        return prover.scalar(inner, goal, [call("tuple", drops, potential, last), *steps, *signs], 2)

    return prover.by("have", context, goal, steps, 2, telescoping, 1, each_round, finish)
