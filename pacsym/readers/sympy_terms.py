"""A user's SymPy expression as a term: held to the limits and kinds of typed text, with its symbols' assumptions."""

from typing import Any

import sympy
from flint import fmpq

from pacsym.readers.kinds import CONDITION, MAX_DEPTH, NUMBER, checked_call, expect, signed_decimal, within_limits
from pacsym.readers.scope import Scope, usable_name
from pacsym.readers.spelling import standard_name
from pacsym.terms.errors import InputError
from pacsym.terms.functions import is_integer, sqrt
from pacsym.terms.quotients import quotient
from pacsym.terms.sympy_names import CONNECTIVE_NAMES, FUNCTION_NAMES
from pacsym.terms.term import FALSE, INT, PI, REAL, TRUE, E, Term, call, negate, number, unequal, var

_CONSTANTS = {sympy.E: E, sympy.pi: PI, sympy.true: TRUE, sympy.false: FALSE}
_FUNCTIONS = {getattr(sympy, theirs): ours for ours, theirs in FUNCTION_NAMES.items()}
_CONNECTIVES = {getattr(sympy, theirs): ours for ours, theirs in CONNECTIVE_NAMES.items()}
_SIGNS = {"positive": ">", "negative": "<", "nonnegative": ">=", "nonpositive": "<="}


def read_sympy(expression: Any, scope: Scope) -> Term:
    names = [standard_name(symbol.name) for symbol in expression.atoms(sympy.Symbol)]
    if twice := sorted(name for name in names if names.count(name) > 1):
        raise InputError(f"two different symbols are named {twice[0]}")
    return _term(expression, scope, 0)


def declare_symbols(expression: Any, scope: Scope) -> list[Term]:
    """Declare the free symbols, and return what their assumptions say."""
    conditions = []
    for symbol in sorted(expression.free_symbols, key=str):
        x = _variable(symbol, scope)
        signs = [call(sign, x, 0) for fact, sign in _SIGNS.items() if getattr(symbol, f"is_{fact}")]
        signs = signs[:1] if not symbol.is_zero else signs
        conditions += signs
        if symbol.is_zero is False and not signs:
            conditions.append(unequal(x, 0))
        if symbol.is_even or symbol.is_odd:
            conditions.append(is_integer((x if symbol.is_even else x + 1) / 2))
        if symbol.is_integer is False:
            conditions.append(negate(is_integer(x)))
    return conditions


def _variable(symbol: Any, scope: Scope) -> Term:
    if not isinstance(symbol, sympy.Symbol) or symbol.is_real is False or symbol.is_prime or symbol.is_irrational:
        raise InputError(f"the assumptions of the symbol {symbol} cannot be stated in the language")
    name = usable_name(symbol.name)
    if name in scope.variables and not symbol.is_integer:
        return scope.variables[name]
    if name not in scope.variables and not scope.implicit:
        raise InputError(f"the symbol {name} has no value")
    return scope.declare(name, INT if symbol.is_integer else REAL)


def _term(node: Any, scope: Scope, depth: int) -> Term:
    if depth > MAX_DEPTH:
        raise InputError(f"the formula is more than {MAX_DEPTH} operations deep, the limit")

    def each(nodes: Any, want: tuple[str, ...] = NUMBER) -> list[Term]:
        return [expect(within_limits(_term(part, scope, depth + 1)), want) for part in nodes]

    if isinstance(node, sympy.Symbol):
        return _variable(node, scope)
    if isinstance(node, sympy.Rational):
        return number(fmpq(node.p, node.q))
    if isinstance(node, sympy.Float) or node in (sympy.oo, -sympy.oo):
        return signed_decimal(str(node if node.is_Float and node != sympy.Float(float(node)) else float(node)))
    if isinstance(getattr(node, "term", None), Term):  # a certified number
        return node.term
    if node in _CONSTANTS:
        return _CONSTANTS[node]
    if isinstance(node, sympy.Add):
        total, *_ = each(node.as_ordered_terms()[:1])
        for part in node.as_ordered_terms()[1:]:
            minus = part.could_extract_minus_sign()
            total = call("-" if minus else "+", total, *each([-part if minus else part]))
        return total
    if isinstance(node, sympy.Mul) or (isinstance(node, sympy.Pow) and _is_reciprocal(node)):
        coefficient, factors = node.as_coeff_mul()
        top = each(factor for factor in factors if not _is_reciprocal(factor))
        bottom = each(_reciprocal(factor) for factor in factors if _is_reciprocal(factor))
        return quotient(fmpq(coefficient.p, coefficient.q), top, bottom)
    if isinstance(node, sympy.Pow):
        return sqrt(*each([node.base])) if node.exp is sympy.S.Half else call("^", *each(node.args))
    if isinstance(node, sympy.Rel):
        return call("=" if node.rel_op == "==" else node.rel_op, *each(node.args))
    if node.func in _FUNCTIONS:
        return checked_call(_FUNCTIONS[node.func], *each(node.args))
    if node.func in _CONNECTIVES and (node.func is not sympy.Equivalent or len(node.args) == 2):
        return call(_CONNECTIVES[node.func], *each(node.args, CONDITION))
    if node.func in (sympy.erf, sympy.erfc):
        tail = 2 * call("Phi", -each(node.args)[0] * sqrt(number(2)))
        return tail if node.func is sympy.erfc else 1 - tail
    if node.func in (sympy.Sum, sympy.Product):
        (index, *ends), inner = node.limits[-1], scope.copy()
        if (ends[1] - ends[0] + 1).is_negative:
            raise InputError("SymPy negates a sum whose upper end is below its lower one, and pacsym takes it as empty")
        name = usable_name(index.name)
        each(sorted(node.free_symbols, key=str))
        inner.variables = scope.variables | {name: var(name, INT)}
        body = node.func(node.function, *node.limits[:-1]) if node.limits[1:] else node.function
        parts = inner.variables[name], call("range", *each(ends)), _term(body, inner, depth + 1)
        return call("sum" if node.func is sympy.Sum else "prod", *parts)
    if isinstance(node, sympy.Tuple):
        return call("tuple", *each(node.args))
    raise InputError(f"the language has no counterpart of SymPy's {str(node)[:60]}")


def _is_reciprocal(node: Any) -> bool:
    return isinstance(node, sympy.Pow) and node.exp.is_Rational and node.exp.p < 0


def _reciprocal(node: Any) -> Any:
    return node.base if node.exp == -1 else sympy.Pow(node.base, -node.exp, evaluate=False)
