"""The variables of a step: their names, their sorts, and unknown functions for what is not understood."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from pacsym.notes.meaning.notation import printed
from pacsym.notes.meaning.said import Convention
from pacsym.notes.meaning.symbols import Symbol, Table
from pacsym.notes.meaning.unification import Type
from pacsym.readers.latex.expressions.names import has_font, name_of, spelling
from pacsym.readers.latex.expressions.tree import SQUARE, Name
from pacsym.readers.latex.nodes import Nodes
from pacsym.readers.scope import RESERVED
from pacsym.readers.syntax import KEYWORDS
from pacsym.terms import build, types
from pacsym.terms.term import INT, REAL, Term, sort, var
from pacsym.terms.typing import type_of

_UNSPELT = ("outcome", "point", "draw", SQUARE)


def with_random(of: Term) -> Term:
    if types.is_arrow(of):
        return types.arrow(of.args[0], with_random(of.args[1]))
    return types.random(of)


def with_whole_values(of: Term) -> Term:
    if types.is_arrow(of):
        return types.arrow(of.args[0], with_whole_values(of.args[1]))
    return INT if of is REAL else of


def blanked(nodes: Nodes, names: list[Name]) -> Nodes:
    """With the place of each name among the arguments for its letter, so that a bound name may be any."""
    found = []
    for node in nodes:
        if node.kind == "letter" and (name := name_of(node)[0]) in names and not name.marks:
            node = replace(node, kind="symbol", text=f"#{names.index(name)}", style=())
        if node.parts or node.sub or node.sup:
            sub, sup = node.sub and blanked(node.sub, names), node.sup and blanked(node.sup, names)
            node = replace(node, parts=tuple(blanked(part, names) for part in node.parts), sub=sub, sup=sup)
        found.append(node)
    return tuple(found)


class Variables:
    def __init__(self, table: Table) -> None:
        self.table = table
        scope = table.comments.context.scope
        self.taken: dict[str, Any] = dict.fromkeys((*RESERVED, *KEYWORDS, *scope.variables, *scope.definitions))
        self.names: dict[Any, str] = {}
        self.written: dict[str, str] = {}  # the author's notation for each name
        self.conventions: dict[str, Convention] = {}
        self.vector = types.VECTOR
        self._carriers: dict[Type | str, Term] = {}
        owners = [symbol for symbol in table.symbols.values() if symbol.owner is symbol]
        for symbol in sorted(owners, key=lambda each: (has_font(each.name), not each.is_bare and not each.labels)):
            self.name_of(symbol)

    def fresh_name(self, key: Any, wanted: str, written: str) -> str:
        if key not in self.names:
            name, count = wanted, 1
            while name in self.taken:
                count += 1
                stem = wanted.rstrip("'")
                name = f'{wanted[:-1]} #{count}"' if wanted[0] == '"' else f"{stem}_{count}{wanted[len(stem) :]}"
            self.taken[name], self.names[key], self.written[name] = key, name, written
        return self.names[key]

    def name_of(self, symbol: Symbol) -> str:
        if symbol in self.names:
            return self.names[symbol]
        labels = [label for label in symbol.labels if label is not None]
        shown = "".join(labels) if not set(symbol.layout) - {"_", " "} else ",".join(labels)
        written = printed(symbol.name) + (("^" if symbol.layout == "^" else "_") + shown if labels else "")
        if symbol.layout in ("^", "(") and labels:
            written = f"{printed(symbol.name)}{'^' if symbol.layout == '^' else '_'}({shown})"
        name = symbol.name._replace(marks=tuple(mark for mark in symbol.name.marks if mark not in _UNSPELT))
        wanted = spelling(name, (shown.replace(",", "_"),) if labels else ()) or f'"{written}"'
        if isinstance(symbol.declared, Term) and symbol.declared.op == "var":
            self.names[symbol] = symbol.declared.name
            self.written.setdefault(symbol.declared.name, written)
        elif wanted in self.taken and has_font(symbol.name) and wanted[0] != '"':
            wanted = spelling(name, (symbol.name.style[0].partition("-")[0], *labels)) or wanted
        return self.fresh_name(symbol, wanted, written)

    def sort_of(self, of: Type) -> Term:
        of = of.root
        if of.sort is not None:
            return of.sort
        if of.kind in ("arrow", "set", "law"):
            first = INT if of.whole and of.args[0].known == "number" and of.kind != "law" else self.sort_of(of.args[0])
            if of.kind == "arrow":
                return types.arrow(first, self.sort_of(of.args[1]))
            return types.law(first) if of.kind == "law" else (types.finite_set_of if of.finite else types.set_of)(first)
        plain = {"number": REAL, "condition": types.CONDITION, "vector": self.vector}
        return plain[of.kind] if of.kind in plain else types.element(self._carrier(of))

    def _carrier(self, of: Type) -> Term:
        """The set of the things of a type about which nothing is known."""
        key = of.kind or of
        if key not in self._carriers:
            members = [symbol for symbol in self.table.symbols.values() if symbol.value.root is of and key is of]
            stem = (spelling(Name(members[0].name.letter)) if members else None) or of.kind or "other"
            written = f"the values of {members[0].name.letter}" if members else f"{stem} values"
            name = self.fresh_name(("carrier", key), f"{stem}_values", written)
            self._carriers[key] = var(name, sort("finite_set" if of.finite and key is of else "set"))
        return self._carriers[key]

    def unknown(self, key: Any, written: str, args: list[Term], result: Term, random: bool = False) -> Term:
        """Some function of the arguments, the same wherever the key and their types are."""
        of = types.arrow(*(REAL if (each := type_of(arg)) is INT else each for arg in args), result)
        of = with_random(of) if random else of
        text = " ".join(written.replace('"', "″").split())
        return build.applied(var(self.fresh_name((key, of), f'"{text}"', text), of), *args)

    def take(self, text: str, condition: Term | None, *names: Term) -> None:
        """Note a convention."""
        about = frozenset().union(*(term.free for term in names or ([condition] if condition is not None else [])))
        self.conventions.setdefault(text, Convention(text, condition, about))
