"""Runs the compiled search on threads, which unlike an OpenMP pool are safe in a forked process."""

from collections.abc import Collection, Sequence
from concurrent.futures import ThreadPoolExecutor, wait

import numpy as np

from pacsym.counting.dimension.bounds import Clock, Progress
from pacsym.counting.dimension.incidence import Incidence, Items, Offsets, normalise
from pacsym.counting.dimension.native import BEST, NEXT_TASK, SORT_SCRATCH, STOP, is_portable, library
from pacsym.counting.work import cores

_CELLS_AT_ONCE = 1 << 22
_TASKS_A_THREAD = 64
_POLL_SECONDS = 0.1
_FIRST_ARENA = 1 << 20


def listed(rows: Collection[int], points: int) -> tuple[Offsets, Items]:
    """Bit masks as lists of members."""
    width = (points + 7) // 8
    packed = np.frombuffer(b"".join(row.to_bytes(width, "little") for row in rows), np.uint8).reshape(len(rows), width)
    blocks = np.array_split(packed, 1 + len(rows) * points // _CELLS_AT_ONCE)
    members = [np.unpackbits(block, axis=1, bitorder="little").nonzero()[1].astype(np.int32) for block in blocks]
    return np.cumsum([0, *(row.bit_count() for row in rows)], dtype=np.int64), np.concatenate(members)


def traces(starts: Sequence[int] | Offsets, members: Sequence[int] | Items, points: int, chosen: Sequence[int]) -> int:
    """How many labelings the rows give the chosen points. This shares nothing with the search that it checks."""
    weights = np.zeros(points, np.int64)
    weights[list(chosen)] = 1 << np.arange(len(chosen))
    items = np.asarray(members, np.int32)
    entries = np.flatnonzero((weights > 0)[items])
    labelings = np.zeros(len(starts) - 1, np.int64)
    np.bitwise_or.at(labelings, np.searchsorted(starts, entries, side="right") - 1, weights[items[entries]])
    return int(np.count_nonzero(np.bincount(labelings)))


def search(
    starts: Sequence[int] | Offsets,
    members: Sequence[int] | Items,
    points: int,
    jobs: int | None,
    clock: Clock,
    enough: int = 64,
) -> tuple[list[int], int]:
    """The largest shattered set found before the clock stops, and an upper bound."""
    with clock.paused():
        library()
    family, numbers = normalise(np.asarray(starts, np.int64), np.asarray(members, np.int32), points)
    if not len(numbers):
        return [], 0
    threads = min(jobs or cores(), cores())
    # The last roots hold most of the work, so with few points each root is shared out.
    parts = 1 + _TASKS_A_THREAD * threads // len(numbers) if family.dense and threads > 1 else 1
    board, done = np.zeros(NEXT_TASK + 1, np.int64), np.zeros(len(numbers) * parts, np.int64)
    board[BEST] = 1

    with ThreadPoolExecutor(threads) as pool:
        try:
            workers = [pool.submit(_work, family, parts, board, done) for _ in range(threads)]
            with clock.interruptible():
                while wait(workers, min(_POLL_SECONDS, clock.left())).not_done and clock.left():
                    if board[BEST] >= enough:
                        break
                    clock.report(_progress(family, board, done))
        finally:
            board[STOP] = 1
    witness = max([[0], *(worker.result() for worker in workers)], key=len)
    return numbers[witness].tolist(), _progress(family, board, done).upper


def _work(family: Incidence, parts: int, board: Offsets, done: Offsets) -> list[int]:
    """Run one thread's search, and return the largest set that it found."""
    task, witness = np.full(1, -1, np.int64), np.full(family.size.bit_length(), -1, np.int64)
    slots = np.empty(family.point_count + SORT_SCRATCH, np.int64)
    zeros = np.zeros(max(family.point_count, family.size), np.int32)
    capacity = _FIRST_ARENA
    try:
        while capacity:
            own = task, witness, slots, zeros
            capacity = library().search_roots(
                *family, is_portable(), parts, board, done, *own, np.empty(capacity, np.int64), capacity
            )
    except MemoryError:
        board[STOP] = 1
        raise
    return witness[witness >= 0].tolist()


def _progress(family: Incidence, board: Offsets, done: Offsets) -> Progress:
    """A larger set must hold an unsettled root, and each point of a set of `k` lies in `2^(k - 1)` rows."""
    settled = done.reshape(family.point_count, -1).all(axis=1)
    lower = int(board[BEST])  # Read second: a root is settled only against a best that has been posted.
    eligible = family.degrees >= 1 << lower
    unsettled = family.degrees[eligible & ~settled]
    # Without its unsettled points, a shattered set has a settled root, and so at most `lower` points.
    upper = min(lower + len(unsettled), int(unsettled[0]).bit_length()) if len(unsettled) else lower
    total = int(eligible.sum())
    return Progress(lower, upper, total - len(unsettled), total)
