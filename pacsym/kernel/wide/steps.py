"""A step as the rules see it: its facts, what is asked, and what regularity takes for granted."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

from pacsym.algebra.asymptotics.expansion import Asymptotics
from pacsym.algebra.asymptotics.orders import NoExpansion
from pacsym.algebra.normal import Normaliser
from pacsym.algebra.slopes import locally_bounded
from pacsym.algebra.wide.regularity import UNKNOWN_TYPES, Regularity, Symbols, root
from pacsym.kernel.wide.outcomes import CHANCE, SPACE, Outcomes
from pacsym.kernel.wide.unfolding import CONSTANTS
from pacsym.kernel.wide.unknowns import left_unknown
from pacsym.terms.definedness import defined, without
from pacsym.terms.functions import FUNCTIONS
from pacsym.terms.statements import Problem, Theorem
from pacsym.terms.term import TRUE, Term, all_of, call, canonical, conjuncts, implies, subterms
from pacsym.terms.vocabulary.distributions import INF, MINUS_INF
from pacsym.terms.vocabulary.probability import all_variables

REGULARITY = "regularity"


@dataclass(frozen=True)
class Stated:
    facts: tuple[Term, ...]  # the assumptions, and that they are defined
    claim: Term
    defined: Term  # what must be shown for the claim to be defined
    provisos: Term  # the rest of that
    regularity: Regularity
    late: Term  # that the terms of each limit are defined from some index on

    @cached_property
    def granted(self) -> Term:
        return self.regularity.granted(all_of(*self.facts, self.provisos))

    @cached_property
    def may_be_undefined_nearby(self) -> bool:
        """Must it show that a formula has a derivative, where being defined at a point is not being defined near it?"""
        derivatives = (part for part in subterms(self.defined, self.late) if part.op == "derivative")
        return not all(_is_open(need, each.variable) for each in derivatives for need in conjuncts(defined(each.body)))


def stated(outcomes: Outcomes, step: Problem | Theorem) -> Stated:
    """What a step is granted depends on the steps beside it, so a theorem asks for all that it may have been."""
    facts = [outcomes.surely(part) for each in step.assumptions for part in (each, defined(each))]
    facts += outcomes.declared
    claims = (step.claim, *step.through) if isinstance(step, Theorem) else (step.claim,)
    explicit, *links = map(outcomes.surely, claims)
    at_most = isinstance(step, Theorem) and REGULARITY in step.cites
    regularity = _regularity(outcomes, facts, explicit, *links, at_most=at_most)
    drawn = frozenset(source for source, law in outcomes.laws.items() if at_most and law.free & regularity.unknowns)
    (strict, *_), taken = zip(
        *(_parted(outcomes.surely(defined(each)), regularity, outcomes, drawn) for each in claims), strict=True
    )
    provisos = all_of(*taken)
    # What a claim says of a generating function is to be shown, and not taken.
    for written in (*facts, provisos):
        regularity = regularity.licensing(written)
    known = tuple(conjuncts(all_of(*facts)))
    assumed = set(map(canonical, known))
    needs = (need for need in conjuncts(all_of(strict, taken[0])) if canonical(need) not in assumed)
    late = _late(all_of(*needs), regularity)
    return Stated(known, explicit, strict, provisos, regularity, late)


def _regularity(outcomes: Outcomes, facts: list[Term], *claims: Term, at_most: bool) -> Regularity:
    names = all_variables(*facts, *claims)
    bounded = frozenset(symbol for name, symbol in outcomes.symbols.items() if _is_bounded(name))
    laws = {symbol: name.sort.free for name, symbol in outcomes.symbols.items() if name.sort.value == "draw"}
    symbols = frozenset(name for name in set(names).union(*laws.values()) if name.sort.value in UNKNOWN_TYPES)
    supposed = [*facts, *(call("not", claim) for claim in claims)]
    symbols -= {*outcomes.known, *CONSTANTS, SPACE, CHANCE}
    unknowns = symbols if at_most else left_unknown(symbols, supposed, frozenset(outcomes.symbols.values()), laws)
    return Regularity(Symbols(frozenset(names), bounded | outcomes.bounded, unknowns))


def _is_bounded(name: Term) -> bool:
    law = root(name.sort.args[0]) if name.sort.value == "draw" else name
    return law.op in ("signs", "Bernoulli")


def _parted(need: Term, regularity: Regularity, outcomes: Outcomes, drawn: frozenset[Term]) -> tuple[Term, Term]:
    """What must be shown, and what is taken. `drawn` are draws that count as unknowns, as if their laws were lost."""
    if need.op == "converges":
        taken = regularity.holds_unknown(need.args[0]) or not drawn.isdisjoint(need.free)
        return (TRUE, need) if taken else (all_of(need, outcomes.absolutely(need.args[0])), TRUE)
    if need.op == "and" and need.args:
        strict, provisos = zip(*(_parted(part, regularity, outcomes, drawn) for part in need.args), strict=True)
        return all_of(*strict), all_of(*provisos)
    if need.op == "=>":
        first, second = _parted(need.args[1], regularity, outcomes, drawn)
        return implies(need.args[0], first), implies(need.args[0], second)
    if need.op == "forall":
        parts = _parted(need.body, regularity.within(need), outcomes, drawn)
        first, second = (TRUE if part is TRUE else call("forall", need.variable, need.domain, part) for part in parts)
        return first, second
    return need, TRUE


def _late(need: Term, regularity: Regularity) -> Term:
    """No `converges` can be trusted with this, as equal terms need not be defined together."""
    if need.op == "and":
        return all_of(*(_late(part, regularity) for part in need.args))
    if need.op in ("=>", "forall"):
        inner = _late(need.args[-1], regularity.within(need) if need.op == "forall" else regularity)
        return TRUE if inner is TRUE else need.with_args((*need.args[:-1], inner))
    if need.op != "converges" or need.args[0].op != "limit":
        return TRUE
    n, integers, body = need.args[0].args

    def is_taken(part: Term) -> bool:
        if part.op != "converges":
            return False
        return _is_proper(part.args[0]) or all(regularity.holds_unknown(each.args[0]) for each in (need, part))

    parts = [part for part in conjuncts(without(defined(body), is_taken)) if not _holds_in_the_end(part, n)]
    each = all_of(*parts, _late(defined(body), regularity))
    return TRUE if each is TRUE else call("forall", n, call("filter", n, integers, n >= 2), each)


def _is_open(condition: Term, x: Term) -> bool:
    """Is it free of x, or a strict comparison of terms that are continuous in x where they are defined?"""
    moving = (part for part in subterms(*condition.args) if x in part.free and part is not x)
    continuous = all(part.op in FUNCTIONS and not FUNCTIONS[part.op].integer for part in moving)
    return x not in condition.free or (condition.op in ("<", ">", "!=") and continuous)


def _is_proper(term: Term) -> bool:
    """Is it the integral of a bounded body between finite ends?"""
    finite = term.op == "integral" and term.domain.op == "between" and {INF, MINUS_INF}.isdisjoint(term.domain.args)
    return finite and locally_bounded(term.body, term.variable) is TRUE


def _holds_in_the_end(condition: Term, n: Term) -> bool:
    try:
        return condition.free == {n} and Asymptotics(Normaliser(lambda _: None, lambda _: None), n).eventually(
            condition
        )
    except NoExpansion:
        return False
