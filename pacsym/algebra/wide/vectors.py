"""Vectors as linear combinations of atoms. Inner products expand, so equations between vectors become scalar ones."""

from __future__ import annotations

from functools import reduce

from flint import fmpq

from pacsym.algebra.polynomial import Poly, constant, factored, primitive, product, total
from pacsym.algebra.signs import NIL, POS
from pacsym.algebra.wide.domains import spare
from pacsym.algebra.wide.knowledge import Informed, Vector
from pacsym.terms.term import INT, ONE, Term, body_at, call
from pacsym.terms.typing import type_of

AVERAGES = ("sum", "mean_over")


def combined(*parts: tuple[Poly, Vector]) -> Vector:
    result: Vector = {}
    for factor, vector in parts:
        for base, c in vector.items():
            result[base] = result.get(base, constant(0)) + factor * c
    return {base: c for base, c in sorted(result.items(), key=lambda item: item[0].key) if c}


def vector_term(vector: Vector, of: Term) -> Term:
    parts = [base if c == constant(1) else call("scale", c.term, base) for base, c in vector.items()]
    return reduce(lambda a, b: call("plus", a, b), parts) if parts else call("origin", of)


def linear_combination(normal: Informed, term: Term) -> Vector | None:
    """None for a term that is no sum or multiple."""
    op, args = term.op, term.args
    if op == "origin":
        return {}
    if op in ("plus", "minus"):
        sign = constant(1 if op == "plus" else -1)
        return combined((constant(1), normal.vector(args[0])), (sign, normal.vector(args[1])))
    if op == "opposite":
        return combined((constant(-1), normal.vector(args[0])))
    if op == "scale":
        return combined((normal(args[0]), normal.vector(args[1])))
    if op == "shrink":
        return combined((normal(ONE / args[1]), normal.vector(args[0])))
    return _averaged(normal, term) if op in AVERAGES else None


def _averaged(normal: Informed, term: Term) -> Vector:
    domain = normal.term(term.domain)
    if domain.op == "filter":
        x = spare(term.variable.sort, term)
        body = call("scale", call("indicator", body_at(domain, x)), body_at(term, x))
        return normal.vector(call(term.op, x, domain.domain, body))
    inner, index, body = normal.entered(term, domain)
    parts = []
    for base, coefficient in inner.vector(body).items():
        if index not in base.free:
            parts.append((normal(call(term.op, index, domain, coefficient.term)), normal.vector(base)))
            continue
        for monomial, c in coefficient:
            varying = Poly({tuple(pair for pair in monomial if index in pair[0].free): fmpq(1)})
            outside = normal(Poly({tuple(pair for pair in monomial if index not in pair[0].free): c}).term)
            whole = call(term.op, index, domain, vector_term({base: varying}, type_of(term)))
            value = normal.unfolded(whole)
            parts.append((outside, {whole: constant(1)} if value is None else normal.vector(value)))
    return combined(*parts)


def _through(normal: Informed, average: Term, op: str, other: Term) -> Poly:
    """A linear function of a sum or a mean of vectors is the sum or the mean of that function."""
    x = spare(average.variable.sort, average, other)
    return normal(call(average.op, x, average.domain, call(op, body_at(average, x), other)))


def dot(normal: Informed, u: Term, v: Term) -> Poly:
    left, right = normal.vector(u), normal.vector(v)
    result = total(c * d * _dot_of_atoms(normal, a, b) for a, c in left.items() for b, d in right.items())
    if left == right and len(result) > 1:
        normal.signs.learn(result, POS | NIL)
    return result


def _dot_of_atoms(normal: Informed, a: Term, b: Term) -> Poly:
    a, b = sorted((a, b), key=lambda base: (base.op not in AVERAGES, base.key))
    if a.op in AVERAGES:
        return _through(normal, a, "dot", b)
    if "coordinates" in normal.setting.views:
        i = spare(INT, a, b)
        return normal(call("sum", i, _axes(a), call("coordinate", a, i) * call("coordinate", b, i)))
    return normal.made(call("norm", a)).power(2) if a is b else normal.made(call("dot", a, b))


def _axes(v: Term) -> Term:
    return call("range", ONE, call("dim", v))


def coordinate(normal: Informed, v: Term, position: Term) -> Poly:
    at = normal.term(position)
    return total(
        c * (_through(normal, a, "coordinate", at) if a.op in AVERAGES else normal.made(call("coordinate", a, at)))
        for a, c in normal.vector(v).items()
    )


def dimension(normal: Informed, v: Term) -> Poly:
    of = type_of(v)
    return normal(of.args[0]) if of.args else normal.made(call("dim", call("origin", of)))


def norm(normal: Informed, op: str, v: Term) -> Poly:
    """What all coefficients have in common comes out, as its absolute value."""
    if "coordinates" in normal.setting.views:
        i = spare(INT, v)
        size = call("abs", call("coordinate", v, i))
        if op == "norm":
            return normal(call("sqrt", call("dot", v, v)))
        return normal(call("sum" if op == "norm_one" else "max_over", i, _axes(v), size))
    if not (vector := normal.vector(v)):
        return constant(0)
    factors = [dict(factored(c)[1]) for c in vector.values()]
    shared = [(base, power) for base, power in factors[0].items() if all(row.get(base) == power for row in factors)]
    rest = {
        base: product([pair for pair in factored(c)[1] if pair not in shared], factored(c)[0])
        for base, c in vector.items()
    }
    content = primitive(next(iter(rest.values())))[0]
    rest = {base: c.scaled(1 / content) for base, c in rest.items()}
    return normal(call("abs", product(shared, content).term)) * normal.made(call(op, vector_term(rest, type_of(v))))
