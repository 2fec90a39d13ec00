"""Finds the earlier steps, and the instances of theorems, that bear on a goal."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import islice

from pacsym.algebra.normal import Normaliser
from pacsym.kernel import Context
from pacsym.kernel.lemmas import earlier, lemma, parameters, statement, theorem
from pacsym.search.inverse import solved_for
from pacsym.search.prove.arithmetic import atoms_of
from pacsym.search.prove.prover import Prover
from pacsym.terms.functions import plainly_integer
from pacsym.terms.statements import Problem, Theorem
from pacsym.terms.term import (
    BINDERS,
    INT,
    ONE,
    RELATIONS,
    Term,
    all_of,
    canonical,
    conjuncts,
    is_numeric_variable,
    substitute,
    subterms,
    var,
    variables,
)

MAX_EARLIER, MAX_INSTANCES = 10, 6
# Polynomial arithmetic and the axioms know little about these, so a theorem about them is always worth a try.
SPECIAL = ("vc", "growth", "sum", "prod", "binomial", "factorial", "kl", "Phi")
Binding = dict[Term, Term]


def earlier_steps(prover: Prover, context: Context, goal: Term) -> list[Term]:
    """Those that share an atom with the goal, or with one that does; the latest first."""
    steps = list(enumerate(prover.problem.earlier))[::-1]
    if not steps or not goal.free:
        return []
    chosen: dict[int, list[Term]] = {}
    wanted = {base for base in atoms_of(context, goal) if base.free}
    wanted = {base for base in wanted if not is_numeric_variable(base)} or wanted
    for _ in range(8):
        for position, step in steps:
            if position not in chosen and len(chosen) < MAX_EARLIER and not step.claim.free.isdisjoint(context.names):
                own = [base for base in atoms_of(context, step.claim) if base.free]
                if not wanted.isdisjoint(own):
                    chosen[position] = own
        wanted |= {base for own in chosen.values() for base in own if not is_numeric_variable(base)}
    return [earlier(position) for position in sorted(chosen)]


def special_parts(*terms: Term) -> list[Term]:
    return [term for term in subterms(*terms) if term.op in SPECIAL and term.free]


def conclusion(context: Context, named: Term) -> tuple[list[Term], Term]:
    """What a lemma asks, and what it then says."""
    says = statement(context, named)
    premises: list[Term] = []
    while says.op == "=>":
        premises, says = [*premises, *conjuncts(says.args[0])], says.args[1]
    return premises, says


def hinted(prover: Prover, context: Context, goal: Term) -> list[Term]:
    """Instances of the theorems that the step names after `by`."""
    named = [proved for proved in prover.problem.theorems if proved.name.partition(".")[0] in prover.problem.hints]
    named.sort(key=lambda proved: match(proved.claim, goal, {}, set(parameters(proved))) is None)
    return _instances(prover, context, goal, named)[:MAX_INSTANCES] if named else []


def instances(prover: Prover, context: Context, goal: Term) -> list[Term]:
    found = [named for term in _targets(context, goal) for named in _from_axioms(term)]
    return [*hinted(prover, context, goal), *found, *_instances(prover, context, goal, prover.problem.theorems)]


def _targets(context: Context, goal: Term) -> list[Term]:
    parts = subterms(
        canonical(goal), *atoms_of(context, goal, *(fact for fact in context.facts if fact.op != "forall"))
    )
    return [term for term in parts if (term.free or term.op in SPECIAL) and term.free <= context.names | goal.free]


def _instances(prover: Prover, context: Context, goal: Term, theorems: Iterable[Theorem]) -> list[Term]:
    targets, found = _targets(context, goal), []
    ops = {term.op for term in targets}
    namesakes = {name.name: name for name in variables(goal, *context.facts)}
    for proved in theorems:
        is_hint = proved.name.partition(".")[0] in prover.problem.hints
        names, needs = _outline(proved)
        if names is not None and (is_hint or not needs.isdisjoint(ops)):
            prover.budget.spend(300)
            bindings = list(_bindings(proved, targets, is_hint))
            if is_hint and all(name.name in namesakes for name in names):
                bindings.append({name: namesakes[name.name] for name in names})
            found += [theorem(proved.name, *(binding[name] for name in names)) for binding in bindings]
    plausible = (named for named in dict.fromkeys(found) if _applies(prover, context, named))
    return list(islice(plausible, 4 * MAX_INSTANCES))


@lru_cache(maxsize=1 << 10)
def _outline(proved: Theorem) -> tuple[list[Term] | None, frozenset[str]]:
    """The variables, if all are numbers, and the operators of which a goal must have one for the theorem to matter."""
    names, ops = parameters(proved), {term.op for term in subterms(proved.claim)}
    needs = ops.intersection(SPECIAL) or ops.difference(("var", "num", "and", *RELATIONS))
    return names if all(map(is_numeric_variable, names)) else None, frozenset(needs)


def _applies(prover: Prover, context: Context, named: Term) -> bool:
    return not prover.probe.refutes(context, all_of(*conclusion(context, named)[0]))


def _from_axioms(term: Term) -> Iterator[Term]:
    if term.op == "binomial":
        yield lemma("binomial_inside", *term.args)
    elif term.op == "floor":
        yield lemma("floor", *term.args)
    yield from binomial_theorems(term)


def binomial_theorems(term: Term) -> Iterator[Term]:
    """For a sum of binomial(n, i)*x^i*y^(n - i) in any spelling: x/y is the ratio of its first two terms, over n."""
    if term.op == "sum" and term.args[1].op == "range":
        index, _, body = term.args
        powers = [part for part in subterms(body) if part.op == "^" and index in part.args[1].free]
        x = next((part.args[0] for part in powers if part.args[1] is index), ONE)
        y = next((part.args[0] for part in powers if part.args[1] is not index), ONE)
        for part in subterms(body):
            if part.op == "binomial" and part.args[1] is index and index not in x.free | y.free | part.args[0].free:
                yield lemma("binomial_theorem", x, y, part.args[0])


@lru_cache(maxsize=1 << 10)
def _patterns(proved: Theorem) -> tuple[list[Term], list[Term]]:
    """The special parts of a claim, as written and in normal form; and the sides of its relations."""
    context = Context.of(Problem(proved.claim, proved.assumptions))
    parts = subterms(canonical(proved.claim), *atoms_of(context, proved.claim))
    special = [term for term in parts if term.op in SPECIAL and term.free and term.free <= proved.claim.free]
    sides = [side for term in subterms(canonical(proved.claim)) if term.op in RELATIONS for side in term.args]
    top = min((SPECIAL.index(term.op) for term in special), default=0)
    special = [term for term in special if SPECIAL.index(term.op) == top]
    return special, [side for side in sides if side.free and side.op != "var"]


def _bindings(proved: Theorem, targets: list[Term], hinted: bool) -> Iterator[Binding]:
    special, sides = _patterns(proved)
    names = set(parameters(proved))
    patterns = special + [side for side in sides if hinted or not special]
    partial: list[Binding] = [{}]
    for pattern in patterns:
        partial += [
            binding for start in partial for target in targets
            if not pattern.free <= start.keys() and (binding := match(pattern, target, start, names)) is not None
        ][:20]  # fmt: skip
    for binding in partial:
        missing = [name for name in parameters(proved) if name not in binding]
        if not missing:
            yield binding
        elif len(missing) == 1 and binding:
            spare = [name for name in targets if is_numeric_variable(name) and name not in binding.values()]
            yield from (binding | {missing[0]: name} for name in spare[:3])


def match(
    pattern: Term, target: Term, binding: Binding, names: set[Term], bound: frozenset[Term] = frozenset()
) -> Binding | None:
    """Extend the binding of `names` so that the pattern becomes the target."""
    if pattern in names:
        fits = binding.get(pattern, target) is target and target.free.isdisjoint(bound)
        return binding | {pattern: target} if fits and (pattern.sort is not INT or plainly_integer(target)) else None
    if (
        pattern.op in ("+", "-")
        and plainly_integer(pattern)
        and plainly_integer(target)
        and target.free.isdisjoint(bound)
    ):
        unknown = [name for name in variables(pattern) if name not in binding]
        if len(unknown) == 1 and unknown[0] in names:
            hole = var("?", INT)
            value = solved_for(hole, substitute(pattern, binding | {unknown[0]: hole}), target)
            return (
                None
                if value is None
                else binding | {unknown[0]: Normaliser(lambda _: None, lambda _: None)(value).term}
            )
    if pattern.op != target.op or pattern.value != target.value or len(pattern.args) != len(target.args):
        return None
    bound = bound | {target.args[0]} if pattern.op in BINDERS else bound
    for args in (target.args, target.args[::-1]) if pattern.op in ("+", "*") else (target.args,):
        extended: Binding | None = binding
        for part, other in sorted(zip(pattern.args, args, strict=True), key=lambda pair: pair[0].size):
            extended = None if extended is None else match(part, other, extended, names, bound)
        if extended is not None:
            return extended
    return None
