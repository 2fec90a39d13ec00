"""The commands that define: TeX's, LaTeX's, and those of xparse, xargs, environ, mathtools and the theorem packages."""

import re

from pacsym.readers.latex.expansion.engine import Engine, Handler
from pacsym.readers.latex.expansion.macro import NO_VALUE, Macro, Parameter, alias, unread
from pacsym.readers.latex.expansion.stream import Mismatch, Stream, items, stripped, unbraced
from pacsym.readers.latex.symbols import BUILT_IN, commands
from pacsym.readers.latex.tokens import Token, texts_of, written

_SQUARE = ("[", "]")
_STAR_AND_SIZE = (Parameter("flag", ("*",)), Parameter("optional", _SQUARE))


def _name(engine: Engine) -> str:
    """Of the command that is being defined, which `\\csname` may make."""
    tokens = stripped(engine.stream.argument())
    if len(tokens) > 1 and tokens[0].text == "\\csname":
        return "\\" + written(engine.expanded(tokens[1:-1]))
    return written(tokens)


def _body(stream: Stream) -> tuple[str, ...]:
    return texts_of(stream.argument())


def _count(stream: Stream) -> int:
    count = written(stream.option() or []) or "0"
    if count not in list("0123456789"):
        raise Mismatch(f"asks for {count} arguments")
    return int(count)


def _counted_parameters(stream: Stream) -> tuple[Parameter, ...]:
    count, default = _count(stream), stream.option()
    first = Parameter() if default is None else Parameter("optional", _SQUARE, texts_of(unbraced(default)))
    return tuple(Parameter() if position else first for position in range(count))


def _command(engine: Engine, token: Token) -> None:
    engine.stream.accept("*")
    name, parameters = _name(engine), _counted_parameters(engine.stream)
    engine.define(name, Macro(_body(engine.stream), parameters), token.text.startswith("\\provide"))


def _xargs_command(engine: Engine, token: Token) -> None:
    stream = engine.stream
    stream.accept("*")
    name, parameters = _name(engine), [Parameter()] * _count(stream)
    for item in items(stream.option() or []):
        if item[0].text in map(str, range(1, len(parameters) + 1)):
            default = unbraced(stripped(stripped(item[1:])[1:]))
            parameters[int(item[0].text) - 1] = Parameter("optional", _SQUARE, texts_of(default))
    engine.define(name, Macro(_body(stream), tuple(parameters)), token.text.startswith("\\provide"))


def _def(engine: Engine, token: Token) -> None:
    stream = engine.stream
    name = stream.token().text
    stream.skip_spaces()
    pieces: list[list[str]] = [[]]
    for each in stream.until("{"):
        if each.text[0] == "#":
            pieces.append([])
        elif each.text != " " or not pieces[-1] or pieces[-1][-1][0] != "\\":
            pieces[-1].append(each.text)
    parameters = tuple(Parameter("until", tuple(piece)) if piece else Parameter() for piece in pieces[1:])
    body = stream.until("}", long=True)
    if token.text.endswith(("edef", "xdef")):
        body = engine.expanded(body)
    macro = Macro(texts_of(body), parameters, tuple(pieces[0]))
    engine.define(name, macro, globally=token.text.endswith(("gdef", "xdef")))


def _let(engine: Engine, token: Token) -> None:
    stream = engine.stream
    if token.text == "\\let":
        name = stream.token().text
        stream.accept("=")
        meaning = stream.token().text
    else:
        name, meaning = stream.name(), stream.name() or "\\relax"
    if "undefined" in meaning.lower() or (meaning == "\\relax" and name in BUILT_IN):
        engine.define(name, None)
    else:
        engine.define(name, engine.macros.get(meaning, alias(meaning)))


def _new_if(engine: Engine, token: Token) -> None:
    name = engine.stream.token().text
    engine.define(name, alias("\\iffalse"))
    for value in ("true", "false"):
        engine.define("\\" + name[3:] + value, Macro(("\\let", name, "\\if" + value)))


def _xparse_parameters(tokens: list[Token], environment: str = "") -> tuple[Parameter, ...] | None:
    """None if one is of a kind that is not followed."""
    stream, found = Stream(tokens), []
    while stream.peek():
        letter = stream.token().text
        if letter in "+!":
            continue
        if letter == "m":
            found.append(Parameter())
        elif letter in "st":
            found.append(Parameter("flag", ("*",) if letter == "s" else _body(stream)))
        elif letter in "oOgGdDrR":
            marks = {"o": _SQUARE, "g": ("{", "}")}.get(letter.lower()) or (stream.token().text, stream.token().text)
            found.append(Parameter("nesting", marks, _body(stream) if letter.isupper() else (NO_VALUE,)))
        elif letter in "eu" and (ends := tuple(text for text in _body(stream) if text != " ")):
            found.append(Parameter("scripts" if letter == "e" else "until", ends))
        elif letter == "b" and environment:
            found.append(Parameter("body", tuple(environment)))
        else:
            return None
    return tuple(found)


def _document_command(engine: Engine, token: Token) -> None:
    name, parameters = _name(engine), _xparse_parameters(engine.stream.argument())
    body = _body(engine.stream)
    macro = unread("has a kind of argument that is not followed") if parameters is None else Macro(body, parameters)
    engine.define(name, macro, token.text.startswith("\\Provide"))


def _define_environment(
    engine: Engine, name: str, parameters: tuple[Parameter, ...], opening: tuple[str, ...], closing: tuple[str, ...]
) -> None:
    """One that takes its body as an argument has taken its `\\end` too, and puts it back."""
    if parameters and parameters[-1].kind == "body":
        opening, closing = (*opening, *closing, "\\end", "{", *name, "}"), ()
    engine.define(f"\\begin{{{name}}}", Macro(opening, parameters))
    engine.define(f"\\end{{{name}}}", Macro(closing))


def _environment(engine: Engine, token: Token) -> None:
    stream = engine.stream
    stream.accept("*")
    name, parameters = engine.text_argument(), _counted_parameters(stream)
    _define_environment(engine, name, parameters, _body(stream), _body(stream))


def _document_environment(engine: Engine, token: Token) -> None:
    stream, name = engine.stream, engine.text_argument()
    parameters, opening, closing = _xparse_parameters(stream.argument(), name), _body(stream), _body(stream)
    if parameters is None:
        return
    # Unlike LaTeX's, its closing code sees the arguments.
    if any(text[0] == "#" for text in closing) and not any(each.kind == "body" for each in parameters):
        position = sum(len(each.marks) if each.kind == "scripts" else 1 for each in parameters) + 1
        parameters, opening = (*parameters, Parameter("body", tuple(name))), (*opening, f"#{position}")
    _define_environment(engine, name, parameters, opening, closing)


def _environ(engine: Engine, token: Token) -> None:
    stream = engine.stream
    name, parameters = engine.text_argument(), _counted_parameters(stream)
    code = tuple(f"#{len(parameters) + 1}" if text == "\\BODY" else text for text in _body(stream))
    _define_environment(engine, name, (*parameters, Parameter("body", tuple(name))), code, ())


def _excluded(engine: Engine, token: Token) -> None:
    """An environment that holds code, or that the comment package leaves out."""
    name = engine.text_argument()
    parameters = () if token.text == "\\includecomment" else (Parameter("body", tuple(name)),)
    _define_environment(engine, name, parameters, (), ())


def _operator(engine: Engine, token: Token) -> None:
    star = ("*",) if engine.stream.accept("*") else ()
    engine.define(_name(engine), Macro(("\\operatorname", *star, "{", *_body(engine.stream), "}")))


def _paired_delimiter(engine: Engine, token: Token) -> None:
    stream, name = engine.stream, _name(engine)
    count = _count(stream) if token.text.endswith(("X", "XPP")) else 1
    before = _body(stream) if token.text.endswith("XPP") else ()
    left, right = _body(stream) or (".",), _body(stream) or (".",)
    after = _body(stream) if token.text.endswith("XPP") else ()
    inside = _body(stream) if token.text.endswith(("X", "XPP")) else ("#1",)
    body = (*before, "\\begingroup", "\\left", *left, *inside, "\\right", *right, "\\endgroup", *after)
    shifted = tuple(f"#{int(text[1:]) + 2}" if text[0] == "#" and text[1:].isdecimal() else text for text in body)
    engine.define(name, Macro(shifted, (*_STAR_AND_SIZE, *[Parameter()] * count)))


def _theorem(engine: Engine, token: Token) -> None:
    stream = engine.stream
    stream.accept("*")
    options, name = written(stream.option() or []), engine.text_argument()
    stream.option()
    if token.text == "\\declaretheorem":
        named = re.search(r"\b(?:name|title)\s*=\s*\{?([^,{}]+)", options)
        title = named[1] if named else name.capitalize()
    else:
        title = " ".join(re.sub(r"\\[A-Za-z@]+|[{}]", " ", engine.text_argument()).split())
        stream.option()
    engine.theorems[name] = title or name.capitalize()


def _ensure_math(engine: Engine, token: Token) -> None:
    if engine.math:
        engine.output.append(token)
    else:
        opener, closer = token.spelling(("\\(", "\\)"))
        engine.push([opener, *engine.stream.argument(), closer], token, 2)


def _global(engine: Engine, token: Token) -> None:
    engine.globally = True


def _expl3(engine: Engine, token: Token) -> None:
    engine.expl3 = token.text.endswith("On")


def _variants(suffix: str) -> frozenset[str]:
    return commands(" ".join(verb + suffix for verb in ("New", "Renew", "Provide", "Declare")))


_DEFINERS: list[tuple[frozenset[str], Handler]] = [
    (commands("newcommand renewcommand providecommand DeclareRobustCommand newrobustcmd renewrobustcmd"), _command),
    (commands("newcommandx renewcommandx providecommandx"), _xargs_command),
    (commands("def gdef edef xdef protected@edef protected@xdef"), _def),
    (commands("let LetLtxMacro") | _variants("CommandCopy"), _let),
    (_variants("DocumentCommand") | _variants("ExpandableDocumentCommand"), _document_command),
    (commands("newenvironment renewenvironment"), _environment),
    (_variants("DocumentEnvironment"), _document_environment),
    (commands("NewEnviron RenewEnviron"), _environ),
    (commands("excludecomment includecomment lstnewenvironment DefineVerbatimEnvironment"), _excluded),
    (commands("DeclareMathOperator"), _operator),
    (commands("DeclarePairedDelimiter DeclarePairedDelimiterX DeclarePairedDelimiterXPP"), _paired_delimiter),
    (commands("newtheorem declaretheorem spnewtheorem newmdtheoremenv newtcbtheorem newproof"), _theorem),
    (commands("newif"), _new_if),
    (commands("ensuremath"), _ensure_math),
    (commands("global"), _global),
    (commands("ExplSyntaxOn ExplSyntaxOff"), _expl3),
    (commands("long outer protected noexpand makeatletter makeatother nonscript"), lambda engine, token: None),
]
PRIMITIVES: dict[str, Handler] = {name: handler for names, handler in _DEFINERS for name in names}
