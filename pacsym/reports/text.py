"""Reports for a terminal: what to mend, without opening the file."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

from pacsym.checking.results import SKIPS, VERDICTS, Report, Solution, Solved, StepResult, describe
from pacsym.terms.errors import InputError
from pacsym.terms.printing import show
from pacsym.terms.term import RELATIONS

_COLOURS = {"passed": 32, "failed": 31, "open": 33, "skipped": 2}
_SINGULAR = {"not claims": "not a claim"}
_WIDTH = 600  # of one statement
_SHORT_SIDE = 12  # a longer one would not look like what its author wrote


def printable(text: str) -> str:
    """Users' text must not steer the terminal."""
    return text if text.isprintable() else "".join(c if c.isprintable() else " " if c.isspace() else "?" for c in text)


def _painted(word: str, standing: str, colour: bool) -> str:
    return f"\033[1;{_COLOURS[standing]}m{word}\033[0m" if colour else word


def _shortened(text: str) -> str:
    return printable(text if len(text) <= _WIDTH else f"{text[: _WIDTH // 2]} ... {text[-_WIDTH // 2 :]}")


def error_text(error: InputError, colour: bool = False) -> str:
    place = f"{printable(str(error.place))}: " if error.place else ""
    lines = [f"{place}{_painted('error', 'failed', colour)}: {printable(error.message)}"]
    if error.source.strip():
        column = error.place.column if error.place else 0
        start = max(0, column - 80)
        lines.append("    " + printable(error.source[start : start + 160]).rstrip())
        lines += [" " * (3 + column - start) + "^"] if column else []
    return "\n".join(lines)


def label(result: StepResult) -> str:
    if not result.erratum or result.standing == "open":
        return _SINGULAR.get(result.outcome, result.outcome)
    if result.standing == "failed":
        return f"{result.verdict}, but {result.theorem} is an erratum"
    return f"{result.verdict}, as the erratum expects" if result.verdict in ("refuted", "undefined") else result.verdict


def details(result: StepResult) -> Iterator[str]:
    """The lines under a step."""
    values = ", ".join(f"{name} = {value}" for name, value in (result.counterexample or {}).items())
    if values and not result.reason.startswith("at ") and not result.doubt:
        yield f"at {values}:  {result.reason}"
    else:
        yield from result.reason.splitlines()
    for title, header, rows in result.model.tables() if result.model else ():
        title, header, rows = in_notation(result, title, header, rows)
        yield title
        widths = [max(map(len, column)) for column in zip(header, *rows, strict=False)]
        for row in (header, *rows):
            yield "  " + "  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=False)).rstrip()
    if result.doubt:
        yield result.doubt.removeprefix(f"{result.reason}; ")
    elif result.suggestion:
        yield f"suggestion: {result.suggestion}"
    if result.fix:
        fix = result.fix
        yield f"fix: at {fix.line}:{fix.column}, " + (
            f"write {fix.new} for {fix.old}" if fix.new else f"delete {fix.old}"
        )
    if result.verdict == "proved":
        yield from grounds(result)
    if result.warning:
        yield f"warning: {result.warning}"


def grounds(result: StepResult) -> Iterator[str]:
    for fact in result.given:
        if fact.line is not None:
            yield f"given {'line ' if fact.file == result.file else f'{fact.file}:'}{fact.line}: {fact.statement}"
    if conventions := [fact.statement for fact in result.given if fact.line is None]:
        yield f"by convention: {'; '.join(conventions)}"


def in_notation(result: StepResult, title: str, header: Any, rows: Any) -> tuple[str, Any, Any]:
    """A table of a counter-model, with the names as the author writes them."""
    notation = result.step.notation
    if not result.doubt:
        return title, header, rows
    if (claim := result.step.claim) is not None and claim.op in RELATIONS:
        sides = dict(zip(map(show, claim.args), ("the left side", "the right side"), strict=True))
        if max(map(len, sides)) > _SHORT_SIDE:
            rows = [[sides.get(row[0], row[0]), *row[1:]] for row in rows]
    if not notation:
        return title, header, rows
    names = re.compile(rf"(?<![\w'])({'|'.join(map(re.escape, sorted(notation, key=len, reverse=True)))})(?![\w'])")

    def written(text: str) -> str:
        return names.sub(lambda name: notation[name[1]], text)

    return written(title), list(map(written, header)), [list(map(written, row)) for row in rows]


def headline(result: StepResult) -> str:
    """A step of notes is shown as its author wrote it, unless comments gave it its names."""
    return result.step.written if result.doubt or result.skip else result.statement


def step_text(result: StepResult, colour: bool = False, placed: bool = True) -> str:
    claim = result.step.claim
    statement = headline(result)
    if (
        claim is not None
        and statement == result.statement
        and claim.op in ("=>", "<=>")
        and not any(side.op in ("=>", "<=>") for side in claim.args)
    ):
        left = statement.removesuffix(f" {claim.op} {show(claim.args[1])}")
        statement = statement if left == statement else f"{left}  {claim.op}  {show(claim.args[1])}"
    place = f"{printable(str(result.step.place))}: " if placed else ""
    head = f"{place}{_painted(label(result), result.standing, colour)}: {_shortened(statement)}"
    read = [f"read as: {result.statement}"] * (result.skip == "undecided")
    return "\n    ".join([head, *map(_shortened, (*read, *details(result)))])


def solution_text(solved: Solved) -> str:
    if solved.solution is None:
        return "no checked solution"
    return f"solution{' (only sufficient)' * solved.sufficient_only}: {show(solved.solution)}"


def summary(report: Report) -> str:
    tally = Counter(step.outcome for step in report.steps)
    counts = {outcome: tally[outcome] for outcome in ("proved", "doubted", *VERDICTS[1:], *SKIPS.values())}
    expected = [s for s in report.steps if s.erratum and s.standing == "passed" and s.verdict != "proved"]
    for step in expected:
        counts[step.verdict] -= 1
    parts = [f"{count} {_SINGULAR.get(word, word) if count == 1 else word}" for word, count in counts.items() if count]
    if errata := len({(step.file, step.theorem) for step in expected}):
        parts.append(f"{errata} {'erratum' if errata == 1 else 'errata'} confirmed")
    if report.errors:
        parts.append(f"{len(report.errors)} error{'s' * (len(report.errors) > 1)}")
    relies = f"; relies on: {', '.join(report.cites)}" if report.cites else ""
    return f"{', '.join(parts) or 'no steps'} in {report.seconds:.1f} s{relies}"


def render(report: Report, *, colour: bool = False, verbose: bool = False) -> str:
    lines = [error_text(error, colour) for error in report.errors]
    warned: set[tuple[str, str, str]] = set()
    quiet = set() if verbose or report.strict else {"skipped"}
    for result in report.steps:
        warning = (result.file, result.theorem, result.warning or "")
        warns = result.warning and warning not in warned and result.step.note is None
        if verbose or result.standing not in ("passed", *quiet) or warns or result.step.is_gap:
            lines.append(step_text(result, colour))
            warned.add(warning)
    lines += [f"{printable(str(s.step.place))}: {solution_text(s)}" for s in report.solved if s.solution is not None]
    if any(result.sides for result in report.steps):
        from pacsym.reports.slack import slack_tables

        lines += [""] * bool(lines) + list(map(printable, slack_tables(report)))
    hidden = " (--verbose says why steps were skipped)" if quiet and "skipped" in report.counts else ""
    return "\n".join([*lines, *[""] * bool(lines), summary(report) + hidden])


def render_statement(report: Solution, *, colour: bool = False) -> str:
    """For `prove` and `solve`, which have no file."""
    lines = [error_text(error, colour) for error in report.errors]
    lines += [step_text(result, colour, placed=False) for result in report.steps]
    lines += [f"relies on: {', '.join(report.cites)}"] * bool(report.cites)
    return "\n".join([*lines, *(f"\n{solution_text(solved)}" for solved in report.solved)])


@describe.register
def _described(result: StepResult) -> str:
    text = step_text(result, placed=result.file != "<claim>")
    return text + f"\n    relies on: {', '.join(result.cites)}" * bool(result.cites)


describe.register(Report, render)
describe.register(Solution, render_statement)
