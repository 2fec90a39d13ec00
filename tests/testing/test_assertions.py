import math
import random
from decimal import Decimal
from fractions import Fraction
from itertools import product

import numpy as np
import pytest
from hypothesis import strategies as st

import pacsym as ps
from pacsym.testing import assert_matches, assert_pac, assert_safe_bound, finite_distributions

HALF = Fraction(1, 2)


@pytest.mark.parametrize(
    ("value", "reference", "options"),
    [
        (0.0227501319481792, "Phi(-2)", {}),
        (np.float32(0.02275013), "Phi(-2)", {"rel": 1e-6}),
        (Decimal("0.1"), "1/10", {"rel": 0}),
        (Fraction(1, 3), "1/3", {"rel": 0}),
        (1 / 3, "1/3", {"rel": 0}),
        (1 - 1e-13, "binomial_cdf(5, 5, 0.3)", {}),
        (np.array([0.5]), "1/2", {}),
        (np.int64(11), "growth(intervals, 4)", {}),
        (2.0**80 * (1 + 1e-15), "2^80", {}),
        (0.0, "exp(-10^6)", {}),
        (math.inf, "exp(10^6)", {}),
        (1e-17, 0, {"abs": 1e-15}),
        (29, "floor(100*0.29)", {}),
        (28, "floor(100*0.29)", {}),
        (2, "sample_size(consistent_exact_bound, size=1, eps=0.3, delta=0.49)", {}),  # 0.7^2 = 0.49
        (3, "sample_size(consistent_exact_bound, size=1, eps=0.3, delta=0.49)", {}),  # in binary it is above
    ],
)
def test_what_matches(value, reference, options):
    assert_matches(value, ps.evaluate(reference), **options)


@pytest.mark.parametrize(
    ("value", "reference", "options", "message"),
    [
        (0.02275, "Phi(-2)", {}, r"^wrong: .* 1.32e-07 too low \(relative error 5.8e-06\)"),
        (0.03, "Phi(-2)", {"safe": "above"}, "^safe, but loose"),
        (0.03, "Phi(-2)", {"safe": "below"}, "^unsafe"),
        (0.3, "binomial_lower(1, 2, 0.19)", {}, r"^unsafe: .* 0.2 too high \(3 times"),  # 1 - 0.9^2 = 0.19
        (0.05, "binomial_lower(1, 2, 0.19)", {}, r"^safe, but loose: .* 0.05 too low \(50%\)"),
        (10**12 + 1, "10^12", {}, "is 1 too high"),
        pytest.param(10**5000 + 1, "10^5000", {}, "is 1 too high", id="long"),
        (Fraction(10**40 + 1, 3 * 10**40), "1/3", {"rel": 0}, "too high"),
        (27, "floor(100*0.29)", {}, "is 2 too low"),
        (28, "floor(100*(29/100))", {}, "is 1 too low"),
        (1e-17, 0, {}, "is 1e-17 too high\n"),
        (1e-300, "exp(-10^6)", {}, "too high"),
        (math.inf, "1", {}, "infinitely too high"),
        (math.nan, "1", {"rel": 1e9}, "^no answer: .* is nan"),
        (None, "1", {}, "is None"),
        ("1", "1", {}, "is '1'"),
        (1, "delta_for(hoeffding_bound, size=100, m=10, eps=0.1)", {}, "vacuous"),
    ],
)
def test_what_does_not(value, reference, options, message):
    with pytest.raises(AssertionError, match=message):
        assert_matches(value, reference, **options)


def enough(size, eps, delta):
    return math.log(size / delta) / eps * (1 + 1e-13)


def test_a_loose_bound_passes_unless_slack_forbids():
    def twice(size, eps, delta):
        return 2 * math.ceil(enough(size, eps, delta))

    assert_safe_bound(twice, ps.consistent_bound, max_examples=50)
    with pytest.raises(AssertionError, match=r"^safe, but loose: twice\(size=1, eps=0.5, delta=0.5\) is 2 too high"):
        assert_safe_bound(twice, ps.consistent_bound, slack=0.5, max_examples=50)


def test_unsafe_comes_before_loose_even_at_a_harder_input():
    def mixed(size, eps, delta):
        return enough(size, eps, delta) * (0.5 if size > 5 else 3)

    with pytest.raises(AssertionError, match=r"(?s)^unsafe: mixed\(size=6, eps=0.5, .*Also safe, but loose"):
        assert_safe_bound(mixed, ps.consistent_bound, slack=0, max_examples=50)


def test_an_exception_is_reported_with_its_cause():
    with pytest.raises(AssertionError, match=r"^no answer: f\(size=1, .* raises ZeroDivisionError") as caught:
        assert_safe_bound(lambda size, eps, delta: 1e40 / (size - 1), ps.consistent_bound, max_examples=20)
    assert isinstance(caught.value.__cause__, ZeroDivisionError)


def test_a_probability_may_be_cut_off_at_one():
    def delta(size, m, eps):
        return min(1, 2 * size * math.exp(-2 * m * eps**2))

    assert_safe_bound(delta, ps.hoeffding_bound, slack=0, max_examples=100)


def test_a_formula_keywords_and_strategies():
    seen = []

    def function(**keywords):
        seen.append(keywords)
        return enough(keywords["n"], keywords["eps"], keywords["delta"])

    assert_safe_bound(function, "n*exp(-m*eps) <= delta", solve_for="m", n=st.integers(5, 6), max_examples=30)
    assert {keywords["n"] for keywords in seen} == {5, 6}


def first_positive(sample):
    """Depends on the order."""
    b = next((x for x, y in sample if y == 1), math.inf)
    return lambda x: x >= b


def tightest(sample):
    return first_positive(sorted(sample))


@pytest.mark.parametrize("learner", [first_positive, tightest, ps.tightest_threshold])
def test_the_failure_probability_is_the_sum_over_all_sequences(learner):
    rows = [(0, -1, Fraction(1, 6)), (1, 1, Fraction(1, 3)), (2, 1, HALF)]
    expected = 0
    for draws in product(rows, repeat=6):
        h = (first_positive if learner is first_positive else tightest)([row[:2] for row in draws])
        if sum(p for x, y, p in rows if h(x) != (y == 1)) > Fraction(1, 4):
            expected += math.prod(row[2] for row in draws)
    assert assert_pac(learner, ps.finite(rows), m=6, eps=0.25, delta=0.9) == expected


def test_delta_is_compared_exactly_and_points_keep_their_type():
    def learner(sample):
        assert all(type(x) is float for x, _ in sample)
        return tightest(sample)

    rows = [(0.1, 1, 0.5), (0.3, 1, 0.5)]
    assert assert_pac(learner, rows, m=3, eps=0.25, delta=0.125) == Fraction(1, 8)
    with pytest.raises(AssertionError) as caught:
        assert_pac(learner, rows, m=3, eps=0.25, delta=0.12499999999999999)
    assert str(caught.value).splitlines() == [
        "unsafe: after 3 draws P(risk > 0.25) = 1/8 ~ 0.125, above delta = 0.12499999999999999",
        "    distribution  finite([(0.1, 1, 1/2), (0.3, 1, 1/2)])",
        "    for example   on [(0.3, 1), (0.3, 1), (0.3, 1)]",
        "    it predicts   {0.1: -1, 0.3: +1}, which has risk 1/2",
    ]


def test_excess_risk_under_noise():
    def majority(sample):
        return lambda x: sum(y for _, y in sample) > 0

    coin = [(0, 1, 0.75), (0, 0, 0.25)]
    # At most one head in three: (1 + 3*3)/64.
    assert assert_pac(majority, coin, m=3, eps=0.1, delta=0.2, H=ps.thresholds) == Fraction(10, 64)
    with pytest.raises(AssertionError, match="No classifier has risk below 1/4"):
        assert_pac(majority, coin, m=3, eps=0.1, delta=0.2)


def test_a_search_finds_the_sample_without_a_positive_point():
    def learner(sample):
        b = min(x for x, y in sample if y == 1)
        return lambda x: x >= b

    tables = finite_distributions(labelled_by=ps.thresholds)
    with pytest.raises(AssertionError, match=r"on the sample \[\(0, -1\)\]\*7 it raises ValueError"):
        assert_pac(learner, tables, m=7, eps=0.25, delta=0.15)
    assert 0 < assert_pac(tightest, tables, m=7, eps=0.25, delta=0.15) < Fraction(3, 4) ** 7


TWO = [(0, -1, HALF), (1, 1, HALF)]
PAC = {"m": 3, "eps": 0.1, "delta": 0.1}


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: assert_matches(ps.Phi(0), 0.5), "your own number first"),
        (lambda: assert_matches(1, "1 < 2"), "must be a number"),
        (lambda: assert_matches(1, 1, rel=-1), "rel=-1"),
        (lambda: assert_matches(1, 1, safe="up"), "safe='up'"),
        (lambda: assert_safe_bound(lambda H, e, d: 1, ps.consistent_bound), r"takes \(H, e, d\).*lambda size, eps"),
        (lambda: assert_safe_bound(lambda **_: 1, ps.consistent_bound), "solve_for"),
        (lambda: assert_safe_bound(enough, ps.consistent_bound, sise=3), "did you mean size"),
        (lambda: assert_safe_bound(enough, ps.consistent_bound, delta=2), "delta=2 must be"),
        (lambda: assert_safe_bound(enough, ps.consistent_bound, max_examples=0), "max_examples=0"),
        (lambda: assert_safe_bound(enough, enough), "must be a bound"),
        (lambda: assert_safe_bound(lambda d, m, delta: 0, ps.vc_bound, d=9, m=2, max_examples=1), "found no input"),
        (lambda: assert_pac(tightest, TWO, **PAC | {"eps": 2}), "eps=2"),
        (lambda: assert_pac(tightest, TWO, **PAC | {"m": 10**9}), "the limit"),
        (lambda: assert_pac(first_positive, [(0, 1, HALF), (1, 1, HALF)], **PAC | {"m": 40}), "order"),
        (lambda: assert_pac(tightest, [(0, 1, 0.3)], **PAC), "sum"),
        (lambda: assert_pac(tightest, "labelled(Uniform(0, 1), threshold(0))", **PAC), "must be finite"),
        (lambda: assert_pac(lambda S: 3, TWO, **PAC), "returned 3"),
        (lambda: assert_pac(lambda S: lambda x: 0.7, TWO, **PAC), "predicted 0.7"),
        (lambda: assert_pac(lambda S, r=random.Random(0): lambda x: r.random() < 0.5, TWO, **PAC), "seed"),  # noqa: B008
        (lambda: assert_pac(tightest, TWO, H=ps.halfspaces(2), **PAC), "H=halfspaces"),
    ],
)
def test_bad_use_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_arrays_match_entry_by_entry():
    n = np.array([10, 20])
    assert_matches(1 - 0.05 ** (1 / n), ps.binomial_upper(0, n, 0.05))
    with pytest.raises(AssertionError, match=r"(?s)^unsafe.*n=20.*at index   1$"):
        assert_matches([1 - 0.05**0.1, 0.1], ps.binomial_upper(0, n, 0.05, digits=20))
    with pytest.raises(AssertionError, match="shape"):
        assert_matches(0.25, ps.binomial_upper(0, n, 0.05))
