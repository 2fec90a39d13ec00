"""Whether a step stays in the set on which a function is said to be convex or Lipschitz. This is trusted."""

from collections.abc import Iterable
from itertools import pairwise

from pacsym.notes.clauses import base_name, is_constant, is_name
from pacsym.notes.facts import Fact
from pacsym.notes.meaning import names
from pacsym.readers.latex.nodes import Nodes, sequences


def may_leave(claim: Nodes, function: frozenset[str], facts: Iterable[Fact], unusual: set[str]) -> bool:
    """Has it the function at a number, at a difference, or at a point that is said to be outside?"""
    pairs = (pair for run in sequences(claim) for pair in pairwise(run))
    points = [group.parts[0] for head, group in pairs if group.opener == "(" and base_name((head,)) == function]
    outside = unusual.union(*(_outside(fact.nodes) for fact in facts))
    return any(is_constant(each) or any(node.sign == "-" for node in each) or names(each) & outside for each in points)


def _outside(nodes: Nodes) -> frozenset[str]:
    """The y of `y ∉ K`, and of a projection `Π(y)`."""
    projected = (b.parts[0] for a, b in pairwise(nodes) if a.text.strip() in ("Π", "proj", "Proj") and b.opener == "(")
    own = [nodes[:1]] * any(node.sign == "∉" for node in nodes)
    return frozenset().union(*(base_name(each) for each in (*own, *filter(is_name, projected))))
