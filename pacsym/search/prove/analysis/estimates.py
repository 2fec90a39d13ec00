"""Explicit bounds on a series or an integral that has no closed form: a first part exactly, and the rest by a bound."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from flint import fmpq

from pacsym.kernel import Proof
from pacsym.kernel.wide.analysis.integrals import between
from pacsym.kernel.wide.analysis.laws import as_integral
from pacsym.kernel.wide.analysis.numbers import is_scalar
from pacsym.kernel.wide.analysis.points import at, converges, new_name
from pacsym.kernel.wide.analysis.series import series
from pacsym.search.prove.analysis.antiderivatives import NoGuess, antiderivative
from pacsym.search.prove.analysis.comparisons import direction, linear_form
from pacsym.search.prove.analysis.derivation import STUCK, Derivation, Stuck
from pacsym.search.prove.analysis.shapes import analytic_parts
from pacsym.search.prove.analysis.sympy_guesses import has_special_function
from pacsym.search.prove.prover import text
from pacsym.search.refute.points import middle
from pacsym.terms.definedness import defined
from pacsym.terms.functions import exp, log, sqrt
from pacsym.terms.term import ONE, ZERO, Term, as_rational, call, number, replace, substitute, var
from pacsym.terms.vocabulary.distributions import INF, MINUS_INF

# Terms of a series that are added up. The normal form writes out a sum of up to 24, which the solver finds hard.
HEADS, CLOSED_HEADS = (0, 1, 4), (0, 1, 30, 300)
WORK = 400_000  # for one estimate
PIECES = (64, 2048)


class Estimate(NamedTuple):
    bound: Term
    show: Callable[[], object]  # adds the facts from which it follows


def by_estimates(work: Derivation, goal: Term) -> Proof | None:
    if len(parts := analytic_parts(goal)) != 1 or parts[0].op not in ("series", "integral", "mean_over"):
        return None
    [term] = parts
    if goal.op == "!=":
        sides = (side for side in (goal.args[0] < goal.args[1], goal.args[0] > goal.args[1]))
        shown = any(
            work.have(side, by=lambda context, side: by_estimates(work.inside(context), side)) for side in sides
        )
        return work.close(work.by_logic(goal)) if shown else None
    order, binder = direction(work, goal, linear_form(work.context, goal, parts)[term])[0] + "=", term
    if term.op not in ("series", "integral"):
        binder = as_integral(work.context, term)
        work.use("density", term)
    if order == "==" or not is_scalar(binder.body):
        return None
    work.need(converges(binder))
    for bound, show in (_of_a_series if binder.op == "series" else _of_an_integral)(work, binder, order):
        if not work.session.refutes(work.context, enough := replace(goal, term, bound)):
            with work.trying(WORK):
                work.need(defined(bound))
                work.need(enough)
                show()
                if (proof := work.by_logic(goal)) is None:
                    raise Stuck
                return work.close(proof)
    return None


def _of_a_series(work: Derivation, binder: Term, order: str) -> Iterator[Estimate]:
    first, normal = binder.domain.args[0], work.normal
    for count in HEADS if binder.free else CLOSED_HEADS:
        cut = normal(first + count).term
        head = call("sum", binder.variable, call("range", first, cut - 1), binder.body) if count else ZERO
        for bound, show in _of_the_rest(work, series(binder.variable, cut, binder.body), order):
            yield Estimate(head + bound, partial(_both, partial(work.use, "head", binder, cut), show))


def _both(*shows: Callable[[], object]) -> None:
    for show in shows:
        show()


def _of_the_rest(work: Derivation, binder: Term, order: str) -> Iterator[Estimate]:
    """Up to infinity: by the sign of the body, by a simpler body, or a series by the integral test."""
    k, start = binder.variable, binder.domain.args[0]
    yield Estimate(ZERO, partial(work.apply, "compare", binder, text(order), ONE))
    if k in start.free:
        return
    if binder.op == "series":
        yield from _by_the_integral_test(work, binder, order)
    height, rate = at(binder, start), log(at(binder, start - 1) / at(binder, start))
    if not binder.free and order == "<=":
        height, rate = _near(work, height, 1), _near(work, rate, 0)
    falling = height * exp(-rate * (k - start)), height / (1 - exp(-rate) if binder.op == "series" else rate)
    slow = height * start * (start + 1) / (k * (k + 1)), height * (start + 1)
    for body, bound in (falling, slow) if binder.op == "series" else (falling,):
        yield Estimate(bound, partial(_against, work, binder, order, binder.with_args((k, binder.domain, body))))


def _against(work: Derivation, binder: Term, order: str, other: Term) -> None:
    work.apply("compare", binder, text(order), ONE, ONE, other)
    work.value(other)


def _near(work: Derivation, closed: Term, up: int) -> Term:
    """A short rational a little below a positive number, or with `up` at 1 a little above."""
    value = work.gauge.value(closed, {})
    if value is None or (near := middle(value)) is None or near <= 0:
        return closed
    unit = fmpq(2) ** (near.p.bit_length() - near.q.bit_length() - 1)
    return number(((near / unit).floor() + up) * unit)


def _by_the_integral_test(work: Derivation, binder: Term, order: str) -> Iterator[Estimate]:
    k, start = binder.variable, binder.domain.args[0]
    x = new_name(work.context, var("x"), binder)
    try:
        area = antiderivative(work.normal.given(x > 1), substitute(binder.body, {k: x}), x, work.budget)
    except (NoGuess, *STUCK):
        return
    if has_special_function(area):
        return
    f = substitute(area, {x: k - 1 if order == "<=" else k})
    yield Estimate(-at(binder, start, f), partial(work.apply, "telescope", binder, f, text(order)))


def _of_an_integral(work: Derivation, binder: Term, order: str) -> Iterator[Estimate]:
    low, high = binder.domain.args
    yield Estimate(ZERO, partial(work.apply, "compare", binder, text(order), ONE))
    if low is not MINUS_INF and high is not INF:
        for end in (low, high):
            level = binder.with_args((new_name(work.context, binder.variable, binder), binder.domain, at(binder, end)))
            yield Estimate((high - low) * level.body, partial(_against, work, binder, order, level))
    if binder.free:
        return
    for count, reach in zip(PIECES, (6, 16), strict=True):
        for start, stop in _cores(low, high, reach):
            try:
                ends = work.says("enclosure", between(binder, start, stop), count)
            except STUCK:
                continue
            bound, shows = ends.args[2 if order == "<=" else 1].args[1], list[Callable[[], object]]()
            if start is not low:
                shows.append(partial(work.use, "cut", binder, start))
            if stop is not high:
                shows.append(partial(work.use, "cut", between(binder, start, high), stop))
            for rim in (between(binder, *side) for side in ((low, start), (stop, high)) if side[0] is not side[1]):
                rest = _of_a_rim(work, rim, order)
                bound, shows = bound + rest.bound, [*shows, rest.show]
            shows.append(partial(work.use, "enclosure", between(binder, start, stop), count))
            yield Estimate(bound, partial(_both, *shows))
            break


def _cores(low: Term, high: Term, reach: int) -> Iterator[tuple[Term, Term]]:
    """Rational ends for the part that is enclosed: the own ones if the body allows it, or a little inside."""
    a, b = (as_rational(end) for end in (low, high))
    if (a is None and low is not MINUS_INF) or (b is None and high is not INF):
        return
    gap = (b - a if a is not None and b is not None else fmpq(1)) / reach**3
    starts = [number(min(b or 0, 0) - reach)] if a is None else [low, number(a + gap)]
    stops = [number(max(a or 0, 0) + reach)] if b is None else [high, number(b - gap)]
    yield from ((start, stop) for stop in stops for start in starts)


def _of_a_rim(work: Derivation, rim: Term, order: str) -> Estimate:
    """The body is taken to be positive; from above, it is bounded by one that is integrable there."""
    if order == ">=":
        return Estimate(ZERO, partial(work.apply, "compare", rim, text(order), ONE))
    x, (low, high) = rim.variable, rim.domain.args
    if low is MINUS_INF or high is INF:
        edge = high if low is MINUS_INF else low
        shape = (edge / x) ** 2
    else:
        singular_low = work.gauge.value(at(rim, low), {}) is None
        edge = high if singular_low else low
        shape = sqrt((high - low) / (x - low if singular_low else high - x))
    other = rim.with_args((x, rim.domain, _near(work, 2 * at(rim, edge), 1) * shape))
    return Estimate(work.inside(work.context).value(other), partial(_against, work, rim, order, other))
