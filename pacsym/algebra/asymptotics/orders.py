"""Orders of growth, and sums of them with an error term.

An *order* is a positive function `exp(c1*s1 + c2*s2 + ...)` of t, held as the set of pairs (s, c). Each *scale* s
tends to infinity: it is the d-th iterated log of t, held as the number d, or else an order. So t is {(1, 1)},
`log(t)^2` is {(2, 2)}, and `exp(-t)` is {(t, -1)}. A coefficient may hold parameters, and where its sign matters it
must be known.
"""

from __future__ import annotations

from collections.abc import Iterable
from functools import cmp_to_key
from typing import NamedTuple, TypeAlias

from pacsym.algebra.normal import Normaliser
from pacsym.algebra.polynomial import Poly, constant
from pacsym.algebra.signs import NEG, NIL, POS
from pacsym.terms.term import Term

Order: TypeAlias = "frozenset[tuple[Scale, Poly]]"
Scale: TypeAlias = "int | Order"
MAX_TERMS = 6
UNIT: Order = frozenset()


class NoExpansion(ValueError):
    """The behaviour of the term is not known."""


class SignNeeded(NoExpansion):
    """It would be, if this parameter were known to be positive, negative or 0."""

    def __init__(self, term: Term) -> None:
        super().__init__("the sign of a coefficient is not known")
        self.term = term


class Expansion(NamedTuple):
    """For all large t, the sum of the terms is off by at most a multiple of `error`; with None, it is exact.

    The orders fall from term to term, and all are above the error. A coefficient may be 0 for some parameters.
    """

    terms: tuple[tuple[Order, Poly], ...]
    error: Order | None = None

    @property
    def bound(self) -> Order | None:
        return self.terms[0][0] if self.terms else self.error


def iterated_log(depth: int) -> Order:
    """At depth 0, t itself."""
    return frozenset(((depth + 1, constant(1)),))


def as_order(scale: Scale) -> Order:
    return iterated_log(scale) if isinstance(scale, int) else scale


def as_scale(order: Order) -> Scale:
    (scale, c), *more = order
    return scale - 1 if not more and isinstance(scale, int) and scale > 1 and c == constant(1) else order


def times(a: Order, b: Order) -> Order:
    joined = dict(a)
    for scale, c in b:
        joined[scale] = joined[scale] + c if scale in joined else c
    return frozenset(pair for pair in joined.items() if pair[1])


def raised(order: Order, power: Poly) -> Order:
    return frozenset((scale, c * power) for scale, c in order if power)


class Orders:
    """Compares, adds and multiplies, by the signs that the normal form knows."""

    def __init__(self, normal: Normaliser) -> None:
        self.normal = normal
        self._trends: dict[Order, int] = {}

    def sign(self, c: Poly) -> int:
        """1, 0 or -1."""
        if (sign := self.normal.signs.of(c)) not in (POS, NIL, NEG):
            raise SignNeeded(c.term)
        return {POS: 1, NIL: 0, NEG: -1}[sign]

    def trend(self, order: Order) -> int:
        """1 if it tends to infinity, -1 if to 0, and 0 if it is 1. The fastest scale that is present decides."""
        if order not in self._trends:
            present = dict(order)
            signs = (self.sign(present[scale]) for scale in sorted(present, key=cmp_to_key(self._faster), reverse=True))
            self._trends[order] = next(filter(None, signs), 0)
        return self._trends[order]

    def _faster(self, a: Scale, b: Scale) -> int:
        if isinstance(a, int) and isinstance(b, int):
            return b - a
        if not (side := self.compare(as_order(a), as_order(b))):
            raise NoExpansion("one scale is written in two ways")
        return side

    def compare(self, a: Order, b: Order) -> int:
        return self.trend(times(a, raised(b, constant(-1))))

    def total(self, terms: Iterable[tuple[Order, Poly]], *errors: Order | None) -> Expansion:
        by_size = cmp_to_key(self.compare)
        error = max((each for each in errors if each is not None), key=by_size, default=None)
        above = [term for term in terms if error is None or self.compare(term[0], error) > 0]
        joined: list[tuple[Order, Poly]] = []
        for order, c in sorted(above, key=lambda term: by_size(term[0]), reverse=True):
            if joined and not self.compare(order, joined[-1][0]):
                order, c = joined[-1][0], joined.pop()[1] + c
            joined.append((order, c))
        kept = [(order, c) for order, c in joined if self.normal.signs.of(c) != NIL]
        return Expansion(tuple(kept[:MAX_TERMS]), kept[MAX_TERMS][0] if kept[MAX_TERMS:] else error)

    def add(self, a: Expansion, b: Expansion) -> Expansion:
        return self.total((*a.terms, *b.terms), a.error, b.error)

    def multiply(self, a: Expansion, b: Expansion) -> Expansion:
        pairs = ((a.bound, b.error), (a.error, b.bound))
        errors = [times(left, right) for left, right in pairs if left is not None and right is not None]
        return self.total(((times(p, q), c * d) for p, c in a.terms for q, d in b.terms), *errors)

    def single(self, c: Poly, order: Order = UNIT) -> Expansion:
        return self.total([(order, c)])

    def leading(self, a: Expansion) -> tuple[Order, Poly, int]:
        """The first term and its sign, which is that of the whole for all large t."""
        if not a.terms or not (sign := self.sign(a.terms[0][1])):
            raise NoExpansion("the leading terms cancel")
        return (*a.terms[0], sign)

    def parts(self, a: Expansion) -> tuple[list[tuple[Order, Poly]], Poly, Expansion]:
        """The terms that grow, the constant, and the rest, which tends to 0."""
        if a.error is not None and self.trend(a.error) >= 0:
            raise NoExpansion("the error does not vanish")
        growing, fixed, rest = ([term for term in a.terms if self.trend(term[0]) == way] for way in (1, 0, -1))
        return growing, fixed[0][1] if fixed else constant(0), Expansion(tuple(rest), a.error)

    def taylor(self, coefficients: list[Poly], small: Expansion) -> Expansion:
        """A function that is analytic at 0 and starts with these coefficients, at something that tends to 0."""
        result, power = self.single(constant(0)), self.single(constant(1))
        for c in coefficients:
            result, power = self.add(result, self.multiply(self.single(c), power)), self.multiply(power, small)
        return self.total(result.terms, result.error, power.bound)
