"""Definitions that are put into a step before it is decided, as no instance of them says enough.

A derivative needs the function's values nearby, and an extreme over `{h_w : w ∈ W}` is one over w.
"""

from collections.abc import Sequence
from typing import NamedTuple

from pacsym.terms import build
from pacsym.terms.term import BINDERS, Term, body_at, subterms
from pacsym.terms.types import IllTyped, fits
from pacsym.terms.typing import type_of
from pacsym.terms.vocabulary.probability import is_random

_OVER_MEMBERS = {"sup": "sup", "max_over": "sup", "inf_over": "inf_over", "min_over": "inf_over"}


class Formula(NamedTuple):
    """`call` is `value`, for all values of the parameters."""

    parameters: frozenset[Term]
    call: Term
    value: Term


def unfolded(claim: Term, facts: Sequence[Term]) -> list[Term]:
    """The claim and then the facts, less each definition of a set that is no longer mentioned."""

    terms = _rewritten([claim, *facts], facts)
    for fact in facts:
        image = _image(fact) if fact.op == "forall" and fact in terms[1:] else None
        if image is not None and not any(image[0] in term.free for term in terms if term is not fact):
            terms = [terms[0], *(term for term in terms[1:] if term is not fact)]
    return terms


def _rewritten(terms: Sequence[Term], facts: Sequence[Term]) -> list[Term]:
    """Terms that are equal to these wherever the facts hold."""
    usable = [fact for fact in facts if fact.op == "forall" and not is_random(fact)]
    images = dict(filter(None, map(_image, usable)))
    formulas = {formula.call.args[0]: formula for formula in filter(None, map(_formula, usable))}
    if not images and not (formulas and any(part.op == "derivative" for part in subterms(*terms))):
        return list(terms)

    def visit(term: Term, bound: frozenset[Term], sloped: bool, open_to: frozenset[Term]) -> Term:
        if not term.args or term.op == "sort":
            return term
        if term.op in BINDERS:
            variable, domain, body = term.args
            inside = visit(body, bound | {variable}, sloped or term.op == "derivative", open_to)
            found = term.with_args((variable, visit(domain, bound, sloped, open_to), inside))
            reached = images.get(domain) if term.op in _OVER_MEMBERS and domain not in bound else None
            if reached is None or not bound.isdisjoint(reached.free):
                return found
            return _over_parameter(found, reached)
        term = term.with_args(visit(arg, bound, sloped, open_to) for arg in term.args)
        head = term.args[0]
        if term.op == "inhabited" and head in images and bound.isdisjoint({head, *images[head].free}):
            return term.with_args([images[head].domain])
        if term.op != "apply" or head not in open_to - bound or not (sloped or images.keys() & set(term.args)):
            return term
        value = _value(formulas[head], term, bound)
        return term if value is None else visit(value, bound, sloped, open_to - {head})

    try:
        return [build.checked(visit(term, frozenset(), False, frozenset(formulas))) for term in terms]
    except IllTyped:
        return list(terms)


def _image(fact: Term) -> tuple[Term, Term] | None:
    """Of `forall u : u in H <=> (exists w in W : u = T)`: H, and the function of w with W as its domain."""
    member, everything, body = fact.args
    if everything.op != "all" or body.op != "<=>" or body.args[0].op != "contains" or body.args[1].op != "exists":
        return None
    (members, tested), (parameter, domain, equation) = body.args[0].args, body.args[1].args
    if (
        members.op != "var"
        or tested is not member
        or equation.op not in ("=", "same")
        or equation.args[0] is not member
    ):
        return None
    if parameter is member or {member, members} & (domain.free | equation.args[1].free):
        return None
    return members, Term("lambda", (parameter, domain, equation.args[1]))


def _over_parameter(extreme: Term, image: Term) -> Term:
    parameter = build.bound_variable(image.variable.name, image.domain, extreme, image)
    body = build.instantiate(extreme.body, {extreme.variable: body_at(image, parameter)})
    return Term(_OVER_MEMBERS[extreme.op], (parameter, image.domain, body))


def _formula(fact: Term) -> Formula | None:
    parameters = set()
    while fact.op == "forall" and fact.domain.op == "all":
        parameters.add(fact.variable)
        fact = fact.body
    if fact.op != "=" or (call := fact.args[0]).op != "apply" or call.args[0].op != "var":
        return None
    shown = [arg for arg in call.args[1:] if not arg.free.isdisjoint(parameters)]
    if len(shown) != len(parameters) or set(shown) != parameters or call.args[0] in fact.args[1].free:
        return None
    return Formula(frozenset(parameters), call, fact.args[1])


def _value(formula: Formula, call: Term, bound: frozenset[Term]) -> Term | None:
    """None where the call is not the formula's, or a binder around it has one of its other names."""
    others = (formula.call.free | formula.value.free) - formula.parameters
    if len(call.args) != len(formula.call.args) or not bound.isdisjoint(others):
        return None
    pairs = list(zip(formula.call.args, call.args, strict=True))
    if any(ours is not theirs for ours, theirs in pairs if ours not in formula.parameters):
        return None
    values = {ours: theirs for ours, theirs in pairs if ours in formula.parameters}
    fitting = all(fits(type_of(value), parameter.sort) for parameter, value in values.items())
    return build.instantiate(formula.value, values) if fitting else None
