"""Finite models, against values worked out by hand or by listing every ordered sample."""

import json
from dataclasses import replace
from fractions import Fraction
from itertools import product

import pytest
from flint import fmpq

from pacsym.checking.decide import decide
from pacsym.kernel import Certificate, Rejected, judge
from pacsym.terms.term import number
from pacsym.values.evaluator import OutOfReach, Undefined
from pacsym.values.models import Model
from pacsym.values.models.evaluation import ModelEvaluator
from pacsym.values.models.model import Classifier, Example
from tests.probability.reading import EVERYTHING, problem, term

ABOUT = problem(EVERYTHING + "claim 1 = 1")
HALF, QUARTER = fmpq(1, 2), fmpq(1, 4)
# h1 errs on x2+, so its risk is 1/4. h2 errs on x1+ and x2+: 3/4. h3 errs on x2-: 1/4.
MODEL = Model(
    examples=[Example(0, 1, HALF), Example(1, 1, QUARTER), Example(1, -1, QUARTER)],
    classifiers=[Classifier((1, -1)), Classifier((-1, -1)), Classifier((1, 1))],
    classes={"H": [0, 1, 2], "G": [0, 1]},
    hypotheses={"f": 1, "b": 0},
    learners={"g": "the largest emp"},
    on_inputs={"r": [True, False], "q": [False, False], "u": [fmpq(3), fmpq(5)]},
    weights=[QUARTER, 3 * QUARTER],
    on_outcomes={"A": [True, False], "B": [False, False], "X": [fmpq(4), fmpq(0)], "Y": [fmpq(1), fmpq(2)]},
    sequences={"Z": [(fmpq(0), HALF), (fmpq(2), HALF)], "W": [(fmpq(1), fmpq(1))]},
    functions={"F": [fmpq(1), fmpq(0), fmpq(2)]},
)
NUMBERS = {name: number({"m": 2, "n": 3, "t": 1}[name.name]) for name in ABOUT.declared if name.name in "mnt"}


def value(text, model=MODEL):
    return ModelEvaluator(model, NUMBERS).value(term(text, ABOUT), {})


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("P(A or B)", "1/4"),
        ("P(X > 1 given Y < 2)", "1"),
        ("E(X*Y)", "1"),
        ("Var(X)", "3"),
        ("E(F(X))", "9"),
        ("E(X*E(X))", "1"),
        ("sum(E(X + t) for t in 2..3) + t", "8"),
        ("Var(mean(Z))", "1/3"),
        ("E(Z[1]*Z[3])", "1"),
        ("E(Z[2]*mean(Z))", "4/3"),
        ("P(forall i in 1..n : Z[i] > 0)", "1/8"),
        ("risk(f)", "3/4"),
        ("P(emp(b, S) = 0)", "9/16"),
        ("P(emp(b, S) = 0 and emp(b, T) = 0)", "243/1024"),
        ("size({h in H : risk(h) < 1/2})", "2"),
        ("sum(P(emp(h, S) = 1) for h in H)", "11/16"),
        ("E(mass(u < X))", "1/8"),
        ("P(misses(T, r))", "1/8"),
        ("growth(H, 2)", "3"),
        ("vc(H)", "1"),
        # G's members differ on x1 alone. Two draws give 1/2 if both are x1 or just one is, and 0 otherwise.
        ("E(rademacher(G, S))", "3/8"),
    ],
)
def test_values_worked_out_by_hand(text, expected):
    assert value(text) == fmpq(expected)


def test_learners_agree_with_a_list_of_all_ordered_samples():
    chances = [Fraction(1, 2), Fraction(1, 4), Fraction(1, 4)]
    errors = [(0, 1, 0), (1, 1, 0), (0, 0, 1)]
    risks = [sum(p * wrong for p, wrong in zip(chances, row, strict=True)) for row in errors]
    best = worst = 0
    for i, j in product(range(3), repeat=2):
        emps = [Fraction(row[i] + row[j], 2) for row in errors]
        best += chances[i] * chances[j] * min(emps)
        worst += chances[i] * chances[j] * risks[emps.index(max(emps))]
    assert (str(value("E(emp(erm(H, S), S))")), str(value("E(risk(g))"))) == (str(best), str(worst))


def test_copies_count_in_sizes_and_sums_but_leave_growth_unknown():
    model = replace(MODEL, classifiers=[MODEL.classifiers[0]._replace(copies=10), *MODEL.classifiers[1:]])
    assert (value("size(H)", model), value("sum(risk(h) for h in H)", model)) == (12, fmpq(7, 2))
    with pytest.raises(OutOfReach):
        value("growth(H, 1)", model)


@pytest.mark.parametrize("text", ["P(A given B)", "E(1/X)", "E(Z[4])", "max(risk(h) for h in {h in H : risk(h) > 1})"])
def test_undefined_terms(text):
    with pytest.raises(Undefined):
        value(text)


def test_a_model_survives_json():
    assert Model.from_json(json.loads(json.dumps(MODEL.as_json()))) == MODEL


def test_tables_are_rectangles_of_text():
    outcome = decide(problem("let m : int; let H : finite_class; let S : sample(m); claim E(emp(erm(H, S), S)) = 0"))
    for _, header, rows in [*MODEL.tables(), *outcome.model.tables()]:
        assert rows and all(len(row) == len(header) and all(isinstance(x, str) for x in row) for row in rows)
    assert [row[:4] for row in MODEL.tables()[1][2]][1] == ["h2", "-", "-", "3/4"]


@pytest.mark.parametrize(
    ("lines", "verdict", "changes"),
    [
        ("claim P(A) = 1/4", "refuted", {}),
        ("claim P(A) = 1", "undefined", {}),
        ("claim P(A given B) = 1", "refuted", {}),
        ("assume X > 0; claim P(A) = 1", "refuted", {}),
        ("assume emp(g, S) > 1/2; claim P(A) = 1", "refuted", {}),
        ("claim P(A) <= 1", "refuted", {"weights": [fmpq(2), fmpq(-1)]}),
        ("claim P(A or not A) = 1", "refuted", {"weights": [HALF, QUARTER]}),
        ("claim P(A) = 1/4 or A or not A", "refuted", {"on_outcomes": MODEL.on_outcomes | {"A": [HALF, HALF]}}),
        ("claim contains(H, b)", "refuted", {"classes": {"H": [1, 2], "G": [0]}}),
        ("claim size(H) >= 1", "refuted", {"classes": {"H": [], "G": [0]}}),
        ("claim size(H) <= 3", "refuted", {"classes": {"H": [0, 0, 1, 2], "G": [0]}}),
    ],
)
def test_the_kernel_refuses_a_model_that_shows_nothing(lines, verdict, changes):
    with pytest.raises(Rejected):
        judge(problem(EVERYTHING + lines), Certificate(verdict, None, NUMBERS, replace(MODEL, **changes)))


def test_the_kernel_accepts_a_counter_model_but_not_an_empty_sample():
    false = problem(EVERYTHING + "claim P(A) = 1")
    assert judge(false, Certificate("refuted", None, NUMBERS, MODEL)).verdict == "refuted"
    with pytest.raises(Rejected):
        judge(false, Certificate("refuted", None, dict.fromkeys(NUMBERS, number(0)), MODEL))


@pytest.mark.parametrize(
    ("lines", "true"),
    [
        ("let x : real; claim mass(x > 0) + mass(x <= 0) = 1", True),
        ("let x : real; assume mass(x > 0) = 0; claim x <= 0", True),
        ("let A : event; claim mass(A) = indicator(A)", True),
        ("let x : real; claim mass(x > 0) = 0", False),
    ],
)
def test_the_inputs_have_mass_1_where_the_step_names_no_region(lines, true):
    assert (decide(problem(lines), effort=0.1).verdict == "refuted") != true
