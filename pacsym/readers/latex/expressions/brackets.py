"""What stands between two brackets or bars."""

from dataclasses import replace

from pacsym.readers.latex.expressions import words
from pacsym.readers.latex.expressions.alphabet import EXAMPLES
from pacsym.readers.latex.expressions.clauses import Below, index_range, is_such_that, listed, names_of, variable
from pacsym.readers.latex.expressions.means import looks_like_event
from pacsym.readers.latex.expressions.names import letters
from pacsym.readers.latex.expressions.operators import image, names_variable
from pacsym.readers.latex.expressions.reader import Reader, has_comparison, mentions
from pacsym.readers.latex.expressions.tree import (
    TOGETHER,
    Expr,
    Foreign,
    Name,
    bound,
    clause,
    joined,
    make,
    named,
    parts,
    truth,
    whole_number,
)
from pacsym.readers.latex.nodes import Node, Nodes, is_lone, spelt, split, unwrapped

MEMBER = Name("u", marks=("point",))  # of a set that is given by a term
_ARITHMETIC = ("number", "name", "add", "product", "divide")


def bracketed(reader: Reader, node: Node) -> Expr:
    """Without its superscript, which is left to the caller."""
    opener, inside = node.opener, unwrapped(node.parts[0])
    label = spelt(node.sub or ()).replace(" ", "")
    if opener == "‖":
        return _labelled(reader, "norm", node, reader.expression(inside))
    if opener == "⟨":
        sides = split(inside, ",", "|", "∣", ";")
        if len(sides) == 1 and len(split(inside, "·")) == 2:
            sides = split(inside, "·")
        if len(sides) != 2:
            raise Foreign
        return _labelled(reader, "inner", node, *map(reader.expression, sides))
    if label == "+" and opener in ("(", "["):
        return make("positive", "", reader.expression(inside))
    if opener == "|" and label in ("1", "2", "∞"):
        return make("norm", label, reader.expression(inside))
    if opener in ("(", "[") and label in ("i", "j") and not is_lone(inside) and not mentions(inside, {Name(label)}):
        return make("coordinate", "", reader.expression(inside), named(Name(label)))
    is_multiset = opener == "(" and not node.sup and [each.kind for each in inside] == ["binom"]
    if node.sub is not None or (is_multiset and inside[0].bare):
        raise Foreign
    if opener == "|":
        return make("bars", "", reader.expression(inside))
    if opener in ("⌊", "⌈"):
        return make("function", "floor" if opener == "⌊" else "ceil", reader.expression(inside))
    if opener == "⦃":
        return _braced(reader, inside)
    if opener in ("[", "⟦") and has_comparison(inside):
        return make("indicator", "", reader.condition(inside, event=True))
    if opener == "⟦" or (opener == "[" and is_lone(inside)):
        raise Foreign
    ends = split(inside, ";")
    if len(ends) == 2 and opener in ("(", "[", "(]", "[)") and spelt(ends[0]).strip("-").isdigit():  # (0; 1)
        inside = (*ends[0], replace(inside[len(ends[0])], text=","), *ends[1])
    if any(each.sign == "," for each in inside) and opener != "{" and not _is_number(inside):
        items = reader.items(inside)
        if opener == "(":
            alone = replace(items[0], text=TOGETHER) if items[0].kind == "stretch" else items[0]
            return alone if len(items) == 1 else make("tuple", "", *items)
        if len(items) != 2:
            raise Foreign
        return make("interval", "[]" if opener == "[" else opener, *items)
    found = reader.expression(inside)
    slashed = found.kind == "divide" and all(part.kind in _ARITHMETIC for part in parts(found))
    if opener == "[" and slashed and node.bare and reader.fork():
        return make("function", "floor", found)
    return found


def _is_number(nodes: Nodes) -> bool:
    """As 1,000 is, and the pair 0,1 is not."""
    groups = split(nodes, ",")
    return all(each.is_digit and not each.gap for group in groups for each in group) and all(
        len(group) == 3 for group in groups[1:]
    ) and spelt(groups[0]) not in ("0", "1")  # fmt: skip


def _labelled(reader: Reader, kind: str, node: Node, *operands: Expr) -> Expr:
    """A label that may be a name, such as the A of a norm, is kept as a last operand."""
    label = spelt(node.sub or ()).replace(" ", "")
    label = {"ℓ_1": "1", "ℓ_2": "2", "ℓ_∞": "∞", "ℓ^1": "1", "ℓ^2": "2", "ℓ^∞": "∞", "·": "*", "⋆": "*"}.get(
        label, label
    )
    if label in ("", "1", "2", "∞", "*"):
        return make(kind, label, *operands)
    return make(kind, label, *operands, Expr("opaque", "label", nodes=node.sub or ()))


def index_set(reader: Reader, node: Node) -> Expr | None:
    """[n], [a:b] or ⟦a, b⟧, where a set is expected."""
    inside = node.parts[0] if node.opener in ("[", "⟦") and node.bare else ()
    doubled = len(inside) == 1 and inside[0].opener == "[" and inside[0].bare
    inside = inside[0].parts[0] if doubled else inside
    if not inside or has_comparison(inside):
        return None
    if (found := index_range(reader, inside, doubled or node.opener == "⟦")) is not None:
        return found
    return None if len(split(inside, ",", ";")) > 1 else make("range", "", whole_number(1), reader.expression(inside))


def _is_image(reader: Reader, head: Nodes, condition: Nodes) -> bool:
    """`{h_w : ‖w‖ ≤ B}` is one, and `{x_i : x_i > 0}` is not."""
    if names_variable(head):
        return False
    try:
        variable(reader, head)
    except Foreign:
        return True
    return not mentions(condition, set(letters(tuple(replace(node, sub=None) for node in head))))


def _braced(reader: Reader, inside: Nodes) -> Expr:
    cut = next((at for at, node in enumerate(inside) if is_such_that(node)), None)
    if cut is not None and _is_image(reader, inside[:cut], inside[cut + 1 :]):
        clauses, member = image(reader, "exists", inside[:cut], inside[cut + 1 :])
        points = {part.name for part in parts(member) if part.name.among(EXAMPLES)} - names_of(clauses)
        if points and member.kind not in ("binder", "stretch", "tuple"):
            raise Foreign  # {w·x : w ∈ W} may hold functions of x
        reached = bound("exists", clauses, make("relation", "=", named(MEMBER), member))
        return bound("set", [clause("all", named(MEMBER))], reached)
    if cut is not None:
        clauses = Below(reader, "set", (), inside[cut + 1 :]).read(inside[:cut])
        if len(clauses) != 1:
            raise Foreign
        with reader.binding(clauses):
            return bound("set", clauses, reader.condition(inside[cut + 1 :], event=True))
    if has_comparison(inside):
        return reader.condition(inside, event=True)
    if not inside:
        return Expr("listed")
    if any(node.sign in (",", "±") for node in inside) or is_lone(inside) or spelt(inside[:2]) in ("0…", "1…"):
        return listed(reader, inside)
    return reader.expression(inside)


def piecewise(reader: Reader, node: Node) -> Expr:
    """A `cases` environment: each value and its condition in turn."""
    if "cases" not in node.text.partition("(")[0] or not node.bare:
        raise Foreign
    found: list[Expr] = []
    for row in filter(None, split(node.parts[0], "\\\\")):
        cells = split(row, "&")
        if len(cells) != 2:
            raise Foreign
        value = cells[0][:-1] if cells[0] and cells[0][-1].sign in (",", ";") else cells[0]
        found += [reader.expression(value), _case(reader, cells[1])]
    if not found:
        raise Foreign
    return make("cases", "", *found)


def _case(reader: Reader, nodes: Nodes) -> Expr:
    text = nodes[0].text.strip(" .,").lower() if nodes and nodes[0].kind in ("text", "word") else ""
    rest = tuple(node for node in nodes[1:] if node.sign not in (".", ","))
    if text.replace(".", "") in words.OTHERWISE and not rest:
        return truth()
    if text and text.split()[0] in words.IF:
        if nodes[0].parts:
            if len(nodes[0].parts) > 1 or rest:
                raise Foreign
            return reader.condition(nodes[0].parts[0], event=True)
        if len(text.split()) > 1:
            raise Foreign
        nodes = nodes[1:]
    if not looks_like_event(nodes) or nodes[0].kind == "text":
        raise Foreign
    return joined("and", [reader.condition(nodes, event=True)])
