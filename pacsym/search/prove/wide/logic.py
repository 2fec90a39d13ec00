"""Connectives, quantifiers, cases and induction."""

from __future__ import annotations

from collections.abc import Iterator

from pacsym.algebra.polynomial import atom
from pacsym.algebra.wide.conditions import plainer
from pacsym.algebra.wide.domains import spare
from pacsym.kernel import Proof
from pacsym.kernel.lemmas import lemma
from pacsym.kernel.wide.context import WideContext
from pacsym.kernel.wide.rules import parts_of
from pacsym.search.prove.wide.atoms import atoms_of, closed_parts, gap_of, has_binder, is_comparison, members
from pacsym.search.prove.wide.engine import Closer, WideProver
from pacsym.search.prove.wide.extremes import at_the_maximum
from pacsym.search.prove.wide.ground import by_instances, edges_of, gathered
from pacsym.search.prove.wide.views import with_equation
from pacsym.terms.matching import aligned, anchors
from pacsym.terms.meanings import meaning
from pacsym.terms.statements import INDUCTION
from pacsym.terms.term import (
    FALSE,
    INT,
    ONE,
    REAL,
    RELATIONS,
    ZERO,
    Term,
    all_of,
    body_at,
    call,
    conjuncts,
    negate,
    substitute,
    subterms,
    var,
)
from pacsym.terms.types import is_number, is_vector
from pacsym.terms.typing import domain_kind, type_of


def by_parts(prover: WideProver, context: WideContext, goal: Term, depth: int) -> Proof | None:
    """For a goal that is no relation."""
    op = goal.op
    if (
        op in ("and", "=>", "<=>")
        or (op == "not" and plainer(goal) is not goal)
        or (op == "not" and goal.args[0].op == "forall")
    ):
        return prover.by("split", context, goal, (), depth)
    if op == "forall":
        return _for_any(prover, context, goal, depth) or (
            by_induction(prover, context, goal, depth) if depth > 1 else None
        )
    if op == "exists":
        return (
            _by_example(prover, context, goal, 0)
            or _at_an_extreme(prover, context, goal, depth)
            or _by_example(prover, context, goal, depth)
            or by_contradiction(prover, context, goal, depth)
        )
    if (proof := by_instances(prover, context, goal, depth)) or goal is FALSE:
        return proof
    if op == "or":
        first, *others = goal.args  # a power is defined where its base is positive, or is 0, or ...
        is_weak = first.op == ">" and any(call("=", *first.args) in conjuncts(other) for other in others)
        if is_weak and (proof := prover.through(context, goal, call(">=", *first.args), depth - 1 or 1)):
            return proof
        turned = (prover.through(context, goal, part, depth - 1) for part in goal.args[:-1])
        return prover.by("split", context, goal, (), depth) or next(filter(None, turned), None)
    inner = goal.args[0] if op == "not" else goal
    if (meant := meaning(inner)) is not None:
        return prover.by("use", context, goal, (lemma("meaning", inner),), _through(prover, inner, meant, depth))
    return prover.through(context, goal, plainer(goal), depth) if plainer(goal) is not goal else None


def _through(prover: WideProver, short: Term, meant: Term, depth: int) -> Closer:
    def unfolded(context: WideContext, goal: Term) -> Proof | None:
        step = meant if goal is short else negate(meant)

        def finish(richer: WideContext, goal: Term) -> Proof | None:
            return prover.scalar(richer, goal, [call("<=>", short, meant), *conjuncts(step)], 1)

        return prover.by("have", context, goal, (step,), depth, finish)

    return unfolded


def _for_any(prover: WideProver, context: WideContext, goal: Term, depth: int) -> Proof | None:
    return prover.by("any", context, goal, (context.fresh(goal.variable),), depth)


def _examples(context: WideContext, goal: Term) -> Iterator[Term]:
    x = spare(goal.variable.sort, goal)
    conditions, domain = [body_at(goal, x)], goal.domain
    while domain.op == "filter":
        conditions, domain = [*conditions, body_at(domain, x)], domain.domain
    said = all_of(*conditions)
    known = [fact for fact in context.facts if fact.op != "forall"]
    yield from (each[x] for each in aligned(said, [*known, goal], frozenset((x,)))[:3])
    if is_number(x.sort):
        bounds = [side for part in subterms(said) if part.op in RELATIONS and x in part.args for side in part.args]
        bounds = [side for side in bounds if side.free <= context.names]
        yield from domain.args if domain.op == "range" else ()
        yield from bounds[:2]
        yield from (
            [(bounds[0] + bounds[1]) / 2]
            if len(bounds) > 1 and x.sort is REAL
            else [bound + k for bound in bounds for k in (1, -1)]
        )
        yield from (ONE, ZERO)
    elif is_vector(x.sort):
        yield call("origin", x.sort)
    yield from members(context, x.sort, goal.domain, [goal, *known])[:3]


def _by_example(prover: WideProver, context: WideContext, goal: Term, depth: int) -> Proof | None:
    values = list(dict.fromkeys(_examples(context, goal)))[:7] if domain_kind(goal.domain) != "law" else []
    for level in dict.fromkeys((0, 1, max(depth - 1, 1))) if depth else (0,):
        for value in values:
            if proof := prover.by("exhibit", context, goal, (value,), level):
                return proof
    return None


def _at_an_extreme(prover: WideProver, context: WideContext, goal: Term, depth: int) -> Proof | None:
    """The example is where a maximum or a minimum of the facts is attained."""

    def there(x: Term, _: Term, inner: WideContext, goal: Term) -> Proof | None:
        return prover.by("exhibit", inner, goal, (x,), depth - 1)

    for part in closed_parts(*reversed(context.facts)) if depth > 1 else ():
        if part.op in ("max_over", "min_over") and part.domain is goal.domain and part.body.free & goal.body.free:
            return at_the_maximum(prover, context, goal, part, there)
    return None


def by_contradiction(prover: WideProver, context: WideContext, goal: Term, depth: int) -> Proof | None:
    def absurd(inner: WideContext, goal: Term) -> Proof | None:
        return prover.by("have", inner, goal, (FALSE,), depth, lambda last, goal: prover.scalar(last, goal, [FALSE], 1))

    return prover.by("cases", context, goal, (goal,), 0, absurd) if depth > 1 else None


def awaiting_witness(context: WideContext) -> tuple[Term, Term] | None:
    """The first fact that says that there is a member for which there is no name yet, and that as an `exists`."""
    for fact in context.facts:
        exists = fact
        if fact.op == "not" and fact.args[0].op == "forall":
            exists = call("exists", *fact.args[0].args[:2], negate(fact.args[0].body))
        if exists.op == "exists" and domain_kind(exists.domain) != "law":
            names = [name for name, own in context.scope if own is exists.domain]
            if not any(set(conjuncts(body_at(exists, name))) <= set(context.facts) for name in names):
                return fact, exists
    return None


def with_witness(
    prover: WideProver, context: WideContext, goal: Term, fact: Term, exists: Term, depth: int
) -> Proof | None:
    show = 0 if exists is fact else _from_the_negation(prover, fact)
    return prover.by("witness", context, goal, (exists, context.fresh(exists.variable)), show, depth)


def _from_the_negation(prover: WideProver, fact: Term) -> Closer:
    return lambda context, goal: prover.scalar(context, goal, [fact], 1)


def by_cases(prover: WideProver, context: WideContext, goal: Term, depth: int) -> Proof | None:
    """On the first condition whose two cases each have a simpler normal form."""
    left = depth - 1 if has_binder(goal) else max(depth - 1, 2)  # without binders, there are few cases
    for condition in _splits(prover, context, goal):
        if condition not in context.facts and not any(map(context.normal.holds, (condition, call("not", condition)))):

            def within(inner: WideContext, goal: Term, condition: Term = condition) -> Proof | None:
                if condition.op == "=" and condition in inner.facts:
                    return with_equation(prover, inner, goal, condition, left)
                return prover.prove(inner, goal, left)

            return prover.by("cases", context, goal, (condition,), within)
    return None


def by_quantified_events(prover: WideProver, context: WideContext, goal: Term, depth: int) -> Proof | None:
    """Whether something happens for some member, or for all, is asked before anything else."""
    events = [base.args[0] for base in atoms_of(context, goal) if base.op == "indicator"]
    return by_cases(prover, context, goal, depth) if any(event.op == "forall" for event in events) else None


def at_the_picked_index(prover: WideProver, context: WideContext, goal: Term, depth: int) -> Proof | None:
    """A term of a sum that singles out one index is asked about that index at once."""
    own = {name for name, _ in context.scope}
    events = [base.args[0] for base in atoms_of(context, goal) if base.op == "indicator"] if own else []
    picked = any(_picks_an_index(event) and event.free & own for event in events)
    return by_cases(prover, context, goal, depth) if picked else None


def _picks_an_index(event: Term) -> bool:
    return event.op == "=" and all(type_of(side) is INT for side in event.args)


def _splits(prover: WideProver, context: WideContext, goal: Term) -> Iterator[Term]:
    atoms = atoms_of(context, goal)
    events = [base.args[0] for base in atoms if base.op == "indicator"]
    yield from (event for event in events if has_binder(event) or event.op == "same")
    yield from (part.args[0] for part in closed_parts(goal) if part.op == "indicator" and _picks_an_index(part.args[0]))
    for base in closed_parts(goal):  # a count of events is 0 unless one of them happens
        if base.op == "sum" and base.body.op == "indicator" and events:
            yield call("exists", base.variable, base.domain, base.body.args[0])
    normal_form = gap_of(context, goal)[0].term if is_comparison(goal) else goal
    parts = list(closed_parts(normal_form))
    for part in parts:
        if part.op == "abs" and has_binder(part):
            yield part.args[0] >= 0
        if part.op in ("max", "min") and has_binder(part):
            yield part.args[0] <= part.args[1]
    # A term that takes two values, inside a function.
    hidden = {inner for part in parts if part.op in ("exp", "log", "^", "apply") for inner in closed_parts(*part.args)}
    if any(base in hidden for base in atoms):
        choices = [parts_of(says)[1] for says in gathered(prover, context, goal).items.values()]
        for choice in choices:
            if choice.op == "or" and all(
                way.op == "=" and context.normal(way.args[0]).term in hidden for way in choice.args
            ):
                yield from choice.args
        for base in [base for base in atoms if base in hidden and base.op == "apply"][:2]:
            if any(
                choice.op == "=" and base in closed_parts(choice) and choice.size < base.size + 6 for choice in choices
            ):
                yield from (call("=", base, edge) for edge in edges_of(prover, context, base)[:2])
        yield from (event for event in events if call("indicator", event) in hidden)
    for part in (part for base in atoms for part in subterms(base)):
        if part.op == "range" and part.free <= context.names:
            yield part.args[0] <= part.args[1]


def by_induction(prover: WideProver, context: WideContext, goal: Term, depth: int) -> Proof | None:
    """Where a fact is a recurrence, or a sum of the goal ends at the variable."""
    if any(name.name.startswith("step") for name, _ in context.scope):
        return None
    symbols = {part.args[0] for part in anchors(goal) if part.op == "apply"}
    ranges = [domain for heads, domain in _recurrences(context) if heads & symbols]
    if depth < prover.top - bool(ranges):
        return None
    if goal.op == "forall":
        if goal.domain.op != "range" or not any(_run_together(goal.domain, domain) for domain in ranges):
            return None
        return prover.applying(context, goal, lemma("induction", goal), _stepping(prover, depth), 0)
    for name, low in list(dict.fromkeys(_inductions(context, goal, ranges)))[:3]:
        k = context.fresh(var("k", INT))
        claim = call("forall", k, call("range", low, name), substitute(goal, {name: k}))
        if context.normal.holds(low <= name):

            def finish(inner: WideContext, goal: Term, claim: Term = claim, name: Term = name) -> Proof | None:
                ends = [lemma("instance", claim, at, name) for at in range(len(conjuncts(goal)))]
                return prover.scalar(inner, goal, ends, 1) or prover.prove(inner, goal, 1)

            if proof := prover.applying(context, goal, lemma("induction", claim), _stepping(prover, depth), finish):
                return proof
    return None


def by_named_induction(prover: WideProver, context: WideContext, goal: Term, depth: int) -> Proof | None:
    """A claim about all of a range, if `by induction` stands after it."""
    asked = INDUCTION in prover.problem.hints and goal is context.step.claim
    if not asked or goal.op != "forall" or goal.domain.op != "range":
        return None
    return prover.applying(context, goal, lemma("induction", goal), _stepping(prover, depth), 0)


def by_unrolling(prover: WideProver, context: WideContext, goal: Term, depth: int) -> Proof | None:
    return by_induction(prover, context, goal, depth) if depth >= prover.top else None


def is_unrolled(context: WideContext, goal: Term) -> bool:
    """Induction comes early where a sum, a product or a power of the goal grows with a recurrence, or the goal
    compares a term of the recurrence with a first one. An average does not grow.
    """
    averages = (part for part in closed_parts(goal) if part.op == "/" and part.args[0].op == "sum")
    if any(part.args[1].free & part.args[0].domain.free for part in averages):
        return False
    heads = {part.args[0] for part in closed_parts(goal) if part.op == "apply"}
    recurrences = list(_recurrences(context))
    ends = [domain.args[1].free for own, domain in recurrences if own & heads and domain.op == "range"]
    endless = set().union(*(own for own, domain in recurrences if domain.op != "range"))
    ends += [part.args[1].free for part in closed_parts(goal) if part.op == "apply" and part.args[0] in endless]
    grows = [
        part.domain if part.op != "^" else part.args[1]
        for part in closed_parts(goal)
        if part.op in ("sum", "prod", "^")
    ]
    names = frozenset().union(*(part.free for part in grows))
    names = names.union(*(domain.free for name, domain in context.scope if name in names))
    return any(end & names for end in ends) or _reaches_back(goal, [own for own, _ in recurrences])


def _reaches_back(goal: Term, recurrences: list[set[Term]]) -> bool:
    terms = [part for part in closed_parts(goal) if part.op == "apply" and type_of(part.args[1]) is INT]
    first = {term.args[0] for term in terms if not term.args[1].free}
    later = {term.args[0] for term in terms if term.args[1].free}
    sums = any(part.op in ("sum", "prod") for part in closed_parts(goal))
    return not sums and any(heads & first & later for heads in recurrences)


def _run_together(own: Term, recurrence: Term) -> bool:
    return recurrence.op != "range" or not own.free.isdisjoint(recurrence.free) or not recurrence.free


def _stepping(prover: WideProver, depth: int) -> Closer:
    def step(context: WideContext, goal: Term) -> Proof | None:
        if goal.op != "forall":
            return prover.prove(context, goal, depth - 1)
        return prover.by("any", context, goal, (context.fresh(var("step", INT)),), depth - 1)

    return step


def _recurrences(context: WideContext) -> Iterator[tuple[set[Term], Term]]:
    """The symbols that a fact has at two different indices, and the domain of that index."""
    for clause in context.normal.clauses:
        for name, domain in clause.prefix:
            if name is not None and name.sort is INT:
                calls = [part for part in anchors(clause.conclusion) if part.op == "apply"]
                shifted = {
                    part.args[0]
                    for part in calls
                    if any(arg.op in ("+", "-") and name in arg.free for arg in part.args[1:])
                }
                if shifted:
                    yield shifted | {part.args[0] for part in calls}, domain


def _inductions(context: WideContext, goal: Term, ranges: list[Term]) -> Iterator[tuple[Term, Term]]:
    """A variable, and where to start."""
    normal = context.normal
    indices = [arg for part in anchors(goal) if part.op == "apply" for arg in part.args[1:] if type_of(arg) is INT]
    sums = [part.domain for part in closed_parts(goal) if part.op in ("sum", "prod") and part.domain.op == "range"]
    names = dict.fromkeys(name for index in indices for name in sorted(index.free & goal.free, key=lambda x: x.name))
    ends = frozenset().union(*(domain.free for domain in (*ranges, *sums)))
    names |= dict.fromkeys(name for domain in sums for name in sorted(domain.free, key=lambda x: x.name))
    for name in sorted(names, key=lambda name: name not in ends):
        if name.sort is not INT or name not in goal.free:
            continue
        others = [index for index in indices if name not in index.free and index.free and index.free <= goal.free]
        yield from ((name, index) for index in others[:1] if ranges and not sums and normal.holds(index <= name))
        for domain in (*ranges, *sums):
            if domain.op == "range" and name in domain.args[1].free:
                start = atom(name) - normal(domain.args[1]) + normal(domain.args[0]) - normal(ONE)
                if name not in start.term.free and type_of(start.term) is INT:
                    yield name, start.term
                    yield name, (start + normal(ONE)).term
        low = normal.signs.bounds.get(name, (None, None))[0]
        if (ranges or any(name in domain.free for domain in sums)) and low is not None:
            yield name, normal(ZERO + low).term


def by_meanings(prover: WideProver, context: WideContext, goal: Term, depth: int) -> Proof | None:
    """Write out the named conditions among the facts."""
    for fact in context.facts:
        meant = meaning(fact) if fact.op != "inhabited" and not fact.free.isdisjoint(goal.free) else None
        if meant is not None and meant.op in ("forall", "and") and not set(conjuncts(meant)) <= set(context.facts):

            def unfolded(inner: WideContext, goal: Term, fact: Term = fact) -> Proof | None:
                return prover.scalar(inner, goal, [fact, lemma("meaning", fact)], 1)

            def then(inner: WideContext, goal: Term) -> Proof | None:
                return by_meanings(prover, inner, goal, depth) or prover.prove(inner, goal, min(depth - 1, 2))

            return prover.by("have", context, goal, (meant,), unfolded, then)
    return None
