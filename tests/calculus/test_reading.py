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
