"""The theorems that proved steps amount to. This is trusted: the kernel takes a theorem as true."""

from collections.abc import Sequence
from itertools import pairwise

from pacsym.readers.document import Step, composed
from pacsym.terms.statements import Theorem
from pacsym.terms.term import FALSE, Term
from pacsym.terms.typing import is_wide


class Facts:
    """Collects the theorems of one block, as its steps are settled in order."""

    def __init__(self, name: str) -> None:
        self.name, self.count = name, 0
        self.theorems: list[Theorem] = []
        self._chain: list[Theorem | None] = []
        self._broken = False  # a link of the chain has lapsed

    def add(
        self,
        step: Step,
        cites: frozenset[str] | None,
        following: Step | None = None,
        *,
        borrows: bool = False,
        lapsed: bool = False,
    ) -> None:
        """`cites` is None for a step that is not proved. One whose stored proof has `lapsed` only keeps its place."""
        self.count += 1
        theorem = None
        if (cites is not None or lapsed) and step.claim is not None:
            name = step_name(self.name, self.count)
            theorem = Theorem(name, step.assumptions, step.claim, cites or frozenset(), borrows=borrows)
            self.theorems.append(_idle(theorem) if lapsed else theorem)
        if step.chain is None:
            return
        self._chain.append(theorem)
        self._broken |= lapsed
        if following is None or following.chain != step.chain:
            links = [link for link in self._chain if link]
            if len(links) == len(self._chain) > 1 and (whole := _end_to_end(links)) is not None:
                name = f"{self.name}.{self.count - len(links) + 1}-{self.count}"
                cited = frozenset().union(*(link.cites for link in links))
                through = tuple(link.claim for link in links if is_wide(link.claim))
                ends = Theorem(name, step.assumptions, whole, cited, through, any(link.borrows for link in links))
                self.theorems.append(_idle(ends) if self._broken else ends)
            self._chain, self._broken = [], False


def _idle(theorem: Theorem) -> Theorem:
    """It has the same terms, and says nothing. Certificates name the earlier steps by their places among the proved."""
    claim, *through = (Term("=>", (FALSE, each)) for each in (theorem.claim, *theorem.through))
    return Theorem(theorem.name, theorem.assumptions, claim, through=tuple(through))


def step_name(block: str, position: int) -> str:
    return block if position == 1 else f"{block}.{position}"


def _end_to_end(links: Sequence[Theorem]) -> Term | None:
    if (sign := composed([link.claim.op for link in links])) is None:
        return None
    if any(a.claim.args[1] is not b.claim.args[0] or a.assumptions != b.assumptions for a, b in pairwise(links)):
        return None
    return Term(sign, (links[0].claim.args[0], links[-1].claim.args[1]))


def follows(premise: Term, conclusion: Term, proved: Sequence[Term]) -> bool:
    """Do these proved claims lead from the one condition to the other, arrow by arrow?"""
    arrows = [claim.args for claim in proved if claim.op in ("=>", "<=>")]
    arrows += [claim.args[::-1] for claim in proved if claim.op == "<=>"]
    reached = {premise}
    while new := {end for start, end in arrows if start in reached} - reached:
        reached |= new
    return bool(arrows) and conclusion in reached
