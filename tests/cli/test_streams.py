"""The command as a shell runs it, with streams that are closed, full or in an old encoding."""

import csv
import os
import shlex
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

needs_linux = pytest.mark.skipif(sys.platform != "linux", reason="uses /dev/full and a POSIX shell")
ESC = "\x1b"


def shell(line, **environment):
    command = line.replace("pacsym", f"{shlex.quote(sys.executable)} -m pacsym")
    return subprocess.run(command, shell=True, capture_output=True, env=os.environ | environment)


@needs_linux
@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("pacsym check t.pac >/dev/full", "no space left"),
        ("pacsym explain --output-format json >/dev/full", "no space left"),
        ("pacsym --help >/dev/full", "no space left"),
        ("pacsym check t.pac >&-", "it is closed"),
        ("pacsym check - <&-", "standard input"),
    ],
)
def test_a_stream_that_cannot_be_used_gives_one_line(line, cause, write):
    write("t.pac", "claim 1 < 2")
    done = shell(line)
    assert (done.returncode, len(done.stderr.splitlines())) == (2, 1)
    assert cause in done.stderr.decode()


@needs_linux
@pytest.mark.parametrize(
    ("line", "code", "output"),
    [
        ("pacsym check t.pac <&- 2>&-", 0, b"1 proved"),
        ("pacsym eval 1+1 1/0 2>/dev/full", 2, b"1+1 = 2\n"),
        ("pacsym eval 1/0 1+1 2>&-", 2, b"1+1 = 2\n"),
    ],
)
def test_a_stream_that_is_not_needed_changes_nothing(line, code, output, write):
    write("t.pac", "claim 1 < 2")
    done = shell(line)
    assert (done.returncode, done.stdout[: len(output)]) == (code, output)


@needs_linux
def test_a_certificate_that_cannot_be_written_whole_leaves_the_old_one(command, write):
    assert command("check", write("t.pac", "claim 1 < 2"), "--certificates", "c").code == 0
    old = Path("c/t.pac.json").read_bytes()
    write("t.pac", "".join(f"claim 1 < {k}\n" for k in range(2, 12)))
    done = shell("ulimit -f 1; pacsym check t.pac --certificates c")
    assert (done.returncode, b"cannot write the certificates" in done.stdout, b"10 proved" in done.stdout) == (2, 1, 1)
    assert [path.read_bytes() for path in Path("c").iterdir()] == [old]


@needs_linux
def test_a_pipe_gets_utf8_whatever_the_locale(write):
    write("ε.pac", "claim 2 < 1")
    annotations = shell("pacsym check ε.pac --output-format github", PYTHONIOENCODING="cp1252").stdout.decode()
    assert annotations.startswith("::error file=ε.pac,")
    table = shell("pacsym table '2*ε' --vary ε=1 --output-format csv", PYTHONIOENCODING="cp1252").stdout.decode()
    assert "2*ε" in list(csv.reader(table.splitlines()))[1]


def test_patterns_are_expanded_where_the_shell_does_not(command, write):
    for name in ("[x]/a.pac", "[x]/b.pac", "x/c.pac"):
        write(name, "claim 1 < 2")
    steps = command("check", "[x]/*.pac", "--output-format", "json").json["steps"]
    assert [Path(step["file"]).name for step in steps] == ["a.pac", "b.pac"]
    assert "*.tex: error: no such file" in command("check", "*.tex").out


@needs_linux
@pytest.mark.parametrize("form", ["text", "json", "github", "junit", "html"])
def test_no_report_passes_an_escape_on(command, write, form):
    files = write(f"{ESC}[2J.pac", f"claim 2 < 1\nclaim {ESC}[2J"), write("n.tex", f"\\[ x {ESC}[2J \\le 1 \\]")
    output = command("check", *files, write(f"b{ESC}.pac", "claim 2 < 1"), "-v", "--strict", "--output-format", form)
    assert (output.code, ESC in output.out + output.err) == (2, False)


@pytest.mark.parametrize(
    "args",
    [
        ["prove", f"1 < {ESC}[2J"],
        ["eval", f"1 + {ESC}"],
        ["check", "t.pac", f"--{ESC}"],
        ["check", "t.pac", "--timeout", "\x0b-1"],
        ["check", "t.pac", "--at", ESC],
        ["vc", f"{ESC}.csv"],
        ["explain", ESC],
        *(["table", f"m{ESC}", "--vary", "m=1", "--output-format", f] for f in ("text", "csv", "markdown", "latex")),
    ],
)
def test_no_message_passes_an_escape_on(command, args):
    output = command(*args)
    assert output.code == 2 and (output.out + output.err).replace("\n", "").isprintable()


@pytest.mark.parametrize("value", ["inf", "-inf", "1/0", "log(0)"])
def test_a_point_must_be_finite(command, write, value):
    output = command("check", write("t.pac", "assume 0 < eps < 1\nclaim eps^2 <= eps"), "--at", f"eps={value}")
    assert (output.code, output.err.startswith(f"error: --at eps={value}: ")) == (2, True)


def test_junit_keeps_to_the_schema(command, write):
    root = ElementTree.fromstring(command("check", write("t.pac", "claim 1 < 2"), "--output-format", "junit").out)
    assert set(root.attrib) <= {"name", "time", "tests", "failures", "disabled", "errors"}
    assert root.find("testsuite").get("skipped") == "0"


def test_a_fault_of_pacsym_is_not_taken_for_a_refutation(command, monkeypatch):
    monkeypatch.setattr("pacsym.cli.explain.run", lambda args: 1 / 0)
    assert command("explain").code == 70


def test_replay_reads_what_check_wrote_for_a_root(command, write):
    write("chapter.tex", "\\[ 1 + 1 = 2 \\]")
    args = write("main.tex", "\\begin{document}\\input{chapter}\\end{document}"), "--certificates", "c"
    assert [(out.code, out.out[:8]) for out in (command("check", *args), command("replay", *args))] == [
        (0, "1 proved")
    ] * 2
