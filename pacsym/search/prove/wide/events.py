"""Chances of events, and the short proofs that compare them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial, reduce
from typing import TypeAlias

from pacsym.kernel import Proof
from pacsym.kernel.lemmas import lemma
from pacsym.kernel.wide.abstraction import is_scalar
from pacsym.kernel.wide.context import WideContext
from pacsym.search.prove.prover import text
from pacsym.search.prove.wide.atoms import closed_parts, sides
from pacsym.search.prove.wide.engine import PLAIN, Closer, Tactic, WideProver
from pacsym.search.prove.wide.extremes import at_the_maximum
from pacsym.search.prove.wide.pointwise import at_once
from pacsym.terms.binders import BINDER_TABLE
from pacsym.terms.term import BINDERS, RELATIONS, Term, body_at, call, canonical, conjuncts, equal, fresh, negate

Draws: TypeAlias = tuple[tuple[Term, Term], ...]  # new names, each with its law, outermost first


def opened_mean(context: WideContext, term: Term) -> tuple[Draws, Term]:
    """What a nest of means is over, and its body. Under a sample, a mean over one new draw is a part of the body."""
    draws: list[tuple[Term, Term]] = []
    while term.op == "mean_over" and not any(law.op == "draws_of" and law.args[0] is term.domain for _, law in draws):
        x = fresh(context.fresh(term.variable), context.names.union(name for name, _ in draws))
        draws.append((x, term.domain))
        term = body_at(term, x)
    return tuple(draws), term


def event_of(context: WideContext, term: Term) -> tuple[Draws, Term] | None:
    """What a chance is over, and its event."""
    draws, body = opened_mean(context, term)
    return (draws, body.args[0]) if draws and body.op == "indicator" else None


def by_arithmetic(prover: WideProver, items: Sequence[Term], context: WideContext, goal: Term) -> Proof | None:
    """From these facts and lemmas, and the signs of the numbers."""
    if goal in context.facts:
        return PLAIN
    signs = [fact for fact in context.facts if fact.op in RELATIONS and fact.size <= 5 and is_scalar(fact)]
    return prover.scalar(context, goal, [*items, *(fact for fact in signs if not fact.free.isdisjoint(goal.free))], 1)


def as_written(prover: WideProver, facts: Sequence[Term], context: WideContext, goal: Term) -> Proof | None:
    """The same, but first with a variable for all that is not arithmetic, which takes no normal form."""
    if goal in context.facts:
        return PLAIN
    hidden = call("list", *dict.fromkeys(_opaque(goal, *facts)))
    return prover.scalar(context, goal, [hidden, *facts], 1) or by_arithmetic(prover, facts, context, goal)


def _opaque(*terms: Term) -> Iterator[Term]:
    for term in terms:
        if term.op in ("+", "-", "*", "neg", *RELATIONS) or (term.op == "/" and not term.args[1].free):
            yield from _opaque(*term.args)
        elif term.args:
            yield term


def mean(draws: Draws, body: Term) -> Term:
    return reduce(lambda inner, pair: call("mean_over", *pair, inner), reversed(draws), body)


def chance(draws: Draws, event: Term) -> Term:
    return mean(tuple(pair for pair in draws if pair[0] in event.free), call("indicator", event))


def drawn(context: WideContext, draws: Draws) -> WideContext:
    return reduce(lambda inner, pair: inner.naming(*pair), draws, context)


def in_order(prover: WideProver, steps: Sequence[tuple[Term, Tactic]]) -> Closer:
    """Prove each comparison in its own way. The goal is then linear arithmetic on them."""
    said, tactics = zip(*steps, strict=True)

    def close(context: WideContext, goal: Term) -> Proof | None:
        if len(steps) == 1 and goal is said[0]:
            return prover.run(tactics[0], context, goal)
        return prover.by("have", context, goal, said, *tactics, partial(as_written, prover, said))

    return close


def for_each(prover: WideProver, slack: Term, each: Tactic) -> Closer:
    """The gap of the goal is this sum or mean, which is not negative as `each` shows of its body."""

    def premise(context: WideContext, goal: Term) -> Proof | None:
        if goal.op != "forall":
            return prover.prove(context, goal, 2)
        return prover.by("any", context, goal, (slack.variable,), each)

    def signed(context: WideContext, goal: Term) -> Proof | None:
        named = lemma("positive", slack, text(">="))
        return prover.applying(context, goal, named, premise, partial(as_written, prover, [slack >= 0]))

    def close(context: WideContext, goal: Term) -> Proof | None:
        if canonical(goal) is canonical(slack >= 0):
            return signed(context, goal)
        small, _, large = sides(goal)
        return in_order(prover, [(equal(slack, large - small), 0), (slack >= 0, signed)])(context, goal)

    return close


def at_each_outcome(prover: WideProver, draws: Draws, body: Term, each: Closer) -> Closer:
    """The same for a nest of means."""
    if not draws:
        return each
    return for_each(prover, mean(draws, body), at_each_outcome(prover, draws[1:], body, each))


def by_cover(prover: WideProver, draws: Draws, event: Term, parts: Sequence[Term]) -> Closer:
    """The chance of an event is at most the sum of the chances of some others, one of which it implies."""
    indicators = [call("indicator", each) for each in (event, *parts)]
    implication, hidden = call("or", call("not", event), *parts), call("list", event, *parts, *indicators)

    def from_a_fact(fact: Term, context: WideContext, goal: Term) -> Proof | None:
        return prover.scalar(context, goal, [hidden, fact], 1)

    def implied(left: Sequence[Term], context: WideContext, goal: Term) -> Proof | None:
        """Where no member has a property, each one at hand lacks it."""
        if not left:
            return at_once(prover, context, goal)
        return prover.by("cases", context, goal, left[:1], partial(from_a_fact, left[0]), partial(implied, left[1:]))

    def by_search(context: WideContext, goal: Term) -> Proof | None:
        rest = partial(implied, [part for part in parts if part.op == "exists"])
        if event.op == "exists":
            witnessed = partial(_with_a_witness, prover, event, rest)
            found = prover.by("cases", context, goal, (event,), witnessed, partial(from_a_fact, negate(event)))
        else:
            found = _by_a_large_value(prover, event, parts, context, goal) or rest(context, goal)
        return found or (prover.prove(context, goal, 3) if prover.patience > 2 else None)

    def at_a_point(context: WideContext, goal: Term) -> Proof | None:
        return prover.by("have", context, goal, (implication,), by_search, partial(from_a_fact, implication))

    return at_each_outcome(prover, draws, reduce(Term.__add__, indicators[1:], -indicators[0]), at_a_point)


def _with_a_witness(prover: WideProver, some: Term, then: Closer, context: WideContext, goal: Term) -> Proof | None:
    return prover.by("witness", context, goal, (some, context.fresh(some.variable)), 0, then)


def _by_a_large_value(
    prover: WideProver, event: Term, parts: Sequence[Term], context: WideContext, goal: Term
) -> Proof | None:
    """Where the greatest of finitely many values is large, some value is: the one at which it is attained."""
    some, *others = parts
    extremes = [part for part in closed_parts(event) if part.op in BINDERS and BINDER_TABLE[part.op].extreme]
    if others or some.op != "exists" or len(extremes) != 1 or extremes[0].domain is not some.domain:
        return None

    def from_a_fact(fact: Term, inner: WideContext, goal: Term) -> Proof | None:
        return prover.scalar(inner, goal, [call("list", event, some), fact], 1)

    def there(x: Term, attains: Term, inner: WideContext, goal: Term) -> Proof | None:
        items = [call("list", extremes[0], body_at(extremes[0], x)), event, attains]

        def at_it(inner: WideContext, goal: Term) -> Proof | None:
            if goal.op == "and":
                return prover.by("split", inner, goal, (), at_it)
            return prover.prove(inner, goal, 0) or prover.scalar(inner, goal, items, 1)

        def exhibited(inner: WideContext, some: Term) -> Proof | None:
            return prover.by("exhibit", inner, some, (x,), at_it)

        return prover.by("have", inner, goal, (some,), exhibited, partial(from_a_fact, some))

    large = partial(at_the_maximum, prover, extreme=extremes[0], then=there)
    return prover.by("cases", context, goal, (event,), large, partial(from_a_fact, negate(event)))


def by_union_bound(prover: WideProver, draws: Draws, some: Term) -> Closer:
    count, one = call("sum", some.variable, some.domain, call("indicator", some.body)), call("indicator", some)

    def witnessed(context: WideContext, goal: Term) -> Proof | None:
        x = context.scope[-1][0]
        items = [call("list", some, one), *conjuncts(body_at(some, x)), lemma("one_term", count, x)]
        return by_arithmetic(prover, items, context, goal)

    def at_a_point(context: WideContext, goal: Term) -> Proof | None:
        with_none = partial(
            by_arithmetic, prover, [call("list", some, one), call("not", some), lemma("positive", count, text(">="))]
        )
        return prover.by("cases", context, goal, (some,), partial(_with_a_witness, prover, some, witnessed), with_none)

    return at_each_outcome(prover, draws, count - one, at_a_point)
