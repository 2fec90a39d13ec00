"""Decision stumps on real features: one feature against one threshold, either way round."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations
from math import comb
from random import Random

from pacsym.counting.classes import Count, HypothesisClass, Member
from pacsym.counting.points import Points, axis_names, coordinates, everything, point_at, rising, spell, words
from pacsym.counting.work import Work

_CITES = frozenset({"stump_chains"})
_MAX_CHAINED = 13  # points for which a shattered set is built


@dataclass(frozen=True)
class RealStumps(HypothesisClass):
    @property
    def space(self) -> int:
        return self.parameters[0]

    def _tails(self, points: Points, axis: int) -> Iterator[tuple[int, int]]:
        """For each value of the feature, a point that has it, and the points at or above it."""
        mask = everything(len(points))
        for tied in rising([coordinates(point)[axis] for point in points]):
            yield tied[0], mask
            for i in tied:
                mask ^= 1 << i

    def dichotomies(self, points: Points) -> set[int]:
        m, whole = len(points), everything(len(points))
        work, found = Work(f"labeling {m:,} points with {self}"), set[int]()
        for axis in range(self.space):
            work.spend(8 * m * words(m))
            found.update(mask ^ flip for _, mask in self._tails(points, axis) for flip in (0, whole))
        return found

    def member(self, points: Points, mask: int) -> Member | str:
        whole = everything(len(points))
        if mask in (0, whole):
            return Member("true" if mask else "false", lambda point: bool(mask))
        for axis, name in enumerate(axis_names(self.space)):
            values = [coordinates(point)[axis] for point in points]
            for above in (True, False):
                high = [x for i, x in enumerate(values) if bool(mask >> i & 1) == above]
                low = [x for i, x in enumerate(values) if bool(mask >> i & 1) != above]
                if max(low) < min(high):
                    return _stump(axis, name, min(high), above)
        return "along no feature do the positive points lie all on one side of the negative ones"

    def _most(self, m: int) -> int:
        """A feature gives at most two labelings with k positive points. Few k have fewer subsets than that."""
        twice, k, total = 2 * self.space, 1, 2
        while 2 * k <= m and comb(m, k) < twice:
            total += comb(m, k) * (1 if 2 * k == m else 2)
            k += 1
        return total + twice * max(0, m - 2 * k + 1)

    def vc_limit(self) -> Count:
        m = 2
        while comb(m + 1, (m + 1) // 2) <= 2 * self.space:
            m += 1
        return Count(m, m, "each feature gives at most two labelings with half of the points positive", _CITES)

    def growth_limit(self, m: int) -> Count:
        most = self._most(m)
        method = "each feature gives at most two labelings with k positive points"
        return Count(most if m >= 2 * self.space else 0, most, method, _CITES)

    def candidates(self, m: int) -> Iterator[Points]:
        Work(f"listing points of {self}", 20 * m * self.space)
        random = Random(m)
        if 2 <= m <= _MAX_CHAINED and comb(m, m // 2) <= 2 * self.space:
            yield self._ranked(_shattering_orders(m, random))
        # Zigzags around a circle: the starts and ends of each are arcs with centres of their own.
        yield self._ranked([[(j + (i + 1) // 2 * (1 if i % 2 else -1)) % m for i in range(m)] for j in range(m)])
        for _ in range(50):
            yield self._ranked([random.sample(range(m), m) for _ in range(self.space)])

    def _ranked(self, orders: list[list[int]]) -> Points:
        """Points that the features put in these orders, as far as there are features."""
        ranks = [{i: rank for rank, i in enumerate(order)} for order in orders]
        return tuple(point_at(ranks[axis % len(ranks)][i] for axis in range(self.space)) for i in range(len(orders[0])))


def _stump(axis: int, name: str, end: object, above: bool) -> Member:
    return Member(f"{name} {'>=' if above else '<'} {spell(end)}", lambda x: (coordinates(x)[axis] >= end) == above)


def _shattering_orders(m: int, random: Random) -> list[list[int]]:
    """Orders whose starts and ends are all subsets: each joins the chains below two disjoint sets of m//2 points."""
    halves = list(map(frozenset, combinations(range(m), m // 2)))
    everyone, partner = frozenset(range(m)), dict[frozenset[int], frozenset[int]]()

    def beside(half: frozenset[int]) -> frozenset[int]:
        return frozenset(random.sample(sorted(everyone - half), m // 2))

    single = list(halves)
    while len(single) > 1:  # a set takes a partner, whose old one must look again
        one = single.pop(random.randrange(len(single)))
        other = beside(one)
        if other in partner:
            single.append(partner[other])
            del partner[partner[other]]
        else:
            single.remove(other)
        partner[one], partner[other] = other, one
    pairs = [(one, other) for one, other in partner.items() if sorted(one) < sorted(other)]
    pairs += [(one, beside(one)) for one in single]
    return [[*_chain(a, m), *(everyone - a - b), *reversed(_chain(b, m))] for a, b in pairs]


def _chain(members: frozenset[int], m: int) -> list[int]:
    """In an order whose starts hold the symmetric chain below the set: members close brackets that the others open."""
    matched, unmatched, opened = list[int](), list[int](), 0
    for i in range(m):
        if i not in members:
            opened += 1
        elif opened:
            opened -= 1
            matched.append(i)
        else:
            unmatched.append(i)
    return matched + unmatched
