"""Steps of lecture notes, outside the workers: when each is read, what it waits for, and how its result is worded."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from pacsym.checking.cache import Cache
from pacsym.checking.readings import Readings
from pacsym.checking.results import Fix, Given, StepResult
from pacsym.checking.scheduler import Task, Work
from pacsym.notes import messages
from pacsym.notes.chains import Link
from pacsym.notes.fixes import source_edit
from pacsym.notes.meaning import read
from pacsym.notes.posing import Draft, Posed
from pacsym.readers.document import Step
from pacsym.terms.term import ORDERS, RELATIONS, opened
from pacsym.values.structures.display import decimal

LONGEST_VALUE = 12  # nodes of an exact value that a message writes out
SECOND_LOOK = 0.25  # of the work on a doubt
MOST_ROUNDS = 4  # of deciding a step again, without the facts that have turned out to fail


class NoteSteps:
    """A step is decided when it is listed, or when one that is listed turns out to rest on it."""

    def __init__(self, decide: Callable[[Step], Work[StepResult]], cache: Cache | None = None) -> None:
        self.decide, self.reader = decide, Readings(cache) if cache else read
        self.steps: dict[Link, Step] = {}
        self.tasks: dict[Link, Task] = {}

    def add(self, step: Step) -> None:
        self.steps[_draft(step).link] = step

    def task(self, step: Step) -> Task:
        link = _draft(step).link
        if link not in self.tasks:
            self.tasks[link] = Task(self._work(step))
        return self.tasks[link]

    def _work(self, step: Step) -> Work[StepResult]:
        draft, failed, seconds = _draft(step), frozenset[Link](), 0.0
        for _ in range(MOST_ROUNDS):
            result = None
            is_posed = isinstance(step.note, Posed) and not failed
            for posed in [step] if is_posed else draft.posings(step, failed, self.reader):
                if posed.claim is None or posed.skipped:
                    return StepResult(posed, "skipped", posed.skipped, skip=posed.note.skip)
                found = yield from self.decide(posed if result is None else _posed_again(posed, result))
                seconds += found.seconds
                if result is None or found or not result.doubt:
                    asked, result = posed, found
                if found or found.step.note.state == "holds":
                    break
            assert result is not None
            wrong = yield from self._failures(result)
            if not wrong:
                return (yield from self._in_its_chain(asked, replace(result, seconds=seconds)))
            failed |= wrong
        return StepResult(posed, "skipped", "it rests on steps that fail", skip="undecided", seconds=seconds)

    def _failures(self, result: StepResult) -> Work[frozenset[Link]]:
        """The steps that a result rests on, and that are themselves doubted or refuted.

        A doubt may rest on a chain of bounds in which an equation should be one more such bound.
        """
        posed, failed = result.step.note, set()
        for at in posed.used:
            fact, relation = posed.sources[at], opened(posed.note.premises[at].condition)[1].op
            for link in filter(self.steps.__contains__, fact.links if fact else ()):
                if (yield from self._fails(link)):
                    other = yield self.task(self.steps[link])
                    if not (result.doubt and _is_meant_as(other, relation)):
                        failed.add(link)
        return frozenset(failed)

    def _fails(self, link: Link) -> Work[bool]:
        result = yield self.task(self.steps[link])
        return bool(result.doubt or result.verdict in ("refuted", "undefined") or result.step.note.spoilt)

    def _in_its_chain(self, asked: Step, result: StepResult) -> Work[StepResult]:
        """A slip in one line of a chain spoils the link after it too. It is reported once, and may hide a second."""
        posed = result.step.note
        before = posed.draft.link.before
        if posed.state not in ("doubted", "fails") or before not in self.steps or not (yield from self._fails(before)):
            return result
        earlier = yield self.task(self.steps[before])
        if (second := (yield from self._second_slip(asked, earlier))) is not None:
            return replace(second, seconds=result.seconds + second.seconds)
        edit = earlier.step.note.edit
        if not result.doubt or (posed.edit and posed.edit.side != 0 and not (edit and edit.side == 1)):
            return result
        reason = f"its left side is the one that is doubted on line {before.place.line}"
        step = replace(result.step, note=replace(posed, spoilt=True))
        return StepResult(step, "skipped", reason, skip="undecided", seconds=result.seconds)

    def _second_slip(self, step: Step, earlier: StepResult) -> Work[StepResult | None]:
        """The doubt that is left once the side that it shares with an equation before it is mended."""
        edit, claim, equation = earlier.step.note.edit, step.claim, earlier.step.claim
        assert claim is not None
        if not (_is_mended(earlier) and edit.side == 1 and equation is not None and equation.op == "="):
            return None
        if claim.op not in RELATIONS or claim.args[0] is not equation.args[1]:
            return None
        mended = claim.with_args((edit.claim.args[1], claim.args[1]))
        posed = replace(step.note, after_fix=earlier.step.place.line)
        found = yield from self.decide(replace(step, claim=mended, note=posed))
        if not _is_mended(found) or found.step.note.edit.side == 0 or (yield from self._failures(found)):
            return None
        return replace(found, step=replace(found.step, claim=claim))


def _posed_again(step: Step, first: StepResult) -> Step:
    """A further way to read its letters may give a proof, but seldom a doubt that the first did not."""
    note = replace(step.note.note, suspicion=0.0 if first.doubt else SECOND_LOOK)
    return replace(step, note=replace(step.note, note=note))


def _is_mended(result: StepResult) -> bool:
    return bool(result.doubt) and result.step.note.evidence == "proved"


def _is_meant_as(result: StepResult, relation: str) -> bool:
    """Is it an equation that is proved as a bound in this direction?"""
    edit = result.step.note.edit
    is_loosened = _is_mended(result) and edit.side is None and edit.old.op == "="
    return is_loosened and relation in ORDERS and edit.new.op[0] == relation[0]


def _draft(step: Step) -> Draft:
    return step.note.draft if isinstance(step.note, Posed) else step.note


def result_of(step: Step, found: dict[str, Any], seconds: float) -> StepResult:
    """`found` has the fields of a result, and the `state`, `used`, `edit` and `evidence` of a worker's finding."""
    found = dict(found)
    state, used, edit, evidence = (found.pop(key) for key in ("state", "used", "edit", "evidence"))
    posed = replace(step.note, used=used, edit=edit, state=state, evidence=evidence)
    conditions = (posed.note.premises[at].condition for at in used)
    step = replace(step, note=posed, assumptions=tuple(dict.fromkeys((*step.assumptions, *conditions))))
    given = tuple(Given(*each) for each in messages.given(posed))
    result = StepResult(step, **found, seconds=seconds, given=given)
    result.warning = "; ".join(filter(None, (posed.meaning.warning, result.warning))) or None
    if state == "decided" and (result.verdict == "proved" or not posed.note.excuse):
        return result
    if state == "doubted":
        result.verdict, result.certificate = "unknown", None
        point, has_model = result.point or {}, bool(result.model and list(result.model.tables()))
        rounded = {name: decimal(value) for name, value in point.items() if value.size > LONGEST_VALUE}
        result.reason = messages.failure(posed, point, rounded, has_model)
        fix = source_edit(posed) if edit else None
        result.fix = Fix(*fix) if fix and evidence == "proved" else None
        result.suggestion = messages.mending(posed, fix, evidence == "proved") if edit else None
        result.doubt = f"{result.reason}; {result.suggestion or messages.evidence(evidence)}"
        return result
    if state == "ambiguous":
        return StepResult(step, "skipped", result.reason, skip="unread", seconds=seconds)
    reason, suggestion = messages.missing(posed, state, result.reason)
    skip = "undecided" if posed.note.is_claim and posed.note.excuse != messages.CONDITION else "no claim"
    step = step if state in ("contradiction", "possible") else replace(step, note=replace(posed, used=()))
    given = given if state == "contradiction" else ()
    warning = posed.meaning.warning or None
    return StepResult(
        step, "skipped", reason, suggestion=suggestion, warning=warning, seconds=seconds, given=given, skip=skip
    )


def unfinished(step: Step, failure: str, seconds: float) -> StepResult:
    """The worker ran out of time or memory, or no certificate is stored."""
    note = step.note.note
    if note.declared and note.is_claim and not note.excuse and not note.ambiguous:
        return StepResult(step, "unknown", failure, seconds=seconds)
    skip = "unread" if note.ambiguous else "undecided" if note.is_claim else "no claim"
    return StepResult(step, "skipped", note.excuse or failure, skip=skip, seconds=seconds)
