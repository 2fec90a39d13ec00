"""Sums, extremes, unions, limits, integrals and derivatives, and how far each reaches."""

from dataclasses import replace

from pacsym.readers.latex.expressions.clauses import Below, variable
from pacsym.readers.latex.expressions.names import is_named, lone_name, name_of
from pacsym.readers.latex.expressions.reader import Cursor, Reader, has_comparison, is_bracket, mentions
from pacsym.readers.latex.expressions.tree import Expr, Foreign, Name, bound, clause, copied, make, named
from pacsym.readers.latex.nodes import Node, Nodes, spelt, split, unwrapped

_SIGNS = {"∑": "sum", "∏": "prod", "⋃": "union", "⋂": "intersection", "∪": "union", "∩": "intersection"}
_POINT = Name("x", marks=("point",))  # the variable of ∫ f dμ


def big_operator(cursor: Cursor, head: Node) -> Expr:
    """The cursor stands after the operator."""
    reader, operator = cursor.reader, _SIGNS.get(head.sign, head.text)
    start = cursor.at - 1
    try:
        clauses = _clauses(cursor, head, operator)
    except Foreign:
        # It is opaque as far as any of its letters comes again.
        cursor.reach(operator, frozenset(name for node in head.sub or () if (name := lone_name((node,)))))
        return reader.opaque(cursor.nodes[start : cursor.at])
    with reader.binding(clauses) as names:
        body = cursor.reach(operator, names)
    if operator in ("liminf", "limsup"):
        index = clauses[0].args[0]
        start_at = named(index.name._replace(marks=("'",)))
        tail = bound(operator[3:], [clause("onward", index, copied(start_at))], body)
        return bound("lim", [clause("all", start_at)], tail)
    if operator in ("argmin", "argmax") and len(clauses) > 1:
        return reader.opaque(cursor.nodes[start : cursor.at])
    return bound(operator, clauses, body)


def _clauses(cursor: Cursor, head: Node, operator: str) -> list[Expr]:
    reader, below = cursor.reader, unwrapped(head.sub or ())
    if operator.startswith("lim"):
        sides = split(below, "→")
        if len(sides) != 2 or spelt(sides[1]).replace("+", "").strip() != "∞":
            raise Foreign
        if (name := lone_name(sides[0])) is None or not name.among("ijklmnNTK"):
            raise Foreign
        return [clause("all", named(name))]
    if not below and operator in ("sum", "prod"):
        rest = cursor.rest_of_product()
        indices = [Name(letter) for letter in "ijkt" if Name(letter) not in reader.bound]
        if len(found := [name for name in indices if mentions(rest, {name})]) == 1 and not head.sup:
            return [clause("unstated", named(found[0]))]
    return Below(reader, operator, head.sup or (), cursor.rest()).read(below)


def _differential(nodes: Nodes, at: int) -> int:
    """How many nodes the differential that starts here has: dx, dμ, dP(x) or P(dx). 0 if none does."""
    node, rest = nodes[at], nodes[at + 1 :]
    if is_named(node) and rest and rest[0].opener == "(" and spelt(rest[0].parts[0])[:1] == "d":
        inside = rest[0].parts[0]
        return 2 if len(inside) == 2 and inside[1].kind == "letter" else 0
    if not (is_named(node) and node.text.strip() == "d" and node.bare and rest and rest[0].kind == "letter"):
        return 0
    return 3 if len(rest) > 1 and rest[1].opener == "(" else 2


def integral(cursor: Cursor, head: Node) -> Expr:
    reader, rest, start = cursor.reader, tuple(map(_unbraced, cursor.rest())), cursor.at - 1
    inner, at = 0, 0
    while at < len(rest) and not ((length := _differential(rest, at)) and not inner):
        inner += (rest[at].sign == "∫") - bool(length)
        at += length or 1
    if at >= len(rest):
        cursor.at = len(cursor.nodes)
        return reader.opaque(cursor.nodes[start:])
    cursor.at += at + length
    try:
        if not at and cursor.rest_of_product():
            cursor.at = len(cursor.nodes)
            raise Foreign
        return _integral(reader, head, rest[:at], rest[at : at + length])
    except Foreign:
        return reader.opaque(cursor.nodes[start : cursor.at])


def _unbraced(node: Node) -> Node:
    inner = unwrapped((node,))
    return inner[0] if len(inner) == 1 else node


def _integral(reader: Reader, head: Node, integrand: Nodes, differential: Nodes) -> Expr:
    below, above = unwrapped(head.sub or ()), head.sup or ()
    measure: Node | None = None
    if differential[0].text.strip() != "d":
        measure, point = differential[0], variable(reader, differential[1].parts[0][1:])
    elif len(differential) == 3:
        measure, point = differential[1], variable(reader, differential[2:])
    elif name_of(differential[1])[0].among("μνPQ"):
        measure, point = differential[1], named(_POINT)
    else:
        point = variable(reader, differential[1:])
    if point.kind != "name" or (above and (measure or not below)):
        raise Foreign
    with reader.binding([clause("all", point)]):
        body = reader.expression(integrand) if integrand else Expr("number", "1")
    if above:
        return bound("integral", [clause("between", point, reader.expression(below), reader.expression(above))], body)
    if below and has_comparison(below):
        body = make("product", " ", make("indicator", "", reader.condition(below, event=True)), body)
    elif below and not _is_whole_space(below):
        inside = make("relation", "∈", copied(point), reader.expression(below))
        body = make("product", " ", make("indicator", "aside", inside), body)
    if measure is None:
        return bound("integral", [clause("all", point)], body)
    law = reader.expression((measure,))
    if law.name.among("PQDπρ") or law.name.is_script:
        return bound("E", [clause("law", point, law)], body)
    weight = make("weight", "aside", law, copied(point))
    return bound("integral", [clause("all", point)], make("product", " ", body, weight))


def _is_whole_space(nodes: Nodes) -> bool:
    name = name_of(nodes[0])[0]
    return len(nodes) == 1 and not nodes[0].sub and (name.among("XYZΩΘ") or "double-struck" in name.style)


def is_derivative(fraction: Node) -> bool:
    top, bottom = (unwrapped(part) for part in fraction.parts)
    marks = all(part[:1] and part[0].text.strip() in ("d", "∂") for part in (top, bottom))
    return marks and len(bottom) > 1 and (bottom[1].kind == "letter" or bottom[0].text == "∂")


def derivative(cursor: Cursor, fraction: Node) -> Expr:
    """The cursor stands after the fraction."""
    reader, start = cursor.reader, cursor.at - 1
    top, bottom = (unwrapped(part) for part in fraction.parts)
    point = cursor.take() if len(top) == 2 and (ahead := cursor.ahead()) and ahead.opener == "(" else None
    function = reader.expression(top[1:]) if top[1:] else cursor.factor()
    if top[0].bare and bottom[0].bare and len(bottom) == 2 and fraction.bare:
        along = reader.expression(bottom[1:])
        if point is not None:
            function = make("call", "", function, reader.expression(point.parts[0]))
        if along.kind == "name" and len(along.args) == 1 and function.kind == "call" and len(function.args) == 2:
            if function.args[1].is_plain_name and function.args[1].name == along.name:
                found = make("coordinate", "", make("gradient", "", *function.args), along.args[0])
                return found if point is None else cursor.powered(found, point)
        elif along.is_plain_name and point is None and not along.name.among("PQμν"):
            more = not top[1:] and mentions(cursor.rest_of_product(), {along.name})
            function = make("product", " ", function, cursor.product()) if more else function
            return bound("derivative", [clause("at", along, copied(along))], function)
    return reader.opaque(cursor.nodes[start : cursor.at])


def gradient(cursor: Cursor, head: Node) -> Expr:
    """The cursor stands after the ∇."""
    reader, start = cursor.reader, cursor.at - 1
    following, group = cursor.ahead(), cursor.ahead(1)
    if following is None or following.sign in ("+", "-", "·", "/") or (not is_bracket(group) and (head.sub and not (
        following.kind == "word" or following.opener or following.sign == "∑"
    ) and lone_name(head.sub) == Name("t"))):  # fmt: skip
        return reader.expression((replace(head, kind="letter"),))  # ∇_t, the gradient of round t
    if not (is_named(following) and group is not None and group.opener == "("):
        cursor.factor()
        return Expr("opaque", "vector", nodes=reader.opaque(cursor.nodes[start : cursor.at]).nodes)
    cursor.at += 2
    function, points = reader.expression((following,)), reader.items(group.parts[0])
    separators = "".join(node.sign for node in group.parts[0] if node.sign in (",", ";"))
    if head.sup:
        result = make(
            "unknown", f"∇^{spelt(head.sup)}", make("callee", separators, function, *map(copied, points)), *points
        )
        result = replace(result, name=Name("matrix"))
    elif len(points) == 1 and function.kind == "name":
        if head.sub and name_of(head.sub[0])[0].among("ijk"):
            result = make("coordinate", "", make("gradient", "", function, points[0]), reader.expression(head.sub))
        else:
            result = make("gradient", "", function, points[0])
    else:
        label = "∇" + spelt(head.sub or ())
        result = make("unknown", label, make("callee", separators, function, *map(copied, points)), *points)
        result = replace(result, name=Name("vector"))
    return cursor.powered(result.at((head, following, replace(group, sup=None))), group)
