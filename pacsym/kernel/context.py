"""The facts in force at a point of a proof."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from copy import copy
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from flint import arb, ctx, fmpq

from pacsym.algebra.normal import Normaliser
from pacsym.algebra.signs import SIGNS
from pacsym.terms.definedness import defined, own_domain
from pacsym.terms.functions import FUNCTIONS, is_integer
from pacsym.terms.statements import Problem, Theorem
from pacsym.terms.term import (
    BINDERS,
    CONNECTIVES,
    FALSE,
    RELATIONS,
    TRUE,
    Term,
    all_of,
    call,
    conjuncts,
    fresh,
    number,
    substitute,
)
from pacsym.terms.vocabulary import kind
from pacsym.terms.vocabulary.distributions import INF, MINUS_INF
from pacsym.terms.vocabulary.probability import all_variables, is_declared_class, is_random, whole_class
from pacsym.values.evaluator import Evaluator, Undecided, Undefined

# Operators whose value at an outcome depends only on the values of their arguments at that outcome.
_POINTWISE = frozenset(
    (*FUNCTIONS, *RELATIONS, *CONNECTIVES, *BINDERS, "range", "apply", "risk", "emp", "contains", "indicator")
)


class Rejected(Exception):
    """The certificate does not show what it claims."""


def require(holds: bool, why: str) -> None:
    if not holds:
        raise Rejected(why)


class Ledger:
    """What one replay shares: the theorems on offer, the values of closed terms, and what was cited."""

    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self.theorems: dict[str, Theorem] = {theorem.name: theorem for theorem in problem.theorems}
        self.evaluator = Evaluator()
        self.cited: set[str] = set()
        self.loans: set[Term] = set()  # the terms for which a lemma was granted more than the step
        self.stated: set[Term] = set()  # what the lemmas have said
        self.shared: dict[str, Any] = {}  # worked out once for all branches
        self._balls: dict[Term, arb | None] = {}
        self._equals: dict[Term, Term | None] = {}

    def branch(self, problem: Problem) -> Ledger:
        """For a problem that arises within this one."""
        other = copy(self)
        other.problem, other.stated = problem, set()
        other.theorems = {theorem.name: theorem for theorem in problem.theorems}
        return other

    @property
    def borrows(self) -> bool:
        return bool(self.loans)

    def earlier(self, position: int) -> Theorem:
        require(position < len(self.problem.earlier), "it rests on an earlier step that is not proved")
        step = self.problem.earlier[position]
        require(set(step.assumptions) <= set(self.problem.assumptions), "the earlier step had other assumptions")
        return step

    def ball(self, term: Term) -> arb | None:
        if term not in self._balls:
            try:
                with ctx.workprec(96):
                    self._balls[term] = arb(self.evaluator.value(term, {}))
            except (Undecided, Undefined):
                self._balls[term] = None
        return self._balls[term]

    def equal(self, term: Term) -> Term | None:
        """A closed call as a rational, a truth value or its closed form."""
        if term not in self._equals:
            try:
                value = self.evaluator.refine(lambda: self.evaluator.value(term, {}))
            except (Undecided, Undefined):
                value = None
            finding = self.evaluator.findings.get(term)
            form = finding.value if finding and isinstance(finding.value, Term) else None
            exact = number(value) if isinstance(value, fmpq) else form
            self._equals[term] = (TRUE if value else FALSE) if isinstance(value, bool) else exact
        return self._equals[term]


@dataclass(frozen=True, eq=False)
class Context:
    ledger: Ledger
    facts: tuple[Term, ...] = ()
    names: frozenset[Term] = frozenset()  # every variable that has had a meaning on this branch
    local: frozenset[Term] = frozenset()  # the random facts that hold at this outcome, and perhaps not almost surely
    tainted: bool = False  # something random has been supposed on this branch
    parent: Context | None = None
    memo: dict[Any, Any] = field(default_factory=dict)

    @staticmethod
    def of(problem: Problem) -> Context:
        """An assumption is taken as true, so also as defined."""
        stated = [*problem.assumptions, problem.claim, *problem.declared, *(step.claim for step in problem.earlier)]
        empty = Context(Ledger(problem), names=frozenset(all_variables(*stated)))
        return empty.knowing(*problem.assumptions, *map(defined, problem.assumptions))

    def knowing(self, *conditions: Term) -> Context:
        """Add what has been proved here."""
        parts = (part for condition in conditions for part in conjuncts(condition))
        new = [part for part in dict.fromkeys(parts) if part not in self.facts]
        local = self.local | frozenset(filter(is_random, new) if self.tainted else ())
        names = self.names.union(*(part.free for part in new))
        return Context(self.ledger, (*self.facts, *new), names, local, self.tainted, self) if new else self

    def supposing(self, *conditions: Term) -> Context:
        """Add the condition of a case, which may hold at some outcomes only."""
        taints = not self.tainted and any(map(is_random, conditions))
        return (replace(self, tainted=True) if taints else self).knowing(*conditions)

    def only(self, facts: Iterable[Term]) -> Context:
        return replace(self, facts=(), parent=None, memo={}).knowing(*facts)

    def almost_surely(self) -> Context:
        """The facts that hold at almost every outcome: the only ones that may be used under P and E."""
        if not self.tainted:
            return self
        return replace(self, local=frozenset(), tainted=False).only(f for f in self.facts if f not in self.local)

    def fresh(self, like: Term, of: Term | None = None) -> Term:
        return fresh(like, self.names, of)

    def naming(self, variable: Term) -> Context:
        """Bring in a variable about which nothing is known."""
        require(variable.op == "var" and all(variable.name != old.name for old in self.names), "the name is not new")
        return replace(self, names=self.names | {variable}, parent=self, memo={})

    def cite(self, names: Iterable[str]) -> None:
        self.ledger.cited.update(names)

    def rest_on(self, proved: Theorem) -> None:
        """These rules name no law for a random value, so what the theorem has borrowed may pass on as a loan."""
        self.cite(proved.cites)
        self.ledger.loans.update([proved.claim] if proved.borrows else ())

    @cached_property
    def normal(self) -> Normaliser:
        if self.parent is None:
            known, new = Normaliser(self.ledger.ball, self.ledger.equal), self.facts
        else:
            known, new = self.parent.normal, self.facts[len(self.parent.facts) :]
        # The short facts come first, as they give the signs that the long ones need.
        return known.given(*sorted(new, key=lambda fact: fact.size)) if new else known


Goal = tuple[Context, Term]


def membership(member: Term, domain: Term) -> Term:
    if domain.op == "range":
        return all_of(is_integer(member), member >= domain.args[0], member <= domain.args[1])
    if domain.op == "filter":
        return all_of(membership(member, domain.args[1]), instance(domain.args[2], {domain.args[0]: member}))
    declared = member.op == "var" and member.sort.value == "member" and member.sort.args[0] is domain
    return TRUE if declared else call("contains", domain, member)


def require_countable(binder: Term) -> None:
    """What holds almost surely of each member holds almost surely of all only if they are countably many."""
    members = whole_class(binder.args[1])
    listed = members.op == "range" or is_declared_class(members)
    finite = not listed and kind(members) == "class" and own_domain(call("size", members)) is TRUE
    require(listed or finite or not is_random(binder), "it is random, and its members may be uncountably many")


def plainly(context: Context, goal: Term) -> bool:
    """Is the goal a fact, or does it follow by the rules of signs?"""
    if goal in context.facts:
        return True
    if goal.op in ("and", "or"):
        return (all if goal.op == "and" else any)(plainly(context, part) for part in goal.args)
    return goal.op in SIGNS and context.normal.holds(goal)


def instance(term: Term, values: Mapping[Term, Term]) -> Term:
    """Substitute, but never something random under P or E: `E(x) = x` holds for a number and not for a variable X."""
    for variable, value in values.items():
        require(kind(value) == kind(variable), "the value is of another kind than its variable")
        require_finite(value)
        require(not is_random(value) or _pointwise(term, variable), "a fixed variable cannot stand for a random term")
    return substitute(term, values)


def require_finite(value: Term) -> None:
    """An end of an interval or a range is infinite by its shape, so no variable may take that shape."""
    require(value not in (INF, MINUS_INF), "a variable cannot stand for infinity")


def _pointwise(term: Term, variable: Term) -> bool:
    if variable not in term.free or term is variable:
        return True
    return term.op in _POINTWISE and all(_pointwise(arg, variable) for arg in term.args)
