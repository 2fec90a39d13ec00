"""One sentence turned into facts. This is trusted: a fact that the author did not grant is a wrong `proved`."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

from pacsym.notes import phrases, words
from pacsym.notes.chains import CONDITION, Link, place_of
from pacsym.notes.claims import Claims, ends_in_goal
from pacsym.notes.clauses import (
    Clause,
    base_name,
    clauses,
    is_constant,
    is_equation,
    is_name,
    is_sign_or_membership,
    is_whole_range,
    size_named,
    with_assignment,
    without_coordinates,
)
from pacsym.notes.facts import ANEW, GRANTED, Caution, Fact, Fixed, Forgotten, Typing, remembered
from pacsym.notes.generality import is_recurrence
from pacsym.notes.headings import assumed_from
from pacsym.notes.layout import SIGNS, Remark, statements
from pacsym.notes.meaning import Hint, compose, names, subject
from pacsym.notes.moods import ASSERTING, Mood, equates
from pacsym.notes.outcomes import is_steady, may_be_likely
from pacsym.notes.properties import Descriptions, Property, subgradient_in
from pacsym.notes.scopes import Scope, Scopes
from pacsym.notes.sentences import DISPLAY, Sentence
from pacsym.notes.sites import Site
from pacsym.notes.standard import named
from pacsym.notes.wording import Wording
from pacsym.readers.latex.nodes import Nodes, spelt, split
from pacsym.readers.latex.passages import Formula, Mark, keys_in

# The hints that end with their section.
_PASSING = (
    "iid", "independent", "dependent", "fixed", "free", "unusual", "quantity", "adaptive", "unsigned", "copied",
    "ghost",
)  # fmt: skip
_REACHES = {"": "section", "assumption": "file"}


class Telling:
    """Is given the formulas of its sentence, and then told. `last` is the sentence before."""

    def __init__(self, sentence: Sentence, order: int, scopes: Scopes, last: Telling | None, opening: str) -> None:
        self.sentence, self.text, self.order = sentence, sentence.text, order
        is_announced = last is not None and last.closing == "goal" and self.text.startswith(DISPLAY)
        self.scopes, self.opening = scopes, "goal" if is_announced else opening
        self.formulas: dict[int, Formula] = {}
        self.said: dict[int, list[Clause]] = {}
        self.displayed: Nodes = ()
        self.links: dict[int, dict[Link, Site]] = {}
        self.family: Clause | None = last.family if last else None
        self.shown_before: list[Fact] = last.claims.shown if last else []
        goes_on = last is not None and DISPLAY not in last.text and not sentence.opens_paragraph
        self.references: list[str] = last.references if last and goes_on else []
        self.closing: str = "plain"
        self.glossed = ""  # the mood that "that is" takes after it
        goes_on = last.is_assertion if last else scopes.result == "proof"
        if last and last.glossed and words.THAT_IS.match(self.text):
            self.opening = last.glossed
        elif goes_on and self.opening == "plain" and words.NEXT_POINT.match(self.text):
            self.opening = "then"
        self.case: Scope | None = None

    def add(self, at: int, formula: Formula, nodes: Nodes, links: dict[Link, Site]) -> None:
        self.formulas[at], self.links[at] = formula, links
        self.displayed += nodes * bool(formula.environment)
        if not formula.environment:
            self.said[at] = clauses(nodes)
        elif (
            len(stated := statements(nodes)) == 1 and not links and not any(each.formulas for each in stated[0].remarks)
        ):
            problem = tuple(stated[0].nodes)
            which = words.PROBLEM.fullmatch(problem[0].text.strip())
            if which and problem[0].sub and not any(each.words for each in stated[0].remarks):
                problem = (replace(compose(f"\\{which[1].lower()}")[0], sub=problem[0].sub), *problem[1:])
                self.scopes.problems |= dict.fromkeys(keys_in(formula.tokens, "label"), problem)

    def tell(self) -> None:
        scopes, text = self.scopes, self.text
        self.wording = Wording(self.sentence, self.said, self.displayed, self.order, self.opening)
        self.descriptions = Descriptions(self.sentence, self.said, self.wording.moods)
        references = ((at, item.name) for at, item in self.sentence.items.items() if isinstance(item, Mark))
        self.descriptions.problems = {at: scopes.problems[key] for at, key in references if key in scopes.problems}
        self._cases()
        if earlier := assumed_from(self.sentence, scopes):
            scopes.take_over(earlier)
        self._cautions()
        for entry in named(self.sentence, self.said):
            scopes.push(entry)
        scopes.manners.update(phrases.manners_in(self.wording.written))
        scopes.manners.update(phrases.defined_in(f"{self.wording.written} {spelt(self.displayed)}"))
        scopes.mentions.update(self.wording.parameters())
        self.claims: Claims = Claims(self.wording, scopes, [*self._references(), *self.references][:8])
        for at in self.wording.sequence():
            mood = self.wording.moods[at]
            if at in self.said:
                self._inline(at, mood)
            elif at in self.formulas:
                self._display(at, mood)
                scopes.since_theorem += 1
            elif mood.name == "if" and at not in self.sentence.items:
                self._open_case(fresh=not (self._adds_a_condition and self.case is None))
            elif mood.name == "otherwise" and scopes.open and scopes.open[-1].brief:
                scopes.end_brief()
                self.case = None
        self.references = self._references()
        if text.rstrip().endswith(":") or words.ANNOUNCES.search(text):
            ending = self.wording.moods[len(text)]
            self.closing = ending.name if ending.name in ("suppose", "if", "goal", "define") else "plain"
            is_supposed = words.SUPPOSITION.match(text) or words.ASSUMPTIONS.search(text)
            self.closing = "suppose" if self.closing == "plain" and is_supposed else self.closing
            self.closing = "goal" if self.closing == "suppose" and words.ALTERNATIVES.search(text) else self.closing
        elif words.SUPPOSITION.match(text) and not self.sentence.items:
            self.glossed = "suppose"
        if not scopes.result and not words.SEQUEL.match(text):
            scopes.has_sequel = False
        if self.wording.denied:
            scopes.end_case()
        elif words.DISPOSED.search(text):
            scopes.end_brief()
        if scope := scopes.within("theorem", "proof"):
            scope.sentences += 1
        if (scope := scopes.within("aside")) and words.SETS_OUT.match(text):
            scope.setting_out.add(self.order)

    @property
    def is_assertion(self) -> bool:
        """It supposes and wants nothing, so that "moreover" after it does not either."""
        is_plain = all(mood.name in ("plain", *ASSERTING) for mood in self.wording.moods.values())
        is_brief = any(scope.brief for scope in self.scopes.open)
        return is_plain and not (is_brief or self.wording.denied or self.wording.likely)

    @property
    def _adds_a_condition(self) -> bool:
        """ "If in addition ..." keeps the condition of a theorem's sentence before it."""
        return self.scopes.result == "theorem" and bool(words.IN_ADDITION.match(self.text))

    def _cases(self) -> None:
        scopes, text = self.scopes, self.text
        follows = words.CONSEQUENCE.match(text) and not scopes.after_rival and not self.sentence.opens_paragraph
        follows = follows or self._adds_a_condition
        if not follows and self.opening != "if" and not (scopes.awaits_conclusion and scopes.result == "theorem"):
            scopes.end_brief()
        scopes.after_rival = False
        if not words.NEW_CASE.match(text):
            scopes.outgrow_case(self.sentence.opens_paragraph, bool(words.SUMMARY.match(text)))
        if (release := words.RELEASE.search(text)) and not words.DENIAL.search(text, 0, release.start()):
            scopes.release(self.order)
        elif words.AFTER_CASES.search(text):
            scopes.end_case()
        elif words.NEW_CASE.match(text) and scopes.result != "theorem":
            is_second = (case := scopes.within("case")) is not None and case.first
            adds = not (scopes.result or is_second) and words.SUPPOSING.search(text)
            self.case = scopes.rival(replaces=not adds or self._rivals(scopes.conditions()))
        elif words.FIRST_CASE.match(text) and scopes.result != "theorem":
            self.case = scopes.rival(replaces=False)
            self.case.first = True
        elif (words.ONE_KIND.match(text) and not scopes.result) or (
            words.IN_PASSING.match(text) and scopes.result != "theorem"
        ):
            self._open_case().passing = scopes.result == "proof"
        # What was just displayed is then the goal, or lacks a condition.
        if words.PROOF_FOLLOWS.search(text) or words.RESTRICTION_FOLLOWS.match(text):
            for fact in self.shown_before:
                fact.kind = "possible" if fact.kind == "derived" else fact.kind

    def _rivals(self, conditions: list[Fact]) -> bool:
        """Outside a proof, "now suppose" adds to what has been assumed, unless it speaks of the same names."""
        said, moods = self.said, self.wording.moods
        display = min(self.wording.displays, default=len(self.text))
        supposed = (clause for at in said if at < display or moods[at].name != "because" for clause in said[at])
        mentioned = frozenset().union(*(names(clause.nodes) for clause in supposed))
        return not mentioned or any(fact.names & mentioned for fact in conditions)

    def _open_case(self, fresh: bool = False, brief: bool = True) -> Scope:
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
        return self.case

    def _cautions(self) -> None:
        mentioned = self.wording.mentioned
        for kind, pattern in (("hedge", words.HEDGE), ("unseen", words.UNSEEN), ("induction", words.INDUCTION)):
            if pattern.search(self.text):
                self.scopes.push(Caution(kind, mentioned, self.order))
        if words.BACKWARD.search(self.text):
            self.scopes.push(Caution("backward", mentioned, self.order))
        if equates(self.text):
            self.scopes.push(Caution("equating", mentioned, self.order))
        for kind, about in (("described", self.wording.described()), ("qualified", self.wording.qualified())):
            if about:
                self.scopes.push(Caution(kind, about, self.order))
        if words.OTHERWISE.search(self.text) or words.DISPOSED.search(self.text) or self.wording.rules_out:
            self.scopes.push(Caution("otherwise", mentioned, self.order))
        is_promised = any(theorem.is_likely for theorem in self.scopes.proving)
        if self.wording.likely or (is_promised and (self._references() or may_be_likely(self.wording))):
            self.scopes.push(Caution("chance", mentioned, self.order))
        if (theorem := self.scopes.stating) and not self.wording.is_understood:
            theorem.in_words = True

    def _references(self) -> list[str]:
        """Those that it leans on, and not those that it sets out to prove."""
        return [
            item.name
            for at, item in self.sentence.items.items()
            if isinstance(item, Mark) and self.wording.moods[at].name not in ("goal", "deny")
            if not words.PROVES.search(self.text, max(at - 30, 0), at) and not words.FAILS.match(self.text, at + 1)
        ]

    # Inline formulas

    def _inline(self, at: int, mood: Mood) -> None:
        links = self.links[at]
        claims = mood.name in ("plain", *ASSERTING) and not mood.quantifier and not self.wording.denied
        for link in links:
            link.hidden = link.hidden or not claims
        if self.descriptions.is_a_law(at):
            for link in links:
                link.skip, link.excuse = "no claim", CONDITION
            self._describe(at, mood)
            return
        if links and claims:
            self.claims.steps(links, mood)
            return
        for number, clause in enumerate(self.said[at]):
            quantifier = self.wording.quantifier(at, clause)
            self.family = clause if clause.over else self.family
            if self.formulas[at] in self.wording.asides:
                if clause.is_relation:
                    self._relation(clause, "if", at)
                continue
            if (at, number) in self.wording.ranges:
                self._range(self.wording.ranges[at, number])
            elif quantifier == "some" or (not clause.is_relation and mood.name in ("define", "choose", "suppose")):
                self._introduce(clause, quantifier or mood.name, at)
            if clause.is_relation and (at, number) not in self.wording.ranges and not self.descriptions.is_in_coin(at):
                name = {"all": "if", "if": "if", "some": "suppose"}.get(quantifier, mood.name)
                name = mood.name if mood.name in ("goal", "deny") else name
                is_example = name == "define" and words.EXAMPLE.match(self.text)
                self._relation(clause, "choose" if is_example else name, at)
        self._describe(at, mood)

    def _describe(self, at: int, mood: Mood) -> None:
        if mood.name not in ("goal", "deny") and not self.wording.denied:
            self._take(self.descriptions.of(at, self.family), at, mood)

    def _take(self, described: Iterable[Hint | Property], at: int, mood: Mood) -> None:
        scopes, is_aside = self.scopes, self.formulas[at] in self.wording.asides
        for found in described:
            if isinstance(found, Hint):
                if is_aside and found.kind in ("iid", "independent", "rademacher", "fixed", "copied", "integer"):
                    continue
                scopes.push(typing := Typing(found, self.order))
                for name in base_name(found.name) if found.kind not in _PASSING else ():
                    scopes.outlast(name, self.order, typing)
                continue
            place = place_of(self.formulas[at].start)
            concluded = mood.name == "then" or (found.predicate and mood.name == "plain" and scopes.stating)
            kind = "case" if mood.name == "if" else "derived" if concluded else "hypothesis"
            kind = "possible" if found.weakened or is_aside else kind
            kind = "definition" if found.defines and not is_aside else kind
            fact = Fact(found.nodes, place, kind, self.order, found.statement, within=found.within)
            # In "for any f that is convex", it is a condition on f.
            own = [each for (position, _), each in self.wording.ranges.items() if position == at]
            fact.for_all = tuple(e for e in self.wording.for_all(found.nodes, found.over, place) if e not in own)
            fact.singled, fact.standing = self.wording.particular, self._reach(fact, mood.name)
            fact.pointwise = self.wording.likely and bool(words.CHANCE.search(self.text, 0, at))
            if kind == "definition":
                scopes.define(fact, lasts=False)
            scopes.state(fact)
            if kind == "hypothesis" and found.nodes[0].text in phrases.SHAPES:
                for name in base_name(found.nodes[1].parts[0]):
                    scopes.outlast(name, self.order, fact)
            elif kind == "hypothesis" and phrases.IS_SUBGRADIENT in found.statement:
                scopes.outlast(min(base_name(found.nodes[-1].parts[0])), self.order, fact)

    def _range(self, fact: Fact) -> None:
        """The name keeps its range for the steps that follow. One that narrows it is a case."""
        asserts = any(self.links[at] for at in self.links) or any(m.name == "then" for m in self.wording.moods.values())
        if not Clause(fact.nodes).is_relation:
            self.scopes.declare(fact.key, fact.subject, fact)
            return
        if not is_sign_or_membership(fact.nodes) and not is_whole_range(fact.nodes):
            if not asserts:
                return
            if self.scopes.result not in ("theorem", "proof"):
                before = self.scopes.open[-1:]
                if [case := self._open_case()] != before:
                    case.ranged = not self.wording.has_condition
        self.scopes.state(fact)

    def _introduce(self, clause: Clause, how: str, at: int) -> None:
        """ "Let h be ...", "for some j": the name now stands for one thing."""
        is_object = words.PREPOSITION.search(self.text, max(at - 8, 0), at) and not clause.is_relation
        if not is_name(clause.name) or (is_object and how == "define" and clause.name[0].text in "fFgℓLR"):
            return  # "let x be the minimiser of F" does not introduce F
        declared = base_name(clause.name)
        if how in ("define", "some") and not clause.is_relation and clause.name[0].sub is None:
            fresh = Fact(clause.name, place_of(clause.name[0].token), "hypothesis", self.order)
            self.scopes.declare(spelt(clause.name), declared, fresh)
            if words.AFRESH.match(self.text, at + 1) and not self.scopes.proving:
                self.scopes.push(Forgotten(declared, 0, keeps_definitions=True))
            for name in declared:
                self.scopes.outlast(name, self.order, None)
        if how == "define" and not clause.is_relation:
            self.scopes.push(anew := Typing(Hint(clause.name, ANEW), self.order))
            for name in declared if clause.name[0].sub else ():
                self.scopes.outlast(name, self.order, anew)
        is_described = how == "define" and not is_object and words.BE_A.match(self.text, at + 1)
        is_arbitrary = how != "some" and self._is_arbitrary(at)
        self.scopes.fix(
            Fixed(declared, is_arbitrary, bool(clause.name[0].sub), self.order * bool(is_described)), self.order
        )

    def _is_arbitrary(self, at: int) -> bool:
        """ "Fix h" and "let h be arbitrary", but not "fix h to be the best"."""
        is_any = words.ARBITRARY.search(self.text, max(at - 30, 0), at) or words.AFRESH.match(self.text, at + 1)
        is_range = words.LET.search(self.text, 0, at) and all(each.is_relation for each in self.said.get(at, ()))
        return bool((is_any or is_range) and words.UNDESCRIBED.match(self.text, at + 1))

    def _relation(self, clause: Clause, mood: str, at: int) -> Fact:
        clause = replace(clause, nodes=without_coordinates(with_assignment(clause.nodes)))
        nodes, scopes = clause.nodes, self.scopes
        place = place_of(self.formulas[at].start) if clause.over else place_of(nodes[0].token)
        if len(assigned := split(nodes, "←")) == 2:
            scopes.overwrite(assigned[0])
        fact = Fact(nodes, place, self.wording.kind(clause, mood, at, scopes.result), self.order)
        fact.for_all = self.wording.for_all(nodes, [clause.over], place)
        if fact.kind == "derived":
            fact.singled = self.wording.singled
        else:
            fact.singled = self.wording.particular
            if is_recurrence(nodes):
                self._recurrence(fact, mood)
        bounded = sum(node.sign in SIGNS for node in nodes) > 1 or nodes[0].opener in ("|", "‖")
        standing = scopes.result in ("theorem", "assumption") or mood == "define" or is_sign_or_membership(nodes)
        standing |= mood == "suppose" and not scopes.proving and _is_a_model(nodes)
        standing |= nodes[0].text == "E" and fact.kind == "hypothesis"
        fact.pointwise = self.wording.likely or not (
            fact.kind == "definition" or (mood != "if" and (bounded or standing))
        )
        if not fact.kind:
            return fact
        is_tossed = fact.kind == "definition" and fact.subject & self.wording.tossed
        if is_tossed or self.formulas[at] in self.wording.asides:
            fact.kind = "possible"
        if fact.kind == "definition":
            if fact.names & self.wording.picked:
                fact.for_all, fact.singled = (), None
            scopes.define(fact, lasts=mood != "choose")
        elif fact.kind == "range":
            fact.key = spelt(clause.name)
        elif fact.kind == "hypothesis" and (mood == "define" or self.wording.foreign) and is_name(clause.name):
            fact.key = spelt(clause.name)
            if mood == "define":
                scopes.push(Fixed(fact.subject, self._is_arbitrary(at), bool(clause.name[0].sub)))
        elif fact.kind == "case":
            case = self._open_case(brief=mood != "suppose")
            case.steady = case.steady is not False and is_steady(fact, case, scopes, self.wording)
            fact.chosen = mood == "choose"
        fact.standing = self._reach(fact, mood)
        if fact.kind == "derived":
            scopes.awaits_conclusion = False
        scopes.state(fact)
        return fact

    def _reach(self, fact: Fact, mood: str) -> str:
        """Of a supposition, beyond its own subsection."""
        scopes = self.scopes
        is_passing = any(scope.brief or scope.branch or scope.rival or scope.kind == "item" for scope in scopes.open)
        is_passing |= bool(words.FOR_NOW.search(self.text)) or self.wording.likely
        is_supposed = fact.kind in GRANTED and (mood in ("suppose", "define") or scopes.result == "assumption")
        is_supposed |= fact.kind == "definition" and mood != "choose" and bool(size_named(fact.nodes))
        return _REACHES.get(scopes.result, "") if is_supposed and not is_passing else ""

    def _recurrence(self, fact: Fact, mood: str) -> None:
        """An update that is supposed defines its sequence. One under "if" is made in some rounds only."""
        by_induction = any(isinstance(e, Caution) and e.kind == "induction" for e in remembered(self.scopes.known))
        if self.wording.singled is None or any(each.name == "if" for each in self.wording.moods.values()):
            fact.singled = None if self.scopes.result != "theorem" else fact.singled
        elif mood == "suppose" and fact.kind in GRANTED and self.scopes.result != "proof" and not by_induction:
            fact.kind = "definition"

    # Displays

    def _beside(self, at: int) -> None:
        """What "where" defines inside a display lasts as it would in the sentence."""
        remarks = {id(remark): remark for link in self.links[at] for remark, own_row in link.remarks if own_row}
        defining = (each for each in remarks.values() if _defines(each))
        said = (nodes for each in defining for nodes in each.formulas)
        for clause in dict.fromkeys(clause for nodes in said for clause in clauses(nodes)):
            self._take(subgradient_in(clause), at, Mood("where"))
            if subject(clause.nodes) and not is_constant(split(clause.nodes, *SIGNS)[-1]):
                self._relation(clause, "where", at)

    def _solves(self, link: Link) -> bool:
        """A later row of a display that sets something to zero, unless it is one more such equation."""
        is_solution = is_equation(link.nodes) and not link.in_chain and not any(map(is_constant, link.sides))
        return is_solution and equates(self.text)

    def _display(self, at: int, mood: Mood) -> None:
        links, steps = self.links[at], dict[Link, Site]()
        if mood.name not in ("goal", "deny") and not self.wording.denied:
            self._beside(at)
        for link, site in links.items():
            if link.sign is None or link.skip == "unread":
                continue
            if how := self.wording.granted(link, at, mood, self.scopes.result):
                link.skip, link.excuse = "no claim", link.excuse or CONDITION
                self.claims.locate(link, site, mood)
                fact = self._relation(Clause(link.nodes), how, at)
                fact.for_all += self.claims.remarks(link, site)
                fact.said_by = link
                self.claims.label(link, [fact])
                continue
            is_wanted = mood.name == "goal" and not (steps and self._solves(link))
            if (is_wanted or self.wording.denied) and not link.is_arrow and not link.skip:
                link.skip = "" if link.in_chain else "no claim"
                link.excuse = link.excuse or CONDITION * (self.wording.denied or ends_in_goal(link))
            steps[link] = site
        self.claims.steps(steps, mood)


def _defines(remark: Remark) -> bool:
    """With no words, only `(u = a + b)` does, and not `(g_t = 0)` or `(f(x) = y)`, which give a reason."""
    if remark.restricts or remark.words:
        return not remark.restricts and bool(words.DEFINING.match(remark.words))
    return all(len(nodes) > 3 and nodes[0].bare and nodes[1].sign == "=" for nodes in remark.formulas)


def _is_a_model(nodes: Nodes) -> bool:
    """Like Y = f(X) + ε."""
    return subject(nodes) in ("y", "Y") and any(node.sign == "+" for node in nodes)
