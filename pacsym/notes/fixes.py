"""An edit of a term, found again as an edit of the author's source.

Each candidate is a small change of tokens. It is offered only if the changed source is read as the very term that was
proved, up to the order and the brackets of sums and products.
"""

from collections.abc import Iterator
from itertools import islice

from pacsym.notes.chains import Chains, Link, place_of
from pacsym.notes.edits import Edit
from pacsym.notes.meaning import Said, read
from pacsym.notes.posing import Posed
from pacsym.notes.shapes import shape
from pacsym.notes.spans import Change, Spans
from pacsym.readers.latex.nodes import Unreadable, walk
from pacsym.readers.latex.parsing import parse
from pacsym.readers.latex.symbols import symbol
from pacsym.readers.latex.tokens import Token
from pacsym.terms.printing import show
from pacsym.terms.term import Term, as_rational

MOST_CANDIDATES = 300
_SPELLINGS = {
    op: tuple(spellings.split())
    for ops, spellings in {
        "<": "<", "<=": r"\le \leq", "=": "=", "!=": r"\ne \neq", ">=": r"\ge \geq", ">": ">", "+ plus": "+",
        "- minus": "-", "*": r"\cdot", "sup": r"\sup \max", "inf_over": r"\inf \min", "max_over max": r"\max \sup",
        "min_over min": r"\min \inf", "sum": r"\sum", "prod": r"\prod", "and": r"\wedge", "or": r"\vee",
        "exists": r"\exists", "forall": r"\forall", "set_union union": r"\cup",
        "set_intersection intersection": r"\cap", "log": r"\ln", "log2": r"\log_2",
    }.items()
    for op in ops.split()
}  # fmt: skip


def source_edit(posed: Posed) -> tuple[int, int, str, str] | None:
    """The line, the column, the old text and the new."""
    link, edit = posed.draft.link, posed.edit
    assert edit is not None and posed.setting is not None and posed.meaning is not None
    printed = posed.meaning.claim
    wanted = shape(edit.claim.with_args((printed.args[0], edit.claim.args[1])) if posed.after_fix else edit.claim)
    # The left side of a link may stand in the display before it.
    tokens = link.formula.tokens
    spans = Spans(tokens, posed.meaning, posed.draft.book.discourse.expander)
    for start, end, new in islice(dict.fromkeys(_changes(edit, spans, _stretch(link, edit))), MOST_CANDIDATES):
        if tokens[start].file != link.place.file or (found := spans.typed(start, end)) is None:
            continue
        start, end, text = found
        first = min(tokens[start:end], key=lambda token: token.column)
        new = new.replace("@", text)
        new += " " * (new[-1:].isalpha() and "\\" in new and end < len(tokens) and tokens[end].text[0].isalpha())
        new = " " * (new[:1].isalpha() and start > 0 and tokens[start - 1].text[0] == "\\") + new
        changed = [*tokens[:start], *map(first.saying, spans.expanded(new)), *tokens[end:]]
        if (claim := _reading(posed, changed)) is not None and shape(claim) == wanted:
            return first.line, first.column, text, new
    return None


def _reading(posed: Posed, tokens: list[Token]) -> Term | None:
    link = posed.draft.link
    assert posed.setting is not None
    try:
        links = Chains().display(link.formula, parse(tokens))
        nodes = next((other.nodes for other in links if other.place == link.place and other.sign), None)
        if nodes is None:
            return None
        nodes = (*link.sides[0], *nodes) if place_of(nodes[0].token) == link.place else nodes
        first, *others = read(Said(nodes), posed.facts, posed.setting)
    except Unreadable:
        return None
    return first.claim if len(others) <= len(posed.note.readings) else None  # `2\frac12` can be read in two ways


def _stretch(link: Link, edit: Edit) -> range:
    """The positions of the tokens of the side that is edited."""
    assert link.sign is not None
    tokens = link.formula.tokens
    if edit.side is not None and edit.side >= len(link.sides):
        return range(0)  # the step is read under a quantifier
    nodes = (link.sign,) if edit.side is None else link.sides[edit.side]
    own = {id(node.token) for node in walk(nodes)}
    found = [at for at, token in enumerate(tokens) if id(token) in own]
    return range(found[0], min(found[-1] + (1 if edit.side is None else 6), len(tokens))) if found else range(0)


def _changes(edit: Edit, spans: Spans, stretch: range) -> Iterator[Change]:
    """`@` in the new text stands for the old."""
    old, new, tokens = edit.old, edit.new, spans.tokens
    texts = [token.text for token in tokens]
    printed = [at for at in stretch if texts[at] not in (" ", "{", "}", "&")]
    numbers = list(_numbers(texts, stretch))
    if old.args == new.args and old.op in _SPELLINGS and new.op in _SPELLINGS:
        signs = {symbol(spelling) for spelling in _SPELLINGS[old.op]}
        for at in printed:
            if symbol(texts[at]) in signs:
                spellings = _SPELLINGS[new.op]
                yield from ((at, at + 1, each) for each in (spellings[::-1] if texts[at].endswith("q") else spellings))
            elif old.op == "log2" and texts[at] == r"\log" and (script := _script(texts, at + 1, "_")):
                yield at, script, r"\ln"
        yield from ((at, at + 1, _SPELLINGS[new.op][0]) for at in stretch if old.op == "*" and texts[at] == r"\cdot")
        return
    if old.op == "num" and new.op == "num":
        for start, end in numbers:
            if "".join(texts[start:end]) == show(old):
                yield from ((start, end, each) for each in (show(new), f"{{{show(new)}}}"))
        yield from ((at, at + 1, f"{{{show(new)}}}") for at in stretch if texts[at] == show(old))
        return
    if edit.kind == "sign":
        yield from ((at, at + 1, "") for at in printed if texts[at] == "-")
        yield from ((at, at + 1, "-@") for at in printed if new.op == "neg")
    elif edit.kind == "factor" and new.size > old.size and (value := as_rational(new.args[0])) is not None:
        whole = ((start, end, "".join(texts[start:end])) for start, end in numbers)
        yield from ((start, end, str(int(digits) * int(value.p))) for start, end, digits in whole if digits.isdigit())
    yield from spans.rewritten(old, new, stretch)


def _numbers(texts: list[str], stretch: range) -> Iterator[tuple[int, int]]:
    end = 0
    for start in stretch:
        if start >= end and texts[start].isdigit():
            end = start + 1
            while end < len(texts) and (
                texts[end].isdigit() or (texts[end] == "." and "".join(texts[end + 1 : end + 2]).isdigit())
            ):
                end += 1
            yield start, end


def _script(texts: list[str], at: int, mark: str) -> int:
    """Where the short script that starts here ends, or 0."""
    if texts[at : at + 1] != [mark]:
        return 0
    if texts[at + 1 : at + 2] != ["{"]:
        return at + 2
    return at + texts[at : at + 8].index("}") + 1 if "}" in texts[at : at + 8] else 0
