"""How formulas are read. Each expected reading was written out in the language from the typeset formula."""

import pytest

from pacsym.notes.document import read_notes
from pacsym.terms.printing import show


def only_step(formula, preamble=""):
    [block] = read_notes("notes.tex", f"{preamble}\n\\[ 0 \\le {formula} \\]").blocks
    [step] = block.steps
    return step


def table(text):
    return [tuple(map(str.strip, line.split(" ⟶ "))) for line in text.strip().splitlines()]


CLEAR = r"""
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
\frac{n!}{k!(n-k)!} ⟶ factorial(n)/(factorial(k)*factorial(n - k))
\sum_{i=1}^d \binom{m}{i} + 1 ⟶ sum(binomial(m, i) for i in 1..d) + 1
\sum_{0\le i<d} 2^i ⟶ sum(2^i for i in 0..d - 1)
\prod_{i\in[k]}(1-i/n) ⟶ prod(1 - i/n for i in 1..k)
\sum_{h\in\mathcal H}(1-\epsilon)^m ⟶ size(H)*(1 - eps)^m
||x|-|y|| + \lvert H\rvert + |A| ⟶ abs(abs(x) - abs(y)) + size(H) + abs(A)
\left|\frac{a}{b}\right| ⟶ abs(a/b)
\lfloor x\rfloor + 2\left\lceil m/2 \right\rceil ⟶ floor(x) + 2*ceil(m/2)
\max\{a,\ b\} + \min(1,500) + \Phi(-2) ⟶ max(a, b) + min(1, 500) + Phi(-2)
\sigma^2_1 + d_{\text{VC}} + \epsilon' + \hat p + R^* ⟶ sigma_1^2 + d_VC + eps' + p_hat + R_star
18\,445 + 10{,}000 + 0{,}05 + .5 + 5\% ⟶ 18445 + 10000 + 0.05 + 0.5 + 5/100
√(x+1) + x₁² + 2⁻¹⁰ + ½ − 2·ε ⟶ sqrt(x + 1) + x_1^2 + 2^(-10) + 1/2 - 2*eps
\sqrt[m]{\delta} + \sqrt2\pi ⟶ delta^(1/m) + sqrt(2)*pi
\overbrace{a+b}^{c}\cdot 2 + \textcolor{red}{b} ⟶ (a + b)*2 + b
2R(h) + err_S(h) + \|w\|^2 ⟶ 2*"R(h)" + "err_S(h)" + "‖w‖"^2
1 + \mathbf{w}\cdot\mathbf{x} + x^Ty ⟶ 1 + "𝐰·𝐱" + "x^Ty"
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
m(\epsilon/2) ⟶ m*(eps/2) ⟶ "m(ε/2)"
1,500 ⟶ 1500 ⟶ 1.5
2[m/2] ⟶ 2*(m/2) ⟶ 2*floor(m/2)
1e-9 ⟶ 1*e - 9 ⟶ 1*10^(-9)
"""


@pytest.mark.parametrize(("formula", "meaning"), table(CLEAR))
def test_a_clear_formula_has_one_reading(formula, meaning):
    step = only_step(formula)
    assert (show(step.claim), step.note.readings) == (f"0 <= {meaning}", ())


@pytest.mark.parametrize(("formula", "first", "second"), table(AMBIGUOUS))
def test_an_ambiguous_formula_has_both(formula, first, second):
    assert [show(reading.args[1]) for reading in only_step(formula).note.readings] == [first, second]


@pytest.mark.parametrize(
    "formula",
    [
        r"\sum_{i=1}^n x_i", r"\sum_{i=1}^n f(i)", r"\sum_{i=1}^n i + i^2", r"\sum_{i=0}^\infty 2^{-i}",
        r"\prod_{i=1}^n i \cdot 2", r"\frac{d}{d\lambda}\lambda^2", r"\binom{m}{\le d}", r"|a|b|c|", r"m \bmod 2",
        r"1 + \dots + n", r"O(1) - O(1)", r"1 \pm x", r"2{a+b}", r"\mathbb{E} X^2", r"\Phi(S)", r"x_12",
    ],
)  # fmt: skip
def test_what_is_not_understood_is_not_guessed(formula):
    step = only_step(formula)
    assert step.skipped
    assert step.claim is None or step.claim.args[1].name.startswith('"')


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
