"""The rules for conditions, vectors and functions."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from flint import fmpq

from pacsym.algebra.derivative import NoDerivative, derivative, regular
from pacsym.terms import types
from pacsym.terms.definedness import defined
from pacsym.terms.printing import show
from pacsym.terms.term import INT, REAL, RELATIONS, TRUE, Term, call, substitute
from pacsym.terms.typing import type_of
from pacsym.values.evaluator import OutOfReach, Undefined
from pacsym.values.structures import shapes
from pacsym.values.structures.interpreter import Interpreter, Rule, Scope
from pacsym.values.structures.meanings import PROPERTIES, argument_type, unfolded
from pacsym.values.structures.objects import Formula, Number, Shape, Truth, Value, coordinates
from pacsym.values.structures.scalars import as_term, can_drop, has_symbol, joined, opposite


def _arguments(model: Interpreter, term: Term, scope: Scope) -> list[Value]:
    return [model.value(arg, scope) for arg in term.args]


def _relation(model: Interpreter, term: Term, scope: Scope) -> Truth:
    a, b = _arguments(model, term, scope)
    if term.op in ("=", "!=") and model.tells_apart(a, b):
        return term.op == "!="
    return model.scalars.relate(term.op, a, b)


def _junction(model: Interpreter, term: Term, scope: Scope) -> Truth:
    return joined(term.op, (partial(model.value, arg, scope) for arg in term.args))


def _implication(model: Interpreter, term: Term, scope: Scope) -> Truth:
    premise, conclusion = term.args
    return joined("or", (lambda: opposite(model.value(premise, scope)), lambda: model.value(conclusion, scope)))


def _equivalence(model: Interpreter, term: Term, scope: Scope) -> Truth:
    a, b = _arguments(model, term, scope)
    return a == b if isinstance(a, bool) and isinstance(b, bool) else call("<=>", as_term(a), as_term(b))


def _same(model: Interpreter, term: Term, scope: Scope) -> Truth:
    if type_of(term.args[0]) is types.CONDITION:
        return _equivalence(model, term, scope)
    a, b = _arguments(model, term, scope)
    return False if model.tells_apart(a, b) else model.same(a, b)


def _coordinatewise(op: str) -> Rule:
    def rule(model: Interpreter, term: Term, scope: Scope) -> Value:
        args = _arguments(model, term, scope)
        count = max(len(coordinates(arg)) for arg in args)
        columns = zip(*(arg if isinstance(arg, tuple) else (arg,) * count for arg in args), strict=True)
        if op == "/" and not has_symbol(args[1]) and model.scalars.relate("=", args[1], fmpq(0)):
            raise Undefined(term, f"it needs {show(term.args[1])} != 0")
        return tuple(model.scalars.apply(op, *column) for column in columns)

    return rule


def _coordinate(model: Interpreter, term: Term, scope: Scope) -> Number:
    vector, index = _arguments(model, term, scope)
    if (at := model.scalars.integer(index)) is None or not 1 <= at <= len(vector):
        raise Undefined(term, f"the index must be an integer from 1 to {len(vector)}")
    return _kept_whole(vector)[at - 1]


def _kept_whole(vector: tuple[Number, ...]) -> tuple[Number, ...]:
    if not can_drop(vector):
        raise OutOfReach("a vector is a partial formula in a bound name")
    return vector


def _norm(model: Interpreter, term: Term, scope: Scope) -> Number:
    scalars, vector = model.scalars, model.value(term.args[0], scope)
    if term.op == "norm" and len(vector) > 1:
        return scalars.apply("sqrt", scalars.dot(vector, vector))
    sizes = [scalars.apply("abs", coordinate) for coordinate in vector]
    return scalars.apply("max", *sizes) if term.op == "norm_inf" and sizes[1:] else scalars.total(sizes)


def _application(model: Interpreter, term: Term, scope: Scope) -> Value:
    value, *args = _arguments(model, term, scope)
    of = type_of(term.args[0])
    if of is types.FUNCTION:
        return model.applied(value, tuple(args) if args[1:] else args[0])
    for arg in args:
        if of.args[0] is INT:
            model.whole_number(arg, term, "the index")
        value, of = model.applied(value, arg), of.args[1]
        if value is None:
            raise Undefined(term, "there is no draw with that index")
    return value


def _function(model: Interpreter, term: Term, scope: Scope) -> Formula:
    variable, _, body = term.args
    if (need := defined(term)) is not TRUE and not model.holds(need, scope):
        raise OutOfReach(f"{show(term)} is not defined everywhere")
    return Formula((variable,), body, None, tuple(scope.items()))


def _property(model: Interpreter, term: Term, scope: Scope) -> Truth:
    function, *level = _arguments(model, term, scope)
    if not isinstance(function, Shape) or has_symbol(tuple(level)):
        return model.value(unfolded(term), scope)
    pairs = shapes.needs(term.op, function, *level)
    return all(model.scalars.relate("<=", *map(model.scalars.fold, pair)) for pair in pairs)


def slopes(model: Interpreter, of: Term, function: Callable[[Value], Number], point: Value) -> Value:
    """The gradient at a point, where the function is plainly differentiable."""
    with model.symbol(of) as (symbol, exceptions):
        formula = as_term(function(symbol))
    if not can_drop(point) or any(model.settled(model.same(point, entry)) for entry in exceptions):
        raise OutOfReach("a table has no derivative at its entries")
    place = dict(zip(coordinates(symbol), map(as_term, coordinates(point)), strict=True))
    try:
        found = [derivative(formula, x) for x in place]
        need = substitute(call("and", defined(formula), *(regular(formula, x, smooth=True) for x in place)), place)
    except (NoDerivative, KeyError):
        raise OutOfReach(f"cannot differentiate {show(formula)}") from None
    # Each function on the way is then smooth near the point, in all of its coordinates at once.
    if not all(part is TRUE for part in need.args) and not (
        model.scalars.is_proved(need) if need.free else model.scalars.decide(need)
    ):
        raise OutOfReach(f"{show(formula)} may have no derivative there")
    try:
        values = tuple(model.scalars.fold(substitute(slope, place)) for slope in found)
    except Undefined:
        raise OutOfReach(f"cannot differentiate {show(formula)} there") from None
    return values if isinstance(symbol, tuple) else values[0]


def _gradient(model: Interpreter, term: Term, scope: Scope) -> Value:
    function, point = _arguments(model, term, scope)
    return slopes(model, argument_type(term.args[0]), partial(model.applied, function), point)


def _derivative(model: Interpreter, term: Term, scope: Scope) -> Number:
    variable, place, body = term.args
    return slopes(model, REAL, lambda x: model.value(body, scope | {variable: x}), model.value(place.args[0], scope))


RULES: dict[str, Rule] = {
    **dict.fromkeys(RELATIONS, _relation),
    **dict.fromkeys(("and", "or"), _junction),
    **dict.fromkeys(("norm", "norm_one", "norm_inf"), _norm),
    **dict.fromkeys(PROPERTIES, _property),
    "not": lambda model, term, scope: opposite(model.value(term.args[0], scope)),
    "=>": _implication,
    "<=>": _equivalence,
    "same": _same,
    "indicator": lambda model, term, scope: model.scalars.indicator(model.value(term.args[0], scope)),
    "origin": lambda model, term, scope: (fmpq(0),) * model.dimension(term.args[0]),
    "plus": _coordinatewise("+"),
    "minus": _coordinatewise("-"),
    "opposite": _coordinatewise("neg"),
    "scale": _coordinatewise("*"),
    "shrink": _coordinatewise("/"),
    "coordinate": _coordinate,
    "dim": lambda model, term, scope: fmpq(len(_kept_whole(model.value(term.args[0], scope)))),
    "dot": lambda model, term, scope: model.scalars.dot(*_arguments(model, term, scope)),
    "apply": _application,
    "lambda": _function,
    "grad": _gradient,
    "derivative": _derivative,
}
