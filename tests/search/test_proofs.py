"""One textbook statement for each method of the search."""

import pytest

import pacsym as ps
from pacsym.checking.decide import decide
from pacsym.readers.formula import read_condition
from pacsym.readers.scope import Scope
from pacsym.search.prove.plainly import provable
from pacsym.terms.statements import Problem
from tests.search.textbook import parse, statements

METHODS = [
    ("T m: 0<eps<1; m>=1 |- (1 - eps)^m <= exp(-m*eps)", "1 - x <= exp(-x) at x = eps"),
    ("T m: 0<eps<1; m>=1 |- 4*(1 - eps/4)^m <= 4*exp(-m*eps/4)", "1 - x <= exp(-x) at x = eps/4"),
    ("T m: 0<eps<1; 0<delta<1 |- 4*exp(-m*eps/4) <= delta <=> m >= 4/eps*log(4/delta)", "logs of both sides"),
    ("T m: m>=1 |- (1 - 1/m)^m <= 1/e", "cases on"),
    ("T: a>0; x>0; x >= 2*a*log(a) |- x >= a*log(x)", "log(x) <= x - 1"),
    ("T: 0<p<1; 0<q<1 |- p*log(p/q) + (1 - p)*log((1 - p)/(1 - q)) >= 2*(p - q)^2", "derivative"),
    ("T: 0<=p<=1 |- log(1 - p + p*exp(h)) - p*h <= h^2/8", "derivatives in h"),
    ("T: u>=0 |- (1 + u)*log(1 + u) - u >= u^2/(2 + 2*u/3)", "derivative"),
    ("T: x>0 |- 1 - Phi(x) <= exp(-x^2/2)/(x*sqrt(2*pi))", "mills_ratio"),
    ("T: 0<p<1 |- -p*log2(p) - (1 - p)*log2(1 - p) >= 4*p*(1 - p)", "cases on p <= 1/2"),
    ("T: 1<=x<=2; 1<=y<=2 |- exp(x*y) + log(x + y)*Phi(x) >= 3.3", "interval arithmetic"),
    ("T: |- log(cosh(x)) >= abs(x) - log(2)", "exp is increasing"),
    ("T d m: 1<=d<=m |- log(sum(binomial(m, i) for i in 0..d)) <= d*log(e*m/d)", "sauer_sum"),
    ("T n: n>=1 |- sum(1/sqrt(i + 1) for i in 1..n) <= 2*sqrt(n)", "induction on n"),
    ("T n: n>=1 |- sum(i/2^i for i in 1..n) <= 2", "induction on n"),
    ("T n: n>=1 |- sum(sqrt(i) for i in 1..n) <= n*sqrt(n)", "term by term"),
    ("T n: n>=0; 0<=p<=1 |- sum(binomial(n, i)*p^i*(1 - p)^(n - i) for i in 0..n) = 1", "the binomial theorem"),
    ("T: x>0 |- max(log(1 + x), 1 - exp(-x)) <= x", "exp(x)"),
    ("T d m: 1<=d<=m; x>=1 |- m = x*d => d*log(e*m/d)/m = log(e*x)/x", "algebra"),
]


@pytest.mark.parametrize(("line", "words"), METHODS)
def test_a_method_finds_its_proof_and_names_it(line, words):
    step = parse(line).prove()
    assert step.verdict == "proved"
    assert words in step.reason


def test_a_cited_theorem_is_listed_only_where_it_is_needed():
    assert ps.prove("factorial(n) >= sqrt(2*pi*n)*(n/e)^n", assume=["n >= 1"], ints=["n"]).cites == ("stirling",)
    assert ps.prove("factorial(n) >= n", assume=["n >= 1"], ints=["n"]).cites == ()


@pytest.mark.parametrize("statement", statements()[::12], ids=lambda statement: statement.claim)
def test_no_textbook_statement_gets_the_wrong_verdict(statement):
    assert statement.prove().verdict in ("proved" if statement.true else "refuted", "unknown")


def test_a_step_that_runs_out_of_work_says_that_sampling_agrees():
    claim = read_condition("cosh(x) <= exp(x^2/2)", Scope(implicit=True))
    outcome = decide(Problem(claim), effort=0.002)
    assert outcome.verdict == "unknown"
    assert "it holds at all" in outcome.reason


@pytest.mark.parametrize("work", [1, 2000, 20_000])
def test_a_budget_that_runs_out_at_any_point_means_no_proof(work):
    claim = read_condition("cosh(x) <= exp(x^2/2)", Scope(implicit=True))
    assert not provable(claim, Problem(claim), work)
