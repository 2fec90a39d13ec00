"""What the kernel says with no search: instances of its schemes, and that a term equals its normal form."""

from contextlib import suppress
from dataclasses import replace
from functools import cache
from inspect import signature

from pacsym.kernel import Rejected
from pacsym.kernel.lemmas import lemma
from pacsym.kernel.wide.context import WideContext
from pacsym.kernel.wide.rules import VIEWS, statement
from pacsym.kernel.wide.schemes import SCHEMES
from pacsym.terms import build, types
from pacsym.terms.binders import BINDER_TABLE
from pacsym.terms.statements import Problem
from pacsym.terms.term import INT, ONE, REAL, RELATIONS, TRUE, Term, call, equal, number
from pacsym.terms.types import CONDITION, VECTOR
from pacsym.terms.typing import whole
from tests.soundness.calculus.terms import FIXED, NAMES, POINT, Maker

_BINDERS = [name for name, row in BINDER_TABLE.items() if "law" in row.domains or "range" in row.domains]


@cache
def _start():
    return replace(WideContext.of(Problem(TRUE)), names=frozenset(FIXED))


class Arguments:
    """Well-typed arguments for a scheme, by the names of its parameters. The binders of one use share a domain."""

    def __init__(self, pick):
        self.pick, self.maker, self.facts = pick, Maker(pick, FIXED), []
        self.op = pick.choice(_BINDERS)
        self.variable, self.domain = self.maker.head(self.op)
        self.bare = True  # at first, to see quickly whether the scheme takes this binder at all

    def binder(self):
        row, pick = BINDER_TABLE[self.op], self.pick
        if self.bare:
            body = {"condition": TRUE, "law": NAMES["N"]}.get(row.body, ONE)
            return build.binder(self.op, self.variable, self.domain, body)
        wanted = {"condition": CONDITION, "law": types.law(REAL), "linear": pick.choice((REAL, REAL, VECTOR))}
        body = self.maker.about((self.variable,), wanted.get(row.body, REAL), pick.choice((0, 1)))
        body = body**2 if row.body == "number" and pick.random() < 0.3 else body
        return build.binder(self.op, self.variable, self.domain, body)

    def condition(self):
        return self.maker.about((self.variable,), CONDITION, 0)

    def signed_mean(self):
        """Over random signs and two samples."""
        laws = [
            call("draws_of", law, NAMES["m"]) for law in (Term("signs"), NAMES["D"], NAMES[self.pick.choice("DDQ")])
        ]
        names, i = [build.bound_variable(*pair) for pair in zip("sST", laws, strict=True)], self.maker.bound(whole(INT))
        s, first, second = (build.applied(name, self.pick.choice((i, i, i, i, ONE))) for name in names)
        gap = build.applied(NAMES["f"], first) - build.applied(NAMES[self.pick.choice("ffg")], second)
        body = build.applied(NAMES["phi"], call("sum", i, call("range", ONE, NAMES["m"]), s * gap))
        for name, law in reversed(list(zip(names, laws, strict=True))):
            body = build.binder("mean_over", name, law, body)
        return body

    def of(self, scheme, parameter):
        maker, pick = self.maker, self.pick
        if scheme == "leibniz":
            return maker.term(types.arrow(POINT, REAL) if parameter == "function" else POINT, 2)
        if parameter == "fact":
            self.facts.append(self.binder())
            return self.facts[-1]
        makers = {
            "part": lambda: build.binder("filter", self.variable, self.domain, self.condition()),
            "position": lambda: number(0),
            "condition": lambda: maker.term(CONDITION, 2),
            "order": lambda: Term("text", (), pick.choice(RELATIONS)),
            "norm": lambda: Term("text", (), pick.choice(("norm", "norm_one", "norm_inf"))),
            "mean": self.signed_mean,
            "factors": lambda: maker.term(types.arrow(INT, REAL), 1),
            "slope": lambda: call("grad", NAMES["psi"], maker.term(VECTOR, 1)),
            "formula": lambda: maker.term(types.arrow(VECTOR, REAL), 3),
        }
        if parameter in makers:
            return makers[parameter]()
        if parameter in ("value", "values"):
            return maker.term(pick.choice((self.variable.sort, self.variable.sort, REAL)), 1)
        if parameter in ("u", "v"):
            return maker.term(VECTOR, 2)
        if parameter == "cut" or (scheme, parameter) == ("least", "bound"):
            return maker.term(pick.choice((INT, INT, REAL)), 1)
        return self.binder()


def scheme_instance(pick):
    """What a scheme says of some arguments that it accepts."""
    name = pick.choice(sorted({*SCHEMES} - {"coin"}))  # which takes a drawn point, and no term
    parameters = list(signature(SCHEMES[name]).parameters)[1:]
    for _ in range(40):
        with suppress(Rejected, ValueError, ArithmeticError, LookupError):
            made = Arguments(pick)
            if {*parameters} & {"binder", "fold", "extreme", "choice", "claim", "small", "middle", "average", "total"}:
                statement(replace(_start(), memo={}), lemma(name, *(made.of(name, each) for each in parameters)))
            made.bare = False
            named = lemma(name, *(made.of(name, each) for each in parameters))
            return Problem(statement(replace(_start(), memo={}).knowing(*made.facts), named), tuple(made.facts))
    return None


def normal_form(problem, pick):
    """That the sides of a claim equal their normal forms in some view, with all that is random written out."""
    with suppress(Rejected, ArithmeticError, RecursionError):  # as the kernel does, which then refuses the step
        context = WideContext.of(problem).with_setting(views=frozenset(pick.sample(VIEWS, pick.choice((0, 0, 1)))))
        claim, prefix = context.step.claim, []
        while claim.op == "forall":
            prefix.append((context.fresh(claim.variable), claim.domain))
            context, claim = context.naming(*prefix[-1]), build.instantiate(claim.body, {claim.variable: prefix[-1][0]})
        if claim.op in RELATIONS:
            says = call("and", *(equal(side, context.normal.term(side)) for side in claim.args))
        else:
            says = call("<=>", claim, context.normal.term(claim))
        for name, domain in reversed(prefix):
            says = call("forall", name, domain, says)
        return Problem(says, context.step.facts)
    return None
