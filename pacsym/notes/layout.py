"""The rows and columns of a display, as statements with the side remarks that go with them."""

from dataclasses import dataclass, field, replace

from pacsym.notes import words
from pacsym.readers.latex.nodes import Node, Nodes, is_lone, spelt, split, walk
from pacsym.readers.latex.symbols import ARROWS, DEFINES, OTHER_RELATIONS, RELATIONS

COMPARISONS = frozenset((*RELATIONS, *OTHER_RELATIONS, DEFINES, "⊥", "⫫"))
SIGNS = COMPARISONS | ARROWS
CONNECTIVES = frozenset("∧∨")
_OPERATIONS = frozenset("+-·/") | CONNECTIVES


@dataclass
class Remark:
    """`restricts` is true of "for x > 0", which narrows the claim, and false of "since x > 0"."""

    words: str
    formulas: list[Nodes]
    restricts: bool
    row: int
    bracketed: bool = False

    @property
    def goes_on(self) -> bool:
        """It may be the rest of the row's formula: "mod 2", "plus a constant", or a term with no sign before it."""
        nodes = [node for formula in self.formulas for node in formula]
        said = self.words or (spelt(tuple(nodes)) if nodes and nodes[0].kind in ("word", "text") else "")
        if said or not nodes or _has_sign(nodes):
            return bool(words.GOES_ON.match(said))
        inside = walk(tuple(nodes))
        is_term = any(node.sign in ("+", "-", "/", "∑", "∏", "∫") or node.kind in ("frac", "sqrt") for node in inside)
        is_letter = len(nodes) == 1 and nodes[0].kind == "letter" and not self.bracketed
        is_words = any(node.kind == "text" for node in inside) or words.SPELT_OUT.search(spelt(tuple(nodes)))
        return (is_term or is_letter) and not is_words


@dataclass(eq=False)
class Statement:
    """Sides and signs in turn. `rows` has the row of each node, and `lead` the words just before the first."""

    lead: str = ""
    accompanied: bool = False  # another stands on its left
    beside: bool = False  # and no words join the two
    listed: bool = False  # it is a whole relation after an alignment mark, as the items of a list are
    nodes: list[Node] = field(default_factory=list)
    rows: list[int] = field(default_factory=list)
    remarks: list[Remark] = field(default_factory=list)


def is_range(nodes: Nodes) -> bool:
    """Like x > 0 or 0 < x < m: it says where a name lies."""
    signs = [node.sign for node in nodes if node.sign in SIGNS]
    sides = split(nodes, *SIGNS)
    if not 1 <= len(signs) <= 3 or not set(signs) <= set("<≤≥>∈≠") or not all(sides):
        return False
    named = [is_lone(side) and not side[0].is_digit for side in sides]
    if len(signs) > 1:
        return any(named[1:-1])
    name, bound = sides if named[0] else sides[::-1]
    return any(named) and len(bound) <= 4 and not any(node.kind == "word" or node == name[0] for node in walk(bound))


def statements(nodes: Nodes) -> list[Statement]:
    found: list[Statement] = []
    columns: list[Statement] = []  # the latest statement of each column
    waiting: list[Remark] = []
    nodes = _unbraced(nodes)
    has_arrow = any(_as_sign(node).sign in ARROWS for node in nodes)
    for number, row in enumerate(_with_logic(_set_off(row), has_arrow) for row in split(_spliced(nodes), "\\\\")):
        if {node.sign for node in row} <= {"&", "…"}:  # "and so on"
            continue
        filled: list[Statement] = []
        last: Remark | None = None
        for lead, formulas, cell in _cells(row, not found):
            inside = cell[0].parts[0] if len(cell) == 1 and cell[0].opener in ("(", "[") else cell
            simple, restricts = (
                is_range(cell) or not _has_sign(cell) or _is_list(cell) or _is_interval(cell),
                bool(words.RESTRICTS.match(lead)),
            )
            if not filled:
                aside = simple and (restricts or lead.endswith("∃"))
            elif last and simple and (not lead or words.JOINS.match(lead)):
                aside, restricts = True, last.restricts
            else:
                aside = restricts or bool(words.EXPLAINS.match(lead)) or not _has_sign(cell) or (not lead and simple)
                restricts = restricts or (not lead and (is_range(inside) or _is_list(inside) or _is_interval(inside)))
            aside = not cell or (aside and cell[0].sign not in SIGNS)
            last = Remark(
                lead, [*formulas, *([inside] if aside and inside else ())], restricts, number, inside is not cell
            )
            if aside:
                # "for x > 0" goes with the statement on its left, and holds at least for those beside it.
                for statement in filled:
                    statement.remarks.append(last if statement is filled[-1] else replace(last, restricts=False))
                waiting += [last] * (not filled)
                continue
            above = columns[len(filled)] if len(filled) < len(columns) else None
            earlier = filled[-1] if filled and (above is None or cell[0].sign in ARROWS) else above
            if earlier is None or not _goes_on(earlier, cell, None if filled else row):
                found.append(earlier := Statement(lead, bool(filled), bool(filled) and not lead))
                earlier.listed = row[0].sign == "&" and _has_sign(cell) and cell[0].sign not in SIGNS
                del columns[len(filled) :]
                columns.append(earlier)
            earlier.nodes += cell
            earlier.rows += [number] * len(cell)
            earlier.remarks += [replace(remark, row=number) for remark in (*waiting, last)]
            filled += [earlier] * (earlier not in filled)
            waiting, last = [], None
        if filled and not filled[-1].beside:
            columns[: len(filled)] = filled[-1:]  # after "and so", the next row goes on from what follows these words
    for statement in found:
        if objective := _objective(tuple(statement.nodes)):
            statement.nodes, statement.rows = list(objective), statement.rows[-1:] * len(objective)
    if found:
        found[-1].remarks += [replace(remark, row=found[-1].rows[-1]) for remark in waiting]
    return found


def _objective(nodes: Nodes) -> Nodes:
    """`min_w F(w) = f(w) + g(w)` defines F, as w stands on the right too."""
    if len(nodes) < 2 or not words.PROBLEM.fullmatch(nodes[0].text.strip()):
        return ()
    rest = nodes[1].parts[0] if len(nodes) == 2 and nodes[1].opener and nodes[1].bare else nodes[1:]
    if len(rest) < 4 or rest[0].kind != "letter" or rest[1].opener != "(" or rest[2].sign not in ("=", DEFINES, "≡"):
        return ()
    point, right = rest[1].parts[0], rest[3:]
    bound = [node.sub[0] for node in walk(right) if node.kind != "letter" and node.sub]
    is_free = len(point) == 1 and point[0] not in bound and point[0] in (replace(n, sup=None) for n in walk(right))
    is_own = point == (nodes[0].sub or point)[:1] and not _has_sign(right)
    return (*rest[:2], replace(rest[2], text=DEFINES), *right) if is_free and is_own else ()


def _has_sign(nodes: Nodes | list[Node]) -> bool:
    return any(node.sign in SIGNS for node in nodes)


def _is_interval(nodes: Nodes) -> bool:
    """Like |x| ≤ 1, of a small letter with no index."""
    inside = nodes[0].parts[0] if len(nodes) > 2 and nodes[0].opener == "|" and nodes[1].sign in ("≤", "<") else ()
    return len(inside) == 1 and inside[0].bare and inside[0].text.islower() and is_range((*inside, *nodes[1:]))


def _is_list(nodes: Nodes) -> bool:
    """Like i = 1, …, n."""
    return len(nodes) > 4 and nodes[0].kind == "letter" and nodes[1].sign == "=" and nodes[3].sign == ","


def _spliced(nodes: Nodes) -> Nodes:
    """Braces around a relation only limit a colour or a font."""
    inner = (n.parts[0] if n.opener == "{" and n.bare and _has_sign(n.parts[0]) else None for n in nodes)
    return tuple(
        each for node, inside in zip(nodes, inner, strict=True) for each in (_spliced(inside) if inside else (node,))
    )


def _unbraced(nodes: Nodes) -> Nodes:
    """The rows of a system behind one brace, where each gives another name its value."""
    if not nodes or not (nodes[0].sign == "⦃" or nodes[0].text.startswith("cases(")):
        return nodes
    is_whole = nodes[0].parts and all(node.sign in (".", ",") for node in nodes[1:])
    inside = nodes[0].parts[0] if is_whole else nodes[1:]
    rows = [split(tuple(node for node in row if node.sign != "&"), *SIGNS) for row in split(inside, "\\\\") if row]
    named = {row[0] for row in rows if len(row) == 2 and len(row[0]) == 1 and row[0][0].kind == "letter"}
    is_system = len(named) == len(rows) > 1 and {node.sign for node in inside} & SIGNS <= {"=", DEFINES}
    return inside if is_system and (is_whole or nodes[0].sign) else nodes


def _set_off(row: Nodes) -> Nodes:
    """A thin space is enough to part a typed number such as (2.1), or a range in brackets, from the formula."""
    if len(row) < 4:
        return row
    if row[-1].sign in (".", ",") and row[-2].opener == "(":
        return (*_set_off(row[:-1]), row[-1])
    if _is_numbering(row[0]) and row[1].gap == "thin" and row[1].sign not in SIGNS | _OPERATIONS:
        row = row[1:]
    last, rest = row[-1], row[:-1]
    if _is_numbering(last) and rest[-1].sign == "…":
        return split(rest, "…")[0] if not any(split(rest, "…")[1:]) else row
    is_aside = _is_numbering(last) or (last.opener == "(" and last.bare and is_range(last.parts[0]))
    is_applied = rest[-1].kind in ("word", "text") or (rest[-1].kind == "letter" and rest[-1].text in "fghFPEI")
    return (*rest, replace(last, gap="wide")) if is_aside and last.gap == "thin" and not is_applied else row


def _is_numbering(node: Node) -> bool:
    return node.opener == "(" and node.bare and spelt(node.parts[0]).replace(".", "").isdigit()


def _as_sign(node: Node) -> Node:
    signs = [sign for sign, spelling in words.SIGNS.items() if node.kind == "text" and spelling.fullmatch(node.text)]
    return Node("symbol", signs[0], node.token) if signs else node


def _with_logic(row: Nodes, has_arrow: bool) -> Nodes:
    """Words as signs. Near an arrow, "and" and a comma join conditions; elsewhere they part two claims."""
    signed = [_as_sign(node) for node in row]
    arrows = [at for at, node in enumerate(signed) if node.sign in ARROWS]
    relations = [at for at, node in enumerate(row) if node.sign in COMPARISONS] or [0]
    for at, node in enumerate(signed):
        between = relations[0] < at < relations[-1]
        two_arrows = bool(arrows) and relations[0] < arrows[0] < at < arrows[-1]
        if node.sign == "," and between and arrows and at < arrows[0]:
            signed[at] = replace(node, text="∧")
        elif node.sign in CONNECTIVES and (not between or two_arrows or not (has_arrow or node.sign == "∨")):
            signed[at] = row[at]
    return tuple(node for at, node in enumerate(signed) if not (at + 1 in arrows and node.sign in (",", "∧")))


def _goes_on(statement: Statement, cell: Nodes, row: Nodes | None) -> bool:
    """`row` is given when the cell opens it."""
    if cell[0].sign in SIGNS or statement.nodes[-1].sign in SIGNS | _OPERATIONS:
        return True
    if row is None:
        return False
    if not (_has_sign(cell) and _has_sign(statement.nodes)):
        return cell[0].sign in _OPERATIONS or cell[0].kind != "text"
    # A row with a minus sign and a relation of its own is a new statement, unless it is pushed to the right.
    is_pushed = (row[0].sign == "&" and not statement.listed) or cell[0].gap == "wide"
    return cell[0].sign in ("+", "·") or (cell[0].sign == "-" and is_pushed)


def _cells(row: Nodes, is_first: bool) -> list[tuple[str, list[Nodes], Nodes]]:
    """Each run of mathematics, after the words before it and the formulas among those words."""
    cells: list[tuple[str, list[Nodes], list[Node]]] = [("", [], [])]
    column = 0
    for at, node in enumerate(row):
        lead, formulas, cell = cells[-1]
        ahead = next((other for other in row[at + 1 : at + 4] if other.sign != "&"), None)
        if node.sign == "&":
            column += 1
            continue
        complete = bool(cell) and cell[-1].sign not in SIGNS | _OPERATIONS
        apart = complete and (column > 0 or node.gap == "wide")
        # Two marks before a relation open the next pair of columns.
        next_pair, column = apart and column > 1 and node.sign in COMPARISONS and _has_sign(cell), 0
        in_number = ahead is not None and ahead.is_digit and node.sign in (",", ".")
        if node.sign == ",":
            in_number = in_number and bool(cell) and cell[-1].is_digit and not (ahead and ahead.gap)
        in_list = node.sign == "," and any(near.sign == "…" for near in row[max(at - 1, 0) : at + 4])
        in_list |= node.sign == "," and lead.endswith("∀") and len(cell) == 1 and spelt(row[at + 2 : at + 3]) == "∈"
        is_close = ahead is not None and ahead.kind not in ("symbol", "text") and ahead.gap in ("", " ")
        in_product = (
            node.sign == "." and bool(cell) and is_close and ahead is row[at + 1] and lead[-1:] not in ("∀", "∃")
        )
        if node.sign in (",", ";", ".", ":") and not (in_number or in_list or in_product):
            cells += [("", [], [])] * bool(cell)
        elif node.sign in ("∀", "∃", "∴", "∵") or (
            node.kind == "text" and _is_prose(node, ahead, cell, apart, is_first and not (cell or lead or cells[1:]))
        ):
            said = {"∴": words.THEREFORE, "∵": words.BECAUSE}.get(node.sign, node.text)
            if cell:
                cells.append((said, list(node.parts), []))
            else:
                cells[-1] = (lead + said, [*formulas, *node.parts], cell)
        elif next_pair or (
            (apart or (complete and _is_reason(node, cell[-1]))) and node.sign not in SIGNS | _OPERATIONS
        ):
            cells.append(("", [], [node]))
        else:
            cell.append(node)
    return [(lead, formulas, tuple(cell)) for lead, formulas, cell in cells if lead or cell]


def _is_reason(node: Node, before: Node) -> bool:
    """As "(by Markov's inequality)" is, after anything but the name of an operator."""
    first = node.parts[0][0] if node.opener in ("(", "[") and node.parts[0] and node.bare else None
    is_operator = before.kind == "word" or (before.kind == "letter" and before.text in "PEI")
    return first is not None and first.kind == "text" and bool(words.EXPLAINS.match(first.text)) and not is_operator


def _is_prose(node: Node, ahead: Node | None, before: list[Node], apart: bool, opens: bool) -> bool:
    """Words are a term where a term is needed: after a sign, or before one. `opens`: they open the display."""
    text = node.text
    if opens and words.LABEL.fullmatch(text.strip()) and ahead is not None and ahead.sign in SIGNS | _OPERATIONS:
        return False
    if before and before[-1].sign in SIGNS | _OPERATIONS:
        return before[-1].sign in ARROWS and (ahead is None or ahead.sign not in SIGNS) and " " in text
    if (
        words.RESTRICTS.match(text)
        or words.EXPLAINS.match(text)
        or words.JOINS.match(text)
        or text.lstrip()[0] in "([,."
    ):
        return True
    if not before and ahead is not None and (ahead.sign in SIGNS | _OPERATIONS or ahead.opener in ("(", "[")):
        return False
    return apart or " " in text or not text.isascii()
