"""Classes on the Boolean cube. The member for a labeling is what the usual consistent learner returns."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, reduce
from itertools import product
from math import comb, factorial, prod
from random import Random

from pacsym.counting.arrangements import separate
from pacsym.counting.classes import Count, HypothesisClass, Member
from pacsym.counting.linear import Halfspaces, corners
from pacsym.counting.points import Point, Points, bits, coordinates, everything, mask_of, point_at, spell, words
from pacsym.counting.work import Misuse, TooLarge, Work

MAX_BITS = 16  # of a cube whose points are all listed
_MAX_THRESHOLD_BITS = 7
_MAX_LIST_BITS = 1000


def _constant(label: bool) -> Member:
    return Member("true" if label else "false", lambda point: label)


def _literal(index: int) -> Member:
    """Literal 2i is bit i, and literal 2i + 1 its negation."""
    return Member(
        "not " * (index % 2) + f"x{index // 2 + 1}", lambda point: coordinates(point)[index // 2] != index % 2
    )


def _branch(test: Member, then: Member, otherwise: Member) -> Member:
    inner = f"({then})" if then.text.startswith("if") else then.text
    return Member(f"if {test} then {inner} else {otherwise}", lambda x: then(x) if test(x) else otherwise(x))


@dataclass(frozen=True)
class OnTheCube(HypothesisClass):
    @property
    def n(self) -> int:
        return self.parameters[0]

    @property
    def space(self) -> str:
        return f"{self.n} bits"

    def check(self, point: Point) -> None:
        if len(coordinates(point)) != self.n or not set(coordinates(point)) <= {0, 1}:
            other = f"; real_stumps({self.n}) takes any numbers" if self.name == "stumps" else ""
            raise Misuse(f"{self} takes points with {self.n} coordinates, each 0 or 1, not {spell(point)}{other}")

    def domain(self) -> Points:
        if self.n > MAX_BITS:
            raise TooLarge(f"the cube has 2^{self.n} points; the limit is 2^{MAX_BITS}")
        return tuple(map(point_at, product((0, 1), repeat=self.n)))

    def candidates(self, m: int) -> Iterator[Points]:
        n, random = self.n, Random(m)
        Work(f"listing points of {self}", 20 * m * n)
        if m <= n:
            yield corners(n, m + 1)[1:]
            yield tuple(point_at(int(i != axis) for axis in range(n)) for i in range(m))
        if m <= n + 1:
            yield corners(n, m)
        yield tuple(point_at(axis + 1 >> i & 1 for axis in range(n)) for i in range(m))  # each bit spells a labeling
        for _ in range(200):
            yield tuple(point_at(random.getrandbits(1) for _ in range(n)) for _ in range(m))

    def literals(self, points: Points) -> list[int]:
        columns = [mask_of(coordinates(point)[axis] for point in points) for axis in range(self.n)]
        return [mask for column in columns for mask in (column, column ^ everything(len(points)))]

    def work(self, points: Points) -> Work:
        return Work(f"labeling {len(points):,} points with {self}")


@dataclass(frozen=True)
class Conjunctions(OnTheCube):
    @property
    def _allowed(self) -> range:
        return range(0, 2 * self.n, 2 if self.name.startswith("monotone") else 1)

    def dichotomies(self, points: Points) -> set[int]:
        literals, work, found = self.literals(points), self.work(points), {everything(len(points))}
        for index in self._allowed:
            work.spend(8 * len(found) * words(len(points)))
            found.update([mask & literals[index] for mask in found])
        return found

    def member(self, points: Points, mask: int) -> Member | str:
        literals, kept, left = self.literals(points), [], everything(len(points))
        for index in self._allowed:
            if literals[index] & mask == mask and left & ~literals[index]:
                kept.append(_literal(index))
                left &= literals[index]
        if left != mask:
            return (
                f"the literals that hold on all positive points also hold on {spell(points[next(bits(left ^ mask))])}"
            )
        return Member(" and ".join(map(str, kept)) or "true", lambda point: all(test(point) for test in kept))


@dataclass(frozen=True)
class Parities(OnTheCube):
    def _span(self, points: Points) -> list[tuple[int, int]]:
        """A basis of the columns modulo 2, each with the bits that it sums."""
        span: list[tuple[int, int]] = []
        for axis, column in enumerate(self.literals(points)[::2]):
            if (reduced := _reduced(span, column, 1 << axis))[0]:
                span.append(reduced)
        return span

    def dichotomies(self, points: Points) -> set[int]:
        span, found = self._span(points), {0}
        Work(f"labeling {len(points):,} points with {self}", 8 * words(len(points)) << len(span))
        for column, _ in span:
            found.update([mask ^ column for mask in found])
        return found

    def member(self, points: Points, mask: int) -> Member | str:
        left, summed = _reduced(self._span(points), mask, 0)
        if left:
            return "the labels are no sum of bits modulo 2"
        text = " xor ".join(f"x{axis + 1}" for axis in bits(summed)) or "false"
        return Member(text, lambda point: sum(coordinates(point)[axis] for axis in bits(summed)) % 2 == 1)


def _reduced(span: list[tuple[int, int]], column: int, summed: int) -> tuple[int, int]:
    for other, its in span:
        if column ^ other < column:
            column, summed = column ^ other, summed ^ its
    return column, summed


@dataclass(frozen=True)
class DecisionLists(OnTheCube):
    def dichotomies(self, points: Points) -> set[int]:
        literals, work = set(self.literals(points)), self.work(points)
        found = newest = {0, everything(len(points))}
        while newest:
            longer: set[int] = set()
            for test in literals:
                work.spend(4 * len(newest) * words(len(points)))
                longer.update([mask | test for mask in newest], [mask & ~test for mask in newest])
            newest = longer - found
            found = found | newest
        return found

    def member(self, points: Points, mask: int) -> Member | str:
        literals, left, rules = self.literals(points), everything(len(points)), []
        while left & mask not in (0, left):
            pure = (i for i, test in enumerate(literals) if test & left and test & left & mask in (0, test & left))
            if (index := next(pure, None)) is None:
                return f"no literal picks out points of one label among the last {left.bit_count()}"
            rules.append((_literal(index), _constant(bool(literals[index] & left & mask))))
            left &= ~literals[index]
        return reduce(lambda rest, rule: _branch(rule[0], rule[1], rest), reversed(rules), _constant(bool(left & mask)))

    def size(self) -> Count | None:
        if self.n <= 5:
            return None
        if self.n > _MAX_LIST_BITS:
            raise TooLarge(f"decision lists are counted on at most {_MAX_LIST_BITS:,} bits")
        ordered = [1]  # the ordered partitions of k things
        for k in range(1, self.n + 1):
            ordered.append(sum(comb(k, first) * ordered[k - first] for first in range(1, k + 1)))
        on_all = {k: (ordered[k] - k * ordered[k - 1]) << k + 1 for k in range(2, self.n + 1)}
        total = 2 + 2 * self.n + sum(comb(self.n, k) * count for k, count in on_all.items())
        return Count(total, total, "by the bits that they depend on", frozenset({"nested_canalizing"}))


@dataclass(frozen=True)
class DecisionTrees(OnTheCube):
    """Stumps are the trees of depth 1."""

    @property
    def depth(self) -> int:
        return min(self.n, self.parameters[1]) if self.name == "decision_trees" else 1

    def dichotomies(self, points: Points) -> set[int]:
        tests, work, found = set(self.literals(points)[::2]), self.work(points), {0, everything(len(points))}
        for _ in range(self.depth):
            halves = [({mask & test for mask in found}, {mask & ~test for mask in found}) for test in tests]
            work.spend(sum(len(ones) * len(zeros) for ones, zeros in halves) * (6 + 2 * words(len(points))))
            found = {one | zero for ones, zeros in halves for one in ones for zero in zeros}
        return found

    def member(self, points: Points, mask: int) -> Member | str:
        tests = self.literals(points)[::2]

        @cache
        def fit(left: int, depth: int) -> Member | None:
            if left & mask in (0, left):
                return _constant(bool(left & mask))
            for axis, test in enumerate(tests if depth else ()):
                then = None if left & test in (0, left) else fit(left & test, depth - 1)
                if then and (otherwise := fit(left & ~test, depth - 1)):
                    return _branch(_literal(2 * axis), then, otherwise)
            return None

        trees = (fit(everything(len(points)), depth) for depth in range(self.depth + 1))
        return next(filter(None, trees), f"no tree of depth {self.depth} fits")

    def size(self) -> Count:
        if self.depth == self.n:
            Work(f"writing down 2^(2^{self.n})", 32 << min(self.n, 64))
            return Count(1 << 2**self.n, 1 << 2**self.n, "as every function has a tree of full depth")
        counts = trees_on_all_bits(self.depth, self.n)
        total = sum(comb(self.n, k) * count for k, count in enumerate(counts))
        return Count(
            total, total, f"by enumeration of the trees on up to {len(counts) - 1} bits, and a choice of the bits"
        )


def trees_on_all_bits(depth: int, most: int) -> list[int]:
    """For k = 0, 1, ..., how many trees on k bits depend on all of them. A tree has at most 2^depth - 1 tests."""
    counts = [2]
    for k in range(1, min(most, 2 ** min(depth, MAX_BITS) - 1) + 1):
        counts.append(_trees(k, min(k, depth)) - sum(comb(k, fewer) * count for fewer, count in enumerate(counts)))
    return counts


@cache
def _trees(n: int, depth: int) -> int:
    trees = DecisionTrees("decision_trees", (n, depth))
    points = trees.domain()
    return 1 << len(points) if depth == n else len(trees.dichotomies(points))


@dataclass(frozen=True)
class ThresholdFunctions(OnTheCube):
    def dichotomies(self, points: Points) -> set[int]:
        return Halfspaces(self.name, self.parameters).dichotomies(points)

    def member(self, points: Points, mask: int) -> Member | str:
        return Halfspaces(self.name, self.parameters).member(points, mask)

    def independent(self, points: Points) -> list[int]:
        return Halfspaces(self.name, self.parameters).independent(points)

    def size(self) -> Count:
        """With the bias as one more weight, these are the signs of w.x on {-1, 1}^(n + 1).

        Permuting and negating weights takes each to just one with w_0 >= w_1 >= ... >= 0. Two weights can be swapped
        without effect exactly when their Chow parameters are equal, and one negated when its parameter is zero.
        """
        if self.n > _MAX_THRESHOLD_BITS:
            raise TooLarge(f"threshold functions are counted on at most {_MAX_THRESHOLD_BITS} bits")
        d, total = self.n + 1, 0
        # In the basis w_i - w_(i+1), sorted weights are the positive ones, and x becomes its partial sums.
        cube = [(1, *signs) for signs in product((1, -1), repeat=self.n)]
        sums = [tuple(sum(x[: i + 1]) for i in range(d)) for x in cube]
        work = Work(f"counting {self}")
        units = [tuple(int(i == j) for j in range(d)) for i in range(d)]
        stack = [(units, (1,) * d, 0)]
        kinds = 0
        while stack:
            walls, w, start = stack.pop()
            for i in range(start, len(sums)):
                sides = [sums[i], tuple(-entry for entry in sums[i])]
                if any(all(a >= b for a, b in zip(side, wall, strict=True)) for side in sides for wall in walls):
                    continue
                work.spend(2000)
                inside = [(side, separate([*walls, side])[0]) for side in sides]
                if all(point for _, point in inside):
                    stack += [([*walls, side], point, i + 1) for side, point in inside if point]
                    break
            else:
                signs = [1 if sum(map(prod, zip(w, x, strict=True))) > 0 else -1 for x in sums]
                chow = [sum(sign * x[i] for sign, x in zip(signs, cube, strict=True)) for i in range(d)]
                alike = prod(factorial(chow.count(value)) for value in set(chow))
                total, kinds = total + (factorial(d) // alike << sum(map(bool, chow))), kinds + 1
        return Count(total, total, f"by enumeration of {kinds:,} kinds up to symmetry")
