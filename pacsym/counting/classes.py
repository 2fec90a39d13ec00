"""What every hypothesis class can do, and the witnesses that answers come with."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Hashable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from heapq import nsmallest
from random import Random
from typing import ClassVar

from pacsym.counting.points import (
    Point,
    Points,
    as_point,
    coordinates,
    mask_of,
    point_at,
    selected,
    spell,
    spell_all,
    words,
)
from pacsym.counting.work import Misuse, Work
from pacsym.terms.lock import TURN

_SHOWN, _SAMPLED = 16, 4  # a printed witness lists so many labelings in full, or else the first few


@dataclass(frozen=True)
class Member:
    """One hypothesis. Calling it on a point says whether that point is positive."""

    text: str
    holds: Callable[[Point], bool] = field(compare=False)

    def __call__(self, point: Point) -> bool:
        with TURN:  # a member of a family asks z3
            return self.holds(as_point(point))

    def __repr__(self) -> str:
        return self.text


NOTHING = Member("the empty set", lambda point: False)


@dataclass(frozen=True)
class Labeling:
    """Labels -1 and +1 for the points, with a `hypothesis` that gives them, or else the `reason` that none does."""

    points: Points
    labels: tuple[int, ...]
    hypothesis: Member | None
    reason: str = ""

    @property
    def signs(self) -> str:
        return "".join("+" if label > 0 else "-" for label in self.labels)

    def __repr__(self) -> str:
        verdict = f"is impossible: {self.reason}" if self.hypothesis is None else f"by {self.hypothesis}"
        return f"{self.signs} on {spell_all(self.points)} {verdict}"


@dataclass(frozen=True)
class Labelings:
    """Labelings of `points`. Iterating finds a hypothesis for each, and checks it on every point."""

    of: HypothesisClass
    points: Points
    masks: Collection[int] | None  # None where they are all there
    complete: bool = True  # no member gives any other

    @property
    def count(self) -> int:
        return 1 << len(self.points) if self.masks is None else len(self.masks)

    def __len__(self) -> int:
        return self.count

    def __bool__(self) -> bool:
        return True  # `len` overflows on a large shattered set

    def __iter__(self) -> Iterator[Labeling]:
        return map(self._realised, range(self.count) if self.masks is None else sorted(self.masks))

    @property
    def impossible(self) -> Labeling | None:
        """A labeling that no member gives, if there is one."""
        with TURN:
            return self.of.impossible(self.points)

    def _realised(self, mask: int) -> Labeling:
        with TURN:
            labeling = self.of.labeling(self.points, mask)
        if labeling.hypothesis is None:
            raise RuntimeError(f"this labeling was counted, but {labeling}")
        return labeling

    def __repr__(self) -> str:
        shown = _SHOWN if self.count <= _SHOWN else _SAMPLED
        first = range(min(shown, self.count)) if self.masks is None else nsmallest(shown, self.masks)
        lines = [f"{self.count:,} labeling{'s' * (self.count != 1)} of {spell_all(self.points)}"]
        lines += [f"  {labeling.signs}  {labeling.hypothesis}" for labeling in map(self._realised, first)]
        if self.count > shown:
            lines.append(f"  and {self.count - shown:,} more")
        if self.complete and self.count < 1 << len(self.points) and (missing := self.impossible) is not None:
            lines.append(f"  {missing.signs}  is impossible: {missing.reason}")
        return "\n".join(lines)


@dataclass(frozen=True)
class Count:
    """An answer between `lower`, which the witness shows, and `upper`, which `method` and `cites` account for."""

    lower: int
    upper: int
    method: str
    cites: frozenset[str] = frozenset()
    witness: Labelings | None = None


@dataclass(frozen=True)
class HypothesisClass(ABC):
    """`dichotomies` and `member` are independent, so each labeling that is shown has been found in two ways.

    Both get distinct points that `check` has passed.
    """

    name: str  # as in the language
    parameters: tuple[int, ...]
    ordered: ClassVar[bool] = False  # on the line, where only the order of the points matters

    def __str__(self) -> str:
        return f"{self.name}({', '.join(map(str, self.parameters))})" if self.parameters else self.name

    @property
    @abstractmethod
    def space(self) -> Hashable:
        """The number of coordinates of a point, another token for other domains, or None if any point will do."""

    @abstractmethod
    def dichotomies(self, points: Points) -> Collection[int]:
        """The mask of every labeling."""

    @abstractmethod
    def member(self, points: Points, mask: int) -> Member | str:
        """A hypothesis with this labeling, or the reason that there is none."""

    def check(self, point: Point) -> None:
        if isinstance(point, str) or len(coordinates(point)) != self.space:
            wanted = "numbers" if self.space == 1 else f"points with {self.space} coordinates"
            raise Misuse(f"{self} takes {wanted}, not {spell(point)}")

    def domain(self) -> Points | None:
        """For a finite class, points on which its members all differ, and which behave as any other points do."""
        return None

    def size(self) -> Count | None:
        """Where it can be counted without listing the members."""
        return None

    def candidates(self, m: int) -> Iterator[Points]:
        """Sets of `m` points that are likely to have many labelings, the best first."""
        d, random = self.space, Random(m)
        assert isinstance(d, int)
        yield tuple(point_at(t**power for power in range(1, d + 1)) for t in range(1, m + 1))
        for attempt in range(200):
            reach = m + attempt // 8
            yield tuple(point_at(random.randint(-reach, reach) for _ in range(d)) for _ in range(m))

    def most_labelings(self, m: int) -> Count | None:
        """The growth function at `m`, where every combinatorial case can be listed."""
        return None

    def none_shattered(self, m: int) -> str | None:
        """How it was shown, without any cited theorem, that no `m` points are shattered."""
        return None

    def vc_limit(self) -> Count | None:
        """An upper bound, for a class without a closed form."""
        return None

    def growth_limit(self, m: int) -> Count | None:
        """A better upper bound than Sauer's, for a class without a closed form."""
        return None

    def independent(self, points: Points) -> list[int] | None:
        """For a class whose shattered sets are the independent sets of a matroid: the positions of a greedy basis."""
        return None

    def labelings(self, points: Points) -> Labelings:
        return Labelings(self, points, _masks(self, points))

    def labeling(self, points: Points, mask: int) -> Labeling:
        labels = tuple(1 if mask >> i & 1 else -1 for i in range(len(points)))
        wanted: dict[Point, int] = {}
        for point, label in zip(points, labels, strict=True):
            if wanted.setdefault(point, label) != label:
                return Labeling(points, labels, None, f"the point {spell(point)} would have both labels")
        found = self.member(tuple(wanted), mask_of(label > 0 for label in wanted.values()))
        if isinstance(found, str):
            return Labeling(points, labels, None, found)
        if mask_of(map(found.holds, points)) != mask:
            raise RuntimeError(f"{found} does not label {spell_all(points)} as it should")
        return Labeling(points, labels, found)

    def impossible(self, points: Points) -> Labeling | None:
        """None if the points are shattered."""
        for point in points:
            self.check(point)
        if (mask := self.missing(points)) is None:
            return None
        labeling = self.labeling(points, mask)
        if labeling.hypothesis is not None:
            raise RuntimeError(f"this labeling was not counted: {labeling}")
        return labeling

    def missing(self, points: Points) -> int | None:
        """Only the shortest start of the list that is not shattered is enumerated, so a long list costs little."""
        for length in range(len(points) + 1):
            masks = _masks(self, points[:length])
            if len(masks) < 1 << length:
                return next(mask for mask in range(1 << length) if mask not in masks)
        return None


def _masks(of: HypothesisClass, points: Points) -> Collection[int]:
    """Small answers are kept, as one step asks for them several times."""
    return _kept(of, points) if len(points) <= 12 else _enumerated(of, points)


def _enumerated(of: HypothesisClass, points: Points) -> Collection[int]:
    position = {point: i for i, point in enumerate(dict.fromkeys(points))}
    for point in position:
        of.check(point)
    masks = of.dichotomies(tuple(position)) if points else {0}
    if len(position) == len(points):
        return masks
    Work(f"labeling {len(points):,} points with repeats", len(masks) * len(points) * words(len(points)) // 4)
    return selected(masks, [position[point] for point in points])


_kept = lru_cache(maxsize=256)(_enumerated)
