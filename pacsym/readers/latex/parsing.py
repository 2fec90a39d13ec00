"""Tokens of a formula to a tree of what is printed: commands carried out, scripts attached, looks dropped."""

from __future__ import annotations

import re
from dataclasses import replace

from pacsym.readers.latex import symbols
from pacsym.readers.latex.grouping import grouped
from pacsym.readers.latex.macros import PROBLEM
from pacsym.readers.latex.nodes import MAX_NESTING, Node, Nodes, Unreadable, spelt, split, walk
from pacsym.readers.latex.symbols import letter_name, symbol
from pacsym.readers.latex.tokens import Token, is_command, tokenize, written
from pacsym.readers.spelling import SUBSCRIPTS, SUPERSCRIPTS, lowered

_LAYOUTS = re.compile("align|split|gather|equation|eqnarray|IEEE|multline|flalign|xalign|dmath|display|emph|array|sub")
_POSITIONS = [["]", letter, "["] for letter in "tbc"]
_GRIDS = ("\\begin{array}", "\\begin{matrix}")
# Over a sign: in law, in another order, up to a constant, roughly, by chance or in the limit.
_WEAKER = re.compile(r"[dD𝒟Lℒ]|law|distr?|st|cx|lex|[+·c]|const|[∼≈]|approx|whp|[^→]+→ ?[∞0]")
_WORD = re.compile(r"[A-Za-z][a-t]+")  # under a hat, as err is
_NUMBER = re.compile(r"(?!(0|1|11)$)\d[\d.]*")  # in bold, the others are vectors or an indicator
_LENGTH = re.compile(r" *[-+]?[\d.]+ *(mu|pt|em|ex|mm|cm|in)")
_DRESS = symbols.TEXTS.union(
    symbols.SILENT, symbols.FONT_SWITCHES, symbols.THIN_SPACES, symbols.WIDE_SPACES, symbols.WRAPPERS, ["\\\\"]
)
_FRACTIONS = {"½": "12", "⅓": "13", "¼": "14", "¾": "34", "⅛": "18"}


def parse(tokens: list[Token]) -> Nodes:
    return _with_definitions(_Builder(tokens).sequence(None, ()))


def _with_definitions(nodes: Nodes) -> Nodes:
    """A ≡ beside a name defines it, unless the formula is about remainders or conditions."""
    marks = [at for at, node in enumerate(nodes) if node.sign == "≡" and symbol(node.token.text) == "≡" and node.bare]
    if len(marks) != 1 or any("mod" in node.text for node in walk(nodes)):
        return nodes
    printed = tuple(node for node in nodes if node.sign not in ("&", "\\\\", "."))
    left, right = (split(side, "=", ",") for side in split(printed, "≡")[:2])
    sides = left[-1], right[0]
    ordered = any(node.sign in symbols.RELATIONS for side in sides for node in side)
    if ordered or not any(map(_is_a_name, sides)):
        return nodes
    return tuple(replace(node, text=symbols.DEFINES) if at in marks else node for at, node in enumerate(nodes))


def _is_a_name(side: Nodes) -> bool:
    return bool(side) and side[0].kind in ("letter", "word") and [node.opener for node in side[1:]] in ([], ["("])


class _Builder:
    def __init__(self, tokens: list[Token], depth: int = 0) -> None:
        self.stack = [part for token in reversed(tokens) for part in reversed(_plain(token))]
        self.depth = depth

    def _peek(self) -> str:
        while self.stack and self.stack[-1].text == " ":
            self.stack.pop()
        return self.stack[-1].text if self.stack else ""

    def _raw(self, opener: str = "{", closer: str = "}") -> list[Token]:
        """One argument, unread."""
        if self._peek() in ("", "}"):
            raise Unreadable("a command lacks its argument")
        taken = [self.stack.pop()]
        depth = int(taken[0].text == opener)
        while depth:
            if not self.stack:
                raise Unreadable(f"a {opener} is never closed")
            taken.append(self.stack.pop())
            depth += (taken[-1].text == opener) - (taken[-1].text == closer)
        return taken[1:-1] if len(taken) > 1 else taken

    def _option(self) -> list[Token]:
        return self._raw("[", "]") if self._peek() == "[" else []

    def _star(self) -> None:
        if self._peek() == "*":
            self.stack.pop()

    def _deeper(self) -> None:
        self.depth += 1
        if self.depth > MAX_NESTING:
            raise Unreadable(f"the formula is nested more than {MAX_NESTING} deep, the limit")

    def _argument(self, style: tuple[str, ...]) -> Nodes:
        if self._peek() in ("", "}", "^", "_", "&"):
            raise Unreadable("a command or a script lacks its argument")
        self._deeper()
        token = self.stack.pop()
        nodes = self.sequence("}", style) if token.text == "{" else self._item(token, style)
        self.depth -= 1
        return nodes[0].parts[0] if len(nodes) == 1 and nodes[0].opener == "{" and nodes[0].bare else nodes

    def _last_argument(self, style: tuple[str, ...]) -> Nodes:
        """TeX takes one digit of `2^10`. The rest is kept, marked, so that both readings can be shown."""
        braced = self._peek() == "{"
        nodes = self._argument(style)
        if braced or not (nodes and nodes[0].is_digit):
            return nodes
        while (ahead := "".join(token.text for token in self.stack[:-3:-1])) and ahead.lstrip(".")[:1].isdecimal():
            token = self.stack.pop()
            nodes += (Node("symbol", token.text, token, style=("spilt",)),)
        return nodes

    def sequence(self, closer: str | None, style: tuple[str, ...]) -> Nodes:
        nodes: list[Node] = []
        gap = ""
        while self.stack:
            token = self.stack.pop()
            text = token.text
            if text == "}":
                if closer is None:
                    raise Unreadable("a } closes nothing")
                break
            if text == " ":
                gap = gap or " "
            elif text in symbols.THIN_SPACES:
                gap = "wide" if gap in ("thin", "wide") and text == "~" else gap if gap == "wide" else "thin"
            elif text in symbols.WIDE_SPACES or text == "\\hspace":
                gap = "wide"
                if text == "\\hspace":
                    self._star()
                    self._raw()
            elif text in symbols.KERNS:
                ahead = "".join(each.text[0] for each in self.stack[:-16:-1])
                length = _LENGTH.match(ahead)
                del self.stack[len(self.stack) - (length.end() if length else 0) :]
                gap = gap or "thin"
            elif text in symbols.FONT_SWITCHES:
                style = (symbols.FONTS[text],)
            elif text in "^_" or (symbol(text) == "'" and nodes and nodes[-1].sign not in ("'", "·", "⋆")):
                self._script(nodes, token)
                gap = ""
            elif text.startswith(_GRIDS) and nodes and nodes[-1].sign in (*symbols.BRACKETS, "|", "‖"):
                self._bracketed_grid(nodes, token)
            elif found := self._item(token, style):
                nodes += (replace(found[0], gap=gap), *found[1:]) if gap else found
                gap = ""
        else:
            if closer is not None:
                raise Unreadable("a { is never closed")
        return grouped(nodes)

    def _script(self, nodes: list[Node], token: Token) -> None:
        script = self._last_argument(()) if token.text in "^_" else (Node("symbol", "'", token),)
        base = nodes.pop() if nodes else Node("group", "{", token, ((),))
        if base.opener == "{" and base.bare and not base.parts[0] and nodes and spelt(script) == "2":
            base = nodes.pop() if token.text == "^" and nodes[-1].sup is None and not base.gap else base  # x_i{}^2
        inside = base.parts[0] if base.opener == "{" and base.bare and not base.style else ()
        closed = inside and (inside[-1].kind == "group" or not any(node.sign in ("+", "-") for node in inside[1:]))
        if len(inside) > 1 and closed and not (inside[-1].sub if token.text == "_" else inside[-1].sup):
            # Braces do not print, so in {2(1 - x)}^m the script stands on the bracket.
            nodes += (replace(inside[0], gap=base.gap), *inside[1:-1])
            base = inside[-1]
        if base.opener == "{" and base.bare and len(base.parts[0]) == 1 and base.parts[0][0].bare:
            base = replace(base.parts[0][0], gap=base.gap)
        is_order = token.text == "_" and [node.kind for node in script] == ["letter"]  # as that of a cone
        if base.sign in symbols.RELATIONS and (is_order or _changes_relation(script)):
            base = replace(base, text="≡")
        if token.text == "^" and len(script) == 1 and script[0].bare and script[0].text.strip() in ("c", "∁"):
            script = (replace(script[0], kind="letter", text="c"),)
        if len(script) == 1 and script[0].kind == "text" and script[0].text in ("(i)", "(j)", "(k)", "(t)"):
            script = (Node("group", "(", token, ((Node("letter", script[0].text[1], script[0].token),),)),)
        old = base.sub if token.text == "_" else base.sup
        # In x²³ the second character goes on with the script of the first.
        pasted = old and script and script[0].token[1:] == token[1:] and old[-1].token.column + 1 == token.column
        if old and not pasted and not (token.text != "_" and all(node.sign == "'" for node in old)):
            nodes.append(Node("unknown", f"a double {token.text}, which TeX refuses too", token))
        else:
            script = (*(old or ()), *script)
            nodes.append(replace(base, sub=script) if token.text == "_" else replace(base, sup=script))

    def _item(self, token: Token, style: tuple[str, ...]) -> Nodes:
        text = symbol(token.text)
        if token.text in symbols.STRETCHED:
            self._option()
            self.stack += reversed([token.saying("{"), *self._raw(), *token.spelling(("}", text))])
            return self._command("\\overset", token, style)
        if text == "{":
            self.stack.append(token)
            inside = self._argument(style)
            # Braces around one atom or one sign only steer TeX, except in the number 1{,}000.
            if len(inside) == 1 and inside[0].sign == ",":
                return (Node("symbol", "{,}", token),)
            if len(inside) == 1 and (inside[0].kind in ("word", "text", "symbol") and not inside[0].is_digit):
                return inside
            return (Node("group", "{", token, (inside,)),) if inside or self._peek() in "^_" else ()
        if text[0] == PROBLEM:
            return (Node("unknown", text[1:], token),)
        if is_command(text):
            return self._command(text, token, style)
        if styled := symbols.styled_letter(text):
            style, text = (styled[0],), styled[1]
        if letter_name(text):
            plain = ("italic",) if text.isascii() else ("italic", "upright")
            return (Node("letter", text, token, style=tuple(font for font in style if font not in plain)),)
        if text.isalpha() or (text.isdigit() and {"bold", "double-struck"} & set(style)):
            return (Node("word" if text.isdigit() else "text", symbols.in_font("bold", text), token),)
        return (Node("symbol", text, token),)

    def _command(self, text: str, token: Token, style: tuple[str, ...]) -> Nodes:
        if text in ("\\frac", "\\binom"):
            return (Node(text[1:], "", token, (self._argument(style), self._last_argument(style))),)
        if text == "\\sqrt":
            index = _Builder(self._option(), self.depth + 1).sequence(None, style)
            if self._peek() == "(":  # as in a pasted √(x + 1)
                return (Node("word", "sqrt", token),)
            return (Node("sqrt", "", token, (self._last_argument(style), index)),)
        if text in symbols.OPERATORS:
            return (Node("word", text[1:], token),)
        if text in symbols.FONTS:
            self._star()
            font = symbols.FONTS[text]
            inside = self._argument(("bold", font) if "bold" in style and font != "bold" else (font,))
            if _NUMBER.fullmatch("".join(node.text for node in inside)):
                return tuple(replace(node, kind="symbol") for node in inside)
            return _as_operator(inside, token) if text == "\\operatorname" else inside
        if text in symbols.ACCENTS:
            inside, accent = self._argument(style), symbols.ACCENTS[text]
            if accent == "vec" and spelt(inside) in ("0", "1"):
                return (replace(inside[0], kind="word"),)
            if len(inside) == 1 and inside[0].kind in ("letter", "word", "text") and inside[0].sup is None:
                return (replace(inside[0], style=(*inside[0].style, accent)),)
            word = spelt(inside)
            if (
                accent == "hat"
                and all(node.kind == "letter" and node.bare for node in inside)
                and _WORD.fullmatch(word)
            ):
                return (Node("word", word, token, style=(accent,)),)
            if accent == "under" and self._peek() == "_":  # it is used as a brace
                self.stack.pop()
                self._argument(())
                return (Node("group", "{", token, (inside,), ("braced",)),)
            return (Node("accent", accent, token, (inside,)),)
        if text in symbols.TEXTS:
            return self._text(text, token)
        if text in ("\\underbrace", "\\overbrace") or text in symbols.WRAPPERS:
            inside = self._argument(style)
            if text.endswith("cancel") and spelt(inside) in symbols.NEGATIONS:
                return (Node("symbol", symbols.NEGATIONS[spelt(inside)], token),)
            side, other = ("_", "^") if text == "\\underbrace" else ("^", "_")
            scripts: dict[str, Nodes] = {}
            while text.endswith("brace") and self._peek() in ("^", "_"):
                place = self.stack.pop().text
                scripts[place] = self._argument(())
            if other in scripts and spelt(scripts[other]).isdigit():
                return (Node("unknown", "a number on the far side of a brace may be a power or a label", token),)
            note = scripts.get(side) or scripts.get(other, ())
            # A brace under a sum shows that it is meant as one term.
            whole = text.endswith("brace") and not any(node.sign in symbols.RELATIONS for node in inside)
            whole |= text in ("\\boxed", "\\cancel", "\\bcancel", "\\xcancel") and _is_plain_sum(inside)
            return (Node("group", "{", token, (inside,), ("braced",), note=note),) if whole else inside
        if text in ("\\overset", "\\stackrel", "\\underset"):
            mark, base = _Builder(self._raw(), self.depth + 1).sequence(None, ()), self._argument(style)
            if base and (base[-1].sub if text == "\\underset" else base[-1].sup):
                base = (Node("group", "{", token, (base,)),)
            if len(base) == 1 and base[0].sign == "=" and spelt(mark).lower().strip(". ") in ("def", "δ", "△", "▵"):
                return (Node("symbol", symbols.DEFINES, token),)
            if len(base) == 1 and base[0].sign in symbols.RELATIONS and _changes_relation(mark):
                return (Node("symbol", "≡", token),)
            return (*base[:-1], replace(base[-1], **{"sub" if text == "\\underset" else "sup": mark})) if base else ()  # type: ignore[arg-type]
        if text == "\\not":
            inside = self._argument(style)
            return (Node("symbol", symbols.NEGATIONS.get(spelt(inside), "≢"), token),)
        if text == "\\cancelto":
            # It says what the term comes to, and the term itself is still printed.
            self._raw()
            return (Node("group", "{", token, (self._argument(style),), ("braced",)),)
        if text in symbols.DELIMITED:
            self._star()
            self._option()
            return (Node("group", symbols.DELIMITED[text][0], token, (self._argument(style),)),)
        return self._layout(text, token)

    def _layout(self, text: str, token: Token) -> Nodes:
        if text in symbols.LEFTS | symbols.RIGHTS | symbols.SIDED_SIZES | symbols.SIZES:
            opens = text in symbols.LEFTS or (text in symbols.SIDED_SIZES and text[-1] == "l")
            sign = symbol(self._peek() or " ")
            if sign not in (".", "|", "‖", "<", ">"):
                return ()
            self.stack.pop()
            sign = {"<": "⟨", ">": "⟩"}.get(sign, sign)
            side = () if text in symbols.SIZES else ("opens" if opens else "closes",)
            return () if sign == "." else (Node("symbol", sign, token, style=side),)
        if text in symbols.SILENT:
            for _ in range(symbols.SILENT[text]):
                self._star()
                self._option()
                self._raw()
            return ()
        if text == "\\\\":
            self._star()
            if self.stack and self.stack[-1].text == "[":
                self._option()
            return (Node("symbol", "\\\\", token),)
        if text.startswith(("\\begin{", "\\end{")):
            return self._environment(text, token)
        if text in ("\\over", "\\choose"):
            return (Node("symbol", text, token),)
        if text in symbols.CUSTOMARY and not self._may_take_argument():
            self.stack += [token.saying(each.text) for each in reversed(tokenize(symbols.CUSTOMARY[text], "", 1, 1))]
            return self._item(self.stack.pop(), ())
        return (Node("unknown", f"the macro {text} is not defined", token),)

    def _may_take_argument(self) -> bool:
        """Braces after a macro that is not defined may stand for brackets, and brackets before them for a subscript."""
        kept = self.stack[:]
        try:
            if self._peek() == "_":
                self.stack.pop()
                self._raw()
            self._option()
            return self._peek() == "{"
        except Unreadable:
            return True
        finally:
            self.stack = kept

    def _environment(self, text: str, token: Token) -> Nodes:
        name = text[text.index("{") + 1 : -1]
        if _LAYOUTS.match(name):
            if text.startswith("\\begin") and name.startswith(
                ("alignat", "xalignat", "alignedat", "IEEE", "array", "emph")
            ):
                self._option()
                self._raw()
            elif text.startswith("\\begin") and [token.text for token in self.stack[-3:]] in _POSITIONS:
                self._option()
            return ()
        if text.startswith("\\end"):
            raise Unreadable(f"{text} closes nothing")
        return (self._grid(name, token),)

    def _grid(self, name: str, token: Token) -> Node:
        self.stack.append(token)
        tokens = self._raw(token.text, token.text.replace("begin", "end", 1))
        self._deeper()
        cells = _Builder(tokens, self.depth)
        if token.text == "\\begin{array}":
            cells._option()
            cells._raw()
        inside = cells.sequence(None, ())
        self.depth -= 1
        return Node("foreign", f"{name}({written(tokens)})", token, (inside,))

    def _bracketed_grid(self, nodes: list[Node], token: Token) -> None:
        """An array in brackets is a matrix, and one after a brace that is never closed lists cases."""
        grid = self._grid("matrix", token)
        ahead = [each.text for each in reversed(self.stack[-8:]) if each.text != " "][:2]
        if nodes[-1].sign == "⦃" and "⦄" not in map(symbol, ahead):
            grid = replace(grid, text=grid.text.replace("matrix", "cases", 1), gap=nodes.pop().gap)
        nodes.append(grid)

    def _text(self, command: str, token: Token) -> Nodes:
        self._star()
        is_unbraced = command == "\\tag" and self._peek() != "{"
        tokens = self._raw()
        while is_unbraced and self.stack and self.stack[-1].text in tuple("0123456789."):
            self.stack.pop()
        is_reason = bool(tokens) and tokens[0].text.isalpha() and any(each.text == "$" for each in tokens)
        if command == "\\tag" and not is_reason:
            return ()
        if command.endswith("intertext"):
            return (Node("symbol", "\\\\", token),)
        pieces: list[list[Token]] = [[]]
        for each in (tokens := _without_looks(tokens)):
            if each.text in ("$", "\\(", "\\)"):
                pieces.append([])
            else:
                pieces[-1].append(each)
        self._deeper()
        formulas = tuple(_Builder(piece, self.depth).sequence(None, ()) for piece in pieces[1::2])
        self.depth -= 1
        if len(pieces) == 1 and (name := _marked_word(tokens, token)) is not None:
            return (name,)
        prose = ["".join(" " if is_command(t.text) else t.text.strip("{}") for t in piece) for piece in pieces[::2]]
        words = prose[0] + "".join(
            spelt(nodes) + after for nodes, after in zip(formulas, [*prose[1:], ""], strict=False)
        )
        if len(formulas) == 1 and not "".join(prose).strip():
            return formulas[0]
        if command == "\\textbf" and letter_name(words):
            return (Node("letter", words, token, style=("bold",)),)
        if words.strip() in (",", ".", ";", ""):
            return tuple(Node("symbol", mark, token) for mark in words.strip())
        return (Node("text", words, token, formulas),)


def _without_looks(tokens: list[Token]) -> list[Token]:
    """A length or a colour in text does not print."""
    kept: list[Token] = []
    skipping = False
    for token in tokens:
        if token.text in ("\\hspace", "\\color", "\\textcolor") or skipping:
            kept += [token.saying(" ")] * (token.text == "\\hspace")
            skipping = token.text != "}"
        else:
            kept.append(token)
    return kept


def _marked_word(tokens: list[Token], token: Token) -> Node | None:
    """One word of text with commands in it. Those that print belong to the name."""
    texts = [symbol(each.text) if letter_name(symbol(each.text)) else each.text for each in tokens]
    said = [text for text in texts if text not in ("{", "}", " ")]
    word = "".join(text for text in said if not is_command(text))
    marks = [text for text in said if is_command(text) and text not in _DRESS]
    is_plain = all(is_command(text) or text.isalnum() for text in said)
    if not is_plain or re.search(r"\w +\w", "".join(text for text in texts if not is_command(text))):
        return None
    if letter_name(word) and not marks and (not word.isascii() or {"\\textbf", "\\bf"} & set(said)):
        return Node("letter", word, token, style=("bold",) * word.isascii())
    accents = tuple(symbols.ACCENTS.get(mark) or symbols.TEXT_ACCENTS.get(mark, mark[1:]) for mark in marks)
    is_printed = marks or any(is_command(each.text) and letter_name(symbol(each.text)) for each in tokens)
    return Node("text", word or "".join(accents), token, style=accents) if is_printed else None


def _as_operator(inside: Nodes, token: Token) -> Nodes:
    """One word, with its accents. A letter keeps a font that makes it another name."""
    styles = [style for node in inside for style in node.style]
    accents = tuple(style for style in styles if style in symbols.ACCENT_MARKS)
    is_marked = len(inside) == 1 and (accents or not {"script", "curly", "fraktur"}.isdisjoint(styles))
    if is_marked or not all(node.kind in ("word", "letter") and node.bare for node in inside):
        return inside
    return (Node("word", "".join(node.text for node in inside), token, style=accents),)


def _is_plain_sum(nodes: Nodes) -> bool:
    signs = {node.sign for node in nodes if not node.is_digit}
    return any(node.sign in ("+", "-") for node in nodes[1:]) and signs <= {"", *"+-·/!∑∏∫∇"}


def _changes_relation(mark: Nodes) -> bool:
    is_star = any(node.token.text in ("*", "\\ast") for node in mark)  # it points to a reason
    return not is_star and bool(_WEAKER.fullmatch(spelt(mark).replace(".", "").strip()))


def _plain(token: Token) -> list[Token]:
    """Pasted scripts and fractions, as TeX would have them."""
    text = token.text
    if text in _FRACTIONS:
        return [token.saying(part) for part in ("\\frac", _FRACTIONS[text][0], "{", _FRACTIONS[text][1], "}")]
    if len(text) == 1 and text in SUPERSCRIPTS + SUBSCRIPTS:
        return [token.saying(part) for part in ("^" if text in SUPERSCRIPTS else "_", "{", lowered(text), "}")]
    if text in ("\\lvert", "\\rvert"):
        return [token.saying("\\left" if text == "\\lvert" else "\\right"), token.saying("|")]
    return [token]
