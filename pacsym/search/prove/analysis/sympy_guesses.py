"""What SymPy is asked. Every answer is a guess that the kernel checks. SymPy is imported only when it is needed."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any

from pacsym.algebra.normal import Normaliser
from pacsym.algebra.signs import POS
from pacsym.search.budget import Budget
from pacsym.terms.errors import InputError
from pacsym.terms.term import INT, Term, subterms, variables

MAX_SIZE = 70
WORK = 60_000
# For each series of the kernel's table: its first index, and the ratio of its terms with x left out.
_RATIOS: dict[str, tuple[int, Callable[[Any], Any]]] = {
    "basel": (1, lambda j: j**2 / (j + 1) ** 2),
    "exp": (0, lambda j: 1 / (j + 1)),
    "cosh": (0, lambda j: 1 / ((2 * j + 1) * (2 * j + 2))),
    "sinh": (0, lambda j: 1 / ((2 * j + 2) * (2 * j + 3))),
    "log": (1, lambda j: j / (j + 1)),
}


class Question:
    """A term in x, as SymPy has it."""

    def __init__(self, normal: Normaliser, term: Term, x: Term, budget: Budget) -> None:
        import sympy

        from pacsym.search import sympy_bridge

        budget.spend(WORK)
        self.sympy, self.bridge = sympy, sympy_bridge
        positive = [name for name in variables(term) if name.op == "var" and normal.signs.of_base(name) == POS]
        self.symbols = {name: sympy_bridge.symbol(name, positive=True) for name in positive}
        self.x = sympy_bridge.to_sympy(x, self.symbols)
        self.f = sympy_bridge.to_sympy(term, self.symbols)
        self.rates: dict[Any, Any] = {}
        if x.sort is INT:
            self.f = self.f.replace(sympy.exp, self._as_a_power)
        hidden = (part for part in self.symbols if part is not x and x in part.free)
        self.is_fit = term.size <= MAX_SIZE and next(hidden, None) is None

    def _as_a_power(self, exponent: Any) -> Any:
        """SymPy takes r**k for a hypergeometric term, and not exp(t*k)."""
        sympy = self.sympy
        rate = sympy.expand(exponent).coeff(self.x)
        rest = sympy.expand(exponent - rate * self.x)
        if rate == 0 or rate.has(self.x) or rest.has(self.x):
            return sympy.exp(exponent)
        self.rates[base := sympy.Dummy(positive=True)] = sympy.exp(rate)
        return base**self.x * sympy.exp(rest)

    def _answers(self, ask: Callable[[], list[Any]]) -> list[Term]:
        try:
            answers = [answer.subs(self.rates) for answer in ask()] if self.is_fit else []
            return [self.bridge.from_sympy(answer, self.symbols) for answer in answers]
        except (InputError, NotImplementedError, self.sympy.PolynomialError):
            return []

    def antiderivative(self) -> list[Term]:
        sympy = self.sympy

        def ask() -> list[Any]:
            found = sympy.integrate(self.f, self.x, conds="none", meijerg=False, heurisch=False, manual=False)
            found = found.replace(sympy.Piecewise, lambda *branches: branches[0][0])
            return [found.replace(sympy.log, lambda y: sympy.log(sympy.Abs(y)))]

        return self._answers(ask)

    def roots(self) -> list[Term]:
        return self._answers(
            lambda: self.sympy.solve(self.f, self.x, check=False, simplify=False, cubics=False, quartics=False)
        )

    def antidifference(self) -> list[Term]:
        """F with F(x + 1) - F(x) = f, by Gosper's algorithm."""
        from sympy.concrete.gosper import gosper_term

        def ask() -> list[Any]:
            factor = gosper_term(self.f, self.x)
            return [] if factor is None else [self._joined(factor)]

        return self._answers(ask)

    def _joined(self, factor: Any) -> Any:
        parts = self.sympy.Mul.make_args(self.sympy.factor_terms(self.f))
        rational = [part for part in parts if part.is_rational_function(self.x)]
        rest = self.sympy.Mul(*(part for part in parts if part not in rational))
        return self.sympy.factor(self.sympy.Mul(factor, *rational)) * rest

    def known_series(self) -> Iterator[tuple[str, Term, int]]:
        """The name, x and d such that f(k) may be a multiple of the term k + d of a series of the table."""
        sympy = self.sympy
        ratio = sympy.hypersimp(self.f, self.x) if self.is_fit else None
        for name, (_, own) in _RATIOS.items() if ratio is not None else ():
            for shift in (0, -1, 1, -2, 2, -3, 3):
                x = sympy.cancel(ratio / own(self.x + shift))
                if not x.has(self.x) and (name != "basel" or x == 1):
                    x = sympy.powdenest(sympy.sqrt(x), force=True) if name in ("cosh", "sinh") else x
                    x = x.replace(sympy.Abs, lambda y: y)
                    yield from ((name, found, shift) for found in self._answers([x].copy))

    def simplified(self) -> list[Term]:
        return self._answers(lambda: [self.sympy.cancel(self.sympy.powsimp(self.f, force=True))])


def has_special_function(term: Term) -> bool:
    return any(part.op in ("floor", "ceil", "Phi", "kl", "indicator") for part in subterms(term))
