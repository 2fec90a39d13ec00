"""Guesses the gradient of a term in a vector."""

from __future__ import annotations

from pacsym.algebra.derivative import NoDerivative, derivative
from pacsym.algebra.wide.knowledge import spare
from pacsym.terms.functions import FUNCTIONS
from pacsym.terms.term import ONE, REAL, Term, call, substitute
from pacsym.terms.typing import type_of


def gradient(term: Term, w: Term) -> Term | None:
    try:
        return _pulled(term, ONE, w)
    except NoDerivative:
        return None


def _sum(parts: list[Term], w: Term) -> Term:
    result = parts[0] if parts else call("origin", w.sort)
    for part in parts[1:]:
        result = call("plus", result, part)
    return result


def _pulled(term: Term, weight: Term, w: Term) -> Term:
    """The gradient of a number times a fixed weight."""
    op, args = term.op, term.args
    if w not in term.free:
        return call("origin", w.sort)
    if op == "^" and args[0].op == "norm" and args[1].op == "num" and args[1].value == 2:
        return _pushed(args[0].args[0], call("scale", 2 * weight, args[0].args[0]), w)
    if op in FUNCTIONS:
        parts = []
        for at, arg in enumerate(args):
            if w in arg.free:
                hole = spare(REAL, term)
                slope = derivative(term.with_args(hole if k == at else each for k, each in enumerate(args)), hole)
                parts.append(_pulled(arg, weight * substitute(slope, {hole: arg}), w))
        return _sum(parts, w)
    if op == "dot":
        return _sum([_pushed(a, call("scale", weight, b), w) for a, b in (args, args[::-1]) if w in a.free], w)
    if op == "norm":
        return _pushed(args[0], call("scale", weight / term, args[0]), w)
    if op in ("sum", "mean_over") and w not in term.domain.free and term.variable not in weight.free | {w}:
        return call(op, term.variable, term.domain, _pulled(term.body, weight, w))
    if op == "apply" and all(w not in arg.free for arg in args[:-1]) and type_of(args[-1]) is w.sort:
        function = args[0] if len(args) == 2 else Term("apply", args[:-1])
        return _pushed(args[-1], call("scale", weight, call("grad", function, args[-1])), w)
    raise NoDerivative(op)


def _pushed(vector: Term, fixed: Term, w: Term) -> Term:
    """The gradient of `dot(vector, fixed)`, with the second held fixed."""
    op, args = vector.op, vector.args
    if w not in vector.free:
        return call("origin", w.sort)
    if vector is w:
        return fixed
    if op in ("plus", "minus"):
        return call(op, _pushed(args[0], fixed, w), _pushed(args[1], fixed, w))
    if op == "opposite":
        return call(op, _pushed(args[0], fixed, w))
    if op in ("scale", "shrink"):
        c, v = (args[0], args[1]) if op == "scale" else (1 / args[1], args[0])
        return call("plus", _pushed(v, call("scale", c, fixed), w), _pulled(c, call("dot", v, fixed), w))
    raise NoDerivative(op)
