"""The first course against the release, and a second run against the first. Exits 1 if a ratio misses its target.

    python tests/benchmarks/cold_and_warm.py [ROUNDS]

The release and its `proofs/` come from the history. The runs take turns, and each figure is the median of its rounds.
"""

import os
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

RELEASE = "27c68d5"
ROOT = Path(__file__).parents[2]


def timed(code: Path, course: Path, scratch: Path, cache: str) -> tuple[float, float]:
    """On the clock, and in processor time with that of the workers."""
    environment = os.environ | {
        "PYTHONPATH": str(code),
        "PYTHONDONTWRITEBYTECODE": "",  # an installed package is compiled
        "PYTHONPYCACHEPREFIX": str(scratch / "compiled"),
        "PACSYM_CACHE_DIR": str(scratch / cache),
    }
    clock, processor = time.perf_counter(), sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    command = [sys.executable, "-P", "-m", "pacsym", "check", course]
    subprocess.run(command, env=environment, check=True, capture_output=True)
    return time.perf_counter() - clock, sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - processor


def main() -> int:
    times: dict[str, list[tuple[float, float]]] = {"release": [], "cold": [], "second": []}
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        archive = subprocess.run(["git", "archive", RELEASE], cwd=ROOT, check=True, capture_output=True).stdout
        subprocess.run(["tar", "-x", "-C", folder], input=archive, check=True)
        for turn in range(1 + int(sys.argv[1] if sys.argv[1:] else 3)):  # the first compiles, and is not counted
            for name, code in (("release", scratch), ("cold", ROOT), ("second", ROOT)):
                times[name].append(timed(code, scratch / "proofs", scratch, f"cache{turn}"))
    met = True
    for name, base, target in (("cold", "release", 0.6), ("second", "cold", 0.2)):
        for position, measure in enumerate(("on the clock", "of processor time")):
            own, other = (median(each[position] for each in times[run][1:]) for run in (name, base))
            print(
                f"{name} against {base}: {own:.2f} s to {other:.2f} s {measure}, {own / other:.2f} (at most {target})"
            )
            met &= own <= target * other
    return int(not met)


if __name__ == "__main__":
    sys.exit(main())
