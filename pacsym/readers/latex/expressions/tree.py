"""The tree of a formula. It has no types yet, and each part keeps the nodes that it was read from.

    kind            text                            args
    number          its digits
    constant        e, pi, inf or true
    name            a mark for each index: _ , ; ^  the indices; `name` is the symbol with its other marks
    label           a word that stands as an index
    call            the separators                  the function, then the arguments
    add             + or -                          two operands
    negative, divide, power, transpose              the operands
    product         " " or "·" for each joint       the factors
    function        its name in the language        the arguments
    bars, norm, inner   a label, if any             what stands inside
    stretch         "together", if in brackets      clause, member: `x_1, ..., x_n`
    changed                                         stretch, index, value: `x_1, ..., x_i', ..., x_n`
    relation, logic     the sign                    the operands
    binder          what it does, as "sum" or "E"   clause, body
    clause          the kind of its domain          variable, filter, then the domain
    mean            E, P or Var                     what is averaged, then what is given
    unknown         what it looks like              the values that it is some function of
    opaque                                          none: only its nodes say what it is

The others are named for what they are: tuple, listed, interval, range, numbers, sets, indicator, gradient, divergence,
positive, law, law_of, maps, operator, property, cases and ruled.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain
from typing import Any, NamedTuple

from pacsym.readers.latex.nodes import Nodes


class Foreign(Exception):
    """The nodes between two brackets are not understood."""


class Name(NamedTuple):
    """A letter or a word with all that belongs to its identity. `marks` are primes, stars and raised labels."""

    letter: str
    style: tuple[str, ...] = ()
    marks: tuple[str, ...] = ()

    @property
    def unprimed(self) -> Name:
        return self._replace(marks=tuple(mark for mark in self.marks if mark != "'"))

    @property
    def unindexed(self) -> Name:
        """A member of a sequence that is bound by itself has its index as a mark."""
        return self._replace(marks=tuple(mark for mark in self.marks if mark[0] != "_"))

    @property
    def unbold(self) -> Name:
        """The letter of a vector's coordinates."""
        return self._replace(style=tuple(font for font in self.style if font not in ("bold", "vec")))

    def among(self, letters: str) -> bool:
        return len(self.letter) == 1 and self.letter in letters

    @property
    def is_script(self) -> bool:
        return "script" in self.style or "curly" in self.style


NOBODY = Name("")
FALLING = Name("falling")  # the name of the clause of terms that are written from the last to the first
SQUARE = "square"  # the mark of a name whose raised index stands in square brackets
TOGETHER = "together"  # the text of a stretch in brackets, which is one thing and no list of things


@dataclass(eq=False, slots=True)  # never changed, though to freeze it would slow all reading
class Expr:
    """Two occurrences are never equal, so that each can have a type of its own. `shape` compares them."""

    kind: str
    text: str = ""
    args: tuple[Expr, ...] = ()
    name: Name = NOBODY
    nodes: Nodes = field(default=(), repr=False)
    inside: list[Expr] | None = field(default=None, init=False, repr=False)  # kept by `parts`

    @property
    def is_plain_name(self) -> bool:
        return self.kind == "name" and not self.args

    @property
    def is_list(self) -> bool:
        """What is said of `x_1, ..., x_n` is said of each, unless they stand in brackets."""
        return self.kind == "stretch" and self.text != TOGETHER

    def at(self, nodes: Nodes) -> Expr:
        return self if self.nodes else Expr(self.kind, self.text, self.args, self.name, nodes)

    def with_args(self, args: Iterable[Expr]) -> Expr:
        return Expr(self.kind, self.text, tuple(args), self.name, self.nodes)

    def shape(self) -> tuple[Any, ...]:
        inner = self.nodes if self.kind == "opaque" else tuple(map(Expr.shape, self.args))
        return self.kind, self.text, self.name, inner


def make(kind: str, text: str = "", *args: Expr) -> Expr:
    return Expr(kind, text, args)


def whole_number(value: int) -> Expr:
    return make("negative", "", whole_number(-value)) if value < 0 else Expr("number", str(value))


def named(name: Name, *indices: Expr) -> Expr:
    return Expr("name", "_" + "," * (len(indices) - 1) if indices else "", indices, name)


def truth() -> Expr:
    return Expr("constant", "true")


def joined(sign: str, parts: list[Expr]) -> Expr:
    parts = [part for part in parts if (part.kind, part.text, sign) != ("constant", "true", "and")]
    return truth() if not parts else parts[0] if len(parts) == 1 else make("logic", sign, *parts)


def clause(kind: str, variable: Expr, *domain: Expr, where: Expr | None = None) -> Expr:
    """`kind` is range, onward, in, law, all, between, at, or unstated for a sum that gives no end."""
    return make("clause", kind, variable, where or truth(), *domain)


def bound(operator: str, clauses: list[Expr], body: Expr) -> Expr:
    for each in reversed(clauses):
        body = make("binder", operator, each, body)
        operator = "E" if operator == "P" else operator
    return body


def bound_names(head: Expr) -> list[Expr]:
    """The variables of a clause."""
    variable = head.args[0]
    return list(variable.args) if variable.kind == "tuple" else [variable]


def parts(expr: Expr) -> Iterator[Expr]:
    if expr.inside is None:
        expr.inside, stack = [], list(expr.args[::-1])
        while stack:
            expr.inside.append(part := stack.pop())
            stack += part.args[::-1]
    return chain((expr,), expr.inside)


def copied(expr: Expr) -> Expr:
    return expr.with_args(map(copied, expr.args))


def rewritten(expr: Expr, change: Callable[[Expr], Expr]) -> Expr:
    """With `change` applied to each part, innermost first."""
    if not expr.args:
        return change(expr)
    args = tuple([rewritten(arg, change) for arg in expr.args])
    return change(expr if args == expr.args else expr.with_args(args))
