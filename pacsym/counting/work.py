"""The limit on a count, measured in steps so that no answer depends on the machine's load, and its progress.

Only a caller's own `timeout` makes the clock matter.
"""

import os
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import lru_cache, wraps
from typing import Any, TypeAlias, TypeVar, cast

from flint import fmpz

MAX_STEPS = 60_000_000  # a step is one operation on a small mask: a fraction of a microsecond
_REPORT_EVERY = 1_000_000
_LOOK_EVERY = 100_000  # at the clock

Watcher: TypeAlias = Callable[[str, float], None]
_watcher: ContextVar[Watcher | None] = ContextVar("watcher", default=None)
_deadline: ContextVar[float | None] = ContextVar("deadline", default=None)
F = TypeVar("F", bound=Callable[..., Any])


class TooLarge(ArithmeticError):
    """The answer exists, but it is out of reach; the message gives the size."""


class Misuse(ValueError):
    """The question has no answer: a point is outside the class's domain, or the like."""


@contextmanager
def watched(watcher: Watcher) -> Iterator[None]:
    """Long searches call `watcher(task, fraction done)` from time to time."""
    token = _watcher.set(watcher)
    try:
        yield
    finally:
        _watcher.reset(token)


def report(task: str, done: float) -> None:
    if (watcher := _watcher.get()) is not None:
        watcher(task, done)


@contextmanager
def time_limit(seconds: float | None) -> Iterator[None]:
    """After so many seconds, each long task is `TooLarge`. Short ones still end, as the bounds so far need them."""
    token = _deadline.set(None if seconds is None else time.monotonic() + float(seconds))
    try:
        yield
    finally:
        _deadline.reset(token)


def seconds_left() -> float | None:
    """None where there is no limit."""
    deadline = _deadline.get()
    return None if deadline is None else max(0.0, deadline - time.monotonic())


def is_late() -> bool:
    return seconds_left() == 0


def remembered(size: int) -> Callable[[F], F]:
    """A cache for counts. What is found under a time limit may be only bounds, and is not kept."""

    def decorate(function: F) -> F:
        cached = lru_cache(maxsize=size)(function)

        @wraps(function)
        def either(*args: Any) -> Any:
            return cached(*args) if seconds_left() is None else function(*args)

        return cast(F, either)

    return decorate


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def amount(count: int) -> str:
    if count < 10**12:
        return f"{count:,}"
    digits = str(fmpz(count))
    return f"about {digits[0]}.{digits[1]}e{len(digits) - 1}"


class Work:
    """Counts the steps of one task. One that is `expected` to pass the limit is refused before it starts."""

    def __init__(self, task: str, expected: int = 0, limit: int = MAX_STEPS) -> None:
        if expected > limit:
            raise TooLarge(f"{task} takes {amount(expected)} steps; the limit is {limit:,}")
        self.task, self.limit, self.expected, self.steps = task, limit, expected or limit, 0
        self._next_look, self._next_report = min(_LOOK_EVERY, limit), _REPORT_EVERY

    def look(self) -> None:
        if is_late():
            raise TooLarge(f"the time ran out in {self.task}")

    def spend(self, steps: int) -> None:
        self.steps += steps
        if self.steps <= self._next_look:
            return
        if self.steps > self.limit:
            raise TooLarge(f"{self.task} takes more than {self.limit:,} steps, the limit")
        self.look()
        self._next_look = min(self.steps + _LOOK_EVERY, self.limit)
        if self.steps > self._next_report:
            self._next_report = self.steps + _REPORT_EVERY
            report(self.task, min(1.0, self.steps / self.expected))
