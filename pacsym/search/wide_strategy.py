"""The order of the attempts on a step of the wider language."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial

from pacsym.kernel import Certificate
from pacsym.kernel.solver import forget_solver
from pacsym.search.budget import Budget, OutOfWork
from pacsym.search.prove.analysis.strategy import Analysis, analysis_of
from pacsym.search.prove.plainly import proof_of
from pacsym.search.prove.wide.tactics import WideSearch
from pacsym.search.refute.structures import Hunt
from pacsym.search.strategy import Finding
from pacsym.terms.statements import Problem, is_wide_step
from pacsym.terms.term import FALSE

GLANCE = 80_000  # the work in which a step that needs one idea is proved
BRIEF = 2_000_000  # this much work is not enough for a long search on every step
AGREEMENT = 4  # models


class WideStrategy:
    def __init__(self, problem: Problem, work: float) -> None:
        forget_solver()
        self.problem, self.budget = problem, Budget(work)
        self.agreed, self.inhabited, self.level = 0, not problem.assumptions, 0
        self.hunt, self.prover = Hunt(problem, self.budget), WideSearch(problem, self.budget)

    def run(self) -> Finding:
        found = None
        with suppress(OutOfWork):
            found = next(filter(None, self._attempts()), None)
        with suppress(OutOfWork):
            if not self.inhabited and not (found and found.verdict != "proved"):
                found = self._vacuous() or found
        world = next(iter(self.hunt.breaking), None)
        return Finding(found, self.agreed, self.inhabited, self.level, "", self.hunt.remark(), world)

    def _attempts(self) -> Iterator[Certificate | None]:
        share = self.budget.whole / 100
        yield self._refuted(share / 2)
        if analysis := analysis_of(self.problem, self.budget):
            yield from self._by_analysis(analysis, 3, 40 * share)
        if self.problem.earlier:
            yield self._proved(2, 2, min(8 * share, GLANCE / 2), recall=False)
        yield self._proved(2, 2, min(10 * share, GLANCE * (1 + len(self.problem.earlier[-12:]) / 4)))
        yield self._refuted(2 * share)
        if self.budget.whole <= BRIEF:
            yield from self._briefly(analysis, share)
            return
        yield self._proved(4, 3, max(35 * share, 8 * GLANCE))
        yield self._refuted(10 * share)
        if analysis:
            yield from self._by_analysis(analysis, 4, 30 * share)
        yield self._proved(6, 4, 50 * share)

    def _briefly(self, analysis: Analysis | None, share: float) -> Iterator[Certificate | None]:
        """With little work to spend, a long search pays only on a step that holds in small models."""
        if self.hunt.inhabited and not self.hunt.failures:
            yield self._refuted(8 * share)
        seems_true = self.agreed >= AGREEMENT  # a failure that the kernel has refused may be one of sampling
        yield self._proved(4, 3, min(75 * share, 8 * GLANCE) if seems_true else min(30 * share, 5 * GLANCE))
        if analysis:
            yield from self._by_analysis(analysis, 4, 30 * share)
        if seems_true:
            yield self._proved(6, 4, min(40 * share, 2 * GLANCE))

    def _by_analysis(self, analysis: Analysis, level: int, work: float) -> Iterator[Certificate | None]:
        for attempt in (analysis.by_closed_forms, partial(analysis.proved, level), analysis.at_sample_points):
            found = None
            with self.budget.at_most(work):
                found = attempt()
            self.agreed, self.inhabited = max(self.agreed, analysis.agreed), self.inhabited or analysis.inhabited
            yield found

    def _refuted(self, work: float) -> Certificate | None:
        found = self.hunt.counter_model(work, proof_of)
        self.agreed, self.inhabited = max(self.agreed, self.hunt.agreed), self.inhabited or self.hunt.inhabited
        return found

    def _proved(self, depth: int, patience: int, work: float, *, recall: bool = True) -> Certificate | None:
        self.level, proof = patience, None
        with self.budget.at_most(work):
            proof = self.prover.proof(depth, patience, recall=recall)
        return Certificate("proved", proof) if proof else None

    def _vacuous(self) -> Certificate | None:
        """Looks harder for a model of the assumptions, and then for a contradiction."""
        self.budget.left = max(self.budget.left, self.budget.whole / 10)
        self._refuted(self.budget.whole / 200)
        with self.budget.at_most(0 if self.inhabited else self.budget.whole / 25):
            if proof := WideSearch(replace(self.problem, claim=FALSE), self.budget).proof(2, 2, recall=False):
                return Certificate("vacuous", proof)
        return None


def from_wider_theorems(problem: Problem, work: float) -> Certificate | None:
    """A step in the first language that names, after `by`, a theorem in the wider one."""
    if problem.hints and any(
        each.name.partition(".")[0] in problem.hints and is_wide_step(each) for each in problem.theorems
    ):
        with suppress(OutOfWork):
            if proof := WideSearch(problem, Budget(work / 5)).proof(3, 2):
                return Certificate("proved", proof)
    return None
