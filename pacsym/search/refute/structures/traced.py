"""Floats that carry their exact value, so that the code which builds a model in floats can build it exactly too."""

from __future__ import annotations

import operator
from collections.abc import Callable
from fractions import Fraction
from typing import Any

from flint import fmpq

from pacsym.values.structures.objects import Number
from pacsym.values.structures.scalars import Scalars


def exact(value: float) -> Number:
    """For a plain float, the simplest rational that it could be."""
    if isinstance(value, Traced):
        return value.exact
    if value == int(value):
        return fmpq(int(value))
    whole = Fraction(value)
    for limit in (10**3, 10**6, 10**9, 10**18):
        near = whole.limit_denominator(limit)
        if abs(near - whole) <= abs(whole) / 10**11:
            return fmpq(near.numerator, near.denominator)
    return fmpq(whole.numerator, whole.denominator)


def _lifted(op: str, plain: Callable[..., float], *, reflected: bool = False) -> Callable[..., Any]:
    def method(self: Traced, *others: float) -> Traced:
        args = (*others, self) if reflected else (self, *others)
        return Traced.of(self.scalars, op, plain(*map(float, args)), *args)

    return method


class Traced(float):
    __slots__ = ("exact", "scalars")
    exact: Number
    scalars: Scalars

    @staticmethod
    def given(scalars: Scalars, value: float, number: Number) -> Traced:
        traced = Traced(value)
        traced.exact, traced.scalars = number, scalars
        return traced

    @staticmethod
    def of(scalars: Scalars, op: str, value: float, *args: float) -> Traced:
        """`value` is the function at the arguments, in floats."""
        return Traced.given(scalars, value, scalars.apply(op, *map(exact, args)))

    __add__, __radd__ = _lifted("+", operator.add), _lifted("+", operator.add, reflected=True)
    __sub__, __rsub__ = _lifted("-", operator.sub), _lifted("-", operator.sub, reflected=True)
    __mul__, __rmul__ = _lifted("*", operator.mul), _lifted("*", operator.mul, reflected=True)
    __truediv__, __rtruediv__ = _lifted("/", operator.truediv), _lifted("/", operator.truediv, reflected=True)
    __pow__, __neg__, __abs__ = _lifted("^", operator.pow), _lifted("neg", operator.neg), _lifted("abs", abs)
