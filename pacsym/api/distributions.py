"""Laws, labelled distributions, single hypotheses, and the questions about them."""

from collections import Counter
from typing import Any, overload

from pacsym.api.arrays import Array, Number, Numbers, Point
from pacsym.api.asking import built, question
from pacsym.api.frames import is_frame
from pacsym.readers.python import to_term
from pacsym.reference.evaluation import Integer
from pacsym.reference.value import Value
from pacsym.terms.errors import InputError
from pacsym.terms.lock import TURN
from pacsym.terms.term import Term
from pacsym.values.evaluator import Undecided, Undefined

__all__ = [
    "Beta", "Exponential", "Gamma", "Laplace", "MultiNormal", "Normal", "Uniform", "bayes_boundary", "bayes_classifier",
    "bayes_error", "cdf", "conformal_coverage", "finite", "halfspace", "interval", "labelled", "mixture", "multiclass",
    "noise", "noisy", "plot_densities", "positive_on", "posterior", "predict", "quadric", "quantile", "rectangle",
    "risk", "threshold",
]  # fmt: skip


def Normal(mean: Any, sd: Any) -> Any:
    """The normal law; `sd` is the standard deviation, not the variance."""
    return built("Normal", mean, sd)


def Beta(a: Any, b: Any) -> Any:
    """The law on [0, 1] with density proportional to x^(a - 1)*(1 - x)^(b - 1)."""
    return built("Beta", a, b)


def Uniform(a: Any, b: Any) -> Any:
    """The uniform law from a to b."""
    return built("Uniform", a, b)


def Exponential(rate: Any) -> Any:
    """The law on x >= 0 with mean 1/rate."""
    return built("Exponential", rate)


def Laplace(loc: Any, scale: Any) -> Any:
    """The law with density exp(-|x - loc|/scale)/(2*scale)."""
    return built("Laplace", loc, scale)


def Gamma(shape: Any, rate: Any) -> Any:
    """The law on x > 0 with density proportional to x^(shape - 1)*exp(-rate*x). SciPy's scale is 1/rate."""
    return built("Gamma", shape, rate)


def MultiNormal(mean: Any, covariance: Any) -> Any:
    """The normal law of a point in space. The covariance must be exactly symmetric, and positive definite."""
    if is_frame(covariance) and hasattr(covariance, "loc"):
        labels = list(mean.index if hasattr(mean, "loc") else covariance.columns)
        if not Counter(labels) == Counter(covariance.columns) == Counter(covariance.index):
            raise InputError("mean, and the rows and the columns of covariance, have different labels")
        covariance = covariance.loc[labels, labels]
    if getattr(mean, "is_Matrix", False):
        mean = list(mean)
    if getattr(covariance, "is_Matrix", False):
        covariance = covariance.tolist()
    return built("MultiNormal", mean=mean, covariance=covariance)


def conformal_coverage(n: Any, alpha: Any) -> Any:
    """The law of the coverage of a split conformal set, over its n calibration scores."""
    return built("conformal_coverage", n, alpha)


def _normalized(normalize: bool) -> dict[str, Any]:
    return {"normalize": True} if normalize else {}


def _costs(false_positive: Any, false_negative: Any) -> dict[str, Any]:
    """Those that are not the usual 1."""
    costs = {"false_positive": false_positive, "false_negative": false_negative}
    return {name: cost for name, cost in costs.items() if not (isinstance(cost, int) and cost == 1)}


def mixture(pos: Any, neg: Any, prior: Any, *, normalize: bool = False) -> Any:
    """The label is +1 with probability `prior`. Each class has a law, or a list of (weight, law) pairs.

    Weights must sum to exactly 1, unless `normalize` divides them by their sum.
    """
    return built("mixture", pos=pos, neg=neg, prior=prior, **_normalized(normalize))


def labelled(law: Any, target: Any, *, normalize: bool = False) -> Any:
    """x follows `law`, or a tuple of laws for independent coordinates, and the hypothesis `target` labels it."""
    return built("labelled", law, target, **_normalized(normalize))


def finite(table: Any, *, normalize: bool = False) -> Any:
    """A list of (x, y, probability). These must sum to exactly 1, unless `normalize` divides them by their sum."""
    return built("finite", table, **_normalized(normalize))


def multiclass(classes: Any, *, normalize: bool = False) -> Any:
    """A pair (prior, law) for each label from 0 on, or a table of (x, y, probability) with any integers as labels."""
    return built("multiclass", classes, **_normalized(normalize))


def noisy(D: Any, rate: Any) -> Any:
    """D, with each label changed with probability `rate` to another, all others being equally likely."""
    return built("noisy", D, rate)


def threshold(b: Any) -> Any:
    """Positive where x >= b."""
    return built("threshold", b)


def interval(a: Any, b: Any) -> Any:
    """Positive where a <= x <= b. An end may be `math.inf` or `-math.inf`."""
    return built("interval", a, b)


def rectangle(*sides: Any) -> Any:
    """A closed box, from a pair (low, high) for each coordinate."""
    return built("rectangle", *map(tuple, sides))


def halfspace(w: Any, b: Any) -> Any:
    """The linear classifier that is positive where w.x + b >= 0. A model's `coef_` and `intercept_` will do."""
    if getattr(w, "ndim", 0) == 2 and len(w) == 1 and not is_frame(w):
        w = w[0]
    if getattr(b, "shape", ()) == (1,):
        [b] = b
    return built("halfspace", w, b)


def quadric(A: Any, w: Any, b: Any) -> Any:
    """The quadratic classifier that is positive where x.A.x + w.x + b >= 0."""
    return built("quadric", A, w, b)


def positive_on(points: Any) -> Any:
    """Positive on the listed points and nowhere else."""
    return built("positive_on", points)


@overload
def predict(h: Any, x: Point) -> Integer: ...
@overload
def predict(h: Any, x: Numbers) -> Array: ...
def predict(h: Any, x: Numbers) -> Any:
    """The label that h gives a point: +1 or -1, unless h is the Bayes classifier of a `multiclass`."""
    return question("predict", h, x)


@overload
def cdf(law: Any, x: Number, *, digits: int = 15) -> Value: ...
@overload
def cdf(law: Any, x: Numbers, *, digits: int = 15) -> Array: ...
def cdf(law: Any, x: Numbers, *, digits: int = 15) -> Any:
    """The probability of a value at or below x."""
    return question("cdf", law, x, digits=digits)


@overload
def quantile(law: Any, p: Number, *, digits: int = 15) -> Value: ...
@overload
def quantile(law: Any, p: Numbers, *, digits: int = 15) -> Array: ...
def quantile(law: Any, p: Numbers, *, digits: int = 15) -> Any:
    """The least x in the law's support with cdf(law, x) >= p."""
    return question("quantile", law, p, digits=digits)


@overload
def risk(
    h: Any,
    D: Any,
    *,
    false_positive: Number = 1,
    false_negative: Number = 1,
    assume: Any = (),
    digits: int = 15,
    timeout: float | None = None,
) -> Value: ...
@overload
def risk(
    h: Any,
    D: Any,
    *,
    false_positive: Numbers = 1,
    false_negative: Numbers = 1,
    assume: Any = (),
    digits: int = 15,
    timeout: float | None = None,
) -> Array: ...
def risk(
    h: Any,
    D: Any,
    *,
    false_positive: Numbers = 1,
    false_negative: Numbers = 1,
    assume: Any = (),
    digits: int = 15,
    timeout: float | None = None,
) -> Any:
    """The probability that h errs; with costs, the mean cost of its errors.

    h may be a fitted scikit-learn classifier whose boundary is linear or quadratic.
    """
    return question(
        "risk", h, D, assume=assume, digits=digits, timeout=timeout, **_costs(false_positive, false_negative)
    )


@overload
def bayes_error(
    D: Any,
    *,
    false_positive: Number = 1,
    false_negative: Number = 1,
    assume: Any = (),
    digits: int = 15,
    timeout: float | None = None,
) -> Value: ...
@overload
def bayes_error(
    D: Any,
    *,
    false_positive: Numbers = 1,
    false_negative: Numbers = 1,
    assume: Any = (),
    digits: int = 15,
    timeout: float | None = None,
) -> Array: ...
def bayes_error(
    D: Any,
    *,
    false_positive: Numbers = 1,
    false_negative: Numbers = 1,
    assume: Any = (),
    digits: int = 15,
    timeout: float | None = None,
) -> Any:
    """The least risk of any classifier; with costs, the least mean cost.

    With SymPy symbols in D, or names in `assume`, it is a closed form: see `.as_sympy()`.

    >>> bayes_error(mixture(pos=Beta(4, 1), neg=Beta(1, 4), prior=0.5))
    1/16 = 0.0625
    """
    return question(
        "bayes_error", D, assume=assume, digits=digits, timeout=timeout, **_costs(false_positive, false_negative)
    )


def bayes_classifier(D: Any, false_positive: Any = 1, false_negative: Any = 1) -> Any:
    """The hypothesis that is positive where the posterior is at least 1/2; with costs, where that is no dearer."""
    return built("bayes_classifier", D, **_costs(false_positive, false_negative))


@overload
def bayes_boundary(
    D: Any, index: Number | None = None, false_positive: Number = 1, false_negative: Number = 1, *, digits: int = 15
) -> Value: ...
@overload
def bayes_boundary(
    D: Any, index: Numbers | None = None, false_positive: Numbers = 1, false_negative: Numbers = 1, *, digits: int = 15
) -> Array: ...
def bayes_boundary(
    D: Any, index: Numbers | None = None, false_positive: Numbers = 1, false_negative: Numbers = 1, *, digits: int = 15
) -> Any:
    """The point where the Bayes classifier changes its label; of several, the one at `index`, from 1 on the left."""
    given = [] if index is None else [index]
    return question("bayes_boundary", D, *given, digits=digits, **_costs(false_positive, false_negative))


@overload
def posterior(D: Any, x: Point, label: Any = None, *, digits: int = 15) -> Value: ...
@overload
def posterior(D: Any, x: Numbers, label: Any = None, *, digits: int = 15) -> Array: ...
def posterior(D: Any, x: Numbers, label: Any = None, *, digits: int = 15) -> Any:
    """P(y = +1) given x; under `multiclass`, P(y = label)."""
    return question("posterior", D, x, *([] if label is None else [label]), digits=digits)


@overload
def noise(D: Any, x: Point, *, digits: int = 15) -> Value: ...
@overload
def noise(D: Any, x: Numbers, *, digits: int = 15) -> Array: ...
def noise(D: Any, x: Numbers, *, digits: int = 15) -> Any:
    """1 less the largest posterior at x: the chance that the Bayes classifier errs there."""
    return question("noise", D, x, digits=digits)


def plot_densities(D: Any, classifier: Any = None, *, false_positive: Any = 1, false_negative: Any = 1) -> Any:
    """A Matplotlib figure of D on the line or in the plane, with the Bayes error or a classifier's risk shaded."""
    from pacsym.reports.plots.densities import draw

    distribution = to_term(D, want=("distribution",), name="D")
    rule = None if classifier is None else to_term(classifier, want=("hypothesis",), name="classifier")
    costs = [
        Term("keyword", (to_term(cost, want=("number",), name=name),), name)
        for name, cost in _costs(false_positive, false_negative).items()
    ]
    try:
        with TURN:
            return draw(distribution, rule, tuple(costs))
    except (Undecided, Undefined) as error:
        raise InputError(str(error)) from None
