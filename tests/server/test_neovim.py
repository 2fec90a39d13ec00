"""`pacsym server` through a real client. One server lives through all of these, as in a day's writing."""

import os
import shutil

import psutil
import pytest

from tests.server.neovim import neovim

pytestmark = [
    pytest.mark.skipif(not shutil.which("nvim"), reason="needs neovim"),
]

ROOT = r"""\documentclass{article}
\newcommand{\two}{2}
\begin{document}
\input{chapter}
\end{document}
"""


@pytest.fixture(scope="module")
def editor():
    with neovim("--jobs", "1") as editor:
        yield editor
        processes = [editor.server, *editor.server.children()]
    assert psutil.wait_procs(processes, 60)[1] == [] or all(map(has_ended, processes))


def has_ended(process):
    return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE


@pytest.fixture
def opened(editor, write):
    def opened(name, text=None):
        editor("open", os.path.abspath(name if text is None else write(name, text)))

    yield opened
    editor("command", "silent %bwipeout!")


def test_an_unsaved_buffer_is_checked_as_it_is_typed(editor, opened):
    opened("t.pac", "assume x > 2\nclaim x > 1\nclaim x > 3\n")
    [(_, column, level, message)] = editor.marks_on(3)
    assert (column, level, message.splitlines()[0]) == (6, "ERROR", "refuted: x > 3")
    assert "proved: x > 1" in editor.hover(2, 8)
    editor("replace", 2, 3, ["claim x > sqrt("])
    assert editor.marks_on(2)[0][2] == "ERROR"
    editor("replace", 2, 2, ["", "", "", "claim x < 1"])
    assert editor.marks_on(5)[0][3].startswith("refuted: x < 1")
    editor("replace", 1, 1, ["assume x < 0"])
    editor.marks_on()


def test_a_chapter_is_read_through_its_root_which_may_change_or_go(editor, opened, write):
    write("main.tex", ROOT)
    opened("chapter.tex", "% !TEX root = main.tex\n\\[ 1 + 1 = \\two \\]\n\\[ 2 + 2 = 5 \\]\n")
    editor.marks_on(3)
    assert "proved" in editor.hover(2, 9)
    write("main.tex", ROOT.replace("{2}", "{3}"))
    editor.marks_on(2, 3)
    opened("main.tex")
    editor("replace", 2, 2, [r"\newcommand{\two}{(4 - 2)}"])
    opened("chapter.tex")
    editor.marks_on(3)
    editor("command", "bwipeout! main.tex")
    os.remove("main.tex")
    editor("replace", 2, 3, ["", "", r"\[ 3 + 3 = 7 \]"])
    editor.until(lambda marks: any(line == 4 and "refuted" in message for line, *_, message in marks), "marks")


def test_a_doubt_shows_what_it_rests_on_and_offers_its_fix(editor, opened):
    start = "Then 𝔼 is idle, and $$ "  # 𝔼 takes two units of UTF-16
    opened("n.md", f"Let $a > 0$ and $b > 0$.\n\n{start}(a + b)^2 = a^2 + 3ab + b^2. $$\n")
    [(_, column, level, message)] = editor.marks_on(3)
    assert (column >= len(start.encode()), level, message[:8]) == (True, "WARN", "doubted:")
    assert "read as: " in editor.hover(3, 30)
    assert editor("fix", 3) == f"{start}(a + b)^2 = a^2 + 2ab + b^2. $$"
    editor.marks_on()


def test_the_server_outlives_its_workers(editor, opened):
    opened("t.pac", "claim 12 < 11\n")
    editor.marks_on(1)
    for worker in editor.server.children():
        worker.kill()
    editor("replace", 1, 1, ["", "claim 13 < 11"])
    editor.marks_on(2)


def test_a_formula_that_is_half_typed_costs_no_other_mark(editor, opened):
    typed = r"\begin{align} \frac{1}{2} &\le \left(\frac13\right) \end{align}"
    opened("t.tex", "\\[ 2 < 1 \\]\n\n\n")
    for end in range(1, len(typed), 7):
        editor("replace", 3, 3, [typed[:end]])
        assert "refuted" in editor.hover(1, 5)
    editor("replace", 3, 3, [typed, r"\input{gone}"])
    assert [level for _, _, level, _ in sorted(editor.marks_on(1, 3, 4))] == ["ERROR", "ERROR", "INFO"]
