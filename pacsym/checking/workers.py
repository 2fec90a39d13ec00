"""Worker processes, from the outside. A call that hangs, crashes or runs out of memory costs its worker alone.

Limits are on processor time, so that a busy machine makes a run slower and loses no answer.
"""

from __future__ import annotations

import atexit
import contextlib
import os
import pickle
import signal
import sys
import threading
import time
from collections.abc import Callable
from multiprocessing.connection import Listener, Pipe
from typing import Any

from pacsym.checking.serving import CONNECTED, GRACE_SECONDS, MEMORY_MB, OUT_OF_MEMORY, Answer, Job, serve
from pacsym.terms.errors import InputError

LOOK_SECONDS = 0.5  # between two looks at a worker that has not answered
SETUP_SECONDS = 60.0
_BOOT = (
    "import pickle, sys; sys.path[:], *rest = pickle.load(sys.stdin.buffer); "
    "from pacsym.checking.serving import attach; attach(*rest)"
)

Setup = Callable[[], None]


class NoWorker(InputError):
    def __init__(self, cause: str) -> None:
        super().__init__(f"a worker process could not start: {cause}")


class Worker:
    """Forked where that is safe, which saves the imports. Otherwise a new Python, which never imports `__main__`."""

    idle: list[Worker] = []  # noqa: RUF012
    _alive: set[Worker] = set()  # noqa: RUF012

    def __init__(self, setup: Setup | None = None) -> None:
        self.process: Any = None
        self._job: Job | None = None
        self._queued: Job | None = None  # until the worker has run its setup
        self._prepared: set[Setup | None] = {None}
        if setup and can_fork():
            setup()  # here, so that each worker need not do it again
        try:
            if can_fork():
                self._prepared.add(setup)
                self._fork()
            else:
                self._spawn()
        except OSError as error:
            raise NoWorker((error.strerror or str(error)).lower()) from None
        Worker._alive.add(self)
        self._prepare(setup)

    def _fork(self) -> None:
        self.connection, theirs = Pipe()
        parent, self.pid = os.getpid(), os.fork()
        if self.pid == 0:
            try:
                self.connection.close()
                serve(theirs, parent)
            finally:
                os._exit(0)
        theirs.close()

    def _spawn(self) -> None:
        from subprocess import PIPE, STDOUT, Popen

        key, said = os.urandom(32), ["it ended"]
        # Linux ties a child to the thread that started it, and only the main one lasts.
        tied = threading.current_thread() is threading.main_thread()
        with Listener(authkey=key) as listener:
            command = [sys.executable, "-P", "-c", _BOOT]
            self.process = Popen(command, stdin=PIPE, stdout=PIPE, stderr=STDOUT, start_new_session=True)
            with self.process.stdout as output, contextlib.suppress(EOFError, OSError):
                with contextlib.suppress(OSError), self.process.stdin as pipe:  # if it has died, it has said why
                    pickle.dump((sys.path, listener.address, key, os.getpid(), tied), pipe)
                # `accept` would wait for ever for a worker that has died, so it first says that it is there.
                while line := output.readline():
                    if CONNECTED in line:
                        self.connection = listener.accept()
                        self.pid = self.connection.recv()  # on Windows, `process` may be only a launcher
                        return
                    said.append(line.decode(errors="replace").strip() or said[-1])
        self.process.kill()
        raise NoWorker(f"{said[-1][:200]} ({_cause(self.process.wait())})")

    @staticmethod
    def take(setup: Setup | None = None) -> Worker:
        with contextlib.suppress(IndexError):
            while (worker := Worker.idle.pop())._job is None and worker._has_spoken():  # it ended while it waited
                worker.stop()
            return worker
        return Worker(setup)

    @staticmethod
    def keep_ready(count: int, setup: Setup) -> None:
        """Start workers before they are needed. They run their setup while the caller goes on."""
        while len(Worker.idle) < count:
            Worker.idle.insert(0, Worker(setup))

    def start(self, job: Job) -> None:
        self._prepare(job.setup)
        if self._job is None:
            self._send(job)
        else:
            self._queued = job

    def _prepare(self, setup: Setup | None) -> None:
        if setup and setup not in self._prepared and self._job is None:
            self._prepared.add(setup)
            self._send(Job(setup, (), SETUP_SECONDS))

    def _send(self, job: Job) -> None:
        self._job, self._started = job, time.monotonic()
        self.next_look = self._started + LOOK_SECONDS
        self._usage: list[float] = []  # its processor time at each look
        with contextlib.suppress(OSError):  # `answer` reports it
            self.connection.send(job)

    def answer(self) -> Answer | None:
        """Call when the connection is ready or `next_look` has come. None means that the worker is still at it."""
        assert self._job is not None
        answer = self._received(self._job) if self._has_spoken() else self._over_a_limit(self._job)
        if answer is None:
            return None
        queued, self._job, self._queued = self._queued, None, None
        if answer.failure:
            self.stop()
        elif queued:
            self.start(queued)
            return None
        else:
            Worker.idle.append(self)
        return answer

    def last_value(self) -> Any:
        """Waits for that of its job, or None if there is none, and then ends the worker."""
        try:
            return self.connection.recv().value
        except (EOFError, OSError):
            return None
        finally:
            self.stop()

    def _has_spoken(self) -> bool:
        try:
            return self.connection.poll()
        except OSError:  # how Windows says that the other end is closed
            return True

    def _received(self, job: Job) -> Answer:
        with contextlib.suppress(EOFError, OSError):
            return self.connection.recv()
        code = self.stop()
        if -code == getattr(signal, "SIGPROF", None):
            return self._out_of_time(job)
        return self._failed(f"the solver crashed ({_cause(code)}), perhaps at the memory limit of {MEMORY_MB} MB")

    def _over_a_limit(self, job: Job) -> Answer | None:
        """The limits that not every system can set on a process, and the one on a worker that has come to a halt."""
        import psutil

        self.next_look = time.monotonic() + LOOK_SECONDS
        try:
            process = psutil.Process(self.pid)
            used, held = sum(process.cpu_times()[:2]), process.memory_info().rss
        except psutil.Error:  # it has just ended, or may not be looked at; it has its own last limit
            return None
        self._usage.append(used)
        if used - self._usage[0] > job.seconds + GRACE_SECONDS:
            return self._out_of_time(job)
        if sys.platform != "linux" and held > MEMORY_MB * 10**6:
            return self._failed(OUT_OF_MEMORY)
        # Looks are counted, as the clock also runs while a laptop sleeps.
        looks = 1 + int(job.patience / LOOK_SECONDS)
        if len(self._usage) > looks and used == self._usage[-1 - looks]:
            return self._failed(
                f"the solver stood still, and gave no answer within the time limit of {job.seconds:g} s"
            )
        return None

    def _out_of_time(self, job: Job) -> Answer:
        return self._failed(f"no answer within the time limit of {job.seconds:g} s", repeatable=True)

    def _failed(self, failure: str, repeatable: bool = False) -> Answer:
        return Answer(None, failure, time.monotonic() - self._started, repeatable)

    def stop(self) -> int:
        if self not in Worker._alive:
            return 1
        Worker._alive.discard(self)
        self.connection.close()
        if self.process:
            self.process.kill()
            return self.process.wait()
        with contextlib.suppress(ProcessLookupError, ChildProcessError):  # the host program may reap its children
            os.kill(self.pid, signal.SIGKILL)
            return os.waitstatus_to_exitcode(os.waitpid(self.pid, 0)[1])
        return 1


def _cause(code: int) -> str:
    return str(signal.strsignal(-code)) if code < 0 else f"exit code {code}"


def can_fork() -> bool:
    return sys.platform == "linux" and len(os.listdir("/proc/self/task")) == 1


@atexit.register
def stop_workers() -> None:
    Worker.idle.clear()
    for worker in list(Worker._alive):
        worker.stop()


def _disown_workers() -> None:
    for worker in Worker._alive:
        worker.connection.close()
    Worker._alive.clear()
    Worker.idle.clear()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_disown_workers)
