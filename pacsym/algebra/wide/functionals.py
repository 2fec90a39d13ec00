"""Sums, means, series and integrals are linear, and they commute. Products and suprema give up their constants."""

from __future__ import annotations

from functools import reduce

from flint import fmpq

from pacsym.algebra.normal import MAX_UNROLLED
from pacsym.algebra.polynomial import (
    Monomial,
    Poly,
    atom,
    common_powers,
    constant,
    primitive,
    product,
    total,
)
from pacsym.algebra.signs import ANY, NEG, NIL, POS, is_integral
from pacsym.algebra.wide import draws
from pacsym.algebra.wide.balls import is_bounded_on_a_ball
from pacsym.algebra.wide.conditions import idempotent
from pacsym.algebra.wide.domains import is_rising, membership, spare
from pacsym.algebra.wide.knowledge import Informed
from pacsym.algebra.wide.ranges import as_rectangle, by_prefixes
from pacsym.algebra.wide.regularity import is_flat
from pacsym.terms.binders import BINDER_TABLE
from pacsym.terms.definedness import defined
from pacsym.terms.term import (
    BINDERS,
    INT,
    ONE,
    TRUE,
    Term,
    body_at,
    call,
    canonical,
    number,
    substitute,
    subterms,
)
from pacsym.terms.types import is_base_set
from pacsym.terms.typing import is_finite, member_type, type_of, whole

LINEAR = tuple(name for name, binder in BINDER_TABLE.items() if binder.linear)
_OUTER_FIRST = ("sum", "series", "integral", "mean_over")
MAX_EXCHANGED = 5  # binders deep


def as_term(monomial: Monomial, c: fmpq | int = 1) -> Term:
    return Poly({monomial: fmpq(c)}).term


def parted(monomial: Monomial, index: Term) -> tuple[Monomial, Monomial]:
    """The factors without the index, and those with it."""
    varying = tuple(pair for pair in monomial if index in pair[0].free)
    return tuple(pair for pair in monomial if pair not in varying), varying


def _listed(normal: Informed, domain: Term) -> list[Term] | None:
    """The members of a short range with known ends, or none of an empty one."""
    if domain.op != "range" or not all(is_integral(normal(end)) for end in domain.args):
        return None
    low, length = normal(domain.args[0]), normal(domain.args[1]) - normal(domain.args[0]) + constant(1)
    if length.rational is not None and length.rational <= (MAX_UNROLLED if normal.depth < 2 else 3):
        return [(low + constant(k)).term for k in range(int(length.rational))]
    return [] if not normal.signs.of(length) & POS else None


def linear(normal: Informed, term: Term) -> Poly:
    op, domain = term.op, normal.term(term.domain)
    if op == "integral" and is_base_set(domain) and is_finite(domain):
        op = "sum"
    if op == "sum" and not is_finite(domain):
        return atom(term)
    if op == "sum" and (members := _listed(normal, domain)) is not None:
        return total(normal(body_at(term, member)) for member in members)
    if domain.op in ("signs", "Bernoulli"):
        chance, other = (number(fmpq(1, 2)), -ONE) if domain.op == "signs" else (_chance(normal, domain), number(0))
        return normal(chance * body_at(term, ONE) + (1 - chance) * body_at(term, other))
    inner, index, body = normal.entered(term, domain)
    poly = idempotent(inner(body))
    if op == "sum" and (wider := _wider_sum(index, domain, poly.term)) is not None:
        return normal(wider)
    if op == "mean_over" and "densities" in normal.setting.views and member_type(domain).value == "element":
        weighed = call("integral", index, whole(index.sort), poly.term * call("density", domain, index))
        if poly.rational is None and domain.op in ("var", "apply"):
            return normal(weighed)
    if domain.op == "conditioned" and (known := draws.with_known_values(normal, inner, domain, poly)) is not None:
        poly = idempotent(inner(known))
    # What is taken out is normalised again, since the facts about the index hold only if the domain has a member.
    parts = [(*parted(monomial, index), c) for monomial, c in poly]
    result = total(normal(as_term(fixed, c)) * _of_product(normal, op, domain, varying) for fixed, varying, c in parts)
    if op == "mean_over" and body.op == "indicator":
        normal.learn_between(result, 0, 1)
    return result


def _chance(normal: Informed, coin: Term) -> Term:
    """Even an undefined `Bernoulli(p)` is some law."""
    (p,) = coin.args
    above = p if normal.holds(p >= 0) else call("max", p, 0)
    return above if normal.holds(p <= 1) else call("min", above, 1)


def _wider_sum(index: Term, domain: Term, body: Term) -> Term | None:
    """A sum over a part of a finite set is one over all of it, with an indicator."""
    inside = body * call("indicator", membership(index, domain))
    base = whole(index.sort)
    if domain.op == "filter":
        return call("sum", index, domain.domain, body * call("indicator", body_at(domain, index)))
    if is_base_set(base) and is_finite(base):
        return None if domain is base else call("sum", index, base, inside)
    if domain.op == "set_intersection":
        return call("sum", index, next(part for part in domain.args if is_finite(part)), inside)
    if domain.op == "set_union":
        first, second = domain.args
        beyond = body * (1 - call("indicator", membership(index, first)))
        return call("sum", index, first, body) + call("sum", index, second, beyond)
    return None


def _of_product(normal: Informed, op: str, domain: Term, varying: Monomial, *, ties: bool = True) -> Poly:
    index = normal.inside(domain).index
    assert index is not None
    whole_term = call(op, index, domain, as_term(varying))
    if normal.home(whole_term) is not normal:
        return normal(whole_term)
    if not varying:
        return _of_one(normal, whole_term)
    if (
        op in ("sum", "integral")
        and len(varying) == 1
        and _is_density(varying[0], index)
        and domain is whole(index.sort)
    ):
        return constant(1)
    if op == "sum" and (single := _at_one_member(normal, whole_term, varying)) is not None:
        return single
    if normal.depth < MAX_EXCHANGED:
        if (swapped := _exchanged(normal, whole_term, varying, ties)) is not None:
            return swapped
        if op == "mean_over" and (simpler := draws.simplified(normal, whole_term, varying)) is not None:
            return normal(simpler)
    if op == "sum" and domain.op == "range" and "prefixes" in normal.setting.views:
        return by_prefixes(normal, whole_term)
    return normal.made(whole_term)


def _is_density(factor: tuple[Term, object], index: Term) -> bool:
    base, power = factor
    return base.op == "density" and power == 1 and base.args[1] is index and index not in base.args[0].free


def _of_one(normal: Informed, term: Term) -> Poly:
    domain = term.domain
    if BINDER_TABLE[term.op].unit:
        return constant(1)
    if domain.op == "range":
        length = normal(domain.args[1]) - normal(domain.args[0]) + constant(1)
        if all(map(normal.is_whole, domain.args)) and normal.has(length, POS | NIL):
            return length
    return normal.made(call("count", domain) if term.op == "sum" and domain.op != "range" else term)


def _at_one_member(normal: Informed, term: Term, varying: Monomial) -> Poly | None:
    """A factor `indicator(i = j)` leaves one term of the sum."""
    index = term.variable
    for base, _ in varying:
        event = base.args[0] if base.op == "indicator" else base
        if event.op == "same" and index in event.args:
            value = event.args[event.args[0] is index]
        elif event.op == "=" and index.sort is INT:
            gap = normal.inside(term.domain)(event.args[0])
            slope = gap.items.get(((index, 1),), 0)
            value = (atom(index) - gap.scaled(slope)).term if abs(slope) == 1 else index
        else:
            continue
        if index not in value.free and type_of(value) is index.sort:
            rest = as_term(tuple(pair for pair in varying if pair[0] is not base))
            return normal(substitute(rest, {index: value}) * call("indicator", membership(value, term.domain)))
    return None


def _rank(binder: Term) -> tuple[int, int]:
    return _OUTER_FIRST.index(binder.op), binder.domain.key


def _exchanged(normal: Informed, term: Term, varying: Monomial, ties: bool) -> Poly | None:
    """Nested binders stand in a fixed order: finite sums outermost, means innermost."""
    index = term.variable
    for base, power in varying:
        if power == 1 and (squared := as_rectangle(normal, term, base)) is not None:
            return normal(call("sum", index, term.domain, product([*varying, (base, -1)]).term * squared))
        if base.op not in LINEAR or index in base.domain.free or power.denominator != 1 or not 0 < power <= 4:
            continue
        if _rank(base) > _rank(term) or (_rank(base) == _rank(term) and not ties):
            continue
        rest = product([*varying, (base, -1)]).term
        x = spare(index.sort, term)
        y = spare(base.variable.sort, term, x)
        body = substitute(rest * body_at(base, y), {index: x})
        swapped = call(base.op, y, base.domain, call(term.op, x, term.domain, body))
        if "sum" not in (term.op, base.op) and not _converge_absolutely(normal, term, base, rest):
            continue
        if _rank(base) < _rank(term):
            return normal(swapped)
        # Over one domain, take whichever order gives the lesser term.
        result = _as_it_stands(normal, swapped)
        mine, other = term, result.term
        if (core := _without_indicators(term)) is not term:  # of an event and its opposite, either may be the atom
            turned = _as_it_stands(normal, _without_indicators(swapped)).term
            straight = _as_it_stands(normal, core).term
            mine, other = (mine, other) if turned is straight else (straight, turned)
        if (other.size, other.key) < (mine.size, mine.key):
            return result
    return None


def _converge_absolutely(normal: Informed, outer: Term, inner: Term, factor: Term) -> bool:
    """Fubini's condition, for an outer binder whose body is a factor times the inner one."""
    if not converges(normal, outer) or not converges(normal.inside(outer.domain), inner):
        return False
    sizes = call("abs", factor) * inner.with_args((*inner.args[:2], call("abs", inner.body)))
    return is_granted(normal, outer) or converges(normal, outer.with_args((*outer.args[:2], sizes)))


def is_granted(normal: Informed, term: Term) -> bool:
    """Does the step itself write this term, with an unknown in it? Not if an equation may have put a binder inside."""
    normal = normal.home(term)
    if any(is_improper(part) for _, left, right in normal.setting.rules for part in subterms(*left.args, right)):
        return False
    return normal.regularity.holds_unknown(term) and normal.is_stated(
        call("converges", term), lambda condition: existence(normal, condition), normal.regularity.written
    )


def is_improper(term: Term) -> bool:
    """Is it a mean, a series or an integral?"""
    return term.op in LINEAR and term.op != "sum"


def _as_it_stands(normal: Informed, term: Term) -> Poly:
    domain = normal.term(term.domain)
    inner, index, body = normal.entered(term, domain)
    parts = [(*parted(monomial, index), c) for monomial, c in idempotent(inner(body))]
    return total(
        normal(as_term(fixed, c)) * _of_product(normal, term.op, domain, own, ties=False) for fixed, own, c in parts
    )


def _without_indicators(term: Term) -> Term:
    if term.op in LINEAR:
        return term.with_args((*term.args[:2], _without_indicators(term.body)))
    if term.op == "*":
        return term.with_args(map(_without_indicators, term.args))
    return ONE if term.op == "indicator" else term


def multiplied(normal: Informed, term: Term) -> Poly:
    """A product of positive factors is `exp` of a sum of logs."""
    domain = normal.term(term.domain)
    if not is_finite(domain):
        return atom(term)
    if (members := _listed(normal, domain)) is not None:
        return reduce(Poly.__mul__, (normal(body_at(term, member)) for member in members), constant(1))
    inner, index, body = normal.entered(term, domain)
    poly = idempotent(inner(body))
    if inner.has(poly, POS):
        return normal.exp(normal(call("sum", index, domain, inner.log(poly).term)))
    if index not in poly.term.free:
        return normal(poly.term ** call("sum", index, domain, ONE))
    if "prefixes" in normal.setting.views and domain.op == "range" and all(map(normal.is_whole, domain.args)):
        low, high = domain.args
        if normal(high).items.get((), 0) in range(1, 5) and normal.holds(low <= high):
            return normal(call("prod", index, call("range", low, high - 1), poly.term) * body_at(term, high))
    if len(poly) == 1 and (len(poly.ordered[0][0]) > 1 or poly.ordered[0][1] != 1 or poly.ordered[0][0][0][1] != 1):
        monomial, c = poly.ordered[0]
        if all(power.denominator == 1 and power > 0 for _, power in monomial):
            factors = [call("prod", index, domain, base) ** int(power) for base, power in monomial]
            return normal(reduce(Term.__mul__, factors, call("prod", index, domain, number(c))))
    return normal.made(call("prod", index, domain, poly.term))


def supremum_parts(normal: Informed, term: Term) -> tuple[Poly, Poly, Term | None]:
    """(k, c, S) for which a supremum or an infimum over a set with a member is k + c*S, where c is not 0."""
    sign, domain = BINDER_TABLE[term.op].extreme, normal.term(term.domain)
    inner, index, body = normal.entered(term, domain)
    poly = idempotent(inner(body)).scaled(sign)
    varying = Poly({monomial: c for monomial, c in poly if any(index in base.free for base, _ in monomial)})
    shift = normal((poly - varying).term).scaled(sign)
    if not varying:
        return shift, constant(sign), None
    powers, _ = common_powers(varying)
    shared = [(base, power) for base, power in powers if index not in base.free and normal.has(atom(base), POS)]
    varying *= product([(base, -power) for base, power in shared])
    content = abs(primitive(varying)[0])
    scale = normal(product(shared, content * sign).term)
    return shift, scale, call("sup", index, domain, varying.scaled(1 / content).term)


def extreme(normal: Informed, term: Term) -> Poly:
    sign, domain = BINDER_TABLE[term.op].extreme, normal.term(term.domain)
    if members := _listed(normal, domain):
        values = [body_at(term, member) for member in members]
        return normal(call("max" if sign > 0 else "min", *values) if len(values) > 1 else values[0])
    if not normal.holds(call("inhabited", domain)):
        inner, index, body = normal.entered(term, domain)
        return normal.made(call("sup", index, domain, inner(body).scaled(sign).term)).scaled(sign)
    shift, scale, rest = supremum_parts(normal, term)
    if rest is None:
        return shift
    return shift + scale * (normal.made(rest) if normal.home(rest) is normal else normal(rest))


def existence(normal: Informed, condition: Term) -> Term:
    """A key for `converges(term)`, the same for terms that converge together."""
    term = condition.args[0]
    if term.op not in BINDERS:
        return normal.bare(term)
    if BINDER_TABLE[term.op].extreme:
        rest = supremum_parts(normal.home(term), term)[2]
        return ONE if rest is None else rest
    if term.op == "derivative" or (term.op == "limit" and defined(term.body) is not TRUE):
        return canonical(term)  # that these exist also says where the body is defined
    inner, index, body = normal.home(term).entered(term, domain := normal.term(term.domain))
    if BINDER_TABLE[term.op].linear and type_of(body).value != "vector" and len(poly := inner(body)) == 1:
        fixed, varying = parted(poly.ordered[0][0], index)
        if normal.signs.of(normal(as_term(fixed))) in (POS, NEG):
            return call(term.op, index, domain, as_term(varying))
    return call(term.op, index, domain, inner.term(body))


def converges(normal: Informed, term: Term) -> bool:
    """Is it known that the term exists, or may that be taken for granted?"""
    normal = normal.home(term)
    if term.op not in BINDERS:
        return normal.is_stated(call("converges", term), lambda condition: existence(normal, condition))
    binder = BINDER_TABLE[term.op]
    if term.op != "limit" and is_finite(term.domain):
        return True
    if binder.extreme and (is_bounded_on_a_ball(term) or normal.regularity.is_bounded(term)):
        return True
    if binder.extreme and supremum_parts(normal, term)[2] is None:
        return True
    if term.op == "mean_over" and is_flat(term.body, [term], normal.regularity.symbols):
        return True
    if binder.linear:
        inner, index, body = normal.entered(term, domain := normal.term(term.domain))
        products = [parted(monomial, index)[1] for monomial, _ in inner(_magnitude(body))]
        if all(_is_regular(normal, call(term.op, index, domain, as_term(each)), each) for each in products):
            return True
    return normal.is_stated(call("converges", term), lambda condition: existence(normal, condition))


def _is_regular(normal: Informed, term: Term, varying: Monomial) -> bool:
    if normal.regularity.allows(term):
        return True
    if term.op == "mean_over" and varying and draws.factored(normal, term, varying) is not None:
        return True
    return normal.is_stated(call("converges", term), lambda condition: existence(normal, condition))


def _magnitude(body: Term) -> Term:
    """A vector is as large as its norm."""
    return call("norm", body) if type_of(body).value == "vector" else body


def sign_of_binder(normal: Informed, base: Term) -> int:
    """What the sign of the body says of the sign of a sum, a mean, a product or a supremum."""
    normal = normal.home(base)
    if base.op not in (*LINEAR, "prod", "sup") or (base.op in ("sum", "prod") and not is_finite(base.domain)):
        return ANY
    inner, _, body = normal.entered(base)
    sign = inner.signs.of(inner(body))
    if sign & NEG and (sign & POS or base.op == "prod"):
        normal.doubted += 1
        return ANY
    if base.op == "prod":
        return sign | POS
    if base.op != "sum" and not converges(normal, base):
        return ANY
    if base.domain.op == "between":
        return sign | NIL if normal.holds(is_rising(base.domain)) else ANY
    has_member = base.op in ("mean_over", "series") or normal.holds(call("inhabited", base.domain))
    if base.op == "sup":
        return ANY if not has_member else sign | (NIL if sign & NEG and not is_finite(base.domain) else 0)
    return sign if has_member and base.op != "integral" else sign | NIL
