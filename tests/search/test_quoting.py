"""A step that is an instance of a theorem is proved by it, and only where its assumptions hold."""

import pytest

import pacsym

THEOREMS = """
let n : int
let a, b : int -> real

theorem squares
  let x : int -> real
  assume forall i in 1..n : 0 <= x[i] <= 1
  claim sum(x[i]^2 for i in 1..n) <= sum(x[i] for i in 1..n)

theorem asked
"""


def verdicts(tmp_path, lines):
    (path := tmp_path / "steps.pac").write_text(THEOREMS + lines.replace("; ", "\n"), encoding="utf-8")
    report = pacsym.check(path, jobs=1)
    assert not report.errors
    return [(step.verdict, step.reason) for step in report.steps[1:]]


@pytest.mark.parametrize(("high", "verdict"), [("1", "proved"), ("2", "refuted")])
def test_a_formula_stands_for_a_sequence(tmp_path, high, verdict):
    claim = "claim sum((a[j] - b[j])^2 for j in 1..n) <= sum(a[j] - b[j] for j in 1..n) by squares"
    ((found, reason),) = verdicts(tmp_path, f"assume forall j in 1..n : 0 <= a[j] - b[j] <= {high}; {claim}")
    assert found == verdict and ("squares" in reason) == (verdict == "proved")


@pytest.mark.parametrize(("start", "verdict"), [("a[0] > 0", "proved"), ("a[1] > 0", "refuted")])
def test_induction_is_a_hint(tmp_path, start, verdict):
    lines = (
        f"assume {start}, forall k in 0..n : a[k] > 0 => a[k + 1] > 0; claim forall k in 0..n : a[k] > 0 by induction"
    )
    assert verdicts(tmp_path, lines)[0][0] == verdict
