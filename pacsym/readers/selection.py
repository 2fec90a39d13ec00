"""The lines that `--only` asks for."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

from pacsym.terms.errors import InputError, Place

_STRETCH = re.compile(r"(?P<file>.+):(?P<first>\d{1,9})(?:-(?P<last>\d{1,9}))?")


@lru_cache(maxsize=1024)
def _identity(folder: str, file: str) -> str:
    return os.path.normcase(os.path.realpath(os.path.join(folder, file)))


@dataclass(frozen=True)
class Selection:
    """Stretches of lines, each a file with its first and last line. With none, it holds every line."""

    stretches: tuple[tuple[str, int, int], ...] = ()

    @staticmethod
    def of(texts: Iterable[str]) -> Selection:
        stretches = []
        for text in texts:
            if not (found := _STRETCH.fullmatch(text)):
                raise InputError(f"--only expects FILE:FIRST-LAST, as in notes.tex:120-140, and got {text!r}")
            first, last = int(found["first"]), int(found["last"] or found["first"])
            if not 1 <= first <= last:
                raise InputError(f"--only {text}: lines count from 1, and the first cannot come after the last")
            stretches.append((found["file"], first, last))
        return Selection(tuple(stretches))

    def __contains__(self, place: Place) -> bool:
        return not self.stretches or any(
            first <= place.line <= last and _identity(os.getcwd(), file) == _identity(os.getcwd(), place.file)
            for file, first, last in self.stretches
        )

    def __str__(self) -> str:
        return ", ".join(f"{file}:{first}-{last}" for file, first, last in self.stretches)


EVERYTHING = Selection()
