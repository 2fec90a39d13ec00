"""The types in products, powers and norms, which say what is a number, a vector or a matrix."""

from __future__ import annotations

from collections.abc import Sequence
from string import ascii_uppercase

from pacsym.notes.meaning.constraints import Constraints, number
from pacsym.notes.meaning.unification import Type, unify
from pacsym.readers.latex.expressions.alphabet import GRADIENTS, MATRICES, OPEN_INDICES, SCALARS, VECTORS, WEIGHTS
from pacsym.readers.latex.expressions.tree import Expr, Name, parts

_CAPITALS = ascii_uppercase + "ΣΛΦΠΓ"
_COMPOUND = ("add", "power", "product")


class RaisedIndex(Exception):
    """A vector has no powers, so the superscript of this name is an index."""


class Products(Constraints):
    def _power(self, expr: Expr) -> Type:
        base, exponent = expr.args
        of, result = self.infer(base), Type()
        self.infer(exponent)
        complement = exponent.is_plain_name and exponent.name.letter in ("c", "C")
        is_square = exponent.text == "2" and is_gradient(base)
        if _is_inverse(expr):
            self._inverted([base])

        def rule(last: bool) -> bool:
            no_powers = {"vector", "arrow", "declared"} & {of.known, result.known} and of.known != "law"
            if (
                no_powers
                and base.kind == "name"
                and exponent.text != "2"
                and exponent.kind not in ("negative", "divide")
            ):
                raise RaisedIndex(base.name)
            if is_square and (of.known == "vector" or not (of.known or last)):
                unify(result, number())  # that of a gradient is the square of its length
                return bool(of.known)
            if "law" in (of.known, result.known):
                unify(of, Type("law", member := Type()))
                unify(result, Type("law", Type("arrow", number(), member, whole=True)))
            elif complement and {"set", "condition"} & {of.known, result.known}:
                return unify(of, result) or True
            elif of.known == "set":
                unify(result, Type("set", Type()))
            elif of.known in ("number", "matrix") or (not of.known and (last or result.known in ("number", "matrix"))):
                unify(of, result)
                unify(of, number())
            elif not of.known and not (result.known and last):
                return False
            unify(self.of[exponent], number())
            return True

        self.rules.append(rule)
        return result

    def _inverted(self, factors: Sequence[Expr]) -> None:
        """Where an inverse is written as a power, two capitals that are multiplied are matrices."""
        names = [name for factor in factors for name in _capitals(factor)]
        if any(each.name.among("I") for each in names):
            names = [name for name in names if not _is_scalar(name)]
        elif not any("'" in each.name.marks for each in names):
            names = [name for name in names if name.name.among(MATRICES)]
        is_product = len(factors) > 1 or factors[0].kind == "product"
        for name in names if is_product and len({each.shape() for each in names}) > 1 else ():
            self._not_number(self.table.of[name])

    def _transpose(self, expr: Expr) -> Type:
        self._likely_vector(expr.args[0], _CAPITALS)
        return Type("matrix")

    def _product(self, expr: Expr) -> Type:
        factors, result = [self.infer(arg) for arg in expr.args], Type()
        dotted = "·" in expr.text
        if any(_is_inverse(arg) and _capitals(arg) for arg in expr.args):
            self._inverted(expr.args)
        for at, joint in enumerate(expr.text):
            pair = expr.args[at : at + 2]
            points = all(each.kind == "name" and each.name.among(VECTORS) for each in pair)
            if joint == "·" and points and any(each.name.among(WEIGHTS) for each in pair):
                self.likely += [(self.of[each], "vector") for each in pair]

        def rule(last: bool) -> bool:
            kinds = [factor.known for factor in factors]
            unknown = [at for at, kind in enumerate(kinds) if not kind]
            vectors, is_vector = kinds.count("vector"), result.known == "vector"
            if expr.args[-1].kind == "transpose":
                return unify(result, Type("matrix")) or True
            for at in unknown if is_vector or vectors else ():
                if at < len(factors) - 1 and expr.args[at].kind in _COMPOUND and _has_matrix(expr.args[at]):
                    unify(factors[at], Type("matrix"))
                    kinds[at] = factors[at].known
            unknown = [at for at in unknown if not kinds[at]]
            if is_vector and not vectors and unknown and (last or len(unknown) == 1):
                rank = [_is_scalar(expr.args[at]) for at in unknown]
                unify(factors[max(zip(unknown, rank, strict=True), key=lambda pair: (not pair[1], pair[0]))[0]], result)
                return rule(last)
            if result.known == "number" and vectors == 1 and dotted and unknown and (last or len(unknown) == 1):
                near = [at for at in unknown if not _is_scalar(expr.args[at])] or unknown
                unify(factors[near[-1]], Type("vector"))
                return rule(last)
            plain = result.known == "number" and not vectors and not dotted and "matrix" not in kinds
            if unknown and not (last or plain):
                if vectors == 1 and not dotted:
                    unify(result, Type("vector"))
                return False
            for at in unknown:
                name = expr.args[at].name if expr.args[at].kind == "name" else Name("")
                acts = "vector" in kinds[at:] and vectors == 1 and name.letter.isupper() and not name.among(SCALARS)
                column = "matrix" in kinds[:at] and at == len(kinds) - 1 and not name.letter.isupper() and not vectors
                capital = name.among(_CAPITALS) and (result.known == "matrix" or not name.among(SCALARS))
                is_matrix = acts or (capital and ("matrix" in kinds or result.known == "matrix"))
                column = column and result.known != "matrix" and not _is_scalar(expr.args[at])
                unify(factors[at], Type("matrix" if is_matrix else "vector" if column else "number"))
            kinds = [factor.known for factor in factors]
            if set(kinds) <= {"number", "vector", "matrix"} and kinds.count("vector") < 3:
                odd = kinds.count("vector") == 1
                unify(result, Type("vector" if odd else "matrix" if "matrix" in kinds else "number"))
            return True

        self.rules.append(rule)
        return result

    def _likely_vector(self, expr: Expr, matrices: str = MATRICES) -> None:
        capital = expr.kind == "name" and expr.name.among(matrices)
        self.likely.append((self.infer(expr), "matrix" if capital else "vector"))

    def _row(self, expr: Expr) -> Type:
        row, column = expr.args
        if row.kind == "name" and row.name.letter.isupper():
            self.likely.append((self.infer(row), "matrix"))
        for factor in column.args[:-1] if column.kind == "product" else ():
            base = factor.args[0] if factor.kind == "power" else factor
            if base.kind == "name" and base.name.among(_CAPITALS):
                self.likely.append((self.infer(base), "matrix"))
        of, result = self.infer(row), Type()
        self._likely_vector(row)
        self._likely_vector(column)

        def rule(last: bool) -> bool:
            if result.known == "number" and not of.known and may_be_example(expr):
                unify(of, Type("vector"))
            if of.known == "vector":
                unify(self.of[column], of)
                unify(result, number())
            elif of.known == "matrix" and self.of[column].known:
                unify(result, self.of[column])
            else:
                return last
            return True

        self.rules.append(rule)
        return result

    def _inner(self, expr: Expr) -> Type:
        self._values(expr.args)
        self._likely_vector(expr.args[0])
        self.expect(expr.args[1], self.of[expr.args[0]])
        return number()

    def _norm(self, expr: Expr) -> Type:
        self._values(expr.args)
        self._likely_vector(expr.args[0])
        return number()

    def _gradient(self, expr: Expr) -> Type:
        if expr.text != "prime":
            self._likely_vector(expr.args[1])
        self.numeric.append(self.infer(expr.args[1]))
        self.expect(expr.args[0], Type("arrow", self.of[expr.args[1]], number()))
        return self.of[expr.args[1]]

    def _coordinate(self, expr: Expr) -> Type:
        self.expect(expr.args[0], Type("vector"))
        self.expect(expr.args[1], number())
        return number()


def may_be_example(row: Expr) -> bool:
    """As the X_i of X_iᵀβ may be a vector, though it is a capital."""
    first, column = row.args
    is_one = first.kind == "name" and [index.name.among(OPEN_INDICES) for index in first.args] == [True]
    return is_one and not any(part.name.letter.isupper() for part in parts(column))


def is_gradient(expr: Expr) -> bool:
    return (expr.kind == "name" and expr.name.among(GRADIENTS)) or (expr.kind, expr.text) == ("gradient", "")


def _is_inverse(expr: Expr) -> bool:
    return expr.kind == "power" and expr.args[1].kind == "negative" and expr.args[1].args[0].text == "1"


def _capitals(expr: Expr) -> list[Expr]:
    """Those of a term in which no number is added to one."""
    if expr.kind == "name":
        return [expr] * expr.name.among(_CAPITALS)
    operands = expr.args if expr.kind in ("add", "product") else expr.args[:1] if _is_inverse(expr) else ()
    found = list(map(_capitals, operands))
    return [name for names in found for name in names] if expr.kind != "add" or all(found) else []


def _has_matrix(expr: Expr) -> bool:
    """As I - ηH has, and 1 - ηL has not."""
    if expr.kind == "name":
        return expr.name.among("AHIQΣΛ")
    operands = expr.args[:1] if expr.kind in ("power", "divide") else expr.args
    compound = expr.kind in ("add", "negative", "product", "power", "divide")
    return expr.kind == "transpose" or (compound and any(map(_has_matrix, operands)))


def _is_scalar(expr: Expr) -> bool:
    return expr.name.among(SCALARS + "y") if expr.kind == "name" else expr.kind in ("divide", "power", "number")
