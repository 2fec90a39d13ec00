"""Tests a subgoal in small models, so that no work is spent on a false one."""

from __future__ import annotations

from pacsym.kernel.wide.context import WideContext
from pacsym.search.budget import Budget
from pacsym.search.refute.structures import Hunt
from pacsym.terms.statements import Problem
from pacsym.terms.term import Term, all_of, call, implies, subterms
from pacsym.terms.typing import domain_kind

WORK = 3_000


def looks_false(context: WideContext, goal: Term, budget: Budget) -> bool:
    points = [(name, law) for name, law in context.scope if domain_kind(law) == "law"]
    drawn, named = {name for name, _ in points}, {name for name, _ in context.scope}
    # A quantified fact that the proof added follows from the others, unless it is about a name of the proof.
    facts = [
        fact
        for fact in context.facts
        if (fact in context.step.facts or fact.op != "forall" or not named.isdisjoint(fact.free))
        and not _is_silent(fact)
    ]
    claim = implies(all_of(*(fact for fact in facts if not drawn.isdisjoint(fact.free))), goal)
    for name, law in reversed(points):
        claim = call("forall", name, law, claim)
    return Hunt(Problem(claim, tuple(fact for fact in facts if drawn.isdisjoint(fact.free))), budget).looks_false(WORK)


def _is_silent(fact: Term) -> bool:
    """In a finite model everything converges."""
    while fact.op in ("forall", "=>"):
        fact = fact.args[-1]
    return (
        fact.op == "converges"
        or (fact.op == "and" and all(map(_is_silent, fact.args)))
        or any(part.op == "subgradient" for part in subterms(fact))
    )
