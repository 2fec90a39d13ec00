"""The proof search: a few tactics, tried ever deeper, with every subgoal first tested at sample points.

level 0   the rules of signs, and closed conditions
level 1   and one question to z3
level 2   and the signs that the normal form asks for, and lemmas that z3's models call for
level 3+  and the library, cases, sums, induction, calculus and boxes, each on the level below
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, TypeAlias

from pacsym.algebra.derivative import NoDerivative
from pacsym.algebra.polynomial import TooLarge
from pacsym.kernel import Context, Proof, Rejected
from pacsym.kernel.context import plainly
from pacsym.kernel.rules import apply
from pacsym.search.budget import Budget
from pacsym.search.prove.areas import area_names
from pacsym.search.prove.probe import Probe
from pacsym.terms.statements import Problem
from pacsym.terms.term import Term
from pacsym.values.evaluator import Undecided, Undefined

Closer: TypeAlias = Callable[[Context, Term], Proof | None]
Tactic: TypeAlias = int | Closer
Method: TypeAlias = "Callable[[Prover, Context, Term, int], Proof | None]"
FAILURES = (Rejected, TooLarge, NoDerivative, Undecided, Undefined)


def text(words: str) -> Term:
    return Term("text", (), words)


BY_SIGNS = Proof("arithmetic", (text("signs"),))


@dataclass(frozen=True)
class Area:
    """What a subject beyond algebra adds to the search."""

    prove: Method  # a tactic, from level 3 on
    lemmas: Callable[[Prover, Context, Term], Iterable[Term]]  # about one atom, for the arithmetic rule
    describe: Callable[[str, tuple[Term, ...]], str]  # words for one of its rules or schemes


class Prover:
    """`algebra` is the tactic for a goal that has no parts, and `area` gives each area by name: see `plainly.py`."""

    def __init__(self, problem: Problem, budget: Budget, algebra: Method, area: Callable[[str], Area]) -> None:
        self.problem, self.budget, self._algebra, self._area = problem, budget, algebra, area
        self.probe = Probe(budget)
        self.memo: dict[Any, Any] = {}
        self.running: set[Term] = set()  # the variables of inductions and of the mean value theorem
        self.guesses: list[dict[Term, Term]] = []  # z3's models, which may be counterexamples
        self.countered: set[tuple[tuple[Term, ...], Term]] = set()  # facts and goals with a model in the real numbers
        self.guesses_lemmas = True
        self._contexts: dict[Any, Context] = {}
        self._proofs: dict[Any, Proof | int] = {}  # a proof, or the highest level that found none
        self._open: set[Any] = set()

    def prove(self, context: Context, goal: Term, level: int) -> Proof | None:
        context = self._contexts.setdefault((context.facts, context.names, context.local, context.tainted), context)
        known = self._proofs.get(key := (context, goal), -1)
        if isinstance(known, Proof) or known >= level or (key, level) in self._open:
            return known if isinstance(known, Proof) else None
        self.budget.spend(100 + 10 * goal.size)
        self._open.add((key, level))
        try:
            proof = self._attempt(context, goal, level)
        except FAILURES:
            proof = None
        finally:
            self._open.discard((key, level))
        self._proofs[key] = proof or level
        return proof

    @contextmanager
    def without_lemmas(self) -> Iterator[None]:
        """Level 2 without the lemmas that z3's models call for. What fails there is tried again later."""
        self.guesses_lemmas = False
        try:
            yield
        finally:
            self.guesses_lemmas = True
            self._proofs = {key: known for key, known in self._proofs.items() if known != 2}

    def algebra(self, context: Context, goal: Term, level: int) -> Proof | None:
        try:
            return BY_SIGNS if plainly(context, goal) else self._algebra(self, context, goal, level)
        except FAILURES:
            return None

    def by(self, rule: str, context: Context, goal: Term, data: Iterable[Term] = (), *tactics: Tactic) -> Proof | None:
        """Apply a rule and prove its subgoals, each by its tactic or at its level. The last tactic repeats."""
        data, parts = tuple(data), []
        try:
            for position, subgoal in enumerate(apply(rule, context, goal, *data)):
                tactic = tactics[min(position, len(tactics) - 1)]
                part = self.prove(*subgoal, tactic) if isinstance(tactic, int) else tactic(*subgoal)
                if part is None:
                    return None
                parts.append(part)
        except FAILURES:
            return None
        return Proof(rule, data, tuple(parts))

    def granting(
        self, context: Context, goal: Term, conditions: Iterable[Term], level: int, then: Tactic
    ) -> Proof | None:
        """Prove those of the conditions that go through at this level, and then the goal with their help."""
        proved = []
        for condition in conditions:
            if not plainly(context, condition) and (proof := self.prove(context, condition, level)):
                proved.append((condition, proof))
                context = context.knowing(condition)
        result = self.prove(context, goal, then) if isinstance(then, int) else then(context, goal)
        for condition, proof in reversed(proved) if result else ():
            result = Proof("have", (condition,), (proof, result))  # type: ignore[arg-type]
        return result

    def running_variable(self, context: Context, like: Term, of: Term) -> Term:
        self.running.add(name := context.fresh(like, of))
        return name

    def areas(self, *terms: Term) -> list[Area]:
        return [self._area(name) for name in area_names(*terms) if name != "probability"]

    def _attempt(self, context: Context, goal: Term, level: int) -> Proof | None:
        if goal.op == "and" and not goal.args:
            return Proof("split")
        if not goal.free and goal.args and (proof := self.by("evaluate", context, goal)):
            return proof
        if plainly(context, goal):
            return BY_SIGNS
        if goal.op in ("and", "=>", "forall"):
            proof = self.by("split", context, goal, (), level)
            if proof or goal.op != "forall":
                return proof
        if level == 0:
            return None
        for area in self.areas(goal, *context.facts) if level >= 3 else ():
            if proof := area.prove(self, context, goal, level):
                return proof
        return self._algebra(self, context, goal, level)
