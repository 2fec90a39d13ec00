"""A run of nodes as the eye takes it: braces that do not print are gone, and letters typed in a row are a word."""

import re
from dataclasses import replace
from itertools import pairwise

from pacsym.readers.latex.expressions.alphabet import FEATURES, FORMS, FUNCTIONS, INDICES, VECTORS
from pacsym.readers.latex.expressions.calls import is_transpose
from pacsym.readers.latex.expressions.functions import table_word
from pacsym.readers.latex.expressions.lexicon import is_argument
from pacsym.readers.latex.expressions.names import is_named, lone_name
from pacsym.readers.latex.expressions.reader import EXTREMES, Reader, binds, has_comparison, is_sum, mentions
from pacsym.readers.latex.expressions.tree import Name
from pacsym.readers.latex.nodes import Node, Nodes, is_lone, spelt, split, walk
from pacsym.readers.latex.symbols import ACCENT_MARKS

# Operators that authors often type without a backslash.
_TYPED = re.compile(
    r"log|ln|lg|exp|sqrt|min|max|sup|inf|err|Var|var|Pr|KL|kl|VC|sgn|Rad|opt|OPT|Cov|cov|dim|sin|cos|Reg|tr|Tr|Prob"
    r"|TV"
)


def as_printed(reader: Reader, nodes: Nodes) -> Nodes:
    row = tuple(map(_with_transpose_apart, _with_typed_words(reader, _spliced(reader, nodes))))
    if any(node.sign in ("∇", "∘") or (node.sup and is_transpose(node.sup)) for node in row):
        row = _with_compositions(_with_rows_last(row))
    if not any(node.text in ("Σ", "Π", "⋃", "⋂") or (node.sup and node.sup[0].sign == "'") for node in row):
        return row
    return tuple(_as_meant(reader, row, at) for at in range(len(row)))


def _with_transpose_apart(node: Node) -> Node:
    """x^{(k)⊤} is the transpose of x^{(k)}, and A^{-⊤} that of the inverse."""
    if node.kind != "letter" or not node.sup or node.text == "e":
        return node
    *rest, last = node.sup
    if last.opener == "(" and last.sup and not last.sub and is_transpose(last.sup):
        rest, last = [*rest, replace(last, sup=None)], last.sup[0]
    closed = len(rest) == 1 and rest[0].opener in ("(", "[")
    if not rest or not is_transpose((last,)) or not (closed or last.sign or last.kind != "letter" or last.style):
        return node
    rest += [Node("symbol", "1", node.token)] * (spelt(tuple(rest)) == "-" and node.text.isupper())
    inner = replace(node, sup=tuple(rest), gap="")
    return Node("group", "(", node.token, ((inner,),), sup=(last,), gap=node.gap)


def _with_rows_last(row: Nodes) -> Nodes:
    """∇ᵀf(x) and ∇fᵀ(x) are ∇f(x)ᵀ, and φᵀ(x) is φ(x)ᵀ."""
    found = list(row)
    for at, (head, function, point) in enumerate(zip(row, row[1:], row[2:], strict=False)):
        marks = [node.sup for node in (head, function) if node.sup]
        is_gradient = head.sign == "∇" and function.kind == "letter" and point.opener == "(" and point.bare
        if is_gradient and len(marks) == 1 and is_transpose(marks[0]):
            found[at : at + 3] = replace(head, sup=None), replace(function, sup=None), replace(point, sup=marks[0])
    for at, (function, point) in enumerate(pairwise(found)):
        is_row = function.kind == "letter" and function.text in FEATURES and is_transpose(function.sup or ())
        if is_row and point.opener == "(" and point.bare and is_argument(point.parts[0]):
            found[at : at + 2] = replace(function, sup=None), replace(point, sup=function.sup)
    return tuple(found)


def _with_compositions(row: Nodes) -> Nodes:
    """f ∘ g(x) is f(g(x)), unless the ∘ may multiply two vectors entry by entry."""
    for at in range(len(row) - 3, 0, -1):
        if at + 3 > len(row):
            continue
        outer, sign, inner, point = row[at - 1 : at + 3]
        if sign.sign == "∘" and point.opener == "(" and point.bare and all(map(_is_function, (outer, inner))):
            row = (*row[:at], Node("group", "(", point.token, ((inner, point),)), *row[at + 3 :])
    return row


def _is_function(node: Node) -> bool:
    return node.kind == "letter" and node.text in FUNCTIONS + "ℓΦΨρσ" and not node.sup and "bold" not in node.style


def _as_meant(reader: Reader, row: Nodes, at: int) -> Node:
    """A Σ or a Π may be an operator, a ⋃ may stand between two sets, and a prime on a bold letter be a transpose."""
    node, below = row[at], row[at].sub or ()
    if node.sign in ("⋃", "⋂") and node.bare and at and row[at - 1].kind != "symbol":
        return replace(node, text="∪" if node.sign == "⋃" else "∩")
    if node.kind == "letter" and node.text in "ΣΠ" and not node.style:
        index = lone_name(below)
        perhaps = index and index.among(INDICES) and index not in reader.bound and mentions(row[at + 1 :], {index})
        if has_comparison(below) or (perhaps and not node.sup and not reader.fork()):
            return replace(node, kind="symbol", text="∑" if node.text == "Σ" else "∏")
    if spelt(node.sup or ()) != "'":
        return node
    if not _is_bold(node):
        return replace(node, sup=(Node("symbol", "⊤", node.token),)) if _is_in_form(reader, row, at) else node
    following = row[at + 1] if at + 1 < len(row) else None
    multiplies = following is not None and _is_bold(following) and not (following.parts and is_lone(following.parts[0]))
    if multiplies or node.kind == "group" or (at and row[at - 1].text == node.text and _is_bold(row[at - 1])):
        return replace(node, sup=(Node("symbol", "⊤", node.token),))
    return node


def _is_in_form(reader: Reader, row: Nodes, at: int) -> bool:
    """As the primed letters of x'Ay and X'X are. Under a mean, the second may be a copy."""
    node, after = row[at], [each for each in row[at + 1 : at + 3] if each.kind == "letter" and not each.gap.strip()]
    if node.kind != "letter" or not after or after[0] is not row[at + 1]:
        return False
    if node.text in VECTORS + "y" and after[0].text in FORMS:
        return len(after) == 2 and after[1].text in VECTORS + "y"
    is_averaged = any(each.text in ("E", "P", "Pr", "Var") for each in walk(reader.whole))
    return node.text in "AUVXZ" and after[0] == replace(node, sup=None) and not is_averaged


def _is_bold(node: Node) -> bool:
    if node.opener == "(":
        return any(map(_is_bold, node.parts[0])) and not any(each.sign == "," for each in node.parts[0])
    return node.kind == "letter" and node.text not in "EP" and bool({"bold", "double-struck"} & set(node.style))


def _with_typed_words(reader: Reader, nodes: Nodes) -> Nodes:
    """`err_S(h)` and `log(x)` are no products of three letters."""
    done: list[Node] = []
    run: list[Node] = []
    for node in (*nodes, None):
        latin = node is not None and node.kind == "letter" and node.text.isascii()
        latin = latin and node is not None and not ACCENT_MARKS.keys() & node.style
        if run and not (node and latin and not node.gap and run[-1].bare):
            if len(run) > (length := _function_before(reader, run)) > 0:
                name = "".join(letter.text for letter in run[:length])
                done, run = [*done, replace(run[0], kind="word", text=name, style=())], run[length:]
            text = "".join(letter.text for letter in run)
            opens = node is not None and node.opener in ("(", "[", "⦃")
            called = (
                opens
                and node is not None
                and node.opener != "⦃"
                and _is_point(node.parts[0])
                and text[-1] not in "fghLFP"
            )
            unknown = any(letter not in reader.lexicon.declared and Name(letter) not in reader.bound for letter in text)
            known = _TYPED.fullmatch(text) and (opens or len(text) > 2 or text[0] == "l" or not run[-1].bare)
            known = known or (opens and len(text) > 2 and table_word(text) is not None)
            long = len(text) > 3 and bool(re.search("[aeiou]", text)) and text[1:].islower()
            fonts = {letter.style for letter in run}
            guessed = (long and len(fonts) == 1) or (len(text) == 3 and called and fonts == {()})
            if unknown and (known or guessed or text == "VCdim"):
                font = run[0].style if run[0].style in (("script",), ("curly",)) and len(fonts) > 1 else ()
                run = [replace(run[-1], kind="word", text=text, style=font, gap=run[0].gap, token=run[0].token)]
            done, run = done + run, []
        if node and node.kind == "word" and node.text in ("min", "max") and done and done[-1].text == "arg":
            done[-1] = replace(node, text="arg" + node.text, gap=done[-1].gap, sub=node.sub or done[-1].sub)
        elif node:
            (run if latin else done).append(node)
    return tuple(done)


def _function_before(reader: Reader, run: list[Node]) -> int:
    """How many letters the name has in `logP` or `lnx`."""
    text = "".join(letter.text for letter in run)
    undeclared = "l" not in reader.lexicon.declared and Name("l") not in reader.bound
    return len(text) - 1 if undeclared and text[:-1] in ("log", "ln") else 0


def _is_point(nodes: Nodes) -> bool:
    return is_lone(nodes) or any(node.sign in ("∪", "∩", "∖") for node in nodes)


def _is_all_under(operator: Node, inside: Nodes) -> bool:
    """The operator reaches over these summands with braces or without, as each holds its variable."""
    names = set(binds(operator, inside)) if operator.sign == "∑" or operator.text in EXTREMES else set()
    return is_sum(inside) and all(mentions(term, names) for term in split(inside, "+", "-") if term)


def _are_gradients(inside: Nodes) -> bool:
    """Each later summand of `∇{f(x) - ∇f(y)}` has its own ∇, so the braces hold more than its operand."""
    return is_sum(inside) and all(term and term[0].sign == "∇" for term in split(inside, "+", "-")[1:])


def _ends_term(node: Node) -> bool:
    is_operator = node.kind in ("word", "text") or (node.kind == "letter" and node.text == "E")
    return node.is_digit or node.sign == "!" or not (node.kind == "symbol" or is_operator)


def _spliced(reader: Reader, nodes: Nodes) -> Nodes:
    """Braces around a product that holds an operator, such as those of a macro, neither print nor group."""
    found: list[Node] = []
    for at, node in enumerate(nodes):
        before, after = nodes[at - 1] if at else None, nodes[at + 1].sign if at + 1 < len(nodes) else "end"
        inside = node.parts[0] if node.opener == "{" and not node.style else ()
        opens = len(inside) > 1 and not is_sum(inside) and not (before and (is_named(before) or before.sign == "/"))
        opens |= before is not None and before.sign == "∇" and _are_gradients(inside)
        marked = node.parts[0] if node.opener == "{" else ()
        if marked and marked[0].sign in ("+", "-") and node.bare and before and _ends_term(before):
            found += _spliced(reader, marked)  # the sign prints as one between two terms
        elif inside and node.bare and before and _is_all_under(before, inside) and after in ("end", "+", "-"):
            found += _spliced(reader, inside)
        elif opens and node.bare:
            found += (replace(inside[0], gap=node.gap), *_spliced(reader, inside[1:]))
        elif before and before.sign == "-" and "braced" in node.style and is_sum(node.parts[0]) and reader.fork():
            found += node.parts[0]  # a brace under -a + b need not group
        elif inside and not node.bare and inside[-1].bare and inside[-1].text in EXTREMES:
            found += (*inside[:-1], replace(inside[-1], sub=node.sub, sup=node.sup))
        else:
            found.append(node)
    return tuple(found)
