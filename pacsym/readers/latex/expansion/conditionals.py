"""TeX's conditionals, and those of ifthen, etoolbox and xparse. Where the value is unknown, all branches are read."""

import operator
from collections.abc import Callable

from pacsym.readers.latex.expansion.engine import CONDITIONALS, UNKNOWN, Branch, Engine, Handler
from pacsym.readers.latex.expansion.macro import NO_VALUE, TRUE
from pacsym.readers.latex.expansion.names import made_name, number, number_in
from pacsym.readers.latex.expansion.stream import LONGEST_ARGUMENT, Mismatch, Stream, stripped
from pacsym.readers.latex.tokens import Token, is_command, texts_of, written

_Test = Callable[[Engine], bool | None]
_ORDERS = {"<": operator.lt, "=": operator.eq, ">": operator.gt}
_UNTOLD = "has a value that cannot be told without running TeX"


def _ahead(engine: Engine, *stops: str) -> tuple[int | None, bool]:
    """Where on the stack this conditional's next such token is, and whether mathematics stands before it."""
    stack, depth, braces, has_math = engine.stream.stack, 0, 0, False
    for at in range(len(stack) - 1, max(len(stack) - 10 * LONGEST_ARGUMENT, 0) - 1, -1):
        text = stack[at].text
        if len(text) == 1 and text not in "{}$":
            continue
        braces += (text == "{") - (text == "}")
        has_math = has_math or (braces == 0 and text in ("$", "\\[", "\\(", "\\begin"))
        meaning = engine.meaning(text)
        if depth == 0 and meaning in stops:
            return at, has_math
        if meaning == "\\fi":
            depth -= 1
        elif engine.opens_conditional(text, stack[at - 1].text if at else ""):
            depth += not any(token.text in ("\\newif", "\\let") for token in stack[at + 1 : at + 3])
    engine.stream.searched += len(stack)
    return None, has_math


def _skip(engine: Engine, *stops: str) -> str:
    """A branch that never ends is read, since to drop the rest of the file would hide it."""
    at, _ = _ahead(engine, *stops)
    if at is None:
        raise Mismatch("is never closed by \\fi")
    stop = engine.meaning(engine.stream.stack[at].text)
    del engine.stream.stack[at:]
    engine.stream.skip_spaces()
    return stop


def _enter(engine: Engine, token: Token, value: bool | None) -> None:
    if value is None and engine.math:
        engine.problem(token.saying("\\if") if token.text == UNKNOWN else token, _UNTOLD)
    if value is not False or _skip(engine, "\\else", "\\fi") == "\\else":
        engine.branches.append(Branch(value is not None, len(engine.groups)))


def _else(engine: Engine, token: Token) -> None:
    if not engine.branches:
        return
    if engine.branches.pop().known:
        _skip(engine, "\\fi")
    else:
        _enter(engine, token, None)


def _fi(engine: Engine, token: Token) -> None:
    if engine.branches:
        engine.branches.pop()


def _or(engine: Engine, token: Token) -> None:
    if engine.branches:
        _else(engine, token)
    else:
        engine.output.append(token)


def _case(engine: Engine, token: Token) -> None:
    chosen = number(engine)
    while chosen:
        if (stop := _skip(engine, "\\or", "\\else", "\\fi")) == "\\fi":
            return
        chosen = 0 if stop == "\\else" else chosen - 1
    _enter(engine, token, None if chosen is None else True)


def _defined(engine: Engine, name: str) -> bool | None:
    """A name that the document leaves undefined may be set on the command line, to bring in solutions: read them."""
    if engine.is_defined(name):
        return True
    return None if not engine.math and not engine.in_package and _ahead(engine, "\\fi")[1] else False


def _same(engine: Engine) -> bool | None:
    names = [engine.stream.token().text, engine.stream.token().text]
    for name, other in (names, names[::-1]):
        if "undefined" in other.lower() or (other == "\\relax" and name in engine.made_names):
            defined = _defined(engine, name)
            return None if defined is None else not defined
    macros = [engine.macros.get(name) for name in names]
    if any(macro and (macro.kind == "unread" or macro.body == (UNKNOWN,)) for macro in macros):
        return None
    first, second = (engine.meaning(name) or macro for name, macro in zip(names, macros, strict=True))
    return first == second


def _same_character(engine: Engine) -> bool | None:
    texts = [engine.meaning(engine.next_unexpandable().text) for _ in range(2)]
    known = all(not is_command(text) or engine.is_defined(text) for text in texts)
    return (texts[0] == texts[1] or all(map(is_command, texts))) if known and all(texts) else None


def _compared(engine: Engine) -> bool | None:
    left = number(engine)
    if left is None or (order := _ORDERS.get(engine.stream.peek())) is None:
        return None
    engine.stream.token()
    return None if (right := number(engine)) is None else order(left, right)


def _odd(value: int | None) -> bool | None:
    return None if value is None else value % 2 == 1


def _negated(value: bool | None) -> bool | None:
    return None if value is None else not value


_TESTS: dict[str, _Test] = dict.fromkeys(CONDITIONALS, lambda engine: None) | {
    "\\iftrue": lambda engine: True,
    "\\iffalse": lambda engine: False,
    "\\ifmmode": lambda engine: engine.math,
    "\\if": _same_character,
    "\\ifx": _same,
    "\\ifnum": _compared,
    "\\ifodd": lambda engine: _odd(number(engine)),
    "\\ifdefined": lambda engine: _defined(engine, engine.stream.token().text),
    "\\ifcsname": lambda engine: _defined(engine, made_name(engine)),
}


def _conditional(engine: Engine, token: Token) -> None:
    _enter(engine, token, _TESTS[token.text](engine) if token.text in _TESTS else None)


def _unless(engine: Engine, token: Token) -> None:
    test = _TESTS.get(engine.meaning(engine.stream.token().text))
    _enter(engine, token, _negated(test(engine)) if test else None)


def choose(engine: Engine, token: Token, value: bool | None, yes: list[Token], no: list[Token]) -> None:
    if value is None:
        opener, middle, closer = token.spelling((UNKNOWN, "\\else", "\\fi"))
        engine.push([opener, *yes, middle, *no, closer], token, 3)
    else:
        engine.push(yes if value else no, token, 0)


def _flag(engine: Engine, prefix: str) -> bool | None:
    return {"\\iftrue": True, "\\iffalse": False}.get(engine.meaning(prefix + engine.text_argument()))


def _equal(engine: Engine) -> bool | None:
    """A command that is left after expansion may be a macro of some package, but is not empty."""
    texts = [engine.text_argument(), engine.text_argument()]
    unknown = all(texts) and texts[0] != texts[1] and "\\" in "".join(texts) and not engine.math
    return None if unknown else texts[0] == texts[1]


def _if_then(engine: Engine) -> bool | None:
    test = engine.stream.argument()
    outer, engine.stream = engine.stream, Stream(test)
    try:
        return _if_then_test(engine)
    except Mismatch:
        return None
    finally:
        engine.stream = outer


def _if_then_test(engine: Engine) -> bool | None:
    stream, negated = engine.stream, False
    while stream.accept("\\not") or stream.accept("\\NOT"):
        negated = not negated
    if test := _IF_THEN.get(stream.peek()):
        stream.token()
    value = (test or _compared)(engine)
    return None if stream.peek() else _negated(value) if negated else value


def _is_blank(engine: Engine) -> bool:
    return not stripped(engine.stream.argument())


def _is_empty_macro(engine: Engine) -> bool | None:
    macro = engine.macros.get(engine.stream.name())
    return not macro.body if macro and macro.kind == "macro" else None


def _is_macro_of(engine: Engine) -> bool | None:
    macro, text = engine.macros.get(engine.stream.name()), texts_of(engine.stream.argument())
    return macro.body == text if macro and macro.kind == "macro" else None


def _equal_numbers(engine: Engine) -> bool | None:
    left, right = (number_in(engine, engine.stream.argument()) for _ in range(2))
    return None if left is None or right is None else left == right


_IF_THEN: dict[str, _Test] = {
    "\\equal": _equal,
    "\\boolean": lambda engine: _flag(engine, "\\if"),
    "\\isempty": _is_blank,
    "\\isundefined": lambda engine: not engine.is_defined(engine.stream.name()),
    "\\isodd": lambda engine: _odd(number_in(engine, engine.stream.argument())),
}
_XPARSE: dict[str, _Test] = {
    "\\IfBoolean": lambda engine: engine.stream.name() == TRUE,
    "\\IfNoValue": lambda engine: engine.stream.name() == NO_VALUE,
    "\\IfValue": lambda engine: engine.stream.name() != NO_VALUE,
    "\\IfBlank": _is_blank,
}
_BRACED: dict[str, _Test] = {
    "\\ifthenelse": _if_then,
    "\\iftoggle": lambda engine: _flag(engine, "\\iftoggle@"),
    "\\nottoggle": lambda engine: _negated(_flag(engine, "\\iftoggle@")),
    "\\ifbool": lambda engine: _flag(engine, "\\if"),
    "\\notbool": lambda engine: _negated(_flag(engine, "\\if")),
    "\\ifblank": _is_blank,
    "\\ifstrempty": _is_blank,
    "\\@ifmtarg": _is_blank,
    "\\notblank": lambda engine: not _is_blank(engine),
    "\\ifstrequal": lambda engine: written(engine.stream.argument()) == written(engine.stream.argument()),
    "\\IfStrEq": _equal,
    "\\IfEq": _equal,
    "\\ifnumequal": _equal_numbers,
    "\\ifdefempty": _is_empty_macro,
    "\\ifdefstring": _is_macro_of,
    "\\ifdef": lambda engine: engine.is_defined(engine.stream.name()),
    "\\ifundef": lambda engine: not engine.is_defined(engine.stream.name()),
    "\\ifcsdef": lambda engine: engine.is_defined("\\" + engine.text_argument()),
    "\\ifcsundef": lambda engine: not engine.is_defined("\\" + engine.text_argument()),
    "\\@ifundefined": lambda engine: not engine.is_defined("\\" + engine.text_argument()),
} | {name + "TF": test for name, test in _XPARSE.items()}


def _braced(test: _Test, branches: str) -> Handler:
    def handler(engine: Engine, token: Token) -> None:
        value = test(engine)
        yes = engine.stream.argument() if "T" in branches else []
        choose(engine, token, value, yes, engine.stream.argument() if "F" in branches else [])

    return handler


def _if_next(engine: Engine, token: Token) -> None:
    stream = engine.stream
    wanted = "*" if token.text == "\\@ifstar" else engine.meaning(stream.name())
    yes, no = stream.argument(), stream.argument()
    choose(engine, token, stream.accept("*") if token.text == "\\@ifstar" else stream.peek() == wanted, yes, no)


EXPANDABLES: dict[str, Handler] = {
    **dict.fromkeys(CONDITIONALS, _conditional),
    **{name: _braced(test, "TF") for name, test in _BRACED.items()},
    **{name + branch: _braced(test, branch) for name, test in _XPARSE.items() for branch in "TF"},
    "\\ifcase": _case,
    "\\unless": _unless,
    "\\else": _else,
    "\\or": _or,
    "\\fi": _fi,
}
PRIMITIVES: dict[str, Handler] = dict.fromkeys(("\\@ifstar", "\\@ifnextchar", "\\new@ifnextchar"), _if_next)
