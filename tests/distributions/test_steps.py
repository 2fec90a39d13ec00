"""Symbolic parameters, derivations, and what the kernel must refuse."""

from random import Random

import pytest
from flint import fmpq

import pacsym as ps
from pacsym.checking.decide import decide
from pacsym.kernel import Context, Rejected
from pacsym.kernel.lemmas import lemma, statement
from pacsym.kernel.rules import apply
from pacsym.readers.python import to_term
from pacsym.readers.scope import Scope
from pacsym.search.derivation import derivation
from pacsym.search.prove.distributions import closed_form
from pacsym.terms.printing import show
from pacsym.terms.statements import Problem
from pacsym.terms.term import TRUE, call, number, substitute, var, variables
from pacsym.values.evaluator import Evaluator, Undefined

BETAS = "mixture(pos=Beta(4, 1), neg=Beta(1, 4), prior=1/2)"
SHIFTED = "mixture(pos=Normal(mu, 1), neg=Normal(-mu, 1), prior=1/2)"


def read(text):
    return to_term(text, Scope(implicit=True))


def context_of(claim, *assumptions):
    return Context.of(Problem(read(claim), tuple(map(read, assumptions))))


@pytest.mark.parametrize(
    ("claim", "assumptions", "verdict"),
    [
        (f"bayes_error({SHIFTED}) = Phi(-mu)", ["mu > 0"], "proved"),
        (f"bayes_error({SHIFTED}) = Phi(-mu)", [], "refuted"),
        (f"risk(threshold(b), {BETAS}) >= 1/16", [], "proved"),
        (f"risk(threshold(b), {BETAS}) > 1/16", [], "refuted"),
        (f"risk(threshold(b), {BETAS}) = (b^4 + (1 - b)^4)/2", ["b >= 0"], "refuted"),
        (f"risk(interval(a, b), {BETAS}) <= 1", [], "undefined"),
        (f"posterior({BETAS}, x) <= 1", [], "undefined"),
        ("bayes_error(mixture(Normal(0, s), Normal(1, s), 1/2)) <= 1/2", [], "undefined"),
        ("inf < inf + 1", [], "undefined"),
    ],
)
def test_verdicts(claim, assumptions, verdict):
    assert ps.prove(claim, assume=assumptions).verdict == verdict


def test_closed_forms():
    assert show(closed_form(read(f"bayes_error({SHIFTED})"), (read("mu > 0"),))) == "Phi(-mu)"
    assert show(closed_form(read(f"risk(threshold(b), {BETAS})"), (read("0 <= b <= 1"),))) == "b^4/2 + (1 - b)^4/2"
    assert closed_form(read("cdf(Normal(0, s), 1)")) is None  # undefined unless s > 0


@pytest.mark.parametrize(
    ("expression", "assumptions", "count"),
    [
        (f"bayes_error({BETAS})", (), 6),
        (f"bayes_error({SHIFTED})", ("mu > 0",), 6),
        ("bayes_error(mixture(Beta(1, 2), Exponential(2), 1/2))", (), 7),
        (f"risk(interval(0.2, 0.7), {BETAS})", (), 3),
        ("bayes_error(finite([(0, 1, 0.2), (0, 0, 0.3), (1, 1, 0.5)]))", (), 1),
    ],
)
def test_every_line_of_a_derivation_is_proved(expression, assumptions, count):
    lines = derivation(read(expression), tuple(map(read, assumptions)))
    verdicts = [decide(Problem(claim, given, tuple(variables(*given, claim)))).verdict for _, given, claim in lines]
    assert verdicts == ["proved"] * count


@pytest.mark.parametrize(
    ("scheme", "text"),
    [
        ("formula", "risk(union(interval(a, b), threshold(c)), mixture(Laplace(c, 2), Uniform(a, 2), 1/3))"),
        (
            "formula",
            "risk(complement(intersection(interval(a, 3), threshold(b))), mixture(Beta(2, c), Exponential(c), 1/4))",
        ),
        ("formula", "risk(interval(a, b), labelled([(1/2, Uniform(0, 1)), (1/2, Beta(2, 3))], interval(c, 1)))"),
        ("formula", "posterior(mixture([(1/4, Uniform(a, b)), (3/4, Beta(2, 1))], Beta(c, 2), 1/3), a)"),
        ("formula", "noise(mixture(Laplace(a, 1), Exponential(c), 1/3), b)"),
        ("sides", "posterior(mixture([(1/2, Uniform(0, 1/2)), (1/2, Uniform(1/2, 2))], Beta(2, 3), 1/2), a)"),
        ("range", "noise(mixture(Laplace(a, 1), Exponential(c), 1/3), b)"),
        ("optimal", "risk(threshold(a), mixture(Uniform(b, 2), Beta(2, 2), 1/2))"),
    ],
)
def test_a_scheme_is_true_at_random_points(scheme, text):
    """The formulas for symbolic parameters against the cell-by-cell values of closed ones."""
    said, random, held = statement(context_of(text), lemma(f"distributions.{scheme}", read(text))), Random(0), 0
    for _ in range(25):
        values = {var(name): number(fmpq(random.randint(-1, 5), 4)) for name in "abc"}
        try:
            Evaluator().value(substitute(read(text), values), {})
        except Undefined:
            assert scheme == "sides" or not Evaluator().decide(substitute(said.args[0], values))
            continue
        assert Evaluator().decide(substitute(said, values))
        held += 1
    assert held >= 5


@pytest.mark.parametrize(
    ("scheme", "text"),
    [
        ("formula", "exp(x)"),
        ("formula", f"risk(positive_on([x]), {BETAS})"),
        ("formula", "risk(threshold(x), finite([(0, 1, 1)]))"),
        ("range", f"bayes_boundary({SHIFTED})"),
        ("optimal", "risk(threshold(x))"),
        ("sides", f"posterior({SHIFTED}, x)"),
    ],
)
def test_a_scheme_refuses_a_bad_use(scheme, text):
    with pytest.raises(Rejected):
        statement(context_of(text), lemma(f"distributions.{scheme}", read(text)))


@pytest.mark.parametrize(
    ("h", "x"), [("threshold(0)", "mu"), ("threshold(x)", "x"), ("threshold(0)", "t"), ("positive_on([1])", "x")]
)
def test_the_bayes_rule_refuses_a_bad_use(h, x):
    with pytest.raises(Rejected):
        apply("distributions.bayes", context_of("mu > 0", "t > 0"), TRUE, read(SHIFTED), read(h), var(x))


def test_a_wrong_classifier_leaves_a_false_subgoal():
    subgoals = apply("distributions.bayes", context_of("mu > 0"), TRUE, read(SHIFTED), call("threshold", 1), var("x"))
    assert not Evaluator().decide(substitute(subgoals[1][1], {var("mu"): number(1), var("x"): number(fmpq(1, 2))}))
