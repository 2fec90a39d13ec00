"""In a worker: whether a step that fails is probably a slip.

A counter-model is not enough, as the reason for a step may stand ten pages back. There must be evidence that nothing
is missing: a small edit after which the step follows from the same facts, an index that has left its sum, or a text
that has said all that there is to say of each name.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from pacsym.checking.consistency import CONTRADICTION
from pacsym.checking.decide import Outcome, decide, judged
from pacsym.checking.grounds import Finding, Grounds, is_rounded
from pacsym.checking.mending import SUPPORT, Mend, Mending
from pacsym.checking.rounds import within_reach
from pacsym.checking.sieve import Sieve, meter
from pacsym.kernel import Rejected
from pacsym.notes.dummies import has_a_stray_index
from pacsym.notes.innocence import gives_a_value, is_innocent
from pacsym.notes.note import Note, Premise, given, without
from pacsym.search.prove.plainly import proof_of
from pacsym.search.refute.structures import Hunt
from pacsym.search.refute.structures.world import World
from pacsym.terms.statements import Problem
from pacsym.terms.term import ORDERS, RELATIONS, Term, opened, subterms

MODEL_WORK, FACT_WORK = 40_000, 10_000
SURE = 10  # times the work, where a counter-model is known to exist
MOST_ADDED = 8  # facts that are tried one by one, where no model meets them all
MOST_COMBINED = 4  # the nearest results, of which a step may be the sum


def judge_step(problem: Problem, note: Note, effort: float) -> Finding:
    """Where earlier results contradict each other, one of them is wrong, and the step is judged without them."""
    found = _judged(problem, note, effort)
    asserted = [at for at in found.used if found.state == CONTRADICTION and note.premises[at].is_asserted]
    again = _judged(problem, without(note, asserted), effort) if asserted else found
    return again if again.state == "decided" or again.evidence == "proved" else found


def _judged(problem: Problem, note: Note, effort: float) -> Finding:
    grounds = Grounds(problem, note, effort)
    if note.ambiguous:
        return grounds.readings()
    if note.declared:
        return grounds.as_declared()
    sieve = grounds.sieve()
    found = grounds.prove(sieve)
    fails = sieve.needs_facts or found.state == "fails"
    if found.state not in ("fails", "open") or not fails or not note.is_claim or not note.suspicion:
        return found
    if note.excuse and note.opens:
        return found  # further on in a chain, an edit that is proved shows that the excuse does not apply
    if opened(problem.claim)[1].op not in (*RELATIONS, "same", "=>", "<=>"):
        return found  # a membership in a display is most often a condition
    if gives_a_value(problem.claim):
        return found
    if any(part.op == "limit" for part in subterms(problem.claim)) and not note.accounted:
        return found  # what makes a sequence converge is said in words, and no table shows it
    suspect = _Suspect(Grounds(problem, note, effort * note.suspicion), sieve, found.outcome)
    if doubt := suspect.doubt(may_hold=found.state == "open" and sieve.support >= SUPPORT / 2):
        return doubt
    # The full search has more ways to a counterexample than small models, such as the closed form of a series.
    is_whole = found.outcome.verdict == "refuted" and len(found.used) == len(note.premises) and not note.readings
    if note.accounted and is_whole and not is_rounded(grounds.posed(found.used), found.outcome, effort):
        return replace(found, state="doubted", evidence="accounted")
    return found


class _Suspect:
    def __init__(self, grounds: Grounds, sieve: Sieve, last: Outcome) -> None:
        self.last = last  # of the last attempt at a proof
        self.grounds, self.sieve, self.note, self.claim = grounds, sieve, grounds.note, grounds.problem.claim
        self.budget, self.work = meter(), MODEL_WORK * grounds.effort
        self.met = tuple(range(len(self.note.premises)))  # the premises that the models meet
        self.seeds: list[World] = []
        self.hunt = self._hunt(self.met)

    def doubt(self, may_hold: bool) -> Finding | None:
        """`may_hold` says that some of the facts left it no counter-model, so that none may be left out."""
        note = self.note
        evidence = "escaped" if has_a_stray_index(self.claim, note) else "accounted" if note.accounted else ""
        if not evidence and self._has_strangers():
            return None
        is_unmet = self.sieve.test(self.sieve.results) == "unmet"
        work = self.work * (SURE if self.sieve.is_refuted(self.sieve.results) else 1 / 3 if is_unmet else 1)
        fails = any(map(self._fails_at, self.sieve.points)) or self.hunt.looks_false(work, roughly=True)
        if not fails and not self._fails_at_worst():
            if self.hunt.agreed >= SUPPORT:
                return self.grounds.given_more()
            if may_hold or not self._fails_under_most():
                return None
            evidence = evidence if evidence == "escaped" else ""
        mend = self._mend()
        if mend and not set(mend.used) <= set(self.met) and (proof := self.grounds.proof_from(mend.used)):
            return proof  # the models left out the fact that the step needs
        edit, evidence = (mend.edit, mend.evidence) if mend else (None, evidence)
        if not evidence or (note.excuse and evidence != "proved") or (edit and is_innocent(self.claim, edit, note)):
            return None
        if not all(self._hunt(self.met, other).looks_false(self.work, roughly=True) for other in note.readings):
            return None
        if (outcome := self._refutation(mend.used if mend else self.met)) is None:
            return None
        if is_rounded(self.grounds.posed(self.met), outcome, self.grounds.effort):
            return Finding("rounded", outcome)
        used = tuple(at for at in self.met if note.premises[at].origin != "possible")
        return Finding("doubted", replace(outcome, cites=frozenset()), used, edit, evidence)

    def _mend(self) -> Mend | None:
        """First an identity, as models of few facts are cheap and varied, and few edits are identities by chance."""
        for premises, hunt in self._plainer_hunts():
            if hunt.looks_false(self.work, roughly=True) and (mend := Mending(self.grounds, hunt, premises).identity()):
                return mend
        return Mending(self.grounds, self.hunt, self.met).mended()

    def _plainer_hunts(self) -> Iterator[tuple[tuple[int, ...], Hunt]]:
        """Under the signs alone, and then with earlier bounds attained, where a step that combines them is exact."""
        if len(signs := self.sieve.at_strongest([])) < len(self.met):
            yield signs, self._hunt(signs)
        equations, bounds = self._nearest("="), self._bounds()
        for count in range(1, len(bounds) + 1):
            used = self.sieve.at_strongest([*equations, *bounds[:count]])
            yield used, self._hunt(used, attained=bounds[:count])

    def _nearest(self, *relations: str) -> list[int]:
        near = (at for at in self.sieve.results[:MOST_COMBINED] if at in self.met)
        return [at for at in near if opened(self.note.premises[at].condition)[1].op in relations]

    def _bounds(self) -> list[int]:
        shown = [at for at in self._nearest(*ORDERS) if self.note.premises[at].is_asserted]
        return shown[:2] if self.claim.op in ORDERS else []

    def _hunt(self, premises: tuple[int, ...], claim: Term | None = None, attained: Sequence[int] = ()) -> Hunt:
        problem = self.grounds.problem if claim is None else replace(self.grounds.problem, claim=claim)
        facts = [_attained(each) if at in attained else each for at, each in enumerate(self.note.premises)]
        posed = within_reach(given(problem, [facts[at] for at in sorted(premises)]))
        return Hunt(posed, self.budget, varied=True, seeds=self.seeds + self.sieve.seeds(premises))

    def _fails_at_worst(self) -> bool:
        """A bound fails first where the weak bounds before it are attained, which climbing seldom finds."""
        weak = [at for at in self._bounds() if opened(self.note.premises[at].condition)[1].op in ("<=", ">=")]
        if not weak or not (hunt := self._hunt(self.met, attained=weak)).looks_false(self.work / 2, roughly=True):
            return False
        self.hunt = hunt
        return True

    def _fails_at(self, point: dict[Term, Term]) -> bool:
        with self.hunt.at(point):
            return self.hunt.looks_false(self.work / 3, roughly=True)

    def _has_strangers(self) -> bool:
        """Each side has a name of which nothing is known, or the conclusion of an arrow has."""
        if len(self.claim.args) != 2:
            return False
        left, right = self.grounds.strangers(self.met, self.claim)
        return bool({"=>": right, "<=>": left or right}.get(self.claim.op, left and right))

    def _fails_under_most(self) -> bool:
        """Takes in, by their likelihood, the facts that a model can meet. One that leaves the step true ends it."""
        taken: list[int] = []
        if not self._fails_under(taken):
            return False
        for at in (*self.sieve.results[:MOST_ADDED], *self.sieve.possible[:2]):
            fails = self._fails_under([*taken, at])
            if fails is False:
                return False
            taken += [at] if fails else []
        return True

    def _fails_under(self, facts: list[int]) -> bool | None:
        """None where the models could not meet them. If it does fail, they are the premises from now on."""
        premises = self.sieve.at_strongest(facts)
        hunt = self._hunt(premises)
        if hunt.looks_false(FACT_WORK * self.grounds.effort, roughly=True):
            self.met, self.hunt, self.seeds = premises, hunt, hunt.breaking
            return True
        return False if hunt.agreed >= SUPPORT / 2 and not self.sieve.is_refuted(facts) else None

    def _refutation(self, used: tuple[int, ...]) -> Outcome | None:
        """An exact model, which the kernel has checked. It may leave out facts that the edited step does not use."""
        certificate = self.hunt.counter_model(self.work, proof_of)
        if certificate is None:
            self.met = self.sieve.at_strongest([at for at in used if at in self.met])
            if self.last.verdict == "refuted":
                with suppress(Rejected):
                    return judged(self.grounds.posed(self.met), self.last.certificate)
            outcome = decide(within_reach(self.grounds.posed(self.met)), effort=self.grounds.effort / 2, suggest=False)
            return outcome if outcome.verdict == "refuted" else None
        try:
            return judged(self.hunt.problem, certificate) if certificate.verdict == "refuted" else None
        except Rejected:
            return None


def _attained(bound: Premise) -> Premise:
    binders, relation = opened(bound.condition)
    condition = Term("=", relation.args)
    for binder in reversed(binders):
        condition = binder.with_args((binder.variable, binder.domain, condition))
    return replace(bound, condition=condition)
