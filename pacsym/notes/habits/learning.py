"""What notes on learning take for granted: labels, losses, risks and complexities."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise, permutations

from pacsym.notes.clauses import base_name, bound_in, is_equation, is_name
from pacsym.notes.facts import Fact, Fixed, remembered
from pacsym.notes.generality import has_mean
from pacsym.notes.habits.step import Step, calls_in, is_sampled, replaced, texts_in, tight
from pacsym.notes.meaning import Hint, compose, names
from pacsym.notes.properties import Property, stated
from pacsym.readers.latex.nodes import Node, Nodes, sequences, spelt, split, walk
from pacsym.readers.latex.symbols import DEFINES

_COMPLEXITIES = ("R", "Rad", "rad")
_LAWS = ("", "D", "𝒟", "P", "out")  # the subscripts of a true risk
_SIGNUM = frozenset(("sgn", "sign"))
_LOSSES = ("ℓ", "l")


def labels(step: Step) -> Iterator[Property]:
    """A y that multiplies, beside an x, where the document's labels are signs."""
    formulas = [step.link.nodes, *(fact.nodes for fact in step.choice.facts if fact.kind == "definition")]
    pairs = [pair for nodes in formulas if "x" in texts_in(nodes) for run in sequences(nodes) for pair in pairwise(run)]
    labels = [y for y, after in pairs if y.text == "y" and (after.kind == "letter" or after.opener == "⟨")]
    labels = [y for y in labels if not y.style and (not y.sup or y.sup[0].opener == "(")]
    manners, is_judged = step.site.manners, "≠" in texts_in(step.link.nodes)
    are_signs = "signed labels" in manners or (is_judged and "other labels" not in manners)
    own = (fact.nodes for fact in step.definitions if fact.nodes[0].text == "y")
    if not labels or not are_signs or any(_SIGNUM.isdisjoint(node.text.strip() for node in each) for each in own):
        return
    yield stated(r"\left| #1 \right| = 1", "the labels are ±1", (labels[0],))
    heads = [head for head, _ in step.calls if head.text == "h" and not head.sup]
    is_compared = any(f"h({spelt(value)})≠y" in tight(step.link.nodes) for _, value in step.calls)
    if heads and ("signed hypotheses" in manners or (is_compared and "other hypotheses" not in manners)):
        yield stated(r"#1(x'') \in \{-1, 1\} ∀ x''", f"{spelt((heads[0],))} takes the values ±1", (heads[0],))


def losses(step: Step) -> Iterator[Property]:
    calls = [*step.calls, *(call for fact in step.definitions for call in calls_in(fact.nodes))]
    found = {(head, len(split(value, ",", ";"))) for head, value in calls if head.text in _LOSSES and head.bare}
    if len(found) == 1 and step.defined.isdisjoint(_LOSSES):
        [(loss, count)] = found
        yield from _bounded(step, (loss,)) if count == 2 else ()


def _bounded(step: Step, loss: Nodes) -> Iterator[Property]:
    """Who appeals to Hoeffding has a bounded loss."""
    manners, by_hoeffding = step.site.manners, "hoeffding" in step.site.reasons
    if by_hoeffding and "(b-a)" in tight(step.link.nodes):
        yield stated(r"a \le #1(u'', v'') \le b ∀ u'', v''", "the loss is between a and b", loss)
        yield stated("a < b", "")
    elif "unit loss" in manners or (by_hoeffding and "other loss" not in manners):
        yield stated(r"0 \le #1(u'', v'') \le 1 ∀ u'', v''", "the loss is between 0 and 1", loss)


def risks(step: Step) -> Iterator[Property]:
    """The empirical and the true risk, where the text in scope defines neither."""
    heads = {head for head, value in step.calls if _is_risk(head) and _is_hypothesis(value)}
    sampled = sorted(filter(_is_empirical, heads), key=lambda head: spelt((head,)))
    true = [head for head in heads if head not in sampled]
    texts, manners = texts_in(step.link.nodes), step.site.manners
    if not sampled or len(true) > 1 or len({head.text for head in heads}) > 1 or any(head.sup for head in heads):
        return
    if any(base_name((head,)) & step.defined for head in heads) or tight(true[0].sub if true else ()) not in _LAWS:
        return
    if step.may_define or not (has_mean(step.link.nodes) or "∑" in texts) or {"other data", "other learner"} & manners:
        return
    if any(_is_chosen(step, value, sampled[0]) for head, value in step.calls if head in heads):
        return
    if (size := step.size(sampled[0].sub)) is None or (form := _loss_of(step)) is None:
        return
    loss, draw = form
    after = (law for run in sequences(step.link.nodes) for sign, law in pairwise(run) if sign.sign == "∼")
    law = (
        (next(after).without_scripts(),)
        if "∼" in texts
        else (true and true[0].text != "E" and true[0].sub) or compose("D")
    )
    head = replace(sampled[0], sub=compose("S")) if tight(sampled[0].sub) == "S'" else sampled[0]
    mean = rf"#1(h) = \frac{{1}}{{#2}} \sum_{{i=1}}^{{#2}} {loss}"
    said = f"{spelt((head,))}(h) is the average loss of h on {size.text} independent examples"
    yield replace(stated(mean, said, (head,), (size,)), defines=True)
    for head in true:
        expected = rf"#1(h) = \mathbb{{E}}_{{{draw} \sim #2}}[{loss.replace('_i', '')}]"
        yield replace(stated(expected, f"{spelt((head,))}(h) is the expected loss of h", (head,), law), defines=True)
    step.hints += [Hint(compose(f"{letter}_i"), "iid") for letter in draw if letter.isalpha()]
    yield from _bounded(step, compose(r"\ell")) if "ℓ" in loss and "ℓ" not in texts else ()


def _is_chosen(step: Step, hypothesis: Nodes, empirical: Node) -> bool:
    """One that the text defines or describes may be made from the sample, and then its losses are not independent."""
    name = base_name(hypothesis) - bound_in(step.link.nodes)
    if any(hint.kind == "fixed" and hint.name == hypothesis for hint in step.choice.hints):
        return False
    fixings = (each for each in remembered(step.site.known) if isinstance(each, Fixed))
    about = (fact for fact in step.choice.facts if fact.subject & name)
    is_made = any(fact.kind == "definition" or base_name((empirical,)) & fact.names for fact in about)
    return is_made or any(each.names & name and not each.arbitrary for each in fixings)


def _is_risk(head: Node) -> bool:
    return head.text.strip() in ("L", "R", "err") or (head.text == "E" and tight(head.sub) in ("in", "out"))


def _is_empirical(head: Node) -> bool:
    return is_sampled(head) or tight(head.sub) in ("S'", "n", "m", "in")


def _is_hypothesis(value: Nodes) -> bool:
    return is_name(value) and value[0].text in "hfgθw"


def _loss_of(step: Step) -> tuple[str, str] | None:
    """The loss on example i and what is drawn, as the step writes them."""
    written = tight(step.link.nodes)
    members = {node.text for node in step.letters if node.sub and node.text in "xyzXYZ"}
    if members <= {"z"}:
        return None if "≠" in written else ("ℓ(h, z_i)", "z")
    if members == {"x", "y"} and ("≠" in written or "ℓ" in written):
        return r"\mathbb{1}[h(x_i) \ne y_i]" if "≠" in written else "ℓ(h(x_i), y_i)", "(x, y)"
    return None


def minimiser(step: Step) -> Iterator[Property]:
    """Where the learner minimises the empirical risk, ĥ has the least."""
    risks = [(head, value) for head, value in step.calls if _is_risk(head) and _is_empirical(head)]
    learnt = {(head, value) for head, value in risks if is_name(value) and is_sampled(value[0])}
    if len(learnt) != 1 or "erm" not in step.site.manners:
        return
    [(risk, best)] = learnt
    if step.is_told(best):
        return
    for other in dict.fromkeys(value for head, value in risks if head == risk and value != best):
        if is_name(other) and names(other).isdisjoint({*step.choice.unusual, *bound_in(step.link.nodes)}):
            said = f"{spelt(best)} minimises {spelt((risk,))} in a class that holds {spelt(other)}"
            yield stated(r"#1(#2) \le #1(#3)", said, (risk,), best, other)


def complexity(step: Step) -> Iterator[Property]:
    """The usual Rademacher complexity, where the text has not defined its own."""
    averages = [f for f in step.definitions if tight(f.nodes[0].sub) in ("m", "n") and "sup" not in texts_in(f.nodes)]
    own = {name for fact in step.definitions if fact not in averages for name in fact.subject}
    calls = {c for c in _complexities(step) if base_name(c[:1]).isdisjoint(own if is_sampled(c[0]) else step.defined)}
    for (first, members), (second, others) in permutations(sorted(calls, key=lambda call: spelt(call[:1])), 2):
        if members == others and is_sampled(first) and not is_sampled(second) and spelt(second.sub or ()) in ("m", "n"):
            below = "_S" * ("S" in bound_in(step.link.nodes))
            yield stated(rf"#1(#2) = \mathbb{{E}}{below}[#3(#2)]", "", (second,), members, (first,))
    sizes, draw = {node.text for node in step.letters if node.text in "mnN" and node.bare}, _draw(step)
    if "rademacher complexity" not in step.site.manners or len(sizes) != 1 or draw is None:
        return
    earlier = (nodes for nodes in step.earlier if nodes[0].text.strip() in _COMPLEXITIES)
    if not (step.link.in_chain or step.site.proving) or any(map(_is_unusual, earlier)):
        return
    on_sample = sorted((call for call in calls if is_sampled(call[0])), key=lambda call: spelt((call[0], *call[1])))
    for head, members in on_sample:
        yield stated(
            r"#1(#2) = \mathbb{E}_\sigma[\sup_{f' \in #2} \frac{1}{#3} \sum_{i=1}^{#3} \sigma_i f'(#4)]",
            f"{spelt((head,))}({spelt(members)}) is the usual empirical Rademacher complexity",
            (head,), members, compose(min(sizes)), (draw,),
        )  # fmt: skip


def complexity_of_losses(step: Step) -> Iterator[Property]:
    """The supremum over a class of functions of (x, y) is one over its parameter, at the examples (x_i, y_i)."""
    sizes, draw = {node.text for node in step.letters if node.text in "mnN" and node.bare}, _draw(step)
    earlier = [nodes for nodes in step.earlier if nodes[0].text.strip() in _COMPLEXITIES]
    if "rademacher complexity" not in step.site.manners or len(sizes) != 1 or draw is None or draw.text != "x":
        return
    for head, members in dict.fromkeys(call for call in _complexities(step) if is_sampled(call[0])):
        own = (fact.nodes for fact in step.definitions if fact.nodes[0] == head)
        if any(map(_is_unusual, earlier)) or not all({"σ", "sup"} <= texts_in(nodes) for nodes in own):
            continue
        if (found := _functions_of_pairs(step, members)) is not None:
            value, parameters = found
            for letter in compose("x y"):
                value = replaced(value, letter, replace(draw, text=letter.text))
            yield stated(
                r"#1(#2) = \mathbb{E}_\sigma[\sup_{#3} \frac{1}{#4} \sum_{i=1}^{#4} \sigma_i \cdot (#5)]",
                f"{spelt((head,))}({spelt(members)}) is the usual empirical Rademacher complexity",
                (head,), members, parameters, compose(min(sizes)), value,
            )  # fmt: skip


def _functions_of_pairs(step: Step, members: Nodes) -> tuple[Nodes, Nodes] | None:
    """T and C, where the class was last said to be `{(x, y) ↦ T : C}`, or `{g_w : C}` with `g_w(x, y) = T`."""
    said = [fact for fact in step.choice.facts if fact.nodes[:1] == members and is_equation(fact.nodes)]
    last = max(said, key=lambda fact: fact.order, default=None)
    if last is None or last.kind == "possible" or last.provisos or [n.opener for n in last.nodes[2:]] != ["⦃"]:
        return None
    member, *conditions = split(last.nodes[2].parts[0], ":", "∣")
    if len(conditions) != 1 or not last.nodes[2].bare:
        return None
    formulas = [split(member, "↦", "→")]
    if is_name(member) and is_name(parameter := member[0].sub or ()):
        named = (split(fact.nodes, "=", DEFINES) for fact in step.definitions if not fact.provisos)
        formulas = [[left[1:], *rest] for left, *rest in named if left[:1] == member]
        conditions = [compose("#1 : #2", parameter, conditions[0])]
    values = [each[1] for each in formulas if len(each) == 2 and tight(each[0]) == "(x,y)"]
    is_plain = len(values) == 1 and {"i", "σ"}.isdisjoint(texts_in(values[0] + conditions[0]))
    return (values[0], conditions[0]) if is_plain and {"x", "y"}.isdisjoint(texts_in(conditions[0])) else None


def with_own_sample(step: Step, fact: Fact) -> Fact:
    """A complexity that was defined on a sample of z_i is the same on one of x_i."""
    draw = _draw(step)
    heads = {head for head, _ in _complexities(step)}
    if fact.kind != "definition" or fact.nodes[0] not in heads or draw is None:
        return fact
    return (
        fact
        if draw.text in texts_in(fact.nodes)
        else replace(fact, nodes=replaced(fact.nodes, compose("z_i")[0], draw))
    )


def _complexities(step: Step) -> list[tuple[Node, Nodes]]:
    calls = [(head, value) for head, value in step.calls if head.text.strip() in _COMPLEXITIES]
    return [(head, value) for head, value in calls if len(value) == 1 and value[0].text.isupper()]


def _draw(step: Step) -> Node | None:
    """The one member x_i of a sample that the step writes beside σ_i."""
    draws = {node for node in step.letters if node.text in "xzXZ" and spelt(node.sub or node.sup or ()) in ("i", "(i)")}
    return next(iter(draws)) if len(draws) == 1 and "σ" in texts_in(step.link.nodes) else None


def _is_unusual(formula: Nodes) -> bool:
    """Does it give a complexity an absolute value, or another factor than 1/m?"""
    inside = walk(formula)
    if not is_equation(formula) or not {"σ", "sup"} <= texts_in(formula):
        return False
    shares = [spelt(node.parts[0]) for node in inside if node.kind == "frac"]
    return shares != ["1"] or any(node.opener == "|" for node in inside)
