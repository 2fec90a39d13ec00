"""Typed parts to terms: relations, sets and membership."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Callable

from pacsym.notes.meaning.matrices import is_number
from pacsym.notes.meaning.vectors import Vectors
from pacsym.readers.latex.expressions.tree import Expr
from pacsym.readers.latex.nodes import spelt
from pacsym.readers.latex.symbols import RELATIONS
from pacsym.terms import build, types
from pacsym.terms.functions import is_integer
from pacsym.terms.term import INT, TRUE, Term, all_of, any_of, call, negate, var
from pacsym.terms.types import IllTyped
from pacsym.terms.typing import member_type, type_of, whole

_WRITTEN_OUT = ("interval", "range", "listed", "numbers")


def is_infinite(expr: Expr) -> bool:
    return is_infinite(expr.args[0]) if expr.kind == "negative" else (expr.kind, expr.text) == ("constant", "inf")


def _choose_from_one_set(left: Expr, right: Expr) -> bool:
    choose = all(side.kind == "binder" and side.text in ("argmin", "argmax") for side in (left, right))
    return choose and left.args[0].shape() == right.args[0].shape()


class Conditions(Vectors):
    @abstractmethod
    def quantified(self, operator: str, binder: Expr, body: Callable[[], Term]) -> Term:
        """The body under the clause of this binder."""

    @abstractmethod
    def satisfies(self, value: Term, builder: Expr) -> Term:
        """That the value is a member of `{x : C}`."""

    def _logic(self, expr: Expr) -> Term:
        args = self.arguments(expr.args)
        if expr.text in ("and", "or"):
            return build.checked((all_of if expr.text == "and" else any_of)(*args))
        return build.checked(call(expr.text, *args))

    def _relation(self, expr: Expr) -> Term:
        (left, right), sign = expr.args, expr.text
        kind = self.types[left].known
        if sign == "∈" and not (right.kind == "binder" and right.text.startswith("arg")):
            return self.member(self.term(left), right)
        if sign == "⊥":
            return build.named("independent", *self.arguments(expr.args))
        if sign == "<" and is_infinite(right) and expr not in self.table.formulas[:1]:
            raise IllTyped("∞ is no real number")
        if kind == "condition" and sign in ("=", "⊆"):
            return build.checked(call("<=>" if sign == "=" else "=>", *self.arguments(expr.args)))
        if kind == "set" and (sign == "⊆" or (sign == "=" and (self._is_built(left) or self._is_built(right)))):
            if not self._is_built(left) and not self._is_built(right):
                return build.named("subset", *self.arguments(expr.args))
            point = self.point(self.sort(left).args[0])
            body = call("<=>" if sign == "=" else "=>", self.member(point, left), self.member(point, right))
            return build.binder("forall", point, whole(point.sort), body)
        if sign == "∈":
            return self._is_best(self.term(left), right)
        if sign == "=" and expr is self.table.formulas[0] and _choose_from_one_set(left, right):
            return self._rank_alike(left, right)
        if sign == "=" and right.kind == "binder" and right.text.startswith("arg") and not self._is_claim(expr):
            return self._is_best(self.term(left), right)
        if sign not in RELATIONS:
            raise IllTyped(f"{sign} is not read between these")
        found = build.relation(RELATIONS[sign], *(sides := self.arguments(expr.args)))
        if kind == "matrix" and sign == "=":  # equal matrices act alike
            point = self.point(self.variables.vector)
            acting = build.relation("=", *(self.matrices.times(side, point) for side in sides))
            alike = build.binder("forall", point, whole(point.sort), acting)
            return alike if self._is_claim(expr) else all_of(found, alike)
        return found

    def _is_claim(self, expr: Expr) -> bool:
        return any(part is expr and not formula for part, _, formula in self.table.enclosed)

    @abstractmethod
    def _is_best(self, value: Term, binder: Expr) -> Term:
        """That the value is one of the minimisers or maximisers."""

    @abstractmethod
    def _rank_alike(self, first: Expr, second: Expr) -> Term:
        """That two terms put any two points in the same order, and so have the same minimisers or maximisers."""

    def _is_built(self, expr: Expr) -> bool:
        inner = expr.kind == "sets" and (expr.text == "difference" or any(map(self._is_built, expr.args)))
        return inner or expr.kind in (*_WRITTEN_OUT, "binder")

    def point(self, of: Term) -> Term:
        """A new variable."""
        return var(self.variables.fresh_name(object(), "u", "u"), of)

    def member(self, value: Term, members: Expr) -> Term:
        kind, args = members.kind, members.args
        if kind in ("interval", "range"):
            signs = ["<" if mark in "()" else "<=" for mark in members.text or "[]"]
            low = TRUE if is_infinite(args[0]) else call(signs[0], self.number(args[0]), value)
            high = TRUE if is_infinite(args[1]) else call(signs[1], value, self.number(args[1]))
            return build.checked(all_of(self._whole(value) if kind == "range" else TRUE, low, high))
        if kind == "numbers":
            return self._in_numbers(value, members)
        if kind == "listed":
            return any_of(*(self._equals(value, item) for item in args))
        if kind == "sets":
            first, second = (self.member(value, arg) for arg in args)
            return (
                any_of(first, second)
                if members.text == "union"
                else all_of(first, negate(second) if members.text == "difference" else second)
            )
        if kind == "binder" and members.text == "set":
            return self.satisfies(value, members)
        if kind == "binder" and members.text in ("union", "intersection"):
            operator = "exists" if members.text == "union" else "forall"
            return self.quantified(operator, members, lambda: self.member(value, args[1]))
        found = self.term(members)
        if not types.is_set(type_of(found)):
            raise IllTyped(f"{spelt(members.nodes)} is no set")
        return build.member(value, found)

    def _equals(self, value: Term, item: Expr) -> Term:
        if item.is_list:
            return self.quantified("exists", item, lambda: build.relation("=", value, self.term(item.args[1])))
        return build.relation("=", value, self.term(item))

    def _whole(self, value: Term) -> Term:
        return TRUE if type_of(value) is INT else is_integer(value)

    def _in_numbers(self, value: Term, members: Expr) -> Term:
        letter, marks = members.text[0], members.text[1:]
        if members.args:
            if letter != "R" or marks or is_number(value):
                raise IllTyped(f"{spelt(members.nodes)} is not read as a set")
            return TRUE
        positive = marks in ("++", ">0", "·") or (marks == "+" and letter != "R")
        sign = value > 0 if positive else value >= 0 if marks or letter == "N" else TRUE
        return build.checked(all_of(TRUE if letter == "R" else self._whole(value), sign))

    def written_set(self, expr: Expr) -> Term:
        """A set that is given by what its members satisfy."""
        of = self.sort(expr)
        if not types.is_set(of):
            raise IllTyped(f"{spelt(expr.nodes)} is no set")
        if expr.kind == "range" and not is_infinite(expr.args[1]):
            return call("range", *map(self.number, expr.args))
        point = self.point(of.args[0])
        return build.binder("filter", point, whole(point.sort), self.member(point, expr))

    _interval = _range = _listed = _numbers = written_set

    def _sets(self, expr: Expr) -> Term:
        if self.types[expr].known == "condition":
            first, second = self.arguments(expr.args)
            second = negate(second) if expr.text == "difference" else second
            return build.checked(any_of(first, second) if expr.text == "union" else all_of(first, second))
        if self._is_built(expr):
            return self.written_set(expr)
        args = self.arguments(expr.args)
        if member_type(args[0]) is types.HYPOTHESIS:
            return build.checked(call(expr.text, *args))
        return build.named(expr.text, *args)

    def _maps(self, expr: Expr) -> Term:
        """Of a function between sets with names, only its type is kept."""
        function, *sources, target = expr.args
        if self._is_claim(expr):
            raise IllTyped("it declares a function")
        if not self._is_built(target):
            return TRUE
        value = self.term(function)
        points = []
        for _ in sources:
            if not types.is_arrow(type_of(value)):
                raise IllTyped(f"{spelt(function.nodes)} is no function")
            points.append(self.point(type_of(value).args[0]))
            value = build.applied(value, points[-1])
        found = self.member(value, target)
        for point, source in zip(reversed(points), reversed(sources), strict=True):
            inside = self.member(point, source) if self._is_built(source) else TRUE
            domain = whole(point.sort) if inside is TRUE else build.binder("filter", point, whole(point.sort), inside)
            found = found if found is TRUE else build.binder("forall", point, domain, found)
        return found

    def _property(self, expr: Expr) -> Term:
        args = self.arguments(expr.args)
        if expr.text == "convex" and type_of(args[0]) is types.FUNCTION:
            return call("convex", *args)
        if any(arg.kind == "stretch" for arg in expr.args):
            raise IllTyped("independence of a sequence is a hint")
        return build.named(expr.text, *args)
