"""What a question returns. Values that are numbers can compute, and so stand in `evaluation`."""

from __future__ import annotations

import numbers
import operator
from collections.abc import Callable, Mapping
from decimal import Decimal
from fractions import Fraction
from html import escape
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, NoReturn

from flint import fmpq

from pacsym.terms.errors import InputError
from pacsym.terms.printing import show
from pacsym.terms.shortening import brief
from pacsym.terms.term import Term
from pacsym.values.digits import text

LONGEST = 400  # characters of an exact number that a person is still shown


class Value:
    """What `evaluate` found. Comparisons and arithmetic are exact: `==` does not round.

    exact         an integer or a fraction, "true" or "false", a closed form or an object, as text; else None
    decimal       the nearest decimal with the digits asked for, as text
    lower, upper  `Decimal`s that enclose the value
    object        a value that is no number, such as a classifier or a list
    cites         the names of the theorems that it rests on
    method        how it was found, where that matters
    witness       what shows it, such as a shattered set
    notes         what a reader should know, such as that a bound is vacuous
    settled       False where only `lower` and `upper` are known: after a timeout, or from sampling
    """

    term: Term
    digits: int
    exact: str | None = None
    decimal: Any = None
    lower: Any = None
    upper: Any = None
    object: Any = None
    cites: tuple[str, ...] = ()
    method: str = ""
    witness: Any = None
    notes: tuple[str, ...] = ()
    settled: bool = True
    _form: Term | None = None  # `exact` as a term, for a number
    _rational: fmpq | None = None
    _symbols: Mapping[str, Any] = MappingProxyType({})  # the caller's SymPy symbols, by name

    if TYPE_CHECKING:  # a type checker cannot tell which questions give numbers

        def __add__(self, other: Any) -> Value: ...
        def __radd__(self, other: Any) -> Value: ...
        def __sub__(self, other: Any) -> Value: ...
        def __rsub__(self, other: Any) -> Value: ...
        def __mul__(self, other: Any) -> Value: ...
        def __rmul__(self, other: Any) -> Value: ...
        def __truediv__(self, other: Any) -> Value: ...
        def __rtruediv__(self, other: Any) -> Value: ...
        def __pow__(self, other: Any) -> Value: ...
        def __rpow__(self, other: Any) -> Value: ...
        def __floordiv__(self, other: Any) -> int: ...
        def __rfloordiv__(self, other: Any) -> int: ...
        def __mod__(self, other: Any) -> Value: ...
        def __lt__(self, other: Any) -> bool: ...
        def __le__(self, other: Any) -> bool: ...
        def __ge__(self, other: Any) -> bool: ...
        def __gt__(self, other: Any) -> bool: ...
        def __neg__(self) -> Value: ...
        def __pos__(self) -> Value: ...
        def __abs__(self) -> Value: ...
        def __floor__(self) -> int: ...
        def __ceil__(self) -> int: ...
        def __trunc__(self) -> int: ...
        def __round__(self, places: Any = None) -> Any: ...
        def __int__(self) -> int: ...
        def __index__(self) -> int: ...
        def __float__(self) -> float: ...
        def __array__(self) -> Any: ...

    @property
    def witness_text(self) -> str | None:
        return None if self.witness is None else spelt(self.witness)

    def as_fraction(self) -> Fraction:
        """The value, which must be known to be rational. It may have any number of digits."""
        if self._rational is None:
            raise InputError(f"{brief(self.term, 100)} is not known to be rational: use .lower and .upper")
        return Fraction(int(self._rational.p), int(self._rational.q))

    def as_sympy(self) -> Any:
        """The exact value. Where there is no closed form, a constant that SymPy can take to any precision."""
        import sympy

        if isinstance(self.object, bool):
            return sympy.true if self.object else sympy.false
        raise TypeError(f"{show(self.term)} is not a number")

    def __bool__(self) -> bool:
        return bool(self.object)

    def __eq__(self, other: Any) -> bool:
        if isinstance(other, str):
            return self.exact == other
        return self.object == (other.object if isinstance(other, Value) else other)

    def __hash__(self) -> int:
        return hash(self.object if isinstance(self.object, bool) else self.exact)

    def __repr__(self) -> str:
        return answer(self).removeprefix("= ").removeprefix("~ ").removeprefix("is ")

    def _repr_html_(self) -> str:
        return _as_html(self)


def _in_sympy(operation: Callable[[Any, Any], Any], reflected: bool = False) -> Callable[[Value, Any], Any]:
    def method(self: Value, other: Any) -> Any:
        return operation(other, self.as_sympy()) if reflected else operation(self.as_sympy(), other)

    return method


class Formula(Value):
    """A closed form with variables. Arithmetic on it gives an expression of SymPy."""

    _form: Term

    __add__, __radd__ = _in_sympy(operator.add), _in_sympy(operator.add, True)
    __sub__, __rsub__ = _in_sympy(operator.sub), _in_sympy(operator.sub, True)
    __mul__, __rmul__ = _in_sympy(operator.mul), _in_sympy(operator.mul, True)
    __truediv__, __rtruediv__ = _in_sympy(operator.truediv), _in_sympy(operator.truediv, True)
    __pow__, __rpow__ = _in_sympy(operator.pow), _in_sympy(operator.pow, True)

    def __neg__(self) -> Any:
        return -self.as_sympy()

    def as_sympy(self) -> Any:
        from pacsym.search.sympy_bridge import for_caller

        return for_caller(self._form, self._symbols)

    _sympy_ = as_sympy

    def __bool__(self) -> bool:
        return self.exact != "0"

    def __eq__(self, other: Any) -> bool:
        return self.exact == (other.exact if isinstance(other, Value) else other)

    __hash__ = Value.__hash__


def _within(decided: Callable[[Any, Any, Any], bool | None]) -> Callable[[Value, Any], Any]:
    def method(self: Value, other: Any) -> Any:
        if not isinstance(other, numbers.Real | Decimal):
            return NotImplemented
        exact = Fraction(str(other)) if isinstance(other, float) and abs(other) < float("inf") else other
        if (holds := decided(self.lower, self.upper, exact)) is None:
            raise InputError(f"cannot compare with {other}: {brief(self.term, 100)} is only known to lie {self!r}")
        return holds

    return method


def _either(holds: Any, fails: Any) -> bool | None:
    return True if holds else False if fails else None


class Range(Value):
    """A number of which only `lower` and `upper` are known. `decimal` is an estimate, if sampling gave one."""

    settled = False

    __lt__ = _within(lambda low, high, x: _either(x > high, x <= low))
    __le__ = _within(lambda low, high, x: _either(x >= high, x < low))
    __ge__ = _within(lambda low, high, x: _either(x <= low, x > high))
    __gt__ = _within(lambda low, high, x: _either(x < low, x >= high))
    __eq__ = _within(lambda low, high, x: _either(False, x < low or x > high))
    __hash__ = Value.__hash__

    def _refuse(self, *_: Any) -> NoReturn:
        raise InputError(f"{brief(self.term, 100)} is only known to lie {self!r}: use .lower and .upper")

    __add__ = __radd__ = __sub__ = __rsub__ = __mul__ = __rmul__ = __truediv__ = __rtruediv__ = _refuse
    __pow__ = __rpow__ = __neg__ = __abs__ = __int__ = as_sympy = _refuse

    def __bool__(self) -> bool:
        return self != 0

    def __float__(self) -> float:
        return self._refuse() if self.decimal is None else float(self.decimal)

    def __format__(self, spec: str) -> str:
        return format(float(self), spec) if spec else repr(self)


def spelt(item: Any) -> str:
    """An object or a witness, as the language would write it."""
    if type(item) in (list, tuple):
        inner = ", ".join(map(spelt, item))
        return f"[{inner}]" if isinstance(item, list) else f"({inner}{',' * (len(item) == 1)})"
    if isinstance(item, (int, Fraction)) and not isinstance(item, bool):
        return str(fmpq(item.numerator, item.denominator))  # Python refuses to print more than 4,300 digits
    return (
        show(item) if isinstance(item, Term) else str(item).lower() if isinstance(item, (bool, Decimal)) else str(item)
    )


def answer(value: Value) -> str:
    """What follows the expression: `= 691`, `= 1/16 = 0.0625`, `= exp(-1)/2 ~ 0.1839` or `~ 0.4032`."""
    if not value.settled:
        between = f"between {text(value.lower)} and {text(value.upper)}"
        return f"is {between}" if value.decimal is None else f"is {between}, about {value.decimal}"
    if value.decimal is None:
        return f"= {value.exact}"
    digits = f"{'=' if value.lower == value.upper else '~'} {value.decimal}"
    if value.exact is None or len(value.exact) > max(LONGEST, value.digits):
        return digits
    return f"= {value.exact}" if isinstance(value, int) else f"= {value.exact} {digits}"


def remarks(value: Value) -> list[str]:
    lines = f"witness: {value.witness_text}".splitlines() if value.witness is not None else []
    lines += [value.method] if value.method else []
    lines += [f"relies on: {', '.join(value.cites)}"] if value.cites else []
    return [*value.notes, *lines]


def headline(expression: str, value: Value) -> str:
    said = answer(value)
    if value.decimal is not None and value.exact == show(value.term):
        said = said.removeprefix(f"= {value.exact}").lstrip() or said
    return f"{expression}: {value.exact}" if isinstance(value.object, bool) else f"{expression} {said}"


def _as_html(value: Value) -> str:
    expression = brief(value.term, LONGEST)
    said = escape(headline(expression, value)).replace(" ~ ", " &asymp; ")
    below = "".join(
        f'<br><small style="margin-left:2em;white-space:pre;font-family:monospace">{escape(line)}</small>'
        for line in remarks(value)
    )
    return f'<div class="tex2jax_ignore mathjax_ignore"><code style="white-space:pre-wrap">{said}</code>{below}</div>'
