"""What a reader has in mind at a line: a list that runs backwards, and that later lines share."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

from pacsym.notes.chains import Link
from pacsym.notes.clauses import Clause, base_name, is_equation, is_name, is_sign_or_membership
from pacsym.notes.layout import is_range
from pacsym.notes.meaning import Hint, names
from pacsym.readers.latex.nodes import Nodes
from pacsym.terms.errors import Place

MEMORY = 300  # entries that a step looks back over, so that a long document takes linear time
GRANTED = ("hypothesis", "case")  # the kinds of fact that constrain a name


@dataclass(eq=False)
class Fact:
    """kind

    "hypothesis"    let, suppose, assume, a theorem's "if"
    "case"          holds only in one branch of the argument
    "range"         of a name after "for all", which it leaves arbitrary
    "definition"
    "derived"       asserted by the text
    "possible"      the author may have it in mind: no proof uses it, and every counter-model respects it
    """

    nodes: Nodes
    place: Place
    kind: str
    order: int  # the number of its sentence
    statement: str = ""  # in the author's words, where `nodes` were not written by the author
    for_all: tuple[Fact, ...] = ()  # ranges, or bare names
    provisos: tuple[Fact, ...] = ()  # the conditions under which it was shown
    links: tuple[Link, ...] = ()  # the steps that it stands or falls with
    said_by: Link | None = None  # the display that supposes or defines it
    pointwise: bool = False  # if it is random, it holds at the outcome in hand and perhaps at no other
    likely: bool = False  # the words give it a probability
    chosen: bool = False  # "setting t = 0" picks a value, and is no condition on the other names
    reason: bool = False  # it stands under a brace or over a sign, where no step checks it
    singled: frozenset[str] | None = frozenset()  # names that it is said of at some values only; None for any
    standing: str = ""  # "section" or "file", if it is supposed outside any theorem and is no case among others
    within: Nodes = ()  # the set to which a property of a function is confined
    customary: bool = False  # no line says it: it is what the field takes for granted
    key: str = ""  # what it defines or gives a range, as written
    theorem: Theorem | None = None  # whose statement it is part of
    known: Known | None = None  # what was in mind where it was said

    @cached_property
    def names(self) -> frozenset[str]:
        return names(self.nodes)

    @cached_property
    def subject(self) -> frozenset[str]:
        """The name that it is about, without its indices and arguments."""
        return base_name(Clause(self.nodes).name)

    @property
    def is_small(self) -> bool:
        """It says where one name lies, or what kind of thing it is."""
        return self.kind != "definition" and (self.kind == "range" or self._is_short)

    @cached_property
    def _is_short(self) -> bool:
        short = len(self.names) <= 3 and is_name(Clause(self.nodes).name) and not is_equation(self.nodes)
        return (
            short or (bool(self.statement) and len(self.names) == 1) or (is_range(self.nodes) and len(self.names) <= 2)
        )


@dataclass(frozen=True)
class Fixed:
    """Names that stand for one thing: "fix h", "for some j"."""

    names: frozenset[str]
    arbitrary: bool = False  # it could be any that meets the hypotheses about it
    members: bool = False  # it is x_1, ..., x_n that are fixed, and not x
    described: int = 0  # the number of the sentence, if it says "let x be a ..."


@dataclass(frozen=True)
class Forgotten:
    """A name has a new meaning, so what was said of it from sentence `since` on no longer counts."""

    names: frozenset[str]
    since: int
    keeps_definitions: bool = False
    sentence: int = 0  # that gives the new meaning, and whose own hypotheses are about it


@dataclass(frozen=True, eq=False)
class Released:
    """The text gives up something that it has supposed, so nothing earlier counts that may rest on it."""


@dataclass(frozen=True)
class Caution:
    """Words about these names that no fact carries: "hedge", "unseen", "described", "qualified", "otherwise",
    "induction", "backward", "equating" or "chance"."""

    kind: str
    names: frozenset[str]
    order: int


ANEW = "anew"  # the kind of a hint that says only that a name has been introduced again


@dataclass(frozen=True)
class Typing:
    hint: Hint
    order: int


@dataclass(frozen=True)
class Named:
    """The text calls a formula by one of the names in `words.STANDARD`. `source` is its LaTeX."""

    kind: str
    nodes: Nodes
    source: str


Entry = Fact | Fixed | Forgotten | Released | Caution | Typing | Named


@dataclass(frozen=True, eq=False, repr=False)
class Known:
    entry: Entry
    earlier: Known | None


@dataclass(eq=False)
class Theorem:
    setting: list[Entry] = field(default_factory=list)  # what its proof starts from
    conclusions: list[Fact] = field(default_factory=list)
    cases: list[list[Entry]] = field(default_factory=list)  # each "if" of its statement
    unconditional: bool = False  # a conclusion comes before the first "if"
    ending: list[Fact] = field(default_factory=list)  # the last facts of its proof
    parts: list[int] = field(default_factory=list)  # the sentences at which the items of its list begin
    has_proof: bool = False
    is_likely: bool = False  # it is claimed with some probability
    in_words: bool = False  # it has words that no fact carries
    heading: str = ""  # with its name or its number, where they are typed
    called: str = ""  # as `words.called` tells a lemma from a corollary


def entries(known: Known | None, until: Known | None = None, most: int = MEMORY) -> Iterator[Entry]:
    """The latest first."""
    while known is not None and known is not until and most:
        yield known.entry
        known, most = known.earlier, most - 1


def remembered(known: Known | None) -> Iterator[Entry]:
    """The entries that no later meaning of a name has ended, the latest first."""
    ended: dict[str, Forgotten] = {}
    released = False
    for entry in entries(known):
        if released and is_supposed(entry):
            continue
        if isinstance(entry, Released):
            released = True
        elif isinstance(entry, Forgotten):
            ended |= {name: entry for name in entry.names if name not in ended or entry.since < ended[name].since}
        elif (
            isinstance(entry, Fact) and any(_ends(ended[name], name, entry) for name in entry.names & ended.keys())
        ) or (
            isinstance(entry, Typing)
            and any(entry.order >= ended[name].since > 0 for name in base_name(entry.hint.name) & ended.keys())
        ):
            continue
        yield entry


def is_supposed(entry: Entry | None) -> bool:
    """Or shown from what is."""
    if isinstance(entry, Fact):
        return entry.kind not in ("definition", "possible") and not is_sign_or_membership(entry.nodes)
    return isinstance(entry, Typing) and entry.hint.kind in ("iid", "independent")


def _ends(change: Forgotten, name: str, fact: Fact) -> bool:
    if fact.order < change.since or any(name in each.subject for each in fact.for_all):
        return False
    if fact.order == change.sentence and (fact.kind == "hypothesis" or change.keeps_definitions):
        return False
    return not (change.keeps_definitions and fact.kind == "definition")
