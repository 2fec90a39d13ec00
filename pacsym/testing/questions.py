"""What a user's function is meant to compute: a bound solved for one unknown, or a binomial function."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from sys import float_info
from typing import Any

from pacsym.api import numbers
from pacsym.api.asking import answer_to
from pacsym.readers.python import is_sympy, to_term
from pacsym.readers.scope import Scope, nearest
from pacsym.reference.value import Formula, Value
from pacsym.terms.errors import InputError
from pacsym.terms.shortening import brief
from pacsym.terms.term import Term, substitute, variables
from pacsym.terms.vocabulary import SIGNATURES, kind
from pacsym.terms.vocabulary.bounds import CATALOGUE, UNKNOWNS

DIGITS = 30
SOLVERS = {unknown: solver for solver, unknown in UNKNOWNS.items()}
# The side on which an error only weakens a guarantee. A tail serves as a p-value, and kl as a rate of decay.
SAFE_SIDES = dict.fromkeys(
    (
        *UNKNOWNS,
        "binomial_cdf",
        "binomial_upper",
        "kl_upper",
        "hoeffding_bentkus_upper",
        "hoeffding_bentkus_p",
        "risk_for",
        "conformal_rank",
    ),
    "above",
) | dict.fromkeys(("binomial_lower", "kl", "kl_lower", "hoeffding_bentkus_lower"), "below")


@dataclass(frozen=True)
class Question:
    op: str
    names: tuple[str, ...]  # of its arguments
    bound: Term | None = None
    expression: Term | None = None  # in `names`, if the reference is no bound and no single function

    def answer(self, values: dict[str, Any]) -> Any:
        """A `Value` that is a number. Raises `InputError` where there is none."""
        if self.expression is not None:
            return _value(
                substitute(self.expression, {x: to_term(values[x.name], name=x.name) for x in self.expression.free})
            )
        return _answer(self.op, self.bound, *((name, to_term(values[name], name=name)) for name in self.names))

    @property
    def is_void_from_one(self) -> bool:
        """Whether the answer bounds a probability, so that any answer from 1 up is safe."""
        return self.op == "delta_for" or (self.op == "eps_for" and getattr(self.bound, "op", "") in CATALOGUE)

    def solved_for(self, unknown: str) -> "Question":
        names = (*self.names, UNKNOWNS[self.op])
        return Question(SOLVERS[unknown], tuple(name for name in names if name != unknown), self.bound)

    def check(self, names: Iterable[str]) -> None:
        for name in names:
            if name not in self.names:
                advice = nearest(name, list(self.names))
                raise InputError(f"{name} is no argument of {self}, which takes {', '.join(self.names)}{advice}")

    def __str__(self) -> str:
        if self.bound is None:
            return self.op if self.expression is None else brief(self.expression)
        return f"{self.op}({self.bound.op if self.bound.op in CATALOGUE else 'the bound'})"


@lru_cache(maxsize=4096)
def _answer(op: str, bound: Term | None, *values: tuple[str, Term]) -> Value:
    return answer_to(op, () if bound is None else (bound,), dict(values), DIGITS)


@lru_cache(maxsize=4096)
def _value(term: Term) -> Value:
    value = numbers.evaluate(term, DIGITS)
    if not value.settled or abs(value.lower) > float_info.max:
        raise InputError(f"{brief(term)} has no value that a float can hold")
    return value


def _function(given: Any) -> str | None:
    """The name of a function of pacsym from numbers to a number, given as itself or by that name."""
    name = given if isinstance(given, str) else getattr(given, "__name__", "")
    is_ours = isinstance(given, str) or getattr(given, "__module__", "").startswith("pacsym.")
    if not (is_ours and name in numbers.__all__ and name in SIGNATURES and SIGNATURES[name].result == "number"):
        return None
    return name if all(slot.kinds == ("number",) for slot in SIGNATURES[name].slots) else None


def _expression(given: Any) -> Term | None:
    """None for a bound or a condition."""
    if isinstance(given, numbers.Bound) or (isinstance(given, str) and given.isidentifier()):
        return None
    if not (isinstance(given, str | Formula) or is_sympy(given)):
        raise InputError(
            f"bound={given!r} must be a bound such as consistent_bound, one of pacsym's functions of numbers such as "
            "binomial_upper, or an expression of the language"
        )
    term = to_term(given, Scope(implicit=True), want=("bound", "condition", "number"), name="bound")
    if kind(term) == "number" and not term.free:
        raise InputError(f"bound={brief(term)} has no variables: compare one value with assert_matches")
    return term if kind(term) == "number" else None


def questions(bound: Any, solve_for: str | None) -> list[Question]:
    """Those that fit: one for a function or an expression, and one for each unknown that a bound may be solved for."""
    only = None
    if name := _function(bound):
        only = Question(name, tuple(slot.name for slot in SIGNATURES[name].slots if not slot.optional))
    elif (expression := _expression(bound)) is not None:
        only = Question(expression.op, tuple(name.name for name in variables(expression)), expression=expression)
    if only is not None:
        if solve_for is not None:
            raise InputError(f"solve_for={solve_for!r} goes with a bound, and {only} is a function")
        return [only]
    term = numbers.bound_term(bound)
    stated = numbers.evaluate(term).object
    present = {variable.name for variable in variables(stated.condition)}
    unknowns = [unknown for unknown in SOLVERS if unknown in present]
    if not unknowns:
        raise InputError(f"bound={bound!r} has none of m, eps and delta")
    if solve_for not in (None, *unknowns):
        raise InputError(f"solve_for={solve_for!r} must be one of {', '.join(unknowns)}")
    return [
        Question(SOLVERS[sought], (*stated.parameters, *(name for name in unknowns if name != sought)), term)
        for sought in unknowns
        if solve_for in (None, sought)
    ]
