"""In a worker: facts about all rounds, as a small model can meet them.

A sequence in a model is constant outside a few indices. One that obeys `x[k + 1] = x[k] - g(x[k])` at every integer is
then constant throughout, and no step fails in it. The text only means the rounds that are run, so a model need only
meet a recurrence at the indices that the step and its other facts reach. No proof is given these weaker facts.
"""

from collections.abc import Iterator
from dataclasses import replace

from pacsym.terms.statements import Problem
from pacsym.terms.term import BINDERS, INT, ONE, Term, body_at, call, fresh, opened, substitute, subterms
from pacsym.terms.typing import type_of
from pacsym.terms.vocabulary.probability import is_random

_AFFINE = ("+", "-", "*", "neg", "num", "var")


def within_reach(problem: Problem) -> Problem:
    general = {fact: sequences for fact in problem.assumptions if (sequences := _sequences(fact))}
    if not general:
        return problem
    others = [problem.claim, *(fact for fact in problem.assumptions if not any(map(_is_endless, opened(fact)[0])))]
    if any(_is_endless(part) for part in subterms(*others) if part.op in BINDERS):
        return problem
    reached = [pair for term in others for pair in _indices(term)]
    ends = list(dict.fromkeys((ONE, *(index for _, index in reached if index is not None))))
    unknown = {name for name, index in reached if index is None}
    # One more at each end leaves room for an edit of an index.
    rounds = call("range", _extreme("min", ends) - 1, _extreme("max", ends) + 1)
    narrowed = {fact: _over(fact, rounds) for fact, sequences in general.items() if unknown.isdisjoint(sequences)}
    return replace(problem, assumptions=tuple(narrowed.get(fact, fact) for fact in problem.assumptions))


def _is_endless(binder: Term) -> bool:
    domain = binder.domain
    while domain.op == "filter":
        domain = domain.domain
    return binder.variable.sort is INT and domain.op in ("all", "onward", "at")


def _sequences(fact: Term) -> set[Term]:
    """Those that a fact takes at all integers."""
    binders, body = opened(fact)
    running = {binder.variable for binder in binders if _is_endless(binder)}
    members = [part.args for part in subterms(body) if part.op == "apply" and part.args[0].op == "var"]
    return {name for name, *indices in members if any(index.free & running for index in indices)}


def _is_index(term: Term) -> bool:
    return (
        type_of(term) is INT and all(part.op in (*_AFFINE, "sort") for part in subterms(term)) and not is_random(term)
    )


def _indices(term: Term) -> Iterator[tuple[Term, Term | None]]:
    """Each function with the indices at which it is taken, a running one at its ends. None is an unknown index."""
    if term.op == "var":
        yield term, None
    elif term.op in BINDERS:
        yield from _indices(term.domain)
        domain = term.domain.domain if term.domain.op == "filter" else term.domain
        for name, index in _indices(term.body):
            if index is None or term.variable not in index.free:
                yield name, index
            elif domain.op == "range" and all(map(_is_index, domain.args)):
                yield from ((name, substitute(index, {term.variable: end})) for end in domain.args)
            else:
                yield name, None
    elif term.op == "apply" and (name := term.args[0]).op == "var":
        for arg in term.args[1:]:
            yield from [(name, arg if _is_index(arg) else None)] if type_of(arg) is INT else ()
            yield from _indices(arg)
    else:
        for arg in term.args:
            yield from _indices(arg)


def _extreme(op: str, ends: list[Term]) -> Term:
    return call(op, *ends) if len(ends) > 1 else ends[0]


def _over(fact: Term, rounds: Term) -> Term:
    """The fact with its integers in `rounds`."""
    if fact.op != "forall":
        return fact
    variable = fresh(fact.variable, rounds.free | fact.free) if fact.variable in rounds.free else fact.variable
    domain = fact.domain
    if _is_endless(fact) and domain.op == "all":
        domain = rounds
    elif _is_endless(fact) and domain.op == "filter" and domain.domain.op == "all":
        domain = domain.with_args((domain.variable, rounds, domain.body))
    return fact.with_args((variable, domain, _over(body_at(fact, variable), rounds)))
