"""What is taken for granted of the norms and matrices that the language has no terms for."""

from contextlib import suppress
from itertools import product

from pacsym.notes.meaning.laws import Builder
from pacsym.readers.latex.expressions.names import letters
from pacsym.readers.latex.expressions.tree import Expr, Name, parts
from pacsym.readers.latex.nodes import spelt
from pacsym.terms import build, types
from pacsym.terms.term import ZERO, Term, call
from pacsym.terms.types import IllTyped
from pacsym.terms.typing import whole

_CURVATURES = {"smooth": "<=", "strongly_convex": ">=", "convex": ">="}


def take_norms(builder: Builder) -> None:
    _other_norms(builder)
    _operator_norms(builder)
    _quadratic_forms(builder)
    _eigenvalues(builder)
    _hessians(builder)
    _labelled_norms(builder)


def _other_norms(builder: Builder) -> None:
    """A norm that is not known has the triangle inequality, and ‖·‖_* is the dual of the plain one."""
    any_norm = "any norm" in builder.manners
    norms = {
        part.text: part.args[0]
        for part in builder.table.parts
        if part.kind == "norm" and len(part.args) == 1 and builder.types[part.args[0]].known == "vector"
    }
    for name in sorted(norms.keys() & ({"*", ""} if any_norm else {"*"})):
        u, v = (builder.point(builder.sort(norms[name])) for _ in range(2))
        first, second, both = (builder.some_norm(name, [], each) for each in (u, v, build.add(u, v)))
        text, said = "‖·‖ has the triangle inequality", both <= first + second
        if name:
            plain = builder.some_norm("", [], v) if any_norm else build.named("norm", v)
            said = call("abs", build.named("dot", u, v)) <= first * plain
            text = "‖·‖ is Euclidean, and " * (not any_norm) + "‖·‖_* bounds inner products as its dual does"
        for point in (v, u):
            said = build.binder("forall", point, whole(point.sort), said)
        builder.variables.take(text, said)


def _is_free(builder: Builder, expr: Expr) -> bool:
    """Has it one value wherever it stands?"""
    own = set(parts(expr))
    varies = any(use.binder or use.symbol.owner.hidden for use in builder.table.uses if use.expr in own)
    return not varies and all(part.kind != "opaque" for part in own)


def _eigenvalues(builder: Builder) -> None:
    for part in builder.table.parts:
        symbol = builder.table.of.get(part)
        extreme = symbol and part.kind == "call" and symbol.name == Name("λ") and symbol.labels in (("max",), ("min",))
        if symbol and extreme and builder.types[part.args[1]].known == "matrix" and _is_free(builder, part):
            point = builder.point(builder.variables.vector)
            form = builder.matrices.dot(point, builder.matrices.times(builder.term(part.args[1]), point))
            bound = builder.term(part) * build.named("norm", point) ** 2
            said = form <= bound if symbol.labels == ("max",) else form >= bound
            text = f"{spelt(part.nodes)} bounds a quadratic form, as it does for a symmetric matrix"
            builder.variables.take(text, build.binder("forall", point, whole(point.sort), said))


def _hessians(builder: Builder) -> None:
    """What is said of a function's curvature bounds its Hessian, if it has one."""
    table = builder.table
    hessians = [
        part for part in parts(table.formulas[0]) if (part.kind, part.text, len(part.args)) == ("unknown", "∇^2", 2)
    ]
    shapes = [part for part in table.parts if hessians and part.kind == "property" and part.text in _CURVATURES]
    for hessian, shape in product(hessians, shapes) if "any norm" not in builder.manners else ():
        is_own = hessian.args[0].args[0].shape() == shape.args[0].shape()
        if is_own and _is_free(builder, hessian) and _is_free(builder, shape):
            with suppress(IllTyped):
                point = builder.point(builder.sort(hessian.args[1]))
                form = builder.matrices.dot(point, builder.matrices.times(builder.term(hessian), point))
                bound = builder.number(shape.args[1]) * build.named("norm", point) ** 2 if shape.args[1:] else ZERO
                bounded = call(_CURVATURES[shape.text], form, bound)
                said = call("=>", builder.term(shape), build.binder("forall", point, whole(point.sort), bounded))
                kind = shape.text.replace("_", " ")
                builder.variables.take(f"{spelt(hessian.nodes)} is bounded as for a {kind} function", said)


def _labelled_norms(builder: Builder) -> None:
    """A norm of a sum is at most the sum of the norms, and ‖f‖_∞ bounds each value of f."""
    for norm in (part for part in parts(builder.table.formulas[0]) if part.kind == "norm" and _is_named_norm(part)):
        inner = norm.args[0]
        of = builder.sort(inner)
        if norm.text == "∞" and types.is_arrow(of) and types.is_number(of.args[1]) and _is_free(builder, inner):
            point = builder.point(of.args[0])
            bounded = call("abs", build.applied(builder.term(inner), point)) <= builder.term(norm)
            text = f"{spelt(norm.nodes)} bounds every value"
            builder.variables.take(text, build.binder("forall", point, whole(point.sort), bounded))
        elif inner.kind == "add" and types.is_vector(of) and norm.args[1:] and norm.text not in builder.euclidean:
            _triangle(builder, norm, of)


def _triangle(builder: Builder, norm: Expr, of: Term) -> None:
    if builder.table.varying.isdisjoint(letters(norm.args[1].nodes)):
        u, v = (builder.point(of) for _ in range(2))
        label = [builder.term(norm.args[1])]
        first, second, both = (builder.some_norm(norm.text, label, each) for each in (u, v, build.add(u, v)))
        said = build.binder("forall", u, whole(of), build.binder("forall", v, whole(of), both <= first + second))
        builder.variables.take(f"‖·‖_{norm.text} has the triangle inequality", said)


def _is_named_norm(norm: Expr) -> bool:
    """‖·‖_0 and ‖·‖_{1/2} are no norms."""
    return norm.text == "∞" or norm.text[:1].isalpha()


def _quadratic_forms(builder: Builder) -> None:
    """‖v‖_A² is vᵀAv, where the step or a fact also multiplies by the matrix A."""
    table = builder.table
    norms = [part for part in table.parts if part.kind == "norm" and len(part.args) == 2]
    factors = [arg for part in table.parts if norms and part.kind == "product" for arg in part.args]
    matrices = {spelt(each.nodes).replace(" ", ""): each for each in factors if builder.types[each].known == "matrix"}
    for norm in norms:
        matrix = matrices.get(norm.text)
        if matrix is None or builder.types[norm.args[0]].known != "vector":
            continue
        if norm.text not in builder.euclidean and _is_free(builder, matrix):
            point = builder.point(builder.variables.vector)
            form = builder.matrices.dot(point, builder.matrices.times(builder.term(matrix), point))
            same = call("=", builder.some_norm(norm.text, [builder.term(norm.args[1])], point) ** 2, form)
            said = f"‖v‖_{norm.text}² = vᵀ{norm.text}v"
            builder.variables.take(said, build.binder("forall", point, whole(point.sort), same))


def _operator_norms(builder: Builder) -> None:
    """The norm of a matrix bounds how far it stretches a vector."""
    norms = [part for part in builder.table.parts if part.kind == "norm" and part.text in ("", "2", "op", "F")]
    for norm in norms if "any norm" not in builder.manners else ():
        inner = norm.args[0]
        if builder.types[inner].known == "matrix" and _is_free(builder, inner):
            point = builder.point(builder.variables.vector)
            image = build.named("norm", builder.matrices.times(builder.term(inner), point))
            written = spelt(inner.nodes) if inner.kind == "name" else f"({spelt(inner.nodes)})"
            bounded = image <= builder.term(norm) * build.named("norm", point)
            said = f"‖{written}v‖ ≤ {spelt(norm.nodes)}‖v‖"
            builder.variables.take(said, build.binder("forall", point, whole(point.sort), bounded))
