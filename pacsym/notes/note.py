"""What a worker needs to judge a step of lecture notes, beyond its claim. It holds no place, for the cache."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from pacsym.notes.extent import where_defined
from pacsym.notes.unfolding import unfolded
from pacsym.terms.statements import Problem
from pacsym.terms.term import TRUE, Term, all_of, implies, variables


@dataclass(frozen=True)
class Premise:
    """Something that no comment assumes."""

    condition: Term
    origin: str  # "text", "convention", "domain" (it makes the step defined), or "possible": for counter-models alone
    pointwise: bool = False  # it is random, and holds only at the outcome in hand
    defines: bool = False
    granted: bool = False  # the text supposes it, and does not claim to have shown it
    reason: bool = False  # it stands under a brace or over a sign

    @property
    def is_asserted(self) -> bool:
        """The text claims to have shown it, and so it may be wrong."""
        return self.origin == "text" and not (self.granted or self.defines)


@dataclass(frozen=True)
class Note:
    premises: tuple[Premise, ...] = ()  # the likeliest first
    readings: tuple[Term, ...] = ()  # the other ways to read the claim
    excuse: str = ""  # why a failure accuses nobody
    is_claim: bool = True
    ambiguous: bool = False  # none of the readings is the usual one
    declared: bool = False  # comments declare all of its names, or it has none, so a failure is a refutation
    accounted: bool = False  # the text has said all that there is to say of its names
    opens: bool = False  # it goes on from no other step, so its reason is more likely to stand in the prose
    concludes: bool = False  # it stands in the statement of a theorem
    wary: bool = False  # the text says something of its names that no premise carries
    suspicion: float = 1.0  # the share of the usual work that may go into a doubt

    @property
    def supposed(self) -> tuple[int, ...]:
        """The positions of the premises that a refutation must meet. An earlier result may be wrong, so it need not."""
        return tuple(at for at, each in enumerate(self.premises) if each.origin != "possible" and not each.is_asserted)


def without(note: Note, dropped: Sequence[int]) -> Note:
    """The other premises keep their positions."""
    blank = Premise(TRUE, "possible")
    return replace(note, premises=tuple(blank if at in dropped else each for at, each in enumerate(note.premises)))


def given(problem: Problem, premises: Sequence[Premise]) -> Problem:
    """The problem with these premises. One that holds at one outcome only is supposed inside the claim."""
    local = [premise.condition for premise in premises if premise.pointwise]
    standing = [premise.condition for premise in premises if not premise.pointwise]
    claim, *standing = unfolded(implies(all_of(*map(where_defined, local)), problem.claim), standing)
    standing = [where_defined(fact) for fact in standing]
    return replace(
        problem,
        claim=claim,
        assumptions=tuple(dict.fromkeys((*problem.assumptions, *standing))),
        declared=tuple(dict.fromkeys((*problem.declared, *variables(*standing, *local)))),
    )
