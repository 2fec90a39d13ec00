"""Arrays in and out, DataFrames by label, and hypotheses as functions."""

import math
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats
from sklearn.linear_model import LogisticRegression

import pacsym as ps
from pacsym.testing import finite_distributions

LINE = ps.mixture(ps.Normal(1, 1), ps.Normal(-1, 1), 0.5)
PLANE = ps.mixture(ps.MultiNormal([1, 0], np.eye(2)), ps.MultiNormal([-1, 0], np.eye(2)), 0.5)
RULES = [[0, 0, 0], [0, 1, 0], [1, 1, 0], [0, 0, 1], [0, 1, 1]]  # only the last two columns are shattered


def test_arguments_are_broadcast():
    k, n = np.arange(5), np.array([[10], [200]])
    assert_allclose(ps.binomial_upper(k, n, 0.05), stats.beta.isf(0.05, k + 1, n - k), rtol=1e-12)
    assert_allclose(ps.binomial_cdf(3, 10, [0.1, "1/3", Fraction(1, 2)]), stats.binom.cdf(3, 10, [0.1, 1 / 3, 0.5]))
    assert_allclose(ps.quantile(ps.Gamma(2, 4), pd.Series([0.1, 0.9])), stats.gamma.ppf([0.1, 0.9], 2, scale=0.25))
    assert_allclose(ps.bayes_error(LINE, false_positive=[0, 1]), [0, stats.norm.cdf(-1)])
    assert ps.kl([], 0.5).shape == (0,)


def test_an_entry_is_the_nearest_double():
    assert ps.evaluate("sqrt(x)", x=range(50)).tolist() == [math.sqrt(x) for x in range(50)]


def test_the_type_of_the_result_depends_on_the_question():
    assert ps.binomial_upper([5], 5, 0.1).dtype == np.float64
    assert ps.growth(ps.intervals, [1, 4]).dtype == np.int64
    assert ps.growth(ps.halfspaces(70), [1, 70]).tolist() == [2, 2**70]
    assert ps.evaluate("x > 1", x=[1, 2]).tolist() == [False, True]
    assert ps.evaluate("x/3", x=[1], digits=30)[0].decimal == "0." + "3" * 30


def test_no_entry_is_rounded_on_the_way_in():
    assert ps.evaluate("x - 10^20", x=[10**20 + 1, 0.5])[0] == 1
    assert ps.evaluate("x = 1/10", x=np.array([0.1], np.float32)).all()


def test_a_list_of_the_language_stays_one():
    assert ps.evaluate("k + labelings(thresholds, S)", k=[0, 10], S=[1, 2, 3]).tolist() == [4, 14]


def test_own_names_come_before_options():
    assert ps.evaluate("timeout + assume", timeout=3, assume=4) == 7
    assert ps.sample_size("m*eps >= timeout", eps=0.5, timeout=4) == 8


def test_points_in_rows():
    # The log odds are 2*x in both.
    assert_allclose(ps.posterior(LINE, [0, 1]), [0.5, 1 / (1 + math.exp(-2))])
    assert_allclose(ps.posterior(PLANE, np.array([[0, 5], [1, 5]])), [0.5, 1 / (1 + math.exp(-2))])
    assert ps.posterior(PLANE, np.array([0, 5])) == 0.5


@pytest.mark.parametrize(
    ("k", "n", "message"),
    [
        ([1, 11], 10, "at index 1: .*k=11 must be at most n"),
        ([1, 2], [5, 6, 7], r"k has the shape \(2,\) and n has the shape \(3,\)"),
        ([[1, 2], [3]], 10, "the rows of k differ in length"),
        (np.array([1, np.nan]), 10, "at index 1: k=.*not a number"),
        (np.ma.array([1, 2], mask=[0, 1]), 10, "masked"),
        (pd.Series({"a": 1, "b": 2}), pd.Series({"b": 5, "a": 6}), "different labels"),
    ],
)
def test_bad_arrays(k, n, message):
    with pytest.raises(ps.InputError, match=message):
        ps.binomial_upper(k, n, 0.1)


def test_numpy_takes_a_value():
    root = ps.evaluate("sqrt(2)")
    assert_allclose(2**0.5, root)
    assert_allclose([root, root], np.sqrt([2, 2]))
    assert (np.ones(2) * root).dtype == (root * np.ones(2)).dtype == np.float64
    assert np.float64(2**0.5) != root
    assert np.float64(0.5) * root == "sqrt(1/2)"


def test_truth_values_of_numpy_are_labels():
    assert ps.empirical_risk(ps.threshold(1), [(0, np.True_), (2, np.True_), (0, np.False_)]) == "1/3"


@settings(max_examples=5)
@given(finite_distributions())
def test_a_drawn_distribution_is_also_a_table(D):
    positive = sum(p for _, y, p in D if y == 1)
    assert ps.risk(ps.positive_on([]), ps.finite(D)) == positive


@pytest.mark.parametrize("labels", [["a", "b", "c"], [2, 0, 1], [0.5, "x", 7]])
def test_columns_are_points_by_their_labels(labels):
    frame = pd.DataFrame(RULES, columns=labels)
    assert ps.shatters(frame, labels[1:])
    assert not ps.shatters(frame, labels[:2])
    assert ps.shatters(ps.predictions(frame, labels[::-1]), labels[1:])


def test_a_frame_reads_as_its_file_does(write):
    path = write("rules.csv", "rule,a,b,c\n" + "".join(f"h{i},{a},{b},{c}\n" for i, (a, b, c) in enumerate(RULES)))
    assert ps.vc(pd.read_csv(path)).witness.points == ps.vc(ps.load(path)).witness.points == ("b", "c")


def test_integers_are_positions_only_among_words():
    assert ps.shatters(pd.DataFrame(RULES, columns=["a", "b", "c"]), [1, 2])
    with pytest.raises(ps.InputError, match="1 is not among"):
        ps.shatters(pd.DataFrame(RULES, columns=["a", "b", 2]), [1, 2])


@pytest.mark.parametrize("spelling", [bool, np.uint8, np.float32, lambda bits: 2 * bits - 1, np.ndarray.tolist])
def test_a_large_matrix_is_read_as_a_small_one(spelling):
    bits = np.random.default_rng(0).integers(0, 2, (30, 100))
    matrix = bits.astype(spelling) if isinstance(spelling, type) else spelling(bits)
    expected = {tuple(2 * row - 1) for row in bits[:, [99, 0, 7, 50, 64, 63]]}
    assert {each.labels for each in ps.labelings(matrix, [99, 0, 7, 50, 64, 63]).witness} == expected
    frame = pd.DataFrame(matrix, columns=range(99, -1, -1))
    assert {each.labels for each in ps.labelings(frame, [0, 99, 92, 49, 35, 36]).witness} == expected


def test_words_among_points_and_labels():
    with pytest.raises(ps.InputError, match="the word 'cat' is not a number"):
        ps.empirical_risk(ps.threshold(0), [(1, "cat")])
    with pytest.raises(ps.InputError, match="the word 'red' is not a number"):
        ps.labelings(ps.real_stumps(2), pd.DataFrame({"size": [1], "colour": ["red"]}))


def test_samples_tables_and_covariances_go_by_label():
    assert ps.empirical_risk(ps.threshold(2), pd.DataFrame({"y": [0, 1, 1], "x": [0, 1, 3]})) == "1/3"
    plane = pd.DataFrame({"label": [True, True], "x": [0.5, 0.5], "y": [0.5, 2]})
    assert ps.empirical_risk(ps.rectangle((0, 1), (0, 1)), plane) == 0.5
    assert ps.bayes_error(ps.finite(pd.DataFrame({"p": [0.2, 0.3, 0.5], "y": [1, 0, 1], "x": [7, 7, 8]}))) == 0.2
    covariance = pd.DataFrame([[5, 1], [1, 3]], index=["b", "a"], columns=["b", "a"])
    assert ps.MultiNormal(pd.Series({"a": 1, "b": 2}), covariance) == ps.MultiNormal([1, 2], [[3, 1], [1, 5]])


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([["cat", "dog"], ["dog", "dog"]], "must be one number or truth value, and 'cat' is not"),
        (pd.DataFrame([[0, 1]], columns=["a", "a"]), "two columns have the label 'a'"),
        (np.full((60, 60), np.nan), "row 0 holds nan"),
        (np.full((60, 60), 2), "predictions must be 0 and 1"),
    ],
)
def test_bad_matrices(rows, message):
    with pytest.raises(ps.InputError, match=message):
        ps.vc(rows)


def test_a_hypothesis_can_be_called():
    assert [ps.threshold(0.3)(x) for x in (0.29, 0.3, np.float32(0.3), Fraction(1, 3))] == [-1, 1, 1, 1]
    assert_array_equal(ps.bayes_classifier(LINE)(np.array([[-1], [2]])), [-1, 1])
    assert_array_equal(ps.halfspace([1, -1], 0)(pd.DataFrame({"u": [1, 0], "v": [0, 1]})), [1, -1])
    assert ps.rectangle((0, 1), (0, 1))([1, 1]) == 1
    assert ps.labelings([ps.threshold(1), ps.threshold(2)], [0, 1]) == 2
    with pytest.raises(ps.InputError, match="2 coordinates"):
        ps.rectangle((0, 1), (0, 1))([1, 1, 1])
    with pytest.raises(ps.InputError, match="nan is not a finite number"):
        ps.threshold(0)(math.nan)


def test_a_witness_takes_floats_and_arrays():
    *_, everything = ps.labelings(ps.rectangles, [(0.3, 0.3), (0.7, 0.7)]).witness
    assert everything.hypothesis(np.array([0.3, 0.7]))


def test_coordinates_keep_their_labels_from_one_call_to_the_next():
    covariance = pd.DataFrame([[4, 0], [0, 1]], ["a", "b"], ["a", "b"])
    pos = ps.MultiNormal(pd.Series({"a": 0, "b": 3}), covariance)
    neg = ps.MultiNormal(pd.Series({"b": 1, "a": 0}), covariance)
    D = ps.mixture(pos, neg, 0.5)
    assert ps.bayes_error(D) == ps.bayes_error(ps.multiclass([(0.5, neg), (0.5, pos)])) == "Phi(-1)"
    points = pd.DataFrame({"b": [5, 0], "a": [0, 5]})
    h = ps.bayes_classifier(ps.noisy(D, 0.1))
    assert h(points).tolist() == ps.predict(h, points).tolist() == [1, -1]
    assert h(points.iloc[0]) == 1 and ps.posterior(D, pd.Series({"b": 2, "a": 9})) == 0.5
    assert ps.empirical_risk(h, points.assign(label=[1, -1])) == 0
    with pytest.raises(ps.InputError, match=r"coordinates \['b', 'a'\], and another \['a', 'b'\]"):
        ps.risk(LogisticRegression().fit(points, [1, -1]), D)
