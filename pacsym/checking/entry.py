"""The two ways in, for the commands and for Python alike: some paths, or one statement."""

import time
from collections.abc import Callable, Iterable, Sequence
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import Any

from pacsym.checking.certificates import Replay
from pacsym.checking.library import read_ahead
from pacsym.checking.results import Report, Solution
from pacsym.checking.run import Run
from pacsym.checking.scheduler import Steering
from pacsym.checking.sources import File, Sources, with_loaded_tables
from pacsym.counting.work import cores
from pacsym.readers.declarations import Context
from pacsym.readers.document import Block, Document
from pacsym.readers.files import Files
from pacsym.readers.formula import read_condition, read_terms
from pacsym.readers.kinds import CONDITION
from pacsym.readers.pac import unknown_of
from pacsym.readers.python import is_sympy, to_term
from pacsym.readers.selection import EVERYTHING, Selection
from pacsym.terms.errors import InputError, Place

Progress = Callable[[int], AbstractContextManager[Callable[[], None]]]
CLAIM = Place("<claim>", 1, 1)


class NoStep(InputError):
    """An error for a command, and none in an editor."""


def check_paths(
    paths: Sequence[str],
    method: Any,
    *,
    jobs: int | None = None,
    strict: bool = False,
    only: Selection = EVERYTHING,
    progress: Progress = lambda total: nullcontext(lambda: None),
    steering: Steering | None = None,
    files: Files | None = None,
) -> tuple[Report, Run]:
    started = time.perf_counter()
    if not isinstance(method, Replay) and (jobs or cores()) > 1:
        read_ahead(method.cache)
    sources = Sources(paths, files)
    if isinstance(method, Replay):
        method.follow(sources.files.values())
    run = Run(list(sources.files.values()), method, only=only)
    with progress(run.size) as run.advance:
        report = run.report(sources.reported, jobs, steering)
    report.errors = sources.errors + report.errors
    if not report.steps and not report.errors:
        report.errors.append(NoStep("there is no step to check", Place(str(only) or ", ".join(paths))))
    report.seconds, report.strict = time.perf_counter() - started, strict
    report.inputs, report.texts = sources.tried, sources.store.texts
    report.documents = [file.document for file in sources.reported]
    return report, run


def check_statement(
    claim: Any, assume: Sequence[Any], ints: Iterable[Any], let: Iterable[str], method: Any, unknown: Any = None
) -> Solution:
    """One claim, or one condition to solve for `unknown`. Names are real unless declared. Raises `InputError`."""
    context = Context()
    for names in ints:
        context.apply("let", f"{names} : int", Place("<int>", 1, 1))
    for declaration in let:
        context.apply("let", declaration, Place("<let>", 1, 1))
    scope = context.scope.opened()
    for expression in filter(is_sympy, (*assume, claim)):
        from pacsym.readers.sympy_terms import declare_symbols

        context.assumptions += tuple(declare_symbols(expression, scope))
    for given in assume:
        if isinstance(given, str):
            context.assumptions += tuple(read_terms(given, scope, want=CONDITION, place=Place("<assume>", 1, 1)))
        else:
            context.assumptions += (to_term(given, scope, want=CONDITION, name="assume"),)
    context.assumptions = tuple(dict.fromkeys(context.assumptions))
    if isinstance(claim, str):
        term = read_condition(claim, scope, place=CLAIM)
    else:
        term = to_term(claim, scope, want=CONDITION, name="claim")
    step = context.step(CLAIM, term, solve_for=None if unknown is None else unknown_of(term, str(unknown)))
    document = with_loaded_tables(Document(CLAIM.file, "", [Block("", CLAIM, (step,))]), Path())
    if document.errors:
        raise document.errors[0]
    file = File(document)
    return Solution(**vars(Run([file], method).report([file], jobs=1)))
