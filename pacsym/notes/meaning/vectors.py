"""Typed parts to terms: arithmetic on numbers, vectors and matrices, and norms."""

from __future__ import annotations

import re
from functools import cached_property, reduce

from pacsym.notes.meaning.matrices import is_number, is_vector
from pacsym.notes.meaning.products import is_gradient
from pacsym.notes.meaning.unification import Type
from pacsym.notes.meaning.values import Values
from pacsym.readers.latex.expressions.names import letters
from pacsym.readers.latex.expressions.tree import Expr
from pacsym.readers.latex.nodes import spelt
from pacsym.terms import build
from pacsym.terms.printing import show
from pacsym.terms.term import (
    ONE,
    REAL,
    E,
    Term,
    call,
    negate,
)
from pacsym.terms.types import IllTyped

# The labels of norms that come from an inner product: of a sample, of a matrix, or of a Hilbert space.
_INNER = re.compile(r"[nmN]|[ℋ𝒦]|L[_^]2(\(.*\))?|[A-KM-Z𝐀-𝐙ΣΛ]\W?(_\w|_\{.*\})?(\^\{-1\})?")


class Vectors(Values):
    @cached_property
    def euclidean(self) -> set[str]:
        """The labels of the norms and inner products that are read as the Euclidean one."""
        lengths = [part for part in self.table.parts if part.kind in ("norm", "inner", "row", "gradient")]
        labels = {"" if part.kind == "gradient" else part.text for part in lengths}
        named = [name for part in lengths for arg in part.args if arg.text == "label" for name in letters(arg.nodes)]
        alone = len(labels) == 1 and self.table.varying.isdisjoint(named)
        return {"", "2"} | {label for label in labels if alone and _INNER.fullmatch(label)}

    def _add(self, expr: Expr) -> Term:
        if self._is_matrix(expr):
            return self._of_matrices(expr, self.arguments(expr.args))
        return build.arithmetic(expr.text or "/", *map(self.term, expr.args))

    _divide = _add

    def _of_matrices(self, expr: Expr, args: list[Term]) -> Term:
        self.opaque.append(spelt(expr.nodes) or "a matrix")
        operation = {"add": expr.text, "row": "product"}.get(expr.kind, expr.kind)
        return self.matrices.made(operation, args, self.sort(expr))

    def _negative(self, expr: Expr) -> Term:
        inner = self.term(expr.args[0])
        return self._of_matrices(expr, [inner]) if self._is_matrix(expr) else build.negative(inner)

    def _transpose(self, expr: Expr) -> Term:
        self.opaque.append(spelt(expr.nodes) or "a matrix")
        return self._transposed(self.term(expr.args[0]))

    def _transposed(self, term: Term) -> Term:
        of = self.variables.sort_of(Type("matrix"))
        if is_number(term):
            raise IllTyped("the T may be a power")
        return self.matrices.transposed(term, of)

    def _product(self, expr: Expr) -> Term:
        factors = self.arguments(expr.args)
        if any(map(self._is_matrix, expr.args)):
            numbers = [factor for factor in factors if is_number(factor)]
            others = [factor for factor in factors if not is_number(factor)]
            if not is_vector(others[-1]):
                return self._of_matrices(expr, factors)
            self.opaque.append(spelt(expr.nodes) or "a matrix")
            return reduce(build.multiply, (*numbers, self.matrices.product(others)))
        is_crossed = any(node.token.text in ("\\times", "×") for node in expr.nodes if node.sign == "·")
        if is_crossed and sum(map(is_vector, factors)) > 1:
            raise IllTyped("× between vectors may be a cross product")
        total = factors[0]
        for _joint, factor in zip(expr.text, factors[1:], strict=True):
            dotted = is_vector(total) and is_vector(factor) and "·" in expr.text
            total = build.inner(total, factor) if dotted else build.multiply(total, factor)
        return total

    def _row(self, expr: Expr) -> Term:
        row, column = self.arguments(expr.args)
        if not self._is_matrix(expr.args[0]):
            return self.matrices.dot(row, column)
        if not is_vector(column):
            return self._of_matrices(expr, [self._transposed(row), column])
        self.opaque.append(spelt(expr.nodes) or "a matrix")
        return self.matrices.times(self._transposed(row), column)

    def _power(self, expr: Expr) -> Term:
        base = self.term(expr.args[0])
        kind = self.types[expr].known
        if kind in ("set", "condition") and expr.args[1].name.letter in ("c", "C"):
            return negate(base) if kind == "condition" else build.named("complement", base)
        exponent = self.number(expr.args[1])
        if kind == "matrix":
            return self._of_matrices(expr, [base, exponent])
        if is_vector(base) and is_gradient(expr.args[0]) and expr.args[1].text == "2":
            return build.named("norm", base) ** 2
        if base is E and expr.text != "root":
            return call("exp", exponent)
        if expr.text == "root" and (index := exponent.args[1]).op == "num" and index.value.q == 1 and index.value.p % 2:
            # An odd root of a negative number is negative.
            above, below = (call("max", side, 0) ** exponent for side in (base, -base))
            return build.checked(above - below if base.free else base**exponent)
        return build.arithmetic("^", base, exponent)

    def _norm(self, expr: Expr) -> Term:
        inner, *label = self.arguments(expr.args)
        if is_number(inner) and not expr.text:  # with a label, it is that of a function or of a random value
            return call("abs", inner)
        if is_vector(inner) and expr.text in ("1", "∞"):
            return build.named("norm", inner, ONE if expr.text == "1" else Term("inf"))
        if is_vector(inner) and expr.text in self.euclidean and (expr.text or "any norm" not in self.manners):
            self._take_euclidean(expr, inner)
            return build.named("norm", inner)
        self.opaque.append(spelt(expr.nodes))
        return self.some_norm(expr.text, label, inner)

    def some_norm(self, name: str, label: list[Term], inner: Term) -> Term:
        """All norms let a factor out. ‖·‖_0 counts coordinates, and is none."""
        if inner.op == "scale" and "0" not in name:
            return call("abs", inner.args[0]) * self.some_norm(name, label, inner.args[1])
        if inner.op == "shrink" and "0" not in name:
            return self.some_norm(name, label, inner.args[0]) / call("abs", inner.args[1])
        if inner.op == "opposite":
            return self.some_norm(name, label, inner.args[0])
        if inner.op == "minus":
            inner = inner.with_args(sorted(inner.args, key=show))
        return call("abs", self.unknown(f"‖·‖_{name}" if name else "‖·‖", [*label, inner], REAL))

    def _take_euclidean(self, expr: Expr, inner: Term) -> None:
        if expr.text not in ("", "2"):
            self.variables.take(f"‖·‖_{expr.text} comes from an inner product", None, inner)

    def _inner(self, expr: Expr) -> Term:
        a, b, *label = self.arguments(expr.args)
        if expr.text not in self.euclidean or not (is_vector(a) or is_vector(b)):
            self.opaque.append(spelt(expr.nodes))
            return self.unknown(f"⟨·,·⟩_{expr.text}", [*label, a, b], REAL)
        self._take_euclidean(expr, a)
        return self.matrices.dot(a, b) if expr.text in ("", "2") else build.named("dot", a, b)

    def _gradient(self, expr: Expr) -> Term:
        return build.named("grad", *self.arguments(expr.args))

    def _coordinate(self, expr: Expr) -> Term:
        return build.applied(*self.arguments(expr.args))
