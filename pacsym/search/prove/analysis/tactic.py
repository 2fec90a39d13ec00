"""What is tried on a goal that has no parts, where it or the facts hold a term of analysis."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from itertools import islice

from pacsym.algebra.wide.domains import membership
from pacsym.kernel import Proof
from pacsym.kernel.wide.analysis.laws import DENSITIES
from pacsym.kernel.wide.analysis.numbers import is_scalar
from pacsym.kernel.wide.analysis.points import converges
from pacsym.kernel.wide.context import WideContext
from pacsym.search.prove.analysis import comparisons, estimates, risks
from pacsym.search.prove.analysis.derivation import STUCK, Cases, Derivation, Diverges
from pacsym.search.prove.analysis.parameters import by_parameters
from pacsym.search.prove.analysis.session import Session, wide_facts
from pacsym.search.prove.analysis.shapes import analytic_parts, has_analysis, is_formula
from pacsym.search.prove.analysis.values import derivation, existence
from pacsym.search.refute.points import Gauge, Space
from pacsym.terms.term import Term, negate, subterms

MAX_CASES = 6
_METHODS: tuple[Callable[[Derivation, Term], Proof | None], ...] = (
    comparisons.by_tails,
    comparisons.point_by_point,
    comparisons.by_cutting,
    comparisons.by_steps,
    comparisons.by_substitution,
    comparisons.by_facts,
    estimates.by_estimates,
)


def tactic(session: Session, context: WideContext, goal: Term, level: int, splits: int = MAX_CASES) -> Proof | None:
    if proof := risks.by_errors(session, context, goal, level):
        return proof
    if goal.op == "forall":
        return _for_any(session, context, goal, level) or session.fallback(context, goal)
    if goal.op == "exists" and is_scalar(goal.body) and not goal.free:
        return _by_a_point(session, context, goal, level) or session.fallback(context, goal)
    if goal.op == "or" and not goal.free:
        for side in goal.args:
            if (work := derivation(session, context, level)).have(side):
                return work.close(session.by("analysis.numbers", work.context, goal, [side], session.at_once))
    if not analytic_parts(goal, *context.facts) and goal.op != "inhabited":
        return session.fallback(context, goal)
    try:
        return session.by_logic(context, goal) or _attempt(session, context, goal, level)
    except Cases as cases:
        each = partial(tactic, session, level=level, splits=splits - 1)
        return session.by("cases", context, goal, [cases.condition], each) if splits else None


def _for_any(session: Session, context: WideContext, goal: Term, level: int) -> Proof | None:
    work = derivation(session, context, level)
    if goal.domain.op in DENSITIES and is_scalar(goal.body):
        x, gaps = goal.variable, [part.args for part in subterms(goal.body) if part.op == "!="]
        with work.trying():
            work.use("support", goal.domain, *(b for a, b in gaps if a is x and x not in b.free))
        return work.close(session.fallback(work.context, goal))
    if not is_scalar(goal.body) and not has_analysis(goal.body):
        return None
    return session.by("any", context, goal, [context.fresh(goal.variable)], partial(session.prove, level=level))


def _by_a_point(session: Session, context: WideContext, goal: Term, level: int) -> Proof | None:
    x = goal.variable
    for sample in islice(Space([membership(x, goal.domain), goal.body], [x], Gauge(session.budget)).points(30), 2):
        if proof := session.by("exhibit", context, goal, [sample.terms()[x]], partial(session.prove, level=level)):
            return proof
    return None


def _attempt(session: Session, context: WideContext, goal: Term, level: int) -> Proof | None:
    work = derivation(session, context, level)
    for restate in (by_parameters, comparisons.by_transitivity):
        with session.budget.at_most(session.budget.available * 0.7), suppress(*STUCK, Diverges):
            if proof := restate(work.branch(), goal):
                return proof
    wanted = goal.args[0] if goal.op == "not" else goal
    if wanted.op == "converges" and wanted.args[0] in analytic_parts(goal):
        with work.trying():
            existence(work, wanted.args[0])
            return work.close(session.by_logic(work.context, goal))
    own = analytic_parts(goal)
    if len(own) == 2 and not all(map(is_formula, own)):  # the value of one alone is seldom of use
        with session.budget.at_most(session.budget.available * 0.7), suppress(*STUCK, Diverges):
            if proof := comparisons.point_by_point(work.branch(), goal):
                return proof
    parts = analytic_parts(goal, *context.facts, *([session.claim] if goal.op == "inhabited" else []))
    valued = [part for part in parts if _is_settled(work, part)]
    with session.budget.at_most(session.budget.available * (0.7 if valued else 0.3)):
        enough = set(own) <= set(valued)
        if valued and (
            proof := session.in_numbers(work.context, goal, level if enough else 2, wide_facts(work.context))
        ):
            return work.close(proof)
    if session.looks_false(context, goal):
        return None
    for method in _METHODS:
        attempt = work.branch()
        with session.budget.at_most(session.budget.available * 0.6):
            try:
                if proof := method(attempt, goal):
                    return proof
            except (*STUCK, Diverges):
                continue
    return work.close(session.fallback(work.context, goal))


def _is_settled(work: Derivation, part: Term) -> bool:
    if negate(converges(part)) in work.context.facts:
        return True
    try:
        work.value(part)
    except STUCK:
        return False
    except Diverges:
        pass
    return True
