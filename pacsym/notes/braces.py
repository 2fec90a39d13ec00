"""Terms that get a label under a brace, such as (I) or "term 2", and that later formulas call by it."""

from dataclasses import replace

from pacsym.notes import words
from pacsym.notes.clauses import bound_in
from pacsym.notes.layout import COMPARISONS
from pacsym.notes.meaning import names
from pacsym.readers.latex.nodes import Node, Nodes, spelt, walk
from pacsym.readers.latex.symbols import DEFINES

_BESIDE_A_TERM = frozenset(("", "+", "-", ",", ".", "\\\\", *COMPARISONS))


def is_closed(brace: Node, formula: Nodes, shown: frozenset[str] = frozenset()) -> bool:
    """No operator outside the brace binds a name in it, but for those that its label has `shown`."""
    inside = brace.parts[0]
    return names(inside) & bound_in(formula) <= bound_in(inside) | shown


class Braces:
    """Is given the formulas of one argument in order."""

    def __init__(self) -> None:
        self.terms: dict[str, Nodes] = {}

    def written_out(self, formula: Nodes) -> Nodes:
        """With the term in place of each label that stands as a whole summand or side."""
        own: dict[str, list[Node]] = {}
        for brace in (node for node in walk(formula) if node.note):
            note = tuple(node for node in brace.note if node.sign not in ("=", ":", DEFINES))
            is_value = brace.note[0].sign == "=" and all(node.sign != ":" for node in brace.note)
            if (label := _label(note)) and not is_value:
                own.setdefault(label, []).append(brace)
        for label, (brace, *others) in own.items():
            self.terms.pop(label, None)
            if is_closed(brace, formula) and all(other.parts == brace.parts for other in others):
                self.terms[label] = brace.parts[0]
        is_relation = bool(self.terms) and any(node.sign in COMPARISONS for node in formula)
        return self._replaced(formula) if is_relation else formula

    def _replaced(self, nodes: Nodes) -> Nodes:
        printed = [at for at, node in enumerate(nodes) if node.sign != "&"]
        signs = ["", *(nodes[at].sign or "?" for at in printed), ""]
        found = list(nodes)
        for number, at in enumerate(printed):
            node, beside = nodes[at], {signs[number], signs[number + 2]}
            stands_alone = beside <= _BESIDE_A_TERM and (len(nodes) == 1 or not beside <= {"", ",", ".", "\\\\"})
            if stands_alone and node.bare and (term := self.terms.get(_label((node,)))):
                found[at] = Node("group", "(", node.token, (term,), gap=node.gap)
            elif node.opener in ("[", "|", "{"):
                found[at] = replace(node, parts=(self._replaced(node.parts[0]),))
        return tuple(found)


def _label(nodes: Nodes) -> str:
    text = spelt(nodes).replace(" ", "")
    return text if words.LABEL.fullmatch(text) else ""
