"""A hypothesis as a function in Python."""

from collections.abc import Callable
from typing import Any

from flint import fmpq

from pacsym.counting.points import as_point, coordinates
from pacsym.terms.errors import InputError
from pacsym.values.evaluator import Evaluator, Undecided, Undefined

Labels = Callable[[Evaluator, list[tuple[fmpq, ...]]], list[int]]


def called(labels: Labels, dimension: int | None, features: tuple[Any, ...], x: Any) -> Any:
    """+1 or -1 for one point, and an array of these for a list or an array of points."""
    if features and hasattr(x, "axes") and set(features) <= set(x.axes[-1]):
        x = x[list(features)]
    x = x.__array__()[()] if hasattr(x, "__array__") and not hasattr(x, "as_fraction") else x
    many = _is_row(x) and (not len(x) or _is_row(x[0]) or (dimension in (1, None) and not isinstance(x, tuple)))
    try:
        points = [coordinates(as_point(each)) for each in (x if many else [x])]
    except ValueError as error:
        raise InputError(f"x: {error}") from None
    for point in points:
        if isinstance(point[0], str) or dimension not in (None, len(point)):
            wanted = "a number" if dimension in (1, None) else f"a point with {dimension} coordinates"
            raise InputError(
                f"x={point[0]!r} must be {wanted}"
                if len(point) == 1
                else f"x has {len(point)} coordinates, and must be {wanted}"
            )
    evaluator, exact = Evaluator(), [tuple(fmpq(t.numerator, t.denominator) for t in point) for point in points]
    try:
        signs = evaluator.refine(lambda: labels(evaluator, exact))
    except (Undecided, Undefined) as error:
        raise InputError(f"no certified label: {error}") from None
    if not many:
        return signs[0]
    import numpy as np

    return np.array(signs, np.int64)


def _is_row(x: Any) -> bool:
    return isinstance(x, list | tuple | range) or getattr(x, "ndim", 0) > 0
