"""What notes on statistics and concentration take for granted: sample means, bias, and generating functions."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from pacsym.notes.clauses import base_name, clauses, is_name
from pacsym.notes.facts import Fact
from pacsym.notes.generality import has_mean, is_probability
from pacsym.notes.habits.step import Step, replaced, tight
from pacsym.notes.meaning import Hint, compose
from pacsym.notes.properties import Property, stated
from pacsym.readers.latex.nodes import Node, Nodes, sequences, spelt, split, walk

_NEAR = 100  # formulas
_INCREMENTS = {
    "martingale": r"\mathbb{E}[#1_{k''+1} | #2_{k''}] = #1_{k''}",
    "supermartingale": r"\mathbb{E}[#1_{k''+1} | #2_{k''}] \le #1_{k''}",
    "submartingale": r"\mathbb{E}[#1_{k''+1} | #2_{k''}] \ge #1_{k''}",
    "differences": r"\mathbb{E}[#1_{k''+1} | #2_{k''}] = 0",
}
_OF_ESTIMATORS = {"bias": r"#1(#2) = \mathbb{E}[#2] - #3", "mse": r"#1(#2) = \mathbb{E}[(#2 - #3)^2]"}


def estimators(step: Step) -> Iterator[Property]:
    """The mean of a sample, M_X, and the bias and the mean squared error of θ̂."""
    if step.may_define:
        return
    samples = {
        hint.name[0].text for hint in step.choice.hints if hint.kind in ("iid", "independent") and hint.name[0].sub
    }
    for mean in dict.fromkeys(replace(node, sup=None) for node in step.letters if node.style == ("bar",)):
        size = step.size(mean.sub) if tight(mean.sub) in ("", "n", "m", "N") else None
        if mean.text in samples and size and not step.is_told((mean,)) and _may_count(step, mean, size):
            member = (replace(mean, style=(), sub=None),)
            yield replace(stated(r"#1 = \frac{1}{#2} \sum_{i=1}^{#2} #3_i", "", (mean,), (size,), member), defines=True)
    for head, value in dict.fromkeys(step.calls):
        is_generating = head.text == "M" and tight(head.sub) in ("X", "Y", "Z") and is_name(value)
        if is_generating and "M" not in step.defined and "generating functions" in step.site.manners:
            yield stated(r"#1(#2) = \mathbb{E}[e^{#2 #3}]", "", (replace(head, sup=None),), value, head.sub or ())
        template = _OF_ESTIMATORS.get(head.text.strip().lower())
        if template and is_name(value) and value[0].style == ("hat",) and base_name((head,)).isdisjoint(step.defined):
            target = (replace(value[0], style=(), sub=None),)
            step.hints.append(Hint(target, "fixed"))
            yield stated(template, "", (replace(head, sup=None),), value, target)


def counts(step: Step) -> Iterator[Property]:
    """The T of a series of `P(T = n)` is a natural number, unless the text has said what it is."""
    series = (node for node in walk(step.link.nodes) if node.sign == "∑" and tight(node.sup) == "∞" and node.sub)
    indices = {node.sub[:1] for node in series if node.sub and tight(node.sub[1:]) in ("=0", "=1")}
    pairs = (pair for run in sequences(step.link.nodes) for pair in pairwise(run))
    events = (split(group.parts[0], "=") for head, group in pairs if group.opener and _is_a_chance(head))
    for value in dict.fromkeys(sides[0] for sides in events if len(sides) == 2 and sides[1] in indices):
        is_told = step.is_told(value) or any(base_name(value) & fact.subject for fact in step.choice.typing)
        is_told |= any(hint.name == value and hint.kind not in ("random", "integer") for hint in step.choice.hints)
        if len(value) == 1 and value[0].bare and value[0].text.isupper() and not is_told:
            step.hints.append(Hint(value, "integer"))
            yield stated(r"#1 \ge 0", f"{spelt(value)} is a natural number", value)


def _is_a_chance(head: Node) -> bool:
    return is_probability(head) or head.text == "P"


def martingales(step: Step) -> Iterator[Property]:
    """With respect to the one filtration that the text conditions on."""
    own = _filtrations(step.link.nodes)
    if len(own) != 1 or not all(_filtrations(nodes) <= own for nodes in step.earlier[:_NEAR]):
        return
    kinds: dict[Node, str] = {}
    for hint in (each for each in step.choice.hints if each.kind in _INCREMENTS and len(each.name) == 1):
        kinds.setdefault(hint.name[0].without_scripts(), hint.kind)
    for process, kind in kinds.items():
        if any(node.sub and node.without_scripts() == process for node in step.letters):
            values = (process,), tuple(own)
            said = f"{spelt((process,))} is a {kind.replace('differences', 'martingale difference sequence')}"
            for template in (_INCREMENTS[kind], r"\mathbb{E}[#1_{k''} | #2_{k''}] = #1_{k''}"):
                yield stated(rf"{template} ∀ k'' \ge 0", said, *values)


def _filtrations(nodes: Nodes) -> set[Node]:
    return {
        node.without_scripts() for node in walk(nodes) if node.text in "FGH" and node.sub and "script" in node.style
    }


def centred(step: Step) -> Iterator[Property]:
    """Where the text defines "sub-Gaussian" by the generating function of X itself, it has mean 0."""
    for fact in step.choice.facts if "centred sub-Gaussians" in step.site.manners else ():
        if fact.nodes[0].text == "subgaussian" and fact.kind != "possible" and not fact.provisos:
            value = split(fact.nodes[1].parts[0], ",")[0]
            mean = stated(r"\mathbb{E}[#1] = 0", f"{spelt(value)} has mean 0, as it is sub-Gaussian", value)
            yield from [mean] * (spelt(value) in ("X", "Y", "Z", "W", "ε", "ξ", "η") and not fact.for_all)


def _may_count(step: Step, mean: Node, size: Node) -> bool:
    """Does the last list `X_1, …, X_n` end with this letter?"""
    lists = (clause for nodes in step.earlier[:_NEAR] if nodes[0].text == mean.text for clause in clauses(nodes))
    return next((clause.over[-1].text for clause in lists if len(clause.over) > 3), size.text) == size.text


def instances(step: Step) -> Iterator[Fact]:
    """Of definitions that are about a random value: ψ_X at another than X, and `m(x) = E[Y | X = x]` at X."""
    for fact in (each for each in step.choice.facts if each.kind == "definition" and has_mean(each.nodes)):
        head, below = fact.nodes[0], fact.nodes[0].sub or ()
        if head.text in "ψΨMΛφϕ" and spelt(below) in ("X", "Y", "Z"):
            others = (node.sub for node, _ in step.calls if replace(node, sub=below) == head and node.sub != below)
            for other in dict.fromkeys(each for each in others if each and not any(node.sub for node in each)):
                right = replaced(fact.nodes[1:], below[0], other[0] if len(other) == 1 else compose("(#1)", other)[0])
                yield replace(fact, nodes=(replace(head, sub=other), *right))
        mean, given = fact.nodes[-1], split(fact.nodes[-1].parts[0] if fact.nodes[-1].parts else (), "|", "∣")
        if (
            len(given) == 2
            and spelt(given[1]) == "X = x"
            and len(fact.nodes) == 5
            and (head, given[1][:1]) in step.calls
        ):
            nodes = (*fact.nodes[:-1], replace(mean, parts=(mean.parts[0][:-2],)))
            yield replace(fact, nodes=replaced(nodes, given[1][2], given[1][0]), for_all=())
