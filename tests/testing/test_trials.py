"""`assert_pac` on sampled trials, and `assert_safe_bound` against any expression."""

import math
import re
from fractions import Fraction

import numpy as np
import pytest
import sympy
from scipy import stats
from sklearn.dummy import DummyClassifier
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.neighbors import KNeighborsClassifier
from sklearn.tree import DecisionTreeClassifier

import pacsym as ps
from pacsym.testing import assert_pac, assert_safe_bound, mixtures
from pacsym.testing.best import least_risk
from pacsym.testing.sampling import Source, predicted
from pacsym.testing.trials import Plan, _too_many

UNIFORM = ps.labelled(ps.Uniform(0, 1), ps.threshold(0.3))
PLANE = ps.mixture(ps.MultiNormal([1, 1], np.eye(2)), ps.MultiNormal([-1, 0], np.eye(2)), 0.5)
THREE = ps.multiclass([(0.25, ps.Normal(0, 1)), (0.25, ps.Normal(3, 1)), (0.5, ps.Gamma(18, 2))])


def tightest(sample):
    b = min((x for x, y in sample if y == 1), default=math.inf)
    return lambda x: x >= b


@pytest.mark.parametrize("learner", [tightest, ps.tightest_threshold])
def test_a_guarantee_that_is_just_kept_passes_and_a_broken_one_fails(learner):
    # The risk is above 0.1 just when no draw falls in [0.3, 0.4].
    true = 0.9**15
    share = assert_pac(learner, UNIFORM, m=15, eps=0.1, delta=true, trials=100, test_size=10_000)
    assert true - 0.14 < share < true + 0.14
    with pytest.raises(AssertionError, match=r"unsafe: after 15 draws risk > 0.1 in \d+ of 100 trials") as failure:
        assert_pac(learner, UNIFORM, m=15, eps=0.1, delta=0.03, trials=100, test_size=10_000)
    count, p = re.search(r"in (\d+) of.*p-value +(\S+)", str(failure.value), re.S).groups()
    assert float(p) == pytest.approx(stats.binom.sf(int(count) - 1, 100, 0.03), rel=0.06)


def test_a_risk_exactly_at_the_limit_is_never_counted():
    assert assert_pac(lambda _: lambda x: x >= 0.5, UNIFORM, m=1, eps=0.2, delta=0, trials=30, test_size=4000) == 0


def test_the_tests_are_exact():
    plan = Plan(200, Fraction(1, 1000), 1, 0)
    assert [plan.rejects(count, ps.evaluate(0.05)) for count in (21, 22)] == [False, True]
    assert stats.binom.sf(21, 200, 0.05) < 0.0009 < stats.binom.sf(20, 200, 0.05)
    for points, risk in ((390, 0.05), (25_000, 0.3), (10, 0.9), (100, 0)):
        count = _too_many(points, Fraction(str(risk)), Fraction(1, 10**7))
        assert stats.binom.sf(count - 1, points, risk) <= 1e-7 < stats.binom.sf(count - 2, points, risk)


def test_estimators_are_taken_as_they_are():
    model = LogisticRegression()
    assert assert_pac(model, PLANE, m=1000, eps=0.01, delta=0.05, H=ps.halfspaces(2), trials=10) == 0
    assert not hasattr(model, "coef_")
    with pytest.raises(AssertionError, match=r"(?s)estimated on .* No classifier has risk below 0.1317"):
        assert_pac(DecisionTreeClassifier(), PLANE, m=100, eps=0.1, delta=0.05, trials=5)
    assert (
        assert_pac(KNeighborsClassifier(15), THREE, m=500, eps=ps.bayes_error(THREE) + 0.05, delta=0.1, trials=5) == 0
    )


def test_a_seed_fixes_an_estimator_that_uses_chance():
    def message(seed):
        with pytest.raises(AssertionError) as failure:
            assert_pac(DummyClassifier(strategy="uniform"), PLANE, m=9, eps=0.2, delta=0.1, trials=4, seed=seed)
        return str(failure.value).partition("with seed")[0]

    assert message(1) == message(1) != message(2)


def test_an_estimator_on_a_table():
    # A tree errs just when a point is missing from the sample, and so does a constant fitted to one label.
    table = [(0, -1, 0.5), (1, 1, 0.5)]
    assert assert_pac(DecisionTreeClassifier(), table, m=3, eps=0.1, delta=0.3) == Fraction(1, 4)
    assert assert_pac(LogisticRegression(), table, m=1, eps=0.5, delta=0) == 0
    assert assert_pac(DecisionTreeClassifier(), table, m=5000, eps=0, delta=0.01, trials=3) == 0


def test_a_strategy_shares_out_the_level():
    with pytest.raises(AssertionError, match=r"at level 0\.0005"):
        assert_pac(lambda _: ps.threshold(99), mixtures("Normal"), m=1, eps=0, delta=0.1, trials=5, max_examples=2)


@pytest.mark.parametrize(
    ("D", "h"),
    [
        (ps.mixture([(0.3, ps.Laplace(0, 2)), (0.7, ps.Beta(2, 5))], ps.Exponential(3), 0.4), ps.interval(0.2, 1)),
        (ps.noisy(ps.mixture(ps.Gamma(2, 3), ps.Normal(1, 0.5), 0.3), 0.2), ps.complement(ps.threshold(0.7))),
        (ps.labelled((ps.Uniform(0, 2), ps.Normal(0, 1)), ps.rectangle((0, 1), (0, 9))), ps.rectangle((0, 2), (1, 2))),
        (ps.mixture(ps.MultiNormal([1, 0], [[2, 1], [1, 1]]), ps.MultiNormal([0, 0], np.eye(2)), 0.6), None),
        (PLANE, ps.halfspace([1, -2], 0.5)),
        (ps.noisy(THREE, 0.3), None),
        (ps.multiclass([(0, 5, 0.2), (0, 7, 0.3), (1, 9, 0.4), (1, 5, 0.1)]), None),
    ],
    ids=range(7),
)
def test_draws_in_doubles_agree_with_exact_risks(D, h):
    points, labels = Source(D.term).draw(np.random.default_rng(0), n := 600 if h is None else 40_000)
    exact = float(ps.bayes_error(D) if h is None else ps.risk(h, D))
    errors = predicted((h or ps.bayes_classifier(D)).term, points) != labels
    assert errors.mean() == pytest.approx(exact, abs=4 * math.sqrt(exact * (1 - exact) / n))


def test_the_best_of_a_class_on_the_line():
    D = ps.mixture(ps.Normal(1, 1), ps.Normal(0, 3), 0.5)
    cuts = np.linspace(-20, 20, 400_001)
    by_threshold = (stats.norm.cdf(cuts, 1, 1) + stats.norm.sf(cuts, 0, 3)) / 2
    assert float(least_risk(ps.thresholds, D.term)) == pytest.approx(by_threshold.min())
    either_way = min(by_threshold.min(), 1 - by_threshold.max())
    assert float(least_risk(ps.halfspaces(1), D.term)) == pytest.approx(either_way)
    assert float(least_risk(ps.intervals, D.term)) == pytest.approx(float(ps.bayes_error(D)))
    assert float(least_risk([ps.threshold(0), ps.threshold(5)], D.term)) == pytest.approx(by_threshold[200_000])


@pytest.mark.parametrize(
    ("learner", "options", "message"),
    [
        (tightest, {"trials": None}, "give trials="),
        (tightest, {"trials": 2}, "no learner could fail at this level: use at least 3"),
        (tightest, {"level": 0}, "level=0"),
        (tightest, {"H": ps.triangles}, "least risk in H"),
        (LogisticRegression, {}, r"is a class: pass LogisticRegression\(\)"),
        (LinearRegression(), {}, "a label must be"),
        (lambda sample: 3, {}, "the learner returned 3"),
    ],
)
def test_misuse(learner, options, message):
    with pytest.raises(ps.InputError, match=message):
        assert_pac(learner, UNIFORM, **{"m": 20, "eps": 0.1, "delta": 0.05, "trials": 5} | options)


def test_a_learner_that_raises():
    with pytest.raises(AssertionError, match="no answer: it raises ZeroDivisionError"):
        assert_pac(lambda sample: 1 / 0, UNIFORM, m=5, eps=0.1, delta=0.05, trials=5)


def test_an_expression_as_the_reference():
    few = {"max_examples": 40}
    assert_safe_bound(lambda x: 1 - x, sympy.exp(-sympy.Symbol("x")), safe="below", **few)
    assert_safe_bound(lambda m, d: (m + 1) ** d, "sum(binomial(m, i) for i in 0..d)", safe="above", **few)
    with pytest.raises(AssertionError, match=r"unsafe: f\(x=1\) is 0.368 too low"):
        assert_safe_bound(lambda x: 1 - x, "exp(-x)", safe="above", **few)
    with pytest.raises(AssertionError, match="safe, but loose"):
        assert_safe_bound(lambda x: 1 - x, "exp(-x)", safe="below", slack=0.5, **few)
    with pytest.raises(AssertionError, match="unsafe"):
        assert_safe_bound(lambda n, alpha: math.ceil(n * (1 - alpha)), ps.conformal_rank, **few)


@pytest.mark.parametrize(
    ("reference", "safe", "message"),
    [
        ("exp(-x)", None, 'safe="above" or safe="below"'),
        ("exp(-x)", "left", "safe='left'"),
        ("exp(-1)", "above", "has no variables"),
        ("exp(-y)", "above", r"must take the keywords \(y\)"),
        ("log(-1 - x^2)", "above", "found no input"),
    ],
)
def test_a_bad_reference(reference, safe, message):
    with pytest.raises(ps.InputError, match=message):
        assert_safe_bound(lambda x: x, reference, safe=safe, max_examples=5)
