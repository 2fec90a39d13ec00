"""Reasoning at one outcome about the members of a class: quantifiers, maxima, minima and sums."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from pacsym.kernel import Context, Proof
from pacsym.kernel.lemmas import earlier, lemma
from pacsym.search.prove.probability.argument import Argument, Tactic
from pacsym.search.prove.probability.numeric import says, scheme
from pacsym.search.prove.probability.shapes import (
    MAXIMA,
    MINIMA,
    atoms,
    distinct,
    is_algebraic,
    linear,
    rewritten,
    threshold,
)
from pacsym.terms.term import (
    CONNECTIVES,
    INT,
    ONE,
    RELATIONS,
    TRUE,
    ZERO,
    Term,
    body_at,
    call,
    canonical,
    subterms,
    var,
)  # fmt: skip
from pacsym.terms.vocabulary import kind
from pacsym.terms.vocabulary.probability import (
    HYPOTHESIS,
    any_member,
    is_declared_class,
    is_finite_class,
    is_random,
    sort_name,
    sources,
    whole_class,
)  # fmt: skip

EXTREMES = MAXIMA + MINIMA
MAX_NAMED = 8
_ABBREVIATIONS = ("realizable", "contains", "pac_learns", "agnostically_learns")


def pointwise(argument: Argument, context: Context, goal: Term) -> Proof | None:
    """Prove a condition from what is known at this outcome, with no reasoning about P or E."""
    prover = argument.prover
    if goal.op in ("=>", "and", "<=>", "forall"):
        return prover.by("split", context, goal, (), lambda inner, part: pointwise(argument, inner, part))
    inner = argument.about(context, goal)
    state_basics(inner)
    instantiate(inner)
    curved = [part for part in subterms(goal, *context.local) if is_random(part) and _is_curved(part)]
    if not curved:
        return inner.finish(inner.at_once if argument.level < 4 else inner.algebra)
    if len(indicators := distinct(_indicators(goal))) == 1:
        return inner.finish(partial(_in_and_out, inner, indicators[0]))
    return inner.finish(inner.algebra)


def _is_curved(term: Term) -> bool:
    return not is_algebraic(term) and all(map(is_algebraic, term.args))


def _in_and_out(argument: Argument, indicator: Term, context: Context, goal: Term) -> Proof | None:
    """The indicator is 1 in its event, whose condition then gives signs, and 0 outside."""

    def at(value: Term, case: Context, goal: Term) -> Proof | None:
        inner = argument.about(case, goal)
        return inner.finish(inner.at_once) if inner.have(rewritten(goal, {indicator: value}), inner.algebra) else None

    return argument.prover.by("cases", context, goal, indicator.args, partial(at, ONE), partial(at, ZERO))


def hypotheses(*terms: Term) -> list[Term]:
    """The classifiers that the terms name, with `erm` among them."""
    free = frozenset().union(*(term.free for term in terms))
    named = [part for part in subterms(*terms) if part.op in ("var", "erm") and part.free <= free]
    return [part for part in named if kind(part) == "hypothesis"]


def state_basics(argument: Argument) -> None:
    """The facts that give signs, and what the declarations say of learners and members."""
    goal, facts = argument.goal, argument.context.facts
    free = frozenset().union(goal.free, *(fact.free for fact in facts))
    sizes = [part for part in subterms(goal, *facts) if part.op == "size" and part.free <= free]
    declared = [name for name in argument.prover.problem.declared if sort_name(name) == "member"]
    argument.use(
        *(
            scheme("size", size.args[0])
            for size in sizes
            if size.args[0].op == "var" or size in atoms(goal, *argument.context.local)
        ),
        *(scheme("restricted", call("sum", any_member(size), size.args[0], ONE)) for size in sizes if is_random(size)),
        *(scheme("range", atom) for atom in atoms(goal, among=("risk", "mass"))),
        *(scheme("chosen", h) for h in (*hypotheses(goal, *facts), *declared)),
        *(scheme("definition", atom) for atom in atoms(goal, *facts, among=_ABBREVIATIONS)),
    )
    argument.settle()


def focused(argument: Argument, tactic: Tactic, context: Context, goal: Term) -> Proof | None:
    """Go on without the facts about other members of a class."""
    own = set(hypotheses(goal))
    kept = [
        fact
        for fact in context.facts
        if set(hypotheses(fact)) <= own and not atoms(fact, among=("exists", "forall", "contains", "sum", *EXTREMES))
    ]
    if context.tainted and any(sort_name(source) != "sample" for name in goal.free for source in sources(name)):
        return tactic(context, goal)
    return argument.prover.by("keep", context, goal, kept, tactic)


def _quantified(condition: Term, holds: bool | None = True) -> Iterator[tuple[Term, bool]]:
    """Each quantifier with each truth value that it may be known to have."""
    op, args = condition.op, condition.args
    if op in ("exists", "forall"):
        yield from ((condition, truth) for truth in (True, False) if holds in (None, truth))
    elif op in CONNECTIVES:
        for position, arg in enumerate(args):
            flips = op == "not" or (op == "=>" and position == 0)
            yield from _quantified(arg, None if holds is None or op == "<=>" else holds != flips)
    elif op in RELATIONS:
        for inner in (part.args[0] for part in _indicators(condition)):
            yield from _quantified(inner, None)


def _indicators(term: Term) -> list[Term]:
    if term.op == "indicator":
        return [term]
    return [] if atoms(term) == [term] else [found for arg in term.args for found in _indicators(arg)]


def instantiate(argument: Argument) -> None:
    """Name a member for each that is known to exist, then apply what holds of all to every member with a name."""
    problem = argument.prover.problem
    argument.use(
        *(
            earlier(position)
            for position, step in enumerate(problem.earlier)
            if is_random(step.claim) and is_random(argument.goal) and _binders(step.claim)
            if set(_binders(step.claim)) & set(_binders(argument.goal, *argument.context.facts))
            or any(binder.op in ("exists", "forall") for binder in _binders(step.claim))
        )
    )
    seen: set[Term] = set()
    for _ in range(2):
        known = (*argument.context.facts, call("not", argument.goal))
        for fact in known:
            for binder, truth in _quantified(fact):
                if truth == (binder.op == "exists") and canonical(binder) not in seen:
                    seen.add(canonical(binder))
                    _name(argument, binder if truth else call("exists", *binder.args[:2], call("not", binder.args[2])))
        for binder in distinct(atoms(*known, among=EXTREMES)):
            if canonical(binder) not in seen:
                seen.add(canonical(binder))
                _name_extreme(argument, binder, known)
        _apply_to_named(argument)
        if set(_binders(*argument.context.facts)) <= set(_binders(*known)):
            break
    argument.settle()


def _binders(*conditions: Term) -> list[Term]:
    return [canonical(binder) for binder in atoms(*conditions, among=("exists", "forall", *EXTREMES))]


def _name(argument: Argument, exists: Term) -> None:
    of = INT if exists.args[1].op == "range" else HYPOTHESIS
    name = argument.context.fresh(var("i" if of is INT else "h", of))
    argument.apply("probability.witness", (exists, name))


def _name_extreme(argument: Argument, binder: Term, known: tuple[Term, ...]) -> None:
    lemmas = [scheme("attained", binder)]
    if says(argument.context, lemmas[0]) is None:
        relations = [part for fact in known for part in subterms(fact) if part.op in RELATIONS]
        bounds = [threshold(argument.context, part, lambda term: binder in atoms(term)) for part in relations]
        lemmas = [scheme("approached", binder, bound.level) for bound in bounds if bound and bound.leaf is binder]
    for named in lemmas:
        if (fact := says(argument.context, named)) is not None and argument.use(named):
            _name(argument, atoms(fact, among=("exists",))[-1])


def _apply_to_named(argument: Argument) -> None:
    known = (*argument.context.facts, call("not", argument.goal))
    universal = [binder for fact in known for binder, truth in _quantified(fact) if truth == (binder.op == "forall")]
    binders = distinct(universal + atoms(*known, among=EXTREMES))
    named = hypotheses(argument.goal, *argument.context.facts)
    for members in dict.fromkeys(binder.args[1] for binder in binders if not named):
        if members.op == "var" and argument.use(scheme("size", members)):
            _name(argument, call("exists", any_member(members), members, TRUE))
            named = hypotheses(*argument.context.facts)
    places = [draw.args[1] for draw in atoms(*known, among=("index",))]
    lemmas = []
    for binder in binders:
        for member in list(dict.fromkeys(places if binder.args[1].op == "range" else named))[:MAX_NAMED]:
            lemmas.append(
                scheme("extreme", binder, member) if binder.op in EXTREMES else lemma("member", binder, member)
            )
    single = hypotheses(argument.goal) or atoms(argument.goal, among=EXTREMES)
    for fold in atoms(argument.goal, among=("sum",)) if single else ():
        nonnegative = call("forall", *fold.args[:2], fold.args[2] >= 0)
        if is_finite_class(fold.args[1]) and argument.have(nonnegative, partial(pointwise, argument)):
            lemmas += [scheme("one_term", fold, member) for member in named[:MAX_NAMED]]
    argument.use(*lemmas)


def _has_sum(term: Term) -> bool:
    return bool(atoms(term, among=("sum", "size")))


def compare_sums(argument: Argument) -> Proof | None:
    """For a goal that is linear in sums over a class and its parts: gather them in one sum, and go term by term."""
    goal, argument = argument.goal, argument.branch()
    if goal.op not in ("<=", "=", ">=", "<", ">"):
        return None
    parts = linear(goal.args[1] - goal.args[0] if "<" in goal.op else goal.args[0] - goal.args[1], _has_sum)
    folds = {leaf: c for leaf, c in parts.items() if leaf is not ONE}
    if not folds or atoms(parts.get(ONE, ZERO), among=("P",)) or any(leaf.op not in ("sum", "size") for leaf in folds):
        return None
    domains = distinct([leaf.args[1] if leaf.op == "sum" else leaf.args[0] for leaf in folds])
    common = domains[0] if len(domains) == 1 else whole_class(domains[0])
    if common.op != "range" and not all(
        is_declared_class(each) and whole_class(each) is whole_class(common) for each in domains
    ):
        return None
    sized = all(leaf.op == "size" for leaf in folds) and (len(domains) == 1 or not is_algebraic(goal))
    if sized or (common.op == "range" and len(domains) > 1):
        return None
    member = argument.context.fresh(var("i", INT) if common.op == "range" else any_member(goal))
    body = ZERO
    for leaf, c in folds.items():
        fold = leaf if leaf.op == "sum" else call("sum", member, leaf.args[0], ONE)
        while canonical(fold.args[1]) is not canonical(common):
            restricted = scheme("restricted", fold)
            if (fact := says(argument.context, restricted)) is None:
                return None
            argument.use(restricted)
            fold = atoms(fact, among=("sum",))[-1]
        body = body + c * body_at(fold, member)
    if common.op == "range":
        body = body + parts.get(ONE, ZERO) / (common.args[1] - common.args[0] + 1)
    order = Term("text", (), "=" if goal.op == "=" else ">=")
    argument.settle()

    def one_term(context: Context, goal: Term) -> Proof | None:
        return focused(argument, argument.at_once, context, goal) or argument.anyhow(context, goal)

    shown = argument.apply("termwise", (call("sum", member, common, body), order), one_term)
    return argument.conclude() if shown else None
