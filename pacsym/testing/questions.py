"""What a user's function is meant to compute: a bound solved for one unknown, or a binomial function."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from pacsym.api import numbers
from pacsym.readers.python import to_term
from pacsym.readers.scope import nearest
from pacsym.reference.value import Value
from pacsym.terms.errors import InputError
from pacsym.terms.term import Term, variables
from pacsym.terms.vocabulary import SIGNATURES
from pacsym.terms.vocabulary.bounds import CATALOGUE, UNKNOWNS

DIGITS = 30
SOLVERS = {unknown: solver for solver, unknown in UNKNOWNS.items()}
# The side on which an error only weakens a guarantee. A tail serves as a p-value, and kl as a rate of decay.
SAFE_SIDES = dict.fromkeys(
    (*UNKNOWNS, "binomial_cdf", "binomial_upper", "kl_upper", "hoeffding_bentkus_upper"), "above"
) | dict.fromkeys(("binomial_lower", "kl"), "below")


@dataclass(frozen=True)
class Question:
    op: str
    names: tuple[str, ...]  # of its arguments
    bound: Term | None = None

    def answer(self, values: dict[str, Any]) -> Any:
        """A `Value` that is a number. Raises `InputError` where there is none."""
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
            return self.op
        return f"{self.op}({self.bound.op if self.bound.op in CATALOGUE else 'the bound'})"


@lru_cache(maxsize=4096)
def _answer(op: str, bound: Term | None, *values: tuple[str, Term]) -> Value:
    return numbers.question(op, *([] if bound is None else [bound]), digits=DIGITS, **dict(values))


def questions(bound: Any, solve_for: str | None) -> list[Question]:
    """Those that fit: one for a binomial function, and one for each unknown that a bound may be solved for."""
    name = bound if isinstance(bound, str) else getattr(bound, "__name__", "")
    if name in SAFE_SIDES and name not in UNKNOWNS and bound in (name, getattr(numbers, name)):
        if solve_for is not None:
            raise InputError(f"solve_for={solve_for!r} goes with a bound, and {name} is a function")
        return [Question(name, tuple(slot.name for slot in SIGNATURES[name].slots))]
    if not isinstance(bound, str | numbers.Bound):
        functions = ", ".join(name for name in SAFE_SIDES if name not in UNKNOWNS)
        raise InputError(f"bound={bound!r} must be a bound, such as consistent_bound, or one of pacsym's {functions}")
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
