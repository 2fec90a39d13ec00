"""Sums, means and integrals: the whole goal under one binder."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations, islice, permutations
from itertools import product as pairs_of

from pacsym.algebra.derivative import derivative
from pacsym.algebra.polynomial import Poly, product
from pacsym.algebra.signs import POS
from pacsym.algebra.wide.domains import membership, spare
from pacsym.algebra.wide.draws import replaced
from pacsym.algebra.wide.functionals import LINEAR
from pacsym.kernel import Proof
from pacsym.kernel.lemmas import lemma
from pacsym.kernel.wide.context import WideContext
from pacsym.kernel.wide.rules import parts_of
from pacsym.search.prove.prover import text
from pacsym.search.prove.roots import roots
from pacsym.search.prove.wide.atoms import (
    binders_of,
    closed_parts,
    compared,
    gap_of,
    has_binder,
    in_number,
    is_comparison,
    sides,
)
from pacsym.search.prove.wide.engine import FAILURES, Closer, WideProver
from pacsym.search.prove.wide.ground import edges_of, gathered
from pacsym.search.prove.wide.views import by_views
from pacsym.terms import build
from pacsym.terms.binders import BINDER_TABLE
from pacsym.terms.matching import aligned, anchors
from pacsym.terms.term import (
    INT,
    ONE,
    ZERO,
    Term,
    as_rational,
    body_at,
    call,
    number,
    substitute,
    subterms,
    var,
)
from pacsym.terms.types import is_number
from pacsym.terms.typing import member_type, type_of

Kind = tuple[str, Term]  # a linear binder and its domain, in normal form


def kind_of(context: WideContext, binder: Term) -> Kind:
    domain = context.normal.term(binder.domain)
    while domain.op == "filter" and binder.op == "sum":
        domain = domain.domain
    return binder.op, domain


def kinds_in(context: WideContext, *terms: Term) -> list[Kind]:
    """The linear binders that could be brought to the outside, the commonest first."""
    found: list[Kind] = []

    def visit(term: Term) -> None:
        if term.op in LINEAR:
            if term.domain.free <= context.names:
                found.append(kind_of(context, term))
            visit(term.body)
        elif term.op in ("+", "-", "*", "neg", "/", "^"):
            for arg in term.args[:1] if term.op in "/^" else term.args:
                visit(arg)

    for term in terms:
        visit(term)
    return sorted(dict.fromkeys(found), key=lambda kind: (-found.count(kind), kind[0] != "mean_over"))


def opened(context: WideContext, term: Term, kind: Kind, x: Term) -> tuple[Term | None, Term | None]:
    """(inside, rest): the term is the binder of `inside`, plus the rest. None stands for 0."""
    op, args = term.op, term.args
    if (
        op in LINEAR
        and term.domain.free <= context.names
        and is_number(type_of(term))
        and kind_of(context, term) == kind
    ):
        body, domain = body_at(term, x), term.domain
        while domain.op == "filter":
            body, domain = body * call("indicator", body_at(domain, x)), domain.domain
        return body, None
    if op in LINEAR:
        y = spare(term.variable.sort, term, x)
        parts = opened(context, body_at(term, y), kind, x)
        if parts[0] is not None:
            inside, rest = (None if part is None else call(op, y, term.domain, part) for part in parts)
            return inside, rest
    elif op in ("+", "-", "neg"):
        pairs = [opened(context, arg, kind, x) for arg in args]
        inside, rest = (_combined(op, [pair[at] for pair in pairs]) for at in (0, 1))
        return inside, rest
    elif op == "^" and (power := as_rational(args[1])) in (2, 3, 4):
        return opened(context, args[0] ** number(power - 1) * args[0] if power > 2 else args[0] * args[0], kind, x)
    elif op in ("*", "/"):
        for at in (1, 0) if op == "*" else (0,):
            if (parts := opened(context, args[at], kind, x))[0] is not None:
                inside, rest = (
                    None if p is None else term.with_args(p if k == at else a for k, a in enumerate(args))
                    for p in parts
                )
                return inside, rest
    return None, term


def _combined(op: str, parts: list[Term | None]) -> Term | None:
    if all(part is None for part in parts):
        return None
    if op != "neg" and parts[1] is None:
        return parts[0]
    return call(op, *(ZERO if part is None else part for part in parts))


def _linearised(context: WideContext, gap: Poly, kind: Kind, x: Term) -> tuple[Term, Term] | None:
    """The tangent of the gap, as a function of its averages: for a convex step, it is all that Jensen needs."""
    term, inside, rest = gap.term, ZERO, gap.term
    bases = [base for base in dict.fromkeys(in_number(context, term)) if base.op in LINEAR]
    means = [(base, parts[0]) for base in bases if (parts := opened(context, base, kind, x))[0] is not None]
    names = {base: var(f"%m{k}") for k, (base, _) in enumerate(means)}
    for base, name in names.items():
        term = _outside_binders(term, base, name)
    back = {name: base for base, name in names.items()}
    try:
        for base, body in means:
            slope = substitute(derivative(term, names[base]), back)
            inside, rest = inside + slope * body, rest - slope * base
    except FAILURES:
        return None
    return (inside, rest) if means else None


def _conditioned(context: WideContext, gap: Term, kind: Kind, x: Term, inside: Term) -> Iterator[Term]:
    """The body given what the goal or a fact takes as given."""
    for part in subterms(gap, *(fact for fact in context.facts if fact.op == "forall")):
        if part.op == "conditioned" and context.normal.term(part.args[0]) is kind[1]:
            functions, y = part.args[1::2], spare(x.sort, inside, x)
            if all(function.free <= context.names for function in functions):
                law = call("conditioned", kind[1], *(each for f in functions for each in (f, body_at(f, x))))
                yield call("mean_over", y, law, substitute(inside, {x: y}))


def _less_a_tangent(context: WideContext, goal: Term, x: Term, inside: Term) -> Iterator[Term]:
    """Jensen's inequality for an unknown function: the body less the supporting line at the average."""
    curved = {fact.args[0] for fact in context.facts if fact.op in ("convex_on", "concave", "strongly_convex")}
    calls = [part for part in closed_parts(goal, inside) if part.op == "apply" and part.args[0] in curved]
    for centre, moving in permutations(calls, 2):
        if centre.args[0] is moving.args[0] and has_binder(centre) and x in moving.free - centre.free:
            hole, away = var("%v"), build.subtract(moving.args[1], centre.args[1])
            weight = derivative(_outside_binders(inside, moving, hole), hole)
            yield inside - weight * build.inner(call("subgradient", *centre.args), away)


def _less_a_chord(prover: WideProver, context: WideContext, kind: Kind, x: Term, inside: Term) -> Iterator[Term]:
    """The body less its chord over the range of a value of whose mean a fact speaks, and with the chord's mean."""
    inner, hole = context.naming(x, kind[1]), var("%v")
    pairs = (pair for fact in context.facts if is_comparison(fact) for pair in (fact.args, fact.args[::-1]))
    for mean, level in (pair for pair in pairs if pair[0].op == "mean_over" and kind_of(context, pair[0]) == kind):
        value = inner.normal.term(body_at(mean, x))
        if value.op not in ("apply", "var") or x in (curve := replaced(inside, value, hole)).free:
            continue
        ends = edges_of(prover, inner, value)
        for event in (
            part.args[0] for part in closed_parts(curve) if part.op == "indicator" and is_comparison(part.args[0])
        ):
            # An indicator lies on one side of a line from its step to an end of the range.
            jump = derivative(replaced(curve, call("indicator", event), step := var("%j")), step)
            for edge, end in pairs_of(roots(inner.normal, inner.normal.gap(event), hole), ends):
                yield from (inside - sign * jump / (end - edge) * (value - level) for sign in (1, -1))
        if len(ends) == 2:
            first, second = (substitute(curve, {hole: end}) for end in ends)
            yield inside - (second - first) / (ends[1] - ends[0]) * (value - level)


def _outside_binders(term: Term, old: Term, new: Term) -> Term:
    if term is old:
        return new
    return term.with_args(_outside_binders(arg, old, new) for arg in term.args) if term.op in _ARITHMETIC else term


_ARITHMETIC = ("+", "-", "*", "/", "neg", "^", "exp", "log", "sqrt")


def _shares(
    prover: WideProver, context: WideContext, goal: Term, kind: Kind, x: Term, inside: Term
) -> Iterator[tuple[Term, Term]]:
    """Weights, each with its known total, which is positive."""
    normal, (op, domain) = context.normal, kind
    symbols = {part.args[0] for part in anchors(inside)}
    yield from ((part, ONE) for part in subterms(inside) if part.op == "density" and part.args[1] is x)
    facts = [fact for fact in context.facts if is_comparison(fact)]
    if any(fact.op == "forall" and has_binder(fact.body) for fact in context.facts):
        facts += gathered(prover, context, call("and", goal, call(op, x, domain, inside) >= 0)).items.values()
    for relation in dict.fromkeys(parts_of(says)[1] for says in facts):
        for total, value in (relation.args, relation.args[::-1]) if is_comparison(relation) else ():
            weight, other = opened(context, total, kind, x)
            if weight is None or other is not None or has_binder(value):
                continue
            if normal.signs.of(normal(value)) == POS and {part.args[0] for part in anchors(weight)} & symbols:
                yield weight, value
    for part in closed_parts(goal):  # a normalising constant
        if part.op == "log" and (parts := opened(context, part.args[0], kind, x))[0] is not None and parts[1] is None:
            yield parts[0], part.args[0]
    if op == "sum" and normal.holds((count := call("sum", x, domain, ONE)) > 0):
        yield ONE, count


def _multipliers(inner: WideContext, body: Term, first: tuple[Term, Term], second: tuple[Term, Term]) -> list[Term]:
    """Lagrange's multiplier for the difference of two shares, if the body is least where they are equal."""
    x, weight, hole = inner.scope[-1][0], first[0], var("%w")
    try:
        slope = derivative(replaced(body, weight, hole), hole)
        found = inner.normal(-first[1] * substitute(slope, {hole: first[1] * second[0] / second[1]})).term
    except FAILURES:
        found = x
    if x not in found.free:
        return [found] if inner.normal(found) else []
    return [ONE / 2, -ONE / 2] if any(part.op in ("abs", "min", "max") for part in subterms(body)) else [ONE, -ONE]


def _exceptions(context: WideContext, inside: Term, rest: Term) -> list[Term]:
    """The index that a fact about the body leaves out, where the rest is about that index."""
    guards = (
        (clause, guard)
        for clause in context.normal.clauses
        for name, guard in clause.prefix
        if name is None and guard.op == "!=" and not clause.conclusion.free.isdisjoint(inside.free)
    )
    found = (side for clause, guard in guards for side in guard.args if side.free.isdisjoint(clause.names))
    return [side for side in dict.fromkeys(found) if type_of(side) is INT and side.free <= rest.free][:1]


def _weights(
    prover: WideProver, context: WideContext, goal: Term, kind: Kind, x: Term, inside: Term, rest: Term
) -> Iterator[Term]:
    """Ways to write the rest as the binder of something."""
    normal, (op, domain) = context.normal, kind
    if BINDER_TABLE[op].unit or not normal(rest):
        yield rest
        if BINDER_TABLE[op].unit:
            return
    shares = list(dict.fromkeys(_shares(prover, context, goal, kind, x, inside)))[:4]
    for odd in _exceptions(context, inside, rest) if op == "sum" else ():
        yield rest * call("indicator", build.relation("=", x, odd))
    yield from (rest * weight / total for weight, total in shares if normal(rest))
    if len(shares) == 2 and normal(rest):
        yield rest * (shares[0][0] / shares[0][1] + shares[1][0] / shares[1][1]) / 2
    for first, second in islice(combinations(shares, 2), 3):
        spread = rest * first[0] / first[1]
        for multiplier in _multipliers(context.naming(x, domain), inside + spread, first, second):
            yield spread + multiplier * (first[0] / first[1] - second[0] / second[1])
    if op == "sum" and normal(rest):
        count = call("sum", x, domain, ONE)
        if not normal.holds(count > 0) and (share := _divided(normal(rest), normal(count))) is not None:
            yield share.term
        for guess in aligned(inside, [normal(rest).term], frozenset((x,)))[:2]:
            if normal.holds(membership(guess[x], domain)):
                yield rest * call("indicator", build.relation("=", x, guess[x]))
    yield ZERO


def _divided(poly: Poly, by: Poly) -> Poly | None:
    if len(by) != 1 or not all(
        dict(monomial).get(base, 0) >= power for monomial, _ in poly for base, power in by.ordered[0][0]
    ):
        return None
    return poly * product([(base, -power) for base, power in by.ordered[0][0]], 1 / by.ordered[0][1])


def closing(prover: WideProver, depth: int = 1) -> Closer:
    """A goal that should follow from what was just shown, perhaps once sums are shifted."""

    def finish(context: WideContext, goal: Term) -> Proof | None:
        return (
            prover.prove(context, goal, 1) or by_views(prover, context, goal, 1) or prover.prove(context, goal, depth)
        )

    return finish


def by_merging(prover: WideProver, context: WideContext, goal: Term, depth: int) -> Proof | None:
    """Bring the gap under one binder, and show that the body has its sign."""
    (a, _, b), (gap, op), seen = sides(goal), gap_of(context, goal), set()
    inner_means = [base for base in in_number(context, gap.term) if base.op in LINEAR]
    for kind in kinds_in(context, b - a, gap.term, *inner_means)[:3]:
        x = context.fresh(var("i" if member_type(kind[1]) is INT else "x", member_type(kind[1])))
        for positive in _gibbs(prover, context, goal, kind, x):
            if proof := merged(prover, context, goal, positive, depth):
                return proof
        for inside, rest in _ways(prover, context, goal, kind, x):
            for spread in islice(_weights(prover, context, goal, kind, x, inside, rest), 9):
                whole = call(kind[0], x, kind[1], inside if spread is ZERO else inside + spread)
                inner, index, at_index = context.normal.entered(whole)
                if (key := (kind, inner(at_index))) not in seen and index in key[1].term.free:
                    seen.add(key)
                    if proof := merged(prover, context, goal, lemma("positive", whole, text(op)), depth):
                        return proof
    return None


def _gibbs(prover: WideProver, context: WideContext, goal: Term, kind: Kind, x: Term) -> Iterator[Term]:
    """For two shares, the log of their ratio is at most the ratio less 1."""
    small, op, large = sides(goal)
    inside = opened(context, large - small, kind, x)[0]
    if op != "<=" or inside is None or not any(part.op == "log" and x in part.free for part in subterms(inside)):
        return
    shares = [weight / total for weight, total in dict.fromkeys(_shares(prover, context, goal, kind, x, inside))]
    for first, second in permutations(shares[:4], 2):
        whole = call(kind[0], x, kind[1], first * (second / first - 1) - first * call("log", second / first))
        left = gap_of(context, goal)[0] - context.normal(whole)
        if not any(part.op == "log" for base in left.bases if base.op in LINEAR for part in subterms(base)):
            yield lemma("positive", whole, text(">="))


def merged(
    prover: WideProver, context: WideContext, goal: Term, positive: Term, depth: int, pointwise: Closer | None = None
) -> Proof | None:
    """What is left of the gap comes first, as it is the quicker to fail."""
    gap, op = gap_of(context, goal)
    if not (left := gap - context.normal(positive.args[0])):
        return prover.applying(context, goal, positive, pointwise or depth - 1, closing(prover))
    step, size = compared(left, "=" if op == "=" else ">="), len(binders_of(context, goal))
    level = depth - 1 if len(binders_of(context, step)) < size else 1

    def then(richer: WideContext, goal: Term) -> Proof | None:
        return prover.applying(richer, goal, positive, pointwise or depth - 1, closing(prover))

    return prover.by("have", context, goal, (step,), closing(prover, level), then)


def _is_curved(gap: Poly) -> bool:
    """Does an average stand inside an exponential or a logarithm?"""
    return any(base.op in ("exp", "log") and has_binder(base) for base in gap.bases)


def _ways(prover: WideProver, context: WideContext, goal: Term, kind: Kind, x: Term) -> Iterator[tuple[Term, Term]]:
    """Pairs of a body and a rest, such that the gap is about the binder of the body, plus the rest."""

    def found() -> Iterator[tuple[Term | None, Term | None]]:
        (a, _, b), (gap, op) = sides(goal), gap_of(context, goal)
        written, plain = opened(context, b - a, kind, x), opened(context, gap.term, kind, x)
        if written[0] is not None and op != "=":
            yield from ((each, written[1]) for each in islice(_less_a_tangent(context, goal, x, written[0]), 1))
        tangent = None if op == "=" else _linearised(context, gap, kind, x)
        curved = tangent is not None and _is_curved(gap)
        yield from [tangent] if tangent and curved else ()
        yield from (plain, written) if context.setting.rules else (written, plain)
        yield from [tangent] if tangent and not curved else ()
        if kind[0] == "mean_over" and plain[0] is not None:
            for body, fixed in ((plain[0], plain[1]), *([tangent] if tangent else ())):
                yield from ((each, fixed) for each in islice(_conditioned(context, gap.term, kind, x, body), 1))
            yield from ((each, plain[1]) for each in islice(_less_a_chord(prover, context, kind, x, plain[0]), 5))
        for own, other in ((-a, b), (b, -a)) if op != "=" and kind[0] == "mean_over" else ():
            inside, rest = opened(context, own, kind, x)  # and the other side stays as it is
            yield inside, other if rest is None else rest + other

    return ((inside, ZERO if rest is None else rest) for inside, rest in found() if inside is not None)
