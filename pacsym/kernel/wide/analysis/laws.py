"""Means as integrals: under a named law on the line, and by the tail."""

from collections.abc import Callable

from pacsym.kernel.context import require
from pacsym.kernel.wide.analysis.points import Goal, at, converges, ends, inside, new_name, ordered
from pacsym.kernel.wide.context import WideContext
from pacsym.terms.definedness import defined
from pacsym.terms.functions import exp, is_integer, sqrt
from pacsym.terms.term import (
    MIRRORED,
    ONE,
    ORDERS,
    PI,
    REAL,
    TRUE,
    ZERO,
    Term,
    all_of,
    call,
    equal,
    implies,
    unequal,
    var,
)
from pacsym.terms.typing import type_of
from pacsym.terms.vocabulary.distributions import INF, MINUS_INF, operands

DENSITIES = ("Normal", "Uniform", "Exponential", "Laplace", "Beta", "Gamma")


def density(law: Term, x: Term) -> tuple[Term, Term, Term]:
    """The ends of the support, and the density between them."""
    require(law.op in DENSITIES, "not a law with a density")
    match law.op, operands(law):
        case "Normal", [mean, sd]:
            return MINUS_INF, INF, exp(-((x - mean) ** 2) / (2 * sd**2)) / (sd * sqrt(2 * PI))
        case "Uniform", [a, b]:
            require(not {a, b} & {INF, MINUS_INF}, "an end is infinite")
            return a, b, 1 / (b - a)
        case "Exponential", [rate]:
            return ZERO, INF, rate * exp(-rate * x)
        case "Gamma", [shape, rate]:
            return ZERO, INF, rate**shape * x ** (shape - 1) * exp(-rate * x) / call("gamma_function", shape)
        case "Beta", [a, b]:
            return ZERO, ONE, x ** (a - 1) * (1 - x) ** (b - 1) / call("beta_function", a, b)
    centre, scale = operands(law)
    return MINUS_INF, INF, exp(-call("abs", x - centre) / scale) / (2 * scale)


def as_integral(context: WideContext, mean: Term) -> Term:
    require(mean.op == "mean_over" and type_of(mean) is REAL, "not the mean of a number")
    x = new_name(context, var("x"), mean)
    low, high, weight = density(mean.domain, x)
    return call("integral", x, call("between", low, high), at(mean, x) * weight)


def _density(context: WideContext, mean: Term) -> Term:
    integral = as_integral(context, mean)
    both = call("<=>", converges(mean), converges(integral)), implies(converges(integral), equal(mean, integral))
    return implies(defined(mean.domain), all_of(*both))


def _support(context: WideContext, law: Term, *points: Term) -> Term:
    """Almost surely a draw lies strictly inside its support, and misses any fixed point."""
    x = new_name(context, var("x"), law, *points)
    low, high, _ = density(law, x)
    typical = all_of(inside(x, low, high), *(unequal(x, point) for point in points))
    return implies(defined(law), call("forall", x, law, typical))


def _counted(binder: Term, chance: Term) -> Term:
    """For the probability of T > t, the mean of how much of the binder's domain lies below T."""
    t = binder.variable
    if chance.op == "mean_over":
        require(chance.variable is not t and t not in chance.domain.free, "the law varies")
        require(chance.variable not in binder.domain.free, "the name of the draw is taken")
        return chance.with_args((chance.variable, chance.domain, _counted(binder, chance.body)))
    require(chance.op == "indicator" and (event := chance.args[0]).op in ORDERS, "not a tail")
    op, (quantity, level) = (event.op, event.args) if ">" in event.op else (MIRRORED[event.op], event.args[::-1])
    require(level is t and t not in quantity.free, "not a tail")
    if binder.op == "series":
        beyond = call("ceil", quantity) if op == ">" else call("floor", quantity) + 1
        return call("max", beyond - binder.domain.args[0], 0)
    low, high = ends(binder)
    require(low is not MINUS_INF, "it has no lower end")
    return call("max", (quantity if high is INF else call("min", quantity, high)) - low, 0)


def _tail(_: WideContext, binder: Term) -> Term:
    """A mean of means may converge though the inner ones do not, and then it says nothing."""
    require(binder.op in ("series", "integral") and binder.body.op == "mean_over", "not the sum of a tail")
    mean, (first, *rest) = _counted(binder, binder.body), binder.domain.args
    forward = implies(converges(binder), all_of(converges(mean), equal(binder, mean)))
    back = TRUE if mean.body.op == "mean_over" else implies(converges(mean), converges(binder))
    return implies(is_integer(first) if binder.op == "series" else ordered(first, *rest), all_of(forward, back))


RULES: dict[str, Callable[..., list[Goal]]] = {}
SCHEMES: dict[str, Callable[..., Term]] = {"density": _density, "support": _support, "tail": _tail}
