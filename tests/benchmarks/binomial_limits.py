"""An array of 1,000 binomial limits against 1,000 single calls of an earlier version, in processor time.

    python tests/benchmarks/binomial_limits.py [COMMIT]

The earlier version is release 0.1.0 unless another commit is named. Exits 1 if the array takes longer, or differs.
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).parent.parent.parent
RELEASE = "27c68d5"
SCRIPT = """
import json, time, numpy, pacsym as ps
ps.binomial_upper(3, 10, 0.1)
n = {n}
ks = [7 * i % n for i in range(1000)]
deltas = [(1 + i // n) / 100 for i in range(1000)]
started = time.process_time()
limits = {work}
print(json.dumps([time.process_time() - started, [float(limit{part}) for limit in limits]]))
"""


def timed(folder, **fields):
    command = [sys.executable, "-c", SCRIPT.format(**fields)]
    environment = os.environ | {"PYTHONPATH": str(folder)}
    return json.loads(subprocess.run(command, cwd=folder, env=environment, check=True, stdout=subprocess.PIPE).stdout)


def main(commit=RELEASE):
    ratios = []
    with tempfile.TemporaryDirectory() as old:
        archive = subprocess.run(["git", "archive", commit, "pacsym"], cwd=ROOT, check=True, stdout=subprocess.PIPE)
        subprocess.run(["tar", "-x", "-C", old], input=archive.stdout, check=True)
        for n in (100, 1000, 10_000):
            singly = "[ps.binomial_upper(k, n, delta) for k, delta in zip(ks, deltas)]"
            before, expected = timed(old, n=n, work=singly, part=".decimal")
            now, found = timed(ROOT, n=n, work="ps.binomial_upper(ks, n, deltas)", part="")
            if any(abs(a - b) > 1e-14 * b for a, b in zip(found, expected, strict=True)):
                sys.exit(f"n = {n}: the limits differ")
            ratios.append(now / before)
            print(f"n = {n:6,}   single calls {before:5.2f} s   one array {now:5.2f} s   ratio {ratios[-1]:.2f}")
    return max(ratios) > 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
