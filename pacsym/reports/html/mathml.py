"""Terms as MathML. Every name passes through `escape`, so the author's text stays text."""

import re
import unicodedata

from markupsafe import Markup

from pacsym.terms.binders import BINDER_TABLE
from pacsym.terms.operators import OPERATORS
from pacsym.terms.printing import ATOM, POWER, PRODUCT, QUANTIFIER, SUM, is_chain, is_sequence, show
from pacsym.terms.term import RELATIONS, Term

_SIGNS = {
    "<=": "≤", ">=": "≥", "!=": "≠", "=>": "⟹", "<=>": "⟺", "-": "−", "and": "∧", "or": "∨",
    "sum": "∑", "prod": "∏", "exists": "∃", "forall": "∀", "max_over": "max", "min_over": "min", "inf_over": "inf",
    "series": "∑", "joint": "⨂", "integral": "∫", "limit": "lim", "mean_over": "𝔼", "chance_over": "ℙ",
    "variance_over": "Var", "argmin": "arg\u2009min", "argmax": "arg\u2009max",
}  # fmt: skip
_FENCES = {
    "abs": "||", "size": "||", "count": "||", "floor": "⌊⌋", "ceil": "⌈⌉", "list": "[]", "tuple": "()", "dot": "⟨⟩",
    "norm": "‖‖",
}  # fmt: skip
_SCALAR = {"plus": "+", "minus": "-", "opposite": "neg", "scale": "*", "shrink": "/", "same": "=", "draws_of": "^"}
_SET_SIGNS = {"subset": "⊆", "set_union": "∪", "set_intersection": "∩"}
_NAMES = {"inf": "∞", "real": "ℝ", "int": "ℤ"}
_ACCENTS = {"hat": "^", "bar": "¯", "tilde": "~"}
_LOOSENESS = ("<=>", "=>", "or", "and", "not")
_RELATION = SUM - 1


def math(term: Term) -> Markup:
    """A relation or an arrow comes in pieces, between which the line may break."""
    pieces = [_typeset(term)]
    if term.op in (*RELATIONS, "=>", "<=>"):
        left, right = (_typeset(side, _layout(term)[1] + 1) for side in term.args)
        pieces = [left, _tag("mi", "") + _sign(term.op) + right]
    return Markup("<wbr>").join(Markup('<math displaystyle="true">{}</math>').format(piece) for piece in pieces)


def _tag(name: str, *children: str) -> Markup:
    return Markup("<{0}>{1}</{0}>").format(name, Markup().join(children))


def _sign(op: str) -> Markup:
    return _tag("mo", _SIGNS.get(op, op))


def _fenced(inside: Markup, fences: str = "()") -> Markup:
    stretchy = "true" if re.search("<mfrac|<munder", inside) else "false"
    fence = Markup('<mo stretchy="{}" lspace="0" rspace="0">{}</mo>')
    return _tag("mrow", fence.format(stretchy, fences[0]), inside, fence.format(stretchy, fences[1]))


def _listed(terms: tuple[Term, ...], separator: str = ",") -> Markup:
    return _sign(separator).join(map(_typeset, terms))


def _letter(name: str) -> Markup:
    if name.isdigit():
        return _tag("mn", name)
    if not (name.islower() or name.istitle()):
        return _tag("mi", name)
    spelling = {"eps": "epsilon", "lambda": "lamda"}.get(name.lower(), name)
    try:
        return _tag("mi", unicodedata.lookup(f"GREEK {'CAPITAL' if name.istitle() else 'SMALL'} LETTER {spelling}"))
    except KeyError:
        return _tag("mi", name)


def _name(name: str) -> Markup:
    if name.startswith('"'):
        return Markup('<mtext class="opaque">{}</mtext>').format(name.strip('"'))
    if name.startswith("size("):
        return _fenced(_letter(name[5:-1]), "||")
    stem = name.rstrip("'")
    base, *marks = stem.split("_")
    result = _letter(base)
    if marks and marks[0] in _ACCENTS:
        result = Markup('<mover accent="true">{}<mo>{}</mo></mover>').format(result, _ACCENTS[marks.pop(0)])
    if marks:
        result = _tag("msub", result, _letter("_".join(marks)))
    return result if stem == name else _tag("msup", result, _tag("mo", "′" * (len(name) - len(stem))))


def _typeset(term: Term, at_least: int = QUANTIFIER) -> Markup:
    layout, level = _layout(term)
    return _tag("mrow", layout) if level >= at_least else _fenced(layout)


def _layout(term: Term) -> tuple[Markup, int]:
    op, args = _SCALAR.get(term.op, term.op), term.args
    if is_chain(term):
        links = (_sign(link.op) + _typeset(link.args[1], SUM) for link in args)
        return _typeset(args[0].args[0], SUM) + Markup().join(links), _RELATION
    if op in _LOOSENESS and args:
        level = _LOOSENESS.index(op) + 1
        parts = [_typeset(arg, level + 1) for arg in args]
        return (_sign("¬") + _typeset(args[0], ATOM) if op == "not" else _sign(op).join(parts)), level
    match op:
        case _ if op in RELATIONS:
            return _typeset(args[0], SUM) + _sign(op) + _typeset(args[1], SUM), _RELATION
        case "+" | "-":
            return _typeset(args[0], SUM) + _sign(op) + _typeset(args[1], PRODUCT), SUM
        case "neg":
            return _sign("-") + _typeset(args[0], PRODUCT), SUM
        case "*":
            left, right = _typeset(args[0], SUM if _is_signed(args[0]) else PRODUCT), _typeset(args[1], PRODUCT)
            # Without a dot, a number or a bracket after a factor would read as something else.
            dotted = show(args[1])[0].isdigit() or args[1].op in ("+", "-", "neg", "/")
            gap = _sign("⋅") if dotted else Markup('<mspace width="0.12em"></mspace>')
            return left + gap + right, SUM if _is_signed(term) else PRODUCT
        case "/":
            return _tag("mfrac", _typeset(args[0]), _typeset(args[1])), POWER
        case "^":
            return _tag("msup", _typeset(args[0], ATOM), _typeset(args[1])), POWER
        case "factorial":
            return _typeset(args[0], ATOM) + _sign("!"), POWER
        case "contains" if len(args) == 2:
            return _typeset(args[1], SUM) + _sign("∈") + _typeset(args[0], SUM), _RELATION
        case _ if op in _SET_SIGNS and len(args) == 2:
            level = _RELATION if op == "subset" else SUM
            return _typeset(args[0], PRODUCT) + _sign(_SET_SIGNS[op]) + _typeset(args[1], PRODUCT), level
        case _ if op in BINDER_TABLE and op != "filter":
            return _binder(term)
    atom = _atom(term)
    return atom, POWER if op in ("log", "log2", "exp") else ATOM


def _binder(term: Term) -> tuple[Markup, int]:
    op, (variable, domain, body) = term.op, term.args
    name = _typeset(variable)
    if op == "lambda":
        return name + _sign("↦") + _typeset(body, SUM), QUANTIFIER
    if op == "derivative":
        d = Markup('<mi mathvariant="normal">d</mi>')
        slope = _tag("mrow", _tag("mfrac", d, _tag("mrow", d, name)), _typeset(body, ATOM))
        point = _tag("mrow", name, _sign("="), _typeset(domain.args[0]))
        return slope if domain.args[0] is variable else _tag("msub", _fenced(slope, " |"), point), SUM
    if op == "limit":
        below = name + _sign("→") + _tag("mi", "∞")
    elif domain.op == "filter" and domain.variable is variable:
        below = name + _sign("∈") + _typeset(domain.domain) + _sign(":") + _typeset(domain.body)
    else:
        below = name + _sign("∼" if BINDER_TABLE[op].domains == ("law",) else "∈") + _typeset(domain)
    if op in ("exists", "forall"):
        return _sign(op) + below + _sign(":") + _typeset(body), QUANTIFIER
    if op == "integral":
        ends = _tag("msubsup", _sign(op), *map(_typeset, domain.args)) if domain.op == "between" else None
        measure = Markup('<mspace width="0.2em"></mspace><mi mathvariant="normal">d</mi>') + name
        return (ends or _tag("msub", _sign(op), _typeset(domain))) + _typeset(body, PRODUCT) + measure, SUM
    if domain.op in ("range", "onward"):
        above = _typeset(domain.args[1]) if domain.op == "range" else _tag("mi", "∞")
        head = _tag("munderover", _sign(op), _tag("mrow", _listed((variable, domain.args[0]), "=")), above)
    else:
        head = _tag("munder", _sign(op), _tag("mrow", below))
    if BINDER_TABLE[op].domains == ("law",):
        return head + _fenced(_typeset(body), "[]"), ATOM
    return head + _typeset(body, PRODUCT), SUM


def _is_signed(product: Term) -> bool:
    return _is_signed(product.args[0]) if product.op == "*" else product.op == "neg"


def _atom(term: Term) -> Markup:
    op, args = term.op, term.args
    match op:
        case "num":
            return _tag("mn", show(term))
        case "var":
            return _name(term.name)
        case _ if not args:
            return _tag("mi", _NAMES[show(term)]) if show(term) in _NAMES else _letter(show(term))
        case "all":
            return _typeset(args[0])
        case "sort":
            return _tag("mtext", show(term))
        case "range":
            return _fenced(_typeset(args[0]) + Markup("<mo>,</mo><mi>…</mi><mo>,</mo>") + _typeset(args[1]), "{}")
        case "norm_one" | "norm_inf":
            return _tag("msub", _fenced(_typeset(args[0]), "‖‖"), _tag("mn", "1" if op == "norm_one" else "∞"))
        case "grad":
            return _tag("mi", "∇") + _typeset(args[0], ATOM) + _fenced(_typeset(args[1]))
        case "E_given" | "P_given" | "Var_given":
            return _letter(op.removesuffix("_given")) + _fenced(_typeset(args[0]) + _sign("∣") + _listed(args[1:]))
        case _ if op in _FENCES:
            return _fenced(_listed(args), _FENCES[op])
        case "sqrt":
            return _tag("msqrt", _typeset(args[0]))
        case "binomial":
            return _fenced(Markup('<mfrac linethickness="0">{}{}</mfrac>').format(*map(_typeset, args)))
        case "keyword":
            return _letter(term.value) + _sign("=") + _typeset(args[0])
        case "index" | "coordinate":
            return _tag("msub", _typeset(args[0], ATOM), _typeset(args[1]))
        case "apply" if len(args) == 2 and is_sequence(args[0]):
            return _tag("msub", _typeset(args[0], ATOM), _typeset(args[1]))
        case "apply":
            return _typeset(args[0]) + _fenced(_listed(args[1:]))
        case "filter":
            return _fenced(_listed(args[:2], "∈") + _sign(":") + _typeset(args[2]), "{}")
    name = (op in OPERATORS and OPERATORS[op].spelling) or op
    head = _tag("msub", _tag("mi", "log"), _tag("mn", "2")) if op == "log2" else _letter(name)
    return head + _fenced(_listed(args, "∣" if op == "P" else ","))
