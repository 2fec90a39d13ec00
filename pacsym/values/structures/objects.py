"""The values that a term can have in a structure.

A number is an `fmpq`, or a scalar term where it is irrational or holds a symbol. A condition is a `bool`, or a scalar
term where it holds a symbol. A vector is a tuple of numbers. The classes below are the rest.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, TypeAlias

from pacsym.terms.term import Term

Value: TypeAlias = Any
Number: TypeAlias = Any
Truth: TypeAlias = bool | Term


@dataclass(frozen=True)
class Member:
    """One of the members of a declared set, counted from 0."""

    of: str
    index: int


@dataclass(frozen=True)
class Table:
    """A function: the first entry with the argument gives its value. Only a sequence of draws has no default."""

    entries: tuple[tuple[Value, Value], ...]
    default: Value


@dataclass(frozen=True)
class Formula:
    """A function that is `body` wherever that is defined, and `default` elsewhere. `bound` are names set already."""

    parameters: tuple[Term, ...]
    body: Term
    default: Value
    bound: tuple[tuple[Term, Value], ...] = ()


@dataclass(frozen=True)
class Shape:
    """A real function of a vector x, or of a number as its one coordinate.

    It is `constant + sum(squares[i]*x[i]^2 + slopes[i]*x[i]) + sum(weight*abs(x[1] - at) for at, weight in kinks)`.
    All are rational, and the kinks stand in rising order.
    """

    constant: Number
    slopes: tuple[Number, ...]
    squares: tuple[Number, ...]
    kinks: tuple[tuple[Number, Number], ...] = ()


@dataclass(frozen=True)
class Listed:
    """A finite set."""

    members: tuple[Value, ...]


@dataclass(frozen=True)
class Box:
    """The numbers, or the vectors, that lie between two others in every coordinate."""

    low: Value
    high: Value


@dataclass(frozen=True)
class Law:
    """Points, each with its probability, which is positive."""

    points: tuple[tuple[Value, Number], ...]


@dataclass(frozen=True)
class Varying:
    """A random value. Its table takes a tuple: the number of the outcome, and the draws that it may depend on."""

    table: Table


@dataclass(frozen=True)
class Unlisted:
    """A symbol for a function, a set or a law that is none of those which it is compared with."""

    depth: int


def coordinates(value: Value) -> tuple[Number, ...]:
    return value if isinstance(value, tuple) else (value,)
