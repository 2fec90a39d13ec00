"""The manual's two indexes agree with what they list: the blocks of `proofs/`, and the public names."""

import re
from pathlib import Path

import pytest

import pacsym.testing

ROOT = Path(__file__).parent.parent
COURSES = sorted(path.parent for path in ROOT.glob("proofs/*/README.md"))


def indexed(course, *statuses):
    """Each link in a row of one of these statuses, as (file, status, name)."""
    rows = re.findall(r"^\| .* \| \**(\w+)\** \| (.*) \|$", (course / "README.md").read_text(encoding="utf-8"), re.M)
    return {
        (file, status, name)
        for status, links in rows
        if status in statuses
        for name, file in re.findall(r"\[`(\w+)`\]\((.+?)\)", links)
    }


@pytest.mark.parametrize("course", COURSES, ids=lambda course: course.name)
def test_the_index_of_a_course_names_each_block_with_its_file_and_kind(course):
    blocks = {
        (path.name, kind, name)
        for path in course.glob("*.pac")
        for kind, name in re.findall(r"^(theorem|erratum) (\w+)", path.read_text(encoding="utf-8"), re.M)
    }
    assert blocks
    assert indexed(course, "theorem", "erratum") == blocks


def test_each_function_in_the_index_is_called_by_its_tests():
    functions = [(course / file, name) for course in COURSES for file, _, name in indexed(course, "function")]
    assert functions
    for file, name in functions:
        assert callable(getattr(pacsym, name))
        assert re.search(rf"\b{name}\(", file.read_text(encoding="utf-8")), (file, name)


def test_the_python_page_lists_every_public_name():
    public = {*pacsym.__all__, *pacsym.testing.__all__}
    listed = set(re.findall(r"`(\w+)[`(]", (ROOT / "docs" / "python.md").read_text(encoding="utf-8")))
    assert public - listed == set()
