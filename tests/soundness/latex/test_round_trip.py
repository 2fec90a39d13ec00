"""The quick profile of `long_run.py`, and a test that it can fail."""

from collections import Counter
from random import Random

import pytest

from pacsym.notes.meaning import Setting
from pacsym.readers.formula import read_term
from tests.soundness.latex.long_run import DECLARED, judged, trial


def test_a_term_that_is_printed_and_read_back_keeps_its_value():
    trials = [trial(seed) for seed in range(400)]
    assert [report for outcome, report in trials if outcome == "misread"] == []
    counts = Counter(outcome for outcome, _ in trials)
    assert counts["same"] > 240
    assert counts["not read"] < 8


@pytest.mark.parametrize(
    ("meant", "text"),
    [
        ("sum(q[i] + a for i in 1..n)", r"\sum_{i=1}^n q_i + a"),
        ("a_hat*b", "a b"),
        ("E(X^2)", r"\mathbb{E}[X]^2"),
        ("dot(v, w)^2", r"\|v\|^2 \|w\|^2"),
    ],
)
def test_a_misreading_is_noticed(meant, text):
    term = read_term(meant, DECLARED.comments.context.scope)
    assert any(judged(term, text, Setting(), Random(seed))[0] == "misread" for seed in range(3))
