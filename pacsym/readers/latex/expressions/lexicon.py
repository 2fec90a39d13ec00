"""What the formulas nearby show of a letter before any is read: is it a function, a constant, or raised by an index?"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache

from pacsym.readers.latex.expressions.alphabet import DATA, RANDOM, WEIGHTS
from pacsym.readers.latex.expressions.names import lone_name, name_of, plain
from pacsym.readers.latex.expressions.rules import Pattern
from pacsym.readers.latex.expressions.tree import Name
from pacsym.readers.latex.nodes import Node, Nodes, is_lone, sequences, spelt, split, unwrapped, walk
from pacsym.readers.latex.symbols import DEFINES

STANDARD_LETTERS = frozenset("eπΦE")  # each has a meaning of its own, until the author gives it another
SIGN_WORDS = ("sign", "sgn")
_RATES = "eqrβγλρ"
Head = tuple[Name, bool]  # a name, and whether it has a subscript


@dataclass(frozen=True)
class Lexicon:
    """What is known of the letters before a formula is read."""

    applied: Mapping[Head, bool] = field(default_factory=dict)  # true of a function, false of a factor
    declared: Mapping[str, str] = field(default_factory=dict)  # the kind of each name that a comment declares
    patterns: tuple[Pattern, ...] = ()
    raised: frozenset[Name] = frozenset()  # names whose superscript is an index, as that of a vector must be
    own: frozenset[str] = frozenset()  # the standard letters to which the author gives another meaning
    law: tuple[Nodes, ...] = ()  # the scripts of the means that are read as plain ones. No other mean is then read.


def is_argument(nodes: Nodes) -> bool:
    """Nobody puts this in brackets to multiply by it."""
    if len(nodes) == 1 and nodes[0].kind == "letter" and nodes[0].text in DATA + RANDOM + WEIGHTS:
        return is_lone(nodes) or spelt(nodes[0].sup or ())[:1] in tuple("kntT")  # an iterate, or a whole sequence
    return is_lone(nodes) or any(node.sign in (",", ";", "|", "∣", "‖") for node in nodes)


def head_of(node: Node) -> Head:
    return name_of(node)[0], bool(node.sub)


@lru_cache(maxsize=1 << 12)
def uses(nodes: Nodes) -> dict[Head, bool]:
    """Which letters are surely applied to something here, and which are surely factors."""
    found: dict[Head, bool] = {}
    for run in sequences(nodes):
        row = [None, *map(plain, run), None]
        for before, node, after in zip(row, row[1:], row[2:], strict=False):
            if node is None or node.kind != "letter":
                if node is not None and node.kind in ("frac", "sqrt"):
                    alone = (unwrapped(part) for part in node.parts)
                    found |= {head_of(p[0]): False for p in alone if len(p) == 1 and head_of(p[0]) not in found}
                continue
            beside = [other.sign for other in (before, after) if other is not None]
            if node.text == "π" and ("‖" in beside or beside[:1] == ["∼"]):
                found[head_of(node)] = True  # a law
            elif after is not None and after.opener in ("(", "["):
                of_sets = any(each.sign in ("⋃", "⋂", "∪", "∩") for each in after.parts[0]) and after.opener == "("
                if is_argument(after.parts[0]) or of_sets or (before is not None and before.sign == "∇"):
                    found[head_of(node)] = True
            elif _is_operand(before, node, after):
                found.setdefault(head_of(node), False)
    return found


def _is_operand(before: Node | None, node: Node, after: Node | None) -> bool:
    if before is not None and (before.sign in ("∇", "∂", "∘") or before.text in ("E", "P")):
        return False
    beside = [other for other in (before, after) if other is not None and other.sign not in (",", ";", ":")]
    arithmetic = any(other.kind != "symbol" or other.is_digit or other.sign in "+-·/<>≤≥" for other in beside)
    weighs = after is not None and after.sign in ("∑", "∏")
    return arithmetic or weighs or any(part.is_digit for part in node.sup or ())


@lru_cache(maxsize=1 << 12)
def own_letters(nodes: Nodes, defining: bool) -> frozenset[str]:
    """The standard letters that are used here as their standard meanings never are."""
    found = set()
    for run in sequences(nodes):
        row = tuple(map(plain, run))
        for at, node in enumerate(row):
            standard = node.kind == "letter" and node.text in STANDARD_LETTERS and node.bare and not node.style
            if standard and (_is_own(row[:at], node, row[at + 1 :]) or (defining and _is_defined(row, at))):
                found.add(node.text)
            elif node.text.strip().lower() in SIGN_WORDS and spelt(row[at + 1 : at + 2]) == "(0)":
                found.add("sign")
    return frozenset(found)


def _is_own(before: Nodes, node: Node, after: Nodes) -> bool:
    previous, following = spelt(before[-2:]).replace(" ", ""), after[0] if after else None
    if previous[-1:] in ("∇", "∂") and (node.text != "E" or following is None or following.opener != "["):
        return True
    if following is not None and following.sign in ("∈", DEFINES):
        return True
    if following is not None and following.sign == ":" and any(each.sign == "→" for each in after):
        return True
    argument = following.parts[0] if following is not None and following.opener == "(" else ()
    if node.text == "E":
        point = lone_name(argument)
        return point is not None and point.among(WEIGHTS)
    if node.text == "Φ":
        return spelt(argument).replace(" ", "") in {index + step for index in "tkin" for step in ("+1", "-1")}
    complement = previous == "1-" and not (len(before) > 2 and before[-3].is_digit)
    return (complement and (following is None or following.sign in ("+", "-"))) or previous in ("0<", "0≤")


def _is_defined(row: Nodes, at: int) -> bool:
    """Does a formula start with `π =` or `Φ(t) =`, and go on with other than what the letter always is?"""
    rest = row[1 + (row[0].text == "Φ") :]
    if at or len(rest) < 2 or rest[0].sign not in ("=", DEFINES):
        return False
    if row[0].text == "Φ":
        standard = ("∫", "P", "Pr", "erf", "erfc", "Φ")
        return not any(node.text in standard for node in walk(rest))
    return not spelt(rest[1:]).startswith(("2.7", "3.1", "lim", "∑", "exp"))


@lru_cache(maxsize=1 << 12)
def raised_names(nodes: Nodes) -> frozenset[Name]:
    """The w of an update `w^{t+1} = w^t - g^t`, in which it never stands alone, and the g^t beside it."""
    left, *right = split(unwrapped(nodes), "=", DEFINES, "←")
    if len(left) != 1 or not right or (head := plain(left[0])).kind != "letter" or head.text == "e":
        return frozenset()
    name, index = name_of(head)
    if spelt(index).replace(" ", "") not in {letter + step for letter in "tkin" for step in ("", "+1")}:
        return frozenset()
    if name.among("ΦWZ") and any(node.sign == "∑" for node in right[0]):
        return frozenset([name])  # a potential
    powers = [name_of(node)[1] for node in walk(right[0]) if node.kind == "letter" and name_of(node)[0] == name]
    updated = powers and all(power and power[0].text == index[0].text and power != index for power in powers)
    if not updated or any(len(power) not in (1, 3) for power in powers):
        return frozenset()
    alike = (name_of(node) for node in walk(right[0]) if node.kind == "letter" and node.text not in _RATES)
    return frozenset([name, *(other for other, power in alike if power in powers)])
