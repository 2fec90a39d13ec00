"""Derivatives of terms with unknown functions, finite sums and vectors in them, and where such a term is continuous."""

from pacsym.algebra.derivative import NoDerivative, derivative, regular
from pacsym.terms.definedness import defined, own_domain
from pacsym.terms.functions import FUNCTIONS, is_integer
from pacsym.terms.term import (
    ONE,
    REAL,
    TRUE,
    ZERO,
    Term,
    all_of,
    any_of,
    as_rational,
    body_at,
    call,
    fresh,
    substitute,
    subterms,
    unequal,
)
from pacsym.terms.types import arrow, is_vector
from pacsym.terms.typing import in_sorts, is_finite, type_of

Sloped = tuple[Term, Term]  # a derivative, and the condition for it
_LINEAR = ("plus", "minus", "opposite")


def slope(term: Term, x: Term) -> Sloped:
    """Wherever the condition holds, the term is defined nearby and has this derivative in x.

    What no rule reaches stays a `derivative`, and the condition says that it `converges`.
    """
    if x not in term.free:
        return ZERO, defined(term)
    if term is x:
        return ONE, TRUE
    try:
        return _by_a_rule(term, x)
    except NoDerivative:
        left = call("derivative", x, call("at", x), term)
        return left, call("converges", left)


def is_explicit(condition: Term) -> bool:
    """For a condition from `slope`: then the term is a formula in x, and the condition holds on an open set."""
    return all(part.op != "converges" or not _varies(part) for part in subterms(condition))


def _varies(converges: Term) -> bool:
    return converges.args[0].op in ("derivative", "grad")


def _by_a_rule(term: Term, x: Term) -> Sloped:
    op, args = term.op, term.args
    if op in ("min", "max"):
        first, rest = args[0], args[1] if len(args) == 2 else term.with_args(args[1:])
        return slope(call("+" if op == "max" else "-", first + rest, call("abs", first - rest)) / 2, x)
    if op == "kl":
        inside, formula = FUNCTIONS[op].pieces(*args)[0]
        result, need = slope(formula, x)
        return result, all_of(inside, need)
    if op in FUNCTIONS:
        return _by_the_chain_rule(term, x)
    if op in ("sum", "prod") and x not in term.domain.free and is_finite(term.domain):
        i = fresh(term.variable, term.free | in_sorts(term))
        each, need = slope(body := body_at(term, i), x)
        if op == "prod":
            each, need = each / body, all_of(need, unequal(body, 0))
        total = call("sum", i, term.domain, each)
        return total if op == "sum" else term * total, all_of(defined(term.domain), _everywhere(i, term.domain, need))
    if op == "derivative" and x not in term.body.free - {term.variable}:
        y = fresh(term.variable, term.free | in_sorts(term))
        first, need = slope(body_at(term, y), y)
        if is_explicit(need):
            second, more = slope(substitute(first, {y: term.domain.args[0]}), x)
            return second, all_of(defined(term.domain), substitute(need, {y: term.domain.args[0]}), more)
    if op == "apply":
        return _of_an_application(term, x)
    if op == "dot":
        (u, du, first), (v, dv, second) = ((arg, *_velocity(arg, x)) for arg in args)
        return call("dot", du, v) + call("dot", u, dv), all_of(first, second)
    if op == "norm":
        return slope(call("sqrt", call("dot", args[0], args[0])), x)
    raise NoDerivative


def _everywhere(i: Term, domain: Term, condition: Term) -> Term:
    return TRUE if condition is TRUE else call("forall", i, domain, condition)


def _by_the_chain_rule(term: Term, x: Term) -> Sloped:
    """The table gives the partial derivatives, at a new name for each argument that moves."""
    if term.op == "^" and term.args[0].op == "norm" and as_rational(term.args[1]) == 2:
        return slope(call("dot", *term.args[0].args * 2), x)
    names: dict[Term, Term] = {}
    for arg in term.args:
        if x in arg.free and arg not in names:
            names[arg] = fresh(x, [*term.free, *in_sorts(term), *names.values()])
    outer, back = term.with_args(names.get(arg, arg) for arg in term.args), {y: arg for arg, y in names.items()}
    partials = [substitute(derivative(outer, y), back) for y in back]
    smooth = all_of(*(substitute(regular(outer, y, smooth=True), back) for y in back))
    if term.op == "^" and x not in (n := term.args[1]).free:
        smooth = any_of(smooth, all_of(is_integer(n), n >= 1))
    inner = {arg: slope(arg, x) for arg in term.args}
    parts = [partial * inner[arg][0] for partial, arg in zip(partials, names, strict=True)]
    return sum(parts[1:], parts[0]), all_of(*(need for _, need in inner.values()), smooth)


def _of_an_application(term: Term, x: Term) -> Sloped:
    moving = [position for position, arg in enumerate(term.args) if x in arg.free]
    if len(moving) > 1 or moving == [0] or (inner := term.args[moving[0]]) is x:
        raise NoDerivative
    if is_vector(of := type_of(inner)):
        function = term.args[0] if len(term.args) == 2 else term.with_args(term.args[:-1])
        if inner is not term.args[-1] or type_of(function) is not arrow(of, REAL):
            raise NoDerivative
        (velocity, need), gradient = _velocity(inner, x), call("grad", function, inner)
        return call("dot", gradient, velocity), all_of(need, defined(gradient))
    if of is not REAL:
        raise NoDerivative
    y = fresh(x, term.free | in_sorts(term))
    outer = call("derivative", y, call("at", inner), term.with_args(y if arg is inner else arg for arg in term.args))
    speed, need = slope(inner, x)
    return outer * speed, all_of(need, call("converges", outer))


def _velocity(vector: Term, x: Term) -> Sloped:
    if x not in vector.free:
        return Term("origin", (type_of(vector),)), defined(vector)
    if vector.op in _LINEAR:
        parts, needs = zip(*(_velocity(arg, x) for arg in vector.args), strict=True)
        return vector.with_args(parts), all_of(*needs)
    if vector.op == "shrink":
        return _velocity(call("scale", 1 / vector.args[1], vector.args[0]), x)
    if vector.op != "scale":
        raise NoDerivative
    c, v = vector.args
    (dc, first), (dv, second) = slope(c, x), _velocity(v, x)
    return call("plus", call("scale", dc, v), call("scale", c, dv)), all_of(first, second)


def continuous(term: Term, x: Term) -> Term:
    """If this holds all over an interval of x, the term is continuous there."""
    if x not in term.free or term is x:
        return TRUE
    if term.op not in FUNCTIONS or FUNCTIONS[term.op].integer or term.op == "kl":
        return slope(term, x)[1]
    own = term.args[0] > 0 if term.op == "^" and x in term.args[1].free else own_domain(term)
    return all_of(*(continuous(arg, x) for arg in term.args), own)


def locally_bounded(term: Term, x: Term) -> Term:
    """If this holds all over a closed interval of x, the term is bounded there."""
    if term.op in ("+", "-", "*", "neg", "abs", "min", "max", "floor", "ceil", "exp"):
        return all_of(*(locally_bounded(arg, x) for arg in term.args))
    if term.op == "/":
        return all_of(locally_bounded(term.args[0], x), continuous(1 / term.args[1], x))
    return TRUE if term.op in ("indicator", "P", "chance_over") else continuous(term, x)
