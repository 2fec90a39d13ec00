"""A document as a run of prose, formulas, marks of its structure and `pacsym:` comments."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from pacsym.readers.latex.macros import PROBLEM
from pacsym.readers.latex.symbols import commands, symbol
from pacsym.readers.latex.tokens import PARAGRAPH, Token, is_command

_DISPLAY = re.compile(
    r"\\begin\{((?:align|alignat|flalign|xalignat|eqnarray|IEEEeqnarray|equation|gather|multline|displaymath|dmath"
    r"|empheq|aligned|split|gathered)\*?)\}"
)
_BREAKS = commands("chapter section subsection subsubsection paragraph item frametitle")
_ENVIRONMENT = re.compile(r"\\(begin|end)\{(.+?)\*?\}")
_LEVELS = {"\\chapter": 1, "\\section": 2, "\\subsection": 3, "\\subsubsection": 4, "\\paragraph": 9, "\\frametitle": 9}
_REFERENCES = commands("ref eqref cref Cref autoref prettyref vref")
_UNSPOKEN = commands("cite citep citet index uses lean footnote caption includegraphics vspace hspace color marginpar")
_ASIDES = commands("footnote footnotetext caption marginpar sidenote marginnote sout")
_ESCAPED = {f"\\{sign}": sign for sign in "%&#_"} | {"\\ss": "ß", "\\o": "ø", "\\l": "ł", "\\i": "i", "\\ldots": "…"}
_UNSEEN = frozenset({"{", "}", *(f"\\{mark}" for mark in "\"'`^~=.-/@Hcuv")})  # accents among them, which part no word


@dataclass(frozen=True)
class Formula:
    """`environment` is "" for inline mathematics. `problem` says why the tokens cannot be read at all.

    An `aside` stands in a footnote, a caption or a table.
    """

    start: Token
    tokens: list[Token]
    environment: str
    problem: str | None = None
    aside: bool = False


@dataclass(frozen=True)
class Comment:
    """The text of `token` is what follows `pacsym:`."""

    token: Token


@dataclass(frozen=True)
class Mark:
    """kind       name

    "section"     its title; `level` is 1 for the outermost
    "begin" "end" the environment
    "label" "ref" the key
    "item" "paragraph" "cite"
    """

    kind: str
    name: str
    token: Token
    level: int = 2
    title: str = ""  # what an environment prints, where that is known


Passage = str | Formula | Comment | Mark


def formula(
    start: Token, tokens: list[Token], environment: str, problem: str | None = None, aside: bool = False
) -> Iterator[Passage]:
    """A formula, after the comments that stand inside it."""
    yield from (Comment(token.saying(token.text[1:])) for token in tokens if token.text[0] == "%")
    yield Formula(start, [token for token in tokens if token.text[0] != "%"], environment, problem, aside)


def keys_in(tokens: list[Token], kind: str) -> list[str]:
    """The keys of the labels or of the references in a formula."""
    texts = [token.text for token in tokens]
    starts = [
        at + 1 for at, text in enumerate(texts) if (text == "\\label" if kind == "label" else text in _REFERENCES)
    ]
    return [mark.name for at in starts for mark in (_marks(tokens, texts, at) or ([], 0))[0]]


def tex_passages(tokens: list[Token]) -> Iterator[Passage]:
    """The passages of a LaTeX file whose macros are written out."""
    texts = [token.text for token in tokens]
    body = texts.index("\\begin{document}") if "\\begin{document}" in texts else 0
    words: list[str] = []
    at = aside_end = 0
    while at < len(texts) and texts[at] != "\\end{document}":
        token, text = tokens[at], texts[at]
        at += 1
        aside_end = aside_end if at <= aside_end else _aside_end(texts, at)
        closer, environment = _opened(texts, at - 1) if at > body else ((), "")
        if not closer and at > body and is_command(text) and (marked := _marks(tokens, texts, at)):
            yield "".join(words)
            marks, at = marked
            yield from marks
            words = []
            continue
        if not closer and text[0] not in ("%", PROBLEM):
            if at > body:
                words.append(_as_prose(text))
            continue
        yield "".join(words)
        words = []
        if text[0] == "%":
            yield Comment(token.saying(text[1:]))
        elif text[0] == PROBLEM:
            if at > body:
                yield Formula(token, [], "text", text[1:])
        else:
            start = at + (closer == ("$", "$"))
            end, closed = _extent(texts, start, closer, environment)
            problem = None if closed else f"the formula is not closed by {''.join(closer)}"
            # An environment may have arguments, as alignat has.
            opening = [token] if environment and text.startswith("\\begin") else []
            yield from formula(token, opening + tokens[start:end], environment, problem, at <= aside_end)
            at = end + len(closer) * closed
    yield "".join(words)


def _aside_end(texts: list[str], at: int) -> int:
    """Where the footnote, the caption or the table ends that starts just before `at`, if one does."""
    text = texts[at - 1]
    if text in _ASIDES:
        return _argument(texts, at)[1]
    if not text.startswith(("\\begin{tabular", "\\begin{longtable")):
        return 0
    closer = text.replace("begin", "end", 1)
    return next((spot for spot in range(at, min(at + 20_000, len(texts))) if texts[spot] == closer), 0)


def _marks(tokens: list[Token], texts: list[str], at: int) -> tuple[list[Mark], int] | None:
    """The marks that the command before `at` makes, and where the text goes on."""
    token = tokens[at - 1]
    text = token.text
    if text == "\\begin{frame}" and _argument(texts, at)[1] > at:
        text = "\\frametitle"
    if environment := _ENVIRONMENT.fullmatch(text):
        return [Mark(environment[1], environment[2], token)], at
    if text in (PARAGRAPH, "\\item"):
        return [Mark("item" if text == "\\item" else "paragraph", "", token)], at
    if text not in _LEVELS and text not in _REFERENCES and text not in _UNSPOKEN and text != "\\label":
        return None
    start, end = _argument(texts, at)
    inside = texts[start + 1 : end - 1]
    if text in _LEVELS:
        title = " ".join("".join(map(_in_title, inside)).replace("$", "").split())
        return [Mark("section", title, token, _LEVELS[text])], end
    if text not in _UNSPOKEN:
        kind = "label" if text == "\\label" else "ref"
        return [Mark(kind, key.strip(), token) for key in "".join(inside).split(",")], end
    if any(part[0] in ("%", "$", PROBLEM) or _opened(inside, spot)[0] for spot, part in enumerate(inside)):
        return [], at  # a footnote or a caption with mathematics is read like any text
    return [Mark("cite", "", token)] if text.startswith("\\cite") else [], end


def _argument(texts: list[str], at: int) -> tuple[int, int]:
    """The extent of the braces that come next, after any star and options. It is empty if there are none."""
    start, depth = at, 0
    for spot in range(at, min(at + 2_000, len(texts))):
        text = texts[spot]
        if depth == 0 and text not in (" ", "*", "[", "{"):
            break
        start = spot if depth == 0 else start
        brackets = "[]" if texts[start] == "[" else "{}"
        depth += (text == brackets[0]) - (text == brackets[1])
        if depth == 0 and text == "}":
            return start, spot + 1
    return at, at


def _as_prose(text: str) -> str:
    if text in _ESCAPED or text in _UNSEEN:
        return _ESCAPED.get(text, "")
    return " " if is_command(text) or text == "~" else text


def _in_title(text: str) -> str:
    """A title keeps its mathematics, as far as that is single characters."""
    return symbol(text) if is_command(text) and len(symbol(text)) == 1 else _as_prose(text)


def _opened(texts: list[str], at: int) -> tuple[tuple[str, ...], str]:
    """The tokens that close the formula that starts here, if one does, and its environment."""
    text = texts[at]
    if text == "$":
        return (("$", "$"), "equation") if texts[at + 1 : at + 2] == ["$"] else (("$",), "")
    if text in ("\\[", "\\(", "\\begin{math}"):
        return {"\\[": (("\\]",), "equation"), "\\(": (("\\)",), "")}.get(text, (("\\end{math}",), ""))
    if len(text) > 7 and (display := _DISPLAY.fullmatch(text)):
        return (f"\\end{{{display[1]}}}",), display[1].rstrip("*")
    return (), ""


def _extent(texts: list[str], start: int, closer: tuple[str, ...], environment: str) -> tuple[int, bool]:
    """Where a formula ends, and whether by its closer. One that is left open ends before the next can be harmed."""
    depth, nested = 0, None
    for at in range(start, len(texts)):
        text = texts[at]
        depth += (text == "{") - (text == "}")
        if text == closer[0] and tuple(texts[at : at + len(closer)]) == closer:
            # A dollar inside braces is that of `\text{... $x$}`, unless a brace was never closed.
            if closer != ("$",) or depth <= 0:
                return at, True
            nested = at if nested is None else nested
        elif text == "\\end{document}" or text in _BREAKS or (text == PARAGRAPH and closer[0] in ("$", "\\)")):
            break
        if (nested and depth > 20) or (
            len(text) > 1 and _opened(texts, at)[1] not in ("", "aligned", "split", "gathered")
        ):
            break
    else:
        at = len(texts)
    return (at, False) if nested is None or environment else (nested, True)
