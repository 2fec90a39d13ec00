"""Limits and convergence against mpmath, which evaluates each term far out, and against the textbook."""

from random import Random

import mpmath
import pytest

from pacsym.algebra.asymptotics.expansion import Asymptotics
from pacsym.algebra.asymptotics.orders import NoExpansion
from pacsym.kernel import Context
from pacsym.readers.formula import read_term
from pacsym.readers.scope import Scope
from pacsym.terms.statements import Problem
from pacsym.terms.term import INT, TRUE, subterms, var
from pacsym.terms.vocabulary.distributions import INF, MINUS_INF

N = var("n", INT)
ATOMS = ["n", "n", "1/n", "1", "2", "1/2", "(n + 1)", "sqrt(n)", "(1 + 1/n)", "(1 - 2/n)", "exp(1/n)", "(-1)"]
FORMS = [
    "(# + #)", "(# - #)", "(# - #)", "(#*#)", "(#*#)", "(#/#)", "sqrt(#)", "#^2", "(1 + #/n)^n", "n*log(1 + #/n)",
    "exp(-abs(#)*n)", "max(#, #)", "min(#, #)", "abs(#)", "floor(n*#)/n", "tanh(#)", "Phi(#/n)", "n*(exp(#/n) - 1)",
]  # fmt: skip
FUNCTIONS = {
    "+": lambda a, b: a + b, "-": lambda a, b: a - b, "*": lambda a, b: a * b, "/": lambda a, b: a / b,
    "pi": lambda: mpmath.pi, "neg": lambda a: -a, "^": mpmath.power, "abs": abs,
    "min": min, "max": max, "Phi": mpmath.ncdf,
    **{name: getattr(mpmath, name) for name in ("exp", "log", "sqrt", "floor", "tanh")},
}  # fmt: skip


def term(text):
    scope = Scope()
    scope.variables = {"n": N}
    return read_term(text, scope)


def far():
    return Asymptotics(Context.of(Problem(TRUE)).normal, N)


def value(part, n):
    if part.op in ("num", "var"):
        return mpmath.mpf(n) if part is N else mpmath.mpf(int(part.value.p)) / int(part.value.q)
    args = [value(arg, n) for arg in part.args]
    if part.op in ("exp", "tanh", "Phi", "^") and abs(args[-1]) > 10**100:
        raise OverflowError
    return FUNCTIONS[part.op](*args)


def is_defined(constant):
    try:
        return isinstance(value(constant, 0), mpmath.mpf)
    except ZeroDivisionError:
        return False


def generated(pick, depth):
    if not depth:
        return pick.choice(ATOMS)
    first, *rest = pick.choice(FORMS).split("#")
    return "(" + first + "".join(f"({generated(pick, pick.randrange(depth))}){piece}" for piece in rest) + ")"


def test_each_limit_agrees_with_the_value_far_out():
    pick, judged = Random(0), 0
    with mpmath.workdps(300):
        for text in (generated(pick, 3) for _ in range(120)):
            try:
                limit = far().limit(term(text))
                seen = value(term(text), 10**60)
            except (NoExpansion, OverflowError):
                continue
            except ZeroDivisionError:
                seen = None
            if not all(map(is_defined, (part for part in subterms(term(text)) if not part.free))):
                continue
            judged += 1
            assert isinstance(seen, mpmath.mpf), f"{text} is undefined far out"
            if limit in (INF, MINUS_INF):
                assert seen * (1 if limit is INF else -1) > 1000, text
            else:
                assert abs(seen - value(limit, 0)) < 1e-6, text
    assert judged > 70


@pytest.mark.parametrize(
    ("body", "converges"),
    [
        ("1/n^1.01", True), ("1/n", False), ("1/(n*log(n))", False), ("1/(n*log(n)^1.1)", True),
        ("1/(n*log(n)*log(log(n)))", False), ("exp(-sqrt(n))", True), ("exp(-sqrt(log(n)))", False),
        ("exp(-sqrt(log(n)))/n", True), ("n^(-1 - 1/n)", False), ("1/log(n)^log(n)", True),
        ("factorial(n)/n^n", True), ("factorial(n)*e^n/n^n", False), ("binomial(2*n, n)/4^n", False),
        ("binomial(2*n, n)/(4^n*n)", True), ("1/n - log(1 + 1/n)", True), ("1 - Phi(sqrt(2*log(n)))", False),
        ("1 - Phi(sqrt(3*log(n)))", True), ("(-1)^n/n", False), ("(-1/2)^n*n^9", True),
        ("sqrt(n + 1) - sqrt(n)", False),
    ],
)  # fmt: skip
def test_the_convergence_of_textbook_series(body, converges):
    assert far().summable(term(body)) == converges
