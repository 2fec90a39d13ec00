"""What a condition speaks of, once it is in normal form."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import lru_cache

from pacsym.algebra.polynomial import Poly, atom
from pacsym.algebra.wide.balls import NORMS
from pacsym.algebra.wide.conditions import plainer
from pacsym.kernel.wide.context import WideContext
from pacsym.terms.functions import FUNCTIONS
from pacsym.terms.term import BINDERS, CONNECTIVES, ONE, ORDERS, RELATIONS, ZERO, Term, call, canonical, subterms
from pacsym.terms.types import fits, is_number, is_vector
from pacsym.terms.typing import domain_kind, type_of

_COSTLY = frozenset(("sqrt", "log", "log2", "exp", "/", *BINDERS))
_COMPARED = ("<", "<=", "=", ">=", ">")


def atoms_of(context: WideContext, condition: Term) -> list[Term]:
    """The atoms and the numeric variables, also those inside functions, indicators and arguments."""
    if (key := ("atoms", condition)) not in context.memo:
        context.memo[key] = list(dict.fromkeys(_in_condition(context, condition)))
    return context.memo[key]


def _in_condition(context: WideContext, condition: Term) -> Iterator[Term]:
    condition = plainer(condition)
    if condition.op in CONNECTIVES:
        for arg in condition.args:
            yield from _in_condition(context, arg)
    elif condition.op in RELATIONS:
        for side in condition.args:
            yield from in_number(context, context.normal(side).term)
    elif condition.op != "converges":
        yield context.normal.term(condition)


def in_number(context: WideContext, term: Term) -> Iterator[Term]:
    if term.op in FUNCTIONS:
        for arg in term.args:
            yield from in_number(context, arg)
    elif term.free or term.op in BINDERS:
        yield term
        if term.op == "indicator":
            yield from _in_condition(context, term.args[0])
        elif term.op == "apply":
            for arg in term.args[1:]:
                yield from in_number(context, arg) if is_number(type_of(arg)) else ()


def keys_of(context: WideContext, base: Term) -> list[Term]:
    """By what an atom is related to others: an inner product or a norm by its vectors."""
    if base.op in ("dot", "coordinate", *NORMS):
        return [vector for arg in base.args if is_vector(type_of(arg)) for vector in context.normal.vector(arg)]
    return [base]


def binders_of(context: WideContext, condition: Term) -> list[Term]:
    return [base for base in atoms_of(context, condition) if base.op in BINDERS]


def closed_parts(*terms: Term) -> Iterator[Term]:
    """The subterms that stand under no binder."""
    seen, pending = set(), list(reversed(terms))
    while pending:
        if (term := pending.pop()) not in seen and term.op != "sort":
            seen.add(term)
            yield term
            pending += reversed(term.args[1:2] if term.op in BINDERS else term.args)


@lru_cache(maxsize=1 << 14)
def has_binder(term: Term) -> bool:
    return term.op in BINDERS or any(map(has_binder, term.args))


def is_comparison(goal: Term) -> bool:
    return goal.op in _COMPARED


def sides(goal: Term) -> tuple[Term, str, Term]:
    """A comparison as (small, "<=" or "<" or "=", large). A difference against 0 is taken apart."""
    (left, right), op = goal.args, goal.op
    if right is ZERO and left.op == "-":
        left, right = left.args
    return (right, op.replace(">", "<"), left) if op in (">", ">=") else (left, op, right)


def links(context: WideContext, goal: Term) -> Iterator[tuple[Term, Term]]:
    """The facts that bound a side with a binder as the goal needs it, the latest first, and what is left to show."""
    small, op, large = sides(goal) if goal.op in ORDERS else (ZERO, "", ZERO)
    for fact in (fact for fact in reversed(context.facts) if is_comparison(fact)):
        low, kind, high = sides(fact)
        if has_binder(small) and canonical(low) is canonical(small):
            yield fact, call(op, high, large)
        elif has_binder(large) and kind != "=" and canonical(high) is canonical(large):
            yield fact, call(op, small, low)


def gap_of(context: WideContext, goal: Term) -> tuple[Poly, str]:
    """A comparison as (gap, ">=" or ">" or "="): the gap against 0."""
    small, op, large = sides(goal)
    return context.normal(large) - context.normal(small), op.replace("<", ">")


def compared(gap: Poly | Term, op: str) -> Term:
    return call(op, gap.term if isinstance(gap, Poly) else gap, 0)


def linear_in(gap: Poly, base: Term) -> tuple[Poly, Poly] | None:
    """(k, rest) with gap = k*base + rest."""
    slope = Poly(
        {tuple(pair for pair in monomial if pair != (base, 1)): c for monomial, c in gap if (base, 1) in monomial}
    )
    rest = gap - slope * atom(base)
    return (
        None
        if not slope or any(base in closed_parts(other) for other in (*slope.bases, *rest.bases))
        else (slope, rest)
    )


def members(context: WideContext, of: Term, domain: Term | None, among: Iterable[Term]) -> list[Term]:
    """Things of a type that are at hand: the latest names of the proof first, then what the terms mention."""
    among = list(among)
    named = [
        name for name, own in reversed(context.scope) if name.sort is of and (domain is None or _near(own, domain))
    ]
    if domain is not None and domain_kind(domain) == "law":
        samples = {name for name, own in context.scope if own.op == "draws_of" and own.args[0] is domain}
        return named + [part for part in closed_parts(*among) if part.op == "apply" and part.args[0] in samples]
    found = [
        part
        for part in closed_parts(*among)
        if (part.op in ("var", "argmin", "argmax") or not is_number(of))
        and part.op not in ("range", "plus", "minus", "scale", "opposite", "lambda")
        and part.op not in CONNECTIVES
        and fits(type_of(part), of)
        and (type_of(part) is of or not is_number(of))
    ]
    stated = [fact.args[1] for fact in context.facts if fact.op == "contains" and type_of(fact.args[1]) is of]
    return list(dict.fromkeys((*named, *found, *stated)))


def _near(a: Term, b: Term) -> bool:
    return (domain_kind(a) == "law") == (domain_kind(b) == "law")


def shared_parts(goal: Term) -> list[Term]:
    """The largest long parts that stand on both sides, where a short name might do as well."""
    if goal.op not in RELATIONS:
        return []
    other, found = set(closed_parts(goal.args[1])), []

    def visit(part: Term) -> None:
        if part in other and part.size >= 5 and is_number(type_of(part)) and part.free:
            found.extend([part] if any(each.op in _COSTLY for each in subterms(part)) and part.op != "apply" else [])
        elif part.op in FUNCTIONS:
            for arg in part.args:
                visit(arg)

    visit(goal.args[0])
    return list(dict.fromkeys(found))


def summands(term: Term, sign: int = 1) -> list[tuple[int, Term]]:
    if term.op in ("+", "-"):
        return summands(term.args[0], sign) + summands(term.args[1], sign if term.op == "+" else -sign)
    return summands(term.args[0], -sign) if term.op == "neg" else [(sign, term)]


def factors(term: Term, power: int = 1) -> list[tuple[int, Term]]:
    if term.op in ("*", "/"):
        return factors(term.args[0], power) + factors(term.args[1], power if term.op == "*" else -power)
    return [(power, -ONE), *factors(term.args[0], power)] if term.op == "neg" else [(power, term)]


def nests(term: Term) -> Iterator[list[Term]]:
    """The chains of means, one directly inside the other."""
    for part in closed_parts(term):
        chain: list[Term] = []
        while part.op == "mean_over":
            chain, part = [*chain, part], part.body
        if chain:
            yield chain


def averaged(chain: list[Term], body: Term) -> Term:
    for mean in reversed(chain):
        body = call("mean_over", mean.variable, mean.domain, body)
    return body
