"""Typed constructors: each picks the operator that fits its arguments, and raises `IllTyped` where none does."""

from pacsym.terms import types
from pacsym.terms.operators import OPERATORS, UNWRITTEN
from pacsym.terms.shortening import brief
from pacsym.terms.term import INT, ONE, REAL, TRUE, ZERO, Operand, Term, all_of, call, fresh, number, substitute, var
from pacsym.terms.types import IllTyped, is_law, is_number, is_set, is_vector
from pacsym.terms.typing import in_sorts, is_wide, member_type, mismatch, type_of, whole

_ON_VECTORS = {"+": "plus", "-": "minus"}
_ON_SETS = {"union": "set_union", "intersection": "set_intersection", "complement": "set_complement", "size": "count"}
# The names that only the wider language has, and those of format 1 to which it adds a meaning.
NAMES = frozenset(each.spelling for each in OPERATORS.values() if each.name not in UNWRITTEN) - {"", "signs"}
SHARED_NAMES = frozenset((*_ON_SETS, "convex", "E", "P", "Var"))


def checked(term: Term) -> Term:
    type_of(term)
    return term


def _term(operand: Operand) -> Term:
    return operand if isinstance(operand, Term) else number(operand)


def as_type(term: Term, wanted: Term) -> Term:
    """The term, with 0 read as the zero vector where a vector is wanted."""
    return Term("origin", (wanted,)) if term is ZERO and is_vector(wanted) else term


def _alike(a: Operand, b: Operand) -> tuple[Term, Term]:
    a, b = _term(a), _term(b)
    a, b = as_type(a, type_of(b)), as_type(b, type_of(a))
    if is_number(type_of(a)) and not is_number(type_of(b)):
        raise mismatch(a, type_of(b), f" beside {brief(b)}")
    return a, b


def arithmetic(op: str, left: Operand, right: Operand) -> Term:
    """One of + - * / ^, on numbers, vectors or a law."""
    a, b = _alike(left, right) if op in "+-" else (_term(left), _term(right))
    first, second = is_vector(type_of(a)), is_vector(type_of(b))
    if op == "*" and first and second:
        raise IllTyped(f"{brief(a)} and {brief(b)} are both of type vector: write dot({brief(a)}, {brief(b)})")
    if op == "*" and (first or second):
        return checked(Term("scale", (b, a) if first else (a, b)))
    if op == "^" and is_law(type_of(a)):
        return checked(Term("draws_of", (a, b)))
    if first and op != "^":
        op = _ON_VECTORS.get(op, "shrink")
    return checked(Term(op, (a, b)))


def add(a: Operand, b: Operand) -> Term:
    return arithmetic("+", a, b)


def subtract(a: Operand, b: Operand) -> Term:
    return arithmetic("-", a, b)


def multiply(a: Operand, b: Operand) -> Term:
    return arithmetic("*", a, b)


def divide(a: Operand, b: Operand) -> Term:
    return arithmetic("/", a, b)


def negative(a: Term) -> Term:
    return checked(Term("opposite" if is_vector(type_of(a)) else "neg", (a,)))


def inner(a: Term, b: Term) -> Term:
    """The product of two numbers, or the inner product of two vectors."""
    return checked(call("dot", a, b) if is_vector(type_of(a)) else a * b)


def length(a: Term) -> Term:
    return checked(call("norm" if is_vector(type_of(a)) else "abs", a))


def relation(op: str, left: Operand, right: Operand) -> Term:
    a, b = _alike(left, right)
    if is_number(type_of(a)) or op not in ("=", "!="):
        return checked(Term(op, (a, b)))
    same = checked(Term("same", (a, b)))
    return same if op == "=" else Term("not", (same,))


def applied(function: Term, *args: Term) -> Term:
    """`f(x)` or `f[x]`. A written-out function is unfolded, and a vector gives its coordinate."""
    if not args:
        return function
    of, arg = type_of(function), args[0]
    if is_vector(of):
        return applied(checked(Term("coordinate", (function, arg))), *args[1:])
    if function.op == "lambda":
        variable, _, body = function.args
        checked(Term("apply", (function, arg := as_type(arg, variable.sort))))
        # Between the integers, a sequence is taken to keep its last value.
        arg = call("floor", arg) if variable.sort is INT and type_of(arg) is not INT else arg
        return applied(instantiate(body, {variable: arg}), *args[1:])
    if not types.is_arrow(of):
        return checked(Term("apply", (function, *args)))
    head = function.args if function.op == "apply" else (function,)
    return applied(checked(Term("apply", (*head, as_type(arg, of.args[0])))), *args[1:])


def instantiate(term: Term, values: dict[Term, Term]) -> Term:
    """Substitute, and unfold each function that was put in where it is applied."""
    result = substitute(term, values)
    return reduced(result) if any(value.op in ("lambda", "apply") for value in values.values()) else result


def reduced(term: Term) -> Term:
    if not term.args or not is_wide(term) or term.op == "sort":
        return term
    args = tuple(map(reduced, term.args))
    return applied(*args) if term.op == "apply" and args[0].op in ("lambda", "apply") else term.with_args(args)


def binder(op: str, variable: Term, domain: Term, body: Term) -> Term:
    """`op` names a row of the table of binders."""
    return checked(Term(op, (variable, domain, body)))


def function(variable: Term, body: Term) -> Term:
    return binder("lambda", variable, whole(variable.sort), body)


def bound_variable(name: str, domain: Term, *avoid: Term) -> Term:
    """A variable for a binder over the domain, that captures nothing in these terms."""
    taken = [variable for term in (domain, *avoid) for variable in term.free | in_sorts(term)]
    return fresh(var(name, member_type(domain)), taken)


def member(value: Term, domain: Term) -> Term:
    """The condition `value in domain`."""
    if domain.op == "range":
        whole_number = TRUE if type_of(value) is INT else Term("=", (call("floor", value), value))
        return checked(all_of(whole_number, domain.args[0] <= value, value <= domain.args[1]))
    return checked(Term("contains", (domain, as_type(value, member_type(domain)))))


def named(name: str, *args: Term) -> Term:
    """A call of one of `NAMES`, such as `norm(v, 1)`."""
    if name == "norm" and len(args) == 2:
        orders = {ONE: "norm_one", number(2): "norm", Term("inf"): "norm_inf"}
        if args[1] not in orders:
            raise IllTyped(f"the second argument of norm is 1, 2 or inf, and not {brief(args[1])}")
        return checked(Term(orders[args[1]], args[:1]))
    if name == "convex" and len(args) == 1:
        name = "convex_set" if is_set(type_of(args[0])) else "convex_on"
    elif name in ("union", "intersection") and len(args) > 2:
        return named(name, named(name, *args[:2]), *args[2:])
    elif name in ("dot", "grad", "subgradient", "project") and len(args) == 2:
        first, second = map(type_of, args)
        wanted = first.args[0] if types.is_arrow(first) else second.args[0] if is_set(second) else first
        wanted = second if wanted is INT and name == "dot" else wanted
        args = tuple(as_type(arg, wanted) for arg in args)
    return checked(Term(_ON_SETS.get(name, name), args))


def given(op: str, quantity: Term, *conditions: Term) -> Term:
    """`E`, `P` or `Var` given one condition, or given some values."""
    if any(type_of(each) is types.CONDITION for each in conditions):
        event = checked(all_of(*conditions))
        return checked(Term("P", (quantity, event)) if op == "P" else Term(f"{op}_given", (quantity, event)))
    return checked(Term(f"{op}_given", (quantity, *conditions)))


def extremum(op: str, clauses: list[tuple[Term, Term]], body: Term) -> Term:
    """An extreme value over several clauses, of which an inner one may be empty for some outer values."""
    value = bound_variable("y", whole(REAL), body, *(part for clause in clauses for part in clause))
    reached = relation("=", value, body)
    for variable, domain in reversed(clauses):
        reached = binder("exists", variable, domain, reached)
    return binder(op, value, binder("filter", value, whole(REAL), reached), value)
