"""Comparing two terms of one kind point by point."""

from collections.abc import Callable

from pacsym.algebra.wide.domains import membership
from pacsym.kernel.context import require
from pacsym.kernel.wide.analysis.points import Goal, at, converges, ends, inside, naming, new_name, ordered
from pacsym.kernel.wide.context import WideContext
from pacsym.terms.definedness import defined
from pacsym.terms.functions import is_integer
from pacsym.terms.term import (
    INT,
    ONE,
    ORDERS,
    REAL,
    TRUE,
    ZERO,
    Term,
    all_of,
    call,
    canonical,
    equal,
    implies,
)

_LINEAR = ("series", "integral", "limit")


def any_point(context: WideContext, binder: Term, near: Term, *beside: Term) -> tuple[WideContext, Term, Term]:
    """A context with a new point among those that decide the binder, that point, and what the domain must satisfy.

    For a limit `near` is the first index that matters, and for a derivative the distance. A series counts from 0.
    """
    x, domain = new_name(context, binder.variable, binder, near, *beside), binder.domain
    if binder.op == "series":
        where, need = x >= 0, TRUE
    elif binder.op == "limit":
        where, need = x >= near, TRUE
    elif binder.op == "derivative":
        where, need = all_of(x > domain.args[0] - near, x < domain.args[0] + near), near > 0
    elif binder.op == "integral":
        where, need = inside(x, *ends(binder)), ordered(*ends(binder))
    else:
        require(binder.op in ("sup", "inf_over") and x.sort in (REAL, INT), "not a term of analysis")
        where, need = membership(x, domain), TRUE
    return naming(context, x).knowing(where), x, need


def term_at(binder: Term, x: Term) -> Term:
    """With the terms of a series counted from 0."""
    first = binder.domain.args[0] if binder.op == "series" else ZERO
    return at(binder, x if first is ZERO else first + x)


def _compare(context: WideContext, goal: Term, binder: Term, order: Term, near: Term, *pairs: Term) -> list[Goal]:
    """`order` is text: a relation, or "abs" for a bound on the size. An equation or such a bound shows convergence."""
    op, weights, others = order.value, pairs[::2], pairs[1::2]
    require(op in ("=", "abs", *ORDERS) and len(weights) == len(others), "a bad comparison")
    require(binder.op in _LINEAR or (op == "=" and weights == (ONE,)), "it is not linear")
    require(binder.op != "limit" or op not in ("<", ">"), "a limit does not keep a strict order")
    for other in others:
        same_domain = binder.op == "series" or canonical(other.domain) is canonical(binder.domain)
        require(other.op == binder.op and same_domain, "they are not of one kind")
    inner, x, need = any_point(context, binder, near, *pairs)

    def related(own: Term, value_of: Callable[[Term], Term]) -> Term:
        parts = [value_of(each) if c is ONE else c * value_of(each) for c, each in zip(weights, others, strict=True)]
        combined = sum(parts[1:], parts[0]) if parts else ZERO
        return call("abs", own) <= combined if op == "abs" else call(op, own, combined)

    pointwise = related(term_at(binder, x), lambda other: term_at(other, x))
    shown, given = related(binder, lambda other: other), all_of(*map(converges, others))
    if binder.op in ("limit", "derivative"):
        pointwise = all_of(defined(term_at(binder, x)), pointwise)
    if binder.op == "series":
        need = all_of(*(is_integer(each.domain.args[0]) for each in (binder, *others)))
    if binder.op == "integral" and op in ("<", ">"):
        need = ordered(*ends(binder), strictly=True)
    if op == "abs" and binder.op == "limit":
        given = all_of(given, *(equal(other, 0) for other in others))
    if op in ("=", "abs"):
        fact = implies(given, all_of(converges(binder), shown))
    else:
        fact = implies(all_of(given, converges(binder)), shown)
    if op == "=" and weights == (ONE,) and binder.op not in ("limit", "derivative"):
        fact = all_of(fact, implies(converges(binder), given))
    return [(context, need), (inner, pointwise), (context.knowing(fact), goal)]


RULES: dict[str, Callable[..., list[Goal]]] = {"compare": _compare}
SCHEMES: dict[str, Callable[..., Term]] = {}
