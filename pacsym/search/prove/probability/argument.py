"""A proof in the making: facts are added one rule at a time, until algebra can finish."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from copy import copy
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from pacsym.kernel import Context, Proof, Rejected
from pacsym.kernel.rules import apply
from pacsym.search.prove.probability.numeric import at_once, by_algebra, follows, says
from pacsym.terms.term import TRUE, Term, conjuncts

if TYPE_CHECKING:
    from pacsym.search.prove.prover import Prover

Tactic: TypeAlias = Callable[[Context, Term], Proof | None]
MAX_PRUNED = 24


class Step(NamedTuple):
    proof: Proof  # lacking the proof of its last subgoal
    before: Context
    facts: tuple[Term, ...]  # those that it adds


class Argument:
    """Side goals see only the facts up to the last `settle`. That keeps the solver's questions small, and makes the
    later steps independent of each other, so that those which turn out not to be needed can be dropped.
    """

    def __init__(self, prover: Prover, context: Context, goal: Term, level: int) -> None:
        self.prover, self.context, self.goal, self.level = prover, context, goal, level
        self.steps: tuple[Step, ...] = ()
        self.tried: frozenset[tuple[str, tuple[Term, ...]]] = frozenset()
        self.concluded: Context | None = context
        self.settle()

    def settle(self) -> None:
        self.settled, self._relied_on = self.context, len(self.steps)
        self._lean: dict[tuple[Term, ...], Context] = {}

    def branch(self) -> Argument:
        return copy(self)

    def about(self, context: Context, goal: Term) -> Argument:
        return Argument(self.prover, context, goal, self.level)

    def apply(self, rule: str, data: tuple[Term, ...], *tactics: Tactic) -> bool:
        """Apply a rule whose last subgoal is the goal with more facts. The last tactic repeats."""
        if (rule, data) in self.tried:
            return False
        self.tried |= {(rule, data)}
        self.prover.budget.spend(300 + 20 * len(self.context.facts))
        try:
            *sides, (after, _) = apply(rule, self.context, self.goal, *data)
        except Rejected:
            return False
        parts = []
        for position, (context, side) in enumerate(sides):
            if (part := self._side(context, side, tactics[min(position, len(tactics) - 1)])) is None:
                return False
            parts.append(part)
        self.steps += (Step(Proof(rule, data, tuple(parts)), self.context, after.facts[len(self.context.facts) :]),)
        self.context = after
        return True

    def _side(self, context: Context, goal: Term, tactic: Tactic) -> Proof | None:
        if goal is TRUE:
            return Proof("split")
        later = set(self.context.facts[len(self.settled.facts) :])
        if later.isdisjoint(context.facts):
            return tactic(context, goal)
        if context.tainted or context.names != self.settled.names:
            self._relied_on = len(self.steps)
            return tactic(context, goal)
        kept = tuple(fact for fact in context.facts if fact not in later)
        if kept not in self._lean:
            self._lean[kept] = context.only(kept)
        proof = tactic(self._lean[kept], goal)
        return proof and Proof("keep", kept, (proof,))

    def use(self, *lemmas: Term) -> bool:
        """Was anything added?"""
        new = [
            named
            for named in dict.fromkeys(lemmas)
            if (fact := says(self.context, named)) is not None and not self.knows(fact)
        ]
        return bool(new) and self.apply("use", tuple(new))

    def knows(self, condition: Term) -> bool:
        return all(part in self.context.facts for part in conjuncts(condition))

    def have(self, condition: Term, tactic: Tactic) -> bool:
        return self.knows(condition) or self.apply("have", (condition,), tactic)

    def by(self, rule: str, data: Iterable[Term], tactic: Tactic) -> Tactic:
        return lambda context, goal: self.prover.by(rule, context, goal, data, tactic)

    def at_once(self, context: Context, goal: Term) -> Proof | None:
        return at_once(self.prover, context, goal)

    def algebra(self, context: Context, goal: Term) -> Proof | None:
        return by_algebra(self.prover, context, goal, self.level - 1)

    def calculus(self, context: Context, goal: Term) -> Proof | None:
        return by_algebra(self.prover, context, goal, self.level - 1) or by_algebra(
            self.prover, context, goal, self.level
        )

    def anyhow(self, context: Context, goal: Term) -> Proof | None:
        return self.prover.prove(context, goal, self.level)

    def finish(self, tactic: Tactic) -> Proof | None:
        return _joined(self.steps, tactic(self.context, self.goal))

    def conclude(self, tactic: Tactic | None = None) -> Proof | None:
        """Finish by algebra, if there are new facts."""
        if self.context is self.concluded and tactic is None:
            return None
        self.concluded = self.context
        if (proof := at_once(self.prover, self.context, self.goal, recall=False)) is None:
            return self.finish(tactic or self.algebra)
        return self._pruned(proof.data[1:]) or _joined(self.steps, proof)

    def _pruned(self, lemmas: tuple[Term, ...]) -> Proof | None:
        """The proof without the steps that the conclusion does not need."""
        optional, facts = list(self.steps[self._relied_on :]), self.context.facts
        if not 1 < len(optional) <= MAX_PRUNED:
            return None
        for step in reversed(optional):
            fewer = tuple(fact for fact in facts if fact not in step.facts)
            if step.proof.rule != "probability.witness" and follows(
                self.prover, self.context, fewer, self.goal, lemmas
            ):
                optional.remove(step)
                facts = fewer
        if facts is self.context.facts:
            return None
        context = self.steps[self._relied_on].before
        for step in optional:
            context = apply(step.proof.rule, context, self.goal, *step.proof.data)[-1][0]
        return _joined(
            (*self.steps[: self._relied_on], *optional), at_once(self.prover, context, self.goal, recall=False)
        )


def _joined(steps: tuple[Step, ...], proof: Proof | None) -> Proof | None:
    for step, _, _ in reversed(steps):
        proof = proof and Proof(step.rule, step.data, (*step.parts, proof))
    return proof
