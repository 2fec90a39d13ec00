"""Tests a subgoal in small models, so that no work is spent on a false one."""

from __future__ import annotations

from collections.abc import Container

from pacsym.kernel.wide.context import WideContext
from pacsym.search.budget import Budget
from pacsym.search.refute.structures import Hunt
from pacsym.terms.statements import Problem
from pacsym.terms.term import TRUE, Term, all_of, call, implies, subterms
from pacsym.terms.typing import domain_kind

WORK = 3_000


def looks_false(context: WideContext, goal: Term, derived: Container[Term], budget: Budget) -> bool:
    """The `derived` facts follow from the others, so a model need not be tested against them."""
    points = [(name, law) for name, law in context.scope if domain_kind(law) == "law"]
    drawn = {name for name, _ in points}
    facts = [_in_a_finite_model(fact) for fact in context.facts if fact not in derived and not _is_silent(fact)]
    claim = implies(all_of(*(fact for fact in facts if not drawn.isdisjoint(fact.free))), goal)
    for name, law in reversed(points):
        claim = call("forall", name, law, claim)
    return Hunt(Problem(claim, tuple(fact for fact in facts if drawn.isdisjoint(fact.free))), budget).looks_false(WORK)


def _is_silent(fact: Term) -> bool:
    return _in_a_finite_model(fact) is TRUE or any(part.op == "subgradient" for part in subterms(fact))


def _in_a_finite_model(condition: Term) -> Term:
    """There everything converges."""
    if condition.op == "and":
        return all_of(*map(_in_a_finite_model, condition.args))
    if condition.op == "=>":
        return implies(*map(_in_a_finite_model, condition.args))
    if condition.op == "forall":
        body = _in_a_finite_model(condition.body)
        return TRUE if body is TRUE else condition.with_args((*condition.args[:2], body))
    return TRUE if condition.op == "converges" else condition
