"""Single classifiers, and the exact points and labels that they are applied to."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from operator import mul
from typing import Any, TypeAlias

from flint import arb, fmpq

from pacsym.counting.classes import HypothesisClass
from pacsym.counting.points import Points, from_flint, point_at
from pacsym.counting.work import Misuse, TooLarge
from pacsym.terms.printing import show
from pacsym.terms.term import Term, as_rational, call, number, subterms
from pacsym.terms.vocabulary import arguments, kind
from pacsym.terms.vocabulary.distributions import INF, MINUS_INF, NOWHERE, operands
from pacsym.values.digits import rounded, text
from pacsym.values.distributions.calling import called
from pacsym.values.distributions.closed_forms import simplify
from pacsym.values.distributions.comparisons import exactly, order, sign
from pacsym.values.distributions.crossings import quadratic_zeros
from pacsym.values.distributions.laws import Named
from pacsym.values.distributions.matrices import Matrix, Vector, dot, read_square, read_vector
from pacsym.values.evaluator import Evaluator, OutOfReach, Undefined, compare

Coordinates: TypeAlias = tuple[fmpq, ...]
Box: TypeAlias = tuple[tuple[Term, Term], ...]  # the low and high end in each coordinate

MAX_LISTED = 1_000_000
EVERYWHERE = call("complement", NOWHERE)


@dataclass(frozen=True)
class Surface:
    """Positive where x'Ax + w'x + b >= 0, which is not constant. `A` is symmetric, and empty in place of 0."""

    A: Matrix
    w: Vector
    b: Term

    @property
    def opposite(self) -> Surface:
        A = tuple(tuple(simplify(-entry) for entry in row) for row in self.A)
        return Surface(A, tuple(simplify(-entry) for entry in self.w), simplify(-self.b))

    def test(self, evaluator: Evaluator) -> Callable[[Coordinates], bool]:
        terms = [self.b, *self.w, *(entry for row in self.A for entry in row)]
        values = [evaluator.value(term, {}) for term in terms]

        def holds(point: Coordinates) -> bool:
            factors = [fmpq(1), *point, *(x * y for x in point[: len(self.A)] for y in point)]
            found = compare(">=", sum(map(mul, values, factors)), fmpq(0))
            return sign(evaluator, dot(terms, list(map(number, factors)))) >= 0 if found is None else found

        return holds


@dataclass(frozen=True, repr=False, eq=False)
class Hypothesis(Named):
    """A closed box, a finite set of points, one side of a surface, or else as `term` says of its `parts`."""

    dimension: int | None  # None if it is constant by its shape
    box: Box = ()
    points: frozenset[Coordinates] = frozenset()
    parts: tuple[Hypothesis, ...] = ()
    surface: Surface | None = None  # only in two or more dimensions

    @property
    def _shape(self) -> tuple[Any, ...]:
        """Without the spelling of its numbers, so that `threshold(0.5)` equals `threshold(1/2)`."""
        return self.term.op, self.box, self.points, self.parts, self.surface

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Hypothesis) and self._shape == other._shape

    def __hash__(self) -> int:
        return hash(self._shape)

    def boxes(self) -> Iterator[Box]:
        if self.box:
            yield self.box
        for part in self.parts:
            yield from part.boxes()

    def surfaces(self) -> Iterator[Surface]:
        if self.surface is not None:
            yield self.surface
        for part in self.parts:
            yield from part.surfaces()

    def holds(self, inside: Callable[[Any], bool], point: Coordinates | None = None) -> bool:
        """The label where `inside` tells of each box and surface: at a point, or else almost everywhere in a cell."""
        if not self.parts:
            return inside(self.box or self.surface) if self.box or self.surface else point in self.points
        labels = (part.holds(inside, point) for part in self.parts)
        return all(labels) if self.term.op == "intersection" else any(labels) != (self.term.op == "complement")

    def predictions(self, evaluator: Evaluator, points: Iterable[Coordinates]) -> list[int]:
        return [1 if label else -1 for label in self.labels(evaluator, points)]

    def labels(self, evaluator: Evaluator, points: Iterable[Coordinates]) -> list[bool]:
        exact = {end: as_rational(end) for box in self.boxes() for side in box for end in side}
        tests = {id(surface): surface.test(evaluator) for surface in self.surfaces()}

        def side_of(x: fmpq, end: Term) -> int:
            value = exact[end]
            return order(evaluator, number(x), end) if value is None else (x > value) - (x < value)

        def at(point: Coordinates) -> bool:
            def inside(shape: Box | Surface) -> bool:
                if isinstance(shape, Surface):
                    return tests[id(shape)](point)
                return all(side_of(x, a) >= 0 >= side_of(x, b) for x, (a, b) in zip(point, shape, strict=True))

            return self.holds(inside, point)

        return [at(point) for point in points]

    def __call__(self, x: Any) -> Any:
        """+1 or -1 for one point, and an array of these for a list or an array of points."""
        return called(self.predictions, self.dimension, self.features, x)

    def __repr__(self) -> str:
        """A boundary that has no closed form is shown by certified digits."""
        shown, evaluator = show(self.term), Evaluator()
        for part in subterms(self.term):
            if part.op == "bayes_boundary":
                digits = evaluator.refine(lambda: rounded(evaluator.value(part, {}), 15))  # noqa: B023
                shown = shown.replace(show(part), f"{text(digits.nearest)}…")
        return shown


def _side(evaluator: Evaluator, term: Term, *ends: Term) -> tuple[Term, Term]:
    low, high = (end if end in (INF, MINUS_INF) else exactly(evaluator, end) for end in ends)
    if low is INF or high is MINUS_INF or order(evaluator, low, high) > 0:
        raise Undefined(term, f"there is no number from {show(ends[0])} up to {show(ends[1])}")
    return low, high


def threshold(evaluator: Evaluator, term: Term) -> Hypothesis:
    [end] = operands(term)
    return Hypothesis(term, 1, () if end is INF else (_side(evaluator, term, end, INF),))


def interval(evaluator: Evaluator, term: Term) -> Hypothesis:
    return Hypothesis(term, 1, (_side(evaluator, term, *operands(term)),))


def rectangle(evaluator: Evaluator, term: Term) -> Hypothesis:
    sides = [arg.args[0] if arg.op == "keyword" else arg for arg in term.args]
    for side in sides:
        if len(side.args) != 2 or any(kind(end) != "number" for end in side.args):
            raise Undefined(term, f"the side {show(side)} must be a pair of numbers, (low, high)")
    return Hypothesis(term, len(sides), tuple(_side(evaluator, term, *side.args) for side in sides))


def sided(evaluator: Evaluator, term: Term) -> Hypothesis | Term:
    """The meaning of `halfspace` and `quadric`. On the line they are thresholds and intervals."""
    named = arguments(term)
    w, b = read_vector(evaluator, term, "w", named["w"]), exactly(evaluator, named["b"])
    A = read_square(evaluator, term, "A", named["A"], "w", len(w)) if "A" in named else ()
    A = tuple(
        tuple(x if x is y else exactly(evaluator, simplify((x + y) / 2)) for x, y in zip(*pair, strict=True))
        for pair in zip(A, zip(*A, strict=True), strict=True)
    )
    if not any(sign(evaluator, entry) for row in A for entry in row):
        A = ()
    if not A and not any(sign(evaluator, entry) for entry in w):
        return EVERYWHERE if sign(evaluator, b) >= 0 else NOWHERE
    if len(w) > 1:
        return Hypothesis(term, len(w), surface=Surface(A, w, b))
    if not A:
        end = simplify(-b / w[0])
        return call("threshold", end) if sign(evaluator, w[0]) > 0 else call("interval", MINUS_INF, end)
    roots = [root for root, _ in quadratic_zeros(evaluator, A[0][0], w[0], b)]
    if sign(evaluator, A[0][0]) < 0:
        return call("interval", roots[0], roots[-1]) if roots else NOWHERE
    if len(roots) < 2:
        return EVERYWHERE
    return call("union", call("interval", MINUS_INF, roots[0]), call("threshold", roots[1]))


def positive_on(evaluator: Evaluator, term: Term) -> Hypothesis:
    points = [coordinates(term, x) for x in evaluator.value(operands(term)[0], {})]
    return Hypothesis(term, common_dimension(term, map(len, points)), points=frozenset(points))


def combined(evaluator: Evaluator, term: Term) -> Hypothesis:
    """The meaning of `union`, `intersection` and `complement` on hypotheses."""
    parts = tuple(evaluator.value(arg.args[0] if arg.op == "keyword" else arg, {}) for arg in term.args)
    if not all(isinstance(part, Hypothesis) for part in parts):
        raise Undefined(term, "it mixes hypotheses with classes")
    return Hypothesis(term, common_dimension(term, (part.dimension for part in parts)), parts=parts)


def infinity(evaluator: Evaluator, term: Term) -> None:
    raise Undefined(term, "it is no number, and may only be an end of an interval")


def common_dimension(term: Term, dimensions: Iterable[int | None]) -> int | None:
    found = sorted({dimension for dimension in dimensions if dimension is not None})
    if len(found) > 1:
        raise Undefined(term, f"it mixes points of {found[0]} and of {found[1]} coordinates")
    return found[0] if found else None


def spelt(item: Any) -> str:
    return f"({', '.join(map(spelt, item))})" if isinstance(item, list | tuple) else str(item)


def rational(term: Term, name: str, value: Any) -> fmpq:
    if isinstance(value, arb):
        raise OutOfReach(f"{name}={value.str(6, radius=False)}… must be rational in a sample or a table")
    if not isinstance(value, fmpq):
        raise Undefined(term, f"{name}={spelt(value)} must be a number")
    return value


def coordinates(term: Term, x: Any) -> Coordinates:
    parts = x if isinstance(x, list | tuple) and x else [x]
    return tuple(rational(term, "x", part) for part in parts)


def point_in(evaluator: Evaluator, term: Term, x: Term, dimension: int | None) -> Coordinates:
    point = coordinates(term, evaluator.value(x, {}))
    common_dimension(term, (len(point), dimension))
    return point


def written(point: Coordinates) -> Term:
    return number(point[0]) if len(point) == 1 else Term("tuple", tuple(map(number, point)))


def only_on(points: Iterable[Coordinates]) -> Term:
    return call("positive_on", Term("list", tuple(map(written, sorted(points)))))


def labelled_points(term: Term, rows: Sequence[Any], *fields: str) -> tuple[list[Coordinates], list[bool]]:
    """The first two columns of a sample or a table, whose rows have these further fields."""
    for row in rows:
        if not isinstance(row, list | tuple) or len(row) != 2 + len(fields):
            raise Undefined(term, f"the entry {spelt(row)} must be {spelt(('x', 'y', *fields))}")
        if not isinstance(row[1], bool) and rational(term, "y", row[1]) not in (1, 0, -1):
            hint = "; multiclass takes other labels" if fields else ""
            raise Undefined(term, f"y={row[1]} must be 1 for positive, and 0 or -1 for negative{hint}")
    labels = [int(row[1]) for row in rows]
    if {0, -1} <= set(labels):
        raise Undefined(term, "it has both y=0 and y=-1; write the negative label in one way")
    points = [coordinates(term, row[0]) for row in rows]
    common_dimension(term, map(len, points))
    return points, [label == 1 for label in labels]


def class_labelings(
    term: Term, name: str, of: HypothesisClass, points: Iterable[Coordinates], *, whole: bool = False
) -> tuple[Points, Collection[int] | None]:
    """The distinct points in order, or the whole domain, and the labelings of them. None stands for all labelings."""
    given = arguments(term)[name]
    try:
        places: Points | None = tuple(dict.fromkeys(point_at(map(from_flint, x)) for x in points))
        for place in places or ():
            of.check(place)
        places = of.domain() if whole else places
        if places is None or not all(isinstance(place, int | Fraction | tuple) for place in places):
            raise OutOfReach(f"{name}={show(given)} must be finite, and on numbers, for its members to be listed")
        masks = of.labelings(places).masks
    except Misuse as error:
        raise Undefined(term, str(error)) from None
    except TooLarge as error:
        raise OutOfReach(str(error)) from None
    if masks is not None and not masks:
        raise Undefined(term, f"{name}={show(given)} has no members")
    return places, masks


def members(
    evaluator: Evaluator, term: Term, name: str, points: Iterable[Coordinates] | None, *, whole: bool = False
) -> list[Hypothesis]:
    """The argument of this name: a list of hypotheses, or a class by its labelings of the points.

    With `whole` the members must be right at every other point too, so the class must be finite.
    """
    given = arguments(term)[name]
    found = evaluator.value(given, {})
    if isinstance(found, list):
        if not found or not all(isinstance(member, Hypothesis) for member in found):
            raise Undefined(term, f"{name}={show(given)} must be a list of hypotheses, with at least one")
        return found
    if points is None:
        raise OutOfReach("a named class needs D=finite(...); for other distributions, list the hypotheses")
    places, masks = class_labelings(term, name, found, points, whole=whole)
    masks = range(1 << len(places)) if masks is None else masks
    if len(masks) * len(places) > MAX_LISTED:
        raise OutOfReach(
            f"{len(masks):,} labelings of {len(places):,} points are past the limit of {MAX_LISTED:,} labels"
        )
    exact = [tuple(fmpq(t.numerator, t.denominator) for t in (x if isinstance(x, tuple) else (x,))) for x in places]
    chosen = ([x for index, x in enumerate(exact) if mask >> index & 1] for mask in sorted(masks))
    return [Hypothesis(only_on(part), len(part[0]) if part else None, points=frozenset(part)) for part in chosen]
