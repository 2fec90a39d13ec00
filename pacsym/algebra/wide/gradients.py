"""The gradient of a term in a vector, with the conditions under which it is one."""

from __future__ import annotations

from functools import reduce

from pacsym.algebra.derivative import NoDerivative, derivative, regular
from pacsym.algebra.wide.domains import spare
from pacsym.terms.functions import FUNCTIONS
from pacsym.terms.term import ONE, REAL, TRUE, Term, all_of, body_at, call, number, substitute
from pacsym.terms.typing import is_finite, type_of

Found = tuple[Term, Term]  # a gradient, and what it needs


def gradient(term: Term, w: Term) -> Found | None:
    try:
        return _pulled(term, ONE, w)
    except NoDerivative:
        return None


def _total(parts: list[Found], w: Term, need: Term = TRUE) -> Found:
    vectors = [vector for vector, _ in parts] or [call("origin", w.sort)]
    return reduce(lambda a, b: call("plus", a, b), vectors), all_of(need, *(each for _, each in parts))


def _pulled(term: Term, weight: Term, w: Term) -> Found:
    """The gradient of a number, times a weight that is held fixed."""
    op, args = term.op, term.args
    if w not in term.free:
        return _total([], w)
    if op == "^" and args[0].op == "norm" and args[1] is number(2):
        return _pushed(args[0].args[0], call("scale", 2 * weight, args[0].args[0]), w)
    if op in FUNCTIONS:
        parts, needs = [], []
        for at, arg in enumerate(args):
            if w in arg.free:
                hole = spare(REAL, term)
                partial = term.with_args(hole if k == at else each for k, each in enumerate(args))
                parts.append(_pulled(arg, weight * substitute(derivative(partial, hole), {hole: arg}), w))
                needs.append(substitute(regular(partial, hole, smooth=True), {hole: arg}))
        return _total(parts, w, all_of(*needs))
    if op == "dot":
        return _total([_pushed(a, call("scale", weight, b), w) for a, b in (args, args[::-1])], w)
    if op == "norm":
        return _total([_pushed(args[0], call("scale", weight / term, args[0]), w)], w, term > 0)
    if op == "sum" and w not in term.domain.free and is_finite(term.domain):
        i = spare(term.variable.sort, term, weight, w)
        vector, need = _pulled(body_at(term, i), weight, w)
        return call("sum", i, term.domain, vector), TRUE if need is TRUE else call("forall", i, term.domain, need)
    if op == "apply" and all(w not in arg.free for arg in args[:-1]) and type_of(args[0]).value == "arrow":
        slope = call("grad", args[0] if len(args) == 2 else Term("apply", args[:-1]), args[-1])
        if type_of(args[-1]) is REAL:
            return _total([_pulled(args[-1], weight * slope, w)], w, call("converges", slope))
        return _total([_pushed(args[-1], call("scale", weight, slope), w)], w, call("converges", slope))
    raise NoDerivative(op)


def _pushed(vector: Term, fixed: Term, w: Term) -> Found:
    """The gradient of `dot(vector, fixed)`, with the second held fixed."""
    op, args = vector.op, vector.args
    if w not in vector.free:
        return _total([], w)
    if vector is w:
        return fixed, TRUE
    if op in ("plus", "minus"):
        second = fixed if op == "plus" else call("opposite", fixed)
        return _total([_pushed(args[0], fixed, w), _pushed(args[1], second, w)], w)
    if op == "opposite":
        return _pushed(args[0], call("opposite", fixed), w)
    if op in ("scale", "shrink"):
        c, v = (args[0], args[1]) if op == "scale" else (1 / args[1], args[0])
        return _total([_pushed(v, call("scale", c, fixed), w), _pulled(c, call("dot", v, fixed), w)], w)
    raise NoDerivative(op)
