"""Whether a value of a structure, which may have been made by hand, has the type of its name."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import is_dataclass
from functools import partial
from itertools import pairwise

from flint import fmpq

from pacsym.terms import types
from pacsym.terms.term import INT, REAL, Term, is_numeric_variable, subterms
from pacsym.terms.typing import in_sorts, type_of
from pacsym.values.structures.interpreter import Interpreter
from pacsym.values.structures.meanings import sources
from pacsym.values.structures.objects import (
    Box,
    Formula,
    Law,
    Listed,
    Member,
    Shape,
    Table,
    Value,
    Varying,
    coordinates,
)
from pacsym.values.structures.structure import Structure

_OLD_SORTS = {"random": types.random(REAL), "event": types.random(types.CONDITION), "iid": types.law(REAL)}


def declared_type(name: Term) -> Term:
    """The sorts of format 1 in the words of the wider calculus. For an `iid` sequence it is the law of one draw."""
    of = name.sort
    return _OLD_SORTS.get(of.value, of) if not of.args or of.value == "iid" else of


def name_fits(model: Interpreter, name: Term, names: Collection[Term]) -> bool:
    """`names` are all that the structure interprets, and so all that a formula in it may mention."""
    value = model.structure.symbols.get(name.name)
    if types.is_base_set(name):
        listed = value.members if isinstance(value, Listed) else ()
        return bool(listed) and listed == tuple(Member(name.name, at) for at in range(len(listed)))
    return fits(model, value, declared_type(name), names)


def is_circular(structure: Structure) -> bool:
    """Then no function need satisfy the formulas, as with `f(x) = f(x) + 1`."""
    uses = {name: _mentioned(value) for name, value in structure.symbols.items()}
    while settled := [name for name, others in uses.items() if others.isdisjoint(uses)]:
        uses = {name: others for name, others in uses.items() if name not in settled}
    return bool(uses)


def _mentioned(value: Value) -> set[str]:
    if isinstance(value, Formula):
        return {name.name for name in value.body.free - set(value.parameters)}
    if isinstance(value, tuple):
        return set().union(*map(_mentioned, value))
    return _mentioned(tuple(vars(value).values())) if is_dataclass(value) else set()


def is_law(model: Interpreter, weights: Collection[Value]) -> bool:
    relate = model.scalars.relate
    positive = all(fits(model, weight, REAL) and relate(">", weight, fmpq(0)) for weight in weights)
    return positive and relate("=", model.scalars.total(weights), fmpq(1)) is True


def fits(model: Interpreter, value: Value, of: Term, names: Collection[Term] = ()) -> bool:
    def each(values: Collection[Value], of: Term) -> bool:
        return all(fits(model, part, of, names) for part in values)

    if types.is_number(of):
        return _is_number(model, value) and (of is not INT or model.scalars.integer(value) is not None)
    if types.is_vector(of):
        return isinstance(value, tuple) and len(value) == model.dimension(of) and each(value, REAL)
    if of is types.CONDITION:
        return isinstance(value, bool)
    if of.value == "element":
        return isinstance(value, Member) and value in model.structure.symbols[of.args[0].name].members
    if isinstance(value, Varying) and of.value == "random":
        keys = [key for key, _ in value.table.entries]
        wanted = [INT, *map(draw_type, model.structure.coupled)]
        return each(_results(value.table), of.args[0]) and all(
            isinstance(key, tuple) and len(key) == len(wanted) and all(map(partial(_is_key, model), key, wanted))
            for key in keys
        )
    if isinstance(value, Law) and types.is_law(of):
        return each([x for x, _ in value.points], of.args[0]) and is_law(model, [p for _, p in value.points])
    if isinstance(value, Listed) and types.is_set(of):
        listed = list(value.members)
        return bool(listed) and each(listed, of.args[0]) and len(model.distinct(listed)) == len(listed)
    if isinstance(value, Box) and of.value == "set" and _is_space(of.args[0]):
        ends = zip(coordinates(value.low), coordinates(value.high), strict=False)
        return each((value.low, value.high), of.args[0]) and all(model.scalars.relate("<=", *pair) for pair in ends)
    return (types.is_arrow(of) or of is types.FUNCTION) and _is_function(model, value, of, names)


def _is_number(model: Interpreter, value: Value) -> bool:
    if isinstance(value, Term):
        plain = not any(part.op == "var" and not is_numeric_variable(part) for part in subterms(value))
        return plain and not value.free and types.is_number(type_of(value)) and model.scalars.fold(value) is not None
    return isinstance(value, fmpq)


def _is_space(of: Term) -> bool:
    return of is REAL or types.is_vector(of)


def draw_type(draw: Term) -> Term:
    return types.arrow(INT, REAL) if draw.sort.value == "iid" else type_of(draw)


def _results(table: Table) -> list[Value]:
    return [*(result for _, result in table.entries), table.default]


def _is_key(model: Interpreter, value: Value, of: Term) -> bool:
    """An argument may also be a sequence of draws, or an empty set."""
    if isinstance(value, Table) and value.default is None and types.is_arrow(of) and of.args[0] is INT:
        return all(fits(model, at, INT) and _is_key(model, x, of.args[1]) for at, x in value.entries)
    return (types.is_set(of) and isinstance(value, Listed) and not value.members) or fits(model, value, of)


def _is_function(model: Interpreter, value: Value, of: Term, names: Collection[Term]) -> bool:
    argument, result = (REAL, REAL) if of is types.FUNCTION else of.args
    if isinstance(value, Table):
        keys = [key for key, _ in value.entries]
        keys = [x for key in keys for x in coordinates(key)] if of is types.FUNCTION else keys
        results_fit = all(fits(model, part, result, names) for part in _results(value))
        return results_fit and all(_is_key(model, key, argument) for key in keys)
    if isinstance(value, Shape) and result is REAL and _is_space(argument):
        count = 1 if argument is REAL else model.dimension(argument)
        numbers = (value.constant, *value.slopes, *value.squares, *(x for kink in value.kinks for x in kink))
        rational = all(isinstance(x, fmpq) for x in numbers) and len(value.slopes) == len(value.squares) == count
        return rational and all(a[0] < b[0] for a, b in pairwise(value.kinks))
    if not isinstance(value, Formula) or value.bound or not value.parameters:
        return False
    last = type_of(value.body)
    own = types.arrow(*(parameter.sort for parameter in value.parameters), last)
    return (
        all(parameter.op == "var" for parameter in value.parameters)
        and types.fits(own, types.arrow(argument, result))
        and last.value in ("real", "int", "vector", "condition", "element")
        and fits(model, value.default, types.result_of(result))
        and (value.body.free - set(value.parameters)) | in_sorts(value.body) <= set(names)
        and not sources(value.body)
    )
