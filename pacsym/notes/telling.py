"""One sentence turned into facts. This is trusted: a fact that the author did not grant is a wrong `proved`."""

from __future__ import annotations

from dataclasses import dataclass, field, replace

from pacsym.notes import words
from pacsym.notes.chains import CONDITION, Link, place_of
from pacsym.notes.clauses import Clause, base_name, clauses, is_constant, is_equation, is_name, is_sign_or_membership
from pacsym.notes.facts import Caution, Fact, Fixed, Known, Theorem, Typing
from pacsym.notes.layout import SIGNS, is_range
from pacsym.notes.meaning import Comments, Hint, names, parameters, subject
from pacsym.notes.moods import ASSERTING, GRANTING, Mood, moods
from pacsym.notes.properties import Descriptions
from pacsym.notes.scopes import Scope, Scopes, conclusions
from pacsym.notes.sentences import DISPLAY, Sentence
from pacsym.readers.document import composed
from pacsym.readers.latex.nodes import Nodes, spelt, split
from pacsym.readers.latex.passages import Formula, Mark, keys_in
from pacsym.readers.latex.symbols import DEFINES, RELATIONS
from pacsym.terms.errors import Place

NEAR = 250  # characters between a bare relation and the display that it is a condition of
_SPELLINGS = {"<": "<", "<=": "≤", "=": "=", "!=": "≠", ">=": "≥", ">": ">"}


@dataclass(eq=False)
class Site:
    """Where a step stands."""

    comments: Comments
    section: str
    formulas: tuple[int, int]  # the numbers of the first formula of its section, and of its own
    in_prose: bool  # any words come before it
    known: Known | None = None
    order: int = 0
    beside: list[Fact] = field(default_factory=list)  # from its own display
    cited: list[Fact] = field(default_factory=list)
    cites_more: bool = False  # it also points at something that gives no fact
    asserted: bool = False  # the words say that it follows, or a theorem states it
    likely: bool = False  # the words give it a probability
    in_case: bool = False
    stating: Theorem | None = None
    proving: tuple[Theorem, ...] = ()
    result: Scope | None = None


class Telling:
    def __init__(self, sentence: Sentence, order: int, scopes: Scopes, last: Telling | None, opening: str) -> None:
        self.sentence, self.text, self.order, self.scopes, self.opening = (
            sentence,
            sentence.text,
            order,
            scopes,
            opening,
        )
        self.formulas: dict[int, Formula] = {}
        self.said: dict[int, list[Clause]] = {}
        self.links: dict[int, dict[Link, Site]] = {}
        self.shown: list[Fact] = []  # by its displays
        self.family = last.family if last else None
        self.shown_before = last.shown if last else []
        self.references = last.references if last and DISPLAY not in last.text and not sentence.opens_paragraph else []
        self.closing = "plain"
        self.case: Scope | None = None

    def add(self, at: int, formula: Formula, nodes: Nodes, links: dict[Link, Site]) -> None:
        self.formulas[at], self.links[at] = formula, links
        if not formula.environment:
            self.said[at] = clauses(nodes)

    def tell(self) -> None:
        scopes, text = self.scopes, self.text
        relations = {at for at, said in self.said.items() if any(clause.is_relation for clause in said)}
        self.moods = moods(self.sentence, relations, self.opening)
        self.descriptions = Descriptions(self.sentence, self.said)
        self.likely, self.denied = bool(words.CHANCE.search(text)), bool(words.CONTRADICTION.search(text))
        self.foreign = sum(not letter.isascii() for letter in text if letter.isalpha()) * 2 > sum(
            map(str.isalpha, text)
        )
        self._cases()
        self._cautions()
        self.references = [*self._references(), *self.references][:8]
        self.ranges = self._ranges()
        for at in self._sequence():
            mood = self.moods[at]
            if at in self.said:
                self._inline(at, mood)
            elif at in self.formulas:
                self._display(at, mood)
                scopes.since_theorem += 1
            elif mood.name == "if" and at not in self.sentence.items:
                self._open_case(fresh=True)
        self.references = self._references()
        if text.rstrip().endswith(":"):
            ending = self.moods[len(text)]
            self.closing = ending.name if ending.name in ("suppose", "if", "goal", "define") else "plain"
            self.closing = self.closing if self.closing != "plain" or not words.SUPPOSITION.match(text) else "suppose"
        if self.denied:
            scopes.end_case()
        if scope := scopes.within("theorem", "proof"):
            scope.sentences += 1

    def _cases(self) -> None:
        scopes, text = self.scopes, self.text
        follows = words.CONSEQUENCE.match(text) and not scopes.after_rival and not self.sentence.opens_paragraph
        if not follows and self.opening != "if" and not (scopes.awaits_conclusion and scopes.result == "theorem"):
            scopes.end_brief()
        scopes.after_rival = False
        if words.AFTER_CASES.search(text):
            scopes.end_case()
        elif words.NEW_CASE.match(text) and scopes.result != "theorem":
            scopes.end_case()
            self.case = scopes.begin("case")
        if words.PROOF_FOLLOWS.search(text):  # so what was just displayed is the goal
            for fact in self.shown_before:
                fact.kind = "possible" if fact.kind == "derived" else fact.kind

    def _open_case(self, fresh: bool = False, brief: bool = True) -> None:
        """`fresh` is for an "if", which ends an earlier one that has had its conclusion."""
        scopes = self.scopes
        top = scopes.open[-1] if scopes.open else None
        if top and top.brief and fresh and not scopes.awaits_conclusion:
            scopes.end_brief()
            scopes.after_rival, self.case = True, None
        elif top and top.kind == "case" and (top is self.case or top.brief == brief):
            self.case = top
        if self.case is None or self.case not in scopes.open:
            self.case = scopes.begin("case", brief=brief)
        scopes.awaits_conclusion = brief

    def _cautions(self) -> None:
        mentioned = frozenset().union(*(names(clause.nodes) for said in self.said.values() for clause in said))
        for kind, pattern in (("hedge", words.HEDGE), ("unseen", words.UNSEEN), ("induction", words.INDUCTION)):
            if pattern.search(self.text):
                self.scopes.push(Caution(kind, mentioned))
        if self.likely:
            self.scopes.push(Caution("chance", mentioned))

    def _references(self) -> list[str]:
        """Those that it leans on, and not those that it sets out to prove."""
        return [
            item.name
            for at, item in self.sentence.items.items()
            if isinstance(item, Mark) and self.moods[at].name not in ("goal", "deny")
            if not words.PROVES.search(self.text, max(at - 30, 0), at)
        ]

    def _quantifier(self, at: int, clause: Clause) -> str:
        """A bare "for" means "for all" before a membership, and "if" before another condition."""
        quantifier = clause.quantifier or self.moods[at].quantifier
        if quantifier and not clause.quantifier and clause.is_relation:
            # In "for all $i$, $a_i > 0$" the second formula is what is said of them all.
            before = max((other for other in self.said if other < at), default=None)
            if (
                before is not None
                and self.moods[before].quantifier
                and not words.CUES.search(self.text, before, at + 1)
            ):
                named = frozenset().union(*(base_name(each.name) for each in self.said[before]))
                if not is_name(clause.name) or named & names(clause.nodes):
                    return ""
        if quantifier == "for":
            return "all" if not clause.is_relation or is_sign_or_membership(clause.nodes) else "if"
        return quantifier

    def _ranges(self) -> dict[tuple[int, int], Fact]:
        """What "for all" ranges over, by position and clause."""
        found = {}
        for at, said in self.said.items():
            for number, clause in enumerate(said):
                if self._quantifier(at, clause) == "all" and is_name(clause.name):
                    key = spelt(clause.name)
                    found[at, number] = Fact(
                        clause.nodes, place_of(clause.nodes[0].token), "range", self.order, key=key
                    )
        return found

    def _for_all(self, nodes: Nodes, over: Nodes, place: Place) -> tuple[Fact, ...]:
        """What exists may depend on what is quantified, so a sentence with "some" in it gives no general fact."""
        own = (Fact(over, place, "range", self.order),) if over else ()
        if any(self._quantifier(at, clause) == "some" for at, said in self.said.items() for clause in said):
            return own
        taken = own[0].subject if own else frozenset()
        return *own, *(each for each in self.ranges.values() if each.subject <= names(nodes) - taken)

    def _sequence(self) -> list[int]:
        """The order of reading. The conditions and reasons that follow a display come before it."""
        sequence: list[int] = []
        displays = [at for at in self.formulas if at not in self.said]
        waiting = None
        for at in sorted(self.moods)[:-1]:
            mood = self.moods[at]
            explains = mood.name in ("where", "because") or (at > max(displays, default=at) and self._restricts(at))
            if at in displays:
                waiting = len(sequence)
                sequence.append(at)
            elif waiting is not None and explains:
                sequence.insert(waiting, at)
                waiting += 1
            else:
                waiting = None if at in self.said and any(c.is_relation for c in self.said[at]) else waiting
                sequence.append(at)
        return sequence

    def _restricts(self, at: int) -> bool:
        """Does a condition after the last display belong to it, and not to a clause of its own?"""
        mood = self.moods[at]
        concludes = any(
            later > at and other.name == "then" and other.name != mood.name for later, other in self.moods.items()
        )
        return bool(mood.quantifier or mood.name in ("if", "choose")) and not concludes

    # Inline formulas

    def _inline(self, at: int, mood: Mood) -> None:
        scopes, links = self.scopes, self.links[at]
        claims = mood.name in ("plain", *ASSERTING) and not mood.quantifier and not self.denied
        for link in links:
            link.hidden = link.hidden or not claims
        if links and claims:
            self._steps(links, mood)
            return
        for number, clause in enumerate(self.said[at]):
            quantifier = self._quantifier(at, clause)
            self.family = clause if clause.over else self.family
            if (at, number) in self.ranges:
                self._range(self.ranges[at, number])
            elif quantifier == "some" or (not clause.is_relation and mood.name in ("define", "choose", "suppose")):
                self._introduce(clause, quantifier or mood.name)
            if clause.is_relation and (at, number) not in self.ranges:
                name = {"all": "if", "if": "if", "some": "suppose"}.get(quantifier, mood.name)
                name = mood.name if mood.name in ("goal", "deny") else name
                self._relation(clause, name, at)
        if mood.name in ("goal", "deny") or self.denied:
            return
        for found in self.descriptions.of(at, self.family):
            if isinstance(found, Hint):
                scopes.push(typing := Typing(found, self.order))
                for name in base_name(found.name) if found.kind not in ("iid", "independent", "fixed") else ():
                    scopes.outlast(name, self.order, typing)
                continue
            place = place_of(self.formulas[at].start)
            kind = "case" if mood.name == "if" else "derived" if mood.name == "then" else "hypothesis"
            fact = Fact(found.nodes, place, "definition" if found.defines else kind, self.order, found.statement)
            fact.for_all = self._for_all(found.nodes, found.over, place)
            scopes.state(fact)

    def _range(self, fact: Fact) -> None:
        """The name keeps its range for the steps that follow. One that narrows it is a case."""
        asserts = any(self.links[at] for at in self.links) or any(m.name == "then" for m in self.moods.values())
        if not Clause(fact.nodes).is_relation:
            self.scopes.declare(fact.key, fact.subject, fact)
            return
        if not is_sign_or_membership(fact.nodes):
            if not asserts:
                return
            if self.scopes.result not in ("theorem", "proof"):
                self._open_case()
        self.scopes.state(fact)

    def _introduce(self, clause: Clause, how: str) -> None:
        """ "Let h be ...", "for some j": the name now stands for one thing."""
        if not is_name(clause.name):
            return
        declared = base_name(clause.name)
        if how in ("define", "some") and not clause.is_relation and clause.name[0].sub is None:
            fresh = Fact(clause.name, place_of(clause.name[0].token), "hypothesis", self.order)
            self.scopes.declare(spelt(clause.name), declared, fresh)
            for name in declared:
                self.scopes.outlast(name, self.order, None)
        self.scopes.push(Fixed(declared))

    def _relation(self, clause: Clause, mood: str, at: int) -> Fact:
        nodes, scopes = clause.nodes, self.scopes
        place = place_of(self.formulas[at].start) if clause.over else place_of(nodes[0].token)
        fact = Fact(nodes, place, self._kind(clause, mood, at), self.order)
        fact.for_all = self._for_all(nodes, clause.over, place)
        bounded = sum(node.sign in SIGNS for node in nodes) > 1 or nodes[0].opener in ("|", "‖")
        standing = scopes.result in ("theorem", "assumption") or mood == "define" or is_sign_or_membership(nodes)
        fact.pointwise = self.likely or not (fact.kind == "definition" or (mood != "if" and (bounded or standing)))
        if not fact.kind:
            return fact
        if fact.kind == "definition":
            self._define(fact, lasts=mood != "choose")
        elif fact.kind == "hypothesis" and (mood == "define" or self.foreign) and is_name(clause.name):
            fact.key = spelt(clause.name)
            if mood == "define":
                scopes.push(Fixed(fact.subject))
        elif fact.kind == "case":
            self._open_case(brief=mood != "suppose")
        if fact.kind == "derived":
            scopes.awaits_conclusion = False
        scopes.state(fact)
        return fact

    def _kind(self, clause: Clause, mood: str, at: int) -> str:
        nodes, result = clause.nodes, self.scopes.result
        names_it = is_equation(nodes) and subject(nodes) is not None
        right = split(nodes, *SIGNS)[-1]
        if any(node.sign == DEFINES for node in nodes) and mood != "if":
            return "definition"
        as_noun = words.VERB.match(self.text, at + 1) or words.NOUN.search(self.text, max(at - 30, 0), at)
        if names_it and as_noun and at in self.said and not is_constant(right) and mood not in ("if", "deny"):
            return "definition"  # "the sum $Z = X + Y$ is ..."
        if mood in ("goal", "deny") or self.denied:
            return "possible"
        if mood == "if":
            return "case"
        if names_it and is_constant(right) and mood != "suppose" and result not in ("theorem", "assumption"):
            return self._kind_of_value(split(nodes, *SIGNS)[0], mood, at)
        if names_it and (mood in ("define", "choose", "where") or (mood == "plain" and result != "theorem")):
            return "definition"
        if mood in ASSERTING:
            return "derived"
        if mood in GRANTING:
            return "case" if mood == "suppose" and result not in ("theorem", "assumption") else "hypothesis"
        if is_sign_or_membership(nodes) or result == "assumption":
            return "hypothesis"
        if result == "theorem":
            return "derived"
        if self.foreign and is_name(clause.name) and not is_equation(nodes):
            return "hypothesis"  # no word tells a condition from a remark, and either holds from here on
        display = self.text.find(DISPLAY, at)
        return "case" if 0 < display - at < NEAR else "possible"

    def _kind_of_value(self, left: Nodes, mood: str, at: int) -> str:
        """ "Setting t = 0 gives" holds for a moment, and "the term i = 1" or "a rule with L(h) = 0" not at all."""
        is_start = len(left) == 1 and bool(left[0].sub) and is_constant(left[0].sub or ())
        said_to_be = words.IS.search(self.text, 0, at) and not words.CASE.search(self.text)
        if mood in ("define", "where") or (mood == "plain" and (is_start or (said_to_be and len(left) == 1))):
            return "definition" if len(left) == 1 or at not in self.said else "hypothesis"
        if mood == "choose":
            return "case"
        return "" if mood == "plain" else "case" if is_name(left) and not left[0].sub else "derived"

    def _define(self, fact: Fact, lasts: bool = True) -> None:
        """A sequence has one definition, whatever its index is called, and beside it its first values."""
        left, *_, right = split(fact.nodes, *SIGNS)
        general = left and bool(parameters(fact.nodes))
        indexed = general and len(left) == 1 and not is_constant(left[0].sub or left[0].sup or ())
        fact.key = spelt(left) if not general else f"{min(fact.subject, default='')}[]" if indexed else spelt(left[:1])
        marked = left and (len(left) > 1 or left[0].sub or left[0].sup or left[0].style or not is_name(left))
        if lasts and marked and (len(left) == 1 or not is_constant(right)):
            for name in fact.subject:
                self.scopes.outlast(name, self.order, fact)

    # Displays

    def _display(self, at: int, mood: Mood) -> None:
        links, steps = self.links[at], {}
        for link, site in links.items():
            if link.sign is None or link.skip == "unread":
                continue
            if how := self._granted(link, at, mood):
                link.skip, link.excuse = "no claim", link.excuse or CONDITION
                self._locate(link, site, mood)
                fact = self._relation(Clause(link.nodes), how, at)
                fact.for_all += self._remarks(link, site)
                fact.said_by = link
                self._label(link, [fact])
                continue
            if (mood.name == "goal" or self.denied) and not link.is_arrow and not link.skip:
                link.skip = "" if link.in_chain else "no claim"
                link.excuse = link.excuse or CONDITION * (self.denied or _ends_in_goal(link))
            steps[link] = site
        self._steps(steps, mood)

    def _granted(self, link: Link, at: int, mood: Mood) -> str:
        """The mood in which a displayed relation is supposed or defined, or "" if it is claimed."""
        assert link.sign is not None
        first, result = _first(link), self.scopes.result
        if link.sign.sign in (DEFINES, "∼", "←"):
            return "if" if mood.name == "if" else "where"
        if link.is_arrow or link.skip:
            return ""
        # Of a chain only the first equation can be a definition, and only a short one a supposition: 0 < p < 1.
        is_short = (
            first.after is not None
            and first.after.after is None
            and is_range((*first.nodes, *first.after.nodes[len(first.after.sides[0]) :]))
        )
        if link.in_chain and not is_short and not (link is first and is_equation(link.nodes)):
            return ""
        opening = words.OPENING.search(self.text, max(at - 100, 0), at)
        names_it = is_equation(link.nodes) and subject(link.nodes) is not None
        awaited = mood.awaited and (mood.name == "suppose" or (mood.name == "define" and is_equation(link.nodes)))
        if mood.name in (*GRANTING, "if") and (opening or awaited):
            return mood.name if not link.in_chain or is_short or subject(link.nodes) else ""
        if result in ("definition", "assumption") and mood.name in ("plain", "if", "where", "define"):
            return "if" if mood.name == "if" else "define" if result == "definition" else "suppose"
        if words.OPENING.search(link.lead):
            return "where" if names_it else "if" if words.RESTRICTS.match(link.lead) else "suppose"
        defining = mood.name in ("define", "where") and not words.ASSERTION.search(self.text, max(at - 12, 0), at)
        return "where" if names_it and defining else ""

    def _steps(self, links: dict[Link, Site], mood: Mood) -> None:
        """The links of one chain do not see each other, but a second chain in a display sees the first."""
        scopes, chain = self.scopes, list[Fact]()
        for link, site in links.items():
            self._locate(link, site, mood)
            for_all = self._remarks(link, site)
            if link.sign is None or link.skip == "unread" or (link.hidden and link.starts_arrow):
                continue
            wanted = mood.name == "goal" and (not link.in_chain or link.is_arrow or _ends_in_goal(link))
            stands = not wanted and not self.denied and not (link.skip and not link.starts_arrow)
            titled = (scope := scopes.within("theorem", "proof")) and scope.kind == "theorem" and scope.titled
            fact = Fact(link.nodes, link.place, "derived" if stands else "possible", self.order, links=(link,))
            fact.for_all = self._for_all(link.nodes, (), link.place) + for_all
            fact.provisos = tuple(each for each in site.beside if each.kind == "case")
            fact.pointwise = self.likely or site.in_case
            chain.append(fact)
            head = _first(link).sides[0]
            if link.before in links and len(head) <= 2 and names(head) and base_name(head) <= names(link.nodes):
                site.beside += filter(None, [self._ends(link.before, chain[:-1])])
            if link.after in links:
                continue
            ends = self._ends(link, chain)
            chain += [ends] if ends is not None and ends is not fact else []
            if len(chain) == 1 and mood.name == "plain" and not scopes.stating and stands and _names_a_number(link):
                fact.kind = "definition"
                self._define(fact)
            for each in chain:
                scopes.state(each)
            self._label(link, chain[::-1])
            if titled and link.formula.environment and scope and scope.sentences > 6:
                scopes.close(scope)
            self.shown += chain * bool(link.formula.environment and not link.in_chain)
            scopes.awaits_conclusion, chain = False, []

    def _ends(self, link: Link, chain: list[Fact]) -> Fact | None:
        """The relation between the head of a chain and this link's right side."""
        run = [link]
        while run[0].before is not None and len(run) < 40 and run[0].before.skip != "unread":
            run.insert(0, run[0].before)
        if len(run) == 1 or not chain:
            return chain[-1] if chain else None
        signs = [RELATIONS.get("=" if each.sign.sign == DEFINES else each.sign.sign) for each in run if each.sign]
        sign = None if None in signs else composed([sign or "" for sign in signs])
        if sign is None or link.sign is None or any(each.sign is None for each in run):
            return None
        nodes = (*run[0].sides[0], replace(link.sign, text=_SPELLINGS[sign], sub=None, sup=None), *link.sides[1])
        provisos = tuple(dict.fromkeys(proviso for fact in chain for proviso in fact.provisos))
        rests = tuple(
            each for each in run if not (each.sign and each.sign.sign == DEFINES) and (each.before or not each.skip)
        )
        return replace(chain[-1], nodes=nodes, links=rests, provisos=provisos)

    def _locate(self, link: Link, site: Site, mood: Mood) -> None:
        scopes = self.scopes
        site.known, site.order, site.likely = scopes.known, self.order, self.likely
        site.stating, site.proving, site.result = scopes.stating, scopes.proving, scopes.within("theorem", "proof")
        site.asserted = mood.name in ASSERTING or site.stating is not None
        site.in_case = scopes.within("case") is not None
        if (
            not link.is_arrow
            and words.HEDGE.search(self.text + link.lead)
            and not (link.in_chain and is_equation(link.nodes))
        ):
            link.excuse = link.excuse or "the text does not assert it for all values"
        keys = [*keys_in(link.formula.tokens, "ref"), *self.references]
        targets = [scopes.labels.get(key) for key in dict.fromkeys(keys)]
        if not keys and words.CITED_RESULT.search(self.text) and not site.stating:
            targets = [scopes.latest]
        for target in targets:
            facts = conclusions(target) if isinstance(target, Theorem) else target or []
            facts = [_as_cited(fact) for fact in facts if fact.theorem not in site.proving]
            site.cited += facts[:4] if isinstance(target, list) and target is not scopes.labelled else facts[-4:]
            site.cites_more |= not facts

    def _remarks(self, link: Link, site: Site) -> tuple[Fact, ...]:
        """Adds what stands beside a link to its site, and returns what it is said to hold for all of."""
        for_all = []
        for remark, own_row in link.remarks:
            if words.HEDGE.search(remark.words):
                link.excuse = link.excuse or "a remark restricts it in a way that is not understood"
            for clause in (clause for nodes in remark.formulas for clause in clauses(nodes)):
                fact = Fact(clause.nodes, link.place, "derived", self.order, known=self.scopes.known)
                general = words.FOR_ALL.match(remark.words) or is_sign_or_membership(clause.nodes)
                if remark.restricts and general and is_name(clause.name) and own_row:
                    fact.kind = "range"
                    for_all.append(fact)
                elif remark.restricts:
                    fact.kind = "case" if own_row else "possible"
                fact.pointwise = True
                site.beside += [fact] * clause.is_relation
        return tuple(for_all)

    def _label(self, link: Link, facts: list[Fact]) -> None:
        for key in keys_in(link.formula.tokens, "label"):
            known = self.scopes.labels.setdefault(key, [])
            if isinstance(known, list):
                known += facts


def _as_cited(fact: Fact) -> Fact:
    """A labelled line of a theorem holds under its hypotheses, and a cited condition is said to hold."""
    if fact.theorem and fact.kind == "derived" and fact in fact.theorem.conclusions:
        return conclusions(fact.theorem)[fact.theorem.conclusions.index(fact)]
    return replace(fact, kind="hypothesis", pointwise=False) if fact.kind == "case" else fact


def _first(link: Link) -> Link:
    return link.first or link


def _ends_in_goal(link: Link) -> bool:
    """ "We want P ≤ e^{-m} ≤ δ": only the last link is the wish."""
    return link.after is None and not link.is_arrow and (len(names(link.sides[1])) <= 1 or link.before is link.first)


def _names_a_number(link: Link) -> bool:
    return not link.in_chain and is_equation(link.nodes) and is_name(link.sides[0]) and subject(link.nodes) is not None
