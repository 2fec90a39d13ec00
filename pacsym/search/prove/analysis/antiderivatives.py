"""Guesses at antiderivatives. The common kinds are done on the normal form, which is quick; SymPy gets the rest."""

from __future__ import annotations

from contextlib import suppress
from fractions import Fraction

from flint import fmpq

from pacsym.algebra.asymptotics.orders import SignNeeded
from pacsym.algebra.derivative import NoDerivative, derivative
from pacsym.algebra.normal import Normaliser
from pacsym.algebra.polynomial import COMPOUNDS, Monomial, Poly, constant
from pacsym.algebra.signs import NEG, NIL, POS
from pacsym.search.budget import Budget
from pacsym.search.inverse import solved_for
from pacsym.search.prove.analysis.shapes import as_term, by_moving_part
from pacsym.terms.functions import exp, log, sqrt
from pacsym.terms.term import ONE, PI, REAL, ZERO, Term, call, fresh, number, substitute, subterms

MAX_POWER = 12


class NoGuess(Exception):
    pass


def rational(power: int | Fraction) -> fmpq:
    return fmpq(power.numerator, power.denominator)


def is_zero(normal: Normaliser, poly: Poly) -> bool:
    if (sign := normal.signs.of(poly)) != NIL and sign & NIL:
        raise SignNeeded(poly.term)
    return sign == NIL


def exponent_of(normal: Normaliser, monomial: Monomial, x: Term) -> tuple[dict[Term, Poly], Monomial]:
    """The product as exp(c1*g1 + c2*g2 + ...) and other factors. A power of x counts as a multiple of log(x)."""
    exponent, others = constant(0), []
    for base, power in monomial:
        if base.op == "exp":
            exponent += normal(base.args[0]).scaled(rational(power))
        elif base is x:
            exponent += Poly({((log(x), 1),): rational(power)})
        else:
            others.append((base, power))
    return {as_term(part): c for part, c in by_moving_part(exponent, x).items()}, tuple(others)


def antiderivative(normal: Normaliser, f: Term, x: Term, budget: Budget, depth: int = 2) -> Term:
    parts = []
    for monomial, c in by_moving_part(normal(f), x).items():
        budget.spend(3000)
        parts.append(c.term * _of_a_product(normal, monomial, x, budget, depth))
    return sum(parts[1:], parts[0]) if parts else ZERO


def _of_a_product(normal: Normaliser, monomial: Monomial, x: Term, budget: Budget, depth: int) -> Term:
    exponent, others = exponent_of(normal, monomial, x)
    p, b, a = (exponent.pop(part, constant(0)) for part in (log(x), x, x**2))
    if not exponent and not others and not a and not b:
        return (
            log(call("abs", x)) if is_zero(normal, p + constant(1)) else x ** (above := (p + constant(1)).term) / above
        )
    n = p.rational
    if not exponent and not others and n is not None and n.q == 1 and 0 <= n <= MAX_POWER:
        return _of_a_gaussian(normal, int(n), a, b, x)
    f = as_term(monomial)
    for base, power in others:
        if base.op in ("log", "Phi") and power == int(power) > 0 and depth > -MAX_POWER:
            with suppress(NoGuess, NoDerivative):
                return _by_parts(normal, monomial, (base, int(power)), x, budget, depth)
    for inner in _inner_parts(monomial, x) if depth > 0 else ():
        u = fresh(x, [*f.free, *normal.names], REAL)
        if (back := solved_for(x, inner, u)) is not None:
            with suppress(NoGuess, NoDerivative):
                changed = substitute(f, {x: back}) * derivative(back, u)
                signed = normal.given(u > 0) if inner.op != "log" else normal
                return substitute(antiderivative(signed, changed, u, budget, depth - 1), {u: inner})
    raise NoGuess


def _of_a_gaussian(normal: Normaliser, n: int, a: Poly, b: Poly, x: Term) -> Term:
    """Of x^n*exp(a*x^2 + b*x), by the recurrence that integration by parts gives."""
    if is_zero(normal, a):
        if is_zero(normal, b):
            return x ** (n + 1) / (n + 1)
        found = exp(b.term * x) / b.term
        for power in range(1, n + 1):
            found = (x**power * exp(b.term * x) - power * found) / b.term
        return found
    bell, twice = exp(a.term * x**2 + b.term * x), a.scaled(2).term
    sign, width = normal.signs.of(a), sqrt(a.scaled(-2).term)
    if sign not in (POS, NEG):
        raise SignNeeded(a.term)
    if sign == POS and (b or n % 2 == 0):
        raise NoGuess
    height = exp(-(b.term**2) / (2 * twice)) * sqrt(2 * PI) / width
    before, found = ZERO, height * call("Phi", width * x - b.term / width) if sign == NEG else ZERO
    for power in range(n):
        before, found = found, normal((x**power * bell - b.term * found - power * before) / twice).term
    return found


def _by_parts(
    normal: Normaliser, monomial: Monomial, factor: tuple[Term, int], x: Term, budget: Budget, depth: int
) -> Term:
    (base, power), rest = factor, tuple(pair for pair in monomial if pair[0] is not factor[0])
    if any(other is not x and other.op != "exp" for other, _ in rest):
        raise NoGuess
    whole = _of_a_product(normal, rest, x, budget, 0)
    if any(part.op in ("log", "Phi") and x in part.free for part in subterms(normal(whole).term)):
        raise NoGuess
    remainder = whole * power * base ** (power - 1) * derivative(base, x)
    return whole * base**power - antiderivative(normal, remainder, x, budget, depth - (power == 1))


def _inner_parts(monomial: Monomial, x: Term) -> list[Term]:
    """What might be taken for a new variable: first what stands under a root."""
    roots = [sqrt(base) for base, power in monomial if power.denominator == 2]
    inner = [part for base, _ in monomial for part in subterms(base) if x in part.free and part is not x]
    logs = [part for part in inner if part.op == "log"]
    compounds = [part for part in inner if part in COMPOUNDS] + [part.args[0] for part in logs]
    deeper = [part for part in inner if part.op == "sqrt"]
    return [part for part in dict.fromkeys([*roots, *deeper, *compounds, *logs]) if part is not x][:4]


def euler_form(normal: Normaliser, f: Term, x: Term) -> tuple[Term, Term, Term, Term] | None:
    """C, p, c and q such that f is C*x^p*exp(-c*x^q)."""
    if len(groups := by_moving_part(normal(f), x)) != 1:
        return None
    [(monomial, scale)] = groups.items()
    exponent, others = exponent_of(normal, monomial, x)
    p = exponent.pop(log(x), constant(0))
    if others or len(exponent) != 1:
        return None
    [(part, c)] = exponent.items()
    inner, more = exponent_of(normal, normal(part).ordered[0][0], x)
    return None if more or list(inner) != [log(x)] else (scale.term, p.term, (-c).term, inner[log(x)].term)


def beta_form(normal: Normaliser, f: Term, x: Term) -> tuple[Term, Term] | None:
    """The least p and q for which f might be a multiple of x^p*(1 - x)^q."""
    powers = {x: ZERO, 1 - x: ZERO}
    for part in subterms(f):
        if part.op == "^" and part.args[0] in powers and x not in part.args[1].free:
            powers[part.args[0]] = part.args[1]
    if list(powers.values()) == [ZERO, ZERO]:
        return None
    for more, most in ((i, j) for i in range(5) for j in range(3)):
        p, q = powers[x] + number(more), powers[1 - x] + number(most)
        if x not in normal(f / (x**p * (1 - x) ** q) * ONE).term.free:
            return p, q
    return None
