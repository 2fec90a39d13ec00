"""Start-up against bare Python, and 1,000 steps against 100. Exits 1 if a ratio misses its target."""

import resource
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pacsym as ps

PACSYM = shutil.which("pacsym", path=Path(sys.executable).parent) or "pacsym"
SHAPES = {
    "one block": lambda n: "assume x > 0\n" + "".join(f"claim log(x + {k}) <= x + {k}\n" for k in range(n)),
    "one chain": lambda n: "assume x > 0\ncalc 0\n" + "".join(f"<= {k}*exp(x) + x\n" for k in range(n)),
    "many blocks": lambda n: "".join(f"theorem t{k}\nassume x > {k}\nclaim x^2 >= {k}*x\n" for k in range(n)),
}


def best_time(*command, repeats):
    """Processor time, with that of the workers."""

    def once():
        started = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        subprocess.run(command, check=True, capture_output=True)
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - started

    return min(once() for _ in range(repeats))


def compare(name, slow, fast, target):
    print(f"{name}: {slow:.3f} s against {fast:.3f} s, ratio {slow / fast:.1f} (at most {target})")
    return slow <= target * fast


def main():
    bare = best_time(sys.executable, "-c", "pass", repeats=20)
    met = [compare("pacsym --help against bare Python", best_time(PACSYM, "--help", repeats=20), bare, 5)]
    with tempfile.TemporaryDirectory() as folder:
        for name, shape in SHAPES.items():
            times = []
            for count in (1000, 100):
                path = Path(folder, "steps.pac")
                path.write_text(shape(count))
                times.append(best_time(PACSYM, "check", path, "--no-cache", repeats=2))
            met.append(compare(f"1,000 steps against 100, {name}", *times, 12))
    print(f"pacsym prove, start to end: {best_time(PACSYM, 'prove', '1 - x <= exp(-x)', repeats=5):.3f} s")
    ps.prove("0 < 1")
    started = time.perf_counter()
    assert all(ps.prove(f"{k} < {k} + 1") for k in range(1000))
    print(f"ps.prove on a closed claim: {time.perf_counter() - started:.2f} ms a call")
    return int(not all(met))


if __name__ == "__main__":
    sys.exit(main())
