"""The table of binders. Each is a term (variable, domain, body), and the rules read its properties from here.

A domain is one of

    range       `range(a, b)`, the integers from a to b
    set         any term whose type is a set: a declared one, `all(type)`, or a `filter`, which is how `if` is held
    law         any term whose type is a law; `forall` over a law means at almost every point
    onward      `onward(a)`, the integers from a on
    between     `between(a, b)`, the reals from a to b, where an end may be `inf` or `-inf`
    at          `at(x)`, the point of a derivative
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class Binder:
    """`body` is "number", "linear" (a number or a vector), "condition", "law" or "any".

    A `linear` binder is a positive linear functional, and one with `unit` also sends 1 to 1. `extreme` is 1 for a least
    upper bound and -1 for a greatest lower one. A `finite` binder needs a finite domain; an `improper` one may fail to
    exist even where its body is defined.
    """

    name: str
    spelling: str
    domains: tuple[str, ...]
    body: str
    summary: str
    linear: bool = False
    unit: bool = False
    extreme: int = 0
    finite: bool = False
    improper: bool = False


_SETS = ("range", "set")
_TABLE = (
    Binder("sum", "sum", _SETS, "linear", "The sum over a range or a finite set.", linear=True, finite=True),
    Binder("prod", "prod", _SETS, "number", "The product over a range or a finite set.", finite=True),
    Binder("max_over", "max", _SETS, "number", "The largest value on a range or a finite set.", extreme=1, finite=True),
    Binder("min_over", "min", _SETS, "number", "The least value on a range or a finite set.", extreme=-1, finite=True),
    Binder("sup", "sup", _SETS, "number", "The least upper bound.", extreme=1, improper=True),
    Binder("inf_over", "inf", _SETS, "number", "The greatest lower bound.", extreme=-1, improper=True),
    Binder("exists", "exists", (*_SETS, "law"), "condition", "It holds for some member."),
    Binder("forall", "forall", (*_SETS, "law"), "condition", "It holds for every member."),
    Binder("filter", "", _SETS, "condition", "The members that satisfy a condition."),
    Binder("argmin", "argmin", _SETS, "number", "Some minimiser, the same wherever it is written.", improper=True),
    Binder("argmax", "argmax", _SETS, "number", "Some maximiser, the same wherever it is written.", improper=True),
    Binder("mean_over", "E", ("law",), "linear", "The mean over one draw.", linear=True, unit=True, improper=True),
    Binder("chance_over", "P", ("law",), "condition", "The probability over one draw."),
    Binder("variance_over", "Var", ("law",), "number", "The variance over one draw.", improper=True),
    Binder("series", "sum", ("onward",), "number", "An absolutely convergent series.", linear=True, improper=True),
    Binder(
        "integral", "integral", ("set", "between"), "number",
        "The integral from a to b, or against the reference measure of a declared set.", linear=True, improper=True,
    ),
    Binder("limit", "limit", ("set",), "number", "The limit of a sequence.", improper=True),
    Binder("derivative", "derivative", ("at",), "number", "The derivative in a real variable.", improper=True),
    Binder("lambda", "fun", ("set",), "any", "The function of the bound name."),
    Binder("joint", "prod", ("range",), "law", "The law of independent draws, each with its own law."),
)  # fmt: skip
BINDER_TABLE = {binder.name: binder for binder in _TABLE}
# The binders of format 1, where they run over a range or a class.
FIRST_BINDERS = ("sum", "prod", "max_over", "min_over", "sup", "inf_over", "exists", "forall", "filter")
