"""Expectations, probabilities and variances, with what their subscripts say."""

import re
from dataclasses import replace
from functools import lru_cache
from itertools import pairwise

from pacsym.readers.latex.expressions.alphabet import DATA, DRAWN, EVENTS, LAW_LETTERS, MEMBER_INDICES, RANDOM, SIGNS
from pacsym.readers.latex.expressions.clauses import is_such_that, names_of, variable
from pacsym.readers.latex.expressions.names import is_named, is_policy, lone_name, name_of, plain
from pacsym.readers.latex.expressions.reader import (
    Cursor,
    Reader,
    has_comparison,
    is_bracket,
    is_sum,
    mentions,
)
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
    parts,
)
from pacsym.readers.latex.nodes import Node, Nodes, sequences, spelt, split, unwrapped, walk
from pacsym.readers.latex.symbols import ACCENT_MARKS

OUTCOME = Name("ω", marks=("outcome",))  # what is drawn, where a subscript names the law and no variable
PAST = Name("F", ("script",), ("past",))
_WORDS = {
    "E": "E", "Ex": "E", "Exp": "E", "EE": "E", "P": "P", "Pr": "P", "Prob": "P", "prob": "P", "pr": "P",
    "Var": "Var", "var": "Var", "VAR": "Var", "Variance": "Var", "Cov": "Cov", "cov": "Cov",
}  # fmt: skip
_COUNT = r"(\^(\w+|\{⊗?\w+\}))?"
_SIGNS = re.compile(
    rf"(rad\w*(\(\(?1/2\)?\))?|(u\w*|𝒰)?[(\[]?\{{(±1|-1,1|1,-1)\}}{_COUNT}[)\]]?){_COUNT}", re.IGNORECASE
)
_APART = "σεξζShfg"  # what is drawn apart from whatever shares a subscript with it
_PAIRS = ("xy", "yx", "xz", "zx", "zy", "sa")  # drawn as one, in either case
_FONTS = {"double-struck", "bold", "upright", "sans-serif"}


def looks_like_event(nodes: Nodes) -> bool:
    nodes = unwrapped(nodes)
    if len(nodes) == 1 and is_bracket(nodes[0]):
        return looks_like_event(nodes[0].parts[0])
    worded = any(node.kind == "text" and " " in node.text for node in nodes)
    return has_comparison(nodes) or worded or any(node.sign in "∪∩⋃⋂¬" for node in nodes if node.sign)


def mean_operator(reader: Reader, node: Node, following: Node | None) -> str:
    """E, P, Var or Cov, if the node is one of these here."""
    if not is_named(node) or following is None:
        return ""
    text, marked = node.text.strip(), node.kind != "letter" or bool(_FONTS & set(node.style))
    if text == "V" and ("double-struck" in node.style or any(each.sign == "∼" for each in node.sub or ())):
        return "Var"
    operator = _WORDS.get(text, "")
    if text == "p" and node.bare and not node.style and following.opener == "(":
        return "P" if has_comparison(split(following.parts[0], "|", "∣", ";")[0]) else ""
    if text in ("Ex", "Exp") and following.opener != "[" and not node.sub:
        return ""  # it may be an exponential
    if text == "P" and _is_integrand(following) and ("double-struck" in node.style or _has_empirical(reader.whole)):
        return "E"
    negated = following.sign == "-" and text == "E" and "double-struck" in node.style
    if following.kind == "symbol" and not following.is_digit and following.sign not in "∑∏∫∇" and not negated:
        return ""
    if operator == "E" and not marked:
        several = following.opener == "(" and len(split(split(following.parts[0], "|", "∣", ";")[0], ",")) > 1
        if ("E" in reader.lexicon.own and following.opener != "[") or several:
            return ""
        words = any(each.kind in ("word", "text") for each in node.sub or ()) or spelt(node.sub or ()) in ("in", "out")
        drawn = any(each.sign == "∼" for each in node.sub or ())
        event = node.sub is not None and not drawn and not is_bracket(following) and not lone_name(node.sub)
        return "" if words or event or set(node.style) - {"hat"} or node.sup else "E"
    if operator == "P":
        if not is_bracket(following):
            return "P" if marked and following.opener == "{" else ""
        inside = split(unwrapped(following.parts[0]), "|", "∣")[0]
        counted = len(inside) == 1 and inside[0].kind == "letter" and inside[0].text in "LMNRTXYZ"
        if counted and text == "P" and following.opener == "[" and node.bare:
            return "E"  # P[X] is a mean to some, and is one of an indicator to the others
        capital = bool(inside) and all(each.kind != "letter" or each.text.isupper() for each in inside)
        whole = marked or looks_like_event(following.parts[0]) or (capital and inside[0].text not in "XYZMNT")
        is_kernel = not marked and bool(node.sub and node.sup) and not looks_like_event(following.parts[0])
        power = name_of(node)[1]
        return "P" if whole and not is_kernel and (not power or (marked and is_policy(power))) else ""
    return operator


def scripts_of(head: Node) -> tuple[Nodes, Nodes]:
    return unwrapped(head.sub or ()), unwrapped(head.sup or ())


@lru_cache(maxsize=1 << 10)
def only_law(nodes: Nodes) -> tuple[Nodes, ...]:
    """The scripts of `E_θ[X | Y]`, if they name a law and all the means here have them. They can then be left out."""
    pairs = [(plain(head), group) for run in sequences(nodes) for head, group in pairwise(run) if is_bracket(group)]
    means = [(head, group) for head, group in pairs if _WORDS.get(head.text.strip())]
    given = (sides[1] for _, group in means if len(sides := split(group.parts[0], "|", "∣")) == 2)
    if all(map(looks_like_event, given)) or len(scripts := {scripts_of(head) for head, _ in means}) != 1:
        return ()
    below, above = scripts.pop()
    is_named_law = len(below) == 1 and below[0].kind == "letter" and below[0].text in LAW_LETTERS + "θ"
    if spelt(below) == "θ" and any(mentions(group.parts[0], {Name("θ")}) for _, group in means):
        return ()  # it may be drawn from a posterior
    is_marked = any(set(head.style) - _FONTS for head, _ in means)
    return (below, above) if not is_marked and (is_policy(above) or (is_named_law and not above)) else ()


def _is_integrand(node: Node) -> bool:
    """As the f of Pf and of P(f - g) is."""
    inside = node.parts[0] if node.opener == "(" else (node,)
    return not looks_like_event(inside) and bool(inside) and inside[0].kind == "letter" and inside[0].text in "fgℓ"


def _has_empirical(nodes: Nodes) -> bool:
    return any(node.text == "P" and spelt(node.sub or ()) == "n" for node in walk(nodes))


def difference_of_means(cursor: Cursor, group: Node) -> Expr | None:
    """`(P_n - P) f`. The cursor stands after the bracket."""
    laws, following = split(unwrapped(group.parts[0]), "-"), cursor.ahead()
    if len(laws) != 2 or following is None or any(len(law) != 1 or plain(law[0]).text != "P" for law in laws):
        return None
    if not group.bare or not (following.kind == "letter" or is_bracket(following)):
        return None
    operand = cursor.rest_of_product()
    cursor.at += len(operand)
    if not _is_integrand(following):
        return cursor.reader.opaque((group, *operand))
    return make("add", "-", *(cursor.reader.expression((*law, *operand)) for law in laws))


def law_of(reader: Reader, nodes: Nodes) -> Expr:
    """What stands after ∼."""
    nodes = unwrapped(nodes)
    if not nodes:
        raise Foreign
    head, last = plain(nodes[0]), nodes[-1]
    text = head.text.strip().lower() * ACCENT_MARKS.keys().isdisjoint(head.style)
    inside = last.parts[0] if is_bracket(last) else ()
    signs = spelt(nodes).replace(" ", "").replace("+", "")
    if _SIGNS.fullmatch(signs):
        count = next((node.sup for node in walk(nodes) if node.sup), None)
        count = count[1:] if count and count[0].sign == "⊗" else count
        return make("power", "", Expr("law", "signs"), reader.expression(count)) if count else Expr("law", "signs")
    uniform = len(nodes) == 2 and head.bare and text in ("u", "unif", "uniform") and last.bare
    values = (inside if last.opener == "(" else nodes[1:]) if uniform else nodes
    if len(values) == 1 and values[0].opener in ("[", "⦃") and values[0].bare:
        found = reader.members(values)
        if found.kind == "range" and found.args[0].text == "1":
            return found  # one of 1, ..., n at random
    if len(nodes) == 2 and head.bare and inside and last.bare:
        items = reader.items(inside[0].parts[0] if uniform and len(inside) == 1 and inside[0].opener == "[" else inside)
        if uniform and len(items) == 2 and last.opener != "⦃":
            return Expr("law", "Uniform", tuple(items), nodes=nodes)
        if text in ("n", "normal", "gaussian") and len(items) == 2:
            return Expr("law", "Normal", tuple(items), nodes=nodes)
        if text in ("ber", "bern", "bernoulli") and len(items) == 1:
            return Expr("law", "Bernoulli", tuple(items), nodes=nodes)
    return reader.expression(nodes)


class _Subscript:
    """The clauses under E or P."""

    def __init__(self, reader: Reader, body: Nodes) -> None:
        self.reader, self.body = reader, body

    def clauses(self, head: Node) -> list[Expr]:
        below = unwrapped(head.sub or ())
        name = name_of(head)[0]
        is_alone = len(below) == 1 or (len(below) > 2 and below[1].sign == "∼")
        if is_alone and below[0].opener == "⦃" and len(below[0].parts[0]) == 1 and below[0].bare:
            below = (*below[0].parts[0], *below[1:])  # E_{{z_i}}
        if len(sides := split(below, "|", "∣")) == 2 and not has_comparison(below) and not name.marks:
            drawn, given = variable(self.reader, sides[0]), self.reader.items(sides[1])  # E_{Y|X}
            return [
                clause(
                    "law",
                    drawn,
                    make("call", "," * (len(given) - 1), named(Name("law", marks=(spelt(sides[0]),))), *given),
                )
            ]
        if not name.marks and (found := self._by_density(below)) is not None:
            return [found]
        own = Name("P", tuple(style for style in name.style if style not in _FONTS), name.marks)
        if not below or self._names_law(below) or (own.style == ("hat",) and lone_name(below)):
            if own == Name("P") and not below and not (head.text == "P" and _is_integrand(plain(self.body[0]))):
                return []
            law = self.reader.expression(below) if below else None
            if law is None or own != Name("P") or not (_head(law).among(LAW_LETTERS) or _head(law).is_script):
                member = own._replace(marks=(*own.marks, "_" + spelt(below)))
                indices = self.reader.items(below) if below else []
                law = named(member) if member in self.reader.members_bound else named(own, *indices)
            return [clause("law", named(OUTCOME), law.at((head,)))]
        if own != Name("P"):
            raise Foreign
        clauses: list[Expr] = []
        waiting: Nodes = ()
        for piece in split(below, ",", ";", "\\\\"):
            sides = split(piece, "∼", "∈", "←")
            waiting += (Node("symbol", ",", head.token), *sides[0]) if waiting else sides[0]
            if len(sides) > 2:
                raise Foreign
            if len(sides) == 2:
                clauses += self._drawn(waiting, law_of(self.reader, without_point(sides[1], waiting)))
                waiting = ()
        return clauses + (self._drawn(waiting, None) if waiting else [])

    def _by_density(self, below: Nodes) -> Expr | None:
        """E_{q(z)}, E_{q(z | x)}, or E_q where q is only ever taken at z."""
        if not 1 <= len(below) <= 2 or below[0].kind != "letter" or below[0].text not in "pq":
            return None
        pairs = (pair for run in sequences(self.reader.whole) for pair in pairwise(run))
        calls = {group.parts[0] for head, group in pairs if head == below[0] and group.opener == "("}
        points = {split(inside, "|", "∣")[0] for inside in calls}
        point = points.pop() if len(points) == 1 else ()
        if (name := lone_name(point)) is None or not mentions(self.body, {name}):
            return None
        if (len(below) == 1 and calls != {point}) or (len(below) == 2 and below[1].opener != "("):
            return None
        return clause("law", variable(self.reader, point), self.reader.expression(without_point(below, point)))

    def _names_law(self, below: Nodes) -> bool:
        """As in E_P, E_θ and E_t, where nothing is said to be drawn."""
        if any(node.sign in ("∼", "∈", "←") for node in below):
            return False
        heads = [piece[0] for piece in split(below, ",") if piece and piece[0].sign != "…"]
        heads = [head.parts[0][0] if head.opener == "(" and head.parts[0] else plain(head) for head in heads]
        names = [name_of(head)[0] for head in heads]
        if (len(below) == 1 and self._is_drawn_index(heads[0])) or _is_trajectory(self.reader, below, self.body):
            return False
        drawn = all(name.among(DRAWN) and not name.is_script for name in names)
        whole = [name for head, name in zip(heads, names, strict=True) if not head.sub and name in self.reader.bound]
        return not drawn or any(name.among("hfgwaA") or name in self.reader.chosen for name in whole)

    def _is_drawn_index(self, head: Node) -> bool:
        """As the i of E_i[f_i(x)] is, where nothing binds it and no law is called P_i."""
        if (
            head.kind != "letter"
            or head.text not in MEMBER_INDICES
            or head.sup
            or name_of(head)[0] in self.reader.bound
        ):
            return False
        losses = (node for node in walk(self.reader.whole) if node.text in ("f", "g", "ℓ"))
        owners = (node for node in (*walk(self.body), *losses) if node.kind == "letter" and node.sub)
        laws = (node for node in walk(self.reader.whole) if node.text == "P" and not node.style)
        return any(head in (node.sub or ()) for node in owners) and all(node.sub != (head,) for node in laws)

    def _drawn(self, nodes: Nodes, law: Expr | None) -> list[Expr]:
        found: list[Expr] = []
        together: list[tuple[Expr, Expr | None, bool]] = []
        apart = len(nodes) == 2 and nodes[1].text in SIGNS and nodes[0].text.isupper()  # no comma in E_{Sσ}
        items = [self.reader.expression((node,)) for node in nodes] if apart else self.reader.items(nodes)
        letters = "".join(item.name.letter if item.is_plain_name else "?" for item in items)
        if letters.lower() in _PAIRS or (
            law is None and "?" not in letters and "S" in letters and set(letters) & set("hfg")
        ):
            items = [make("tuple", "", *items)]  # one may depend on the other
        for item in items:
            name, count, is_sequence = self._variable(item, law)
            if law is not None:
                whole = count is not None and law.kind != "power"
                found.append(clause("law", name, make("power", "", copied(law), count) if whole and count else law))
            elif name.kind == "tuple" or name.name.among(_APART) or _is_copy(name.name, together):
                found.append(self._unstated(name, count, is_sequence))
            else:
                together.append((name, count, is_sequence))
        if len({name.name for name, _, _ in together}) > 1:
            found.insert(0, self._unstated(make("tuple", "", *(name for name, _, _ in together)), None, False))
        elif together:
            found.insert(0, self._unstated(*together[0]))
        return list({each.args[0].shape(): each for each in found}.values())

    def _unstated(self, name: Expr, count: Expr | None, is_sequence: bool) -> Expr:
        return clause("law", name, make("law_of", "sequence" * is_sequence, copied(name), *[count] if count else []))

    def _variable(self, item: Expr, law: Expr | None) -> tuple[Expr, Expr | None, bool]:
        """The bound name; for a whole sequence, its length if that is given; and whether it is one."""
        if item.is_plain_name and item.name.among("S") and law is None:
            return item, None, any(node.text in ("x", "z") and node.sub for node in walk(self.body))
        if item.is_plain_name or (item.kind == "tuple" and all(each.is_plain_name for each in item.args)):
            return item, None, False
        if item.kind == "power" and all(arg.is_plain_name for arg in item.args) and item.args[1].name.among("mn"):
            return item.args[0], item.args[1], True  # Z^n
        member = item.args[1] if item.kind == "stretch" else item
        if member.kind != "name" or len(member.args) != 1:
            raise Foreign
        scripts = {
            spelt(node.sub or name_of(node)[1]) for node in walk(self.body) if name_of(node)[0] == member.name
        }  # fmt: skip
        if item.kind == "stretch":
            low, high = item.args[0].args[2:]
            top = spelt(high.nodes)
            if low.text != "1" or (not high.is_plain_name and any(each != top and each[:1] in top for each in scripts)):
                raise Foreign
            if high.is_plain_name and any(top + "+" in each.replace(" ", "") for each in scripts):
                raise Foreign
            return named(member.name), high, True
        index = member.args[0]
        if index.kind == "range" and index.args[0].text == "1" and index.args[1].is_plain_name:  # z_{1:n}
            if not all(len(each) == 1 or each == spelt(index.nodes) for each in scripts):
                raise Foreign
            return named(member.name), index.args[1], True
        generic = index.is_plain_name and index.name.among(MEMBER_INDICES) and index.name not in self.reader.bound
        if generic and (law is None or law.kind == "power"):
            return named(member.name), None, True
        own = spelt(index.nodes)
        if any(each != own for each in scripts):
            raise Foreign
        return variable(self.reader, member.nodes), None, False


def _is_copy(name: Name, others: list[tuple[Expr, Expr | None, bool]]) -> bool:
    is_ghost = name.style == ("tilde",) and any(other.name == Name(name.letter) for other, _, _ in others)
    return is_ghost or "'" in name.marks


def without_point(law: Nodes, drawn: Nodes) -> Nodes:
    """The p of `x ∼ p(x)` or `x ∼ p(·)`, and the p(· | y) of `x ∼ p(x | y)`."""
    if len(law) != 2 or law[1].opener != "(" or not law[1].bare:
        return law
    point, *given = split(inside := law[1].parts[0], "|", "∣")
    if spelt(point) not in (spelt(drawn), "·"):
        return law
    dotted = (Node("symbol", "·", law[1].token), *inside[len(point) :])
    return (law[0], replace(law[1], parts=(dotted,))) if given else law[:1]


def _head(expr: Expr) -> Name:
    return _head(expr.args[0]) if expr.kind in ("power", "call") else expr.name


def _split_given(nodes: Nodes) -> tuple[Nodes, Nodes]:
    nodes = unwrapped(nodes)
    sides = split(nodes, "|", "∣")
    if len(sides) > 2 or not all(sides):
        raise Foreign
    if len(sides) == 2 and nodes[0].sign == "∃" and len(sides[0]) <= 4:  # the bar says "such that"
        return (*sides[0], replace(nodes[len(sides[0])], text=":"), *sides[1]), ()
    return sides[0], sides[1] if len(sides) == 2 else ()


def _given(reader: Reader, nodes: Nodes, operator: str) -> list[Expr]:
    if not nodes:
        return []
    pieces = split(nodes, ",")
    letters = "ABCEG" if operator == "P" else "E"
    events = [looks_like_event(piece) or _is_event_name(piece, letters) for piece in pieces]
    if all(events):
        return [reader.condition(nodes, event=True)]
    if not looks_like_event(nodes):
        return reader.items(nodes)
    if operator not in ("E", "P") or not has_comparison(pieces[-1]) or any(events[:-1]) or "…" in spelt(nodes):
        raise Foreign
    if any(piece[0].text.islower() for piece in pieces if piece):
        raise Foreign  # a small letter may stand for the event that it is taken
    return [*map(reader.expression, pieces[:-1]), reader.condition(pieces[-1], event=True)]


def _is_event_name(nodes: Nodes, letters: str) -> bool:
    """A script letter other than E is a σ-algebra."""
    nodes = unwrapped(nodes)
    if len(nodes) != 1 or nodes[0].kind != "letter":
        return False
    name, power = name_of(nodes[0])
    return spelt(power) in ("c", "C") or (name.among(letters) and (name.letter == "E" or not name.is_script))


def _is_trajectory(reader: Reader, below: Nodes, body: Nodes) -> bool:
    """The τ of E_τ[R(τ)] is drawn, and is no time."""
    is_argument = any(node.opener == "(" and node.parts[0] == below for node in walk(body))
    return spelt(below) == "τ" and Name("τ") not in reader.chosen and is_argument


def _past(reader: Reader, head: Node) -> list[Expr]:
    """What E_t is given: all that is known at time t."""
    timed = re.fullmatch(r"[tτ]([+-]1)?", spelt(head.sub or ()).replace(" ", ""))
    marked = head.kind != "letter" or head.text == "E" or "double-struck" in head.style
    name = name_of(head)[0]
    if not timed or not marked or name.marks or set(name.style) - _FONTS:
        return []
    return [named(PAST, reader.expression(head.sub or ()))]


def _is_event(given: Expr, operator: str) -> bool:
    is_named_so = given.kind == "name" and given.name.among(EVENTS) and not given.name.is_script and operator == "P"
    return is_named_so or given.kind in ("relation", "logic")


def _are_held(clauses: list[Expr], given: list[Expr]) -> bool:
    """A mean over signs holds the data fixed anyway."""
    heads = (
        each.args[1] if each.kind == "stretch" else each.args[0] if each.kind == "power" else each for each in given
    )
    return names_of(clauses) == {Name("σ")} and all(
        head.kind == "name" and head.name.among(DATA + RANDOM + "S") for head in heads
    )


def _within(operator: str, body: Expr, event: Expr) -> Expr:
    return joined("and", [body, event]) if operator == "P" else make("product", " ", body, make("indicator", "", event))


def _averaged(operator: str, clauses: list[Expr], body: Expr, given: list[Expr]) -> Expr:
    if not clauses and len(given) > 1 and given[-1].kind == "relation" and given[0].kind != "relation":
        *known, event = given
        chance = copied(make("mean", "P", event, *known))
        return make("divide", "", make("mean", operator, _within(operator, body, event), *known), chance)
    if not clauses:
        return make("mean", operator, body, *given)
    if given and not _are_held(clauses, given):
        if operator == "Var" or len(given) > 1 or not _is_event(given[0], operator):
            raise Foreign
        if operator == "E" and names_of(clauses).isdisjoint({OUTCOME, *(part.name for part in parts(given[0]))}):
            raise Foreign  # it may be a condition on something that is not averaged
        both = bound(operator, clauses, _within(operator, body, given[0]))
        return make("divide", "", both, copied(bound("P", clauses, given[0])))
    if operator == "Var" and len(clauses) > 1:
        raise Foreign
    if len(clauses) == 1 and operator != "Var" and (values := clauses[0].args[2]).kind == "range":
        total = bound(
            "sum",
            [clause("range", clauses[0].args[0], *values.args)],
            make("indicator", "", body) if operator == "P" else body,
        )
        return make("divide", "", total, copied(values.args[1]))
    return bound(operator, clauses, body)


def mean(cursor: Cursor, head: Node, operator: str) -> Expr:
    """The cursor stands after the operator's name."""
    reader, group = cursor.reader, cursor.ahead()
    assert group is not None
    closed = is_bracket(group) or (group.opener == "{" and (operator == "P" or is_sum(group.parts[0])))
    power, past = name_of(head)[1], []
    if reader.lexicon.law:
        if scripts_of(head) != reader.lexicon.law or mentions((head,), set(reader.bound)):
            raise Foreign
        clauses, power = [], ()
    elif is_policy(power) and not has_comparison(head.sub or ()) and set(head.style) <= _FONTS:  # it names a law
        below = reader.items(head.sub) if head.sub else []
        law = named(Name("P", marks=("policy",)), reader.expression(power), *below)
        clauses, power = [clause("law", named(OUTCOME), law.at((head,)))], ()
    elif not all(node.is_digit for node in power):
        raise Foreign
    else:
        body = (group,) if closed else cursor.rest_of_product()
        past = [] if _is_trajectory(reader, head.sub or (), body) else _past(reader, head)
        clauses = [] if past else _Subscript(reader, body).clauses(head)
    with reader.binding(clauses) as names:
        if closed and (operator != "E" or not _goes_on(cursor, group, names)):
            cursor.at += 1
            result = cursor.powered(_closed(reader, operator, clauses, group.parts[0], past), group)
        elif operator in ("E", "Var"):
            result = _averaged(operator, clauses, cursor.reach("E", names - {OUTCOME}), past)
        else:
            raise Foreign
    return cursor.powered(result, head, power)


def _closed(reader: Reader, operator: str, clauses: list[Expr], nodes: Nodes, past: list[Expr]) -> Expr:
    inside, after = _split_given(nodes)
    given = [*past, *_given(reader, after, operator)]
    if operator == "Cov":
        pair = reader.items(inside)
        if len(pair) != 2 or clauses or given:
            raise Foreign
        centred = (make("add", "-", each, make("mean", "E", copied(each))) for each in pair)
        return make("mean", "E", make("product", " ", *centred))
    if operator == "E" and len(sides := split(inside, ";")) == 2 and looks_like_event(sides[1]):  # E[X; X > t]
        body = make(
            "product", " ", reader.expression(sides[0]), make("indicator", "", reader.condition(sides[1], True))
        )
    else:
        body = reader.condition(inside, event=True) if operator == "P" else reader.expression(inside)
    return _averaged(operator, clauses, body, given)


def _brackets_a_raised_mean(reader: Reader) -> bool:
    """Who writes (E X)^2 means something else by E(X)^2."""
    raised = (node.parts[0] for node in walk(reader.whole) if is_bracket(node) and node.sup)
    return any(
        mean_operator(reader, *run[:2]) == "E" and len(split(run, "+", "-")) == 1 for run in raised if len(run) > 1
    )


def _goes_on(cursor: Cursor, group: Node, names: frozenset[Name]) -> bool:
    """Is the bracket after E only the start of what is averaged?"""
    reader, inside = cursor.reader, group.parts[0]
    if any(node.sign in ("|", "∣") for node in inside):
        return False
    if mentions((*(group.sup or ()), *cursor.rest_of_product()[1:]), set(names)):
        return True
    written = spelt((group,))
    if group.sup:
        root = (
            any(node.kind == "frac" or node.sign == "/" for node in group.sup) and spelt(group.sup).strip("(")[0] == "1"
        )
        if any(node.sign == "⊤" or node.text == "T" for node in group.sup):
            return group.opener == "(" and is_sum(inside)
        if root:
            return False
        if group.opener == "(" and (is_sum(inside) or any(node.sign == "∑" for node in inside)):
            return not reader.fork(f"the power in E{written} is taken inside the expectation")
        is_ratio = [node.kind for node in unwrapped(inside)] == ["frac"] and group.sup[0].kind == "letter"
        if is_ratio or _brackets_a_raised_mean(reader):
            return not reader.fork(f"the power in E{written} is taken inside the expectation")
        return reader.fork(f"the power in E{written} is taken outside the expectation")
    following = cursor.ahead(1)
    is_random = following is not None and (following.opener == "(" or following.text in ("X", "Y", "Z"))
    if group.opener == "(" and is_sum(inside) and is_random:
        return not reader.fork(f"the factor after E{written} is taken inside the expectation")
    return False


def measure(reader: Reader, law: Expr, group: Node) -> Expr | None:
    """`D^m({S : C})` or `Q(X > t)`: the probability of a set or an event under a law with another name than P."""
    name = _head(law)
    if not (name.among(LAW_LETTERS) or name.is_script):
        return None
    inside = (replace(group, sub=None, sup=None),) if group.opener == "⦃" else unwrapped(group.parts[0])
    builders = [node for node in inside if node.opener == "⦃" and any(map(is_such_that, node.parts[0]))]
    if builders:
        drawn = next(at for at, node in enumerate(builders[0].parts[0]) if is_such_that(node))
        try:
            point = variable(reader, split(builders[0].parts[0][:drawn], "∈")[0])
        except Foreign:
            point = named(OUTCOME)
    elif has_comparison(inside):
        body = reader.condition(inside, event=True)
        return bound("P", [clause("law", named(OUTCOME), law)], body)
    elif law.kind == "power" and law.args[1].kind not in ("number", "negative") and len(inside) == 1:
        point = named(Name("S"))
    else:
        return None
    return bound("P", [clause("law", point, law)], make("relation", "∈", copied(point), reader.expression(inside)))
