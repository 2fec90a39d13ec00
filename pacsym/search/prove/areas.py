"""Which of the areas beyond algebra a term belongs to."""

from functools import lru_cache

from pacsym.terms.term import Term, is_numeric_variable, subterms
from pacsym.terms.vocabulary import classes, distributions, learning, probability

_VOCABULARIES = {"counting": [classes], "distributions": [distributions, learning], "probability": [probability]}
_AREA_OF = {
    signature.name: name
    for name, modules in _VOCABULARIES.items()
    for module in modules
    for signature in module.SIGNATURES
}


@lru_cache(maxsize=1 << 12)
def area_names(*terms: Term) -> tuple[str, ...]:
    """Closed calls do not count, as the normal form evaluates them."""
    found = {_AREA_OF.get(term.op) for term in subterms(*terms) if term.free}
    if not all(is_numeric_variable(name) for term in terms for name in term.free):
        found.add("probability")
    return tuple(name for name in _VOCABULARIES if name in found)
