"""Keywords that are spelt out as a call is read, so that no rule has to know of them.

A risk with costs is no probability, so it becomes an operator of its own. `normalize=true` divides the weights.
"""

from collections.abc import Sequence

from pacsym.terms.errors import InputError
from pacsym.terms.shortening import brief
from pacsym.terms.term import FALSE, TRUE, Term, as_rational, call, number
from pacsym.terms.vocabulary import kind
from pacsym.terms.vocabulary.distributions import COSTS

WITH_COSTS = {"risk": "expected_cost", "bayes_error": "bayes_cost"}
_WEIGHTED = ("mixture", "labelled", "finite", "multiclass")


def spelt_out(op: str, args: tuple[Term, ...]) -> tuple[str, tuple[Term, ...]]:
    if op in WITH_COSTS and any(arg.op == "keyword" and arg.value in COSTS for arg in args):
        return WITH_COSTS[op], args
    option = next((arg for arg in args if arg.op == "keyword" and arg.value == "normalize"), None)
    if op not in _WEIGHTED or option is None:
        return op, args
    if option.args[0] not in (TRUE, FALSE):
        raise InputError(f"normalize={brief(option.args[0])} must be true or false")
    rest = tuple(arg for arg in args if arg is not option)
    return op, tuple(map(_normalized, rest)) if option.args[0] is TRUE else rest


def _normalized(term: Term) -> Term:
    """The weight is the first entry of a pair and the last of a row of three. What has no such shape is kept."""
    if term.op in ("keyword", "tuple"):
        return term.with_args(map(_normalized, term.args))
    rows = term.args
    if term.op != "list" or any(row.op not in ("list", "tuple") for row in rows):
        return term
    widths = {len(row.args) for row in rows}
    if widths == {2} and all(kind(row.args[0]) == "number" for row in rows):
        pairs = zip(rows, _shares([row.args[0] for row in rows]), strict=True)
        return term.with_args(row.with_args((share, _normalized(row.args[1]))) for row, share in pairs)
    if widths == {3} and all(kind(row.args[2]) == "number" for row in rows):
        pairs = zip(rows, _shares([row.args[2] for row in rows]), strict=True)
        return term.with_args(row.with_args((*row.args[:2], share)) for row, share in pairs)
    return term


def _shares(weights: Sequence[Term]) -> Sequence[Term]:
    """A negative weight stays negative, to be refused later."""
    values = [value for value in map(as_rational, weights) if value is not None]
    if len(values) < len(weights):
        whole = call("abs", _sum(weights))
        return [weight / whole for weight in weights]
    exact = sum(values)
    return [number(value / exact) for value in values] if exact > 0 and min(values) >= 0 else weights


def _sum(terms: Sequence[Term]) -> Term:
    half = len(terms) // 2
    return _sum(terms[:half]) + _sum(terms[half:]) if half else terms[0]
