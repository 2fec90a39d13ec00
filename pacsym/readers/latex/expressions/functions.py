"""Words: the functions that the language knows, and the author's own."""

import re
from dataclasses import replace

from pacsym.readers.latex.expressions import words
from pacsym.readers.latex.expressions.alphabet import DIMENSIONS
from pacsym.readers.latex.expressions.calls import applied, declared_kind, divergence, indexed, indicator, is_transpose
from pacsym.readers.latex.expressions.clauses import is_such_that
from pacsym.readers.latex.expressions.lexicon import SIGN_WORDS, is_argument
from pacsym.readers.latex.expressions.names import is_named
from pacsym.readers.latex.expressions.operators import big_operator, extreme_of_set, has_lone_index
from pacsym.readers.latex.expressions.reader import Cursor, Reader, is_asymptotic, is_bracket, is_sum
from pacsym.readers.latex.expressions.tree import Expr, Foreign, Name, copied, make, named, whole_number
from pacsym.readers.latex.nodes import Node, Nodes, is_lone, spelt, split, unwrapped
from pacsym.terms.functions import FUNCTIONS
from pacsym.terms.operators import OPERATORS, UNWRITTEN

# The functions that need no brackets.
PREFIXED = {name: name for name in ("log", "exp", "sqrt", "cosh", "sinh", "tanh")} | {"ln": "log", "lg": "log2"}
_CIRCULAR = ("sin", "cos", "tan", "arctan")
# Words of the language that mean other things in notes, or that have a notation of their own.
_OTHERWISE = frozenset((
    "neg", "binomial", "Phi", "kl", "min", "max", "dim", "size", "norm", "grad", "subgradient", "density", "union",
    "intersection", "complement", "subset", "Bernoulli", "E", "P", "Var",
))  # fmt: skip


def table_word(text: str) -> tuple[str, str] | None:
    """The kind and the name of the function or operator that a word spells, from the language's own tables."""
    if text in _OTHERWISE:
        return None
    for function in FUNCTIONS.values():
        if function.parameters and text in (function.name.replace("_", ""), *function.spellings):
            return "function", function.name
    for operator in OPERATORS.values():
        if operator.name not in UNWRITTEN and "(" in operator.usage and text == operator.spelling.replace("_", ""):
            return "property" if operator.typing.endswith("condition") else "operator", operator.spelling
    return None


def word(cursor: Cursor, node: Node) -> Expr:
    reader, text, group = cursor.reader, node.text.strip(), cursor.ahead()
    if text in ("bmod", "pmod", "mod"):
        raise Foreign
    if text in ("1", "Ind", "ind", "I") and (found := indicator(cursor, node)) is not None:
        return found
    if text == "0" and not node.sup and spelt(node.sub or ()) in ("", *DIMENSIONS):
        return Expr("number", "0")
    if text.strip(".") in words.VAGUE or is_asymptotic(node, group):
        return reader.opaque((node, *cursor.rest()))
    if text in PREFIXED and (text == "log" or spelt(node.sub or ()) in ("", "+")) and not node.style:
        return _function(cursor, node)
    name, power = indexed(reader, node)
    if node.bare and not node.style and not declared_kind(reader, name) and (found := _known(cursor, text)) is not None:
        return found
    if text in ("max", "min") and node.bare and not declared_kind(reader, name) and has_lone_index(cursor):
        return big_operator(cursor, node)
    if text in ("sup", "inf") and not declared_kind(reader, name):
        raise Foreign  # nothing says what runs
    if is_transpose(power):
        return cursor.powered(name, node, power)
    if is_bracket(group) and declared_kind(reader, name) != "number":
        return applied(cursor, node, name, power)
    if text in _CIRCULAR and group is not None and not power:
        return make("call", "", name, _open_argument(cursor, text))
    follows = group is not None and (group.kind != "symbol" or group.is_digit or group.sign in "∑∏∫∇")
    if follows and len(text) > 1 and not declared_kind(reader, name):
        rest = cursor.rest_of_product()  # an operator of the author's, or a factor
        cursor.at += len(rest)
        if any(each.sub and not is_named(each) for each in rest) or text in ("arg", "sup", "inf", "max", "min"):
            raise Foreign
        return reader.opaque((node, *rest))
    return cursor.powered(name, node, power)


def _known(cursor: Cursor, text: str) -> Expr | None:
    """A word that has a meaning, with the bracket after it."""
    reader, group = cursor.reader, cursor.ahead()
    if group is None or not (is_bracket(group) or (group.opener == "{" and text in ("min", "max"))):
        return None
    inside = group.parts[0]
    if text in ("min", "max", "sup", "inf") and group.opener == "⦃" and any(map(is_such_that, inside)):
        found = extreme_of_set(reader, text, inside)
    elif text in ("min", "max") and len(split(inside, ",")) > 1:
        found = _extreme(reader, text, inside)
    elif text.lower() == "kl":
        return divergence(cursor, text)
    elif text.lower() in SIGN_WORDS:
        value = reader.expression(inside)
        above, below = (make("indicator", "", make("relation", s, copied(value), whole_number(0))) for s in "><")
        found = make("add", "-", above, below)
        if "sign" in reader.lexicon.own:  # the text has its own value at 0
            at_zero = make("indicator", "", make("relation", "=", copied(value), whole_number(0)))
            found = make("add", "+", found, make("product", " ", at_zero, named(Name("sign"), whole_number(0))))
    elif text == "card":
        found = make("bars", "count", reader.expression((replace(group, sup=None),)))
    elif (entry := table_word(text)) is not None:
        found = make(*entry, *reader.items(inside))
    else:
        return None
    return cursor.powered(found, cursor.take())


def _extreme(reader: Reader, operator: str, nodes: Nodes) -> Expr:
    if any(map(is_such_that, nodes)):
        raise Foreign
    items = [make("binder", operator, *i.args) if i.kind == "stretch" else i for i in reader.items(nodes)]
    return items[0] if len(items) == 1 else make("function", operator, *items)


def _function(cursor: Cursor, node: Node) -> Expr:
    reader, text, group = cursor.reader, node.text.strip(), cursor.ahead()
    if text in ("log", "ln") and "+" in (spelt(node.sub or ()), spelt(node.sup or ())) and not (node.sub and node.sup):
        return make("positive", "", _function(cursor, node.without_scripts()))
    ended = group is None or group.sign in ("+", "-")
    if text == "exp" and node.sup and ended:  # it is written as e is
        return make("function", "exp", reader.expression(node.sup))
    base = spelt(node.sub or ()) or "2" * (text == "log" and text in reader.lexicon.own)
    if group is None or (node.sup and (node.sup[0].sign in ("-", "·", "⋆", "+", "'") or node.sup[0].opener == "(")):
        raise Foreign

    def apply(argument: Expr) -> Expr:
        value = make("function", "log2" if base == "2" else PREFIXED[text], argument)
        if base not in ("", "2", "e"):
            whole = tuple(replace(each, style=()) if "spilt" in each.style else each for each in node.sub or ())
            value = make("divide", "", value, make("function", "log", reader.expression(whole)))
        return cursor.powered(value, node, node.sup or ())

    group = cursor.nodes[cursor.at] if cursor.nodes[cursor.at].opener == "{" else group
    if not (is_bracket(group) or (group.opener == "{" and not is_lone(group.parts[0]))):
        return apply(_open_argument(cursor, text))
    cursor.at += 1
    argument = reader.expression(group.parts[0])
    if group.opener == "{" and not group.style and is_sum(group.parts[0]) and text != "exp" and reader.fork():
        return apply(reader.expression(unwrapped(group.parts[0])[:1]))
    if group.sup and text in ("log", "ln", "lg") and not node.sup:
        inside = _is_power_inside(group)
        if inside != reader.fork(f"the power in {text}{spelt((group,))} is taken inside the logarithm" * inside):
            return apply(cursor.powered(argument, group))
    ahead = cursor.ahead()
    is_pair = text != "exp" and group.opener == "(" and group.bare and ahead and ahead.opener == "(" and not ahead.gap
    if is_pair and reader.fork(f"{text}{spelt((group,))} is taken to end there"):
        return apply(make("product", " ", argument, cursor.factor()))
    if cursor.sign() == "!" and reader.fork():
        cursor.at += 1
        return apply(make("function", "factorial", argument))
    return cursor.powered(apply(argument), group)


def _is_power_inside(group: Node) -> bool:
    """A fraction needs its brackets only for the power, and nobody raises the logarithm of a sum to a count."""
    inside, power = unwrapped(group.parts[0]), spelt(group.sup or ())
    counted = any(node.kind == "letter" for node in group.sup or ())
    if [node.kind for node in inside] == ["frac"]:
        return counted or power == "1/2"
    return counted and is_sum(inside) and inside[0].sign == "1"


def _open_argument(cursor: Cursor, function: str) -> Expr:
    """Without brackets a function takes one factor, or a number with its letters as in log 2m."""
    reader, first, start = cursor.reader, cursor.ahead(), cursor.at
    assert first is not None
    if first.sign in ("+", "-"):
        raise Foreign
    simple = first.is_digit or (first.kind == "letter" and first.text.islower())
    following = cursor.ahead(1)
    if simple and first.bare and following and following.opener == "(" and _is_factor(reader, first, following):
        cursor.at += 1
        factors = [reader.expression((first,))]
    else:
        factors = [cursor.factor()]
    while simple and (ahead := cursor.ahead()) and ahead.gap in ("", " " * first.is_digit):
        if ahead.kind != "letter" and not (first.is_digit and ahead.opener == "|"):
            break
        if (ahead.text == "e" and ahead.sup) or (first.kind == "letter" and not first.bare):
            break
        factors.append(cursor.factor())
    argument = factors[0] if len(factors) == 1 else make("product", " " * (len(factors) - 1), *factors)
    if _ends_argument(cursor):
        return argument
    written, ahead = f"{function} {spelt(cursor.nodes[start : cursor.at])}", cursor.ahead()
    if cursor.sign() == "/" and written[-2:] == " 1":
        closes = reader.fork(f"{written}/... is taken as {function}(1/...)")
    elif cursor.sign() == "/" and written[-1] in "nNTK|" and (below := cursor.ahead(1)) and below.text in "nmTtηλσ":
        closes = not reader.fork(f"{written} is taken to end before the slash")
    elif ahead and (ahead.sign == "·" or ahead.kind in ("frac", "sqrt", "group")) and not first.is_digit:
        closes = not reader.fork(f"{written} is taken to end there")
    elif function == "exp" and simple and ahead and ahead.kind == "letter":
        closes = reader.fork(f"{written} is taken to go on over the product")
    else:
        closes = reader.fork()
    while not closes and not _ends_argument(cursor):
        sign = cursor.sign()
        cursor.at += sign in ("·", "/")
        argument = make("divide" if sign == "/" else "product", "" if sign == "/" else " ", argument, cursor.factor())
    return argument


def _is_factor(reader: Reader, first: Node, group: Node) -> bool:
    return first.kind == "letter" and first.text in "mnNTd" and not is_argument(group.parts[0])


def _ends_argument(cursor: Cursor) -> bool:
    ahead = cursor.ahead(cursor.sign() in ("·", "/"))
    if ahead is None or ahead.sign in ("+", "-", "∑", "∏", "∫", "∧", "∨", "|"):
        return True
    return ahead.kind == "word" and (
        ahead.text in (*PREFIXED, *_CIRCULAR) or bool(re.match("max|min|sup|inf", ahead.text))
    )
