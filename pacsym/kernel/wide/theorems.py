"""Instances of theorems. A variable may stand for a function, a law or a set, and a declared set for a type."""

from __future__ import annotations

from dataclasses import dataclass
from functools import lru_cache

from pacsym.algebra.wide.domains import is_value, membership
from pacsym.algebra.wide.loosening import loosened
from pacsym.kernel.context import require
from pacsym.kernel.wide.densities import Laws, laws_of
from pacsym.kernel.wide.steps import stated
from pacsym.kernel.wide.unfolding import CONSTANTS, Unfolding
from pacsym.terms import build
from pacsym.terms.statements import Theorem
from pacsym.terms.term import Term, all_of, call, implies, subterms, var
from pacsym.terms.types import FUNCTION, VECTOR, element, is_arrow, is_base_set, is_number, is_set, is_vector
from pacsym.terms.typing import is_finite, member_type, type_of, whole
from pacsym.terms.vocabulary.probability import all_variables, is_declared_class

ALL_VECTORS = whole(VECTOR)  # its value says which vectors a theorem about plain `vector` is used for


@dataclass(frozen=True)
class General:
    """For all parameters, the premises give the conclusion. Its names are apart from those of any step."""

    parameters: tuple[Term, ...]
    premises: Term
    claim: Term
    defined: Term
    takes_parts: bool  # its proof may have taken the means of parts and products for granted
    granted: Term  # those parts, at their most general


@lru_cache(maxsize=1 << 9)
def general(theorem: Theorem) -> General | None:
    """None if the law of a draw or a sequence is forgotten: the proof may have used it, through an earlier step."""
    outcomes = Unfolding.of(theorem.claim, *theorem.assumptions, *theorem.through)
    if any(name.sort.value in ("draw", "sample", "iid") for name in outcomes.symbols):
        return None
    step = stated(outcomes, theorem)
    premises = all_of(*step.facts, *outcomes.bounds, step.provisos)
    parts = [_apart(part) for part in (premises, step.claim, step.defined)]
    parameters = tuple(name for name in all_variables(*parts) if name not in CONSTANTS)
    granted = loosened(_apart(step.granted))
    return General(parameters, parts[0], parts[1], parts[2], bool(step.regularity.licensed), granted)


def _apart(term: Term) -> Term:
    if term.op == "var":
        return term if term in CONSTANTS else var(f"^{term.name}", _apart(term.sort))
    return term.with_args(map(_apart, term.args))


def instance(theorem: General, values: dict[Term, Term]) -> Term:
    """A parameter without a value is quantified."""
    require(set(values) <= {*theorem.parameters, ALL_VECTORS}, "the theorem has no such variable")
    named = (
        name for name in theorem.parameters if is_base_set(name) or is_declared_class(name) or name.sort is FUNCTION
    )
    require(all(name in values for name in named), "a declared set, class or function has no value")
    kinds, needs = types_from(values), []
    for name in filter(is_base_set, theorem.parameters):
        members = values[name]
        require(is_set(type_of(members)) and not is_set(member_type(members)), "a set of things needs a set")
        require(name.sort.value == "set" or is_finite(members), "the set must be finite")
        require(members is whole(member_type(members)) or _only_ranges_over(theorem, name), "the set must be a type")
        needs.append(call("inhabited", members))
    if VECTOR in kinds and kinds[VECTOR].args:
        needs.append(kinds[VECTOR].args[0] >= 1)
    given, free = {}, []
    for name in theorem.parameters:
        typed = retyped(name, kinds)
        own = name.sort.value == "element" and name.sort.args[0] not in CONSTANTS
        domain = values[name.sort.args[0]] if own else whole(typed.sort)
        if is_base_set(name):
            given[name] = values[name]
        elif is_declared_class(name):  # which is countable
            require(is_declared_class(values[name]) and is_value(values[name], type_of(name)), "not such a class")
            given[name] = values[name]
            needs.append(call("inhabited", values[name]))
        elif name.sort is FUNCTION:
            require(type_of(values[name]) is FUNCTION, "not a declared function")
            given[name] = values[name]
        elif name in values:
            require(is_value(values[name], typed.sort), f"the value of {name.name[1:]} has another type")
            given[typed] = values[name]
            needs.append(membership(values[name], domain))
        else:
            free.append((typed, domain))
    premises, claim, defined = (retyped(part, kinds) for part in (theorem.premises, theorem.claim, theorem.defined))
    says = implies(premises, all_of(claim, defined))
    for name, domain in reversed(free):
        says = call("forall", name, domain, says)
    return implies(all_of(*needs), build.instantiate(says, given))


def laws_at(theorem: Theorem, values: dict[Term, Term]) -> Laws:
    kinds = types_from(values)
    return Laws(*(frozenset(retyped(_apart(of), kinds) for of in types) for types in laws_of(theorem)))


def types_from(values: dict[Term, Term]) -> dict[Term, Term]:
    """What becomes of each type and dimension."""
    kinds = {element(name): member_type(value) for name, value in values.items() if is_base_set(name)}
    if ALL_VECTORS in values:
        require(
            values[ALL_VECTORS].op == "all" and is_vector(member_type(values[ALL_VECTORS])), "not a type of vectors"
        )
        kinds[VECTOR] = member_type(values[ALL_VECTORS])
    return kinds | {name: value for name, value in values.items() if name.op == "var" and name.sort.value == "int"}


def retyped(term: Term, kinds: dict[Term, Term]) -> Term:
    if term.op == "sort":
        return _retyped_sort(term, kinds)
    if term.op == "var":
        return var(term.name, retyped(term.sort, kinds))
    args = tuple(retyped(arg, kinds) for arg in term.args)
    if term.op == "all":
        return whole(args[0])
    return (
        Term("=", args) if term.op == "same" and is_number(_type_after(term.args[0], kinds)) else term.with_args(args)
    )


def _retyped_sort(of: Term, kinds: dict[Term, Term]) -> Term:
    return kinds[of] if of in kinds else of.with_args(_retyped_sort(part, kinds) for part in of.args)


def _type_after(term: Term, kinds: dict[Term, Term]) -> Term:
    return _retyped_sort(type_of(term), kinds)


def _only_ranges_over(theorem: General, members: Term) -> bool:
    """Is the set used only as the domain of binders and functions? Then it may stand for a part of a type."""
    own = element(members)

    def harmless(of: Term) -> bool:
        if is_arrow(of):
            return (
                (of.args[0] is own or members not in of.args[0].free) and of.args[1] is not own and harmless(of.args[1])
            )
        return members not in of.free

    parts = list(subterms(theorem.premises, theorem.claim, theorem.defined))
    sorts = [part.sort for part in parts if part.op == "var" and part.sort is not own]
    wholes = [part for part in parts if part.op in ("set_complement", "all", "lambda")]
    wholes += [part.args[0] for part in parts if part.op == "integral"]
    wholes += [part.args[0] for part in parts if part.op == "same" and type_of(part.args[0]) is not own]
    return all(map(harmless, sorts)) and all(members not in type_of(part).free for part in wholes)
