"""What the words of one sentence make of each formula in it: a definition, a condition, a range or a claim."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import cached_property
from itertools import groupby

from pacsym.notes import phrases, words
from pacsym.notes.chains import Link, place_of
from pacsym.notes.clauses import (
    Clause,
    base_name,
    bound_in,
    is_constant,
    is_equation,
    is_listing,
    is_name,
    is_sign_or_membership,
    printed,
)
from pacsym.notes.facts import Fact
from pacsym.notes.generality import SIZES, indices, is_recurrence
from pacsym.notes.glossary import FOREIGN
from pacsym.notes.layout import SIGNS, is_range
from pacsym.notes.meaning import names, subject
from pacsym.notes.moods import ASSERTING, GRANTING, Mood, moods
from pacsym.notes.sentences import DISPLAY, Sentence
from pacsym.readers.latex.nodes import Nodes, spelt, split, walk
from pacsym.readers.latex.passages import Formula
from pacsym.readers.latex.symbols import DEFINES
from pacsym.terms.errors import Place

_TAG = re.compile(r"\\tag\*?\{([^{}$]*)\}")
NEAR = 250  # characters between a bare relation and the display that it is a condition of


class Wording:
    """`said` has the clauses of the inline formulas by position, and `order` is the number of the sentence."""

    def __init__(
        self, sentence: Sentence, said: dict[int, list[Clause]], displayed: Nodes, order: int, opening: str
    ) -> None:
        self.displayed = displayed
        self.text, self.said, self.order = sentence.text, said, order
        self.displays = [at for at, item in sentence.items.items() if isinstance(item, Formula) and at not in said]
        relations = {at for at, own in said.items() if any(clause.is_relation for clause in own)}
        self.moods = moods(sentence, relations, opening)
        self.likely = bool(words.CHANCE.search(phrases.COIN.sub("", self.text)))
        self.denied = bool(words.CONTRADICTION.search(words.DIGRESSION.sub("", self.text)))
        letters = [letter for letter in self.text if letter.isalpha()]
        self.foreign = 2 * sum(not letter.isascii() for letter in letters) > len(letters) or bool(
            FOREIGN.search(self.text)
        )
        self.mentioned = frozenset().union(*(names(clause.nodes) for own in said.values() for clause in own))
        formulas = ((at, item) for at, item in sentence.items.items() if isinstance(item, Formula))
        self.asides = [formula for at, formula in formulas if self._is_aside(at, formula)]
        self.ranges = self._ranges()
        self.singled = self._singled()

    @cached_property
    def written(self) -> str:
        """With each inline formula written out, between two $."""
        return "".join(f"${printed(self.said[at])}$" if at in self.said else each for at, each in enumerate(self.text))

    @cached_property
    def _indices(self) -> list[Nodes]:
        formulas = (self.displayed, *(clause.nodes for own in self.said.values() for clause in own))
        return [index for nodes in formulas for index in indices(nodes) if names(index).isdisjoint(SIZES)]

    @cached_property
    def _existing(self) -> dict[int, frozenset[str]]:
        """The names after "for some" and "there is", by position."""
        found = {at: [each for each in own if self.quantifier(at, each) == "some"] for at, own in self.said.items()}
        return {at: frozenset().union(*(base_name(each.name) for each in own)) for at, own in found.items() if own}

    @property
    def existing(self) -> frozenset[str]:
        return frozenset().union(*self._existing.values())

    @cached_property
    def particular(self) -> frozenset[str] | None:
        """As `singled`, for what is supposed or defined."""
        if words.SOME_OF_THEM.search(self.text):
            return None
        return self._narrowed([at for at in self.said if self.moods[at].quantifier]) | self.existing

    def everywhere(self, link: Link) -> frozenset[str]:
        """The x of "for all real x", in the sentence or beside the row."""
        ranges = [(self.text[:at], fact.nodes) for (at, _), fact in self.ranges.items()]
        remarks = (remark for remark, own_row in link.remarks if own_row and words.FOR_ALL.match(remark.words))
        ranges += [(remark.words, nodes) for remark in remarks for nodes in remark.formulas]
        return frozenset().union(
            *(
                base_name(nodes)
                for before, nodes in ranges
                if spelt(nodes[1:]).replace(" ", "") == "∈ℝ" or (len(nodes) == 1 and words.ALL_REAL.search(before))
            )
        )

    @cached_property
    def tossed(self) -> frozenset[str]:
        """The x of "with probability p, set x = y"."""
        spots = (each.end() - 1 if each["first"] else each.start() for each in words.TOSSED.finditer(self.text))
        said = (clause for at in spots for clause in self.said.get(at, ()) if is_equation(clause.nodes))
        return frozenset().union(*(base_name(clause.name) for clause in said))

    def _is_aside(self, at: int, formula: Formula) -> bool:
        """It stands apart from the argument, tells what others do, or is only a piece of a formula."""
        if formula.aside or words.OF_OTHERS_WORK.search(self.text, 0, at):
            return True
        if at not in self.said:
            return bool(words.GOES_ON.match(self.text, at + 1))
        before, after = (self._beside(at, step) for step in (-1, 1))
        is_cut = (before and before[-1].sign in ("+", "-", "·", "/")) or (after and after[0].sign in ("+", "·", "/"))
        return bool(
            is_cut or words.CUT_AFTER.match(self.text, at + 1) or words.CUT_BEFORE.search(self.text, max(at - 8, 0), at)
        )

    def _beside(self, at: int, step: int) -> Nodes:
        """The inline formula that only a space parts from this one."""
        said = self.said.get(at + 2 * step, []) if self.text[at + step : at + step + 1] == " " else []
        return tuple(node for clause in said for node in clause.nodes)

    @property
    def rules_out(self) -> bool:
        """It says that a condition fails, so what follows may rest on the opposite."""
        relations = [at for at, own in self.said.items() if any(clause.is_relation for clause in own)]
        return bool(words.REFUTES.search(self.text)) or any(
            self.moods[at].name == "deny"
            or words.FAILS.match(self.text, at + 1)
            or words.NOT_SO.search(self.text, max(at - 30, 0), at)
            for at in relations
        )

    @property
    def has_condition(self) -> bool:
        return any(mood.name in ("if", "suppose") for mood in self.moods.values())

    @cached_property
    def is_understood(self) -> bool:
        """Its words say nothing that the facts do not carry."""
        return not any(map(str.isalpha, words.UNDERSTOOD.sub("", self.text)))

    def parameters(self) -> dict[str, Nodes]:
        """The formulas that stand in `phrases.PARAMETERS`."""
        found = {key: pattern.search(self.text) for key, pattern in phrases.PARAMETERS.items()}
        said = {key: self.said.get(each.start(1), []) for key, each in found.items() if each}
        return {key: own[0].name for key, own in said.items() if len(own) == 1 and not self.denied}

    def failure(self) -> Nodes:
        """The δ of "with probability at least 1 - δ"."""
        found = words.AT_LEAST.search(self.text)
        said = self.said.get(found.start(1), []) if found else []
        chance = split(said[0].nodes, "≥", ">")[-1] if len(said) == 1 else ()
        return chance[2:] if spelt(chance[:2]) == "1-" and len(split(chance, "+", "-")) == 2 else ()

    def reasons(self, link: Link) -> frozenset[str]:
        """Those that it or the link's own row gives, such as "convex" or "smooth of f"."""
        notes = [(remark.words, remark.formulas) for remark, own_row in link.remarks if own_row]
        marks = (link.sign.sup or ()) + (link.sign.sub or ()) if link.sign else ()
        notes += [(node.text, list(node.parts)) for node in walk(marks) if node.kind in ("text", "word")]
        notes += [(tag, []) for tag in _TAG.findall("".join(token.text for token in link.formula.tokens))]
        remarks = (_as_reason(text, formulas) for text, formulas in notes)
        return frozenset(
            " of ".join(filter(None, (reason, found.groupdict().get("of"))))
            for text in (self.written, *remarks)
            for reason, pattern in phrases.REASONS.items()
            if (found := pattern.search(text)) and not words.DENIAL.search(text, 0, found.start())
        )

    def quantifier(self, at: int, clause: Clause) -> str:
        """A bare "for" means "for all" before a membership or the range of an index, and else "if"."""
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
                if not is_name(clause.name) or clause.nodes[0].opener or named & names(clause.nodes):
                    return ""
        if not quantifier and self._is_a_bare_range(at, clause):
            return "all"
        if not clause.is_relation and not clause.quantifier and words.NEW_SUBJECT.match(self.text, max(at - 4, 0)):
            return ""
        if quantifier == "for":
            is_general = is_sign_or_membership(clause.nodes) or (
                is_range(clause.nodes) and clause.name in self._indices
            )
            return "" if not clause.is_relation else "all" if is_general else "if"
        return quantifier

    def _is_a_bare_range(self, at: int, clause: Clause) -> bool:
        """It follows a relation that has its name as an index, with no word between them."""
        before = max((other for other in self.said if other < at), default=at)
        found = words.AS_RANGE.match(self.text, before)
        others = self.said[before] if found and before < at < found.end() else []
        others = [*others, *self.said[at][:-1]] if clause is self.said[at][-1] else others
        return is_range(clause.nodes) and any(e.is_relation and clause.name in indices(e.nodes) for e in others)

    @property
    def picked(self) -> frozenset[str]:
        """The i of "for each i with a_i > 0"."""
        found: set[str] = set()
        for (at, _), fact in self.ranges.items():
            if condition := words.PICKED.match(self.text, at + 1):
                said = self.said.get(condition.end() - 1, ())
                found.update(*(fact.subject for each in said if fact.nodes in indices(each.nodes)))
        return frozenset(found)

    def _ranges(self) -> dict[tuple[int, int], Fact]:
        """What "for all" ranges over, by position and clause."""
        found = {}
        for at, said in self.said.items():
            for number, clause in enumerate(said):
                is_modulus = self.text.startswith("-", at + 1)
                if self.quantifier(at, clause) == "all" and is_name(clause.name) and not is_modulus:
                    key = spelt(clause.name)
                    found[at, number] = Fact(
                        clause.nodes, place_of(clause.nodes[0].token), "range", self.order, key=key
                    )
        return found

    def _singled(self) -> frozenset[str] | None:
        """The names that the sentence speaks of at some values only. None if that may be any of them."""
        return None if words.ONE_OF_THEM.search(self.text) else self._narrowed(self.said)

    def _narrowed(self, positions: Iterable[int]) -> frozenset[str]:
        chance = None if words.AT_ONCE.search(self.text) else words.CHANCE.search(self.text)
        found: set[str] = set()
        for at in positions:
            for number, clause in enumerate(self.said[at]):
                is_ranged = (at, number) in self.ranges
                is_any = self.moods[at].quantifier or words.INDEFINITE.search(self.text, max(at - 30, 0), at)
                in_words = not clause.is_relation and (
                    (self.moods[at].name == "if" and not is_ranged)
                    or words.NARROWING.search(self.text, max(at - 30, 0), at)
                    or (is_any and words.NARROWED.match(self.text, at + 1))
                )
                # "For each h, with high probability" is not said of all h at once.
                if is_name(clause.name) and (in_words or (is_ranged and chance and at < chance.start())):
                    found |= names(clause.name) if is_ranged and in_words else base_name(clause.name)
        return frozenset(found)

    def described(self) -> frozenset[str]:
        """The names of which its words may say more than any fact does."""
        if self.is_understood:
            return frozenset()
        return frozenset().union(
            *(
                base_name(clause.name)
                for at, said in self.said.items()
                for clause in said
                if not clause.is_relation or words.AFTER_NAME.match(self.text, at + 1)
            )
        )

    def qualified(self) -> frozenset[str]:
        """The names that it gives a property in words that are not understood: "since x is small"."""
        found: set[str] = set()
        for at, said in self.said.items():
            is_reason = self.moods[at].name == "because" or words.SO.search(self.text, at)
            predicate = words.PROPERTY.match(self.text, at + 1) or (is_reason and words.PHRASE.match(self.text, at + 1))
            if predicate and any(map(str.isalpha, words.UNDERSTOOD.sub("", predicate[0]))):
                found.update(*(base_name(clause.name) for clause in said if is_name(clause.name)))
        return frozenset(found)

    def for_all(self, nodes: Nodes, over: Iterable[Nodes], place: Place) -> tuple[Fact, ...]:
        """What exists may depend on what is quantified, unless it comes first."""
        own = tuple(Fact(each, place, "range", self.order) for each in over if each)
        if self.particular is None or not all(max(self._existing, default=-1) < at for at, _ in self.ranges):
            return own
        taken = frozenset(self.singled or ()).union(*(each.subject for each in own))
        return *own, *(each for each in self.ranges.values() if each.subject <= names(nodes) - taken - bound_in(nodes))

    def sequence(self) -> list[int]:
        """The order of reading. The conditions and reasons that follow a display come before it."""
        sequence: list[int] = []
        displays = self.displays
        waiting = None
        for at in sorted(self.moods)[:-1]:
            mood = self.moods[at]
            explains = mood.name in ("where", "because") or (at > max(displays, default=at) and self._restricts(at))
            display = max((other for other in displays if other < at), default=at)
            explains |= mood.name in GRANTING and bool(words.AFTERTHOUGHT.fullmatch(self.text, display + 1, at))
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

    def kind(self, clause: Clause, mood: str, at: int, result: str) -> str:
        """Of the fact that a relation gives, or "" for none. `result` is the kind of environment that it is in."""
        nodes = clause.nodes
        names_it = is_equation(nodes) and subject(nodes) is not None
        right = split(nodes, *SIGNS)[-1]
        if any(node.sign == DEFINES for node in nodes) and mood != "if":
            return "definition"
        if names_it and len(right) == 1 and right[0].opener == "⦃" and words.EVENT.search(self.text, 0, at):
            return "definition"
        as_noun = words.VERB.match(self.text, at + 1) or words.NOUN.search(self.text, max(at - 30, 0), at)
        if names_it and self.moods[at].naming and not is_constant(right):
            return "definition"
        if names_it and as_noun and at in self.said and not is_constant(right) and mood not in ("if", "deny"):
            return "definition"  # "the sum $Z = X + Y$ is ..."
        if mood in ("goal", "deny") or self.denied:
            return "possible"
        if is_listing(nodes):
            return "range"
        if names_it and mood == "plain" and words.OTHERWISE.search(self.text, at) and at in self.said:
            return "possible"  # it is one of two branches
        if mood == "if":
            return "case"
        is_promised = result == "theorem" and mood in ("where", "suppose") and words.EXISTENCE.search(self.text, 0, at)
        if is_promised and not is_sign_or_membership(nodes) and not names_it:
            return "possible"
        if names_it and is_constant(right) and mood != "suppose" and result not in ("theorem", "assumption"):
            return self._kind_of_value(split(nodes, *SIGNS)[0], mood, at)
        if names_it and (mood in ("define", "choose", "where") or (mood == "plain" and result != "theorem")):
            return "definition"
        if mood in ASSERTING:
            is_gloss = result == "theorem" and words.GLOSS.fullmatch(self.text, 0, at)
            return "hypothesis" if is_gloss else "derived"
        if mood in GRANTING:
            return "case" if mood == "suppose" and result not in ("theorem", "assumption") else "hypothesis"
        if result == "theorem" and self._ends_statement(at) and nodes[1].sign not in ("∈", "∼", ":"):
            return "derived"
        if is_sign_or_membership(nodes) or result == "assumption" or _places_values(nodes):
            return "hypothesis"
        if result == "theorem" or any(position < at for position, _ in self.ranges):
            return "derived"
        if self.foreign and is_name(clause.name) and not is_equation(nodes):
            return "hypothesis"  # no word tells a condition from a remark, and either holds from here on
        display = self.text.find(DISPLAY, at)
        return "case" if 0 < display - at < NEAR else "possible"

    def _ends_statement(self, at: int) -> bool:
        """Is the relation all that its sentence says, with no noun before it?"""
        return not self.text[at + 1 :].strip(" .") and not words.BEFORE_NAME.search(self.text, max(at - 120, 0), at)

    def _kind_of_value(self, left: Nodes, mood: str, at: int) -> str:
        """ "Setting t = 0 gives" holds for a moment, and "the term i = 1" or "a rule with L(h) = 0" not at all."""
        is_start = len(left) == 1 and bool(left[0].sub) and is_constant(left[0].sub or ())
        said_to_be = words.IS.search(self.text, 0, at) and not words.CASE.search(self.text)
        if mood in ("define", "where") or (mood == "plain" and (is_start or (said_to_be and len(left) == 1))):
            return "definition" if len(left) == 1 or at not in self.said else "hypothesis"
        if mood == "choose":
            return "case"
        return "" if mood == "plain" else "case" if is_name(left) and not left[0].sub else "derived"

    def _is_a_noun(self, at: int) -> bool:
        """ "We need to store the average ¤" is no wish that the equation hold."""
        return bool(words.NOUN.search(self.text, max(at - 30, 0), at) and not words.IS.search(self.text, 0, at))

    def granted(self, link: Link, at: int, mood: Mood, result: str) -> str:
        """The mood in which a displayed relation is supposed or defined, or "" if it is claimed."""
        assert link.sign is not None
        first = link.head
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
        if names_it and mood.name == "goal" and (mood.naming or self._is_a_noun(at)):
            return "where"
        awaited = mood.awaited and (mood.name == "suppose" or (mood.name == "define" and is_equation(link.nodes)))
        awaited |= mood.name == "if" and bool(words.LAST_CONDITION.match(self.text, max(at - 4, 0)))
        if mood.name in (*GRANTING, "if") and (opening or awaited):
            return mood.name if not link.in_chain or is_short or subject(link.nodes) else ""
        if result in ("definition", "assumption") and mood.name in ("plain", "if", "where", "define"):
            return "if" if mood.name == "if" else "define" if result == "definition" else "suppose"
        if (
            result == "theorem"
            and is_recurrence(link.nodes)
            and mood.name not in ASSERTING
            and words.METHOD.search(self.text, 0, at)
        ):
            return "where"  # the method that the theorem is about
        if words.OPENING.search(link.lead):
            return "where" if names_it else "if" if words.RESTRICTS.match(link.lead) else "suppose"
        defining = mood.name in ("define", "where") and not words.ASSERTION.search(self.text, max(at - 12, 0), at)
        return "where" if names_it and defining else ""


def _places_values(nodes: Nodes) -> bool:
    """Like ℓ(h, z) ∈ [0, 1]."""
    return len(nodes) == 4 and nodes[1].opener == "(" and nodes[2].sign == "∈" and nodes[3].opener in ("[", "⦃")


def _as_reason(text: str, formulas: list[Nodes]) -> str:
    """A note on a row, such as "f is convex", in the words that a sentence would have: "convexity of f"."""
    text += "".join(node.text for nodes in formulas for node in nodes if node.kind == "text")
    runs = (groupby(nodes, key=lambda node: node.kind == "text") for nodes in formulas)
    formulas = [tuple(run) for each in runs for is_text, run in each if not is_text]
    if not all(map(is_name, formulas)):
        return ""
    functions = [spelt(nodes) for nodes in formulas if nodes[0].text in "fFghℓφϕΦψ"]
    for adjective, noun in phrases.NOUNS:
        if adjective.search(text) and not words.NEGATION.search(text):
            return f"{noun} of ${functions[0]}$" if functions else noun
    return "" if formulas else text
