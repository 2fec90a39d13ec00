"""Changes one cell of a world so that a relation holds, or at random."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator
from math import ceil, floor

from pacsym.search.refute.structures.numeric import ASTRAY, holds, is_simple, simplest
from pacsym.search.refute.structures.world import SIMPLE, Cell, Hopeless, World
from pacsym.terms.term import INT, REAL

Sides = Callable[[World], tuple[float, float]]

_POSITIVE = {
    *(digit * 10.0**power for digit in (1, 2, 5) for power in range(-6, 7)),
    *(1 / 8, 1 / 4, 1 / 3, 2 / 3, 3 / 4, 9 / 10, 99 / 100, 3 / 2, 3.0, 4.0, 6.0, 8.0),
}
ROUND = sorted({0.0, *_POSITIVE, *(-x for x in _POSITIVE)})


def free_cell(world: World, cells: list[Cell]) -> Cell:
    """One of the cells, or if an equation sets that, one from which it does."""
    cell = world.pick(cells)
    for _ in range(6):
        if cell.owner is not None and cell.inputs:
            cell = world.pick(cell.inputs)
        elif cell.low == cell.high:
            cell = world.pick(cells)
        else:
            break
    return cell


def mutate(world: World, cells: list[Cell]) -> None:
    if not cells:
        return
    if world.thresholds and world.random() < 0.25:
        cell, value = world.pick(world.thresholds)
        value = round(value) if cell.whole else float(value)
        if cell.low <= value <= cell.high and cell.owner is None and is_simple(value):
            world.assign(cell, value)
            return
    cell, kind = free_cell(world, cells), world.random()
    if world.sign and world.random() < 0.7:
        names = [world[name] for name in world.plan.names if name.sort is REAL or name.sort is INT]
        cell = free_cell(world, names) if names else cell
    old = cell.value
    if cell.whole:
        new = old + world.pick((1, 1, -1, -1, 2)) if kind < 0.7 else cell.drawn()
    elif kind < 0.35:
        new = cell.drawn(SIMPLE[: 6 + 3 * world.level])
    elif kind < 0.5:
        new = world.pick(cells).value * world.pick((1.0, 1.0, -1.0))
    elif kind < 0.75:
        new = old * world.pick((2.0, 0.5, -1.0, 2.0, 0.5, 4.0, 0.25, 1.5, 0.75))
    else:
        new = old + world.pick((1.0, -1.0, 0.5, -0.5, 0.25, -0.25, 0.125, -0.125)[: 4 + 2 * world.level])
    if new == old or not cell.low <= new <= cell.high:
        edge = cell.low if new < cell.low else cell.high
        new = edge if new != old and is_simple(edge) else cell.drawn(SIMPLE)
    world.assign(cell, new)


def solve(world: World, op: str, sides: Sides, gap: float, cells: list[Cell], owner: object) -> None:
    """`gap` is the left side less the right one, and `cells` are those that they read."""
    options = [cell for cell in cells if cell.low < cell.high and cell.owner in (None, owner)]
    mine = [cell for cell in options if cell.owner is owner]
    for turn in range(min(3, len(options))):
        cell = world.pick(mine if mine and not turn and world.random() < 0.5 else options)
        if not turn and op != "=" and world.random() < 0.3:
            cell = options[-1]  # most often the constant in a bound, which this leaves tight
        if cell.whole and turn < 2 and world.random() < 0.7:
            cell = world.pick(options)
        for value in _guesses(world, op, sides, gap, cell):
            if cell.low <= value <= cell.high and (found := _tried(world, sides, cell, value)) and holds(op, *found):
                world.assign(cell, value, owner if op == "=" and not cell.whole else None)
                cell.inputs = [other for other in cells if other is not cell]
                return
    mutate(world, cells)


def _tried(world: World, sides: Sides, cell: Cell, value: float) -> tuple[float, float] | None:
    old, cell.value, start = cell.value, value, len(world.reads)
    world.kept.clear()
    try:
        return sides(world)
    except (*ASTRAY, OverflowError):
        return None
    except Hopeless:
        if world.work > world.limit:
            raise
        return None
    finally:
        cell.value = old
        world.kept.clear()
        del world.reads[start:]


def _guesses(world: World, op: str, sides: Sides, gap: float, cell: Cell) -> Iterator[float]:
    """First where the secant meets 0, which is right where the cell enters linearly."""
    old = cell.value
    step = 1 if cell.whole else min(1.0, (cell.high - cell.low) / 4)
    step = step if old + step <= cell.high else -step
    moved = _tried(world, sides, cell, old + step) if old + step >= cell.low else None
    if moved is not None and not holds("=", moved[0] - moved[1], gap):
        root = old - gap * step / (moved[0] - moved[1] - gap)
        if abs(root) < 1e9:
            yield from _near(world, op, cell, root, rising=(moved[0] - moved[1] > gap) == (step > 0))
    elif moved is not None and not cell.whole and world.random() < 0.6:
        return
    for _ in range(2):
        yield cell.drawn(SIMPLE[: 5 + 3 * world.level])


def _near(world: World, op: str, cell: Cell, root: float, *, rising: bool) -> Iterator[float]:
    upward = rising == (op[0] == ">") if op != "!=" else world.random() < 0.5
    if cell.whole:
        edge: float = round(root) if op == "=" else ceil(root - 1e-9) if upward else floor(root + 1e-9)
        yield from (edge, edge + (1 if upward else -1))
        return
    root = simplest(root)
    if op == "=" or (op in ("<=", ">=") and is_simple(root) and world.random() < 0.7):
        yield root
    if op != "=":
        at = bisect_right(ROUND, root + 1e-9) if upward else bisect_left(ROUND, root - 1e-9) - 1
        for further in (0, 3):
            yield ROUND[min(len(ROUND) - 1, max(0, at + (further if upward else -further)))]
        if cell.low < root < cell.high and abs(edge := cell.high if upward else cell.low) < 1e9:
            yield round((root + edge) / 2, 3)
