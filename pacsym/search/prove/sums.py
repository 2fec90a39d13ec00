"""Sums and products: term by term, by induction, and through closed forms."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from itertools import permutations

from pacsym.algebra.polynomial import Poly
from pacsym.algebra.signs import NEG, POS
from pacsym.kernel import Context, Proof
from pacsym.kernel.formulas import log_form
from pacsym.kernel.lemmas import lemma, over, statement
from pacsym.search.prove.arithmetic import arithmetically, atoms_of, by_arithmetic
from pacsym.search.prove.gaps import raw_gap, without_denominators
from pacsym.search.prove.prover import Prover, text
from pacsym.search.prove.recall import binomial_theorems, hinted, special_parts
from pacsym.search.prove.signs import settle_signs
from pacsym.terms.errors import InputError
from pacsym.terms.functions import FUNCTIONS
from pacsym.terms.term import (
    INT,
    RELATIONS,
    ZERO,
    Term,
    all_of,
    body_at,
    call,
    equal,
    implies,
    is_numeric_variable,
    number,
    replace,
    substitute,
    subterms,
    var,
    variables,
)


def folds(*terms: Term) -> list[Term]:
    """The outermost sums and products."""
    found = []
    for term in terms:
        if term.op in ("sum", "prod"):
            found.append(term)
        elif term.op in FUNCTIONS or term.op in (*RELATIONS, "and", "or", "not", "=>", "<=>"):
            found += folds(*term.args)
    return list(dict.fromkeys(found))


def _ranged(context: Context, *conditions: Term) -> list[Term]:
    return [fold for fold in folds(*atoms_of(context, *conditions)) if fold.args[1].op == "range"]


def fold_lemmas(context: Context, *conditions: Term) -> list[Term]:
    """How sums of the same terms over different ranges relate."""
    found, normal = [], context.normal
    present = _ranged(context, *conditions)
    for fold in present:
        low, high = map(normal, fold.args[1].args)
        if normal.signs.of(high - low) != POS:
            found.append(lemma("short_fold", fold))
        last = special_parts(normal(body_at(fold, fold.args[1].args[1])).term)
        if last and set(last) <= set(atoms_of(context, *conditions)):
            found.append(lemma("peel_fold", fold))
    for a, b in permutations(present[:6], 2):
        if a.op == b.op and a.args[2] is b.args[2]:
            (a_low, a_high), (b_low, b_high) = a.args[1].args, b.args[1].args
            if a_low is b_low and (gap := normal(a_high - b_high).rational) is not None:
                found += [lemma("peel_fold", over(a, a_low, normal(a_high - j).term)) for j in range(min(int(gap), 3))]
            elif a_low is b_low and normal.signs.of(normal(a_high - b_high)) & POS:
                found += [lemma("cut_fold", a, b_high), lemma("short_fold", over(a, b_high + 1, a_high))]
            elif a_high is b_high and normal.signs.of(normal(b_low - a_low)) & POS:
                found.append(lemma("cut_fold", a, b_low - 1))
    return found


def by_terms(prover: Prover, context: Context, goal: Term, level: int) -> Proof | None:
    if goal.op not in RELATIONS or goal.op == "!=" or not folds(goal, *context.facts):
        return None
    below = max(level - 1, 3) if len(folds(*subterms(goal))) < 8 else level - 1
    for fold, order in _combined(context, goal):
        if proof := prover.by("termwise", context, goal, (fold, text(order)), below, 2):
            return proof
    lemmas = [named for fold in folds(goal) for named in binomial_theorems(fold)]
    lemmas += fold_lemmas(context, goal, *context.facts, *(statement(context, named) for named in lemmas))
    return _with_signs(prover, context, goal, lemmas, None, below) or _cut_first(prover, context, goal, level)


def _with_signs(
    prover: Prover, context: Context, goal: Term, lemmas: list[Term], rest: list[Term] | None, level: int
) -> Proof | None:
    """Show that each sum of nonnegative terms is nonnegative, and finish by arithmetic."""
    if rest is None:
        said = [statement(context, named) for named in lemmas]
        rest = [fold for fold in folds(*atoms_of(context, goal, *said)) if fold.op == "sum"][:5]
    if not rest:
        return by_arithmetic(prover, context, goal, 3, lemmas)

    def go_on(context: Context, goal: Term) -> Proof | None:
        return _with_signs(prover, context, goal, lemmas, rest[1:], level)

    for order in ("=", ">", ">=") if rest[0].args[1].op == "range" else (">=",):
        data = (rest[0], text(order))
        if prover.by("termwise", context, goal, data, 2, lambda *_: Proof("split")):
            return prover.by("termwise", context, goal, data, 2, go_on)
    return go_on(context, goal)


def _combined(context: Context, goal: Term) -> Iterator[tuple[Term, str]]:
    """The gap as one sum, if all its sums share a range; anything else in it is spread evenly over the terms."""
    normal = context.normal
    gap = raw_gap(context, goal)
    parts: list[tuple[Term, Term]] = []
    rest = {}
    for monomial, c in gap:
        inner = [base for base, power in monomial if base.op == "sum" and power == 1]
        if len(inner) == 1:
            parts.append((Poly({tuple(pair for pair in monomial if pair[0] is not inner[0]): c}).term, inner[0]))
        else:
            rest[monomial] = c
    if not parts or len({fold.args[1] for _, fold in parts}) > 1:
        return
    first = parts[0][1]
    domain, index = first.args[1], context.knowing(goal).fresh(var("i", first.args[0].sort))
    body = sum((weight * body_at(fold, index) for weight, fold in parts[1:]), parts[0][0] * body_at(first, index))
    order = "=" if goal.op == "=" else ">=" if len(goal.op) == 2 or domain.op != "range" else ">"
    if rest:
        count = call("size", domain) if domain.op != "range" else domain.args[1] - domain.args[0] + 1
        yield call("sum", index, domain, body + normal(Poly(rest).term / count).term), order
    if not rest or goal.op != "=":
        yield call("sum", index, domain, body), order


def _cut_first(prover: Prover, context: Context, goal: Term, level: int) -> Proof | None:
    """Of two sums that start alike, drop the longer one's extra terms and compare the rest."""
    present = [fold for fold in folds(goal) if fold.args[1].op == "range"]
    for long, short in permutations(present[:3], 2):
        (low, high), (short_low, short_high) = long.args[1].args, short.args[1].args
        inside = all_of(low <= short_low, short_high <= high)
        if (
            long.args[1] is not short.args[1]
            and long.args[2] is not short.args[2]
            and not prover.probe.refutes(context, inside)
        ):
            middle = replace(goal, long, over(long, short_low, short_high))
            if proof := prover.by("have", context, goal, [middle], level - 1, level - 1):
                return proof
    return None


def _counted(goal: Term) -> list[Term]:
    """The integers that count something in the goal."""
    holders = [term.args[-1] for term in subterms(goal) if term.op in ("range", "^", "factorial")]
    holders += [term for term in subterms(goal) if term.op == "binomial"]
    return [name for name in variables(*holders) if name in goal.free and name.sort is INT]


def _is_discrete(context: Context, goal: Term) -> bool:
    return any(term.op in ("sum", "prod", "factorial", "binomial") for term in subterms(*atoms_of(context, goal)))


def by_recurrence(prover: Prover, context: Context, goal: Term, level: int) -> Proof | None:
    """Induction, where nothing else could work."""
    return _by_induction(prover, context, goal, level) if _is_discrete(context, goal) else None


def by_powers(prover: Prover, context: Context, goal: Term, level: int) -> Proof | None:
    """Induction on an exponent, once calculus has failed."""
    return None if _is_discrete(context, goal) else _by_induction(prover, context, goal, level)


def _by_induction(prover: Prover, context: Context, goal: Term, level: int) -> Proof | None:
    if not all(map(is_numeric_variable, goal.free)) or goal.op not in RELATIONS:
        return None
    for n in _counted(goal):
        with prover.budget.at_most(prover.budget.available * 0.7):
            if n not in prover.running and (proof := _induct(prover, context, goal, n, level)):
                return proof
    return None


def _induct(prover: Prover, context: Context, goal: Term, n: Term, level: int) -> Proof | None:
    low = context.normal.signs.bounds.get(n, (None, None))[0]
    lows = [
        side
        for fact in context.facts
        if fact.op in ("<=", ">=") and fact.args[fact.op == "<="] is n
        for side in fact.args
    ]
    bases = [side for side in lows if side.free and n not in side.free][:1] + ([] if low is None else [number(low)])
    k = prover.running_variable(context.knowing(goal), n, INT)
    for base in bases:
        others = [fact for fact in context.facts if n in fact.free and fact.op in RELATIONS and fact.free != {n}]
        others += [
            fact
            for fact in context.facts
            if fact.free == {n} and fact.op in RELATIONS and prover.probe.signs(context, n - 50) == NEG
        ]
        kept = [fact for fact in context.facts if n not in fact.free]
        for premises in ([], others) if others else ([],):
            claim = substitute(implies(all_of(*premises), goal), {n: k})

            def alone(context: Context, goal: Term, kept: list[Term] = kept) -> Proof | None:
                facts = [fact for fact in context.facts if fact in kept or k in fact.free]
                return prover.by("keep", context, goal, facts, partial(_step, prover, level))

            if proof := prover.by("induction", context, goal, (claim, k, base, n), 2, alone, alone, 1):
                return proof
    return None


def _step(prover: Prover, level: int, context: Context, goal: Term) -> Proof | None:
    """Use the hypothesis, with the last term of each sum peeled off."""
    if goal.op == "=>":
        return prover.by("split", context, goal, (), partial(_step, prover, level))
    if prover.probe.refutes(context, goal):
        return None
    hypothesis = max((fact for fact in context.facts if fact.op == goal.op), key=lambda fact: fact.size, default=ZERO)
    unlocked = [fact.args[1] for fact in context.facts if fact.op == "=>" and fact.args[1].op == goal.op]

    def peeled(context: Context, goal: Term) -> Proof | None:
        lemmas = fold_lemmas(context, goal, *context.facts)
        lemmas += hinted(prover, context, goal)
        if proof := by_arithmetic(prover, context, goal, 1, lemmas):
            return proof
        known = unlocked[0] if unlocked else hypothesis
        growth = _increment(context, goal, known) if known.op == goal.op else None
        if growth is not None and not prover.probe.refutes(context, growth):
            alone = [fact for fact in context.facts if not special_parts(fact) and fact is not known]

            def grows(context: Context, goal: Term) -> Proof | None:
                return prover.by("keep", context, goal, alone, max(level - 1, 3))

            return prover.by("have", context, goal, [growth], grows, arithmetically(prover, 0, lemmas))
        if proof := by_arithmetic(prover, context, goal, 3 if growth is None or level > 3 else 1, lemmas):
            return proof
        return None if folds(goal) else prover.prove(context, goal, level - 1)

    return prover.granting(context, goal, unlocked, 1, partial(settle_signs, prover, then=peeled))


def _increment(context: Context, goal: Term, known: Term) -> Term | None:
    """What the step adds to the gap, or to the gap between the logs, if the sums and factorials cancel."""
    normal = context.normal
    options = [(raw_gap(context, goal), raw_gap(context, known))]
    if not folds(goal):
        logs = [log_form(normal, without_denominators(context, gap)) for gap in options[0]]
        options = [(logs[0], logs[1])] if logs[0] is not None and logs[1] is not None else []
    for after, before in options:
        gap = after - before
        for fold in _ranged(context, goal):
            low, high = fold.args[1].args
            if fold.op == "sum":
                gap = normal(replace(gap.term, fold, over(fold, low, high - 1) + body_at(fold, high)))
        if not folds(gap.term) and (folds(goal) or not special_parts(gap.term)):
            return call("=" if goal.op == "=" else ">=", gap.term, 0)
    return None


def by_closed_form(prover: Prover, context: Context, goal: Term, level: int) -> Proof | None:
    """SymPy guesses the value of a sum, or bounds it by an integral; induction proves the guess."""
    if not all(map(is_numeric_variable, goal.free)):
        return None
    for fold in [fold for fold in folds(goal) if fold.args[1].op == "range"][:2] or _ranged(context, goal)[:2]:
        if not fold.args[1].free or any(fold in fact.args for fact in context.facts):
            continue
        if (key := ("forms", fold)) not in prover.memo:
            prover.budget.spend(30_000)
            prover.memo[key] = _guesses(context, fold)
        for guess in prover.memo[key]:
            useful = not prover.probe.refutes(context, guess) and _would_do(prover, context, goal, fold, guess)
            if useful and (proof := prover.by("have", context, goal, [guess], level, level - 1)):
                return proof
    return None


def _would_do(prover: Prover, context: Context, goal: Term, fold: Term, guess: Term) -> bool:

    if goal.op not in RELATIONS:
        return True
    return not prover.probe.refutes(
        context, call(goal.op, replace(goal.args[0] - goal.args[1], fold, guess.args[1]), 0)
    )


def _guesses(context: Context, fold: Term) -> list[Term]:
    import sympy

    from pacsym.search.sympy_bridge import from_sympy, symbol, to_sympy

    index, domain, body = fold.args
    if (
        any(term.op in ("binomial", "factorial", "sum", "prod", "floor", "Phi") for term in subterms(body))
        or body.size > 30
    ):
        return []
    names = [name for name in variables(fold) if context.normal.signs.of_base(name) == POS]
    symbols = {name: symbol(name, positive=True) for name in [*names, index]}
    i, f, (low, high) = (
        symbols[index],
        sympy.powsimp(to_sympy(body, symbols)),
        (to_sympy(end, symbols) for end in domain.args),
    )

    def generic(result: sympy.Expr) -> Term:
        return from_sympy(
            result.replace(sympy.Piecewise, lambda *branches: max((b[0] for b in branches), key=sympy.count_ops)),
            symbols,
        )

    try:
        return [equal(fold, generic((sympy.summation if fold.op == "sum" else sympy.product)(f, (i, low, high))))]
    except InputError:
        if fold.op == "prod":
            return []
    t = sympy.Dummy(positive=True)
    area = sympy.integrate(f.subs(i, t), t, risch=None, meijerg=False, heurisch=False)
    low_end, high_end = domain.args
    try:
        inner, wide = (generic(area.subs(t, end) - area.subs(t, low)) for end in (high, high + 1))
        centred = generic(area.subs(t, high + sympy.S.Half) - area.subs(t, low + sympy.S.Half))
    except InputError:
        return []
    return [
        call(op, fold, bound)
        for bound in (
            body_at(fold, low_end) + inner,
            wide,
            body_at(fold, high_end) + inner,
            body_at(fold, low_end) + centred,
        )
        for op in ("<=", ">=")
    ]
