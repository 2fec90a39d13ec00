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


def _arity(value: Value) -> int:
    if not isinstance(value, Table):
        return 0
    return 1 + min(_arity(result) for _, result in (*value.entries, (None, value.default)))


def _entries(table: Value, arity: int, args: tuple[Value, ...] = ()) -> Iterator[tuple[tuple[Value, ...], Value]]:
    """A function as its values, each with its arguments. None stands for any other argument."""
    if len(args) == arity:
        yield args, table
        return
    for key, result in (*table.entries, (None, table.default)):
        yield from _entries(result, arity, (*args, key))


def _value_at(table: Value, args: tuple[Value, ...]) -> Value:
    for key in args:
        table = dict(table.entries).get(key, table.default)
    return table


def _label(name: str, args: tuple[Value, ...]) -> str:
    return f"{name}({', '.join('other' if key is None else text(key) for key in args)})" if args else name


def tables(symbols: Mapping[str, Value], outcomes: tuple[Number, ...], coupled: tuple[Term, ...]) -> list[Rows]:
    plain: list[list[str]] = []
    functions: dict[str, Table] = {}
    varying: dict[str, Table] = {}
    for name, value in symbols.items():
        if isinstance(value, Listed) and isinstance(value.members[0], Table):
            members = {f"{name}_{at + 1}": member for at, member in enumerate(value.members)}
            plain.append([name, f"{{{', '.join(members)}}}"])
            functions |= members
        elif isinstance((entries := list(_entries(value, _arity(value))))[0][1], Varying):
            varying |= {_label(name, args): x.table for args, x in entries if x.table.entries or len(entries) == 1}
        elif isinstance(value, Table) and value.entries:
            functions[name] = value
        else:
            plain.append([name, text(value)])
    found: list[Rows] = [("The model", ["name", "value"], plain)] if plain else []
    groups: dict[tuple[str, ...], dict[str, Table]] = {}
    for name, table in functions.items():
        groups.setdefault(tuple(map(_kind, next(_entries(table, _arity(table)))[0])), {})[name] = table
    found += [_function_table(group, symbols) for group in groups.values()]
    return [*found, _outcome_table(varying, outcomes, coupled)] if varying else found


def _kind(key: Value) -> str:
    return key.of if isinstance(key, Member) else type(key).__name__


def _function_table(functions: dict[str, Table], symbols: Mapping[str, Value]) -> Rows:
    """Functions with arguments of the same kinds, side by side."""
    places = list(dict.fromkeys(args for table in functions.values() for args, _ in _entries(table, _arity(table))))

    def values(args: tuple[Value, ...]) -> list[str]:
        return [text(_value_at(table, args)) for table in functions.values()]

    def is_needed(args: tuple[Value, ...]) -> bool:
        """Not where the other rows name every member of a set."""
        for at in (at for at, key in enumerate(args) if key is None):
            named = {other[at] for other in places if other[:at] == args[:at]} - {None}
            if any(isinstance(key, Member) and len(named) == len(symbols[key.of].members) for key in named):
                return False
        return True

    listed = sorted((args for args in places if None not in args), key=lambda args: list(map(_rank, args)))
    others = [args for args in places if None in args and is_needed(args)]
    rows = [[", ".join(map(text, args)), *values(args)] for args in listed]
    if len({tuple(values(args)) for args in others}) == 1:
        rows.append(["elsewhere", *values(others[0])])
    else:
        rows += [[_label("", args)[1:-1], *values(args)] for args in others]
    return f"The function{'s' if len(functions) > 1 else ''} {', '.join(functions)}", ["at", *functions], rows


def _rank(key: Value) -> Value:
    return key.index if isinstance(key, Member) else key if isinstance(key, fmpq) else 0


def _outcome_table(varying: dict[str, Table], outcomes: tuple[Number, ...], coupled: tuple[Term, ...]) -> Rows:
    def cells(key: tuple[Value, ...]) -> list[str]:
        return [text(_value_at(table, (key,))) for table in varying.values()]

    if not coupled:
        rows = [[str(at + 1), text(weight), *cells((fmpq(at),))] for at, weight in enumerate(outcomes)]
        return "The random values", ["outcome", "probability", *varying], rows
    keys = dict.fromkeys(key for table in varying.values() for key, _ in table.entries)
    rows = [[text(key[0] + 1), text(outcomes[int(key[0])]), *map(text, key[1:]), *cells(key)] for key in keys]
    header = ["outcome", "probability", *(draw.name for draw in coupled), *varying]
    return "The random values, by the draws and by an outcome that is independent of them", header, rows
