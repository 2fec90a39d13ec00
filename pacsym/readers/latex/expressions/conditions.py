"""Relations, connectives and quantifiers."""

import re
from dataclasses import replace
from itertools import pairwise

from pacsym.readers.latex.expressions import words
from pacsym.readers.latex.expressions.clauses import Below, factors_of, is_such_that, listed
from pacsym.readers.latex.expressions.ellipses import DOTS, folded
from pacsym.readers.latex.expressions.means import law_of, looks_like_event
from pacsym.readers.latex.expressions.names import lone_name
from pacsym.readers.latex.expressions.reader import COMPARISONS, Reader, has_comparison, is_bracket, mentions
from pacsym.readers.latex.expressions.tree import (
    Expr,
    Foreign,
    Name,
    bound,
    clause,
    copied,
    joined,
    make,
    named,
    whole_number,
)
from pacsym.readers.latex.nodes import Node, Nodes, Unreadable, is_lone, spelt, split, unwrapped
from pacsym.readers.latex.symbols import DEFINES, RELATIONS

_READ = {sign: sign for sign in (*RELATIONS, *"∈∉⊆⊇∼⊥")} | {
    DEFINES: "=", "⊂": "⊆", "⊃": "⊇", "⫫": "⊥", "≰": ">", "≱": "<", "≮": "≥", "≯": "≤",
}  # fmt: skip
_LOEWNER = {"⪯": "≤", "≼": "≤", "⪰": "≥", "≽": "≥", "≺": "<", "≻": ">"}
_CONNECTIVES = frozenset("∧∨⇒⇔⇐¬∪∩")
_QUANTIFIERS = {"∀": "forall", "∃": "exists", "∄": "exists"}


def _as_sign(node: Node) -> Node:
    if node.kind in ("text", "word") and not node.parts:
        for sign, pattern in words.CONNECTIVES.items():
            if re.fullmatch(rf"\W*({pattern})\W*", node.text):
                return Node("symbol", sign, node.token)
    return node


def condition(reader: Reader, nodes: Nodes, event: bool) -> Expr:
    nodes = tuple(map(_as_sign, unwrapped(nodes)))
    while nodes and nodes[-1].sign in (",", ".", ";"):
        nodes = nodes[:-1]
    if not nodes:
        raise Unreadable("a part of the formula is empty")
    if nodes[0].sign in _QUANTIFIERS:
        return _quantified(reader, nodes, event)
    if event and len(nodes) > 3 and nodes[0].text in "ωxzSXZ" and nodes[1].sign == ":" and _is_said_of(nodes):
        return reader.condition(nodes[2:], event)  # P(S : C)
    if any(node.kind == "text" and " " in node.text.strip() for node in nodes) and event:
        raise Foreign
    last = next((at for at, node in enumerate(nodes) if node.sign in _QUANTIFIERS), 0)
    if last and nodes[last - 1].sign not in _CONNECTIVES:
        clauses = Below(reader, _QUANTIFIERS[nodes[last].sign], (), nodes[:last]).read(nodes[last + 1 :])
        return _under(reader, nodes[last], clauses, nodes[:last], event)
    if event and has_comparison(nodes) and any(a.sign == ";" and b.text == "θ" for a, b in pairwise(nodes)):
        raise Foreign  # a parameter of the law
    head = nodes[:last] if last else nodes  # a quantifier reaches to the end
    for sign, name in (("⇔", "<=>"), ("⇒", "=>"), ("⇐", "=>")):
        if cuts := [at for at, node in enumerate(head) if node.sign == sign]:
            if len(cuts) > 1:
                raise Foreign
            sides = [reader.condition(side, event) for side in (nodes[: cuts[0]], nodes[cuts[0] + 1 :])]
            return make("logic", name, *(sides[::-1] if sign == "⇐" else sides))
    for name, signs in (("or", "∨∪"), ("and", "∧∩")):
        cuts = [at for at, node in enumerate(head) if node.sign and node.sign in signs and at and node.bare]
        pieces = split(nodes, *signs) if cuts and event and not has_comparison(nodes) else []
        if any(spelt(piece) == "…" for piece in pieces):
            items = [DOTS if spelt(piece) == "…" else reader.expression(piece) for piece in pieces]
            return joined(name, folded(items, "binder", "union" if name == "or" else "intersection"))
        for at in cuts:
            sides_of = nodes[:at], nodes[at + 1 :]
            if nodes[at].sign in "∪∩" and not event and len(set(map(has_comparison, sides_of))) > 1:
                continue  # it joins two sets on one side of the relation
            if all(map(looks_like_event, sides_of)) or (event and not has_comparison(nodes)):
                return joined(name, [reader.condition(side, event) for side in sides_of])
    if nodes[0].sign == "¬":
        return make("logic", "not", reader.condition(nodes[1:], event))
    if event and len(nodes) == 1 and (nodes[0].kind, nodes[0].text) == ("accent", "bar") and nodes[0].bare:
        return make("logic", "not", reader.condition(nodes[0].parts[0], event))
    if (declared := _declaration(reader, nodes)) is not None:
        return declared
    if len(pieces := _pieces(nodes, event)) > 1:
        if event and any(spelt(piece) == "…" for piece in pieces):  # X_1 ≤ t, …, X_n ≤ t
            items = [DOTS if spelt(piece) == "…" else reader.condition(piece, event) for piece in pieces]
            if any(item.kind not in ("dots", "relation") for item in items):
                raise Foreign
            return joined("and", folded(items, "binder", "forall"))
        if event and any(_is_range_of(reader, piece, pieces[0]) for piece in pieces[1:]):
            raise Foreign
        if event and has_comparison(nodes) and any(map(_is_no_event, pieces)):
            raise Foreign
        return joined("and", [reader.condition(piece, event) for piece in pieces])
    if has_comparison(nodes):
        return _chain(reader, nodes, event)
    if len(nodes) == 1 and is_bracket(nodes[0]) and nodes[0].bare and not any(map(is_such_that, nodes[0].parts[0])):
        return reader.condition(nodes[0].parts[0], event)
    if event and len(nodes) > 1 and all(node.kind == "letter" and node.text in "ABCD" for node in nodes):
        return joined("and", [reader.condition((node,), event) for node in nodes])  # P(AB)
    found = reader.expression(nodes)
    if not event and found.kind not in ("property", "ruled"):
        raise Foreign
    return found


def _is_said_of(nodes: Nodes) -> bool:
    arrows = any(node.sign in ("→", "↦") for node in nodes)
    return nodes[0].kind == "letter" and not nodes[0].sub and has_comparison(nodes[2:]) and not arrows


def _is_range_of(reader: Reader, piece: Nodes, first: Nodes) -> bool:
    """In the event `X_i > 0, i ≤ n`, the second part may mean "for all"."""
    indices = {lone_name(side) for side in split(piece, *COMPARISONS)} - set(reader.bound)
    return any(name and name.among("ijklt") and mentions(first, {name}) for name in indices)


def _is_no_event(piece: Nodes) -> bool:
    """As the X of `X, Y > 0` and the θ of `X > 0; θ` are not."""
    return len(piece) == 1 and piece[0].kind == "letter" and (piece[0].text.islower() or piece[0].text in "UVWXYZ")


def _under(reader: Reader, sign: Node, clauses: list[Expr], body: Nodes, event: bool) -> Expr:
    with reader.binding(clauses):
        found = bound(_QUANTIFIERS[sign.sign], clauses, reader.condition(body, event))
    return make("logic", "not", found) if sign.sign == "∄" else found


def _quantified(reader: Reader, nodes: Nodes, event: bool) -> Expr:
    related = False
    for at, node in enumerate(nodes[2:], 2):
        related = related or nodes[at - 1].sign in COMPARISONS
        if node.sign in _QUANTIFIERS or (node.gap == "wide" and nodes[at - 1].sign not in (*COMPARISONS, ",")):
            end = start = at
        elif (
            is_such_that(node)
            or (node.sign in (".", ";") and not nodes[at - 1].is_digit)
            or (node.sign == "," and _ends_clause(nodes, at, related))
        ):
            end, start = at, at + 1
        else:
            continue
        while start < len(nodes) and (nodes[start].sign == "," or is_such_that(nodes[start])):
            start += 1
        clauses = Below(reader, _QUANTIFIERS[nodes[0].sign], (), nodes[start:]).read(nodes[1:end])
        return _under(reader, nodes[0], clauses, nodes[start:], event)
    if len(nodes) > 5 and nodes[2].sign == "∈" and nodes[4].sign not in ("·", "∪", "∩", "∖"):
        clauses = Below(reader, _QUANTIFIERS[nodes[0].sign], (), nodes[4:]).read(nodes[1:4])
        return _under(reader, nodes[0], clauses, nodes[4:], event)
    raise Foreign


def _ends_clause(nodes: Nodes, at: int, related: bool) -> bool:
    """Does this comma part the bound names from what is said of them?"""
    later = split(nodes[at + 1 :], ",")
    if any(node.sign == ":" or (node.kind == "text" and is_such_that(node)) for node in nodes[at:]):
        return False
    if len(later) == 1:
        return True
    return has_comparison(later[0]) and (related or not lone_name(split(later[0], *COMPARISONS)[0]))


def _declaration(reader: Reader, nodes: Nodes) -> Expr | None:
    """`f : A → B`."""
    sides = split(nodes, ":")
    if (
        len(sides) != 2
        or len(ends := split(sides[1], "→", "↦")) != 2
        or has_comparison((*sides[0], *ends[0], *ends[1]))
    ):
        return None
    sources = [piece for piece in split(ends[0], "·") if piece]
    return joined(
        "and",
        [make("maps", "", function, *map(reader.members, (*sources, ends[1]))) for function in reader.items(sides[0])],
    )


def _pieces(nodes: Nodes, event: bool) -> list[Nodes]:
    """The conditions between commas. In `p, q ∈ A` and `i = 1, ..., n` the commas are within one."""
    cuts = [
        at for at, node in enumerate(nodes)
        if node.sign == ";" or (node.sign == "," and not _is_in_number(nodes, at))
    ]  # fmt: skip
    pieces = [nodes[start + 1 : end] for start, end in zip([-1, *cuts], [*cuts, len(nodes)], strict=True)]
    if event or len(pieces) == 1:
        return pieces
    found: list[Nodes] = []
    open_ended = False  # the last piece waits for its relation
    comma = nodes[cuts[0]]
    for piece in pieces:
        before, after = split(found[-1], *COMPARISONS) if found else [], split(piece, *COMPARISONS)
        shared = len(before) == len(after) == 2 and _is_bounded_pair(found[-1], piece)
        lists_values = (
            len(after) == 1 and found and not open_ended and not any(map(has_comparison, pieces[pieces.index(piece) :]))
        )
        if (
            open_ended
            or shared
            or lists_values
            or (found and ((piece[:1] and piece[0].sign == "…") or found[-1][-1].sign == "…"))
        ):
            found[-1] = (*found[-1], comma, *piece)
        else:
            found.append(piece)
        open_ended = not has_comparison(found[-1])
    return found


def _is_in_number(nodes: Nodes, at: int) -> bool:
    run = nodes[at + 1 : at + 4]
    return bool(at) and nodes[at - 1].is_digit and len(run) == 3 and all(n.is_digit and not n.gap for n in run)


def _is_bounded_pair(first: Nodes, second: Nodes) -> bool:
    """`0 < a, b < 1` bounds both on both sides."""
    if len(first) < 3 or len(second) < 3 or first[-2].sign not in ("<", "≤") or second[1].sign not in ("<", "≤"):
        return False
    return first[0].is_digit and first[-1].kind == second[0].kind == "letter" and is_lone(first[-1:])


def _chain(reader: Reader, nodes: Nodes, event: bool) -> Expr:
    marks = [node for node in nodes if node.sign in COMPARISONS]
    if not marks:
        raise Foreign
    sides_of = split(nodes, *COMPARISONS)
    if all(node.sign in _LOEWNER for node in marks) and all(map(_may_be_matrix, sides_of)):
        pairs = zip(marks, sides_of, sides_of[1:], strict=False)
        return joined("and", [_as_forms(_LOEWNER[mark.sign], *map(reader.expression, pair)) for mark, *pair in pairs])
    if other := [node.sign for node in marks if node.sign not in _READ]:
        if event:
            raise Foreign
        raise Unreadable(f"{other[0]} is not checked")
    signs, runs = [_READ[node.sign] for node in marks], split(nodes, *COMPARISONS)
    # Dots on a row of their own stand for steps that are left out.
    runs = [run[:-1] if len(run) > 1 and run[-1].sign == "…" and run[-2].kind != "symbol" else run for run in runs]
    if not all(runs):
        raise Unreadable(f"nothing stands {'after' if runs[0] else 'before'} the relation")
    if signs == ["∈"] and (pairs_of := factors_of(*runs)):
        return joined("and", [_link("∈", reader.expression(each), reader.members(of)) for each, of in pairs_of])
    if signs == ["∼"]:
        return _drawn(reader, runs[0], law_of(reader, runs[1]), marks[0])
    if signs == ["=", "∼"] and lone_name(runs[0]) == Name("S") and len(runs[1]) == 1 and is_bracket(runs[1][0]):
        return _drawn(reader, runs[0], law_of(reader, runs[2]), marks[1])  # the bracket only names the draws
    if any(spelt(run) == "…" for run in runs[1:-1]) and len(set(signs)) == 1 and signs[0] in "<≤≥>":
        return _ordered(reader, signs[0], runs)
    either = len(runs[1]) == 2 and runs[1][0].sign == "±" and len(runs[0]) == 1
    barred = [(node.kind, node.text) for node in runs[1]] == [("accent", "bar")] and _is_list(runs[1][0].parts[0])
    is_range = barred or (
        lone_name(runs[0]) is not None and spelt(runs[1][:2]) in ("0…", "1…") and len(split(runs[1], "·")) == 1
    )
    if signs == ["="] and (_is_list(runs[1]) or either or is_range) and not _is_list(runs[0]):
        return make("relation", "∈", reader.expression(runs[0]), listed(reader, runs[1]))
    sides = [
        reader.items(run) if _is_list(run) else [(reader.members if sign in "∈∉⊆" else reader.expression)(run)]
        for sign, run in zip(["=", *signs], runs, strict=True)
    ]
    links = []
    for sign, lefts, rights in zip(signs, sides, sides[1:], strict=False):
        if len(lefts) > 1 and (len(rights) > 1 or (sign == "=" and len(signs) > 1)):
            raise Foreign
        links += [_link(sign, left, right) for left in lefts for right in rights]
    return joined("and", links)


def _ordered(reader: Reader, sign: str, runs: list[Nodes]) -> Expr:
    """`0 ≤ a_1 ≤ … ≤ a_n`."""
    written = [DOTS if spelt(run) == "…" else reader.expression(run) for run in runs]
    terms = folded(written, "stretch")
    links, ends = [], []
    for term in terms:
        if term.kind != "stretch":
            ends.append((term, term))
            continue
        (index, _, low, high), member = term.args[0].args, term.args[1]
        if member.kind != "name" or [arg.shape() for arg in member.args] != [index.shape()]:
            raise Foreign
        first = next(each for each in written if each.name == member.name)
        if [arg.shape() for arg in first.args] != [low.shape()]:
            raise Foreign  # the index falls
        following = member.with_args([make("add", "+", copied(index), whole_number(1))])
        head = clause("range", index, copied(low), make("add", "-", copied(high), whole_number(1)))
        links.append(bound("forall", [head], make("relation", sign, member, following)))
        ends.append((member.with_args([low]), member.with_args([high])))
    links += [make("relation", sign, copied(a[1]), copied(b[0])) for a, b in pairwise(ends)]
    return joined("and", links)


def _may_be_matrix(nodes: Nodes) -> bool:
    return spelt(nodes) == "0" or any(
        node.sign == "∇" or (node.kind == "letter" and node.text.isupper()) for node in nodes
    )


def _as_forms(sign: str, left: Expr, right: Expr) -> Expr:
    """A ⪯ B says that vᵀAv ≤ vᵀBv for every v."""
    point = Name("v", marks=("point",))

    def form(side: Expr) -> Expr:
        factors = side.args if side.kind == "product" else (side,)
        column = make("product", " " * len(factors), *factors, named(point))
        return side if side.kind == "number" else make("row", "", named(point), column)

    positive = make("relation", ">", make("norm", "", named(point)), whole_number(0)) if sign in "<>" else None
    return bound(
        "forall", [clause("all", named(point), where=positive)], make("relation", sign, form(left), form(right))
    )


def _is_list(nodes: Nodes) -> bool:
    commas = [at for at, node in enumerate(nodes) if node.sign == ","]
    return any(not _is_in_number(nodes, at) for at in commas) and not (
        len(commas) == 1 and len(nodes) > 3 and all(node.is_digit or node.sign == "," for node in nodes)
    )


def _link(sign: str, left: Expr, right: Expr) -> Expr:
    if left.kind == "stretch" and not left.is_list:
        if sign == "∈" and (factor := _factor_of(right, left)) is not None:
            left, right = replace(left, text=""), factor
        elif sign in "=≤≥" and right.kind == "number":
            left = replace(left, text="")
    for side in (left, right):
        if side.is_list:
            head, member = side.args
            inner = _link(sign, member, right) if side is left else _link(sign, left, member)
            return bound("forall", [head], inner)
    if sign in "∈∉" and right.kind == "tuple" and len(right.args) == 2:
        right = Expr("interval", "()", right.args, nodes=right.nodes)
    if (
        sign == "∈"
        and right.is_plain_name
        and right.name == Name("N")
        and left.is_plain_name
        and left.name.among("kmn")
    ):
        right = Expr("numbers", "N", nodes=right.nodes)
    if sign == "∉":
        return make("logic", "not", make("relation", "∈", left, right))
    return make("relation", "⊆", right, left) if sign == "⊇" else make("relation", sign, left, right)


def _factor_of(power: Expr, stretch: Expr) -> Expr | None:
    """The A of Aⁿ, where the stretch has n members."""
    first, last = stretch.args[0].args[2], stretch.args[0].args[-1]
    if first.text != "1" or not power.args or power.args[-1].shape() != last.shape():
        return None
    if power.kind == "numbers" and len(power.args) == 1:
        return Expr("numbers", power.text)
    return power.args[0] if power.kind == "power" else None


def _drawn(reader: Reader, names: Nodes, law: Expr, sign: Node) -> Expr:
    """A mark on the ∼, which says i.i.d., is kept as the text of the part."""
    items = reader.items(names)
    if not sign.sup and any(item.kind == "stretch" and not item.is_list for item in items):
        if len(items) > 1 or (factor := _factor_of(law, items[0])) is None:
            raise Unreadable("a joint law is not understood")
        return make("drawn", "iid", items[0], factor)
    return joined("and", [make("drawn", "iid" if sign.sup else "", item, copied(law)) for item in items])
