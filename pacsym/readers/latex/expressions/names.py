"""The identity of a letter, and its spelling in the language."""

import re
from dataclasses import replace
from functools import lru_cache

from pacsym.readers.latex.expressions.tree import Expr, Name
from pacsym.readers.latex.nodes import Node, Nodes, spelt, unwrapped, walk
from pacsym.readers.latex.symbols import ACCENT_MARKS, letter_name

_MARKS = {"'": "'", "·": "star", "⋆": "star", "†": "dagger", "∘": "circ", "⊥": "perp", "#": "sharp"}


def is_named(node: Node) -> bool:
    one_word = node.kind == "text" and not node.parts and re.fullmatch(r"\s*(?:[^\W_]|-)+\s*", node.text)
    return node.kind in ("letter", "word") or bool(one_word)


def name_of(node: Node) -> tuple[Name, Nodes]:
    """The name of a letter or a word, and what is left of its superscript."""
    if node.kind == "letter" and not node.sup and not node.style:
        return Name(node.text), ()
    power, marks = node.sup or (), []
    while power and power[0].sign in _MARKS and power[0].bare:
        marks.append(_MARKS[power[0].sign])
        power = power[1:]
    words = len(power) == 1 and power[0].kind in ("word", "text") and power[0].bare and not power[0].parts
    words = words and power[0].text.strip() != "T"
    if node.text != "e" and (words or (power and all(each.sign in ("+", "-") for each in power))):
        marks, power = [*marks, spelt(power)], ()
    style = tuple(each for each in node.style if each != "upright" or node.text not in "ed")
    if node.kind != "letter" and letter_name(node.text.strip()) and node.text.strip() not in "ed":
        style = ("upright", *style)
    return Name(node.text.strip(), style, tuple(marks)), power


def letters(nodes: Nodes) -> list[Name]:
    return list(dict.fromkeys(name_of(node)[0] for node in walk(nodes) if is_named(node)))


def lone_name(nodes: Nodes) -> Name | None:
    """The name, if the nodes are one letter with no index and no power."""
    nodes = unwrapped(nodes)
    if len(nodes) != 1 or nodes[0].kind != "letter" or nodes[0].sub:
        return None
    name, power = name_of(nodes[0])
    return None if power else name


def is_policy(power: Nodes) -> bool:
    return len(power) == 1 and power[0].text == "π"


def member_name(node: Node) -> Name:
    """Of an x_i that is bound by itself."""
    name = name_of(node)[0]
    return name._replace(marks=(*name.marks, "_" + spelt(node.sub or ())))


def plain(node: Node) -> Node:
    """Without braces that hold it alone."""
    if node.text != "{":
        return node
    inner = unwrapped((node,))
    return replace(inner[0], gap=node.gap) if len(inner) == 1 and inner[0].kind != "symbol" else node


@lru_cache(maxsize=1 << 12)
def spelling(name: Name, labels: tuple[str, ...] = ()) -> str | None:
    """`p_hat`, `d_VC` or `R_star'`, without regard to the font. None where the language has no such name."""
    base = letter_name(name.letter) or name.letter
    accents = [style for style in name.style if style in ACCENT_MARKS]
    marks = [{"+": "plus", "-": "minus"}.get(mark, mark.lstrip("_")) for mark in name.marks if mark != "'"]
    text = "_".join((base, *accents, *marks, *labels)) + "'" * name.marks.count("'")
    return text if re.fullmatch(r"[A-Za-z]\w*'*", text, re.ASCII) else None


def has_font(name: Name) -> bool:
    return any(style not in ACCENT_MARKS and style != "upright" for style in name.style)


def label_of(index: Expr) -> str | None:
    """An index as a piece of a name, if it can be one."""
    if index.kind in ("number", "label"):
        return index.text
    return spelling(index.name) if index.is_plain_name else None


def spelling_of(expr: Expr) -> str | None:
    """Of a name whose indices are all taken as labels."""
    labels = [label_of(index) for index in expr.args]
    if None in labels or set(expr.text) - {"_", " "}:
        return None
    return spelling(expr.name, ("".join(filter(None, labels)),) if labels else ())
