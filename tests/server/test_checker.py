"""The server's parts, without an editor."""

import queue

import pytest

from pacsym.checking.cache import Cache
from pacsym.checking.jobs import Search
from pacsym.checking.workers import stop_workers
from pacsym.server import checker as checker_module
from pacsym.server.buffers import Buffer
from pacsym.server.checker import Checker
from pacsym.server.marks import Mark, Spot, mark_at


def mark(line, column=0, start=None, end=None):
    at = Spot(line, column)
    return Mark(at, Spot(*start or at), Spot(*end or at), "proved", None, "", "")


@pytest.mark.parametrize(
    ("text", "lines", "cursor"),
    [
        ("new\na\nb\fb\nc", [1, 2, 3], 0),
        ("a\r\nb\fb!\r\nc", [0, 2], 1),
        ("a\nc", [0, 1], 1),
        ("a\nb\fb\nc\nc", [0, 1, 2], 3),
        ("", [], 0),
    ],
)
def test_marks_move_with_their_lines(text, lines, cursor):
    buffer = Buffer("uri", "t.pac")
    buffer.edit("a\nb\fb\nc", 1)
    buffer.add([mark(0), mark(1), mark(2)])
    buffer.edit(text, 2)
    assert ([each.at.line for each in buffer.marks], buffer.cursor) == (lines, cursor)
    assert all(each.stale for each in buffer.marks)


def test_the_nearer_link_of_a_chain_is_meant():
    first, second = mark(0, 2, (0, 0), (0, 15)), mark(0, 16, (0, 5), (1, 4))
    found = [mark_at([first, second], Spot(*spot)) for spot in ((0, 0), (0, 6), (0, 14), (1, 0), (2, 0))]
    assert found == [[first], [first], [second], [second], []]


def checked(path, text, cursor=0):
    """The lines that had a mark, at each time that the marks changed."""
    states = []
    checker = Checker(Search(cache=Cache()), 1, lambda buffer: states.append(list(buffer.marks)))
    checker.edit("uri", path, text, 1)
    checker.buffers["uri"].cursor = cursor
    checker_module._Check(checker, checker.buffers["uri"]).run()
    return states


@pytest.mark.parametrize(
    ("name", "step"), [("t.pac", "theorem t{0}\nclaim {0} < 9\n"), ("t.tex", "\n\\[ {0} < 9 \\]\n")]
)
def test_steps_near_the_cursor_come_first(name, step, tmp_path):
    states = checked(str(tmp_path / name), "".join(map(step.format, range(5))), cursor=9)
    arrivals = dict.fromkeys(each.at.line for state in states for each in state)
    assert list(arrivals) == [9, 7, 5, 3, 1]


def test_an_erratum_is_marked_only_if_it_holds(tmp_path):
    states = checked(str(tmp_path / "t.pac"), "erratum a\nclaim 2 < 1\nerratum b\nclaim 1 < 2\n")
    assert {(each.at.line, each.level) for state in states for each in state} == {(1, None), (3, "error")}


def test_a_file_with_no_step_has_no_mark(tmp_path):
    assert checked(str(tmp_path / "README.md"), "Words alone.") == [[]]


def test_a_fault_of_a_reader_is_a_mark_and_the_next_edit_is_checked(tmp_path, monkeypatch):
    states = queue.Queue()
    checker = Checker(Search(), 1, lambda buffer: states.put([each.message for each in buffer.marks]))
    monkeypatch.setattr(checker_module.Worker, "keep_ready", lambda *args: None)
    checker.start()
    try:
        with monkeypatch.context() as broken:
            broken.setattr(checker_module, "check_paths", lambda *args, **options: 1 / 0)
            checker.edit("uri", str(tmp_path / "t.pac"), "claim 1 <", 1)
            assert states.get(timeout=120) == ["pacsym failed on this file (ZeroDivisionError: division by zero)"]
        checker.edit("uri", str(tmp_path / "t.pac"), "", 2)
        assert states.get(timeout=120) == []
    finally:
        checker.stop()
        stop_workers()
