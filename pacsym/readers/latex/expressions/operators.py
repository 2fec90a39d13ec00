"""Sums, extremes, unions and limits, and how far each reaches."""

from pacsym.readers.latex.expressions import words
from pacsym.readers.latex.expressions.alphabet import MEMBER_INDICES, OPEN_INDICES
from pacsym.readers.latex.expressions.clauses import Below, is_such_that, names_of
from pacsym.readers.latex.expressions.names import letters, lone_name
from pacsym.readers.latex.expressions.reader import COMPARISONS, Cursor, Reader, has_comparison, is_bracket, mentions
from pacsym.readers.latex.expressions.tree import (
    Expr,
    Foreign,
    Name,
    bound,
    clause,
    copied,
    joined,
    named,
    whole_number,
)
from pacsym.readers.latex.nodes import Node, Nodes, spelt, split, unwrapped, walk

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
        body = _without_constant(cursor) if operator in ("argmin", "argmax") else None
        body = body or cursor.reach(operator, names)
    if operator in ("liminf", "limsup"):
        index = clauses[0].args[0]
        start_at = named(index.name._replace(marks=("'",)))
        tail = bound(operator[3:], [clause("onward", index, copied(start_at))], body)
        return bound("lim", [clause("all", start_at)], tail)
    if operator in ("argmin", "argmax") and len(clauses) > 1:
        return reader.opaque(cursor.nodes[start : cursor.at])
    return bound(operator, clauses, body)


def _without_constant(cursor: Cursor) -> Expr | None:
    """An added "const" moves no minimiser."""
    rest = cursor.rest()
    terms = rest[0].parts[0] if len(rest) == 1 and is_bracket(rest[0]) and rest[0].bare else rest
    if len(terms) < 3 or terms[-2].sign not in ("+", "-") or terms[-1].text.strip(" .") not in words.CONSTANT:
        return None
    cursor.at += len(rest)
    return cursor.reader.expression(terms[:-2])


def _clauses(cursor: Cursor, head: Node, operator: str) -> list[Expr]:
    reader, below = cursor.reader, unwrapped(head.sub or ())
    if operator.startswith("lim"):
        sides = split(below, "→")
        alone = len(sides) == 1 and spelt(below) in ("k", "m", "n")
        if head.sup:
            raise Foreign
        if not alone and (len(sides) != 2 or spelt(sides[1]).replace("+", "").strip() != "∞"):
            raise Foreign
        if (name := lone_name(sides[0])) is None or not name.among("dijklmntNTK"):
            raise Foreign
        return [clause("all", named(name))]
    found = _open_indices(cursor)
    if len(found) == 1 and operator in ("sum", "prod", "max", "min"):
        if not below and not head.sup:
            return [clause("unstated", named(found[0]))]
        if head.sup and spelt(below) in ("", "0", "1") and (below or not mentions(head.sup, set(found))):
            first = reader.expression(below) if below else whole_number(1)
            ends = first, reader.expression(head.sup)
            return [
                clause("onward", named(found[0]), first)
                if spelt(head.sup) == "∞"
                else clause("range", named(found[0]), *ends)
            ]
        if operator in ("sum", "prod") and not head.sup and _only_picks(below, found[0]):
            with reader.binding(clauses := [clause("unstated", named(found[0]))]):
                return [clause("unstated", clauses[0].args[0], where=reader.condition(below))]
    return Below(reader, operator, head.sup or (), cursor.rest()).read(below)


def _open_indices(cursor: Cursor) -> list[Name]:
    """The index letters in the product ahead that nothing binds."""
    rest = cursor.rest_of_product()
    return [name for name in map(Name, OPEN_INDICES) if name not in cursor.reader.bound and mentions(rest, {name})]


def has_lone_index(cursor: Cursor) -> bool:
    """Does `max |x_i|` run over i? Not if the formula has an i anywhere else."""
    found, own = _open_indices(cursor), walk(cursor.rest_of_product())
    if len(found) != 1 or not found[0].among(MEMBER_INDICES):
        return False
    sides = split(cursor.reader.whole, *COMPARISONS)
    others = (side for side in sides if not any(node is own[0] for node in walk(side)))
    return not any(mentions(side, set(found)) and not any(map(_is_bare_operator, walk(side))) for side in others)


def _is_bare_operator(node: Node) -> bool:
    return node.bare and node.text in ("∑", "∏", "max", "min")


def _only_picks(below: Nodes, index: Name) -> bool:
    """As `y_i ≠ h(x_i)` does, in which nothing but the index could run."""
    sides = split(below, "=", "≠", "<", ">", "≤", "≥")
    plain = not any(node.sign in (",", ":", "∣", "\\\\", "∈") for node in below)
    return plain and len(sides) == 2 and not any(map(lone_name, sides[:1])) and mentions(sides[0], {index})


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
