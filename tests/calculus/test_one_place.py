"""A function that is added as the manual says works everywhere."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parent.parent.parent
STEPS = """
theorem under_a_mean
  let X : random
  let Y : random(real)
  claim E(softplus(X)) >= E(X)
  claim E(softplus(Y) - softplus(-Y)) = E(Y)
theorem in_a_model
  let a : int -> real
  claim softplus(a[1] + a[2]) >= softplus(a[1]) + softplus(a[2])
"""
NOTES = r"\[ \operatorname{softplus}(x) - \operatorname{softplus}(-x) = x \]"


def test_the_line_in_the_manual_is_all_that_a_function_needs(tmp_path):
    line = re.search(r'^Function\("softplus".*$', (ROOT / "docs" / "architecture.md").read_text(encoding="utf-8"), re.M)
    package = shutil.copytree(ROOT / "pacsym", tmp_path / "pacsym")
    table = package / "terms" / "functions.py"
    table.write_text(table.read_text(encoding="utf-8").replace("_TABLE = (", f"_TABLE = ({line[0]},"), encoding="utf-8")
    (tmp_path / "steps.pac").write_text(STEPS)
    (tmp_path / "notes.tex").write_text(NOTES)
    done = subprocess.run(
        [sys.executable, "-m", "pacsym", "check", "steps.pac", "notes.tex", "--no-cache", "--output-format", "json"],
        cwd=tmp_path,
        env=os.environ | {"PYTHONPATH": str(tmp_path)},
        capture_output=True,
        text=True,
    )
    assert [step["verdict"] for step in json.loads(done.stdout)["steps"]] == ["proved", "proved", "refuted", "proved"]
