"""The way into the grammar. A place that can be read in two ways is a fork, and a formula is read once for each way."""

from dataclasses import replace
from functools import lru_cache
from itertools import pairwise
from typing import Any

from pacsym.readers.latex.expressions import conditions
from pacsym.readers.latex.expressions.alphabet import NUMBER_SETS
from pacsym.readers.latex.expressions.arithmetic import Arithmetic
from pacsym.readers.latex.expressions.brackets import index_set
from pacsym.readers.latex.expressions.calculus import has_differentials
from pacsym.readers.latex.expressions.clauses import Below, is_such_that
from pacsym.readers.latex.expressions.ellipses import DOTS, as_arguments
from pacsym.readers.latex.expressions.lexicon import Lexicon
from pacsym.readers.latex.expressions.names import lone_name, name_of, plain
from pacsym.readers.latex.expressions.reader import Reader, has_comparison
from pacsym.readers.latex.expressions.tree import Expr, Foreign, bound, clause, copied, make, named
from pacsym.readers.latex.nodes import Nodes, Unreadable, spelt, split, unwrapped, walk
from pacsym.readers.latex.tokens import Token

MAX_NODES = 4_000


def statement(lexicon: Lexicon, nodes: Nodes, for_all: tuple[Nodes, ...], turn: int | None) -> tuple[Expr, list[str]]:
    """A formula as a condition, and its forks. Raises `Unreadable`."""
    written = _written(nodes).union(*map(_written, for_all))
    raised = frozenset(name for name in lexicon.raised if name.letter in written)
    applied = frozenset(item for item in lexicon.applied.items() if item[0][0].letter in written)
    known = (applied, frozenset(lexicon.declared.items()), lexicon.patterns, raised, lexicon.own, lexicon.law)
    tree, forks = _statement(nodes, nodes[0].token if nodes else None, for_all, turn, known)
    if isinstance(tree, str):
        raise Unreadable(tree)
    return copied(tree), forks


@lru_cache(maxsize=1 << 12)
def _written(nodes: Nodes) -> frozenset[str]:
    return frozenset(node.text.strip() for node in walk(nodes))


@lru_cache(maxsize=1 << 11)
def _statement(
    nodes: Nodes, _place: Token | None, for_all: tuple[Nodes, ...], turn: int | None, known: tuple[Any, ...]
) -> tuple[Expr | str, list[str]]:
    """The tree, or why there is none.

    A fact is read again for each step. Its place stands for its spacing, which equal nodes need not share.
    """
    grammar = Grammar(Lexicon(dict(known[0]), dict(known[1]), *known[2:]), nodes, turn)
    try:
        return grammar.statement(for_all), grammar.forks
    except Unreadable as problem:
        return str(problem), []


class Grammar(Reader):
    def statement(self, for_all: tuple[Nodes, ...] = ()) -> Expr:
        """The whole formula as a condition. Raises `Unreadable`."""
        everything = walk(self.whole)
        if unknown := [node.text for node in everything if node.kind == "unknown"]:
            raise Unreadable(unknown[0])
        if len(everything) > MAX_NODES:
            raise Unreadable(f"the formula has more than {MAX_NODES:,} symbols, the limit")
        if has_differentials(self.whole):
            raise Unreadable("a differential is not understood")
        try:
            clauses = []
            for nodes in for_all:
                clauses += Below(self, "forall", (), self.whole).read(nodes)
            with self.binding(clauses):
                return bound("forall", clauses, conditions.condition(self, self.whole, event=False)).at(self.whole)
        except Foreign:
            raise Unreadable(f"{spelt(self.whole)[:60]} is not understood as a condition") from None
        except RecursionError:
            raise Unreadable("the formula is nested too deeply") from None

    def condition(self, nodes: Nodes, event: bool = False) -> Expr:
        try:
            return conditions.condition(self, nodes, event).at(nodes)
        except Foreign:
            if not event:
                raise
            return self.opaque(unwrapped(nodes))

    def expression(self, nodes: Nodes) -> Expr:
        nodes = unwrapped(nodes)
        if len(ends := split(nodes, "↦")) == 2 and all(ends) and not has_comparison(ends[0]):
            return self._mapping(nodes, *ends)
        if has_comparison(nodes):
            return self.condition(nodes, event=True)
        try:
            if any(node.sign == "," for node in nodes):
                return self._with_commas(nodes)
            return Arithmetic(self, nodes).read().at(nodes)
        except Foreign:
            return self.opaque(nodes)

    def _mapping(self, nodes: Nodes, point: Nodes, value: Nodes) -> Expr:
        """`x ↦ T`."""
        if (name := lone_name(point)) is None or has_comparison(value) or any(map(is_such_that, value)):
            return self.opaque(nodes)
        with self.binding(clauses := [clause("all", named(name))]):
            return bound("lambda", clauses, self.expression(value)).at(nodes)

    def members(self, nodes: Nodes) -> Expr:
        nodes = unwrapped(nodes)
        if len(sides := split(nodes, "∖")) == 2 and all(len(side) == 1 for side in sides):
            return make("sets", "difference", *map(self.members, sides)).at(nodes)
        found = index_set(self, nodes[0]) if len(nodes) == 1 else None
        if len(nodes) == 1 and (head := plain(nodes[0])).kind == "letter" and head.text in NUMBER_SETS:
            space = head.text == "R" and head.sup and not head.sub and head.style in ((), ("script",), ("upright",))
            if head.style == ("bold",) or (space and not name_of(head)[0].marks and spelt(head.sup or ())[0] != "("):
                return self.expression((replace(head, style=("double-struck",)),))
        return self.expression(nodes) if found is None else found.at(nodes)

    def items(self, nodes: Nodes) -> list[Expr]:
        found: list[Expr] = []
        for piece in split(unwrapped(nodes), ","):
            if len(piece) == 3 and piece[0].sign == "0" and all(node.is_digit and not node.gap for node in piece):
                raise Foreign  # its comma groups thousands
            # The commas beside dots are often left out.
            start = 0
            for at, node in enumerate(piece):
                if (
                    node.sign == "…"
                    and not any(each.sign in ("+", "-", "·") for each in piece[max(at - 1, 0) : at + 2])
                    and at in (0, len(piece) - 1)
                ):
                    found += [self.expression(piece[start:at])] if at > start else []
                    found, start = [*found, DOTS], at + 1
            if start < len(piece) or not piece:
                found.append(self.expression(piece[start:]))
        return as_arguments(found)

    def _with_commas(self, nodes: Nodes) -> Expr:
        """A comma between digits groups thousands or starts the decimals."""
        commas = [at for at, node in enumerate(nodes) if node.sign == ","]
        if not all(0 < at < len(nodes) - 1 and nodes[at - 1].is_digit for at in commas):
            raise Foreign
        if not all(nodes[at + 1].is_digit and not nodes[at + 1].gap for at in commas):
            raise Foreign
        if (len(commas) > 1 and all(b - a == 4 for a, b in pairwise(commas))) or not self.fork():
            return self.expression(tuple(node for node in nodes if node.sign != ","))
        return self.expression(tuple(replace(n, text=".") if n.sign == "," else n for n in nodes))
