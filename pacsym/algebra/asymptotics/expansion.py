"""The expansion of a term as t grows, and what it says of limits and convergence.

Where there is an expansion, the term is defined for all large t, provided that its parts without t are.
"""

from __future__ import annotations

from functools import reduce
from math import factorial

from flint import fmpq

from pacsym.algebra.asymptotics.orders import (
    UNIT,
    Expansion,
    NoExpansion,
    Order,
    Orders,
    SignNeeded,
    as_order,
    as_scale,
    iterated_log,
    raised,
    times,
)
from pacsym.algebra.normal import Normaliser
from pacsym.algebra.polynomial import Poly, constant
from pacsym.algebra.signs import NEG, NIL, POS, SIGNS
from pacsym.terms.functions import FUNCTIONS, exp, log, plainly_integer, sqrt
from pacsym.terms.term import CONNECTIVES, PI, Term, call, negate
from pacsym.terms.vocabulary.distributions import INF, MINUS_INF

DEGREE = 4  # terms of each Taylor series
LOGS = 4  # iterated logs that the test of convergence tells apart
MAX_MULTIPLIED = 12


class Asymptotics(Orders):
    """`t` must be new to the facts that `normal` knows. It may be an integer or a real variable."""

    def __init__(self, normal: Normaliser, t: Term) -> None:
        super().__init__(normal)
        self.t = t
        self._known: dict[Term, Expansion] = {t: self.single(constant(1), iterated_log(0))}

    def limit(self, term: Term) -> Term:
        """A term without t, `inf` or `-inf`."""
        whole = self.expand(term)
        if whole.terms and self.trend(whole.terms[0][0]) > 0:
            return INF if self.leading(whole)[2] > 0 else MINUS_INF
        return self.parts(whole)[1].term

    def summable(self, term: Term) -> bool:
        """Is the size of the term summable, and so integrable, from some point on?"""
        whole = self.expand(_size(term))
        if whole.bound is None or self._summable(whole.bound):
            return True
        self.leading(whole)  # a bound alone does not show divergence
        return False

    def _summable(self, order: Order) -> bool:
        """Bertrand's series: 1/(t*log(t)*log(log(t))) diverges, and with the last factor squared it converges."""
        order = reduce(times, map(iterated_log, range(LOGS + 1)), order)
        if self.trend(order) >= 0:
            return False
        if self.trend(times(order, iterated_log(LOGS))) > 0:
            raise NoExpansion("it is too close to the edge of convergence")
        return True

    def eventually(self, condition: Term) -> bool:
        """Its truth for all large t."""
        op, args = condition.op, condition.args
        if op in ("and", "or"):
            truths = [self.eventually(arg) for arg in args]
            return all(truths) if op == "and" else any(truths)
        if op == "not" and args[0].op in (*SIGNS, *CONNECTIVES):
            return not self.eventually(args[0])
        if op == "=>":
            return self.eventually(call("or", negate(args[0]), args[1]))
        if op not in SIGNS:
            raise NoExpansion(f"cannot tell whether {op} holds")
        if self.t not in condition.free and self.normal.holds(condition):
            return True
        gap = self.expand(args[0] - args[1])
        return bool(SIGNS[op] & (NIL if gap.bound is None else POS if self.leading(gap)[2] > 0 else NEG))

    def expand(self, term: Term) -> Expansion:
        if term not in self._known:
            self._known[term] = self._expand(term) if self.t in term.free else self.single(self.normal(term))
        return self._known[term]

    def _expand(self, term: Term) -> Expansion:
        op, args = term.op, term.args
        if op == "indicator":
            return self.single(constant(int(self.eventually(args[0]))))
        if op not in FUNCTIONS:
            raise NoExpansion(f"the growth of {op} is not known")
        function = FUNCTIONS[op]
        if function.meaning:
            return self.expand(function.meaning(*args))
        first, *rest = map(self.expand, args)
        match op:
            case "+":
                return self.add(first, rest[0])
            case "-":
                return self.add(first, self.expand(-args[1]))
            case "neg":
                return Expansion(tuple((order, -c) for order, c in first.terms), first.error)
            case "*":
                return self.multiply(first, rest[0])
            case "/":
                return self.multiply(first, self._power(rest[0], constant(-1)))
            case "^":
                return self._raised(*args)
            case "exp":
                return self._exp(first)
            case "log":
                return self._log(first)
            case "floor":
                return self.total(first.terms, first.error, UNIT)
            case "Phi":
                return self._normal_distribution(args[0])
            case "factorial" if plainly_integer(args[0]) and self.limit(n := args[0]) is INF:
                return self._within(exp(n * log(n) - n) * sqrt(2 * PI * n), 1 / n)  # Stirling's formula
            case "binomial" if self.eventually(call("and", args[1] >= 0, args[1] <= args[0])):
                n, k = args
                if plainly_integer(n) and plainly_integer(k):
                    return self.expand(call("factorial", n) / call("factorial", k) / call("factorial", n - k))
            case "abs" if not first.terms or (len(first.terms) == 1 and first.error is None):
                sizes = ((order, self.normal(call("abs", c.term))) for order, c in first.terms)
                return Expansion(tuple(sizes), first.error)
        for condition, value in function.pieces(*args):
            if self.eventually(condition):
                return self.expand(value)
        raise NoExpansion(f"the growth of {op} is not known here")

    def _within(self, term: Term, share: Term) -> Expansion:
        """The term, with a relative error of the order of `share`."""
        return self.multiply(self.expand(term), self.total([(UNIT, constant(1))], self.expand(share).bound))

    def _factored(self, a: Expansion) -> tuple[Order, Poly, int, Expansion]:
        """As its leading term times 1 + u, where u tends to 0."""
        order, c, sign = self.leading(a)
        inverse = self.single(self.normal(1 / c.term), raised(order, constant(-1)))
        return order, c, sign, self.multiply(Expansion(a.terms[1:], a.error), inverse)

    def _raised(self, base: Term, exponent: Term) -> Expansion:
        if self.t not in exponent.free:
            return self._power(self.expand(base), self.normal(exponent))
        whole = plainly_integer(exponent) and self.limit(exponent) is INF
        try:
            if self.eventually(base > 0):
                return self.expand(exp(exponent * log(base)))
        except SignNeeded:
            if not whole:
                raise
        if not whole:
            raise NoExpansion("the base of a power is not positive")
        return Expansion((), self.expand(exp(exponent * (call("abs", base) - 1))).bound)  # as x <= exp(x - 1)

    def _power(self, a: Expansion, power: Poly) -> Expansion:
        n = power.rational
        whole = n is not None and n.q == 1
        if n is not None and whole and 0 <= n <= MAX_MULTIPLIED:
            return reduce(self.multiply, [a] * int(n), self.single(constant(1)))
        order, c, sign, small = self._factored(a)
        if sign < 0 and not whole:
            raise NoExpansion("the base of a power is negative")
        binomials = [constant(1)]
        for j in range(1, DEGREE):
            binomials.append(binomials[-1] * (power - constant(j - 1)).scaled(fmpq(1, j)))
        lead = self.single(self.normal(c.term**power.term), raised(order, power))
        return self.multiply(lead, self.taylor(binomials, small))

    def _exp(self, a: Expansion) -> Expansion:
        if a.error is not None and self.trend(a.error) == 0:
            return Expansion((), self._exp(Expansion(a.terms)).bound)
        growing, fixed, small = self.parts(a)
        lead = self.single(self.normal.exp(fixed), frozenset((as_scale(order), c) for order, c in growing))
        return self.multiply(lead, self.taylor([constant(fmpq(1, factorial(j))) for j in range(DEGREE)], small))

    def _log(self, a: Expansion) -> Expansion:
        order, c, sign, small = self._factored(a)
        if sign < 0:
            raise NoExpansion("the argument of a log is negative")
        lead = self.total([(UNIT, self.normal(log(c.term))), *((as_order(scale), k) for scale, k in order)])
        alternating = [constant(fmpq((-1) ** (j + 1), j)) for j in range(1, DEGREE)]
        return self.add(lead, self.taylor([constant(0), *alternating], small))

    def _normal_distribution(self, x: Term) -> Expansion:
        slope, end = FUNCTIONS["Phi"].slope, self.limit(x)
        assert slope is not None
        if end in (INF, MINUS_INF):  # Mills' ratio
            return self.add(self.single(constant(int(end is INF))), self._within(-slope(x) / x, 1 / x**2))
        return self.taylor([self.normal(call("Phi", end)), self.normal(slope(end))], self.parts(self.expand(x))[2])


def _size(term: Term) -> Term:
    """A term of the same absolute value wherever this is defined, without the signs that alternate."""
    if term.op in ("*", "/", "neg", "abs"):
        return _size(term.args[0]) if len(term.args) == 1 else term.with_args(map(_size, term.args))
    if term.op == "^" and term.args[1].op != "num" and plainly_integer(term.args[1]):
        return call("abs", term.args[0]) ** term.args[1]
    return term
