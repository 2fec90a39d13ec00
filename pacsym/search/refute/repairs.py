"""Statements near a false one that survive testing, likeliest first. The caller proves one before offering it."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, permutations
from typing import NamedTuple

from flint import fmpq

from pacsym.search.budget import Budget
from pacsym.search.refute.points import Gauge, Space
from pacsym.terms.definedness import defined
from pacsym.terms.functions import sqrt
from pacsym.terms.printing import is_chain, show
from pacsym.terms.statements import Problem
from pacsym.terms.term import (
    BINDERS,
    INT,
    MIRRORED,
    ONE,
    ORDERS,
    RELATIONS,
    TRUE,
    E,
    Term,
    all_of,
    as_rational,
    call,
    conjuncts,
    is_numeric_variable,
    literal,
    number,
    variables,
)
from pacsym.values.evaluator import Point

_SLIPS = {
    "log": "log2",
    "log2": "log",
    "floor": "ceil",
    "ceil": "floor",
    "min": "max",
    "max": "min",
    "+": "-",
    "-": "+",
}
_FACTORS = (number(2), sqrt(number(2)), number(4), number(8))


class Repair(NamedTuple):
    words: str
    problem: Problem


Edit = tuple[int, Term, str]  # how far it is from what was written, the new term, and what changed


class Repairs:
    def __init__(self, problem: Problem, counterexample: dict[Term, Term], budget: Budget) -> None:
        self.problem, self.gauge = problem, Gauge(budget, max_terms=60)
        self.names = variables(*problem.assumptions, problem.claim)
        self.good: list[Point] = []
        self.bad: list[Point] = []
        if (
            None
            not in (witness := {name: self.gauge.value(value, {}) for name, value in counterexample.items()}).values()
        ):
            self.bad.append(witness)
        self._survives(problem, 12)

    def candidates(self, *, undefined: bool) -> Iterator[Repair]:
        if undefined:
            need = defined(self.problem.claim)
            options = chain(self._assuming(self._conditions()), self._assuming([need] * (need.size < 30)))
        else:
            # A step that is mostly right lacks an assumption; one that is mostly wrong has a slip in it.
            more = [self._assuming(self._conditions()), self._edited()]
            options = chain(self._evaluated(), *(more if len(self.good) > 2 * len(self.bad) else more[::-1]))
        return (repair for repair in options if self._survives(repair.problem, 16))

    def _survives(self, problem: Problem, tries: int) -> bool:
        """Sorts new points into good and bad on the way. A repair must leave more than a single point to speak of."""
        gauge, original = self.gauge, self.problem
        premises = all_of(*problem.assumptions)
        if problem is not original:
            for point in self.bad + self.good * (problem.claim is not original.claim):
                if gauge.truth(problem.claim, point) is False and gauge.truth(premises, point):
                    return False
        seen = 0
        for sample in Space(problem.assumptions, self.names, gauge).points(tries, 0 if problem is original else 20):
            holds = gauge.truth(problem.claim, sample.values)
            seen += 1
            if holds is False or (holds and problem is original):
                (self.good if holds else self.bad).append(sample.values)
                if problem is not original:
                    return False
        return seen > 2 or not self.names

    def _claiming(self, claim: Term, words: str) -> Repair:
        return Repair(f"holds {words}: {show(claim)}", replace(self.problem, claim=claim))

    def _evaluated(self) -> Iterator[Repair]:
        """The repairs that need no guess: a sharp inequality that is a tie, and the value of a closed question."""
        claim = self.problem.claim
        if claim.op in ("<", ">"):
            yield self._claiming(call(claim.op + "=", *claim.args), f"with {claim.op}= in place of {claim.op}")
        elif claim.op == "=" and not claim.free and as_rational(claim.args[1]) is not None:
            value = self.gauge.value(claim.args[0], {})
            if isinstance(value, fmpq):
                right = number(value)
                yield self._claiming(
                    call("=", claim.args[0], right), f"with {show(right)} in place of {show(claim.args[1])}"
                )

    def _edited(self) -> Iterator[Repair]:
        """One change, to the claim or to an assumption that is more than a range."""
        assumptions = self.problem.assumptions
        places = [
            (None, self.problem.claim),
            *((at, old) for at, old in enumerate(assumptions) if old.size > 4 and not is_chain(old)),
        ]
        edits = [(far - (at is not None), at, new, words) for at, old in places for far, new, words in _edits(old)]
        edits += [(far, None, new, words) for far, new, words in _relation_edits(self.problem.claim)]
        for _, at, new, words in sorted(edits, key=lambda edit: edit[0]):
            if new.op in RELATIONS and new.args[0] is new.args[1]:
                continue
            if at is None:
                yield self._claiming(new, words)
            else:
                changed = replace(
                    self.problem, assumptions=(*assumptions[:at], new, *assumptions[at + 1 :]), earlier=()
                )
                yield Repair(f"holds {words} in the assumption: {show(new)}", changed)

    def _conditions(self) -> list[Term]:
        """Simple conditions that exclude every bad point, those that keep the most good ones first."""
        names = [name for name in variables(self.problem.claim) if is_numeric_variable(name)]
        options = [a >= b for a, b in permutations(names, 2) if a.sort is b.sort is INT]
        for name in names:
            values = [point[name] for point in self.bad if isinstance(point.get(name), fmpq)]
            if name.sort is INT and values and max(values) < 100:
                options += [name >= max(values) + step for step in (1, 2, 3)]
            options += [name > 0, name >= 0, name >= 1, name > 1, call("!=", name, 0), call("!=", name, 1)]
            options += [] if name.sort is INT else [name <= 1, name < 1, name <= fmpq(1, 2), name >= E]
        fitting = [option for option in options if not any(self.gauge.truth(option, point) for point in self.bad)]
        return sorted(fitting, key=lambda option: -sum(bool(self.gauge.truth(option, point)) for point in self.good))

    def _assuming(self, conditions: list[Term]) -> Iterator[Repair]:
        for condition in conditions[:6]:
            wider = replace(self.problem, assumptions=(*self.problem.assumptions, condition))
            if condition is not TRUE and not _pins(condition, self.problem.assumptions):
                yield Repair(f"holds when {show(condition)}", wider)


def _pins(condition: Term, assumptions: tuple[Term, ...]) -> bool:
    """With `m >= 1` assumed, "when m <= 1" would be no repair."""
    given = conjuncts(all_of(*assumptions))
    return condition.op in ORDERS and (
        call(condition.op, *condition.args[::-1]) in given or call(MIRRORED[condition.op], *condition.args) in given
    )


def _inside(term: Term, edits: Iterator[tuple[int, Edit]]) -> Iterator[Edit]:
    for at, (far, new, words) in edits:
        whole = term.with_args((*term.args[:at], new, *term.args[at + 1 :]))
        whole = term.args[1 - at] if term.op == "*" and new is ONE else whole
        # The left of an arrow is the line before, which is not the one at fault.
        yield far + 3 * (term.op in ("=>", "<=>") and not at), whole, words


def _relation_edits(claim: Term) -> Iterator[Edit]:
    op, args = claim.op, claim.args
    if op in RELATIONS:
        for far, other in enumerate(
            {"=": ("<=", ">="), "!=": ("=",)}.get(op) or (op[0] + "=", MIRRORED[op], MIRRORED[op][0] + "=")
        ):
            yield from [
                ((1, 7, 7)[far] if op in ORDERS else 7, call(other, *args), f"with {other} in place of {op}")
            ] * (other != op)
    elif op in ("and", "or", "=>", "<=>", "not"):
        if op == "<=>":
            yield from ((17, call("=>", *sides), "in one direction") for sides in (args, args[::-1]))
        if op == "and" and not is_chain(claim):
            yield 3, call("or", *args), "with or in place of and"
        # Turning a premise round would only make a different statement.
        yield from _inside(
            claim, ((at, edit) for at, arg in enumerate(args) for edit in _relation_edits(arg) if op != "=>" or at)
        )


def _edits(term: Term) -> Iterator[Edit]:
    op, args = term.op, term.args

    def instead(far: int, new: Term) -> Edit:
        return far, new, f"with {show(new)} in place of {show(term)}"

    if op == "num" and term.value.q == 1:
        n = term.value
        for far, value in enumerate(dict.fromkeys((n + 1, n - 1, 2 * n, n / 2, 4 * n, n / 4, 8 * n))):
            yield from [instead(2 + 2 * far + 4 * (value == 1), number(value))] * (value > 0 and value.q == 1)
    elif op == "num":
        unit = next(
            fmpq(1, 10**places) for places in range(1, 400) if (term.value * 10**places).q == 1 or places == 399
        )
        yield from (instead(2, literal(value)) for value in (term.value + unit, term.value - unit) if value > 0)
        yield from (instead(4, literal(value)) for value in (term.value + 9 * unit, term.value - 9 * unit) if value > 0)
        yield from (instead(8, literal(value)) for value in (2 * term.value, term.value / 2) if unit > fmpq(1, 1000))
    elif op == "var" and is_numeric_variable(term):
        yield from (instead(7, term**2), instead(18, sqrt(term)), instead(16, 2 * term), instead(16, term / 2))
    elif op == "/" and all(arg.free for arg in args):
        yield instead(8 if term.size == 3 else 20, args[1] / args[0])
    elif op in _SLIPS:
        if op == "log" and args[0].free:
            top, *bottom = args[0].args if args[0].op == "/" else args
            yield from [instead(5, call(op, call("/", 2 * top, *bottom) if bottom else 2 * top))] * (top.op != "num")
        yield instead(6 if op not in "+-" else 10, call(_SLIPS[op], *args))
    elif op == "neg":
        yield instead(10, args[0])
    elif op in (*ORDERS, "=") and args[1].op != "num":
        side = args[1]
        for far, factor in enumerate(_FACTORS):
            yield from (
                (13 + 2 * far, call(op, args[0], new), f"with a factor of {show(factor)}")
                for new in (factor * side, side / factor)
            )
        yield from (
            (14, call(op, args[0], new), f"with {words}")
            for new, words in ((side + 1, "1 added"), (side - 1, "1 taken off"))
        )
    # People slip in a coefficient far more often than in the numbers of a power, or in the 1 of 1 - x.
    parts = [
        (at, arg, 12 * (op in ("^", "+", "-") and arg.op == "num"))
        for at, arg in enumerate(args)
        if at or op not in BINDERS
    ]
    yield from _inside(
        term, ((at, (far + more, new, words)) for at, arg, more in parts for far, new, words in _edits(arg))
    )
