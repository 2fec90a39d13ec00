"""The learners of a first course, on exact samples."""

from collections import Counter
from collections.abc import Callable
from itertools import pairwise
from operator import ne
from typing import Any

from flint import fmpq

from pacsym.terms.printing import show
from pacsym.terms.term import Term, call, number
from pacsym.terms.vocabulary import arguments
from pacsym.terms.vocabulary.distributions import INF, NOWHERE
from pacsym.values.distributions.comparisons import integer, order
from pacsym.values.distributions.hypotheses import (
    Coordinates,
    Hypothesis,
    class_labelings,
    common_dimension,
    labelled_points,
    members,
    only_on,
    written,
)
from pacsym.values.distributions.laws import Named
from pacsym.values.evaluator import Evaluator, Finding, OutOfReach, Undefined
from pacsym.values.learning import failure, sampling

MAX_GRID = 100_000
MAX_PREDICTIONS = 10_000_000


def _sample(evaluator: Evaluator, term: Term) -> tuple[list[Coordinates], list[bool]]:
    return labelled_points(term, evaluator.value(arguments(term)["sample"], {}))


def _errors(evaluator: Evaluator, term: Term, candidates: list[Hypothesis]) -> tuple[list[int], int]:
    """The errors of each candidate, and the size of the sample."""
    points, labels = _sample(evaluator, term)
    common_dimension(term, (*map(len, points[:1]), *(candidate.dimension for candidate in candidates)))
    if len(points) * len(candidates) > MAX_PREDICTIONS:
        raise OutOfReach(f"brute force would take more than {MAX_PREDICTIONS:,} predictions, the limit")
    return [sum(map(ne, candidate.labels(evaluator, points), labels)) for candidate in candidates], len(points)


def _least_fraction(evaluator: Evaluator, term: Term, candidates: list[Hypothesis]) -> fmpq:
    errors, size = _errors(evaluator, term, candidates)
    if not size:
        raise Undefined(term, "sample=[] must hold at least one point")
    return fmpq(min(errors), size)


def empirical_risk(evaluator: Evaluator, term: Term) -> fmpq:
    return _least_fraction(evaluator, term, [evaluator.value(arguments(term)["h"], {})])


def least_empirical_risk(evaluator: Evaluator, term: Term) -> fmpq:
    """The labelings of a class stay masks, so that real data is within reach."""
    (points, labels), found = _sample(evaluator, term), evaluator.value(arguments(term)["H"], {})
    if isinstance(found, list) or not points:
        return _least_fraction(evaluator, term, members(evaluator, term, "H", points))
    votes, (_, masks) = Counter(zip(points, labels, strict=True)), class_labelings(term, "H", found, points)
    # Where a point is labelled both ways, some errors are certain, and the majority's lead is at stake.
    certain, majority, stakes = 0, 0, Counter[int]()
    for index, point in enumerate(dict.fromkeys(points)):
        pos, neg = votes[point, True], votes[point, False]
        certain += min(pos, neg)
        majority |= (pos > neg) << index
        stakes[abs(pos - neg)] |= 1 << index
    lost = (
        sum(lead * ((mask ^ majority) & where).bit_count() for lead, where in stakes.items()) for mask in masks or ()
    )
    return fmpq(certain + min(lost, default=0), len(points))


def _best(evaluator: Evaluator, term: Term) -> Finding:
    candidates = members(evaluator, term, "H", _sample(evaluator, term)[0], whole=True)
    errors, _ = _errors(evaluator, term, candidates)
    goal = 0 if term.op == "version_space" else min(errors)
    chosen = [candidate for candidate, count in zip(candidates, errors, strict=True) if count == goal]
    method = f"by brute force over {len(candidates):,} hypotheses"
    return Finding(chosen[0] if term.op == "erm_by_search" else chosen, method=method)


def erm_by_bisection(evaluator: Evaluator, term: Term) -> Finding:
    """The least consistent threshold: a false positive shows that a threshold is too low."""
    candidates = members(evaluator, term, "H", None)
    ends = [candidate.box[0][0] if candidate.box else INF for candidate in candidates]
    if any(h.term.op != "threshold" for h in candidates) or any(order(evaluator, *pair) > 0 for pair in pairwise(ends)):
        raise Undefined(term, "H must be a list of thresholds in rising order")
    points, labels = _sample(evaluator, term)
    common_dimension(term, (1, *map(len, points[:1])))
    negatives = [point for point, label in zip(points, labels, strict=True) if not label]
    low, high, tried = 0, len(candidates) - 1, 1
    while low < high:
        centre, tried = (low + high) // 2, tried + 1
        low, high = (centre + 1, high) if any(candidates[centre].labels(evaluator, negatives)) else (low, centre)
    if candidates[low].labels(evaluator, points) != labels:
        raise Undefined(term, "no member of H is consistent with the sample, and binary search needs one")
    return Finding(candidates[low], method=f"by binary search, trying {tried} of {len(candidates):,} hypotheses")


def memoriser(evaluator: Evaluator, term: Term) -> Term:
    votes = Counter(zip(*_sample(evaluator, term), strict=True))
    return only_on(point for point, label in votes if label and votes[point, True] > votes[point, False])


def _tightest(evaluator: Evaluator, term: Term) -> Term:
    points, labels = _sample(evaluator, term)
    if term.op != "tightest_rectangle" and points and len(points[0]) > 1:
        raise Undefined(term, f"x={show(written(points[0]))} must be one number")
    columns = zip(*(point for point, label in zip(points, labels, strict=True) if label), strict=True)
    sides = [(number(min(column)), number(max(column))) for column in columns]
    if term.op == "tightest_threshold":
        return call("threshold", sides[0][0] if sides else INF)
    if not sides:
        return NOWHERE
    if term.op == "tightest_interval":
        return call("interval", *sides[0])
    return call("rectangle", *(Term("tuple", side) for side in sides))


def threshold_grid(evaluator: Evaluator, term: Term) -> Term:
    count = integer(evaluator, term, "n", arguments(term)["n"], 1)
    if count > MAX_GRID:
        raise OutOfReach(f"n={count} is past the limit of {MAX_GRID:,} thresholds")
    return Term("list", tuple(call("threshold", fmpq(i, count)) for i in range(1, count + 1)))


MEANINGS: dict[str, Callable[[Evaluator, Term], Any]] = {
    "draw": sampling.draw,
    "threshold_grid": threshold_grid,
    "empirical_risk": empirical_risk,
    "least_empirical_risk": least_empirical_risk,
    **dict.fromkeys(("version_space", "erm_set", "erm_by_search"), _best),
    "erm_by_bisection": erm_by_bisection,
    "memoriser": memoriser,
    **dict.fromkeys(("tightest_threshold", "tightest_interval", "tightest_rectangle"), _tightest),
    "tightest_fit": lambda evaluator, term: Named(term),
    "failure_probability": failure.failure_probability,
    "true_sample_size": failure.true_sample_size,
}
