"""A value as text and as JSON."""

from __future__ import annotations

from typing import Any

from pacsym.reference.computing import Computed
from pacsym.reference.value import headline, remarks
from pacsym.reports.text import printable
from pacsym.terms.printing import show
from pacsym.values.digits import text


def as_text(computed: Computed) -> str:
    """For a value, after the lines that derive it."""
    assert computed.value is not None
    lines = []
    for caption, result in computed.steps or ():
        given = ", ".join(show(part) for part in result.step.assumptions)
        lines += [caption, f"    {result.verdict}: {result.statement}{f'  for {given}' if given else ''}"]
        lines += [] if result else [f"        {result.reason}"]
    lines += [headline(computed.expression, computed.value), *(f"    {line}" for line in remarks(computed.value))]
    if computed.steps == []:
        lines.append("    no steps to show: they are derived for Bayes errors and risks with two labels, on the line")
    return "\n".join(map(printable, lines))


def as_record(computed: Computed) -> dict[str, Any]:
    value = computed.value
    if value is None:
        return {"expr": computed.expression, "error": computed.error and computed.error.message}
    lower, upper = (None if end is None else text(end) for end in (value.lower, value.upper))
    record = {
        "expr": computed.expression,
        "exact": value.exact,
        "decimal": value.decimal,
        "lower": lower,
        "upper": upper,
    }
    steps = [
        {
            "caption": caption,
            "assumptions": [show(part) for part in result.step.assumptions],
            "statement": result.statement,
            "verdict": result.verdict,
            "reason": result.reason,
            "cites": list(result.cites),
        }
        for caption, result in computed.steps or ()
    ]
    extras: dict[str, Any] = {
        "witness": value.witness_text,
        "method": value.method,
        "notes": list(value.notes),
        "steps": steps,
    }
    extras["sampled"] = not value.settled
    return record | {"cites": list(value.cites)} | {key: extra for key, extra in extras.items() if extra}
