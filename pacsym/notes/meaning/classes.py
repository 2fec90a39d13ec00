"""The class that a supremum runs over, where only the formulas nearby write it."""

from collections.abc import Iterable
from functools import lru_cache

from pacsym.notes.meaning.notation import printed
from pacsym.readers.latex.expressions.alphabet import HYPOTHESES
from pacsym.readers.latex.expressions.names import lone_name
from pacsym.readers.latex.expressions.tree import Expr, Name, clause, named, parts
from pacsym.readers.latex.nodes import Nodes, split, unwrapped, walk


def classes_in(formulas: Iterable[Nodes]) -> dict[Name, Name]:
    """For each of f, g and h, the one set that its extremes are over."""
    written: dict[Name, set[Name | None]] = {}
    for member, members in (pair for nodes in formulas for pair in _classes(nodes)):
        written.setdefault(member, set()).add(members)
    return {member: only for member, sets in written.items() if len(sets) == 1 and (only := sets.pop())}


@lru_cache(maxsize=1 << 12)
def _classes(nodes: Nodes) -> list[tuple[Name, Name | None]]:
    below = (split(unwrapped(node.sub), "∈") for node in walk(nodes) if node.sub and node.text in ("sup", "max"))
    pairs = ((lone_name(sides[0]), lone_name(sides[1])) for sides in below if len(sides) == 2)
    return [(member, members) for member, members in pairs if member and member.among(HYPOTHESES)]


def with_classes(formula: Expr, classes: dict[Name, Name], habits: list[str]) -> Expr:
    """Only under a mean: elsewhere an extreme over all functions makes sense, as the Bayes risk shows."""
    confined = {part.args[0].name for part in parts(formula) if (part.kind, part.text) == ("clause", "in")}

    def visit(expr: Expr, averaged: bool) -> Expr:
        averaged |= expr.kind in ("mean", "binder") and expr.text == "E"
        args = [visit(arg, averaged) for arg in expr.args]
        if averaged and expr.kind == "binder" and expr.text in ("sup", "max") and args[0].text == "all":
            variable, where = args[0].args
            if variable.name in classes.keys() - confined and where.text == "true":
                habits.append(f"{printed(variable.name)} runs over {printed(classes[variable.name])} throughout")
                args[0] = clause("in", variable, named(classes[variable.name]))
        return expr if tuple(args) == expr.args else expr.with_args(args)

    return visit(formula, False) if classes else formula
