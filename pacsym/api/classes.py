"""Hypothesis classes, and exact questions about them.

Wherever a class is asked for, a formula, a list of sets, a matrix of predictions or a list of predicates will do too.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import lru_cache
from os import PathLike, fspath
from pathlib import Path
from typing import Any

from pacsym.checking.loading import with_tables
from pacsym.readers.formula import read_term
from pacsym.readers.python import to_call, to_term
from pacsym.readers.scope import Scope
from pacsym.reference.evaluation import Value, evaluate
from pacsym.terms.errors import InputError
from pacsym.terms.printing import show
from pacsym.terms.shortening import brief
from pacsym.terms.term import Term, as_rational, call
from pacsym.terms.vocabulary import SIGNATURES, kind
from pacsym.values.evaluator import Evaluator, Undecided, Undefined

__all__ = [
    "balls", "boxes", "complement", "conjunctions", "covering", "decision_lists", "decision_trees", "discs", "either",
    "expected_rademacher", "family", "growth", "halfspaces", "homogeneous_halfspaces", "intersection", "intervals",
    "labelings", "linear_threshold_functions", "load", "losses", "monotone_conjunctions", "packing", "parities",
    "polygons", "predictions", "rademacher", "real_valued", "rectangles", "relu_networks", "sets", "shatters",
    "signed_intervals", "signed_thresholds", "size", "stumps", "thresholds", "triangles", "union",
    "unions_of_intervals", "vc",
]  # fmt: skip


@dataclass(frozen=True, repr=False)
class HypothesisClass:
    """A class, as its term of the language. It is checked when it is made, and counted only when asked."""

    term: Term

    def __repr__(self) -> str:
        return brief(self.term, 200)


def _made(term: Term) -> HypothesisClass:
    term, evaluator = with_tables(term, Path()), Evaluator()
    try:
        evaluator.refine(lambda: evaluator.value(term, {}))
    except Undefined as error:
        raise InputError(f"{error.term.op}: {error.why}") from None
    except Undecided as error:
        raise InputError(str(error)) from None
    return HypothesisClass(term)


def _point(value: Any) -> Term:
    """A string that is not a number is a name."""
    if isinstance(value, str):
        try:
            term = read_term(value, want=("number", "tuple"))
        except InputError:
            return Term("text", (), value)
        return term if term.op == "tuple" or as_rational(term) is not None else Term("text", (), value)
    term = to_term(value, name="points")
    if term.op in ("list", "tuple"):
        return Term("tuple", tuple(_entry(part) for part in term.args))
    return _entry(term)


def _entry(term: Term) -> Term:
    return to_term(int(term.op == "and")) if term.op in ("and", "or") and not term.args else term


def _listed(values: Any, name: str) -> list[Any]:
    if not isinstance(values, Iterable) or isinstance(values, str):
        raise InputError(f"{name}={repr(values)[:60]} must be a list")
    if isinstance(values, set | frozenset):
        return sorted(values, key=repr)
    return values.__array__().tolist() if hasattr(values, "__array__") else list(values)


def _points(points: Any) -> Term:
    if isinstance(points, str):
        return to_term(points, want=("list",), name="points")
    return Term("list", tuple(map(_point, _listed(points, "points"))))


def _matrix(name: str, rows: Any, points: Any) -> HypothesisClass:
    rows = _listed(rows, "rows")
    if rows and all(map(callable, rows)):
        if points is None or isinstance(points, str):
            raise InputError("a list of functions needs the list of points to call them on")
        at = {_point(point): point for point in _listed(points, "points")}
        rows, points = [[function(point) for point in at.values()] for function in rows], list(at)
    entry = lru_cache(maxsize=None)(
        lambda value: to_term(value.item() if hasattr(value, "item") else value, name="rows")
    )
    try:
        matrix = Term("list", tuple(Term("list", tuple(map(entry, _listed(row, "a row")))) for row in rows))
    except TypeError:
        raise InputError("each entry of a row must be one number or truth value") from None
    return _made(call(name, matrix) if points is None else call(name, matrix, _points(points)))


def _class(value: Any, points: Any = None, functions: bool = False) -> Term:
    if isinstance(value, PathLike):
        return load(value).term
    if isinstance(value, str | Term) or hasattr(value, "term"):
        return to_term(value, want=("class", "functions") if functions else ("class",), name="C")
    members = _listed(value, "C")
    if members and all(isinstance(member, set | frozenset) for member in members):
        return sets(members).term
    return predictions(members, points if members and callable(members[0]) else None).term


def _asked(question: str, of: Any, points: Any, *more: Term) -> Value:
    if not (points is None or isinstance(points, str)):
        points = _listed(points, "points")
    sample = () if points is None else (_points(points),)
    return evaluate(call(question, _class(of, points, question == "rademacher"), *sample, *more))


def _series(name: str) -> Callable[..., HypothesisClass]:
    def make(*args: Any, **keywords: Any) -> HypothesisClass:
        return _made(to_call(name, *args, **keywords))

    make.__name__ = make.__qualname__ = name
    make.__doc__ = f"{SIGNATURES[name].usage}: {SIGNATURES[name].summary}"
    return make


thresholds, signed_thresholds = HypothesisClass(Term("thresholds")), HypothesisClass(Term("signed_thresholds"))
intervals, signed_intervals = HypothesisClass(Term("intervals")), HypothesisClass(Term("signed_intervals"))
rectangles, discs, triangles = (HypothesisClass(Term(name)) for name in ("rectangles", "discs", "triangles"))
unions_of_intervals, relu_networks = _series("unions_of_intervals"), _series("relu_networks")
halfspaces, homogeneous_halfspaces = _series("halfspaces"), _series("homogeneous_halfspaces")
boxes, balls, polygons = _series("boxes"), _series("balls"), _series("polygons")
conjunctions, monotone_conjunctions = _series("conjunctions"), _series("monotone_conjunctions")
parities, stumps, decision_lists = _series("parities"), _series("stumps"), _series("decision_lists")
decision_trees, linear_threshold_functions = _series("decision_trees"), _series("linear_threshold_functions")


def sets(members: Any) -> HypothesisClass:
    """A finite class, each member as the collection of its positive points."""
    return _made(call("sets", Term("list", tuple(map(_points, _listed(members, "members"))))))


def predictions(rows: Any, points: Any = None) -> HypothesisClass:
    """A matrix of 0/1, -1/+1 or truth values, a row for each member; or predicates, which are called on the points."""
    return _matrix("predictions", rows, points)


def real_valued(rows: Any, points: Any = None) -> HypothesisClass:
    """A matrix of values, a row for each function; or functions, which are called on the points."""
    return _matrix("real_valued", rows, points)


def load(path: str | PathLike[str]) -> HypothesisClass:
    """A finite class from a .csv, .tsv, .npy or .sets table, which is read now."""
    return _made(call("load", Term("text", (), fspath(path))))


def family(parameters: str | Iterable[Any], coordinates: str | Iterable[Any], condition: Any) -> HypothesisClass:
    """For all real parameters, the set where a polynomial condition holds.

    >>> labelings(family("a, b", "x", "a <= x^2 <= b"), [-1, 0, 1, 2])
    7
    """
    heads = [names if isinstance(names, str) else ", ".join(map(str, names)) for names in (parameters, coordinates)]
    text = condition if isinstance(condition, str) else show(to_term(condition, Scope(implicit=True), name="condition"))
    return _made(to_term(f"family(({heads[0]},), ({heads[1]},), {text})", want=("class",)))


def losses(C: Any) -> HypothesisClass:
    """The 0-1 losses of the members of C, on labelled points (x, y)."""
    return _made(call("losses", _class(C)))


def _joined(name: str, parts: tuple[Any, ...]) -> Any:
    terms = [to_term(part) if isinstance(part, str) or hasattr(part, "term") else _class(part) for part in parts]
    term = to_call(name, *terms)
    return _made(term) if kind(term) == "class" else evaluate(term).object


def union(*parts: Any) -> Any:
    """Of hypotheses: positive where one is. Of classes: every union of one member from each."""
    return _joined("union", parts)


def intersection(*parts: Any) -> Any:
    """Of hypotheses: positive where all are. Of classes: every intersection of one member from each."""
    return _joined("intersection", parts)


def complement(part: Any, /) -> Any:
    """The opposite hypothesis, or the class of opposites."""
    return _joined("complement", (part,))


def either(*classes: Any) -> HypothesisClass:
    """The members of all these classes, pooled."""
    return _joined("either", classes)


def size(C: Any) -> Value:
    """The number of distinct functions in a finite class."""
    return _asked("size", C, None)


def labelings(C: Any, points: Any = None) -> Value:
    """How many labelings C gives the points. `.witness` yields each, with a hypothesis."""
    return _asked("labelings", C, points)


def shatters(C: Any, points: Any = None) -> Value:
    """Whether C labels the points in every way. If not, `.witness` is an impossible labeling with its `reason`."""
    return _asked("shatters", C, points)


def growth(C: Any, m: Any) -> Value:
    """The most labelings of m points. `.witness.points` has that many, where they are few enough to list."""
    return _asked("growth", C, None, to_term(m, want=("number",), name="m"))


def vc(C: Any, points: Any = None) -> Value:
    """The VC dimension, within the points if they are given. `.witness.points` is a largest shattered set.

    >>> vc(halfspaces(2)) == 3
    True
    """
    return _asked("vc", C, points)


def rademacher(C: Any, points: Any = None) -> Value:
    """The empirical Rademacher complexity of classifiers (as -1 and +1), of `real_valued` functions or of `losses`."""
    return _asked("rademacher", C, points)


def expected_rademacher(C: Any, D: Any, m: Any) -> Value:
    """The mean of `rademacher` over m draws from `finite(...)`, or from pairs (point, probability)."""
    law = list(D.items()) if isinstance(D, dict) else D
    return evaluate(to_call("expected_rademacher", _class(C, functions=True), law, m))


def covering(C: Any, points: Any, r: Any) -> Value:
    """The fewest members within a fraction r of the points of every member. `.witness` yields them."""
    return _asked("covering", C, _required(points), to_term(r, want=("number",), name="r"))


def packing(C: Any, points: Any, r: Any) -> Value:
    """The most members of which any two differ on more than a fraction r of the points. `.witness` yields them."""
    return _asked("packing", C, _required(points), to_term(r, want=("number",), name="r"))


def _required(points: Any) -> Any:
    return points if isinstance(points, str) else _listed(points, "points")
