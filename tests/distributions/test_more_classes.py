"""More classes, costs, noise and the Gamma law, against quadrature with SciPy's densities and against brute force."""

import re
from collections import Counter
from fractions import Fraction
from itertools import product
from random import Random

import mpmath as mp
import numpy as np
import pytest
from scipy import stats

import pacsym as ps

LINE = np.arange(-50_000, 50_000) / 2000 + 1 / 4000  # the midpoints of cells whose ends hold every jump
SCIPY = {
    "Normal": stats.norm,
    "Laplace": stats.laplace,
    "Beta": stats.beta,
    "Uniform": lambda a, b: stats.uniform(a, b - a),
    "Gamma": lambda shape, rate: stats.gamma(shape, scale=1 / rate),
}


def random_law(random, name=None):
    name = name or random.choice(list(SCIPY))
    a, b = random.randint(4, 16) / 4, random.randint(4, 12) / 4
    parameters = (a, b) if name in ("Beta", "Gamma") else (a - 2, a - 2 + b) if name == "Uniform" else (a - 2, b / 2)
    return getattr(ps, name)(*parameters), SCIPY[name](*parameters).pdf(LINE) / 2000


@pytest.mark.parametrize("seed", range(8))
def test_classes_on_the_line(seed):
    random = Random(seed)
    laws, masses = zip(*(random_law(random) for _ in range(3 + seed % 2)), strict=True)
    priors, rate = [random.randint(1, 4) for _ in laws], [0, 0, 0.2, 0.9][seed // 2]
    D = ps.noisy(ps.multiclass(list(zip(priors, laws, strict=True)), normalize=True), rate)
    clean = np.array(masses) * np.array(priors)[:, None] / sum(priors)
    joint = (1 - rate) * clean + rate * (clean.sum(axis=0) - clean) / (len(laws) - 1)
    assert ps.bayes_error(D) == pytest.approx(1 - joint.max(axis=0).sum(), abs=1e-5)
    x, here = LINE[51_000], joint[:, 51_000] / joint[:, 51_000].sum()
    assert [ps.posterior(D, x, label) for label in range(len(laws))] == pytest.approx(list(here))
    assert ps.noise(D, x) == pytest.approx(1 - here.max())
    assert here[ps.predict(ps.bayes_classifier(D), x)] == here.max()


@pytest.mark.parametrize("other", SCIPY)
def test_a_gamma_class_with_costs_and_noise(other):
    random = Random(other)
    (first, f), (second, g) = random_law(random, "Gamma"), random_law(random, other)
    D, costs = ps.noisy(ps.mixture(first, second, 0.3), 0.1), {"false_positive": 2, "false_negative": 5}
    pos, neg = 5 * (0.27 * f + 0.07 * g), 2 * (0.63 * g + 0.03 * f)
    least = ps.bayes_error(D, **costs)
    assert least == pytest.approx(np.minimum(pos, neg).sum(), abs=2e-5)
    assert ps.risk(ps.bayes_classifier(D, **costs), D, **costs).decimal == least.decimal
    assert ps.risk(ps.threshold(1), D, **costs) == pytest.approx(np.where(LINE > 1, neg, pos).sum(), abs=2e-5)


@pytest.mark.parametrize(
    ("a", "r", "b", "s"), [(2.5, 1, 5.25, 3), (200, 1, 2, 3), (0.125, 1, 0.5, 3), (3e4, 1, 30500, 1.01)]
)
def test_two_gamma_laws_agree_with_mpmath(a, r, b, s):
    """The logarithm of their ratio is convex or concave, so bisection finds a crossing on each side of its peak."""
    value = ps.bayes_error(ps.mixture(ps.Gamma(a, r), ps.Gamma(b, s), 0.5), digits=30)
    with mp.workdps(40):
        a, r, b, s = (mp.mpf(str(x)) for x in (a, r, b, s))

        def odds(t):
            return a * mp.log(r) - b * mp.log(s) + mp.loggamma(b) - mp.loggamma(a) + (a - b) * t - (r - s) * mp.exp(t)

        peak = mp.log((a - b) / (r - s)) if (a - b) / (r - s) > 0 else 0
        sides = [ends for ends in ((-60, peak), (peak, 20)) if odds(ends[0]) * odds(ends[1]) < 0]
        ends = [-mp.inf, *(mp.findroot(odds, side, solver="bisect", maxsteps=200) for side in sides), mp.inf]
        losers = [(a, r), (b, s)] * 2 if odds(-60) < 0 else [(b, s), (a, r)] * 2
        spans = zip(losers, map(mp.exp, ends), map(mp.exp, ends[1:]), strict=False)
        with mp.workdps(110):
            upper = lambda shape, x: mp.gammainc(shape, x, regularized=True)  # noqa: E731
            truth = sum(upper(shape, rate * low) - upper(shape, rate * high) for (shape, rate), low, high in spans) / 2
        assert abs(mp.mpf(value.decimal) / truth - 1) < 1e-28


NORMALS = "multiclass([(1/3, Normal(-2, 1)), (1/3, Normal(0, 1)), (1/3, Normal(3, 1))])"
PAIR = "mixture(Normal(1, 1), Normal(-1, 1), 1/2)"
STEP = "noisy(labelled(Uniform(0, 1), threshold(1/4)), 1/5)"


@pytest.mark.parametrize(
    ("expression", "exact"),
    [
        (f"bayes_error({NORMALS})", "2*Phi(-1)/3 + 2*Phi(-3/2)/3"),
        (f"bayes_classifier({NORMALS})", "0 below -1, then 1 below 3/2, then 2"),
        (f"bayes_boundary({NORMALS}, 2)", "3/2"),
        (f"bayes_error(noisy({NORMALS}, 2/3))", "2/3"),
        ("bayes_error(multiclass([(1/3, Beta(1, 2)), (1/3, Uniform(0, 1)), (1/3, Beta(2, 1))]))", "1/2"),
        ("bayes_error(multiclass([(0, Normal(0, 1)), (1/2, Normal(1, 1)), (1/2, Normal(3, 1))]))", "Phi(-1)"),
        ("bayes_error(multiclass([(1, Normal(0, 1))]))", "0"),
        ("risk(threshold(1/2), noisy(multiclass([(1/2, Uniform(0, 1)), (1/2, Uniform(1, 2))]), 1/4))", "3/8"),
        ("bayes_error(multiclass([(1/2, [(1/2, 0), (1/2, 1)]), (1/4, [(1, 1)]), (1/4, [(1, 1)])]))", "1/2"),
        (f"bayes_error(noisy({PAIR}, 1/10))", "4*Phi(-1)/5 + 1/10"),
        (f"bayes_error(noisy(noisy({PAIR}, 1/4), 1))", "Phi(-1)/2 + 1/4"),
        (f"bayes_boundary({PAIR}, false_negative=e^2)", "-1"),
        (f"bayes_error({PAIR}, false_positive=0, false_negative=0)", "0"),
        (f"bayes_error({STEP})", "1/5"),
        (f"bayes_error({STEP}, false_negative=2)", "1/4"),  # 3/4*1/5 + 1/4*2/5
        (f"bayes_error({STEP}, false_negative=5)", "7/20"),  # always +1: 3/4*1/5 + 1/4*4/5
        (f"risk(threshold(1/2), {STEP})", "7/20"),
        (f"posterior({STEP}, 0)", "1/5"),
        ("bayes_error(mixture(Gamma(1, 1), Gamma(1, 2), 1/2))", "3/8"),
        ("posterior(mixture(Gamma(2, 1), Gamma(1, 1), 1/2), 0)", "0"),
        ("gamma_function(5/2)", "3*sqrt(pi)/4"),
        ("bayes_error(finite([(0, 1, 0.333), (0, 0, 0.333), (1, 1, 0.333)], normalize=True))", "1/3"),
    ],
)
def test_exact_values(expression, exact):
    assert ps.evaluate(expression).exact == exact


@pytest.mark.parametrize("seed", range(5))
def test_tables_agree_with_the_best_of_all_classifiers(seed):
    random, rate = Random(seed), Fraction(seed, 4)
    for labels, alarm in (((2, 5, 7), 1), ((1, -1), 3)):
        counts = {(x, y): random.randint(0, 5) for x in range(3) for y in labels}
        rows = [(x, y, Fraction(count, sum(counts.values()))) for (x, y), count in counts.items()]
        flipped = [(x, z, p * (rate / (len(labels) - 1) if z != y else 1 - rate)) for x, y, p in rows for z in labels]
        risks = (
            sum(p * (alarm if y == -1 else 1) for x, y, p in flipped if h[x] != y) for h in product(labels, repeat=3)
        )
        D = ps.noisy(ps.finite(rows) if alarm > 1 else ps.multiclass(rows), rate)
        assert ps.bayes_error(D, false_positive=alarm) == min(risks)


def test_float_weights_need_normalize():
    laws = [ps.Normal(k, 1) for k in range(3)]
    for build in (
        lambda **how: ps.multiclass([(1 / 3, law) for law in laws], **how),
        lambda **how: ps.mixture([(1 / 3, law) for law in laws], laws[0], 0.5, **how),
        lambda **how: ps.labelled([(1 / 3, law) for law in laws], ps.threshold(0), **how),
        lambda **how: ps.finite([(x, 1, 1 / 3) for x in range(3)], **how),
    ):
        with pytest.raises(ps.InputError, match=r"sum to 0\.9999999999999999, and must sum to 1; normalize=True"):
            build()
        assert str(build(normalize=True)).count("1/3") == 3


def test_draws_follow_their_laws():
    D = ps.noisy(ps.multiclass([(0.5, ps.Gamma(0.5, 2)), (0.3, ps.Uniform(-2, -1)), (0.2, ps.Uniform(-4, -3))]), 0.3)
    sample = ps.draw(D, 1500, seed=3)
    assert sample[:40] == ps.draw(D, 40, seed=3)
    assert stats.kstest([float(x) for x, _ in sample if x > 0], "gamma", (0.5, 0, 0.5)).pvalue > 0.001
    seen = Counter((0 if x > 0 else 1 if x >= -2 else 2, y) for x, y in sample)
    expected = [1500 * (0.5, 0.3, 0.2)[k] * (0.7 if k == y else 0.15) for k, y in sorted(seen)]
    assert stats.chisquare([seen[key] for key in sorted(seen)], expected).pvalue > 0.001
    flips = sum((x >= 0.25) != (y == 1) for x, y in ps.draw(STEP, 500))
    assert stats.binomtest(flips, 500, 0.2).pvalue > 0.001


@pytest.mark.parametrize(
    ("D", "miss", "truth"),
    [(NORMALS, 1, 2 * (stats.norm.sf(1) + stats.norm.sf(1.5)) / 3), (STEP, 2, 0.25)],
)
def test_the_picture_shades_the_error(D, miss, truth):
    [axes] = ps.plot_densities(D, false_negative=miss).axes
    x, y = axes.collections[0].get_paths()[0].vertices.T
    assert abs(x[:-1] @ y[1:] - x[1:] @ y[:-1]) / 2 == pytest.approx(truth, rel=1e-3)


def test_the_picture_of_a_table_hatches_what_is_lost():
    [axes] = ps.plot_densities("multiclass([(0, 0, 0.2), (0, 1, 0.1), (1, 2, 0.4), (1, 0, 0.3)])").axes
    assert sorted(bar.get_height() for bars in axes.containers for bar in bars if bar.get_hatch()) == pytest.approx(
        [0.1, 0.3]
    )


@pytest.mark.parametrize(
    ("expression", "message"),
    [
        ("multiclass([(0.5, Normal(0, 1)), (0.4, Normal(1, 1))])", "the priors in classes sum to 9/10"),
        ("multiclass([(2, Normal(0, 1)), (-1, Normal(1, 1))])", "the prior -1 in classes must not be negative"),
        ("multiclass([(-1, Normal(0, 1)), (-1, Normal(1, 1))], normalize=true)", "the prior -1 in classes"),
        ("multiclass([(0, Normal(0, 1))], normalize=true)", "sum to 0"),
        ("multiclass([Normal(0, 1)])", "must be a list of pairs (prior, law)"),
        ("multiclass([])", "classes=[] must be"),
        ("multiclass([(0, 1.5, 1)])", "y=3/2 must be an integer"),
        ("finite([(0, 1, 1)], normalize=1)", "normalize=1 must be true or false"),
        (f"noisy({PAIR}, 1.5)", "rate=1.5 must be between 0 and 1"),
        (f"bayes_error({PAIR}, false_positive=-1)", "false_positive=-1 must not be negative"),
        (f"bayes_error({NORMALS}, false_positive=2)", "D is multiclass"),
        (f"risk(threshold(0), {NORMALS})", "D is multiclass"),
        (f"risk(bayes_classifier({NORMALS}), {PAIR})", "where +1 or -1 is needed"),
        (f"posterior({NORMALS}, 0)", "needs a label, one of 0, 1, 2"),
        (f"posterior({NORMALS}, 0, 3)", "label=3 must be one of 0, 1, 2"),
        (f"failure_probability(tightest_fit, {STEP}, 5, 0.1)", "tightest_fit needs D=labelled"),
        ("Gamma(0, 1)", "shape=0 must be positive"),
        ("posterior(mixture(Gamma(1/2, 1), Exponential(1), 1/2), 0)", "infinite at x=0"),
    ],
)
def test_bad_input_is_named(expression, message):
    with pytest.raises(ps.InputError, match=re.escape(message)):
        ps.evaluate(expression)
