"""The normal form of a term of any type."""

from __future__ import annotations

from pacsym.algebra.polynomial import Poly, atom, constant
from pacsym.algebra.signs import NIL, POS
from pacsym.algebra.wide import conditions, functionals, vectors
from pacsym.algebra.wide.balls import NORMS
from pacsym.algebra.wide.domains import is_on_sets, spare
from pacsym.algebra.wide.knowledge import Informed, Vector
from pacsym.terms import build
from pacsym.terms.binders import BINDER_TABLE
from pacsym.terms.functions import FUNCTIONS
from pacsym.terms.matching import abstracted
from pacsym.terms.term import BINDERS, ONE, TRUE, Term, as_rational, call, canonical
from pacsym.terms.types import CONDITION, is_number, is_vector
from pacsym.terms.typing import is_finite, is_wide, member_type, type_of
from pacsym.terms.vocabulary.probability import ON_LAWS

# These bind names of their own, speak of random variables, or are no values.
_SEALED = frozenset(
    (*ON_LAWS, "family", "bound", "load", "defined", "opaque", "misses", "mass", "all", "origin", "text")
)


class WideNormaliser(Informed):
    def __call__(self, term: Term) -> Poly:
        if self.outer is not None and self.index not in term.free:
            return self.outer(term)
        known = term in self.final or term in self.provisional
        poly = super().__call__(term)
        for _ in range(0 if known else len(poly) // 8):  # a long polynomial is dear
            self.count()
        return poly

    def holds(self, condition: Term) -> bool:
        if self.outer is not None and self.index not in condition.free:
            return self.outer.holds(condition)
        if condition not in self._held:
            self._held[condition] = False  # a condition is no reason for itself
            exists = condition.op == "converges"
            try:
                found = functionals.converges(self, condition.args[0]) if exists else conditions.holds(self, condition)
            finally:
                self._held.pop(condition, None)  # a search that runs out of work here may ask again
            self._held[condition] = found
        self.doubted += not self._held[condition]
        return self._held[condition]

    def term(self, term: Term) -> Term:
        if self.outer is not None and self.index not in term.free:
            return self.outer.term(term)
        if term.op in _SEALED or term.op in ("inf", "sort") or term is -Term("inf"):
            return term
        if is_number(of := type_of(term)):
            return self(term).term
        self.doubted += bool(term.args)  # these are not kept when more is learnt
        if term not in self.others:
            self.count()
            if is_vector(of):
                self.others[term] = vectors.vector_term(self.vector(term), of)
            elif term.op == "converges":  # two terms of one value need not converge together
                key = functionals.existence(self, term)
                self.others[term] = TRUE if key is ONE else call("converges", key)
            elif term.op == "independent_under":
                self.others[term] = term.with_args((self.term(term.args[0]), *map(self._function, term.args[1:])))
            elif of is CONDITION:
                self.others[term] = conditions.normal_condition(self, term)
            else:
                base = self._atom(term)
                self.others[term] = base if (value := self.unfolded(base)) is None else self.term(value)
        return self.others[term]

    def vector(self, term: Term) -> Vector:
        if self.outer is not None and self.index not in term.free:
            return self.outer.vector(term)
        self.doubted += bool(term.args)
        if term not in self.vectors:
            self.count()
            found = vectors.linear_combination(self, term)
            if found is None and (applied := self._application(term)) is not None:
                found = self.vector(applied)
            if found is None:
                base = self._atom(term)
                found = {base: constant(1)} if (value := self.unfolded(base)) is None else self.vector(value)
            self.vectors[term] = found
        return self.vectors[term]

    def _atom(self, term: Term) -> Term:
        """The outermost operator stays, and its arguments are put in normal form."""
        if is_on_sets(term):
            return canonical(term)
        if term.op in BINDERS:
            domain = self.term(term.domain)
            # A derivative looks at the points around its own.
            inner, index, body = self.entered(term, call("all", term.variable.sort) if domain.op == "at" else domain)
            body = inner.term(body)
            return abstracted(index, body) if term.op == "lambda" else call(term.op, index, domain, body)
        if term.op == "conditioned":
            functions = [self._function(function) for function in term.args[1::2]]
            pairs = sorted(zip(functions, map(self.term, term.args[2::2]), strict=True), key=lambda pair: pair[0].key)
            return call(term.op, self.term(term.args[0]), *(part for pair in dict(pairs).items() for part in pair))
        if term.op in ("set_union", "set_intersection"):
            return term.with_args(sorted(map(self.term, term.args), key=lambda part: part.key))
        return self.bare(term)

    def _function(self, function: Term) -> Term:
        """In normal form, and still with its bound variable."""
        inner, index, body = self.home(function).entered(function)
        return call("lambda", index, function.domain, inner.term(body))

    def _application(self, term: Term) -> Term | None:
        """An application whose function has a simpler form, worked out."""
        if term.op != "apply" or type_of(term.args[0]).value != "arrow":
            return None
        for taken in range(len(term.args) - 1) if self.setting.rules or self.told else (0,):
            written = term.args[0] if not taken else Term("apply", term.args[: taken + 1])
            function = self.term(written)
            simpler = function is not (self.bare(written) if taken else written)
            if simpler or (not taken and function.op in ("lambda", "apply")):
                return build.applied(function, *term.args[taken + 1 :])
        return None

    def _rewrite(self, term: Term) -> Poly:
        self.count()
        op, args = term.op, term.args
        power = as_rational(args[1]) if op == "^" and args[0].op in ("norm", "abs") else None
        if power and power > 0 and (power / 2).q == 1:
            (inside,) = args[0].args
            return self(call("dot", inside, inside) ** (power / 2) if args[0].op == "norm" else inside ** args[1])
        if op == "num" or op in FUNCTIONS:
            return super()._rewrite(term)
        if op in functionals.LINEAR:
            return functionals.linear(self, term)
        if op in BINDERS and BINDER_TABLE[op].extreme:
            return functionals.extreme(self, term)
        if op == "prod":
            return functionals.multiplied(self, term)
        if op == "indicator":
            return conditions.indicator(self, args[0])
        if op in ("count", "size") and (term.free or op == "count") and args[0].op != "keyword" and is_finite(args[0]):
            return self(call("sum", spare(member_type(args[0]), term), args[0], ONE))
        if op == "dot":
            return vectors.dot(self, *args)
        if op in NORMS:
            return vectors.norm(self, op, args[0])
        if op in ("coordinate", "dim"):
            return vectors.coordinate(self, *args) if op == "coordinate" else vectors.dimension(self, args[0])
        if not term.free and not is_wide(term) and op != "inf" and (simpler := self.equal(term)) is not None:
            return self(simpler)
        if (applied := self._application(term)) is not None:
            return self(applied)
        return atom(term) if op in _SEALED else self.made(self._atom(term))

    def _innate(self, base: Term) -> int:
        if _is_chance(base) or (base.op == "sum" and _is_chance(base.body) and is_finite(base.domain)):
            return POS | NIL  # had its event been settled, it would not be an atom
        if base.op in BINDERS:
            return functionals.sign_of_binder(self, base)
        if base.op == "density":
            return POS if self.is_typical(base.args[1], base.args[0], base.args[0].free) else POS | NIL
        return POS | NIL if base.op in (*NORMS, "count") else super()._innate(base)

    def _learn_innate(self, base: Term) -> None:
        super()._learn_innate(base)
        if base.op == "mean_over" and _is_chance(base.body):
            self.learn_between(atom(base), 0, 1)


def _is_chance(term: Term) -> bool:
    if term.op == "*":
        return all(map(_is_chance, term.args))
    return term.op == "indicator" or (term.op == "mean_over" and _is_chance(term.body))
