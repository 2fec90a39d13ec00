"""Means that are finite sums: over a drawn index, and over signs."""

from dataclasses import replace

from pacsym.notes.meaning.symbols import NEXT, WEIGHTED, asserted
from pacsym.readers.latex.expressions.alphabet import INDICES, MEMBER_INDICES, ROUNDS, SIGNS
from pacsym.readers.latex.expressions.tree import (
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


def as_sums(formulas: list[Expr]) -> list[Expr]:
    """After the formulas comes that the weights of each such sum are a law."""
    formulas = _with_drawn_indices(_with_next_apart(formulas))
    return _over_weights(_over_uniform_indices(_over_sign_vectors(formulas)))


def _with_next_apart(formulas: list[Expr]) -> list[Expr]:
    """Under E_i, x_{k+1} depends on i and x_k need not, so the two get different names."""
    means = [part for part in parts(formulas[0]) if (part.kind, part.text) == ("binder", "E")]
    drawn = (mean for mean in means if not mean.args[0].args[0].name.among(SIGNS))
    later = {part.shape() for mean in drawn for part in parts(mean.args[1]) if _is_next(part)}
    running = {name.name for part in parts(formulas[0]) if part.kind == "clause" for name in bound_names(part)}
    if not later or any(name.among(ROUNDS) for name in running):
        return formulas

    def change(expr: Expr) -> Expr:
        is_later = _is_next(expr) and expr.shape() in later
        return replace(expr, name=expr.name._replace(marks=(*expr.name.marks, NEXT))) if is_later else expr

    return [rewritten(formula, change) for formula in formulas]


def _with_drawn_indices(formulas: list[Expr]) -> list[Expr]:
    """The i_k of a definition is the one that the claim's E_{i_k} is over, unless the definition is for every k."""
    heads = [part for part in parts(formulas[0]) if (part.kind, part.text) == ("clause", "law")]
    drawn = {head.args[0].name for head in heads if head.args[0].name.among(MEMBER_INDICES) and head.args[0].name.marks}

    def change(expr: Expr) -> Expr:
        if expr.kind != "name" or expr.text != "_" or not expr.args[0].is_plain_name:
            return expr
        member = expr.name._replace(marks=(*expr.name.marks, "_" + expr.args[0].name.letter))
        return named(member) if member in drawn else expr

    def is_definition(fact: Expr) -> bool:
        return (fact.kind, fact.text) == ("relation", "=") and all(part.kind != "clause" for part in parts(fact))

    facts = (rewritten(fact, change) if drawn and is_definition(fact) else fact for fact in formulas[1:])
    return [formulas[0], *facts]


def _is_next(expr: Expr) -> bool:
    if expr.kind != "name" or not expr.name.among("xywθ"):
        return False
    ahead = any(index.text == "+" and index.args[0].name.among(ROUNDS) for index in expr.args if index.kind == "add")
    return ahead or "+" in expr.name.marks


def _over_sign_vectors(formulas: list[Expr]) -> list[Expr]:
    """A sum over {-1, 1}^n is 2^n times the mean over n signs."""

    def is_over_signs(expr: Expr) -> bool:
        if (expr.kind, expr.text) != ("binder", "sum") or expr.args[0].text != "in":
            return False
        _, where, cube = expr.args[0].args
        if where.text != "true" or cube.kind != "power" or cube.args[0].kind != "listed":
            return False
        return {item.shape() for item in cube.args[0].args} == {whole_number(1).shape(), whole_number(-1).shape()}

    def change(expr: Expr) -> Expr:
        if not is_over_signs(expr):
            return expr
        variable, _, cube = expr.args[0].args
        mean = bound(
            "E", [clause("law", variable, make("power", "", Expr("law", "signs"), cube.args[1]))], expr.args[1]
        )
        return make("product", " ", make("power", "", whole_number(2), copied(cube.args[1])), mean).at(expr.nodes)

    return [rewritten(each, change) if any(map(is_over_signs, parts(each))) else each for each in formulas]


def _over_uniform_indices(formulas: list[Expr]) -> list[Expr]:
    """E_i is an average where a fact draws i from 1, ..., n."""
    drawn = [part for fact in formulas[1:] for part in asserted(fact) if part.kind == "drawn"]
    laws: dict[Name, list[Expr]] = {}
    for item, law in (part.args for part in drawn):
        laws.setdefault(item.name, []).append(law)
    ends = {
        name: each[0].args[1]
        for name, each in laws.items()
        if each[0].kind == "range" and len({*map(Expr.shape, each)}) == 1
    }

    def change(expr: Expr) -> Expr:
        if (expr.kind, expr.text) != ("binder", "E") or expr.args[0].args[2].kind != "law_of":
            return expr
        index = expr.args[0].args[0]
        if not index.name.among(MEMBER_INDICES) or (end := ends.get(index.name.unindexed)) is None:
            return expr
        total = bound("sum", [clause("range", index, whole_number(1), copied(end))], expr.args[1])
        return make("divide", "", replace(total, name=WEIGHTED), copied(end)).at(expr.nodes)

    return [rewritten(formula, change) for formula in formulas] if ends else formulas


def _over_weights(formulas: list[Expr]) -> list[Expr]:
    """E_{i ∼ p} T is the sum of the p_i T, where the p_i are written too."""
    everything = [part for formula in formulas for part in parts(formula)]
    if not any(map(_is_over_named_law, everything)):
        return formulas
    running = {name.name for part in everything if part.kind == "clause" for name in bound_names(part)}
    equations = (part for fact in formulas[1:] for part in asserted(fact) if part.text == "=")
    sources = (each.args[1] for each in equations if each.args[0].kind == "name" and each.args[1].kind != "binder")
    defining = {part.name for source in sources for part in parts(source)}
    implied: dict[object, Expr] = {}

    def change(expr: Expr) -> Expr:
        if not _is_over_named_law(expr):
            return expr
        (drawn, _, law), body = expr.args[0].args, expr.args[1]
        weight, index = next(filter(None, (_as_weight(part, law) for part in everything)), (law, drawn.name))
        if weight is law or law.name in running or not drawn.name.among("ijkaAIJ"):
            return expr
        if any(_is_partial(part, law.name) for part in everything):
            return expr
        inside = list(parts(body))
        if all(part.name != drawn.name for part in inside):
            return expr  # anything may depend on it
        taken = any(part.name == index or part.kind == "opaque" for part in inside)
        if index != drawn.name and (taken or drawn.name in defining):
            return expr
        body = rewritten(body, lambda part: named(index) if part.is_plain_name and part.name == drawn.name else part)

        def total(term: Expr) -> Expr:
            return bound("sum", [clause("unstated", named(index))], term)

        outer = [clause("all", named(each.name)) for each in parts(law) if each.is_plain_name and each.name in running]
        one = make("relation", "=", total(copied(weight)), whole_number(1))
        signs = bound(
            "forall", [clause("unstated", named(index))], make("relation", "≥", copied(weight), whole_number(0))
        )
        implied.setdefault(law.shape(), bound("forall", outer, make("logic", "and", one, signs)))
        value = make("indicator", "", body) if expr.text == "P" else body
        return replace(total(make("product", " ", copied(weight), value)), name=WEIGHTED).at(expr.nodes)

    return [*[rewritten(formula, change) for formula in formulas], *implied.values()]


def _is_partial(expr: Expr, law: Name) -> bool:
    """Does it show that the weights need not run from 1 to a count: a sum with other limits, or p_0?"""
    if expr.kind == "name":
        return expr.name == law and [index.text for index in expr.args] == ["0"]
    if (expr.kind, expr.text) != ("binder", "sum") or expr.args[0].text != "range":
        return False
    index, _, low, high = expr.args[0].args
    weighs = index.name.among("ijka") and any(part.name == law for part in parts(expr.args[1]))
    return weighs and not (low.text == "1" and high.name.among("dmnKMN"))


def _is_over_named_law(expr: Expr) -> bool:
    if expr.kind != "binder" or expr.text not in ("E", "P") or expr.args[0].text != "law":
        return False
    drawn, _, law = expr.args[0].args
    return drawn.kind == law.kind == "name" and law.name.among("pqDPπ") and len(law.args) < 2


def _as_weight(part: Expr, law: Expr) -> tuple[Expr, Name] | None:
    """The weight of this law that is written as the part is, and its index."""
    if part.kind in ("inner", "row") and law.shape() in map(Expr.shape, part.args) and law.text in ("", "_"):
        return named(law.name, *law.args, named(Name("i"))), Name("i")
    if part.kind == "call" and len(part.args) == 2 and part.args[0].kind == "name":
        head, index = part.args
        fits, found = (head.name, head.text) == (law.name, law.text), make("call", "", law, index)
    elif part.kind == "name" and (law.text, part.text) in (("", "_"), ("_", "_,"), ("^", "_^")):
        index = part.args[-1 if part.text == "_," else 0]
        args = (*law.args, index) if part.text == "_," else (index, *law.args)
        fits, found = part.name == law.name, replace(part, args=args, nodes=())
    else:
        return None
    return (found, index.name) if fits and index.is_plain_name and index.name.among(INDICES) else None
