"""Which terms belong to analysis, and small things to ask of them."""

from collections.abc import Iterator

from flint import fmpq

from pacsym.algebra.normal import Normaliser
from pacsym.algebra.polynomial import Monomial, Poly
from pacsym.kernel.wide.analysis.laws import DENSITIES
from pacsym.terms.term import BINDERS, INT, REAL, Term, is_numeric_variable, subterms
from pacsym.terms.typing import is_wide

EXTREMES = ("sup", "inf_over", "argmax", "argmin")


def is_analytic(term: Term) -> bool:
    """Is this a term whose value the rules of analysis may find?"""
    op = term.op
    if op in ("series", "limit", "derivative"):
        return True
    if op == "integral":
        return term.domain.op == "between"
    if op in EXTREMES:
        return term.variable.sort in (REAL, INT) and _root(term.domain).op == "all" and is_formula(term.body)
    return op == "mean_over" and term.domain.op in DENSITIES and is_formula(term)


def _root(domain: Term) -> Term:
    return _root(domain.domain) if domain.op == "filter" else domain


def is_formula(term: Term) -> bool:
    """Does it speak of nothing unknown but numbers?"""
    return all(map(is_numeric_variable, term.free))


def has_analysis(*terms: Term) -> bool:
    return any(map(is_analytic, subterms(*filter(is_wide, terms))))


def analytic_parts(*terms: Term) -> list[Term]:
    """The outermost that hold no variable that is bound around them."""

    def within(term: Term, bound: frozenset[Term]) -> Iterator[Term]:
        if is_analytic(term) and term.free.isdisjoint(bound):
            yield term
        elif is_wide(term) and term.op not in ("limit", "derivative", "grad"):
            for position, arg in enumerate(term.args):
                yield from within(arg, bound | {term.variable} if term.op in BINDERS and position == 2 else bound)

    return list(dict.fromkeys(part for term in terms for part in within(term, frozenset())))


def by_moving_part(poly: Poly, x: Term) -> dict[Monomial, Poly]:
    """For each product of factors that hold x, its coefficient."""
    groups: dict[Monomial, Poly] = {}
    for monomial, c in poly.ordered:
        moving = tuple(pair for pair in monomial if x in pair[0].free)
        still = Poly({tuple(pair for pair in monomial if pair not in moving): c})
        groups[moving] = groups[moving] + still if moving in groups else still
    return groups


def as_term(monomial: Monomial) -> Term:
    return Poly({monomial: fmpq(1)}).term


def shortest(normal: Normaliser, term: Term) -> Term:
    """The term or its normal form."""
    form = normal(term).term
    plain = all(part.op != "opaque" for part in subterms(form))
    return form if plain and form.size <= term.size else term
