"""Passages to steps: chains are followed from row to row and from display to display."""

import re
from collections import defaultdict
from dataclasses import dataclass, field, replace
from itertools import islice, product

from pacsym.readers.declarations import Context
from pacsym.readers.document import Block, Document
from pacsym.readers.latex import comments, cues
from pacsym.readers.latex.formula import readings
from pacsym.readers.latex.layout import COMPARISONS, CONNECTIVES, SIGNS, Remark, Statement, is_range, statements
from pacsym.readers.latex.macros import PROBLEM, Expander
from pacsym.readers.latex.nodes import Node, Nodes, Unreadable, spelt, walk
from pacsym.readers.latex.notation import Notation, is_lone, is_opaque, split
from pacsym.readers.latex.note import Premise
from pacsym.readers.latex.parsing import parse
from pacsym.readers.latex.passages import BREAK, Comment, Formula, Mark, Passage
from pacsym.readers.latex.roles import CONDITION, PREMISES, Draft, finished
from pacsym.readers.latex.symbols import ARROWS, DEFINES, RELATIONS
from pacsym.readers.latex.tokens import Token, written
from pacsym.terms.errors import InputError, Place
from pacsym.terms.term import Term, all_of, any_of, call, conjuncts

_OPS = {"⇒": "=>", "⇔": "<=>"}
_ASIDE = re.compile(r"\b(since|because|using|by|as|for|with|of|from|and)\W*$", re.IGNORECASE)


@dataclass
class _Run:
    """Relations in a row, with no arrow between them."""

    nodes: Nodes
    drafts: list[Draft] = field(default_factory=list)
    partial: bool = False  # other relations stand beside them
    implied: bool = False  # an arrow leads to it


def _place(token: Token) -> Place:
    return Place(token.file, token.line, token.column)


class StepReader:
    def __init__(self, document: Document, expander: Expander, by_convention: bool, comment: str) -> None:
        self.document, self.expander, self.by_convention, self.comment = document, expander, by_convention, comment
        self.prose, self.any_prose, self.skip = "", False, False
        self._reset()

    def _reset(self) -> None:
        self.context, self.drafts = Context(), list[Draft]()
        self.notation = Notation(self.context.scope, self.by_convention)
        self.stated: list[Premise] = []
        self.lost = ""
        self.displayed: _Run | None = None
        self.inline: tuple[_Run, str] | None = None  # with the words before it
        self.since_display = ""

    def read(self, passages: list[Passage]) -> None:
        for passage in passages:
            if isinstance(passage, Mark):
                parts = passage.kind in ("section", "item") or passage.name in ("proof", "theorem", "lemma")
                passage = f" {BREAK} " if parts else " "
            if isinstance(passage, str):
                self.prose = (self.prose + passage)[-1000:]
                self.since_display = (self.since_display + passage)[-1000:]
                self.any_prose = self.any_prose or any(map(str.isalpha, passage))
                self.inline = None if passage.strip() else self.inline
                self.displayed = None if BREAK in passage else self.displayed
            elif isinstance(passage, Comment):
                self._comment(passage.token)
            else:
                self._formula(passage)
        self._close_block()

    def _comment(self, comment: Token) -> None:
        keyword = comments.keyword_of(comment)
        if keyword == "skip":
            self.skip = True
        elif keyword == "reset":
            self._close_block()
            self._reset()
        else:
            # Steps keep the context that they were read in, so it is never changed in place.
            self.context = self.context.copy()
            self.notation.scope = self.context.scope
            try:
                comments.apply(comment, self.context, self.notation, self.expander)
            except InputError as error:
                self.document.errors.append(error if error.place else InputError(error.message, _place(comment)))
                self.lost = f"the comment on line {comment.line} could not be read"
            if keyword == "assume":
                self.stated = [premise for premise in self.stated if premise.condition.op == "="]

    def _formula(self, formula: Formula) -> None:
        display, first = bool(formula.environment), len(self.drafts)
        try:
            if formula.problem:
                raise Unreadable(formula.problem)
            nodes = parse(formula.tokens)
            self.notation.notice(nodes)
            (self._display if display else self._inline)(nodes)
        except Unreadable as problem:
            if display:
                text = written(formula.tokens[:200]) or formula.start.text.strip(PROBLEM).split()[0]
                self.drafts.append(Draft(_place(formula.start), text, skipped=f"not read: {problem}"))
                self.displayed = None
        if not display:
            self.prose += "$"
            return
        if self.skip:
            for draft in self.drafts[first:]:
                draft.skipped = "a comment skips this display"
        self.prose, self.since_display, self.skip, self.inline = "", "", False, None

    def _inline(self, nodes: Nodes) -> None:
        """A single relation in a sentence is most often a condition, so only chains are steps."""
        found = statements(nodes)
        last = None
        for statement in found:
            part = tuple(statement.nodes)
            signs = [node.sign for node in part if node.sign in SIGNS]
            opens = part[0].sign in SIGNS and part[-1].sign not in SIGNS and self.inline is not None
            if opens or (len(signs) > 1 and not is_range(part) and set(signs) <= {*RELATIONS, *ARROWS}):
                last = self._statement(statement, self.inline[0] if opens and self.inline else None, "")
            else:
                last = _Run(part)
                if "=" not in signs or any(is_lone(side) for side in split(part, *SIGNS)):
                    self.stated += self._premises(part)
        self.inline = None if last is None else (last, self.prose)

    def _display(self, nodes: Nodes) -> None:
        found = statements(nodes)
        before, doubt = self.displayed, ""
        if self.inline and not _ASIDE.search(self.inline[1]) and not is_lone(self.inline[0].nodes):
            doubt = (
                "it may go on from the display before it instead" if before and len(self.since_display) < 200 else ""
            )
            before = self.inline[0]
        elif len(self.since_display.split()) > 40:
            doubt = "it goes on from a display far above"
        for statement in found:
            run = self._statement(statement, before, doubt)
            before, doubt = before if statement.beside else run, ""
            if before and statement.accompanied:
                before.partial = True
            if not any(node.sign in SIGNS for node in statement.nodes):
                for node in [node for node in walk(tuple(statement.nodes)) if node.kind == "unknown"][:1]:
                    self.drafts.append(Draft(_place(node.token), spelt(run.nodes), skipped=f"not read: {node.text}"))
        self.displayed = before

    def _statement(self, statement: Statement, before: _Run | None, doubt: str) -> _Run:
        nodes = tuple(statement.nodes)
        sentence = cues.last_sentence(self.prose) + statement.lead
        run = before if before and nodes[0].sign in SIGNS else _Run(())
        doubt = doubt if run is before else ""
        cuts = [at for at, node in enumerate(nodes) if node.sign in SIGNS]
        if not cuts or cuts[0]:
            run.nodes += nodes[: cuts[0]] if cuts else nodes
        by_row: dict[int, list[Remark]] = defaultdict(list)
        for remark in statement.remarks:
            by_row[remark.row].append(remark)
        restrictions = [remark for remark in statement.remarks if remark.restricts]
        done = 0
        for at, end in zip(cuts, [*cuts[1:], len(nodes)], strict=False):
            if at < done:
                continue
            sign = nodes[at]
            draft = Draft(_place(sign.token), "", introduced=self.any_prose, context=self.context)
            if sign.sign in ARROWS:
                # The relations that share a row with the first after an arrow are one condition.
                later = [cut for cut in cuts if cut > at]
                ends = (c for c in later if nodes[c].sign in ARROWS or statement.rows[c] != statement.rows[later[0]])
                done = next(ends, len(nodes))
                self._arrow(draft, run, sign, nodes[at + 1 : done])
                run = _Run(nodes[at + 1 : done], implied=True)
            else:
                self._link(draft, run, sign, nodes[at + 1 : end])
                draft.wanted = cues.introduces_condition(sentence)
            rows = {statement.rows[at], statement.rows[end - 1]}
            for remark in (*restrictions[:PREMISES], *(remark for row in sorted(rows) for remark in by_row[row])):
                self._remark(draft, remark, remark.row in rows)
            draft.likely = cues.speaks_of_chance(sentence)
            if sign.sign not in ARROWS and cues.is_hedged(sentence):
                draft.excuse = draft.excuse or "the text does not assert it for all values"
            draft.excuse = draft.excuse or (doubt if at == 0 else "") or self.lost
            draft.stated, self.stated = self.stated, []
            self.drafts.append(draft)
        return run

    def _remark(self, draft: Draft, remark: Remark, own_row: bool) -> None:
        found = [self._premises(nodes) for nodes in remark.formulas]
        self.stated += [premise for premises in found for premise in premises]
        if remark.restricts and own_row:
            conditions = [premise.condition for premises in found for premise in premises]
            draft.given += tuple(c for c in conditions if c not in draft.given and not any(map(is_opaque, c.free)))
        vague = [nodes for nodes, premises in zip(remark.formulas, found, strict=True) if not premises]
        if cues.is_hedged(remark.words) or (remark.restricts and any(n.sign in SIGNS for part in vague for n in part)):
            draft.excuse = "a remark restricts it in a way that is not understood"

    def _premises(self, nodes: Nodes) -> list[Premise]:
        nodes = tuple(replace(node, text="=") if node.sign == DEFINES else node for node in nodes)
        if len(nodes) == 3 and nodes[1].sign == "∈" and nodes[2].opener in ("(", "[") and nodes[2].bare:
            ends, sign = split(nodes[2].parts[0], ","), replace(nodes[1], text="<" if nodes[2].opener == "(" else "≤")
            nodes = (*ends[0], sign, nodes[0], sign, *ends[-1]) if len(ends) == 2 else ()
        try:
            found = self._conditions(nodes)
        except Unreadable:
            return []
        return [Premise(found[0], nodes[0].token.line)] if len(found) == 1 else []

    def _conditions(self, nodes: Nodes) -> list[Term]:
        """Each reading of relations in a row."""
        for sign, join in (("∨", any_of), ("∧", all_of)):
            parts = split(nodes, sign)
            if len(parts) > 1 and all(any(node.sign in SIGNS for node in part) for part in parts):
                return [join(*way) for way in islice(product(*map(self._conditions, parts)), 4)]
        signs = [node.sign for node in nodes if node.sign in SIGNS]
        if not signs:
            raise Unreadable("an arrow needs a relation on both sides")
        if other := [sign for sign in signs if sign not in RELATIONS]:
            raise Unreadable("a definition" if other[0] == DEFINES else f"{other[0]} is not checked")
        sides = split(nodes, *SIGNS)
        if not all(sides):
            raise Unreadable(f"nothing stands {'after' if sides[0] else 'before'} the relation")
        if any(node.sign == "∞" for side in sides for node in side):
            raise Unreadable("∞ is no real number")
        ways = islice(product(*(readings(side, self.notation) for side in sides)), 4)
        return [all_of(*map(call, [RELATIONS[sign] for sign in signs], way, way[1:])) for way in ways]

    def _link(self, draft: Draft, run: _Run, sign: Node, right: Nodes) -> None:
        nodes = (*split(run.nodes, *COMPARISONS)[-1], sign, *right)
        draft.written = spelt(nodes)
        try:
            draft.claims = self._conditions(nodes)
        except Unreadable as problem:
            draft.skipped = str(problem)
        if any(node.sign in COMPARISONS for node in run.nodes):
            for link in (draft, *run.drafts[-1:]):
                link.in_chain = True
        if re.search(r"!|want|set|need", spelt(sign.sup or ())):
            draft.excuse = CONDITION
        if run.implied and sign.sign != "=":
            draft.excuse = "it may rest on the condition before the arrow"
        # An arrow may take a short chain as a whole, but of a long one only the last link.
        run.nodes = (*run.nodes, sign, *right) if len(run.drafts) < 8 else nodes
        run.drafts.append(draft)

    def _arrow(self, draft: Draft, run: _Run, sign: Node, right: Nodes) -> None:
        draft.written, draft.in_chain = f"{spelt(run.nodes)} {sign.sign} {spelt(right)}".strip(), True
        # A longer chain is claims that end in the condition, unless it only says where a name lies.
        whole = len(run.drafts) == 1 or is_range(run.nodes) or _is_compound(run.nodes)
        if run.partial:
            draft.skipped = "it is not clear which of the formulas before it the arrow starts from"
        for link in [] if run.implied else run.drafts if whole else run.drafts[-1:]:
            link.excuse = "the condition that the arrow after it starts from"
            if whole:
                link.skipped, link.hidden = link.excuse, link.place.line == draft.place.line
        try:
            pairs = list(islice(product(self._conditions(run.nodes), self._conditions(right)), 4))
        except Unreadable as problem:
            draft.skipped = str(problem)
            return
        for left, other in pairs:
            plain = [link for link in conjuncts(left) if not any(map(is_opaque, link.free))]
            if sign.sign == "⇔" and plain and not any(map(is_opaque, other.free)):
                left = all_of(*plain)
            if _is_loose(left, run.nodes) or _is_loose(other, right):
                draft.excuse = "it is not clear which links of the chain the arrow joins"
            draft.claims.append(call("=>", other, left) if sign.sign == "⇐" else call(_OPS[sign.sign], left, other))

    def _close_block(self) -> None:
        if steps := finished(self.drafts, self.by_convention, self.comment):
            self.document.blocks.append(Block("", steps[0].place, tuple(steps)))


def _is_compound(nodes: Nodes) -> bool:
    return any(node.sign in CONNECTIVES for node in nodes)


def _is_loose(condition: Term, nodes: Nodes) -> bool:
    """A chain of inequalities, which may hold side steps as well as the condition."""
    return sum(link.op != "=" for link in conjuncts(condition)) > 1 and not (is_range(nodes) or _is_compound(nodes))
