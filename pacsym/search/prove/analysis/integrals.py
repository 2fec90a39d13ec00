"""The value of an integral from a to b, and of a mean under a named law."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from pacsym.algebra.normal import Normaliser
from pacsym.algebra.polynomial import factored
from pacsym.algebra.slopes import continuous, locally_bounded
from pacsym.kernel.wide.analysis.comparison import any_point
from pacsym.kernel.wide.analysis.integrals import between
from pacsym.kernel.wide.analysis.laws import as_integral
from pacsym.kernel.wide.analysis.numbers import is_scalar, numbers
from pacsym.kernel.wide.analysis.points import INFINITE, at, naming, ordered, towards
from pacsym.search.prove.analysis.antiderivatives import NoGuess, antiderivative, beta_form, euler_form
from pacsym.search.prove.analysis.bodies import changed
from pacsym.search.prove.analysis.derivation import Derivation, Diverges, Stuck
from pacsym.search.prove.analysis.shapes import as_term, by_moving_part, shortest
from pacsym.search.prove.analysis.sympy_guesses import Question, has_special_function
from pacsym.search.prove.prover import text
from pacsym.search.prove.roots import roots
from pacsym.terms.definedness import defined
from pacsym.terms.functions import FUNCTIONS, exp, plainly_integer
from pacsym.terms.term import ONE, RELATIONS, ZERO, Term, call, negate, replace, substitute, subterms
from pacsym.terms.vocabulary.distributions import INF, MINUS_INF

_PIECEWISE = ("abs", "min", "max", "indicator")


def mean_value(work: Derivation, mean: Term) -> Term:
    work.use("density", mean)
    return work.value(as_integral(work.context, mean))


def oriented(work: Derivation, integral: Term) -> int:
    """1 if the lower end is below the upper, -1 if above, and 0 if they are equal."""
    low, high = integral.domain.args
    if low is high and low in INFINITE:
        raise Stuck
    if low in INFINITE or high in INFINITE:
        return 1 if low is MINUS_INF or high is INF else -1
    if work.decide(low < high):
        return 1
    return -1 if work.decide(low > high) else 0


def integral_value(work: Derivation, integral: Term) -> Term:
    low, high = integral.domain.args
    if integral.body.op == "derivative" and integral.body.domain.args[0] is integral.variable:
        return _fundamental(work, integral, integral.variable, at(integral.body, integral.variable))
    if not is_scalar(integral.body):
        raise Stuck
    if low not in INFINITE and high not in INFINITE and not work.have(low < high, 2):
        with work.trying():
            return _by_an_antiderivative(work, integral)
    if (way := oriented(work, integral)) <= 0:
        work.use("reversed", integral)
        return -work.value(between(integral, high, low)) if way else ZERO
    if switches := _switches(integral.body, integral.variable):
        return _by_pieces(work, integral, switches)
    if is_infinite(work, integral):
        work.apply("integrable", integral, text("ll"))
        raise Diverges
    for method in (_by_an_antiderivative, _as_eulers, _by_sympy, _by_a_substitution):
        with work.trying():
            return method(work, integral)
    raise Stuck


def is_infinite(work: Derivation, integral: Term) -> bool:
    def at_an_end(side: int) -> bool:
        far, term, speed = towards(work.context, integral, integral.body, side)
        return not far.summable(term * speed)

    how = how_at_the_ends(work, integral, locally_bounded(integral.body, integral.variable))
    for side in (0, 1):
        with work.trying():
            if how[side] == "l" and work.with_signs(partial(at_an_end, side)):
                return True
    return False


def how_at_the_ends(work: Derivation, integral: Term, condition: Term) -> str:
    """The value serves at an end where the condition holds."""
    ends = integral.domain.args
    return "".join("v" if end not in INFINITE and work.have(at(integral, end, condition), 2) else "l" for end in ends)


def _within(work: Derivation, integral: Term) -> tuple[Normaliser, Term, Term]:
    """The signs at a point inside, that point, and the body there."""
    context, x, _ = any_point(work.context, integral, ONE)
    inner = work.inside(context)
    body = at(integral, x)
    for _ in range(2):
        inner.normal(body)
        for doubt in list(inner.normal.doubts)[:6]:
            _ = inner.have(doubt > 0, 2) or inner.have(doubt < 0, 2)
    return inner.normal, x, body


def _fundamental(work: Derivation, integral: Term, x: Term, f: Term) -> Term:
    if integral.variable in f.free - {x}:
        raise Stuck
    f = substitute(f, {x: integral.variable})
    how = how_at_the_ends(work, integral, continuous(f, integral.variable))
    work.apply("antiderivative", integral, f, text(how), text("="))
    return shortest(work.normal, work.last_value(integral))


def _by_an_antiderivative(work: Derivation, integral: Term) -> Term:
    def guess() -> tuple[Term, Term]:
        normal, x, body = _within(work, integral)
        try:
            return x, _without_abs(normal, antiderivative(normal, body, x, work.budget))
        except NoGuess:
            raise Stuck from None

    if not is_scalar(integral.body) or _switches(integral.body, integral.variable):
        raise Stuck
    return _fundamental(work, integral, *work.with_signs(guess))


def _without_abs(normal: Normaliser, f: Term) -> Term:
    for part in subterms(f):
        if part.op == "abs":
            signed = (side for side in (part.args[0], -part.args[0]) if normal.holds(side > 0))
            f = replace(f, part, next(signed, part))
    return f


def _by_sympy(work: Derivation, integral: Term) -> Term:
    normal, x, body = _within(work, integral)
    if not has_special_function(body):
        for f in Question(normal, body, x, work.budget).antiderivative():
            return _fundamental(work, integral, x, _without_abs(normal, f))
    raise Stuck


def _as_eulers(work: Derivation, integral: Term) -> Term:
    """A multiple of the integral for the gamma function or the beta function."""
    normal, x, body = _within(work, integral)
    if integral.domain.args == (ZERO, INF) and (form := euler_form(normal, body, x)) and form[3] is ONE:
        shape = normal(form[1] + 1).term
        name, parameters = "factorial" if plainly_integer(shape) else "gamma", (form[2], shape)
    elif integral.domain.args == (ZERO, ONE) and (powers := beta_form(normal, body, x)):
        name, parameters = "beta", (normal(powers[0] + 1).term, normal(powers[1] + 1).term)
    else:
        raise Stuck
    known, value = work.use("known", text(name), *parameters).args[1].args
    if x in (scale := normal(body / at(known, x)).term).free:
        raise Stuck
    work.apply("compare", integral, text("="), ONE, scale, known)
    return shortest(work.normal, scale * value)


def _by_a_substitution(work: Derivation, integral: Term) -> Term:
    """One that leads to the integral for the gamma function."""
    (normal, x, body), (low, high) = _within(work, integral), integral.domain.args
    if (low, high) == (ZERO, INF) and (form := euler_form(normal, body, x)) and form[3] is not ONE:
        path, way = x ** (1 / form[3]), ">"
        speed = x ** (1 / form[3] - 1) / form[3]
    elif low is ZERO and high is not INF and any(part.op == "log" and x in part.free for part in subterms(body)):
        path, way = high * exp(-x), "<"
        speed = path
    else:
        raise Stuck
    positive = numbers(naming(work.context, x).knowing(x > 0)).normal
    other = call("integral", x, call("between", ZERO, INF), positive(at(integral, path) * speed).term)
    work.apply("substitution", integral, other, path, text(way))
    return _as_eulers(work, other)


def _switches(term: Term, x: Term) -> list[Term]:
    """The differences at whose zeros the formula changes, innermost first."""
    found = []
    for part in subterms(term):
        if part.op in _PIECEWISE and x in part.free:
            conditions = [part.args[0]] if part.op == "indicator" else [when for when, _ in _cases(part)]
            found += [each.args[0] - each.args[1] for each in subterms(*conditions) if each.op in RELATIONS]
    return [gap for gap in dict.fromkeys(reversed(found)) if x in gap.free]


def _cases(part: Term) -> list[tuple[Term, Term]]:
    if part.op == "indicator":
        return [(part.args[0], ONE), (negate(part.args[0]), ZERO)]
    return FUNCTIONS[part.op].pieces(*part.args)


def zeros(work: Derivation, normal: Normaliser, f: Term, x: Term) -> Iterator[Term]:
    """Guesses. A root of x^2 = c comes with its opposite."""
    poly = normal(f)
    found = roots(normal, poly, x)
    mirrored = [normal(-root).term for root in found if not normal(substitute(f, {x: -root}))]
    yield from dict.fromkeys([*found, *mirrored])
    factors = [base for base, power in factored(poly)[1] if power > 0 and x in base.free and base.op != "exp"]
    if any(len(by_moving_part(normal(base), x).keys() - {()}) > 1 for base in factors):
        asked = Question(normal, as_term(tuple((base, 1) for base in factors)), x, work.budget)
        yield from (root for root in asked.roots() if root not in found)


def _by_pieces(work: Derivation, integral: Term, switches: list[Term]) -> Term:
    (normal, x, _), (low, high) = _within(work, integral), integral.domain.args
    for gap in switches:
        if not _switches(gap, integral.variable):
            for cut in zeros(work, normal, at(integral, x, gap), x):
                if _is_inside(work, cut, low, high):
                    work.use("cut", integral, cut)
                    parts = work.value(between(integral, low, cut)) + work.value(between(integral, cut, high))
                    return shortest(work.normal, parts)
    return changed(work, integral, partial(_one_piece, x))


def _is_inside(work: Derivation, cut: Term, low: Term, high: Term) -> bool:
    return all(map(work.decide, (defined(cut), ordered(low, cut, strictly=True), ordered(cut, high, strictly=True))))


def _one_piece(x: Term, work: Derivation, body: Term) -> Term:
    """With the innermost choice made."""
    choices = [part for part in subterms(body) if part.op in _PIECEWISE and x in part.free]
    part = min(choices, key=lambda choice: choice.size)
    for condition, value in _cases(part):
        if work.have(condition):
            return replace(body, part, value)
    raise Stuck
