"""Small questions to z3. Each model that it gives shows which lemma is missing."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import z3
from flint import fmpq

from pacsym.algebra.polynomial import COMPOUNDS, Poly
from pacsym.kernel import Context, Proof
from pacsym.kernel.formulas import NO, Formula, Junction, Opaque, formula
from pacsym.kernel.rules import denial
from pacsym.kernel.solver import Query, current_solver
from pacsym.search.prove.instances import Model, basic_lemmas, broken_lemmas
from pacsym.search.prove.prover import FAILURES, Closer, Prover, text
from pacsym.terms.functions import sqrt
from pacsym.terms.term import Term, is_numeric_variable, number

WORK = 60_000  # z3's units for one question; the rare hard one gets more on a later level
GLANCE = 8_000  # for the first try, which settles nearly all
MAX_LEMMAS = 14


def pieces(formulas: Iterable[Formula]) -> Iterator[Poly | Term]:
    """The polynomials and the opaque conditions."""
    for part in formulas:
        if isinstance(part, Junction):
            yield from pieces(part.parts)
        else:
            yield part.condition if isinstance(part, Opaque) else part.poly


def atoms(formulas: Iterable[Formula]) -> list[Term]:
    found: dict[Term, None] = {}
    for piece in pieces(formulas):
        _collect(piece.bases if isinstance(piece, Poly) else [piece], found)
    return list(found)


def _collect(bases: list[Term], found: dict[Term, None]) -> None:
    for base in bases:
        if base not in found:
            if base.args and base in COMPOUNDS:
                _collect(COMPOUNDS[base].bases, found)
            else:
                found[base] = None


@dataclass
class Answer:
    result: str
    method: str = "nlsat"
    query: Query | None = None
    solver: Any = None


class Question:
    """Does the goal follow from the facts and some lemmas?"""

    def __init__(self, prover: Prover, context: Context, goal: Term, *, logs: bool, patience: int = 1) -> None:
        self.prover, self.context, self.goal, self.logs, self.patience = prover, context, goal, logs, patience
        self.first = "direct"
        self._denials: dict[tuple[Term, ...], list[Formula]] = {}

    def formulas(self, lemmas: Sequence[Term]) -> list[Formula]:
        if (key := tuple(lemmas)) not in self._denials:
            self._denials[key] = denial(self.context, self.goal, lemmas, logs=self.logs)
        return self._denials[key]

    def ask(self, lemmas: Sequence[Term], methods: Sequence[str] = ()) -> Answer:
        if (formulas := self.formulas(lemmas)) == [NO]:
            return Answer("unsat")
        query, patience = Query(self.context, formulas), self.patience
        order = ["nlsat", "smt", "nlsat1", "nlsat2", "nlsat3"][: 3 if patience == 1 else None]
        for method in methods or dict.fromkeys([self.first, *(order if len(query.names) < 12 else ["smt", *order])]):
            asked = Query(self.context, formulas, integers=True) if method == "integers" else query
            work = GLANCE if method == "direct" and len(methods) != 1 else WORK * patience
            self.prover.budget.spend(1200 + len(asked.text))
            result, solver = current_solver().ask(asked, method, work)
            if result != "unknown":
                self.first = self.first if methods else method
                return Answer(result, method, asked, solver)
            self.prover.budget.spend(work * 1.5)
        return Answer("unknown")

    def with_basics(self, lemmas: list[Term]) -> list[Term]:
        """Add what is always said of each atom, such as the bounds of a `floor`, and then of the atoms in that."""
        seen: set[Term] = set()
        for _ in range(3):
            new = [base for base in atoms(self.formulas(lemmas)) if base not in seen]
            seen.update(new)
            found = [named for base in new for named in self._about(base) if named not in lemmas]
            if not found:
                break
            lemmas = list(dict.fromkeys([*lemmas, *found]))
        return lemmas

    def _about(self, base: Term) -> Iterator[Term]:
        yield from basic_lemmas(self.context, base)
        for area in self.prover.areas(base) if base.args else ():
            yield from area.lemmas(self.prover, self.context, base)

    def settle(self, given: Sequence[Term], rounds: int) -> Proof | None:
        """A lemma that makes the question too large costs this attempt alone."""
        with suppress(*FAILURES):
            return self._refine(given, rounds)
        return None

    def _refine(self, given: Sequence[Term], rounds: int) -> Proof | None:
        if rounds:
            self.first = "nlsat"  # its models suggest better lemmas
        lemmas = self.with_basics(list(given))
        optional = [named for named in lemmas if named in given or _is_from_area(named)]
        polys = [piece for piece in pieces(self.formulas(given)) if isinstance(piece, Poly)]
        for turn in range(rounds + 1):
            # With few rounds this is an early try, and a hard question is left to a later one.
            answer = self.ask(lemmas, [self.first] if turn and rounds <= 2 else ())
            if answer.result == "unsat":
                return self._proof(lemmas, optional, answer.method)
            if answer.result == "sat" and self._is_exact(answer):
                self.prover.countered.add((self.context.facts, self.goal))
            if answer.result != "sat" or not rounds:
                return None
            model = self._model(answer)
            if turn == 0:
                self._remember(answer)
            self.prover.budget.spend(2500)
            new = [named for named in broken_lemmas(model, polys, turn) if named not in lemmas]
            if not new or turn == rounds or len(optional) > MAX_LEMMAS + len(given):
                whole = model.has_fractional_integer() and self.ask(lemmas, ["integers"]).result == "unsat"
                return self._proof(lemmas, optional, "integers") if whole else None
            optional += new
            self.patience = 1  # a question that grows hard with guessed lemmas is seldom the right one
            lemmas = self.with_basics([*lemmas, *new])
        return None

    def _is_exact(self, answer: Answer) -> bool:
        """Did z3 see all that there is to know of the atoms?"""
        assert answer.query is not None
        known = (base.op in ("var", "num") or base in COMPOUNDS for base in answer.query.names)
        return all(known) and not answer.query.opaque and not self.context.normal.doubts

    def _proof(self, lemmas: list[Term], optional: list[Term], method: str) -> Proof:
        """Drop what is not needed, so that the reason is short and nothing is cited in vain."""
        # A lone axiom was added because a model broke it, so it is needed.
        settled = len(optional) == 1 and optional[0].op == "lemma" and not _is_from_area(optional[0])
        for named in () if settled else optional[::-1]:
            fewer = [other for other in lemmas if other is not named]
            if self.ask(fewer, [method]).result == "unsat":
                lemmas = fewer
        logs = self.logs and self.formulas(lemmas) != denial(self.context, self.goal, lemmas, logs=False)
        return Proof("arithmetic", (text(method + " logs" * logs), *lemmas))

    def _model(self, answer: Answer) -> Model:
        query, values = answer.query, {}
        assert query is not None
        model = answer.solver.model()
        found = {declared.name(): declared for declared in model.decls()}
        for base, name in query.names.items():
            value = _number(model[found[name]]) if name in found else fmpq(1)
            values[base] = value, query.roots[base]
        return Model(self.context, values)

    def _remember(self, answer: Answer) -> None:
        """Where every atom is a variable, the model is an exact counterexample, perhaps with square roots."""
        query, model = answer.query, answer.solver.model()
        assert query is not None
        if len(self.prover.guesses) < 8:
            found = {declared.name(): model[declared] for declared in model.decls()}
            names = [(base, name) for base, name in query.names.items() if is_numeric_variable(base) and name in found]
            exact = {base: _exactly(found[name]) ** query.roots[base] for base, name in names}
            self.prover.guesses.append(exact)


def _is_from_area(named: Term) -> bool:
    return named.op == "lemma" and "." in named.value


def _number(value: Any) -> fmpq:
    return fmpq((value.approx(30) if z3.is_algebraic_value(value) else value).as_string())


def _exactly(value: Any) -> Term:
    near = _number(value)
    if not z3.is_algebraic_value(value) or len(value.poly()) != 3:
        return number(near)
    c, b, a = map(_number, value.poly())
    root = sqrt(number(b * b - 4 * a * c)) / abs(2 * a)
    return -b / (2 * a) + root if near > -b / (2 * a) else -b / (2 * a) - root


def by_arithmetic(
    prover: Prover, context: Context, goal: Term, rounds: int, given: Sequence[Term] = (), patience: int = 1
) -> Proof | None:
    """First with logs taken of both sides, where that is possible, and then without."""
    key = ("arithmetic", context.facts, goal, rounds, tuple(given), patience)
    if key not in prover.memo:
        questions = [Question(prover, context, goal, logs=logs, patience=patience) for logs in (True, False)]
        if questions[0].formulas(given) == questions[1].formulas(given):
            del questions[0]
        proofs = (
            question.settle(given, rounds if question is questions[0] else min(rounds, 1)) for question in questions
        )
        prover.memo[key] = next(filter(None, proofs), None)
    return prover.memo[key]


def arithmetically(prover: Prover, rounds: int, given: Sequence[Term] = ()) -> Closer:
    return lambda context, goal: by_arithmetic(prover, context, goal, rounds, given)


def atoms_of(context: Context, *conditions: Term) -> list[Term]:
    return atoms(formula(context, condition) for condition in conditions)
