"""What the reason that is given for a step grants: "by convexity", "with probability at least 1 - δ"."""

from collections.abc import Iterator
from dataclasses import replace

from pacsym.notes import phrases
from pacsym.notes.clauses import Clause, base_name, bound_in, has_sign, is_equation, is_name
from pacsym.notes.facts import GRANTED, Fact, entries, remembered
from pacsym.notes.generality import has_mean, indices, is_constant_rate, tail_of
from pacsym.notes.habits.step import Step, calls_in, is_sampled, is_starred, replaced, texts_in, tight
from pacsym.notes.meaning import Hint, compose, names
from pacsym.notes.properties import Property, stated
from pacsym.readers.latex.nodes import Nodes, spelt, split, walk

# For each reason: its statement, and the letters that its constant may have.
_PROPERTIES = {
    "convex": (phrases.CONVEX, ""),
    "strongly convex": (phrases.STRONGLY_CONVEX, "μαλσm"),
    "smooth": (phrases.SMOOTH, "LβHM"),
    "lipschitz": (phrases.LIPSCHITZ, "LGρ"),
}
# After the text has said the second of a function, the first as a reason is a slip or is about something else.
_RIVALS = {"convex": "concave", "strongly convex": "concave", "lipschitz": "smooth"}
_FUNCTIONS = "fFgℓφϕΦψ"
_NEAR = 4  # sentences between a tail bound and what it gives with high probability


def properties(step: Step) -> Iterator[Property]:
    """ "By convexity" is about the step's one function, unless the text has said it of a name."""
    heads = {head for head, _ in step.calls if head.text in _FUNCTIONS and not head.sup}
    given = set(step.site.reasons)
    for head in heads if len(heads) == 1 and not any(map(step.is_explicit, heads)) else ():
        if "jensen" in given and "convex functions" in step.site.manners:
            given |= {"convex"} if base_name((head,)).isdisjoint(step.defined) else set()
        for reason, (template, letters) in _PROPERTIES.items():
            constants = {(node.without_scripts(),) for node in step.letters if node.text in letters and not node.sub}
            is_given = not given.isdisjoint((reason, f"{reason} of {spelt((head,))}"))
            is_given &= not step.has_property(_RIVALS.get(reason, reason), head)
            if is_given and len(constants) == bool(letters) and not step.has_property(reason.replace(" ", ""), head):
                modulus = "".join(f"{spelt(each)}-" for each in constants)
                yield stated(template, f"{spelt((head,))}: {modulus}{reason}", (head,), *constants)
    plain = sorted({node.text for node in step.letters if node.text in "XYZ"})
    are_single = not any(node.sub or node.style for node in step.letters if node.text in plain)
    are_single &= not step.is_dependent(*plain)
    if "independent" in given and len(plain) == 2 and are_single and step.defined.isdisjoint(plain):
        yield stated(phrases.INDEPENDENT, "{} and {} are independent".format(*plain), *map(compose, plain))


def independent(step: Step) -> list[Hint]:
    """ "By independence" is about the step's one sequence of random values."""
    members = [node for node in step.letters if node.text in "XYZWxzξε" and node.sub]
    told = any(hint.kind in ("iid", "independent", "rademacher") for hint in step.choice.hints)
    told |= step.is_dependent(*(node.text for node in members))
    if "independent" not in step.site.reasons or told or len({node.text for node in members}) != 1:
        return []
    return [Hint((replace(members[0], sup=None),), "iid" if "iid" in step.site.reasons else "independent")]


def solved(step: Step) -> Iterator[Property]:
    """The equation that is solved for the step's one name: the last goal, or the last bound set to δ."""
    if not is_equation(step.link.nodes) or not is_name(name := step.link.sides[0]) or step.link.before:
        return
    recent = [fact for fact in step.choice.facts if names(name) <= fact.names and step.site.order - fact.order <= 2]
    recent.sort(key=lambda fact: -fact.order)
    goals = [fact for fact in recent if fact.kind == "possible" and is_equation(fact.nodes)]
    bounds = [split(fact.nodes, "≤", "<") for fact in recent if fact.kind == "derived" and has_mean(fact.nodes)]
    if "set to delta" in step.site.reasons and "δ" in texts_in(step.link.nodes) and bounds and len(bounds[0]) == 2:
        yield stated(r"#1 = \delta", "", bounds[0][1])
    elif "solving" in step.site.reasons and goals:
        yield Property(goals[0].nodes, spelt(goals[0].nodes))


def stationary(step: Step) -> Iterator[Property]:
    """What the text has just set to zero, for an equation in the same names. It may star the unknown."""
    link, order = step.link, step.site.order
    orders = {each.order for each in step.choice.cautions if each.kind == "equating" and order - each.order <= 1}
    if not orders or not is_equation(link.nodes) or link.before:
        return
    best = link.nodes[0] if is_name(link.sides[0]) and is_starred(link.nodes[0]) else None
    for fact in remembered(step.site.known):
        is_set = isinstance(fact, Fact) and fact.order in orders and fact.kind == "possible" and is_equation(fact.nodes)
        if isinstance(fact, Fact) and is_set and tight(split(fact.nodes, "=")[-1]) == "0":
            nodes = replaced(fact.nodes, replace(best, sup=None), compose("(#1)", (best,))[0]) if best else fact.nodes
            yield from [Property(nodes, spelt(nodes))] * (names(link.nodes) <= names(nodes))


def representative(step: Step) -> Iterator[Property]:
    """ "The sample is ε-representative" bounds the gap between the two risks of each hypothesis."""
    risks = [(head, value) for head, value in step.calls if head.text == "L" and is_name(value)]
    heads = tuple(sorted({head for head, _ in risks}, key=is_sampled))
    if step.site.tolerance and [is_sampled(head) for head in heads] == [False, True]:
        for value in dict.fromkeys(value for _, value in risks if names(value).isdisjoint(bound_in(step.link.nodes))):
            yield stated(r"\left| #1(#3) - #2(#3) \right| \le #4", "", heads[:1], heads[1:], value, step.site.tolerance)


def normalised(step: Step) -> Iterator[Property]:
    """Where `D(i) = ... / Z` and Z is called a normaliser, the D(i) add up to 1 over the range of the step's sums."""
    divisors = {name for hint in step.choice.hints if hint.kind == "normaliser" for name in base_name(hint.name)}
    sums = (node for node in walk(step.link.nodes) if node.sign == "∑" and node.sup and tight(node.sub)[1:] == "=1")
    counts = {node.sup for node in sums if node.sup and tight(node.sup) in ("m", "n", "N")}
    for fact in step.definitions if len(counts) == 1 and divisors & names(step.link.nodes) else ():
        weight = Clause(fact.nodes).name
        index = [(node,) for node in walk(weight) if node.text in ("i", "j") and node.bare]
        below = [node.parts[1] for node in fact.nodes if node.kind == "frac"] + split(fact.nodes, "/")[1:]
        if len(index) == 1 and not fact.provisos and any(names(each) & divisors for each in below):
            total = stated(r"\sum_{#1 = 1}^{#2} #3 = 1", "", index[0], next(iter(counts)), weight)
            yield replace(total, over=tuple(each for each in indices(weight) if each != index[0]))


def optimised(step: Step) -> Iterator[Fact]:
    """ "Optimising over λ": the last bound holds for all positive λ, where nothing else is said of λ."""
    for letter in sorted(_tuned(step)):
        about = [fact for fact in step.choice.facts if letter in fact.names - bound_in(fact.nodes)]
        bounds = [fact for fact in about if fact.kind == "derived" and fact.links and not is_equation(fact.nodes)]
        conditions = (f for f in about if f.kind != "derived" or (f.is_small and (letter in f.subject or not f.links)))
        if not bounds or not all(map(_leaves_free, conditions)):
            continue
        last = max(bounds, key=lambda fact: (fact.order, fact.place.line, len(fact.links)))
        left = split(last.nodes, "≤", "<", "≥", ">")[0]
        is_narrow = last.provisos or last.for_all or last.pointwise or last.singled != frozenset()
        if not is_narrow and letter not in names(left) and not any(link.excuse for link in last.links):
            yield replace(last, for_all=(Fact(compose(f"{letter} > 0"), last.place, "range", last.order),))


def _tuned(step: Step) -> set[str]:
    """The letters that the words name. After a bare "tuning", the one that the last bound has and the step has not."""
    named = {each[-1] for each in step.site.reasons if each.startswith(("optimum of ", "best of "))}
    if named or "tuned" not in step.site.reasons:
        return named
    bounds = (fact for fact in _lately(step) if fact.links and not is_equation(fact.nodes))
    gone = next((fact.names & set("αβγηλ") for fact in bounds), frozenset()) - names(step.link.nodes)
    return set(gone) if len(gone) == 1 else set()


def best_value(step: Step) -> Iterator[Property]:
    """A bound with no η, straight after `η* = ...`, is at that η, unless η has a condition or a value."""
    said = (fact for fact in _lately(step) if step.site.order - fact.order <= 1 and fact.kind != "possible")
    for fact in said if not is_equation(step.link.nodes) else ():
        best, (*left, value) = fact.nodes[0], split(fact.nodes, "=")
        if left != [(best,)] or not is_starred(best) or best.text not in "αβγηλ" or has_sign(value) or fact.provisos:
            continue
        about = (each for each in step.choice.facts if best.text in each.names - bound_in(each.nodes))
        told = (each for each in about if each.kind in (*GRANTED, "possible") or best.text in each.subject)
        if best.text not in texts_in(step.link.nodes + value) and all(map(_leaves_free, told)):
            yield stated("#1 = #2", "", (replace(best, sup=None),), value)


def _lately(step: Step) -> Iterator[Fact]:
    return (entry for entry in entries(step.site.known, most=40) if isinstance(entry, Fact))


def _leaves_free(fact: Fact) -> bool:
    return _says_positive(fact) or is_constant_rate(fact.nodes)


def conjugates(step: Step) -> Iterator[Property]:
    """The p and q of Hölder's inequality."""
    if "hölder" in step.site.reasons and {"p", "q"} <= names(step.link.nodes) - step.defined:
        yield stated(r"\frac1p + \frac1q = 1", "1/p + 1/q = 1")
        yield stated("p > 1", "")


def good_event(step: Step) -> Iterator[Fact]:
    """ "With probability at least 1 - δ": the last unlikely event does not happen, if its bound is at most δ."""
    failure, order = step.site.failure, step.site.order
    shown = (fact for fact in step.choice.facts if fact.kind == "derived" and order - fact.order <= _NEAR)
    tails = [(fact, tail) for fact in shown if (tail := tail_of(fact.nodes))]
    if not failure or not tails or has_mean(step.link.nodes) > has_mean(max(tails, key=_lateness)[1][0]):
        return
    fact, (event, bound) = max(tails, key=_lateness)
    # What is unlikely for each h may well happen for some h.
    ranges = (each for each in (*step.choice.facts, *step.site.beside) if each.kind == "range" and each.order == order)
    running = [each.subject for each in ranges]
    running += [names(value) for _, value in calls_in(event) if is_name(value) and "at once" in step.site.reasons]
    running += [names(index) for index in indices(event) if "at once" in step.site.reasons]
    if any(each & names(event) - bound_in(event) - _quantified(event) for each in running):
        return
    if "at once" in step.site.reasons and not (bound_in(event) or _quantified(event)):
        return
    if any(node.opener == "|" for node in event) and not any(node.opener == "|" for node in step.link.nodes):
        step.excuse = "it may rest on a bound for one tail"
    said = replace(fact, statement=spelt(fact.nodes), for_all=(), singled=None, pointwise=True)
    thresholds = (names(event) & names(bound) & set("εt")) - names(step.link.nodes)
    told = (each for each in step.choice.facts if each.kind != "derived" and not _says_positive(each))
    is_free = len(thresholds) == 1 and not any(each.names & thresholds for each in told)
    if not is_free:
        yield replace(said, nodes=compose(r"#1 \le #2 \implies \neg (#3)", bound, failure, event), provisos=_kept(fact))
        return
    step.ranged |= thresholds
    for nodes in (compose("#1 = #2", bound, failure), compose(r"\neg (#1)", event), compose(f"{min(thresholds)} > 0")):
        yield replace(said, nodes=nodes, provisos=_kept(fact))


def _says_positive(fact: Fact) -> bool:
    """And puts no ceiling on a name, as `ε ∈ (0, 1)` does."""
    return len(fact.nodes) == 1 or tight(fact.nodes[-2:]) in (">0", "≥0")


def _kept(fact: Fact) -> tuple[Fact, ...]:
    """The conditions of a fact, when it is taken at the values that it is written with."""
    return *fact.provisos, *(each for each in fact.for_all if Clause(each.nodes).is_relation)


def _lateness(pair: tuple[Fact, tuple[Nodes, Nodes]]) -> tuple[int, int, int]:
    return pair[0].order, pair[0].place.line, len(pair[0].links)


def _quantified(event: Nodes) -> frozenset[str]:
    return names(event[1:2]) if event[0].sign in ("∃", "∀") else frozenset()
