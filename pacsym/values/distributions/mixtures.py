"""The Bayes classifier, the Bayes error and the posterior of a mixture of laws, from its crossings."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import pairwise

from flint import arb, ctx

from pacsym.terms.functions import exp
from pacsym.terms.printing import show
from pacsym.terms.term import ONE, ZERO, Term, call
from pacsym.terms.vocabulary.distributions import INF, MINUS_INF, NOWHERE
from pacsym.values.distributions.closed_forms import simplify, total
from pacsym.values.distributions.comparisons import exactly, order, sign
from pacsym.values.distributions.costs import EVEN, Costs
from pacsym.values.distributions.crossings import Blend, Segment, Zero, joined, segments
from pacsym.values.distributions.laws import Named, Oracle, Piece, cdf, closed_oracle, pieces
from pacsym.values.distributions.sign_charts import Stretch
from pacsym.values.evaluator import Evaluator, Number, OutOfReach, Undecided, Undefined

MAX_CLASSIFIER_BITS = 1024  # a doubt that outlasts this precision is an exact tangency that has no closed form


def mass(blend: Blend, low: Term, high: Term, known: Oracle) -> Term:
    return total(weight * (cdf(law, high, known) - cdf(law, low, known)) for weight, law in blend)


def live_pieces(evaluator: Evaluator, term: Term, blend: Blend, x: Term) -> list[Piece]:
    """The pieces that are positive at x. A support holds its ends."""
    live = []
    for weight, law in blend:
        held = [p for p in pieces(law, weight) if order(evaluator, p.low, x) <= 0 <= order(evaluator, p.high, x)]
        if law.op in ("Beta", "Gamma") and held:
            ends = ((ZERO, held[0].alpha), (ONE, held[0].beta))
            power = sum(sign(evaluator, power) for end, power in ends if not order(evaluator, x, end))
            if power < 0:
                raise Undefined(term, f"the density of {show(law)} is infinite at x={show(x)}")
            held = [] if power else held
        live += held[:1]
    return live


def densities_at(evaluator: Evaluator, term: Term, blends: Iterable[Blend], x: Term) -> list[Term]:
    """The weighted densities at x, over a common factor that leaves a rational where it can."""
    if x.op == "tuple":
        if len(x.args) != 1:
            raise Undefined(term, f"x={show(x)} must be one number")
        x = x.args[0]
    x = exactly(evaluator, x)
    sides = [live_pieces(evaluator, term, blend, x) for blend in blends]
    if sum(map(bool, sides)) < 2:
        return [ONE if side else ZERO for side in sides]
    unit = next(piece for side in sides for piece in side)
    left, right = (base if sign(evaluator, base) else ONE for base in (x, 1 - x))  # at an end, its power is 0

    def relative(side: Iterable[Piece]) -> Term:
        return total(
            simplify(p.scale / unit.scale) * exp(p.exponent(x) - unit.exponent(x))
            * left ** (p.alpha - unit.alpha) * right ** (p.beta - unit.beta)
            for p in side
        )  # fmt: skip

    return [relative(side) for side in sides]


def scaled(evaluator: Evaluator, factor: Term, blend: Blend) -> Blend:
    """Without the components whose weight is then 0."""
    parts = [(exactly(evaluator, simplify(factor * weight)), law) for weight, law in blend]
    return tuple((weight, law) for weight, law in parts if sign(evaluator, weight))


def too_close() -> Undecided:
    problem = OutOfReach if ctx.prec >= MAX_CLASSIFIER_BITS else Undecided
    return problem("the weighted densities come too close to tell where they cross")


def alternating(starts_positive: bool, cuts: Iterable[Term]) -> Term:
    """The hypothesis that changes its label at each of these rising points."""
    spans = list(pairwise([MINUS_INF, *cuts, INF]))[0 if starts_positive else 1 :: 2]
    parts = [call("threshold", a) if b is INF and a is not MINUS_INF else call("interval", a, b) for a, b in spans]
    return call("union", *parts) if len(parts) > 1 else parts[0] if parts else NOWHERE


@dataclass(frozen=True, repr=False)
class Mixture(Named):
    """The weights of `pos` and `neg` hold the prior, so that together they sum to 1, and any `costs`."""

    pos: Blend
    neg: Blend
    costs: Costs = EVEN
    dimension = 1

    def weighted(self, evaluator: Evaluator, costs: Costs) -> Mixture:
        if costs == EVEN:
            return self
        pos, neg = scaled(evaluator, costs.false_negative, self.pos), scaled(evaluator, costs.false_positive, self.neg)
        return Mixture(self.term, pos, neg, costs)

    def flipped(self, evaluator: Evaluator, term: Term, rate: Term) -> Mixture:
        """With each label changed at this rate, every class holds some of the other's laws."""
        pos, neg = (
            scaled(evaluator, 1 - rate, own) + scaled(evaluator, rate, other)
            for own, other in ((self.pos, self.neg), (self.neg, self.pos))
        )
        return Mixture(term, pos, neg)

    def stretches(self) -> list[Stretch]:
        return [stretch for segment in segments(self.pos, self.neg) for stretch in segment.stretches]

    def bayes_error(self, evaluator: Evaluator, costs: Costs = EVEN) -> Term | Number:
        """The mass of whichever class loses. Around a crossing without a closed form, that is only enclosed."""
        if costs != EVEN:
            return self.weighted(evaluator, costs).bayes_error(evaluator)
        known, stretches = closed_oracle(evaluator), self.stretches()
        lost = total(
            mass(self.pos if s.sign == -1 else self.neg, s.low, s.high, known) for s in stretches if s.sign is not None
        )
        if all(stretch.sign is not None for stretch in stretches):
            return lost
        inexact = Evaluator(exact_bits=ctx.prec // 2, ties=False)
        error = arb(inexact.value(lost, {}))
        for low, high, side, _ in stretches:
            if side is None:
                pos, neg = (arb(inexact.value(mass(blend, low, high, known), {})) for blend in (self.pos, self.neg))
                error += pos.min(neg).union(0)
        return error

    def boundaries(self) -> tuple[bool, list[Zero]]:
        """The Bayes label on the far left, and where it changes. A stretch without mass joins its neighbours."""
        stretches = self.stretches()
        if any(stretch.sign is None and not stretch.single for stretch in stretches):
            raise too_close()
        signed = [(index, stretch) for index, stretch in enumerate(stretches) if stretch.sign is not None]
        changes = []
        for (i, left), (j, right) in pairwise(signed):
            if (left.sign == -1) != (right.sign == -1):
                end = right.low if left.sign == -1 else left.high
                changes.append((end, end) if j == i + 1 else (left.high, right.low))
        return not signed or signed[0][1].sign != -1, changes

    def cuts(self) -> list[Term]:
        """The boundaries: each in closed form, or else by its name."""
        changes, costs = enumerate(self.boundaries()[1], 1), self.costs.keywords
        return [low if low is high else call("bayes_boundary", self.term, k, *costs) for k, (low, high) in changes]

    def spans(self) -> list[Segment]:
        """The segments, with a sign on every stretch: a crossing without a closed form goes by its name."""
        names = dict(zip(self.boundaries()[1], self.cuts(), strict=True))
        found = []
        for segment in segments(self.pos, self.neg):
            moved: dict[Term, Term] = {}
            for low, high, side, _ in segment.stretches:
                if side is None:  # at a zero that changes nothing, the neighbours have one sign and are joined
                    moved |= dict.fromkeys((low, high), names.get((low, high), low))
            signed = (s for s in segment.stretches if s.sign is not None)
            stretches = joined(Stretch(moved.get(s.low, s.low), moved.get(s.high, s.high), s.sign) for s in signed)
            found.append(replace(segment, stretches=tuple(stretches)))
        return found

    def bayes_classifier(self, evaluator: Evaluator, costs: Costs = EVEN) -> Term:
        weighted = self.weighted(evaluator, costs)
        return alternating(weighted.boundaries()[0], weighted.cuts())

    def odds(self, evaluator: Evaluator, term: Term, x: Term) -> list[Term]:
        return densities_at(evaluator, term, (self.pos, self.neg), x)
