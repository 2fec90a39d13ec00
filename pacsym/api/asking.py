"""From the arguments of a Python call to a question of the language: arrays, frames and SymPy symbols too."""

from __future__ import annotations

import re
import sys
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import combinations
from typing import Any

from pacsym.api.arrays import as_points, elementwise, is_array
from pacsym.api.features import Features, in_one_order, with_features
from pacsym.api.frames import aligned, by_label
from pacsym.readers.formula import read_terms
from pacsym.readers.kinds import CONDITION, NUMBER, checked_call
from pacsym.readers.python import is_sympy, to_term
from pacsym.readers.scope import Scope, usable_name
from pacsym.reference.computing import read_at
from pacsym.reference.evaluation import evaluate, symbolic
from pacsym.reference.value import Formula, Value
from pacsym.terms.errors import InputError
from pacsym.terms.printing import show
from pacsym.terms.term import ONE, Term, substitute, var
from pacsym.terms.vocabulary import SIGNATURES, kind
from pacsym.terms.vocabulary.options import WITH_COSTS
from pacsym.terms.vocabulary.signature import Parameter

_POINT = ("number", "tuple")
_MAX_ARRAYS = 8  # among which lists are told from arrays of numbers


@dataclass(frozen=True, repr=False)
class Open:
    """A law, a distribution or a hypothesis with SymPy symbols in it."""

    term: Term
    _symbols: Mapping[str, Any] = field(compare=False)

    def __repr__(self) -> str:
        return show(self.term)


class Names:
    """The variables of one call: the SymPy symbols in its arguments, and the names in `assume`."""

    def __init__(self, values: Any, assume: Any = ()) -> None:
        self.scope, self.symbols, self.assumptions = Scope(), dict[str, Any](), list[Term]()
        listed = list(assume) if isinstance(assume, list | tuple) else [] if assume is None else [assume]
        if "sympy" in sys.modules and (found := _free_symbols([values, listed])):
            from pacsym.readers.sympy_terms import declare_symbols, read_sympy

            together = sys.modules["sympy"].Tuple(*sorted(found, key=str))
            self.assumptions += declare_symbols(together, self.scope.opened())
            read_sympy(together, self.scope)  # refuses two symbols of one name
            self.symbols = symbols_in(list(found))
        for given in listed:
            if isinstance(given, str):
                self.assumptions += read_terms(given, self.scope.opened(), want=CONDITION)
            else:
                self.assumptions.append(to_term(given, self.scope, want=CONDITION, name="assume"))

    def term(self, key: int | str, value: Any) -> Term:
        return to_term(value, self.scope, name=key if isinstance(key, str) else "")

    def call(self, op: str, args: Mapping[int | str, Any]) -> Term:
        """Arguments by position, and then by name."""
        terms = {key: self.term(key, value) for key, value in args.items()}
        return checked_call(
            op, *(Term("keyword", (x,), key) if isinstance(key, str) else x for key, x in terms.items())
        )

    def answer(self, term: Term, digits: int, timeout: float | None) -> Value:
        if not term.free or not self.scope.variables:
            return evaluate(term, digits, timeout)
        value = symbolic(term, tuple(self.assumptions))
        value._symbols = self.symbols
        return value


def symbols_in(value: Any) -> dict[str, Any]:
    return {usable_name(symbol.name): symbol for symbol in _free_symbols(value)}


def _free_symbols(value: Any) -> set[Any]:
    found, stack, seen = set[Any](), [value], set[int]()
    while stack:
        item = stack.pop()
        if isinstance(item, list | tuple) and id(item) not in seen:
            seen.add(id(item))
            stack += item
        elif isinstance(item, Open | Formula):
            found.update(item._symbols.values())
        elif is_sympy(item):
            found |= item.free_symbols
    return found


def _slot(op: str, key: int | str) -> Parameter | None:
    slots = SIGNATURES[WITH_COSTS.get(op, op)].slots
    if isinstance(key, int):
        return slots[key] if key < len(slots) else None
    return next((slot for slot in slots if slot.name == key or slot.name.startswith("**")), None)


def _arguments(op: str, args: tuple[Any, ...], keywords: Mapping[str, Any]) -> tuple[dict[int | str, Any], Features]:
    given: dict[int | str, Any] = {**dict(enumerate(args)), **keywords}  # type: ignore[dict-item]
    lists = {key: slot for key in given if (slot := _slot(op, key)) is not None and "list" in slot.kinds}
    for key, slot in lists.items():
        # A strategy's list stands for an object too, which is meant wherever the call takes one.
        is_plain = isinstance(given[key], list) and not {"class", "distribution"} & set(slot.kinds)
        given[key] = list(given[key]) if is_plain or isinstance(given[key], Iterator) else given[key]
    given, features = in_one_order(op, given)
    if op in ("MultiNormal", "quadric"):
        given = dict(zip(given, aligned(list(given.values())), strict=True))
    return given | {key: by_label(slot.name, given[key]) for key, slot in lists.items()}, features


def question(
    name: str, /, *args: Any, digits: int = 15, timeout: float | None = None, assume: Any = (), **keywords: Any
) -> Any:
    """A `Value`. With an array where the language takes one number, an array of answers."""
    return answer_to(name, args, keywords, digits, timeout, assume)


def answer_to(
    name: str,
    args: tuple[Any, ...],
    keywords: Mapping[str, Any],
    digits: int = 15,
    timeout: float | None = None,
    assume: Any = (),
) -> Any:
    """`question`, for keywords that the caller names freely."""
    given, _ = _arguments(name, args, keywords)
    names = Names(list(given.values()), assume)
    arrays = {}
    for key, value in given.items():
        if not is_array(value) or (slot := _slot(name, key)) is None:
            continue
        if slot.kinds == _POINT and not isinstance(value, tuple):
            subject = evaluate(names.term(0, args[0])).object
            given[key] = value = as_points(value, getattr(subject, "dimension", None))
        if slot.kinds == NUMBER or (slot.kinds == _POINT and not isinstance(value, tuple)):
            arrays[key if isinstance(key, str) else slot.name] = key
    if not arrays:
        return names.answer(names.call(name, given), digits, timeout)
    columns = {label: given[key] for label, key in arrays.items()}
    fixed = {key: value if key in arrays.values() else names.term(key, value) for key, value in given.items()}

    def ask(at: dict[str, Any], digits: int) -> Value:
        return names.answer(names.call(name, fixed | {arrays[label]: x for label, x in at.items()}), digits, timeout)

    return elementwise(ask, columns, digits, name)


def expression_at(expression: Any, values: Mapping[str, Any], digits: int, timeout: float | None, assume: Any) -> Any:
    words = re.findall(r"\w+", expression) if isinstance(expression, str) else []
    # The caller's own names come before these two options.
    if timeout is not None and "timeout" in words:
        values, timeout = {**values, "timeout": timeout}, None
    if "assume" in words:
        values, assume = {**values, "assume": assume}, ()
    names = Names([expression, *values.values()], assume)
    arrays = _taken_as_numbers(expression, values, names)
    terms = {name: names.term(name, value) for name, value in values.items() if name not in arrays}
    term = read_at(expression, terms | {name: var(usable_name(name)) for name in arrays}, names.scope)
    if not arrays:
        return names.answer(term, digits, timeout)

    def ask(at: dict[str, Any], digits: int) -> Value:
        entries = {var(usable_name(name)): to_term(x, names.scope, want=NUMBER, name=name) for name, x in at.items()}
        return names.answer(substitute(term, entries), digits, timeout)

    return elementwise(ask, {name: values[name] for name in arrays}, digits, term.op)


def _taken_as_numbers(expression: Any, values: Mapping[str, Any], names: Names) -> tuple[str, ...]:
    """The fewest arrays that must stand for numbers for the expression to be one. The others stay lists."""
    arrays = [name for name, value in values.items() if is_array(value)]
    if not arrays or len(arrays) > _MAX_ARRAYS:
        return tuple(arrays)
    whole = {name: names.term(name, value) for name, value in values.items() if name not in arrays}
    for name in arrays:
        with suppress(InputError):
            whole[name] = names.term(name, values[name])
    for count in range(len(arrays) + 1):
        for chosen in combinations(arrays, count):
            with suppress(InputError):
                term = read_at(expression, whole | dict.fromkeys(chosen, ONE), names.scope)
                if kind(term) in ("number", "condition") and term is not ONE and {*whole, *chosen} == {*values}:
                    return chosen
    return ()


def built(name: str, /, *args: Any, **keywords: Any) -> Any:
    """The object that a call stands for. It has a `term`, so it can be passed on."""
    given, features = _arguments(name, args, keywords)
    names = Names(list(given.values()))
    term = names.call(name, given)
    if term.free and names.symbols and kind(term) in ("law", "distribution", "hypothesis"):
        return Open(term, names.symbols)
    return with_features(evaluate(term).object, features)
