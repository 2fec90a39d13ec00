"""The compiled search against the plain one, all cores against one, and the portable way against `pext`.

    python tests/benchmarks/vc_search.py

Exits 1 if the searches disagree, or if the compiled one is not ten times as fast (geometric mean).
"""

import math
import os
import random
import sys
from statistics import geometric_mean
from unittest import mock

from pacsym.counting.dimension import native, plain, threads
from pacsym.counting.dimension.bounds import Clock


def noise(rng, points, rows, density):
    return {sum((rng.random() < density) << p for p in range(points)) for _ in range(rows)}, points


def rectangles(rng, points, rows):
    heights = rng.sample(range(points), points)
    below = [sum(1 << p for p in range(points) if heights[p] < y) for y in range(points + 1)]
    left = [(1 << x) - 1 for x in range(points + 1)]
    return {int.__xor__(*rng.sample(below, 2)) & int.__xor__(*rng.sample(left, 2)) for _ in range(rows)}, points


def neighbourhoods(rng, points, edges):
    """The closed neighbourhoods of a graph whose degrees follow a power law."""
    ends = rng.choices(range(points), [1 / (v + 1) for v in range(points)], k=2 * edges)
    near = [1 << v for v in range(points)]
    for u, v in zip(ends[::2], ends[1::2], strict=True):
        near[u] |= 1 << v
        near[v] |= 1 << u
    return set(near), points


INSTANCES = {
    "even noise": (noise, 50, 400, 0.5),
    "tall noise": (noise, 32, 5000, 0.3),
    "wide noise": (noise, 800, 200, 0.25),
    "rectangles": (rectangles, 100, 4000),
    "graph": (neighbourhoods, 10_000, 100_000),
}


def timed(search, *arguments):
    clock = Clock(None, None)
    witness, upper = search(*arguments, clock)
    return clock.elapsed(), (len(witness), upper)


def main():
    plain.WORK_LIMIT = math.inf
    gains = []
    print("this processor searches", "portably in any case" if native.is_portable() else "with pext")
    for name, (make, *sizes) in INSTANCES.items():
        rows, points = make(random.Random(name), *sizes)
        lists = threads.listed(rows, points)
        slow, expected = timed(plain.search, rows, points)
        one, every = (min(timed(threads.search, *lists, points, jobs) for _ in range(3)) for jobs in (1, None))
        with mock.patch.dict(os.environ, PACSYM_PORTABLE="1"):
            portable = min(timed(threads.search, *lists, points, 1) for _ in range(3))
        if not expected == one[1] == every[1] == portable[1]:
            sys.exit(f"{name}: the searches give the bounds {expected}, {one[1]}, {every[1]} and {portable[1]}")
        gains.append(slow / one[0])
        print(
            f"{name:12} vc {expected[0]}  compiled {gains[-1]:5.0f}x plain  all cores {one[0] / every[0]:4.1f}x one  "
            f"portable takes {portable[0] / one[0]:4.2f}x as long"
        )
    print(f"compiled: {geometric_mean(gains):.0f}x plain")
    return geometric_mean(gains) < 10


if __name__ == "__main__":
    sys.exit(main())
