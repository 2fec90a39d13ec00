"""Where two weighted densities cross, and which is the larger in between.

The ends of the supports and the kinks cut the line into segments. On each, the difference of the densities is a sum of
bumps. Its zeros are solved for exactly where it has two bumps whose ratio can be inverted, or is a polynomial;
otherwise they are isolated by `SignChart`.
"""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cmp_to_key, lru_cache, partial
from itertools import pairwise
from typing import TypeAlias

from flint import ctx, fmpq, fmpq_poly

from pacsym.terms.functions import exp, log, sqrt
from pacsym.terms.term import ONE, ZERO, Term, number
from pacsym.terms.vocabulary.distributions import INF, MINUS_INF
from pacsym.values.distributions.closed_forms import simplify
from pacsym.values.distributions.comparisons import bounds, exactly, order, settled, sign
from pacsym.values.distributions.laws import Piece, pieces
from pacsym.values.distributions.sign_charts import Bump, End, SignChart, Stretch, between, is_zero
from pacsym.values.evaluator import Evaluator, Undecided

Blend: TypeAlias = tuple[tuple[Term, Term], ...]  # positive weights, each with its law
Zero: TypeAlias = tuple[Term, Term]  # twice the same closed form, or rational ends that hold one zero

MAX_DEGREE = 64
GUARD_BITS = 160


@dataclass(frozen=True)
class Segment:
    """`stretches` give the sign of the positive class's weighted density less the negative one's."""

    pos: tuple[Piece, ...]
    neg: tuple[Piece, ...]
    stretches: tuple[Stretch, ...]


def segments(pos: Blend, neg: Blend) -> tuple[Segment, ...]:
    """From left to right, leaving out those where both densities are 0."""
    return _segments(pos, neg, ctx.prec)


@lru_cache(maxsize=64)
def _segments(pos: Blend, neg: Blend, precision: int) -> tuple[Segment, ...]:
    evaluator, found = Evaluator(), []
    sides = [[piece for weight, law in blend for piece in pieces(law, weight)] for blend in (pos, neg)]
    with ctx.workprec(precision + GUARD_BITS):
        ends, rank = ranked(evaluator, (end for side in sides for piece in side for end in (piece.low, piece.high)))
        for index, (low, high) in enumerate(pairwise(ends)):
            above, below = (tuple(p for p in side if rank[p.low] <= index < rank[p.high]) for side in sides)
            if above or below:
                bumps = [*(_bump(1, piece) for piece in above), *(_bump(-1, piece) for piece in below)]
                found.append(Segment(above, below, tuple(joined(_signs(evaluator, bumps, low, high)))))
    return tuple(found)


def ranked(evaluator: Evaluator, points: Iterable[Term]) -> tuple[list[Term], dict[Term, int]]:
    """The distinct points from -inf to inf, and the place of each term among them."""
    ends: list[Term] = []
    rank = {}
    for point in sorted(dict.fromkeys((MINUS_INF, *points, INF)), key=cmp_to_key(partial(order, evaluator))):
        if not ends or order(evaluator, ends[-1], point):
            ends.append(point)
        rank[point] = len(ends) - 1
    return ends, rank


def joined(stretches: Iterable[Stretch]) -> list[Stretch]:
    """Neighbours of the same sign made one."""
    result: list[Stretch] = []
    for stretch in stretches:
        if result and result[-1].sign == stretch.sign and result[-1].high is stretch.low:
            result[-1] = Stretch(result[-1].low, stretch.high, stretch.sign)
        else:
            result.append(stretch)
    return result


def _bump(side: int, piece: Piece) -> Bump:
    shape = (piece.exponent(ZERO), piece.slope - 2 * piece.bend * piece.centre, piece.bend, piece.alpha, piece.beta)
    return Bump(side, simplify(piece.scale), tuple(map(simplify, shape)))


def _signs(evaluator: Evaluator, bumps: list[Bump], low: Term, high: Term) -> list[Stretch]:
    families = [(family, _polynomial(evaluator, family)) for family in _families(evaluator, _merged(evaluator, bumps))]
    families = [(family, polynomial) for family, polynomial in families if polynomial != 0]
    bumps = [bump for family, _ in families for bump in family]
    if len({bump.sign for bump in bumps}) < 2:
        return [Stretch(low, high, bumps[0].sign if bumps else 0)]
    chart = SignChart(evaluator, bumps)
    with suppress(Undecided):  # a closed form that cannot be placed is no loss: the chart needs none
        zeros = _inverted(evaluator, bumps[0].over(bumps[1])) if len(bumps) == 2 else None
        if zeros is None and len(families) == 1 and families[0][1] is not None:
            zeros = _algebraic(families[0][1])
        if zeros is not None:
            return _around(chart, zeros, low, high)
    return _clipped(chart, low, high)


def _merged(evaluator: Evaluator, bumps: Sequence[Bump]) -> list[Bump]:
    """Proportional bumps added up."""
    groups: list[list[Bump]] = []
    for bump in bumps:
        for group in groups:
            if all(is_zero(settled(evaluator, part)) for part in bump.over(group[0]).shape[1:]):
                group.append(bump)
                break
        else:
            groups.append([bump])
    result = []
    for first, *others in groups:
        share = simplify(sum((_constant(other.over(first)) for other in others), number(first.sign)))
        if side := sign(evaluator, share):
            result.append(Bump(side, simplify(side * share * first.scale), first.shape))
    return result


def _constant(ratio: Bump) -> Term:
    return ratio.sign * ratio.scale * exp(ratio.shape[0])


def _families(evaluator: Evaluator, bumps: Sequence[Bump]) -> list[list[Bump]]:
    """Bumps whose ratios are rational functions, together."""
    families: list[list[Bump]] = []
    for bump in bumps:
        for family in families:
            _, c1, c2, *powers = (settled(evaluator, part) for part in bump.over(family[0]).shape)
            if is_zero(c1) and is_zero(c2) and all(isinstance(power, fmpq) and power.q == 1 for power in powers):
                family.append(bump)
                break
        else:
            families.append([bump])
    return families


def _polynomial(evaluator: Evaluator, family: Sequence[Bump]) -> fmpq_poly | None:
    """The sum of a family over a positive function, if that has rational coefficients and a modest degree."""
    ratios = [bump.over(family[0]) for bump in family]
    weights = [evaluator.rational(simplify(_constant(ratio))) for ratio in ratios]
    alphas, betas = ([int(settled(evaluator, ratio.shape[k])) for ratio in ratios] for k in (3, 4))
    powers = [(alpha - min(alphas), beta - min(betas)) for alpha, beta in zip(alphas, betas, strict=True)]
    if None in weights or max(map(sum, powers)) > MAX_DEGREE:
        return None
    x = fmpq_poly([0, 1])
    return sum(weight * x**alpha * (1 - x) ** beta for weight, (alpha, beta) in zip(weights, powers, strict=True))


def meeting_points(evaluator: Evaluator, one: Piece, other: Piece) -> list[Term]:
    """Where two pieces that are not proportional are equal, as far as a formula tells."""
    return [zero for zero, _ in _inverted(evaluator, _bump(1, one).over(_bump(1, other))) or []]


def _inverted(evaluator: Evaluator, ratio: Bump) -> list[Zero] | None:
    """Every point where the ratio of two bumps is 1, if a formula gives them."""
    c0, c1, c2, alpha, beta = ratio.shape
    if not sign(evaluator, alpha) and not sign(evaluator, beta):
        return quadratic_zeros(evaluator, c2, c1, simplify(c0 + log(ratio.scale)))
    if sign(evaluator, c1) or sign(evaluator, c2):
        return None
    # What is left is x^alpha*(1 - x)^beta = level.
    level = 1 / (ratio.scale * exp(c0))
    if not sign(evaluator, alpha):
        root = 1 - level ** (1 / beta)
    elif not sign(evaluator, beta):
        root = level ** (1 / alpha)
    elif not sign(evaluator, alpha + beta):
        root = 1 / (1 + level ** (1 / beta))
    else:
        return None if sign(evaluator, alpha - beta) else quadratic_zeros(evaluator, ONE, -ONE, level ** (1 / alpha))
    return [(simplify(root), simplify(root))]


def quadratic_zeros(evaluator: Evaluator, a: Term, b: Term, c: Term) -> list[Zero]:
    if not sign(evaluator, a):
        roots = [-c / b] if sign(evaluator, b) else []
    else:
        centre, square = -b / (2 * a), simplify((b / (2 * a)) ** 2 - c / a)
        roots = [[], [centre], [centre - sqrt(square), centre + sqrt(square)]][1 + sign(evaluator, square)]
    return [(simplify(root), simplify(root)) for root in roots]


def _algebraic(polynomial: fmpq_poly) -> list[Zero]:
    zeros: list[Zero] = []
    for factor, _ in polynomial.factor()[1]:
        if factor.degree() <= 2:
            zeros += quadratic_zeros(Evaluator(), number(factor[2]), number(factor[1]), number(factor[0]))
        else:  # Arb isolates every root, and gives a real one an imaginary part of exactly 0
            real = [bounds(root.real) for root, _ in factor.complex_roots() if root.imag.is_zero()]
            zeros += [(number(low), number(high)) for low, high in real]
    return zeros


def _hull(evaluator: Evaluator, point: Term) -> tuple[End, End]:
    """Rationals around a point, far enough out that the same precision can compare them with it."""
    if point in (INF, MINUS_INF):
        return None, None
    low, high = bounds(evaluator.value(point, {}))
    return low - 256 * (high - low), high + 256 * (high - low)


def _around(chart: SignChart, zeros: Sequence[Zero], low: Term, high: Term) -> list[Stretch]:
    """Given every zero, one point tells the sign between two of them."""
    evaluator = chart.evaluator
    inside = [zero for zero in zeros if order(evaluator, zero[1], low) > 0 and order(evaluator, zero[0], high) < 0]
    inside = [(exactly(evaluator, a), exactly(evaluator, b)) for a, b in inside]
    place = cmp_to_key(partial(order, evaluator))
    inside.sort(key=lambda zero: place(zero[0]))
    stretches = []
    for (_, start), (end, after) in pairwise([(low, low), *inside, (high, high)]):
        a, b = _hull(evaluator, start)[1], _hull(evaluator, end)[0]
        if (a is not None and b is not None and a >= b) or not (side := chart.sign_at(between(a, b))):
            raise Undecided("two crossings are too close to tell apart")
        stretches += [
            Stretch(start, end, side),
            *([Stretch(end, after, None, single=True)] if after is not end else []),
        ]
    return stretches


def _clipped(chart: SignChart, low: Term, high: Term) -> list[Stretch]:
    """The chart needs rational ends, so it is drawn on a slightly wider interval.

    A stretch that reaches an end is not `single`: no neighbour shows the sign between its zero and that end.
    """
    evaluator = chart.evaluator
    a, b = _hull(evaluator, low)[0], _hull(evaluator, high)[1]
    if (0 in chart.poles and (a is None or a < 0)) or (1 in chart.poles and (b is None or b > 1)):
        raise Undecided("the end of a support is too near 0 or 1")
    stretches = []
    for stretch in joined(chart.stretches(a, b)):
        if order(evaluator, stretch.high, low) > 0 and order(evaluator, stretch.low, high) < 0:
            if order(evaluator, stretch.low, low) <= 0:
                stretch = Stretch(low, stretch.high, stretch.sign)
            stretches.append(
                Stretch(stretch.low, high, stretch.sign) if order(evaluator, stretch.high, high) >= 0 else stretch
            )
    return stretches
