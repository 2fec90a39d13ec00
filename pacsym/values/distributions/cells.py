"""A distribution cut into the cells that some hypotheses tell apart."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from itertools import product as grid
from math import prod
from typing import NamedTuple

from pacsym.terms.term import ZERO, Term, number
from pacsym.values.distributions.closed_forms import product
from pacsym.values.distributions.crossings import Blend, ranked
from pacsym.values.distributions.hypotheses import Box, Hypothesis, common_dimension
from pacsym.values.distributions.joint import Distribution, Labelled, Table
from pacsym.values.distributions.laws import closed_oracle
from pacsym.values.distributions.mixtures import Mixture, mass
from pacsym.values.evaluator import Evaluator, OutOfReach

MAX_VERDICTS = 4_000_000  # cells times hypotheses


class Cell(NamedTuple):
    """A set of outcomes on which the label and every given hypothesis are constant."""

    probability: Term
    label: bool
    errors: int  # bit i is set if hypothesis i errs


def cells(evaluator: Evaluator, term: Term, distribution: Distribution, members: Sequence[Hypothesis]) -> list[Cell]:
    """A partition of the outcomes, from left to right. Some cells may have probability 0."""
    common_dimension(term, (distribution.dimension, *(member.dimension for member in members)))
    if not isinstance(distribution, Mixture | Labelled | Table):
        raise OutOfReach(f"{term.op} needs two labels, and a table or laws on the line")
    everyone = (1 << len(members)) - 1
    if isinstance(distribution, Table):
        _afford(len(distribution.masses), members)
        votes = [member.labels(evaluator, distribution.masses) for member in members]
        return [
            Cell(number(p), label, _bits([row[index] for row in votes]) ^ (everyone if label else 0))
            for index, pair in enumerate(distribution.masses.values())
            for label, p in zip((True, False), pair, strict=True)
        ]
    judged = [*members, distribution.target] if isinstance(distribution, Labelled) else members
    if any(surface for member in judged for surface in member.surfaces()):
        raise OutOfReach("in space, a halfspace or a quadric is measured under MultiNormal classes or a table")
    boxes = [box for member in judged for box in member.boxes()]
    axes = [ranked(evaluator, (end for box in boxes for end in box[k])) for k in range(distribution.dimension)]
    _afford(prod(len(ends) - 1 for ends, _ in axes), members)
    known, found = closed_oracle(evaluator), []

    def strips(blend: Blend, ends: list[Term]) -> list[Term]:
        return [mass(blend, low, high, known) for low, high in pairwise(ends)]

    blends = distribution.axes if isinstance(distribution, Labelled) else (distribution.pos, distribution.neg)
    shares = [strips(blend, axes[k % len(axes)][0]) for k, blend in enumerate(blends)]
    for place in grid(*(range(len(ends) - 1) for ends, _ in axes)):
        inside = _covers(place, [rank for _, rank in axes])
        positive = _bits([member.holds(inside) for member in members])
        if isinstance(distribution, Labelled):
            share = product(row[k] for row, k in zip(shares, place, strict=True))
            label, flip = distribution.target.holds(inside), distribution.flip
            parts = [(share, label)]
            if flip is not ZERO:
                parts = [(product([share, 1 - flip]), label), (product([share, flip]), not label)]
        else:
            parts = [(shares[0][place[0]], True), (shares[1][place[0]], False)]
        found += [Cell(p, label, positive ^ (everyone if label else 0)) for p, label in parts]
    return found


def _covers(place: tuple[int, ...], ranks: list[dict[Term, int]]) -> Callable[[Box], bool]:
    return lambda box: all(rank[a] <= k < rank[b] for k, rank, (a, b) in zip(place, ranks, box, strict=True))


def _bits(flags: Sequence[bool]) -> int:
    return int("".join(["1" if flag else "0" for flag in reversed(flags)]), 2)


def _afford(count: int, members: Sequence[Hypothesis]) -> None:
    if count * max(len(members), 40) > MAX_VERDICTS:
        raise OutOfReach(f"{len(members):,} hypotheses on {count:,} cells are past the limit of {MAX_VERDICTS:,} pairs")
