"""Lecture notes as the page shows them: sections of paragraphs and displays, with each result beside its sign."""

import re
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field

from markupsafe import Markup

from pacsym.checking.results import StepResult
from pacsym.readers.document import Document
from pacsym.readers.files import suffix_of
from pacsym.readers.latex.expansion.stream import Mismatch, Stream
from pacsym.readers.latex.passages import Comment, Formula, Mark
from pacsym.readers.latex.symbols import symbol
from pacsym.readers.latex.tokens import DISPLAYS, Token
from pacsym.reports.html.formulas import SIGNS, cut, rows_of, typeset
from pacsym.terms.errors import Place

_LAYOUT = re.compile(rf"\\(?:begin|end)\{{(?:{DISPLAYS}|alignedat)\*?\}}")
_STATEMENT = re.compile(
    "theorem|lemma|corollary|proposition|claim|fact|definition|example|exercise|problem|remark|proof|solution|"
    "assumption|conjecture|observation|question|algorithm"
)
_PRINT = {"``": "“", "''": "”", "---": "—", "--": "–"}


def tone_of(result: StepResult) -> str:
    """The class that colours a result."""
    if result.doubt and result.standing != "passed":
        return "doubted"
    return (result.skip or "").replace(" ", "-") or result.standing


@dataclass(eq=False)
class Row:
    """One line of a display, or a formula in a sentence."""

    anchor: str
    tokens: list[Token]
    display: bool
    results: list[StepResult] = field(default_factory=list)
    signs: dict[int, StepResult] = field(default_factory=dict)  # by the token's identity
    aligned: bool = False
    above: "Row | None" = field(default=None, repr=False)  # the row of a display before it
    below: "Row | None" = field(default=None, repr=False)  # in the same display

    def cells(self, only: StepResult | None = None) -> list[Markup]:
        """What stands before the point of alignment, if there is one, and the rest."""
        tones = {key: tone_of(result) for key, result in self.signs.items() if only in (None, result)}
        first, *rest = cut(self.tokens, "&") if self.aligned else [self.tokens]
        # In `eqnarray`, a second & follows the sign.
        if len(rest) > 1 and sum(token.text != " " for token in rest[0]) < 2 + 12 * _has_sign(rest[0][:12]):
            rest[:2] = [rest[0] + rest[1]]
        after = [token for at, cell in enumerate(rest) for token in ([self.tokens[0].saying("&")] * (at > 0) + cell)]
        return [typeset(part, tones, self.display) for part in ([first, after] if rest else [first])]

    @property
    def goes_on(self) -> bool:
        """It starts with a sign, or with a term of the row before."""
        first = next((token.text for token in self.tokens if token.text not in (" ", "&", "\\quad", "\\,")), "")
        return symbol(first or " ") in (*SIGNS, "+", "-", "·", "\\overset", "\\stackrel", "\\underset")


def _has_sign(tokens: Iterable[Token]) -> bool:
    return any(symbol(token.text) in SIGNS for token in tokens)


def rows_around(row: Row) -> list[Row]:
    """Those that hold both sides of a relation in this one."""
    rows = [row]
    while rows[0].goes_on and rows[0].above and len(rows) < 4:
        rows.insert(0, rows[0].above)
        if _has_sign(rows[0].tokens) and rows[0].results:
            break
    while (below := rows[-1].below) and below.goes_on and not below.results and len(rows) < 7:
        rows.append(below)
    return rows


@dataclass
class Piece:
    """kind       what it holds

    "text" "strong" "title"   `text`
    "inline" "display"        `rows`
    "comment" "label"         `text`, at `anchor`
    "ref"                     `text`, the key of a label
    """

    kind: str
    text: str = ""
    rows: list[Row] = field(default_factory=list)
    anchor: str = ""


@dataclass
class Paragraph:
    within: str = ""  # "statement" or "proof"
    item: bool = False
    pieces: list[Piece] = field(default_factory=list)


@dataclass
class Section:
    title: str
    level: int
    file: str
    paragraphs: list[Paragraph] = field(default_factory=list)
    results: list[StepResult] = field(default_factory=list)
    anchors: dict[tuple[str, int] | str, str] = field(default_factory=dict)  # by file and line, and by label


class Notes:
    """`unplaced` keeps the results that belong to no formula of the documents."""

    def __init__(self, documents: Iterable[Document], results: list[StepResult]) -> None:
        self.sections: list[Section] = []
        self.rows: dict[int, Row] = {}  # by the result's identity
        self._waiting: dict[Place, deque[StepResult]] = defaultdict(deque)
        self._count = 0
        for result in results:
            self._waiting[result.step.place].append(result)
        for document in documents:
            if document.passages:
                self._read(document)
        self.unplaced = [result for result in results if id(result) not in self.rows]
        checked = {result.file for result in results}
        self.sections = [
            section
            for section in self.sections
            if section.results or (section.file in checked and (section.level or section.paragraphs))
        ]
        self.anchors = {key: anchor for section in self.sections[::-1] for key, anchor in section.anchors.items()}

    def _anchor(self, *keys: tuple[str, int] | str) -> str:
        self._count += 1
        for key in keys:
            self.sections[-1].anchors.setdefault(key, f"at-{self._count}")
        return f"at-{self._count}"

    def _read(self, document: Document) -> None:
        self._is_tex = suffix_of(document.path) == ".tex"
        self._open: list[str] = []
        self._last_row: Row | None = None
        self._start(Section(document.path, 0, document.path))
        for passage in document.passages:
            if isinstance(passage, str):
                self._prose(passage)
            elif isinstance(passage, Formula):
                self._formula(passage)
            elif isinstance(passage, Comment):
                token = passage.token
                self._add(Piece("comment", token.text.strip(), anchor=self._anchor((token.file, token.line))))
            else:
                self._mark(passage, document.theorems)

    def _start(self, section: Section) -> None:
        self.sections.append(section)
        self._open.clear()
        self._break()

    def _break(self, item: bool = False) -> None:
        within = "" if not self._open else "proof" if self._open[-1] in ("Proof", "Solution") else "statement"
        self._paragraph, self._strong = Paragraph(within, item), False

    def _add(self, piece: Piece) -> None:
        if not self._paragraph.pieces:
            self.sections[-1].paragraphs.append(self._paragraph)
        self._paragraph.pieces.append(piece)

    def _prose(self, text: str) -> None:
        # Of a table in Markdown, each row stands on its own line. A float's placement is no text.
        text = re.sub(r"^\s*\[[htbpH!]+\]" if self._is_tex else r"(?m)^[ \t]*\|[-|: ]+\|[ \t]*\n", "", text)
        for at, part in enumerate(re.split(r"\n\s*\n" if self._is_tex else r"\n\s*\n|\n(?=[ \t]*\|)", text)):
            if at and self._paragraph.pieces:
                self._break()
            if self._is_tex:
                part = re.sub("|".join(_PRINT), lambda found: _PRINT[found[0]], part)
            else:
                part = re.sub(
                    r"!\[[^][]*\]\([^()]*\)|\[([^][]*)\]\([^()]*\)|(?m:^\s*[-*+] )", lambda link: link[1] or "", part
                )
            for turn, words in enumerate([part] if self._is_tex else part.split("**")):
                self._strong ^= turn > 0
                if words.strip() or (words and self._paragraph.pieces):
                    self._add(Piece("strong" if self._strong else "text", words))

    def _mark(self, mark: Mark, theorems: Mapping[str, str]) -> None:
        title = theorems.get(mark.name) or (mark.name.capitalize() if _STATEMENT.fullmatch(mark.name.lower()) else "")
        if mark.kind == "section" and mark.level < 9:
            name = re.sub(r"\\[A-Za-z]+", lambda command: symbol(command[0]), mark.name)
            self._start(Section(name, mark.level, mark.token.file))
        elif mark.kind == "section":
            self._break()
            self._add(Piece("title", mark.name))
        elif mark.kind == "begin" and title:
            self._open.append(title)
            self._break()
            self._add(Piece("title", title, anchor=self._anchor((mark.token.file, mark.token.line))))
        elif mark.kind == "end" and title in self._open:
            self._open.remove(title)
            self._break()
        elif mark.kind == "label":
            self._add(Piece("label", anchor=self._anchor(mark.name)))
        elif mark.kind in ("ref", "cite"):
            self._add(Piece("ref", mark.name or "citation"))
        elif mark.kind == "item" or any(piece.kind not in ("title", "label") for piece in self._paragraph.pieces):
            self._break(mark.kind == "item")

    def _formula(self, formula: Formula) -> None:
        display = bool(formula.environment)
        parts = list(_display_rows(formula.tokens)) if display else [formula.tokens]
        rows = [self._row(tokens, display) for tokens in parts or [[formula.start]]]
        self._take(formula.start.place, rows[0], None)
        self.sections[-1].anchors.setdefault((formula.start.file, formula.start.line), rows[0].anchor)
        if display:
            aligned = any(len(cut(row.tokens, "&")) > 1 for row in rows)
            for row, below in zip(rows, [*rows[1:], None], strict=True):
                row.aligned, row.above, row.below, self._last_row = aligned, self._last_row, below, row
        self._add(Piece("display" if display else "inline", rows=rows))

    def _row(self, tokens: list[Token], display: bool) -> Row:
        labels = re.findall(r"\\label ?\{([^{}]*)\}", "".join(token.text for token in tokens)) if display else []
        row = Row(self._anchor(*{(token.file, token.line) for token in tokens}, *labels), tokens, display)
        for token in tokens:
            # All that one macro gives has one place.
            if not token.from_macro or symbol(token.text) in SIGNS or token.text[0] == "\0":
                self._take(token.place, row, token)
        return row

    def _take(self, place: Place, row: Row, sign: Token | None) -> None:
        if waiting := self._waiting.get(place):
            row.results.append(result := waiting.popleft())
            self.rows[id(result)] = row
            self.sections[-1].results.append(result)
            if sign is not None and symbol(sign.text) in (*SIGNS, ":"):
                row.signs[id(sign)] = result


def _display_rows(tokens: list[Token]) -> Iterator[list[Token]]:
    """The environments that only lay rows out are left out, unless they stand inside brackets."""
    stream, kept, depth = Stream(tokens), list[Token](), 0
    try:
        while stream.stack:
            token = stream.stack.pop()
            text = token.text
            if depth == 0 and _LAYOUT.match(text):
                if text.startswith("\\begin") and re.search("at\\b|IEEE|empheq", text):
                    stream.option()
                    stream.argument()
                elif "".join(each.text for each in stream.stack[:-4:-1]) in ("[t]", "[b]", "[c]"):
                    stream.option()
            elif text.endswith("intertext"):
                kept += [*token.spelling(("\\\\", "\\text", "{")), *stream.argument(), *token.spelling(("}", "\\\\"))]
            else:
                depth += (text in ("{", "\\left")) - (text in ("}", "\\right"))
                kept.append(token)
    except Mismatch:
        kept = tokens
    yield from rows_of(kept)
