"""A formula in a sentence or a remark, cut into what it says: `a, b > 0` is two relations."""

from dataclasses import dataclass, replace

from pacsym.notes import words
from pacsym.notes.layout import COMPARISONS, SIGNS, is_range
from pacsym.notes.meaning import compose, names
from pacsym.readers.latex.nodes import Node, Nodes, is_lone, spelt, split, walk
from pacsym.readers.latex.symbols import ARROWS, DEFINES

_INDICES = "ijkl"


@dataclass(frozen=True)
class Clause:
    """A relation, or only a name."""

    nodes: Nodes
    over: Nodes = ()  # the range of the index that stands for an ellipsis
    quantifier: str = ""  # "all" after ∀ and "some" after ∃

    @property
    def is_relation(self) -> bool:
        return has_sign(self.nodes)

    @property
    def name(self) -> Nodes:
        """What it is about: `x` in `0 < x < 1`, `f` in `f : A → B`."""
        if not self.is_relation:
            return self.nodes
        sides = split(self.nodes, *SIGNS, ":")
        return next((side for side in sides if any(node.kind == "letter" for node in side)), ())


def has_sign(nodes: Nodes) -> bool:
    return any(node.sign in SIGNS for node in nodes)


def is_name(nodes: Nodes) -> bool:
    return bool(nodes) and is_lone(nodes) and not nodes[0].is_digit


def base_name(nodes: Nodes) -> frozenset[str]:
    """The first name of an expression, without the names in its subscript."""
    whole = names(nodes[:1])
    return whole - names(nodes[0].sub or ()) - names(nodes[0].sup or ()) or whole if nodes else whole


def bound_in(nodes: Nodes) -> frozenset[str]:
    """The names under its sums, suprema, means and the like."""
    operators = [node for node in walk(nodes) if node.sub and (node.kind != "letter" or "double-struck" in node.style)]
    below = [node.sub or () for node in operators if node.kind != "group"]
    pairs = [side for sub in below if len(sub) == 3 and sub[1].sign in ("≠", "<", ",") for side in (sub[:1], sub[2:])]
    indices = [side for side in pairs if side[0].text in _INDICES]
    return frozenset().union(*(base_name(Clause(sub).name) for sub in (*below, *indices)))


def is_constant(nodes: Nodes) -> bool:
    return not any(node.kind in ("letter", "text") for node in walk(nodes))


def is_equation(nodes: Nodes) -> bool:
    return [node.sign for node in nodes if node.sign in SIGNS][:1] in (["="], [DEFINES], ["≡"], ["←"])


def is_sign_or_membership(nodes: Nodes) -> bool:
    """Like t > 0, n ≥ 1 or h ∈ H: it says what kind of thing a name is, and singles out no case."""
    if len(nodes) < 3 or not is_name(nodes[:1]):
        return False
    bound = "".join(node.sign or "?" for node in nodes[1:])
    is_member = nodes[1].sign in ("∈", "⊂", "⊆", "∼", ":") or is_listing(nodes)
    return is_member or bound in (">0", "≥0") or _is_count(nodes, bound)


def is_whole_range(nodes: Nodes) -> bool:
    """Like 1 ≤ i ≤ n."""
    is_range = [node.sign for node in nodes[1:4:2]] == ["≤", "≤"] and len(nodes) == 5 and nodes[0].text in ("0", "1")
    return is_range and nodes[2].text in _INDICES + "t" and nodes[4].text in "mndNTK"


def size_named(nodes: Nodes) -> str:
    """The G of `‖g_t‖ ≤ G` and the D of `D = ‖x_1 - u‖`: the formula says what the capital stands for."""
    sides = split(nodes, "≤", "=", DEFINES)
    for size, name in (sides, sides[::-1] if is_equation(nodes) else sides) if len(sides) == 2 else ():
        if len(size) == len(name) == 1 and size[0].opener == "‖" and name[0].text.isupper() and not name[0].sub:
            return name[0].text if name[0].kind == "letter" else ""
    return ""


def is_listing(nodes: Nodes) -> bool:
    """Like k = 0, 1, …, T."""
    signs = [node.sign for node in nodes]
    return (
        len(nodes) > 4 and signs[1] == "=" and "," in signs[3:6] and "…" in signs and nodes[0].bare and not nodes[2].sub
    )


def with_assignment(nodes: Nodes) -> Nodes:
    """`x_{t+1} ← x_t - g` defines a member of a sequence. `x ← x - g` says nothing that holds."""
    left, *rest = split(nodes, "←")
    if len(rest) != 1 or not left or left[0].bare or has_sign(left) or left[0] in walk(rest[0]):
        return nodes
    return (*left, replace(nodes[len(left)], text=DEFINES), *rest[0])


def without_coordinates(nodes: Nodes) -> Nodes:
    """A chain of equations without a last side that only lists the coordinates: `y - f = ε = (ε_1, …, ε_n)`."""
    *sides, last = split(nodes, "=")
    is_listed = (
        len(sides) > 1
        and len(split(last, "∈")[0]) == 1
        and last[0].opener in ("(", "[")
        and _has_dots(last[0].parts[0])
    )
    return nodes[: -len(last) - 1] if is_listed else nodes


def _has_dots(nodes: Nodes) -> bool:
    return any(node.sign == "…" for node in nodes) and any(node.sign == "," for node in nodes)


def _is_count(nodes: Nodes, bound: str) -> bool:
    return bound == "≥1" and nodes[0].text in "ijkmndtNTK"


def clauses(nodes: Nodes) -> list[Clause]:
    while nodes and nodes[-1].sign in (".", ",", ";", ":"):
        nodes = nodes[:-1]
    if len(nodes) == 1 and nodes[0].opener in ("{", "(") and nodes[0].bare and has_sign(nodes[0].parts[0]):
        nodes = nodes[0].parts[0]
    if any(node.sign in ARROWS for node in nodes):
        return [Clause(nodes)]
    if family := _bracketed_family(nodes):
        return [family]
    found: list[Clause] = []
    for quantifier, stretch in _stretches(nodes):
        parts = _parts([piece for piece in split(stretch, ",", ";") if piece])
        # "∀ h ∈ H, L(h) > 0": what the quantifier ranges over ends with its first relation.
        ends = next((at for at, part in enumerate(parts) if part.is_relation and not _bounds(part, parts[:at])), None)
        for at, part in enumerate(parts):
            found.append(replace(part, quantifier=quantifier if ends is None or at < ends else ""))
    return found


def _bounds(part: Clause, before: list[Clause]) -> bool:
    simple = is_range(part.nodes) or is_sign_or_membership(part.nodes)
    return simple and is_name(part.name) and not any(names(other.name) & names(part.nodes) for other in before)


def _stretches(nodes: Nodes) -> list[tuple[str, Nodes]]:
    found: list[tuple[str, list[Node]]] = [("", [])]
    for node in nodes:
        if node.sign in ("∀", "∃"):
            found.append(("all" if node.sign == "∀" else "some", []))
        elif node.kind == "text" and words.FOR_ALL.fullmatch(node.text.strip()):
            found.append(("all", []))
        elif node.kind == "text" and words.SIGNS["∧"].fullmatch(node.text):
            found.append(("", []))
        else:
            found[-1][1].append(replace(node, text=",") if node.sign == ":" and found[-1][0] else node)
    return [(quantifier, tuple(stretch)) for quantifier, stretch in found if stretch]


def _parts(pieces: list[Nodes]) -> list[Clause]:
    if len(pieces) == 1 and not any(node.sign == "…" for node in pieces[0]):
        return [Clause(pieces[0])]
    if not pieces:
        return []
    comma = compose(",")
    if dots := [at for at, piece in enumerate(pieces) if any(node.sign == "…" for node in piece)]:
        whole = sum((comma + piece for piece in pieces[1:]), pieces[0])
        return [(len(dots) == 1 and _family(whole)) or Clause(whole)]
    if len(pieces) == 2 and (both := _between(*pieces)):
        return both
    found: list[Clause] = []
    waiting: list[Nodes] = []
    for piece in pieces:
        if not has_sign(piece):
            if found and not waiting and is_constant(piece):  # j = 0, 1
                found[-1] = Clause(found[-1].nodes + comma + piece)
            else:
                waiting.append(piece)
            continue
        cut = next(at for at, node in enumerate(piece) if node.sign in SIGNS or node.sign == ":")
        shared = is_name(piece[:cut]) and all(map(is_name, waiting)) and piece[cut].sign != "="
        found += [Clause(name + piece[cut:] if shared else name) for name in waiting] + [Clause(piece)]
        waiting = []
    return found + [Clause(name) for name in waiting]


def _between(first: Nodes, second: Nodes) -> list[Clause]:
    """0 < a, b < 1"""
    ours, theirs = split(first, "<", "≤"), split(second, "<", "≤")
    if len(ours) == len(theirs) == 2 and is_constant(ours[0]) and is_name(ours[1]) and is_name(theirs[0]):
        low, high = first[: -len(ours[1])], second[len(theirs[0]) :]
        return [Clause(low + name + high) for name in (ours[1], theirs[0])] if is_constant(theirs[1]) else []
    return []


def _family(nodes: Nodes) -> Clause | None:
    """`X_1, …, X_n ∈ A` and `c_1 = … = c_n = 1` say something of each member."""
    dots = next(at for at, node in enumerate(nodes) if node.sign == "…")
    first, rest = nodes[0], nodes[dots + 1 :]
    rest = rest[1:] if rest and rest[0].sign in (",", "=") else rest
    if first.kind != "letter" or not first.sub or not first.sub[0].is_digit or len(first.sub) > 1:
        return None
    if not all(node.sign in (",", "=") or replace(node, sub=first.sub) == first for node in nodes[:dots]):
        return None
    index = compose(next(letter for letter in _INDICES + "r" if letter not in names(nodes) or letter == "r"))
    member = (replace(first, sub=index),)
    if rest and rest[0].sub and replace(rest[0], sub=first.sub) == first:
        over, rest = compose(r"#1 = #2, \dots, #3", index, first.sub, rest[0].sub), rest[1:]
    else:
        over = compose(r"#1 \ge #2", index, first.sub)
    return Clause(member + rest, over) if not rest or rest[0].sign in COMPARISONS or rest[0].sign == ":" else None


def _bracketed_family(nodes: Nodes) -> Clause | None:
    """`{X_i}_{i=1}^n` and `(X_i)_{i ≥ 1}`"""
    group = nodes[0] if len(nodes) == 1 and nodes[0].opener in ("(", "⦃") else None
    if group is None or not is_name(member := group.parts[0]) or len(below := group.sub or ()) != 3:
        return None
    if member[0].sub != below[:1] or below[1].sign not in ("=", "≥", "∈"):
        return None
    if below[1].sign != "=":
        return Clause(member, below)
    endless = not group.sup or spelt(group.sup) == "∞"
    return Clause(
        member, compose(r"#1 \ge #2" if endless else r"#1 = #2, \dots, #3", below[:1], below[2:], group.sup or ())
    )


def printed(said: list[Clause]) -> str:
    """A formula as the patterns of `phrases.py` see it."""
    return ",".join(spelt(clause.nodes) for clause in said).replace(" ", "")
