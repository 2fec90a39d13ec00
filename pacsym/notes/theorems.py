"""What a theorem gives to the steps that use it. This is trusted: a lost hypothesis is a wrong `proved`."""

from dataclasses import replace
from itertools import pairwise
from math import inf

from pacsym.notes.clauses import Clause, base_name, has_sign
from pacsym.notes.facts import ANEW, GRANTED, Entry, Fact, Known, Theorem, Typing, remembered
from pacsym.readers.latex.nodes import spelt, walk

MOST_PROVISOS = 8


def conclusions(theorem: Theorem, known: Known | None = None, ranged: frozenset[str] = frozenset()) -> list[Fact]:
    """What a theorem gives to a step that cites it: each conclusion, under the hypotheses of the statement.

    One in words is taken to be met, unless its name is `ranged` over, or has been introduced or described again.
    """
    in_mind = list(remembered(known))
    stated = max((fact.order for fact in theorem.conclusions), default=0)
    renewed = ranged.union(*(_renewed_by(entry, stated) for entry in in_mind))
    if any(names & renewed for _, names in _laws(theorem.setting) - _laws(in_mind)):
        return [replace(fact, kind="possible") for fact in theorem.conclusions]
    facts = [entry for entry in theorem.setting if isinstance(entry, Fact)]
    facts = [fact for fact in facts if not fact.statement or (fact.kind in GRANTED and _described(fact) & renewed)]
    cased = {id(entry.nodes) for case in theorem.cases for entry in case if isinstance(entry, Fact)}
    needed = tuple(fact for fact in facts if fact.kind in (*GRANTED, "range") and id(fact.nodes) not in cased)
    return [replace(fact, provisos=(*needed, *fact.provisos)) for fact in theorem.conclusions]


def uncited(conclusion: Fact, known: Known | None, renewed: set[str]) -> list[Fact]:
    """A conclusion for a step that does not point at it. Nobody vouches for a hypothesis, so it keeps them all,
    and whatever else was supposed where it stood. The `renewed` names must be ones that these speak of.
    """
    then, now = list(remembered(conclusion.known)), set(remembered(known))
    gone = [entry for entry in then if isinstance(entry, Fact) and entry not in now and entry.kind != "derived"]
    gone = [fact for fact in gone if fact.kind != "definition" or fact.subject & conclusion.names]
    gone = [fact for fact in gone if fact not in conclusion.for_all and fact.order <= conclusion.order]
    is_clear = len(gone) <= MOST_PROVISOS and all(fact.kind != "possible" for fact in gone)
    if not is_clear or not _laws(then) <= _laws(list(now)) or renewed.difference(*(fact.names for fact in gone)):
        return []
    provisos = dict.fromkeys((*gone, *conclusion.provisos))
    return [replace(conclusion, provisos=tuple(replace(fact, theorem=None) for fact in provisos))]


def of_part(theorem: Theorem, number: int) -> list[Entry]:
    """What one item of its statement supposes, for the same item of its proof."""
    start, end = [*theorem.parts, inf][number : number + 2]
    cases = [case for case in theorem.cases if any(start < _order(entry) < end for entry in case)]
    settled = (entry for entry in theorem.setting if not (isinstance(entry, Fact) and entry.kind == "possible"))
    own = [entry for entry in (*settled, *(cases[0] if len(cases) == 1 else ())) if start < _order(entry) < end]
    first = min((fact.order for fact in theorem.conclusions if fact.order > start), default=inf)
    return [entry for entry in own if _order(entry) <= first]


def beside_its_claim(theorem: Theorem) -> list[Fact]:
    """The ranges and conditions that stand in its one display, as hypotheses of its proof."""
    heads = {link.head for fact in theorem.conclusions for link in fact.links}
    if len(heads) != 1 or not all(fact.links for fact in theorem.conclusions):
        return []
    last = theorem.conclusions[-1]
    beside = (fact for fact in (*last.for_all, *last.provisos) if fact.place == last.place and has_sign(fact.nodes))
    return [
        replace(fact, key=spelt(Clause(fact.nodes).name)) if fact.kind == "range" else replace(fact, kind="hypothesis")
        for fact in beside
    ]


def is_in_parts(theorem: Theorem) -> bool:
    """Each item of its list has a conclusion."""
    ends = pairwise((*theorem.parts, inf))
    return len(theorem.parts) > 1 and all(any(a < fact.order < b for fact in theorem.conclusions) for a, b in ends)


def _order(entry: Entry) -> int:
    return entry.order if isinstance(entry, Fact | Typing) else 0


def _described(fact: Fact) -> frozenset[str]:
    """The f of `smooth(f, L)`, and the X of `E[X] = μ`."""
    return base_name(
        next(((n,) for n in walk(fact.nodes) if n.kind == "letter" and "double-struck" not in n.style), ())
    )


def _renewed_by(entry: Entry, after: int) -> frozenset[str]:
    if isinstance(entry, Typing) and entry.order > after and entry.hint.kind in (ANEW, "dependent", "unusual"):
        return base_name(entry.hint.name)
    if not isinstance(entry, Fact) or entry.order <= after:
        return frozenset()
    if entry.statement:
        return _described(entry)
    return entry.subject if entry.kind == "definition" and len(Clause(entry.nodes).name) > 1 else frozenset()


def _laws(said: list[Entry]) -> set[tuple[str, frozenset[str]]]:
    hints = [entry.hint for entry in said if isinstance(entry, Typing)]
    laws = {(hint.kind, base_name(hint.name)) for hint in hints if hint.kind in ("iid", "independent", "rademacher")}
    return laws | {("independent", names) for _, names in laws}
