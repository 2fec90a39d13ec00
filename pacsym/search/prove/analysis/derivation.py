"""A proof in the making, which adds facts about terms of analysis one rule at a time."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import TypeVar, cast

from pacsym.algebra.asymptotics.orders import NoExpansion, SignNeeded
from pacsym.algebra.normal import Normaliser
from pacsym.algebra.signs import NEG, NIL, POS, SIGNS
from pacsym.kernel import Proof
from pacsym.kernel.lemmas import lemma
from pacsym.kernel.wide.analysis.numbers import is_scalar, numbers
from pacsym.kernel.wide.analysis.points import converges
from pacsym.kernel.wide.context import WideContext
from pacsym.kernel.wide.rules import apply, statement
from pacsym.search.prove.analysis.session import Closer, Session
from pacsym.search.prove.prover import FAILURES
from pacsym.terms.term import TRUE, Operand, Term, call, conjuncts, negate

T = TypeVar("T")
MAX_SIGNS = 6


class Stuck(Exception):
    """This way leads nowhere."""


class Cases(Exception):
    """There is a way for each side of this condition."""

    def __init__(self, condition: Term) -> None:
        self.condition = condition


class Diverges(Exception):
    """It has been shown that the term does not converge."""


STUCK = (Stuck, NoExpansion, *FAILURES)


class Derivation:
    """`methods` finds the value of a term, and leaves `converges(term)` and that equation to follow from the facts."""

    def __init__(
        self, session: Session, context: WideContext, level: int, methods: Callable[[Derivation, Term], Term]
    ) -> None:
        self.session, self.context, self.level, self.methods = session, context, level, methods
        self.budget, self.gauge = session.budget, session.prover.probe.gauge
        self.steps: list[Proof] = []  # each lacks the proof of its last subgoal

    @property
    def normal(self) -> Normaliser:
        return numbers(self.context).normal

    def inside(self, context: WideContext) -> Derivation:
        return Derivation(self.session, context, self.level, self.methods)

    def branch(self) -> Derivation:
        other = self.inside(self.context)
        other.steps = list(self.steps)
        return other

    def value(self, term: Term) -> Term:
        self.budget.spend(2000 + 50 * term.size)
        return self.methods(self, term)

    def by_logic(self, goal: Term) -> Proof | None:
        return self.session.by_logic(self.context, goal)

    def says(self, scheme: str, *args: Operand) -> Term:
        return statement(self.context, lemma(f"analysis.{scheme}", *args))

    def close(self, proof: Proof | None) -> Proof | None:
        for step in reversed(self.steps):
            proof = proof and Proof(step.rule, step.data, (*step.parts, proof))
        return proof

    def show(self, context: WideContext, goal: Term, level: int | None = None) -> Proof | None:
        return self.session.prove(context, goal, level or self.level)

    def apply(self, rule: str, *data: Term, by: Closer | None = None) -> None:
        """A rule of analysis, whose last subgoal is the goal with more facts."""
        goals = self.with_signs(lambda: apply(f"analysis.{rule}", self.context, TRUE, *data))
        *sides, (after, _) = cast(list[tuple[WideContext, Term]], goals)
        if any(self.session.refutes(context, goal) for context, goal in sides):
            raise Stuck
        parts = []
        for context, goal in sides:
            if (part := (by or self.show)(context, goal)) is None:
                raise Stuck
            parts.append(part)
        self.steps.append(Proof(f"analysis.{rule}", data, tuple(parts)))
        self.context = after

    def use(self, scheme: str, *args: Operand) -> Term:
        """Prove the premise of a scheme, and give its conclusion."""
        if (says := self.says(scheme, *args)).op == "=>":
            self.need(says.args[0])
        self.steps.append(Proof("use", (lemma(f"analysis.{scheme}", *args),)))
        self.context = self.context.knowing(says)
        return says.args[1] if says.op == "=>" else says

    def have(self, condition: Term, level: int | None = None, by: Closer | None = None) -> bool:
        if all(part in self.context.facts for part in conjuncts(condition)):
            return True
        if (proof := (by or partial(self.show, level=level))(self.context, condition)) is not None:
            self.steps.append(Proof("have", (condition,), (proof,)))
            self.context = self.context.knowing(condition)
        return proof is not None

    def need(self, condition: Term) -> None:
        if not self.have(condition):
            raise Stuck

    def decide(self, condition: Term) -> bool:
        """Whether a condition on the parameters holds. If that depends on them, ask for cases."""
        if self.have(condition, 2):
            return True
        if self.have(negate(condition), 2):
            return False
        if is_scalar(condition) and all(self._is_possible(side) for side in (condition, negate(condition))):
            raise Cases(condition)
        for holds in (True, False):
            if self.have(condition if holds else negate(condition)):
                return holds
        raise Cases(condition)

    def _is_possible(self, condition: Term) -> bool:
        return self.session.refutes(self.context, negate(condition))

    def sign(self, term: Term) -> int:
        seen = self.session.prover.probe.signs(numbers(self.context), term)
        for op in (">", "<", "="):
            if not seen & ~SIGNS[op] and self.have(call(op, term, 0)):
                return SIGNS[op]
        if self.decide(term > 0):
            return POS
        if self.decide(term < 0):
            return NEG
        self.need(call("=", term, 0))
        return NIL

    def with_signs(self, attempt: Callable[[], T]) -> T:
        """Repeat the attempt, each time with the sign that it missed."""
        asked: list[Term] = []
        while True:
            self.budget.spend(3000)
            try:
                return attempt()
            except SignNeeded as missing:
                if missing.term in asked or len(asked) > MAX_SIGNS or not missing.term.free <= self.context.names:
                    raise Stuck from None
                asked.append(missing.term)
                self.sign(missing.term)

    @contextmanager
    def trying(self, work: float = float("inf")) -> Iterator[None]:
        """If the block gets stuck, or takes more work than this, forget what it added."""
        context, count = self.context, len(self.steps)
        with self.budget.at_most(work), suppress(*STUCK):
            yield
            context, count = self.context, len(self.steps)
        self.context = context
        del self.steps[count:]

    def check_convergence(self, term: Term) -> None:
        if negate(converges(term)) in self.context.facts:
            raise Diverges

    def last_value(self, term: Term) -> Term:
        """What the latest rule found."""
        self.check_convergence(term)
        return next(fact.args[1] for fact in reversed(self.context.facts) if fact.op == "=" and fact.args[0] is term)
