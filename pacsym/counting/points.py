"""Points, and labelings of them as masks: bit `i` is set where point `i` is positive."""

import math
import numbers
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from fractions import Fraction
from itertools import groupby
from typing import Any, TypeAlias

from flint import fmpq

Point: TypeAlias = Any  # an int, a Fraction, a tuple of two or more of them, or a name
Points: TypeAlias = tuple[Point, ...]
Rational: TypeAlias = int | Fraction


def plain(value: Rational) -> Rational:
    return value.numerator if value.denominator == 1 else value


def from_flint(value: fmpq) -> Rational:
    return plain(Fraction(int(value.p), int(value.q)))


def coordinates(point: Point) -> tuple[Any, ...]:
    return point if isinstance(point, tuple) else (point,)


def point_at(values: Iterable[Any]) -> Point:
    point = tuple(values)
    return point[0] if len(point) == 1 else point


def as_rational(value: Any) -> Rational:
    """A float stands for the decimal that it prints as."""
    if isinstance(value, float) and math.isfinite(value):  # the usual case, which the tests below are slow to reach
        return plain(Fraction(*Decimal(float.__repr__(value)).as_integer_ratio()))
    if isinstance(value, numbers.Rational):
        return plain(Fraction(int(value.numerator), int(value.denominator)))
    if hasattr(value, "as_fraction"):  # an earlier result
        return plain(value.as_fraction())
    if isinstance(value, numbers.Real | Decimal) and math.isfinite(value):
        return plain(Fraction(Decimal(str(value))))
    if getattr(value, "ndim", None) == 0 and isinstance(value.item(), int):  # a truth value of NumPy
        return int(value)
    raise ValueError(f"{value!r} is not a finite number")


def as_point(value: Any) -> Point:
    """A number, a sequence of numbers or a name, as a caller in Python writes it."""
    if isinstance(value, str):
        return value
    is_row = isinstance(value, list | tuple) or getattr(value, "ndim", 0) > 0
    return point_at(map(as_rational, value)) if is_row else as_rational(value)


def rising(values: Sequence[Rational]) -> list[list[int]]:
    """The positions of the values in rising order, those of equal values together."""
    keys = [(x.numerator * 2**80 // x.denominator, x) for x in values]  # integers compare far faster than fractions
    return [list(tied) for _, tied in groupby(sorted(range(len(keys)), key=keys.__getitem__), keys.__getitem__)]


def spell(point: Point) -> str:
    if isinstance(point, tuple):
        return f"({', '.join(map(spell, point))})"
    return f'"{point}"' if isinstance(point, str) else str(fmpq(point.numerator, point.denominator))


def spell_all(points: Sequence[Point], brackets: str = "[]", most: int = 40) -> str:
    rest = [f"and {len(points) - most:,} more"] if len(points) > most else []
    return brackets[0] + ", ".join([*map(spell, points[:most]), *rest]) + brackets[1]


def spell_sum(parts: Iterable[tuple[Rational, str]]) -> str:
    """A linear combination of named things. The empty name stands for 1."""
    text = ""
    for weight, name in parts:
        if weight:
            size = name if abs(weight) == 1 and name else spell(abs(weight)) + f"*{name}" * bool(name)
            text += (" - " if weight < 0 else " + ") + size if text else "-" * (weight < 0) + size
    return text or "0"


def axis_names(d: int) -> list[str]:
    return list("xyz"[:d]) if d <= 3 else [f"x{i + 1}" for i in range(d)]


def integral(vector: Sequence[Rational]) -> tuple[int, ...]:
    """A positive multiple with integer entries."""
    scale = math.lcm(*(entry.denominator for entry in vector))
    return tuple(entry.numerator * (scale // entry.denominator) for entry in vector)


def dot(a: Sequence[Rational], b: Sequence[Rational]) -> Any:
    return sum(x * y for x, y in zip(a, b, strict=True))


def mask_of(labels: Iterable[Any]) -> int:
    return int("".join(["1" if label else "0" for label in labels])[::-1] or "0", 2)


def bits(mask: int) -> Iterator[int]:
    while mask:
        lowest = mask & -mask
        yield lowest.bit_length() - 1
        mask ^= lowest


def everything(count: int) -> int:
    return (1 << count) - 1


def selected(masks: Iterable[int], positions: Sequence[int]) -> set[int]:
    """The labelings of the points at these positions, which may repeat."""
    return {mask_of(mask >> position & 1 for position in positions) for mask in masks}


def subsets_up_to(m: int, d: int) -> int:
    """Sauer's sum."""
    return 1 << m if d >= m else sum(math.comb(m, i) for i in range(d + 1))


def words(count: int) -> int:
    """How many steps one operation on a mask of so many points takes, with the memory for its result."""
    return 1 + count // 128
