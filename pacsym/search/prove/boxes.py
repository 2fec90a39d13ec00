"""Bounded variables: subdivide until Arb shows the goal on every piece."""

from __future__ import annotations

from functools import partial

from flint import fmpq

from pacsym.algebra.signs import is_moderate, rational_bounds
from pacsym.kernel import Context, Proof
from pacsym.kernel.rules import Box, halves, truth_on
from pacsym.search.prove.prover import Prover, text
from pacsym.terms.term import ORDERS, REAL, RELATIONS, Term, is_numeric_variable, number, variables

MAX_PIECES, MAX_DEPTH = 3000, 40
MAX_HALVINGS, BOX_WORK = 6, 50_000


def by_box(prover: Prover, context: Context, goal: Term, level: int) -> Proof | None:
    names = variables(goal)
    if (
        goal.op not in RELATIONS
        or goal.op == "="
        or not 0 < len(names) <= 3
        or not all(map(is_numeric_variable, names))
    ):
        return None
    ends = {name: _ends(context, name) for name in names}
    box = {name: (low, high) for name, (low, high) in ends.items() if low is not None and high is not None}
    if len(box) < len(names) or prover.memo.setdefault(key := ("box", goal, *box.values()), False):
        return None
    if (plan := _subdivision(prover, goal, box)) is None:
        prover.memo[key] = True
        return None
    sides = [part for name, (low, high) in box.items() for part in (name, number(low), number(high))]
    return prover.by("box", context, goal, [text(plan), *sides], 2)


def _ends(context: Context, name: Term) -> tuple[fmpq | None, fmpq | None]:
    """The rational bounds, or rationals just outside bounds such as `pi`."""
    low, high = context.normal.signs.bounds.get(name, (None, None))
    for fact in context.facts:
        if fact.op in ORDERS and name in fact.args and fact.free == {name}:
            other = fact.args[fact.args[0] is name]
            ball = None if other.free else context.ledger.ball(other)
            if ball is not None and is_moderate(ball):
                below, above = rational_bounds(ball * 1024)
                if (fact.op[0] == "<") == (fact.args[0] is name):
                    high = fmpq(above.ceil() + 1, 1024) if high is None else high
                else:
                    low = fmpq(below.floor() - 1, 1024) if low is None else low
    return low, high


def _subdivision(prover: Prover, goal: Term, box: Box) -> str | None:
    names, pieces = list(box), [(box, 0)]
    plan: list[str] = []
    while pieces:
        piece, depth = pieces.pop()
        prover.budget.spend(30 + 6 * goal.size)
        holds = truth_on(goal, piece)
        if holds is False or depth > MAX_DEPTH or len(plan) > MAX_PIECES:
            return None
        plan.append("." if holds else str(depth % len(names)))
        if not holds:
            pieces += [(half, depth + 1) for half in halves(piece, names[depth % len(names)])[::-1]]
    return "".join(plan)


def by_bisection(prover: Prover, context: Context, goal: Term, level: int) -> Proof | None:
    """In one variable: halve its range until some method suits each piece, such as calculus where the sides touch."""
    names = variables(goal)
    if level < 4 or goal.op not in ORDERS or len(names) != 1 or names[0].sort is not REAL or names[0] in prover.running:
        return None
    return _halved(prover, names[0], MAX_HALVINGS, context, goal)


def _halved(prover: Prover, x: Term, halvings: int, context: Context, goal: Term) -> Proof | None:
    for method, work in (
        ((by_box, BOX_WORK), (Prover.prove, prover.budget.available / 3)) if halvings < MAX_HALVINGS else ()
    ):
        with prover.budget.at_most(work):
            if proof := method(prover, context, goal, 3):
                return proof
    low, high = _ends(context, x)
    if low is not None and high is not None:
        cut = (low + high) / 2
    elif low is None and high is None:
        cut = fmpq(0)
    else:
        cut = low + max(abs(low), 1) if low is not None else high - max(abs(high), 1)  # type: ignore[arg-type,operator]
    rest = partial(_halved, prover, x, halvings - 1)
    return prover.by("cases", context, goal, [x <= cut], rest) if halvings else None
