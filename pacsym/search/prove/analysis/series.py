"""The value of a series: it telescopes, or it is a combination of those of the kernel's table."""

from __future__ import annotations

from collections.abc import Iterator
from functools import reduce
from itertools import combinations

from pacsym.algebra.polynomial import Poly, constant
from pacsym.kernel.wide.analysis import series as table
from pacsym.kernel.wide.analysis.numbers import is_scalar
from pacsym.kernel.wide.analysis.points import at, new_name
from pacsym.search.prove.analysis.bodies import combination
from pacsym.search.prove.analysis.derivation import Derivation, Stuck
from pacsym.search.prove.analysis.shapes import as_term, by_moving_part, shortest
from pacsym.search.prove.analysis.sympy_guesses import Question, has_special_function
from pacsym.search.prove.prover import text
from pacsym.search.prove.wide.atoms import factors
from pacsym.terms.term import ONE, ZERO, Term, all_of, as_rational, call, number, replace, substitute, subterms


def series_value(work: Derivation, binder: Term) -> Term:
    if (merged := _with_one_base(work, binder)) is not None:
        with work.trying():
            return combination(work, binder, [(ONE, merged)])
    work.apply("summable", binder)
    work.check_convergence(binder)
    if not is_scalar(binder.body) or has_special_function(binder.body):
        raise Stuck
    k = new_name(work.context, binder.variable, binder)
    binder_k, normal = table.series(k, binder.domain.args[0], at(binder, k)), work.normal
    for f in _plain_antidifferences(work, binder_k):
        with work.trying():
            return _telescoped(work, binder, k, f)
    question = Question(normal, binder_k.body, k, work.budget)
    for name, x, shift in question.known_series():
        with work.trying():
            return _as_known(work, binder, name, x, shift)
    for f in question.antidifference():
        with work.trying():
            return _telescoped(work, binder, k, f)
    if len(parts := _summands(work, binder_k)) < 2:
        raise Stuck
    return combination(work, binder, [(c, binder_k.with_args((k, binder.domain, part))) for c, part in parts])


def _with_one_base(work: Derivation, binder: Term) -> Term | None:
    """`t^k*c^k` as `(t*c)^k`, which the normal form does only for positive bases."""
    k, parts = binder.variable, factors(binder.body)
    powers = [part for power, part in parts if power > 0 and part.op == "^" and k in part.free - part.args[0].free]
    for a, b in combinations(powers, 2):
        if a.args[1] is b.args[1] and a is not b and not work.normal.holds(all_of(a.args[0] > 0, b.args[0] > 0)):
            body = replace(replace(binder.body, b, ONE), a, (a.args[0] * b.args[0]) ** a.args[1])
            return binder.with_args((*binder.args[:2], body))
    return None


def _telescoped(work: Derivation, binder: Term, k: Term, f: Term) -> Term:
    if binder.variable in f.free - {k}:
        raise Stuck
    work.apply("telescope", binder, substitute(f, {k: binder.variable}), text("="))
    return shortest(work.normal, work.last_value(binder))


def _plain_antidifferences(work: Derivation, binder: Term) -> Iterator[Term]:
    """For a geometric series, and for one that is written as a difference."""
    k, body = binder.variable, binder.body
    if body.op == "-":
        yield from (-body.args[0], body.args[0], -body.args[1], body.args[1])
    growing = [
        part for part in subterms(body) if k in part.free and part.op in ("^", "exp") and k in part.args[-1].free
    ]
    positive = work.normal.given(*(part.args[0] > 0 for part in growing if part.op == "^"))
    if growing and k not in (ratio := positive(at(binder, k + 1) / body).term).free:
        yield body / (ratio - 1)


def _summands(work: Derivation, binder: Term) -> list[tuple[Term, Term]]:
    """Over `factorial(k)`, a power of k is split into falling factorials, which cancel against it."""
    k, normal = binder.variable, work.normal.given(binder.variable >= binder.domain.args[0])
    found: dict[Term, Poly] = {}
    for monomial, c in by_moving_part(normal(binder.body), k).items():
        degree = dict(monomial).get(k, 0)
        weights = {as_term(monomial): 1}
        if (call("factorial", k), -1) in monomial and degree in (2, 3, 4):
            rest = as_term(tuple(pair for pair in monomial if pair[0] is not k))
            weights = {_falling(k, j + 1) * rest: count for j, count in enumerate(_STIRLING[int(degree)])}
        for part, weight in weights.items():
            found[part] = found.get(part, constant(0)) + c.scaled(weight)
    return [(c.term, part) for part, c in found.items() if c]


_STIRLING = {2: (1, 1), 3: (1, 3, 1), 4: (1, 7, 6, 1)}


def _falling(k: Term, count: int) -> Term:
    return reduce(Term.__mul__, (k - j for j in range(1, count)), k)


def _as_known(work: Derivation, binder: Term, name: str, x: Term, shift: int) -> Term:
    first, normal = binder.domain.args[0], work.normal
    known, value = work.use("known", text(name), x, ZERO).args[1].args
    start, met = known.domain.args[0], normal(first + shift).term
    if (early := as_rational(normal(start - met).term)) is not None and early > 0:
        cut = normal(first + number(early)).term
        return shortest(normal, _head(work, binder, cut) + work.value(table.series(binder.variable, cut, binder.body)))
    if met is not start:
        value -= _head(work, known, met)
        known = table.series(known.variable, met, known.body)
    ratio = at(binder, first) / at(known, met)
    for scale in Question(normal, ratio, binder.variable, work.budget).simplified():
        work.apply("compare", binder, text("="), ONE, scale, known)
        return shortest(normal, scale * value)
    raise Stuck


def _head(work: Derivation, binder: Term, cut: Term) -> Term:
    work.use("head", binder, cut)
    return call("sum", binder.variable, call("range", binder.domain.args[0], cut - 1), binder.body)
