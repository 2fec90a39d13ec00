"""The facts in force at a point of a proof in the wider language."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from typing import Any

from pacsym.algebra.wide.domains import membership
from pacsym.algebra.wide.normal import WideNormaliser
from pacsym.algebra.wide.setting import Meter, Setting
from pacsym.kernel.context import Ledger, require
from pacsym.kernel.wide.densities import Laws
from pacsym.kernel.wide.outcomes import CHANCE, SPACE, Outcomes, conditioned, measured, with_many_laws
from pacsym.kernel.wide.steps import Stated, stated
from pacsym.kernel.wide.unfolding import CONSTANTS, Unfolding
from pacsym.terms.definedness import defined
from pacsym.terms.functions import FUNCTIONS
from pacsym.terms.statements import Problem
from pacsym.terms.term import TRUE, Term, all_of, conjuncts, fresh, subterms, var
from pacsym.terms.typing import domain_kind, in_sorts, is_finite, is_wide, member_type, whole
from pacsym.terms.vocabulary import SIGNATURES
from pacsym.terms.vocabulary.distributions import INF, MINUS_INF
from pacsym.terms.vocabulary.probability import all_variables, is_random


@dataclass(frozen=True, eq=False)
class WideContext:
    ledger: Ledger
    outcomes: Outcomes
    step: Stated
    setting: Setting
    names: frozenset[Term]
    facts: tuple[Term, ...] = ()
    scope: tuple[tuple[Term, Term], ...] = ()  # the names brought in by the proof, each with its domain
    parent: WideContext | None = None
    memo: dict[Any, Any] = field(default_factory=dict)

    @staticmethod
    def of(problem: Problem, *, unfolds: bool = True) -> WideContext:
        """Without `unfolds`, as for the certificates of release 2, the first language is not written out."""
        earlier = [part for step in problem.earlier for part in (step.claim, *step.through)]
        terms = (problem.claim, *problem.assumptions, *earlier)
        own = [name for name in all_variables(problem.claim, *problem.assumptions) if is_random(name)]
        # The draws of earlier steps would only make each mean of these values a nest of means.
        alone = unfolds and own and all(name.sort.value in ("random", "event") and not is_wide(name) for name in own)
        outcomes = Unfolding(terms, merged=True) if alone else (Unfolding if unfolds else Outcomes).of(*terms)
        step = stated(outcomes, problem)
        written = all_variables(*terms)
        # A declared random value stands for itself only inside `bounded` and its like.
        names = frozenset(
            (*written, *outcomes.symbols.values(), *outcomes.known, *(CONSTANTS if unfolds else ()), SPACE, CHANCE)
        )
        empty = WideContext(Ledger(problem), outcomes, step, Setting(Meter(), step.regularity), names)
        return empty.knowing(*step.facts, step.provisos)

    @cached_property
    def obligation(self) -> Term:
        late = (need for need in conjuncts(self.step.late) if not self.normal.holds(need))
        return all_of(self.step.defined, *late, self.step.claim)

    @property
    def takes_for_granted(self) -> bool:
        """Does the step rest on regularity?"""
        return bool(conjuncts(self.step.provisos) or self.step.regularity.licensed)

    @cached_property
    def without_densities(self) -> frozenset[Term]:
        """The types on which the step has a family of laws and writes no density. One measure need not serve all."""
        problem = self.ledger.problem
        written = frozenset().union(*map(measured, (problem.claim, *problem.assumptions)))
        return with_many_laws(self.step.claim, *self.step.facts) - written

    def require_same_laws(self, laws: Laws) -> None:
        """For a lemma that speaks of these."""
        infinite = {member for member in laws.dominated if not is_finite(whole(member))}
        with_densities = self.outcomes.measured - self.without_densities
        require(infinite <= with_densities, "the lemma gives densities to its laws")
        require(laws.unrestricted.isdisjoint(with_densities), "the lemma counts laws that have no density")

    def require_densities(self, *terms: Term) -> None:
        """For the view that gives one to each law. Finitely many laws always have them, against their sum."""
        require(with_many_laws(*terms) <= self.outcomes.measured, "a family of laws need not have densities")

    def knowing(self, *conditions: Term) -> WideContext:
        parts = dict.fromkeys(part for condition in conditions for part in conjuncts(condition))
        new = tuple(part for part in parts if part not in self.facts)
        return self._child(facts=self.facts + new) if new else self

    def naming(self, name: Term, domain: Term) -> WideContext:
        """Bring in a name for any member of the domain, or for a typical point of the law."""
        require(name.op == "var" and name.sort is member_type(domain), "the name has another type than the members")
        require(name.name[:1].isalpha() and all(name.name != old.name for old in self.names), "the name is not new")
        child = self._child(names=self.names | {name}, scope=(*self.scope, (name, domain)))
        return child if domain_kind(domain) == "law" else child.knowing(membership(name, domain))

    def fresh(self, like: Term) -> Term:
        return fresh(var(like.name.rstrip("~") if like.name[0].isalpha() else "x", like.sort), self.names)

    def with_setting(self, **changes: Any) -> WideContext:
        setting = replace(self.setting, **changes)
        if setting == self.setting:
            return self
        return self.memo.setdefault(("setting", setting), replace(self, setting=setting, parent=None, memo={}))

    def _child(self, **changes: Any) -> WideContext:
        key = ("child", *changes.values())
        if key not in self.memo:
            self.memo[key] = replace(self, parent=self, memo={}, **changes)
        return self.memo[key]

    def require_known(self, term: Term) -> None:
        require(term.free | in_sorts(term) <= self.names, "it mentions a name that has no meaning here")
        require(not is_random(term), "a random value stands where its function of the outcome should")
        require(not _computes_with_infinity(term), "infinity is no number")
        if self.step.may_be_undefined_nearby:  # 0*sqrt(-x^2) equals 0*x as a function, and has no derivative
            functions = (part for part in subterms(term) if part.op == "lambda")
            require(all(defined(each.body) is TRUE for each in functions), "a function may not be defined near a point")
        if types := measured(term):
            require(
                types <= self.outcomes.measured - self.without_densities,
                "the step has no density or integral on that set",
            )
        require(conditioned(term).isdisjoint(self.outcomes.measured), "a conditional law need not have a density")
        if "densities" in self.setting.views:
            self.require_densities(term)

    @cached_property
    def normal(self) -> WideNormaliser:
        if self.parent is None:
            known, facts, scope = (
                WideNormaliser(self.ledger.ball, self.ledger.equal, self.setting),
                self.facts,
                self.scope,
            )
        else:
            known = self.parent.normal
            facts, scope = self.facts[len(self.parent.facts) :], self.scope[len(self.parent.scope) :]
        for name, domain in scope:
            known = known.having(name, domain)
        # The short facts come first, as they give the signs that the long ones need.
        return known.given(*sorted(facts, key=lambda fact: fact.size)) if facts else known


@lru_cache(maxsize=1 << 14)
def _computes_with_infinity(term: Term) -> bool:
    """It may be an end of an integral, or stand in a call such as `threshold(inf)`."""
    takes_ends = term.op in ("between", "list", "tuple", "keyword") or (
        term.op in SIGNATURES and term.op not in FUNCTIONS
    )
    if term is MINUS_INF:
        return False
    return any(not takes_ends if arg in (INF, MINUS_INF) else _computes_with_infinity(arg) for arg in term.args)
