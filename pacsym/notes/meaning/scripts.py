"""One spelling for the indices of a name, where a step or its facts have several."""

from dataclasses import replace

from pacsym.readers.latex.expressions.alphabet import INDICES
from pacsym.readers.latex.expressions.tree import (
    Expr,
    Name,
    clause,
    make,
    named,
    parts,
    rewritten,
)


def with_uniform_scripts(formulas: list[Expr]) -> list[Expr]:
    formulas = _with_coordinate_last(_with_two_indices(formulas))
    return [_with_stretches(each) if any(map(_is_slice, parts(each))) else each for each in formulas]


def _with_two_indices(formulas: list[Expr]) -> list[Expr]:
    """Beside x_{i,j}, both x_{ij} and x_{2j} have two indices."""
    names = [part for formula in formulas for part in parts(formula) if part.kind == "name"]
    layouts = {part.name: part.text for wanted in ("_ ", "_,") for part in names if part.text == wanted}
    if all(layouts.get(part.name, part.text) == part.text or not part.args for part in names):
        return formulas

    def change(expr: Expr) -> Expr:
        if expr.kind != "name" or expr.name not in layouts or expr.text not in ("_", "_ "):
            return expr
        index = expr.args[0]
        glued = expr.text == "_" and (index.kind, index.text) == ("product", " ")
        indices = index.args if glued else expr.args
        return replace(expr, text=layouts[expr.name], args=indices) if len(indices) == 2 else expr

    return [rewritten(formula, change) for formula in formulas]


def _with_coordinate_last(formulas: list[Expr]) -> list[Expr]:
    """Beside p_t, the p_{i,t} of some authors is the p_{t,i} of others."""
    names = [part for formula in formulas for part in parts(formula) if part.kind == "name" and part.args]
    timed = {(part.name, part.args[0].name) for part in names if part.text == "_" and part.args[0].name.among("stn")}
    pairs = [part for part in names if part.text == "_,"]
    turned = {
        part.name for part in pairs if part.args[0].name.among(INDICES) and (part.name, part.args[1].name) in timed
    }

    def change(expr: Expr) -> Expr:
        return expr.with_args(expr.args[::-1]) if expr.name in turned and expr.text == "_," else expr

    return [rewritten(formula, change) for formula in formulas] if turned else formulas


def _is_slice(expr: Expr) -> bool:
    return (expr.kind, expr.text) == ("name", "_") and expr.args[0].kind == "range"


def _with_stretches(formula: Expr) -> Expr:
    """As an argument or as what is given, x_{1:n} is x_1, ..., x_n."""
    taken = {part.name.letter for part in parts(formula)}
    index = Name(next((letter for letter in "ijkls" if letter not in taken), "ι"))

    def stretch(expr: Expr) -> Expr:
        if not _is_slice(expr):
            return expr
        return make("stretch", "", clause("range", named(index), *expr.args[0].args), named(expr.name, named(index)))

    def change(expr: Expr) -> Expr:
        return expr.with_args((expr.args[0], *map(stretch, expr.args[1:]))) if expr.kind in ("call", "mean") else expr

    return rewritten(formula, change)
