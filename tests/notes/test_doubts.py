"""Slips are doubted and mended, and steps whose reason stands elsewhere are left alone."""

import pytest

import pacsym as ps

# The text, with the slip and what was meant.
SLIPS = {
    "a constant": (r"We have \[ (a + b)^2 = a^2 + @ab + b^2 \]", "3", "2"),
    "a factor under two samples": (
        r"We have \[ \mathbb{E}_{S \sim D^n} \mathbb{E}_\sigma \sup_{f \in F} \frac{1}{n} \sum_{i=1}^n \sigma_i f(S_i)"
        r" = \mathbb{E}_{S \sim D^n} \mathbb{E}_\sigma \sup_{f \in F} \frac{1}{n@} \sum_{i=1}^n -\sigma_i f(S_i) \]",
        "^2",
        "",
    ),
    "a sign": (r"We have \[ \|u - v\|^2 = \|u\|^2 @ 2\langle u, v \rangle + \|v\|^2 \]", "+", "-"),
    "a limit": (r"We have \[ \sum_{t=1}^{T} (a_t - a_{t-1}) = a_T - a_@ \]", "1", "0"),
    "a power": (r"Let $c > 0$. Then \[ \mathrm{Var}(cX) = c@ \mathrm{Var}(X) \]", "", "^2"),
    "the direction": (r"By Jensen's inequality, \[ \mathbb{E}[e^X] @ e^{\mathbb{E}[X]} \]", r"\le", r"\ge"),
    "= for ≤": (r"We have \[ \left|\sum_{i=1}^n a_i\right| @ \sum_{i=1}^n |a_i| \]", "=", r"\le"),
    "= for ≤, beside edits too large to test": (
        r"We have \[ \mathbb{E}_\sigma \|\sum_{i=1}^n \sigma_i x_i\|"
        r" @ \sqrt{\mathbb{E}_\sigma \|\sum_{i=1}^n \sigma_i x_i\|^2} \]",
        "=",
        r"\le",
    ),
    "the wrong law": (
        r"We have \[ \mathbb{E}_{h \sim P}[f(h)] + \mathbb{E}_{h \sim Q}[f(h) + g(h)]"
        r" = \mathbb{E}_{h \sim P}[f(h)] + \mathbb{E}_{h \sim Q}[f(h)] + \mathbb{E}_{h \sim @}[g(h)] \]",
        "P",
        "Q",
    ),
    "against a definition": (
        r"Set $\lambda = t/v$ with $v > 0$. Then \[ \lambda^2 v/2 - \lambda t = -t^2/(@v) \]",
        "4",
        "2",
    ),
    "against an update": (
        r"Define $w_{t+1} = w_t - \eta g_t$. Then \[ \|w_{t+1}\|^2 = \|w_t\|^2 - @\eta \langle w_t, g_t \rangle"
        r" + \eta^2 \|g_t\|^2 \]",
        "4",
        "2",
    ),
    "a bound that is too tight by half": (
        r"Let $a, b \in A$. We have \begin{align} |g(a) - g(b)| &\le |g(a)| + |g(b)| \\"
        r" &\le @\sup_{c \in A} |g(c)| \end{align}",
        "3/2 ",
        "2",
    ),
    "a lost rate": (
        r"Define $v_t = v_{t-1} + \eta g_t$ with $\eta > 0$. Then \[ \langle u, v_t \rangle"
        r" = \langle u, v_{t-1} \rangle + @\langle u, g_t \rangle \]",
        "",
        r"\eta ",
    ),
    "a lost square": (
        r"Let $X$ be $\sigma$-sub-Gaussian, and $t > 0$."
        r" Then \[ \Pr[X - \mathbb{E}[X] \ge t] \le e^{-t^2/(2\sigma@)} \]",
        "",
        "^2",
    ),
    "a series": (r"Let $s > 0$. Then \[ \sum_{k=@}^\infty \frac{s^k}{k!} + s = e^s + s \]", "1", "0"),
    "the complement of an event": (
        r"We have \[ \mathbb{E}[Y] - \mathbb{E}[Y \mathbf{1}\{N \le 3\}]"
        r" = \mathbb{E}[Y \mathbf{1}\{N @ 3\}] \]",
        "<",
        ">",
    ),
    "one less": (r"Let $0 < q < 1$. Then \[ \sum_{k=0}^\infty c (1 - q)^k = \frac{c}{@} \]", "1 - q", "q"),
    "a lost absolute value": (r"Let $c$ be a real number. Then \[ \|c v\| = @ \|v\| \]", "c", "|c|"),
    "a lost mean": (
        r"Let $Y$ be a random variable. Then \[ \mathrm{Var}(Y) = \mathbb{E}[Y^2] - (@)^2 \]",
        "Y",
        r"\mathbb{E}[Y]",
    ),
    "a lost root": (r"Let $u, v > 0$. Then \[ u + v \ge 2 @ \]", "uv", r"\sqrt{uv}"),
    "a quotient upside down": (r"Let $u, v > 0$. Then \[ \log u - \log v = \log \frac@ \]", "{v}{u}", "{u}{v}"),
    "a bound solved the wrong way": (
        r"Let $c > 0$. We have \[ c \|u - v\|^2 \le g(u) - g(v) \] Hence \[ \|u - v\|^2 \le @ (g(u) - g(v)) \]",
        "c",
        r"\frac{1}{c}",
    ),
    "a recurrence taken twice": (r"Let $a_{n+1} = 2 a_n + 1$. Then \[ a_{n+2} = 4 a_n + @ \]", "2", "3"),
    "the first round of a recurrence": (
        r"Let $w_{t+1} = w_t + y_t x_t$ with $w_1 = 0$. Then"
        r" \[ \langle w_{T+1}, u\rangle = \sum_{t=@}^T y_t \langle x_t, u\rangle \]",
        "2",
        "1",
    ),
    "the number of rounds": (
        r"We have, for every $t$, \[ \Phi_{t+1} \le \Phi_t + c^2 \] Summing, \[ \Phi_T \le \Phi_0 + @c^2 \]",
        "",
        "T ",
    ),
    "a descent that is summed": (
        r"Let $f$ be $L$-smooth and $x_{k+1} = x_k - \frac1L \nabla f(x_k)$. Then"
        r" \[ f(x_{k+1}) \le f(x_k) - \frac{1}{2L}\|\nabla f(x_k)\|^2 \] Summing,"
        r" \[ f(x_T) \le f(x_0) - \frac{1}{@L}\sum_{k=0}^{T-1} \|\nabla f(x_k)\|^2 \]",
        "",
        "2",
    ),
    "a lost root of the horizon": (
        r"We have \[ R \le \frac{D^2}{2\eta} + \frac{\eta G^2 T}{2} \] Choosing $\eta = \frac{D}{G\sqrt T}$ gives"
        r" \[ R \le DG@ \]",
        "",
        r"\sqrt T",
    ),
    "a bound at its best rate": (
        r"We have \[ r \le \frac{D^2}{2\eta} + \frac{\eta G^2 T}{2} \] This is minimised at $\eta^* = D/(G\sqrt T)$, so"
        r" \[ r \le @DG\sqrt T \]",
        r"\frac12 ",
        "",
    ),
    "a potential that is summed": (
        r"For every $t$, \[ \ln \frac{W_{t+1}}{W_t} \le -\eta \ell_t + \frac{\eta^2}{8} \] Summing,"
        r" \[ \ln\frac{W_{T+1}}{W_1} \le -\eta\sum_{t=1}^T \ell_t + \frac{\eta^2 @}{8} \]",
        "",
        "T",
    ),
    "the least term of a sum": (
        r"Let $c > 0$. We have \[ \sum_{k=1}^T \|g_k\|^2 \le c \] So \[ \min_{1 \le k \le T} \|g_k\|^2 \le c/T@ \]",
        "^2",
        "",
    ),
    "the margin of an update": (
        r"Suppose $y_i \langle u, x_i \rangle \ge \gamma$ for all $i$. If $w_{k+1} = w_k + y_i x_i$, then"
        r" \[ \langle w_{k+1}, u \rangle \ge \langle w_k, u \rangle + @\gamma \]",
        "2",
        "",
    ),
    "a sum of two bounds": (
        r"We have \[ f(u) \le g(u) + h(u)^2 \] and \[ g(u) \le k(u) + h(u)^2 \] So \[ f(u) \le k(u) + 2h(u)@ \]",
        "",
        "^2",
    ),
}
# Each is right for a reason that the text does not give, or gives in words that carry no fact.
ELSEWHERE = {
    "a parameter that is set in words": r"""Tuning the step, \[ f(x) \le \frac{M}{\alpha T} + \frac{\alpha G^2}{2}
        \le \sqrt{\frac{2 M G^2}{T}} \]""",
    "the same bound in another case": r"""The two methods give
        \[ r = a + b \le G\sqrt{2T} \] \[ r = a + b \le G\sqrt{T} \]""",
    "the other sign, by symmetry": r"""We get \[ \mathbb{E}[e^{tY}] \le e^{2t^2} \]
        and \[ \mathbb{E}[e^{-tY}] \le e^{2t^2} \]""",
    "a property of one sequence": r"Note that \[ s_n < 2^n \implies s_m < 2^m \] for all $m > n$.",
    "another value of a function": r"""Let $0 < c < 1$. The errors are \[ L(g^1) = \frac12 \]
        \[ L(g^2) = \frac{1 + c}{4} + \frac{1 - c}{4} \]""",
    "a bound that holds at the start": r"""Let $G > 0$. We have \[ |a_0 - b| \le r \]
        As the distances fall, \[ s \le G |a_k - b| \le G r \]""",
    "a chain that a definition interrupts": r"""We get \[ s = \sum_{i=1}^n \frac{1}{1 + a_i} \] Using the fact that
        \[ x_i = \frac{1}{1 + a_i} \] we continue \[ = \sum_{i=1}^n x_i \]""",
    "a name for short": r"""Write $M = M_Z$ for the median.
        Then \[ |M_Z - \mathbb{E} Z| \le \mathbb{E}|Z - M_Z| \le \mathbb{E}|Z - \mathbb{E} Z| \]""",
    "a recurrence": r"The construction gives \[ m(d) \le 3m(d - 1) + 3m(d - 1)^2 \]",
    "a new definition": r"""Define $R = a - b$. For losses we redefine the regret to \[ R = b - a \]""",
    "names on one side": r"Hence \[ \Pr[A = a] \le \Pr[S \ge U] \]",
    "a starting point of 0": r"Hence \[ \|w_0\|^2 + t R^2 = t R^2 \]",
    "disjoint events": r"As the events are disjoint, \[ \Pr[A \cup B] = \Pr[A] + \Pr[B] \]",
    "orthogonal vectors": r"As they are orthogonal, \[ \|u + v\|^2 = \|u\|^2 + \|v\|^2 \]",
    "independence": r"Hence \[ \mathbb{E}\left[\prod_{i=1}^n X_i\right] = \prod_{i=1}^n \mathbb{E}[X_i] \]",
    "a small rate": r"Hence \[ \eta^2 G \le \eta G \]",
    "a centred variable": r"""\begin{lemma} Let $X$ be $\sigma$-sub-Gaussian. For all $t \ge 0$,
        \[ \Pr[X \ge t] \le e^{-t^2/(2\sigma^2)} \] \end{lemma}""",
    "a minimiser": r"Hence \[ f(x) - f(x^*) \le 2(f(x) - f(x^*)) \]",
    "an increasing sequence": r"Hence \[ f_k(x) \le f_{k+1}(x) \]",
    "a supermartingale": r"Hence \[ \sum_{k=0}^{n-1} \mathbb{E}[X_{k+1} - X_k] \le 0 \]",
    "a density": r"Hence \[ \Pr[X \le c] = 1 - \Pr[X \ge c] \]",
    "a theorem as an arrow": r"Hence \[ m \ge \frac{1}{\delta} \implies \Pr[Y \le 1/m] \ge 1 - \delta \]",
    "a strict bound": r"Hence \[ \sum_{i=1}^n a_i^2 > 0 \]",
    "a ghost sample": r"Hence \[ \mathbb{E}[(X - X')^3 + X] = \mathbb{E}[(X' - X)^3 + X] \]",
    "the other tail": r"""Hence \[ \Pr[Y - \mathbb{E}Y \ge t] \le e^{-2nt^2} \] and
        \[ \Pr[Y - \mathbb{E}Y \le -t] \le e^{-2nt^2} \]""",
    "binary labels": r"""Hence \[ \Pr[f(X) \ne g(X)] = \Pr[f(X) = 1, g(X) = 0] + \Pr[f(X) = 0, g(X) = 1] \]""",
    "a bound that an edit would make idle": r"Hence \[ \Pr[Y \le n/2] \le e^{-n/8} \]",
    "a definition of learning": r"Hence \[ L(h) \le \inf_{g \in H} L(g) + \epsilon \]",
    "a count is not negative": r"Hence \[ \Pr[N_i \ge 1] \le \mathbb{E}[N_i] \]",
    "a harmonic number is at least 1": r"Hence \[ c + c(H_k - H_j) \le c H_k \]",
    "each event has half a chance": r"""Hence \begin{align} \Pr[\bigcap_{j=1}^r A_j] &= \prod_{j=1}^r \Pr[A_j] \\
        &\le 2^{-r} \end{align}""",
    "collisions are rare": r"Hence \[ \sum_{y \in S} \Pr[g(x) = g(y)] \le \sum_{y \in S} \frac{1}{n} \]",
    "a term that vanishes": r"We have \[ f(u) \le g(u) + h(u) \] In this setting, \[ f(u) \le g(u) \]",
    "a factor below 1": r"We have \[ f(u) \le c\, (g(u) + 1) \] In this setting, \[ f(u) \le g(u) + 1 \]",
    "equal terms": r"Hence \[ \sum_{i=1}^n \mathbb{E}[X_i] = \sum_{j=1}^n \mathbb{E}[X_1] \]",
    "the mean of a tolerance": r"Hence \[ \frac1n \sum_{i=1}^n \mathbb{E}[\varepsilon] \le \varepsilon \]",
    "a size under another name": r"""Let $K \ge 1$ and $N > 0$. Hence \[ \frac{\log((N+1)/\delta)}{n} \le \epsilon
        \implies n \ge \frac{\log((K+1)/\delta)}{\epsilon} \]""",
    "a proviso on the names of the line before": r"""We have \[ x \le \frac{g r_n^2}{\lambda} y^2 \]
        So provided $\lambda \ge g r_n^2$, \[ x \le y^2 \]""",
    "the labelings of two points": r"""There are two cases. We have $H(a) = H(b) = 0$ in one. We have
        $H(a) = H(b) = 1$ in the other.""",
    "the positive root": r"Let $c > 0$. We have \[ 4 c a^2 = 2 + 2 c a^2 \] so \[ a = \frac{1}{\sqrt c} \]",
    "a constant rate": r"""Define $x_{k+1} = x_k - \alpha_k g_k$ and $\alpha_k = \alpha$. Then
        \[ \|x_i - \alpha g_i\|^2 = \|x_{i+1}\|^2 \]""",
    "the square of an indicator": r"Hence \[ \mathbb{E}[Y] = \mathbb{E}[Y^2] \]",
    "the end of a formula": r"Let $m > 0$. In all we have $m + (m - 1) + $\dots$ + 1 = \frac{m(m+1)}{2} \ge 2 - 1$.",
    "a member that is said to exist": r"""For every $\epsilon > 0$ there is an $f_1 \in F$ with
        \[ u(f_1) \ge \sup_{f \in F} u(f) - \epsilon \]""",
    "a count": r"Let $l \ge c$. Then \[ \prod_{i=0}^{l-1} \frac12 = \frac{1}{2^l} \]",
}


@pytest.mark.parametrize("name", SLIPS)
def test_a_slip_is_doubted_and_its_fix_is_proved(write, name):
    text, wrong, right = SLIPS[name]
    assert ps.check(write("right.tex", text.replace("@", right))).steps[-1].verdict == "proved"
    text = text.replace("@", wrong)
    report = ps.check(write("wrong.tex", text))
    step = report.steps[-1]
    assert (step.outcome, report.exit_code) == ("doubted", 3), step.reason
    start, old, new = step.fix.column - 1, step.fix.old, step.fix.new
    assert text[start : start + len(old)] == old
    assert ps.check(write("fixed.tex", text[:start] + new + text[start + len(old) :])).steps[-1].verdict == "proved"


@pytest.mark.parametrize("name", ELSEWHERE)
def test_a_step_whose_reason_is_elsewhere_is_not_doubted(write, name):
    step = ps.check(write("a.tex", ELSEWHERE[name])).steps[-1]
    assert step.outcome in ("proved", "not decided", "not claims"), step.doubt


@pytest.mark.parametrize(
    "step",
    [r"\sum_{i=1}^n c_i a_i^2 = c_i \sum_{i=1}^n a_i^2", r"\sum_{i=1}^n (a_i - b_i)^2 \le \sum_{j=1}^n (a_i + v_i)^2"],
)
def test_an_index_that_left_its_sum_is_doubted(write, step):
    [step] = ps.check(write("a.tex", rf"Hence \[ {step} \]")).steps
    assert "an index stands outside" in step.doubt


def test_earlier_lines_that_contradict_each_other_hide_no_slip(write):
    text = r"""We get \[ f(a) > b^2 \] Another way gives \[ f(a) < 0 \] Finally
        \[ (f(a) + b)^2 = f(a)^2 + 3 b f(a) + b^2 \]"""
    assert ps.check(write("a.tex", text)).steps[-1].fix.new == "2"


def test_a_slip_in_a_chain_is_reported_once(write):
    text = "We have\n\\begin{align}\n(x + 1)^2 &= x^2 + 3x + 1 \\\\\n&= x(x + 2) + 1\n\\end{align}"
    assert [step.outcome for step in ps.check(write("a.tex", text)).steps] == ["doubted", "not decided"]


def test_a_doubt_speaks_in_the_notation_of_the_author(write):
    [step] = ps.check(
        write("a.tex", "Let $\\hat\\mu > 0$.\n\\[ (\\hat\\mu + 1)^2 = \\hat\\mu^2 + \\hat\\mu + 1 \\]")
    ).steps
    assert ("μ̂ = " in step.doubt, "given line 1" in step.doubt, "mu_hat" in step.doubt) == (True, True, False)


def test_a_formula_that_was_replaced_does_not_come_back_when_the_later_one_fails(write):
    text = r"""For one class we have \[ g(m) = m + 1 \] Another is larger.
        \[ g(m) = (a + b)^2 = a^2 + 3ab + b^2 = 2m \] Hence \[ g(m) \le m + 1 \]"""
    steps = ps.check(write("a.tex", text)).steps
    assert [step.outcome for step in steps[2:3]] == ["doubted"]
    assert steps[-1].outcome != "proved"


@pytest.mark.parametrize(
    "text",
    [
        r"\begin{proof}[Solution] The rate is $r = 1/2$. We get \[ 1 + \sum_{k=1}^{\infty} 3 r^k = 17 \] \end{proof}",
        r"""\begin{lemma} Let $h$ be a fixed classifier with risk $R(h)$, and let $\hat{R}_S(h)$ be its error rate on a
        sample $S$ of $n \ge 1$ i.i.d.\ examples. For every $\epsilon \in (0,1)$,
        \[ \Pr[R(h) - \hat{R}_S(h) \le \epsilon] \le 1 - e^{-2n\epsilon^2} \] \end{lemma}""",
    ],
)
def test_a_false_step_whose_names_are_all_accounted_for_is_doubted(write, text):
    assert ps.check(write("a.tex", text)).steps[-1].doubt


def test_a_second_slip_on_the_next_line_is_found_behind_the_first(write):
    text = "We have\n\\begin{align}\n(x + 1)^2 + y &= x^2 + 3x + 1 + y \\\\\n&= x(x + 2) + 1 - y\n\\end{align}"
    first, second = ps.check(write("a.tex", text)).steps
    assert (first.fix.old, first.fix.new, second.fix.line, second.fix.old, second.fix.new) == ("3", "2", 4, "-", "+")
    assert second.doubt.startswith("with the fix of line 3")


def test_an_equation_that_should_be_a_bound_hides_no_slip_that_rests_on_its_chain(write):
    text = r"""Let $u \in \mathbb{R}$. We get \begin{align} r &\le |a + b| \\ &= |a| + |b| \end{align}
        Adding $u$, \[ r + u = |a| + |b| + u \le |a| + |b| + |u| \]"""
    outcomes = [step.outcome for step in ps.check(write("a.tex", text)).steps]
    assert outcomes[1:] == ["doubted", "doubted", "proved"]


def test_a_fact_about_exponential_moments_at_all_rates_leaves_room_for_a_model(write):
    text = r"""Let $X$ be $\sigma$-sub-Gaussian with mean $0$, and let $t > 0$. For all $\lambda > 0$,
        \[ \Pr[X \ge t] \le e^{-\lambda t} \mathbb{E}[e^{\lambda X}] \le e^{-\lambda t} e^{\sigma^2 \lambda^2 / 4} \]"""
    assert ps.check(write("a.tex", text)).steps[-1].fix.new == "2"


@pytest.mark.parametrize(
    ("formula", "old", "new"),
    [
        (r"(a + \eps)^2 = a^2 + 2a\eps + \eps", r"\eps", r"\eps^2"),
        (r"\norm{u - v}^2 = \norm{u}^2 - 2\langle u, v \rangle + \norm{v}", r"\norm{v}", r"\norm{v}^2"),
        (r"|a + \eps| \same |a| + |\eps|", r"\same", r"\le"),
    ],
)
def test_a_fix_is_an_edit_of_the_macros_that_the_author_typed(write, formula, old, new):
    macros = r"\newcommand{\eps}{\varepsilon} \newcommand{\norm}[1]{\left\|#1\right\|} \newcommand{\same}{=}"
    line = rf"We have \[ {formula} \]"
    fix = ps.check(write("a.tex", f"{macros}\n{line}")).steps[-1].fix
    assert (fix.line, fix.column, fix.old, fix.new.strip()) == (2, line.rindex(old) + 1, old, new)


def test_a_power_is_inside_the_mean_for_an_author_who_brackets_the_power_of_a_mean(write):
    text = r"We have \[ (\mathbb{E} X)^2 + (\mathbb{E} Y)^2 \le \mathbb{E}(X)^2 + \mathbb{E}(Y)^2 \]"
    [step] = ps.check(write("a.tex", text)).steps
    assert (step.verdict, step.statement) == ("proved", "E(X)^2 + E(Y)^2 <= E(X^2) + E(Y^2)")
