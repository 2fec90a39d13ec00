"""Tests a subgoal in small models, so that no work is spent on a false one."""

from __future__ import annotations

from functools import cached_property

from pacsym.kernel.wide.context import WideContext
from pacsym.search.budget import Budget
from pacsym.search.refute.structures import Hunt
from pacsym.terms.statements import Problem
from pacsym.terms.term import BINDERS, TRUE, Term, all_of, call, implies, subterms
from pacsym.terms.typing import domain_kind

WORK, PRIMING = 3_000, 12_000
FEW_WORLDS = 3


class Pruner:
    """Keeps the models that come nearest to breaking the step. A subgoal that gives too much away fails in them.

    The `derived` facts follow from the others, so a model need not be tested against them.
    """

    def __init__(self, start: WideContext, budget: Budget) -> None:
        self.start, self.budget = start, budget
        self.derived: set[Term] = set()

    @cached_property
    def _hunt(self) -> Hunt:
        hunt = Hunt(Problem(_in_a_finite_model(self.start.step.claim), self._telling(self.start.facts)), self.budget)
        hunt.looks_false(PRIMING, roughly=True)
        return hunt

    def _telling(self, facts: tuple[Term, ...]) -> tuple[Term, ...]:
        return tuple(_in_a_finite_model(fact) for fact in facts if fact not in self.derived and not _is_silent(fact))

    def looks_false(self, context: WideContext, goal: Term, *, roughly: bool) -> bool:
        """`roughly` trusts a model in which a quantifier was only sampled."""
        added = self._telling(context.facts[len(self.start.facts) :])
        if any(part.op in BINDERS and part.op != "lambda" and _is_estimated(part) for part in subterms(goal, *added)):
            return False
        with self.budget.at_most(PRIMING + 4 * WORK):
            return self._fails(context, goal, added, roughly=roughly)
        return False

    def _fails(self, context: WideContext, goal: Term, added: tuple[Term, ...], *, roughly: bool) -> bool:
        if self._hunt.worlds >= FEW_WORLDS and (roughly or not self._hunt.compiler.rough):
            if not self._hunt.survives(_closed(goal, context.scope, added)):
                return True
            if len(context.facts) > 12:
                return False
        points = tuple((name, law) for name, law in context.scope if domain_kind(law) == "law")
        facts, drawn = self._telling(context.facts), {name for name, _ in points}
        claim = _closed(goal, points, tuple(fact for fact in facts if not drawn.isdisjoint(fact.free)))
        problem = Problem(claim, tuple(fact for fact in facts if drawn.isdisjoint(fact.free)))
        return Hunt(problem, self.budget).looks_false(WORK, roughly=roughly)


def _is_estimated(binder: Term) -> bool:
    """A supremum or a quantifier over all numbers or vectors is only sampled."""
    domain = binder.domain
    while domain.op == "filter":
        domain = domain.domain
    return domain.op in ("all", "onward", "between", "at")


def _closed(goal: Term, scope: tuple[tuple[Term, Term], ...], facts: tuple[Term, ...]) -> Term:
    claim = implies(all_of(*facts), goal)
    for name, domain in reversed(scope):
        claim = call("forall", name, domain, claim)
    return claim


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
