"""Every axiom about the functions of the language, beyond the laws of the normal form and the table of functions."""

from pacsym.terms.functions import exp, log
from pacsym.terms.term import INT, Term, all_of, any_of, call, equal, implies, unequal, var

x, y = var("x"), var("y")
n, k, i = var("n", INT), var("k", INT), var("i", INT)


def _same_order(a: Term, b: Term) -> Term:
    return all_of(call("<=>", x < y, a < b), call("<=>", x > y, a > b))


def _factorial(of: Term) -> Term:
    return call("factorial", of)


def _choose(top: Term, bottom: Term) -> Term:
    return call("binomial", top, bottom)


# Each holds for all real x, y and all integers n, k. An instance lists their values in the order given here.
AXIOMS: dict[str, tuple[tuple[Term, ...], Term]] = {
    "exp_tangent": ((x,), all_of(1 + x <= exp(x), call("<=>", equal(1 + x, exp(x)), equal(x, 0)))),
    "exp_monotone": ((x, y), _same_order(exp(x), exp(y))),
    "log_tangent": ((x,), implies(x > 0, all_of(log(x) <= x - 1, call("<=>", equal(log(x), x - 1), equal(x, 1))))),
    "log_monotone": ((x, y), implies(all_of(x > 0, y > 0), _same_order(log(x), log(y)))),
    "Phi_range": ((x,), all_of(call("Phi", x) > 0, call("Phi", x) < 1)),
    "Phi_monotone": ((x, y), _same_order(call("Phi", x), call("Phi", y))),
    "reciprocal": ((x,), implies(unequal(x, 0), equal(x * (1 / x), 1))),
    "floor": ((x,), all_of(call("floor", x) <= x, x < call("floor", x) + 1)),
    "integer_gap": ((n,), any_of(n <= 0, n >= 1)),
    "power_zero": ((x, y), implies(equal(y, 0), equal(x**y, 1))),
    "power_of_zero": ((x, y), implies(all_of(equal(x, 0), y > 0), equal(x**y, 0))),
    "power_sign": ((x, y), implies(all_of(x >= 0, any_of(x > 0, y >= 0)), x**y >= 0)),
    "power_step": ((x, n), implies(any_of(n >= 0, unequal(x, 0)), equal(x ** (n + 1), x * x**n))),
    "power_size": ((x, n), implies(any_of(n >= 0, unequal(x, 0)), equal(call("abs", x**n), call("abs", x) ** n))),
    "power_even": ((x, n), implies(any_of(n >= 0, unequal(x, 0)), equal(x ** (2 * n), (x**2) ** n))),
    "power_sum": ((x, n, k), implies(all_of(n >= 0, k >= 0), equal(x ** (n + k), x**n * x**k))),
    "power_power": ((x, n, k), implies(all_of(n >= 0, k >= 0), equal(x ** (n * k), (x**n) ** k))),
    "power_product": ((x, y, n), implies(n >= 0, equal((x * y) ** n, x**n * y**n))),
    "factorial_zero": ((n,), implies(equal(n, 0), equal(_factorial(n), 1))),
    "factorial_step": ((n,), implies(n >= 0, equal(_factorial(n + 1), (n + 1) * _factorial(n)))),
    "binomial_inside": (
        (n, k),
        implies(all_of(k >= 0, k <= n), equal(_choose(n, k) * _factorial(k) * _factorial(n - k), _factorial(n))),
    ),
    "binomial_outside": ((n, k), implies(n >= 0, call("<=>", equal(_choose(n, k), 0), any_of(k < 0, k > n)))),
    "binomial_theorem": (
        (x, y, n),
        implies(
            n >= 0, equal(call("sum", i, call("range", 0, n), _choose(n, i) * x**i * y ** (n - i)), (x + y) ** n)
        ),
    ),
}  # fmt: skip
