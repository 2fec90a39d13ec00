"""Carries a world over to the same claim under other facts. Most facts that are added hold in it, or nearly so."""

from __future__ import annotations

from collections.abc import Hashable
from copy import copy
from random import Random
from typing import Any

from pacsym.search.refute.structures.plan import Plan
from pacsym.search.refute.structures.world import (
    BaseSet,
    BoxPart,
    Cell,
    Choice,
    LawPart,
    RandomPart,
    Row,
    ShapePart,
    TablePart,
    Weights,
    World,
)
from pacsym.terms.term import Term
from pacsym.values.structures.meanings import OUTCOME

_PARTS = (BaseSet, BoxPart, Choice, LawPart, RandomPart, Row, ShapePart, TablePart, Weights)


def carried_over(seed: World, plan: Plan, random: Random) -> World:
    """A copy, less the names that this plan gives parts of another kind."""
    world = World(plan, seed.level, random)
    world.palette, world.integers, world.sizes = seed.palette, seed.integers, seed.sizes
    world.even, world.sign, world.factors_given = seed.even, seed.sign, seed.factors_given
    copies: dict[int, Any] = {id(seed): world}
    for name, part in seed.items():
        if isinstance(name, Term) and _treatment(seed.plan, name) == _treatment(plan, name):
            made = len(world.cells)
            world[name] = _copied(part, world, copies)
            if name in plan.bounds and name not in plan.shaped and name not in plan.pliable:
                for cell in (cell for cell in world.cells[made:] if not cell.whole):
                    cell.low, cell.high = plan.bounds[name]
                    cell.value = min(max(cell.value, cell.low), cell.high)
    return world


def _treatment(plan: Plan, name: Term) -> Hashable:
    if name is OUTCOME:
        return bool(plan.separate)
    is_shaped = name in plan.shaped
    kinds = (name in plan.pliable and not is_shaped, name in plan.boxed, name in plan.separate, name in plan.formulas)
    return is_shaped, *kinds


def _copied(value: Any, world: World, copies: dict[int, Any]) -> Any:
    if id(value) in copies:
        return copies[id(value)]
    new: Any
    if type(value) is Cell:
        # One that an equation has set is drawn anew, so that the equation takes it back.
        new = Cell(world, value.whole, value.low, value.high, value.value if value.owner is None else None)
    elif type(value) in (list, tuple):
        new = type(value)([_copied(each, world, copies) for each in value])
    elif type(value) is dict:
        new = {key: _copied(each, world, copies) for key, each in value.items()}
    elif isinstance(value, _PARTS):
        new = copies[id(value)] = copy(value)
        vars(new).update({name: _copied(each, world, copies) for name, each in vars(value).items()})
        if isinstance(new, TablePart | RandomPart):
            world.tables.append(new)
        if isinstance(new, TablePart):
            new.plain = world.is_plain(new.argument)
    else:
        return value
    copies[id(value)] = new
    return new
