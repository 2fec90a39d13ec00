"""Checks that each operator gets what it takes, and that a term stays within the limits."""

from flint import fmpq, fmpz

from pacsym.terms.errors import InputError
from pacsym.terms.functions import FUNCTIONS
from pacsym.terms.printing import show
from pacsym.terms.shortening import brief
from pacsym.terms.term import Term, is_numeric_variable, literal, subterms
from pacsym.terms.types import IllTyped
from pacsym.terms.typing import is_wide, kind_of, type_of
from pacsym.terms.vocabulary import SIGNATURES
from pacsym.terms.vocabulary.options import spelt_out
from pacsym.terms.vocabulary.probability import ON_LAWS, is_random
from pacsym.terms.vocabulary.signature import Signature

MAX_DEPTH = 150
MAX_SIZE = 200_000
MAX_DIGITS = 100_000
ANY, NUMBER, CONDITION = ("any",), ("number",), ("condition",)
LINEAR = ("number", "vector")
COMPARABLE = (*LINEAR, "member of a set", "map", "set")  # what = and != join
_AVERAGES = ON_LAWS | {"E_given", "P_given", "Var_given", "mass", "misses"}


class WrongKind(IllTyped):
    kinds: tuple[str, ...]


def _a(noun: str) -> str:
    return f"{'an' if noun[0] in 'aeiou' else 'a'} {noun.replace('_', ' ')}"


def expect(term: Term, wanted: tuple[str, ...], role: str = "") -> Term:
    if "any" in wanted or (kind := kind_of(term)) in wanted:
        return term
    found = (
        f"has type {show(type_of(term))}" if is_wide(term) and kind not in (*NUMBER, *CONDITION) else f"is {_a(kind)}"
    )
    named = NUMBER if wanted in (LINEAR, COMPARABLE) else wanted
    error = WrongKind(f"expected {' or '.join(map(_a, named))}{role}, but {brief(term)} {found}")
    error.term, error.kinds = term, wanted
    raise error


def within_limits(term: Term) -> Term:
    if term.depth > MAX_DEPTH:
        raise InputError(f"the formula is more than {MAX_DEPTH} operations deep, the limit")
    if term.size > MAX_SIZE:
        raise InputError(f"the formula has more than {MAX_SIZE:,} parts when written out, the limit")
    return term


def check_application(function: Term, *args: Term) -> None:
    """A `fun` is written out where it is applied, so no mean in it may take in a random argument."""
    for arg in args:
        if function.op != "lambda":
            return
        if is_random(arg) and any(
            part.op in _AVERAGES and function.variable in part.free for part in subterms(function.body)
        ):
            raise InputError(
                f"{brief(arg)} is random, and {brief(function)} would average over it: write E(T for z ~ D) there"
            )
        function = function.body


def checked_arguments(signature: Signature, args: tuple[Term, ...]) -> tuple[Term, ...]:
    bound = signature.bind(Term("list", args))
    for slot, arg in bound:
        expect(arg, slot.kinds, f" for {slot.name.strip('*')} in {signature.usage}" if len(args) > 1 else "")
    # The kernel reads its own operators by position alone.
    abstract = any(not is_numeric_variable(variable) for arg in args for variable in arg.free)
    if (abstract or signature.name in FUNCTIONS) and any(arg.op == "keyword" for arg in args):
        ordered = [[arg for slot, arg in bound if slot is place] for place in signature.slots]
        flat = tuple(arg for group in ordered for arg in group)
        if len(flat) == len(args) and ordered == sorted(ordered, key=lambda group: not group):
            return flat
    return args


def checked_call(op: str, *args: Term) -> Term:
    """A call of a name of the vocabulary, with the number, names and kinds of its arguments checked."""
    op, args = spelt_out(op, args)
    return within_limits(Term(op, checked_arguments(SIGNATURES[op], args)))


def decimal(text: str) -> Term:
    """An unsigned decimal literal, exactly."""
    mantissa, _, exponent = text.lower().partition("e")
    whole, _, fraction = mantissa.partition(".")
    shift = fmpz(exponent.lstrip("+") or "0")
    if max(len(whole + fraction), abs(shift)) > MAX_DIGITS:
        raise InputError(f"the number {text[:30]} has more than {MAX_DIGITS:,} digits, the limit")
    return literal(fmpz(whole + fraction) * fmpq(10) ** (int(shift) - len(fraction)))


def signed_decimal(text: str) -> Term:
    digits = text.lstrip("+-")
    if "nan" in digits.lower():
        raise InputError(f"{text} is not a number")
    term = Term("inf") if digits.lower().startswith("inf") else decimal(digits)
    return -term if text.startswith("-") and not (term.op == "num" and term.value == 0) else term
