"""A counterexample whose terms no evaluator can work out comes with a proof. This is what it must prove."""

from collections.abc import Mapping

from pacsym.kernel.context import require
from pacsym.kernel.wide.analysis.laws import DENSITIES
from pacsym.kernel.wide.analysis.points import put
from pacsym.terms import types
from pacsym.terms.definedness import defined
from pacsym.terms.functions import is_integer
from pacsym.terms.statements import Problem
from pacsym.terms.term import INT, TRUE, Term, all_of, call, is_numeric_variable, negate, var
from pacsym.terms.vocabulary.probability import all_variables, is_random, sort_name


def has_only_formulas(problem: Problem) -> bool:
    """Is each name a number, or a draw from a named law with fixed parameters?"""
    return all(
        is_numeric_variable(name) or _is_named(name) for name in all_variables(*problem.assumptions, problem.claim)
    )


def _is_named(name: Term) -> bool:
    return sort_name(name) == "draw" and name.sort.args[0].op in DENSITIES and not is_random(name.sort.args[0])


def denial(problem: Problem, values: Mapping[Term, Term], verdict: str) -> Problem:
    """At these values the assumptions hold, and the claim is false or undefined with positive probability."""
    require(has_only_formulas(problem), "a name is neither a number nor a draw from a named law")
    names = all_variables(*problem.assumptions, problem.claim)
    closed = {name: values[name] for name in filter(is_numeric_variable, names)}
    require(not any(value.free for value in closed.values()), "a value is not closed")
    needs = [all_of(defined(value), is_integer(value) if name.sort is INT else TRUE) for name, value in closed.items()]
    laws = {name: put(name.sort.args[0], closed) for name in filter(_is_named, names)}
    closed |= {name: var(name.name, types.draw(law)) for name, law in laws.items()}
    claim = put(problem.claim, closed)
    fault = negate(claim if verdict == "refuted" else defined(claim))
    holds = (put(assumption, closed) for assumption in problem.assumptions)
    shown = all_of(*needs, *map(defined, laws.values()), *holds, call("P", fault) > 0 if is_random(fault) else fault)
    return Problem(shown, theorems=problem.theorems)
