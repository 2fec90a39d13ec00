"""Replace a log or an exponential by a tangent, as a person would, if the goal survives that at the sample points."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from math import gcd, lcm
from typing import NamedTuple

from flint import arb, fmpq

from pacsym.algebra.polynomial import Monomial, Poly, product
from pacsym.algebra.signs import NEG, NIL, POS
from pacsym.kernel import Context, Proof
from pacsym.kernel.lemmas import lemma
from pacsym.search.prove.arithmetic import Question
from pacsym.search.prove.gaps import gaps
from pacsym.search.prove.instances import touching_points
from pacsym.search.prove.prover import Prover
from pacsym.terms.functions import log
from pacsym.terms.term import ONE, ORDERS, E, Term, number

_USUAL = (number(2), 1 / E, E, number(fmpq(1, 2)), number(4))


class Target(NamedTuple):
    """The gap holds `weight*log(ratio)`, or with `exponential` set, `weight*ratio` where the ratio is an `exp`."""

    weight: Term
    ratio: Term
    exponential: bool = False


def by_tangents(prover: Prover, context: Context, goal: Term, level: int) -> Proof | None:
    if goal.op not in ORDERS:
        return None
    for gap, logs in gaps(context, goal)[: 1 if level == 2 else None]:
        question = Question(prover, context, goal, logs=logs)
        for lemmas in _chains(prover, context, gap, [], 2 if level == 2 else 3, anywhere=level > 2):
            key = ("tangents", context.facts, goal, logs, *sorted(lemmas, key=lambda named: named.key))
            if key not in prover.memo:
                prover.memo[key] = question.settle(lemmas, 0)
            if prover.memo[key]:
                return prover.memo[key]
    return None


def _chains(
    prover: Prover, context: Context, gap: Poly, used: list[Term], depth: int, *, anywhere: bool
) -> Iterator[list[Term]]:
    found = [(named, rest) for named, rest in _weakenings(prover, context, gap, anywhere) if named not in used]
    found = sorted(dict(found).items(), key=lambda item: _remaining(item[1]))[: depth + 1]
    for named, rest in found:
        yield [*used, named]
        if depth > 1 and _remaining(rest) < _remaining(gap):
            yield from _chains(prover, context, rest, [*used, named], depth - 1, anywhere=anywhere)


def _remaining(gap: Poly) -> int:
    return sum(base.op in ("log", "exp") and bool(base.free) for monomial, _ in gap for base, _ in monomial)


def _weakenings(prover: Prover, context: Context, gap: Poly, anywhere: bool) -> Iterator[tuple[Term, Poly]]:
    probe, whole = prover.probe, gap.term
    rooms = probe.values(context, whole)
    for weight, ratio, exponential in _targets(context, gap, anywhere):
        sign = probe.signs(context, weight) & ~NIL
        if sign not in (POS, NEG) or (exponential and sign == NEG):
            continue
        # The lower bound of a log is the upper bound of the log of the reciprocal.
        size, ratio = (weight, ratio if exponential else 1 / ratio) if sign == POS else (-weight, ratio)
        pairs = zip(probe.values(context, size, whole), probe.values(context, ratio, whole), rooms, strict=False)
        rows = [(arb(w), arb(r), room) for w, r, room in pairs if None not in (w, r, room) and arb(r) > 0]
        for point in _points(context, rows, exponential, anywhere):
            scaled = context.normal(ratio / point).term if point is not ONE else context.normal(ratio).term
            loss = size * point * (scaled - 1 - log(scaled)) if exponential else size * (scaled - 1 - log(scaled))
            prover.budget.spend(300)
            if exponential and point is ONE:
                yield lemma("exp_tangent", context.normal(log(scaled)).term), gap - context.normal(loss)
            else:
                yield lemma("log_tangent", scaled), gap - context.normal(loss)


def _points(context: Context, rows: list[tuple[arb, arb, arb]], exponential: bool, anywhere: bool) -> Iterator[Term]:
    """Where to touch, so that at no sample the loss exceeds the room."""

    def fits(point: Term) -> bool:
        c = context.ledger.ball(point) if point is not ONE else arb(1)
        return not any(
            (c if exponential else 1) * w * (r / c - 1 - (r / c).log()) > room + 1e-12 * w for w, r, room in rows
        )

    if rows and fits(ONE):
        yield ONE
    elif rows and anywhere:
        tightest = min(rows, key=lambda row: float(row[2] / row[0]) if row[0] > 0 else float("inf"))
        near = float(tightest[1].log())
        nearby = [point for point, _ in touching_points(near)][:5] if abs(near) < 100 else []
        yield from list(filter(fits, dict.fromkeys([*_USUAL, *nearby])))[:3]


def _targets(context: Context, gap: Poly, anywhere: bool) -> Iterator[Target]:
    groups: dict[Monomial, dict[Term, fmpq]] = {}
    growths: dict[Monomial, dict[Monomial, fmpq]] = {}
    for monomial, c in gap:
        growth = tuple(pair for pair in monomial if pair[0].op == "exp" and pair[0].free)
        growths.setdefault(growth, {})[tuple(pair for pair in monomial if pair not in growth)] = c
        for base, power in monomial:
            if base.op == "log" and power == 1:
                groups.setdefault(tuple(pair for pair in monomial if pair[0] is not base), {})[base] = c
    for growth, weights in growths.items():
        if growth:
            yield Target(Poly(weights).term, product(growth).term, exponential=True)
    by_log: dict[Term, dict[Monomial, fmpq]] = {}
    for rest, group in groups.items():
        for base, c in group.items():
            by_log.setdefault(base, {})[rest] = c
    # Logs whose whole coefficients are proportional belong to one logarithm.
    families: dict[Poly, dict[Term, fmpq]] = {}
    for base, weights in by_log.items():
        lead = Poly(weights).ordered[0][1]
        families.setdefault(Poly(weights).scaled(1 / lead), {})[base] = lead
    for weight, group in [*families.items(), *((product(rest), group) for rest, group in groups.items())]:
        yield from _in_group(context, gap, weight, group, anywhere)


def _in_group(context: Context, gap: Poly, weight: Poly, group: dict[Term, fmpq], anywhere: bool) -> Iterator[Target]:
    moving = {base: c for base, c in group.items() if base.free}
    for part in [group, moving, *({base: c} for base, c in moving.items())] if moving else ():
        unit = fmpq(gcd(*(int(c.p) for c in part.values())), lcm(*(int(c.q) for c in part.values())))
        if all(abs(c / unit) <= 6 for c in part.values()):
            powers = tuple((base.args[0], int(c / unit)) for base, c in part.items())
            yield Target(weight.scaled(unit).term, Poly({powers: fmpq(1)}).term)
    for base, c in moving.items():
        # The same log with the constant that makes its argument start at 1, as in log(2 - eps) for 1 - eps/2.
        if (start := context.normal(base.args[0]).items.get((), 0)) > 0 and start != 1:
            yield Target(weight.scaled(c).term, base.args[0] / start)
        # Where `d*log(m)` stands against `eps*m`, the tangent of `log(eps*m/d)` is the one that cancels.
        for monomial, _ in gap if anywhere and len(weight) == 1 else ():
            ratio = product([*monomial, *((b, -k) for b, k in weight.ordered[0][0])])
            kept = tuple((b, k) for b, k in ratio.ordered[0][0] if b.free) if len(ratio) == 1 else ()
            own = dict(kept).get(base.args[0])
            if own and all(b.op != "log" and context.normal.signs.of_base(b) == POS for b, _ in kept):
                share = Fraction(1) / own
                yield Target(weight.scaled(c * fmpq(share.numerator, share.denominator)).term, product(kept).term)
