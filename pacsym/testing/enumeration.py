"""The exact failure probability of a learner written in Python, by running it on every sample."""

from collections import Counter
from collections.abc import Callable, Iterator
from fractions import Fraction
from itertools import combinations_with_replacement, product
from math import comb, factorial, prod
from random import Random
from typing import Any

from pacsym.api.distributions import bayes_error, finite
from pacsym.api.numbers import evaluate
from pacsym.counting.points import from_flint
from pacsym.terms.errors import InputError
from pacsym.terms.printing import show
from pacsym.terms.term import Term
from pacsym.terms.vocabulary.distributions import is_binary
from pacsym.testing.fitting import Outcome, Raised, answers, binary_label, refusal, term_of
from pacsym.testing.problems import labelings_by
from pacsym.values.distributions.joint import Table

FEW_SEQUENCES = 256  # up to here every order is tried at once
MAX_SAMPLES = 200_000
MAX_DRAWS = 20_000_000  # in all the samples together
Row = tuple[Any, int, Fraction]
Labels = tuple[int, ...]


def table_rows(D: Any, term: Term) -> list[Row] | None:
    """Those that have mass, with y = +1 or -1, if D is such a table. A plain list keeps its spelling of points."""
    table = evaluate(term).object
    if not isinstance(table, Table) or not is_binary(term):
        return None
    spelling = {}
    if isinstance(D, list):
        spelling = {evaluate(_hashable(x, True)).object: _hashable(x) for x, *_ in D if not isinstance(x, str)}
    rows = []
    for point, masses in table.masses.items():
        x = tuple(map(from_flint, point))
        x = spelling.get(x, x[0] if len(x) == 1 else x)
        rows += [(x, y, Fraction(from_flint(mass))) for y, mass in zip((1, -1), masses, strict=True) if mass]
    return rows


def _hashable(x: Any, as_tuple: bool = False) -> Any:
    return tuple(x) if hasattr(x, "__len__") else (x,) if as_tuple else x


class Problem:
    def __init__(self, learner: Callable[..., Any], rows: list[Row], m: int) -> None:
        self.learner, self.rows, self.m = learner, rows, m
        self.points = list(dict.fromkeys(x for x, _, _ in rows))
        self.known: dict[Term, Labels] = {}

    def risk(self, labels: Labels) -> Fraction:
        predicted = dict(zip(self.points, labels, strict=True))
        return sum((p for x, y, p in self.rows if predicted[x] != y), Fraction(0))

    def best(self, H: Any) -> Fraction:
        return Fraction(0) if H is None else min(map(self.risk, labelings_by(H, self.points, "H")))

    def shown(self, draws: tuple[int, ...]) -> str:
        """As Python, with runs written as products."""
        if len(draws) > 200 and list(draws) != sorted(draws):
            return f"{self.shown(tuple(sorted(draws)))}, in some order"
        pairs = [self.rows[index][:2] for index in draws]
        if len(pairs) <= 4 or list(draws) not in (sorted(draws), sorted(draws, reverse=True)):
            return repr(pairs)
        return " + ".join(f"[{pair!r}]*{count}" for pair, count in Counter(pairs).items())

    def labels(self, draws: tuple[int, ...]) -> Labels:
        try:
            found = self.learner([self.rows[index][:2] for index in draws])
            said = answers(found, self.points) if term_of(found) is None else None
        except Exception as error:
            raise Raised(f"on the sample {self.shown(draws)} it raises {type(error).__name__}: {error}") from error
        if said is not None:
            return tuple(map(binary_label, said))
        if (term := term_of(found)) is None:
            raise refusal(found)
        if term not in self.known:
            self.known[term] = labelings_by([term], self.points, "the learner's result")[0]
        return self.known[term]

    def outcomes(self) -> list[tuple[tuple[int, ...], int, Labels]]:
        """Each sample as indices of rows, the number of orders that it stands for, and what the learner makes of it."""
        kinds, m = len(self.rows), self.m
        sequences = kinds ** min(m, 64)
        if sequences > FEW_SEQUENCES:
            self._afford(comb(m + kinds - 1, m), f"{kinds} rows give")
            found = list(self._unordered())
            if len(found) == comb(m + kinds - 1, m):
                return found
            self._afford(
                sequences, f"the learner depends on the order of its sample or on chance, and {kinds} rows give"
            )
        self._afford(1, "a sample of this size gives")
        found = [(draws, 1, self.labels(draws)) for draws in product(range(kinds), repeat=m)]
        for draws, _, labels in found[:: max(1, len(found) // 64)]:
            if self.labels(draws) != labels:
                raise InputError(f"the learner gave two answers on the sample {self.shown(draws)}: fix its seed")
        return found

    def _unordered(self) -> Iterator[tuple[tuple[int, ...], int, Labels]]:
        """Ends early if reversing or shuffling a sample changes the answer."""
        random = Random(0)
        for draws in combinations_with_replacement(range(len(self.rows)), self.m):
            labels = self.labels(draws)
            if any(self.labels(other) != labels for other in (draws[::-1], tuple(random.sample(draws, self.m)))):
                return
            yield draws, factorial(self.m) // prod(map(factorial, Counter(draws).values())), labels

    def _afford(self, count: int, why: str) -> None:
        if count > MAX_SAMPLES or count * self.m > MAX_DRAWS:
            raise InputError(
                f"m={self.m}: {why} more than {MAX_SAMPLES:,} samples or {MAX_DRAWS:,} draws in all, the limit; "
                "use a smaller m or fewer rows, or sample with trials="
            )


def judged(problem: Problem, eps: Any, delta: Any, H: Any, where: str) -> Outcome:
    best = problem.best(H)
    chances: dict[Labels, Fraction] = {}
    likeliest: dict[Labels, tuple[Fraction, tuple[int, ...]]] = {}
    for draws, orders, labels in problem.outcomes():
        chance = orders * prod((problem.rows[row][2] ** n for row, n in Counter(draws).items()), start=Fraction(1))
        chances[labels] = chances.get(labels, 0) + chance
        if labels not in likeliest or chance > likeliest[labels][0]:
            likeliest[labels] = chance, draws
    bad = [labels for labels in chances if eps < problem.risk(labels) - best]
    total = sum((chances[labels] for labels in bad), Fraction(0))
    if delta >= total:
        return Outcome(total, "", "")
    labels = max(bad, key=chances.__getitem__)
    event = f"risk > {show(eps.term)}" if H is None else f"risk > {best} + {show(eps.term)}"
    predictions = ", ".join(f"{x!r}: {y:+}" for x, y in zip(problem.points, labels, strict=True))
    lines = [
        f"unsafe: after {problem.m} draws P({event}) = {_spelt(total)}, above delta = {show(delta.term)}",
        where,
        *[f"best in H     risk {best}"] * (H is not None),
        f"for example   on {problem.shown(likeliest[labels][1])}",
        f"it predicts   {{{predictions}}}, which has risk {problem.risk(labels)}",
    ]
    if H is None and eps < (noise := bayes_error(finite(problem.rows))):
        lines.append(f"No classifier has risk below {noise.exact} here: pass H=, or draw with labelled_by=.")
    return Outcome(total, "unsafe", "\n    ".join(lines))


def _spelt(chance: Fraction) -> str:
    short = 1 < chance.denominator < 10**12
    return f"{chance} ~ {float(chance):.4g}" if short else f"{float(chance):.6g}"
