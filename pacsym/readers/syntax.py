"""The grammar of formulas: text to a parse tree, or an error that says what was expected."""

import unicodedata
from functools import cache
from typing import Any, NamedTuple

from lark import Lark, Token, Tree, UnexpectedCharacters, UnexpectedToken

from pacsym.readers.spelling import GREEK, SUBSCRIPTS, SUPERSCRIPTS, standard_text
from pacsym.terms.errors import InputError, Place

MAX_CHARACTERS = 500_000
MAX_TOKENS = 100_000
MAX_BRACKETS = 100
KEYWORDS = frozenset(("and", "or", "not", "in", "for", "given", "exists", "forall"))

_GREEK = "".join(GREEK)
_OTHER = _GREEK + SUPERSCRIPTS + "¼-¾⅐-⅟"
# A Greek letter is a whole name, so that `mε` is a product with its sign missing and never a new variable.
NAME = rf"(?:[{_GREEK}][0-9'{SUBSCRIPTS}]*|[^\W\d{_OTHER}](?:[^\W_{_OTHER}]|')*)(?:_[{_GREEK}]?(?:[^\W_{_OTHER}]|')*)*"
RELATION = r"<=(?!>)|>=|!=|==?(?!>)|<(?!=)|>|≤|≥|≠"

# The body of a quantifier runs as far right as it can: Lark settles that conflict by shifting.
_GRAMMAR = rf"""
    start: formula ("," formula)*
    ?formula: implication (IFF implication)+ -> equivalence | implication
    ?implication: disjunction _IMPLIES implication | disjunction
    ?disjunction: conjunction (("or" | "∨") conjunction)*
    ?conjunction: negation (("and" | "∧") negation)*
    ?negation: (NOT | NOT_SIGN) negation -> negation | quantified | chain
    quantified: (EXISTS | FORALL | QUANTIFIER_SIGN) clause ":" formula
    clause: binding [_IF formula]
    binding: names (IN | IN_SIGN) domain
        | names "~" sum -> drawing
        | names _FROM sum _TO sum -> stretch
        | names _TO sum -> tending
    names: NAME ("," NAME)*
    ?domain: sum | sum _DOTS sum -> range | sum ARROW domain -> arrow
    ?chain: sum (RELATION sum)* | sum ARROW domain -> arrow | sum (IN | IN_SIGN) domain -> membership
    ?sum: product ((PLUS | MINUS) product)*
    ?product: signed ((TIMES | OVER) signed)*
    ?signed: (PLUS | MINUS) signed -> signed | power
    ?power: atom _POWER signed | atom SUPERSCRIPT | atom
    ?indexable: NAME | index
        | (NAME | TEXT) "(" [_items] ")" -> call
        | NAME "(" formula ("for" clause)+ ")" -> fold
        | NAME "(" formula "given" _items ")" -> conditional
        | index "(" _items ")" -> index
        | ROUND formula ")" -> group
    index: indexable "[" _items "]"
    ?atom: NUMBER | TEXT | INFINITY | indexable
        | ROUND formula "," [_items] ")" -> tuple
        | SQUARE [_items] "]" -> list
        | CURLY binding ":" formula "}}" -> filter
        | BAR sum BAR -> bars
        | FLOOR sum "⌋" -> rounded
        | CEILING sum "⌉" -> rounded
        | ROOT atom -> root
    _items: formula ("," formula)* ","?

    NUMBER: /([0-9]+(\.(?!\.)[0-9]*)?|\.[0-9]+)([eE][+-]?[0-9]+)?/
    NAME: /{NAME}/
    TEXT: /"[^"\n]*"|'[^"'\n]*'/
    SUPERSCRIPT.2: /[{SUPERSCRIPTS}]+/
    RELATION: /{RELATION}/
    IFF.2: "<=>" | "⇔"
    _IMPLIES.2: "=>" | "⇒"
    _POWER.2: "^" | "**"
    _DOTS.2: /\.\.\.?|…/
    ARROW.2: "->" | "→"
    QUANTIFIER_SIGN: "∃" | "∀"
    EXISTS: "exists"
    FORALL: "forall"
    IN: "in"
    IN_SIGN: "∈"
    NOT: "not"
    NOT_SIGN: "¬"
    PLUS: "+"
    MINUS: "-"
    TIMES: "*"
    OVER: "/"
    ROUND: "("
    SQUARE: "["
    CURLY: "{{"
    BAR: "|"
    FLOOR: "⌊"
    CEILING: "⌈"
    ROOT: "√"
    INFINITY: "∞"
    %declare _IF _FROM _TO
    %ignore /\s+/
"""
_CLOSERS = {"(": ")", "[": "]", "{": "}", "⌊": "⌋", "⌈": "⌉"}
_ADVICE = {
    "!": "write factorial(n) for n!, and != for 'not equal'",
    "\\": "LaTeX is read in .tex and .md files; here write log(x), a/b and <=",
    "%": "write 5% as 0.05; a comment starts with #",
    "&": "write 'and'",
    ";": "separate conditions with commas",
    "≈": "state the error instead, as in |a - b| <= 0.001",
    '"': "this text has no closing quote",
}


class Source(NamedTuple):
    """A text, and the place of its first character."""

    text: str
    start: Place

    def place(self, offset: int) -> Place:
        breaks, line_start = self.text.count("\n", 0, offset), self.text.rfind("\n", 0, offset) + 1
        column = offset - line_start + (1 if breaks else self.start.column or 1)
        return Place(self.start.file, (self.start.line or 1) + breaks, column)

    def error(self, message: str, offset: int = 0) -> InputError:
        line = self.text[self.text.rfind("\n", 0, offset) + 1 :].partition("\n")[0]
        return InputError(message, self.place(offset), line)

    def part(self, begin: int, end: int | None = None) -> "Source":
        return Source(self.text[begin:end], self.place(begin))


def is_rule(tree: Any, rule: str) -> bool:
    return isinstance(tree, Tree) and tree.data == rule


def is_name(tree: Any) -> bool:
    return isinstance(tree, Token) and tree.type == "NAME"


@cache
def formula_parser() -> Lark:
    return Lark(_GRAMMAR, parser="lalr", lexer="basic", maybe_placeholders=False)


def parse(source: Source) -> list[Any]:
    """The trees of the formulas between commas."""
    if len(source.text) > MAX_CHARACTERS:
        raise source.error(f"the formula is longer than {MAX_CHARACTERS:,} characters, the limit")
    parser = formula_parser().parse_interactive(standard_text(source.text))
    seen: list[Token] = []
    opened: list[Any] = []
    try:
        for token in parser.lexer_thread.lex(parser.parser_state):
            # These are keywords only where no name can stand, so they remain free for variables.
            if token.value in ("if", "from", "to") and "NAME" not in parser.choices():
                token.type = f"_{token.value.upper()}"
            parser.feed_token(token)
            seen.append(token)
            if token.value in _CLOSERS:
                opened.append(token)
            elif token.value in _CLOSERS.values():
                opened.pop()
            if len(opened) > MAX_BRACKETS:
                raise source.error(
                    f"brackets are nested more than {MAX_BRACKETS} deep, the limit", opened[-1].start_pos
                )
            if len(seen) > MAX_TOKENS:
                raise source.error(f"the formula has more than {MAX_TOKENS:,} symbols, the limit")
        return parser.feed_eof(seen[-1] if seen else None).children
    except UnexpectedCharacters as error:
        character = error.char
        shown = character if character.isascii() and character.isprintable() else unicodedata.name(character, "")
        advice = f": {_ADVICE[character]}" if character in _ADVICE else ""
        message = f"unexpected character {shown or f'U+{ord(character):04X}'}{advice}"
        raise source.error(message, error.pos_in_stream or 0) from None
    except UnexpectedToken as error:
        raise _unexpected(source, error, seen, opened) from None


def _unexpected(source: Source, error: UnexpectedToken, seen: list[Token], opened: list[Any]) -> InputError:
    token, last = error.token, seen[-1] if seen else None
    at_end = token.type == "$END"
    offset = len(source.text.rstrip()) if at_end else token.start_pos
    found = "the end of the formula" if at_end else f"'{token[:30]}'"
    if last is None or "NUMBER" in error.expected:
        advice = {"=<": ": write <=", "<>": ": write !=", "/=": ": write !="}.get(f"{last}{token}", "")
        return source.error(f"expected a number, a name or '(', found {found}{advice}", offset)
    if last == "{" or (len(seen) > 1 and seen[-2] == "{"):
        return source.error("braces make a class, as in {h in H : C}; to group, write round brackets", offset)
    if error.expected == {"NAME"}:
        return source.error(f"expected a name, found {found}", offset)
    if len(seen) > 1 and seen[-2].value in ("for", "exists", "forall", "∃", "∀"):
        return source.error(
            f"expected 'in' and a range or a set, as in 'i in 1..n', or '~' and a law, found {found}", offset
        )
    if token.value in ("in", "∈"):
        return source.error(f"found {found}: write a range as 0 < x < 1, and a type as let m : int", offset)
    if token.type == "ARROW":
        return source.error(f"found {found}, which is for types: write =>", offset)
    if token.type in ("NAME", "_IF", "_FROM", "_TO", "NUMBER", "ROUND", "ROOT", "FLOOR", "CEILING"):
        product = f"{'(...' if last == ')' else ''}{last[:30]}*{token[:30]}{'...)' if token == '(' else ''}"
        call = f", or {last[:30]}({token[:30]}) for a function" if last.type == "NAME" and len(last) > 1 else ""
        return source.error(f"expected an operator before {found}: write {product}{call}", offset)
    if token == "|" and any(name == "P" for name in seen):
        return source.error("found '|': write P(A given B) for a conditional probability", offset)
    bars = sum(other == "|" for other in seen) % 2
    if token == "|" and last.type == "NAME" and not bars:
        call = f", or {last[:30]}(|...|) for a function" if len(last) > 1 else ""
        return source.error(f"expected an operator before '|': write {last[:30]}*|...|{call}", offset)
    if at_end and opened and not bars:
        return source.error(
            f"this '{opened[-1]}' is never closed: expected '{_CLOSERS[opened[-1]]}'", opened[-1].start_pos
        )
    binders = sum((other.value in ("exists", "forall", "∃", "∀", "{")) - (other == ":") for other in seen)
    closer = "'|'" if bars else "':'" if binders else f"'{_CLOSERS[opened[-1]]}'" if opened else "the end"
    return source.error(f"expected an operator or {closer}, found {found}", offset)
