"""How long an author waits after editing one line of a chapter of 300 relations. Exits 1 if a time misses its target.

    python -m tests.benchmarks.one_edit

The chapter is the second of three under one root, and has no comment for pacsym. Each edit makes a true step false. It
is timed once in Neovim, until the mark arrives, and once saved, until `pacsym check` ends. Needs `nvim`.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from tests.server.neovim import neovim

ROOT = r"""\documentclass{book}
\newcommand{\eps}{\varepsilon} \newcommand{\cH}{\mathcal{H}} \newcommand{\E}{\mathbb{E}}
\begin{document}
\input{first} \input{chapter} \input{last}
\end{document}
"""
# Ten relations in displays. Each section has its own constant K, so that no answer serves twice.
SECTION = r"""\section{Part K}
\begin{theorem}
Let $0 < \eps < 1$, $0 < \delta < 1$ and $m \ge 1$. Then the bound holds for every $h \in \cH$ that is fixed in advance.
\end{theorem}
\begin{proof}
The sample is drawn from $D^m$, and every hypothesis is fixed before it is seen. Then
\begin{align*}
\Pr[R(h_S) > \eps] &\le K(1-\eps/K)^m \\
&\le K e^{-m\eps/K}.
\end{align*}
Let $a > 0$ and $b > 0$. Expanding the square,
\begin{align*}
(a + Kb)^2 &= a^2 + 2 \cdot Kab + K^2 b^2 \\
&\ge a^2 + K^2 b^2.
\end{align*}
Since the square root is subadditive,
\[ \sqrt{\frac{a + K\ln(1/\delta)}{m}} \le \sqrt{\frac{a}{m}} + \sqrt{\frac{K\ln(1/\delta)}{m}}. \]
Taking logarithms,
\[ \ln\left(K e^{-2m\eps^2}\right) = \ln K - 2m\eps^2. \]
For random variables $X_1, \dots, X_n$, by linearity,
\begin{align*}
\E\left[\sum_{i=1}^n K X_i\right] &= K \sum_{i=1}^n \E[X_i] \\
&\le K \sum_{i=1}^n \E[|X_i|].
\end{align*}
For vectors $u$ and $v$,
\[ \|u - Kv\|^2 = \|u\|^2 - 2 \cdot K\langle u, v\rangle + K^2\|v\|^2, \]
and by the theorem of the last chapter
\[ R(h) \le \hat R_S(h) + \sqrt{\frac{\ln(K/\delta)}{2m}}. \]
\end{proof}
"""
RIGHT, WRONG = r"a^2 + 2 \cdot", r"a^2 + {} \cdot"


def chapter(first: int, sections: int) -> str:
    return "".join(SECTION.replace("K", f"{{{k}}}") for k in range(first, first + sections))


def check() -> tuple[float, list[dict]]:
    started = time.perf_counter()
    command = [sys.executable, "-m", "pacsym", "check", "chapter.tex", "--output-format", "json"]
    steps = json.loads(subprocess.run(command, capture_output=True).stdout)["steps"]
    return time.perf_counter() - started, steps


def measure() -> dict[str, list[float]]:
    text = chapter(2, 30)
    for name, content in (("main", ROOT), ("first", chapter(40, 10)), ("chapter", text), ("last", chapter(50, 10))):
        Path(f"{name}.tex").write_text(content)
    seconds, steps = check()
    print(f"cold: {len(steps)} steps, {sum(step['verdict'] == 'proved' for step in steps)} proved, {seconds:.1f} s")
    lines = text.split("\n")
    edited = [number for number, line in enumerate(lines, 1) if RIGHT in line][2::6]
    times: dict[str, list[float]] = {"the mark": [], "check": []}
    with neovim() as editor:
        editor("open", "chapter.tex")
        for number in edited:
            editor.hover(len(lines) - 2, 10)
            time.sleep(3)  # the author thinks
            started = time.perf_counter()
            editor("replace", number, number, [lines[number - 1].replace(RIGHT, WRONG.format(3))])
            editor.until(lambda marks, number=number: any(mark[0] == number for mark in marks), "marks")
            times["the mark"].append(time.perf_counter() - started)
    for number in edited:
        lines[number - 1] = lines[number - 1].replace(RIGHT, WRONG.format(4))
        Path("chapter.tex").write_text("\n".join(lines))
        seconds, steps = check()
        assert any(step["line"] == number and step["doubt"] for step in steps)
        times["check"].append(seconds)
    return times


def main() -> int:
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        os.environ |= {"PACSYM_CACHE_DIR": folder + "/.cache", "PYTHONPYCACHEPREFIX": folder + "/.compiled"}
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed package is compiled
        times = measure()
    targets = {"the mark": 2, "check": 3}
    for name, seconds in times.items():
        print(f"{name}: median {median(seconds):.2f} s, longest {max(seconds):.2f} s (at most {targets[name]})")
    return int(any(max(times[name]) > target for name, target in targets.items()))


if __name__ == "__main__":
    sys.exit(main())
