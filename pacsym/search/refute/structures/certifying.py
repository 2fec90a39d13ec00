"""From a world in floats that breaks a claim to a simple, exact model that the kernel accepts."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from math import inf

from pacsym.kernel import Certificate, Proof, Rejected
from pacsym.kernel.structures import verdict_in
from pacsym.search.budget import Budget
from pacsym.search.refute.structures.climbing import Climber
from pacsym.search.refute.structures.exact import Exporter
from pacsym.search.refute.structures.numeric import OUTSIDE
from pacsym.search.refute.structures.traced import Traced, exact
from pacsym.search.refute.structures.working import explained
from pacsym.search.refute.structures.world import Cell, Hopeless, World
from pacsym.terms.statements import Problem
from pacsym.terms.term import (
    Term,
    is_numeric_variable,
)
from pacsym.terms.typing import is_wide
from pacsym.values.evaluator import Undecided, Undefined
from pacsym.values.structures import interpreter
from pacsym.values.structures.scalars import Scalars

SHRINKING = 25_000  # the most work that goes into making a model simple
_SIMPLEST = (0.0, 1.0, -1.0, 2.0, 0.5, -2.0, 3.0, 0.25)
# For the conditions that a model meets by its formulas. The caller gives it, as the provers use the hunt.
Prove = Callable[[Term, Problem, Budget], Proof | None]


class Certifier:
    def __init__(self, climber: Climber) -> None:
        self.climber = climber
        self._proofs: dict[Term, Proof | None] = {}

    def _shrink(self, world: World, work: float) -> None:
        """Smaller sizes first, and then simpler numbers, where the claim fails with them in the same way."""
        stop, wanted = self.climber.budget.left - work, self.climber.score(world, self.climber.goal)
        cells, start = self.climber.used(world), inf
        while _complexity(cells) < start - 0.5:
            start = _complexity(cells)
            for cell in sorted(cells, key=lambda cell: not cell.whole):
                for value in _simpler(cell):
                    if self.climber.budget.left < stop or cell not in cells:
                        break
                    if (simpler := self._with(world, cell, value, wanted, cells, stop)) is not None:
                        cells = simpler
                        break

    def _with(
        self, world: World, cell: Cell, value: float, wanted: float, cells: list[Cell], stop: float
    ) -> list[Cell] | None:
        """Keep the change, and give the cells then used, if it simplifies. After a smaller size, climb back."""
        before, mark, bounds = _complexity(cells), world.mark(), (cell.low, cell.high)
        world.assign(cell, value)
        cell.low = cell.high = value
        if cell.whole and not wanted:
            self.climber.climb(world, self.climber.goal, 3, max(stop, self.climber.budget.left - SHRINKING / 10))
        cell.low, cell.high = bounds
        if self.climber.score(world, self.climber.goal) == wanted:
            used = self.climber.used(world) if cell.whole else cells
            if _complexity(used) < before:
                return used
        world.undo(mark)
        return None

    def _trace(self, world: World) -> None:
        """Give each cell its exact value: a rational, or what the equation that sets it makes of those."""
        world.scalars = scalars = Scalars(lambda condition: False)
        cells = [cell for cell in self.climber.used(world) if not cell.whole]
        for cell in cells:
            cell.value = Traced.given(scalars, cell.value, exact(cell.value))
        for _ in range(8 if any(cell.owner for cell in cells) else 0):
            before = [exact(cell.value) for cell in cells]
            self.climber.allow(world)
            world.limit *= 10
            world.kept.clear()
            for part in (*self.climber.facts, self.climber.goal):
                with suppress(*OUTSIDE):
                    part.mend(world)
            self.climber.budget.spend(5 * world.work)
            if before == [exact(cell.value) for cell in cells]:
                break
        self.climber.used(world)

    def certified(self, world: World, work: float, prove: Prove) -> Certificate | None:
        """A brief search has a brief shrinking, of no more than its `work`."""
        problem = self.climber.problem
        names = [
            name for name in dict.fromkeys((*problem.declared, *self.climber.plan.names)) if is_numeric_variable(name)
        ]
        try:
            self._shrink(world, min(work, SHRINKING))
            self._trace(world)
            exporter = Exporter(world)
            structure, numbers = exporter.structure(), exporter.numbers(names)
            used: dict[Term, Proof] = {}
            model = interpreter(structure, numbers, lambda condition: self._is_proved(condition, used, prove))
            try:
                verdict, _ = verdict_in(model, problem)
            finally:
                self.climber.budget.spend(500 + 8 * model.steps)
            if verdict == "refuted":
                structure = explained(model, problem.claim)
        except (Hopeless, Rejected, Undecided, Undefined, OverflowError, *OUTSIDE):
            return None
        finally:
            _untrace(world)
        return Certificate(verdict, values=numbers, model=structure, lemmas=tuple(used.items()))

    def _is_proved(self, condition: Term, used: dict[Term, Proof], prove: Prove) -> bool:
        if is_wide(condition):
            return False
        if condition not in self._proofs:
            self._proofs[condition] = None
            with self.climber.budget.at_most(80_000):
                self._proofs[condition] = prove(condition, Problem(condition), self.climber.budget)
        if (proof := self._proofs[condition]) is not None:
            used[condition] = proof
        return proof is not None


def _untrace(world: World) -> None:
    world.scalars = None
    world.disturb()
    for cell in world.cells:
        cell.value = cell.value if cell.whole else float(cell.value)


def _length(value: float) -> float:
    if value in _SIMPLEST:
        return _SIMPLEST.index(value) / 4
    number = exact(float(value))
    return min(12, 1 + (abs(number.p) + number.q).bit_length() / 2)


def _complexity(cells: list[Cell]) -> float:
    return sum(1 + (1.5 * abs(cell.value - 0.9) if cell.whole else _length(cell.value)) for cell in cells)


def _simpler(cell: Cell) -> Iterator[float]:
    old = cell.value
    if cell.whole:
        options = [value for value in dict.fromkeys((1, 0, 2, old // 2, old - 1)) if abs(value - 0.9) < abs(old - 0.9)]
    else:
        rounded = (float(round(old)), float(f"{old:.1g}"), float(f"{old:.2g}"))
        options = [value for value in dict.fromkeys((*_SIMPLEST[:5], *rounded)) if _length(value) < _length(old)]
    if cell.owner is None:
        yield from (value for value in options if cell.low <= value <= cell.high)
