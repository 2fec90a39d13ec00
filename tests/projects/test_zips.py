"""A zip is read in memory, within its limits."""

import os
import zipfile
from pathlib import Path

import pytest

from pacsym.readers import files as limits
from tests.projects.marked import FALSE, TRUE, book, expected, found, packed

FILES = {"Thesis/main.tex": book("\\input{ch/a}"), "Thesis/ch/a.tex": FALSE}


@pytest.fixture(autouse=True)
def in_an_empty_folder(write):
    pass


def messages(output):
    assert output.code == 2
    return [error["message"] for error in output.json["errors"]]


def test_what_archivers_add_is_passed_over(check):
    litter = {
        "__MACOSX/Thesis/._main.tex": "\0\5",
        "Thesis/.old/a.tex": "\\[ 1 = 2 \\]",
        "Thesis/ch/": "",
        "a.png": "\0",
    }
    output = check(packed("a.ZIP", FILES | litter))
    assert (output.code, found(output)) == (1, expected(FILES, "a.ZIP"))


def test_backslashes_of_old_windows_archivers(check):
    assert found(check(packed("a.zip", {name.replace("/", "\\"): text for name, text in FILES.items()}))) == expected(
        FILES, "a.zip"
    )


def test_nothing_is_unpacked_and_nothing_outside_is_read(check, write):
    write("outside.tex", "\\[ 1 = 2 \\]")
    inputs = f"\\input{{../outside}} % unread\n\n\\input{{{Path('outside').absolute().as_posix()}}} % unread\n"
    output = check(packed("a.zip", {"main.tex": book(inputs), "../up.pac": "claim 1 < 2", "/top.pac": "claim 1 < 2"}))
    inside = {"main.tex": book(inputs), "up.pac": "# proved", "top.pac": "# proved"}
    assert found(output) == expected(inside, "a.zip")
    assert sorted(os.listdir()) == ["a.zip", "outside.tex"]


def test_a_file_uses_another_and_loads_no_table(check):
    files = {"a.pac": 'use "lib/b.pac"\nclaim 1 < 2 # proved', "lib/b.pac": "claim 2 < 3 # proved"}
    output = check(packed("a.zip", files | {"c.pac": 'claim vc(load("t.csv")) = 1', "t.csv": "0\n1\n"}))
    assert found(output) == expected(files, "a.zip")
    assert messages(output) == ["cannot load the table: a file in a zip loads no table: unpack the zip first"]


def test_a_member_can_be_named_as_reports_name_it(check):
    files = {"main.tex": book(TRUE + "\\input{ch/a}"), "ch/a.tex": FALSE + TRUE}
    packed("a.zip", files)
    assert found(check("a.zip/ch/a.tex")) == expected({"ch/a.tex": FALSE + TRUE}, "a.zip")
    assert found(check("a.zip", "--only", "a.zip/ch/a.tex:2-2")) == [("a.zip/ch/a.tex", 2, "proved")]
    assert messages(check("a.zip/none.tex")) == ["no such file in the zip"]


@pytest.mark.parametrize(
    ("limit", "value", "message"),
    [
        ("ZIP_MEGABYTES", 0, "the zip is larger than 0 MB, the limit"),
        ("ZIP_TEXT_MEGABYTES", 0, "the zip holds more than 0 MB of text, the limit"),
        ("ZIP_MEMBERS", 1, "the zip holds more than 1 files, the limit"),
    ],
)
def test_limits(limit, value, message, check, monkeypatch):
    monkeypatch.setattr(limits, limit, value)
    assert set(messages(check(packed("a.zip", FILES)))) == {message}


def test_a_member_that_is_too_large_loses_no_other(check):
    output = check(packed("a.zip", FILES | {"big.pac": " " * 2_000_000}))
    assert (messages(output), found(output)) == (["the file is larger than 1 MB, the limit"], expected(FILES, "a.zip"))


def test_a_damaged_zip_is_an_error_wherever_the_damage_is(check):
    whole = Path(packed("a.zip", {"a.pac": "claim 2 < 1\n" * 3})).read_bytes()
    for at in range(len(whole)):
        Path("a.zip").write_bytes(whole[:at] + bytes([whole[at] ^ 0xFF]) + whole[at + 1 :])
        store = limits.Files()
        try:
            texts = [store.text(name) for name in store.under("a.zip") if isinstance(name, str)]
        except limits.InputError:
            continue
        assert texts in ([], ["claim 2 < 1\n" * 3])
    Path("a.zip").write_bytes(whole[:-10])
    assert messages(check("a.zip")) == ["this is no zip, or it is damaged"]


def test_another_method_is_refused(check):
    [message] = messages(check(packed("a.zip", {"a.pac": "claim 1 < 2"}, zipfile.ZIP_BZIP2)))
    assert message.endswith("unpack the zip first")
