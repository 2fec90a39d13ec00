"""Which of the facts in mind bear on a step: few, by shared names and nearness."""

import re
from dataclasses import dataclass, replace
from itertools import takewhile
from math import inf

from pacsym.notes.chains import Link
from pacsym.notes.clauses import (
    Clause,
    base_name,
    bound_in,
    is_constant,
    is_equation,
    is_name,
    is_sign_or_membership,
    size_named,
)
from pacsym.notes.confinement import may_leave
from pacsym.notes.facts import ANEW, GRANTED, Caution, Fact, Fixed, Typing, entries, remembered
from pacsym.notes.generality import has_mean, indices
from pacsym.notes.layout import SIGNS
from pacsym.notes.meaning import Hint, names, subject
from pacsym.notes.phrases import SHAPES
from pacsym.notes.scopes import Scopes
from pacsym.notes.sites import Site
from pacsym.notes.theorems import uncited
from pacsym.readers.latex.expressions.calculus import is_derivative
from pacsym.readers.latex.nodes import Node, spelt, split, walk

MOST_RESULTS = 9  # earlier results that one step is offered
MOST_HYPOTHESES, MOST_PARTS, MOST_SMALL, MOST_FACTS = 4, 6, 12, 32
DEEPEST = 5  # definitions that rest on each other
NEAR = 3  # sentences
_LAWS = ("rademacher", "iid", "independent")


@dataclass
class Choice:
    facts: list[Fact]  # the likeliest first
    typing: list[Fact]  # those of them that say what the step's own letters are
    central: list[Fact]  # those that it most likely rests on
    hints: list[Hint]
    cautions: list[Caution]
    introduced: set[str]  # the names that the text in scope says something of
    ranged: set[str]  # those that it gives a range or a value
    free: set[str]  # those that it calls any real number, a sign, noise or the like
    unusual: set[str]  # those that take no convention: the free ones, and those that "need not" be as usual
    excuse: str = ""

    @property
    def random_starts(self) -> set[str]:
        """The sequences of which the text calls one numbered member random, or gives it a law."""
        drawn = [fact.nodes for fact in self.facts if any(node.sign == "∼" for node in fact.nodes)]
        said = (*drawn, *(hint.name for hint in self.hints if hint.kind in ("random", "unsigned", "adaptive", *_LAWS)))
        numbered = (each for each in said if spelt(each[0].sub or each[0].sup or ()).strip("()") in ("0", "1"))
        return {nodes[0].text for nodes in numbered}


def choose(link: Link, site: Site, scopes: Scopes, without: frozenset[Link]) -> Choice:
    """`without` are the steps that have failed, and so give no fact."""
    return _Chooser(link, site, scopes, without).choice()


class _Chooser:
    def __init__(self, link: Link, site: Site, scopes: Scopes, without: frozenset[Link]) -> None:
        self.link, self.site, self.scopes, self.without = link, site, scopes, without
        self.own = names(link.nodes)
        self.written = spelt(link.nodes)
        self.wanted = set(self.own)  # and the names in their definitions
        in_mind = list(remembered(site.known))
        self.facts = [entry for entry in in_mind if isinstance(entry, Fact) and self._is_allowed(entry)]
        failed = [entry for entry in in_mind if isinstance(entry, Fact) and not without.isdisjoint(entry.links)]
        self.facts = [fact for fact in self.facts if not any(_is_replaced(fact, later) for later in failed)]
        defined = {name for fact in self.facts if fact.kind == "definition" for name in fact.subject}
        self.facts = [fact for fact in self.facts if not _works_out(fact, defined)]
        self.typings = [entry for entry in in_mind if isinstance(entry, Typing)]
        self.cautions = [entry for entry in in_mind if isinstance(entry, Caution)]
        self.fixed = {name for entry in in_mind if isinstance(entry, Fixed) for name in entry.names}

    def choice(self) -> Choice:
        site, own = self.site, self.own
        introduced = {name for hint in self.hints for name in base_name(hint.name)}
        pointed = [*site.beside, *site.cited, *(site.stating.ending[::-1] if site.stating else ())]
        pointed = [fact for fact in pointed if fact.names & own and self._is_allowed(fact)]
        definitions = self._definitions()
        pointed = [replace(fact, kind="possible") if self._is_groundless(fact) else fact for fact in pointed]
        self.facts = [fact for fact in self.facts if not any(_is_overruled(fact, each) for each in definitions)]
        self._recall_assumptions()
        self._end_old_laws()
        results = self._results({*pointed, *definitions})
        chosen = list(dict.fromkeys((*pointed, *definitions, *results, *self._hypotheses(results))))
        chosen += self._values(chosen, results[:2])
        chosen += self._parts(chosen, pointed)
        chosen += self._lemmas()
        wanted = self.wanted.union(*(each.names for fact in chosen for each in (fact, *fact.provisos)))
        small = [fact for fact in self.facts if fact.is_small]
        further = wanted.union(*(fact.names for fact in small if fact.subject & own))
        small = [fact for fact in small if fact.names & wanted or fact.subject & further]
        small = sorted(small, key=lambda fact: not (fact.names if fact.statement else fact.subject) & own)[:MOST_SMALL]
        facts = list(dict.fromkeys((*chosen[: MOST_FACTS - len(small)], *small)))
        facts = [replace(fact, kind="possible") if self._may_leave(fact) else fact for fact in facts]
        for fact in (*self.facts, *site.beside):
            if fact.kind in (*GRANTED, "range", "definition"):
                introduced |= fact.subject if fact.kind == "definition" else fact.names
        central = [fact for fact in facts if fact in (*pointed[:3], *results[:2]) or self._defines_own(fact)]
        # The reading of a name takes the first hint of its kind, and "independent" says more than "random".
        hints = sorted(self.hints, key=lambda hint: hint.kind not in _LAWS)
        ranged = {name for fact in facts if _gives_range(fact) for name in fact.subject}
        typing = list(filter(self._types, facts))
        free = self._free()
        return Choice(
            facts, typing, central, hints, self.cautions, introduced, ranged, free, free | self._hinted("unusual")
        )

    def _is_groundless(self, fact: Fact) -> bool:
        """Nothing has been said of the names of this reason. So if it is true, a proof can do without it."""
        if not fact.reason or any(map(is_name, split(fact.nodes, *SIGNS))):
            return False
        facts = (*self.facts, *self.site.beside, *self.site.cited)
        told = [each.names for each in facts if not each.reason and not is_sign_or_membership(each.nodes)]
        told += [each.names for each in self.cautions]
        return fact.names.isdisjoint(self._hinted(*_LAWS).union(*told))

    def _may_leave(self, fact: Fact) -> bool:
        return bool(fact.within) and may_leave(self.link.nodes, _shape(fact)[1], self.facts, self._hinted("unusual"))

    def _free(self) -> set[str]:
        """A random sign is not positive, though its letter often is."""
        indexed = {node.text for node in walk(self.link.nodes) if node.sub}
        signs = self._hinted("rademacher") | ({"σ"} if "rademacher complexity" in self.site.manners else set())
        return self._hinted("free") | (signs & indexed)

    @property
    def hints(self) -> list[Hint]:
        return list(dict.fromkeys(each.hint for each in self.typings if each.hint.kind != ANEW))

    def _end_old_laws(self) -> None:
        """After "let the ε_i be Gaussian" they are signs no more, and what was shown of the signs is no fact."""
        renewed: dict[frozenset[str], int] = {}
        for each in self.typings:
            if each.hint.kind == ANEW:
                renewed.setdefault(base_name(each.hint.name), each.order)
        ended = [
            each
            for each in self.typings
            if each.hint.kind in _LAWS and each.order < renewed.get(base_name(each.hint.name), 0)
        ]
        self.typings = [each for each in self.typings if each not in ended]
        for name in {base_name(each.hint.name) for each in ended}:
            shown = [fact for fact in self.facts if fact.kind == "derived" and fact.names & name]
            shown += [f for f in self.facts if f.kind in GRANTED and f.theorem is None and f.subject == name]
            self.facts = [fact for fact in self.facts if fact not in shown or fact.order >= renewed[name]]

    def _hinted(self, *kinds: str) -> set[str]:
        return {name for hint in self.hints if hint.kind in kinds for name in base_name(hint.name)}

    def _is_allowed(self, fact: Fact) -> bool:
        link = self.link
        if fact.kind == "possible" and any(node.sign == "∼" for node in fact.nodes):
            return False  # a law is part of a name's type, so a proof would use it
        if fact.likely and self.site.at_once & fact.names.difference(*(each.subject for each in fact.for_all)):
            return False  # what is likely for each value is not so for all at once
        circular = link in (*fact.links, fact.said_by) or (fact.kind == "derived" and fact.theorem in self.site.proving)
        circular |= bool(link.skip) and fact.order == self.site.order and not fact.is_small
        return not circular and self.without.isdisjoint(fact.links) and not (link.is_arrow and _hides_a_slip(fact))

    def _definitions(self) -> list[Fact]:
        """Of the step's names, and of the names in those. Of two for one name, the later sentence counts."""
        found: list[Fact] = []
        latest: dict[object, int] = {}
        for _ in range(DEEPEST):
            self._recall()
            new = [f for f in self.facts if f.kind == "definition" and f.subject & self.wanted and f not in found]
            rivals = [fact for fact in new if latest.setdefault(_defined(fact), fact.order) != fact.order]
            self.facts = [fact for fact in self.facts if fact not in rivals]
            found += [fact for fact in new if fact not in rivals][:6]
            self.wanted = self.wanted.union(*(fact.names for fact in found))
            if not new or len(found) >= MOST_FACTS // 2:
                break
        return found

    def _recall(self) -> None:
        """Definitions and types from earlier sections. That of a sequence lasts only to the end of its file."""
        keys = {fact.key for fact in self.facts}
        # What a theorem says of "a convex f" is not about the f of an earlier example.
        described = (_shape(fact)[1] for fact in self.facts if fact.theorem and fact.nodes[0].text in SHAPES)
        for name in sorted(self.wanted - self.fixed.union(*described)):
            for entry in takewhile(bool, self.scopes.before(name, self.site.order)):
                if isinstance(entry, Typing):
                    self.typings += [entry] * (entry not in self.typings)
                elif entry and entry.statement and not entry.key:  # a shape, such as convexity
                    is_kept = entry.place.file == self.link.place.file and "other functions" not in self.site.manners
                    is_kept &= entry.nodes[0].text not in SHAPES or self.scopes.in_one_section(
                        entry.order, self.site.order
                    )
                    is_replaced = any(_shape(fact) == _shape(entry) or name in fact.key for fact in self.facts)
                    self.facts += [entry] * (is_kept and not is_replaced)
                elif entry and entry.key not in keys and self._is_allowed(entry):
                    keys.add(entry.key)
                    self.facts += [entry] * (entry.place.file == self.link.place.file or not entry.key.endswith("[]"))

    def _recall_assumptions(self) -> None:
        """Those whose every name the step has, unless something in mind takes their place."""
        said = {spelt(split(fact.nodes, *SIGNS)[0]) for fact in self.facts if fact.kind in (*GRANTED, "definition")}
        for fact in self.scopes.still_assumed(self.site.order):
            running = frozenset().union(*(each.names for each in fact.for_all), *map(names, indices(fact.nodes)))
            left, free = spelt(split(fact.nodes, *SIGNS)[0]), fact.names - running - bound_in(fact.nodes)
            fits = len(free) > 1 and free <= self.wanted
            if size := size_named(fact.nodes):
                is_told = any(size in each.names and each.kind != "derived" for each in self.facts if not each.is_small)
                fits = (fits or size in self.own) and not is_told
            fits &= fact.place.file == self.link.place.file
            if fits and left not in said and fact.nodes[0].text not in SHAPES:
                said.add(left)
                self.facts.append(fact)
                self.typings += [each for each in _laws_with(fact) if each not in self.typings]

    def _results(self, taken: set[Fact]) -> list[Fact]:
        rest = (fact for fact in self.facts if fact not in taken and not fact.is_small)
        scores = {
            fact: bearing + self._fit(fact) - 0.02 * age
            for age, fact in enumerate(rest)
            if (bearing := _bearing(fact, self.own, self.wanted)) > 0.5
        }
        scores = {fact: score for fact, score in scores.items() if score > -inf}
        return sorted(scores, key=lambda fact: -scores[fact])[:MOST_RESULTS]

    def _hypotheses(self, results: list[Fact]) -> list[Fact]:
        """What is supposed of its names stays in mind, however much has been shown since."""
        wanted = self.wanted.union(*(fact.names for fact in results[:2]))
        supposed = [fact for fact in self.facts if fact.kind in GRANTED and not fact.is_small and fact not in results]
        shares = {fact: _bearing(fact, self.own, wanted) for fact in supposed if fact.names & self.own}
        shares |= {fact: 1 for fact in supposed if fact.order == self.site.order and fact.names <= wanted}
        return sorted((fact for fact in shares if shares[fact] > 0.7), key=lambda fact: -shares[fact])[:MOST_HYPOTHESES]

    def _fit(self, fact: Fact) -> float:
        """A fact is likelier if the step writes one of its sides, and the middle of a chain less than its ends.

        Nobody goes back to the middle of an old chain, and a slip in it could pin a name to one value.
        """
        sides = (side for side in split(fact.nodes, *SIGNS) if not is_constant(side) and not is_name(side))
        if any(spelt(side) in self.written for side in sides):
            return 0.5
        if len(fact.links) != 1 or fact.links[0].before is None:
            return 0
        return -0.4 if self.site.order - fact.order <= NEAR else -inf

    def _values(self, chosen: list[Fact], likeliest: list[Fact]) -> list[Fact]:
        """What the text has last found a name to be, for the names that come with a side of the step."""
        wanted = frozenset().union(*(fact.names for fact in likeliest if self._fit(fact) > 0)) - self.own
        found: dict[str, Fact] = {}
        for fact in self.facts:
            if fact.kind in ("derived", "definition") and (name := subject(fact.nodes)) in wanted:
                found.setdefault(name, fact)
        return [fact for fact in found.values() if fact not in chosen][:3]

    def _parts(self, chosen: list[Fact], pointed: list[Fact]) -> list[Fact]:
        """After `R ≤ A + B`, a step about R needs what the text has since shown of A and of B."""
        own = [spelt(side) for side in split(self.link.nodes, *SIGNS) if not is_constant(side)]
        shown = [fact for fact in (*pointed, *self.facts) if fact.links and fact.kind != "possible"][: MOST_RESULTS * 3]
        leads = [fact for fact in shown if fact.subject & self.own and _sides(fact)[0] in own][:2]
        if not leads:
            return []
        since = min(fact.order for fact in leads)
        later = [fact for fact in self.facts if fact.order >= since and fact.kind in ("derived", "definition")]
        written = [_sides(fact)[-1] for fact in leads]
        named = [f for f in later if f.kind == "definition" and any(_is_part(s, written) for s in _sides(f))][:4]
        written += [side for fact in named for side in _sides(fact)]
        found: dict[str, Fact] = {}
        for fact in (each for each in later if each.kind == "derived" and self._fit(each) > -inf):
            if (left := _sides(fact)[0]) not in own and _is_part(left, written):
                found.setdefault(left, fact)
        new = [fact for fact in (*leads, *found.values(), *named) if found and fact not in chosen][:MOST_PARTS]
        return [replace(fact, singled=None) if fact.kind == "derived" else fact for fact in new]

    def _lemmas(self) -> list[Fact]:
        """Those that the step does not cite, but whose every name it has."""
        site, found = self.site, list[Fact]()
        cited = {fact.theorem for fact in site.cited}
        for fact in (each for lemma in site.lemmas if lemma not in cited for each in lemma.conclusions[-2:]):
            running = bound_in(fact.nodes).union(
                *(each.subject for each in fact.for_all), *map(names, indices(fact.nodes))
            )
            free = fact.names - running
            fits = len(free) > 1 and free <= self.wanted
            if fits and fact.kind == "derived" and self._is_allowed(fact):
                renewed = {name for name in free if self.scopes.is_renewed(name, fact.order, site.order)}
                found += uncited(fact, site.known, renewed)
        return found[-2:]

    def _defines_own(self, fact: Fact) -> bool:
        return fact.kind == "definition" and bool(fact.subject & self.own)

    def _types(self, fact: Fact) -> bool:
        """It says what kind of thing one of the step's letters is, or that it depends on a variable that is bound."""
        if fact.is_small:
            return fact.kind != "possible" and bool(fact.subject & self.own)
        running = self.own if any(map(_is_calculus, walk(self.link.nodes))) else bound_in(self.link.nodes)
        hidden = fact.names & running - bound_in(fact.nodes) - fact.subject
        is_bare = len(Clause(fact.nodes).name) == 1 and not indices(fact.nodes[:1])
        is_adaptive = fact.subject <= set("ηγ") and "g" in fact.names & self.own and has_mean(self.link.nodes)
        return self._defines_own(fact) and (is_adaptive or (is_bare and (bool(hidden) or self._makes_random(fact))))

    def _makes_random(self, definition: Fact) -> bool:
        """It gives a name under a mean a value that is made of a random one."""
        random = (self._hinted("random", "rademacher", "iid", "independent") | set("XYZ")) - definition.subject
        return bool(definition.names & random) and has_mean(self.link.nodes) and not has_mean(definition.nodes)


def _sides(fact: Fact) -> list[str]:
    """Without the brackets around a whole side."""
    sides = split(fact.nodes, *SIGNS)
    return [
        spelt(each[0].parts[0] if len(each) == 1 and each[0].opener == "(" and each[0].bare else each) for each in sides
    ]


def _is_part(term: str, sides: list[str]) -> bool:
    pattern = rf"(?<![^\W\d]){re.escape(term)}(?![\w(])"
    return any(map(str.isalpha, term)) and any(term in side and re.search(pattern, side) for side in sides)


def _is_calculus(node: Node) -> bool:
    """Its variable does not stand under it."""
    is_primed = node.opener in ("(", "[") and spelt(node.sup or ()).startswith("'")
    return node.sign == "∫" or is_primed or (node.kind == "frac" and is_derivative(node))


def _laws_with(fact: Fact) -> list[Typing]:
    """That its sentence gives, as in "i.i.d. with mean μ"."""
    before = (entry for entry in entries(fact.known, most=12) if isinstance(entry, Typing))
    return [each for each in before if each.order == fact.order and each.hint.kind in _LAWS]


def _shape(fact: Fact) -> tuple[str, frozenset[str]]:
    return fact.nodes[0].text, base_name(fact.nodes[-1].parts[0] if fact.nodes[-1].parts else ())


def _defined(fact: Fact) -> object:
    """The same for `F(x) = ...` and `F(w) = ...`."""
    left = Clause(fact.nodes).name
    general = len(left) == 2 and left[1].opener == "(" and all(map(is_name, split(left[1].parts[0], ",")))
    return (spelt(left[:1]), len(left[1].parts[0])) if general else fact


def _is_overruled(fact: Fact, definition: Fact) -> bool:
    """A name that gets a new value no longer has the one that an earlier equation gave it."""
    name = Clause(definition.nodes).name
    gives_value = is_equation(fact.nodes) or any(node.sign == "∼" for node in fact.nodes)
    if fact.order >= definition.order or len(name) != 1 or not name[0].bare or not gives_value:
        return False
    return spelt(Clause(fact.nodes).name) == spelt(name) or (fact.kind in GRANTED and definition.subject <= fact.names)


def _works_out(fact: Fact, defined: set[str]) -> bool:
    """The prose tells the value of a defined name in one case. That adds nothing if true, and no step checks it."""
    if not fact.provisos or fact.links or fact.kind != "derived":
        return False
    return subject(fact.nodes) in defined and is_constant(split(fact.nodes, *SIGNS)[-1])


def _is_replaced(fact: Fact, later: Fact) -> bool:
    """Of two formulas for one value, the earlier does not come back when the later fails."""
    if (
        fact.kind != "derived"
        or fact.order >= later.order
        or not (is_equation(fact.nodes) and is_equation(later.nodes))
    ):
        return False
    return spelt(split(fact.nodes, *SIGNS)[0]) == spelt(split(later.nodes, *SIGNS)[0])


def _gives_range(fact: Fact) -> bool:
    """`h ≤ 2/L` leaves the sign of h to the conventions."""
    if fact.kind == "definition" or fact.kind == "possible" or not fact.is_small:
        return fact.kind == "definition"
    return is_sign_or_membership(fact.nodes) or any(map(is_constant, split(fact.nodes, *SIGNS)))


def _bearing(fact: Fact, own: frozenset[str], wanted: set[str]) -> float:
    if not fact.names & own:
        return 0.6 * (fact.kind in GRANTED and fact.names <= wanted)  # it is about what a definition is made of
    free = fact.names.difference(*(each.names - wanted for each in fact.for_all)) or fact.names
    shared = len(fact.names & wanted) / len(free) + len(fact.names & own) / len(own) / 2
    return shared + 0.2 * (fact.kind in GRANTED) - 0.15 * (fact.kind == "possible")


def _hides_a_slip(fact: Fact) -> bool:
    """An earlier result could make both sides of an arrow true, or its premise false."""
    if any(link.starts_arrow for link in (*fact.links, *filter(None, [fact.said_by]))):
        return True
    if fact.kind == "definition" or is_sign_or_membership(fact.nodes):
        return False
    return not is_equation(fact.nodes) and (fact.kind in ("derived", "possible") or fact.said_by is not None)
