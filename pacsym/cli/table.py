"""`pacsym table`."""

import argparse
import math
import re
import sys
from collections.abc import Sequence
from itertools import product

from pacsym.cli.options import add_value_options
from pacsym.readers.formula import read_terms
from pacsym.readers.scope import usable_name
from pacsym.readers.syntax import NAME
from pacsym.reference.computing import Computed, in_workers, value_at
from pacsym.reference.value import Value
from pacsym.reports.tables import FIELDS, FORMATS
from pacsym.reports.text import error_text
from pacsym.terms.errors import InputError, Place
from pacsym.terms.printing import show
from pacsym.terms.term import Term, number

MAX_VALUES = 100_000


def configure(parser: argparse.ArgumentParser) -> None:
    add_value_options(parser, "csv", "markdown", "latex")
    parser.add_argument(
        "--vary", action="append", required=True, metavar="NAME=V,V,...",
        help="the values of a name, or integers as in m=1..20; with several, every combination",
    )  # fmt: skip


def assignments(option: str, texts: Sequence[str]) -> dict[str, list[Term]]:
    """What `NAME=V,V,...` and `NAME=A..B` say."""
    values: dict[str, list[Term]] = {}
    for text in texts:
        if not (parts := re.fullmatch(rf"\s*({NAME})\s*=(.*\S.*)", text, re.DOTALL)):
            raise InputError(f"{option} {text[:60]}: expected a name, = and its values, as in eps=0.1")
        if (name := usable_name(parts[1])) in values:
            raise InputError(f"{option} gives {name} twice")
        if ends := re.fullmatch(r"\s*(-?\d{1,18})\s*\.\.\s*(-?\d{1,18})\s*", parts[2]):
            span = range(int(ends[1]), int(ends[2]) + 1)
            if not 0 < len(span) <= MAX_VALUES:
                raise InputError(f"{option} {text}: the range must hold from 1 to {MAX_VALUES:,} integers")
            values[name] = [number(value) for value in span]
        else:
            values[name] = read_terms(parts[2], place=Place(f"<{option} {name}>", 1, 1))
    return values


def run(args: argparse.Namespace) -> int:
    grid = assignments("--vary", args.vary)
    if (size := math.prod(map(len, grid.values())) * len(args.expressions)) > MAX_VALUES:
        raise InputError(f"the table would hold {size:,} values; the limit is {MAX_VALUES:,}")
    if args.output_format == "csv" and (clash := [name for name in grid if name in FIELDS]):
        raise InputError(f"--vary {clash[0]}: the CSV has a column of its own with that name")
    points = [dict(zip(grid, values, strict=True)) for values in product(*grid.values())]
    calls = [(expression, point, args.digits) for point in points for expression in args.expressions]
    results = iter(in_workers(args.timeout, value_at, calls))
    rows = [[_computed(expression, point, next(results)) for expression in args.expressions] for point in points]
    print(FORMATS[args.output_format](rows))
    errors = dict.fromkeys(_complaint(cell, cell.error) for row in rows for cell in row if cell.error)
    print(*errors, sep="\n", end="\n" * bool(errors), file=sys.stderr)
    return 2 if errors else 0


def _computed(expression: str, point: dict[str, Term], result: Value | InputError) -> Computed:
    if isinstance(result, InputError):
        return Computed(expression, error=result, at=point)
    return Computed(expression, result, at=point)


def _complaint(cell: Computed, error: InputError) -> str:
    where = ", ".join(f"{name} = {show(value)}" for name, value in cell.at.items())
    return error_text(error if error.place else InputError(f"at {where}: {error.message}"))
