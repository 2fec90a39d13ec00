"""Learns the signs that the normal form is missing."""

from __future__ import annotations

from collections.abc import Iterator

from pacsym.algebra.signs import NEG, NIL, POS
from pacsym.kernel import Context, Proof
from pacsym.kernel.formulas import formula
from pacsym.search.prove.prover import Closer, Prover
from pacsym.terms.term import Term, call

_RELATION_OF = {POS: ">", NEG: "<", POS | NIL: ">=", NEG | NIL: "<="}


def settle_signs(prover: Prover, context: Context, goal: Term, then: Closer, passes: int = 3) -> Proof | None:
    """Prove the signs that the normal form is missing, as the sample points suggest them."""
    for condition in (*context.facts, goal):
        formula(context, condition, logs=True)
    wanted = list(_likely_signs(prover, context)) if passes else []

    def again(richer: Context, goal: Term) -> Proof | None:
        return then(richer, goal) if richer is context else settle_signs(prover, richer, goal, then, passes - 1)

    return prover.granting(context, goal, wanted, 1, again)


def _likely_signs(prover: Prover, context: Context) -> Iterator[Term]:
    for term in sorted(context.normal.doubts, key=lambda term: term.size)[:12]:
        known, seen = context.normal.signs.of(context.normal(term)), prover.probe.signs(context, term)
        options = [
            sign for sign in ((seen, seen | NIL) if seen else (POS, NEG)) if sign in _RELATION_OF and known & ~sign
        ]
        conditions = [call(_RELATION_OF[sign], term, 0) for sign in options]
        yield from conditions
