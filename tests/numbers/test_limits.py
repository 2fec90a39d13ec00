"""Quantiles, lower limits, p-values, conformal ranks and total risks, against their definitions in mpmath."""

import re
from fractions import Fraction
from itertools import permutations
from math import ceil, log, sqrt

import mpmath as mp
import pytest

import pacsym as ps


@pytest.fixture(autouse=True)
def precision():
    with mp.workdps(60):
        yield


def brackets(value, rising, level):
    """Does the function cross the level within the last digit?"""
    return rising(mp.mpf(str(value.lower))) <= level <= rising(mp.mpf(str(value.upper)))


def kl(q, p):
    return sum(a * mp.log(a / b) for a, b in ((q, p), (1 - q, 1 - p)) if a)


def p_value(risk, n, alpha):
    tail = mp.fsum(mp.binomial(n, k) * alpha**k * (1 - alpha) ** (n - k) for k in range(ceil(n * risk) + 1))
    return min(mp.exp(-n * kl(min(mp.mpf(risk.numerator) / risk.denominator, alpha), alpha)), mp.e * tail)


CDFS = {
    "Normal(1, 2)": lambda x: mp.ncdf(x, 1, 2),
    "Gamma(2.5, 3)": lambda x: mp.gammainc(2.5, 0, 3 * x, regularized=True),
    "Gamma(1/64, 1)": lambda x: mp.gammainc(1 / 64, 0, x, regularized=True),
    "Gamma(700, 1)": lambda x: mp.gammainc(700, 0, x, regularized=True),
    "Beta(2.5, 1.5)": lambda x: mp.betainc(2.5, 1.5, 0, x, regularized=True),
    "Beta(1200.5, 1100)": lambda x: mp.betainc(1200.5, 1100, 0, x, regularized=True),
    "conformal_coverage(100, 1/10)": lambda x: mp.betainc(91, 10, 0, x, regularized=True),
    "Laplace(1, 3)": lambda x: mp.exp((x - 1) / 3) / 2 if x < 1 else 1 - mp.exp((1 - x) / 3) / 2,
    "Exponential(3)": lambda x: -mp.expm1(-3 * x),
}


@pytest.mark.parametrize("law", CDFS)
def test_a_quantile_inverts_the_distribution_function(law):
    for p in ("1e-80", "0.3", "0.975", "0.99999999999999999999"):
        assert brackets(ps.quantile(law, p, digits=25), CDFS[law], mp.mpf(p)), p


@pytest.mark.parametrize(
    ("q", "c"), [("0.3", "0.1"), ("0.5", "0.1"), ("0.5", "1e5"), ("1", "2"), ("1e-9", "1e-8"), ("0.99", "1e-20")]
)
def test_kl_lower(q, c):
    value = ps.kl_lower(q, c, digits=25)
    assert value < q and brackets(value, lambda p: -kl(mp.mpf(q), p), -mp.mpf(c))


@pytest.mark.parametrize(("k", "n"), [("0", 10), ("7", 100), ("12.3", 100), ("0.001", 30), ("19.5", 20)])
def test_hoeffding_bentkus(k, n):
    risk = Fraction(k) / n
    for alpha in ("0.125", "0.2", "0.99"):
        value = ps.hoeffding_bentkus_p(risk, n, alpha, digits=25)
        assert abs(mp.mpf(value.decimal) / p_value(risk, n, mp.mpf(alpha)) - 1) < 1e-24
    upper, lower = (
        ps.hoeffding_bentkus_upper(k, n, 0.125, digits=25),
        ps.hoeffding_bentkus_lower(k, n, 0.125, digits=25),
    )
    assert brackets(upper, lambda p: -p_value(risk, n, p), -0.125)
    assert brackets(lower, lambda p: p_value(1 - risk, n, 1 - p), 0.125) if risk > 0.01 else lower < 1e-100


@pytest.mark.parametrize("alpha", [Fraction(1, 10), Fraction(1, 5), Fraction(1, 3), Fraction(3, 5)])
def test_the_conformal_rank_is_the_least_that_covers(alpha):
    """Of five exchangeable scores, the last is new."""
    orders = list(permutations(range(5)))

    def coverage(rank):
        return Fraction(sum(new <= [*sorted(seen), 5][rank - 1] for *seen, new in orders), len(orders))

    rank = ps.conformal_rank(4, alpha)
    assert rank == min(k for k in range(1, 6) if coverage(k) >= 1 - alpha)
    assert bool(rank.notes) == (rank == 5)


@pytest.mark.parametrize(
    ("expression", "exact"),
    [
        ("quantile(Normal(3, 2), 1/2)", "3"),
        ("quantile(Uniform(1, 3), 1/4)", "3/2"),
        ("quantile(Beta(2, 2), 5/32)", "1/4"),
        ("quantile(Beta(1/2, 1/2), 1/3)", "1/4"),
        ("quantile(Gamma(2, 1), 0)", "0"),
        ("quantile(Beta(2, 3), 1)", "1"),
        ("quantile(conformal_coverage(5, 0.1), 0.05)", "1"),
        ("cdf(conformal_coverage(5, 0.1), 0.99)", "0"),
        ("cdf(conformal_coverage(9, 0.1), 1/2)", "1/512"),
        ("conformal_rank(19, 0.1)", "18"),
        ("kl_lower(0, 1)", "0"),
        ("kl_lower(0.3, 0)", "3/10"),
        ("kl_lower(0.3, kl(0.3, 0.1))", "1/10"),
        ("hoeffding_bentkus_p(0.3, 100, 0.1)", "1"),
        ("hoeffding_bentkus_p(0.3, 100, 1)", "0"),
        ("risk_for(consistent_exact_bound, size=1, emp=0, m=2, delta=0.64)", "1/5"),
        ("risk_for(bound(c/m <= eps), c=30, emp=2, m=10, delta=0.1)", "5"),
    ],
)
def test_exact_values(expression, exact):
    assert ps.evaluate(expression).exact == exact


def test_one_call_gives_the_total_risk_of_every_bound():
    shared = {"size": 100, "d": 3, "divergence": 5, "m": 1000, "delta": 0.05}
    hoeffding = 0.1 + sqrt(log(4000) / 2000)
    vc = 0.1 + sqrt(6 * (1 + log(1000 / 3)) / 1000) + sqrt(log(20) / 2000)
    bounds = (ps.hoeffding_bound, ps.agnostic_bound, ps.vc_bound)
    assert [ps.risk_for(bound, emp=0.1, **shared) for bound in bounds] == pytest.approx([hoeffding, hoeffding, vc])
    assert ps.risk_for(ps.consistent_bound, emp=0, **shared) == pytest.approx(log(2000) / 1000)
    budget = (5 + mp.log(40 * mp.sqrt(1000))) / 1000
    assert brackets(ps.risk_for(ps.pac_bayes_kl_bound, emp=0.125, **shared), lambda p: kl(0.125, p), budget)


@pytest.mark.parametrize(
    "arguments",
    [
        "consistent_bound, size=10, emp=0.01, m=1000",
        "hoeffding_bound, size=10, emp=0.99, m=1000",
        "vc_bound, d=50, emp=0, m=10",
        "pac_bayes_kl_bound, divergence=1, emp=1, m=100",
    ],
)
def test_a_bound_that_says_nothing_certifies_risk_1(arguments):
    value = ps.evaluate(f"risk_for({arguments}, delta=0.05)")
    assert value == 1 and value.notes[-1].startswith("vacuous")


@pytest.mark.parametrize(
    ("expression", "message"),
    [
        ("quantile(Normal(0, 1), 1)", "at p=1 it is infinite"),
        ("quantile(Normal(0, 1), 2)", "p=2 must be between 0 and 1"),
        ("conformal_rank(10, 0)", "alpha=0 must be between 0 and 1"),
        ("conformal_coverage(2.5, 0.1)", "n=2.5 must be an integer"),
        ("hoeffding_bentkus_p(1.2, 10, 0.1)", "risk=1.2 must be between 0 and 1"),
        ("hoeffding_bentkus_upper(10.5, 10, 0.1)", "k=10.5 must be at most n"),
        ("risk_for(vc_bound, d=3, m=100, delta=0.1)", "emp is missing"),
        ("risk_for(vc_bound, d=3, emp=0, m=100, delta=0.1, sise=3)", "there is no argument named sise"),
        ("risk_for(vc_bound, d=3, emp=2, m=100, delta=0.1)", "emp=2 must be between 0 and 1"),
        ("kl(0.5, 0)", "the divergence is infinite, as p is 0 and q is not"),
        ("kl(2, 0.5)", "q must be between 0 and 1"),
        ("(-8)^(1/3)", "a negative number has only whole powers"),
        ("factorial(1/2)", "n must be an integer"),
    ],
)
def test_bad_input_is_named(expression, message):
    with pytest.raises(ps.InputError, match=re.escape(message)):
        ps.evaluate(expression)
