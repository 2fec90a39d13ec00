"""Certificates as files, and replaying them. Nothing here imports the search.

A stored certificate is no more trusted than a fresh one: the kernel judges it against the step in the source.
"""

import json
import os
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, ClassVar

from pacsym.checking.jobs import USUAL_SECONDS, Asking, Question
from pacsym.checking.library import library_theorems
from pacsym.checking.results import Solved, StepResult
from pacsym.checking.run import Run
from pacsym.checking.serving import Job
from pacsym.checking.sources import File
from pacsym.notes.note import given
from pacsym.readers.document import Step
from pacsym.readers.formula import read_condition
from pacsym.readers.scope import Scope
from pacsym.terms.errors import InputError, Place
from pacsym.terms.printing import show

VERSION = 1
FAILED = ("refuted", "undefined", "vacuous")
_NOT_STORED = "no certificate is stored for this step as it now stands"
_WRITE_AGAIN = "write the certificates again with pacsym check --certificates"
_FORMAT = "pacsym certificates"


def _file_name(source: str) -> str:
    return f"{Path(source).name.strip('<>')}.json"


def _key(step: Step) -> str:
    """Says which step an entry is for, wherever the step has moved in its file."""
    assert step.claim is not None
    goal = show(step.claim) if step.solve_for is None else f"solve {show(step.claim)} for {step.solve_for.name}"
    return f"{', '.join(map(show, step.assumptions))} |- {goal}".lstrip()


def write_certificates(run: Run, folder: Path) -> None:
    """One file for each source, used ones too. Sources that have one name share it."""
    entries: dict[str, list[dict[str, Any]]] = defaultdict(list)
    for file, units in run.units.items():
        own = entries[_file_name(file.document.path)]
        for unit in units:
            own += [{"step": _key(r.step), "certificate": r.certificate} for r in unit.results if r.certificate]
            own += [
                {
                    "step": _key(solved.step),
                    "derivation": list(map(show, solved.derivation)),
                    "solution": show(solved.solution),
                    "sufficient_only": solved.sufficient_only,
                }
                for solved in unit.solved
                if solved.solution is not None
            ]
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for name, steps in entries.items():
            # An entry a line, so that a changed step changes one line under version control.
            lines = ",\n".join(json.dumps(entry, separators=(",", ":")) for entry in steps)
            text = f'{{"format": "{_FORMAT}", "version": {VERSION}, "steps": [\n{lines}\n]}}\n'
            _write_whole(folder / name, text)
    except OSError as error:
        raise InputError(f"cannot write the certificates: {error.strerror}", Place(str(folder))) from None


def _write_whole(path: Path, text: str) -> None:
    """The old file stays unless the new one is complete."""
    path = Path(os.path.realpath(path))
    draft = path.with_name(f".pacsym-{os.urandom(8).hex()}")
    try:
        with open(draft, "w", encoding="utf-8", newline="\n") as file:
            file.write(text)
            file.flush()
            os.fsync(file.fileno())
        if path.exists():
            os.chmod(draft, path.stat().st_mode)
        os.replace(draft, path)
    finally:
        draft.unlink(missing_ok=True)


@dataclass
class Replay:
    """Decides steps from the certificates in a folder."""

    cache: ClassVar[None] = None
    folder: Path
    seconds: float = USUAL_SECONDS
    errors: list[InputError] = field(default_factory=list)
    _roots: dict[str, list[str]] = field(default_factory=dict)
    _stored: dict[str, dict[str, list[Any]]] = field(default_factory=dict)

    def follow(self, files: Iterable[File]) -> None:
        """The steps of a chapter are stored under the name of the file that inputs it."""
        for file in files:
            for source in dict.fromkeys(step.place.file for block in file.document.blocks for step in block.steps):
                self._roots.setdefault(source, []).append(file.document.path)

    def decide(self, step: Step, question: Question) -> Asking:
        if step.note is not None:
            return (yield from self._decide_note(step, question))
        if not (entries := self._entries(step)):
            return StepResult(step, "unknown", _NOT_STORED), False
        answer = yield Job(
            _judge, (question, [entry.get("certificate") for entry in entries]), self.seconds, _load_kernel
        )
        found = answer.value or {"verdict": "unknown", "reason": answer.failure}
        return StepResult(step, **found, seconds=answer.seconds), not answer.failure

    def _decide_note(self, step: Step, question: Question) -> Asking:
        """A proof gets those premises of its entry that the text still grants. A failure must meet all it supposes."""
        from pacsym.checking.notes import result_of, unfinished

        goal, note = f"|- {show(question.problem.claim)}", step.note.note
        names = dict.fromkeys(map(_file_name, self._roots.get(step.place.file, [step.place.file])))
        failure = _NOT_STORED
        for key, entries in [pair for name in names for pair in self._file(name).items() if pair[0].endswith(goal)]:
            listed = f", {key.removesuffix(goal).strip()}, "
            named = tuple(
                at
                for at, premise in enumerate(note.premises)
                if premise.origin != "possible" and f", {show(premise.condition)}, " in listed
            )
            stored = [entry.get("certificate") for entry in entries]
            for used in dict.fromkeys((named, note.supposed)):
                posed = replace(question, problem=given(question.problem, [note.premises[at] for at in used]))
                answer = yield Job(_judge, (posed, stored), self.seconds, _load_kernel)
                verdict = answer.value and answer.value["verdict"]
                may_fail = note.declared and used == (() if verdict == "vacuous" else note.supposed)
                if verdict == "proved" or (verdict in FAILED and may_fail):
                    found = answer.value | {"state": "decided", "used": used, "edit": None, "evidence": ""}
                    return result_of(step, found, answer.seconds), True
                failure = answer.failure or (_NOT_STORED if verdict in FAILED else answer.value["reason"])
        return unfinished(step, failure, 0.0), False

    def invert(self, step: Step, question: Question) -> Asking:
        yield from ()
        scope = Scope({variable.name: variable for variable in step.declared})
        try:
            entry = self._entries(step)[0]
            solution, *claims = (read_condition(text, scope) for text in (entry["solution"], *entry["derivation"]))
            return Solved(step, tuple(claims), solution, entry["sufficient_only"] is True), ""
        except (LookupError, TypeError, AttributeError, InputError):
            return Solved(step, (), None, False), "no derivation is stored for this line as it now stands"

    def _entries(self, step: Step) -> list[Any]:
        names = dict.fromkeys(map(_file_name, self._roots.get(step.place.file, [step.place.file])))
        return [entry for name in names for entry in self._file(name).get(_key(step), [])]

    def _file(self, name: str) -> dict[str, list[Any]]:
        if name not in self._stored:
            self._stored[name] = {}
            try:
                self._stored[name] = _read(self.folder / name)
            except InputError as error:
                self.errors.append(error)
        return self._stored[name]


def _read(path: Path) -> dict[str, list[Any]]:
    place, entries = Place(str(path)), defaultdict(list)
    try:
        data = json.loads(path.read_text(encoding="utf-8-sig"))
        known = data["format"] == _FORMAT and data["version"] == VERSION
        for entry in data["steps"] if known else ():
            entries[entry["step"]].append(entry)
    except OSError as error:
        raise InputError(f"{error.strerror}: write it with pacsym check --certificates".lower(), place) from None
    except (ValueError, LookupError, TypeError, RecursionError):
        raise InputError("this is not a file of certificates, or it is damaged", place) from None
    if not known:
        raise InputError(f"this pacsym reads certificates of version {VERSION}, not {data.get('version')}", place)
    return entries


def _load_kernel() -> None:
    import pacsym.kernel  # noqa: F401

    library_theorems()


def _judge(question: Question, candidates: list[Any]) -> dict[str, Any]:
    from pacsym.kernel import Certificate, Rejected, judge

    for data in candidates:
        try:
            certificate = Certificate.from_data(data)
            judgement = judge(question.posed(), certificate)
        except (Rejected, ValueError) as error:
            fault = error
            continue
        reasons = [str(judgement.undefined or "the kernel accepted the certificate"), *judgement.methods]
        return {
            "verdict": judgement.verdict,
            "reason": "; ".join(reasons),
            "cites": tuple(sorted(judgement.cites)),
            "borrows": judgement.borrows,
            "point": certificate.values if judgement.verdict in ("refuted", "undefined") else None,
            "model": certificate.model,
        }
    reason = f"the kernel rejected the certificate: {fault}; {_WRITE_AGAIN}"
    lapsed = any(isinstance(data, dict) and data.get("verdict") == "proved" for data in candidates)
    return {"verdict": "unknown", "reason": reason, "lapsed": lapsed}
