"""The field's standard definitions, for a text that only names them: the risk and the error rate of a classifier.

They are put as the comments that the author could have written. This is trusted: a classifier counts as fixed only
where the text says so, or where the step ranges over a class.
"""

from collections.abc import Iterator
from unicodedata import normalize

from pacsym.notes import words
from pacsym.notes.clauses import Clause, base_name, bound_in
from pacsym.notes.facts import Named, remembered
from pacsym.notes.meaning import Comments, Hint, names
from pacsym.notes.sentences import Sentence
from pacsym.notes.sites import Site
from pacsym.readers.latex.macros import Expander
from pacsym.readers.latex.nodes import Nodes, spelt, walk
from pacsym.readers.latex.passages import Formula
from pacsym.readers.latex.tokens import Token
from pacsym.terms.errors import InputError

_MEANINGS = {"risk": "risk({h})", "error rate": "emp({h}, {S})"}


def named(sentence: Sentence, said: dict[int, list[Clause]]) -> Iterator[Named]:
    if words.CLASSIFICATION.search(sentence.text):
        yield Named("classification", (), "")
    for kind, pattern in words.STANDARD:
        for found in pattern.finditer(sentence.text):
            at = found.start("name")
            formula = sentence.items.get(at)
            if len(own := said.get(at, [])) == 1 and isinstance(formula, Formula):
                yield Named(kind, own[0].name, " ".join(token.text for token in formula.tokens))


def standard_comments(claim: Nodes, site: Site, hints: list[Hint], expander: Expander) -> tuple[Comments, str] | None:
    """With the convention that they amount to. None unless the text names all that is needed."""
    known = {entry.kind: entry for entry in reversed(list(remembered(site.known))) if isinstance(entry, Named)}
    if site.comments.context.scope.variables or not known.keys() >= {*_MEANINGS, "classification", "sample", "size"}:
        return None
    sample, size = (spelt(known[kind].nodes) for kind in ("sample", "size"))
    functions = [known[kind].nodes for kind in _MEANINGS]
    letters = {spelt(nodes[1].parts[0]) if len(nodes) == 2 and nodes[1].opener == "(" else "" for nodes in functions}
    if len(letters) != 1 or not base_name(functions[1]) <= names(claim):
        return None
    [letter] = letters
    is_fixed = any(hint.kind == "fixed" and spelt(hint.name) == letter for hint in hints)
    classes = [spelt(hint.name) for hint in hints if hint.kind == "finite set" and names(hint.name) <= names(claim)]
    if not _takes_only(claim, functions, letter) or not (is_fixed or (classes and letter in bound_in(claim))):
        return None
    lines = [f"let {size} : int", f"let {sample} : sample({size})", f"let {letter} : hypothesis"]
    lines += [f"let {normalize('NFKC', name)} : finite_class" for name in classes[:1]]
    lines += [f"read {known[kind].source} as {term.format(h=letter, S=sample)}" for kind, term in _MEANINGS.items()]
    comments = Comments()
    try:
        for line in lines:
            comments = comments.applied(Token(line, "", 1, 1), expander)
    except InputError:
        return None
    risk, rate = map(spelt, functions)
    return comments, f"{risk} is the chance that {letter} errs, and {rate} its rate of errors on {size} i.i.d. examples"


def tolerances(claim: Nodes) -> list[Hint]:
    """The sample is what is random, so no other letter need be."""
    return [
        Hint((node.without_scripts(),), "fixed") for node in walk(claim) if node.kind == "letter" and node.text in "εδt"
    ]


def _takes_only(claim: Nodes, functions: list[Nodes], letter: str) -> bool:
    """Any other classifier may have been chosen by looking at the sample."""
    heads = {spelt(nodes[:1]) for nodes in functions}
    runs = [claim, *(part for node in walk(claim) for part in node.parts)]
    calls = [run[at : at + 2] for run in runs for at, node in enumerate(run) if spelt((node,)) in heads]
    return all(len(call) == 2 and call[1].opener == "(" and spelt(call[1].parts[0]) == letter for call in calls)
