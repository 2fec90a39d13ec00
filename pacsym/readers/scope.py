"""The names in force at one point of a file."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import NamedTuple

from pacsym.readers.spelling import standard_name
from pacsym.readers.syntax import KEYWORDS
from pacsym.terms.errors import InputError
from pacsym.terms.term import REAL, Term, var

RESERVED = frozenset(("e", "pi", "P", "E"))


class Taken(InputError):
    """The name cannot be declared."""


class Definition(NamedTuple):
    parameters: tuple[Term, ...]
    body: Term


@dataclass
class Scope:
    """With `implicit`, reading an unknown name declares it as real."""

    variables: dict[str, Term] = field(default_factory=dict)
    definitions: dict[str, Definition] = field(default_factory=dict)
    implicit: bool = False

    def copy(self) -> Scope:
        return replace(self, variables=dict(self.variables), definitions=dict(self.definitions))

    def opened(self) -> Scope:
        """The same names, shared, but taking in new ones."""
        return replace(self, implicit=True)

    def declare(self, name: str, of: Term = REAL) -> Term:
        name = usable_name(name)
        if name in self.definitions or self.variables.setdefault(name, var(name, of)).sort is not of:
            raise Taken(f"{name} already has another meaning here: declare a name once, before its first use")
        return self.variables[name]


def usable_name(name: str) -> str:
    name = standard_name(name)
    if name in RESERVED or name in KEYWORDS:
        raise Taken(f"{name} is reserved, and cannot name a variable")
    return name


def nearest(name: str, known: list[str]) -> str:
    """A question that offers the likeliest spelling, or nothing."""
    from difflib import get_close_matches

    close = [other for other in known if other.lower() == name.lower()] or get_close_matches(name[:100], known, 1)
    return f"; did you mean {close[0]}?" if close else ""
