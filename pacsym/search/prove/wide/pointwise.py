"""A goal at one outcome, by one question: every almost-sure fact is taken at the points and members at hand."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import islice, product, takewhile

from pacsym.algebra.wide.clauses import Clause
from pacsym.kernel import Proof
from pacsym.kernel.lemmas import lemma
from pacsym.kernel.wide.context import WideContext
from pacsym.kernel.wide.rules import statement
from pacsym.search.prove.wide.atoms import closed_parts
from pacsym.search.prove.wide.engine import WideProver
from pacsym.search.prove.wide.extremes import at_the_maximum, is_attained
from pacsym.search.prove.wide.instances import instance_of
from pacsym.terms.term import CONNECTIVES, RELATIONS, Term, call, subterms
from pacsym.terms.types import is_number
from pacsym.terms.typing import domain_kind, is_finite, type_of

MAX_INSTANCES = 30


def is_at_an_outcome(context: WideContext, goal: Term) -> bool:
    return goal.op in CONNECTIVES and any(domain_kind(domain) == "law" for _, domain in context.scope)


def at_once(prover: WideProver, context: WideContext, goal: Term) -> Proof | None:
    """A maximum or a minimum in the goal first gets a member that attains it."""
    for extreme in _atoms(goal):
        if extreme.op in ("max_over", "min_over") and is_finite(extreme.domain) and not is_attained(context, extreme):
            return at_the_maximum(prover, context, goal, extreme, lambda _x, _fact, *there: at_once(prover, *there))
    members = _members(context, goal)
    instances = [named for clause in context.normal.clauses for named in _instances(context, clause, members)]
    choices = [each for each in members if each.op in ("argmin", "argmax")]
    best = [lemma("chosen", choice, each) for choice in choices for each in members if _rivals(choice, each)]
    extremes = [part for part in _atoms(goal) if part.op in ("max_over", "min_over")]
    best += [lemma("upper", part, each) for part in extremes for each in members if type_of(each) is part.variable.sort]
    if not any(step.cites for step in prover.problem.earlier):  # nothing is gained by trimming
        best.append(call("list"))
    own = set(_atoms(goal, *(statement(context, named) for named in instances[-MAX_INSTANCES:])))
    facts = [fact for fact in context.facts if _is_plain(fact) and all(_is_own(atom, own) for atom in _atoms(fact))]
    return prover.scalar(context, goal, [*facts, *instances[-MAX_INSTANCES:], *best], 1)


def _rivals(choice: Term, other: Term) -> bool:
    return other is not choice and type_of(other) is type_of(choice)


def _atoms(*terms: Term) -> Iterator[Term]:
    """The binders that stand under none, as they are written."""
    return (part for part in closed_parts(*terms) if part.op in ("mean_over", "sum", "max_over", "min_over"))


def _is_own(atom: Term, own: set[Term]) -> bool:
    """A fact about a chance over all the draws says nothing at one outcome."""
    return atom in own or atom.op != "mean_over" or atom.domain.op != "draws_of"


def _is_plain(fact: Term) -> bool:
    return fact.op in RELATIONS or fact.op in CONNECTIVES or fact.op in ("exists", "apply")


def _members(context: WideContext, goal: Term) -> list[Term]:
    """What a quantifier over a set may be taken at: the names of the proof, and the members that the goal has."""
    named = [name for name, domain in context.scope if domain_kind(domain) != "law"]
    kinds = {clause_name.sort for clause in context.normal.clauses for clause_name in _over_sets(clause)}
    parts = [part for part in subterms(goal) if part.op in ("var", "apply", "argmin", "argmax")]
    found = [part for part in parts if part.free <= context.names and not is_number(type_of(part))]
    return list(dict.fromkeys((*named, *(part for part in found if type_of(part) in kinds or part.op[:3] == "arg"))))


def _over_sets(clause: Clause) -> list[Term]:
    return [name for name, domain in clause.prefix if name is not None and domain_kind(domain) != "law"]


def _instances(context: WideContext, clause: Clause, members: Sequence[Term]) -> Iterator[Term]:
    if not clause.variables or clause.conclusion.op in ("converges", "contains"):
        return
    choices = [
        [point for point, law in context.scope if law is domain]
        if domain_kind(domain) == "law"
        else [each for each in members if type_of(each) is name.sort]
        for name, domain in clause.prefix
        if name is not None
    ]
    choices = list(takewhile(bool, choices))  # the rest stay quantified
    clause = clause.with_variables(len(choices))
    for chosen in islice(product(*choices), 6 if choices else 0):
        if context.normal.premises(clause, values := dict(zip(clause.variables, chosen, strict=True))) is not None:
            yield instance_of(clause, values)
