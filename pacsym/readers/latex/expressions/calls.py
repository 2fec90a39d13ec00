"""Letters: their indices and their arguments."""

import re
from dataclasses import replace
from itertools import pairwise

from pacsym.readers.latex.expressions.alphabet import (
    BEFORE_ARGUMENTS,
    BEFORE_FACTORS,
    DATA,
    FUNCTIONS,
    INDICES,
    NUMBER_SETS,
    SAMPLE_SIZES,
)
from pacsym.readers.latex.expressions.divergences import of_like_laws
from pacsym.readers.latex.expressions.lexicon import head_of, is_argument
from pacsym.readers.latex.expressions.means import looks_like_event, measure, without_point
from pacsym.readers.latex.expressions.names import is_policy, lone_name, member_name, name_of, spelling_of
from pacsym.readers.latex.expressions.reader import (
    Cursor,
    Reader,
    has_comparison,
    is_asymptotic,
    is_bracket,
    is_sum,
    mentions,
)
from pacsym.readers.latex.expressions.tree import SQUARE, Expr, Foreign, Name, make
from pacsym.readers.latex.nodes import Node, Nodes, is_lone, sequences, spelt, split, unwrapped, walk
from pacsym.readers.latex.symbols import ACCENT_MARKS

_SEPARATORS = (",", ";", "|", "∣", "‖")
_WORDS_OF_TWO = ("in", "tr", "te", "lb", "ub", "op")


def indexed(reader: Reader, node: Node, alone: bool = False) -> tuple[Expr, Nodes]:
    """The name with its indices, and the power that is left. If it is `alone`, a raised T may be the last index."""
    name, power = name_of(node)
    if node.sub and member_name(node) in reader.members_bound:
        return Expr("name", name=member_name(node)), power
    layout, indices = _indices(reader, node.sub) if node.sub else ("", [])
    found = Expr("name", layout, tuple(indices), name)
    raised = len(power) == 1 and power[0].opener in ("(", "[") and power[0].bare and node.kind == "letter"
    if raised and power[0].opener == "[":
        raised = name.letter != "e" and bool(re.fullmatch(r"\w([+-]1)?", spelt(power[0].parts[0]).replace(" ", "")))
    elif raised and not is_lone(power[0].parts[0]):
        raised = name.letter != "e" and name not in reader.bound and declared_kind(reader, found) != "number"
    is_square = spelt(power) == "2" and name.among("αβγηλ")
    if (is_policy(power) and node.text != "e") or _is_raised_word(node, power):
        more, upper = _indices(reader, power)
        return Expr("name", layout + "^" + more[1:], (*indices, *upper), name, (node,)), ()
    is_row = is_transpose(power) and not (alone and power[0].kind == "letter" and not power[0].style)
    if raised or (power and name in reader.lexicon.raised and not is_row and not is_square):
        more, upper = _indices(reader, power[0].parts[0] if raised else power)
        name = name._replace(marks=(*name.marks, SQUARE)) if power[0].opener == "[" and raised else name
        found, power = Expr("name", layout + "^" + more[1:], (*indices, *upper), name), ()
    kept = (node.sup or ())[: len(node.sup or ()) - len(power)]
    return found.at((replace(node, sup=kept or None),)), power


def _is_raised_word(node: Node, power: Nodes) -> bool:
    """As in θ^{MAP} and w^{old}. On an estimate, two capitals will do."""
    if len(power) < 2 or node.text == "e" or not all(each.kind == "letter" and each.bare for each in power):
        return False
    text = "".join(each.gap + each.text for each in power).strip()
    if not (text.isascii() and text.isalpha()):
        return False
    if text.isupper():
        return len(text) > 2 or not node.text.isupper() or "hat" in node.style
    return len(text) > 2 and bool(re.search("[eou]|.[ai].", text))


def is_transpose(power: Nodes) -> bool:
    return len(power) == 1 and (power[0].sign == "⊤" or (power[0].text.strip() == "T" and power[0].bare))


def _indices(reader: Reader, nodes: Nodes) -> tuple[str, list[Expr]]:
    nodes = unwrapped(nodes)
    if any(node.sign == "…" for node in nodes):
        return "_", [reader.opaque(nodes)]
    if len(nodes) == 1 and nodes[0].opener == "(" and nodes[0].bare:
        layout, inner = _indices(reader, nodes[0].parts[0])
        return "(" + layout[1:], inner
    layout = ""
    found: list[Expr] = []
    separators = ["_", *(node.sign for node in nodes if node.sign in (",", ";"))]
    for separator, piece in zip(separators, split(nodes, ",", ";"), strict=True):
        inner = _index(reader, piece)
        layout, found = layout + separator + " " * (len(inner) - 1), found + inner
    return layout, found


def _index(reader: Reader, nodes: Nodes) -> list[Expr]:
    """One index, or the two of x_{ij}."""
    nodes, text = unwrapped(nodes), spelt(nodes)
    if not nodes:
        raise Foreign
    plain = replace(nodes[0], kind="letter", text={"l": "ℓ", "ℓ": "l"}.get(nodes[0].text, nodes[0].text), style=())
    is_restyled = name_of(nodes[0])[0] not in reader.bound and ACCENT_MARKS.keys().isdisjoint(nodes[0].style)
    if len(nodes) == 1 and is_restyled and plain.text in tuple("ijklℓt") and lone_name((plain,)) in reader.bound:
        return [reader.expression((plain,))]  # the index that runs, in another font
    worded = nodes[0].kind in ("word", "text") and not nodes[0].parts
    if len(nodes) == 1 and nodes[0].bare and (worded or not _is_value(nodes[0])):
        return [Expr("label", {"·": "star", "⋆": "star"}.get(text, text), nodes=nodes)]
    if len(nodes) > 1 and all(node.kind == "letter" and node.bare for node in nodes):
        is_word = text in _WORDS_OF_TWO or text.isupper() or (len(nodes) > 2 and not set(text) <= set("ijklt"))
        running = [name_of(node)[0] in reader.bound for node in nodes]
        is_word &= not (running[-1] and (nodes[-1].gap != "" or nodes[-1].text in INDICES))
        if is_word and not (any(running) if len(nodes) < 3 else sum(running) > 1):
            return [Expr("label", text, nodes=nodes)]
        return [reader.expression((node,)) for node in nodes]
    marked = any(node.sub or spelt(node.sup or ()) == "'" for node in nodes)
    if len(nodes) == 2 and marked and all(node.kind == "letter" and node.text in "uvwxyzij" for node in nodes):
        return [reader.expression((node,)) for node in nodes]
    idle = nodes[0].sign in ("0", "1") and nodes[0].bare and not nodes[0].style  # nobody multiplies by these
    if len(nodes) == 2 and ((nodes[0].kind == "letter" and nodes[1].is_digit) or (idle and nodes[1].kind == "letter")):
        return [reader.expression((node,)) for node in nodes]
    if len(ends := split(nodes, ":")) == 2 and all(ends):
        return [make("range", "", *map(reader.expression, ends)).at(nodes)]
    if any("spilt" in node.style for node in nodes) and not reader.fork(f"the subscript {text} is taken whole"):
        nodes = tuple(replace(node, style=()) for node in nodes)
    elif any("spilt" in node.style for node in nodes):
        raise Foreign
    return [reader.opaque(nodes) if has_comparison(nodes) else reader.expression(nodes)]


def _is_value(node: Node) -> bool:
    return node.kind != "symbol" or node.is_digit


def declared_kind(reader: Reader, name: Expr) -> str:
    return "" if name.name in reader.bound else reader.lexicon.declared.get(spelling_of(name) or "", "")


def arguments(reader: Reader, group: Node) -> tuple[str, list[Expr]]:
    """The separators and the values. A pair among them counts as two."""
    nodes = unwrapped(group.parts[0])
    marks = [node.sign for node in nodes if node.sign in _SEPARATORS[1:]]
    if has_comparison(nodes) or not nodes:
        raise Foreign
    layout = ""
    found: list[Expr] = []
    for mark, piece in zip(["", *marks], split(nodes, *_SEPARATORS[1:]), strict=True):
        if spelt(piece) == "·" and marks:  # the law K(· | z)
            layout += mark.replace("∣", "|") + "·"
            continue
        items = [each for item in reader.items(piece) for each in (item.args if item.kind == "tuple" else (item,))]
        layout, found = layout + mark.replace("∣", "|") + "," * (len(items) - 1), found + items
    return layout, found


def called(cursor: Cursor, head: Expr, power: Nodes = ()) -> Expr:
    """The cursor stands at the bracket. A power on the name, as in f^2(x), is that of the value."""
    reader, group = cursor.reader, cursor.take()
    nodes = (*head.nodes, replace(group, sup=None))
    try:
        if group.sub:
            raise Foreign
        layout, values = arguments(reader, group)
        found = Expr("call", layout, (head, *values), nodes=nodes)
    except Foreign:
        found = reader.opaque(nodes)
    while (ahead := cursor.ahead()) and ahead.opener == "(" and not group.sup and is_lone(ahead.parts[0]) and not power:
        group = cursor.take()  # A(S)(x)
        found = Expr("call", "", (found, reader.expression(group.parts[0])), nodes=(*nodes, replace(group, sup=None)))
    if power:
        found = make("power", "", found, reader.expression(power))
    return cursor.powered(found, group, group.sup or ())


def letter(cursor: Cursor, node: Node) -> Expr:
    reader, group = cursor.reader, cursor.ahead()
    if is_asymptotic(node, group) and reader.lexicon.applied.get(head_of(node), True):
        return reader.opaque((node, cursor.take()))
    if node.text in NUMBER_SETS and "double-struck" in node.style and not is_bracket(group):
        return _numbers(reader, node)
    if node.text in "Iχ" and (found := indicator(cursor, node)) is not None:
        return found
    name, power = indexed(reader, node, _is_alone(cursor))
    declared = declared_kind(reader, name)
    if _is_binomial(node) and not declared and not reader.fork(f"{spelt((node,))} is taken as a binomial coefficient"):
        return make("function", "binomial", reader.expression(node.sub or ()), reader.expression(node.sup or ()))
    constant = name.is_plain_name and name.name in (Name("e"), Name("π")) and name.name not in reader.bound
    own = node.text in reader.lexicon.own and (node.text == "π" or spelt(power) in ("", "2"))
    constant &= not (is_bracket(group) and group is not None and len(split(group.parts[0], *_SEPARATORS)) > 1)
    if constant and not declared and not own and (power or not _is_applied(reader, node)):
        return cursor.powered(Expr("constant", "e" if node.text == "e" else "pi", nodes=name.nodes), node, power)
    if group is None or not is_bracket(group) or (is_transpose(power) and power[0].text != "T"):
        return cursor.powered(name, node, power)
    law = make("power", "", name, reader.expression(power[power[0].sign == "⊗" :])) if power else name
    if declared != "number" and (found := measure(reader, law, group)) is not None:
        return cursor.powered(found.at((node, group)), cursor.take())
    if name.name == Name("Φ") and name.is_plain_name and not declared and not power and _is_normal(reader, group):
        return cursor.powered(make("function", "Phi", reader.expression(cursor.take().parts[0])), group)
    if not power and name.text in ("_", "") and _is_divergence(name, group):
        return divergence(cursor, "KL")
    row = cursor.nodes[cursor.at - 2].sup if cursor.at > 1 else None
    if row and is_transpose(row) and name.name.among("ABHMQVΣ") and is_sum(group.parts[0]) and not declared:
        return cursor.powered(name, node, power)  # (x - y)ᵀA(x - y)
    if group.opener == "⦃" or (declared not in ("function", "map") and _multiplies(reader, node, name, power, group)):
        return cursor.powered(name, node, power)
    return applied(cursor, node, name, power)


def _is_alone(cursor: Cursor) -> bool:
    """Is the letter just taken a whole summand?"""
    before = cursor.nodes[cursor.at - 2].sign if cursor.at > 1 else "+"
    return before in ("+", "-") and (cursor.ahead() is None or cursor.sign() in ("+", "-"))


def _is_binomial(node: Node) -> bool:
    """C_n^k."""
    if node.text != "C" or node.style or not node.sub or not node.sup:
        return False
    counts = all(each.bare and (each.is_digit or each.text in "+-dijklmnrN") for each in (*node.sub, *node.sup))
    return counts and any(each.text in SAMPLE_SIZES for each in node.sub) and node.sup[0].kind == "letter"


def applied(cursor: Cursor, node: Node, name: Expr, power: Nodes) -> Expr:
    """The cursor stands at the bracket after a function's name."""
    if spelt(power) == "-1":
        name, power = replace(name, name=name.name._replace(marks=(*name.name.marks, "inv")), nodes=(node,)), ()
    elif not all(each.is_digit and each.bare for each in power):  # R^ℓ(h) and f^{0-1}(x) are other functions
        layout, upper = _indices(cursor.reader, power)
        name, power = Expr("name", name.text + "^" + layout[1:], (*name.args, *upper), name.name, (node,)), ()
    return called(cursor, name, power)


def _is_applied(reader: Reader, node: Node) -> bool:
    return reader.own_uses.get(head_of(node), node.text == "π" and reader.lexicon.applied.get(head_of(node), False))


def _is_normal(reader: Reader, group: Node) -> bool:
    """Is Φ the normal distribution function here, and not a potential or a feature map?"""
    inside = group.parts[0]
    others = [node for node in walk(reader.whole) if node.opener in ("‖", "⟨") or node.sign in ("∇", "⊤", "∘")]
    plain = not any(node.sign in _SEPARATORS or node.sub for node in inside)
    own = Name("Φ") in reader.bound or "Φ" in reader.lexicon.own
    return plain and not others and not own and not spelt(inside).strip("'").isupper()


def _numbers(reader: Reader, node: Node) -> Expr:
    marks = spelt(node.sub or ()).replace(" ", "")
    power = node.sup or ()
    if spelt(power).replace(" ", "") in ("+", "·"):
        marks, power = spelt(power).replace(" ", ""), ()
    if (marks not in ("", "+", "++", ">0", "≥0", "0") and node.text + marks != "N·") or len(node.style) > 1:
        raise Foreign
    return Expr("numbers", node.text + marks, tuple(map(reader.expression, split(power, "·") if power else ())))


def _multiplies(reader: Reader, node: Node, name: Expr, power: Nodes, group: Node) -> bool:
    """Is a letter before a bracket a factor, and not a function?"""
    inside, head = group.parts[0], head_of(node)
    declared = declared_kind(reader, name) == "number"
    if is_argument(inside) or (has_comparison(inside) and group.opener == "("):
        return group.opener == "[" and any(each.sign == "," for each in inside) and declared
    if any(each.sign in ("∪", "∩", "∖", "∘") for each in inside):
        return False
    if is_transpose(power) or has_comparison(inside) or (declared and is_sum(inside)):
        return True
    if spelt(node.sub or ()) in ("max", "min") and any(each.text.isupper() or each.sign == "∇" for each in inside):
        return False  # λ_max(A + B)
    if head in reader.own_uses:
        return not reader.own_uses[head]
    if declared or (name.name in reader.bound and name.name.among("ijklmnt")):
        return True
    if head in reader.lexicon.applied:
        return not reader.lexicon.applied[head]
    if power and spelt(power) != "-1":
        return not name.name.among(FUNCTIONS)
    if name.name.letter == "σ" and name.args:
        return True
    written = spelt((node, group))
    if spelt(inside).replace(" ", "") in ("t+1", "t-1") and name.name.among(DATA + "NTpq" * bool(name.args)):
        return reader.fork(f"{written} is taken as a value at that time")
    if name.name.among("ΦΨ") and name.args and is_sum(inside) and inside[0].sign == "1":
        return not reader.fork(f"{written[:30]} is taken as a product")
    capital = any(each.text.isupper() for each in walk(node.sub or ()))
    if name.name.among(BEFORE_ARGUMENTS) or capital or set(node.style) - {"bold"} or name.name.marks:
        return False
    if name.name.among(BEFORE_FACTORS) and (is_sum(inside) or group.sup):
        return True
    if is_sum(inside) and inside[0].sign == "1":  # W_t(1 - η)
        return not reader.fork(f"{written[:30]} is taken as a product")
    if any(each.sign == "/" or each.kind == "frac" for each in inside):
        return not reader.fork()
    if name.name.among(BEFORE_FACTORS):
        return not reader.fork(f"{written} is taken as a product")
    return reader.fork(f"{written} is taken as the value of a function")


def indicator(cursor: Cursor, node: Node) -> Expr | None:
    """After a 1 or an I, a condition or a set: in a bracket, or as a subscript."""
    reader, group = cursor.reader, cursor.ahead()
    marked = node.kind == "word" or "double-struck" in node.style or "bold" in node.style
    if node.sup or ACCENT_MARKS.keys() & node.style:
        return None
    if not node.sub:
        if group is not None and is_bracket(group) and any(each.sign == ";" for each in group.parts[0]):
            return None  # I(X; Y | Z = z) is an information
        if group is None or not is_bracket(group) or not (looks_like_event(group.parts[0]) or node.kind == "word"):
            return None
        return cursor.powered(make("indicator", "", reader.condition(cursor.take().parts[0], event=True)), group)
    a_set = node.text != "χ" and any(_is_set_name(each, marked) for each in unwrapped(node.sub)[:1])
    if group is not None and group.opener == "(" and node.sub and (interval := _interval(reader, node.sub)) is not None:
        inside = make("relation", "∈", reader.expression(cursor.take().parts[0]), interval)
        return cursor.powered(make("indicator", "", inside), group)
    if not looks_like_event(node.sub) and not (a_set and (marked or node.text != "I" or node.sub[0].text in "ABE")):
        return None
    if group is not None and group.opener == "(" and is_lone(group.parts[0]):
        point = reader.expression(cursor.take().parts[0])
        if looks_like_event(node.sub):  # the bracket only repeats the variable of the condition
            if not point.is_plain_name or not mentions(node.sub, {point.name}, alone=True):
                raise Foreign
            return cursor.powered(make("indicator", "", reader.condition(node.sub, event=True)), group)
        return cursor.powered(make("indicator", "", make("relation", "∈", point, reader.expression(node.sub))), group)
    return make("indicator", "", reader.condition(node.sub, event=True))


def _is_set_name(node: Node, words: bool) -> bool:
    return node.text[:1].isupper() and (node.kind == "letter" or (words and node.kind == "word"))


def _interval(reader: Reader, nodes: Nodes) -> Expr | None:
    group, *others = unwrapped(nodes)
    marks = {"(": "()", "[": "[]", "(]": "(]", "[)": "[)"}.get(group.opener)
    if marks is None or others or not group.bare or looks_like_event(nodes):
        return None
    ends = split(group.parts[0], ",")
    return make("interval", marks, *map(reader.expression, ends)) if len(ends) == 2 else None


def _is_divergence(name: Expr, group: Node) -> bool:
    if not name.name.among("DK") or name.name.marks or ACCENT_MARKS.keys() & name.name.style:
        return False
    labelled = bool(name.args) and spelt(name.args[0].nodes).upper() == "KL"
    return labelled or (not name.args and len(split(group.parts[0], "‖")) == 2)


def _is_density(nodes: Nodes) -> bool:
    return len(nodes) == 2 and nodes[0].kind == "letter" and nodes[0].text in "pqPQπρ" and nodes[1].opener == "("


def divergence(cursor: Cursor, word: str) -> Expr:
    group = cursor.take()
    sides = split(unwrapped(group.parts[0]), "‖")
    sides = sides if len(sides) == 2 else split(unwrapped(group.parts[0]), ",", "|", "∣", ";")
    if len(sides) != 2:
        raise Foreign
    if (closed := of_like_laws(cursor.reader, *sides)) is not None:
        return cursor.powered(closed, group)
    points = {split(side[1].parts[0], "|", "∣")[0] if _is_density(side) else () for side in sides}
    if word != "kl" and len(points) == 1 and lone_name(point := points.pop()) and point[0].text in "xyzθw":
        calls = (pair for run in sequences(cursor.reader.whole) for pair in pairwise(run) if _is_density(pair))
        alike = (split(group.parts[0], "|", "∣") for head, group in calls if head == sides[0][0])
        given = split(sides[0][1].parts[0], "|", "∣")[1:]
        if any(other != point and lone_name(other) and rest == given for other, *rest in alike):
            raise Foreign  # p(x) and p(y) are two laws
        sides = [without_point(side, point) for side in sides]
    return cursor.powered(make("divergence", word, *map(cursor.reader.expression, sides)), group)
