"""The standard streams, which may be closed, full, or in an encoding that has no Greek."""

from __future__ import annotations

import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout, suppress
from typing import Any


class NoOutput(Exception):
    """Standard output cannot be written. It is no `OSError`, so that nobody takes it for a fault of a file."""

    def __init__(self, cause: OSError) -> None:
        super().__init__((cause.strerror or str(cause)).lower())
        self.reader_left = isinstance(cause, BrokenPipeError)


class _Guarded:
    """After its first failure, a stream writes to nowhere. Only an `essential` one reports that failure."""

    def __init__(self, stream: Any, *, essential: bool) -> None:
        self._stream, self._essential = stream, essential
        if isinstance(stream, io.TextIOWrapper):
            # A terminal keeps its own encoding. For files and pipes, Windows would choose that of the locale.
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="backslashreplace")

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    def write(self, text: str) -> int:
        with self._failures():
            self._stream.write(text)
        return len(text)

    def flush(self) -> None:
        with self._failures():
            self._stream.flush()

    @contextmanager
    def _failures(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            with suppress(OSError), open(os.devnull, "w") as nowhere:
                os.dup2(nowhere.fileno(), self._stream.fileno())
            if self._essential:
                raise NoOutput(error) from None


@contextmanager
def guarded_errors() -> Iterator[None]:
    # A file or a worker's pipe must not get the number of a closed stream, as libraries write to those.
    while (descriptor := os.open(os.devnull, os.O_RDWR)) <= 2:
        pass
    os.close(descriptor)
    errors: Any = _Guarded(sys.stderr or io.StringIO(), essential=False)
    with redirect_stderr(errors):
        try:
            yield
        finally:
            errors.flush()


@contextmanager
def guarded_output() -> Iterator[None]:
    if sys.stdout is None:
        raise NoOutput(OSError("it is closed"))
    output: Any = _Guarded(sys.stdout, essential=True)
    with redirect_stdout(output):
        try:
            yield
        finally:
            output.flush()
