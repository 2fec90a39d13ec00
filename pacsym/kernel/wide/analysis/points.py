"""What the rules of analysis share: a new point of a domain, and the behaviour of a term towards an end of one."""

from pacsym.algebra.asymptotics.expansion import Asymptotics
from pacsym.kernel.context import Context, require, require_finite
from pacsym.kernel.wide.analysis.numbers import numbers
from pacsym.kernel.wide.context import WideContext
from pacsym.terms.term import ONE, REAL, TRUE, Term, all_of, call, fresh, substitute, var
from pacsym.terms.typing import in_sorts, whole
from pacsym.terms.vocabulary.distributions import INF, MINUS_INF

Goal = tuple[WideContext | Context, Term]
INFINITE = (INF, MINUS_INF)


def converges(binder: Term) -> Term:
    return call("converges", binder)


def new_name(context: WideContext, like: Term, *beside: Term) -> Term:
    return fresh(context.fresh(like), context.names.union(*(term.free | in_sorts(term) for term in beside)))


def naming(context: WideContext, name: Term) -> WideContext:
    return context.naming(name, whole(name.sort))


def put(term: Term, values: dict[Term, Term]) -> Term:
    for value in values.values():
        require_finite(value)
    return substitute(term, values)


def at(binder: Term, point: Term, term: Term | None = None) -> Term:
    """The body, or another term in the bound variable, at a point."""
    return put(binder.body if term is None else term, {binder.variable: point})


def ends(integral: Term) -> tuple[Term, Term]:
    require(integral.op == "integral" and integral.domain.op == "between", "not an integral from a to b")
    low, high = integral.domain.args
    require(low is not INF and high is not MINUS_INF, "the ends are in the wrong order")
    return low, high


def ordered(low: Term, high: Term, *, strictly: bool = False) -> Term:
    require(low is not INF and high is not MINUS_INF, "the ends are in the wrong order")
    return TRUE if low is MINUS_INF or high is INF else call("<" if strictly else "<=", low, high)


def inside(x: Term, low: Term, high: Term, closed: tuple[bool, bool] = (False, False)) -> Term:
    return all_of(ordered(low, x, strictly=not closed[0]), ordered(x, high, strictly=not closed[1]))


def towards(context: WideContext, binder: Term, term: Term, side: int) -> tuple[Asymptotics, Term, Term]:
    """The term along a path that tends to an end of an integral (0 is the lower), and the speed of that path."""
    t, end = new_name(context, var("t", REAL), binder, term), ends(binder)[side]
    way = t if end in INFINITE else -1 / t
    path = (-way, way)[side] if end in INFINITE else (end - way, end + way)[side]
    return Asymptotics(numbers(context).normal, t), at(binder, path, term), ONE if end in INFINITE else 1 / t**2


def growing(context: WideContext, binder: Term, term: Term) -> tuple[Asymptotics, Term]:
    """A term in the index of a series or a limit, as that grows."""
    n = new_name(context, binder.variable, binder, term)
    return Asymptotics(numbers(context).normal, n), at(binder, n, term)


def finite(limit: Term) -> Term:
    require(limit not in INFINITE, "the limit is infinite")
    return limit
