"""Lecture notes as their authors have them: LaTeX, Markdown and the Markdown cells of notebooks."""

from pacsym.notes.chains import Link
from pacsym.notes.discourse import Discourse
from pacsym.notes.meaning import DECLARATIONS, keyword_of
from pacsym.notes.posing import Book, Draft
from pacsym.readers.document import Block, Document, Step
from pacsym.readers.files import Files, suffix_of
from pacsym.readers.latex.passages import Comment
from pacsym.readers.reading import read_passages


def read_notes(path: str, text: str, files: Files | None = None) -> Document:
    """One block for each stretch between `reset` comments. Its steps are yet to be read as terms: see `Draft`."""
    passages, expander, _ = read_passages(path, text, files)
    document, is_tex = Document(path, text, passages=passages, theorems=expander.theorems), suffix_of(path) == ".tex"
    declares = any(isinstance(passage, Comment) and keyword_of(passage.token) in DECLARATIONS for passage in passages)
    discourse = Discourse(expander)
    discourse.read(passages)
    book = Book(discourse, not declares, "% pacsym: {}" if is_tex else "<!-- pacsym: {} -->")
    for links in discourse.stretches:
        if steps := tuple(_step(link, book) for link in links if not link.hidden):
            document.blocks.append(Block("", steps[0].place, steps))
    document.errors = [
        document.error(error.message, error.place) if error.place and error.place.file == path else error
        for error in (*expander.errors, *discourse.errors)
    ]
    return document


def _step(link: Link, book: Book) -> Step:
    section = book.discourse.sites[link].section
    is_gap = link.formula.environment == "text"
    return Step(link.place, None, written=link.written, section=section, is_gap=is_gap, note=Draft(link, book))
