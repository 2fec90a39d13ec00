"""A continuous function is bounded on a ball."""

from pacsym.terms.term import Term, as_rational, conjuncts
from pacsym.terms.types import is_vector
from pacsym.terms.typing import is_finite

NORMS = ("norm", "norm_one", "norm_inf")
_CONTINUOUS = frozenset(
    ("+", "-", "*", "neg", "abs", "min", "max", "exp", "dot", "plus", "minus", "scale", "opposite", *NORMS)
)


def is_bounded_on_a_ball(extreme: Term) -> bool:
    w, domain, body = extreme.args
    if not is_vector(w.sort) or domain.op != "filter":
        return False
    return any(_bounds_the_norm(part, domain.variable) for part in conjuncts(domain.body)) and _is_continuous(body, w)


def _bounds_the_norm(condition: Term, w: Term) -> bool:
    if condition.op not in ("<=", "<", "="):
        return False
    size, radius = condition.args
    size = size.args[0] if size.op == "^" and as_rational(size.args[1]) == 2 else size
    return size.op in NORMS and size.args[0] is w and w not in radius.free


def _is_continuous(term: Term, w: Term) -> bool:
    op, args = term.op, term.args
    if term is w or w not in term.free:
        return True
    if op in ("/", "shrink", "coordinate"):
        return w not in args[1].free and _is_continuous(args[0], w)
    if op == "^":
        return as_rational(args[1]) in (1, 2, 3, 4) and _is_continuous(args[0], w)
    if op == "sum":
        return w not in term.domain.free and is_finite(term.domain) and _is_continuous(term.body, w)
    return op in _CONTINUOUS and all(_is_continuous(arg, w) for arg in args)
