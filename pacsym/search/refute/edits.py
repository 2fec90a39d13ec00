"""The small changes to a statement that undo the slips that people make."""

from __future__ import annotations

from collections.abc import Iterator

from flint import fmpq

from pacsym.terms.functions import sqrt
from pacsym.terms.printing import is_chain, show
from pacsym.terms.term import (
    BINDERS,
    MIRRORED,
    ONE,
    ORDERS,
    RELATIONS,
    Term,
    call,
    is_numeric_variable,
    literal,
    number,
)

_SLIPS = {
    "log": "log2",
    "log2": "log",
    "floor": "ceil",
    "ceil": "floor",
    "min": "max",
    "max": "min",
    "+": "-",
    "-": "+",
    "plus": "minus",
    "minus": "plus",
    "sup": "inf_over",
    "inf_over": "sup",
    "max_over": "min_over",
    "min_over": "max_over",
}
OF_SIGN = 10  # how far a change of sign is
_FACTORS = (number(2), sqrt(number(2)), number(4), number(8))

Edit = tuple[int, Term, str]  # how far it is from what was written, the new term, and what changed


def _inside(term: Term, edits: Iterator[tuple[int, Edit]]) -> Iterator[Edit]:
    for at, (far, new, words) in edits:
        whole = term.with_args((*term.args[:at], new, *term.args[at + 1 :]))
        whole = term.args[1 - at] if term.op == "*" and new is ONE else whole
        # The left of an arrow is the line before, which is seldom the one at fault.
        yield far + 14 * (term.op in ("=>", "<=>") and not at), whole, words


def relation_edits(claim: Term) -> Iterator[Edit]:
    op, args = claim.op, claim.args
    if op in RELATIONS:
        for far, other in enumerate(
            {"=": ("<=", ">="), "!=": ("=",)}.get(op) or (op[0] + "=", MIRRORED[op], MIRRORED[op][0] + "=")
        ):
            yield from [
                ((1, 7, 7)[far] if op in ORDERS else 7, call(other, *args), f"with {other} in place of {op}")
            ] * (other != op)
    elif op == "forall":
        yield from _inside(claim, ((2, edit) for edit in relation_edits(claim.body)))
    elif op in ("and", "or", "=>", "<=>", "not"):
        if op == "<=>":
            yield from ((17, call("=>", *sides), "in one direction") for sides in (args, args[::-1]))
        if op == "and" and not is_chain(claim):
            yield 3, call("or", *args), "with or in place of and"
        # Turning a premise round would only make a different statement.
        yield from _inside(
            claim, ((at, edit) for at, arg in enumerate(args) for edit in relation_edits(arg) if op != "=>" or at)
        )


def term_edits(term: Term) -> Iterator[Edit]:
    op, args = term.op, term.args

    def instead(far: int, new: Term) -> Edit:
        return far, new, f"with {show(new)} in place of {show(term)}"

    if op == "num" and term.value.q == 1:
        n = term.value
        for far, value in enumerate(dict.fromkeys((n + 1, n - 1, 2 * n, n / 2, 4 * n, n / 4, 8 * n))):
            yield from [instead(2 + 2 * far + 4 * (value == 1), number(value))] * (value > 0 and value.q == 1)
    elif op == "num":
        unit = next(
            fmpq(1, 10**places) for places in range(1, 400) if (term.value * 10**places).q == 1 or places == 399
        )
        yield from (instead(2, literal(value)) for value in (term.value + unit, term.value - unit) if value > 0)
        yield from (instead(4, literal(value)) for value in (term.value + 9 * unit, term.value - 9 * unit) if value > 0)
        yield from (instead(8, literal(value)) for value in (2 * term.value, term.value / 2) if unit > fmpq(1, 1000))
    elif op == "var" and is_numeric_variable(term):
        yield from (instead(7, term**2), instead(18, sqrt(term)), instead(16, 2 * term), instead(16, term / 2))
    elif op == "/" and all(arg.free for arg in args):
        yield instead(8 if term.size == 3 else 20, args[1] / args[0])
    elif op in _SLIPS:
        if op == "log" and args[0].free:
            top, *bottom = args[0].args if args[0].op == "/" else args
            yield from [instead(5, call(op, call("/", 2 * top, *bottom) if bottom else 2 * top))] * (top.op != "num")
        yield instead(OF_SIGN if op in ("+", "-", "plus", "minus") else 6, call(_SLIPS[op], *args))
    elif op in ("neg", "opposite"):
        yield instead(OF_SIGN, args[0])
    elif op in (*ORDERS, "=") and args[1].op != "num":
        side = args[1]
        for far, factor in enumerate(_FACTORS):
            yield from (
                (13 + 2 * far, call(op, args[0], new), f"with a factor of {show(factor)}")
                for new in (factor * side, side / factor)
            )
        yield from (
            (14, call(op, args[0], new), f"with {words}")
            for new, words in ((side + 1, "1 added"), (side - 1, "1 taken off"))
        )
    # People slip in a coefficient far more often than in the numbers of a power, or in the 1 of 1 - x.
    parts = [
        (at, arg, 12 * (op in ("^", "+", "-") and arg.op == "num"))
        for at, arg in enumerate(args)
        if (at or op not in BINDERS) and arg.op != "sort"
    ]
    yield from _inside(
        term, ((at, (far + more, new, words)) for at, arg, more in parts for far, new, words in term_edits(arg))
    )
