"""What each kind of part says of its own type and of its operands' types."""

from __future__ import annotations

from collections.abc import Callable
from string import ascii_uppercase

from pacsym.notes.meaning.symbols import Symbol, Table
from pacsym.notes.meaning.unification import Type, function_type, of_sort, unify
from pacsym.readers.latex.expressions.names import CLASS_LETTERS, INDEX_LETTERS
from pacsym.readers.latex.expressions.tree import Expr, Name, parts
from pacsym.readers.scope import Definition
from pacsym.terms.operators import OPERATORS
from pacsym.terms.term import Term
from pacsym.terms.typing import member_type, type_of

_MATRIX_LETTERS = "ABHMQUVWΣΛ"
_CAPITALS = ascii_uppercase + "ΣΛΦΠΓ"
_PLAIN_KINDS = {"real": "number", "int": "number", "condition": "condition"}
_OF_MATRICES = ("tr", "Tr", "trace", "det", "rank")
_SCALAR_LETTERS = "abcdijklmnpqrstαβγδεηκλμρστCKLNRTY"


class RaisedIndex(Exception):
    """A vector has no powers, so the superscript of this name is an index."""


def number() -> Type:
    return Type("number")


class Constraints:
    """A method `_kind` for each kind of part gives its type.

    What must wait for other types is a rule, which is tried until it says that it is done. If it never is, it is called
    with `last`, and takes the usual.
    """

    def __init__(self, table: Table) -> None:
        self.table = table
        self.of: dict[Expr, Type] = {}
        self.rules: list[Callable[[bool], bool]] = []
        self.likely: list[tuple[Type, str]] = []
        self.numeric: list[Type] = []  # numbers, unless something else is known
        self.counted: list[Type] = []  # finite, if they are sets
        self.laws: dict[Name, Type] = {}  # the value of each name that is drawn from a law with no name

    def infer(self, expr: Expr) -> Type:
        if expr not in self.of:
            self.of[expr] = self._symbol(expr) if expr in self.table.of else getattr(self, f"_{expr.kind}")(expr)
        return self.of[expr]

    def expect(self, expr: Expr, of: Type) -> Type:
        unify(self.infer(expr), of)
        return of

    def _values(self, args: tuple[Expr, ...]) -> list[Type]:
        return [self.infer(arg) for arg in args]

    def _symbol(self, expr: Expr) -> Type:
        symbol, args = self.table.of[expr], self.table.arguments[expr]
        if symbol.called == "." and symbol.declared is None and _takes_matrix(symbol):
            for part in parts(args[-1]):
                if part.kind == "name" and part in self.table.of and part.name.among(_MATRIX_LETTERS + "XY"):
                    self._not_number(self.table.of[part])
        elif symbol.is_bare and "bold" in symbol.name.style and symbol.name.among(_MATRIX_LETTERS):
            self._not_number(symbol)
        given = self._values(args)
        for index in args[: symbol.labels.count(None)]:
            if index.kind == "name" and index.name.among(INDEX_LETTERS):
                self.numeric.append(self.of[index])
        if symbol.called == "." and symbol.declared is None and _takes_matrix(symbol):
            self.likely.append((given[-1], "matrix"))
        if isinstance(symbol.declared, Definition):
            for parameter, of in zip(symbol.declared.parameters, given, strict=False):
                unify(of, of_sort(type_of(parameter)))
            unify(symbol.value, of_sort(type_of(symbol.declared.body)))
        elif isinstance(symbol.declared, Term) and given and symbol.type.known != "arrow":
            of_declared = type_of(symbol.declared)
            for of in given:
                unify(of, of_sort(member_type(symbol.declared)) if of_declared.value == "law" else number())
            unify(symbol.value, number())
        unify(symbol.type, function_type(given, symbol.value))
        return Type() if expr.kind == "callee" else symbol.value

    def _not_number(self, symbol: Symbol) -> None:
        """Matrices need not commute, so one stays a matrix even where only a number could be read, as under exp."""
        if not symbol.value.known and symbol.declared is None:
            symbol.value.root.wide = True
            self.likely.append((symbol.value, "matrix"))

    def _number(self, expr: Expr) -> Type:
        if expr.text != "0":
            return number()
        self.numeric.append(zero := Type())
        return zero

    def _constant(self, expr: Expr) -> Type:
        return Type("condition") if expr.text == "true" else number()

    def _label(self, _: Expr) -> Type:
        return Type()

    def _opaque(self, expr: Expr) -> Type:
        if expr.text == "column":
            self.likely.append((found := Type(), "vector"))
            return found
        return Type({"label": "number"}.get(expr.text, expr.text))

    def _call(self, expr: Expr) -> Type:
        self.expect(expr.args[0], function_type(self._values(expr.args[1:]), result := Type()))
        return result

    _callee = _call

    def _unknown(self, expr: Expr) -> Type:
        self._values(expr.args)
        if expr.name.letter == "vector":
            self.likely.append((found := Type(), "vector"))
            return found
        return Type(expr.name.letter or "number")

    def _tuple(self, expr: Expr) -> Type:
        self._values(expr.args)
        return Type()

    def _add(self, expr: Expr) -> Type:
        self.numeric.append(found := self.infer(expr.args[0]))
        return self.expect(expr.args[-1], found)

    _negative = _add

    def _divide(self, expr: Expr) -> Type:
        self.expect(expr.args[1], number())
        self.numeric.append(found := self.infer(expr.args[0]))
        return found

    def _function(self, expr: Expr) -> Type:
        for arg in expr.args:
            self.expect(arg, number())
        return number()

    _positive = _function

    def _operator(self, expr: Expr) -> Type:
        """As its row of the table of operators says."""
        [typing, *_] = (each.typing for each in OPERATORS.values() if each.spelling == expr.text)
        letters = {"V": Type("vector"), "X": Type(), "T": Type()}
        self.likely.append((letters["X"], "vector"))

        def of(pattern: str) -> Type:
            head, _, inner = pattern.strip().removesuffix(")").partition("(")
            if head == "fun":
                return Type("arrow", of(inner), number())
            if inner:
                return Type(head.removeprefix("finite_"), of(inner))
            return letters.get(head) or Type(_PLAIN_KINDS.get(head, ""))

        left, result = typing.split("->")
        for given, pattern in zip(self._values(expr.args), left.split(","), strict=False):
            unify(given, of(pattern))
        return of(result)

    def _lattice(self, expr: Expr) -> Type:
        return self._add(expr)

    def _power(self, expr: Expr) -> Type:
        base, exponent = expr.args
        of, result = self.infer(base), Type()
        self.infer(exponent)
        complement = exponent.is_plain_name and exponent.name.letter in ("c", "C")
        factors = base.args if base.kind == "product" else (base,)
        if exponent.kind == "negative" and exponent.args[0].text == "1":
            letters = _CAPITALS if any("'" in each.name.marks for each in factors) else _MATRIX_LETTERS
            capitals = all(each.kind == "name" and each.name.among(letters) for each in factors)
            for factor in factors if capitals and len(factors) > 1 else ():
                self._not_number(self.table.of[factor])

        def rule(last: bool) -> bool:
            no_powers = {"vector", "arrow", "declared"} & {of.known, result.known} and of.known != "law"
            if (
                no_powers
                and base.kind == "name"
                and exponent.text != "2"
                and exponent.kind not in ("negative", "divide")
            ):
                raise RaisedIndex(base.name)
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

    def _transpose(self, expr: Expr) -> Type:
        self._likely_vector(expr.args[0], _CAPITALS)
        return Type("matrix")

    def _product(self, expr: Expr) -> Type:
        factors, result = [self.infer(arg) for arg in expr.args], Type()
        dotted = "·" in expr.text
        for at, joint in enumerate(expr.text):
            pair = expr.args[at : at + 2]
            points = all(each.kind == "name" and each.name.among("wxuvθ") for each in pair)
            if joint == "·" and points and any(each.name.among("wθ") for each in pair):
                self.likely += [(self.of[each], "vector") for each in pair]

        def rule(last: bool) -> bool:
            kinds = [factor.known for factor in factors]
            unknown = [at for at, kind in enumerate(kinds) if not kind]
            vectors, is_vector = kinds.count("vector"), result.known == "vector"
            if expr.args[-1].kind == "transpose":
                return unify(result, Type("matrix")) or True
            for at in unknown if is_vector or vectors else ():
                if at < len(factors) - 1 and expr.args[at].kind in ("add", "power") and _has_matrix(expr.args[at]):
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
                acts = (
                    "vector" in kinds[at:]
                    and vectors == 1
                    and name.letter.isupper()
                    and not name.among(_SCALAR_LETTERS)
                )
                column = "matrix" in kinds[:at] and at == len(kinds) - 1 and not name.letter.isupper() and not vectors
                capital = name.among(_CAPITALS) and (result.known == "matrix" or not name.among(_SCALAR_LETTERS))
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

    def _likely_vector(self, expr: Expr, matrices: str = _MATRIX_LETTERS) -> None:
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

    def _bars(self, expr: Expr) -> Type:
        inner = expr.args[0]
        of = self.infer(inner)
        name = inner.name if inner.kind == "name" else inner.args[0].name if inner.kind == "call" else Name("")
        a_class = name.among(CLASS_LETTERS) and inner.kind == "name" and (name.letter == "H" or not inner.args)
        if expr.text == "count" or a_class or (name.is_script and name.letter.isupper() and name.letter not in "LR"):
            self.likely.append((of, "set"))
        self.counted.append(of)
        self.numeric.append(of)
        return number()

    def _gradient(self, expr: Expr) -> Type:
        self._likely_vector(expr.args[1])
        self.expect(expr.args[0], Type("arrow", self.of[expr.args[1]], number()))
        return self.of[expr.args[1]]

    def _coordinate(self, expr: Expr) -> Type:
        self.expect(expr.args[0], Type("vector"))
        self.expect(expr.args[1], number())
        return number()

    def _divergence(self, expr: Expr) -> Type:
        of = self.expect(expr.args[1], self.infer(expr.args[0]))
        self.likely.append((of, "number" if expr.text == "kl" else "law"))
        return number()

    def _indicator(self, expr: Expr) -> Type:
        self.expect(expr.args[0], Type("condition"))
        return number()

    def _cases(self, expr: Expr) -> Type:
        self.numeric.append(result := Type())
        for value, condition in zip(expr.args[::2], expr.args[1::2], strict=True):
            self.expect(value, result)
            self.expect(condition, Type("condition"))
        return result

    def _mean(self, expr: Expr) -> Type:
        self._values(expr.args[1:])
        return self._averaged(expr.text, expr.args[0])

    def _averaged(self, operator: str, body: Expr) -> Type:
        if operator in ("E", "sum", "integral"):
            self.numeric.append(found := self.infer(body))
            return found
        if operator in ("union", "intersection"):
            self.likely.append((self.infer(body), "set"))
            return self.of[body]
        logical = operator in ("forall", "exists")
        self.expect(body, Type("condition") if logical or operator in ("P", "set") else number())
        return Type("condition") if logical else number()

    def _clause(self, expr: Expr) -> Type:
        variable, where, *domain = expr.args
        of = self.infer(variable)
        self.expect(where, Type("condition"))
        if expr.text in ("in", "law"):
            self.expect(domain[0], Type("set" if expr.text == "in" else "law", of))
        elif expr.text == "unstated" and not variable.name.among(INDEX_LETTERS):
            of.root.finite = True
        elif expr.text == "at":
            self.numeric.append(self.expect(domain[0], of))
        elif expr.text != "all":
            for each in (variable, *domain):
                self.expect(each, number())
        return of

    def _binder(self, expr: Expr) -> Type:
        of = self.infer(expr.args[0])
        if expr.text == "derivative":
            return self._slope(expr, of)
        if expr.text == "lambda":
            return Type("arrow", of, self.infer(expr.args[1]))
        found = self._averaged(expr.text, expr.args[1])
        if expr.text == "lim":
            unify(of, number())
        if expr.text in ("sum", "prod") and expr.args[0].text == "in":
            self.of[expr.args[0].args[2]].root.finite = True
        return Type("set", of) if expr.text == "set" else of if expr.text.startswith("arg") else found

    def _slope(self, expr: Expr, along: Type) -> Type:
        """A derivative in a number has the type of its body, and one in a vector is a vector."""
        body, result = self.infer(expr.args[1]), Type()
        self.numeric.append(body)
        if expr.name.letter == "vector":
            self.likely.append((along, "vector"))
        elif expr.args[0].args[0].name.among("tsλ"):
            unify(along, number())

        def rule(last: bool) -> bool:
            if not along.known and not last:
                return False
            unify(along, Type("vector") if result.known == "vector" != body.known else number())
            unify(result, along if along.known == "vector" else body)
            return True

        self.rules.append(rule)
        return result

    def _stretch(self, expr: Expr) -> Type:
        self._values(expr.args)
        return Type("list")

    def _changed(self, expr: Expr) -> Type:
        stretch, index, value = expr.args
        found = self.infer(stretch)
        self.expect(index, number())
        self.expect(value, self.of[stretch.args[1]])
        return found

    def _granted(self, expr: Expr) -> Type:
        self._values(expr.args)
        return Type("condition")

    def _weight(self, expr: Expr) -> Type:
        self._values(expr.args)
        return number()

    def _law_of(self, expr: Expr) -> Type:
        for count in expr.args[1:]:
            self.expect(count, number())
        drawn = Type("arrow", number(), Type(), whole=True) if expr.text == "sequence" else Type()
        if expr.args[0].kind == "name" and expr.text != "draw":
            unify(drawn, self.laws.setdefault(expr.args[0].name.unprimed, drawn))
        return Type("law", drawn)

    def _law(self, expr: Expr) -> Type:
        self._values(expr.args)
        member = number() if expr.text != "Normal" else self.of[expr.args[0]]
        self.numeric += [self.of[arg] for arg in expr.args]
        return Type("law", member)

    def _drawn(self, expr: Expr) -> Type:
        item, law = expr.args
        self.infer(item)
        self.expect(law, Type("law", self.of[item.args[1] if item.kind == "stretch" else item]))
        return Type("condition")

    def _relation(self, expr: Expr) -> Type:
        left, right = map(self.infer, expr.args)
        if expr.text == "∈":
            extreme = expr.args[1].kind == "binder" and expr.args[1].text.startswith("arg")
            unify(right, left if extreme else Type("set", left))
        elif expr.text in ("=", "≠", "⊆"):
            unify(left, right)
            if expr.text == "⊆":
                self.likely.append((left, "set"))
            elif expr in self.table.formulas or any(arg.kind == "number" for arg in expr.args):
                self.numeric += [left] * all(arg.kind != "binder" for arg in expr.args)
        elif expr.text != "⊥":
            unify(left, number())
            unify(right, number())
        return Type("condition")

    def _logic(self, expr: Expr) -> Type:
        for arg in expr.args:
            self.expect(arg, Type("condition"))
        return Type("condition")

    def _sets(self, expr: Expr) -> Type:
        self.likely.append((found := self.infer(expr.args[0]), "set"))
        return self.expect(expr.args[1], found)

    def _interval(self, expr: Expr) -> Type:
        self._function(expr)
        return Type("set", number(), whole=expr.kind == "range")

    _range = _interval

    def _listed(self, expr: Expr) -> Type:
        member = Type()
        for arg in expr.args:
            self.infer(arg)
            unify(self.of[arg.args[1] if arg.kind == "stretch" else arg], member)
        return Type("set", member)

    def _numbers(self, expr: Expr) -> Type:
        self._function(expr)
        return Type("set", Type(("number", "vector", "matrix")[min(len(expr.args), 2)]))

    def _maps(self, expr: Expr) -> Type:
        function, *sets = expr.args
        members = [self.expect(each, Type("set", Type())).args[0] for each in sets]
        self.expect(function, function_type(members[:-1], members[-1]))
        return Type("condition")

    def _property(self, expr: Expr) -> Type:
        if expr.text != "convex":
            return self._operator(expr)
        first, name = self._values(expr.args)[0], expr.args[0].name
        a_set = (name.among("KWCΩΘX") or name.is_script) and first.known != "arrow"
        unify(first, Type("set", point := Type()) if a_set else Type("arrow", point := Type(), number()))
        self.likely.append((point, "vector"))
        return Type("condition")

    def _ruled(self, expr: Expr) -> Type:
        rule = self.table.comments.rules[int(expr.text)]
        for hole, arg in zip(rule.holes, expr.args, strict=True):
            self.expect(arg, of_sort(type_of(hole)))
        return of_sort(type_of(rule.meaning))


def _takes_matrix(symbol: Symbol) -> bool:
    return symbol.name.letter in _OF_MATRICES or (symbol.name.among("λσ") and symbol.labels in (("max",), ("min",)))


def _has_matrix(expr: Expr) -> bool:
    """As I - ηH has, and 1 - ηL has not."""
    if expr.kind == "name":
        return expr.name.among("AHIQΣΛ")
    operands = expr.args[:1] if expr.kind in ("power", "divide") else expr.args
    compound = expr.kind in ("add", "negative", "product", "power", "divide")
    return expr.kind == "transpose" or (compound and any(map(_has_matrix, operands)))


def _is_scalar(expr: Expr) -> bool:
    return expr.name.among(_SCALAR_LETTERS + "y") if expr.kind == "name" else expr.kind in ("divide", "power", "number")
