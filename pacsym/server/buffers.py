"""A text that is open in the editor, and its marks."""

from __future__ import annotations

import re
from dataclasses import dataclass, field

from pacsym.checking.watching import Watch
from pacsym.server.marks import Mark, Spot


def split_lines(text: str) -> list[str]:
    """Where the protocol splits them, which `str.splitlines` does not."""
    return re.split(r"\r\n|\r|\n", text)


@dataclass(eq=False)
class Buffer:
    uri: str
    path: str
    text: str = ""
    version: int = 0
    lines: list[str] = field(default_factory=list)
    marks: list[Mark] = field(default_factory=list)
    cursor: int = 0  # the line that was last edited or asked about; the protocol does not tell where the cursor is
    due: float | None = None  # when to check it again, if it needs that
    reads: set[str] = field(default_factory=set)  # the identities of the files that its last check read
    watch: Watch | None = None

    def edit(self, text: str, version: int) -> None:
        """The marks on the changed lines go. The others move with their lines, and stay until they are replaced."""
        old, new = self.lines, split_lines(text)
        same = min(len(old), len(new))
        first = next((k for k in range(same) if old[k] != new[k]), same)
        tail = next((k for k in range(same - first) if old[-1 - k] != new[-1 - k]), same - first)
        above = [mark.moved(0) for mark in self.marks if mark.end.line < first]
        below = [mark.moved(len(new) - len(old)) for mark in self.marks if mark.start.line >= len(old) - tail]
        self.text, self.version, self.lines, self.marks = text, version, new, above + below
        if old != new:
            self.cursor = first

    def expire(self) -> None:
        self.marks = [mark.moved(0) for mark in self.marks]

    def add(self, found: list[Mark]) -> None:
        places: set[Spot] = {mark.at for mark in found}
        kept = [mark for mark in self.marks if not (mark.stale and mark.at in places)]
        self.marks = list(dict.fromkeys([*kept, *found]))
