"""DataFrames, whose columns are known by their labels."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

from pacsym.terms.errors import InputError

_LABEL = ("y", "label", "target", "class")
_PROBABILITY = ("probability", "p", "prob", "weight", "mass")


def is_frame(value: Any) -> bool:
    return hasattr(value, "columns") and hasattr(value, "__array__")


def columns_of(frame: Any) -> dict[Any, Any]:
    """Each as an array of its own type: one array of them all would turn integers into floats."""
    labels = list(frame.columns)
    if twice := [label for label, count in Counter(labels).items() if count > 1]:
        raise InputError(f"two columns have the label {twice[0]!r}")
    return {label: frame[label].__array__() for label in labels}


def by_label(name: str, value: Any) -> Any:
    """A frame as the rows (x, y) of a sample, or (x, y, probability) of a table. The other columns make up x."""
    if not is_frame(value) or name not in ("sample", "table", "classes"):
        return value
    columns = columns_of(value)
    roles = (_LABEL,) if name == "sample" else (_PROBABILITY, _LABEL)
    if len(columns) <= len(roles):
        needed = "x and y" if name == "sample" else "x, y and probability"
        raise InputError(f"{name} has the columns {list(columns)}, and needs {needed}")
    # Beside a label, `y` is a coordinate.
    named = [_named(columns, words[1:] if words is _LABEL else words) or _named(columns, words) for words in roles]
    taken = [columns.pop(label) if label else None for label in named]
    fields = [columns.popitem()[1] if column is None else column for column in taken]
    xs = next(iter(columns.values())) if len(columns) == 1 else zip(*columns.values(), strict=True)
    return list(zip(xs, *reversed(fields), strict=True))


def named_axes(values: Iterable[Any]) -> list[list[Any]]:
    return [list(axis) for value in values for axis in getattr(value, "axes", ()) if _is_named(axis)]


def aligned(values: list[Any]) -> list[Any]:
    """Vectors and square matrices of pandas, with each axis in the order of the first that is not merely numbered."""
    named = named_axes(values)
    if odd := [labels for labels in named if Counter(labels) != Counter(set(named[0]))]:
        raise InputError(f"the labels {odd[0][:8]} must be distinct, and the same as {named[0][:8]}")

    def in_order(value: Any) -> Any:
        axes = [axis for axis in getattr(value, "axes", ()) if _is_named(axis)]
        if not axes:
            return value
        places = [axes[min(i, len(axes) - 1)].get_indexer(named[0]) for i in range(value.ndim)]
        return value.iloc[tuple(places)] if set(value.shape) == {len(named[0])} else value

    return list(map(in_order, values))


def _is_named(axis: Any) -> bool:
    return list(axis) != list(range(len(axis)))


def _named(columns: dict[Any, Any], words: tuple[str, ...]) -> str | None:
    return next((label for word in words for label in columns if str(label).lower() == word), None)
