"""Laws, labelled distributions and hypotheses on the line."""

from collections.abc import Callable
from functools import reduce
from operator import add

from pacsym.terms.citations import Citation
from pacsym.terms.term import FALSE, ONE, TRUE, Term, all_of, any_of, equal, implies
from pacsym.terms.vocabulary.probability import is_abstract_hypothesis
from pacsym.terms.vocabulary.signature import Signature

INF = Term("inf")
MINUS_INF = -INF
NOWHERE = Term("positive_on", (Term("list"),))
LAWS = ("Normal", "Beta", "Uniform", "Exponential", "Laplace")


def operands(call: Term) -> list[Term]:
    """The arguments of a call of this area in the order of its parameters, with or without keywords."""
    if all(arg.op != "keyword" for arg in call.args):
        return list(call.args)
    signature = _BY_NAME[call.op]
    order = [slot.name for slot in signature.slots]
    return [arg for _, arg in sorted(signature.bind(call), key=lambda pair: order.index(pair[0].name))]


def components(law: Term) -> list[tuple[Term, Term]] | None:
    """The weights and laws of one law or of a list of (weight, law) pairs. None for anything else."""
    if law.op in LAWS:
        return [(ONE, law)]
    from pacsym.terms.vocabulary import kind  # the package imports this module

    pairs = [(item.args[0], item.args[1]) for item in law.args if item.op == "tuple" and len(item.args) == 2]
    sound = all(kind(weight) == "number" and part.op in LAWS for weight, part in pairs)
    return pairs if law.op == "list" and sound and 0 < len(pairs) == len(law.args) else None


def on_line(hypothesis: Term) -> bool:
    """Is it plain from its shape that this is a hypothesis on the line?"""
    if hypothesis.op in ("union", "intersection", "complement"):
        return all(map(on_line, hypothesis.args))
    return hypothesis.op in ("threshold", "interval") or hypothesis is NOWHERE


def weighted_classes(distribution: Term) -> list[list[tuple[Term, Term]]] | None:
    """For a mixture: the components of each class, the positive first, with the prior in their weights."""
    if distribution.op != "mixture":
        return None
    pos, neg, prior = operands(distribution)
    sides = [
        [(share * w, law) for w, law in components(side) or []] for side, share in ((pos, prior), (neg, 1 - prior))
    ]
    return sides if all(sides) else None


def _weights(*laws: Term) -> Term | None:
    conditions = []
    for law in laws:
        if (parts := components(law)) is None:
            return None
        if law.op == "list":
            weights = [weight for weight, _ in parts]
            conditions += [*(weight >= 0 for weight in weights), equal(reduce(add, weights), 1)]
    return all_of(*conditions)


def _mixture(pos: Term, neg: Term, prior: Term) -> Term | None:
    weights = _weights(pos, neg)
    return None if weights is None else all_of(prior >= 0, prior <= 1, weights)


def _interval(a: Term, b: Term) -> Term:
    if a is INF or b is MINUS_INF:
        return FALSE
    return TRUE if a is MINUS_INF or b is INF else a <= b


def _risk(h: Term, distribution: Term | None = None) -> Term | None:
    if is_abstract_hypothesis(h):
        return TRUE
    if distribution is None:
        return None
    line = distribution.op == "mixture" or (distribution.op == "labelled" and on_line(operands(distribution)[1]))
    return TRUE if line and on_line(h) else None


def _support(law: Term, x: Term) -> tuple[Term, Term]:
    """The conditions that the density at x is not 0, and that it is finite."""
    match law.op, operands(law):
        case "Beta", [a, b]:
            positive = any_of(all_of(x > 0, x < 1), all_of(equal(x, 0), a <= 1), all_of(equal(x, 1), b <= 1))
            return positive, all_of(implies(equal(x, 0), a >= 1), implies(equal(x, 1), b >= 1))
        case "Uniform", [a, b]:
            return all_of(a <= x, x <= b), TRUE
    return x >= 0 if law.op == "Exponential" else TRUE, TRUE


def _posterior(distribution: Term, x: Term) -> Term | None:
    if (sides := weighted_classes(distribution)) is None or x.op == "tuple":
        return None
    parts = [(weight > 0, *_support(law, x)) for side in sides for weight, law in side]
    somewhere = any_of(*(all_of(present, positive) for present, positive, _ in parts))
    return all_of(somewhere, *(implies(present, finite) for present, _, finite in parts))


def _when(condition: Callable[..., Term | None]) -> Callable[[Term], Term | None]:
    return lambda call: condition(*operands(call))


def _always(call: Term) -> Term:
    return TRUE


SIGNATURES: tuple[Signature, ...] = (
    Signature("Normal", "mean, sd", "law", "The normal law, for sd > 0.", _when(lambda mean, sd: sd > 0)),
    Signature(
        "Beta", "a, b", "law", "The law on [0, 1] with density x^(a - 1)*(1 - x)^(b - 1)/beta_function(a, b).",
        _when(lambda a, b: all_of(a > 0, b > 0)),
    ),
    Signature("Uniform", "a, b", "law", "The uniform law on [a, b], for a < b.", _when(lambda a, b: a < b)),
    Signature(
        "Exponential", "rate", "law", "The law on x >= 0 with density rate*exp(-rate*x).", _when(lambda rate: rate > 0)
    ),
    Signature(
        "Laplace", "loc, scale", "law", "The law with density exp(-|x - loc|/scale)/(2*scale).",
        _when(lambda loc, scale: scale > 0),
    ),
    Signature(
        "beta_function", "a, b", "number", "The integral of x^(a - 1)*(1 - x)^(b - 1) over [0, 1], for a, b > 0.",
        _when(lambda a, b: all_of(a > 0, b > 0)),
    ),
    Signature("cdf", "law: law, x", "number", "The probability of a value at or below x.", _always),
    Signature(
        "mixture", "pos: law|list, neg: law|list, prior", "distribution",
        "The label is +1 with probability prior, and x follows its class's law or list of (weight, law) pairs.",
        _when(_mixture),
    ),
    Signature(
        "labelled", "law: law|list|tuple, target: hypothesis", "distribution",
        "x follows the law, or a tuple of laws for independent coordinates, and the target labels it.",
        _when(lambda law, target: _weights(law) if on_line(target) else None),
    ),
    Signature("finite", "table: list", "distribution", "A table of (x, y, probability); y is 1, or 0 or -1."),
    Signature("inf", "", "number", "Infinity, as an end of an interval and nowhere else."),
    Signature("threshold", "b", "hypothesis", "Positive where x >= b.", _always),
    Signature("interval", "a, b", "hypothesis", "Positive where a <= x <= b; an end may be inf.", _when(_interval)),
    Signature("rectangle", "side: tuple, *more: tuple", "hypothesis", "A closed box: (low, high) for each coordinate."),
    Signature("positive_on", "points: list", "hypothesis", "Positive on the listed points and nowhere else."),
    Signature("predict", "h: hypothesis, x: number|tuple", "number", "The label that h gives x: +1 or -1."),
    Signature(
        "risk", "h: hypothesis, D?: distribution", "number",
        "The probability that h errs: under D, or else under the one unknown distribution.", _when(_risk),
    ),
    Signature("bayes_error", "D: distribution", "number", "The least risk of any classifier.", _always),
    Signature(
        "bayes_classifier", "D: distribution", "hypothesis", "Positive where the posterior is at least 1/2.", _always
    ),
    Signature(
        "bayes_boundary", "D: distribution, index?", "number",
        "The point where the Bayes classifier changes its label; of several, the one at index, from 1 on the left.",
    ),
    Signature("posterior", "D: distribution, x: number|tuple", "number", "P(y = +1) given x.", _when(_posterior)),
    Signature("noise", "D: distribution, x: number|tuple", "number", "The lesser posterior at x.", _when(_posterior)),
)  # fmt: skip
_BY_NAME = {signature.name: signature for signature in SIGNATURES}


def _with_ends(call: Term, defined: Callable[[Term], Term]) -> Term:
    ends = operands(call)
    ordered = _interval(*ends) if call.op == "interval" else TRUE
    return all_of(*(defined(end) for end in ends if end not in (INF, MINUS_INF)), ordered)


# `inf` is no number: were it defined anywhere but at an end, `inf < inf + 1` would follow by arithmetic.
OWN_DEFINEDNESS: dict[str, Callable[[Term, Callable[[Term], Term]], Term]] = {
    "inf": lambda call, defined: FALSE,
    "interval": _with_ends,
    "threshold": _with_ends,
    "rectangle": lambda call, defined: Term("defined", (call,)),
}

CITATIONS = (
    Citation(
        "bayes_optimal",
        "No classifier has less risk than one that picks the label of larger weighted density at almost every x.",
        "Devroye, Györfi and Lugosi, A Probabilistic Theory of Pattern Recognition (1996), Theorem 2.1",
    ),
)
