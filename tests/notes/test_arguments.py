"""The common shapes of an argument. The last step of each note is proved with the first filling, and with no other."""

import pytest

import pacsym as ps

MACROS = r"\newcommand{\E}{\mathbb{E}}"
SHOWN = r"\end{lemma} \begin{proof} Easy. \end{proof}"
TUNABLE = r"We have \[ R \le 4/\eta + \eta T \]"
CASES = {
    "a row that ends": (
        r"\[ a = b @ \] So \[ a - b = 0 \]",
        r"\quad (Cauchy-Schwarz)",
        r"\quad c",
        r"\quad (b + c)",
        r"\qquad \sum_i x_i",
        r"\quad (\mathrm{mod}\ 2)",
        r"\text{ plus a constant}",
    ),
    "a display that ends": (r"We have \[ x = 2 \] @ So \[ x^2 = 4 \]", "as before.", "modulo $3$."),
    "a formula that ends": (r"Suppose $x = 2$@. So \[ x^2 = 4 \]", "", "k", " million", " (mod $3$)"),
    "the usual sign": (
        r"@ Then \[ \mathrm{sign}(-x) = -\mathrm{sign}(x) \]",
        "",
        r"We take $\mathrm{sign}(0) = 1$.",
    ),
    "the last case": (
        r"\begin{proof} Case 1: $x < 0$. It is easy. \par Case 2: $x \ge 0$. It is easy. @ \[ |x| = x \] \end{proof}",
        "Therefore",
        r"\par Therefore",
        "Altogether,",
    ),
    "the bounds on the parts of a sum": (
        r"""We have \[ R \le \underbrace{f(x) - g(x)}_{(I)} + \underbrace{g(y) - f(y)}_{\text{(II)}} \]
        Now \[ (I) \le \epsilon \] and \[ @ \le \epsilon \] Hence \[ R \le 2\epsilon \]""",
        r"\text{(II)}",
        "(III)",
    ),
    "a label in its own argument": (
        r"We have \[ u \le \underbrace{b + c}_{(1)} \] @ \[ (1) - c = b \]",
        "Now",
        r"\section{Next} Now",
    ),
    "a label of a whole term": (r"We have \[ @ \underbrace{a_t}_{(I)} \le 1 \] So \[ (I) - a_t = 0 \]", "", r"\sum_t"),
    "what is said after the display": (
        r"We have \[ \|x\|^2 + 1 \le R^2 + 1, \] @ $R = \|x\|$.",
        "where in the last line we defined",
        "and next we define",
    ),
    "a bound at every point of an integral": (
        r"Thus \[ P(|X| \ge x) \le e^{-x} @ \] Hence \[ \int_0^\infty P(|X| \ge x) dx \le \int_0^\infty e^{-x} dx \]",
        "",
        r", \quad |x| \le 1",
        r"\text{ for large } x",
    ),
    "a bound on a mean at another value": (
        r"For @ $s$, \[ \E e^{sX_i} \le e^{s^2} \] Hence \[ \E e^{s X_i/n} \le e^{s^2/n^2} \]",
        "all",
        "some",
    ),
    "a sure line in the proof of a likely bound": (
        r"""\begin{theorem} With probability $1-\delta$, \[ L \le c \] \end{theorem}
        \begin{proof} @ \[ X \le Y + c \] Taking means, \[ \E X \le \E Y + c \] \end{proof}""",
        "We have",
        "By Hoeffding,",
        "On the good event,",
    ),
    "a supposition that is the same at all outcomes": (
        r"Suppose that @. We have \[ X \le Y \] So \[ \E X \le \E Y \]",
        r"$\eta \le 1/L$",
        r"$Z \ge c$",
        r"$\eta_t \le 1/L$",
        r"$\eta \le 1/L$ and the learner errs",
        r"$\eta$ is random and $\eta \le 1/L$",
    ),
    "a condition for a statement about means": (
        r"If $X \ge c$@ \[ \E X \ge c \]",
        ", then",
        " on some outcomes, then",
        r" then $f(X) \ge 1$, hence",
    ),
    "a constant step": (
        r"If @, then \[ \sum_{t=1}^T \eta_t = T \eta \]",
        r"$\eta_t = \eta$",
        r"$\eta_t = \eta$ for some $t$",
    ),
    "a sum under a condition": (
        r"If @, then \[ a_{t+1} \le a_t - b_t \] Summing over $t$, \[ \sum_{t=1}^T b_t \le a_1 - a_{T+1} \]",
        r"$\eta \le 1/L$",
        r"$y_t \le 0$",
    ),
    "a lemma that is not cited": (
        r"\begin{lemma} @ We turn to the rest. We have \[ g(a) - a \le 0 \]",
        rf"We have \[ g(a) \le a \] {SHOWN}",
        r"We have \[ g(a) \le a \] \end{lemma}",
        rf"If $b \ge 1$ then \[ g(a) \le a \] {SHOWN}",
        rf"Let $g$ be convex. Then \[ g(a) \le a \] {SHOWN}",
        rf"There is $a$ such that \[ g(a) \le a \] {SHOWN}",
        rf"Suppose the data are separable. Then \[ g(a) \le a \] {SHOWN}",
        rf"We have \[ g(a) \le a \] {SHOWN} \subsection{{Another method}}",
    ),
    "the hypothesis of one part": (
        r"""\begin{lemma} \begin{enumerate} \item Let $a \ge 0$. Then \[ g(a) \le 1 \] \item If $a \ge 2$ then
        \[ g(a) \le 2 \] \item Let $a \ge 1$. Then \[ g(a) \le 3 \] \end{enumerate} \end{lemma}
        \begin{proof} \begin{enumerate} @ \item We have \[ a^2 \ge 2a \] \end{enumerate} \end{proof}""",
        r"\item Easy.",
        "",
        r"\item Easy. \item Easy.",
    ),
    "the step of an induction": (
        r"\begin{lemma} We have \[ a_k \le 2^k \] \end{lemma} \begin{proof} @ \le 2a_k \le 2^{k+1} \] \end{proof}",
        r"We use induction. \[ a_{k+1}",
        r"We use induction. \[ a_k",
        r"We use backward induction. \[ a_{k+1}",
        r"\[ a_{k+1}",
    ),
    "a condition after its display": (
        r"We have \[ a + b \le 1 + b \] assuming that $a \le 1$. @",
        "",
        r"\par Next, \[ a - 1 \le 0 \]",
    ),
    "a heading with no name": (
        r"""\begin{theorem} Quoted. \end{theorem} \begin{theorem} Let $a \ge 2$. Then \[ g(a) \le 1 \] \end{theorem}
        \begin{proof}[Proof of the @] \[ a^2 \ge 2a \] \end{proof}""",
        "upper bound",
        "converse",
    ),
    "a constant from an earlier subsection": (
        r"\subsection{A} Assume $\|g_t\| \le G$. @ We have \[ \|g_t\|^2 \le G^2 \]",
        r"\subsection{B}",
        r"\section{B}",
        r"\subsection{B} Assume $\E\|g_t\| \le G$.",
    ),
    "a stationary point": (
        r"@ to zero, \[ G - D/\eta^2 = 0 \] which gives \[ \eta^* = \sqrt{D/G} \]",
        "Setting the derivative",
        "We want to set the derivative",
    ),
    "the best value of a parameter": (
        rf"{TUNABLE} @ \[ R \le 4\sqrt T \]",
        r"Plugging in $\eta^* = 2/\sqrt T$,",
        "So",
    ),
    "the best value of a parameter that is free": (
        rf"Let @. {TUNABLE} The best is $\eta^* = 2/\sqrt T$. So \[ R \le 4\sqrt T \]",
        r"$w_{t+1} = w_t - \eta g_t$",
        r"$\eta \le 1/T$",
    ),
    "the law of each member": (
        r"Let $X_i \sim \mathrm{Bernoulli}(p)$. Then \[ @ \]",
        r"\E[X_i^2] = p",
        r"\E[X_i X_j] = p^2",
    ),
    "a parameter that is tuned": (rf"@ {TUNABLE} Tuning gives \[ R \le 4\sqrt T \]", "", r"Let $\eta \le 1/T$."),
    "a constant that is any": (
        r"We have \[ u \le c \] for @ $c > 0$. So \[ u \le \inf_{c > 0} c \]",
        "all",
        "an absolute constant",
    ),
    "a hypothesis and not a conclusion": (
        r"\begin{theorem_x} @ \[ f(m) = m + 1 \] \end{theorem_x} \begin{myproof} So \[ f(m) - m = 1 \] \end{myproof}",
        "Suppose that",
        "We have",
        "With parameter $m$, we have",
    ),
    "a least value": (r"Let $p$ be the minimum value of $f$@. Then \[ p - f(x) \le 0 \]", "", " on the ball"),
    "the theorem that a heading names": (
        r"""\begin{theorem}[Bennett]\label{t} Let $a \ge 2$. Then \[ g(a) \le 1 \] \end{theorem}
        \begin{theorem}[Bernstein]\label{u} Then \[ u \le v \] \end{theorem} @ We have \[ a^2 \ge 2a \]""",
        r"\section{Proof of Theorem \ref{t}}",
        r"\section{Proof of Theorem \ref{u}}",
    ),
    "the name in a heading": (
        r"""\begin{theorem}[Bennett] Then \[ u \le v \] \end{theorem} \begin{theorem}[Bernstein] Let $a \ge 2$.
        Then \[ g(a) \le 1 \] \end{theorem} \subsection{Proof of @ inequality} We have \[ a^2 \ge 2a \]""",
        "Bernstein's",
        "Bennett's",
        "Azuma's",
    ),
    "the number in a heading": (
        r"""\textbf{Lemma 1.} Then \[ u \le v \] \par \textbf{Lemma 2.} Let $a \ge 2$. Then \[ g(a) \le 1 \] \par
        \textbf{Proof of Lemma @.} We have \[ a^2 \ge 2a \]""",
        "2",
        "1",
    ),
    "the hypotheses of an exercise": (
        r"""\begin{exercise} @ Show that $g(a) \le 1$. \end{exercise}
        \begin{solution} We have \[ a^2 \ge 2a \] \end{solution}""",
        r"Suppose $a \ge 2$.",
        r"Show that $a \ge 2$.",
        r"Derive $a = 3$.",
        r"Is $a \in [2, 3]$?",
        r"Suppose $a \le 0$. Find $g(a)$. Now suppose $a \ge 2$.",
    ),
    "the hypotheses of an earlier lemma": (
        r"""\begin{lemma}\label{l} Let $a \ge 2$. Then \[ g(a) \le 1 \] \end{lemma}
        \begin{theorem} @ \[ R \le 1 \] \end{theorem} \begin{proof} \[ a^2 \ge 2a \] \end{proof}""",
        r"Under the conditions of Lemma \ref{l},",
        r"Under the conditions of Lemma \ref{l}, except the first,",
        "Under the conditions of Lemma 7,",
    ),
    "a range in the display of a theorem": (
        r"""\begin{theorem} We have \[ u \le v \quad \text{for @ } a \ge 2. \] \end{theorem}
        \begin{proof} \[ a^2 \ge 2a \] \end{proof}""",
        "all",
        r"all } a \ge 0 \] \[ p \le q \quad \text{for all",
    ),
    "the if of a theorem about means": (
        r"\begin{theorem} If $X \ge c$ then \[ @ \] \end{theorem} \begin{proof} \[ \E X \ge c \] \end{proof}",
        r"\E g(X) \le 1",
        r"g(X) \le 1",
    ),
    "a name in words": (
        r"Let $S$ @. Then \[ S - a = b \]",
        "denote the sum $a + b$",
        "be the sum $a + b$ rounded down",
        "be at most the sum $a + b$",
    ),
    "an item that goes on": (
        r"\begin{itemize} \item Let $a \ge 2$. \item @ \[ a^2 \ge 2a \] \end{itemize}",
        "Then",
        "We have",
        r"Let $a \le 1$. \item Then",
    ),
    "the next method": (
        r"""Let $x_{k+1} = x_k - u_k$. With other directions we get \[ x_{k+1} = x_k - g_k \]
        Hence \[ x_k - x_{k+1} = @ \]""",
        "g_k",
        "u_k",
    ),
    "the points of a set": (
        r"Let $f$ be convex on a compact set $K$. @",
        r"Then \[ f((x + y)/2) \le (f(x) + f(y))/2 \]",
        r"Then \[ f(0) \le (f(-5) + f(5))/2 \]",
        r"Then \[ f(x) \le (f(2x - y) + f(y))/2 \]",
        r"Let $y \notin K$. Then \[ f((x + y)/2) \le (f(x) + f(y))/2 \]",
    ),
    "smoothness everywhere": (
        r"Let $f$ be $L$-smooth on @. Then \[ f(x - \nabla f(x)/L) \le f(x) \]",
        r"$\mathbb{R}^d$",
        "$K$",
    ),
    "a system of updates": (
        r"The iterates are \[ \begin{cases} y = x + v \\ @ \end{cases} \] Then \[ y - x = v \]",
        "z = y - g",
        "y = x - v",
    ),
    "a wish that has ended": (
        r"@ $\eta = 1/L$. Then \[ \eta - L\eta^2/2 = \frac{1}{2L} \]",
        "To ensure this, let",
        "We want to ensure",
    ),
    "a constraint as a reason": (r"@ the constraint $a + b = 1$, \[ a - 1 = -b \]", "Using", "We relax"),
    "a proof on the next slide": (
        r"""\begin{frame}{A lemma} \begin{lemma} If $a \ge 0$ @ \end{lemma} \end{frame}
        \begin{frame}{Why it holds} \textbf{Proof.} \[ u - v \le 0 \] \end{frame}""",
        r"and \[ u \le v \] then \[ g(a) \le 1 \]",
        r"then \[ u \le v \]",
    ),
    "a list of coordinates": (
        r"Note that $y - f = @ = (u_1, \dots, u_n) \in \mathbb{R}^n$. So \[ \|y - f\| = \|u\| \]",
        "u",
        "2u",
    ),
    "a modulus": (r"Let $f$ be strongly convex@. Then \[ m^2 \ge m \]", "", " with constant $m$"),
    "convexity in Russian": (
        r"Пусть $f$ @. Тогда \[ f((x + y)/2) \le (f(x) + f(y))/2 \]",
        "выпукла и дифференцируема",
        "не выпукла",
        "квазивыпукла",
        "выпукла при $x > 0$",
        "выпукла около нуля",
    ),
    "a condition in Russian": (r"Если $x \ge 1$, то @ \[ x^2 \ge x \]", "", r"всё ясно. \par В общем случае"),
    "a proof in Russian": (r"\textbf{Теорема 1.} @ \[ u \le v \] \par Док-во. \[ u - v \le 0 \]", "Пусть", "Имеем"),
    "independence in Chinese": (
        r"若 $X_i$ @，则 \[ \E \prod_{i=1}^n X_i = \prod_{i=1}^n \E X_i \]",
        "相互独立",
        "两两独立",
        "不独立",
        "近乎独立",
    ),
    "a goal in Chinese": (r"@ \[ u \le v \] 因此 \[ u - v \le 0 \]", "于是", "要证"),
}


def last_step(write, source):
    return ps.check(write("a.tex", MACROS + source)).steps[-1]


@pytest.mark.parametrize("name", CASES)
def test_only_the_first_filling_grants_it(write, name):
    note, *fillings = CASES[name]
    proved = [each for each in fillings if last_step(write, note.replace("@", each)).verdict == "proved"]
    assert proved == fillings[:1]


@pytest.mark.parametrize(("solution", "outcome"), [("b/(2a)", "proved"), ("b/a", "doubted")])
def test_a_later_row_solves_what_is_set_to_zero(write, solution, outcome):
    note = rf"Setting the slope to zero, \begin{{align}} 2ax - b &= 0 \\ x &= {solution} \end{{align}}"
    assert last_step(write, note).outcome == outcome


def test_a_label_that_opens_a_display_continues_no_chain(write):
    assert last_step(write, r"We have \[ u = v \] Next, \[ \text{(II)} = v + 0 \]").verdict != "proved"


@pytest.mark.parametrize(
    ("opening", "outcome"), [("[Markov] If", "proved"), ("If a payoff obeys", "not decided"), ("If", "proved")]
)
def test_the_condition_of_a_theorem_about_means_is_heeded(write, opening, outcome):
    claim = r"$X \ge 0$ and $a > 0$, then \[ \Pr[X \ge a] \le \frac{\E X}{a} \]"
    assert last_step(write, rf"\begin{{theorem}} {opening} {claim} \end{{theorem}}").outcome == outcome
