"""The workers' answers, kept from one run to the next. Whatever goes wrong here costs time and nothing else.

An entry is a file, named by the digest of its job and of the code that answered it. It opens with a checksum of that
name and of its content, so one that is damaged, cut short or misplaced is passed over. Entries are written under
another name and then renamed, so runs can share the folder without a lock.
"""

from __future__ import annotations

import os
import re
import sys
from contextlib import suppress
from functools import cache
from hashlib import sha256
from pathlib import Path

from pacsym.checking.encoding import decode, digest, encode
from pacsym.checking.serving import Answer, Job
from pacsym.counting.storage import cache_folder

# An entry lies in one of 256 folders, by its name. Each has its share of the 128 MB, so no run has to list them all.
FOLDER_BYTES = 500_000
BLOCK_BYTES = 4096  # what a small file takes on a disk
IN_MEMORY = 20_000  # entries
_LIBRARIES = ("lark", "llvmlite", "mpmath", "numba", "numpy", "python-flint", "sympy", "z3-solver")
_PACKAGE = Path(__file__).parent.parent


def user_folder() -> Path | None:
    """None for a user who has no home."""
    folder = cache_folder()
    return None if folder is None else folder / "steps"


@cache
def fingerprint(package: Path = _PACKAGE) -> str:
    """Of pacsym's own code and library, of Python, and of the libraries that take part in a verdict."""
    from importlib.metadata import version

    whole = sha256(repr((sys.version, sys.platform, *map(version, _LIBRARIES))).encode())
    for folder, folders, names in os.walk(package):
        folders[:] = sorted(name for name in folders if name != "__pycache__")
        for name in sorted(names):
            with open(os.path.join(folder, name), "rb") as file:
                whole.update(os.fsencode(file.name[len(str(package)) :]) + sha256(file.read()).digest())
    return whole.hexdigest()


class Cache:
    """Without a folder, answers are kept only as long as this object."""

    def __init__(self, folder: Path | None = None) -> None:
        self._recent: dict[str, bytes] = {}
        try:
            self.folder, self._code = folder, fingerprint() if folder else ""
        except (OSError, ImportError):  # a file or a version cannot be read, so a stale entry could not be told
            self.folder, self._code = None, ""

    def key(self, job: Job) -> str | None:
        """None for a job that cannot be written down."""
        try:
            return digest((self._code, job.function.__module__, job.function.__qualname__, job.args, job.seconds))
        except (TypeError, RecursionError):
            return None

    def has(self, key: str) -> bool:
        return key in self._recent or self._read(key) is not None

    def get(self, key: str) -> Answer | None:
        if (content := self._recent.pop(key, None) or self._read(key)) is None:
            return None
        try:
            value, failure = decode(content)
        except (ValueError, TypeError):
            return None
        self._remember(key, content)
        return Answer(value, failure)

    def put(self, key: str, answer: Answer) -> None:
        try:
            content = encode((answer.value, answer.failure))
        except (TypeError, RecursionError):
            return
        if answer.repeatable and len(content) < FOLDER_BYTES // 2:
            self._remember(key, content)
            self._write(key, content)

    def _remember(self, key: str, content: bytes) -> None:
        self._recent[key] = content
        if len(self._recent) > IN_MEMORY:
            del self._recent[next(iter(self._recent))]

    def _read(self, key: str) -> bytes | None:
        if self.folder is None or not os.path.isfile(path := os.path.join(self.folder, key[:2], key)):
            return None
        try:
            with open(path, "rb") as file:
                checksum, _, content = file.read(FOLDER_BYTES).partition(b"\n")
        except OSError:
            return None
        with suppress(OSError):
            os.utime(path)  # those that were used longest ago make room first
        return content if checksum == _checksum(key, content) else None

    def _write(self, key: str, content: bytes) -> None:
        if self.folder is None:
            return
        folder = os.path.join(self.folder, key[:2])
        draft = os.path.join(folder, f"{key}.{os.urandom(8).hex()}")
        try:
            try:
                _make_room(folder, len(content))
            except FileNotFoundError:
                os.makedirs(self.folder, 0o700, exist_ok=True)
                os.makedirs(folder, exist_ok=True)
            Path(draft).write_bytes(_checksum(key, content) + b"\n" + content)
            os.replace(draft, os.path.join(folder, key))
        except OSError:
            with suppress(OSError):
                os.unlink(draft)


def _checksum(key: str, content: bytes) -> bytes:
    return sha256(key.encode() + content).hexdigest().encode()


def _make_room(folder: str, size: int) -> None:
    entries = []
    for entry in list(os.scandir(folder)):
        with suppress(OSError):  # another run has removed it
            if re.match("[0-9a-f]{64}", entry.name):
                entries.append((entry.stat().st_mtime, entry.stat().st_size, entry.path))
    taken = size + BLOCK_BYTES
    for _, length, path in sorted(entries, reverse=True):
        taken += (length // BLOCK_BYTES + 1) * BLOCK_BYTES
        if taken > FOLDER_BYTES:
            with suppress(OSError):
                os.unlink(path)
