"""What is tried on a goal of the wider language, in order."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property, partial

from pacsym.algebra.wide.setting import Exhausted
from pacsym.kernel import Proof
from pacsym.kernel.certificate import in_the_calculus
from pacsym.kernel.wide.context import WideContext
from pacsym.search.budget import Budget
from pacsym.search.prove.wide import (
    averages,
    bounded,
    chernoff,
    descent,
    estimates,
    extremes,
    integrating,
    jensen,
    lemmas,
    logic,
    pointwise,
    potentials,
    quoting,
    reindexing,
    schwarz,
    solving,
    summing,
    symmetry,
    tails,
    views,
)
from pacsym.search.prove.wide.atoms import atoms_of, has_binder, is_comparison
from pacsym.search.prove.wide.engine import FAILURES, Method, WideProver
from pacsym.search.prove.wide.ground import by_instances, by_own_facts
from pacsym.search.prove.wide.trimming import trimmed
from pacsym.terms.statements import Problem
from pacsym.terms.term import FALSE, RELATIONS, Term, call, conjuncts

_WITH_BINDERS: tuple[Method, ...] = (
    estimates.by_exact_laws,
    logic.by_quantified_events,
    lemmas.by_duality,
    chernoff.by_a_stated_bound,
    chernoff.by_hoeffdings_lemma,
    chernoff.by_hoeffdings_lemma_for_weights,
    integrating.by_the_values,
    reindexing.by_reindexing,
    symmetry.by_symmetry,
    symmetry.by_halves,
    descent.by_descent,
    descent.by_transitivity,
    extremes.by_both_ways,
    extremes.by_bounding,
    extremes.by_an_average,
    descent.by_factors,
    jensen.by_jensen,
    descent.by_the_line,
    schwarz.under_a_root,
    tails.against_a_mean,
    averages.by_merging,
    descent.by_isolating,
    extremes.by_choosing,
    schwarz.by_schwarz,
    integrating.by_integrating,
    tails.by_union,
    tails.by_markov,
    chernoff.by_chernoff,
    logic.by_cases,
    descent.by_chaining,
    extremes.by_any_member,
    integrating.with_sure_events,
)
_HUNCHES = frozenset(
    (averages.by_merging, schwarz.by_schwarz, integrating.by_integrating, tails.by_markov, lemmas.by_theorems)
)
ONE_IDEA = 100_000
# Of the work that is left. A hunch comes early and gets little; stripping what the sides share is hardly a guess.
_SHARES: dict[Method, float] = {
    views.by_own_definition: 0.5,
    logic.by_unrolling: 0.4,
    descent.by_descent: 0.8,
    estimates.by_estimates: 0.9,
    estimates.by_estimates_in_full: 0.9,
}
_WITHOUT: tuple[Method, ...] = (descent.by_descent, logic.by_cases, integrating.by_integrating, descent.by_chaining)


class WideSearch:
    """Looks for a proof of one step, ever deeper. What it has found stays for the next try."""

    def __init__(self, problem: Problem, budget: Budget) -> None:
        self.problem, self.budget = problem, budget

    @cached_property
    def _prover(self) -> WideProver | None:
        try:
            return WideProver(self.problem, self.budget, attempt)
        except FAILURES:
            return None

    def proof(
        self, depth: int, patience: int, *, recall: bool | Sequence[int] = True, hunches: bool = True
    ) -> Proof | None:
        """`depth` counts the guesses along a branch, and `patience` is the level of the prover for numbers.

        `recall` may list the positions of the earlier steps to use. Without `hunches`, the methods that are dear on
        a false step are left out.
        """
        if (prover := self._prover) is None:
            return None
        prover.patience, prover.top, prover.hunches = patience, depth, hunches
        opening = partial(lemmas.prepared, prover, then=depth, recall=recall)
        try:
            found = views.with_long_events(prover, prover.start, prover.start.obligation, opening)
        except (*FAILURES, Exhausted):
            return None
        return found and in_the_calculus(trimmed(prover, found))


def attempt(prover: WideProver, context: WideContext, goal: Term, depth: int) -> Proof | None:
    if bounded.is_boundedness(goal) and (proof := bounded.by_bounds(prover, context, goal, depth)):
        return proof
    if proof := quoting.by_quoting(prover, context, goal, depth):
        return proof
    if proof := logic.by_named_induction(prover, context, goal, depth):
        return proof
    if (
        goal.op != "and"
        and pointwise.is_at_an_outcome(context, goal)
        and (proof := pointwise.at_once(prover, context, goal))
    ):
        return proof
    if goal.op in ("and", "=>", "forall", "<=>"):
        return logic.by_parts(prover, context, goal, depth)
    # These only add to what is known, so the goal is not tried without them.
    if (waiting := logic.awaiting_witness(context)) is not None:
        return logic.with_witness(prover, context, goal, *waiting, depth)
    active = [clause for clause, _, _ in context.setting.rules]
    if new := [each for each in views.equations(context, goal, numbers=False) if each[0] not in active]:
        return views.rewriting(prover, context, goal, new, depth)
    if proof := solving.by_solving(prover, context, goal, depth):
        return proof
    for method, level in _methods(context, goal, depth, standing=bool(prover.standing)):
        if method is _may_hold:
            if (prover.hunches or depth < prover.top) and _is_false(prover, context, goal):
                return None
            continue
        if not prover.hunches and method in _HUNCHES:
            continue
        with prover.budget.at_most(_allowance(method, prover.budget.available)), suppress(*FAILURES):
            if proof := method(prover, context, goal, level):
                return proof
    return None


def _allowance(method: Method, available: float) -> float:
    """A share of what is left, but enough for one idea, however deep the branch."""
    return max(available * _SHARES.get(method, 0.6), min(0.9 * available, ONE_IDEA))


def _methods(context: WideContext, goal: Term, depth: int, *, standing: bool) -> Iterator[tuple[Method, int]]:
    if goal.op == "converges":
        yield quoting.by_comparison, depth
        yield bounded.by_bounded_parts, depth
        yield lemmas.by_theorems, depth
        yield extremes.existence, depth
        yield views.by_definitions, depth
        return
    if goal.op not in RELATIONS and goal is not FALSE:
        yield bounded.by_differences, depth
        yield solving.by_inner_products, depth
        yield logic.by_parts, depth
        yield from (
            [
                (views.by_definitions, depth),
                (lemmas.by_theorems, depth),
                (logic.by_meanings, depth),
                (integrating.with_sure_events, depth),
            ]
            if depth > 1
            else ()
        )
        return
    turn = estimates.turn(context, goal) if depth > 1 else ""
    yield from [(estimates.by_estimates_in_full, depth)] if turn == "first" else ()
    yield views.by_definitions, 0
    yield views.by_views, 0
    yield chernoff.by_the_exponential, depth
    if depth > 1 and is_comparison(goal):
        yield integrating.by_constants, depth
        yield views.at_a_set_parameter, depth
        yield summing.by_telescoping, depth
        yield logic.at_the_picked_index, depth
    if has_binder(goal) or depth > 1:
        yield _may_hold, depth
    unrolls = depth > 1 and is_comparison(goal) and logic.is_unrolled(context, goal)
    early = unrolls and standing and not has_binder(goal)
    yield from [(by_own_facts, depth), (logic.by_unrolling, depth)] if early else ()
    yield by_instances, depth
    if depth == 1:
        return
    yield from [(estimates.by_estimates, depth)] if turn == "after the facts" else ()
    yield views.by_views, 1
    yield views.by_definitions, 1
    if goal.op == "!=":
        yield _by_order, depth
    if goal is FALSE:
        yield integrating.by_integrating, depth
    if is_comparison(goal):
        yield views.by_own_definition, depth
        yield potentials.by_a_potential, depth
        yield summing.by_summing, depth
        yield from [(logic.by_unrolling, depth)] if unrolls and not early else ()
        binds = has_binder(goal) or any(map(has_binder, atoms_of(context, goal)))
        yield from ((method, depth) for method in (_WITH_BINDERS if binds else _WITHOUT))
        yield from [(estimates.by_estimates, depth)] if turn == "last" else ()
        yield lemmas.by_theorems, depth
        yield views.by_definitions, depth
        yield views.by_views, depth - 1
        yield logic.by_induction, depth
        yield logic.by_meanings, depth


def _by_order(prover: WideProver, context: WideContext, goal: Term, depth: int) -> Proof | None:
    proofs = (prover.through(context, goal, call(op, *goal.args), depth) for op in (">", "<"))
    return next(filter(None, proofs), None)


def _may_hold(prover: WideProver, context: WideContext, goal: Term, depth: int) -> Proof | None:
    """Marks the place in the list from which the methods are too dear for a goal that fails in a small model."""
    return None


def _is_false(prover: WideProver, context: WideContext, goal: Term) -> bool:
    if goal is FALSE or goal in conjuncts(context.step.claim) or goal.size < 8:
        return False
    roughly = prover.patience < 4
    if (key := ("false", context.facts, goal, roughly)) not in prover.memo:
        prover.memo[key] = prover.pruner.looks_false(context, goal, roughly=roughly)
    return prover.memo[key]
