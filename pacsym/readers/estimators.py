"""A fitted scikit-learn classifier as a hypothesis, where its boundary is linear or quadratic.

Each of its floats is read as the decimal that it prints as, and all that follows is exact.
"""

import warnings
from fractions import Fraction
from math import isfinite, prod
from typing import Any, NamedTuple

from flint import fmpq, fmpq_mat

from pacsym.terms.errors import InputError
from pacsym.terms.term import Term, call, number


class _Score(NamedTuple):
    """x'Ax + w'x + b + log(odds)/2, which is above 0 where the second class is predicted."""

    A: fmpq_mat
    w: fmpq_mat
    b: fmpq
    odds: fmpq = fmpq(1)

    def after(self, M: fmpq_mat, t: fmpq_mat) -> "_Score":
        """At Mx + t."""
        b = self.b + (t.transpose() * (self.A * t + self.w))[0, 0]
        return _Score(M.transpose() * self.A * M, M.transpose() * (2 * self.A * t + self.w), b, self.odds)


def is_estimator(value: Any) -> bool:
    return hasattr(value, "fit") and hasattr(value, "get_params")


def as_hypothesis(model: Any) -> Term:
    """The label 1 is the positive one."""
    if isinstance(model, type):
        raise InputError(f"{model.__name__} is a class: make one, and fit it")
    steps = _steps(model)
    score = _score(final := steps[-1])
    for step in reversed(steps[:-1]):
        score = score.after(*_affine(step, score.w.nrows()))
    # On the boundary itself, libsvm predicts the second class and the others the first.
    side = 1 if hasattr(final, "dual_coef_") else -1
    w = Term("list", tuple(number(side * entry) for entry in score.w.entries()))
    b = number(side * score.b) if score.odds == 1 else side * (score.b + call("log", score.odds) / 2)
    rows = Term("list", tuple(Term("list", tuple(number(side * x) for x in row)) for row in score.A.tolist()))
    shape = call("quadric", rows, w, b) if any(score.A.entries()) else call("halfspace", w, b)
    return shape if side > 0 else call("complement", shape)


def _name(model: Any) -> str:
    """That of a class of scikit-learn itself. A subclass may predict in another way."""
    return type(model).__name__ if type(model).__module__.startswith("sklearn.") else ""


def _steps(model: Any) -> list[Any]:
    if _name(model) == "Pipeline":
        return [inner for _, step in model.steps if step not in (None, "passthrough") for inner in _steps(step)]
    return _steps(model.best_estimator_) if hasattr(model, "best_estimator_") else [model]


def _floats(array: Any) -> list[fmpq]:
    import numpy as np

    values = np.asarray(array.toarray() if hasattr(array, "toarray") else array, dtype=float).ravel().tolist()
    if not all(map(isfinite, values)):
        raise InputError("the fitted parameters are not all finite")
    return [fmpq(*Fraction(repr(value)).as_integer_ratio()) for value in values]


def _column(entries: list[fmpq]) -> fmpq_mat:
    return fmpq_mat(len(entries), 1, entries)


def _diagonal(entries: list[fmpq]) -> fmpq_mat:
    return fmpq_mat([[entry if i == j else 0 for j in range(len(entries))] for i, entry in enumerate(entries)])


def _score(model: Any) -> _Score:
    name = type(model).__name__
    if not hasattr(model, "classes_"):
        raise InputError(f"{name} is not a fitted classifier")
    if (classes := list(model.classes_)) not in ([-1, 1], [0, 1]):
        listed = ", ".join(map(str, classes[:5])) + ", ..." * (len(classes) > 5)
        raise InputError(f"{name} was fitted to the labels {listed}; they must be -1 and 1, or 0 and 1")
    if _name(model) == "GaussianNB":
        identity = _diagonal([fmpq(1)] * model.theta_.shape[1])
        return _of_normals(model.theta_, [identity] * 2, model.var_, model.class_prior_)
    if _name(model) == "QuadraticDiscriminantAnalysis":
        axes = [fmpq_mat(*rotation.shape, _floats(rotation)) for rotation in model.rotations_]
        return _of_normals(model.means_, axes, model.scalings_, model.priors_)
    if not (hasattr(model, "coef_") and hasattr(model, "intercept_")):
        raise InputError(f"{name} has no linear or quadratic boundary, so its risk has no exact value")
    w, b = _floats(model.coef_), _floats(model.intercept_)
    if len(b) != 1 or not _follows(model, [float(entry) for entry in w], float(b[0])):
        raise InputError(f"{name} does not predict by the sign of coef_ times x plus intercept_")
    return _Score(fmpq_mat(len(w), len(w)), _column(w), b[0])


def _follows(model: Any, w: list[float], b: float) -> bool:
    """Tried just to each side of the boundary."""
    import numpy as np

    if not (square := sum(entry * entry for entry in w)):
        return True
    points = np.outer([(side * (1 + abs(b)) / 1000 - b) / square for side in (-1, 1)], w)
    with warnings.catch_warnings(action="ignore"):  # that the columns have no names
        return list(model.predict(points)) == list(model.classes_)


def _of_normals(means: Any, axes: list[fmpq_mat], variances: Any, priors: Any) -> _Score:
    """Each class has its variances along its own axes."""
    parts = []
    for mean, rotation, spread, prior in zip(means, axes, map(_floats, variances), _floats(priors), strict=True):
        if min(spread) <= 0 or prior <= 0:
            raise InputError("a fitted variance or prior is 0")
        A = rotation * _diagonal([-1 / (2 * variance) for variance in spread]) * rotation.transpose()
        centre = _column(_floats(mean))
        parts.append(_Score(A, -2 * A * centre, (centre.transpose() * A * centre)[0, 0], prior**2 / prod(spread)))
    neg, pos = parts
    return _Score(pos.A - neg.A, pos.w - neg.w, pos.b - neg.b, pos.odds / neg.odds)


def _affine(step: Any, size: int) -> tuple[fmpq_mat, fmpq_mat]:
    """M and t, for a step that takes x to Mx + t with so many coordinates."""
    name, zeros, ones = _name(step), [fmpq(0)] * size, [fmpq(1)] * size
    if name == "MinMaxScaler" and not step.clip:
        return _diagonal(_floats(step.scale_)), _column(_floats(step.min_))
    if name == "StandardScaler":
        centre = _floats(step.mean_) if step.with_mean else zeros
        M = _diagonal([1 / scale for scale in _floats(step.scale_)] if step.with_std else ones)
    elif name == "RobustScaler":
        centre = _floats(step.center_) if step.with_centering else zeros
        M = _diagonal([1 / scale for scale in _floats(step.scale_)] if step.with_scaling else ones)
    elif name == "PCA" and not step.whiten:
        centre, M = _floats(step.mean_), fmpq_mat(*step.components_.shape, _floats(step.components_))
    else:
        known = "StandardScaler, RobustScaler, MinMaxScaler without clip, and PCA without whiten"
        raise InputError(f"the step {type(step).__name__} has no exact form; those that do are {known}")
    return M, -M * _column(centre)
