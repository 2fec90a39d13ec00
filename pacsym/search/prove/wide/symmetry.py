"""The symmetry of random signs."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from pacsym.algebra.polynomial import Poly
from pacsym.algebra.wide.domains import spare
from pacsym.kernel import Proof
from pacsym.kernel.lemmas import lemma
from pacsym.kernel.wide.context import WideContext
from pacsym.kernel.wide.rules import parts_of, statement
from pacsym.search.prove.prover import text
from pacsym.search.prove.wide.atoms import gap_of, nests, sides
from pacsym.search.prove.wide.engine import FAILURES, WideProver
from pacsym.search.prove.wide.tails import at_each_outcome
from pacsym.terms import build
from pacsym.terms.matching import anchors
from pacsym.terms.term import INT, ONE, ZERO, Term, body_at, call, replace, subterms
from pacsym.terms.typing import type_of


def _is_signs(law: Term) -> bool:
    return law.op == "draws_of" and law.args[0].op == "signs"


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


def by_halves(prover: WideProver, context: WideContext, goal: Term, depth: int) -> Proof | None:
    """Under a mean over signs, the supremum of a difference is at most the sum of two suprema."""
    if goal.op not in ("<=", ">=") or context.memo.get("symmetric"):
        return None
    small, _, large = sides(goal)
    if not any(part.op in ("sup", "max_over") for part in subterms(large)):
        return None
    means = (part for part in subterms(small) if part.op == "mean_over" and _is_signs(part.domain))
    for extreme in (part for part in subterms(*means) if part.op in ("sup", "max_over")):
        differences = (part for part in subterms(extreme.body) if part.op == "-" and part not in set(subterms(large)))
        gap = next((each for each in differences if all(extreme.variable in arg.free for arg in each.args)), None)
        if gap is not None:
            halves = [replace(extreme, gap, half) for half in (gap.args[0], -gap.args[1])]
            return _in_halves(prover, context, goal, extreme, halves, depth)
    return None


def _in_halves(
    prover: WideProver, context: WideContext, goal: Term, extreme: Term, halves: list[Term], depth: int
) -> Proof | None:
    small, _, large = sides(goal)
    middle = replace(small, extreme, halves[0] + halves[1])
    steps = small <= middle, middle <= large

    def then(inner: WideContext, goal: Term) -> Proof | None:
        return prover.by("have", inner, goal, steps, at_each_outcome(prover), depth, prover.finishing(*steps))

    exist = [_almost_surely(small, call("converges", half)) for half in halves]
    return prover.granting(context, goal, exist, partial(_by_opposite_signs, prover), then, regardless=True)


def _almost_surely(term: Term, condition: Term) -> Term:
    """The condition for all the draws of the term that it has, with the signs innermost."""
    laws = {mean.variable: mean.domain for mean in subterms(term) if mean.op == "mean_over"}
    for name in sorted(laws, key=lambda name: not _is_signs(laws[name])):
        condition = call("forall", name, laws[name], condition) if name in condition.free else condition
    return condition


def _by_opposite_signs(prover: WideProver, context: WideContext, goal: Term) -> Proof | None:
    """What holds at the opposite of almost all signs holds at almost all, as the chance that it fails is the same."""
    if (proof := prover.prove(context, goal, 0)) or goal.op != "forall":
        return proof
    s = context.fresh(goal.variable)
    if not _is_signs(goal.domain):
        return prover.by("any", context, goal, (s,), partial(_by_opposite_signs, prover))
    i, holds = spare(INT, goal), body_at(goal, s)
    turned = build.instantiate(holds, {s: build.function(i, -build.applied(s, i))})
    own, other = (call("mean_over", s, goal.domain, call("indicator", call("not", each))) for each in (holds, turned))
    lemmas = [lemma("positive", other, text("=")), lemma("flip", other, build.function(i, -ONE)), lemma("null", own)]

    def everywhere(inner: WideContext, goal: Term) -> Proof | None:
        items = [call("list", own.body, holds), lemma("instance", inner.facts[-1], ZERO, s)]
        return prover.by("any", inner, goal, (s,), partial(prover.scalar, items=items, level=1))

    return prover.granting(context, goal, lemmas, 1, everywhere)


def _symmetries(context: WideContext, goal: Term, gap: Poly) -> Iterator[Term]:
    for chain in (*nests(goal), *nests(gap.term)):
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
