import json
import os
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from fractions import Fraction
from pathlib import Path
from xml.etree import ElementTree

import pytest
import sympy

import pacsym as ps
from pacsym.checking.watching import Watch

NOTES = """# Größe
theorem square
  let m : int
  assume 0 < x < 1, m >= 1
  calc
    x^2
      <= x
      <= x/2

erratum pole
  let x : real
  claim x/x = 1
"""
SOLVE = "assume eps > 0\nlet m : real\nsolve m*eps >= 2 for m\n"


def verdicts(output):
    return [(step["line"], step["column"], step["verdict"]) for step in output.json["steps"]]


def test_json(command, write):
    output = command("check", write("notes.pac", NOTES), "--output-format", "json")
    assert (output.code, verdicts(output)) == (1, [(7, 7, "proved"), (8, 7, "refuted"), (12, 9, "undefined")])
    _, step, pole = output.json["steps"]
    assert (step["file"], step["theorem"], step["statement"], step["erratum"]) == (
        "notes.pac",
        "square",
        "x <= x/2",
        False,
    )
    assert 0 < Fraction(step["counterexample"]["x"]) < 1 <= int(step["counterexample"]["m"])
    assert (pole["erratum"], pole["counterexample"]) == (True, {"x": "0"})


def test_text_shows_what_to_mend(command, write):
    lines = command("check", write("notes.pac", NOTES)).out.splitlines()
    assert lines[0] == "notes.pac:8:7: refuted: x <= x/2"
    assert lines[1].startswith("    at m = ")
    assert lines[-1].startswith("1 proved, 1 refuted, 1 erratum confirmed in ")


def test_short_options_are_not_taken_for_formulas(command, write):
    assert command("check", "-j1", write("notes.pac", NOTES), "-v").out.startswith("notes.pac:7:7: proved: x^2 <= x")


def test_github_and_junit(command, write):
    paths = write("a,b.pac", NOTES), write("bad.pac", "claim 1 <\x01& 2")
    lines = command("check", *paths, "--output-format", "github").out.splitlines()
    assert lines[0].startswith("::error file=bad.pac,line=1,col=10,")
    assert lines[1].startswith("::error file=a%2Cb.pac,line=8,col=7,") and "%0Aat m = " in lines[1]
    root = ElementTree.fromstring(command("check", *paths, "--output-format", "junit").out)
    assert [root.get(key) for key in ("tests", "failures", "errors")] == ["4", "1", "1"]
    assert root.find(".//failure").get("message") == "refuted: x <= x/2"


def test_a_file_from_windows_reads_like_a_clean_one(command, write):
    saved = ("\ufeff" + NOTES.replace("\n", "\r\n")).encode()
    clean, other = (command("check", write("n.pac", text), "--output-format", "json") for text in (NOTES, saved))
    assert verdicts(clean) == verdicts(other) != []


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("gone.pac", None, "no such file"),
        ("wide.pac", "claim 1 < 2".encode("utf-16"), "not in UTF-8"),
        ("big.pac", b"#" * 1_000_001, "1 MB, the limit"),
        ("notes.pdf", b"%PDF", "cannot check a .pdf file"),
        ("uses.pac", b'use "gone.pac"', 'cannot use "gone.pac"'),
        ("loads.pac", b'claim vc(load("gone.csv")) = 1', "gone.csv"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_a_bad_file_loses_no_other(command, write, name, content, message):
    good = write("good.pac", "claim 1 < 2")
    output = command("check", write(name, content) if content else name, good, "--output-format", "json")
    assert (output.code, verdicts(output)) == (2, [(1, 7, "proved")])
    assert [(error["file"], message in error["message"]) for error in output.json["errors"]] == [(name, True)]


def test_no_steps_is_bad_input(command, write):
    write("folder/empty.pac", "")
    assert [command("check", path).code for path in ("folder", "folder/empty.pac")] == [2, 2]


def test_a_table_is_loaded_from_beside_its_file(command, write):
    write("sub/t.sets", "-\n1\n2\n1 2\n")
    assert command("check", write("sub/t.pac", 'claim vc(load("t.sets")) = 2')).code == 0


def test_standard_input():
    done = subprocess.run([sys.executable, "-m", "pacsym", "check", "-"], input=b"claim 2 < 1", capture_output=True)
    assert (done.returncode, done.stdout.splitlines()[0]) == (1, b"<stdin>:1:7: refuted: 2 < 1")


@pytest.mark.parametrize(
    ("args", "code"),
    [
        (["-x<=abs(x)"], 0),
        (["-h<0", "--assume", "-h<-1"], 0),
        (["--int", "m", "m >= 1", "--assume", "m > 0"], 0),
        (["m >= 1", "--assume", "m > 0"], 1),
        (["2m > 0"], 2),
        (["1 < 2", "--timeout", "nan"], 2),
    ],
)
def test_prove(command, args, code):
    assert command("prove", *args).code == code


def test_solve(command):
    solved = command("solve", "m*eps >= 2", "--for", "m", "--assume", "eps < 0", "--output-format", "json")
    assert (solved.code, solved.json["solution"]) == (0, "m <= 2/eps")
    unsolved = command("solve", "m*eps >= 2", "--for", "m", "--output-format", "json")
    assert (unsolved.code, unsolved.json["solution"]) == (3, None)


def test_slack(command, write):
    name = write("t.pac", "assume x > 1\ncalc x\n <= 2*x\n <= 10*x^2")
    steps = command("check", name, "--at", "x=3", "--output-format", "json").json["steps"]
    assert [[float(step["at"][key]) for key in ("left", "right", "ratio")] for step in steps] == [
        [3, 6, 2],
        [6, 90, 15],
    ]
    assert "factor 15, the largest" in command("check", name, "--at", "x=3").out
    assert "the point breaks x > 1" in command("check", name, "--at", "x=1/2").out
    assert command("check", name, "--at", "y=3").code == 2


def test_replay_agrees_with_check_and_never_loads_the_search(command, write):
    write("sub/used.pac", SOLVE)
    args = [write("notes.pac", 'use "sub/used.pac"\n' + NOTES), "sub", "--certificates", "c", "--output-format", "json"]
    checked = command("check", *args).json
    script = "import sys; sys.modules['pacsym.search'] = None; from pacsym.cli import main; sys.exit(main())"
    replayed = json.loads(subprocess.run([sys.executable, "-c", script, "replay", *args], capture_output=True).stdout)
    for key in ("statement", "verdict", "counterexample", "cites"):
        assert [step[key] for step in replayed["steps"]] == [step[key] for step in checked["steps"]]
    assert replayed["solutions"] == checked["solutions"]
    assert checked["solutions"][0]["solution"] == "m >= 2/eps"


def test_replay_judges_the_source_and_not_the_stored_text(command, write):
    args = write("t.pac", "assume x > 2\nclaim x > 1"), "--certificates", "c"
    assert [command(name, *args).code for name in ("check", "replay")] == [0, 0]
    write("t.pac", "assume x > 0\nclaim x > 1")
    assert "no certificate" in command("replay", *args).out
    stored = Path("c/t.pac.json").read_text()
    write("c/t.pac.json", stored.replace("x > 2", "x > 0"))
    forged = command("replay", *args)
    assert (forged.code, "the kernel rejected" in forged.out) == (3, True)
    for damaged in (stored[:50], stored.replace('"version": 1', '"version": 99'), "[]"):
        write("c/t.pac.json", damaged)
        assert command("replay", *args).code == 2


@pytest.mark.parametrize(
    ("lapsed", "steps", "last"),
    [
        ("claim x^2 + 1 > x", 1, "proved"),
        ("claim norm(v) + 1 > 0", 1, "proved"),
        ("calc x\n  < x + 1\n  < x + 2", 2, "proved"),
        ("", 0, "unknown"),
    ],
)
def test_a_rejected_certificate_says_what_to_do_and_costs_only_the_steps_that_rest_on_it(
    command, write, lapsed, steps, last
):
    """The first proof is spoilt, and the last step is shown from the one before it."""
    source = f"let x : real\nlet v : vector\n{lapsed}\nclaim exp(x) > x\nclaim exp(x) + 2 > x"
    args = write("t.pac", source), "--certificates", "c"
    command("check", *args)
    stored = json.loads(Path("c/t.pac.json").read_text())
    before = steps + (steps > 1) - lapsed.count("norm")  # a chain gives one more, and numbers skip the wider language
    terms = [["text", "nlsat"], ["earlier", before]]
    stored["steps"][-1]["certificate"] |= {"terms": terms, "proof": ["arithmetic", [0, 1], []]}
    stored["steps"][0]["certificate"]["proof"] = ["withdrawn", [], []]
    write("c/t.pac.json", json.dumps(stored))
    first, *others = command("replay", *args, "--output-format", "json").json["steps"]
    assert [step["verdict"] for step in (first, *others)] == ["unknown", *["proved"] * steps, last]
    assert first["reason"].endswith("write the certificates again with pacsym check --certificates")
    assert [command(name, *args).code for name in ("check", "replay")] == [0, 0]


def test_the_ends_of_a_chain_with_a_rejected_link_are_no_fact(command, write):
    args = write("t.pac", "let x : real\ncalc x\n  < x + 1\n  < x + 2\nclaim x < x + 3"), "--certificates", "c"
    command("check", *args)
    stored = Path("c/t.pac.json").read_text()
    write("t.pac", "let x : real\ncalc x\n  < x - 1\n  < x - 2\nclaim x < x - 2")
    forged = json.loads(stored.replace("x + 1", "x - 1").replace("x + 2", "x - 2").replace("x + 3", "x - 2"))
    terms = [["text", "nlsat"], *(["earlier", at] for at in range(3))]
    forged["steps"][-1]["certificate"] |= {"terms": terms, "proof": ["arithmetic", [0, 1, 2, 3], []]}
    write("c/t.pac.json", json.dumps(forged))
    steps = command("replay", *args, "--output-format", "json").json["steps"]
    assert [(step["verdict"], "polynomial" in step["reason"]) for step in steps[-1:]] == [("unknown", True)]


@pytest.mark.parametrize(
    ("supposed", "verdict"), [("x > 0", "unknown"), ("x^7 + x^5 + x^3 + 2x \\ge 5", "unknown"), ("x \\le 0", "refuted")]
)
def test_a_stored_counterexample_must_meet_what_the_text_now_supposes(command, write, supposed, verdict):
    notes = "% pacsym: let x : real\n{}Then\n\\[ x^3 \\ge 0 \\]"
    args = write("t.tex", notes.format("")), "--certificates", "c"
    assert ["1 refuted" in command(name, *args).out for name in ("check", "replay")] == [True, True]
    write("t.tex", notes.format(f"Suppose that ${supposed}$. "))
    assert f"1 {verdict}" in command("replay", *args).out


@contextmanager
def watching(path):
    """The lines that `--watch` prints. They end after a minute, so that a missed change fails and does not hang."""
    args = [sys.executable, "-m", "pacsym", "check", path, "--watch"]
    with subprocess.Popen(args, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as process:
        (timer := threading.Timer(60, process.terminate)).start()
        try:
            yield process.stdout
        finally:
            timer.cancel()
            timer.join()
            process.terminate()


def test_watch_checks_only_what_changed(write):
    text = "theorem a\nclaim 1 < 2\ntheorem b\nclaim 2 < 3\n"
    with watching(write("t.pac", text)) as lines:
        assert next(line for line in lines if "anew" in line).startswith("2 checked")
        os.replace(write("saved", "# moved down\n" + text.replace("2 < 3", "3 < 2")), "t.pac")
        assert next(line for line in lines if line.startswith("t.pac")) == "t.pac:5:7: refuted: 3 < 2\n"
        assert next(line for line in lines if "anew" in line).startswith("1 checked")


def test_watch_follows_what_a_file_inputs(write):
    write("parts/one.tex", "\\[ 1 + 1 = 2 \\]")
    with watching(write("main.tex", "\\begin{document}\\input{parts/one}\\input{later/two}\\end{document}")) as lines:
        for name in ("parts/one.tex", "later/two.tex"):
            next(line for line in lines if "anew" in line)
            write(name, "\\[ 1 + 1 = 3 \\]")
            assert any(line.startswith(f"{name}:1:") for line in lines)


def test_a_save_during_a_run_is_not_missed(write):
    write("folder/old.pac", ""), write("used.pac", ""), write("quiet.pac", "")
    os.utime("quiet.pac", (1, 1))
    for saved in ("folder/old.pac", "folder/new.pac", "used.pac", None):
        watch = Watch(["folder"])
        if saved:
            write(saved, "claim 1 < 2")
            os.utime(saved, ns=(time.time_ns(),) * 2)
        watch.follow(["folder/old.pac", "quiet.pac", "missing.pac", *["used.pac"] * (saved == "used.pac")])
        assert watch.changed() == bool(saved)


def test_python(write):
    assert ps.prove("m >= 1", assume="m > 0", ints="m")
    refuted = ps.prove("x^2 > 0")
    assert (bool(refuted), refuted.verdict, refuted.counterexample) == (False, "refuted", {"x": "0"})
    assert repr(refuted).startswith("refuted: x^2 > 0\n    at x = 0")
    assert not ps.check(Path(write("notes.pac", NOTES)))
    assert ps.solve("m*eps >= 2", "m", assume=["eps > 0"]).solution == "m >= 2/eps"


def test_python_from_threads():
    with ThreadPoolExecutor(2) as threads:
        assert [bool(result) for result in threads.map(ps.prove, [f"{k} < 3" for k in range(6)])] == [True] * 3 + [
            False
        ] * 3


def test_sympy_symbols_bring_their_assumptions():
    positive, real = sympy.Symbol("x", positive=True), sympy.Symbol("x", real=True)
    assert [ps.prove(x + 1 / x >= 2).verdict for x in (positive, real)] == ["proved", "undefined"]


@pytest.mark.parametrize(("claim", "options"), [(True, {}), (sympy.true, {}), ("1 < 2", {"timeout": 0}), ("1 +", {})])
def test_bad_arguments(claim, options):
    with pytest.raises(ps.InputError):
        ps.prove(claim, **options)
