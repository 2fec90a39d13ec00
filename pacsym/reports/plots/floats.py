"""Distributions and hypotheses in floats, for drawing. Points come as one array for each coordinate."""

from collections.abc import Sequence
from functools import reduce
from typing import TypeAlias

import numpy as np
from flint import arb

from pacsym.terms.term import Term, call
from pacsym.terms.vocabulary.distributions import INF, MINUS_INF
from pacsym.values.distributions.crossings import Blend
from pacsym.values.distributions.gaussians import Gaussians, moments
from pacsym.values.distributions.hypotheses import Hypothesis
from pacsym.values.distributions.joint import Labelled
from pacsym.values.distributions.laws import pieces
from pacsym.values.distributions.mixtures import Mixture
from pacsym.values.distributions.multiclass import Multiclass
from pacsym.values.evaluator import Evaluator, Undecided

Continuous: TypeAlias = Mixture | Gaussians | Labelled | Multiclass
Points: TypeAlias = Sequence[np.ndarray]


def place(term: Term) -> float:
    if term in (INF, MINUS_INF):
        return np.inf if term is INF else -np.inf
    evaluator = Evaluator()

    def attempt() -> float:
        ball = arb(evaluator.value(term, {}))
        if not ball.rad() < 1e-12 * ball.abs_lower() + 1e-300:
            raise Undecided("a parameter cannot be enclosed")
        return float(ball)

    return evaluator.refine(attempt)


def mean_and_covariance(law: Term) -> tuple[np.ndarray, np.ndarray]:
    mean, covariance = moments(law)
    return np.array(list(map(place, mean))), np.array([list(map(place, row)) for row in covariance])


def blends(distribution: Continuous) -> Sequence[Blend]:
    """Those of the classes, the positive first; or of the coordinates, under `labelled`."""
    if isinstance(distribution, Labelled):
        return distribution.axes
    return distribution.classes if isinstance(distribution, Multiclass) else (distribution.pos, distribution.neg)


def window(law: Term, axis: int = 0) -> tuple[float, float]:
    """Where nearly all the mass lies."""
    if law.op == "MultiNormal":
        mean, covariance = mean_and_covariance(law)
        reach = 3.2 * covariance[axis, axis] ** 0.5
        return mean[axis] - reach, mean[axis] + reach
    first, last = place(law.args[0]), place(law.args[-1])
    if law.op in ("Normal", "Laplace"):
        reach = last * (3.5 if law.op == "Normal" else 5)
        return first - reach, first + reach
    if law.op == "Gamma":
        return max(0, first - 4 * first**0.5) / last, (first + 3.5 * first**0.5 + 1) / last
    return (first, last) if law.op == "Uniform" else (0, 1 if law.op == "Beta" else 5 / first)


def _log_density(blend: Blend, points: Points) -> np.ndarray:
    found = np.full(points[0].shape, -np.inf)
    for weight, law in blend:
        if law.op == "MultiNormal":
            mean, covariance = mean_and_covariance(law)
            gaps = np.stack(points, axis=-1) - mean
            squares = np.einsum("...i,ij,...j", gaps, np.linalg.inv(covariance), gaps)
            volume = np.linalg.slogdet(2 * np.pi * covariance)[1]
            found = np.logaddexp(found, place(call("log", weight)) - (squares + volume) / 2)
            continue
        for piece in pieces(law, weight):
            inside = (place(piece.low) <= points[0]) & (points[0] < place(piece.high))
            x, (centre, slope, bend) = points[0][inside], map(place, (piece.centre, piece.slope, piece.bend))
            logs = place(call("log", piece.scale)) + slope * (x - centre) + bend * (x - centre) ** 2
            for power, base in ((place(piece.alpha), x), (place(piece.beta), 1 - x)):
                logs = logs + power * np.log(base) if power else logs
            found[inside] = np.logaddexp(found[inside], logs)
    return found


@np.errstate(divide="ignore")
def log_densities(distribution: Continuous, points: Points) -> np.ndarray:
    """Of the points with each label, noise included: +1 and -1, or each label in turn."""
    if isinstance(distribution, Labelled):
        whole = sum(_log_density(axis, [x]) for axis, x in zip(distribution.axes, points, strict=True))
        positive = margin(distribution.target, points) >= 0
        clean = np.array([np.where(positive, whole, -np.inf), np.where(positive, -np.inf, whole)])
    else:
        clean = np.array([_log_density(blend, points) for blend in blends(distribution)])
    if isinstance(distribution, Multiclass):
        rate = (1 - place(distribution.kept)) * (1 - 1 / len(clean))
    else:
        rate = 0 if isinstance(distribution, Mixture) else place(distribution.flip)
    if not rate:
        return clean
    others = np.array([np.logaddexp.reduce(np.delete(clean, k, axis=0)) for k in range(len(clean))])
    return np.logaddexp(np.log(max(0, 1 - rate)) + clean, np.log(rate / (len(clean) - 1)) + others)


def margin(h: Hypothesis, points: Points) -> np.ndarray:
    """Continuous, and at least 0 just where h is positive, but for single points."""
    if h.parts:
        parts = [margin(part, points) for part in h.parts]
        if h.term.op == "complement":
            return -parts[0]
        return reduce(np.minimum if h.term.op == "intersection" else np.maximum, parts)
    if h.surface is not None:
        found = place(h.surface.b) + sum(place(w) * x for w, x in zip(h.surface.w, points, strict=True))
        squares = (place(a) * points[i] * points[j] for i, row in enumerate(h.surface.A) for j, a in enumerate(row))
        return np.asarray(found + sum(squares))
    if not h.box:
        return np.full(points[0].shape, -1.0)
    sides = [np.minimum(x - place(low), place(high) - x) for x, (low, high) in zip(points, h.box, strict=True)]
    return np.minimum(reduce(np.minimum, sides), 1e300)
