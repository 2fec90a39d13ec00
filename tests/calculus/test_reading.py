"""The wider language as text: types, their errors, and printing."""

import re
from pathlib import Path

import pytest

from pacsym.readers.formula import read_condition
from pacsym.readers.pac import read_pac
from pacsym.readers.scope import Scope
from pacsym.terms.printing import show
from pacsym.terms.term import canonical
from tests.probability.reading import block

NAMES = """let Z : set; let H : finite_set; let D : law(Z); let n : int; let u, v : vector; let y : vector(n)
let f : Z -> real; let l : (int, int) -> real; let F : set(Z -> real); let z in Z; let X : random(real)
"""


def claim(text):
    return block(f"{NAMES} claim {text}").steps[0].claim


def error(lines):
    (found,) = read_pac("bad.pac", "theorem bad\n" + f"{NAMES}{lines}".replace(";", "\n")).errors
    return found


@pytest.mark.parametrize(
    ("lines", "words"),
    [
        ("claim u*v > 0", ["vector", "dot(u, v)"]),
        ("claim u + 1 = v", ["vector", "int"]),
        ("claim u <= v", ["vector"]),
        ("claim f(n) > 0", ["int", "Z"]),
        ("claim f(z, z) > 0", ["Z", "number"]),
        ("claim norm(z) > 0", ["Z", "vector"]),
        ("claim norm(u, 3) > 0", ["1, 2 or inf"]),
        ("claim sum(f(x) for x in Z) > 0", ["finite"]),
        ("claim E(f(x) for x ~ Z) > 0", ["law"]),
        ("claim z in H", ["Z", "H"]),
        ("claim dot(u, y) > 0", ["vector(n)"]),
    ],
)
def test_an_ill_typed_term_is_an_error_at_its_line_that_names_the_types(lines, words):
    found = error(lines)
    assert found.place.line == 13
    assert [word for word in words if word not in found.message] == []


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("l[1][2] > 0", "l(1, 2) > 0"),
        ("sum(l(i, j) for i in 1..n for j in 1..n) > 0", "sum(sum(l(i, j) for j in 1..n) for i in 1..n) > 0"),
        ("norm(u, 2) > 0", "norm(u) > 0"),
        ("norm(u*2) > 0", "norm(2*u) > 0"),
        ("sup(g(z) for g in F) > 0", "sup(k(z) for k in F) > 0"),
    ],
)
def test_two_spellings_give_one_term(one, other):
    assert canonical(claim(one)) is canonical(claim(other))


@pytest.mark.parametrize("name", ["norm", "signs", "dot", "to", "vector", "limit"])
def test_a_new_name_gives_way_to_the_users_own(name):
    (step,) = block(f"assume {name} > 0; claim {name} + 1 > 1").steps
    assert [variable.name for variable in step.claim.free] == [name]


@pytest.mark.parametrize("name", ["laws.pac", "true_steps.pac"])
def test_what_is_printed_reads_back_as_the_same_term(name):
    text = (Path(__file__).parent / name).read_text(encoding="utf-8")
    steps = [step for each in read_pac(name, text).blocks for step in each.steps]
    assert len(steps) >= len(re.findall(r"^  claim ", text, re.M))
    for step in steps:
        scope = Scope()
        scope.variables = {variable.name: variable for variable in step.declared}
        assert canonical(read_condition(show(step.claim), scope)) is canonical(step.claim), show(step.claim)


def step(lines):
    return block(f"{NAMES} let W, x : set(real); {lines}").steps[0]


def reads_as(lines, plainly):
    """The same step, but for the names of bound variables."""
    found, wanted = ([canonical(part) for part in (s.claim, *s.assumptions)] for s in map(step, (lines, plainly)))
    return found == wanted


@pytest.mark.parametrize(
    ("lines", "plainly"),
    [
        (
            "claim forall Q in law(W) : E(t for t ~ Q) > 0",
            "claim forall Q in {L in law(real) : forall t ~ L : t in W} : E(t for t ~ Q) > 0",
        ),
        (
            "claim exists a in int -> W : a[1] > 0",
            "claim exists a in {b in int -> real : forall k in int : b[k] in W} : a[1] > 0",
        ),
        ("claim W in set(x)", "claim W in {A in set(real) : forall t in A : t in x}"),
        (
            "let a in int -> W; claim a[1] > 0",
            "let a : int -> real; assume forall k in int : a[k] in W; claim a[1] > 0",
        ),
        ("let d : int; let w in vector(d); claim d > 0", "let d : int; assume d >= 1; claim d > 0"),
        (
            "let g : set(real) -> x; claim g(W) > 0",
            "let g : set(real) -> real; assume forall A in set(real) : g(A) in x; claim g(W) > 0",
        ),
        (
            "let G : set(set(x)); claim W in G",
            "let G : set(set(real)); assume forall A in G : forall t in A : t in x; claim W in G",
        ),
        (
            "let g : law(W) -> real; claim g = fun(0.5 for Q in law(W))",
            "let g : law(real) -> real; claim g = fun(0.5 for Q in law(real))",
        ),
    ],
)
def test_a_set_in_a_type_restricts_its_values(lines, plainly):
    assert reads_as(lines, plainly)


@pytest.mark.parametrize(
    ("lines", "plainly"),
    [
        ("define g(t) = forall t' in real : t = t'; claim g(1)", "claim forall s in real : 1 = s"),
        ("define g(t) = sup(t - t'^2 for t' in real); claim g(1) = 1", "claim sup(1 - s^2 for s in real) = 1"),
        ("define g(t) = derivative(t*t', t', 0); claim g(2) = 2", "claim derivative(2*s, s, 0) = 2"),
    ],
)
def test_a_binder_does_not_capture_a_parameter_that_was_renamed(lines, plainly):
    assert reads_as(f"let t : real; {lines}", f"let t : real; {plainly}")


@pytest.mark.parametrize("fact", ["forall t in real : t <= t'", "forall t in int : E(t for s ~ signs^t') > 0"])
def test_a_new_name_is_not_captured_by_a_binder_that_was_renamed(fact):
    assert error(f"define b = t + 1; assume {fact}; claim 1 < 2").message == "declare t' before this line"


def test_a_definition_moves_with_the_variable_of_a_derivative_at_a_point():
    assert reads_as("define b = t^2; claim derivative(b, t, 1) = 2", "claim derivative(s^2, s, 1) = 2")


@pytest.mark.parametrize("name", ["max", "min"])
def test_an_extreme_with_several_clauses_must_be_attained(name):
    values = "{r in real : exists k in 1..2 : exists t in real if 0 < t < k : r = t}"
    assert reads_as(
        f"claim {name}(t for k in 1..2 for t in real if 0 < t < k) <= 2", f"claim arg{name}(r for r in {values}) <= 2"
    )


def test_a_variance_over_several_draws_does_not_capture_a_name_in_a_law():
    assert reads_as(
        "let c : real; claim Var(a for a ~ Normal(c, 1) for c ~ Normal(0, 1)) = 1",
        "let c : real; claim Var(a for a ~ Normal(c, 1) for b ~ Normal(0, 1)) = 1",
    )


@pytest.mark.parametrize(
    ("lines", "words"),
    [
        ("define b = n^2; claim derivative(b, n, 1) = 2", "a real variable"),
        ("claim fun(E(t*X) for t in real)[X] = E(X^2)", "X is random"),
        ("define g = fun(P(X > t) for t in real); claim g(X) = 0", "X is random"),
        ("define at(g) = g(X); claim at(fun(E(t given X > 0) for t in real)) = 0", "X is random"),
        ("claim exists k to inf : k < 0", "write limit"),
        ("claim sup(-k^2 for j in 1..2 for k to inf) = 0", "write limit"),
        ("define int = {t in real : t > 0}; let a : real -> int; claim a(0) > 0", "a defined set"),
    ],
)
def test_what_would_be_read_as_something_else_is_refused(lines, words):
    assert words in error(lines).message


@pytest.mark.parametrize(
    ("lines", "plainly"),
    [
        ("claim fun(t*E(X) for t in real)[X] = 0", "claim X*E(X) = 0"),
        ("claim derivative(n^2, n, 1) = 2", "claim derivative(t^2, t, 1) = 2"),
        ("define int = W; claim exists t in int : t = 2", "claim exists t in W : t = 2"),
        ("define int = 3; claim exists t in int : t = int", "claim exists t in int : t = 3"),
        (
            "let g : set(W) -> x; claim g(W) > 0",
            "let g : set(real) -> real; assume forall A in set(W) : g(A) in x; claim g(W) > 0",
        ),
    ],
)
def test_names_keep_their_meaning(lines, plainly):
    assert reads_as(lines, plainly)


@pytest.mark.parametrize(
    "lines",
    [
        "claim exists w in vector(d) : dim(w) = d",
        "claim forall g in int -> vector(d) : d > 0",
        "let w in {w in vector(d) : norm(w) <= 1}; claim d > 0",
    ],
)
def test_a_dimension_is_positive_wherever_its_type_is_written(lines):
    assert "d >= 1" in map(show, step(f"let d : int; {lines}").assumptions)


def test_a_claim_about_vectors_assumes_nothing_for_a_later_step():
    later = block("let d : int; claim exists w in vector(d) : dim(w) = d; claim d > 0").steps[1]
    assert later.assumptions == ()
