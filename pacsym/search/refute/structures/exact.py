"""From a world in floats to a structure, with the entries that were read and no others."""

from __future__ import annotations

from itertools import product
from math import prod
from typing import Any

from flint import fmpq

from pacsym.search.refute.structures.traced import exact
from pacsym.search.refute.structures.world import (
    OTHER,
    BoxPart,
    Draws,
    Hopeless,
    RandomPart,
    ShapePart,
    TablePart,
    Tabulated,
    World,
    is_probe,
    key_of,
)
from pacsym.terms import types
from pacsym.terms.term import INT, REAL, Term, is_numeric_variable
from pacsym.terms.typing import type_of
from pacsym.values.structures import Structure
from pacsym.values.structures.fitting import declared_type, draw_type
from pacsym.values.structures.meanings import OUTCOME
from pacsym.values.structures.objects import Box, Formula, Law, Listed, Member, Shape, Table, Value, Varying
from pacsym.values.structures.scalars import as_term

NIL = fmpq(0)


class Exporter:
    def __init__(self, world: World) -> None:
        self.world = world
        factors = [list(enumerate(factor.get())) for factor in world.get(OUTCOME, ())]
        parts = [table for table in world.tables if isinstance(table, RandomPart)]
        merged: dict[Any, list[Any]] = {}  # outcomes at which every random value is the same are one
        for row in product(*factors):
            outcome = tuple(at for at, _ in row)
            values = tuple(self._column(part, outcome) for part in parts)
            merged.setdefault(values, [outcome, 0])[1] += prod(p for _, p in row)
        self.outcomes = dict(merged.values())

    def _column(self, part: RandomPart, outcome: tuple[int, ...]) -> frozenset[Any]:
        found = set()
        for now in list(part.used.values()):
            if now[0] == outcome:
                self.world.now = now
                found.add(key_of((now[1:], part.get())))
        return frozenset(found)

    def numbers(self, names: list[Term]) -> dict[Term, Term]:
        return {name: as_term(exact(self.world[name].value)) for name in names}

    def structure(self) -> Structure:
        world, plan = self.world, self.world.plan
        names = [name for name in plan.names if not is_numeric_variable(name) and name.sort.value != "draw"]
        symbols = {name.name: self._symbol(name) for name in names}
        witnesses = [(name.name, self.value(x, name.sort)) for name, x in world.witnesses.values() if not is_probe(x)]
        return Structure(
            symbols,
            world[types.VECTOR].value if types.VECTOR in world else 1,
            tuple(map(exact, self.outcomes.values())),
            plan.coupled,
            tuple(dict.fromkeys(witnesses)),
        )

    def _symbol(self, name: Term) -> Value:
        if types.is_base_set(name):
            return Listed(tuple(Member(name.name, at) for at in self.world[name].get()))
        if name not in self.world.plan.formulas:
            return self.part(self.world[name], declared_type(name))
        body, parameters = self.world.plan.formulas[name], []
        while body.op == "lambda":
            parameters.append(body.args[0])
            body = body.body
        return Formula(tuple(parameters), body, self.blank(type_of(body)))

    def part(self, part: Any, of: Term) -> Value:
        if not isinstance(part, RandomPart):
            return self.value(part.get(), of)
        entries, places = [], list(self.outcomes)
        usual = self.usual(of.args[0], part.name)
        for outcome, *draws in [now for now in part.used.values() if now[0] in places]:
            self.world.now = (outcome, *draws)
            key = map(self.value, draws, map(draw_type, self.world.plan.coupled))
            entries.append(((fmpq(places.index(outcome)), *key), self.value(part.get(), of.args[0])))
        return Varying(Table(tuple(entries), usual))

    def value(self, value: Any, of: Term) -> Value:
        if types.is_number(of):
            return exact(value)
        if types.is_vector(of):
            return tuple(map(exact, value))
        if of is types.CONDITION:
            return bool(value)
        if of.value == "element":
            return Member(of.args[0].name, value)
        if types.is_law(of):
            chances: dict[Value, float] = {}
            for x, p in value:
                point = self.value(x, of.args[0])
                chances[point] = chances.get(point, 0) + p
            return Law(tuple((point, exact(p)) for point, p in chances.items()))
        if isinstance(value, BoxPart):
            ends = [end[0] if of.args[0] is REAL else end for end in value.ends()]
            return Box(*(self.value(end, of.args[0]) for end in ends))
        if types.is_set(of):
            return Listed(tuple(dict.fromkeys(self.value(x, of.args[0]) for x in value)))
        if isinstance(value, Draws):
            entries = ((fmpq(value[0] + at), self.value(x, of.args[1])) for at, x in enumerate(value[1:]))
            return Table(tuple(entries), None)
        if isinstance(value, ShapePart):
            shape = value.shape()
            kinks = tuple((exact(at), exact(weight)) for at, weight in shape.kinks if weight)
            slopes, squares = tuple(map(exact, shape.slopes)), tuple(map(exact, shape.squares))
            return Shape(exact(shape.constant), slopes, squares, kinks)
        if isinstance(value, Tabulated):
            pairs = [(self.value(x, of.args[0]), self.value(y, of.args[1])) for x, y in value]
            return Table(tuple(pair for pair in pairs if pair[1] != pairs[-1][1]), pairs[-1][1])
        if not isinstance(value, TablePart):
            raise Hopeless
        return self._table(value)

    def _table(self, table: TablePart) -> Table:
        entries = []
        read = [*table.functions.values(), *(pair for pair in table.used.items() if not _is_function(pair[1]))]
        for key, argument in read:
            if key is not OTHER:
                several = table.argument is REAL and isinstance(argument, tuple)
                place = self.value(
                    key if table.argument is INT else argument, types.VECTOR if several else table.argument
                )
                entries.append((place, self.part(table.entries[key], table.result)))
        if table.argument is INT or table.argument.value == "element":
            entries.sort(key=lambda entry: entry[0].index if isinstance(entry[0], Member) else entry[0])
        if OTHER not in table.used:
            return Table(tuple(entries), self.usual(table.result, table.name))
        default = self.part(table.entries[OTHER], table.result)
        return Table(tuple(entry for entry in entries if entry[1] != default), default)

    def usual(self, of: Term, name: Term) -> Value:
        """The value of a name at the arguments where nothing has read it."""
        low, high = self.world.plan.bounds.get(name, (0.0, 0.0))
        middle = (round(low, 6) + round(high, 6)) / 2
        options = (x for x in (0.0, 1.0, -1.0, middle, round(low, 6) + 1, round(high, 6) - 1) if low <= x <= high)
        return self.blank(of, exact(next(options, 0.0)))

    def blank(self, of: Term, number: Value = NIL) -> Value:
        """The plainest value of a type."""
        kind = of.value
        if types.is_vector(of):
            return (fmpq(0),) * self.world.dimension(of).value
        if kind == "element":
            return Member(of.args[0].name, 0)
        if kind in ("arrow", "random"):
            table = Table((), self.blank(of.args[-1], number))
            return table if kind == "arrow" else Varying(table)
        if types.is_set(of):
            return Listed((self.blank(of.args[0]),))
        if types.is_law(of):
            return Law(((self.blank(of.args[0]), fmpq(1)),))
        return False if kind == "condition" else number


def _is_function(argument: Any) -> bool:
    return callable(argument) and not isinstance(argument, Draws)
