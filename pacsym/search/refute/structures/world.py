"""A structure in floats. All that can vary in it, sizes too, is a `Cell`, and each part is made when first read.

A number is a float, a member of a declared set an int, a vector a tuple, and a function anything that can be called.
A set is a `Members` or a `BoxPart`, and a law a tuple of pairs, each a value and its probability.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import lru_cache
from math import inf
from operator import attrgetter
from random import Random
from typing import Any, NamedTuple

from pacsym.search.refute.structures.plan import TINY, Plan
from pacsym.terms import types
from pacsym.terms.term import INT, REAL, Term
from pacsym.values.structures import shapes
from pacsym.values.structures.fitting import declared_type
from pacsym.values.structures.interpreter import MAX_DIMENSION
from pacsym.values.structures.meanings import OUTCOME
from pacsym.values.structures.objects import Shape, coordinates

# Values that no table lists. A quantifier over the reals tries them, and for a vector they fill its coordinates.
PROBES = (
    0.5123457,
    -1.7123457,
    0.0123457,
    1.7123457,
    -0.0123457,
    37.123457,
    -37.123457,
    1000000.123457,
    -1000000.123457,
)
FAR = 1_000_003  # the same, among the integers
_PROBED = frozenset(PROBES)
SIMPLE = (1, 0, -1, 2, 1 / 2, -2, 3, -1 / 2, 1 / 4, 4, 1 / 3, 3 / 4, -3, 1 / 10, 3 / 2, 10, 9 / 10, -10, 1 / 100, 100)
_PALETTES = (SIMPLE[:4], (-1, 1), SIMPLE[:8], (0, 1), SIMPLE[:3], SIMPLE[:14], (1, 2, 3, 1 / 2), SIMPLE)
_GENERIC = (0.37, 0.83, 1.29, -0.61, 1.73, 0.53, -1.17, 0.19, 2.11, 0.71, -0.23, 1.47)
_INTEGERS = (1, 2, 2, 1, 2, 3, 0, 3, -1, 4, 5, -2, 8, 10, 30, 100)
_FRACTIONS = (1 / 2, 1 / 2, 1 / 4, 3 / 4, 1 / 3, 1 / 10, 9 / 10, 1 / 100)
_VALUE = attrgetter("value")
OTHER = "other"  # the key of a table's default


class Hopeless(Exception):
    """This world is too large, or a term has no value in it though it is not undefined."""


class Unsupported(Exception):
    """No world interprets the term."""


class Members(tuple[Any, ...]):
    __slots__ = ()


class Draws(tuple[Any, ...]):
    """A sequence of draws: its first index, and then its values."""

    __slots__ = ()

    def __call__(self, index: float) -> Any:
        if not 0 <= index - self[0] < len(self) - 1:
            raise ValueError("no such draw")
        return self[int(index - self[0]) + 1]


class Unlisted:
    """A function, a set or a law that no table lists."""


class Tabulated(tuple[Any, ...]):
    """A function by its values: pairs of an argument and a value, of which the last serves for all other arguments."""

    __slots__ = ()

    def __call__(self, argument: Any) -> Any:
        return next((value for key, value in self if key == argument), self[-1][1])


class Realised:
    """A function with random values, at one outcome."""

    def __init__(self, table: TablePart, now: tuple[Any, ...]) -> None:
        self.table, self.now = table, now

    def __call__(self, argument: Any) -> Any:
        self.table.world.now = self.now
        value = self.table(argument)
        return Realised(value, self.now) if type(value) is TablePart else value


class Mark(NamedTuple):
    log: int
    pending: int
    cells: int


def is_probe(value: Any) -> bool:
    first = value[0] if type(value) is tuple and value else value
    return type(value) is Unlisted or (isinstance(first, float) and first in _PROBED) or value == FAR


@lru_cache(maxsize=1 << 12)
def _rounded(value: Any) -> Hashable:
    """A number or a vector. Rounding goes through decimal digits, and is slow."""
    return tuple(map(key_of, value)) if type(value) is tuple else round(value, 9)


def key_of(value: Any) -> Hashable:
    kind = type(value)
    if kind is int:
        return value
    if kind is float or (kind is tuple and value and type(value[0]) is type(value[-1]) is float):
        return _rounded(value)
    if isinstance(value, float):
        return round(value, 9)
    if kind is TablePart:
        return id(value.entries)
    if kind is Members:
        return frozenset(map(key_of, value))
    return tuple(map(key_of, value)) if kind is tuple or kind is Draws or kind is Tabulated else value


class Cell:
    """`owner` is the equation that sets it from `inputs`, and `watchers` has a bit for each fact that has read it."""

    __slots__ = ("high", "inputs", "low", "owner", "value", "watchers", "whole", "world")

    def __init__(self, world: World, whole: bool, low: float = -inf, high: float = inf, value: Any = None) -> None:
        self.world, self.whole, self.low, self.high = world, whole, low, high
        self.owner: object = None
        self.inputs: list[Cell] = []
        self.watchers = 0
        self.value = self.drawn() if value is None else value
        world.cells.append(self)

    def get(self) -> Any:
        self.world.reads.append(self)
        return self.value

    def put(self, value: Any) -> None:
        self.world.assign(self, round(value) if self.whole else value)

    def parts(self) -> list[Cell]:
        return [self]

    def drawn(self, pool: tuple[float, ...] | None = None) -> Any:
        """A simple value within the bounds."""
        world, low, high = self.world, self.low, self.high
        pool = world.integers if self.whole else pool or world.palette
        for _ in range(4):
            if low <= (value := world.pick(pool)) <= high:
                return value if self.whole else float(value)
        if self.whole:
            return min(high, low + world.pick((0, 0, 1))) if low > -inf else high - world.pick((0, 0, 1))
        low, high = round(low, 6), round(high, 6)
        if low > -inf and high < inf:
            return low + (high - low) * world.pick(_FRACTIONS)
        return low + world.pick((1.0, 1.0, 0.5, 2.0)) if low > -inf else high - world.pick((1.0, 1.0, 0.5, 2.0))


class Choice:
    """A member of a declared set, or a truth value."""

    def __init__(self, world: World, of: Term) -> None:
        self.size = None if of is types.CONDITION else world[of.args[0]].size
        self.cell = Cell(world, True, 0, 1 if self.size is None else 11, world.pick((0, 1, 0, 1, 2)) % 12)
        self.cell.value = min(self.cell.value, self.cell.high)

    def get(self) -> Any:
        return self.cell.get() > 0 if self.size is None else self.cell.get() % self.size.get()

    def put(self, value: Any) -> None:
        self.cell.put(int(value))

    def parts(self) -> list[Cell]:
        return [self.cell]


class Row:
    """As many parts of one type as a cell says."""

    def __init__(self, world: World, size: Cell, of: Term, name: Term, turns: int = 1) -> None:
        self.world, self.size, self.of, self.name = world, size, of, name
        self.made: list[Any] = []
        self.sign, self.turns = world.sign, turns

    def items(self) -> list[Any]:
        count = self.size.get()
        if not 1 <= count <= MAX_DIMENSION:
            raise Hopeless
        while len(self.made) < count:
            self.made.append(self.world.member(self.of, self.name, (self.sign < 0) + self.turns * len(self.made)))
        return self.made[:count]

    def get(self) -> Any:
        if self.size.value == len(items := self.made) > 0:
            self.world.reads.append(self.size)
        else:
            items = self.items()
        if type(items[0]) is not Cell:
            return tuple([item.get() for item in items])
        self.world.reads += items
        return tuple(map(_VALUE, items))

    def put(self, value: Any) -> None:
        for item, x in zip(self.items(), value, strict=False):
            item.put(x)

    def parts(self) -> list[Cell]:
        return [cell for item in self.items() for cell in item.parts()]


class SetPart(Row):
    def get(self) -> Members:
        return Members({key_of(x): x for x in super().get()}.values())

    def put(self, value: Any) -> None:
        if isinstance(value, Members) and value:
            self.size.put(len(value))
            super().put(value)


class BaseSet:
    def __init__(self, world: World) -> None:
        self.size = world.size()

    def get(self) -> Members:
        return Members(range(self.size.get()))


class BoxPart:
    """Its low corner and its sides."""

    def __init__(self, world: World, of: Term, name: Term) -> None:
        self.corner, self.sides = world.part(of, name), world.part(of, name)

    def get(self) -> BoxPart:
        return self

    def ends(self) -> tuple[tuple[float, ...], tuple[float, ...]]:
        low = coordinates(self.corner.get())
        return low, tuple(x + abs(side) for x, side in zip(low, coordinates(self.sides.get()), strict=True))


class Weights:
    """Each cell is the share of one point in what those before it have left, so a probability is linear in each."""

    def __init__(self, world: World, size: Cell, least: float) -> None:
        self.world, self.size, self.least = world, size, least
        self.shares: dict[int, Cell] = {}

    def get(self) -> list[float]:
        weights, left, world = [], 1.0, self.world
        for count in range(self.size.get(), 1, -1):
            if count not in self.shares:
                share = 1 / count if world.even else world.pick(_FRACTIONS)
                self.shares[count] = Cell(world, False, self.least, 1 - self.least, share)
            weights.append(left * self.shares[count].get())
            left = left - weights[-1]
        return [*weights, left]


class LawPart:
    def __init__(self, world: World, of: Term, name: Term) -> None:
        on_a_set = of.value == "element"
        self.points = world[of.args[0]] if on_a_set else Row(world, world.size(), of, name)
        self.weights = Weights(world, self.points.size, 0.0 if on_a_set else TINY)

    def get(self) -> tuple[tuple[Any, float], ...]:
        return tuple([pair for pair in zip(self.points.get(), self.weights.get(), strict=True) if pair[1] > 1e-15])

    def put(self, value: Any) -> None:
        if len(value) > self.weights.size.high:
            return
        if isinstance(self.points, Row):
            self.points.size.put(len(value))
            self.points.put([x for x, _ in value])
            weights = [p for _, p in value]
        else:
            weights = [sum(p for x, p in value if x == at) for at in self.points.get()]
        self.weights.get()
        for at in range(len(weights) - 1):
            self.weights.shares[len(weights) - at].put(weights[at] / (sum(weights[at:]) or 1.0))

    def parts(self) -> list[Cell]:
        return [*self.weights.shares.values()]


class TablePart:
    """`used` has the arguments that it was last read at, by their keys."""

    owner: object = None
    watchers = -1

    def __init__(self, world: World, argument: Term, result: Term, name: Term) -> None:
        self.world, self.argument, self.result, self.name = world, argument, result, name
        self.entries: dict[Hashable, Any] = {}
        self.used: dict[Hashable, Any] = {}
        self.functions: dict[Hashable, tuple[Hashable, Any]] = {}  # the same, for arguments that are functions
        self.sign = world.sign
        self.plain = world.is_plain(argument)
        world.tables.append(self)

    def get(self) -> TablePart:
        return self

    def put(self, other: Any) -> None:
        if isinstance(other, TablePart) and other.entries is not self.entries:
            self.world.assign(self, other.value)

    @property
    def value(self) -> tuple[dict[Hashable, Any], dict[Hashable, Any]]:
        """Two functions are made equal by giving them the same entries, which a world assigns as it does a cell."""
        return self.entries, self.used

    @value.setter
    def value(self, shared: tuple[dict[Hashable, Any], dict[Hashable, Any]]) -> None:
        self.entries, self.used = shared

    def parts(self) -> list[Cell]:
        return []

    def forget(self) -> None:
        self.used.clear()
        self.functions.clear()

    def at(self, argument: Any) -> Any:
        key = argument if self.plain and type(argument) is int else self._key(argument)
        self.used[key] = argument
        if (part := self.entries.get(key)) is None:
            part = self.entries[key] = self.world.member(self.result, self.name, self.sign < 0)
            self.world.pending |= self.world.unlisted
        return part

    def __call__(self, argument: Any) -> Any:
        if self.plain and type(argument) is int and (part := self.entries.get(argument)) is not None:
            self.used[argument] = argument
            return part.get()
        return self.at(argument).get()

    def _key(self, argument: Any) -> Hashable:
        world = self.world
        if self.argument is INT:
            if abs(argument - (index := round(argument))) > 1e-9:
                raise ValueError("the index is not an integer")
            if index != FAR:
                return index if not world.plan.endless or -1 <= index <= world.horizon else OTHER
        if is_probe(argument):
            world.met.append((argument, [x for key, x in self.used.items() if key is not OTHER]))
            return OTHER
        if self.argument.value != "arrow" or type(argument) is Draws:
            return key_of(argument)
        # Functions with the same values must have the same entry, so the key is some of their values.
        if type(argument) not in (TablePart, ShapePart):
            key = key_of(values := world.tabulated(argument, self.argument))
            self.functions[key] = key, values
            return key
        key = world.function_key(argument, self.argument)
        self.functions[key_of(argument)] = key, argument
        return key


class RandomPart:
    """A table by the outcome. It looks at some of the factors of that, and perhaps at the draws."""

    def __init__(self, world: World, of: Term, name: Term) -> None:
        self.world, self.of, self.name = world, of, name
        self.entries: dict[Hashable, Any] = {}
        self.used: dict[Hashable, Any] = {}
        apart = name in world.plan.separate and world.random() < 0.9
        self.factors = world.next_factors() if apart else None
        self.follows_draws = not apart and world.random() < 0.8
        world.tables.append(self)

    def now(self) -> Any:
        now = self.world.now
        whole: Any = (now[0], *map(key_of, now[1:])) if len(now) > 1 else now
        key = now[0] if self.factors is None else sum([now[0][at] for at in self.factors]) % self.count()
        key = (key, whole[1:]) if self.follows_draws else key
        if (part := self.entries.get(key)) is None:
            part = self.entries[key] = self.world.member(self.of, self.name, len(self.entries))
        self.used[whole] = now
        return part

    def forget(self) -> None:
        self.used.clear()

    def count(self) -> int:
        return self.world[OUTCOME][(self.factors or (0,))[0]].size.value

    def get(self) -> Any:
        return self.now().get()


class ShapePart:
    def __init__(self, world: World, of: Term, name: Term) -> None:
        known = world.plan.shaped.get(name, set())
        self.low = 0.0 if known & {"convex", "convex_on", "strongly_convex", "lipschitz"} else -inf
        self.high = 0.0 if known & {"concave", "lipschitz"} or (not known and world.random() < 0.4) else inf
        self.low = 0.0 if self.high == 0 and "concave" not in known else self.low
        self.world, self.size = world, None if of is REAL else world.dimension(of)
        self.constant = Cell(world, False, value=0.0 if world.random() < 0.5 else None)
        self.slopes: list[Cell] = []
        self.squares: list[Cell] = []
        most = 0 if "smooth" in known else 2
        self.count = Cell(world, True, 0, most, min(most, world.pick((0, 0, 0, 1, 1, 2) if world.level else (0,))))
        bends = (
            0.0 if known & {"convex", "convex_on", "strongly_convex"} else -inf,
            0.0 if "concave" in known else inf,
        )
        # A ramp is flat at both ends, and so it can be bounded.
        self.ramp = known <= {"lipschitz"} and world.random() < 0.3
        if self.ramp:
            self.count, self.low, self.high = Cell(world, True, 2, 2), 0.0, 0.0
        self.kinks = [(Cell(world, False, low), Cell(world, False, *bends)) for low in (-inf, TINY)][:most]

    def get(self) -> ShapePart:
        return self

    def shape(self) -> Shape:
        world = self.world
        if (known := world.kept.get(self)) is None:
            start = len(world.reads)
            known = world.kept[self] = self._shape(), world.reads[start:]
        world.reads += known[1]
        world.work += 12
        return known[0]

    def _shape(self) -> Shape:
        count = 1 if self.size is None else self.size.get()
        while len(self.slopes) < min(count, MAX_DIMENSION):
            self.slopes.append(Cell(self.world, False, 0.0, 0.0) if self.ramp else Cell(self.world, False))
            self.squares.append(Cell(self.world, False, self.low, self.high))
        kinks, place = list[tuple[Any, Any]](), 0.0
        for step, weight in self.kinks[: self.count.get()]:
            place = place + step.get()
            kinks.append((place, -kinks[0][1] if self.ramp and kinks else weight.get()))
        slopes, squares = (tuple([cell.get() for cell in cells[:count]]) for cells in (self.slopes, self.squares))
        self.world.work += 40
        return Shape(self.constant.get(), slopes, squares, tuple(kinks))

    def __call__(self, argument: Any) -> float:
        return shapes.value_at(self.shape(), coordinates(argument), abs)

    def gradient(self, argument: Any) -> Any:
        shape, x = self.shape(), coordinates(argument)
        slopes = [2 * square * at + slope for square, slope, at in zip(shape.squares, shape.slopes, x, strict=True)]
        for at, weight in shape.kinks:
            if weight and abs(x[0] - at) < 1e-9:
                raise Hopeless
            slopes[0] = slopes[0] + (weight if x[0] > at else -weight)
        return tuple(slopes) if isinstance(argument, tuple) else slopes[0]


class World(dict[Any, Any]):
    """Holds the part of each name, and under a number the value of each bound name. A higher `level` is wilder."""

    def __init__(self, plan: Plan, level: int, random: Random, *, signs: bool = False) -> None:
        super().__init__()
        self.plan, self.level, self.random = plan, level, random.random
        self.cells: list[Cell] = []
        self.tables: list[TablePart | RandomPart] = []
        self.reads: list[Cell] = []
        self.log: list[tuple[Cell | TablePart, Any, object]] = []
        self.kept: dict[Hashable, tuple[Any, list[Cell]]] = {}  # the values of loops, until a cell changes
        self.met: list[tuple[Any, Iterable[Any]]] = []  # each probe that a table or set saw, with its entries
        self.thresholds: list[tuple[Cell, float]] = []  # a cell, and a value at which a comparison with it turns
        self.witnesses: dict[Hashable, tuple[Term, Any]] = {}
        self.scores: dict[Term, float] = {}  # of the other claims that were tested here
        self.refuted = 0  # how many of those failed here
        self.now: tuple[Any, ...] = ()  # the outcome, and the draws that are coupled to it
        self.pending, self.unlisted = -1, 0  # bits of the facts that may fail, and of those over an infinite type
        self.work, self.limit = 0, 0.0
        self.scalars: Any = None  # while the values are `Traced`
        self.palette: tuple[float, ...] = self.pick(_PALETTES[: 3 + 2 * level])
        self.integers: tuple[int, ...] = _INTEGERS[: (3, 6, 9, 10, 12, 16)[min(level, 5)]]
        self.sizes: tuple[int, ...] = (2, 2, 1, 3, 2, 3, 4)[: 2 + 2 * level]
        self.even = self.random() < 0.7
        # Many bounds are tight for fair signs. In such a world the members of a set or a law alternate in sign.
        self.sign = 1.0 if signs else 0.0
        self.even |= bool(self.sign)
        self.horizon = 3 + level // 2
        self.factors_given = 0

    def make_generic(self, *, small: bool) -> None:
        """Before any part is made: values between which no relation holds by chance, and no size of 1."""
        self.palette, self.even = _GENERIC, False
        self.integers, self.sizes = ((2,), (2,)) if small else ((2, 3, 3), (2, 2, 3))

    @contextmanager
    def holding(self, numbers: Mapping[Term, float]) -> Iterator[None]:
        """Meanwhile these names have these values, and no mending moves them."""
        cells = {name: self[name] for name in numbers if name in self.plan.names and name.sort in (REAL, INT)}
        bounds = [(cell, cell.low, cell.high) for cell in cells.values()]
        for name, cell in cells.items():
            cell.value = cell.low = cell.high = round(numbers[name]) if cell.whole else numbers[name]
        try:
            yield
        finally:
            for cell, low, high in bounds:
                cell.low, cell.high = low, high
                self.disturb()  # so that the facts set their bounds again

    def pick(self, options: Any) -> Any:
        return options[int(self.random() * len(options))]

    def is_plain(self, of: Term) -> bool:
        """Is each value of this type its own key in a table?"""
        return of.value == "element" or (of is INT and not self.plan.endless and not self.plan.probed)

    def size(self) -> Cell:
        return Cell(self, True, 1, 8, 2 if self.sign else self.pick(self.sizes))

    def dimension(self, of: Term) -> Cell:
        if not of.args or of.args[0].op == "num":
            return self[of]
        cell = self[of.args[0]]
        cell.low, cell.high = max(cell.low, 1), min(cell.high, MAX_DIMENSION)
        if cell.low > cell.high:  # the facts leave it no size that a model has
            raise Hopeless
        if not cell.low <= cell.value <= cell.high:
            cell.put(cell.drawn())
        return cell

    def next_factors(self) -> tuple[int, ...]:
        """A factor of the outcome for a random value to look at, or once they are all taken, the sum of them all."""
        self.factors_given += 1
        count = len(self[OUTCOME])
        return (self.factors_given - 1,) if self.factors_given <= count else tuple(range(count))

    def __missing__(self, name: Term) -> Any:
        part: Any
        if name is OUTCOME:
            count = self.pick((2, 2, 3) if self.level < 3 else (2, 3, 4)) if self.plan.separate else 1
            sizes = [Cell(self, True, 1, 4, 2) for _ in range(count)] if count > 1 else [self.size()]
            part = [Weights(self, size, TINY) for size in sizes]
        elif name.op == "sort" and name.args:
            part = Cell(self, True, *[int(name.args[0].value)] * 3)
        elif name.op == "sort":
            part = Cell(self, True, 1, 3, self.pick((1, 2, 1, 2, 3)[: 1 + 2 * self.level]))
        else:
            part = BaseSet(self) if types.is_base_set(name) else self.part(declared_type(name), name)
        self[name] = part
        return part

    def part(self, of: Term, name: Term) -> Any:
        kind, plan = of.value, self.plan
        self.work += 25
        if of is REAL and name in plan.bounds:
            return Cell(self, False, *plan.bounds[name])
        if of is REAL or of is INT:
            return Cell(self, of is INT, value=self.sign if self.sign and of is REAL else None)
        if kind == "vector":
            return Row(self, self.dimension(of), REAL, name, 0)
        if kind in ("element", "condition"):
            return Choice(self, of)
        if kind in ("arrow", "function"):
            argument, result = of.args or (REAL, REAL)
            shaped = name in plan.shaped or (name in plan.pliable and self.random() < 0.8)
            if shaped and result is REAL and (argument is REAL or types.is_vector(argument)):
                return ShapePart(self, argument, name)
            return TablePart(self, argument, result, name)
        if types.is_set(of) and name in plan.boxed and kind == "set":
            return BoxPart(self, of.args[0], name)
        if types.is_set(of):
            return SetPart(self, self.size(), of.args[0], name)
        if types.is_law(of):
            return LawPart(self, of.args[0], name)
        if kind == "random":
            return RandomPart(self, of.args[0], name)
        raise Unsupported(f"no small model was tried for {name.name}")

    def tabulated(self, value: Any, of: Term) -> Any:
        """A function by its values: all of them on a declared set or with a horizon, and otherwise a few."""
        if not types.is_arrow(of) or type(value) is Draws:
            return value
        argument, result = of.args
        if argument.value == "element":
            places = list(self[argument.args[0]].get())
        elif argument is INT:
            places = [*range(-1, self.horizon + 1), FAR] if self.plan.endless else [1, 2]
        elif argument is REAL:
            places = [0.0, 1.0]
        else:
            places = [(x,) * self.dimension(argument).get() for x in (0.0, 1.0)] if types.is_vector(argument) else []
        self.spend(10 * len(places))
        return Tabulated([(x, self.tabulated(value(x), result)) for x in places]) if places else value

    def function_key(self, function: TablePart | ShapePart, of: Term) -> Hashable:
        """That of its values. It is worked out once until a cell changes, and paid for each time."""
        if (known := self.kept.get((function, of))) is None:
            start, work = len(self.reads), self.work
            key = key_of(self.tabulated(function, of))
            self.kept[function, of] = (key, self.work - work), list(dict.fromkeys(self.reads[start:]))
            return key
        (key, cost), cells = known
        self.reads += cells
        self.spend(cost)
        return key

    def member(self, of: Term, name: Term, position: int) -> Any:
        """A part for one of several members, points or outcomes."""
        sign, self.sign = self.sign, self.sign * (-1) ** position
        part = self.part(of, name)
        self.sign = sign
        return part

    def assign(self, cell: Cell | TablePart, value: Any, owner: object = None) -> None:
        self.log.append((cell, cell.value, cell.owner))
        cell.value, cell.owner = value, owner
        self.pending |= cell.watchers
        self.kept.clear()

    def mark(self) -> Mark:
        return Mark(len(self.log), self.pending, len(self.cells))

    def undo(self, mark: Mark) -> None:
        """The cells go back to their values. Parts that were made since then stay."""
        while len(self.log) > mark.log:
            cell, value, owner = self.log.pop()
            cell.value, cell.owner = value, owner
        self.pending = mark.pending | (self.unlisted if len(self.cells) > mark.cells else 0)
        self.kept.clear()

    def disturb(self) -> None:
        self.pending = -1
        self.kept.clear()

    def spend(self, work: int) -> None:
        self.work += work
        if self.work > self.limit:
            raise Hopeless
