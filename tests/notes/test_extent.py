"""A general fact of notes is kept to the values at which it is defined, as otherwise it would prove anything."""

from dataclasses import replace

import pytest

from pacsym.checking.decide import decide
from pacsym.checking.grounds import Grounds
from pacsym.notes.extent import where_defined
from pacsym.notes.note import Note, Premise
from tests.structures.reading import problem

NAMES = "let f : real -> real; let a : int -> real; let n : int; let D : law(real); let X ~ D^n; "


def fact(text):
    return problem(f"{NAMES}assume {text}; claim 1 < 0").assumptions[-1]


@pytest.mark.parametrize(
    ("said", "kept"),
    [
        ("forall k in real : f(k) = a[k]", "f(3) = a[3]"),
        ("forall x in real : f(x) = log(x)", "f(2) = log(2)"),
        ("forall x in real : f(x) = 1/x", "f(2) = 1/2"),
        ("forall x in real : forall y in real : f(x) <= f(y) + sqrt(y - x)", "f(0) <= f(1) + 1"),
        ("forall i in int : E(X[i]) = 0", "n >= 1 => E(X[1]) = 0"),
    ],
)
def test_a_fact_is_narrowed_and_keeps_its_instances(said, kept):
    def verdict(claim):
        posed = problem(f"{NAMES}assume n >= 1; claim {claim}")
        assumptions = (*posed.assumptions, where_defined(fact(said)))
        return decide(replace(posed, assumptions=assumptions), effort=0.3)

    assert verdict(kept).verdict == "proved"
    assert verdict(f"not ({kept})").verdict in ("refuted", "unknown")
    assert where_defined(fact(said)).domain.op != "all" or where_defined(fact(said)).body is not fact(said).body


def test_a_fact_that_is_defined_everywhere_stays_as_it_is():
    assert where_defined(said := fact("forall x in real : f(x) = x^2")) is said


def test_an_assumption_with_a_bad_index_is_not_taken_to_have_a_model():
    text = f"{NAMES}let h : real; assume forall k in real : f(k) = a[k]; assume 0 < h < 1; claim f(h) <= f(h) - h"
    outcome = decide(problem(text))
    assert outcome.verdict == "vacuous" or "no values were found" in outcome.warning


def test_no_proof_stands_on_two_general_equations_for_one_sequence():
    # The power n is a slip for t. Together they say that c^n = 0.
    facts = "0 < c < 1; assume forall t in int : a[t + 1] = c*a[t]; assume forall t in int : a[t] = c^n"
    posed = problem(f"let a : int -> real; let c : real; let n : int; assume {facts}; claim a[1] = c*c^n")
    note = Note(tuple(Premise(each, "text") for each in posed.assumptions))
    grounds = Grounds(replace(posed, assumptions=()), note, 1.0)
    assert grounds.attempt([1, 2]).verdict == "proved"
    assert grounds.prove(grounds.sieve()).state != "decided"
