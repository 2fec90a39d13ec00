"""Shorthand that only the other formulas of a step can spell out."""

from dataclasses import replace

from pacsym.readers.latex.expressions.tree import Expr, Name, bound, bound_names, clause, make, named, parts


def with_arguments(formulas: list[Expr]) -> list[Expr]:
    """E[f], for a function f of one argument, is the mean of f at a draw."""
    points: dict[Name, Name] = {}
    everything = [part for formula in formulas for part in parts(formula)]
    chosen = {name.name for part in everything if part.kind == "clause" for name in bound_names(part)}
    for part in everything:
        unary = part.kind == "call" and len(part.args) == 2 and part.args[1].kind == "name"
        if unary and part.args[0].is_plain_name and part.args[0].name in chosen:
            points.setdefault(part.args[0].name, part.args[1].name.unprimed)

    def applied(expr: Expr, found: list[Name]) -> Expr:
        if expr.is_plain_name and expr.name in points:
            found.append(points[expr.name])
            return make("call", "", expr, named(points[expr.name]))
        if expr.kind in ("add", "product", "power", "negative", "divide", "bars", "function"):
            return replace(expr, args=tuple(applied(arg, found) for arg in expr.args))
        return expr

    def visit(expr: Expr) -> Expr:
        expr = replace(expr, args=tuple(map(visit, expr.args)))
        if expr.kind == "mean" and len(expr.args) == 1 and expr.text != "P":
            found: list[Name] = []
            body = applied(expr.args[0], found)
            if len(set(found)) == 1 and not any(part.name == found[0] for part in parts(expr.args[0])):
                head = clause("law", named(found[0]), make("law_of", "draw", named(found[0])))
                return replace(bound(expr.text, [head], body), nodes=expr.nodes)
        return expr

    return [visit(formula) for formula in formulas] if points else formulas
