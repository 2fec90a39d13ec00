"""What one thread of the compiled search does.

The root of a set is its last point in the order of `Incidence`. Roots are taken in that order, so the search settles
ever longer prefixes of the points, and for each root it asks one question: is there a set one larger than the best?

Large cells cost the most and reject the least, so the search first leaves them out, and tests each set that it then
finds against the whole family. When too many fail, it starts that root again with more of the cells.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from pacsym.counting.dimension.compiled.machine import Pointer, at, compiled, fetch_add, peek, prefetch, raise_to
from pacsym.counting.dimension.compiled.nodes import (
    COUNT,
    LENGTH,
    PARENT,
    PICK,
    POINTS,
    overlap,
    partners,
    rank,
    room_for,
    sort,
    split,
    start_node,
    words_for,
)
from pacsym.counting.dimension.incidence import Incidence
from pacsym.counting.dimension.native import BEST, NEXT_TASK, STOP

# Numba compiles a second copy of a function that is passed a literal.
_plain_int: Callable[[int], Any] = np.int64

_FOUND, _EXHAUSTED, _OVERTAKEN, _MISLED = range(4)
_FIRST_SPREAD, _EVERY_CELL = _plain_int(4), 1 << 31
_RANK_FROM = 5  # With fewer points missing, ranking costs more than it saves.


@compiled
def _rows_of(family: Incidence, point: int) -> tuple[Pointer, int]:
    return at(family.rows, family.row_starts[point]), family.degrees[point]


@compiled
def _points_of(family: Incidence, row: int) -> Pointer:
    return at(family.points, family.point_starts[row])


@compiled
def _shatters(family: Incidence, chosen: Pointer, size: int, traces: Pointer, seen: Pointer) -> bool:
    """Test against every row. `traces` has a zero for each row, before and after."""
    for trace in range(1 << size):
        seen[trace] = 0
    for i in range(size):
        rows, degree = _rows_of(family, chosen[i])
        for r in range(degree):
            traces[rows[r]] |= 1 << i
    touched = distinct = 0
    for i in range(size):
        rows, degree = _rows_of(family, chosen[i])
        for r in range(degree):
            trace, traces[rows[r]] = traces[rows[r]], 0
            touched += trace != 0
            seen[trace] = 1
    seen[0] = touched < family.size
    for trace in range(1 << size):
        distinct += seen[trace]
    return distinct == 1 << size


@compiled
def _descend(
    family: Incidence,
    node: Pointer,
    size: int,
    spread: int,
    share: tuple[int, int],
    chosen: Pointer,
    slots: Pointer,
    zeros: Pointer,
    board: Pointer,
) -> int:
    """Search depth first for `size` points, of which the root is chosen and the second lies in the given share."""
    part, parts = share
    depth, credit = 1, 1 << 14
    node[PICK] = size - 2
    while not peek(at(board, STOP)) and peek(at(board, BEST)) < size:
        pick, missing = node[PICK], size - depth
        if pick >= node[COUNT]:
            depth -= 1
            if not depth:
                return _EXHAUSTED
            node = at(node, -node[PARENT])
            continue
        node[PICK] += 1
        chosen[depth] = node[POINTS + pick]
        if depth == 1 and chosen[1] % parts != part:
            continue
        kept = partners(node, pick, missing, slots) if missing > 1 else 1
        credit += pick
        if kept < missing - 1:
            continue
        if missing > 2:
            if missing >= _RANK_FROM:
                rank(node, pick, slots, kept)
            node = split(node, pick, slots, kept, spread, _plain_int(2))
            node[PICK] = missing - 2
            depth += 1
            continue
        for i in range(kept):
            if missing == 2:
                chosen[depth + 1] = node[POINTS + slots[i]]
            if _shatters(family, chosen, size, zeros, at(node, node[LENGTH])):
                return _FOUND
            # False finds may cost about as much as the search itself has.
            for j in range(size):
                credit -= family.degrees[chosen[j]]
            if credit < 0:
                return _MISLED
    return _OVERTAKEN


@compiled
def _companions(family: Incidence, root: int, need: int, counts: Pointer, found: Pointer) -> int:
    """List in order the earlier points that lie in `need` rows of `root` and miss `need` others.

    Being earlier, they lie in at least as many rows without `root`. `counts` is all zeros, before and after.
    """
    rows, degree = _rows_of(family, root)
    total = kept = visited = _plain_int(0)
    for r in range(degree):
        prefetch(at(family.point_starts, rows[min(r + 8, degree - 1)]))
        ahead = _points_of(family, rows[min(r + 3, degree - 1)])
        for line in range(4):
            prefetch(at(ahead, 16 * line))
        row, i = _points_of(family, rows[r]), 0
        while row[i] < root:
            point = row[i]
            counts[point] += 1
            if counts[point] == need:
                found[total] = point
                total += 1
            i += 1
        visited += i
    for i in range(total):
        found[kept] = found[i]
        kept += degree - counts[found[i]] >= need
    if root < 32 * visited:
        for point in range(root):
            counts[point] = 0
    else:
        for r in range(degree):
            row, i = _points_of(family, rows[r]), 0
            while row[i] < root:
                counts[row[i]] = 0
                i += 1
    sort(found, kept)
    return kept


@compiled
def _load_all_rows(family: Incidence, node: Pointer, points: Pointer, count: int, portable: int) -> None:
    degrees, columns = start_node(node, count, family.size, portable)
    for j in range(count):
        node[POINTS + j] = points[j]
        rows, degrees[j] = _rows_of(family, points[j])
        column = at(columns, j * words_for(family.size))
        for r in range(degrees[j]):
            column[rows[r] >> 6] |= 1 << (rows[r] & 63)


@compiled
def _load_rows_of(
    family: Incidence, root: int, node: Pointer, points: Pointer, count: int, places: Pointer, portable: int
) -> None:
    """Make the node that has chosen `root`, with only the rows that hold it. `places` is left all zeros."""
    rows, degree = _rows_of(family, root)
    degrees, columns = start_node(node, count, degree, portable)
    words, nowhere = words_for(degree), at(node, node[LENGTH])
    for j in range(count):
        node[POINTS + j], places[points[j]] = points[j], j + 1
    for r in range(degree):
        row, i = _points_of(family, rows[r]), 0
        while row[i] < root:
            place = places[row[i]]
            word = at(columns, (place - 1) * words + (r >> 6)) if place else nowhere
            word[0] |= 1 << (r & 63)
            i += 1
    for j in range(count):
        places[points[j]] = 0
        degrees[j] = overlap(at(columns, j * words), at(columns, j * words), words)


def search_roots(
    row_starts: Pointer,
    degrees: Pointer,
    rows: Pointer,
    point_starts: Pointer,
    points: Pointer,
    point_count: int,
    row_count: int,
    dense: bool,
    symmetric: bool,
    portable: int,
    parts: int,
    board: Pointer,
    done: Pointer,
    task: Pointer,
    witness: Pointer,
    slots: Pointer,
    zeros: Pointer,
    arena: Pointer,
    capacity: int,
) -> int:
    """Take tasks until none is left, and return 0; or return the larger `capacity` that the current `task` needs.

    A task is one of `parts` shares of a root; a sparse family has one share.
    """
    family = Incidence(row_starts, degrees, rows, point_starts, points, point_count, row_count, dense, symmetric)
    spread, bottom = _FIRST_SPREAD, 0
    if dense:
        # The whole family stays at the bottom of the arena, and every root is cut out of it.
        bottom = POINTS + 2 + point_count * (3 + words_for(row_count))
        if capacity < bottom:
            return bottom
        for j in range(point_count):
            slots[j] = j
        _load_all_rows(family, arena, slots, point_count, portable)
    if task[0] < 0:
        task[0] = fetch_add(at(board, NEXT_TASK), 1)
    while task[0] < point_count * parts:
        root, share, outcome = task[0] // parts, (task[0] % parts, parts), _OVERTAKEN
        if not dense:
            spread = _FIRST_SPREAD
        while outcome != _EXHAUSTED:
            size, degree = peek(at(board, BEST)) + 1, degrees[root]
            if peek(at(board, STOP)) or degree < 1 << (size - 1):
                return 0
            count = root if dense else _companions(family, root, 1 << (size - 2), zeros, slots)
            if count < size - 1:
                break
            inside_only = not dense and spread * degree < row_count - degree
            room = size + room_for(count + 1, degree if inside_only else row_count, size)
            if capacity < bottom + room:
                return bottom + 2 * room

            node, chosen = arena, at(arena, capacity - size)
            if inside_only:
                _load_rows_of(family, root, node, slots, count, zeros, portable)
            else:
                if not dense:
                    slots[count] = root
                    _load_all_rows(family, node, slots, count + 1, portable)
                kept = partners(node, count, size, slots)
                if kept < size - 1:
                    break
                # This order does not depend on `size`, so the shares of a root agree on which point is second.
                rank(node, count, slots, kept)
                # In a family closed under complement, the rows without the root mirror the rows with it.
                node = split(node, count, slots, kept, spread, 2 - symmetric)

            chosen[0] = root
            outcome = _descend(family, node, size, spread, share, chosen, slots, zeros, board)
            if outcome == _MISLED:
                spread = min(spread * spread, _EVERY_CELL)
            elif outcome == _FOUND:
                for i in range(size):
                    witness[i] = chosen[i]
                raise_to(at(board, BEST), size)
        raise_to(at(done, task[0]), 1)
        task[0] = fetch_add(at(board, NEXT_TASK), 1)
    return 0
