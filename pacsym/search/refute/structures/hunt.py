"""Climbs from random worlds, the small ones first, to one that meets the facts and breaks the claim."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from math import inf
from random import Random

from pacsym.kernel import Certificate
from pacsym.search.budget import Budget
from pacsym.search.refute.structures.certifying import Certifier, Prove
from pacsym.search.refute.structures.climbing import KEPT, UNDEFINED, UNMET, Climber
from pacsym.search.refute.structures.constraints import Constraint, constraint
from pacsym.search.refute.structures.numeric import OUTSIDE
from pacsym.search.refute.structures.seeding import carried_over
from pacsym.search.refute.structures.world import Hopeless, Unsupported, World
from pacsym.terms.shortening import brief
from pacsym.terms.statements import Problem
from pacsym.terms.term import (
    BINDERS,
    TRUE,
    Term,
    as_rational,
)

LIGHT, MOST_ROOM, MOST_SCALE = 1_500, 20_000, 4.0  # the first two are in nodes evaluated


def _steps(term: Term) -> int:
    """About how many nodes are evaluated where every size is 2."""
    if term.op in BINDERS:
        return 5 + (4 if term.domain.op in ("draws_of", "joint") else 2) * _steps(term.body)
    inner = 1 + sum(map(_steps, term.args)) if term.op != "sort" else 0
    return inner * 4 if term.op in ("E", "P", "Var") else inner


class Hunt(Climber):
    """A `varied` hunt takes generic worlds in turn with the simple ones, and `scale` times the work that it is given,
    so that a step with many nested binders is seen at more than size 1. It starts from the `seeds`, which are worlds
    that broke the claim under other facts.
    """

    def __init__(self, problem: Problem, budget: Budget, *, varied: bool = False, seeds: Sequence[World] = ()) -> None:
        super().__init__(problem, budget, min(_steps(problem.claim), MOST_ROOM) if varied else 0)
        self._varied, self.scale = varied, min(max(1.0, self._room / LIGHT), MOST_SCALE)
        self.failures = 0  # worlds found in which the step, or another claim, fails
        self._random, self._turn, self._refusals = Random(0), 0, 0
        self._pinned: dict[Term, float] = {}
        self._seeds = list(seeds)
        self._bad: list[World] = []
        self._generic: list[World] = []
        self._waiting: list[World] = []  # these break the claim in floats, and have not been made exact
        self._others: dict[Term, Constraint] = {}
        self._certifier = Certifier(self)

    def counter_model(self, work: float, prove: Prove) -> Certificate | None:
        """Goes on from where the last call stopped. The kernel accepts what it returns."""
        stop, certified = self._stop(work), self._certifier.certified
        while self._refusals < 6 and self._found(stop):
            world = self._waiting.pop(0)
            undefined = self.score(world, self.goal) != UNDEFINED and self._undefined()
            if certificate := (undefined and certified(undefined, work, prove)) or certified(world, work, prove):
                return certificate
            self._refusals += 1
        return None

    def looks_false(self, work: float, *, roughly: bool = False) -> bool:
        """By floats alone. Unless `roughly`, only where no quantifier was sampled and no value estimated."""
        return not self.obstacle and (roughly or not self.compiler.rough) and self._found(self._stop(work))

    @contextmanager
    def at(self, values: Mapping[Term, Term]) -> Iterator[None]:
        """Meanwhile it looks only at worlds with these numbers, such as those of a counterexample under fewer facts."""
        rationals = {name: as_rational(value) for name, value in values.items()}
        self._pinned = {name: float(value) for name, value in rationals.items() if value is not None}
        agreed = self.agreed
        try:
            yield
        finally:
            self._pinned, self.agreed = {}, agreed

    @property
    def is_plainly_false(self) -> bool:
        """A world has been found in which no value is estimated, and the step has one: rounding can make a pole."""
        return not self.compiler.rough and any(self.score(world, self.goal) == 0 for world in self._waiting[:1])

    @property
    def breaking(self) -> list[World]:
        """The last world that was found to break the claim, if there is one."""
        return self._waiting[:1] or self._bad[:1]

    def _stop(self, work: float) -> float:
        return self.budget.left - work * self.scale

    @property
    def worlds(self) -> int:
        """How many are kept for testing other claims."""
        return len(self._good)

    def survives(self, claim: Term, *, since: int | None = None) -> bool:
        """Does another claim about the same names hold in the worlds met so far, or `since` so many `failures`?

        True where that cannot be told, except that it must have a value wherever the step was seen to fail.
        """
        if self.obstacle:
            return True
        with suppress(Unsupported):
            goal, every = self._other(claim), (*self._generic, *self._bad, *self._good)
            worlds = every if since is None else self._bad[: self.failures - since]
            for world in sorted(worlds, key=lambda world: -world.refuted):
                if (score := world.scores.get(claim)) is None:
                    score = world.scores[claim] = self.score(world, goal)
                if score <= 0 or (score == inf and any(world is bad for bad in self._bad)):
                    world.refuted += 1
                    return False
        return True

    def _other(self, claim: Term) -> Constraint:
        if claim not in self._others:
            self.compiler.shares = True
            self._others[claim] = constraint(self.compiler, self.plan.written_out(claim), wanted=False)
        return self._others[claim]

    def vary(self, count: int, work: float) -> None:
        """Keep up to so many generic worlds. In simple ones, many a false claim holds by coincidence."""
        stop, wanted = self._stop(work), len(self._generic) + count
        with suppress(Unsupported):
            while len(self._generic) < wanted and self.budget.left > stop and not self.obstacle:
                world = self._generic_world()
                if 0 <= (score := self.score(world, self.goal)) < UNMET:
                    self._generic.append(world)
                    self._waiting += [world] * (score == 0)

    def distance(self, claim: Term) -> float:
        """How far another claim is from holding, on average over a few of the worlds: 0 to about 1."""
        faults = []
        with suppress(Unsupported):
            goal = constraint(self.compiler, self.plan.written_out(claim), wanted=True, scope={})
            for world in (*self._generic[:2], *self._bad[:3]):
                self.allow(world)
                with suppress(Hopeless, OverflowError, *OUTSIDE):
                    faults.append(goal.fault(world))
                self.pay(10, world)
        return sum(faults) / len(faults) if faults else 1.0

    def support(self, claim: Term, work: float) -> int:
        """In how many worlds another claim holds while one is sought that breaks it, or -1 once there is one.

        The worlds are kept, so that `survives` tells more afterwards.
        """
        if self.obstacle:
            return 0
        own = self.goal, self._waiting, self.agreed, self._need, self._outside
        try:
            self.goal = self._other(claim)
            self._waiting, self.agreed, self._need, self._outside = [], 0, TRUE, None
            return -1 if self._found(self._stop(work)) else self.agreed
        except Unsupported:
            return 0
        finally:
            self.goal, self._waiting, self.agreed, self._need, self._outside = own

    def remark(self) -> str:
        """What was tried in vain."""
        if self.obstacle or not self._turn:
            return self.obstacle
        if self.agreed:
            return f"it holds in all {self.agreed} small models tried"
        if self.inhabited or not any(self.stubborn.values()):
            return f"it could not be evaluated in any of {self._turn} small models"
        hardest = brief(max(self.stubborn, key=self.stubborn.__getitem__))
        return f"none of {self._turn} small models met the assumptions, of which {hardest} failed most often"

    def _found(self, stop: float) -> bool:
        while not self._waiting and not self.obstacle and self.budget.left > stop:
            start, share = self.budget.left, 4000 + 40 * self._size + self._spent / 6 + self._room
            try:
                world, aim, patience = self._next_start()
                with world.holding(self._pinned):
                    is_broken = self.climb(world, aim or self.goal, patience, max(stop, start - share))
                if is_broken:
                    self._waiting.append(world)
                    self._bad, self.failures = [world, *self._bad[:KEPT]], self.failures + 1
            except Unsupported as error:
                self.obstacle = str(error)
            self._spent += start - self.budget.left
        return bool(self._waiting)

    def _next_start(self) -> tuple[World, Constraint | None, int]:
        """A world, what it climbs to if not the failure of the claim, and how many steps without gain it may take."""
        if self._seeds:
            world = carried_over(self._seeds.pop(0), self.plan, self._random)
            world.unlisted = self._unlisted
            self.budget.left -= 50 + 10 * len(world.cells)
            return world, None, 2
        self._turn += 1
        aim = self._aim_outside() if self._turn % 8 == 0 else None
        level = min(5, self._turn.bit_length() - 1, int(self._random.random() * 8))
        is_generic = self._varied and self._turn % 3 == 2
        world = self._generic_world() if is_generic else self._world(level)
        return world, aim, 2 if aim else 3 if is_generic else 3 + 5 * world.level

    def _world(self, level: int) -> World:
        world = World(self.plan, level, self._random, signs=self._turn % 4 == 3)
        world.unlisted = self._unlisted
        return world

    def _generic_world(self) -> World:
        world = World(self.plan, 2, self._random)
        world.unlisted = self._unlisted
        world.make_generic(small=self.scale > 1)
        return world

    def _aim_outside(self) -> Constraint | None:
        if self._outside is None and self._need is not TRUE:
            try:
                self._outside = constraint(self.compiler, self._need, wanted=False)
            except Unsupported:
                self._need = TRUE
        return self._outside

    def _undefined(self) -> World | None:
        """A step that is undefined somewhere is reported as that."""
        if (aim := self._aim_outside()) is None:
            return None
        stop = self.budget.left - 4000
        for level in (0, 1, 2, 2):
            if self.climb(world := self._world(level), aim, 2, stop) and self.score(world, self.goal) == UNDEFINED:
                return world
        return None
