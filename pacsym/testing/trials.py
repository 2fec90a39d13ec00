"""A learner's guarantee under an exact binomial test, from seeded samples.

A trial counts against the learner only if its risk is above the limit: exactly, or else on fresh test points beyond
doubt. A tenth of the level pays for all such doubt, and the rest for the binomial test.
"""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from pacsym.api.asking import question
from pacsym.api.numbers import binomial_cdf, binomial_lower, evaluate
from pacsym.readers.estimators import as_hypothesis
from pacsym.reference.value import Value
from pacsym.terms.errors import InputError
from pacsym.terms.term import Term, subterms
from pacsym.testing.fitting import Raised, answers, binary_label, can_fit, fitted, refusal, term_of
from pacsym.testing.sampling import Array, Source, predicted

MAX_ENTRIES = 200_000_000  # in one sample
_LOOKS = 5  # at ever more test points, each time four times as many
_TELLING = 30  # errors that the limit must allow, before so few test points can clear a trial


class Risk(NamedTuple):
    is_above: bool
    size: float
    points: int = 0  # on which it was estimated


Trial = Callable[[np.random.Generator], Risk]


@dataclass(frozen=True)
class Plan:
    trials: int
    level: Fraction
    test_size: int
    seed: int

    def p_value(self, count: int, delta: Value) -> Value:
        return binomial_cdf(self.trials - count, self.trials, 1 - delta)

    def rejects(self, count: int, delta: Value) -> bool:
        return self.p_value(count, delta) <= self.level * 9 / 10

    def require_power(self, delta: Value) -> None:
        if not self.rejects(self.trials, delta):
            least = evaluate("ceil(log(9/10*level)/log(delta))", level=self.level, delta=delta)
            raise InputError(f"with trials={self.trials} no learner could fail at this level: use at least {least}")

    def run(self, trial: Trial) -> list[Risk]:
        return [trial(np.random.default_rng([self.seed, number])) for number in range(self.trials)]


def on_table(
    labels: Callable[[tuple[int, ...]], Any],
    risk: Callable[[Any], Fraction],
    weights: list[Fraction],
    m: int,
    limit: Value,
) -> Trial:
    """`labels` runs the learner on the rows with these indices."""
    chances, is_above = np.array(weights, float), cache(lambda exact: bool(limit < exact))

    def trial(random: np.random.Generator) -> Risk:
        exact = risk(labels(tuple(random.choice(len(weights), m, p=chances / chances.sum()).tolist())))
        return Risk(is_above(exact), float(exact))

    return trial


class Sampled:
    """A trial under any distribution."""

    def __init__(self, learner: Any, D: Term, m: int, limit: Value, plan: Plan) -> None:
        self.learner, self.D, self.m, self.limit, self.plan = learner, D, m, limit, plan
        self.source = Source(D)
        self.dimension = self.source.draw(np.random.default_rng(0), 1)[0].shape[1]
        if max(m, plan.test_size) * self.dimension > MAX_ENTRIES:
            raise InputError(f"a sample would hold more than {MAX_ENTRIES:,} numbers, the limit: lower m or test_size")
        self.rounded_up = min(Fraction(1), Fraction(evaluate(limit, digits=6).upper))
        self.doubt = plan.level / (10 * plan.trials * _LOOKS)

    def __call__(self, random: np.random.Generator) -> Risk:
        points, labels = self.source.draw(random, self.m)
        if can_fit(self.learner):
            found = _guarded(fitted, self.learner, points, labels, int(random.integers(2**31)))
        else:
            found = _guarded(self.learner, list(zip(self._listed(points), labels.tolist(), strict=True)))
        if (exact := self._exact_risk(found)) is not None:
            return Risk(self.limit < exact, float(exact))
        return self._tested(found, random)

    def _listed(self, points: Array) -> list[Any]:
        return points[:, 0].tolist() if self.dimension == 1 else list(map(tuple, points.tolist()))

    def _exact_risk(self, found: Any) -> Value | None:
        """That of a quadric in space takes seconds, and is left to test points."""
        with suppress(InputError):
            h = term_of(found)
            if h is None and hasattr(found, "predict"):
                h = as_hypothesis(found)
            if h is not None and (self.dimension == 1 or all(part.op != "quadric" for part in subterms(h))):
                return question("risk", h, self.D)
        return None

    def _tested(self, found: Any, random: np.random.Generator) -> Risk:
        errors = seen = 0
        for look in reversed(range(_LOOKS)):
            if more := (self.plan.test_size >> 2 * look) - seen:
                points, labels = self.source.draw(random, more)
                errors, seen = errors + int((self._predicted(found, points) != labels).sum()), seen + more
            allowed = seen * self.rounded_up
            if errors <= allowed and allowed >= _TELLING:
                break
            if errors > allowed and errors >= _too_many(seen, self.rounded_up, self.doubt):
                return Risk(True, errors / seen, seen)
        return Risk(False, errors / seen, seen)

    def _predicted(self, found: Any, points: Array) -> Array:
        if (h := term_of(found)) is not None:
            return predicted(h, points)
        if hasattr(found, "predict"):
            given = _guarded(found.predict, points)
        elif (given := _guarded(answers, found, self._listed(points))) is None:
            raise refusal(found)
        return self._labels(given, len(points))

    def _labels(self, given: Any, count: int) -> Array:
        binary = self.source.labels == (-1, 1)
        allowed = (-1, 0, 1) if binary else self.source.labels
        if len(given) != count:
            raise InputError(f"the learner's model gave {len(given):,} predictions for {count:,} points")
        with suppress(ValueError, TypeError):
            if (array := np.asarray(given).reshape(count)).dtype.kind in "biuf" and np.isin(array, allowed).all():
                return np.where(array == 1, 1, -1) if binary else array
        if binary:
            return np.array(list(map(binary_label, given)))
        if odd := [x for x in given if np.ndim(x) or x not in allowed]:
            raise InputError(f"the learner predicted {odd[0]!r}, and the labels are {', '.join(map(str, allowed))}")
        return np.array(list(map(int, given)))


def _guarded(function: Callable[..., Any], *args: Any) -> Any:
    try:
        return function(*args)
    except Exception as error:
        raise Raised(f"it raises {type(error).__name__}: {error}") from error


@cache
def _too_many(points: int, risk: Fraction, doubt: Fraction) -> int:
    """The least count of errors that a classifier of this risk reaches with probability at most `doubt`."""
    low = int(points * risk)
    high = points + 1
    while high - low > 1:
        middle = min((low + high) // 2, low + 1 + 8 * int(points**0.5))
        low, high = (low, middle) if binomial_cdf(points - middle, points, 1 - risk) <= doubt else (middle, high)
    return high


def evidence(plan: Plan, risks: list[Risk], delta: Value) -> list[str]:
    """Why the learner fails, in lines of a message."""
    count = sum(risk.is_above for risk in risks)
    worst = max(risks, key=lambda risk: (risk.is_above, risk.size))
    estimated = f", estimated on {worst.points:,} test points" if worst.points else ""
    least = binomial_lower(count, plan.trials, plan.level * 9 / 10, digits=3).lower
    return [
        f"p-value       {plan.p_value(count, delta):.2g} by an exact binomial test, at level {float(plan.level):.3g}",
        f"probability   at least {least}, at that level",
        f"median risk   {np.median([risk.size for risk in risks]):.4g}",
        f"worst risk    {worst.size:.4g}{estimated}, with seed={plan.seed}",
    ]
