"""The value of a limit, of a derivative, and of a supremum over numbers."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise

from pacsym.algebra.slopes import slope
from pacsym.algebra.wide.domains import membership
from pacsym.kernel.wide.analysis.numbers import is_scalar, numbers
from pacsym.kernel.wide.analysis.points import at, naming, new_name
from pacsym.kernel.wide.analysis.series import series
from pacsym.search.prove.analysis.bodies import changed
from pacsym.search.prove.analysis.derivation import Derivation, Diverges, Stuck
from pacsym.search.prove.analysis.integrals import zeros
from pacsym.search.prove.analysis.shapes import shortest
from pacsym.search.prove.analysis.sympy_guesses import Question
from pacsym.search.prove.prover import text
from pacsym.terms.definedness import defined
from pacsym.terms.term import (
    INT,
    MIRRORED,
    ONE,
    ORDERS,
    ZERO,
    Term,
    all_of,
    call,
    conjuncts,
    equal,
    replace,
    substitute,
    subterms,
    var,
)


def limit_value(work: Derivation, binder: Term) -> Term:
    n, body = binder.variable, binder.body
    with work.trying():
        work.apply("limit", binder)
        return shortest(work.normal, work.last_value(binder))
    if body.op == "sum":
        with work.trying():
            whole = series(body.variable, body.domain.args[0], body.body)
            work.says("partial_sums", binder)
            value = _unless_it_diverges(work, whole)
            work.use("partial_sums", binder)
            return value
    if any(part.op == "sum" and n in part.domain.free for part in subterms(body)):
        with work.trying():
            return changed(work, binder, _without_sums)
    return work.use("continuity", binder).args[1].args[1]


def _unless_it_diverges(work: Derivation, term: Term) -> Term:
    try:
        return work.value(term)
    except Diverges:
        raise Stuck from None


def _without_sums(work: Derivation, body: Term) -> Term:
    for fold in [part for part in subterms(body) if part.op == "sum" and part.free <= body.free]:
        if fold.domain.op != "range" or not is_scalar(fold):
            raise Stuck
        k, (low, high) = new_name(work.context, fold.variable, fold), fold.domain.args
        guesses = Question(work.normal, at(fold, k), k, work.budget).antidifference()
        forms = [substitute(f, {k: high + 1}) - substitute(f, {k: low}) for f in guesses]
        if not forms or not work.have(equal(fold, forms[0])):
            raise Stuck
        body = replace(body, fold, forms[0])
    return body


def derivative_value(work: Derivation, binder: Term) -> Term:
    says = work.says("derivative", binder)
    premise, conclusion = says.args if says.op == "=>" else (all_of(), says)
    if is_scalar(premise) and not work.decide(premise):
        return _at_a_kink(work, binder)
    value = conclusion.args[1].args[1]
    if value.op == "derivative" and value.size == binder.size:
        raise Stuck
    work.use("derivative", binder)
    return shortest(work.normal, value) if is_scalar(value) else value


def _at_a_kink(work: Derivation, binder: Term) -> Term:
    for sides in ((), (text("right"),), (text("left"),)):
        with work.trying():
            work.apply("quotient", binder, *sides)
            work.check_convergence(binder)
            agree, found = work.context.facts[-2].args
            if not work.decide(agree):
                raise Diverges
            return found.args[1].args[1]
    raise Stuck


def extreme_value(work: Derivation, binder: Term) -> Term:
    t = new_name(work.context, var("t", INT), binder)
    x = new_name(work.context, binder.variable, binder, t)
    peaks = list(_turning_points(work, binder, x))
    paths = [*peaks, *_edges(binder, x, t)]
    for careful in (False, True):
        for path in paths:
            if careful or t not in path.free:
                with work.trying():
                    work.apply("extreme", binder, t, path)
                    return shortest(work.normal, work.last_value(binder))
        for condition in (
            part for peak in peaks for part in conjuncts(all_of(defined(peak), membership(peak, binder.domain)))
        ):
            if not work.decide(condition):
                break
    closed = [path for path in paths if t not in path.free]
    for first, second in pairwise(closed):
        work.decide(at(binder, first) <= at(binder, second))
    raise Stuck


def _turning_points(work: Derivation, binder: Term, x: Term) -> Iterator[Term]:
    normal = numbers(naming(work.context, x).knowing(membership(x, binder.domain))).normal
    body = at(binder, x)
    kinks = [part.args[0] for part in subterms(body) if part.op == "abs"]
    kinks += [part.args[0] - part.args[1] for part in subterms(body) if part.op in ("min", "max")]
    rate = slope(body, x)[0]
    for f in (rate, *kinks) if is_scalar(rate) else ():
        for root in zeros(work, normal, f, x) if x in f.free else ():
            yield from (call("floor", root), call("ceil", root)) if x.sort is INT else (root,)


def _edges(binder: Term, x: Term, t: Term) -> list[Term]:
    """Each end of the domain, or a path to it."""
    bounds: dict[str, tuple[Term, bool]] = {}
    for condition in conjuncts(membership(x, binder.domain)):
        if condition.op in ORDERS:
            for op, (own, end) in ((condition.op, condition.args), (MIRRORED[condition.op], condition.args[::-1])):
                if own is x and x not in end.free:
                    bounds.setdefault(op[0], (end, len(op) == 2))
                elif own is call("abs", x) and op[0] == "<":
                    bounds = {"<": (end, len(op) == 2), ">": (-end, len(op) == 2)} | bounds
    paths = []
    for side, other, way in ((">", "<", 1), ("<", ">", -1)):
        if side not in bounds:
            paths.append((bounds[other][0] if other in bounds else ZERO) - way * t)
        elif bounds[side][1] or x.sort is INT:
            paths.append(bounds[side][0] if bounds[side][1] else bounds[side][0] + way)
        else:
            width = bounds[other][0] - bounds[side][0] if other in bounds else way * ONE
            paths.append(bounds[side][0] + width / (t + 1))
    return paths
