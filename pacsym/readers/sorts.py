"""Types as they are written after `let NAME :` and after `in`."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

from pacsym.readers.scope import Definition, nearest
from pacsym.readers.spelling import standard_name
from pacsym.readers.syntax import is_name, is_rule
from pacsym.terms import build, types
from pacsym.terms.errors import InputError
from pacsym.terms.term import INT, REAL, TRUE, Term, sort
from pacsym.terms.typing import check_type, kind_of, member_type, type_of, whole

PLAIN = {"real": REAL, "int": INT, "vector": types.VECTOR, "hypothesis": types.HYPOTHESIS}
BUILT = ("vector", "set", "finite_set", "law", "random")


class TypeReader:
    """`variable` looks a name up, and `dimension` reads the argument of `vector(d)`."""

    def __init__(
        self,
        variable: Callable[[str], Term | None],
        dimension: Callable[[Any], Term],
        definitions: Mapping[str, Definition],
    ) -> None:
        self.variable, self.dimension, self.definitions = variable, dimension, definitions

    def is_type(self, tree: Any) -> bool:
        """Is it a type, and not a term? A user's own name comes first."""
        if is_rule(tree, "group"):
            return self.is_type(tree.children[1])
        if self._is_defined_set(tree):
            return False
        head = tree.children[0] if is_rule(tree, "call") else tree
        names = BUILT if is_rule(tree, "call") else PLAIN
        return is_rule(tree, "arrow") or (is_name(head) and head in names and self.variable(head.value) is None)

    def _is_defined_set(self, tree: Any) -> bool:
        head = tree.children[0] if is_rule(tree, "call") else tree
        own = self.definitions.get(standard_name(head.value)) if is_name(head) else None
        return own is not None and bool(own.parameters) == (head is not tree) and kind_of(own.body) in ("set", "class")

    def _set(self, tree: Any) -> Term | None:
        """The declared set that a name stands for."""
        found = self.variable(standard_name(tree.value)) if is_name(tree) else None
        return found if found is not None and types.is_set(type_of(found)) else None

    def read(self, tree: Any, *, declaring: bool = False) -> Term:
        """Only a declared name can be `random`, and then only in the end."""
        if is_rule(tree, "group"):
            return self.read(tree.children[1], declaring=declaring)
        if is_rule(tree, "arrow"):
            taken = [self.read(item) for item in _items(tree.children[0])]
            return types.arrow(*taken, self.read(tree.children[2], declaring=declaring))
        if (members := self._set(tree)) is not None:
            return member_type(members)
        if self._is_defined_set(tree):
            raise InputError("a defined set cannot stand in a type: declare it with let, or write 'in'")
        if is_name(tree) and tree in PLAIN:
            return PLAIN[tree.value]
        if not is_rule(tree, "call") or tree.children[0] not in BUILT:
            name = str(tree.children[0] if is_rule(tree, "call") else tree if is_name(tree) else "")
            advice = nearest(name, [*PLAIN, *BUILT]) or "; a set of things is declared first, as in 'let A : set'"
            raise InputError(f"unknown type {name[:40]}{advice}" if name else "expected a type, such as int -> real")
        name, *items = tree.children
        if len(items) != 1:
            raise InputError(f"{name} takes one argument")
        if name == "random" and not declaring:
            raise InputError("random(...) can only be the last part of a declared type, as in int -> random(real)")
        made = sort(name.value, self.dimension(items[0]) if name == "vector" else self.read(items[0]))
        check_type(made.args[0] if name == "random" else made)
        return made

    def values(self, tree: Any) -> Term:
        """The domain that a type stands for. In `law(H)` are only the laws that give members of `H`."""
        every = whole(self.read(tree))
        each = build.bound_variable("x", every, *self._sets_in(tree))
        inside = self.within(each, tree)
        return every if inside is TRUE else build.binder("filter", each, every, inside)

    def _sets_in(self, *trees: Any) -> list[Term]:
        """A variable that is bound around the condition on them must not capture these."""
        found = [members for tree in trees if (members := self._set(tree)) is not None]
        return found + [members for tree in trees for members in self._sets_in(*getattr(tree, "children", ()))]

    def within(self, value: Term, tree: Any) -> Term:
        """What it adds to the type of a value that the name of a class or a subset stands in it, as in `Z -> H`."""
        if is_rule(tree, "group"):
            return self.within(value, tree.children[1])
        if (members := self._set(tree)) is not None:
            return TRUE if types.is_base_set(members) else build.member(value, members)
        if is_rule(tree, "arrow"):
            return self._for_arguments(value, _items(tree.children[0]), tree.children[2])
        if not is_rule(tree, "call") or tree.children[0] == "vector":
            return TRUE
        if tree.children[0] == "random":
            return self.within(value, tree.children[1])
        each = build.bound_variable("x", value, *self._sets_in(tree))
        return _for_all(each, value, self.within(each, tree.children[1]))

    def _for_arguments(self, function: Term, taken: list[Any], result: Any) -> Term:
        if not taken:
            return self.within(function, result)
        members = self._set(taken[0])
        domain = self.values(taken[0]) if members is None else members
        each = build.bound_variable("x", domain, function, *self._sets_in(*taken, result))
        return _for_all(each, domain, self._for_arguments(build.applied(function, each), taken[1:], result))


def _items(tree: Any) -> list[Any]:
    return tree.children[1:] if is_rule(tree, "tuple") else [tree]


def _for_all(variable: Term, domain: Term, condition: Term) -> Term:
    return TRUE if condition is TRUE else build.binder("forall", variable, domain, condition)
