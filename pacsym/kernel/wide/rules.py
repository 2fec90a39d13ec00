"""The rules of the wider language. Each gives the subgoals that suffice for its goal, or raises `Rejected`."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import TypeAlias

from pacsym.algebra.wide.domains import is_value, membership
from pacsym.algebra.wide.regularity import UNKNOWN_TYPES
from pacsym.kernel.areas import AREA_SCHEMES
from pacsym.kernel.context import Context, Rejected, require
from pacsym.kernel.grammar import Grammar
from pacsym.kernel.wide import analysis, grants, patterns, schemes
from pacsym.kernel.wide.abstraction import scalar_goal
from pacsym.kernel.wide.context import WideContext
from pacsym.kernel.wide.densities import laws_of
from pacsym.kernel.wide.steps import REGULARITY, stated
from pacsym.kernel.wide.theorems import general, instance, laws_at
from pacsym.terms import build
from pacsym.terms.functions import FUNCTIONS
from pacsym.terms.term import TRUE, Term, all_of, any_of, body_at, call, conjuncts, implies, negate
from pacsym.terms.types import CONDITION
from pacsym.terms.typing import domain_kind, type_of

Goal: TypeAlias = tuple[WideContext | Context, Term]
VIEWS = ("prefixes", "coordinates", "densities", "rectangles", "events")
SCHEMES = schemes.SCHEMES | patterns.SCHEMES | analysis.SCHEMES


def apply(rule: str, context: WideContext, goal: Term, *data: Term) -> list[Goal]:
    require(rule in RULES, f"there is no {rule} among the rules")
    return RULES[rule](context, goal, *data)


def _checked(context: WideContext, term: Term) -> Term:
    type_of(term)
    context.require_known(term)
    return term


def _condition(context: WideContext, term: Term) -> Term:
    require(type_of(_checked(context, term)) is CONDITION, "not a condition")
    return term


def statement(context: WideContext, named: Term) -> Term:
    """The true condition that a lemma names."""
    if named not in context.memo:
        context.memo[named] = _condition(context, _statement(context, named))
    return context.memo[named]


def _statement(context: WideContext, named: Term) -> Term:
    problem = context.ledger.problem
    if named.op == "earlier":
        step = context.ledger.earlier(named.value)
        context.ledger.cited.update(step.cites - {REGULARITY})
        context.require_same_laws(laws_of(step))
        proved = stated(context.outcomes, step)
        says = implies(proved.provisos, all_of(proved.claim, proved.defined))
        if REGULARITY in step.cites:
            whole = all_of(*proved.facts, says)
            grants.take_over(context, whole, proved.granted)
            if step.borrows:
                grants.take_over_borrowed(context, whole, whole.free)
        return says
    if named.op == "theorem":
        theorem = context.ledger.theorems[named.value]
        context.ledger.cited.update(theorem.cites - {REGULARITY})
        if (found := general(theorem)) is None:
            raise Rejected("the theorem is not one of the wider language")
        values = {name: _checked(context, value) for name, value in zip(named.args[::2], named.args[1::2], strict=True)}
        says = instance(found, values)
        context.require_same_laws(laws_at(theorem, values))
        is_axiom = theorem.name in theorem.cites and REGULARITY not in theorem.cites
        if found.takes_parts and not is_axiom:
            parts = replace(found, premises=TRUE, claim=found.granted, defined=TRUE)
            grants.take_over(context, says, instance(parts, values))
        if theorem.borrows:
            symbols = (name for name in found.parameters if name.sort.value in UNKNOWN_TYPES)
            grants.take_over_borrowed(context, says, [values.get(name, name) for name in symbols])
        return says
    if named.op == "lemma" and named.value.startswith("counting."):  # its arguments are in the first language
        Grammar(problem).check(*named.args)
        return context.outcomes.surely(AREA_SCHEMES[named.value](Context(context.ledger), *named.args))
    require(named.op == "lemma" and named.value in SCHEMES, "not a lemma")
    return SCHEMES[named.value](context, *(_checked(context, arg) for arg in named.args))


def parts_of(says: Term) -> tuple[list[Term], Term]:
    """The premises of a lemma, and its conclusion."""
    premises: list[Term] = []
    while says.op == "=>":
        premises, says = [*premises, *conjuncts(says.args[0])], says.args[1]
    return premises, says


def _plain(context: WideContext, goal: Term) -> list[Goal]:
    require(goal in context.facts or context.normal.holds(goal), "the normal form does not show it")
    return []


def _scalar(context: WideContext, goal: Term, *items: Term) -> list[Goal]:
    """An item is a fact, a lemma, or a `tuple` or a `list` of terms that are to count as variables."""
    sealed, hidden = (
        [_checked(context, part) for item in items if item.op == op for part in item.args] for op in ("tuple", "list")
    )
    facts = [item for item in items if item.op not in ("tuple", "list")]
    facts = [item if item in context.facts else statement(context, item) for item in facts]
    return [scalar_goal(context, goal, facts, sealed, hidden)[:2]]


def _have(context: WideContext, goal: Term, *conditions: Term) -> list[Goal]:
    return [*((context, _condition(context, each)) for each in conditions), (context.knowing(*conditions), goal)]


def _cases(context: WideContext, goal: Term, condition: Term) -> list[Goal]:
    return [(context.knowing(_condition(context, condition)), goal), (context.knowing(negate(condition)), goal)]


def _in_turn(context: WideContext, conditions: list[Term]) -> tuple[list[Goal], WideContext]:
    goals: list[Goal] = []
    for condition in conditions:
        goals.append((context, condition))
        context = context.knowing(condition)
    return goals, context


def _split(context: WideContext, goal: Term) -> list[Goal]:
    op, args = goal.op, goal.args
    if op == "and":
        return _in_turn(context, list(args))[0]
    if op == "or" and args:
        return [(context.knowing(negate(args[0])), any_of(*args[1:]))]
    if op in ("=>", "<=>"):
        return [(context.knowing(a), b) for a, b in ((args, args[::-1]) if op == "<=>" else (args,))]
    require(op == "not", "the goal has no parts")
    if args[0].op in ("exists", "forall"):
        dual = "exists" if args[0].op == "forall" else "forall"
        return [(context, call(dual, *args[0].args[:2], negate(args[0].body)))]
    return [(context, negate(args[0]))]


def _any(context: WideContext, goal: Term, name: Term) -> list[Goal]:
    require(goal.op == "forall", "not a forall")
    return [(context.naming(name, goal.domain), body_at(goal, name))]


def _require_members(exists: Term) -> None:
    """Under a law, `exists` means with positive probability, and names no point."""
    require(exists.op == "exists" and domain_kind(exists.domain) != "law", "not an exists over a set")


def _exhibit(context: WideContext, goal: Term, value: Term) -> list[Goal]:
    _require_members(goal)
    require(is_value(_checked(context, value), goal.variable.sort), "the value has another type")
    return [(context, all_of(membership(value, goal.domain), build.instantiate(goal.body, {goal.variable: value})))]


def _witness(context: WideContext, goal: Term, exists: Term, name: Term) -> list[Goal]:
    _require_members(_condition(context, exists))
    return [(context, exists), (context.naming(name, exists.domain).knowing(body_at(exists, name)), goal)]


def _apply(context: WideContext, goal: Term, named: Term) -> list[Goal]:
    premises, conclusion = parts_of(statement(context, named))
    goals, _ = _in_turn(context, premises)
    return [*goals, (context.knowing(conclusion), goal)]


def _use(context: WideContext, goal: Term, *lemmas: Term) -> list[Goal]:
    return [(context.knowing(*(statement(context, named) for named in lemmas)), goal)]


def _view(context: WideContext, goal: Term, *names: Term) -> list[Goal]:
    require(all(name.value in VIEWS for name in names), "there is no such view")
    views = frozenset(name.value for name in names)
    if "densities" in views:
        require(not context.without_densities, "the step has laws that need not have densities")
        context.require_densities(goal, *context.facts, *(domain for _, domain in context.scope))
    return [(context.with_setting(views=views), goal)]


def _rewrite(context: WideContext, goal: Term, *data: Term) -> list[Goal]:
    """Three terms for each equation: the fact, the position of its clause, and the position of the side to replace."""
    rules = []
    for fact, position, side in zip(data[::3], data[1::3], data[2::3], strict=True):
        clause = schemes.clause_of(context, fact, position)
        require(clause.conclusion.op in ("=", "same"), "not an equation")
        left, right = clause.conclusion.args[:: -1 if side.value else 1]
        require(left.op != "num" and left.op not in FUNCTIONS, "only an atom can be replaced")
        rules.append((clause, left, right))
    return [(context.with_setting(rules=tuple(rules)), goal)]


RULES: dict[str, Callable[..., list[Goal]]] = {
    rule.__name__[1:]: rule
    for rule in (_plain, _scalar, _have, _cases, _split, _any, _exhibit, _witness, _apply, _use, _view, _rewrite)
} | analysis.RULES
