"""The laws on the line: densities and distribution functions as formulas, for closed and symbolic parameters alike."""

from collections.abc import Callable
from dataclasses import dataclass, field
from math import factorial
from typing import Any, TypeAlias

from flint import arb, ctx, fmpq, fmpq_poly

from pacsym.terms.functions import exp, sqrt
from pacsym.terms.printing import show
from pacsym.terms.shortening import brief
from pacsym.terms.term import ONE, PI, ZERO, Term, as_rational, call, conjuncts, number, substitute, var, variables
from pacsym.terms.vocabulary import SIGNATURES
from pacsym.terms.vocabulary.distributions import INF, LAWS, MINUS_INF, operands
from pacsym.values.distributions.closed_forms import product, simplify, total
from pacsym.values.distributions.comparisons import exactly, sign
from pacsym.values.evaluator import MAX_TERMS, Evaluator, Number, OutOfReach, Undecided, Undefined

Oracle: TypeAlias = Callable[[Term], bool | None]  # the truth of a condition, or None where it is not known

HALF = fmpq(1, 2)
MAX_WRITTEN = 40  # terms of a Beta or Gamma distribution function that are written out
MAX_STEPS = 5000  # of the recurrences that give exact values
_NEAR_ZERO = fmpq(1, 10**20)
# The arcsine law's distribution function, at the rational points where it is rational (Niven's theorem).
_ARCSINE = {fmpq(1, 4): fmpq(1, 3), fmpq(3, 4): fmpq(2, 3)}


@dataclass(frozen=True)
class Piece:
    """From `low` to `high` the density is scale*exp(slope*t + bend*t^2)*x^alpha*(1 - x)^beta, with t = x - centre."""

    low: Term
    high: Term
    scale: Term
    centre: Term = ZERO
    slope: Term = ZERO
    bend: Term = ZERO
    alpha: Term = ZERO
    beta: Term = ZERO

    def exponent(self, x: Term) -> Term:
        return self.slope * (x - self.centre) + self.bend * (x - self.centre) ** 2

    def at(self, x: Term) -> Term:
        return simplify(self.scale * exp(self.exponent(x)) * x**self.alpha * (1 - x) ** self.beta)


def pieces(law: Term, weight: Term = ONE) -> list[Piece]:
    """The density times `weight`, from left to right."""
    match law.op, operands(law):
        case "Normal", [mean, sd]:
            return [Piece(MINUS_INF, INF, weight / (sd * sqrt(2 * PI)), mean, bend=-1 / (2 * sd**2))]
        case "Beta", [a, b]:
            return [Piece(ZERO, ONE, weight / beta_function(a, b), alpha=simplify(a - 1), beta=simplify(b - 1))]
        case "Uniform", [a, b]:
            return [Piece(a, b, weight / (b - a))]
        case "Exponential", [rate]:
            return [Piece(ZERO, INF, weight * rate, slope=-rate)]
        case "Gamma", [shape, rate]:
            scale = weight * rate**shape / gamma_function(shape)
            return [Piece(ZERO, INF, scale, slope=-rate, alpha=simplify(shape - 1))]
        case "Laplace", [loc, scale]:
            return [
                Piece(MINUS_INF, loc, weight / (2 * scale), loc, 1 / scale),
                Piece(loc, INF, weight / (2 * scale), loc, -1 / scale),
            ]
    raise OutOfReach(f"{brief(law)} has no density on the line")


def _sorted(a: Term, b: Term, known: Oracle) -> tuple[Term, Term]:
    if a is b or a is MINUS_INF or b is INF:
        return a, b
    if a is INF or b is MINUS_INF:
        return b, a
    return (a, b) if known(a <= b) else (b, a) if known(a >= b) else (call("min", a, b), call("max", a, b))


def least(a: Term, b: Term, known: Oracle) -> Term:
    return _sorted(a, b, known)[0]


def most(a: Term, b: Term, known: Oracle) -> Term:
    return _sorted(a, b, known)[1]


def cdf(law: Term, x: Term, known: Oracle) -> Term:
    """P(X <= x). It is right whatever `known` leaves open; what it settles makes the formula shorter.

    Right of the centre it is 1 less the upper tail, so that the 1s cancel exactly in the mass of a far interval.
    """
    if x in (INF, MINUS_INF):
        return ONE if x is INF else ZERO
    match law.op, operands(law):
        case "Normal", [mean, sd]:
            return simplify(1 - call("Phi", (mean - x) / sd) if known(x > mean) else call("Phi", (x - mean) / sd))
        case "Beta", [a, b]:
            x = simplify(least(most(x, ZERO, known), ONE, known))
            mirrored = (_long(x) or not (_whole(a) or _whole(b))) and known(x * (a + b) > a)
            return simplify(1 - _beta_cdf(b, a, simplify(1 - x)) if mirrored else _beta_cdf(a, b, x))
        case "Uniform", [a, b]:
            return simplify((least(most(x, a, known), b, known) - a) / (b - a))
        case "Exponential", [rate]:
            return simplify(1 - exp(-rate * most(x, ZERO, known)))
        case "Gamma", [shape, rate]:
            return simplify(_gamma_cdf(shape, simplify(rate * most(x, ZERO, known))))
        case "Laplace", [loc, scale]:
            below, above = (least(x, loc, known) - loc) / scale, (loc - most(x, loc, known)) / scale
            return simplify((1 + exp(below) - exp(above)) / 2)
    raise OutOfReach(f"{brief(law)} has no distribution function on the line")


def closed_oracle(evaluator: Evaluator) -> Oracle:
    def known(condition: Term) -> bool | None:
        try:
            return None if condition.free else evaluator.truth(condition, {})
        except (Undecided, Undefined):
            return None

    return known


def _whole(term: Term, at_most: int = MAX_WRITTEN) -> int:
    """The value of a small positive integer, else 0."""
    value = as_rational(term)
    return int(value.p) if value is not None and value.q == 1 and 0 < value <= at_most else 0


def _long(x: Term) -> bool:
    """At such a point, as next to a crossing, powers are slow to work out and cancel if they are only enclosed."""
    return (value := as_rational(x)) is not None and value.height_bits() > 128


def _beta_cdf(a: Term, b: Term, x: Term) -> Term:
    if x in (ZERO, ONE):
        return x
    if _long(x):
        return call("cdf", call("Beta", a, b), x)
    if _whole(a) and not 0 < _whole(b) <= _whole(a):
        return 1 - _beta_cdf(b, a, simplify(1 - x))
    if _whole(b):
        weights = [product((a + i) / (i + 1) for i in range(j)) for j in range(_whole(b))]
        return x**a * total(weight * (1 - x) ** j for j, weight in enumerate(weights))
    p, q, at = as_rational(a), as_rational(b), as_rational(x)
    if at == HALF and a is b:
        return x
    if p is not None and q is not None and (p - q).q == 1 and p.q > 1 and p + q <= MAX_WRITTEN:
        base = p - p.floor()
        if at == HALF or (base == HALF and at in _ARCSINE):
            return _climbed(base, p, q, at, _ARCSINE.get(at, HALF))
    return call("cdf", call("Beta", a, b), x)


def _gamma_cdf(shape: Term, x: Term) -> Term:
    """At rate 1, for x >= 0."""
    if x is ZERO:
        return x
    if _whole(shape) and not _long(x):
        return 1 - exp(-x) * total(x**k / factorial(k) for k in range(_whole(shape)))
    if as_rational(shape) == HALF:
        return 1 - 2 * call("Phi", -sqrt(2 * x))
    return call("cdf", call("Gamma", shape, ONE), x)


def _climbed(base: fmpq, a: fmpq, b: fmpq, x: fmpq, start: fmpq) -> Term:
    """From I(base, base) = start up to I(a, b): a step in a takes away, and one in b adds, x^a*(1 - x)^b/B(a, b)."""

    def step(p: fmpq, q: fmpq) -> Term:
        whole = x ** int((p - base).p) * (1 - x) ** int((q - base).p)
        return number(x * (1 - x)) ** base * whole / beta_function(number(p), number(q))

    down = [-step(base + i, base) / (base + i) for i in range(int(a.floor()))]
    return total([number(start), *down, *(step(a, base + j) / (base + j) for j in range(int(b.floor())))])


def beta_function(a: Term, b: Term) -> Term:
    """B(a, b), brought down to arguments in (0, 1] so that the ratio of two of them is plainly rational if it is."""
    p, q = as_rational(a), as_rational(b)
    if p is None or q is None or min(p, q) <= 0 or p + q > 20 * MAX_STEPS:
        if _whole(a) or _whole(b):
            other, count = (a, _whole(b)) if _whole(b) else (b, _whole(a))
            return product([1 / other, *(i / (other + i) for i in range(1, count))])
        return call("beta_function", *sorted((a, b), key=lambda term: term.key))
    i, j = int(p.ceil()) - 1, int(q.ceil()) - 1
    factor = _rising(p - i, i) * _rising(q - j, j) / _rising(p - i + q - j, i + j)
    low, high = sorted((p - i, q - j))
    return simplify(
        factor * (1 / number(low) if high == 1 else PI if low == high == HALF else call("beta_function", low, high))
    )


def gamma_function(a: Term) -> Term:
    """Brought down to an argument in (0, 1], as `beta_function` is."""
    p = as_rational(a)
    if p is None or not 0 < p <= 20 * MAX_STEPS:
        return call("gamma_function", a)
    steps = int(p.ceil()) - 1
    base = p - steps
    rest = ONE if base == 1 else sqrt(PI) if base == HALF else call("gamma_function", base)
    return simplify(_rising(base, steps) * rest)


def _rising(x: fmpq, count: int) -> fmpq:
    if count < 2:
        return x**count
    return _rising(x, count // 2) * _rising(x + count // 2, count - count // 2)


def beta_function_value(evaluator: Evaluator, term: Term) -> Term | Number:
    a, b = parameters(evaluator, term)
    if (reduced := beta_function(a, b)).op != "beta_function" or set(reduced.args) != {a, b}:
        return reduced
    p, q = (arb(evaluator.value(arg, {})) for arg in (a, b))
    return _finite((p.lgamma() + q.lgamma() - (p + q).lgamma()).exp(), term)


def gamma_function_value(evaluator: Evaluator, term: Term) -> Term | Number:
    [a] = parameters(evaluator, term)
    if (reduced := gamma_function(a)).op != "gamma_function" or reduced.args[0] is not a:
        return reduced
    return _finite(arb(evaluator.value(a, {})).lgamma().exp(), term)


def on_the_line(evaluator: Evaluator, term: Term, law: Term) -> Term | None:
    """The law as one of `LAWS`, or None for the coverage that is 1 for certain."""
    found = as_line_law(evaluator.value(law, {}).term)
    if found.op == "MultiNormal":
        raise Undefined(term, f"law={brief(law)} must be a law on the line")
    return found if found.op in LAWS else None


def as_line_law(law: Term) -> Term:
    """A `MultiNormal` of one coordinate is a `Normal`."""
    if law.op == "MultiNormal" and len(law.args[0].args) == 1:
        return call("Normal", law.args[0].args[0], simplify(sqrt(law.args[1].args[0].args[0])))
    return law


def cdf_value(evaluator: Evaluator, term: Term) -> Term | Number:
    given, x = operands(term)
    law, x = on_the_line(evaluator, term, given), exactly(evaluator, x)
    if law is None:
        return fmpq(int(evaluator.settled(x >= 1, {})))
    if law.op == "Gamma":
        return _gamma_cdf_value(evaluator, term, law, x)
    if law.op != "Beta":
        return cdf(law, x, closed_oracle(evaluator))
    at, (a, b) = evaluator.value(x, {}), law.args
    if at <= 0 or at >= 1:
        return fmpq(int(at >= 1))
    if at > 0 and at < 1 and (formula := _beta_cdf(a, b, x)).op != "cdf":
        return simplify(formula)
    p, q = evaluator.value(a, {}), evaluator.value(b, {})
    if type(p) is type(q) is type(at) is fmpq and (p + q) * at.height_bits() <= evaluator.exact_bits:
        if _whole(b, MAX_STEPS):
            return x**a * _negative_binomial(p, _whole(b, MAX_STEPS), 1 - at)
        if _whole(a, MAX_STEPS):
            return 1 - (1 - x) ** b * _negative_binomial(q, _whole(a, MAX_STEPS), at)
    ends = [at] if isinstance(at, fmpq) else [at.lower(), at.upper()]
    low, high = (beta_ball(p, q, end) for end in (ends[0], ends[-1]))
    return _finite(low.union(high), term)


def _gamma_cdf_value(evaluator: Evaluator, term: Term, law: Term, x: Term) -> Term | Number:
    shape, rate = law.args
    if sign(evaluator, x) <= 0:
        return fmpq(0)
    y = simplify(rate * x)
    at = evaluator.value(y, {})
    # Far to the left, the written sum is 1 less nearly 1.
    if at > _NEAR_ZERO and (formula := _gamma_cdf(shape, y)).op != "cdf":
        return simplify(formula)
    if rate is not ONE or term is not call("cdf", law, x):  # in one spelling, so that equal values cancel
        return call("cdf", call("Gamma", shape, ONE), x if rate is ONE else y)
    ends = [at] if isinstance(at, fmpq) else [at.lower(), at.upper()]
    tails = [gamma_tails(evaluator.value(shape, {}), end)[0] for end in ends]
    return _finite(tails[0].union(tails[-1]), term)


def gamma_tails(shape: Number, x: Number) -> tuple[arb, arb]:
    """P(X <= x) and P(X > x) at rate 1, at an exact point. The smaller one keeps its relative accuracy."""
    if x <= 0:
        return arb(0), arb(1)
    if x > shape:
        upper = arb(x).gamma_upper(arb(shape), regularized=1)
        if upper.rel_accuracy_bits() > ctx.prec // 2:
            return 1 - upper, upper
    # Arb's own lower function is slow and loses its accuracy at a large shape.
    a, at = arb(shape), arb(x)
    lower = (a * at.log() - at - (a + 1).lgamma()).exp() * _series(lambda k: at / (a + k))
    return lower, 1 - lower


def _series(ratio: Callable[[int], arb]) -> arb:
    """1 + r(1) + r(1)*r(2) + ..., for positive ratios that fall, so that a geometric series bounds what is left."""
    term, whole, negligible = arb(1), arb(1), arb(2) ** -ctx.prec
    for k in range(1, MAX_TERMS):
        term *= (last := ratio(k))
        whole += term
        if k % 16 == 0 and last < 1 and (rest := term / (1 - last)) < negligible * whole:
            return whole + rest.union(0)
    raise OutOfReach(f"a tail of this law has more than {MAX_TERMS:,} terms, the limit")


def _negative_binomial(a: fmpq, count: int, y: fmpq) -> fmpq:
    """The first `count` terms of the series of (1 - y)^-a."""
    weights = [fmpq(1)]
    for j in range(1, count):
        weights.append(weights[-1] * (a + j - 1) / j)
    return fmpq_poly(weights)(y)


def beta_ball(a: Number, b: Number, x: Number) -> arb:
    """The Beta distribution function at an exact point."""
    if x <= 0 or x >= 1:
        return arb(int(x >= 1))
    if x * (a + b) > a:
        return 1 - _beta_tail(arb(b), arb(a), arb(1 - x))
    return _beta_tail(arb(a), arb(b), arb(x))


def _beta_tail(a: arb, b: arb, x: arb) -> arb:
    """At or below the mean. Arb's own function is slow where both parameters are large."""
    if not (a > 1000 and b > 1000):
        return x.beta_lower(a, b, regularized=True)
    first = (a * x.log() + b * (1 - x).log() + (a + b).lgamma() - (a + 1).lgamma() - b.lgamma()).exp()
    return first * _series(lambda k: x * (a + b + k - 1) / (a + k))


def _finite(ball: arb, term: Term) -> arb:
    if not ball.is_finite():
        raise Undecided(f"cannot enclose {show(term)}")
    return ball


def parameters(evaluator: Evaluator, term: Term) -> list[Term]:
    """The arguments of a closed law, Beta function or Gamma function, checked against its domain."""
    signature = SIGNATURES[term.op]
    given = {var(slot.name): arg for slot, arg in zip(signature.slots, operands(term), strict=True)}
    values = [exactly(evaluator, arg) for arg in given.values()]
    domain = signature.domain(term.with_args(given))
    assert domain is not None
    for condition in conjuncts(domain):
        if not evaluator.settled(substitute(condition, given), {}):
            first, *other = (f"{name.name}={show(given[name])}" for name in variables(condition))
            raise Undefined(term, f"{first} must be {f'below {other[0]}' if other else 'positive'}")
    return values


@dataclass(frozen=True, repr=False)
class Named:
    """A value that is no number, known by the closed term that stands for it."""

    term: Term
    features: tuple[Any, ...] = field(default=(), kw_only=True, compare=False)  # its coordinates' names in pandas

    def __repr__(self) -> str:
        return show(self.term)


def law_value(evaluator: Evaluator, term: Term) -> Named:
    return Named(term.with_args(parameters(evaluator, term)))
