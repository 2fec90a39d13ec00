"""The conditions that are abbreviations, written out."""

from pacsym.terms import build
from pacsym.terms.term import REAL, TRUE, Term, all_of, call, implies, var
from pacsym.terms.types import FUNCTION, is_arrow, is_set, is_vector
from pacsym.terms.typing import member_type, type_of, whole


def meaning(condition: Term) -> Term | None:
    op, args = condition.op, condition.args
    if op in ("convex_on", "concave", "strongly_convex", "lipschitz", "smooth"):
        return _of_function(op, *args)
    if op == "convex_set":
        u, v, s = _segment(args[0], condition)
        return _on_segment(u, v, s, args[0], build.member(_mixed(u, v, s), args[0]))
    if op in ("subset", "inhabited"):
        x = build.bound_variable("x", args[0], condition)
        if op == "inhabited":
            return call("exists", x, args[0], TRUE)
        return call("forall", x, args[0], build.member(x, args[1]))
    if op != "same":
        return None
    if is_vector(of := type_of(args[0])):
        return call("=", call("norm", call("minus", *args)), 0)
    if is_set(of):
        return all_of(call("subset", *args), call("subset", *args[::-1]))
    if is_arrow(of) and not is_set(of.args[0]):  # a function also takes the empty set, which `forall` leaves out
        x = build.bound_variable("x", whole(of.args[0]), condition)
        return call("forall", x, whole(of.args[0]), build.relation("=", *(build.applied(f, x) for f in args)))
    return None


def _segment(domain: Term, condition: Term) -> tuple[Term, Term, Term]:
    u = build.bound_variable("u", domain, condition)
    v = build.bound_variable("v", domain, condition, u)
    return u, v, build.bound_variable("s", whole(REAL), condition, u, v)


def _mixed(u: Term, v: Term, s: Term) -> Term:
    return build.add(build.multiply(s, u), build.multiply(1 - s, v))


def _for_pairs(u: Term, v: Term, domain: Term, condition: Term) -> Term:
    return call("forall", u, domain, call("forall", v, domain, condition))


def _on_segment(u: Term, v: Term, s: Term, domain: Term, condition: Term) -> Term:
    return _for_pairs(u, v, domain, call("forall", s, whole(REAL), implies(all_of(s >= 0, s <= 1), condition)))


def _of_function(op: str, f: Term, constant: Term = var("none")) -> Term:  # noqa: B008 (terms are immutable)
    domain = whole(REAL if type_of(f) is FUNCTION else type_of(f).args[0])
    u, v, s = _segment(domain, call("tuple", f, constant))
    distance = build.length(build.subtract(u, v))
    if op == "lipschitz":
        return _for_pairs(u, v, domain, call("abs", build.applied(f, u) - build.applied(f, v)) <= constant * distance)
    if op == "smooth":
        moved = build.length(build.subtract(call("grad", f, u), call("grad", f, v)))
        exists = call("forall", u, domain, call("converges", call("grad", f, u)))
        return all_of(exists, _for_pairs(u, v, domain, moved <= constant * distance))
    assert member_type(domain) is u.sort
    value, chord = build.applied(f, _mixed(u, v, s)), s * build.applied(f, u) + (1 - s) * build.applied(f, v)
    if op == "strongly_convex":
        chord = chord - constant / 2 * s * (1 - s) * distance**2
    return _on_segment(u, v, s, domain, value >= chord if op == "concave" else value <= chord)
