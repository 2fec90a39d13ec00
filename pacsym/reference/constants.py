"""A certified number as a constant of SymPy, which asks for as many digits as it needs."""

from collections.abc import Callable
from typing import Any

import sympy

from pacsym.terms.shortening import brief
from pacsym.terms.term import Term


class Certified(sympy.AtomicExpr):
    """Like `sympy.pi`, it has a name and digits without end. `digits(term, n)` gives n of them, as text."""

    __slots__ = ("digits", "term")
    is_commutative = is_number = is_real = True
    term: Term
    digits: Callable[[Term, int], str]

    def __new__(cls, term: Term, digits: Callable[[Term, int], str]) -> Any:
        self = super().__new__(cls)
        self.term, self.digits = term, digits
        return self

    def __getnewargs__(self) -> tuple[Any, ...]:
        return self.term, self.digits

    def _hashable_content(self) -> tuple[Any, ...]:
        return self.term.key, id(self.term)  # equal terms are one object, and SymPy needs an order

    def _eval_evalf(self, bits: int) -> Any:
        return sympy.Float(self.digits(self.term, bits // 3 + 5), precision=bits)

    def _sympystr(self, printer: Any) -> str:
        return brief(self.term, 400)

    def _latex(self, printer: Any) -> str:
        return rf"{printer.doprint(self.evalf(15))}\ldots"

    def _code(self, printer: Any) -> str:
        return printer.doprint(self.evalf(17))

    _pythoncode = _numpycode = _lambdacode = _ccode = _code

    def _mpmathcode(self, printer: Any) -> str:
        return printer.doprint(self.evalf(100))
