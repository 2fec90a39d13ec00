"""Which binder a name and its `for` clauses mean."""

from pacsym.terms import build
from pacsym.terms.binders import BINDER_TABLE
from pacsym.terms.errors import InputError
from pacsym.terms.term import REAL, Term, call, substitute
from pacsym.terms.types import is_law
from pacsym.terms.typing import domain_kind, is_finite, is_wide, type_of, whole

Clause = tuple[Term, Term]  # a variable and its domain
_WITHOUT_FOR = ("exists", "forall", "filter", "derivative")
FOLDS = tuple(dict.fromkeys(each.spelling for each in BINDER_TABLE.values() if each.name not in _WITHOUT_FOR))
_OPS = {each.spelling: each.name for each in reversed(BINDER_TABLE.values())}


def fold(name: str, clauses: list[Clause], body: Term) -> Term:
    """Several clauses nest, the first outermost."""
    op = _OPS.get(name, name)
    if op in ("mean_over", "chance_over", "variance_over") and len(clauses) > 1:
        if op == "variance_over":
            # The mean is put in last, so that no clause captures a name that the law of an earlier one has.
            mean = build.bound_variable("mean", whole(REAL), body, *(part for clause in clauses for part in clause))
            return substitute(fold("E", clauses, (body - mean) ** 2), {mean: fold("E", clauses, body)})
        return fold("E", clauses[:-1], fold(name, clauses[-1:], body))
    if len(clauses) > 1 and op in ("argmin", "argmax", "limit"):
        raise InputError(f"{name} takes one 'for'")
    if BINDER_TABLE[op].extreme and any(_may_be_empty(domain, clauses) for _, domain in clauses[1:]):
        if BINDER_TABLE[op].finite and not all(is_finite(domain) for _, domain in clauses):
            # It must be attained, so it is the value that maximises or minimises itself.
            return build.extremum("argmax" if BINDER_TABLE[op].extreme > 0 else "argmin", clauses, body)
        return build.extremum("sup" if BINDER_TABLE[op].extreme > 0 else "inf_over", clauses, body)
    for variable, domain in reversed(clauses):
        term = Term(_for_domain(op, domain, body), (variable, domain, body))
        body = build.checked(term) if is_wide(term) else term
    return body


def _may_be_empty(domain: Term, clauses: list[Clause]) -> bool:
    return any(variable in domain.free for variable, _ in clauses)


def _for_domain(op: str, domain: Term, body: Term) -> str:
    if op == "sum" and domain_kind(domain) == "onward":
        return "series"
    return "joint" if op == "prod" and is_law(type_of(body)) else op


def integers(low: Term, high: Term) -> Term:
    """`low..high`, where only the upper end may be `inf`."""
    return call("onward", low) if high is Term("inf") else call("range", low, high)
