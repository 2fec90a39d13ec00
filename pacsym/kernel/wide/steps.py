"""A step as the rules see it: its facts, what is asked, and what regularity takes for granted."""

from __future__ import annotations

from dataclasses import dataclass

from pacsym.algebra.wide.clauses import clauses
from pacsym.algebra.wide.regularity import Regularity, Symbols
from pacsym.kernel.wide.outcomes import CHANCE, SPACE, Outcomes
from pacsym.terms.definedness import defined
from pacsym.terms.term import TRUE, Term, all_of, call, conjuncts, implies, subterms
from pacsym.terms.typing import domain_kind, is_finite, is_wide, type_of
from pacsym.terms.vocabulary.probability import all_variables

_UNKNOWN = ("arrow", "law", "set", "finite_set")


@dataclass(frozen=True)
class Stated:
    facts: tuple[Term, ...]  # the assumptions, and that they are defined
    claim: Term
    defined: Term  # what must be shown for the claim to be defined
    provisos: Term  # the rest of that
    regularity: Regularity


def stated(outcomes: Outcomes, assumptions: tuple[Term, ...], claim: Term, through: tuple[Term, ...] = ()) -> Stated:
    """`through` lists other claims whose provisos this one rests on."""
    facts = [outcomes.surely(part) for each in assumptions for part in (each, defined(each))]
    explicit = outcomes.surely(claim)
    regularity = _regularity(outcomes, facts, explicit, *map(outcomes.surely, through))
    strict, provisos = _parted(outcomes.surely(defined(claim)), regularity)
    provisos = all_of(provisos, *(_parted(outcomes.surely(defined(link)), regularity)[1] for link in through))
    # What a claim says of a generating function is to be shown, and not taken.
    for written in (*facts, provisos):
        regularity = regularity.licensing(written)
    return Stated(tuple(conjuncts(all_of(*facts))), explicit, strict, provisos, regularity)


def _regularity(outcomes: Outcomes, facts: list[Term], *claims: Term) -> Regularity:
    names = all_variables(*facts, *claims)
    bounded = frozenset(
        symbol for name, symbol in outcomes.symbols.items() if name.sort.value == "random" and not is_wide(name)
    )
    first_format = {symbol for name, symbol in outcomes.symbols.items() if not is_wide(name)}
    unknowns = {name for name in names if is_wide(name) and name.sort.value in _UNKNOWN} - first_format
    if first_format == set(outcomes.symbols.values()):
        unknowns -= {SPACE, CHANCE}
    formulas = [pair for fact in facts for pair in _formulas(fact)]
    while known := {name for name, formula in formulas if name in unknowns and unknowns.isdisjoint(formula - {name})}:
        unknowns -= known
    return Regularity(frozenset(unknowns), Symbols(frozenset(names), bounded))


def _formulas(fact: Term) -> list[tuple[Term, frozenset[Term]]]:
    """Each symbol that the fact defines on infinitely many arguments, with the names in its formula."""
    found = []
    for clause in clauses(fact):
        says = clause.conclusion
        endless = {
            x for x, domain in clause.prefix if x is not None and domain_kind(domain) == "set" and not is_finite(domain)
        }
        for side, other in (says.args, says.args[::-1]) if says.op in ("=", "same") else ():
            head = side.args[0] if side.op == "apply" else side
            if head.op == "var" and (type_of(side).value in _UNKNOWN or not endless.isdisjoint(side.free)):
                found.append((head, frozenset(part for part in subterms(other) if part in other.free)))
    return found


def _parted(need: Term, regularity: Regularity) -> tuple[Term, Term]:
    if need.op == "converges" and regularity.holds_unknown(need.args[0]):
        return TRUE, need
    if need.op == "and" and need.args:
        strict, taken = zip(*(_parted(part, regularity) for part in need.args), strict=True)
        return all_of(*strict), all_of(*taken)
    if need.op == "=>":
        first, second = _parted(need.args[1], regularity)
        return implies(need.args[0], first), implies(need.args[0], second)
    if need.op == "forall":
        parts = _parted(need.body, regularity.within(need))
        first, second = (TRUE if part is TRUE else call("forall", need.variable, need.domain, part) for part in parts)
        return first, second
    return need, TRUE
