"""Values, solutions and Bayes errors as SymPy."""

import pickle
from fractions import Fraction

import mpmath
import pytest
import sympy

import pacsym as ps


def test_exact_values_stay_exact():
    assert sympy.Rational(1, 3) * ps.binomial_cdf(1, 3, "1/3") == sympy.Rational(20, 81)
    assert ps.evaluate("sqrt(2)") * sympy.Symbol("x") == sympy.sqrt(2) * sympy.Symbol("x")
    four = ps.vc(ps.rectangles)
    assert [(four / 3).exact, (3 / four).exact, (four**-1).exact] == ["4/3", "3/4", "1/4"]
    assert (four / 3 // 1, four / 3 % 1, 3 // (four / 3)) == (1, Fraction(1, 3), 2)
    assert [type(four + 1), type(four / 2.5)] == [int, float]


def test_a_fraction_of_any_length():
    assert ps.binomial_cdf(0, 2200, 0.01).as_fraction() == Fraction(99, 100) ** 2200
    with pytest.raises(ps.InputError, match="not known to be rational"):
        ps.Phi(1).as_fraction()


def test_a_number_without_a_closed_form_has_every_digit():
    limit = ps.binomial_upper(3, 100, 0.05).as_sympy()
    with mpmath.workdps(70):
        root = mpmath.findroot(lambda p: mpmath.betainc(4, 97, 0, p, regularized=True) - mpmath.mpf(19) / 20, 0.075)
        assert abs(mpmath.mpf(str(sympy.N(3 * limit, 60))) - 3 * root) < 1e-59
    assert sympy.lambdify([], limit)() == pytest.approx(float(root), rel=1e-15)
    assert pickle.loads(pickle.dumps(limit)) == limit != ps.binomial_upper(4, 100, 0.05).as_sympy()
    assert ps.evaluate(limit + 1) > 1.07


def test_a_solution_is_in_the_callers_symbols():
    m, eps, delta = sympy.symbols("m eps delta", positive=True)
    relation = ps.solve(sympy.exp(-m * eps) <= delta, m).as_sympy()
    assert (relation.lhs, relation.rel_op) == (m, ">=")
    assert sympy.simplify(relation.rhs + sympy.log(delta) / eps) == 0
    assert ps.solve("2*x <= a", "x").as_sympy().subs({"a": 4, "x": 3}) is sympy.false


def test_a_symbolic_bayes_error():
    mu, sd = sympy.symbols("mu sd", positive=True)
    error = ps.bayes_error(ps.mixture(ps.Normal(mu, sd), ps.Normal(-mu, sd), 0.5))
    assert float(error.as_sympy().subs({mu: 3, sd: 2})) == pytest.approx(float(mpmath.ncdf(-1.5)))
    assert float(sympy.diff(2 * error, mu).subs({mu: 3, sd: 2})) == pytest.approx(-float(mpmath.npdf(1.5)))
    named = ps.bayes_error("mixture(Normal(a, 1), Normal(0, 1), 1/2)", assume="a < 0").as_sympy()
    assert float(named.subs("a", -2)) == pytest.approx(float(mpmath.ncdf(-1)))


def test_a_form_that_needs_an_assumption_is_not_given_without_it():
    with pytest.raises(ps.InputError, match="more assumptions"):
        ps.bayes_error(ps.mixture(ps.Normal(0, sympy.Symbol("s")), ps.Normal(1, sympy.Symbol("s")), 0.5))
