"""What stands under an operator or after a quantifier: the names that it binds, and where they run."""

from dataclasses import replace
from itertools import pairwise

from pacsym.readers.latex.expressions import words
from pacsym.readers.latex.expressions.alphabet import INDEX_LETTERS, INDICES, MEMBER_INDICES, PAIRED_INDICES
from pacsym.readers.latex.expressions.names import letters, lone_name, member_name, name_of
from pacsym.readers.latex.expressions.reader import COMPARISONS, Reader, has_comparison, mentions
from pacsym.readers.latex.expressions.tree import (
    Expr,
    Foreign,
    Name,
    bound_names,
    clause,
    copied,
    joined,
    make,
    named,
    parts,
    whole_number,
)
from pacsym.readers.latex.nodes import Node, Nodes, spelt, split, unwrapped, walk


def is_such_that(node: Node) -> bool:
    return (node.sign in (":", "∣", "|") and node.bare) or (
        node.kind in ("text", "word") and node.text.strip(" ,") in words.SUCH_THAT
    )


def names_of(clauses: list[Expr]) -> frozenset[Name]:
    return frozenset(variable.name for each in clauses for variable in bound_names(each))


def variable(reader: Reader, nodes: Nodes) -> Expr:
    """A letter, or several in brackets."""
    nodes = unwrapped(nodes)
    if (name := lone_name(nodes)) is not None:
        return Expr("name", name=name, nodes=nodes)
    if len(nodes) == 1 and nodes[0].kind == "letter" and nodes[0].sub and not name_of(nodes[0])[1]:
        return Expr("name", name=member_name(nodes[0]), nodes=nodes)
    if len(nodes) == 1 and nodes[0].opener == "(" and nodes[0].bare:
        inner = [variable(reader, item) for item in split(nodes[0].parts[0], ",")]
        if all(each.kind == "name" for each in inner):
            return inner[0] if len(inner) == 1 else Expr("tuple", args=tuple(inner), nodes=nodes)
    raise Foreign


def _is_variable(reader: Reader, nodes: Nodes) -> bool:
    try:
        variable(reader, nodes)
    except Foreign:
        return False
    return True


def _without(nodes: Nodes, member: Node) -> Nodes:
    """The nodes, less the index of each x_i."""

    def inner(run: Nodes | None) -> Nodes | None:
        return run and _without(run, member)

    return tuple(
        replace(
            node,
            parts=tuple(_without(part, member) for part in node.parts),
            sub=None if node.kind == "letter" and member_name(node) == member_name(member) else inner(node.sub),
            sup=inner(node.sup),
        )
        for node in nodes
    )


def factors_of(point: Nodes, space: Nodes) -> list[tuple[Nodes, Nodes]]:
    """Each member of `(s, a) ∈ S × A` with its set."""
    if len(point) != 1 or point[0].opener != "(" or not point[0].bare:
        return []
    members, sets = split(point[0].parts[0], ","), split(space, "·")
    is_plain = all(len(each) == 1 and not each[0].sign for each in (*members, *sets))
    return list(zip(members, sets, strict=True)) if is_plain and len(members) == len(sets) > 1 else []


def over_set(name: Expr, domain: Expr) -> Expr:
    if (domain.kind, domain.text) == ("sets", "difference") and name.kind == "name":
        whole = over_set(name, domain.args[0])
        outside = make("logic", "not", make("relation", "∈", copied(name), domain.args[1]))
        return clause(whole.text, name, *whole.args[2:], where=joined("and", [whole.args[1], outside]))
    if domain.kind == "tuple" and len(domain.args) == 2 and name.kind == "name":
        domain = Expr("interval", "()", domain.args, nodes=domain.nodes)
    if domain.kind == "range":
        return clause("range", name, *domain.args)
    if domain.kind == "interval" and name.kind == "name":
        return clause("all", name, where=make("relation", "∈", copied(name), domain))
    return clause("in", name, domain)


def index_range(reader: Reader, nodes: Nodes, whole: bool = False) -> Expr | None:
    """`1..n`, `1:n` or `1, n` under a bar. With `whole`, a comma will do."""
    nodes = unwrapped(nodes)
    if len(nodes) == 1 and (nodes[0].kind, nodes[0].text) == ("accent", "bar") and nodes[0].bare:
        nodes, whole = nodes[0].parts[0], True
    ends = split(nodes, ":", "…", *(",", ";") * whole)
    plain = len(ends) == 2 and all(
        end and end[0].sign not in (",", "+") and end[-1].sign not in (",", "+") for end in ends
    )
    if not plain or any(node.sign == "," for end in ends for node in end):
        return None
    if len(split(nodes, "…")) == 2 and not (spelt(ends[0]) in ("0", "1") or whole):
        return None
    return make("range", "", *map(reader.expression, ends))


def listed(reader: Reader, nodes: Nodes) -> Expr:
    """The set of the values between commas."""
    items: list[Expr] = []
    pieces = split(nodes, ",")
    if len(pieces) == 1 and (found := index_range(reader, nodes)) is not None:
        return found
    if any(piece and piece[0].sign == "±" for piece in pieces):
        for piece in pieces:
            both = bool(piece) and piece[0].sign == "±"
            items += [make("negative", "", reader.expression(piece[1:]))] if both else []
            items.append(reader.expression(piece[both:]))
    elif len(pieces) > 1 and spelt(pieces[-1]) == "…" and all(spelt(piece).isdigit() for piece in pieces[:-1]):
        if any(int(spelt(b)) != int(spelt(a)) + 1 for a, b in pairwise(pieces[:-1])):
            raise Foreign
        return make("range", "", reader.expression(pieces[0]), Expr("constant", "inf"))
    else:
        items = reader.items(nodes)
    if len(items) == 1 and items[0].kind == "stretch":
        head, member = items[0].args
        if member.shape() == head.args[0].shape():
            return make("range", "", *head.args[2:])
    return Expr("listed", args=tuple(items), nodes=nodes)


class Below:
    """Reads the clauses of one operator. `body` is what follows it, which says which letters are indices."""

    def __init__(self, reader: Reader, operator: str, above: Nodes, body: Nodes) -> None:
        self.reader, self.operator, self.above, self.body = reader, operator, above, body
        self.counting = operator in ("sum", "prod")
        self.clauses: list[Expr] = []
        self.filters: list[Expr] = []

    def read(self, nodes: Nodes) -> list[Expr]:
        nodes = unwrapped(nodes)
        equated = len(nodes) > 2 and nodes[1].sign == "=" and not has_comparison(nodes[2:])
        if equated and not self.above and (span := index_range(self.reader, nodes[2:])) is not None:
            return [self._closed(over_set(variable(self.reader, nodes[:1]), span))]
        if equated and self.above[:2] == nodes[:2]:  # from i = 1 to i = n
            self.above = self.above[2:]
        cut = next((at for at, node in enumerate(nodes) if is_such_that(node)), len(nodes))
        for row in split(nodes[:cut], ";", "\\\\"):
            self._row([piece for piece in split(row, ",") if piece])
        if nodes[cut + 1 :]:
            self._filter(nodes[cut + 1 :])
        if not self.clauses or (self.above and not any(map(self._ends_above, self.clauses))):
            raise Foreign
        if len(names_of(self.clauses)) < sum(len(bound_names(each)) for each in self.clauses):
            raise Foreign  # one name is bound twice
        written = {member_name(node) for node in walk(self.body) if node.kind == "letter" and node.sub}
        open_names = names_of([each for each in self.clauses if each.text != "range"])
        if any(name != name.unindexed and name not in written for name in open_names):
            raise Foreign  # under P_j ∈ S, it is j that runs
        last = self.clauses[-1]
        where = joined("and", [last.args[1], *self.filters])
        return [*self.clauses[:-1], clause(last.text, last.args[0], *last.args[2:], where=where)]

    def _ends_above(self, each: Expr) -> bool:
        if each.text == "onward":
            return spelt(self.above).strip("+ ") == "∞"
        return each.text == "range" and each.args[3].shape() == self.reader.expression(self.above).shape()

    def _row(self, pieces: list[Nodes]) -> None:
        """Names between commas share what is said of the last of them."""
        waiting: list[Expr] = []
        while pieces:
            piece = pieces.pop(0)
            if not has_comparison(piece):
                waiting += self._unbounded(piece, pieces)
                continue
            if any(mentions(piece, {name.name}) for name in waiting):  # i, j, i < j
                self.clauses += map(self._anywhere, waiting)
                waiting = []
            if len(piece) > 2 and piece[1].sign == "=" and pieces and not has_comparison(pieces[0]):
                while pieces and not has_comparison(pieces[0]):  # i = 1, ..., n
                    piece = (*piece, Node("symbol", ",", piece[0].token), *pieces.pop(0))
                domain = listed(self.reader, piece[2:])
                names = (*waiting, variable(self.reader, piece[:1]))
                self.clauses += [self._closed(over_set(name, copied(domain))) for name in names]
            else:
                self._piece(piece, waiting, pieces)
            waiting = []
        self.clauses += map(self._anywhere, waiting)

    def _filter(self, nodes: Nodes) -> None:
        with self.reader.binding(self.clauses):
            self.filters.append(self.reader.condition(nodes))

    def _unbounded(self, piece: Nodes, pieces: list[Nodes]) -> list[Expr]:
        if len(piece) == 2 and all(lone_name((node,)) and node.text in PAIRED_INDICES for node in piece):
            return [variable(self.reader, (node,)) for node in piece]
        if len(pieces) > 1 and spelt(pieces[0]) == "…" and piece[0].sub and pieces[1][0].text == piece[0].text:
            # x_1, ..., x_n: the whole sequence, if the body has no other member of it.
            last = pieces[1]
            indices = [node.sub for node in walk(self.body) if node.text == piece[0].text and node.sub]
            indices = [index for index in indices if index != piece[0].sub]
            if len(last) == 1 and spelt(piece[0].sub) == "1" and all(map(lone_name, (last[0].sub or (), *indices))):
                del pieces[:2]
                return [variable(self.reader, (piece[0].without_scripts(),))]
        return [variable(self.reader, piece)]

    def _closed(self, each: Expr) -> Expr:
        if each.text == "range" and each.args[3].text == "inf" and each.args[3].kind == "constant":
            return clause("onward", each.args[0], each.args[2], where=each.args[1])
        return each

    def _is_index(self, name: Name) -> bool:
        scripts = (node.sub or () for node in walk(self.body))
        return (
            self.counting
            or name.among("ijklmn")
            or (name.among(INDEX_LETTERS) and any(mentions(script, {name}) for script in scripts))
        )

    def _anywhere(self, name: Expr) -> Expr:
        if self.above:
            return self._closed(clause("range", name, whole_number(1), self.reader.expression(self.above)))
        finite = self.operator not in ("forall", "exists", "sup", "inf") and name.name.among(PAIRED_INDICES)
        return clause("unstated" if self.counting or finite else "all", name)

    def _is_new(self, nodes: Nodes) -> bool:
        name, taken = lone_name(nodes), names_of(self.clauses)
        return _is_variable(self.reader, nodes) and name not in taken and (bool(name) or not mentions(nodes, {*taken}))

    def _running_index(self, nodes: Nodes) -> Expr | None:
        """Under `x_i ∈ M` it is i that runs, if the body has an i anywhere but in x_i."""
        nodes = unwrapped(nodes)
        index = lone_name(nodes[0].sub or ()) if len(nodes) == 1 and nodes[0].kind == "letter" else None
        if index is None or not index.among(INDICES) or index in (*self.reader.bound, *names_of(self.clauses)):
            return None
        if self.operator not in ("sum", "prod", "max", "min"):
            return None
        product = self.body[: next((at for at, node in enumerate(self.body) if node.sign in COMPARISONS), None)]
        elsewhere = mentions(_without(product, nodes[0]), {index})
        return named(index) if elsewhere and (self.counting or not self.reader.fork()) else None

    def _piece(self, piece: Nodes, waiting: list[Expr], later: list[Nodes]) -> None:
        reader = self.reader
        signs = "".join(node.sign for node in piece if node.sign in COMPARISONS)
        sides = split(piece, *COMPARISONS)
        if not all(sides) or (self.counting and len(signs) > 1 and set(signs) <= set("≥>")):
            raise Foreign
        if signs == "∈" and not waiting and (index := self._running_index(sides[0])) is not None:
            self.clauses.append(clause("unstated", index))
            self._filter(piece)
            return
        if signs == "∈" and not waiting and (pairs := factors_of(sides[0], sides[1])):
            for member, members in pairs:
                self._piece((*member, piece[len(sides[0])], *members), [], [])
            return
        new = self._is_new(sides[0])
        if new and set(signs) <= set("<≤≥>"):  # in `μ_0, μ_1, τ < n` only τ is bounded
            last = variable(reader, sides[0]).name
            unlike = [name for name in waiting if name.name.among(INDEX_LETTERS) != last.among(INDEX_LETTERS)]
            self.clauses += map(self._anywhere, unlike)
            waiting = [name for name in waiting if name not in unlike]
        names = [*waiting, variable(reader, sides[0])] if new else waiting
        if signs == "=" and new and self.above:
            for name in names:
                low, high = reader.expression(sides[1]), reader.expression(self.above)
                self.clauses.append(self._closed(clause("range", name, low, high)))
        elif signs == "=" and new and self.counting and spelt(sides[1]) in ("0", "1"):  # its end is left out
            self.clauses += [clause("unstated", name, reader.expression(sides[1])) for name in names]
        elif signs == "∈" and new:
            self.clauses += [self._closed(over_set(name, self._members(name, sides[1]))) for name in names]
        elif len(signs) > 1 and set(signs) <= set("≤<") and all(map(self._is_new, sides[1:-1])):
            self._between([variable(reader, side) for side in sides[1:-1]], signs, sides[0], sides[-1])
        elif signs in ("≤", "<") and not new and later and self._ends_range(sides[1], later[0]):
            upper = later.pop(0)  # 1 ≤ i, j ≤ n
            for letter in (sides[1], upper[:1]):
                self._between([variable(reader, letter)], signs + upper[1].sign, sides[0], upper[2:])
        elif new and len(signs) == 1 and self._is_pair(sides[1], signs):
            self.clauses += map(self._anywhere, (*names, variable(reader, sides[1])))
            self._filter(piece)
        elif new and signs in ("≥", ">") and self._runs_on(names[-1].name, sides[1]):
            for name in names:
                low = reader.expression(sides[1])
                self.clauses.append(clause("onward", name, low if signs == "≥" else make("function", "above", low)))
        elif new:
            for name in names:
                counts = (
                    self.operator in ("exists", "max") and signs in ("≤", "<") and self._is_time(name.name, sides[1])
                )
                self.clauses.append(clause("unstated", name) if counts else self._anywhere(name))
                self._filter((*name.nodes, *piece[len(sides[0]) :]))
        else:
            self.clauses += map(self._anywhere, waiting)
            if not self.clauses:
                self.clauses.append(self._anywhere(self._constrained(sides)))
            self._filter(piece)

    def _members(self, name: Expr, nodes: Nodes) -> Expr:
        """A sum over [1, n] is one over its integers."""
        found = self.reader.members(nodes)
        counts = self.counting or name.name.among(MEMBER_INDICES)
        closed = (found.kind, found.text) == ("interval", "[]") and found.args[0].text in ("0", "1")
        return make("range", "", *found.args) if counts and closed else found

    def _is_time(self, name: Name, end: Nodes) -> bool:
        """As the s of `∃ s ≤ t : X_s > 0` is, which starts at 1."""
        last = lone_name(end)
        return name.among("nst") and self._is_index(name) and last is not None and last.among("nNtT")

    def _runs_on(self, name: Name, low: Nodes) -> bool:
        """Under `k ≥ 1` the index has no end, but `j > i` only picks some of the usual values."""
        return self._is_index(name) and name.among(INDEX_LETTERS) and lone_name(low) not in (Name("i"), Name("j"))

    def _ends_range(self, first: Nodes, upper: Nodes) -> bool:
        return self._is_new(first) and len(upper) > 2 and upper[1].sign in ("≤", "<") and self._is_new(upper[:1])

    def _is_pair(self, second: Nodes, sign: str) -> bool:
        """In `i ≠ j` both run, unless j has a meaning outside the sum."""
        name = lone_name(second)
        if name is None or sign not in "≠<>≤≥" or not name.among(PAIRED_INDICES) or name in self.reader.bound:
            return False
        outside = [node for node in walk(self.reader.whole) if node.kind == "letter" and node.text == name.letter]
        sides = split(self.reader.whole, *COMPARISONS)
        first = outside[0] is unwrapped(second)[0]
        free = any(mentions(side, {name}) for side in sides if not any(node is second[0] for node in walk(side)))
        if not mentions(self.body, {name}) or free:
            return False
        return first or name.letter > "i" or self.reader.fork(f"{name.letter} is taken not to run")

    def _constrained(self, sides: list[Nodes]) -> Expr:
        """The w of `‖w‖ ≤ B`."""
        found = [name for name in letters(sides[0]) if name not in self.reader.bound and mentions(self.body, {name})]
        plain = {part.name for part in parts(self.reader.expression(sides[0])) if part.is_plain_name}
        members = [node for node in walk(sides[0]) if node.kind == "letter" and node.sub and name_of(node)[0] in found]
        found = [
            name for name in found if name in plain and all(name not in letters(each.sub or ()) for each in members)
        ]
        found = found or list(map(member_name, members))
        if len(found) != 1:
            raise Foreign
        return named(found[0])

    def _between(self, names: list[Expr], signs: str, lowest: Nodes, highest: Nodes) -> None:
        reader = self.reader
        for at, name in enumerate(names):
            low = copied(names[at - 1]) if at else reader.expression(lowest)
            high = reader.expression(highest)
            top = signs[-1]
            if not self._is_index(name.name) or (not self.counting and (low.text, high.text) == ("0", "1")):
                domain = make("interval", "(["[signs[at] == "≤"] + ")]"[top == "≤"], low, high)
                self.clauses.append(over_set(name, domain))
                continue
            low = low if signs[at] == "≤" else make("function", "above", low)
            endless = (high.kind, high.text) == ("constant", "inf")
            high = high if top == "≤" or endless else make("function", "below", high)
            self.clauses.append(self._closed(clause("range", name, low, high)))
