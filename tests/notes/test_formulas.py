"""How formulas are read. Each expected reading was written out in the language from the typeset formula."""

from dataclasses import replace

import pytest

from pacsym.notes.document import read_notes
from pacsym.notes.meaning import Said, Setting, read
from pacsym.readers.formula import read_term
from pacsym.readers.latex.nodes import Unreadable, spelt
from pacsym.readers.latex.parsing import parse
from pacsym.readers.latex.passages import Formula
from pacsym.readers.latex.tokens import tokenize
from pacsym.readers.reading import read_passages
from pacsym.readers.scope import Scope
from pacsym.terms.operators import OPERATORS
from pacsym.terms.printing import show
from pacsym.terms.term import variables


def nodes_of(formula):
    passages = read_passages("notes.tex", rf"\[ {formula} \]")[0]
    return next(parse(list(passage.tokens)) for passage in passages if isinstance(passage, Formula))


def meanings(formula):
    """Of `0 ≤ formula`. Facts follow it, each after `;;`."""
    claim, *facts = map(nodes_of, rf"0 \le {formula}".split(";;"))
    return read(Said(claim), list(map(Said, facts)), Setting(around=tuple(facts)))


def readings(formula):
    return [show(meaning.claim.args[1]) for meaning in meanings(formula)]


def table(text):
    return [tuple(map(str.strip, line.split(" ⟶ "))) for line in text.strip().splitlines()]


NUMBERS = r"""
\sqrt{\frac8N \log\frac{4M}{\delta}} ⟶ sqrt(8/N*log(4*M/delta))
\frac1{2m}\log\frac2\delta ⟶ 1/(2*m)*log(2/delta)
4e^{-m\epsilon^2/8} ⟶ 4*exp(-m*eps^2/8)
\log\log n + \lg n + \log_2|\mathcal H| ⟶ log(log(n)) + log2(n) + log2(size(H))
\log_{10} n + \log^2 n + \ln 2n ⟶ log(n)/log(10) + log(n)^2 + log(2*n)
\log n \log m + \log n/\log 2 ⟶ log(n)*log(m) + log(n)/log(2)
-p\log_2 p-(1-p)\log_2(1-p) ⟶ -p*log2(p) - (1 - p)*log2(1 - p)
\ln{4 \over \delta} + {m \choose i} + \binom n2 ⟶ log(4/delta) + binomial(m, i) + binomial(n, 2)
\exp\!\Big\{\!-\tfrac{t}{2}\Big\} ⟶ exp(-(t/2))
log(x) + \mathrm{e}^{x} + \text{ln}(x) ⟶ log(x) + exp(x) + log(x)
\frac{m(m+1)}{2} + n(b-a)^2 + k(em/d)^d ⟶ m*(m + 1)/2 + n*(b - a)^2 + k*(e*m/d)^d
\frac{n!}{k!(n-k)!} + (2m)! ⟶ factorial(n)/(factorial(k)*factorial(n - k)) + factorial(2*m)
||x|-|y|| + \lvert H\rvert + |A| ⟶ abs(abs(x) - abs(y)) + size(H) + abs(A)
\left|\frac{a}{b}\right| ⟶ abs(a/b)
\lfloor x\rfloor + 2\left\lceil m/2 \right\rceil ⟶ floor(x) + 2*ceil(m/2)
\max\{a,\ b\} + \min(1,500) + \Phi(-2) + \max{a, c} ⟶ max(a, b) + min(1, 500) + Phi(-2) + max(a, c)
\sigma^2_1 + d_{\text{VC}} + \epsilon' + \hat p + R^* ⟶ sigma_1^2 + d_VC + eps' + p_hat + R_star
x' + x^{\prime} + x^{'} + x^{\prime\prime} ⟶ x' + x' + x' + x''
18\,445 + 10{,}000 + 0{,}05 + .5 + 5\% ⟶ 18445 + 10000 + 0.05 + 0.5 + 5/100
√(x+1) + x₁² + 2⁻¹⁰ + ½ − 2·ε ⟶ sqrt(x + 1) + x_1^2 + 2^(-10) + 1/2 - 2*eps
\sqrt[m]{\delta} + \sqrt2\pi ⟶ delta^(1/m) + sqrt(2)*pi
\overbrace{a+b}^{c}\cdot 2 + \textcolor{red}{b} + \cancelto{0}{c} ⟶ (a + b)*2 + b + c
{2(1 - x)}^m + {2x}^2 + {10}^{-3} ⟶ 2*(1 - x)^m + 2*x^2 + 10^(-3)
(a - b)^+ + [a]_+ + \operatorname{abs}(a) ⟶ max(a - b, 0) + max(a, 0) + abs(a)
\begin{cases} 1 & \text{if } x > 0 \\ 2 & \text{else} \end{cases} ⟶ indicator(x > 0)*1 + indicator(x <= 0)*2
\left\{\begin{array}{ll} 1 & x > 0 \\ 2 & \text{else} \end{array}\right. ⟶ indicator(x > 0)*1 + indicator(x <= 0)*2
"""
BINDERS = r"""
\sum_{i=1}^d \binom{m}{i} + 1 ⟶ sum(binomial(m, i) for i in 1..d) + 1
\sum_{i=1}^n i + i^2 ⟶ sum(i + i^2 for i in 1..n)
\sum_{0\le i<d} 2^i ⟶ sum(2^i for i in 0..d - 1)
\prod_{i\in[k]}(1-i/n) ⟶ prod(1 - i/n for i in 1..k)
\sum_{h\in\mathcal H}(1-\epsilon)^m ⟶ size(H)*(1 - eps)^m
\frac1n \sum_i x_i ⟶ 1/n*sum(x[i] for i in 1..n)
\frac1n \sum_{i=0} x_i ⟶ 1/n*sum(x[i] for i in 0..n)
\sum_{i=0}^\infty 2^{-i} ⟶ sum(2^(-i) for i in 0..inf)
\sum_{i=1}^n \sum_{j>i} x_j ⟶ sum(sum(x[j] for j in 1..n if j > i) for i in 1..n)
\sum_{\substack{i\in[m] \\ y_i = 1}} x_i ⟶ sum(x[i] for i in 1..m if y[i] = 1)
\frac1n \sum_{x_i \in M} y_i ⟶ 1/n*sum(y[i] for i in 1..n if x[i] in M)
x_1 + \dots + x_n ⟶ sum(x[i] for i in 1..n)
1 + 2 + \dots + n ⟶ sum(i for i in 1..n)
\max_{0 \le p \le 1} p(1-p) ⟶ sup(p*(1 - p) for p in real if 0 <= p <= 1)
\sup\{f(x) : x \in A\} ⟶ sup(f(x) for x in A)
\inf\{t > 0 : g(t) \le 1\} ⟶ inf(t for t in real if t > 0 and g(t) <= 1)
|\{i \in [m] : x_i > 0\}| ⟶ sum(indicator(x[i] > 0) for i in 1..m)
\int_{t=0}^1 t\,dt ⟶ integral(t for t from 0 to 1)
\frac{d^2}{dx^2} x e^x ⟶ derivative(derivative(x*exp(x), x), x)
\frac{\partial f}{\partial x}(x) ⟶ derivative(f(x), x)
g(z_1, \dots, z_i', \dots, z_n) ⟶ g("members"("changed"(z, i, z'[i]), 1, n))
g(z_1, \dots, z_i, \dots, z_n) ⟶ g("members"(z, 1, n))
L'(0) ;; L(h) = \log(1 + e^h) ⟶ derivative(L(h), h, 0)
"""
MEANS = r"""
\mathbb{E} X^2 + \mathbb{E}[X]^2 ;; \mathbb{E}[X] = 0 ⟶ E(X^2) + E(X)^2
\mathbf{Pr}\{X > t\} + \mathbf{Var}[X] + p(X = 1) ⟶ P(X > t) + Var(X) + P(X = 1)
\mathbb{E}_{x \sim p(x)}[\log p(x)] ⟶ E(log(density(p, x)) for x ~ p)
\mathbb{E}_{\sigma \sim \{\pm1\}^n} \sigma_1 ⟶ E(sigma[1] for sigma ~ signs^n)
\mathbb{E}_{S \sim D^m}[\hat L(h) - L(h)] ⟶ E(L_hat(S, h) - L(h) for S ~ D^m)
\mathbb{E}_{z_{1:n} \sim D}[\sum_{i=1}^n f(z_i)] ⟶ E(sum(f(z[i]) for i in 1..n) for z ~ D^n)
\mathbb{E}_{\{\sigma_i\}}[\sum_{i=1}^n \sigma_i] ⟶ E(sum(sigma[i] for i in 1..n) for sigma ~ signs^n)
\sup_{f \in F} f(x) - f_0(x) ⟶ sup(f(x) for f in F) - f_0(x)
\mathbb{E}_{t-1}[X] ⟶ E(X given F_past[t - 1])
\sup_{f \in F} \mathbb{E}_{x \sim Q}[f] ⟶ sup(E(f(x) for x ~ Q) for f in F)
\widehat{\mathrm{err}}_S(h) - \mathrm{err}_S(h) + \mathrm{R}^\ell(h) ⟶ err_hat_S(h) - err_S(h) + R_ell(h)
"""
VECTORS = r"""
2R(h) + err_S(h) + \|w\|^2 ⟶ 2*R(h) + err_S(h) + norm(w)^2
1 + \mathbf{w}\cdot\mathbf{v} + x^Ty + <a, b> ⟶ 1 + dot(w, v) + dot(x, y) + dot(a, b)
\mathbf{v}^\top (2\mathbf{w}) + ||v||_1 ⟶ dot(v_bold, 2*w) + norm(v, 1)
\|\nabla_w f(w_t) + \nabla_w f(2w)\| ⟶ norm(grad(f, w_t) + grad(fun(f(2*w) for w in vector), w))
x^\top (A + \lambda I) x ⟶ dot(x, "matrix action"(A, x) + lambda*x)
w^\top X^\top y ⟶ dot("matrix action"(X, w), y)
u^\top (v v^\top) u ⟶ dot(u, dot(v, u)*v)
w^{t+1} ;; w^{t+1} = w^t - \eta g^t ⟶ w[t + 1]
"""
AMBIGUOUS = r"""
\log 2/\delta ⟶ log(2/delta) ⟶ log(2)/delta
1/2m ⟶ 1/(2*m) ⟶ 1/2*m
a/b/c ⟶ a/b/c ⟶ a/(b/c)
e^{-t^2/2s} ⟶ exp(-t^2/(2*s)) ⟶ exp(-t^2/2*s)
\log(n/\delta)^2 ⟶ log(n/delta)^2 ⟶ log((n/delta)^2)
\ln\frac{2}{\delta}\,m ⟶ log(2/delta*m) ⟶ log(2/delta)*m
2^10 ⟶ 2^1*0 ⟶ 2^10
2\frac12 ⟶ 2*(1/2) ⟶ 2 + 1/2
m(\epsilon/2) ⟶ m*(eps/2) ⟶ m(eps/2)
1,500 ⟶ 1500 ⟶ 1.5
2[m/2] ⟶ 2*(m/2) ⟶ 2*floor(m/2)
1e-9 ⟶ 1*e - 9 ⟶ 1*10^(-9)
\prod_{i=1}^n i \cdot 2 ⟶ prod(i for i in 1..n)*2 ⟶ prod(i*2 for i in 1..n)
x - \underbrace{a + b}_{c} ⟶ x - (a + b) ⟶ x - a + b
\frac{d}{dx} f(x) g(x) ⟶ derivative(f(x)*g(x), x) ⟶ derivative(f(x), x)*g(x)
"""
USUAL = r"""
\sum_{t=1}^T f(x_t) - f(y) ⟶ sum(f(x[t]) for t in 1..T) - f(y) ⟶ sum(f(x[t]) - f(y) for t in 1..T)
\log 1/\delta ⟶ log(1/delta) ⟶ log(1)/delta
\mathbb{E}(X - \mu)^2 ⟶ E((X - mu)^2) ⟶ E(X - mu)^2
"""
NOT_UNDERSTOOD = [
    r"m \bmod 2", r"1 + 3 + \dots + n", r"\mathbb{E}^Q[X]", r"\int_0^T dW_t",
    r"\sum_{a < b, a, b \in A} a",
    r"\lim_{x \to 0} f(x) + g(x)", r"I(X; Y | Z = z)", r"\mathbb{E}[Z | x, Y = y]",
    r"\left(\begin{array}{c} n \\ k \end{array}\right)^T x \circ y",
]  # fmt: skip


@pytest.mark.parametrize(
    ("formula", "meaning"), [row for rows in (NUMBERS, BINDERS, MEANS, VECTORS) for row in table(rows)]
)
def test_a_clear_formula_is_read_as_it_is_meant(formula, meaning):
    first, *others = meanings(formula)
    assert (show(first.claim), first.usual) == (f"0 <= {meaning}", True)
    assert not others or first.warning


@pytest.mark.parametrize(("formula", "first", "second"), table(AMBIGUOUS))
def test_an_ambiguous_formula_has_both_readings(formula, first, second):
    assert readings(formula) == [first, second]
    assert not meanings(formula)[0].usual or meanings(formula)[0].warning


@pytest.mark.parametrize(("formula", "usual", "other"), table(USUAL))
def test_the_usual_reading_comes_first_with_a_warning(formula, usual, other):
    first = meanings(formula)[0]
    assert readings(formula) == [usual, other]
    assert first.usual and first.warning


@pytest.mark.parametrize("formula", NOT_UNDERSTOOD)
def test_what_is_not_understood_is_one_unknown(formula):
    meaning = meanings(formula)[0]
    assert meaning.opaque
    assert variables(meaning.claim)[0].name.startswith('"')


@pytest.mark.parametrize("formula", [r"O(1) - O(1)", r"1 \pm x", r"2{a+b}", r"1 + x + \dots", r"X =_d Y"])
def test_what_has_no_one_value_is_not_read(formula):
    with pytest.raises(Unreadable):
        meanings(formula)


@pytest.mark.parametrize("body", [r"x_i \oplus 1", r"\text{loss in round i}", r"\text{loss$_i$}", r"\overline{x_i^2}"])
def test_an_unknown_depends_on_the_names_that_are_bound_in_it(body):
    total = meanings(rf"\sum_{{i=1}}^n 2\left({body}\right)")[0].claim.args[1]
    assert total.op == "sum" and total.variable in total.body.free


@pytest.mark.parametrize(
    "formula", [*NOT_UNDERSTOOD, r"\sum_{i=1}^n (x_i \oplus δ)", r"x^\top A x + f(x_1, \dots, x_n)"]
)
def test_a_statement_with_unknowns_is_read_back(formula):
    meaning = meanings(formula)[0]
    assert read_term(show(meaning.claim), Scope({name.name: name for name in meaning.declared})) is meaning.claim


def test_a_number_in_quotes_needs_no_declaration():
    claim = meanings(r"2 (m \bmod 2)")[0].claim
    assert show(read_term(show(claim), Scope(implicit=True))) == '0 <= 2*"m bmod 2"'


def test_a_new_row_of_the_operator_table_is_read(monkeypatch):
    monkeypatch.setitem(OPERATORS, "angle", replace(OPERATORS["dot"], name="angle", usage="angle({0}, {1})"))
    term = meanings(r"\operatorname{angle}(u, v) + angle(v, u)")[0].claim.args[1]
    assert [(part.op, show(part.args[0].sort)) for part in term.args] == [("angle", "vector")] * 2


@pytest.mark.parametrize("name", ["floor", "ceil", "abs", "factorial", "cosh"])
def test_a_function_of_the_table_is_read_by_its_name(name):
    assert meanings(rf"\operatorname{{{name}}}(n) + \mathrm{{{name}}}(2)")[0].claim.args[1].args[0].op == name


@pytest.mark.parametrize(
    ("fact", "meaning"),
    [
        (r"G = \{-f : f \in F\}", "exists f in F : u_2 = fun(-f(s) for s in x_values)"),
        (r"0 \le f", "forall s in x_values : 0 <= f(s)"),
    ],
)
def test_arithmetic_on_functions_is_pointwise(fact, meaning):
    assert meaning in show(meanings(rf"f(x) ;; {fact}")[0].facts[0])


def test_a_script_does_not_run_into_what_follows_it():
    assert spelt(parse(tokenize(r"(m/d)^d e^d x_i y'", "", 1, 1))) == "(m/d)^d e^d x_i y'"


def test_a_fraction_is_spelt_with_the_brackets_that_it_needs():
    formula = r"\exp(-\frac{2t^2}{n\sigma}) + \frac12 x^{\frac1n} - \frac{a + b}{10}"
    assert spelt(parse(tokenize(formula, "", 1, 1))) == "exp(-2t^2/(nσ)) + (1/2)x^{1/n}-(a + b)/10"


def test_a_fact_about_numbers_gets_no_point():
    assert show(meanings(r"f(x) ;; \sum_{i=1}^n a_i \le h")[0].facts[0]) == "sum(a[i] for i in 1..n) <= h"


def only_step(formula, preamble):
    [block] = read_notes("notes.tex", f"{preamble}\n\\[ 0 \\le {formula} \\]").blocks
    [step] = block.steps
    return step.note.posed(step)


@pytest.mark.parametrize(
    ("preamble", "formula", "meaning"),
    [
        (r"\newcommand{\rad}[2][2]{\frac{#1}{#2}}", r"\rad{n} + \rad[1]m", "2/n + 1/m"),
        (r"\def\f#1/#2.{\frac{#1}{#2}}", r"\f a+b/c.", "(a + b)/c"),
        (r"\let\old\epsilon\renewcommand{\epsilon}{2\old}", r"\epsilon", "2*eps"),
        (r"\DeclareMathOperator*{\Log}{ln}", r"\Log x", "log(x)"),
        (r"\DeclarePairedDelimiter\abs{\lvert}{\rvert}", r"\abs*{x} + \abs[\big]{y}", "abs(x) + abs(y)"),
        (r"\NewDocumentCommand{\inv}{O{1} m}{\frac{#1}{#2}}", r"\inv{x}", "1/x"),
        (r"\newcommand{\x}{1}\providecommand{\x}{2}\providecommand{\log}{3}", r"\log \x", "log(1)"),
        (r"\newif\iflong\longtrue\iflong\def\c{1}\else\def\c{2}\fi", r"\c", "1"),
        (r"\def\maker#1{\def#1##1{2##1}}\maker\twice", r"\twice{m}", "2*m"),
    ],
)
def test_macros(preamble, formula, meaning):
    assert show(only_step(formula, preamble).claim) == f"0 <= {meaning}"


@pytest.mark.parametrize("preamble", [r"\def\a{\a}", r"\def\a{x\a\a}", r"\def\a{\b\b}\def\b{\a\a}"])
def test_a_macro_that_recurses_is_refused(preamble):
    assert "expands without end" in only_step(r"\a", preamble).skipped
