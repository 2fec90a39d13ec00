"""`assert_pac`: a learner's guarantee, on every sample or on random ones."""

from contextlib import suppress
from fractions import Fraction
from typing import Any

from hypothesis import strategies as st

from pacsym.api.asking import question
from pacsym.api.frames import by_label, is_frame
from pacsym.api.numbers import evaluate
from pacsym.readers.python import to_term
from pacsym.reference.value import Value
from pacsym.terms.errors import InputError
from pacsym.terms.printing import show
from pacsym.terms.shortening import brief
from pacsym.terms.term import Term
from pacsym.testing.best import least_risk
from pacsym.testing.enumeration import Problem, judged, table_rows
from pacsym.testing.fitting import Outcome, Raised, can_fit, on_pairs
from pacsym.testing.problems import require_count
from pacsym.testing.searching import survey
from pacsym.testing.trials import MAX_ENTRIES, Plan, Sampled, evidence, on_table


def assert_pac(
    learner: Any,
    D: Any,
    *,
    m: int,
    eps: Any,
    delta: Any,
    H: Any = None,
    trials: int | None = None,
    level: Any = 0.001,
    test_size: int = 100_000,
    max_examples: int = 30,
    seed: int = 0,
) -> Fraction:
    """Assert that after m draws P(risk > eps) <= delta, and return that probability: for a strategy, the largest found.

    `learner` is a scikit-learn estimator, or maps a list of pairs (x, y) to a function of x or to a hypothesis. `D` is
    a distribution, or a strategy for one. With `H`, risk is measured from that of the best member of H.

    Without `trials`, D must be finite, and every sample is tried. With `trials`, so many samples are drawn and the
    share that failed is returned. A learner that keeps the guarantee then fails with probability at most `level`. A
    risk that has no exact value is measured on up to `test_size` fresh points.
    """
    __tracebackhide__ = True
    if isinstance(learner, type) and hasattr(learner, "fit"):
        raise InputError(f"learner={learner.__name__} is a class: pass {learner.__name__}()")
    if not (callable(learner) or can_fit(learner)):
        raise InputError(f"learner={learner!r} must be a function of the sample, or an estimator with fit and predict")
    m, limit, allowed = require_count("m", m, 0), _share("eps", eps), _share("delta", delta)
    plan = None
    if trials is not None:
        if not _share("level", level):
            raise InputError(f"level={level!r} must be above 0")
        tests = require_count("max_examples", max_examples, 1) if isinstance(D, st.SearchStrategy) else 1
        each = Fraction(_share("level", level).lower) / tests
        sizes = require_count("test_size", test_size, 1), require_count("seed", seed, 0)
        plan = Plan(require_count("trials", trials, 1), each, *sizes)
        plan.require_power(allowed)
        if m > MAX_ENTRIES:
            raise InputError(f"m={m} is past the limit of {MAX_ENTRIES:,}")

    def judge(given: Any) -> Outcome:
        given = by_label("table", given) if is_frame(given) else given
        term = to_term(given, want=("distribution", "list"), name="D")
        term = Term("finite", (term,)) if term.op == "list" else term
        problem, where = None, f"distribution  {brief(term, 400)}"
        if (rows := table_rows(given, term)) is not None:
            problem = Problem(on_pairs(learner, seed) if can_fit(learner) else learner, rows, m)
            where = f"distribution  finite([{', '.join(f'({show(to_term(x))}, {y}, {p})' for x, y, p in rows)}])"
        try:
            if plan is not None:
                return _sampled(plan, learner, term, problem, m, limit, allowed, H, where)
            if problem is None:
                raise InputError(f"D={brief(term, 80)} must be finite, with two labels: for any other, give trials=")
            return judged(problem, limit, allowed, H, where)
        except Raised as raised:
            return Outcome(Fraction(1), "raises", f"no answer: {raised}\n    {where}", raised.__cause__)

    if isinstance(D, st.SearchStrategy):
        tried, simplest = survey(D, judge, ("unsafe", "raises"), max_examples, seed)
    else:
        tried = simplest = [judge(D)]
    if simplest and simplest[0].fault:
        count = sum(bool(outcome.fault) for outcome in tried)
        tally = f"\n    It fails on {count} of {len(tried)} distributions." * (len(tried) > 1)
        raise AssertionError(simplest[0].message + tally) from simplest[0].error
    return max(outcome.chance for outcome in tried)


def _share(name: str, value: Any) -> Value:
    term = to_term(value, want=("number",), name=name)
    if not evaluate("0 <= x < 1", x=term):
        raise InputError(f"{name}={value!r} must be at least 0 and below 1")
    return evaluate(term)


def _sampled(
    plan: Plan, learner: Any, D: Term, table: Problem | None, m: int, eps: Value, delta: Value, H: Any, where: str
) -> Outcome:
    best = evaluate(0 if H is None else least_risk(H, D) if table is None else table.best(H))
    limit = evaluate("best + eps", best=best, eps=eps)
    if table is None:
        risks = plan.run(Sampled(learner, D, m, limit, plan))
    else:
        risks = plan.run(on_table(table.labels, table.risk, [p for _, _, p in table.rows], m, limit))
    count = sum(risk.is_above for risk in risks)
    if not plan.rejects(count, delta):
        return Outcome(Fraction(count, plan.trials), "", "")
    event = f"risk > {float(eps):.6g}" if H is None else f"risk > {float(best):.6g} + {float(eps):.6g}"
    lines = [
        f"unsafe: after {m:,} draws {event} in {count:,} of {plan.trials:,} trials, against delta = {float(delta):.6g}",
        where,
        *evidence(plan, risks, delta),
    ]
    with suppress(InputError):
        if H is None and eps < (noise := question("bayes_error", D, digits=4)):
            lines.append(f"No classifier has risk below {noise.lower} here: pass H=, or add bayes_error(D) to eps.")
    return Outcome(Fraction(count, plan.trials), "unsafe", "\n    ".join(lines))
