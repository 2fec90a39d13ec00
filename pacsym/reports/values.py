"""A value as text, as JSON and in a notebook."""

from __future__ import annotations

from html import escape
from typing import TYPE_CHECKING, Any

from pacsym.reports.text import printable
from pacsym.terms.printing import show
from pacsym.terms.shortening import brief
from pacsym.values.digits import text

if TYPE_CHECKING:
    from pacsym.reference.computing import Computed
    from pacsym.reference.value import Value

LONGEST = 400  # characters of an exact number that a person is still shown


def answer(value: Value) -> str:
    """What follows the expression: `= 691`, `= 1/16 = 0.0625`, `= exp(-1)/2 ~ 0.1839` or `~ 0.4032`."""
    if not value.settled:
        between = f"between {text(value.lower)} and {text(value.upper)}"
        return f"is {between}" if value.decimal is None else f"is {between}, about {value.decimal}"
    if value.decimal is None:
        return f"= {value.exact}"
    digits = f"{'=' if value.lower == value.upper else '~'} {value.decimal}"
    if value.exact is None or len(value.exact) > max(LONGEST, value.digits):
        return digits
    return f"= {value.exact}" if isinstance(value, int) else f"= {value.exact} {digits}"


def remarks(value: Value) -> list[str]:
    lines = f"witness: {value.witness_text}".splitlines() if value.witness is not None else []
    lines += [value.method] if value.method else []
    lines += [f"relies on: {', '.join(value.cites)}"] if value.cites else []
    return [*value.notes, *lines]


def _headline(expression: str, value: Value) -> str:
    said = answer(value)
    if value.decimal is not None and value.exact == show(value.term):
        said = said.removeprefix(f"= {value.exact}").lstrip() or said
    return f"{expression}: {value.exact}" if isinstance(value.object, bool) else f"{expression} {said}"


def as_text(computed: Computed) -> str:
    """For a value, after the lines that derive it."""
    assert computed.value is not None
    lines = []
    for caption, result in computed.steps or ():
        given = ", ".join(show(part) for part in result.step.assumptions)
        lines += [caption, f"    {result.verdict}: {result.statement}{f'  for {given}' if given else ''}"]
        lines += [] if result else [f"        {result.reason}"]
    lines += [_headline(computed.expression, computed.value), *(f"    {line}" for line in remarks(computed.value))]
    if computed.steps == []:
        lines.append("    no steps to show: they are derived for Bayes errors and risks")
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
    extras = {"witness": value.witness_text, "method": value.method, "notes": list(value.notes), "steps": steps}
    extras["sampled"] = not value.settled
    return record | {"cites": list(value.cites)} | {key: extra for key, extra in extras.items() if extra}


def as_html(value: Value) -> str:
    expression = brief(value.term, LONGEST)
    said = escape(_headline(expression, value)).replace(" ~ ", " &asymp; ")
    below = "".join(
        f'<br><small style="margin-left:2em;white-space:pre;font-family:monospace">{escape(line)}</small>'
        for line in remarks(value)
    )
    return f'<div class="tex2jax_ignore mathjax_ignore"><code style="white-space:pre-wrap">{said}</code>{below}</div>'
