"""A link and the facts chosen for it, as terms. This is done only for the steps that are asked for."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

from pacsym.notes import conventions
from pacsym.notes.chains import CONDITION, SKIPPED, Link
from pacsym.notes.choice import Choice, choose, general_form
from pacsym.notes.clauses import has_sign
from pacsym.notes.conditions import constrains
from pacsym.notes.discourse import Discourse
from pacsym.notes.edits import Edit
from pacsym.notes.facts import GRANTED, Fact
from pacsym.notes.layout import is_range
from pacsym.notes.meaning import Meaning, Said, Setting, names, read
from pacsym.notes.note import Note, Premise
from pacsym.notes.relevance import connected, ranked
from pacsym.notes.telling import Site
from pacsym.readers.document import Step
from pacsym.readers.latex.nodes import Nodes, Unreadable
from pacsym.readers.latex.symbols import DEFINES
from pacsym.terms.term import REAL, RELATIONS, TRUE, Term, all_of, conjuncts, implies, subterms, variables
from pacsym.terms.types import is_arrow
from pacsym.terms.typing import in_sorts
from pacsym.terms.vocabulary.probability import is_random

Reader = Callable[[Said, Sequence[Said], Setting], list[Meaning]]
MOST_READINGS = 12  # in the search for the facts that agree with a step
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

    def posed(self, step: Step) -> Step:
        return next(self.posings(step, frozenset()))

    def posings(self, step: Step, without: frozenset[Link], reader: Reader = read) -> Iterator[Step]:
        """`without` are the steps that give no fact.

        The first has the facts that leave the step as it reads by itself. If others change what its letters are, the
        second has them all.
        """
        link = self.link
        if link.skip == "unread":
            yield replace(step, skipped=link.excuse, note=Posed(self, skip="unread"))
            return
        choice = choose(link, self.site, self.book.discourse.scopes, without)
        setting = self._setting(choice)
        try:
            alone = _Reading(link.nodes, choice.typing, setting, reader)
            if not self.book.by_convention:
                # What comments declare is read as they say, whatever the text around makes of its letters.
                bare = _Reading(link.nodes, [], Setting(self.site.comments, conventions=False), reader)
                alone = bare if bare.outline != alone.outline and _is_declared(bare.meanings[0], self.site) else alone
        except Unreadable as problem:
            why = link.excuse if link.skip else str(problem)
            yield replace(step, skipped=why, note=Posed(self, skip=link.skip or "unread"))
            return
        if link.sign and (link.sign.sign == DEFINES or link.excuse == SKIPPED):
            yield replace(step, claim=alone.meanings[0].claim, skipped=link.excuse, note=Posed(self))
            return
        whole = alone.with_facts(choice.facts)
        if whole is not None and whole.outline == alone.outline:
            yield self._step(step, choice, whole)
            return
        yield self._step(step, choice, alone.with_compatible(choice.facts))
        if whole is not None and not _is_declared(alone.meanings[0], self.site):
            yield self._step(step, choice, whole)

    def _setting(self, choice: Choice) -> Setting:
        first, own = self.site.formulas
        formulas = self.book.discourse.formulas
        neighbours = [link.nodes for link in (self.link.before, self.link.after) if link and link.nodes]
        around = (*neighbours, *formulas[own : own + 12], *formulas[max(first, own - AROUND) : own][::-1])
        return Setting(self.site.comments, self.book.by_convention, tuple(choice.hints), around)

    def _step(self, step: Step, choice: Choice, reading: _Reading) -> Step:
        meaning, context = reading.meanings[0], self.site.comments.context
        own = meaning.claim.free | in_sorts(meaning.claim)
        base = tuple(dict.fromkeys((*(each for each in _read_into(meaning) if each.free <= own), *context.assumptions)))
        return replace(
            step,
            claim=meaning.claim,
            assumptions=base,
            declared=tuple(dict.fromkeys((*context.scope.variables.values(), *variables(meaning.claim, *base)))),
            notation={name.name: text for name, text in meaning.notation.items()},
            note=_Posing(self, choice, reading, base).result(),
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


class _Reading:
    """A claim read together with some facts: each as it stands, in its general form, and its provisos."""

    def __init__(self, claim: Nodes, facts: list[Fact], setting: Setting, reader: Reader) -> None:
        self.claim, self.facts, self.setting, self.reader = claim, facts, setting, reader
        self.formulas: list[Said] = []
        self._numbers: dict[Said, int] = {}
        self.plain = {fact: self._add(Said(fact.nodes)) for fact in facts}
        self.general = {fact: self._add(Said(fact.nodes, over)) for fact in facts if (over := _general(fact, claim))}
        self.provisos = {
            fact: [(each, self._add(Said(each.nodes, _own_range(each)))) for each in _provisos(fact)] for fact in facts
        }
        try:
            self.meanings = reader(Said(claim), self.formulas, setting)
        except (LookupError, TypeError, AttributeError, ValueError, AssertionError) as error:
            # A fault of the reader costs one step, and not the results of a whole book.
            raise Unreadable(f"pacsym failed to read it ({type(error).__name__}: {error})") from error
        self.outline = _outline(self.meanings[0].claim)

    def with_facts(self, facts: list[Fact]) -> _Reading | None:
        if set(facts) <= set(self.facts):
            return self
        try:
            return _Reading(self.claim, list(dict.fromkeys((*facts, *self.facts))), self.setting, self.reader)
        except Unreadable:
            return None

    def with_compatible(self, facts: list[Fact]) -> _Reading:
        """With as many of the facts as leave the claim as it is."""
        new = [fact for fact in facts if fact not in self.facts]
        best, pending = self, [new[len(new) // 2 :], new[: len(new) // 2]]
        for _ in range(MOST_READINGS):
            if not pending:
                break
            batch = pending.pop()
            tried = best.with_facts([fact for fact in facts if fact in batch or fact in best.facts])
            if tried is not None and tried.outline == self.outline:
                best = tried
            elif len(batch) > 1:
                pending += [batch[len(batch) // 2 :], batch[: len(batch) // 2]]
        return best

    def _add(self, said: Said) -> int:
        if said not in self._numbers:
            self._numbers[said] = len(self.formulas)
            self.formulas.append(said)
        return self._numbers[said]


def _own_range(fact: Fact) -> tuple[Nodes, ...]:
    return tuple(each.nodes for each in fact.for_all)


def _provisos(fact: Fact) -> list[Fact]:
    return [each for each in (*fact.provisos, *fact.for_all) if has_sign(each.nodes) or each.statement]


_general = lru_cache(maxsize=256)(general_form)


def _outline(term: Term) -> Any:
    """The same for terms that differ only in their names, and in whether a number is whole or a set finite."""
    if term.op == "var":
        return is_random(term), _kind(term.sort)
    return term.op, *map(_outline, term.args)


def _kind(of: Term) -> Any:
    if is_arrow(of):
        return "arrow", _kind(of.args[1])
    return {"int": "real", "element": "real", "finite_set": "set"}.get(of.value, of.value)


class _Posing:
    def __init__(self, draft: Draft, choice: Choice, said: _Reading, base: tuple[Term, ...]) -> None:
        self.draft, self.link, self.site, self.said, self.base = draft, draft.link, draft.site, said, base
        self.choice = replace(choice, facts=said.facts)
        self.meanings, self.meaning, self.claim = said.meanings, said.meanings[0], said.meanings[0].claim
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
        one_sided = _one_sided(claim)
        shown = [name for name in strangers if name in one_sided and " " not in meaning.notation.get(name, "")]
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
        )
        sources = tuple(fact for _, fact in pairs)
        setting = self.said.setting
        return Posed(
            self.draft,
            note,
            sources,
            meaning,
            "no claim",
            tuple(self.unread),
            tuple(shown),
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
            condition = plain if general is None else _without_idle(general)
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
        slopes = subterms(*(part for part in subterms(self.claim) if part.op == "derivative"))
        own -= set(slopes)  # a derivative needs the values nearby
        return any(part not in own or not part.free <= self.claim.free for part in used)

    def _excuse(self, declared: bool, usable: list[Term]) -> str:
        link, claim, site = self.link, self.claim, self.site
        if link.excuse:
            return link.excuse
        if self.meaning.opaque and any(name.name[0] == '"' for name in _one_sided(claim)):
            return f"{self.meaning.opaque[0]} is not understood"
        if site.likely and declared and is_random(claim):
            return "the text asserts it only with some probability"
        if site.in_case and all(side.op == "num" for side in claim.args):
            return "it is said of a case, which it may rule out"
        if declared and claim.op in RELATIONS and (site.in_prose or claim.free):
            return CONDITION * constrains(claim, self.base, not link.in_chain)
        return ""

    def _is_accounted(self, strangers: tuple[Term, ...], usable: list[Term]) -> bool:
        site, claim, link = self.site, self.claim, self.link
        if (
            self.meaning.opaque
            or self.unread
            or site.cites_more
            or site.likely
            or any(each.kind == "hedge" for each in self.choice.cautions)
        ):
            return False
        if claim.op in RELATIONS and constrains(claim, (*self.base, *usable), not link.in_chain and not site.asserted):
            return False
        if not site.in_prose:
            return not self.meaning.unknown
        defined = {part.args[0] for each in usable if each.op == "=" for part in each.args[:1] if part.op == "apply"}
        unknown = [name for name in self.meaning.unknown if name not in defined and not is_random(name)]
        return not strangers and not unknown and site.result is not None and not site.proving and not site.cited


def _without_idle(condition: Term) -> Term:
    """Without the quantifiers over a whole type whose names do not occur."""
    if condition.op != "forall":
        return condition
    name, domain, body = condition.args
    body = _without_idle(body)
    return body if name not in body.free and domain.op == "all" else condition.with_args((name, domain, body))


def _one_sided(claim: Term) -> frozenset[Term]:
    return claim.args[0].free ^ claim.args[1].free if len(claim.args) == 2 else claim.free


def _read_into(meaning: Meaning) -> list[Term]:
    return [each.condition for each in meaning.conventions if each.condition is not None]


def _is_declared(meaning: Meaning, site: Site) -> bool:
    known = set(site.comments.context.scope.variables.values()) | _sizes(meaning.claim)
    return not meaning.opaque and meaning.claim.free <= known


def _sizes(claim: Term) -> set[Term]:
    return {name for name in claim.free if name.name.startswith("size(")}
