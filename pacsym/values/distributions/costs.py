"""What errors cost, and what that comes to when labels are flipped."""

from typing import NamedTuple

from pacsym.terms.printing import show
from pacsym.terms.term import ONE, Term
from pacsym.terms.vocabulary import distributions
from pacsym.values.distributions.closed_forms import simplify
from pacsym.values.distributions.comparisons import exactly, sign
from pacsym.values.evaluator import Evaluator, Undefined


class Costs(NamedTuple):
    false_positive: Term = ONE
    false_negative: Term = ONE

    @property
    def keywords(self) -> tuple[Term, ...]:
        """As arguments of a call."""
        return distributions.cost_keywords(self)

    def of(self, predicted: bool, label: bool, flip: Term) -> Term:
        """The mean cost of a prediction at a point whose label is then flipped with this probability."""
        cost = self.false_positive if predicted else self.false_negative
        return simplify(cost * (flip if predicted == label else 1 - flip))

    def regret(self, label: bool, flip: Term) -> Term:
        """How much more it costs to predict against this label than with it. It is negative under heavy noise."""
        return simplify(self.of(not label, label, flip) - self.of(label, label, flip))


EVEN = Costs()


def read_costs(evaluator: Evaluator, term: Term) -> Costs:
    given = distributions.costs(term)
    for name, cost in zip(Costs._fields, given, strict=True):
        if sign(evaluator, cost) < 0:
            raise Undefined(term, f"{name}={show(cost)} must not be negative")
    return Costs(*(exactly(evaluator, cost) for cost in given))
