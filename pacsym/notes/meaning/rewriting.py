"""Shorthand that only the other parts of a step can spell out."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from pacsym.notes.meaning.averages import as_sums
from pacsym.notes.meaning.information import in_joint_entropies, is_about_entropies, running_names
from pacsym.notes.meaning.notation import printed
from pacsym.notes.meaning.primes import with_primes_read
from pacsym.notes.meaning.scripts import with_uniform_scripts
from pacsym.readers.latex.expressions.alphabet import DATA, EXAMPLES, FUNCTIONS, NOISE, OPEN_INDICES, RANDOM, VECTORS
from pacsym.readers.latex.expressions.brackets import MEMBER
from pacsym.readers.latex.expressions.means import OUTCOME
from pacsym.readers.latex.expressions.tree import (
    NOBODY,
    Expr,
    Name,
    bound,
    bound_names,
    clause,
    copied,
    make,
    named,
    parts,
    rewritten,
    whole_number,
)

_ORDER = re.compile(r"(L[_^])?([1-9pq])")
_ANY_POINT = Name("s", marks=("point",))
_AVERAGES = ("E", "P", "Var", "integral")
_POINTWISE = ("add", "product", "power", "negative", "divide", "bars", "function", "lattice", "indicator", "relation")


def spelt_out(formulas: list[Expr], manners: frozenset[str] = frozenset()) -> tuple[list[Expr], list[str]]:
    """The claim, its facts and then what the notation implies; and in words each habit that this relies on."""
    habits: list[str] = []
    formulas = [formulas[0], *(_without_infinity(_by_coordinates(_naming_members(fact))) for fact in formulas[1:])]
    formulas = [_with_complements(formula) if _may_complement(formula) else formula for formula in formulas]
    formulas = as_sums(_with_named_draws(with_uniform_scripts(formulas)))
    if "entropy" in manners and is_about_entropies(formulas[0]):
        # Under an operator that runs over anything but an index, an entropy may vary unseen.
        plain = [each for each in formulas if all(name.among(OPEN_INDICES) for name in running_names([each]))]
        change = partial(in_joint_entropies, running=running_names(plain))
        formulas = [rewritten(formula, change) if formula in plain else formula for formula in formulas]
    formulas = _with_moments(_with_arguments(formulas))
    formulas = _with_projections(_with_signs(_with_samples(formulas)), "projection" in manners)
    formulas = with_primes_read(_at_points(_over_whole_spaces(formulas)), habits)
    return [_with_domains(formula, habits) for formula in formulas], list(dict.fromkeys(habits))


def with_ghost(formulas: list[Expr]) -> list[Expr]:
    """Where Y is an independent copy of X, it is what others call X'."""
    ghost = Name("X", marks=("'",))
    if any(part.name == ghost for formula in formulas for part in parts(formula)):
        return formulas
    return [rewritten(each, lambda e: replace(e, name=ghost) if e.name == Name("Y") else e) for each in formulas]


def _without_infinity(fact: Expr) -> Expr:
    """That a name is less than ∞ says only that it is a number."""
    if (fact.kind, fact.text) == ("logic", "and"):
        links = list(map(_without_infinity, fact.args))
        finite = [link for link in links if link.text != "<" or link.args[1].text != "inf"]
        return fact.with_args(finite or links)
    if (fact.kind, fact.text) != ("relation", "<"):
        return fact
    low, high = (side.args[0] if side.kind in ("negative", "power") else side for side in fact.args)
    for name, end in ((low, high), (high, low)):
        if name.kind == "name" and end.text == "inf" and (end is high) == (end in fact.args):
            return make("granted", "", name)
    return fact


def _may_complement(formula: Expr) -> bool:
    return any("bar" in part.name.style or (part.kind == "name" and "^" in part.text) for part in parts(formula))


def _with_complements(expr: Expr, is_event: bool = False) -> Expr:
    """A bar over an event is its complement, and so is a raised c before its arguments."""
    head = expr.args[0] if expr.kind == "call" else expr
    if is_event and head.kind == "name":
        other = None
        if head.name.style[-1:] == ("bar",) and head.name.among("ABCEFG"):
            other = replace(head, name=head.name._replace(style=head.name.style[:-1]), nodes=())
        elif head.text.endswith("^") and head.args[-1].name.among("c") and head.name.letter.isupper():
            other = replace(head, text=head.text[:-1], args=head.args[:-1], nodes=())
        if other is not None:
            return make("logic", "not", other if head is expr else make("call", expr.text, other, *expr.args[1:]))
    opens = expr.kind in ("logic", "indicator") or (expr.kind in ("mean", "binder") and expr.text == "P")
    goes_on = is_event and (expr.kind == "sets" or expr.text in ("union", "intersection"))
    return expr.with_args(_with_complements(arg, opens or goes_on) for arg in expr.args)


def _with_named_draws(formulas: list[Expr]) -> list[Expr]:
    """Beside E_{X ∼ P}, the mean E_P f(X) is over X too."""
    heads = [part for formula in formulas for part in parts(formula) if (part.kind, part.text) == ("clause", "law")]
    drawn = {head.args[2].shape(): head.args[0] for head in heads if head.args[0].name not in (OUTCOME, NOBODY)}

    def change(expr: Expr) -> Expr:
        if expr.kind != "binder" or expr.args[0].args[0].name != OUTCOME:
            return expr
        (_, _, law), body = expr.args[0].args, expr.args[1]
        variable = drawn.get(law.shape())
        if variable is None or any(part.kind in ("clause", "opaque") for part in parts(body)):
            return expr
        alike = [part for part in parts(body) if part.kind == "name" and part.name.letter == variable.name.letter]
        is_shown = {part.shape() for part in alike} == {variable.shape()}
        return expr.with_args((clause("law", copied(variable), law), body)) if is_shown else expr

    unnamed = any(head.args[0].name == OUTCOME for head in heads)
    return [rewritten(formula, change) for formula in formulas] if drawn and unnamed else formulas


def _with_arguments(formulas: list[Expr]) -> list[Expr]:
    """Beside f(X_1, ..., X_n), E f is the mean of that."""
    calls = [part for part in parts(formulas[0]) if part.kind == "call" and part.args[0].is_plain_name]
    drawn = [call for call in calls if call.args[1].kind == "stretch" and call.args[1].args[1].name.among(RANDOM)]
    if not drawn or any(
        call.args[0].name == drawn[0].args[0].name and call.shape() != drawn[0].shape() for call in calls
    ):
        return formulas
    value, function = drawn[0], drawn[0].args[0]

    def change(expr: Expr) -> Expr:
        is_bare = expr.kind == "mean" and expr.args[0].shape() == function.shape()
        return expr.with_args((copied(value), *expr.args[1:])) if is_bare else expr

    return [rewritten(formula, change) for formula in formulas]


def _with_moments(formulas: list[Expr]) -> list[Expr]:
    """‖X‖_2 is the root of E|X|², where X is squared or stands between bars in a mean, or where the label is L²."""
    everything = [part for formula in formulas for part in parts(formula)]
    norms = [part for part in everything if part.kind == "norm"]
    if not any(_ORDER.fullmatch(norm.text) for norm in norms):
        return formulas
    averaged = [inner for part in everything if (part.kind, part.text) == ("mean", "E") for inner in parts(part)]
    scalars = {part.args[0].name for part in averaged if part.kind in ("bars", "power") and part.args[0].kind == "name"}
    vectors = [part for part in averaged if part.kind == "norm"]
    vectors += [part for part in everything if part.kind in ("inner", "row", "transpose")]
    scalars -= {inner.name for part in vectors for inner in parts(part)}

    def change(expr: Expr) -> Expr:
        order = _ORDER.fullmatch(expr.text) if expr.kind == "norm" else None
        names = {part.name for part in parts(expr) if part.name.among(RANDOM) and not part.name.style}
        if order is None or not names or not (names <= scalars or (order[1] and not vectors)):
            return expr
        power = Expr("number", order[2]) if order[2].isdigit() else named(Name(order[2]))
        mean = make("mean", "E", make("power", "", make("bars", "", expr.args[0]), power))
        return make("power", "", mean, make("divide", "", whole_number(1), copied(power))).at(expr.nodes)

    return [rewritten(formula, change) for formula in formulas]


def _with_samples(formulas: list[Expr]) -> list[Expr]:
    """The S of E_S is a sequence also where only a fact shows its members."""
    everything = [part for formula in formulas for part in parts(formula)]
    has_mean = any(part.kind == "law_of" for part in everything)
    if not has_mean or not any(part.kind == "name" and part.args and part.name.among(EXAMPLES) for part in everything):
        return formulas

    def change(expr: Expr) -> Expr:
        is_sample = expr.kind == "law_of" and not expr.text and expr.args[0].name.among("S")
        return replace(expr, text="sequence") if is_sample else expr

    return [rewritten(formula, change) for formula in formulas]


def _with_signs(formulas: list[Expr]) -> list[Expr]:
    """Under E_σ, ⟨σ, a⟩ is the sum of the σ_i a_i, as signs are a sequence and no vector."""
    laws = [
        part.args[0] for formula in formulas for part in parts(formula) if (part.kind, part.text) == ("clause", "law")
    ]
    signs = {variable.name for variable in laws if variable.name.among("σ")}

    def change(expr: Expr) -> Expr:
        sides = expr.args if expr.kind in ("inner", "row") and not expr.text else ()
        others = [side for side in sides if not (side.is_plain_name and side.name in signs)]
        if len(others) != 1 or len(sides) != 2 or any(part.name == Name("k") for part in parts(expr)):
            return expr
        sign = next(side for side in sides if side is not others[0])
        factors = named(sign.name, named(Name("k"))), make("coordinate", "", others[0], named(Name("k")))
        return bound("sum", [clause("unstated", named(Name("k")))], make("product", " ", *factors)).at(expr.nodes)

    return [rewritten(formula, change) for formula in formulas] if signs else formulas


def _with_projections(formulas: list[Expr], by_letter: bool) -> list[Expr]:
    """Beside a norm, `Π_K(v)` and the minimiser of ‖x - v‖ over K are the projection of v."""

    def is_set(expr: Expr) -> bool:
        return expr.is_plain_name and (expr.name.among("BCDKSWXΩΘ") or expr.name.is_script)

    def change(expr: Expr) -> Expr:
        if expr.kind == "call" and len(expr.args) == 2 and len((head := expr.args[0]).args) == 1:
            is_named = head.name.letter.lower() == "proj" or (by_letter and head.name.among("ΠP"))
            if is_named and head.kind == "name" and not head.name.marks and is_set(head.args[0]):
                return make("operator", "project", expr.args[1], head.args[0]).at(expr.nodes)
        if (expr.kind, expr.text) == ("binder", "argmin") and expr.args[0].text == "in":
            (point, where, within), body = expr.args[0].args, expr.args[1]
            body = body.args[0] if body.kind == "power" and body.args[1].text == "2" else body
            gap = body.args[0] if body.kind == "norm" and body.text in ("", "2") else body
            others = [side for side in gap.args if all(part.name != point.name or part.args for part in parts(side))]
            is_distance = gap is not body and (gap.kind, gap.text) == ("add", "-") and len(others) == 1
            if is_distance and point.shape() in map(Expr.shape, gap.args) and where.text == "true" and by_letter:
                return make("operator", "project", others[0], within).at(expr.nodes) if is_set(within) else expr
        return expr

    has_norm = any(part.kind in ("norm", "inner", "row") for formula in formulas for part in parts(formula))
    return [rewritten(formula, change) for formula in formulas] if has_norm else formulas


def _naming_members(fact: Expr) -> Expr:
    """`S = (z_1, ..., z_n)` only says what the members of S are called."""
    if (fact.kind, fact.text) != ("relation", "=") or fact.args[0].kind not in ("name", "power"):
        return fact
    whole, right = fact.args
    if right.kind == "listed" and len(right.args) == 1 and right.args[0].is_list:
        right = right.args[0] if right.args[0].args[1].name == whole.name else right
    return make("granted", "", right) if right.kind == "stretch" and right.args[1].kind == "name" else fact


def _by_coordinates(fact: Expr) -> Expr:
    """`x ∈ [0, 1]^n` and `x ∈ ℝ^n_+` speak of each coordinate."""
    if (fact.kind, fact.text) == ("binder", "forall"):
        return fact.with_args((fact.args[0], _by_coordinates(fact.args[1])))
    if (fact.kind, fact.text) == ("logic", "and"):
        return fact.with_args(map(_by_coordinates, fact.args))
    if (fact.kind, fact.text) != ("relation", "∈"):
        return fact
    point, space = fact.args
    if space.kind == "numbers" and len(space.args) == 1 and space.text in ("R+", "R++", "R≥0", "R>0"):
        factor = Expr("numbers", space.text)
    elif space.kind == "power" and space.args[0].kind in ("interval", "listed"):
        factor = space.args[0]
    else:
        return fact
    size, index = space.args[-1], Name("j" if any(part.name == Name("i") for part in parts(point)) else "i")
    if point.kind != "name" or point.name.among(NOISE + "S") or not size.is_plain_name or not size.name.among("dkmnKN"):
        return fact
    if any(part.name == index for part in parts(fact)):
        return fact
    inside = make("relation", "∈", make("coordinate", "", point, named(index)), factor)
    return bound("forall", [clause("range", named(index), whole_number(1), size)], inside)


def _over_whole_spaces(formulas: list[Expr]) -> list[Expr]:
    """The X under an integral is the whole space, unless another such letter is under one in the same variable."""
    spaces: dict[Name, set[object]] = {}
    for part in (part for formula in formulas for part in parts(formula)):
        if _is_in_space(part):
            point, space = part.args[0].args
            spaces.setdefault(point.name, set()).add(space.shape())

    def change(expr: Expr) -> Expr:
        within = expr.kind == "product" and len(expr.args) == 2 and _is_in_space(expr.args[0])
        return expr.args[1] if within and len(spaces[expr.args[0].args[0].args[0].name]) == 1 else expr

    return [rewritten(formula, change) for formula in formulas] if spaces else formulas


def _is_in_space(expr: Expr) -> bool:
    if (expr.kind, expr.text) != ("indicator", "aside"):
        return False
    space = expr.args[0].args[1]
    lettered = space.is_plain_name and space.name.among("XYZΩΘ") and not space.name.marks
    return lettered or (space.kind, space.text) == ("numbers", "R")


def _at_points(formulas: list[Expr]) -> list[Expr]:
    """Under an integral or a mean, a function may be written without its argument."""
    everything = [part for formula in formulas for part in parts(formula)]
    calls = [part for part in everything if part.kind == "call" and len(part.args) == 2 and part.args[0].kind == "name"]
    chosen = {name.name for part in everything if part.kind == "clause" for name in bound_names(part)}
    points = {
        call.args[0].name: call.args[1].name.unprimed
        for call in reversed(calls)
        if call.args[0].is_plain_name and call.args[0].name in chosen and call.args[1].kind == "name"
        if not call.args[0].name.among(VECTORS + DATA)
    }
    functions = {call.args[0].shape() for call in calls}
    ranging = {name for name in chosen if name.among(FUNCTIONS) and not name.style}

    def is_function(name: Expr) -> bool:
        return name.shape() in functions and name.name.among(FUNCTIONS + "ℓ")

    def change(expr: Expr) -> Expr:
        if expr.kind == "mean" and len(expr.args) == 1:
            return _at_a_draw(expr, points)
        if (expr.kind, expr.text) == ("relation", "=") and expr.args[0].name == MEMBER:
            return expr.with_args((expr.args[0], _as_function(expr.args[1], is_function)))
        if expr.kind != "binder" or expr.text not in _AVERAGES:
            return expr
        head, body = expr.args
        own = {name.name for name in bound_names(head)}
        if expr.text == "integral":
            body = _at(body, lambda name: name.shape() in functions, head.args[0])
        if own.isdisjoint(part.name for part in parts(expr.args[1])):
            # In sup_f E_P[f], it is f that the mean is of.
            events = {name for name in chosen if name.among("ABE") and expr.text == "P"}
            inner = {name.name for part in parts(body) if part.kind == "clause" for name in bound_names(part)}
            outer = (ranging | events) - inner - drawn
            body = _at(body, lambda name: name.is_plain_name and name.name in outer, head.args[0])
            if expr.text != "integral" and (head.args[0].name == OUTCOME or head.args[0].name.among("xzXZ")):
                body = _at(body, lambda name: is_function(name) and name.name not in inner | drawn, head.args[0])
        return expr.with_args((head, body))

    means = [part for part in everything if part.kind == "binder" and part.text in _AVERAGES]
    drawn = {name.name for mean in means for name in bound_names(mean.args[0])}
    if points or means or MEMBER in chosen:
        formulas = [rewritten(formula, change) for formula in formulas]
    return [formulas[0], *(_everywhere(fact, is_function) for fact in formulas[1:])]


def _as_function(term: Expr, is_function: Callable[[Expr], bool]) -> Expr:
    """-f or f + c."""
    value = term if term.kind == "name" else _at(term, is_function, named(_ANY_POINT))
    return term if value is term else bound("lambda", [clause("all", named(_ANY_POINT))], value)


def _everywhere(fact: Expr, is_function: Callable[[Expr], bool]) -> Expr:
    """The fact 0 ≤ f ≤ g holds at each point."""
    if (fact.kind, fact.text) == ("binder", "forall"):
        return fact.with_args((fact.args[0], _everywhere(fact.args[1], is_function)))
    if (fact.kind, fact.text) == ("logic", "and"):
        return fact.with_args(_everywhere(part, is_function) for part in fact.args)
    point = named(_ANY_POINT)
    if (fact.kind, fact.text) == ("relation", "∈") and fact.args[1].kind == "interval":
        value = _at(fact.args[0], lambda name: is_function(name) and name.name.letter != "h", point)
        inside = make("relation", "∈", value, fact.args[1])
        return fact if value is fact.args[0] else bound("forall", [clause("all", point)], inside)
    if fact.kind != "relation" or fact.text not in ("≤", "≥"):
        return fact
    if _at(fact, lambda name: is_function(name) and name.name.letter != "h", point) is fact:
        return fact
    return bound("forall", [clause("all", point)], _at(fact, lambda name: name.name.among(FUNCTIONS + "ℓ"), point))


def _at(expr: Expr, is_function: Callable[[Expr], bool], point: Expr) -> Expr:
    """With each function that stands alone applied to the point."""
    if expr.kind == "name" and is_function(expr):
        return make("call", "", expr, copied(point))
    if (expr.kind == "binder" and expr.args[0].text in ("range", "onward", "unstated")) or expr.text == "lim":
        body = _at(expr.args[1], is_function, point)
        return expr if body is expr.args[1] else expr.with_args((expr.args[0], body))
    if expr.kind in _POINTWISE and expr.text != "∈":
        args = tuple(_at(arg, is_function, point) for arg in expr.args)
        return expr if args == expr.args else replace(expr, args=args, nodes=())
    return expr


def _at_a_draw(mean: Expr, points: dict[Name, Name]) -> Expr:
    """E[f], for a function f that an operator runs over, is the mean of f at one draw."""
    inside = {points[part.name] for part in parts(mean) if part.is_plain_name and part.name in points}
    if len(inside) != 1:
        return mean
    letter = inside.pop()
    point = named(letter._replace(marks=(*letter.marks, "draw")))
    body = _at(mean.args[0], lambda name: name.is_plain_name and name.name in points, point)
    if body is mean.args[0] or any(part.name == letter for part in parts(mean)):
        return mean
    return replace(
        bound(mean.text, [clause("law", point, make("law_of", "draw", copied(point)))], body), nodes=mean.nodes
    )


def _with_domains(formula: Expr, habits: list[str]) -> Expr:
    """A letter runs over one set throughout a formula, though the set may be written only once.

    Not so where that would make two of its binders the same: such a step is about the set.
    """
    binders = [part for part in parts(formula) if part.kind == "binder" and part.args[0].args[0].kind == "name"]
    domains: dict[Name, dict[object, Expr]] = {}
    for head in (binder.args[0] for binder in binders if binder.args[0].text in ("in", "range")):
        domains.setdefault(head.args[0].name.unprimed, {})[tuple(map(Expr.shape, head.args[2:]))] = head
    if not domains:
        return formula
    bound_somewhere = {name.name for part in parts(formula) if part.kind == "clause" for name in bound_names(part)}
    confined = {binder.args[1].shape() for binder in binders if binder.args[0].text == "in"}
    confined |= {each.args[1].shape() for each in binders if each.args[0].text == "range" and each.text != "sum"}

    def visit(expr: Expr) -> Expr:
        args = list(map(visit, expr.args))
        if expr.kind != "binder" or expr.text in ("integral", "lim", "set") or expr.args[1].shape() in confined:
            return expr.with_args(args)
        variable, where, *ends = args[0].args
        heads = list(domains.get(variable.name.unprimed, {}).values())
        open_ended = args[0].text in ("all", "unstated") and where.text == "true" and not ends
        last = heads[0].args[-1] if open_ended and len(heads) == 1 else variable
        if last is not variable and last.is_plain_name and last.name not in bound_somewhere:
            is_set = heads[0].text == "in"
            is_whole = last.name.is_script or last.name.among("HXYZ")  # a sum over S may be a partial one
            if (is_set and is_whole) or (expr.text != "sum" and (is_set or heads[0].args[2].text == "1")):
                habits.append(
                    f"{printed(variable.name)} runs {'over' if is_set else 'to'} {printed(last.name)} throughout"
                )
                args[0] = clause(heads[0].text, variable, *map(copied, heads[0].args[2:]))
        return expr.with_args(args)

    return visit(formula)
