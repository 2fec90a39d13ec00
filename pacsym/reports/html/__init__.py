"""A report as one page that needs no network and runs no script."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import cache
from itertools import groupby

from jinja2 import Environment, PackageLoader, StrictUndefined

from pacsym.checking.results import Report, StepResult
from pacsym.reports import text
from pacsym.reports.html import mathml, plot
from pacsym.reports.html.notes import Notes, Section, rows_around, tone_of
from pacsym.terms.printing import show

MAX_PLOTS = 50
_MAX_TYPESET = 2_000  # a larger term is shown as text
# The mark of each tone, in the order of a bar.
_MARKS = {
    "passed": "✓", "failed": "✗", "doubted": "!", "open": "?", "undecided": "?", "unread": "∅", "skipped": "–",
    "no-claim": "·",
}  # fmt: skip
_URGENT = ("failed", "doubted", "open")


@dataclass(frozen=True)
class _Share:
    tone: str
    count: int
    words: str


def render(report: Report) -> str:
    environment = Environment(
        loader=PackageLoader("pacsym.reports", "html"), autoescape=True, undefined=StrictUndefined,
        trim_blocks=True, lstrip_blocks=True,
    )  # fmt: skip
    environment.filters["math"] = lambda term: mathml.math(term) if term.size <= _MAX_TYPESET else show(term)
    notes = Notes(report.documents, report.steps)
    numbers = {id(result): number for number, result in enumerate(report.steps, 1)}
    urgent = [result for result in report.steps if tone_of(result) in _URGENT]
    drawn = [result for result in report.steps if result.point][:MAX_PLOTS]
    plots = {
        id(result): plot.through(result.step.claim, result.step.assumptions, result.point or {})
        for result in drawn
        if result.step.claim is not None
    }
    lines = cache(lambda file: report.texts.get(file, "").split("\n"))

    def line_of(file: str, line: int) -> str:
        return "".join(lines(file)[line - 1 : line])

    environment.globals.update(
        number=lambda result: numbers[id(result)],
        plot_of=lambda result: plots.get(id(result)),
        row_of=lambda result: notes.rows.get(id(result)),
        source=lambda result: line_of(result.file, result.line).strip()[:400],
        around_fix=lambda result: _around_fix(result, line_of(result.file, result.fix.line)),
        anchors=notes.anchors, rows_around=rows_around, tone=tone_of, marks=_MARKS, shares=_shares, reason=_reason,
        label=text.label, tables=_tables, size=(plot.WIDTH, plot.HEIGHT),
    )  # fmt: skip
    page = environment.get_template("page.html").render(
        report=report,
        summary=text.summary(report),
        urgent=sorted(urgent, key=lambda result: tone_of(result) == "open"),
        sections=[*notes.sections, *_listed(notes.unplaced)],
        solution=text.solution_text,
        sources=_sources(report),
    )
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]", "\ufffd", page)


def _listed(results: list[StepResult]) -> list[Section]:
    """The steps of `.pac` files: a section for each file and each theorem, which has no paragraphs."""
    sections = []
    for file, own in groupby(results, lambda result: result.file):
        sections.append(Section(file, 0, file))
        for (erratum, name), steps in groupby(own, lambda result: (result.erratum, result.theorem)):
            if name or len(sections[-1].results) or sections[-1].level:
                sections.append(Section(f"{'erratum' if erratum else 'theorem'} {name}" if name else "steps", 2, file))
            sections[-1].results = list(steps)
    return sections


def _shares(results: list[StepResult]) -> list[_Share]:
    tally = Counter((tone_of(result), text.label(result) if result.erratum else result.outcome) for result in results)
    order = sorted(tally, key=lambda key: list(_MARKS).index(key[0]))
    return [_Share(tone, tally[tone, words], words) for tone, words in order]


def _reason(result: StepResult) -> str:
    """Without the values, which have their table."""
    values, separator, rest = result.reason.partition(":  ")
    return rest if result.point and separator and values.startswith("at ") else result.reason


def _tables(result: StepResult) -> list[tuple[str, list[str], list[list[str]]]]:
    return [text.in_notation(result, *table) for table in (result.model.tables() if result.model else ())]


def _around_fix(result: StepResult, line: str) -> tuple[str, str]:
    assert result.fix
    start = result.fix.column - 1
    before, after = line[:start].lstrip(), line[start + len(result.fix.old) :].rstrip()
    return "…" * (len(before) > 50) + before[-50:], after[:50] + "…" * (len(after) > 50)


def _sources(report: Report) -> list[tuple[str, str]]:
    """The statement and the source of what is cited. An axiom of the user's own has only its name."""
    if not report.cites:
        return []
    from pacsym.reference.glossary import glossary

    entries = {entry.name: entry for entry in glossary() if "source" in entry.details}

    def words(name: str) -> str:
        if (entry := entries.get(name)) is None:
            return ""
        return "; ".join(filter(None, [entry.summary, *entry.details.get("claim", ()), *entry.details["source"]]))

    return [(name, words(name)) for name in report.cites]
