"""`let`, `assume` and `define`: what is in force at one point of a file."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from typing import Any

from pacsym.readers.document import Step
from pacsym.readers.formula import read_term, read_terms
from pacsym.readers.kinds import CONDITION, WrongKind
from pacsym.readers.naming import read_declaration
from pacsym.readers.scope import Definition, Scope, usable_name
from pacsym.readers.spelling import standard_text
from pacsym.readers.syntax import NAME, Source
from pacsym.terms.errors import InputError, Place
from pacsym.terms.term import REAL, TRUE, Term, fresh, sort, var
from pacsym.terms.types import IllTyped, is_number
from pacsym.terms.typing import dimensions
from pacsym.terms.vocabulary import SORTS

MAX_DECLARATIONS = 2_000
_NAMES = rf"\s*{NAME}(?:\s*,\s*{NAME})*\s*"
_LET = re.compile(rf"({_NAMES})(:|(?<=\s)in\b|∈|~)")
_DEFINE = re.compile(rf"\s*({NAME})\s*(?:\(({_NAMES})\)\s*)?:?=(?![=>])")
# The sort that stands for every term of its kind.
_GENERAL_SORTS = {
    SORTS[name].result: sort(name) for name in ("event", "hypothesis", "class", "function", "sample", "iid")
}


@dataclass
class Context:
    """Each method takes the text after its keyword, and the place of that text's first character."""

    scope: Scope = field(default_factory=Scope)
    assumptions: tuple[Term, ...] = ()

    def copy(self) -> Context:
        return Context(self.scope.copy(), self.assumptions)

    def step(self, place: Place, claim: Term, **details: Any) -> Step:
        """A step that speaks of `vector(d)` assumes `d >= 1`, wherever the type is written."""
        sizes = dict.fromkeys(d >= 1 for part in (*self.assumptions, claim) for d in dimensions(part))
        assumptions = (*self.assumptions, *(size for size in sizes if size not in self.assumptions))
        return Step(place, claim, assumptions, tuple(self.scope.variables.values()), **details)

    def apply(self, keyword: str, text: str, place: Place) -> None:
        source = Source(text, place)
        try:
            {"let": self._let, "assume": self._assume, "define": self._define}[keyword](source)
            if len(self.assumptions) + len(self.scope.variables) + len(self.scope.definitions) > MAX_DECLARATIONS:
                raise InputError(f"more than {MAX_DECLARATIONS:,} names and assumptions are in force, the limit")
        except InputError as error:
            raise error if error.place else source.error(error.message, len(text) - len(text.lstrip())) from None

    def _let(self, source: Source) -> None:
        if not (head := _LET.match(standard_text(source.text))):
            raise InputError("expected names and a type, as in 'let m, n : int', 'let h in H' or 'let z ~ D'")
        text, place = source.part(head.end())
        names, sign = [name.strip() for name in head[1].split(",")], head[2].replace("∈", "in")
        for condition in read_declaration(names, sign, text, self.scope, place=place):
            if condition is not TRUE and condition not in self.assumptions:
                self.assumptions += (condition,)

    def _assume(self, source: Source) -> None:
        conditions = read_terms(source.text, self.scope.opened(), want=CONDITION, place=source.start)
        self.assumptions += tuple(conditions)

    def _define(self, source: Source) -> None:
        if not (head := _DEFINE.match(standard_text(source.text))):
            raise InputError("expected 'define a = T' or 'define f(x, y) = T'")
        name = usable_name(head[1])
        names = [usable_name(parameter.strip()) for parameter in head[2].split(",")] if head[2] else []
        if name in self.scope.variables or name in self.scope.definitions:
            raise InputError(f"{name} is already in use: a definition comes once, before its uses, and is not circular")
        if len({name, *names}) <= len(names):
            raise InputError(f"{name} and its parameters need different names")
        try:
            definition = self._definition(source.part(head.end()), dict.fromkeys(names, REAL))
            circular = name in self.scope.variables
        except InputError as error:
            if not (circular := bool(re.match(rf"{name} is not a function|unknown function {name}\b", error.message))):
                raise
        if circular:
            raise InputError(f"the definition of {name} is circular")
        self.scope.definitions[name] = definition

    def _definition(self, body: Source, sorts: dict[str, Term]) -> Definition:
        """A parameter is a number unless the body uses it as something else."""
        # Fresh names keep a parameter apart from a variable of the same name inside an earlier definition.
        parameters: dict[str, Term] = {}
        for name, of in sorts.items():
            taken = [*self.scope.variables.values(), *parameters.values()]
            parameters[name] = fresh(var(name, of), [*taken, *(var(other) for other in sorts if other != name)])
        inner = self.scope.copy().opened()
        inner.variables |= parameters
        try:
            term = read_term(body.text, inner, place=body.start)
        except IllTyped as error:
            misread = [name for name, variable in parameters.items() if variable is error.term and sorts[name] is REAL]
            kinds = error.kinds if isinstance(error, WrongKind) else ()
            fitting = [_GENERAL_SORTS[wanted] for wanted in kinds if wanted in _GENERAL_SORTS]
            if error.wanted is not None and not is_number(error.wanted):
                fitting.append(error.wanted)
            if not misread or not fitting:
                raise
            return self._definition(body, sorts | {misread[0]: fitting[0]})
        if clash := [x.name for x in parameters.values() if x.name not in sorts and x.name in inner.variables]:
            raise InputError(f"declare {clash[0]} before this definition")
        self.scope.variables.update({name: x for name, x in inner.variables.items() if name not in parameters})
        return Definition(tuple(parameters.values()), term)
