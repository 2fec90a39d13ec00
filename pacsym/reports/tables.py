"""Values over a grid. A row holds one value for each expression, all at the same point."""

import csv
import io
import json
import re
import unicodedata
from collections.abc import Callable
from typing import Any

from pacsym.readers.spelling import SUBSCRIPTS, SUPERSCRIPTS, lowered, standard_text
from pacsym.reference.computing import Computed
from pacsym.reports.text import printable
from pacsym.reports.values import as_record
from pacsym.terms.printing import show

Rows = list[list[Computed]]

VERSION = 1
FIELDS = ("expr", "exact", "decimal", "lower", "upper", "cites", "notes", "error")
_NUMBER = re.compile(r"(-?\d+(?:[./]\d+)?)(?:e\+?(-?\d+))?")
# The macros with names that LaTeX has without a package, in its default font encoding.
_IN_MATH = """
alpha beta gamma delta epsilon varepsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma varsigma tau upsilon
phi varphi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega leq geq neq approx sim pm in infty
sqrt lfloor rfloor lceil rceil forall exists wedge vee Rightarrow Leftrightarrow rightarrow sum prod int ensuremath
"""
_IN_TEXT = """
textbackslash textasciicircum textasciitilde textbar textellipsis textemdash textdegree textlnot textrightarrow
c u v H r i ss o O l L ae AE oe OE aa AA
"""
_SPELT = {"|": r"{\textbar}", "⇒": r"\ensuremath{\Rightarrow}", "⇔": r"\ensuremath{\Leftrightarrow}"}


def _point(computed: Computed) -> dict[str, str]:
    return {name: show(value) for name, value in computed.at.items()}


def _record(computed: Computed) -> dict[str, Any]:
    return as_record(computed) | ({"name": computed.name} if computed.name else {})


def as_json(rows: Rows) -> str:
    """One value a line, so that a stored table has a readable diff."""
    records = ",\n".join(json.dumps({"at": _point(cell)} | _record(cell)) for row in rows for cell in row)
    return f'{{"format": "pacsym-table", "version": {VERSION}, "values": [\n{records}\n]}}'


def _inert(cell: str) -> str:
    """A spreadsheet runs what starts with one of these signs. In brackets it is text, and still the same formula."""
    cell = printable(cell).strip()
    return f"({cell})" if cell.startswith(("=", "+", "-", "@")) and not _NUMBER.fullmatch(cell) else cell


def as_csv(rows: Rows) -> str:
    out = io.StringIO()
    writer = csv.writer(out, lineterminator="\n")
    keys = (*FIELDS, "name") if any(cell.name for cell in rows[0]) else FIELDS
    writer.writerow([*rows[0][0].at, *keys])
    for cell in (cell for row in rows for cell in row):
        record = _record(cell)
        fields = ["; ".join(item) if isinstance(item := record.get(key), list) else item or "" for key in keys]
        writer.writerow(map(_inert, [*_point(cell).values(), *fields]))
    return out.getvalue().removesuffix("\n")


def _cell(computed: Computed) -> str:
    value = computed.value
    if value is None:
        return "error"
    whole = isinstance(value, int) and len(str(value.exact)) <= max(30, value.digits)
    said = value.exact if whole or value.decimal is None else value.decimal
    return f"{said}{' (vacuous)' * any(note.startswith('vacuous') for note in value.notes)}"


def _grid(rows: Rows, escaped: Callable[[str], str], titled: Callable[[str], str] | None = None) -> list[list[str]]:
    """`titled` writes the name of a column, where that is set apart from a formula."""

    def clean(cell: str, write: Callable[[str], str] | None = None) -> str:
        return (write or escaped)(printable(cell).strip())

    titles = [clean(cell.name, titled) if cell.name else clean(cell.expression) for cell in rows[0]]
    body = [list(map(clean, [*_point(row[0]).values(), *map(_cell, row)])) for row in rows]
    grid = [[*map(clean, rows[0][0].at), *titles], *body]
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


def _latex_character(character: str) -> str:
    from pylatexenc.latexencode import unicode_to_latex

    if character in SUPERSCRIPTS + SUBSCRIPTS:
        return rf"\text{'super' if character in SUPERSCRIPTS else 'sub'}script{{{_latex_text(lowered(character))}}}"
    spelt = _SPELT.get(character) or unicode_to_latex(character, unknown_char_policy="keep", unknown_char_warning=False)
    built_in = (_IN_MATH if spelt.startswith(r"\ensuremath") else _IN_TEXT).split()
    return spelt if spelt.isascii() and set(re.findall(r"\\([a-zA-Z]+)", spelt)).issubset(built_in) else "?"


def _latex_text(text: str) -> str:
    """It needs no package. A character that plain LaTeX lacks becomes a question mark."""
    return "".join(map(_latex_character, standard_text(unicodedata.normalize("NFC", text))))


def _latex_cell(cell: str) -> str:
    digits, mark, _ = cell.partition(" (vacuous)")
    if number := _NUMBER.fullmatch(digits):
        return f"${number[1]}" + (rf" \times 10^{{{number[2]}}}" if number[2] else "") + f"${mark}"
    return rf"\texttt{{{_latex_text(cell)}}}"


def as_latex(rows: Rows) -> str:
    header, *body = (f"  {' & '.join(line)} \\\\" for line in _grid(rows, _latex_cell, _latex_text))
    columns = "r" * len(rows[0][0].at) + "|" + "r" * len(rows[0])
    return "\n".join([rf"\begin{{tabular}}{{{columns}}}", header, r"  \hline", *body, r"\end{tabular}"])


FORMATS = {"text": as_text, "json": as_json, "csv": as_csv, "markdown": as_markdown, "latex": as_latex}
