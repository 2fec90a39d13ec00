"""What the proof of a lemma was granted, its user must be granted too.

A lemma is asked about every part of every mean that it writes, in the most general term of that part's shape. A part
that the user's own terms do not grant is *borrowed*, if it has a mean wherever the unknowns take few values. What a
step has borrowed does not show in its statement, so that step serves as a lemma only where the unknowns stay unknown.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import reduce

from pacsym.algebra.wide.functionals import is_granted, is_improper
from pacsym.algebra.wide.knowledge import Informed
from pacsym.algebra.wide.regularity import UNKNOWN_TYPES, Regularity, has_parts, root, takes_few_values
from pacsym.kernel.context import require
from pacsym.kernel.wide.context import WideContext
from pacsym.kernel.wide.outcomes import CHANCE, SPACE
from pacsym.kernel.wide.steps import REGULARITY
from pacsym.kernel.wide.unfolding import CONSTANTS
from pacsym.terms.term import Term, opened, subterms
from pacsym.terms.types import is_law
from pacsym.terms.typing import type_of

_HEAVY = "a mean may have parts with heavy tails"
_OPEN = frozenset((CHANCE, SPACE, *CONSTANTS))  # they are no unknowns, but nothing gives them a formula


def take_over(context: WideContext, says: Term, granted: Term) -> None:
    """`granted` is in the form that `Regularity.granted` gives."""
    _require_any_order(says, context.normal)
    for regularity, binders, part in _each(granted, context.normal.regularity):
        if regularity.allows_part(part, binders):
            continue
        tame = [each for each in binders if _is_tame(each.domain, regularity)]
        require(regularity.may_borrow(part, binders, tame), _HEAVY)
        written = {root(domain) for domain in _domains(context.step.claim, *context.step.facts)}
        for domain in _domains(binders[0]):
            require(root(domain) in written or (is_law(type_of(domain)) and _is_tame(domain, regularity)), _HEAVY)
        require(is_law(type_of(binders[0].domain)) or binders[0] in tame, _HEAVY)
        context.ledger.loans.add(part)


def take_over_borrowed(context: WideContext, says: Term, values: Iterable[Term]) -> None:
    """For a lemma that has borrowed, with these values for its names."""
    regularity = context.normal.regularity
    symbols = [value for value in values if type_of(value).value in UNKNOWN_TYPES]
    if not all(value in regularity.unknowns or value in _OPEN for value in symbols):
        laws = [value for value in symbols if _speaks_of_laws(type_of(value))]
        require(all(_is_tame(domain, regularity) for domain in (*laws, *_domains(says))), _HEAVY)
    context.ledger.loans.add(says)
    context.ledger.cited.add(REGULARITY)


def _require_any_order(says: Term, normal: Informed) -> None:
    """A proof may have exchanged two series or integrals that its step writes."""
    if says.op == "converges" and is_improper(term := says.args[0]) and not has_parts(term):
        if any(map(is_improper, subterms(term.body))):
            require(is_granted(normal, term), "the order of two series or integrals may matter")
    elif says.op == "forall":
        inner, _, body = normal.entered(says)
        _require_any_order(body, inner)
    elif says.op in ("and", "=>"):
        for part in says.args:
            _require_any_order(part, normal)


def _each(granted: Term, regularity: Regularity) -> Iterator[tuple[Regularity, list[Term], Term]]:
    """Each part, with its mean and the binders between them."""
    if granted.op in ("and", "=>"):
        for rest in granted.args if granted.op == "and" else granted.args[1:]:
            yield from _each(rest, regularity)
    elif granted.op == "forall":
        yield from _each(granted.body, regularity.within(granted))
    else:
        inner, part = opened(granted.body)
        yield reduce(Regularity.within, (granted, *inner), regularity), [granted, *inner], part.args[0]


def _domains(*terms: Term) -> list[Term]:
    return [part.domain for part in subterms(*terms) if has_parts(part)]


def _is_tame(domain: Term, regularity: Regularity) -> bool:
    """Does the law or the set take few values if the unknowns do?"""
    if (source := root(domain)) in regularity.unknowns or source in _OPEN:
        return True
    return type_of(domain).value != "arrow" and takes_few_values(domain)


def _speaks_of_laws(of: Term) -> bool:
    return is_law(of) or any(_speaks_of_laws(part) for part in of.args if part.op == "sort")
