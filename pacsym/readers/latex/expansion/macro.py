"""What a definition says, and what one use of it gives."""

from dataclasses import dataclass
from functools import cached_property

from pacsym.readers.latex.expansion.stream import Mismatch, Stream, unbraced
from pacsym.readers.latex.tokens import Token

NO_VALUE, TRUE, FALSE = "\\NoValue", "\\BooleanTrue", "\\BooleanFalse"


@dataclass(frozen=True)
class Parameter:
    """kind        marks

    "plain"       none: a token, or what braces hold
    "until"       the tokens that end it
    "optional"    its two brackets, which may nest in a "nesting" one
    "flag"        the token that may stand there
    "scripts"     the tokens, in any order, that each bring an argument
    "body"        the letters of the environment's name
    """

    kind: str = "plain"
    marks: tuple[str, ...] = ()
    default: tuple[str, ...] = (NO_VALUE,)


@dataclass(frozen=True)
class Macro:
    """kind

    "macro"       the body is substituted
    "alias"       the body is one token with its built-in meaning, whatever is defined later
    "number"      a counter, and the body its value
    "unread"      the body says why it cannot be written out
    """

    body: tuple[str, ...]
    parameters: tuple[Parameter, ...] = ()
    prefix: tuple[str, ...] = ()  # what must follow the name
    kind: str = "macro"

    @cached_property
    def pieces(self) -> list[int | list[str]]:
        """Runs of the body's own tokens, and the positions of arguments."""
        pieces: list[int | list[str]] = []
        for text in self.body:
            if text[0] == "#" and text[1:].isdecimal():
                pieces.append(int(text[1:]) - 1)
                continue
            if not pieces or isinstance(pieces[-1], int):
                pieces.append([])
            hashes = len(text) - len(text.lstrip("#"))
            pieces[-1].append(text[hashes // 2 :])  # type: ignore[union-attr]
        return pieces

    def substituted(self, use: Token, stream: Stream) -> list[Token]:
        """Takes the arguments from the stream."""
        stream.last = use
        if not all(stream.accept(text) for text in self.prefix if text != " "):
            raise Mismatch("is not used as it is defined")
        given = [value for parameter in self.parameters for value in _taken(parameter, stream)]
        end = max(use.end, stream.last.end) if stream.last.file == use.file else use.end
        body: list[Token] = []
        for piece in self.pieces:
            if not isinstance(piece, int):
                body += use.spelling(piece, end)
            elif piece >= len(given):
                body += use.spelling([f"#{piece + 1}"], end)
            elif isinstance(value := given[piece], list):
                body += value
            else:
                body += _default(value, given, use, end)
        return body


_Value = list[Token] | tuple[str, ...]  # what the author wrote, or a default


def _default(texts: tuple[str, ...], given: list[_Value], use: Token, end: tuple[int, int]) -> list[Token]:
    """A default may name another argument."""
    tokens: list[Token] = []
    for text in texts:
        other = (
            given[int(text[1:]) - 1] if text[0] == "#" and text[1:] in map(str, range(1, len(given) + 1)) else (text,)
        )
        tokens += other if isinstance(other, list) else use.spelling(other, end)
    return tokens


def _taken(parameter: Parameter, stream: Stream) -> list[_Value]:
    kind, marks = parameter.kind, parameter.marks
    if kind == "plain":
        return [stream.argument()]
    if kind == "until":
        stream.skip_spaces()
        return [unbraced(stream.until(*marks, long=marks[0] == "\\end"))]
    if kind == "flag":
        return [(TRUE if stream.accept(marks[0]) else FALSE,)]
    if kind == "body":
        return [stream.until("\\end", "{", *marks, "}", opener=("\\begin", "{", *marks, "}"), long=True)]
    if kind == "scripts":
        found: dict[str, _Value] = {}
        while (mark := stream.peek()) in marks and mark not in found:
            stream.token()
            found[mark] = stream.argument()
        return [found.get(mark, parameter.default) for mark in marks]
    if not stream.accept(marks[0]):
        return [parameter.default]
    if marks[0] == "{":
        return [stream.until("}", long=True)]
    return [unbraced(stream.until(marks[1], opener=marks[:1] if kind == "nesting" else ()))]


def alias(text: str) -> Macro:
    return Macro((text,), kind="alias")


def unread(reason: str) -> Macro:
    return Macro((reason,), kind="unread")
