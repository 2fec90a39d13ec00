"""Values over a grid. A row holds one value for each expression, all at the same point."""

import csv
import io
import json
import re
from collections.abc import Callable

from pacsym.reference.computing import Computed
from pacsym.reports.text import printable
from pacsym.reports.values import as_record
from pacsym.terms.printing import show

Rows = list[list[Computed]]

VERSION = 1
FIELDS = ("expr", "exact", "decimal", "lower", "upper", "cites", "notes", "error")
_NUMBER = re.compile(r"(-?\d+(?:[./]\d+)?)(?:e\+?(-?\d+))?")


def _point(computed: Computed) -> dict[str, str]:
    return {name: show(value) for name, value in computed.at.items()}


def as_json(rows: Rows) -> str:
    """One value a line, so that a stored table has a readable diff."""
    records = ",\n".join(json.dumps({"at": _point(cell)} | as_record(cell)) for row in rows for cell in row)
    return f'{{"format": "pacsym-table", "version": {VERSION}, "values": [\n{records}\n]}}'


def _inert(cell: str) -> str:
    """A spreadsheet runs what starts with one of these signs. In brackets it is text, and still the same formula."""
    cell = printable(cell).strip()
    return f"({cell})" if cell.startswith(("=", "+", "-", "@")) and not _NUMBER.fullmatch(cell) else cell


def as_csv(rows: Rows) -> str:
    out = io.StringIO()
    writer = csv.writer(out, lineterminator="\n")
    writer.writerow([*rows[0][0].at, *FIELDS])
    for cell in (cell for row in rows for cell in row):
        record = as_record(cell)
        fields = ["; ".join(item) if isinstance(item := record.get(key), list) else item or "" for key in FIELDS]
        writer.writerow(map(_inert, [*_point(cell).values(), *fields]))
    return out.getvalue().removesuffix("\n")


def _cell(computed: Computed) -> str:
    value = computed.value
    if value is None:
        return "error"
    whole = isinstance(value, int) and len(str(value.exact)) <= max(30, value.digits)
    said = value.exact if whole or value.decimal is None else value.decimal
    return f"{said}{' (vacuous)' * any(note.startswith('vacuous') for note in value.notes)}"


def _grid(rows: Rows, escaped: Callable[[str], str]) -> list[list[str]]:
    header = [*rows[0][0].at, *(cell.expression for cell in rows[0])]
    body = [[*_point(row[0]).values(), *map(_cell, row)] for row in rows]
    grid = [[escaped(printable(cell).strip()) for cell in line] for line in (header, *body)]
    widths = [max(map(len, column)) for column in zip(*grid, strict=True)]
    return [[cell.ljust(width) for cell, width in zip(line, widths, strict=True)] for line in grid]


def as_text(rows: Rows) -> str:
    return "\n".join("  ".join(line).rstrip() for line in _grid(rows, str))


def _markdown_cell(cell: str) -> str:
    if re.fullmatch(r"[a-zA-Z0-9 ().+/-]*", cell):
        return cell
    fence = "`" * (1 + max(map(len, re.findall("`+", cell)), default=0))
    return (f"{fence} {cell} {fence}" if "`" in cell else f"`{cell}`").replace("|", r"\|")


def as_markdown(rows: Rows) -> str:
    header, *body = _grid(rows, _markdown_cell)
    rule = ["-" * max(2, len(cell) - 1) + ":" for cell in header]
    return "\n".join(f"| {' | '.join(line)} |" for line in (header, rule, *body))


def _latex_cell(cell: str) -> str:
    from pylatexenc.latexencode import unicode_to_latex

    digits, mark, _ = cell.partition(" (vacuous)")
    if number := _NUMBER.fullmatch(digits):
        return f"${number[1]}" + (rf" \times 10^{{{number[2]}}}" if number[2] else "") + f"${mark}"
    text = unicode_to_latex(cell, unknown_char_policy="replace", unknown_char_warning=False)
    return rf"\texttt{{{text}}}"


def as_latex(rows: Rows) -> str:
    header, *body = (f"  {' & '.join(line)} \\\\" for line in _grid(rows, _latex_cell))
    columns = "r" * len(rows[0][0].at) + "|" + "r" * len(rows[0])
    return "\n".join([rf"\begin{{tabular}}{{{columns}}}", header, r"  \hline", *body, r"\end{tabular}"])


FORMATS = {"text": as_text, "json": as_json, "csv": as_csv, "markdown": as_markdown, "latex": as_latex}
