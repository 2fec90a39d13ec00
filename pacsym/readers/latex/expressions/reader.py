"""What the parts of the grammar share: what is known of the letters, the forks, and a cursor over a run of nodes."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import pairwise, zip_longest

from pacsym.readers.latex.expressions import words
from pacsym.readers.latex.expressions.alphabet import COEFFICIENTS, DRAWN, MEMBER_INDICES, OPEN_INDICES
from pacsym.readers.latex.expressions.lexicon import Lexicon, uses
from pacsym.readers.latex.expressions.names import is_named, letters, lone_name, name_of, plain
from pacsym.readers.latex.expressions.tree import Expr, Foreign, Name, bound_names
from pacsym.readers.latex.nodes import Node, Nodes, Unreadable, is_lone, sequences, spelt, split, unwrapped, walk
from pacsym.readers.latex.symbols import DEFINES, OTHER_RELATIONS, RELATIONS

COMPARISONS = frozenset((*RELATIONS, *OTHER_RELATIONS, DEFINES, "⊥", "⫫", "≢"))
BIG_SIGNS = frozenset("∑∏⋃⋂∫")
EXTREMES = frozenset(("sup", "inf", "max", "min", "argmin", "argmax", "arg", "lim", "limsup", "liminf"))


def is_bracket(node: Node | None) -> bool:
    return node is not None and node.opener in ("(", "[", "⦃")


def has_comparison(nodes: Nodes) -> bool:
    return any(node.sign in COMPARISONS or node.sign in ("∃", "∀", "∄") for node in unwrapped(nodes))


def is_sum(nodes: Nodes) -> bool:
    return any(node.sign in ("+", "-") for node in unwrapped(nodes)[1:])


def binds(node: Node, body: Nodes) -> list[Name]:
    """The letters that an operator may run over: the i of `i = 1`, `i ∈ I` and `0 ≤ i ≤ d`."""
    is_counting, is_mean = node.sign in ("∑", "∏"), node.text in ("E", "P", "Pr", "Var")
    if is_counting and all(each.is_digit for each in node.sub or ()):
        written = [name for name in letters(split(body, "+", "-")[0]) if name.among(OPEN_INDICES)]
        return written if len(written) == 1 else []
    if not node.sub or not (is_mean or node.sign in BIG_SIGNS or node.text in EXTREMES):
        return []
    sides = split(first := split(unwrapped(node.sub), ":", "∣", "\\\\", ";")[0], *COMPARISONS)
    if len(pieces := split(first, ",")) > 1 and len(split(pieces[0], "≤", "<")) > 2:  # 1 ≤ i ≤ n, i ≠ j
        sides = split(first := pieces[0], *COMPARISONS)
    ordered = len(sides) > 2 and not any(each.sign in (",", "∈", "=", "∼") for each in first)
    runs = sides[1:-1] if ordered else sides[:1]
    found = [name for run in runs for piece in split(run, ",") if (name := lone_name(piece))]
    if not found:  # only under a sum may the i of x_i run
        indices = {name for each in walk(first) if not is_counting for name in letters(each.sub or ())}
        found = [name for run in runs for name in letters(run) if name not in indices][:2]
    if len(sides) > 1 or not (is_mean or node.sign == "∫"):
        return found
    return [name for name in found if is_mean and _is_drawn(name, node, body)]  # or else it is a limit


def _is_drawn(name: Name, mean: Node, body: Nodes) -> bool:
    """The θ of E_θ, the t of E_t and the a of P_a only say which mean is meant."""
    if name.among(MEMBER_INDICES):
        return mean.text == "E" and any(node.text in ("f", "g", "ℓ") and node.sub for node in walk(body))
    return name.among(DRAWN) and not (mean.text == "P" and name.among("auvw"))


def mentions(nodes: Nodes, names: set[Name], alone: bool = False) -> bool:
    """Does one of the names stand free here? With `alone`, only where it has no index.

    An operator that binds it is taken to reach to the end of its run. An E_i with no operand is an event, and no mean.
    """
    for at, (node, after) in enumerate(zip_longest(nodes, nodes[1:]), 1):
        if after is not None and (
            not after.sign or after.is_digit or after.sign in (*BIG_SIGNS, "∇") or node.kind != "letter"
        ):
            names = names - set(binds(node, nodes[at:])) if node.sub or node.sign in BIG_SIGNS else names
        if not names:
            return False
        if is_named(node) and name_of(node)[0] in names and not (alone and is_indexed(node)):
            return True
        if any(mentions(inner, names, alone) for inner in (*node.parts, node.sub, node.sup) if inner):
            return True
    return False


def is_indexed(node: Node) -> bool:
    return bool(node.sub) or any(each.opener == "(" for each in name_of(node)[1][:1])


def is_asymptotic(head: Node, group: Node | None) -> bool:
    """ω is often a modulus, and Ω(w) a penalty."""
    if not (is_named(head) and head.text in ("O", "o", "Ω", "Θ", "ω") and group is not None and is_bracket(group)):
        return False
    inside = letters(group.parts[0])
    if head.text == "ω":
        return not inside or any(name.among("dkmnxKNT") or len(name.letter) > 1 for name in inside)
    is_point = len(inside) == 1 and (inside[0].among(COEFFICIENTS) or "bold" in inside[0].style)
    return not (head.text == "Ω" and is_point and is_lone(group.parts[0]))


class Reader(ABC):
    """Takes the first way at every fork but the one numbered `turn`."""

    def __init__(self, lexicon: Lexicon, whole: Nodes, turn: int | None = None) -> None:
        self.lexicon, self.whole, self.turn = lexicon, whole, turn
        self.own_uses = uses(whole)
        self.forks: list[str] = []  # for each, how the first way reads it if that is the usual one, or ""
        self.bound: list[Name] = []
        self.chosen: list[Name] = []  # those that are not drawn
        self.members_bound: list[Name] = []  # such as the x_i under a supremum, with its index as a mark

    @contextmanager
    def binding(self, clauses: list[Expr]) -> Iterator[frozenset[Name]]:
        """Gives the letters that the clauses bind."""
        own = [variable.name for each in clauses for variable in bound_names(each)]
        outer = self.bound, self.chosen, self.members_bound
        self.chosen = [*self.chosen, *(v.name for each in clauses if each.text != "law" for v in bound_names(each))]
        self.bound = [*self.bound, *(name.unindexed for name in own)]
        self.members_bound = [*self.members_bound, *(name for name in own if name != name.unindexed)]
        try:
            yield frozenset(each for name in own for each in (name.unindexed, name.unindexed.unbold))
        finally:
            self.bound, self.chosen, self.members_bound = outer

    def fork(self, usual: str = "") -> bool:
        self.forks.append(usual)
        return len(self.forks) - 1 == self.turn

    def opaque(self, nodes: Nodes) -> Expr:
        """Some things stand for another value wherever they are written, so that not even this can stand for them."""
        everything = walk(nodes)
        for node in everything:
            if node.sign in ("±", "∓") or node.text.strip(" .") in words.VAGUE:
                raise Unreadable(f"{node.text.strip()} stands for no one value")
        for run in sequences(nodes):
            if len(run) > 1 and run[-1].sign == "…" and run[-2].sign in ("+", "-"):
                raise Unreadable("the terms that … stands for are not given")
            for head, group in pairwise(run):
                if is_asymptotic(plain(head), group):
                    raise Unreadable(f"{plain(head).text}(...) is asymptotic, and hides its constant")
        if not any(node.kind in ("letter", "word", "text", "foreign") or node.is_digit for node in everything):
            if len(nodes) == 1 and nodes[0].opener == "(":
                raise Unreadable(f"{spelt(nodes)} is no number")
            if len(nodes) != 1 or nodes[0].opener != "‖":
                raise Foreign
        return Expr("opaque", nodes=nodes)

    @abstractmethod
    def expression(self, nodes: Nodes) -> Expr:
        """A value of any kind. What is not understood is opaque."""

    @abstractmethod
    def condition(self, nodes: Nodes, event: bool = False) -> Expr:
        """With `event`, a name or a set may stand for a condition too."""

    @abstractmethod
    def members(self, nodes: Nodes) -> Expr:
        """A value where a set is expected, so that [n] is one."""

    @abstractmethod
    def items(self, nodes: Nodes) -> list[Expr]:
        """Values between commas. Those around dots are one stretch."""


class Cursor(ABC):
    def __init__(self, reader: Reader, nodes: Nodes) -> None:
        self.reader, self.nodes, self.at = reader, nodes, 0
        self._plain = tuple(map(plain, nodes))

    def ahead(self, count: int = 0) -> Node | None:
        return self._plain[self.at + count] if self.at + count < len(self._plain) else None

    def sign(self, count: int = 0) -> str:
        return node.sign if (node := self.ahead(count)) else ""

    def take(self) -> Node:
        if (node := self.ahead()) is None:
            raise Foreign
        self.at += 1
        return node

    def rest(self) -> Nodes:
        return self.nodes[self.at :]

    def rest_of_product(self) -> Nodes:
        rest = self.rest()
        return rest[: next((at for at, node in enumerate(rest) if node.sign in ("+", "-")), len(rest))]

    @abstractmethod
    def factor(self) -> Expr: ...

    @abstractmethod
    def product(self, under: str = "", names: frozenset[Name] = frozenset()) -> Expr:
        """As the body of the operator `under`, it ends where another begins that does not need the names."""

    @abstractmethod
    def reach(self, under: str, names: frozenset[Name]) -> Expr:
        """The body of an operator: a product, and further summands while they hold one of its names."""

    @abstractmethod
    def powered(self, base: Expr, node: Node, power: Nodes | None = None) -> Expr:
        """With the node's superscript. `power` is given where the subscript has been read."""
