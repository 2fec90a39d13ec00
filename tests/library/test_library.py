"""Users' runs trust the library, so it is checked here: each file sees only those that it uses."""

import json
from collections import Counter
from pathlib import Path

import pacsym
from pacsym.checking.library import FOLDER, INDEX, library_theorems
from pacsym.checking.sources import Sources
from pacsym.reports.text import render
from tests.library.update_cites import check_library


def test_every_step_is_proved_and_its_cites_are_on_record():
    report, cites = check_library()
    assert report.ok, render(report)
    assert json.loads(INDEX.read_text(encoding="utf-8")) == cites, "run python tests/library/update_cites.py"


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
