"""In a worker: whether a step that fails is probably a slip.

A counter-model is not enough, as the reason for a step may stand ten pages back. There must be evidence that nothing
is missing: a small edit that is proved from the same facts, an index that has left its sum, or a text that has said
all that there is to say of each name.
"""

from dataclasses import replace

from pacsym.checking.decide import judged
from pacsym.checking.grounds import Finding, Grounds, is_rounded
from pacsym.kernel import Rejected
from pacsym.notes.edits import Edit, edits
from pacsym.notes.note import Note
from pacsym.search.budget import Budget
from pacsym.search.prove.plainly import proof_of
from pacsym.search.refute.structures import Hunt
from pacsym.terms.statements import Problem
from pacsym.terms.term import BINDERS, RELATIONS, Term, canonical, subterms

MODEL_WORK, SCREEN_WORK, EDITS_WORK = 60_000, 6_000, 400_000
MOST_PROOFS, MOST_SCREENED = 4, 25  # of edits
LARGEST = 400  # nodes of a step that is edited


def judge_step(problem: Problem, note: Note, effort: float) -> Finding:
    grounds = Grounds(problem, note, effort)
    if note.ambiguous:
        return grounds.readings()
    if note.declared:
        return grounds.as_declared()
    found = grounds.prove()
    if found.state not in ("fails", "open") or not grounds.fails_alone or note.excuse or not note.is_claim:
        return found
    return _Suspect(grounds).doubt() or found


class _Suspect:
    def __init__(self, grounds: Grounds) -> None:
        self.grounds, self.note, self.claim = grounds, grounds.note, grounds.problem.claim
        self.everything = tuple(range(len(self.note.premises)))
        self.budget = Budget(1e12)

    def doubt(self) -> Finding | None:
        grounds, work = self.grounds, MODEL_WORK * self.grounds.effort
        escaped = _escaped(self.claim, self.note)
        explained = frozenset().union(*(each.condition.free for each in self.note.premises if each.origin == "text"))
        if not (self.note.accounted or escaped or self.claim.op not in RELATIONS) and all(self._private(explained)):
            return None
        # A fact with names of its own can mostly be met through them, and may be too much for a small model.
        premises, certificate = self.note.premises, None
        close = [at for at in self.everything if premises[at].condition.free <= self.claim.free]
        for chosen in dict.fromkeys((self.everything, tuple(close))):
            self.everything = chosen
            problem = grounds.posed(self.everything)
            self.hunt = Hunt(problem, self.budget)
            if certificate := self.hunt.counter_model(work, proof_of):
                break
        if certificate is None or certificate.verdict != "refuted":
            return None
        if not all(
            Hunt(grounds.posed(self.everything, other), self.budget).looks_false(work) for other in self.note.readings
        ):
            return None
        try:
            outcome = judged(problem, certificate)
        except Rejected:
            return None
        if is_rounded(problem, outcome, grounds.effort):
            return Finding("rounded", outcome)
        used = tuple(at for at in self.everything if self.note.premises[at].origin != "possible")
        if mended := self._mended():
            edit, proof = mended
            return Finding("doubted", replace(outcome, cites=frozenset()), tuple(sorted({*used, *proof.used})), edit)
        complete = len(self.everything) == len(premises)
        evidence = "accounted" if self.note.accounted and complete else "escaped" if escaped else ""
        return Finding("doubted" if evidence else "fails", outcome, used, evidence=evidence)

    def _private(self, explained: frozenset[Term], claim: Term | None = None) -> tuple[frozenset[Term], ...]:
        """For each side, the names that neither the other side nor a fact speaks of."""
        left, right = (side.free for side in (self.claim if claim is None else claim).args[:2])
        return left - right - explained, right - left - explained

    def _mended(self) -> tuple[Edit, Finding] | None:
        if self.claim.size > LARGEST:
            return None
        grounds, hunt = self.grounds, self.hunt
        stop = self.budget.left - EDITS_WORK * grounds.effort
        alive = []
        for edit in edits(self.claim):
            if self.budget.left > stop and self._is_telling(edit) and hunt.survives(self._inner(edit.claim)):
                alive.append(edit)
        # An edit after which both sides are equal is the likeliest.
        exact = [edit for edit in alive if self._is_exact(edit)]
        proofs = 0
        for edit in [*exact, *(edit for edit in alive if edit not in exact)][:MOST_SCREENED]:
            if not hunt.survives(self._inner(edit.claim)):
                continue
            weakly = [at for at, premise in enumerate(self.note.premises) if premise.origin != "possible"]
            if Hunt(grounds.posed(weakly, edit.claim), self.budget).looks_false(SCREEN_WORK):
                continue
            proof = grounds.prove(edit.claim)
            if proof.state == "decided" and self._is_evidence(edit, proof, edit in exact):
                return edit, proof
            if (proofs := proofs + 1) == MOST_PROOFS:
                break
        return None

    def _inner(self, claim: Term) -> Term:
        return self.grounds.posed(self.everything, claim).claim

    def _is_exact(self, edit: Edit) -> bool:
        claim = edit.claim
        return claim.op in ("=", "same", "<=>") or (
            claim.op in RELATIONS and self.hunt.survives(self._inner(Term("=", claim.args)))
        )

    def _is_telling(self, edit: Edit) -> bool:
        """An edit that leaves nothing to prove, or drops a name, may only hide what the text knows of that name."""
        claim = edit.claim
        if len(claim.args) == 2 and canonical(claim.args[0]) is canonical(claim.args[1]):
            return False
        if claim.op == "=>" and edit.side == 0:
            return False
        return claim.free == self.claim.free or (edit.kind == "name" and edit.old.name in _bound_names(self.claim))

    def _is_evidence(self, edit: Edit, proof: Finding, exact: bool) -> bool:
        """Any bound can be made so weak that it holds. That tells nothing unless the proof knows what each name is."""
        note = self.note
        if note.accounted or edit.claim.op not in RELATIONS or (exact and edit.side is not None):
            return True
        used = [note.premises[at].condition.free for at in proof.used if note.premises[at].origin == "text"]
        unexplained = self._private(frozenset().union(*used), edit.claim)
        if edit.side is None:
            return not all(unexplained) and not (note.wary and self.claim.op == "=")
        return not any(unexplained)


def _bound_names(term: Term) -> set[str]:
    return {part.args[0].name for part in subterms(term) if part.op in BINDERS}


def _escaped(claim: Term, note: Note) -> bool:
    """Does one side of an equation use an index both inside and outside its sum, while the other side has none free?"""
    if claim.op != "=":
        return False
    said = {name.name for premise in note.premises if premise.origin == "text" for name in premise.condition.free}
    for side, other in (claim.args, claim.args[::-1]):
        free = {name.name for name in side.free} - {name.name for name in other.free} - said
        if free & _bound_names(side):
            return True
    return False
