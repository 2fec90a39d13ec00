"""Steps and certificates that take a term for something it is not: infinity for a number, a random quantity for a fixed
one, an uncountable class for a countable one, a compound term for a variable."""

import pytest
from flint import fmpq

from pacsym.checking.decide import decide
from pacsym.kernel import Certificate, Context, Rejected, judge
from pacsym.kernel.lemmas import statement, theorem
from pacsym.kernel.rules import apply
from pacsym.terms.statements import Problem, Theorem
from pacsym.terms.term import INT, ONE, Term, call, number, sort, var
from pacsym.terms.vocabulary.distributions import INF
from pacsym.terms.vocabulary.probability import HYPOTHESIS, is_random
from pacsym.values.models.model import Classifier, Example, Model
from tests.kernel.forging import text
from tests.probability.reading import problem, term

SAMPLE = "let m : int; let S : sample(m); "


@pytest.mark.parametrize("end", [INF, -INF])
def test_no_variable_stands_for_infinity(end):
    step = problem("let b : real; claim risk(threshold(b), labelled(Normal(0, 1), positive_on([]))) > 0")
    b, proved = step.declared[0], Theorem("some_error", (), step.claim)
    context = Context.of(Problem(step.claim, declared=step.declared, theorems=(proved,)))
    assert statement(context, theorem("some_error", ONE)).op == ">"
    with pytest.raises(Rejected, match="infinity"):
        statement(context, theorem("some_error", end))
    with pytest.raises(Rejected, match="infinity"):
        apply("probability.theorem", context, step.claim, text("some_error"), end)
    with pytest.raises(Rejected, match="infinity"):
        apply("substitute", context, step.claim, b, end)


@pytest.mark.parametrize(
    ("condition", "random"),
    [
        ("pac_learns(h, H, 0, indicator(A))", True),
        ("agnostically_learns(h, H, 0, indicator(A))", True),
        ("pac_learns(h, {g in H : A or risk(g) > 0}, 0, 1/2)", True),
        ("bounded_differences(emp(h, S), S, indicator(A))", True),
        ("pac_learns(erm(H, S), H, indicator(A), 1/2)", False),
        ("bounded_differences(emp(h, S), S, 1/m)", False),
    ],
)
def test_a_condition_on_a_law_is_as_random_as_what_it_is_compared_with(condition, random):
    step = problem(f"{SAMPLE}let A : event; let H : finite_class; let h in H; claim {condition}")
    assert is_random(step.claim) == random


def test_a_confidence_that_is_1_wherever_it_matters_is_not_refuted():
    step = problem("let A : event; let H : finite_class; let h in H; claim pac_learns(h, H, 0, indicator(A)) or not A")
    assert decide(step, effort=0.03).verdict in ("proved", "unknown")


@pytest.mark.parametrize(
    ("members", "countable"),
    [("H", True), ("{g in H : risk(g) > 0}", True), ("parities(3)", True), ("intervals", False),
     ("{g in halfspaces(2) : risk(g) > 0}", False), ("either(H, thresholds)", False)],
)  # fmt: skip
def test_null_sets_add_up_over_a_countable_class_only(members, countable):
    step = problem(f"{SAMPLE}let H : class; claim forall h in {members} : risk(h) = 1 => emp(h, S) = 1")
    exists, context = Term("exists", step.claim.args), Context.of(step)
    for rule, data in (("split", ()), ("probability.witness", (exists, var("w", HYPOTHESIS)))):
        if countable:
            assert apply(rule, context, step.claim, *data)
        else:
            with pytest.raises(Rejected, match="uncountably"):
                apply(rule, context, step.claim, *data)


def test_the_mean_value_theorem_needs_fixed_points_of_no_derivative():
    step = problem("let X : random; claim X = X")
    t = var("t")
    jumps, smooth = (t - step.declared[0]) / call("abs", t - step.declared[0]), t * step.declared[0]
    assert apply("monotone", Context.of(step), step.claim, smooth, t, -ONE, ONE, text("="))
    with pytest.raises(Rejected, match="random"):
        apply("monotone", Context.of(step), step.claim, jumps, t, -ONE, ONE, text("="))


def test_a_counterexample_gives_values_to_variables_only():
    step, m = problem("let m : int; assume m >= 0; claim growth(thresholds, m + 1) = m + 2"), var("m", INT)
    with pytest.raises(Rejected, match="only a variable"):
        judge(step, Certificate("refuted", values={m: ONE, m + 1: number(7)}, model=Model()))
    step = problem("let A : event; claim exp(P(A))*exp(P(A)) = exp(2*P(A))")
    coin = Model(weights=[fmpq(1, 2)] * 2, on_outcomes={"A": [True, False]})
    for values in ({call("-", *step.claim.args): ONE}, {var("X", sort("random")): ONE}, {m: term("P(A)", step)}):
        with pytest.raises(Rejected, match="only a variable"):
            judge(step, Certificate("refuted", values=values, model=coin))


@pytest.mark.parametrize(("place", "copies", "sound"), [(0, 2, True), (0.5, 2, False), (0, 1.5, False)])
def test_a_model_counts_in_whole_numbers(place, copies, sound):
    model = Model([Example(0, 1, fmpq(1))], [Classifier((1,), copies)], hypotheses={"h": place})
    assert model.is_sound() == sound


@pytest.mark.parametrize(("declared", "whole"), [("N : random(int)", "N"), ("a : int -> int", "a[1]")])
def test_a_model_of_the_first_language_puts_no_fraction_for_an_integer_of_the_wider(declared, whole):
    step, half = problem(f"let {declared}; assume {whole} > 0; claim {whole} >= 1"), [fmpq(1, 2)]
    model = Model(weights=[fmpq(1)], on_outcomes={"N": half}, functions={"a": half})
    with pytest.raises(Rejected, match="wider language"):
        judge(step, Certificate("refuted", model=model))
