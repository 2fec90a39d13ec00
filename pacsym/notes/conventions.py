"""What the field takes for granted of a letter, unless the text says where it lies."""

from collections.abc import Callable, Iterator

from pacsym.terms import build
from pacsym.terms.definedness import defined
from pacsym.terms.term import (
    INT,
    ONE,
    REAL,
    RELATIONS,
    ZERO,
    Term,
    all_of,
    as_rational,
    call,
    fresh,
    opened,
    subterms,
    var,
    variables,
)
from pacsym.terms.types import arrow, is_arrow, is_set, random
from pacsym.terms.typing import member_type, type_of, whole
from pacsym.terms.vocabulary.probability import is_random

COUNTS = frozenset(("m", "n", "d"))
WHOLE_COUNTS = frozenset(("N", "T", "K", "M"))  # where they are integers
SMALL = frozenset(("eps", "delta"))
POSITIVE = frozenset(("eta", "sigma", "gamma", "lambda", "kappa", "eps", "delta", "B", "C", "D", "G", "L", "M", "R"))
PERHAPS_SMALL = frozenset(("p", "q", "alpha", "beta", "gamma", "eta", "rho", "eps", "delta"))
_OVER_MEMBERS = ("sum", "prod", "sup", "inf_over", "max_over", "min_over")
_LOGARITHMS = ("log", "log2")


def _letter(name: Term) -> str:
    return name.name.partition("_")[0].rstrip("'")


def _is_a_total(name: Term) -> bool:
    """A capital that is indexed by the round is no constant, and may be negative."""
    return name.name[0].isupper() and name.name.endswith(("_T", "_t"))


def _is_scalar(name: Term) -> bool:
    return name.sort in (REAL, INT) and name.name[0] != '"' and "(" not in name.name


def _is_sequence(name: Term) -> bool:
    return is_arrow(name.sort) and name.sort.args == (INT, REAL) and name.name[0] != '"'


def _each(function: Term, condition: Callable[[Term], Term]) -> Term:
    of, indices = function.sort, list[Term]()
    while is_arrow(of):
        indices.append(var(f"i{len(indices) or ''}", of.args[0]))
        of = of.args[1]
    said = condition(build.applied(function, *indices))
    for index in reversed(indices):
        said = build.binder("forall", index, whole(index.sort), said)
    return said


def granted(claim: Term, facts: list[Term], ranged: set[Term], free: set[Term]) -> Iterator[Term]:
    """For a proof. The text gives a range or a value to the names in `ranged`, and says that the `free` have none."""
    divisors = _divisors(claim)
    ratios = (part.args[0] for part in subterms(claim) if part.op in _LOGARITHMS and part.args[0].op == "/")
    potentials = {_head(top) for top, bottom in (ratio.args for ratio in ratios) if _head(top) is _head(bottom)}
    scaled = [part.args for part in subterms(claim, *facts) if part.op == "scale"]
    rates = {factor for factor, vector in scaled if vector.op == "grad"}
    balls = (part.body for part in subterms(claim, *facts) if part.op == "filter" and part.body.op == "<=")
    radii = {ball.args[1] for ball in balls if ball.args[0].op == "norm"}
    yield from (member for member in _members(claim, facts, ranged) if member.free.isdisjoint(free))
    yield from _chosen_indices(claim, free)
    yield from (each for each in _by_form(claim, free) if len(each.free) > 1 or each.free.isdisjoint(ranged))
    if {var("kappa"), var("L"), var("mu")} <= claim.free and var("kappa") not in ranged:
        yield all_of(var("mu") > 0, call("=", var("kappa"), var("L") / var("mu")))
    for name in variables(claim, *facts):
        if name in free:
            continue
        if (name not in ranged or name.name == "p") and _has_no_sign(name, claim):
            yield _each(name, lambda value: value >= 0)
        elif _is_sequence(name) and name not in ranged and (_letter(name) in ("eta", "sigma") or name in potentials):
            yield _each(name, lambda member: member > 0)
        elif not _is_scalar(name):
            yield from [name >= 0] * (name.sort is INT and name not in ranged and "(" not in name.name)
        elif name.name in COUNTS | WHOLE_COUNTS and name.sort is INT:
            yield from [name >= 1] * (name not in ranged or name in divisors)
        elif name.name in COUNTS:
            yield from [name > 0] * (name not in ranged or name in divisors)
        elif name in ranged:
            wants_less = (name in divisors and name.name == "delta") or any(
                part is 1 - name for part in subterms(claim, *facts)
            )
            yield from [name < 1] * (name.name in SMALL and wants_less)
        elif name.name in SMALL:
            yield all_of(call("<", 0, name), name < 1)
        elif (_letter(name) in POSITIVE and not _is_a_total(name)) or name in divisors | rates:
            yield name > 0
        elif name in radii:
            yield name >= 0
        elif name.sort is INT:
            looks_back = any(part.op == "apply" and name - 1 in part.args for part in subterms(claim))
            yield name >= int(looks_back)
        elif name.name == "t" and any(part.op in ("P", "chance_over") for part in subterms(claim, *facts)):
            yield name >= 0


def _has_no_sign(name: Term, claim: Term) -> bool:
    """Is it a density p under an integral or a sum, a distance d(x, y) or a loss ℓ(h, z)?"""
    if not is_arrow(name.sort) or not _gives_reals(name.sort):
        return False
    if _letter(name) in ("d", "ell"):
        return is_arrow(name.sort.args[1]) and name.sort.args[0] is not INT
    totals = (part.body for part in subterms(claim) if part.op in ("integral", "sum"))
    products = (part for part in subterms(*totals) if part.op == "*")
    return _letter(name) == "p" and any(_head(factor) is name for part in products for factor in part.args)


def _members(claim: Term, facts: list[Term], ranged: set[Term]) -> Iterator[Term]:
    """Beside a supremum or a sum over h in H, the letters ĥ, h* and h_t stand for members of H too.

    So do ĥ and h* beside a fact about all h in H, a starred point or u beside a projection on H, and the iterates too
    beside its diameter.
    """
    binders = [part for part in subterms(claim) if part.op in _OVER_MEMBERS and part.args[1].free <= claim.free]
    general = [part for part in subterms(*facts) if part.op == "forall" and part.domain.op == "var"]
    targets = {part.args[1] for part in subterms(claim, *facts) if part.op == "project"}
    spans = {part.domain for part in general if part.body.op == "forall" and part.body.domain is part.domain}
    for name in variables(claim):
        is_starred = name.name.endswith("_star")
        is_marked = is_starred or name.name.endswith(("_hat", "_S"))
        own, told = (
            {part.domain for part in each if _letter(part.variable) == _letter(name)} for each in (binders, general)
        )
        domains = own or (told if is_marked else set())
        domains = domains or _ranges_at(name, claim, facts) or (targets if is_starred or name.name == "u" else set())
        domains = domains or (spans if is_starred or _letter(name) in ("x", "w", "u") else set())
        if (name in ranged and not is_arrow(name.sort)) or len(domains) != 1:
            continue
        [within] = domains
        if within.op not in ("var", "range") or not is_set(type_of(within)):
            continue
        if type_of(name) is member_type(within):
            yield build.member(name, within)
        elif type_of(name) is arrow(INT, member_type(within)):
            index = fresh(var("t", INT), within.free)
            yield build.binder("forall", index, whole(INT), build.member(build.applied(name, index), within))


def _chosen_indices(claim: Term, free: set[Term]) -> Iterator[Term]:
    """The index of x_{i_t} is one of the j of `max_j x_j`, where that runs over all of them."""
    calls = [part for part in subterms(claim) if part.op == "apply" and len(part.args) == 2]
    for whole_range in (part for part in subterms(claim) if part.op in _OVER_MEMBERS and _is_whole(part.domain)):
        for head, index in (part.args for part in calls if part.free <= claim.free and part.free.isdisjoint(free)):
            chooser = _head(index)
            is_chosen = chooser.op == "var" and type_of(index) is INT and (chooser is not index or "_" in index.name)
            is_chosen = is_chosen and _letter(chooser) in ("i", "j", "I", "J", "n" * (chooser is not index))
            if is_chosen and Term("apply", (head, whole_range.variable)) in subterms(whole_range.body):
                yield build.member(index, whole_range.domain)


def _is_whole(indices: Term) -> bool:
    if indices.op != "range" or indices.args[0] is not ONE or indices.args[1].op != "var":
        return False
    return indices.args[1].name.partition("_")[0] in ("n", "m", "d", "N", "K", "last")


def fixed_start(claim: Term, facts: list[Term], drawn: set[Term]) -> Iterator[Term]:
    """A step that takes the means of all iterates but the first has a first that is not random."""
    loose = list(dict.fromkeys(_outside_means(claim)))
    members = {part for part in subterms(*loose) if part.op == "apply" and is_random(part.args[0])}
    if len(members) != 1 or not any(part.op == "E" for part in subterms(claim)):
        return
    [(sequence, *indices)] = (member.args for member in members)
    equations = (said for _, said in map(opened, facts) if said.op == "same")
    is_iterate = any(_head(said.args[0]) is sequence and sequence in said.args[1].free for said in equations)
    is_first = indices == [ZERO] or (indices == [ONE] and Term("apply", (sequence, ZERO)) not in subterms(*facts))
    others = {name for part in loose for name in part.free if is_random(name)} - {sequence}
    if is_iterate and is_first and not others and sequence not in drawn:
        yield from (call("=", call("E", part), part) for part in loose if part.free <= claim.free)


def _outside_means(term: Term) -> Iterator[Term]:
    """Its largest random parts that are no arithmetic on others."""
    if term.op in ("+", "-", "*", "/", "neg", *RELATIONS):
        yield from (part for arg in term.args for part in _outside_means(arg))
    elif is_random(term):
        yield term


def as_weights(claim: Term, name: Term, facts: list[Term]) -> Iterator[Term]:
    """Of what the text calls a distribution: where a sum runs over all of its values, they are weights."""
    if not is_arrow(name.sort) or not _gives_reals(name.sort):
        return
    totals = {
        total.with_args((total.variable, total.domain.domain if total.domain.op == "filter" else total.domain, part))
        for total in subterms(claim)
        if total.op == "sum"
        for part in subterms(total.body)
        if part.op == "apply" and part.args[0] is name and part.args[-1] is total.variable and type_of(part) is REAL
        if all(type_of(index) is INT or index is var("t") for index in part.args[1:-1])
    }
    if len({total.domain for total in totals}) != 1:
        return
    for total in sorted(totals, key=lambda each: each.key):
        within = total.domain
        unstated = within.op == "var" and within.name.endswith("_values")
        smaller = (fact.args[fact.op in (">", ">=")] for fact in facts if fact.op in ("<", "<=", ">", ">="))
        is_whole = unstated or (_is_whole(within) and within.args[1] not in set(smaller))
        if is_whole and total.free <= claim.free:
            yield build.binder("forall", total.variable, within, total.body >= 0)
            yield call("=", total, ONE)


def domain(claim: Term) -> list[Term]:
    """What makes a step defined. That a series converges, or that an index is whole, is never taken for granted."""
    strict = ("converges", "defined", "floor", "or")
    laws = [name.sort.args[0] for name in variables(claim) if name.sort.value == "draw"]
    needs = apart(all_of(defined(claim), *map(defined, laws)))
    return [need for need in needs if need.free and not any(part.op in strict for part in subterms(need))]


def apart(condition: Term) -> list[Term]:
    """Its conjuncts, also those under a quantifier."""
    if condition.op == "forall":
        return [condition.with_args((*condition.args[:2], part)) for part in apart(condition.body)]
    return [each for part in condition.args for each in apart(part)] if condition.op == "and" else [condition]


def possible(claim: Term, names: list[Term], ranged: set[Term]) -> Iterator[Term]:
    """For a counter-model: all that an author could have meant and not said."""
    scalars = {name.name: name for name in names if _is_scalar(name)}
    # Nobody writes the absolute value of what cannot be negative.
    signed = {_head(part.args[0]) for part in subterms(claim) if part.op == "abs"}
    for name in names:
        if name.name[0] == '"' or name in signed or (name in ranged and _letter(name) not in POSITIVE):
            continue
        if name in ranged and _is_scalar(name):
            yield name >= 0
        elif _is_sequence(name) and name.name == "y":
            yield _each(name, lambda label: call("=", call("abs", label), ONE))
        elif _is_scalar(name):
            yield name >= 2 if name.sort is INT and (name.name in COUNTS | WHOLE_COUNTS) else name > 0
            yield from [name < 1] * (name.sort is REAL and _letter(name) in PERHAPS_SMALL)
        elif is_arrow(name.sort) and _gives_reals(name.sort):
            yield _each(name, lambda member: member >= 0)
    for small, large in (("d", "m"), ("d", "n"), ("k", "n"), ("k", "m")):
        if {scalars.get(small), scalars.get(large)} <= claim.free:
            yield scalars[small] <= scalars[large]
    yield from (
        part.args[1] <= part.args[0] for part in subterms(claim) if part.op == "binomial" and part.free <= claim.free
    )


def other_meanings(claim: Term, facts: list[Term]) -> Iterator[Term]:
    """For a counter-model: some authors call only centred variables sub-Gaussian, and a star marks a minimiser.

    What an earlier result says of a member of a set, it may say of the step's name of that spelling.
    """
    provisos = (fact.args[0] for fact in facts if fact.op == "=>")
    yield from (each for each in provisos if each.op == "contains" and each.args[1] in claim.free)
    parts = list(subterms(claim, *facts))
    for part in parts:
        if part.op == "subgaussian" and part.args[0].op == "var" and (mean := call("E", part.args[0])) not in parts:
            yield call("=", mean, ZERO)
    yield from _labels(claim)
    known = claim.free.union(*(fact.free for fact in facts))
    values = [part for part in parts if part.op == "apply" and len(part.args) == 2 and part.free <= known]
    for best in values:
        function, point = best.args
        is_known = any(point in fact.free and fact.op == "forall" for fact in facts)
        if point.op == function.op == "var" and point.name.endswith("_star") and type_of(best) is REAL:
            if is_known or "hat" in function.name:
                continue
            others = (each for each in values if each.args[0] is best.args[0] and each is not best)
            yield from (best <= other for other in others if not is_random(best))


def lacks_its_set(claim: Term, facts: list[Term]) -> bool:
    """An extreme over x, with no set, may be over the set on which a fact speaks of the same term."""
    extremes = (part for part in subterms(claim) if part.op in ("sup", "inf_over") and part.domain.op == "all")
    confined = [part for part in subterms(*facts) if part.op in ("forall", *_OVER_MEMBERS) and part.domain.op == "var"]
    return any(
        part.variable is extreme.variable and extreme.body in set(subterms(part.body))
        for extreme in extremes
        for part in confined
    )


def _labels(claim: Term) -> Iterator[Term]:
    """What a step tests for being 0 and for being 1, or for two other numbers, may take no third value."""
    tests = [part.args for part in subterms(*claim.args) if part.op == "=" and as_rational(part.args[1]) is not None]
    if len(values := dict.fromkeys(value for _, value in tests)) != 2:
        return

    def is_either(label: Term) -> Term:
        return call("or", *(call("=", label, value) for value in values))

    for name in dict.fromkeys(_head(tested) for tested, _ in tests):
        if name in claim.free and (_gives_reals(name.sort) or name.sort is random(REAL)):
            yield _each(name, is_either)


def _head(term: Term) -> Term:
    return term.args[0] if term.op == "apply" else term


def _gives_reals(of: Term) -> bool:
    return _gives_reals(of.args[1]) if is_arrow(of) else of is REAL


def _divisors(claim: Term) -> set[Term]:
    """The names that are factors of a denominator, or of what a root or a logarithm is taken of."""
    found: set[Term] = set()

    def factors(term: Term) -> None:
        if term.op in ("*", "/", "sqrt"):
            for arg in term.args:
                factors(arg)
        elif term.op == "var":
            found.add(term)

    for part in subterms(claim):
        if part.op in ("/", "shrink"):
            factors(part.args[1])
        elif part.op in ("sqrt", *_LOGARITHMS):
            factors(part.args[0])
    return found & set(variables(claim))


def _by_form(claim: Term, free: set[Term]) -> Iterator[Term]:
    """What the familiar forms take for granted: `(1 - p)^m`, `P(e^{sX} ≥ …)` and the sum of binomials up to d."""
    parts = [part for part in subterms(claim) if part.free <= claim.free and part.free.isdisjoint(free)]
    for part in parts:
        base = part.args[0] if part.op == "^" and part.args[1].free else ZERO
        if base.op == "-" and base.args[0] is ONE and not is_random(base):
            yield base >= 0
            yield from [part.args[1] >= 0] * (part.args[1] in (var("k"), var("t"), var("T")))
        logarithms = (each.args[0] for each in subterms(part) if each.op == "log") if part.op == "sqrt" else ()
        yield from (count > 1 for count in logarithms if count.op == "var" and count.name in ("N", "K"))
        complements = (each for each in subterms(part) if each.op == "-" and each.args[0] is ONE)
        chances = (each.args[1] for each in complements) if part.op in _LOGARITHMS else ()
        yield from (all_of(call("<", 0, each), each < 1) for each in chances if each in (var("p"), var("q")))
        if part.op == "sum" and part.body.op == "binomial" and part.domain.op == "range":
            top, count = part.domain.args[1], part.body.args[0]
            yield from [top <= count] * (top is var("d", INT) and count in (var("m", INT), var("n", INT)))
        yield from _falling(part)
    bases = (part.args[0] for part in subterms(claim) if part.op == "^" and part.args[1].free)
    for rate in dict.fromkeys(_head(base.args[1]) for base in bases if base.op == "-" and base.args[0] is ONE):
        if (
            rate.op == "var"
            and is_arrow(rate.sort)
            and _letter(rate) in ("L", "R", "err", "error")
            and _gives_reals(rate.sort)
        ):
            yield _each(rate, lambda chance: all_of(chance >= 0, chance <= 1))
    if any(part.op in ("P", "chance_over") for part in parts):
        exponents = subterms(*(part for part in parts if part.op == "exp" and is_random(part)))
        yield from (part > 0 for part in exponents if part in (var("s"), var("t"), var("theta")))


def _falling(fold: Term) -> Iterator[Term]:
    """The product `m(m - 1)...(m - k + 1)` ends above 0."""
    if fold.op == "prod" and fold.domain.op == "range" and fold.domain.args[0] is ZERO:
        factor, top = fold.body.args[0] if fold.body.op == "/" else fold.body, fold.domain.args[1]
        if factor.op == top.op == "-" and factor.args[1] is fold.variable and top.args[1] is ONE:
            count, length = factor.args[0], top.args[0]
            yield from [length <= count] * (count.op == length.op == "var" and count is not length)


def _ranges_at(index: Term, claim: Term, facts: list[Term]) -> set[Term]:
    """The ranges of the sums whose index stands where this one does: the j of w(t, j) is one of the i of w(t, i)."""
    if index.sort is not INT or _letter(index) not in ("i", "j"):
        return set()
    heads = {part.args[0] for part in subterms(claim) if part.op == "apply" and part.args[-1] is index}
    return {
        total.domain
        for total in subterms(claim, *facts)
        if total.op == "sum" and total.domain.op == "range" and total.domain.args[1].op == "var"
        if total.domain.args[1].name in ("n", "N", "K", "m", "d") and total.domain.args[0] is ONE
        if any(p.op == "apply" and p.args[0] in heads and p.args[-1] is total.variable for p in subterms(total.body))
    }
