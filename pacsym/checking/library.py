"""The theorems that come with pacsym. They are trusted here, and checked by the tests.

The long proofs stand in `working/`, which only the library's own files use: a run neither reads it nor sees its steps.

Certificates name these theorems, so a name must outlast changes to the library. `names.json` records the statement of
each name that has been released, and the blocks whose names are `reserved`: any other gives way to a user's block.
"""

import json
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache, lru_cache
from itertools import zip_longest
from pathlib import Path
from typing import Any

from pacsym.checking.cache import Cache
from pacsym.checking.facts import Facts, step_name
from pacsym.checking.serving import Answer, Job
from pacsym.checking.workers import SETUP_SECONDS, NoWorker, Worker, can_fork
from pacsym.readers.document import Block
from pacsym.readers.pac import read_pac
from pacsym.readers.syntax import formula_parser
from pacsym.terms.printing import show
from pacsym.terms.statements import Theorem

FOLDER = (Path(__file__).parent.parent / "library").resolve()
INDEX = FOLDER / "cites.json"  # what each proved step rests on, as checking it finds
NAMES = FOLDER / "names.json"
_LOADED: list[tuple[Theorem, ...]] = []
_AHEAD: list[Worker] = []


def _texts() -> dict[str, str]:
    return {path.name: path.read_text(encoding="utf-8") for path in sorted(FOLDER.glob("*.pac"))}


@cache
def library_names() -> tuple[str, ...]:
    """Those of `library_blocks`, with no formula parsed: a run that the cache answers needs no more."""
    return tuple(re.findall(r"^(?:theorem|axiom) +([^\s:]+)", "\n".join(_texts().values()), re.MULTILINE))


@cache
def library_blocks() -> dict[str, Block]:
    documents = [read_pac(name, text) for name, text in _texts().items()]
    return {block.name: block for document in documents for block in document.blocks if block.kind != "erratum"}


def read_ahead(kept: Cache | None) -> None:
    """Has a worker parse the library on another core, while this process reads the user's files."""
    key = kept.key(Job(_read_theorems, (), 0)) if kept else None
    if not _LOADED and not _AHEAD and not (kept and key and kept.has(key)) and can_fork():
        formula_parser()  # here, as both need it
        with suppress(NoWorker):
            _AHEAD.append(Worker())
            _AHEAD[0].start(Job(_read_theorems, (), SETUP_SECONDS))


def library_theorems(kept: Cache | None = None) -> tuple[Theorem, ...]:
    """Read once in a process, or taken from the cache that the first caller gives."""
    if not _LOADED:
        key = kept.key(Job(_read_theorems, (), 0)) if kept else None
        ahead = _AHEAD.pop().last_value() if _AHEAD else None
        if ahead or not (known := kept.get(key) if kept and key else None):
            known = Answer(ahead or _read_theorems())
            if kept and key:
                kept.put(key, known)
        _LOADED.append(known.value)
    return _LOADED[0]


def _read_theorems() -> tuple[Theorem, ...]:
    index = json.loads(INDEX.read_text(encoding="utf-8"))
    theorems: list[Theorem] = []
    for block in library_blocks().values():
        facts = Facts(block.name)
        for step, following in zip_longest(block.steps, block.steps[1:]):
            cites = [block.name] if block.kind == "axiom" else index.get(step_name(block.name, facts.count + 1), ())
            facts.add(step, None if step.solve_for is not None else frozenset(cites), following)
        theorems += with_stable_names(block.name, facts.theorems)
    return tuple(theorems)


@cache
def _record() -> dict[str, Any]:
    return json.loads(NAMES.read_text(encoding="utf-8"))


def recorded_names() -> dict[str, str]:
    return _record()["steps"]


def reserved_names() -> list[str]:
    return _record()["reserved"]


def statement_of(theorem: Theorem) -> str:
    return f"{', '.join(map(show, theorem.assumptions))} |- {show(theorem.claim)}".lstrip()


def with_stable_names(block: str, theorems: Sequence[Theorem]) -> list[Theorem]:
    """A recorded statement has its recorded name. Any other is named by its position, unless that name is taken."""
    taken = {name: says for name, says in recorded_names().items() if name.partition(".")[0] == block}
    unused, named = dict(taken), []
    for theorem in theorems:
        says = statement_of(theorem) if unused else ""
        name = next((name for name in unused if unused[name] == says), None)
        if name is None:
            name = theorem.name
            while name in taken:
                name += ".new"
        unused.pop(name, None)
        named.append(replace(theorem, name=name))
    return named


def is_library_file(path: Path | None) -> bool:
    """Such a file sees only those that it uses."""
    return path is not None and path.is_relative_to(FOLDER)


def with_library(own: tuple[Theorem, ...]) -> tuple[Theorem, ...]:
    """The user's theorems, and then the library's."""
    return own + _beside(frozenset(theorem.name.partition(".")[0] for theorem in own))


@lru_cache(maxsize=64)
def _beside(blocks: frozenset[str]) -> tuple[Theorem, ...]:
    return tuple(
        replace(theorem, name=f"library:{theorem.name}") if theorem.name.partition(".")[0] in blocks else theorem
        for theorem in library_theorems()
    )
