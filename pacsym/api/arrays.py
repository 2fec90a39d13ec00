"""Arrays in and arrays out, and the types that say so to a type checker."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from decimal import Decimal
from fractions import Fraction
from typing import TYPE_CHECKING, Any, Protocol, TypeAlias

from pacsym.readers.python import is_masked
from pacsym.reference.evaluation import require_digits
from pacsym.reference.value import Value
from pacsym.terms.errors import InputError

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    class _Symbolic(Protocol):
        def evalf(self) -> Any: ...

    class _ArrayLike(Protocol):
        def __array__(self) -> Any: ...

    Number: TypeAlias = float | Fraction | Decimal | str | Value | np.number[Any] | _Symbolic
    Numbers: TypeAlias = Number | Sequence[Any] | _ArrayLike
    Point: TypeAlias = Number | tuple[Any, ...]
    Array: TypeAlias = NDArray[Any]
else:  # NumPy is loaded only for an array
    Number = Numbers = Point = Array = Any

MAX_ENTRIES = 10_000_000
FLOAT_DIGITS = 17  # more than these cannot be had from a double
_ENOUGH = 20  # digits, which nearly always show the nearest double
_COUNTS = ("sample_size", "true_sample_size", "conformal_rank", "predict", "size", "labelings", "growth", "vc")
_WHOLE = (*_COUNTS, "covering", "packing", "floor", "ceil", "factorial", "binomial")


def is_array(value: Any) -> bool:
    if isinstance(value, list | tuple | range):
        return True
    return hasattr(value, "__array__") and getattr(value, "ndim", 1) > 0 and not isinstance(value, Value)


def as_points(value: Any, dimension: int | None) -> Any:
    """One point as a tuple, or an array with a point for each entry. The last axis holds the coordinates."""
    import numpy as np

    entries = _entries("x", value)
    if entries.ndim == 1:
        return entries if dimension in (1, None) or not len(entries) else tuple(entries)
    if dimension == 1 and entries.shape[-1] != 1:
        return entries
    rows = [row[0] if len(row) == 1 else tuple(row) for row in entries.reshape(-1, entries.shape[-1])]
    return np.fromiter(rows, object, len(rows)).reshape(entries.shape[:-1])


def elementwise(ask: Callable[[dict[str, Any], int], Value], arrays: Mapping[str, Any], digits: int, op: str) -> Array:
    """The answer at each entry of the arrays, which are broadcast as in NumPy."""
    import numpy as np

    require_digits(digits)
    as_floats = digits <= FLOAT_DIGITS
    _require_same_labels(arrays)
    columns = {name: _entries(name, value) for name, value in arrays.items()}
    try:
        shape = np.broadcast_shapes(*(column.shape for column in columns.values()))
    except ValueError:
        shapes = " and ".join(f"{name} has the shape {column.shape}" for name, column in columns.items())
        raise InputError(f"{shapes}, which cannot be broadcast together") from None
    if (size := np.prod(shape, dtype=object)) > MAX_ENTRIES:
        raise InputError(f"the result would have {size:,} entries; the limit is {MAX_ENTRIES:,}")
    columns = {name: np.broadcast_to(column, shape) for name, column in columns.items()}
    answers = np.empty(shape, object)
    for index in np.ndindex(shape):
        try:
            value = ask({name: column[index] for name, column in columns.items()}, _ENOUGH if as_floats else digits)
            answers[index] = _entry(value, as_floats, op)
        except InputError as error:
            raise InputError(f"at index {', '.join(map(str, index))}: {error.message}") from None
    kinds = set(map(type, answers.flat)) or {int if op in _WHOLE else float}
    if kinds in ({float}, {bool}) or (kinds == {int} and all(abs(x) < 2**63 for x in answers.flat)):
        return answers.astype({float: np.float64, bool: np.bool_, int: np.int64}[kinds.pop()])
    return answers


def _entry(value: Value, as_floats: bool, op: str) -> Any:
    if isinstance(value.object, bool):
        return value.object
    if value.decimal is None or not value.settled or not as_floats:
        return value
    if op in _WHOLE and isinstance(value, int):
        return int(value)
    try:
        return float(value)
    except OverflowError:
        return float(value.decimal)


def _entries(name: str, value: Any) -> Array:
    """A list keeps each entry as it is: NumPy would round a long integer that stands beside a float."""
    import numpy as np

    if is_masked(value):
        raise InputError(f"some entries of {name} are masked: fill them or leave them out")
    if not isinstance(value, list | tuple | range):
        return np.asarray(value)
    if not any(map(is_array, value)):
        return np.fromiter(value, object, len(value))
    rows = [_entries(name, row) for row in value if is_array(row)]
    if len(shapes := {row.shape for row in rows}) > 1 or len(rows) < len(value):
        raise InputError(f"the rows of {name} differ in length")
    flat = [entry for row in rows for entry in row.flat]
    return np.fromiter(flat, object, len(flat)).reshape(len(rows), *shapes.pop())


def _require_same_labels(arrays: Mapping[str, Any]) -> None:
    """Entries are paired by position, which must not contradict the labels of pandas."""
    labelled = [(name, value.axes) for name, value in arrays.items() if hasattr(value, "axes")]
    for name, axes in labelled[1:]:
        if not all(a.equals(b) for a, b in zip(axes[::-1], labelled[0][1][::-1], strict=False)):
            raise InputError(f"{labelled[0][0]} and {name} have different labels: align them first")
