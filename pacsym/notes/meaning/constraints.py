"""What each kind of part says of its own type and of its operands' types."""

from __future__ import annotations

from collections.abc import Callable

from pacsym.notes.meaning.symbols import Symbol, Table
from pacsym.notes.meaning.unification import Type, function_type, of_sort, unify
from pacsym.readers.latex.expressions.alphabet import CLASS_LETTERS, COVARIANCES, INDEX_LETTERS, MATRICES
from pacsym.readers.latex.expressions.tree import Expr, Name, parts
from pacsym.readers.scope import Definition
from pacsym.terms.operators import OPERATORS
from pacsym.terms.term import Term
from pacsym.terms.typing import member_type, type_of

_PLAIN_KINDS = {"real": "number", "int": "number", "condition": "condition"}
_OF_MATRICES = ("tr", "Tr", "trace", "det", "rank")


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
                if part.kind == "name" and part in self.table.of and part.name.among(MATRICES + "XY"):
                    self._not_number(self.table.of[part])
        elif symbol.is_bare and "bold" in symbol.name.style and symbol.name.among(MATRICES):
            self._not_number(symbol)
        given = self._values(args)
        for index in args[: symbol.labels.count(None)]:
            if index.kind == "name" and index.name.among(INDEX_LETTERS):
                self.numeric.append(self.of[index])
        if symbol.called == "." and symbol.declared is None and _takes_matrix(symbol):
            self.likely.append((given[-1], "matrix"))
            unify(symbol.value, number())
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
        members, result = self._values(expr.args), Type()

        def rule(last: bool) -> bool:
            is_inner = len(members) == 2 and result.known == "number" and any(of.known == "vector" for of in members)
            return unify(*members) or True if is_inner else last

        self.rules.append(rule)
        return result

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

    def _bars(self, expr: Expr) -> Type:
        inner = expr.args[0]
        of = self.infer(inner)
        name = inner.name if inner.kind == "name" else inner.args[0].name if inner.kind == "call" else Name("")
        a_class = name.among(CLASS_LETTERS) and inner.kind == "name" and (name.letter == "H" or not inner.args)
        if expr.text == "count" or a_class or (name.is_script and name.letter.isupper() and name.letter not in "LR"):
            self.likely.append((of, "set"))
        factors = inner.args if inner.kind == "product" else (inner,)
        if factors[-1].kind == "name" and factors[-1].name.among(COVARIANCES):  # a determinant
            self.likely.append((self.of[factors[-1]], "matrix"))
        self.counted.append(of)
        self.numeric.append(of)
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

    _entropy = _weight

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
            unify(self.of[arg.args[1] if arg.is_list else arg], member)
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
