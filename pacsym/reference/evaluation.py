"""The value of a closed term, with only such digits as are certified."""

from __future__ import annotations

import numbers
import re
from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from pathlib import Path
from typing import Any

from flint import arb, fmpq

from pacsym.checking.loading import with_tables
from pacsym.counting.points import from_flint
from pacsym.terms.errors import InputError
from pacsym.terms.functions import FUNCTIONS
from pacsym.terms.printing import show
from pacsym.terms.term import Term, call, number, subterms, variables
from pacsym.values.digits import Digits, bits_for, rounded, text
from pacsym.values.evaluator import PRECISIONS, Evaluator, OutOfReach, Undecided, Undefined

MAX_DIGITS = 100_000
MAX_FORM = 400  # nodes in a closed form that is still worth showing
_ELEMENTARY = frozenset((*FUNCTIONS, "num", "var", "sum", "prod", "range"))


class Value:
    """What `evaluate` found. Comparisons are exact: `==` does not round.

    exact         an integer or a fraction, "true" or "false", a closed form or an object, as text; else None
    decimal       the nearest decimal with the digits asked for, as text
    lower, upper  `Decimal`s that enclose the value
    object        a value that is no number, such as a classifier or a list
    cites         the names of the theorems that it rests on
    method        how it was found, where that matters
    witness       what shows it, such as a shattered set
    notes         what a reader should know, such as that a bound is vacuous
    """

    term: Term
    digits: int
    exact: str | None = None
    decimal: str | None = None
    lower: Decimal | None = None
    upper: Decimal | None = None
    object: Any = None
    cites: tuple[str, ...] = ()
    method: str = ""
    witness: Any = None
    notes: tuple[str, ...] = ()
    _form: Term | None = None  # `exact` as a term, for a number
    _rational: fmpq | None = None

    @property
    def witness_text(self) -> str | None:
        return None if self.witness is None else spelt(self.witness)

    def as_sympy(self) -> Any:
        """The exact value; where there is no closed form, a `Float` of the certified digits."""
        import sympy

        from pacsym.search.sympy_bridge import to_sympy

        if self._rational is not None:
            return sympy.Rational(int(self._rational.p), int(self._rational.q))
        if self._form is not None:
            return to_sympy(self._form)
        if self.decimal is not None:
            return sympy.Float(self.decimal, self.digits)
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
        from pacsym.reports.values import answer

        return answer(self).removeprefix("= ").removeprefix("~ ")

    def _repr_html_(self) -> str:
        from pacsym.reports.values import as_html

        return as_html(self)


def _operand(other: Any) -> Term | None:
    from pacsym.readers.python import is_sympy, to_term

    if isinstance(other, Value):
        return other.term if other.object is None else None
    return to_term(other) if isinstance(other, str | numbers.Real | Decimal) or is_sympy(other) else None


def _arithmetic(op: str, reflected: bool = False) -> Callable[[Value, Any], Any]:
    def method(self: Value, other: Any) -> Any:
        if (term := _operand(other)) is None:
            return NotImplemented
        return evaluate(call(op, term, self.term) if reflected else call(op, self.term, term), self.digits)

    return method


def _comparison(op: str) -> Callable[[Value, Any], Any]:
    def method(self: Value, other: Any) -> Any:
        if isinstance(other, float) and not Decimal(other).is_finite():
            return getattr(0.0, {"=": "__eq__", "<": "__lt__", "<=": "__le__", ">": "__gt__", ">=": "__ge__"}[op])(
                other
            )
        if (term := _operand(other)) is None:
            return NotImplemented
        if term is self.term:
            return "=" in op
        return evaluate(call(op, self.term if self._rational is None else number(self._rational), term)).object

    return method


class _Real(Value):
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

    def __abs__(self) -> Value:
        return evaluate(call("abs", self.term), self.digits)

    def __floor__(self) -> Value:
        return evaluate(call("floor", self.term))

    def __ceil__(self) -> Value:
        return evaluate(call("ceil", self.term))

    def __int__(self) -> int:
        return int(evaluate(call("floor" if self >= 0 else "ceil", self.term)))  # type: ignore[call-overload]

    __trunc__ = __int__

    def __round__(self, places: int | None = None) -> float:
        return round(float(self), places)

    def __float__(self) -> float:
        if self._rational is not None:
            return int(self._rational.p) / int(self._rational.q)
        return float(str((self if self.digits >= 25 else evaluate(self.term, 25)).decimal))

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


class _Integer(int, Value):
    """An `int`, so that a sample size goes wherever one is expected."""

    def __eq__(self, other: Any) -> bool:
        return _comparison("=")(self, other) if isinstance(other, str) else int(self) == other

    __hash__ = int.__hash__
    __repr__ = Value.__repr__


numbers.Real.register(_Real)  # `pytest.approx` and its like take only numbers


def evaluate(term: Term, digits: int = 15) -> Value:
    """Raises `InputError` where the term has no value, or one whose digits cannot be certified."""
    if not (isinstance(digits, int) and 1 <= digits <= MAX_DIGITS):
        raise InputError(f"digits={digits!r} must be an integer from 1 to {MAX_DIGITS:,}")
    if term.free:
        raise InputError(f"no value is given for {', '.join(name.name for name in variables(term))}")
    term, evaluator = with_tables(term, Path()), Evaluator()

    def attempt() -> tuple[Any, Digits | None]:
        found = evaluator.value(term, {})
        if isinstance(found, arb) and (exact := evaluator.rational(term, {term: found})) is not None:
            found = exact
        if isinstance(found, (fmpq, arb)):
            return found, rounded(found, digits)
        return _native(found, digits), None

    try:
        found, places = evaluator.refine(attempt, bits_for(digits))
    except Undefined as error:
        raise InputError(str(error)) from None
    except Undecided as error:
        limit = "" if isinstance(error, OutOfReach) else f", even with {PRECISIONS[-1]:,} extra bits, the limit"
        raise InputError(f"no certified value: {error}{limit}") from None
    value = _other(found) if places is None else _number(found, places, term, evaluator)
    findings = evaluator.findings.values()
    value.term, value.digits, value.cites = term, digits, tuple(sorted(evaluator.cites))
    value.method = "; ".join(list(dict.fromkeys(finding.method for finding in findings if finding.method))[-3:])
    value.notes = tuple(dict.fromkeys(note for finding in findings for note in finding.notes))
    sides = (term, *term.args) if isinstance(found, bool) else (term,)
    witnesses = [evaluator.findings[side].witness for side in sides if side in evaluator.findings]
    value.witness = next((_native(witness, digits) for witness in witnesses if witness is not None), None)
    return value


def symbolic(term: Term, assumptions: tuple[Term, ...]) -> Value:
    """The closed form of a term with variables, under assumptions on them."""
    from pacsym.search.prove.distributions import closed_form

    form = closed_form(term, assumptions)
    if form is None:
        names = ", ".join(name.name for name in variables(term))
        raise InputError(f"found no closed form in {names}; give values, or more assumptions")
    value = Value()
    value.term, value.digits, value.exact, value._form = term, 0, show(form), form
    return value


def _number(found: Any, places: Digits, term: Term, evaluator: Evaluator) -> Value:
    rational = found if isinstance(found, fmpq) else None
    short = rational is not None and rational.height_bits() <= bits_for(MAX_DIGITS)
    value = _Integer(int(found.p)) if short and found.q == 1 else _Real()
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

    known: dict[Term, Any] = {}
    form = visit(term) if term.size <= MAX_FORM else term
    return form if form.size <= MAX_FORM and all(part.op in _ELEMENTARY for part in subterms(form)) else None
