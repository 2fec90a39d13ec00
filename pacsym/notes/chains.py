"""Formulas to links: chains are followed from row to row and from display to display."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from pacsym.notes import words
from pacsym.notes.braces import is_closed
from pacsym.notes.clauses import has_sign, is_name
from pacsym.notes.layout import COMPARISONS, CONNECTIVES, SIGNS, Remark, Statement, is_range, statements
from pacsym.notes.meaning import names
from pacsym.readers.latex.macros import PROBLEM
from pacsym.readers.latex.nodes import Node, Nodes, is_lone, spelt, split, walk
from pacsym.readers.latex.passages import Formula
from pacsym.readers.latex.symbols import ARROWS, DEFINES, RELATIONS
from pacsym.readers.latex.tokens import Token, written
from pacsym.terms.errors import Place

CONDITION = "a condition or a definition, not a claim"
SKIPPED = "a comment skips this display"
CUT = "what follows it on its row may be a part of it"
_JOINING = frozenset("+-·")
MOST_REMARKS = 12  # of the other rows of a display, that a link looks at


@dataclass(eq=False)
class Link:
    """One relation, or two joined by an arrow. Its role may change as long as its chain goes on."""

    place: Place
    formula: Formula
    nodes: Nodes = ()
    sign: Node | None = None
    written: str = ""
    skip: str = ""  # "no claim" or "unread", and then `excuse` says why
    excuse: str = ""  # why a failure accuses nobody
    lead: str = ""  # the words before it in its display
    remarks: list[tuple[Remark, bool]] = field(default_factory=list)  # each with whether it is on the link's own rows
    before: Link | None = None  # the link whose right side is its left side
    after: Link | None = None
    first: Link | None = None  # of its chain, if that is another
    starts_arrow: bool = False
    hidden: bool = False  # an arrow on the same line stands for it

    @property
    def is_arrow(self) -> bool:
        return self.sign is not None and self.sign.sign in ARROWS

    @property
    def in_chain(self) -> bool:
        return self.is_arrow or self.before is not None or self.after is not None

    @property
    def head(self) -> Link:
        return self.first or self

    @property
    def sides(self) -> tuple[Nodes, Nodes]:
        at = next(at for at, node in enumerate(self.nodes) if node is self.sign)
        return self.nodes[:at], self.nodes[at + 1 :]


@dataclass
class _Run:
    """Relations in a row, with no arrow between them."""

    nodes: Nodes
    links: list[Link] = field(default_factory=list)
    partial: bool = False  # other relations stand beside them
    implied: bool = False  # an arrow leads to it


def place_of(token: Token) -> Place:
    return Place(token.file, token.line, token.column)


class Chains:
    """Is given the formulas of a document in order, and the prose between them."""

    def __init__(self) -> None:
        self.displayed: _Run | None = None
        self.inline: tuple[_Run, str] | None = None  # with the words before it
        self.since_display = ""
        self.interrupts = False  # only a few words part the last display from a relation before it

    def prose(self, text: str) -> None:
        self.since_display = (self.since_display + text)[-1000:]
        self.inline = None if text.strip() else self.inline

    def unread(self, formula: Formula, problem: str) -> list[Link]:
        if not formula.environment:
            return []
        self.displayed, self.inline, self.since_display = None, None, ""
        text = written(formula.tokens[:200]) or formula.start.text.strip(PROBLEM).split()[0]
        return [Link(place_of(formula.start), formula, written=text, skip="unread", excuse=f"not read: {problem}")]

    def in_sentence(self, formula: Formula, nodes: Nodes) -> list[Link]:
        """A single relation in a sentence is most often a condition, so only chains are steps."""
        links: list[Link] = []
        last = None
        for statement in statements(nodes) if has_sign(nodes) else [Statement(nodes=list(nodes))] * bool(nodes):
            part = tuple(statement.nodes)
            signs = [node.sign for node in part if node.sign in SIGNS]
            opens = part[0].sign in SIGNS and part[-1].sign not in SIGNS and self.inline is not None
            if opens or (len(signs) > 1 and not is_range(part) and set(signs) <= {*RELATIONS, *ARROWS}):
                last = _follow(statement, formula, self.inline[0] if opens and self.inline else None, "", links)
            else:
                last = _Run(part)
        self.inline = None if last is None else (last, self.since_display)
        return links

    def display(self, formula: Formula, nodes: Nodes) -> list[Link]:
        links: list[Link] = []
        before, doubt = self.displayed, ""
        if self.inline and not words.ASIDE.search(self.inline[1][-40:]) and not is_lone(self.inline[0].nodes):
            if before and len(self.since_display) < 200:
                doubt = "it may go on from the display before it instead"
            before = self.inline[0]
        elif len(self.since_display.split()) > 40:
            doubt = "it goes on from a display far above"
        elif self.interrupts and before and len(before.links) == 1 and is_name(before.links[0].sides[0]):
            doubt = "it may go on from the display before that one instead"
        self.interrupts = bool(self.displayed and self.displayed.links) and 0 < len(self.since_display.split()) < 12
        stated = statements(nodes)
        if stated and before and before is self.displayed and not self.since_display.strip():
            _lengthen(before, stated[0])
        for statement in (each for each in stated if each.nodes):
            run = _follow(statement, formula, before, doubt, links)
            before, doubt = before if statement.beside else run, ""
            if before and statement.accompanied:
                before.partial = True
            unknown = [node for node in walk(tuple(statement.nodes)) if node.kind == "unknown"]
            if unknown and not has_sign(tuple(statement.nodes)):
                place, why = place_of(unknown[0].token), f"not read: {unknown[0].text}"
                links.append(Link(place, formula, written=spelt(run.nodes), skip="unread", excuse=why))
        for link in links if words.HYPOTHESIS.match(spelt(nodes[:3]).replace(" ", "")) else ():
            link.skip, link.excuse = link.skip or "no claim", link.excuse or CONDITION
        self.displayed, self.inline, self.since_display = before, None, ""
        return links


def _lengthen(run: _Run, statement: Statement) -> None:
    """A sum may go on from one display into the next. Its rest moves from the statement to the last link."""
    nodes = tuple(statement.nodes)
    rest, last = split(nodes, *SIGNS)[0], run.nodes[-1].sign if run.nodes else ""
    if not run.links or not rest or statement.lead:
        return
    if last in _JOINING or (rest[0].sign in _JOINING and (rest[0].sign != "-" or rest == nodes)):
        del statement.nodes[: len(rest)], statement.rows[: len(rest)]
        link, rest = run.links[-1], rest[last == rest[0].sign and last in _JOINING :]
        run.nodes, link.nodes = run.nodes + rest, link.nodes + rest
        link.written = spelt(link.nodes)


def _follow(statement: Statement, formula: Formula, before: _Run | None, doubt: str, links: list[Link]) -> _Run:
    _close_gaps(statement)
    nodes = tuple(statement.nodes)
    run = before if before and nodes[0].sign in SIGNS else _Run(())
    doubt = doubt if run is before else ""
    if run.links and run.nodes[-1].sign == nodes[0].sign:  # the sign is repeated after a break between displays
        dangling = run.links.pop()
        run.nodes, dangling.hidden = run.nodes[:-1], True
    cuts = [at for at, node in enumerate(nodes) if node.sign in SIGNS]
    if not cuts or cuts[0]:
        run.nodes += nodes[: cuts[0]] if cuts else nodes
    by_row: dict[int, list[Remark]] = defaultdict(list)
    for remark in statement.remarks:
        by_row[remark.row].append(remark)
    restrictions = [remark for remark in statement.remarks if remark.restricts][:MOST_REMARKS]
    done = 0
    for at, end in zip(cuts, [*cuts[1:], len(nodes)], strict=False):
        if at < done:
            continue
        link = Link(place_of(nodes[at].token), formula, sign=nodes[at], lead=statement.lead)
        if link.is_arrow:
            # The relations that share a row with the first after an arrow are one condition.
            later = [cut for cut in cuts if cut > at]
            ends = (c for c in later if nodes[c].sign in ARROWS or statement.rows[c] != statement.rows[later[0]])
            done = next(ends, len(nodes))
            _arrow(link, run, nodes[at], nodes[at + 1 : done])
            run = _Run(nodes[at + 1 : done], implied=True)
        else:
            _relation(link, run, nodes[at], nodes[at + 1 : end])
        rows = {statement.rows[at], statement.rows[end - 1]}
        link.remarks = [(remark, False) for remark in restrictions if remark.row not in rows]
        link.remarks += [(remark, True) for row in sorted(rows) for remark in by_row[row]]
        link.remarks += [(remark, True) for remark in _marked(link, statement.rows[at])]
        link.excuse = link.excuse or (doubt if at == 0 else "")
        ends_row = end == len(nodes) or statement.rows[end] != statement.rows[end - 1]
        if ends_row and any(remark.goes_on for remark in by_row[statement.rows[end - 1]]):
            link.skip, link.excuse = "unread", CUT
        elif link.before and link.before.excuse == CUT:
            link.skip, link.excuse = "unread", "its left side is not read"
        links.append(link)
    return run


def _marked(link: Link, row: int) -> Iterator[Remark]:
    """A relation over the sign is a reason. So is `≤ 0` under a brace, and a name there is defined by it."""
    if link.sign is None or link.sign.sign not in RELATIONS:
        return
    for mark in filter(None, (link.sign.sup, link.sign.sub)):
        if any(node.sign in RELATIONS for node in mark[1:-1]) and not any(node.kind == "text" for node in mark):
            yield Remark(words.BECAUSE, [mark], False, row)
    for brace in (node for node in walk(link.nodes) if node.note):
        inside, (first, *rest) = brace.parts[0], brace.note
        name = tuple(node for node in brace.note if node.sign not in ("=", ":", DEFINES))
        is_named = first.sign in (":", DEFINES) or any(node.sign == ":" for node in rest)
        is_named |= not rest and first.text.isupper() and bool(first.sub or first.text not in "KMNT")  # those count
        if is_named and is_name(name) and name[0].kind == "letter":
            if is_closed(brace, link.nodes, names(name)):
                yield Remark(words.WHERE, [(*name, Node("symbol", "=", brace.token), *inside)], False, row)
        elif first.sign in RELATIONS and rest and not any(node.kind == "text" for node in walk(brace.note)):
            yield Remark(words.BECAUSE, [(*inside, *brace.note)], False, row)


def _close_gaps(statement: Statement) -> None:
    """`a ≤ … ≤ b` says `a ≤ b`, and so does `a ≤` with `≤ b` on the next row."""
    for at in range(len(statement.nodes) - 2, -1, -1):
        sign, following = statement.nodes[at : at + 2]
        is_repeated = sign.sign == following.sign and sign.sign in SIGNS | _JOINING
        if is_repeated and statement.rows[at] != statement.rows[at + 1]:
            statement.nodes[at + 1] = replace(following, sub=following.sub or sign.sub, sup=following.sup or sign.sup)
            del statement.nodes[at], statement.rows[at]
    signs = [node.sign for node in statement.nodes]
    for at in range(len(signs) - 3, -1, -1):
        if signs[at + 1] == "…" and signs[at] in RELATIONS and signs[at + 2] in ("=", signs[at]):
            statement.nodes[at : at + 3] = [replace(statement.nodes[at + 2], text=signs[at])]
            del statement.rows[at : at + 2]


def _relation(link: Link, run: _Run, sign: Node, right: Nodes) -> None:
    link.nodes = (*split(run.nodes, *COMPARISONS)[-1], sign, *right)
    link.written = spelt(link.nodes)
    if run.links:
        link.before, link.first, run.links[-1].after = run.links[-1], run.links[0], link
    if sign.sign == DEFINES:
        link.skip, link.excuse = "no claim", "a definition"
    elif (
        sign.sign in ("∼", "←", "↦")
        or (sign.sign == "→" and any(node.sign == ":" for node in link.nodes))
        or words.WANTED_SIGN.search(spelt(sign.sup or ()))
    ):
        link.skip, link.excuse = "no claim", CONDITION
    elif run.implied and sign.sign != "=":
        link.excuse = "it may rest on the condition before the arrow"
    # An arrow may take a short chain as a whole, but of a long one only the last link.
    run.nodes = (*run.nodes, sign, *right) if len(run.links) < 8 else link.nodes
    run.links.append(link)


def _arrow(link: Link, run: _Run, sign: Node, right: Nodes) -> None:
    # A longer chain is claims that end in the condition, unless it only says where a name lies.
    whole = len(run.links) <= 1 or is_range(run.nodes) or _is_compound(run.nodes)
    left = run.nodes if whole or sign.sign == "⇒" else run.links[-1].nodes
    link.nodes, link.written = (*left, sign, *right), f"{spelt(left)} {sign.sign} {spelt(right)}".strip()
    for start in [] if run.implied else run.links if whole else run.links[-1:]:
        start.skip, start.excuse = start.skip or "no claim", "the condition that the arrow after it starts from"
        start.starts_arrow, start.hidden = True, whole and start.place.line == link.place.line
    if run.partial:
        link.skip, link.excuse = "unread", "it is not clear which of the formulas before it the arrow starts from"
    elif not has_sign(left) or not has_sign(right):
        link.skip, link.excuse = "unread", "an arrow needs a relation on both sides"
    elif _is_loose(right) or (sign.sign != "⇒" and _is_loose(left)):
        link.excuse = "it is not clear which links of the chain the arrow joins"


def _is_compound(nodes: Nodes) -> bool:
    return any(node.sign in CONNECTIVES for node in nodes)


def _is_loose(nodes: Nodes) -> bool:
    """A chain of inequalities, which may hold side steps as well as the condition."""
    orders = sum(node.sign in COMPARISONS and node.sign != "=" for node in nodes)
    return orders > 1 and not (is_range(nodes) or _is_compound(nodes))
