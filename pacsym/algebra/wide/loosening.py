"""The most general term of a shape: what a written part stands for, once other terms are put for its names.

A shape forgets fixed arguments and exponents, and what is bounded beside an argument, a pole or a domain. So the mean
of `f(1, t)` grants that of `f(-2, t + tanh(t))`, and it is this that the user of a theorem must be asked about.
"""

from __future__ import annotations

from pacsym.algebra.wide.regularity import UNKNOWN_TYPES, Moving, drawing, has_parts, is_shifted
from pacsym.terms import build
from pacsym.terms.term import BINDERS, Term, all_of, as_rational, call, var
from pacsym.terms.typing import domain_kind, type_of

_POLES = {"/": 1, "shrink": 1, "log": 0, "log2": 0, "^": 0}  # where each has the argument that must not vanish


def loosened(term: Term, moving: Moving | None = None) -> Term:
    """`moving` is None outside all means."""
    if term.op in ("var", "sort"):
        return term
    varying = sorted((x for x, _ in moving or () if x in term.free), key=lambda x: x.key)
    if term.op in BINDERS:
        inside = drawing(moving or frozenset(), term) if moving is not None or has_parts(term) else None
        domain, body = loosened(term.domain, moving), loosened(term.body, inside)
        if not term.domain.free.isdisjoint(varying) and domain_kind(domain) in ("range", "set"):
            domain = call("filter", var("member~", term.variable.sort), domain, _wavering(varying))
        plain = has_parts(term) or term.op in ("lambda", "forall")
        return term.with_args((term.variable, domain, body if plain else _moved(body, varying)))
    op, args = term.op, [loosened(arg, moving) for arg in term.args]
    if op in ("apply", "grad") and (varying or type_of(term).value in UNKNOWN_TYPES[1:]):
        for at, arg in enumerate(term.args[1:], 1):
            own = [x for x in varying if x in arg.free]
            args[at] = _moved(args[at], own) if own and arg.op != "lambda" else _any(arg)
    elif op in _POLES and varying:
        power, pole = as_rational(args[1]) if op == "^" else None, term.args[_POLES[op]]
        if op == "^" and (power is None or abs(power) > 16):
            args[1] += _any(args[1])
        if (power is None or not 0 <= power <= 16) and _has_a_shifted_factor(pole):
            args[_POLES[op]] = _moved(args[_POLES[op]], [x for x in varying if x in pole.free])
    return term.with_args(args)


def _any(like: Term) -> Term:
    return var("any~", type_of(like))


def _wavering(varying: list[Term]) -> Term:
    return all_of(*(build.relation("=", x, _any(x)) for x in varying))


def _moved(term: Term, varying: list[Term]) -> Term:
    """Plus a bounded term that varies with these."""
    if not varying or type_of(term).value not in ("real", "int", "vector"):
        return term
    size = call("indicator", _wavering(varying))
    return call("plus", term, call("scale", size, _any(term))) if type_of(term).value == "vector" else term + size


def _has_a_shifted_factor(term: Term) -> bool:
    if term.op in ("*", "/"):
        return any(_has_a_shifted_factor(arg) for arg in term.args if arg.free)
    return term.op != "exp" and is_shifted(term)
