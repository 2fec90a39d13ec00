"""The names that pandas gives to coordinates. Objects keep them, so that one call never pairs them by position."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from pacsym.api.frames import is_frame, named_axes
from pacsym.terms.errors import InputError
from pacsym.terms.term import Term

Features = tuple[Any, ...]
_FROM_ARRAYS = ("MultiNormal", "halfspace", "quadric")
_FROM_LISTS = ("mixture", "multiclass")


def in_one_order(op: str, given: Mapping[int | str, Any]) -> tuple[dict[int | str, Any], Features]:
    """The arguments with their coordinates in the order of the first that names them, and those names."""
    if op in _FROM_ARRAYS:
        return dict(given), tuple(next(iter(named_axes(given.values())), ()))
    nested = op in _FROM_LISTS
    features = next((own for value in given.values() for own in _all_features(value, nested) if own), ())
    return {key: _ordered(value, features, nested) if features else value for key, value in given.items()}, features


def with_features(found: Any, features: Features) -> Any:
    return replace(found, features=features) if features and hasattr(found, "features") else found


def _features(value: Any) -> Features:
    if hasattr(value, "term"):
        return getattr(value, "features", ())
    return tuple(getattr(value, "feature_names_in_", ()))


def _all_features(value: Any, nested: bool) -> Iterator[Features]:
    if nested and type(value) in (list, tuple):
        yield from (own for part in value for own in _all_features(part, nested))
    elif not is_frame(value):
        yield _features(value)


def _ordered(value: Any, features: Features, nested: bool) -> Any:
    if nested and type(value) in (list, tuple):
        return type(value)(_ordered(part, features, nested) for part in value)
    if is_frame(value):
        others = [label for label in value.columns if label not in features]
        return value[[*features, *others]] if set(features) <= set(value.columns) else value
    if hasattr(value, "axes") and set(value.axes[0]) == set(features):  # a Series, as one point
        return value.loc[list(features)]
    if (own := _features(value)) == features or set(own) != set(features):
        return value
    if not hasattr(value, "term") or value.term.op != "MultiNormal":
        raise InputError(f"one argument has the coordinates {list(features)}, and another {list(own)}: give one order")
    mean, rows = value.term.args

    def permuted(entries: Term) -> Term:
        return entries.with_args(entries.args[own.index(label)] for label in features)

    return value.term.with_args((permuted(mean), permuted(rows.with_args(map(permuted, rows.args)))))
