"""Passages as sentences, between the marks of the document's structure."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from pacsym.notes import words
from pacsym.notes.glossary import in_english
from pacsym.readers.latex.passages import Comment, Formula, Mark, Passage
from pacsym.readers.latex.pseudocode import LINE
from pacsym.readers.latex.symbols import SILENT, THIN_SPACES, symbol
from pacsym.readers.latex.tokens import Token

INLINE, DISPLAY, REFERENCE, COMMENT = "$", "¤", "†", "\u2063"
LONGEST = 1_500  # characters of one sentence, so that a text with no full stop takes linear time
MOST_ITEMS = 40
_RESERVED = str.maketrans(dict.fromkeys((INLINE, DISPLAY, REFERENCE, COMMENT), " "))
_PIECE = re.compile(r"\n[ \t]*\n\s*|[.!?][)*_]*(?=\s|$)|[。！？]")
_LISTS = ("itemize", "enumerate", "description", "compactitem", "compactenum")
_NOWHERE = Token(" ", "", 1, 1)


@dataclass(eq=False)
class Sentence:
    """`items` has what each placeholder of `text` stands for, by its position."""

    text: str = ""
    items: dict[int, Formula | Mark | Comment] = field(default_factory=dict)
    opens_paragraph: bool = False


def outline(passages: Iterable[Passage], titles: dict[str, str]) -> Iterator[Sentence | Mark]:
    """Environments are named by their kind: those of `words.ENVIRONMENTS`, or "list". Others leave no mark.

    A title that is typed by hand gives a mark "title", which no "end" closes. `titles` are those of `\\newtheorem`.
    """
    cutter = _Cutter()
    for passage in passages:
        if isinstance(passage, str):
            cutter.prose(passage)
        elif isinstance(passage, Formula):
            cutter.formula(passage)
        elif isinstance(passage, Comment):
            cutter.add(COMMENT, passage)
        elif passage.kind in ("ref", "cite"):
            cutter.add(REFERENCE, passage)
        elif passage.kind == "paragraph":
            cutter.broken = True
        elif passage.kind == "label":
            cutter.done.append(passage)
        elif passage.kind not in ("begin", "end"):
            cutter.mark(passage)
        elif passage.name.startswith(LINE):
            cutter.mark(Mark("line", passage.name.removeprefix(LINE), passage.token))
        elif kind := _kind(passage.name) or _kind(titles.get(passage.name, "")):
            cutter.mark(Mark(passage.kind, kind, passage.token, title=titles.get(passage.name, passage.name)))
    cutter.cut()
    return iter(cutter.done)


def _kind(name: str) -> str:
    name = in_english(name).strip("* ")
    if name in _LISTS:
        return "list"
    return next((kind for kind, names in words.ENVIRONMENTS.items() if names.fullmatch(name)), "")


def _explains(sentence: Sentence, last: Sentence) -> bool:
    """ "Here ..." and "The last step uses ..." belong to the display before them."""
    follows = DISPLAY in last.text and DISPLAY not in sentence.text and len(last.text) < LONGEST
    return follows and bool(words.EXPLANATION.match(sentence.text))


class _Cutter:
    def __init__(self) -> None:
        self.done: list[Sentence | Mark] = []
        self.open = Sentence(opens_paragraph=True)
        self.broken = False  # a blank line has passed. A sentence goes on over it into a display, and out of one.
        self.ended = False  # the last formula ended with a full stop

    def cut(self) -> None:
        if self.open.text.strip():
            last = self.done[-1] if self.done else None
            if isinstance(last, Sentence) and _explains(self.open, last):
                last.items |= {len(last.text) + 2 + at: item for at, item in self.open.items.items()}
                last.text += "; " + self.open.text
            else:
                self.done.append(self.open)
            self.open = Sentence()
        self.open.opens_paragraph |= self.broken
        self.broken = self.ended = False

    def mark(self, mark: Mark) -> None:
        self.broken = True
        self.cut()
        self.done.append(mark)
        if mark.kind == "section" and (title := words.TITLE.match(in_english(mark.name))):
            self.done.append(Mark("title", _kind(title[1]), mark.token, title=title.string[title.start(1) :]))

    def add(self, placeholder: str, item: Formula | Mark | Comment) -> None:
        if self.ended or len(self.open.items) > MOST_ITEMS or (self.broken and placeholder in (INLINE, REFERENCE)):
            self.cut()
        self.open.items[len(self.open.text)] = item
        self.open.text += placeholder

    def formula(self, formula: Formula) -> None:
        self.add(DISPLAY if formula.environment else INLINE, formula)
        self.broken, self.ended = False, _ends_sentence(formula.tokens)

    def prose(self, text: str) -> None:
        text, done = in_english(text.translate(_RESERVED)), 0
        for piece in _PIECE.finditer(text):
            if piece.start() < done:
                continue
            done += self._words(text[done : piece.start()], text, done)
            if done > piece.start():
                continue
            done = piece.end()
            if piece[0][0] == "\n":
                self.broken = True
            else:
                is_small = not text[done:].lstrip()[:1].isupper() or words.LAW.match(text, done)
                goes_on = is_small and words.ABBREVIATION.search(self.open.text[-12:])
                self.open.text += piece[0] if self.open.text else ""
                if not goes_on:
                    self.cut()
        self._words(text[done:], text, done)

    def _words(self, piece: str, text: str, start: int) -> int:
        """Adds a piece with no full stop in it. Returns how much of the text it took, as a title takes its stop."""
        first = piece.lstrip(" \t\n*_()")[:1]
        if not first:
            self.open.text += " " * bool(piece and self.open.text[-1:].strip())
            return len(piece)
        after_display = self.open.text.rstrip(f" {COMMENT}").endswith(DISPLAY)
        goes_on = first.islower() or first in ",;:"
        if self.ended or len(self.open.text) > LONGEST or (not goes_on if after_display else self.broken):
            self.cut()
        self.broken, taken = False, len(piece)
        if not self.open.text.strip() and first.isupper() and (title := words.TITLE.match(text, start)):
            self.mark(Mark("title", _kind(title[1]), _NOWHERE, title=text[title.start(1) : title.end()]))
            piece, taken = text[title.end() : start + len(piece)], max(taken, title.end() - start)
        spaced = re.sub(r"[\s*_]+", " ", piece)
        self.open.text += spaced if self.open.text[-1:].strip() else spaced.lstrip()
        return taken


def _ends_sentence(tokens: list[Token]) -> bool:
    """Is the last thing that the formula prints a full stop?"""
    texts = [token.text for token in tokens[-80:]]
    while texts:
        text = texts.pop()
        if text == "}" and "{" in texts:
            opener = len(texts) - 1 - texts[::-1].index("{")
            if opener and texts[opener - 1] in ("\\label", "\\tag"):
                del texts[opener - 1 :]
        elif not (text.isspace() or text in SILENT or text in THIN_SPACES or text.startswith(("\\end", "\\\\"))):
            return symbol(text) == "." and texts[-1:] not in (["."], ["\\right"])
    return False
