"""Finds and reads the files to check, those that they `use`, and the tables that they `load`."""

from __future__ import annotations

import io
import os
import re
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path

from pacsym.checking.loading import with_tables
from pacsym.readers.document import Document, Step
from pacsym.readers.pac import read_pac
from pacsym.terms.errors import InputError, Place
from pacsym.terms.term import Term

# The most megabytes of each kind of file. A notebook holds its pictures.
MAX_MEGABYTES = {".pac": 1, ".tex": 5, ".md": 5, ".markdown": 5, ".qmd": 5, ".rmd": 5, ".ipynb": 40}
MAX_USE_DEPTH = 100
STANDARD_INPUT = "<stdin>"


@dataclass(eq=False)
class File:
    document: Document
    path: Path | None = None  # resolved
    used: list[File] = field(default_factory=list)  # directly or not, each after those that it uses
    reported: bool = False  # named by the user, and not only used


class Sources:
    """`files` lists each file after those that it uses, and `reported` those that were asked for, in their order."""

    def __init__(self, paths: Iterable[str]) -> None:
        self.errors: list[InputError] = []
        self.files: dict[Path, File] = {}
        self.reported: list[File] = []
        self.tried: list[str] = []
        self._opening: list[Path] = []
        for name in (name for path in paths for name in files_under(path)):
            try:
                if not (file := self._open(name)).reported:
                    file.reported = True
                    self.reported.append(file)
            except InputError as error:
                self.errors.append(error)

    def _open(self, name: str) -> File:
        path = Path(os.path.realpath(name))
        if path in self.files:
            return self.files[path]
        self.tried.append(name)
        file = File(read_document(name), path)
        self.tried += _tables(name, file.document.text)
        self._opening.append(path)
        for target, place in file.document.uses:
            try:
                used = self._use(os.path.join(os.path.dirname(name), target.replace("\\", "/")))
                file.used = list(dict.fromkeys([*file.used, *used.used, used]))
            except InputError as error:
                file.document.errors.append(file.document.error(f'cannot use "{target}": {error.message}', place))
        self.files[self._opening.pop()] = file
        self.errors += file.document.errors
        return file

    def _use(self, name: str) -> File:
        if not name.lower().endswith(".pac") or "\0" in name:
            raise InputError("only a .pac file can be used")
        if (path := Path(os.path.realpath(name))) in self._opening:
            circle = [*self._opening[self._opening.index(path) :], path]
            raise InputError(f"the use is circular ({' -> '.join(each.name for each in circle)})")
        if len(self._opening) > MAX_USE_DEPTH:
            raise InputError(f"files use each other more than {MAX_USE_DEPTH} deep, the limit")
        return self._open(os.path.normpath(name) if Path(os.path.normpath(name)).resolve() == path else name)


def _tables(name: str, text: str) -> list[str]:
    return [os.path.join(os.path.dirname(name), path) for path in re.findall(r'\bload\([^"()]*"([^"\0]+)"', text)]


def files_under(path: str) -> Iterator[str]:
    """The path itself, or the readable files in a folder: hidden ones and installed packages are passed over."""
    if not os.path.isdir(path):
        yield path
        return
    for folder, folders, names in os.walk(path):
        kept = [name for name in folders if name not in ("node_modules", "site-packages") and name[0] != "."]
        folders[:] = sorted(kept, key=_natural)
        for name in sorted(names, key=_natural):
            if name[0] != "." and Path(name).suffix.lower() in MAX_MEGABYTES:
                yield os.path.join(folder, name).removeprefix(os.curdir + os.sep)


def _natural(name: str) -> list[str]:
    return [part.zfill(20) if part.isdigit() else part for part in re.split(r"(\d+)", name)]


def read_document(name: str) -> Document:
    suffix = Path(name).suffix.lower() or ".pac"
    shown = STANDARD_INPUT if name == "-" else name
    if suffix not in MAX_MEGABYTES and os.path.exists(name):
        raise InputError(f"cannot check a {suffix} file: expected one of {', '.join(MAX_MEGABYTES)}", Place(name))
    limit = MAX_MEGABYTES.get(suffix, 1) * 10**6
    try:
        with open(sys.stdin.fileno() if name == "-" else name, "rb", closefd=name != "-") as stream:
            data = stream.read(limit + 1)
        if len(data) > limit:
            raise InputError(f"the file is larger than {limit // 10**6} MB, the limit", Place(shown))
        text = io.TextIOWrapper(io.BytesIO(data), encoding="utf-8-sig").read()
    except OSError as error:
        raise InputError((error.strerror or str(error)).lower(), Place(shown)) from None
    except UnicodeDecodeError as error:
        line = error.object[: error.start].count(b"\n") + 1
        raise InputError("the file is not in UTF-8: save it with that encoding", Place(shown, line)) from None
    if suffix == ".pac":
        document = read_pac(shown, text)
    else:
        from pacsym.notes.document import read_notes

        document = read_notes(shown, text)
    return with_loaded_tables(document, Path(name).parent) if re.search(r"\bload\s*\(", text) else document


def with_loaded_tables(document: Document, folder: Path) -> Document:
    """A block whose table cannot be read is left out."""

    @cache
    def loaded(term: Term) -> Term:
        return with_tables(term, folder)

    def load(step: Step) -> Step:
        step = step if step.note is None else step.note.posed(step)
        if step.claim is None:
            return step
        try:
            return replace(step, claim=loaded(step.claim), assumptions=tuple(map(loaded, step.assumptions)))
        except InputError as error:
            raise document.error(f"cannot load the table: {error}", step.place) from None

    blocks, document.blocks = document.blocks, []
    for block in blocks:
        try:
            document.blocks.append(replace(block, steps=tuple(map(load, block.steps))))
        except InputError as error:
            document.errors.append(error)
    return document
