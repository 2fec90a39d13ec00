"""Sets aside the assumptions that have nothing to do with a step, so that a long file takes linear time."""

from dataclasses import replace
from functools import lru_cache

from pacsym.search.refute.points import Space
from pacsym.terms.statements import Problem
from pacsym.terms.term import Term, is_numeric_variable
from pacsym.terms.typing import in_sorts

MANY = 24  # assumptions; fewer are not worth the trouble


def without_bystanders(problem: Problem) -> Problem | None:
    """None if none can go. A group about other numbers goes only if a point meets it, so no contradiction is lost."""
    if len(problem.assumptions) < MANY:
        return None
    own = problem.claim.free | in_sorts(problem.claim)
    idle = [group for names, group in _groups(problem.assumptions) if names.isdisjoint(own) and _can_hold(group)]
    if not (dropped := {assumption for group in idle for assumption in group}):
        return None
    names = frozenset().union(*(assumption.free for assumption in dropped))
    return replace(
        problem,
        assumptions=tuple(assumption for assumption in problem.assumptions if assumption not in dropped),
        declared=tuple(name for name in problem.declared if name not in names),
    )


def _groups(assumptions: tuple[Term, ...]) -> list[tuple[set[Term], tuple[Term, ...]]]:
    """Each has its names, which no other group has."""
    home: dict[Term, set[Term]] = {}
    for assumption in assumptions:
        *smaller, names = sorted((home.setdefault(name, {name}) for name in assumption.free), key=len) or [set()]
        for other in smaller:
            names |= other
            home |= dict.fromkeys(other, names)
    groups: dict[int, tuple[set[Term], list[Term]]] = {}
    for assumption in assumptions:
        if assumption.free:
            names = home[next(iter(assumption.free))]
            groups.setdefault(id(names), (names, []))[1].append(assumption)
    return [(names, tuple(group)) for names, group in groups.values()]


@lru_cache(maxsize=1 << 12)
def _can_hold(group: tuple[Term, ...]) -> bool:
    numeric = all(is_numeric_variable(name) for assumption in group for name in assumption.free)
    return numeric and any(True for _ in Space(group).points(10))
