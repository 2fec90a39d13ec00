"""Arguments through a quantity that the step does not name: a shifted square, a level, a mean between two sides."""

from collections.abc import Iterator

from pacsym.kernel import Proof
from pacsym.search.prove.probability.argument import Argument
from pacsym.search.prove.probability.events import Events, condition_of
from pacsym.search.prove.probability.moments import Moments, in_the_mean, stripped
from pacsym.search.prove.probability.shapes import MEASURES, atoms, both_ways, rewritten, threshold, tidy
from pacsym.search.prove.probability.tails import centre
from pacsym.search.prove.probability.theorems import ends
from pacsym.terms.term import ONE, ORDERS, Term, call, subterms


def by_cantelli(argument: Argument) -> Iterator[Proof | None]:
    """Beyond a distance t from the mean, (t*(X - E(X)) + Var(X))^2 is at least (t^2 + Var(X))^2.

    Of all squares this gives the least bound on one tail. The second moment method and Paley-Zygmund follow from it.
    """
    moments = atoms(argument.goal, *argument.context.facts, among=("E", "Var"))
    if not any(moment.op == "Var" or any(part.op == "^" for part in subterms(moment)) for moment in moments):
        return
    surely = argument.context.almost_surely()
    for event, truth in Events(argument).targets if atoms(argument.goal, among=("P",)) else ():
        if (edge := threshold(surely, condition_of((event, truth)))) is None:
            continue
        branch, mean, variance = argument.branch(), centre(surely, edge.leaf), call("Var", edge.leaf)
        t = tidy(surely, edge.level - mean)
        if not all(branch.have(sign >= 0, branch.anyhow) for sign in (edge.side * t, variance)):
            continue
        branch.settle()
        inside = call("indicator", event) if truth else 1 - call("indicator", event)
        square = (t * (edge.leaf - mean) + variance) ** 2
        if in_the_mean(branch, (t**2 + variance) ** 2 * inside <= square, "Cantelli's inequality"):
            Moments(branch).expand()
            yield branch.conclude()


def _summands(term: Term) -> list[Term]:
    return [part for arg in term.args for part in _summands(arg)] if term.op == "+" else [term]


def by_truncation(argument: Argument) -> Iterator[Proof | None]:
    """If T <= b, then E(T) <= a + b*P(T > a) for every a >= 0. Each summand of the stated bound is tried as a."""
    goal = argument.goal
    for mean, bound, order in both_ways(goal) if goal.op in ORDERS else ():
        if mean.op != "E" or "<" not in order or bound.op != "+" or atoms(bound, among=MEASURES):
            continue
        # Where no end is stated, 1 is the likely one: it bounds every risk, and every gap between two.
        top = next(iter(ends(argument.context.almost_surely(), mean.args[0], -1)), ONE)
        for level in _summands(bound):
            branch, tail = argument.branch(), call("P", mean.args[0] > level)
            rest = call(order, tail, tidy(argument.context, (bound - level) / top))
            if branch.have(mean <= level + top * tail, branch.anyhow) and branch.have(rest, branch.anyhow):
                yield branch.conclude()


def through_jensen(argument: Argument) -> Iterator[Proof | None]:
    """Between f(E(T)) and a side that is made of other means, try E(f(T))."""
    goal = argument.goal
    for side, other, order in both_ways(goal) if goal.op in ("<=", ">=") else ():
        means = atoms(side, among=MEASURES)
        if [mean.op for mean in means] != ["E"] or stripped(side) is not None or not atoms(other, among=("E",)):
            continue
        branch, middle = argument.branch(), call("E", rewritten(side, {means[0]: means[0].args[0]}))
        links = call(order, middle, other), call(order, side, middle)
        if middle not in atoms(other) and all(branch.have(link, branch.anyhow) for link in links):
            yield branch.conclude()
