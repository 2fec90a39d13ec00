"""Which terms a certificate may hold. The rules read a term by its shape, so a malformed one could mean two things."""

from pacsym.kernel.context import require
from pacsym.terms.functions import FUNCTIONS
from pacsym.terms.statements import Problem
from pacsym.terms.term import BINDERS, INT, REAL, RELATIONS, Term, subterms
from pacsym.terms.types import HYPOTHESIS
from pacsym.terms.vocabulary import SIGNATURES, SORTS, kind

_N, _C = "number", "condition"
_OPERANDS = dict.fromkeys((*RELATIONS, "range"), (_N, _N)) | {
    "not": (_C,), "=>": (_C, _C), "<=>": (_C, _C), "opaque": (_N,), "index": ("sequence", _N),
}  # fmt: skip
_LABELS = {"text": str, "keyword": str, "lemma": str, "theorem": str, "earlier": int}


class Grammar:
    """The terms of the step itself come from a reader, which has checked them."""

    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self.passed = set(subterms(problem.claim, *problem.assumptions))

    def check(self, *terms: Term, want: str | None = None) -> None:
        pending = list(terms)
        while pending:
            if (term := pending.pop()) not in self.passed:
                require(self._is_given(term) if term.op == "load" else _fits(term), f"a malformed {term.op}")
                self.passed.add(term)
                pending += term.args
        require(want is None or all(_kind(term) == want for term in terms), f"not a {want}")

    def _is_given(self, table: Term) -> bool:
        proved = (*self.problem.earlier, *self.problem.theorems)
        return table in subterms(*(part for each in proved for part in (each.claim, *each.assumptions)))


def _kind(term: Term) -> str:
    return {"defined": _C, "opaque": _N}.get(term.op) or kind(term)


def _fits(term: Term) -> bool:
    """Is the outermost operator known, and does it get what it takes?"""
    op, args, kinds = term.op, term.args, tuple(map(_kind, term.args))
    if op == "num":
        return term.value >= 0 and not args
    if op == "var":
        of = term.sort
        return isinstance(term.name, str) and of.op == "sort" and len(of.args) == len(SORTS[of.value].slots)
    if op in _LABELS:
        return isinstance(term.value, _LABELS[op]) and (op != "keyword" or len(args) == 1)
    if term.value is not None:
        return False
    if op in _OPERANDS:
        return kinds == _OPERANDS[op]
    if op in ("and", "or", "list", "tuple"):
        return op in ("list", "tuple") or set(kinds) <= {_C}
    if op == "apply":
        return kinds[0] == "function" and set(kinds[1:]) == {_N}
    if op == "defined":
        (call,) = args
        return call.args[1].op != "range" if call.op in BINDERS else call.op in SIGNATURES and call.op not in FUNCTIONS
    if op in BINDERS:
        domain = ("range", INT) if kinds[1] == "range" and op != "filter" else ("class", HYPOTHESIS)
        body = _C if op in ("exists", "forall", "filter") else _N
        return kinds[1:] == (domain[0], body) and _are_variables(args[:1], domain[1])
    if op == "family":
        return kinds == ("tuple", "tuple", _C) and _are_variables(args[0].args + args[1].args, REAL)
    if op in FUNCTIONS and "keyword" in kinds:
        return False
    return all("any" in slot.kinds or _kind(arg) in slot.kinds for slot, arg in SIGNATURES[op].bind(term))


def _are_variables(terms: tuple[Term, ...], of: Term) -> bool:
    return all(term.op == "var" and term.sort is of for term in terms) and len(set(terms)) == len(terms)
