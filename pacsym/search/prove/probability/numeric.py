"""Finishing by algebra: one question to the solver, or else the whole prover on a goal that has only numbers in it."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

from pacsym.kernel import Context, Proof, Rejected
from pacsym.kernel.context import plainly
from pacsym.kernel.formulas import NO, formula, junction
from pacsym.kernel.lemmas import lemma, statement
from pacsym.kernel.solver import Query, current_solver
from pacsym.search.prove.arithmetic import GLANCE, WORK, Question
from pacsym.search.prove.probability.shapes import MEASURES, atoms, is_algebraic
from pacsym.search.prove.probability.words import describe
from pacsym.search.prove.prover import BY_SIGNS, FAILURES, text
from pacsym.search.prove.recall import earlier_steps
from pacsym.terms.functions import plainly_integer
from pacsym.terms.term import INT, ONE, REAL, ZERO, Operand, Term, call, canonical, fresh, is_numeric_variable, var
from pacsym.terms.vocabulary.probability import is_random

if TYPE_CHECKING:
    from pacsym.search.prove.prover import Prover

SHARE = 250_000  # of work for one try at level 2, so that one wrong guess does not use up the step's


def scheme(name: str, *args: Operand) -> Term:
    return lemma(f"probability.{name}", *args)


def says(context: Context, named: Term) -> Term | None:
    """The statement of a lemma, or None if it does not apply."""
    try:
        return statement(context, named)
    except Rejected:
        return None


def lemmas(prover: Prover, context: Context, atom: Term) -> list[Term]:
    """What is always said of an atom."""
    if (key := ("probability", atom)) not in prover.memo:
        prover.memo[key] = [named for named in _about(atom) if says(context, named) is not None]
    return prover.memo[key]


def _about(atom: Term) -> Iterator[Term]:
    op, args = atom.op, atom.args
    if op in ("indicator", "draws", "contains") or (op == "P" and len(args) == 2):
        yield scheme("definition", atom)
    if op in ("P", "risk", "mass", "emp"):
        yield scheme("range", atom)
    if op == "size":
        yield scheme("size", args[0])
    if op == "bounded_differences":
        yield scheme("differences", atom)
    if op == "sum" and args[2].op == "index":
        yield scheme("definition", call("mean", args[2].args[0]))
    if op in ("sum", "prod") and args[2].op in MEASURES:
        yield from (scheme("identical", atom, draw) for draw in atoms(*args[2].args, among=("index",)))
    if op in MEASURES and len(args) == 1:
        yield from _about_measure(atom, args[0])


def _about_measure(measure: Term, inside: Term) -> Iterator[Term]:
    if inside.op in ("emp", "mean") and measure.op != "P":
        yield scheme("errors", inside) if inside.op == "emp" else scheme("iid_sum", inside)
    elif inside.op == "=" and inside.args[0].op == "emp" and inside.args[1] in (ZERO, ONE):
        yield scheme("error_count", inside.args[0])
    elif inside.op == "=" and inside.args[0].op == "emp" and inside.args[1].op == "/":
        yield scheme("error_count", inside.args[0], inside.args[1].args[0])
    elif inside.op in ("misses", "exists", "forall"):
        yield scheme({"misses": "missed", "exists": "union_bound", "forall": "iid_product"}[inside.op], inside)
    elif len(draws := atoms(inside, among=("index",))) == 1 and draws[0].args[1] is not ONE:
        yield scheme("identical", measure, draws[0])


def at_once(prover: Prover, context: Context, goal: Term, *, recall: bool = True) -> Proof | None:
    """One question to the solver. Of the lemmas, those that a reason would name are then dropped where they can be."""
    if (key := ("at once", goal, recall)) not in context.memo:
        try:
            context.memo[key] = BY_SIGNS if plainly(context, goal) else _asked(prover, context, goal, recall)
        except FAILURES:
            context.memo[key] = None
    return context.memo[key]


def _recalled(prover: Prover, context: Context, goal: Term) -> list[Term]:
    """Earlier steps about this outcome. Those about P and E would crowd the solver, and are tried in their own turn."""
    claims = {step: prover.problem.earlier[step.value].claim for step in earlier_steps(prover, context, goal)}
    return [step for step, claim in claims.items() if is_random(claim) or not atoms(claim, among=MEASURES)]


def _asked(prover: Prover, context: Context, goal: Term, recall: bool) -> Proof | None:
    question = Question(prover, context, goal, logs=False)
    used = question.with_basics(_recalled(prover, context, goal) if recall else [])
    if (answer := question.ask(used, ("direct", "smt", "nlsat"))).result != "unsat":
        return None
    for named in reversed(used):
        if named.op == "earlier" or describe(named.value.partition(".")[2], named.args):
            fewer = [other for other in used if other is not named]
            used = fewer if question.ask(fewer, [answer.method]).result == "unsat" else used
    return Proof("arithmetic", (text(answer.method), *used))


def follows(prover: Prover, context: Context, facts: tuple[Term, ...], goal: Term, lemmas: tuple[Term, ...]) -> bool:
    """A quick guess at whether these of the facts are enough."""
    known = [formula(context, fact) for fact in (*facts, *(statement(context, named) for named in lemmas))]
    whole = junction("and", [*known, formula(context, goal, holds=False)])
    prover.budget.spend(2000)
    if whole == NO:
        return True
    answer, _ = current_solver().ask(query := Query(context, [whole]), "direct", GLANCE)
    return (current_solver().ask(query, "smt", WORK)[0] if answer == "unknown" else answer) == "unsat"


def _opaque(*terms: Term) -> list[Term]:
    return list(dict.fromkeys(canonical(atom) for atom in atoms(*terms, whole=True) if not is_numeric_variable(atom)))


def in_numbers(prover: Prover, context: Context, goal: Term, level: int) -> Proof | None:
    """Name the goal's atoms, and those that a fact ties to them. The other facts about the model are dropped."""
    if not (named := _opaque(goal)):
        return prover.by("probability.abstract", context, goal, (), level)
    extra = [each for atom in named for each in lemmas(prover, context, atom) if atom.op != "P" or len(named) < 4]
    facts = [*context.facts, *(statement(context, each) for each in extra)]
    for _ in range(3):
        tied = [_opaque(fact) for fact in facts if fact.op not in ("exists", "forall")]
        named = list(dict.fromkeys([*named, *(atom for own in tied if set(own) & set(named) for atom in own)]))
    pairs: list[Term] = []
    for atom in named:
        like = var(atom.name if atom.op == "var" else atom.op, INT if plainly_integer(atom) else REAL)
        pairs += [fresh(like, [*context.names, *goal.free, *pairs[::2]]), atom]

    def general(richer: Context, goal: Term) -> Proof | None:
        return prover.by("probability.abstract", richer, goal, pairs, level)

    return prover.by("use", context, goal, extra, general) if extra else general(context, goal)


def by_algebra(prover: Prover, context: Context, goal: Term, level: int) -> Proof | None:
    """The whole prover is of use only where there is more than polynomials."""
    if proof := at_once(prover, context, goal):
        return proof
    steps = _recalled(prover, context, goal)
    with prover.budget.at_most(SHARE * (level - 1) ** 2):
        proof = _beyond_polynomials(prover, context, goal, level)
    if proof is None and steps and _opaque(goal):
        with prover.budget.at_most(SHARE * (level - 1) ** 2):
            proof = prover.by("use", context, goal, steps, partial(_beyond_polynomials, prover, level=level))
    return proof


def _beyond_polynomials(prover: Prover, context: Context, goal: Term, level: int) -> Proof | None:
    own = set(_opaque(goal))
    near = [fact for fact in context.facts if own & set(_opaque(fact)) or (not _opaque(fact) and fact.free & goal.free)]
    if own and all(map(is_algebraic, (goal, *near))):
        return None
    if any(atom.op == "apply" for atom in own):
        return prover.algebra(context, goal, level)
    return in_numbers(prover, context, goal, level)
