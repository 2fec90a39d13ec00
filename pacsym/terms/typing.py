"""The type of every term. This one function serves the readers and the kernel."""

from functools import lru_cache

from pacsym.terms import types
from pacsym.terms.binders import BINDER_TABLE, FIRST_BINDERS
from pacsym.terms.functions import FUNCTIONS, plainly_integer
from pacsym.terms.operators import OPERATORS, Operator
from pacsym.terms.printing import show
from pacsym.terms.shortening import brief
from pacsym.terms.term import BINDERS, CONNECTIVES, INT, REAL, RELATIONS, Term, sort, subterms
from pacsym.terms.types import CONDITION, FUNCTION, HYPOTHESIS, IllTyped, is_arrow, is_law, is_number, is_set, is_vector
from pacsym.terms.vocabulary import SIGNATURES, SORTS, kind
from pacsym.terms.vocabulary.probability import is_given_an_event

# The named laws of one real number.
LINE_LAWS = ("Normal", "Beta", "Uniform", "Exponential", "Laplace", "Gamma")
_OF_KIND = {"number": REAL, "class": types.set_of(HYPOTHESIS)}
_WIDE_OPS = frozenset((*OPERATORS, *BINDERS.keys() - FIRST_BINDERS, "all", "origin", "onward", "between", "at"))


@lru_cache(maxsize=1 << 16)
def is_wide(term: Term) -> bool:
    """Does the term go beyond numbers, classifiers and bounded random variables, the language of format 1?"""
    if term.op == "var":
        return term.sort.value not in SORTS or (term.sort.value == "random" and bool(term.sort.args))
    if term.op in _WIDE_OPS or (term.op == "filter" and term.args[0].sort is not HYPOTHESIS):
        return True
    return any(map(is_wide, term.args))


def kind_of(term: Term) -> str:
    """The coarse type by which signatures and messages go."""
    return _kind(type_of(term)) if is_wide(term) else kind(term)


def _kind(of: Term) -> str:
    if is_number(of):
        return "number"
    if is_set(of):
        return "class" if of.args[0] is HYPOTHESIS else "set"
    return {"arrow": "map", "element": "member of a set", "law": "law of draws"}.get(of.value, of.value)


def mismatch(term: Term, wanted: Term | str, role: str = "") -> IllTyped:
    """The error that names both types."""
    name = wanted if isinstance(wanted, str) else f"type {show(wanted)}"
    error = IllTyped(f"expected {name}{role}, but {brief(term)} has type {show(type_of(term))}")
    error.term, error.wanted = term, None if isinstance(wanted, str) else wanted
    return error


@lru_cache(maxsize=1 << 16)
def type_of(term: Term) -> Term:
    """Raises `IllTyped` unless the term and all of its parts are well formed."""
    op, args = term.op, term.args
    if op == "var":
        return _declared(term)
    if op == "num":
        _require(not args and term.value >= 0, term)
        return INT if term.value.q == 1 else REAL
    if op in SIGNATURES and op not in FUNCTIONS and not (op in ("E", "contains") and is_wide(term)):
        return _of_signature(term)
    if op in ("text", "keyword", "list", "tuple", "defined"):
        for arg in args:
            type_of(arg)
        _require(op != "defined" or (len(args) == 1 and args[0].op not in ("var", "apply")), term)
        return CONDITION if op == "defined" else sort(op)
    _require(term.value is None, term)
    if op in BINDERS:
        return _of_binder(term)
    if op in OPERATORS:
        return _of_operator(OPERATORS[op], term)
    if op in FUNCTIONS:
        SIGNATURES[op].bind(term)
        _all(args, REAL)
        return INT if plainly_integer(term) else REAL
    if op in RELATIONS or op in CONNECTIVES:
        _require(op in ("and", "or") or len(args) == (1 if op == "not" else 2), term)
        _all(args, REAL if op in RELATIONS else CONDITION)
        return CONDITION
    return _of_other(term)


def _of_other(term: Term) -> Term:
    op, args = term.op, term.args
    if op == "apply" and len(args) > 1:
        return _of_application(args[0], args[1:])
    if op in ("all", "origin") and len(args) == 1:
        check_type(args[0])
        _require(op == "all" or is_vector(args[0]), term)
        return types.set_of(args[0]) if op == "all" else args[0]
    if op == "range" and len(args) == 2:
        _all(args, REAL)
        return types.finite_set_of(INT)
    if op in ("onward", "at", "between") and len(args) == (2 if op == "between" else 1):
        _all(args, REAL)
        return sort(op)
    if op == "E" and len(args) == 1:
        return _linear(args[0])
    if op == "contains" and len(args) == 2:
        wanted = member_type(args[0])
        _require(is_set(type_of(args[0])), term)
        _all(args[1:], REAL if wanted is INT else wanted)
        return CONDITION
    if op in ("index", "opaque") and len(args) == (2 if op == "index" else 1):
        _all(args[-1:], REAL)
        _require(op == "opaque" or type_of(args[0]) is sort("sequence"), term)
        return REAL
    raise IllTyped(f"a malformed {op}")


def _require(holds: bool, term: Term) -> None:
    if not holds:
        raise IllTyped(f"a malformed {term.op}")


def _all(terms: tuple[Term, ...], wanted: Term, role: str = "") -> None:
    for term in terms:
        if not types.fits(type_of(term), wanted):
            raise mismatch(term, wanted, role)


def _linear(term: Term) -> Term:
    if not is_number(of := type_of(term)) and not is_vector(of):
        raise mismatch(term, "a number or a vector")
    return REAL if of is INT else of


def check_type(of: Term) -> None:
    """Raises `IllTyped` unless this is a type of values."""
    name, args = of.value, of.args
    _require(of.op == "sort", of)
    if name == "vector" and len(args) == 1:
        if not (args[0].sort is INT if args[0].op == "var" else args[0].op == "num" and _is_count(args[0])):
            raise IllTyped(f"a dimension is a declared integer or a positive whole number, and not {brief(args[0])}")
    elif name == "element":
        _require(len(args) == 1 and types.is_base_set(args[0]), of)
    elif name in ("arrow", "set", "finite_set", "law"):
        _require(len(args) == (2 if name == "arrow" else 1), of)
        for part in args:
            check_type(part)
    else:
        plain = ("real", "int", "condition", "vector", "hypothesis", "sample", "sequence")
        _require(name in plain and not args, of)


def _is_count(literal: Term) -> bool:
    return literal.value.q == 1 and literal.value >= 1


def _declared(name: Term) -> Term:
    of = name.sort
    _require(isinstance(name.name, str) and of.op == "sort" and not name.args, name)
    if types.is_base_set(name):
        return sort(of.value, types.element(name))
    if of.value == "draw":
        _require(len(of.args) == 1 and is_law(type_of(of.args[0])), of)
        return member_type(of.args[0])
    if not is_wide(name):
        _require(len(of.args) == len(SORTS[of.value].slots), of)
        if of is INT or of.value == "finite_class":
            return INT if of is INT else types.finite_set_of(HYPOTHESIS)
        return _OF_KIND.get(SORTS[of.value].result, sort(SORTS[of.value].result))
    check_type(values := value_type(of))
    return values


def value_type(of: Term) -> Term:
    """A declared sort without its `random`."""
    if is_arrow(of) and len(of.args) == 2:
        return types.arrow(of.args[0], value_type(of.args[1]))
    return of.args[0] if of.value == "random" and len(of.args) == 1 else of


def member_type(domain: Term) -> Term:
    """The type of the variable that runs over a domain."""
    of = type_of(domain)
    if is_set(of) or is_law(of):
        return of.args[0]
    if domain.op in ("onward", "between", "at"):
        return INT if domain.op == "onward" else REAL
    raise mismatch(domain, "a range, a set, a type or a law")


def domain_kind(domain: Term) -> str:
    """One of those that `binders.py` lists."""
    if domain.op in ("range", "onward", "between", "at"):
        return domain.op
    return "law" if is_law(type_of(domain)) else "set"


def is_finite(domain: Term) -> bool:
    return type_of(domain).value == "finite_set"


@lru_cache(maxsize=1 << 14)
def in_sorts(term: Term) -> frozenset[Term]:
    """The variables that the types in a term mention: declared sets, dimensions and the laws of draws."""
    if term.op == "var":
        return term.sort.free | in_sorts(term.sort)
    return (term.free if term.op == "sort" else frozenset()).union(*map(in_sorts, term.args))


@lru_cache(maxsize=1 << 12)
def dimensions(term: Term) -> tuple[Term, ...]:
    """The variables that stand as the d of a `vector(d)` in a term or in the types of its names."""
    found: list[Term] = []
    for part in subterms(term):
        if part.op == "var":
            found += dimensions(part.sort)
        elif part.op == "sort" and is_vector(part):
            found += part.free
    return tuple(dict.fromkeys(found))


def _of_binder(term: Term) -> Term:
    _require(len(term.args) == 3 and term.args[0].op == "var", term)
    binder, (variable, domain, body) = BINDER_TABLE[term.op], term.args
    member, inner = member_type(domain), type_of(body)
    _require(variable.sort is member and variable not in in_sorts(body), term)
    if domain_kind(domain) not in binder.domains:
        raise mismatch(domain, f"a {' or a '.join(binder.domains)} for {binder.spelling or 'the set'} to run over")
    if binder.finite and member is not HYPOTHESIS and not is_finite(domain):
        advice = {"max_over": ", or else sup", "min_over": ", or else inf"}.get(term.op, "")
        raise mismatch(domain, f"a range or a finite set for {binder.spelling} to run over{advice}")
    if term.op == "integral" and domain.op != "between" and not types.is_base_set(domain):
        raise mismatch(domain, "a declared set, or 'from a to b', for the integral")
    if term.op in ("lambda", "limit"):
        _require(domain is whole(member) and (term.op == "lambda" or member is INT), term)
    if term.op == "lambda":
        check_type(inner)
        return types.arrow(member, inner)
    if term.op == "joint":
        if not is_law(inner):
            raise mismatch(body, "a law")
        return types.law(types.arrow(INT, inner.args[0]))
    if binder.body == "linear":
        return INT if plainly_integer(term) else _linear(body)
    _all((body,), CONDITION if binder.body == "condition" else REAL)
    if term.op == "filter":
        return type_of(domain)
    if term.op in ("argmin", "argmax"):
        return member
    return CONDITION if term.op in ("exists", "forall") else INT if plainly_integer(term) else REAL


def whole(of: Term) -> Term:
    """The domain that holds every value of a type."""
    return of.args[0] if of.value == "element" else Term("all", (of,))


def _of_application(function: Term, args: tuple[Term, ...]) -> Term:
    of = type_of(function)
    if of is FUNCTION:
        _all(args, REAL)
        return REAL
    for position, arg in enumerate(args):
        if not is_arrow(of):
            taken = f"{position} argument{'s' * (position != 1)}"
            raise IllTyped(f"{brief(function)} has type {show(type_of(function))}, and takes {taken}, not {len(args)}")
        # That an index is whole is a matter of definedness, as it is for the ends of a range.
        _all((arg,), REAL if of.args[0] is INT else of.args[0], f" as an argument of {brief(function)}")
        of = of.args[1]
    return of


def _of_signature(term: Term) -> Term:
    signature = SIGNATURES[term.op]
    if term.op in ("family", "bound", "load"):  # they bind their own names, or carry a table
        return _OF_KIND.get(signature.result, sort(signature.result))
    _require(term.value is None, term)
    for slot, arg in signature.bind(term):
        if "any" not in slot.kinds and _kind(type_of(arg)) not in slot.kinds and kind_of(arg) not in slot.kinds:
            raise mismatch(arg, f"a {' or a '.join(slot.kinds)}", f" in {signature.usage}")
    if term.op in LINE_LAWS:
        return types.law(REAL)
    result = signature.result if signature.result != "same" else kind(term)
    return INT if plainly_integer(term) else _OF_KIND.get(result, sort(result))


def _of_operator(operator: Operator, term: Term) -> Term:
    left, result = (side.strip() for side in operator.typing.split("->"))
    patterns = [pattern.strip() for pattern in left.split(",") if pattern]
    if patterns[-1:] == ["*"]:
        patterns = patterns[:-1] + patterns[-2:-1] * (len(term.args) - len(patterns) + 1)
    if len(patterns) != len(term.args):
        name = operator.spelling or operator.name
        raise IllTyped(f"{name} takes {len(patterns)} argument{'s' * (len(patterns) != 1)}, not {len(term.args)}")
    known: dict[str, Term] = {}
    for pattern, arg in zip(patterns, term.args, strict=True):
        if not _matches(pattern, type_of(arg), known):
            wanted = _filled(pattern, known)
            role = f" in {operator.spelling}" if operator.spelling else ""
            error = mismatch(arg, _WORDS.get(pattern, pattern) if wanted is None else wanted, role)
            error.wanted = types.VECTOR if wanted is None and pattern == "V" else wanted
            raise error
    if term.op == "density" and known["T"].value != "element":
        raise mismatch(term.args[0], "a law on a declared set")
    if term.op.endswith("_given"):
        events = [type_of(arg) is CONDITION for arg in term.args[1:]]
        _require(any(events) == is_given_an_event(term) and (not any(events) or len(events) == 1), term)
    if term.op == "converges":  # it speaks of how a number is written, so no name may stand for that
        _require(term.args[0].op not in ("var", "apply"), term)
    if term.op == "independent_under":
        _require(all(each.op == "lambda" and each.variable.sort is known["T"] for each in term.args[1:]), term)
    if term.op == "conditioned":
        _require(len(term.args) % 2 == 1, term)
        for function, value in zip(term.args[1::2], term.args[2::2], strict=True):
            _require(function.op == "lambda" and function.args[0].sort is known["T"], term)
            _require(_widened(type_of(value)) is _widened(type_of(function.args[2])), term)
    finite = [is_finite(arg) for arg in term.args if is_set(type_of(arg))]
    if (term.op == "set_union" and all(finite)) or (term.op == "set_intersection" and any(finite)):
        return types.finite_set_of(known["T"])
    if term.op == "set_complement" and known["T"].value == "element":
        return type_of(known["T"].args[0])
    made = _filled(result, known)
    assert made is not None
    return made


_WORDS = {
    "V": "a vector", "X": "a number or a vector", "set(T)": "a set", "finite_set(T)": "a finite set", "law(T)": "a law",
    "set(X)": "a set of numbers or vectors", "fun(X)": "a real function of one number or vector",
}  # fmt: skip


def _widened(of: Term) -> Term:
    return REAL if of is INT else of


def _matches(pattern: str, of: Term, known: dict[str, Term], *, exactly: bool = False) -> bool:
    head, _, inner = pattern.removesuffix(")").partition("(")
    if head == "fun":
        of = types.arrow(REAL, REAL) if of is FUNCTION else of
        return is_arrow(of) and is_number(of.args[1]) and _matches(inner, of.args[0], known, exactly=True)
    if inner:
        outer = is_set(of) if head == "set" else of.value == head and len(of.args) == 1
        return outer and _matches(inner, of.args[0], known, exactly=True)
    if head in ("V", "X", "T"):
        of = of if exactly else _widened(of)
        if head != "T" and not is_vector(of) and not (head == "X" and of is REAL):
            return False
        first = known.setdefault(head, of)
        both_sets = not exactly and is_set(first) and is_set(of) and first.args == of.args
        return first is of or both_sets
    return head == "any" or types.fits(of, sort(head))


def _filled(pattern: str, known: dict[str, Term]) -> Term | None:
    head, _, inner = pattern.removesuffix(")").partition("(")
    if not inner:
        return known.get(head) if head in ("V", "X", "T") else sort(head)
    if (part := _filled(inner, known)) is None:
        return None
    if head == "fun":
        return types.arrow(part, REAL)
    return types.law(types.arrow(INT, part)) if head == "draws" else sort(head, part)
