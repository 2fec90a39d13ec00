"""The author's formulas as MathML, from their tokens. Every character passes through `escape`.

Libraries that do this take a string, so they lose the places that tie a sign to its result.
"""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, replace

from markupsafe import Markup, escape

from pacsym.readers.latex import symbols
from pacsym.readers.latex.expansion.stream import Mismatch, Stream
from pacsym.readers.latex.nodes import MAX_NESTING
from pacsym.readers.latex.symbols import commands, symbol
from pacsym.readers.latex.tokens import PARAGRAPH, PROBLEM, Token, is_command, written

MAX_TOKENS = 5_000  # a longer row is shown as its source
SIGNS = frozenset({*symbols.RELATIONS, *symbols.ARROWS, *symbols.OTHER_RELATIONS, symbols.DEFINES})

# Where print tells apart what the reader takes for one symbol.
_PRINTED = {
    "\\epsilon": "ϵ", "\\times": "×", "\\ast": "∗", "*": "∗", "-": "−", "\\cdots": "⋯", "\\vdots": "⋮", "\\ddots": "⋱",
    "\\div": "÷", "\\triangleq": "≜", "\\doteq": "≐", "\\eqqcolon": "≕", "\\leqslant": "⩽", "\\geqslant": "⩾",
    "\\implies": "⟹", "\\Longrightarrow": "⟹", "\\iff": "⟺", "\\Longleftrightarrow": "⟺", "\\leftrightarrow": "↔",
    "⦃": "{", "⦄": "}", "＆": "&", "＿": "_", "'": "′", "·": "⋅", "\\backslash": "\\",
}  # fmt: skip
_FENCES = frozenset("()[]{}|‖⟨⟩⌊⌋⌈⌉⟦⟧/")
_ORDINARY = frozenset("∞∂∇∅⊤⊥…⋯⋮⋱′!#%∀∃.?ℓ")
_LARGE = frozenset("∑∏⋃⋂⋀⋁⨁⨂∐")
_WITH_LIMITS = commands("lim limsup liminf min max sup inf det Pr argmin argmax")
_ACCENTS = {"hat": "ˆ", "bar": "¯", "tilde": "˜", "dot": "˙", "ddot": "¨", "check": "ˇ", "breve": "˘"}
_SIZES = {"big": 1.2, "Big": 1.8, "bigg": 2.4, "Bigg": 3.0}
_MATRICES = {"pmatrix": "()", "bmatrix": "[]", "Bmatrix": "{}", "vmatrix": "||", "Vmatrix": "‖‖"}
_LENGTH = re.compile(r"[-+ .\d]*(?:mu|pt|em|ex|cm|mm)")


@dataclass(frozen=True)
class _Style:
    tones: Mapping[int, str]  # the class of each sign that has a result, by the token's identity
    font: str = ""
    small: bool = False  # in a script, where operators get no space
    depth: int = 0


@dataclass
class _Atom:
    base: str
    kind: str = ""  # "sign" for a relation, "opens" where a sign after it is unary, "digit", "word"
    limits: bool = False
    sub: str = ""
    sup: str = ""
    nests: int = 0  # 1 for a bracket that opens, and -1 for one that closes

    def __str__(self) -> str:
        low, high = ("under", "over") if self.limits else ("sub", "sup")
        tag = "m" + low * bool(self.sub) + high * bool(self.sup)
        scripts = "".join(f"<mrow>{script}</mrow>" for script in (self.sub, self.sup) if script)
        return f"<{tag}>{self.base}{scripts}</{tag}>" if scripts else self.base


def typeset(tokens: list[Token], tones: Mapping[int, str], display: bool) -> Markup:
    """In pieces, between which the line may break. What cannot be typeset is shown as its source."""
    try:
        if len(tokens) > MAX_TOKENS:
            raise Mismatch
        atoms = _atoms(tokens, _Style(tones))
    except Mismatch:
        return Markup("<code>{}</code>").format(written(tokens[:MAX_TOKENS]).replace(PROBLEM, ""))
    pieces: list[list[str]] = [[]]
    depth = 0
    for atom in atoms:
        depth = max(depth + atom.nests, 0)
        if atom.kind == "sign" or (atom.kind == "break" and len(pieces[-1]) > (30 if depth else 8)):
            pieces.append(["<mi></mi>"])
        pieces[-1].append(str(atom))
    opening = '<math displaystyle="true">' if display else "<math>"
    return Markup("<wbr>".join(f"{opening}{''.join(piece)}</math>" for piece in pieces if piece))


def cut(tokens: list[Token], *separators: str) -> list[list[Token]]:
    """At the separators that stand outside braces and environments."""
    parts: list[list[Token]] = [[]]
    depth = 0
    for token in tokens:
        text = token.text
        depth += (text == "{" or text.startswith("\\begin{")) - (text == "}" or text.startswith("\\end{"))
        if depth == 0 and text in separators:
            parts.append([])
        else:
            parts[-1].append(token)
    return parts


def rows_of(tokens: list[Token]) -> list[list[Token]]:
    rows = cut(tokens, "\\\\", "\\cr", "\\newline")
    for row in rows[1:]:
        if spacing := re.match(r"\*?\[[^]]*\d[^]]*\]|\*", "".join(token.text[0] for token in row[:14])):
            del row[: spacing.end()]
    return [row for row in rows if any(token.text not in (" ", PARAGRAPH) for token in row)]


def _row(tokens: list[Token], style: _Style) -> str:
    return f"<mrow>{''.join(map(str, _atoms(tokens, style)))}</mrow>"


def _atoms(tokens: list[Token], style: _Style) -> list[_Atom]:
    if style.depth > MAX_NESTING:
        raise Mismatch
    style = replace(style, depth=style.depth + 1)
    for infix in ("\\over", "\\choose", "\\atop"):
        if any(token.text == infix for token in tokens) and len(parts := cut(tokens, infix)) == 2:
            return [_Atom(_fraction(infix, _row(parts[0], style), _row(parts[1], style)))]
    stream, atoms, opened = Stream(tokens), list[_Atom](), list[int]()
    while stream.peek():
        token = stream.token()
        text = token.text
        if text in ("^", "_", "'"):
            atoms = atoms or [_Atom("<mrow></mrow>")]
            script = "<mo lspace='0' rspace='0' class='prime'>′</mo>" if text == "'" else ""
            script = script or _argument(stream, replace(style, small=True, font=""))
            atoms[-1].sub += script if text == "_" else ""
            atoms[-1].sup += "" if text == "_" else script
        elif text in ("\\limits", "\\nolimits") and atoms:
            atoms[-1].limits = text == "\\limits"
            atoms[-1].base = atoms[-1].base.replace("movablelimits='true'", "movablelimits='false'")
        elif text in symbols.FONT_SWITCHES:
            style = replace(style, font=symbols.FONTS[text])
        elif text in symbols.LEFTS:
            opened.append(len(atoms))
            atoms.append(_Atom(_stretched(_delimiter(stream)), "opens"))
        elif text in symbols.RIGHTS:
            start = opened.pop() if opened else len(atoms)
            atoms[start:] = [_Atom(f"<mrow>{''.join(map(str, atoms[start:]))}{_stretched(_delimiter(stream))}</mrow>")]
        elif atom := _atom(token, stream, style, atoms[-1].kind if atoms else "opens"):
            if id(token) in style.tones:
                atom.base = f'<mrow class="sign {style.tones[id(token)]}">{atom.base}</mrow>'
            atoms.append(atom)
    return atoms


def _argument(stream: Stream, style: _Style) -> str:
    """A script may be a command with its own arguments, as in `x^\\frac12`."""
    if is_command(stream.peek()) and style.depth <= MAX_NESTING:
        atom = _atom(stream.token(), stream, replace(style, depth=style.depth + 1), "opens")
        return f"<mrow>{atom or ''}</mrow>"
    return _row(stream.argument(), style)


def _printed(text: str) -> str:
    shown = _PRINTED.get(text) or (symbol(text) if is_command(text) else text)
    return _PRINTED.get(shown, shown) if is_command(text) and text not in _PRINTED else shown


def _delimiter(stream: Stream) -> str:
    shown = _printed(stream.token().text)
    return {".": "", "<": "⟨", ">": "⟩", "∣": "|"}.get(shown, shown)


def _stretched(fence: str, size: float = 0) -> str:
    fixed = f" minsize='{size}em' maxsize='{size}em'" if size else ""
    return f"<mo stretchy='true' symmetric='true' lspace='0' rspace='0'{fixed}>{escape(fence)}</mo>" if fence else ""


def _fraction(command: str, top: str, bottom: str) -> str:
    if command in ("\\frac", "\\over"):
        return f"<mfrac>{top}{bottom}</mfrac>"
    stack = f"<mfrac linethickness='0'>{top}{bottom}</mfrac>"
    return stack if command == "\\atop" else f"<mrow>{_stretched('(')}{stack}{_stretched(')')}</mrow>"


def _space(width: float) -> _Atom:
    return _Atom(f"<mspace width='{width}em'></mspace>", "break" if width >= 1 else "")


def _operator(name: str, stream: Stream, before: str, limits: bool) -> _Atom:
    left = 0 if before in ("opens", "sign", "break", "word") else 0.167
    right = 0 if stream.peek() in ("(", "[", "\\{") else 0.167
    return _Atom(f"<mo movablelimits='true' lspace='{left}em' rspace='{right}em'>{escape(name)}</mo>", "word", limits)


def _atom(token: Token, stream: Stream, style: _Style, before: str) -> _Atom | None:
    text = token.text
    if text == "{":
        inside = _atoms(stream.until("}", long=True), style)
        return _Atom(f"<mrow>{''.join(map(str, inside))}</mrow>")
    if text[0] == PROBLEM:
        return _Atom(f"<mtext class='unknown'>{escape(text[1:].split()[0])}</mtext>")
    if text in symbols.THIN_SPACES:
        return replace(_space(0.2), kind=before if before == "opens" else "")
    if text in symbols.WIDE_SPACES or text in ("&", "\\\\"):
        return _space(2 if text == "\\qquad" else 1)
    shown = _printed(text)
    if is_command(shown):
        return _command(shown, stream, style, before)
    if shown.isdigit() or shown.isalpha():
        return _Atom(_letter(shown, style.font))
    if shown in _FENCES or shown in _ORDINARY:
        tag = "mi" if shown in "∞∂∅⊤⊥ℓ" else "mo stretchy='false' lspace='0' rspace='0'"
        nests = (shown in "([{⟨⌊⌈") - (shown in ")]}⟩⌋⌉")
        return _Atom(f"<{tag}>{escape(shown)}</{tag[:2]}>", "opens" if nests > 0 or shown == "/" else "", nests=nests)
    if shown in _LARGE:
        return _Atom(f"<mo movablelimits='true'>{shown}</mo>", "word", limits=True)
    if shown == ":" and stream.peek() == "=":
        stream.token()
        shown = "≔"
    tight = style.small or (shown in "+−±" and before in ("opens", "sign", "break", "word"))
    spacing = " lspace='0' rspace='0'" if tight else ""
    kind = "sign" if symbol(text) in SIGNS or shown == "≔" else "break" if shown in "+−" and not tight else "opens"
    return _Atom(f"<mo stretchy='false'{spacing}>{escape(shown)}</mo>", kind)


def _letter(letter: str, font: str) -> str:
    if font and font not in (*symbols.UPRIGHT, "italic"):
        name = unicodedata.name(letter[0], "").removeprefix("GREEK ").replace("LETTER ", "").replace("LUNATE ", "")
        try:
            letter = unicodedata.lookup(f"MATHEMATICAL {font.upper()} {name}")
        except KeyError:
            letter = symbols.in_font(font, letter) if letter.isascii() else letter
    if letter.isdigit():
        return f"<mn>{escape(letter)}</mn>"
    upright = font in symbols.UPRIGHT or (letter.isupper() and not letter.isascii())
    return f"<mi mathvariant='normal'>{escape(letter)}</mi>" if upright else f"<mi>{escape(letter)}</mi>"


def _command(text: str, stream: Stream, style: _Style, before: str) -> _Atom | None:
    if text in ("\\frac", "\\binom"):
        return _Atom(_fraction(text, _argument(stream, style), _argument(stream, style)))
    if text == "\\sqrt":
        index, inside = stream.option(), _argument(stream, style)
        return _Atom(f"<mroot>{inside}{_row(index, style)}</mroot>" if index else f"<msqrt>{inside}</msqrt>")
    if text in symbols.OPERATORS:
        return _operator(text[1:].replace("bmod", "mod"), stream, before, text in _WITH_LIMITS)
    if text in ("\\operatorname", "\\mathop"):
        limits = stream.accept("*") or text == "\\mathop"
        inside = _argument(stream, replace(style, font="upright" if text == "\\operatorname" else style.font))
        name = re.sub(r"<[^>]*>", "", inside.replace("<mspace", "\u2009<"))
        plain = not re.search(r"<m(?:su|over|under|frac)|&", inside)
        return _operator(name, stream, before, limits) if plain else _Atom(inside, "", limits)
    if text == "\\vec":
        return _Atom(f"<mover accent='true'>{_argument(stream, style)}<mo stretchy='false'>\u20d7</mo></mover>")
    if text in symbols.FONTS:
        return _Atom(_argument(stream, replace(style, font=symbols.FONTS[text])))
    if text in ("\\overline", "\\underline", "\\boxed"):
        return _Atom(f"<mrow class='{text[1:]}'>{_argument(stream, style)}</mrow>")
    if text in symbols.ACCENTS:
        accent = _ACCENTS.get(symbols.ACCENTS[text], "→")
        return _Atom(f"<mover accent='true'>{_argument(stream, style)}<mo stretchy='false'>{accent}</mo></mover>")
    if text in symbols.TEXTS:
        stream.accept("*")
        words = _text(stream.argument(), style)
        return _Atom(
            f"<mrow class='tag'><mtext>\u2003(</mtext>{words}<mtext>)</mtext></mrow>" if text == "\\tag" else words
        )
    if text in ("\\overset", "\\stackrel", "\\underset"):
        mark, base = _argument(stream, replace(style, small=True)), _atoms(stream.argument(), style)
        tag = "munder" if text == "\\underset" else "mover"
        inside = "".join(map(str, base)).replace("movablelimits='true'", "movablelimits='false'")
        return _Atom(f"<{tag}><mrow>{inside}</mrow>{mark}</{tag}>", base[0].kind if len(base) == 1 else "")
    if text in ("\\underbrace", "\\overbrace"):
        tag, brace = ("munder", "⏟") if text == "\\underbrace" else ("mover", "⏞")
        return _Atom(f"<{tag}>{_argument(stream, style)}<mo stretchy='true'>{brace}</mo></{tag}>", "", limits=True)
    return _layout(text, stream, style)


def _layout(text: str, stream: Stream, style: _Style) -> _Atom | None:
    if text in symbols.SIZES or text in symbols.SIDED_SIZES:
        fence = _delimiter(stream)
        return _Atom(
            f"<mrow>{_stretched(fence, _SIZES.get(text[1:].rstrip('lrm'), 1))}</mrow>", "opens" * (fence in "([{")
        )
    if text == "\\substack":
        return _Atom(_table(stream.argument(), style, "stack"))
    if text == "\\not":
        negated = unicodedata.normalize("NFC", _printed(stream.name() or " ") + "\u0338")
        return _Atom(f"<mo>{escape(negated)}</mo>", "sign")
    if text in ("\\ref", "\\eqref", "\\cref", "\\Cref", "\\autoref"):
        return _Atom(f"<mtext class='tag'>({escape(stream.name())})</mtext>")
    if text in ("\\kern", "\\mkern", "\\hskip", "\\mskip"):
        if length := _LENGTH.match("".join(token.text[0] for token in stream.stack[:-14:-1])):
            del stream.stack[-length.end() :]
        return None
    if text in symbols.SILENT or text == "\\hspace":
        for _ in range(symbols.SILENT.get(text, 1)):
            stream.accept("*")
            stream.option()
            stream.argument()
        return _space(1) if text == "\\hspace" else None
    if text in symbols.WRAPPERS:
        return _Atom(_argument(stream, style))
    if text.startswith("\\begin{"):
        name = text[7:-1].rstrip("*")
        if name.endswith(("array", "alignedat")):
            stream.option()
            stream.argument()
        inside = stream.until(text.replace("begin", "end", 1), opener=(text,), long=True)
        fences = _MATRICES.get(name, "{" if "cases" in name else "")
        table = _table(inside, style, "matrix" if "matrix" in name else "lines")
        return _Atom(f"<mrow>{_stretched(fences[:1])}{table}{_stretched(fences[1:])}</mrow>")
    return None if text in ("\\(", "\\)") else _Atom(f"<mtext class='unknown'>{escape(text)}</mtext>")


def _table(tokens: list[Token], style: _Style, kind: str) -> str:
    rows = ("".join(f"<mtd>{_row(cell, style)}</mtd>" for cell in cut(row, "&")) for row in rows_of(tokens))
    return f"<mtable class='{kind}'>{''.join(f'<mtr>{row}</mtr>' for row in rows)}</mtable>"


def _text(tokens: list[Token], style: _Style) -> str:
    parts: list[list[Token]] = [[]]
    for token in tokens:
        if token.text in ("$", "\\(", "\\)"):
            parts.append([])
        else:
            parts[-1].append(token)
    shown = (_row(part, replace(style, font="")) if at % 2 else _words(part) for at, part in enumerate(parts))
    return f"<mrow>{''.join(shown)}</mrow>"


def _words(tokens: list[Token]) -> str:
    shown = (symbol(text) if is_command(text) else text for text in (token.text for token in tokens))
    words = "".join(" " if text in ("~", "\\,") else text for text in shown if text == "\\," or len(text) == 1)
    return f"<mtext>{escape(re.sub('[{}]', '', words).replace(' ', chr(0xA0)))}</mtext>" if words else ""
