"""What authors use to define a whole alphabet at once: `\\csname`, `\\expandafter`, counters and loops."""

from string import ascii_lowercase

from pacsym.readers.latex.expansion.engine import Engine, Handler
from pacsym.readers.latex.expansion.macro import Macro, unread
from pacsym.readers.latex.expansion.stream import Mismatch, Stream, items
from pacsym.readers.latex.tokens import Token, is_command, written

MAX_ROUNDS = 200  # of `\foreach`


def made_name(engine: Engine) -> str:
    letters: list[str] = []
    while (text := engine.next_unexpandable().text) != "\\endcsname":
        if is_command(text) or len(letters) > 200:
            raise Mismatch("lacks its closing \\endcsname")
        letters.append(text)
    return "\\" + ("".join(letters) or "relax")


def _csname(engine: Engine, token: Token) -> None:
    engine.made_names.add(name := made_name(engine))
    engine.push(token.spelling([name]), token, 1)


def _expand_after(engine: Engine, token: Token) -> None:
    first, second = engine.stream.token(), engine.stream.token()
    if not engine.expand_once(second):
        engine.stream.push([second])
    engine.stream.push([first])


def _detokenize(engine: Engine, token: Token) -> None:
    if token.text == "\\string":
        tokens = [engine.stream.token()]
    else:
        engine.stream.push([engine.next_unexpandable()])
        tokens = engine.stream.argument()
    engine.push(token.spelling(written(tokens).replace("\\", "∖")), token, 0)


def number(engine: Engine) -> int | None:
    """Takes a number from the stream. None if its value is not known."""
    stream, sign = engine.stream, 1
    while (token := engine.next_unexpandable()).text in "+-":
        sign *= -1 if token.text == "-" else 1
    if (macro := engine.macros.get(token.text)) and macro.kind == "number":
        return sign * int(macro.body[0])
    if token.text == "`":
        return sign * ord(stream.token().text[-1])
    stream.push([token])
    digits = ""
    while stream.stack and len(digits) < 10:
        token = stream.stack.pop()
        if token.text in "0123456789":
            digits += token.text
        elif engine.meaning(token.text) in ("\\else", "\\or", "\\fi") or not engine.expand_once(token):
            if token.text not in (" ", "\\relax"):
                stream.push([token])
            break
    return sign * int(digits) if digits else None


def number_in(engine: Engine, tokens: list[Token]) -> int | None:
    outer, engine.stream = engine.stream, Stream(tokens)
    try:
        value = number(engine)
        return None if engine.stream.peek() else value
    except Mismatch:
        return None
    finally:
        engine.stream = outer


def _store(engine: Engine, name: str, value: int | None, globally: bool = False) -> None:
    known = value is not None and abs(value) < 2**31
    macro = Macro((str(value),), kind="number") if known else unread("has a value that cannot be told")
    engine.define(name, macro, globally=globally)


def _value(engine: Engine, name: str) -> int | None:
    macro = engine.macros.get(name)
    return int(macro.body[0]) if macro and macro.kind == "number" else None


def _assign(engine: Engine, token: Token) -> None:
    name = engine.stream.token().text
    if engine.stream.accept("=") or engine.stream.peek().isdecimal():
        _store(engine, name, number(engine))


def _advance(engine: Engine, token: Token) -> None:
    name = engine.next_unexpandable().text
    if (old := _value(engine, name)) is not None:
        if engine.stream.accept("b"):
            engine.stream.accept("y")
        _store(engine, name, None if (step := number(engine)) is None else old + step)


def _set_counter(engine: Engine, token: Token) -> None:
    """Only the author's own counters are kept: LaTeX steps the others unseen."""
    name, value = "\\c@" + engine.text_argument(), number_in(engine, engine.stream.argument())
    old = _value(engine, name) if token.text == "\\addtocounter" else 0
    if name in engine.macros:
        _store(engine, name, None if old is None or value is None else old + value, globally=True)


def _print_number(engine: Engine, token: Token) -> None:
    value = number(engine)
    if value is None or (token.text in ("\\@alph", "\\@Alph") and not 1 <= value <= 26):
        engine.output.append(token)
    elif token.text in ("\\@alph", "\\@Alph"):
        letter = ascii_lowercase[value - 1]
        engine.push(token.spelling([letter.upper() if token.text == "\\@Alph" else letter]), token, 1)
    else:
        engine.push(token.spelling(str(value)), token, 1)


def _filled(listed: list[list[Token]]) -> list[list[Token]] | None:
    """With the dots of `A,...,Z` and `1,...,12` written out."""
    texts = [written(item) for item in listed]
    if "..." not in texts:
        return listed
    at = texts.index("...")
    if at != 1 or len(texts) < 3:
        return None
    first, last = texts[0], texts[2]
    if first.isdecimal() and last.isdecimal() and len(first + last) < 10 and int(last) - int(first) < MAX_ROUNDS:
        between = [str(value) for value in range(int(first), int(last) + 1)]
    elif len(first) == len(last) == 1 and (first + last).isascii():
        between = [chr(code) for code in range(ord(first), ord(last) + 1)]
    else:
        return None
    rest = _filled(listed[3:]) if len(listed) < MAX_ROUNDS else None
    return None if rest is None else [listed[0][0].spelling(text) for text in between] + rest


def _rounds(engine: Engine, token: Token, name: str, values: list[list[Token]], body: list[Token]) -> None:
    grouped = token.text == "\\foreach"
    opening, closing = token.spelling(["\\begingroup"] * grouped), token.spelling(["\\endgroup"] * grouped)
    definition, end = token.spelling(("\\def", name, "{")), token.spelling("}")
    engine.charge(len(values) * len(body), token)
    tokens = [part for value in values for part in (*opening, *definition, *value, *end, *body, *closing)]
    engine.push(tokens, token, len(tokens) // 4)


def _foreach(engine: Engine, token: Token) -> None:
    """That of TikZ, with one variable. Any other is left as it stands."""
    stream = engine.stream
    ahead = "".join(part.text for part in stream.stack[:-9:-1] if part.text != " ")
    name = stream.peek()
    if not ahead.startswith(name + "in"):
        engine.output.append(token)
        return
    for _ in range(3):
        stream.token()
    listed = stream.argument()
    values, body = _filled(items(engine.expanded(listed) if len(listed) == 1 else listed)), stream.argument()
    if values is None:
        raise Mismatch("has a list that is not followed")
    _rounds(engine, token, name, values, body)


def _for(engine: Engine, token: Token) -> None:
    """LaTeX's own `\\@for`, over a list with commas, and `\\@tfor`, over tokens."""
    stream = engine.stream
    name = stream.token().text
    stream.until(":", "=")
    listed = stream.until("\\do")
    if token.text == "\\@for":
        values = items(engine.expanded(listed) if len(listed) == 1 else listed)
    else:
        rest, values = Stream(listed), []
        while rest.peek():
            values.append(rest.argument())
    _rounds(engine, token, name, values, stream.argument())


def _for_list(engine: Engine, token: Token) -> None:
    action, values = engine.stream.argument(), items(engine.stream.argument())
    opener, closer = token.spelling("{}")
    engine.charge(len(values) * len(action), token)
    tokens = [part for value in values for part in (*action, opener, *value, closer)]
    engine.push(tokens, token, len(tokens) // 4)


EXPANDABLES: dict[str, Handler] = {
    "\\csname": _csname,
    "\\expandafter": _expand_after,
    "\\detokenize": _detokenize,
    "\\string": _detokenize,
    "\\forcsvlist": _for_list,
    **dict.fromkeys(("\\the", "\\number", "\\@alph", "\\@Alph"), _print_number),
}
PRIMITIVES: dict[str, Handler] = {
    "\\newcount": lambda engine, token: _store(engine, engine.next_unexpandable().text, 0, globally=True),
    "\\assign@": _assign,
    "\\advance": _advance,
    "\\setcounter": _set_counter,
    "\\addtocounter": _set_counter,
    "\\foreach": _foreach,
    "\\@for": _for,
    "\\@tfor": _for,
}
