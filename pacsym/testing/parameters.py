"""Strategies for numbers. Each shrinks to short decimals, and often lands where floating-point code goes wrong."""

import math
from collections.abc import Iterable
from contextlib import suppress
from fractions import Fraction
from functools import cache
from random import Random
from typing import Any

from flint import fmpq
from hypothesis import assume
from hypothesis import strategies as st

from pacsym.readers.formula import read_terms
from pacsym.readers.kinds import CONDITION
from pacsym.readers.python import is_sympy, to_term
from pacsym.readers.scope import Scope
from pacsym.search.refute.points import SIMPLE, Choice, Sample, Space, middle
from pacsym.terms.errors import InputError
from pacsym.terms.lock import TURN
from pacsym.terms.printing import show
from pacsym.terms.term import INT, Term, subterms
from pacsym.testing.questions import Question, questions

_ROUND = (0.5, 0.1, 0.05, 0.01, 0.25, 0.2, 0.75, 0.9, 0.001, 0.99)


def _tiny(least: int) -> st.SearchStrategy[float]:
    """One digit times a power of ten, down to 10^-least."""
    return st.tuples(st.integers(2, least), st.integers(1, 9)).map(lambda pair: float(f"{pair[1]}e-{pair[0]}"))


def _inner(least: int) -> st.SearchStrategy[float]:
    return st.sampled_from(_ROUND) | st.integers(1, 99).map(lambda cents: cents / 100) | _tiny(least)


def probabilities(*, zero: bool = True, one: bool = True, exact: bool = False) -> st.SearchStrategy[Any]:
    """Floats from 0 to 1, or with `exact` fractions: round ones, the ends, and those very near an end."""
    ends = [0.0] * zero + [1.0] * one
    floats = st.one_of(
        *[st.sampled_from(ends)] * bool(ends),
        _inner(20),
        _tiny(300),
        st.integers(3, 16).map(lambda nines: float("0." + "9" * nines)),
        st.floats(0, 1, exclude_min=True, exclude_max=True, allow_subnormal=False),
    )
    ratios = st.integers(2, 30).flatmap(lambda bottom: st.integers(1, bottom - 1).map(lambda n: Fraction(n, bottom)))
    return floats.map(lambda x: Fraction(repr(x))) | ratios if exact else floats


def _counts(digits: int) -> st.SearchStrategy[int]:
    return (
        st.integers(1, 10) | st.integers(1, digits).map(lambda zeros: 10**zeros) | st.integers(1, 10 ** min(digits, 3))
    )


_SCALES = st.sampled_from((1.0, 0.5, 2.0, 10.0, 0.1, 100.0))
_USUAL: dict[str, st.SearchStrategy[Any]] = {
    "m": _counts(7),
    "n": _counts(4),
    "d": _counts(3),
    "size": _counts(18),
    "eps": _inner(4),
    "delta": _inner(12) | _tiny(30),
    "p": st.sampled_from((0.5, 0.0, 1.0)) | _inner(12),
    "q": st.sampled_from((0.0, 1.0)) | _inner(12),
    "c": _SCALES | _inner(6),
    "bits": st.just(0) | _counts(4),
    "emp": st.just(0.0) | _inner(4),
    "complexity": st.just(0.0) | _inner(4),
    "divergence": st.just(0.0) | _SCALES,
    "alpha": _inner(6),
    "risk": st.just(0.0) | _inner(4),
    "variance": st.sampled_from((0.25, 0.1, 0.01)) | _tiny(6),
}


_ANY = st.integers(0, 10) | _inner(6) | _SCALES.map(lambda x: int(x) if x >= 1 else x) | _counts(4)


def _usual(question: Question, name: str) -> st.SearchStrategy[Any]:
    """An expression's own structure may show that a name is a count."""
    if question.bound is not None or question.expression is None:
        return _USUAL.get(name, _USUAL["n"] if question.bound is not None else _ANY)
    counted = [part for part in subterms(question.expression) if part.op in ("range", "factorial", "binomial")]
    if any(x.name == name for part in counted for x in part.free):
        return st.integers(0, 10) | _counts(2)
    is_integer = any(x.name == name and x.sort is INT for x in question.expression.free)
    return _USUAL.get(name, _USUAL["n"] if is_integer or name == "k" else _ANY)


@cache
def _errors(n: int) -> st.SearchStrategy[int]:
    """Both ends, and the counts that do not come back from their rate: 100*(29/100) is below 29 in doubles."""
    lost = [k for k in range(min(n, 1000)) if n * (k / n) != k]
    edges = st.sampled_from([0, n, min(1, n), max(0, n - 1)])
    return st.one_of(edges, st.integers(0, n), *[st.sampled_from(lost)] * bool(lost))


def bound_parameters(bound: Any, /, solve_for: str | None = None, **given: Any) -> st.SearchStrategy[dict[str, Any]]:
    """Keyword arguments at which a bound can be solved for "m" (the default), "eps" or "delta".

    `bound` may also be a function, such as `binomial_upper`, or an expression. Each of `given` is a value or a
    strategy.
    """
    return arguments(questions(bound, solve_for)[0], given)


def arguments(question: Question, given: dict[str, Any]) -> st.SearchStrategy[dict[str, Any]]:
    question.check(given)
    chosen = {name: each if isinstance(each, st.SearchStrategy) else st.just(each) for name, each in given.items()}

    @st.composite
    def bound_parameters(draw: st.DrawFn) -> dict[str, Any]:
        counted = question.bound is None and {"k", "n"} <= set(question.names) and "k" not in given
        values = {
            name: draw(chosen[name] if name in chosen else _usual(question, name))
            for name in question.names
            if not (counted and name == "k")
        }
        if counted:
            n = values["n"]
            values["k"] = draw(_errors(int(n))) if isinstance(n, int | float) and 0 <= n < math.inf else 0
        for large, small in (("n", "k"), ("m", "d")):
            if (
                large not in given
                and isinstance(values.get(small), int)
                and values.get(large, math.inf) < values[small]
            ):
                values[large] += values[small] - 1
        free = [name for name in ("eps", "delta") if name in values and name not in given]
        if question.op == "sample_size" and question.bound is not None and free and draw(st.integers(0, 2)) == 2:
            with suppress(InputError):
                values |= _at_a_jump(question, values, draw(st.sampled_from(free)), draw(st.integers(-1, 1)))
        values = {name: values[name] for name in question.names}
        try:
            question.answer(values)
        except InputError as error:
            is_callers = any(f": {name}=" in f": {error.message}" for name in given)  # and out of range
            if is_callers and question.expression is None:
                raise
            assume(False)
        return values

    return bound_parameters()


def _at_a_jump(question: Question, values: dict[str, Any], name: str, steps: int) -> dict[str, float]:
    """The double nearest to where the sample size steps up, or one of its neighbours."""
    edge = float(question.solved_for(name).answer(values | {"m": int(question.answer(values))}))
    return {name: edge + steps * math.ulp(edge)} if 1e-300 < edge < 1 - 1e-15 else {}


class _Printable(Space):
    """Rounds each value to one that Python can hold before the next variable is set, so that edges stay edges."""

    exact = False

    def _place(self, name: Term, choice: Choice, limits: dict[str, Any], sample: Sample) -> bool:
        trial = Sample(sample.values)
        if not super()._place(name, choice, limits, trial):
            return False
        conditions = [*self.checks[name], *(Term(op, (name, term)) for op, term in self.bounds[name])]
        for value in self._near(name, trial.values[name]):
            point = {variable: sample.values[variable] for variable in sample.choices} | {name: value}
            if all(self.gauge.truth(condition, point) is True for condition in conditions):
                sample.values, sample.choices[name] = point, choice
                return True
        return False

    def _near(self, name: Term, value: Any) -> list[fmpq]:
        if isinstance(value, fmpq) and (self.exact or name.sort is INT):
            return [value]
        if (centre := middle(value)) is None or abs(centre) > fmpq(10) ** 300:
            return []
        x = int(centre.p) / int(centre.q)
        doubles = (x, math.nextafter(x, math.inf), math.nextafter(x, -math.inf))
        return [fmpq(*Fraction(repr(double)).as_integer_ratio()) for double in doubles]

    def towards(self, start: Sample, steps: dict[Term, fmpq]) -> Sample:
        """For a region too thin to hit: the longest of ever shorter steps from a point in it that stays inside."""
        for scale in (fmpq(1, 4**power) for power in range(8)):
            moved = {name: x + scale * steps[name] * (abs(x) or 1) for name in steps for x in [start.values[name]]}
            if sample := self.realise({name: Choice("at", x) for name, x in moved.items()}):
                return sample
        return start

    def shown(self, sample: Sample, names: Iterable[Term]) -> dict[str, Any]:
        exact = {name: Fraction(int(sample.values[name].p), int(sample.values[name].q)) for name in names}
        return {name.name: int(x) if name.sort is INT else x if self.exact else float(x) for name, x in exact.items()}


_AMOUNTS = st.tuples(st.integers(-12, 12), st.integers(1, 9)).map(lambda pair: pair[1] * fmpq(10) ** pair[0])
_CHOICES = st.one_of(
    st.builds(Choice, st.just("at"), st.sampled_from(SIMPLE)),
    st.builds(Choice, st.sampled_from(("low", "high")), st.sampled_from((fmpq(0), fmpq(1)))),
    st.builds(Choice, st.just("at"), st.integers(-100, 300).map(lambda cents: fmpq(cents, 100))),
    st.builds(Choice, st.sampled_from(("low", "high")), _AMOUNTS),
)


def assignments(*assumptions: Any, ints: Any = (), exact: bool = False) -> st.SearchStrategy[dict[str, Any]]:
    """Values by name that satisfy the assumptions, which are strings or SymPy relations; often only just.

    The names in `ints` get integers. The others get floats, or with `exact` fractions.
    """
    scope, conditions = Scope(implicit=True), []
    for name in ints.replace(",", " ").split() if isinstance(ints, str) else ints:
        scope.declare(str(name), INT)
    for given in (each for group in assumptions for each in (group if isinstance(group, list | tuple) else [group])):
        if is_sympy(given):
            from pacsym.readers.sympy_terms import declare_symbols

            conditions += declare_symbols(given, scope)
        if isinstance(given, str):
            conditions += read_terms(given, scope, want=CONDITION)
        else:
            conditions.append(to_term(given, scope, want=CONDITION, name="assumptions"))
    names = list(scope.variables.values())
    with TURN:
        space = _Printable(conditions, names)
        space.exact = exact
        known = list(space.points(60)) or list(space.points(1000))
        is_possible = known and all(space.gauge.truth(part, {}) for part in space.closed)
    if not is_possible:
        advice = "" if exact else "; an equation may need exact=True"
        raise InputError(f"found no values that satisfy {', '.join(map(show, conditions))}{advice}")

    @st.composite
    def assignments(draw: st.DrawFn) -> dict[str, Any]:
        choices = {name: draw(_CHOICES) for name in space.names}
        with TURN:
            sample = space.realise(choices) or space.realise(choices, Random(draw(st.integers(0, 2**16))))
            if sample is None:
                start = draw(st.sampled_from(known))
                sample = space.towards(start, {name: fmpq(draw(st.integers(-100, 100)), 100) for name in space.names})
        return space.shown(sample, names)

    return assignments()
