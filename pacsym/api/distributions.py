"""Laws, labelled distributions, single hypotheses, and the questions about them."""

from typing import Any

from pacsym.api.asking import built, question
from pacsym.readers.python import to_term
from pacsym.reference.value import Value

__all__ = [
    "Beta", "Exponential", "Laplace", "Normal", "Uniform", "bayes_boundary", "bayes_classifier", "bayes_error", "cdf",
    "finite", "interval", "labelled", "mixture", "noise", "plot_densities", "positive_on", "posterior", "predict",
    "rectangle", "risk", "threshold",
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


def mixture(pos: Any, neg: Any, prior: Any) -> Any:
    """The label is +1 with probability `prior`. Each class has a law, or a list of (weight, law) pairs."""
    return built("mixture", pos=pos, neg=neg, prior=prior)


def labelled(law: Any, target: Any) -> Any:
    """x follows `law`, or a tuple of laws for independent coordinates, and the hypothesis `target` labels it."""
    return built("labelled", law, target)


def finite(table: Any) -> Any:
    """A distribution as a list of (x, y, probability). The probabilities must sum to exactly 1."""
    return built("finite", table)


def threshold(b: Any) -> Any:
    """Positive where x >= b."""
    return built("threshold", b)


def interval(a: Any, b: Any) -> Any:
    """Positive where a <= x <= b. An end may be `math.inf` or `-math.inf`."""
    return built("interval", a, b)


def rectangle(*sides: Any) -> Any:
    """A closed box, from a pair (low, high) for each coordinate."""
    return built("rectangle", *map(tuple, sides))


def positive_on(points: Any) -> Any:
    """Positive on the listed points and nowhere else."""
    return built("positive_on", points)


def predict(h: Any, x: Any) -> Value:
    """The label that h gives a point: +1 or -1."""
    return question("predict", h, x)


def cdf(law: Any, x: Any, *, digits: int = 15) -> Value:
    """The probability of a value at or below x."""
    return question("cdf", law, x, digits=digits)


def risk(h: Any, D: Any, *, digits: int = 15) -> Value:
    """The probability that h errs."""
    return question("risk", h, D, digits=digits)


def bayes_error(D: Any, *, digits: int = 15) -> Value:
    """The least risk of any classifier.

    >>> bayes_error(mixture(pos=Beta(4, 1), neg=Beta(1, 4), prior=0.5))
    1/16 = 0.0625
    """
    return question("bayes_error", D, digits=digits)


def bayes_classifier(D: Any) -> Any:
    """The hypothesis that is positive where the posterior is at least 1/2."""
    return built("bayes_classifier", D)


def bayes_boundary(D: Any, index: Any = None, *, digits: int = 15) -> Value:
    """The point where the Bayes classifier changes its label; of several, the one at `index`, from 1 on the left."""
    return question("bayes_boundary", D, *([] if index is None else [index]), digits=digits)


def posterior(D: Any, x: Any, *, digits: int = 15) -> Value:
    """P(y = +1) given x."""
    return question("posterior", D, x, digits=digits)


def noise(D: Any, x: Any, *, digits: int = 15) -> Value:
    """The lesser of the two posteriors at x: the chance that the Bayes classifier errs there."""
    return question("noise", D, x, digits=digits)


def plot_densities(D: Any, classifier: Any = None) -> Any:
    """A Matplotlib figure of a mixture's weighted densities, with the Bayes error or a classifier's risk shaded."""
    from pacsym.reports.plots.densities import draw

    risk(bayes_classifier(D) if classifier is None else classifier, D)  # names any bad input
    return draw(to_term(D), None if classifier is None else to_term(classifier))
