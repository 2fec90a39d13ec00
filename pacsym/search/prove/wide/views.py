"""Definitions as rewrite rules, and the other normal forms: shifted sums, coordinates, densities."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from pacsym.algebra.wide.clauses import Clause, clauses
from pacsym.kernel import Proof
from pacsym.kernel.wide.abstraction import is_scalar
from pacsym.kernel.wide.context import WideContext
from pacsym.search.prove.prover import text
from pacsym.search.prove.wide.atoms import atoms_of, closed_parts, has_binder, is_comparison, sides
from pacsym.search.prove.wide.engine import Closer, Tactic, WideProver
from pacsym.terms.functions import FUNCTIONS
from pacsym.terms.matching import anchors, matched
from pacsym.terms.term import BINDERS, CONNECTIVES, INT, RELATIONS, Term, call, number, subterms
from pacsym.terms.types import is_vector
from pacsym.terms.typing import type_of

Equation = tuple[Clause, int]  # with the position of the side to replace
MAX_RULES = 12
MAX_NESTED = 2  # definitions within each other that are written out
MAX_JOINED = 4  # conditions in one event


def _head(side: Term) -> Term:
    return side.args[0] if side.op == "apply" else side


def _is_conditional(term: Term) -> bool:
    return term.op == "mean_over" and term.domain.op == "conditioned"


def _merit(clause: Clause, side: Term, other: Term) -> int:
    """How much the side looks like what the equation defines; 0 if it cannot be replaced."""
    if side.op in FUNCTIONS or side.op in ("num", "plus", "minus", "scale", "shrink", "opposite", "origin"):
        return 0
    if not clause.names & clause.conclusion.free <= side.free or _head(side) in clause.names:
        return 0
    if side.op not in ("var", "apply"):
        if _is_conditional(side) and is_vector(type_of(side)):
            return 0  # the normal form takes it apart, and the tower rule needs it written
        simpler = other.size < side.size and not any(part is side for part in subterms(other))
        named = side.op in ("grad", "subgradient", "project") and not any(part is side for part in subterms(other))
        return 1 if (simpler and (side.op in BINDERS or other.op == "num")) or (named and other.op != "var") else 0
    if _head(side) not in other.free:
        return 2 if side.op == "var" or other.op != "apply" or side.size <= other.size else 1
    latest = any(arg.op == "+" and type_of(arg) is INT for arg in side.args[1:])
    earlier = any(
        arg.op == "-"
        for part in anchors(other)
        if part.op == "apply" and part.args[0] is _head(side)
        for arg in part.args[1:]
    )
    return 2 if latest or (earlier and not any(part is side for part in subterms(other))) else 0


def equations(context: WideContext, goal: Term, *, numbers: bool) -> list[Equation]:
    """Rules that cannot loop, for the symbols that the goal leads to. Without `numbers`, no recurrence, and none
    that brings in a conditional mean.
    """
    found: list[tuple[Equation, Term, Term]] = []
    for fact in context.facts:
        for clause in clauses(fact):
            says = clause.conclusion
            if says.op == "same" or (numbers and says.op == "="):
                merits = [_merit(clause, *says.args), _merit(clause, *says.args[::-1])]
                side = int(merits[1] > merits[0])
                right = says.args[1 - side]
                if merits[side] and (numbers or not (_head(says.args[side]) in right.free or _is_conditional(right))):
                    found.append(((clause, side), says.args[side], says.args[1 - side]))
    chosen: list[tuple[Equation, Term, Term]] = []
    reached = set(goal.free).union(*(fact.free for fact in context.facts if not numbers))
    for _ in range(4):
        for each in found:
            _, left, right = each
            bears = _head(left) in reached if left.op in ("var", "apply") else not reached.isdisjoint(left.free)
            if each not in chosen and bears and len(chosen) < MAX_RULES and not _loops(left, right, chosen):
                chosen.append(each)
                reached |= right.free
    return [equation for equation, _, _ in chosen]


def _loops(left: Term, right: Term, chosen: list[tuple[Equation, Term, Term]]) -> bool:
    head = _head(left)
    if left.op not in ("var", "apply"):
        return any(
            _head(other) in right.free and any(part.op == left.op for part in subterms(result))
            for _, other, result in chosen
        )
    reach, size = set(right.free) - {head}, -1
    while size != len(reach):
        size = len(reach)
        reach = reach.union(*(result.free - {_head(other)} for _, other, result in chosen if _head(other) in reach))
    recurrence = head in right.free
    return (
        head in reach
        and not recurrence
        and not any(_head(other) is head and head in result.free for _, other, result in chosen)
    )


def rewriting(
    prover: WideProver, context: WideContext, goal: Term, chosen: list[Equation], then: Tactic
) -> Proof | None:
    active = [(clause, int(left is not clause.conclusion.args[0])) for clause, left, _ in context.setting.rules]
    new = [each for each in chosen if all(each[0] != clause for clause, _ in active)]
    data = [part for clause, side in (*active, *new) for part in (clause.fact, number(clause.position), number(side))]
    return prover.by("rewrite", context, goal, data, then) if new else None


def _if_changed(prover: WideProver, before: WideContext, depth: int, *watched: Term) -> Tactic:
    """Search only where another normal form makes a difference to one of these conditions."""

    def search(after: WideContext, goal: Term) -> Proof | None:
        changed = any(atoms_of(after, each) != atoms_of(before, each) for each in watched)
        return prover.prove(after, goal, depth if changed else 0)

    return search if depth else 0


def with_equation(prover: WideProver, context: WideContext, goal: Term, equation: Term, depth: int) -> Proof | None:
    """The goal, with an atom replaced by the value that a fact gives it."""
    (clause,) = clauses(equation)
    if _merit(clause, *equation.args):
        return rewriting(prover, context, goal, [(clause, 0)], depth)
    return prover.prove(context, goal, depth)


def by_definitions(prover: WideProver, context: WideContext, goal: Term, depth: int) -> Proof | None:
    """First those of the goal's own symbols that no other of them is defined by, and then all."""
    every, then = equations(context, goal, numbers=True), _if_changed(prover, context, depth, goal)
    active = [clause for clause, _, _ in context.setting.rules]
    outer = _outermost(goal, [each for each in every if each[0] not in active])
    if (
        depth
        and not active
        and 0 < len(outer) < len(every)
        and (proof := rewriting(prover, context, goal, outer, then))
    ):
        return proof
    return rewriting(prover, context, goal, every, then)


def by_own_definition(prover: WideProver, context: WideContext, goal: Term, depth: int) -> Proof | None:
    """A symbol that stands on one side alone, and outside all binders, is there to be written out."""
    if context.setting.rules or goal.op not in RELATIONS:
        return None
    bare = {_head(part) for part in closed_parts(goal) if part.op in ("apply", "var")}
    chosen = []
    for clause, side in _outermost(goal, equations(context, goal, numbers=True)):
        head, right = _head(clause.conclusion.args[side]), clause.conclusion.args[1 - side]
        if (
            head in bare
            and head not in right.free
            and has_binder(right)
            and sum(head in each.free for each in goal.args) == 1
        ):
            chosen.append((clause, side))
    return rewriting(prover, context, goal, chosen, depth)


def in_full(prover: WideProver, context: WideContext, goal: Term, then: Tactic) -> Proof | None:
    """The goal with its defined symbols written out, for a tactic that goes by its form."""
    chosen = [each for each in equations(context, goal, numbers=True) if _is_explicit(*each)]
    written = goal
    for _ in chosen[:MAX_NESTED]:
        written = _written_out(written, chosen)
    if written is goal:
        return None

    def with_it(inner: WideContext, goal: Term) -> Proof | None:
        return prover.by("have", inner, goal, (written,), then, prover.finishing(written))

    active = [clause for clause, _, _ in context.setting.rules]
    is_ready = all(clause in active for clause, _ in chosen)
    return with_it(context, goal) if is_ready else rewriting(prover, context, goal, chosen, with_it)


def _is_explicit(clause: Clause, side: int) -> bool:
    left, right = clause.conclusion.args[side], clause.conclusion.args[1 - side]
    return left.op == "apply" and _head(left) not in right.free


def _written_out(term: Term, chosen: list[Equation]) -> Term:
    """A mean whose draw no longer matters is left out."""
    for clause, side in chosen if term.op == "apply" else ():
        if (values := matched(clause.conclusion.args[side], term, clause.names, {})) is not None:
            return clause.at(clause.conclusion.args[1 - side], values)
    if not term.args or term.op == "sort":
        return term
    term = term.with_args(_written_out(arg, chosen) for arg in term.args)
    return term.body if term.op == "mean_over" and term.variable not in term.body.free else term


def at_a_set_parameter(prover: WideProver, context: WideContext, goal: Term, depth: int) -> Proof | None:
    """A fact bounds a side of the goal for a parameter, and another fact gives that parameter its best value."""
    settings = {fact.args[0]: fact for fact in context.facts if fact.op == "=" and fact.args[0].op == "var"}
    small, op, large = sides(goal)
    for fact in reversed(context.facts) if settings and op != "=" and has_binder(goal) else ():
        if not is_comparison(fact) or not (
            used := [settings[name] for name in settings if name in fact.free - goal.free]
        ):
            continue
        low, _, high = sides(fact)
        if (low is small or high is large) and not has_binder(
            step := call(op, *((high, large) if low is small else (small, low)))
        ):
            own = [*used, *(each for each in context.facts if is_scalar(each) and each.size <= 7)]
            finish = partial(prover.scalar, items=[call("tuple", low, high, small, large), fact, step], level=1)
            return prover.by("have", context, goal, (step,), partial(prover.scalar, items=own, level=3), finish)
    return None


def _outermost(goal: Term, found: list[Equation]) -> list[Equation]:
    stepped = {part.args[0] for part in anchors(goal) if any(arg.op in ("+", "-") for arg in part.args[1:])}
    sides = {
        (clause, side): (_head(clause.conclusion.args[side]), clause.conclusion.args[1 - side])
        for clause, side in found
    }
    own = {
        equation: (head, right)
        for equation, (head, right) in sides.items()
        if head in goal.free and (head not in right.free or head in stepped)
    }
    inner = {name for head, right in own.values() for name in right.free - {head}}
    return [equation for equation, (head, _) in own.items() if head not in inner or head in stepped]


def _relevant(context: WideContext, goal: Term) -> list[Term]:
    return [goal, *(fact for fact in context.facts if is_comparison(fact) and fact.free & goal.free)]


def useful_views(context: WideContext, goal: Term, *, with_facts: bool) -> Iterator[str]:
    conditions = _relevant(context, goal) if with_facts else [goal]
    parts = list(subterms(*(base for each in conditions for base in atoms_of(context, each))))
    ops = {part.op for part in parts}
    if (
        ("coordinate" in ops and ops & {"dot", "norm", "norm_one", "norm_inf"})
        or "norm_one" in ops
        or "norm_inf" in ops
        or ("dim" in ops and "norm" in ops)
    ):
        yield "coordinates"
    if "mean_over" in ops and ("density" in ops or any(part.op == "density" for part in subterms(goal))):
        yield "densities"
    folds = [part for part in parts if part.op in ("sum", "prod") and part.domain.op == "range"]
    if any(inner.op == "range" and fold.variable in inner.free for fold in folds for inner in subterms(fold.body)):
        yield "rectangles"
    shifted = any(
        arg.op in ("+", "-") and fold.variable in arg.free and type_of(arg) is INT
        for fold in folds
        for part in subterms(fold.body)
        if part.op in ("apply", "coordinate", "range")
        for arg in part.args
    )
    if (
        shifted
        or len({fold.domain for fold in folds}) > 1
        or any(fold.domain.args[1].op in ("+", "-") for fold in folds)
    ):
        yield "prefixes"


def viewing(prover: WideProver, context: WideContext, goal: Term, name: str, then: Tactic) -> Proof | None:
    if name in context.setting.views:
        return None
    return prover.by("view", context, goal, [text(each) for each in sorted({*context.setting.views, name})], then)


def by_views(prover: WideProver, context: WideContext, goal: Term, depth: int) -> Proof | None:
    own = {name for name in goal.free if name.sort.value == "arrow"}
    then = _if_changed(
        prover, context, depth, *(each for each in _relevant(context, goal) if own & each.free or each is goal)
    )
    proofs = (viewing(prover, context, goal, name, then) for name in useful_views(context, goal, with_facts=depth > 0))
    return next(filter(None, proofs), None)


def with_long_events(prover: WideProver, context: WideContext, goal: Term, then: Closer) -> Proof | None:
    """An indicator of many conditions has a long polynomial, so a step that writes one keeps its events whole."""
    events = (part.args[0] for part in subterms(context.step.claim, *context.step.facts) if part.op == "indicator")
    if any(len(set(_elementary(event))) > MAX_JOINED for event in events):
        return viewing(prover, context, goal, "events", then)
    return then(context, goal)


def _elementary(event: Term) -> Iterator[Term]:
    if event.op not in CONNECTIVES:
        yield event
    for part in event.args if event.op in CONNECTIVES else ():
        yield from _elementary(part)
