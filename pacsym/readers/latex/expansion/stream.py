"""The tokens that are still to be read, and TeX's ways of taking arguments from them."""

from pacsym.readers.latex.tokens import PARAGRAPH, Token, texts_of, written

LONGEST_ARGUMENT = 200_000


class Mismatch(Exception):
    """The tokens are not what the command takes."""


class Stream:
    def __init__(self, tokens: list[Token]) -> None:
        self.stack = tokens[::-1]
        self.last: Token | None = None  # the last that an argument took
        self.searched = 0  # tokens that were looked through in vain

    def push(self, tokens: list[Token]) -> None:
        self.stack.extend(reversed(tokens))

    def peek(self) -> str:
        """The next token but for spaces, which stay."""
        stack = self.stack
        while len(stack) > 1 and stack[-1].text == " " and stack[-2].text == " ":
            stack.pop()
        top = len(stack) - 1 - (bool(stack) and stack[-1].text == " ")
        return stack[top].text if top >= 0 else ""

    def skip_spaces(self) -> None:
        while self.stack and self.stack[-1].text == " ":
            self.stack.pop()

    def token(self) -> Token:
        self.skip_spaces()
        if not self.stack:
            raise Mismatch("lacks an argument")
        self.last = self.stack.pop()
        return self.last

    def accept(self, text: str) -> bool:
        if found := self.peek() == text:
            self.token()
        return found

    def until(self, *end: str, opener: tuple[str, ...] = (), long: bool = False) -> list[Token]:
        """The tokens before `end`, outside braces and after as many as there are openers. Else nothing is taken."""
        stack, depth, opened = self.stack, 0, 0
        watched = {"{", "}", PARAGRAPH, end[0], *opener[:1]}
        top = len(stack)
        for top in range(len(stack) - 1, max(len(stack) - LONGEST_ARGUMENT, 0) - 1, -1):
            text = stack[top].text
            if text not in watched:
                continue
            if depth == 0 and text == end[0] and (len(end) == 1 or self._stands(top, end)):
                if not opened:
                    taken, self.last = stack[:top:-1], stack[top - len(end) + 1]
                    del stack[top - len(end) + 1 :]
                    return taken
                opened -= 1
            elif depth == 0 and opener and self._stands(top, opener):
                opened += 1
            depth += (text == "{") - (text == "}")
            if depth < 0 or (text == PARAGRAPH and not depth and not long):
                break
        self.searched += len(stack) - top
        raise Mismatch(f"lacks its closing {''.join(end)}")

    def _stands(self, top: int, texts: tuple[str, ...]) -> bool:
        return texts_of(self.stack[max(top - len(texts) + 1, 0) : top + 1])[::-1] == texts

    def argument(self) -> list[Token]:
        if self.peek() in ("", "}", "$", "\\]", "\\end", PARAGRAPH):
            raise Mismatch("lacks an argument")
        token = self.token()
        return self.until("}", long=True) if token.text == "{" else [token]

    def option(self) -> list[Token] | None:
        return self.until("]") if self.accept("[") else None

    def name(self) -> str:
        return written(self.argument())


def unbraced(tokens: list[Token]) -> list[Token]:
    """Without the braces that hold all of it, as TeX gives a delimited argument."""
    depth = 0
    for token in tokens[:-1]:
        depth += (token.text == "{") - (token.text == "}")
        if depth == 0:
            return tokens
    return tokens[1:-1] if depth else tokens


def stripped(tokens: list[Token]) -> list[Token]:
    seen = [at for at, token in enumerate(tokens) if token.text not in (" ", PARAGRAPH)]
    return tokens[seen[0] : seen[-1] + 1] if seen else []


def items(tokens: list[Token]) -> list[list[Token]]:
    """Those of a list with commas."""
    found: list[list[Token]] = [[]]
    depth = 0
    for token in tokens:
        depth += (token.text == "{") - (token.text == "}")
        if token.text == "," and depth == 0:
            found.append([])
        else:
            found[-1].append(token)
    return [unbraced(item) for item in map(stripped, found) if item]
