"""Judges a structure against the step as it was written."""

from pacsym.kernel.context import require
from pacsym.terms import types
from pacsym.terms.statements import Problem
from pacsym.terms.term import Term, is_numeric_variable
from pacsym.terms.typing import type_of
from pacsym.terms.vocabulary.probability import all_variables, implied
from pacsym.values.evaluator import Undefined
from pacsym.values.structures import Interpreter
from pacsym.values.structures.chances import law_of, outcomes
from pacsym.values.structures.fitting import fits, is_circular, is_law, name_fits
from pacsym.values.structures.meanings import is_draw


def verdict_in(model: Interpreter, problem: Problem) -> tuple[str, Undefined | None]:
    """ "refuted", or "undefined" with the term that is. Raises `Rejected` unless the structure shows one of them."""
    conditions = (*problem.assumptions, problem.claim)
    require(all(type_of(condition) is types.CONDITION for condition in conditions), "a step is made of conditions")
    names = all_variables(*conditions)
    _check_types(model, names)
    for assumption in (*map(implied, names), *problem.assumptions):
        require(_holds_surely(model, assumption), "the model breaks an assumption")
    try:
        holds = _holds_surely(model, problem.claim)
    except Undefined as error:
        return "undefined", error
    require(not holds, "the claim holds in the model")
    return "refuted", None


def _check_types(model: Interpreter, names: tuple[Term, ...]) -> None:
    structure = model.structure
    for name, value in model.numbers.items():
        require(is_numeric_variable(name) and fits(model, value, name.sort), "a number has no fit value")
    require(is_law(model, structure.outcomes), "the probabilities of the outcomes are not a law")
    require(all(draw in names and is_draw(draw) for draw in structure.coupled), "only draws are coupled to outcomes")
    for name in names:
        if is_numeric_variable(name):
            require(name in model.numbers, f"{name.name} has no value")
        elif name.sort.value != "draw":
            require(name_fits(model, name, names), f"{name.name} has no value of its type")
    require(not is_circular(structure), "a formula of the model rests on itself")
    for name in filter(is_draw, names):
        law_of(model, name)


def _holds_surely(model: Interpreter, condition: Term) -> bool:
    """It must be defined at every outcome, even once it has failed at one."""
    truths = [model.holds(condition, scope) for _, scope in outcomes(model, {}, condition)]
    return all(truths)
