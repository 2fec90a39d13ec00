"""Finds and reads the files to check, those that they `use`, and the tables that they `load`."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path

from pacsym.checking.loading import with_tables
from pacsym.readers.document import Document, Step
from pacsym.readers.files import MAX_MEGABYTES, STANDARD_INPUT, Files, suffix_of
from pacsym.readers.latex.roots import is_whole, mentioned_by, root_of
from pacsym.readers.pac import read_pac
from pacsym.terms.errors import InputError, Place
from pacsym.terms.term import Term, subterms

MAX_USE_DEPTH = 100


@dataclass(eq=False)
class File:
    document: Document
    path: Path | None = None  # resolved
    used: list[File] = field(default_factory=list)  # directly or not, each after those that it uses
    reported: bool = False  # named by the user, and not only used


class Sources:
    """`files` lists each file after those that it uses, and `reported` those that were asked for, in their order.

    A part of a document is read through its root, which then stands in both in its place.
    """

    def __init__(self, paths: Iterable[str], store: Files | None = None) -> None:
        self.store = store or Files()
        self.errors: list[InputError] = []
        self.files: dict[Path, File] = {}
        self.reported: list[File] = []
        self._tables: list[str] = []
        self._opening: list[Path] = []
        names: list[str] = []
        for path in paths:
            for found in self.store.asked_for(path):
                if isinstance(found, InputError):
                    self.errors.append(found)
                else:
                    names.append(found)
        self._report(names)

    @property
    def tried(self) -> list[str]:
        return [*self.store.tried, *self._tables]

    def _report(self, names: list[str]) -> None:
        store, homes = self.store, dict[str, File]()
        if len(names) > 1:
            notes = [name for name in names if suffix_of(name) == ".tex"]
            parts = {part for name in notes for part in mentioned_by(name, store)}
            # Roots come first. Of pages, those whose name starts with `_` are parts by custom.
            first = sorted(
                names,
                key=lambda name: (
                    store.identity(name) in parts or os.path.basename(name).startswith("_"),
                    name in notes and not is_whole(name, store),
                ),
            )
        else:
            first = names
        for name in first:
            try:
                homes[name] = self._home(name, homes.values())
            except InputError as error:
                self.errors.append(error)
        # A page shows what it includes only when it is read.
        inner = {part for file in self.files.values() for part in self._parts(file) - {self._identity(file)}}
        for file in dict.fromkeys(homes[name] for name in names if name in homes):
            if self._identity(file) not in inner or suffix_of(file.document.path) == ".tex":
                file.reported = True
                self.reported.append(file)
        self._leave_out({part for name in homes for part in store.brought_by(name)})

    def _identity(self, file: File) -> str:
        return self.store.identity(file.document.path)

    def _parts(self, file: File) -> set[str]:
        return self.store.brought_by(file.document.path)

    def _home(self, name: str, homes: Iterable[File]) -> File:
        """The document that holds this file."""
        identity = self.store.identity(name)
        if self.store.is_brought(name) and (outer := [file for file in homes if identity in self._parts(file)]):
            return outer[0]
        if suffix_of(name) == ".tex" and (root := root_of(name, self.store)) != name:
            with suppress(InputError):
                if identity in self._parts(file := self._open(root)):
                    return file
        return self._open(name)

    def _leave_out(self, asked: set[str]) -> None:
        """Each step is listed once, and only if its file was asked for. So are the errors in notes."""
        identity, listed = self.store.identity, set[tuple[str, int, int, str]]()
        for path, file in list(self.files.items()):
            if suffix_of(file.document.path) in (".pac", ""):
                continue
            if not file.reported:
                del self.files[path]
                continue
            blocks, file.document.blocks, earlier = file.document.blocks, [], frozenset(listed)
            for block in blocks:
                keys = [(identity(s.place.file), s.place.line, s.place.column, s.written) for s in block.steps]
                pairs = zip(block.steps, keys, strict=True)
                if steps := tuple(step for step, key in pairs if key[0] in asked and key not in earlier):
                    file.document.blocks.append(replace(block, steps=steps))
                listed.update(keys)
            known = {(error.place, error.message) for error in self.errors}
            for error in file.document.errors:
                if (error.place, error.message) not in known and (
                    not error.place or identity(error.place.file) in asked
                ):
                    self.errors.append(error)

    def _open(self, name: str) -> File:
        path = Path(os.path.realpath(name))
        if path in self.files:
            return self.files[path]
        file = File(read_document(name, self.store), path)
        self._tables += _tables(name, file.document.text)
        self._opening.append(path)
        for target, place in file.document.uses:
            try:
                used = self._use(self.store.joined(os.path.dirname(name), target.replace("\\", "/")))
                file.used = list(dict.fromkeys([*file.used, *used.used, used]))
            except InputError as error:
                file.document.errors.append(file.document.error(f'cannot use "{target}": {error.message}', place))
        self.files[self._opening.pop()] = file
        if suffix_of(name) in (".pac", ""):
            self.errors += file.document.errors
        return file

    def _use(self, name: str | None) -> File:
        if name is None:
            raise InputError("no such file")
        if not name.lower().endswith(".pac"):
            raise InputError("only a .pac file can be used")
        if (path := Path(os.path.realpath(name))) in self._opening:
            circle = [*self._opening[self._opening.index(path) :], path]
            raise InputError(f"the use is circular ({' -> '.join(each.name for each in circle)})")
        if len(self._opening) > MAX_USE_DEPTH:
            raise InputError(f"files use each other more than {MAX_USE_DEPTH} deep, the limit")
        return self._open(name)


def _tables(name: str, text: str) -> list[str]:
    return [os.path.join(os.path.dirname(name), path) for path in re.findall(r'\bload\([^"()]*"([^"\0]+)"', text)]


def read_document(name: str, store: Files) -> Document:
    suffix = suffix_of(name) or ".pac"
    shown = STANDARD_INPUT if name == "-" else name
    if suffix not in MAX_MEGABYTES and os.path.exists(name):
        raise InputError(f"cannot check a {suffix} file: expected one of {', '.join(MAX_MEGABYTES)}, .zip", Place(name))
    text = store.texts[shown] = store.text(name)
    if suffix == ".pac":
        document = read_pac(shown, text)
    else:
        from pacsym.notes.document import read_notes

        document = read_notes(shown, text, store)
    folder = None if store.in_zip(name) else Path(name).parent
    return with_loaded_tables(document, folder) if re.search(r"\bload\s*\(", text) else document


def with_loaded_tables(document: Document, folder: Path | None) -> Document:
    """A block whose table cannot be read is left out."""

    @cache
    def loaded(term: Term) -> Term:
        if folder is None and any(part.op == "load" for part in subterms(term)):
            raise InputError("a file in a zip loads no table: unpack the zip first")
        return with_tables(term, folder or Path())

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
