"""A limit on z3's processor time, for the arithmetic that its own count of work leaves out."""

import time
from typing import Any

_MAX_MILLISECONDS = 2**31


def check_within(solver: Any, seconds: float) -> Any:
    """`solver.check()`. z3 has only a limit on the clock, so a try that a busy machine cut short is made again."""
    allowed = seconds
    while True:
        solver.set("timeout", min(_MAX_MILLISECONDS, max(1, round(1000 * allowed))))
        clock, processor = time.monotonic(), time.process_time()
        answer = solver.check()
        passed, used = time.monotonic() - clock, time.process_time() - processor
        if str(answer) != "unknown" or passed < 0.9 * allowed or used > 0.7 * seconds:
            return answer
        allowed *= min(30, seconds / max(used, 0.001))
