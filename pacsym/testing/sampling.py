"""Draws in doubles, by NumPy. `draw` certifies each digit, and is far too slow for hundreds of real samples."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any, TypeAlias

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from pacsym.reference.evaluation import evaluate
from pacsym.terms.errors import InputError
from pacsym.terms.shortening import brief
from pacsym.terms.term import Term
from pacsym.terms.vocabulary import kind
from pacsym.terms.vocabulary.distributions import INF, MINUS_INF, operands
from pacsym.values.distributions.hypotheses import Surface

Array: TypeAlias = NDArray[Any]
Points: TypeAlias = Callable[[Generator, int], Array]  # a row for each draw

_LAWS: dict[str, Callable[..., Array]] = {
    "Normal": lambda random, n, mean, sd: random.normal(mean, sd, n),
    "Beta": lambda random, n, a, b: random.beta(a, b, n),
    "Uniform": lambda random, n, a, b: random.uniform(a, b, n),
    "Exponential": lambda random, n, rate: random.exponential(1 / rate, n),
    "Laplace": lambda random, n, loc, scale: random.laplace(loc, scale, n),
    "Gamma": lambda random, n, shape, rate: random.gamma(shape, 1 / rate, n),
    "MultiNormal": lambda random, n, mean, covariance: random.multivariate_normal(mean, covariance, n, method="eigh"),
}


class Source:
    """A distribution that `evaluate` has accepted. Its `labels` are -1 and +1, or those of `multiclass`."""

    def __init__(self, D: Term) -> None:
        self.draw: Callable[[Generator, int], tuple[Array, Array]]
        self.labels: tuple[int, ...] = (-1, 1)
        parts = operands(D)
        if D.op == "noisy":
            self._noisy(Source(parts[0]), _doubles(parts[1]))
        elif D.op == "labelled":
            self._labelled(parts[0].args if parts[0].op == "tuple" else parts[:1], parts[1])
        elif D.op == "mixture":
            prior = _doubles(parts[2])
            self._classes([1, -1], [prior, 1 - prior], [_law(parts[0]), _law(parts[1])])
        elif D.op == "multiclass" and parts[0].args and all(len(row.args) == 2 for row in parts[0].args):
            priors, laws = zip(*(row.args for row in parts[0].args), strict=True)
            self.labels = tuple(range(len(laws)))
            self._classes(list(self.labels), list(map(_doubles, priors)), list(map(_law, laws)))
        elif D.op in ("finite", "multiclass"):
            self._table(evaluate(parts[0]).object, D.op == "finite")
        else:
            raise InputError(f"D={brief(D)} cannot be sampled")

    def _classes(self, labels: list[int], priors: list[float], laws: list[Points]) -> None:
        def draw(random: Generator, n: int) -> tuple[Array, Array]:
            points, chosen = _mixed(priors, laws, random, n)
            return points, np.array(labels)[chosen]

        self.draw = draw

    def _labelled(self, axes: Any, target: Term) -> None:
        laws = list(map(_law, axes))

        def draw(random: Generator, n: int) -> tuple[Array, Array]:
            points = np.hstack([law(random, n) for law in laws])
            return points, predicted(target, points)

        self.draw = draw

    def _table(self, rows: list[Any], binary: bool) -> None:
        points = np.array([row[0] for row in rows], float).reshape(len(rows), -1)
        labels = np.array([(1 if row[1] == 1 else -1) if binary else int(row[1]) for row in rows])
        weights = np.array([row[2] for row in rows], float)
        self.labels = self.labels if binary else tuple(np.unique(labels).tolist())

        def draw(random: Generator, n: int) -> tuple[Array, Array]:
            chosen = random.choice(len(rows), n, p=weights / weights.sum())
            return points[chosen], labels[chosen]

        self.draw = draw

    def _noisy(self, clean: "Source", rate: float) -> None:
        self.labels, labels = clean.labels, np.array(clean.labels)

        def draw(random: Generator, n: int) -> tuple[Array, Array]:
            points, given = clean.draw(random, n)
            shift = (random.random(n) < rate) * random.integers(1, max(2, len(labels)), n)
            return points, labels[(np.searchsorted(labels, given) + shift) % len(labels)]

        self.draw = draw


@lru_cache(maxsize=1024)
def _doubles(term: Term) -> Any:
    if term in (INF, MINUS_INF):
        return np.inf if term is INF else -np.inf
    return float(evaluate(term)) if kind(term) == "number" else np.array(evaluate(term, 20).object, float)


def _mixed(weights: list[float], laws: list[Points], random: Generator, n: int) -> tuple[Array, Array]:
    """The points, and which law each is from."""
    chosen = random.choice(len(laws), n, p=np.array(weights) / sum(weights))
    blocks = np.vstack([law(random, int((chosen == index).sum())) for index, law in enumerate(laws)])
    points = np.empty_like(blocks)
    points[np.argsort(chosen, kind="stable")] = blocks
    return points, chosen


def _law(law: Term) -> Points:
    if law.op == "list":
        weights, parts = [_doubles(pair.args[0]) for pair in law.args], [_law(pair.args[1]) for pair in law.args]
        return lambda random, n: _mixed(weights, parts, random, n)[0]
    law = evaluate(law).object.term  # a law may stand for another
    if law.op not in _LAWS:
        raise InputError(f"the law {brief(law)} cannot be sampled")
    parameters = list(map(_doubles, operands(law)))
    return lambda random, n: _LAWS[law.op](random, n, *parameters).reshape(n, np.size(parameters[0]))


def predicted(h: Term, points: Array) -> Array:
    """The labels that a hypothesis gives the rows. Shapes without a formula in doubles are asked exactly."""
    if h.op in ("union", "intersection", "complement"):
        parts = [predicted(part.args[0] if part.op == "keyword" else part, points) for part in h.args]
        return -parts[0] if h.op == "complement" else np.max(parts, 0) if h.op == "union" else np.min(parts, 0)
    hypothesis = _hypothesis(h)
    if hypothesis.dimension not in (None, points.shape[1]):
        raise InputError(f"{brief(h)} does not apply to points with {points.shape[1]} coordinates")
    if hypothesis.term is not h:
        return predicted(hypothesis.term, points)
    if hypothesis.surface is not None:
        A, w, b = _surface(hypothesis.surface)
        bend = ((points @ A) * points).sum(axis=1) if len(A) else 0
        return np.where(bend + points @ w + b >= 0, 1, -1)
    if hypothesis.box:
        low, high = np.array([list(map(_doubles, side)) for side in hypothesis.box]).T
        return np.where(((low <= points) & (points <= high)).all(axis=1), 1, -1)
    return hypothesis(points)


@lru_cache(maxsize=8)
def _surface(surface: Surface) -> tuple[Array, Array, float]:
    A = np.array([list(map(_doubles, row)) for row in surface.A])
    return A, np.array(list(map(_doubles, surface.w))), _doubles(surface.b)


@lru_cache(maxsize=64)
def _hypothesis(h: Term) -> Any:
    return evaluate(h).object
