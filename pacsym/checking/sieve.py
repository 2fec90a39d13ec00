"""In a worker: which facts of the text a step needs, as far as small models tell.

A model costs far less than a failed proof, and each fact that a prover is spared makes it faster. Nothing here is
trusted: it only chooses what is tried.
"""

from collections.abc import Iterator, Sequence
from math import inf

from pacsym.checking.rounds import within_reach
from pacsym.notes.note import Note, Premise, given
from pacsym.search.budget import Budget
from pacsym.search.prove.plainly import proof_of
from pacsym.search.refute.structures import Hunt
from pacsym.search.refute.structures.world import World
from pacsym.terms.statements import Problem
from pacsym.terms.term import Term, canonical, is_numeric_variable, opened, subterms

TEST_WORK, EXACT_WORK, ALL_WORK = 12_000, 8_000, 120_000
MOST_SEEDS = 2
MOST_CHOICES = 2  # of the facts that seem enough, where a proof from the first meets a counter-model
MOST_RESULTS, MOST_NEEDED = 7, 4  # facts in one attempt, beside the signs of names
MOST_ALONE = 2  # earlier results that are each tested by themselves
SIGN_SIZE = 12
AGREEMENT = 4  # worlds in which a step must have held, to say that it seems to


def meter() -> Budget:
    """It counts work and never runs out, for searches that are each told how much to do."""
    budget = Budget(0)
    budget.floor = -inf
    return budget


def _gives_a_value(premise: Premise, parts: set[Term]) -> bool:
    """To a name or one of these parts. It is met at no cost, and an earlier result may be of no use without it."""
    said = premise.condition
    return premise.defines and said.op == "=" and (is_numeric_variable(said.args[0]) or said.args[0] in parts)


class Sieve:
    """Premises go by their positions in the note. `results` are those that say more than where a name lies."""

    def __init__(self, problem: Problem, note: Note, effort: float) -> None:
        self.problem, self.premises, self.effort = problem, note.premises, effort
        weak = [(at, premise) for at, premise in enumerate(note.premises) if premise.origin != "possible"]
        self._signs = [
            at for at, each in weak if each.origin != "text" or (each.granted and each.condition.size <= SIGN_SIZE)
        ]
        own = self.with_signs([])
        self.results = [at for at, each in weak if each.origin == "text" and at not in own]
        parts = set(subterms(problem.claim))
        self.results.sort(key=lambda at: not _gives_a_value(self.premises[at], parts))
        may = [(at, each) for at, each in enumerate(note.premises) if each.origin == "possible"]
        self._possible_signs = [at for at, each in may if each.condition.size <= SIGN_SIZE]
        self.possible = [at for at, _ in may if at not in self._possible_signs]
        self.needs_facts = False  # it fails under the signs of its names
        self.enough: list[int] | None = None  # facts under which it held in every model
        self.points: list[dict[Term, Term]] = []  # the counterexamples that proofs from some of the facts have met
        self.refuted: set[frozenset[int]] = set()
        self._broken: list[tuple[Sequence[int], World]] = []  # counter-models with their premises, the last first
        self._budget = meter()
        self._hunts: dict[tuple[int, ...], tuple[Hunt, str]] = {}

    def with_signs(self, results: Sequence[int]) -> list[int]:
        """These facts, and the conventions and signs of the names in them and in the step."""
        return self._with(results, self._signs)

    def at_strongest(self, results: Sequence[int]) -> tuple[int, ...]:
        """The same, with the signs that the author may have meant."""
        return tuple(self._with(results, [*self._signs, *self._possible_signs]))

    def _with(self, results: Sequence[int], signs: list[int]) -> list[int]:
        names = self.problem.claim.free.union(*(self.premises[at].condition.free for at in results))
        names = names.union(*(name.sort.free for name in names))
        return sorted({*results, *(at for at in signs if self.premises[at].condition.free <= names)})

    def test(self, results: Sequence[int]) -> str:
        """ "fails", "holds", or "unmet" where the models could not meet these facts or work out the step."""
        return self._hunt(results)[1]

    def refute(self, results: Sequence[int], world: World | None) -> None:
        """The full search has found a counter-model of these facts. What seemed to hold is tested again, from it."""
        self.refuted |= {frozenset(results)}
        if world is not None:
            self._broken.insert(0, (self.with_signs(results), world))
            self._hunts = {used: pair for used, pair in self._hunts.items() if pair[1] != "holds"}

    def is_refuted(self, results: Sequence[int]) -> bool:
        return any(each.issuperset(results) for each in self.refuted)

    @property
    def support(self) -> int:
        """In how many models the step held under the facts that seem enough."""
        return self._hunt(self.enough)[0].agreed if self.enough and not self.is_refuted(self.enough) else 0

    def has_a_side(self, at: int) -> bool:
        """Is a side of this fact also a part of the step?"""
        parts = {canonical(part) for part in subterms(*self.problem.claim.args) if part.size > 3}
        return not parts.isdisjoint(map(canonical, opened(self.premises[at].condition)[1].args))

    def fails_exactly(self) -> bool:
        """Under all the facts, and not just by the sampling of a quantifier or the estimate of a value."""
        hunt, state = self._hunt(self.results)
        if self.is_refuted(self.results) or state != "fails":
            return self.is_refuted(self.results)
        if hunt.is_plainly_false or hunt.counter_model(EXACT_WORK * self.effort, proof_of) is not None:
            self.refuted.add(frozenset(self.results))
        return self.is_refuted(self.results)

    def seeds(self, premises: Sequence[int]) -> list[World]:
        """The counter-models so far that meet the most of these premises."""
        nearest = sorted(self._broken, key=lambda pair: len(set(premises).difference(pair[0])))
        return [world for _, world in nearest[:MOST_SEEDS]]

    def _hunt(self, results: Sequence[int]) -> tuple[Hunt, str]:
        used = tuple(self.with_signs(results))
        if used not in self._hunts:
            problem = within_reach(given(self.problem, [self.premises[at] for at in used]))
            hunt = Hunt(problem, self._budget, varied=True, seeds=self.seeds(used))
            fails = hunt.looks_false(TEST_WORK * self.effort, roughly=True)
            if not fails and 0 < hunt.agreed < AGREEMENT:
                fails = hunt.looks_false(TEST_WORK * self.effort, roughly=True)
            self._broken[:0] = [(used, world) for world in hunt.breaking]
            self._hunts[used] = hunt, "fails" if fails else "holds" if hunt.agreed >= AGREEMENT else "unmet"
        return self._hunts[used]

    def offers(self) -> Iterator[list[int]]:
        """The sets of facts that are worth a proof, the smallest first."""
        # The definitions may be enough too, but an earlier result has done most of the work.
        near = [at for at in self.results if self.premises[at].is_asserted][:MOST_ALONE]
        for _ in range(MOST_CHOICES):
            self.enough = None
            if self.fails_exactly():
                return
            if self.test(self.results) == "fails":
                yield self.results[:MOST_NEEDED]
                return
            alone = [at for at in near if self.test([at]) == "holds"]
            needed, unmet = (alone[:1], []) if alone else self._needed()
            if not needed or self.is_refuted(needed):
                break
            self.enough = needed
            untested = [at for at in near[:1] if self.test([at]) == "unmet"]
            yield needed if any(self.premises[at].is_asserted for at in needed) else [*needed, *untested]
            if not self.is_refuted(needed):
                break
        wider = list(dict.fromkeys((*needed, *unmet[:2], *self.results)))[:MOST_RESULTS]
        if self.with_signs(wider) != self.with_signs(needed) or not needed:
            yield wider
        if self.refuted and (rest := [at for at in self.results if at not in wider]):
            yield list(dict.fromkeys((*needed, *unmet[:2], *rest)))[:MOST_RESULTS]  # those were too few

    def _needed(self) -> tuple[list[int], list[int]]:
        """Facts are added in their order. The one that ends the counter-models is needed, and the search starts anew.

        Also returns those that no model could meet.
        """
        stop = self._budget.left - ALL_WORK * self.effort
        needed: list[int] = []
        unmet: list[int] = []
        candidates = self.results
        while len(needed) < MOST_NEEDED:
            passed: list[int] = []
            for at in candidates:
                if self._budget.left < stop:
                    return [*needed, *candidates] if needed else [], unmet
                state = self.test([*needed, *passed, at])
                if state == "holds":
                    needed, candidates = [*needed, at], passed
                    break
                (passed if state == "fails" else unmet).append(at)
            else:
                return [*needed, *candidates] if needed else [], unmet
            if self.test(needed) != "fails":
                return needed, unmet
        return [*needed, *candidates], unmet
