"""Sums over ranges of integers in other forms: shifted, through sums from 1, or over a rectangle."""

from __future__ import annotations

from flint import fmpq

from pacsym.algebra.polynomial import (
    COMPOUNDS,
    Poly,
    atom,
    constant,
    total,
)
from pacsym.algebra.signs import NIL, POS, is_integral
from pacsym.algebra.wide.domains import membership, spare
from pacsym.algebra.wide.knowledge import Informed
from pacsym.terms.term import INT, ONE, Term, body_at, call, substitute, subterms
from pacsym.terms.typing import type_of


def as_rectangle(normal: Informed, outer: Term, inner: Term) -> Term | None:
    """A sum over a part of the outer range that depends on the outer index, as one over all of it."""
    if "rectangles" not in normal.setting.views or outer.op != "sum" or inner.op != "sum":
        return None
    if outer.domain.op != "range" or inner.domain.op != "range" or outer.variable not in inner.domain.free:
        return None
    (low, high), (first, last), within = outer.domain.args, inner.domain.args, normal.inside(outer.domain)
    if not within.holds(first >= low) or not within.holds(last <= high):
        return None
    x = spare(INT, inner, outer)
    return call("sum", x, outer.domain, body_at(inner, x) * call("indicator", membership(x, inner.domain)))


def _places(term: Term) -> list[Term]:
    """The indices that the body of a sum looks at."""
    parts = [part for part in subterms(term.body) if term.variable in part.free]
    places = [arg for part in parts if part.op in ("apply", "coordinate", "range") for arg in part.args]
    return [arg for arg in places if term.variable in arg.free and type_of(arg) is INT and not _has_local(arg, term)]


def _one_place(normal: Informed, term: Term) -> tuple[Poly, int] | None:
    """(k, s), if the body looks at `s*index + k` alone, and that is a reversal or a shift by more than a number."""
    index, places = term.variable, set(_places(term))
    if len(places) != 1:
        return None
    poly = normal.inside(term.domain)(*places)
    slope = poly.items.get(((index, 1),), 0)
    rest = poly - atom(index).scaled(slope)
    if abs(slope) != 1 or index in rest.term.free or type_of(rest.term) is not INT:
        return None
    return (rest, int(slope)) if slope < 0 or rest.rational is None else None


def _offset(normal: Informed, term: Term) -> int:
    """The least k for which the body looks at `index + k`."""
    index, inner = term.variable, normal.inside(term.domain)
    compounds = (part for part in subterms(term.body) if index in part.free and part in COMPOUNDS)
    shifts = []
    for place in _places(term) or [part for part in compounds if not _has_local(part, term)]:
        poly = inner(place)
        if poly.items.get(((index, 1),)) == 1 and (k := poly.items.get((), fmpq(0))).q == 1:
            shifts.append(int(k))
    return min(shifts, default=0)


def _has_local(part: Term, binder: Term) -> bool:
    return not part.free <= binder.body.free


def by_prefixes(normal: Informed, term: Term) -> Poly:
    """Shift the index, and write the sum through sums from 1 to an end that has no constant part."""
    index, (low, high) = term.variable, map(normal, term.domain.args)
    if not is_integral(low) or not is_integral(high):
        return normal.made(term)
    if (place := _one_place(normal, term)) is not None:
        rest, slope = place
        moved_ends = [(end.scaled(slope) + rest).term for end in (low, high)][::slope]
        return normal(
            call("sum", index, call("range", *moved_ends), substitute(term.body, {index: slope * (index - rest.term)}))
        )
    if k := _offset(normal, term):
        moved = call("range", (low + constant(k)).term, (high + constant(k)).term)
        return normal(call("sum", index, moved, substitute(term.body, {index: index - k})))
    if low == constant(1) and () not in high.items:
        return normal.made(term)
    if not normal.has(high - low + constant(1), POS | NIL):
        return normal.made(term)
    ends = [_prefix(normal, term, end) for end in (high, low - constant(1))]
    return normal.made(term) if ends[0] is None or ends[1] is None else ends[0] - ends[1]


def _prefix(normal: Informed, term: Term, end: Poly) -> Poly | None:
    """F(end), where F(0) = 0 and F(k) - F(k - 1) is the term at k."""
    shift = int(end.items.get((), 0))
    start = end - constant(shift)
    if abs(shift) > 6 or (start and not normal.has(start, POS | NIL)):
        return None
    steps = range(1, shift + 1) if shift > 0 else range(shift + 1, 1)
    extra = total(normal(body_at(term, (start + constant(k)).term)) for k in steps)
    return normal(call("sum", term.variable, call("range", ONE, start.term), term.body)) + extra.scaled(
        1 if shift > 0 else -1
    )
