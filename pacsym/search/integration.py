"""The mass of a region under some laws, as integrals of their densities. SymPy works them out."""

from collections.abc import Iterator
from functools import cmp_to_key, reduce
from itertools import groupby, pairwise
from operator import add
from typing import Any

from pacsym.search.budget import Budget
from pacsym.search.prove.analysis.strategy import analysis_of
from pacsym.search.prove.prover import FAILURES
from pacsym.terms.errors import InputError
from pacsym.terms.statements import Problem
from pacsym.terms.term import ZERO, Term, as_rational, call, equal, fresh, var, variables
from pacsym.terms.vocabulary.distributions import INF, MINUS_INF
from pacsym.values.distributions.closed_forms import total
from pacsym.values.distributions.formulas import Blend, Indicator
from pacsym.values.distributions.laws import Oracle, Piece, least, pieces

MAX_INTEGRALS = 12
MAX_POWER = 40  # of x or 1 - x, which SymPy would multiply out
WORK = 3_000_000


class NoClosedForm(Exception):
    pass


def by_integration(blend: Blend, region: Indicator, known: Oracle, problem: Problem) -> Term | None:
    """The equation of a sum of integrals with its value, if the kernel's rules of integration show it."""
    x = fresh(var("x"), problem.declared)
    try:
        parts = [
            (piece, low, high)
            for weight, law in blend
            for piece in pieces(law, weight)
            for low, high in _stretches(piece, region, known)
        ]
        if not 0 < len(parts) <= MAX_INTEGRALS:
            return None
        value = total(_integrated(*part, x, known) for part in parts)
        integrals = [call("integral", x, call("between", low, high), piece.at(x)) for piece, low, high in parts]
        claim = equal(reduce(add, integrals), value)
        analysis = analysis_of(Problem(claim, problem.assumptions, problem.declared), Budget(WORK))
        return claim if analysis and analysis.proof(3) else None
    except (NoClosedForm, *FAILURES):
        return None


def _stretches(piece: Piece, region: Indicator, known: Oracle) -> Iterator[tuple[Term, Term]]:
    """The part of the region where this piece of a density holds, as disjoint intervals from left to right."""

    def order(a: Term, b: Term) -> int:
        if (first := least(a, b, known)) not in (a, b):
            raise NoClosedForm
        return -1 if first is a else 1

    ends = sorted(
        dict.fromkeys([piece.low, piece.high, *(end for pair in region for end in pair)]), key=cmp_to_key(order)
    )

    def covers(gap: tuple[Term, Term], low: Term, high: Term) -> bool:
        return ends.index(low) <= ends.index(gap[0]) < ends.index(high)

    def is_inside(gap: tuple[Term, Term]) -> bool:
        return covers(gap, piece.low, piece.high) and sum(n for pair, n in region.items() if covers(gap, *pair)) > 0

    for inside, run in groupby(pairwise(ends), is_inside):
        gaps = list(run)
        low, high = gaps[0][0], gaps[-1][1]
        if inside and (low is MINUS_INF or high is INF or not known(equal(low, high))):
            yield low, high


def _is_small_and_whole(power: Term) -> bool:
    value = as_rational(power)
    return value is not None and value.q == 1 and 0 <= value <= MAX_POWER


def _integrated(piece: Piece, low: Term, high: Term, x: Term, known: Oracle) -> Term:
    """In the variable t = x - centre, or 1 - x, that makes the density a short sum of terms that SymPy does at once."""
    import sympy

    from pacsym.search.sympy_bridge import from_sympy, symbol, to_sympy

    powers = [power for power in (piece.alpha, piece.beta) if _is_small_and_whole(power)]
    if len(powers) < (1 if piece.slope is ZERO else 2):
        raise NoClosedForm
    mirrored = min(powers, key=lambda power: as_rational(power) or 0) is not piece.beta
    t, density = sympy.Dummy(positive=True), piece.at(x)
    names = [name for name in variables(density, low, high) if name is not x]
    symbols = {name: symbol(name, positive=True) for name in names if known(name > 0)}
    centre = to_sympy(piece.centre, symbols)
    f = to_sympy(density, symbols).subs(to_sympy(x, symbols), 1 - t if mirrored else centre + t)
    primitive = sympy.integrate(sympy.expand(f, power_exp=False), t, conds="none")

    def at(end: Term) -> Any:
        place = 1 - to_sympy(end, symbols) if mirrored else to_sympy(end, symbols) - centre
        return sympy.limit(primitive, t, place) if place.is_infinite else primitive.subs(t, place)

    try:
        found = from_sympy(sympy.expand_mul((at(high) - at(low)) * (-1 if mirrored else 1)), symbols)
    except (InputError, NotImplementedError):
        raise NoClosedForm from None
    return _with_small_tails(found, known)


def _with_small_tails(term: Term, known: Oracle) -> Term:
    """Phi(-2) is easier to read than 1 - Phi(2)."""
    if term.op == "Phi" and known(term.args[0] > 0):
        return 1 - call("Phi", -term.args[0])
    return term.with_args(_with_small_tails(arg, known) for arg in term.args) if term.args else term
