"""Axis-aligned boxes."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate, combinations, permutations, product
from math import factorial
from operator import or_
from random import Random

from pacsym.counting.classes import NOTHING, Count, HypothesisClass, Member
from pacsym.counting.points import Points, axis_names, bits, coordinates, everything, point_at, spell, words
from pacsym.counting.work import TooLarge, Work, amount, is_late, report

MAX_IN_THE_PLANE = 11  # points whose orders are all counted
_MAX_PLAIN_ORDERS = 20_000  # those that are counted one by one
_BLOCK = 8  # the last places of a permutation, whose orders are counted together


@dataclass(frozen=True)
class Boxes(HypothesisClass):
    """A box can be grown off the points and the points moved a little, so ties never add a labeling.

    What is left of m points is one permutation for each axis after the first.
    """

    @property
    def space(self) -> int:
        return self.parameters[0]

    def dichotomies(self, points: Points) -> set[int]:
        work = Work(f"labeling {len(points):,} points with {self}")
        found = {everything(len(points))}
        for axis in zip(*map(coordinates, points), strict=True):
            at = dict.fromkeys(sorted(axis), 0)
            for i, value in enumerate(axis):
                at[value] |= 1 << i
            below = [0, *accumulate(at.values(), or_)]
            slabs: set[int] = set()
            for mask in found:
                cuts = {mask & side for side in below}
                work.spend((len(below) + len(cuts) ** 2) * words(len(points)))
                slabs.update([low ^ high for low, high in combinations(cuts, 2)])
            found = slabs
        return found | {0}

    def member(self, points: Points, mask: int) -> Member | str:
        if not mask:
            return NOTHING
        sides = [(min(axis), max(axis)) for axis in zip(*(coordinates(points[i]) for i in bits(mask)), strict=True)]
        names = axis_names(self.space)
        box = Member(
            " and ".join(f"{spell(a)} <= {name} <= {spell(b)}" for name, (a, b) in zip(names, sides, strict=True)),
            lambda point: all(a <= x <= b for x, (a, b) in zip(coordinates(point), sides, strict=True)),
        )
        caught = [point for i, point in enumerate(points) if not mask >> i & 1 and box(point)]
        return f"the least box around the positive points holds {spell(caught[0])}" if caught else box

    def candidates(self, m: int) -> Iterator[Points]:
        d, random = self.space, Random(m)
        if m <= 2 * d:
            yield tuple(point_at((-1) ** i * (axis == i // 2) for axis in range(d)) for i in range(m))
        for _ in range(200):
            yield tuple(map(point_at, zip(range(m), *(random.sample(range(m), m) for _ in range(d - 1)), strict=True)))

    def most_labelings(self, m: int) -> Count:
        d = self.space
        if m * d > 10_000:
            raise TooLarge(f"{m:,} points have ({m}!)^{d - 1} orders")
        orders = factorial(m) ** (d - 1)
        if orders * d <= _MAX_PLAIN_ORDERS:
            listed = permutations(range(m) if d > 1 else ())
            per_axis = list(filter(_is_first_of_its_turns, listed) if d == 2 else listed)
            cases = (zip(range(m), *rest, strict=True) for rest in product(per_axis, repeat=d - 1))
            best = max((tuple(map(point_at, case)) for case in cases), key=lambda points: len(self.dichotomies(points)))
            most = len(self.dichotomies(best))
        elif d == 2 and m <= MAX_IN_THE_PLANE:
            most, heights = _best_permutation(m)
            best = tuple(enumerate(heights))
        else:
            raise TooLarge(f"{m} points have {amount(orders)} orders, too many to list")
        witness = self.labelings(best)
        return Count(witness.count, most, f"by enumeration of the {orders:,} orders of {m} points", witness=witness)

    def none_shattered(self, m: int) -> str | None:
        if self.space > 2 or (most := self.most_labelings(m).upper) == 1 << m:
            return None
        orders = factorial(m) ** (self.space - 1)
        return f"the {orders:,} orders of {m} points have at most {most} of {1 << m} labelings"


def _is_first_of_its_turns(heights: tuple[int, ...]) -> bool:
    """Turning or mirroring a picture in the plane keeps its count, so one of the eight is enough."""
    transposed = tuple(sorted(range(len(heights)), key=heights.__getitem__))
    flipped = [tuple(len(heights) - 1 - height for height in each) for each in (heights, transposed)]
    return all(heights <= each and heights <= each[::-1] for each in (heights, transposed, *flipped))


def _best_permutation(m: int) -> tuple[int, list[int]]:
    """A labeling with leftmost point i and rightmost j picks its top and its bottom among the points between them.

    So it counts (1 + those above both) * (1 + those below both). Turning the picture over keeps the count, which lets
    the first point lie in the lower half.
    """
    import numpy as np

    free = min(m - 1, _BLOCK)
    orders = np.array(list(permutations(range(free))), dtype=np.int8).T.copy()
    heads = [head for head in permutations(range(m), m - free) if 2 * head[0] < m]
    most, best = 0, []
    for done, head in enumerate(heads):
        report(f"the orders of {m} points", done / len(heads))
        if is_late():
            raise TooLarge(f"the time ran out in the orders of {m} points")
        rest = np.array([height for height in range(m) if height not in head], dtype=np.int8)
        heights = [*(np.full(orders.shape[1], height, np.int8) for height in head), *rest[orders]]
        counts = np.full(orders.shape[1], 1 + m, np.int16)
        for i, j in combinations(range(m), 2):
            top, bottom = np.maximum(heights[i], heights[j]), np.minimum(heights[i], heights[j])
            above, below = np.ones_like(top), np.ones_like(top)
            for between in heights[i + 1 : j]:
                above += (between > top).view(np.int8)
                below += (between < bottom).view(np.int8)
            counts += above * below
        if counts[winner := counts.argmax()] > most:
            most, best = int(counts[winner]), [int(column[winner]) for column in heights]
    return most, best
