"""Both sides of each step at one point, so that an author sees which step loses the most."""

import re
from typing import Any

from pacsym.checking.results import Report, Sides
from pacsym.checking.scheduler import run_each
from pacsym.readers.formula import read_term
from pacsym.readers.kinds import NUMBER
from pacsym.readers.scope import nearest
from pacsym.readers.spelling import standard_name
from pacsym.reference.computing import in_worker, portable_value
from pacsym.reference.evaluation import evaluate
from pacsym.terms.errors import InputError, Place
from pacsym.terms.functions import is_integer
from pacsym.terms.printing import show
from pacsym.terms.term import INT, RELATIONS, Term, call, is_numeric_variable, substitute, subterms, var, variables

_PLACE = Place("<at>")


def read_point(text: str, seconds: float) -> dict[str, Term]:
    """`m=100,eps=0.1,|H|=2^10`."""
    point = {}
    for item in re.split(r",(?=[^,=()]*(?:\(\w+\))?\s*=)", text.strip(", ")):
        name, sign, value = item.partition("=")
        name = re.sub(r"\|(.+)\|", r"size(\1)", standard_name(name.strip()))
        if not sign or name in point:
            raise InputError(f"--at {item.strip()}: expected NAME=VALUE, with each name once")
        try:
            point[name] = read_term(value, want=NUMBER)
            if in_worker(seconds, portable_value, point[name], 6).lower is None:
                raise InputError("expected a finite number")
        except InputError as error:
            raise InputError(f"--at {item.strip()}: {error.message}") from None
    return point


def add_sides(report: Report, point: dict[str, Term], seconds: float, jobs: int | None) -> None:
    results = [r for r in report.steps if r.step.claim is not None and r.step.claim.op in (*RELATIONS, "=>", "<=>")]
    steps = [result.step for result in results]
    names = {_name(variable) for step in steps for variable in step.declared}
    for name in point:
        if name not in names:
            report.errors.append(InputError(f"no step has a number named {name}{nearest(name, sorted(names))}", _PLACE))
    items = [(step.claim, step.assumptions, point) for step in steps]
    for result, answer in zip(results, run_each(_sides, items, seconds, jobs or 0), strict=True):
        result.sides = answer.value or Sides(remark=answer.failure)


def _name(variable: Term) -> str:
    return variable.name if is_numeric_variable(variable) else f"size({variable.name})"


def _sizes_named(term: Term) -> Term:
    if term.op == "size" and term.args[0].op == "var":
        return var(show(term), INT)
    return term.with_args(map(_sizes_named, term.args)) if term.free and term.args else term


def _sides(item: tuple[Term, tuple[Term, ...], dict[str, Term]]) -> Sides:
    claim, *assumptions = map(_sizes_named, (item[0], *item[1]))
    values = {
        x: item[2][x.name] for x in variables(claim, *assumptions) if x.name in item[2] and is_numeric_variable(x)
    }

    def at(term: Term, digits: int = 6) -> Any:
        closed = substitute(term, values)
        if closed.free or any(part.op in ("P", "E", "Var") for part in subterms(closed)):
            return None
        try:
            return evaluate(closed, digits)
        except (ValueError, ArithmeticError):
            return None

    def text(value: Any) -> str:
        return "" if value is None else value.exact if value.exact in ("true", "false") else value.decimal

    left, right = claim.args
    ratio = ""
    if claim.op in RELATIONS and text(at(left * right > 0)) == "true":
        ratio = text(at(call("max", left / right, right / left), 3))
    remarks = [
        f"{x.name} is no integer" for x in values if x.sort is INT and text(at(is_integer(values[x]))) == "false"
    ]
    remarks += [f"the point breaks {show(given)}" for given in assumptions if text(at(given)) == "false"]
    if lacking := [x.name for x in variables(claim) if is_numeric_variable(x) and x not in values]:
        remarks.append(f"--at gives no {', '.join(lacking)}")
    return Sides(text(at(left)), text(at(right)), ratio, "; ".join(remarks))
