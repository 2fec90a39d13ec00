"""Risks and densities of a distribution on the line as formulas, whatever its parameters are.

Each formula is right wherever the distribution and the hypothesis are defined.
"""

from collections import Counter
from collections.abc import Callable
from functools import reduce
from itertools import product as choices
from math import prod
from typing import NamedTuple, TypeAlias

from pacsym.terms.term import ZERO, Term, all_of, any_of, as_rational, conjuncts, negate
from pacsym.terms.vocabulary.distributions import (
    INF,
    MINUS_INF,
    NOWHERE,
    components,
    on_line,
    operands,
    weighted_classes,
)
from pacsym.values.distributions.closed_forms import total
from pacsym.values.distributions.laws import Oracle, least, most, pieces
from pacsym.values.evaluator import OutOfReach

Indicator: TypeAlias = Counter[tuple[Term, Term]]  # a signed sum of the indicators of intervals, which may be empty
Blend: TypeAlias = list[tuple[Term, Term]]  # laws, each after its weight

MAX_CASES = 256


class Case(NamedTuple):
    """The weighted densities of the two classes where `guard` holds."""

    guard: Term
    pos: Term
    neg: Term


def _ends(h: Term) -> tuple[Term, Term]:
    ends = operands(h)
    return ends[0], ends[1] if h.op == "interval" else INF


def _ordered(h: Term) -> set[tuple[Term, Term]]:
    """The pairs of ends that are in order wherever h is defined."""
    if h is NOWHERE or h.op in ("threshold", "interval"):
        return set() if h is NOWHERE else {_ends(h)}
    return set().union(*map(_ordered, h.args))


def _both(one: Indicator, other: Indicator, known: Oracle) -> Indicator:
    result: Indicator = Counter()
    for ((a, b), first), ((c, d), second) in choices(one.items(), other.items()):
        low, high = most(a, c, known), least(b, d, known)
        if least(low, high, known) is not high:
            result[low, high] += first * second
    if len(result) > MAX_CASES:
        raise OutOfReach("too many intervals may overlap")
    return Counter({ends: weight for ends, weight in result.items() if weight})


def _opposite(indicator: Indicator) -> Indicator:
    result: Indicator = Counter({(MINUS_INF, INF): 1})
    result.subtract(indicator)
    return result


def _indicator(h: Term, known: Oracle) -> Indicator:
    """Up to finitely many points."""
    if h is NOWHERE or h.op in ("threshold", "interval"):
        return Counter([] if h is NOWHERE else [_ends(h)])
    parts = [_indicator(part, known) for part in h.args]
    if h.op == "intersection":
        return reduce(lambda a, b: _both(a, b, known), parts)
    outside = reduce(lambda a, b: _both(a, b, known), map(_opposite, parts))
    return outside if h.op == "complement" else _opposite(outside)


def error_regions(h: Term, distribution: Term, known: Oracle) -> list[tuple[Blend, Indicator]] | None:
    """For the false negatives and for the false positives: the laws that they come from, and where they lie."""
    if not on_line(h):
        return None
    positive, sides = _indicator(h, known), weighted_classes(distribution)
    regions = [_opposite(positive), positive]
    if distribution.op == "labelled":
        law, target = operands(distribution)
        if (blend := components(law)) is None or not on_line(target):
            return None
        truth, sides = _indicator(target, known), [blend, blend]
        regions = [_both(regions[0], truth, known), _both(regions[1], _opposite(truth), known)]
    return None if sides is None else list(zip(sides, regions, strict=True))


def error_masses(h: Term, distribution: Term, known: Oracle, cdf: Callable[[Term, Term], Term]) -> list[Term] | None:
    """The probabilities of a false negative and of a false positive, given how to write cdf(law, x)."""
    if (regions := error_regions(h, distribution, known)) is None:
        return None
    own = _ordered(h) | (_ordered(operands(distribution)[1]) if distribution.op == "labelled" else set())
    return [
        total(
            count * weight * (cdf(law, high if (low, high) in own else most(low, high, known)) - cdf(law, low))
            for (low, high), count in region.items()
            for weight, law in side
        )
        for side, region in regions
    ]


def priced(masses: list[Term], costs: tuple[Term, Term]) -> Term:
    """What `error_masses` come to, at the costs of a false positive and of a false negative."""
    return total(cost * part for cost, part in zip(reversed(costs), masses, strict=True))


def strictly(h: Term, x: Term, positive: bool) -> Term:
    """A condition that holds just where h gives x this label, but for the ends of its intervals."""
    if h.op == "complement":
        return strictly(h.args[0], x, not positive)
    if h is NOWHERE or h.op in ("union", "intersection"):
        parts = [strictly(part, x, positive) for part in h.args if h is not NOWHERE]
        return all_of(*parts) if (h.op == "intersection") == positive else any_of(*parts)
    low, high = _ends(h)
    if low is INF:
        return strictly(NOWHERE, x, positive)
    inside = [*([low < x] if low is not MINUS_INF else []), *([x < high] if high is not INF else [])]
    return all_of(*inside) if positive else any_of(*(side.with_args(side.args[::-1]) for side in inside))


def _density_cases(law: Term, weight: Term, x: Term) -> list[tuple[Term, Term]]:
    parts = pieces(law, weight)
    cases = []
    for piece in parts:
        powers = [as_rational(power) for power in (piece.alpha, piece.beta)]
        op = "<=" if all(power is not None and power.q == 1 and power >= 0 for power in powers) else "<"
        ends = [pair for pair in ((piece.low, x), (x, piece.high)) if INF not in pair and MINUS_INF not in pair]
        cases.append((all_of(*(Term(op, pair) for pair in ends)), piece.at(x)))
    cases += [(x < parts[0].low, ZERO)] if parts[0].low is not MINUS_INF else []
    return cases + ([(x > parts[-1].high, ZERO)] if parts[-1].high is not INF else [])


def density_cases(distribution: Term, x: Term, known: Oracle) -> list[Case] | None:
    """Cases that cover every x but perhaps 0 and 1. Those that `known` rules out are left out."""
    if (sides := weighted_classes(distribution)) is None:
        return None
    options = [
        [case for case in _density_cases(law, weight, x) if not any(map(known, map(negate, conjuncts(case[0]))))]
        for side in sides
        for weight, law in side
    ]
    if prod(map(len, options)) > MAX_CASES:
        return None
    cases, split = [], len(sides[0])
    for choice in choices(*options):
        guards, values = zip(*choice, strict=True)
        cases.append(Case(all_of(*guards), total(values[:split]), total(values[split:])))
    return cases
