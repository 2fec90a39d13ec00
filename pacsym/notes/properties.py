"""What words say of a name: "let $f$ be $L$-Lipschitz", "independent random variables $X_1, …, X_n$"."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from pacsym.notes import phrases, words
from pacsym.notes.clauses import Clause, is_listing, is_name, printed
from pacsym.notes.glossary import FOREIGN
from pacsym.notes.layout import is_range
from pacsym.notes.meaning import Hint, compose, names
from pacsym.notes.moods import GRANTING, Mood, is_conditional
from pacsym.notes.sentences import INLINE, Sentence
from pacsym.readers.latex.nodes import Nodes, spelt, split, walk

Table = tuple[tuple[re.Pattern[str], str], ...]


@dataclass(frozen=True)
class Property:
    nodes: Nodes
    statement: str
    over: tuple[Nodes, ...] = ()  # what it holds for all of
    defines: bool = False
    predicate: bool = False  # "f is convex", and not "a convex f"
    within: Nodes = ()  # the set on which a function has it
    weakened: bool = False  # the words say less: "asymptotically normal", "independent given Y"


def stated(template: str, statement: str, *values: Nodes, over: Nodes = ()) -> Property:
    """A statement of `phrases.py`, with these values in it."""
    said, *ranges = (compose(part, *values) for part in template.split("∀"))
    return Property(said, statement or spelt(said), (*filter(None, [over]), *ranges))


class Descriptions:
    """The words around each formula of one sentence. `said` has the clauses of the inline formulas, by position."""

    def __init__(self, sentence: Sentence, said: dict[int, list[Clause]], moods: dict[int, Mood]) -> None:
        self.text, self.said, self.moods = sentence.text, said, moods
        self.problems: dict[int, Nodes] = {}  # the displays `min_x T` that its references point at

    def of(self, at: int, family: Clause | None) -> Iterator[Hint | Property]:
        """`family` is the last one that the text has named, for "their average"."""
        stretches = self._stretches(at)
        if words.MODULUS.match(self.text, at + 1) or words.WITH_MODULUS.search(self.text, max(at - 50, 0), at):
            yield from (Hint(clause.name, "quantity") for clause in self.said[at])
        if words.UNUSUAL.match(self.text, at + 1):
            yield from (Hint(clause.name, "unusual") for clause in self.said[at])
        yield from self._mentioned(at)
        yield from self._law(at)
        yield from self._naming(at)
        for clause in self.said[at]:
            yield from subgradient_in(clause)
            for start, end, predicate in stretches if _head(clause) and not _is_an_index(clause) else ():
                described = self._described(at, clause, (start, end, predicate), family)
                yield from self._weakened(described, clause, start, end)

    def _described(
        self, at: int, clause: Clause, stretch: tuple[int, int, bool], family: Clause | None
    ) -> Iterator[Hint | Property]:
        start, end, predicate = stretch
        noun = words.END_OF_NOUN.search(self.text, start, end)
        head = self.text[start : noun.start() if noun else end].rstrip(" ,.")
        if words.NEGATION.search(head) or (predicate and self._is_defining(at, end)):
            return
        yield from self._hints(clause, head, start, end)
        is_partial = self._is_partial(start + len(head))
        for each in self._stated(phrases.QUALITIES, _head(clause), clause, start, start + len(head)):
            each = replace(each, predicate=predicate, weakened=each.weakened or is_partial)
            yield self._on_a_set(each, start + len(head))
        yield from self._stated(phrases.DETAILS, clause.name, clause, start, end)
        yield from (replace(each, predicate=predicate) for each in self._paired(at, clause, start, end))
        if predicate:
            yield from self._defined(_head(clause), start, end, family)
            yield from self._placed(clause, start, end)

    def _weakened(
        self, described: Iterator[Hint | Property], clause: Clause, start: int, end: int
    ) -> Iterator[Hint | Property]:
        """What is left of a description under words such as "pairwise", "given Y" or "asymptotically"."""
        said = self.text[max(start - len("pairwise "), 0) : end]
        is_conditioned = bool(words.CONDITIONED.match(self.text))
        is_weakened = is_conditioned or bool(words.WEAKENED.search(said)) or self._is_confined(clause, start, end)
        is_weakened |= bool(FOREIGN.search(self.text, 0, end))
        unfit = ["iid", "independent"] * is_weakened
        if is_conditioned or words.DEPENDENT.search(said):
            yield Hint(clause.name, "dependent")
        if words.FEW_AT_A_TIME.search(said):
            unfit.append("rademacher")
            yield Hint(clause.name, "unsigned")
        for each in described:
            if isinstance(each, Hint):
                yield replace(each, kind="random") if each.kind in unfit else each
            else:
                yield replace(each, weakened=True) if is_weakened and not each.defines else each

    def _is_confined(self, clause: Clause, start: int, end: int) -> bool:
        """ "Convex for x > 0" has a condition on a name that the description does not have."""
        found = words.FOR.match(self.text, end)
        own = [clause, *(each for at, said in self.said.items() if start <= at < end for each in said)]
        mentioned = frozenset().union(*(names(each.nodes + each.over) for each in own))
        later = self.said.get(found.end() - 1, []) if found else []
        return any(
            is_range(each.nodes) and each.nodes[1].sign != "∈" and names(each.name) <= set("xyzuw") - mentioned
            for each in later
        )

    def is_a_law(self, at: int) -> bool:
        """Does the formula give a name its law, in the form of a chain?"""
        return bool(phrases.FAIR.fullmatch(self._printed(at)))

    def is_in_coin(self, at: int) -> bool:
        """In "X = 1 with probability p and X = 0 otherwise" neither equation holds."""
        return any(found.start() <= at < found.end() for found in phrases.COIN.finditer(self.text))

    def _printed(self, at: int) -> str:
        return printed(self.said.get(at, []))

    def _hints(self, clause: Clause, head: str, start: int, end: int) -> Iterator[Hint]:
        unfit = ["rademacher"] if words.BIASED.search(self.text, start, end) else []
        if other := words.OF_OTHERS.match(self.text, start + len(head)):
            alike = any(each.nodes[0].text == clause.name[0].text for each in self.said.get(other.end() - 1, ()))
            unfit += ["independent"] * (not alike)
        unfit += ["other"] * (clause.name[0].bare and not clause.name[0].style)
        yield from (Hint(clause.name, kind) for kind in _kinds(head) if kind not in unfit)
        whole = self.text[start:end].rstrip(" ,.")
        yield from [Hint(clause.name, "adaptive")] * bool(phrases.KINDS["adaptive"].search(whole))
        original = self._one(found.start("of")) if (found := phrases.COPY.search(self.text, start, end)) else ()
        if len(original) == 1 and original[0].bare and original[0].text == clause.name[0].text:
            yield Hint(original, "copied")
        elif len(original) == len(clause.name) == 1 and (original[0].text, clause.name[0].text) == ("X", "Y"):
            yield from (Hint(original, "copied"), Hint(clause.name, "ghost"))

    def _law(self, at: int) -> Iterator[Hint | Property]:
        first = self.said[at][0].nodes if self.said[at] else ()
        if len(first) == 4 and first[1].sign == "∼" and first[3].opener == "(":
            values = split(first[3].parts[0], ",")
            is_alone = bool(first[0].sub) and not any(
                phrases.KINDS[k].search(self.text) for k in ("iid", "independent")
            )
            for pattern, count, templates in (*phrases.NAMED_LAWS, *phrases.MARGINAL_LAWS * is_alone):
                if pattern.fullmatch(first[2].text.strip()) and len(values) == count:
                    yield from (stated(each, spelt(first), first[:1], *values) for each in templates)
        elif len(first) == 3 and first[1].sign in ("⊆", "⊂") and first[2].opener == "[" and first[2].sup:
            values_in = (replace(first[2], sup=None),)
            if first[0].text in "FGH" and "script" in first[0].style:  # ℱ ⊆ [0, 1]^𝒵
                yield stated(r"f''(z'') \in #2 ∀ f'' \in #1 ∀ z''", spelt(first), first[:1], values_in)
        elif [node.sign for node in first] == ["", "→", "", "→", ""] and all(n.text.isupper() for n in first[::2]):
            if words.MARKOV.search(self.text) and not words.DENIAL.search(self.text):
                yield stated(phrases.MARKOV, f"{spelt(first)} is a Markov chain", first[:1], first[2:3], first[4:])
        elif phrases.SIMPLEX.fullmatch(self._printed(at)):
            yield from (Hint(clause.name, "weights") for clause in self.said[at])
        elif self.is_a_law(at):
            yield Hint(split(first[1].parts[0], "=")[0], "rademacher")
        elif (found := phrases.COIN.match(self.text, at)) and self._printed(at).endswith("=1") and len(first) == 3:
            other = self._printed(found.start("other")) or "0"
            if other in ("0", self._printed(at)[:-1] + "0") and (chance := self._one(found.start("chance"))):
                yield stated(r"#1 \sim \mathrm{Ber}(#2)", "", first[:1], chance)

    def _naming(self, at: int) -> Iterator[Property]:
        """ "Let S denote the sum $a + b$"."""
        for found in phrases.NAMING.finditer(self.text) if self.moods[at].name == "define" else ():
            name, value = self._one(at), self._one(found.end() - 1)
            is_plain = found.start("name") == at and self._is_names(at) and self._is_names(found.end() - 1)
            if is_plain and is_name(name) and value and not is_name(value) and not names(name) <= names(value):
                yield replace(stated("#1 = #2", "", name, value), defines=True)

    def _mentioned(self, at: int) -> Iterator[Property]:
        """ "By the convexity of f"."""
        for pattern, template in phrases.MENTIONS:
            for found in pattern.finditer(self.text):
                is_here = found.start("name") == at and len(self.said[at]) == 1 and self._is_names(at)
                name = _head(self.said[at][0]) if is_here else ()
                others = [self._value(found, each) for each in _groups(found) if each != pattern.groupindex["name"]]
                is_understood = not FOREIGN.search(self.text, 0, found.end() + 2)
                if is_name(name) and all(others) and is_understood and not self._is_partial(found.end()):
                    said = stated(template, _worded(found, [name, *others], ordered=False), name, *others)
                    yield self._on_a_set(said, found.end())

    def _on_a_set(self, said: Property, end: int) -> Property:
        """Smoothness on a named set is not used, as what follows from it needs points outside."""
        found = phrases.ON_A_PART.match(self.text, end)
        within = self._one(found.start("set")) if found and found["set"] and not found[0].startswith(" in") else ()
        if not within or said.nodes[0].text not in phrases.SHAPES or (within[0].text == "R" and within[0].style):
            return said
        statement = f"{said.statement} on {spelt(within)}, which holds the step's points"
        return replace(
            said, within=within, statement=statement, weakened=said.weakened or said.nodes[0].text == "smooth"
        )

    def _is_partial(self, end: int) -> bool:
        """Is the property that ends here one on an interval, or in a norm other than the Euclidean?"""
        if found := phrases.ON_A_PART.match(self.text, end):
            within = [clause.nodes[0] for clause in self.said.get(found.start("set"), ())]
            if not found["set"] or any(node.opener[:1] in ("[", "(") for node in within):
                return True
        found = phrases.IN_A_NORM.match(self.text, end)
        norm = self._one(found.start("norm")) if found else ()
        is_norm = len(norm) == 1 and (norm[0].opener == "‖" or norm[0].text == "ℓ")
        return is_norm and spelt(norm[0].sub or norm[0].sup or ()) not in ("", "2")

    def _placed(self, clause: Clause, start: int, end: int) -> Iterator[Property]:
        """ "A number in $[0, 1]$", and "a subgradient of $f$ at $w$"."""
        if (found := phrases.MEMBER.match(self.text, start, end)) and (within := self._one(found.start("in"))):
            yield replace(stated(r"#1 \in #2", "", clause.name, within, over=clause.over), predicate=True)
        elif found := phrases.SUBGRADIENT.match(self.text, start, end):
            yield from _subgradient(clause.name, self._one(found.start("of")), self._one(found.start("at")))

    def _paired(self, at: int, clause: Clause, start: int, end: int) -> Iterator[Property]:
        """ "X and Y are independent", said at X."""
        more, said = words.MORE_NAMES.match(self.text, at + 1), self.text[start:end].rstrip(" ,.")
        said = said.partition(",")[0] if self.moods[at].name == "if" else said
        listed = [each.name for each in self.said[at]]
        others = listed[listed.index(clause.name) + 1 :] + ([self._one(more.end() - 1)] if more else [])
        template = next((template for pattern, template in phrases.PAIRS if pattern.fullmatch(said)), "")
        for other in others if template and not clause.over and is_name(clause.name) else ():
            if is_name(other):
                statement = f"{spelt(clause.name)} and {spelt(other)} are {said}"
                yield stated(template, statement, clause.name, other)

    def _is_defining(self, at: int, end: int) -> bool:
        """ "A function f is convex if ..." does not say that it is."""
        return is_conditional(self.text, end - 1) and self.text[end - 2] != "," and self.moods[at].name not in GRANTING

    def _stretches(self, at: int) -> list[tuple[int, int, bool]]:
        """The words before a list of names, and those that are said of it afterwards."""
        text, first, last = self.text, at, at + 1
        if text[last : last + 1] == "-" or text[at] != INLINE:
            return []
        while (joined := words.EARLIER_NAME.search(text, max(first - 8, 0), first)) and not self._is_object(
            joined.start()
        ):
            first = joined.start()
        while self._is_names(last - 1) and (more := words.MORE_NAMES.match(text, last)):
            last = more.end()
        found = []
        before = words.BEFORE_NAME.search(text, max(first - 120, 0), first)
        if before and (first == at or self._is_names(at) or words.PLURAL.search(before[0])):
            found.append((before.start(), first, False))
        last = aside.end() if (aside := words.RANGE_ASIDE.match(text, last)) else last
        verb = None if self._is_object(at) else words.AFTER_NAME.match(text, last)
        verb = verb or (words.ELIDED.match(text, last) if self.moods[at].name == "define" else None)
        if verb and not (last > at + 1 and not aside and words.SINGULAR.search(verb[0])):
            end = words.END_OF_DESCRIPTION.search(text, verb.end())
            stop = end.start() if end else len(text)
            if words.BETWEEN.search(text, verb.end(), stop):
                stop += len(" and $")
            # "X with mean $\mu$ is sub-Gaussian"
            later = words.AFTER_ASIDE.match(text, verb.end(), stop)
            found += [(verb.end(), later.start("verb"), True)] if later else []
            found.append((later.end() if later else verb.end(), stop, True))
        return found

    def _is_object(self, at: int) -> bool:
        return bool(words.OBJECT.search(self.text, max(at - 12, 0), at))

    def _is_names(self, at: int) -> bool:
        return all(not clause.is_relation for clause in self.said.get(at, ()))

    def _stated(self, table: Table, name: Nodes, clause: Clause, start: int, end: int) -> Iterator[Property]:
        for pattern, template in table:
            found = pattern.search(self.text, start, end)
            if not found or words.OF_ANOTHER.search(self.text, start, found.start()):
                continue
            details = [self._value(found, each) for each in _groups(found)]
            if not all(details) or words.DENIAL.search(self.text, max(found.start() - 20, start), found.start()):
                continue
            said = f"{spelt(name)}: {_worded(found, details)}"
            if template in (phrases.SMOOTH, phrases.LIPSCHITZ, phrases.STRONGLY_CONVEX):
                is_slope = template == phrases.LIPSCHITZ and name[0].sign == "∇" and not name[0].sup
                shape, function = (phrases.SMOOTH, name[1:2]) if is_slope else (template, name)
                whole = stated(shape, said, function, *details, over=clause.over)
                yield self._on_a_set(replace(whole, weakened=self._is_partial(found.end())), found.end())
            elif template == phrases.UNBIASED and len(details[0]) == 1 and details[0][0].text in "θμβp":
                yield stated(
                    r"\mathbb{E}[#1] = #2", said, name, *details, over=clause.over
                )  # a parameter is not random
            elif template == phrases.SUBGAUSSIAN:
                yield stated(template, said, name, _unsquared(details[0]), over=clause.over)
            elif _fits(template, name, details):
                yield stated(template, said, name, *details, over=clause.over)

    def _one(self, at: int) -> Nodes:
        found = self.said.get(at, [])
        return found[0].name if len(found) == 1 else ()

    def _value(self, found: re.Match[str], group: int) -> Nodes:
        """A formula, or a number among the words."""
        text = found[group].lower()
        return self._one(found.start(group)) if text == INLINE else compose(phrases.NUMBERS.get(text, text))

    def _defined(self, name: Nodes, start: int, end: int, family: Clause | None) -> Iterator[Property]:
        for pattern, template in phrases.EVENTS:
            found = pattern.fullmatch(self.text, start, end)
            if found and is_name(name) and len(said := self.said.get(found.start(1), [])) == 1:
                yield replace(stated(template, "", name, said[0].nodes), defines=True)
        if (found := phrases.SOLUTION.match(self.text, start, end)) and (
            problem := self.problems.get(found.start("of"))
        ):
            best = replace(problem[0], text=f"arg{problem[0].text}")
            yield stated(
                r"#1 \in #2", f"{spelt(name)} solves {spelt(problem)}", name, (best, *compose("(#1)", problem[1:]))
            )
        elif (found := phrases.OPTIMUM.match(self.text, start, end)) and (function := self._one(found.start("of"))):
            domain = self._one(found.start("over")) if found["over"] else self._domain(end)
            if is_name(name) and (domain or not phrases.CONSTRAINED.match(self.text, found.end())):
                yield from _optimum(name, found["which"].lower(), function, domain)
        elif (found := phrases.AVERAGE.match(self.text[start:end])) and family and family.over[1].sign == "=":
            index, first, last = family.over[:1], family.over[2:3], split(family.over, ",")[-1]
            share = "" if found["which"].lower() == "sum" else r"\frac{1}{#4}"
            if spelt(first) == "1":
                nodes = compose(rf"#1 = {share}\sum_{{#2=1}}^{{#4}} #3", name, index, family.name, last)
                yield Property(nodes, spelt(nodes), defines=True)

    def _domain(self, after: int) -> Nodes:
        """In "let a minimise f and b minimise g over W", both are over W."""
        later = next((found for found in phrases.OPTIMUM.finditer(self.text, after) if found["over"]), None)
        return self._one(later.start("over")) if later else ()


def _groups(found: re.Match[str]) -> list[int]:
    return [number for number, text in enumerate(found.groups(), 1) if text]


def _worded(found: re.Match[str], values: list[Nodes], ordered: bool = True) -> str:
    """The phrase with its formulas in it. Unless `ordered`, the first value is the group `name`."""
    groups = _groups(found) if ordered else sorted(_groups(found), key=lambda each: each != found.re.groupindex["name"])
    written = {found.start(group): spelt(value) for group, value in zip(groups, values, strict=True)}
    letters = enumerate(found[0], found.start())
    return "".join(written.get(at, letter) if letter == INLINE else letter for at, letter in letters).strip()


def _fits(template: str, name: Nodes, details: list[Nodes]) -> bool:
    """Is the formula among the words of the kind that the statement needs?"""
    if template == phrases.DRAWN:  # a sample is not one draw
        return name[0].text in "xyzXYZεξσUVWghab" and not name[0].sup and bool(phrases.LAW.fullmatch(spelt(details[0])))
    if template == phrases.UNIFORM:  # not "uniform in $n$"
        return details[0][0].opener in ("⦃", "[")
    if template == phrases.INDEPENDENT:  # not "a constant independent of $n$"
        return all(each[0].text in "XYZWUVSxyzεξσ" for each in (name, *details))
    if template == phrases.WITHIN:  # not a law or a class
        return name[0].text not in "PQDνπ" and "script" not in name[0].style
    return "#1(" not in template or (is_name(name) and not name[0].sub)  # not an increasing sequence


def _optimum(name: Nodes, which: str, function: Nodes, domain: Nodes) -> Iterator[Property]:
    """`function` is a name, or a term in the plain letter of the name."""
    plain = (replace(name[0], style=tuple(set(name[0].style) & {"bold"}), sub=None, sup=None),)
    said = f"{spelt(name)} {which}imises {spelt(function)}"
    within = r" \in #4" * bool(domain)
    if is_name(function):
        other = compose("#1'", plain) if names(plain) & names(name) else plain
        sign = r"\le" if which == "min" else r"\ge"
        yield stated(rf"#2(#1) {sign} #2(#3) ∀ #3{within}", said, name, function, other, domain)
        if domain:
            yield stated(r"#1 \in #2", "", name, domain)
    elif plain != name and any(node == plain[0] for node in walk(function)):
        yield stated(rf"#1 \in \arg\{which}_{{#3{within}}} (#2)", said, name, function, plain, domain)


def subgradient_in(clause: Clause) -> Iterator[Property]:
    """`g ∈ ∂f(w)`"""
    nodes = clause.nodes
    if (
        len(nodes) == 5
        and [node.sign for node in nodes[1:3]] == ["∈", "∂"]
        and nodes[2].bare
        and nodes[4].opener == "("
    ):
        yield from _subgradient(nodes[:1], nodes[3:4], nodes[4].parts[0])


def _subgradient(slope: Nodes, function: Nodes, point: Nodes) -> Iterator[Property]:
    if all(len(part) == 1 and part[0].kind == "letter" for part in (slope, function, point)):
        other = compose("#1''", (replace(point[0], style=(), sub=None, sup=None),))
        said = f"{spelt(slope)} {phrases.IS_SUBGRADIENT} {spelt(function)} at {spelt(point)}"
        yield stated(r"#2(#4) \ge #2(#3) + \langle #1, #4 - #3 \rangle ∀ #4", said, slope, function, point, other)


def _head(clause: Clause) -> Nodes:
    """The name that is described, without its arguments."""
    name = clause.name
    if len(name) == 2 and name[1].opener == "(" and name[0].kind == "letter":
        return name[:1]
    return name if names(name) else ()


def _unsquared(nodes: Nodes) -> Nodes:
    """ "σ²-sub-Gaussian" and "σ-sub-Gaussian" say the same, and nσ² is a variance too."""
    if not any(spelt(node.sup or ()) == "2" for node in walk(nodes)) or any(node.kind == "sqrt" for node in nodes):
        return nodes
    return (
        (replace(nodes[0], sup=None),)
        if is_name((replace(nodes[0], sup=None), *nodes[1:]))
        else compose(r"\sqrt{#1}", nodes)
    )


def _kinds(head: str) -> list[str]:
    found = [kind for kind, pattern in phrases.KINDS.items() if pattern.search(head)]
    if "finite set" in found or "set" in found:  # a set of vectors, a hypothesis class
        return [next(kind for kind in found if kind.endswith("set"))]
    # Of the hints at a law, the last is read: "i.i.d. Rademacher" says more than "i.i.d.".
    return sorted(found, key=lambda kind: {"independent": 1, "iid": 2, "rademacher": 3}.get(kind, 0))


def _is_an_index(clause: Clause) -> bool:
    """In "X_i, i = 1, …, n, are centred" nothing is said of i."""
    return is_listing(clause.nodes) or (clause.is_relation and spelt(clause.name) in ("i", "j"))
