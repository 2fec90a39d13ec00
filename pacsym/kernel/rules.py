"""The rules. Each gives the subgoals that suffice for its goal, or raises `Rejected`."""

from collections.abc import Callable, Iterable

from flint import arb, ctx, fmpq

from pacsym.algebra.derivative import derivative, regular
from pacsym.algebra.limits import limit
from pacsym.kernel.areas import AREA_RULES
from pacsym.kernel.context import Context, Goal, Rejected, instance, membership, plainly, require, require_countable
from pacsym.kernel.formulas import NO, Formula, Junction, formula, junction
from pacsym.kernel.lemmas import statement
from pacsym.kernel.solver import REPLAY_WORK, Query, current_solver
from pacsym.terms.functions import is_integer
from pacsym.terms.term import (
    INT,
    REAL,
    Term,
    all_of,
    any_of,
    as_rational,
    call,
    conjuncts,
    equal,
    implies,
    is_numeric_variable,
    negate,
)
from pacsym.terms.vocabulary.probability import is_random
from pacsym.values.evaluator import Evaluator, Finding, Undecided, Undefined

Box = dict[Term, tuple[fmpq, fmpq]]


def apply(rule: str, context: Context, goal: Term, *data: Term) -> list[Goal]:
    strangers = (name for term in data for name in term.free - context.names)
    require(not any(name.sort.args for name in strangers), "a member, sample or learner was never declared")
    if (found := RULES.get(rule) or AREA_RULES.get(rule)) is None:
        raise Rejected(f"there is no {rule} among the rules")
    return found(context, goal, *data)


def denial(context: Context, goal: Term, lemmas: Iterable[Term], *, logs: bool) -> list[Formula]:
    """The facts, the lemmas and the opposite of the goal; or just NO, if they clash on their face."""
    telling = [fact for fact in context.facts if fact.op != "or" or not any(plainly(context, way) for way in fact.args)]
    parts = [formula(context, fact, logs=logs) for fact in telling]
    for named in lemmas:
        # An axiom such as 1 + x <= exp(x) is about the very terms that taking logs would remove.
        parts.append(formula(context, statement(context, named), logs=logs and named.op == "earlier"))
    whole = junction("and", [*parts, formula(context, goal, holds=False, logs=logs)])
    return list(dict.fromkeys(whole.parts)) if isinstance(whole, Junction) and whole.op == "and" else [whole]


def _arithmetic(context: Context, goal: Term, options: Term, *lemmas: Term) -> list[Goal]:
    """`options` is text: a method of the solver or "signs", and then perhaps "logs"."""
    method, *flags = options.value.split()
    if method == "signs":
        require(plainly(context, goal), "the signs do not show it")
    elif (formulas := denial(context, goal, lemmas, logs="logs" in flags)) != [NO]:
        answer, _ = current_solver().ask(Query(context, formulas, integers=method == "integers"), method, REPLAY_WORK)
        require(answer == "unsat", "it does not follow by polynomial arithmetic")
    return []


def _evaluate(context: Context, goal: Term) -> list[Goal]:
    require(not goal.free and context.ledger.evaluator.decide(goal), "not a true closed condition")
    return []


def truth_on(condition: Term, box: Box, findings: dict[Term, Finding] | None = None) -> bool | None:
    """True or False if the condition is that, and defined, all over the box. `findings` gets what this rests on."""
    evaluator = Evaluator(ties=False, max_terms=1000)
    evaluator.findings = {} if findings is None else findings
    try:
        with ctx.workprec(96):
            balls = {name: arb(low).union(arb(high)) for name, (low, high) in box.items()}
            return evaluator.truth(condition, balls)
    except (Undecided, Undefined):
        return None


def halves(box: Box, name: Term) -> list[Box]:
    low, high = box[name]
    return [box | {name: (low, (low + high) / 2)}, box | {name: ((low + high) / 2, high)}]


def _box(context: Context, goal: Term, plan: Term, *sides: Term) -> list[Goal]:
    """The plan lists the pieces depth first: a digit halves that side, "." closes a piece on which the goal holds."""
    names, lows, highs = sides[::3], sides[1::3], sides[2::3]
    ends = [as_rational(end) for end in (*lows, *highs)]
    require(all(map(is_numeric_variable, names)) and len(set(names)) == len(names) and None not in ends, "not a box")
    pieces: list[Box] = [dict(zip(names, zip(ends, ends[len(names) :], strict=False), strict=True))]
    for mark in plan.value:
        piece = pieces.pop()
        if mark == ".":
            holds = truth_on(goal, piece, context.ledger.evaluator.findings)
            require(holds is True, "the goal is not shown on a piece of the box")
        else:
            pieces += halves(piece, names[int(mark)])[::-1]
    require(not pieces, "the pieces do not cover the box")
    return [(context, all_of(*(all_of(x >= low, x <= high) for x, low, high in zip(names, lows, highs, strict=True))))]


def _have(context: Context, goal: Term, condition: Term) -> list[Goal]:
    return [(context, condition), (context.knowing(condition), goal)]


def _cases(context: Context, goal: Term, condition: Term) -> list[Goal]:
    return [(context.supposing(condition), goal), (context.supposing(negate(condition)), goal)]


def _split(context: Context, goal: Term) -> list[Goal]:
    op, args = goal.op, goal.args
    if op == "and":
        goals = []
        for part in args:
            goals.append((context, part))
            context = context.knowing(part)
        return goals
    if op == "or" and args:
        return [(context.supposing(negate(args[0])), any_of(*args[1:]))]
    if op == "=>":
        return [(context.supposing(args[0]), args[1])]
    if op == "<=>":
        return [(context.supposing(args[0]), args[1]), (context.supposing(args[1]), args[0])]
    if op == "not" and args[0].op == "exists":
        return _split(context, call("forall", *args[0].args[:2], negate(args[0].args[2])))
    if op == "not":
        return [(context, negate(args[0]))]
    require(op == "forall", "the goal has no parts")
    return [_any_member(context, goal, args[2])]


def _any_member(context: Context, binder: Term, condition: Term) -> Goal:
    require_countable(binder)
    member = context.knowing(call("defined", binder)).fresh(binder.args[0])
    inside = context.naming(member).supposing(membership(member, binder.args[1]))
    return inside, instance(condition, {binder.args[0]: member})


def _use(context: Context, goal: Term, *lemmas: Term) -> list[Goal]:
    return [(context.knowing(*(statement(context, named) for named in lemmas)), goal)]


def _keep(context: Context, goal: Term, *facts: Term) -> list[Goal]:
    require(set(facts) <= set(context.facts), "not a fact")
    return [(context.only(facts), goal)]


def _substitute(context: Context, goal: Term, name: Term, value: Term) -> list[Goal]:
    require(is_numeric_variable(name) and not is_random(value), "only a fixed number can be substituted")
    facts = [instance(fact, {name: value}) for fact in context.facts]
    if name.sort is INT:
        facts.append(is_integer(value))
    # A fact that held at this outcome only still does, and after `only` no fact counts as almost sure that was not.
    rest = context.knowing(equal(name, value)).only(part for fact in facts for part in conjuncts(fact))
    return [(context, equal(name, value)), (rest, instance(goal, {name: value}))]


def _slope_goals(context: Context, f: Term, t: Term, closed: Term, inside: Term, order: str) -> list[Goal]:
    require(t.op == "var" and t.sort is REAL, "the variable must be real")
    context, slope = context.naming(t), derivative(f, t)
    # The subgoals hold almost surely for each t, which would let t = X slip through at every outcome.
    require(not is_random(regular(f, t, smooth=True)), "the points at which it has no derivative are random")
    return [
        (context.supposing(closed), regular(f, t, smooth=False)),
        (context.supposing(inside), all_of(regular(f, t, smooth=True), call(order, slope, 0))),
    ]


def _monotone(context: Context, goal: Term, f: Term, t: Term, a: Term, b: Term, order: Term) -> list[Goal]:
    """The mean value theorem. `order` is text: the relation of the derivative to 0, and so of f(b) to f(a)."""
    require(order.value in ("<", "<=", "=", ">=", ">") and t not in a.free | b.free | goal.free, "a bad interval")
    goals = _slope_goals(context, f, t, all_of(t >= a, t <= b), all_of(t > a, t < b), order.value)
    ends = call(order.value, instance(f, {t: b}), instance(f, {t: a}))
    proper = a < b if order.value in ("<", ">") else a <= b
    return [*goals, (context, proper), (context.knowing(proper, ends), goal)]


def _tail(context: Context, goal: Term, f: Term, t: Term, a: Term, order: Term) -> list[Goal]:
    """A function that falls from `a` on is above its limit there."""
    require(order.value in ("<", "<=") and t not in a.free | goal.free, "a bad interval")
    goals = _slope_goals(context, f, t, t >= a, t > a, order.value)
    if (end := limit(context.normal, f, t)) is None:
        raise Rejected("the limit is not known")
    return [*goals, (context.knowing(call(order.value, end, instance(f, {t: a}))), goal)]


def _induction(context: Context, goal: Term, claim: Term, k: Term, base: Term, n: Term) -> list[Goal]:
    require(k.op == "var" and k.sort is INT and k not in base.free | n.free | goal.free, "a bad index")
    require(not any(map(is_random, (claim, base, n))), "the claim must not be random")
    step = context.naming(k).supposing(k >= base, claim), instance(claim, {k: k + 1})
    ends = all_of(is_integer(base), is_integer(n), n >= base)
    return [
        (context, ends),
        (context, instance(claim, {k: base})),
        step,
        (context.knowing(instance(claim, {k: n})), goal),
    ]


def _termwise(context: Context, goal: Term, fold: Term, order: Term) -> list[Goal]:
    """`order` is text: how each term compares with 0."""
    require(fold.op == "sum" and order.value in ("=", ">=", ">"), "not a sum, or a bad relation")
    domain = fold.args[1]
    shown = call("=" if order.value == "=" else ">=", fold, 0)
    if order.value == ">":
        require(domain.op == "range", "strictness needs a range")
        shown = all_of(shown, implies(all_of(is_integer(domain.args[0]), domain.args[0] <= domain.args[1]), fold > 0))
    return [_any_member(context, fold, call(order.value, fold.args[2], 0)), (context.knowing(shown), goal)]


RULES: dict[str, Callable[..., list[Goal]]] = {
    "arithmetic": _arithmetic,
    "evaluate": _evaluate,
    "box": _box,
    "have": _have,
    "cases": _cases,
    "split": _split,
    "use": _use,
    "keep": _keep,
    "substitute": _substitute,
    "monotone": _monotone,
    "tail": _tail,
    "induction": _induction,
    "termwise": _termwise,
}
