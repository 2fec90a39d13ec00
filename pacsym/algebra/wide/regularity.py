"""What may be taken to exist.

A written term that holds an unknown is taken to exist, and so are the means of its parts and of their products. A part
is known by its *shape*, which says how it grows with the draws and ignores fixed factors and indices: `exp(t*X)` has
the shape of `exp(X - 1)`, and not that of `exp(X^2)` or `X`. A product must hold an unknown itself. An index, or what
an event compares, is no part. Nor has a series or an integral on the line any: `a[k + 1] - a[k]` may have a sum where
`a[k]` has none.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field, replace
from functools import lru_cache, reduce
from itertools import product
from typing import NamedTuple, TypeAlias

from pacsym.terms.binders import BINDER_TABLE
from pacsym.terms.functions import FUNCTIONS
from pacsym.terms.term import (
    BINDERS,
    CONNECTIVES,
    RELATIONS,
    TRUE,
    Term,
    all_of,
    as_rational,
    call,
    conjuncts,
)
from pacsym.terms.types import is_set
from pacsym.terms.typing import LINE_LAWS, domain_kind, is_finite, member_type, type_of

Shapes: TypeAlias = frozenset[Hashable]
Moving: TypeAlias = frozenset[tuple[Term, Term]]  # bound variables, each with the root of its domain
UNKNOWN_TYPES = ("arrow", "law", "set", "finite_set")
_NONE: Shapes = frozenset()
_FIXED: Moving = frozenset()
_BOUNDED = frozenset(("indicator", "tanh", "Phi", "risk", "emp", "mass", "index", "mean"))
_SUMS = frozenset(
    ("+", "-", "neg", "abs", "min", "max", "floor", "ceil", "sqrt", "plus", "minus", "opposite", "norm", "norm_one",
     "norm_inf", "coordinate", "opaque")
)  # fmt: skip
_LIGHT_TAILS = [frozenset({(("value", Term(law)), 1)}) for law in ("Normal", "Uniform", "Beta")]
_PRODUCTS = frozenset(("*", "scale", "dot"))
_TRANSPARENT = frozenset((*FUNCTIONS, *RELATIONS, *CONNECTIVES, *_SUMS, *_PRODUCTS, "shrink", "indicator"))


def root(domain: Term) -> Term:
    """The declared or named law, or the set, from which a domain is built."""
    if domain.op in ("draws_of", "conditioned", "apply"):
        return root(domain.args[0])
    if domain.op in ("joint", "filter"):
        return root(domain.body if domain.op == "joint" else domain.domain)
    return Term(domain.op) if domain.op != "var" else domain


def takes_few_values(domain: Term) -> bool:
    """Is the domain, or the support of the law, finite?"""
    if domain_kind(domain) != "law":
        return is_set(type_of(domain)) and is_finite(domain)
    if domain.op in ("draws_of", "conditioned", "joint"):
        return takes_few_values(domain.body if domain.op == "joint" else domain.args[0])
    of = member_type(domain)
    return domain.op in ("signs", "Bernoulli") or (of.value == "element" and is_finite(of.args[0]))


class Symbols(NamedTuple):
    """`unknown` are the functions, laws, sets and random values that have no formula."""

    declared: frozenset[Term] = frozenset()
    bounded: frozenset[Term] = frozenset()
    unknown: frozenset[Term] = frozenset()
    members: Moving = frozenset()  # the bound names among them, each with its unknown set

    def having(self, name: Term, domain: Term) -> Symbols:
        """A bound name hides a declared one. A member of an unknown set of functions or laws is unknown too."""
        rest = self
        if any(name in names for names in self[:3]):
            members = frozenset(pair for pair in self.members if pair[0] is not name)
            rest = Symbols(self.declared - {name}, self.bounded - {name}, self.unknown - {name}, members)
        if name.sort.value in UNKNOWN_TYPES and root(domain) in self.unknown:
            return rest._replace(unknown=rest.unknown | {name}, members=rest.members | {(name, root(domain))})
        return rest


@dataclass(frozen=True)
class Regularity:
    symbols: Symbols = field(default_factory=Symbols)
    licensed: Shapes = _NONE
    written: frozenset[Term] = frozenset()  # the facts that the step itself gives

    @property
    def unknowns(self) -> frozenset[Term]:
        return self.symbols.unknown

    def having(self, name: Term, domain: Term) -> Regularity:
        symbols = self.symbols.having(name, domain)
        return self if symbols is self.symbols else replace(self, symbols=symbols)

    def within(self, binder: Term) -> Regularity:
        return self.having(binder.variable, binder.domain)

    def holds_unknown(self, term: Term) -> bool:
        """Does an unknown bear on whether this improper term exists?"""
        if term.op not in BINDERS:
            return not self.unknowns.isdisjoint(term.args[0].free)
        spread = domain_kind(term.domain) in ("set", "law") and not self.unknowns.isdisjoint(term.domain.free)
        if spread and (term.op != "integral" or not self.unknowns.isdisjoint(term.body.free - term.domain.free)):
            return True
        return bool(self._meeting(term))

    def _meets(self, part: Term) -> bool:
        if part.op in _TRANSPARENT or part.op == "var":
            return False
        if part.op in BINDERS:
            kind = domain_kind(part.domain)
            spread = kind in ("set", "law") and not self.unknowns.isdisjoint(part.domain.free)
            return spread or (kind == "law" and self.holds_unknown(part))
        return any(arg in self.unknowns for arg in part.args)

    def licensing(self, statement: Term) -> Regularity:
        """Take in the parts of every mean, and every integral over a declared set, that a statement writes."""
        more = _licensed_by(statement, self.symbols)
        return Regularity(self.symbols, self.licensed | more, self.written.union(conjuncts(statement)))

    def _is_wild(self, shape: Hashable, *, inside: bool = False) -> bool:
        """May it have no mean though every unknown takes few values? `exp(-X^2)` has the shape of `exp(X^2)`."""
        if not isinstance(shape, tuple | frozenset):
            return False
        if isinstance(shape, tuple):
            if shape[0] == "value":
                return inside and shape[1].op in LINE_LAWS
            if shape[0] == "apply" and self._is_unknown_shape(shape[1]):
                return False
            if shape[0] == "exp" and not inside:
                named = frozenset(pair for pair in shape[1] if self._is_wild(pair, inside=True))
                return bool(named) and named not in _LIGHT_TAILS
            inside = inside or shape[0] in ("log", "reciprocal")
        return any(self._is_wild(part, inside=inside) for part in shape)

    def _written(self, term: Term) -> Iterator[Hashable]:
        inner = self.within(term) if term.op in BINDERS else self
        if has_parts(term) and self.holds_unknown(term):
            if not takes_few_values(term.domain):  # even with no parts, it may be taken in any order
                yield term.op, None
            yield from (shape for _, shapes in inner._parts(term.body, drawing(frozenset(), term)) for shape in shapes)
        if term.op in ("mean_over", "series", "integral") and self.holds_unknown(term):
            yield from ((term.op, name) for name in inner._meeting(term))
        for arg in term.args if term.op != "sort" else ():
            yield from inner._written(arg)

    def _parts(self, term: Term, moving: Moving) -> Iterator[tuple[Term, Shapes]]:
        """Each as a `tuple` of one term, with a `forall` for each binder around it."""
        if _moves(term, moving) and term.op != "indicator":
            if type_of(term).value in ("real", "int", "vector") and self._is_unknown(term, moving):
                yield call("tuple", term), _shapes(term, moving, self.symbols)
            if term.op in BINDERS:
                inside = drawing(moving, term)
                roams = domain_kind(term.domain) != "law" and _moves(term.variable, inside)
                for part, shapes in self.within(term)._parts(term.body, inside):
                    if not (roams and term.variable in part.free):  # no mean has such a body
                        yield call("forall", *term.args[:2], part), shapes
            else:
                for arg in term.args:
                    if term.op != "apply" or type_of(arg).value != "int":
                        yield from self._parts(arg, moving)

    def granted(self, term: Term) -> Term:
        """The parts that `licensing` takes in, each as the body of its mean, among `and` and `forall`."""
        if term.op not in BINDERS:
            return all_of(*(self.granted(arg) for arg in term.args if term.op != "sort"))
        inner = self.within(term)
        found = [self.granted(term.domain)]
        if (deeper := inner.granted(term.body)) is not TRUE:
            found.append(call("forall", *term.args[:2], deeper))
        if has_parts(term) and self.holds_unknown(term):
            parts = inner._parts(term.body, drawing(frozenset(), term))
            found += [term.with_args((*term.args[:2], part)) for part, shapes in parts if shapes]
        return all_of(*found)

    def allows_part(self, part: Term, binders: list[Term]) -> bool:
        """The first binder is its mean or integral, and the others lie between."""
        growth = _growth(part, reduce(drawing, binders, _FIXED), self.symbols)
        if binders[0].op == "integral" and not takes_few_values(binders[0].domain) and frozenset() in growth:
            return False
        return self._allows_growth(growth)

    def may_borrow(self, part: Term, binders: list[Term], tame: list[Term]) -> bool:
        """Does it hold an unknown, and have all moments if the unknowns and the `tame` binders take few values?"""
        moving = reduce(drawing, binders, _FIXED)
        rest = frozenset(pair for pair in moving if all(pair[0] is not each.variable for each in tame))
        shapes = _shapes(part, rest, self.symbols._replace(bounded=self.symbols.bounded | self.unknowns))
        return bool(self.licensed) and self._is_unknown(part, moving) and all(map(_always, shapes))

    def _is_unknown(self, term: Term, moving: Moving) -> bool:
        sources = {source for variable, source in moving if variable in term.free}
        return not self.unknowns.isdisjoint(term.free | sources)

    def _meeting(self, binder: Term) -> frozenset[Hashable]:
        """The unknowns that vary with the binder's own variable, and not with an inner one of the same name."""
        return frozenset(
            name
            for part in _holding(binder.body, binder.variable)
            if self._meets(part)
            for name in part.free & binder.free & self.unknowns
        )

    def allows(self, binder: Term) -> bool:
        """May this mean or integral be taken to exist, and that of its absolute value?"""
        if takes_few_values(binder.domain):
            return True
        if not has_parts(binder):
            return False
        body, unit = binder.body, BINDER_TABLE[binder.op].unit
        if not unit and (weighed := _without_density(body, binder.variable)) is not None:
            body, unit = weighed, True
        if not unit:
            names = self._meeting(binder)
            if not names or any((binder.op, name) not in self.licensed for name in names):
                return False
        growth = _growth(body, drawing(frozenset(), binder), self.symbols.having(binder.variable, binder.domain))
        if not unit and frozenset() in growth:  # the whole set may have no finite measure
            return False
        return self._allows_growth(growth)

    def _allows_growth(self, growth: Growth) -> bool:
        return all(self._allows_product([shape for shape, _ in each if not _always(shape)]) for each in growth)

    def _allows_product(self, shapes: list[Hashable]) -> bool:
        return not shapes or (self.licensed.issuperset(shapes) and any(map(self._is_unknown_shape, shapes)))

    def _is_unknown_shape(self, shape: Hashable) -> bool:
        if isinstance(shape, tuple | frozenset):
            return any(map(self._is_unknown_shape, shape))
        return shape in self.unknowns

    def is_bounded(self, binder: Term) -> bool:
        """Is the body bounded by its form alone, as a probability is?"""
        return not _shapes(binder.body, frozenset(((binder.variable, Term("all")),)), Symbols())


@lru_cache(maxsize=1 << 12)
def _licensed_by(statement: Term, symbols: Symbols) -> Shapes:
    reading = Regularity(symbols)
    return frozenset(shape for shape in reading._written(statement) if not reading._is_wild(shape))


def is_flat(body: Term, draws: list[Term], symbols: Symbols) -> bool:
    """Is the body bounded by its form, as the variables of these binders over laws vary?"""
    for draw in draws:
        symbols = symbols.having(draw.variable, draw.domain)
    return not _shapes(body, reduce(drawing, draws, frozenset()), symbols)


@lru_cache(maxsize=1 << 14)
def _holding(term: Term, variable: Term) -> frozenset[Term]:
    """The parts of the term that hold a free occurrence of the variable."""
    if variable not in term.free:
        return frozenset()
    parts = (term.domain,) if term.op in BINDERS and term.variable is variable else term.args
    return frozenset((term,)).union(*(_holding(part, variable) for part in parts))


def has_parts(term: Term) -> bool:
    return term.op == "mean_over" or (term.op == "integral" and term.domain.op != "between")


def _without_density(body: Term, variable: Term) -> Term | None:
    if body.op == "density" and body.args[1] is variable and variable not in body.args[0].free:
        return Term("pi")
    if body.op in ("*", "/"):
        for position in (0, 1) if body.op == "*" else (0,):
            if (rest := _without_density(body.args[position], variable)) is not None:
                return body.with_args(rest if at == position else arg for at, arg in enumerate(body.args))
    return None


def _always(shape: Hashable) -> bool:
    """The named laws have all their moments, and the normal law a generating function."""
    if not isinstance(shape, tuple):
        return False
    if shape[0] == "value":
        return shape[1].op in LINE_LAWS
    return shape[0] == "exp" and shape[1] in _LIGHT_TAILS


def drawing(moving: Moving, binder: Term) -> Moving:
    """What varies under the binder. A variable with few values counts as fixed."""
    outer = frozenset(pair for pair in moving if pair[0] is not binder.variable)
    few = takes_few_values(binder.domain) and not _moves(binder.domain, moving)
    return outer if few else outer | {(binder.variable, root(binder.domain))}


def _moves(term: Term, moving: Moving) -> bool:
    return any(variable in term.free for variable, _ in moving)


def _shapes(term: Term, moving: Moving, symbols: Symbols) -> Shapes:
    return frozenset(shape for growth in _growth(term, moving, symbols) for shape, _ in growth)


Growth: TypeAlias = frozenset[frozenset[tuple[Hashable, int]]]  # a polynomial in shapes, without its coefficients
_FLAT: Growth = frozenset((frozenset(),))


def _of(*shapes: Hashable) -> Growth:
    return frozenset(frozenset(((shape, 1),)) for shape in shapes) or _FLAT


def _times(a: Growth, b: Growth) -> Growth:
    def joined(left: frozenset[tuple[Hashable, int]], right: frozenset[tuple[Hashable, int]]) -> frozenset:
        first, second = dict(left), dict(right)
        return frozenset((shape, first.get(shape, 0) + second.get(shape, 0)) for shape in first | second)

    if len(a) * len(b) > 400:
        return _of(("product", a, b))
    return frozenset(joined(left, right) for left, right in product(a, b))


def _exponential(growth: Growth) -> Growth:
    return _of(*(("exp", each) for each in growth if each))


@lru_cache(maxsize=1 << 14)
def _growth(term: Term, moving: Moving, symbols: Symbols) -> Growth:
    op, args = term.op, term.args
    if not _moves(term, moving) or op in _BOUNDED or (op == "apply" and args[0] in symbols.bounded):
        return _FLAT

    def inner(part: Term) -> Growth:
        return _growth(part, moving, symbols)

    def through(name: str, part: Term) -> Growth:
        """Near 0, a logarithm or a reciprocal is large even of what is bounded."""
        if not _moves(part, moving):
            return _FLAT
        if part.op == "exp":
            return inner(part.args[0] if name == "log" else part)
        if part.op in ("*", "/"):
            first, second = through(name, part.args[0]), through(name, part.args[1])
            if name == "log":
                return first | second
            return _times(first, inner(part.args[1]) if part.op == "/" else second)
        shapes = _shapes(part, moving, symbols._replace(bounded=frozenset()))
        shapes = shapes or frozenset(("value", law) for x, law in moving if x in part.free)
        return _of(*((name, shape, shifted) for shape in shapes for shifted in {False, is_shifted(part)}))

    if op == "var" or (
        op == "apply" and _moves(args[0], moving) and args[0].op == "var" and _is_draws(args[0], moving)
    ):
        source = dict(moving)[args[0] if args else term]
        return _FLAT if source in symbols.bounded else _of(("value", source))
    if op in _SUMS:
        return frozenset().union(*map(inner, args))
    if op in _PRODUCTS:
        return _times(inner(args[0]), inner(args[1]))
    if op in ("/", "shrink"):
        return _times(inner(args[0]), through("reciprocal", args[1]))
    if op in ("log", "log2"):
        return through("log", args[0])
    if op in ("exp", "cosh", "sinh"):
        return _exponential(inner(args[0]))
    if op in FUNCTIONS and (meaning := FUNCTIONS[op].meaning):
        return inner(meaning(*args))
    if op == "^":
        power = as_rational(args[1])
        if power is None or abs(power) > 16:
            return _exponential(_times(through("log", args[0]), inner(args[1])))
        base, result = inner(args[0]) if power >= 0 else through("reciprocal", args[0]), _FLAT
        for _ in range(int(abs(power).ceil())):
            result = _times(result, base)
        return result
    if op in BINDERS:
        body = _growth(term.body, drawing(moving, term), symbols.having(term.variable, term.domain))
        if op == "mean_over" and body != _FLAT and (parameters := _moving_parameters(term.domain, moving)):
            return _of(("under", root(term.domain), body, *map(inner, parameters)))
        few = takes_few_values(term.domain) and not _moves(term.domain, moving)
        if op == "mean_over" or (few and (op == "sum" or BINDER_TABLE[op].extreme)):
            return body
        if few and op == "prod":
            return _times(body, body)
        if BINDER_TABLE[op].extreme and body == _FLAT:
            return _FLAT
        ends = map(inner, term.domain.args if term.domain.op in ("range", "between", "onward") else ())
        shapes = frozenset(shape for growth in body.union(*ends) for shape, _ in growth)
        return _of(("sup" if BINDER_TABLE[op].extreme else op, root(term.domain), shapes))
    # A function that stands for any member of a set is known by its type, and by the set if that is unknown.
    first = args[0]
    source = root(first.domain) if first.op in ("argmin", "argmax") else dict(symbols.members).get(first, first)
    head = first if first in symbols.declared else (source if source in symbols.unknown else None, type_of(first))
    places = tuple(inner(arg) - _FLAT if _moves(arg, moving) else None for arg in args[op == "apply" :])
    return _of((op, head, places))


def is_shifted(term: Term) -> bool:
    """May it vanish where the values in it do not? For X = exp(Z), `1/X` has a mean and `1/(X - 1)` has none."""
    if term.op in ("^", "sqrt", "abs", "neg"):
        return is_shifted(term.args[0])
    return term.op not in ("var", "apply")


def _moving_parameters(law: Term, moving: Moving) -> list[Term]:
    """Those of a named law, whose moments grow with them."""
    if law.op in ("draws_of", "joint", "conditioned"):
        own = law.args[2::2] if law.op == "conditioned" else law.args[1:2]
        inner = _moving_parameters(law.body if law.op == "joint" else law.args[0], moving)
        return inner + [arg for arg in own if root(law).op in LINE_LAWS and _moves(arg, moving)]
    return [arg for arg in law.args if law.op in LINE_LAWS and _moves(arg, moving)]


def _is_draws(name: Term, moving: Moving) -> bool:
    source = dict(moving)[name]
    return source.op != "all" and (source.op != "var" or not is_set(type_of(source)))
