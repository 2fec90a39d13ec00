"""Which of the facts in mind bear on a step: few, by shared names and nearness."""

from dataclasses import dataclass, field
from itertools import pairwise

from pacsym.notes.chains import Link
from pacsym.notes.clauses import Clause, base_name, is_equation, is_name, is_sign_or_membership
from pacsym.notes.facts import GRANTED, Caution, Fact, Fixed, Typing, remembered
from pacsym.notes.layout import SIGNS, is_range
from pacsym.notes.meaning import Hint, compose, names, parameters
from pacsym.notes.scopes import Scopes
from pacsym.notes.telling import Site
from pacsym.readers.latex.nodes import Nodes, split, walk

MOST_RESULTS = 9  # earlier results that one step is offered
MOST_FACTS = 28
SIZES = frozenset("mndNTK")  # a letter that counts things is one number, and no running index


@dataclass
class Choice:
    facts: list[Fact] = field(default_factory=list)  # the likeliest first
    typing: list[Fact] = field(default_factory=list)  # those of them that say what the step's own letters are
    hints: list[Hint] = field(default_factory=list)
    cautions: list[Caution] = field(default_factory=list)
    introduced: set[str] = field(default_factory=set)  # the names that the text in scope says something of
    ranged: set[str] = field(default_factory=set)  # those that it gives a range or a value


def choose(link: Link, site: Site, scopes: Scopes, without: frozenset[Link]) -> Choice:
    """`without` are the steps that have failed, and so give no fact."""
    choice, facts, renamed = Choice(), list[Fact](), set[str]()
    for entry in remembered(site.known):
        if isinstance(entry, Fact):
            facts.append(entry)
        elif isinstance(entry, Typing):
            choice.hints.append(entry.hint)
            choice.introduced |= base_name(entry.hint.name)
        elif isinstance(entry, Caution):
            choice.cautions.append(entry)
        elif isinstance(entry, Fixed):
            renamed |= entry.names
    pointed = [*site.beside, *site.cited, *(site.stating.ending[::-1] if site.stating else ())]

    def allowed(fact: Fact) -> bool:
        circular = link in (*fact.links, fact.said_by) or (fact.kind == "derived" and fact.theorem in site.proving)
        return not circular and without.isdisjoint(fact.links) and not (link.is_arrow and _hides_a_slip(fact))

    facts, pointed = list(filter(allowed, facts)), list(filter(allowed, pointed))
    wanted = set(names(link.nodes))
    chosen = dict.fromkeys(fact for fact in pointed if fact.names & wanted)
    keys = {fact.key for fact in facts}
    for _ in range(3):
        for name in sorted(wanted - renamed):
            for entry in scopes.before(name, site.order):
                if entry is None:
                    break
                if isinstance(entry, Typing):
                    choice.hints += [entry.hint] * (entry.hint not in choice.hints)
                elif entry.key not in keys and allowed(entry):
                    keys.add(entry.key)
                    facts.append(entry)
        defining = [
            fact for fact in facts if fact.kind == "definition" and fact.subject & wanted and fact not in chosen
        ]
        chosen |= dict.fromkeys(defining[:6])
        wanted = wanted.union(*(fact.names for fact in defining[:6]))
    own = names(link.nodes)
    scored = [
        (_bearing(fact, own, wanted) - 0.02 * age, fact)
        for age, fact in enumerate(fact for fact in facts if fact not in chosen and not _is_small(fact))
        if _bearing(fact, own, wanted) > 0.5
    ]
    results = [fact for _, fact in sorted(scored, key=lambda pair: -pair[0])]
    chosen |= dict.fromkeys(results[:MOST_RESULTS])
    wanted = wanted.union(*(fact.names for fact in chosen))
    small = [fact for fact in facts if _is_small(fact) and fact.names & wanted]
    small.sort(key=lambda fact: not fact.subject & own)
    choice.facts = [*list(chosen)[: MOST_FACTS - min(len(small), 12)], *small[:12]]
    choice.facts = list(dict.fromkeys(choice.facts))
    bound = _bound(link.nodes)
    choice.typing = [
        fact
        for fact in choice.facts
        if (_is_small(fact) and fact.kind != "possible" and fact.subject & own)
        or (
            fact.kind == "definition"
            and fact.subject & own
            and fact.names & bound - _bound(fact.nodes) - fact.subject
            and len(Clause(fact.nodes).name) == 1
            and not _indices(fact.nodes[:1])
        )
    ]
    for fact in (*facts, *site.beside):
        if fact.kind in (*GRANTED, "range", "definition"):
            choice.introduced |= fact.subject if fact.kind == "definition" else fact.names
            if fact.kind == "definition" or _is_small(fact):
                choice.ranged |= fact.subject
    return choice


def _is_small(fact: Fact) -> bool:
    """It says where one name lies, or what kind of thing it is."""
    short = len(fact.names) <= 3 and is_name(Clause(fact.nodes).name) and not is_equation(fact.nodes)
    return fact.kind != "definition" and (
        short or (is_range(fact.nodes) and len(fact.names) <= 2) or fact.kind == "range"
    )


def _bearing(fact: Fact, own: frozenset[str], wanted: set[str]) -> float:
    if not fact.names & own:
        return 0
    shared = len(fact.names & wanted) / len(fact.names) + len(fact.names & own) / len(own) / 2
    return shared + 0.2 * (fact.kind in GRANTED) - 0.15 * (fact.kind == "possible")


def _hides_a_slip(fact: Fact) -> bool:
    """An earlier result could make both sides of an arrow true, or its premise false."""
    if any(link.starts_arrow for link in (*fact.links, *filter(None, [fact.said_by]))):
        return True
    if fact.kind == "definition" or is_sign_or_membership(fact.nodes):
        return False
    return not is_equation(fact.nodes) and (fact.kind in ("derived", "possible") or fact.said_by is not None)


def general_form(fact: Fact, claim: Nodes) -> tuple[Nodes, ...]:
    """All that a fact holds for all values of: what its sentence says, and the free indices that nothing fixes."""
    said = tuple(each.nodes for each in fact.for_all)
    taken = frozenset().union(*(each.subject for each in fact.for_all))
    left, *_, right = split(fact.nodes, *SIGNS) if any(node.sign in SIGNS for node in fact.nodes) else ((), ())
    if fact.kind in ("case", "range") or not left:
        return said
    arguments: list[Nodes] = []
    if fact.kind == "definition" or (is_equation(fact.nodes) and _is_recurrence(left, right)):
        varying = names(fact.nodes[len(left) :])
        arguments = [name for name in parameters(fact.nodes) if names(name) <= varying and _is_plain(name)]
        arguments += [index for index in _indices(left) if names(index) <= varying and index not in arguments]
        arguments = [
            name for name in arguments if not names(name) & SIZES or (len(left) > 1 and name in _arguments(left))
        ]
    free = [name for name in _indices(fact.nodes) if not names(name) & SIZES]
    if not fact.provisos and fact.kind != "definition":
        free += [name for name in _arguments(fact.nodes) if _is_plain(name) and not names(name) & SIZES]
    if fact.kind != "derived":
        free = [
            name for name in free if names(name) <= _bound(claim) or not _stands_alone(name, claim) or _is_member(name)
        ]
    if free:
        held, ranges = _constrained(fact)
        free = [ranges.get(min(names(name)), name) for name in free if held is not None and not names(name) & held]
    more = [name for name in dict.fromkeys((*arguments, *free)) if not base_name(Clause(name).name) & taken]
    more = list({base_name(Clause(name).name): name for name in more[::-1]}.values())[::-1]
    return *said, *(_from_one(name, fact.nodes) for name in more[:4])


def _constrained(fact: Fact) -> tuple[set[str] | None, dict[str, Nodes]]:
    """The names that were not arbitrary where the fact was said (None if none was), and the ranges of others."""
    held: set[str] = set().union(*(proviso.names for proviso in fact.provisos))
    ranges: dict[str, Nodes] = {}
    for entry in remembered(fact.known):
        if isinstance(entry, Fixed):
            held |= entry.names
        elif (isinstance(entry, Caution) and entry.kind == "induction") or (
            isinstance(entry, Caution) and entry.kind == "chance" and fact.kind == "derived"
        ):
            return None, {}
        elif isinstance(entry, Fact) and entry.kind == "range" and entry.key:
            for name in entry.subject:
                ranges.setdefault(name, entry.nodes)
        elif isinstance(entry, Fact) and entry.kind == "definition":
            held |= entry.subject
        elif isinstance(entry, Fact) and entry.kind in GRANTED:
            quantified = frozenset().union(*(each.subject for each in entry.for_all))
            members = {min(names(index)) for index in _indices(entry.nodes) if _is_member(index)}
            held |= entry.names - quantified - _bound(entry.nodes) - (members if entry.kind != "case" else set())
    return held, ranges


def _stands_alone(name: Nodes, claim: Nodes) -> bool:
    """Does the step speak of this very name, and not only of `z_i` where the fact has `z`?"""
    return any(
        node.kind == "letter" and node.sub is None and names((node.without_scripts(),)) == names(name)
        for node in walk(claim)
    )


def _is_member(index: Nodes) -> bool:
    """ "Assume x_i ≤ 1" is said of every member, where "assume a_k ≤ 1" may be said of one."""
    return index[0].text == "i"


def _is_plain(name: Nodes) -> bool:
    """A star, a hat or a subscript marks one particular point."""
    return len(name) == 1 and name[0].kind == "letter" and name[0].bare and set(name[0].style) <= {"bold", "script"}


def _indices(nodes: Nodes) -> list[Nodes]:
    """The letters that run in subscripts, and that no operator of the formula binds."""
    bound = _bound(nodes)
    scripts = [
        script
        for node in walk(nodes)
        if node.kind == "letter" and "double-struck" not in node.style
        for script in (node.sub or (), *(part.parts[0] for part in node.sup or () if part.opener == "("))
    ]
    letters = (node for script in scripts for node in walk(script) if node.kind == "letter" and not node.style)
    return list(
        dict.fromkeys((node,) for node in letters if node.bare and node.text in "ijkstahmnT" and node.text not in bound)
    )


def _arguments(nodes: Nodes) -> list[Nodes]:
    bound = _bound(nodes)
    runs = [nodes, *(part for node in walk(nodes) for part in node.parts)]
    groups = [
        group
        for run in runs
        for head, group in pairwise(run)
        if head.kind in ("letter", "word") and group.opener == "("
    ]
    found = [part for group in groups for part in split(group.parts[0], ",", ";") if is_name(part)]
    return list(dict.fromkeys(name for name in found if not names(name) & bound))


def _bound(nodes: Nodes) -> frozenset[str]:
    operators = [node for node in walk(nodes) if node.sub and (node.kind != "letter" or "double-struck" in node.style)]
    return frozenset().union(*(base_name(Clause(node.sub or ()).name) for node in operators if node.kind != "group"))


def _is_recurrence(left: Nodes, right: Nodes) -> bool:
    """The next member of a sequence is given by the one before it."""
    steps = any(
        node.sign in ("+", "-")
        for node in walk(left[:1]) + [n for r in right if r.text == left[0].text for n in walk((r,))]
    )
    return len(left) == 1 and left[0].kind == "letter" and steps and bool(base_name(left) & names(right))


def _from_one(name: Nodes, fact: Nodes) -> Nodes:
    """An index that also stands in a denominator, a root or a logarithm starts at 1."""
    if not is_name(name) or name not in _indices(fact):
        return name
    inside = [part for node in walk(fact) if node.kind in ("frac", "sqrt") for part in node.parts] + [fact]
    return compose(r"#1 \ge 1", name) if any(name[0] in part for part in inside) else name
