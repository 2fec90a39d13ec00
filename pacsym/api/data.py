"""Points and matrices from Python. Large ones go to the counter as they are, and are never spelt out as terms."""

import math
from collections.abc import Iterable
from fractions import Fraction
from functools import lru_cache
from typing import Any

from pacsym.api.arrays import is_array
from pacsym.api.frames import columns_of, is_frame
from pacsym.counting.given import Data
from pacsym.counting.points import as_point
from pacsym.readers.formula import read_term
from pacsym.readers.python import is_masked, is_truth_value, to_term
from pacsym.terms.errors import InputError
from pacsym.terms.term import Term, as_rational

MAX_SPELT = 2_000  # numbers that are still written out, so that a result shows its question in full
_ENTRY = "each entry must be one number or truth value"


def listed(values: Any, name: str) -> list[Any]:
    if not isinstance(values, Iterable) or isinstance(values, str) or getattr(values, "ndim", 1) == 0:
        raise InputError(f"{name}={repr(values)[:60]} must be a list")
    if is_masked(values):
        raise InputError(f"some entries of {name} are masked: fill them or leave them out")
    if isinstance(values, set | frozenset):
        return sorted(values, key=repr)
    if is_frame(values):
        columns = [listed(column, name) for column in columns_of(values).values()]
        return [list(row) for row in zip(*columns, strict=True)]
    if not hasattr(values, "__array__"):
        return list(values)
    array = values.__array__()
    if array.dtype.kind == "f" and array.dtype.itemsize < 8:  # it stands for the decimal that it prints as
        array = array.astype(str).astype(float)
    return array.tolist()


def point(value: Any) -> Term:
    """A string that is not a number is a name."""
    if isinstance(value, str):
        try:
            term = read_term(value, want=("number", "tuple"))
        except InputError:
            return Term("text", (), str(value))
        return term if term.op == "tuple" or as_rational(term) is not None else Term("text", (), str(value))
    term = to_term(value, name="points")
    if term.op in ("list", "tuple"):
        return Term("tuple", tuple(_bit(part) for part in term.args))
    return _bit(term)


def _bit(term: Term) -> Term:
    return to_term(int(term.op == "and")) if term.op in ("and", "or") and not term.args else term


def written_points(points: Any) -> Term:
    if isinstance(points, str):
        return to_term(points, want=("list",), name="points")
    return Term("list", tuple(map(point, listed(points, "points"))))


def sample_points(points: Any) -> Term:
    if isinstance(points, str):
        return written_points(points)
    items = listed(points, "points")
    rows = [listed(item, "a point") if is_array(item) else (item,) for item in items]
    if not _is_bulk(rows):
        return written_points(items)
    _require_finite(rows, "points")
    return _data(f"{len(rows):,} points", tuple(map(as_point, rows)))


def labelled_points(sample: Any) -> Term:
    """Of a large sample only the points are kept, as the complexity of its losses does not depend on the labels."""
    pairs = [] if isinstance(sample, str) else sample
    if all(isinstance(pair, list | tuple) and len(pair) == 2 and not is_array(pair[1]) for pair in pairs):
        xs = [listed(x, "x") if is_array(x) else [x] for x, _ in pairs]
        if _is_bulk(xs) and all(y in (1, 0, -1) for _, y in pairs):
            return sample_points(xs)
    return written_points(sample)


def as_bits(rows: Any) -> Term | None:
    """A large array of labels, with each row as a byte for each label. None for anything else."""
    if not hasattr(rows, "__array__") or is_masked(rows):
        return None
    array = rows.__array__()
    if array.ndim != 2 or array.size <= MAX_SPELT or array.dtype.kind not in "biuf":
        return None
    positive = array == 1
    if not ((positive | (array == 0)).all() or (array.dtype.kind in "if" and (positive | (array == -1)).all())):
        return None
    return _data(f"{len(array):,} rows", tuple(row.tobytes() for row in positive))


def matrix(rows: list[Any]) -> Term:
    rows = [listed(row, "a row") for row in rows]
    if _is_bulk(rows):
        _require_finite(rows, "rows")
        return _data(f"{len(rows):,} rows", tuple(map(tuple, rows)))
    entry = lru_cache(maxsize=None, typed=True)(_entry)
    try:
        return Term("list", tuple(Term("list", tuple(map(entry, row))) for row in rows))
    except TypeError:
        raise InputError(f"rows: {_ENTRY}") from None


def has_fractions(rows: list[Any]) -> bool:
    """Whether some entry is a number that is not whole, so that the rows cannot be mistyped labels."""
    entries = (x for row in rows if isinstance(row, list | tuple) or hasattr(row, "ndim") for x in listed(row, "a row"))
    return any(isinstance(x, float | Fraction) and x % 1 > 0 for x in entries)


def _entry(value: Any) -> Term:
    if is_truth_value(value):
        return to_term(int(value))
    try:
        return to_term(value, want=("number", "condition"))
    except InputError:
        advice = (
            ": compare it with the positive label, as in matrix == " + repr(value) if isinstance(value, str) else ""
        )
        raise InputError(f"rows: {_ENTRY}, and {repr(value)[:60]} is not{advice}") from None


def _is_bulk(rows: list[Any]) -> bool:
    if sum(map(len, rows)) <= MAX_SPELT:
        return False
    kinds = {kind for row in rows for kind in set(map(type, row))}
    return all(rows) and all(issubclass(kind, int | float | Fraction) for kind in kinds)


def _require_finite(rows: list[Any], name: str) -> None:
    for number, row in enumerate(rows):
        if odd := [x for x in row if isinstance(x, float) and not math.isfinite(x)]:
            raise InputError(f"{name}: row {number} holds {odd[0]}, which is not a number")


def _data(caption: str, items: tuple[Any, ...]) -> Term:
    return Term("data", (Term("text", (), caption),), Data(items))


def table_of(frame: Any) -> tuple[list[list[Any]], list[Any]]:
    """The rows, and the labels of the columns. As in a CSV file, a first column of words names the rows."""
    rows, labels = listed(frame, "rows"), list(frame.columns)
    names = [row[0] for row in rows if row]
    rest_is_words = any(isinstance(entry, str) for row in rows for entry in row[1:])
    if names and all(isinstance(name, str) and point(name).op == "text" for name in names) and not rest_is_words:
        return [row[1:] for row in rows], labels[1:]
    return rows, labels
