"""In a worker: proves a step of lecture notes from as few of the text's facts as it can, or says how it fails."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import filterfalse

from flint import fmpq

from pacsym.checking.consistency import CONTRADICTION, objection
from pacsym.checking.decide import Outcome, decide, judged
from pacsym.checking.sieve import Sieve
from pacsym.kernel import Rejected, judge
from pacsym.notes.edits import Edit
from pacsym.notes.note import Note, given
from pacsym.terms.printing import show
from pacsym.terms.statements import Problem, is_wide_step
from pacsym.terms.term import RELATIONS, Term, number, subterms
from pacsym.terms.term import replace as replace_term

# Shares of the effort. Most relations of a book are not decided, and each of those takes all that it is given.
GLANCE, WIDE, SCALAR, MOST = 0.02, 0.08, 0.3, 0.4
PATIENCE = 4  # times as much for a claim that holds in every small model of a few facts: it is nearly always true
UNRELATED = 0.25  # times as much where each side has a name of which the facts say nothing
FEW_RESULTS = 3  # facts that are offered for a step that seems to need none
FAILURES = ("refuted", "undefined")


@dataclass(frozen=True)
class Finding:
    """state

    "decided"        `outcome` is the verdict
    "contradiction"  the premises in `used` contradict each other
    "possible"       it holds given `used`, which the text does not grant
    "fails"          it has a counter-model under the premises in `used`
    "doubted"        and there is `evidence` that nothing is missing: "proved" or "tested" of an `edit`, "accounted"
                     or "escaped"
    "holds"          it has no proof, and needs no fact to hold in every small model
    "open", "rounded", "ambiguous"
    """

    state: str
    outcome: Outcome
    used: tuple[int, ...] = ()
    edit: Edit | None = None
    evidence: str = ""


class Grounds:
    """Premises go by their positions in the note."""

    def __init__(self, problem: Problem, note: Note, effort: float) -> None:
        self.problem, self.note, self.effort = problem, note, effort

    def posed(self, used: Sequence[int], claim: Term | None = None) -> Problem:
        problem = self.problem if claim is None else replace(self.problem, claim=claim)
        return given(problem, [self.note.premises[at] for at in sorted(used)])

    def attempt(self, used: Sequence[int], claim: Term | None = None, share: float = 1.0) -> Outcome:
        effort = min(self._effort(used, claim) * share, self.effort * MOST * (share / PATIENCE if share < 1 else 1))
        return decide(self.posed(used, claim), effort=effort, suggest=False)

    def _effort(self, used: Sequence[int], claim: Term | None) -> float:
        if not self.note.is_claim:
            return self.effort * GLANCE
        return self.effort * (WIDE if len(used) > 12 or is_wide_step(self.posed(used, claim)) else SCALAR)

    def sieve(self, claim: Term | None = None) -> Sieve:
        return Sieve(self.problem if claim is None else replace(self.problem, claim=claim), self.note, self.effort)

    def strangers(self, used: Sequence[int], claim: Term) -> tuple[frozenset[Term], frozenset[Term]]:
        """For each side, the names that neither the other side nor one of these facts speaks of."""
        facts = (self.note.premises[at] for at in used)
        tying = (each for each in facts if each.origin == "text" or each.condition.op == "contains")
        explained = frozenset().union(*(each.condition.free for each in tying))
        left, right = (side.free for side in claim.args[:2])
        return left - right - explained, right - left - explained

    def prove(self, sieve: Sieve, share: float = 1.0) -> Finding:
        """With the signs of its names alone, or with as few facts of the text as leave it no small counter-model."""
        claim = sieve.problem.claim
        if sieve.test([]) != "fails":
            holds = sieve.test([]) == "holds"
            found = self._tried(sieve.with_signs([]), claim, share * (PATIENCE if holds and self.note.is_claim else 1))
            found = replace(found, state="holds") if found.state == "open" and holds else found
            if found.state == "fails":
                sieve.refute([], found.outcome.world)
            if found.state == "decided" or not sieve.results:
                return found
            if found.state != "fails":
                # An earlier result may still spare the prover some work.
                alike = [at for at in sieve.results if found.state != "holds" or sieve.has_a_side(at)][:FEW_RESULTS]
                few = self._tried(sieve.with_signs(alike), claim, share / 2) if alike else found
                return few if few.state == "decided" else found
        sieve.needs_facts = True
        found = Finding("fails", Outcome("unknown", ""), tuple(sieve.with_signs(sieve.results)))
        # A theorem's statement follows at once from the end of its proof, or else takes a whole proof.
        is_patient = self.note.is_claim and share > 1 / 2 and not self.note.concludes
        for offered in filterfalse(sieve.is_refuted, sieve.offers()):
            used = sieve.with_signs(offered)
            is_unrelated = claim.op in RELATIONS and all(self.strangers(used, claim))
            seems_true = is_patient and sieve.enough is not None
            found = self._tried(used, claim, share * (UNRELATED if is_unrelated else PATIENCE if seems_true else 1))
            if found.state == "decided":
                break
            sieve.points += filter(None, [found.outcome.counterexample])
            if found.state != "fails":  # too few facts are no sign that the step is hard
                share, is_patient = share / 2, False
            else:
                is_patient &= not sieve.refuted
                sieve.refute(offered, found.outcome.world)
        return found

    def proof_from(self, used: Sequence[int]) -> Finding | None:
        found = self._tried(self.sieve().with_signs(used), None, PATIENCE)
        return found if found.state == "decided" else None

    def given_more(self) -> Finding | None:
        """A proof from what the author may have meant, so that the report can say what is missing."""
        premises = self.note.premises
        if not (possible := {at for at, premise in enumerate(premises) if premise.origin == "possible"}):
            return None
        taken = tuple(replace(each, origin="text") if at in possible else each for at, each in enumerate(premises))
        wider = Grounds(self.problem, replace(self.note, premises=taken), self.effort)
        found = wider.prove(wider.sieve(), 1 / 8)
        if found.state != "decided":
            return None
        return replace(found, state="possible") if possible & set(found.used) else found

    def _tried(self, offered: list[int], claim: Term | None, share: float) -> Finding:
        used = sorted(set(offered))
        outcome = self.attempt(used, claim, share)
        if outcome.verdict == "vacuous":
            used, outcome = self._without_contradiction(used, outcome, claim, share)
        if outcome.verdict == "proved":
            return self._proved(used, outcome, claim)
        if outcome.verdict == "vacuous":
            return Finding("contradiction", outcome, self.needed(used, outcome, claim))
        return Finding("fails" if outcome.verdict in FAILURES else "open", outcome, tuple(used))

    def _without_contradiction(
        self, used: list[int], outcome: Outcome, claim: Term | None, share: float
    ) -> tuple[list[int], Outcome]:
        """The text overrules a convention."""
        clashing = [at for at in self.needed(used, outcome, claim) if self.note.premises[at].origin != "text"]
        if not clashing:
            return used, outcome
        used = [at for at in used if at not in clashing]
        return used, self.attempt(used, claim, share)

    def _proved(self, offered: list[int], outcome: Outcome, claim: Term | None) -> Finding:
        used = self.needed(offered, outcome, claim)
        premises = [self.note.premises[at] for at in used]
        problem = self.problem if claim is None else replace(self.problem, claim=claim)
        if why := objection(problem, premises, self._effort(used, claim)):
            return (
                Finding(why, outcome, used) if why == CONTRADICTION else Finding("open", Outcome("unknown", why), used)
            )
        if len(used) < len(offered):
            warning = outcome.warning if any(each.origin == "text" for each in premises) else None
            outcome = (
                judged(self.posed(used, claim), outcome.certificate, warning)
                if self._replays(used, outcome, claim)
                else outcome
            )
        return Finding("decided", outcome, used)

    def needed(self, offered: Sequence[int], outcome: Outcome, claim: Term | None = None) -> tuple[int, ...]:
        """The premises without which the kernel refuses the proof."""
        kept = list(offered)

        def prune(part: list[int]) -> None:
            nonlocal kept
            rest = [at for at in kept if at not in part]
            if self._replays(rest, outcome, claim):
                kept = rest
            elif len(part) > 1:
                prune(part[len(part) // 2 :])
                prune(part[: len(part) // 2])

        if kept:
            prune(list(kept))
        return tuple(kept)

    def _replays(self, used: Sequence[int], outcome: Outcome, claim: Term | None) -> bool:
        try:
            judge(self.posed(used, claim), outcome.certificate)
        except Rejected:
            return False
        return True

    def as_declared(self) -> Finding:
        """Comments declare all of its names, so a failure is a refutation, unless the text gives the step."""
        note, sieve = self.note, self.sieve()
        effort = self.effort * (GLANCE if note.excuse or not note.is_claim else 1)
        used = sieve.with_signs([])
        outcome = decide(self.posed(used), effort=effort, suggest=not note.excuse)
        if outcome.verdict == "vacuous" and used:  # the comments overrule the text
            used, outcome = [], decide(self.problem, effort=effort, suggest=not note.excuse)
        if outcome.verdict == "proved":
            return self._proved(used, outcome, None)
        if outcome.verdict == "vacuous":
            return Finding("decided", outcome)
        if is_rounded(self.posed(used), outcome, self.effort):
            return Finding("rounded", outcome)
        possible = [at for at, premise in enumerate(note.premises) if premise.origin == "possible"]
        for more in filter(None, (sieve.results, *([at, *sieve.results] for at in possible[:3]))):
            offered = sorted({*used, *more})
            if (other := self.attempt(offered)).verdict == "proved":
                found = self._proved(offered, other, None)
                return replace(found, state="possible") if set(found.used) & set(possible) else found
        if outcome.verdict in FAILURES and set(note.supposed) != set(used):
            # The counterexample may break what the text supposes.
            other = decide(self.posed(note.supposed), effort=effort, suggest=not note.excuse)
            if other.verdict != "vacuous":
                used, outcome = list(note.supposed), other
            if outcome.verdict == "proved":
                return self._proved(used, outcome, None)
        return Finding("decided", outcome, tuple(used) if outcome.verdict in FAILURES else ())

    def readings(self) -> Finding:
        words = {"proved": " (holds)", "refuted": " (fails)", "undefined": " (can be undefined)"}
        claims = (self.problem.claim, *self.note.readings)
        verdicts = [self.attempt(self.sieve(claim).with_signs([]), claim, 0.3).verdict for claim in claims]
        if self.note.excuse and "proved" not in verdicts:
            verdicts = [""] * len(verdicts)
        ways = [show(claim) + words.get(verdict, "") for claim, verdict in zip(claims, verdicts, strict=True)]
        return Finding("ambiguous", Outcome("skipped", f"ambiguous, so add brackets: {'  or  '.join(ways)}"))


def is_rounded(problem: Problem, outcome: Outcome, effort: float) -> bool:
    """Is this an equation that holds once a number of two digits or more may be off in its last place?"""
    claim = problem.claim
    if claim.op != "=" or outcome.verdict != "refuted":
        return False
    for side, other in (claim.args, claim.args[::-1]):
        literals = [term for term in subterms(side) if term.op == "num" and (term is side or term.value.q != 1)]
        for literal in literals[:4]:
            unit = fmpq(1, 10 ** len(f"{Decimal(show(literal)):f}".partition(".")[2]))
            if literal.value < 10 * unit and (unit == 1 or side is not literal):
                continue
            low, high = (replace_term(side, literal, number(literal.value + shift)) for shift in (-unit, unit))
            between = (low - other) * (high - other)
            nearby = replace(problem, claim=between <= 0 if side.free else between < 0)
            if decide(nearby, effort=effort * 4 * GLANCE, suggest=False).verdict == "proved":
                return True
    return False
