"""The patterns of `read NOTATION as TERM` comments."""

from dataclasses import dataclass

from pacsym.readers.latex.expressions.names import name_of, spelling
from pacsym.readers.latex.nodes import Node, Nodes, spelt, split, unwrapped


def hole_name(letter: Node) -> str | None:
    name, power = name_of(letter)
    return None if power else spelling(name, (spelt(letter.sub),) if letter.sub else ())


@dataclass(frozen=True)
class Pattern:
    """The letters named in `holes` stand for whatever is written in their place."""

    nodes: Nodes
    holes: tuple[str, ...]

    def match(self, nodes: Nodes) -> dict[str, Nodes] | None:
        """For nodes as many as the pattern's. An exponent on the last is not part of the match."""
        found: dict[str, Nodes] = {}
        return found if self._same(self.nodes, nodes, found, top=True) and len(found) == len(self.holes) else None

    def _same(self, pattern: Nodes, nodes: Nodes, found: dict[str, Nodes], top: bool = False) -> bool:
        pattern, nodes = unwrapped(pattern), unwrapped(nodes)
        if not top and len(pattern) == 1 and pattern[0].kind == "letter":
            name = hole_name(pattern[0])
            if name and name in self.holes and nodes and not any(node.sign == "," for node in nodes):
                return found.setdefault(name, nodes) == nodes
        if not top and any(node.sign == "," for node in pattern):
            ours, theirs = split(pattern, ","), split(nodes, ",")
            return len(ours) == len(theirs) and all(self._same(a, b, found) for a, b in zip(ours, theirs, strict=True))
        return len(pattern) == len(nodes) and all(
            self._same_node(a, b, found, top and a is pattern[-1]) for a, b in zip(pattern, nodes, strict=True)
        )

    def _same_node(self, ours: Node, theirs: Node, found: dict[str, Nodes], last: bool) -> bool:
        (ours,), (theirs,) = (inner if len(inner := unwrapped((n,))) == 1 else (n,) for n in (ours, theirs))
        kinds = {ours.kind, theirs.kind}
        if (len(kinds) > 1 and kinds != {"word", "text"}) or (ours.text, ours.style) != (theirs.text, theirs.style):
            return False
        pairs = [*zip(ours.parts, theirs.parts, strict=False), (ours.sub or (), theirs.sub or ())]
        marked = bool(theirs.sup) and name_of(theirs)[1] != theirs.sup
        if ours.sup or marked or not last:
            pairs.append((ours.sup or (), theirs.sup or ()))
        return all(self._same(a, b, found) for a, b in pairs)
