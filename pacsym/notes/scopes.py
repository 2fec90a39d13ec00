"""Where facts end: with a section, a theorem and its proof, a case or an item."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections import defaultdict
from dataclasses import dataclass, field, replace
from itertools import takewhile

from pacsym.notes import words
from pacsym.notes.chains import Link
from pacsym.notes.clauses import has_sign, is_constant, is_equation, is_name, is_sign_or_membership, size_named
from pacsym.notes.facts import (
    GRANTED,
    Caution,
    Entry,
    Fact,
    Fixed,
    Forgotten,
    Known,
    Released,
    Theorem,
    Typing,
    entries,
    is_supposed,
    remembered,
)
from pacsym.notes.generality import is_about_laws
from pacsym.notes.layout import SIGNS
from pacsym.notes.meaning import names, parameters
from pacsym.notes.theorems import beside_its_claim, conclusions, is_in_parts, of_part
from pacsym.readers.latex.nodes import Nodes, spelt, split
from pacsym.readers.latex.passages import Formula

DEEPEST = 40  # scopes within each other
EXPORTS = 30  # facts that leave one scope
CARRIED = 3  # results of a section that the next one may use
ENDING = 6  # facts of a proof that its theorem is checked against
RECENT = 6  # theorems that may be meant by one that has no reference
_RESULTS = ("theorem", "proof", "definition", "aside", "assumption")


@dataclass(eq=False)
class Scope:
    kind: str  # "section", one of _RESULTS, "list", "item" or "case"
    start: Known | None
    level: int = 0  # of a section
    titled: bool = False  # it began with a typed title, and ends where the next begins
    brief: bool = False  # a case that ends with its sentence, or with those that draw a consequence
    theorem: Theorem | None = None
    at_once: bool = False  # a proof that comes straight after its theorem, or a list that opens such a proof
    title: str = ""
    rival: bool = False  # a case that the words call one of several
    branch: bool = False  # a case of pseudocode
    ranged: bool = False  # a case that only the range of a "for all" has opened
    passing: bool = False  # a brief case that the rest of a proof may still be meant under
    first: bool = False  # a case that says that another will follow
    steady: bool | None = None  # a case whose conditions are all the same at every outcome. None while it has none.
    setting_out: set[int] = field(default_factory=set)  # the sentences of an exercise that only suppose
    items: int = 0  # of a list, so far
    sentences: int = 0
    paragraphs: int = 1  # of a rival case, so far
    room: int = 0  # the most paragraphs that one of its earlier rivals has had


@dataclass
class Scopes:
    known: Known | None = None
    open: list[Scope] = field(default_factory=list)
    labels: dict[str, list[Fact] | Theorem] = field(default_factory=dict)
    conditional: dict[tuple[Link, ...], Fact] = field(default_factory=dict)  # results as they have left their cases
    tagged: dict[str, Formula] = field(default_factory=dict)  # the last display with each tag
    starts: list[int] = field(default_factory=list)  # the number of the first sentence of each section or chapter
    assumed: list[Fact] = field(default_factory=list)  # the standing facts that were in mind as their sections ended
    renewed: dict[str, list[int]] = field(default_factory=lambda: defaultdict(list))  # the sentences that introduce it
    releases: list[int] = field(default_factory=list)  # the numbers of the sentences that give up a supposition
    problems: dict[str, Nodes] = field(default_factory=dict)  # the displays `min_x T`, by label
    labelled: list[Fact] = field(default_factory=list)  # what the last definition or assumption has said
    theorems: list[Theorem] = field(default_factory=list)  # those that have been stated
    exercise: list[Entry] = field(default_factory=list)  # what the last one has set out, for its solution
    first_theorem: int = 0  # how many came before this section
    concluded: Theorem | None = None  # the last of them, within this section
    has_sequel: bool = False  # each sentence since its statement or its proof has worked on it
    carried: list[Fact] = field(default_factory=list)  # from the section before
    since_theorem: int = 0  # displays since it ended
    awaits_conclusion: bool = False  # an "if" has had nothing said under it yet
    after_rival: bool = False  # the open "if" ended another, so a consequence may be one of both
    manners: dict[str, str] = field(default_factory=dict)  # by topic
    mentions: dict[str, Nodes] = field(default_factory=dict)  # of `phrases.PARAMETERS`, since the last theorem began
    # Definitions and types that outlast their section, by name. A name that was declared afresh has None.
    lasting: dict[str, list[tuple[int, Fact | Typing | None]]] = field(default_factory=lambda: defaultdict(list))

    def push(self, entry: Entry) -> None:
        self.known = Known(entry, self.known)

    def state(self, fact: Fact) -> None:
        """Adds a fact, after ending what it replaces."""
        if fact.key and fact.kind in ("definition", "hypothesis", "range"):
            self.declare(fact.key, fact.subject, fact)
        for name in fact.subject if fact.kind == "definition" else ():
            self.renewed[name].append(fact.order)
        fact.known, fact.theorem = self.known, self.stating
        self.push(fact)
        if self.result in ("definition", "assumption"):
            self.labelled.append(fact)
        if fact.kind == "derived" and fact.theorem and not self.within("case") and not fact.theorem.cases:
            fact.theorem.unconditional = True

    def define(self, fact: Fact, lasts: bool = True) -> None:
        """A sequence has one definition, whatever its index is called, and beside it its first values."""
        left, *_, right = split(fact.nodes, *SIGNS)
        fact.for_all = tuple(each for each in fact.for_all if each.subject <= names(left))
        general = left and bool(parameters(fact.nodes))
        indexed = general and len(left) == 1 and not is_constant(left[0].sub or left[0].sup or ())
        fact.key = spelt(left) if not general else f"{min(fact.subject, default='')}[]" if indexed else spelt(left[:1])
        marked = left and (len(left) > 1 or left[0].sub or left[0].sup or left[0].style or not is_name(left))
        if lasts and marked and (len(left) == 1 or not is_constant(right)):
            for name in fact.subject:
                self.outlast(name, fact.order, fact)

    def declare(self, key: str, declared: frozenset[str], new: Fact) -> None:
        """A name gets a definition, a range or a fresh start ("let f be ..."), and loses the one that it had."""
        defines, proving = new.kind == "definition", self.proving
        for old in remembered(self.known):
            if not isinstance(old, Fact) or old.key != key or old.order == new.order or old.kind == "possible":
                continue
            if old.nodes == new.nodes or old.theorem in proving:
                return
            if old.kind == "definition" or not (defines or (new.kind == "range" and not has_sign(new.nodes))):
                self.push(Forgotten(declared, old.order, sentence=new.order))
                break
        if self.stating and not defines and self.stating not in (e.theorem for e in self._about(declared)):
            self.push(Forgotten(declared, 0, keeps_definitions=True))

    def overwrite(self, name: Nodes) -> None:
        """After `w_{t+1} ← Π(w_{t+1})`, the formula that it was given is only a step on the way."""
        for old in entries(self.known, most=40):
            if isinstance(old, Fact) and old.kind == "definition" and split(old.nodes, *SIGNS)[0] == name:
                old.kind = "possible"

    def fix(self, new: Fixed, order: int) -> None:
        """A second "let x be a ..." ends what was said since the first. A proof only repeats its theorem."""
        earlier = entries(self.known) if new.described and not self.within("proof") else ()
        for old in (entry for entry in earlier if isinstance(entry, Fixed)):
            if (old.names, old.members) == (new.names, new.members) and 0 < old.described < new.described:
                self.push(Forgotten(new.names, old.described, keeps_definitions=True))
                break
        for name in new.names:
            self.renewed[name] += [order] * (not new.arbitrary)
        self.push(new)

    def _about(self, declared: frozenset[str]) -> list[Fact]:
        return [entry for entry in entries(self.known, most=40) if isinstance(entry, Fact) and entry.names & declared]

    def outlast(self, name: str, order: int, entry: Fact | Typing | None) -> None:
        if self.result in ("", "definition", "assumption") and not self.within("case"):
            self.lasting[name].append((order, entry))

    def within(self, *kinds: str) -> Scope | None:
        return next((scope for scope in reversed(self.open) if scope.kind in kinds), None)

    @property
    def result(self) -> str:
        """The kind of the innermost theorem, proof or the like."""
        return scope.kind if (scope := self.within(*_RESULTS)) else ""

    @property
    def latest(self) -> Theorem | None:
        return self.theorems[-1] if self.theorems else None

    @property
    def stating(self) -> Theorem | None:
        scope = self.within(*_RESULTS)
        return scope.theorem if scope and scope.kind == "theorem" else None

    @property
    def proving(self) -> tuple[Theorem, ...]:
        return tuple(scope.theorem for scope in self.open if scope.kind == "proof" and scope.theorem)

    @property
    def lemmas(self) -> tuple[Theorem, ...]:
        """Only one that has had its proof: the lines after another may be that proof."""
        if self.stating or (self.result == "proof" and not self.proving):
            return ()
        own = self.theorems[max(self.first_theorem, len(self.theorems) - CARRIED) :]
        recent = (each for each in own if each.has_proof and each not in self.proving)
        return tuple(each for each in recent if each.called in words.LEMMAS and not (each.in_words or each.is_likely))

    def in_one_section(self, first: int, second: int) -> bool:
        return bisect_left(self.starts, first) == bisect_left(self.starts, second)

    def before(self, name: str, order: int) -> list[Fact | Typing | None]:
        """The latest few lasting entries of a name, the latest first."""
        listed = self.lasting.get(name, [])
        end = bisect_left(listed, order, key=lambda pair: pair[0])
        since = self.releases[at - 1] if (at := bisect_right(self.releases, order)) else 0
        last = listed[max(end - 6, 0) : end]
        return [entry for said, entry in last if said >= since or not is_supposed(entry)][::-1]

    def still_assumed(self, order: int) -> list[Fact]:
        """In earlier sections, of names that have had no new meaning since. The latest first."""
        end = bisect_left(self.assumed, order, key=lambda fact: fact.order)
        since = self.releases[at - 1] if (at := bisect_right(self.releases, order)) else 0
        return [
            fact
            for fact in self.assumed[max(end - EXPORTS, 0) : end][::-1]
            if fact.order >= since and (fact.standing == "file" or self.in_one_section(fact.order, order))
            if not any(self.is_renewed(name, fact.order, order) for name in fact.names)
        ]

    def is_renewed(self, name: str, after: int, before: int) -> bool:
        orders = self.renewed.get(name, [])
        return bisect_right(orders, after) < bisect_right(orders, before)

    def begin(self, kind: str, titled: bool = False, brief: bool = False, level: int = 0) -> Scope:
        if len(self.open) >= DEEPEST:
            self.close(self.open[-1])
        self.open.append(Scope(kind, self.known, level, titled, brief, Theorem() if kind == "theorem" else None))
        return self.open[-1]

    def section(self, level: int, title: str = "") -> None:
        """The last few results of one section are still in mind at the start of the next."""
        last: list[Fact] | None = None
        own = set(entries(self.known, scope.start) if (scope := self.within("section")) else ())
        facts = (entry for entry in remembered(self.known) if isinstance(entry, Fact) and entry in own)
        self.assumed += [fact for fact in facts if scope and _outlasts(fact, scope.title)][::-1]
        while self.open and not (self.open[-1].kind == "section" and self.open[-1].level < level):
            if last is None and self.open[-1].kind == "section":
                said = list(takewhile(lambda entry: entry not in self.carried, remembered(self.known)))
                last = [fact for fact in _leaving([e for e in said[::-1] if e in own]) if fact.links]
            self.close(self.open[-1])
        self.begin("section", level=level).title = title
        self.manners.pop("norm", None)
        self.exercise = []
        self.mentions, self.concluded, self.first_theorem = {}, None, len(self.theorems)
        self.carried = (last or [])[-CARRIED:] if level > 1 else []
        for fact in self.carried:
            self.push(fact)

    def make_way(self, kind: str) -> None:
        """For an environment: ends what has no end of its own."""
        self.end_brief()
        inner = self.within(*_RESULTS)
        if inner and kind != "list" and (inner.titled or (kind == "proof" and inner.kind == "theorem")):
            self.close(inner)

    def environment(self, kind: str, titled: bool, proved: Theorem | None = None, heading: str = "") -> None:
        """`proved` is the theorem that the heading of a proof names."""
        inner = self.within(*_RESULTS)
        scope, exercise, self.exercise = self.begin(kind, titled), self.exercise, []
        scope.title = heading
        self.mentions = {} if kind in ("theorem", "definition", "aside") else self.mentions
        self.labelled = [] if kind in ("definition", "assumption") else self.labelled
        if kind != "proof":
            scope.at_once = kind == "list" and inner is not None and inner.at_once and not inner.sentences
            return
        if exercise and words.SOLUTION.match(heading):
            for entry in exercise:
                self.push(entry)
            return
        waiting = self.latest if self.latest and not self.latest.has_proof else None
        scope.theorem = proved or waiting
        if theorem := scope.theorem:
            scope.at_once, theorem.has_proof = theorem is waiting and not self.since_theorem, True
            # After other displays it may prove something else.
            sure = proved is not None or self.since_theorem <= 2
            for entry in theorem.setting:
                self.push(entry if sure and not _is_for_a_part(entry, theorem) else _possible(entry))
            for fact in beside_its_claim(theorem) if sure else ():
                self.push(fact)

    def take_over(self, theorem: Theorem) -> None:
        """The statement in hand has the hypotheses of an earlier one."""
        for entry in theorem.setting if self.stating and not theorem.parts else ():
            if not _is_for_a_part(entry, theorem):
                self.push(replace(entry, theorem=self.stating) if isinstance(entry, Fact) else entry)

    def informal_proof(self) -> None:
        """ "To prove this, ..." straight after a theorem. A proof with a heading may still follow."""
        if (theorem := self.latest) and not (theorem.has_proof or self.since_theorem or self.result):
            self.make_way("proof")
            self.environment("proof", titled=True)
            theorem.has_proof = False

    def item(self, adds: bool, order: int, goes_on: bool) -> None:
        """The items of a statement add up, as do those after "suppose that". The others stand alone, unless
        one `goes_on` with "then" or the like.
        """
        lists = [scope for scope in self.open if scope.kind == "list"]
        if self.stating and len(lists) == 1 and not adds:
            self.stating.parts.append(order)
        self.end_brief(keep=self.result in ("theorem", "definition", "assumption"))
        if adds or self.result in ("theorem", "definition", "assumption"):
            return
        inner = self.within("item", "list", *_RESULTS)
        is_part = any(scope.at_once for scope in lists) and any(map(is_in_parts, self.proving))
        if inner and inner.kind == "item":
            if goes_on and not is_part and lists and lists[-1].items == 1:
                return
            self.close(inner)
        self.begin("item")
        for scope in lists[-1:]:
            scope.items += 1
        if [scope.kind for scope in self.open[-3:]] == ["proof", "list", "item"]:
            self._next_part(*self.open[-3:-1])

    def _next_part(self, proof: Scope, items: Scope) -> None:
        """A proof that is a list from its start follows the list of its theorem."""
        theorem, number = proof.theorem, items.items - 1
        if theorem and items.at_once and is_in_parts(theorem) and number < len(theorem.parts):
            own = of_part(theorem, number)
            about = frozenset().union(
                *(fact.subject for fact in own if isinstance(fact, Fact) and fact.kind in GRANTED)
            )
            self.push(Forgotten(about, theorem.parts[0], keeps_definitions=True))
            for entry in own:
                self.push(_hypothesis(entry))

    def line(self, role: str) -> None:
        """Of pseudocode. A branch is a case that only its own end closes."""
        self.end_brief()
        if role in ("if", "else"):
            self.begin("case").branch = True
        elif role == "end" and (branch := next((scope for scope in reversed(self.open) if scope.branch), None)):
            self.close(branch)

    def end(self, kind: str, adds: bool = False) -> None:
        """What a list `adds` to a supposition outlasts it."""
        if (scope := self.within(kind)) and adds:
            self.open.remove(scope)
        elif scope:
            self.close(scope)

    def end_brief(self, keep: bool = False) -> None:
        while self.open and self.open[-1].brief and not keep:
            self.close(self.open[-1])

    def conditions(self) -> list[Fact]:
        """Of the innermost case."""
        said = entries(self.known, case.start) if (case := self.within("case")) else ()
        return [entry for entry in said if isinstance(entry, Fact) and entry.kind == "case"]

    def end_case(self) -> None:
        while self.open and self.open[-1].kind == "case" and not self.open[-1].branch:
            self.close(self.open[-1])

    def rival(self, replaces: bool) -> Scope:
        """Opens one case of several."""
        last = next((scope for scope in reversed(self.open) if scope.rival), None)
        if replaces:
            self.end_case()
        case = self.begin("case")
        case.rival, case.room = True, max(last.room, last.paragraphs) if last and last not in self.open else 0
        return case

    def outgrow_case(self, opens_paragraph: bool, sums_up: bool) -> None:
        """No word need end the last of several cases. It may have ended where it gets longer than the others."""
        case = next((scope for scope in reversed(self.open) if not scope.brief), None)
        if case is None or not case.rival:
            return
        case.paragraphs += opens_paragraph
        if case.room and (sums_up or case.paragraphs > case.room):
            said = [entry for entry in entries(self.known, case.start) if isinstance(entry, Fact) and not entry.links]
            self.close(case)
            for fact in said[:EXPORTS][::-1]:
                self.push(_possible(fact))

    def release(self, order: int) -> None:
        """Gives up what has been supposed. A theorem keeps its hypotheses."""
        self.end_case()
        if not self.within("theorem", "proof"):
            self.push(Released())
            self.releases.append(order)

    def close(self, scope: Scope) -> None:
        if scope.kind == "aside" and words.EXERCISE.match(scope.title):
            self.end_brief()
            is_divided = any(each.rival for each in self.open[self.open.index(scope) :])
            said = [] if is_divided else list(entries(self.known, scope.start))[::-1]
            said = [each for each in said if not isinstance(each, Fact | Typing) or each.order in scope.setting_out]
            self.exercise = [each for each in said if not (_is_conclusion(each) or _is_conditional(each))]
        while self.open[-1] is not scope:
            self.close(self.open[-1])
        self.open.pop()
        if scope.kind in ("list", "assumption"):
            return
        said = list(entries(self.known, scope.start))[::-1]
        self.known = scope.start
        if scope.kind == "proof" and scope.theorem:
            self.concluded, self.has_sequel = scope.theorem, True
        if scope.kind == "theorem":
            self._stated(scope, said)
        elif scope.kind == "proof" and scope.theorem and scope.at_once:
            own = [entry for entry in said if entry not in scope.theorem.setting]
            scope.theorem.ending = [fact for fact in _leaving(own) if fact.kind != "possible"][-ENDING:]
        elif scope.kind in ("case", "item"):
            if scope.kind == "case" and (theorem := self.stating):
                theorem.cases.append([entry for entry in said if not _is_conclusion(entry)])
            for entry in said:
                if not isinstance(entry, Fact) and (scope.kind == "item" or not isinstance(entry, Typing)):
                    self.push(entry)
            for fact in _leaving(said, scope.kind == "case" and not scope.ranged, scope.kind == "case"):
                self.push(fact)
                if (scope.brief or scope.rival) and fact.links and fact.kind == "derived":
                    self.conditional[fact.links] = fact
            for entry in said[-EXPORTS:] if scope.brief else ():
                is_condition = isinstance(entry, Fact) and entry.kind == "case" and not is_equation(entry.nodes)
                if is_condition or (scope.passing and isinstance(entry, Fact) and not entry.links):
                    self.push(_possible(entry))
        elif scope.kind == "definition":
            for entry in said:
                if isinstance(entry, Fact) and entry.kind == "definition":
                    self.push(entry)

    def _stated(self, scope: Scope, said: list[Entry]) -> None:
        theorem = scope.theorem
        assert theorem is not None
        theorem.conclusions = [entry for entry in said if isinstance(entry, Fact) and _is_conclusion(entry)]
        theorem.is_likely = any(map(_is_chance, said))
        theorem.setting = [e for e in said if not (_is_conclusion(e) or _is_conditional(e) or _is_chance(e))]
        for case in theorem.cases:
            whole = len(theorem.cases) == 1 and not theorem.unconditional
            if whole and not theorem.is_likely and all(is_about_laws(fact.nodes) for fact in theorem.conclusions):
                case = [replace(entry, pointwise=False) if isinstance(entry, Fact) else entry for entry in case]
            theorem.setting += [_hypothesis(entry) if whole else _possible(entry) for entry in case]
        self.theorems.append(theorem)
        self.since_theorem, self.concluded, self.has_sequel = 0, theorem, True
        if self.result == "proof":  # a claim on the way
            for fact in conclusions(theorem):
                self.push(fact)


def _leaving(said: list[Entry], is_case: bool = False, binds: bool = False) -> list[Fact]:
    """What was shown in a scope holds outside it under the conditions of that scope.

    A case may have its condition in words alone. Where the scope `binds`, each condition counts for each fact.
    """
    leaving: list[Fact] = []
    conditions: tuple[Fact, ...] = ()
    made = (each for each in said if isinstance(each, Fact) and each.kind in (*GRANTED, "definition"))
    supposed = frozenset().union(*(each.names for each in made if not each.for_all))
    for fact in said:
        if not isinstance(fact, Fact):
            continue
        vague = is_case and not any(each.kind in GRANTED for each in conditions)
        if fact.kind in GRANTED or (fact.kind == "range" and fact.key):
            conditions += (fact,)
        elif fact.kind == "definition" and not binds:
            leaving.append(fact)
        elif fact.kind in ("derived", "definition") and (vague or len(conditions) > 12):
            leaving.append(replace(fact, kind="possible"))
        elif fact.kind != "range":
            needed = (
                each
                for each in conditions
                if (binds and not each.chosen) or each.names & fact.names
                if each.kind != "range" or (each.subject & (fact.names | supposed) and each not in fact.for_all)
            )
            leaving.append(replace(fact, provisos=(*needed, *fact.provisos)))
    return leaving[-EXPORTS:]


def _outlasts(fact: Fact, title: str) -> bool:
    """It is assumed in a section that sets up those after it, or says what a constant is in one that is no example."""
    if fact.standing != "section":
        return fact.standing == "file"
    return bool(words.SET_UP.search(title) or (size_named(fact.nodes) and not words.FOR_NOW.search(title)))


def _is_conclusion(entry: Entry) -> bool:
    return isinstance(entry, Fact) and (entry.kind == "derived" or (entry.kind == "possible" and bool(entry.links)))


def _is_for_a_part(entry: Entry, theorem: Theorem) -> bool:
    """A hypothesis that comes between two conclusions is not there for the proof of the first."""
    orders = [fact.order for fact in theorem.conclusions]
    if not isinstance(entry, Fact) or entry.kind not in GRANTED or is_sign_or_membership(entry.nodes):
        return False
    return bool(orders) and orders[0] < entry.order <= orders[-1]


def _is_chance(entry: Entry) -> bool:
    return isinstance(entry, Caution) and entry.kind == "chance"


def _is_conditional(entry: Entry) -> bool:
    return isinstance(entry, Fact) and (entry.kind == "possible" or bool(entry.provisos))


def _possible(entry: Entry) -> Entry:
    return replace(entry, kind="possible") if isinstance(entry, Fact) else entry


def _hypothesis(entry: Entry) -> Entry:
    return replace(entry, kind="hypothesis") if isinstance(entry, Fact) and entry.kind == "case" else entry
