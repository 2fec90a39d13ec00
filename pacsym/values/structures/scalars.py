"""Exact arithmetic on rationals, closed terms and terms with symbols.

A closed term that comes out of here is defined. One with symbols keeps every partial function that was applied to
them, so wherever it is defined, so is what it was computed from, and the two are equal.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import reduce

from flint import arb, fmpq

from pacsym.terms.definedness import defined, own_domain
from pacsym.terms.functions import FUNCTIONS
from pacsym.terms.printing import show
from pacsym.terms.term import FALSE, NEGATED, TRUE, Term, call, negate, number
from pacsym.values.evaluator import Evaluator, OutOfReach, Undecided, Undefined, compare
from pacsym.values.structures.objects import Number, Truth, Value

LONGEST = 1 << 13  # bits of a rational
LARGEST = 30_000  # nodes of a term, with repeats
DEEPEST = 150  # levels of a term
_TOTAL = frozenset(("+", "-", "*", "neg", "abs", "min", "max"))


def as_term(value: Number | Truth) -> Term:
    if isinstance(value, bool):
        return TRUE if value else FALSE
    return value if isinstance(value, Term) else number(value)


def has_symbol(value: Value) -> bool:
    if isinstance(value, tuple):
        return any(map(has_symbol, value))
    return isinstance(value, Term) and bool(value.free)


def can_drop(value: Value) -> bool:
    """Is it certainly defined, so that nothing is lost with it?"""
    if isinstance(value, tuple):
        return all(map(can_drop, value))
    return not has_symbol(value) or defined(value) is TRUE


def opposite(truth: Truth) -> Truth:
    return not truth if isinstance(truth, bool) else negate(truth)


def joined(op: str, parts: Iterable[Truth | Callable[[], Truth]]) -> Truth:
    """`and` or `or`, from the left. A part is not looked at once an earlier one has settled it."""
    decisive = op == "or"
    open_parts: list[Term] = []
    for part in parts:
        try:
            truth = part if isinstance(part, bool | Term) else part()
        except Undefined as error:
            if open_parts:
                raise OutOfReach(f"cannot tell whether {show(error.term)} is reached") from None
            raise
        if truth is decisive and all(map(can_drop, open_parts)):
            return decisive
        if truth is not (not decisive):
            open_parts.append(as_term(truth))
        if truth is decisive:
            break
    if not open_parts:
        return not decisive
    return open_parts[0] if len(open_parts) == 1 else Term(op, tuple(open_parts))


class Scalars:
    """`is_proved` says whether a scalar condition is known to be defined and true for all values of its symbols."""

    def __init__(self, is_proved: Callable[[Term], bool]) -> None:
        self.is_proved = is_proved
        self.evaluator = Evaluator(max_terms=100_000)
        self._decided: dict[Term, bool] = {}
        self._folded: dict[Term, Number] = {}

    def apply(self, op: str, *args: Number, written: Term | None = None) -> Number:
        """`written` is the term to blame where the function is undefined."""
        function = FUNCTIONS[op]
        rational = all(isinstance(arg, fmpq) for arg in args)
        if rational and op in _TOTAL:
            return _limited(function.exact(*args))
        term = Term(op, tuple(map(as_term, args)))
        if term.size > LARGEST or term.depth > DEEPEST:
            raise OutOfReach("a number of the model is too long")
        if term.free:
            return _without_units(term, args)
        if op == "/" and rational and args[1] != 0:
            return _limited(args[0] / args[1])
        if (domain := own_domain(term)) is not TRUE and not self.decide(domain):
            blamed = term if written is None else written
            raise Undefined(blamed, f"it needs {show(own_domain(blamed) if blamed.op == op else domain)}")
        if rational or function.integer:
            value = self.evaluator.refine(lambda: self.evaluator.value(term, {}))
            if isinstance(value, fmpq):
                return _limited(value)
        if op in ("min", "max", "abs"):
            options = (args[0], self.apply("neg", args[0])) if op == "abs" else args
            return reduce(lambda a, b: a if self.relate("<=" if op == "min" else ">=", a, b) else b, options)
        return _without_units(term, args)

    def total(self, numbers: Iterable[Number]) -> Number:
        """In pairs, so that a sum of many irrational numbers stays shallow."""
        parts = list(numbers) or [fmpq(0)]
        while len(parts) > 1:
            pairs = (parts[at : at + 2] for at in range(0, len(parts), 2))
            parts = [self.apply("+", *pair) if pair[1:] else pair[0] for pair in pairs]
        return parts[0]

    def dot(self, u: Iterable[Number], v: Iterable[Number]) -> Number:
        return self.total(self.apply("*", a, b) for a, b in zip(u, v, strict=True))

    def fold(self, term: Term | fmpq) -> Number:
        """The value of a term made of numeric functions. Its variables are symbols."""
        if not isinstance(term, Term) or term.op == "num":
            return term.value if isinstance(term, Term) else term
        if term not in self._folded:
            known = term.op in FUNCTIONS
            self._folded[term] = self.apply(term.op, *map(self.fold, term.args)) if known else self.closed(term)
        return self._folded[term]

    def indicator(self, truth: Truth) -> Number:
        return fmpq(int(truth)) if isinstance(truth, bool) else call("indicator", truth)

    def relate(self, op: str, a: Number, b: Number) -> Truth:
        if isinstance(a, fmpq) and isinstance(b, fmpq):
            return bool(compare(op, a, b))
        if a is b and can_drop(a):
            return op in ("<=", "=", ">=")
        relation = call(op, a, b)
        return relation if relation.free else self.decide(relation)

    def decide(self, condition: Term) -> bool:
        """A closed condition: by its value, else by a proof."""
        if condition not in self._decided:
            try:
                self._decided[condition] = self.evaluator.decide(condition)
            except Undecided:
                if condition.op in NEGATED and self.is_proved(negate(condition)):
                    self._decided[condition] = False
                elif self.is_proved(condition):
                    self._decided[condition] = True
                else:
                    raise OutOfReach(f"cannot decide {show(condition)}") from None
        return self._decided[condition]

    def closed(self, term: Term) -> Number:
        """A term that only the evaluator of closed terms knows, such as a series, once it is seen to be defined."""
        if term.free:
            return term
        try:
            value = self.evaluator.refine(lambda: self.evaluator.value(term, {}))
        except Undecided:
            if not self.is_proved(call("=", term, term)):
                raise
            return term
        if not isinstance(value, fmpq | bool | arb):
            raise OutOfReach(f"{show(term)} is not part of a finite model")
        return value if isinstance(value, fmpq | bool) else term

    def integer(self, value: Number) -> int | None:
        """None for a closed number that is not an integer."""
        if has_symbol(value):
            raise OutOfReach(f"{show(value)} is not a fixed number")
        floor = value if isinstance(value, fmpq) else self.apply("floor", value)
        if not isinstance(floor, fmpq):
            raise OutOfReach(f"{show(value)} is too large")
        return int(floor.p) if floor.q == 1 and self.relate("=", floor, value) else None


def _limited(value: fmpq | None) -> fmpq:
    if value is None or value.height_bits() > LONGEST:
        raise OutOfReach("a number of the model is too long")
    return value


def _without_units(term: Term, args: tuple[Number, ...]) -> Number:
    if len(args) != 2:
        return term
    op, (a, b) = term.op, args
    zero, one = ([isinstance(arg, fmpq) and arg == unit for arg in args] for unit in (0, 1))
    if (op in ("+", "-") and zero[1]) or (op in ("*", "/", "^") and one[1]):
        return a
    if (op == "+" and zero[0]) or (op == "*" and one[0]):
        return b
    if ((op == "*" and any(zero)) or (op == "-" and a is b)) and can_drop(args):
        return fmpq(0)
    return term
