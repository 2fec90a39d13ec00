"""The search for a proof alone, as the searches for repairs and for models need it."""

from contextlib import suppress
from dataclasses import replace

from pacsym.kernel import Context, Proof
from pacsym.kernel.verdicts import obligation
from pacsym.search.budget import Budget, OutOfWork
from pacsym.search.prove.prover import Prover
from pacsym.search.prove.tactics import algebra
from pacsym.terms.statements import Problem
from pacsym.terms.term import Term


def proof_of(condition: Term, problem: Problem, budget: Budget) -> Proof | None:
    """For a condition that is expected to hold."""
    problem = replace(problem, claim=condition)
    prover, context = Prover(problem, budget, algebra), Context.of(problem)
    with suppress(OutOfWork):
        return next(filter(None, (prover.prove(context, obligation(condition), level) for level in (2, 3, 4))), None)
    return None
