"""The type of each part of a step, from all the uses of its symbols, from hints, and last from the field's habits."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from pacsym.notes.meaning.symbols import Symbol, Table
from pacsym.notes.meaning.unification import Type, could_unify, function_type, of_sort, unify
from pacsym.readers.latex.expressions.names import CLASS_LETTERS, INDEX_LETTERS
from pacsym.readers.latex.expressions.tree import Expr, Name
from pacsym.readers.scope import Definition
from pacsym.terms.term import Term
from pacsym.terms.typing import member_type, type_of

_MATRIX_LETTERS = "ABHMQUVWΣΛ"
_SCALAR_LETTERS = "abcdijklmnpqrstαβγδεηκλμρστCKLNRTY"
_KINDS = {"integer": "number", "real": "number", "vector": "vector", "matrix": "matrix", "event": "condition"}


class Clue(NamedTuple):
    """A hint about a name, or what another formula shows of it."""

    name: Name
    indexed: bool
    kind: str
    called: bool = False


class RaisedIndex(Exception):
    """A vector has no powers, so the superscript of this name is an index."""


def number() -> Type:
    return Type("number")


class Inference:
    """A rule is tried until it says that it is done. If it never is, it is called with `last`, and takes the usual."""

    def __init__(self, table: Table) -> None:
        self.table = table
        self.of: dict[Expr, Type] = {}
        self.rules: list[Callable[[bool], bool]] = []
        self.likely: list[tuple[Type, str]] = []
        self.numeric: list[Type] = []  # numbers, unless something else is known
        self.counted: list[Type] = []  # finite, if they are sets
        self.laws: dict[Name, Type] = {}  # the value of each name that is drawn from a law with no name
        for formula in table.formulas:
            unify(self.infer(formula), Type("condition"))
            self._settle()

    def finish(self, hints: list[Clue], evidence: list[Clue], usual: bool = True) -> None:
        for clue in (*hints, *evidence):
            for symbol in self.table.named(clue.name):
                if (bool(symbol.labels), symbol.called is not None) == (clue.indexed, clue.called):
                    self._apply(symbol, clue.kind)
        self._settle()
        for symbol in self.table.symbols.values():
            if {"bold", "vec"} & set(symbol.name.style) and not symbol.value.known and symbol.called is None:
                is_matrix = symbol.name.letter.isupper() and "vec" not in symbol.name.style
                self.likely.append((symbol.value, "matrix" if is_matrix else "vector"))
        self._link(last=False)
        for of, kind in self.likely:
            if not of.known:
                unify(of, Type(kind, Type()) if kind in ("set", "law") else Type(kind))
                self._settle()
        self._densities()
        self._link(last=False)
        if not usual:
            return
        self._siblings([clue for clue in (*hints, *evidence) if clue.kind in ("vector", "matrix") and not clue.called])
        while self.rules:
            self.rules.pop(0)(True)
            self._settle()
        for of in self.numeric:
            unify(of, number())
        self._link(last=True)
        for of in self.counted:
            of.root.finite |= of.known == "set"

    def _settle(self) -> None:
        while True:
            rules, self.rules = self.rules, []
            left = [rule for rule in rules if not rule(False)]
            self.rules = left + self.rules
            if len(left) == len(rules):
                return

    def _apply(self, symbol: Symbol, kind: str) -> None:
        if kind in _KINDS:
            unify(symbol.value, Type(_KINDS[kind]))
        elif kind == "law" or (kind in ("set", "finite set") and not symbol.name.letter.islower()):
            fits = unify(symbol.value, Type(kind.split()[-1], Type()))
            symbol.value.root.finite |= fits and kind == "finite set"
        elif kind == "rademacher" and symbol.labels:
            unify(symbol.value, number())

    def _densities(self) -> None:
        """P(h) and π(h) are densities where h is drawn from some law."""
        drawn = [of.root.args[0].root for of in self.of.values() if of.known == "law"]
        for symbol in list(self.table.symbols.values()):
            of = symbol.type.root
            if symbol.called == "." and not symbol.labels and symbol.name.among("PQπρ") and symbol.declared is None:
                point = of.args[0].root
                if not point.kind and any(point is each for each in drawn):
                    symbol.parent = symbol.parent or self.table.add_bare(symbol.name)
                    unify(symbol.parent.type, symbol.parent.value)
                    unify(symbol.parent.value, Type("law", point))

    def _siblings(self, clues: list[Clue]) -> None:
        """x', x* and x_t are what x is, unless something says otherwise."""
        symbols = [symbol for symbol in self.table.symbols.values() if symbol.called is None]
        kinds = {(clue.name.letter, "bold" in clue.name.style): clue.kind for clue in reversed(clues)}
        for symbol in symbols:
            if symbol.value.known in ("vector", "matrix"):
                kinds[symbol.name.letter, "bold" in symbol.name.style] = symbol.value.known
        for symbol in symbols:
            kind = kinds.get((symbol.name.letter, "bold" in symbol.name.style))
            if kind and not symbol.value.known and not symbol.name.is_script:
                unify(symbol.value, Type(kind))
                self._settle()

    def _link(self, last: bool) -> None:
        """What f(x) has to do with f, and x_i with x."""
        laws = [part for part in self.table.parts if part.kind == "clause" and part.text == "law"]
        drawn = [self.table.of.get(head.args[0]) for head in laws]
        for symbol in self.table.symbols.values():
            parent = symbol.parent
            if parent is None or symbol.link or symbol.declared is not None:
                continue
            whole, one = parent.value.root, symbol.type.root
            more = symbol.labels != parent.labels
            if more and not all(label is None for label in symbol.labels):
                continue
            for _ in range(0 if more else symbol.labels.count(None)):
                one = one.args[1].root
            single = one.kind == "arrow" and one.args[1].root is symbol.value.root
            bare_uses = any(use.symbol is parent for use in self.table.uses)
            free = not whole.kind and (not more or (parent.bound and not bare_uses) or (last and parent in drawn))
            if (whole.kind == "arrow" or free) and could_unify(whole, one):
                unify(parent.type, symbol.type)
                symbol.link = "same"
            elif whole.kind == "law" and single and not more and could_unify(whole.args[0], one.args[0]):
                unify(whole.args[0], one.args[0])
                unify(symbol.value, number())
                symbol.link = "density"
            elif whole.kind == "matrix" and single and not more and unify(one.args[0], Type("vector")):
                unify(symbol.value, one.args[0])
                symbol.link = "action"
            elif whole.kind == "vector" and single and symbol.value.known == "number" and symbol.layout in ("", "_"):
                symbol.link = "coordinate" if one.args[0].known == "number" and (more or last) else ""
        self._settle()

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
        given = self._values(args)
        for index in args[: symbol.labels.count(None)]:
            if index.kind == "name" and index.name.among(INDEX_LETTERS):
                self.numeric.append(self.of[index])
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

    def _lattice(self, expr: Expr) -> Type:
        return self._add(expr)

    def _power(self, expr: Expr) -> Type:
        base, exponent = expr.args
        of, result = self.infer(base), Type()
        self.infer(exponent)
        complement = exponent.is_plain_name and exponent.name.letter in ("c", "C")

        def rule(last: bool) -> bool:
            no_powers = {"vector", "arrow", "declared"} & {of.known, result.known} and of.known != "law"
            if no_powers and base.kind == "name" and exponent.text != "2":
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
        self.infer(expr.args[0])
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
                is_matrix = acts or (name.among(_MATRIX_LETTERS) and ("matrix" in kinds or result.known == "matrix"))
                column = column and result.known != "matrix" and not _is_scalar(expr.args[at])
                unify(factors[at], Type("matrix" if is_matrix else "vector" if column else "number"))
            kinds = [factor.known for factor in factors]
            if set(kinds) <= {"number", "vector", "matrix"} and kinds.count("vector") < 3:
                odd = kinds.count("vector") == 1
                unify(result, Type("vector" if odd else "matrix" if "matrix" in kinds else "number"))
            return True

        self.rules.append(rule)
        return result

    def _likely_vector(self, expr: Expr) -> None:
        capital = expr.kind == "name" and expr.name.among(_MATRIX_LETTERS)
        self.likely.append((self.infer(expr), "matrix" if capital else "vector"))

    def _row(self, expr: Expr) -> Type:
        row, column = expr.args
        if row.kind == "name" and row.name.letter.isupper():
            self.likely.append((self.infer(row), "matrix"))
        for factor in column.args[:-1] if column.kind == "product" else ():
            base = factor.args[0] if factor.kind == "power" else factor
            if base.kind == "name" and base.name.among(_MATRIX_LETTERS):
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
        if operator in ("E", "sum"):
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
        elif expr.text != "all":
            for each in (variable, *domain):
                self.expect(each, number())
        return of

    def _binder(self, expr: Expr) -> Type:
        of = self.infer(expr.args[0])
        found = self._averaged(expr.text, expr.args[1])
        if expr.text == "lim":
            unify(of, number())
        if expr.text in ("sum", "prod") and expr.args[0].text == "in":
            self.of[expr.args[0].args[2]].root.finite = True
        return Type("set", of) if expr.text == "set" else of if expr.text.startswith("arg") else found

    def _stretch(self, expr: Expr) -> Type:
        self._values(expr.args)
        return Type("list")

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
        first, *others = self._values(expr.args)
        if expr.text == "subgaussian":
            unify(first, number())
        elif expr.text == "closed":
            unify(first, Type("set", Type()))
        elif expr.text != "independent":
            name = expr.args[0].name
            a_set = expr.text == "convex" and (name.among("KWCΩΘX") or name.is_script) and first.known != "arrow"
            unify(first, Type("set", point := Type()) if a_set else Type("arrow", point := Type(), number()))
            self.likely.append((point, "vector"))
        for of in others if expr.text != "independent" else ():
            unify(of, number())
        return Type("condition")

    def _ruled(self, expr: Expr) -> Type:
        rule = self.table.comments.rules[int(expr.text)]
        for hole, arg in zip(rule.holes, expr.args, strict=True):
            self.expect(arg, of_sort(type_of(hole)))
        return of_sort(type_of(rule.meaning))


def _is_scalar(expr: Expr) -> bool:
    return expr.name.among(_SCALAR_LETTERS + "y") if expr.kind == "name" else expr.kind in ("divide", "power", "number")
