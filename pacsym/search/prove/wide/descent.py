"""Strips what the two sides share, and undoes monotone functions around a binder."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial, reduce
from itertools import islice

from flint import fmpq

from pacsym.algebra.polynomial import Poly, atom, product
from pacsym.algebra.signs import NEG, NIL, POS
from pacsym.algebra.wide.domains import spare
from pacsym.algebra.wide.draws import replaced
from pacsym.algebra.wide.functionals import LINEAR
from pacsym.kernel import Proof
from pacsym.kernel.formulas import log_form
from pacsym.kernel.lemmas import lemma
from pacsym.kernel.wide.context import WideContext
from pacsym.kernel.wide.rules import parts_of
from pacsym.search.prove.prover import text
from pacsym.search.prove.wide.atoms import (
    binders_of,
    closed_parts,
    compared,
    factors,
    gap_of,
    has_binder,
    is_comparison,
    links,
    sides,
    summands,
)
from pacsym.search.prove.wide.engine import WideProver
from pacsym.search.prove.wide.ground import gathered
from pacsym.search.prove.wide.lemmas import library_instance
from pacsym.terms import build
from pacsym.terms.binders import BINDER_TABLE
from pacsym.terms.term import BINDERS, ONE, ZERO, Term, as_rational, body_at, call, subterms
from pacsym.terms.types import is_number
from pacsym.terms.typing import is_wide, type_of

MEANS = "arithmetic_and_geometric_means"
_RISING = ("exp", "log", "log2", "sqrt", "sinh", "tanh", "Phi", "floor", "ceil")


def _cancelled(
    context: WideContext, left: list[tuple[int, Term]], right: list[tuple[int, Term]]
) -> tuple[list, list, list]:
    """What is only on the left, only on the right, and on both."""
    rest, own, shared = list(right), [], []
    for sign, part in left:
        twin = next(
            (pair for pair in rest if pair[0] == sign and context.normal(pair[1]) == context.normal(part)), None
        )
        if twin is None:
            own.append((sign, part))
        else:
            rest.remove(twin)
            shared.append((sign, part))
    return own, rest, shared


def _joined(parts: list[tuple[int, Term]], ops: str, unit: Term) -> Term:
    """`ops` are the operation and its inverse."""
    above, below = ([part for sign, part in parts if sign == wanted] for wanted in (1, -1))
    return reduce(partial(call, ops[1]), below, reduce(partial(call, ops[0]), above) if above else unit)


def _total(parts: list[tuple[int, Term]]) -> Term:
    return _joined(parts, "+-", ZERO)


def _product(parts: list[tuple[int, Term]]) -> Term:
    return _joined(parts, "*/", ONE)


def _skeleton(term: Term) -> tuple[str, ...]:
    return tuple(part.op for part in closed_parts(term) if part.op in BINDERS or part.op in _RISING)


def _parts(context: WideContext, a: Term, op: str, b: Term) -> Iterator[list[Term]]:
    """Lists of comparisons between parts, each of which may be all that the step changes."""
    left, right, shared = _cancelled(context, summands(a), summands(b))
    if len(left) > 1 or len(right) > 1 or shared:
        deep = [[pair for pair in side if has_binder(pair[1])] for side in (left, right)]
        pairs = _paired(*deep)
        if pairs and (len(pairs) > 1 or len(left) + len(right) > 2 or shared):
            x, y = (_total([pair for pair in side if not has_binder(pair[1])]) for side in (left, right))
            yield [*_unless_plain(context, x, y, op), *(_signed(sign, x, op, y) for sign, x, y in pairs)]
        elif shared and left and right:
            yield [call(op, _total(left), _total(right))]
        if op != "=" and len(left) == 2 and not shared and len(right) == 1 and all(_is_chance(*pair) for pair in left):
            yield [call(op, part, b / 2) for _, part in left]  # two tails share a bound
        return
    if not left or not right or left[0][0] != right[0][0]:
        return
    (sign, a), (_, b) = left[0], right[0]
    if sign < 0:
        yield [call(op, b, a)]
        return
    left, right, shared = _cancelled(context, factors(a), factors(b))
    if len(left) > 1 or len(right) > 1 or shared:
        falls = bool(shared) and not context.normal.signs.of(context.normal(_product(shared))) & POS
        pairs = _paired(*([pair for pair in side if has_binder(pair[1])] for side in (left, right)))
        if shared and left and right and not all(power < 0 for power, _ in (*left, *right)):
            common = _product(shared)
            unsigned = op != "=" and not falls and has_binder(common) and not context.normal.holds(common >= 0)
            yield [_signed(-1 if falls else 1, _product(left), op, _product(right)), *[common >= 0] * unsigned]
        elif pairs:
            x, y = (_product([pair for pair in side if not has_binder(pair[1])]) for side in (left, right))
            others = [] if falls else _unless_plain(context, x, y, op)
            yield [*others, *(_signed(-power if falls else power, x, op, y) for power, x, y in pairs)]
    elif a.op == b.op and (a.op in _RISING or (op == "=" and a.op in ("abs", "cosh"))):
        yield [call(op, a.args[0], b.args[0])]
    elif a.op == b.op and a.op in ("^", "max", "min") and len(a.args) == len(b.args):
        differ = [(x, y) for x, y in zip(a.args, b.args, strict=True) if context.normal(x) != context.normal(y)]
        yield [call(op, x, y) for x, y in differ]
        if a.op == "^" and op != "=":
            yield [call(op, y, x) for x, y in differ]


def _is_chance(sign: int, term: Term) -> bool:
    return sign > 0 and term.op == "mean_over" and (term.body.op == "indicator" or _is_chance(sign, term.body))


def _unless_plain(context: WideContext, a: Term, b: Term, op: str) -> list[Term]:
    """What the parts without a binder must do, if the others are to be compared alone."""
    return [] if context.normal(a) == context.normal(b) else [call("=" if op == "=" else "<=", a, b)]


def _signed(sign: int, x: Term, op: str, y: Term) -> Term:
    return call(op, x, y) if sign > 0 else call(op, y, x)


def _paired(left: list[tuple[int, Term]], right: list[tuple[int, Term]]) -> list[tuple[int, Term, Term]]:
    """Each part with the most similar one on the other side."""
    if len(left) != len(right) or len(left) > 4:
        return []
    rest, pairs = list(right), []
    for sign, x in left:
        options = [pair for pair in rest if pair[0] == sign]
        if not options:
            return []
        own = set(subterms(x))
        best = max(
            options,
            key=lambda pair: (
                _skeleton(pair[1]) == _skeleton(x),
                len(own.intersection(subterms(pair[1]))) / pair[1].size,
            ),
        )
        rest.remove(best)
        pairs.append((sign, x, best[1]))
    return pairs


def by_descent(prover: WideProver, context: WideContext, goal: Term, depth: int) -> Proof | None:
    a, op, b = sides(goal)
    if a.op in BINDERS and b.op in BINDERS and (proof := _under_the_binder(prover, context, goal, depth)):
        return proof
    if op == "=" and a.op == b.op and a.op not in BINDERS and (proof := _by_arguments(prover, context, goal, depth)):
        return proof
    for steps in _parts(context, a, op, b) if has_binder(goal) else ():
        if steps and (proof := _all(prover, context, goal, steps, depth)):
            return proof
    return None


def _all(prover: WideProver, context: WideContext, goal: Term, steps: list[Term], depth: int) -> Proof | None:
    def rest(left: list[Term]) -> int | Callable[[WideContext, Term], Proof | None]:
        if not left:
            return prover.finishing(*steps)
        level = depth if has_binder(left[0]) or len(steps) == 1 else 1
        return lambda inner, goal: prover.by("have", inner, goal, left[:1], level, rest(left[1:]))

    return prover.run(rest(steps), context, goal) if all(step.size < goal.size for step in steps) else None


def _by_arguments(prover: WideProver, context: WideContext, goal: Term, depth: int) -> Proof | None:
    a, b = goal.args
    if not is_wide(a) or len(a.args) != len(b.args) or a.op not in ("apply", "indicator", "norm", "dot", "density"):
        return None
    differ = [
        at
        for at, pair in enumerate(zip(a.args, b.args, strict=True))
        if context.normal.term(pair[0]) is not context.normal.term(pair[1])
    ]
    if len(differ) != 1 or (a.op == "apply" and differ == [0]):
        return None
    x, y = a.args[differ[0]], b.args[differ[0]]
    hole = spare(type_of(x) if type_of(x) is type_of(y) or not is_number(type_of(x)) else type_of(x / 2), a)
    function = build.function(hole, a.with_args(hole if at == differ[0] else arg for at, arg in enumerate(a.args)))
    return prover.applying(context, goal, lemma("leibniz", function, x, y), depth - 1, 1)


def _under_the_binder(prover: WideProver, context: WideContext, goal: Term, depth: int) -> Proof | None:
    a, op, b = sides(goal)
    if a.op != b.op:
        return None
    if context.normal.term(a.domain) is not context.normal.term(b.domain):
        has_more = (
            a.op == "sum" and op == "<=" and a.variable.sort is b.variable.sort and body_at(a, b.variable) is b.body
        )
        return (
            prover.applying(context, goal, lemma("part", b, a.domain), depth, prover.finishing()) if has_more else None
        )
    x = spare(a.variable.sort, goal)
    named = context.fresh(a.variable)
    small, large = (call(a.op, named, a.domain, body_at(each, named)) for each in (a, b))
    if op == "=":
        step = lemma("congruent", small, large)
    elif BINDER_TABLE[a.op].linear:
        step = lemma("positive", call(a.op, x, a.domain, body_at(b, x) - body_at(a, x)), text(op.replace("<", ">")))
    elif a.op == "prod":
        step = lemma("product_order", small, large)
    elif BINDER_TABLE[a.op].extreme and op == "<=":
        return _under_an_extreme(prover, context, goal, small, large, depth)
    else:
        return None
    return prover.applying(context, goal, step, depth, prover.finishing())


def _under_an_extreme(
    prover: WideProver, context: WideContext, goal: Term, small: Term, large: Term, depth: int
) -> Proof | None:
    """Each term of the one is below the same term of the other."""
    bounded, bound = (small, large) if BINDER_TABLE[small.op].extreme > 0 else (large, small)

    def at_a_member(inner: WideContext, goal: Term) -> Proof | None:
        x = inner.scope[-1][0]
        step = body_at(small, x) <= body_at(large, x)

        def finish(last: WideContext, goal: Term) -> Proof | None:
            return prover.scalar(last, goal, [step, lemma("upper", bound, x)], 1) or prover.prove(last, goal, 1)

        return prover.by("have", inner, goal, (step,), depth, finish)

    def premise(inner: WideContext, goal: Term) -> Proof | None:
        if goal.op != "forall":
            return prover.prove(inner, goal, 2)
        return prover.by("any", inner, goal, (inner.fresh(small.variable),), at_a_member)

    return prover.applying(context, goal, lemma("least", bounded, bound), premise, prover.finishing())


def by_factors(prover: WideProver, context: WideContext, goal: Term, depth: int) -> Proof | None:
    """A product against a power or an exponential of a sum, factor by factor."""
    a, op, b = sides(goal)
    for fold, other in ((a, b), (b, a)):
        if fold.op == "prod" and other.op != "prod":
            x = context.fresh(fold.variable)
            if fold is a and op == "<=" and (proof := _by_the_means(prover, context, goal, x)):
                return proof
            for factor in _factors_of(context, fold, other, x):
                spread = call("prod", x, fold.domain, factor)
                step = call(op, fold, spread) if fold is a else call(op, spread, fold)
                if proof := prover.through(context, goal, step, depth - 1):
                    return proof
    return None


def _by_the_means(prover: WideProver, context: WideContext, goal: Term, x: Term) -> Proof | None:
    """The geometric mean is at most the arithmetic mean."""
    fold, _, power = sides(goal)
    if power.op != "^" or not has_binder(power.args[0]) or fold.domain is not call("range", ONE, power.args[1]):
        return None
    named = library_instance(prover, MEANS, n=power.args[1], a=build.function(x, body_at(fold, x)))
    return None if named is None else prover.applying(context, goal, named, 1, 1)


def _factors_of(context: WideContext, fold: Term, other: Term, x: Term) -> Iterator[Term]:
    count = call("sum", x, fold.domain, ONE)
    sums = [part for part in closed_parts(other) if part.op == "sum" and part.domain is fold.domain]
    if other.op == "^" and context.normal(other.args[1]) == context.normal(count):
        yield other.args[0]
    elif other.op == "exp" and sums:
        yield replaced(other, sums[0], body_at(sums[0], x))
    else:
        guesses = [call("exp", call("log", other) / count), call("exp", body_at(fold, x) - 1)]
        yield from guesses[:: -1 if fold.body.op in ("+", "-") and ONE in fold.body.args else 1]


def by_isolating(prover: WideProver, context: WideContext, goal: Term, depth: int) -> Proof | None:
    for step in _isolated(context, goal):
        if context.normal.gap(step) != context.normal.gap(goal) and (
            proof := prover.through(context, goal, step, depth - 1)
        ):
            return proof
    return None


def by_the_line(prover: WideProver, context: WideContext, goal: Term, depth: int) -> Proof | None:
    """`1 + u <= exp(u)`, where both sides have a binder and one is an exponential or a logarithm."""
    a, op, b = sides(goal)
    if op != "<=" or not (has_binder(a) and has_binder(b)) or (a.op == "log") == (b.op == "exp"):
        return None
    step = a.args[0] - 1 <= b if a.op == "log" else a <= 1 + b.args[0]
    items = [call("tuple", *((a.args[0], b) if a.op == "log" else (a, b.args[0]))), step]
    curved = (part for part in closed_parts(step) if part.op in (*BINDERS, *_RISING) and part.op not in LINEAR)
    if any(map(has_binder, curved)):
        return None
    return prover.by("have", context, goal, (step,), depth, partial(prover.scalar, items=items, level=2))


def _isolated(context: WideContext, goal: Term) -> Iterator[Term]:
    normal, (gap, op), (a, relation, b) = context.normal, gap_of(context, goal), sides(goal)
    if a.op == "log" and has_binder(a):
        yield call(relation, a.args[0], call("exp", b))
    if any(base.op == "exp" and has_binder(base) for base in gap.bases) and (logs := log_form(normal, gap)) is not None:
        yield compared(logs, op)
    if any(is_root(part) or (part.op == "norm" and has_binder(part)) for part in closed_parts(a, b)):
        yield call(relation, _squared(a), _squared(b))
    for monomial, c in gap:
        wrapped = [
            (base, power)
            for base, power in monomial
            if has_binder(base) and (base.op == "log" or power.denominator == 2)
        ]
        if len(wrapped) != 1 or sum(wrapped[0][0] in dict(other) for other, _ in gap) > 1:
            continue
        (base, power), rest = wrapped[0], gap - Poly({monomial: c})
        slope = product([pair for pair in monomial if pair != wrapped[0]], c)
        if (sign := normal.signs.of(slope)) not in (POS, NEG):
            continue
        edge = (-rest).term / slope.term
        if base.op == "log" and power == 1:
            inside, edge = base.args[0], call("exp", edge)
        elif 2 * power == 1:
            inside, edge = base, edge**2
        else:
            continue
        yield call(op, inside, edge) if sign == POS else call(op, edge, inside)


def _squared(term: Term) -> Term:
    """The square, with roots and norms resolved."""
    if term.op in ("*", "/"):
        return term.with_args(map(_squared, term.args))
    return term.args[0] if is_root(term) else term**2


def is_root(term: Term) -> bool:
    """Is it the square root of something with a binder?"""
    return (term.op == "sqrt" or (term.op == "^" and as_rational(term.args[1]) == fmpq(1, 2))) and has_binder(term)


def by_transitivity(prover: WideProver, context: WideContext, goal: Term, depth: int) -> Proof | None:
    """The latest fact that bounds a side, as the line before does in a chain."""
    for fact, step in islice(links(context, goal), 1 if depth >= prover.top else 0):
        if has_binder(step):
            return prover.by("have", context, goal, (step,), depth - 1, prover.finishing(fact, step))
    return None


def by_chaining(prover: WideProver, context: WideContext, goal: Term, depth: int) -> Proof | None:
    """Take a multiple of a fact off the goal, where that trades a part of it for a binder to compare with."""
    normal, (gap, op), own = context.normal, gap_of(context, goal), set(binders_of(context, goal))
    gathering, tried = gathered(prover, context, goal), 0
    facts = [(fact, fact) for fact in reversed(context.facts) if is_comparison(fact) and fact.free & goal.free]
    for item, says in dict([*gathering.items.items(), *facts]).items():
        premises, relation = parts_of(says)
        if not is_comparison(relation) or not all(map(normal.holds, premises)):
            continue
        known, kind = gap_of(context, relation)
        fresh = set(binders_of(context, relation)) - own
        if not fresh or (op == "=" and kind != "="):
            continue
        for multiple in _multiples(context, gap, known, either=kind == "="):
            rest = gap - multiple * known
            step = compared(rest, ">=" if op == ">" and kind == ">" else op)
            if _is_promising(context, step, own, fresh):

                def finish(inner: WideContext, goal: Term, item: Term = item, step: Term = step) -> Proof | None:
                    return prover.scalar(inner, goal, [item, step], 2) or prover.prove(inner, goal, 1)

                if proof := prover.by("have", context, goal, (step,), depth - 1, finish):
                    return proof
                if (tried := tried + 1) >= 3:
                    return None
    return None


def _is_promising(context: WideContext, step: Term, own: set[Term], fresh: set[Term]) -> bool:
    left = set(binders_of(context, step))
    return not left or any(a.op == b.op or "sup" in (a.op, b.op) for a in left & fresh for b in left - {a})


def _multiples(context: WideContext, gap: Poly, known: Poly, *, either: bool) -> Iterator[Poly]:
    seen = []
    for monomial, c in known.ordered:
        for other, d in gap.ordered:
            ratio = dict(other)
            for base, power in monomial:
                ratio[base] = ratio.get(base, 0) - power
            powers = [(base, power) for base, power in ratio.items() if power]
            if any(
                has_binder(base) or (power < 0 and context.normal.signs.of(atom(base)) & NIL) for base, power in powers
            ):
                continue
            if len(powers) > 2 or (powers and not set(monomial) & set(other)):
                continue
            multiple = product(powers, d / c)
            if multiple not in seen and (either or not context.normal.signs.of(multiple) & NEG):
                seen.append(multiple)
                yield multiple
