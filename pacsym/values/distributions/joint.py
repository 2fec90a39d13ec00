"""The distributions of a labelled point, as the language builds them."""

from dataclasses import dataclass, replace
from typing import Any, TypeAlias

from flint import fmpq

from pacsym.terms.printing import show
from pacsym.terms.shortening import brief
from pacsym.terms.term import ONE, ZERO, Term, call, number
from pacsym.terms.vocabulary import kind
from pacsym.terms.vocabulary.distributions import LAWS, NOWHERE, operands
from pacsym.values.distributions.closed_forms import simplify, total
from pacsym.values.distributions.comparisons import exactly, order, require_total, require_unit, sign
from pacsym.values.distributions.costs import EVEN, Costs
from pacsym.values.distributions.crossings import Blend
from pacsym.values.distributions.gaussians import Gaussians, dimension_of
from pacsym.values.distributions.hypotheses import (
    EVERYWHERE,
    Coordinates,
    Hypothesis,
    common_dimension,
    coordinates,
    labelled_points,
    only_on,
    point_in,
    rational,
    spelt,
)
from pacsym.values.distributions.laws import Named, as_line_law
from pacsym.values.distributions.mixtures import Mixture, live_pieces, scaled
from pacsym.values.distributions.multiclass import Multiclass, MulticlassTable
from pacsym.values.evaluator import Evaluator, OutOfReach, Undefined


@dataclass(frozen=True, repr=False)
class Labelled(Named):
    """Independent coordinates, and a target that labels each point. The label is flipped with probability `flip`."""

    axes: tuple[Blend, ...]
    target: Hypothesis
    flip: Term = ZERO

    @property
    def dimension(self) -> int:
        return len(self.axes)

    def bayes_error(self, evaluator: Evaluator, costs: Costs = EVEN) -> Term:
        if self.flip is ZERO or costs.false_positive is costs.false_negative:
            return simplify(costs.false_positive * call("min", self.flip, 1 - self.flip))
        return call("expected_cost", self.bayes_classifier(evaluator, costs), self.term, *costs.keywords)

    def bayes_classifier(self, evaluator: Evaluator, costs: Costs = EVEN) -> Term:
        inside = sign(evaluator, costs.regret(True, self.flip)) >= 0
        outside = sign(evaluator, costs.regret(False, self.flip)) <= 0
        if inside == outside:
            return EVERYWHERE if inside else NOWHERE
        return self.target.term if inside else call("complement", self.target.term)

    def odds(self, evaluator: Evaluator, term: Term, x: Term) -> list[Term]:
        point = point_in(evaluator, term, x, self.dimension)
        if not all(live_pieces(evaluator, term, axis, number(t)) for axis, t in zip(self.axes, point, strict=True)):
            return [ZERO, ZERO]
        odds = [simplify(1 - self.flip), self.flip]
        return odds if self.target.labels(evaluator, [point])[0] else odds[::-1]


@dataclass(frozen=True, repr=False)
class Table(Named):
    """For each point that has mass, in rising order: the probabilities of it with label +1 and with label -1."""

    dimension: int
    masses: dict[Coordinates, tuple[fmpq, fmpq]]

    def _positives(self, evaluator: Evaluator, costs: Costs) -> set[Coordinates]:
        if costs == EVEN:
            return {point for point, (pos, neg) in self.masses.items() if pos >= neg}
        miss, alarm = costs.false_negative, costs.false_positive
        return {point for point, (pos, neg) in self.masses.items() if order(evaluator, miss * pos, alarm * neg) >= 0}

    def bayes_error(self, evaluator: Evaluator, costs: Costs = EVEN) -> Term:
        positives = self._positives(evaluator, costs)
        accepted = sum((neg for point, (_, neg) in self.masses.items() if point in positives), fmpq(0))
        missed = sum((pos for point, (pos, _) in self.masses.items() if point not in positives), fmpq(0))
        return simplify(costs.false_positive * accepted + costs.false_negative * missed)

    def bayes_classifier(self, evaluator: Evaluator, costs: Costs = EVEN) -> Term:
        return only_on(self._positives(evaluator, costs))

    def odds(self, evaluator: Evaluator, term: Term, x: Term) -> list[Term]:
        return list(map(number, self.masses.get(point_in(evaluator, term, x, self.dimension), (0, 0))))


Binary: TypeAlias = Mixture | Labelled | Table | Gaussians
Distribution: TypeAlias = Binary | Multiclass | MulticlassTable


def _pairs(given: Term, second: tuple[str, ...]) -> list[tuple[Term, Term]] | None:
    """The entries of a list of pairs, each a number and something of one of these kinds."""
    pairs = [(row.args[0], row.args[1]) for row in given.args if row.op in ("tuple", "list") and len(row.args) == 2]
    sound = all(kind(weight) == "number" and kind(part) in second for weight, part in pairs)
    return pairs if given.op == "list" and sound and 0 < len(pairs) == len(given.args) else None


def _require_weights(evaluator: Evaluator, term: Term, noun: str, name: str, weights: list[Term]) -> None:
    for weight in weights:
        if sign(evaluator, weight) < 0:
            raise Undefined(term, f"the {noun} {show(weight)} in {name} must not be negative")
    require_total(evaluator, term, f"the {noun}s in {name}", total(weights))


def _blend(evaluator: Evaluator, term: Term, name: str, law: Term) -> Blend:
    """With the components of weight 0 still in it."""
    if (parts := [(ONE, law)] if kind(law) == "law" else _pairs(law, ("law",))) is None:
        raise Undefined(term, f"{name}={brief(law)} must be a law, or a list of pairs (weight, law)")
    _require_weights(evaluator, term, "weight", name, [weight for weight, _ in parts])
    blend = tuple((weight, as_line_law(evaluator.value(part, {}).term)) for weight, part in parts)
    if any(part.op not in (*LAWS, "MultiNormal") for _, part in blend):
        raise OutOfReach(f"{name}={brief(law)} has no density")
    return blend


def _dimension(term: Term, blends: dict[str, Blend]) -> int:
    sizes = [(dimension_of(law), name) for name, blend in blends.items() for _, law in blend]
    size, first = sizes[0]
    for other, name in sizes:
        if other != size:
            raise Undefined(term, f"the shapes disagree: {first} has dimension {size}, and {name} has {other}")
    return size


def mixture(evaluator: Evaluator, term: Term) -> Mixture | Gaussians:
    first, second, prior = operands(term)
    require_unit(evaluator, term, "prior", prior)
    blends = {"pos": _blend(evaluator, term, "pos", first), "neg": _blend(evaluator, term, "neg", second)}
    size = _dimension(term, blends)
    pos, neg = scaled(evaluator, prior, blends["pos"]), scaled(evaluator, 1 - prior, blends["neg"])
    return Mixture(term, pos, neg) if size == 1 else Gaussians(term, size, pos, neg)


def labelled(evaluator: Evaluator, term: Term) -> Labelled:
    law, rule = operands(term)
    axes = [_blend(evaluator, term, "law", axis) for axis in (law.args if law.op == "tuple" and law.args else [law])]
    if any(dimension_of(part) > 1 for axis in axes for _, part in axis):
        raise OutOfReach("labelled takes laws on the line, one for each coordinate; MultiNormal goes in a mixture")
    target = evaluator.value(rule, {})
    target.labels(evaluator, [])  # It must give the labels +1 and -1.
    common_dimension(term, (len(axes), target.dimension))
    return Labelled(term, tuple(scaled(evaluator, ONE, axis) for axis in axes), target)


def _tally(
    evaluator: Evaluator, term: Term, rows: list[tuple[Coordinates, int, Any]], width: int
) -> dict[Coordinates, Any]:
    """Rows of a point, the place of its label and a probability, added up."""
    masses: dict[Coordinates, list[fmpq]] = {}
    for point, place, given in sorted(rows, key=lambda row: row[0]):
        if not 0 <= (p := rational(term, "probability", given)) <= 1:
            raise Undefined(term, f"probability={p} must be between 0 and 1")
        if p:
            masses.setdefault(point, [fmpq(0)] * width)[place] += p
    require_total(evaluator, term, "the probabilities", number(sum(map(sum, masses.values()))))
    return {point: tuple(row) for point, row in masses.items()}


def finite(evaluator: Evaluator, term: Term) -> Table:
    rows = evaluator.value(operands(term)[0], {})
    points, labels = labelled_points(term, rows, "probability")
    entries = [(point, int(not label), row[2]) for point, label, row in zip(points, labels, rows, strict=True)]
    masses = _tally(evaluator, term, entries, 2)
    return Table(term, len(points[0]), masses)


def _multiclass_table(evaluator: Evaluator, term: Term, rows: list[Any]) -> MulticlassTable:
    for row in rows:
        if not isinstance(row, list | tuple) or len(row) != 3:
            raise Undefined(term, f"the entry {spelt(row)} must be (x, y, probability), as the first one is")
        if rational(term, "y", row[1]).q != 1:
            raise Undefined(term, f"y={row[1]} must be an integer")
    labels = sorted({int(row[1]) for row in rows})
    places = {label: place for place, label in enumerate(labels)}
    entries = [(coordinates(term, x), places[int(y)], p) for x, y, p in rows]
    common_dimension(term, (len(point) for point, _, _ in entries))
    return MulticlassTable(term, len(entries[0][0]), tuple(labels), _tally(evaluator, term, entries, len(labels)))


def multiclass(evaluator: Evaluator, term: Term) -> Multiclass | MulticlassTable:
    [given] = operands(term)
    if given.args and given.args[0].op in ("tuple", "list") and len(given.args[0].args) == 3:
        return _multiclass_table(evaluator, term, evaluator.value(given, {}))
    if (classes := _pairs(given, ("law", "list"))) is None:
        shapes = "a list of pairs (prior, law), or of rows (x, y, probability)"
        raise Undefined(term, f"classes={brief(given)} must be {shapes}")
    _require_weights(evaluator, term, "prior", "classes", [prior for prior, _ in classes])
    tables = [_pairs(law, ("number", "tuple", "list")) for _, law in classes]
    if any(tables):
        rows: list[Term] = []
        for label, ((prior, _), table) in enumerate(zip(classes, tables, strict=True)):
            if table is None:
                raise Undefined(term, f"class {label} must be a list of pairs (weight, x), as another class is")
            _require_weights(evaluator, term, "weight", f"class {label}", [weight for weight, _ in table])
            rows += [call("tuple", x, label, prior * weight) for weight, x in table]
        return _multiclass_table(evaluator, term, [evaluator.value(row, {}) for row in rows])
    blends = {f"class {k}": _blend(evaluator, term, f"class {k}", law) for k, (_, law) in enumerate(classes)}
    weighted = (scaled(evaluator, prior, blend) for (prior, _), blend in zip(classes, blends.values(), strict=True))
    return Multiclass(term, _dimension(term, blends), tuple(weighted))


def noisy(evaluator: Evaluator, term: Term) -> Distribution:
    given, rate = operands(term)
    require_unit(evaluator, term, "rate", rate)
    clean, rate = evaluator.value(given, {}), exactly(evaluator, rate)
    if isinstance(clean, Mixture):
        return clean.flipped(evaluator, term, rate)
    if isinstance(clean, Labelled | Gaussians):
        return replace(clean, term=term, flip=exactly(evaluator, simplify(rate + clean.flip * (1 - 2 * rate))))
    count = 2 if isinstance(clean, Table) else len(clean.labels)
    if count < 2:
        raise Undefined(term, "D has one label, which cannot be changed to another")
    kept = 1 - rate * fmpq(count, count - 1)
    if isinstance(clean, Multiclass):
        return replace(clean, term=term, kept=exactly(evaluator, simplify(clean.kept * kept)))
    share = 1 - rational(term, "rate", evaluator.value(rate, {})) * count / (count - 1)
    masses = {x: tuple(share * p + (1 - share) * sum(row) / count for p in row) for x, row in clean.masses.items()}
    return replace(clean, term=term, masses=masses)
