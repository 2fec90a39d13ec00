"""All that a check reads: files on disk, the members of zips, and the unsaved buffers of an editor.

A member of a zip is named as if the zip were a folder, as in `book.zip/main.tex`. Nothing is ever unpacked.
"""

import io
import os
import posixpath
import re
import stat
import sys
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from pathlib import Path

from pacsym.terms.errors import InputError, Place

# The most megabytes of each kind of file that can be checked. A notebook holds its pictures.
MAX_MEGABYTES = {".pac": 1, ".tex": 5, ".md": 5, ".markdown": 5, ".qmd": 5, ".rmd": 5, ".ipynb": 40}
OTHER_MEGABYTES = 5  # of a file that another brings in
ZIP_MEGABYTES, ZIP_TEXT_MEGABYTES, ZIP_MEMBERS = 500, 100, 20_000
STANDARD_INPUT = "<stdin>"
UNDECODED = "\ufffd"  # stands in notes for each byte that is not UTF-8

_PASSED_OVER = ("node_modules", "site-packages", "__MACOSX")


def suffix_of(name: str) -> str:
    return Path(name).suffix.lower()


class _Zip:
    def __init__(self, name: str) -> None:
        self.name, self.left = name, ZIP_TEXT_MEGABYTES * 10**6
        try:
            data = _first_bytes(name, ZIP_MEGABYTES * 10**6 + 1)
            if len(data) > ZIP_MEGABYTES * 10**6:
                raise InputError(f"the zip is larger than {ZIP_MEGABYTES} MB, the limit", Place(name))
            # Each member has two headers. Counting first keeps a list of millions from being built.
            crowded = data.count(b"PK\x01\x02") > 2 * ZIP_MEMBERS
            self.archive = zipfile.ZipFile(io.BytesIO(), "w") if crowded else zipfile.ZipFile(io.BytesIO(data))
        except (zipfile.BadZipFile, NotImplementedError, UnicodeDecodeError):
            raise InputError("this is no zip, or it is damaged", Place(name)) from None
        if crowded or len(self.archive.infolist()) > ZIP_MEMBERS:
            raise InputError(f"the zip holds more than {ZIP_MEMBERS:,} files, the limit", Place(name))
        listed = {each.filename.replace("\\", "/"): each for each in self.archive.infolist()}
        # A path that leads out of the zip is only a name here.
        self.members = {posixpath.normpath("/" + path).lstrip("/"): each for path, each in listed.items()}
        self.members = {path: each for path, each in self.members.items() if not each.filename.endswith("/")}

    def first_bytes(self, member: str, count: int) -> bytes:
        if (entry := self.members.get(member)) is None:
            raise InputError("no such file in the zip")
        # The other methods cannot be made to stop at a limit.
        if entry.flag_bits & 1 or entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise InputError("it is encrypted, or packed by another method than deflate: unpack the zip first")
        try:
            with self.archive.open(entry) as stream:
                data = stream.read(min(count, self.left + 1))
        except (zipfile.BadZipFile, zlib.error, EOFError, ValueError, NotImplementedError):
            raise InputError("the zip is damaged") from None
        self.left = max(self.left - len(data), -1)
        if self.left < 0:
            raise InputError(f"the zip holds more than {ZIP_TEXT_MEGABYTES} MB of text, the limit")
        return data


def _first_bytes(name: str, count: int) -> bytes:
    with open(sys.stdin.fileno() if name == "-" else name, "rb", closefd=name != "-") as stream:
        return stream.read(count)


def _cause(error: OSError) -> str:
    return (error.strerror or str(error)).lower()


class Files:
    """The files of one run, each read once. `buffers` holds, by path, text that stands in for what is on disk."""

    def __init__(self, buffers: Mapping[str, str] | None = None) -> None:
        self.texts: dict[str, str] = {}  # of each file that is part of a document, by the name that places use
        self._tried: dict[str, None] = {}
        self._zips: dict[str, _Zip] = {}
        self._read: dict[str, str] = {}
        self._lines: dict[str, tuple[str, list[str]]] = {}
        self._identities: dict[str, str] = {}
        self._brings: dict[str, set[str]] = {}
        self._brought: set[str] = set()
        self._asked: dict[str, str] = {}  # by absolute path, as the user wrote it
        self._buffers = {self.identity(name): text for name, text in (buffers or {}).items()}

    @property
    def tried(self) -> list[str]:
        """Every path on disk that was read or looked for: a change to any other changes no result."""
        return list(self._tried)

    def identity(self, name: str) -> str:
        """The same for all the names of one file."""
        if name not in self._identities:
            self._identities[name] = os.path.normcase(os.path.realpath(name))
        return self._identities[name]

    def in_zip(self, name: str) -> bool:
        return self._member(name) is not None

    def exists(self, name: str) -> bool:
        if "\0" in name:
            return False
        if found := self._member(name):
            return found[1] in found[0].members
        self._tried[name] = None
        return os.path.isfile(name) or self.identity(name) in self._buffers

    def is_folder(self, name: str) -> bool:
        return os.path.isdir(name) or (suffix_of(name) == ".zip" and os.path.isfile(name))

    def joined(self, folder: str, name: str) -> str | None:
        """The name of a file that a file in `folder` speaks of. None if that leads out of a zip."""
        if "\0" in name:
            return None
        path = os.path.join(folder, name)
        short = os.path.normpath(path)
        if outer := self._member(folder):
            inner = self._member(short)
            return short if inner and inner[0] is outer[0] else None
        return short if ".." not in name or self.identity(short) == self.identity(path) else path

    def find(self, folder: str, name: str) -> str | None:
        path = self.joined(folder, name)
        return self._asked.get(os.path.abspath(path), path) if path and self.exists(path) else None

    def asked_for(self, path: str) -> Iterator[str | InputError]:
        """The files that the user means by a path. One that is named keeps that name, whichever file brings it in."""
        if self.is_folder(path):
            yield from self.under(path)
            return
        archives = [str(each) for each in Path(path).parents if suffix_of(str(each)) == ".zip" and os.path.isfile(each)]
        if archives and (error := self._open_zip(archives[0])):
            yield error
        else:
            path = os.path.normpath(path) if archives else path
            yield self._asked.setdefault(os.path.abspath(path), path)

    def text(self, name: str) -> str:
        """With "\\n" for every end of a line. In notes, `UNDECODED` stands for a byte that is not UTF-8."""
        identity = self.identity(name)
        if identity not in self._read:
            self._read[identity] = self._decoded(name)
        return self._read[identity]

    def offer(self, name: str, text: str) -> None:
        """The text of a root, which the caller has."""
        self._read[self.identity(name)] = self.texts[name] = text

    def _decoded(self, name: str) -> str:
        place, suffix = Place(STANDARD_INPUT if name == "-" else name), suffix_of(name) or ".pac"
        limit = MAX_MEGABYTES.get(suffix, OTHER_MEGABYTES) * 10**6
        try:
            if found := self._member(name):
                data = found[0].first_bytes(found[1], limit + 1)
            else:
                self._tried[name] = None
                buffer = self._buffers.get(self.identity(name))
                data = _first_bytes(name, limit + 1) if buffer is None else buffer.encode(errors="surrogatepass")
            if len(data) > limit:
                raise InputError(f"the file is larger than {limit // 10**6} MB, the limit")
            if b"\0" in data and suffix != ".pac":
                raise InputError("the file is not in UTF-8: save it with that encoding")
            errors = "strict" if suffix == ".pac" else "replace"
            return io.TextIOWrapper(io.BytesIO(data), encoding="utf-8-sig", errors=errors).read()
        except InputError as error:
            raise InputError(error.message, place) from None
        except OSError as error:
            raise InputError(_cause(error), place) from None
        except UnicodeDecodeError as error:
            line = error.object[: error.start].count(b"\n") + 1
            raise InputError("the file is not in UTF-8: save it with that encoding", Place(place.file, line)) from None

    def lines(self, name: str) -> list[str]:
        text = self.texts.get(name, "")
        if name not in self._lines or self._lines[name][0] is not text:
            self._lines[name] = text, text.split("\n")
        return self._lines[name][1]

    def between(self, start: Place, end: Place) -> str:
        """The author's text from one place up to another."""
        lines = self.lines(start.file)[start.line - 1 : end.line]
        if lines:
            lines[-1] = lines[-1][: end.column - 1]
            lines[0] = lines[0][start.column - 1 :]
        return "\n".join(lines)

    def note_input(self, outer: str, inner: str) -> None:
        self._brings.setdefault(self.identity(outer), set()).add(self.identity(inner))
        self._brought.add(self.identity(inner))

    def is_brought(self, name: str) -> bool:
        return self.identity(name) in self._brought

    def brought_by(self, name: str) -> set[str]:
        """The identities of the file and of all that reading it has brought in."""
        found, waiting = set(), [self.identity(name)]
        while waiting:
            if (identity := waiting.pop()) not in found:
                found.add(identity)
                waiting += self._brings.get(identity, ())
        return found

    def listing(self, folder: str) -> list[str]:
        """The files that stand in a folder itself, or none if it cannot be read."""
        if found := self._member(folder):
            names = [posixpath.basename(path) for path in found[0].members if posixpath.dirname(path) == found[1]]
        else:
            try:
                names = [entry.name for entry in os.scandir(folder or os.curdir) if entry.is_file()]
            except OSError:
                names = []
            here = self.identity(folder or os.curdir)
            unsaved = [path for path in self._buffers if os.path.dirname(path) == here and not os.path.exists(path)]
            names += map(os.path.basename, unsaved)
        return [os.path.join(folder, name) for name in sorted(names, key=_natural) if name[0] != "."]

    def under(self, folder: str) -> Iterator[str | InputError]:
        """The files to check in a folder or a zip. Hidden ones and installed packages are passed over."""
        if os.path.isdir(folder):
            yield from self._walk(folder, set())
            return
        if error := self._open_zip(key := os.path.normpath(folder)):
            yield error
            return
        paths = [member.split("/") for member in self._zips[key].members if suffix_of(member) in MAX_MEGABYTES]
        for parts in sorted(paths, key=lambda parts: (list(map(_natural, parts[:-1])), _natural(parts[-1]))):
            if not any(map(_is_passed_over, parts)):
                yield os.path.join(key, *parts)

    def _open_zip(self, name: str) -> InputError | None:
        self._tried[name] = None
        try:
            if name not in self._zips:
                self._zips[name] = _Zip(name)
        except (InputError, OSError) as error:
            return error if isinstance(error, InputError) else InputError(_cause(error), Place(name))
        return None

    def _walk(self, top: str, seen: set[str]) -> Iterator[str | InputError]:
        """Links are followed, each folder once."""
        waiting = [top]
        while waiting:
            folder = waiting.pop()
            if self.identity(folder) in seen:
                continue
            seen.add(self.identity(folder))
            try:
                names = sorted((name for name in os.listdir(folder) if not _is_passed_over(name)), key=_natural)
            except OSError as error:
                yield InputError(f"cannot read the folder: {_cause(error)}", Place(folder))
                continue
            paths = [os.path.join(folder, name).removeprefix(os.curdir + os.sep) for name in names]
            folders = []
            for path in paths:
                try:
                    mode = os.stat(path).st_mode
                except OSError as error:
                    if isinstance(error, PermissionError) or suffix_of(path) in MAX_MEGABYTES:
                        yield InputError(_cause(error), Place(path))
                    continue
                if stat.S_ISDIR(mode):
                    folders.append(path)
                elif stat.S_ISREG(mode) and suffix_of(path) in MAX_MEGABYTES:
                    yield path
            # A link to a folder above would bring in all that stands beside this one.
            waiting += [
                path for path in reversed(folders) if not Path(self.identity(top)).is_relative_to(self.identity(path))
            ]

    def _member(self, name: str) -> tuple[_Zip, str] | None:
        for key, archive in self._zips.items():
            if name == key or name.startswith(key + os.sep):
                return archive, name[len(key) + 1 :].replace(os.sep, "/")
        return None


def _is_passed_over(name: str) -> bool:
    return name in _PASSED_OVER or name.startswith(".")


def _natural(name: str) -> list[str]:
    return [part.zfill(20) if part.isdigit() else part for part in re.split(r"(\d+)", name)]
