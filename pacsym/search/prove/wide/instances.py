"""The instances of quantified facts that bear on some terms."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import islice, product

from flint import fmpq

from pacsym.algebra.wide.clauses import Clause
from pacsym.algebra.wide.domains import is_value, membership
from pacsym.kernel.lemmas import lemma
from pacsym.kernel.wide.abstraction import is_scalar
from pacsym.kernel.wide.context import WideContext
from pacsym.search.prove.wide.atoms import atoms_of, closed_parts, is_comparison, members
from pacsym.search.prove.wide.engine import WideProver
from pacsym.terms.matching import Binding, aligned, anchors, matched, solved
from pacsym.terms.term import (
    BINDERS,
    INT,
    ONE,
    REAL,
    Term,
    as_rational,
    call,
    negate,
    number,
    substitute,
    subterms,
    var,
)
from pacsym.terms.types import IllTyped
from pacsym.terms.typing import type_of

MAX_GUESSES = 12
_CALLS = ("apply", "grad", "subgradient", "project")
_CURVED = ("exp", "log", "log2", "sqrt", "cosh", "sinh", "tanh", "Phi")


def instance_of(clause: Clause, values: Binding) -> Term:
    return lemma("instance", clause.fact, number(clause.position), *(values[name] for name in clause.variables))


def admitted(context: WideContext, clause: Clause, targets: Sequence[Term]) -> Iterator[tuple[Binding, list[Term]]]:
    """Values for the variables, with the premises that do not plainly hold. None of those is plainly false."""
    normal, seen = context.normal, set()
    for values in islice(_guesses(context, clause, targets), 3 * MAX_GUESSES):
        try:
            values = {name: normal.tidied(values[name]) for name in clause.variables}
            if (key := tuple(values.values())) in seen or (needs := normal.premises(clause, values)) is None:
                continue
        except IllTyped:
            continue
        seen.add(key)
        needs = [need for need in needs if not normal.holds(need)]
        if not any(need.op in _DECISIVE or normal.holds(negate(need)) for need in needs):
            yield values, needs


# A premise of these kinds holds plainly or not at all.
_DECISIVE = (
    "convex_on",
    "concave",
    "strongly_convex",
    "lipschitz",
    "smooth",
    "convex_set",
    "closed",
    "subset",
    "converges",
)


def _guesses(context: WideContext, clause: Clause, targets: Sequence[Term]) -> Iterator[Binding]:
    if not clause.variables:
        yield {}
        return
    guards = [part for name, part in clause.prefix if name is None]
    named = [guard for guard in _conjuncts(guards) if guard.op in _DECISIVE and guard.op != "converges"]
    stated = [each.conclusion for each in context.normal.clauses if any(each.conclusion.op == g.op for g in named)]
    if named and not stated:
        return
    # What a fact such as lipschitz(f, L) says of the constants.
    hints = [{}] if not named else [
        {name: value for name, value in each.items() if value.free <= context.names}
        for each in aligned(call("and", *named), stated, clause.names)
    ]  # fmt: skip
    pattern = call("and", clause.conclusion, *(guard for guard in guards if guard.op != "and"))
    calls = [part for part in anchors(pattern) if part.op in _CALLS and not part.free.isdisjoint(clause.names)]
    # An inner product is expanded, so it says little about the points at which a function is taken.
    by_points = bool(named) and bool(calls)
    found = aligned(call("tuple", *calls) if by_points else pattern, targets, clause.names)
    found = found or list(_by_a_side(clause, targets))
    partial = [hint | each for each in found for hint in hints if all(each.get(k, v) is v for k, v in hint.items())]
    partial = partial or [hint for hint in hints if len(clause.variables) - len(hint) <= 2]
    fullest = max(map(len, partial), default=0)
    for values in [each for each in partial if len(each) >= fullest - (fullest == len(clause.variables) > 1)][
        : 2 * MAX_GUESSES
    ]:
        missing = [(name, domain) for name, domain in clause.prefix if name is not None and name not in values]
        if len(missing) > 2 or (missing and len(values) < fullest and not _is_open(context, clause, missing)):
            continue
        choices = [_choices(context, clause, name, domain, values, targets) for name, domain in missing]
        for chosen in islice(product(*choices), 6):
            yield values | {name: value for (name, _), value in zip(missing, chosen, strict=True)}


def _by_a_side(clause: Clause, targets: Sequence[Term]) -> Iterator[Binding]:
    """Where a variable is no argument, as in `E(X^k)`, a target may have the whole binder as it is written."""
    for own in (part for part in closed_parts(clause.conclusion) if part.op in BINDERS and part.free & clause.names):
        for part in (part for part in closed_parts(*targets) if part.op == own.op):
            if values := matched(own, part, clause.names, {}):
                yield from [values] if all(is_value(values[name], name.sort) for name in values) else ()


def _conjuncts(guards: list[Term]) -> list[Term]:
    return [part for guard in guards for part in (guard.args if guard.op == "and" else (guard,))]


def _is_open(context: WideContext, clause: Clause, missing: list[tuple[Term, Term]]) -> bool:
    """Could these variables stand for things that the goal has in no anchor, as u does in `f(w) <= f(u)`?

    An index can only if the proof has one of the same range.
    """
    ranges = {domain for _, domain in context.scope}
    return all(name.sort is not INT or domain in ranges for name, domain in missing) and len(clause.variables) <= 4


def _choices(
    context: WideContext, clause: Clause, name: Term, domain: Term, values: Binding, targets: Sequence[Term]
) -> list[Term]:
    if name.sort is REAL and (found := _arguments_for(name, clause, targets)):
        return found
    if name.sort is REAL and any(part.op == "exp" and name in part.free for part in subterms(clause.conclusion)):
        if len(values) == len(clause.variables) - 1:
            found = _rates_for(context, clause.at(clause.conclusion, values | {name: ONE}), targets)
            return [*found, *_defined_numbers(context)][:3]
        return []
    found = members(context, name.sort, domain, targets)
    is_idle = name not in clause.conclusion.free.union(*(each.free for own, each in clause.prefix if own is not None))
    if domain.op == "range" and (is_idle or _is_about_draws(clause)):
        return [domain.args[0]]
    if name.sort is REAL:
        found = list(dict.fromkeys((*_defined_numbers(context), *found)))
    if name.sort is INT and not context.scope:
        return []
    if name.sort is INT:
        inside = domain.free <= context.names
        named = [each for each in found if each in dict(context.scope)]
        return [each for each in named if not inside or context.normal.holds(membership(each, domain))][:2]
    return [each for each in found if each.op not in ("grad", "subgradient")][:4]


def _is_about_draws(clause: Clause) -> bool:
    """Draws of one law are alike, so what it says of the first it says of all."""
    return any(part.op == "draws_of" for part in subterms(clause.conclusion))


def of_the_first_draw(context: WideContext) -> Iterator[Term]:
    """The facts about the mean of each draw."""
    for clause in context.normal.clauses:
        is_each = len(clause.prefix) == len(clause.variables) == 1 and clause.prefix[0][1].op == "range"
        if is_each and is_comparison(clause.conclusion) and _is_about_draws(clause):
            yield instance_of(clause, {clause.variables[0]: clause.prefix[0][1].args[0]})


def _arguments_for(name: Term, clause: Clause, targets: Sequence[Term]) -> list[Term]:
    """The values at which a fact about `exp(u)` or `log(1 + u)` speaks of the same function in a target."""
    own = [
        part for part in closed_parts(clause.conclusion) if part.op in _CURVED and part.free & clause.names == {name}
    ]
    theirs = [part for part in closed_parts(*targets) if part.op in _CURVED and part.free] if own else []
    values = (solved(name, a.args[0], b.args[0]) for b in reversed(theirs) for a in own if a.op == b.op)
    return list(dict.fromkeys(value for value in values if value is not None))[:3]


def _defined_numbers(context: WideContext) -> list[Term]:
    """A parameter that a fact sets is what a bound for all parameters is meant to be taken at."""
    sides = (fact.args[0] for fact in reversed(context.facts) if fact.op == "=")
    return [side for side in sides if side.op == "var" and side.sort is REAL][:2]


def _rates_for(context: WideContext, at_one: Term, targets: Sequence[Term]) -> list[Term]:
    """The values of t at which `exp(t*X)` is a part of a target."""
    own = [rate for base in atoms_of(context, at_one) for rate in rates(base)]
    wanted = [rate for target in targets for rate in rates(target)]
    ratios = (context.normal(c / k).term for heads, c in wanted for others, k in own if heads == others)
    return list(dict.fromkeys(ratios))[:3]


def rates(base: Term) -> list[tuple[frozenset[Term], Term]]:
    """For each `exp(c*u)` under a mean in an atom, where only u varies: the symbols of u, and c."""
    found: list[tuple[frozenset[Term], Term]] = []

    def visit(term: Term, power: fmpq, moving: frozenset[Term]) -> None:
        op, args = term.op, term.args
        if op in BINDERS:
            visit(term.body, fmpq(1), moving | {term.variable} if op == "mean_over" else moving)
        elif op in ("*", "/"):
            visit(args[0], power, moving)
            visit(args[1], power if op == "*" else -power, moving)
        elif op == "sqrt" or (op == "^" and as_rational(args[1]) is not None):
            visit(args[0], power / 2 if op == "sqrt" else power * as_rational(args[1]), moving)
        else:
            if op == "exp" and not moving.isdisjoint(term.free):
                fixed, varying = _factors(args[0], moving)
                heads = frozenset(
                    part.args[0] for each in varying for part in anchors(each) if part.args[0] in base.free
                )
                if fixed.free <= base.free:
                    found.append((heads, number(power) * fixed))
            for arg in args if op != "sort" else ():
                visit(arg, fmpq(1), moving)

    visit(base, fmpq(1), frozenset())
    return found


def _factors(term: Term, moving: frozenset[Term]) -> tuple[Term, list[Term]]:
    if moving.isdisjoint(term.free) and type_of(term) in (REAL, INT):
        return term, []
    if term.op == "*" or (term.op == "/" and moving.isdisjoint(term.args[1].free)):
        (a, first), (b, second) = (_factors(arg, moving) for arg in term.args)
        return Term(term.op, (a, b)), first + second
    return ONE, [term]


def about_functions(prover: WideProver, context: WideContext, parts: Sequence[Term]) -> Iterator[Term]:
    """The theorems that bound an explicit sum, or a function that the normal form takes apart."""
    for part in parts:
        summed = part.op == "sum" and part.domain.op == "range" and is_scalar(part) and len(part.body.free) == 1
        if not summed and part.op not in ("cosh", "sinh", "tanh"):
            continue
        value = part.domain.args[1] if summed else part.args[0]
        for proved in prover.problem.theorems:
            if len(proved.claim.free) == 1 and is_comparison(proved.claim) and not proved.cites:
                (name,) = proved.claim.free
                for side in (side for side in proved.claim.args if side.op == part.op):
                    if is_value(value, name.sort) and context.normal(substitute(side, {name: value})) == context.normal(
                        part
                    ):
                        yield Term("theorem", (var(f"^{name.name}", name.sort), value), proved.name)
