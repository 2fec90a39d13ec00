"""Both searches for a largest shattered set, against brute force and known dimensions."""

import _thread
import multiprocessing
import os
import random
import signal
import subprocess
import sys
import zlib
from itertools import combinations
from pathlib import Path
from unittest import mock

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pacsym.counting.dimension import Interrupted, largest_shattered, largest_shattered_in_lists, native, plain, threads
from pacsym.counting.dimension.bounds import Clock
from pacsym.counting.dimension.incidence import normalise
from pacsym.counting.dimension.processor import has_fast_pext


def shatters(rows, points):
    mask = sum(1 << p for p in points)
    return len({row & mask for row in rows}) == 2 ** len(points)


def brute_force(rows, points):
    """Grow every shattered set by every later point: a subset of a shattered set is shattered."""
    level, size = [()], 0
    while level := [(*s, p) for s in level for p in range(max(s, default=-1) + 1, points) if shatters(rows, (*s, p))]:
        size += 1
    return size


def compiled(rows, points, jobs=1):
    """Both ways of packing bits must find the same. With one thread, that is the very same set."""
    found = []
    for setting in "01":
        with mock.patch.dict(os.environ, PACSYM_PORTABLE=setting):
            found.append(threads.search(*threads.listed(rows, points), points, jobs, Clock(None, None)))
    assert found[0] == found[1] if jobs == 1 else found[0][1] == found[1][1]
    return found[1]


def interpreted(rows, points):
    return plain.search(set(rows), points, Clock(None, None))


def assert_dimension(found, rows, expected):
    witness, upper = found
    assert (len(witness), upper) == (expected, expected)
    assert shatters(rows, witness)


def random_rows(rng, count, densities):
    return [sum((rng.random() < density) << p for p, density in enumerate(densities)) for _ in range(count)]


def subsets(points):
    return [sum(1 << p for p in chosen) for k in range(len(points) + 1) for chosen in combinations(points, k)]


def intervals(points):
    return [(1 << j) - (1 << i) for j in range(points + 1) for i in range(j + 1)]


@st.composite
def families(draw):
    """Random, closed under complement, or a near miss; with as many rows as fill one word, two, or many."""
    rng, points = random.Random(draw(st.integers(0, 10**6))), draw(st.integers(2, 10))
    count = draw(st.sampled_from([5, 20, 63, 64, 65, 128, 129, 257, 700]))
    rows = random_rows(rng, count, [rng.choice([0.05, 0.2, 0.5, 0.5, 0.9]) for _ in range(points)])
    if draw(st.booleans()):
        planted = rng.sample(range(points), rng.randint(1, points))
        mask, missing = sum(1 << p for p in planted), rng.choice(subsets(planted))
        rows = [row for row in rows + subsets(planted) if row & mask != missing]
    if draw(st.booleans()):
        rows += [row ^ (2**points - 1) for row in rows]
    return rows, points


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.integers(0, 6).flatmap(lambda n: st.tuples(st.lists(st.integers(0, 2**n - 1), min_size=1), st.just(n))))
def test_tiny_families_agree_with_brute_force(family):
    rows, points = family
    expected = brute_force(rows, points)
    assert_dimension(interpreted(rows, points), rows, expected)
    assert_dimension(compiled(rows, points), rows, expected)


@settings(max_examples=250, derandomize=True, deadline=None)
@given(families(), st.sampled_from([1, 2]))
def test_dense_families_agree_with_brute_force(family, jobs):
    rows, points = family
    expected = brute_force(set(rows), points)
    assert_dimension(interpreted(rows, points), rows, expected)
    assert_dimension(compiled(rows, points, jobs), rows, expected)


@settings(max_examples=150, derandomize=True, deadline=None)
@given(families(), st.sampled_from([1, 2]))
def test_sparse_families_agree_with_brute_force(family, jobs):
    rows, points = family
    # A point that lies in one row only is in no shattered pair, so the padding adds just the empty labeling.
    padded = rows + [1 << p for p in range(points, points + 400)]
    assert not normalise(*threads.listed(padded, points + 400), points + 400)[0].dense
    assert_dimension(compiled(padded, points + 400, jobs), padded, max(1, brute_force({0, *rows}, points)))


@pytest.mark.parametrize("padding", [0, 3000])
def test_sets_that_only_a_large_cell_rejects(padding):
    # The rows with point 14 shatter any 4 of the points before it. The rows without it are far more, and shatter
    # only 3. So the small cells suggest 5 many times over; but a row with 5 points holds point 14.
    small = [row for row in subsets(range(14)) if row.bit_count() <= 3]
    rows = [row | 1 << 14 for row in subsets(range(14)) if row.bit_count() <= 4]
    copies = 5 * len(rows) // len(small) + 1
    rows += [row | 1 << (15 + copy) for row in small for copy in range(copies)]
    points = 15 + copies
    rows += [1 << p for p in range(points, points + padding)]
    assert_dimension(compiled(rows, points + padding), rows, 4)


@pytest.mark.parametrize(
    ("rows", "points", "expected"),
    [
        (intervals(150), 150, 2),
        (intervals(60) + [row ^ (2**60 - 1) for row in intervals(60)], 60, 3),
        ([a | b for a, b in combinations(intervals(22), 2)], 22, 4),
        ([sum((h & x).bit_count() % 2 << x for x in range(256)) for h in range(256)], 256, 8),
        (range(2**15), 15, 15),
        (range(2**13 - 1), 13, 12),
    ],
    ids=["intervals", "signed intervals", "two intervals", "parities", "cube", "cube but one"],
)
def test_known_dimensions(rows, points, expected):
    assert_dimension(compiled(rows, points, jobs=2), rows, expected)
    assert largest_shattered(rows, points).lower == expected


def test_no_rows_and_no_points():
    assert largest_shattered([], 3).upper == -1
    assert largest_shattered([0], 0).upper == 0
    assert largest_shattered_in_lists([0] * 30_001, [], 1).upper == 0


def test_a_row_outside_the_points_is_refused():
    with pytest.raises(ValueError, match="points=2"):
        largest_shattered([4], 2)


def test_a_small_family_that_is_hard_moves_to_the_compiled_search(monkeypatch):
    monkeypatch.setattr(plain, "WORK_LIMIT", 10)
    bounds = largest_shattered(intervals(20), 20)
    assert (bounds.lower, bounds.upper) == (2, 2)


def test_a_false_witness_is_refused(monkeypatch):
    monkeypatch.setattr(plain, "search", lambda *_: ([0, 1, 2], 3))
    monkeypatch.setattr(threads, "search", lambda *_: ([0, 1, 2], 3))
    with pytest.raises(RuntimeError, match="not shattered"):
        largest_shattered(intervals(20), 20)
    with pytest.raises(RuntimeError, match="not shattered"):
        largest_shattered_in_lists(*threads.listed(intervals(50), 50), 50)


@pytest.fixture(scope="module")
def hopeless():
    """Far too hard to finish, with 11 shattered points that are the last to be tried."""
    rng = random.Random(0)
    rows = [rng.getrandbits(300) for _ in range(4000)]
    return rows + [row << 300 for row in range(2**11)], 311


def test_a_timeout_gives_true_bounds(hopeless):
    rows, points = hopeless
    for bounds in (
        largest_shattered(rows, points, timeout=0.05),
        largest_shattered_in_lists(*threads.listed(rows, points), points, timeout=0.05),
    ):
        assert bounds.lower < bounds.upper
        assert 11 <= bounds.upper <= 12
        assert shatters(rows, bounds.witness)


def test_ctrl_c_carries_the_bounds_so_far(hopeless, request):
    usual = signal.signal(signal.SIGINT, signal.default_int_handler)  # a background shell job ignores it
    request.addfinalizer(lambda: signal.signal(signal.SIGINT, usual))
    rows, points = hopeless
    seen = []

    def progress(now):
        seen.append(now)
        _thread.interrupt_main()

    with pytest.raises(Interrupted) as caught:
        largest_shattered_in_lists(*threads.listed(rows, points), points, progress=progress)
    bounds = caught.value.bounds
    assert seen[0].lower <= bounds.lower < bounds.upper <= seen[0].upper
    assert 0 <= seen[0].fraction < 1
    assert shatters(rows, bounds.witness)


def test_runs_in_a_forked_process_after_running_in_its_parent():
    rows = intervals(40)
    compiled(rows, 40, jobs=2)
    child = multiprocessing.get_context("fork").Process(
        target=lambda: assert_dimension(compiled(rows, 40, jobs=2), rows, 2), daemon=True
    )
    child.start()
    child.join(60)
    assert child.exitcode == 0


@pytest.mark.parametrize(("call", "loaded"), [("range(64), 6", "[]"), ("range(2**18), 18", "['numpy']")])
def test_numpy_is_for_large_families_and_numba_only_compiles(call, loaded):
    script = f"""
import sys
from pacsym.counting.dimension import largest_shattered
largest_shattered({call})
print([name for name in ("numpy", "numba") if name in sys.modules])
"""
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout.strip() == loaded


def test_the_object_file_is_kept_in_the_cache_folder_and_a_damaged_one_is_passed_over(monkeypatch, tmp_path):
    monkeypatch.setenv("PACSYM_CACHE_DIR", str(tmp_path))
    place = native.place()
    assert place.parent == tmp_path
    assert native._stored() is None
    place.write_bytes(zlib.compress(b"machine code")[:-2])
    assert native._stored() is None
    place.write_bytes(zlib.compress(b"machine code"))
    assert native._stored() == b"machine code"


def test_compiling_leaves_nothing_in_the_package():
    native.library()
    assert list(Path(native.__file__).parent.rglob(native.place().name)) == []


@pytest.mark.parametrize(
    ("name", "features", "fast"),
    [
        ("haswell", "+bmi2,-sse4a", True),
        ("sapphirerapids", "+bmi2,-sse4a", True),
        ("ivybridge", "-bmi2,-sse4a", False),
        ("bdver4", "+bmi2,+sse4a", False),
        ("znver1", "+bmi2,+sse4a", False),
        ("znver2", "+bmi2,-sse4a", False),  # a virtual machine may hide a feature
        ("znver3", "+bmi2,+sse4a", True),
        ("znver5", "+bmi2,+sse4a", True),
        ("znver4", "-bmi2,+sse4a", False),
        ("generic", "+bmi2,+sse4a", False),  # Hygon
        ("c86-4g-m7", "+bmi2,+sse4a,+vaes", False),
        ("apple-m1", "+neon", False),
    ],
)
def test_pext_is_used_only_where_it_is_fast(name, features, fast):
    assert has_fast_pext(name, features) is fast


def test_the_switch_forces_the_portable_way(monkeypatch):
    monkeypatch.setattr(native, "_processor", lambda: ("haswell", "+bmi2"))
    for setting, portable in (("1", True), ("true", True), ("0", False), ("", False)):
        monkeypatch.setenv("PACSYM_PORTABLE", setting)
        assert native.is_portable() is portable


@pytest.mark.parametrize(("count", "points"), [(100, 41), (200, 33), (300, 26), (1100, 19), (3000, 15)])
def test_wide_tables_agree_with_the_plain_search(count, points):
    # Every remainder of the columns by four, and cells from two words to many.
    for seed in range(3):
        rng = random.Random(seed)
        rows = set(random_rows(rng, count, [rng.choice([0.1, 0.3, 0.5]) for _ in range(points)]))
        witness, upper = interpreted(rows, points)
        assert len(witness) == upper
        assert_dimension(compiled(rows, points), rows, upper)
