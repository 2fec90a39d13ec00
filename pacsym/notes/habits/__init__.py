"""What a reader supplies for one step: the names that a reason is about, and what the document's manners imply.

This is trusted, and a proof lists each fact that it takes from here.
"""

from dataclasses import replace

from pacsym.notes.chains import Link
from pacsym.notes.choice import Choice
from pacsym.notes.habits import induction, information, learning, optimisation, reasons, statistics
from pacsym.notes.habits.step import Step
from pacsym.notes.sites import Site
from pacsym.readers.latex.nodes import Nodes

_SAID = (
    reasons.properties,
    reasons.solved,
    reasons.stationary,
    reasons.best_value,
    reasons.representative,
    reasons.normalised,
)
_SHOWN = (reasons.good_event, reasons.optimised, induction.hypotheses, statistics.instances, optimisation.subgradients)
_USUAL = (
    learning.labels, learning.losses, learning.risks, learning.minimiser, learning.complexity,
    learning.complexity_of_losses, statistics.martingales, statistics.centred, statistics.counts,
    optimisation.optimum, statistics.estimators, reasons.conjugates, information.masses, information.entropies,
)  # fmt: skip


def completed(choice: Choice, link: Link, site: Site, formulas: list[Nodes]) -> Choice:
    """`formulas` are all those of the document."""
    step = Step(choice, link, site, formulas)
    renamed = {fact: learning.with_own_sample(step, fact) for fact in choice.facts}
    added = [
        *(step.fact(each, customary=False) for habit in _SAID for each in habit(step)),
        *(fact for habit in _SHOWN for fact in habit(step)),
        *(step.fact(each, customary=True) for habit in _USUAL for each in habit(step)),
    ]
    return replace(
        choice,
        facts=[*added, *renamed.values()],
        typing=[renamed[fact] for fact in choice.typing],
        central=[*added, *(renamed[fact] for fact in choice.central)],
        hints=[*choice.hints, *reasons.independent(step), *step.hints],
        ranged=choice.ranged | step.ranged,
        excuse=step.excuse,
    )
