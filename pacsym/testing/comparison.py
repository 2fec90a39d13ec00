"""One number from a user's code beside its certified value."""

from contextlib import suppress
from dataclasses import dataclass
from decimal import MAX_EMAX, MIN_EMIN, Context, Decimal, localcontext
from fractions import Fraction
from numbers import Rational, Real
from sys import float_info
from typing import Any

from flint import fmpq

from pacsym.reference.evaluation import evaluate
from pacsym.reference.value import Value, spelt
from pacsym.terms.errors import InputError
from pacsym.terms.term import Term, number
from pacsym.testing.questions import DIGITS

USUAL_REL = Decimal("1e-9")
ROUNDING = Decimal("1e-12")  # a change of the inputs that a few operations on doubles can amount to
_WIDE = Context(prec=2 * DIGITS, Emax=MAX_EMAX, Emin=MIN_EMIN)
_UNDERFLOW = Decimal(float_info.min)


@dataclass(frozen=True)
class Tolerance:
    rel: float | None
    abs: float

    def __post_init__(self) -> None:
        require_margin("rel", self.rel or 0)
        require_margin("abs", self.abs)


def require_margin(name: str, value: Any) -> None:
    if not isinstance(value, Real | Decimal) or not 0 <= float(value) < float("inf"):
        raise InputError(f"{name}={value!r} must be a number, at least 0")


@dataclass(frozen=True)
class Comparison:
    """`fault` is "" or "not a number", "unsafe", "loose", or where no side is safe "too low" or "too high"."""

    got: Any
    reference: Value
    fault: str
    gap: Decimal = Decimal(0)  # got - reference

    @property
    def relative(self) -> Decimal:
        exact = _WIDE.abs(Decimal(str(self.reference.decimal)))
        return _WIDE.divide(_WIDE.abs(self.gap), exact) if exact else Decimal("inf")

    @property
    def distance(self) -> str:
        """Such as "0.0285 too low (21%)"."""
        side, size, share = "low" if self.gap < 0 else "high", _WIDE.abs(self.gap), self.relative
        if size.is_infinite():
            return f"infinitely too {side}"
        amount = f"{size:,.0f}" if size == size.to_integral_value() and size < 10**15 else _short(size)
        if share.is_infinite():
            return f"{amount} too {side}"
        if share >= 1 and self.gap * Decimal(str(self.reference.decimal)).compare(0) > 0:
            return f"{amount} too {side} ({_short(_WIDE.add(share, 1))} times the certified value)"
        return (
            f"{amount} too {side} ({f'{_short(share * 100)}%' if share >= 1e-4 else f'relative error {_short(share)}'})"
        )

    @property
    def shown(self) -> str:
        got = unboxed(self.got)
        return spelt(got) if type(got) is int else repr(got)

    def lines(self) -> list[str]:
        certified = self.reference if isinstance(self.reference, int) else evaluate(self.reference.term)
        return [f"got        {self.shown}", f"certified  {certified!r}"]


def _short(x: Decimal) -> str:
    return f"{float(x):.3g}" if -300 < x.adjusted() < 300 else f"{x:.2e}"


def unboxed(value: Any) -> Any:
    """The Python value in a NumPy scalar, or in an array of one entry."""
    return value.item() if getattr(value, "size", None) == 1 else value


def as_decimal(value: Any) -> Decimal | None:
    """Exactly, but for a fraction. None for what is no number."""
    value = unboxed(value)
    if isinstance(value, Rational):
        top, bottom = int(value.numerator), int(value.denominator)
        return Decimal(top) if bottom == 1 else _WIDE.divide(top, bottom)
    try:
        found = (
            value if isinstance(value, Decimal) else None if isinstance(value, str | bytes) else Decimal(float(value))
        )
    except (TypeError, ValueError):
        return None
    return None if found is None or found.is_nan() else found


def _in_binary(term: Term) -> Term:
    """With each decimal that a double prints as replaced by what that double holds."""
    if term.op != "num":
        return term if term.op == "bound" else term.with_args(map(_in_binary, term.args))
    written = Fraction(int(term.value.p), int(term.value.q))
    if written.denominator == 1 or written > 2**53 or Fraction(repr(float(written))) != written:
        return term
    return number(fmpq(*float(written).as_integer_ratio()))


def _eased(term: Term, share: Decimal) -> Term:
    """A sample size, with eps and delta larger by this share."""
    factor = number(1 + fmpq(*share.as_integer_ratio()))
    return term.with_args(
        arg.with_args([arg.args[0] * factor]) if arg.op == "keyword" and arg.value in ("eps", "delta") else arg
        for arg in term.args
    )


def compare(got: Any, reference: Value, safe: str | None, tolerance: Tolerance) -> Comparison:
    if (value := as_decimal(got)) is None:
        return Comparison(got, reference, "not a number")
    with localcontext(_WIDE):
        gap = value - Decimal(str(reference.decimal))
        if _agrees(got, value, reference, tolerance):
            return Comparison(got, reference, "")
        with suppress(InputError):  # in binary, the probabilities of a table need not sum to 1
            binary = _in_binary(reference.term)
            if binary is not reference.term and _agrees(got, value, evaluate(binary, DIGITS), tolerance):
                return Comparison(got, reference, "")
    if safe is None:
        return Comparison(got, reference, "too low" if gap < 0 else "too high", gap)
    return Comparison(got, reference, "loose" if (gap > 0) == (safe == "above") else "unsafe", gap)


def _agrees(got: Any, value: Decimal, reference: Value, tolerance: Tolerance) -> bool:
    assert reference.lower is not None and reference.upper is not None
    if not value.is_finite():
        return value * reference.lower.compare(0) > 0 and abs(reference.lower) > Decimal(float_info.max)
    whole = isinstance(got, Rational) or abs(value) < 2**53
    if whole and isinstance(reference, int) and value == value.to_integral_value():
        # A count is right or wrong, unless a tolerance is asked for.
        if value == int(reference):
            return True
        if tolerance.rel and _is_within_rounding(value, reference, Decimal(float(tolerance.rel))):
            return True
        if tolerance.rel is None and not tolerance.abs:
            return False
    if tolerance.rel == 0 and not tolerance.abs and isinstance(got, Rational):
        return bool(reference == got)
    rel = USUAL_REL if tolerance.rel is None else Decimal(float(tolerance.rel))
    margin = max(rel * abs(reference.lower), Decimal(float(tolerance.abs)))
    if reference.lower - margin <= value <= reference.upper + margin:
        return True
    # Nothing is nearer than the nearest double, and what underflows may be flushed to 0.
    underflows = reference.decimal != "0" and max(abs(value), abs(reference.lower)) < _UNDERFLOW
    return not isinstance(got, Rational) and (underflows or float(value) == float(str(reference.decimal)))


def _is_within_rounding(value: Decimal, reference: Value, share: Decimal) -> bool:
    """Whether it is the sample size for an eps and a delta that are off by at most this share."""
    if reference.term.op != "sample_size":
        return False
    below = value < Decimal(str(reference.decimal))
    try:
        other = Decimal(str(evaluate(_eased(reference.term, share if below else -share), DIGITS).decimal))
    except InputError:
        return False
    return value >= other if below else value <= other


def is_rounding(comparison: Comparison) -> bool:
    """Whether the error is no more than the arithmetic of doubles explains, at a step of a sample size."""
    value = as_decimal(comparison.got)
    return value is not None and _is_within_rounding(value, comparison.reference, ROUNDING)
