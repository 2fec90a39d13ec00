"""What the notation of a step takes for granted."""

from pacsym.notes.meaning.information import shannon
from pacsym.notes.meaning.laws import Builder
from pacsym.notes.meaning.norms import take_norms
from pacsym.readers.latex.expressions.alphabet import MEMBER_INDICES
from pacsym.terms import build, types
from pacsym.terms.term import INT, ONE, Term, all_of, call, subterms, var
from pacsym.terms.typing import is_finite, member_type, type_of, whole


def settle_dimension(builder: Builder) -> None:
    """Vectors have a dimension with a name where all that is said of it agrees, and the step can use it."""
    table = builder.table
    spaces = [size for part in table.parts if part.kind == "numbers" for size in part.args]
    # A matrix that is not said to be square may lead to vectors of another length.
    is_shaped = any(part.kind == "numbers" and len(part.args) == 2 for part in table.parts)
    has_matrix = any(use.symbol.value.known == "matrix" for use in table.uses if not use.formula)
    spaces = [] if has_matrix and not is_shaped else spaces
    picked = [use for use in table.uses if use.symbol.link == "coordinate"]
    binders = {use.expr: use.binder for use in table.uses}
    indices = [table.arguments[use.expr][-1] for use in picked] + [
        p.args[1] for p in table.parts if p.kind == "coordinate"
    ]
    ranges = [head for index in indices if (binder := binders.get(index)) and (head := binder.args[0]).text == "range"]
    letters = {index.name for index in indices if index.is_plain_name}
    alike = [
        part for part in table.parts if (part.kind, part.text) == ("clause", "range") and part.args[0].name in letters
    ]
    sizes = spaces or [head.args[3] for head in ranges or alike]
    used = indices or any(part.kind == "norm" and part.text in ("1", "∞") for part in table.parts)
    agreed = len({size.shape() for size in sizes}) == 1 and sizes[0].name not in table.bound
    size = builder.term(sizes[0]) if used and agreed and (sizes[0].is_plain_name or sizes[0].kind == "number") else None
    if size is None or size.op not in ("var", "num") or type_of(size) is not INT or size.value == 0:
        size = var(builder.variables.fresh_name("dimension", "dimension", "the dimension"), INT) if indices else None
    if size is not None:
        builder.variables.vector = types.vector(size)
        written = builder.variables.written.get(size.name, size.name) if size.op == "var" else size.value
        builder.variables.take(
            f"the vectors have {written} coordinates".replace("the dimension", "equally many"), size >= 1
        )


def take_conventions(builder: Builder, claim: Term) -> None:
    variables, free = builder.variables, builder.free
    for symbol in builder.dependence.spared:
        if symbol.owner in free and free[symbol.owner] in claim.free and not symbol.whole and symbol.called is None:
            variables.take(f"{variables.written[free[symbol.owner].name]} is not random", None, free[symbol.owner])
    for symbol, bound in builder.dependence.unaffected:
        own = free.get(symbol.owner)
        if own is not None and own in claim.free and symbol.called is None and bound not in symbol.owner.hidden:
            written = [variables.written[variables.name_of(each)] for each in (symbol.owner, bound)]
            variables.take("{} does not depend on {}".format(*written), None, own)
    for symbol, size in builder.sized.items():
        said = size in builder.table.comments.context.scope.variables.values()
        if said and symbol in free and is_finite(free[symbol]):
            variables.take(f"{size.name} counts its members", call("=", size, build.named("size", free[symbol])))
    for symbol, variable in list(free.items()):
        count = builder.counts.length(symbol)
        indexes = any(use.symbol is symbol and use.symbol in builder.dependence.indices for use in builder.table.uses)
        if (
            symbol.is_bare
            and symbol.name.among(MEMBER_INDICES)
            and variable.sort is INT
            and count is not None
            and indexes
        ):
            last = builder.term(count)
            variables.take(f"1 ≤ {symbol.name.letter} ≤ {count.name.letter}", all_of(variable >= ONE, variable <= last))
        elif symbol.is_bare and symbol.name.among(MEMBER_INDICES) and variable.sort is INT and indexes:
            _among_draws(builder, claim, variable)
            if (name := variables.names.get(("length", builder.counts.key(symbol)))) and var(name, INT) in claim.free:
                inside = all_of(variable >= ONE, variable <= var(name, INT))
                variables.take(f"1 ≤ {symbol.name.letter} ≤ {variables.written[name]}", inside)
    if builder.variables.vector.args and any(part.op == "coordinate" for part in subterms(claim)):
        for index in dict.fromkeys(part.args[1] for part in subterms(claim) if part.op == "coordinate"):
            if index.op == "var" and index in claim.free and index.sort is INT:
                inside = all_of(index >= ONE, index <= builder.variables.vector.args[0])
                variables.take(f"{variables.written.get(index.name, index.name)} is a coordinate", inside)
    discrete = "other variables" not in builder.manners
    if entropies := {text: value for text, value in builder.entropies.items() if value in claim.free}:
        meant = "H and I are the entropy and the information" + " of discrete variables" * discrete
        variables.take(meant, shannon(entropies, discrete))
    if entropies and len(entropies) < len(builder.entropies):
        variables.take("Shannon's inequalities hold", shannon(builder.entropies, discrete))
    _positive_densities(builder, claim)
    take_norms(builder)


def _among_draws(builder: Builder, claim: Term, index: Term) -> None:
    """A free index of a sequence of draws picks one of them."""
    picked = {part.args[0] for part in subterms(claim) if part.op == "apply" and part.args[1] is index}
    drawn = (symbol for symbol, name in builder.free.items() if name in picked and name.sort.value == "draw")
    if len(counts := {builder.draws(symbol) for symbol in drawn}) == 1:
        inside = all_of(index >= ONE, index <= counts.pop())
        builder.variables.take(f"{builder.variables.written[index.name]} picks one of the draws", inside)


def _positive_densities(builder: Builder, claim: Term) -> None:
    """A density that is divided by, or whose logarithm is taken, is nowhere 0."""
    strict = [part.args[-1] for part in subterms(claim) if part.op in ("/", "log")]
    for law in dict.fromkeys(part.args[0] for part in subterms(*strict) if part.op == "density"):
        if law.op == "var" and law in claim.free:
            point = builder.point(member_type(law))
            positive = build.binder("forall", point, whole(point.sort), build.named("density", law, point) > 0)
            builder.variables.take(
                f"{builder.variables.written.get(law.name, law.name)} has a positive density", positive
            )
