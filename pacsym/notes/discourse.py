"""Walks a document sentence by sentence, and leaves each step with what is in mind where it stands."""

from __future__ import annotations

from dataclasses import dataclass, field
from itertools import takewhile

from pacsym.notes import phrases, words
from pacsym.notes.braces import Braces
from pacsym.notes.chains import SKIPPED, Chains, Link, place_of
from pacsym.notes.headings import heading_of, proved_under
from pacsym.notes.meaning import Comments, keyword_of
from pacsym.notes.readings import FAULTS, fault_message
from pacsym.notes.scopes import Scopes
from pacsym.notes.sentences import DISPLAY, INLINE, Sentence, outline
from pacsym.notes.sites import Site
from pacsym.notes.telling import Telling
from pacsym.readers.latex.macros import Expander
from pacsym.readers.latex.nodes import Nodes, Unreadable
from pacsym.readers.latex.parsing import parse
from pacsym.readers.latex.passages import Comment, Formula, Mark, Passage
from pacsym.readers.latex.tokens import Token
from pacsym.terms.errors import InputError

_AHEAD = 20  # sentences and marks
_LINES = {"input": "define", "if": "suppose", "goal": "goal"}


@dataclass
class Discourse:
    """`stretches` has the steps between one `reset` comment and the next."""

    expander: Expander
    scopes: Scopes = field(default_factory=Scopes)
    sites: dict[Link, Site] = field(default_factory=dict)
    stretches: list[list[Link]] = field(default_factory=lambda: [[]])
    formulas: list[Nodes] = field(default_factory=list)  # all of them, in order, as evidence of types
    errors: list[InputError] = field(default_factory=list)

    def read(self, passages: list[Passage]) -> None:
        self._chains, self._comments, self._lost, self._skip = Chains(), Comments(), "", False
        self._section, self._first_formula, self._any_prose = "", 0, False
        self._braces = Braces()
        self._last: Telling | None = None
        self._opening = "plain"  # the mood that the items of a list take from the words before it
        self._line = ""  # the mood of a line of pseudocode that has just begun
        pieces = list(outline(passages, self.expander.theorems))
        for order, piece in enumerate(pieces, 1):
            if isinstance(piece, Sentence):
                self._sentence(piece, order)
            else:
                self.scopes.starts += [order] * (piece.kind == "section" and piece.level <= 2)
                self._mark(piece, order, pieces[order : order + _AHEAD])
        self.scopes.section(0)

    def _mark(self, mark: Mark, order: int, following: list[Sentence | Mark]) -> None:
        scopes = self.scopes
        if mark.kind == "label":
            if theorem := scopes.stating:
                scopes.labels.setdefault(mark.name, theorem)
            elif scopes.result in ("definition", "assumption"):
                scopes.labels.setdefault(mark.name, scopes.labelled)
            return
        self._chains.displayed = None
        if mark.kind == "line":
            self._last, self._line = None, _LINES.get(mark.name, "")
            scopes.line(mark.name)
            return
        self._line = ""
        if (mark.kind == "section" and mark.level < 9) or mark.name in ("theorem", "proof"):
            self._braces = Braces()
        adds = self._opening == "suppose"
        if mark.name == "list":
            self._opening = self._last.closing if mark.kind == "begin" and self._last else "plain"
            items = takewhile(lambda piece: isinstance(piece, Sentence) or piece.kind != "end", following)
            if mark.kind == "begin" and any(isinstance(e, Sentence) and words.ENDS_IN_OR.search(e.text) for e in items):
                self._opening = "goal"
        elif mark.kind != "item":
            self._last = None
        if mark.kind == "section":
            self._section = mark.name if mark.level < 9 else self._section
            self._first_formula = len(self.formulas) if mark.level <= 2 else self._first_formula
            scopes.manners.update(phrases.manners_in(mark.name))
            if mark.level < 9:
                scopes.section(mark.level, mark.name)
            else:
                scopes.end_case()
        elif mark.kind == "item":
            first = following[0].text if following and isinstance(following[0], Sentence) else ""
            scopes.item(adds, order, goes_on=bool(words.CONSEQUENCE.match(first)))
        elif mark.kind == "end":
            scopes.end(mark.name, adds and mark.name == "list" and not scopes.result)
        else:
            scopes.make_way(mark.name)
            heading, keys = heading_of(mark, following[0] if following else None)
            proved = proved_under(heading, keys, scopes) if mark.name == "proof" else None
            scopes.environment(mark.name, mark.kind == "title", proved, heading)
            if mark.name == "theorem" and (theorem := scopes.stating):
                theorem.called, theorem.heading = words.called(mark.title), heading

    def _sentence(self, sentence: Sentence, order: int) -> None:
        if words.PROOF_BEGINS.match(sentence.text):
            self.scopes.informal_proof()
        telling = Telling(sentence, order, self.scopes, self._last, self._line or self._opening)
        self._line, done = "", 0
        for at, item in sentence.items.items():
            self._prose(sentence.text[done:at])
            done = at + 1
            if isinstance(item, Comment):
                self._comment(item.token)
            elif isinstance(item, Formula):
                self._formula(item, at, telling)
        self._prose(sentence.text[done:] + " " * (not sentence.text.rstrip().endswith((INLINE, DISPLAY))))
        try:
            telling.tell()
        except FAULTS as error:
            for link in (link for links in telling.links.values() for link in links):
                link.skip, link.excuse = "unread", fault_message(error)
            self._last = None
            return
        self._last = telling
        if words.END_OF_PROOF.search(sentence.text) and (proof := self.scopes.within("proof")) and proof.titled:
            self.scopes.close(proof)

    def _prose(self, text: str) -> None:
        self._chains.prose(text)
        self._any_prose = self._any_prose or any(map(str.isalpha, text))

    def _formula(self, formula: Formula, at: int, telling: Telling) -> None:
        try:
            if formula.problem:
                raise Unreadable(formula.problem)
            nodes = self._braces.written_out(parse(formula.tokens))
            links = (self._chains.display if formula.environment else self._chains.in_sentence)(formula, nodes)
        except Unreadable as problem:
            nodes, links = (), self._chains.unread(formula, str(problem))
        except FAULTS as error:
            nodes, links = (), self._chains.unread(formula, fault_message(error))
        for link in links:
            if self._skip and formula.environment:
                link.skip, link.excuse = "no claim", SKIPPED
            link.excuse = link.excuse or self._lost
            self.sites[link] = Site(
                self._comments, self._section, (self._first_formula, len(self.formulas)), self._any_prose
            )
            self.stretches[-1].append(link)
        self._skip = self._skip and not formula.environment
        self.formulas += [link.nodes for link in links if link.nodes] or [nodes] * bool(nodes)
        telling.add(at, formula, nodes, {link: self.sites[link] for link in links})

    def _comment(self, comment: Token) -> None:
        keyword = keyword_of(comment)
        if keyword == "skip":
            self._skip = True
        elif keyword == "reset":
            self._chains, self._comments, self._lost = Chains(), Comments(), ""
            self.scopes.known = None
            self.stretches.append([])
        else:
            try:
                self._comments = self._comments.applied(comment, self.expander)
            except InputError as error:
                self.errors.append(error if error.place else InputError(error.message, place_of(comment)))
                self._lost = f"the comment on line {comment.line} could not be read"
