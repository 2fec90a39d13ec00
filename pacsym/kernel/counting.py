"""Lemma schemes about classes, for a number of points or a parameter that stays a symbol.

closed_form(Q)      the size, VC dimension or growth function of a named class equals its closed form (cited)
range(Q)            what follows from the definition of the growth function or the VC dimension
monotone(G, G')     more points have at least as many labelings
sauer(G, d)         Sauer's bound on a growth function, for any d at or above the VC dimension (cited)
"""

from collections.abc import Callable

from pacsym.counting import formulas
from pacsym.kernel.context import Context, Rejected, require
from pacsym.terms.definedness import defined
from pacsym.terms.functions import is_integer, log
from pacsym.terms.term import ONE, E, Term, all_of, call, equal, implies, number, subterms
from pacsym.terms.vocabulary import kind
from pacsym.terms.vocabulary.classes import ALIASES, NAMED, given, uncomplemented


def _parts(question: Term, *allowed: str) -> list[Term]:
    require(question.op in allowed, f"not a call of {' or '.join(allowed)}")
    require("points" not in given(question), "it holds over all point sets only")
    return list(given(question).values())


def form_of(question: Term) -> formulas.ClosedForm | None:
    of, *m = _parts(question, "size", "vc", "growth")
    of = uncomplemented(of)
    of = ALIASES.get(of.op, of)
    return formulas.closed_form(question.op, of.op, *given(of).values(), *m) if of.op in NAMED else None


def _closed_form(context: Context, question: Term) -> Term:
    if (form := form_of(question)) is None:
        raise Rejected("no closed form is known")
    context.cite(form.cites)
    return implies(
        all_of(defined(question), *(m >= 1 for m in _parts(question, question.op)[1:])), equal(question, form.term)
    )


def _range(_: Context, question: Term) -> Term:
    of, *rest = _parts(question, "vc", "growth")
    size, vc = call("size", of), call("vc", of)
    if not rest:
        fits = all_of(size >= 1, 2**question <= size, question * log(number(2)) <= log(size))
        return implies(defined(question), all_of(question >= 0, implies(defined(size), fits)))
    [m] = rest
    # Only a filter can leave a class without members.
    least = 0 if any(part.op == "filter" for part in subterms(of)) else 1
    shattering = all_of(implies(m <= vc, equal(question, 2**m)), implies(m > vc, question <= 2**m - 1))
    facts = question >= least, question <= 2**m, implies(equal(m, 0), question <= ONE)
    return implies(
        defined(question), all_of(*facts, implies(defined(size), question <= size), implies(defined(vc), shattering))
    )


def _monotone(_: Context, first: Term, second: Term) -> Term:
    (of, m), (other, n) = _parts(first, "growth"), _parts(second, "growth")
    require(of is other, "not the same class")
    return implies(all_of(defined(first), defined(second), m <= n), first <= second)


def _sauer(context: Context, growth: Term, d: Term) -> Term:
    of, m = _parts(growth, "growth")
    require(kind(d) == "number", "d must be a number")
    context.cite(["sauer"])
    vc = call("vc", of)
    bounds = growth <= formulas.sauer_sum(m, d), implies(all_of(d >= 1, m >= d), growth <= (E * m / d) ** d)
    return implies(all_of(defined(growth), defined(vc), is_integer(d), vc <= d), all_of(*bounds))


SCHEMES: dict[str, Callable[..., Term]] = {
    "closed_form": _closed_form,
    "range": _range,
    "monotone": _monotone,
    "sauer": _sauer,
}
