"""Typed parts to terms: sums, extremes, quantifiers, integrals and derivatives."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial, reduce

from pacsym.notes.meaning.conditions import Conditions, is_infinite
from pacsym.notes.meaning.matrices import is_vector
from pacsym.notes.meaning.symbols import Symbol, is_average
from pacsym.notes.meaning.unification import Type
from pacsym.readers.latex.expressions.alphabet import MATRICES, PAIRED_INDICES
from pacsym.readers.latex.expressions.calculus import POINT
from pacsym.readers.latex.expressions.means import OUTCOME
from pacsym.readers.latex.expressions.names import spelling
from pacsym.readers.latex.expressions.tree import FALLING, Expr, Name, parts
from pacsym.terms import build, types
from pacsym.terms.printing import show
from pacsym.terms.term import BINDERS, INT, ONE, REAL, TRUE, Term, all_of, body_at, call, fresh, subterms, var
from pacsym.terms.types import IllTyped
from pacsym.terms.typing import is_finite, member_type, type_of, whole

_OPERATORS = {
    "E": "mean_over", "P": "chance_over", "Var": "variance_over", "lim": "limit", "inf": "inf_over", "set": "filter",
    "union": "exists", "intersection": "forall",
}  # fmt: skip
_EXTREMES = {"sup": "sup", "max": "sup", "inf": "inf_over", "min": "inf_over"}
_INFINITY = Term("inf")


def _jointly(nested: Term, operator: str) -> Term:
    """In one extreme over i < j, some i may leave no j."""
    inner = nested.body
    if inner.op not in BINDERS or nested.variable not in inner.domain.free:
        return nested
    return build.extremum(operator, [(nested.variable, nested.domain), (inner.variable, inner.domain)], inner.body)


class Binders(Conditions):
    @abstractmethod
    def _law_of_clause(self, binder: Expr) -> Term:
        """The law that a mean is taken over."""

    @abstractmethod
    def _over_declared(self, expr: Expr) -> Term | None:
        """A mean with a subscript, where comments declare what is random."""

    def fact(self, expr: Expr) -> Term:
        """A definition holds whatever the variables are that its name hides, if what defines it depends on them."""
        equation = expr
        while equation.kind == "binder" and equation.text == "forall":
            equation = equation.args[1]
        defined = self.table.of.get(equation.args[0]) if (equation.kind, equation.text) == ("relation", "=") else None
        sources = [self.table.of[part].owner for part in parts(equation) if part in self.table.of]
        # Of the functions under ∫ dμ, a fact speaks at each point.
        shared = list(dict.fromkeys(v for source in sources for v in source.hidden if v.name == POINT))
        if defined is not None:
            sources = [self.table.of[part].owner for part in parts(equation.args[1]) if part in self.table.of]
            hidden = [v for v in defined.owner.hidden if v not in shared]
            shared += [v for v in hidden if any(v is each or v in each.hidden for each in sources)]
        points = [self._new_variable(v, self.variables.name_of(v), self.drawn_sort(v)) for v in shared]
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
        ends = [self.table.of[end] for end in self.counts.reached.values()]  # the sorts of draws may mention them
        brought += [frozenset([var(self.variables.name_of(end), INT)]) for end in ends if end is symbol]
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
        self.averaged += [value] * is_average(binder)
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
        if (last := self._last_written(head)) is not None:
            return call("range", ONE, self._end(last, "floor"))
        if head.text == "unstated" and self._is_unindexed(binder):
            return self._some_values(symbol, INT)
        if head.text == "law":
            return self._law_of_clause(binder)
        if head.text == "in" and ends[0].kind == "numbers" and ends[0].text[0] == "N" and operator == "sum":
            raise IllTyped("the natural numbers may start at 0 or at 1")
        if head.text == "in" and not (ends[0].kind in ("numbers", "listed") or ends[0].text == "set"):
            return self.term(ends[0])
        of = INT if head in self.integers.clauses else self.sort(variable)
        if head.text == "unstated" and of is INT:
            return call("range", self.number(ends[0]) if ends else ONE, self.length(symbol, binder))
        if head.text == "unstated" and of.value != "element":
            return self._some_values(symbol, of)
        if operator == "integral" and of is REAL:
            return call("between", -_INFINITY, _INFINITY)
        if head.text == "in" and ends[0].kind == "binder" and ends[0].args[0].text in ("range", "in"):
            return self.term(ends[0])
        point = self._variable_for(binder, of)
        inside = self.member(point, ends[0]) if ends else TRUE
        return whole(of) if inside is TRUE else build.binder("filter", point, whole(of), inside)

    def _last_written(self, head: Expr) -> Expr | None:
        """The T of `t ≤ T`, where nothing else says how far t runs."""
        variable, where, *first = head.args
        if head.text != "unstated" or first or head not in self.integers.clauses or where.text not in ("≤", "<"):
            return None
        index, last = where.args
        is_open = index.shape() == variable.shape() and self.counts.length(self.table.of[variable]) is None
        return last if is_open and last.is_plain_name and self.table.of[variable] in self.dependence.indices else None

    def _is_unindexed(self, binder: Expr) -> bool:
        """Nothing shows where the k of a sum of binom(n, k) starts, as it picks no member of a sequence."""
        symbol = self.table.variables(binder)[0]
        uses = self.dependence.within.get(binder, [])
        indices = (part for use in uses for index in self.table.arguments[use.expr] for part in parts(index))
        picks = any(self.table.of.get(part) is symbol for part in indices)
        picks = picks or any(part.kind in ("opaque", "coordinate") for part in parts(binder))
        head = binder.args[0]
        picks = (
            picks or len({part.name for part in parts(head.args[1]) if part.name.among(PAIRED_INDICES)}) > 1
        )  # j ≠ i
        return head in self.integers.clauses and not (picks or head.args[2:] or self.counts.length(symbol))

    def _some_values(self, symbol: Symbol, of: Term) -> Term:
        wanted, written = f"{spelling(symbol.name.unprimed)}_values", f"the values of {symbol.name.letter}"
        name = self.variables.fresh_name(("values", symbol.name.letter, of), wanted, written)
        return var(name, types.finite_set_of(of))

    def length(self, symbol: Symbol, binder: Expr | None = None) -> Term:
        """How far an index runs, or how long a sequence is, where that is not written."""
        for part in parts(binder) if binder else ():
            vector = part.kind == "coordinate" or (part in self.table.of and self.table.of[part].link == "coordinate")
            if vector and any(self.table.of.get(index) is symbol for index in part.args):
                return self.variables.vector.args[0]
        if binder is None and self.counts.picks_coordinates(symbol) and self.variables.vector.args:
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

    def draws(self, symbol: Symbol) -> Term:
        """How many draws a sequence has."""
        end = self.counts.reached.get(symbol.name.unprimed) if self.counts.length(symbol) is None else None
        outer, self.bound = self.bound, {}
        try:
            found = self.length(symbol) if end is None else self.number(end)
        finally:
            self.bound = outer
        if end is not None:
            self.variables.take(f"there are {end.name.letter} of the {symbol.name.letter}", found >= 1)
        return found

    def quantified(self, operator: str, binder: Expr, body: Callable[[], Term]) -> Term:
        domain = self._domain(binder, operator)
        variable = self._variable_for(binder, member_type(domain))
        with self._binding(binder, variable):
            where, inside = self.term(binder.args[0].args[1]), body()
        if operator == "filter":
            return build.binder("filter", variable, domain, all_of(where, inside))
        if binder.args[0].args[0].name in (OUTCOME, POINT) and self._is_of_chosen(inside, variable):
            raise IllTyped("what is averaged is itself chosen")
        if where is not TRUE and not (domain.op == "range" and where is call("<=", variable, domain.args[1])):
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
        if operator == "sum" and domain.op == "range" and self._is_matrix(binder):
            self.opaque.append("a sum of matrices")
            return self.matrices.summed(variable, domain, inside)
        return build.binder("series" if domain.op == "onward" else operator, variable, domain, inside)

    def _is_of_chosen(self, body: Term, point: Term) -> bool:
        """Does nothing vary in a mean but what an operator around it runs over, and so may be a function?"""
        uses = (part for part in subterms(body) if part.op == "apply" and point in part.free)
        unseen = all(part.args[0].op == "var" and part.args[0].name.startswith('"density') for part in uses)
        return unseen and any(value in body.free and value.sort is not INT for value in self.bound.values())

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

    def _rank_alike(self, first: Expr, second: Expr) -> Term:
        one, other = (self.quantified(side.text, side, partial(self.number, side.args[1])) for side in (first, second))
        if one.domain is not other.domain:
            return build.relation("=", one, other)
        self.excuse = "two terms may have the same best points, and still rank the others differently"
        u, v = (self.point(one.variable.sort) for _ in range(2))
        orders = (
            call("<=" if each.op == "argmin" else ">=", body_at(each, u), body_at(each, v)) for each in (one, other)
        )
        return build.binder("forall", u, one.domain, build.binder("forall", v, one.domain, call("<=>", *orders)))

    def _binder(self, expr: Expr) -> Term:
        head, body = expr.args
        if expr.text in ("union", "intersection") and self.types[expr].known != "condition":
            return self.written_set(expr)
        if expr.text in ("E", "P", "Var") and (declared := self._over_declared(expr)) is not None:
            return declared
        if expr.text == "prod" and head.name == FALLING and body.name.among(MATRICES):
            raise IllTyped("the factors may not commute")
        if self.is_multiple(expr) and (size := self.size_alone(head.args[2])) is not None:
            return build.multiply(size, self.term(body))
        if head.text == "in" and head.args[2].kind == "listed" and expr.text in ("sum", "prod", "max", "min"):
            return self._over_list(expr)
        if expr.text in ("derivative", "integral") and is_vector(var("x", self.sort(head.args[0]))):
            return self._gradient_in(expr) if expr.text == "derivative" else self._over_space(expr)
        found = self.quantified(_OPERATORS.get(expr.text, expr.text), expr, lambda: self.term(body))
        if expr.text in _EXTREMES and body.text == expr.text and not body.nodes:
            return _jointly(found, _EXTREMES[expr.text])
        return found

    def _gradient_in(self, expr: Expr) -> Term:
        head, body = expr.args
        variable = self._variable_for(expr, self.sort(head.args[0]))
        with self._binding(expr, variable):
            value = self.number(body)
        at_itself = value.op == "apply" and value.args[-1] is variable
        if at_itself and all(variable not in arg.free for arg in value.args[:-1]):
            return build.named("grad", build.applied(*value.args[:-1]), self.term(head.args[2]))
        return build.named("grad", build.function(variable, value), self.term(head.args[2]))

    def _over_space(self, expr: Expr) -> Term:
        """An integral over vectors is one over some set of points, each of which has a vector."""
        symbol = self.table.variables(expr)[0]
        point = self._variable_for(expr, self.variables.sort_of(Type("point")))
        with self._binding(expr, self._part(point, 0, 1, symbol)):
            return build.binder("integral", point, whole(point.sort), self.number(expr.args[1]))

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

    def _sequence(self, stretch: Expr) -> Term:
        variable = self._variable_for(stretch, INT)
        with self._binding(stretch, variable):
            member = self.term(stretch.args[1])
        whole_sequence = member.op == "apply" and member.args[1:] == (variable,)
        return member.args[0] if whole_sequence else build.function(variable, member)

    def _stretch(self, expr: Expr, sequence: Term | None = None) -> Term:
        ends = map(self.number, expr.args[0].args[2:])
        is_given = any(expr in part.args[1:] for part in self.table.parts if part.kind == "mean")
        written = "reversed members" if expr.args[0].name == FALLING and not is_given else "members"
        return self.unknown(written, [self._sequence(expr) if sequence is None else sequence, *ends], self.sort(expr))

    def _changed(self, expr: Expr) -> Term:
        sequence, (place, value) = self._sequence(expr.args[0]), self.arguments(expr.args[1:])
        changed, index = self.unknown("changed", [sequence, place, value], type_of(sequence)), self.point(INT)
        kept = build.relation("=", build.applied(changed, index), build.applied(sequence, index))
        others = build.binder("filter", index, whole(INT), call("!=", index, place))
        meaning = all_of(
            build.relation("=", build.applied(changed, place), value), build.binder("forall", index, others, kept)
        )
        if all(bound.free.isdisjoint(meaning.free) for bound in self.bound.values()):
            self.variables.take(f"member {show(place)} is changed to {show(value)}", meaning)
        return self._stretch(expr.args[0], changed)
