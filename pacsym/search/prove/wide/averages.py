"""Sums, means and integrals: the whole goal under one binder, or a fact put under one."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice, permutations

from pacsym.algebra.derivative import derivative
from pacsym.algebra.polynomial import Poly, product
from pacsym.algebra.signs import NEG, POS
from pacsym.algebra.wide.functionals import LINEAR
from pacsym.algebra.wide.knowledge import membership, spare
from pacsym.algebra.wide.normal import NORMS
from pacsym.kernel import Proof
from pacsym.kernel.lemmas import lemma
from pacsym.kernel.wide.context import WideContext
from pacsym.kernel.wide.rules import parts_of
from pacsym.search.prove.prover import text
from pacsym.search.prove.wide.atoms import atoms_of, closed_parts, gap_of, has_binder, in_number, is_comparison, sides
from pacsym.search.prove.wide.engine import FAILURES, Closer, WideProver
from pacsym.search.prove.wide.ground import by_instances, gathered
from pacsym.search.prove.wide.views import by_views
from pacsym.terms import build
from pacsym.terms.binders import BINDER_TABLE
from pacsym.terms.matching import aligned, anchors
from pacsym.terms.term import BINDERS, FALSE, INT, ONE, ZERO, Term, body_at, call, substitute, subterms, var
from pacsym.terms.types import is_number
from pacsym.terms.typing import member_type, type_of

Kind = tuple[str, Term]  # a linear binder and its domain, in normal form
MAX_INTEGRATED = 8


def _kind(context: WideContext, binder: Term) -> Kind:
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
                found.append(_kind(context, term))
            visit(term.body)
        elif term.op in ("+", "-", "*", "neg", "/"):
            for arg in term.args[:1] if term.op == "/" else term.args:
                visit(arg)

    for term in terms:
        visit(term)
    return sorted(dict.fromkeys(found), key=lambda kind: (-found.count(kind), kind[0] != "mean_over"))


def opened(context: WideContext, term: Term, kind: Kind, x: Term) -> tuple[Term | None, Term | None]:
    """(inside, rest): the term is the binder of `inside`, plus the rest. None stands for 0."""
    op, args = term.op, term.args
    if op in LINEAR and term.domain.free <= context.names and is_number(type_of(term)) and _kind(context, term) == kind:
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
    means = [base for base in dict.fromkeys(in_number(context, term)) if base.op in LINEAR]
    means = [(base, parts[0]) for base in means if (parts := opened(context, base, kind, x))[0] is not None]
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


def _outside_binders(term: Term, old: Term, new: Term) -> Term:
    if term is old:
        return new
    return term.with_args(_outside_binders(arg, old, new) for arg in term.args) if term.op in _ARITHMETIC else term


_ARITHMETIC = ("+", "-", "*", "/", "neg", "^", "exp", "log", "sqrt")


def _weights(
    prover: WideProver, context: WideContext, goal: Term, kind: Kind, x: Term, inside: Term, rest: Term
) -> Iterator[Term]:
    """Ways to write the rest as the binder of something."""
    normal, (op, domain) = context.normal, kind
    if BINDER_TABLE[op].unit or not normal(rest):
        yield rest
        return
    symbols = {part.args[0] for part in anchors(inside)}
    facts = list(gathered(prover, context, call("and", goal, call(op, x, domain, inside) >= 0)).items.values())
    facts += [fact for fact in context.facts if fact not in facts]
    for part in subterms(inside):
        if part.op == "density" and part.args[1] is x:
            yield rest * part
    for relation in (parts_of(says)[1] for says in facts):
        for total, value in (relation.args, relation.args[::-1]) if is_comparison(relation) else ():
            weight, other = opened(context, total, kind, x)
            if weight is None or other is not None or has_binder(value):
                continue
            if normal.signs.of(normal(value)) == POS and {part.args[0] for part in anchors(weight)} & symbols:
                yield rest * weight / value
    if op == "sum":
        count = call("sum", x, domain, ONE)
        if normal.holds(count > 0):
            yield rest / count
        elif (share := _divided(normal(rest), normal(count))) is not None:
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
        ways = [opened(context, b - a, kind, x), opened(context, gap.term, kind, x)]
        if op != "=" and (tangent := _linearised(context, gap, kind, x)) is not None:
            ways.append(tangent)
        if kind[0] == "mean_over" and (inside := ways[1][0]) is not None:
            ways += [(each, ways[1][1]) for each in islice(_conditioned(context, gap.term, kind, x, inside), 1)]
        for inside, rest in ways:
            for spread in (
                islice(_weights(prover, context, goal, kind, x, inside, ZERO if rest is None else rest), 4)
                if inside is not None
                else ()
            ):
                body = inside if spread is ZERO else inside + spread
                whole = call(kind[0], x, kind[1], body)
                inner, _, at_index = context.normal.entered(whole)
                if (key := (kind, inner(at_index))) in seen or not key[1]:
                    continue
                seen.add(key)
                left = depth - 1 if has_binder((gap - context.normal(whole)).term) else 1
                if proof := prover.applying(
                    context, goal, lemma("positive", whole, text(op)), depth - 1, closing(prover, left)
                ):
                    return proof
    return None


def by_integrating(prover: WideProver, context: WideContext, goal: Term, depth: int) -> Proof | None:
    """Put the facts about the body of a binder under that binder, each times what makes it a part of the body."""
    if context.memo.get("integrated", 0) > 1:
        return None
    lemmas = list(islice(dict.fromkeys(_integrated(prover, context, goal)), MAX_INTEGRATED))
    lemmas = [named for named in lemmas if ("integrated", named) not in context.memo]

    def finish(richer: WideContext, goal: Term) -> Proof | None:
        richer.memo["integrated"] = context.memo.get("integrated", 0) + 1
        richer.memo.update({("integrated", named): True for named in lemmas})
        return closing(prover)(richer, goal) or (by_integrating(prover, richer, goal, depth - 1) if depth > 2 else None)

    return prover.granting(context, goal, lemmas, 1 if depth < 4 else 2, finish)


def _integrated(prover: WideProver, context: WideContext, goal: Term) -> Iterator[Term]:
    about = gathered(prover, context, goal)
    targets = [base for base in about.atoms if base.op in (*LINEAR, "sup")]
    for clause in context.normal.clauses if goal is FALSE else ():
        stated = [part for part in closed_parts(clause.conclusion) if part.op in BINDERS and part.free <= context.names]
        targets += [base for part in stated if is_number(type_of(part)) for base in context.normal(part).bases]
    nested = [
        part for base in about.atoms for part in closed_parts(*base.args) if part.op == "sum" and base.op not in LINEAR
    ]
    for base in targets[:6]:
        for kind in kinds_in(context, base)[:2]:
            yield from _about_the_body(prover, context, base, kind)
    symbols = {part.args[0] for base in (*about.atoms, *nested) for part in anchors(base) if part.op == "apply"}
    for clause in context.normal.clauses:
        if len(clause.prefix) != 1 or not clause.variables or not is_comparison(says := clause.conclusion):
            continue
        (x, domain), calls = clause.prefix[0], [part for part in anchors(says) if part.op == "apply"]
        assert x is not None
        small, op, large = sides(says)
        moves = any(arg.op in ("+", "-") and x in arg.free for part in calls for arg in part.args[1:])
        if domain.op == "range" and moves and symbols.intersection(part.args[0] for part in calls):
            yield lemma("positive", call("sum", x, domain, large - small), text("=" if op == "=" else ">="))
        for base in targets if goal is FALSE else ():
            if base.op == "sum" and base.domain is domain:
                yield lemma("positive", call("sum", x, domain, large - small), text(op.replace("<", ">")))
            for own, bound in ((small, large), (large, small)):
                if base.op == "sup" and base.domain is domain and x not in bound.free:
                    yield lemma("least", call("sup" if own is small else "inf_over", x, domain, own), bound)


def _about_the_body(prover: WideProver, context: WideContext, base: Term, kind: Kind) -> Iterator[Term]:
    x = context.fresh(var("i" if member_type(kind[1]) is INT else "x", member_type(kind[1])))
    body, inner = opened(context, base, kind, x)[0], context.naming(x, kind[1])
    if body is None or len(poly := inner.normal(body)) != 1:
        return
    wanted = dict(poly.ordered[0][0])
    outer = list(atoms_of(context, base >= 0))
    gathering = gathered(
        prover, inner, call("and", body >= 0, *(each >= 0 for each in outer if each.op != "indicator"))
    )
    for named, says in gathering.items.items():
        premises, relation = parts_of(says)
        if (
            named in inner.facts
            or x not in says.free
            or not is_comparison(relation)
            or not all(map(inner.normal.holds, premises))
        ):
            continue
        gap, op = gap_of(inner, relation)
        for monomial, _ in gap:
            ratio = {factor: wanted.get(factor, 0) - power for factor, power in monomial if x in factor.free}
            if ratio and all(power >= 0 for power in ratio.values()):
                multiple = product([(factor, ratio.get(factor, power)) for factor, power in wanted.items()])
                sign = inner.normal.signs.of(multiple)
                if op == "=" or not sign & NEG or not sign & POS:
                    weighed = (multiple if op == "=" or not sign & NEG else -multiple).term * gap.term
                    yield lemma("positive", call(kind[0], x, kind[1], weighed), text("=" if op == "=" else ">="))
                    break


def by_schwarz(prover: WideProver, context: WideContext, goal: Term, depth: int) -> Proof | None:
    """The Cauchy-Schwarz inequality for binders, and the norm of a sum or a mean."""
    if context.memo.get("schwarz"):
        return None

    def finish(richer: WideContext, goal: Term) -> Proof | None:
        richer.memo["schwarz"] = True
        return by_instances(prover, richer, goal, 1) or prover.prove(richer, goal, depth - 1)

    return prover.granting(
        context, goal, islice(dict.fromkeys(_schwarz_lemmas(context, goal)), 4), min(depth - 1, 3), finish
    )


def _schwarz_lemmas(context: WideContext, goal: Term) -> Iterator[Term]:
    normal_form = gap_of(context, goal)[0].term
    parts = list(closed_parts(goal, normal_form))
    for part in parts:
        if part.op in NORMS and (average := _as_average(context, part.args[0])) is not None:
            yield lemma("norm_of_mean", text(part.op), average)
    curved = any(part.op in ("sqrt", "^") and has_binder(part) for part in parts) or any(
        part.op == "norm" for part in parts
    )
    curved |= any(part.op == "*" and all(map(has_binder, part.args)) for part in parts)
    means = [part for part in parts if part.op in LINEAR and is_number(type_of(part))][:7]
    rooted = [mean for mean in means if any(part.op in ("norm", "sqrt", "abs") for part in subterms(mean.body))]
    seen = set()
    for middle, left, right in permutations(means, 3) if curved else ():
        if _kind(context, middle) == _kind(context, left) == _kind(context, right) and left.key < right.key:
            x = context.fresh(middle.variable)
            inner = context.naming(x, middle.domain).normal
            b, a, c = (body_at(each, x) for each in (middle, left, right))
            if _same_size(inner(b**2), inner(a * c), b, a, c) and (key := (inner(a), inner(c))) not in seen:
                seen.add(key)
                yield lemma("schwarz", *(call(middle.op, x, middle.domain, body) for body in (b, a, c)))
    for mean in means if curved and not seen else rooted if not seen else ():
        x = context.fresh(mean.variable)
        body = body_at(mean, x)
        if mean in rooted or any(part.op == "^" and part.args[0] is mean for part in parts) or body.op != "^":
            yield lemma("schwarz", *(call(mean.op, x, mean.domain, each) for each in (body, body**2, ONE)))


def _same_size(square: Poly, other: Poly, *bodies: Term) -> bool:
    if len(square) == len(other) == 1:
        return {(base.args[0] if base.op == "abs" else base, k) for base, k in square.ordered[0][0]} == {
            (base.args[0] if base.op == "abs" else base, k) for base, k in other.ordered[0][0]
        } or (bodies[0].op in ("dot", "abs") and all(body.op == "^" for body in bodies[1:]))
    return square == other or (bodies[0].op in ("dot", "abs") and all(body.op == "^" for body in bodies[1:]))


def _as_average(context: WideContext, vector: Term) -> Term | None:
    """A vector as one sum or mean."""
    if vector.op in ("sum", "mean_over"):
        return vector
    parts = context.normal.vector(vector)
    means = [base for base in parts if base.op in ("sum", "mean_over")]
    if not means or any(mean.domain is not means[0].domain for mean in means):
        return None
    x, first = context.fresh(means[0].variable), means[0]
    share = ONE if first.op == "mean_over" else 1 / call("sum", x, first.domain, ONE)
    terms = [
        call("scale", c.term, body_at(base, x)) if base in means else call("scale", c.term * share, base)
        for base, c in parts.items()
    ]
    body = terms[0]
    for term in terms[1:]:
        body = call("plus", body, term)
    return call(first.op, x, first.domain, body)


def with_sure_events(prover: WideProver, context: WideContext, goal: Term, depth: int) -> Proof | None:
    """A mean of something nonnegative that is 0, such as the chance of a null event, gives an almost-sure fact."""
    lemmas = []
    for fact in context.facts:
        if (
            fact.op in ("=", "<=", ">=")
            and (mean := next((side for side in fact.args if side.op == "mean_over"), None)) is not None
        ):
            other = fact.args[fact.args[0] is mean]
            if other is ZERO or (other is ONE and mean.body.op == "indicator"):
                lemmas.append(lemma("null", mean if other is ZERO else mean.with_args((*mean.args[:2], 1 - mean.body))))
    if not lemmas or context.memo.get("sure"):
        return None

    def finish(richer: WideContext, goal: Term) -> Proof | None:
        richer.memo["sure"] = True
        return prover.prove(richer, goal, depth - 1)

    return prover.granting(context, goal, lemmas[:3], 1, finish)
