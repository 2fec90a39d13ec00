"""Runs tasks side by side on the workers. A task is a generator that yields a job, or another task to wait for."""

from __future__ import annotations

import time
from collections import deque
from collections.abc import Callable, Generator, Iterable
from multiprocessing.connection import wait
from typing import Any, TypeAlias, TypeVar

from pacsym.checking.workers import Answer, Job, Worker
from pacsym.counting.work import cores

T = TypeVar("T")
Work: TypeAlias = Generator["Job | Task", Any, T]


class Task:
    def __init__(self, work: Work[Any]) -> None:
        self.work, self.started, self.done = work, False, False
        self.result: Any = None
        self.waiting: list[Task] = []


def run_tasks(tasks: Iterable[Task], jobs: int) -> None:
    """A job is answered with its `Answer`, and a task with its result. Idle workers are kept for the next run."""
    ready: deque[tuple[Task, Any]] = deque((task, None) for task in tasks)
    for task, _ in ready:
        task.started = True
    busy: dict[Any, tuple[Worker, Task]] = {}
    try:
        while ready or busy:
            while ready and len(busy) < jobs:
                task, reply = ready.popleft()
                try:
                    request = task.work.send(reply)
                except StopIteration as end:
                    task.done, task.result = True, end.value
                    ready.extendleft((other, end.value) for other in reversed(task.waiting))
                    continue
                if isinstance(request, Job):
                    worker = Worker.take()
                    busy[worker.connection] = worker, task
                    worker.start(request)
                elif request.done:
                    ready.appendleft((task, request.result))
                else:
                    request.waiting.append(task)
                    if not request.started:  # it runs only because it is waited for
                        request.started = True
                        ready.appendleft((request, None))
            if busy:
                answered = wait(list(busy), min(worker.deadline for worker, _ in busy.values()) - time.monotonic())
                for connection, (worker, task) in list(busy.items()):
                    if connection in answered or worker.deadline <= time.monotonic():
                        del busy[connection]
                        ready.appendleft((task, worker.finish()))
    finally:
        for worker, _ in busy.values():
            worker.stop()


def run_each(function: Callable[[Any], Any], items: Iterable[Any], seconds: float, jobs: int = 0) -> list[Answer]:
    """`function(item)` for each item, in workers, each call within the limits of time and memory."""

    def one(item: Any) -> Work[Answer]:
        return (yield Job(function, (item,), seconds))

    tasks = [Task(one(item)) for item in items]
    run_tasks(tasks, jobs or cores())
    return [task.result for task in tasks]
