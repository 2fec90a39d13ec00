"""Changing the body of a series, an integral, a limit, a derivative or a supremum."""

from __future__ import annotations

from collections.abc import Callable

from pacsym.kernel import Proof
from pacsym.kernel.wide.analysis.comparison import any_point, term_at
from pacsym.kernel.wide.analysis.points import converges
from pacsym.kernel.wide.context import WideContext
from pacsym.search.prove.analysis.derivation import Cases, Derivation, Diverges, Stuck
from pacsym.search.prove.analysis.shapes import analytic_parts, shortest
from pacsym.search.prove.prover import text
from pacsym.terms.term import ONE, ZERO, Term, negate, replace, substitute


def with_body(binder: Term, x: Term, body: Term) -> Term:
    """A term like the binder, with this body in the point x that `any_point` gave."""
    first = binder.domain.args[0] if binder.op == "series" else ZERO
    body = body if first is ZERO else substitute(body, {x: x - first})
    return binder.with_args((x, binder.domain, body))


def combination(work: Derivation, binder: Term, parts: list[tuple[Term, Term]], near: Term = ONE) -> Term:
    """The value of a binder whose body is a combination of those of others, each with its weight."""
    data = (binder, text("="), near, *(term for part in parts for term in part))
    work.apply("compare", *data)
    try:
        values = [weight * work.value(other) for weight, other in parts]
    except Diverges:
        if len(parts) == 1 and work.have(negate(converges(binder)), 2):
            raise
        raise Stuck from None
    return shortest(work.normal, sum(values[1:], values[0]) if values else ZERO)


def changed(work: Derivation, binder: Term, change: Callable[[Derivation, Term], Term], near: Term = ONE) -> Term:
    """The value of a binder, after `change` has found another form of its body at any point."""
    context, x, _ = any_point(work.context, binder, near)
    inner = work.inside(context)
    try:
        body = change(inner, term_at(binder, x))
    except Diverges:
        raise Stuck from None
    except Cases as cases:
        if x in cases.condition.free:
            raise Stuck from None
        raise
    # The rule must come to the same new name, so the other binder hides it.
    other = with_body(binder, x, body)

    def by(side: WideContext, goal: Term) -> Proof | None:
        return inner.close(inner.show(inner.context, goal)) if x in side.names else work.show(side, goal)

    work.apply("compare", binder, text("="), near, ONE, other, by=by)
    try:
        return work.value(other)
    except Diverges:
        if work.have(negate(converges(binder)), 2):
            raise
        raise Stuck from None


def with_values(work: Derivation, term: Term) -> Term:
    """The term with a value for each of its analytic parts."""
    for part in analytic_parts(term):
        term = replace(term, part, work.value(part))
    return term
