"""A formula for a series, an integral, a limit, a derivative, a supremum or a mean, which the kernel has accepted."""

from contextlib import suppress
from typing import NamedTuple

from pacsym.kernel import Certificate, judge
from pacsym.search.budget import Budget, OutOfWork
from pacsym.search.prove.analysis.derivation import Diverges
from pacsym.search.prove.analysis.strategy import Analysis
from pacsym.search.prove.prover import FAILURES
from pacsym.search.wide_strategy import WideStrategy
from pacsym.terms.functions import exp
from pacsym.terms.statements import Problem, Theorem
from pacsym.terms.term import ZERO, Term, equal, subterms, variables
from pacsym.terms.typing import is_wide
from pacsym.values.distributions.closed_forms import simplify

WORK = 10_000_000


class Found(NamedTuple):
    form: Term | None  # None if the term is shown to have no value
    certificate: Certificate
    cites: frozenset[str]


def formula_for(term: Term, assumptions: tuple[Term, ...], theorems: tuple[Theorem, ...]) -> Found | None:
    def problem(value: Term) -> Problem:
        return Problem(equal(term, value), assumptions, tuple(variables(*assumptions, term)), theorems=theorems)

    guess = _guess(problem(ZERO))
    found = WideStrategy(problem(guess), WORK).run().certificate
    if found is not None and (found.verdict == "proved" or (found.verdict == "undefined" and guess is ZERO)):
        with suppress(*FAILURES):
            return Found(guess if found.verdict == "proved" else None, found, judge(problem(guess), found).cites)
    return None


def _guess(problem: Problem) -> Term:
    """For the left side of the claim. Failing that 0, as any number will do to show that it is undefined."""
    with suppress(OutOfWork, Diverges, *FAILURES):
        analysis = Analysis(problem, Budget(WORK))
        if (guess := analysis.with_values(analysis.start.step.claim.args[0])) is not None:
            guess = analysis.start.normal(guess).term if is_wide(guess) else guess
            if not is_wide(guess) and all(part.op != "opaque" for part in subterms(guess)):
                return simplify(_with_plain_exponentials(guess))
    return ZERO


def _with_plain_exponentials(term: Term) -> Term:
    """The normal form has exp(x/2) as sqrt(exp(x)), and exp(-2) as 1/exp(1)^2."""
    term = term.with_args(map(_with_plain_exponentials, term.args)) if term.args else term
    if term.op in ("^", "sqrt") and term.args[0].op == "exp":
        return exp(term.args[0].args[0] * term.args[1] if term.op == "^" else term.args[0].args[0] / 2)
    if term.op == "/" and term.args[1].op == "exp":
        return term.args[0] * exp(-term.args[1].args[0])
    return term
