"""Proofs and closed forms for distributions with symbolic parameters.

A Bayes classifier is guessed by working out an instance, and finding among the symbolic ends of supports and meeting
points of densities those that are its boundaries. The kernel then checks the guess for all values.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from functools import cache
from itertools import islice, product
from typing import Any

from flint import ctx, fmpq

from pacsym.kernel import Context, Proof
from pacsym.kernel.distributions import oracle
from pacsym.kernel.lemmas import lemma, statement
from pacsym.search import provable
from pacsym.search.prove.prover import FAILURES, Prover
from pacsym.search.refute.points import Space
from pacsym.terms.definedness import defined
from pacsym.terms.functions import FUNCTIONS
from pacsym.terms.printing import show
from pacsym.terms.statements import Problem
from pacsym.terms.term import Term, call, conjuncts, equal, number, substitute, subterms, var, variables
from pacsym.terms.vocabulary import arguments
from pacsym.terms.vocabulary.distributions import INF, MINUS_INF, costs, operands, risk_of, weighted_classes
from pacsym.values.distributions.closed_forms import simplify
from pacsym.values.distributions.comparisons import settled
from pacsym.values.distributions.costs import read_costs
from pacsym.values.distributions.crossings import meeting_points
from pacsym.values.distributions.formulas import density_cases, error_masses, priced
from pacsym.values.distributions.laws import Oracle, cdf, pieces
from pacsym.values.distributions.mixtures import Mixture, alternating
from pacsym.values.evaluator import Evaluator, Point, Undecided, Undefined

INSTANCES = 8
_LEAST = ("bayes_error", "bayes_cost")
_WORDS = {
    "formula": "the formula for {}",
    "range": "the range of {}",
    "optimal": "the optimality of the Bayes classifier",
    "sides": "the certified crossings of the densities",
}


class Instance(Evaluator):
    """The mixture of a Bayes error or cost, at values of its variables.

    As an evaluator, it reads every term at those values.
    """

    def __init__(self, question: Term, values: Mapping[Term, Term]) -> None:
        super().__init__()
        self.distribution, self.values, self.costs = arguments(question)["D"], values, costs(question)
        prices = read_costs(Evaluator(), substitute(question, values))
        self.mixture: Mixture = self.value(self.distribution, {}).weighted(self, prices)

    def value(self, term: Term, point: Point) -> Any:
        return super().value(substitute(term, self.values), point)

    def rational(self, term: Term, point: Point | None = None) -> fmpq | None:
        return super().rational(substitute(term, self.values), point)

    def general(self, point: Term) -> Term:
        """A formula in the parameters that is worth this point here."""
        if not self.values or point in (INF, MINUS_INF):
            return point
        pos, neg = (
            [piece for weight, law in side for piece in pieces(law, cost * weight)]
            for cost, side in zip(self.costs[::-1], weighted_classes(self.distribution) or (), strict=True)
        )
        formulas = [end for piece in pos + neg for end in (piece.low, piece.high) if end not in (INF, MINUS_INF)]
        for pair in product(pos, neg):
            with suppress(Undecided, Undefined):
                formulas += meeting_points(self, *pair)
        for formula in formulas:
            with suppress(Undefined):
                if not ((gap := settled(self, formula - point)) > 0 or gap < 0):
                    return formula
        if not isinstance(value := self.value(point, {}), fmpq):
            raise Undecided("a crossing has no formula")
        return number(value)

    def classifier(self) -> Term:
        return alternating(self.mixture.boundaries()[0], map(self.general, self.mixture.cuts()))


def guesses(question: Term, facts: Iterable[Term]) -> list[tuple[Term, Instance]]:
    """Classifiers that are the Bayes classifier somewhere, the most frequent first, each with such an instance."""
    if weighted_classes(arguments(question)["D"]) is None:
        return []
    conditions = [fact for fact in (*facts, *conjuncts(defined(question))) if not _questions(fact)]
    samples = islice(Space(conditions, variables(question)).points(), INSTANCES if question.free else 1)
    counts: Counter[Term] = Counter()
    found = {}
    for sample in samples:
        with suppress(Undecided, Undefined), ctx.workprec(128):
            instance = Instance(question, sample.terms() if question.free else {})
            found[h := instance.classifier()] = instance
            counts[h] += 1
    return [(h, found[h]) for h, _ in counts.most_common(2)]


def _questions(term: Term) -> list[Term]:
    return [part for part in subterms(term) if part.op in _LEAST and part.free]


def lemmas(prover: Prover, context: Context, atom: Term) -> Iterator[Term]:
    # What comes last is dropped first if it is not needed, so a formula is preferred to a citation.
    for name in ("formula", "range", "sides", "optimal"):
        with suppress(*FAILURES):
            statement(context, named := lemma(f"distributions.{name}", atom))
            yield named


def prove(prover: Prover, context: Context, goal: Term, level: int) -> Proof | None:
    for question in _questions(goal):
        subject = question if question.op == "bayes_cost" else operands(question)[0]
        least = question if subject is question else call("bayes_error", subject)
        if any(fact.op == "=" and fact.args[0] is least for fact in context.facts):
            continue
        if (key := (subject, context.facts)) not in prover.memo:
            prover.budget.spend(50_000)
            prover.memo[key] = guesses(question, context.facts)
        for h, _ in prover.memo[key]:
            data = (subject, h, context.fresh(var("x")))
            if proof := prover.by("distributions.bayes", context, goal, data, level):
                return proof
    return None


def describe(name: str, args: tuple[Term, ...]) -> str:
    return f"the Bayes classifier is {show(args[1])}" if name == "bayes" else _WORDS[name].format(args[0].op)


def knowledge(problem: Problem) -> Oracle:
    """What the assumptions give, by signs or else by a short proof."""
    plain = oracle(Context.of(problem))
    return cache(lambda condition: plain(condition) or provable(condition, problem, 20_000) or None)


def written_out(term: Term, problem: Problem, known: Oracle) -> Term:
    """With a formula for each question that has one. It is a guess wherever it rests on a Bayes classifier."""

    def visit(part: Term) -> Term:
        if part.op in FUNCTIONS:
            return part.with_args(map(visit, part.args))
        if part.op == "cdf":
            law, x = operands(part)
            return cdf(law, x, known)
        if part.op in _LEAST:
            found = guesses(part, problem.assumptions)
            return visit(risk_of(found[0][0], part)) if found else part
        if (part.op == "risk" and len(part.args) == 2) or part.op == "expected_cost":
            h, distribution, *_ = operands(part)
            masses = error_masses(h, distribution, known, lambda law, x: cdf(law, x, known))
            return part if masses is None else priced(masses, costs(part))
        if part.op in ("posterior", "noise") and len(part.args) == 2:
            distribution, x = operands(part)
            if len(cases := density_cases(distribution, x, known) or []) == 1:
                _, pos, neg = cases[0]
                return (pos if part.op == "posterior" else call("min", pos, neg)) / (pos + neg)
        return part

    return simplify(visit(term))


def closed_form(term: Term, assumptions: tuple[Term, ...] = ()) -> Term | None:
    """A formula in the variables that the kernel accepts as equal to the term, under the assumptions."""
    problem = Problem(term, assumptions, tuple(variables(*assumptions, term)))
    with suppress(*FAILURES):
        form = written_out(term, problem, knowledge(problem))
        elementary = all(part.op in (*FUNCTIONS, "num", "var") for part in subterms(form))
        return form if elementary and provable(equal(term, form), problem, 5_000_000) else None
    return None
