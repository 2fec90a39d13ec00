"""The prover for the wider language. Each tactic that guesses costs one level of depth."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeAlias

from pacsym.algebra.wide.setting import Exhausted
from pacsym.kernel import Proof
from pacsym.kernel.wide.context import WideContext
from pacsym.kernel.wide.rules import apply
from pacsym.search.budget import Budget, OutOfWork
from pacsym.search.prove.plainly import prover_for
from pacsym.search.prove.prover import FAILURES as SCALAR_FAILURES
from pacsym.search.prove.prover import Prover
from pacsym.search.prove.wide.pruning import Pruner
from pacsym.terms.functions import FUNCTIONS
from pacsym.terms.statements import Problem
from pacsym.terms.term import Term, as_rational, subterms
from pacsym.terms.types import IllTyped

Closer: TypeAlias = Callable[[WideContext, Term], Proof | None]
Tactic: TypeAlias = int | Closer
Method: TypeAlias = "Callable[[WideProver, WideContext, Term, int], Proof | None]"
FAILURES = (*SCALAR_FAILURES, IllTyped, RecursionError)
PLAIN = Proof("plain")
REWRITE_WORK = 60  # of one step of the normal form
SCALAR_WORK = 3_000_000  # a goal about numbers gets its share of this, even in a step with less
_POLYNOMIAL = ("+", "-", "*", "neg", "/", "abs", "min", "max", "sqrt")


class WideProver:
    """`attempt` is the tactic for any goal, which `tactics.py` supplies. `patience` is the level for goals about
    numbers, and `top` the depth of a goal that no guess has led to.
    """

    def __init__(self, problem: Problem, budget: Budget, attempt: Method) -> None:
        self.problem, self.budget, self._attempt = problem, budget, attempt
        self.start = WideContext.of(problem)
        self.start.setting.meter.charge = lambda: budget.spend(16 * REWRITE_WORK)
        self.patience, self.top, self.hunches = 2, 0, True

        self.memo: dict[Any, Any] = {}
        self.standing: set[Term] = set()  # the facts from the library that hold for all values of some variables
        self.pruner = Pruner(self.start, budget)
        self._numbers: Prover | None = None
        self._proofs: dict[tuple[WideContext, Term], Proof | tuple[int, int, bool]] = {}
        self._open: set[tuple[WideContext, Term]] = set()

    def prove(self, context: WideContext, goal: Term, depth: int) -> Proof | None:
        known = self._proofs.get(key := (context, goal), (-1, 0, False))
        if isinstance(known, Proof):
            return known
        if (known[0] >= depth and known[1] >= self.patience and known[2] >= self.hunches) or key in self._open:
            return None
        self.budget.spend(100 + 5 * goal.size)
        self._open.add(key)
        try:
            plain = goal in context.facts or context.normal.holds(goal)
            proof = PLAIN if plain else self._attempt(self, context, goal, depth) if depth > 0 else None
        except FAILURES:
            proof = None
        except Exhausted:
            raise OutOfWork from None
        finally:
            self._open.discard(key)
        self._proofs[key] = proof or (depth, self.patience, self.hunches)
        return proof

    def run(self, tactic: Tactic, context: WideContext, goal: Term) -> Proof | None:
        return self.prove(context, goal, tactic) if isinstance(tactic, int) else tactic(context, goal)

    def by(
        self, rule: str, context: WideContext, goal: Term, data: Iterable[Term] = (), *tactics: Tactic
    ) -> Proof | None:
        """Apply a rule and prove its subgoals, each by its tactic or at its depth. The last tactic repeats."""
        data, parts = tuple(data), []
        try:
            for position, (inner, subgoal) in enumerate(apply(rule, context, goal, *data)):
                assert isinstance(inner, WideContext)
                if (part := self.run(tactics[min(position, len(tactics) - 1)], inner, subgoal)) is None:
                    return None
                parts.append(part)
        except FAILURES:
            return None
        return Proof(rule, data, tuple(parts))

    def applying(self, context: WideContext, goal: Term, named: Term, premises: Tactic, then: Tactic) -> Proof | None:
        """Prove the premises of a lemma, and then the goal with its conclusion."""
        return self.granting(context, goal, [named], premises, then)

    def granting(
        self,
        context: WideContext,
        goal: Term,
        items: Iterable[Term],
        premises: Tactic,
        then: Tactic,
        *,
        regardless: bool = False,
    ) -> Proof | None:
        """Take in each lemma or condition that can be proved. Go on to the goal if there is one, or `regardless`."""
        taken: list[tuple[str, Term, list[Proof]]] = []
        for item in items:
            rule = "apply" if item.op in ("lemma", "theorem", "earlier") else "have"
            try:
                *needs, (richer, _) = apply(rule, context, goal, item)
            except FAILURES:
                continue
            proofs = []
            for inner, need in needs:
                assert isinstance(inner, WideContext)
                if (proof := self.run(premises, inner, need)) is None:
                    break
                proofs.append(proof)
            else:
                assert isinstance(richer, WideContext)
                taken.append((rule, item, proofs))
                context = richer
        result = self.run(then, context, goal) if taken or regardless else None
        for rule, item, proofs in reversed(taken):
            result = result and Proof(rule, (item,), (*proofs, result))
        return result

    def through(self, context: WideContext, goal: Term, step: Term, depth: int) -> Proof | None:
        """Prove a condition, from which the goal follows by arithmetic."""
        return self.by("have", context, goal, (step,), depth, self.finishing(step))

    def finishing(self, *conditions: Term) -> Closer:
        """A goal that should follow from these facts and the short ones."""

        def finish(context: WideContext, goal: Term) -> Proof | None:
            if context.normal.holds(goal):
                return PLAIN
            own = [fact for fact in context.facts if fact in conditions or (fact.size <= 7 and fact.free <= goal.free)]
            own = [fact for fact in own if fact.op not in ("forall", "converges")]
            return self.scalar(context, goal, own, 2) or self.prove(context, goal, 1)

        return finish

    def scalar(self, context: WideContext, goal: Term, items: Sequence[Term], level: int) -> Proof | None:
        """By the prover for numbers, from these facts and lemmas."""
        try:
            ((numbers, claim),) = apply("scalar", context, goal, *items)
        except FAILURES:
            return None
        assert not isinstance(numbers, WideContext)
        if self._numbers is None:
            self._numbers = prover_for(numbers.ledger.problem, self.budget)
        self.budget.spend(500)
        proof = self._numbers.prove(numbers, claim, 1)
        is_settled = (numbers.facts, claim) in self._numbers.countered
        if proof is None and not is_settled and not all(map(_is_polynomial, (claim, *numbers.facts))):
            for each in range(2, level + 1):
                with self.budget.at_most(max(self.budget.whole, SCALAR_WORK) * (0.01, 0.04, 0.15)[each - 2]):
                    proof = proof or self._numbers.prove(numbers, claim, each)
        elif proof is None and level > 2 and len(numbers.names) < 10:
            with self.budget.at_most(self.budget.whole * 0.02):
                proof = self._numbers.prove(numbers, claim, 2)
        return proof and Proof("scalar", tuple(items), (proof,))


def _is_polynomial(condition: Term) -> bool:
    """Does one question to z3 settle it?"""
    for part in subterms(condition):
        if part.op == "^" and as_rational(part.args[1]) is None:
            return False
        if part.op in ("/", "sqrt") and part.args[-1].free:
            return False
        if part.op in ("sum", "prod") or (part.op in FUNCTIONS and part.op not in (*_POLYNOMIAL, "^")):
            return False
    return True
