"""Tail bounds from generating functions."""

from __future__ import annotations

from functools import partial

from pacsym.algebra.polynomial import Poly
from pacsym.algebra.wide.clauses import Clause, clauses
from pacsym.algebra.wide.draws import replaced
from pacsym.kernel import Proof
from pacsym.kernel.wide.context import WideContext
from pacsym.search.prove.wide.atoms import atoms_of, averaged, closed_parts, factors, has_binder, nests, sides
from pacsym.search.prove.wide.engine import WideProver
from pacsym.search.prove.wide.ground import by_instances, edges_of
from pacsym.search.prove.wide.instances import instance_of
from pacsym.search.prove.wide.lemmas import library_instance
from pacsym.search.prove.wide.tails import in_turn
from pacsym.search.prove.wide.views import by_definitions
from pacsym.terms import build
from pacsym.terms.term import ONE, ORDERS, REAL, ZERO, Term, as_rational, body_at, call, substitute, variables

LEMMA, FOR_WEIGHTS = "bounded_is_subgaussian.3", "hoeffding_lemma_for_weights"


def _tail(goal: Term) -> list[Term]:
    """The means of the chance that the goal bounds from above, if that is the chance of a comparison."""
    chance, op, bound = sides(goal)
    chain = next(nests(chance), [])
    if op == "=" or not chain or chain[0] is not chance or chain[-1].body.op != "indicator" or any(nests(bound)):
        return []
    return chain if chain[-1].body.args[0].op in ORDERS else []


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
        (t,), own = clause.variables, next(nests(clause.conclusion.args[0]), [])
        if [mean.domain for mean in own] != [mean.domain for mean in chain] or own[-1].body.op != "exp":
            continue
        if large.op == "abs":
            return _both_tails(prover, context, goal, chain, depth)
        renamed = {mine.variable: theirs.variable for mine, theirs in zip(own, chain, strict=True)}
        value = substitute(own[-1].body.args[0], renamed | {t: ONE})
        for sign in (ONE, -ONE):
            distance = averaged(chain, sign * value - (large - small))
            spread = averaged(chain, (sign * value - (large - small)) ** 2) - distance**2
            if context.normal(spread):
                continue
            distance = context.normal.term(distance)
            if has_binder(distance) and not context.setting.rules:  # a fact may name the mean
                return by_definitions(prover, context, goal, depth)
            for rate in (name for name in variables(exponent) if name.sort is REAL):  # the bound may keep its rate
                most = _without_logarithm(clause.at(clause.conclusion, {t: sign * rate}))[1]
                if not context.normal(most * call("exp", -rate * distance) - sides(goal)[2]):
                    return _at_a_rate(prover, clause, sign, rate, distance, context, goal)
            if not context.normal.holds(distance > 0) and not prover.prove(context, distance >= 0, 1):
                continue
            rate = -2 * exponent / distance

            bounded = partial(_at_a_rate, prover, clause, sign, rate, distance)
            if context.normal.holds(distance > 0):
                return bounded(context, goal)
            return prover.by("cases", context, goal, (distance > 0,), bounded, 1)
    return None


def _without_logarithm(bound: Term) -> tuple[Term, Term]:
    small, large = bound.args
    return (small.args[0], call("exp", large)) if small.op == "log" else (small, large)


def _at_a_rate(
    prover: WideProver, clause: Clause, sign: Term, rate: Term, distance: Term, context: WideContext, goal: Term
) -> Proof | None:
    """Markov's inequality for the exponential, the fact at that rate, and then arithmetic on the parts as wholes."""
    chain, values, (chance, op, bound) = _tail(goal), {clause.variables[0]: sign * rate}, sides(goal)
    small, _, large = sides(chain[-1].body.args[0])
    generating, most = _without_logarithm(clause.at(clause.conclusion, values))
    shifted, factor = averaged(chain, call("exp", rate * (large - small))), call("exp", -rate * distance)
    steps = [rate >= 0, call(op, factor * most, bound), call("=", shifted, factor * generating), chance <= shifted]
    steps.append(generating <= most)
    items = [call("tuple", chance, shifted, factor, generating, most, bound), *steps[1:]]

    def then(inner: WideContext, goal: Term) -> Proof | None:
        return prover.by(
            "have", inner, goal, (call("and", *steps),), 2, lambda last, goal: prover.scalar(last, goal, items, 1)
        )

    said = [instance_of(each, {each.variables[0]: sign * rate}) for each in clauses(clause.fact)]  # and it exists
    return prover.granting(context, goal, said, 2, then)


def by_hoeffdings_lemma(prover: WideProver, context: WideContext, goal: Term, depth: int) -> Proof | None:
    """The generating function of one bounded value."""
    for mean in [base for base in atoms_of(context, goal) if base.op == "mean_over" and goal.op != "="][:2]:
        z = context.fresh(mean.variable)
        inner = context.naming(z, mean.domain)
        if not any(part.op == "exp" for part in closed_parts(mean.body)) or not inner.normal.holds(
            body_at(mean, z) > 0
        ):
            continue
        exponent = inner.normal(call("log", body_at(mean, z)))
        moving = [base for base in exponent.bases if z in base.free]
        if len(moving) != 1 or (ends := range_of(prover, inner, moving[0])) is None:
            continue
        rate = inner.normal.term(replaced(exponent.term, moving[0], ONE))
        values = {"Pr~": mean.domain, "X~": build.function(z, moving[0]), "t": rate, "a": ends[0], "b": ends[1]}
        if z not in rate.free and (named := library_instance(prover, LEMMA, **values)) is not None:
            return prover.applying(context, goal, named, 2, partial(by_instances, prover, depth=depth))
    return None


def by_hoeffdings_lemma_for_weights(prover: WideProver, context: WideContext, goal: Term, depth: int) -> Proof | None:
    """The same for `sum(p[i]*exp(t*x[i]))`, where the goal has an eighth of something."""
    is_due = goal.op in ORDERS and any(part.op == "/" and as_rational(part.args[1]) == 8 for part in closed_parts(goal))
    for total in (part for part in closed_parts(sides(goal)[0]) if is_due and part.op == "sum"):
        i = context.fresh(total.variable)
        powers = [part for power, part in factors(body_at(total, i)) if power > 0 and part.op == "exp"]
        if len(powers) != 1 or total.domain.op != "range":
            continue
        exponent = context.naming(i, total.domain).normal(powers[0].args[0])
        if len(moving := [base for base in exponent.bases if i in base.free]) == 1:
            p, x = (build.function(i, each) for each in (replaced(body_at(total, i), powers[0], ONE), moving[0]))
            rate = replaced(exponent.term, moving[0], ONE)
            named = library_instance(prover, FOR_WEIGHTS, n=total.domain.args[1], p=p, x=x, t=rate)
            return None if named is None else prover.applying(context, goal, named, 2, 1)
    return None


def range_of(prover: WideProver, context: WideContext, value: Term) -> list[Term] | None:
    """A least and a greatest value of a sum of multiples of atoms, whose own ranges the facts give."""
    z, normal = context.scope[-1][0], context.normal
    ends = [Poly({}), Poly({})]
    for monomial, c in normal(value):
        part, moving = Poly({monomial: c}).term, [pair for pair in monomial if z in pair[0].free]
        if not moving:
            ends = [end + normal(part) for end in ends]
            continue
        if len(moving) != 1 or moving[0][1] != 1:
            return None
        base = moving[0][0]
        is_chance = base.op == "indicator" or (base.op == "mean_over" and base.body.op == "indicator")
        edges = [ZERO, ONE] if is_chance else edges_of(prover, context, base)
        edges = [edge for edge in edges if edge.free] if len(edges) > 2 else edges  # a sign says less than a range
        pair = [normal(replaced(part, base, edge)) for edge in edges]
        ordered = [way for way in (pair, pair[::-1]) if len(pair) == 2 and normal.holds(way[0].term <= way[1].term)]
        ways = ordered or [
            way for way in (pair, pair[::-1]) if len(pair) == 2 and prover.prove(context, way[0].term <= part, 1)
        ]
        if not ways:
            return None
        ends = [end + more for end, more in zip(ends, ways[0], strict=True)]
    return [end.term for end in ends] if ends[0] != ends[1] else None


def by_chernoff(prover: WideProver, context: WideContext, goal: Term, depth: int) -> Proof | None:
    """A tail bound `K*exp(-c)` at a distance t from the mean comes from the generating function at 2*c/t."""
    if not (chain := _tail(goal)):
        return None
    (chance, _, bound), event = sides(goal), chain[-1].body.args[0]
    small, _, large = sides(event)
    if large.op == "abs":
        return _both_tails(prover, context, goal, chain, depth)
    normal = context.normal
    distance = normal(averaged(chain, small - large))
    if not normal.holds(bound > 0) or (exponent := _exponent(context, bound)) is None or not distance:
        return None
    if not normal.holds(distance.term > 0):
        return prover.by("cases", context, goal, (distance.term > 0,), depth - 1)
    rate = normal(-2 * exponent / distance.term).term
    generating = averaged(chain, call("exp", rate * (large - small)))
    return in_turn(prover, context, goal, [rate >= 0, generating <= bound, chance <= generating], depth)


def _both_tails(prover: WideProver, context: WideContext, goal: Term, chain: list[Term], depth: int) -> Proof | None:
    (chance, _, bound), event = sides(goal), chain[-1].body.args[0]
    large = sides(event)[2]
    events = (
        event.with_args(side if each is large else each for each in event.args)
        for side in (large.args[0], -large.args[0])
    )
    tails = [averaged(chain, call("indicator", each)) for each in events]
    steps = [tails[0] <= bound / 2, tails[1] <= bound / 2, chance <= tails[0] + tails[1]]
    return in_turn(prover, context, goal, steps, depth)


def _exponent(context: WideContext, bound: Term) -> Term | None:
    powers = [
        (power, part)
        for power, part in factors(bound)
        if part.op == "exp" or (part.op == "^" and part.args[0].op == "e")
    ]
    if len(powers) == 1:
        return powers[0][0] * powers[0][1].args[-1]
    return None if powers else call("log", bound)


def by_the_exponential(prover: WideProver, context: WideContext, goal: Term, depth: int) -> Proof | None:
    """An indicator is below the exponential of what is not negative on its event."""
    small, op, large = sides(goal) if goal.op in ORDERS else (goal, "", goal)
    if op != "<=" or small.op != "indicator" or large.op != "exp":
        return None
    step = call("=>", small.args[0], large.args[0] >= 0)
    items = [call("tuple", large.args[0]), step]
    return prover.by("have", context, goal, (step,), 1, lambda inner, goal: prover.scalar(inner, goal, items, 2))
