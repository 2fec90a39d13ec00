"""Risks, posteriors, bad input and the picture."""

import math
import re

import mpmath as mp
import pytest

import pacsym as ps
from pacsym.terms.errors import InputError

BETAS = "mixture(pos=Beta(4, 1), neg=Beta(1, 4), prior=1/2)"
NORMALS = "mixture(pos=Normal(2, 1), neg=Normal(-2, 1), prior=0.9)"
SQUARE = "labelled((Uniform(0, 1), Uniform(0, 1)), rectangle((0, 1/2), (0, 1/2)))"


@pytest.mark.parametrize(
    ("expression", "exact"),
    [
        (f"risk(threshold(0.4996), {BETAS})", "2441415625001/39062500000000"),
        (f"risk(threshold(2), {BETAS})", "1/2"),
        (f"risk(threshold(inf), {NORMALS})", "9/10"),
        (f"risk(interval(-inf, inf), {NORMALS})", "1/10"),
        (f"risk(threshold(1), {NORMALS})", "9*Phi(-1)/10 + Phi(-3)/10"),
        (f"risk(union(interval(1/2, 3/4), threshold(0.6)), {BETAS})", "1/16"),
        (f"risk(complement(threshold(1/2)), {BETAS})", "15/16"),
        (f"risk(intersection(threshold(1/2), interval(0, 3)), {BETAS})", "1/16"),
        ("risk(interval(1, 1), mixture(Uniform(0, 2), Uniform(1, 4), 1/2))", "1/2"),
        ("risk(interval(1, 1), finite([(1, 1, 1/4), (2, 1, 3/4)]))", "3/4"),
        ("risk(complement(threshold(1)), finite([(1, 1, 1/4), (0, 1, 3/4)]))", "1/4"),
        (f"risk(rectangle((1/4, 1), (0, 1/2)), {SQUARE})", "3/8"),
        (f"posterior({BETAS}, 1/4)", "1/28"),
        (f"posterior({BETAS}, 0)", "0"),
        (f"posterior({NORMALS}, 0)", "9/10"),
        (f"noise({NORMALS}, 0)", "1/10"),
        ("posterior(mixture(Beta(2.5, 1.5), Beta(1.5, 2.5), 1/2), 1/3)", "1/3"),
        ("posterior(mixture(Beta(2, 1), Uniform(0, 1), 1/2), 1)", "2/3"),
        ("posterior(mixture(Laplace(0, 1), Exponential(1), 1/2), 0)", "1/3"),
        ("noise(finite([((0, 1), 1, 0.1), ((0, 1), -1, 0.3), ((1, 1), 1, 0.6)]), (0, 1))", "1/4"),
        (f"posterior({SQUARE}, (1/2, 0))", "1"),
        ("predict(threshold(1), 1)", "1"),
        ("predict(rectangle((0, 1), (-inf, sqrt(2))), (1, 1.42))", "-1"),
        ("cdf(Beta(1/2, 1/2), 1/4)", "1/3"),
        ("beta_function(3/2, 1/2)", "pi/2"),
    ],
)
def test_exact_values(expression, exact):
    assert ps.evaluate(expression).exact == exact


@pytest.mark.parametrize("a", ["0.5", "2.5", "3", "0.7", "4.7", "60"])
@pytest.mark.parametrize("b", ["0.5", "1.5", "2", "1.7", "50"])
def test_each_formula_for_the_beta_law_agrees_with_mpmath(a, b):
    with mp.workdps(40):
        for x in ("0.25", "0.5", "0.75", "0.9"):
            truth = mp.betainc(mp.mpf(a), mp.mpf(b), 0, mp.mpf(x), regularized=True)
            assert abs(mp.mpf(ps.cdf(ps.Beta(a, b), x, digits=30).decimal) / truth - 1) < 1e-29


def test_far_tails_keep_their_digits():
    d = ps.mixture(ps.Normal(30.2, 1), ps.Normal(-30.2, 1), 0.5)
    assert ps.risk(ps.threshold(1), d, digits=30).decimal == "4.84803588616206936607383978792e-188"
    assert ps.risk(ps.interval(1, math.inf), d) == ps.risk(ps.threshold(1), d)


@pytest.mark.parametrize(
    ("expression", "message"),
    [
        ("Normal(0, -1)", "sd=-1 must be positive"),
        ("Normal(sd=0, mean=0)", "sd=0 must be positive"),
        ("Beta(0, 2)", "a=0 must be positive"),
        ("Beta(0, 0)", "a=0 must be positive"),
        ("Uniform(2, 1)", "a=2 must be below b=1"),
        ("Exponential(0)", "rate=0 must be positive"),
        ("Laplace(0, -0.5)", "scale=-0.5 must be positive"),
        ("mixture(Normal(0, 1), Normal(1, 1), 1.5)", "prior=1.5 must be between 0 and 1"),
        ("mixture(Normal(0, -1), Normal(1, 1), 0)", "sd=-1 must be positive"),
        ("mixture([(0.5, Normal(0, 1))], Normal(1, 1), 0.5)", "the weights in pos sum to 1/2"),
        ("mixture([(2, Normal(0, 1)), (-1, Beta(1, 1))], Normal(1, 1), 0.5)", "the weight -1 in pos"),
        ("mixture(Normal(0, 1), [Normal(1, 1)], 0.5)", "neg=[Normal(1, 1)] must be a law, or a list of pairs"),
        ("finite([(0, 1, 0.5), (1, 0, 0.4)])", "the probabilities sum to 9/10"),
        ("finite([])", "the probabilities sum to 0"),
        ("finite([(0, 1, 1.5), (1, 0, -0.5)])", "probability=3/2 must be between 0 and 1"),
        ("finite([(0, 2, 1)])", "y=2 must be"),
        ("finite([(0, 0, 0.5), (1, -1, 0.5)])", "both y=0 and y=-1"),
        ("finite([(0, 1)])", "the entry (0, 1) must be (x, y, probability)"),
        ("finite([(0, 1, 0.5), ((0, 1), 1, 0.5)])", "points of 1 and of 2 coordinates"),
        (f"posterior({BETAS}, 2)", "both classes have density 0 at x=2"),
        ("noise(finite([(0, 1, 1)]), 2)", "both classes have mass 0 at x=2"),
        ("posterior(mixture(Beta(1/2, 1), Uniform(0, 1), 1/2), 0)", "infinite at x=0"),
        ("interval(2, 1)", "no number from 2 up to 1"),
        ("inf - inf", "may only be an end of an interval"),
        (f"risk(threshold(0), {SQUARE})", "points of 1 and of 2 coordinates"),
        ("risk(threshold(0))", "write risk(h, D)"),
        (f"bayes_boundary({BETAS}, 2)", "index=2 is too large"),
        ("bayes_boundary(mixture(Normal(0, 1), Normal(0, 2), 1/2))", "say which by index"),
    ],
)
def test_bad_input_is_named(expression, message):
    with pytest.raises(InputError, match=re.escape(message)):
        ps.evaluate(expression)


def test_the_picture_shades_the_risk():
    picture = ps.plot_densities(BETAS, ps.threshold(0.3))
    assert picture._repr_png_().startswith(b"\x89PNG")
    [axes] = picture.axes
    x, y = axes.collections[0].get_paths()[0].vertices.T
    area = abs(x[:-1] @ y[1:] - x[1:] @ y[:-1]) / 2
    assert area == pytest.approx((0.3**4 + 0.7**4) / 2, rel=1e-3)
    assert axes.get_legend_handles_labels()[1][2:] == ["risk = 0.1241", "boundary: 0.3"]


FALLING, AT_ONE = "[(1/2, Exponential(1)), (1/2, Exponential(2))]", "(exp(-1) + 2*exp(-2))"  # twice its density at 1


@pytest.mark.parametrize("bits", [150, 212, 216, 230])
def test_a_class_that_leads_only_on_a_sliver_at_the_end_of_its_support_has_two_boundaries(bits):
    """The flat density is a hair above the falling one at 1, so it leads just before 1 and nowhere else."""
    mixed = f"mixture(pos=Uniform(0, 1), neg={FALLING}, prior={AT_ONE}/(2 + {AT_ONE}) + 1/2^{bits})"
    assert ps.evaluate(f"bayes_boundary({mixed}, 2)") == 1


@pytest.mark.parametrize("bits", [150, 212, 216, 230])
@pytest.mark.parametrize(("sign", "last"), [(1, 3), (-1, 2)])
def test_a_crossing_a_hair_from_where_a_third_class_starts_is_on_the_right_side_of_it(bits, sign, last):
    """The second class leads from 1 to 2. The third overtakes the first just before 1, or else too late."""
    hair = f"({sign}/2^{bits})"
    first, third = f"1/(2 + 2*{AT_ONE}) - {hair}", f"{AT_ONE}/(2 + 2*{AT_ONE}) + {hair}"
    classes = f"multiclass([({first}, {FALLING}), (1/2, Uniform(1, 2)), ({third}, Uniform(0, 2))])"
    assert ps.evaluate(f"bayes_boundary({classes}, {last})") == 2
