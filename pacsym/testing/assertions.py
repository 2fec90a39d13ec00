"""Assertions about numbers and about the functions that compute bounds."""

import inspect
import math
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from hypothesis import strategies as st

from pacsym.api.arrays import is_array
from pacsym.api.numbers import evaluate
from pacsym.reference.value import Value
from pacsym.terms.errors import InputError
from pacsym.terms.printing import show
from pacsym.terms.shortening import brief
from pacsym.testing.comparison import Comparison, Tolerance, as_decimal, compare, is_rounding, require_margin
from pacsym.testing.parameters import arguments
from pacsym.testing.questions import DIGITS, SAFE_SIDES, Question, questions
from pacsym.testing.searching import survey

_LABELS = {"loose": "safe, but loose", "rounding": "unsafe by rounding", "too low": "wrong", "too high": "wrong"}
_TALLIES = {  # the gravest first
    "unsafe": "unsafe",
    "not a number": "without a number",
    "raises": "with an exception",
    "rounding": "unsafe by rounding",
    "loose": "too loose",
}
_MEANINGS = {
    "sample_size": "the bound does not hold with so few draws",
    "eps_for": "it claims more accuracy than the bound gives",
    "delta_for": "it claims more confidence than the bound gives",
    "binomial_cdf": "as a p-value it rejects too readily",
    "binomial_upper": "the limit misses the true p more often than delta allows",
    "binomial_lower": "the limit misses the true p more often than delta allows",
    "kl_upper": "it leaves out a p that is within c",
    "hoeffding_bentkus_upper": "it leaves out a p that the inequality does not exclude",
    "kl": "exp(-n*kl) would be less than Chernoff's bound",
}


def _fault(comparison: Comparison) -> str:
    return "rounding" if comparison.fault == "unsafe" and is_rounding(comparison) else comparison.fault


def _headline(subject: str, comparison: Comparison) -> str:
    fault = _fault(comparison)
    if fault == "not a number":
        return f"no answer: {subject} is {comparison.shown}"
    return f"{_LABELS.get(fault, fault)}: {subject} is {comparison.distance}"


def _explained(comparison: Comparison) -> list[str]:
    lines, op = comparison.lines(), comparison.reference.term.op
    if comparison.fault in ("unsafe", "loose") and is_rounding(comparison):
        lines.append("The input is within 1e-12 of a step of the sample size, and doubles put it on the other side.")
        mend = "Round up with a margin, as in ceil(x*(1 + 1e-12)), or accept" if comparison.gap < 0 else "Accept"
        lines.append(f"{mend} such errors with rel=1e-12.")
    elif comparison.fault == "unsafe" and op in _MEANINGS and (comparison.gap < 0) == (SAFE_SIDES[op] == "above"):
        lines.append(f"So {_MEANINGS[op]}.")
    return lines


def _message(headline: str, lines: list[str]) -> str:
    return "\n    ".join([headline, *lines])


def _require_side(safe: str | None) -> None:
    if safe not in (None, "above", "below"):
        raise InputError(f'safe={safe!r} must be "above" or "below"')


def assert_matches(
    value: Any, reference: Any, *, rel: float | None = None, abs: float = 0, safe: str | None = None
) -> None:
    """Assert that a number is the certified one: a result of pacsym, or an expression of the language.

    Whole numbers must be equal, and others within `rel=1e-9`, unless `rel` or `abs` says otherwise. `safe` is the side,
    "above" or "below", on which an error is only loose; it is known for bounds and the binomial functions.
    """
    __tracebackhide__ = True
    _require_side(safe)
    if isinstance(value, Value) and not isinstance(reference, Value | str):
        raise InputError(f"value={value!r} is pacsym's: pass your own number first, and the reference second")
    if is_array(reference):
        _assert_each(value, reference, rel=rel, abs=abs, safe=safe)
        return
    # An integer result would be read as the bare integer, and lose its question.
    tolerance = Tolerance(rel, abs)
    certified = evaluate(reference.term if isinstance(reference, Value) else reference, DIGITS)
    if certified.decimal is None:
        raise InputError(f"reference={show(certified.term)[:80]} must be a number")
    comparison = compare(value, certified, safe or SAFE_SIDES.get(certified.term.op), tolerance)
    if comparison.fault:
        headline = _headline(f"the value for {brief(certified.term, 400)}", comparison)
        raise AssertionError(_message(headline, [*_explained(comparison), *certified.notes]))


def _assert_each(values: Any, references: Any, **options: Any) -> None:
    import numpy as np

    __tracebackhide__ = True
    values, references = np.asarray(values, object), np.asarray(references, object)
    if values.shape != references.shape:
        raise AssertionError(f"wrong: the value has the shape {values.shape}, and the reference {references.shape}")
    for index in np.ndindex(references.shape):
        try:
            assert_matches(values[index], references[index], **options)
        except AssertionError as error:
            raise AssertionError(f"{error}\n    at index   {', '.join(map(str, index))}") from None


@dataclass(frozen=True)
class _Trial:
    call: str
    fault: str
    comparison: Comparison
    error: Exception | None = None

    @property
    def headline(self) -> str:
        if self.error is None:
            return _headline(self.call, self.comparison)
        return f"no answer: {self.call} raises {type(self.error).__name__}: {self.error}"


def assert_safe_bound(
    function: Callable[..., Any],
    bound: Any,
    /,
    *,
    safe: str | None = None,
    solve_for: str | None = None,
    slack: float | None = None,
    rel: float | None = None,
    abs: float = 0,
    max_examples: int = 300,
    seed: int = 0,
    **given: Any,
) -> None:
    """Search for an input at which `function` promises more than a bound, a function of pacsym or an expression allows.

    It is called with keywords. For a bound, it returns whichever of m, eps and delta it does not take. `safe` is the
    side, "above" or "below", on which it may err; that is known for bounds and the binomial functions. A loose answer
    passes, unless it is off by more than the share `slack`. `given` holds a value or a strategy for any argument.
    """
    __tracebackhide__ = True
    require_margin("slack", slack or 0)
    tolerance = Tolerance(rel, abs)
    question, taken = _fitting(function, questions(bound, solve_for), given)
    _require_side(safe)
    if (side := safe or SAFE_SIDES.get(question.op)) is None:
        raise InputError(f'say on which side of {question} a result is safe, with safe="above" or safe="below"')
    name = getattr(function, "__name__", "f").replace("<lambda>", "f")

    def judge(values: dict[str, Any]) -> _Trial:
        reference, passed = question.answer(values), {key: values[key] for key in taken}
        call = f"{name}({', '.join(f'{key}={value!r}' for key, value in passed.items())})"
        try:
            got = function(**passed)
        except Exception as error:
            return _Trial(call, "raises", Comparison(error, reference, "raises"), error)
        real = as_decimal(got)
        if question.op == "sample_size" and real and real.is_finite() and real != int(real):
            got = math.ceil(real)  # "m >= 690.8" asks for 691 draws
        comparison = compare(got, reference, side, tolerance)
        if comparison.fault == "loose":
            # A margin against rounding is what a safe sample size needs.
            passes = slack is None or comparison.relative <= Decimal(float(slack)) or is_rounding(comparison)
        else:
            passes = side == "above" and question.is_void_from_one and real is not None and real >= 1
        return _Trial(call, "" if passes else _fault(comparison), comparison)

    tried, simplest = survey(arguments(question, given), judge, list(_TALLIES), max_examples, seed)
    if simplest:
        raise AssertionError(_report(simplest, tried)) from simplest[0].error


def _report(simplest: list[_Trial], tried: list[_Trial]) -> str:
    first, *others = simplest
    lines = _explained(first.comparison) if first.error is None else first.comparison.lines()[1:]
    lines.insert(0, f"reference  {show(first.comparison.reference.term)[:400]}")
    counts = Counter(trial.fault for trial in tried)
    tally = ", ".join(f"{counts[fault]} {words}" for fault, words in _TALLIES.items() if counts[fault])
    lines += [f"Of {len(tried)} inputs: {tally}."] * (len(tried) > 1)
    worst = max((trial for trial in tried if trial.fault == first.fault), key=lambda trial: trial.comparison.relative)
    if first.fault in ("unsafe", "loose") and worst.comparison.relative > 2 * first.comparison.relative:
        lines.append(f"The worst, {worst.call}, is {worst.comparison.distance}.")
    return _message(first.headline, [*lines, *(f"Also {other.headline}" for other in others)])


def _fitting(function: Any, candidates: list[Question], given: dict[str, Any]) -> tuple[Question, list[str]]:
    """The question that the function answers, and the arguments that it takes. It need not take a fixed one."""
    try:
        parameters = inspect.signature(function).parameters.values()
    except (TypeError, ValueError):
        raise InputError(f"function={function!r} must be a Python function; wrap any other in a lambda") from None
    named = [each for each in parameters if each.kind in (each.POSITIONAL_OR_KEYWORD, each.KEYWORD_ONLY)]
    takes_any = any(each.kind is each.VAR_KEYWORD for each in parameters)
    needs = {each.name for each in parameters if each.default is each.empty and "VAR" not in each.kind.name}
    fits = []
    for question in candidates:
        taken = [name for name in question.names if takes_any or name in [each.name for each in named]]
        fixed = [name for name in given if not isinstance(given[name], st.SearchStrategy)]
        if needs <= set(taken) and set(question.names) <= {*taken, *fixed}:
            fits.append((question, taken))
    if len(fits) > 1:
        fits = [fit for fit in fits if set(given) <= set(fit[0].names)] or fits
    if len(fits) > 1:
        raise InputError('say what the function returns, with solve_for="m", "eps" or "delta"')
    if not fits:
        shapes = " or ".join(
            f"({', '.join(question.names)}) for {question if question.bound is None else question.op}"
            for question in candidates
        )
        raise InputError(
            f"the function takes ({', '.join(each.name for each in parameters)}), and must take the keywords {shapes}: "
            f"wrap it, as in lambda {', '.join(candidates[0].names)}: ..."
        )
    return fits[0]
