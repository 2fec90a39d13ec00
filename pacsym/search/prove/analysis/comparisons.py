"""Terms without a closed form, against each other."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import islice, permutations, product

from pacsym.algebra.polynomial import Poly
from pacsym.algebra.wide.clauses import clauses
from pacsym.kernel import Proof
from pacsym.kernel.wide.analysis.numbers import is_scalar, numbers
from pacsym.kernel.wide.analysis.points import INFINITE, at, converges, new_name
from pacsym.kernel.wide.context import WideContext
from pacsym.search.inverse import solved_for
from pacsym.search.prove.analysis.derivation import Cases, Derivation, Diverges, Stuck
from pacsym.search.prove.analysis.session import wide_facts
from pacsym.search.prove.analysis.shapes import analytic_parts, is_formula
from pacsym.search.prove.prover import text
from pacsym.search.prove.wide.atoms import links, sides
from pacsym.terms.functions import FUNCTIONS
from pacsym.terms.matching import matched
from pacsym.terms.term import (
    MIRRORED,
    ONE,
    ORDERS,
    REAL,
    RELATIONS,
    ZERO,
    Term,
    number,
    replace,
    substitute,
    subterms,
    var,
)
from pacsym.terms.typing import type_of


def _finish(work: Derivation, goal: Term) -> Proof | None:
    return work.close(work.by_logic(goal))


def linear_form(context: WideContext, goal: Term, terms: list[Term]) -> dict[Term, Term]:
    """The weight of each term in the left side less the right, and under ONE the rest."""
    if goal.op not in RELATIONS or goal.op == "!=":
        raise Stuck
    gap, names = goal.args[0] - goal.args[1], dict[Term, Term]()
    for term in sorted(terms, key=lambda term: -term.size):
        names[term] = new_name(context, var("w"), gap, *names.values())
        gap = replace(gap, term, names[term])
    normal, weights = numbers(context).normal, {}
    poly = normal(gap)
    for term, name in names.items():
        own = {
            tuple(pair for pair in monomial if pair != (name, 1)): c for monomial, c in poly if (name, 1) in monomial
        }
        weights[term] = Poly(own).term
    weights[ONE] = normal(substitute(gap, dict.fromkeys(names.values(), ZERO))).term
    if any(weight.free & set(names.values()) for weight in weights.values()):
        raise Stuck
    return weights


def direction(work: Derivation, goal: Term, weight: Term) -> str:
    """How a term with this weight must be bounded."""
    holds = work.normal.holds
    if goal.op != "=" and holds(weight >= 0) and not holds(weight > 0) and not holds(weight <= 0):
        raise Cases(weight > 0)
    if goal.op == "=" or work.have(weight > 0, 2):
        return goal.op
    work.need(weight < 0)
    return MIRRORED[goal.op]


def point_by_point(work: Derivation, goal: Term) -> Proof | None:
    parts = [part for part in analytic_parts(goal) if part.op in ("series", "integral", "limit")]
    weights = linear_form(work.context, goal, parts)
    parts = [part for part in parts if weights[part] is not ZERO]
    if len({part.domain if part.op == "integral" else part.op for part in parts}) != 1:
        return None
    first, *others = parts
    order = direction(work, goal, weights[first])
    pairs = [term for other in others for term in (work.normal(-weights[other] / weights[first]).term, other)]
    for part in parts:
        work.need(converges(part))
    for each in dict.fromkeys((order, order[0] + "=" if order != "=" else order)):
        for near in (ONE, number(10)) if first.op == "limit" else (ONE,):
            with work.trying():
                work.apply("compare", first, text(each), near, *pairs)
                return _finish(work, goal)
    return None


def by_transitivity(work: Derivation, goal: Term) -> Proof | None:
    """A fact bounds one side by a series or an integral, which is then compared with the other side."""
    for _, step in links(work.context, goal):
        if len(analytic_parts(step)) > len(analytic_parts(goal)) and work.have(step):
            return _finish(work, goal)
    return None


def by_cutting(work: Derivation, goal: Term) -> Proof | None:
    """Cut a series or an integral where another starts or ends, and compare what then has one domain."""
    parts = [part for part in analytic_parts(goal) if part.op in ("series", "integral")]
    for part in parts:
        cuts = [end for other in parts if other.op == part.op for end in other.domain.args]
        if part.op == "series" and (len(parts) == 2 or _is_kept_short(goal, part)):
            cuts += [work.normal(part.domain.args[0] + count).term for count in range(1, len(parts) + 1)]
        for cut in dict.fromkeys(cut for cut in cuts if cut not in (*INFINITE, *part.domain.args)):
            with work.trying():
                pieces = work.use("head" if part.op == "series" else "cut", part, cut).args[-1].args[1].args[1]
                work.need(converges(part))
                if proof := _finish(work, goal):
                    return proof
                for piece in analytic_parts(pieces):
                    work.need(converges(piece))
                if not work.have(replace(goal, part, pieces), by=partial(_compared, work)):
                    raise Stuck
                return _finish(work, goal)
    return None


def _is_kept_short(goal: Term, series: Term) -> bool:
    """Is it a formula on the large side, so that its first term may be enough?"""
    return goal.op in ORDERS and is_formula(series) and analytic_parts(sides(goal)[2]) == [series]


def _compared(work: Derivation, context: WideContext, goal: Term) -> Proof | None:
    return point_by_point(work.inside(context), goal) or work.session.fallback(context, goal)


def by_substitution(work: Derivation, goal: Term) -> Proof | None:
    """Of two integrals, one may be a multiple of the other after a change of variable that its body shows."""
    parts = [part for part in analytic_parts(goal) if part.op == "integral"]
    for integral, other in permutations(parts, 2) if len(parts) == 2 else ():
        weights, u = linear_form(work.context, goal, parts), other.variable
        scale = work.normal(-weights[other] / weights[integral]).term
        scaled = other.with_args((u, other.domain, scale * other.body))
        paths = [part for part in subterms(other.body) if u in part.free and is_scalar(part) and part.args]
        paths += [back for part in _arguments(integral) if (back := solved_for(integral.variable, part, u)) is not None]
        for path, way in product([path for path in dict.fromkeys(paths) if type_of(path) is REAL][:8], "><"):
            with work.trying():
                work.apply("substitution", integral, scaled, path, text(way))
                work.apply("compare", scaled, text("="), ONE, scale, other)
                return _finish(work, goal)
    return None


def _arguments(binder: Term) -> list[Term]:
    """The formulas in the bound variable to which a function is applied."""
    calls = (part for part in subterms(binder.body) if part.op not in ("+", "-", "*", "/", "neg"))
    return [arg for part in calls for arg in part.args if binder.variable in arg.free and is_scalar(arg)]


def by_facts(work: Derivation, goal: Term) -> Proof | None:
    """Bound the unknown parts of a body by what is assumed of them, which leaves a formula."""
    for part in analytic_parts(goal):
        if part.op in ("series", "integral", "limit") and not is_scalar(part.body):
            order = direction(work, goal, linear_form(work.context, goal, [part])[part])
            work.need(converges(part))
            orders = ("<=", ">=") if order == "=" else (order[0] + "=",)
            if all(_bounded(work, part, each) for each in orders):
                return work.close(work.session.in_numbers(work.context, goal, work.level, wide_facts(work.context)))
    return None


def _bounded(work: Derivation, binder: Term, order: str) -> bool:
    unknown = _unknown_parts(binder.body, binder.variable)
    choices = [list(_bounds(work.context, part, order))[:3] for part in unknown]
    for chosen, near in product(islice(product(*choices), 6), (ONE, number(10))[: 1 + (binder.op == "limit")]):
        body = binder.body
        for part, bound in zip(unknown, chosen, strict=True):
            body = replace(body, part, bound)
        with work.trying(), suppress(Diverges):
            work.value(other := binder.with_args((*binder.args[:2], body)))
            work.apply("compare", binder, text(order), near, ONE, other)
            return True
    return False


def _unknown_parts(term: Term, x: Term) -> list[Term]:
    if is_scalar(term) or x not in term.free:
        return []
    return [part for arg in term.args for part in _unknown_parts(arg, x)] if term.op in FUNCTIONS else [term]


def _bounds(context: WideContext, part: Term, order: str) -> Iterator[Term]:
    """What the facts put on that side of the term, and then on the other, as it may have a negative weight."""
    for wanted, clause in product((order, MIRRORED[order]), (each for fact in context.facts for each in clauses(fact))):
        says = clause.conclusion
        if says.op in RELATIONS and says.op != "!=":
            for op, (own, bound) in ((says.op, says.args), (MIRRORED[says.op], says.args[::-1])):
                if own.op == "abs" and op[0] == "<":
                    own, centre = own.args[0].args if own.args[0].op == "-" else (own.args[0], ZERO)
                    op, bound = wanted, centre + bound if wanted == "<=" else centre - bound
                values = matched(own, part, clause.names, {}) if op[0] in (wanted[0], "=") and own.args else None
                if values is not None and (bound.free & clause.names) <= values.keys():
                    yield substitute(bound, values)


def by_steps(work: Derivation, goal: Term) -> Proof | None:
    """A sum or a series against an integral of the goal."""
    parts = analytic_parts(goal)
    folds = [
        part for part in subterms(goal) if part.op == "sum" and part.domain.op == "range" and part.free <= goal.free
    ]
    folds += [part for part in parts if part.op == "series"]
    for fold, integral in product(folds[:2], [part for part in parts if part.op == "integral"][:2]):
        weights = linear_form(work.context, goal, [fold, integral])
        order, normal = direction(work, goal, weights[fold])[0] + "=", work.normal
        scale = normal(-weights[integral] / weights[fold]).term
        scaled = integral if scale is ONE else integral.with_args((*integral.args[:2], scale * integral.body))
        for point, way in _grids(work, fold, integral):
            with work.trying():
                if scaled is not integral:
                    work.apply("compare", scaled, text("="), ONE, scale, integral)
                work.apply("steps", fold, scaled, point, text(way), text(order))
                return _finish(work, goal)
    return None


def _grids(work: Derivation, fold: Term, integral: Term) -> Iterator[tuple[Term, str]]:
    """Points that might cut the integral into a piece for each term: a shifted index, or a part of the term."""
    k, first, normal = fold.variable, fold.domain.args[0], work.normal
    low, high = integral.domain.args
    if low not in INFINITE and k not in low.free | first.free:
        yield low + (k - first), ">"
        if fold.op == "sum" and high not in INFINITE and k not in high.free | fold.domain.free:
            yield low + (k - first) * (high - low) / (fold.domain.args[1] - first + 1), ">"
    inner = [part for part in subterms(fold.body) if k in part.free and part.op in ("^", "apply", "*", "/")]
    for part, shift in product(inner[:12], (0, -1, 1)):
        point = substitute(part, {k: k + shift}) if shift else part
        for end, way in ((high, "<"), (low, ">")):
            if end not in INFINITE and not normal(at(fold, first, point) - end):
                yield point, way


def by_tails(work: Derivation, goal: Term) -> Proof | None:
    """The integral or the series of P(X > t) is a mean."""
    tails = [part for part in analytic_parts(goal) if part.op in ("series", "integral") and part.body.op == "mean_over"]
    for tail in tails:
        work.use("tail", tail)
    return work.close(work.session.fallback(work.context, goal)) if tails else None
