"""`pacsym:` comments that say what names mean. They overrule all that is inferred."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from pacsym.readers.declarations import Context
from pacsym.readers.formula import read_term
from pacsym.readers.latex.expressions.rules import Pattern, hole_name
from pacsym.readers.latex.macros import Expander
from pacsym.readers.latex.nodes import Unreadable, walk
from pacsym.readers.latex.parsing import parse
from pacsym.readers.latex.tokens import Token, tokenize
from pacsym.readers.scope import nearest
from pacsym.readers.spelling import standard_name
from pacsym.readers.syntax import NAME
from pacsym.terms.errors import InputError, Place
from pacsym.terms.term import INT, REAL, Term, var
from pacsym.terms.types import HYPOTHESIS, VECTOR

DECLARATIONS = ("let", "assume", "define")
_KEYWORDS = [*DECLARATIONS, "read", "skip", "reset"]
_SIZE = re.compile(r"(?<![\w'])size\(\s*([A-Z])\s*\)|\|\s*([HCFGS])\s*\|")


def keyword_of(comment: Token) -> str:
    return re.split(r"\W", comment.text.strip(), maxsplit=1)[0]


def size_variable(name: str) -> Term:
    """The size of a set of which nothing else is said."""
    return var(f"size({name})", INT)


class Rule(NamedTuple):
    """`read PATTERN as TEXT`. `meaning` is the text as a term of `holes`, one for each hole of the pattern."""

    pattern: Pattern
    text: str
    meaning: Term
    holes: tuple[Term, ...]


@dataclass(frozen=True)
class Comments:
    """What the comments so far have said."""

    context: Context = field(default_factory=Context)
    rules: tuple[Rule, ...] = ()

    def applied(self, comment: Token, expander: Expander) -> Comments:
        """With one more comment, which is not `skip` or `reset`. Raises `InputError`."""
        keyword, context = keyword_of(comment), self.context.copy()
        start = comment.text.find(keyword) + len(keyword)
        text, place = comment.text[start:], Place(comment.file, comment.line, comment.column + start)
        if keyword == "read":
            return Comments(context, (*self.rules, _rule(text, place, context, expander)))
        if keyword not in DECLARATIONS:
            advice = nearest(keyword, _KEYWORDS)
            raise InputError(f"expected one of {', '.join(_KEYWORDS)} after pacsym:{advice}", place)
        context.apply(keyword, _with_sizes(text, context), place)
        return Comments(context, self.rules)


def _with_sizes(text: str, context: Context) -> str:
    """The size of a class that is not declared is an integer variable. It enters the scope under a plain name."""

    def plain(found: re.Match[str]) -> str:
        name = found[1] or found[2]
        if name in context.scope.variables or name in context.scope.definitions:
            return found[0]
        context.scope.variables[f"size__{name}"] = size_variable(name)
        return f"size__{name}"

    return _SIZE.sub(plain, text)


def _rule(text: str, place: Place, context: Context, expander: Expander) -> Rule:
    source, separator, meaning = text.rpartition(" as ")
    try:
        nodes = parse(expander.expand(tokenize(source, place.file, place.line, place.column)))
    except Unreadable as problem:
        raise InputError(str(problem), place) from None
    if not separator or not nodes:
        raise InputError(r"expected 'read NOTATION as TERM', as in 'read \hat{R}_S(h) as emp(h, S)'", place)
    if unknown := [node.text for node in walk(nodes) if node.kind == "unknown"]:
        raise InputError(unknown[0], place)
    meaning = _with_sizes(meaning, context)
    letters = {hole_name(node) for node in walk(nodes)[1:] if node.kind == "letter"}
    holes = tuple(sorted(name for name in map(standard_name, set(re.findall(NAME, meaning))) if name in letters))
    failures = []
    for guess in (REAL, HYPOTHESIS, VECTOR):  # the type of a hole that is not declared
        scope = context.scope.copy()
        for hole in holes:
            known = scope.definitions.pop(hole, None)
            scope.variables.setdefault(hole, var(hole, guess) if known is None else known.body)
        try:
            term = read_term(meaning, scope, place=Place(place.file, place.line, place.column + len(source) + 4))
            return Rule(Pattern(nodes, holes), meaning, term, tuple(scope.variables[hole] for hole in holes))
        except InputError as error:
            failures.append(error)
    raise failures[min(1, len(failures) - 1)]
