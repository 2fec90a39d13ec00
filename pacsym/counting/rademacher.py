"""Exact Rademacher complexities. A function is the tuple of its values."""

from collections import Counter
from collections.abc import Collection, Sequence
from contextlib import suppress
from fractions import Fraction
from math import comb, lcm

from flint import arb, ctx, fmpq

from pacsym.counting.points import Rational, dot, everything
from pacsym.counting.work import MAX_STEPS, TooLarge, Work

MAX_CUBE = 26  # points whose sign vectors are the bits of one integer
_HOPELESS = 20  # times the limit, if the states grew no further
Function = tuple[Rational, ...]


def of_labelings(masks: Collection[int], m: int) -> Fraction:
    """The cube takes a time that doubles with each point, so the other method gets about as long to try first."""
    cube = (m * m << m) // 8000  # in steps
    if m > MAX_CUBE:
        return of_functions(signs(masks, m))
    if 50 * len(masks) * m < cube:
        with suppress(TooLarge):
            return of_functions(signs(masks, m), cube // 2)
    return _on_the_cube(masks, m)


def rough_bounds(masks: Collection[int], m: int) -> tuple[Fraction, Fraction]:
    """Below, the complexity of two labelings that are far apart. Above, Massart's bound sqrt(2*log(size)/m)."""
    first = min(masks)
    apart = max((first ^ mask).bit_count() for mask in masks)
    steps = apart + apart % 2  # a walk of 2k - 1 steps ends as far out, in the mean, as one of 2k
    least = Fraction(steps * comb(steps, steps // 2), m << steps)
    with ctx.workprec(64):
        most = (2 * arb(len(masks)).log() / m).sqrt().upper().fmpq() if len(masks) > 1 else fmpq(0)
    return least, min(Fraction(int(most.p), int(most.q)), Fraction(1))


def signs(masks: Collection[int], m: int) -> list[Function]:
    Work(f"comparing {len(masks):,} labelings of {m:,} points", 4 * len(masks) * m)
    return [tuple(1 if mask >> i & 1 else -1 for i in range(m)) for mask in masks]


def _on_the_cube(masks: Collection[int], m: int) -> Fraction:
    """The best correlation with a sign vector is m - 2*(its distance from the class), so grow balls around that."""
    work, table = Work(f"averaging over the 2^{m} sign vectors"), bytearray(1 + (1 << m) // 8)
    for mask in masks:
        table[mask >> 3] |= 1 << (mask & 7)
    lower_halves = []  # the sign vectors in which bit i is clear
    for i in range(m):
        half = everything(1 << i)
        for doubling in range(i + 1, m):
            half |= half << (1 << doubling)
        lower_halves.append(half)
    ball, distances = int.from_bytes(table, "little"), 0
    while outside := (1 << m) - ball.bit_count():
        distances += outside
        grown = ball
        for i, half in enumerate(lower_halves):
            work.spend((1 << m) >> 13)
            grown |= (ball & half) << (1 << i) | (ball >> (1 << i)) & half
        ball = grown
    return 1 - Fraction(2 * distances, m << m)


def of_functions(functions: Collection[Function], limit: int = MAX_STEPS) -> Fraction:
    """Draw the signs one by one. Of functions that agree on the points to come, only the best so far can win.

    So a state is one score for each such group, less the best of them, and a class with structure has few states.
    """
    rows, scale = _scaled(functions)
    m = len(rows[0])
    work = Work(f"averaging over the 2^{m} sign vectors", limit=limit)
    # From the last point back: the groups, each as its value at this point and its group at the next.
    layers, group = [], [0] * len(rows)
    for i in reversed(range(m)):
        numbers: dict[tuple[int, int], int] = {}
        group = [numbers.setdefault((row[i], later), len(numbers)) for row, later in zip(rows, group, strict=True)]
        layers.append(list(numbers))
    states, total = Counter({(0,) * len(rows): 1}), 0
    left = sum(map(len, layers))
    for layer in reversed(layers):
        if 8 * len(states) * left > _HOPELESS * limit:
            raise TooLarge(f"{work.task} would take far more than {limit:,} steps, the limit")
        left -= len(layer)
        merging: list[list[tuple[int, int]]] = [[] for _ in range(1 + max(later for _, later in layer))]
        for own, (value, later) in enumerate(layer):
            merging[later].append((own, value))
        following: Counter[tuple[int, ...]] = Counter()
        total *= 2
        for scores, ways in states.items():
            work.spend(8 * len(layer) + 10)
            for sign in (1, -1):
                merged = [max([scores[own] + sign * value for own, value in parts]) for parts in merging]
                best = max(merged)
                total += ways * best
                following[tuple([score - best for score in merged])] += ways
        states = following
    return Fraction(total, scale * m << m)


def expected(functions: Collection[Function], probabilities: Sequence[Rational], m: int) -> Fraction:
    """A signed sample matters only through the net sign at each point, so walk m steps on that lattice."""
    rows, scale = _scaled(functions)
    (weights,), unit = _scaled([tuple(probabilities)])
    k = len(weights)
    ends = sum(comb(k, j) * comb(m, j) << j for j in range(min(k, m) + 1))  # the points within m steps
    work = Work(f"averaging over samples of {m:,} from {k:,} points", ends * k * (1 + 4 * m // (k + 1) + len(rows)))
    walks = Counter({(0,) * k: 1})
    for _ in range(m):
        longer: Counter[tuple[int, ...]] = Counter()
        for net, ways in walks.items():
            work.spend(4 * k)
            for i, weight in enumerate(weights):
                for sign in (1, -1):
                    longer[(*net[:i], net[i] + sign, *net[i + 1 :])] += ways * weight
        walks = longer
    total = sum(ways * max(dot(net, row) for row in rows) for net, ways in walks.items())
    return Fraction(total, scale * m * (2 * unit) ** m)


def _scaled(functions: Collection[Function]) -> tuple[list[tuple[int, ...]], int]:
    scale = lcm(*{value.denominator for function in functions for value in function})
    return list({tuple([int(value * scale) for value in function]) for function in functions}), scale
