"""Ways of looking at a term: its atoms, its linear parts, its literals and its thresholds."""

from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import NamedTuple

from pacsym.algebra.signs import NEG, NIL, POS
from pacsym.kernel import Context
from pacsym.terms.functions import FUNCTIONS, sqrt
from pacsym.terms.term import (
    BINDERS,
    CONNECTIVES,
    MIRRORED,
    ONE,
    ORDERS,
    RELATIONS,
    ZERO,
    Term,
    as_rational,
    call,
    canonical,
    conjuncts,
    negate,
    subterms,
)  # fmt: skip
from pacsym.terms.vocabulary.probability import any_member, is_random

MAXIMA, MINIMA = ("max_over", "sup"), ("min_over", "inf_over")
MEASURES = ("P", "E", "Var")
_SEEN_THROUGH = frozenset((*FUNCTIONS, *RELATIONS, *CONNECTIVES, "apply", "indicator"))


def atoms(*terms: Term, among: tuple[str, ...] = (), whole: bool = False) -> list[Term]:
    """What arithmetic and logic cannot look into; with `among`, only those with these operators.

    Unless they are taken `whole`, indicators and unknown functions count as arithmetic.
    """
    found = dict.fromkeys(atom for term in terms for atom in _atoms(term, whole))
    return [atom for atom in found if not among or atom.op in among]


@lru_cache(maxsize=1 << 13)
def _atoms(term: Term, whole: bool) -> tuple[Term, ...]:
    if term.op in _SEEN_THROUGH and not (whole and term.op in ("apply", "indicator")):
        return tuple(atoms(*term.args, whole=whole))
    return (term,) if term.free else ()


@lru_cache(maxsize=1 << 13)
def is_algebraic(term: Term) -> bool:
    """Is it all within the solver's reach, given the atoms?"""
    if term.op not in _SEEN_THROUGH:
        return True
    plain = term.op in (*RELATIONS, *CONNECTIVES, "+", "-", "*", "/", "neg", "abs", "min", "max", "indicator")
    return (plain or (term.op == "^" and term.args[1].op == "num")) and all(map(is_algebraic, term.args))


def distinct(terms: list[Term]) -> list[Term]:
    """One of each that differ in more than their bound names."""
    return list({canonical(term): term for term in reversed(terms)}.values())[::-1]


def linear(term: Term, varies: Callable[[Term], object]) -> dict[Term, Term]:
    """The coefficient of each varying part. The constant is that of ONE."""
    op, args = term.op, term.args
    if not varies(term):
        return {ONE: term}
    if op in ("+", "-"):
        left, right = (linear(arg, varies) for arg in args)
        return left | {
            leaf: call(op, left[leaf], c) if leaf in left else c if op == "+" else -c for leaf, c in right.items()
        }
    if op == "neg":
        return {leaf: -c for leaf, c in linear(args[0], varies).items()}
    if op in ("*", "/") and not varies(args[1]):
        return {
            leaf: args[1] if c is ONE and op == "*" else call(op, c, args[1])
            for leaf, c in linear(args[0], varies).items()
        }
    if op == "*" and not varies(args[0]):
        return linear(args[1] * args[0], varies)
    return {term: ONE}


def tidy(context: Context, term: Term) -> Term:
    return context.normal(term).term


def direction(context: Context, term: Term) -> int:
    """1 or -1 if the term is known to be on that side of 0, else 0."""
    sign = context.normal.signs.of(context.normal(term))
    return 0 if sign == NIL else 1 if not sign & NEG else -1 if not sign & POS else 0


def both_ways(relation: Term) -> list[tuple[Term, Term, str]]:
    """Each side with the other, and its relation to it."""
    left, right = relation.args
    return [(left, right, relation.op), (right, left, MIRRORED[relation.op])]


def spread(event: Term) -> Term:
    """An event that holds this one, as `and` and `or` of literals; `abs` and a maximum over a class are opened."""
    op, args = event.op, event.args
    if op == "not" and args[0].op in ("exists", "forall"):
        opposite = "forall" if args[0].op == "exists" else "exists"
        return call(opposite, *args[0].args[:2], negate(args[0].args[2]))
    if op == "not":
        return event if negate(args[0]) is event else spread(negate(args[0]))
    if op == "=>":
        return spread(call("or", negate(args[0]), args[1]))
    if op in ("and", "or"):
        return event.with_args(map(spread, args))
    if op not in ORDERS:
        return event
    for side, other, sign in both_ways(event):
        if is_random(other) or not is_random(side):
            continue
        if canonical(call("E", side)) in map(canonical, subterms(other)):
            continue  # a deviation from its own mean is bounded as a whole
        junction = "or" if (">" in sign) == (side.op in ("abs", "max", *MAXIMA)) else "and"
        if side.op in ("abs", "max", "min"):
            pieces = (side.args[0], -side.args[0]) if side.op == "abs" else side.args
            return call(junction, *(spread(call(sign, piece, other)) for piece in pieces))
        if side.op == "^" and as_rational(side.args[1]) == 2:
            square = other.op == "^" and other.args[1] is side.args[1]
            return spread(call(sign, call("abs", side.args[0]), call("abs", other.args[0]) if square else sqrt(other)))
        if side.op == "size" and side.args[0].op == "filter" and (sign, other) in ((">=", ONE), (">", ZERO)):
            return call("exists", *side.args[0].args)
        if side.op in MAXIMA + MINIMA and side.args[0] not in other.free:
            return call("exists" if junction == "or" else "forall", *side.args[:2], call(sign, side.args[2], other))
    return event


def literals(event: Term) -> Iterator[Term]:
    event = spread(event)
    if event.op in ("and", "or"):
        for part in event.args:
            yield from literals(part)
    else:
        yield event


def excess(relation: Term) -> Term:
    """What the relation says is at least 0."""
    left, right = relation.args
    return right - left if "<" in relation.op else left - right


class Threshold(NamedTuple):
    """`leaf` is at least `level` if `side` is 1, and at most that if it is -1."""

    leaf: Term
    side: int
    level: Term


def threshold(context: Context, relation: Term, varies: Callable[[Term], object] = is_random) -> Threshold | None:
    if relation.op not in RELATIONS or relation.op == "!=":
        return None
    parts = linear(excess(relation), varies)
    constant = parts.pop(ONE, ZERO)
    if len(parts) != 1:
        return None
    ((leaf, coefficient),) = parts.items()
    side = direction(context, coefficient)
    return Threshold(leaf, side, tidy(context, -constant / coefficient)) if side else None


def limits(context: Context, term: Term, side: int, *conditions: Term) -> list[Term]:
    """The fixed bounds on a term that the facts state: lower ones if `side` is 1, upper ones if it is -1."""
    found = []
    for fact in (*conditions, *context.facts):
        for part in conjuncts(spread(fact)) if term in atoms(fact) or term.op in _SEEN_THROUGH else ():
            bound = threshold(context, part, lambda inner: _holds(inner, term))
            if bound and bound.leaf is term and (bound.side == side or part.op == "=") and not is_random(bound.level):
                found.append(bound.level)
    if values := values_of(context, term):
        found.append(tidy(context, call("min" if side > 0 else "max", *values)))
    return found


def values_of(context: Context, term: Term) -> list[Term]:
    """Where a fact says that the term takes one of a few fixed values."""
    for fact in context.facts:
        ways = fact.args if fact.op == "or" else ()
        if len(ways) > 1 and all(way.op == "=" and way.args[0] is term and not is_random(way.args[1]) for way in ways):
            return [way.args[1] for way in ways]
    return []


def _holds(outer: Term, term: Term) -> bool:
    return outer is term or (outer.op in _SEEN_THROUGH and any(_holds(arg, term) for arg in outer.args))


def rewritten(term: Term, images: dict[Term, Term]) -> Term:
    """Replace parts that are not under P, E or a binder."""
    if term in images:
        return images[term]
    through = term.op in _SEEN_THROUGH or term.op in ("risk", "emp")
    return term.with_args(rewritten(arg, images) for arg in term.args) if through else term


def over_member(term: Term, chosen: Term, context: Context) -> tuple[Term, Term]:
    """A new name for a member, and the term with it in place of a learner."""
    h = context.fresh(any_member(term))

    def visit(part: Term) -> Term:
        if part is chosen:
            return h
        return part if part.op in MEASURES or part.op in BINDERS else part.with_args(map(visit, part.args))

    return h, visit(term)
