"""Matrices. The language has none, so each is an unknown thing, and all that is used of it is that it acts linearly."""

from collections.abc import Callable
from functools import reduce

from pacsym.terms import build, types
from pacsym.terms.term import BINDERS, Term, all_of, as_rational, body_at, conjuncts, subterms
from pacsym.terms.types import IllTyped
from pacsym.terms.typing import type_of, whole

MAX_POWER = 4
MAX_ACTIONS = 400  # in one step


def is_vector(term: Term) -> bool:
    return types.is_vector(type_of(term))


def is_number(term: Term) -> bool:
    return types.is_number(type_of(term))


class Matrices:
    """`unknown` gives some function of the arguments, the same wherever its name is."""

    def __init__(self, unknown: Callable[[str, list[Term], Term], Term]) -> None:
        self.unknown = unknown
        self.forms: dict[Term, tuple[str, list[Term]]] = {}  # how each matrix, and each matrix times a vector, was made
        self.identities: set[Term] = set()
        self.spread: list[Term] = []  # the sums of vectors that a matrix has acted on
        self.actions = 0

    def made(self, operation: str, args: list[Term], of: Term) -> Term:
        """`operation` is +, -, negative, divide, product, power, transpose or action."""
        found = self.unknown(f"matrix {operation}", args, of)
        self.forms[found] = operation, args
        return found

    def summed(self, index: Term, domain: Term, matrix: Term) -> Term:
        found = self.unknown("matrix sum", [build.function(index, matrix), domain], type_of(matrix))
        self.forms[found] = "sum", [index, domain, matrix]
        return found

    def transposed(self, matrix: Term, of: Term) -> Term:
        operation, args = self.forms.get(matrix, ("", []))
        if is_number(matrix) or matrix in self.identities:
            return matrix
        if operation == "transpose":
            return args[0]
        if operation in ("", "action", "sum"):
            return self.made("transpose", [matrix], of)
        inner = [self.transposed(arg, of) for arg in args]
        return self.made(operation, inner[::-1] if operation == "product" else inner, of)

    def times(self, left: Term, right: Term) -> Term:
        """Of a number, a column, a row or a matrix with a number or a column."""
        self.actions += 1
        if self.actions > MAX_ACTIONS:
            raise IllTyped("the matrices have too many terms")
        if is_number(left) or (is_vector(left) and is_number(right)):
            return build.multiply(left, right)
        if is_vector(left) or not is_vector(right):
            raise IllTyped("the factors do not fit")
        operation, args = self.forms.get(left, ("", []))
        if left in self.identities:
            return right
        if operation in ("+", "-"):
            return build.arithmetic(operation, *(self.times(arg, right) for arg in args))
        if operation == "negative":
            return build.negative(self.times(args[0], right))
        if operation == "divide":
            return build.divide(self.times(args[0], right), args[1])
        if operation == "product":
            return self.product([*args, right])
        if operation == "sum" and args[0] not in right.free:
            return build.binder("sum", args[0], args[1], self.times(args[2], right))
        if operation == "power" and (count := as_rational(args[1])) in range(1, MAX_POWER + 1):
            return self.product([args[0]] * int(count or 0) + [right])
        if operation == "transpose" and is_vector(args[0]):
            return self.dot(args[0], right)
        self.spread += [right] * (right.op in ("plus", "minus"))
        return _linearly(right, lambda vector: self._action(left, vector), left)

    def with_instances(self, fact: Term, vectors: list[Term]) -> Term:
        """A(x - y) is read as Ax - Ay, where no search would see an instance of a fact about every Av."""
        general = [part for part in conjuncts(fact) if part.op == "forall" and self._acts_on(part.body, part.variable)]
        instances = [
            self._spread_out(body_at(part, vector))
            for part in general
            for vector in vectors
            if part.domain is whole(type_of(vector))
        ]
        return all_of(fact, *instances) if instances else fact

    def _acts_on(self, term: Term, vector: Term) -> bool:
        forms = (self.forms[part] for part in subterms(term) if part in self.forms)
        return any(operation == "action" and args[1] is vector for operation, args in forms)

    def _spread_out(self, term: Term) -> Term:
        if not term.args or term.op in BINDERS or term.op in ("var", "sort"):
            return term
        term = term.with_args(map(self._spread_out, term.args))
        if term.op != "apply" or len(term.args) != 3 or not is_vector(term) or not is_vector(term.args[2]):
            return term
        is_action = term.args[0].op == "var" and term.args[0].name.startswith('"matrix action')
        return self.times(*term.args[1:]) if is_action else term

    def _action(self, matrix: Term, vector: Term) -> Term:
        """An inverse that is written is taken to exist."""
        operation, inner = self.forms.get(vector, ("", []))
        if operation == "action" and self._inverted(inner[0]) is matrix:
            return inner[1]
        inverted = self._inverted(matrix)
        undone = None if inverted is None else self._undone(inverted, vector)
        return self.made("action", [matrix, vector], type_of(vector)) if undone is None else undone

    def _inverted(self, matrix: Term) -> Term | None:
        operation, args = self.forms.get(matrix, ("", []))
        return args[0] if operation == "power" and as_rational(args[1]) == -1 else None

    def _undone(self, matrix: Term, vector: Term) -> Term | None:
        """The u of which the vector is written as the matrix times u."""
        operation, args = self.forms.get(matrix, ("", []))
        for factor in args if operation == "product" else [matrix]:
            made, inner = self.forms.get(vector, ("", []))
            if made != "action" or inner[0] is not factor:
                return None
            vector = inner[1]
        return vector

    def product(self, factors: list[Term]) -> Term:
        return reduce(lambda right, left: self.times(left, right), reversed(factors))

    def dot(self, first: Term, second: Term) -> Term:
        """A transposed matrix goes over to the other side, so that uᵀAᵀv and (Au)ᵀv are one."""

        def moved(kept: Term, vector: Term) -> Term:
            if (found := self._behind_transpose(vector)) is None:
                return self._balanced(kept, vector)
            other = self.times(found[0], kept)
            return _linearly(found[1], lambda each: moved(other, each), other)

        for kept, other in ((first, second), (second, first)):
            if any(self._behind_transpose(part) for part in _summands(other)):
                return _linearly(other, lambda each, kept=kept: moved(kept, each), kept)  # type: ignore[misc]
        return self._balanced(first, second)

    def _balanced(self, first: Term, second: Term) -> Term:
        """uᵀAAᵀv is the product of Aᵀu and Aᵀv."""
        for kept, other in ((first, second), (second, first)):
            operation, args = self.forms.get(other, ("", []))
            if operation == "action" and (found := self._behind_transpose(args[1])) and found[0] is args[0]:
                return build.named("dot", self.times(self.forms[args[1]][1][0], kept), args[1])
        return build.named("dot", first, second)

    def _behind_transpose(self, vector: Term) -> tuple[Term, Term] | None:
        """The A and the v of Aᵀv."""
        operation, args = self.forms.get(vector, ("", []))
        if operation != "action" or self.forms.get(args[0], ("",))[0] != "transpose":
            return None
        return self.forms[args[0]][1][0], args[1]


def _summands(vector: Term) -> list[Term]:
    if vector.op not in ("plus", "minus", "opposite", "scale", "shrink"):
        return [vector]
    return [part for arg in vector.args if is_vector(arg) for part in _summands(arg)]


def _linearly(vector: Term, image: Callable[[Term], Term], fixed: Term) -> Term:
    """A linear map of a vector, from its images of the parts. The map mentions only the names in `fixed`."""
    op, args = vector.op, vector.args
    if op in ("plus", "minus"):
        return build.arithmetic("+" if op == "plus" else "-", *(_linearly(arg, image, fixed) for arg in args))
    if op == "opposite":
        return build.negative(_linearly(args[0], image, fixed))
    if op == "scale":
        return build.multiply(args[0], _linearly(args[1], image, fixed))
    if op == "shrink":
        return build.divide(_linearly(args[0], image, fixed), args[1])
    if op == "sum":
        index = build.bound_variable(vector.variable.name, vector.domain, fixed, vector)
        return build.binder("sum", index, vector.domain, _linearly(body_at(vector, index), image, fixed))
    return image(vector)
