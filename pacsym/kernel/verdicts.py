"""Judges a certificate against the step as it was written."""

from dataclasses import replace
from functools import lru_cache

from pacsym.kernel.certificate import Certificate, Judgement, Proof
from pacsym.kernel.context import Context, Rejected, require
from pacsym.kernel.grammar import Grammar
from pacsym.kernel.rules import apply
from pacsym.kernel.spaces import judge_model
from pacsym.kernel.structures import verdict_in
from pacsym.kernel.wide import rules as wide_rules
from pacsym.kernel.wide.analysis.denials import denial
from pacsym.kernel.wide.context import WideContext
from pacsym.kernel.wide.steps import REGULARITY
from pacsym.terms.definedness import defined
from pacsym.terms.functions import is_integer
from pacsym.terms.statements import Problem, is_wide_step, narrowed
from pacsym.terms.term import FALSE, INT, Term, call, equal, is_numeric_variable, substitute, variables
from pacsym.terms.types import CONDITION
from pacsym.terms.typing import type_of
from pacsym.values.evaluator import Evaluator, Undefined
from pacsym.values.structures import Structure, interpreter


def obligation(claim: Term) -> Term:
    return call("and", defined(claim), claim)


def judge(problem: Problem, certificate: Certificate) -> Judgement:
    """The verdict that the certificate claims, or `Rejected`."""
    try:
        if certificate.verdict in ("proved", "vacuous"):
            return _judge_proof(problem, certificate)
        require(certificate.verdict in ("refuted", "undefined"), "no such verdict")
        Grammar(problem).check(*certificate.values, *certificate.values.values(), want="number")
        for name, value in certificate.values.items():
            require(is_numeric_variable(name) and not value.free, "only a variable takes a value, and a closed one")
        if isinstance(certificate.model, Structure):
            return _judge_structure(problem, certificate)
        if certificate.model is not None:
            return judge_model(problem, certificate)
        if certificate.proof is not None:
            shown = _judge_proof(
                denial(problem, certificate.values, certificate.verdict), Certificate("proved", certificate.proof)
            )
            require(REGULARITY not in shown.cites, "a counterexample takes nothing for granted")
            return replace(shown, verdict=certificate.verdict)
        return _judge_values(problem, certificate)
    except (ArithmeticError, ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise Rejected(f"{type(error).__name__}: {error}") from error


def replay(context: Context, goal: Term, proof: Proof, written: Problem | None = None) -> None:
    """`written` is the step as it was read, where the goal is one that a proof of that step has led to."""
    pending, grammar = [(context, goal, proof)], Grammar(written or context.ledger.problem)
    while pending:
        context, goal, proof = pending.pop()
        grammar.check(goal, *context.facts, want="condition")
        grammar.check(*proof.data)
        subgoals = apply(proof.rule, context, goal, *proof.data)
        require(len(subgoals) == len(proof.parts), f"{proof.rule} leaves {len(subgoals)} subgoals")
        pending += [(*subgoal, part) for subgoal, part in zip(subgoals, proof.parts, strict=True)]
    grammar.check(*context.ledger.stated, want="condition")


def _judge_proof(problem: Problem, certificate: Certificate) -> Judgement:
    if certificate.proof is None:
        raise Rejected("there is no proof")
    if certificate.proof.rule == "wide":
        return _judge_wide(problem, certificate.verdict, *certificate.proof.parts, unfolds=bool(certificate.proof.data))
    require(not is_wide_step(problem), "these rules do not read the wider language")
    context = Context.of(narrowed(problem))
    replay(context, obligation(problem.claim) if certificate.verdict == "proved" else FALSE, certificate.proof)
    judgement = _resting_on(context.ledger.evaluator, certificate.verdict, frozenset(context.ledger.cited))
    return replace(judgement, borrows=context.ledger.borrows)


def _judge_structure(problem: Problem, certificate: Certificate) -> Judgement:
    proved: dict[Term, frozenset[str]] = {}
    for condition, proof in certificate.lemmas:
        require(all(map(is_numeric_variable, condition.free)), "a model needs conditions on numbers only")
        proved[condition] = _judge_proof(Problem(condition), Certificate("proved", proof)).cites
    model = interpreter(certificate.model, certificate.values, proved.__contains__)
    verdict, undefined = verdict_in(model, problem)
    require(verdict == certificate.verdict, f"the step is {verdict} in the model")
    return _resting_on(model.scalars.evaluator, verdict, frozenset(model.cites.union(*proved.values())), undefined)


@lru_cache(maxsize=2)  # the search asks too, to see whether a shorter proof will do
def _judge_wide(problem: Problem, verdict: str, proof: Proof, *, unfolds: bool) -> Judgement:
    start = WideContext.of(problem if verdict == "proved" else replace(problem, claim=FALSE), unfolds=unfolds)
    pending: list[tuple[WideContext | Context, Term, Proof]] = [(start, start.obligation, proof)]
    while pending:
        context, goal, proof = pending.pop()
        if isinstance(context, Context):
            replay(context, goal, proof, problem)
            continue
        require(type_of(goal) is CONDITION, "not a condition")
        subgoals = wide_rules.apply(proof.rule, context, goal, *proof.data)
        require(len(subgoals) == len(proof.parts), f"{proof.rule} leaves {len(subgoals)} subgoals")
        pending += [(*subgoal, part) for subgoal, part in zip(subgoals, proof.parts, strict=True)]
    cites = start.ledger.cited | ({REGULARITY} if start.takes_for_granted else set())
    # With the law of a draw forgotten, the step has other means than it has on its own.
    forgets = start.takes_for_granted and any(name.sort.value == "draw" for name in start.outcomes.symbols)
    judgement = _resting_on(start.ledger.evaluator, verdict, frozenset(cites))
    return replace(judgement, borrows=start.ledger.borrows or forgets)


def _judge_values(problem: Problem, certificate: Certificate) -> Judgement:
    values, evaluator = certificate.values, Evaluator()
    for name in variables(*problem.assumptions, problem.claim, *values):
        require(is_numeric_variable(name) and name in values and not values[name].free, f"{name.name} has no value")
        typed = call("and", equal(values[name] * 0, 0), is_integer(values[name]) if name.sort is INT else call("and"))
        require(evaluator.decide(typed), f"{name.name} is not an integer")
    for assumption in problem.assumptions:
        require(evaluator.decide(substitute(assumption, values)), "the values break an assumption")
    try:
        holds = evaluator.decide(substitute(problem.claim, values))
    except Undefined as error:
        require(certificate.verdict == "undefined", "the step is undefined there")
        return _resting_on(evaluator, "undefined", undefined=error)
    require(not holds and certificate.verdict == "refuted", "the values do not show it")
    return _resting_on(evaluator, "refuted")


def _resting_on(
    evaluator: Evaluator, verdict: str, cites: frozenset[str] = frozenset(), undefined: Undefined | None = None
) -> Judgement:
    methods = tuple(dict.fromkeys(finding.method for finding in evaluator.findings.values() if finding.method))
    return Judgement(verdict, cites | evaluator.cites, methods, undefined)
