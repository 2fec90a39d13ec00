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


@pytest.mark.parametrize(("name", "other"), [("max", "sup"), ("min", "inf")])
def test_an_extreme_that_need_not_be_attained_is_refused_with_several_clauses_too(name, other):
    assert error(f"claim {name}(t for k in 1..2 for t in real if 0 < t < k) <= 2").message.endswith(f"write {other}")
