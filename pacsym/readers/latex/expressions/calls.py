"""Letters and words: their indices, their arguments, and the functions that the language knows."""

import re
from dataclasses import replace

from pacsym.readers.latex.expressions.means import looks_like_event, measure
from pacsym.readers.latex.expressions.names import is_named, member_name, name_of, spelling_of
from pacsym.readers.latex.expressions.reader import (
    Cursor,
    Reader,
    has_comparison,
    head_of,
    is_argument,
    is_asymptotic,
    is_bracket,
    is_sum,
)
from pacsym.readers.latex.expressions.tree import Expr, Foreign, Name, make
from pacsym.readers.latex.nodes import Node, Nodes, is_lone, spelt, split, unwrapped, walk

FUNCTIONS = {name: name for name in ("log", "exp", "sqrt", "cosh", "sinh", "tanh")} | {"ln": "log", "lg": "log2"}
PROPERTIES = {
    name.replace("_", ""): name
    for name in ("convex", "concave", "strongly_convex", "lipschitz", "smooth", "subgaussian", "independent", "closed")
}
_CIRCULAR = ("sin", "cos", "tan", "arctan")
_FUNCTION_LETTERS = "fghφϕψℓΦΨΠΓLFGPEKσ"
_NUMBER_LETTERS = "abcdkmnpqrstxyzCMNTαβγδεηλμρθτκ"
_SEPARATORS = (",", ";", "|", "∣", "‖")
_WORDS_OF_TWO = ("in", "tr", "te", "lb", "ub", "op")


def indexed(reader: Reader, node: Node) -> tuple[Expr, Nodes]:
    """The name with its indices, and the power that is left."""
    name, power = name_of(node)
    if node.sub and member_name(node) in reader.members_bound:
        return Expr("name", name=member_name(node)), power
    layout, indices = _indices(reader, node.sub) if node.sub else ("", [])
    found = Expr("name", layout, tuple(indices), name)
    raised = len(power) == 1 and power[0].opener == "(" and power[0].bare and node.kind == "letter"
    if raised and not is_lone(power[0].parts[0]):
        raised = name.letter != "e" and name not in reader.bound and _declared(reader, found) != "number"
    if raised or (power and name in reader.lexicon.raised and not is_transpose(power)):
        more, upper = _indices(reader, power[0].parts[0] if raised else power)
        found, power = Expr("name", layout + "^" + more[1:], (*indices, *upper), name), ()
    kept = (node.sup or ())[: len(node.sup or ()) - len(power)]
    return found.at((replace(node, sup=kept or None),)), power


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
    if len(nodes) == 1 and nodes[0].bare and (nodes[0].kind in ("word", "text") or not _is_value(nodes[0])):
        return [Expr("label", {"·": "star", "⋆": "star"}.get(text, text), nodes=nodes)]
    if len(nodes) > 1 and all(node.kind == "letter" and node.bare for node in nodes):
        if text in _WORDS_OF_TWO or text.isupper() or (len(nodes) > 2 and not set(text) <= set("ijklt")):
            return [Expr("label", text, nodes=nodes)]
        return [reader.expression((node,)) for node in nodes]
    if len(nodes) == 2 and nodes[0].kind == "letter" and nodes[1].is_digit:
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


def _declared(reader: Reader, name: Expr) -> str:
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
    if node.text in "RNZ" and "double-struck" in node.style and not is_bracket(group):
        return _numbers(reader, node)
    if node.text in "Iχ" and (found := indicator(cursor, node)) is not None:
        return found
    name, power = indexed(reader, node)
    declared = _declared(reader, name)
    constant = name.is_plain_name and name.name in (Name("e"), Name("π")) and name.name not in reader.bound
    if constant and not declared and (power or not _is_applied(reader, node)):
        return cursor.powered(Expr("constant", "e" if node.text == "e" else "pi", nodes=name.nodes), node, power)
    if group is None or not is_bracket(group):
        return cursor.powered(name, node, power)
    law = make("power", "", name, reader.expression(power[power[0].sign == "⊗" :])) if power else name
    if declared != "number" and (found := measure(reader, law, group)) is not None:
        return cursor.powered(found.at((node, group)), cursor.take())
    if name.name == Name("Φ") and name.is_plain_name and not declared and not power and _is_normal(reader, group):
        return cursor.powered(make("function", "Phi", reader.expression(cursor.take().parts[0])), group)
    if name.name.among("DK") and name.text in ("_", "") and _is_divergence(name, group):
        return _divergence(cursor, "KL")
    if group.opener == "⦃" or (declared not in ("function", "map") and _multiplies(reader, node, name, power, group)):
        return cursor.powered(name, node, power)
    if spelt(power) == "-1":
        name, power = replace(name, name=name.name._replace(marks=(*name.name.marks, "inv")), nodes=(node,)), ()
    elif any(each.kind == "letter" for each in walk(power)):  # R^ℓ(h) and f^k(x) are other functions
        layout, upper = _indices(reader, power)
        name, power = Expr("name", name.text + "^" + layout[1:], (*name.args, *upper), name.name, (node,)), ()
    return called(cursor, name, power)


def _is_applied(reader: Reader, node: Node) -> bool:
    return reader.own_uses.get(head_of(node), node.text == "π" and reader.lexicon.applied.get(head_of(node), False))


def _is_normal(reader: Reader, group: Node) -> bool:
    """Is Φ the normal distribution function here, and not a potential or a feature map?"""
    inside = group.parts[0]
    others = [node for node in walk(reader.whole) if node.opener in ("‖", "⟨") or node.sign in ("∇", "⊤")]
    plain = not any(node.sign in _SEPARATORS or node.sub for node in inside)
    return plain and not others and not spelt(inside).strip("'").isupper() and Name("Φ") not in reader.bound


def _numbers(reader: Reader, node: Node) -> Expr:
    marks = spelt(node.sub or ()).replace(" ", "")
    power = node.sup or ()
    if spelt(power).replace(" ", "") in ("+", "·"):
        marks, power = spelt(power).replace(" ", ""), ()
    if marks not in ("", "+", "++", ">0", "≥0", "0"):
        raise Foreign
    return Expr("numbers", node.text + marks, tuple(map(reader.expression, split(power, "·") if power else ())))


def _multiplies(reader: Reader, node: Node, name: Expr, power: Nodes, group: Node) -> bool:
    """Is a letter before a bracket a factor, and not a function?"""
    inside, head = group.parts[0], head_of(node)
    declared = _declared(reader, name) == "number"
    if is_argument(inside) or (has_comparison(inside) and group.opener == "("):
        return group.opener == "[" and any(each.sign == "," for each in inside) and declared
    if any(each.sign in ("∪", "∩", "∖", "∘") for each in inside):
        return False
    if is_transpose(power) or has_comparison(inside) or (declared and is_sum(inside)):
        return True
    if head in reader.own_uses:
        return not reader.own_uses[head]
    if declared or (name.name in reader.bound and name.name.among("ijklmnt")):
        return True
    if head in reader.lexicon.applied:
        return not reader.lexicon.applied[head]
    if power and spelt(power) != "-1":
        return not name.name.among("fghφϕψ")
    if name.name.letter == "σ" and name.args:
        return True
    capital = any(each.text.isupper() for each in walk(node.sub or ()))
    if name.name.among(_FUNCTION_LETTERS) or capital or set(node.style) - {"bold"} or name.name.marks:
        return False
    if name.name.among(_NUMBER_LETTERS) and (is_sum(inside) or group.sup):
        return True
    written = spelt((node, group))
    if any(each.sign == "/" or each.kind == "frac" for each in inside):
        return not reader.fork()
    if name.name.among(_NUMBER_LETTERS):
        return not reader.fork(f"{written} is taken as a product")
    return reader.fork(f"{written} is taken as the value of a function")


def indicator(cursor: Cursor, node: Node) -> Expr | None:
    """After a 1 or an I, a condition or a set: in a bracket, or as a subscript."""
    reader, group = cursor.reader, cursor.ahead()
    marked = node.kind == "word" or "double-struck" in node.style or "bold" in node.style
    if node.sup:
        return None
    if node.sub is None:
        if group is None or not is_bracket(group) or not (looks_like_event(group.parts[0]) or node.kind == "word"):
            return None
        return cursor.powered(make("indicator", "", reader.condition(cursor.take().parts[0], event=True)), group)
    a_set = any(each.kind == "letter" and each.text.isupper() for each in unwrapped(node.sub)[:1])
    if not looks_like_event(node.sub) and not (a_set and (marked or node.text != "I" or node.sub[0].text in "ABE")):
        return None
    if group is not None and group.opener == "(" and is_lone(group.parts[0]) and not looks_like_event(node.sub):
        point = reader.expression(cursor.take().parts[0])
        return cursor.powered(make("indicator", "", make("relation", "∈", point, reader.expression(node.sub))), group)
    return make("indicator", "", reader.condition(node.sub, event=True))


def _is_divergence(name: Expr, group: Node) -> bool:
    labelled = bool(name.args) and spelt(name.args[0].nodes).upper() == "KL"
    return labelled or (not name.args and len(split(group.parts[0], "‖")) == 2)


def _divergence(cursor: Cursor, word: str) -> Expr:
    group = cursor.take()
    sides = split(unwrapped(group.parts[0]), "‖")
    sides = sides if len(sides) == 2 else split(unwrapped(group.parts[0]), ",", "|", "∣", ";")
    if len(sides) != 2:
        raise Foreign
    return cursor.powered(make("divergence", word, *map(cursor.reader.expression, sides)), group)


def word(cursor: Cursor, node: Node) -> Expr:
    reader, text, group = cursor.reader, node.text.strip(), cursor.ahead()
    if text in ("bmod", "pmod", "mod"):
        raise Foreign
    if text in ("1", "Ind", "ind", "I") and (found := indicator(cursor, node)) is not None:
        return found
    if text == "0" and node.bare:
        return Expr("number", "0")
    if text.strip(".") in ("const", "constant", "poly", "polylog") or is_asymptotic(node, group):
        return reader.opaque((node, *cursor.rest()))
    if text in FUNCTIONS and (text == "log" or not node.sub):
        return _function(cursor, node)
    if group is not None and is_bracket(group) and node.bare:
        if text in ("min", "max") and len(split(group.parts[0], ",")) > 1:
            return cursor.powered(_extreme(reader, text, cursor.take().parts[0]), group)
        if text.lower() == "kl":
            return _divergence(cursor, text)
        if text in PROPERTIES:
            return make("property", PROPERTIES[text], *reader.items(cursor.take().parts[0]))
    name, power = indexed(reader, node)
    if is_bracket(group) and _declared(reader, name) != "number":
        if spelt(power) == "-1":
            return reader.opaque((node, cursor.take()))
        return called(cursor, name, power)
    if text in _CIRCULAR and group is not None and not power:
        return make("call", "", name, _open_argument(cursor, text))
    follows = group is not None and (group.kind != "symbol" or group.is_digit or group.sign in "∑∏∫∇")
    if follows and len(text) > 1 and not _declared(reader, name):
        rest = cursor.rest_of_product()  # an operator of the author's, or a factor
        cursor.at += len(rest)
        if any(each.sub and not is_named(each) for each in rest) or text in ("arg", "sup", "inf", "max", "min"):
            raise Foreign
        return reader.opaque((node, *rest))
    return cursor.powered(name, node, power)


def _extreme(reader: Reader, operator: str, nodes: Nodes) -> Expr:
    if any(node.sign in (":", "∣", "|") for node in nodes):
        raise Foreign
    items = [make("binder", operator, *i.args) if i.kind == "stretch" else i for i in reader.items(nodes)]
    return items[0] if len(items) == 1 else make("function", operator, *items)


def _function(cursor: Cursor, node: Node) -> Expr:
    reader, text, group = cursor.reader, node.text.strip(), cursor.ahead()
    base = spelt(node.sub or ())
    if group is None or (node.sup and (node.sup[0].sign in ("-", "·", "⋆", "+", "'") or node.sup[0].opener == "(")):
        raise Foreign

    def apply(argument: Expr) -> Expr:
        value = make("function", "log2" if base == "2" else FUNCTIONS[text], argument)
        if base not in ("", "2", "e"):
            whole = tuple(replace(each, style=()) if "spilt" in each.style else each for each in node.sub or ())
            value = make("divide", "", value, make("function", "log", reader.expression(whole)))
        return cursor.powered(value, node, node.sup or ())

    group = cursor.nodes[cursor.at] if cursor.nodes[cursor.at].opener == "{" else group
    if not (is_bracket(group) or (group.opener == "{" and not is_lone(group.parts[0]))):
        return apply(_open_argument(cursor, text))
    cursor.at += 1
    argument = reader.expression(group.parts[0])
    if group.opener == "{" and not group.style and is_sum(group.parts[0]) and text != "exp" and reader.fork():
        return apply(reader.expression(unwrapped(group.parts[0])[:1]))
    if group.sup and text in ("log", "ln", "lg") and not node.sup and reader.fork():
        return apply(cursor.powered(argument, group))
    if cursor.sign() == "!" and reader.fork():
        cursor.at += 1
        return apply(make("function", "factorial", argument))
    return cursor.powered(apply(argument), group)


def _open_argument(cursor: Cursor, function: str) -> Expr:
    """Without brackets a function takes one factor, or a number with its letters as in log 2m."""
    reader, first, start = cursor.reader, cursor.ahead(), cursor.at
    assert first is not None
    if first.sign in ("+", "-"):
        raise Foreign
    simple = first.is_digit or (first.kind == "letter" and first.text.islower())
    following = cursor.ahead(1)
    if simple and first.bare and following and following.opener == "(" and _is_factor(reader, first, following):
        cursor.at += 1
        factors = [reader.expression((first,))]
    else:
        factors = [cursor.factor()]
    while simple and (ahead := cursor.ahead()) and ahead.gap in ("", " " * first.is_digit):
        if ahead.kind != "letter" and not (first.is_digit and ahead.opener == "|"):
            break
        if (ahead.text == "e" and ahead.sup) or (first.kind == "letter" and not first.bare):
            break
        factors.append(cursor.factor())
    argument = factors[0] if len(factors) == 1 else make("product", " " * (len(factors) - 1), *factors)
    if _ends_argument(cursor):
        return argument
    written, ahead = f"{function} {spelt(cursor.nodes[start : cursor.at])}", cursor.ahead()
    if cursor.sign() == "/" and written[-2:] == " 1":
        closes = reader.fork(f"{written}/... is taken as {function}(1/...)")
    elif ahead and (ahead.sign == "·" or ahead.kind in ("frac", "sqrt", "group")) and not first.is_digit:
        closes = not reader.fork(f"{written} is taken to end there")
    else:
        closes = reader.fork()
    while not closes and not _ends_argument(cursor):
        sign = cursor.sign()
        cursor.at += sign in ("·", "/")
        argument = make("divide" if sign == "/" else "product", "" if sign == "/" else " ", argument, cursor.factor())
    return argument


def _is_factor(reader: Reader, first: Node, group: Node) -> bool:
    return first.kind == "letter" and first.text in "mnNTd" and not is_argument(group.parts[0])


def _ends_argument(cursor: Cursor) -> bool:
    ahead = cursor.ahead(cursor.sign() in ("·", "/"))
    if ahead is None or ahead.sign in ("+", "-", "∑", "∏", "∫", "∧", "∨"):
        return True
    return ahead.kind == "word" and (ahead.text in FUNCTIONS or bool(re.match("max|min|sup|inf", ahead.text)))
