"""The binomial distribution function, and the confidence limits that invert it."""

import math
from contextlib import suppress

from flint import arb, ctx, fmpq, fmpz

from pacsym.algebra.tidy import tidy
from pacsym.terms.functions import exp, log, sqrt
from pacsym.terms.term import ONE, ZERO, E, Term, call, equal, number
from pacsym.values.digits import bits_for
from pacsym.values.evaluator import MAX_TERMS, PRECISIONS, Evaluator, Number, OutOfReach, Undecided
from pacsym.values.roots import fraction_or_ball, logistic, zero_of

_EXACT_BITS = bits_for(100_000) + 10_000
_MAX_IN_DOUBLES = 10**7  # beyond so many draws, the logarithms cancel too far


def exact_cdf(k: int, n: int, p: fmpq) -> fmpq:
    """For 0 < p < 1 and 0 <= k < n."""
    if 2 * k >= n:
        return 1 - exact_cdf(n - k - 1, n, 1 - p)
    a, b = p.p, p.q - p.p

    def split(low: int, high: int) -> tuple[fmpz, fmpz, fmpz]:
        """The product of the ratios of successive terms as top/bottom, and the sum of its partial products."""
        if high - low == 1:
            return (n - low) * a, high * b, (n - low) * a
        (top, bottom, total), (top2, bottom2, total2) = split(low, (low + high) // 2), split((low + high) // 2, high)
        return top * top2, bottom * bottom2, total * bottom2 + top * total2

    _, bottom, total = split(0, k) if k else (1, 1, 0)
    return fmpq((bottom + total) * b**n // bottom, p.q**n)


def _tail(k: int, n: int, p: arb, q: arb) -> tuple[arb, arb]:
    """P(X <= k) and P(X = k), for k < n. `q` is 1 - p, given apart to keep its relative accuracy."""
    mass = (arb(n + 1).lgamma() - arb(k + 1).lgamma() - arb(n - k + 1).lgamma() + k * p.log() + (n - k) * q.log()).exp()
    if k * q > (n - k + 1) * p:  # above the mode, the other tail is the short one
        return 1 - mass * (_relative_tail(n - k, n, p / q) - 1), mass
    return mass * _relative_tail(k, n, q / p), mass


def _relative_tail(k: int, n: int, odds: arb) -> arb:
    """P(X <= k)/P(X = k), where `odds` is (1 - p)/p."""
    term, total, negligible = arb(1), arb(1), arb(2) ** -ctx.prec
    for i in range(k, 0, -1):
        term *= odds * i / (n - i + 1)
        total += term
        if i % 32 == 0:
            # The ratios only fall from here, so a geometric series bounds what is left.
            if (ratio := odds * i / (n - i + 1)) < 1 and (rest := term / (1 - ratio)) < negligible:
                return total + rest.union(0)
            if k - i > MAX_TERMS:
                raise OutOfReach(f"the binomial tail at n = {n} has more than {MAX_TERMS:,} terms, the limit")
    return total


def cdf(k: int, n: int, p: Number, exact_bits: int) -> Number:
    if k == n or p == 0 or p == 1:
        return fmpq(int(k == n or p == 0))
    if isinstance(p, fmpq):
        if p == fmpq(1, 2) and 2 * k + 1 == n:
            return p
        affordable = exact_bits if ctx.prec >= PRECISIONS[-1] else min(exact_bits, _EXACT_BITS)
        if n * arb(p.q).log() / arb.const_log2() < affordable:
            return exact_cdf(k, n, p)
    with ctx.workprec(ctx.prec + 2 * n.bit_length()):
        tail, _ = _tail(k, n, arb(p), arb(1 - p))
    if not tail.is_finite():
        raise Undecided("cannot enclose the binomial tail")
    return tail


def _logit_of_upper(k: int, n: int, delta: Number, bits: int) -> arb:
    """Where P(X <= k) = delta, for k < n. On this scale both p and 1 - p keep their relative accuracy."""
    if 2 * delta > 1:
        return -_logit_of_upper(n - k - 1, n, 1 - delta, bits)
    target = arb(delta).log()

    def gap(x: arb) -> tuple[arb, arb]:
        p, q = logistic(x)
        tail, mass = _tail(k, n, p, q)
        return tail.log() - target, -(n - k) * p * mass / tail

    spread = (arb(fmpq(1, k + 1)) + fmpq(1, n - k)).sqrt()
    start = arb(fmpq(k + 1, n - k)).log() + (-2 * target).sqrt().min(4) * spread
    if n <= _MAX_IN_DOUBLES:
        with suppress(ArithmeticError, ValueError):
            start = arb(_in_doubles(k, n, float(target), float(start)))
    return zero_of(gap, start, bits)


def _in_doubles(k: int, n: int, target: float, x: float) -> float:
    """The first steps of the same Newton's method, at a tenth of the cost. They give only a better start."""
    ways = math.lgamma(n + 1) - math.lgamma(k + 1) - math.lgamma(n - k + 1)
    for _ in range(8):
        odds, term, tail = math.exp(-x), 1.0, 1.0
        for i in range(k, 0, -1):
            term *= odds * i / (n - i + 1)
            tail += term
            if term < 1e-17 * tail:
                break
        log_mass = ways - (n - k) * x - n * math.log1p(odds)
        step = (log_mass + math.log(tail) - target) * tail * (1 + odds) / (k - n)
        if not math.isfinite(x := x - step):
            raise OverflowError
        if abs(step) < 1e-8:
            break
    return x


def _limit(evaluator: Evaluator, k: int, n: int, delta: Term, side: int) -> Number:
    """The p with P(X <= k) = delta, or with side -1 its complement."""
    bits = ctx.prec
    with ctx.workprec(bits + 2 * n.bit_length() + 32):
        ball = logistic(side * _logit_of_upper(k, n, evaluator.value(delta, {}), bits))[0]
    return fraction_or_ball(ball, lambda p: equal(call("binomial_cdf", k, n, p if side > 0 else 1 - p), delta))


def _root(base: Term, n: int) -> Term:
    return base if n == 1 else base ** number(fmpq(1, n))


def upper(evaluator: Evaluator, k: int, n: int, delta: Term) -> Number | Term:
    if k == n:
        return fmpq(1)
    if k in (0, n - 1):
        return 1 - _root(delta, n) if k == 0 else _root(1 - delta, n)
    return _limit(evaluator, k, n, delta, 1)


def lower(evaluator: Evaluator, k: int, n: int, delta: Term) -> Number | Term:
    if k == 0:
        return fmpq(0)
    if k in (1, n):
        return _root(delta, n) if k == n else 1 - _root(1 - delta, n)
    return _limit(evaluator, n - k, n, delta, -1)


def kl_upper(evaluator: Evaluator, q: Term, c: Term) -> Number | Term:
    if evaluator.settled(equal(c, 0), {}) or evaluator.settled(equal(q, 1), {}):
        return q
    if evaluator.settled(equal(q, 0), {}):
        return 1 - exp(tidy(-c))
    if evaluator.settled(equal(2 * q, 1), {}):
        return (1 + sqrt(1 - exp(tidy(-2 * c)))) / 2
    return _kl_limit(evaluator, q, c, 1)


def kl_lower(evaluator: Evaluator, q: Term, c: Term) -> Number | Term:
    if evaluator.settled(equal(c, 0), {}) or evaluator.settled(equal(q, 0), {}):
        return q
    if evaluator.settled(equal(q, 1), {}):
        return exp(tidy(-c))
    if evaluator.settled(equal(2 * q, 1), {}) and evaluator.truth(c < 1000, {}):  # beyond that, it cancels too far
        return (1 - sqrt(1 - exp(tidy(-2 * c)))) / 2
    return _kl_limit(evaluator, q, c, -1)


def _kl_limit(evaluator: Evaluator, q: Term, c: Term, side: int) -> Number:
    """The p above q with kl(q, p) = c, or with side -1 the one below, which is 1 less that above 1 - q."""
    bits = ctx.prec
    # Near q the divergence is of the order of c, and its two terms cancel down to that.
    with ctx.workprec(2 * bits + 32):
        mean, rest, budget = (arb(evaluator.value(term, {})) for term in (*(q, 1 - q)[::side], c))
        entropy = -mean * mean.log() - rest * rest.log()

        def gap(x: arb) -> tuple[arb, arb]:
            p, other = logistic(x)
            return -mean * p.log() - rest * other.log() - entropy - budget, p * rest - other * mean

        # Both starts lie above the zero, on the side where kl rises.
        above = mean + (2 * mean * budget).sqrt() + 2 * budget
        x = zero_of(gap, (above / (1 - above)).log() if above < 1 else (budget + entropy) / rest + 1, bits)
        if not x > (mean / rest).log():
            raise Undecided("cannot tell the limit from q")
        ball = logistic(side * x)[0]
    return fraction_or_ball(ball, lambda p: equal(call("kl", q, p), c))


def _extreme(evaluator: Evaluator, op: str, first: Term, second: Term) -> Term:
    """The "min" or "max", as one of the two where that can be told."""
    chosen = evaluator.truth(first <= second if op == "min" else first >= second, {})
    return call(op, first, second) if chosen is None else first if chosen else second


def hoeffding_bentkus_p(evaluator: Evaluator, risk: Term, n: int, alpha: Term) -> Term:
    if evaluator.settled(risk >= alpha, {}):  # then the binomial tail holds the median, and e/2 is above 1
        return ONE
    if evaluator.settled(equal(alpha, 1), {}):
        return ZERO
    if evaluator.settled(equal(risk, 0), {}):
        return (1 - alpha) ** n
    count = evaluator.rational(call("ceil", n * risk))
    if count is None:
        raise Undecided("cannot tell n*risk from an integer")
    return _extreme(evaluator, "min", exp(-n * call("kl", risk, alpha)), E * call("binomial_cdf", count, n, alpha))


def hoeffding_bentkus_upper(evaluator: Evaluator, k: Term, n: int, delta: Term) -> Term:
    """Both tails fall as p grows, so the limit is the lesser of their own limits."""
    hoeffding = call("kl_upper", tidy(k / n), log(1 / delta) / n)
    return _extreme(evaluator, "min", hoeffding, call("binomial_upper", call("ceil", k), n, delta / E))


def hoeffding_bentkus_lower(evaluator: Evaluator, k: Term, n: int, delta: Term) -> Term:
    hoeffding = call("kl_lower", tidy(k / n), log(1 / delta) / n)
    return _extreme(evaluator, "max", hoeffding, call("binomial_lower", call("floor", k), n, delta / E))
