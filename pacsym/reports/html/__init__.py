"""A report as one page that needs no network and runs no script."""

from functools import cache
from itertools import groupby

from jinja2 import Environment, PackageLoader, StrictUndefined

from pacsym.checking.results import Report, StepResult
from pacsym.reports import text
from pacsym.reports.html import mathml, plot
from pacsym.terms.printing import show

MAX_PLOTS = 50
_MAX_TYPESET = 2_000  # a larger term is shown as text


def render(report: Report) -> str:
    environment = Environment(
        loader=PackageLoader("pacsym.reports", "html"), autoescape=True, undefined=StrictUndefined,
        trim_blocks=True, lstrip_blocks=True,
    )  # fmt: skip
    environment.filters["math"] = lambda term: mathml.math(term) if term.size <= _MAX_TYPESET else show(term)
    numbers = {id(result): number for number, result in enumerate(report.steps, 1)}
    drawn = [result for result in report.steps if result.point and not result.model][:MAX_PLOTS]
    plots = {
        id(result): plot.through(result.step.claim, result.step.assumptions, result.point or {})
        for result in drawn
        if result.step.claim is not None
    }
    lines = cache(lambda file: report.texts.get(file, "").split("\n"))
    return environment.get_template("page.html").render(
        report=report,
        summary=text.summary(report),
        attention=sorted((result for result in report.steps if result.standing in ("failed", "open")), key=_urgency),
        files=[(file, list(results)) for file, results in groupby(report.steps, lambda result: result.file)],
        number=lambda result: numbers[id(result)],
        plot_of=lambda result: plots.get(id(result)),
        source=lambda result: "".join(lines(result.file)[result.line - 1 : result.line]).strip()[:400],
        reason=_reason,
        label=text.label,
        solution=text.solution_text,
        sources=_sources(report),
        size=(plot.WIDTH, plot.HEIGHT),
    )


def _urgency(result: StepResult) -> tuple[bool, int]:
    return result.standing == "open", 0


def _reason(result: StepResult) -> str:
    """Without the values, which have their table."""
    values, separator, rest = result.reason.partition(":  ")
    return rest if result.point and separator and values.startswith("at ") else result.reason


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
