"""The exact probability that a learner fails, and the sample size that it truly needs."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cmp_to_key, partial
from itertools import accumulate
from math import comb, factorial
from operator import mul
from typing import Any, NamedTuple

from flint import arb, arb_poly, fmpq, fmpq_poly, fmpz

from pacsym.counting.work import is_late
from pacsym.terms.functions import log, sqrt
from pacsym.terms.printing import show
from pacsym.terms.term import ONE, ZERO, Term, call, number
from pacsym.terms.vocabulary import arguments
from pacsym.values.distributions.cells import Cell, cells
from pacsym.values.distributions.closed_forms import product, simplify, total, weighted_sum
from pacsym.values.distributions.comparisons import exactly, integer, order, sign
from pacsym.values.distributions.hypotheses import members
from pacsym.values.distributions.joint import Labelled, Table
from pacsym.values.distributions.laws import closed_oracle
from pacsym.values.distributions.mixtures import mass
from pacsym.values.evaluator import Evaluator, Finding, Number, OutOfReach, Undecided, Undefined, compare
from pacsym.values.partial import Partial, Unsettled

EVENTS = ("risk > eps", "risk >= eps", "excess > eps", "excess >= eps")
MAX_UNIONS = 100_000
MAX_WORK = 100_000_000  # about the coefficients that the count of outcomes touches
MAX_SAMPLE = 10**30


class Curve(NamedTuple):
    """The failure probability as a function of m. If it need not fall, `ceiling` bounds it and does."""

    at: Callable[[int], Term | Number]
    method: str
    ceiling: Callable[[int], Term] | None = None
    upto: Callable[[int], list[Number]] | None = None  # every value from m = 0 on


def _curve(evaluator: Evaluator, term: Term) -> Curve:
    named = arguments(term)
    event = "".join(named["event"].value.split()) if "event" in named else "risk>eps"
    if event not in [known.replace(" ", "") for known in EVENTS]:
        raise Undefined(term, f"event={show(named['event'])} must be one of: {', '.join(EVENTS)}")
    eps = exactly(evaluator, named["eps"])
    if sign(evaluator, eps) < 0 or order(evaluator, eps, ONE) >= 0:
        raise Undefined(term, f"eps={show(named['eps'])} must be at least 0 and below 1")
    distribution = evaluator.value(named["D"], {})

    def fails(risk: Term) -> bool:
        return order(evaluator, risk, eps) >= (0 if ">=" in event else 1)

    if named["learner"].op != "tightest_fit":
        candidates = members(
            evaluator, term, "learner", distribution.masses if isinstance(distribution, Table) else None
        )
        outcomes = _Outcomes(evaluator, cells(evaluator, term, distribution, candidates), len(candidates))
        return outcomes.curve(fails, event.startswith("excess"))
    if not isinstance(distribution, Labelled) or not distribution.target.box or distribution.flip is not ZERO:
        raise Undefined(term, "tightest_fit needs D=labelled(law, target) with a threshold, an interval or a rectangle")
    sides = zip(distribution.axes, distribution.target.box, strict=True)
    inside = product(mass(axis, *side, closed_oracle(evaluator)) for axis, side in sides)
    if not fails(inside) or eps is ZERO:
        return _constant(fails(inside))
    if distribution.target.term.op == "threshold":
        return Curve(lambda m: simplify(1 - eps) ** m, "no point falls in the first eps of the target")
    # Where only a fit without volume fails, fewer than two points are positive, whatever the dimension.
    dimension = distribution.dimension if order(evaluator, inside, eps) else 1
    return Curve(partial(_tightest_box, dimension, inside, eps), "from the law of the range of the positive points")


def _constant(fails: bool) -> Curve:
    return Curve(lambda m: fmpq(int(fails)), f"{'every' if fails else 'no'} hypothesis that it can return fails")


def _tightest_box(d: int, inside: Term, eps: Term, m: int) -> Term:
    """The chance that the least box around the positive points keeps less than t = 1 - eps/inside of the target's mass.

    Given n positive points, the chance is t^n*g(n) for a polynomial g of degree 2d - 1. By Newton's formula g(n) is the
    sum of its k-th differences at 0 times binomial(n, k), and the mean of t^n*binomial(n, k) is
    binomial(m, k)*(inside - eps)^k*(1 - eps)^(m - k).
    """
    weights = [ONE, eps]
    if d > 1:
        kept, ratio = simplify(inside - eps), simplify(inside / (inside - eps))
        g = [ONE, ratio, *(_range_tail(d, n, ratio) for n in range(2, 2 * d))]
        steps = [total((-1) ** (k - n) * comb(k, n) * g[n] for n in range(k + 1)) for k in range(2 * d)]
        weights = [step * kept**k for k, step in enumerate(steps)]
    factor = total(comb(m, k) * weight / (1 - eps) ** k for k, weight in enumerate(weights))
    return simplify(1 - eps) ** m * factor


def _range_tail(d: int, n: int, ratio: Term) -> Term:
    """g(n), for `ratio` = 1/t.

    Each side keeps a Beta(n - 1, 2) share of its mass, whose negative logarithm is a sum of exponentials of rates n - 1
    and n. The tail of d such sums is read off the residues of its Laplace transform at those rates.
    """
    terms = []
    for rate, gap, factor in ((n - 1, 1, ratio), (n, -1, ONE)):
        other = fmpq_poly([gap ** (d + i) * (-1) ** i * comb(d + i - 1, i) for i in range(d)])
        series = other * fmpq_poly([fmpq(1, rate ** (i + 1)) for i in range(d)]) * (n * (n - 1)) ** d
        terms += [series[d - 1 - j] / factorial(j) * factor * log(ratio) ** j for j in range(d)]
    return total(terms)


def _set_bits(mask: int) -> Iterator[int]:
    return (index for index, bit in enumerate(reversed(f"{mask:b}")) if bit == "1")


class _Outcomes:
    """The kinds of draw that a class tells apart: `errors[c]` has a bit for each member that errs on kind c."""

    def __init__(self, evaluator: Evaluator, parts: Sequence[Cell], size: int) -> None:
        kinds: dict[int, list[Term]] = {}
        for cell in parts:
            if sign(evaluator, cell.probability):
                kinds.setdefault(cell.errors, []).append(cell.probability)
        self.evaluator, self.errors = evaluator, list(kinds)
        self.chances = [total(shares) for shares in kinds.values()]
        self.values = [evaluator.value(chance, {}) for chance in self.chances]
        self.exact = all(isinstance(value, fmpq) for value in self.values)
        self.regions = [0] * size  # for each member, a bit for each kind that it errs on
        for kind, errors in enumerate(self.errors):
            for member in _set_bits(errors):
                self.regions[member] |= 1 << kind

    def mass(self, region: int) -> Term:
        if self.exact:
            return number(sum(self.values[kind] for kind in _set_bits(region)))
        return total(self.chances[kind] for kind in _set_bits(region))

    def curve(self, fails: Callable[[Term], bool], excess: bool) -> Curve:
        risks = {region: self.mass(region) for region in self.regions}
        size = cmp_to_key(partial(order, self.evaluator))
        best = min(risks, key=lambda region: size(risks[region]))
        bad = [region for region, risk in risks.items() if fails(risk - risks[best] if excess else risk)]
        if not bad or best in bad:
            return _constant(bool(bad))
        if not best:
            return self._consistent(bad)
        # Chernoff: a walk that steps up with chance p and down with chance q < p ends at or below 0 this rarely.
        gaps = [sqrt(self.mass(region & ~best)) - sqrt(self.mass(best & ~region)) for region in bad]
        upto = partial(self._counted, {region: int(region not in bad) for region in risks})
        return Curve(
            lambda m: upto(m)[m], f"by the counts of {len(self.errors)} kinds of draw",
            lambda m: weighted_sum([((1 - gap**2) ** m, 1) for gap in gaps]), upto,
        )  # fmt: skip

    def _consistent(self, bad: list[int]) -> Curve:
        """Some member is never wrong, so ERM fails just when the sample misses the whole region of a bad one."""
        least: list[int] = []
        unions = Counter({0: -1})
        for region in sorted(bad, key=int.bit_count):
            if all(smaller & ~region for smaller in least):
                least.append(region)
                for union, weight in list(unions.items()):
                    unions[union | region] -= weight
                unions = Counter({union: weight for union, weight in unions.items() if weight})
                if is_late():
                    raise OutOfReach("the time ran out in inclusion and exclusion")
                if len(unions) > MAX_UNIONS:
                    raise OutOfReach(f"inclusion and exclusion needs more than {MAX_UNIONS:,} terms, the limit")
        powers: Counter[Term] = Counter()
        for union, weight in unions.items():
            powers[simplify(1 - self.mass(union))] += weight if union else 0
        return Curve(
            lambda m: weighted_sum([(base**m, weight) for base, weight in powers.items() if weight]),
            f"by inclusion and exclusion over {len(least)} bad hypothes{'is' if len(least) == 1 else 'es'}",
        )

    def _counted(self, scores: dict[int, int], m: int) -> list[Number]:
        """Choose the count of each kind of draw in turn.

        A member scores twice its errors, plus 1 if it is good, so the learner fails when the least score is even. Of
        members that agree on all later kinds only the least score matters, and only relative to the others. Each state
        carries the exponential generating function of the number of draws that lead to it.
        """
        polynomial, out = fmpq_poly if self.exact else arb_poly, 4 * m + 4  # `out` is above any score
        groups, states = list(scores), {tuple(scores.values()): polynomial([1])}
        work, step = 0, (m + 1) * (1 + m // 200)  # longer samples have longer coefficients too
        for chance in self.values:
            merged = {rest: index for index, rest in enumerate(dict.fromkeys(region >> 1 for region in groups))}
            work = _afford(work + len(merged) ** 2 + m * step, m)
            rivals = [[i for other, i in merged.items() if other != rest and not other & ~rest] for rest in merged]
            series = polynomial(list(accumulate((chance / k for k in range(1, m + 1)), mul, initial=fmpq(1))))
            reached: dict[tuple[int, ...], Any] = {}
            for state, start in states.items():
                right, wrong, weight = [out] * len(merged), [out] * len(merged), start
                for region, score in zip(groups, state, strict=True):
                    (wrong if region & 1 else right)[merged[region >> 1]] = score
                for count in range(m + 1):
                    work = _afford(work + step + 2 * len(merged) + sum(map(len, rivals)) // 4, m)
                    after = _contenders([min(a, b + 2 * count) for a, b in zip(right, wrong, strict=True)], rivals, out)
                    floor = min(after) & ~1
                    key = tuple([score if score == out else score - floor for score in after])
                    # Once no contender errs on this kind, all larger counts lead to the same state.
                    final = all(score in (out, kept) for score, kept in zip(after, right, strict=True))
                    if final:
                        work += 20 * step
                        weight = (start * series.right_shift(count)).left_shift(count).truncate(m + 1)
                    reached[key] = reached[key] + weight if key in reached else weight
                    weight = weight.left_shift(1).truncate(m + 1) * (chance / (count + 1))
                    if final or not weight.length():
                        break
            groups, states = list(merged), reached
        failing = states.get((0,), polynomial([]))
        return [failing[n] * fmpz.fac_ui(n) for n in range(m + 1)]


def _contenders(scores: list[int], rivals: list[list[int]], out: int) -> list[int]:
    """A member is out once it is no better than a rival, one that will err only where it does too."""
    return [
        out if score == out or (others and min(map(scores.__getitem__, others)) <= score) else score
        for score, others in zip(scores, rivals, strict=True)
    ]


def _afford(work: int, m: int) -> int:
    if work > MAX_WORK:
        raise OutOfReach(f"counting the outcomes of {m:,} draws is past the limit of work")
    if is_late():
        raise OutOfReach(f"the time ran out in counting the outcomes of {m:,} draws")
    return work


@contextmanager
def _at_worst(term: Term, lower: int, upper: int | None) -> Iterator[None]:
    """The bounds that are left if the caller's time runs out."""
    try:
        yield
    except OutOfReach as error:
        if not is_late():
            raise
        raise Unsettled(term, Partial(lower, upper, str(error))) from None


def failure_probability(evaluator: Evaluator, term: Term) -> Finding:
    m = integer(evaluator, term, "m", arguments(term)["m"], 0)
    with _at_worst(term, 0, 1):
        curve = _curve(evaluator, term)
        return Finding(curve.at(m), method=curve.method)


def true_sample_size(evaluator: Evaluator, term: Term) -> Finding:
    delta = arguments(term)["delta"]
    if sign(evaluator, delta) <= 0 or order(evaluator, delta, ONE) >= 0:
        raise Undefined(term, f"delta={show(delta)} must be between 0 and 1")
    with _at_worst(term, 1, None):
        curve = _curve(evaluator, term)

    def enough(chance: Term | Number) -> bool:
        if not isinstance(chance, arb):
            return evaluator.settled(call("<=", chance, delta), {})
        if (holds := compare("<=", chance, evaluator.value(delta, {}))) is None:
            raise Undecided("the failure probability is too close to delta")
        return holds

    falling = curve.ceiling or curve.at
    if isinstance(constant := falling(1), fmpq) and constant == 1:
        raise Undefined(term, f"no sample is large enough: {curve.method}")
    low, high = 0, 1
    while not enough(falling(high)):
        low, high = high, 2 * high
        if high > MAX_SAMPLE:
            raise OutOfReach(f"it is past {MAX_SAMPLE:.0e}, the limit")
    while high - low > 1:
        centre = (low + high) // 2
        low, high = (low, centre) if enough(falling(centre)) else (centre, high)
    if curve.upto is not None:
        with _at_worst(term, 1, high):
            chances = curve.upto(high - 1)
        high = next((m + 1 for m in reversed(range(1, high)) if not enough(chances[m])), 1)
    return Finding(fmpq(high), method=curve.method)
