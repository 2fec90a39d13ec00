"""In a worker: whether a step that fails is probably a slip.

A counter-model is not enough, as the reason for a step may stand ten pages back. There must be evidence that nothing
is missing: a small edit after which the step follows from the same facts, an index that has left its sum, or a text
that has said all that there is to say of each name.
"""

from collections.abc import Container, Iterator
from dataclasses import replace

from pacsym.checking.decide import Outcome, judged
from pacsym.checking.grounds import Finding, Grounds, is_rounded
from pacsym.checking.sieve import meter
from pacsym.kernel import Rejected
from pacsym.notes.edits import Edit, edits
from pacsym.notes.note import Note
from pacsym.notes.shapes import shape
from pacsym.search.prove.plainly import proof_of
from pacsym.search.refute.structures import Hunt
from pacsym.terms.statements import Problem
from pacsym.terms.term import BINDERS, INT, RELATIONS, ZERO, Term, subterms
from pacsym.terms.typing import type_of
from pacsym.terms.vocabulary.probability import is_random

MODEL_WORK, SCREEN_WORK, TEST_WORK, EDITS_WORK = 40_000, 5_000, 40_000, 350_000
MOST_KEPT, MOST_PROOFS = 3, 2  # of edits
SUPPORT = 25  # worlds in which an edit that is not proved must hold
LARGEST = 400  # nodes of a step that is edited


def judge_step(problem: Problem, note: Note, effort: float) -> Finding:
    grounds = Grounds(problem, note, effort)
    if note.ambiguous:
        return grounds.readings()
    if note.declared:
        return grounds.as_declared()
    sieve = grounds.sieve()
    found = grounds.prove(sieve)
    fails = sieve.needs_facts or found.state == "fails"
    if found.state not in ("fails", "open") or not fails or note.excuse or not note.is_claim:
        return found
    if problem.claim.op not in (*RELATIONS, "same", "=>", "<=>"):
        return found  # a membership in a display is most often a condition
    if any(part.op == "limit" for part in subterms(problem.claim)) and not note.accounted:
        return found  # what makes a sequence converge is said in words, and no table shows it
    if doubt := _Suspect(grounds).doubt(may_hold=found.state == "open" and sieve.support >= SUPPORT / 2):
        return doubt
    # The full search has more ways to a counterexample than small models, such as the closed form of a series.
    is_whole = found.outcome.verdict == "refuted" and len(found.used) == len(note.premises) and not note.readings
    if note.accounted and is_whole and not is_rounded(grounds.posed(found.used), found.outcome, effort):
        return replace(found, state="doubted", evidence="accounted")
    return found


class _Suspect:
    def __init__(self, grounds: Grounds) -> None:
        self.grounds, self.note, self.claim = grounds, grounds.note, grounds.problem.claim
        self.budget = meter()
        self.met = tuple(range(len(self.note.premises)))  # the premises that the models meet
        self.hunt = Hunt(grounds.posed(self.met), self.budget)
        self.complete = True  # it fails under every premise

    def doubt(self, may_hold: bool) -> Finding | None:
        """`may_hold` says that some of the facts left it no counter-model, so that none may be left out."""
        note, work = self.note, MODEL_WORK * self.grounds.effort
        evidence = "escaped" if _escaped(self.claim, note) else "accounted" if note.accounted else ""
        if not evidence and self._has_strangers():
            return None
        if not self.hunt.looks_false(work, roughly=True):
            self.complete = False
            if self.hunt.agreed >= SUPPORT:
                return self.grounds.given_more()
            if may_hold or not any(self._fails_under(fewer, work / 2) for fewer in self._fewer()):
                return None
        mended = self._mended()
        if mended and (_widens_a_sum(self.claim, mended[0]) or _moves_a_boundary(mended[0])):
            return None
        if mended and _is_the_other_tail(self.claim, mended[0], note):
            return None
        if not mended and not (evidence == "escaped" or (evidence and self.complete)):
            return None
        for other in note.readings:
            if not Hunt(self.grounds.posed(self.met, other), self.budget).looks_false(work):
                return None
        if (outcome := self._refutation(work)) is None:
            return None
        if is_rounded(self.grounds.posed(self.met), outcome, self.grounds.effort):
            return Finding("rounded", outcome)
        used = tuple(at for at in self.met if note.premises[at].origin != "possible")
        if not mended:
            return Finding("doubted", outcome, used, evidence=evidence)
        edit, evidence = mended
        return Finding("doubted", replace(outcome, cites=frozenset()), used, edit, evidence)

    def _has_strangers(self) -> bool:
        """Each side has a name of which nothing is known, or the conclusion of an arrow has."""
        if len(self.claim.args) != 2:
            return False
        left, right = self._private(self.met)
        return bool({"=>": right, "<=>": left or right}.get(self.claim.op, left and right))

    def _fewer(self) -> Iterator[tuple[int, ...]]:
        """A fact with names of its own can mostly be met through them, and may be too much for a small model."""
        premises, last = self.note.premises, self.met
        text = {at: premises[at] for at in last if premises[at].origin == "text"}
        close = [at for at in last if premises[at].condition.free <= self.claim.free]
        ground = [at for at in close if at not in text or text[at].condition.op != "forall"]
        granted = [at for at in ground if at not in text or text[at].granted or text[at].defines]
        return iter(fewer for fewer in dict.fromkeys(map(tuple, (close, ground, granted))) if fewer != last)

    def _fails_under(self, premises: tuple[int, ...], work: float) -> bool:
        self.met, self.hunt = premises, Hunt(self.grounds.posed(premises), self.budget)
        return self.hunt.looks_false(work, roughly=True)

    def _refutation(self, work: float) -> Outcome | None:
        """An exact model, which the kernel has checked. It may leave out facts that only floats could meet."""
        certificate, fewer = self.hunt.counter_model(work, proof_of), self._fewer()
        while certificate is None and (premises := next(fewer, None)) is not None:
            certificate = self.hunt.counter_model(work, proof_of) if self._fails_under(premises, work / 2) else None
        if certificate is None or certificate.verdict != "refuted":
            return None
        try:
            return judged(self.grounds.posed(self.met), certificate)
        except Rejected:
            return None

    def _private(self, used: tuple[int, ...], claim: Term | None = None) -> tuple[frozenset[Term], ...]:
        """For each side, the names that neither the other side nor one of these facts speaks of."""
        facts = (self.note.premises[at] for at in used)
        tying = (each for each in facts if each.origin == "text" or each.condition.op == "in")
        explained = frozenset().union(*(each.condition.free for each in tying))
        left, right = (side.free for side in (self.claim if claim is None else claim).args[:2])
        return left - right - explained, right - left - explained

    def _mended(self) -> tuple[Edit, str] | None:
        """An edit, and whether it is "proved" or only "tested"."""
        if self.claim.size > LARGEST:
            return None
        tested, proofs = None, 0
        exact, others = self._likely()
        for edit in (*exact, *others):
            inner = self._inner(edit.claim)
            support = self.hunt.support(inner, TEST_WORK * self.grounds.effort) if self.hunt.survives(inner) else -1
            if support < 0 and edit not in exact:  # floats may break an identity by their rounding alone
                continue
            if (proofs := proofs + 1) > MOST_PROOFS:
                break
            sieve = self.grounds.sieve(edit.claim)
            proof = self.grounds.prove(sieve, 1 / proofs**2)
            if proof.state == "decided" and (edit in exact or self._is_evidence(edit, proof.used)):
                return edit, "proved"
            # Without a proof, the facts are trusted to be all there are only where they make both sides equal.
            needed = tuple(sieve.enough or ())
            suffice = not sieve.needs_facts or (needed and edit in exact)
            is_sure = proof.state in ("open", "holds") and support >= SUPPORT and suffice
            if is_sure and not tested and self._is_evidence(edit, needed) and edit.claim.op in RELATIONS:
                tested = edit, "tested"
        return tested

    def _likely(self) -> tuple[list[Edit], list[Edit]]:
        """The edits that the models bear out: those that make both sides equal, and the rest, the sharp ones first."""
        hunt, work = self.hunt, SCREEN_WORK * self.grounds.effort
        stop = self.budget.left - EDITS_WORK * self.grounds.effort
        exact, sharp, loose = list[Edit](), list[Edit](), list[Edit]()
        for edit in edits(self.claim):
            self.budget.left -= 2 * edit.claim.size
            if self.budget.left < stop or len(exact) == MOST_PROOFS:
                break
            if not self._is_telling(edit) or not hunt.survives(inner := self._inner(edit.claim)):
                continue
            sharp = [other for other in sharp if hunt.survives(self._inner(other.claim))]
            if not self._is_exact(edit) and (len(sharp) >= MOST_KEPT or not self._is_evidence(edit, self.met)):
                continue
            if hunt.support(inner, work) < 0 or self._is_trivial(edit):
                continue
            if self._is_exact(edit) and hunt.support(self._inner(_equality(edit.claim)), work) >= 0:
                (sharp if edit.kind == "mark" else exact).append(edit)
            elif not self._is_evidence(edit, self.met):
                continue
            elif self._is_sharp(edit):
                sharp += [edit] * (hunt.support(inner, 3 * work) >= 0)
            elif edit.kind in ("constant", "factor", "limit", "power") and not self.note.opens:
                loose.append(edit)
        return exact, [*sharp, *loose[:MOST_KEPT]]

    def _is_sharp(self, edit: Edit) -> bool:
        """Half of the change is not enough."""
        if edit.side is None or edit.claim.op not in RELATIONS:
            return True
        sides = list(edit.claim.args)
        sides[edit.side] = (sides[edit.side] + self.claim.args[edit.side]) / 2
        halfway = self._inner(edit.claim.with_args(sides))
        return not self.hunt.survives(halfway) or self.hunt.support(halfway, SCREEN_WORK * self.grounds.effort) < 0

    def _inner(self, claim: Term) -> Term:
        premises = self.note.premises
        return self.grounds.posed([at for at in self.met if premises[at].pointwise], claim).claim

    def _is_exact(self, edit: Edit) -> bool:
        return edit.side is not None and self.hunt.survives(self._inner(_equality(edit.claim)))

    def _is_telling(self, edit: Edit) -> bool:
        """An edit that drops a name may only hide what the text knows of that name."""
        if edit.claim.op == "=>" and edit.side == 0:
            return False
        unmet = (each.condition for at, each in enumerate(self.note.premises) if at not in self.met)
        if edit.kind == "name" and any({edit.old, edit.new} <= each.free and len(each.free) < 4 for each in unmet):
            return False
        if edit.new.op == "E" and edit.side is not None and not is_random(self.claim.args[edit.side]):
            return False  # a mean inside a mean stands in for independence
        return edit.claim.free == self.claim.free or (edit.kind == "name" and edit.old.name in _bound_names(self.claim))

    def _is_trivial(self, edit: Edit) -> bool:
        """Nobody writes a step whose sides are the same, or one of which is a long way to write 0."""
        claim = edit.claim
        if len(claim.args) != 2 or claim.op in BINDERS:
            return False
        if shape(claim.args[0]) == shape(claim.args[1]) or _idle_parts(claim) > _idle_parts(self.claim):
            return True
        if claim.op not in RELATIONS or edit.side is None:
            return False
        side, other = claim.args[edit.side], claim.args[1 - edit.side]
        may_vanish = not other.free and edit.kind in ("sign", "constant", "factor", "power")
        vanishes = self._inner(Term("=", (side, ZERO)))
        return not may_vanish and self.hunt.survives(vanishes) and self.hunt.support(vanishes, SCREEN_WORK / 2) > 0

    def _is_evidence(self, edit: Edit, used: tuple[int, ...]) -> bool:
        """Any bound can be made so weak that it holds. That tells nothing unless the facts say what each name is."""
        note = self.note
        if edit.claim.op not in RELATIONS or self._is_exact(edit) or (note.accounted and self.complete):
            return True
        if edit.is_rare or (edit.kind == "name" and edit.old not in self.claim.free):
            return False
        if edit.side is None and edit.claim.op == self.claim.op + "=":
            return False  # what makes a bound strict is said in words
        unexplained = self._private(used, edit.claim)
        if edit.side is not None:
            return self.complete and not any(unexplained)
        if self.claim.op == "=":
            return self.complete and not any(unexplained) and not note.wary
        return not all(unexplained)


def _idle_parts(term: Term) -> int:
    """Those like x - x and x/x, and the sums and means that do not use their variable."""
    cancelling = ("-", "minus", "/")
    return sum(
        part.args[0] not in part.args[2].free if part.op in BINDERS else part.args[0] is part.args[1]
        for part in subterms(term)
        if part.op in BINDERS or part.op in cancelling
    )


def _equality(claim: Term) -> Term:
    return Term("=", claim.args) if claim.op in RELATIONS else claim


def _bound_names(term: Term, binders: Container[str] = BINDERS) -> set[str]:
    return {part.args[0].name for part in subterms(term) if part.op in binders}


def _moves_a_boundary(edit: Edit) -> bool:
    """Inside a probability, `<` and `≤` between reals are the same to an author who has densities in mind."""
    if edit.kind != "relation" or edit.side is None or edit.old.op[0] != edit.new.op[0]:
        return False
    return any(type_of(side) is not INT for side in edit.old.args)


def _is_the_other_tail(claim: Term, edit: Edit, note: Note) -> bool:
    """One tail is bounded, and the other has the same bound "by symmetry". An edit would only say the first again."""
    if edit.side is None or edit.kind not in ("sign", "order", "relation") or claim.op not in RELATIONS:
        return False
    chance, bound = claim.args[edit.side], claim.args[1 - edit.side]
    alike = (each.condition.args for each in note.premises if each.condition.op == claim.op)
    return chance.op in ("P", "chance_over") and any(
        sides[edit.side].op == chance.op and sides[1 - edit.side] is bound for sides in alike
    )


def _widens_a_sum(claim: Term, edit: Edit) -> bool:
    """`Σ_t a_t - b` may have b inside the sum, and then the step is right as it stands."""
    sums = [part.args[0] for part in subterms(claim) if part.op in ("+", "-") and part.args[1] is edit.old]
    factor = edit.new.free - edit.old.free
    return edit.kind == "factor" and any(each.op == "sum" and factor & each.args[1].free for each in sums)


def _escaped(claim: Term, note: Note) -> bool:
    """Is an index of a sum also free on just one side of an equation?"""
    if claim.op != "=":
        return False
    fixing = [
        each for each in note.premises if each.origin == "text" and (each.granted or len(each.condition.free) < 3)
    ]
    said = {name.name for premise in fixing if premise.condition.op == "=" for name in premise.condition.free}
    for side, other in (claim.args, claim.args[::-1]):
        free = {name.name for name in side.free} - {name.name for name in other.free} - said
        # "The sum of the x_i is n x_i" is a way to say that they are all equal.
        alike = any(part.op in BINDERS and part.args[2] in set(subterms(side)) for part in subterms(other))
        if free & _bound_names(side if any(map(is_random, claim.free)) or alike else claim, ("sum", "prod")):
            return True
    return False
