"""`pacsym vc`."""

import json
import os
import pty
import signal
import subprocess
import sys

import numpy as np
import pytest

from pacsym.cli import main

# Thresholds on a and b, with c free: {a, c} and {b, c} are shattered, and {a, b} is not.
TABLE = "rule;a;b;c\nh1;0;0;0\nh2;0;1;0\nh3;1;1;0\nh4;0;0;1\nh5;0;1;1\n"


@pytest.fixture
def table(tmp_path):
    (tmp_path / "table.csv").write_text(TABLE)
    return str(tmp_path / "table.csv")


@pytest.fixture
def hopeless(tmp_path):
    np.save(tmp_path / "noise.npy", np.random.default_rng(0).random((4000, 300)) < 0.5)
    return str(tmp_path / "noise.npy")


def test_text(table, capsys):
    assert main(["vc", table]) == 0
    assert capsys.readouterr().out.startswith("vc = 2\nshattered: {b, c}\n5 hypotheses on 3 points, searched in ")


def test_json(table, capsys):
    assert main(["vc", table, "--output-format", "json", "--jobs", "1"]) == 0
    answer = json.loads(capsys.readouterr().out)
    assert answer.pop("seconds") >= 0
    assert answer == {"vc": 2, "lower": 2, "upper": 2, "witness": ["b", "c"], "points": 3, "hypotheses": 5}


def test_a_large_file_keeps_the_names_of_its_points(tmp_path, capsys):
    lines = [f"p{i} p{i + 1}" for i in range(500)] + ["x9", "x10", "x9 x10", "z", "z x9", "z x10", "x10 z x9"]
    (tmp_path / "path.sets").write_text("\n".join(lines))
    assert main(["vc", str(tmp_path / "path.sets")]) == 0
    assert capsys.readouterr().out.startswith("vc = 3\nshattered: {z, x9, x10}\n507 hypotheses on 504 points")


def test_a_bad_row_is_shown_with_its_line(tmp_path, capsys):
    (tmp_path / "bad.csv").write_text(TABLE + "h6;0;2;1\n")
    assert main(["vc", str(tmp_path / "bad.csv")]) == 2
    out, err = capsys.readouterr()
    assert not out
    assert "bad.csv:7:6" in err


@pytest.mark.parametrize("option", ["--jobs=0", "--jobs=many", "--timeout=0", "--timeout=nan"])
def test_bad_options(table, option):
    with pytest.raises(SystemExit) as caught:
        main(["vc", table, option])
    assert caught.value.code == 2


def test_a_timeout_gives_bounds_and_no_dimension(hopeless, capsys):
    assert main(["vc", hopeless, "--timeout", "0.1", "--output-format", "json"]) == 3
    out, err = capsys.readouterr()
    answer = json.loads(out)
    assert (answer["vc"], answer["upper"], err) == (None, 11, "")
    assert len(np.unique(np.load(hopeless)[:, list(map(int, answer["witness"]))], axis=0)) == 2 ** answer["lower"]


def test_a_terminal_shows_progress_and_ctrl_c_gives_bounds(hopeless):
    screen, terminal = pty.openpty()
    with subprocess.Popen(
        [sys.executable, "-m", "pacsym", "vc", hopeless, "--timeout", "60"],
        stdout=subprocess.PIPE,
        stderr=terminal,
        text=True,
        env={**os.environ, "TERM": "xterm"},
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        os.close(terminal)
        shown = b""
        while b"points settled" not in shown:
            shown += os.read(screen, 1024)
        process.send_signal(signal.SIGINT)
        out, _ = process.communicate(timeout=30)
    os.close(screen)
    assert process.returncode == 3
    assert "<= vc <= 11 (stopped early)" in out
