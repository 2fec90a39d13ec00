"""The library, the earlier steps and other theorems."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import islice

from pacsym.algebra.wide.clauses import clauses
from pacsym.algebra.wide.draws import places
from pacsym.kernel import Proof
from pacsym.kernel.lemmas import earlier, lemma
from pacsym.kernel.wide.abstraction import is_scalar
from pacsym.kernel.wide.context import WideContext
from pacsym.kernel.wide.rules import parts_of, statement
from pacsym.kernel.wide.theorems import ALL_VECTORS, General, general
from pacsym.kernel.wide.unfolding import CONSTANTS
from pacsym.search.prove import counting
from pacsym.search.prove.wide.atoms import closed_parts, is_comparison
from pacsym.search.prove.wide.engine import FAILURES, Tactic, WideProver
from pacsym.search.prove.wide.extremes import as_inner_product
from pacsym.terms import build
from pacsym.terms.matching import Binding, abstracted, matched
from pacsym.terms.statements import Theorem, is_wide_step
from pacsym.terms.term import (
    BINDERS,
    ONE,
    REAL,
    RELATIONS,
    ZERO,
    Term,
    call,
    conjuncts,
    is_numeric_variable,
    number,
    subterms,
)
from pacsym.terms.types import VECTOR, is_base_set, is_vector
from pacsym.terms.typing import is_wide, member_type, type_of, whole
from pacsym.terms.vocabulary.probability import all_variables

MAX_EARLIER = 12
_NAMED = ("law", "arrow", "class", "finite_class", "function", "hypothesis")  # the sorts that must be given a value
_ALIKE = {"finite_class": "class", "member": "hypothesis", "learner": "hypothesis", "feature": "region"}
# A theorem that assumes one of these, or speaks of one, is taken in as a fact by any step that has it.
KEYS = frozenset(
    ("convex_on", "concave", "strongly_convex", "lipschitz", "smooth", "subset", "convex_set", "project", "grad",
     "norm_one", "norm_inf")
)  # fmt: skip


def theorem(name: str, values: Binding) -> Term:
    return Term("theorem", tuple(part for pair in values.items() for part in pair), name)


def library_instance(prover: WideProver, name: str, **values: Term) -> Term | None:
    """A theorem with these values for its variables. The library's own files may not have it."""
    if "named" not in prover.memo:
        prover.memo["named"] = {each.name: each for each in prover.problem.theorems}
    proved = prover.memo["named"].get(f"library:{name}") or prover.memo["named"].get(name)
    if proved is None or (found := _general(proved)) is None:
        return None
    own = {each: values[each.name[1:]] for each in found.parameters if each.name[1:] in values}
    return None if (binding := with_types(own)) is None else theorem(proved.name, binding)


def wide_theorems(prover: WideProver) -> list[Theorem]:
    """Those in the language of the step. One in the first language must speak only of sorts that the step has."""
    if "theorems" not in prover.memo:
        problem = prover.problem
        sorts, wide = _sorts(problem.claim, *problem.assumptions), is_wide_step(problem)

        def is_usable(each: Theorem) -> bool:
            if is_wide_step(each):
                return wide or not sorts or each.name.partition(".")[0] in problem.hints
            own = _sorts(each.claim, *each.assumptions)
            return bool(sorts and own) and own - {"random", "event", "hypothesis"} <= sorts

        prover.memo["theorems"] = list(filter(is_usable, problem.theorems))
    return prover.memo["theorems"]


@lru_cache(maxsize=1 << 10)
def _sorts(*terms: Term) -> frozenset[str]:
    """Those of the first language, beyond numbers."""
    names = [name for name in all_variables(*terms) if not is_wide(name) and not is_numeric_variable(name)]
    return frozenset(_ALIKE.get(name.sort.value, name.sort.value) for name in names)


def tail_instances(
    prover: WideProver, context: WideContext, tail: Term, width: Term | None, *, of_means: bool
) -> Iterator[Term]:
    """The theorems that bound this chance. Without `of_means`, only those whose bound has no mean.

    `width` stands for a number that neither the chance nor a fact gives.
    """
    for proved in (each for each in wide_theorems(prover) if each.claim.op == "<=" and each.claim.args[0].op == "P"):
        bound = {part.op for part in subterms(proved.claim.args[1])}
        if (of_means or bound.isdisjoint(("E", "Var"))) and (found := _general(proved)) is not None:
            with suppress(*FAILURES):
                if (binding := matched(found.claim.args[0], tail, frozenset(found.parameters), {})) is not None:
                    yield from _completed(context, proved, found, binding, [], [], whole=True, default=width)


@lru_cache(maxsize=1 << 9)
def _ops(proved: Theorem) -> frozenset[str]:
    return frozenset(part.op for part in subterms(proved.claim, *proved.assumptions))


def _is_cited(proved: Theorem) -> bool:
    return not is_wide_step(proved) and bool(proved.cites)


def _general(proved: Theorem) -> General | None:
    try:
        return general(proved)
    except FAILURES:
        return None


def standing_lemmas(prover: WideProver, context: WideContext) -> Iterator[Term]:
    """The theorems on the named conditions that the step or an earlier one has, for each type that it has them on."""
    shown = (fact for fact in context.facts if fact.op in KEYS)
    parts = list(subterms(context.step.claim, *context.step.facts, *shown))
    ops = {part.op for part in parts}
    for proved in wide_theorems(prover) if ops & KEYS else ():
        own = _ops(proved) & KEYS
        if not own or not own <= ops or any(op in BINDERS and op != "forall" for op in _ops(proved)):
            continue
        if (found := _general(proved)) is None:
            continue
        pattern = next(part for part in subterms(found.premises, found.claim) if part.op in own)
        for kinds in dict.fromkeys(_kinds(pattern, part) for part in parts if part.op == pattern.op):
            if kinds is not None and all(name in dict(kinds) for name in filter(is_base_set, found.parameters)):
                yield theorem(proved.name, dict(kinds))


def _kinds(pattern: Term, target: Term) -> tuple[tuple[Term, Term], ...] | None:
    values: Binding = {}
    return tuple(values.items()) if _unify(type_of(pattern.args[0]), type_of(target.args[0]), values) else None


def _unify(pattern: Term, of: Term, values: Binding) -> bool:
    """Find what the theorem's sets and its plain `vector` stand for."""
    if pattern.value == "element" and pattern.args[0] not in CONSTANTS:
        return member_type(values.setdefault(pattern.args[0], whole(of))) is of
    if pattern is VECTOR:
        return is_vector(of) and member_type(values.setdefault(ALL_VECTORS, whole(of))) is of
    if is_vector(pattern):
        return is_vector(of) and bool(of.args) and values.setdefault(pattern.args[0], of.args[0]) is of.args[0]
    if (
        pattern.value != of.value
        and not (pattern is REAL and of.value == "int")
        and (pattern.value, of.value) != ("set", "finite_set")
    ):
        return False
    return len(pattern.args) == len(of.args) and all(
        _unify(a, b, values) for a, b in zip(pattern.args, of.args, strict=True)
    )


def marginals(context: WideContext) -> Iterator[Term]:
    for fact in context.facts:
        for clause in clauses(fact):
            draws = [name for name, law in clause.prefix if name is not None and law.op in ("draws_of", "joint")]
            if len(draws) == 1 and len(found := set(places(clause.conclusion, draws[0]))) == 1 and None not in found:
                yield lemma("marginal", fact, number(clause.position))


def about_classes(prover: WideProver) -> Iterator[Term]:
    """What is known of the counts in a step of the first language, and of a risk that may be 0 or 1."""
    problem = prover.problem
    parts = list(subterms(problem.claim, *problem.assumptions))
    yield from counting.standing(problem, cited=prover.top > 2 and not patterns(prover))
    for part in (
        part for part in subterms(problem.claim) if part.op == "rademacher" and part.free <= problem.claim.free
    ):
        if [arg.op for arg in part.args] == ["var", "var"]:
            members, m = part.args[0], part.args[1].sort.args[0]
            name = "massart.2" if call("size", members) in parts else "massart"
            if (named := library_instance(prover, name, H=members, F=members, m=m)) is not None:
                yield named
    ends = {
        end
        for part in parts
        if part.op in RELATIONS and any(side.op == "risk" for side in part.args)
        for end in part.args
    }
    if any(part.op in ("realizable", "pac_learns") for part in parts):
        ends.add(ZERO)
    for sample in (part for part in all_variables(*parts[:1], *problem.assumptions) if part.sort.value == "sample"):
        m = sample.sort.args[0]
        for name, bears in (
            ("sure_errors", ZERO in ends),
            ("sure_errors.2", ONE in ends),
            ("sure_errors.3", 1 / m in parts),
        ):
            if bears and (named := library_instance(prover, name, m=m)) is not None:
                yield named


def patterns(prover: WideProver) -> list[Term]:
    """What a growth function counts, for a step that names a theorem of the wider language."""
    problem = prover.problem
    if not any(is_wide_step(each) and each.name.partition(".")[0] in problem.hints for each in problem.theorems):
        return []
    ops = {part.op for part in subterms(problem.claim, *problem.assumptions)}
    name = "few_patterns" if "rademacher" in ops else "most_patterns"
    return [lemma(name, part) for part in subterms(problem.claim) if part.op == "growth"]


def gradients(context: WideContext) -> Iterator[Term]:
    """Of the functions that are written out, or that a fact gives a formula."""
    written = subterms(context.step.claim, *context.step.facts)
    for slope in (
        part for part in written if part.op == "grad" and is_vector(type_of(part)) and part.free <= context.names
    ):
        f = slope.args[0]
        if f.op == "lambda":
            yield lemma("gradient", slope, f)
        for clause in context.normal.clauses:
            says = clause.conclusion
            for side, formula in (says.args, says.args[::-1]) if says.op == "=" and len(clause.prefix) == 1 else ():
                if (
                    clause.variables
                    and side.op == "apply"
                    and side.args[-1] is clause.variables[0]
                    and abstracted(side.args[-1], side) is f
                ):
                    yield lemma("gradient", slope, build.function(clause.variables[0], formula))


def prepared(
    prover: WideProver, context: WideContext, goal: Term, then: Tactic, *, recall: bool | Sequence[int]
) -> Proof | None:
    """The goal, with the standing lemmas and some earlier steps as facts."""

    def with_lemmas(inner: WideContext, goal: Term) -> Proof | None:
        # The premises of these steps may yet come to hold.
        waiting = [named for named in steps if _is_sound(inner, named) and not _is_known(inner, named)]
        standing = [*standing_lemmas(prover, inner), *marginals(inner), *about_classes(prover)]
        standing = [named for named in standing if _is_sound(inner, named)]
        said = (part for named in standing if named.op == "theorem" for part in conjuncts(statement(inner, named)))
        prover.standing.update(part for part in said if any(clause.variables for clause in clauses(part)))
        more = [*waiting, *standing]
        return prover.by("use", inner, goal, more, ready) if more else ready(inner, goal)

    def ready(inner: WideContext, goal: Term) -> Proof | None:
        prover.pruner.derived.update(inner.facts[len(context.facts) :])
        return prover.granting(inner, goal, _provisos(inner, goal), 1, then, regardless=True)

    recalled = range(len(prover.problem.earlier) if recall else 0) if isinstance(recall, bool) else recall
    steps = [earlier(position) for position in recalled][-MAX_EARLIER:]
    return prover.granting(
        context, goal, [*steps, *gradients(context), *patterns(prover)], 1, with_lemmas, regardless=True
    )


def _provisos(context: WideContext, goal: Term) -> list[Term]:
    """The conditions on numbers under which a fact says something of all members, as those are used only if plain."""
    guarded = (fact for fact in context.facts if fact.op == "=>" and fact.args[1].op == "forall")
    needs = (need for fact in guarded if fact.args[1].free & goal.free for need in conjuncts(fact.args[0]))
    return [need for need in dict.fromkeys(needs) if is_scalar(need) and not context.normal.holds(need)]


def _is_known(context: WideContext, named: Term) -> bool:
    return set(conjuncts(parts_of(statement(context, named))[1])) <= set(context.facts)


def _is_sound(context: WideContext, named: Term) -> bool:
    try:
        statement(context, named)
    except FAILURES:
        return False
    return True


def by_duality(prover: WideProver, context: WideContext, goal: Term, depth: int) -> Proof | None:
    """The library knows the supremum of a linear function on a ball."""
    over_vectors = any(part.op == "sup" and is_vector(part.variable.sort) for part in closed_parts(goal))
    return by_theorems(prover, context, goal, depth) if over_vectors else None


def by_theorems(prover: WideProver, context: WideContext, goal: Term, depth: int) -> Proof | None:
    """A theorem of which a side has the shape of a part of the goal."""
    if context.memo.get("theorems", 0) > 1:
        return None
    for named in islice(dict.fromkeys(_instances(prover, context, goal)), 4):

        def then(richer: WideContext, goal: Term) -> Proof | None:
            if richer is context:
                return None
            richer.memo["theorems"] = context.memo.get("theorems", 0) + 1
            return prover.prove(richer, goal, min(depth - 1, 2) or 1)

        if proof := prover.applying(context, goal, named, max(min(depth - 1, 3), 1), then):
            return proof
    return None


def _instances(prover: WideProver, context: WideContext, goal: Term) -> Iterator[Term]:
    targets = [part for part in closed_parts(goal) if part.args and part.op != "converges"]
    linear = (as_inner_product(context, part) for part in targets if part.op == "sup")
    targets += [part for part in list(linear) if part is not None and part not in targets]
    ops = {part.op for part in subterms(goal)}
    hinted = [each for each in wide_theorems(prover) if each.name.partition(".")[0] in prover.problem.hints]
    latest = [each for each in wide_theorems(prover)[::-1] if goal.op != "converges" or is_wide_step(each)]
    for proved in dict.fromkeys((*hinted, *sorted(latest, key=_is_cited))):
        if (found := _general(proved)) is None or not (patterns := _patterns(found)):
            continue
        names = frozenset(found.parameters)
        for pattern in patterns:
            for target in targets if pattern.op in ops else ():
                prover.budget.spend(30)
                try:
                    binding = matched(pattern, target, names, {}) if pattern.op == target.op else None
                except FAILURES:
                    continue
                if binding is not None:
                    yield from _completed(context, proved, found, binding, patterns, targets)
        if proved in hinted:
            own = {f"^{name.name}": name for name in context.names}
            yield from _completed(
                context, proved, found, {name: own[name.name] for name in names if name.name in own}, [], []
            )


@lru_cache(maxsize=1 << 9)
def _patterns(found: General) -> list[Term]:
    """The parts of the claim by which it is recognised: its sides that hold a binder, the largest first."""
    claims = [clause.conclusion for part in conjuncts(found.claim) for clause in clauses(part) if not clause.variables]
    parts = [side for claim in claims for side in (claim.args if is_comparison(claim) else (claim,))]
    parts += [part for side in parts for part in closed_parts(side) if part.op in BINDERS]
    binding = [part for part in dict.fromkeys(parts) if any(each.op in BINDERS for each in subterms(part))]
    # A mean or a sum of one unknown function would match anything.
    telling = [part for part in binding if not (part.op in BINDERS and part.body.op in ("apply", "var"))]
    telling = [part for part in telling if part.op != "filter"]
    return sorted(telling, key=lambda part: -part.size)[:3]


def _completed(
    context: WideContext,
    proved: Theorem,
    found: General,
    binding: Binding,
    patterns: list[Term],
    targets: list[Term],
    *,
    whole: bool = False,
    default: Term | None = None,
) -> Iterator[Term]:
    names = frozenset(found.parameters)
    facts = [part for fact in context.facts for part in (fact,) if part.op != "converges"]
    for pattern in (*patterns, *conjuncts(found.premises)):
        if not pattern.free <= binding.keys() and pattern.op != "var":
            for target in targets if pattern in patterns else facts:
                try:
                    if pattern.op == target.op and (more := matched(pattern, target, names, binding)) is not None:
                        binding = more
                        break
                except FAILURES:
                    continue
    if default is not None:
        binding = {name: default for name in found.parameters if name.sort is REAL} | binding
    needed = [name for name in found.parameters if whole or is_base_set(name) or name.sort.value in _NAMED]
    if (values := with_types(binding)) is not None and all(name in values for name in needed):
        yield theorem(proved.name, values)


def with_types(binding: Binding) -> Binding | None:
    """The values, and what their types say of the theorem's sets and vectors."""
    kinds: Binding = {name: value for name, value in binding.items() if is_base_set(name)}
    fit = all(_unify(type_of(name), type_of(value), kinds) for name, value in binding.items() if not is_base_set(name))
    return kinds | binding if fit else None
