"""TeX's tokens, each with its place in the file that the author edits."""

import re
from collections.abc import Iterable
from itertools import count, repeat
from typing import NamedTuple

from pacsym.terms.errors import Place

PARAGRAPH = "\\par"
PROBLEM = "\0"  # starts a token that holds the reason why something could not be written out
DIRECTIVE = re.compile(r"\s*pacsym\s*:(.*)", re.DOTALL)
DISPLAYS = (
    "align|alignat|flalign|xalignat|eqnarray|IEEEeqnarray|equation|gather|multline|displaymath|dmath|empheq"
    "|aligned|split|gathered"
)

_CODE = "verbatim|Verbatim|lstlisting|minted|comment|alltt|filecontents|pycode|python|sageblock|tikzpicture|pgfpicture"
# A `\begin` that stands just before a closing brace is the body of a definition, and opens nothing yet.
_TOKEN = re.compile(
    rf"""(?P<plain>(?:[^\\%\#\s\0]|[ ](?=[^\\\s]|\\\S))++)
      | (?P<code>\\begin\s*\{{(?P<environment>(?:{_CODE})\*?)\}}(?!(?:\[[^]\n]{{0,200}}\])?[\s%]{{0,200}}\}})
            (?s:.*?)(?:(?P<closed>\\end\s*\{{(?P=environment)\}})|\Z)
          | \\(?:verb\*?|lstinline(?:\[[^]\n]{{0,200}}\])?|mintinline\{{\w+\}})
            (?P<fence>[^\sA-Za-z@{{}}*\\]).*?(?:(?P=fence)|$)
          | \\(?:url|href|lstinline|mintinline\{{\w+\}})\{{[^{{}}\n]*\}})
      | (?P<comment>%.*\n?[ \t]*)
      | (?P<space>(?:\s|\\\s)+)
      | \\[A-Za-z@]+ | \\. | \#+[1-9]? | [^\0]""",
    re.VERBOSE | re.MULTILINE,
)


class Token(NamedTuple):
    """One command, character or parameter; or " ", `PARAGRAPH`, or "%" followed by the text of a `pacsym:` comment.

    A token of a macro's body stands for the whole use of the macro. One of its arguments keeps its own place.
    """

    text: str
    file: str
    line: int
    column: int
    width: int = 1  # in the source
    use_end: tuple[int, int] | None = None  # of a token of a macro's body

    @property
    def from_macro(self) -> bool:
        return self.use_end is not None

    @property
    def place(self) -> Place:
        return Place(self.file, self.line, self.column)

    @property
    def end(self) -> tuple[int, int]:
        """The line and the column just past it."""
        return self.use_end or (self.line, self.column + self.width)

    def saying(self, text: str) -> "Token":
        return _new(Token, (text, *self[1:]))

    def spelling(self, texts: Iterable[str], end: tuple[int, int] | None = None) -> list["Token"]:
        """The tokens that a macro gives, which is used here and up to `end`."""
        _, file, line, column, width, _ = self
        end = end or self.end
        return [_new(Token, (text, file, line, column, width, end)) for text in texts]


_new = tuple.__new__  # twice as fast as the constructor, and a book has a million tokens


def tokenize(source: str, file: str, line: int = 1, column: int = 1) -> list[Token]:
    """The tokens of `source`, which starts at the given place. Code and other comments leave none."""
    tokens: list[Token] = []
    line_start, comment_end = 1 - column, -1
    for match in _TOKEN.finditer(source):
        text, kind, start = match[0], match.lastgroup, match.start()
        column = start - line_start + 1
        if kind == "plain":
            fields = zip(text, repeat(file), repeat(line), count(column), repeat(1), repeat(None))
            tokens.extend(map(_new, repeat(Token), fields))
            continue
        here = _new(Token, (text, file, line, column, len(text), None))
        if kind is None:
            tokens.append(here)
            continue
        if kind == "space":
            if "\\" in text:
                tokens.append(Token("\\,", file, line, column, 0))
            blank_line = text.count("\n") + (start in (line_start, comment_end)) > 1
            tokens.append(Token(PARAGRAPH if blank_line else " ", file, line, column, 0))
        elif kind == "comment":
            comment_end = match.end()
            if directive := DIRECTIVE.match(body := text.lstrip("%").rstrip()):
                offset = len(text.rstrip()) - len(body) + directive.start(1)
                tokens.append(Token("%" + directive[1], file, line, column + offset, len(directive[1])))
        elif match["environment"] and not match["closed"]:
            opening = f"\\begin{{{match['environment']}}}"
            reason = f"{PROBLEM}{opening} is never closed, and takes the rest of the file"
            tokens.append(Token(reason, file, line, column, len(opening)))
        if "\n" in text:
            line, line_start = line + text.count("\n"), start + text.rindex("\n") + 1
    return tokens


def is_command(text: str) -> bool:
    return len(text) > 1 and text[0] == "\\"


def texts_of(tokens: Iterable[Token]) -> tuple[str, ...]:
    return tuple([token.text for token in tokens])


def written(tokens: Iterable[Token]) -> str:
    """Text that gives these tokens again."""
    pieces: list[str] = []
    for token in tokens:
        if pieces and is_command(pieces[-1]) and pieces[-1][-1].isalpha() and token.text[0].isalpha():
            pieces.append(" ")
        pieces.append(token.text)
    return " ".join("".join(pieces).split())
