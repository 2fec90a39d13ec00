"""A goal by arithmetic, from the facts, instances and lemmas that bear on its atoms. They are gathered in rounds."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import reduce
from itertools import combinations, product

from pacsym.algebra.wide.balls import NORMS
from pacsym.algebra.wide.domains import membership, spare
from pacsym.algebra.wide.draws import replaced
from pacsym.kernel import Proof
from pacsym.kernel.lemmas import lemma
from pacsym.kernel.wide.abstraction import is_scalar
from pacsym.kernel.wide.context import WideContext
from pacsym.kernel.wide.rules import parts_of, statement
from pacsym.search.prove.prover import text
from pacsym.search.prove.roots import roots
from pacsym.search.prove.wide.atoms import (
    atoms_of,
    closed_parts,
    factors,
    is_comparison,
    keys_of,
    members,
    shared_parts,
)
from pacsym.search.prove.wide.engine import FAILURES, WideProver
from pacsym.search.prove.wide.gaps import is_unbounded
from pacsym.search.prove.wide.instances import about_functions, admitted, instance_of
from pacsym.terms import build
from pacsym.terms.matching import aligned
from pacsym.terms.term import (
    BINDERS,
    CONNECTIVES,
    FALSE,
    ONE,
    RELATIONS,
    Term,
    as_rational,
    body_at,
    call,
    negate,
    number,
    subterms,
    var,
)
from pacsym.terms.types import is_number, is_vector
from pacsym.terms.typing import is_finite, member_type, type_of

MAX_ITEMS, MAX_ROUNDS = 36, 3
MAX_INSTANCES, MAX_PRODUCTS = 14, 6  # of facts, and of the Cauchy-Schwarz inequality, in one round
_CURVED = ("exp", "log", "cosh", "sinh", "tanh", "sqrt")
_STRANGERS = ("apply", "grad", "subgradient", "project", *BINDERS)


def is_ground(fact: Term) -> bool:
    """Is it more to arithmetic than one opaque condition?"""
    if fact.op == "=>" and fact.args[1].op == "converges":
        return False
    if fact.op in CONNECTIVES:
        return any(map(is_ground, fact.args)) or (
            fact.op != "not" and not any(a.op == "forall" for a in fact.args[-1:])
        )
    return fact.op in RELATIONS


class Gathering:
    """`items` maps each fact or lemma to what it says."""

    def __init__(self, prover: WideProver, context: WideContext, goal: Term) -> None:
        self.prover, self.context, self.goal = prover, context, goal
        self.items: dict[Term, Term] = {}
        self.hard: list[Term] = []  # premises that arithmetic cannot see through
        self.atoms: dict[Term, None] = {}
        self.keys: set[Term] = set()
        self.written: list[Term] = []
        self._tried: set[Term] = set()
        self._said: set[Term] = set()
        self._mention(goal)

    def _mention(self, condition: Term) -> None:
        self.written.append(condition)
        for base in atoms_of(self.context, condition):
            self.atoms[base] = None
            self.keys.update(keys_of(self.context, base))

    def _bears(self, condition: Term, *, numbers: bool = False) -> bool:
        own = atoms_of(self.context, condition)
        return any(
            key in self.keys for base in own if numbers or base.op != "var" for key in keys_of(self.context, base)
        )

    def _add(self, item: Term, says: Term) -> None:
        if len(self.items) < MAX_ITEMS:
            self.items[item] = says
            self._mention(says)

    def offer(self, named: Term, *, always: bool = False) -> None:
        """Take a lemma if it is new, says something, and shares an atom with what is there."""
        if named in self._tried or len(self.items) >= MAX_ITEMS:
            return
        try:
            says = statement(self.context, named)
            premises, conclusion = parts_of(says)
            plain = all(base.op == "var" for base in atoms_of(self.context, conclusion))
            if not always and not self._bears(conclusion, numbers=plain):
                return
            self._tried.add(named)
            key = self.context.normal.term(conclusion) if conclusion.op not in RELATIONS else self._key(conclusion)
            if key in self._said or (conclusion.op in RELATIONS and self._is_idle(conclusion)):
                return
        except FAILURES:
            self._tried.add(named)
            return
        open_ = [need for need in premises if not self.context.normal.holds(need)]
        self._said.update(() if open_ else (key,))
        self.hard += [need for need in open_ if need.op == "contains" or self._may_be_shown(need, named)]
        self._add(named, says)

    def _may_be_shown(self, need: Term, named: Term) -> bool:
        """A theorem on minimisers is met at every point of the goal, but only a fact or an `argmin` makes one."""
        if need.op != "forall" or need.domain.op != "all" or named.args[0] not in self.prover.standing:
            return need.op == "forall"
        own = (fact for fact in self.context.facts if fact.op == "forall" and fact not in self.prover.standing)
        stated = any(fact.domain is need.domain and need.free <= fact.free for fact in own)
        return stated or any(part.op in ("argmin", "argmax") for part in subterms(need, *self.written))

    def _is_idle(self, relation: Term) -> bool:
        return self.context.normal.gap(relation).rational is not None and self.context.normal.holds(relation)

    def _key(self, relation: Term) -> Term:
        return call(relation.op, self.context.normal.gap(relation).term, 0)

    def widen(self, turn: int, *, library: bool = True) -> bool:
        """One more round. False if it brought nothing. `library` adds the standing lemmas and those on vectors."""
        before = len(self.items)
        self.prover.budget.spend(300 + 30 * len(self.context.facts))
        self._take_facts(turn)
        most = before + MAX_INSTANCES + sum(map(is_scalar, list(self.items)[before:]))
        for named in self._instances(doubtful=turn > 0, library=library):
            if len(self.items) < most:
                self.offer(named)
        for named, always in list(self._lemmas(turn, vectors=library)):
            self.offer(named, always=always)
        self._take_facts(turn)
        return len(self.items) > before

    def _instances(self, *, doubtful: bool, library: bool) -> list[Term]:
        """First those whose premises hold, that bring in the fewest new terms, and that the latest facts give."""
        targets, ranked = [*self.atoms, *self.written[:1]], []
        known = set(closed_parts(*self.atoms, *self.written))
        symbols = frozenset().union(*(part.free for part in (*self.atoms, *self.written)))
        for _, left, right in self.context.setting.rules:  # a fact about a symbol is one about its definition
            symbols |= {left.args[0]} if left.op == "apply" and not symbols.isdisjoint(right.free) else set()
        for clause in reversed(self.context.normal.clauses):
            says = clause.conclusion
            is_standing = clause.fact in self.prover.standing
            if (clause.fact.op != "forall" and not clause.variables) or (is_standing and not library):
                continue
            if says.free.isdisjoint(clause.names) and (is_standing or self.context.normal.holds(says)):
                continue  # that a term is defined
            if not (is_ground(says) or says.op in ("contains", "not", "same")):
                continue
            functions = {name for name in says.free - clause.names if name.sort.value == "arrow"}
            if functions and functions.isdisjoint(symbols):
                continue
            self.prover.budget.spend(100 + 10 * len(targets))
            for values, needs in admitted(self.context, clause, targets):
                if any(
                    value.sort.value == "arrow" and value not in symbols
                    for value in values.values()
                    if value.op == "var"
                ):
                    continue
                parts = [part for part in closed_parts(clause.at(says, values)) if part.op in _STRANGERS]
                new = sum(part not in known for part in parts)
                if any(part.op == "project" and part not in known for part in parts) and says.op != "same":
                    continue
                if (
                    not doubtful
                    and any(need.op == "contains" for need in needs)
                    and clause.fact in self.prover.pruner.derived
                ):
                    continue
                if new < len(parts) or new < 2 or clause.fact.size < 60:
                    ranked.append((2 * bool(needs) + new + is_standing, instance_of(clause, values)))
        return [named for _, named in sorted(ranked, key=lambda pair: pair[0])]

    def nearest(self) -> list[Term]:
        """The items that bring in no atom beyond those of the goal, and the facts on plain numbers."""
        own = set(atoms_of(self.context, self.goal))
        return [
            item
            for item, says in self.items.items()
            if all(base.op == "var" or base in own for base in atoms_of(self.context, parts_of(says)[1]))
        ]

    def _take_facts(self, turn: int) -> None:
        facts = [fact for fact in self.context.facts if fact not in self.items and self._is_telling(fact)]
        everything = self.goal is FALSE or not self.atoms
        for _ in range(3):
            for fact in facts:
                plain = is_scalar(fact) or all(base.op == "var" for base in atoms_of(self.context, fact))
                if fact not in self.items and (everything or self._bears(fact, numbers=plain or turn > 0)):
                    self._add(fact, fact)
            if not turn:
                facts = [fact for fact in facts if is_scalar(fact)]

    def _is_telling(self, fact: Term) -> bool:
        inner = fact.args[0] if fact.op == "not" else fact
        return is_ground(fact) or inner.op in ("same", "exists") or (fact.op == "not" and inner.op != "converges")

    def _lemmas(self, turn: int, *, vectors: bool) -> Iterator[tuple[Term, bool]]:
        atoms, parts = list(self.atoms), list(closed_parts(*self.written))
        yield from ((named, True) for named in squares(self.context, parts))
        for part in parts:
            if part.op == "mean_over" and part.body.op == "indicator" and len(self.context.normal(part)) > 2:
                yield lemma("known", call("and", part >= 0, part <= 1)), True
        yield from ((named, True) for base in atoms for named in (_cells(base) if turn else ()))
        hidden = _hidden_cosh(self.context, self.goal)
        yield from ((named, True) for named in about_functions(self.prover, self.context, [*parts, *atoms, *hidden]))
        laws = dict(self.context.scope)
        for base in atoms:
            law = laws.get(base.args[0] if base.op == "apply" else base)
            if law is not None and (coin := law.args[0] if law.op == "draws_of" else law).op in ("signs", "Bernoulli"):
                yield lemma("coin", base, coin), True
        for base in atoms:
            if base.op == "sup":
                yield from ((lemma("upper", base, value), True) for value in self._members(base, base.body, atoms))
        yield from ((named, True) for named in self._of_sums(atoms, parts, turn))
        choices = [part for part in subterms(*atoms) if part.op in ("argmin", "argmax")]
        for choice in (part for part in choices if part.free <= self.context.names):
            yield from ((lemma("chosen", choice, value), True) for value in self._members(choice, choice.body, atoms))
        about_vectors = list(dict.fromkeys(self._of_vectors(atoms, parts, turn))) if vectors else []
        products = [named for named in about_vectors if named.value == "cauchy" and named not in self._tried]
        for named in (*(each for each in about_vectors if each.value != "cauchy"), *products[:MAX_PRODUCTS]):
            yield named, True
        yield from ((named, True) for named in self._congruences(atoms, turn))

    def _of_sums(self, atoms: list[Term], parts: list[Term], turn: int) -> Iterator[Term]:
        """A sum of terms that are not negative is above 0, and above each of them."""
        normal, facts = self.context.normal, self.context.facts if turn else ()
        for part, whole in (
            fact.args for fact in self.context.facts if fact.op == "subset" and is_finite(fact.args[1])
        ):
            for base in atoms:
                if base.op == "sum" and base.domain is part:
                    yield lemma("part", call("sum", base.variable, whole, base.body), part)
                elif base.op == "count" and base.args[0] is part:
                    yield lemma("part", call("sum", spare(member_type(part), part, whole), whole, ONE), part)
        totals = [side for fact in facts if fact.op in RELATIONS for side in fact.args]
        for total in dict.fromkeys(part for part in (*atoms, *parts, *totals) if part.op == "sum"):
            if is_scalar(total) or not is_number(type_of(total)) or not total.free <= self.context.names:
                continue
            inner, _, body = normal.entered(total, normal.term(total.domain))
            if inner.holds(body >= 0):
                yield from [lemma("positive", total, text(">="))] if len(normal(total)) > 1 else ()
                if total.body.op == "indicator":
                    yield lemma("positive", total.with_args((*total.args[:2], 1 - total.body)), text(">="))
                for value in self._members(total, total.body, atoms):
                    if normal.holds(membership(value, total.domain)):
                        yield lemma("one_term", total, value)

    def _members(self, binder: Term, body: Term, atoms: list[Term]) -> list[Term]:
        x = spare(binder.variable.sort, binder)
        found = [each[x] for each in aligned(body_at(binder, x), [*atoms, self.goal], frozenset((x,)))]
        named = members(self.context, x.sort, binder.domain, [] if is_number(x.sort) or found else atoms)
        normal = self.context.normal
        values = [normal.tidied(value) for value in dict.fromkeys([*found, *named]) if value is not binder]
        return [value for value in values if not normal.holds(negate(membership(value, binder.domain)))][:4]

    def _of_vectors(self, atoms: list[Term], parts: list[Term], turn: int) -> Iterator[Term]:
        normal = self.context.normal
        norms, dots = [base for base in atoms if base.op in NORMS], {base for base in atoms if base.op == "dot"}
        lengths = [base.args[0] for base in norms if base.op == "norm"]
        for u, v in list(combinations(lengths, 2))[:21]:
            inner = normal(call("dot", u, v))
            if (own := {base for base in inner.bases if base.op != "var"} - set(norms)) and own <= self.atoms.keys():
                yield lemma("cauchy", u, v)
        for part in parts:
            if part.op == "dot" and (
                turn or all(set(normal(call("norm", v)).bases) <= self.atoms.keys() for v in part.args)
            ):
                yield lemma("cauchy", *part.args)
            if part.op in NORMS and part.args[0].op in ("plus", "minus") and not normal(part).rational:
                u, v = part.args[0].args
                if turn > 1 or any(set(normal(call(part.op, w)).bases) <= self.atoms.keys() for w in (u, v)):
                    yield lemma("triangle", text(part.op), u, v if part.args[0].op == "plus" else call("opposite", v))
        yield from (lemma("cauchy", *base.args) for base in dots if turn)
        for base in norms:
            (w,) = base.args
            own = (
                set(normal(call("dot", w, w)).bases)
                if base.op == "norm" and w.op in ("plus", "scale", "sum", "mean_over")
                else set()
            )
            if own and (turn or any(each.op != "norm" and each in self.atoms for each in own if each.op != "var")):
                yield lemma("square", w)
            for other in norms[:8]:
                for u in (
                    (other.args[0], call("opposite", other.args[0]))
                    if other is not base and other.op == base.op
                    else ()
                ):
                    v = call("minus", w, u)
                    if (
                        (rest := set(normal(call(base.op, v)).bases))
                        and rest <= self.atoms.keys()
                        and not rest & {base, other}
                    ):
                        yield lemma("triangle", text(base.op), u, v)

    def _congruences(self, atoms: list[Term], turn: int) -> Iterator[Term]:
        """Equal arguments give equal values, where something could make them equal."""
        if not any(part.op in ("=", "same") for says in self.written[1:] for part in closed_parts(says)) and turn < 2:
            return
        calls = [base for base in atoms if base.op in ("apply", "coordinate", "density")]
        for a, b in list(combinations(calls, 2))[:30]:
            differ = [at for at, (x, y) in enumerate(zip(a.args, b.args, strict=False)) if x is not y]
            if a.op != b.op or len(a.args) != len(b.args) or len(differ) != 1 or (a.op == "apply" and differ == [0]):
                continue
            x, y = a.args[differ[0]], b.args[differ[0]]
            if is_vector(type_of(x)) or (is_number(type_of(x)) and self.context.normal.holds(call("!=", x, y))):
                continue
            if self._bears(build.relation("=", x, y), numbers=True) or not is_number(type_of(x)):
                of = type_of(x) if type_of(x) is type_of(y) else type_of(x / 2)
                hole = spare(of, a)
                pattern = a.with_args(hole if at == differ[0] else arg for at, arg in enumerate(a.args))
                yield lemma("leibniz", build.function(hole, pattern), x, y)


def squares(context: WideContext, parts: Iterable[Term]) -> Iterator[Term]:
    """That a square, or the mean of one, is not negative, where the normal form expands it and so loses its sign."""
    for part in parts:
        if part.op == "^" and part.args[0].op == "norm" and len(context.normal(part)) > 1:
            yield lemma("known", part.args[0] ** 2 >= 0)
        elif part.op == "mean_over" and part.body.op == "^" and as_rational(part.body.args[1]) == 2:
            yield from [lemma("positive", part, text(">="))] if len(context.normal(part)) > 1 else ()


def _hidden_cosh(context: WideContext, goal: Term) -> list[Term]:
    """`exp(u) + exp(-u)` may be written out, or be the mean over a random sign."""
    gap = context.normal.gap(goal) if is_comparison(goal) and goal.op != "=" else ()
    powers = [monomial[0] for monomial, _ in gap if len(monomial) == 1 and monomial[0][0].op == "exp"]
    paired = ((base, power) for base, power in powers if power > 0 and (base, -power) in powers)
    return [call("cosh", number(power) * base.args[0]) for base, power in paired]


def _cells(base: Term) -> Iterator[Term]:
    """The chance that two or three events all happen is one cell of their Venn diagram. No cell is negative."""
    events = [part for _, part in factors(base.body)] if base.op == "mean_over" else []
    if len(events) in (2, 3) and all(event.op == "indicator" for event in events):
        for cell in product(*((event, 1 - event) for event in events)):
            yield lemma("positive", base.with_args((*base.args[:2], reduce(Term.__mul__, cell))), text(">="))


def gathered(prover: WideProver, context: WideContext, goal: Term, rounds: int = 1) -> Gathering:
    gathering = Gathering(prover, context, goal)
    for turn in range(rounds):
        gathering.widen(turn)
    return gathering


def _own(prover: WideProver, context: WideContext, goal: Term) -> Gathering:
    gathering = Gathering(prover, context, goal)
    gathering.widen(0, library=not prover.standing)
    return gathering


def by_own_facts(prover: WideProver, context: WideContext, goal: Term, depth: int) -> Proof | None:
    """One question without the standing lemmas, whose instances are many and seldom needed."""
    return prover.scalar(context, goal, list(_own(prover, context, goal).items), 1)


def by_instances(prover: WideProver, context: WideContext, goal: Term, depth: int) -> Proof | None:
    key = ("ground", context, goal, prover.patience, depth >= prover.top)
    if key not in prover.memo:
        prover.memo[key] = None
        prover.memo[key] = _in_rounds(prover, context, goal, unguessed=depth >= prover.top)
    return prover.memo[key]


def _in_rounds(prover: WideProver, context: WideContext, goal: Term, *, unguessed: bool) -> Proof | None:
    gathering = _own(prover, context, goal)
    if is_unbounded(context, goal, gathering.items.values()):  # only a contradiction could prove it
        return prover.scalar(context, goal, list(gathering.items), 1)
    if prover.standing:
        if proof := prover.scalar(context, goal, list(gathering.items), 1):
            return proof
        gathering = gathered(prover, context, goal)
    leaf = not any(base.op in BINDERS and not is_scalar(base) for base in gathering.atoms)
    for turn in range(MAX_ROUNDS if prover.patience > 2 else 2):
        if not turn or gathering.widen(turn):
            level = prover.patience if leaf or unguessed or not context.scope else 2
            if not turn and (shared := shared_parts(goal)) and _gains_by_sealing(context, goal, shared):
                items = [call("tuple", *shared), *gathering.nearest()]
                if proof := prover.scalar(context, goal, items, level):
                    return proof
            if not turn and (long := _long_sums(context, goal, list(gathering.items.values()))):
                items = [call("tuple", *long), *gathering.items]
                if proof := prover.scalar(context, goal, items, level):
                    return proof
            near = [] if turn or len(gathering.items) < 12 else gathering.nearest()
            if near and len(near) < len(gathering.items) - 3 and (proof := prover.scalar(context, goal, near, level)):
                return proof
            if proof := prover.scalar(context, goal, list(gathering.items), level if turn < 2 else 2):
                return proof
    hard = [need for need in dict.fromkeys(gathering.hard) if not any(part is goal for part in subterms(need))][:3]
    hard = [need for need in hard if need.op != "forall" or unguessed]
    if not hard or context.memo.get("hard"):
        return None

    def again(richer: WideContext, goal: Term) -> Proof | None:
        richer.memo["hard"] = True
        return prover.scalar(richer, goal, [*gathering.items, *(need for need in hard if need in richer.facts)], 2)

    return prover.granting(context, goal, hard, 1, again)


def _gains_by_sealing(context: WideContext, goal: Term, shared: list[Term]) -> bool:
    """Is more than polynomial arithmetic at stake, and is some shared part more than an atom?"""
    curved = any(part.op in _CURVED and part not in shared for part in closed_parts(goal))
    return curved and any(context.normal.term(part).op not in BINDERS for part in shared)


def edges_of(prover: WideProver, context: WideContext, value: Term) -> list[Term]:
    """The values of an atom at which the facts about it alone become equations."""
    normal, hole, edges = context.normal, var("%v"), []
    said = [parts_of(says)[1] for says in gathered(prover, context, value >= 0).items.values()]
    for part in filter(is_comparison, closed_parts(*said)):
        gap = replaced(normal.gap(part).term, value, hole)
        if hole in gap.free and all(
            base.op == "var" or not base.free & value.free for base in atoms_of(context, gap >= 0)
        ):
            edges += roots(normal, normal(gap), hole)
    return list(dict.fromkeys(edges))


def _long_sums(context: WideContext, goal: Term, said: list[Term]) -> list[Term]:
    """The sums that the goal and the facts both write, and that the normal form would take apart inside a function."""
    inside = [arg for part in closed_parts(goal) if part.op in (*_CURVED, "/") for arg in part.args[-1:]]
    others = set(closed_parts(*said))
    sums = (part for part in closed_parts(*inside) if part.op == "sum" and part in others)
    return [part for part in sums if is_number(type_of(part)) and len(context.normal(part)) > 1]
