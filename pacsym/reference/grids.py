"""The points of a table, from `--vary`, and the names of its columns."""

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress

from flint import fmpq

from pacsym.readers.formula import read_terms
from pacsym.readers.scope import usable_name
from pacsym.readers.spelling import standard_name, standard_text
from pacsym.readers.syntax import NAME
from pacsym.reference.computing import in_workers, read_at
from pacsym.reference.evaluation import evaluate
from pacsym.terms.errors import InputError, Place
from pacsym.terms.printing import show
from pacsym.terms.term import Term, as_rational, number, subterms
from pacsym.terms.vocabulary import kind

MAX_VALUES = 100_000
_NAMED = re.compile(r"""\s*(?:"([^"]+)"|'([^']+)'|([^=<>!()\[\]{}|,:"≤≥≠⩽⩾]+?))\s*=(?![=>])(.*\S.*)""", re.DOTALL)


def assignments(option: str, texts: Sequence[str]) -> dict[str, str]:
    """Each `NAME=TEXT`."""
    found: dict[str, str] = {}
    for text in texts:
        if not (parts := re.fullmatch(rf"\s*({NAME})\s*=(.*\S.*)", text, re.DOTALL)):
            raise InputError(f"{option} {text[:60]}: expected a name, = and its values, as in eps=0.1")
        if (name := usable_name(parts[1])) in found:
            raise InputError(f"{option} gives {name} twice")
        found[name] = parts[2]
    return found


def listed(option: str, name: str, text: str) -> list[Term]:
    return read_terms(text, place=Place(f"<{option} {name}>", 1, 1))


def _ends(text: str) -> tuple[str, str] | None:
    """Those of `A..B`, outside any brackets."""
    depth = 0
    for mark in re.finditer(r"[(\[{]|[)\]}]|\.\.\.?|…|:", text):
        depth += (mark[0] in "([{") - (mark[0] in ")]}")
        if not depth and mark[0] not in ")]}":
            return None if ":" in text else (text[: mark.start()], text[mark.end() :])
    return None


def _values_at(name: str, text: str, point: Mapping[str, Term]) -> list[Term] | range:
    try:
        if (ends := _ends(text)) is None:
            return [_worked_out(item) for item in read_at(f"[{text}]", point).args]
        low, high = (evaluate(read_at(end, point)) for end in ends)
        if not isinstance(low, int) or not isinstance(high, int):
            shown = " and ".join(str(end.exact or end.decimal) for end in (low, high))
            raise InputError(f"the ends of a range must be integers, and they are {shown}")
    except InputError as error:
        where = "".join(f", at {other} = {show(value)}" for other, value in point.items())
        raise InputError(f"--vary {name}={text}{where}: {error.message}") from None
    if high - low >= MAX_VALUES or (high < low and not point):
        raise InputError(f"--vary {name}={text}: the range must hold from 1 to {MAX_VALUES:,} integers")
    return range(low, high + 1)


def _worked_out(term: Term) -> Term:
    """`10/2` as 5."""
    if as_rational(term) is None and any(part.op not in ("num", "neg", *"+-*/^") for part in subterms(term)):
        return term
    value = evaluate(term)
    return number(fmpq(int(value))) if isinstance(value, int) else term


def grid(texts: Sequence[str], limit: int, seconds: float) -> list[dict[str, Term]]:
    """Every combination, with the last name changing fastest. A name comes after those that its values speak of."""
    axes = assignments("--vary", texts)
    fixed: dict[str, list[Term]] = {}
    needs: dict[str, list[str]] = {}
    for name, text in axes.items():
        words = set(map(standard_name, re.findall(NAME, standard_text(text))))
        needs[name] = [other for other in axes if other in words and other != name]
        if _ends(text) is None:
            try:
                fixed[name], needs[name] = listed("--vary", name, text), []
            except InputError:
                if not needs[name]:
                    raise
    points: list[dict[str, Term]] = [{}]
    while needs:
        name = next((name for name, others in needs.items() if needs.keys().isdisjoint(others)), "")
        if not name:
            raise InputError(f"--vary: the values of {' and '.join(needs)} are given by one another")
        others = needs.pop(name)
        keys = [tuple((other, point[other]) for other in others) for point in points]
        distinct = list(dict.fromkeys(keys))
        calls = [(name, axes[name], dict(key)) for key in distinct]
        found = [fixed[name]] if name in fixed else in_workers(seconds, _values_at, calls)
        if failure := next((values for values in found if isinstance(values, InputError)), None):
            raise failure
        values = dict(zip(distinct, found, strict=True))
        if (size := sum(len(values[key]) for key in keys)) > limit:
            raise InputError(f"the table would hold at least {size:,} rows; the limit is {MAX_VALUES:,} values")
        if not size:
            raise InputError(f"--vary {name}={axes[name]}: the range is empty at every point")
        points = [
            point | {name: number(value) if isinstance(value, int) else value}
            for point, key in zip(points, keys, strict=True)
            for value in values[key]
        ]
    return [{name: point[name] for name in axes} for point in points]


def named_column(text: str, point: Mapping[str, Term]) -> tuple[str, str]:
    """The name and the expression of `NAME=EXPR`. What is a number before the sign, as in `k = 3`, is no name."""
    if not (parts := _NAMED.fullmatch(text)):
        return "", text
    for reading, wanted in ((text, "condition"), (parts[3] or text, "number")):
        with suppress(InputError):
            if kind(read_at(reading, point)) == wanted:
                return "", text
    return (parts[1] or parts[2] or parts[3]).strip(), parts[4].strip()
