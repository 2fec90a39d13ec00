"""The steps of one sentence: where each stands, what it cites, and the fact that it leaves behind."""

from __future__ import annotations

import re
from dataclasses import replace

from pacsym.notes import words
from pacsym.notes.chains import Link
from pacsym.notes.clauses import (
    base_name,
    clauses,
    is_equation,
    is_name,
    is_sign_or_membership,
)
from pacsym.notes.facts import GRANTED, Fact, Forgotten, Known, Theorem, remembered
from pacsym.notes.generality import indices, is_recurrence
from pacsym.notes.layout import Remark, is_range
from pacsym.notes.meaning import names, parameters, subject
from pacsym.notes.moods import ASSERTING, Mood, is_conditional
from pacsym.notes.scopes import Scopes
from pacsym.notes.sites import Site
from pacsym.notes.theorems import conclusions
from pacsym.notes.wording import Wording
from pacsym.readers.document import composed
from pacsym.readers.latex.nodes import spelt, split
from pacsym.readers.latex.passages import keys_in
from pacsym.readers.latex.symbols import DEFINES, RELATIONS

_TAG = re.compile(r"\\tag\{([^{}]{1,16})\}")
_SPELLINGS = {"<": "<", "<=": "≤", "=": "=", "!=": "≠", ">=": "≥", ">": ">"}


class Claims:
    """`references` are the labels that the sentence leans on."""

    def __init__(self, wording: Wording, scopes: Scopes, references: list[str]) -> None:
        self.wording, self.scopes, self.references = wording, scopes, references
        self.shown: list[Fact] = []  # by its displays

    def steps(self, links: dict[Link, Site], mood: Mood) -> None:
        """The links of one chain do not see each other, but a second chain in a display sees the first."""
        scopes, chain = self.scopes, list[Fact]()
        for link, site in links.items():
            self.locate(link, site, mood)
            for_all = self.remarks(link, site)
            if link.sign is None or link.skip == "unread" or (link.hidden and link.starts_arrow):
                continue
            wanted = mood.name == "goal" and (not link.in_chain or link.is_arrow or ends_in_goal(link))
            wanted |= mood.name == "goal" and self._is_to_be_shown()
            stands = not wanted and not self.wording.denied and not (link.skip and not link.starts_arrow)
            stands &= link.formula not in self.wording.asides
            asides = " ".join((link.lead, *(remark.words for remark, _ in link.remarks)))
            stands &= not any(map(_restricts_in_words, (remark for remark, own_row in link.remarks if own_row)))
            titled = (scope := scopes.within("theorem", "proof")) and scope.kind == "theorem" and scope.titled
            fact = Fact(link.nodes, link.place, "derived" if stands else "possible", self.wording.order, links=(link,))
            fact.for_all = self.wording.for_all(link.nodes, (), link.place) + for_all
            fact.provisos = tuple(each for each in site.beside if each.kind == "case")
            by_chance = bool(words.CHANCE.search(asides))
            fact.likely = self.wording.likely or by_chance
            fact.pointwise = fact.likely or any(not case.steady for case in scopes.open if case.kind == "case")
            ranges = (*self.wording.ranges.values(), *for_all) if fact.likely else ()
            site.at_once = frozenset().union(*(each.subject for each in ranges))
            fact.singled = None if by_chance or words.ONE_OF_THEM.search(asides) else self.wording.singled
            if _is_narrowed(link):
                fact.for_all, fact.singled = (), None
            chain.append(fact)
            head = link.head.sides[0]
            if link.before in links and len(head) <= 2 and names(head) and base_name(head) <= names(link.nodes):
                site.beside += filter(None, [self._ends(link.before, chain[:-1])])
            if link.after in links:
                continue
            ends = self._ends(link, chain)
            chain += [ends] if ends is not None and ends is not fact else []
            is_plain = mood.name == "plain" or self._is_a_new_update(link)
            if len(chain) == 1 and is_plain and not scopes.stating and stands and self._gives_a_name(link):
                fact.kind = "definition"
                scopes.define(fact)
            for each in chain:
                scopes.state(each)
            self.label(link, chain[::-1])
            if titled and link.formula.environment and scope and scope.sentences > 6:
                scopes.close(scope)
            self.shown += chain * bool(link.formula.environment and not link.in_chain)
            scopes.awaits_conclusion, chain = False, []

    def _gives_a_name(self, link: Link) -> bool:
        """To a number, or after "the risk of h is" to a function."""
        if link.in_chain or not is_equation(link.nodes) or subject(link.nodes) is None:
            return False
        called = not self.scopes.proving and words.IS_CALLED.search(self.wording.text) and parameters(link.nodes)
        return is_name(link.sides[0]) or bool(called and len(self.wording.displays) == 1)

    def _is_a_new_update(self, link: Link) -> bool:
        """Outside a proof, "we get" may bring in the next method, whose iterates keep their name."""
        if self.scopes.result or not is_recurrence(link.nodes):
            return False
        facts = (entry for entry in remembered(self.scopes.known) if isinstance(entry, Fact))
        return any(fact.kind == "definition" and fact.nodes[0] == link.nodes[0] for fact in facts)

    def _is_to_be_shown(self) -> bool:
        text = self.wording.text
        return any(words.TO_BE_SHOWN.search(text, 0, at) for at in self.wording.displays)

    def _ends(self, link: Link, chain: list[Fact]) -> Fact | None:
        """The relation between the head of a chain and this link's right side."""
        run = [link]
        while run[0].before is not None and len(run) < 40 and run[0].before.skip != "unread":
            run.insert(0, run[0].before)
        if len(run) == 1 or not chain:
            return chain[-1] if chain else None
        signs = [RELATIONS.get("=" if each.sign.sign == DEFINES else each.sign.sign) for each in run if each.sign]
        sign = None if None in signs else composed([sign or "" for sign in signs])
        if sign is None or link.sign is None or any(each.sign is None for each in run):
            return None
        nodes = (*run[0].sides[0], replace(link.sign, text=_SPELLINGS[sign], sub=None, sup=None), *link.sides[1])
        provisos = tuple(dict.fromkeys(proviso for fact in chain for proviso in fact.provisos))
        rests = tuple(
            each for each in run if not (each.sign and each.sign.sign == DEFINES) and (each.before or not each.skip)
        )
        return replace(chain[-1], nodes=nodes, links=rests, provisos=provisos)

    def locate(self, link: Link, site: Site, mood: Mood) -> None:
        scopes = self.scopes
        site.known, site.order, site.likely = scopes.known, self.wording.order, self.wording.likely
        site.known = _unconfined(site.known, self.wording.everywhere(link), site.order)
        site.stating, site.proving, site.result = scopes.stating, scopes.proving, scopes.within("theorem", "proof")
        site.asserted = mood.name in ASSERTING or site.stating is not None
        site.foreign, site.manners = self.wording.foreign, frozenset(scopes.manners.values())
        site.reasons = self.wording.reasons(link)
        site.failure = self.wording.failure()
        site.tolerance = scopes.mentions.get("tolerance", ())
        site.in_case, site.lemmas = scopes.within("case") is not None, scopes.lemmas
        if scopes.awaits_conclusion and words.IF.match(self.wording.text) and self.wording.is_understood:
            conditions = (fact for fact in scopes.conditions() if fact.order == site.order)
            site.supposed = tuple(fact for fact in conditions if not _singles_out(fact))
        if (
            not link.is_arrow
            and words.HEDGE.search(self.wording.text + link.lead)
            and not (link.in_chain and is_equation(link.nodes))
        ):
            link.excuse = link.excuse or "the text does not assert it for all values"
        if words.INDUCTION.search(self.wording.text) and not link.in_chain:
            link.excuse = link.excuse or "it rests on an induction, whose hypothesis is no fact here"
        if not link.in_chain and self.wording.existing & names(link.nodes):
            link.excuse = link.excuse or "the text asserts it only for some value"
        if link.before is None and not link.formula.environment and spelt(link.nodes[:1]) in ("+", "·", "/"):
            link.excuse = link.excuse or "it is the end of a formula that begins before it"
        keys = [*keys_in(link.formula.tokens, "ref"), *self.references]
        notes = [each.words for each, _ in link.remarks] + [spelt(link.sign.sup or ()) if link.sign else ""]
        written = " ".join((self.wording.written.replace("$", ""), *notes))
        marks = [mark[1] for mark in words.TAG.finditer(written) if not words.FAILS.match(written, mark.end())]
        keys += [key for mark in marks if (key := _tag_key(mark)) in scopes.labels]
        ranged = frozenset().union(*(fact.subject for fact in self.wording.ranges.values() if is_name(fact.nodes)))
        for target in [scopes.labels.get(key) for key in dict.fromkeys(keys)] or self._meant(site):
            facts = conclusions(target, site.known, ranged) if isinstance(target, Theorem) else target or []
            if isinstance(target, list):
                facts = [scopes.conditional.get(fact.links, fact) for fact in facts]
            facts = [_as_cited(fact, site.known) for fact in facts if fact.theorem not in site.proving]
            site.cited += facts[:4] if isinstance(target, list) and target is not scopes.labelled else facts[-4:]
            site.cites_more |= not facts

    def _meant(self, site: Site) -> list[Theorem | None]:
        """The theorems that a step with no reference may lean on: "by the lemma", or the one that it follows."""
        scopes, text = self.scopes, self.wording.text
        if words.CITED_RESULT.search(text) and not site.stating:
            recent = [theorem for theorem in scopes.theorems[-3:] if theorem not in site.proving]
            return [*recent[::-1]] or [None]
        if scopes.concluded is None or scopes.result not in ("", "theorem"):
            return []
        is_sequel = scopes.has_sequel and words.SEQUEL.match(text)
        follows = site.stating.called == words.COROLLARY if site.stating else is_sequel
        return [scopes.concluded] if follows and scopes.concluded.conclusions else []

    def remarks(self, link: Link, site: Site) -> tuple[Fact, ...]:
        """Adds what stands beside a link to its site, and returns what it is said to hold for all of."""
        for_all = []
        for remark, own_row in link.remarks:
            if words.HEDGE.search(remark.words):
                link.excuse = link.excuse or "a remark restricts it in a way that is not understood"
            for clause in (clause for nodes in remark.formulas for clause in clauses(nodes)):
                fact = Fact(clause.nodes, link.place, "derived", self.wording.order, known=self.scopes.known)
                general = words.FOR_ALL.match(remark.words) or is_sign_or_membership(clause.nodes)
                if remark.restricts and general and is_name(clause.name) and own_row:
                    fact.kind = "range"
                    for_all.append(fact)
                elif remark.restricts:
                    fact.kind = "case" if own_row else "possible"
                fact.pointwise, fact.reason = True, remark.words == words.BECAUSE
                site.beside += [fact] * clause.is_relation
        return tuple(for_all)

    def label(self, link: Link, facts: list[Fact]) -> None:
        source = "".join(token.text for token in link.formula.tokens)
        for key in map(_tag_key, _TAG.findall(source)):  # a tag may be used again for another display
            if self.scopes.tagged.get(key) is not link.formula:
                self.scopes.tagged[key], self.scopes.labels[key] = link.formula, []
        for key in (*keys_in(link.formula.tokens, "label"), *map(_tag_key, _TAG.findall(source))):
            known = self.scopes.labels.setdefault(key, [])
            if isinstance(known, list):
                known += facts


def _singles_out(condition: Fact) -> bool:
    """ "If Y = 1" may well be an event that the means after it are conditioned on."""
    return is_equation(condition.nodes) and len(names(split(condition.nodes, "=")[-1])) < 2


def _unconfined(known: Known | None, free: frozenset[str], order: int) -> Known | None:
    """Without what earlier sentences have supposed of these names, and all that was said of them since."""
    facts = (entry for entry in remembered(known if free else None) if isinstance(entry, Fact))
    supposed = [fact.order for fact in facts if fact.kind in GRANTED and fact.subject & free and fact.order < order]
    return Known(Forgotten(free, min(supposed), keeps_definitions=True, sentence=order), known) if supposed else known


def _tag_key(mark: str) -> str:
    """The key under which `\\tag{1}` labels a display, and "(1)" points at it."""
    return "(" + re.sub(r"\\star|\\ast|[·⋆]", "*", mark).strip("$ ") + ")"


def _restricts_in_words(remark: Remark) -> bool:
    """Like "if the data are separable" and "in distribution"."""
    said = " " + remark.words.lstrip(" (,")
    is_weakened = bool(words.WITHHELD_BEFORE.match(said) or words.BRANCH.match(said))
    return not remark.formulas and (is_conditional(said, 0) or is_weakened)


def _is_narrowed(link: Link) -> bool:
    """By "for even t", or by the condition of "for all i with y_i > 0"."""
    remarks = [remark for remark, own_row in link.remarks if own_row]
    if any(words.FOR_SOME.search(remark.words) for remark in remarks if not words.EXPLAINS.match(remark.words)):
        return True
    said = [clause for remark in remarks for nodes in remark.formulas for clause in clauses(nodes)]
    general = any(words.FOR_ALL.match(remark.words) for remark in remarks)
    running = [clause.nodes for clause in said if general and is_name(clause.nodes)]
    return any(name in indices(clause.nodes) for name in running for clause in said if is_range(clause.nodes))


def _as_cited(fact: Fact, known: Known | None) -> Fact:
    """A labelled line of a theorem holds under its hypotheses, and a cited condition is said to hold."""
    if fact.theorem and fact.kind == "derived" and fact in fact.theorem.conclusions:
        return conclusions(fact.theorem, known)[fact.theorem.conclusions.index(fact)]
    return replace(fact, kind="hypothesis", pointwise=False) if fact.kind == "case" else fact


def ends_in_goal(link: Link) -> bool:
    """ "We want P ≤ e^{-m} ≤ δ": only the last link is the wish."""
    return link.after is None and not link.is_arrow and (len(names(link.sides[1])) <= 1 or link.before is link.first)
