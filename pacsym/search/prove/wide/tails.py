"""The symmetry of random signs, the union bound, and the methods of Markov and Chernoff."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from pacsym.algebra.polynomial import Poly
from pacsym.algebra.wide.clauses import Clause
from pacsym.algebra.wide.draws import replaced
from pacsym.algebra.wide.knowledge import spare
from pacsym.kernel import Proof
from pacsym.kernel.lemmas import lemma
from pacsym.kernel.wide.context import WideContext
from pacsym.kernel.wide.rules import parts_of, statement
from pacsym.search.prove.wide.atoms import closed_parts, gap_of, has_binder, sides
from pacsym.search.prove.wide.descent import factors
from pacsym.search.prove.wide.engine import FAILURES, WideProver
from pacsym.search.prove.wide.instances import instance_of
from pacsym.search.prove.wide.views import by_definitions
from pacsym.terms import build
from pacsym.terms.matching import anchors
from pacsym.terms.term import INT, ONE, ORDERS, REAL, Term, body_at, call, negate, substitute
from pacsym.terms.typing import is_finite, type_of


def _is_signs(law: Term) -> bool:
    return law.op == "draws_of" and law.args[0].op == "signs"


def _nests(term: Term) -> Iterator[list[Term]]:
    """The chains of means, one directly inside the other."""
    for part in closed_parts(term):
        chain: list[Term] = []
        while part.op == "mean_over":
            chain, part = [*chain, part], part.body
        if chain:
            yield chain


def by_symmetry(prover: WideProver, context: WideContext, goal: Term, depth: int) -> Proof | None:
    if context.memo.get("symmetric"):
        return None
    gap, op = gap_of(context, goal)
    for named in dict.fromkeys(_symmetries(context, goal, gap)):
        try:
            old, new = parts_of(statement(context, named))[1].args
        except FAILURES:
            continue
        change = context.normal(new) - context.normal(old)
        for monomial, c in change.ordered:
            if monomial in gap.items and len(rest := gap - change.scaled(gap.items[monomial] / c)) < len(gap):
                step = call(op, rest.term, 0)

                def then(inner: WideContext, goal: Term, step: Term = step) -> Proof | None:
                    return prover.by("have", inner, goal, (step,), depth - 1, prover.finishing(step, *inner.facts[-1:]))

                if proof := prover.applying(context, goal, named, 1, then):
                    return proof
                break
    return None


def _symmetries(context: WideContext, goal: Term, gap: Poly) -> Iterator[Term]:
    for chain in (*_nests(goal), *_nests(gap.term)):
        signs = next((mean for mean in chain if _is_signs(mean.domain)), None)
        if signs is None:
            continue
        if len(chain) == 3:
            yield lemma("swap", chain[0])
        x = spare(signs.variable.sort, chain[0])
        body = body_at(signs, x)
        for mean in reversed(chain[: chain.index(signs)]):  # the mean over the signs goes outermost
            body = call("mean_over", mean.variable, mean.domain, body)
        outer, i = call("mean_over", x, signs.domain, body), spare(INT, chain[0], x)
        yield lemma("flip", outer, build.function(i, -ONE))
        for part in dict.fromkeys(anchors(goal)):
            indexed = part.op == "apply" and len(part.args) == 2 and type_of(part.args[1]) is INT
            if indexed and part.args[0] in context.names and _takes_signs(context, part.args[0]):
                yield lemma("flip", outer, build.function(i, Term("apply", (part.args[0], i))))


def _takes_signs(context: WideContext, sequence: Term) -> bool:
    conclusions = (clause.conclusion for clause in context.normal.clauses)
    return any(says.op in ("or", "=", "contains") and sequence in says.free and says.size < 20 for says in conclusions)


def by_the_exponential(prover: WideProver, context: WideContext, goal: Term, depth: int) -> Proof | None:
    """An indicator is below the exponential of what is not negative on its event."""
    small, op, large = sides(goal) if goal.op in ORDERS else (goal, "", goal)
    if op != "<=" or small.op != "indicator" or large.op != "exp":
        return None
    step = call("=>", small.args[0], large.args[0] >= 0)
    items = [call("tuple", large.args[0]), step]
    return prover.by("have", context, goal, (step,), 1, lambda inner, goal: prover.scalar(inner, goal, items, 2))


def _both_tails(prover: WideProver, context: WideContext, goal: Term, chain: list[Term], depth: int) -> Proof | None:
    (chance, _, bound), event = sides(goal), chain[-1].body.args[0]
    large = sides(event)[2]
    events = (
        event.with_args(side if each is large else each for each in event.args)
        for side in (large.args[0], -large.args[0])
    )
    tails = [_averaged(chain, call("indicator", each)) for each in events]
    steps = [tails[0] <= bound / 2, tails[1] <= bound / 2, chance <= tails[0] + tails[1]]
    return _in_turn(prover, context, goal, steps, depth)


def _tail(goal: Term) -> list[Term]:
    """The means of the chance that the goal bounds from above, if that is the chance of a comparison."""
    chance, op, bound = sides(goal)
    chain = next(_nests(chance), [])
    if op == "=" or not chain or chain[0] is not chance or chain[-1].body.op != "indicator" or any(_nests(bound)):
        return []
    return chain if chain[-1].body.args[0].op in ORDERS else []


def by_chernoff(prover: WideProver, context: WideContext, goal: Term, depth: int) -> Proof | None:
    """A tail bound `K*exp(-c)` at a distance t from the mean comes from the generating function at 2*c/t."""
    if not (chain := _tail(goal)):
        return None
    (chance, _, bound), event = sides(goal), chain[-1].body.args[0]
    small, _, large = sides(event)
    if large.op == "abs":
        return _both_tails(prover, context, goal, chain, depth)
    normal = context.normal
    distance = normal(_averaged(chain, small - large))
    if not normal.holds(bound > 0) or (exponent := _exponent(context, bound)) is None or not distance:
        return None
    if not normal.holds(distance.term > 0):
        return prover.by("cases", context, goal, (distance.term > 0,), depth - 1)
    rate = normal(-2 * exponent / distance.term).term
    generating = _averaged(chain, call("exp", rate * (large - small)))
    return _in_turn(prover, context, goal, [rate >= 0, generating <= bound, chance <= generating], depth)


def by_a_stated_bound(prover: WideProver, context: WideContext, goal: Term, depth: int) -> Proof | None:
    """A fact bounds the generating function of the event's value, or of its opposite, at every rate."""
    if not (chain := _tail(goal)):
        return None
    (small, _, large), exponent = sides(chain[-1].body.args[0]), _exponent(context, sides(goal)[2])
    if exponent is None:
        return None
    for clause in context.normal.clauses:
        if [name.sort for name in clause.variables] != [REAL] or clause.conclusion.op != "<=":
            continue
        (t,), own = clause.variables, next(_nests(clause.conclusion.args[0]), [])
        if [mean.domain for mean in own] != [mean.domain for mean in chain] or own[-1].body.op != "exp":
            continue
        if large.op == "abs":
            return _both_tails(prover, context, goal, chain, depth)
        renamed = {mine.variable: theirs.variable for mine, theirs in zip(own, chain, strict=True)}
        value = substitute(own[-1].body.args[0], renamed | {t: ONE})
        for sign in (ONE, -ONE):
            distance = _averaged(chain, sign * value - (large - small))
            spread = _averaged(chain, (sign * value - (large - small)) ** 2) - distance**2
            if context.normal(spread):
                continue
            distance = context.normal.term(distance)
            if has_binder(distance) and not context.setting.rules:  # a fact may name the mean
                return by_definitions(prover, context, goal, depth)
            if not context.normal.holds(distance > 0) and not prover.prove(context, distance >= 0, 1):
                continue
            rate = -2 * exponent / distance

            bounded = partial(_at_a_rate, prover, clause, sign, rate, distance)
            return prover.by("cases", context, goal, (distance > 0,), bounded, 1)
    return None


def _at_a_rate(
    prover: WideProver, clause: Clause, sign: Term, rate: Term, distance: Term, context: WideContext, goal: Term
) -> Proof | None:
    """Markov's inequality for the exponential, the fact at that rate, and then arithmetic on the parts as wholes."""
    chain, values, (chance, op, bound) = _tail(goal), {clause.variables[0]: sign * rate}, sides(goal)
    small, _, large = sides(chain[-1].body.args[0])
    generating, most = clause.at(clause.conclusion, values).args
    shifted, factor = _averaged(chain, call("exp", rate * (large - small))), call("exp", -rate * distance)
    steps = [rate >= 0, call(op, factor * most, bound), call("=", shifted, factor * generating), chance <= shifted]
    items = [call("tuple", chance, shifted, factor, generating, most, bound), *steps[1:], generating <= most]

    def then(inner: WideContext, goal: Term) -> Proof | None:
        return prover.by(
            "have", inner, goal, (call("and", *steps),), 2, lambda last, goal: prover.scalar(last, goal, items, 1)
        )

    return prover.applying(context, goal, instance_of(clause, values), 2, then)


def _exponent(context: WideContext, bound: Term) -> Term | None:
    powers = [
        (power, part)
        for power, part in factors(bound)
        if part.op == "exp" or (part.op == "^" and part.args[0].op == "e")
    ]
    if len(powers) == 1:
        return powers[0][0] * powers[0][1].args[-1]
    return None if powers else call("log", bound)


def _in_turn(prover: WideProver, context: WideContext, goal: Term, steps: list[Term], depth: int) -> Proof | None:
    return prover.by("have", context, goal, (call("and", *steps),), max(depth - 1, 3), prover.finishing(*steps))


def by_markov(prover: WideProver, context: WideContext, goal: Term, depth: int) -> Proof | None:
    """A tail is at most a mean, or a mean square, over the level at which it starts."""
    chances = [chain for chain in _nests(goal) if chain[-1].body.op == "indicator"]
    if goal.op == "=" or len(chances) != 1 or (event := chances[0][-1].body.args[0]).op not in ORDERS:
        return None
    (chain,), (small, _, large), (gap, op) = chances, sides(event), gap_of(context, goal)
    level, value = (small, large) if small.free <= context.names else (large, small)
    if not level.free <= context.names:
        return None
    tail = chain[0] if level is small else 1 - chain[0]
    for power in (2, 1) if value.op == "abs" else (1, 2):
        bound = _averaged(chain, value if power == 1 else value**2) / level**power
        rest = gap - context.normal(bound - tail)
        if not set(context.normal(chain[0]).bases) & set(rest.bases):
            steps = [level > 0, call(op, rest.term, 0), tail <= bound]
            if proof := _in_turn(prover, context, goal, steps, depth):
                return proof
    return None


def by_union(prover: WideProver, context: WideContext, goal: Term, depth: int) -> Proof | None:
    """The chance that one of finitely many events happens is at most the sum of their chances."""
    small, op, large = sides(goal)
    for side in (small, large) if op != "=" else ():
        for chain in (chain for chain in _nests(side) if chain[-1].body.op == "indicator"):
            event = chain[-1].body.args[0]
            some = _as_exists(context, event if side is small else negate(event))
            if some is None or not some.domain.free <= context.names:
                continue
            x = context.fresh(some.variable)
            total = call("sum", x, some.domain, _averaged(chain, call("indicator", body_at(some, x))))
            bound = total if side is small else 1 - total
            step = call(op, *(replaced(each, chain[0], bound) if each is side else each for each in (small, large)))
            if context.normal.gap(step):
                union = chain[0] <= bound if side is small else bound <= chain[0]
                return _in_turn(prover, context, goal, [step, union], depth)
    return None


def _as_exists(context: WideContext, event: Term) -> Term | None:
    if event.op == "not" and event.args[0].op == "forall":
        event = call("exists", *event.args[0].args[:2], negate(event.args[0].body))
    if event.op in ORDERS:
        small, op, large = sides(event)
        for side, ops in ((large, ("max_over", "sup")), (small, ("min_over", "inf_over"))):
            if side.op in ops:
                x = spare(side.variable.sort, event)
                each = call(op, *(body_at(side, x) if part is side else part for part in (small, large)))
                event = call("exists", x, side.domain, each)
    return event if event.op == "exists" and is_finite(event.domain) else None


def _averaged(chain: list[Term], body: Term) -> Term:
    for mean in reversed(chain):
        body = call("mean_over", mean.variable, mean.domain, body)
    return body
