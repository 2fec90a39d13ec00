"""A general fact holds only where it makes sense.

To assume a statement is to assume that it is defined. `f(x) = log x` for every real x would say that all reals are
positive, and from that any step follows.
"""

from functools import lru_cache

from pacsym.terms.definedness import defined
from pacsym.terms.functions import is_integer
from pacsym.terms.term import BINDERS, INT, ONE, Term, all_of, call, conjuncts, fresh, opened, substitute, subterms
from pacsym.terms.typing import whole
from pacsym.terms.vocabulary.probability import is_random


@lru_cache(maxsize=1 << 12)
def where_defined(fact: Term) -> Term:
    """A statement that follows from this one, and that no value of its variables makes plainly undefined."""
    if fact.op == "and":
        return fact.with_args(map(where_defined, fact.args))
    if fact.op != "forall":
        return fact
    variable, domain, body = fact.variable, fact.domain, where_defined(fact.body)
    needs = [need for need in _needs(body) if variable in need.free] if domain.op == "all" else []
    if variable.sort is not INT and is_integer(variable) in needs:
        index = fresh(variable, fact.free | body.free, INT)
        return where_defined(call("forall", index, whole(INT), substitute(body, {variable: index})))
    if needs and (indices := _indices_of_draws(variable, body)) is not None:
        domain = indices
        needs = [need for need in needs if need not in (variable >= indices.args[0], variable <= indices.args[1])]
    return call("forall", variable, call("filter", variable, domain, all_of(*needs)) if needs else domain, body)


def _needs(body: Term) -> list[Term]:
    """The conditions on numbers alone. That an unknown function is positive, say, can hold everywhere."""
    binders, body = opened(body)
    inner = [binder.variable for binder in binders]
    return [
        need
        for need in conjuncts(defined(body))
        if need.free.isdisjoint(inner) and not is_random(need)
        if not any(part.op in BINDERS or part.op in ("apply", "density", "converges") for part in subterms(need))
    ]


def _indices_of_draws(index: Term, body: Term) -> Term | None:
    picked = (part.args[0] for part in subterms(body) if part.op == "apply" and part.args[1:] == (index,))
    laws = [name.sort.args[0] for name in picked if name.op == "var" and name.sort.value == "draw"]
    ranges = {law.domain for law in laws if law.op == "joint"}
    ranges |= {call("range", ONE, law.args[1]) for law in laws if law.op == "draws_of"}
    return next(iter(ranges)) if len(ranges) == 1 and not any(index in each.free for each in ranges) else None
