"""Python's values and SymPy's expressions as terms."""

import sys
from decimal import Decimal
from numbers import Rational, Real
from os import PathLike, fspath
from typing import Any

from flint import fmpq, fmpz

from pacsym.readers.estimators import as_hypothesis, is_estimator
from pacsym.readers.formula import read_term
from pacsym.readers.kinds import ANY, MAX_DEPTH, checked_call, expect, signed_decimal, within_limits
from pacsym.readers.scope import Scope
from pacsym.terms.errors import InputError
from pacsym.terms.term import FALSE, TRUE, Term, number


def to_term(value: Any, scope: Scope | None = None, *, want: tuple[str, ...] = ANY, name: str = "") -> Term:
    """A string is a formula, a path is a text, and a float is the decimal that it prints as.

    `name` is that of the argument, for errors. Variables need a scope that has them or is implicit.
    """
    try:
        if isinstance(value, str):
            return read_term(value, scope, want=want)
        return expect(within_limits(_converted(value, scope or Scope(), 0)), want)
    except InputError as error:
        if not name:
            raise
        shown = repr(value[:80]) if isinstance(value, str) else repr(value) if isinstance(value, float) else "..."
        raise InputError(f"{name}={shown}: {error.message}") from None


def to_call(op: str, /, *args: Any, **keywords: Any) -> Term:
    """A checked call of a name of the vocabulary on Python values."""
    named = [Term("keyword", (to_term(value, name=name),), name) for name, value in keywords.items()]
    return checked_call(op, *map(to_term, args), *named)


def is_truth_value(value: Any) -> bool:
    return isinstance(value, bool) or _is_of(value, "numpy", "bool_")


def is_masked(value: Any) -> bool:
    return _is_of(value, "numpy.ma", "MaskedArray") and bool(value.mask.any())


def is_sympy(value: Any) -> bool:
    return _is_of(value, "sympy", "Basic")


def _is_of(value: Any, module: str, name: str) -> bool:
    """Without importing the module, which another thread may be half-way through."""
    return isinstance(value, getattr(sys.modules.get(module), name, ()))


def _converted(value: Any, scope: Scope, depth: int) -> Term:
    if depth > MAX_DEPTH:
        raise InputError(f"lists are nested more than {MAX_DEPTH} deep, the limit")
    if isinstance(value, Term):
        return value
    if isinstance(value, str):
        return _entry(value, scope)
    if is_truth_value(value):
        return TRUE if value else FALSE
    if is_sympy(value):
        from pacsym.readers.sympy_terms import read_sympy

        return read_sympy(value, scope)
    if isinstance(value, fmpq | fmpz):
        return number(fmpq(value))
    if isinstance(value, Rational):
        return number(fmpq(int(value.numerator), int(value.denominator)))
    if isinstance(getattr(value, "term", None), Term):  # before `Real`, as a certified value is one
        return value.term
    if isinstance(value, Real | Decimal):
        return signed_decimal(str(value))
    if is_estimator(value):
        return as_hypothesis(value)
    if isinstance(value, PathLike):
        return Term("text", (), fspath(value))
    if isinstance(value, list | tuple | range) or getattr(value, "ndim", 0) > 0:
        if is_masked(value):
            raise InputError("some entries are masked: fill them or leave them out")
        # The rows of an array are points.
        is_point = isinstance(value, tuple) or (depth > 0 and hasattr(value, "ndim"))
        items = value.__array__() if hasattr(value, "__array__") else value
        return Term("tuple" if is_point else "list", tuple([_converted(item, scope, depth + 1) for item in items]))
    if _is_of(value, "numpy", "ndarray") and not is_masked(value):
        return _converted(value[()], scope, depth + 1)
    raise InputError(f"{repr(value)[:60]} is not a number, a formula or a list of them")


def _entry(text: str, scope: Scope) -> Term:
    """A word in a list is more likely data, such as the name of a label, than a mistyped formula."""
    try:
        return read_term(text, scope)
    except InputError:
        if not text.isalpha():
            raise
        raise InputError(f"the word {str(text)[:60]!r} is not a number: code each label or feature as one") from None
