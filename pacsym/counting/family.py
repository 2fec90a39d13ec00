"""Classes given by a polynomial condition on parameters and coordinates. z3 decides each labeling."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import reduce
from random import Random
from typing import Any

import z3
from flint import fmpq_mat, fmpq_mpoly_ctx

from pacsym.algebra.backstop import check_within
from pacsym.counting.classes import Count, HypothesisClass, Member
from pacsym.counting.points import Point, Points, coordinates, point_at, spell
from pacsym.counting.work import TooLarge, Work
from pacsym.terms.printing import show
from pacsym.terms.term import ORDERS, RELATIONS, Term, as_rational, subterms

MAX_DEGREE = 24
_RLIMIT = 5_000_000  # for one question
_BACKSTOP_SECONDS = 20  # z3 does not count all of its work
_CALL = 5_000  # steps that one question is taken to cost

# A witness holds a model, and its owner may drop it while another thread is in the solver.
z3.Z3_enable_concurrent_dec_ref(z3.main_ctx().ref())

_ARITHMETIC: dict[str, Callable[..., Any]] = {
    "+": operator.add, "-": operator.sub, "*": operator.mul, "neg": operator.neg,
}  # fmt: skip
_Z3: dict[str, Callable[..., Any]] = {
    **_ARITHMETIC, "<": operator.lt, "<=": operator.le, "=": operator.eq, "!=": operator.ne, ">=": operator.ge,
    ">": operator.gt, "and": z3.And, "or": z3.Or, "not": z3.Not, "=>": z3.Implies, "<=>": operator.eq,
    "abs": lambda a: z3.If(a >= 0, a, -a),
    "min": lambda *args: reduce(lambda a, b: z3.If(a <= b, a, b), args),
    "max": lambda *args: reduce(lambda a, b: z3.If(a >= b, a, b), args),
}  # fmt: skip


def _built(term: Term, values: dict[Term, Any], constant: Callable[[Any], Any], table: dict[str, Any]) -> Any:
    if term not in values:
        if term.op == "num":
            values[term] = constant(term.value)
        elif term.op == "/":
            values[term] = _built(term.args[0], values, constant, table) * constant(as_rational(1 / term.args[1]))
        elif term.op == "^":
            base = _built(term.args[0], values, constant, table)
            values[term] = reduce(operator.mul, [base] * int(term.args[1].value.p), constant(1))
        else:
            values[term] = table[term.op](*(_built(arg, values, constant, table) for arg in term.args))
    return values[term]


def _degree(term: Term, names: frozenset[Term]) -> int:
    """An upper bound on the degree in these variables."""
    if term.op == "^":
        return _degree(term.args[0], names) * int(term.args[1].value.p)
    degrees = [_degree(arg, names) for arg in term.args]
    return sum(degrees) if term.op == "*" else max(degrees, default=int(term in names))


def _decide(conditions: list[Any], rlimit: int = _RLIMIT) -> tuple[Any, Any]:
    solver = z3.SolverFor("QF_NRA")
    solver.set(rlimit=rlimit)
    solver.add(*conditions)
    answer = check_within(solver, _BACKSTOP_SECONDS)
    return answer, solver.model() if answer == z3.sat else None


@dataclass(frozen=True)
class Family(HypothesisClass):
    term: Term

    def __post_init__(self) -> None:
        powers = [part.args[1].value for part in subterms(self.term) if part.op == "^"]
        if max([*powers, _degree(self.term.args[2], self.term.args[2].free)]) > MAX_DEGREE:
            raise TooLarge(f"the degree of a family is limited to {MAX_DEGREE}")

    def __str__(self) -> str:
        return show(self.term)

    @property
    def space(self) -> int:
        return len(self.term.args[1].args)

    def _unknowns(self, tag: object = "") -> list[Any]:
        return [z3.Real(f"{name.name}!{tag}") for name in self.term.args[0].args]

    def _at(self, parameters: list[Any], place: list[Any]) -> Any:
        names, axes, condition = self.term.args
        values = dict(zip((*names.args, *axes.args), (*parameters, *place), strict=True))
        return _built(condition, values, lambda value: z3.RealVal(str(value)), _Z3)

    def _holds(self, point: Point) -> Any:
        return self._at(self._unknowns(), [z3.RealVal(spell(x)) for x in coordinates(point)])

    def _model(self, conditions: list[Any], mask: int) -> Any:
        answer, model = _decide([each if mask >> i & 1 else z3.Not(each) for i, each in enumerate(conditions)])
        if answer == z3.unknown:
            raise TooLarge(f"z3 could not decide a labeling of {len(conditions)} points within its limit")
        return model

    def dichotomies(self, points: Points) -> set[int]:
        """A member for the points so far labels the next one somehow, so only the other label needs the solver."""
        work, conditions = Work(f"labeling {len(points):,} points with a family"), list(map(self._holds, points))
        found = {0: self._model([], 0)}
        for i, condition in enumerate(conditions):
            longer = {}
            for old, model in found.items():
                work.spend(_CALL + 200 * i)
                work.look()
                mask = old | _is_true(model, condition) << i
                longer[mask] = model
                if (other := self._model(conditions[: i + 1], mask ^ 1 << i)) is not None:
                    longer[mask ^ 1 << i] = other
            found = longer
        return set(found)

    def member(self, points: Points, mask: int) -> Member | str:
        if (model := self._model(list(map(self._holds, points)), mask)) is None:
            return "no values of the parameters give it (z3)"
        values = [model.eval(unknown, model_completion=True) for unknown in self._unknowns()]
        texts = [str(x) if z3.is_rational_value(x) else f"about {x.as_decimal(12).rstrip('?')}" for x in values]
        text = ", ".join(f"{name.name} = {value}" for name, value in zip(self.term.args[0].args, texts, strict=True))
        return Member(text, lambda point: _is_true(model, self._holds(point)))

    def candidates(self, m: int) -> Iterator[Points]:
        yield next(super().candidates(m))
        random = Random(m)
        for attempt in range(24):
            reach, unit = 2 * m + attempt, (1, 4 * m, 2)[attempt % 3]
            draws = [[Fraction(random.randint(-reach, reach), unit) for _ in range(self.space)] for _ in range(m)]
            yield tuple(map(point_at, draws))

    def none_shattered(self, m: int) -> str | None:
        """Ask for the points and for one member for each labeling, all at once."""
        if m > 4:
            return None
        places = [[z3.Real(f"!{i}!{axis}") for axis in range(self.space)] for i in range(m)]
        needs = [places[i][0] <= places[i + 1][0] for i in range(m - 1)]
        for mask in range(1 << m):
            labels = [self._at(self._unknowns(mask), place) for place in places]
            needs += [label if mask >> i & 1 else z3.Not(label) for i, label in enumerate(labels)]
        return f"z3 proves that no {m} points are shattered" if _decide(needs, 300_000)[0] == z3.unsat else None

    def vc_limit(self) -> Count | None:
        names, _, condition = self.term.args
        if any(part.op in ("abs", "min", "max") for part in subterms(condition)):
            return None
        k, degree = len(names.args), _degree(condition, names.free)
        tests = sum(1 + (part.op in ("=", "!=")) for part in subterms(condition) if part.op in RELATIONS)
        # 22 > 8e, and the bit length less one is the floor of the logarithm.
        limit = ((22 * max(degree, 1) * max(tests, 1)) ** (2 * k)).bit_length() - 1
        if condition.op in ORDERS and (rank := self._span()) <= limit:
            return Count(0, rank, f"its parameters weigh a space of {rank} functions", frozenset({"dudley"}))
        return Count(0, limit, f"it has {k} parameters", frozenset({"goldberg_jerrum"}))

    def _span(self) -> int:
        """Taking each product of parameters as a parameter of its own only adds members, and makes them linear."""
        names, axes, condition = self.term.args
        k = len(names.args)
        ring = fmpq_mpoly_ctx.get([f"v{i}" for i in range(k + len(axes.args))])
        values = dict(zip((*names.args, *axes.args), ring.gens(), strict=True))
        gap = _built(condition.args[0] - condition.args[1], values, ring.constant, _ARITHMETIC).to_dict()
        rows, columns = {powers[:k] for powers in gap if any(powers[:k])}, {powers[k:] for powers in gap}
        return fmpq_mat(
            len(rows), len(columns), [gap.get(row + column, 0) for row in rows for column in columns]
        ).rank()


def _is_true(model: Any, condition: Any) -> bool:
    value = model.eval(condition, model_completion=True)
    if not z3.is_true(value) and not z3.is_false(value):
        raise TooLarge("z3 could not evaluate one of its own models")
    return bool(z3.is_true(value))
