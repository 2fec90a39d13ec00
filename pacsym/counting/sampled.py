"""A Rademacher complexity from random sign vectors, with an interval that holds with probability 1 - delta.

Taking the same function off every member leaves the complexity as it is, so each point's values are centred. One sign
then moves the supremum by at most twice the half-range r_i of its point, and by McDiarmid's inequality a trial is
sub-Gaussian with variance sum(r_i^2)/m^2. That gives the radius, to which the rounding of doubles is added.
"""

from collections.abc import Callable, Sequence
from fractions import Fraction
from random import Random
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from flint import arb, fmpq
from numpy.typing import NDArray

from pacsym.counting.classes import HypothesisClass
from pacsym.counting.line import OnTheLine
from pacsym.counting.points import Points, Rational, coordinates, from_flint, rising
from pacsym.counting.stumps import RealStumps
from pacsym.counting.work import TooLarge, is_late, report, seconds_left

MAX_ENTRIES = 200_000_000  # of a matrix of labelings
_AT_ONCE = 1 << 20  # entries of one batch of signs or of sums
Array: TypeAlias = NDArray[Any]


class Suprema(NamedTuple):
    """`best` takes a row of m signs for each trial, and gives the greatest sum of sign times value, up to `error`."""

    best: Callable[[Array], Array]
    m: int
    width: int  # of the widest array that a trial needs
    squares: Fraction  # at least the sum of the r_i^2
    error: Fraction = Fraction(0)


class Estimate(NamedTuple):
    mean: Fraction
    lower: Fraction
    upper: Fraction
    trials: int


def of_class(of: HypothesisClass, points: Points) -> Suprema:
    """Classes that go by the order of the points are never listed."""
    m = len(points)
    for point in points:
        of.check(point)
    if isinstance(of, OnTheLine):
        sums = _tied_sums(points)
        return Suprema(lambda signs: _with_changes(sums(signs), of.changes), m, 4 * m, Fraction(m))
    if isinstance(of, RealStumps):
        axes = [_tied_sums(values) for values in zip(*map(coordinates, points), strict=True)]
        return Suprema(lambda signs: np.max([_stump(sums(signs)) for sums in axes], axis=0), m, 4 * m, Fraction(m))
    masks = of.labelings(points).masks or ()
    if len(masks) * m > MAX_ENTRIES:
        raise TooLarge(f"{len(masks):,} labelings of {m:,} points are past the limit of {MAX_ENTRIES:,} labels")
    packed = np.frombuffer(b"".join(mask.to_bytes((m + 7) // 8, "little") for mask in masks), np.uint8)
    labels = np.unpackbits(packed.reshape(len(masks), -1), axis=1, count=m, bitorder="little")
    varying = labels.min(axis=0) != labels.max(axis=0)
    exact = np.float32 if m < 1 << 24 else np.float64  # sums of so few signs are whole numbers of that type
    values = (2 * labels.astype(exact) - 1) * varying
    return Suprema(
        lambda signs: (signs.astype(exact) @ values.T).max(axis=1), m, m + len(masks), Fraction(int(varying.sum()))
    )


def of_functions(rows: Sequence[Sequence[Rational | float]]) -> Suprema:
    try:
        values = np.array(rows, np.float64)
        largest = Fraction(float(np.abs(values).max()))
    except OverflowError:
        largest = Fraction(10**400)
    if largest > 10**100 or 0 < largest < Fraction(1, 10**100):
        raise TooLarge("sampling needs values of a size between 1e-100 and 1e100: scale them")
    m = values.shape[1]
    values -= (values.max(axis=0) + values.min(axis=0)) / 2
    # Reading and centring move an entry by under `slip`, and a sum of m terms in any order is off by under m^2 slips.
    slip = largest / 2**50 + Fraction(1, 10**300)
    squares = sum((Fraction(reach) + slip) ** 2 for reach in np.abs(values).max(axis=0).tolist())
    return Suprema(
        lambda signs: (signs @ values.T).max(axis=1), m, m + len(values), Fraction(squares), 2 * m * m * slip
    )


def _tied_sums(values: Sequence[Rational]) -> Callable[[Array], Array]:
    """The sum of the signs up to and including each distinct value."""
    groups = rising(values)
    order, ends = np.array([i for tied in groups for i in tied]), np.cumsum([len(tied) for tied in groups]) - 1
    return lambda signs: np.cumsum(signs[:, order], axis=1, dtype=np.int32)[:, ends]


def _stump(sums: Array) -> Array:
    total = sums[:, -1]
    return np.maximum(2 * sums.max(axis=1) - total, total - 2 * sums.min(axis=1))


def _with_changes(sums: Array, changes: tuple[int, int]) -> Array:
    """`score` is the best on each start of the points, with the latest label `sign` and at most so many changes."""
    best = []
    for sign, most in zip((-1, 1), changes, strict=True):
        score = sign * sums
        best.append(score[:, -1])
        for _ in range(min(most, sums.shape[1] - 1)):
            sign = -sign
            score = np.maximum.accumulate(score - sign * sums, axis=1) + sign * sums
            best.append(score[:, -1].copy())
    return np.max(best, axis=0)


def estimate(suprema: Suprema, trials: int, delta: Rational, seed: int) -> Estimate:
    """It stops early at a time limit, after one batch at least."""
    m, random, total, done = suprema.m, Random(seed), Fraction(0), 0
    stride = 4 * ((m + 31) // 32)  # whole words, so that the signs do not depend on the size of a batch
    while done < trials and not (done and is_late()):
        count = min(trials - done, max(16, _AT_ONCE // suprema.width))
        packed = np.frombuffer(random.randbytes(count * stride), np.uint8).reshape(count, stride)
        signs = 2 * np.unpackbits(packed, axis=1, count=m).astype(np.int8) - 1
        total += _exact_sum(suprema.best(signs))
        done += count
        report(f"sampling {trials:,} sign vectors", done / trials)
    mean, radius = total / (done * m), (_radius(suprema.squares, done, delta) + suprema.error) / m
    return Estimate(max(mean, Fraction(0)), max(mean - radius, Fraction(0)), max(mean + radius, Fraction(0)), done)


def _exact_sum(values: Array) -> Fraction:
    whole = values.astype(np.int64) if np.abs(values).max() < 2**40 else None
    if whole is not None and (whole == values).all():
        return Fraction(int(whole.sum()))
    return sum(map(Fraction, values.tolist()), Fraction(0))


def _radius(variance: Fraction, n: int, delta: Rational) -> Rational:
    """Where the clock may choose n, Robbins' normal mixture gives a bound that holds for every n at once."""
    chance = arb(fmpq(delta.numerator, delta.denominator))
    spread = 2 * n * (2 / chance).log() if seconds_left() is None else (n + 1) * ((n + 1) / (chance * chance)).log()
    if not variance:
        return 0
    return from_flint(((fmpq(variance.numerator, variance.denominator) * spread).sqrt() / n).upper().fmpq())
