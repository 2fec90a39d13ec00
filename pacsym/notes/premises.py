"""The facts that were read with a step, as its premises. This is trusted: each keeps the conditions that it had."""

from __future__ import annotations

from collections.abc import Iterator

from pacsym.notes.chains import Link
from pacsym.notes.clauses import Clause, bound_in
from pacsym.notes.facts import GRANTED, Caution, Fact
from pacsym.notes.generality import indices
from pacsym.notes.instances import instances
from pacsym.notes.layout import SIGNS, is_range
from pacsym.notes.meaning import names
from pacsym.notes.note import Premise
from pacsym.notes.readings import Reading
from pacsym.notes.relevance import Stated
from pacsym.notes.sites import Site
from pacsym.notes.tuning import tuned
from pacsym.readers.latex.nodes import split
from pacsym.terms.term import (
    REAL,
    TRUE,
    Term,
    all_of,
    canonical,
    conjuncts,
    implies,
    opened,
    subterms,
)
from pacsym.terms.vocabulary.probability import is_random


class Premises:
    """`base` is what the step assumes anyway. `unread` are the facts about its names that give no term."""

    def __init__(
        self, said: Reading, base: tuple[Term, ...], cautions: list[Caution], site: Site, sites: dict[Link, Site]
    ) -> None:
        self.site = site
        self.said, self.base, self.cautions, self.sites = said, base, cautions, sites
        self.meaning, self.claim = said.meanings[0], said.meanings[0].claim
        self.unread: list[Fact] = []
        self.stated = self._stated()

    def _stated(self) -> list[Stated]:
        terms, found = self.meaning.facts, list[Stated]()
        certain = {
            terms[self.said.plain[fact]]
            for fact in self.said.facts
            if fact.kind in (*GRANTED, "range") and not fact.provisos and not fact.for_all
        }
        for fact in self.said.facts:
            plain = terms[self.said.plain[fact]]
            general = terms[self.said.general[fact]] if fact in self.said.general else None
            if plain is None and general is None and fact.kind != "possible":
                self.unread += [fact] * (len(fact.names & names(self.said.claim)) * 2 > len(fact.names))
            is_general = general is not None and (plain is None or self._needs_general(plain, general, fact))
            if plain is not None and (
                general is None or not is_general or plain.free - general.free <= self.claim.free
            ):
                found += self._premises(fact, plain, (*fact.provisos, *fact.for_all), certain)
            if general is not None and is_general:
                general = _without_idle(general)
                for form in (*instances(general, self.claim), *tuned(general, self.claim), general):
                    found += self._premises(fact, form, fact.provisos, certain)
        unique: dict[Term, Stated] = {}
        for premise, source in found:
            if premise.condition not in unique or _is_firmer(premise, unique[premise.condition][0]):
                unique[premise.condition] = (premise, source)
        return list(unique.values())

    def _premises(
        self, fact: Fact, condition: Term, under: tuple[Fact, ...], certain: set[Term | None]
    ) -> Iterator[Stated]:
        """`under` are the conditions on which the fact holds, and `certain` the terms that hold here anyway."""
        unsure = [each for each in under if each not in self.said.facts or each.kind != "range"]
        provisos = [(each, self.meaning.facts[at]) for each, at in self.said.provisos[fact] if each in unsure]
        provisos = [(each, term) for each, term in provisos if not self._is_hidden(each, fact)]
        weak = fact.kind != "possible" and not any(link.skip and not self._stands(link) for link in fact.links)
        weak &= all(
            term is not None or (each.theorem is not None and not is_range(each.nodes)) for each, term in provisos
        )
        needed = [term for _, term in provisos if term is not None and term not in certain]
        for part in conjuncts(condition) if not needed else [implies(all_of(*needed), condition)]:
            pointwise = (fact.pointwise or self._by_chance(fact)) and is_random(part)
            pointwise &= is_random(self.claim) or fact not in self.site.supposed
            is_at_hand = fact.kind == "case" and self.site.order - fact.order <= 1
            if pointwise and is_at_hand and not is_random(self.claim):
                yield Premise(part, "possible", granted=True), fact  # it may be meant of all outcomes
            elif not _is_idle(part) and not (pointwise and not is_random(self.claim)) and part not in self.base:
                granted = fact.kind in (*GRANTED, "range")
                origin = "text" if weak else "possible"
                yield Premise(part, origin, pointwise, fact.kind == "definition", granted, fact.reason), fact

    def _is_hidden(self, proviso: Fact, fact: Fact) -> bool:
        """Who applies a theorem vouches for its hypotheses about things that nothing here speaks of."""
        if proviso.theorem is None or proviso.kind == "range" or proviso.statement:
            return False
        values = (each for each in self.said.facts if each.kind == "definition" or each.chosen)
        if any(each.theorem is None and each.order > proviso.order and _is_about(proviso, each) for each in values):
            return False  # "setting η = ..." must respect η ≤ 1/L
        running = frozenset().union(*map(names, indices(proviso.nodes)), *(each.subject for each in proviso.for_all))
        others = (each.names for each in self.said.facts if each.theorem is not proviso.theorem)
        return not proviso.names - running - bound_in(proviso.nodes) <= fact.names.union(
            names(self.said.claim), *others
        )

    def _stands(self, link: Link) -> bool:
        """The start of an arrow is a fact where the text asserts it."""
        return link.starts_arrow and self.sites[link].asserted

    def _by_chance(self, fact: Fact) -> bool:
        return fact.kind == "derived" and any(caution.kind == "chance" for caution in self.cautions)

    def _needs_general(self, plain: Term, general: Term, fact: Fact) -> bool:
        """Does the step speak of other values than those that the fact is written with?"""
        equations = [term for term in self.meaning.facts if term is not None and term.op == "=" and term is not plain]
        valued = {term.args[0] for term in equations if term.args[0].op == "var" and term.args[0].sort is REAL}
        if not (plain.free - general.free) <= self.claim.free | valued:
            return True
        own_chances = {part for part in subterms(plain) if part.op in ("P", "chance_over", "E")}
        if not own_chances <= set(subterms(self.claim)) and (plain.free - general.free) & _numbers(plain):
            return True
        heads = {part.args[0] for part in subterms(plain) if part.op == "apply" and not part.free <= general.free}
        own = set(subterms(plain))
        used = [part for part in subterms(self.claim) if part.op == "apply" and part.args[0] in heads]
        slopes = subterms(*(part for part in subterms(self.claim) if part.op == "derivative"))
        if any(part.op == "grad" and part.args[0] in heads for part in subterms(self.claim)):
            return True
        own -= set(slopes)  # a derivative needs the values nearby
        return any(part not in own or not part.free <= self.claim.free for part in used)


def _is_firmer(premise: Premise, other: Premise) -> bool:
    """A hypothesis that the text repeats as a reason is still a hypothesis."""
    is_repeated = premise.origin == "text" and premise.granted and other.is_asserted and not premise.pointwise
    return other.origin == "possible" or is_repeated


def _is_about(condition: Fact, value: Fact) -> bool:
    return Clause(value.nodes).name in split(condition.nodes, *SIGNS)


def _numbers(condition: Term) -> set[Term]:
    return {name for name in condition.free if name.sort is REAL}


def _without_idle(condition: Term) -> Term:
    """Without the quantifiers over a whole type whose names do not occur."""
    if condition.op != "forall":
        return condition
    name, domain, body = condition.args
    body = _without_idle(body)
    return body if name not in body.free and domain.op == "all" else condition.with_args((name, domain, body))


def _is_idle(condition: Term) -> bool:
    _, condition = opened(condition)
    return condition is TRUE or (condition.op in ("=", "<=>") and len(set(map(canonical, condition.args))) == 1)
