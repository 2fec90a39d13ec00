"""What is said of a step, in the author's notation."""

from pacsym.notes.chains import CONDITION
from pacsym.notes.facts import Fact
from pacsym.notes.posing import Posed
from pacsym.readers.latex.nodes import spelt
from pacsym.terms.printing import show
from pacsym.terms.term import INT, REAL, Term

__all__ = ["CONDITION", "evidence", "failure", "given", "mending", "missing"]
_SIGNS = {"<=": "≤", ">=": "≥", "!=": "≠"}


def _written(posed: Posed, term: Term) -> str:
    assert posed.meaning is not None
    return posed.meaning.written(term)


def given(posed: Posed) -> list[tuple[str | None, int | None, str]]:
    """The file, line and statement of each fact that was used, and then the conventions."""
    assert posed.meaning is not None
    facts = sorted(
        {fact for at in posed.used if (fact := posed.sources[at])}, key=lambda fact: (fact.order, fact.place)
    )
    listed: list[tuple[str | None, int | None, str]] = [
        (fact.place.file, fact.place.line, fact.statement or spelt(fact.nodes)) for fact in facts if not fact.customary
    ]
    listed += [(None, None, fact.statement) for fact in facts if fact.customary]
    conditions = [posed.note.premises[at].condition for at in posed.used]
    listed += [
        (None, None, _written(posed, each))
        for at, each in zip(posed.used, conditions, strict=True)
        if not posed.sources[at]
    ]
    names = posed.meaning.claim.free.union(*(each.free for each in conditions))
    listed += [(None, None, each.text) for each in posed.meaning.conventions if each.names & names or not each.names]
    if standard := posed.draft.standard:
        listed.append((None, None, standard[1]))
    return list(dict.fromkeys(listed))


def _lines(posed: Posed) -> str:
    """ "lines 171 and 196" """
    own = posed.draft.link.place.file
    places = sorted({(file != own, file, line) for file, line, _ in given(posed) if file and line})
    return _listed("line", [f"{line} of {file}" if elsewhere else str(line) for elsewhere, file, line in places])


def _listed(noun: str, items: list[str]) -> str:
    if len(items) < 2:
        return f"{noun} {items[0]}".strip() if items else ""
    return f"{noun}{'s' * bool(noun)} {', '.join(items[:-1])} and {items[-1]}".strip()


def failure(posed: Posed, point: dict[Term, Term], rounded: dict[Term, str], has_model: bool) -> str:
    """`rounded` has decimals for the values that are too long to read."""
    assert posed.meaning is not None
    values = ", ".join(
        _written(posed, name) + (f" ≈ {rounded[name]}" if name in rounded else f" = {_written(posed, value)}")
        for name, value in point.items()
        if name in posed.meaning.claim.free
    )
    where = " ".join(filter(None, (f"at {values}" * bool(values), "in the model below" * has_model)))
    mended = f"with the fix of line {posed.after_fix}, " * bool(posed.after_fix)
    return f"{mended}it fails {where}".strip() + (f", given {lines}" if (lines := _lines(posed)) else "")


def mending(posed: Posed, fix: tuple[int, int, str, str] | None, is_proved: bool) -> str:
    edit = posed.edit
    assert edit is not None
    holds = "is proved" if is_proved else "holds in every small model tried, though no proof was found,"
    if edit.kind == "relation":
        new, old = (_SIGNS.get(term.op, term.op) for term in (edit.new, edit.old))
        return f"it {holds} with {new} in place of {old}"
    if fix and edit.old.size > 12:
        return f"it {holds} with {fix[3].strip()} in place of {fix[2].strip()}"
    return f"it {holds} with {_written(posed, edit.new)} in place of {_written(posed, edit.old)}"


def evidence(kind: str) -> str:
    if kind == "escaped":
        return "an index stands outside the sum or the like that binds it"
    return "the text says nothing else of its names"


def _origin(fact: Fact | None) -> str:
    return f" (line {fact.place.line})" if fact else ""


def missing(posed: Posed, state: str, tried: str) -> tuple[str, str | None]:
    """Why a step was not decided, and the comment that would help."""
    note, comment = posed.note, posed.draft.book.comment
    if state == "contradiction":
        if lines := _lines(posed):
            return f"the facts on {lines} contradict each other, so they prove nothing", None
        return "it is defined only where it says nothing", None
    if state == "rounded":
        return "a rounded value, right to the digits shown", None
    if state == "possible":
        more = [at for at in posed.used if note.premises[at].origin == "possible"]
        said = [_written(posed, note.premises[at].condition) + _origin(posed.sources[at]) for at in more]
        conditions = ", ".join(show(note.premises[at].condition) for at in more)
        advice = None if '"' in conditions else comment.format(f"assume {conditions}")
        return f"it holds given {_listed('', said)}, which the text does not grant here", advice
    if note.excuse:
        return note.excuse, None
    if state != "fails":
        return f"no proof and no counter-model were found: {tried}" if tried else "no proof was found", None
    reason = "it does not follow from " + (_lines(posed) or "its own terms") + ", and something may be missing"
    if posed.unread:
        lines = _listed("line", sorted({str(fact.place.line) for fact in posed.unread}))
        return f"{reason}: what stands on {lines} was not read", comment.format("assume CONDITION")
    if not posed.strangers:
        return reason, comment.format("assume CONDITION")
    names = _listed("", [_written(posed, name) for name in posed.strangers[:4]])
    first = posed.strangers[0]
    if first.sort in (REAL, INT) and first.name.isidentifier():
        advice = comment.format(f"assume {first.name} > 0") + ", or whatever holds of it"
    else:
        advice = comment.format(f"read {_written(posed, first)} as TERM")
    return f"{reason}: nothing in scope says what {names} {'is' if len(posed.strangers) == 1 else 'are'}", advice
