"""Upper bounds on chances. An event is covered by a union of simple ones, and `leaves.py` bounds each of those.

A whole plan is guessed before any of it is proved, so a bound that is too weak for the goal costs one question.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial, reduce
from itertools import islice

from pacsym.algebra.signs import NEG, POS
from pacsym.algebra.wide.draws import replaced
from pacsym.kernel import Proof
from pacsym.kernel.wide.context import WideContext
from pacsym.kernel.wide.outcomes import CHANCE
from pacsym.search.prove.wide.atoms import binders_of, closed_parts, sides, summands
from pacsym.search.prove.wide.chernoff import by_chernoff, range_of
from pacsym.search.prove.wide.covers import covers, spread
from pacsym.search.prove.wide.engine import Tactic, WideProver
from pacsym.search.prove.wide.events import (
    Draws,
    at_each_outcome,
    by_cover,
    by_union_bound,
    chance,
    drawn,
    event_of,
    for_each,
    in_order,
    opened_mean,
)
from pacsym.search.prove.wide.instances import of_the_first_draw
from pacsym.search.prove.wide.leaves import Estimate, Leaves, is_power
from pacsym.search.prove.wide.views import in_full
from pacsym.terms.term import (
    ONE,
    ORDERS,
    RELATIONS,
    ZERO,
    Term,
    all_of,
    body_at,
    call,
    conjuncts,
    equal,
    negate,
    substitute,
    subterms,
)
from pacsym.terms.typing import is_finite

MAX_PLANS, MAX_KNOWN = 8, 4


def turn(context: WideContext, goal: Term) -> str:
    """When to try estimates. Without a power or a logarithm in sight, Markov's inequality is the likelier way."""
    parts = list(closed_parts(goal)) if goal.op in ORDERS else []
    chances = [part for part in parts if event_of(context, part.body if part.op == "sum" else part)]
    drawing = any(part.op in ("draws_of", "joint") for part in subterms(*parts[:1]))
    if not chances and not drawing and not any(map(is_power, parts)):
        return ""
    laws = {part.domain for part in chances if part.op == "mean_over"}
    stated = list(closed_parts(*(fact for fact in context.facts if fact.op in RELATIONS)))
    if any(part.op == "mean_over" and part.domain in laws and event_of(context, part) for part in stated):
        return "after the facts" if drawing or len(chances) < 2 or not any(map(_is_curved, parts)) else "last"
    curved = any(map(_is_curved, (*subterms(goal), *stated))) and (drawing or any(map(is_power, parts)))
    joined = drawing and any(part.op == "mean_over" and part.body.args[0].op == "exists" for part in chances)
    return "first" if curved or joined or len(chances) > 1 else "last"


def _is_curved(term: Term) -> bool:
    return term.op in ("exp", "log", "log2") or (term.op == "^" and bool(term.args[1].free))


def by_exact_laws(prover: WideProver, context: WideContext, goal: Term, depth: int) -> Proof | None:
    """The chance that no draw counts, or that some does."""
    for part in closed_parts(goal) if any(map(is_power, closed_parts(goal))) else ():
        if (found := event_of(context, part)) is not None and len(found[0]) == 1:
            for event in (found[1], negate(found[1])):
                if (law := Leaves(prover, goal, []).exactly(context, found[0], event)) is not None:
                    known = equal(chance(found[0], event), law.bound)
                    return prover.by("have", context, goal, (known,), law.show, prover.finishing(known))
    return None


def by_estimates(prover: WideProver, context: WideContext, goal: Term, depth: int) -> Proof | None:
    return _as_stated(prover, context, goal, depth) or _in_full(prover, context, goal, depth)


def by_estimates_in_full(prover: WideProver, context: WideContext, goal: Term, depth: int) -> Proof | None:
    """The theorems go by the form of an event, so one that no fact speaks of is first written out."""
    return _in_full(prover, context, goal, depth) or _as_stated(prover, context, goal, depth)


def _as_stated(prover: WideProver, context: WideContext, goal: Term, depth: int) -> Proof | None:
    then = partial(_estimated, prover, depth=depth)
    return prover.granting(context, goal, of_the_first_draw(context), 1, then, regardless=True)


def _in_full(prover: WideProver, context: WideContext, goal: Term, depth: int) -> Proof | None:
    def written(inner: WideContext, goal: Term) -> Proof | None:
        return _as_stated(prover, inner, goal, depth) or by_chernoff(prover, inner, goal, depth)

    return in_full(prover, context, goal, written)


def _estimated(prover: WideProver, context: WideContext, goal: Term, depth: int) -> Proof | None:
    """Put a bound for each chance that the goal wants small, or for the opposite of one that it wants large."""
    small, large = _signed_parts(context, goal)
    wanted, rivals = {part: part for part in small}, large
    if len(large) == 1 and not any(event_of(context, part) or is_power(part) for part in small):
        wanted, rivals = {part: _opposite(context, part) for part in large}, []
    planner = _Planner(prover, context, reduce(lambda rest, part: replaced(rest, part, ZERO), wanted, goal), rivals)
    plans, chosen = {part: planner.of(context, term) for part, term in wanted.items()}, dict[Term, Estimate]()
    for _ in range(MAX_PLANS):
        if not (new := {part: estimate for part, options in plans.items() for estimate in islice(options, 1)}):
            break
        chosen |= new
        rest, steps = goal, []
        for part, (bound, show) in chosen.items():
            rest = replaced(rest, part, bound if wanted[part] is part else 1 - bound)
            steps.append((wanted[part] <= bound, show))
            steps += [] if wanted[part] is part else [(equal(part, 1 - wanted[part]), 0)]
        if proof := in_order(prover, [(rest, partial(_in_numbers, prover, depth)), *steps])(context, goal):
            return proof
    return None


def _in_numbers(prover: WideProver, depth: int, context: WideContext, goal: Term) -> Proof | None:
    summed = any(part.op == "sum" for part in closed_parts(goal))
    return prover.prove(context, goal, max(depth - 1, 2) if summed else 1)


def _signed_parts(context: WideContext, comparison: Term) -> tuple[list[Term], list[Term]]:
    """The means, sums and powers that the comparison puts on its small side, and the chances on its large side."""
    (small, _, large), found = sides(comparison), (list[Term](), list[Term]())
    inner = {part.args[0].args[1] for part in closed_parts(comparison) if is_power(part)}
    for part in closed_parts(comparison):
        if (
            (part.op == "mean_over" and part not in inner)
            or is_power(part)
            or (part.op == "sum" and "mean_over" in _ops(part))
        ):
            slope = replaced(large - small, part, ONE) - replaced(large - small, part, ZERO)
            sign = context.normal.signs.of(context.normal(slope)) & (POS | NEG)
            if sign == NEG or (sign == POS and event_of(context, part)):
                found[sign == POS].append(part)
    return found


def _ops(term: Term) -> set[str]:
    return {part.op for part in subterms(term)}


def _opposite(context: WideContext, term: Term) -> Term:
    draws, body = opened_mean(context, term)
    return chance(draws, negate(body.args[0]))


class _Planner:
    """`goal` has 0 for the chances, and so shows in which words their bounds are wanted. `rivals` are chances in it."""

    def __init__(self, prover: WideProver, context: WideContext, goal: Term, rivals: list[Term]) -> None:
        self.prover, self.context, self.goal, self.rivals = prover, context, goal, rivals
        self.facts = [fact for fact in reversed(context.facts) if fact.op in RELATIONS and "mean_over" in _ops(fact)]
        self.leaves = Leaves(prover, goal, self.facts)

    def of(self, context: WideContext, term: Term) -> Iterator[Estimate]:
        if term.op == "sum":
            yield from self._of_sum(context, term, guesses=2) if is_finite(term.domain) else ()
        elif is_power(term):
            yield from self.leaves.of_power(context, term)
        elif (found := event_of(context, term)) is not None:
            yield from self._by_others(*found, self.rivals)
            yield from self._of_event(context, *found, guesses=2, known=False)
            unlikely = list(islice(self._unlikely(term), MAX_KNOWN))
            for terms in (*([each] for each in unlikely), *([unlikely] if unlikely[1:] else ())):
                yield from self._by_others(*found, terms)
        elif term.op == "mean_over":
            yield from self._by_truncation(context, term)

    def _unlikely(self, term: Term) -> Iterator[Term]:
        """The other chances that the facts call small."""
        for fact in (fact for fact in self.facts if fact.op in ORDERS):
            small, large = _signed_parts(self.context, fact)
            for other in small or [_opposite(self.context, part) for part in large]:
                if event_of(self.context, other) and self.context.normal(other) != self.context.normal(term):
                    yield other

    def _by_others(self, draws: Draws, event: Term, others: list[Term]) -> Iterator[Estimate]:
        if parts := {other: part for other in others if (part := self._at(draws, other)) is not None}:
            yield Estimate(reduce(Term.__add__, parts), by_cover(self.prover, draws, event, list(parts.values())))

    def _at(self, draws: Draws, term: Term) -> Term | None:
        """The event of a chance, at these draws."""
        points, found = {law: x for x, law in draws}, event_of(self.context, term)
        if found is None or len(points) < len(draws) or any(law not in points for _, law in found[0]):
            return None
        return substitute(found[1], {x: points[law] for x, law in found[0]})

    def _by_truncation(self, context: WideContext, term: Term) -> Iterator[Estimate]:
        """If T <= b, then E(T) <= a + b*P(T > a) for every a >= 0. Each summand of the goal's bound is tried as a."""
        (draws, value), levels = opened_mean(context, term), summands(sides(self.goal)[2])
        if len(levels) < 2 or "mean_over" in _ops(self.goal) or draws[0][1].op != "draws_of":
            return
        top = (range_of(self.prover, drawn(context, draws), value) or [ZERO, ONE])[1]
        for _, level in levels:
            tail, slack = chance(draws, value > level), level + top * call("indicator", value > level) - value
            for bound, show in self._of_event(context, draws, value > level, guesses=2):
                cut = (
                    term <= level + top * tail,
                    at_each_outcome(self.prover, draws, slack, partial(self.prover.prove, depth=2)),
                )
                yield Estimate(level + top * bound, in_order(self.prover, [cut, (tail <= bound, show)]))

    def _of_sum(self, context: WideContext, total: Term, *, guesses: int) -> Iterator[Estimate]:
        x, domain = context.fresh(total.variable), total.domain
        inner, term = context.naming(x, domain), body_at(total, x)
        found = event_of(inner, term)
        for bound, show in self.of(inner, term) if found is None else self._of_event(inner, *found, guesses=guesses):
            slack = call("sum", x, domain, bound - term)
            show_all = for_each(self.prover, slack, in_order(self.prover, [(term <= bound, show)]))
            if x in bound.free:
                yield Estimate(call("sum", x, domain, bound), show_all)
            elif domain.op != "filter" or "filter" in _ops(self.goal):
                yield Estimate(call("count", domain) * bound, show_all)
            else:
                others = call("sum", x, domain.domain, bound * call("indicator", negate(body_at(domain, x))))
                steps = [(slack >= 0, show_all), (others >= 0, for_each(self.prover, others, 1))]
                yield Estimate(call("count", domain.domain) * bound, in_order(self.prover, steps))

    def _of_event(
        self, context: WideContext, draws: Draws, event: Term, *, guesses: int, known: bool = True
    ) -> Iterator[Estimate]:
        """With `known`, a chance of which the goal or a fact speaks is its own first bound."""
        self.prover.budget.spend(200)
        draws, plain = tuple(pair for pair in draws if pair[0] in event.free), spread(event, draws)
        own, spoken = chance(draws, event), self.leaves.spoken(context) if known else set()
        if spoken and spoken >= {*binders_of(context, own >= 0)}:
            yield Estimate(own, 0)
        if len(draws) == 1:
            yield from self.leaves.of_both_tails(context, draws, event)
        if plain.op == "or" or plain is not event:
            yield from self._covered(context, draws, event, plain.args if plain.op == "or" else [plain], guesses)
            if plain.op != "or":
                return
        elif event.op == "exists" and is_finite(event.domain) and all(x not in event.domain.free for x, _ in draws):
            yield from self._of_union(context, draws, event, guesses)
        elif len(draws) > 1:
            yield from self._held_out(context, draws, event, guesses)
        for parts in covers(context, draws, event) if guesses and draws else ():
            yield from self._covered(context, draws, event, parts, guesses - 1)
        if len(draws) == 1 and event.op == "and":
            yield from self._of_conjunction(context, draws, event, guesses)
        elif len(draws) == 1 or (draws and draws[-1][1] is CHANCE):
            yield from self.leaves.of_event(context, draws, event)

    def _covered(
        self, context: WideContext, draws: Draws, event: Term, parts: Sequence[Term], guesses: int
    ) -> Iterator[Estimate]:
        chances = [chance(draws, part) for part in parts]
        covered = chance(draws, event) <= reduce(Term.__add__, chances), by_cover(self.prover, draws, event, parts)
        for each in zip(*(self._of_event(context, draws, part, guesses=guesses) for part in parts), strict=False):
            steps = [(part <= bound, show) for part, (bound, show) in zip(chances, each, strict=True)]
            total = reduce(Term.__add__, (bound for bound, _ in each))
            yield Estimate(total, in_order(self.prover, [covered, *steps]))

    def _of_union(self, context: WideContext, draws: Draws, some: Term, guesses: int) -> Iterator[Estimate]:
        x = context.fresh(some.variable)
        total = call("sum", x, some.domain, chance(draws, body_at(some, x)))
        union = chance(draws, some) <= total, by_union_bound(self.prover, draws, some)
        if any(part.op == "sum" and part.body.op == "mean_over" for part in closed_parts(self.goal, *self.facts)):
            yield Estimate(total, union[1])
        for bound, show in self._of_sum(context, total, guesses=guesses):
            yield Estimate(bound, in_order(self.prover, [(total <= bound, show), union]))

    def _of_conjunction(self, context: WideContext, draws: Draws, event: Term, guesses: int) -> Iterator[Estimate]:
        parts = conjuncts(event)
        if (fixed := next((part for part in parts if draws[0][0] not in part.free), None)) is None:
            for part in parts:
                yield from self._covered(context, draws, event, [part], 0)
            return
        rest = all_of(*(part for part in parts if part is not fixed))
        for bound, show in self._of_event(context.knowing(fixed), draws, rest, guesses=guesses):
            steps = [(chance(draws, rest) <= bound, show), (equal(chance(draws, event), chance(draws, rest)), 0)]
            cases = partial(self._in_cases, fixed, in_order(self.prover, steps))
            yield Estimate(call("indicator", fixed) * bound if "filter" in _ops(self.goal) else bound, cases)

    def _in_cases(self, condition: Term, within: Tactic, context: WideContext, goal: Term) -> Proof | None:
        return self.prover.by("cases", context, goal, (condition,), within, 1)

    def _held_out(self, context: WideContext, draws: Draws, event: Term, guesses: int) -> Iterator[Estimate]:
        """A bound that holds at every value of one draw holds in the mean over it."""
        for x, law in draws:
            rest = tuple(pair for pair in draws if pair[0] is not x)
            for bound, show in self._of_event(context.naming(x, law), rest, event, guesses=min(guesses, 1)):
                if x not in bound.free:
                    each = in_order(self.prover, [(chance(rest, event) <= bound, show)])
                    slack = call("mean_over", x, law, bound - chance(rest, event))
                    yield Estimate(bound, for_each(self.prover, slack, each))
