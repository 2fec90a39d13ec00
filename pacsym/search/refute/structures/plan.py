"""What a step asks of its models, read off before the search: formulas, shapes, boxes and independence."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from math import inf

from pacsym.terms import build, types
from pacsym.terms.binders import BINDER_TABLE
from pacsym.terms.statements import Problem
from pacsym.terms.term import (
    BINDERS,
    INT,
    MIRRORED,
    ORDERS,
    REAL,
    Term,
    as_rational,
    call,
    conjuncts,
    equal,
    implies,
    opened,
    substitute,
    subterms,
)
from pacsym.terms.typing import domain_kind, is_finite, member_type, type_of
from pacsym.terms.vocabulary.probability import all_variables, implied
from pacsym.values.structures.meanings import (
    CONDITIONAL,
    OUTCOME,
    PROPERTIES,
    is_draw,
    is_finite_space,
    sources,
    sources_of,
)

TINY = 1e-7  # how far inside a strict bound a cell stays


@dataclass
class Plan:
    facts: list[Term]
    claim: Term
    names: tuple[Term, ...]
    formulas: dict[Term, Term] = field(default_factory=dict)  # each as a `lambda`, written out in the facts and claim
    shaped: dict[Term, set[str]] = field(default_factory=dict)  # with the properties that the facts give each
    pliable: set[Term] = field(default_factory=set)  # a shape may do where a table does not
    boxed: set[Term] = field(default_factory=set)
    separate: set[Term] = field(default_factory=set)  # random values that a fact calls independent
    coupled: tuple[Term, ...] = ()
    bounds: dict[Term, tuple[float, float]] = field(default_factory=dict)  # on all the values of a name
    probed: bool = False  # a sequence is asked about its values at all other integers
    endless: bool = False  # something runs over all integers, so a sequence is constant past a horizon

    def written_out(self, term: Term) -> Term:
        return build.instantiate(term, self.formulas) if not term.free.isdisjoint(self.formulas) else term

    def is_listed(self, domain: Term) -> bool:
        """Can the members of the domain be listed, in every world?"""
        op, args = domain.op, domain.args
        if op == "filter":
            return self.is_listed(args[1])
        if op in ("set_union", "set_intersection"):
            return (all if op == "set_union" else any)(map(self.is_listed, args))
        if op in ("all", "onward", "between", "at", "set_complement"):
            return member_type(domain).value in ("element", "condition") or is_finite_space(member_type(domain))
        return root(domain) not in self.boxed


def root(term: Term) -> Term:
    """The `f` of `f(x, y)`."""
    return root(term.args[0]) if term.op in ("apply", "coordinate") else term


def plan_for(problem: Problem) -> Plan:
    names = all_variables(*problem.assumptions, problem.claim)
    stated = (*problem.assumptions, *map(implied, names))
    plan = Plan(list(dict.fromkeys(part for fact in stated for part in _parts(fact))), problem.claim, names)
    _find_formulas(plan)
    for part in subterms(*plan.facts, plan.claim):
        if part.op in (*PROPERTIES, "grad"):
            plan.shaped.setdefault(root(part.args[0]), set()).update({part.op} & {"grad"})
        elif part.op in ("convex_set", "project"):
            plan.boxed.add(root(part.args[-1]))
    for fact in plan.facts:
        _, body = _conclusion(fact)
        for part in conjuncts(body):
            if part.op in PROPERTIES:
                plan.shaped[root(part.args[0])].add(part.op)
        plan.separate.update(name for part in subterms(fact) if part.op == "independent" for name in part.free)
    kept_aside = [fact for fact in plan.facts if _bounded(plan, fact)]
    plan.facts = [fact for fact in plan.facts if fact not in kept_aside]
    draws: list[Term] = []
    for part in subterms(*plan.facts, plan.claim):
        if part.op in BINDERS and not plan.is_listed(part.args[1]):
            _note_unlisted(plan, part)
        plan.endless |= any(map(_is_made_sequence, part.args[1:] if part.op in ("apply", *CONDITIONAL) else ()))
        if OUTCOME in (together := sources_of(*part.args)):
            draws += filter(is_draw, together)
    for name in [name for name in plan.bounds if name in plan.shaped or name in plan.pliable]:
        plan.facts += [fact for fact in kept_aside if name in fact.free]
    plan.coupled = tuple(dict.fromkeys(draws))
    plan.facts += [flat for fact in plan.facts if (flat := _stationary(plan, fact)) is not None]
    # A fact that sets a value goes before those that test it.
    plan.facts.sort(key=lambda fact: (fact.size > 4, _conclusion(fact)[1].op not in ("=", "same", "or", "contains")))
    return plan


def _parts(fact: Term) -> list[Term]:
    """Its conjuncts, also under `forall`, and with no quantifier over a type that nothing uses."""
    if fact.op != "forall":
        return [fact] if fact.op != "and" else [part for arg in fact.args for part in _parts(arg)]
    variable, domain, body = fact.args
    if domain.op != "all" and not types.is_base_set(domain):
        return [fact]
    return [fact.with_args((variable, domain, part)) if variable in part.free else part for part in _parts(body)]


def _bounded(plan: Plan, fact: Term) -> bool:
    """Note a constant bound on all the values of a function, which its cells then keep to by themselves."""
    binders, body = opened(fact)
    if not binders or body.op not in ORDERS:
        return False
    op, (value, level) = body.op, body.args
    if as_rational(value) is not None:
        op, value, level = MIRRORED[op], level, value
    name, *args = value.args if value.op == "apply" else (value,)
    whole = all(binder.domain.op == "all" or types.is_base_set(binder.domain) for binder in binders)
    bound = {binder.args[0] for binder in binders}
    plain = name.op == "var" and name.sort.value == "arrow" and len(set(args)) == len(args) and set(args) == bound
    if not whole or not plain or (edge := as_rational(level)) is None or type_of(value) is not REAL:
        return False
    low, high = plan.bounds.get(name, (-inf, inf))
    if op[0] == ">":
        plan.bounds[name] = max(low, float(edge) + TINY * (op == ">")), high
    else:
        plan.bounds[name] = low, min(high, float(edge) - TINY * (op == "<"))
    return plan.bounds[name][0] <= plan.bounds[name][1]


def _is_made_sequence(term: Term) -> bool:
    """Is it a sequence that has no table of its own, so that it is known only by its values?"""
    of = type_of(term)
    return types.is_arrow(of) and of.args[0] is INT and (term.op == "lambda" or OUTCOME in sources(term))


def _stationary(plan: Plan, fact: Term) -> Term | None:
    """Where an inequality for all v is an equation at a point that it names, its gap has no slope there.

    That is an equation, which can be solved: for a minimiser, a subgradient or a tangent.
    """
    if fact.op != "forall":
        return None
    variable, domain, body = fact.args
    if body.op == "forall":
        inner = _stationary(plan, body) if plan.is_listed(domain) else None
        return None if inner is None else fact.with_args((variable, domain, inner))
    if domain.op != "all" or body.op not in ("<=", ">=") or variable.sort.value not in ("real", "vector"):
        return None
    calls = [part for part in subterms(body) if part.op == "apply" and part.free <= body.free]
    moving = {
        part.args[:-1] for part in calls if part.args[-1] is variable and root(part) in {*plan.shaped, *plan.pliable}
    }
    for point in (part.args[-1] for part in calls if part.args[:-1] in moving and variable not in part.free):
        gap = body.args[0] - body.args[1]
        slope = call("grad", build.function(variable, gap), point)
        return implies(equal(substitute(gap, {variable: point}), 0), build.relation("=", slope, 0))
    return None


def _conclusion(fact: Term) -> tuple[list[Term], Term]:
    """The quantifiers at the head of a fact, and what stands under them and their premises."""
    binders = []
    while fact.op in ("forall", "=>"):
        binders += [fact] if fact.op == "forall" else []
        fact = fact.args[-1]
    return binders, fact


def _definitions(fact: Term) -> Iterator[tuple[Term, Term]]:
    binders, body = _conclusion(fact)
    bound = [binder.args[0] for binder in binders]
    for left, right in (body.args, body.args[::-1]) if body.op in ("=", "same") else ():
        if not binders and left.op == "var" and right.op == "lambda" and left not in right.free:
            yield left, right
        name, *parameters = left.args if left.op == "apply" else (left,)
        if name.op != "var" or name in (*right.free, *bound) or sources(body) or types.is_arrow(type_of(left)):
            continue
        endless = any(_is_endless(binder.args[1]) for binder in binders)
        if endless and len(set(parameters)) == len(parameters) and set(parameters) == set(bound):
            formula = right
            for parameter in reversed(parameters):
                formula = build.function(parameter, formula)
            wanted = types.arrow(REAL, REAL) if name.sort is types.FUNCTION else name.sort
            if types.fits(type_of(formula), wanted):
                yield name, formula


def _is_endless(domain: Term) -> bool:
    while domain.op == "filter":
        domain = domain.args[1]
    return domain.op == "all" and domain_kind(domain) == "set" and not is_finite(domain)


def _find_formulas(plan: Plan) -> None:
    for at in range(len(plan.facts)):
        for name, formula in _definitions(plan.facts[at]):
            value = {name: formula}
            plan.formulas = {other: build.instantiate(old, value) for other, old in plan.formulas.items()} | value
            plan.facts = [build.instantiate(fact, value) for fact in plan.facts]
            break
    plan.facts = [fact for fact in plan.facts if not _is_trivial(_conclusion(fact)[1])]
    plan.claim = plan.written_out(plan.claim)


def _is_trivial(body: Term) -> bool:
    return body.op in ("=", "same") and body.args[0] is body.args[1]


def _note_unlisted(plan: Plan, binder: Term) -> None:
    variable, domain, body = binder.args
    if variable.sort is INT:
        plain = binder.op in ("forall", "exists", "sup", "inf_over") and only_looked_up(variable, domain, body)
        plan.probed |= plain
        plan.endless |= binder.op != "lambda" and not plain
        return
    analytic = domain.op in ("at", "between") and BINDER_TABLE[binder.op].improper
    for part in subterms(domain, body):
        if part.op == "apply" and variable in part.args[-1].free and type_of(part) is REAL:
            if part.args[-1] is not variable or analytic or binder.op == "lambda":
                plan.shaped.setdefault(root(part), set()).update({"grad"} if domain.op == "at" else ())
            elif not only_looked_up(variable, body):
                plan.pliable.add(root(part))


def only_looked_up(variable: Term, *terms: Term) -> bool:
    """Does the variable stand only as the argument of a function, as a member, or as a side of an equation?"""
    parents = (part for part in subterms(*terms) if variable in part.args[1 if part.op in BINDERS else 0 :])
    return variable not in terms and all(
        part.op in ("=", "!=", "same") or (part.op in ("apply", "contains") and part.args[0] is not variable)
        for part in parents
    )
