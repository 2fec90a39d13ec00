"""Vectors and symmetric matrices of closed terms: read, checked, enclosed and, where rational, solved exactly."""

from collections.abc import Sequence
from typing import TypeAlias

from flint import arb, arb_mat, ctx, fmpq, fmpq_mat

from pacsym.terms.printing import show
from pacsym.terms.shortening import brief
from pacsym.terms.term import ONE, Term, as_rational, number
from pacsym.terms.vocabulary import kind
from pacsym.terms.vocabulary.distributions import INF, MINUS_INF
from pacsym.values.distributions.closed_forms import total
from pacsym.values.distributions.comparisons import exactly, order
from pacsym.values.evaluator import Evaluator, Undecided, Undefined

Vector: TypeAlias = tuple[Term, ...]
Matrix: TypeAlias = tuple[Vector, ...]


def read_vector(evaluator: Evaluator, term: Term, name: str, given: Term) -> Vector:
    if given.op not in ("list", "tuple") or not given.args or any(kind(item) != "number" for item in given.args):
        raise Undefined(term, f"{name}={brief(given)} must be a list of numbers, with at least one")
    if INF in given.args or MINUS_INF in given.args:
        raise Undefined(term, f"{name}={brief(given)} must hold only finite numbers")
    return tuple(exactly(evaluator, item) for item in given.args)


def read_square(evaluator: Evaluator, term: Term, name: str, given: Term, beside: str, size: int) -> Matrix:
    """`beside` names the vector that gives the size."""
    if not given.args or any(row.op not in ("list", "tuple") for row in given.args):
        raise Undefined(term, f"{name}={brief(given)} must be a list of rows, {size} by {size}")
    widths = {len(row.args) for row in given.args}
    if len(widths) > 1:
        raise Undefined(term, f"the rows of {name} have different lengths, from {min(widths)} to {max(widths)}")
    if widths != {size} or len(given.args) != size:
        shapes = f"{name} is {len(given.args)} by {min(widths)}, and {beside} has length {size}"
        raise Undefined(term, f"the shapes disagree: {shapes}")
    return tuple(read_vector(evaluator, term, f"row {k} of {name}", row) for k, row in enumerate(given.args, 1))


def require_covariance(evaluator: Evaluator, term: Term, given: Term, rows: Matrix) -> None:
    """Symmetric and positive definite. `given` has the entries as they were written."""
    for i, row in enumerate(rows):
        for j in range(i):
            if order(evaluator, row[j], rows[j][i]):
                raise Undefined(
                    term,
                    f"covariance is not symmetric: row {j + 1}, column {i + 1} is {show(given.args[j].args[i])}, and "
                    f"row {i + 1}, column {j + 1} is {show(given.args[i].args[j])}; if that is rounding, pass the mean "
                    "of the matrix and its transpose",
                )
    with ctx.workprec(linear_algebra_bits(len(rows))):
        lower, pivot = _factored(enclosed(evaluator, rows))
    if (size := len(lower) + 1) > len(rows):
        return
    block = [row[:size] for row in rows[:size]]
    exact = rational(block)
    if not pivot <= 0 and (exact is None or exact.det() > 0):
        raise Undecided("cannot tell whether the covariance is positive definite")
    cause = f"the determinant of its first {size} rows and columns" if size > 1 else "its first entry"
    raise Undefined(term, f"covariance is not positive definite: {cause} is not above 0")


def written(entries: Sequence[Term] | Matrix) -> Term:
    return Term("list", tuple(entry if isinstance(entry, Term) else written(entry) for entry in entries))


def linear_algebra_bits(size: int) -> int:
    """Balls widen by a few bits with each row of an elimination."""
    return ctx.prec + 128 + 4 * size


def enclosed(evaluator: Evaluator, rows: Sequence[Sequence[Term]]) -> arb_mat:
    def ball(entry: Term) -> arb:
        exact = as_rational(entry)
        return arb(evaluator.value(entry, {}) if exact is None else exact)

    return arb_mat([[ball(entry) for entry in row] for row in rows])


def column(evaluator: Evaluator, entries: Sequence[Term]) -> arb_mat:
    return enclosed(evaluator, [entries]).transpose()


def rational(rows: Sequence[Sequence[Term]]) -> fmpq_mat | None:
    values = [[as_rational(entry) for entry in row] for row in rows]
    return None if any(value is None for row in values for value in row) else fmpq_mat(values)


def _factored(matrix: arb_mat) -> tuple[list[list[arb]], arb]:
    """The rows of Cholesky's factor for as long as the pivots are certainly positive, and the last pivot."""
    lower: list[list[arb]] = []
    for i, entries in enumerate(matrix.tolist()):
        row: list[arb] = []
        for j, above in enumerate(lower):
            row.append((entries[j] - sum(map(arb.__mul__, row, above))) / above[j])
        pivot = entries[i] - sum(map(arb.__mul__, row, row))
        if not pivot > 0:
            break
        lower.append([*row, pivot.sqrt()])
    return lower, pivot


def cholesky(matrix: arb_mat) -> arb_mat:
    """The lower triangular L with L*L' = matrix."""
    lower, size = _factored(matrix)[0], matrix.nrows()
    if len(lower) < size:
        raise Undecided("the covariance is too near a singular one")
    return arb_mat([row + [arb(0)] * (size - len(row)) for row in lower])


def is_semidefinite(matrix: fmpq_mat) -> bool:
    """Where the pivots do not tell: no eigenvalue is negative just if det(t + matrix) has no negative coefficient."""
    with ctx.workprec(linear_algebra_bits(matrix.nrows())):
        pivot = _factored(arb_mat(matrix))[1]
    if pivot > 0 or pivot < 0:
        return bool(pivot > 0)
    return all(coefficient >= 0 for coefficient in (-matrix).charpoly().coeffs())


def _split(vector: Sequence[Term]) -> tuple[list[Term], fmpq_mat]:
    """Atoms, and a rational matrix that takes them to the vector."""
    exact = [as_rational(entry) for entry in vector]
    owners = [entry if value is None else ONE for entry, value in zip(vector, exact, strict=True)]
    atoms = list(dict.fromkeys(owners))
    weights = fmpq_mat(len(vector), len(atoms))
    for i, (owner, value) in enumerate(zip(owners, exact, strict=True)):
        weights[i, atoms.index(owner)] = fmpq(1) if value is None else value
    return atoms, weights


def dot(u: Sequence[Term], v: Sequence[Term]) -> Term:
    return total(a * b for a, b in zip(u, v, strict=True))


def _between(atoms: list[Term], gram: fmpq_mat) -> Term:
    pairs = ((i, j) for i in range(len(atoms)) for j in range(len(atoms)) if gram[i, j])
    return total(number(gram[i, j]) * atoms[i] * atoms[j] for i, j in pairs)


def quadratic(matrix: fmpq_mat, vector: Sequence[Term]) -> Term:
    """v'Mv."""
    atoms, weights = _split(vector)
    return _between(atoms, weights.transpose() * matrix * weights)


def solved(matrix: fmpq_mat, vector: Sequence[Term]) -> tuple[Vector, Term] | None:
    """An x with Mx = v, and v'x. For a singular M, None unless v plainly lies in its range."""
    size, (atoms, weights) = matrix.nrows(), _split(vector)
    joined = fmpq_mat([left + right for left, right in zip(matrix.tolist(), weights.tolist(), strict=True)])
    reduced, rank = joined.rref()
    x = [[fmpq(0)] * len(atoms)] * size
    for row in reduced.tolist()[:rank]:
        pivot = next(k for k, entry in enumerate(row) if entry)
        if pivot >= size:
            return None
        x[pivot] = row[size:]
    solution = tuple(dot([number(entry) for entry in row], atoms) for row in x)
    return solution, _between(atoms, weights.transpose() * fmpq_mat(x))
