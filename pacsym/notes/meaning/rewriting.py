"""Shorthand that only the other parts of a step can spell out."""

from collections.abc import Callable
from dataclasses import replace

from pacsym.readers.latex.expressions.tree import Expr, Name, bound, bound_names, clause, copied, make, named, parts

_POINTWISE = ("add", "product", "power", "negative", "divide", "bars", "function", "lattice", "indicator", "relation")


def spelt_out(formulas: list[Expr]) -> list[Expr]:
    everything = [part for formula in formulas for part in parts(formula)]
    calls = [part for part in everything if part.kind == "call" and len(part.args) == 2 and part.args[0].kind == "name"]
    chosen = {name.name for part in everything if part.kind == "clause" for name in bound_names(part)}
    points = {
        call.args[0].name: call.args[1].name.unprimed
        for call in reversed(calls)
        if call.args[0].is_plain_name and call.args[0].name in chosen and call.args[1].kind == "name"
    }
    functions = {call.args[0].shape() for call in calls}

    def visit(expr: Expr) -> Expr:
        expr = replace(expr, args=tuple(map(visit, expr.args)))
        if expr.kind == "mean" and len(expr.args) == 1:
            return _at_a_draw(expr, points)
        if expr.kind == "binder" and expr.text == "integral":
            head, body = expr.args
            return replace(expr, args=(head, _at(body, lambda name: name.shape() in functions, head.args[0])))
        return expr

    if points or any(part.text == "integral" for part in everything):
        formulas = list(map(visit, formulas))
    return [_with_domains(formulas[0]), *formulas[1:]]


def _at(expr: Expr, is_function: Callable[[Expr], bool], point: Expr) -> Expr:
    """With each function that stands alone applied to the point."""
    if expr.kind == "name" and is_function(expr):
        return make("call", "", expr, copied(point))
    if expr.kind in _POINTWISE and expr.text != "∈":
        args = tuple(_at(arg, is_function, point) for arg in expr.args)
        return expr if args == expr.args else replace(expr, args=args, nodes=())
    return expr


def _at_a_draw(mean: Expr, points: dict[Name, Name]) -> Expr:
    """E[f], for a function f that an operator runs over, is the mean of f at one draw."""
    inside = {points[part.name] for part in parts(mean) if part.is_plain_name and part.name in points}
    if len(inside) != 1:
        return mean
    letter = inside.pop()
    point = named(letter._replace(marks=(*letter.marks, "draw")))
    body = _at(mean.args[0], lambda name: name.is_plain_name and name.name in points, point)
    if body is mean.args[0] or any(part.name == letter for part in parts(mean)):
        return mean
    return replace(
        bound(mean.text, [clause("law", point, make("law_of", "draw", copied(point)))], body), nodes=mean.nodes
    )


def _with_domains(claim: Expr) -> Expr:
    """A letter runs over one set throughout a step, though the set may be written only once."""
    domains: dict[Name, dict[object, Expr]] = {}
    for part in parts(claim):
        if part.kind == "clause" and part.text == "in" and part.args[0].kind == "name":
            domains.setdefault(part.args[0].name.unprimed, {})[part.args[2].shape()] = part.args[2]
    bound_somewhere = {name.name for part in parts(claim) if part.kind == "clause" for name in bound_names(part)}

    def visit(expr: Expr, inside: str) -> Expr:
        if expr.kind == "clause" and expr.text in ("all", "unstated") and inside not in ("integral", "lim", "set"):
            variable, where = expr.args
            sets = list(domains.get(variable.name.unprimed, {}).values())
            if (
                len(sets) == 1
                and where.text == "true"
                and sets[0].is_plain_name
                and sets[0].name not in bound_somewhere
            ):
                return clause("in", variable, copied(sets[0]))
        return replace(expr, args=tuple(visit(arg, expr.text) for arg in expr.args))

    return visit(claim, "") if domains else claim
