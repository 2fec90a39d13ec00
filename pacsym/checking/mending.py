"""In a worker: the small edit that makes a failing step follow, where that is evidence of a slip.

Any bound can be made so weak that it holds, and an edit that drops a name may only hide what the text knows of it. So
the edits are ranked by how close they bring the sides, and one counts only if it is about as tight as a step can be.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from pacsym.checking.grounds import Finding, Grounds
from pacsym.checking.sieve import Sieve
from pacsym.notes.edits import Edit, edits
from pacsym.notes.innocence import CHANCES, scales_a_chance
from pacsym.notes.shapes import bound_names, shape, valued
from pacsym.search.refute.structures import Hunt
from pacsym.terms.term import (
    BINDERS,
    INT,
    ONE,
    ORDERS,
    REAL,
    RELATIONS,
    ZERO,
    Term,
    all_of,
    conjuncts,
    substitute,
    subterms,
)
from pacsym.terms.typing import type_of
from pacsym.terms.vocabulary.probability import is_random

SCREEN_WORK, TEST_WORK, EDITS_WORK = 5_000, 40_000, 250_000
MOST_STANDING, MOST_TRIED, MOST_PROOFS = 60, 10, 6  # of edits; one that fails under fewer facts costs no proof
MOST_EXACT = 2  # edits that make the sides equal, and so are one another in other words
# Shares of the effort for a step. Most edits that are tried mend nothing, and most right ones are proved at once.
QUICK, PATIENT = 0.15, 0.6
GENERIC = 3  # worlds
SUPPORT = 25  # worlds in which an edit that is not proved must hold
LARGEST = 400  # nodes of a step that is edited
RANK = 0.01  # of slack, for each rank by which an edit is less likely
FAMILIAR = 0.1  # the same, for each node by which it makes a part agree with one that stands elsewhere
_COMMON = ("constant", "factor", "limit", "power")


class Mend(NamedTuple):
    edit: Edit
    evidence: str  # "proved", or only "tested"
    used: tuple[int, ...]  # the premises that the edited step rests on


class Mending:
    """`hunt` has a counter-model under the premises in `met`."""

    def __init__(self, grounds: Grounds, hunt: Hunt, met: tuple[int, ...]) -> None:
        self.grounds, self.note, self.claim = grounds, grounds.note, grounds.problem.claim
        self.hunt, self.met, self.work = hunt, met, SCREEN_WORK * grounds.effort
        self._slacks: dict[Term, float] = {}

    def identity(self) -> Mend | None:
        """Only an edit that makes the sides equal, with a proof."""
        mend = self._first(self._likely(lambda edit: edit.kind != "mark" and self._is_exact(edit)), 1)
        return mend if mend and mend.evidence == "proved" else None

    def mended(self) -> Mend | None:
        return self._first(self._likely(lambda edit: True), MOST_PROOFS)

    def _first(self, likely: Iterator[Edit], proofs: int) -> Mend | None:
        """Each gets a quick try, and the first likely one that stays open a longer one."""
        tested, waiting = None, list[tuple[Edit, Sieve]]()
        for edit in islice(likely, MOST_TRIED if self.claim.size <= LARGEST else 0):
            sieve = self.grounds.sieve(edit.claim)
            proof = self.grounds.prove(sieve, QUICK)
            if mend := self._if_proved(edit, proof):
                return mend
            points = [*sieve.points, *filter(None, [proof.outcome.counterexample])]
            if any(self._fails_at(edit, point) for point in points[:1]):
                continue  # and that world will rule out others
            if proof.state in ("open", "holds"):
                waiting.append((edit, sieve))
                tested = tested or self._if_tested(edit, sieve)
            proofs -= proof.state != "fails"
            if not proofs or sum(self._is_exact(each) for each, _ in waiting) == MOST_EXACT:
                break
        likely_ones = sorted((pair for pair in waiting if pair[0].is_likely), key=lambda pair: pair[0].side is None)
        waiting = [pair for pair in waiting if self._is_exact(pair[0])] or likely_ones
        for edit, sieve in waiting[:2]:
            if (proof := self.grounds.prove(sieve, PATIENT)).state != "fails":
                return self._if_proved(edit, proof) or tested
            tested = None if tested and tested.edit is edit else tested
        return tested

    def _fails_at(self, edit: Edit, point: dict[Term, Term]) -> bool:
        with self.hunt.at(point):
            return self.hunt.support(self._inner(edit.claim), 2 * self.work) < 0

    def _if_proved(self, edit: Edit, proof: Finding) -> Mend | None:
        is_loose = edit.side is not None and edit.claim.op in RELATIONS and not self._is_exact(edit)
        if proof.state != "decided" or (is_loose and self._leaves_strangers(edit, proof.used)):
            return None
        return Mend(edit, "proved", proof.used)

    def _if_tested(self, edit: Edit, sieve: Sieve) -> Mend | None:
        """Without a proof, the facts are trusted to be all there are only where a likely edit makes the sides equal."""
        suffice = not sieve.needs_facts or (sieve.enough and edit.is_likely and self._is_exact(edit))
        if not suffice or edit.claim.op not in RELATIONS or not self._is_explained(edit, sieve.enough or []):
            return None
        support = self.hunt.support(self._inner(edit.claim), TEST_WORK * self.grounds.effort)
        return Mend(edit, "tested", self.met) if support >= SUPPORT else None

    def _likely(self, is_wanted: Callable[[Edit], bool]) -> Iterator[Edit]:
        """The edits that the models bear out and that would be evidence, the tightest first."""
        hunt, work = self.hunt, EDITS_WORK * self.grounds.effort * self.hunt.scale
        hunt.vary(GENERIC, 3 * self.work)
        stop, standing = hunt.budget.left - work, list[Edit]()
        for edit in edits(self.claim, self._facts):
            hunt.budget.left -= 2 * edit.claim.size
            if len(standing) == MOST_STANDING:  # a world that breaks one of them will break many
                seen = hunt.failures
                hunt.support(self._inner(standing[-1].claim), self.work)
                standing = [each for each in standing if hunt.survives(self._inner(each.claim), since=seen)]
            if hunt.budget.left < stop or len(standing) == MOST_STANDING:
                break
            if not self._is_telling(edit) or not self._may_be_evidence(edit) or not is_wanted(edit):
                continue
            # An equation fails in the first world, where a bound that could not count anyway may stand in all.
            if (self._may_be_loose(edit) or self._is_exact(edit)) and hunt.survives(self._inner(edit.claim)):
                standing.append(edit)
        standing.sort(key=self._order)
        stop, seen, slacks = hunt.budget.left - work, hunt.failures, set[float]()
        for edit in standing:
            if hunt.budget.left < stop:
                break
            if (slack := self._slack(edit)) in slacks:
                continue  # it is the same change, made at another place
            if hunt.survives(self._inner(edit.claim), since=seen) and self._is_borne_out(edit) and is_wanted(edit):
                slacks |= {slack} - {0.0}
                yield edit

    def _is_borne_out(self, edit: Edit) -> bool:
        inner, hunt = self._inner(edit.claim), self.hunt
        if hunt.compiler.rough and self._is_exact(edit) and edit.rank < 3:
            return not self._is_trivial(edit)  # an estimate may break an identity
        if hunt.support(inner, self.work) < 0 or not self._is_tight(edit) or self._is_trivial(edit):
            return False
        return hunt.support(inner, 3 * self.work) >= 0

    def _may_be_loose(self, edit: Edit) -> bool:
        """Could it count if it left a gap between the sides?"""
        if edit.side is None or edit.claim.op not in ORDERS:
            return True
        return _may_loosen(self.claim, edit, self._positive) and not self._leaves_strangers(edit, self.met)

    @cached_property
    def _facts(self) -> list[Term]:
        return [self.note.premises[at].condition for at in self.met if self.note.premises[at].origin == "text"]

    @cached_property
    def _aliases(self) -> dict[Term, Term]:
        """The names that the text defines as other names."""
        said = (each.condition for each in self.note.premises if each.defines and each.condition.op == "=")
        return {name: other for name, other in (each.args for each in said) if name.op == other.op == "var"}

    @cached_property
    def _positive(self) -> set[Term]:
        """The names that are so in the models, so that no square of one stands in for its sign."""
        said = (part for at in self.met for part in conjuncts(self.note.premises[at].condition))
        pairs = (part.args if part.op[0] == "<" else part.args[::-1] for part in said if part.op in ORDERS)
        return {name for level, name in pairs if level is ZERO}

    def _inner(self, claim: Term) -> Term:
        premises = self.note.premises
        return self.grounds.posed([at for at in self.met if premises[at].pointwise], claim).claim

    def _order(self, edit: Edit) -> tuple[bool, float]:
        """The identities, then another relation, and then by how far apart the sides are, from 0 to 1."""
        if edit.side is None or edit.claim.op not in RELATIONS:
            return True, RANK * edit.rank
        slack = self._slack(edit)
        return slack > 0, slack + RANK * edit.rank - FAMILIAR * edit.likeness

    def _slack(self, edit: Edit) -> float:
        if edit.claim not in self._slacks and edit.side is not None and edit.claim.op in RELATIONS:
            self._slacks[edit.claim] = round(self.hunt.distance(self._inner(_equality(edit.claim))), 12)
        return self._slacks.get(edit.claim, 0.0)

    def _is_exact(self, edit: Edit) -> bool:
        return edit.side is not None and self.hunt.survives(self._inner(_equality(edit.claim)))

    def _holds(self, claim: Term) -> bool:
        inner = self._inner(claim)
        return self.hunt.survives(inner) and self.hunt.support(inner, self.work) >= 0

    def _is_tight(self, edit: Edit) -> bool:
        """It is an identity, or half of the change is not enough, or it is no mere weakening."""
        if edit.side is None or edit.claim.op in ("=", "same", "<=>"):
            return edit.claim.op != "exists"
        if edit.claim.op not in RELATIONS:
            is_usual = edit.kind in (*_COMMON, "sign", "relation", "operator") and not edit.is_rare
            return is_usual or (edit.claim.op == "=>" and self._holds(_equality(edit.claim)))
        own = self.claim.args[edit.side].free
        if any(part.free and type_of(part) is not INT and part.free & own for part in _added(edit)):
            return False  # it stands in for knowing that the factor is at least 1, or at most
        if self._is_exact(edit) and self._holds(_equality(edit.claim)):
            return True
        if edit.claim.op == "!=" or not self._may_be_loose(edit):
            return False
        if edit.kind in _COMMON and not self.note.opens:
            return True
        sides, old = list(edit.claim.args), self.claim.args[edit.side]
        sides[edit.side] = (sides[edit.side] + old) / 2
        if not self._holds(edit.claim.with_args(sides)):
            return True
        sides = [old, edit.claim.args[1]] if edit.side else [edit.claim.args[0], old]
        return edit.kind in _COMMON and not self._holds(Term(edit.claim.op[0] + "=", tuple(sides)))

    def _leaves_strangers(self, edit: Edit, used: Sequence[int]) -> bool:
        """Does a side have a name to itself of which these facts say nothing? The text may know more of it."""
        strangers = frozenset().union(*self.grounds.strangers(used, edit.claim))
        is_told = any(self.note.premises[at].origin == "text" for at in used)
        if self.note.opens and not is_told and edit.kind == "limit" and _values(self.claim) - _values(edit.claim):
            return True  # it does away with a value of a function, which the text may relate to the others
        return bool(strangers & (edit.claim.free if self.note.opens else valued(edit.claim)))

    def _is_telling(self, edit: Edit) -> bool:
        """An edit may drop only a name that is a dummy elsewhere."""
        if edit.claim.op == "=>" and edit.side == 0:
            return False
        if self.claim.op in ORDERS and edit.new.op == "num" and edit.old in self.claim.free and edit.old.sort is INT:
            return False  # the first member stands in for knowing that the others are no worse
        if scales_a_chance(self.claim, edit) or edit.new.args == (edit.old,) * 2:
            return False
        if any(
            factor.op == "var" and factor in edit.old.free and _count(factor, self.claim) == 1
            for factor in _added(edit)
        ):
            return False  # the factor may cancel the name
        unmet = (each.condition for at, each in enumerate(self.note.premises) if at not in self.met)
        if edit.kind == "name" and any({edit.old, edit.new} <= each.free and len(each.free) < 4 for each in unmet):
            return False
        if edit.new.op == "E" and edit.side is not None and not is_random(self.claim.args[edit.side]):
            return False  # a mean inside a mean stands in for independence
        dropped = {name.name for name in self.claim.free - edit.claim.free}
        return not dropped or (edit.kind in ("name", "copy") and dropped <= self._dummies)

    @cached_property
    def _dummies(self) -> set[str]:
        return bound_names(self.claim, *self._facts)

    def _may_be_evidence(self, edit: Edit) -> bool:
        if edit.side is not None or edit.claim.op not in RELATIONS:
            return True
        if self.note.excuse:
            return False
        if self.claim.op != "=":
            # What makes a bound strict is said in words, and so is the value at which a parameter makes it tight.
            is_tuned = any(name.sort is REAL for side in self.grounds.strangers(self.met, self.claim) for name in side)
            return edit.claim.op != self.claim.op + "=" and not is_tuned
        # So is what makes it an equation: that a term vanishes, or that events are disjoint.
        is_said = self.note.wary and (self.note.opens or any(part.op in CHANCES for part in subterms(self.claim)))
        return not is_said and not any(self.grounds.strangers(self.met, self.claim))

    def _is_trivial(self, edit: Edit) -> bool:
        """Nobody writes a step whose sides are the same, or unrelated, or a long way to write 0."""
        claim = edit.claim
        if len(claim.args) != 2 or claim.op in BINDERS:
            return False
        if any(each.condition is claim for each in self.note.premises if each.origin != "text"):
            return True
        left, right = (shape(substitute(side, self._aliases)) for side in claim.args)
        if left == right or _idle_parts(claim) > _idle_parts(self.claim):
            return True
        if claim.op == "=>" and edit.kind == "sign":
            return self._holds(Term("=>", (Term("not", claim.args[:1]), claim.args[1])))  # it needs no premise
        if claim.op not in RELATIONS or edit.side is None:
            return False
        side, other = claim.args[edit.side], claim.args[1 - edit.side]
        is_open = claim.op != "=" and all(each.free for each in self.claim.args)
        if is_open and (self._parts(claim, ZERO) or self._parts(claim, ONE)):
            return True
        may_vanish = not other.free and edit.kind in ("sign", "constant", "factor", "power")
        vanishes = Term("=", (side, ZERO))
        return not may_vanish and self.hunt.survives(self._inner(vanishes)) and self._is_an_identity(vanishes)

    def _is_an_identity(self, claim: Term) -> bool:
        return self.grounds.sieve(claim).test([]) != "fails"

    def _parts(self, claim: Term, level: Term) -> bool:
        """Does a number always lie between the sides, as 1 does in a bound on a probability that says nothing?"""
        op = claim.op[0] + "="
        is_between = self._holds(all_of(Term(op, (claim.args[0], level)), Term(op, (level, claim.args[1]))))
        return is_between and not self.hunt.survives(self._inner(Term("=", (claim.args[0], level))))

    def _is_explained(self, edit: Edit, used: list[int]) -> bool:
        """No side has a name to itself of which these facts say nothing."""
        left, right = self.grounds.strangers(used, edit.claim)
        is_whole = len(self.met) == len(self.note.premises)
        if self._is_exact(edit) or (self.note.accounted and is_whole):
            return True
        if edit.side is None and self.claim.op != "=":
            return not (left and right)
        return is_whole and not left and not right and not (edit.side is None and self.note.wary)


def _idle_parts(term: Term) -> int:
    """Those like x - x and x/x, and the sums and means that do not use their variable."""
    cancelling = ("-", "minus", "/")
    return sum(part.op == "E" and not is_random(part.args[0]) for part in subterms(term)) + sum(
        part.args[0] not in part.args[2].free if part.op in BINDERS else part.args[0] is part.args[1]
        for part in subterms(term)
        if part.op in BINDERS or part.op in cancelling
    )


def _added(edit: Edit) -> list[Term]:
    """The factor that an edit puts in, if it does."""
    if edit.kind != "factor" or edit.old not in edit.new.args:
        return []
    return [part for part in edit.new.args if part is not edit.old]


def _count(name: Term, term: Term) -> int:
    return 1 if term is name else sum(_count(name, arg) for arg in term.args if name in arg.free)


def _may_loosen(claim: Term, edit: Edit, positive: set[Term]) -> bool:
    """Among hundreds of edits some will loosen any bound. Only the common slips count, and none that adds a meaning.

    A square or a size stands in for knowing a sign, and a root or a new name for knowing how it compares with 1.
    """
    if edit.is_rare or edit.kind in ("mark", "term", "copy") or edit.side is None:
        return False
    if edit.kind == "name":
        return edit.old in claim.free and edit.old not in valued(claim)
    if edit.kind == "factor":
        factors = [part for part in _added(edit) if part.free]
        lengths = (part.domain.free for part in subterms(claim) if part.op == "sum")
        counts = claim.args[edit.side].free.union(*lengths)
        return all(part.op == "var" and part.sort is INT and part in counts for part in factors)
    if edit.new.op not in ("^", "sqrt") or edit.new.args[0] is not edit.old or edit.likeness > 0:
        return True
    if edit.new.op == "^":
        return edit.old in positive
    is_whole = edit.old is claim.args[claim.op[0] == "<"]  # its root weakens any bound below 1
    return not is_whole and all(part.op in ("*", "/", "var", "num") for part in subterms(edit.old))


def _values(claim: Term) -> set[Term]:
    return {part for part in subterms(claim) if part.op == "apply" and part.free <= claim.free}


def _equality(claim: Term) -> Term:
    return Term("<=>" if claim.op == "=>" else "=", claim.args) if claim.op in (*RELATIONS, "=>") else claim
