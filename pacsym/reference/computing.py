"""Expressions as users type them, each evaluated in a worker so that it can fail or run out of time alone."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from pacsym.checking.results import StepResult
from pacsym.checking.scheduler import run_each
from pacsym.readers.python import to_term
from pacsym.readers.scope import Definition, Scope, usable_name
from pacsym.reference.evaluation import evaluate, symbolic
from pacsym.reference.value import Value
from pacsym.terms.errors import InputError, Place
from pacsym.terms.term import Term, substitute, subterms, variables
from pacsym.terms.vocabulary import kind

USUAL_SECONDS = 60.0


@dataclass
class Computed:
    """Either `value` or `error`. `at` gives the names their values; `steps` are checked lines with their captions."""

    expression: str
    value: Value | None = None
    error: InputError | None = None
    at: Mapping[str, Term] = field(default_factory=dict)
    steps: list[tuple[str, StepResult]] | None = None
    name: str = ""  # of its column in a table


def read_at(expression: Any, values: Mapping[str, Term], symbols: Scope | None = None) -> Term:
    """Numbers go in after reading, so that the `eps` of a `bound(...)` stays its own."""
    scope = Scope() if symbols is None else symbols.copy()
    numbers = {scope.declare(name): value for name, value in values.items() if kind(value) == "number"}
    scope.definitions = {usable_name(name): Definition((), x) for name, x in values.items() if kind(x) != "number"}
    return substitute(to_term(expression, scope), numbers)


def in_workers(seconds: float, function: Callable[..., Any], calls: Sequence[tuple[Any, ...]]) -> list[Any]:
    """What the function returns for each tuple of arguments, or an `InputError` in its place."""
    answers = run_each(_caught, [(function, args) for args in calls], seconds)
    return [InputError(answer.failure) if answer.failure else answer.value for answer in answers]


def in_worker(seconds: float, function: Callable[..., Any], *args: Any) -> Any:
    [result] = in_workers(seconds, function, [args])
    if isinstance(result, InputError):
        raise result
    return result


def _caught(job: tuple[Callable[..., Any], tuple[Any, ...]]) -> Any:
    try:
        return job[0](*job[1])
    except InputError as error:
        return error


def value_at(expression: str, values: Mapping[str, Term], digits: int) -> Value:
    return portable_value(read_at(expression, values), digits)


def portable_value(term: Term, digits: int, assumptions: tuple[Term, ...] = ()) -> Value:
    """With text in place of its objects, which need not survive the way back from a worker."""
    value = symbolic(term, assumptions) if term.free else evaluate(term, digits)
    value.object, value.witness = value.object if isinstance(value.object, bool) else None, value.witness_text
    return value


def derivation(term: Term, assumptions: Sequence[Term], seconds: float) -> list[tuple[str, StepResult]]:
    """The lines of a lecture for each question in the term that has them, each decided as a step of its own."""
    from pacsym.checking.jobs import Search
    from pacsym.checking.run import Run
    from pacsym.checking.sources import File
    from pacsym.readers.document import Block, Document, Step

    lines = in_worker(seconds, _lines, term, tuple(assumptions))
    place = Place("<steps>", 1, 1)
    steps = tuple(Step(place, claim, given, tuple(variables(*given, claim))) for _, given, claim in lines)
    file = File(Document(place.file, "", [Block("", place, steps)]))
    checked = Run([file], Search(seconds)).report([file], jobs=1).steps if steps else []
    return [(caption, result) for (caption, _, _), result in zip(lines, checked, strict=True)]


def _lines(term: Term, assumptions: tuple[Term, ...]) -> list[tuple[str, tuple[Term, ...], Term]]:
    from pacsym.search.derivation import derivation

    return [line for part in subterms(term) for line in derivation(part, assumptions) or ()]
