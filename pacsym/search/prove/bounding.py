"""Trade a hard part of the goal for a bound on it, and prove what is left."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from pacsym.algebra.polynomial import Poly, constant
from pacsym.algebra.signs import NEG, NIL, POS
from pacsym.kernel import Context, Proof
from pacsym.kernel.formulas import formula
from pacsym.kernel.lemmas import lemma
from pacsym.search.inverse import solved_for
from pacsym.search.prove import recall
from pacsym.search.prove.arithmetic import arithmetically, atoms, atoms_of, by_arithmetic
from pacsym.search.prove.gaps import raw_gap, without_denominators
from pacsym.search.prove.prover import Prover
from pacsym.search.prove.signs import settle_signs
from pacsym.terms.functions import FUNCTIONS
from pacsym.terms.term import ORDERS, RELATIONS, Term, call, conjuncts, replace, subterms, var

_RANKS = (*recall.SPECIAL, "floor")
_UNKNOWN = var("?")
Trade = tuple[tuple[int, ...], list[Term], Term]  # a rank, the lemmas, and what is left to prove


def _compared(goal: Term, gap: Term) -> Term:
    return call(goal.op if goal.op in ("=", "!=") else goal.op.replace("<", ">"), gap, 0)


def by_pieces(prover: Prover, context: Context, goal: Term, level: int) -> Proof | None:
    """`max(a, b) <= c` from `a <= c` and `b <= c`, `min(a, b) <= c` from either, and the like for `abs`."""
    for base in atoms_of(context, goal) if goal.op in ORDERS else ():
        if base.op in ("abs", "min", "max") and base.free:
            gap = raw_gap(context, goal).term
            options = [_compared(goal, replace(gap, base, value)) for _, value in FUNCTIONS[base.op].pieces(*base.args)]
            true = [option for option in options if not prover.probe.refutes(context, option)]
            if true:
                claim = call("and", *true) if len(true) == len(options) else true[0]
                if proof := prover.by("have", context, goal, [claim], level, arithmetically(prover, 2)):
                    return proof
    return None


def by_peeling(prover: Prover, context: Context, goal: Term, level: int) -> Proof | None:
    """Where the sides differ in one place only, compare what stands there."""
    if goal.op not in (*ORDERS, "="):
        return None
    left, right = goal.args
    rounded = False
    while left.op == right.op and len(left.args) == len(right.args) and left.op in FUNCTIONS:
        differing = [pair for pair in zip(left.args, right.args, strict=True) if pair[0] is not pair[1]]
        if len(differing) != 1:
            break
        rounded |= left.op in ("floor", "ceil", "Phi", "sqrt", "max", "min")
        left, right = differing[0]
    seen = prover.probe.signs(context, left - right) if rounded or (level > 3 and left is not goal.args[0]) else 0
    if not seen or (seen & POS and seen & NEG):
        return None
    op = "=" if seen == NIL else (">" if seen & POS else "<") + "=" * (bool(seen & NIL) or len(goal.op) == 2)
    return prover.by("have", context, goal, [call(op, left, right)], level, partial(_closing, prover, []))


def by_logs(prover: Prover, context: Context, goal: Term, level: int) -> Proof | None:
    """Logs of both sides as they are written, where the normal form cannot take them: one side is a sum."""
    links = [*(goal.args if goal.op == "<=>" else [goal]), *context.facts]
    sides = [link.args for link in links if link.op in ORDERS and any(side.op in ("exp", "^") for side in link.args)]
    sums = [
        pair
        for pair in sides
        if any(base.op == "exp" for base in atoms([formula(context, call("<", *pair), logs=True)]))
    ]
    lemmas = [lemma("log_monotone", *pair) for pair in sums[:3]]
    return by_arithmetic(prover, context, goal, 0, lemmas) if lemmas and len(links) > 1 else None


def by_exponentials(prover: Prover, context: Context, goal: Term, level: int) -> Proof | None:
    """The reverse of taking logs, where that turns a log of exponentials into a polynomial in them."""
    gap = without_denominators(context, raw_gap(context, goal)) if goal.op in ORDERS else constant(0)
    logs = [monomial for monomial, _ in gap if any(base.op == "log" and base.free for base, _ in monomial)]
    if any(len(monomial) > 1 for monomial in logs) or not any(
        term.op == "exp" for term in subterms(*(m[0][0] for m in logs))
    ):
        return None
    sides = [Poly({monomial: way * c for monomial, c in gap if way * c > 0}).term for way in (1, -1)]
    return by_arithmetic(prover, context, goal, 2, [lemma("exp_monotone", *sides)])


def _closing(prover: Prover, lemmas: list[Term], context: Context, goal: Term) -> Proof | None:
    def close(context: Context, goal: Term) -> Proof | None:
        return by_arithmetic(prover, context, goal, 0, lemmas) or by_arithmetic(prover, context, goal, 3, lemmas)

    return settle_signs(prover, context, goal, close)


def by_the_book(prover: Prover, context: Context, goal: Term, level: int) -> Proof | None:
    """The goal is just what a theorem says."""
    exact = [lemmas for (leaves, *_), lemmas, _ in _offers(prover, context, goal)[1] if not leaves]
    return _using(prover, exact[0], context, goal) if exact else None


def _offers(prover: Prover, context: Context, goal: Term) -> tuple[list[Term], list[Trade]]:
    if (key := ("offers", context.facts, goal)) not in prover.memo:
        found = list(dict.fromkeys(recall.instances(prover, context, goal)))
        trades = _trades(prover, context, goal, found) if goal.op in RELATIONS else ()
        prover.memo[key] = found, sorted(trades, key=lambda trade: trade[0])
    return prover.memo[key]


def by_theorems(prover: Prover, context: Context, goal: Term, level: int) -> Proof | None:
    found, trades = _offers(prover, context, goal)
    for _, lemmas, rest in trades[:4]:
        with prover.budget.at_most(prover.budget.available * 0.7):
            if proof := prover.by("have", context, goal, [rest], level, partial(_using, prover, lemmas)):
                return proof
    theorems = [named for named in found if named.op == "theorem"]
    # Those whose parts stand in the facts, and those with no special part at all.
    return by_arithmetic(prover, context, goal, 2, theorems[: recall.MAX_INSTANCES]) if theorems else None


def _using(prover: Prover, lemmas: list[Term], context: Context, goal: Term) -> Proof | None:
    premises, _ = recall.conclusion(context, lemmas[0])
    return prover.granting(context, goal, premises, 2, partial(_closing, prover, lemmas))


def _is_known(context: Context, term: Term) -> bool:
    return not term.free and context.ledger.ball(term) is not None


def _trades(prover: Prover, context: Context, goal: Term, found: list[Term]) -> Iterator[Trade]:
    """Each lemma with what is left of the goal, where that is simpler and still true at the sample points."""
    gap, normal = raw_gap(context, goal).term, context.normal
    hard = [
        term for term in subterms(gap) if term.op in _RANKS and term.free <= gap.free and not _is_known(context, term)
    ]
    for named in found if hard else ():
        for link in conjuncts(recall.conclusion(context, named)[1]):
            sides = [normal(side).term for side in link.args] if link.op in (*ORDERS, "=") else []
            for part in hard if sides else ():
                rank = _RANKS.index(part.op)
                marked = [replace(side, part, _UNKNOWN) for side in sides]
                bound = solved_for(_UNKNOWN, *marked) if marked != sides else None
                if bound is None or any(term.op in _RANKS[: rank + 1] and term.free for term in subterms(bound)):
                    continue
                prover.budget.spend(500)
                left = replace(gap, part, bound)
                weaker = link.op == "=" or (goal.op in ORDERS and not prover.probe.signs(context, gap - left) & NEG)
                rest = _compared(goal, left)
                if len(link.op) == 1 and link.op != "=" and rest.op == ">":
                    rest = left >= 0
                if weaker and not prover.probe.refutes(context, rest):
                    around = [
                        term
                        for term in subterms(gap)
                        if term.op in ("log", "exp", "Phi") and replace(term, part, bound) is not term
                    ]
                    order = [
                        lemma(f"{term.op}_monotone", term.args[0], replace(term.args[0], part, bound))
                        for term in around
                    ]
                    yield (
                        (len(normal(left)) > 0, rank, len(recall.special_parts(bound)), bound.size),
                        [named, *order],
                        rest,
                    )
