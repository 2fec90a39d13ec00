"""Limits of sequences, derivatives, and suprema over numbers."""

from collections.abc import Callable

from pacsym.algebra.asymptotics.expansion import Asymptotics
from pacsym.algebra.slopes import slope
from pacsym.algebra.wide.domains import membership
from pacsym.kernel.context import require
from pacsym.kernel.wide.analysis.numbers import numbers
from pacsym.kernel.wide.analysis.points import INFINITE, Goal, at, converges, finite, growing, naming, new_name, put
from pacsym.kernel.wide.context import WideContext
from pacsym.terms.definedness import defined, own_domain
from pacsym.terms.functions import is_integer
from pacsym.terms.term import INT, REAL, TRUE, Term, all_of, call, equal, implies, negate, unequal, var
from pacsym.terms.vocabulary.distributions import INF, MINUS_INF

_CONTINUOUS = (
    "+",
    "-",
    "*",
    "/",
    "neg",
    "^",
    "exp",
    "log",
    "log2",
    "sqrt",
    "abs",
    "min",
    "max",
    "cosh",
    "sinh",
    "tanh",
    "Phi",
)


def constants_defined(term: Term, t: Term) -> Term:
    """An expansion takes the parts without t for numbers."""
    return defined(term) if t not in term.free else all_of(*(constants_defined(arg, t) for arg in term.args))


def _limit(context: WideContext, goal: Term, binder: Term) -> list[Goal]:
    require(binder.op == "limit", "not a limit")
    far, term = growing(context, binder, binder.body)
    value = far.limit(term)
    fact = negate(converges(binder)) if value in INFINITE else all_of(converges(binder), equal(binder, value))
    return [(context, constants_defined(term, far.t)), (context.knowing(fact), goal)]


def _continuity(_: WideContext, binder: Term) -> Term:
    """A function passes to the limit, at a point inside its domain."""
    require(binder.op == "limit", "not a limit")
    function, n = binder.body, binder.variable
    inner = [binder.with_args((n, binder.domain, arg)) if n in arg.free else arg for arg in function.args]
    require(function.op in _CONTINUOUS, "it is not known to be continuous")
    value = function.with_args(inner)
    whole_power = function.op == "^" and inner[1].op == "num" and is_integer(inner[1]) is TRUE
    interior = inner[0] > 0 if function.op in ("sqrt", "^") and not whole_power else own_domain(value)
    return implies(all_of(*map(defined, inner), interior), all_of(converges(binder), equal(binder, value)))


def _derivative(context: WideContext, binder: Term) -> Term:
    require(binder.op == "derivative", "not a derivative")
    x = new_name(context, binder.variable, binder)
    value, need = (put(part, {x: binder.domain.args[0]}) for part in slope(at(binder, x), x))
    return implies(need, all_of(converges(binder), equal(binder, value)))


def _quotient(context: WideContext, goal: Term, binder: Term, *sides: Term) -> list[Goal]:
    """The limits of the difference quotient on both sides; or, given "left" or "right", an infinite one there."""
    require(binder.op == "derivative", "not a derivative")
    t, a = new_name(context, var("t", REAL), binder), binder.domain.args[0]
    far = Asymptotics(numbers(context).normal, t)
    steps = {"left": -1 / t, "right": 1 / t}
    quotients = [(at(binder, a + steps[side]) - at(binder, a)) / steps[side] for side in _named(sides) or steps]
    values = [far.limit(quotient) for quotient in quotients]
    if any(value in INFINITE for value in values):
        fact = negate(converges(binder))
    else:
        require(not sides, "one side does not settle it")
        agree = all_of(converges(binder), equal(binder, values[0]))
        fact = all_of(implies(equal(*values), agree), implies(unequal(*values), negate(converges(binder))))
    return [(context, constants_defined(quotients[0], t)), (context.knowing(fact), goal)]


def _named(texts: tuple[Term, ...]) -> list[str]:
    return [text.value for text in texts]


def _extreme(context: WideContext, goal: Term, binder: Term, t: Term, path: Term) -> list[Goal]:
    """The path lies in the domain for t >= 1, and along it the body tends to its bound, or to infinity."""
    require(binder.op in ("sup", "inf_over", "argmax", "argmin"), "not a supremum or a minimiser")
    require(binder.variable.sort in (REAL, INT) and t.sort is INT and t not in binder.free, "not a path of numbers")
    upper, chooses = binder.op in ("sup", "argmax"), binder.op.startswith("arg")
    on_path = naming(context, t).knowing(t >= 1), membership(path, binder.domain)
    bound, some = Asymptotics(numbers(context).normal, t).limit(at(binder, path)), call("inhabited", binder.domain)
    if bound is (INF if upper else MINUS_INF):
        return [on_path, (context.knowing(some, negate(converges(binder))), goal)]
    x = new_name(context, binder.variable, binder, path, t)
    within = call("<=" if upper else ">=", at(binder, x), finite(bound))
    if chooses:
        require(t not in path.free, "the bound may not be reached")
        within = all_of(within, implies(equal(at(binder, x), bound), equal(x, path)))
    known = context.knowing(some, converges(binder), equal(binder, path if chooses else bound))
    return [on_path, (naming(context, x).knowing(membership(x, binder.domain)), within), (known, goal)]


RULES: dict[str, Callable[..., list[Goal]]] = {"limit": _limit, "quotient": _quotient, "extreme": _extreme}
SCHEMES: dict[str, Callable[..., Term]] = {"continuity": _continuity, "derivative": _derivative}
