"""Guesses where a term stands in the author's source, and how the author would type another. The caller checks both."""

from collections import Counter
from collections.abc import Iterator
from itertools import islice, product

from pacsym.notes.meaning import Meaning
from pacsym.readers.latex.macros import Expander
from pacsym.readers.latex.symbols import symbol
from pacsym.readers.latex.tokens import Token, tokenize
from pacsym.terms.errors import Place
from pacsym.terms.printing import show
from pacsym.terms.term import Term

Change = tuple[int, int, str]  # the tokens from one position up to another, and the text in their place
MOST_PLACES, MOST_SPELLINGS, LONGEST = 12, 4, 120
_OPENERS, _CLOSERS = ("{", "(", "[", r"\{", r"\langle"), ("}", ")", "]", r"\}", r"\rangle")
_JOINING = (" ", "&", "^", "_", "+", "/", ",", r"\cdot")
_FORMS = {
    "+": ("{0} + {1}", "({0} + {1})"),
    "-": ("{0} - {1}", "({0} - {1})", "{0} - ({1})"),
    "*": ("{0} {1}", "{0} ({1})", r"{0} \cdot {1}"),
    "scale": ("{0} {1}", "{0} ({1})"),
    "/": (r"\frac{{{0}}}{{{1}}}", "{0}/{1}"),
    "neg": ("-{0}", "-({0})", "(-{0})"),
    "^": ("{0}^{1}", "({0})^{1}", "{{{0}}}^{{{1}}}"),
    "sqrt": (r"\sqrt{{{0}}}",),
    "abs": ("|{0}|",),
    "exp": (r"\exp({0})",),
    "log": (r"\ln({0})",),
    "E": (r"\mathbb{{E}}[{0}]",),
}


class Spans:
    def __init__(self, tokens: list[Token], meaning: Meaning, expander: Expander) -> None:
        self.tokens, self.meaning, self.expander = tokens, meaning, expander

    def expanded(self, text: str) -> list[str]:
        return [token.text for token in self.expander.expand(tokenize(text, self.tokens[0].file))]

    def typed(self, start: int, end: int) -> Change | None:
        """These tokens and the rest of each macro among them, with what was typed for them, if on one line."""
        own = self.tokens[start:end]
        first, last = min(own, key=lambda token: token.column), max(token.end for token in own)
        if any(token[1:3] != first[1:3] for token in own) or last[0] != first.line:
            return None
        columns = range(first.column, last[1])
        held = [at for at, token in enumerate(self.tokens) if token[1:3] == first[1:3] and token.column in columns]
        own = self.tokens[held[0] : held[-1] + 1]
        if len(own) != len(held):  # an argument that its macro uses twice
            return None
        if not any(token.from_macro for token in own):
            text = ""
            for token in own:
                text = text.ljust(token.column - first.column) + token.text
        else:
            text = self.expander.files.between(first.place, Place(first.file, *last))
            if "".join(self.expanded(text)).split() != "".join(token.text for token in own).split():
                return None
        return held[0], held[-1] + 1, text

    def rewritten(self, old: Term, new: Term, within: range) -> Iterator[Change]:
        """`@` in the new text stands for the old."""
        spellings = list(islice(self._spellings(new, old), 3 * MOST_SPELLINGS))
        for start, end in self._places(old, within)[:MOST_PLACES]:
            is_script = start > 0 and self.tokens[start - 1].text in ("^", "_")
            yield from ((start, end, f"{{{text}}}" if is_script and text[1:] else text) for text in spellings)

    def _spellings(self, term: Term, old: Term) -> Iterator[str]:
        if term is old or term.op == "num":
            yield "@" if term is old else show(term)
            return
        wanted, everywhere = self._letters(term), range(len(self.tokens))
        copies = filter(None, (self.typed(*place) for place in self._places(term, everywhere)))
        found = (text for start, end, text in copies if _letters_of(self.tokens[start:end]) == wanted)
        yield from list(dict.fromkeys(found))[:MOST_SPELLINGS] if old not in term.args else ()
        if term.op in _FORMS:
            parts = list(product(*(islice(self._spellings(arg, old), 2) for arg in term.args)))
            yield from (form.format(*each) for each in parts for form in _FORMS[term.op])
        elif term.op == "var":
            name = self.meaning.written(term)
            yield next((token.text for token in self.tokens if symbol(token.text) == name), name)

    def _letters(self, term: Term) -> Counter[str]:
        """Of its names and numbers, as often as they are likely to be printed."""
        if term.op in ("var", "num"):
            return Counter(filter(str.isalnum, self.meaning.written(term)))

        own = Counter("E" if term.op in ("E", "mean_over") else "")
        return sum((self._letters(arg) for arg in term.args if arg.op != "sort"), own)

    def _places(self, term: Term, within: range) -> list[tuple[int, int]]:
        """Stretches with their brackets closed, the likest first: by their letters, and then the shortest."""
        wanted, scored = self._letters(term), []
        for start in (at for at in within if self.tokens[at].text not in _JOINING):
            depth, seen = 0, Counter[str]()
            for end in range(start, min(within.stop, start + LONGEST)):
                text = self.tokens[end].text
                depth += (text in _OPENERS) - (text in _CLOSERS)
                if depth < 0 or self.tokens[end].line != self.tokens[start].line:
                    break
                seen += _letters_of([self.tokens[end]])
                if not depth and text not in (*_JOINING, "-"):
                    scored.append((2 * (wanted - seen).total() + (seen - wanted).total(), end - start, start, end + 1))
        return [(start, end) for *_, start, end in sorted(scored)[:40]]


def _letters_of(tokens: list[Token]) -> Counter[str]:
    return Counter(letter for token in tokens if len(letter := symbol(token.text)) == 1 and letter.isalnum())
