"""The attempts of analysis on one step: values of its terms, a proof, and a counterexample with a proof of its own."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property, partial
from itertools import islice

from pacsym.algebra.wide.setting import Exhausted
from pacsym.kernel import Certificate, Proof
from pacsym.kernel.certificate import in_the_calculus
from pacsym.kernel.wide.analysis.denials import denial, has_only_formulas
from pacsym.kernel.wide.analysis.laws import DENSITIES
from pacsym.kernel.wide.analysis.numbers import is_scalar
from pacsym.kernel.wide.context import WideContext
from pacsym.search.budget import Budget
from pacsym.search.prove.analysis.derivation import STUCK, Cases, Diverges
from pacsym.search.prove.analysis.parameters import parameters
from pacsym.search.prove.analysis.rough import rough_gauge
from pacsym.search.prove.analysis.session import Session
from pacsym.search.prove.analysis.shapes import EXTREMES, analytic_parts, has_analysis, is_formula
from pacsym.search.prove.analysis.tactic import MAX_CASES, tactic
from pacsym.search.prove.analysis.values import derivation
from pacsym.search.prove.wide.engine import FAILURES, WideProver
from pacsym.search.prove.wide.lemmas import prepared
from pacsym.search.prove.wide.tactics import attempt
from pacsym.search.refute.counterexamples import Refuter
from pacsym.search.refute.points import Gauge, Space
from pacsym.terms.statements import Problem
from pacsym.terms.term import ONE, RELATIONS, Term, all_of, is_numeric_variable, negate, replace, subterms
from pacsym.terms.vocabulary.probability import all_variables

Values = dict[Term, Term]
_SIGNS = ("series", "between", "limit", "derivative", *EXTREMES, *DENSITIES)  # that a step may need analysis
SAMPLES = 16  # points at which a step without closed forms is tried


def analysis_of(problem: Problem, budget: Budget) -> Analysis | None:
    """None for a step that holds no term of analysis."""
    if any(part.op in _SIGNS for part in subterms(problem.claim, *problem.assumptions, *_laws(problem))):
        with suppress(*FAILURES):
            analysis = Analysis(problem, budget)
            return analysis if has_analysis(analysis.start.step.claim, *analysis.start.facts) else None
    return None


def _laws(problem: Problem) -> list[Term]:
    return [name.sort for name in all_variables(problem.claim, *problem.assumptions)]


class Analysis:
    """The prover of the wider calculus gets what analysis leaves, and hands back the terms that it uncovers."""

    def __init__(self, problem: Problem, budget: Budget) -> None:
        self.problem, self.budget = problem, budget
        self.general = WideProver(problem, budget, self._in_general)
        self.start = self.general.start
        self.session = Session(self.start, budget, tactic, self._left_over)
        written = all_variables(*problem.declared, *problem.assumptions, problem.claim)
        self.names = list(filter(is_numeric_variable, written))
        self.agreed, self._level = 0, 3
        self._met: frozenset[Term] = frozenset()  # the terms that analysis has seen on this branch
        self._tried: set[tuple[str, tuple[Term, ...]]] = set()

    @cached_property
    def inhabited(self) -> bool:
        """Do some numbers meet the assumptions, where those are about numbers alone?"""
        plain = has_only_formulas(self.problem) and all(map(is_scalar, self.problem.assumptions))
        return plain and any(True for _ in Space(self.problem.assumptions, self.names).points(20))

    def proved(self, level: int) -> Certificate | None:
        return Certificate("proved", proof) if (proof := self.proof(level)) else None

    def proof(self, level: int) -> Proof | None:
        self._level, self.general.patience = level, level - 1
        for recall in (False, True) if self.problem.earlier else (False,):
            with self.budget.at_most(self.budget.available * (0.6 if self.problem.earlier and not recall else 1)):
                then = partial(self.session.prove, level=level)
                with suppress(*FAILURES, Exhausted):
                    if found := prepared(self.general, self.start, self.start.obligation, then, recall=recall):
                        return in_the_calculus(found)
        return None

    def _left_over(self, context: WideContext, goal: Term) -> Proof | None:
        met, self._met = self._met, self._met.union(analytic_parts(goal))
        is_hidden = goal.op == "=" and has_analysis(goal) and not analytic_parts(goal)  # under a mean or a sum
        try:
            with self.budget.at_most(self.budget.whole * (0.3 if is_hidden else 0.02 if self._level < 4 else 0.1)):
                return self.general.prove(context, goal, self._level)
        finally:
            self._met = met
        return None

    def _in_general(self, prover: WideProver, context: WideContext, goal: Term, depth: int) -> Proof | None:
        new = [part for part in analytic_parts(goal) if part not in self._met]
        is_due = any(map(is_formula, new)) or (new and parameters(goal))
        if is_due and depth > 1 and goal.op not in ("and", "=>", "forall"):
            return self.session.prove(context, goal, self._level)
        return attempt(prover, context, goal, depth)

    def with_values(self, term: Term) -> Term | None:
        """The term with a value for each of its parts. It is a guess until `term = value` is proved."""
        work = derivation(self.session, self.start, 3)
        with suppress(Cases, *STUCK):
            for part in analytic_parts(term):
                term = replace(term, part, work.value(part))
            return term
        return None

    def by_closed_forms(self) -> Certificate | None:
        """With the values of its terms the step is about numbers, and the search for those finds a point."""
        if not self._is_first("forms"):
            return None
        versions = list(self._versions(self.start, MAX_CASES))
        for facts, claim in sorted(versions, key=lambda version: version[1] is not None):
            points: Iterator[tuple[str, Values]]
            if claim is None:
                points = (("undefined", values) for values in self._points(facts, 2))
            else:
                points = self._breaking(facts, claim)
            if found := next(filter(None, (self._certified(*point, 3) for point in points)), None):
                return found
        return None

    def at_sample_points(self) -> Certificate | None:
        if not self._is_first("samples"):
            return None
        gauge, facts = rough_gauge(self.budget), tuple(filter(is_scalar, self.start.facts))
        given = all_of(*(fact for fact in self.start.facts if fact.op in RELATIONS))
        unclear = []
        for sample in islice(Space(facts, self.names, Gauge(self.budget)).points(60), SAMPLES):
            if gauge.truth(given, sample.values) is False:
                continue
            holds = gauge.truth(self.start.step.claim, sample.values, None)
            self.agreed += holds is True
            if holds is False and (found := self._certified("refuted", sample.terms(), 3)):
                return found
            unclear += [sample.terms()] if holds is None else []
        attempts = ((verdict, values) for verdict in ("undefined", "refuted") for values in unclear[:2])
        return next(filter(None, (self._certified(*each, 3) for each in attempts)), None)

    def _is_first(self, search: str) -> bool:
        """Each search for a counterexample runs once, and only on a step that has no unknown but numbers."""
        first = (search, ()) not in self._tried and has_only_formulas(self.problem)
        self._tried.add((search, ()))
        return first

    def _versions(self, context: WideContext, splits: int) -> Iterator[tuple[tuple[Term, ...], Term | None]]:
        """For each case of the parameters, its facts and the claim with values; None if a term has no value."""
        work, claim = derivation(self.session, context, 3), self.start.step.claim
        facts = [fact for fact in context.facts if fact.op != "forall"]
        try:
            for part in analytic_parts(claim, *self.problem.assumptions):
                with suppress(*STUCK):
                    value = work.value(part)
                    claim, *facts = (replace(condition, part, value) for condition in (claim, *facts))
        except Cases as cases:
            for side in (cases.condition, negate(cases.condition)) if splits else ():
                yield from self._versions(context.knowing(side), splits - 1)
        except Diverges:
            yield tuple(filter(is_scalar, facts)), None
        else:
            if is_scalar(claim):
                yield tuple(filter(is_scalar, facts)), claim

    def _points(self, facts: tuple[Term, ...], count: int) -> Iterator[Values]:
        return (sample.terms() for sample in islice(Space(facts, self.names, Gauge(self.budget)).points(40), count))

    def _breaking(self, facts: tuple[Term, ...], claim: Term) -> Iterator[tuple[str, Values]]:
        refuter = Refuter(Problem(claim, facts, tuple(self.names)), self.budget)
        for search in (refuter.quickly, refuter.undefined, refuter.broadly):
            if found := search():
                yield found.verdict, found.values
        self.agreed += refuter.agreed

    def _certified(self, verdict: str, values: Values, level: int) -> Certificate | None:
        values = {name: values.get(name, ONE) for name in self.names}
        if (key := (verdict, tuple(values.values()))) in self._tried:
            return None
        self._tried.add(key)
        with self.budget.at_most(self.budget.available / 2), suppress(*FAILURES):
            if proof := Analysis(denial(self.problem, values, verdict), self.budget).proof(level):
                return Certificate(verdict, proof, values)
        return None
