"""Distributions with any number of labels."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from flint import arb, ctx, fmpq

from pacsym.terms.printing import show
from pacsym.terms.term import ONE, ZERO, Term, call, number
from pacsym.terms.vocabulary.distributions import INF, MINUS_INF
from pacsym.values.distributions.closed_forms import simplify, total
from pacsym.values.distributions.comparisons import order, sign
from pacsym.values.distributions.crossings import Blend, Zero, segments
from pacsym.values.distributions.gaussians import Gaussians, relative_densities
from pacsym.values.distributions.hypotheses import Box, Coordinates, Hypothesis, point_in, written
from pacsym.values.distributions.laws import Named, closed_oracle
from pacsym.values.distributions.mixtures import Mixture, densities_at, mass, too_close
from pacsym.values.distributions.sign_charts import Stretch
from pacsym.values.evaluator import Evaluator, Number, OutOfReach, Undefined

MAX_CLASSES = 100  # on the line, where each is compared with those that lead


class Lead(NamedTuple):
    """Between the ends, one of these classes is the likeliest at each point. Several lead only on a tiny stretch."""

    low: Term
    high: Term
    classes: tuple[int, ...]
    single: bool = True  # where several lead, their densities cross exactly once


def _chart(first: Blend, second: Blend) -> list[Stretch]:
    """The sign of the difference on the whole line."""
    found, reached = [], MINUS_INF
    for stretch in (stretch for segment in segments(first, second) for stretch in segment.stretches):
        found += [stretch] if stretch.low is reached else [Stretch(reached, stretch.low, 0), stretch]
        reached = stretch.high
    return found if reached is INF else [*found, Stretch(reached, INF, 0)]


def _within(evaluator: Evaluator, chart: Sequence[Stretch], low: Term, high: Term) -> Iterator[Stretch]:
    for stretch in chart:
        if order(evaluator, stretch.high, low) > 0:
            last = order(evaluator, stretch.high, high) >= 0
            yield stretch._replace(low=low, high=high if last else stretch.high)
            if last:
                return
            low = stretch.high


def _may_hide_a_class(before: Lead, lead: Lead, after: Lead) -> bool:
    """Where a third class cuts a crossing short, one of the two may lead on a sliver, or not at all."""
    beside = (*before.classes, *after.classes)
    return len(lead.classes) > 1 and (len(beside) > 2 or not set(beside) <= set(lead.classes))


@dataclass(frozen=True, repr=False)
class Multiclass(Named):
    """Label k has the blend `classes[k]`, whose weights hold its prior.

    With probability 1 - `kept`, the label is then drawn anew from all labels alike. Under heavy noise `kept` is
    negative, and the least likely class gives the likeliest label.
    """

    dimension: int
    classes: tuple[Blend, ...]
    kept: Term = ONE

    @property
    def labels(self) -> Sequence[int]:
        return range(len(self.classes))

    def leads(self, evaluator: Evaluator) -> list[Lead]:
        """From left to right. Each class in turn challenges those that lead so far, and a tie goes to the first."""
        if len(self.classes) > MAX_CLASSES:
            raise OutOfReach(f"{len(self.classes):,} classes are past the limit of {MAX_CLASSES}")
        leads, way = [Lead(MINUS_INF, INF, (0,))], sign(evaluator, self.kept)
        for rival in self.labels[1:] if way else ():
            challenged = [part for lead in leads for part in self._challenged(evaluator, lead, rival, way)]
            leads = challenged[:1]
            for lead in challenged[1:]:
                if lead.classes == leads[-1].classes and len(lead.classes) == 1:
                    leads[-1] = leads[-1]._replace(high=lead.high)
                else:
                    leads.append(lead)
        return leads

    def _challenged(self, evaluator: Evaluator, lead: Lead, rival: int, way: int) -> Iterator[Lead]:
        parts: list[tuple[Term, Term, list[Stretch]]] = [(lead.low, lead.high, [])]
        for leader in lead.classes:
            chart = _chart(self.classes[leader], self.classes[rival])
            parts = [(s.low, s.high, [*met, s]) for a, b, met in parts for s in _within(evaluator, chart, a, b)]
        for low, high, met in parts:
            if any(stretch.sign is not None and stretch.sign * way >= 0 for stretch in met):
                yield Lead(low, high, lead.classes, lead.single)
            else:
                unbeaten = [leader for leader, stretch in zip(lead.classes, met, strict=True) if stretch.sign is None]
                single = not unbeaten or (len(met) == 1 and met[0].single)
                yield Lead(low, high, (*unbeaten, rival), single)

    def two_classes(self, evaluator: Evaluator) -> Gaussians | Mixture:
        """The label 1 is the positive one."""
        if len(self.classes) != 2:
            raise OutOfReach("in space, the Bayes error is known for two classes")
        (neg, pos), flip = self.classes, simplify((1 - self.kept) / 2)
        if self.dimension > 1:
            return Gaussians(self.term, self.dimension, pos, neg, flip)
        return Mixture(self.term, pos, neg).flipped(evaluator, self.term, flip)

    def bayes_error(self, evaluator: Evaluator) -> Term | Number:
        if self.dimension > 1:
            return self.two_classes(evaluator).bayes_error(evaluator)
        known, leads = closed_oracle(evaluator), self.leads(evaluator)
        everything = total(weight for blend in self.classes for weight, _ in blend)
        won = (mass(self.classes[lead.classes[0]], lead.low, lead.high, known) for lead in leads)
        by_chance = (1 - self.kept) * (1 - fmpq(1, len(self.classes)))
        error = simplify(by_chance + self.kept * simplify(everything - total(won)))
        doubts = [mass(self.classes[k], low, high, known) for low, high, ks, _ in leads if ks[1:] for k in ks]
        if not doubts:
            return error
        inexact = Evaluator(exact_bits=ctx.prec // 2, ties=False)
        in_doubt = sum((abs(arb(inexact.value(doubt, {}))) for doubt in doubts), arb(0))
        return inexact.value(error, {}) - in_doubt.union(0)

    def decisions(self, evaluator: Evaluator) -> tuple[list[int], list[Zero]]:
        """The Bayes labels from the left, and the boundaries between. A stretch without mass joins the one before."""
        leads, known = self.leads(evaluator), closed_oracle(evaluator)
        if not all(lead.single for lead in leads) or any(map(_may_hide_a_class, leads, leads[1:], leads[2:])):
            raise too_close()
        whole = sum(self.classes, ())
        sure = [
            (index, lead)
            for index, lead in enumerate(leads)
            if len(lead.classes) == 1 and mass(whole, lead.low, lead.high, known) is not ZERO
        ]
        labels, changes = [sure[0][1].classes[0]], []
        for (i, left), (j, right) in pairwise(sure):
            if left.classes != right.classes:
                blurred = any(lead.classes[1:] for lead in leads[i:j])
                labels.append(right.classes[0])
                changes.append((left.high if blurred else right.low, right.low))
        return labels, changes

    def bayes_classifier(self, evaluator: Evaluator) -> Chooser:
        return Chooser(call("bayes_classifier", self.term), self.dimension, source=self)

    def odds(self, evaluator: Evaluator, term: Term, x: Term) -> list[Term]:
        if self.dimension > 1:
            clean = relative_densities(evaluator, term, self.classes, x, self.dimension)
        else:
            clean = densities_at(evaluator, term, self.classes, x)
        share = (1 - self.kept) * total(clean) / len(clean)
        return clean if self.kept is ONE else [simplify(self.kept * part + share) for part in clean]


@dataclass(frozen=True, repr=False)
class MulticlassTable(Named):
    """For each point that has mass, in rising order: the probability of it with each of the rising `labels`."""

    dimension: int
    labels: tuple[int, ...]
    masses: dict[Coordinates, tuple[fmpq, ...]]

    def bayes_error(self, evaluator: Evaluator) -> fmpq:
        return 1 - sum(map(max, self.masses.values()))

    def bayes_classifier(self, evaluator: Evaluator) -> Chooser:
        return Chooser(call("bayes_classifier", self.term), self.dimension, source=self)

    def odds(self, evaluator: Evaluator, term: Term, x: Term) -> list[Term]:
        masses = self.masses.get(point_in(evaluator, term, x, self.dimension), [fmpq(0)] * len(self.labels))
        return list(map(number, masses))


@dataclass(frozen=True, repr=False, eq=False, kw_only=True)
class Chooser(Hypothesis):
    """The Bayes classifier of a multiclass distribution. It predicts, but has no positive side to be measured."""

    source: Multiclass | MulticlassTable

    @property
    def _shape(self) -> tuple[Term]:
        return (self.term,)

    def _not_binary(self) -> Undefined:
        return Undefined(self.term, "it picks among the labels of a multiclass, where +1 or -1 is needed")

    def boxes(self) -> Iterator[Box]:
        raise self._not_binary()

    def labels(self, evaluator: Evaluator, points: Iterable[Coordinates]) -> list[bool]:
        raise self._not_binary()

    def predictions(self, evaluator: Evaluator, points: Iterable[Coordinates]) -> list[int]:
        """Of labels that are equally likely, the first."""
        odds = (self.source.odds(evaluator, self.term, written(point)) for point in points)
        return [self.source.labels[likeliest(evaluator, parts)] for parts in odds]

    def __repr__(self) -> str:
        evaluator, source = Evaluator(), self.source
        if isinstance(source, MulticlassTable):
            pairs = zip(source.masses, self.predictions(evaluator, source.masses), strict=True)
            return ", ".join(f"{label} at {show(written(point))}" for point, label in pairs)
        if source.dimension > 1:
            return show(self.term)
        labels, changes = evaluator.refine(lambda: source.decisions(evaluator))
        named = (a if a is b else call("bayes_boundary", source.term, k) for k, (a, b) in enumerate(changes, 1))
        cuts = [repr(Hypothesis(cut, None)) for cut in named]
        pieces = [f"{label} below {cut}, then " for label, cut in zip(labels, cuts, strict=False)]
        return f"{''.join(pieces)}{labels[-1]}" if cuts else f"{labels[0]} everywhere"


def likeliest(evaluator: Evaluator, odds: Sequence[Term]) -> int:
    best = 0
    for index, part in enumerate(odds):
        if order(evaluator, part, odds[best]) > 0:
            best = index
    return best
