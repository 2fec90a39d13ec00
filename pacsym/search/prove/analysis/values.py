"""The value of any term of analysis, with its proof."""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple

from pacsym.algebra.slopes import locally_bounded
from pacsym.kernel import Proof
from pacsym.kernel.wide.analysis.laws import as_integral
from pacsym.kernel.wide.analysis.numbers import is_scalar
from pacsym.kernel.wide.analysis.points import converges
from pacsym.kernel.wide.context import WideContext
from pacsym.search.prove.analysis.bodies import changed, with_values
from pacsym.search.prove.analysis.derivation import STUCK, Derivation, Diverges, Stuck
from pacsym.search.prove.analysis.integrals import how_at_the_ends, integral_value, mean_value, oriented
from pacsym.search.prove.analysis.limits import derivative_value, extreme_value, limit_value
from pacsym.search.prove.analysis.series import series_value
from pacsym.search.prove.analysis.session import Session
from pacsym.search.prove.analysis.shapes import EXTREMES, analytic_parts, is_formula
from pacsym.search.prove.prover import text
from pacsym.terms.term import ONE, Term, all_of, call, equal, negate, number

_METHODS = {
    "series": series_value,
    "integral": integral_value,
    "limit": limit_value,
    "derivative": derivative_value,
    **dict.fromkeys(EXTREMES, extreme_value),
}


class Found(NamedTuple):
    value: Term | None  # None if the term does not converge
    fact: Term
    proof: Proof


def derivation(session: Session, context: WideContext, level: int) -> Derivation:
    return Derivation(session, context, level, _value)


def found(session: Session, context: WideContext, term: Term, level: int) -> Found | None:
    """Raises `Cases` where the answer depends on the parameters. A formula needs only the facts about numbers."""
    if is_formula(term):
        context = replace(context, facts=tuple(filter(is_scalar, context.facts)), parent=None, memo={})
    if (key := ("value", context.facts, context.names, term, level)) not in session.memo:
        session.memo[key] = None  # a term is no reason for itself
        try:
            session.memo[key] = _derived(derivation(session, context, level), term)
        except BaseException:
            del session.memo[key]
            raise
    return session.memo[key]


def _derived(work: Derivation, term: Term) -> Found | None:
    try:
        value: Term | None = _by_its_method(work, term)
        fact = all_of(converges(term), equal(term, value))
    except Diverges:
        value, fact = None, negate(converges(term))
    except STUCK:
        return None
    if term.op in EXTREMES and (some := call("inhabited", term.domain)) in work.context.facts:
        fact = all_of(fact, some)
    proof = work.close(work.session.by_logic(work.context, fact) or work.show(work.context, fact, 2))
    return None if proof is None else Found(value, fact, proof)


def _value(work: Derivation, term: Term) -> Term:
    if (known := found(work.session, work.context, term, work.level)) is None:
        raise Stuck
    work.have(known.fact, by=lambda *_: known.proof)
    if known.value is None:
        raise Diverges
    return known.value


def _by_its_method(work: Derivation, term: Term) -> Term:
    if term.op not in _METHODS:
        return mean_value(work, term)
    inner = analytic_parts(term.body)
    if term.op == "derivative":
        inner = [part for part in inner if part.op != "derivative"]
    if inner and (term.op != "integral" or oriented(work, term) > 0):
        for near in _distances(work, term):
            with work.trying():
                return changed(work, term, with_values, near)
    return _METHODS[term.op](work, term)


def _distances(work: Derivation, term: Term) -> list[Term]:
    """How far a derivative may look, or from where on a limit."""
    if term.op != "derivative":
        return [ONE, number(10)] if term.op == "limit" else [ONE]
    strict = [fact for fact in work.context.facts if fact.op in ("<", ">") and fact.free & term.domain.free]
    return [ONE, *(fact.args[fact.op == "<"] - fact.args[fact.op == ">"] for fact in strict)]


def existence(work: Derivation, term: Term) -> None:
    """Whether a series or an integral converges, without its value."""
    if term.op == "series":
        work.apply("summable", term)
    elif term.op == "mean_over":
        work.use("density", term)
        existence(work, as_integral(work.context, term))
    elif term.op == "integral" and oriented(work, term) > 0:
        how = how_at_the_ends(work, term, locally_bounded(term.body, term.variable))
        work.apply("integrable", term, text(how))
    else:
        raise Stuck
