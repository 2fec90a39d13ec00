"""The search finds a model for each false step and none for a true one, and prints it for a reader."""

import json
from pathlib import Path

import pytest

from pacsym.checking.decide import decide
from pacsym.kernel import Certificate, judge
from pacsym.readers.pac import read_pac
from pacsym.search.budget import Budget
from pacsym.search.prove.plainly import proof_of
from pacsym.search.refute.structures import Hunt
from pacsym.terms.statements import Problem
from tests.soundness.calculus.audit import counter_model_fault
from tests.structures.reading import problem

TEXT = (Path(__file__).parent / "false_steps.pac").read_text(encoding="utf-8")
BLOCKS = read_pac("false_steps.pac", TEXT).blocks


@pytest.mark.parametrize("block", BLOCKS, ids=lambda block: block.name)
def test_a_false_step_gets_a_model_that_replays_and_that_the_second_evaluator_accepts(block):
    (step,) = block.steps
    posed = Problem(step.claim, step.assumptions, step.declared)
    certificate = Hunt(posed, Budget()).counter_model(900_000, proof_of)
    stored = Certificate.from_data(json.loads(json.dumps(certificate.to_data())))
    assert judge(posed, stored).verdict == TEXT.splitlines()[step.place.line - 1].partition("# expect: ")[2]
    assert counter_model_fault(posed, stored)[0] == ""


@pytest.mark.parametrize(
    "text",
    [
        "let u, v : vector; claim dot(u, v)^2 <= norm(u)^2*norm(v)^2",
        "let n : int; let a : int -> real; assume forall i in 1..n : a[i] > 0; "
        "claim log(prod(a[i] for i in 1..n)) = sum(log(a[i]) for i in 1..n)",
        "let f : real -> real; assume forall x in real : f(2*x) <= f(x) + 1; claim f(8) <= f(1) + 3",
        "let f : vector -> real; let u, w : vector; assume convex(f); claim f(w) - f(u) <= dot(grad(f, w), w - u)",
        "let X, Y : random(real); assume independent(X, Y); claim E(X*Y given X) = X*E(Y)",
        "let X : random(real); assume X >= 0; claim E(X) = integral(P(X > t) for t from 0 to inf)",
        "let A : set; let f : A -> real; claim sup(f(x) for x in A if f(x) > 0) > 0",
        "let v : vector; assume B >= 0; claim sup(dot(w, v) for w in vector if norm(w) <= B) = B*norm(v)",
    ],
)
def test_a_true_step_holds_in_the_models_tried(text):
    hunt = Hunt(problem(text), Budget())
    assert hunt.counter_model(40_000, proof_of) is None
    assert hunt.inhabited and hunt.agreed > 0


def test_edits_are_tested_in_the_worlds_that_were_kept():
    start = "let u, v : vector; claim norm(u + v)^2 <= "
    hunt = Hunt(problem(start + "norm(u)^2 + norm(v)^2"), Budget())
    assert hunt.looks_false(20_000)
    assert hunt.survives(problem(start + "2*norm(u)^2 + 2*norm(v)^2").claim)
    assert not hunt.survives(problem(start + "norm(u)^2 - norm(v)^2").claim)


def test_a_model_is_shrunk_and_printed_with_its_working(command):
    claim = "sup(f(x) + g(x) for x in A) = sup(f(x) for x in A) + sup(g(x) for x in A)"
    arguments = ("prove", claim, "--let", "A : set", "--let", "f, g : A -> real", "--output-format", "json")
    (step,) = command(*arguments).json["steps"]
    tables = {table["title"]: table["rows"] for table in step["model"]["tables"]}
    assert tables["The model"] == [["A", "{a1, a2}"]]
    (_, f1, g1), (_, f2, g2) = ([name, *map(int, row)] for name, *row in tables["The functions f, g"])
    assert step["reason"] == f"{max(f1 + g1, f2 + g2)} = {max(f1, f2) + max(g1, g2)} is false"
    assert max(map(abs, (f1, g1, f2, g2))) == 1


@pytest.mark.parametrize(
    "text",
    ["let f : function; assume 0 < f(1) < 1/2; claim f(1) < 1/4",
     "let Z : random; assume 0 <= Z <= 1, E(Z) >= 1/4; claim P(Z >= 1/8) >= 1/5"],
)  # fmt: skip
def test_steps_of_format_1_fall_back_on_structures(text):
    assert decide(problem(text), effort=0.4).verdict == "refuted"


def test_a_model_that_would_be_too_large_ends_within_the_budget():
    text = "let n : int; let s ~ signs^n; assume n >= 60; claim E(abs(sum(s[i] for i in 1..n))) <= 1"
    budget = Budget()
    hunt = Hunt(problem(text), budget)
    assert hunt.counter_model(50_000, proof_of) is None
    assert budget.whole - budget.left < 100_000
    assert "could not be evaluated" in hunt.remark()


def test_an_unknown_step_names_the_assumption_that_no_model_met():
    text = "let a : int -> real; assume a[1] > 0, sum(a[i]^2 for i in 1..2) < -a[1]; claim a[2] = 7"
    hunt = Hunt(problem(text), Budget())
    assert hunt.counter_model(20_000, proof_of) is None
    assert "sum(a[i]^2 for i in 1..2) < -a[1] failed most often" in hunt.remark()


@pytest.mark.parametrize(
    ("kind", "use"), [("law(Z)", "E(f(z) for z ~ {})"), ("finite_set(Z)", "sum(f(z) for z in {})")], ids=["law", "set"]
)
def test_a_fact_may_range_over_every_law_or_set(kind, use):
    # The step is false, as the fact says nothing of c.
    names = f"let Z : set; let f : Z -> real; let g : {kind} -> real; let A : {kind}; let c : real"
    hunt = Hunt(problem(f"{names}; assume forall B in {kind} : g(B) = {use.format('B')}; claim g(A) <= c"), Budget())
    assert hunt.looks_false(50_000, roughly=True)


def test_a_dimension_that_no_model_has_ends_the_search_quietly():
    hunt = Hunt(problem("let d : int; assume d = -1; claim exists v in vector(d) : dim(v) < 0"), Budget())
    assert not hunt.looks_false(20_000, roughly=True)
