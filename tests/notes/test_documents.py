"""Whole documents. A line that ends in a comment `=> verdict` must get that verdict, and no other may be accused."""

import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import pacsym as ps
from pacsym.notes.document import read_notes
from pacsym.terms.printing import show

LECTURE = r"""\documentclass{article}
\newcommand{\eps}{\varepsilon}
\def\beq{\begin{eqnarray}} \def\eeq{\end{eqnarray}}
\newenvironment{eqn}{\begin{equation}\begin{aligned}}{\end{aligned}\end{equation}}
\begin{document}
% pacsym: let m, d : int
% pacsym: assume 1 <= d <= m, 0 < delta < 1, 0 < eps < 1
Décrivons la borne, теорема:
\beq
\Pr[R(h) > \eps] & \le & |H|(1-\eps)^m \nonumber \\               % => skipped
  & \overset{(a)}{\le} & |H| e^{-m\eps} \qquad \mbox{by $1-x \le e^{-x}$} \\[2pt] % => proved
  & \le & |H| e^{-2m\eps} \label{slip} \\                         % => refuted
  & \le & \delta.                                                 % => skipped
\eeq
\begin{alignat}{2}
(m+1)^2 &= m^2 + 2m \\ &\quad + 1 &\qquad& \because 2m = m + m    % => proved
  \intertext{and so, with $x = 1$,} &\ge 4m                       % => proved
\end{alignat}
which, since $d \le m$, is
\[ \ge 4d \]                                                      % => proved
\begin{eqn}
d/m &\le 1 & m/d &\ge 1 \\                                        % => proved
    &\le 2 &     &\ge 1/2                                         % => proved
\end{eqn}
\begin{gather}
e^{-m\eps} \le \delta \\                                          % => skipped
\iff m\eps \ge \ln(1/\delta) \\                                   % => proved
\Leftarrow m \ge \lceil \ln(1/\delta)/\eps \rceil \\              % => proved
\iff m \ge \ln(1/\delta)                                          % => refuted
\end{gather}
We want
\[ m\eps^2 \ge m\eps - d \]                                       % => skipped
Hence the sample obeys
\[ m \ge \frac{8}{\eps^2} \ln\frac{2m}{\delta} \]                 % => skipped
\[ m = O(d/\eps) \]                                               % => skipped
\[ c := 2 \]                                                      % => skipped
\[ 2\eps^2 \le \eps \quad \text{for $\eps \le 1/2$} \]            % => proved
For $\eps \le 1/2$ we also have
\[ \frac{1}{1-\eps} \le 1 + 2\eps \]                              % => proved
\[ \ln 40 = 3.69 \]                                               % => skipped
\[ \ln 20 = 3.5 \]                                                % => refuted
\[ (a+b)^2 \le 2a^2 \]                                            % => skipped
\[ 2R(h)L(h) \le R(h)^2 + L(h)^2 \]                               % => proved
\[ \sum_{i=1}^m x_i = m x_i \]                                    % => skipped
\[ \sum_{i=1}^m f(i) = m f(i) \]                                  % => skipped
\[ (\mathbf a\cdot\mathbf b)^2 = \mathbf a^2 \mathbf b^2 \]       % => skipped
\[ (\cdots) - (\cdots) = 0 \]                                     % => skipped
\[ m \ge 2d, \ d \ge 2 \implies m \ge 4 \]                       % => proved
\[ (d-2)^2 \ge 1 \iff d \le 1 \text{ or } d \ge 3 \]             % => proved
\[ d \ge 3 \lor d \le 1 \text{ implies that } d \ge 2 \]         % => refuted
\[ m^2 - m\eps - \delta^2 = 0 \]                                  % => skipped
\[ |H|(1-\eps)^m \le e^{-m\eps} \]                                % => refuted
% pacsym: skip
\[ 1 = 2 \]                                                       % => skipped
\[ \frac{m}{2 \le m \]                                            % => skipped
\[ m \le \nowhere{m} \]                                           % => skipped
so $m \le 2m \le 3m$ by now.                                      % => proved
% \[ 1 = 3 \]
\begin{verbatim} \[ 1 = 4 \] \end{verbatim} \verb|$$1 = 5$$| \iffalse \[ 1 = 6 \] \fi
% pacsym: reset
\[ d \le 2d \]                                                    % => proved
\end{document}
\[ 1 = 7 \]
"""
PAGE = r"""---
title: $$1 = 2$$
---
<!-- pacsym: assume 0 < eps < 1 -->
It costs $5 or $10, says `$$ 1 = 3 $$`. $\newcommand{\e}{\epsilon}$

```python
"$$ 1 = 4 $$"
```

    $$ 1 = 5 $$

<!-- $$ 1 = 6 $$ -->

> $$
> \begin{aligned}
> \e^2 &\le \e \\    % => proved
>      &\le \e^3     % => refuted
> \end{aligned}
> $$

```math
\e \le 2\e           % => proved
```

\[
    \e/2 \le \e      % => proved
\]
"""
PROBABILITY = r"""% pacsym: let m : int
% pacsym: let H : finite_class
% pacsym: let S : sample(m)
% pacsym: let h in H
% pacsym: let g : learner(H, S)
% pacsym: assume 0 < eps < 1
% pacsym: read \hat{R}_S(h) as emp(h, S)
% pacsym: read R(h) as risk(h)
\begin{align}
\Pr_{S \sim D^m}[\exists h \in \mathcal H : \hat R_S(h) > \epsilon]
  &\le \sum_{h \in \mathcal H} \Pr[\widehat{R}_{S}(h) > \epsilon] % => proved
\end{align}
\[ \mathbb{E}[\hat R_S(h)] = R(h) \]                              % => proved
\[ \mathbb{E}_S[\hat R_S(g)] = \mathbb{E}[R(g)] \]                % => refuted
\[ \mathbb{E}[Y \hat R_S(h)] = Y R(h) \]                          % => skipped
With high probability,
\[ R(h) \le \hat R_S(h) + \epsilon \]                             % => skipped
"""


def verdicts(report):
    found = {}
    for step in report.steps:
        found.setdefault(step.line, set()).add(step.verdict)
    return found


def steps_of(document):
    return [step.note.posed(step) for block in document.blocks for step in block.steps]


def statements(name, text):
    return [(step.place.line, step.skipped or show(step.claim)) for step in steps_of(read_notes(name, text))]


@pytest.mark.parametrize(("name", "text"), [("a.tex", LECTURE), ("a.md", PAGE), ("b.tex", PROBABILITY)], ids=range(3))
def test_each_line_gets_its_verdict(write, name, text):
    marks = enumerate((re.search(r"% => (\w+)", line) for line in text.split("\n")), 1)
    report = ps.check(write(name, text))
    assert (verdicts(report), report.errors) == ({line: {mark[1]} for line, mark in marks if mark}, [])


@pytest.mark.parametrize("name", ["a.tex", "a.md"])
def test_a_file_saved_another_way_reads_the_same(write, name):
    text = "<!-- pacsym: assume x > 0 -->\n% pacsym: assume x > 0\nÉtude, 学习:\n$$\n\tx \\le 2x\t\\le x^2\n$$\n"
    report = ps.check(write(name, b"\xef\xbb\xbf" + text.replace("\n", "\r\n").encode()))
    assert [(step.line, step.verdict) for step in report.steps] == [(5, "proved"), (5, "refuted")]


def test_an_ambiguous_step_says_which_reading_holds(write):
    [step] = ps.check(write("a.tex", r"\[ \ln 2/\delta = \ln 2 - \ln\delta \]")).steps
    assert step.verdict == "skipped"
    assert re.search(r"log\(2/delta\) = .* \(holds\)  or  log\(2\)/delta = .* \(fails\)", step.reason)


def test_inputs_and_packages_are_followed_once(write):
    write("macros.sty", r"\RequirePackage{macros}\newcommand{\half}{\frac12}")
    write("parts/one.tex", "\n\\[ \\half \\le 1 \\] \\input{main}")
    text = r"\usepackage{amsmath, macros}\begin{document}\include{parts/one}\input{gone}\end{document}"
    document = read_notes(write("main.tex", text), text)
    first, second = steps_of(document)
    assert (str(first.place), show(first.claim)) == ("parts/one.tex:2:10", "1/2 <= 1")
    assert "not found" in second.skipped
    assert [error.message for error in document.errors] == ["main.tex is read from within itself"]


def test_a_display_left_open_in_markdown_costs_only_itself():
    text = "$$ 1" + r" \le \frac 1 \delta" * 50 + "\n\nThen\n\n$$\n1 \\le 2\n\n$$"
    assert statements("a.md", text) == [(1, "not read: the formula is not closed by $$"), (6, "1 <= 2")]


def test_a_notebook_reports_the_lines_of_its_json():
    cells = [
        {"cell_type": "code", "source": ["'$$ 1 = 2 $$'"]},
        {"cell_type": "markdown", "source": ["Then\n", "$$ 1 \\le 2 $$"]},
    ]
    text = json.dumps({"cells": cells}, indent=1)
    [(line, statement)] = statements("a.ipynb", text)
    assert (statement, text.split("\n")[line - 1].strip()) == ("1 <= 2", r'"$$ 1 \\le 2 $$"')
    assert "no Jupyter notebook" in read_notes("a.ipynb", "[]").errors[0].message


@pytest.mark.parametrize(
    ("comment", "message"),
    [("asume x > 0", "did you mean assume"), ("assume x >", ""), (r"read R(h)", "read NOTATION as TERM")],
)
def test_a_bad_comment_is_an_error_and_nothing_after_it_is_accused(write, comment, message):
    report = ps.check(write("a.tex", f"% pacsym: let x : real\n% pacsym: {comment}\n\\[ x \\le 2x \\]"))
    [error] = report.errors
    assert (error.place.line, message in error.message, report.counts) == (2, True, {"skipped": 1})


PIECES = r"""$ $$ \[ \] \( \) { } { } ( ) [ ] | \| \left \right \big ^ _ ' & \\ , . ; : ! / + - = < \le \iff \in
x m e d H E 1 20 \frac \sqrt \sum \prod \log \exp \max \hat \mathbf \mathrm \text \over \choose \not \overset \quad \,
\underbrace \begin{align} \end{align} \begin{cases} \end{cases} \begin \def \newcommand \let \a \a #1 \iffalse \else \fi
\input \label \forall \exists \Pr ² ₁ é ``` <!-- --> % %pacsym: assume read as reset \tag \intertext \infty \{ \}"""


@settings(max_examples=400)
@given(
    st.lists(st.sampled_from([*PIECES.split(), " ", "\n", "\n\n"]) | st.characters(), max_size=25).map(" ".join),
    st.sampled_from(["{}", "$$ x \\le {} $$", "$$ {} = 1 $$"]),
    st.sampled_from(["a.tex", "a.md", "a.ipynb"]),
)
def test_any_text_gives_steps_or_errors_with_a_place(text, frame, name):
    text = frame.format(text)
    document = read_notes(name, text)
    assert all(error.place for error in document.errors)
    for step in steps_of(document):
        assert 1 <= step.place.line <= text.count("\n") + 1
        assert step.skipped or (step.claim is not None and step.note is not None)
