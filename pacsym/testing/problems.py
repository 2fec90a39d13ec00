"""Strategies for points, classes, distributions and samples. They give plain Python that pacsym takes too."""

from collections.abc import Sequence
from fractions import Fraction
from numbers import Integral
from typing import Any, NamedTuple

from flint import fmpq
from hypothesis import strategies as st

from pacsym.api.classes import sets
from pacsym.readers.python import to_call, to_term
from pacsym.terms.errors import InputError
from pacsym.terms.printing import show
from pacsym.terms.term import Term
from pacsym.terms.vocabulary import kind
from pacsym.values.distributions.hypotheses import coordinates, members
from pacsym.values.evaluator import Evaluator, Undecided, Undefined


def require_count(name: str, value: Any, least: int) -> int:
    if not isinstance(value, Integral) or value < least:
        raise InputError(f"{name}={value!r} must be an integer, at least {least}")
    return int(value)


def point_sets(
    dimension: int = 2, *, min_size: int = 1, max_size: int = 6, distinct: bool = False
) -> st.SearchStrategy[list[Any]]:
    """Lists of small integer points: numbers on the line, else tuples. Many repeat, line up or share a coordinate."""
    require_count("dimension", dimension, 1)
    require_count("max_size", max_size, require_count("min_size", min_size, 0))
    anywhere = st.tuples(*[st.integers(-2, 2) | st.integers(-20, 20)] * dimension)

    @st.composite
    def point_sets(draw: st.DrawFn) -> list[Any]:
        # Each point is made from its own recipe, so that dropping one keeps the rest valid.
        index = st.integers(0, max_size)
        recipe = st.tuples(
            st.sampled_from(("free", "free", "line", "axis")), anywhere, index, index, st.integers(-1, 2)
        )
        points: list[tuple[int, ...]] = []
        for how, point, i, j, step in draw(st.lists(recipe, min_size=min_size, max_size=max_size)):
            if points and how != "free":
                a, b = points[i % len(points)], points[(i + 1 + j % max(1, len(points) - 1)) % len(points)]
                on_line = tuple(s + step * (t - s) for s, t in zip(a, b, strict=True))
                point = (
                    on_line if how == "line" else tuple(a[k] if k == j % dimension else t for k, t in enumerate(point))
                )
            while distinct and point in points:
                point = (point[0] + 1, *point[1:])
            points.append(point)
        return [point[0] if dimension == 1 else point for point in points]

    return point_sets()


class _Sets(list[frozenset[int]]):
    @property
    def term(self) -> Term:
        return sets(list(self)).term


def finite_classes(max_points: int = 5, *, max_size: int = 16) -> st.SearchStrategy[list[frozenset[int]]]:
    """Lists of distinct frozensets of 0, 1, 2, ..., each the positive points of a member. Some meet Sauer's bound."""
    require_count("max_points", max_points, 1)
    require_count("max_size", max_size, 1)

    @st.composite
    def finite_classes(draw: st.DrawFn) -> list[frozenset[int]]:
        points = draw(st.integers(1, max_points))
        masks = st.integers(0, 2**points - 1)
        if draw(st.integers(0, 3)) < 3:
            chosen = draw(
                st.lists(masks, min_size=min(draw(st.integers(1, max_size)), 2**points // 2), max_size=max_size)
            )
        else:
            # A Hamming ball of radius d has as many members as VC dimension d allows.
            centre, ball = draw(masks), [0]
            for _ in range(draw(st.integers(1, points))):
                wider = sorted({mask | 1 << bit for mask in ball for bit in range(points)} | {0})
                ball = wider if len(wider) <= max_size else ball
            chosen = [mask ^ centre for mask in ball]
        return _Sets(frozenset(x for x in range(points) if mask >> x & 1) for mask in dict.fromkeys(chosen))

    return finite_classes()


def labelings_by(H: Any, points: Sequence[Any], name: str) -> list[tuple[int, ...]]:
    """Each way in which a hypothesis, a list of them or a class labels the points with +1 and -1."""
    if isinstance(H, list) and H and all(isinstance(member, set | frozenset) for member in H):
        return sorted({tuple(1 if x in member else -1 for x in points) for member in H})
    term, evaluator = to_term(H, want=("hypothesis", "list", "class"), name=name), Evaluator()
    call = to_call("least_empirical_risk", Term("list", (term,)) if kind(term) == "hypothesis" else term, [])

    def attempt() -> set[tuple[int, ...]]:
        exact: list[tuple[fmpq, ...]] = [coordinates(call, evaluator.value(to_term(x), {})) for x in points]
        found = members(evaluator, call, "H", exact)
        if odd := [h for h in found if exact and h.dimension not in (None, len(exact[0]))]:
            raise Undefined(call, f"{odd[0]} does not apply to the point {points[0]}")
        return {tuple(1 if label else -1 for label in h.labels(evaluator, exact)) for h in found}

    try:
        return sorted(evaluator.refine(attempt))
    except (Undefined, Undecided) as error:
        raise InputError(f"{name}={show(term)[:80]}: {getattr(error, 'why', error)}") from None


def _domains(points: Any) -> st.SearchStrategy[list[Any]]:
    if isinstance(points, st.SearchStrategy):
        return points.map(lambda drawn: list(dict.fromkeys(drawn))).filter(bool)
    if isinstance(points, str) or not hasattr(points, "__len__") or not len(points):
        raise InputError(f"points={points!r} must be a list of points, with at least one, or a strategy for such lists")
    listed = points.tolist() if hasattr(points, "tolist") else points
    return st.just(list(dict.fromkeys(tuple(x) if isinstance(x, list) else x for x in listed)))


def _labelled(draw: st.DrawFn, points: list[Any], labelled_by: Any) -> list[tuple[Any, int]]:
    """The pairs that may occur."""
    if labelled_by is None:
        return [(x, y) for x in points for y in (1, -1)]
    return list(zip(points, draw(st.sampled_from(labelings_by(labelled_by, points, "labelled_by"))), strict=True))


def samples(
    points: Any = range(4), *, labelled_by: Any = None, min_size: int = 1, max_size: int = 12
) -> st.SearchStrategy[list[tuple[Any, int]]]:
    """Lists of pairs (x, y), with y = +1 or -1. `points` is a list, or a strategy such as `point_sets()`.

    Labels are free and may conflict, unless `labelled_by` is a hypothesis, or a list or class from which one is chosen.
    """
    require_count("max_size", max_size, require_count("min_size", min_size, 0))
    domains = _domains(points)

    @st.composite
    def samples(draw: st.DrawFn) -> list[tuple[Any, int]]:
        pairs = _labelled(draw, draw(domains), labelled_by)
        return draw(st.lists(st.sampled_from(pairs), min_size=min_size, max_size=max_size))

    return samples()


class _Table(list[tuple[Any, int, Fraction]]):
    @property
    def term(self) -> Term:
        return to_call("finite", list(self))


def finite_distributions(
    points: Any = range(4), *, labelled_by: Any = None, max_size: int = 4
) -> st.SearchStrategy[list[tuple[Any, int, Fraction]]]:
    """Lists of at most `max_size` rows (x, y, probability), whose fractions sum to 1. Arguments are as in `samples`."""
    require_count("max_size", max_size, 1)
    domains = _domains(points)
    weights = st.integers(1, 3) | st.sampled_from((4, 8, 9, 19, 99))

    @st.composite
    def finite_distributions(draw: st.DrawFn) -> list[tuple[Any, int, Fraction]]:
        pairs = _labelled(draw, draw(domains), labelled_by)
        row = st.tuples(st.sampled_from(pairs), weights)
        rows = sorted(draw(st.lists(row, min_size=1, max_size=max_size, unique_by=lambda row: row[0])))
        total = sum(weight for _, weight in rows)
        return _Table((x, y, Fraction(weight, total)) for (x, y), weight in rows)

    return finite_distributions()


class _Law(NamedTuple):
    name: str
    parameters: tuple[float, ...]

    @property
    def term(self) -> Term:
        return to_call(self.name, *self.parameters)

    def __repr__(self) -> str:
        return show(self.term)


class _Mixture(NamedTuple):
    pos: _Law
    neg: _Law
    prior: float

    @property
    def term(self) -> Term:
        return to_call("mixture", pos=self.pos, neg=self.neg, prior=self.prior)

    def __repr__(self) -> str:
        return show(self.term)


_PLACES = st.integers(-3, 3) | st.sampled_from((0.5, -0.5, 0.25, 10, -10))
_WIDTHS = st.sampled_from((1, 2, 0.5, 3, 4, 0.25, 1.5, 10, 0.125))
_PARAMETERS: dict[str, st.SearchStrategy[tuple[float, ...]]] = {
    "Normal": st.tuples(_PLACES, _WIDTHS),
    "Uniform": st.tuples(_PLACES, _WIDTHS).map(lambda pair: (pair[0], pair[0] + pair[1])),
    "Exponential": st.tuples(_WIDTHS),
    "Laplace": st.tuples(_PLACES, _WIDTHS),
    "Beta": st.tuples(_WIDTHS, _WIDTHS),
    "Gamma": st.tuples(_WIDTHS, _WIDTHS),
}
_USUAL_LAWS = [name for name in _PARAMETERS if name != "Gamma"]  # a caller's code may know no others


def mixtures(*laws: Any) -> st.SearchStrategy[Any]:
    """Mixtures of the laws named, or of any but Gamma. Each has `pos`, `neg`, `prior`; a law, `name`, `parameters`."""
    names = [getattr(law, "__name__", law) for law in laws] or _USUAL_LAWS
    if others := [name for name in names if not isinstance(name, str) or name not in _PARAMETERS]:
        raise InputError(f"the law {others[0]!r} must be one of {', '.join(_PARAMETERS)}")
    law = st.one_of([st.builds(_Law, st.just(name), _PARAMETERS[name]) for name in names])
    priors = st.sampled_from((0.5, 0.25, 0.75, 0.1, 0.9, 0.01, 0.99, 1e-6, 0.0, 1.0))
    return st.tuples(law, law, priors).map(_Mixture._make)
