"""What TeX's commands print. Every spelling of a symbol becomes one Unicode character or one word."""

import unicodedata
from functools import cache

from pylatexenc.latex2text import get_default_latex_context_db


def _spellings(table: dict[str, str]) -> dict[str, str]:
    return {spelling: symbol for symbol, spellings in table.items() for spelling in spellings.split()}


def commands(names: str) -> frozenset[str]:
    return frozenset("\\" + name for name in names.split())


_SYMBOLS = _spellings(
    {
        "≤": r"\le \leq \leqslant \leqq \eqslantless ⩽ ≦",
        "≥": r"\ge \geq \geqslant \geqq \eqslantgtr ⩾ ≧",
        "<": r"\lt \lneq \lneqq ＜",
        ">": r"\gt \gneq \gneqq ＞",
        "=": r"\xlongequal ＝",
        "≠": r"\ne \neq",
        "≔": r"\coloneqq \coloneq \triangleq \doteq \defeq \eqdef \eqqcolon \eqcolon \Coloneqq ≜ ≝ ≕ ≐",
        "⇒": r"\Rightarrow \Longrightarrow \implies \xRightarrow \Downarrow ⟹",
        "⇐": r"\Leftarrow \Longleftarrow \impliedby \xLeftarrow \Uparrow ⟸",
        "⇔": r"\Leftrightarrow \Longleftrightarrow \iff \leftrightarrow \longleftrightarrow \xLeftrightarrow ⟺ ↔ ⇕",
        "→": r"\to \rightarrow \longrightarrow \xrightarrow ⟶",
        "←": r"\gets \leftarrow \longleftarrow \xleftarrow ⟵",
        "·": r"\cdot \times \ast \cdotp \centerdot * × ⋅ ∗ ∙",
        "-": r"− – ‐",
        "/": r"\slash \div ÷ ∕ ⁄",
        "…": r"\dots \ldots \cdots \dotsb \dotsc \dotsm \dotso \vdots \ddots \hdots ⋯ ⋮",
        "|": r"\vert \lvert \rvert \vline \restriction",
        "∣": r"\mid",
        "‖": r"\| \Vert \lVert \rVert \parallel ∥",
        "⦃": r"\{ \lbrace",
        "⦄": r"\} \rbrace",
        "[": r"\lbrack",
        "]": r"\rbrack",
        "⟦": r"\llbracket",
        "⟧": r"\rrbracket",
        "(": r"\lparen \lgroup （",
        ")": r"\rparen \rgroup ）",
        ":": r"\colon \vcentcolon",
        ",": r"，",
        ".": r"。",
        "'": r"\prime ′ ’",
        "∧": r"\wedge \land",
        "∨": r"\vee \lor",
        "¬": r"\neg \lnot",
        "∖": r"\setminus \backslash",
        "∅": r"\emptyset \varnothing",
        "⊥": r"\bot \perp",
        "⊤": r"\top \intercal",
        "∑": r"\sum",
        "∫": r"\int \intop",
        "∇": r"\nabla \grad \triangledown \bigtriangledown",
        "∼": r"\sim \thicksim",
        "⊂": r"\subset",
        "⊆": r"\subseteq \subseteqq",
        "⫫": r"\indep \Perp \upmodels",
        "∪": r"\cup \sqcup \uplus ⊔ ⊎",
        "⋃": r"\bigcup \bigvee \bigsqcup \biguplus",
        "⋂": r"\bigcap \bigwedge",
        "ε": r"\epsilon \varepsilon ϵ",
        "μ": r"\mu µ",
        "%": r"\%",
        "#": r"\#",
        "＆": r"\&",
        "＿": r"\_",
        "\\frac": r"\frac \dfrac \tfrac \cfrac \nicefrac \sfrac \flatfrac",
        "\\binom": r"\binom \dbinom \tbinom",
        "\\underbrace": r"\underbrace \underbracket",
        "\\overbrace": r"\overbrace \overbracket",
        "i": r"\imath",
        "j": r"\jmath",
        "\\sqrt": r"\sqrt √",
        "^": r"\sp",
        "_": r"\sb",
        "\\\\": r"\\ \cr \newline",
    }
)

RELATIONS = {"<": "<", "≤": "<=", "=": "=", "≠": "!=", "≥": ">=", ">": ">"}
STRETCHED = commands("xlongequal xRightarrow xLeftarrow xLeftrightarrow xrightarrow xleftarrow")  # under an argument
ARROWS = frozenset("⇒⇐⇔")
DEFINES = "≔"
# Relations that the language has no word for.
OTHER_RELATIONS = frozenset("≈≃≅∼≲≳≪≫≍∝≡∈∉∋⊂⊆⊃⊇⊊≺≻≼≽⪯⪰≰≱≮≯→←↦⪅⪆")
BRACKETS = {"(": ")", "[": "]", "⦃": "⦄", "⌊": "⌋", "⌈": "⌉", "⟨": "⟩", "⟦": "⟧"}

OPERATORS = commands(
    "log ln lg exp min max sup inf lim limsup liminf sin cos tan cot sec csc sinh cosh tanh coth arcsin arccos arctan "
    "arg det dim ker deg gcd hom Pr argmin argmax bmod pmod mod"
)
FONTS = _spellings(
    {
        "script": r"\mathcal \cal \symcal",
        "curly": r"\mathscr \mathpzc \EuScript \symscr",
        "double-struck": r"\mathbb \mathbbm \mathds \Bbb \symbb \mathbbmss \vmathbb",
        "bold": r"\mathbf \bm \boldsymbol \bf \pmb \boldmath \mathbold \Bf \symbf \symbfup \symbfit \mathbfit",
        "fraktur": r"\mathfrak \frak \symfrak",
        "upright": r"\mathrm \operatorname \rm \sc \mathup \operatornamewithlimits \symup \symrm",
        "sans-serif": r"\mathsf \sf \symsf \symsfup \mathsfup",
        "monospace": r"\mathtt \tt \symtt",
        "italic": r"\mathit \it \mathnormal \symit \symnormal",
    }
)
UPRIGHT = ("upright", "sans-serif", "monospace")  # fonts in which letters make words
FONT_SWITCHES = commands("cal bf rm sf tt sc it boldmath")
TEXTS = commands(
    "text textrm textit textbf textsf texttt textsc textup textsl textnormal emph mbox hbox fbox "
    "intertext shortintertext tag"
)
ACCENTS = _spellings(
    {
        "hat": r"\hat \widehat \Hat",
        "bar": r"\bar \overline \Bar",
        "tilde": r"\tilde \widetilde \Tilde",
        "dot": r"\dot",
        "ddot": r"\ddot",
        "check": r"\check \widecheck",
        "breve": r"\breve",
        "under": r"\underline",
        "vec": r"\vec \overrightarrow \Vec",
        "ring": r"\mathring",
    }
)
TEXT_ACCENTS = {"\\^": "hat", "\\=": "bar", "\\~": "tilde", "\\.": "dot", "\\v": "check", "\\u": "breve"}
ACCENT_MARKS = {
    "hat": "\u0302", "bar": "\u0304", "tilde": "\u0303", "dot": "\u0307", "ddot": "\u0308", "check": "\u030c",
    "breve": "\u0306", "under": "\u0332", "vec": "\u20d7", "ring": "\u030a",
}  # fmt: skip
THIN_SPACES = commands(", : ; > thinspace medspace thickspace enspace enskip space") | {"~"}
WIDE_SPACES = commands("quad qquad hfill eqno leqno")
SIZES = commands("big Big bigg Bigg middle bigm Bigm biggm Biggm")
LEFTS, RIGHTS = commands("left mleft"), commands("right mright")
SIDED_SIZES = commands("bigl Bigl biggl Biggl bigr Bigr biggr Biggr")
# Commands that change nothing in the meaning, each with the number of arguments that go with it.
SILENT = dict.fromkeys(
    commands(
        "! displaystyle textstyle scriptstyle scriptscriptstyle limits nolimits nonumber notag relax protect strut "
        "mathstrut allowbreak nobreak displaybreak qedhere qed xspace small footnotesize scriptsize tiny large Large "
        "normalsize negthinspace negmedspace negthickspace par noindent MoveEqLeft numberthis IEEEnonumber "
        "IEEEyesnumber pause footnotemark qty ignorespaces hline checkmark / -"
    ),
    0,
) | dict.fromkeys(
    commands(
        "label phantom hphantom vphantom vspace color footnote ref eqref cref Cref autoref cite index noalign "
        "mspace textcolor colorbox marginnote"
    ),
    1,
)
# Commands that only dress their argument.
WRAPPERS = commands(
    "ensuremath mathop mathrel mathbin mathord mathopen mathclose mathinner mathpunct boxed Aboxed smash lefteqn "
    "mathclap mathllap mathrlap shoveleft shoveright substack alert cancel bcancel xcancel"
)
# The brackets of the packages physics, commath and mathtools' manual, for a document that does not define them.
DELIMITED = {
    "\\" + name: brackets
    for brackets, names in {
        "||": "abs envert vqty", "‖‖": "norm enVert", "()": "del pqty", "[]": "sbr bqty", "⦃⦄": "cbr Bqty set",
        "⌊⌋": "floor", "⌈⌉": "ceil",
    }.items()
    for name in names.split()
}  # fmt: skip
# What these mean where they are not defined, as on a page whose macros are kept with the site.
CUSTOMARY = _spellings(
    {
        r"\mathbb{E}": r"\E \EE",
        r"\mathbb{P}": r"\P \PP \Prob",
        r"\mathbb{R}": r"\R \RR \Reals \reals",
        r"\mathbb{N}": r"\N \NN",
        r"\mathbb{Z}": r"\Z \ZZ",
        r"\operatorname{Var}": r"\Var",
        r"\operatorname{Cov}": r"\Cov",
        r"\operatorname{KL}": r"\KL",
        r"\operatorname{sign}": r"\sign \sgn",
        r"\operatorname{tr}": r"\tr \Tr",
        r"\operatorname{Im}": r"\Im",
        r"\varepsilon": r"\eps",
    }
)
KERNS = commands("kern mkern hskip mskip")
NEGATIONS = {"=": "≠", "∈": "∉", "≤": "≰", "≥": "≱", "<": "≮", ">": "≯", "∃": "∄"}
_STRUCTURE = commands(
    "frac binom sqrt over choose atop overset underset stackrel underbrace overbrace not begin end hspace \\"
)
# What pacsym reads by itself. A package that provides one of these, or redefines it for its looks, changes nothing.
BUILT_IN = frozenset(_SYMBOLS) | OPERATORS | frozenset(FONTS) | TEXTS | frozenset(ACCENTS) | _STRUCTURE | LEFTS | RIGHTS

_GREEK = {"lamda": "lambda", "epsilon": "eps"}
_VARIANTS = {"ϕ": "phi", "φ": "varphi", "ϑ": "vartheta", "ϱ": "varrho", "ς": "varsigma", "ϖ": "varpi", "ℓ": "ell"}


@cache
def _printed() -> dict[str, str]:
    specs = get_default_latex_context_db().iter_macro_specs()
    shown = {"\\" + spec.macroname: spec.simplify_repl for spec in specs}
    return {name: text for name, text in shown.items() if isinstance(text, str) and len(text) == 1 and text.strip()}


def symbol(text: str) -> str:
    """The one spelling of a token. A command that prints no single character stays as it is."""
    if text in _SYMBOLS:
        return _SYMBOLS[text]
    if text[0] != "\\" or text in BUILT_IN or text in SILENT:
        return text
    printed = _printed().get(text, text)
    return _SYMBOLS.get(printed, printed)


def letter_name(letter: str) -> str | None:
    """The name in the language of a Latin or Greek letter."""
    if letter in _VARIANTS:
        return _VARIANTS[letter]
    if len(letter) != 1 or not letter.isalpha():
        return None
    if letter.isascii():
        return letter
    match unicodedata.name(letter, "").lower().split():
        case ["greek", case, "letter", name]:
            name = _GREEK.get(name, name)
            return name.capitalize() if case == "capital" else name
    return None


def styled_letter(character: str) -> tuple[str, str] | None:
    """The font and the plain letter of a character such as ℋ or 𝑚."""
    if len(character) > 1 or character in _VARIANTS or not unicodedata.decomposition(character).startswith("<font>"):
        return None
    name = unicodedata.name(character).lower()
    font = next((font for font in ("script", "double-struck", "fraktur", "bold") if font in name), "italic")
    return font, symbol(unicodedata.normalize("NFKC", character))


def in_font(font: str, letter: str) -> str:
    """The character that shows a Latin letter in a font, where Unicode has one."""
    case, font = "CAPITAL" if letter.isupper() else "SMALL", "bold script" if font == "curly" else font
    for name in (f"MATHEMATICAL {font} {case} {letter}", f"{font} {case} {letter}", f"BLACK-LETTER {case} {letter}"):
        try:
            return unicodedata.lookup(name.upper())
        except (KeyError, UnicodeError):
            continue
    return letter
