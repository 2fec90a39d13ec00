"""A link and the facts chosen for it, as terms. This is done only for the steps that are asked for."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass, replace

from pacsym.notes import conventions
from pacsym.notes.chains import CONDITION, Link
from pacsym.notes.choice import Choice, choose, general_form
from pacsym.notes.conditions import constrains
from pacsym.notes.discourse import Discourse
from pacsym.notes.edits import Edit
from pacsym.notes.facts import GRANTED, Fact
from pacsym.notes.layout import SIGNS, is_range
from pacsym.notes.meaning import Meaning, Said, Setting, names, read
from pacsym.notes.note import Note, Premise
from pacsym.notes.relevance import connected, ranked
from pacsym.notes.telling import Site
from pacsym.readers.document import Step
from pacsym.readers.latex.nodes import Nodes, Unreadable
from pacsym.terms.term import REAL, RELATIONS, TRUE, Term, all_of, conjuncts, implies, subterms, variables
from pacsym.terms.typing import in_sorts
from pacsym.terms.vocabulary.probability import is_random

AROUND = 40  # earlier formulas that tell the types of a step's names


@dataclass(frozen=True, eq=False)
class Book:
    """What the steps of one document share."""

    discourse: Discourse
    by_convention: bool  # no comment declares anything
    comment: str  # how this kind of file spells a comment


@dataclass(frozen=True, eq=False)
class Draft:
    """The `note` of a step that is yet to be read as terms."""

    link: Link
    book: Book

    @property
    def site(self) -> Site:
        return self.book.discourse.sites[self.link]

    def setting(self, choice: Choice) -> Setting:
        first, own = self.site.formulas
        formulas = self.book.discourse.formulas
        neighbours = [link.nodes for link in (self.link.before, self.link.after) if link and link.nodes]
        around = (*neighbours, *formulas[own : own + 12], *formulas[max(first, own - AROUND) : own][::-1])
        return Setting(self.site.comments, self.book.by_convention, tuple(choice.hints), around)

    def posed(self, step: Step, without: frozenset[Link] = frozenset()) -> Step:
        """`without` are the steps that give no fact."""
        link, site = self.link, self.site
        if link.skip == "unread":
            return replace(step, skipped=link.excuse, note=Posed(self, skip="unread"))
        choice = choose(link, site, self.book.discourse.scopes, without)
        said = _Wording(choice.facts, link.nodes)
        try:
            meanings = read(Said(link.nodes), said.formulas, self.setting(choice))
        except Unreadable as problem:
            why = link.excuse if link.skip else str(problem)
            return replace(step, skipped=why, note=Posed(self, skip=link.skip or "unread"))
        if not self.book.by_convention:
            # What comments declare must be read as they say, whatever the text around makes of its letters.
            setting = Setting(site.comments, conventions=False)
            with suppress(Unreadable):
                alone = read(Said(link.nodes), (), setting)
                if alone[0].claim is not meanings[0].claim and _is_declared(alone[0], site):
                    choice = replace(choice, facts=[])
                    said, meanings = _Wording([], link.nodes), alone
        meaning = meanings[0]
        own = meaning.claim.free | in_sorts(meaning.claim)
        base = tuple(each for each in _read_into(meaning) if each.free <= own)
        base = tuple(dict.fromkeys((*base, *site.comments.context.assumptions)))
        posed = _Posing(self, choice, said, meanings, base).result()
        declared = (*site.comments.context.scope.variables.values(), *variables(meaning.claim, *base))
        is_definition = link.sign is not None and link.sign.sign == "≔"
        skipped = link.excuse if is_definition or link.excuse.startswith("a comment") else ""
        return replace(
            step,
            notation={name.name: text for name, text in meaning.notation.items()},
            claim=meaning.claim,
            assumptions=base,
            declared=tuple(dict.fromkeys(declared)),
            skipped=skipped,
            note=posed,
        )


@dataclass(frozen=True, eq=False)
class Posed:
    """The `note` of a step that has been read. `sources` has the fact behind each premise, or None for a convention."""

    draft: Draft
    note: Note = Note()  # noqa: RUF009
    sources: tuple[Fact | None, ...] = ()
    meaning: Meaning | None = None
    skip: str = "no claim"  # if it is skipped untried
    unread: tuple[Fact, ...] = ()  # facts about its names that could not be read
    strangers: tuple[Term, ...] = ()  # its names, of which the text in scope says nothing
    facts: tuple[Said, ...] = ()
    setting: Setting | None = None
    used: tuple[int, ...] = ()  # once it is decided: the premises that the result rests on
    edit: Edit | None = None
    spoilt: bool = False  # it fails through the slip of the link before it


class _Wording:
    """The formulas to read for some facts: each as it stands, in its general form, and its provisos."""

    def __init__(self, facts: list[Fact], claim: Nodes) -> None:
        self.formulas: list[Said] = []
        self._numbers: dict[Said, int] = {}
        self.plain = {fact: self._add(Said(fact.nodes)) for fact in facts}
        self.general = {
            fact: self._add(Said(fact.nodes, over)) for fact in facts if (over := general_form(fact, claim))
        }
        self.provisos = {
            fact: [
                (each, self._add(Said(each.nodes, _own_range(each))))
                for each in (*fact.provisos, *fact.for_all)
                if _binds(each)
            ]
            for fact in facts
        }

    def _add(self, said: Said) -> int:
        if said not in self._numbers:
            self._numbers[said] = len(self.formulas)
            self.formulas.append(said)
        return self._numbers[said]


def _own_range(fact: Fact) -> tuple[Nodes, ...]:
    return tuple(each.nodes for each in fact.for_all)


def _binds(fact: Fact) -> bool:
    return any(node.sign in SIGNS for node in fact.nodes) or bool(fact.statement)


class _Posing:
    def __init__(self, draft: Draft, choice: Choice, said: _Wording, meanings: list[Meaning], base: tuple[Term, ...]):
        self.draft, self.link, self.site, self.choice, self.said = draft, draft.link, draft.site, choice, said
        self.meanings, self.meaning, self.claim, self.base = meanings, meanings[0], meanings[0].claim, base
        self.unread: list[Fact] = []

    def result(self) -> Posed:
        book, claim, meaning = self.draft.book, self.claim, self.meaning
        stated = ranked(claim, connected(claim, self._stated(), self.base), self.site.cited)
        commented = set(self.site.comments.context.scope.variables.values()) | _sizes(claim)
        declared = _is_declared(meaning, self.site) and not (book.by_convention and claim.free)
        usable = [premise.condition for premise, _ in stated if premise.origin == "text"]
        everything = variables(claim, *usable)
        ranged = {name for name in everything if self._written(name) & self.choice.ranged}
        ranged |= {name for condition in self.base for name in condition.free} | commented
        more = [Premise(each, "convention") for each in conventions.granted(claim, everything, ranged)]
        more += [
            Premise(each, "convention")
            for each in _read_into(meaning)
            if each not in self.base and each.free <= set(everything).union(*map(in_sorts, everything))
        ]
        more += [Premise(each, "domain") for each in conventions.domain(claim)]
        strangers = tuple(
            name
            for name in variables(claim)
            if name not in commented and not self._written(name) & self.choice.introduced
        )
        excuse = self._excuse(declared, usable)
        accounted = not excuse and self._is_accounted(strangers, usable)
        if self.site.in_prose and not accounted:
            more += [Premise(each, "possible") for each in conventions.possible(claim, variables(claim), ranged)]
        pairs = [*stated, *((premise, None) for premise in more if not declared)]
        own = names(self.link.nodes)
        unseen = any(
            each.kind == "unseen" and (each.names & own or not each.names) for each in self.choice.cautions[:12]
        )
        note = Note(
            premises=tuple(premise for premise, _ in pairs),
            readings=tuple(other.claim for other in self.meanings[1:]),
            excuse=excuse,
            ambiguous=len(self.meanings) > 1 and not meaning.usual,
            is_claim=not self.link.skip,
            declared=declared,
            accounted=accounted,
            wary=unseen or bool(self.unread) or self.site.cites_more,
            has_left=self.link.before is not None,
        )
        sources = tuple(fact for _, fact in pairs)
        setting = self.draft.setting(self.choice)
        return Posed(
            self.draft,
            note,
            sources,
            meaning,
            "no claim",
            tuple(self.unread),
            strangers,
            tuple(self.said.formulas),
            setting,
        )

    def _written(self, name: Term) -> set[str]:
        """The spellings under which the text may have spoken of a variable."""
        text = self.meaning.notation.get(name, name.name).strip("|")
        return {text, text.partition("_")[0], text.partition("(")[0]}

    def _stated(self) -> list[tuple[Premise, Fact | None]]:
        terms, found = self.meaning.facts, []
        certain = {
            terms[self.said.plain[fact]]
            for fact in self.choice.facts
            if fact.kind in (*GRANTED, "range") and not fact.provisos and not fact.for_all
        }
        for fact in self.choice.facts:
            plain = terms[self.said.plain[fact]]
            general = terms[self.said.general[fact]] if fact in self.said.general else None
            if general is not None and plain is not None and not self._needs_general(plain, general, fact):
                general = None
            condition = plain if general is None else general
            if condition is None:
                self.unread += [fact] * (len(fact.names & names(self.link.nodes)) * 2 > len(fact.names))
                continue
            provisos = [
                (each, terms[at]) for each, at in self.said.provisos[fact] if general is None or each in fact.provisos
            ]
            weak = fact.kind != "possible" and not any(link.skip and not self._stands(link) for link in fact.links)
            weak &= all(
                term is not None or (each.theorem is not None and not is_range(each.nodes)) for each, term in provisos
            )
            needed = [term for _, term in provisos if term is not None and term not in certain]
            for part in conjuncts(condition) if not needed else [implies(all_of(*needed), condition)]:
                pointwise = (fact.pointwise or self._by_chance(fact)) and is_random(part)
                if part is not TRUE and not (pointwise and not is_random(self.claim)) and part not in self.base:
                    granted = fact.kind in (*GRANTED, "range")
                    origin = "text" if weak else "possible"
                    found.append((Premise(part, origin, pointwise, fact.kind == "definition", granted), fact))
        unique: dict[Term, tuple[Premise, Fact | None]] = {}
        for premise, fact in found:
            if premise.condition not in unique or unique[premise.condition][0].origin == "possible":
                unique[premise.condition] = (premise, fact)
        return list(unique.values())

    def _stands(self, link: Link) -> bool:
        """The start of an arrow is a fact where the text asserts it."""
        return link.starts_arrow and self.draft.book.discourse.sites[link].asserted

    def _by_chance(self, fact: Fact) -> bool:
        return fact.kind == "derived" and any(caution.kind == "chance" for caution in self.choice.cautions)

    def _needs_general(self, plain: Term, general: Term, fact: Fact) -> bool:
        """Does the step speak of other values than those that the fact is written with?"""
        equations = [term for term in self.meaning.facts if term is not None and term.op == "=" and term is not plain]
        valued = {term.args[0] for term in equations if term.args[0].op == "var" and term.args[0].sort is REAL}
        if not (plain.free - general.free) <= self.claim.free | valued:
            return True
        heads = {part.args[0] for part in subterms(plain) if part.op == "apply" and not part.free <= general.free}
        own = set(subterms(plain))
        used = [part for part in subterms(self.claim) if part.op == "apply" and part.args[0] in heads]
        return any(part not in own or not part.free <= self.claim.free for part in used)

    def _excuse(self, declared: bool, usable: list[Term]) -> str:
        link, claim, site = self.link, self.claim, self.site
        if link.excuse:
            return link.excuse
        if self.meaning.opaque:
            return f"{self.meaning.opaque[0]} is not understood"
        if site.likely and is_random(claim):
            return "the text asserts it only with some probability"
        if site.in_case and all(side.op == "num" for side in claim.args):
            return "it is said of a case, which it may rule out"
        if declared and claim.op in RELATIONS and (site.in_prose or claim.free):
            return CONDITION * constrains(claim, self.base, not link.in_chain)
        return ""

    def _is_accounted(self, strangers: tuple[Term, ...], usable: list[Term]) -> bool:
        site, claim, link = self.site, self.claim, self.link
        if self.unread or site.cites_more or site.likely or any(each.kind == "hedge" for each in self.choice.cautions):
            return False
        if claim.op in RELATIONS and constrains(claim, (*self.base, *usable), not link.in_chain and not site.asserted):
            return False
        if not site.in_prose:
            return not self.meaning.unknown
        defined = {part.args[0] for each in usable if each.op == "=" for part in each.args[:1] if part.op == "apply"}
        unknown = [name for name in self.meaning.unknown if name not in defined and not is_random(name)]
        return not strangers and not unknown and site.result is not None and not site.proving and not site.cited


def _read_into(meaning: Meaning) -> list[Term]:
    return [each.condition for each in meaning.conventions if each.condition is not None]


def _is_declared(meaning: Meaning, site: Site) -> bool:
    known = set(site.comments.context.scope.variables.values()) | _sizes(meaning.claim)
    return not meaning.opaque and meaning.claim.free <= known


def _sizes(claim: Term) -> set[Term]:
    return {name for name in claim.free if name.name.startswith("size(")}
