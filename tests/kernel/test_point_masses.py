"""No measure gives a density to a law without atoms and to the point masses at almost all of its points."""

from dataclasses import replace

import pytest

from pacsym.checking.facts import Facts
from pacsym.kernel import Certificate, Proof, Rejected, judge
from pacsym.kernel.certificate import in_the_calculus
from pacsym.kernel.lemmas import earlier, lemma, theorem
from pacsym.kernel.wide.context import WideContext
from pacsym.kernel.wide.rules import apply, statement
from pacsym.kernel.wide.theorems import general
from pacsym.readers.pac import read_pac
from pacsym.terms import build
from pacsym.terms.statements import Theorem
from pacsym.terms.term import TRUE, ZERO, call, var
from tests.kernel.by_hand import Step
from tests.kernel.forging import arithmetic, text

NAMES = "let Z : set; let D : law(Z); let F : set(law(Z)); let f : Z -> real; let y in Z; let z ~ D"
NO_ATOMS = "forall s in Z : P(t = s for t ~ D) = 0"


def by_arithmetic(context):
    return Proof("scalar", context.facts, (arithmetic(),))


def using(known, step, as_theorem):
    """The lemma, with the step's names for its own, and the context in which it is on offer."""
    if not as_theorem:
        return earlier(0), WideContext.of(replace(step.problem, earlier=(known,)))
    values = [part for name in general(known).parameters for part in (name, step.read(name.name[1:]))]
    return theorem(known.name, *values), WideContext.of(replace(step.problem, theorems=(known,)))


def test_a_point_mass_from_an_earlier_step_gets_no_density():
    """The uniform law on an interval has no atoms, and its density is not 0."""
    first = Step(f"{NO_ATOMS} |- exists Q in law(Z) : P(t = z for t ~ Q) = 1", NAMES)
    law, space = first.read("D"), first.read("Z")
    mass, (t, u, w) = var("R", law.sort), (var(name, first.read("y").sort) for name in "tuw")
    at_w = call("conditioned", law, build.function(t, t), w)
    shown = Proof("any", (w,), (Proof("exhibit", (at_w,), (Proof("plain"),)),))
    cites = judge(first.problem, Certificate("proved", in_the_calculus(shown))).cites
    known = Theorem("first", first.problem.assumptions, first.problem.claim, cites)
    false = replace(Step(f"{NO_ATOMS} |- density(D, z) = 0", NAMES).problem, earlier=(known,))
    context, path = WideContext.of(false), []
    goal = context.obligation

    def go(rule, *data, sides=()):
        nonlocal context, goal
        context, goal = apply(rule, context, goal, *data)[-1]
        path.append((rule, data, sides))
        return context.facts[-1]

    def forge():
        masses = go("use", earlier(0))
        go("any", w)
        go("witness", go("use", lemma("instance", masses, ZERO, w)), mass, sides=(Proof("plain"),))
        go("use", lemma("instance", context.facts[0], ZERO, w))
        for each in (mass, law):
            weighed = (call("density", each, x) * call("indicator", call("same", t, w)) for x in (t, w))
            equal = lemma("congruent", *(call("integral", t, space, body) for body in weighed))
            alike = lemma("leibniz", build.function(t, call("density", each, t)), u, w)
            go("apply", equal, sides=(Proof("any", (u,), (Proof("scalar", (alike,), (arithmetic(),)),)),))
        go("view", text("densities"))
        proof = by_arithmetic(context)
        for rule, data, sides in reversed(path):
            proof = Proof(rule, data, (*sides, proof))
        return Certificate("proved", in_the_calculus(proof))

    with pytest.raises(Rejected, match="densit"):
        judge(false, forge())


@pytest.mark.parametrize("as_theorem", [False, True])
@pytest.mark.parametrize(
    ("claim", "usable"),
    [
        ("forall Q in law(Z) : P(t = y for t ~ Q) <= 1", True),
        ("exists Q in F : P(t = y for t ~ Q) = 1", True),
        ("exists Q in law(Z) : density(Q, y) > 0", True),
        ("exists Q in law(Z) : P(t = y for t ~ Q) = 1", False),
        ("not (forall Q in law(Z) : P(t = y for t ~ Q) < 1)", False),
        ("(forall Q in law(Z) : P(t = y for t ~ Q) = 0) => f(y) = 1", False),
        ("exists K in (Z -> law(Z)) : forall s in Z : P(t = s for t ~ K(s)) = 1", False),
        ("sup(P(t = y for t ~ Q) for Q in law(Z)) = 1", False),
        ("subset(complement(F), F) => exists Q in F : P(t = y for t ~ Q) = 1", False),
        ("(exists Q in F : P(t = y for t ~ Q) = 1) or complement(F) != intersection(F, complement(F))", False),
    ],
)
def test_a_lemma_about_all_laws_speaks_of_those_with_densities_only_if_it_says_the_same_of_each(
    claim, usable, as_theorem
):
    known = Theorem("known", (), Step(f"|- {claim}", NAMES).problem.claim)

    def used_in(claim):
        named, context = using(known, Step(f"D in F; f(y) > 0 |- {claim}", NAMES), as_theorem)
        return statement(context, named)

    assert "density" in claim or used_in("f(y) = 1") is not TRUE
    if usable:
        assert used_in("f(y) = density(D, y)") is not TRUE
    else:
        with pytest.raises(Rejected, match="densit"):
            used_in("f(y) = density(D, y)")


@pytest.mark.parametrize("as_theorem", [False, True])
@pytest.mark.parametrize(("law", "usable"), [("D", True), ("K(s)", False)])
def test_the_ends_of_a_chain_do_not_hide_that_a_family_had_densities(law, usable, as_theorem):
    """With densities and no atoms the chance is 0, and where K(s) is the point mass at s it is 1."""
    names, chance = f"{NAMES}; let K : Z -> law(Z)", f"E(P(t = s for t ~ {law}) for s ~ D)"
    step, facts = Step(f"{NO_ATOMS} |- {chance} = 0", names), Facts("chain")
    source = f"{names}; assume {NO_ATOMS}; calc {chance};   = 0*density(D, y);   = 0"
    first, second = read_pac("t.pac", source.replace("; ", "\n")).blocks[0].steps
    facts.add(first, frozenset(), second)
    facts.add(second, frozenset())
    ends = facts.theorems[-1]
    assert ends.claim is step.problem.claim
    named, context = using(ends, step, as_theorem)
    if usable:
        assert statement(context, named) is not TRUE
    else:
        with pytest.raises(Rejected, match="densit"):
            statement(context, named)


def test_the_view_gives_no_densities_to_a_family_that_only_the_proof_names():
    step = Step("|- E(f(t) for t ~ D) = 1", NAMES)
    family = step.read("?forall K in (Z -> law(Z)) : E(E(f(t) for t ~ K(s)) for s ~ D) = 1")
    (context, _), (knowing, _) = apply("have", step.context, step.goal, family)
    ((viewing, _),) = apply("view", step.context, step.goal, text("densities"))
    for attempt in (
        ("view", context, family, text("densities")),
        ("view", knowing, step.goal, text("densities")),
        ("have", viewing, step.goal, family),
    ):
        with pytest.raises(Rejected, match="densit"):
            apply(*attempt)
