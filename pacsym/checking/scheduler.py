"""Runs tasks side by side on the workers. A task is a generator that yields a job, or another task to wait for."""

from __future__ import annotations

import math
import time
from bisect import insort
from collections import deque
from collections.abc import Callable, Generator, Iterable
from multiprocessing.connection import wait
from typing import Any, Protocol, TypeAlias, TypeVar

from pacsym.checking.serving import Answer, Job
from pacsym.checking.workers import NoWorker, Worker
from pacsym.counting.work import cores
from pacsym.terms.errors import Place

T = TypeVar("T")
Work: TypeAlias = Generator["Job | Task", Any, T]


class Task:
    def __init__(self, work: Work[Any], place: Place | None = None) -> None:
        self.work, self.place, self.done = work, place, False
        self.result: Any = None
        self.waiting: list[Task] = []


class Interrupted(Exception):
    pass


class Steering(Protocol):
    """How an editor directs a run."""

    def interrupted(self) -> bool:
        """Asked many times a second. After a yes, `Interrupted` is raised and the tasks are lost."""

    def rank(self, place: Place | None) -> float:
        """Of the tasks or the jobs that wait, the one whose place has the lowest rank goes next."""

    def found(self, result: Any) -> None:
        """Told of each step as soon as its result is final."""


def run_tasks(tasks: Iterable[Task], jobs: int, steering: Steering | None = None) -> None:
    """A job is answered with its `Answer`, and a task with its result. Idle workers are kept for the next run."""
    schedule = _Schedule(tasks, jobs, steering)
    try:
        while schedule.ready or schedule.unstarted or schedule.pending or schedule.busy:
            if steering and steering.interrupted():
                raise Interrupted
            if schedule.ready:
                schedule.advance()
                continue
            schedule.hand_out()
            if schedule.busy:
                schedule.collect(0 if schedule.unstarted else 0.03 if steering else math.inf)
            if schedule.unstarted and not schedule.ready:
                schedule.start_next()
    finally:
        for worker in schedule.busy:
            worker.stop()


class _Schedule:
    """Tasks have work of their own, such as reading a step. New ones are started while the workers are busy."""

    def __init__(self, tasks: Iterable[Task], jobs: int, steering: Steering | None) -> None:
        self.jobs, self.steering = jobs, steering
        self.unstarted = deque(task for task in tasks if not task.done)
        self.ready: deque[tuple[Task, Any]] = deque()  # each with what it asked for
        self.pending: list[tuple[int, Job, Task]] = []  # in the order in which their tasks started
        self.busy: dict[Worker, Task] = {}
        self.order: dict[Task, int] = {}

    def _first(self, places: Iterable[Place | None]) -> int:
        ranks = list(map(self.steering.rank, places)) if self.steering else [0.0]
        return ranks.index(min(ranks))

    def start_next(self) -> None:
        position = self._first(task.place for task in self.unstarted)
        self._start(self.unstarted[position])
        del self.unstarted[position]

    def _start(self, task: Task) -> None:
        if task not in self.order:
            self.order[task] = len(self.order)
            self.ready.append((task, None))

    def advance(self) -> None:
        task, reply = self.ready.popleft()
        try:
            request = task.work.send(reply)
        except StopIteration as end:
            task.done, task.result = True, end.value
            self.ready.extendleft((other, end.value) for other in reversed(task.waiting))
            return
        if isinstance(request, Job):
            insort(self.pending, (self.order[task], request, task))
        elif request.done:
            self.ready.appendleft((task, request.result))
        else:
            request.waiting.append(task)
            self._start(request)  # it may run only because it is waited for

    def hand_out(self) -> None:
        while self.pending and len(self.busy) < self.jobs:
            position = self._first(job.place for _, job, _ in self.pending)
            _, job, task = self.pending[position]
            try:
                worker = Worker.take(job.setup)
            except NoWorker:
                if not self.busy:
                    raise
                self.jobs = len(self.busy)  # the machine has room for no more
                return
            del self.pending[position]
            self.busy[worker] = task
            worker.start(job)

    def collect(self, at_most: float) -> None:
        soonest = min(worker.next_look for worker in self.busy) - time.monotonic()
        answered = wait([worker.connection for worker in self.busy], max(0, min(soonest, at_most)))
        for worker in list(self.busy):
            due = worker.connection in answered or worker.next_look <= time.monotonic()
            if due and (answer := worker.answer()):
                self.ready.append((self.busy.pop(worker), answer))


def run_each(function: Callable[[Any], Any], items: Iterable[Any], seconds: float, jobs: int = 0) -> list[Answer]:
    """`function(item)` for each item, in workers, each call within the limits of time and memory."""

    def one(item: Any) -> Work[Answer]:
        return (yield Job(function, (item,), seconds))

    tasks = [Task(one(item)) for item in items]
    run_tasks(tasks, jobs or cores())
    return [task.result for task in tasks]
