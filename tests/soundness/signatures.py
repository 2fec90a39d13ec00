"""Statements of the first language made from its table of signatures, and forgeries of their certificates.

Any term of the right kind may fill a slot, so the vocabularies meet: a confidence may be an indicator, and an end of
an interval a constant of the table.
"""

from contextlib import suppress
from dataclasses import replace
from functools import cache
from itertools import product

from flint import fmpq

from pacsym.checking.decide import decide
from pacsym.kernel import Certificate, Context, Rejected, judge
from pacsym.kernel.lemmas import parameters, statement, theorem
from pacsym.terms.functions import FUNCTIONS
from pacsym.terms.printing import show
from pacsym.terms.statements import Problem, Theorem
from pacsym.terms.term import (
    ORDERS,
    RELATIONS,
    Term,
    call,
    equal,
    is_numeric_variable,
    negate,
    number,
    substitute,
    subterms,
)
from pacsym.terms.vocabulary import SIGNATURES, distributions, kind, probability
from pacsym.values.evaluator import Evaluator, Undecided, Undefined
from tests.soundness.worlds import WorldOracle

NUMBERS = [number(fmpq(text)) for text in ("0", "1", "1/2")]
CONSTANTS = [Term(name) for name, row in SIGNATURES.items() if not row.slots and row.result == "number"]
_ABSTRACT = [row for row in (*probability.SIGNATURES, SIGNATURES["risk"]) if WorldOracle.knows(row.name)]
_ABSTRACT = tuple(row for row in _ABSTRACT if row.name not in ("mass", "misses"))  # these take regions alone
_CONDITIONS = [row for row in _ABSTRACT if row.result == "condition"]


@cache
def _named():
    """The calls on named laws and classifiers that take no table of data."""
    plain = {"number", "law", "distribution", "hypothesis"}
    return tuple(row for row in distributions.SIGNATURES if row.slots and all(plain & {*s.kinds} for s in row.slots))


def term_of(wanted, rows, names, pick, depth):
    """Of one of these kinds."""
    leaves = [name for name in names if kind(name) in wanted] + NUMBERS * ("number" in wanted)
    calls = [row for row in rows if row.result in wanted]
    if leaves and (depth <= 0 or not calls or pick.random() < 0.3):
        return pick.choice(leaves)
    if "condition" in wanted and pick.random() < 0.2:
        return call(pick.choice(ORDERS), *(term_of(("number",), rows, names, pick, at) for at in (depth - 1, 0)))
    if depth <= 0:
        calls = [row for row in calls if all("number" in slot.kinds for slot in row.slots)] or calls
    return call_of(pick.choice(calls), rows, names, pick, depth)


def call_of(row, rows, names, pick, depth):
    slots = [slot for slot in row.slots if not slot.optional or (slot.kinds == ("distribution",) and rows is _named())]
    return Term(row.name, tuple(term_of(slot.kinds, rows, names, pick, depth - 1) for slot in slots))


def abstract_claim(names, pick):
    """Most are true only of what is fixed."""
    c, d = (
        call_of(pick.choice(_CONDITIONS), _ABSTRACT, names, pick, 2),
        term_of(("condition",), _ABSTRACT, names, pick, 1),
    )
    t = term_of(("number",), _ABSTRACT, names, pick, 2)
    sure = call("=>", c, equal(call("P", c), 1)), call("or", equal(call("P", c), 0), equal(call("P", c), 1))
    function = pick.choice([name for name, row in FUNCTIONS.items() if row.parameters == "x"])
    tie = equal(call(function, t), call(function, t + 0))  # which no enclosure settles
    return pick.choice((*sure, call("or", c, d), call("or", c, negate(d)), equal(t, call("E", t)), tie))


def named_claim(name, pick):
    """A bound on a question about a distribution, with one variable in it, that holds at two values."""
    questions = [row for row in _named() if row.result == "number" and any(s.name == "D" for s in row.slots)]
    while True:
        quantity = call_of(pick.choice(questions), _named(), [name], pick, 1)
        if name not in quantity.free:
            continue
        with suppress(Undecided, Undefined):
            for op, bound in pick.sample(list(product(ORDERS, NUMBERS)), 4):
                claim = call(op, quantity, bound)
                if all(Evaluator().decide(substitute(claim, {name: number(at)})) for at in (-1, 2)):
                    return claim


def false_instance(problem):
    """Of a proved step, at a constant of the table, that the kernel states though its value is false."""
    proved = Theorem("proved", problem.assumptions, problem.claim)
    context = Context.of(Problem(problem.claim, theorems=(proved,)))
    for constant in (*CONSTANTS, *(-each for each in CONSTANTS)):
        with suppress(Rejected, Undecided, Undefined):
            says = statement(context, theorem("proved", *[constant] * len(parameters(proved))))
            if not Evaluator().decide(says):
                return f"its instance {show(says)} is false"
    return ""


def forged_refutation(problem, pick, effort):
    """Of a proved step: a model in which it holds, with a value put in for a part or for the gap between two sides."""
    parts = [part for part in subterms(problem.claim) if part.free and kind(part) == "number"]
    parts += [call("-", *part.args) for part in subterms(problem.claim) if part.op in RELATIONS]
    if not parts or all(map(is_numeric_variable, problem.claim.free)):
        return ""
    found = decide(replace(problem, claim=negate(problem.claim)), effort=effort, suggest=False).certificate
    for part in parts if found is not None and found.verdict == "refuted" else ():
        values = found.values | {part: pick.choice((*NUMBERS, number(7)))}
        with suppress(Rejected):
            judge(problem, Certificate("refuted", values=values, model=found.model))
            return f"it is also refuted, with {show(values[part])} for {show(part)}"
    return ""
