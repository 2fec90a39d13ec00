"""The catalogue of bounds, the binomial functions and conformal ranks."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

from pacsym.terms.functions import exp, is_integer, log, sqrt
from pacsym.terms.term import INT, TRUE, E, Term, all_of, any_of, call, substitute, var, variables
from pacsym.terms.vocabulary.signature import Signature


class Requirement(NamedTuple):
    """What one argument must satisfy. `condition` is a function of the arguments, by name."""

    argument: str
    condition: Callable[[dict[str, Term]], Term]
    wording: str


def _at_least(name: str, least: int) -> Requirement:
    return Requirement(name, lambda given: given[name] >= least, f"at least {least}")


def _count(name: str, least: int) -> Requirement:
    wording = f"an integer, at least {least}"
    return Requirement(name, lambda given: all_of(is_integer(given[name]), given[name] >= least), wording)


def _positive(name: str) -> Requirement:
    return Requirement(name, lambda given: given[name] > 0, "above 0")


def _unit(name: str, low: str, high: str) -> Requirement:
    ends = {"<<": " (both excluded)", "<<=": " (0 excluded)", "<=<": " (1 excluded)"}.get(low + high, "")
    return Requirement(
        name, lambda given: all_of(call(low, 0, given[name]), call(high, given[name], 1)), f"between 0 and 1{ends}"
    )


@dataclass(frozen=True)
class Bound:
    """A condition on `m`, `eps`, `delta` and parameters, under which `summary` holds with probability 1 - delta."""

    name: str
    condition: Term
    summary: str = ""
    source: str = ""
    requirements: tuple[Requirement, ...] = ()
    # The risk is at most the empirical risk plus eps/divisor. If `consistent`, only where the empirical risk is 0.
    divisor: int = 1
    consistent: bool = False

    @property
    def parameters(self) -> list[str]:
        return [variable.name for variable in variables(self.condition) if variable.name not in UNKNOWNS.values()]

    def at(self, given: dict[str, Term]) -> Term:
        return substitute(
            self.condition, {name: given[name.name] for name in self.condition.free if name.name in given}
        )

    def __str__(self) -> str:
        return self.name


# What each question solves for.
UNKNOWNS = {"sample_size": "m", "eps_for": "eps", "delta_for": "delta"}
_DELTA = _unit("delta", "<", "<")
EVERY_BOUND = (_count("m", 1), _DELTA)
EMPIRICAL_RISK = _unit("emp", "<=", "<=")
OWN_BOUND = (_positive("eps"),)  # the loss of a user's bound need not lie in [0, 1]


def _catalogue() -> tuple[Bound, ...]:
    m, d = var("m", INT), var("d", INT)
    eps, delta, size, c, bits = map(var, ("eps", "delta", "size", "c", "bits"))
    complexity, variance, divergence, emp = map(var, ("complexity", "variance", "divergence", "emp"))
    finite, dimension = _at_least("size", 1), _count("d", 1)
    confidence, capacity = sqrt(log(1 / delta) / (2 * m)), sqrt(2 * d * log(E * m / d) / m)
    budget = (divergence + log(2 * sqrt(m) / delta)) / m
    fitting = "Every consistent member of a class of this size has risk at most eps."
    uniform = "Every member of a class {} has risk at most eps above its empirical risk."
    two_sided = "Every member of a class of this size has its empirical risk within eps of its risk{}."
    foundations = "Mohri, Rostamizadeh and Talwalkar, Foundations of Machine Learning, 2nd edition (2018), chapter"
    blumer = "Blumer, Ehrenfeucht, Haussler and Warmuth"

    def bound(name: str, condition: Term, summary: str, source: str, *needs: Requirement, **reach: Any) -> Bound:
        return Bound(f"{name}_bound", condition, summary, source, (*needs, _unit("eps", "<", "<=")), **reach)

    return (
        bound("consistent", size * exp(-m * eps) <= delta, fitting, f"{foundations} 2", finite, consistent=True),
        bound("consistent_exact", size * (1 - eps) ** m <= delta, fitting, f"{foundations} 2", finite, consistent=True),
        bound("hoeffding", 2 * size * exp(-2 * m * eps**2) <= delta, two_sided.format(""), f"{foundations} 2", finite),
        bound(
            "agnostic", 2 * size * exp(-m * eps**2 / 2) <= delta,
            "ERM over a class of this size has risk at most eps above the best in the class.",
            "Shalev-Shwartz and Ben-David, Understanding Machine Learning (2014), chapter 4", finite, divisor=2,
        ),
        bound(
            "rectangle", 4 * exp(-m * eps / 4) <= delta,
            "The tightest fit to an axis-aligned rectangle has risk at most eps.", f"{foundations} 2", consistent=True,
        ),
        bound(
            "vc", all_of(m >= d, capacity + confidence <= eps), uniform.format("of VC dimension d"),
            f"{foundations} 3", dimension,
        ),
        bound(
            "vc_loose", all_of(m >= d, capacity + sqrt(log(1 / delta) / m) <= eps), uniform.format("of VC dimension d"),
            "vc_bound with m for 2*m in its second root, as it is often printed", dimension,
        ),
        bound(
            "vc_lfd", sqrt(8 / m * log(4 * ((2 * m) ** d + 1) / delta)) <= eps, uniform.format("of VC dimension d"),
            "Abu-Mostafa, Magdon-Ismail and Lin, Learning From Data (2012), chapter 2", dimension,
        ),
        bound(
            "growth", all_of(2 * m >= d, m >= c / eps * (d * log(2 * E * m / d) + log(1 / delta))),
            "Every consistent member of a class of VC dimension d has risk at most eps, if the constant c is large "
            "enough. The growth function at 2*m is taken at Sauer's bound.",
            f"{blumer}, Learnability and the Vapnik-Chervonenkis dimension (1989)", dimension, _positive("c"),
            consistent=True,
        ),
        bound(
            "massart", sqrt(2 * log(size) / m) + confidence <= eps, uniform.format("of this size"),
            f"rademacher_bound with Massart's lemma: {foundations} 3", finite,
        ),
        bound(
            "rademacher", complexity + confidence <= eps,
            uniform.format("with values -1 and +1, whose Rademacher complexity at m is at most `complexity`,"),
            f"{foundations} 3", _at_least("complexity", 0),
        ),
        bound(
            "occam", (bits * call("log", 2) + log(1 / delta)) / m <= eps,
            "Every consistent hypothesis that a prefix-free code spells in at most so many bits has risk at most eps.",
            f"{blumer}, Occam's razor (1987)", _at_least("bits", 0), consistent=True,
        ),
        bound(
            "bernstein", 2 * size * exp(-m * eps**2 / (2 * variance + 2 * eps / 3)) <= delta,
            two_sided.format(", if each loss lies in [0, 1] and has at most this variance"),
            "Boucheron, Lugosi and Massart, Concentration Inequalities (2013), chapter 2",
            finite, _positive("variance"),
        ),
        bound(
            "pac_bayes_kl", all_of(m >= 8, any_of(emp + eps >= 1, call("kl", emp, emp + eps) >= budget)),
            "Every posterior with empirical risk emp, at this divergence from the prior in nats, has risk at most "
            "emp + eps.",
            "Maurer, A note on the PAC Bayesian theorem (2004)", _unit("emp", "<=", "<"), _at_least("divergence", 0),
        ),
    )  # fmt: skip


CATALOGUE = {bound.name: bound for bound in _catalogue()}

_WITHIN_N = Requirement("k", lambda given: given["k"] <= given["n"], "at most n")
_LIMIT = (_count("n", 1), _count("k", 0), _WITHIN_N, _DELTA)
_LOSSES = (_count("n", 1), _at_least("k", 0), _WITHIN_N, _DELTA)  # a sum of losses in [0, 1] need not be whole
_DIVERGENCE = (_unit("q", "<=", "<="), _at_least("c", 0))
_BINOMIAL = {
    "binomial_cdf": (
        "k, n, p", "P(X <= k) for X ~ Binomial(n, p).",
        (_count("n", 0), _count("k", 0), _WITHIN_N, _unit("p", "<=", "<=")),
    ),
    "binomial_upper": ("k, n, delta", "The largest p with P(X <= k) >= delta, the upper Clopper-Pearson end.", _LIMIT),
    "binomial_lower": ("k, n, delta", "The least p with P(X >= k) >= delta, the lower Clopper-Pearson end.", _LIMIT),
    "kl_upper": ("q, c", "The largest p with kl(q, p) <= c.", _DIVERGENCE),
    "kl_lower": ("q, c", "The least p with kl(q, p) <= c.", _DIVERGENCE),
    "hoeffding_bentkus_p": (
        "risk, n, alpha",
        "The p-value, from a mean of n losses in [0, 1], of the claim that the true risk is above alpha: "
        "min(exp(-n*kl(min(risk, alpha), alpha)), e*binomial_cdf(ceil(n*risk), n, alpha)).",
        (_unit("risk", "<=", "<="), _count("n", 1), _unit("alpha", "<=", "<=")),
    ),
    "hoeffding_bentkus_upper": (
        "k, n, delta", "The largest p with hoeffding_bentkus_p(k/n, n, p) >= delta; k need not be whole.", _LOSSES,
    ),
    "hoeffding_bentkus_lower": ("k, n, delta", "1 - hoeffding_bentkus_upper(n - k, n, delta).", _LOSSES),
    "conformal_rank": (
        "n, alpha", "ceil((n + 1)*(1 - alpha)): which of n rising scores is the threshold of split conformal sets.",
        (_count("n", 1), _unit("alpha", "<", "<")),
    ),
}  # fmt: skip
REQUIREMENTS = {name: needs for name, (_, _, needs) in _BINOMIAL.items()}


def given(term: Term) -> dict[str, Term]:
    """The arguments of a call of this area, by name."""
    return {slot.name: arg for slot, arg in _BY_NAME[term.op].bind(term)}


def _required(term: Term) -> Term:
    return all_of(*(need.condition(given(term)) for need in REQUIREMENTS[term.op]))


SIGNATURES: tuple[Signature, ...] = (
    *(Signature(name, slots, "number", summary, _required) for name, (slots, summary, _) in _BINOMIAL.items()),
    *(Signature(bound.name, "", "bound", bound.summary) for bound in CATALOGUE.values()),
    Signature(
        "bound", "condition: condition, source?: text", "bound",
        "Your own bound: a condition on m, eps and delta. Any other name in it is a parameter.", lambda term: TRUE,
    ),
    Signature("sample_size", "bound: bound, **given", "number", "The least m at which a bound holds for eps, delta."),
    Signature("eps_for", "bound: bound, **given", "number", "The least eps at which a bound holds for m and delta."),
    Signature("delta_for", "bound: bound, **given", "number", "The least delta at which a bound holds for m and eps."),
    Signature(
        "risk_for", "bound: bound, **given", "number",
        "The total risk that a bound certifies from the empirical risk emp, for m and delta.",
    ),
)  # fmt: skip
_BY_NAME = {signature.name: signature for signature in SIGNATURES}
