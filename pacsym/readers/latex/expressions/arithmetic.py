"""Sums and products: factors side by side, or with a dot or a slash between them, where spelling is loosest."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise

from pacsym.readers.latex.expressions import calculus, calls, functions, operators
from pacsym.readers.latex.expressions.alphabet import DATA, DIMENSIONS, FUNCTIONS, MATRICES, RATES, VECTORS
from pacsym.readers.latex.expressions.brackets import bracketed, piecewise
from pacsym.readers.latex.expressions.ellipses import DOTS, folded, summed
from pacsym.readers.latex.expressions.means import difference_of_means, mean, mean_operator
from pacsym.readers.latex.expressions.names import is_named, lone_name, name_of
from pacsym.readers.latex.expressions.printed import as_printed
from pacsym.readers.latex.expressions.reader import BIG_SIGNS, EXTREMES, Cursor, Reader, is_bracket, is_sum, mentions
from pacsym.readers.latex.expressions.tree import Expr, Foreign, Name, bound, clause, make, named, parts, whole_number
from pacsym.readers.latex.nodes import Node, Nodes, Unreadable, is_lone, spelt, split

_SET_SIGNS = {"∪": "union", "∩": "intersection", "∖": "difference"}
_TRANSPOSED = ("name", "add", "call", "gradient", "product", "unknown", "binder", "negative", "opaque")


class Arithmetic(Cursor):
    def __init__(self, reader: Reader, nodes: Nodes) -> None:
        super().__init__(reader, as_printed(reader, nodes))

    def read(self) -> Expr:
        bars = [at for at, node in enumerate(self.nodes) if node.opener == "|"]
        if any(spelt(self.nodes[b].parts[0])[:1] in "+-" and b - a == 1 for a, b in pairwise(bars)):
            raise Foreign  # the bars could nest
        found = self._summands(self.product, lambda: True)
        while self.sign() in _SET_SIGNS:
            sign = self.take().sign
            found = make("sets", _SET_SIGNS[sign], found, self._summands(self.product, lambda: True))
            if self.sign() in _SET_SIGNS and self.sign() != sign:
                raise Foreign
        if self.ahead() is not None:
            raise Foreign
        return found

    def reach(self, under: str, names: frozenset[Name]) -> Expr:
        start = self.at

        def goes_on() -> bool:
            if self.sign() == "-" and split(self.rest()[1:], "+", "-")[0] == self.nodes[start : self.at]:
                return False  # max_a Q(a) - Q(a)
            # Where w has stood alone, a later w_t is another thing.
            alone = mentions(self.nodes[start : self.at], set(names), alone=True)
            if mentions(self.rest(), set(names), alone):
                return True
            first, following = self.nodes[start], self.ahead(1)
            alike = following is not None and is_named(first) and following.text == first.text
            if under != "sum" or self.sign() != "-" or not alike or is_sum(self.nodes[start : self.at]):
                return False
            return self.reader.fork(f"the sum is taken to end before {spelt(self.rest()[:3])}")  # Σ f(x_t) - f(x*)

        return self._summands(lambda: self.product(under, names), goes_on)

    def _summands(self, product: Callable[[], Expr], goes_on: Callable[[], bool]) -> Expr:
        start = self.at
        terms: list[tuple[str, Expr]] = []
        while not terms or (self.sign() in ("+", "-") and goes_on()):
            sign = "+"
            while self.sign() in ("+", "-"):
                if not (node := self.take()).bare:
                    raise Foreign
                sign = "+" if sign == node.sign else "-"
            dots = self.sign() == "…" and (self.sign(1) in ("+", "-") or self.ahead(1) is None)
            self.at += dots
            terms.append((sign, DOTS if dots else product()))
        if any(term is DOTS for _, term in terms):
            terms = _with_dots(terms)
        total = _negated(terms[0][1]) if terms[0][0] == "-" else terms[0][1]
        for sign, term in terms[1:]:
            total = make("add", sign, total, term)
        return total.at(self.nodes[start : self.at])

    def _is_operator(self, count: int) -> bool:
        node = self.ahead(count)
        if node is None:
            return False
        big = node.sign in BIG_SIGNS or (node.kind == "word" and node.text in EXTREMES and bool(node.sub))
        return big or bool(mean_operator(self.reader, node, self.ahead(count + 1)))

    def _ends_product(self, under: str, names: frozenset[Name]) -> bool:
        sign = self.sign()
        if self.ahead() is None or sign in ("+", "-") or sign in _SET_SIGNS:
            return True
        if under == "derivative":
            return sign == "|"
        if not under or mentions(self.rest_of_product(), set(names)):
            return False
        skip = int(sign in ("·", "/"))
        if self._is_operator(skip):
            node = self.ahead(skip)
            assert node is not None
            if under in EXTREMES:  # a factor of unknown sign cannot be moved out
                before = self.nodes[: self.at]
                return (node.text in EXTREMES or sign == "/") and any(mentions((each,), set(names)) for each in before)
            return bool(names) or (node.sign not in BIG_SIGNS and node.text not in EXTREMES)
        if under == "prod" and not skip and self._is_call(-2) and self._is_call(0):  # ∏ p(x_i) p(θ)
            return self.reader.fork(f"the product is taken to go on over {spelt(self.rest()[:2])}")
        return under == "prod" and bool(skip) and not self.reader.fork()

    def _is_call(self, count: int) -> bool:
        head = self.ahead(count) if self.at + count >= 0 else None
        return head is not None and head.kind == "letter" and is_bracket(self.ahead(count + 1))

    def product(self, under: str = "", names: frozenset[Name] = frozenset()) -> Expr:
        start = self.at
        factors, joints = [self.factor()], ""
        while not self._ends_product(under, names):
            sign = self.sign()
            self.at += sign in ("·", "/", "∧", "∨")
            if sign in ("∧", "∨"):
                sides = _product(factors, joints), self.product(under, names)
                factors, joints = [make("lattice", sign, *sides)], ""
            elif sign == "|":
                whole = _product(factors, joints).at(written := self.nodes[start : self.at])
                factors, joints = [calculus.evaluated(self, whole, written, self.take(), self.nodes[:start])], ""
            elif sign == "/":
                left = _product(factors, joints).at(self.nodes[start : self.at - 1])
                factors, joints = [make("divide", "", left, self._divisor(left, under, names))], ""
            else:
                self.at += (dots := self.sign() == "…")
                factors.append(DOTS if dots else self.factor())
                joints += "·" if sign == "·" else " "
        return _product(factors, joints).at(self.nodes[start : self.at])

    def _divisor(self, dividend: Expr, under: str, names: frozenset[Name]) -> Expr:
        start, divisor = self.at, self.factor()
        if self.sign() == "/":
            if self.reader.fork():
                self.at += 1
                divisor = make("divide", "", divisor, self.factor())
        elif not self._ends_product(under, names) and self.sign() not in ("·", "∧", "∨", "|"):
            ahead = self.ahead()
            assert ahead is not None
            written = "/" + spelt(self.nodes[start : self.at + 1])
            if self._is_operator(0) or (ahead.kind == "word" and ahead.text in functions.PREFIXED and ahead.gap):
                return (
                    make("product", " ", divisor, self.product())
                    if self.reader.fork(f"{written} divides by the first factor alone")
                    else divisor
                )
            if divisor.kind == "number" and ahead.gap and ahead.kind in ("letter", "group"):  # u²/2 g(u)
                if not self.reader.fork(f"/{divisor.text} divides by the number alone"):
                    return divisor
                return make("product", " ", divisor, self.factor())
            tight = not ahead.gap and ahead.kind == "letter" and dividend.kind != "number"
            if not self.reader.fork(f"{written} divides by the whole product" if tight else ""):
                while not self._ends_product(under, names) and self.sign() not in ("·", "/"):
                    divisor = make("product", " ", divisor, self.factor())
        return divisor

    def factor(self) -> Expr:
        start = self.at
        if self.sign() in ("+", "-"):
            return make("negative", "", self.factor()) if self.take().sign == "-" else self.factor()
        found = self._primary()
        while self.sign() in ("!", "%"):
            mark = self.take()
            if self.sign() == "!":
                raise Foreign
            factorial = make("function", "factorial", found)
            found = self.powered(factorial if mark.sign == "!" else make("divide", "", found, whole_number(100)), mark)
        return found.at(self.nodes[start : self.at])

    def powered(self, base: Expr, node: Node, power: Nodes | None = None) -> Expr:
        if power is None:
            if node.sub is not None:
                raise Foreign
            power = node.sup or ()
        if not power:
            return base
        if calls.is_transpose(power) and self._transposes(base, power[0]):
            return make("transpose", "", base)
        if spelt(power) == "+" and node.opener in ("(", "[") and base.kind in ("add", "negative", "name"):
            return make("positive", "", base)
        if power[0].sign == "⊗":
            power = power[1:]
        if not power or power[-1].sign in ("'", "·", "⋆", "+", "-", "†", "⊤", "⊥"):
            raise Foreign
        return self._spilling(power, lambda exponent: make("power", "", base, exponent))

    def _transposes(self, base: Expr, mark: Node) -> bool:
        if mark.kind != "letter" or mark.style:
            return True
        if base.name in self.reader.lexicon.raised:
            return True
        is_unit = base.name.among("e") and bool(base.args)
        if base.kind in ("number", "constant") or (base.name.among(RATES) and not is_unit):
            return "bold" in base.name.style
        if base.kind == "add" and any(arg.kind == "number" for arg in base.args):
            return False
        following, before = self.ahead(), self.nodes[self.at - 2] if self.at > 1 else None
        if following is not None and following.sign == "·":
            following = self.ahead(1)
        if following is not None and following.sign not in ("+", "-", "/", "!"):
            return base.kind in _TRANSPOSED or (base.kind, base.text) == ("mean", "E")
        outer = before is not None and base.kind == "name" and is_named(before) and name_of(before)[0] == base.name
        matrices = (
            before is not None and before.kind == "letter" and before.text.isupper() and base.name.among("AQUVWX")
        )
        matrices |= base.kind in ("product", "add") and all(arg.name.among(MATRICES + "X") for arg in base.args)
        return outer or matrices or "bold" in base.name.style or base.kind == "gradient"

    def _spilling(self, nodes: Nodes, build: Callable[[Expr], Expr]) -> Expr:
        """TeX takes one digit of 2^10, and the author may have meant both."""
        whole = tuple(replace(node, style=()) if "spilt" in node.style else node for node in nodes)
        if whole != nodes and not self.reader.fork():
            return make("product", " ", build(self.reader.expression(nodes[:1])), self.reader.expression(whole[1:]))
        return build(self.reader.expression(whole))

    def _ruled(self) -> Expr | None:
        """What a `read` comment makes of the next nodes."""
        for number, pattern in reversed(list(enumerate(self.reader.lexicon.patterns))):
            nodes = self.rest()[: len(pattern.nodes)]
            if (found := pattern.match(nodes)) is not None:
                self.at += len(nodes)
                holes = tuple(self.reader.expression(found[hole]) for hole in pattern.holes)
                power = () if pattern.nodes[-1].sup else nodes[-1].sup or ()
                written = (*nodes[:-1], replace(nodes[-1], sup=None)) if power else nodes
                return self.powered(Expr("ruled", str(number), holes, nodes=written), nodes[-1], power)
        return None

    def _primary(self) -> Expr:
        if (ruled := self._ruled()) is not None:
            return ruled
        start, node = self.at, self.take()
        if node.is_digit or node.sign == ".":
            found = calls.indicator(self, node) if node.sign == "1" and not self.sign().isdigit() else None
            return found or self._number(node)
        if operator := mean_operator(self.reader, node, self.ahead()):
            try:
                return mean(self, node, operator)
            except Foreign:
                self.at = start + 1
                self.factor() if is_bracket(self.ahead()) and self.sign(1) in ("", "+", "-") else self.product()
                return self.reader.opaque(self.nodes[start : self.at])
        if node.sign == "∫":
            return calculus.integral(self, node)
        if node.sign in BIG_SIGNS or (node.sub and (node.sign in ("∪", "∩") or node.text in EXTREMES - {"arg"})):
            if node.style:
                raise Foreign  # a bar makes another limit, and a tilde another maximum
            return operators.big_operator(self, node)
        if node.sign == "∇":
            return calculus.gradient(self, node)
        if node.kind == "letter":
            return calls.letter(self, node)
        if is_named(node):
            return functions.word(self, node)
        if node.kind == "group":
            return self._group(node)
        if node.kind in ("frac", "binom", "sqrt"):
            return self._stacked(node)
        return self._other(node)

    def _other(self, node: Node) -> Expr:
        reader = self.reader
        if node.sign in ("∞", "∅") and node.bare:
            return Expr("constant", "inf") if node.sign == "∞" else Expr("listed")
        if node.sign == "#" and self.ahead() is not None:
            return make("bars", "count", self.factor())
        if node.kind == "foreign":
            try:
                return piecewise(reader, node)
            except Foreign:
                shape = "matrix" if any(each.sign == "&" for each in node.parts[0]) else "column"
                is_grid = "matrix" in node.text.partition("(")[0]
                return Expr("opaque", shape if is_grid else "", nodes=reader.opaque((node,)).nodes)
        if node.kind == "accent" or (node.kind == "text" and len(self.nodes) == 1):
            return reader.opaque((node, self.take()) if is_bracket(self.ahead()) else (node,))
        raise Foreign

    def _group(self, node: Node) -> Expr:
        inside = node.parts[0]
        if node.opener == "{" and not node.style and is_sum(inside) and (len(self.nodes) > 1 or not node.bare):
            raise Unreadable(f"ambiguous: the braces around {spelt(inside)} do not show in print")
        if node.opener == "{" and len(inside) == 1 and is_named(inside[0]) and node.sub and not inside[0].sub:
            merged = replace(inside[0], sub=node.sub)  # {x^*}_i
            return self.powered(self.reader.expression((merged,)), node, node.sup or ())
        if node.opener == "(" and (means := difference_of_means(self, node)) is not None:
            return means
        if (slope := calculus.primed(self, node)) is not None:
            return slope
        base = (replace(node, sup=None),)
        try:
            found = bracketed(self.reader, node)
            found = found if found.kind in ("name", "opaque") else replace(found, nodes=base)
        except Foreign:
            if node.sub and node.opener in ("[", "("):
                with suppress(Foreign):
                    return calculus.evaluated(self, self.reader.expression(inside), inside, node, ())
            if node.sub and node.opener in ("[", "|"):  # [F]_a^b is no power
                return self.reader.opaque((node,))
            found = self.reader.opaque(base)
        following = self.ahead()
        if following is not None and following.opener == "(" and node.opener == "(" and node.bare:
            composed = as_printed(self.reader, (*inside, replace(following, sup=None)))
            if len(composed) == 2 < len(inside) and inside[1].sign == "∘":  # (f ∘ g)(x)
                return self.powered(self.reader.expression(composed), self.take())
            if _is_applied(found, inside, following.parts[0]):
                self.at += 1
                whole = self.reader.opaque((node, replace(following, sup=None)))
                return self.powered(whole, following, following.sup or ())
        return self.powered(found, node, node.sup or ())

    def _stacked(self, node: Node) -> Expr:
        reader = self.reader
        if node.kind == "sqrt":
            if not node.parts[1]:
                return self.powered(self._spilling(node.parts[0], lambda x: make("function", "sqrt", x)), node)
            exponent = make("divide", "", whole_number(1), reader.expression(node.parts[1]))
            return self.powered(self._spilling(node.parts[0], lambda x: make("power", "root", x, exponent)), node)
        if node.kind == "frac" and calculus.is_derivative(node):
            return calculus.derivative(self, node)
        if (
            node.kind == "binom"
            and node.parts[1][:1]
            and node.parts[1][0].sign == "≤"
            and not mentions((node,), {Name("i")})
        ):
            term = make("function", "binomial", reader.expression(node.parts[0]), named(Name("i")))
            last = reader.expression(node.parts[1][1:])
            return self.powered(bound("sum", [clause("range", named(Name("i")), whole_number(0), last)], term), node)
        if node.kind == "binom" and any(part.sign in ("≤", "<", ",") for part in node.parts[1]):
            return reader.opaque((node,))
        top = reader.expression(node.parts[0])
        kind, text = ("divide", "") if node.kind == "frac" else ("function", "binomial")
        return self.powered(self._spilling(node.parts[1], lambda bottom: make(kind, text, top, bottom)), node)

    def _number(self, node: Node) -> Expr:
        text, reader = node.text, self.reader
        while node.bare and (ahead := self.ahead()):
            run = "".join(each.sign or "?" for each in self.nodes[self.at : self.at + 5])
            if ahead.sign == "{,}" and re.match(r"\{,\}\d", run):
                thousands = bool(re.match(r"\{,\}\d{3}(?!\d)", run)) and "." not in text and text != "0"
                text, self.at = text + ("" if thousands else "."), self.at + 1
                continue
            if not (ahead.is_digit or (ahead.sign == "." and re.match(r"\.\d", run))):
                break
            thousands = bool(re.match(r"\d{3}(?!\d)", run))
            if ahead.gap and not thousands and "." not in (ahead.sign, text[-1]) and reader.fork():
                break
            node = self.take()
            text += node.text
        if not re.fullmatch(r"\d*\.?\d+", text):
            raise Foreign
        value, ahead = Expr("number", text), self.ahead()
        if text == "1" and calls.is_transpose(node.sup or ()) and not node.sub:  # nobody raises 1 to a power
            return make("transpose", "", named(Name("1")))
        if text == "0" and (size := lone_name(node.sub or ())) and size.among(DIMENSIONS):  # a vector
            if not node.sup:
                return value
            if calls.is_transpose(node.sup):
                return make("transpose", "", value)
        fraction = [part for side in ahead.parts for part in side] if ahead and ahead.kind == "frac" else []
        mixed = fraction and all(part.is_digit and part.bare for part in (node, *fraction)) and text.isdigit()
        if mixed and ahead and ahead.bare and reader.fork():
            return make("add", "+", value, self.factor())
        if node.bare and (exponent := self._power_of_ten()) and reader.fork():
            self.at += 1 + len(exponent)
            return make("product", " ", value, make("power", "", whole_number(10), reader.expression(exponent)))
        return self.powered(value, node)

    def _power_of_ten(self) -> Nodes:
        """The -9 of `1e-9`, which TeX prints as a difference."""
        rest = self.rest()
        if len(rest) < 3 or (rest[0].text, rest[0].style, rest[0].bare) != ("e", (), True) or rest[1].sign not in "+-":
            return ()
        end = next((at for at in range(2, len(rest)) if not rest[at].is_digit), len(rest))
        return rest[1:end] if end > 2 and rest[1].sign and not any(node.gap for node in rest[:end]) else ()


def _is_applied(term: Expr, written: Nodes, point: Nodes) -> bool:
    """As the first brackets of (f + g)(x), (u + v)(x) and (Tq)(s, a) are."""
    if not point or point[0].is_digit:
        return False
    if is_lone(point) and any(part.name.among(FUNCTIONS + "ℓFGL") for part in parts(term)):
        return True
    is_point = (is_lone(point) and point[0].text in DATA + "st") or len(split(point, ",")) > 1
    is_plain = not any(node.is_digit or node.text == point[0].text for node in written)
    return is_point and is_plain and term.kind in ("add", "product")


def _negated(term: Expr) -> Expr:
    """A leading minus goes with the first factor, as it does in the language."""
    if term.kind in ("divide", "product") and len(term.nodes) != 1:
        return Expr(term.kind, term.text, (_negated(term.args[0]), *term.args[1:]))
    return make("negative", "", term)


def _with_dots(terms: list[tuple[str, Expr]]) -> list[tuple[str, Expr]]:
    at = next(at for at, (_, term) in enumerate(terms) if term is DOTS)
    sign = terms[at][0]
    if not at or (at + 1 < len(terms) and terms[at + 1][0] != sign):
        raise Foreign
    low = next((k + 1 for k in range(at, -1, -1) if terms[k][0] != sign), 0)
    high = next((k for k in range(at, len(terms)) if terms[k][0] != sign), len(terms))
    if (at - low < 2 and low > (sign == "-")) or any(term is DOTS for _, term in terms[high:]):
        raise Foreign  # the signs may alternate
    run = summed([term for _, term in terms[low:high]])
    return [*terms[:low], *((sign, term) for term in run), *terms[high:]]


def _is_matrix(factor: Expr) -> bool:
    """X_i may be a vector."""
    return factor.name.letter.isupper() and (not factor.args or factor.name.among(MATRICES))


def _product(factors: list[Expr], joints: str) -> Expr:
    if DOTS in factors:
        factors = folded(factors, "binder", "prod")
        joints = " " * (len(factors) - 1)
    for at in range(len(factors) - 2, -1, -1):
        if factors[at].kind == "transpose" and factors[at + 1].kind != "transpose":
            # A row takes a vector, or else all that follows it up to the inner product that the next row has made.
            later = (k for k in range(at + 2, len(factors)) if not _is_matrix(factors[k - 1]))
            end = next((k for k in later if factors[k].kind in ("transpose", "row")), len(factors))
            if factors[at + 1].kind == "name" and factors[at + 1].name.among(VECTORS):
                end = at + 2
            column = _product(factors[at + 1 : end], joints[at + 1 : end - 1])
            matrix = at > 0 and factors[at - 1].kind == "transpose"
            if not matrix:
                row = Expr("row", "", (factors[at].args[0], column))
                factors, joints = [*factors[:at], row, *factors[end:]], joints[:at] + joints[end - 1 :]
        elif factors[at].kind == "transpose":
            row = Expr("row", "", (factors[at].args[0], make("product", joints[at + 1 :], *factors[at + 1 :])))
            factors, joints = [*factors[:at], row], joints[:at]
    return factors[0] if len(factors) == 1 else make("product", joints, *factors)
