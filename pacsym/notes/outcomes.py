"""Whether what the text shows holds at every outcome, and so inside a mean. This is trusted."""

from pacsym.notes import words
from pacsym.notes.clauses import base_name, is_sign_or_membership
from pacsym.notes.facts import Fact, Typing, remembered
from pacsym.notes.generality import is_constant_rate, is_probability
from pacsym.notes.scopes import Scope, Scopes
from pacsym.notes.wording import Wording
from pacsym.readers.latex.nodes import Nodes, walk


def is_steady(condition: Fact, case: Scope, scopes: Scopes, wording: Wording) -> bool:
    """Is this condition of a case the same at every outcome?"""
    if is_constant_rate(condition.nodes):
        return True
    if not wording.is_understood:
        return False
    is_branch = case.rival or case.branch or scopes.result == "proof"
    if not (condition.pointwise or is_branch):
        return True
    hints = (entry.hint for entry in remembered(scopes.known) if isinstance(entry, Typing))
    random = (base_name(hint.name) for hint in hints if hint.kind in ("random", "adaptive"))
    return _is_about_constants(condition.nodes, counts=not is_branch) and all(map(condition.names.isdisjoint, random))


def may_be_likely(wording: Wording) -> bool:
    """The proof of a likely bound need not say where it starts to speak of the good event."""
    formulas = (wording.displayed, *(clause.nodes for said in wording.said.values() for clause in said))
    bounds = (nodes for nodes in formulas if not is_sign_or_membership(nodes) and not any(map(is_probability, nodes)))
    has_width = any(node.text.strip() in ("δ", "ε", "log", "ln") for nodes in bounds for node in walk(nodes))
    return has_width or bool(words.CONCENTRATION.search(wording.text))


def _is_about_constants(nodes: Nodes, counts: bool) -> bool:
    """Like η ≤ 1/L or, with `counts`, n ≥ 2d. These letters are not used for random values, unless with an index."""
    letters = [node for node in walk(nodes) if node.kind == "letter"]
    is_plain = all(not node.sub and not node.style and node.text in "αβγδηκλμρσεcdmnBCDGKLMRT" for node in letters)
    return is_plain and bool(letters) and letters[0].text in "αβγδηκλρ" + "mn" * counts
