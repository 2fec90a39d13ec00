"""Typed parts to terms: means, and the laws that they are taken over."""

from __future__ import annotations

from functools import cached_property

from pacsym.notes.meaning.binders import Binders
from pacsym.notes.meaning.dependence import is_declared_random, is_suspect
from pacsym.notes.meaning.matrices import is_number
from pacsym.notes.meaning.notation import printed
from pacsym.notes.meaning.symbols import Symbol
from pacsym.notes.meaning.unification import Type
from pacsym.readers.latex.expressions.alphabet import DATA, LABELS, MEMBER_INDICES, OPEN_INDICES, RANDOM
from pacsym.readers.latex.expressions.means import OUTCOME
from pacsym.readers.latex.expressions.names import spelling
from pacsym.readers.latex.expressions.tree import Expr, Name, bound_names, parts
from pacsym.readers.latex.nodes import spelt
from pacsym.terms import build, types
from pacsym.terms.term import INT, ONE, REAL, TRUE, Term, as_rational, call, var
from pacsym.terms.types import IllTyped
from pacsym.terms.typing import is_finite, is_wide, member_type, type_of, whole
from pacsym.terms.vocabulary.probability import is_random, sources


def drawn_as(name: Name) -> Name:
    """A primed copy, and a single draw, have the law of the plain letter."""
    return name._replace(marks=tuple(mark for mark in name.unindexed.marks if mark not in ("'", "draw")))


def _without_tilde(name: Name) -> Name:
    return name._replace(style=tuple(each for each in name.style if each != "tilde"))


class Builder(Binders):
    """Builds the term of every kind of part."""

    def _mean(self, expr: Expr) -> Term:
        uses = self.dependence.within.get(expr, [])
        own = [use for use in uses if use.binder is not None and expr not in use.above[: use.above.index(use.binder)]]
        chosen = [use.symbol for use in own if use.binder and use.binder.text in ("sup", "inf", "max", "min", "forall")]
        body = self.term(expr.args[0])
        if any(symbol.is_bare and is_suspect(symbol) for symbol in chosen) or (chosen and not is_random(body)):
            raise IllTyped("what is averaged is itself chosen")
        points = [use for use in own if use.symbol.is_bare and use.symbol not in self.dependence.indices]
        given = self.arguments(expr.args[1:])
        if (points and not is_random(body)) or not all(map(is_random, given)):
            raise IllTyped("a value stands for the event that it is taken")
        return build.given(expr.text, body, *given) if given else build.checked(call(expr.text, body))

    def _over_declared(self, expr: Expr) -> Term | None:
        """A subscript that names the one declared source of what is averaged says nothing new."""
        head, body = expr.args
        symbol = self.table.variables(expr)[0]
        uses = self.dependence.within.get(expr, [])
        declared = [use.symbol for use in uses if use.binder is None and is_declared_random(use.symbol)]
        old = isinstance(symbol.declared, Term) and is_declared_random(symbol) and not is_wide(symbol.declared)
        if not old:
            ruled = [self.table.comments.rules[int(part.text)] for part in parts(body) if part.kind == "ruled"]
            if declared or any(is_random(name) for rule in ruled for name in rule.meaning.free - set(rule.holes)):
                raise IllTyped("the subscript may leave something declared as random out")
            return None
        laws = {
            part.args[2].shape()
            for part in self.table.parts
            if part.kind == "clause" and part.text == "law" and part.args[2].kind != "law_of"
            if self.table.of.get(part.args[0]) is symbol
        }
        inside = self.term(body)
        known = {*self.table.comments.context.scope.variables.values(), *self.bound.values()}
        if len(laws) > 1 or head.args[0].kind != "name" or sources(inside) != {symbol.declared} or inside.free - known:
            raise IllTyped("the subscript may average over less than all that is random")
        return build.checked(call(expr.text, inside))

    def _law_of_clause(self, binder: Expr) -> Term:
        variable, _, law = binder.args[0].args
        if law.kind != "law_of":
            found = self.term(law)
            if not types.is_law(type_of(found)):
                raise IllTyped(f"{spelt(law.nodes)} is no law")
            return found
        symbols = self.table.variables(binder)
        if isinstance(declared := symbols[0].declared, Term) and declared.op == "var" and declared.sort.value == "draw":
            return declared.sort.args[0]
        own = symbols[0].name
        if self.averaged and not own.among("σ"):
            self.variables.take(f"{printed(own)} is drawn independently of the other variables", None)
        if own != own.unindexed:
            self.variables.take(f"the {own.letter} have one law", None)
        count = self.number(law.args[1]) if law.args[1:] else None
        if variable.kind == "name" and (known := self._known_law(symbols[0], count, averaged=True)) is not None:
            return known
        of = (
            self.drawn_sort(symbols[0])
            if own.among(MEMBER_INDICES) and variable.kind == "name"
            else self.sort(variable)
        )
        return self._named_law([symbol.name for symbol in symbols], types.law(of))

    def _letters(self, names: list[Name]) -> str:
        return "".join(self.table.draws if name.among("S") else name.letter for name in names)

    def _named_law(self, names: list[Name], of: Term) -> Term:
        """The law of the data, where the step shows what it is called; else one that is named after the letters."""
        letters = self._letters(names)
        if all(_without_tilde(name) in self.table.bound and name in self.table.bound for name in names):
            names = list(map(_without_tilde, names))  # a ghost sample
        laws = [
            part.args[2].args[0] if part.args[2].kind == "power" else part.args[2]
            for part in self.table.parts
            if (part.kind, part.text) == ("clause", "law") and part.args[2].kind != "law_of"
            if self._letters([name.name for name in bound_names(part)]) == letters
        ]
        law = laws[0] if len({each.shape() for each in laws}) == 1 and set(letters) <= set("SxyzXYZ") else None
        is_plain = law is not None and law.is_plain_name and law.name.among("DPp") and not law.name.marks
        if law is not None and is_plain and law.name not in self.table.bound and type_of(found := self.term(law)) is of:
            self.variables.take(f"the {', '.join(letters)} are drawn from {printed(law.name)}", None)
            return found
        key = tuple(map(Name, letters)) if names[0].among("S") else tuple(drawn_as(name) for name in names)
        wanted = "law_" + "".join(spelling(name) or "z" for name in key)
        return var(self.variables.fresh_name(("law", key, of), wanted, f"the law of {', '.join(letters)}"), of)

    def _stated_law(self, symbol: Symbol) -> Expr | None:
        """The fact `z ∼ D`, if there is just one."""
        found = {}
        for formula in self.table.formulas[1:]:
            for part in formula.args if formula.text == "and" else (formula,):
                item = part.args[0] if part.kind == "drawn" else None
                item = item.args[1] if item is not None and item.kind == "stretch" else item
                if item is None or item.kind != "name" or item.name.unprimed != drawn_as(symbol.name):
                    continue
                if len(item.args) < 2 and self._speaks_of(part, item, symbol):
                    found[part.args[1].shape()] = part
        return next(iter(found.values())) if len(found) == 1 else None

    def _speaks_of(self, drawn: Expr, item: Expr, symbol: Symbol) -> bool:
        """The law of X_0 says nothing of X_1, nor that of X anything of X_n unless they are said to be alike."""
        own = self.table.of[item]
        if own.owner is symbol and not own.is_indexed:
            return True
        if drawn.args[0].kind == "stretch" or drawn.text == "iid" or self.dependence.hint(symbol) == "iid":
            return True
        if item.args:
            return item.args[0].is_plain_name and item.args[0].name.among(OPEN_INDICES)
        return not symbol.labels or symbol.bound

    def _known_law(self, symbol: Symbol, count: Term | None, averaged: bool) -> Term | None:
        """What the facts, the hints or the habit of writing σ for signs say that a name is drawn from."""
        if symbol.layout == "^" and any(other.layout == "_" for other in self.table.named(symbol.name)):
            return None  # beside the draws Z_i, Z^(i) is something else
        of = self.variables.sort_of(symbol.type)
        is_sequence = types.is_arrow(of) and of.args[0] is INT
        member = of.args[1] if is_sequence else of
        hints = {self.dependence.hint(each) for each in self.table.named(symbol.name) if each.owner is symbol}
        stated = self._stated_law(symbol)
        law = None
        if stated is not None and (running := self._index_in_law(stated)) is not None:
            if is_sequence and hints & {"iid", "independent"}:
                return self._each_its_own(symbol, count, running, stated.args[1], member)
            stated = None
        if stated is not None:
            law = self.term(stated.args[1])
            if types.is_law(type_of(law)) and member_type(law) is of and stated.args[0].kind == "name":
                return law if not stated.args[0].args or not is_sequence else None
            if types.is_law(type_of(law)) and not is_sequence and law.op == "draws_of":
                law = law.args[0]
            elif types.is_law(type_of(law)) and not is_sequence:
                return law if member_type(law) is of else None
            elif not types.is_law(type_of(law)) or not (stated.text == "iid" or hints & {"iid", "independent"}):
                law = law if law.op == "signs" else None
        elif member is REAL and (
            "rademacher" in hints
            or (averaged and symbol.name.among(self._sign_letters) and symbol.name not in self.dependence.unsigned)
        ):
            law = Term("signs")
            if "rademacher" not in hints:
                self.variables.take(f"the {symbol.name.letter} are independent random signs", None)
        elif (symbol.name.unprimed in self.dependence.copied and (is_sequence or symbol.is_bare)) or (
            is_sequence and ("iid" in hints or (averaged and self._is_sample(symbol, hints)) or self._is_data(symbol))
        ):
            law = self._named_law([symbol.name], types.law(member))
        if is_sequence and law is None and "independent" in hints:
            index = self.point(INT)
            each = build.applied(self._named_law([symbol.name], types.arrow(INT, types.law(member))), index)
            return build.binder(
                "joint", index, call("range", ONE, self.draws(symbol) if count is None else count), each
            )
        if law is None or member_type(law) is not member:
            return None
        return build.arithmetic("^", law, self.draws(symbol) if count is None else count) if is_sequence else law

    @property
    def _sign_letters(self) -> str:
        has_signs = any(symbol.name.among("σ") for symbol in self.table.symbols.values())
        return "σε" if "rademacher complexity" in self.manners and not has_signs else "σ"

    def _index_in_law(self, drawn: Expr) -> Symbol | None:
        """The i of `X_i ∼ Ber(p_i)`."""
        item = drawn.args[0].args[1] if drawn.args[0].kind == "stretch" else drawn.args[0]
        named = (part for part in parts(drawn.args[1]) if part.is_plain_name and part in self.table.of)
        return next((self.table.of[part] for part in named if any(part.name == i.name for i in item.args)), None)

    def _each_its_own(self, symbol: Symbol, count: Term | None, index: Symbol, law: Expr, member: Term) -> Term | None:
        point, outer = self.point(INT), self.bound
        self.bound = outer | {index: point}
        try:
            each = self.term(law)
        finally:
            self.bound = outer
        if not types.is_law(type_of(each)) or member_type(each) is not member:
            return None
        return build.binder("joint", point, call("range", ONE, self.draws(symbol) if count is None else count), each)

    def _is_data(self, symbol: Symbol) -> bool:
        """Where the document's data are i.i.d., so are the x_i and z_i that a mean is taken over."""
        own = (use for use in self.table.uses if use.symbol.owner is symbol and use.symbol.is_indexed)
        counted = all(self.table.arguments[use.expr][0].name.among(MEMBER_INDICES) for use in own)
        has_ghost = any(self.table.named(symbol.name.unprimed._replace(marks=("'",))))
        if "iid data" not in self.manners or not symbol.name.among("xzXZ" if has_ghost else "xz") or not counted:
            return False
        if is_data := symbol.random or symbol.bound:
            self.variables.take(f"the {symbol.name.letter} are independent and have one law", None)
        return is_data

    def _is_sample(self, symbol: Symbol, hints: set[str]) -> bool:
        """A sequence that is averaged over is a sample, if it is called S or has a primed copy."""
        twins = {
            each.name
            for each in self.table.symbols.values()
            if each.bound and _without_tilde(each.name.unprimed) == _without_tilde(symbol.name.unprimed)
        }
        is_copy = symbol.name != symbol.name.unprimed and any(self.table.named(symbol.name.unprimed))
        if not symbol.name.among("S") and ((len(twins) < 2 and not is_copy) or "independent" in hints):
            return False
        self.variables.take(f"the members of {symbol.name.letter} are independent and have one law", None)
        return True

    def law_drawn(self, symbol: Symbol) -> Term | None:
        """Draws are independent of each other, so besides signs and copies only one name can be one."""
        if not self.dependence.plain_means or symbol.called is not None or symbol.name == OUTCOME:
            return None
        law = self._known_law(symbol, None, averaged=False)
        if law is None or any(map(is_random, law.free)):
            return None
        if "'" in symbol.name.marks:
            letter = symbol.name.letter
            self.variables.take(f"{letter}' is an independent copy of {letter}", None, self.free[symbol])
        if any(part.op == "signs" for part in (law, *law.args)):
            return law
        others = [
            s for s, term in self.free.items() if term.sort.value == "draw" and "signs" not in repr(term.sort.args)
        ]
        copied = symbol.name.unprimed in self.dependence.copied
        alike = (s.name.unprimed == symbol.name.unprimed and (copied or s.labels == symbol.labels) for s in others)
        return law if all(alike) and self._examples is None else None

    @cached_property
    def _examples(self) -> Term | None:
        """The draws of which the random x_i and y_i are the parts, where they are i.i.d."""
        found = [s for s in self.table.symbols.values() if s.name.letter in ("x", "y", "X", "Y") and s.is_indexed]
        plain = all(
            s.random and s.labels == (None,) and not (s.hidden or s.link or s.name.marks or s.called) for s in found
        )
        if self.table.draws.lower() != "xy" or len(found) != 2 or not plain:
            return None
        found.sort(key=lambda symbol: symbol.name.letter)
        if any(map(self._stated_law, found)) or not (
            self.dependence.hint(found[0]) == "iid" or self._is_data(found[0])
        ):
            return None
        pairs = [part.args[0] for part in self.table.parts if part.kind == "clause" and part.args[0].kind == "tuple"]
        of = self.sort(pairs[0]) if pairs else self.variables.sort_of(Type("example"))
        law = self._named_law([symbol.name for symbol in found], types.law(of))
        name = self.variables.fresh_name("examples", "examples", "the examples")
        return var(name, types.draw(build.arithmetic("^", law, self.draws(found[0]))))

    def member_of_sample(self, symbol: Symbol, args: list[Term]) -> Term | None:
        if symbol.name.letter in self.table.draws and symbol.is_indexed and self._examples is not None:
            return self._part(build.applied(self._examples, *args), int(symbol.name.among(LABELS)), 2, symbol)
        samples = [v for v in symbol.hidden if v.name.among("S") and v.name.marks == symbol.name.marks]
        if (
            len(samples) != 1
            or len(args) != 1
            or not symbol.name.among(DATA + RANDOM)
            or symbol.name.style
            or symbol.called
        ):
            return None
        sample = self.variable(samples[0])
        of = type_of(sample)
        if not types.is_arrow(of) or of.args[0] is not INT or not is_number(args[0]):
            return None
        drawn = build.applied(sample, args[0])
        self.variables.take(f"the {symbol.name.letter} are the draws of {samples[0].name.letter}", None, drawn)
        if self.variables.sort_of(symbol.value) is of.args[1]:
            return drawn
        return self._part(drawn, int(symbol.name.among(LABELS)), 2, symbol)

    def _law(self, expr: Expr) -> Term:
        args = [self.number(arg) for arg in expr.args]
        if expr.text == "Normal":
            variance = args[1]  # which is what notes give
            is_square = variance.op == "^" and variance.args[0].op == "var" and as_rational(variance.args[1]) == 2
            deviation = variance.args[0] if is_square else variance if variance is ONE else call("sqrt", variance)
            return build.checked(call("Normal", args[0], deviation))
        return build.named(expr.text, *args)

    def _drawn(self, expr: Expr) -> Term:
        if not any(
            expr is formula or (formula.text == "and" and expr in formula.args) for formula in self.table.formulas[1:]
        ):
            raise IllTyped("∼ is not checked")
        return TRUE

    def _divergence(self, expr: Expr) -> Term:
        first, second = self.arguments(expr.args)
        if is_number(first):
            if expr.text != "kl" and any(part.kind == "name" and part.name.among("PQ") for part in parts(expr)):
                raise IllTyped("the divergence is of two laws")
            return build.checked(call("kl", first, second))
        if types.is_arrow(of := type_of(first)) and of.args[0].value == "element":
            point = self.point(of.args[0])
            p, q = build.applied(first, point), build.applied(second, point)
            return build.binder(
                "sum" if is_finite(whole(point.sort)) else "integral", point, whole(point.sort), p * call("log", p / q)
            )
        if not types.is_law(type_of(first)) or member_type(first).value != "element":
            return call("abs", self.unknown("KL", [first, second], REAL))
        point = self.point(member_type(first))
        ratio = self.density(first, point) / self.density(second, point)
        return build.binder("mean_over", point, first, call("log", ratio))
