"""The VC dimension of a finite family of sets, with a shattered set.

Small families are searched in plain Python. NumPy and Numba are loaded only for the others, and for a small one
that turns out to be hard. The bounds meet unless `timeout` seconds pass; Ctrl-C raises `Interrupted` with them.
"""

from collections.abc import Callable, Collection, Sequence
from itertools import pairwise

from pacsym.counting.dimension import plain
from pacsym.counting.dimension.bounds import Bounds, Clock, Interrupted, Progress

__all__ = ["Bounds", "Interrupted", "Progress", "largest_shattered", "largest_shattered_in_lists"]

# Up to how many rows times points plain Python is tried first. Masks come from named classes, which are large but
# mostly easy; a table of that size is mostly not.
_SMALL_MASKS, _SMALL_LISTS = 1 << 21, 20_000


def largest_shattered(
    rows: Collection[int],
    points: int,
    *,
    jobs: int | None = None,
    timeout: float | None = None,
    progress: Callable[[Progress], None] | None = None,
    enough: int = 64,
) -> Bounds:
    """Bit `p` of a row says whether that hypothesis holds point `p`. A long search ends at a set of `enough` points."""
    clock, distinct = Clock(timeout, progress), set(rows)
    if not distinct:
        return Bounds(-1, -1, ())
    if min(distinct) < 0 or max(distinct) >> points:
        raise ValueError(f"a row is not a set of points={points} points")

    witness: list[int] = []
    upper = min(points, len(distinct).bit_length() - 1)
    if len(distinct) * points <= _SMALL_MASKS:
        witness, upper = plain.search(distinct, points, clock)
    if len(witness) < min(upper, enough) and clock.left():
        with clock.interruptible():
            with clock.paused():
                from pacsym.counting.dimension import threads
            found, upper = threads.search(*threads.listed(distinct, points), points, jobs, clock, enough)
            witness = max(found, witness, key=len)
    seconds, mask = clock.elapsed(), sum(1 << point for point in witness)
    return _checked(witness, len({row & mask for row in distinct}), upper, seconds, clock)


def largest_shattered_in_lists(
    starts: Sequence[int],
    members: Sequence[int],
    points: int,
    *,
    jobs: int | None = None,
    timeout: float | None = None,
    progress: Callable[[Progress], None] | None = None,
) -> Bounds:
    """Hypothesis `h` holds the points `members[starts[h]:starts[h + 1]]`, which are distinct and below `points`."""
    if (len(starts) - 1) * points <= _SMALL_LISTS:
        rows = [sum(1 << point for point in members[start:end]) for start, end in pairwise(starts)]
        return largest_shattered(rows, points, jobs=jobs, timeout=timeout, progress=progress)
    from pacsym.counting.dimension import threads

    clock = Clock(timeout, progress)
    witness, upper = threads.search(starts, members, points, jobs, clock)
    seconds = clock.elapsed()
    return _checked(witness, threads.traces(starts, members, points, witness), upper, seconds, clock)


def _checked(witness: list[int], labelings: int, upper: int, seconds: float, clock: Clock) -> Bounds:
    if labelings != 1 << len(witness):
        raise RuntimeError(f"the search returned the points {witness}, which are not shattered")
    bounds = Bounds(len(witness), upper, tuple(sorted(witness)), seconds)
    if clock.interrupted:
        raise Interrupted(bounds)
    return bounds
