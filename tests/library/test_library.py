"""Users' runs trust the library, so it is checked here: each file sees only those that it uses."""

import json
from collections import Counter
from pathlib import Path

import pacsym
from pacsym.checking.library import FOLDER, INDEX, library_theorems
from pacsym.checking.sources import Sources
from pacsym.reports.text import render
from tests.library.update_cites import check_library

# A run does not hold their loans against them, so each was read: it is about bounded values, or holds as it stands.
BORROWERS = {
    "on_a_proper_interval", "at_every_rate", "bounded_terms", "bounded_means", "tails_of_a_sum", "tails_of_a_mean",
    "bounded_steps", "mean_less_average", "losses_at_most_a_constant", "tail_sum_of_a_count",
}  # fmt: skip


def test_every_step_is_proved_and_its_cites_are_on_record():
    report, cites = check_library()
    assert report.ok, render(report)
    assert json.loads(INDEX.read_text(encoding="utf-8")) == cites, "run python tests/library/update_cites.py"
    assert {step.theorem for step in report.steps if step.borrows} <= BORROWERS


def test_the_theorems_apply_under_other_names_and_cite_no_source():
    report = pacsym.check(Path(__file__).with_name("uses.pac"))
    assert report.ok, render(report)
    assert set(report.cites) <= {"regularity"}


def test_a_run_does_not_load_the_working():
    working = [file for file in Sources([str(FOLDER / "working")]).files.values() if file.path.parent != FOLDER]
    blocks = {block.name for file in working for block in file.document.blocks}
    assert blocks and blocks.isdisjoint(theorem.name.partition(".")[0] for theorem in library_theorems())


def test_names_are_unique_and_every_step_stands_in_a_named_block():
    files = Sources([str(FOLDER)]).files
    assert {path.parent for path in files} == {FOLDER, FOLDER / "working"}
    blocks = [block for file in files.values() for block in file.document.blocks]
    for names in ([block.name for block in blocks], [theorem.name for theorem in library_theorems()]):
        assert [name for name, count in Counter(names).items() if count > 1 or not name] == []
    assert [block.name for block in blocks if any(step.solve_for is not None for step in block.steps)] == []
