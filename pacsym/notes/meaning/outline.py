"""What can be said of a formula from its nodes alone, without reading it."""

from dataclasses import replace
from itertools import pairwise

from pacsym.notes.meaning.notation import printed
from pacsym.readers.latex.expressions.alphabet import INDEX_LETTERS
from pacsym.readers.latex.expressions.functions import PREFIXED
from pacsym.readers.latex.expressions.names import is_named, lone_name, name_of, plain
from pacsym.readers.latex.expressions.reader import COMPARISONS, EXTREMES, is_bracket, mentions
from pacsym.readers.latex.expressions.tree import Name
from pacsym.readers.latex.nodes import Node, Nodes, sequences, spelt, split, unwrapped, walk
from pacsym.readers.latex.parsing import parse
from pacsym.readers.latex.symbols import DEFINES
from pacsym.readers.latex.tokens import tokenize

_OPERATORS = frozenset((*PREFIXED, *EXTREMES, "Pr", "Var", "E", "e", "π", "1"))


def _is_operator(node: Node) -> bool:
    is_event = node.text == "E" and ("script" in node.style or (not node.style and spelt(node.sub or ()).isdigit()))
    is_word = node.text.strip() in _OPERATORS and not is_event
    return is_word or (node.text in "PRNZ" and "double-struck" in node.style)


def names(nodes: Nodes) -> frozenset[str]:
    """The symbols in a formula, as they print but without their indices."""
    found = {name_of(node)[0] for node in walk(nodes) if is_named(node) and not _is_operator(node)}
    if any("'" in name.marks for name in found):
        # f'(x) may be a derivative of f.
        calls = (head for run in sequences(nodes) for head, group in pairwise(run) if group.opener == "(")
        found |= {name_of(head)[0].unprimed for head in calls if head.kind == "letter" and not _is_operator(head)}
    return frozenset(map(printed, found))


def _left_side(nodes: Nodes) -> Nodes:
    """Of an equation whose left side is one name, perhaps with arguments."""
    nodes = unwrapped(nodes)
    signs = [node.sign for node in nodes if node.sign in COMPARISONS]
    left = tuple(map(plain, split(nodes, *COMPARISONS)[0]))
    if not signs or signs[0] not in ("=", DEFINES) or not left or not is_named(left[0]) or _is_operator(left[0]):
        return ()
    power = name_of(left[0])[1]
    if power and power[0].opener != "(" and not any(node.kind == "letter" for node in power):
        return ()
    return left if len(left) == 1 or (len(left) == 2 and is_bracket(left[1]) and left[1].bare) else ()


def subject(nodes: Nodes) -> str | None:
    """The name that the formula would define."""
    left = _left_side(nodes)
    return printed(name_of(left[0])[0]) if left else None


def _alone(node: Node) -> Nodes:
    marks = (node.sup or ())[: len(node.sup or ()) - len(name_of(node)[1])]
    return (replace(node, sub=None, sup=marks or None),)


def _indices(nodes: Nodes) -> dict[Name, Nodes]:
    scripts = [node.sub or () for node in walk(nodes) if is_named(node) and not _is_operator(node)]
    scripts += [
        p[0].parts[0] for node in walk(nodes) if is_named(node) and (p := name_of(node)[1]) and p[0].opener == "("
    ]
    words = ("in", "min", "lin", "int", "rms", "tr")
    found = [
        node
        for script in scripts
        if "".join(node.text for node in script) not in words
        and not (len(script) > 2 and all(n.kind == "letter" for n in script))
        for node in walk(script)
        if node.kind == "letter" and name_of(node)[0].among("ijklℓstτn") and not node.style
    ]
    return {name_of(node)[0]: _alone(node) for node in found}


def parameters(nodes: Nodes) -> tuple[Nodes, ...]:
    """The letters that stand alone as arguments, and the indices, on the left of a definition."""
    left = _left_side(nodes)
    found = _indices(left[:1])
    items = [item for group in left[1:] for item in split(group.parts[0], ",", ";", "|", "∣")]
    items += [item for node in left[:1] for item in split(unwrapped(node.sub or ()), ",") if _is_variable_index(item)]
    for item in items:
        item = unwrapped(item)
        inner = split(item[0].parts[0], ",") if len(item) == 1 and item[0].opener == "(" else [item]
        found |= {name: each for each in inner if (name := lone_name(each)) and not name.marks}
    if any(node.sign == "…" for item in items for node in item):  # g(z_1, ..., z_n) is defined for every sequence z
        members = [item[0] for item in items if len(item) == 1 and item[0].kind == "letter" and item[0].sub]
        found |= {name_of(member)[0]: _alone(member) for member in members if member.text.islower()}
    right = unwrapped(nodes)[len(left) :]
    return tuple(each for name, each in found.items() if mentions(right, {name}) or name == Name("S"))


def _is_variable_index(nodes: Nodes) -> bool:
    name = lone_name(nodes)
    return name is not None and (name.letter.islower() or name.among(INDEX_LETTERS + "S"))


def compose(template: str, *values: Nodes) -> Nodes:
    """The nodes of a piece of LaTeX in which #1, #2, ... stand for the values."""
    place = values[0][0].token if values and values[0] else None
    tokens = tokenize(template, "", 1, 1)
    return _filled(parse([place.saying(token.text) if place else token for token in tokens]), values)


def _filled(nodes: Nodes, values: tuple[Nodes, ...]) -> Nodes:
    found: list[Node] = []
    for node in nodes:
        sub, sup = (script and _filled(script, values) for script in (node.sub, node.sup))
        if len(node.sign) == 2 and node.sign[0] == "#":
            value = values[int(node.sign[1]) - 1]
            if len(value) == 1 and not (sub and value[0].sub) and not (sup and value[0].sup):
                found.append(replace(value[0], sub=sub or value[0].sub, sup=sup or value[0].sup, gap=node.gap))
            elif (len(nodes) == 1 and node.bare) or any(each.sign in (",", *COMPARISONS) for each in value):
                found += value
            else:
                found.append(Node("group", "{", node.token, (value,), ("braced",), sub, sup))
        else:
            found.append(replace(node, parts=tuple(_filled(part, values) for part in node.parts), sub=sub, sup=sup))
    return tuple(found)
