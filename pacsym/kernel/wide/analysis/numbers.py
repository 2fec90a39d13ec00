"""From a step of analysis to the rules for numbers. Each series or integral becomes one variable, as it is written."""

from pacsym.kernel.context import Context, require
from pacsym.kernel.wide.context import WideContext
from pacsym.terms.functions import FUNCTIONS
from pacsym.terms.statements import Problem, is_wide_step
from pacsym.terms.term import CONNECTIVES, RELATIONS, TRUE, Term, canonical, is_numeric_variable, var
from pacsym.terms.types import CONDITION
from pacsym.terms.typing import is_wide, type_of


def is_scalar(term: Term) -> bool:
    return not is_wide(term) and all(map(is_numeric_variable, term.free))


def numbers(context: WideContext) -> Context:
    """The facts that are about numbers alone."""
    shared, facts = context.ledger.shared, tuple(filter(is_scalar, context.facts))
    if "analysis" not in shared:
        problem = context.ledger.problem
        theorems = tuple(each for each in problem.theorems if not is_wide_step(each))
        shared["analysis"] = context.ledger.branch(Problem(TRUE, theorems=theorems, hints=problem.hints)), {}
    ledger, known = shared["analysis"]
    if (facts, context.names) not in known:
        known[facts, context.names] = Context(ledger, names=context.names).knowing(*facts)
    return known[facts, context.names]


def by_numbers(context: WideContext, goal: Term, *facts: Term) -> list[tuple[WideContext | Context, Term]]:
    require(set(facts) <= set(context.facts), "not a fact")
    names: dict[Term, Term] = {}

    def abstracted(term: Term) -> Term:
        if is_scalar(term):
            return term
        if term.op in FUNCTIONS or term.op in RELATIONS or term.op in CONNECTIVES:
            return term.with_args(map(abstracted, term.args))
        name = names.setdefault(canonical(term), var(f"?{len(names)}"))
        return name > 0 if type_of(term) is CONDITION else name

    claim, *known = map(abstracted, (goal, *facts))
    inner = numbers(context)
    for name in names.values():
        inner = inner.naming(name)
    return [(inner.knowing(*known), claim)]
