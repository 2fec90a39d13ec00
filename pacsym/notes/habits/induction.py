"""The hypothesis of an induction: the theorem that is being proved, at a smaller count."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations

from pacsym.notes.clauses import base_name, is_constant
from pacsym.notes.facts import Fact
from pacsym.notes.habits.step import Step, texts_in, tight
from pacsym.notes.layout import SIGNS
from pacsym.notes.meaning import compose
from pacsym.notes.theorems import conclusions
from pacsym.readers.latex.nodes import Node, Nodes, sequences, split

_COUNTS = "dkmntKNT"


def hypotheses(step: Step) -> Iterator[Fact]:
    """At `n - 1` for a step that appeals to it and writes that, and at n for a chain that starts from the theorem's
    left side at `n + 1`. The theorem's conditions are asked of the smaller count.
    """
    said = {each.kind for each in step.choice.cautions}
    if not step.site.proving or "backward" in said or "induction" not in said | step.site.reasons:
        return
    lowered = sorted(_lowered(step.link.nodes))[:2] if "induction" in step.site.reasons else []
    # The first n - 1 of n weights are no law.
    weights = {name for hint in step.choice.hints if hint.kind in ("law", "weights") for name in base_name(hint.name)}
    for fact in conclusions(step.site.proving[-1])[:2]:
        # A side that does not show the count, like the |H| of |H| ≤ 2^n, is of another thing at the smaller count.
        sides = [texts_in(side) for side in split(fact.nodes, *SIGNS) if not is_constant(side)]
        if not sides or not fact.names.isdisjoint(weights):
            continue
        counts = [letter for letter in _COUNTS if all(letter in side for side in sides) and _is_shown(letter, step)]
        letters = [letter for letter in lowered if letter in counts]
        choices = [each for size in (1, 2) for each in combinations(letters, size)]
        left, head = split(fact.nodes, *SIGNS)[0], step.link.head.nodes
        following = {tight(_moved(left, (letter,), "+")) for letter in counts} - {tight(left)}
        choices += [()] * (tight(split(head, *SIGNS)[0]) in following and tight(left) in tight(step.link.sides[0]))
        for chosen in choices if fact.kind == "derived" else ():
            provisos = tuple(
                replace(each, nodes=_moved(each.nodes, chosen, "-"), for_all=())
                for each in (*fact.provisos, *fact.for_all)
            )
            nodes = _moved(fact.nodes, chosen, "-")
            yield replace(fact, nodes=nodes, provisos=provisos, for_all=(), links=(), theorem=None, singled=None)


def _is_shown(letter: str, step: Step) -> bool:
    """Does no name of the step depend on it unseen, as η does after `η = 1/T`?"""
    told = (fact for fact in step.choice.facts if fact.kind == "definition" and fact.nodes[0].bare)
    return not any(letter in fact.names and len(fact.nodes) > 1 and not fact.nodes[1].opener for fact in told)


def _lowered(nodes: Nodes) -> set[str]:
    triples = (run[at : at + 3] for run in sequences(nodes) for at in range(len(run) - 2))
    return {
        n.text for n, minus, one in triples if n.bare and n.text in _COUNTS and (minus.sign, one.text) == ("-", "1")
    }


def _moved(nodes: Nodes, letters: tuple[str, ...], sign: str) -> Nodes:
    """With each of these letters one more or one less."""

    def changed(node: Node) -> Nodes:
        if node.kind == "letter" and node.text in letters and not node.sub and not node.style:
            moved = compose(f"#1 {sign} 1", (replace(node, sup=None),))
            is_alone = len(nodes) == 1 and not node.sup
            return (
                moved
                if is_alone
                else (replace(compose("(#1)", moved)[0], sup=node.sup and _moved(node.sup, letters, sign)),)
            )
        sub, sup = (script and _moved(script, letters, sign) for script in (node.sub, node.sup))
        return (replace(node, parts=tuple(_moved(part, letters, sign) for part in node.parts), sub=sub, sup=sup),)

    return tuple(each for node in nodes for each in changed(node))
