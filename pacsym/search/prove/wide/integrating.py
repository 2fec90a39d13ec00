"""Facts about the body of a sum, a mean or an integral, put under it."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice
from itertools import product as pairs_of

from pacsym.algebra.polynomial import Exponent, Poly, product
from pacsym.algebra.signs import NEG, POS
from pacsym.algebra.wide.domains import spare
from pacsym.algebra.wide.draws import replaced
from pacsym.algebra.wide.functionals import LINEAR
from pacsym.kernel import Proof
from pacsym.kernel.lemmas import lemma
from pacsym.kernel.wide.context import WideContext
from pacsym.kernel.wide.rules import parts_of
from pacsym.search.prove.prover import text
from pacsym.search.prove.wide.atoms import atoms_of, closed_parts, gap_of, has_binder, is_comparison, sides
from pacsym.search.prove.wide.averages import Kind, closing, kinds_in, opened
from pacsym.search.prove.wide.engine import Closer, WideProver
from pacsym.search.prove.wide.ground import gathered
from pacsym.search.prove.wide.lemmas import library_instance
from pacsym.search.prove.wide.summing import joins_rounds
from pacsym.search.prove.wide.views import by_definitions
from pacsym.terms import build
from pacsym.terms.matching import anchors
from pacsym.terms.term import (
    BINDERS,
    FALSE,
    INT,
    ONE,
    ZERO,
    Term,
    body_at,
    call,
    number,
    var,
)
from pacsym.terms.types import is_number
from pacsym.terms.typing import member_type, type_of

MAX_INTEGRATED = 8
BY_VALUES = "mean_over_the_values"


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
    for most, total in pairs_of(atoms_of(context, goal), targets[:6]):
        if (most.op, total.op) == ("sup", "sum") and most.domain is total.domain:  # an average is at most the maximum
            each = context.fresh(most.variable)
            yield lemma("positive", call("sum", each, most.domain, most - body_at(most, each)), text(">="))
    symbols = {part.args[0] for base in (*about.atoms, *nested) for part in anchors(base) if part.op == "apply"}
    for clause in context.normal.clauses:
        if len(clause.prefix) != 1 or not clause.variables or not is_comparison(says := clause.conclusion):
            continue
        (x, domain), calls = clause.prefix[0], [part for part in anchors(says) if part.op == "apply"]
        assert x is not None
        small, op, large = sides(says)
        if domain.op == "range" and joins_rounds(says, x) and symbols.intersection(part.args[0] for part in calls):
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
        for weighed, order in _weighed(inner, relation, wanted):
            yield lemma("positive", call(kind[0], x, kind[1], weighed), text(order))


def _weighed(inner: WideContext, relation: Term, wanted: dict[Term, Exponent]) -> Iterator[tuple[Term, str]]:
    """Multiples of the gap of a relation that have the wanted product, each with how it compares to 0."""
    x, (gap, op) = inner.scope[-1][0], gap_of(inner, relation)
    if op != "=" and (raised := _raised(inner, relation, wanted)) is not None:
        yield raised, ">="
    for monomial, _ in gap:
        ratio = {factor: wanted.get(factor, 0) - power for factor, power in monomial if x in factor.free}
        if ratio and all(power >= 0 for power in ratio.values()):
            multiple = product([(factor, ratio.get(factor, power)) for factor, power in wanted.items()])
            sign = inner.normal.signs.of(multiple)
            if op == "=":
                yield multiple.term * gap.term, "="
            elif not sign & NEG or not sign & POS:
                size = -multiple if sign & NEG else multiple
                yield from ((size.term * each, ">=") for each in _signed(gap, wanted))
            else:
                continue
            return


def _signed(gap: Poly, wanted: dict[Term, Exponent]) -> list[Term]:
    """What is above a size is above the value and its opposite, which go through a mean."""
    for size in (base for base in gap.bases if base.op == "abs" and base not in wanted and has_binder(base)):
        if (c := gap.items.get(((size, 1),), 0)) < 0:
            return [gap.term - number(c) * (size + sign * size.args[0]) for sign in (1, -1)]
    return [gap.term]


def _raised(context: WideContext, relation: Term, body: dict[Term, Exponent]) -> Term | None:
    """The gap between the powers of the two sides, where the body is a power of the small one."""
    small, _, large = sides(relation)
    power = body.get(context.normal.term(small), 1)
    if len(body) > 1 or power not in (2, 3, 4) or has_binder(large) or not context.normal.holds(small >= 0):
        return None
    return large ** number(power) - small ** number(power)


def by_the_values(prover: WideProver, context: WideContext, goal: Term, depth: int) -> Proof | None:
    """The mean of a function of a random index is a sum, where a fact gives the chance of each index."""
    for clause in context.normal.clauses:
        if len(clause.prefix) != 1 or (domain := clause.prefix[0][1]).op != "range" or clause.conclusion.op != "=":
            continue
        chances = [side for side in clause.conclusion.args if side.op == "mean_over" and side.body.op == "indicator"]
        for chance, mean in pairs_of(chances, atoms_of(context, goal) if chances else ()):
            x, i = context.fresh(chance.variable), spare(INT, goal)
            event = body_at(chance, x).args[0]
            if mean.op != "mean_over" or mean.domain is not chance.domain or clause.variables[0] not in event.args:
                continue
            index = event.args[event.args[0] is clause.variables[0]]
            if event.op == "=" and x not in (value := replaced(body_at(mean, x), index, i)).free:
                law = {"Pr~": mean.domain, "A~": build.function(x, index), "a": domain.args[0], "b": domain.args[1]}
                named = library_instance(prover, BY_VALUES, g=build.function(i, value), **law)
                return None if named is None else prover.applying(context, goal, named, 2, _defining(prover))
    return None


def by_constants(prover: WideProver, context: WideContext, goal: Term, depth: int) -> Proof | None:
    """A random value that a fact equates with its mean is replaced by that mean."""
    points, step = {law: x for x, law in context.scope}, goal
    for clause in context.normal.clauses:
        says = clause.conclusion
        if len(clause.prefix) == 1 and says.op == "=" and (mean := says.args[0]).op == "mean_over":
            (x, law), point = clause.prefix[0], points.get(mean.domain)
            if point is not None and law is mean.domain and x is not None and body_at(mean, x) is says.args[1]:
                step = replaced(step, body_at(mean, point), mean)
    return None if step is goal else prover.through(context, goal, step, depth)


def _defining(prover: WideProver) -> Closer:
    return lambda context, goal: by_definitions(prover, context, goal, 1) or prover.prove(context, goal, 2)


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
