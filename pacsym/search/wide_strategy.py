"""The order of the attempts on a step of the wider language."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from pacsym.kernel import Certificate
from pacsym.search.budget import Budget, OutOfWork
from pacsym.search.refute.structures import Hunt
from pacsym.search.strategy import Finding
from pacsym.terms.statements import Problem


class WideStrategy:
    def __init__(self, problem: Problem, work: float) -> None:
        self.problem, self.budget = problem, Budget(work)
        self.agreed, self.inhabited, self.level = 0, not problem.assumptions, 0
        self.hunt = Hunt(problem, self.budget)

    def run(self) -> Finding:
        found = None
        with suppress(OutOfWork):
            found = next(filter(None, self._attempts()), None)
        return Finding(found, self.agreed, self.inhabited, self.level, "", self.hunt.remark())

    def _attempts(self) -> Iterator[Certificate | None]:
        share = self.budget.whole / 100
        yield self._refuted(share / 2)
        yield self._proved(1)
        yield self._refuted(4 * share)
        yield self._proved(2)
        yield self._refuted(15 * share)
        yield self._proved(3)

    def _refuted(self, work: float) -> Certificate | None:
        found = self.hunt.counter_model(work)
        self.agreed, self.inhabited = self.hunt.agreed, self.hunt.inhabited
        return found

    def _proved(self, level: int) -> Certificate | None:
        return None
