"""Users' runs trust the library, so it is checked here: each file sees only those that it uses."""

import json
from collections import Counter

from pacsym.checking.library import FOLDER, INDEX, library_theorems
from pacsym.checking.sources import Sources
from pacsym.reports.text import render
from tests.library.update_cites import check_library


def test_every_step_is_proved_and_its_cites_are_on_record():
    report, cites = check_library()
    assert report.ok, render(report)
    assert json.loads(INDEX.read_text(encoding="utf-8")) == cites, "run python tests/library/update_cites.py"


def test_names_are_unique_and_every_step_stands_in_a_named_block():
    files = Sources([str(FOLDER)]).files
    assert {path.parent for path in files} == {FOLDER, FOLDER / "working"}
    blocks = [block for file in files.values() for block in file.document.blocks]
    for names in ([block.name for block in blocks], [theorem.name for theorem in library_theorems()]):
        assert [name for name, count in Counter(names).items() if count > 1 or not name] == []
    assert [block.name for block in blocks if any(step.solve_for is not None for step in block.steps)] == []
