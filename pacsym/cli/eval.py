"""`pacsym eval`."""

import argparse
import json
import os
import sys
from typing import Any

from pacsym.cli.options import add_value_options
from pacsym.readers.formula import read_term, read_terms
from pacsym.readers.kinds import CONDITION
from pacsym.readers.scope import Scope
from pacsym.reference.computing import Computed, derivation, in_worker, portable_value
from pacsym.reference.value import Value
from pacsym.reports.progress import ERASE, progress_on
from pacsym.reports.text import error_text
from pacsym.reports.values import as_record, as_text
from pacsym.terms.errors import InputError, Place


def configure(parser: argparse.ArgumentParser) -> None:
    add_value_options(parser)
    parser.add_argument("--steps", action="store_true", help="derive Bayes errors and risks in checked lines")
    parser.add_argument(
        "--assume", action="append", default=[], metavar="C", help="a condition on a parameter that stays a symbol"
    )


def _watched_value(terminal: str | None, *args: Any) -> Value:
    with progress_on(terminal):
        return portable_value(*args)


def _with_progress(timeout: float, *args: Any) -> Value:
    terminal = os.ttyname(sys.stderr.fileno()) if sys.platform != "win32" and sys.stderr.isatty() else None
    try:
        return in_worker(timeout, _watched_value, terminal, *args)
    finally:
        if terminal:
            print(ERASE, end="", file=sys.stderr, flush=True)


def run(args: argparse.Namespace) -> int:
    scope, place = Scope(), Place("<assume>", 1, 1)
    given = tuple(
        part for text in args.assume for part in read_terms(text, scope.opened(), want=CONDITION, place=place)
    )
    results = []
    for position, expression in enumerate(args.expressions, 1):
        computed = Computed(expression)
        try:
            term = read_term(expression, scope, place=Place(f"<expression {position}>", 1, 1))
            computed.value = _with_progress(args.timeout, term, args.digits, given)
            computed.steps = derivation(term, given, args.timeout) if args.steps else None
        except InputError as error:
            computed.error = error if error.place else InputError(error.message, Place(f"<expression {position}>"))
        results.append(computed)
        if args.output_format == "text" and computed.value is not None:
            print(as_text(computed), flush=True)
        if computed.error is not None and (args.output_format == "text" or computed.value is not None):
            print(error_text(computed.error), file=sys.stderr)
    if args.output_format == "json":
        print(json.dumps({"values": [as_record(computed) for computed in results]}))
    standings = {result.standing for computed in results for _, result in computed.steps or ()}
    if any(computed.error for computed in results):
        return 2
    return 1 if "failed" in standings else 3 if "open" in standings else 0
