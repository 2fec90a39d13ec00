"""Results of the Python functions, used as a script would use them."""

import math

import pytest

import pacsym as ps


def test_a_value_can_be_an_argument():
    # 1 - (1/4)^(1/2)
    assert ps.binomial_upper(0, 2, ps.binomial_cdf(0, 2, 0.5)) == 0.5
    assert ps.evaluate("x^2", x=ps.evaluate("sqrt(2)")) == 2


def test_int_rounds_towards_zero_exactly():
    assert [int(ps.evaluate(text)) for text in ("7/2", "-7/2", "1 - exp(-100)")] == [3, -3, 0]
    assert math.trunc(ps.evaluate("-pi")) == -3


def test_equal_objects_compare_equal():
    assert len({ps.halfspaces(2), ps.halfspaces(2), ps.halfspaces(3)}) == 2
    assert len({ps.threshold(0.5), ps.threshold("1/2"), ps.threshold(1), ps.interval(0.5, 1)}) == 3
    assert ps.bayes_classifier(ps.mixture(ps.Beta(4, 1), ps.Beta(1, 4), 0.5)) == ps.threshold(0.5)


def test_a_condition_stands_for_its_bound():
    assert ps.sample_size("size*exp(-m*eps) <= delta", size=100, eps=0.01, delta=0.1) == 691
    with pytest.raises(ps.InputError, match="did you mean consistent_bound"):
        ps.sample_size("consistent_bond", size=100, eps=0.01, delta=0.1)


def test_a_list_may_come_from_zip():
    assert ps.empirical_risk(ps.threshold(0), zip([-1, 1, 2], [0, 1, 0], strict=True)) == "1/3"
    assert ps.bayes_error(ps.multiclass((0.5, ps.Uniform(k, k + 2)) for k in (0, 1))) == 0.25
