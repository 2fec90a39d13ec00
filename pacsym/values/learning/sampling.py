"""Seeded draws. Every comparison and rounding is certified, so a seed gives the same sample on every machine."""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import accumulate
from random import Random
from typing import Any, TypeAlias

from flint import arb, arb_mat, ctx, fmpq, fmpz

from pacsym.terms.term import ZERO, Term
from pacsym.terms.vocabulary import arguments
from pacsym.values.distributions.comparisons import integer, middle
from pacsym.values.distributions.crossings import Blend
from pacsym.values.distributions.gaussians import Gaussians, moments
from pacsym.values.distributions.hypotheses import Coordinates
from pacsym.values.distributions.joint import Distribution, Labelled, Table
from pacsym.values.distributions.matrices import cholesky, column, enclosed, linear_algebra_bits
from pacsym.values.distributions.multiclass import Multiclass, MulticlassTable
from pacsym.values.evaluator import Evaluator, Number, OutOfReach, Undecided, compare

Draw: TypeAlias = tuple[Coordinates, int]

MAX_DRAWS = 1_000_000
MAX_COORDINATES = 10_000_000
PLACES = 9  # decimals kept below the scale of a law


def _below(a: Number, b: Number) -> bool:
    if (holds := compare("<", a, b)) is None:
        raise Undecided("a draw is too close to call")
    return holds


def _unit(scale: Number) -> fmpz:
    return fmpz(10) ** (PLACES + len(str(middle(1 / scale).floor())) - 1)


def _rounded(x: Number, unit: fmpz) -> fmpq:
    if (nearest := arb(x * unit + fmpq(1, 2)).floor().unique_fmpz()) is None:
        raise Undecided("a draw is too close to call")
    return fmpq(nearest, unit)


class _Source:
    def __init__(self, evaluator: Evaluator, seed: int | str) -> None:
        self.evaluator, self.random = evaluator, Random(seed).random
        self.seed = seed
        self.values: dict[Term, Number] = {}
        self.factors: dict[Term, tuple[arb_mat, arb_mat, list[fmpz]]] = {}

    def uniform(self) -> fmpq:
        # `random` is a multiple of 2^-53, and the one method whose sequence Python promises to keep.
        return fmpq(2 * int(self.random() * 2**53) + 1, 2**54)

    def normal(self) -> arb:
        return arb(2).sqrt() * arb(2 * self.uniform() - 1).erfinv()

    def gamma(self, shape: Number) -> arb:
        """Marsaglia and Tsang's rejection method at shape + 1, brought down by a power of a uniform."""
        d = arb(shape) + fmpq(2, 3)
        while True:
            z = self.normal()
            root = 1 + z / (9 * d).sqrt()
            if _below(arb(0), root) and _below(
                arb(self.uniform()).log(), z * z / 2 + d * (1 - root**3 + 3 * root.log())
            ):
                return d * root**3 * arb(self.uniform()) ** (1 / arb(shape))

    def index(self, weights: Sequence[Term]) -> int:
        u = self.uniform()
        sums = accumulate(self.evaluator.value(weight, self.values) for weight in weights[:-1])
        return next((k for k, reached in enumerate(sums) if _below(u, reached)), len(weights) - 1)

    def of_law(self, law: Term) -> fmpq:
        match law.op, [self.evaluator.value(arg, self.values) for arg in law.args]:
            case "Normal", [mean, scale]:
                x = mean + scale * self.normal()
            case "Beta", [a, b]:
                x, scale = 1 / (1 + self.gamma(b) / self.gamma(a)), fmpq(1)
            case "Uniform", [a, b]:
                x, scale = a + (b - a) * self.uniform(), b - a
            case "Exponential", [rate]:
                x, scale = -arb(self.uniform()).log() / rate, 1 / rate
            case "Gamma", [shape, rate]:
                x = self.gamma(shape) / rate
                scale = arb(x).min(1 / rate)  # a small shape puts much of the mass very near 0
            case _, [loc, scale]:
                x = loc + scale * arb(self.uniform() / self.uniform()).log()
        return _rounded(x, _unit(scale))

    def in_space(self, law: Term) -> Coordinates:
        """From pairs of normals by the method of Box and Muller."""
        if law not in self.factors:
            mean, covariance = moments(law)
            with ctx.workprec(linear_algebra_bits(len(mean))):
                factor = cholesky(enclosed(self.evaluator, covariance))
                # A little below the scale, which is often a power of ten, where the digits kept change.
                units = [_unit(factor[k, k] * fmpq(1023, 1024)) for k in range(len(mean))]
                self.factors[law] = column(self.evaluator, mean), factor, units
        centre, factor, units = self.factors[law]
        normals: list[arb] = []
        while len(normals) < len(units):
            length = (-2 * arb(self.uniform()).log()).sqrt()
            normals += [length * part for part in arb(2 * self.uniform()).sin_cos_pi()]
        point = centre + factor * arb_mat(len(units), 1, normals[: len(units)])
        return tuple(map(_rounded, point.entries(), units))

    def of_blend(self, blend: Blend) -> tuple[int, Coordinates]:
        chosen = self.index([weight for weight, _ in blend])
        law = blend[chosen][1]
        return chosen, self.in_space(law) if law.op == "MultiNormal" else (self.of_law(law),)

    def of_classes(self, classes: Sequence[Blend], labels: Sequence[int], count: int) -> list[Draw]:
        whole = sum(classes, ())
        owners = [label for label, blend in zip(labels, classes, strict=True) for _ in blend]
        return [(point, owners[chosen]) for chosen, point in (self.of_blend(whole) for _ in range(count))]

    def changed(self, draws: list[Draw], labels: Sequence[int], rate: Term) -> list[Draw]:
        """Each label, with this probability, replaced by another. The noise has a source of its own, so that a longer
        sample still starts with the shorter."""
        if (chance := self.evaluator.value(rate, {})) == 0:
            return draws

        source = _Source(self.evaluator, f"noise {self.seed}")

        def noisy(label: int) -> int:
            if not _below(source.uniform(), chance):
                return label
            others = [other for other in labels if other != label]
            return others[int((source.uniform() * len(others)).floor())]

        return [(point, noisy(label)) for point, label in draws]

    def sample(self, distribution: Distribution, count: int) -> list[Draw]:
        labels = distribution.labels if isinstance(distribution, Multiclass | MulticlassTable) else (1, -1)
        if isinstance(distribution, Table | MulticlassTable):
            outcomes = [(point, label) for point in distribution.masses for label in labels]
            sums = list(accumulate(p for row in distribution.masses.values() for p in row))
            return [outcomes[bisect_left(sums, self.uniform())] for _ in range(count)]
        if isinstance(distribution, Labelled):
            points = [tuple(self.of_blend(axis)[1][0] for axis in distribution.axes) for _ in range(count)]
            draws = list(zip(points, distribution.target.predictions(self.evaluator, points), strict=True))
            return self.changed(draws, labels, distribution.flip)
        if isinstance(distribution, Multiclass):
            rate = (1 - distribution.kept) * (1 - fmpq(1, len(labels)))
            return self.changed(self.of_classes(distribution.classes, labels, count), labels, rate)
        draws = self.of_classes((distribution.pos, distribution.neg), labels, count)
        return self.changed(draws, labels, distribution.flip) if isinstance(distribution, Gaussians) else draws


def draw(evaluator: Evaluator, term: Term) -> list[tuple[Any, fmpq]]:
    named = arguments(term)
    count = integer(evaluator, term, "m", named["m"], 0)
    if count > MAX_DRAWS:
        raise OutOfReach(f"m={count} is past the limit of {MAX_DRAWS:,} draws")
    source = _Source(evaluator, integer(evaluator, term, "seed", named.get("seed", ZERO), 0))
    distribution = evaluator.value(named["D"], {})
    if count * distribution.dimension > MAX_COORDINATES:
        raise OutOfReach(f"m={count} points are past the limit of {MAX_COORDINATES:,} coordinates")
    return [(point[0] if len(point) == 1 else point, fmpq(y)) for point, y in source.sample(distribution, count)]
