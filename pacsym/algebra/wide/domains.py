"""What a bound variable runs over: which values it may take, and what being a member says."""

from __future__ import annotations

from itertools import count

from pacsym.terms import build
from pacsym.terms.term import (
    INT,
    ONE,
    TRUE,
    Term,
    all_of,
    any_of,
    body_at,
    call,
    equal,
    var,
)
from pacsym.terms.types import fits, is_set
from pacsym.terms.typing import member_type, type_of, whole


def is_value(value: Term, of: Term) -> bool:
    """May the term be put for a variable of the type? Infinity is no number, and no function gives an empty set."""
    if not fits(type_of(value), of) or value in (Term("inf"), -Term("inf")):
        return False
    while value.op == "lambda":
        value = value.body
        if is_set(type_of(value)) and value.op != "var":
            return False
    return True


def is_on_sets(term: Term) -> bool:
    """A function of a set also takes the empty one, for which no variable stands."""
    return term.op == "lambda" and is_set(term.variable.sort)


def membership(value: Term, domain: Term) -> Term:
    """That a value is in the domain, in the plainest words. It has the type of the members, or they are integers."""
    op, args = domain.op, domain.args
    if op == "range":
        return build.member(value, domain)
    if op == "onward":
        return all_of(membership(value, whole(INT)), value >= args[0])
    if op == "between":
        low = TRUE if args[0] is -Term("inf") else value > args[0]
        return all_of(low, TRUE if args[1] is Term("inf") else value < args[1])
    if op == "filter":
        return all_of(membership(value, domain.domain), body_at(domain, value))
    if op in ("set_union", "set_intersection"):
        return (any_of if op == "set_union" else all_of)(*(membership(value, part) for part in args))
    if op == "set_complement":
        return all_of(membership(value, whole(member_type(domain))), call("not", membership(value, args[0])))
    if domain is whole(INT) and type_of(value) is not INT:
        return equal(call("floor", value), value)
    if domain is whole(member_type(domain)):
        return call("inhabited", value) if is_set(type_of(value)) else TRUE
    return call("contains", domain, value)


def marginal(law: Term, index: Term) -> tuple[Term, Term] | None:
    """The law of one draw of a sequence, and the condition that the sequence has it."""
    if law.op == "draws_of":
        return law.args[0], membership(index, call("range", ONE, law.args[1]))
    if law.op == "joint" and type_of(index) is INT:
        return body_at(law, index), membership(index, law.domain)
    return None


def is_rising(between: Term) -> Term:
    """That an integral runs from left to right."""
    low, high = between.args
    if low is Term("inf") or high is -Term("inf"):
        return call("or")
    return call("and") if low is -Term("inf") or high is Term("inf") else low <= high


def spare(of: Term, *avoid: Term) -> Term:
    """A variable to bind, that is free in none of these terms."""
    taken = {name.name for term in avoid for name in term.free}
    return next(var(f"%{k}", of) for k in count() if f"%{k}" not in taken)
