"""Normal laws in space, against series, integrals in one variable, NumPy and scikit-learn's own predictions."""

import re
from fractions import Fraction

import mpmath as mp
import numpy as np
import pytest
import sympy
from scipy import stats
from sklearn.decomposition import PCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis, QuadraticDiscriminantAnalysis
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler, PolynomialFeatures, RobustScaler, StandardScaler
from sklearn.svm import SVC

import pacsym as ps

I2 = [[1, 0], [0, 1]]
POS, NEG = ([1.5, 0.5], [[2, 0.6], [0.6, 1]]), ([0, 0], [[1, -0.3], [-0.3, 0.5]])


@pytest.fixture(autouse=True)
def precision():
    with mp.workdps(40):
        yield


def pair(pos, neg, prior=0.5):
    return ps.mixture(ps.MultiNormal(*pos), ps.MultiNormal(*neg), prior)


def skewed(*laws):
    """The same laws after one linear map, which no Bayes error depends on."""
    size = len(laws[0][0])
    T = (np.tril(np.random.default_rng(size).integers(-2, 3, (size, size)), -1) + np.eye(size, dtype=int)).astype(
        object
    )
    return [((T @ mean + 3).tolist(), (T @ np.diag(variances) @ T.T).tolist()) for mean, variances in laws]


def agrees(value, truth, digits=28):
    return abs(mp.mpf(value.decimal) / truth - 1) < mp.mpf(10) ** -digits


def chi_square_tail(size, shift, x, upper):
    """Noncentral, as a Poisson mixture of central ones."""
    ends, half = (x / 2, mp.inf) if upper else (0, x / 2), shift / 2
    weights = (mp.exp(-half) * half**k / mp.factorial(k) for k in range(int(half + 14 * half**0.5) + 30 if half else 1))
    return mp.fsum(w * mp.gammainc(mp.mpf(size) / 2 + k, *ends, regularized=True) for k, w in enumerate(weights))


@pytest.mark.parametrize(
    ("size", "ratio", "gap", "prior"),
    [
        (2, 4, 0, "0.5"),
        (3, 2, 1, "0.4"),
        (10, 3, 2, "0.01"),
        (20, 4, 1, "0.5"),
        (4, 10**12, 0, "0.5"),
        (2, 9, 0, "1e-40"),
    ],
)
def test_proportional_covariances_agree_with_the_chi_square_series(size, ratio, gap, prior):
    """The narrow class wins inside a ball, whose centre lies beyond its mean."""
    mean = [gap] + [0] * (size - 1)
    D = pair(*skewed((mean, [ratio] * size), ([0] * size, [1] * size)), prior)
    p, r, centre = mp.mpf(prior), mp.mpf(ratio), mp.mpf(gap) / (ratio - 1)
    square = (2 * mp.log((1 - p) / p) + size * mp.log(r) + gap * centre) * r / (r - 1)
    missed = chi_square_tail(size, (gap + centre) ** 2 / r, square / r, upper=False)
    truth = p * missed + (1 - p) * chi_square_tail(size, centre**2, square, upper=True)
    assert agrees(ps.bayes_error(D, digits=30), truth)


def test_a_boundary_of_two_crossing_lines():
    """The slowest decay that the integrand has. The ratio of two normals is Cauchy."""
    D = pair(([0, 0], [[1, 0], [0, 4]]), ([0, 0], [[4, 0], [0, 1]]))
    assert agrees(ps.bayes_error(D, digits=20), 2 * mp.atan(0.5) / mp.pi, 18)


@pytest.mark.parametrize(("mean", "variance"), [(0, 4), (60, 2), (10**6, 9), (1, 1 + Fraction(1, 10**40)), (2, 10**30)])
def test_coordinates_that_tell_nothing_change_nothing(mean, variance):
    D = pair(*skewed(([mean, 0, 0], [variance, 1, 5]), ([0, 0, 0], [1, 1, 5])), 0.3)
    line = ps.mixture(ps.Normal(mean, f"sqrt({variance})"), ps.Normal(0, 1), 0.3)
    assert ps.bayes_error(D, digits=30).decimal == ps.bayes_error(line, digits=30).decimal


def test_a_parabola_agrees_with_an_integral_in_one_variable():
    """Given x, the second coordinate has one variance in both classes."""

    def given(x):
        a, b = mp.npdf(x, 1, 2) * 2, mp.npdf(x, 0, 1) * 3 / 2  # priors times costs
        return a * mp.ncdf(-0.5 - mp.log(a / b)) + b * mp.ncdf(-0.5 + mp.log(a / b))

    D = pair(*skewed(([1, 1], [4, 1]), ([0, 0], [1, 1])))
    with mp.workdps(20):
        truth = mp.quad(given, [-14, -6, -3, 0, 3, 6, 14])
    assert agrees(ps.bayes_error(D, false_negative=4, false_positive=3, digits=20), truth, 17)


@pytest.mark.parametrize(
    ("D", "exact"),
    [
        ("MultiNormal([4, 2], [[5, 1], [1, 1]]), MultiNormal([0, 0], [[5, 1], [1, 1]]), 1/2", "Phi(-sqrt(5)/2)"),
        (f"MultiNormal([1, 2], {I2}), MultiNormal([1, 2], {I2}), 0.3", "3/10"),
        (f"MultiNormal([0, 0], [[4, 0], [0, 4]]), MultiNormal([0, 0], {I2}), 4/5", "1/5"),  # they touch at 0
        (f"MultiNormal([0, 0], {I2}), MultiNormal([0, 0], [[4, 0], [0, 1]]), 1/3", "1/3"),  # along a line
        (f"MultiNormal([1, 1], [[2, 0], [0, 3]]), MultiNormal([0, 0], {I2}), 0", "0"),
        ("MultiNormal([2], [[1]]), Normal(-2, 1), 1/2", "Phi(-2)"),
    ],
)
def test_exact_errors(D, exact):
    assert ps.evaluate(f"bayes_error(mixture({D}))").exact == exact


def test_irrational_parameters():
    size = 20
    twonorm = pair((["2/sqrt(20)"] * size, np.eye(size)), (["-2/sqrt(20)"] * size, np.eye(size)))
    assert ps.bayes_error(twonorm).exact == "Phi(-2)"
    spread = [["e", 0], [0, "pi"]]
    truth = mp.ncdf(-mp.sqrt(1 / mp.e + 2 / mp.pi) / 2)
    assert agrees(ps.bayes_error(pair(([1, "sqrt(2)"], spread), ([0, 0], spread)), digits=30), truth)
    touching = pair(([0, 0], [["pi", 0], [0, "pi"]]), ([0, 0], I2), "pi/(1 + pi)")
    assert agrees(ps.bayes_error(touching, digits=30), 1 / (1 + mp.pi))


def test_frames_go_by_label_and_sympy_matrices_by_place():
    pd = pytest.importorskip("pandas")
    frame, plain = pd.DataFrame([[2, 1], [1, 3]], ["a", "b"], ["a", "b"]), ps.MultiNormal([5, 0], [[3, 1], [1, 2]])
    assert ps.MultiNormal(pd.Series({"b": 5, "a": 0}), frame) == plain
    assert ps.MultiNormal(sympy.Matrix([5, 0]), sympy.Matrix([[3, 1], [1, 2]])) == plain
    with pytest.raises(ps.InputError, match="different labels"):
        ps.MultiNormal(pd.Series({"b": 5, "c": 0}), frame)


def on_a_grid():
    """Points, and the mass of each class near them."""
    side = np.linspace(-8, 9, 801) + 0.003
    X = np.stack(np.meshgrid(side, side + 0.004), axis=-1).reshape(-1, 2)
    cell = (side[1] - side[0]) ** 2
    return X, 0.4 * stats.multivariate_normal(*POS).pdf(X) * cell, 0.6 * stats.multivariate_normal(*NEG).pdf(X) * cell


X, ABOVE, BELOW = on_a_grid()
D = pair(POS, NEG, 0.4)


@pytest.mark.parametrize(
    ("rate", "alarm", "miss"), [(0, 1, 1), (0.1, 2, 3), (0.1, 1, 20), (0.5, 1, 1), (0.8, 2, 3), (0.8, 1, 20), (0, 0, 1)]
)
def test_noise_and_costs_agree_with_a_sum_over_a_grid(rate, alarm, miss):
    pos, neg = miss * (ABOVE + rate * (BELOW - ABOVE)), alarm * (BELOW + rate * (ABOVE - BELOW))
    noisy, costs = ps.noisy(D, rate), {"false_positive": alarm, "false_negative": miss}
    best = ps.bayes_error(noisy, **costs)
    assert best == pytest.approx(np.minimum(pos, neg).sum(), abs=2e-5)
    assert ps.risk(ps.bayes_classifier(noisy, **costs), noisy, **costs) == pytest.approx(float(best), abs=1e-14)
    truth = np.where(X @ [1, 0.37] >= 1, neg, pos).sum()
    assert ps.risk(ps.halfspace([1, 0.37], -1), noisy, **costs) == pytest.approx(truth, abs=2e-4 * miss)


def test_the_bayes_classifier_under_another_prior():
    h = ps.bayes_classifier(pair(POS, NEG, 0.9))
    truth = np.where(ABOVE * 0.9 / 0.4 >= BELOW * 0.1 / 0.6, BELOW, ABOVE).sum()
    assert ps.risk(h, D) == pytest.approx(truth, abs=2e-4)
    assert ps.risk(ps.complement(h), D) == pytest.approx(1 - truth, abs=2e-4)


def test_posteriors_and_predictions():
    chosen = slice(200_000, 400_000, 20_011)
    truth = ABOVE[chosen] / (ABOVE + BELOW)[chosen]
    assert ps.posterior(D, X[chosen]) == pytest.approx(truth, rel=1e-10)
    assert ps.noise(D, X[chosen][0]) == pytest.approx(min(truth[0], 1 - truth[0]), rel=1e-6)
    assert list(ps.predict(ps.bayes_classifier(D), X[chosen])) == list(np.where(truth >= 0.5, 1, -1))


SAMPLE = ps.draw(D, 2000, seed=1)
POINTS, LABELS = np.array([x for x, _ in SAMPLE], float), np.array([y for _, y in SAMPLE])


def test_draws_follow_their_laws():
    assert SAMPLE[:50] == ps.draw(D, 50, seed=1)
    assert stats.binomtest(int((LABELS == 1).sum()), len(LABELS), 0.4).pvalue > 0.001
    for label, (mean, covariance) in ((1, POS), (-1, NEG)):
        white = np.linalg.solve(np.linalg.cholesky(covariance), (POINTS[label == LABELS] - mean).T)
        assert min(stats.kstest(z, "norm").pvalue for z in (*white, white.sum(axis=0) / 2**0.5)) > 0.001


@pytest.mark.parametrize(
    "model",
    [
        LogisticRegression(),
        LinearDiscriminantAnalysis(),
        SVC(kernel="linear"),
        QuadraticDiscriminantAnalysis(),
        make_pipeline(StandardScaler(), GaussianNB()),
        make_pipeline(MinMaxScaler(), PCA(1), RobustScaler(), LogisticRegression()),
    ],
    ids=str,
)
def test_the_risk_of_a_fitted_model_is_that_of_its_predictions(model):
    model.fit(POINTS[:30], LABELS[:30] > 0)
    assert ps.risk(model, D) == pytest.approx(np.where(model.predict(X), BELOW, ABOVE).sum(), abs=2e-4)


@pytest.mark.parametrize("model", [LogisticRegression(), GaussianNB()], ids=str)
def test_a_model_of_one_feature_has_a_risk_under_any_laws(model):
    line = np.linspace(0, 40, 400_001)[:, None]
    model.fit(np.array([[0.2], [1], [0.5], [2], [3], [6]]), [-1, -1, -1, 1, 1, 1])
    lost = np.where(model.predict(line) > 0, stats.expon.pdf(line[:, 0]), stats.gamma.pdf(line[:, 0], 3))
    assert ps.risk(model, ps.mixture(ps.Gamma(3, 1), ps.Exponential(1), 0.5)) == pytest.approx(
        lost.sum() / 2e4, abs=1e-4
    )


class Cautious(LogisticRegression):
    def predict(self, X):
        return np.where(self.predict_proba(X)[:, 1] > 0.9, 1, -1)


@pytest.mark.parametrize(
    ("model", "labels", "message"),
    [
        (LogisticRegression(), None, "is not a fitted classifier"),
        (LinearRegression(), LABELS, "is not a fitted classifier"),
        (LogisticRegression(), LABELS + 3, "fitted to the labels 2, 4"),
        (SVC(), LABELS, "no linear or quadratic boundary"),
        (Cautious(), LABELS, "does not predict by the sign"),
        (make_pipeline(PolynomialFeatures(), LogisticRegression()), LABELS, "PolynomialFeatures has no exact form"),
    ],
)
def test_a_model_without_an_exact_form_is_refused(model, labels, message):
    with pytest.raises(ps.InputError, match=message):
        ps.risk(model if labels is None else model.fit(POINTS[:30], labels[:30]), D)


WIDE = f"mixture(MultiNormal({[0] * 51}, {(2 * np.eye(51, dtype=int)).tolist()}), MultiNormal({[0] * 51}, {np.eye(51, dtype=int).tolist()}), 1/2)"  # noqa: E501
UNIT = f"MultiNormal([0, 0], {I2})"


@pytest.mark.parametrize(
    ("expression", "message"),
    [
        ("MultiNormal([0, 0], [[1, 0.5], [0.4, 1]])", "covariance is not symmetric: row 1, column 2 is 0.5"),
        ("MultiNormal([0, 0], [[1, 2], [2, 1]])", "covariance is not positive definite"),
        ("MultiNormal([0, 0], [[1/3, 1/3], [1/3, 1/3]])", "covariance is not positive definite"),
        ("MultiNormal([0, 0], [[-1, 0], [0, -1]])", "its first entry is not above 0"),
        (f"MultiNormal([0, 0, 0], {I2})", "covariance is 2 by 2, and mean has length 3"),
        ("MultiNormal([0, 0], [[1, 0], [0]])", "the rows of covariance have different lengths"),
        ("MultiNormal([0, 0], [1, 1])", "covariance=[1, 1] must be a list of rows"),
        (f"MultiNormal([0, inf], {I2})", "mean=[0, inf] must hold only finite numbers"),
        ("MultiNormal([], [])", "mean=[] must be a list of numbers"),
        (f"mixture({UNIT}, Normal(0, 1), 1/2)", "pos has dimension 2, and neg has 1"),
        (
            f"risk(halfspace([1, 1, 1], 0), mixture({UNIT}, {UNIT}, 1/2))",
            "points of 3 and of 2 coordinates, in h and in D",
        ),
        (f"risk(rectangle((0, 1), (0, 1)), mixture({UNIT}, {UNIT}, 1/2))", "known for one halfspace or quadric"),
        (f"bayes_error(mixture([(0.5, {UNIT}), (0.5, {UNIT})], {UNIT}, 1/2))", "one MultiNormal each"),
        (f"quantile({UNIT}, 1/2)", "must be a law on the line"),
        ("risk(halfspace([1, 1], 0), labelled((Uniform(0, 1), Uniform(0, 1)), rectangle((0, 1), (0, 1))))", "in space"),
        pytest.param(f"bayes_error({WIDE})", "past the limit of 50", id="wide"),
    ],
)
def test_bad_input_is_named(expression, message):
    with pytest.raises(ps.InputError, match=re.escape(message)):
        ps.evaluate(expression)


def test_a_halfspace_takes_the_arrays_of_a_model():
    h = ps.halfspace(np.array([[1.0, -2.0]]), np.array([0.5]))
    assert h(np.array([[0, 0], [0, 1], [2, 1]])).tolist() == [1, -1, 1]


def test_a_symbol_in_space_is_refused_with_the_cause():
    with pytest.raises(ps.InputError, match="under MultiNormal, every name needs a value"):
        ps.bayes_error(pair(([sympy.Symbol("mu"), 0], np.eye(2)), ([0, 0], np.eye(2))))


def test_digits_past_the_limit_are_refused():
    with pytest.raises(ps.InputError, match="limited to 500 digits"):
        ps.bayes_error(D, digits=1000)


def test_the_picture_of_the_plane():
    [axes] = ps.plot_densities(D, ps.halfspace([1, 0], -1)).axes
    [image] = axes.images
    left, right, bottom, top = image.get_extent()
    truth = 0.4 * stats.norm.cdf(1, 1.5, 2**0.5) + 0.6 * stats.norm.sf(1)
    assert image.get_array().mean() * (right - left) * (top - bottom) == pytest.approx(truth, rel=0.02)
    assert axes.get_legend_handles_labels()[1][2:] == [f"risk ≈ {truth:.4f}", "boundary", "Bayes boundary"]
    with pytest.raises(ps.InputError, match="at most 2"):
        ps.plot_densities(pair(([0] * 3, np.eye(3)), ([1] * 3, np.eye(3))))
