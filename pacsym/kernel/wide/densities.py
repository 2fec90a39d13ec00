"""Which laws a lemma speaks of. In a step with densities every law has one, which leaves out most point masses."""

from __future__ import annotations

from functools import lru_cache
from typing import NamedTuple

from pacsym.algebra.wide.regularity import root
from pacsym.kernel.wide.outcomes import measured, with_many_laws
from pacsym.terms.statements import Theorem
from pacsym.terms.term import BINDERS, Term, subterms
from pacsym.terms.types import is_law
from pacsym.terms.typing import type_of


class Laws(NamedTuple):
    """Types of members."""

    dominated: frozenset[Term]  # its proof gave densities to a family of laws there
    unrestricted: frozenset[Term]  # it need not hold if only the laws with densities are counted


@lru_cache(maxsize=1 << 9)
def laws_of(lemma: Theorem) -> Laws:
    """Each link of a chain was a step of its own."""
    dominated, unrestricted = set[Term](), set[Term]()
    for claim in (lemma.claim, *lemma.through):
        written = frozenset().union(*map(measured, (claim, *lemma.assumptions)))
        dominated |= with_many_laws(claim, *lemma.assumptions) & written
        unrestricted |= (_needs_all_laws(claim) | _binds_all_laws(*lemma.assumptions)) - written
    return Laws(frozenset(dominated), frozenset(unrestricted))


def _needs_all_laws(claim: Term) -> set[Term]:
    """What is said of each law stays true among fewer."""
    if claim.op == "and":
        return set().union(*map(_needs_all_laws, claim.args))
    if claim.op in ("forall", "=>"):
        return _binds_all_laws(*claim.args[:-1]) | _needs_all_laws(claim.args[-1])
    return _binds_all_laws(claim)


def _binds_all_laws(*terms: Term) -> set[Term]:
    """The members of a declared set of laws have densities, as a declared law has. Its complement has all the rest."""
    parts = list(subterms(*terms))
    sorts = [part.variable.sort for part in parts if part.op in BINDERS and root(part.domain).op != "var"]
    sorts += [type_of(part) for part in parts if part.op == "set_complement"]
    return {of.args[0] for of in subterms(*sorts) if of.op == "sort" and is_law(of)}
