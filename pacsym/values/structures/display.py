"""A structure in tables, for a reader who checks it by hand."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from flint import arb, fmpq

from pacsym.terms.printing import show
from pacsym.terms.term import Term
from pacsym.values.evaluator import Evaluator, Undecided, Undefined
from pacsym.values.structures.objects import Box, Formula, Law, Listed, Member, Number, Shape, Table, Value, Varying

Rows = tuple[str, list[str], list[list[str]]]  # title, header, rows
_LONGEST = 40  # nodes of an irrational number that is written out


def text(value: Value) -> str:
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, fmpq):
        return str(value) if value.height_bits() <= 40 else f"about {decimal(value)}"
    if isinstance(value, Term):
        return show(value) if value.size <= _LONGEST else f"about {decimal(value)}"
    if isinstance(value, tuple):
        return f"({', '.join(map(text, value))})"
    if isinstance(value, Member):
        return f"{value.of.lower()}{'_' if value.of[-1:].isdigit() else ''}{value.index + 1}"
    if isinstance(value, Listed):
        return f"{{{', '.join(map(text, value.members))}}}"
    if isinstance(value, Box):
        kind = "the box" if isinstance(value.low, tuple) else "the interval"
        return f"{kind} from {text(value.low)} to {text(value.high)}"
    if isinstance(value, Law):
        if len(value.points) == 1:
            return f"always {text(value.points[0][0])}"
        return ", ".join(f"{text(x)} with probability {text(p)}" for x, p in value.points)
    if isinstance(value, Formula):
        return f"{', '.join(parameter.name for parameter in value.parameters)} -> {show(value.body)}"
    if isinstance(value, Shape):
        return f"x -> {_formula(value)}"
    if value.default is None:
        return f"({', '.join(text(x) for _, x in value.entries)})"
    pairs = [f"{text(key)} -> {text(x)}" for key, x in value.entries]
    return f"({', '.join([*pairs, f'else {text(value.default)}'])})" if pairs else f"(always {text(value.default)})"


def decimal(value: Number, digits: int = 5) -> str:
    evaluator = Evaluator()
    try:
        ball = arb(evaluator.refine(lambda: evaluator.value(value, {}), 200) if isinstance(value, Term) else value)
    except (Undecided, Undefined):
        return show(value)
    if ball.contains(0):
        return "0"
    body, mark, exponent = ball.mid().str(digits, radius=False).partition("e")
    return (body.rstrip("0").rstrip(".") if "." in body else body) + mark + exponent


def _formula(shape: Shape) -> str:
    names = ["x"] if len(shape.slopes) == 1 else [f"x[{at + 1}]" for at in range(len(shape.slopes))]
    parts = [
        *zip(shape.squares, (f"{name}^2" for name in names), strict=True),
        *((weight, f"abs({names[0]} - {at})".replace("- -", "+ ").replace(" - 0)", ")")) for at, weight in shape.kinks),
        *zip(shape.slopes, names, strict=True),
    ]
    written = [{1: part, -1: f"-{part}"}.get(c, f"{c}*{part}") for c, part in parts if c != 0]
    if shape.constant != 0 or not written:
        written.append(str(shape.constant))
    return " + ".join(written).replace("+ -", "- ")


def _flat(name: str, value: Value, args: tuple[str, ...] = ()) -> Iterator[tuple[str, Value]]:
    """A function as its values, each under a name such as `f(1, a2)`. A dot stands for every other argument."""
    if not isinstance(value, Table) or value.default is None:
        yield (f"{name}({', '.join(args)})" if args else name), value
        return
    for key, result in value.entries:
        yield from _flat(name, result, (*args, text(key)))
    yield from _flat(name, value.default, (*args, "."))


def tables(symbols: Mapping[str, Value], outcomes: tuple[Number, ...], coupled: tuple[Term, ...]) -> list[Rows]:
    fixed: list[list[str]] = []
    varying: dict[str, Table] = {}
    for name, value in symbols.items():
        parts = list(_flat(name, value))
        varying |= {label: part.table for label, part in parts if isinstance(part, Varying)}
        fixed += [[label, text(part)] for label, part in parts if not isinstance(part, Varying)]
    dotted = any("." in label for label in (*varying, *(label for label, _ in fixed)))
    found = [("The model" + " (a dot is any other argument)" * dotted, ["name", "value"], fixed)] if fixed else []
    if varying:
        found.append(_outcome_table(varying, outcomes, coupled))
    return found


def _outcome_table(varying: dict[str, Table], outcomes: tuple[Number, ...], coupled: tuple[Term, ...]) -> Rows:
    def cells(key: tuple[Value, ...] | None) -> list[str]:
        return [text(dict(table.entries).get(key, table.default)) for table in varying.values()]

    if not coupled:
        rows = [[text(weight), *cells((fmpq(at),))] for at, weight in enumerate(outcomes)]
        return "The outcomes", ["probability", *varying], rows
    keys = dict.fromkeys(key for table in varying.values() for key, _ in table.entries)
    rows = [[f"{key[0] + 1} ({text(outcomes[int(key[0])])})", *map(text, key[1:]), *cells(key)] for key in keys]
    rows.append(["any other", *["."] * len(coupled), *cells(None)])
    header = ["outcome (probability)", *(draw.name for draw in coupled), *varying]
    return "The random values, by the draws and by an outcome that is independent of them", header, rows
