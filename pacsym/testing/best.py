"""The least risk in a class, under a distribution that is not finite."""

from functools import reduce
from itertools import pairwise
from typing import Any

from pacsym.api.asking import built, question
from pacsym.counting.line import OnTheLine, on_the_line
from pacsym.readers.python import to_term
from pacsym.reference.evaluation import evaluate
from pacsym.reference.value import Value
from pacsym.terms.errors import InputError
from pacsym.terms.shortening import brief
from pacsym.terms.term import Term, call
from pacsym.terms.vocabulary import kind
from pacsym.terms.vocabulary.distributions import INF, MINUS_INF, NOWHERE, on_line

_ON_THE_LINE = {
    "halfspaces": "signed_thresholds",
    "real_stumps": "signed_thresholds",
    "boxes": "intervals",
    "balls": "intervals",
}
_HOLDS = {"halfspaces": "halfspace", "boxes": "rectangle"}  # classes, with the shape of their members


def least_risk(H: Any, D: Term) -> Value:
    term = to_term(H, want=("hypothesis", "list", "class"), name="H")
    members = evaluate(term).object
    if kind(term) != "class":
        if not members:
            raise InputError("H=[] must have a member")
        return min(question("risk", h, D) for h in (members if isinstance(members, list) else [members]))
    if members.space == 1 and members.name in _ON_THE_LINE:
        members = on_the_line(_ON_THE_LINE[members.name], ())
    best = built("bayes_classifier", D)
    if isinstance(members, OnTheLine) and on_line(best.term):
        return _by_cuts(members, best, D)
    if _HOLDS.get(members.name) == best.term.op and members.space == best.dimension:
        return question("bayes_error", D)
    raise InputError(
        f"the least risk in H={brief(term)} is not known under this distribution: give a list of hypotheses, or leave "
        "H out and add that risk to eps"
    )


def _by_cuts(members: OnTheLine, best: Any, D: Term) -> Value:
    """Between two boundaries of the Bayes classifier, moving a cut one way never hurts. So the best cuts at those."""
    cuts = {end for box in best.boxes() for end in box[0]} - {INF, MINUS_INF}
    ends = [MINUS_INF, *sorted(cuts, key=evaluate), INF]
    cells = [call("interval", low, high) for low, high in pairwise(ends)]

    def member(mask: int) -> Term:
        chosen = [cell for i, cell in enumerate(cells) if mask >> i & 1]
        return reduce(lambda a, b: call("union", a, b), chosen) if chosen else NOWHERE

    risks = [call("risk", member(mask), D) for mask in sorted(members.dichotomies(tuple(range(len(cells)))))]
    return evaluate(call("min", *risks))
