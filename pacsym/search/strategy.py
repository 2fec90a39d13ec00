"""The order of the attempts on one step: cheap before dear, and a counterexample before a proof."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import nullcontext, suppress
from dataclasses import dataclass

from pacsym.kernel import Certificate, Context
from pacsym.kernel.solver import forget_solver
from pacsym.kernel.verdicts import obligation
from pacsym.search.budget import Budget, OutOfWork
from pacsym.search.prove.areas import area_names
from pacsym.search.prove.plainly import proof_of, prover_for
from pacsym.search.prove.wide.atoms import shared_parts
from pacsym.search.prove.wide.tactics import WideSearch
from pacsym.search.refute.counterexamples import Refuter
from pacsym.search.refute.structures import Hunt
from pacsym.search.refute.structures.world import World
from pacsym.terms.definedness import defined
from pacsym.terms.statements import Problem, narrowed
from pacsym.terms.term import FALSE, Term, subterms
from pacsym.terms.types import FUNCTION

TOP_LEVEL = 7


@dataclass(frozen=True)
class Finding:
    certificate: Certificate | None
    agreed: int  # sample points at which the step holds
    inhabited: bool  # a point satisfies the assumptions
    level: int  # the deepest level of proof search that was finished
    remark: str  # why a step about probabilities fails
    models: str = ""  # what the search for a structure has tried
    world: World | None = None  # the last that broke the step


class Strategy:
    def __init__(self, problem: Problem, work: float) -> None:
        forget_solver()
        self.whole, problem = problem, narrowed(problem)
        self.problem, self.budget = problem, Budget(work)
        self.prover, self.refuter = prover_for(problem, self.budget), Refuter(problem, self.budget)
        self.context = Context.of(problem)
        self.level = 0
        self.tried = 0
        self.hunt: Hunt | None = None

    def run(self) -> Finding:
        found = None
        with suppress(OutOfWork):
            found = next(filter(None, self._attempts()), None)
        self.budget.left = max(self.budget.left, self.budget.whole / 6)
        with suppress(OutOfWork):
            if found and found.verdict == "refuted":
                found = self._undefined() or found
            elif not (found and found.verdict != "proved") and not self.refuter.inhabited:
                found = self._inconsistent() or found
        remark, models = self._remark(found), self.hunt.remark() if self.hunt else ""
        return Finding(found, self.refuter.agreed, self.refuter.inhabited, self.level, remark, models)

    def _attempts(self) -> Iterator[Certificate | None]:
        refuter, share = self.refuter, self.budget.whole / 100
        yield refuter.quickly()
        if not refuter.inhabited:
            yield self._vacuous(2)
        # Lemmas about exp and log seldom settle a step about a model or a class: there they wait for its tactics.
        with nullcontext() if refuter.possible and not area_names(self.problem.claim) else self.prover.without_lemmas():
            yield self._proved(2)
        yield self._undefined()
        yield self._from_models()
        if any(name.sort is FUNCTION for name in self.problem.claim.free):
            yield self._in_structures(0.4)
        with self.budget.at_most((12 if refuter.possible else 30) * share):
            yield self._proved(3)  # soon given up if the step is false at a sample point
        if not refuter.possible:
            with self.budget.at_most(12 * share):
                yield self._proved(2)
        yield refuter.broadly()
        yield refuter.far_out()
        with self.budget.at_most(20 * share):
            yield refuter.thoroughly()
        yield self._in_structures(6)
        if not refuter.possible or _is_long(self.problem.claim):
            with self.budget.at_most(10 * share):
                yield self._by_general_rules(2 if refuter.possible else 4)
        with self.budget.at_most(30 * share):
            yield self._proved(4)
        yield self._from_models()
        for level in range(5, TOP_LEVEL + 1):
            yield self._proved(level)

    def _proved(self, level: int) -> Certificate | None:
        proof = self.prover.prove(self.context, obligation(self.problem.claim), level)
        self.level = max(level, self.level)
        return Certificate("proved", proof) if proof else None

    def _vacuous(self, level: int) -> Certificate | None:
        """Also looks harder for a point, which would settle that the assumptions are consistent."""
        if not self.problem.assumptions:
            self.refuter.inhabited = True
            return None
        if level > 2 and self.refuter.possible and any(True for _ in self.refuter.space.points(300, 14)):
            self.refuter.inhabited = True
            return None
        proof = next(filter(None, (self.prover.prove(self.context, FALSE, n) for n in range(2, 2 * level - 1))), None)
        return Certificate("vacuous", proof) if proof else None

    def _inconsistent(self) -> Certificate | None:
        self._in_structures(0.2)
        return None if self.refuter.inhabited else self._vacuous(3)

    def _undefined(self) -> Certificate | None:
        if self.prover.prove(self.context, defined(self.problem.claim), 2):
            return None
        found = self.refuter.undefined() or self._from_models("undefined")
        return found if found and found.verdict == "undefined" else None

    def _from_models(self, verdict: str | None = None) -> Certificate | None:
        guesses, self.tried = self.prover.guesses[self.tried :], len(self.prover.guesses)
        found = filter(None, map(self.refuter.at, guesses if self.refuter.possible else ()))
        return next((certificate for certificate in found if verdict in (None, certificate.verdict)), None)

    def _in_structures(self, percent: float) -> Certificate | None:
        """The models of the wider language, for unknown functions and random variables that the others miss."""
        if self.refuter.possible:
            return None
        self.hunt = self.hunt or Hunt(self.problem, self.budget)
        found = self.hunt.counter_model(self.budget.whole * percent / 100, proof_of)
        self.refuter.inhabited |= self.hunt.inhabited
        return found

    def _remark(self, found: Certificate | None) -> str:
        return ""

    def _by_general_rules(self, depth: int) -> Certificate | None:
        proof = WideSearch(self.whole, self.budget).proof(depth, 3)
        return Certificate("proved", proof) if proof else None


def _is_long(claim: Term) -> bool:
    """The rules of the wider language shift sums, and give a name to a long part that both sides have."""
    return bool(shared_parts(claim)) or any(part.op in ("sum", "prod") for part in subterms(claim))
