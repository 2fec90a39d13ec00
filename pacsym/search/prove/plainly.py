"""The search for a proof alone, as the searches for repairs and for models need it."""

from contextlib import suppress
from dataclasses import replace

from pacsym.kernel import Context, Proof
from pacsym.kernel.verdicts import obligation
from pacsym.search.budget import Budget, OutOfWork
from pacsym.search.prove.prover import Prover
from pacsym.search.prove.subjects import area
from pacsym.search.prove.tactics import algebra
from pacsym.terms.statements import Problem
from pacsym.terms.term import Term


def prover_for(problem: Problem, budget: Budget) -> Prover:
    return Prover(problem, budget, algebra, area)


def provable(condition: Term, problem: Problem, work: int = 500_000) -> bool:
    """Can the condition be proved from the assumptions of the problem, with modest effort?"""
    return proof_of(condition, problem, Budget(work)) is not None


def proof_of(condition: Term, problem: Problem, budget: Budget) -> Proof | None:
    """For a condition that is expected to hold."""
    problem = replace(problem, claim=condition)
    prover, context = prover_for(problem, budget), Context.of(problem)
    with suppress(OutOfWork):
        return next(filter(None, (prover.prove(context, obligation(condition), level) for level in (2, 3, 4))), None)
    return None
