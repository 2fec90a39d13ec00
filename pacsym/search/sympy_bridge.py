"""Terms to SymPy and back, node by node and never through text. What comes back is a guess: SymPy cancels `x/x`."""

from collections.abc import Callable, Mapping
from functools import reduce
from typing import Any

import sympy
from flint import fmpq

from pacsym.terms.errors import InputError
from pacsym.terms.printing import show
from pacsym.terms.quotients import quotient
from pacsym.terms.sympy_names import CONNECTIVE_NAMES, FUNCTION_NAMES, RELATION_NAMES
from pacsym.terms.term import FALSE, INT, PI, REAL, TRUE, E, Term, call, number, subterms, var

MAX_EXPONENT = 1 << 20

_SAME = {ours: getattr(sympy, theirs) for ours, theirs in (FUNCTION_NAMES | RELATION_NAMES | CONNECTIVE_NAMES).items()}
_NAMES = {function: name for name, function in _SAME.items()}
_CONSTANTS = {
    sympy.E: E,
    sympy.pi: PI,
    sympy.true: TRUE,
    sympy.false: FALSE,
    sympy.oo: Term("inf"),
    -sympy.oo: -Term("inf"),
}


def _power(base: Any, exponent: Any) -> Any:
    """SymPy works out a power of rationals however long it is."""
    huge = base.is_Rational and exponent.is_Rational and abs(exponent) > MAX_EXPONENT
    return sympy.Pow(base, exponent, evaluate=not huge)


def _kl(q: Any, p: Any) -> Any:
    return sympy.Add(*(a * sympy.log(a / b) for a, b in ((q, p), (1 - q, 1 - p)) if a != 0))


_BUILD: dict[str, Callable[..., Any]] = _SAME | {
    "+": sympy.Add, "-": lambda a, b: a - b, "*": sympy.Mul, "/": lambda a, b: a / b, "neg": lambda a: -a, "^": _power,
    "e": lambda: sympy.E, "pi": lambda: sympy.pi, "inf": lambda: sympy.oo, "sqrt": sympy.sqrt,
    "log2": lambda x: sympy.log(x, 2), "Phi": lambda x: sympy.erfc(-x / sympy.sqrt(2)) / 2, "kl": _kl,
}  # fmt: skip


def to_sympy(term: Term, symbols: dict[Term, Any] | None = None) -> Any:
    """`symbols` gives what stands for a variable or any other subterm, such as a positive symbol.

    It gains a real symbol for each other variable and for each subterm that SymPy has no name for.
    """
    known = {} if symbols is None else symbols
    if term in known:
        return known[term]
    if term.op == "num":
        return sympy.Rational(int(term.value.p), int(term.value.q))
    if term.op in _BUILD:
        return _BUILD[term.op](*(to_sympy(arg, known) for arg in term.args))
    if term.op in ("sum", "prod") and term.args[1].op == "range":
        index, (low, high) = to_sympy(term.args[0], known), (to_sympy(end, known) for end in term.args[1].args)
        # SymPy gives a reversed range a value of its own, where the language has an empty one.
        ends = (index, low, sympy.Max(high, low - 1))
        return (sympy.Sum if term.op == "sum" else sympy.Product)(to_sympy(term.args[2], known), ends)
    known[term] = symbol(term)
    return known[term]


def has_counterpart(term: Term) -> bool:
    """Whether SymPy has a name for every part."""
    return all(part.op in (*_BUILD, "num", "var", "sum", "prod", "range") for part in subterms(term))


def for_caller(term: Term, own: Mapping[str, Any]) -> Any:
    """With the caller's own symbols, by name. Any other name gets what `sympy.Symbol(name)` gives."""
    if not has_counterpart(term):
        raise InputError(f"SymPy has no counterpart of {show(term)}")
    return to_sympy(term, {name: own.get(name.name, sympy.Symbol(name.name)) for name in term.free})


def symbol(term: Term, **assumptions: bool) -> Any:
    if term.op == "var":
        return sympy.Symbol(term.name, **{"integer" if term.sort is INT else "real": True}, **assumptions)
    return sympy.Dummy(show(term), real=True, **assumptions)


def from_sympy(expression: Any, symbols: Mapping[Term, Any] | None = None) -> Term:
    """The way back, written as a person would: `a - b/c`, not `a + (-1)*b*c^(-1)`."""
    terms = {stand_in: term for term, stand_in in (symbols or {}).items()}

    def visit(node: Any) -> Term:
        if node in terms:
            return terms[node]
        if node.is_Symbol:
            return var(node.name, INT if node.is_integer else REAL)
        if node.is_Rational:
            return number(fmpq(int(node.p), int(node.q)))
        if node in _CONSTANTS:
            return _CONSTANTS[node]
        if node.is_Add:
            first, *rest = sorted(node.as_ordered_terms(), key=lambda part: part.could_extract_minus_sign())
            return reduce(add, rest, visit(first))
        if node.is_Mul or (node.is_Pow and node.exp.could_extract_minus_sign()):
            return product(node)
        if node.is_Pow:
            return call("sqrt", visit(node.base)) if node.exp == sympy.S.Half else visit(node.base) ** visit(node.exp)
        if node.func is sympy.erfc:
            return 2 * call("Phi", visit(-node.args[0] * sympy.sqrt(2)))
        if node.func is sympy.erf:
            return 2 * call("Phi", visit(node.args[0] * sympy.sqrt(2))) - 1
        if node.func in _NAMES and (_NAMES[node.func] != "<=>" or len(node.args) == 2):
            return call(_NAMES[node.func], *map(visit, node.args))
        raise InputError(f"the language has no {node.func.__name__}, as in {node}")

    def add(total: Term, part: Any) -> Term:
        return total - visit(-part) if part.could_extract_minus_sign() else total + visit(part)

    def product(node: Any) -> Term:
        scale, rest = node.as_coeff_Mul(rational=True)
        tops: list[Term] = []
        bottoms: list[Term] = []
        for factor in rest.as_ordered_factors():
            below = factor.is_Pow and factor.exp.could_extract_minus_sign()
            (bottoms if below else tops).append(visit(factor.base**-factor.exp if below else factor))
        return quotient(fmpq(int(scale.p), int(scale.q)), tops, bottoms)

    return visit(expression)
