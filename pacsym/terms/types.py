"""Types. A type is a sort term; a declared sort may say more than the type of its values, such as that they are random.

REAL, INT, CONDITION        an INT is also a REAL
VECTOR, vector(d)           all of plain VECTOR share one unknown dimension
element(A)                  a member of `let A : set` or `let A : finite_set`
arrow(A, B)                 a function; one of several arguments takes them one by one
set_of(A), finite_set_of(A) a class is a set of HYPOTHESIS
law(A)                      a probability distribution
random(A), draw(D)          only as the sort of a declared name, whose values have type A or are drawn from D
"""

from pacsym.terms.errors import InputError
from pacsym.terms.term import INT, REAL, Term, sort

CONDITION, VECTOR, HYPOTHESIS = sort("condition"), sort("vector"), sort("hypothesis")
FUNCTION = sort("function")  # real, of any number of real arguments


class IllTyped(InputError):
    """`term` stands where a `wanted` should, if the fault is as plain as that."""

    term: Term | None = None
    wanted: Term | None = None


def vector(dimension: Term) -> Term:
    return sort("vector", dimension)


def element(base: Term) -> Term:
    return sort("element", base)


def arrow(*parts: Term) -> Term:
    """`arrow(A, B, C)` is `(A, B) -> C`."""
    return parts[0] if len(parts) == 1 else sort("arrow", parts[0], arrow(*parts[1:]))


def set_of(member: Term) -> Term:
    return sort("set", member)


def finite_set_of(member: Term) -> Term:
    return sort("finite_set", member)


def law(value: Term) -> Term:
    return sort("law", value)


def random(value: Term) -> Term:
    return sort("random", value)


def draw(source: Term) -> Term:
    return sort("draw", source)


def is_number(of: Term) -> bool:
    return of is REAL or of is INT


def is_vector(of: Term) -> bool:
    return of.value == "vector"


def is_arrow(of: Term) -> bool:
    return of.value == "arrow"


def is_set(of: Term) -> bool:
    return of.value in ("set", "finite_set") and len(of.args) == 1


def is_law(of: Term) -> bool:
    return of.value == "law" and len(of.args) == 1


def is_base_set(term: Term) -> bool:
    """Is this a variable that was declared as a bare `set` or `finite_set`, and so names a type?"""
    return term.op == "var" and term.sort.value in ("set", "finite_set") and not term.sort.args


def result_of(of: Term) -> Term:
    """What a function gives once it has all of its arguments."""
    return result_of(of.args[1]) if is_arrow(of) else of


def fits(given: Term, wanted: Term) -> bool:
    """May a value of the one type stand where the other is wanted?"""
    if given is wanted or (given is INT and wanted is REAL):
        return True
    if is_arrow(given) and is_arrow(wanted):
        return given.args[0] is wanted.args[0] and fits(given.args[1], wanted.args[1])
    return is_set(given) and wanted is set_of(given.args[0])
