"""Values of the binders that cannot be listed, such as series and integrals. Each is a formula with a proof."""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from pacsym.terms.binders import BINDER_TABLE
from pacsym.terms.printing import show
from pacsym.terms.shortening import brief
from pacsym.terms.term import Term, body_at
from pacsym.terms.typing import is_wide
from pacsym.values.evaluator import Evaluator, Finding, OutOfReach, Point, Undefined, closed_at

if TYPE_CHECKING:
    from pacsym.search.analytic_forms import Found

_NO_NUMBERS = ("exists", "forall", "filter", "lambda", "joint")


def needs_analysis(term: Term) -> bool:
    if term.op not in BINDER_TABLE or term.op in _NO_NUMBERS:
        return False
    domain = term.domain
    while domain.op == "filter":
        domain = domain.domain
    return is_wide(term) and (domain.op != "range" or term.op in ("argmin", "argmax"))


@lru_cache(maxsize=256)
def by_analysis(term: Term, assumptions: tuple[Term, ...] = ()) -> Found | None:
    from pacsym.checking.library import library_theorems
    from pacsym.search.analytic_forms import formula_for

    return formula_for(term, assumptions, tuple(library_theorems()))


class Analyst(Evaluator):
    """An evaluator that may search, which the kernel's own may not."""

    def _other(self, term: Term, point: Point) -> Any:
        if not needs_analysis(term) or (closed := closed_at(term, point)) is None:
            return super()._other(term, point)
        if (found := by_analysis(closed)) is None:
            raise OutOfReach(f"found no closed form for {brief(closed, 160)}; a step can still bound it")
        if found.form is None:
            from pacsym.search.prove.analysis.words import denial_reason

            why = denial_reason(found.certificate) if found.certificate.proof else "a part of it has no value"
            raise Undefined(closed, why.replace(show(closed), "it"))
        self.findings[closed] = Finding(found.form, found.cites)
        return self.value(found.form, {})

    def _members(self, binder: Term, point: Point) -> Iterator[Point]:
        variable, domain, body = binder.args
        if domain.op != "filter":
            yield from super()._members(binder, point)
            return
        test = body_at(domain, variable)
        for inner in self._members(binder.with_args((variable, domain.domain, Term("tuple", (body, test)))), point):
            if self.settled(test, inner):
                yield inner
