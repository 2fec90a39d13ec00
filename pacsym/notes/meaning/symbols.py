"""Which occurrences of a letter are one symbol, and which of its subscripts are arguments."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from pacsym.notes.meaning.comments import Comments
from pacsym.notes.meaning.unification import Type, of_sort
from pacsym.readers.latex.expressions.alphabet import INDEX_LETTERS, RANDOM, WEIGHTS
from pacsym.readers.latex.expressions.names import has_font, label_of, letters, spelling, spelling_of
from pacsym.readers.latex.expressions.tree import Expr, Name, bound_names, parts
from pacsym.readers.latex.nodes import spelt
from pacsym.readers.scope import Definition
from pacsym.terms import types
from pacsym.terms.term import Term, call
from pacsym.terms.typing import type_of

AVERAGES = ("E", "P", "Var", "integral", "derivative")  # the binders on whose variable a name may depend unseen
NEXT = "next"  # the mark of an iterate that is made from what a mean is over
WEIGHTED = Name("mean")  # the name of a sum that was written as a mean
_OWN_FAMILY = "SDPQ"  # L_S and L_D are two functions, whatever S and D run over


@dataclass(eq=False)
class Symbol:
    """A name with its labels, the layout of its indices and, if it is called, the layout of its arguments.

    `parent` is the same name with less of these, where that is written too. `link` says what this one is of it: the
    `same` thing, a `coordinate`, its `density`, that of a `conditional` law, its `action` on a vector, or nothing.
    """

    name: Name
    layout: str = ""
    labels: tuple[str | None, ...] = ()  # None for an index that is an argument
    called: str | None = None
    type: Type = field(default_factory=Type)
    value: Type = field(default_factory=Type)  # once it has all of its indices and arguments
    declared: Term | Definition | None = None
    parent: Symbol | None = None
    link: str = ""
    conditional: Symbol | None = None  # the law of which it may be the density
    bound: bool = False  # somewhere
    whole: bool = False
    random: bool = False
    hidden: list[Symbol] = field(default_factory=list)  # the variables that it depends on unseen

    @property
    def is_bare(self) -> bool:
        return not self.labels and self.called is None

    @property
    def is_indexed(self) -> bool:
        return None in self.labels

    def is_of(self, variable: Symbol) -> bool:
        """Is it this variable, or written as a part or a value of it?"""
        return self.name == variable.name or self.parent is variable

    @property
    def owner(self) -> Symbol:
        """The symbol that gets a variable."""
        return self.parent.owner if self.parent is not None and self.link else self


class Use(NamedTuple):
    """One occurrence. `above` has the binders and the means around it, outermost first."""

    expr: Expr
    symbol: Symbol
    above: tuple[Expr, ...]
    formula: int
    binder: Expr | None  # the one that binds it or its parent


class Table:
    """The symbols of a claim, which is the first formula, and its facts."""

    def __init__(self, formulas: list[Expr], comments: Comments, plain_letters: frozenset[str]) -> None:
        self.formulas, self.comments = formulas, comments
        self.symbols: dict[tuple[Any, ...], Symbol] = {}
        self.of: dict[Expr, Symbol] = {}  # for each name, and each call of a name
        self.arguments: dict[Expr, tuple[Expr, ...]] = {}
        self.uses: list[Use] = []
        self.enclosed: list[tuple[Expr, tuple[Expr, ...], int]] = []  # each other part, what is above it, its formula
        self.parts = [part for formula in formulas for part in parts(formula)]
        names = [part for part in self.parts if part.kind == "name"]
        self.plain_letters = plain_letters | {part.name.letter for part in names if not part.name.style}
        heads = {each for part in self.parts if part.kind in ("clause", "law_of") for each in bound_names(part)}
        self.alone = {part.name for part in names if not part.args and part not in heads}
        self.bound = {each.name for part in self.parts if part.kind == "clause" for each in bound_names(part)}
        self.varying = self.bound | {
            inner.name
            for part in names
            for index in part.args
            if index.kind not in ("name", "number", "label")
            for inner in parts(index)
            if inner.is_plain_name
        }
        self.varying |= {part.args[1].name for part in self.parts if part.kind == "coordinate" and part.args[0].nodes}
        self.sequences = {
            self._slot(part, at)
            for part in names
            for at, index in enumerate(part.args)
            if self._varies(index) and self._family(index) == ""
        }
        vectors = (part.args[0] for part in self.parts if part.kind == "coordinate")
        self.sequences |= {(vector.name.unprimed, "_", 0) for vector in vectors if vector.is_plain_name}
        self.mixtures = _mixtures(self.parts)
        for number, formula in enumerate(formulas):
            self._visit(formula, (), number)
        for key, symbol in self.symbols.items():
            less = [(*key[:3], None)] * (symbol.called is not None)
            if symbol.called is None and symbol.layout in ("_,", "_^"):  # p_t for p_{t,i}, and w^t for w_i^t
                less.append(
                    (symbol.name, "_", key[2][:1], None)
                    if symbol.layout == "_,"
                    else (symbol.name, "^", key[2][1:], None)
                )
            less += [(symbol.name, "", (), None)] * bool(symbol.labels)
            symbol.parent = next((self.symbols[each] for each in less if each in self.symbols), None)
            if symbol.parent is None and symbol.labels and symbol.called is None:
                shorter = [each[1:] for each in less]
                bold = (s for k, s in self.symbols.items() if k[1:] in shorter and s.name.unbold == symbol.name)
                symbol.parent = next(bold, None)
        self._link_conditionals()
        self.uses = [use._replace(binder=self._binder(use)) for use in self.uses]

    def _link_conditionals(self) -> None:
        """q(z | x) is the density of the law q(· | x), unless q is also that of another variable given x."""
        for key, law in self.symbols.items():
            if (law.called or "").startswith("·|"):
                layout = (law.called or "")[1:].rstrip("xyzθ") + "."
                alike = (each for other, each in self.symbols.items() if other[:3] == key[:3])
                found = [each for each in alike if (each.called or "").rstrip("xyzθ") == layout]
                laws = [
                    each for other, each in self.symbols.items() if other[:3] == key[:3] and "·" in (other[3] or "")
                ]
                if len(found) == len(laws) == 1:
                    found[0].conditional = law

    @cached_property
    def draws(self) -> str:
        """The letter of a sample's members, or "xy" where they are pairs."""
        indexed = {part.name.letter for part in self.parts if part.kind == "name" and part.args}
        return next((each for each in ("z", "xy", "x", "Z", "XY", "X") if set(each) <= indexed), "S")

    def bare(self, name: Name) -> Symbol | None:
        return self.symbols.get((name, "", (), None))

    def add_bare(self, name: Name) -> Symbol:
        return self.symbols.setdefault((name, "", (), None), Symbol(name))

    def named(self, name: Name) -> Iterator[Symbol]:
        return (symbol for symbol in self.symbols.values() if symbol.name == name)

    def variables(self, binder: Expr) -> list[Symbol]:
        return [self.of[each] for each in bound_names(binder.args[0])]

    def _slot(self, expr: Expr, at: int) -> tuple[Name, str, int]:
        return expr.name.unprimed, expr.text, at

    def _varies(self, index: Expr) -> bool:
        if index.kind == "opaque":
            return not self.varying.isdisjoint(letters(index.nodes))
        return index.name in self.varying if index.is_plain_name else index.kind not in ("number", "label")

    def _family(self, index: Expr) -> str:
        if index.kind == "range":
            return ":"
        head = index.args[0] if index.kind in ("power", "call") else index
        apart = head.kind == "name" and (head.name.among(_OWN_FAMILY) or head.name.is_script)
        return head.name.letter if apart else ""

    def _is_argument(self, expr: Expr, at: int) -> bool:
        index = expr.args[at]
        inside = [part for part in parts(index) if part.kind == "name"]
        if expr.name.among("ψΨMΛφϕ") and inside and all(p.name.among(RANDOM) and not p.args for p in inside):
            return not self.bound.isdisjoint(part.name for part in inside)  # ψ_X is no function of the value of X
        if self._varies(index) or (index.is_plain_name and index.name.unprimed in self.varying):
            return True
        if index.kind in ("label", "opaque") or self._family(index):
            return False
        in_sequence = self._slot(expr, at) in self.sequences or self._is_declared_sequence(expr)
        in_sequence |= expr.name in self.bound and (
            (index.kind == "number" and index.text != "0") or expr.name not in self.alone
        )
        varied = index.name.among(INDEX_LETTERS + "abdhpquvxyzAM") or (
            index.name.among(WEIGHTS) and index.name in self.alone
        )
        return in_sequence and (index.kind == "number" or varied)

    def _is_declared_sequence(self, expr: Expr) -> bool:
        known = self._declared(expr.name, spelling(expr.name))
        if not isinstance(known, Term) or expr.text not in ("_", "_,", "^", "_ "):
            return False
        of = type_of(known)
        return of.value == "sequence" or types.is_arrow(of) or (types.is_vector(of) and bool(of.args))

    def _declared(self, name: Name, text: str | None) -> Term | Definition | None:
        scope = self.comments.context.scope
        if text is None:
            return None
        found: Term | Definition | None = scope.variables.get(text, scope.definitions.get(text))
        if isinstance(found, Definition) and not found.parameters:
            found = found.body
        if found is None and name.style == ("bar",) and not name.marks:
            whole = scope.variables.get(name.letter)
            return call("mean", whole) if whole is not None and whole.sort.value == "iid" else None
        if has_font(name) and isinstance(found, Term):
            # A font may be left out of a comment, where the plain letter is not in use and the font fits the type.
            fits = (
                types.is_vector(types.result_of(type_of(found)))
                if "bold" in name.style
                else not types.is_number(type_of(found))
            )
            return found if fits and name.letter not in self.plain_letters else None
        return None if has_font(name) else found

    def _symbol(self, expr: Expr, called: str | None) -> tuple[Symbol, tuple[Expr, ...]]:
        whole_name = self._declared(expr.name, spelling_of(expr))
        varies = any(index.name in self.bound for index in expr.args)
        if whole_name is not None and varies:
            whole_name = None
        taken = [whole_name is None and self._is_argument(expr, at) for at in range(len(expr.args))]
        labels = tuple(
            None if is_taken else label_of(index) or spelt(index.nodes)
            for index, is_taken in zip(expr.args, taken, strict=True)
        )
        slots = tuple(
            ("argument", self._family(index)) if is_taken else index.shape()
            for index, is_taken in zip(expr.args, taken, strict=True)
        )
        key = (expr.name, expr.text, slots, called)
        if key not in self.symbols:
            symbol = self.symbols[key] = Symbol(expr.name, expr.text, labels, called)
            if whole_name is None and all(taken) and self._is_declared_sequence(expr):
                whole_name = self._declared(expr.name, spelling(expr.name))
            is_function = isinstance(whole_name, Definition) or (
                whole_name is not None
                and type_of(whole_name).value in ("arrow", "function", "sequence", "vector", "law")
            )
            if whole_name is not None and (is_function or called is None):
                symbol.declared = whole_name
                if isinstance(whole_name, Term) and (
                    (called is None and not any(taken)) or types.is_arrow(type_of(whole_name))
                ):
                    symbol.type = of_sort(type_of(whole_name))
        indices = tuple(index for index, is_taken in zip(expr.args, taken, strict=True) if is_taken)
        return self.symbols[key], indices[::-1] if expr.text == "_^" else indices  # a coordinate comes last

    def _visit(self, expr: Expr, above: tuple[Expr, ...], formula: int) -> None:
        inner = expr.args
        calls = expr.kind in ("call", "callee") and expr.args[0].kind == "name"
        if expr.kind == "name" or calls:
            values = expr.args[1:] if calls else ()
            layout = (
                expr.text + "".join("…" if each.kind in ("stretch", "changed") else "." for each in values)
                if calls
                else None
            )
            head = expr.args[0] if calls else expr
            is_mass = head.name == Name("p") or (head.name.among("qPQ") and "|" in expr.text)
            if layout is not None and is_mass and not head.args and any(each.name.among("yzθ") for each in values):
                # p(x) and p(y) are the densities of two things, and so are p(x | y) and p(y | x).
                layout += "".join(each.name.letter if each.name.among("yzθ") else "x" for each in values)
            if layout is not None and any((head.name, each.name) in self.mixtures for each in values):
                layout += "~"
            symbol, indices = self._symbol(expr.args[0] if calls else expr, layout)
            inner = (*indices, *values)
            self.of[expr], self.arguments[expr] = symbol, inner
            self.uses.append(Use(expr, symbol, above, formula, None))
        else:
            self.enclosed.append((expr, above, formula))
        if expr.kind in ("binder", "stretch"):
            _variable, where, *domain = expr.args[0].args
            for each in bound_names(expr.args[0]):
                self.of[each], self.arguments[each] = self._symbol(each, None)
                self.of[each].bound = True
            for part in domain:
                if part.kind != "law_of":
                    self._visit(part, above, formula)
                for count in part.args[1:] if part.kind == "law_of" else ():
                    self._visit(count, above, formula)
            inner = (where, expr.args[1])
        if expr.kind in ("binder", "stretch", "mean") or (expr.kind == "property" and is_about_laws(expr)):
            above = (*above, expr)
        for part in inner:
            self._visit(part, above, formula)

    def _binder(self, use: Use) -> Expr | None:
        binders = (each for each in reversed(use.above) if each.kind in ("binder", "stretch"))
        return next((each for each in binders if any(map(use.symbol.is_of, self.variables(each)))), None)

    def mentioned(self, opaque: Expr) -> list[Symbol]:
        """The symbols whose letter stands in a part that is not understood."""
        written = dict.fromkeys(name.letter for name in letters(opaque.nodes))
        return [symbol for letter in written for symbol in self.symbols.values() if symbol.name.letter == letter]


def _mixtures(everything: list[Expr]) -> set[tuple[Name, Name]]:
    """Each function with the laws that it may be taken at: beside R(h) for h ∼ Q, R(Q) is another function."""
    heads = [part for part in everything if (part.kind, part.text) == ("clause", "law")]
    laws = [(head.args[0].name, head.args[2].name) for head in heads if head.args[2].is_plain_name]
    calls = (part for part in everything if part.kind == "call" and part.args[0].kind == "name")
    return {
        (call.args[0].name, law)
        for call in calls
        for drawn, law in laws
        if any(arg.is_plain_name and arg.name == drawn for arg in call.args[1:])
    }


def is_average(binder: Expr) -> bool:
    return binder.text in AVERAGES or binder.name == WEIGHTED


def asserted(fact: Expr) -> Iterator[Expr]:
    """What a fact says, without its quantifiers. An equation in an event or a filter is not among it."""
    if fact.kind == "logic" or (fact.kind == "binder" and fact.text in ("forall", "exists")):
        for part in fact.args[fact.kind == "binder" :]:
            yield from asserted(part)
    else:
        yield fact


def is_about_laws(expr: Expr) -> bool:
    return expr.text in ("subgaussian", "independent")
