"""Lemmas: terms that name a true condition.

`lemma(name, ...)` is an instance of an axiom or of a scheme. `theorem(name, ...)` is one of a proved theorem, with a
value for each of its variables in the order of `parameters`. `earlier(position)` is a proved step of the same block.
"""

from collections.abc import Callable

from flint import fmpq

from pacsym.algebra.signs import is_moderate, rational_bounds
from pacsym.kernel.areas import AREA_SCHEMES
from pacsym.kernel.axioms import AXIOMS
from pacsym.kernel.context import Context, Rejected, instance, membership, require
from pacsym.terms.definedness import defined
from pacsym.terms.functions import FUNCTIONS, is_integer
from pacsym.terms.statements import Theorem
from pacsym.terms.term import (
    INT,
    TRUE,
    Operand,
    Term,
    all_of,
    any_of,
    as_rational,
    call,
    equal,
    implies,
    is_numeric_variable,
    variables,
)
from pacsym.terms.vocabulary import kind


def lemma(name: str, *args: Operand) -> Term:
    return Term("lemma", call(name, *args).args, name)


def theorem(name: str, *args: Term) -> Term:
    return Term("theorem", args, name)


def earlier(position: int) -> Term:
    return Term("earlier", (), position)


def parameters(proved: Theorem) -> list[Term]:
    return variables(*proved.assumptions, proved.claim)


def statement(context: Context, named: Term) -> Term:
    context.ledger.stated.add(says := _statement(context, named))
    return says


def _statement(context: Context, named: Term) -> Term:
    if named.op == "earlier":
        step = context.ledger.earlier(named.value)
        context.rest_on(step)
        return all_of(step.claim, defined(step.claim))
    if named.op == "theorem":
        require(named.value in context.ledger.theorems, f"there is no theorem {named.value}")
        proved = context.ledger.theorems[named.value]
        context.rest_on(proved)
        premises = all_of(*proved.assumptions, *map(defined, proved.assumptions))
        return _for_numbers(parameters(proved), implies(premises, proved.claim), named.args)
    require(named.op == "lemma", "not a lemma")
    if named.value in AXIOMS:
        return _for_numbers(*AXIOMS[named.value], named.args)
    if (scheme := SCHEMES.get(named.value) or AREA_SCHEMES.get(named.value)) is None:
        raise Rejected(f"there is no {named.value} among the schemes")
    return scheme(context, *named.args)


def _for_numbers(names: list[Term] | tuple[Term, ...], condition: Term, args: tuple[Term, ...]) -> Term:
    require(len(names) == len(args) and all(map(is_numeric_variable, names)), "each variable needs a number")
    values = dict(zip(names, args, strict=True))
    whole = all_of(*(is_integer(value) for name, value in values.items() if name.sort is INT))
    return implies(whole, instance(condition, values))


def _pieces(_: Context, term: Term) -> Term:
    """What the table of functions says of `abs`, `min`, `max` and `kl`, and the two values of an indicator."""
    if term.op == "indicator":
        return all_of(call("=>", term.args[0], equal(term, 1)), any_of(term.args[0], equal(term, 0)))
    require(term.op in FUNCTIONS, "not a function of the table")
    return all_of(*(implies(when, equal(term, value)) for when, value in FUNCTIONS[term.op].pieces(*term.args)))


def _congruence(_: Context, a: Term, b: Term) -> Term:
    require(a.op == b.op and len(a.args) == len(b.args), "not the same function")
    if a.op in ("sum", "prod") and a.args[1].op == b.args[1].op == "range":
        require(a.args[::2] == b.args[::2], "not the same terms")
        pairs = list(zip(a.args[1].args, b.args[1].args, strict=True))
    else:
        require(
            a.op in (*FUNCTIONS, "apply", "index", "growth"), "it may depend on more than the values of its arguments"
        )
        pairs = [(left, right) for left, right in zip(a.args, b.args, strict=True) if left is not right]
    require(all(kind(side) == "number" for pair in pairs for side in pair), "only numbers can be compared")
    return implies(all_of(*(equal(*pair) for pair in pairs)), equal(a, b))


def _enclosure(context: Context, term: Term, scale: Term) -> Term:
    """A closed term lies between two multiples of 1/scale."""
    ball, unit = context.ledger.ball(term), as_rational(scale)
    if ball is None or not is_moderate(ball) or unit is None or unit <= 0:
        raise Rejected("no enclosure")
    low, high = rational_bounds(ball)
    return all_of(term > fmpq((low * unit).ceil() - 1) / unit, term < fmpq((high * unit).floor() + 1) / unit)


def _ends(fold: Term) -> tuple[Term, Term, Term]:
    require(fold.op in ("sum", "prod") and fold.args[1].op == "range", "not a sum or product over a range")
    low, high = fold.args[1].args
    return low, high, all_of(is_integer(low), is_integer(high))


def over(fold: Term, low: Operand, high: Operand) -> Term:
    return fold.with_args((fold.args[0], call("range", low, high), fold.args[2]))


def _short_fold(_: Context, fold: Term) -> Term:
    low, high, whole = _ends(fold)
    single = equal(fold, instance(fold.args[2], {fold.args[0]: low}))
    empty = equal(fold, int(fold.op == "prod"))
    return implies(whole, all_of(implies(high < low, empty), implies(equal(low, high), single)))


def _cut_fold(_: Context, fold: Term, cut: Term) -> Term:
    low, high, whole = _ends(fold)
    joined = call("+" if fold.op == "sum" else "*", over(fold, low, cut), over(fold, cut + 1, high))
    return implies(all_of(whole, is_integer(cut), cut >= low - 1, cut <= high), equal(fold, joined))


def _peel_fold(_: Context, fold: Term) -> Term:
    low, high, whole = _ends(fold)
    last = instance(fold.args[2], {fold.args[0]: high})
    joined = call("+" if fold.op == "sum" else "*", over(fold, low, high - 1), last)
    return implies(all_of(whole, low <= high), equal(fold, joined))


def _member(_: Context, binder: Term, member: Term) -> Term:
    """What a quantifier, a maximum or a minimum says about one member of its domain."""
    require(binder.op in ("forall", "exists", "max_over", "min_over"), "not a quantifier, maximum or minimum")
    variable, domain, body = binder.args
    at = instance(body, {variable: member})
    says = {"forall": implies(binder, at), "exists": call("=>", at, binder), "max_over": at <= binder}
    finite = binder.op in ("forall", "exists") or domain.op == "range"
    return implies(
        all_of(membership(member, domain), TRUE if finite else defined(binder)), says.get(binder.op, binder <= at)
    )


SCHEMES: dict[str, Callable[..., Term]] = {
    "pieces": _pieces,
    "congruence": _congruence,
    "enclosure": _enclosure,
    "short_fold": _short_fold,
    "cut_fold": _cut_fold,
    "peel_fold": _peel_fold,
    "member": _member,
}
