"""The learners on small samples, and seeded draws."""

import re
from fractions import Fraction

import numpy as np
import pytest
from scipy import stats

import pacsym as ps
from pacsym.terms.errors import InputError

SAMPLE = [(0.15, -1), (0.35, -1), (0.62, 1), (0.9, 1)]


def test_empirical_risk_and_version_space():
    assert ps.empirical_risk(ps.threshold(0.35), SAMPLE) == Fraction(1, 4)
    assert str(ps.version_space(ps.threshold_grid(10), SAMPLE)) == "[threshold(2/5), threshold(1/2), threshold(3/5)]"
    assert ps.version_space([ps.threshold(1)], SAMPLE) == []


def test_erm_on_a_sample_that_nothing_fits():
    sample, grid = [(0.2, 1), (0.5, 0), (0.8, 1)], [ps.threshold(b) for b in (0, 0.3, 0.6, 1)]
    assert ps.erm_set(grid, sample) == [grid[0], grid[2]]
    assert ps.erm_by_search(grid, sample) == grid[0]
    assert ps.least_empirical_risk(grid, sample) == Fraction(1, 3)


@pytest.mark.parametrize("seed", range(8))
def test_binary_search_agrees_with_brute_force(seed):
    sample, grid = ps.draw("labelled(Uniform(0, 1), threshold(0.3))", 1 + seed, seed), ps.threshold_grid(20)
    assert ps.erm_by_bisection(grid, sample) == ps.erm_by_search(grid, sample)


def test_the_memoriser_overfits():
    d = ps.labelled(ps.Uniform(0, 1), ps.threshold(0.3))
    h = ps.memoriser(sample := ps.draw(d, 50))
    assert (ps.empirical_risk(h, sample), ps.risk(h, d)) == (0, Fraction(7, 10))
    assert str(ps.memoriser([(0, 1), (0, 0), (1, 1), (1, 1), (1, 0)])) == "positive_on([1])"


def test_tightest_fits():
    assert str(ps.tightest_threshold(SAMPLE)) == "threshold(31/50)"
    assert str(ps.tightest_interval(SAMPLE)) == "interval(31/50, 9/10)"
    assert str(ps.tightest_rectangle([((1, 5), 1), ((3, 2), 1), ((9, 9), 0)])) == "rectangle((1, 3), (2, 5))"
    for fit in (ps.tightest_threshold, ps.tightest_interval, ps.tightest_rectangle):
        assert ps.empirical_risk(fit([(1, 0)]), [(1, 0), (5, 1)]) == Fraction(1, 2)


def test_erm_in_a_named_class():
    sample = [((1, 1), 1), ((1, 0), 1), ((0, 1), 0)]
    assert str(ps.version_space("conjunctions(2)", sample)) == "[positive_on([(1, 0), (1, 1)])]"
    xor = [((0, 0), 0), ((1, 1), 0), ((0, 1), 1), ((1, 0), 1)]
    assert ps.least_empirical_risk("halfspaces(2)", xor) == Fraction(1, 4)


@pytest.mark.parametrize("spread", [4, 10**6])
def test_the_best_stump_on_real_data_is_that_of_a_plain_search(spread):
    """With a small spread, points repeat with both labels."""
    random = np.random.default_rng(spread)
    X = random.integers(0, spread, (400, 3))
    y = X[:, 1] + random.normal(0, spread / 3, 400) > spread / 2
    errors = [((column >= end) != y).sum() for column in X.T for end in column]
    least = Fraction(int(min(*errors, 400 - max(errors))), 400)
    assert ps.least_empirical_risk(ps.real_stumps(3), list(zip(X, y, strict=True))) == least


@pytest.mark.parametrize(
    ("law", "reference"),
    [
        ("Normal(1, 2)", stats.norm(1, 2)),
        ("Beta(0.5, 3)", stats.beta(0.5, 3)),
        ("Uniform(-1, 3)", stats.uniform(-1, 4)),
        ("Exponential(4e12)", stats.expon(0, 0.25e-12)),
        ("Laplace(1, 2)", stats.laplace(1, 2)),
    ],
)
def test_draws_follow_the_law(law, reference):
    sample = ps.draw(f"mixture({law}, Uniform(100, 101), 0.8)", 1000, seed=1)
    positives = [float(x) for x, y in sample if y == 1]
    assert stats.kstest(positives, reference.cdf).pvalue > 0.01
    assert stats.binomtest(len(positives), 1000, 0.8).pvalue > 0.01


def test_a_seed_fixes_the_sample():
    d = ps.finite([(0, 0, 0.25), (1, 1, 0.75), (2, 1, 0)])
    assert ps.draw(d, 30, seed=5) == ps.draw(d, 40, seed=5)[:30] != ps.draw(d, 30, seed=6)
    assert set(ps.draw(d, 100)) == {(0, -1), (1, 1)}
    # Python's generator starts at 0.8444218515... for the seed 0, and goes on with 0.7579544029...
    assert ps.draw("labelled(Uniform(0, 1), threshold(0.8))", 1) == [(Fraction("0.757954403"), -1)]


@pytest.mark.parametrize(
    ("expression", "message"),
    [
        ("empirical_risk(threshold(0), [])", "sample=[] must hold at least one point"),
        ("empirical_risk(threshold(0), [1, 2])", "the entry 1 must be (x, y)"),
        ("empirical_risk(threshold(0), [(1, 0.5)])", "y=1/2 must be"),
        ("empirical_risk(threshold(0), [(pi, 1)])", "must be rational"),
        ("empirical_risk(threshold(0), [((1, 2), 1)])", "points of 1 and of 2 coordinates"),
        ("version_space([], [(1, 1)])", "H=[] must be a list of hypotheses"),
        ("version_space(intervals, [(1, 1)])", "H=intervals must be finite"),
        ("erm_by_bisection([threshold(1), threshold(0)], [(1, 1)])", "rising order"),
        ("erm_by_bisection(threshold_grid(4), [(0.2, 1), (0.7, 0)])", "no member of H is consistent"),
        ("tightest_interval([((1, 2), 1)])", "x=(1, 2) must be one number"),
        ("draw(finite([(0, 1, 1)]), 2.5)", "m=2.5 must be an integer"),
        ("draw(finite([(0, 1, 1)]), 10^9)", "past the limit"),
    ],
)
def test_bad_input_is_named(expression, message):
    with pytest.raises(InputError, match=re.escape(message)):
        ps.evaluate(expression)
