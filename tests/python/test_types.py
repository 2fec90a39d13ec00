"""A user's type checker accepts the manual's examples and the usual uses of a result, and still catches mistakes."""

import doctest
import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

ROOT = Path(__file__).parent.parent.parent

RIGHT = """
import math
from fractions import Fraction
from typing import Any, assert_type

import numpy as np
from numpy.typing import NDArray

import pacsym as ps

v = ps.binomial_upper(3, 100, 0.05)
assert_type(v, ps.Value)
assert_type(ps.binomial_upper(np.int64(3), "10^2", Fraction(1, 20)), ps.Value)
assert_type(ps.binomial_upper(np.arange(3), 100, 0.05), NDArray[Any])
assert_type(ps.sample_size(ps.vc_bound, d=[1, 2], eps=0.1, delta=v), NDArray[Any])
number: float = float(v) + float(v + 1) + float(2 * v**2 / 3 - abs(-v)) + math.log(v) + round(v, 3) + float(v.upper)
truth: bool = 0 < v <= 0.5 and v != 1
count: int = 2 ** ps.vc(ps.intervals) + ps.growth(ps.intervals, 4) + math.ceil(v) + int(v)
draws = range(ps.sample_size(ps.consistent_bound, size=10, eps=0.1, delta=0.1))
indices = range(ps.evaluate("2 + 2"))
np.testing.assert_allclose(0.07, v)
print(f"{v:.3f}", v.as_fraction().numerator, ps.vc(ps.discs, timeout=1).upper, ps.threshold(1)(2))
"""
WRONG = """
import pacsym as ps
ps.binomial_uper(3, 100, 0.05)
ps.binomial_upper(3, 100, delat=0.05)
ps.binomial_upper(3, 100, 0.05).decimals
text: str = ps.vc(ps.intervals)
"""
MISTAKES = {("wrong.py", line) for line in (3, 4, 5, 6)}


@pytest.fixture(scope="module")
def scripts(tmp_path_factory):
    """One for the sessions of each page, and one for each listing."""
    folder, sources = tmp_path_factory.mktemp("typed"), {"right": RIGHT, "wrong": WRONG}
    for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]:
        if page.name == "architecture.md":  # it quotes lines of the source
            continue
        for block in MarkdownIt().parse(page.read_text(encoding="utf-8")):
            language = block.info.partition(" ")[0]
            if language == "python":
                sources[f"{page.stem}_line_{block.map[0] + 1}"] = block.content
            elif language == "pycon":
                lines = "".join(example.source for example in doctest.DocTestParser().get_examples(block.content))
                sources[f"{page.stem}_session"] = sources.get(f"{page.stem}_session", "") + lines
    assert any("LogisticRegression" in source for source in sources.values())
    for name, source in sources.items():
        (folder / f"{name}.py").write_text(source, encoding="utf-8")
    return folder


def run(folder, *command, **environment):
    done = subprocess.run(
        [sys.executable, "-m", *command], cwd=folder, env=os.environ | environment, capture_output=True, text=True
    )
    assert done.returncode == 1, done.stdout + done.stderr
    return done.stdout


def test_mypy(scripts):
    # Libraries without types of their own are passed over.
    (scripts / "mypy.ini").write_text(
        "[mypy]\ncheck_untyped_defs = True\nfollow_imports = silent\n"
        "[mypy-pandas.*,scipy.*,sklearn.*,sympy.*,matplotlib.*,flint.*,z3.*]\n"
        "ignore_missing_imports = True\nfollow_imports = skip\nfollow_imports_for_stubs = True\n"
    )
    out = run(scripts, "mypy", ".", MYPYPATH=str(ROOT), MYPY_CACHE_DIR=os.devnull)
    assert {(name, int(line)) for name, line in re.findall(r"^(\S+):(\d+): error", out, re.M)} == MISTAKES, out


def test_pyright(scripts):
    # Guessing the types of untyped libraries from their source would double the time.
    settings = {"extraPaths": [str(ROOT)], "useLibraryCodeForTypes": False}
    (scripts / "pyrightconfig.json").write_text(json.dumps(settings))
    out = run(scripts, "pyright", "--outputjson", "--pythonpath", sys.executable, PYRIGHT_PYTHON_IGNORE_WARNINGS="1")
    errors = [each for each in json.loads(out)["generalDiagnostics"] if each["severity"] == "error"]
    found = {(Path(each["file"]).name, each["range"]["start"]["line"] + 1): each["message"] for each in errors}
    assert {place: found[place] for place in found.keys() - MISTAKES} == {}
    assert found.keys() == MISTAKES
