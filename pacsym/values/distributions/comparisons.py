"""Exact comparisons between closed forms, checks of arguments, and rationals that stand for a ball."""

from flint import arb, fmpq

from pacsym.terms.printing import show
from pacsym.terms.shortening import brief
from pacsym.terms.term import ONE, Term, as_rational, literal, number
from pacsym.terms.vocabulary.distributions import INF, MINUS_INF
from pacsym.values.distributions.closed_forms import simplify
from pacsym.values.evaluator import Evaluator, Number, Undecided, Undefined, compare

MAX_EXPONENT = 1 << 17  # of a ball that is turned into a rational


def settled(evaluator: Evaluator, term: Term) -> Number:
    """The value of a closed term, as an exact 0 wherever the normal form shows that it is one."""
    value = evaluator.value(term, {})
    if isinstance(value, arb) and value.contains(0):
        collected = simplify(term)
        exact = as_rational(collected)
        exact = evaluator.rational(collected) if exact is None else exact
        return value if exact is None else exact
    return value


def sign(evaluator: Evaluator, term: Term) -> int:
    value = settled(evaluator, term)
    if compare(">", value, fmpq(0)) is None or compare("<", value, fmpq(0)) is None:
        raise Undecided(f"cannot find the sign of {show(term)[:200]}")
    return int(value > 0) - int(value < 0)


def order(evaluator: Evaluator, a: Term, b: Term) -> int:
    """-1, 0 or 1 as `a` is below, at or above `b`. Either may be infinite."""
    if a is b:
        return 0
    if a in (INF, MINUS_INF) or b in (INF, MINUS_INF):
        return 1 if a is INF or b is MINUS_INF else -1
    return sign(evaluator, a - b)


def exactly(evaluator: Evaluator, term: Term) -> Term:
    """The term, or its value if that is rational."""
    value = evaluator.rational(term)
    return term if value is None else number(value)


def integer(evaluator: Evaluator, term: Term, name: str, argument: Term, least: int) -> int:
    value = evaluator.rational(argument)
    if value is None and evaluator.value(argument, {}).contains_integer():
        raise Undecided(f"cannot tell whether {name}={show(argument)} is an integer")
    if value is None or value.q != 1 or value < least:
        raise Undefined(term, f"{name}={show(argument)} must be an integer, at least {least}")
    return int(value.p)


def require_unit(evaluator: Evaluator, term: Term, name: str, argument: Term) -> None:
    if sign(evaluator, argument) < 0 or order(evaluator, argument, ONE) > 0:
        raise Undefined(term, f"{name}={show(argument)} must be between 0 and 1")


def require_total(evaluator: Evaluator, term: Term, what: str, whole: Term) -> None:
    if order(evaluator, whole, ONE):
        exact = as_rational(whole)
        long_decimal = exact is not None and exact > 0 and exact.q > 1000 and 10 ** exact.q.bit_length() % exact.q == 0
        shown = show(literal(exact)) if long_decimal else brief(whole)
        advice = "" if exact == 0 else "; normalize=True divides them by their sum"
        raise Undefined(term, f"{what} sum to {shown}, and must sum to 1{advice}")


def middle(value: Number) -> fmpq:
    """The centre of a ball."""
    if isinstance(value, fmpq):
        return value
    if not value.is_finite() or abs(value.mid().man_exp()[1]) > MAX_EXPONENT:
        raise Undecided("a point is too near 0, or too far out, to be written as a fraction")
    return value.mid().fmpq()


def bounds(value: Number) -> tuple[fmpq, fmpq]:
    return (value, value) if isinstance(value, fmpq) else (middle(value.lower()), middle(value.upper()))
