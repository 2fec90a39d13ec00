"""The table of numeric functions: each is declared here once, and nowhere else."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import reduce
from typing import Any

from flint import arb, fmpq, fmpz

from pacsym.terms.term import INT, ONE, PI, REAL, TRUE, Term, all_of, any_of, as_rational, call, equal, implies, unequal

EXACT_BITS = 2_000_000  # a larger rational is only enclosed


@dataclass(frozen=True)
class Function:
    """`exact` gets rationals inside the domain, and gives None where the value is irrational or too long.

    `enclose` gets rationals or balls inside the domain. `domain` is exact: necessary and sufficient. `meaning` writes
    the function through others, and `pieces` does so case by case, as pairs of a condition and a value. `slope` is the
    derivative of a function of one argument, valid where `smooth` holds; such a function is continuous on its domain.
    """

    name: str
    parameters: str
    summary: str
    enclose: Callable[..., arb]
    exact: Callable[..., fmpq | None] = lambda *args: None
    domain: Callable[..., Term] = lambda *args: TRUE
    meaning: Callable[..., Term] | None = None
    pieces: Callable[..., list[tuple[Term, Term]]] = lambda *args: []
    slope: Callable[[Term], Term] | None = None
    smooth: Callable[[Term], Term] = lambda x: TRUE
    integer: bool = False  # every value is an integer
    spellings: tuple[str, ...] = ()


def exp(x: Term) -> Term:
    return call("exp", x)


def log(x: Term) -> Term:
    return call("log", x)


def sqrt(x: Term) -> Term:
    return call("sqrt", x)


def plainly_integer(term: Term) -> bool:
    """True for terms that are integers by their shape alone."""
    if term.op == "var":
        return term.sort is INT or (term.sort.value == "random" and term.sort.args == (INT,))
    if term.op == "num":
        return term.value.q == 1
    if term.op in ("+", "-", "*", "neg", "abs", "min", "max"):
        return all(map(plainly_integer, term.args))
    if term.op == "^":
        return plainly_integer(term.args[0]) and term.args[1].op == "num" and plainly_integer(term.args[1])
    if term.op in ("sum", "prod"):
        return plainly_integer(term.args[2])
    if term.op == "apply" and term.args[0].op == "var":
        of = term.args[0].sort
        for _ in term.args[1:]:
            of = of.args[1] if of.value == "arrow" else REAL
        return of is INT
    if term.op in ("argmin", "argmax"):
        return term.variable.sort is INT
    return term.op in COUNTS or (term.op in FUNCTIONS and FUNCTIONS[term.op].integer)


def is_integer(term: Term) -> Term:
    """The condition that a term is an integer."""
    if plainly_integer(term):
        return TRUE
    exactly = equal(call("floor", term), term)
    if term.op == "^":
        return any_of(all_of(is_integer(term.args[0]), is_integer(term.args[1]), term.args[1] >= 0), exactly)
    if term.op in ("+", "-", "*"):
        return any_of(all_of(*map(is_integer, term.args)), exactly)
    return exactly


def _power_domain(a: Term, b: Term) -> Term:
    base, exponent = as_rational(a), as_rational(b)
    if a.op in ("e", "pi") or (base is not None and base > 0):
        return TRUE
    if exponent is not None and exponent.q == 1:
        return TRUE if exponent >= 0 else unequal(a, 0)
    if exponent is not None:
        return a >= 0 if exponent > 0 else a > 0
    if plainly_integer(b):
        return any_of(b >= 0, unequal(a, 0))
    return any_of(a > 0, all_of(equal(a, 0), b >= 0), all_of(a < 0, is_integer(b)))


def _exact_power(a: fmpq, b: fmpq) -> fmpq | None:
    if a == 0 or a == 1:
        return fmpq(1) if b == 0 else a
    if a == -1:
        return fmpq(-1 if b.p % 2 else 1)
    if b.q != 1:
        if a < 0 or b.q > a.height_bits():
            return None
        root = fmpq(a.p.root(int(b.q)), a.q.root(int(b.q)))
        return _exact_power(root, fmpq(b.p)) if root ** int(b.q) == a else None
    return a ** int(b.p) if abs(b.p) * a.height_bits() <= EXACT_BITS else None


def _increasing(function: Callable[[arb], arb], x: Any) -> arb:
    """The image of the part of a ball at or above 0, under an increasing function that is 0 at 0."""
    x = arb(x)
    return function(x) if x > 0 else arb(0).union(function(x.upper())) if x.upper() > 0 else arb(0)


def _enclose_power(a: Any, b: Any) -> arb:
    if isinstance(b, fmpq) and b.q == 1:
        if b == 0 or not arb(a).contains(0):
            return arb(1) if b == 0 else arb(a) ** b.p
        reach = _increasing(lambda x: x**b.p, arb(a).abs_upper()) if b > 0 else arb("nan")
        return reach.union(-reach if b.p % 2 else arb(0))
    return _increasing(lambda x: x ** arb(b), a) if b > 0 and a >= 0 else arb(a) ** arb(b)


def _exact_log2(x: fmpq) -> fmpq | None:
    return fmpq(x.p.bit_length() - x.q.bit_length()) if int(x.p * x.q).bit_count() == 1 else None


def _exact_binomial(n: fmpq, k: fmpq) -> fmpq | None:
    if not 0 <= k <= n:
        return fmpq(0)
    k = min(k, n - k)
    if min(n.p, k.p * n.p.bit_length()) > EXACT_BITS:
        return None
    if n < 2**63:
        return fmpq(fmpz.bin_uiui(int(n.p), int(k.p)))
    return fmpq((n.p - k.p + 1).rising(int(k.p)), fmpz.fac_ui(int(k.p)))


def _enclose_binomial(n: Any, k: Any) -> arb:
    if not (k >= 0 and k <= n):
        return arb(0) if k < 0 or k > n else arb("nan")
    return (arb(n + 1).lgamma() - arb(k + 1).lgamma() - arb(n - k + 1).lgamma()).exp()


def _enclose_kl(q: Any, p: Any) -> arb:
    parts = [(a, b) for a, b in ((q, p), (1 - q, 1 - p)) if not a == 0]  # noqa: SIM201 (a ball may be neither)
    return sum((arb(a) * arb(a / b).log() for a, b in parts), arb(0))


def _kl_domain(q: Term, p: Term) -> Term:
    ends = implies(equal(p, 0), equal(q, 0)), implies(equal(p, 1), equal(q, 1))
    return all_of(q >= 0, q <= 1, p >= 0, p <= 1, *ends)


def _kl_pieces(q: Term, p: Term) -> list[tuple[Term, Term]]:
    inside = all_of(q > 0, q < 1, p > 0, p < 1)
    return [
        (inside, q * log(q / p) + (1 - q) * log((1 - q) / (1 - p))),
        (all_of(equal(q, 0), p >= 0, p < 1), -log(1 - p)),
        (all_of(equal(q, 1), p > 0, p <= 1), -log(p)),
    ]


def _extreme(op: str) -> Callable[..., list[tuple[Term, Term]]]:
    return lambda *xs: [(all_of(*(call(op, x, other) for other in xs if other is not x)), x) for x in xs]


def _at(point: int, value: fmpq | int) -> Callable[[fmpq], fmpq | None]:
    """For a function whose value is known to be rational at one point only."""
    return lambda x: fmpq(value) if x == point else None


def _nonzero(b: Term) -> Term:
    return TRUE if as_rational(b) else unequal(b, 0)


# Integer-valued questions about classes, sets and vectors.
COUNTS = frozenset(("size", "labelings", "growth", "vc", "covering", "packing", "count", "dim"))

_TABLE = (
    Function("+", "a, b", "sum", lambda a, b: arb(a) + b, lambda a, b: a + b),
    Function("-", "a, b", "difference", lambda a, b: arb(a) - b, lambda a, b: a - b),
    Function("*", "a, b", "product", lambda a, b: arb(a) * b, lambda a, b: a * b),
    Function("/", "a, b", "quotient", lambda a, b: arb(a) / b, lambda a, b: a / b, lambda a, b: _nonzero(b)),
    Function("neg", "a", "negative", lambda a: -arb(a), lambda a: -a),
    Function("^", "a, b", "power", _enclose_power, _exact_power, _power_domain),
    Function("e", "", "The base of the natural logarithm.", arb.const_e, meaning=lambda: exp(ONE)),
    Function("pi", "", "The ratio of a circle to its diameter.", arb.pi),
    Function("exp", "x", "The exponential function.", lambda x: arb(x).exp(), _at(0, 1), slope=exp),
    Function(
        "log", "x", "The natural logarithm, for x > 0.", lambda x: arb(x).log(), _at(1, 0), lambda x: x > 0,
        slope=lambda x: 1 / x, spellings=("ln",),
    ),
    Function(
        "log2", "x", "The logarithm in base 2, for x > 0.", lambda x: arb(x).log() / arb.const_log2(), _exact_log2,
        lambda x: x > 0, meaning=lambda x: log(x) / call("log", 2),
    ),
    Function(
        "sqrt", "x", "The square root, for x >= 0.", lambda x: _increasing(arb.sqrt, x),
        lambda x: _exact_power(x, fmpq(1, 2)), lambda x: x >= 0, meaning=lambda x: x ** fmpq(1, 2),
    ),
    Function(
        "abs", "x", "The absolute value, also written |x|.", lambda x: abs(arb(x)), abs,
        pieces=lambda x: [(x >= 0, x), (x <= 0, -x)],
        slope=lambda x: x / call("abs", x), smooth=lambda x: unequal(x, 0),
    ),
    Function(
        "min", "a, b, ...", "The least argument.", lambda *xs: reduce(arb.min, map(arb, xs)), lambda *xs: min(xs),
        pieces=_extreme("<="),
    ),
    Function(
        "max", "a, b, ...", "The largest argument.", lambda *xs: reduce(arb.max, map(arb, xs)), lambda *xs: max(xs),
        pieces=_extreme(">="),
    ),
    Function(
        "floor", "x", "The largest integer at or below x.", lambda x: arb(x).floor(), lambda x: fmpq(x.floor()),
        integer=True,
    ),
    Function(
        "ceil", "x", "The least integer at or above x.", lambda x: arb(x).ceil(), lambda x: fmpq(x.ceil()),
        meaning=lambda x: -call("floor", -x), integer=True,
    ),
    Function(
        "binomial", "n, k", "The ways to choose k of n, for integers with n >= 0; it is 0 unless 0 <= k <= n.",
        _enclose_binomial, _exact_binomial, lambda n, k: all_of(is_integer(n), is_integer(k), n >= 0), integer=True,
    ),
    Function(
        "factorial", "n", "1*2*...*n, for an integer n >= 0.", lambda n: arb(n + 1).gamma(),
        lambda n: fmpq(fmpz.fac_ui(int(n.p))) if n.p * n.p.bit_length() <= EXACT_BITS else None,
        lambda n: all_of(is_integer(n), n >= 0), integer=True,
    ),
    Function(
        "cosh", "x", "The hyperbolic cosine.", lambda x: arb(x).cosh(), _at(0, 1),
        meaning=lambda x: (exp(x) + exp(-x)) / 2,
    ),
    Function(
        "sinh", "x", "The hyperbolic sine.", lambda x: arb(x).sinh(), _at(0, 0),
        meaning=lambda x: (exp(x) - exp(-x)) / 2,
    ),
    Function(
        "tanh", "x", "The hyperbolic tangent.", lambda x: arb(x).tanh(), _at(0, 0),
        meaning=lambda x: (exp(2 * x) - 1) / (exp(2 * x) + 1),
    ),
    Function(
        "Phi", "x", "The standard normal distribution function.", lambda x: (-arb(x) / arb(2).sqrt()).erfc() / 2,
        _at(0, fmpq(1, 2)), slope=lambda x: exp(-(x**2) / 2) / sqrt(2 * PI),
    ),
    Function(
        "kl", "q, p", "The divergence of Bernoulli(q) from Bernoulli(p) in nats, with 0*log(0) = 0.", _enclose_kl,
        lambda q, p: fmpq(0) if q == p else None, _kl_domain, pieces=_kl_pieces,
    ),
)  # fmt: skip
FUNCTIONS = {function.name: function for function in _TABLE}
