"""The type of each part of a step, from all the uses of its symbols, from hints, and last from the field's habits."""

from __future__ import annotations

from typing import NamedTuple

from pacsym.notes.meaning.constraints import number
from pacsym.notes.meaning.products import Products, may_be_example
from pacsym.notes.meaning.symbols import Symbol, Table
from pacsym.notes.meaning.unification import Type, could_unify, function_type, unify
from pacsym.readers.latex.expressions.alphabet import INDICES, MEMBER_INDICES
from pacsym.readers.latex.expressions.tree import Expr, Name, parts
from pacsym.readers.latex.nodes import Unreadable

_KINDS = {"integer": "number", "real": "number", "vector": "vector", "matrix": "matrix", "event": "condition"}


class Clue(NamedTuple):
    """A hint about a name, or what another formula shows of it."""

    name: Name
    indexed: bool
    kind: str
    called: bool = False


def _is_an_entry(expr: Expr) -> bool:
    """A small letter with two indices. Side by side, two of these are numbers even in bold."""
    digits = len(expr.args) == 1 and expr.args[0].kind == "number" and len(expr.args[0].text) == 2
    return expr.kind == "name" and expr.name.letter.islower() and (digits or expr.text in ("_ ", "_,"))


def _operands(expr: Expr) -> list[Expr]:
    """The names that the arithmetic of a term is done on."""
    if expr.kind in ("add", "negative", "product", "divide", "power"):
        return [name for arg in expr.args for name in _operands(arg)]
    return [expr] * (expr.kind == "name" and not _is_an_entry(expr) and len(expr.args) < 2)


class Inference(Products):
    def __init__(self, table: Table) -> None:
        super().__init__(table)
        self.spaces: list[Symbol] = []  # sets that are a whole type
        for formula in table.formulas:
            unify(self.infer(formula), Type("condition"))
            self._settle()
            if formula is table.formulas[0]:
                # What holds of numbers need not hold of vectors, so no fact makes a number of the claim's vectors.
                for of, kind in self.likely:
                    of.root.wide |= kind in ("vector", "matrix") and not of.known

    def finish(
        self, hints: list[Clue], evidence: list[Clue], usual: bool = True, misfits: frozenset[Name] = frozenset()
    ) -> None:
        """`misfits` are names that did not fit with the types that their letters have elsewhere."""
        evidence = self._refitted(evidence, hints, misfits)
        for clue in (*hints, *evidence):
            for symbol in self.table.named(clue.name):
                if (bool(symbol.labels), symbol.called is not None) == (clue.indexed, clue.called):
                    self._apply(symbol, clue.kind)
        self._refuse_commuting([clue for clue in (*hints, *evidence) if clue.kind == "matrix"])
        self._settle()
        for symbol in self.table.symbols.values():
            if {"bold", "vec"} & set(symbol.name.style) and not symbol.value.known and symbol.called is None:
                is_matrix = symbol.name.letter.isupper() and "vec" not in symbol.name.style
                self.likely.append((symbol.value, "matrix" if is_matrix else "vector"))
        self._with_coordinates()
        self._link(last=False)
        for of, kind in self.likely:
            if not of.known:
                unify(of, Type(kind, Type()) if kind in ("set", "law") else Type(kind))
                self._settle()
        self._densities()
        self._conditional_densities()
        self._samples()
        self._link(last=False)
        if not usual:
            return
        self._measured_coordinates()
        wide = [clue for clue in (*hints, *evidence) if clue.kind in ("vector", "matrix") and not clue.called]
        self._siblings(wide, misfits)
        while self.rules:
            self.rules.pop(0)(True)
            self._settle()
        for of in self.numeric:
            unify(of, number())
        self._link(last=True)
        for of in self.counted:
            of.root.finite |= of.known == "set"
        self._whole_spaces()

    def _refuse_commuting(self, matrices: list[Clue]) -> None:
        """Only numbers are read in an exponent, under a function and under ∏, and as numbers matrices would commute."""
        said = {(clue.name, clue.indexed) for clue in matrices if not clue.called}
        found = set()
        for part in parts(self.table.formulas[0]) if said else ():
            is_product = (part.kind, part.text) == ("binder", "prod")
            inside = _operands(part.args[-1]) if is_product or part.kind in ("power", "function") else []
            own = {each.shape() for each in inside if (each.name, bool(each.args)) in said}
            found |= own
            if len(found) > 1 or (own and is_product):
                raise Unreadable("a function or a long product of matrices is not understood")

    def _whole_spaces(self) -> None:
        """𝒳 holds every value of x, where x is also drawn from a law or summed with no set."""
        heads = [part for part in self.table.parts if part.kind == "clause" and part.args[0].kind == "name"]
        compared = [self.of[part.args[0]] for part in self.table.parts if part.kind == "divergence"]
        laws = [of.root.args[0].root for of in self.of.values() if of.known == "law"]
        laws += [of.root.args[0].root for of in compared if of.known == "arrow"]
        for space in self.table.symbols.values():
            name, of = space.name, space.value.root
            if not (space.is_bare and name.is_script and name.among("XYZ") and not name.marks and of.kind == "set"):
                continue
            own = [head for head in heads if head.args[0].name.unprimed == Name(name.letter.lower())]
            point = self.of[own[0].args[0]].root if own else Type("number")
            is_open = any(head.text == "unstated" for head in own) or any(point is law for law in laws)
            if is_open and of.finite and not point.kind and space.declared is None and unify(of.args[0], point):
                point.root.finite = True
                self.spaces.append(space)

    def _refitted(self, evidence: list[Clue], hints: list[Clue], misfits: frozenset[Name]) -> list[Clue]:
        """A capital before a vector is a matrix. Other formulas may use a letter for a set, or x_i for a vector."""
        products = (part for part in self.table.parts if part.kind == "product" and "·" not in part.text)
        for factor in (each for part in products if misfits for each in part.args[:-1]):
            if factor.kind == "name" and factor.name in misfits and factor.name.among("ABGHMQUVWXZ"):
                unify(self.of[factor], Type("matrix"))
        for part in self.table.parts if misfits else ():
            if part.kind == "row" and part.args[0].name in misfits and may_be_example(part):
                unify(self.of[part.args[0]], Type("vector"))
            entries = [each for each in part.args if each.name in misfits and _is_an_entry(each)]
            for entry in entries if part.kind == "product" and "·" not in part.text and len(entries) > 1 else ():
                unify(self.of[entry], number())
        whole = {each.name for each in (*hints, *evidence) if each.kind == "vector" and not each.indexed}
        picked = {each.name for each in self.table.symbols.values() if each.name in whole and self._is_member(each)}
        return [
            each
            for each in evidence
            if each.name not in misfits or not (each.kind in ("set", "law") or (each.indexed and each.name in picked))
        ]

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
        elif symbol.called is not None and any(self.table.of.get(factor) is symbol for factor in self._factors()):
            return  # D_t is a law, and D_t(i) a number
        elif kind == "law" and any(self.table.of.get(each) is symbol for each in self._reckoned()):
            return  # its weights are meant, or the vector of them
        elif kind == "law" or (kind in ("set", "finite set") and not symbol.name.letter.islower()):
            fits = unify(symbol.value, Type(kind.split()[-1], Type()))
            symbol.value.root.finite |= fits and kind == "finite set"
        elif kind == "rademacher" and symbol.labels:
            unify(symbol.value, number())

    def _factors(self) -> list[Expr]:
        return [factor for part in self.table.parts if part.kind == "product" for factor in part.args]

    def _reckoned(self) -> list[Expr]:
        """The operands of what cannot be done with a law."""
        found = [part.args[1] for part in self.table.parts if (part.kind, part.text) == ("binder", "sum")]
        columns = (part.args[1] for part in self.table.parts if part.kind == "row")
        found += [column.args[-1] for column in columns if column.kind == "product"]
        kinds = ("add", "inner", "row", "function")
        return found + [arg for part in self.table.parts if part.kind in kinds for arg in part.args]

    def _measured_coordinates(self) -> None:
        """Where lengths are written ‖x‖, the x_i of |x_i| is a coordinate."""
        lengths = {self.table.of.get(part.args[0]) for part in self.table.parts if part.kind == "norm"}
        for inner in (part.args[0] for part in self.table.parts if part.kind == "bars"):
            symbol = self.table.of.get(inner)
            if symbol and symbol.parent in lengths - {None} and symbol not in lengths and self._is_member(symbol):
                unify(symbol.value, number())

    def _is_member(self, symbol: Symbol) -> bool:
        """Is it written as x_i or x_j, and not as an iterate is?"""
        uses = (use.expr for use in self.table.uses if use.symbol is symbol and use.expr.kind == "name")
        return symbol.layout == "_" and any(use.args[0].name.among(MEMBER_INDICES) for use in uses)

    def _is_picked(self, symbol: Symbol) -> bool:
        """Is it written as p_t(i) or p_{t,i}, beside p_t?"""
        parent = symbol.parent
        if parent is None or not parent.labels or symbol.declared is not None or parent.called is not None:
            return False
        uses = [self.table.arguments[use.expr] for use in self.table.uses if use.symbol is symbol]
        one_more = all(len(args) == parent.labels.count(None) + 1 for args in uses)
        return one_more and all(args[-1].is_plain_name and args[-1].name.among(INDICES) for args in uses)

    def _with_coordinates(self) -> None:
        picked = [symbol for symbol in self.table.symbols.values() if self._is_picked(symbol)]
        wholes = {symbol.parent for symbol in picked}
        dotted = [part.args for part in self.table.parts if part.kind == "product" and part.text == "·"]
        paired = {self.table.of[each] for pair in dotted if {*map(self.table.of.get, pair)} <= wholes for each in pair}
        for symbol in picked:
            parent = symbol.parent
            assert parent is not None
            likely = parent.value.known == "vector" or parent.value.root.wide or parent in paired
            if likely and could_unify(symbol.value, number()) and unify(parent.value, Type("vector")):
                unify(symbol.value, number())
                symbol.link = "coordinate"
                for use in (each for each in self.table.uses if each.symbol is symbol):
                    unify(self.of[self.table.arguments[use.expr][-1]], number())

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

    def _conditional_densities(self) -> None:
        for symbol in self.table.symbols.values():
            law = symbol.conditional
            if law is None or law.value.known != "law" or symbol.link or symbol.declared is not None:
                continue
            written = next(use.expr for use in self.table.uses if use.symbol is law)
            given = [self.of[arg] for arg in self.table.arguments[written]]
            at = symbol.labels.count(None)
            if unify(symbol.type, function_type([*given[:at], law.value.root.args[0], *given[at:]], number())):
                symbol.parent, symbol.link = law, "conditional"

    def _samples(self) -> None:
        """The members of a sample S are what the z_i are."""
        draws = [symbol for symbol in self.table.symbols.values() if symbol.name.letter == self.table.draws]
        for sample in self.table.symbols.values():
            of = sample.value.root
            if sample.name.among("S") and sample.bound and of.kind == "arrow" and not of.args[1].known:
                for draw in (each for each in draws if each.labels == (None,) and each.called is None):
                    unify(of.args[1], draw.value)

    def _siblings(self, clues: list[Clue], misfits: frozenset[Name]) -> None:
        """x', x* and x_t are what x is, unless something says otherwise."""
        symbols = [symbol for symbol in self.table.symbols.values() if symbol.called is None]
        kinds = {(clue.name.letter, "bold" in clue.name.style): clue.kind for clue in reversed(clues)}
        for symbol in symbols:
            if symbol.value.known in ("vector", "matrix"):
                kinds[symbol.name.letter, "bold" in symbol.name.style] = symbol.value.known
        for symbol in symbols:
            kind = kinds.get((symbol.name.letter, "bold" in symbol.name.style))
            if kind and (symbol.name in misfits or symbol.name.among("αβγλνy")) and self._is_member(symbol):
                continue
            if kind and not symbol.value.known and not symbol.name.is_script and len(symbol.labels) < 2:
                unify(symbol.value, Type(kind))
                self._settle()

    def _link(self, last: bool) -> None:
        """What f(x) has to do with f, and x_i with x."""
        laws = [part for part in self.table.parts if part.kind == "clause" and part.text == "law"]
        drawn = [self.table.of.get(head.args[0]) for head in laws]
        for symbol in self.table.symbols.values():
            parent = symbol.parent
            if parent is None or symbol.link or symbol.declared is not None or "·" in (symbol.called or ""):
                continue
            whole, one = parent.value.root, symbol.type.root
            more = symbol.labels != parent.labels
            if more and (parent.labels or not all(label is None for label in symbol.labels)):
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
