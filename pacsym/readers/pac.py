"""`.pac` files. A block with an error is left out, and the others are kept."""

import re
from collections.abc import Iterator

from pacsym.readers.declarations import Context
from pacsym.readers.document import Block, Document, Step, composed
from pacsym.readers.formula import ASCII_RELATIONS, read_condition, read_term, related
from pacsym.readers.scope import nearest
from pacsym.readers.spelling import standard_name, standard_text
from pacsym.readers.syntax import NAME, RELATION, Source
from pacsym.terms.errors import InputError, Place
from pacsym.terms.printing import is_chain
from pacsym.terms.shortening import brief
from pacsym.terms.term import RELATIONS, Term, is_numeric_variable
from pacsym.terms.typing import kind_of

MAX_ERRORS = 50
_HEADS = ("theorem", "erratum", "axiom")
_WORDS = (*_HEADS, "let", "assume", "define", "claim", "calc", "solve", "use", "source")
_KEYWORD = re.compile(rf"({'|'.join(_WORDS)})(?![\w'])")
_LABEL = r"\w[\w'.-]*"
_HINTS = re.compile(rf"(?<=[\s)\]])by\s+({_LABEL}(?:\s*,\s*{_LABEL})*)$")
_SIGN = re.compile(rf"<=>|=>|⇔|⇒|{RELATION}")
_ASCII_SIGNS = ASCII_RELATIONS | {"⇔": "<=>", "⇒": "=>"}
_TEXT_OR_COMMENT = re.compile(r'"[^"]*"|#.*')
_LINES = ("number", "condition", "vector")
_QUOTED = re.compile(r'\s*"([^"]+)"')


def read_pac(path: str, text: str) -> Document:
    document, outer = Document(path, text), Context()
    for position, lines in enumerate(_sections(_statements(path, text))):
        head = lines.pop(0) if position else None
        reader = _BlockReader(document, outer.copy() if head else outer)
        if block := reader.read(head, lines):
            document.blocks.append(block)
        if len(document.errors) >= MAX_ERRORS:
            document.errors.append(InputError(f"stopped after {MAX_ERRORS} errors, the limit", Place(path)))
            break
        if not head and reader.lost_declaration:
            document.errors[-1].message += " (every block rests on this line, so none is checked)"
            break
    document.errors = [document.error(error.message, error.place or Place(path)) for error in document.errors]
    return document


def _statements(path: str, text: str) -> Iterator[Source]:
    """Lines without their comments, joined while a bracket is open."""
    rows: list[str] = []
    start, depth = Place(path), 0
    for number, line in enumerate(text.split("\n"), 1):
        line = _TEXT_OR_COMMENT.sub(lambda found: found[0] * (found[0][0] != "#"), line)
        plain = standard_text(line)
        code = plain.strip()
        if rows and (not code or (depth > 0 and not _KEYWORD.match(code)) or re.match(r"by\s+\w", code)):
            rows.append(line)
        elif code:
            if rows:
                yield Source("\n".join(rows).rstrip(), start)
            indent = len(plain) - len(plain.lstrip())
            rows, start, depth = [line[indent:]], Place(path, number, indent + 1), 0
        code = _TEXT_OR_COMMENT.sub("", code)
        depth += sum(map(code.count, "([{")) - sum(map(code.count, ")]}"))
    if rows:
        yield Source("\n".join(rows).rstrip(), start)


def _keyword(line: Source) -> str:
    found = _KEYWORD.match(line.text)
    return found[0] if found else ""


def _sections(lines: Iterator[Source]) -> Iterator[list[Source]]:
    """What stands above the first block, then each block. A misspelt head does not spoil the block before it."""
    section: list[Source] = []
    for line in lines:
        pair = not _keyword(line) and re.fullmatch(rf"([A-Za-z]{{4,}})\s+{_LABEL}:?", line.text)
        if _keyword(line) in _HEADS or (pair and nearest(pair[1], [*_HEADS, "lemma", "corollary", "proposition"])):
            yield section
            section = []
        section.append(line)
    yield section


class _BlockReader:
    def __init__(self, document: Document, context: Context) -> None:
        self.document, self.context = document, context
        self.steps: list[Step] = []
        self.kind, self.source = "theorem", ""
        self.lost_declaration = False

    def read(self, head: Source | None, lines: list[Source]) -> Block | None:
        errors, name = self.document.errors, ""
        before = len(errors)
        if head:
            if found := re.fullmatch(rf"({'|'.join(_HEADS)})\s+({_LABEL})\s*:?", head.text):
                self.kind, name = found.groups()
            else:
                errors.append(head.error("expected theorem, erratum or axiom, and then a name of one word"))
        for group in _with_chains(lines):
            try:
                self._statement(*group)
            except InputError as error:
                errors.append(error)
                # Every later line would be misread without the declaration.
                self.lost_declaration = _keyword(group[0]) not in ("claim", "calc", "solve")
                if self.lost_declaration or len(errors) >= MAX_ERRORS:
                    break
        if head and len(errors) == before:
            if not self.steps:
                errors.append(head.error(f"{name} has no step: expected claim, calc or solve"))
            elif self.kind == "axiom" and not self.source:
                errors.append(head.error(f'the axiom {name} needs a line source "..."'))
        if len(errors) > before or not self.steps:
            return None
        return Block(name, head.start if head else self.steps[0].place, tuple(self.steps), self.kind, self.source)

    def _statement(self, line: Source, *links: Source) -> None:
        keyword = _keyword(line)
        rest = line.part(len(line.text) - len(line.text[len(keyword) :].lstrip()))
        if keyword in ("let", "assume", "define"):
            self.context.apply(keyword, rest.text, rest.start)
        elif keyword == "claim":
            rest, hints = _without_hints(rest)
            self._add(rest, read_condition(rest.text, self.context.scope, place=rest.start), hints)
        elif keyword == "calc":
            self._calc(line, [rest, *links] if rest.text.strip(":") else list(links))
        elif keyword == "solve":
            self._solve(*_without_hints(rest))
        elif not keyword:
            word = re.match(r"\w*", line.text)[0]  # type: ignore[index]
            advice = "; a chain starts with a line calc" if _SIGN.match(standard_text(line.text)) else ""
            advice = advice or nearest(word, list(_WORDS))
            advice = advice or "; to check this line, put claim before it" * bool(re.search(RELATION, line.text))
            raise line.error(f"expected a line that starts with {', '.join(_WORDS[:-1])} or source{advice}")
        elif not _QUOTED.fullmatch(standard_text(rest.text)):
            raise rest.error(f'expected a text in double quotes, as in {keyword} "..."')
        elif keyword == "use":
            self.document.uses.append((rest.text[1:-1], rest.start))
        else:
            self.source = rest.text[1:-1]

    def _add(self, line: Source, claim: Term, hints: tuple[str, ...], **details: object) -> None:
        self.steps.append(self.context.step(line.start, claim, hints=hints, written=line.text, **details))

    def _solve(self, line: Source, hints: tuple[str, ...]) -> None:
        if not (found := re.search(rf"(?<=[\s)])for\s+({NAME})$", standard_text(line.text))):
            raise line.error("expected 'solve CONDITION for NAME'")
        if self.kind != "theorem":
            raise line.error(f"an {self.kind} cannot hold a solve line")
        condition = read_condition(line.text[: found.start()], self.context.scope, place=line.start)
        try:
            self._add(line, condition, hints, solve_for=unknown_of(condition, found[1]))
        except InputError as error:
            raise line.error(error.message, found.start(1)) from None

    def _calc(self, head: Source, lines: list[Source]) -> None:
        if not lines or _SIGN.match(standard_text(lines[0].text)):
            raise (lines[0] if lines else head).error("expected the first term or condition of the chain")
        chain, signs = len(self.steps), []
        line, hints = _without_hints(lines[0])
        last = read_term(line.text, self.context.scope, want=_LINES, place=line.start)

        def link(line: Source, claim: Term, hints: tuple[str, ...]) -> None:
            signs.append(claim.op)
            if (whole := composed(signs)) is None:
                raise line.error(f"{signs[0]} and then {claim.op} say nothing about the ends of the chain: split it")
            signs[:] = [whole]
            self._add(line, claim, hints, chain=chain)

        arrows = any(_ASCII_SIGNS.get(sign, sign) in ("=>", "<=>") for sign in map(_sign, lines[1:2]))
        if not arrows and (opening := _relations(last)):  # `a <= b` on the first line is the first link
            for claim in opening:
                link(line, claim, hints)
            last = opening[-1].args[1]
        elif hints:
            raise line.error("the first line of a chain is no step, so it takes no 'by'")
        for line in lines[1:]:
            line, hints = _without_hints(line)
            for claim in self._links(last, line):
                if claim.op == "not":
                    raise line.error("a chain of vectors has only =")
                link(line, claim, hints)
                last = claim.args[1]
        if not signs:
            raise head.error("this calc has no step: expected a line that starts with a relation, => or <=>")

    def _links(self, last: Term, line: Source) -> list[Term]:
        if not (written := _sign(line)):
            advice = nearest(line.text.split()[0], list(_WORDS)) or "; a term goes on only while a bracket is open"
            raise line.error(f"expected a relation, => or <=> at the start of the line{advice}")
        sign, rest = _ASCII_SIGNS.get(written, written), line.part(len(written))
        if (sign in RELATIONS) != (kind_of(last) != "condition"):
            joins = "numbers" if sign in RELATIONS else "conditions"
            raise line.error(f"{sign} joins {joins}, but the line before it, {brief(last)}, is a {kind_of(last)}")
        if sign not in RELATIONS:
            return [Term(sign, (last, read_condition(rest.text, self.context.scope, place=rest.start)))]
        term = read_term(rest.text, self.context.scope, want=_LINES, place=rest.start)
        more = _relations(term)
        if not more and kind_of(term) == "condition":
            raise rest.error(f"expected a number after {sign}, but {brief(term)} is a condition")
        try:
            return [related(sign, last, more[0].args[0] if more else term), *more]
        except InputError as error:
            raise line.error(error.message) from None


def unknown_of(condition: Term, name: str) -> Term:
    """The variable to solve for."""
    numbers = {variable.name: variable for variable in condition.free if is_numeric_variable(variable)}
    if (name := standard_name(name)) not in numbers:
        raise InputError(f"cannot solve for {name}: the condition has no such number{nearest(name, sorted(numbers))}")
    return numbers[name]


def _with_chains(lines: list[Source]) -> list[list[Source]]:
    groups: list[list[Source]] = []
    for line in lines:
        if groups and _keyword(groups[-1][0]) == "calc" and not _keyword(line):
            groups[-1].append(line)
        else:
            groups.append([line])
    return groups


def _sign(line: Source) -> str:
    found = _SIGN.match(standard_text(line.text))
    return found[0] if found else ""


def _relations(term: Term) -> list[Term]:
    return [term] if term.op in (*RELATIONS, "same") else list(term.args) if is_chain(term) else []


def _without_hints(line: Source) -> tuple[Source, tuple[str, ...]]:
    if not (found := _HINTS.search(line.text)):
        return line, ()
    return Source(line.text[: found.start()].rstrip(), line.start), tuple(map(str.strip, found[1].split(",")))
