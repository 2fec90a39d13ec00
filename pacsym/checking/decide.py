"""One step: the search guesses a certificate, and the kernel judges it."""

from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from pacsym.kernel import Certificate, Context, Proof, Rejected, judge
from pacsym.search.budget import WORK, Budget, OutOfWork
from pacsym.search.bystanders import without_bystanders
from pacsym.search.prove.analysis.words import denial_reason
from pacsym.search.prove.areas import area_names
from pacsym.search.prove.plainly import proof_of
from pacsym.search.reasons import proof_reason, values_reason
from pacsym.search.refute.repairs import Repairs
from pacsym.search.strategy import Finding, Strategy
from pacsym.search.wide_reasons import wide_reason
from pacsym.search.wide_strategy import WideStrategy, from_wider_theorems
from pacsym.terms.functions import FUNCTIONS
from pacsym.terms.statements import Problem, is_wide_step, narrowed
from pacsym.terms.term import Term, subterms
from pacsym.terms.vocabulary import SIGNATURES
from pacsym.values.evaluator import Evaluator, OutOfReach, Undecided, Undefined
from pacsym.values.structures import Structure

REPAIR_WORK = WORK // 16


@dataclass(frozen=True)
class Outcome:
    verdict: str
    reason: str
    cites: frozenset[str] = frozenset()
    counterexample: dict[Term, Term] | None = None  # closed terms, in the order of declaration
    model: Any = None  # the finite model beside them, for a step about probabilities
    certificate: Any = None
    suggestion: str | None = None  # a nearby statement that is proved
    warning: str | None = None
    borrows: bool = False
    world: Any = None  # the model in floats, for later searches to start from


def decide(problem: Problem, *, effort: float = 1.0, suggest: bool = True) -> Outcome:
    """`effort` scales the budgets, which count work and not time; 1 suits ten seconds."""
    wide = is_wide_step(problem)
    if not wide and (outcome := _from_fewer_assumptions(problem, effort)):
        return outcome
    if not wide and (quoted := from_wider_theorems(problem, WORK * effort)) is not None:
        with suppress(Rejected):
            return judged(problem, quoted)
    if not (wide or problem.claim.free or problem.assumptions):
        with suppress(Rejected):  # the guess takes no search, which would compute the same values first
            return judged(problem, Certificate("proved", Proof("evaluate")))
    finding = _strategy(problem, WORK * effort).run()
    certificate = finding.certificate
    warning = None if finding.inhabited else "no values were found that satisfy the assumptions, nor a contradiction"
    if certificate is None:
        return Outcome("unknown", _out_of_reach(problem.claim) or _what_was_tried(finding), warning=warning)
    if not wide and not _is_in_the_calculus(certificate):
        problem = narrowed(problem)
    try:
        outcome = judged(problem, certificate, warning, finding.remark)
    except Rejected as error:
        return Outcome("unknown", f"the kernel refused the certificate that was found: {error}", warning=warning)
    outcome = replace(outcome, world=finding.world)
    mendable = suggest and not wide and outcome.counterexample is not None and outcome.model is None
    return replace(outcome, suggestion=_suggestion(problem, outcome, effort)) if mendable else outcome


def _strategy(problem: Problem, work: float) -> Strategy | WideStrategy:
    if is_wide_step(problem):
        return WideStrategy(problem, work)
    if "probability" not in area_names(problem.claim, *problem.assumptions):
        return Strategy(problem, work)
    from pacsym.search.chance_strategy import ChanceStrategy

    return ChanceStrategy(problem, work)


def _is_in_the_calculus(certificate: Certificate) -> bool:
    return certificate.proof is not None and certificate.proof.rule == "wide"


def _from_fewer_assumptions(problem: Problem, effort: float) -> Outcome | None:
    if (fewer := without_bystanders(problem)) is None:
        return None
    finding = _strategy(fewer, WORK * effort / 8).run()
    if finding.inhabited and (found := finding.certificate) and found.verdict == "proved" and found.proof:
        with suppress(Rejected):
            kept = Certificate("proved", Proof("keep", Context.of(fewer).facts, (found.proof,)))
            return judged(problem, found if _is_in_the_calculus(found) else kept)
    return None


def _suggestion(problem: Problem, outcome: Outcome, effort: float) -> str | None:
    """A nearby statement is offered only once the kernel has accepted a proof of it."""
    budget = Budget(REPAIR_WORK * effort)
    with suppress(OutOfWork, Rejected):
        repairs = Repairs(problem, outcome.counterexample or {}, budget)
        for words, mended in repairs.candidates(undefined=outcome.verdict == "undefined"):
            with budget.at_most(budget.whole / 2):
                if (proof := proof_of(mended.claim, mended, budget)) is not None:
                    cites = judge(mended, Certificate("proved", proof)).cites
                    return words + (f" (by {', '.join(sorted(cites))})" if cites else "")
    return None


def judged(problem: Problem, certificate: Certificate, warning: str | None = None, remark: str = "") -> Outcome:
    judgement = judge(problem, certificate)
    if isinstance(certificate.model, Structure):
        reason = str(judgement.undefined or certificate.model.failure or "it fails in this model")
    elif certificate.proof is None:
        numbers = "" if certificate.model else values_reason(problem, certificate, judgement.undefined)
        reason = "; ".join(filter(None, (numbers, remark))) or "it fails in this finite model"
    elif certificate.verdict in ("refuted", "undefined"):
        reason = denial_reason(certificate)
    else:
        wide = _is_in_the_calculus(certificate)
        reason = wide_reason(certificate.proof) if wide else proof_reason(problem, certificate.proof)
        reason = f"the assumptions contradict each other ({reason})" if judgement.verdict == "vacuous" else reason
    reason += f" ({'; '.join(judgement.methods)})" if judgement.methods else ""
    values = None if judgement.verdict in ("proved", "vacuous") else certificate.values
    warning = warning if judgement.verdict == "proved" else None
    outcome = Outcome(judgement.verdict, reason, judgement.cites, values, certificate.model, certificate)
    return replace(outcome, warning=warning, borrows=judgement.borrows)


def _out_of_reach(claim: Term) -> str:
    """Why a closed part has no value, such as the two bounds of a count that do not meet."""
    calls = [
        part
        for part in subterms(claim)
        if not part.free and part.args and part.op in SIGNATURES.keys() - FUNCTIONS.keys()
    ]
    for part in (*calls, *([] if claim.free else [claim])):
        evaluator = Evaluator()
        try:
            evaluator.refine(partial(evaluator.value, part, {}))
        except OutOfReach as error:
            return str(error)
        except (Undecided, Undefined):
            pass
    return ""


def _what_was_tried(finding: Finding) -> str:
    methods = "algebra and lemmas" if finding.level < 3 else "algebra, lemmas, cases, calculus and induction"
    sampled = f"it holds at all {finding.agreed} points sampled" if finding.agreed else ""
    if finding.inhabited:
        tested = finding.models or sampled or "its sides could not be worked out at any values tried"
        advice = "" if sampled and not finding.models else "add a step in between, or name a lemma with by"
    else:
        tested = finding.models or "no values tried met the assumptions"
        advice = "check that the assumptions can all hold, or leave out those that the step does not need"
    parts = (f"tried {methods}, and found no counterexample", tested, finding.remark or advice)
    return "; ".join(filter(None, parts))
