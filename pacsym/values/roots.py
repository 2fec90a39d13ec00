"""Certified zeros of monotone functions, for confidence limits and quantiles."""

from collections.abc import Callable

from flint import arb, ctx, fmpq

from pacsym.terms.term import Term, number
from pacsym.values.evaluator import Evaluator, Number, Undecided


def logistic(x: arb) -> tuple[arb, arb]:
    return 1 / (1 + (-x).exp()), 1 / (1 + x.exp())


def zero_of(function: Callable[[arb], tuple[arb, arb]], x: arb, bits: int) -> arb:
    """A ball around the zero of a monotone function, which also gives its slope.

    Newton's method converges from any start, as the functions here are convex or concave. It only guesses: the change
    of sign across the ball is what certifies.
    """
    for _ in range(2000):
        x = x.mid()
        value, slope = function(x)
        if not (step := value / slope).is_finite():
            break
        radius = (abs(x) + 1).mid() * arb(2) ** -bits
        x -= step
        if abs(step.mid()) < radius + 4 * step.rad():
            radius = (radius + 8 * step.rad()).mid()
            low, high = (x.mid() - radius).mid(), (x.mid() + radius).mid()
            if function(low)[0] * function(high)[0] < 0:
                return low.union(high)
            break
    raise Undecided("cannot enclose the root")


def _simple_fraction(ball: arb) -> fmpq | None:
    """A fraction in the ball whose denominator is far smaller than chance would give."""
    if not ball > arb(2) ** -ctx.prec:
        return None
    rest, before, last = ball.mid().fmpq(), (0, 1), (1, 0)
    while last[1] < 1 << min(ctx.prec // 3, 256):
        whole = rest.floor()
        before, last = last, (whole * last[0] + before[0], whole * last[1] + before[1])
        if ball.overlaps(arb(guess := fmpq(*last))) or rest == whole:
            return guess if 0 < guess < 1 else None
        rest = 1 / (rest - whole)
    return None


def fraction_or_ball(ball: arb, equation: Callable[[Term], Term]) -> Number:
    """The zero itself, if it is a simple fraction."""
    guess = _simple_fraction(ball)
    if guess is not None and Evaluator().truth(equation(number(guess)), {}) is True:
        return guess
    return ball
