"""Questions and answers as JSON, for the cache. Reading it back builds records and calls none of their code."""

from __future__ import annotations

import json
from collections.abc import Callable
from dataclasses import fields, is_dataclass
from fractions import Fraction
from functools import cache
from hashlib import sha256
from importlib import import_module
from typing import Any
from weakref import WeakKeyDictionary

from flint import fmpq, fmpz

from pacsym.terms.term import Term

_SEQUENCES: dict[str, Any] = {"tuple": tuple, "list": list, "set": set, "frozenset": frozenset}
_DIGESTS: WeakKeyDictionary[Term, str] = WeakKeyDictionary()


def digest(value: Any) -> str:
    """The same in every run for equal values, and different for all others. Raises TypeError like `encode`."""
    return sha256(json.dumps(_data(value, _term_digest)).encode()).hexdigest()


def _term_digest(term: Term) -> str:
    if (known := _DIGESTS.get(term)) is None:
        parts = [term.op, _data(term.value, _term_digest), *map(_term_digest, term.args)]
        known = _DIGESTS[term] = sha256(repr(parts).encode()).hexdigest()
    return known


def encode(value: Any) -> bytes:
    """Raises TypeError for anything but terms, numbers, text, containers and pacsym's own records."""
    table: list[Any] = []
    positions: dict[Term, int] = {}

    def position(term: Term) -> int:
        if term not in positions:
            table.append([term.op, _data(term.value, position), *map(position, term.args)])
            positions[term] = len(table) - 1
        return positions[term]

    return json.dumps([_data(value, position), table], separators=(",", ":")).encode()


def _data(value: Any, refer: Callable[[Term], Any]) -> Any:
    """A value that JSON has stands for itself, and any other is a list that starts with its kind."""
    kind: Any = type(value)
    if kind is Term:
        return ["term", refer(value)]
    if value is None or kind in (str, bool, float):
        return value
    if kind in (tuple, list):
        return [kind.__name__, *[_data(item, refer) for item in value]]
    if kind in (set, frozenset):
        return [kind.__name__, *sorted([_data(item, refer) for item in value], key=repr)]
    if kind is dict:
        return ["dict", *[_data(pair, refer) for pair in value.items()]]
    if kind in (int, fmpz):  # in hexadecimal, which Python converts at any length
        return [kind.__name__, hex(int(value))]
    if kind in (Fraction, fmpq):
        return [kind.__name__, hex(int(value.numerator)), hex(int(value.denominator))]
    names = field_names(kind)
    return ["record", kind.__module__, kind.__qualname__, *[_data(getattr(value, name), refer) for name in names]]


@cache
def field_names(kind: Any) -> list[str]:
    if isinstance(kind, type) and kind.__module__.startswith("pacsym.") and kind.__qualname__.isidentifier():
        if is_dataclass(kind):
            return [field.name for field in fields(kind)]
        if issubclass(kind, tuple):
            return list(kind._fields)  # type: ignore[attr-defined]
    raise TypeError(f"{kind!r} is not one of pacsym's records")


def decode(text: bytes) -> Any:
    """Raises ValueError for anything that `encode` did not write."""
    terms: list[Term] = []
    try:
        data, table = json.loads(text)
        for op, value, *args in table:
            terms.append(Term(op, tuple([terms[at] for at in args]), _value(value, terms)))
        return _value(data, terms)
    except (LookupError, TypeError, AttributeError, ArithmeticError, ImportError, RecursionError) as error:
        raise ValueError(f"not an encoded value ({error!r})") from None


def _value(data: Any, terms: list[Term]) -> Any:
    if not isinstance(data, list):
        return data
    kind, *parts = data
    if kind == "term":
        return terms[parts[0]]
    if kind in _SEQUENCES:
        return _SEQUENCES[kind]([_value(part, terms) for part in parts])
    if kind == "dict":
        return dict([_value(part, terms) for part in parts])
    if kind == "record":
        return _record(parts[0], parts[1], [_value(part, terms) for part in parts[2:]])
    numbers: dict[str, Any] = {"int": int, "fmpz": fmpz, "Fraction": Fraction, "fmpq": fmpq}
    return numbers[kind](*[int(part, 16) for part in parts])


def _record(module: str, name: str, values: list[Any]) -> Any:
    if not module.startswith("pacsym.") or "__" in module:
        raise ValueError(f"{module} is not one of pacsym's modules")
    kind = vars(import_module(module))[name]
    contents = dict(zip(field_names(kind), values, strict=True))
    if issubclass(kind, tuple):
        return tuple.__new__(kind, values)
    record = object.__new__(kind)
    for field, value in contents.items():
        object.__setattr__(record, field, value)
    return record
