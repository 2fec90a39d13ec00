"""Terms in the author's notation, for messages."""

import re
import unicodedata

from pacsym.readers.latex.expressions.tree import SQUARE, Name
from pacsym.readers.latex.symbols import ACCENT_MARKS, in_font
from pacsym.terms.printing import show
from pacsym.terms.term import Term, subterms

_MARKS = {
    "'": "'",
    "star": "*",
    "dagger": "†",
    "circ": "°",
    "inv": "⁻¹",
    "outcome": "",
    "point": "",
    "draw": "",
    "past": "",
    "next": "",
    "policy": "",
    SQUARE: "",
}
_SIGNS = {" <=> ": " ⇔ ", " <= ": " ≤ ", " >= ": " ≥ ", " != ": " ≠ ", " => ": " ⇒ "}
_WORD = re.compile(r'"[^"]*"|size\(\w+\)|[^\W\d]\w*\'*|\*')


def printed(name: Name) -> str:
    text = name.letter
    for style in name.style:
        text = (
            unicodedata.normalize("NFC", text + ACCENT_MARKS[style]) if style in ACCENT_MARKS else in_font(style, text)
        )
    return text + "".join(_MARKS.get(mark, mark if mark[0] == "_" else "^" + mark) for mark in name.marks)


def in_notation(term: Term, notation: dict[Term, str]) -> str:
    spellings = {variable.name: text for variable, text in notation.items()} | {"*": "·"}
    spellings |= {"pi": "π"} if any(part.op == "pi" for part in subterms(term)) else {}
    text = _WORD.sub(lambda found: spellings.get(found[0], found[0]), show(term))
    for ours, theirs in _SIGNS.items():
        text = text.replace(ours, theirs)
    return text
