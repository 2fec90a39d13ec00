"""Checks the open buffers on a thread of its own, the one that was edited last first."""

from __future__ import annotations

import logging
import math
import os
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress

from pacsym.checking.entry import NoStep, check_paths
from pacsym.checking.jobs import Search
from pacsym.checking.results import StepResult
from pacsym.checking.scheduler import Interrupted
from pacsym.checking.watching import Watch
from pacsym.checking.workers import NoWorker, Worker
from pacsym.readers.files import MAX_MEGABYTES, Files, suffix_of
from pacsym.readers.selection import Selection
from pacsym.server.buffers import Buffer
from pacsym.server.marks import Mark, error_mark, step_mark
from pacsym.terms.errors import InputError, Place

PAUSE_SECONDS = 0.15  # after a keystroke, for the next one
LATER_SECONDS = 1.5  # after a keystroke in another file that the buffer reads
POLL_SECONDS = 1.0  # between two looks at the files on disk
_CHECKED = MAX_MEGABYTES.keys() - {".ipynb"}


class Checker:
    """`changed` is called, on the checker's thread, for a buffer that has new marks. `lock` guards all the buffers."""

    def __init__(self, search: Search, jobs: int, changed: Callable[[Buffer], None]) -> None:
        self.search, self.jobs, self.changed = search, jobs, changed
        self.buffers: dict[str, Buffer] = {}  # by URI, the one that was edited last at the end
        self.lock = threading.Condition()
        self.edits = 0
        self._closed = False
        self._thread = threading.Thread(target=self._work, daemon=True)

    def start(self) -> None:
        usual = threading.stack_size(32 << 20)  # the readers recurse, and macOS gives a thread little room
        self._thread.start()
        threading.stack_size(usual)

    def stop(self) -> None:
        with self.lock:
            self._closed = True
            self._touch(None)
        self._thread.join(1)

    def edit(self, uri: str, path: str, text: str, version: int) -> None:
        with self.lock:
            buffer = self.buffers.pop(uri) if uri in self.buffers else Buffer(uri, path)
            self.buffers[uri] = buffer
            buffer.edit(text, version)
            self._touch(buffer)
            if suffix_of(path) in _CHECKED:
                buffer.due = time.monotonic() + PAUSE_SECONDS

    def close(self, uri: str) -> None:
        with self.lock:
            self._touch(self.buffers.pop(uri, None))

    def _touch(self, edited: Buffer | None) -> None:
        identity = edited and Files().identity(edited.path)
        for buffer in self.buffers.values():
            if identity in buffer.reads or buffer.due is not None:
                buffer.due = time.monotonic() + LATER_SECONDS
                buffer.expire()
        self.edits += 1
        self.lock.notify()

    def _work(self) -> None:
        while not self._closed:
            with suppress(NoWorker):  # a check reports it
                # One more than a run takes, as an edit ends those that are busy and a new one is slow to start.
                Worker.keep_ready(self.jobs + 1 if self.buffers else 0, self.search.setup)
            if check := self._next_check():
                check.run()

    def _next_check(self) -> _Check | None:
        with self.lock:
            now, waiting = time.monotonic(), [buffer for buffer in self.buffers.values() if buffer.due is not None]
            soonest = min((buffer.due or now for buffer in waiting), default=now + POLL_SECONDS)
            if soonest <= now:
                return _Check(self, next(buffer for buffer in reversed(waiting) if (buffer.due or now) <= now))
            if self._closed or self.lock.wait(soonest - now) or waiting:
                return None
            watched = list(self.buffers.values())
        for buffer in watched:
            if buffer.watch and buffer.watch.changed():
                with self.lock:
                    buffer.due = buffer.due or time.monotonic()
                    buffer.expire()
        return None


class _Check(Files):
    """One run on one buffer, with the texts as they stood at its start. The next edit ends it, even while it reads."""

    def __init__(self, checker: Checker, buffer: Buffer) -> None:
        super().__init__({each.path: each.text for each in checker.buffers.values()})
        self.checker, self.buffer, self.own_lines, self.edits = checker, buffer, buffer.lines, checker.edits

    def text(self, name: str) -> str:
        if self.interrupted():
            raise Interrupted
        return super().text(name)

    def interrupted(self) -> bool:
        return self.checker.edits != self.edits

    def rank(self, place: Place | None) -> float:
        if place is None:
            return math.inf
        # A step in another file is decided only because one of these rests on it.
        return abs(place.line - 1 - self.buffer.cursor) if self._is_own(place) else 0

    def found(self, result: StepResult) -> None:
        if self._is_own(result.step.place):
            mark = step_mark(result, self.own_lines)
            with self.checker.lock:
                if not self.interrupted():
                    self.buffer.add([mark])
                    self.checker.changed(self.buffer)

    def _is_own(self, place: Place | None) -> bool:
        return place is None or self.identity(place.file) == self.identity(self.buffer.path)

    def run(self) -> None:
        buffer, watch = self.buffer, Watch([], self.buffer.watch)
        try:
            marks = self._marks()
        except Interrupted:
            return
        except InputError as error:
            marks = [error_mark(error, self.own_lines, own=self._is_own(error.place))]
        except Exception as error:
            logging.getLogger(__name__).exception("cannot check %s", buffer.path)
            fault = InputError(f"pacsym failed on this file ({type(error).__name__}: {error})")
            marks = [error_mark(fault, self.own_lines, own=True)]
        watch.follow(self.tried)
        with self.checker.lock:
            if not self.interrupted():
                buffer.marks, buffer.due, buffer.watch = marks, None, watch
                buffer.reads = set(map(self.identity, self.tried))
                self.checker.changed(buffer)

    def _marks(self) -> list[Mark]:
        path, checker = self.buffer.path, self.checker
        only = Selection(((os.path.abspath(path), 1, sys.maxsize),))
        report, _ = check_paths([path], checker.search, jobs=checker.jobs, only=only, files=self, steering=self)
        errors = [error for error in report.errors if not isinstance(error, NoStep)]
        own = [error_mark(error, self.own_lines, own=True) for error in errors if self._is_own(error.place)]
        others = [error_mark(error, self.own_lines, own=False) for error in errors if not self._is_own(error.place)]
        return [*own, *others[:1], *(step_mark(result, self.own_lines) for result in report.steps)]
