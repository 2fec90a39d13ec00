"""Values of series, integrals, limits and means, against mpmath and plain enumeration."""

from itertools import product

import mpmath as mp
import pytest
import sympy

import pacsym as ps


@pytest.mark.parametrize(
    ("expression", "truth"),
    [
        ("3 + sum(5*0.8^k for k in 1..inf)", lambda: 3 + mp.nsum(lambda k: 5 * mp.mpf("0.8") ** k, [1, mp.inf])),
        ("integral(sqrt(log(1/r)) for r from 0 to 1)", lambda: mp.quad(lambda r: mp.sqrt(-mp.log(r)), [0, 1])),
        ("P(x > 1 for x ~ Exponential(2))", lambda: mp.quad(lambda x: 2 * mp.exp(-2 * x), [1, 10, 100])),
        ("E(abs(x) for x ~ Normal(0, 1))", lambda: 2 * mp.quad(lambda x: x * mp.npdf(x), [0, 3, 30])),
        ("limit((1 + 2/n)^n for n to inf)", lambda: mp.limit(lambda n: (1 + 2 / n) ** n, mp.inf)),
        ("derivative(x*log(x), x, 2)", lambda: mp.diff(lambda x: x * mp.log(x), 2)),
        ("sum(integral(x^k for x from 0 to 1) for k in 1..3)", lambda: mp.quad(lambda x: x + x**2 + x**3, [0, 1])),
        (
            "E(abs(sum(s[i] for i in 1..4)) for s ~ signs^4)",
            lambda: mp.mpf(sum(abs(sum(s)) for s in product((-1, 1), repeat=4))) / 16,
        ),
        (
            "sum(i*j for i in 1..5 if i > 1 for j in 1..5 if i != j)",
            lambda: sum(i * j for i in range(2, 6) for j in range(1, 6) if i != j),
        ),
    ],
)
def test_a_value_agrees_with_another_method(expression, truth):
    with mp.workdps(35):
        assert abs(mp.mpf(ps.evaluate(expression, 25).decimal) / truth() - 1) < 1e-24


@pytest.mark.parametrize(
    ("expression", "message"),
    [
        ("sum(1/k for k in 1..inf)", "is undefined: it does not converge"),
        ("integral(1/x for x from 0 to 1)", "is undefined: it diverges"),
        ("max(k for k in 1..3 if k > 3)", "is undefined: its range is empty"),
        ("integral(exp(-x^3) for x from 0 to 1)", "found no closed form"),
    ],
)
def test_what_has_no_proved_value_is_refused(expression, message):
    with pytest.raises(ps.InputError, match=message):
        ps.evaluate(expression)


def test_a_value_names_what_it_cites():
    value = ps.evaluate("sum(1/k^2 for k in 1..inf)")
    assert (value.exact, value.cites) == ("pi^2/6", ("basel",))


def test_a_formula_needs_the_assumptions_under_which_it_holds():
    s, t = sympy.symbols("s t", positive=True)
    assert ps.evaluate("E(exp(t*x) for x ~ Normal(0, s))", s=s, t=t).as_sympy() == sympy.exp(s**2 * t**2 / 2)
    with pytest.raises(ps.InputError, match="no closed form in q"):
        ps.evaluate("sum(q^k for k in 0..inf)", assume="q > 0")
