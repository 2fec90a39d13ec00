"""The rules of probability. Under P and E, only what holds almost surely may be used."""

from collections.abc import Callable

from pacsym.kernel.context import Context, Goal, Rejected, membership, require, require_countable, require_finite
from pacsym.terms.definedness import defined
from pacsym.terms.functions import FUNCTIONS, is_integer, plainly_integer
from pacsym.terms.statements import Theorem
from pacsym.terms.term import (
    CONNECTIVES,
    INT,
    ONE,
    REAL,
    RELATIONS,
    TRUE,
    Term,
    all_of,
    any_of,
    body_at,
    call,
    canonical,
    conjuncts,
    equal,
    fresh,
    implies,
    is_numeric_variable,
    substitute,
    subterms,
    var,
)  # fmt: skip
from pacsym.terms.vocabulary import kind
from pacsym.terms.vocabulary.probability import (
    HYPOTHESIS,
    ON_INPUTS,
    ON_LAWS,
    all_variables,
    declaration_fault,
    implied,
    inhabited,
    is_abstract_hypothesis,
    is_declared_class,
    is_finite_class,
    is_random,
    sort_name,
    sources,
)  # fmt: skip

ORDERS = ("<", "<=", "=", ">=", ">")


def is_fixed_finite(domain: Term) -> bool:
    return not is_random(domain) and (domain.op == "range" or is_finite_class(domain))


def on_inputs(term: Term) -> list[Term]:
    """The regions and features that the term reads at an input."""
    return [name for name in all_variables(term) if name in sources(term) and sort_name(name) in ON_INPUTS]


def integral(term: Term, measure: str = "P") -> tuple[Term, Term]:
    """The mean of a term under "P" or "mass", taken inside as far as linearity allows, and the condition for that."""
    varies: Callable[[Term], object] = is_random if measure == "P" else on_inputs
    op, args = term.op, term.args
    if not varies(term):
        return term, TRUE
    scaled = (op == "*" and not all(map(varies, args))) or (op == "/" and not varies(args[1]))
    if scaled or op in ("+", "-", "neg"):
        means, needs = zip(*(integral(arg, measure) for arg in args), strict=True)
        return term.with_args(means), all_of(*needs)
    if op == "sum" and is_fixed_finite(args[1]):
        mean, need = integral(args[2], measure)
        return term.with_args((*args[:2], mean)), TRUE if need is TRUE else call("forall", *args[:2], need)
    if op == "indicator":
        return call(measure, args[0]), TRUE
    require(measure == "P", "only a region has a mass")
    return call("E", term), defined(call("E", term))


def granted(context: Context, condition: Term) -> Term:
    """An implication without the premises that are facts."""
    if condition.op != "=>":
        return condition
    premise, conclusion = condition.args
    unknown = [part for part in conjuncts(premise) if part not in context.facts]
    return implies(all_of(*unknown), granted(context, conclusion))


def _expectation(context: Context, goal: Term, relation: Term, *_: Term) -> list[Goal]:
    """A further argument is only a name for the idea."""
    require(relation.op in ORDERS, "not an order or an equation")
    means, needs = zip(*map(integral, relation.args), strict=True)
    surely = context.almost_surely()
    return [(surely, all_of(*needs)), (surely, relation), (context.knowing(relation.with_args(means)), goal)]


def _at_any_input(context: Context, condition: Term) -> Goal:
    """A feature becomes a new real number, and a region the sign of one."""
    values = {}
    for name in on_inputs(condition):
        number = fresh(var(name.name), [*context.names, *all_variables(condition)])
        context = context.naming(number)
        values[name] = number if sort_name(name) == "feature" else number > 0
    nested = [part for part in subterms(condition) if part.op in (*ON_LAWS, "mass", "misses")]
    require(all(part.free.isdisjoint(values) for part in nested), "a region is defined through a probability")
    return context, substitute(condition, values)


def _mass(context: Context, goal: Term, relation: Term) -> list[Goal]:
    require(relation.op in ORDERS, "not an order or an equation")
    masses = relation.with_args(integral(side, "mass")[0] for side in relation.args)
    return [_at_any_input(context, relation), (context.knowing(masses), goal)]


def _cover(context: Context, goal: Term, sample: Term, region: Term, *parts: Term) -> list[Goal]:
    missed = implies(all_of(*(call("misses", sample, part) for part in parts)), call("misses", sample, region))
    inside, covered = _at_any_input(context, call("=>", region, any_of(*parts)))
    # The inputs of the sample vary with the outcome, so nothing that is only almost sure at each input will do.
    pairs: list[Term] = []
    for part in dict.fromkeys(map(canonical, _opaque_parts(covered))):
        pairs += [fresh(var("x"), [*inside.names, *covered.free, *pairs[::2]]), part]
    return [*_abstract(inside, covered, *pairs), (context.knowing(missed), goal)]


def _opaque_parts(term: Term) -> list[Term]:
    if term.op in (*FUNCTIONS, *RELATIONS, *CONNECTIVES):
        return [part for arg in term.args for part in _opaque_parts(arg)]
    return [term] if term.free and not is_numeric_variable(term) else []


def abstracted(term: Term, names: dict[Term, Term]) -> Term | None:
    """With a variable for each named part; for a condition, its sign. None if something else is not arithmetic."""
    if is_numeric_variable(term) or not term.free:
        return term
    if (name := names.get(canonical(term))) is not None:
        return name if kind(term) == "number" else name > 0
    if term.op not in (*FUNCTIONS, *RELATIONS, *CONNECTIVES):
        return None
    args = [form for arg in term.args if (form := abstracted(arg, names)) is not None]
    return term.with_args(args) if len(args) == len(term.args) else None


def _abstract(context: Context, goal: Term, *pairs: Term) -> list[Goal]:
    """What holds for all numbers holds for the values that some terms take at this outcome."""
    names = {canonical(part): name for name, part in zip(pairs[::2], pairs[1::2], strict=True)}
    inner = context
    for part, name in names.items():
        require(name.sort is REAL or (name.sort is INT and plainly_integer(part)), "the name has a wrong sort")
        require(all(name not in term.free for term in (goal, *names)), "the name is not new")
        inner = inner.naming(name)
    facts = [form for fact in context.facts if (form := abstracted(fact, names)) is not None]
    if (general := abstracted(goal, names)) is None:
        raise Rejected("a part of the goal has no name")
    return [(inner.only(facts), general)]


def _bounded(context: Context, goal: Term, low: Term, high: Term) -> list[Goal]:
    require(goal.op == "bounded", "the goal is not that something is bounded")
    ends = all_of(defined(call("E", low)), defined(call("E", high)))
    return [(context.almost_surely(), all_of(ends, low <= goal.args[0], goal.args[0] <= high))]


def _witness(context: Context, goal: Term, exists: Term, name: Term) -> list[Goal]:
    """The member may vary with the outcome, so this is a split into countably many cases, one for each fixed member."""
    require(exists.op == "exists", "not an exists")
    require_countable(exists)
    require(name.op == "var" and name.sort is (INT if exists.args[1].op == "range" else HYPOTHESIS), "a wrong sort")
    require(name.name not in [old.name for old in all_variables(exists, goal)], "the name is not new")
    found = all_of(membership(name, exists.args[1]), body_at(exists, name))
    return [(context.naming(name).supposing(granted(context, call("=>", exists, found))), goal)]


def moved(term: Term, draw: Term, index: Term) -> Term:
    """A term whose only random part is `X[i]`, with another index for i. What stands under P or E is left alone."""
    require(draw.op == "index" and not is_random(draw.args[1]) and not is_random(index), "not a fixed draw")
    if term is draw:
        return draw.with_args((draw.args[0], index))
    if not is_random(term):
        return term
    require(term.op in (*FUNCTIONS, *RELATIONS, *CONNECTIVES, "indicator", "apply"), "it depends on more than one draw")
    return term.with_args(moved(arg, draw, index) for arg in term.args)


def _each(context: Context, goal: Term, condition: Term, sequence: Term) -> list[Goal]:
    require(sort_name(sequence) == "iid", "not an iid sequence")
    i = fresh(var("i", INT), all_variables(condition, sequence))
    places = call("range", 1, sequence.sort.args[0])
    every = call("forall", i, places, moved(condition, call("index", sequence, ONE), i))
    bounds_it = condition.op in ORDERS and condition.args[0].op == "index" and not is_random(condition.args[1])
    average = condition.with_args((call("mean", sequence), condition.args[1])) if bounds_it else TRUE
    return [(context.almost_surely(), all_of(declared(sequence), condition)), (context.knowing(every, average), goal)]


def declared(*terms: Term) -> Term:
    """What must hold for the variables in the terms to be what their sorts say."""
    names = all_variables(*terms)
    require(all(declaration_fault(name.sort) is None for name in names), "a sort that cannot be declared")
    return all_of(*map(implied, names))


def theorem_parameters(proved: Theorem) -> tuple[Term, ...]:
    return all_variables(*proved.assumptions, proved.claim)


def fitting(name: Term, values: dict[Term, Term]) -> Term:
    """What must be shown for a value to stand for a variable of a theorem. Rejects a value that never can."""
    value, of = values[name], sort_name(name)
    parameters = [substitute(arg, values) for arg in name.sort.args]
    require(kind(value) == kind(name), f"{name.name} cannot be a {kind(value)}")
    require_finite(value)
    if of in ON_INPUTS:
        require(sources(value) == set(on_inputs(value)), f"{name.name} must be a function of the input alone")
        return TRUE
    require(not on_inputs(value), f"{name.name} cannot depend on an input")
    if of in ("event", "random"):
        return TRUE if of == "event" else defined(call("E", value))
    if of in ("sample", "iid"):
        others = [other for other in values if other is not name and values[other] is value]
        require(sort_name(value) == of and not (of == "sample" and others), "the samples must be different")
        return equal(parameters[0], value.sort.args[0])
    if of == "learner":
        require(is_abstract_hypothesis(value) and sources(value) <= {parameters[1]}, "it looks beyond its sample")
        return membership(value, parameters[0])
    require(not is_random(value), f"{name.name} must be fixed before any sample is drawn")
    if of in ("finite_class", "class"):
        require(is_finite_class(value) or (of == "class" and is_declared_class(value)), "not such a class")
        return inhabited(value)
    require(kind(name) == "number" or value.op == "var", f"{name.name} must be a declared name")
    return membership(value, parameters[0]) if of == "member" else is_integer(value) if name.sort is INT else TRUE


def _theorem(context: Context, goal: Term, name: Term, *args: Term) -> list[Goal]:
    require(name.value in context.ledger.theorems, f"there is no theorem {name.value}")
    proved = context.ledger.theorems[name.value]
    require(len(args) == len(theorem_parameters(proved)), "each variable needs a value")
    values = dict(zip(theorem_parameters(proved), args, strict=True))
    sorts = [declared(*args), *(fitting(variable, values) for variable in values)]
    premises = [substitute(part, values) for given in proved.assumptions for part in (defined(given), given)]
    conclusion = substitute(all_of(proved.claim, defined(proved.claim)), values)
    context.rest_on(proved)
    return [(context.almost_surely(), all_of(*sorts, *premises)), (context.knowing(conclusion), goal)]


RULES: dict[str, Callable[..., list[Goal]]] = {
    "expectation": _expectation,
    "mass": _mass,
    "cover": _cover,
    "abstract": _abstract,
    "bounded": _bounded,
    "witness": _witness,
    "each": _each,
    "theorem": _theorem,
}
