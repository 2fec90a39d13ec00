"""The value of a closed term, with only such digits as are certified."""

from __future__ import annotations

import math
import numbers
import operator
import re
from collections.abc import Callable
from decimal import Decimal
from pathlib import Path
from typing import Any

from flint import arb, ctx, fmpq

from pacsym.checking.loading import with_tables
from pacsym.counting.points import Rational, from_flint
from pacsym.counting.work import is_late, time_limit
from pacsym.readers.python import is_sympy, to_term
from pacsym.reference.analysis import Analyst, by_analysis, needs_analysis
from pacsym.reference.value import Formula, Range, Value, spelt
from pacsym.terms.errors import InputError
from pacsym.terms.functions import FUNCTIONS
from pacsym.terms.lock import TURN
from pacsym.terms.printing import show
from pacsym.terms.term import Term, call, number, subterms, variables
from pacsym.values.digits import Digits, bits_for, rounded, text
from pacsym.values.evaluator import PRECISIONS, Evaluator, OutOfReach, Undecided, Undefined
from pacsym.values.partial import Partial, Unsettled

MAX_DIGITS = 100_000
MAX_FORM = 400  # nodes in a closed form that is still worth showing
_RANGE_DIGITS = 6  # of the ends of a range, which are rounded outwards
_OPERATORS: dict[str, Callable[[Any, Any], Any]] = {
    "+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv, "^": operator.pow,
    "<": operator.lt, "<=": operator.le, "=": operator.eq, ">=": operator.ge, ">": operator.gt,
}  # fmt: skip
_ELEMENTARY = frozenset((*FUNCTIONS, "num", "var", "sum", "prod", "range"))


def _operand(other: Any) -> Term | None:
    """None for what must do the work itself, such as a SymPy expression with symbols."""
    if isinstance(other, Value):
        return other.term if other.object is None and other.settled and not other.term.free else None
    if is_sympy(other):
        return None if other.free_symbols else to_term(other)
    return to_term(other) if isinstance(other, str | numbers.Real | Decimal) else None


def _is_array(other: Any) -> bool:
    return hasattr(other, "__array__") and not isinstance(other, Value | numbers.Real)


def _arithmetic(op: str, reflected: bool = False) -> Callable[[Value, Any], Any]:
    def method(self: Value, other: Any) -> Any:
        if _is_array(other):
            return _OPERATORS[op](other, float(self)) if reflected else _OPERATORS[op](float(self), other)
        if (term := _operand(other)) is None:
            return NotImplemented
        return evaluate(call(op, term, self.term) if reflected else call(op, self.term, term), self.digits)

    return method


def _comparison(op: str) -> Callable[[Value, Any], Any]:
    def method(self: Value, other: Any) -> Any:
        if _is_array(other):
            return _OPERATORS[op](float(self), other)
        if isinstance(other, float) and not math.isfinite(other):
            return _OPERATORS[op](0.0, other)
        if (term := _operand(other)) is None:
            return NotImplemented
        if term is self.term:
            return "=" in op
        return evaluate(call(op, self.term if self._rational is None else number(self._rational), term)).object

    return method


class _Number(Value):
    def as_sympy(self) -> Any:
        from pacsym.reference.constants import Certified
        from pacsym.search.sympy_bridge import has_counterpart, to_sympy

        form = self._form if self._rational is None else number(self._rational)
        return to_sympy(form) if form is not None and has_counterpart(form) else Certified(self.term, _decimal)

    def _sympy_(self) -> Any:
        return self.as_sympy()


class _Real(_Number):
    __array_priority__ = 100  # NumPy's scalars leave arithmetic and comparisons to these methods, which are exact
    __add__, __radd__ = _arithmetic("+"), _arithmetic("+", True)
    __sub__, __rsub__ = _arithmetic("-"), _arithmetic("-", True)
    __mul__, __rmul__ = _arithmetic("*"), _arithmetic("*", True)
    __truediv__, __rtruediv__ = _arithmetic("/"), _arithmetic("/", True)
    __pow__, __rpow__ = _arithmetic("^"), _arithmetic("^", True)
    __lt__, __le__, __ge__, __gt__ = map(_comparison, ("<", "<=", ">=", ">"))
    __eq__ = _comparison("=")
    imag = 0

    @property
    def real(self) -> Value:
        return self

    def __neg__(self) -> Value:
        return evaluate(-self.term, self.digits)

    def __floordiv__(self, other: Any) -> Any:
        return float(self) // other if _is_array(other) else math.floor(self / other)

    def __rfloordiv__(self, other: Any) -> Any:
        return other // float(self) if _is_array(other) else math.floor(other / self)

    def __mod__(self, other: Any) -> Any:
        return self - other * (self // other)

    def __pos__(self) -> Value:
        return self

    def __abs__(self) -> Value:
        return evaluate(call("abs", self.term), self.digits)

    def __floor__(self) -> Any:
        return evaluate(call("floor", self.term))

    def __ceil__(self) -> Any:
        return evaluate(call("ceil", self.term))

    def __int__(self) -> int:
        return int(evaluate(call("floor" if self >= 0 else "ceil", self.term)))

    __trunc__ = __int__

    def __round__(self, places: int | None = None) -> float:
        return round(float(self), places)

    def __float__(self) -> float:
        if self._rational is not None:
            return int(self._rational.p) / int(self._rational.q)
        if float(self.lower) == float(self.upper):
            return float(self.lower)
        return float(str((self if self.digits >= 25 else evaluate(self.term, 25)).decimal))

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Any:
        import numpy

        if numpy.dtype(dtype) != object:
            return numpy.array(float(self), dtype)
        box = numpy.empty((), object)
        box[()] = self
        return box

    def __bool__(self) -> bool:
        return self.decimal != "0"

    def __hash__(self) -> int:
        exact = self._rational
        return hash(float(self) if exact is None else from_flint(exact))

    def __format__(self, spec: str) -> str:
        if not spec:
            return repr(self)
        value = Decimal(str(self.decimal))
        if places := re.search(r"\.(\d+)", spec):  # it may ask for more digits than were certified at first
            whole = max(0, value.adjusted()) if spec[-1] in "fF%" else 0
            value = Decimal(str(evaluate(self.term, int(places[1]) + whole + 25).decimal))
        return format(value, spec)


class Integer(int, _Number):  # type: ignore[misc]
    """A whole `Value`. It is an `int`, so that a sample size goes wherever one is expected.

    Where `int` would round two whole numbers to a float, in a quotient or a negative power, this gives a `Value`.
    """

    def __eq__(self, other: Any) -> bool:
        return _comparison("=")(self, other) if isinstance(other, str) else int(self) == other

    def __truediv__(self, other: Any) -> Any:
        return _arithmetic("/")(self, other) if isinstance(other, int) and other != 0 else int(self) / other

    def __rtruediv__(self, other: Any) -> Any:
        return _arithmetic("/", True)(self, other) if isinstance(other, int) and self != 0 else other / int(self)

    def __pow__(self, other: Any, modulus: Any = None) -> Any:
        is_fraction = isinstance(other, int) and other < 0 and self != 0 and modulus is None
        return _arithmetic("^")(self, other) if is_fraction else pow(int(self), other, modulus)

    __hash__ = int.__hash__
    __repr__ = Value.__repr__


numbers.Real.register(_Real)  # `pytest.approx` and its like take only numbers


def require_digits(digits: int) -> None:
    if not (isinstance(digits, int) and 1 <= digits <= MAX_DIGITS):
        raise InputError(f"digits={digits!r} must be an integer from 1 to {MAX_DIGITS:,}")


def evaluate(term: Term, digits: int = 15, timeout: float | None = None) -> Value:
    """Raises `InputError` where the term has no value, or one whose digits cannot be certified.

    With a `timeout` in seconds, a number that is not found in time comes as a `Range`, as a sampled one always does.
    """
    require_digits(digits)
    if timeout is not None and not (isinstance(timeout, numbers.Real) and float(timeout) > 0):
        raise InputError(f"timeout={timeout!r} must be a number of seconds above 0")
    if term.free:
        raise InputError(f"no value is given for {', '.join(name.name for name in variables(term))}")
    term = with_tables(term, Path())
    try:
        with TURN, time_limit(timeout):
            return _found(term, digits)
    except Undefined as error:
        raise InputError(str(error)) from None
    except Undecided as error:
        if isinstance(error, Unsettled) and error.term is term and (timeout or error.partial.estimate is not None):
            return _range(term, digits, error.partial)
        limit = "" if isinstance(error, OutOfReach) else f", even with {PRECISIONS[-1]:,} extra bits, the limit"
        raise InputError(f"no certified value: {error}{limit}") from None


def _found(term: Term, digits: int) -> Value:
    evaluator = Analyst()

    def attempt() -> tuple[Any, Digits | None]:
        found = evaluator.value(term, {})
        if isinstance(found, arb) and (exact := evaluator.rational(term, {term: found})) is not None:
            found = exact
        if isinstance(found, (fmpq, arb)):
            return found, _digits(term, found, digits)
        return _native(found, digits), None

    found, places = evaluator.refine(attempt, bits_for(digits))
    value = _other(found) if places is None else _number(found, places, term, evaluator)
    findings = evaluator.findings.values()
    value.term, value.digits, value.cites = term, digits, tuple(sorted(evaluator.cites))
    value.method = "; ".join(list(dict.fromkeys(finding.method for finding in findings if finding.method))[-3:])
    value.notes = tuple(dict.fromkeys(note for finding in findings for note in finding.notes))
    sides = (term, *term.args) if isinstance(found, bool) else (term,)
    witnesses = [evaluator.findings[side].witness for side in sides if side in evaluator.findings]
    value.witness = next((_native(witness, digits) for witness in witnesses if witness is not None), None)
    return value


def _digits(term: Term, found: Any, digits: int) -> Digits:
    """Once the caller's time is up, a ball that is too wide is not refined: it is the bounds so far."""
    try:
        return rounded(found, digits)
    except OutOfReach:
        raise
    except Undecided:
        if not is_late():
            raise
    lower, upper = (from_flint(end.fmpq()) for end in (found.lower(), found.upper()))
    if term.op in ("risk", "bayes_error"):
        lower, upper = max(lower, 0), min(upper, 1)
    raise Unsettled(term, Partial(lower, upper, f"the time ran out before {digits} digits were certified"))


def _range(term: Term, digits: int, partial: Partial) -> Range:
    def places(x: Rational) -> Digits:
        if x.denominator == 1:
            return Digits(*[Decimal(x.numerator)] * 3)
        with TURN, ctx.workprec(bits_for(digits) + 64):
            return rounded(fmpq(x.numerator, x.denominator), min(digits, _RANGE_DIGITS))

    value = Range()
    value.term, value.digits, value.method, value.witness = term, digits, partial.method, partial.witness
    value.cites = tuple(sorted(partial.cites))
    value.lower = Decimal("-inf") if partial.lower is None else places(partial.lower).lower
    value.upper = Decimal("inf") if partial.upper is None else places(partial.upper).upper
    value.decimal = None if partial.estimate is None else text(places(partial.estimate).nearest)
    return value


def symbolic(term: Term, assumptions: tuple[Term, ...]) -> Value:
    """The closed form of a term with variables, under assumptions on them."""
    from pacsym.search.closed_forms import closed_form

    with TURN:
        if any(map(needs_analysis, subterms(term))):
            found = by_analysis(term, assumptions)
            form, cites = (None, frozenset[str]()) if found is None else (found.form, found.cites)
        else:
            form, cites = closed_form(term, assumptions), frozenset()
    if form is None:
        names = ", ".join(name.name for name in variables(term))
        for part in subterms(term):
            if part.op in ("MultiNormal", "multiclass", "finite") and part.free:
                raise InputError(f"found no closed form in {names}: under {part.op}, every name needs a value")
        raise InputError(f"found no closed form in {names}; give values, or more assumptions")
    value = Formula()
    value.term, value.digits, value.exact, value._form = term, 0, show(form), form
    value.cites = tuple(sorted(cites))
    return value


def _decimal(term: Term, digits: int) -> str:
    return evaluate(term, digits).decimal


def _number(found: Any, places: Digits, term: Term, evaluator: Evaluator) -> Value:
    rational = found if isinstance(found, fmpq) else None
    short = rational is not None and rational.height_bits() <= bits_for(MAX_DIGITS)
    value = Integer(int(found.p)) if short and found.q == 1 else _Real()
    value.decimal, value.lower, value.upper, value._rational = (
        text(places.nearest),
        places.lower,
        places.upper,
        rational,
    )
    value._form = None if short else _closed_form(term, evaluator)
    value.exact = str(rational) if short else None if value._form is None else show(value._form)
    return value


def _other(found: Any) -> Value:
    value = Value()
    value.object, value.exact = found, spelt(found)
    return value


def _native(item: Any, digits: int) -> Any:
    """With Python's numbers in place of FLINT's."""
    if type(item) in (list, tuple):
        return type(item)(_native(part, digits) for part in item)
    if isinstance(item, fmpq):
        return from_flint(item)
    return rounded(item, digits).nearest if isinstance(item, arb) else item


def _closed_form(term: Term, evaluator: Evaluator) -> Term | None:
    """The term with each question replaced by its answer and its rational parts worked out, if that is elementary."""
    plain = Evaluator(exact_bits=512, max_terms=1000, ties=False)
    done: dict[Term, Term] = {}

    def visit(part: Term) -> Term:
        if part not in done:
            answer = evaluator.findings[part].value if part in evaluator.findings else None
            if isinstance(answer, (Term, fmpq)):
                done[part] = visit(answer) if isinstance(answer, Term) else number(answer)
            elif part.op in FUNCTIONS and part.args:
                done[part] = worked_out(part.with_args(map(visit, part.args)))
            else:
                done[part] = part
        return done[part]

    def worked_out(part: Term) -> Term:
        as_typed = part.op == "neg" and part.args[0].op == "num" and part.args[0].value != 0
        if not as_typed and all(inner.op in FUNCTIONS or inner.op == "num" for inner in subterms(part)):
            try:
                exact = plain.value(part, known)
            except Undecided:
                return part
            if isinstance(exact, fmpq) and len(str(exact)) <= max(12, len(show(part))):
                return number(exact)
        return part

    def own_size(part: Term) -> int:
        """A question counts as one node, however large its arguments are."""
        if part in evaluator.findings:
            return 1
        return part.size if part.size <= MAX_FORM or part.op not in FUNCTIONS else 1 + sum(map(own_size, part.args))

    known: dict[Term, Any] = {}
    form = visit(term) if own_size(term) <= MAX_FORM else term
    return form if form.size <= MAX_FORM and all(part.op in _ELEMENTARY for part in subterms(form)) else None
