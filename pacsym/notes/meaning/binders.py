"""Typed parts to terms: sums, extremes, quantifiers, integrals, and the laws that means are taken over."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import reduce

from pacsym.notes.meaning.conditions import Conditions, is_infinite
from pacsym.notes.meaning.dependence import is_declared_random, is_suspect
from pacsym.notes.meaning.symbols import AVERAGES, Symbol
from pacsym.notes.meaning.values import is_number
from pacsym.readers.latex.expressions.means import OUTCOME
from pacsym.readers.latex.expressions.names import spelling
from pacsym.readers.latex.expressions.tree import Expr, Name, parts
from pacsym.readers.latex.nodes import spelt
from pacsym.terms import build, types
from pacsym.terms.term import INT, ONE, REAL, TRUE, Term, all_of, call, fresh, var
from pacsym.terms.types import IllTyped
from pacsym.terms.typing import is_finite, is_wide, member_type, type_of, whole
from pacsym.terms.vocabulary.probability import is_random, sources

_OPERATORS = {
    "E": "mean_over", "P": "chance_over", "Var": "variance_over", "lim": "limit", "inf": "inf_over", "set": "filter",
    "union": "exists", "intersection": "forall",
}  # fmt: skip
_INFINITY = Term("inf")


def drawn_as(name: Name) -> Name:
    """A primed copy, and a single draw, have the law of the plain letter."""
    return name._replace(marks=tuple(mark for mark in name.unindexed.marks if mark not in ("'", "draw")))


class Builder(Conditions):
    def fact(self, expr: Expr) -> Term:
        """A definition holds whatever the variables are that its name hides, if what defines it depends on them."""
        equation = expr
        while equation.kind == "binder" and equation.text == "forall":
            equation = equation.args[1]
        defined = self.table.of.get(equation.args[0]) if (equation.kind, equation.text) == ("relation", "=") else None
        if defined is None:
            return self.term(expr)
        sources = [self.table.of[part].owner for part in parts(equation.args[1]) if part in self.table.of]
        shared = [v for v in defined.owner.hidden if any(v is each or v in each.hidden for each in sources)]
        points = [self._new_variable(v, self.variables.name_of(v), self.variables.sort_of(v.type)) for v in shared]
        self.bound, self.averaged = dict(zip(shared, points, strict=True)), points
        try:
            found = self.term(expr)
        finally:
            self.bound, self.averaged = {}, []
        for point in reversed(points):
            found = build.binder("forall", point, whole(point.sort), found) if point in found.free else found
        return found

    def _new_variable(self, symbol: Symbol | None, name: str, of: Term) -> Term:
        """It captures nothing that a comment's definition or rule brings in."""
        comments = self.table.comments
        brought = [body.free.difference(parameters) for parameters, body in comments.context.scope.definitions.values()]
        brought += [rule.meaning.free.difference(rule.holes) for rule in comments.rules]
        brought += [name.sort.free for name in comments.context.scope.variables.values()]
        brought += [term.free for other, term in self.bound.items() if other is not symbol]
        taken = frozenset().union(*brought)
        if all(other.name != name for other in taken):
            return var(name, of)
        found = fresh(var(name, of), [*taken, *(var(other) for other in self.variables.taken)])
        self.variables.written.setdefault(found.name, self.variables.written.get(name, name))
        return found

    @contextmanager
    def _binding(self, binder: Expr, value: Term) -> Iterator[None]:
        symbols, outer, count = self.table.variables(binder), self.bound, len(self.averaged)
        values = [value]
        if binder.args[0].args[0].kind == "tuple":
            values = [self._part(value, at, len(symbols), symbol) for at, symbol in enumerate(symbols)]
        self.bound = outer | dict(zip(symbols, values, strict=True))
        self.averaged += [value] * (binder.text in AVERAGES)
        try:
            yield
        finally:
            self.bound = outer
            del self.averaged[count:]

    def _part(self, value: Term, at: int, count: int, symbol: Symbol) -> Term:
        of = types.arrow(type_of(value), self.variables.sort_of(symbol.value))
        letter = symbol.name.letter
        name = self.variables.fresh_name(("part", at, count, of), f"{spelling(Name(letter))}_of", letter)
        return build.applied(var(name, of), value)

    def _variable_for(self, binder: Expr, of: Term) -> Term:
        symbols = self.table.variables(binder)
        if binder.args[0].args[0].kind != "tuple":
            return self._new_variable(symbols[0], self.variables.name_of(symbols[0]), of)
        wanted = "".join(spelling(symbol.name) or "z" for symbol in symbols).replace("'", "")
        written = f"({', '.join(symbol.name.letter for symbol in symbols)})"
        return self._new_variable(None, self.variables.fresh_name(tuple(symbols), wanted, written), of)

    def _end(self, expr: Expr, rounding: str) -> Term:
        end = self.number(expr)
        return end if type_of(end) is INT else call(rounding, end)

    def _domain(self, binder: Expr, operator: str) -> Term:
        head = binder.args[0]
        variable, _, *ends = head.args
        symbol = self.table.variables(binder)[0]
        if symbol.hidden and variable.kind == "name" and binder.text in ("sup", "inf", "max", "min"):
            if head.text != "all":
                raise IllTyped("an estimator runs over a set")
            return whole(self.full_sort(symbol))
        if head.text == "range":
            return call("range", self._end(ends[0], "ceil"), self._end(ends[1], "floor"))
        if head.text == "onward":
            low = self._end(ends[0], "ceil")
            if operator == "sum":
                return call("onward", low)
            point = self._variable_for(binder, INT)
            return build.binder("filter", point, whole(INT), point >= low)
        if head.text == "between":
            signs = [-_INFINITY if end.kind == "negative" else _INFINITY for end in ends]
            return call("between", *(s if is_infinite(e) else self.number(e) for s, e in zip(signs, ends, strict=True)))
        if head.text == "at":
            return call("at", self.number(ends[0]))
        if head.text == "law":
            return self._law_of_clause(binder)
        if head.text == "in" and ends[0].kind == "numbers" and ends[0].text[0] == "N" and operator == "sum":
            raise IllTyped("the natural numbers may start at 0 or at 1")
        if head.text == "in" and not (ends[0].kind in ("numbers", "listed") or ends[0].text == "set"):
            return self.term(ends[0])
        of = INT if head in self.integers.clauses else self.sort(variable)
        if head.text == "unstated" and of is INT:
            return call("range", ONE, self.length(symbol, binder))
        if head.text == "unstated" and of.value != "element":
            written = f"the values of {symbol.name.letter}"
            return var(
                self.variables.fresh_name(
                    ("values", symbol.name.letter, of), f"{spelling(symbol.name.unprimed)}_values", written
                ),
                types.finite_set_of(of),
            )
        if operator == "integral" and of is REAL:
            return call("between", -_INFINITY, _INFINITY)
        if head.text == "in" and ends[0].kind == "binder" and ends[0].args[0].text in ("range", "in"):
            return self.term(ends[0])
        point = self._variable_for(binder, of)
        inside = self.member(point, ends[0]) if ends else TRUE
        return whole(of) if inside is TRUE else build.binder("filter", point, whole(of), inside)

    def length(self, symbol: Symbol, binder: Expr | None = None) -> Term:
        """How far an index runs, or how long a sequence is, where that is not written."""
        for part in parts(binder) if binder else ():
            vector = part.kind == "coordinate" or (part in self.table.of and self.table.of[part].link == "coordinate")
            if vector and any(self.table.of.get(index) is symbol for index in part.args):
                return self.variables.vector.args[0]
        if (count := self.counts.length(symbol)) is not None:
            found = self.number(count)
        else:
            key = self.counts.key(symbol)
            found = var(
                self.variables.fresh_name(("length", key), f"last_{spelling(key)}", f"the last {key.letter}"), INT
            )
        if binder is not None or count is None:
            index = self.counts.key(symbol).letter if binder is None else symbol.name.letter
            last = self.variables.written.get(found.name, found.name) if found.op == "var" else "its end"
            self.variables.take(f"{index} runs from 1 to {last}", found >= 1)
        return found

    def quantified(self, operator: str, binder: Expr, body: Callable[[], Term]) -> Term:
        domain = self._domain(binder, operator)
        variable = self._variable_for(binder, member_type(domain))
        with self._binding(binder, variable):
            where, inside = self.term(binder.args[0].args[1]), body()
        if operator == "filter":
            return build.binder("filter", variable, domain, all_of(where, inside))
        if where is not TRUE:
            if domain.op == "onward":
                inside = build.multiply(call("indicator", where), inside)
            elif domain.op == "filter" and domain.args[0] is variable:
                domain = build.binder("filter", variable, domain.args[1], all_of(domain.args[2], where))
            else:
                domain = build.binder("filter", variable, domain, where)
        if operator in ("max", "min"):
            declared = member_type(domain) is types.HYPOTHESIS
            operator = (
                f"{operator}_over" if declared or is_finite(domain) else "sup" if operator == "max" else "inf_over"
            )
        return build.binder("series" if domain.op == "onward" else operator, variable, domain, inside)

    def satisfies(self, value: Term, builder: Expr) -> Term:
        head = builder.args[0]
        if head.text in ("range", "onward"):
            inside = (
                self._whole(value) if head.text == "onward" else build.member(value, self._domain(builder, "filter"))
            )
            inside = all_of(inside, value >= self.number(head.args[2])) if head.text == "onward" else inside
        elif head.text == "in" and head.args[2].kind != "power":
            inside = self.member(value, head.args[2])
        else:
            inside = TRUE if head.text == "all" else build.member(value, self._domain(builder, "filter"))
        with self._binding(builder, value):
            return all_of(inside, self.term(head.args[1]), self.term(builder.args[1]))

    def _is_best(self, value: Term, binder: Expr) -> Term:
        head, body = binder.args
        domain = self._domain(binder, "forall")
        with self._binding(binder, value):
            best, allowed = self.number(body), self.term(head.args[1])
        sign = "<=" if binder.text == "argmin" else ">="
        beats = self.quantified("forall", binder, lambda: call(sign, best, self.number(body)))
        if any(variable in beats.args[:1] for variable in best.free):
            raise IllTyped("the minimiser has the name of its variable")
        return all_of(TRUE if domain is whole(type_of(value)) else build.member(value, domain), allowed, beats)

    def _binder(self, expr: Expr) -> Term:
        head, body = expr.args
        if expr.text in ("union", "intersection") and self.types[expr].known != "condition":
            return self.written_set(expr)
        if expr.text in ("E", "P", "Var") and (declared := self._over_declared(expr)) is not None:
            return declared
        if self.is_multiple(expr) and (size := self.size_alone(head.args[2])) is not None:
            return build.multiply(size, self.term(body))
        if head.text == "in" and head.args[2].kind == "listed" and expr.text in ("sum", "prod", "max", "min"):
            return self._over_list(expr)
        return self.quantified(_OPERATORS.get(expr.text, expr.text), expr, lambda: self.term(body))

    def _over_list(self, expr: Expr) -> Term:
        """Over a few numbers that are written out, and so differ."""
        head, body = expr.args
        items = head.args[2].args
        numbers = all(part.kind in ("number", "negative") for item in items for part in parts(item))
        if not items or not numbers or head.args[1].text != "true":
            raise IllTyped("the members of the set may coincide")
        terms = []
        for value in dict.fromkeys(map(self.term, items)):
            with self._binding(expr, value):
                terms.append(self.term(body))
        if expr.text in ("sum", "prod") or len(terms) == 1:
            return reduce(build.add if expr.text == "sum" else build.multiply, terms)
        return build.checked(call(expr.text, *terms))

    def _stretch(self, expr: Expr) -> Term:
        variable = self._variable_for(expr, INT)
        with self._binding(expr, variable):
            member = self.term(expr.args[1])
        whole_sequence = member.op == "apply" and member.args[1:] == (variable,)
        sequence = member.args[0] if whole_sequence else build.function(variable, member)
        return self.unknown("members", [sequence, *map(self.number, expr.args[0].args[2:])], self.sort(expr))

    def _mean(self, expr: Expr) -> Term:
        uses = self.dependence.within.get(expr, [])
        own = [use for use in uses if use.binder is not None and expr not in use.above[: use.above.index(use.binder)]]
        chosen = [use.symbol for use in own if use.binder and use.binder.text in ("sup", "inf", "max", "min", "forall")]
        body = self.term(expr.args[0])
        if any(symbol.is_bare and is_suspect(symbol) for symbol in chosen) or (chosen and not is_random(body)):
            raise IllTyped("what is averaged is itself chosen")
        given = self.arguments(expr.args[1:])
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
        count = self.number(law.args[1]) if law.args[1:] else None
        if variable.kind == "name" and (known := self._known_law(symbols[0], count, averaged=True)) is not None:
            return known
        return self._named_law([symbol.name for symbol in symbols], types.law(self.sort(variable)))

    def _named_law(self, names: list[Name], of: Term) -> Term:
        key = tuple(drawn_as(name) for name in names)
        wanted = "law_" + "".join(spelling(name) or "z" for name in key)
        return var(
            self.variables.fresh_name(("law", key, of), wanted, f"the law of {', '.join(n.letter for n in key)}"), of
        )

    def _stated_law(self, symbol: Symbol) -> Expr | None:
        """The fact `z ∼ D`, if there is just one."""
        found = {}
        for formula in self.table.formulas[1:]:
            for part in formula.args if formula.text == "and" else (formula,):
                item = part.args[0] if part.kind == "drawn" else None
                item = item.args[1] if item is not None and item.kind == "stretch" else item
                if item is None or item.kind != "name" or item.name.unprimed != drawn_as(symbol.name):
                    continue
                in_law = {inner.name for inner in parts(part.args[1]) if inner.kind == "name"}
                if len(item.args) <= 1 and not any(index.name in in_law for index in item.args):
                    found[part.args[1].shape()] = part
        return next(iter(found.values())) if len(found) == 1 else None

    def _known_law(self, symbol: Symbol, count: Term | None, averaged: bool) -> Term | None:
        """What the facts, the hints or the habit of writing σ for signs say that a name is drawn from."""
        of = self.variables.sort_of(symbol.type)
        is_sequence = types.is_arrow(of) and of.args[0] is INT
        member = of.args[1] if is_sequence else of
        hints = {self.dependence.hint(each) for each in self.table.named(symbol.name) if each.owner is symbol}
        stated = self._stated_law(symbol)
        law = None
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
        elif member is REAL and ("rademacher" in hints or (averaged and symbol.name.among("σ"))):
            law = Term("signs")
            if "rademacher" not in hints:
                self.variables.take("the σ are independent random signs", None, self.variable(symbol))
        elif is_sequence and "iid" in hints:
            law = self._named_law([symbol.name], types.law(member))
        if is_sequence and law is None and "independent" in hints:
            index = self.point(INT)
            each = build.applied(self._named_law([symbol.name], types.arrow(INT, types.law(member))), index)
            return build.binder(
                "joint", index, call("range", ONE, self.length(symbol) if count is None else count), each
            )
        if law is None or member_type(law) is not member:
            return None
        return build.arithmetic("^", law, self.length(symbol) if count is None else count) if is_sequence else law

    def law_drawn(self, symbol: Symbol) -> Term | None:
        """Draws are independent of each other, so besides signs and copies only one name can be one."""
        if not self.dependence.plain_means or symbol.called is not None or symbol.name == OUTCOME:
            return None
        law = self._known_law(symbol, None, averaged=False)
        if law is None or any(map(is_random, law.free)):
            return None
        if any(part.op == "signs" for part in (law, *law.args)):
            return law
        others = [
            s for s, term in self.free.items() if term.sort.value == "draw" and "signs" not in repr(term.sort.args)
        ]
        return (
            law
            if all(other.name.unprimed == symbol.name.unprimed and other.labels == symbol.labels for other in others)
            else None
        )

    def member_of_sample(self, symbol: Symbol, args: list[Term]) -> Term | None:
        samples = [v for v in symbol.hidden if v.name.among("S") and v.name.marks == symbol.name.marks]
        if len(samples) != 1 or len(args) != 1 or not symbol.name.among("xyzXYZ") or symbol.name.style or symbol.called:
            return None
        sample = self.variable(samples[0])
        of = type_of(sample)
        if not types.is_arrow(of) or of.args[0] is not INT or not is_number(args[0]):
            return None
        drawn = build.applied(sample, args[0])
        self.variables.take(f"the {symbol.name.letter} are the draws of {samples[0].name.letter}", None, drawn)
        if self.variables.sort_of(symbol.value) is of.args[1]:
            return drawn
        return self._part(drawn, int(symbol.name.among("yY")), 2, symbol)

    def _law(self, expr: Expr) -> Term:
        args = [self.number(arg) for arg in expr.args]
        if expr.text == "Normal":
            deviation = args[1] if args[1] is ONE else call("sqrt", args[1])  # notes give the variance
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
