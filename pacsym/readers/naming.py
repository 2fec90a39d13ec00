"""What a `let` declares, and what that assumes."""

from typing import Any

from pacsym.readers.formula import UNPLACED, Reader
from pacsym.readers.kinds import checked_arguments
from pacsym.readers.scope import Scope, Taken, nearest
from pacsym.readers.sorts import BUILT, PLAIN
from pacsym.readers.spelling import standard_name
from pacsym.readers.syntax import Source, is_name, is_rule
from pacsym.terms import build
from pacsym.terms.definedness import defined
from pacsym.terms.errors import InputError, Place
from pacsym.terms.term import Term, conjuncts, sort, var
from pacsym.terms.types import draw, is_base_set
from pacsym.terms.typing import dimensions, is_wide, kind_of, member_type, whole
from pacsym.terms.vocabulary import SORTS
from pacsym.terms.vocabulary.probability import declaration_fault, implied, is_random


def read_declaration(names: list[str], sign: str, text: str, scope: Scope, *, place: Place = UNPLACED) -> list[Term]:
    """Declares the names of a `let`, given what follows its `:`, `in` or `~`, and gives what that assumes."""
    source = Source(text, place)
    if sign == "in":  # so that a range may stand there
        source = Source(f"_ in {text}", Place(place.file, place.line, place.column - 5))
    reader = _Declarer(source, scope.opened() if sign == "~" else scope)
    tree = reader.only_tree()
    try:
        if sign == ":":
            return reader.typed(names, tree)
        if sign == "~":
            return reader.drawn(names, tree)
        return reader.members(names, tree.children[2] if is_rule(tree, "membership") else tree)
    except Taken:
        raise
    except InputError as error:
        raise reader.placed(error, tree.children[-1] if sign == "in" else tree) from None


class _Declarer(Reader):
    def typed(self, names: list[str], tree: Any) -> list[Term]:
        name, *items = tree.children if is_rule(tree, "call") else [tree]
        first = is_name(name) and name in SORTS and name != "member" and not (name == "random" and items)
        if first and (own := self._variable(name.value)) is not None and is_base_set(own):
            first = False
        if first:
            if name in ("sample", "iid") and len(items) == 1 and is_name(items[0]):
                self._count(items[0])
            of = sort(name.value, *checked_arguments(SORTS[name], self.arguments(SORTS[name], items)))
            return self._declare(names, of)
        if is_name(tree) and tree in ("set", "finite_set"):
            return self._declare(names, sort(tree.value))
        if is_name(tree) and tree not in PLAIN and self._variable(standard_name(tree)) is None:
            known = list(dict.fromkeys([*(each for each in SORTS if each != "member"), *PLAIN, *BUILT]))
            raise InputError(f"unknown type {tree[:40]}{nearest(tree, known) or '; the types are ' + ', '.join(known)}")
        of = self.types.read(tree, declaring=True)
        self._declare(names, of)
        within = [self.types.within(self.scope.variables[standard_name(each)], tree) for each in names]
        return [*(d >= 1 for d in dimensions(of)), *within]

    def drawn(self, names: list[str], tree: Any) -> list[Term]:
        if is_random(source := self.law(tree)):
            raise InputError("the law of a draw must be fixed; for a law that depends on x, write E(T for y ~ Q(x))")
        self._declare(names, draw(source))
        return conjuncts(defined(source))

    def members(self, names: list[str], tree: Any) -> list[Term]:
        members = self.domain(tree)
        if self.types.is_type(tree):
            return self.typed(names, tree)
        if kind_of(members) == "class":
            return self._declare(names, sort("member", members))
        if is_random(members) or members.op == "onward":
            raise InputError("a fixed member needs a fixed set or range")
        self._declare(names, member_type(members))
        declared = [self.scope.variables[standard_name(name)] for name in names]
        return [] if members is whole(member_type(members)) else [build.member(each, members) for each in declared]

    def _declare(self, names: list[str], of: Term) -> list[Term]:
        if of.value in SORTS and not is_wide(var("", of)) and (fault := declaration_fault(of)):
            raise InputError(fault)
        return [implied(self.scope.declare(name, of)) for name in names]
