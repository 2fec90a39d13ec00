"""`sample_size`, `eps_for`, `delta_for` and `risk_for`, derived from the one statement of each bound."""

from collections.abc import Callable, Iterable
from typing import Any

from flint import arb, fmpq

from pacsym.algebra.isolation import Stuck, oriented, peel
from pacsym.terms.printing import show
from pacsym.terms.term import (
    FALSE,
    ONE,
    RELATIONS,
    TRUE,
    ZERO,
    Term,
    call,
    equal,
    is_numeric_variable,
    negate,
    number,
    substitute,
    var,
    variables,
)
from pacsym.terms.vocabulary.bounds import (
    CATALOGUE,
    EMPIRICAL_RISK,
    EVERY_BOUND,
    OWN_BOUND,
    REQUIREMENTS,
    UNKNOWNS,
    Bound,
    Requirement,
    given,
)
from pacsym.values.bounds import binomial
from pacsym.values.bounds.least import MAX_BITS, least_integer, least_real
from pacsym.values.bounds.ranges import INFINITY, excluder, without_closed_parts
from pacsym.values.evaluator import Evaluator, Finding, OutOfReach, Undecided, Undefined


def _require(evaluator: Evaluator, term: Term, args: dict[str, Term], needs: Iterable[Requirement]) -> None:
    point: dict[Term, Any] = {}
    for name, condition, wording in needs:
        if name in args and not evaluator.settled(condition(args), point):
            raise Undefined(term, f"{name}={show(args[name])} must be {wording}")


def _require_names(term: Term, names: list[str], takes: list[str]) -> None:
    faults = [f"there is no argument named {name}" for name in names if name not in takes]
    if faults := faults or [f"{name} is missing" for name in takes if name not in names]:
        raise Undefined(term, f"{faults[0]}; with this bound, {term.op} takes {', '.join(takes) or 'nothing more'}")


def _own_bound(evaluator: Evaluator, term: Term) -> Bound:
    args = given(term)
    names, source = variables(args["condition"]), args["source"].value if "source" in args else ""
    if others := [name.name for name in names if not is_numeric_variable(name)]:
        raise Undefined(term, f"the parameter {others[0]} must be a number")
    # What a file has declared about these names does not hold of the values that a question gives them.
    condition = substitute(args["condition"], {name: var(name.name) for name in names})
    return Bound(f"bound({show(condition)})", condition, source=source, requirements=OWN_BOUND)


def _posed(evaluator: Evaluator, term: Term) -> tuple[Bound, dict[str, Term], Term, Term]:
    """The bound of a question, its checked arguments, the condition with these put in, and the unknown."""
    args, sought = given(term), UNKNOWNS[term.op]
    bound = evaluator.value(args.pop("bound"), {})
    names = {variable.name: variable for variable in variables(bound.condition)}
    if sought not in names:
        raise Undefined(term, f"the bound has no {sought} to solve for")
    takes = [name for name in (*bound.parameters, *UNKNOWNS.values()) if name in names and name != sought]
    _require_names(term, list(args), takes)
    _require(evaluator, term, args, (*bound.requirements, *EVERY_BOUND))
    return bound, args, without_closed_parts(bound.at(args), evaluator), names[sought]


def _vacuous(evaluator: Evaluator, bound: Bound, args: dict[str, Term]) -> tuple[str, ...]:
    """The arguments include the answer. Only the catalogue is known to speak of risks, which never pass 1."""
    notes = []
    if bound.name in CATALOGUE:
        risk = args["emp"] + args["eps"] if "emp" in args else args["eps"]
        if evaluator.truth(risk >= 1, {}):
            notes.append(f"vacuous: {'emp + ' * ('emp' in args)}eps is at least 1, and no risk is above 1")
    if "delta" in args and evaluator.truth(args["delta"] >= 1, {}):
        notes.append("vacuous: delta is at least 1, and no probability is above 1")
    return tuple(notes)


def _sample_size(evaluator: Evaluator, term: Term) -> Finding:
    bound, args, condition, m = _posed(evaluator, term)
    least = least_integer(condition, m, evaluator)
    if least is None:
        if excluder(condition, m, evaluator)((arb(2) ** MAX_BITS, INFINITY)):
            raise Undefined(term, "the bound holds for no m")
        raise OutOfReach(f"the bound holds for no m below 2^{MAX_BITS}, the limit")
    notes = _vacuous(evaluator, bound, args)
    if bound.name not in CATALOGUE:
        notes += _relapse(evaluator, condition, m, least)
    return Finding(fmpq(least), notes=notes)


def _relapse(evaluator: Evaluator, condition: Term, m: Term, least: int) -> tuple[str, ...]:
    """A short look further on: readers take a sample size to mean that every larger one will do."""
    try:
        again = least_integer(negate(condition), m, evaluator, least + 1, bits=48, work=200)
    except Undecided:
        return ()
    return () if again is None else (f"the bound is not monotone: it holds at m = {least} but fails at m = {again}",)


def _isolated(evaluator: Evaluator, condition: Term, unknown: Term) -> Term | None:
    """The condition as TRUE, FALSE or `unknown >= closed term`, where undoing its operations gets there."""
    # Signs are easier to know up to 1. What holds there is of use only if it puts the least value there.
    for top in (INFINITY, arb(1)):

        def known(sign: Term, top: arb = top) -> bool:
            return (
                excluder(negate(sign), unknown, evaluator)((arb(0), top)) if sign.free else evaluator.settled(sign, {})
            )

        current = condition
        try:
            while current.op in RELATIONS and current.free:
                if (current := oriented(current, unknown)).args[0] is unknown:
                    break
                current = peel(current, unknown, known)
        except Stuck:
            continue
        if current is FALSE and top is INFINITY:
            return current
        if current.op in (">", ">=") and current.args[0] is unknown and not current.args[1].free:
            end = current.args[1]
            if current is oriented(condition, unknown) and evaluator.settled(end <= 0, {}):
                return TRUE
            inside = evaluator.settled(end > 0, {}) and (top is INFINITY or evaluator.settled(end < 1, {}))
            if inside and _holds_above(evaluator, condition, unknown, end):
                return current
    return None


def _holds_above(evaluator: Evaluator, condition: Term, unknown: Term, end: Term) -> bool:
    """`peel` says nothing of where the condition is undefined, as it may be right from the end on."""
    try:
        return evaluator.settled(substitute(condition, {unknown: end * (1 + fmpq(1, 1 << 20))}), {})
    except Undefined:
        return False


def _broken_guards(evaluator: Evaluator, bound: Bound, args: dict[str, Term], unknown: Term) -> list[str]:
    guards = [part for part in bound.condition.args if bound.condition.op == "and" and unknown not in part.free]
    return [show(part) for part in guards if not evaluator.settled(Bound("", part).at(args), {})]


def _least_real(evaluator: Evaluator, term: Term) -> Finding:
    bound, args, condition, unknown = _posed(evaluator, term)
    solved = condition if condition in (TRUE, FALSE) else _isolated(evaluator, condition, unknown)
    if solved is TRUE:
        return Finding(ZERO, notes=(f"the bound holds for every {unknown.name} > 0",))
    value = least_real(condition, unknown, evaluator) if solved is None else None if solved is FALSE else solved.args[1]
    if value is None:
        why = f"the bound is vacuous here: it holds for no {unknown.name}"
        if solved is None:
            raise OutOfReach(f"{why} below 2^{MAX_BITS}, the limit")
        broken = _broken_guards(evaluator, bound, args, unknown)
        raise Undefined(term, f"the bound needs {broken[0]}" if broken else why)
    answer = value if isinstance(value, Term) else number(value.upper().fmpq())
    return Finding(value, notes=_vacuous(evaluator, bound, args | {unknown.name: answer}))


def _total_risk(evaluator: Evaluator, term: Term) -> Finding:
    """One call serves a table of bounds, so a parameter that only other bounds of the catalogue take is passed over."""
    args = given(term)
    stated = args.pop("bound")
    bound = evaluator.value(stated, {})
    names = {variable.name: variable for variable in variables(bound.condition)}
    if "eps" not in names:
        raise Undefined(term, "the bound has no eps to add to the empirical risk")
    takes = list(dict.fromkeys(name for name in (*bound.parameters, "emp", "m", "delta") if name in (*names, "emp")))
    spare = {"m", "delta"}.union(*(other.parameters for other in CATALOGUE.values()))
    _require_names(term, [name for name in args if name in takes or name not in spare], takes)
    own = {name: args[name] for name in takes if name in names}
    question = call("eps_for", stated, *(Term("keyword", (value,), name) for name, value in own.items()))
    emp = args["emp"]
    if bound.name not in CATALOGUE:
        _require(evaluator, term, own, EVERY_BOUND)
        return Finding(emp + question)
    needs = [need for need in bound.requirements if need.argument != "emp"]
    _require(evaluator, term, own | {"emp": emp}, (EMPIRICAL_RISK, *needs, *EVERY_BOUND))
    if bound.consistent and evaluator.settled(emp > 0, {}):
        return Finding(ONE, notes=("vacuous: the bound speaks only of hypotheses with empirical risk 0",))
    if broken := _broken_guards(evaluator, bound, own, names["eps"]):
        return Finding(ONE, notes=(f"vacuous: the bound needs {broken[0]}",))
    if evaluator.settled(emp < 1, {}):
        eps = _least_real(evaluator, question).value
        if isinstance(eps, Term):
            share = eps if bound.divisor == 1 else eps / bound.divisor
            risk = share if evaluator.settled(equal(emp, 0), {}) else emp + share
            below = evaluator.settled(risk < 1, {})
        else:
            risk = evaluator.value(emp, {}) + eps / bound.divisor
            below = not risk >= 1
        if below:
            return Finding(risk if isinstance(risk, Term) else risk.min(1))
    return Finding(ONE, notes=("vacuous: the bound allows every risk up to 1",))


def _conformal_rank(evaluator: Evaluator, n: int, alpha: Term) -> Finding:
    rank = call("ceil", (n + 1) * (1 - alpha))
    few = evaluator.settled(rank > n, {})
    return Finding(rank, notes=("the rank is above n: with so few scores, the set must hold everything",) * few)


def _checked(function: Callable[..., Any], *whole: str) -> Callable[[Evaluator, Term], Any]:
    """Checks the arguments, and passes those named as integers and the others as terms."""

    def meaning(evaluator: Evaluator, term: Term) -> Any:
        args = given(term)
        _require(evaluator, term, args, REQUIREMENTS[term.op])
        counts = {name: evaluator.rational(args[name]) for name in whole}
        if None in counts.values():
            raise Undecided(f"cannot pin down the integers in {show(term)}")
        return function(evaluator, **args | {name: int(count) for name, count in counts.items() if count is not None})

    return meaning


def _cdf(evaluator: Evaluator, k: int, n: int, p: Term) -> Any:
    exact = evaluator.rational(p)
    return binomial.cdf(k, n, evaluator.value(p, {}) if exact is None else exact, evaluator.exact_bits)


MEANINGS: dict[str, Callable[[Evaluator, Term], Any]] = {
    **dict.fromkeys(CATALOGUE, lambda evaluator, term: CATALOGUE[term.op]),
    "bound": _own_bound,
    "sample_size": _sample_size,
    "eps_for": _least_real,
    "delta_for": _least_real,
    "risk_for": _total_risk,
    "binomial_cdf": _checked(_cdf, "k", "n"),
    "binomial_upper": _checked(binomial.upper, "k", "n"),
    "binomial_lower": _checked(binomial.lower, "k", "n"),
    "kl_upper": _checked(binomial.kl_upper),
    "kl_lower": _checked(binomial.kl_lower),
    "hoeffding_bentkus_p": _checked(binomial.hoeffding_bentkus_p, "n"),
    "hoeffding_bentkus_upper": _checked(binomial.hoeffding_bentkus_upper, "n"),
    "hoeffding_bentkus_lower": _checked(binomial.hoeffding_bentkus_lower, "n"),
    "conformal_rank": _checked(_conformal_rank, "n"),
}
