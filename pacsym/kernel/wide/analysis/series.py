"""Series: whether they converge, telescoping, and those whose values are taken as known."""

from collections.abc import Callable

from pacsym.kernel.context import require
from pacsym.kernel.wide.analysis.comparison import any_point, term_at
from pacsym.kernel.wide.analysis.points import Goal, at, converges, finite, growing, put
from pacsym.kernel.wide.context import WideContext
from pacsym.terms.definedness import defined
from pacsym.terms.functions import exp, is_integer, log
from pacsym.terms.term import (
    INT,
    ONE,
    PI,
    TRUE,
    ZERO,
    Term,
    all_of,
    call,
    equal,
    implies,
    negate,
    var,
)
from pacsym.terms.vocabulary.distributions import INF

x, y, k, t = var("x"), var("y"), var("k", INT), var("t")


def series(index: Term, first: Term, body: Term) -> Term:
    return call("series", index, call("onward", first), body)


def _factorial(of: Term) -> Term:
    return call("factorial", of)


_EULER = call("integral", t, call("between", 0, INF), t ** (y - 1) * exp(-x * t))
# Each converges to its value for all real x and y that meet the condition.
KNOWN: dict[str, tuple[Term, Term, Term]] = {
    "exp": (TRUE, series(k, ZERO, x**k / _factorial(k)), exp(x)),
    "cosh": (TRUE, series(k, ZERO, (x**2) ** k / _factorial(2 * k)), call("cosh", x)),
    "sinh": (TRUE, series(k, ZERO, x * (x**2) ** k / _factorial(2 * k + 1)), call("sinh", x)),
    "log": (all_of(x > -1, x < 1), series(k, ONE, x**k / k), -log(1 - x)),
    "basel": (TRUE, series(k, ONE, 1 / k**2), PI**2 / 6),
    "factorial": (all_of(x > 0, y >= 1, is_integer(y)), _EULER, _factorial(y - 1) / x**y),
    "gamma": (all_of(x > 0, y > 0), _EULER, call("gamma_function", y) / x**y),
    "beta": (
        all_of(x > 0, y > 0), call("integral", t, call("between", 0, 1), t ** (x - 1) * (1 - t) ** (y - 1)),
        call("beta_function", x, y),
    ),
}  # fmt: skip


def _known(context: WideContext, name: Term, at_x: Term, at_y: Term) -> Term:
    require(name.value in KNOWN, "no such series or integral")
    context.ledger.cited.update(["basel"] if name.value == "basel" else [])
    condition, binder, value = KNOWN[name.value]
    return put(implies(condition, all_of(converges(binder), equal(binder, value))), {x: at_x, y: at_y})


def _first(binder: Term) -> Term:
    require(binder.op == "series", "not a series")
    return binder.domain.args[0]


def _summable(context: WideContext, goal: Term, binder: Term) -> list[Goal]:
    """The first terms do not matter, as each is some number."""
    whole = is_integer(_first(binder))
    far, term = growing(context, binder, binder.body)
    fact = converges(binder) if far.summable(term) else negate(converges(binder))
    return [(context, whole), (context.knowing(fact), goal)]


def _telescope(context: WideContext, goal: Term, binder: Term, f: Term, order: Term) -> list[Goal]:
    """`f` is a term in the index of the series. `order` is text: how each term compares with f(k + 1) - f(k)."""
    first = _first(binder)
    require(order.value in ("=", "<=", ">="), "a bad relation")
    inner, j, _ = any_point(context, binder, ZERO, f)
    each = call(order.value, term_at(binder, j), at(binder, first + j + 1, f) - at(binder, first + j, f))
    far, term = growing(context, binder, f)
    whole = call(order.value, binder, finite(far.limit(term)) - at(binder, first, f))
    return [(context, all_of(is_integer(first), converges(binder))), (inner, each), (context.knowing(whole), goal)]


def _head(_: WideContext, binder: Term, cut: Term) -> Term:
    """The terms before `cut`, apart from the rest."""
    first, rest = _first(binder), series(binder.variable, cut, binder.body)
    split = equal(binder, call("sum", binder.variable, call("range", first, cut - 1), binder.body) + rest)
    says = all_of(call("<=>", converges(binder), converges(rest)), implies(converges(binder), split))
    return implies(all_of(is_integer(first), is_integer(cut), first <= cut), says)


def _partial_sums(_: WideContext, binder: Term) -> Term:
    """The limit of `sum(T for k in a..n)` is the series."""
    require(binder.op == "limit" and binder.body.op == "sum" and binder.body.domain.op == "range", "no partial sums")
    index, (first, last) = binder.body.variable, binder.body.domain.args
    whole = series(index, first, binder.body.body)
    require(last is binder.variable and last not in whole.free, "no partial sums")
    return implies(defined(whole), all_of(converges(binder), equal(binder, whole)))


RULES: dict[str, Callable[..., list[Goal]]] = {"summable": _summable, "telescope": _telescope}
SCHEMES: dict[str, Callable[..., Term]] = {
    "known": _known,
    "head": _head,
    "partial_sums": _partial_sums,
}
