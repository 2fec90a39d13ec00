"""The HTML report, as text and in a browser."""

import json
import os
import re
import shutil
import subprocess
from html import unescape
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import pacsym as ps
from pacsym.readers.formula import read_term
from pacsym.readers.latex.tokens import tokenize
from pacsym.readers.scope import Scope
from pacsym.reports import html
from pacsym.reports.html.formulas import typeset
from pacsym.reports.html.mathml import math

NOTES = r"""\newcommand{\eps}{\varepsilon}
\section{An $\eps$-net <i>}
Let $0 < \eps < 1$.
By H\"older, 5\% \& <img src=x onerror=alert(1)> of
\begin{align*}
  \frac{\eps}{2} &\le \eps \\
  &< 1.
\end{align*}
\section{Squares}
Let $a > 0$ and $b > 0$. Then
\[ (a + b)^2 = a^2 + 3ab + b^2. \] % </pre><script>document.title = 'run'</script>
\[ a \le a + \text{<b>f</b>}(a) \unheardof \]
\[ 1 = 1 + 0 + 0 + 0 + 0 + 0 + 0 + \frac{0}{1 + 2 + 3 + 4 + 5 + 6 + 7 + 8 + 9 + 10 + 11 + 12 + 13 + 14 + 15 + 16} \]
"""
MODEL = "theorem independent\n  let A, B : event\n  claim P(A and B) = P(A)*P(B)\n"
PROBE = """<script>
const all = selector => [...document.querySelectorAll(selector)];
const box = selector => document.querySelector(selector).getBoundingClientRect();
const middle = element => (({top, bottom}) => (top + bottom) / 2)(element.getBoundingClientRect());
const seen = {
  stacked: box('mfrac > :first-child').bottom <= box('mfrac > :last-child').top,
  curve: box('.curve').width > 100,
  beside: all('section .row:has(.sign)').every(
    row => Math.abs(middle(row.querySelector('.sign')) - middle(row.querySelector('summary'))) < 12),
  injected: all('img, math b, h3 i').length,
  title: document.title.slice(0, 7),
  background: getComputedStyle(document.body).backgroundColor,
  panels: all('.mark').every(mark => {
    mark.open = true;
    const {left, right, height} = mark.querySelector('.panel').getBoundingClientRect();
    return height > 0 && left >= 0 && right <= innerWidth;
  }),
  overflows: document.documentElement.scrollWidth > innerWidth,
};
document.querySelector('#proved').click();
seen.hidden = box('.mark.passed').height;
document.body.textContent = JSON.stringify(seen);
</script>"""


@pytest.fixture(scope="module")
def page(tmp_path_factory):
    folder = tmp_path_factory.mktemp("page")
    for name, text in (("notes.tex", NOTES), ("model.pac", MODEL)):
        (folder / name).write_text(text, encoding="utf-8")
    return html.render(ps.check([folder / "notes.tex", folder / "model.pac"], jobs=1))


def printed(markup):
    return "".join(ElementTree.fromstring(f"<p>{markup}</p>".replace("<wbr>", "")).itertext())


def between(page, start, end):
    return page.partition(start)[2].partition(end)[0]


@pytest.mark.parametrize(
    ("formula", "text"),
    [
        ("(a + b)*c - (d - e)", "(a+b)c−(d−e)"),
        ("(-a)^2 + 2*3 + a*(-b)", "(−a)2+2⋅3+a⋅(−b)"),
        ("-2*a*b + (-a + b)*c", "−2ab+(−a+b)c"),
        ("sum(i for i in 1..n)*eps_1", "(∑i=1ni)ε1"),
        ("x > 0 => (y > 0 or z > 0) and abs(x) <= lambda", "x>0⟹(y>0∨z>0)∧|x|≤λ"),
        ("DELTA + Delta + delta", "DELTA+Δ+δ"),
    ],
)
def test_a_term_keeps_the_brackets_that_matter(formula, text):
    assert printed(math(read_term(formula, Scope(implicit=True)))) == text


@pytest.mark.parametrize(
    ("source", "text", "tag"),
    [
        (r"\hat R_S(h) \le \epsilon + \varepsilon", "RˆS(h)≤ϵ+ε", "mover"),
        (r"\mathbb{E}_{x \sim \mathcal D} \mathbf w^\top x", "𝔼x∼𝒟𝐰⊤x", "msup"),
        (r"\sum_{i=1}^n \binom{n}{i}", "∑i=1n(ni)", "munderover"),
        (r"\sqrt[3]{a} \left\| b \right\|", "a3‖b‖", "mroot"),
        (r"\begin{cases} 1 & \text{if $x$} \\ 0 \end{cases}", "{1if\xa0x0", "mtable"),
        (r"\begin{bmatrix} a \end{bmatrix} \stackrel{(a)}{=} b \label{eq}", "[a]=(a)b", "mover"),
        (r"\frac{a}{", r"\frac{a}{", "code"),
    ],
)
def test_a_formula_is_typeset_as_its_author_wrote_it(source, text, tag):
    tokens = tokenize(source, "")
    for at in reversed([at for at, token in enumerate(tokens) if token.text in ("\\begin", "\\end")]):
        end = next(end for end in range(at, len(tokens)) if tokens[end].text == "}") + 1
        tokens[at:end] = [tokens[at].saying("".join(token.text for token in tokens[at:end]))]
    markup = typeset(tokens, {}, display=True)
    assert (printed(markup), f"<{tag}" in markup) == (text, True)


PIECES = r"""{ } ^ _ ' < > & " \\ x 1 <img \frac \sqrt [ ] \left \right \text \operatorname \not \big \tag \ref \overset
    \substack \over \limits \mathbb \hat \kern \hspace \underbrace $ \unheardof"""


@settings(max_examples=400)
@given(st.lists(st.sampled_from(PIECES.split()), max_size=12))
def test_any_formula_gives_mathml_and_nothing_else(pieces):
    markup = typeset(tokenize(" ".join(pieces), ""), {}, display=True).replace("<wbr>", "")
    for element in list(ElementTree.fromstring(f"<p>{markup}</p>").iter())[1:]:
        assert re.fullmatch("code|m(ath|row|[ino]|text|space|frac|sqrt|root|su.*|over|under.*|t.*)", element.tag)


def test_the_page_is_one_file_and_the_authors_text_stays_text(page):
    assert not re.search(r"<script|<img|<link|<b>f|https?:|url\(", page)
    assert "By Holder, 5% &amp; &lt;img src=x" in page
    assert "<h3>An ε-net &lt;i&gt;</h3>" in page


def test_a_doubt_comes_first_with_its_counter_model_and_fix(page):
    first = between(page, "Look here first", "What was checked")
    assert re.findall(r'class="step (\w+)"', first) == ["doubted", "failed"]
    assert "<del>3</del><ins>2</ins>ab" in first
    assert first.count("<caption>Fails at") == first.count("<figure>") == 1


def test_each_relation_has_its_mark_and_each_section_its_bar(page):
    net, squares = between(page, "<h3>An", "</section>"), between(page, "<h3>Squares", "</section>")
    assert re.findall(r'class="mark (\w+)"', net + squares) == ["passed", "passed", "doubted", "unread", "passed"]
    assert re.findall(r'class="bar" role="img" title="([^"]*)"', net + squares) == [
        "2 proved",
        "1 proved, 1 doubted, 1 not read",
    ]


def test_a_given_fact_links_to_its_formula(page):
    anchor = re.search(r'given <a href="#([^"]+)">line 3</a>', page)[1]
    assert printed(between(page, f'id="{anchor}">', "</span>")) == "0<ε<1"
    anchors = re.findall(r' id="([^"]+)"', page)
    assert len(anchors) == len(set(anchors))
    assert set(re.findall(r'href="#([^"]+)"', page)) <= set(anchors)


def test_markdown(write):
    text = "# On $\\Pi$\n\n**Lemma.** See [this](http://x).\n\n| a | b |\n|---|---|\n| c | d |\n\n$$ 1 < 2 $$\n"
    page = html.render(ps.check(write("n.md", text), jobs=1))
    paragraphs = [
        re.sub("<[^>]*>", "", each).strip() for each in re.findall(r'(?s)<div class="paragraph.*?</div>', page)
    ]
    assert paragraphs[:3] == ["Lemma. See this.", "| a | b |", "| c | d |"]
    assert "<h2>On Π</h2>" in page


@pytest.mark.skipif(not shutil.which("chromium"), reason="no chromium on PATH")
@pytest.mark.parametrize(("scheme", "width", "background"), [(1, 1200, "255, 255, 255"), (0, 500, "20, 23, 28")])
def test_in_a_browser(page, tmp_path, scheme, width, background):
    # The page forbids scripts, so the copy that is measured goes without that rule.
    (tmp_path / "page.html").write_text(re.sub(r"<meta http-equiv[^>]*>", "", page) + PROBE, encoding="utf-8")
    flags = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-sync"
    command = ["chromium", *flags.split(), "--disable-component-update", f"--user-data-dir={tmp_path / 'profile'}"]
    command += ["--no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0) + [f"--window-size={width},900"]
    command += [f"--blink-settings=preferredColorScheme={scheme}", "--dump-dom", (tmp_path / "page.html").as_uri()]
    dom = subprocess.run(command, capture_output=True, text=True, timeout=120, check=True).stdout
    assert json.loads(unescape(re.search(r"<body>(\{.*\})", dom)[1])) == {
        "stacked": True, "curve": True, "beside": True, "injected": 0, "title": "pacsym:",
        "background": f"rgb({background})", "panels": True, "overflows": False, "hidden": 0,
    }  # fmt: skip
