"""Normal laws in space, and two classes made of them.

A law is held as its term, `MultiNormal(mean, covariance)`, with every rational entry worked out.
"""

from collections.abc import Iterable
from dataclasses import dataclass

from flint import arb, arb_mat, ctx, fmpq, fmpq_mat

from pacsym.terms.functions import FUNCTIONS, exp, log, sqrt
from pacsym.terms.shortening import brief
from pacsym.terms.term import ONE, ZERO, Term, call, number
from pacsym.terms.vocabulary.distributions import NOWHERE, operands
from pacsym.values.distributions import matrices
from pacsym.values.distributions.closed_forms import simplify, total
from pacsym.values.distributions.comparisons import exactly, order, sign
from pacsym.values.distributions.costs import EVEN, Costs
from pacsym.values.distributions.crossings import Blend
from pacsym.values.distributions.hypotheses import EVERYWHERE, Hypothesis, Surface, common_dimension
from pacsym.values.distributions.laws import Named
from pacsym.values.distributions.matrices import Matrix, Vector, column, dot, enclosed, rational, solved
from pacsym.values.distributions.quadratic_forms import positive_chance
from pacsym.values.evaluator import Evaluator, Number, OutOfReach

MAX_CURVED = 50  # coordinates, where the boundary is not flat


def multinormal(evaluator: Evaluator, term: Term) -> Named:
    centre, spread = operands(term)
    mean = matrices.read_vector(evaluator, term, "mean", centre)
    covariance = matrices.read_square(evaluator, term, "covariance", spread, "mean", len(mean))
    matrices.require_covariance(evaluator, term, spread, covariance)
    return Named(call("MultiNormal", matrices.written(mean), matrices.written(covariance)))


def moments(law: Term) -> tuple[Vector, Matrix]:
    mean, covariance = law.args
    return mean.args, tuple(row.args for row in covariance.args)


def dimension_of(law: Term) -> int:
    return len(law.args[0].args) if law.op == "MultiNormal" else 1


def _less(evaluator: Evaluator, u: Vector, v: Vector) -> Vector:
    return tuple(exactly(evaluator, simplify(a - b)) for a, b in zip(u, v, strict=True))


def _exact_covariance(law: Term) -> fmpq_mat:
    if (covariance := rational(moments(law)[1])) is None:
        raise OutOfReach("the entries of a covariance must be rational for a posterior or a Bayes classifier")
    return covariance


def _solved(matrix: fmpq_mat, vector: Vector) -> tuple[Vector, Term]:
    found = solved(matrix, vector)
    assert found is not None  # a covariance has an inverse
    return found


def _weighted(evaluator: Evaluator, parts: Iterable[tuple[Term, Term | Number]]) -> Term | arb:
    """A weighted sum, in closed form if every part has one."""
    exact, balls = [], []
    for weight, part in parts:
        if isinstance(part, Term):
            exact.append(weight * part)
        elif weight is not ZERO:
            balls.append(evaluator.value(weight, {}) * part)
    return sum(balls, arb(evaluator.value(total(exact), {}))) if balls else total(exact)


def relative_densities(evaluator: Evaluator, term: Term, blends: Iterable[Blend], x: Term, size: int) -> list[Term]:
    """The weighted density of each blend at x, over a common factor."""
    point = matrices.read_vector(evaluator, term, "x", x if x.op == "tuple" else Term("tuple", (x,)))
    common_dimension(term, (len(point), size))

    def parts(law: Term) -> tuple[fmpq, Term]:
        covariance = _exact_covariance(law)
        return covariance.det(), _solved(covariance, _less(evaluator, point, moments(law)[0]))[1]

    sides = [[(weight, *parts(law)) for weight, law in blend] for blend in blends]
    _, volume, distance = next(part for side in sides for part in side)
    return [total(w * sqrt(number(volume / v)) * exp((distance - d) / 2) for w, v, d in side) for side in sides]


def _require_few(size: int) -> None:
    if size > MAX_CURVED:
        raise OutOfReach(f"{size} dimensions are past the limit of {MAX_CURVED} for a boundary that is not flat")


def _curved_chance(evaluator: Evaluator, law: Term, A: arb_mat, w: arb_mat, b: arb, bits: int) -> arb:
    """P(x'Ax + w'x + b > 0) for a symmetric A, through x = mean + L*z."""
    centre, covariance = moments(law)
    mean, factor = column(evaluator, centre), matrices.cholesky(enclosed(evaluator, covariance))
    constant = (mean.transpose() * (A * mean + w))[0, 0] + b
    return positive_chance(factor.transpose() * A * factor, factor.transpose() * (2 * A * mean + w), constant, bits)


def _never_positive(evaluator: Evaluator, surface: Surface) -> bool:
    """Is it shown exactly that the quadratic is nowhere above 0?"""
    if (A := rational(surface.A)) is None or not matrices.is_semidefinite(-A):
        return False
    peak = solved(-A, surface.w)
    return peak is not None and sign(evaluator, surface.b + peak[1] / 4) <= 0


def _side_chance(evaluator: Evaluator, surface: Surface, law: Term) -> Term | arb:
    """The probability of the positive side."""
    mean, covariance = moments(law)
    if not surface.A:
        exact = rational(covariance)
        variance = (
            dot(surface.w, [dot(row, surface.w) for row in covariance])
            if exact is None
            else matrices.quadratic(exact, surface.w)
        )
        return simplify(call("Phi", (dot(surface.w, mean) + surface.b) / sqrt(variance)))
    _require_few(len(mean))
    if _never_positive(evaluator, surface):
        return ZERO
    if _never_positive(evaluator, surface.opposite):
        return ONE
    bits = ctx.prec
    with ctx.workprec(matrices.linear_algebra_bits(len(mean))):
        A, w, b = enclosed(evaluator, surface.A), column(evaluator, surface.w), arb(evaluator.value(surface.b, {}))
        return _curved_chance(evaluator, law, A, w, b, bits)


def _chance(evaluator: Evaluator, h: Hypothesis, law: Term, predicted: bool) -> Term | arb:
    """The probability that h makes this prediction."""
    if h.surface is not None:
        return _side_chance(evaluator, h.surface if predicted else h.surface.opposite, law)
    if h.term.op == "complement":
        return _chance(evaluator, h.parts[0], law, not predicted)
    if any(h.boxes()) or any(h.surfaces()):
        raise OutOfReach(f"under MultiNormal the risk is known for one halfspace or quadric, not for {brief(h.term)}")
    return ONE if h.holds(lambda box: False) == predicted else ZERO


def _never_wins(evaluator: Evaluator, one: Term, other: Term, odds: Term) -> bool:
    """Is it shown exactly that `odds` times the density of one law is nowhere above that of the other?"""
    (mean, covariance), (other_mean, other_covariance) = moments(one), moments(other)
    narrow, wide = rational(covariance), rational(other_covariance)
    if narrow is None or wide is None or not matrices.is_semidefinite(wide - narrow):
        return False
    peak = solved(wide - narrow, _less(evaluator, mean, other_mean))
    if peak is None:
        return False
    return sign(evaluator, log(simplify(odds**2 * (wide.det() / narrow.det()))) + peak[1]) <= 0


def _flat_overlap(evaluator: Evaluator, a: Term, b: Term, gap: Vector, covariance: Matrix) -> Term | arb:
    """With one covariance, only the Mahalanobis distance between the means matters."""
    if not any(sign(evaluator, entry) for entry in gap):
        return a if order(evaluator, a, b) <= 0 else b
    if (exact := rational(covariance)) is not None:
        distance = sqrt(_solved(exact, gap)[1])
        shift = log(a / b) / distance
        return simplify(a * call("Phi", -distance / 2 - shift) + b * call("Phi", shift - distance / 2))
    with ctx.workprec(matrices.linear_algebra_bits(len(gap))):
        between = column(evaluator, gap)
        length = (between.transpose() * enclosed(evaluator, covariance).solve(between, nonstop=True))[0, 0].sqrt()
        p, q = (arb(evaluator.value(weight, {})) for weight in (a, b))
        lean, Phi = (p / q).log() / length, FUNCTIONS["Phi"].enclose
        return (p * Phi(-length / 2 - lean) + q * Phi(lean - length / 2)).nonnegative_part()


def _overlap(evaluator: Evaluator, a: Term, first: Term, b: Term, second: Term) -> Term | arb:
    """The integral of the lesser of two weighted densities."""
    (mean, covariance), (other_mean, other_covariance) = moments(first), moments(second)
    gap = _less(evaluator, mean, other_mean)
    pairs = zip(sum(covariance, ()), sum(other_covariance, ()), strict=True)
    if not any(order(evaluator, *pair) for pair in pairs):
        return _flat_overlap(evaluator, a, b, gap, covariance)
    _require_few(len(gap))
    if _never_wins(evaluator, first, second, a / b):
        return a
    if _never_wins(evaluator, second, first, b / a):
        return b
    bits, origin = ctx.prec, matrices.written((ZERO,) * len(gap))
    with ctx.workprec(matrices.linear_algebra_bits(len(gap))):
        # With the second mean moved to 0, x'Ax + w'x + c is twice the logarithm of the odds for the first law.
        shift, own, other = column(evaluator, gap), *(enclosed(evaluator, C) for C in (covariance, other_covariance))
        inverse, other_inverse = own.inv(nonstop=True), other.inv(nonstop=True)
        A, w = other_inverse - inverse, 2 * inverse * shift
        p, q = (arb(evaluator.value(weight, {})) for weight in (a, b))
        c = 2 * (p / q).log() + (other.det() / own.det()).log() - (shift.transpose() * w)[0, 0] / 2
        missed = _curved_chance(evaluator, first.with_args((matrices.written(gap), first.args[1])), -A, -w, -c, bits)
        accepted = _curved_chance(evaluator, second.with_args((origin, second.args[1])), A, w, c, bits)
        return p * missed + q * accepted


def _likelier(evaluator: Evaluator, a: Term, first: Term, b: Term, second: Term) -> Term:
    """The hypothesis that is positive where the first weighted density is no less than the second."""
    own, other = _exact_covariance(first), _exact_covariance(second)
    (u, far), (v, other_far) = _solved(own, moments(first)[0]), _solved(other, moments(second)[0])
    w = matrices.written(_less(evaluator, u, v))
    offset = simplify(log(a / b) + log(number(other.det() / own.det())) / 2 + (other_far - far) / 2)
    if own == other:
        return call("halfspace", w, offset)
    A = (other.inv() - own.inv()) / 2
    return call("quadric", matrices.written(tuple(tuple(map(number, row)) for row in A.tolist())), w, offset)


@dataclass(frozen=True, repr=False)
class Gaussians(Named):
    """The weights of `pos` and `neg` hold the prior. Each label is then flipped with probability `flip`."""

    dimension: int
    pos: Blend
    neg: Blend
    flip: Term = ZERO

    def _contest(self, evaluator: Evaluator, costs: Costs) -> tuple[bool, tuple[Term, Term, Term, Term] | None]:
        """The cheaper prediction where the positive class is the likelier. If that is not so everywhere, each class's
        weight times its regret, and its law."""
        regrets = [costs.regret(label, self.flip) for label in (True, False)]
        pos, neg = (sign(evaluator, r) if side else 0 for r, side in zip(regrets, (self.pos, self.neg), strict=True))
        if pos * neg <= 0:
            return pos >= neg, None
        if len(self.pos) > 1 or len(self.neg) > 1:
            raise OutOfReach("in space, the Bayes classifier is known for classes of one MultiNormal each")
        [(a, first)], [(b, second)] = self.pos, self.neg
        return pos > 0, (simplify(pos * regrets[0] * a), first, simplify(pos * regrets[1] * b), second)

    def bayes_error(self, evaluator: Evaluator, costs: Costs = EVEN) -> Term | Number:
        predicted, contest = self._contest(evaluator, costs)
        floor = [
            (weight, costs.of(predicted if contest is None else predicted == label, label, self.flip))
            for label, blend in ((True, self.pos), (False, self.neg))
            for weight, _ in blend
        ]
        return _weighted(evaluator, [*floor, (ONE, ZERO if contest is None else _overlap(evaluator, *contest))])

    def bayes_classifier(self, evaluator: Evaluator, costs: Costs = EVEN) -> Term:
        predicted, contest = self._contest(evaluator, costs)
        if contest is None:
            return EVERYWHERE if predicted else NOWHERE
        return _likelier(evaluator, *(contest if predicted else contest[2:] + contest[:2]))

    def _is_best(self, evaluator: Evaluator, h: Hypothesis, costs: Costs) -> bool:
        try:
            return evaluator.value(self.bayes_classifier(evaluator, costs), {}) == h
        except OutOfReach:
            return False

    def risk(self, evaluator: Evaluator, h: Hypothesis, costs: Costs) -> Term | Number:
        if h.surface is not None and h.surface.A and self._is_best(evaluator, h, costs):
            return self.bayes_error(evaluator, costs)
        parts: list[tuple[Term, Term | Number]] = []
        for label, blend in ((True, self.pos), (False, self.neg)):
            # Only the dearer prediction is measured, so that nothing is subtracted.
            regret = costs.regret(label, self.flip)
            side = sign(evaluator, regret)
            cheaper = label if side >= 0 else not label
            for weight, law in blend:
                parts.append((weight, costs.of(cheaper, label, self.flip)))
                parts.append((simplify(side * weight * regret), _chance(evaluator, h, law, not cheaper)))
        return _weighted(evaluator, parts)

    def odds(self, evaluator: Evaluator, term: Term, x: Term) -> list[Term]:
        pos, neg = relative_densities(evaluator, term, (self.pos, self.neg), x, self.dimension)
        return [simplify((1 - self.flip) * own + self.flip * other) for own, other in ((pos, neg), (neg, pos))]
