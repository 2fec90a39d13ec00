"""A link and the facts chosen for it, as terms. This is done only for the steps that are asked for."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice

from pacsym.notes import conventions
from pacsym.notes.chains import CONDITION, SKIPPED, Link
from pacsym.notes.choice import Choice, choose
from pacsym.notes.clauses import base_name
from pacsym.notes.conditions import constrains
from pacsym.notes.discourse import Discourse
from pacsym.notes.edits import Edit
from pacsym.notes.facts import Fact
from pacsym.notes.habits import completed
from pacsym.notes.meaning import Comments, Meaning, Said, Setting, names, read
from pacsym.notes.note import Note, Premise
from pacsym.notes.premises import Premises
from pacsym.notes.readings import FAULTS, Reader, Reading, fault_message
from pacsym.notes.relevance import Stated, connected, ranked
from pacsym.notes.sites import Site
from pacsym.notes.standard import standard_comments, tolerances
from pacsym.readers.document import Step
from pacsym.readers.latex.nodes import Unreadable, spelt
from pacsym.readers.latex.symbols import DEFINES
from pacsym.terms.term import RELATIONS, Term, subterms, variables
from pacsym.terms.typing import in_sorts
from pacsym.terms.vocabulary.probability import is_random

AROUND = 40  # earlier formulas that tell the types of a step's names
DESCRIBED = 8  # sentences of a theorem's statement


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
    standard: tuple[Comments, str] | None = None  # the definitions that it is read under, and their description

    @property
    def site(self) -> Site:
        site = self.book.discourse.sites[self.link]
        return replace(site, comments=self.standard[0]) if self.standard else site

    def posed(self, step: Step) -> Step:
        return next(self.posings(step, frozenset()))

    def posings(self, step: Step, without: frozenset[Link], reader: Reader = read) -> Iterator[Step]:
        """`without` are the steps that give no fact.

        The first has the facts that leave the step as it reads by itself. If others change what its letters are, the
        second also has the most central of those. The last is under the standard definitions.
        """
        link = self.link
        if link.skip == "unread":
            yield replace(step, skipped=link.excuse, note=Posed(self, skip="unread"))
            return
        try:
            yield from self._under_each_meaning(step, without, reader)
        except FAULTS as error:
            yield replace(step, skipped=fault_message(error), note=Posed(self, skip="unread"))

    def _under_each_meaning(self, step: Step, without: frozenset[Link], reader: Reader) -> Iterator[Step]:
        link = self.link
        discourse = self.book.discourse
        said = choose(link, self.site, discourse.scopes, without)
        choice = completed(said, link, self.site, discourse.formulas)
        yield from self._posings(step, choice, reader)
        if self.book.by_convention and not link.skip:
            standard = standard_comments(link.nodes, self.site, choice.hints, self.book.discourse.expander)
            # The standard definitions take the place of those that are only customary.
            kept = [fact for fact in choice.facts if fact.kind != "definition" or fact in said.facts]
            others = (
                replace(self, standard=standard)._posings(step, replace(choice, facts=kept), reader) if standard else ()
            )
            yield from (other for other in islice(others, 1) if not other.skipped)

    def _posings(self, step: Step, choice: Choice, reader: Reader) -> Iterator[Step]:
        link = self.link
        try:
            alone = Reading(link.nodes, choice.typing, self._setting(choice), reader)
            if not self.book.by_convention:
                # What comments declare is read as they say, whatever the text around makes of its letters.
                bare = Reading(link.nodes, [], Setting(self.site.comments, conventions=False), reader)
                differs = bare.meanings[0].claim is not alone.meanings[0].claim
                alone = bare if differs and _is_declared(bare.meanings[0], self.site) else alone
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
        agreeing = alone.with_compatible(choice.facts)
        yield self._step(step, choice, agreeing)
        if not _is_declared(alone.meanings[0], self.site):
            wider = agreeing.with_facts([fact for fact in choice.facts if fact in (*choice.central, *agreeing.facts)])
            if wider is not None and wider is not agreeing:
                yield self._step(step, choice, wider)

    def _setting(self, choice: Choice) -> Setting:
        first, own = self.site.formulas
        formulas = self.book.discourse.formulas
        neighbours = [link.nodes for link in (self.link.before, self.link.after) if link and link.nodes]
        around = (*neighbours, *formulas[own : own + 12], *formulas[max(first, own - AROUND) : own][::-1])
        hints = (*choice.hints, *(tolerances(self.link.nodes) if self.standard else ()))
        return Setting(self.site.comments, self.book.by_convention, hints, around, self.site.manners)

    def _step(self, step: Step, choice: Choice, reading: Reading) -> Step:
        meaning, context = reading.meanings[0], self.site.comments.context
        own = meaning.claim.free | in_sorts(meaning.claim)
        usual = (each for each in _read_into(meaning) if each.free <= own and not _is_denied(each, meaning, choice))
        base = tuple(dict.fromkeys((*usual, *context.assumptions)))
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
    state: str = ""  # of the worker's finding
    evidence: str = ""
    after_fix: int = 0  # the line whose fix has been made in its left side
    spoilt: bool = False  # it fails through the slip of the link before it


class _Posing:
    def __init__(self, draft: Draft, choice: Choice, said: Reading, base: tuple[Term, ...]) -> None:
        self.draft, self.link, self.site, self.said, self.base = draft, draft.link, draft.site, said, base
        self.choice = choice
        self.meanings, self.meaning, self.claim = said.meanings, said.meanings[0], said.meanings[0].claim
        self.premises = Premises(said, base, choice.cautions, self.site, draft.book.discourse.sites)
        self.unread = self.premises.unread

    def result(self) -> Posed:
        book, claim, meaning = self.draft.book, self.claim, self.meaning
        stated = ranked(claim, connected(claim, self.premises.stated, self.base), self.site.cited)
        commented = set(self.site.comments.context.scope.variables.values()) | _sizes(claim)
        declared = _is_declared(meaning, self.site) and not (book.by_convention and (claim.free or self._has_two_bases))
        stated = [(premise, fact) for premise, fact in stated if not (declared and fact and fact.customary)]
        usable = [premise.condition for premise, _ in stated if premise.origin == "text"]
        everything = variables(claim, *usable)
        ranged = {name for name in everything if self._written(name) & self.choice.ranged}
        ranged |= {name for condition in self.base for name in condition.free} | commented
        free = {name for name in everything if self._written(name) & self.choice.free}
        unusual = {name for name in everything if self._written(name) & self.choice.unusual}
        laws = {name for hint in self.choice.hints if hint.kind in ("law", "weights") for name in base_name(hint.name)}
        more = [Premise(each, "convention") for each in conventions.granted(claim, usable, ranged, unusual)]
        said = [premise.condition for premise, _ in self.premises.stated]
        weights = [name for name in variables(claim) if self._written(name) & laws]
        more += [Premise(each, "convention") for name in weights for each in conventions.as_weights(claim, name, said)]
        more += [
            Premise(each, "convention")
            for each in _read_into(meaning)
            if each not in self.base and each.free <= set(everything).union(*map(in_sorts, everything))
        ]
        drawn = {name for name in variables(claim) if self._written(name) & self.choice.random_starts}
        more += [Premise(each, "convention") for each in conventions.fixed_start(claim, usable, drawn)]
        more += [Premise(each, "domain") for each in conventions.domain(claim)]
        more = [
            replace(each, origin="possible") if _is_denied(each.condition, meaning, self.choice) else each
            for each in more
        ]
        strangers = tuple(
            name
            for name in variables(claim)
            if name not in commented and not self._written(name) & self.choice.introduced
        )
        one_sided = _one_sided(claim)
        shown = [name for name in strangers if name in one_sided and name.name[0] != '"']
        shown = [name for name in shown if " " not in meaning.notation.get(name, "")]
        excuse = self._excuse(declared, usable)
        accounted = not excuse and self._is_accounted(strangers, usable, stated)
        if self.site.in_prose and not accounted:
            unsaid = [name for name in variables(claim) if name not in free]
            more += [Premise(each, "possible") for each in conventions.possible(claim, unsaid, ranged)]
        more += [Premise(each, "possible") for each in conventions.other_meanings(claim, usable)]
        more += [Premise(name >= 1, "possible") for name in _naturals(stated)]
        pairs = [*stated, *((premise, None) for premise in more if not declared)]
        own = names(self.link.nodes)
        cautions = [each for each in self.choice.cautions if each.kind not in ("described", "qualified")]
        unseen = any(
            each.kind == "unseen" and (each.names & own or self.site.order - each.order <= 1) for each in cautions[:12]
        )
        note = Note(
            premises=tuple(premise for premise, _ in pairs),
            readings=tuple(other.claim for other in self.meanings[1:]),
            excuse=excuse,
            ambiguous=len(self.meanings) > 1 and not meaning.usual,
            is_claim=not self.link.skip,
            declared=declared,
            accounted=accounted,
            opens=self.link.before is None,
            concludes=self.site.stating is not None,
            wary=unseen or self._is_said("qualified", 1) or bool(self.unread) or self.site.foreign,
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

    def _is_said(self, kind: str, within: int) -> bool:
        """Is there such a caution about its names in so many sentences before it?"""
        own, near = names(self.link.nodes), self.site.order - within
        return any(each.kind == kind and each.names & own and each.order >= near for each in self.choice.cautions)

    @property
    def _has_two_bases(self) -> bool:
        """Its logarithms are binary in another reading."""
        natural = [any(part.op == "log" for part in subterms(each.claim)) for each in self.meanings]
        return natural[0] and not all(natural)

    def _written(self, name: Term) -> set[str]:
        """The spellings under which the text may have spoken of a variable."""
        text = self.meaning.notation.get(name, name.name).strip("|")
        return {text, text.partition("_")[0], text.partition("(")[0], text.partition("^(")[0]}

    def _excuse(self, declared: bool, usable: list[Term]) -> str:
        link, claim, site = self.link, self.claim, self.site
        if link.excuse or self.choice.excuse:
            return link.excuse or self.choice.excuse
        if self.meaning.excuse:
            return self.meaning.excuse
        if self.meaning.opaque and any(name.name[0] == '"' for name in _one_sided(claim)):
            return f"{self.meaning.opaque[0]} is not understood"
        loose = {name.name for name in claim.free if is_random(name) and name.sort.value != "draw"}
        if not declared and len(loose) > 1 and any(name.endswith("'") for name in loose):
            return "a primed copy may have the same law, which nothing in scope says"
        if not declared and conventions.lacks_its_set(claim, usable):
            return "an extreme may be over a set that is not written"
        recent = {each.kind for each in self.choice.cautions if site.order - each.order <= 1}
        if not declared and "otherwise" in recent:
            return "it may rest on the opposite of a condition"
        if not declared and not link.in_chain and self._is_said("qualified", 1):
            return "it may rest on what the words before it say of its names"
        if site.likely and declared and is_random(claim):
            return "the text asserts it only with some probability"
        if site.in_case and all(side.op == "num" for side in claim.args):
            return "it is said of a case, which it may rule out"
        if declared and claim.op in RELATIONS and (site.in_prose or claim.free):
            return CONDITION * constrains(claim, self.base, not link.in_chain)
        return ""

    def _is_accounted(self, strangers: tuple[Term, ...], usable: list[Term], stated: list[Stated]) -> bool:
        site, claim, link = self.site, self.claim, self.link
        if (
            self.meaning.opaque
            or self.unread
            or self._is_said("described", DESCRIBED)
            or site.cites_more
            or site.likely
            or any(each.kind == "hedge" for each in self.choice.cautions)
        ):
            return False
        if claim.op in RELATIONS and constrains(claim, (*self.base, *usable), not link.in_chain and not site.asserted):
            return False
        if not site.in_prose:
            return not self.meaning.unknown
        equations = (each.condition for each, _ in stated if not each.is_asserted and each.condition.op == "=")
        defined = {part.args[0] for each in equations for part in each.args[:1] if part.op == "apply"}
        unknown = [name for name in self.meaning.unknown if name not in defined and not is_random(name)]
        return not strangers and not unknown and site.result is not None and not site.proving and not site.cited


def _naturals(stated: list[Stated]) -> list[Term]:
    """The names that are said to lie in ℕ, which for many authors starts at 1."""
    said = (premise.condition for premise, fact in stated if fact and spelt(fact.nodes).endswith(("∈ ℕ", "∈ N")))
    return [each.args[0] for each in said if each.op == ">=" and each.args[0].op == "var"]


def _one_sided(claim: Term) -> frozenset[Term]:
    return claim.args[0].free ^ claim.args[1].free if len(claim.args) == 2 else claim.free


def _read_into(meaning: Meaning) -> list[Term]:
    return [each.condition for each in meaning.conventions if each.condition is not None]


def _is_denied(convention: Term, meaning: Meaning, choice: Choice) -> bool:
    """A set that the text describes or defines is convex only if it is said to be."""
    sets = {meaning.written(part.args[0]) for part in subterms(convention) if part.op == "convex_set"}
    if not sets:
        return False
    told = choice.unusual.union(*(fact.subject for fact in choice.facts if fact.kind == "definition"))
    return bool(sets & told.difference(*(fact.names for fact in choice.facts if fact.nodes[0].text == "convex")))


def _is_declared(meaning: Meaning, site: Site) -> bool:
    known = set(site.comments.context.scope.variables.values()) | _sizes(meaning.claim)
    return not meaning.opaque and meaning.claim.free <= known


def _sizes(claim: Term) -> set[Term]:
    return {name for name in claim.free if name.name.startswith("size(")}
