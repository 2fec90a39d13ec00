"""For which of its letters a fact holds at all values. This is trusted: a fact made too general is a wrong `proved`."""

from dataclasses import replace
from itertools import pairwise

from pacsym.notes.clauses import Clause, base_name, bound_in, is_constant, is_equation, is_name, is_sign_or_membership
from pacsym.notes.facts import GRANTED, Caution, Fact, Fixed, remembered
from pacsym.notes.layout import SIGNS
from pacsym.notes.meaning import compose, names, parameters
from pacsym.notes.phrases import IS_SUBGRADIENT
from pacsym.readers.latex.nodes import Node, Nodes, sequences, spelt, split, unwrapped, walk

SIZES = frozenset("mndNTK")  # a letter that counts things is one number, and no running index
_RATES = ("α", "γ", "η", "λ")


def general_form(fact: Fact, claim: Nodes) -> tuple[Nodes, ...]:
    """All that a fact holds for all values of: what its sentence says, and the free indices that nothing fixes."""
    said = tuple(each.nodes for each in fact.for_all)
    taken = frozenset().union(*(each.subject for each in fact.for_all))
    left = split(fact.nodes, *SIGNS)[0] if any(node.sign in SIGNS for node in fact.nodes) else ()
    if (
        (fact.kind in ("case", "range") and not (fact.chosen or _is_of_all(fact)))
        or not (left or fact.statement)
        or fact.singled is None
    ):
        return said
    arguments: list[Nodes] = []
    if fact.kind == "definition" or is_recurrence(fact.nodes):
        varying = names(fact.nodes[len(left) :])
        arguments = [name for name in parameters(fact.nodes) if names(name) <= varying and _is_plain(name)]
        arguments += [name for name in parameters(fact.nodes) if _is_a_sample(name, claim) and name not in arguments]
        arguments += [index for index in indices(left) if names(index) <= varying and index not in arguments]
        sizes = SIZES - {"n"} if fact.kind == "definition" and is_recurrence(fact.nodes) else SIZES
        arguments = [
            name for name in arguments if not names(name) & sizes or (len(left) > 1 and name in _arguments(left))
        ]
        # An update that is made in some rounds is about the round that its condition speaks of.
        conditions = (each for each in fact.provisos if each.kind == "case")
        rounds = frozenset().union(*(names(index) for each in conditions for index in indices(each.nodes)))
        arguments = [name for name in arguments if names(name).isdisjoint(rounds | fact.singled)]
    free = [name for name in indices(fact.nodes) if not names(name) & SIZES]
    if not fact.provisos and fact.kind != "definition":
        # "Suppose log(x) ≥ 1" is about one x, and "f is ρ-Lipschitz" about one ρ, where "f(x) ≥ 0" is about f.
        heads = ("letter", "word") if fact.kind == "derived" and not fact.statement else ("letter",)
        free += [name for name in _arguments(fact.nodes, heads) if _is_point(name) and not names(name) & SIZES]
    if fact.kind != "derived":
        free = [
            name
            for name in free
            if names(name) <= bound_in(claim) or not _stands_alone(name, claim) or _is_member(name)
        ]
    thresholds = _thresholds(fact, claim) | _swept(fact, claim)
    free += [compose(name) for name in sorted(thresholds)]
    if free:
        held, ranges = _constrained(fact, bound_in(claim) | thresholds)
        ranges = {name: compose(f"{name} > 0") for name in thresholds} | ranges
        free = [
            ranges.get(min(own), name) for name in free if held is not None and (own := names(name)) and not own & held
        ]
    more = [name for name in dict.fromkeys((*arguments, *free)) if not base_name(Clause(name).name) & taken]
    more = list({base_name(Clause(name).name): name for name in more[::-1]}.values())[::-1]
    return *said, *(_from_one(name, fact.nodes) for name in more[:4])


def _is_a_rate(fact: Fact) -> bool:
    """ "Let η_t > 0" is said of every round, where "let Δ_i > 0" may pick an arm."""
    return fact.nodes[0].text in _RATES


def is_constant_rate(nodes: Nodes) -> bool:
    """Like η_t = η."""
    is_equal = len(nodes) == 3 and nodes[1].sign in ("=", "≡") and replace(nodes[0], sub=None) == nodes[2]
    return is_equal and nodes[2].text in _RATES and len(indices(nodes)) == 1


def _is_of_all(fact: Fact) -> bool:
    """ "If η_t = η" is said of every round, and so are "we assume that ‖g_t‖ ≤ G" and "that E X_i = μ_i"."""
    nodes, sides = fact.nodes, split(fact.nodes, "≤", "<")
    if is_constant_rate(nodes):
        return fact.kind in GRANTED
    is_bound = len(sides) == 2 and nodes[0].opener in ("|", "‖") and not indices(sides[1])
    return bool(fact.standing) and (is_bound or (has_mean(nodes[:1]) and is_equation(nodes)))


def tail_of(nodes: Nodes) -> tuple[Nodes, Nodes] | None:
    """The event and the bound of `P(event) ≤ bound`."""
    is_chance = len(nodes) > 3 and (is_probability(nodes[0]) or nodes[0].text == "P")
    if not is_chance or not nodes[1].parts or nodes[2].sign not in ("≤", "<"):
        return None
    event, bound = unwrapped(nodes[1].parts[0]), nodes[3:]
    is_plain = nodes[1].bare and not has_mean(bound) and not any(node.sign in ("|", "∣") for node in event)
    return (event, bound) if is_plain and any(node.sign in SIGNS for node in event) else None


def _thresholds(fact: Fact, claim: Nodes) -> frozenset[str]:
    """The ε of a tail bound that has been shown, where the step is about another event."""
    tail = tail_of(fact.nodes) if fact.kind == "derived" else None
    if tail is None or fact.nodes[1] in walk(claim) or not any(node.text == fact.nodes[0].text for node in walk(claim)):
        return frozenset()
    plain = {node.text for node in tail[0] if node.bare and not node.style}
    return frozenset(plain & names(tail[1]) & set("εt")) - names(sum(indices(fact.nodes), ()))


def _swept(fact: Fact, claim: Nodes) -> frozenset[str]:
    """The x on both sides of a bound on a chance or a mean, where the step integrates or optimises over x."""
    left, *others = split(fact.nodes, "≤", "<")
    if fact.kind != "derived" or len(others) != 1 or not (has_mean(left) or tail_of(fact.nodes)):
        return frozenset()
    runs = (run for run in sequences(claim) if any(node.sign == "∫" for node in run))
    running = {name.text for run in runs for d, name in pairwise(run) if d.text.strip() == "d"} | bound_in(claim)
    inside = {node.text for node in walk(left) if _is_point((node,))}
    taken = bound_in(fact.nodes) | names(sum(indices(fact.nodes), ())) | SIZES
    return frozenset(running & inside & names(others[0]) & set("εθλrstux")) - taken


def _constrained(fact: Fact, rebound: frozenset[str]) -> tuple[set[str] | None, dict[str, Nodes]]:
    """The names that were not arbitrary where the fact was said (None if none was), and the ranges of others.

    What was shown after "fix any h" holds for all h that meet its hypotheses, where the step lets h run: `rebound`.
    """
    held: set[str] = set(fact.singled or ()).union(*(proviso.names for proviso in fact.provisos))
    ranges: dict[str, Nodes] = {}
    # What holds with high probability for each value need not hold so for all at once.
    by_chance = fact.kind == "derived" and not any(map(is_probability, fact.nodes)) and not _bounds_moments(fact)
    blocking = ("induction", "chance") if by_chance else ("induction",)
    in_mind = list(remembered(fact.known))
    fixings = [entry for entry in in_mind if isinstance(entry, Fixed)]
    loose = {name for each in fixings if each.arbitrary and fact.kind == "derived" for name in each.names & rebound}
    held.update(*(each.names - loose if each.arbitrary else each.names for each in fixings if not each.members))
    conditions: dict[str, list[Nodes]] = {name: [] for name in loose}
    for entry in in_mind:
        if isinstance(entry, Caution) and entry.kind in blocking:
            return None, {}
        if isinstance(entry, Caution) and entry.kind == "qualified" and fact.order - entry.order <= 1:
            held |= entry.names  # "since x is a stationary point"
        if not isinstance(entry, Fact):
            continue
        if entry.kind == "range" and entry.key:
            for name in entry.subject:
                ranges.setdefault(name, entry.nodes)
        elif entry.kind == "definition":
            # What is made from h changes with it, though it does not show h.
            hidden = entry.names - names(Clause(entry.nodes).name) - bound_in(entry.nodes)
            held |= entry.subject | (hidden if entry.subject & fact.names else set())
        elif entry.kind == "possible" and entry.is_small and not is_sign_or_membership(entry.nodes):
            held |= (
                entry.subject & rebound - bound_in(fact.nodes) if has_mean(fact.nodes) or tail_of(fact.nodes) else set()
            )
        elif entry.kind in GRANTED:
            quantified = frozenset().union(*(each.subject for each in entry.for_all))
            members = {min(names(index)) for index in indices(entry.nodes) if _is_member(index)}
            if entry.order == fact.order and entry.kind == fact.kind == "hypothesis":  # they are equally general
                members |= {min(names(index)) for index in indices(entry.nodes)}
            is_sign = entry.kind == "hypothesis" and spelt(entry.nodes[1:]).replace(" ", "") in (">0", "≥0")
            if is_standing := _is_of_all(entry) or _names_a_subgradient(entry) or (is_sign and _is_a_rate(entry)):
                members |= {min(names(index)) for index in indices(entry.nodes)} - (entry.singled or frozenset())
            about = _unindexed(entry.nodes) - quantified - bound_in(entry.nodes)
            about -= _bounded_at(entry)
            about -= members if entry.kind != "case" or entry.chosen or is_standing else set()
            if len(about & loose) == 1 and not entry.for_all and not entry.provisos:
                conditions[min(about & loose)].append(entry.nodes)
                about -= loose
            held |= about
    for name, said in conditions.items():
        letter = next(((node,) for node in walk(fact.nodes) if node.bare and names((node,)) == {name}), ())
        within = next((each for each in said if each[:1] == letter and each[1].sign == "∈"), letter)
        rest = [each for each in said if each is not within]
        held |= {name} if len(rest) > 1 or not letter else set()
        ranges[name] = (*within, *compose(":"), *rest[0]) if rest else within
    return held, ranges


def _bounds_moments(fact: Fact) -> bool:
    """A bound on `E exp(...)` over the sample is where a likely bound comes from, and is none itself."""
    mean, *rest = split(fact.nodes, *SIGNS)[0] or fact.nodes
    is_whole = mean.text == "E" and spelt(mean.sub or ()).partition(" ")[0] in ("", "S") and not fact.pointwise
    inside = rest[0].parts[0] if len(rest) == 1 and rest[0].opener else tuple(rest)
    is_exponential = bool(inside) and inside[0].text.strip() in ("e", "exp")
    return is_whole and is_exponential and not any(node.sign in ("|", "∣") for node in inside)


def _names_a_subgradient(fact: Fact) -> bool:
    """That g_t is one says what g_t is, and not which t is meant."""
    is_said = [node.sign for node in fact.nodes[1:3]] == ["∈", "∂"] or IS_SUBGRADIENT in fact.statement
    return is_said and fact.kind == "hypothesis" and not fact.provisos


def _bounded_at(fact: Fact) -> frozenset[str]:
    """`0 ≤ ℓ(h, z) ≤ 1` gives the range of ℓ, and is no condition on h."""
    sides = split(fact.nodes, "≤", "∈")
    is_range = len(sides) == 3 and is_constant(sides[0] + sides[2])
    is_range |= len(sides) == 2 and sides[1][:1] != () and sides[1][0].opener == "[" and is_constant(sides[1])
    return (
        frozenset().union(*map(names, _arguments(fact.nodes)))
        if is_range and fact.kind == "hypothesis"
        else frozenset()
    )


def _unindexed(nodes: Nodes) -> frozenset[str]:
    """What is said of z_i puts no condition on z."""
    return frozenset().union(*(base_name((node,)) for node in walk(nodes) if node.kind == "letter" and not node.sub))


def is_probability(node: Node) -> bool:
    return node.text.strip() in ("Pr", "Prob") or (node.text == "P" and "double-struck" in node.style)


def has_mean(nodes: Nodes) -> bool:
    return any(is_probability(node) or node.text.strip() in ("E", "Var") for node in walk(nodes))


def is_about_laws(nodes: Nodes) -> bool:
    """Its left side is a chance or a mean with no condition, which is the same at every outcome."""
    is_conditional = any(node.sign in ("|", "∣") for node in walk(nodes))
    return (has_mean(nodes[:1]) or tail_of(nodes) is not None) and not is_conditional and nodes[0].bare


def _stands_alone(name: Nodes, claim: Nodes) -> bool:
    """Does the step speak of this very name, and not only of `z_i` where the fact has `z`?"""
    return any(
        node.kind == "letter" and node.sub is None and names((node.without_scripts(),)) == names(name)
        for node in walk(claim)
    )


def _is_a_sample(name: Nodes, claim: Nodes) -> bool:
    """The S of L_S stands for any sample, where the step lets one run."""
    sets = (split(node.parts[0], ":", "|", "∣") for node in walk(claim) if node.opener == "⦃")
    running = bound_in(claim).union(*(names(parts[0]) for parts in sets if len(parts) > 1 and is_name(parts[0])))
    return names(name) == {"S"} and not running.isdisjoint(("S", "S'"))


def _is_member(index: Nodes) -> bool:
    """ "Assume x_i ≤ 1" is said of every member, where "assume a_k ≤ 1" may be said of one."""
    return index[0].text == "i"


def _is_plain(name: Nodes) -> bool:
    """A star, a hat or a subscript marks one particular point."""
    return len(name) == 1 and name[0].kind == "letter" and name[0].bare and set(name[0].style) <= {"bold", "script"}


def _is_point(name: Nodes) -> bool:
    """A capital names one class, sample or matrix, where a small letter may stand for any value."""
    return _is_plain(name) and name[0].text.islower()


def indices(nodes: Nodes) -> list[Nodes]:
    """The letters that run in subscripts, and that no operator of the formula binds."""
    bound = bound_in(nodes)
    scripts = [
        script
        for node in walk(nodes)
        if node.kind == "letter" and "double-struck" not in node.style
        for script in (node.sub or (), *(part.parts[0] for part in node.sup or () if part.opener == "("), _raised(node))
    ]
    letters = (node for script in scripts for node in walk(script) if node.kind == "letter" and not node.style)
    return list(
        dict.fromkeys((node,) for node in letters if node.bare and node.text in "ijkstahmnT" and node.text not in bound)
    )


def _raised(node: Node) -> Nodes:
    """The round of a weight or a potential, as in w_i^t and Φ^t."""
    is_indexed = node.text == "Φ" or (node.text in "wp" and spelt(node.sub or ()) in ("i", "j"))
    return node.sup if is_indexed and node.sup and node.sup[0].text == "t" else ()


def _arguments(nodes: Nodes, heads: tuple[str, ...] = ("letter", "word")) -> list[Nodes]:
    bound = bound_in(nodes)
    runs = [nodes, *(part for node in walk(nodes) for part in node.parts)]
    groups = [group for run in runs for head, group in pairwise(run) if head.kind in heads and group.opener == "("]
    found = [part for group in groups for part in split(group.parts[0], ",", ";") if is_name(part)]
    return list(dict.fromkeys(name for name in found if not names(name) & bound))


def is_recurrence(nodes: Nodes) -> bool:
    """The next member of a sequence is given by the one before it."""
    if not is_equation(nodes) or nodes[0].sign in SIGNS:
        return False
    left, *_, right = split(nodes, *SIGNS)
    steps = any(
        node.sign in ("+", "-")
        for node in walk(left[:1]) + [n for r in right if r.text == left[0].text for n in walk((r,))]
    )
    return len(left) == 1 and left[0].kind == "letter" and steps and bool(base_name(left) & names(right))


def _from_one(name: Nodes, fact: Nodes) -> Nodes:
    """An index that also stands in a denominator, a root or a logarithm starts at 1."""
    if not is_name(name) or name not in indices(fact):
        return name
    inside = [part for node in walk(fact) if node.kind in ("frac", "sqrt") for part in node.parts] + [fact]
    return compose(r"#1 \ge 1", name) if any(name[0] in part for part in inside) else name
