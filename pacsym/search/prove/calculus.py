"""Find a point from which the gap between the two sides only grows, and prove the sign of its derivative."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from flint import fmpq

from pacsym.algebra.derivative import NoDerivative, derivative
from pacsym.algebra.limits import limit
from pacsym.algebra.polynomial import Monomial, Poly, factored
from pacsym.algebra.signs import NEG, NIL, POS
from pacsym.kernel import Context, Proof
from pacsym.kernel.formulas import log_form
from pacsym.kernel.lemmas import lemma
from pacsym.search.prove.arithmetic import by_arithmetic
from pacsym.search.prove.gaps import raw_gap, without_denominators
from pacsym.search.prove.probe import signs_of
from pacsym.search.prove.prover import Prover, text
from pacsym.search.prove.roots import roots
from pacsym.search.prove.signs import settle_signs
from pacsym.search.refute.points import middle
from pacsym.terms.term import (
    MIRRORED,
    ONE,
    ORDERS,
    REAL,
    ZERO,
    Term,
    call,
    is_numeric_variable,
    number,
    substitute,
    subterms,
    variables,
)

_TRANSCENDENTAL = ("exp", "log", "Phi")
MAX_PLANS = 4


@dataclass(frozen=True)
class Form:
    """A function with the sign of the goal's gap, given the lemmas."""

    f: Term
    lemmas: tuple[Term, ...] = ()


@dataclass(frozen=True)
class Plan:
    form: Form
    x: Term
    anchor: Term | None  # None is infinity
    cost: float


def by_slope(prover: Prover, context: Context, goal: Term, level: int) -> Proof | None:
    if goal.op not in ORDERS:
        return None

    def planned(context: Context, goal: Term) -> Proof | None:
        if (key := ("plans", context.facts, goal)) not in prover.memo:
            prover.memo[key] = sorted(_plans(prover, context, goal), key=lambda plan: plan.cost)
        for plan in prover.memo[key][: MAX_PLANS + 2 * (level - 3)]:
            with prover.budget.at_most(prover.budget.available * 0.7):
                if proof := _Attempt(prover, plan, level, strict=len(goal.op) == 1)(context, goal):
                    return proof
        return None

    _forms(context, goal)  # raises doubts about the signs that would give more forms
    return settle_signs(prover, context, goal, planned, passes=1)


def turning_points(prover: Prover, context: Context, goal: Term, x: Term) -> list[Term]:
    """Roots of a derivative, with sample points on both sides."""
    found = []
    for form in _forms(context, goal) if goal.op in ORDERS else ():
        if (slope := _slope(context, form.f, x)) is not None:
            found += roots(context.normal, slope, x)
    return [point for point in dict.fromkeys(found) if prover.probe.signs(context, x - point) | NIL == NEG | NIL | POS]


def _slope(context: Context, f: Term, x: Term) -> Poly | None:
    try:
        return context.normal(derivative(f, x))
    except NoDerivative:
        return None


def _forms(context: Context, goal: Term) -> list[Form]:
    normal = context.normal
    polys = [gap := raw_gap(context, goal), whole := without_denominators(context, gap)]
    if (logs := log_form(normal, whole)) is not None:
        polys = [logs, whole := without_denominators(context, logs), *polys]
    forms = [Form(poly.term) for poly in polys]
    for base in whole.bases:
        if base.op in _TRANSCENDENTAL and base.free:
            forms += _isolating(context, whole, base)
    return list(dict.fromkeys(forms))


def _isolating(context: Context, whole: Poly, base: Term) -> Iterator[Form]:
    """Divide so that the next derivative has one function less: by the cofactor of a log, or by an exponential."""
    normal = context.normal
    top = max(dict(monomial).get(base, 0) for monomial, _ in whole)
    holding: dict[Monomial, fmpq] = {monomial: c for monomial, c in whole if (base, top) in monomial}
    part = Poly(holding)
    cofactor = part if base.op == "exp" else Poly({tuple(p for p in m if p[0] is not base): c for m, c in part})
    sign = normal.signs.of(cofactor)
    if sign in (POS, NEG):
        yield Form(normal(whole.term / (cofactor if sign == POS else -cofactor).term).term)
    rest = whole - part
    if base.op == "exp" and sign in (POS, NEG) and len(rest) > 1 and normal.has(rest, sign ^ (POS | NEG)):
        above, below = (part, -rest) if sign == POS else (rest, -part)
        yield Form((normal.log(above) - normal.log(below)).term, (lemma("log_monotone", above.term, below.term),))


def _difficulty(context: Context, poly: Poly, x: Term) -> float:
    """How much of a derivative is still beyond polynomial arithmetic, once the factors of known sign are gone."""
    factors = [
        base
        for base, power in factored(poly)[1]
        if power > 0 and power % 2 and context.normal.signs.of_base(base) not in (POS, NEG)
    ]
    inner = [term for term in subterms(*factors) if term.op in _TRANSCENDENTAL and term.free]
    return sum(10 if x in term.free else 2 for term in inner) + poly.term.size / 25


def _plans(prover: Prover, context: Context, goal: Term) -> Iterator[Plan]:
    for form in _forms(context, goal):
        for x in filter(is_numeric_variable, variables(form.f)):
            prover.budget.spend(1000 + 60 * form.f.size)
            if (slope := _slope(context, form.f, x)) is None or not slope:
                continue
            cost = _difficulty(context, slope, x)
            for anchor in _anchors(context, form.f, slope, x):
                if (tight := _tested(prover, context, form.f, x, anchor)) is not None:
                    rest = ZERO if tight else context.normal(substitute(form.f, {x: anchor})).term
                    hard = sum(term.op in _TRANSCENDENTAL and bool(term.free) for term in subterms(rest))
                    yield Plan(form, x, anchor, cost + (0 if tight else 3 + 3 * hard))
            if any(term.op == "Phi" for term in subterms(form.f)) and _falls(prover, context, form.f, x):
                yield Plan(form, x, None, cost)


def _anchors(context: Context, f: Term, slope: Poly, x: Term) -> list[Term]:
    found = roots(context.normal, slope, x)
    for fact in context.facts:
        if fact.op in ORDERS and x in fact.free:
            gap = context.normal.gap(fact)
            found += [side for side in fact.args if x in fact.args and x not in side.free] or roots(
                context.normal, gap, x
            )
    others = [name for name in variables(f) if name is not x and is_numeric_variable(name)]
    return list(dict.fromkeys([*found, ZERO, ONE, *others[:3]]))[:9]


def _tested(prover: Prover, context: Context, f: Term, x: Term, anchor: Term) -> bool | None:
    """Whether f is 0 at the anchor; None unless, at the sample points, it is nonnegative there and grows from it."""
    probe = prover.probe
    shown, start = probe.visible(context, f), probe.visible(context, anchor)
    slope, starts = derivative(shown, x), []
    for point in probe.points(context, f, anchor):
        if (a := probe.gauge.value(start, point)) is None:
            return None
        others = {name: point[name] for name in shown.free}
        starts.append(probe.gauge.value(shown, others | {x: a}))
        if starts[-1] is None or starts[-1] < 0:
            return None
        here, there = middle(point[x]), middle(a)
        if here is None or there is None or abs(here - there) < fmpq(1, 10**40):
            continue
        for share in (fmpq(1, 16), fmpq(1, 2), fmpq(15, 16)):
            value = probe.gauge.value(slope, others | {x: there + (here - there) * share})
            if value is None or (value < 0 if here > there else value > 0):
                return None
    return signs_of(starts) == NIL if starts else None


def _falls(prover: Prover, context: Context, f: Term, x: Term) -> bool:
    t = context.fresh(x, REAL)
    falling = not prover.probe.signs(context, derivative(f, x)) & POS
    return falling and limit(context.normal, substitute(f, {x: t}), t) is not None


class _Attempt:
    def __init__(self, prover: Prover, plan: Plan, level: int, *, strict: bool) -> None:
        self.prover, self.plan, self.level, self.strict = prover, plan, level, strict

    def __call__(self, context: Context, goal: Term) -> Proof | None:
        prover, x, anchor = self.prover, self.plan.x, self.plan.anchor
        if anchor is None:
            t = prover.running_variable(context, x, REAL)
            data = (substitute(self.plan.form.f, {x: t}), t, x, text("<" if self.strict else "<="))
            return prover.by("tail", context, goal, data, 2, self._derivative, self._conclude)
        start = substitute(self.plan.form.f, {x: anchor})
        ahead = self.strict and prover.probe.signs(context, start) == POS
        self.strict = self.strict and not ahead

        def at_anchor(context: Context, goal: Term) -> Proof | None:
            return prover.prove(context, goal, self.level - 1)

        return prover.by("have", context, goal, [start > 0 if ahead else start >= 0], at_anchor, self._sides)

    def _sides(self, context: Context, goal: Term) -> Proof | None:
        prover, x, anchor = self.prover, self.plan.x, self.plan.anchor
        assert anchor is not None
        seen = prover.probe.signs(context, x - anchor)
        for sign, side in ((NEG, self._above), (POS, self._below)):
            if not seen & sign and prover.prove(context, x >= anchor if sign == NEG else x <= anchor, 2):
                return side(context, goal)
        return prover.by("cases", context, goal, [x >= anchor], self._above, self._below)

    def _above(self, context: Context, goal: Term) -> Proof | None:
        return self._between(context, goal, ">")

    def _below(self, context: Context, goal: Term) -> Proof | None:
        return self._between(context, goal, "<")

    def _between(self, context: Context, goal: Term, way: str) -> Proof | None:
        x, anchor = self.plan.x, self.plan.anchor
        t = self.prover.running_variable(context, x, REAL)
        assert anchor is not None
        ends = (anchor, x) if way == ">" else (x, anchor)
        data = (substitute(self.plan.form.f, {x: t}), t, *ends, text(way if self.strict else way + "="))
        return self.prover.by("monotone", context, goal, data, 2, self._derivative, 2, self._conclude)

    def _derivative(self, context: Context, goal: Term) -> Proof | None:
        """Carry what is known of x over to the point between, and forget x."""
        prover, x = self.prover, self.plan.x
        level = self.level - (x in prover.running)  # a second derivative is as natural as a first
        t = next(name for name in variables(*context.facts[-2:]) if name not in context.parent.parent.names)  # type: ignore[union-attr]
        carried = [substitute(fact, {x: t}) for fact in context.facts if x in fact.free and t not in fact.free]
        anchor = self.plan.anchor
        carried = [
            fact
            for fact in carried
            if fact.op in MIRRORED and fact.size < 12 + (anchor.size if anchor is not None else 0)
        ]

        def forgetting(context: Context, goal: Term) -> Proof | None:
            kept = [fact for fact in context.facts if x not in fact.free]
            narrow = not prover.probe.refutes(context.only(kept), goal)
            return prover.by("keep", context, goal, kept, level) if narrow else prover.prove(context, goal, level)

        wanted = [fact for fact in carried if not prover.probe.refutes(context, fact)]
        wanted += [call(op, t, end) for op, end in self._strict_bounds(context)]
        return prover.granting(context, goal, wanted, 1, forgetting)

    def _strict_bounds(self, context: Context) -> list[tuple[str, Term]]:
        low, high = context.normal.signs.bounds.get(self.plan.x, (None, None))
        return [(op, number(end)) for op, end in ((">", low), ("<", high)) if end is not None]

    def _conclude(self, context: Context, goal: Term) -> Proof | None:
        """The goal follows from the two ends, whose exponentials must not be traded for logs."""
        f, lemmas = self.plan.form.f, self.plan.form.lemmas
        shown = f > 0 if len(goal.op) == 1 else f >= 0

        def ends(context: Context, goal: Term) -> Proof | None:
            return by_arithmetic(self.prover, context, goal, 0) or self.prover.prove(context, goal, 2)

        def finish(context: Context, goal: Term) -> Proof | None:
            return by_arithmetic(self.prover, context, goal, 0, lemmas)

        return self.prover.by("have", context, goal, [shown], ends, finish)
