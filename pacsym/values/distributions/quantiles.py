"""Quantiles of the laws on the line, and the law of conformal coverage."""

from collections.abc import Callable

from flint import arb, ctx

from pacsym.terms.functions import log
from pacsym.terms.printing import show
from pacsym.terms.term import ONE, ZERO, Term, as_rational, call, equal, number
from pacsym.terms.vocabulary.distributions import INF, MINUS_INF, operands
from pacsym.values.distributions.closed_forms import simplify
from pacsym.values.distributions.comparisons import exactly, integer, order, require_unit, sign
from pacsym.values.distributions.laws import HALF, Named, beta_ball, gamma_tails, on_the_line, pieces
from pacsym.values.evaluator import Evaluator, Number, Undecided, Undefined
from pacsym.values.roots import fraction_or_ball, logistic, zero_of


def conformal_coverage(evaluator: Evaluator, term: Term) -> Named:
    size, alpha = operands(term)
    n = integer(evaluator, term, "n", size, 1)
    if sign(evaluator, alpha) <= 0 or order(evaluator, alpha, ONE) >= 0:
        raise Undefined(term, f"alpha={show(alpha)} must be between 0 and 1 (both excluded)")
    rank = integer(evaluator, term, "the rank", call("ceil", (n + 1) * (1 - alpha)), 1)
    return Named(call("Beta", rank, n + 1 - rank) if rank <= n else term)


def quantile(evaluator: Evaluator, term: Term) -> Term | Number:
    given, p = operands(term)
    law = on_the_line(evaluator, term, given)
    require_unit(evaluator, term, "p", p)
    p = exactly(evaluator, p)
    if law is None:
        return ONE
    if p in (ZERO, ONE):
        end = pieces(law)[0].low if p is ZERO else pieces(law)[-1].high
        if end in (INF, MINUS_INF):
            raise Undefined(term, f"at p={show(p)} it is infinite, as the law has no such end")
        return end
    side = order(evaluator, p, number(HALF))
    match law.op, law.args:
        case "Uniform", [a, b]:
            return simplify(a + (b - a) * p)
        case "Exponential", [rate]:
            return simplify(-log(1 - p) / rate)
        case "Laplace", [loc, scale]:
            return simplify(loc - scale * log(2 - 2 * p) if side > 0 else loc + scale * log(2 * p))
        case "Normal", [mean, sd]:
            if side == 0:
                return mean
            tail = arb(evaluator.value(1 - p if side > 0 else p, {}))
            return evaluator.value(mean, {}) + side * evaluator.value(sd, {}) * _normal_reach(tail)
        case "Gamma", [shape, rate]:
            if shape is ONE:
                return simplify(-log(1 - p) / rate)
            return _of_gamma(evaluator, shape, p, side) / evaluator.value(rate, {})
    return _of_beta(evaluator, law, p, side)


def _normal_reach(tail: arb) -> arb:
    """The z with Phi(-z) = tail."""
    z = arb(2).sqrt() * (2 * tail).erfcinv()
    if not z.is_finite():
        raise Undecided("cannot enclose the normal quantile")
    return z


def _solved(tail: Callable[[arb], tuple[arb, arb]], target: arb, start: arb, bits: int) -> arb:
    """Where a tail, given with its slope, reaches the target. On the scales used, its logarithm is concave."""

    def gap(x: arb) -> tuple[arb, arb]:
        value, slope = tail(x)
        return value.log() - target.log(), slope / value

    return zero_of(gap, start, bits)


def _of_gamma(evaluator: Evaluator, shape: Term, p: Term, side: int) -> arb:
    """At rate 1, from the smaller tail, on the scale of log(x)."""
    bits = ctx.prec
    with ctx.workprec(2 * bits + 32):
        a, target = (arb(evaluator.value(part, {})) for part in (shape, 1 - p if side > 0 else p))

        def tail(t: arb) -> tuple[arb, arb]:
            x = t.exp()
            lower, upper = gamma_tails(a, x)
            density = (a * t - x - a.lgamma()).exp()
            return (upper, -density) if side > 0 else (lower, density)

        # Both starts lie beyond the quantile, by Bernstein's inequality or by P(X <= x) <= x^a/a!.
        depth = -target.log()
        spread = (2 * a * depth).sqrt()
        if side > 0:
            start = (a + spread + depth).log()
        else:
            start = (a - spread).log() if a > 2 * spread else ((a + 1).lgamma() - depth) / a
        return _solved(tail, target, start, bits).exp()


def _of_beta(evaluator: Evaluator, law: Term, p: Term, side: int) -> Term | Number:
    a, b = law.args
    if b is ONE or a is ONE:
        return simplify(p ** (1 / a) if b is ONE else 1 - (1 - p) ** (1 / b))
    if side == 0 and a is b:
        return HALF
    first, second = as_rational(a), as_rational(b)
    if first is not None and second is not None and first.q == second.q == 1:
        return call("binomial_lower", first, first + second - 1, p)
    bits = ctx.prec
    with ctx.workprec(2 * bits + 32):
        # The upper tail of x is the lower tail of 1 - x, whose law has the parameters swapped.
        u, v, target = (arb(evaluator.value(part, {})) for part in ((b, a, 1 - p) if side > 0 else (a, b, p)))
        scale = u.lgamma() + v.lgamma() - (u + v).lgamma()

        def tail(t: arb) -> tuple[arb, arb]:
            x, rest = logistic(t)
            value = beta_ball(u, v, x) if t < 0 else 1 - beta_ball(v, u, rest)
            return value, (u * x.log() + v * rest.log() - scale).exp()

        t = _solved(tail, target, (u / v).log(), bits)
        ball = logistic(-t if side > 0 else t)[0]
    return fraction_or_ball(ball, lambda x: equal(call("cdf", law, x), p))
