"""Runs numbered trials in processes that may be killed."""

import multiprocessing
import signal
from multiprocessing.connection import wait


def _work(pipe, indices, trial, seconds):
    for index in indices:
        # The signal's default action ends the process, even inside z3 or Arb.
        signal.setitimer(signal.ITIMER_PROF, seconds(index))
        pipe.send(trial(index))


def results(indices, trial, seconds, jobs):
    """Each index with its result, or with None and how its worker ended. `seconds` gives a trial's limit of CPU time.

    A worker that dies is replaced, and so is one that has done a thousand.
    """
    fork, running = multiprocessing.get_context("fork"), {}
    waiting = [indices[at : at + 1000] for at in range(0, len(indices), 1000)]
    while waiting or running:
        while waiting and len(running) < jobs:
            (ours, theirs), share = fork.Pipe(duplex=False), waiting.pop(0)
            worker = fork.Process(target=_work, args=(theirs, share, trial, seconds), daemon=True)
            worker.start()
            theirs.close()
            running[ours] = worker, list(share)
        for pipe in wait(list(running)):
            worker, left = running[pipe]
            try:
                found, ending = pipe.recv(), ""
            except EOFError:
                worker.join()
                del running[pipe]
                if not left:
                    continue
                waiting.insert(0, left[1:])
                how = "KILLED" if worker.exitcode == -signal.SIGPROF else "RAISED"
                found, ending = None, f"{how} (exit {worker.exitcode})"
            yield left.pop(0), found, ending
