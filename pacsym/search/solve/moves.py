"""One line of an inversion."""

from typing import NamedTuple

from pacsym.algebra.isolation import Known
from pacsym.algebra.tidy import tidy
from pacsym.terms.term import Term, call


class Move(NamedTuple):
    result: Term
    loss: str = ""  # what makes the result stronger than the line before, if it is
    lemmas: tuple[Term, ...] = ()


def weakened(relation: Term, known: Known) -> Move | None:
    """For a function that has no inverse in the language: a lower bound on it that has one."""
    left, right = relation.args
    if left.op != "kl" or relation.op not in (">", ">="):
        return None
    floor = 2 * tidy(left.args[1] - left.args[0]) ** 2
    return Move(call(relation.op, floor, right), "by Pinsker's inequality", (left >= floor,))
