"""Tells that arithmetic cannot prove a comparison, because nothing bounds one of its sums or means."""

from __future__ import annotations

from collections.abc import Iterable

from pacsym.algebra.polynomial import atom
from pacsym.algebra.signs import NEG, POS
from pacsym.kernel.wide.abstraction import is_scalar
from pacsym.kernel.wide.context import WideContext
from pacsym.kernel.wide.rules import parts_of
from pacsym.search.prove.wide.atoms import atoms_of, closed_parts, gap_of, is_comparison, linear_in
from pacsym.terms.term import BINDERS, Term, conjuncts
from pacsym.terms.types import is_vector
from pacsym.terms.typing import type_of


def is_unbounded(context: WideContext, goal: Term, said: Iterable[Term]) -> bool:
    """Can a binder of the goal move in a direction that breaks it, and that none of these conditions minds?"""
    if not is_comparison(goal) or any(map(_has_later_lemmas, closed_parts(goal))):
        return False
    said, signs = list(said), context.normal.signs
    for base in (base for base in gap_of(context, goal)[0].bases if base.op in BINDERS and not is_scalar(base)):
        if (harmful := _directions(context, goal, base)) is None or _has_later_lemmas(base):
            continue
        low, high = signs.bounds.get(base, (None, None))
        harmful &= signs.of(atom(base)) & ((POS if high is None else 0) | (NEG if low is None else 0))
        for premises, conclusion in (parts_of(says) for says in said if base in atoms_of(context, says)):
            for part in (*conjuncts(conclusion), *(each for each in premises if base in atoms_of(context, each))):
                minded = _directions(context, part, base) if part not in premises else None
                harmful &= 0 if minded is None else ~minded
        if harmful:
            return True
    return False


def _directions(context: WideContext, condition: Term, base: Term) -> int | None:
    """The ways in which the atom can move so as to break the condition. None if it is not linear in the atom."""
    if base not in atoms_of(context, condition):
        return 0
    if not is_comparison(condition):
        return None
    gap, op = gap_of(context, condition)
    if (parts := linear_in(gap, base)) is None:
        return None
    slope = context.normal.signs.of(parts[0])
    return POS | NEG if op == "=" else (POS if slope & NEG else 0) | (NEG if slope & POS else 0)


def _has_later_lemmas(term: Term) -> bool:
    """The lemmas on sums of vectors and on joint events come only in a later round."""
    return term.op in BINDERS and (is_vector(type_of(term)) or (term.op == "mean_over" and term.body.op == "*"))
