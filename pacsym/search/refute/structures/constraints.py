"""A condition as something that can say how far a world is from meeting it, and mend the world."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from math import ceil, floor
from typing import Any, Protocol

from pacsym.search.refute.structures.compiler import Code, Compiler, Scope
from pacsym.search.refute.structures.loops import Loop, dependence, over_members, over_outcomes, over_probes, width
from pacsym.search.refute.structures.mending import Sides, mutate, solve
from pacsym.search.refute.structures.numeric import OUTSIDE, holds
from pacsym.search.refute.structures.operations import is_shaped, membership, met, shortfall
from pacsym.search.refute.structures.plan import TINY
from pacsym.search.refute.structures.traced import Traced, exact
from pacsym.search.refute.structures.world import BoxPart, Cell, Row, SetPart, TablePart, World, is_probe, key_of
from pacsym.terms import types
from pacsym.terms.term import MIRRORED, NEGATED, REAL, RELATIONS, Term, all_of, as_rational, call, implies, substitute
from pacsym.terms.typing import type_of
from pacsym.values.structures.meanings import PROPERTIES, about_members, unfolded
from pacsym.values.structures.objects import coordinates

TIE = 0.3  # the fault of a strict relation between equal sides, which most often leads nowhere
NOISE = 1e-10  # a gap that large terms may leave where they cancel


class Constraint(Protocol):
    def fault(self, world: World) -> float:
        """0 where it holds."""

    def mend(self, world: World) -> float:
        """Change the world so that it is likelier to hold, and give the fault that it had."""


def _distance(op: str, a: float, b: float, *, to_zero: bool = True) -> float:
    """By the ratio of the sides, so that nothing is gained by making both small. `to_zero`: one is written as 0."""
    if holds(op, a, b):
        return TIE if op in ("<", ">", "!=") and abs(float(a) - float(b)) < NOISE else 0.0
    a, b = float(a), float(b)
    if holds("=", a, b):
        return TIE if to_zero or abs(a) > 1e-12 else 1.0
    gap = abs(a - b)
    if to_zero:
        return gap / (1 + gap)
    return gap / (abs(a) + abs(b)) + (0.1 * gap / (1 + gap) if a * b < 0 else 0.0)


class Atom:
    """A relation between two numbers. An equation first tries to set one of its `places` to the other side."""

    def __init__(self, op: str, sides: Sides, cost: int, places: tuple[tuple[Code, Code], ...] = ()) -> None:
        self.op, self.sides, self.places, self.to_zero = op, self._counted(sides, cost), places, True

    @staticmethod
    def _counted(sides: Sides, cost: int) -> Sides:
        def counted(world: World) -> tuple[float, float]:
            world.spend(cost + 12)
            return sides(world)

        return counted

    def fault(self, world: World) -> float:
        return _distance(self.op, *self.sides(world), to_zero=self.to_zero)

    def mend(self, world: World) -> float:
        start = len(world.reads)
        a, b = self.sides(world)
        if not (fault := _distance(self.op, a, b, to_zero=self.to_zero)):
            if world.scalars is not None and self.op == "=":
                self._retrace(world, world.reads[start:])
        elif not self._set(world):
            solve(world, self.op, self.sides, a - b, list(dict.fromkeys(world.reads[start:])), self)
        return fault

    def _set(self, world: World) -> bool:
        for locate, other in self.places:
            if (part := locate(world)) is None or not hasattr(part, "put"):
                continue
            cells, start = part.parts(), len(world.reads)
            value = other(world)
            inputs = list(dict.fromkeys(world.reads[start:]))
            taken = any(cell.owner not in (None, self) for cell in cells) and world.random() < 0.9
            if taken or any(cell in inputs for cell in cells) or not _allows(part, value):
                continue
            part.put(value)
            for cell in cells:
                cell.owner, cell.inputs = self, inputs
            return True
        return False

    def _retrace(self, world: World, cells: list[Cell]) -> None:
        """Work out again, exactly, the cell that this equation has set."""
        for locate, other in self.places:
            part = locate(world)
            is_flat = isinstance(part, Cell) or (isinstance(part, Row) and part.of is REAL)
            if is_flat and all(cell.owner is self and not cell.whole for cell in part.parts()):
                for entry, value in zip(part.parts(), coordinates(other(world)), strict=False):
                    world.assign(entry, Traced.given(world.scalars, value, exact(value)), self)
                return
        cell = next((cell for cell in reversed(cells) if cell.owner is self and not cell.whole), None)
        if cell is None or world.scalars.relate("=", *map(exact, self.sides(world))):
            return
        old, gaps = cell.value, []
        for point in (0.25, 0.5):
            world.assign(cell, Traced.given(world.scalars, point, exact(point)), self)
            a, b = self.sides(world)
            gaps.append(a - b)
        root = 0.25 - gaps[0] / (4 * (gaps[1] - gaps[0])) if gaps[0] != gaps[1] else old
        world.assign(cell, root if holds("=", root, old) else old, self)


def _allows(part: Any, value: Any) -> bool:
    if not isinstance(part, Cell):
        return True
    return part.low <= value <= part.high and (not part.whole or holds("=", value, round(value)))


class Bound:
    """A cell against a constant, in a fact that holds whatever else does. The cell keeps to it from then on."""

    def __init__(self, atom: Atom, locate: Code, op: str, level: float) -> None:
        self.atom, self.locate, self.op, self.level = atom, locate, op, level

    def fault(self, world: World) -> float:
        return self.atom.fault(world)

    def mend(self, world: World) -> float:
        if type(cell := self.locate(world)) is not Cell:
            return self.atom.mend(world)
        op, level = self.op, self.level
        world.work += 10
        if op[0] != "<":
            low = level + TINY * (op == ">")
            cell.low = max(cell.low, ceil(low) if cell.whole else low)
        if op[0] != ">":
            high = level - TINY * (op == "<")
            cell.high = min(cell.high, floor(high) if cell.whole else high)
        if holds(op, cell.get(), level):
            return 0.0
        fault = _distance(op, cell.value, level)
        if cell.low > cell.high:
            cell.low = cell.high = round(level) if cell.whole else level
        if cell.owner is not None and cell.inputs and world.random() < 0.7:
            mutate(world, cell.inputs)
        else:
            edge = op == "=" or (op in ("<=", ">=") and world.random() < 0.2 and not cell.whole)
            cell.put(float(level) if edge else cell.drawn())
        return fault


class Membership:
    def __init__(self, test: Code, members: Code, member: Code, places: tuple[Code | None, Code | None]) -> None:
        self.test, self.members, self.member, self.places = test, members, member, places

    def fault(self, world: World) -> float:
        world.spend(30)
        return 0.0 if self.test(world) else 0.5

    def mend(self, world: World) -> float:
        start = len(world.reads)
        if not self.fault(world):
            return 0.0
        members, x = self.members(world), self.member(world)
        found: list[Any] = [place and place(world) for place in self.places]
        holder, part = found
        free = hasattr(part, "put") and all(cell.owner is None for cell in part.parts())
        if free and isinstance(members, BoxPart):
            columns = zip(*members.ends(), coordinates(x), strict=True)
            inside = tuple(min(max(at, low), high) for low, high, at in columns)
            part.put(inside if isinstance(x, tuple) else inside[0])
        elif free and members and (not isinstance(holder, SetPart) or world.random() < 0.7):
            part.put(world.pick(members))
        elif isinstance(holder, SetPart) and hasattr(holder.items()[0], "put"):
            if world.random() < 0.5 and holder.size.value < 4:
                holder.size.put(holder.size.value + 1)
            holder.items()[-1].put(x)
        else:
            mutate(world, world.reads[start:])
        return 0.5


class All:
    def __init__(self, parts: list[Constraint]) -> None:
        self.parts = parts

    def fault(self, world: World) -> float:
        return self._total(world, [part.fault for part in self.parts])

    def mend(self, world: World) -> float:
        return self._total(world, [part.mend for part in self.parts])

    @staticmethod
    def _total(world: World, steps: list[Callable[[World], float]]) -> float:
        total = 0.0
        try:
            for step in steps:
                total += step(world)
        except OUTSIDE:
            if not total:
                raise
            total += 1  # its guard has failed
        return total


class Either:
    def __init__(self, parts: list[Constraint], guarded: bool = False) -> None:
        self.parts, self.guarded = parts, guarded

    def fault(self, world: World) -> float:
        least = 2.0
        for part in self.parts:
            if not (least := min(least, part.fault(world))):
                break
        return least

    def mend(self, world: World) -> float:
        least = 2.0
        for part in self.parts:
            if not (least := min(least, part.fault(world))):
                return 0.0 if world.scalars is None else part.mend(world)
        if self.parts:
            (self.parts[-1] if self.guarded and world.random() < 0.85 else world.pick(self.parts)).mend(world)
        return least


class Each:
    """Over an infinite type it mends at one value only, as the values there all speak of the same few cells.

    It passes over a probe at which floats overflow. Or a fact about exp(tX) for all t would leave X only constants.
    """

    def __init__(self, loop: Loop, body: Constraint, *, once: bool = False) -> None:
        self.run, self.body, self.once = loop.run, body, once

    def fault(self, world: World) -> float:
        return sum(self._faults(world, self.body.fault))

    def mend(self, world: World) -> float:
        faults = self._faults(world, self.body.mend)
        return next(filter(None, faults), 0.0) if self.once else sum(faults)

    def _faults(self, world: World, step: Callable[[World], float]) -> Iterator[float]:
        for value in self.run(world):
            try:
                yield step(world)
            except OverflowError:
                if not is_probe(value):
                    raise


class Some:
    def __init__(self, loop: Loop, body: Constraint) -> None:
        self.run, self.body = loop.run, body

    def fault(self, world: World) -> float:
        return min([self.body.fault(world) for _ in self.run(world)], default=1.0)

    def mend(self, world: World) -> float:
        start = len(world.reads)
        faults = [self.body.fault(world) for _ in self.run(world)]
        if not faults:
            mutate(world, world.reads[start:])
            return 1.0
        least = min(faults)
        if least or world.scalars is not None:
            chosen = faults.index(least if not least or world.random() < 0.5 else world.pick(faults))
            for at, _ in enumerate(self.run(world)):
                if at == chosen:
                    self.body.mend(world)
                    break
        return least


def constraint(compiler: Compiler, condition: Term, *, wanted: bool, scope: Scope | None = None) -> Constraint:
    """A fact that is wanted holds at every outcome, and a claim that is not fails at some."""
    firm = wanted and scope is None
    if not compiler.sources(condition):
        return _built(compiler, condition, wanted, scope or {}, firm)
    loop = over_outcomes(compiler, scope or {}, condition)
    return (Each if wanted else Some)(loop, _built(compiler, condition, wanted, loop.scope, firm))


def _built(compiler: Compiler, term: Term, wanted: bool, scope: Scope, firm: bool) -> Constraint:
    op, args = term.op, term.args
    if op == "not":
        return _built(compiler, args[0], not wanted, scope, firm)
    if op in ("and", "or", "=>"):
        every = (op == "and") == wanted
        wishes = [not wanted, wanted] if op == "=>" else [wanted] * len(args)
        parts = [_built(compiler, *pair, scope, firm and every) for pair in zip(args, wishes, strict=True)]
        return All(parts) if every else Either(parts, op == "=>")
    if op in ("forall", "exists"):
        return _quantified(compiler, term, wanted, scope, firm)
    if op == "surely":
        return constraint(compiler, args[0], wanted=wanted, scope=scope)
    if (meaning := _in_other_words(compiler, term, wanted, scope)) is not None:
        return _built(compiler, meaning, wanted, scope, firm)
    if op in RELATIONS:
        return _relation(compiler, op if wanted else NEGATED[op], args[0], args[1], scope, firm)
    if op == "same":
        return _equality(compiler, args[0], args[1], wanted, scope)
    if op == "contains" and wanted:
        places = compiler.place(args[0], scope), compiler.place(args[1], scope)
        members, member = compiler.codes(term, scope)
        return Membership(compiler.code(term, scope), members, member, places)
    return _other(compiler, term, wanted, scope)


def _in_other_words(compiler: Compiler, term: Term, wanted: bool, scope: Scope) -> Term | None:
    op, args = term.op, term.args
    if op == "<=>":
        return all_of(call("=>", *args), call("=>", *args[::-1]))
    if op in ("subset", "inhabited"):
        return about_members(term)
    if op == "contains":
        return membership(*args)
    if (op in PROPERTIES and not is_shaped(compiler, term, scope)) or (op == "subgaussian" and not wanted):
        return unfolded(term)
    return None


def _other(compiler: Compiler, term: Term, wanted: bool, scope: Scope) -> Atom:
    op = term.op
    if op in PROPERTIES:
        args = compiler.codes(term, scope)
        return Atom("<=" if wanted else ">", lambda world: shortfall(op, *[arg(world) for arg in args]), 60)
    if op == "subgaussian":
        spread, sigma = width(compiler, term.args[0], scope), compiler.code(term.args[1], scope)
        return Atom("<=", lambda world: (spread(world) / 2, abs(sigma(world))), term.size)
    if op == "independent":
        distance = dependence(compiler, term, scope)
        return Atom("<=" if wanted else ">", lambda world: (distance(world), 1e-12), term.size)
    test = compiler.code(term, scope)
    return Atom(">=", lambda world: (float(test(world) == wanted), 1.0), term.size)


def _places(compiler: Compiler, left: Term, right: Term, scope: Scope) -> tuple[tuple[Code, Code], ...]:
    found = [(compiler.place(a, scope), compiler.code(b, scope)) for a, b in ((left, right), (right, left))]
    return tuple((place, other) for place, other in found if place is not None)


def _relation(compiler: Compiler, op: str, left: Term, right: Term, scope: Scope, firm: bool) -> Constraint:
    if as_rational(left) is not None:
        op, left, right = MIRRORED[op], right, left
    a, b = compiler.code(left, scope), compiler.code(right, scope)
    places = _places(compiler, left, right, scope) if op == "=" else ()
    if op == "=" and left.op == "norm" and (vector := compiler.place(left.args[0], scope)) is not None:
        places += ((vector, _with_length(compiler.code(left.args[0], scope), b)),)
    if op in ("=", "!=") and not compiler.probing.isdisjoint((scope.get(left), scope.get(right))):
        return Atom(op, lambda world: met(world, a(world), b(world)), left.size + right.size, places)
    atom = Atom(op, lambda world: (a(world), b(world)), left.size + right.size, places)
    level, place = as_rational(right), compiler.place(left, scope)
    atom.to_zero = level == 0
    return Bound(atom, place, op, float(level)) if firm and op != "!=" and level is not None and place else atom


def _with_length(vector: Code, length: Code) -> Code:
    """A vector of that length, with rational coordinates where that is rational."""

    def turned(world: World) -> tuple[float, ...]:
        start = len(world.reads)
        old = vector(world)
        del world.reads[start:]
        order = sorted(range(len(old)), key=lambda at: -abs(old[at]))
        shares = (0.8, 0.6) if order[1:] and old[order[1]] and world.level > 1 else (1.0,)
        unit, size = dict(zip(order, shares, strict=False)), length(world)
        return tuple(unit.get(at, 0.0) * (-1 if x < 0 else 1) * size for at, x in enumerate(old))

    return turned


def _equality(compiler: Compiler, left: Term, right: Term, wanted: bool, scope: Scope) -> Atom:
    a, b, is_vector = compiler.code(left, scope), compiler.code(right, scope), types.is_vector(type_of(left))

    same = compiler.code(call("same", left, right), scope)

    def sides(world: World) -> tuple[float, float]:
        u, v = met(world, a(world), b(world))
        if type(u) is TablePart and type(v) is TablePart and wanted:
            return float(key_of(u) == key_of(v)), 1.0
        if not is_vector:
            return float(same(world)), 1.0
        return next((pair for pair in zip(u, v, strict=True) if not holds("=", *pair)), (u[0], v[0]))

    places = _places(compiler, left, right, scope) if wanted else ()
    return Atom("=" if wanted else "!=", sides, 2 * (left.size + right.size), places)


def _quantified(compiler: Compiler, term: Term, wanted: bool, scope: Scope, firm: bool) -> Constraint:
    variable, domain, body = term.args
    every, listed = (term.op == "forall") == wanted, compiler.plan.is_listed(domain)

    def guarded(guard: Term) -> Term:
        return implies(guard, body) if term.op == "forall" else all_of(guard, body)

    if domain.op == "filter" and variable not in domain.free:
        guard = substitute(domain.body, {domain.args[0]: variable})
        return _quantified(compiler, term.with_args((variable, domain.domain, guarded(guard))), wanted, scope, firm)
    if listed or variable in domain.free:
        loop = over_members(compiler, variable, domain, scope, call("and"))
    else:
        body = body if domain.op == "all" else guarded(call("contains", domain, variable))
        loop = over_probes(compiler, variable, scope, body) if every else _witness(compiler, variable, scope)
    inner = _built(compiler, body, wanted, loop.scope, firm and every)
    shaped = not listed and not body.free.isdisjoint(
        {*compiler.plan.shaped, *compiler.plan.pliable, *compiler.plan.boxed}
    )
    return Each(loop, inner, once=shaped) if every else Some(loop, inner)


def _witness(compiler: Compiler, variable: Term, scope: Scope) -> Loop:
    """A part of the world of its own, for each value of the names bound outside it."""
    slot, outer = compiler.slot(), list(scope.values())

    def run(world: World) -> Iterator[Any]:
        if (key := (slot, *[key_of(world[at]) for at in outer])) not in world:
            world[key] = world.part(variable.sort, variable)
        world[slot] = world[key].get()
        world.witnesses[key] = variable, world[slot]
        yield world[slot]

    return Loop(run, {**scope, variable: slot})
