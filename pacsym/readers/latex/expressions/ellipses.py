"""What dots stand for: the terms before and after them, as one term of a running index."""

from collections import Counter
from dataclasses import replace
from itertools import pairwise
from typing import Any

from pacsym.readers.latex.expressions.alphabet import COUNTS
from pacsym.readers.latex.expressions.tree import (
    FALLING,
    NOBODY,
    Expr,
    Foreign,
    Name,
    clause,
    copied,
    make,
    named,
    parts,
    whole_number,
)

DOTS = Expr("dots")
Linear = dict[Any, int]  # the coefficient of each name, and the constant under None


def _linear(expr: Expr) -> Linear | None:
    if expr.kind == "number":
        return {None: int(expr.text)} if expr.text.isdigit() and len(expr.text) < 20 else None
    if expr.kind in ("name", "bars") or expr.text in ("floor", "ceil"):
        return {expr.shape(): 1}
    inner = [_linear(arg) for arg in expr.args]
    forms = [form for form in inner if form is not None]
    if len(forms) < len(inner):
        return None
    if expr.kind == "negative":
        return _combined({}, forms[0], -1)
    if expr.kind == "add":
        return _combined(forms[0], forms[1], 1 if expr.text == "+" else -1)
    if expr.kind == "product" and len(forms) == 2 and set(forms[0]) == {None}:
        return _combined({}, forms[1], forms[0][None])
    return {expr.shape(): 1} if expr.kind == "product" else None


def _combined(first: Linear, second: Linear, times: int) -> Linear:
    total = Counter(first)
    total.update({key: times * value for key, value in second.items()})
    return {key: value for key, value in total.items() if value}


def _differences(a: Expr, b: Expr, indexing: bool = False) -> list[tuple[Expr, Expr, bool]] | None:
    """The places at which two terms differ, each with whether it is an index. None if they differ in other ways."""
    if a.shape() == b.shape():
        return []
    alike = (a.kind, a.text, a.name, len(a.args)) == (b.kind, b.text, b.name, len(b.args)) and a.args
    if alike and not (indexing and a.kind != "name"):
        inner = [_differences(x, y, a.kind in ("name", "call")) for x, y in zip(a.args, b.args, strict=True)]
        if None not in inner:
            return [pair for found in inner for pair in found or ()]
    simple = all(part.is_plain_name for each in (a, b) for part in parts(each) if part.kind == "name")
    return [(a, b, indexing)] if (simple or indexing) and None not in (_linear(a), _linear(b)) else None


def _gap(a: Expr, b: Expr) -> Linear:
    return _combined(_linear(b) or {}, _linear(a) or {}, -1)


def _shifted(index: Expr, by: int) -> Expr:
    return make("add", "+" if by > 0 else "-", index, whole_number(abs(by))) if by else index


def _is_upward(gap: Linear) -> bool:
    """The span from i + 1 to n has both signs: the name of a count is then the larger."""
    names = {key: value for key, value in gap.items() if key is not None}
    counts = [value for key, value in names.items() if key[2].among(COUNTS)]
    return sum(counts or names.values()) > 0 or (len(names) == 2 and not counts) if names else gap.get(None, 0) > 0


def running(before: list[Expr], after: list[Expr], avoid: set[str]) -> tuple[Expr, Expr, int, int]:
    """The clause and the term that the dots stand for, and how many terms before and after them it takes in."""
    if not before or not after:
        raise Foreign
    found = _differences(before[-1], after[0])
    if not found:
        raise Foreign
    first, last, _ = found[0]
    span = _gap(first, last)
    if any(_gap(a, b) not in (span, _combined({}, span, -1)) for a, b, _ in found):
        raise Foreign
    step = 1 if _is_upward(span) else -1

    def neighbours(terms: list[Expr], direction: int) -> list[tuple[Expr, Expr]]:
        """The terms that go on from the first, each with its index."""
        taken = []
        for count, term in enumerate(terms[1:], 1):
            pairs = _differences(terms[0], term, indexing=first is before[-1])
            if not pairs or len(pairs) != len(found) or any(set(_gap(a, b)) != {None} for a, b, _ in pairs):
                break
            if _gap(*pairs[0][:2]) != {None: direction * count}:
                if count == 1:
                    raise Foreign  # as in 1 + 3 + ... + n, the step is not one
                break
            taken.append((term, pairs[0][1]))
        return taken

    earlier, later = neighbours(before[::-1], -step), neighbours(after, step)
    multiple = any(abs(value) > 1 for key, value in span.items() if key is not None)
    if multiple and not (earlier or later or all(indexing for *_, indexing in found)):
        raise Foreign
    index = named(Name(next((letter for letter in "ijkls" if letter not in avoid), "ι")))
    places = {}
    for a, b, _ in found:
        offset = _gap(first, a)
        if _gap(a, b) != span:
            places[a] = make("add", "-", make("add", "+", copied(a), copied(first)), index)
        elif set(offset) <= {None}:
            places[a] = _shifted(index, offset.get(None, 0))
        else:
            places[a] = make("add", "+", make("add", "-", copied(a), copied(first)), index)

    def general(expr: Expr) -> Expr:
        if expr in places:
            return copied(places[expr])
        changed = any(part in places for part in parts(expr))
        return replace(expr, args=tuple(map(general, expr.args)), nodes=() if changed else expr.nodes)

    ends = [earlier[-1][1] if earlier else first, later[-1][1] if later else last][::step]
    return (
        replace(clause("range", index, *ends), name=FALLING if step < 0 else NOBODY),
        general(before[-1]),
        1 + len(earlier),
        1 + len(later),
    )


def _like(term: Expr, model: Expr) -> Expr:
    """With the powers 1 and 0 written out where the model has a power."""
    if model.kind == "power" and term.kind != "power" and not model.text:
        if term.shape() == model.args[0].shape():
            return make("power", "", term, whole_number(1))
        if term.shape() == whole_number(1).shape() and model.args[0].kind != "number":
            return make("power", "", copied(model.args[0]), whole_number(0))
    if term.kind == model.kind in ("product", "divide") and len(term.args) == len(model.args):
        return term.with_args(map(_like, term.args, model.args))
    return term


def summed(terms: list[Expr]) -> list[Expr]:
    """Summands around dots. Where the dots come last, the two terms before them show how the series goes on."""
    at = terms.index(DOTS)
    model = terms[at + 1] if at + 1 < len(terms) else terms[at - 1]
    if _has_varying_power(model):
        terms = [*(_like(term, model) for term in terms[:at]), *terms[at:]]
    if at + 1 < len(terms):
        return folded(terms, "binder", "sum")
    if at < 3 or len(terms[:at]) != len({term.shape() for term in terms[:at]}):
        raise Foreign
    avoid = {part.name.letter for term in terms for part in parts(term)}
    head, member, before, _ = running(terms[: at - 1], terms[at - 1 : at], avoid)
    index, _, first, last = head.args
    if _gap(first, last) != {None: before} or not any(part is last for part in parts(terms[at - 1])):
        raise Foreign  # the step is not one, or the index falls
    return [*terms[: at - 1 - before], make("binder", "sum", clause("onward", index, first), member)]


def _has_varying_power(term: Expr) -> bool:
    """As q^n and q^3 have. In n^2 it is the base that may run."""
    powers = (part for part in parts(term) if part.kind == "power")
    return any(not part.args[0].name.among("kmnNT") for part in powers)


def folded(terms: list[Expr], kind: str, operator: str = "") -> list[Expr]:
    """The terms, with one binder or stretch for each run around dots."""
    while DOTS in terms:
        at = terms.index(DOTS)
        after = terms[at + 1 :]
        after = after[: after.index(DOTS)] if DOTS in after else after
        avoid = {part.name.letter for term in terms for part in parts(term)}
        head, member, before, behind = running(terms[:at], after, avoid)
        terms = [*terms[: at - before], make(kind, operator, head, member), *terms[at + 1 + behind :]]
    return terms


def as_arguments(terms: list[Expr]) -> list[Expr]:
    """Values between commas. `z_1, ..., z_i', ..., z_n` is one stretch, of the sequence with a member changed."""
    names = [term for term in terms if term is not DOTS]
    if DOTS not in terms or len(names) < 3 or any(term.kind != "name" for term in names):
        return folded(terms, "stretch")
    [(base, _)] = Counter(term.name for term in names if term.args).most_common(1) or [(names[0].name, 0)]
    odd = [term for term in names if term.name != base or len(term.args) != 1]
    if len(odd) > 1 or (odd and odd[0].name.letter != base.letter):
        return folded(terms, "stretch")
    place = _place_of(odd[0], terms) if odd else None
    if odd and place is None:
        return folded(terms, "stretch")
    like = next(term for term in names if term not in odd)
    plain = [like.with_args([place]) if place is not None and term is odd[0] else term for term in terms]
    first, last = plain.index(DOTS), len(plain) - plain[::-1].index(DOTS)
    middle = plain[first + 1 : last - 1]
    if DOTS in middle or any(_gap(a.args[0], b.args[0]) != {None: 1} for a, b in pairwise(middle)):
        raise Foreign
    found = folded([*plain[:first], DOTS, *plain[last:]], "stretch")
    if len(found) != 1:
        return folded(terms, "stretch")
    if place is None:
        return found
    return [make("changed", "", found[0], copied(place), odd[0])]


def _place_of(odd: Expr, terms: list[Expr]) -> Expr | None:
    if odd.args:
        return odd.args[0] if len(odd.args) == 1 else None
    at = terms.index(odd)
    before, after = terms[at - 1] if at else DOTS, terms[at + 1] if at + 1 < len(terms) else DOTS
    if before is DOTS:
        return None if after is DOTS else _next_to(after.args[0], -1)
    return _next_to(before.args[0], 1)


def _next_to(index: Expr, by: int) -> Expr:
    if index.kind == "add" and index.args[1].text == "1" and index.text == "+-"[by > 0]:
        return copied(index.args[0])
    return whole_number(int(index.text) + by) if index.text.isdigit() else _shifted(copied(index), by)
