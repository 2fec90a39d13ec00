"""Terms in a finite model. An outcome is part of the point: it gives a value to each source of randomness."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from functools import lru_cache
from itertools import combinations, combinations_with_replacement, product
from math import comb, prod
from typing import Any

from flint import fmpq

from pacsym.counting.given import Data
from pacsym.terms.functions import FUNCTIONS
from pacsym.terms.printing import show
from pacsym.terms.term import Term, as_rational, is_numeric_variable, number, substitute, subterms
from pacsym.terms.vocabulary import SIGNATURES, kind
from pacsym.terms.vocabulary.classes import inputs_of, is_built, is_restriction
from pacsym.terms.vocabulary.probability import (
    ON_INPUTS,
    definition,
    is_declared_class,
    is_random,
    sort_name,
    sources,
)
from pacsym.values.evaluator import Evaluator, Number, OutOfReach, Point, Undecided, Undefined, compare
from pacsym.values.models.model import CRITERIA, Model

MAX_OUTCOMES = 200_000  # visited in all, by one evaluator
MAX_LISTED = 10  # draws whose signs are listed, and inputs whose subsets are


class ModelEvaluator(Evaluator):
    """A classifier's value is its place in the model, a class's a tuple of places, a sample's the count of each
    example, and a sequence's its first few numbers and then the sum of the rest.
    `numbers` gives a closed term for each real or integer variable.
    """

    def __init__(self, model: Model, numbers: Mapping[Term, Term], *, outcomes: int = MAX_OUTCOMES) -> None:
        super().__init__(exact_bits=1 << 15, max_terms=100_000)
        self.model, self.numbers, self.outcomes_left = model, numbers, outcomes
        self._fixed: dict[tuple[Any, ...], Any] = {}
        self._risks = [model.risk(place) for place in range(len(model.classifiers))]

    def failure(self, condition: Term, *, everywhere: bool = False) -> Point | None:
        """An outcome at which the condition is false. With `everywhere`, it is known to be defined at the others."""
        found = None
        for _, outcome in self.outcomes(condition, {}):
            if not self.settled(condition, outcome) and found is None:
                found = outcome
                if not everywhere:
                    break
        return found

    def outcomes(self, term: Term, point: Point) -> Iterator[tuple[fmpq, Point]]:
        """The joint values of the term's sources, each with its probability, which is positive."""
        tabled, laws = [], []
        for source in sorted(sources(term), key=lambda source: source.name):
            if sort_name(source) in ON_INPUTS:
                raise OutOfReach(f"{source.name} has a value only inside mass and misses")
            if sort_name(source) in ("event", "random"):
                tabled.append(source)
            else:
                laws.append([(weight, {source: value}) for weight, value in self._law(source, term)])
        if tabled:
            columns = {source: self.model.on_outcomes[source.name] for source in tabled}
            rows = enumerate(self.model.weights)
            laws.append([(weight, {name: column[row] for name, column in columns.items()}) for row, weight in rows])
        bound = {name: point[name] for name in term.free if name in point and not is_random(name)}
        for parts in product(*laws):
            self._spend(1)
            outcome, probability = dict(bound), fmpq(1)
            for weight, values in parts:
                probability *= weight
                outcome |= values
            yield probability, outcome

    def value(self, term: Term, point: Point) -> Any:
        if term.op == "num":
            return term.value
        if (known := point.get(term)) is not None:
            return known
        if is_random(term):
            return super().value(term, point)
        # A fixed value is kept here and not in the point, whose fixed names are therefore the bound ones.
        key = (term, *[None if is_random(name) else point.get(name) for name in term.free])
        if key not in self._fixed:
            self._fixed[key] = self._other(term, point) if term.op == "var" else super().value(term, point)
        return self._fixed[key]

    def refine(self, attempt: Any, start: int = 0) -> Any:
        def afresh() -> Any:
            self._fixed.clear()
            return attempt()

        return super().refine(afresh, start)

    def _spend(self, outcomes: int) -> None:
        if outcomes > self.outcomes_left:
            raise OutOfReach("the model has too many outcomes")
        self.outcomes_left -= outcomes

    def _draws(self, source: Term) -> int:
        count = self.value(source.sort.args[0], {})
        if not isinstance(count, fmpq) or count.q != 1 or count < 1:
            raise OutOfReach(f"{source.name} cannot have {count} draws")
        return int(count.p)

    def _law(self, source: Term, term: Term) -> list[tuple[fmpq, tuple[Any, ...]]]:
        draws = self._draws(source)
        if sort_name(source) == "sample":
            return self._counts(tuple(example.probability for example in self.model.examples), draws)
        # Past the last place that is looked at, only the mean matters, and so the order does not.
        places = [as_rational(part.args[1]) for part in subterms(term) if part.op == "index" and part.args[0] is source]
        ordered = min(draws, max((draws if place is None else int(place.ceil()) for place in places), default=0))
        ordered = max(ordered, 0)
        values, weights = zip(*self.model.sequences[source.name], strict=True)
        averaged = any(part.op == "mean" for part in subterms(term))
        rests = self._counts(weights, draws - ordered if averaged else 0)
        self._spend(len(values) ** min(ordered, 64) * len(rests) // 4 + ordered)
        return [
            (
                prod((weights[i] for i in start), start=weight),
                (*(values[i] for i in start), sum(x * count for x, count in zip(values, counts, strict=True))),
            )
            for start in product(range(len(values)), repeat=ordered)
            for weight, counts in rests
        ]

    def _counts(self, weights: tuple[fmpq, ...], draws: int) -> list[tuple[fmpq, tuple[int, ...]]]:
        # The probabilities grow longer with the number of draws, and that is counted as work too.
        self._spend(comb(draws + len(weights) - 1, draws) * (1 + draws // 25) // 2)
        return _multinomial(weights, draws)

    def _other(self, term: Term, point: Point) -> Any:
        op, args = term.op, term.args
        if op == "var":
            return self._declared(term, point)
        if op == "risk" and len(args) > 1:
            return self._elsewhere(term, point)
        if op == "P" and len(args) == 2 and self.value(Term("P", args[1:]), point) == 0:
            raise Undefined(term, f"it needs P({show(args[1])}) > 0")
        if op == "P" and len(args) == 2:
            return self.value(Term("P", (Term("and", args[::-1]),)) / Term("P", args[1:]), point)
        if (meaning := definition(term)) is not None:
            return self.value(meaning, point)
        if op in ("growth", "vc") and is_built(args[0]):
            return getattr(self, f"_of_{op}")(term, point)
        if is_restriction(term):
            return self._restricted(term, point)
        if op in ("size", "growth", "vc", "rademacher") and not is_declared_class(args[0]):
            return self._elsewhere(term, point)
        return getattr(self, f"_of_{op}", self._elsewhere)(term, point)

    def _elsewhere(self, term: Term, point: Point) -> Any:
        """A name that owes nothing to the model, though its arguments may."""
        if term.op in SIGNATURES and term.free:
            if (closed := self._with_closed_arguments(term, point)) is None:
                raise OutOfReach(f"{show(term)} has no exact value here")
            return super()._other(closed, {})
        return super()._other(term, point)

    def _declared(self, variable: Term, point: Point) -> Any:
        name, of = variable.name, sort_name(variable)
        if is_numeric_variable(variable):
            return self.value(self.numbers[variable], {})
        if of in ("finite_class", "class"):
            return tuple(self.model.classes[name])
        if of == "learner":
            return self._choice(variable.sort, self.model.learners[name], {}, point)
        if of not in ("hypothesis", "member"):
            raise OutOfReach(f"{name} has no value here")
        if of == "member" and self.model.hypotheses[name] not in self._class(variable.sort.args[0], {}):
            raise OutOfReach(f"{name} is outside its class")
        return self.model.hypotheses[name]

    def _class(self, members: Term, point: Point) -> tuple[int, ...]:
        if not is_declared_class(members):
            raise OutOfReach(f"the members of {show(members)} cannot be listed")
        return self.value(members, point)

    def _classifier(self, hypothesis: Term, point: Point) -> int:
        if hypothesis.op not in ("var", "erm"):
            raise OutOfReach(f"{show(hypothesis)} is not part of a finite model")
        return self.value(hypothesis, point)

    def _emp(self, place: int, counts: tuple[int, ...]) -> fmpq:
        pairs = zip(self.model.examples, counts, strict=True)
        return fmpq(sum(count for example, count in pairs if self.model.errs(place, example)), sum(counts))

    def _choice(self, term: Term, criterion: str, scope: Point, point: Point) -> int:
        members, counts = self._class(term.args[0], scope), point[term.args[1]]
        if not members:
            raise Undefined(term, "its class is empty")
        self._spend(len(members) // 2)
        return min(members, key=lambda place: CRITERIA[criterion](self._emp(place, counts), self._risks[place]))

    def _members(self, binder: Term, point: Point) -> Iterator[Point]:
        variable, domain, body = binder.args
        outer = {name: point[name] for name in (*body.free, *sources(body)) if name in point}
        if domain.op == "range":
            return (outer | {variable: inner[variable]} for inner in super()._members(binder, point))
        members = self._class(domain, point)
        self._spend(len(members))
        return (outer | {variable: place} for place in members)

    def _fold(self, binder: Term, point: Point) -> Number:
        variable, domain, body = binder.args
        if domain.op == "range" or binder.op not in ("sum", "prod"):
            return super()._fold(binder, point)
        items = [
            (self.value(body, inner), self.model.classifiers[inner[variable]].copies)
            for inner in self._members(binder, point)
        ]
        if binder.op == "sum":
            return sum((item * copies for item, copies in items), fmpq(0))
        self._spend(sum(copies for _, copies in items))
        return prod((item**copies for item, copies in items), start=fmpq(1))

    def _tie(self, term: Term, point: Point) -> fmpq | None:
        closed = self.closed_form(term, point)
        return None if closed is None else super()._tie(closed, {})

    def closed_form(self, term: Term, point: Point) -> Term | None:
        """A term without variables that has the same value."""
        if not term.free:
            return term
        if term.op == "family":  # its own names stay
            values = {name: form for name in term.free if (form := self.closed_form(name, point)) is not None}
            return substitute(term, values) if len(values) == len(term.free) else None
        if term in self.numbers and term not in point:
            return self.numbers[term]
        if term.op in FUNCTIONS or term.op in ("keyword", "list", "tuple"):
            return self._with_closed_arguments(term, point)
        if kind(term) != "number":
            return self._with_closed_arguments(term, point) if term.op in SIGNATURES else None
        value = self.value(term, point)
        return number(value) if isinstance(value, fmpq) else None

    def _with_closed_arguments(self, term: Term, point: Point) -> Term | None:
        args = [form for arg in term.args if (form := self.closed_form(arg, point)) is not None]
        return term.with_args(args) if len(args) == len(term.args) else None

    def _of_P(self, term: Term, point: Point) -> fmpq:
        outcomes = self.outcomes(term.args[0], point)
        return sum((weight for weight, outcome in outcomes if self.settled(term.args[0], outcome)), fmpq(0))

    def _of_E(self, term: Term, point: Point) -> Number:
        outcomes = self.outcomes(term.args[0], point)
        return sum((weight * self.value(term.args[0], outcome) for weight, outcome in outcomes), fmpq(0))

    def _of_bounded(self, term: Term, point: Point) -> bool:
        self._of_E(term, point)
        return True

    def _of_indicator(self, term: Term, point: Point) -> fmpq:
        return fmpq(int(self.settled(term.args[0], point)))

    def _of_draws(self, term: Term, point: Point) -> fmpq:
        return fmpq(self._draws(term.args[0]))

    def _of_index(self, term: Term, point: Point) -> fmpq:
        sequence, place = term.args[0], self.rational(term.args[1], point)
        if place is None:
            raise Undecided(f"cannot tell whether {show(term.args[1])} is an integer")
        if place.q != 1 or not 1 <= place <= self._draws(sequence):
            raise Undefined(term, f"the index must be an integer from 1 to {show(sequence.sort.args[0])}")
        return point[sequence][int(place.p) - 1]

    def _of_mean(self, term: Term, point: Point) -> fmpq:
        return sum(point[term.args[0]], fmpq(0)) / self._draws(term.args[0])

    def _of_apply(self, term: Term, point: Point) -> Number:
        if len(term.args) != 2:
            raise OutOfReach("the functions of a model take one number")
        x, total = self.value(term.args[1], point), fmpq(0)
        for coefficient in reversed(self.model.functions[term.args[0].name]):
            total = total * x + coefficient
        return total

    def _of_convex(self, term: Term, point: Point) -> bool:
        coefficients = self.model.functions[term.args[0].name]
        if len(coefficients) > 4:
            raise OutOfReach("convexity is decided up to degree 3")
        square, cube = [*coefficients, 0, 0, 0, 0][2:4]
        return bool(cube == 0 and square >= 0)

    def _of_risk(self, term: Term, point: Point) -> fmpq:
        return self._risks[self._classifier(term.args[0], point)]

    def _of_emp(self, term: Term, point: Point) -> fmpq:
        return self._emp(self._classifier(term.args[0], point), point[term.args[1]])

    def _of_erm(self, term: Term, point: Point) -> int:
        return self._choice(term, "the least emp", point, point)

    def _of_contains(self, term: Term, point: Point) -> bool:
        return self._classifier(term.args[1], point) in self._class(term.args[0], point)

    def _of_filter(self, term: Term, point: Point) -> tuple[int, ...]:
        return tuple(inner[term.args[0]] for inner in self._members(term, point) if self.settled(term.args[2], inner))

    def _of_size(self, term: Term, point: Point) -> fmpq:
        return fmpq(sum(self.model.classifiers[place].copies for place in self._class(term.args[0], point)))

    def _inside(self, region: Term, point: Point) -> list[bool]:
        """For each example, whether its input lies in the region."""
        outer = {name: point[name] for name in (*region.free, *sources(region)) if name in point}
        names = [source for source in sources(region) if sort_name(source) in ON_INPUTS]
        return [
            self.settled(region, outer | {name: self.model.on_inputs[name.name][example.input] for name in names})
            for example in self.model.examples
        ]

    def _of_mass(self, term: Term, point: Point) -> fmpq:
        if not self.model.examples:  # then it has no regions, and the condition holds of every input or of none
            return self._of_indicator(term, point)
        pairs = zip(self.model.examples, self._inside(term.args[0], point), strict=True)
        return sum((example.probability for example, inside in pairs if inside), fmpq(0))

    def _of_misses(self, term: Term, point: Point) -> bool:
        pairs = zip(point[term.args[0]], self._inside(term.args[1], point), strict=True)
        return not any(count and inside for count, inside in pairs)

    def _labelings(self, members: Term, point: Point) -> list[tuple[int, ...]]:
        """The listed inputs are taken to be all that there are, which rules out copies."""
        if any(classifier.copies > 1 for classifier in self.model.classifiers):
            raise OutOfReach("the copies differ at inputs that are not listed")
        if is_built(members) and members.op == "compose":
            return self._composition(members, point)
        if is_built(members) and members.op != "var":
            parts = [self._labelings(part, point) for part in members.args]
            self._spend(prod(map(len, parts)))
            return _combined(members.op, parts)
        rows = [self.model.classifiers[place].labels for place in self._class(members, point)]
        if not rows or len(rows[0]) > MAX_LISTED:
            raise OutOfReach(f"{show(members)} is empty, or has too many inputs")
        return rows

    def _composition(self, members: Term, point: Point) -> list[tuple[int, ...]]:
        """The counter works it out, from a table for each inner class."""
        inner = [self._labelings(part, point) for part in members.args[1:]]
        outer = self._with_closed_arguments(members.args[0], point)
        if outer is None or (bits := inputs_of(outer)) is None:
            raise OutOfReach(f"{show(members.args[0])} has no exact value here")
        if not isinstance(inputs := self.value(bits, {}), fmpq) or inputs > MAX_LISTED:
            raise OutOfReach(f"{show(members)} has too many inputs")
        self._spend(4 * max(map(len, inner)) ** max(int(inputs), 1))
        data = [Data(tuple(bytes(label > 0 for label in row) for row in rows)) for rows in inner]
        tables = (Term("predictions", (Term("data", (), each),)) for each in data)
        points = tuple(range(len(inner[0][0])))
        masks = self._elsewhere(members.with_args((outer, *tables)), {}).labelings(points).masks
        return [tuple(1 if mask >> x & 1 else -1 for x in points) for mask in masks]

    def _restricted(self, question: Term, point: Point) -> fmpq | bool:
        members, sample = question.args
        inputs = {example.input for example, count in zip(self.model.examples, point[sample], strict=True) if count}
        count = len({tuple(row[x] for x in inputs) for row in self._labelings(members, point)})
        return fmpq(count) if question.op == "labelings" else count == 2 ** self._draws(sample)

    def _of_growth(self, term: Term, point: Point) -> fmpq:
        points = self.value(term.args[1], point)
        if not isinstance(points, fmpq) or points.q != 1 or points < 1:
            raise OutOfReach(f"{show(term)} is not counted in a finite model")
        return fmpq(_growth(self._labelings(term.args[0], point), int(points.p)))

    def _of_vc(self, term: Term, point: Point) -> fmpq:
        if len(term.args) > 1:
            raise OutOfReach(f"{show(term)} is not counted in a finite model")
        rows = self._labelings(term.args[0], point)
        return fmpq(max(points for points in range(len(rows[0]) + 1) if _growth(rows, points) == 2**points))

    def _of_rademacher(self, term: Term, point: Point) -> fmpq:
        if sort_name(term.args[1]) != "sample" or self._draws(term.args[1]) > MAX_LISTED:
            raise OutOfReach(f"{show(term)} is not computed in a finite model")
        pairs = zip(self.model.examples, point[term.args[1]], strict=True)
        inputs = [example.input for example, count in pairs for _ in range(count)]
        rows = self._labelings(term.args[0], point)
        self._spend(2 ** len(inputs))
        best = (
            max(sum(sign * row[x] for sign, x in zip(signs, inputs, strict=True)) for row in rows)
            for signs in product((-1, 1), repeat=len(inputs))
        )
        return fmpq(sum(best), len(inputs) * 2 ** len(inputs))

    def _of_bounded_differences(self, term: Term, point: Point) -> bool:
        quantity, sample, step = term.args
        if not sources(quantity) <= {sample}:
            raise OutOfReach(f"{show(quantity)} depends on more than {sample.name}")
        outcomes = self.outcomes(Term("tuple", (quantity, sample)), point)
        values = {outcome[sample]: self.value(quantity, outcome) for _, outcome in outcomes}
        self._spend(len(values) ** 2 // 8)
        verdicts = [
            compare("<=", abs(values[a] - values[b]), self.value(step, point))
            for a, b in combinations_with_replacement(values, 2)
            if sum(abs(x - y) for x, y in zip(a, b, strict=True)) <= 2
        ]
        if None in verdicts and False not in verdicts:
            raise Undecided(f"cannot decide {show(term)}")
        return all(verdicts)


@lru_cache(maxsize=64)
def _multinomial(weights: tuple[fmpq, ...], draws: int) -> list[tuple[fmpq, tuple[int, ...]]]:
    """How often each point is drawn, with the probability of that."""
    if len(weights) == 1:
        return [(weights[0] ** draws, (draws,))]
    return [
        (comb(draws, count) * weights[0] ** count * weight, (count, *counts))
        for count in range(draws, -1, -1)
        for weight, counts in _multinomial(weights[1:], draws - count)
    ]


def _combined(op: str, parts: list[list[tuple[int, ...]]]) -> list[tuple[int, ...]]:
    if op == "complement":
        return [tuple(-label for label in row) for row in parts[0]]
    if op == "either":
        return list({row for rows in parts for row in rows})
    vote = max if op == "union" else min
    return list({tuple(map(vote, zip(*rows, strict=True))) for rows in product(*parts)})


def _growth(rows: list[tuple[int, ...]], points: int) -> int:
    subsets = combinations(range(len(rows[0])), min(points, len(rows[0])))
    return max(len({tuple(row[x] for x in subset) for row in rows}) for subset in subsets)
