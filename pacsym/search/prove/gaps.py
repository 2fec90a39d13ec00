"""An inequality as "this polynomial of the normal form is positive"."""

from pacsym.algebra.polynomial import Poly
from pacsym.algebra.signs import POS
from pacsym.kernel import Context
from pacsym.kernel.formulas import cleared, log_form
from pacsym.terms.term import Term


def raw_gap(context: Context, goal: Term) -> Poly:
    """The larger side less the smaller."""
    return -context.normal.gap(goal) if goal.op[0] == "<" else context.normal.gap(goal)


def without_denominators(context: Context, gap: Poly) -> Poly:
    whole, sign = cleared(context.normal, gap, POS)
    return whole if sign == POS else -whole


def gaps(context: Context, goal: Term) -> list[tuple[Poly, bool]]:
    """As the arithmetic rule sees it: with logs taken, where that is possible, and without."""
    whole = without_denominators(context, raw_gap(context, goal))
    logs = log_form(context.normal, whole)
    return [(whole, True)] if logs is None else [(without_denominators(context, logs), True), (whole, False)]
