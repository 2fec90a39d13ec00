"""Terms as text in the language. Reading the text back gives the same term."""

from itertools import pairwise

from flint import fmpq, fmpz

from pacsym.terms.operators import OPERATORS
from pacsym.terms.term import BINDERS, INT, RELATIONS, Term, substitute
from pacsym.terms.types import result_of

QUANTIFIER, IFF, IMPLIES, OR, AND, NOT, RELATION, SUM, PRODUCT, SIGN, POWER, ATOM = range(12)
# Each operator with its text, its own level, and the least levels of its left and right operands.
_INFIX = {
    "<=>": (" <=> ", IFF, IMPLIES, IMPLIES),
    "=>": (" => ", IMPLIES, OR, IMPLIES),
    **{op: (f" {op} ", RELATION, SUM, SUM) for op in RELATIONS},
    "+": (" + ", SUM, SUM, PRODUCT),
    "-": (" - ", SUM, SUM, PRODUCT),
    "*": ("*", PRODUCT, PRODUCT, POWER),
    "/": ("/", PRODUCT, PRODUCT, POWER),
    "^": ("^", POWER, ATOM, POWER),
}
_INFIX |= {
    name: _INFIX[sign]
    for name, sign in {"plus": "+", "minus": "-", "scale": "*", "shrink": "/", "same": "=", "draws_of": "^"}.items()
}


def show(term: Term, at_least: int = QUANTIFIER) -> str:
    """The text of a term, in brackets if it binds more loosely than `at_least`."""
    text, level = _layout(term)
    return text if level >= at_least else f"({text})"


def decimal_text(value: fmpq) -> str:
    """A terminating decimal >= 0 in full, with an exponent where that saves many zeros."""
    places = 0 if value.q == 1 else value.q.bit_length()
    digits = str(value.p * fmpz(10) ** places // value.q)
    kept = digits.rstrip("0") or "0"
    exponent = len(digits) - len(kept) - places
    if exponent >= 20 or exponent + len(kept) < -4:
        return f"{kept[0]}{'.' if kept[1:] else ''}{kept[1:]}e{exponent + len(kept) - 1}"
    if exponent >= 0:
        return kept + "0" * exponent
    padded = kept.rjust(1 - exponent, "0")
    return f"{padded[:exponent]}.{padded[exponent:]}"


def is_chain(term: Term) -> bool:
    """Is this an "and" that can be written as `a < b < c`?"""
    links = term.args
    joined = term.op == "and" and len(links) > 1 and all(link.op in RELATIONS for link in links)
    return joined and all(left.args[1] is right.args[0] for left, right in pairwise(links))


def _layout(term: Term) -> tuple[str, int]:
    op, args = term.op, term.args
    if op in _INFIX:
        text, level, left, right = _INFIX[op]
        return show(args[0], left) + text + show(args[1], right), level
    if op in ("neg", "opposite"):
        return "-" + show(args[0], POWER), SIGN
    if op == "not" and args[0].op == "same":
        return " != ".join(show(side, SUM) for side in args[0].args), RELATION
    if op == "contains" and len(args) == 2 and _is_plain_set(args[0]):
        return f"{show(args[1], SUM)} in {show(args[0], SUM)}", RELATION
    if op == "sort" and term.value == "arrow":
        taken = [args[0]]
        while (term := term.args[1]).value == "arrow":
            taken.append(term.args[0])
        domain = show(taken[0], SUM) if len(taken) == 1 else f"({', '.join(map(show, taken))})"
        return f"{domain} -> {show(term)}", RELATION
    if op == "all" or (op == "sort" and term.value == "element"):
        return _layout(args[0])
    if op == "not":
        return "not " + show(args[0], NOT), NOT
    if is_chain(term):
        return show(args[0].args[0], SUM) + "".join(f" {link.op} {show(link.args[1], SUM)}" for link in args), RELATION
    if op in ("and", "or") and args:
        level = AND if op == "and" else OR
        return f" {op} ".join(show(arg, level + 1) for arg in args), level
    if op in ("exists", "forall"):
        return f"{op} {_clause(term)} : {show(args[2])}", QUANTIFIER
    if op == "derivative":
        return _derivative(term), ATOM
    if op in BINDERS and op != "filter":
        body = show(args[2], IFF if op == "chance_over" else QUANTIFIER)
        return f"{BINDERS[op]}({body} for {_clause(term)})", ATOM
    return _atom(term), ATOM


def _is_plain_set(members: Term) -> bool:
    """Classes, which hold classifiers, keep the spelling `contains(H, h)`."""
    if members.op == "var":
        return members.sort.value in ("set", "finite_set")
    if members.op == "filter":
        return members.variable.sort.value != "hypothesis"
    return members.op in ("all", "apply") or members.op in OPERATORS


def _is_law(domain: Term) -> bool:
    head = domain.args[0] if domain.op == "apply" else domain
    if head.op == "var":
        return result_of(head.sort).value == "law"
    return head.op in ("signs", "draws_of", "joint", "conditioned") or head.op[0].isupper()


def _clause(binder: Term) -> str:
    variable, domain, _ = binder.args
    if binder.op == "limit":
        return f"{variable.name} to inf"
    if domain.op == "between":
        return f"{variable.name} from {show(domain.args[0], SUM)} to {show(domain.args[1], SUM)}"
    if domain.op == "filter" and domain.variable is variable and _is_plain_set(domain):
        return f"{variable.name} in {show(domain.domain, SUM)} if {show(domain.body, IFF)}"
    law = binder.op in ("mean_over", "chance_over", "variance_over") or _is_law(domain)
    return f"{variable.name} {'~' if law else 'in'} {show(domain, SUM)}"


def _derivative(term: Term) -> str:
    variable, (point,), body = term.variable, term.domain.args, term.body
    if point.op == "var" and (point is variable or point not in body.free):
        return f"derivative({show(substitute(body, {variable: point}))}, {point.name})"
    return f"derivative({show(body)}, {variable.name}, {show(point)})"


def is_sequence(function: Term) -> bool:
    if function.op != "var":
        return True
    of = function.sort
    return of.args[0] is INT if of.value == "arrow" else of.value == "draw" and of.args[0].op in ("draws_of", "joint")


def _atom(term: Term) -> str:
    op, parts = term.op, [show(arg) for arg in term.args]
    match op:
        case "num":
            return decimal_text(term.value)
        case "var":
            return term.name
        case "and" | "or":
            return "true" if op == "and" else "false"
        case "text":
            return f'"{term.value}"'
        case "keyword":
            return f"{term.value}={parts[0]}"
        case "range":
            return f"{parts[0]}..{parts[1]}"
        case "list":
            return f"[{', '.join(parts)}]"
        case "tuple":
            return f"({', '.join(parts)}{',' if len(parts) == 1 else ''})"
        case "index":
            return f"{parts[0]}[{parts[1]}]"
        case "apply" if len(parts) == 2 and is_sequence(term.args[0]):
            return f"{parts[0]}[{parts[1]}]"
        case "apply":
            return f"{parts[0]}({', '.join(parts[1:])})"
        case "filter":
            return f"{{{parts[0]} in {parts[1]} : {parts[2]}}}"
        case "P":
            return f"P({' given '.join(parts)})"
        case "onward":
            return f"{parts[0]}..inf"
        case "origin":
            return "0"
        case "coordinate":
            return f"{show(term.args[0], ATOM)}[{parts[1]}]"
        case _ if op in OPERATORS:
            last = max(OPERATORS[op].usage.count("{") - 1, 0)
            return OPERATORS[op].usage.format(*parts[:last], ", ".join(parts[last:]))
    name = term.value if op == "sort" else op
    return f"{name}({', '.join(parts)})" if parts else name
