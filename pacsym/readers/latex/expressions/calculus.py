"""Integrals, derivatives and gradients, and how far each reaches."""

from dataclasses import replace
from itertools import pairwise, takewhile

from pacsym.readers.latex.expressions.alphabet import DATA_LAWS, INDICES, OPEN_INDICES, RANDOM, WEIGHTS
from pacsym.readers.latex.expressions.calls import arguments, letter
from pacsym.readers.latex.expressions.clauses import variable
from pacsym.readers.latex.expressions.functions import PREFIXED
from pacsym.readers.latex.expressions.lexicon import is_argument
from pacsym.readers.latex.expressions.means import mean_operator
from pacsym.readers.latex.expressions.names import is_named, letters, lone_name, name_of, plain
from pacsym.readers.latex.expressions.reader import Cursor, Reader, has_comparison, is_bracket, mentions
from pacsym.readers.latex.expressions.tree import Expr, Foreign, Name, bound, clause, copied, make, named, parts
from pacsym.readers.latex.nodes import Node, Nodes, sequences, spelt, split, unwrapped, walk

POINT = Name("x", marks=("point",))  # the variable of ∫ f dμ


def _differential(nodes: Nodes, at: int) -> int:
    """How many nodes the differential that starts here has: dx, dμ, dP(x) or P(dx). 0 if none does."""
    node, rest = nodes[at], nodes[at + 1 :]
    if is_named(node) and rest and rest[0].opener == "(" and spelt(rest[0].parts[0])[:1] == "d":
        inside = rest[0].parts[0]
        return 2 if len(inside) == 2 and inside[1].kind == "letter" else 0
    if not (is_named(node) and node.text.strip() == "d" and node.bare and rest and rest[0].kind == "letter"):
        return 0
    return 3 if len(rest) > 1 and rest[1].opener == "(" else 2


def has_differentials(nodes: Nodes) -> bool:
    """As `d(XY) = X dY` has, in which d is no factor."""
    after = _after_d(nodes)
    if len(after) < 2 or any(node.sign == "∫" for node in walk(nodes)):
        return False
    terms = (node.parts[0] for node in after if node.opener in ("(", "[") and not is_argument(node.parts[0]))
    inside = {node.text for term in terms for node in walk(term)}
    return any(node.kind == "letter" and node.text in inside and node.text not in "dkmn" for node in after)


def _after_d(nodes: Nodes) -> list[Node]:
    """Outside fractions, in which it may be that of a derivative."""
    found = [plain(node) for head, node in pairwise(nodes) if head.text == "d" and is_named(head) and head.bare]
    return found + [each for node in nodes if node.opener for each in _after_d(node.parts[0])]


def integral(cursor: Cursor, head: Node) -> Expr:
    reader, rest, start = cursor.reader, tuple(map(_unbraced, cursor.rest())), cursor.at - 1
    if (found := _with_differential_inside(cursor, head)) is not None:
        return found
    inner, at = 0, 0
    while at < len(rest) and not ((length := _differential(rest, at)) and not inner):
        inner += (rest[at].sign == "∫") - bool(length)
        at += length or 1
    if at >= len(rest) and _is_of_densities(head, integrand := cursor.rest_of_product()):
        cursor.at += len(integrand)
        return _integral(reader, head, integrand, tuple(Node("letter", each, head.token) for each in "dμ"))
    if at >= len(rest):
        cursor.at = len(cursor.nodes)
        return reader.opaque(cursor.nodes[start:])
    end = at + length
    while end < len(rest) and (more := _differential(rest, end)):  # one sign for dx dy
        end += more
    cursor.at += end
    try:
        if end > at + length:
            raise Foreign
        if not at and cursor.rest_of_product():
            cursor.at = len(cursor.nodes)
            raise Foreign
        return _integral(reader, head, rest[:at], rest[at : at + length])
    except Foreign:
        return reader.opaque(cursor.nodes[start : cursor.at])


def _with_differential_inside(cursor: Cursor, head: Node) -> Expr | None:
    """`∫ dx/x` as a fraction, and `∫ dx f(x)` before the last sign."""
    run = tuple(map(_unbraced, cursor.rest_of_product()))
    if not run or any(node.sign == "∫" for node in walk(run)):
        return None
    top = unwrapped(run[-1].parts[0]) if run[-1].kind == "frac" and run[-1].bare else ()
    if len(top) > 1 and _differential(top, len(top) - 2) == 2 and top[-2].text.strip() == "d":
        fraction = replace(run[-1], parts=(top[:-2] or (Node("symbol", "1", head.token),), run[-1].parts[1]))
        integrand, differential = (*run[:-1], fraction), top[-2:]
    elif len(run) > 2 and run[0].text.strip() == "d" and _differential(run, 0) == 2:
        integrand, differential = run[2:], run[:2]
    else:
        return None
    along = lone_name(differential[1:])
    later = tuple(takewhile(lambda node: node.sign != "∫", cursor.rest()[len(run) :]))
    if along is None or not along.among("stuvxyzθ") or not mentions(integrand, {along}):
        return None
    if any(_differential(each, at) for each in (integrand, later) for at in range(len(each))):
        return None
    if mentions(later, {along}):
        return None
    cursor.at += len(run)
    return _integral(cursor.reader, head, integrand, differential)


def _is_of_densities(head: Node, integrand: Nodes) -> bool:
    """As `∫ p log(p/q)` is, which has no differential."""
    alone = all(name.among("pqfg") for name in letters(integrand) if len(name.letter) == 1)
    return bool(integrand) and alone and not head.sup and all(node.sign != "∫" for node in walk(integrand))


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
        measure, point = differential[1], named(POINT)
    else:
        point = variable(reader, differential[1:])
    if point.kind == "tuple" and measure and not above and all(name.among(RANDOM) for name in letters(below)):
        with reader.binding(clauses := [clause("law", point, reader.expression((measure,)))]):
            if not name_of(measure)[0].among(DATA_LAWS) or not integrand:
                raise Foreign
            return bound("E", clauses, reader.expression(integrand))
    if point.kind != "name" or (above and (measure or not below or point.name.letter.isupper())):
        raise Foreign  # as dW_t is
    if above and len(sides := split(below, "=")) == 2 and lone_name(sides[0]) == point.name:
        below = sides[1]
    with reader.binding([clause("all", point)]):
        body = reader.expression(integrand) if integrand else Expr("number", "1")
    if above:
        return bound("integral", [clause("between", point, reader.expression(below), reader.expression(above))], body)
    if below and has_comparison(below):
        body = make("product", " ", make("indicator", "", reader.condition(below, event=True)), body)
    elif below:
        inside = make("relation", "∈", copied(point), reader.expression(below))
        body = make("product", " ", make("indicator", "aside", inside), body)
    if measure is None:
        return bound("integral", [clause("all", point)], body)
    law = reader.expression((measure,))
    if law.name.among("PQDπρ") or law.name.is_script:
        return bound("E", [clause("law", point, law)], body)
    weight = make("weight", "aside", law, copied(point))
    return bound("integral", [clause("all", point)], make("product", " ", body, weight))


def evaluated(cursor: Cursor, body: Expr, written: Nodes, mark: Node, before: Nodes) -> Expr:
    """`[F]_a^b` or `F|_{x = a}`. The scripts are those of `mark`, and `before` are the summands to the left."""
    reader, ends = cursor.reader, [split(unwrapped(end), "=") for end in (mark.sup, mark.sub) if end]
    said = {lone_name(end[0]) for end in ends if len(end) == 2}
    values = [end[-1] for end in ends]
    if not mark.sub or any(node.sign in ("∞", "…", ",") for value in values for node in value) or not all(values):
        raise Foreign
    if mark.sup and not said:
        said = set(_integrated(reader, written, (*mark.sub, *mark.sup)))
    if mark.opener and (not mark.sup or any(each and each.among("ijklnm") for each in said)):
        raise Foreign  # (x_t)_{t = 1}^T is a sequence
    name = said.pop() if len(said) == 1 else None
    if name is None or not mentions(written, {name}, alone=True) or mentions(before, {name}):
        raise Foreign
    if any(mentions(node.sub or (), {name}) for node in walk(written)):
        raise Foreign
    function = bound("lambda", [clause("all", named(name))], body)
    found = [make("call", "", copied(function), reader.expression(value)) for value in values]
    return found[0] if len(found) == 1 else make("add", "-", *found)


def _integrated(reader: Reader, body: Nodes, ends: Nodes) -> list[Name]:
    """The letters in which an antiderivative may be taken."""
    runs = sequences(reader.whole)
    differentials = {name_of(b)[0] for run in runs for a, b in pairwise(run) if a.text.strip() == "d" and is_named(b)}
    if differentials:
        return [name for name in letters(body) if name in differentials]
    if not any(node.sup or node.kind in ("frac", "sqrt", "word") for node in walk(body)):
        return []  # [x]_a^b may be x clipped to [a, b]
    outside = [node for node in reader.whole if not node.sup or not node.sub]
    elsewhere = () if any(node.sign == "|" for node in reader.whole) else letters(tuple(outside))
    return [name for name in letters(body) if name.among("stuxyz") and name not in (*letters(ends), *elsewhere)]


def is_derivative(fraction: Node) -> bool:
    top, bottom = (unwrapped(part) for part in fraction.parts)
    marks = all(part[:1] and part[0].text.strip() in ("d", "∂") and not part[0].sub for part in (top, bottom))
    return marks and len(bottom) > 1 and (bottom[1].kind == "letter" or bottom[0].text == "∂")


def differentiated(along: Expr, body: Expr, point: Expr | None = None) -> Expr:
    """The derivative or the gradient in a variable: at a point, or else at the variable's own value."""
    return bound("derivative", [clause("at", copied(along), point or copied(along))], body)


def primed(cursor: Cursor, group: Node) -> Expr | None:
    """`(log x)'`. With no function, power or fraction inside, the prime may be a transpose."""
    inside, primes = group.parts[0], spelt(group.sup or ())
    if group.opener not in ("(", "[") or primes not in ("'", "''"):
        return None
    curved = any(node.text in PREFIXED or node.kind in ("frac", "sqrt") or node.text == "e" for node in inside)
    curved |= any(spelt(name_of(node)[1]).isdigit() for node in inside if node.kind == "letter")
    found = letters(group.sub) if group.sub else [name for name in letters(inside) if name.among("stxyzλθ")]
    alike = [node for node in walk(inside) if found and node.text == found[0].letter]
    if len(found) != 1 or not alike or any(node.sub or node.style for node in alike) or not (curved or group.sub):
        return None
    slope = cursor.reader.expression(inside)
    for _ in primes:
        slope = differentiated(named(found[0]), slope)
    return slope


def _operand(cursor: Cursor, along: Name | None) -> Expr:
    """What an operator that stands before a product acts on. After f(x), a further g(x) may be a factor outside."""
    if along is None or not mentions(cursor.rest_of_product(), {along}):
        return cursor.factor()
    start = cursor.at
    first = cursor.factor()
    closed = first.kind in ("call", "opaque") or first.text == "log" or is_bracket(cursor.nodes[start])
    closed = closed and mentions(cursor.nodes[start : cursor.at], {along})
    if cursor.sign() == "|":
        return first
    if closed and (not mentions(cursor.rest_of_product(), {along}) or (cursor.sign() == "/") != cursor.reader.fork()):
        return first
    cursor.at = start
    return cursor.product("derivative")


def _is_density(function: Expr, along: Expr) -> bool:
    """dP/dQ."""
    head = function.args[0] if function.kind == "call" else function
    return along.name.among("PQμνρ") and head.name.among("PQμνπρ")


def derivative(cursor: Cursor, fraction: Node) -> Expr:
    """The cursor stands after the fraction."""
    reader, start = cursor.reader, cursor.at - 1
    top, bottom = (unwrapped(part) for part in fraction.parts)
    order = spelt(top[0].sup or ())
    simple = len(bottom) == 2 and bottom[0].bare and fraction.bare and not top[0].sub and order in ("", "2", "3")
    simple = simple and spelt(name_of(bottom[1])[1]) == order
    if simple and order:
        bottom = (bottom[0], replace(bottom[1], sup=(bottom[1].sup or ())[:-1] or None))
    along = reader.expression(bottom[1:]) if simple else Expr("opaque")
    ahead = cursor.ahead()
    point = cursor.take() if len(top) == 2 and ahead and ahead.opener == "(" and is_argument(ahead.parts[0]) else None
    coordinate = along.kind == "name" and len(along.args) == 1 and not order
    if top[1:]:
        function = reader.expression(top[1:])
    else:
        of_vector = coordinate and mentions(cursor.rest_of_product(), {along.name}, alone=True)
        function = _operand(cursor, along.name if along.is_plain_name or of_vector else None)
    if point is not None:
        function = make("call", "", function, reader.expression(point.parts[0]))
    argument = function.args[1] if function.kind == "call" and len(function.args) == 2 else None
    at_itself = argument is not None and argument.is_plain_name and argument.name == along.name
    if coordinate and at_itself:
        found = make("coordinate", "", make("gradient", "", *function.args), along.args[0])
    elif (
        coordinate
        and along.text == "_"
        and any(part.is_plain_name and part.name == along.name for part in parts(function))
    ):
        slope = replace(differentiated(named(along.name), function), name=Name("vector"))
        found = make("coordinate", "", slope.at(cursor.nodes[start : cursor.at]), along.args[0])
    elif along.is_plain_name and (point is None or at_itself) and not _is_density(function, along):
        found = function
        for _ in range(int(order or 1)):
            found = differentiated(along, found)
    else:
        cursor.at += 0 if top[1:] else len(cursor.rest_of_product())
        return reader.opaque(cursor.nodes[start : cursor.at])
    return found if point is None else cursor.powered(found, point)


def gradient(cursor: Cursor, head: Node) -> Expr:
    """The cursor stands after the ∇."""
    reader, start = cursor.reader, cursor.at - 1
    following, group = cursor.ahead(), cursor.ahead(1)
    along = lone_name(head.sub or ())
    if following is None or following.sign in ("+", "-", "·", "/") or (along == Name("t") and not is_bracket(group)):
        return letter(cursor, replace(head, kind="letter"))  # ∇_t, the gradient of round t
    called = following.kind == "letter" or (is_named(following) and following.text.strip() not in PREFIXED)
    if called and group is not None and group.opener == "(" and not mean_operator(reader, following, group):
        function, (layout, points) = reader.expression((following,)), arguments(reader, group)
        weights = points[0].kind == "name" and points[0].name.among(WEIGHTS) and not head.sup
        if weights and len(points) > 1 and (not head.sub or along == Name(points[0].name.letter)):
            cursor.at += 2  # ∇ℓ(w, z) is taken in w
            variable = named(Name(points[0].name.letter, marks=("point",)))
            found = differentiated(variable, make("call", layout, function, variable, *points[1:]), points[0])
            return cursor.powered(
                replace(found, name=Name("vector")).at((head, following, replace(group, sup=None))), group
            )
        same = len(points) == 1 and points[0].kind == "name" and along is not None
        same = same and along is not None and along.unbold in (Name(points[0].name.letter), points[0].name.unbold)
        chained = along is not None and not along.among(OPEN_INDICES) and not head.sup
        if not chained or (same and along is not None and not mentions((following,), {along})):
            cursor.at += 2
            found = _gradient_at(reader, head, function, points, group, same)
            ahead = cursor.ahead()
            if head.sup and ahead and ahead.opener == "[" and ahead.bare and len(split(ahead.parts[0], ",")) == 2:
                first, second = map(reader.expression, split(cursor.take().parts[0], ","))  # ∇²f(x)[u, v]
                return make("row", "", first, make("product", " ", found, second))
            return cursor.powered(found.at((head, following, replace(group, sup=None))), group)
        if not mentions((following, group), {along} if along else set()):
            cursor.at += 2  # it is taken at some other point
            return _opaque_vector(reader, cursor.nodes[start : cursor.at])
    if head.bare and following.opener in ("(", "[", "‖"):  # it is taken in the one point that is written
        seen = (node for node in walk((following,)) if node.kind == "letter" and node.text in "xyzuvwθβ")
        written = {replace(node, sup=None) if spelt(node.sup or ()) in ("2", "T", "⊤") else node for node in seen}
        along = lone_name(tuple(written)) if all(node.text in "xwθ" for node in written) else None
    if along is None or head.sup or along.among(INDICES):
        cursor.factor() if is_bracket(following) else cursor.product()
        return _opaque_vector(reader, cursor.nodes[start : cursor.at])
    return replace(differentiated(named(along), _operand(cursor, along)), name=Name("vector"))


def _opaque_vector(reader: Reader, nodes: Nodes) -> Expr:
    return Expr("opaque", "matrix" if nodes[0].sup else "vector", nodes=reader.opaque(nodes).nodes)


def _gradient_at(reader: Reader, head: Node, function: Expr, points: list[Expr], group: Node, same: bool) -> Expr:
    """∇f(x). With `same`, the subscript only names the argument."""
    below = head.sub or ()
    if not head.sup and len(points) == 1 and function.kind == "name":
        found = make("gradient", "", function, points[0])
        if same or not below:
            return found
        if name_of(below[0])[0].among(INDICES):
            return make("coordinate", "", found, reader.expression(below))
    separators = "".join(node.sign for node in group.parts[0] if node.sign in (",", ";"))
    label = "∇" + (f"^{spelt(head.sup)}" if head.sup else "") + (f"_{spelt(below)}" if below and not same else "")
    indices = [Expr("opaque", "label", nodes=below)] if below and not same else []
    callee = make("callee", separators, function, *map(copied, points))
    return Expr("unknown", label, (callee, *points, *indices), Name("matrix" if head.sup else "vector"))
