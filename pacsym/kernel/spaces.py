"""Judges a finite model against the step as it was written."""

from flint import fmpq

from pacsym.kernel.certificate import Certificate, Judgement
from pacsym.kernel.context import require
from pacsym.terms.functions import is_integer
from pacsym.terms.statements import Problem, is_wide_step
from pacsym.terms.term import INT, Term, is_numeric_variable
from pacsym.terms.vocabulary.probability import all_variables, declaration_fault, implied, sort_name
from pacsym.values.evaluator import Undefined
from pacsym.values.models.evaluation import ModelEvaluator


def judge_model(problem: Problem, certificate: Certificate) -> Judgement:
    require(not is_wide_step(problem), "such a model does not know the types of the wider language")
    require(certificate.model.is_sound(), "the model is not made of laws and sets of classifiers")
    evaluator = ModelEvaluator(certificate.model, certificate.values)

    def holds(condition: Term) -> bool:
        return evaluator.refine(lambda: evaluator.failure(condition, everywhere=True)) is None

    names = all_variables(*problem.declared, *problem.assumptions, problem.claim)
    for name in names:
        require(declaration_fault(name.sort) is None and _fits(evaluator, name), f"{name.name} has no fit value")
    typed = [is_integer(certificate.values[name]) for name in names if name.sort is INT]
    for assumption in (*typed, *map(implied, names), *problem.assumptions):
        require(holds(assumption), "the model breaks an assumption")
    try:
        broken = not holds(problem.claim)
    except Undefined as error:
        require(certificate.verdict == "undefined", "the step is undefined in the model")
        return Judgement("undefined", evaluator.cites, undefined=error)
    require(broken and certificate.verdict == "refuted", "the model does not show it")
    return Judgement("refuted", evaluator.cites)


def _fits(evaluator: ModelEvaluator, name: Term) -> bool:
    model, of = evaluator.model, sort_name(name)
    if is_numeric_variable(name) and evaluator.numbers[name].free:
        return False
    if is_numeric_variable(name) or of == "member":
        return evaluator.refine(lambda: evaluator.value(name, {})) is not None
    if of in ("event", "random", "region", "feature"):
        values = (model.on_outcomes if of in ("event", "random") else model.on_inputs)[name.name]
        return all(isinstance(value, bool if of in ("event", "region") else fmpq) for value in values)
    return of != "sample" or bool(model.examples)
