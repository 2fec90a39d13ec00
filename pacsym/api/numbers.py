"""Certified numbers: any expression, the bounds and the binomial functions."""

from typing import Any, overload

from pacsym.api.arrays import Array, Number, Numbers
from pacsym.api.asking import answer_to, expression_at, question
from pacsym.readers.python import to_term
from pacsym.readers.scope import Scope
from pacsym.reference import evaluation
from pacsym.reference.evaluation import Integer
from pacsym.reference.value import Value
from pacsym.terms.printing import show
from pacsym.terms.term import Term
from pacsym.terms.vocabulary import kind
from pacsym.terms.vocabulary.bounds import CATALOGUE

__all__ = [
    "Phi", "Value", "agnostic_bound", "bernstein_bound", "binomial_cdf", "binomial_lower", "binomial_upper", "bound",
    "conformal_rank", "consistent_bound", "consistent_exact_bound", "delta_for", "eps_for", "evaluate", "growth_bound",
    "hoeffding_bentkus_lower", "hoeffding_bentkus_p", "hoeffding_bentkus_upper", "hoeffding_bound", "kl", "kl_lower",
    "kl_upper", "massart_bound", "occam_bound", "pac_bayes_kl_bound", "rademacher_bound", "rectangle_bound", "risk_for",
    "sample_size", "vc_bound", "vc_lfd_bound", "vc_loose_bound",
]  # fmt: skip


class Bound:
    """A condition on `m`, `eps`, `delta` and parameters: one of the catalogue, or what `bound` returns."""

    def __init__(self, term: Term) -> None:
        self.term = term
        stated = evaluation.evaluate(term).object
        self.condition: str = show(stated.condition)
        self.parameters: tuple[str, ...] = tuple(stated.parameters)
        self.source: str = stated.source

    def __repr__(self) -> str:
        return f"{self.term.op}: {self.condition}" if self.term.op in CATALOGUE else show(self.term)


@overload
def evaluate(
    expression: Any, /, digits: int = 15, *, timeout: float | None = None, assume: Any = (), **values: Number
) -> Value: ...
@overload
def evaluate(
    expression: Any, /, digits: int = 15, *, timeout: float | None = None, assume: Any = (), **values: Any
) -> Any: ...
def evaluate(
    expression: Any, /, digits: int = 15, *, timeout: float | None = None, assume: Any = (), **values: Any
) -> Any:
    """The value of an expression of the language, with `values` for its names. An array may stand for a number.

    A SymPy symbol, or a name in `assume`, stays a symbol, and the result is a closed form.

    >>> evaluate("n*(1 - eps)^m", n=10, eps=0.5, m=4)
    5/8 = 0.625
    """
    return expression_at(expression, values, digits, timeout, assume)


def bound(condition: Any, source: str = "") -> Bound:
    """Your own bound: a condition on `m`, `eps` and `delta`, in which every other name is a parameter.

    >>> sample_size(bound("n*exp(-m*eps^2/8) <= delta"), n=4, eps=0.1, delta=0.05)
    3506
    """
    term = to_term(condition, Scope(implicit=True), want=("condition",))
    credit = [Term("keyword", (Term("text", (), source.replace('"', "'")),), "source")] if source else []
    return Bound(Term("bound", (term, *credit)))


def bound_term(given: Any) -> Term:
    """A bare condition stands for the bound that it states."""
    is_name = isinstance(given, str) and given.isidentifier()  # a misspelt one is no parameter
    term = to_term(given, Scope(implicit=not is_name), want=("bound", "condition"), name="bound")
    return term if kind(term) == "bound" else Term("bound", (term,))


@overload
def sample_size(bound: Bound | str, /, *, digits: int = 15, **given: Number) -> Integer: ...
@overload
def sample_size(bound: Bound | str, /, *, digits: int = 15, **given: Numbers) -> Array: ...
def sample_size(bound: Bound | str, /, *, digits: int = 15, **given: Numbers) -> Any:
    """The least m at which the bound holds, given its parameters, `eps` and `delta`. The result is also an `int`.

    >>> sample_size(consistent_bound, size=100, eps=0.01, delta=0.1)
    691
    """
    return answer_to("sample_size", (bound_term(bound),), given, digits)


@overload
def eps_for(bound: Bound | str, /, *, digits: int = 15, **given: Number) -> Value: ...
@overload
def eps_for(bound: Bound | str, /, *, digits: int = 15, **given: Numbers) -> Array: ...
def eps_for(bound: Bound | str, /, *, digits: int = 15, **given: Numbers) -> Any:
    """The least eps at which the bound holds, given its parameters, `m` and `delta`."""
    return answer_to("eps_for", (bound_term(bound),), given, digits)


@overload
def delta_for(bound: Bound | str, /, *, digits: int = 15, **given: Number) -> Value: ...
@overload
def delta_for(bound: Bound | str, /, *, digits: int = 15, **given: Numbers) -> Array: ...
def delta_for(bound: Bound | str, /, *, digits: int = 15, **given: Numbers) -> Any:
    """The least delta at which the bound holds, given its parameters, `m` and `eps`. At 1 or more, `.notes` says so."""
    return answer_to("delta_for", (bound_term(bound),), given, digits)


@overload
def risk_for(bound: Bound | str, /, *, digits: int = 15, **given: Number) -> Value: ...
@overload
def risk_for(bound: Bound | str, /, *, digits: int = 15, **given: Numbers) -> Array: ...
def risk_for(bound: Bound | str, /, *, digits: int = 15, **given: Numbers) -> Any:
    """The total risk that the bound certifies from the empirical risk `emp`, given its parameters, `m` and `delta`.

    Parameters that only other bounds of the catalogue take are passed over, so that one call serves them all.
    """
    return answer_to("risk_for", (bound_term(bound),), given, digits)


@overload
def binomial_cdf(k: Number, n: Number, p: Number, *, digits: int = 15) -> Value: ...
@overload
def binomial_cdf(k: Numbers, n: Numbers, p: Numbers, *, digits: int = 15) -> Array: ...
def binomial_cdf(k: Numbers, n: Numbers, p: Numbers, *, digits: int = 15) -> Any:
    """P(X <= k) for X ~ Binomial(n, p)."""
    return question("binomial_cdf", k=k, n=n, p=p, digits=digits)


@overload
def binomial_upper(k: Number, n: Number, delta: Number, *, digits: int = 15) -> Value: ...
@overload
def binomial_upper(k: Numbers, n: Numbers, delta: Numbers, *, digits: int = 15) -> Array: ...
def binomial_upper(k: Numbers, n: Numbers, delta: Numbers, *, digits: int = 15) -> Any:
    """The largest p with P(X <= k) >= delta."""
    return question("binomial_upper", k=k, n=n, delta=delta, digits=digits)


@overload
def binomial_lower(k: Number, n: Number, delta: Number, *, digits: int = 15) -> Value: ...
@overload
def binomial_lower(k: Numbers, n: Numbers, delta: Numbers, *, digits: int = 15) -> Array: ...
def binomial_lower(k: Numbers, n: Numbers, delta: Numbers, *, digits: int = 15) -> Any:
    """The least p with P(X >= k) >= delta."""
    return question("binomial_lower", k=k, n=n, delta=delta, digits=digits)


@overload
def hoeffding_bentkus_upper(k: Number, n: Number, delta: Number, *, digits: int = 15) -> Value: ...
@overload
def hoeffding_bentkus_upper(k: Numbers, n: Numbers, delta: Numbers, *, digits: int = 15) -> Array: ...
def hoeffding_bentkus_upper(k: Numbers, n: Numbers, delta: Numbers, *, digits: int = 15) -> Any:
    """The largest p with hoeffding_bentkus_p(k/n, n, p) >= delta. k is a sum of losses, and need not be whole."""
    return question("hoeffding_bentkus_upper", k=k, n=n, delta=delta, digits=digits)


@overload
def hoeffding_bentkus_lower(k: Number, n: Number, delta: Number, *, digits: int = 15) -> Value: ...
@overload
def hoeffding_bentkus_lower(k: Numbers, n: Numbers, delta: Numbers, *, digits: int = 15) -> Array: ...
def hoeffding_bentkus_lower(k: Numbers, n: Numbers, delta: Numbers, *, digits: int = 15) -> Any:
    """1 - hoeffding_bentkus_upper(n - k, n, delta)."""
    return question("hoeffding_bentkus_lower", k=k, n=n, delta=delta, digits=digits)


@overload
def hoeffding_bentkus_p(risk: Number, n: Number, alpha: Number, *, digits: int = 15) -> Value: ...
@overload
def hoeffding_bentkus_p(risk: Numbers, n: Numbers, alpha: Numbers, *, digits: int = 15) -> Array: ...
def hoeffding_bentkus_p(risk: Numbers, n: Numbers, alpha: Numbers, *, digits: int = 15) -> Any:
    """The p-value, from the mean `risk` of n losses in [0, 1], of the claim that the true risk is above alpha."""
    return question("hoeffding_bentkus_p", risk=risk, n=n, alpha=alpha, digits=digits)


@overload
def conformal_rank(n: Number, alpha: Number) -> Integer: ...
@overload
def conformal_rank(n: Numbers, alpha: Numbers) -> Array: ...
def conformal_rank(n: Numbers, alpha: Numbers) -> Any:
    """ceil((n + 1)*(1 - alpha)): which of n rising scores is the threshold. The result is also an `int`."""
    return question("conformal_rank", n=n, alpha=alpha)


@overload
def kl(q: Number, p: Number, *, digits: int = 15) -> Value: ...
@overload
def kl(q: Numbers, p: Numbers, *, digits: int = 15) -> Array: ...
def kl(q: Numbers, p: Numbers, *, digits: int = 15) -> Any:
    """The divergence of Bernoulli(q) from Bernoulli(p), in nats."""
    return question("kl", q=q, p=p, digits=digits)


@overload
def kl_upper(q: Number, c: Number, *, digits: int = 15) -> Value: ...
@overload
def kl_upper(q: Numbers, c: Numbers, *, digits: int = 15) -> Array: ...
def kl_upper(q: Numbers, c: Numbers, *, digits: int = 15) -> Any:
    """The largest p with kl(q, p) <= c."""
    return question("kl_upper", q=q, c=c, digits=digits)


@overload
def kl_lower(q: Number, c: Number, *, digits: int = 15) -> Value: ...
@overload
def kl_lower(q: Numbers, c: Numbers, *, digits: int = 15) -> Array: ...
def kl_lower(q: Numbers, c: Numbers, *, digits: int = 15) -> Any:
    """The least p with kl(q, p) <= c."""
    return question("kl_lower", q=q, c=c, digits=digits)


@overload
def Phi(x: Number, *, digits: int = 15) -> Value: ...
@overload
def Phi(x: Numbers, *, digits: int = 15) -> Array: ...
def Phi(x: Numbers, *, digits: int = 15) -> Any:
    """The standard normal distribution function."""
    return question("Phi", x=x, digits=digits)


consistent_bound = Bound(Term("consistent_bound"))
consistent_exact_bound = Bound(Term("consistent_exact_bound"))
hoeffding_bound = Bound(Term("hoeffding_bound"))
agnostic_bound = Bound(Term("agnostic_bound"))
rectangle_bound = Bound(Term("rectangle_bound"))
vc_bound = Bound(Term("vc_bound"))
vc_loose_bound = Bound(Term("vc_loose_bound"))
vc_lfd_bound = Bound(Term("vc_lfd_bound"))
growth_bound = Bound(Term("growth_bound"))
massart_bound = Bound(Term("massart_bound"))
rademacher_bound = Bound(Term("rademacher_bound"))
occam_bound = Bound(Term("occam_bound"))
bernstein_bound = Bound(Term("bernstein_bound"))
pac_bayes_kl_bound = Bound(Term("pac_bayes_kl_bound"))
