"""What the formulas of a step mean: each symbol's type is inferred from all of its uses, and then terms are built."""

from pacsym.notes.meaning.comments import DECLARATIONS, Comments, keyword_of
from pacsym.notes.meaning.outline import compose, names, parameters, subject
from pacsym.notes.meaning.reading import read
from pacsym.notes.meaning.said import Convention, Hint, Meaning, Said, Setting

__all__ = [
    "DECLARATIONS",
    "Comments",
    "Convention",
    "Hint",
    "Meaning",
    "Said",
    "Setting",
    "compose",
    "keyword_of",
    "names",
    "parameters",
    "read",
    "subject",
]
