"""How a claim fails in a structure: where, with what sides, and with what values of its larger parts."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from pacsym.terms.functions import FUNCTIONS
from pacsym.terms.printing import show
from pacsym.terms.term import BINDERS, RELATIONS, Term
from pacsym.values.evaluator import Undecided, Undefined
from pacsym.values.structures import Interpreter, Structure
from pacsym.values.structures.chances import outcomes
from pacsym.values.structures.display import decimal, text
from pacsym.values.structures.fitting import fits
from pacsym.values.structures.interpreter import Scope
from pacsym.values.structures.meanings import OUTCOME, PROPERTIES, is_dear, unfolded
from pacsym.values.structures.objects import Value
from pacsym.values.structures.sets import contains, members

MAX_PARTS = 8


def explained(model: Interpreter, claim: Term) -> Structure:
    """The structure, with the working that shows the claim to be false in it."""
    rows: list[list[str]] = []
    with suppress(Undecided, Undefined):
        scope = next(at for _, at in outcomes(model, {}, claim) if not model.holds(claim, at))
        place = [["outcome", str(x + 1)] if name is OUTCOME else [name.name, text(x)] for name, x in scope.items()]
        rows = [*place, *_why(model, claim, scope, False)]
    tables = (("How it fails", ["term", "value"], rows[:-1]),) if rows[:-1] else ()
    return replace(model.structure, working=tables, failure=" is ".join(rows[-1]) if rows else "")


def _why(model: Interpreter, condition: Term, scope: Scope, truth: bool) -> Iterator[list[str]]:
    op, args = condition.op, condition.args
    if op == "not":
        yield from _why(model, args[0], scope, not truth)
    elif op in ("and", "or") and truth == (op == "or"):
        yield from _why(model, next(arg for arg in args if model.holds(arg, scope) == truth), scope, truth)
    elif op in ("and", "or", "<=>") or (op == "=>" and not truth):
        for arg in args:
            yield from _why(model, arg, scope, model.holds(arg, scope))
    elif op in ("forall", "exists") and truth == (op == "exists") and (inner := _instance(model, condition, scope)):
        yield [args[0].name, text(inner[args[0]])]
        yield from _why(model, condition.body, inner, truth)
    elif op in (*PROPERTIES, "subgaussian") and not truth and _instance(model, unfolded(condition), scope):
        yield from _why(model, unfolded(condition), scope, truth)
    elif op in (*RELATIONS, "same"):
        parts = [part for side in args for part in _larger_parts(side) if part not in args][:MAX_PARTS]
        for term in dict.fromkeys((*parts, *args)):
            if term.free and term.op != "var":
                yield [show(term), _exactly(model.value(term, scope))]
        left, right = _apart(*(model.value(side, scope) for side in args))
        yield [f"{left} {op if op != 'same' else '='} {right}", text(truth)]
    else:
        yield [show(condition), text(truth)]


def _instance(model: Interpreter, quantifier: Term, scope: Scope) -> Scope | None:
    """The scope with a member that settles the quantifier."""
    variable, domain, body = quantifier.args
    found = members(model, domain, scope)
    if found is None:
        found = [x for _, x in model.structure.witnesses if fits(model, x, variable.sort)]
        found = [x for x in found if model.settled(contains(model, domain, x, scope))]
    scopes = (scope | {variable: x} for x in found)
    return next((inner for inner in scopes if model.holds(body, inner) == (quantifier.op == "exists")), None)


def _larger_parts(term: Term) -> Iterator[Term]:
    """The outermost sums, means and the like, which a reader would work out first."""
    if is_dear(term) or term.op in ("grad", "norm", "dot", "project"):
        if term.op not in ("lambda", "filter"):
            yield term
    elif term.op not in BINDERS and (term.op in FUNCTIONS or term.op in ("apply", "plus", "minus", "scale", "shrink")):
        for arg in term.args:
            yield from _larger_parts(arg)


def _exactly(value: Value) -> str:
    written = text(value)
    return f"{written}, about {decimal(value)}" if isinstance(value, Term) and "about" not in written else written


def _apart(a: Value, b: Value) -> tuple[str, str]:
    """With as many digits as it takes to tell them apart."""
    if not any(isinstance(side, Term) or text(side).startswith("about") for side in (a, b)):
        return text(a), text(b)
    pairs = [(decimal(a, digits), decimal(b, digits)) for digits in (5, 10, 20, 40)]
    return next((pair for pair in pairs if pair[0] != pair[1]), pairs[0])
