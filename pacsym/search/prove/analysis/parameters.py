"""A series, an integral or a limit in which an unknown such as `X` or `a[i]` is only a parameter."""

from __future__ import annotations

from collections.abc import Iterator
from functools import reduce

from pacsym.kernel import Proof
from pacsym.kernel.lemmas import lemma
from pacsym.kernel.wide.analysis.numbers import is_scalar
from pacsym.kernel.wide.analysis.points import new_name
from pacsym.kernel.wide.rules import statement
from pacsym.search.prove.analysis.derivation import Derivation
from pacsym.search.prove.analysis.shapes import analytic_parts, is_formula
from pacsym.terms.functions import FUNCTIONS
from pacsym.terms.term import RELATIONS, ZERO, Term, all_of, call, implies, replace, substitute, var
from pacsym.terms.types import is_number
from pacsym.terms.typing import type_of, whole


def parameters(goal: Term) -> list[Term]:
    """The unknown numbers of a goal, if a name for each would make a formula of it."""
    is_simple = goal.op in RELATIONS or goal.op == "converges"
    parts = [part for part in analytic_parts(goal) if not is_formula(part)] if is_simple else []
    found = list(dict.fromkeys(each for part in parts for each in _unknowns(part.body, part.variable)))
    named = reduce(lambda rest, each: replace(rest, each, ZERO), found, goal)
    return found if is_formula(named) else []


def _unknowns(term: Term, x: Term) -> Iterator[Term]:
    if term.op in FUNCTIONS:
        for arg in term.args:
            yield from _unknowns(arg, x)
    elif not is_formula(term) and x not in term.free and is_number(type_of(term)):
        yield term


def by_parameters(work: Derivation, goal: Term) -> Proof | None:
    """Prove it for all values of which the facts about them alone, and their signs, are true."""
    context, names = work.context, dict[Term, Term]()
    for value in parameters(goal):
        names[new_name(context, var("y", type_of(value)), *names)] = value
    if not names:
        return None

    def named(term: Term) -> Term:
        return reduce(lambda rest, name: replace(rest, names[name], name), names, term)

    signs = (call(op, value, 0) for value in names.values() for op in (">", ">=", "<"))
    known = [*filter(context.normal.holds, signs), *(fact for fact in context.facts if not is_scalar(fact))]
    guards = [guard for guard in dict.fromkeys(map(named, known)) if guard.op in RELATIONS and is_scalar(guard)]
    general = implies(all_of(*guards), named(goal))
    for name in reversed(names):
        general = call("forall", name, whole(name.sort), general)
    work.need(general)
    for guard in guards:
        work.need(substitute(guard, names))
    instance = lemma("instance", general, ZERO, *names.values())
    work.steps.append(Proof("use", (instance,)))
    work.context = work.context.knowing(statement(work.context, instance))
    return work.close(work.by_logic(goal))
