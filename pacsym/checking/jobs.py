"""What runs inside a worker to decide a step. The library is added here, so that it never travels."""

from collections.abc import Callable, Generator
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Any

from pacsym.checking.cache import Cache
from pacsym.checking.library import library_theorems, with_library
from pacsym.checking.results import Solved, StepResult
from pacsym.checking.serving import Answer, Job
from pacsym.notes.note import Note
from pacsym.readers.document import Step
from pacsym.terms.errors import Place
from pacsym.terms.statements import Problem
from pacsym.terms.term import Term

USUAL_SECONDS = 10.0
MAX_SECONDS = 100_000
Asking = Generator[Job, Answer, Any]


@dataclass(frozen=True)
class Question:
    problem: Problem
    with_library: bool  # false for the library's own files
    to_mend: bool  # false in an erratum, which is meant to be wrong

    def posed(self) -> Problem:
        if not self.with_library:
            return self.problem
        return replace(self.problem, theorems=with_library(self.problem.theorems))


@dataclass
class Search:
    """Decides steps by searching for certificates."""

    seconds: float = USUAL_SECONDS
    certificates: bool = False
    cache: Cache | None = None
    asked: int = 0  # questions that the cache did not answer

    @property
    def setup(self) -> Callable[[], None]:
        """What a worker runs before its first job."""
        return _Setup(self.cache.folder if self.cache else None)

    def decide(self, step: Step, question: Question) -> Asking:
        """The result, and whether the worker saw it through."""
        effort = self.seconds / USUAL_SECONDS
        if step.note is not None:
            from pacsym.checking.notes import result_of, unfinished

            answer = yield from self.ask(step.place, _judge_note, question, step.note.note, effort, self.certificates)
            if answer.failure:
                return unfinished(step, answer.failure, answer.seconds), False
            return result_of(step, answer.value, answer.seconds), True
        answer = yield from self.ask(step.place, _decide, question, effort, self.certificates)
        if answer.failure:
            return StepResult(step, "unknown", answer.failure, seconds=answer.seconds), False
        return StepResult(step, **answer.value, seconds=answer.seconds), True

    def invert(self, step: Step, question: Question) -> Asking:
        """A derivation that is yet to be checked, and the reason if there is none."""
        answer = yield from self.ask(step.place, _invert, question, step.solve_for)
        *found, reason = answer.value or ((), None, False, answer.failure)
        return Solved(step, *found), reason

    def ask(self, place: Place, function: Callable[..., Any], *args: Any) -> Asking:
        """The `Answer` to `function(*args)`, which must depend on nothing else, as it may come from the cache."""
        job = Job(function, args, self.seconds, self.setup, place)
        key = self.cache and self.cache.key(job)
        if self.cache and key and (known := self.cache.get(key)):
            return known
        self.asked += 1
        answer = yield job
        if self.cache and key:
            self.cache.put(key, answer)
        return answer


@dataclass(frozen=True)
class _Setup:
    folder: Path | None  # of the cache

    def __call__(self) -> None:
        import pacsym.checking.doubts  # noqa: F401

        library_theorems(Cache(self.folder) if self.folder else None)


def _findings(outcome: Any, with_certificate: bool) -> dict[str, Any]:
    found = {field.name: getattr(outcome, field.name) for field in fields(outcome) if field.name != "world"}
    found["point"], found["cites"] = found.pop("counterexample"), tuple(sorted(outcome.cites))
    found["certificate"] = outcome.certificate.to_data() if with_certificate and outcome.certificate else None
    return found


def _decide(question: Question, effort: float, with_certificate: bool) -> dict[str, Any]:
    from pacsym.checking.decide import decide

    return _findings(decide(question.posed(), effort=effort, suggest=question.to_mend), with_certificate)


def _judge_note(question: Question, note: Note, effort: float, with_certificate: bool) -> dict[str, Any]:
    from pacsym.checking.doubts import judge_step

    found = judge_step(question.posed(), note, effort)
    own = {"state": found.state, "used": found.used, "edit": found.edit, "evidence": found.evidence}
    return _findings(found.outcome, with_certificate) | own


def _invert(question: Question, unknown: Term) -> tuple[Any, ...]:
    from pacsym.search.solve import invert

    found = invert(question.problem.claim, unknown, question.posed())
    return tuple(found.steps), found.solution, found.sufficient_only, found.reason
