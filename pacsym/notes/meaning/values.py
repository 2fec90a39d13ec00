"""Typed parts to terms: names, numbers and functions. A part that has no term of its type is opaque."""

from __future__ import annotations

from abc import ABC, abstractmethod
from functools import reduce

from pacsym.notes.meaning.comments import size_variable
from pacsym.notes.meaning.dependence import Dependence
from pacsym.notes.meaning.indices import Counts, Integers
from pacsym.notes.meaning.inference import Inference
from pacsym.notes.meaning.matrices import Matrices, is_number, is_vector
from pacsym.notes.meaning.notation import printed
from pacsym.notes.meaning.symbols import Symbol, Table
from pacsym.notes.meaning.variables import Variables, blanked, with_random, with_whole_values
from pacsym.readers.formula import read_term
from pacsym.readers.kinds import checked_call, decimal
from pacsym.readers.latex.expressions.alphabet import MEMBER_INDICES
from pacsym.readers.latex.expressions.names import is_named, letters
from pacsym.readers.latex.expressions.tree import Expr, Name, parts
from pacsym.readers.latex.nodes import Unreadable, spelt, walk
from pacsym.readers.scope import Definition
from pacsym.terms import build, types
from pacsym.terms.errors import InputError
from pacsym.terms.term import (
    INT,
    PI,
    REAL,
    TRUE,
    ZERO,
    E,
    Term,
    all_of,
    call,
    fresh,
    negate,
    sort,
    substitute,
    var,
)
from pacsym.terms.types import IllTyped
from pacsym.terms.typing import is_finite, type_of, whole


def _is_identity(symbol: Symbol) -> bool:
    name = symbol.name
    plain = not name.marks and set(name.style) <= {"bold", "upright"} and set(symbol.labels) <= set("dnmpk")
    return name.among("I") and plain and symbol.called is None


class Values(ABC):
    """A method `_kind` for each kind of part. It raises `IllTyped` where it has no term to give."""

    def __init__(
        self, table: Table, inference: Inference, integers: Integers, dependence: Dependence, manners: frozenset[str]
    ) -> None:
        self.manners, self.spaces = manners, inference.spaces
        self.table, self.types, self.integers, self.dependence = table, inference.of, integers, dependence
        self.variables, self.counts = Variables(table), Counts(table)
        self.bound: dict[Symbol, Term] = {}
        self.averaged: list[Term] = []  # the bound variables on which anything may depend
        self.free: dict[Symbol, Term] = {}
        self.opaque: list[str] = []
        self.excuse = ""
        self.misfits: set[Name] = set()  # the names in the parts whose types do not fit
        self.entropies: dict[str, Term] = {}
        self.sized: dict[Symbol, Term] = {}
        self.matrices = Matrices(self.unknown)

    @abstractmethod
    def law_drawn(self, symbol: Symbol) -> Term | None:
        """The law of a free name that is a draw."""

    @abstractmethod
    def member_of_sample(self, symbol: Symbol, args: list[Term]) -> Term | None:
        """x_i, where it is a draw of a sample."""

    def term(self, expr: Expr) -> Term:
        try:
            found = self._symbol(expr) if expr in self.table.of else getattr(self, f"_{expr.kind}")(expr)
            wanted = self.types[expr].known
            if found is ZERO and wanted == "vector":
                return found
            fits = {
                "number": is_number(found),
                "vector": is_vector(found),
                "condition": type_of(found) is types.CONDITION,
            }
            if not fits.get(wanted, True):
                raise IllTyped(f"{spelt(expr.nodes)} is used as things of two kinds")
            return found
        except IllTyped:
            if not expr.nodes or expr in self.table.formulas:
                raise
            self.misfits |= {part.name for part in parts(expr)}
            return self._opaque(expr)

    def number(self, expr: Expr) -> Term:
        if not is_number(found := self.term(expr)):
            raise IllTyped(f"{spelt(expr.nodes)} is no number")
        return found

    def sort(self, expr: Expr) -> Term:
        return self.variables.sort_of(self.types[expr])

    def _opaque(self, expr: Expr) -> Term:
        """An unknown function of all that may vary in it."""
        mentioned = self.table.mentioned(expr)
        varying = [s for s in mentioned if s in self.bound or (s.is_bare and s.name in self.table.varying)]
        args = [self.variable(symbol) for symbol in varying]
        args += [self.variable(v) for symbol in mentioned for v in symbol.owner.hidden] + self.averaged
        if any(node.kind == "text" and not is_named(node) for node in walk(expr.nodes)):
            args += [value for value in self.bound.values() if value.free]  # words may speak of any of them
        written = {name.letter for name in letters(expr.nodes)}
        random = bool(self.dependence.plain_means) and (
            any(map(self.dependence.is_random, mentioned))
            or expr.kind != "opaque"
            or any(part.nodes == expr.nodes for mean in self.dependence.plain_means for part in parts(mean))
        )
        key = blanked(expr.nodes, [symbol.name for symbol in varying if symbol.name.letter in written])
        text = spelt(expr.nodes)
        if expr.text != "label":
            self.opaque.append(text)
        return self.variables.unknown(key, text, list(dict.fromkeys(args)), self.sort(expr), random)

    def unknown(self, written: str, args: list[Term], result: Term) -> Term:
        return self.variables.unknown(written, written, args, result)

    def drawn_sort(self, symbol: Symbol) -> Term:
        """A drawn i or j that picks a member of a sequence is an integer."""
        of = self.variables.sort_of(symbol.type)
        return INT if of is REAL and symbol.name.among(MEMBER_INDICES) and symbol in self.dependence.indices else of

    def full_sort(self, symbol: Symbol) -> Term:
        of = self.variables.sort_of(symbol.type)
        if symbol.whole or any(
            other.whole and other.link == "same" for other in self.table.named(symbol.name) if other.owner is symbol
        ):
            of = with_whole_values(of) if symbol.is_bare <= (of is REAL) else of
        return types.arrow(*(self.variables.sort_of(variable.type) for variable in symbol.hidden), of)

    def variable(self, symbol: Symbol) -> Term:
        """With the arguments that it hides."""
        hidden = [self.variable(each) for each in symbol.hidden]
        if symbol in self.bound:
            takes = symbol.hidden and type_of(self.bound[symbol]) is self.full_sort(symbol)
            return build.applied(self.bound[symbol], *hidden) if takes else self.bound[symbol]
        if isinstance(symbol.declared, Term):
            return symbol.declared
        if symbol in self.spaces and not (symbol.hidden or symbol.random):
            found = whole(self.variables.sort_of(symbol.type).args[0])
            self.variables.take(f"{printed(symbol.name)} holds every value of its letter", None, found)
            return found
        if symbol not in self.free:
            of = self.full_sort(symbol)
            self.free[symbol] = var(self.variables.name_of(symbol), of)
            if not symbol.hidden and (law := self.law_drawn(symbol)) is not None:
                of = types.draw(law)
            elif symbol.random:
                of = sort("event") if of is types.CONDITION else with_random(of)
            self.free[symbol] = var(self.variables.name_of(symbol), of)
        return build.applied(self.free[symbol], *hidden)

    def arguments(self, exprs: tuple[Expr, ...]) -> list[Term]:
        return [self.term(expr) for expr in exprs]

    def _symbol(self, expr: Expr) -> Term:
        symbol, exprs = self.table.of[expr], self.table.arguments[expr]
        args = self.arguments(exprs[: symbol.labels.count(None)] if expr.kind == "callee" else exprs)
        found = self.at(symbol, args)
        if self._is_matrix(expr) and _is_identity(symbol):
            self.matrices.identities.add(found)
        return found

    def at(self, symbol: Symbol, args: list[Term]) -> Term:
        declared, parent = symbol.declared, symbol.parent
        if declared is not None and not symbol.is_bare and (whole := self.table.bare(symbol.name)) in self.bound:
            return build.applied(self.bound[whole], *args)
        if isinstance(declared, Definition):
            if len(args) != len(declared.parameters):
                raise IllTyped("a definition takes other arguments")
            return build.checked(build.instantiate(declared.body, dict(zip(declared.parameters, args, strict=True))))
        if isinstance(declared, Term) and args and type_of(declared).value in ("sequence", "law"):
            is_law = type_of(declared).value == "law"
            return build.named("density", declared, *args) if is_law else build.checked(call("index", declared, *args))
        if (drawn := self.member_of_sample(symbol, args)) is not None:
            return drawn
        if parent is None or not symbol.link:
            return build.applied(self.variable(symbol), *args)
        if symbol.link == "action":
            self.opaque.append(symbol.name.letter)
            return self.matrices.times(self.at(parent, args[:-1]), args[-1])
        if symbol.link == "conditional":
            at = symbol.labels.count(None)
            return self.density(self.at(parent, [*args[:at], *args[at + 1 :]]), args[at])
        if symbol.link == "density":
            return self.density(self.at(parent, args[:-1]), args[-1])
        return self.at(parent, args) if symbol.link == "same" else build.applied(self.at(parent, args[:-1]), args[-1])

    def density(self, law: Term, point: Term) -> Term:
        if type_of(point).value != "element":
            return call("abs", self.unknown("density", [law, point], REAL))
        return build.named("density", law, point)

    def _number(self, expr: Expr) -> Term:
        return decimal(expr.text)

    def _constant(self, expr: Expr) -> Term:
        if expr.text == "inf":
            raise Unreadable("∞ is no real number")
        return {"e": E, "pi": PI, "true": TRUE}[expr.text]

    def _label(self, expr: Expr) -> Term:
        return self._opaque(expr)

    def _call(self, expr: Expr) -> Term:
        return build.applied(self.term(expr.args[0]), *self.arguments(expr.args[1:]))

    def _callee(self, expr: Expr) -> Term:
        return self.term(expr.args[0])

    def _unknown(self, expr: Expr) -> Term:
        return self.unknown(expr.text, self.arguments(expr.args), self.sort(expr))

    def _weight(self, expr: Expr) -> Term:
        """The density of a measure."""
        return call("abs", self.unknown("density", self.arguments(expr.args), REAL))

    def _entropy(self, expr: Expr) -> Term:
        found = self.unknown(f"H({expr.text})", self.arguments(expr.args), REAL)
        if not expr.args:
            self.entropies[expr.text] = found
        return found

    def _tuple(self, expr: Expr) -> Term:
        args = self.arguments(expr.args)
        has_lengths = any(part.kind in ("norm", "gradient") for part in self.table.parts)
        if has_lengths and self.types[expr].known == "number" and len(args) == 2 and all(map(is_vector, args)):
            self.variables.take("a pair of vectors that stands for a number is their inner product", None, *args)
            return self.matrices.dot(*args)
        return self.unknown("tuple", args, self.sort(expr))

    def _is_matrix(self, expr: Expr) -> bool:
        return self.types[expr].known == "matrix"

    def _function(self, expr: Expr) -> Term:
        args = [self.number(arg) for arg in expr.args]
        if expr.text == "Phi":
            self.variables.take("Φ is the standard normal distribution function", None, *args)
        if expr.text not in ("above", "below"):
            try:
                return checked_call(expr.text, *args)
            except InputError as error:
                raise IllTyped(error.message) from None
        if expr.text == "above":
            return (args[0] if type_of(args[0]) is INT else call("floor", args[0])) + 1
        return (args[0] if type_of(args[0]) is INT else call("ceil", args[0])) - 1

    def _positive(self, expr: Expr) -> Term:
        return build.checked(call("max", self.number(expr.args[0]), ZERO))

    def _operator(self, expr: Expr) -> Term:
        args = self.arguments(expr.args)
        if expr.text == "project" and "any norm" in self.manners:
            raise IllTyped("the projection may be in another norm")
        found = build.named(expr.text, *args)
        if expr.text == "project" and args[1].op == "var" and args[1] not in self.bound.values():
            closed = all_of(build.named("closed", args[1]), build.named("convex", args[1]))
            self.variables.take(f"{spelt(expr.args[1].nodes)} is closed and convex", closed)
        return found

    def _granted(self, _: Expr) -> Term:
        return TRUE

    def _lattice(self, expr: Expr) -> Term:
        args = self.arguments(expr.args)
        if is_number(args[0]):
            return build.checked(call("min" if expr.text == "∧" else "max", *args))
        return build.checked(call("and" if expr.text == "∧" else "or", *args))

    def size_alone(self, expr: Expr) -> Term | None:
        """The size of a set of which the step uses nothing else."""
        symbol = self.table.of.get(expr)
        if symbol is None or symbol.is_indexed or symbol.called or symbol.bound or symbol.hidden or symbol.random:
            return None
        if symbol.declared is not None or self.types[expr].known != "set" or symbol in self.spaces:
            return None
        counted = {part.args[0] for part in self.table.parts if part.kind == "bars"} | {
            part.args[0].args[2] for part in self.table.parts if self.is_multiple(part)
        }
        name = self.variables.name_of(symbol)
        size = size_variable(name)
        self.variables.written[size.name] = f"|{self.variables.written[name]}|"
        if all(use.expr in counted for use in self.table.uses if use.symbol is symbol):
            self.variables.take(f"{self.variables.written[size.name]} ≥ 1", size >= 1)
            return size
        self.sized[symbol] = size
        return None

    def is_multiple(self, expr: Expr) -> bool:
        """Is it a sum of one constant over a set?"""
        if (
            expr.kind != "binder"
            or expr.text != "sum"
            or expr.args[0].text != "in"
            or expr.args[0].args[1].text != "true"
        ):
            return False
        variables = self.table.variables(expr)
        uses = self.dependence.within.get(expr, [])
        shown = any(use.binder is expr or set(use.symbol.owner.hidden) & set(variables) for use in uses)
        return not shown and not any(part.kind == "opaque" for part in parts(expr))

    def _bars(self, expr: Expr) -> Term:
        if (size := self.size_alone(expr.args[0])) is not None:
            return size
        inner = self.term(expr.args[0])
        of = type_of(inner)
        if of.value in ("sample", "sequence"):
            return call("draws", inner)
        if types.is_set(of) and of.args[0] is types.HYPOTHESIS:
            return build.checked(call("size", inner))
        if inner.op == "filter" and inner.domain.op == "range":
            return build.binder("sum", inner.variable, inner.domain, call("indicator", inner.body))
        if types.is_set(of) and is_finite(inner):
            return build.named("size", inner)
        if expr.text != "count" and (is_number(inner) or is_vector(inner)):
            return build.length(inner)
        self.opaque.append(spelt(expr.nodes))
        if self._is_matrix(expr.args[0]):
            return self.unknown("determinant", [inner], REAL)
        return call("abs", self.unknown("size", [inner], REAL))

    def _indicator(self, expr: Expr) -> Term:
        return build.checked(call("indicator", self.term(expr.args[0])))

    def _cases(self, expr: Expr) -> Term:
        """The first case that applies. Where none does, the value is unknown."""
        terms, earlier = [], TRUE
        for value, case in zip(expr.args[::2], expr.args[1::2], strict=True):
            condition = self.term(case)
            terms.append(build.multiply(call("indicator", all_of(earlier, condition)), self.term(value)))
            earlier = all_of(earlier, negate(condition))
        if expr.args[-1].text != "true":
            count = len(self.opaque)
            terms.append(build.multiply(call("indicator", earlier), self._opaque(expr)))
            del self.opaque[count:]
        return reduce(build.add, terms)

    def _ruled(self, expr: Expr) -> Term:
        """The text is read for stand-ins, so that its own bound names capture nothing in the arguments."""
        rule, args = self.table.comments.rules[int(expr.text)], self.arguments(expr.args)
        scope = self.table.comments.context.scope.copy()
        values: dict[Term, Term] = {}
        for hole, arg in zip(rule.pattern.holes, args, strict=True):
            scope.definitions.pop(hole, None)
            if is_number(arg) or is_vector(arg):
                stand_in = fresh(var(f"{hole}_written", type_of(arg)), scope.variables.values())
                scope.variables[hole], values[stand_in] = stand_in, arg
            else:
                scope.variables[hole] = arg
        try:
            return substitute(read_term(rule.text, scope), values)
        except InputError as error:
            raise IllTyped(error.message) from None
