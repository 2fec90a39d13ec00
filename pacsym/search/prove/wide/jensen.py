"""Jensen's inequality for a function with a formula, on the terms as they are written."""

from __future__ import annotations

from pacsym.algebra.derivative import derivative
from pacsym.kernel import Proof
from pacsym.kernel.lemmas import lemma
from pacsym.kernel.wide.context import WideContext
from pacsym.search.prove.prover import text
from pacsym.search.prove.wide.atoms import closed_parts, gap_of, has_binder
from pacsym.search.prove.wide.averages import kinds_in, merged, opened
from pacsym.search.prove.wide.engine import WideProver
from pacsym.terms.term import Term, call, substitute, var
from pacsym.terms.typing import member_type

_CONVEX = {"exp": True, "cosh": True, "log": False, "log2": False, "sqrt": False}


def by_jensen(prover: WideProver, context: WideContext, goal: Term, depth: int) -> Proof | None:
    """The tangent at the mean, where the goal has both the function of the mean and the mean of the function."""
    for outer in (part for part in closed_parts(goal) if part.op in _CONVEX and has_binder(part) and goal.op != "="):
        (centre,), hole = outer.args, var("%v")
        for kind in [kind for kind in kinds_in(context, centre) if kind[0] == "mean_over"][:1]:
            x = context.fresh(var("x", member_type(kind[1])))
            inside, rest = opened(context, centre, kind, x)
            if inside is None:
                continue
            value = inside if rest is None else inside + rest
            curve = outer.with_args((value,))
            mean = context.normal(call(*kind[:1], x, kind[1], curve))
            if set(mean.bases).isdisjoint(base for base in gap_of(context, goal)[0].bases if has_binder(base)):
                continue
            line = outer + substitute(derivative(outer.with_args((hole,)), hole), {hole: centre}) * (value - centre)
            whole = call("mean_over", x, kind[1], curve - line if _CONVEX[outer.op] else line - curve)

            def at_a_point(
                inner: WideContext, goal: Term, parts: tuple[Term, Term] = (value, centre), x: Term = x
            ) -> Proof | None:
                if goal.op != "forall":
                    return prover.prove(inner, goal, 2)
                return prover.by(
                    "any", inner, goal, (x,), lambda last, goal: prover.scalar(last, goal, [call("tuple", *parts)], 3)
                )

            if proof := merged(prover, context, goal, lemma("positive", whole, text(">=")), depth, at_a_point):
                return proof
    return None
