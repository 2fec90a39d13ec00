"""`pacsym table`."""

import argparse
import sys
from collections.abc import Mapping

from pacsym.cli.options import add_value_options
from pacsym.reference.computing import Computed, in_workers, value_at
from pacsym.reference.grids import MAX_VALUES, grid, named_column
from pacsym.reference.value import Value
from pacsym.reports.tables import FIELDS, FORMATS
from pacsym.reports.text import error_text
from pacsym.terms.errors import InputError
from pacsym.terms.printing import show
from pacsym.terms.term import Term
from pacsym.values.digits import text

ROUNDINGS = ("up", "down", "nearest")


def _roundings(given: str) -> list[str]:
    ways = [way.strip() for way in given.split(",")]
    if wrong := [way for way in ways if way not in ROUNDINGS]:
        raise argparse.ArgumentTypeError(f"{wrong[0]!r} must be up, down or nearest")
    return ways


def configure(parser: argparse.ArgumentParser) -> None:
    add_value_options(parser, "csv", "markdown", "latex")
    parser.epilog = "Write NAME=EXPR to name a column."
    parser.add_argument(
        "--vary", action="append", required=True, metavar="NAME=V,V,...",
        help="the values of a name, or integers as in m=1..20 or k=0..n; with several, every combination",
    )  # fmt: skip
    parser.add_argument(
        "--round", type=_roundings, default=["nearest"], metavar="up|down",
        help="so that a printed bound is still a bound; or one way for each column, as in down,nearest,up",
    )  # fmt: skip


def run(args: argparse.Namespace) -> int:
    count = len(args.expressions)
    if len(args.round) not in (1, count):
        raise InputError(f"--round gives {len(args.round)} ways for {count} column{'s' * (count > 1)}")
    ways = args.round * (count // len(args.round))
    points = grid(args.vary, MAX_VALUES // count, args.timeout)
    columns = [named_column(expression, points[0]) for expression in args.expressions]
    fields = (*FIELDS, "name") if any(name for name, _ in columns) else FIELDS
    if args.output_format == "csv" and (clash := [name for name in points[0] if name in fields]):
        raise InputError(f"--vary {clash[0]}: the CSV has a column of its own with that name")
    calls = [(expression, point, args.digits) for point in points for _, expression in columns]
    results = iter(in_workers(args.timeout, value_at, calls))
    rows = [
        [_computed(*column, way, point, next(results)) for column, way in zip(columns, ways, strict=True)]
        for point in points
    ]
    print(FORMATS[args.output_format](rows))
    errors = dict.fromkeys(_complaint(cell, cell.error) for row in rows for cell in row if cell.error)
    print(*errors, sep="\n", end="\n" * bool(errors), file=sys.stderr)
    return 2 if errors else 0


def _computed(name: str, expression: str, way: str, point: Mapping[str, Term], result: Value | InputError) -> Computed:
    if isinstance(result, Value) and not result.settled and way == "nearest":
        result = InputError("a sampled value has no certified digits: --round up or down gives an end of its interval")
    if isinstance(result, InputError):
        return Computed(expression, error=result, at=point, name=name)
    end = {"up": result.upper, "down": result.lower}.get(way)
    if end is not None:
        result.decimal = text(end)
    return Computed(expression, result, at=point, name=name)


def _complaint(cell: Computed, error: InputError) -> str:
    where = ", ".join(f"{name} = {show(value)}" for name, value in cell.at.items())
    return error_text(error if error.place else InputError(f"at {where}: {error.message}"))
