"""Rough values of series, integrals, limits and derivatives, to tell the search where to look. None is certified."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from flint import arb, fmpq

from pacsym.kernel.wide.analysis.laws import DENSITIES, density
from pacsym.search.budget import Budget
from pacsym.search.refute.points import Gauge
from pacsym.terms.term import Term, call
from pacsym.terms.vocabulary.distributions import INF, MINUS_INF
from pacsym.values.evaluator import Evaluator, Number, OutOfReach, Point

TERMS = 64  # of a series
NODES = 28  # of an integral, on each side of its middle
Function = Callable[[Number], arb]


class _Rough(Evaluator):
    """The radius of a value is a few times the change from a coarser one."""

    def _other(self, term: Term, point: Point) -> Any:
        if term.op == "indicator":
            return fmpq(int(self.settled(term.args[0], point)))
        if term.op == "mean_over" and term.domain.op in DENSITIES and term.variable not in term.domain.free:
            low, high, weight = density(term.domain, term.variable)
            term = call("integral", term.variable, call("between", low, high), term.body * weight)
        if term.op not in ("series", "integral", "limit", "derivative") or term.domain.op == "var":
            return super()._other(term, point)
        outer = {name: point[name] for name in term.free if name in point}

        def f(x: Number) -> arb:
            self.terms_left -= 1
            if self.terms_left < 0:
                raise OutOfReach("too dear for a guess")
            return arb(self.value(term.body, outer | {term.variable: x}))

        ends = [None if end in (INF, MINUS_INF) else self.value(end, point) for end in _ends(term)]
        coarse, fine = _METHODS[term.op](f, *ends)
        return fine + arb(0, (4 * abs(fine - coarse) + abs(fine) / 10**9 + fmpq(1, 10**12)).abs_upper())


def _ends(term: Term) -> tuple[Term, ...]:
    if term.op == "integral" and (term.domain.args[0] is INF or term.domain.args[1] is MINUS_INF):
        raise OutOfReach("it runs from right to left")
    return () if term.op == "limit" else term.domain.args


def _series(f: Function, first: Number) -> tuple[arb, arb]:
    """The rest is taken to shrink from one doubling to the next as the last blocks did."""
    terms = [f(first + k) for k in range(TERMS)]
    whole, early, late = (sum(part, arb(0)) for part in (terms, terms[TERMS // 4 : TERMS // 2], terms[TERMS // 2 :]))
    if abs(late) < abs(whole) / 10**12 or late.is_zero():
        return whole, whole
    if not abs(late) < abs(early) * fmpq(9, 10):
        raise OutOfReach("it converges slowly, if at all")
    rest = late * late / (early - late)
    return whole + rest * fmpq(19, 20), whole + rest


def _integral(f: Function, low: Number | None, high: Number | None) -> tuple[arb, arb]:
    """The double exponential rule, which bears singular ends."""
    items = []
    for j in range(-NODES, NODES + 1):
        u = arb(fmpq(j, 8))
        s, speed = u.sinh(), u.cosh()
        if low is not None and high is not None:
            x, speed = low + (high - low) / (1 + (-2 * s).exp()), speed * (high - low) / (2 * s.cosh() ** 2)
        elif low is None and high is None:
            x, speed = s.sinh(), speed * s.cosh()
        else:
            x, speed = high - s.exp() if low is None else low + s.exp(), speed * s.exp()
        items.append(f(x) * speed)
    fine = sum(items, arb(0)) / 8
    return sum(items[::2], arb(0)) / 4 + 8 * (abs(items[0]) + abs(items[-1])), fine


def _limit(f: Function) -> tuple[arb, arb]:
    return f(fmpq(10**6 + 1)), f(fmpq(10**12))


def _derivative(f: Function, a: Number) -> tuple[arb, arb]:
    step = fmpq(1, 2**40)
    return (f(a) - f(a - step)) / step, (f(a + step) - f(a)) / step


_METHODS: dict[str, Callable[..., tuple[arb, arb]]] = {
    "series": _series,
    "integral": _integral,
    "limit": _limit,
    "derivative": _derivative,
}


def rough_gauge(budget: Budget) -> Gauge:
    gauge = Gauge(budget)
    gauge.evaluator = _Rough(exact_bits=200, max_terms=8000, ties=False)  # type: ignore[assignment]
    return gauge
