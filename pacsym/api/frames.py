"""DataFrames, whose columns are known by their labels."""

from collections import Counter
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
    if not is_frame(value) or name not in ("sample", "S", "table"):
        return value
    columns = columns_of(value)
    roles = (_PROBABILITY, _LABEL) if name == "table" else (_LABEL,)
    if len(columns) <= len(roles):
        raise InputError(
            f"{name} has the columns {list(columns)}, and needs x, y{' and probability' * (name == 'table')}"
        )
    # Beside a label, `y` is a coordinate.
    named = [_named(columns, words[1:] if words is _LABEL else words) or _named(columns, words) for words in roles]
    taken = [columns.pop(label) if label else None for label in named]
    fields = [columns.popitem()[1] if column is None else column for column in taken]
    xs = next(iter(columns.values())) if len(columns) == 1 else zip(*columns.values(), strict=True)
    return list(zip(xs, *reversed(fields), strict=True))


def _named(columns: dict[Any, Any], words: tuple[str, ...]) -> str | None:
    return next((label for word in words for label in columns if str(label).lower() == word), None)
