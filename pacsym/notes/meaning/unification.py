"""Types with unknown parts, which become known by being made equal."""

from __future__ import annotations

from pacsym.terms import types
from pacsym.terms.term import INT, Term


class Type:
    """`kind` is "" while it is unknown, else number, condition, vector, matrix, list, arrow, set, law or declared.

    `sort` is what a comment declared. `whole` is true of a function of integers and of a set of them. An unknown type
    that is `wide` may become anything but a number.
    """

    __slots__ = ("args", "finite", "kind", "parent", "sort", "whole", "wide")

    def __init__(self, kind: str = "", *args: Type, sort: Term | None = None, whole: bool = False) -> None:
        self.kind, self.args, self.sort, self.whole = kind, args, sort, whole
        self.finite = self.wide = False
        self.parent: Type | None = None

    @property
    def root(self) -> Type:
        found = self
        while found.parent is not None:
            found = found.parent
        if found is not self:
            self.parent = found
        return found

    @property
    def known(self) -> str:
        return self.root.kind


def function_type(arguments: list[Type], result: Type) -> Type:
    for argument in reversed(arguments):
        result = Type("arrow", argument, result)
    return result


def _holds(outer: Type, inner: Type) -> bool:
    return outer.root is inner or any(_holds(arg, inner) for arg in outer.root.args)


def could_unify(a: Type, b: Type) -> bool:
    a, b = a.root, b.root
    if a is b:
        return True
    if not a.kind or not b.kind:
        narrowed = "number" in (a.kind, b.kind) and (a.wide or b.wide)
        return not (narrowed or _holds(a, b) or _holds(b, a))
    if a.kind != b.kind or (a.sort is not None and b.sort is not None and a.sort is not b.sort):
        return False
    return all(could_unify(x, y) for x, y in zip(a.args, b.args, strict=True))


def unify(a: Type, b: Type) -> bool:
    """Where the two clash, the first to be known stands, and the term that does not fit is found when it is built."""
    if not could_unify(a, b):
        return False
    a, b = a.root, b.root
    if a is b:
        return True
    kept, other = (a, b) if a.kind else (b, a)
    other.parent = kept
    kept.sort = other.sort if kept.sort is None else kept.sort
    kept.whole, kept.finite = kept.whole or other.whole, kept.finite or other.finite
    kept.wide |= other.wide
    for x, y in zip(kept.args, other.args, strict=False):
        unify(x, y)
    return True


def of_sort(of: Term) -> Type:
    if types.is_number(of):
        return Type("number")
    if of is types.CONDITION:
        return Type("condition")
    if types.is_vector(of):
        return Type("vector", sort=of)
    if types.is_arrow(of):
        return Type("arrow", *map(of_sort, of.args), whole=of.args[0] is INT)
    if types.is_set(of) or types.is_law(of):
        found = Type("law" if types.is_law(of) else "set", of_sort(of.args[0]), whole=of.args[0] is INT)
        found.finite = of.value == "finite_set"
        return found
    return Type("declared", sort=of)
