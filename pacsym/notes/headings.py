"""Which theorem a heading or a phrase points at: "Proof of Theorem 2", "under the assumptions of the lemma"."""

from pacsym.notes import words
from pacsym.notes.facts import Theorem
from pacsym.notes.scopes import RECENT, Scopes
from pacsym.notes.sentences import REFERENCE, Sentence
from pacsym.readers.latex.passages import Mark


def heading_of(mark: Mark, first: Sentence | Mark | None) -> tuple[str, list[str]]:
    """The words of an environment's heading, with its option in brackets, and the keys that it refers to."""
    text = first.text if isinstance(first, Sentence) else ""
    own = (
        text.partition("]")[0] if text.startswith("[") else text[:1] * (mark.kind == "title" and text[:1] == REFERENCE)
    )
    items = first.items if isinstance(first, Sentence) else {}
    keys = [item.name for at, item in items.items() if at < len(own) and isinstance(item, Mark) and item.kind == "ref"]
    return f"{mark.title} {own}", keys


def proved_under(heading: str, keys: list[str], scopes: Scopes) -> Theorem | None:
    """None if it may be the last one. One with nothing in it, if the heading names another that is not found."""
    named = words.PROOF_OF.search(heading)
    if not keys and not named:
        return None
    said = named[1] if named else ""
    for key in (*keys[:1], *said.split()[1:]):
        if isinstance(found := scopes.labels.get(key.strip(".")), Theorem):
            return found
    if keys or words.CONVERSE.search(said):
        return Theorem()
    fitting = _fitting(said, [each for each in scopes.theorems[-RECENT:] if not each.has_proof])
    if len(fitting) == 1:
        return fitting[0]
    return Theorem() if words.NUMBER.search(said) or words.EPONYM.search(said) or scopes.since_theorem else None


def assumed_from(sentence: Sentence, scopes: Scopes) -> Theorem | None:
    """The theorem whose hypotheses the sentence takes over."""
    found = words.SAME_HYPOTHESES.search(sentence.text)
    if found is None or words.WITH_A_CHANGE.search(sentence.text):
        return None
    if isinstance(reference := sentence.items.get(found.end()), Mark):
        target = scopes.labels.get(reference.name)
        return target if isinstance(target, Theorem) else None
    is_last = scopes.latest is not None and scopes.latest.called == words.called(found[1])
    return scopes.latest if is_last and not sentence.text[found.end() :].lstrip()[:1].isalnum() else None


def _fitting(said: str, theorems: list[Theorem]) -> list[Theorem]:
    """By a name such as "Hoeffding", and else by the kind and a typed number."""
    names, kind, number = words.names_in(said), words.CITED_RESULT.search(said), words.NUMBER.search(said)
    if by_name := [each for each in theorems if names & words.names_in(each.heading)]:
        return by_name
    return [
        each
        for each in theorems
        if (names or kind is None or each.called == words.called(kind[0]))
        and not (names and words.names_in(each.heading))
        if number is None or (own := words.NUMBER.search(each.heading)) is None or own[0] == number[0]
    ]
