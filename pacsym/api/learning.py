"""Samples, learners, and their true failure probabilities. A sample is a list of pairs (x, y)."""

from typing import Any, overload

from pacsym.api.arrays import Array, Number, Numbers
from pacsym.api.asking import built, question
from pacsym.reference.evaluation import Integer
from pacsym.reference.value import Value
from pacsym.terms.term import Term

__all__ = [
    "draw", "empirical_risk", "erm_by_bisection", "erm_by_search", "erm_set", "failure_probability",
    "least_empirical_risk", "memoriser", "threshold_grid", "tightest_fit", "tightest_interval", "tightest_rectangle",
    "tightest_threshold", "true_sample_size", "version_space",
]  # fmt: skip

tightest_fit = built("tightest_fit")


def draw(D: Any, m: Any, seed: Any = 0) -> list[tuple[Any, int]]:
    """m pairs (x, y), with exact x and with y = +1 or -1. The same seed gives the same sample on every machine."""
    return built("draw", D, m=m, seed=seed)


def threshold_grid(n: Any) -> list[Any]:
    """The thresholds i/n for i in 1..n."""
    return built("threshold_grid", n)


def empirical_risk(h: Any, sample: Any) -> Value:
    """The fraction of the sample that h gets wrong."""
    return question("empirical_risk", h, sample)


def least_empirical_risk(H: Any, sample: Any) -> Value:
    """The empirical risk that ERM reaches in H, a list of hypotheses or a class."""
    return question("least_empirical_risk", H, sample)


def version_space(H: Any, sample: Any) -> list[Any]:
    """The members of H that make no error on the sample."""
    return built("version_space", H, sample)


def erm_set(H: Any, sample: Any) -> list[Any]:
    """Every member of H of least empirical risk."""
    return built("erm_set", H, sample)


def erm_by_search(H: Any, sample: Any) -> Any:
    """The first member of H of least empirical risk, by trying them all."""
    return built("erm_by_search", H, sample)


def erm_by_bisection(H: Any, sample: Any) -> Any:
    """The least consistent member of a rising list of thresholds, by binary search."""
    return built("erm_by_bisection", H, sample)


def memoriser(sample: Any) -> Any:
    """Positive only on the points that the sample labels +1 more often than not."""
    return built("memoriser", sample)


def tightest_threshold(sample: Any) -> Any:
    """The threshold at the least positive point, or at infinity if there is none."""
    return built("tightest_threshold", sample)


def tightest_interval(sample: Any) -> Any:
    """The least interval that holds the positive points."""
    return built("tightest_interval", sample)


def tightest_rectangle(sample: Any) -> Any:
    """The least axis-aligned box that holds the positive points."""
    return built("tightest_rectangle", sample)


@overload
def failure_probability(
    learner: Any,
    D: Any,
    m: Number,
    eps: Number,
    event: str = "risk > eps",
    *,
    digits: int = 15,
    timeout: float | None = None,
) -> Value: ...
@overload
def failure_probability(
    learner: Any,
    D: Any,
    m: Numbers,
    eps: Numbers,
    event: str = "risk > eps",
    *,
    digits: int = 15,
    timeout: float | None = None,
) -> Array: ...
def failure_probability(
    learner: Any,
    D: Any,
    m: Numbers,
    eps: Numbers,
    event: str = "risk > eps",
    *,
    digits: int = 15,
    timeout: float | None = None,
) -> Any:
    """The exact probability of the event after m draws, for `tightest_fit` or for some ERM member of a finite class.

    The other events are "risk >= eps", "excess > eps" and "excess >= eps"; excess is risk above the best in the class.
    """
    return question("failure_probability", learner, D, m=m, eps=eps, event=_text(event), digits=digits, timeout=timeout)


@overload
def true_sample_size(
    learner: Any, D: Any, eps: Number, delta: Number, event: str = "risk > eps", *, timeout: None = None
) -> Integer: ...
@overload
def true_sample_size(
    learner: Any, D: Any, eps: Number, delta: Number, event: str = "risk > eps", *, timeout: float | None
) -> Value: ...
@overload
def true_sample_size(
    learner: Any, D: Any, eps: Numbers, delta: Numbers, event: str = "risk > eps", *, timeout: float | None = None
) -> Array: ...
def true_sample_size(
    learner: Any, D: Any, eps: Numbers, delta: Numbers, event: str = "risk > eps", *, timeout: float | None = None
) -> Any:
    """The least m from which on `failure_probability` is at most delta. The result is also an `int`."""
    return question("true_sample_size", learner, D, eps=eps, delta=delta, event=_text(event), timeout=timeout)


def _text(event: str) -> Term:
    return Term("text", (), str(event))
