"""Guesses where a polynomial of the normal form vanishes."""

from flint import fmpq

from pacsym.algebra.normal import Normaliser
from pacsym.algebra.polynomial import Poly, atom, factored
from pacsym.search.inverse import solved_for
from pacsym.terms.term import Term


def roots(normal: Normaliser, poly: Poly, x: Term) -> list[Term]:
    """Those of each factor that is linear in the one part of it that holds `x`."""
    found = []
    for base, power in factored(poly)[1]:
        factor = atom(base)
        moving = {tuple(pair for pair in monomial if x in pair[0].free) for monomial, _ in factor} - {()}
        if power < 0 or len(moving) != 1:
            continue
        (part,) = moving
        slope = Poly({tuple(p for p in monomial if p not in part): c for monomial, c in factor if part[0] in monomial})
        rest = Poly({monomial: -c for monomial, c in factor if part[0] not in monomial})
        if rest or part[0][0].op != "exp":
            root = solved_for(x, Poly({part: fmpq(1)}).term, rest.term / slope.term)
            found += [] if root is None else [normal(root).term]
    return list(dict.fromkeys(found))
