"""A worker process, from the inside: it takes on its limits, and answers one job after another."""

from __future__ import annotations

import contextlib
import faulthandler
import gc
import os
import pickle
import signal
import sys
import threading
import time
import traceback
from collections.abc import Callable
from dataclasses import dataclass
from itertools import count
from multiprocessing.connection import Client, Connection, answer_challenge, deliver_challenge
from pathlib import Path
from typing import Any, NamedTuple

from pacsym.terms.errors import Place

MEMORY_MB = 900  # on top of what a worker holds when it starts
GRACE_SECONDS = 1.0  # for the libraries that a call is the first to import
OUT_OF_MEMORY = f"no answer within the memory limit of {MEMORY_MB} MB"
CONNECTED = b"pacsym worker connected"


class Job(NamedTuple):
    """`function(*args)`, with a limit on its processor time. Functions are pickled by name."""

    function: Callable[..., Any]
    args: tuple[Any, ...]
    seconds: float
    setup: Callable[[], None] | None = None  # run once in each worker, outside the limit
    place: Place | None = None  # of the step that it is for

    @property
    def patience(self) -> float:
        """How long a worker may stand still, waiting for something and computing nothing."""
        return 4 * self.seconds + 5 * GRACE_SECONDS


@dataclass(frozen=True)
class Answer:
    value: Any = None
    failure: str = ""  # why there is no value
    seconds: float = 0.0
    repeatable: bool = True  # false where the clock, a crash or the machine's memory had a say


def attach(address: str, key: bytes, parent: int, tied: bool) -> None:
    """Where a worker that was not forked begins."""
    connection = Client(address)
    print(CONNECTED.decode(), flush=True)
    answer_challenge(connection, key)
    deliver_challenge(connection, key)
    connection.send(os.getpid())
    serve(connection, parent, tied)


def _end_with(parent: int) -> None:
    import psutil

    with contextlib.suppress(psutil.NoSuchProcess):
        process = psutil.Process(parent)
        while process.is_running() and process.status() != psutil.STATUS_ZOMBIE:
            time.sleep(1)
    os._exit(0)


def _confine(parent: int | None) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # each of its threads would reserve memory
    if sys.platform != "win32":
        signal.signal(signal.SIGPROF, signal.SIG_DFL)
    if sys.platform == "linux":
        import ctypes
        import resource

        library = ctypes.CDLL(None)
        if hasattr(library, "mallopt"):  # z3 takes and frees megabytes for each step; glibc would hand them back
            library.mallopt(-1, 64 << 20)  # M_TRIM_THRESHOLD
            library.mallopt(-3, 32 << 20)  # M_MMAP_THRESHOLD
        if parent is not None:
            library.prctl(1, signal.SIGKILL)  # PR_SET_PDEATHSIG
            if os.getppid() != parent:
                os._exit(0)
        held = int(Path("/proc/self/statm").read_text().split()[5]) * resource.getpagesize()
        given = [limit for limit in resource.getrlimit(resource.RLIMIT_DATA) if limit != resource.RLIM_INFINITY]
        resource.setrlimit(resource.RLIMIT_DATA, (min([held + MEMORY_MB * 10**6, *given]),) * 2)
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))


def _limit_processor_time(seconds: float) -> None:
    if sys.platform != "win32":
        signal.setitimer(signal.ITIMER_PROF, seconds)


def serve(connection: Connection, parent: int, tied: bool = True) -> None:
    """`tied` says that the parent's main thread started the worker, so that Linux can end the one with the other."""
    _confine(parent if tied else None)
    gc.set_threshold(200_000)  # during a job, collections find next to nothing
    gc.freeze()  # collecting what the parent made would copy its pages
    sys.setrecursionlimit(max(5000, sys.getrecursionlimit()))
    with open(os.devnull, "r+") as nowhere, contextlib.suppress(EOFError, OSError):
        # A worker must not hold the parent's pipes and locks open. Nor may a failing solver print into a report,
        # unless under `python -X dev`.
        inherited = map(int, os.listdir("/proc/self/fd")) if sys.platform == "linux" else (0, 1, 2)
        for descriptor in {*inherited} - {connection.fileno(), *((1, 2) if sys.flags.dev_mode else ())}:
            os.dup2(nowhere.fileno(), descriptor)
        if not tied or sys.platform != "linux":
            threading.Thread(target=_end_with, args=(parent,), daemon=True).start()
        for served in count(1):
            job = connection.recv()
            # The last limit, on the clock. It ends even a worker that is stuck in C and whose parent is gone.
            faulthandler.dump_traceback_later(20 * job.patience, exit=True, file=nowhere)
            _limit_processor_time(job.seconds + GRACE_SECONDS)
            reply = _reply(job)
            _limit_processor_time(0)
            faulthandler.cancel_dump_traceback_later()
            connection.send_bytes(reply)
            gc.collect(0 if served % 200 else 2)  # cheapest now, while what the job left is in the processor's cache


def _reply(job: Job) -> bytes:
    started = time.perf_counter()
    try:
        value = job.function(*job.args)
        return pickle.dumps(Answer(value, "", time.perf_counter() - started))
    except MemoryError:
        failure = OUT_OF_MEMORY
    except Exception as error:
        frame = traceback.extract_tb(error.__traceback__)[-1]
        where = f"{Path(frame.filename).name}:{frame.lineno}"
        failure = f"internal error ({type(error).__name__} at {where}): {str(error)[:200]}"
    return pickle.dumps(Answer(None, failure, time.perf_counter() - started, repeatable=False))
