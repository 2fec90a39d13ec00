"""Every name of the language with its signature, and the kind of a term.

The main kinds are "number", "condition", "class", "hypothesis", "law", "distribution", "bound", "list", "tuple" and
"text". A parameter of kind "any" takes them all.
"""

from typing import NamedTuple

from pacsym.terms.citations import Citation
from pacsym.terms.functions import FUNCTIONS, Function
from pacsym.terms.term import BINDERS, CONNECTIVES, RELATIONS, Term
from pacsym.terms.vocabulary import bounds, classes, distributions, learning, probability
from pacsym.terms.vocabulary.signature import Signature


class Subject(NamedTuple):
    """One part of the vocabulary. `values/__init__.py` says where the values of its names come from."""

    title: str
    signatures: tuple[Signature, ...]
    citations: tuple[Citation, ...] = ()


CLASSES = Subject("classes, and questions about them", classes.SIGNATURES, classes.CITATIONS)
BOUNDS = Subject("sample sizes and confidence limits", bounds.SIGNATURES)
DISTRIBUTIONS = Subject("distributions and hypotheses", distributions.SIGNATURES, distributions.CITATIONS)
LEARNING = Subject("learners", learning.SIGNATURES)
PROBABILITY = Subject("probability", probability.SIGNATURES)
SUBJECTS = (CLASSES, BOUNDS, DISTRIBUTIONS, LEARNING, PROBABILITY)


def _signature(function: Function) -> Signature:
    parameters = function.parameters.replace("...", "*more")
    return Signature(function.name, parameters, "number", function.summary, lambda call: function.domain(*call.args))


SIGNATURES = {name: _signature(function) for name, function in FUNCTIONS.items()} | {
    signature.name: signature for subject in SUBJECTS for signature in subject.signatures
}
SORTS = {signature.name: signature for signature in probability.SORTS}
# What users may type, with the operator that it stands for.
SPELLINGS = {name: name for name in SIGNATURES if name.isidentifier() and name != "neg"} | {
    spelling: function.name for function in FUNCTIONS.values() for spelling in function.spellings
}


def kind(term: Term) -> str:
    if term.op == "var":
        return SORTS[term.sort.value].result
    if term.op in (*RELATIONS, *CONNECTIVES, "exists", "forall"):
        return "condition"
    if term.op in ("filter", "family"):
        return "class"
    if term.op in ("num", "index", "apply") or term.op in BINDERS:
        return "number"
    if term.op in SIGNATURES and SIGNATURES[term.op].result == "same":
        return kind(term.args[0].args[0] if term.args[0].op == "keyword" else term.args[0])
    return SIGNATURES[term.op].result if term.op in SIGNATURES else term.op


def arguments(call: Term) -> dict[str, Term]:
    """The arguments of a call by the names of their parameters. Those taken by `*name` come as one "list"."""
    bound = SIGNATURES[call.op].bind(call)
    named = {slot.name: arg for slot, arg in bound if not slot.name.startswith("*")}
    for slot in SIGNATURES[call.op].slots:
        if slot.name.count("*") == 1:
            named[slot.name[1:]] = Term("list", tuple(arg for other, arg in bound if other is slot))
    return named
