"""Sums, extremes, unions and limits, and how far each reaches."""

from pacsym.readers.latex.expressions.clauses import Below, is_such_that, names_of
from pacsym.readers.latex.expressions.names import letters, lone_name
from pacsym.readers.latex.expressions.reader import Cursor, Reader, has_comparison, mentions
from pacsym.readers.latex.expressions.tree import Expr, Foreign, Name, bound, clause, copied, joined, named
from pacsym.readers.latex.nodes import Node, Nodes, spelt, split, unwrapped

_SIGNS = {"∑": "sum", "∏": "prod", "⋃": "union", "⋂": "intersection", "∪": "union", "∩": "intersection"}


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


def image(reader: Reader, operator: str, member: Nodes, condition: Nodes) -> tuple[list[Expr], Expr]:
    """The clauses and the member of `{f(x) : x ∈ A}`."""
    clauses = Below(reader, operator, (), member).read(condition)
    # Any other letter that is on both sides may run too.
    if set(letters(member)) & set(letters(condition)) - names_of(clauses) - set(reader.bound):
        raise Foreign
    if any(name != name.unindexed for name in names_of(clauses)):
        raise Foreign  # in {x_i : x_i > 0} it is i that runs
    _check_placed(reader, condition, clauses)
    with reader.binding(clauses):
        return clauses, reader.expression(member)


def _check_placed(reader: Reader, condition: Nodes, clauses: list[Expr]) -> None:
    placed = {lone_name(sides[0]) for piece in split(condition, ",") if len(sides := split(piece, "∈")) > 1}
    if placed - {None} - names_of(clauses) - set(reader.bound):
        raise Foreign


def names_variable(head: Nodes) -> bool:
    """Does a set-builder start with its variable, and not with a term?"""
    return (has_comparison(head) and not any(node.sign == "↦" for node in head)) or lone_name(head) is not None


def extreme_of_set(reader: Reader, operator: str, inside: Nodes) -> Expr:
    """`inf{t > 0 : C}` or `sup{f(x) : x ∈ A}`."""
    cut = next(at for at, node in enumerate(inside) if is_such_that(node))
    head, condition = inside[:cut], inside[cut + 1 :]
    if not names_variable(head):
        return bound(operator, *image(reader, operator, head, condition))
    clauses = Below(reader, operator, (), condition).read(head)
    if len(clauses) != 1:
        raise Foreign
    _check_placed(reader, condition, clauses)
    name, where, *domain = clauses[0].args
    with reader.binding(clauses):
        where = joined("and", [where, reader.condition(condition)])
    return bound(operator, [clause(clauses[0].text, name, *domain, where=where)], copied(name))
