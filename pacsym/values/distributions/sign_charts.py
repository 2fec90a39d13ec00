"""The sign of a sum of bumps, +-scale*exp(quadratic)*x^alpha*(1 - x)^beta, at every point of an interval.

The interval is cut into cells with rational ends. In each, all bumps are divided by the largest, and then tried by

    dominance   bounds on the logarithms of the ratios show that one sign outweighs the other (also out to infinity)
    expansion   the first term of the series at an end of the cell that is not exactly 0 outweighs all the others and
                the remainder; the series may have fractional powers, so this covers tangencies and singular ends
    monotony    the series shows that the slope keeps its sign, so the signs at the ends tell the number of zeros

A cell where the working precision settles none of them is reported as doubtful, never guessed.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, reduce
from typing import NamedTuple, TypeAlias

from flint import arb, ctx, fmpq

from pacsym.terms.functions import exp
from pacsym.terms.term import Term, number
from pacsym.terms.vocabulary.distributions import INF, MINUS_INF
from pacsym.values.distributions.closed_forms import simplify, total
from pacsym.values.distributions.comparisons import middle, settled
from pacsym.values.evaluator import Evaluator, Number, OutOfReach

End: TypeAlias = "fmpq | None"  # None is infinite

ORDER = 8  # of the series, so zeros of lower multiplicity are recognised
MAX_CELLS = 20_000
MAX_HEIGHT = 1 << 16  # bits of a cell's end: crossings are followed down to about 2^-65536 from a singular end


class Stretch(NamedTuple):
    """The sum has this sign between the ends, but for isolated zeros. With no sign, the stretch is tiny."""

    low: Term
    high: Term
    sign: int | None
    single: bool = False  # there is no sign because it holds exactly one zero


@dataclass(frozen=True)
class Bump:
    sign: int
    scale: Term  # positive
    shape: tuple[Term, ...]  # the quadratic's coefficients from the constant up, then alpha and beta

    def over(self, other: Bump) -> Bump:
        shape = tuple(simplify(mine - theirs) for mine, theirs in zip(self.shape, other.shape, strict=True))
        return Bump(self.sign, simplify(self.scale / other.scale), shape)

    def at(self, x: fmpq) -> Term:
        """The exact value, without the factor that vanishes if x is 0 or 1."""
        c0, c1, c2, alpha, beta = self.shape
        powers = number(x or 1) ** alpha * number(1 - x or 1) ** beta
        return self.sign * self.scale * exp(c0 + c1 * x + c2 * x**2) * powers


def is_zero(value: Number) -> bool:
    return isinstance(value, fmpq) and value == 0


@dataclass(frozen=True)
class _Log:
    """The logarithm of the ratio of two bumps."""

    level: arb
    c0: Number
    c1: Number
    c2: Number
    alpha: Number
    beta: Number

    def quadratic(self, x: Number) -> arb:
        return self.level + (self.c0 + x * (self.c1 + x * self.c2))

    def at(self, x: fmpq) -> arb:
        logs = [power * arb(base).log() for power, base in ((self.alpha, x), (self.beta, 1 - x)) if not is_zero(power)]
        return sum(logs, self.quadratic(x))

    def slopes(self, x: fmpq, width: fmpq, count: int, *, spread: bool = False, exact: bool = False) -> list[Number]:
        """The series in t of the derivative along x + width*t: at x, or with `spread` at every point of the cell."""
        points = (x, x + width) if spread else (x,)

        def hull(values: list[Number]) -> Number:
            return values[0] if exact else reduce(arb.union, map(arb, values))

        series = [hull([width * (self.c1 + 2 * self.c2 * p) for p in points]), hull([2 * self.c2 * width**2])]
        series += [fmpq(0)] * (count - 2)
        for power, pole in ((self.alpha, 0), (self.beta, 1)):
            if not is_zero(power):
                ratio, term = hull([width / (pole - p) for p in points]), -power
                for k in range(count):
                    term = term * ratio
                    series[k] = series[k] + term
        return series

    def ceiling(self, a: End, b: End) -> arb | None:
        """An upper bound on the open cell, if there is one."""
        if b is None and not is_zero(self.alpha):
            return self._far_ceiling(a)
        top = self._peak(a, b)
        if top is None or a is None or b is None or (is_zero(self.alpha) and is_zero(self.beta)):
            return top
        for power, ends in ((self.alpha, (a, b)), (self.beta, (1 - a, 1 - b))):
            if not is_zero(power):
                if 0 in ends and not power > 0:
                    return None
                top += reduce(arb.max, [power * arb(end).log() for end in ends if end != 0])
        if a == 0 or b == 1:
            return top
        # Large powers that nearly cancel make the sum of the separate maxima useless; Taylor's formula does not.
        slope, bend = self.slopes(a, b - a, 2)[0], self.slopes(a, b - a, 2, spread=True)[1]
        return top.min(self.at(a) + arb(0).max(slope) + arb(0).max(bend.upper()) / 2)

    def _far_ceiling(self, a: End) -> arb | None:
        """From a on, log(x) lies between its value and its tangent at a. Beyond 1 there is no power of 1 - x."""
        if a is None or a <= 0 or not is_zero(self.beta):
            return None
        slope = arb(self.alpha).max(0).upper() / a
        c0 = self.c0 + self.alpha * arb(a).log() - slope * a
        return replace(self, c0=c0, c1=self.c1 + slope if slope > 0 else self.c1)._peak(a, None)

    def _peak(self, a: End, b: End) -> arb | None:
        if is_zero(self.c1) and is_zero(self.c2):
            return self.quadratic(0)
        if self.c2 <= 0 and a is not None and self.c1 + 2 * self.c2 * a <= 0:
            return self.quadratic(a)
        if self.c2 <= 0 and b is not None and self.c1 + 2 * self.c2 * b >= 0:
            return self.quadratic(b)
        if self.c2 < 0:
            return self.quadratic(-self.c1 / (2 * self.c2))
        if a is None or b is None:
            return None
        return self.quadratic(a).max(self.quadratic(b)) + arb(0).max(arb(-self.c2)) * (b - a) ** 2 / 4

    def split_at(self, x: fmpq) -> tuple[Number, _Log]:
        """The power of the distance from x, and the rest, which is analytic there."""
        if x == 0:
            return self.alpha, replace(self, alpha=fmpq(0))
        return (self.beta, replace(self, beta=fmpq(0))) if x == 1 else (fmpq(0), self)


def _exponential(slopes: Sequence[Number]) -> list[Number]:
    """The series of f/f(0), from that of f'/f."""
    series = [fmpq(1)]
    for j in range(len(slopes)):
        series.append(sum(slopes[k] * series[j - k] for k in range(j + 1)) / (j + 1))
    return series


def _sign(ball: arb) -> int | None:
    return 1 if ball > 0 else -1 if ball < 0 else None


class SignChart:
    """No two of the bumps may be proportional."""

    def __init__(self, evaluator: Evaluator, bumps: Sequence[Bump]) -> None:
        self.evaluator, self.bumps, self.indices = evaluator, bumps, range(len(bumps))
        self.ratio, self.sign_at, self.cancels = cache(self._ratio), cache(self._sign_at), cache(self._cancels)
        self.poles = [x for x in (0, 1) if not all(is_zero(self.ratio(i, 0).split_at(x)[0]) for i in self.indices)]

    def stretches(self, low: End, high: End) -> Iterator[Stretch]:
        """From left to right."""
        cells = [(low, high)]
        for _ in range(MAX_CELLS):
            a, b = cells.pop()
            found = self._settle(a, b)
            if found is None and (cut := self._cut(a, b)) is not None:
                cells += [(cut, b), (a, cut)]
                continue
            yield from found or [_stretch(a, b, None)]
            if not cells:
                return
        raise OutOfReach(f"the densities are too close to tell apart in {MAX_CELLS:,} cells, the limit")

    def _ratio(self, i: int, j: int) -> _Log:
        bump = self.bumps[i].over(self.bumps[j])
        level = arb(self.evaluator.value(bump.scale, {})).log()
        return _Log(level, *(settled(self.evaluator, part) for part in bump.shape))

    def _largest(self, x: fmpq) -> int:
        return reduce(lambda best, i: i if self.ratio(i, best).at(x) > 0 else best, self.indices[1:], 0)

    def _sign_at(self, x: fmpq) -> int | None:
        top = self._largest(x)
        found = _sign(sum(self.bumps[i].sign * self.ratio(i, top).at(x).exp() for i in self.indices))
        return 0 if found is None and self.cancels(x, top, fmpq(0)) else found

    def _cancels(self, x: fmpq, top: int, power: fmpq) -> bool:
        """Is the coefficient of this power in the series at x exactly 0?"""
        if x.height_bits() > ctx.prec // 4:
            return False
        parts = []
        for i in self.indices:
            lead, rest = self.ratio(i, top).split_at(x)
            if (power - lead).q == 1 and power >= lead:
                weight = _exponential(rest.slopes(x, fmpq(-1 if x == 1 else 1), ORDER, exact=True))[int(power - lead)]
                if not isinstance(weight, fmpq):
                    return False
                parts.append(weight * self.bumps[i].over(self.bumps[top]).at(x))
        return is_zero(settled(self.evaluator, total(parts)))

    def _settle(self, a: End, b: End) -> list[Stretch] | None:
        top = self._largest(between(a, b))
        if self._dominates(top, a, b):
            return [_stretch(a, b, self.bumps[top].sign)]
        if a is None or b is None or (a in self.poles and b in self.poles):
            return None
        start, end = (b, a) if b in self.poles or (a not in self.poles and not self.sign_at(b)) else (a, b)
        if (expansion := self._expand(top, start, end - start)) is None:
            return None
        series, remainder, limit = expansion
        sizes = {power: abs(series[power]) for power in sorted(series)}
        for power in list(sizes):
            del sizes[power]
            if power > limit or not series[power].contains(0) or not self.cancels(start, top, power):
                if power <= limit and abs(series[power]) > sum(sizes.values(), remainder):
                    return [_stretch(a, b, _sign(series[power]))]
                break
        if start in self.poles or not self.sign_at(a) or not self.sign_at(b):
            return None
        if not abs(series[fmpq(1)]) > sum((j * abs(series[fmpq(j)]) for j in range(2, ORDER)), ORDER * remainder):
            return None
        return [_stretch(a, b, self.sign_at(a))] if self.sign_at(a) == self.sign_at(b) else self._crossing(top, a, b)

    def _dominates(self, top: int, a: End, b: End) -> bool:
        margin = arb(0)
        for i in self.indices:
            friend = self.bumps[i].sign == self.bumps[top].sign
            bound = (self.ratio(top, i) if friend else self.ratio(i, top)).ceiling(a, b)
            if bound is None and not friend:
                return False
            if bound is not None:
                margin += (-bound.upper()).exp() if friend else -bound.upper().exp()
        return bool(margin > 0)

    def _expand(self, top: int, x: fmpq, width: fmpq) -> tuple[dict[fmpq, arb], arb, fmpq] | None:
        """Along x + width*t for 0 < t <= 1, the sum is the series, give or take remainder*t^limit."""
        series: dict[fmpq, arb] = {}
        remainder = arb(0)
        for i in self.indices:
            lead, rest = self.ratio(i, top).split_at(x)
            if not isinstance(lead, fmpq) or (bound := rest.ceiling(*sorted((x, x + width)))) is None:
                return None
            shift = lead * arb(abs(width)).log()
            value = self.bumps[i].sign * (rest.at(x) + shift).exp()
            for j, weight in enumerate(_exponential(rest.slopes(x, width, ORDER - 1))):
                series[lead + j] = series.get(lead + j, 0) + value * weight
            last = _exponential(rest.slopes(x, width, ORDER, spread=True))[-1]
            remainder += (bound + shift).upper().exp() * arb(last).abs_upper()
        return series, remainder, min(series) + ORDER

    def _crossing(self, top: int, a: fmpq, b: fmpq) -> list[Stretch]:
        """Narrow the one zero of a cell. Newton's method only proposes points; the signs at them are certified."""
        left, low, high, x = self.sign_at(a), a, b, (a + b) / 2
        for _ in range(ctx.prec):
            values = [self.bumps[i].sign * self.ratio(i, top).at(x).exp() for i in self.indices]
            slope = sum(value * self.ratio(i, top).slopes(x, b - a, 2)[0] for i, value in enumerate(values))
            step = sum(values, arb(0)) / slope
            if (here := _sign(sum(values))) is None:
                break
            low, high = (x, high) if here == left else (low, x)
            x = a + (b - a) * middle((x - a) / (b - a) - step) if step.is_finite() else low
            x = x if low < x < high else (low + high) / 2
        reach = (b - a) * (middle(step.abs_upper()) + fmpq(1, 2**ctx.prec)) * 2**16 if step.is_finite() else b - a
        low = x - reach if x - reach > low and self.sign_at(x - reach) == left else low
        high = x + reach if x + reach < high and self.sign_at(x + reach) == self.sign_at(b) else high
        if self.sign_at(guess := simplest(low, high)) == 0:
            return [_stretch(a, guess, left), _stretch(guess, b, self.sign_at(b))]
        bracket = Stretch(number(low), number(high), None, single=True)
        return [_stretch(a, low, left), bracket, _stretch(high, b, self.sign_at(b))]

    def _cut(self, a: End, b: End) -> fmpq | None:
        """A point of known sign. A rational zero is preferred, as only a series at it can settle a tangency."""
        if any(end is not None and (end.height_bits() > MAX_HEIGHT or abs(end) > 16**ctx.prec) for end in (a, b)):
            return None
        if a is None or b is None:
            points = [between(a, b) + shift for shift in (0, fmpq(1, 7), fmpq(-1, 11))]
        elif self.sign_at(guess := simplest(a, b)) == 0:
            return guess
        else:
            usual = 1 - between(1 - b, 1 - a) if 1 in self.poles and 2 * a >= 1 else between(a, b)
            points = [usual, (a + b) / 2, (5 * a + 3 * b) / 8, (3 * a + 5 * b) / 8]
        return next((point for point in points if self.sign_at(point) is not None), None)


def _stretch(a: End, b: End, sign: int | None) -> Stretch:
    return Stretch(MINUS_INF if a is None else number(a), INF if b is None else number(b), sign)


def between(a: End, b: End) -> fmpq:
    """A point that halves a cell; or, if it spans many orders of magnitude, their number."""
    if (a is None or a < 0) and (b is None or b > 0):
        return fmpq(0) if a is None or b is None else (a + b) / 2
    if a is None or a < 0:
        return -between(None if b is None else -b, None if a is None else -a)
    if b is None:
        return fmpq(a.ceil() ** 2 + 2)
    if a == 0:
        return b * min(b, fmpq(1, 2))
    if b > 16 * a:
        return fmpq(2) ** (sum(end.p.bit_length() - end.q.bit_length() for end in (a, b)) // 2)
    return (a + b) / 2


def simplest(a: fmpq, b: fmpq) -> fmpq:
    """A fraction of least denominator strictly between a and b, or their mean if that would be long."""
    low, high, (p, q, r, s) = a, b, (1, 0, 0, 1)
    while q < 1 << ctx.prec // 4:
        whole = low.floor()
        if high is None or whole + 1 < high:
            return fmpq(p * (whole + 1) + r, q * (whole + 1) + s)
        low, high = 1 / (high - whole), None if low == whole else 1 / (low - whole)
        p, q, r, s = p * whole + r, q * whole + s, p, q
    return (a + b) / 2
