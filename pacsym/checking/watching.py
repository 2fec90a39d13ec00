"""Tells when a file that a run has read, or looked for, has changed."""

from __future__ import annotations

import os
import time
from collections.abc import Iterable, Sequence
from contextlib import suppress

from pacsym.readers.files import Files

Stamp = tuple[int, int, int] | None
_POLL_SECONDS = 2  # a network drive, or a folder that is yet to be made, sends no word of a change


def _stamp(name: str) -> Stamp:
    try:
        status = os.stat(name)
    except (OSError, ValueError):
        return None
    return status.st_mtime_ns, status.st_size, status.st_ino


def _files_under(path: str) -> list[str]:
    return [name for name in Files().under(path) if isinstance(name, str)] if os.path.isdir(path) else [path]


class Watch:
    """Make it before a run, and tell it afterwards what the run has read. A save during the run is then not missed."""

    def __init__(self, paths: Sequence[str], previous: Watch | None = None) -> None:
        self._paths, self._began = paths, time.time_ns()
        self._inputs: Iterable[str] = previous._inputs if previous else ()
        self._seen = self._stamps()

    def _stamps(self) -> dict[str, Stamp]:
        return {name: _stamp(name) for path in (*self._paths, *self._inputs) for name in _files_under(path)}

    def follow(self, inputs: Iterable[str]) -> None:
        self._inputs = set(inputs)
        named = {name for path in self._paths for name in _files_under(path)}
        now, before, self._seen = self._stamps(), self._seen, {}
        for name, stamp in now.items():
            if name in before:
                self._seen[name] = before[name]
            elif name not in named and not (stamp and self._began <= stamp[0] <= time.time_ns()):
                self._seen[name] = stamp  # first met in this run, and not saved since it began

    def changed(self) -> bool:
        return self._stamps() != self._seen

    def wait(self) -> None:
        """Editors save by renaming, so it is folders that are watched. An event only prompts a look at the files."""
        from watchfiles import watch

        places = [place for name in self._seen for place in (os.path.abspath(name), os.path.realpath(name))]
        folders = filter(os.path.isdir, {*self._paths, *map(os.path.dirname, places)})
        events = watch(
            *folders, watch_filter=None, recursive=False, rust_timeout=1000 * _POLL_SECONDS, yield_on_timeout=True
        )
        with suppress(OSError, RuntimeError):  # the system has no watches left, or a folder has just gone
            while not self.changed():
                next(events)
        events.close()
        while not self.changed():
            time.sleep(0.2)
        time.sleep(0.05)  # an editor may empty a file before it writes it
