"""Finds certificates, counterexamples, inversions and closed forms. Not trusted.

`counting`, `distributions` and `probability` are imported for the steps that use their vocabulary. Each may define

    lemmas(prover, context, atom)         lemmas about one atom, for the arithmetic rule
    prove(prover, context, goal, level)   a tactic, from level 3 on
    refute(problem, budget, hard)         a certificate for "refuted" or "undefined"
    has_model(problem, budget)            whether the assumptions can be met
    remark(problem, certificate)          words on a step that is not proved
    describe(name, args)                  words for one of its rules or schemes, in a reason
"""

from pacsym.search.budget import Budget
from pacsym.terms.statements import Problem
from pacsym.terms.term import Term


def provable(condition: Term, problem: Problem, work: int = 500_000) -> bool:
    """Can the condition be proved from the assumptions of the problem, with modest effort?"""
    from pacsym.search.prove.plainly import proof_of

    return proof_of(condition, problem, Budget(work)) is not None
