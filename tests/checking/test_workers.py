import contextlib
import itertools
import math
import operator
import os
import signal
import socket
import subprocess
import sys
import time
from functools import partial
from multiprocessing.connection import Connection, wait
from pathlib import Path
from types import SimpleNamespace

import psutil
import pytest

from pacsym.checking import library, scheduler, workers
from pacsym.checking.scheduler import Interrupted, Task, run_each, run_tasks
from pacsym.checking.serving import Job
from pacsym.terms.errors import Place

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="reads /proc, and tests the memory cap")


@pytest.fixture(params=["forked", "spawned"])
def start(request, monkeypatch):
    """macOS and Windows always spawn their workers. Linux forks them, unless the program has threads."""
    workers.stop_workers()
    monkeypatch.setattr(workers, "can_fork", lambda: request.param == "forked")
    yield request.param
    workers.stop_workers()


@pytest.mark.parametrize(
    ("call", "failure"),
    [
        (partial(math.factorial, 10**8), "time limit of 0.1 s"),
        (os.abort, "crashed"),
        (partial(bytearray, 2 * 10**9), "memory limit"),
        (partial(math.sqrt, -1), "internal error (ValueError"),
    ],
)
def test_a_failure_costs_one_call(start, call, failure):
    before, failed, after = run_each(operator.call, [partial(abs, -1), call, partial(abs, -3)], 0.1, jobs=1)
    assert (before.value, failed.value, after.value) == (1, None, 3)
    assert failure in failed.failure
    assert failed.repeatable == ("time limit" in failure)


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(workers, "LOOK_SECONDS", 0.05)
    monkeypatch.setattr(Job, "patience", 0.2)


def test_a_worker_that_is_stuck_without_computing_is_killed(start, request):
    run_each(abs, [1], 1)
    request.getfixturevalue("impatient")
    [answer] = run_each(time.sleep, [600], 5)
    assert ("stood still" in answer.failure, answer.repeatable) == (True, False)


def test_a_worker_that_gets_little_processor_time_is_waited_for(start, monkeypatch, request):
    """The clock is made to run a thousand times as fast as the worker's processor time."""
    run_each(abs, [1], 1)
    request.getfixturevalue("impatient")
    looks, clock = itertools.count(), time.monotonic
    monkeypatch.setattr(psutil.Process, "cpu_times", lambda self: (next(looks) / 1000, 0))
    monkeypatch.setattr(time, "monotonic", lambda: 1000 * clock())
    monkeypatch.setattr(workers, "LOOK_SECONDS", 50)
    monkeypatch.setattr(scheduler, "wait", lambda connections, seconds: wait(connections, seconds / 1000))
    assert run_each(time.sleep, [0.5], 1)[0].failure == ""


@pytest.mark.parametrize(
    ("call", "failure"),
    [(partial(math.factorial, 10**8), "time limit of 0.1 s"), (partial(os._exit, 5), "crashed (exit code 5)")],
)
def test_without_the_timers_and_pipes_of_unix(call, failure, monkeypatch):
    """Windows has no limit on processor time, and there `poll` fails once the other end of a pipe is closed."""

    def poll(connection):
        if ready := bool(wait([connection], 0)):
            with socket.socket(fileno=os.dup(connection.fileno())) as peeking:
                if not peeking.recv(1, socket.MSG_PEEK):
                    raise BrokenPipeError
        return ready

    workers.stop_workers()
    monkeypatch.setattr(workers, "can_fork", lambda: True)
    monkeypatch.setattr(workers, "GRACE_SECONDS", 0.05)
    monkeypatch.setattr(signal, "setitimer", lambda *args: None)
    monkeypatch.setattr(Connection, "poll", poll)
    try:
        failed, after = run_each(operator.call, [call, partial(abs, -3)], 0.1, jobs=1)
    finally:
        workers.stop_workers()
    assert (failure in failed.failure, after.value) == (True, 3)


def test_memory_is_watched_where_it_cannot_be_capped(monkeypatch):
    run_each(abs, [1], 1)
    monkeypatch.setattr(workers, "MEMORY_MB", 1)
    monkeypatch.setattr(workers, "sys", SimpleNamespace(platform="darwin"))
    assert "memory limit" in run_each(time.sleep, [600], 100)[0].failure


@pytest.mark.parametrize(
    ("boot", "cause"),
    [("import os; os._exit(7)", "exit code 7"), ("import no_such_module", "No module named 'no_such_module'")],
)
def test_a_worker_that_dies_while_starting_is_an_error(boot, cause, monkeypatch, command, write):
    workers.stop_workers()
    monkeypatch.setattr(workers, "can_fork", lambda: False)
    monkeypatch.setattr(workers, "_BOOT", boot)
    output = command("check", write("t.pac", "claim 1 < 2"))
    assert (output.code, "could not start" in output.err, cause in output.err) == (2, True, True)


def test_jobs_go_by_rank_and_tasks_can_be_interrupted(start):
    finished = []

    def one(rank, function):
        finished.append((yield Job(function, (rank,), 100, place=Place("", rank))).value)

    steering = SimpleNamespace(interrupted=lambda: len(finished) == 3, rank=lambda place: place.line)
    with pytest.raises(Interrupted):
        run_tasks([Task(one(k, abs if k < 9 else time.sleep), Place("", k)) for k in (600, 3, 1, 2)], 1, steering)
    assert finished == [1, 2, 3]


def test_a_worker_is_kept_and_replaced_if_it_dies_while_idle(start):
    first, second = (run_each(operator.call, [os.getpid], 5)[0].value for _ in range(2))
    assert first == second != os.getpid()
    os.kill(first, signal.SIGKILL)
    eventually(lambda: not running(first))
    assert run_each(abs, [-2], 5)[0].value == 2


def test_a_kept_worker_does_not_hold_the_pipes_of_its_parent():
    script = (
        "import os; from pacsym.checking.scheduler import run_each; reading, writing = os.pipe(); "
        "run_each(abs, [1], 5); os.close(writing); os.set_blocking(reading, False); assert os.read(reading, 1) == b''"
    )
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


def running(pid):
    with contextlib.suppress(OSError):
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    return False


def eventually(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


# No main guard. With a thread, the workers cannot be forked.
SCRIPT = """
import functools, os, sys, threading, time
from pacsym.checking.scheduler import run_each
from pacsym.checking.workers import Worker
if sys.argv[1] == "spawned":
    threading.Thread(target=time.sleep, args=(600,), daemon=True).start()
if sys.argv[1] == "from a thread":  # as on macOS and Windows, nothing but the workers themselves sees the parent end
    threading.main_thread = lambda: None
    threading.Thread(target=time.sleep, args=(600,), daemon=True).start()
os.mkfifo(pipe := sys.argv[0] + ".pipe")  # neither end opens before the other, so two workers are needed
run_each(functools.partial(os.open, pipe), [os.O_RDONLY, os.O_WRONLY], 600, jobs=2)
print(*(worker.pid for worker in Worker.idle), flush=True)
run_each(time.sleep, [600], 600)
"""


@pytest.mark.parametrize("start", ["forked", "spawned", "from a thread"])
@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_no_worker_outlives_its_parent(start, ending, write):
    command = [sys.executable, write("script.py", SCRIPT), start]
    heeding = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)  # a background shell job ignores it
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, preexec_fn=heeding) as parent:
        pids = set(map(int, parent.stdout.readline().split()))
        alive = all(map(running, pids))
        parent.send_signal(ending)
    assert alive and len(pids) == 2
    eventually(lambda: not any(map(running, pids)))


@pytest.mark.parametrize("dies", [False, True])
def test_the_library_is_whole_whether_or_not_the_worker_that_reads_ahead_lives(dies, monkeypatch):
    expected = library.library_theorems()
    monkeypatch.setattr(library, "_LOADED", [])
    monkeypatch.setattr(library, "_AHEAD", [])
    monkeypatch.setattr(library, "can_fork", lambda: True)
    library.read_ahead(None)
    [worker] = library._AHEAD
    if dies:
        os.kill(worker.pid, signal.SIGKILL)
    assert library.library_theorems() == expected
    assert not psutil.pid_exists(worker.pid)
