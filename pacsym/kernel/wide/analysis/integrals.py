"""Integrals from a to b. One converges if the size of its body has a finite integral.

`ends` is text with a letter for each end: "v" where the value at the end serves, and "l" for a limit.
"""

from collections.abc import Callable

from flint import arb, ctx, fmpq

from pacsym.algebra.signs import is_moderate, rational_bounds
from pacsym.algebra.slopes import continuous, is_explicit, locally_bounded, slope
from pacsym.kernel.context import Rejected, require
from pacsym.kernel.wide.analysis.points import (
    INFINITE,
    Goal,
    at,
    converges,
    ends,
    finite,
    growing,
    inside,
    naming,
    new_name,
    ordered,
    towards,
)
from pacsym.kernel.wide.context import WideContext
from pacsym.terms.functions import is_integer
from pacsym.terms.term import REAL, TRUE, Term, all_of, any_of, as_rational, call, equal, implies, negate, var
from pacsym.values.evaluator import Evaluator, Undecided, Undefined

MAX_PIECES = 1 << 14


def between(integral: Term, low: Term, high: Term) -> Term:
    return integral.with_args((integral.variable, call("between", low, high), integral.body))


def _closed(integral: Term, how: Term) -> tuple[bool, bool]:
    require(how.value in ("vv", "vl", "lv", "ll"), "each end is v or l")
    closed = how.value[0] == "v", how.value[1] == "v"
    require(
        not any(by_value and end in INFINITE for by_value, end in zip(closed, ends(integral), strict=True)), "no value"
    )
    return closed


def _end_of(context: WideContext, integral: Term, f: Term, side: int, *, by_value: bool) -> Term:
    if by_value:
        return at(integral, ends(integral)[side], f)
    far, term, _ = towards(context, integral, f, side)
    return far.limit(term)


def _integrable(context: WideContext, goal: Term, integral: Term, how: Term) -> list[Goal]:
    closed, (low, high) = _closed(integral, how), ends(integral)
    proper = context, ordered(low, high, strictly=not all(closed))
    for side in (side for side in (0, 1) if not closed[side]):
        far, term, speed = towards(context, integral, integral.body, side)
        if not far.summable(term * speed):
            return [proper, (context, TRUE), (context.knowing(negate(converges(integral))), goal)]
    x = new_name(context, integral.variable, integral)
    bounded = naming(context, x).knowing(inside(x, low, high, closed)), locally_bounded(at(integral, x), x)
    return [proper, bounded, (context.knowing(converges(integral)), goal)]


def _antiderivative(context: WideContext, goal: Term, integral: Term, f: Term, how: Term, order: Term) -> list[Goal]:
    """`f` is a term in the bound variable. `order` is text: how the body compares with the derivative of `f`.

    The derivative of a formula keeps its sign near each end, so it has an integral if the formula has limits there.
    """
    require(order.value in ("=", "<=", ">="), "a bad relation")
    closed, (low, high), x = _closed(integral, how), ends(integral), new_name(context, integral.variable, integral, f)
    named, (rate, smooth) = naming(context, x), slope(at(integral, x, f), x)
    start, stop = (finite(_end_of(context, integral, f, side, by_value=closed[side])) for side in (0, 1))
    exists = TRUE if order.value == "=" and is_explicit(smooth) else converges(integral)
    proper, whole, within = (
        ordered(low, high, strictly=not all(closed)),
        inside(x, low, high, closed),
        inside(x, low, high),
    )
    if all(closed) and order.value == "=":  # then the ends may be in either order
        proper, whole = TRUE, any_of(whole, inside(x, high, low, closed))
        within = any_of(within, inside(x, high, low))
    return [
        (context, all_of(proper, exists)),
        (named.knowing(whole), continuous(at(integral, x, f), x) if any(closed) else TRUE),
        (named.knowing(within), all_of(smooth, call(order.value, at(integral, x), rate))),
        (context.knowing(converges(integral), call(order.value, integral, stop - start)), goal),
    ]


def _substitution(context: WideContext, goal: Term, integral: Term, other: Term, path: Term, way: Term) -> list[Goal]:
    """`path` is a formula in the variable of `other` that runs through the domain of `integral`, as `way` says.

    `way` is text: ">" if it rises, and "<" if it falls.
    """
    require(way.value in ("<", ">"), "the path must rise or fall")
    u = new_name(context, other.variable, integral, other, path)
    x = at(other, u, path)
    rate, smooth = slope(x, u)
    require(is_explicit(smooth), "the path is not a formula")
    reached = [_end_of(context, other, path, side, by_value=False) for side in (0, 1)]
    meet = []
    for end, wanted in zip(reached if way.value == ">" else reached[::-1], ends(integral), strict=True):
        require(end is wanted or (end not in INFINITE and wanted not in INFINITE), "the path ends elsewhere")
        meet.append(TRUE if end is wanted else equal(end, wanted))
    same = equal(at(other, u), at(integral, x) * (rate if way.value == ">" else -rate))
    fact = call("<=>", converges(integral), converges(other)), implies(converges(other), equal(integral, other))
    return [
        (context, all_of(ordered(*ends(other), strictly=True), *meet)),
        (naming(context, u).knowing(inside(u, *ends(other))), all_of(smooth, call(way.value, rate, 0), same)),
        (context.knowing(*fact), goal),
    ]


def _steps(
    context: WideContext, goal: Term, fold: Term, integral: Term, point: Term, way: Term, order: Term
) -> list[Goal]:
    """The k-th term against the integral between `point` at k and at k + 1. `way` is as for a substitution."""
    require(fold.op == "series" or (fold.op == "sum" and fold.domain.op == "range"), "not a sum over integers")
    require(way.value in ("<", ">") and order.value in ("<=", ">="), "a bad relation")
    k = new_name(context, fold.variable, fold, integral, point)
    x = new_name(context, var("x", REAL), fold, integral, point, k)
    first, rises = fold.domain.args[0], way.value == ">"
    if fold.op == "series":
        far, term = growing(context, fold, point)
        last, among, need = far.limit(term), k >= first, converges(fold)
    else:
        top = fold.domain.args[1]
        last, among, need = (
            at(fold, top + 1, point),
            all_of(k >= first, k <= top),
            all_of(is_integer(top), top >= first - 1),
        )
    meet = []
    for end, wanted in zip((at(fold, first, point), last)[:: 1 if rises else -1], ends(integral), strict=True):
        require(end is wanted or (end not in INFINITE and wanted not in INFINITE), "the points end elsewhere")
        meet.append(TRUE if end is wanted else equal(end, wanted))
    low, high = (at(fold, k, point), at(fold, k + 1, point))[:: 1 if rises else -1]
    each = naming(context, k).knowing(among)
    return [
        (context, all_of(is_integer(first), need, converges(integral), *meet)),
        (each, low < high),
        (naming(each, x).knowing(x > low, x < high), call(order.value, at(fold, k), (high - low) * at(integral, x))),
        (context.knowing(call(order.value, fold, integral)), goal),
    ]


def _cut(_: WideContext, integral: Term, cut: Term) -> Term:
    low, high = ends(integral)
    require(cut not in INFINITE, "not a point")
    left, right = between(integral, low, cut), between(integral, cut, high)
    both = call("<=>", converges(integral), call("and", converges(left), converges(right)))
    return implies(
        inside(cut, low, high, (True, True)), all_of(both, implies(converges(integral), equal(integral, left + right)))
    )


def _reversed(_: WideContext, integral: Term) -> Term:
    require(integral.op == "integral" and integral.domain.op == "between", "not an integral from a to b")
    low, high = integral.domain.args
    other = between(integral, high, low)
    opposite = call("<=>", converges(integral), converges(other)), implies(converges(other), equal(integral, -other))
    if low in INFINITE or high in INFINITE:
        return all_of(*opposite)
    return all_of(*opposite, implies(equal(low, high), all_of(converges(integral), equal(integral, 0))))


def _enclosure(context: WideContext, integral: Term, count: Term) -> Term:
    """Between rational ends: the body lies in a ball on each of `count` equal pieces."""
    low, high, pieces = map(as_rational, (*ends(integral), count))
    if integral.free or low is None or high is None or pieces is None or pieces.q != 1 or not 0 < pieces <= MAX_PIECES:
        raise Rejected("not a closed integral between rational ends")
    evaluator, width = Evaluator(ties=False, max_terms=100_000), (high - low) / pieces
    evaluator.findings = context.ledger.evaluator.findings
    try:
        with ctx.workprec(64):
            balls = (arb(low + j * width).union(arb(low + (j + 1) * width)) for j in range(int(pieces)))
            total = width * sum((evaluator.value(integral.body, {integral.variable: ball}) for ball in balls), arb(0))
            require(is_moderate(total), "no enclosure")
            least, most = rational_bounds(total)
    except (Undecided, Undefined):
        raise Rejected("no enclosure") from None
    return all_of(converges(integral), integral >= fmpq(least), integral <= fmpq(most))


RULES: dict[str, Callable[..., list[Goal]]] = {
    "integrable": _integrable,
    "antiderivative": _antiderivative,
    "substitution": _substitution,
    "steps": _steps,
}
SCHEMES: dict[str, Callable[..., Term]] = {"cut": _cut, "reversed": _reversed, "enclosure": _enclosure}
