"""A formula as a tree of what is printed, and that tree as plain text."""

from __future__ import annotations

import re
import unicodedata
from dataclasses import dataclass, field
from itertools import pairwise

from pacsym.readers.latex import symbols
from pacsym.readers.latex.macros import PROBLEM
from pacsym.readers.latex.symbols import BRACKETS
from pacsym.readers.latex.tokens import Token

MAX_NESTING = 40
_AROUND_TERM = frozenset(("", "+", "-", ",", *symbols.RELATIONS))
_IDLE_SPACE = re.compile(r"(?<=[(\[{ ]) +|(?<=[a-z]) +(?=[(\[])| +(?=[)\]},])")


class Unreadable(Exception):
    """Its message says why, as the reason of a skipped step."""


@dataclass  # never changed, though to freeze it would slow all reading
class Node:
    """kind       text                    parts

    "letter"      the letter              (its `style` lists fonts and accents)
    "word"        an operator's name
    "symbol"      a digit, sign or layout mark
    "group"       the opening bracket, "{" or, for a half-open interval, both brackets   the contents
    "frac" "binom" "sqrt" "accent"        the arguments; a root's index comes second
    "text"        the words               the formulas among them
    "foreign"     a matrix, cases or the like   the contents, where they can be read
    "unknown"     why it cannot be read
    """

    kind: str
    text: str
    token: Token = field(compare=False, repr=False)
    parts: tuple[Nodes, ...] = ()
    style: tuple[str, ...] = ()
    sub: Nodes | None = None
    sup: Nodes | None = None
    gap: str = field(default="", compare=False)  # before it: " " in the source only, "thin" or "wide" in print
    note: Nodes = field(default=(), compare=False, repr=False)  # what stands at a brace under or over it

    def __post_init__(self) -> None:
        self.sign = self.text if self.kind == "symbol" else ""
        self.opener = self.text if self.kind == "group" else ""

    def __hash__(self) -> int:
        """Kept, as formulas are the keys of many caches."""
        if "_hash" not in (own := self.__dict__):
            own["_hash"] = hash((self.kind, self.text, self.parts, self.style, self.sub, self.sup))
        return own["_hash"]

    @property
    def spelling(self) -> str:
        if "_spelling" not in (own := self.__dict__):
            own["_spelling"] = _spelt(self)
        return own["_spelling"]

    @property
    def bare(self) -> bool:
        return self.sub is None and self.sup is None

    @property
    def runs(self) -> list[Nodes]:
        """Every run of nodes inside it."""
        if "_runs" not in (own := self.__dict__):
            own["_runs"] = [run for inner in (*self.parts, self.sub, self.sup) if inner for run in sequences(inner)]
        return own["_runs"]

    @property
    def is_digit(self) -> bool:
        return self.sign.isascii() and self.sign.isdigit()

    def without_scripts(self) -> Node:
        return Node(self.kind, self.text, self.token, self.parts, self.style, gap=self.gap)


Nodes = tuple[Node, ...]


def walk(nodes: Nodes) -> list[Node]:
    return [node for run in sequences(nodes) for node in run]


def sequences(nodes: Nodes) -> list[Nodes]:
    """These nodes, and every run of nodes inside them."""
    found = [nodes]
    for node in nodes:
        if node.parts or node.sub or node.sup:
            found += node.runs
    return found


def split(nodes: Nodes, *signs: str) -> list[Nodes]:
    cuts = [at for at, node in enumerate(nodes) if node.kind == "symbol" and node.text in signs]
    return [nodes[start + 1 : end] for start, end in pairwise((-1, *cuts, len(nodes)))] if cuts else [nodes]


def unwrapped(nodes: Nodes) -> Nodes:
    while len(nodes) == 1 and nodes[0].opener == "{" and nodes[0].bare:
        nodes = nodes[0].parts[0]
    return nodes


def is_lone(nodes: Nodes) -> bool:
    """One letter, perhaps with an index or a star, or a whole number: nobody brackets that to multiply by it."""
    nodes = unwrapped(nodes)
    if len(nodes) == 1 and nodes[0].kind == "letter":
        return all(node.sign in ("'", "·", "⋆") or node.opener == "(" for node in nodes[0].sup or ())
    return all(node.is_digit and node.bare for node in nodes)


def spelt(nodes: Nodes) -> str:
    """Plain text for a reader."""
    pieces = [node.spelling for node in nodes]
    signs = ["", *(node.sign or "?" for node in nodes), ""]
    for at, node in enumerate(nodes):
        if node.kind == "frac" and node.bare and {signs[at], signs[at + 2]} <= _AROUND_TERM:
            pieces[at] = pieces[at][1:-1]
    for at, (node, following) in enumerate(zip(nodes, pieces[1:], strict=False)):
        if not node.bare and pieces[at][-1:].isalnum() and following[:1].isalnum():
            pieces[at] += " "  # or else the script would run on
    text = "".join(pieces)
    return _IDLE_SPACE.sub("", text).strip() if " " in text else text.strip()


def _spelt(node: Node) -> str:
    def tight(nodes: Nodes, marks: str = "()") -> str:
        text = spelt(nodes)
        return (
            text
            if text.isalnum() or (len(nodes) == 1 and nodes[0].bare and nodes[0].kind != "frac")
            else marks[0] + text + marks[1]
        )

    text, parts = node.text, node.parts
    if node.kind == "letter":
        for style in node.style:
            marked = text + symbols.ACCENT_MARKS.get(style, "")
            text = unicodedata.normalize("NFC", marked) if marked != text else symbols.in_font(style, text)
    elif node.kind == "unknown":
        text = f" {node.token.text.strip(PROBLEM).split()[0]} "
    elif node.kind == "group":
        fraction = text == "{" and any(part.kind == "frac" for part in (*parts[0][:1], *parts[0][-1:]))
        text = "(" if fraction else text
        closer = text[1:] or BRACKETS.get(text, text)
        text = spelt(parts[0]) if text == "{" else text[0] + spelt(parts[0]) + closer
    elif node.kind == "frac":
        simple = all(part.kind in ("letter", "group", "sqrt") or part.is_digit for part in parts[0])
        top = spelt(parts[0]) if simple and all(part.opener != "{" for part in parts[0]) else tight(parts[0])
        bottom = tight(parts[1]) if len(parts[1]) == 1 or spelt(parts[1]).isdigit() else f"({spelt(parts[1])})"
        text = f"({top}/{bottom})"
    elif node.kind in ("binom", "sqrt", "accent"):
        text = f" {text or node.kind}({', '.join(spelt(part) for part in parts if part)})"
    elif node.kind in ("text", "word", "foreign"):
        accents = "".join(symbols.ACCENT_MARKS.get(style, "") for style in node.style)
        text = f" {text.strip()}{accents}" + " " * node.bare
    elif text in symbols.RELATIONS or text in symbols.OTHER_RELATIONS or text in "+∪∩":
        return f" {text} "
    for mark, script in (("_", node.sub), ("^", node.sup)):
        if script and all(each.sign == "'" and each.bare for each in script):
            text += "'" * len(script)
        elif script:
            text += mark + tight(script, "{}").replace("·", "*")
    return text.replace("⦃", "{").replace("⦄", "}")
