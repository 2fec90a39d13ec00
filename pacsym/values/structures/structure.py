"""A structure as plain data, and its JSON."""

from __future__ import annotations

from dataclasses import dataclass, field, fields
from typing import Any

from flint import fmpq

from pacsym.terms.term import Term, literal, var
from pacsym.values.structures import objects
from pacsym.values.structures.display import Rows, tables
from pacsym.values.structures.objects import Number, Value

_CLASSES = (objects.Member, objects.Table, objects.Formula, objects.Shape, objects.Listed, objects.Box, objects.Law)
_KINDS = {kind.__name__.lower(): kind for kind in (*_CLASSES, objects.Varying)}


@dataclass(frozen=True)
class Structure:
    """What the names that are not plain numbers stand for. A draw has no entry, as its law says all about it."""

    symbols: dict[str, Value] = field(default_factory=dict)
    dimension: int = 1  # of a plain `vector`
    outcomes: tuple[Number, ...] = (fmpq(1),)  # their probabilities
    coupled: tuple[Term, ...] = ()  # the draws that the random values may depend on, beside the outcome
    witnesses: tuple[tuple[str, Value], ...] = ()  # tried under each quantifier, and preferred among minimisers
    working: tuple[Rows, ...] = ()  # how the step comes out
    failure: str = ""  # and its last line, such as "1 <= 1/2 is false"

    def tables(self) -> list[Rows]:
        return [*tables(self.symbols, self.outcomes, self.coupled), *self.working]

    def as_json(self) -> dict[str, Any]:
        """Rationals are strings. `tables` is for reading, and is not read back."""
        return {
            "symbols": {name: _plain(value) for name, value in self.symbols.items()},
            "dimension": self.dimension,
            "outcomes": _plain(self.outcomes),
            "coupled": _plain(self.coupled),
            "witnesses": [[name, _plain(value)] for name, value in self.witnesses],
            "tables": [dict(zip(("title", "header", "rows"), table, strict=True)) for table in self.tables()],
        }

    @staticmethod
    def from_json(data: dict[str, Any]) -> Structure:
        if type(data["dimension"]) is not int:
            raise TypeError("a dimension is an integer")
        return Structure(
            {name: _read(value) for name, value in data["symbols"].items()},
            data["dimension"],
            tuple(map(_read, data["outcomes"])),
            tuple(map(_read, data["coupled"])),
            tuple((str(name), _read(value)) for name, value in data["witnesses"]),
        )


def _plain(value: Value) -> Any:
    if isinstance(value, tuple):
        return list(map(_plain, value))
    if isinstance(value, fmpq):
        return str(value)
    if isinstance(value, Term):
        return {"kind": "term", "term": _nested(value)}
    if isinstance(value, objects.Member):
        return {"kind": "member", "of": value.of, "index": value.index}
    if value is None or isinstance(value, bool):
        return value
    return {"kind": type(value).__name__.lower()} | {f.name: _plain(getattr(value, f.name)) for f in fields(value)}


def _read(data: Any) -> Value:
    if isinstance(data, list):
        return tuple(map(_read, data))
    if isinstance(data, str):
        return fmpq(data)
    if data is None or isinstance(data, bool):
        return data
    if data["kind"] == "term":
        return _term(*data["term"])
    if data["kind"] == "member":
        return objects.Member(str(data["of"]), int(data["index"]))
    kind = _KINDS[data["kind"]]
    return kind(*(_read(data[f.name]) for f in fields(kind)))


def _nested(term: Term) -> list[Any]:
    if term.op == "var":
        return ["var", term.name, _nested(term.sort)]
    return [term.op, str(term.value) if term.op == "num" else term.value, *map(_nested, term.args)]


def _term(op: str, value: Any, *args: Any) -> Term:
    parts = tuple(_term(*arg) for arg in args)
    if op == "var":
        return var(value, *parts)
    return literal(fmpq(value)) if op == "num" else Term(op, parts, value)
