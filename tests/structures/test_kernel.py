"""The kernel accepts a structure that was made by hand only if it has the right types and shows the verdict."""

import json
from dataclasses import replace

import pytest
from flint import fmpq

from pacsym.kernel import Certificate, Proof, Rejected, judge
from pacsym.search.budget import Budget
from pacsym.search.prove.plainly import proof_of
from pacsym.search.refute.structures import Hunt
from pacsym.terms.term import ONE, ZERO, call, number, var
from pacsym.values.structures import Structure
from pacsym.values.structures.objects import Box, Formula, Law, Listed, Member, Shape, Table, Varying
from tests.structures.reading import problem

NIL, UNIT, HALF, TWO = fmpq(0), fmpq(1), fmpq(1, 2), fmpq(2)
A1, A2, A3 = (Member("A", at) for at in range(3))
PAIR, X = Listed((A1, A2)), var("x")
SQUARE, ABSOLUTE = Shape(NIL, (NIL,), (UNIT,)), Shape(NIL, (NIL,), (NIL,), ((NIL, UNIT),))


def table(*pairs, default=NIL):
    return Table(pairs, default)


def varying(*values):
    return Varying(table(*(((fmpq(at),), fmpq(x)) for at, x in enumerate(values))))


def verdict(text, symbols, numbers=(), claimed="refuted", **more):
    posed = problem(text)
    values = {name: number(dict(numbers)[name.name]) for name in posed.declared if name.name in dict(numbers)}
    certificate = Certificate(claimed, values=values, model=Structure(symbols, **more))
    try:
        return judge(posed, certificate).verdict
    except Rejected:
        return "rejected"


MEAN = "let A : set; let D : law(A); let f : A -> real; claim E(f(z) for z ~ D) <= "
FAIR, STEP = Law(((A1, HALF), (A2, HALF))), table((A1, UNIT))


@pytest.mark.parametrize(
    ("bound", "symbols", "expected"),
    [
        ("1/3", {}, "refuted"),
        ("1/2", {}, "rejected"),
        ("sup(f(z) for z in A)", {"D": Law(((A1, UNIT), (A1, UNIT)))}, "rejected"),
        ("sup(f(z) for z in A)", {"D": Law(((A1, TWO), (A2, -UNIT)))}, "rejected"),
        ("sup(f(z) for z in A)", {"D": Law(((A3, UNIT),)), "f": table((A3, UNIT))}, "rejected"),
        ("sup(f(z) for z in A)", {"A": Listed((A2,))}, "rejected"),
        ("1/3", {"A": Listed(())}, "rejected"),
        ("1/3", {"f": table((A1, (UNIT,)))}, "rejected"),
        ("1/3", {"f": table((A1, call("log", ZERO)), default=UNIT)}, "rejected"),
        ("1/3", {"f": table((A1, X))}, "rejected"),
        ("1/3", {"f": Table(((A1, UNIT),), None)}, "rejected"),
        ("1/3", {"f": SQUARE}, "rejected"),
    ],
)
def test_laws_sets_and_tables_must_have_their_types(bound, symbols, expected):
    assert verdict(MEAN + bound, {"A": PAIR, "D": FAIR, "f": STEP} | symbols) == expected


@pytest.mark.parametrize(
    ("text", "symbols", "more"),
    [
        ("let a : int -> int; claim a[1]^2 >= a[1]", {"a": table(default=HALF)}, {}),
        ("let v : vector; claim norm(v, 1) <= norm(v)*dim(v)", {"v": ()}, {"dimension": 0}),
        ("let v : vector(1); claim norm(v, 1) = norm(v)", {"v": (UNIT, UNIT)}, {"dimension": 2}),
        ("let W : finite_set(real); let w in W; claim size({x in W : x = w}) = 1", {"W": Listed((NIL, NIL))}, {}),
        ("let W : set(real); claim exists x in W : x = x", {"W": Box(UNIT, NIL)}, {}),
        ("let W : set(real); claim exists x in W : x = x", {"W": Listed(())}, {}),
        ("let X : random(real); claim Var(X) >= 0", {"X": varying(0, 1)}, {"outcomes": (TWO, -UNIT)}),
        ("let X : random(real); claim E(X - X + 1) = 1", {"X": varying(0, 1)}, {"outcomes": (UNIT, UNIT)}),
        ("let X : random(real); assume E(X^2) = 0; claim X = 0", {"X": varying(0, 1)}, {"outcomes": (UNIT, NIL)}),
        ("let f : real -> real; claim Var(f(1)) = 0", {"f": table(default=varying(0, 1))}, {"outcomes": (HALF, HALF)}),
        ("let f : real -> int; claim f(1)^2 >= f(1)", {"f": Formula((X,), X / 2, NIL)}, {}),
        ("let f : real -> real; claim f(1) = f(1)", {"f": Formula((X,), call("apply", var("g"), X), NIL)}, {}),
        (
            "let f : real -> real; assume convex(f); claim 2*f(0) <= f(1) + f(-1)",
            {"f": Shape(NIL, (NIL,), (-UNIT,))},
            {},
        ),
        (
            "let f : real -> real; assume forall x in real : f(x) = abs(x); claim convex(f)",
            {"f": Shape(NIL, (NIL,), (NIL,), ((NIL, TWO), (NIL, -UNIT)))},
            {},
        ),
    ],
)
def test_no_ill_typed_structure_refutes_a_true_step(text, symbols, more):
    assert verdict(text, symbols, {"w": 0}, **more) == "rejected"


@pytest.mark.parametrize(
    ("assumption", "function", "expected"),
    [
        ("forall x in real : f(x) >= 0", table((UNIT, TWO)), "refuted"),
        ("forall x in real : f(x) >= 0", table((fmpq(77, 3), -UNIT)), "rejected"),
        ("forall x in real : f(x + 1) >= f(x)", table((UNIT, TWO)), "rejected"),
        ("forall x in real : f(2*x) = f(x)", table((UNIT, TWO)), "rejected"),
        ("forall x in real : f(x) <= 10^9", SQUARE, "rejected"),
        ("forall x in real : f(x)/x = f(x)/x", SQUARE, "rejected"),
        ("forall x in real : 0*log(x) = f(x)", table(), "rejected"),
        ("not (forall x in real : f(x) > 1/x^2)", table(), "rejected"),
        ("exists x in real : f(x) > 1", table((UNIT, TWO)), "refuted"),
        ("exists x in real : f(x) > 2", table((UNIT, TWO)), "rejected"),
        ("sup(f(x) for x in real) = 2", table((UNIT, TWO)), "refuted"),
        ("sup(f(x) for x in real) = -1", table((UNIT, -UNIT)), "rejected"),
        ("forall x in real : f(x) = 1/x", Formula((X,), 1 / X, NIL), "rejected"),
        ("lipschitz(f, 1)", ABSOLUTE, "refuted"),
        ("lipschitz(f, 99/100)", ABSOLUTE, "rejected"),
        ("lipschitz(f, 1000)", SQUARE, "rejected"),
        ("smooth(f, 2) and strongly_convex(f, 2)", SQUARE, "refuted"),
        ("smooth(f, 199/100)", SQUARE, "rejected"),
        ("strongly_convex(f, 201/100)", SQUARE, "rejected"),
        ("smooth(f, 1000)", ABSOLUTE, "rejected"),
        ("grad(f, 0) = 0", ABSOLUTE, "rejected"),
        ("convex(f)", table((UNIT, TWO)), "rejected"),
    ],
)
def test_an_assumption_about_all_reals_is_shown_and_never_sampled(assumption, function, expected):
    assert verdict(f"let f : real -> real; assume {assumption}; claim f(5) = -7", {"f": function}) == expected


@pytest.mark.parametrize(
    ("assumption", "expected"),
    [("independent(X, Y)", "refuted"), ("independent(X, Y, X*Y)", "rejected"), ("independent(X, X*Y)", "refuted"),
     ("E(X*Y given X) = 0", "refuted"), ("E(X given X + Y) = 0", "rejected"), ("X > 0", "rejected"),
     ("subgaussian(X, 1)", "refuted"), ("subgaussian(X, 99/100)", "rejected")],
)  # fmt: skip
def test_assumptions_about_two_fair_signs(assumption, expected):
    signs = {"X": varying(1, 1, -1, -1), "Y": varying(1, -1, 1, -1)}
    text = f"let X, Y : random(real); assume {assumption}; claim X = Y"
    assert verdict(text, signs, outcomes=(fmpq(1, 4),) * 4) == expected


def test_a_tie_is_broken_by_the_model_and_in_one_way_throughout():
    start = "let A : set; let f, g : A -> real; claim g(argmin(f(x) for x in A)) = "
    symbols = {"A": PAIR, "f": table(), "g": STEP}
    assert verdict(start + "0", symbols) == verdict(start + "1", symbols, witnesses=(("x", A2),)) == "refuted"
    assert verdict(start + "g(argmin(f(y) for y in A))", symbols, witnesses=(("x", A2), ("y", A1))) == "rejected"


@pytest.mark.parametrize(
    ("claim", "claimed", "expected"),
    [
        ("max(f(x) for x in A if f(x) > 1) > 0", "undefined", "undefined"),
        ("max(f(x) for x in A if f(x) > 1) > 0", "refuted", "rejected"),
        ("sup(f(x) for x in A if f(x) > 1) > 0", "undefined", "rejected"),
        ("forall x in A : 1/f(x) < 0", "undefined", "undefined"),
        ("forall x in A : f(x) != 0 => 1/f(x) < 0", "undefined", "rejected"),
    ],
)
def test_what_is_undefined_and_what_is_taken_to_exist(claim, claimed, expected):
    text = f"let A : finite_set; let f : A -> real; claim {claim}"
    assert verdict(text, {"A": PAIR, "f": STEP}, claimed=claimed) == expected


def test_the_proofs_that_a_model_needs_are_replayed():
    posed = problem("let f : real -> real; assume forall x in real : f(x) >= x^2 + x; claim f(0) < 0")
    found = Hunt(posed, Budget()).counter_model(200_000, proof_of)
    ((condition, _),) = found.lemmas or [(None, None)]
    assert judge(posed, Certificate.from_data(json.loads(json.dumps(found.to_data())))).verdict == "refuted"
    for lemmas in ((), ((condition, Proof("evaluate")),), ((ONE > ZERO, Proof("evaluate")),)):
        with pytest.raises(Rejected):
            judge(posed, replace(found, lemmas=lemmas))


def test_a_structure_that_is_too_large_is_refused():
    text = "let n : int; let s ~ signs^n; claim E(s[1]) = 1"
    assert (verdict(text, {}, {"n": 3}), verdict(text, {}, {"n": 40}), verdict(text, {}, {"n": 10**12})) == (
        "refuted", "rejected", "rejected",
    )  # fmt: skip


@pytest.mark.parametrize(
    "damage",
    [{"symbols": []}, {"symbols": {"f": {"kind": "module"}}}, {"symbols": {"f": "1/0"}}, {"symbols": {"f": 1.5}},
     {"dimension": "2"}, {"outcomes": [None]}, {"coupled": ["1"]}, {"witnesses": [["x"]]},
     {"symbols": {"f": {"kind": "table", "entries": [["1"]], "default": "0"}}},
     {"symbols": {"f": {"kind": "term", "term": ["num", "x"]}}}],
)  # fmt: skip
def test_damaged_json_is_refused(damage):
    posed = problem("let f : real -> real; claim f(1) = 1")
    data = Certificate("refuted", model=Structure({"f": table()})).to_data()
    assert judge(posed, Certificate.from_data(data)).verdict == "refuted"
    with pytest.raises((ValueError, Rejected)):
        judge(posed, Certificate.from_data(data | {"model": data["model"] | damage}))
