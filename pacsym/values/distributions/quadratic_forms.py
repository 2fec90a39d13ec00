"""The probability that a quadratic in independent standard normals is positive, to full relative accuracy.

Rotations bring the quadratic to Q = c + sum(a*z^2/2 + g*z). With w = 1 - a*s, the logarithm of M(s) = E(exp(s*Q)) is

    c*s + sum(g^2*s^2/(2*w) - log(w)/2)

and P(Q > 0) is Im(integral of M(s)/s)/pi along any path that starts between 0 and the first singularity to its right,
stays above the real line and ends going straight up. The path taken starts near the saddle point and follows the
steepest descent, so nothing cancels. That choice is only a guess: each piece has a bound on its error, and so has the
last ray, which is left out.
"""

from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations

from flint import acb, arb, arb_mat, ctx

from pacsym.counting.work import is_late
from pacsym.values.evaluator import OutOfReach, Undecided

MAX_BITS = 2048
MAX_WORK = 3_000_000  # terms of M(s) that are evaluated, counted more at high precision
_SWEEPS = 40
_ELLIPSE = 3.7  # Bernstein's ellipse of this parameter lies in the disc of twice the half-length


def _diagonalised(square: arb_mat, linear: arb_mat, tolerance: arb) -> tuple[list[arb], list[arb]]:
    """Jacobi's method. Each rotation is exactly orthogonal, and what is left off the diagonal widens the diagonal.

    That is sound because the probability rises with each diagonal entry, and by Gershgorin's bound the rest E has
    abs(z'Ez) <= sum(z[i]^2*sum(abs(E[i][j]))).
    """
    rows, g = square.tolist(), linear.entries()
    for _ in range(_SWEEPS):
        rotated = False
        for p, q in combinations(range(len(rows)), 2):
            first, second, off = rows[p][p], rows[q][q], rows[p][q]
            if not abs(off) > tolerance * (abs(first) + abs(second)) or is_late():
                continue
            rotated, gap = True, (second - first).mid() / (2 * off.mid())
            reach = abs(gap) + (1 + gap * gap).sqrt()
            t = (1 / reach if gap.mid() >= 0 else -1 / reach).mid()
            cos = (1 + t * t).rsqrt()
            sin = t * cos
            pairs = list(zip(rows[p], rows[q], strict=True))
            rows[p], rows[q] = [cos * x - sin * y for x, y in pairs], [sin * x + cos * y for x, y in pairs]
            for k in (p, q):
                x, y = rows[k][p], rows[k][q]
                rows[k][p], rows[k][q] = cos * x - sin * y, sin * x + cos * y
            for row, x, y in zip(rows, list(rows[p]), list(rows[q]), strict=True):
                row[p], row[q] = x, y
            g[p], g[q] = cos * g[p] - sin * g[q], sin * g[p] + cos * g[q]
        if not rotated:
            break
    spreads = [sum((abs(entry) for j, entry in enumerate(row) if j != i), arb(0)) for i, row in enumerate(rows)]
    return [rows[i][i] + spread.union(-spread) for i, spread in enumerate(spreads)], g


@dataclass(frozen=True)
class _Integrand:
    """f(s) = M(s)/s. Each of `terms` is a pair (a, g^2/2)."""

    constant: arb
    terms: list[tuple[arb, arb]]

    def at(self, s: acb) -> acb:
        product, exponent = 1 / s, acb(0)
        for a, h in self.terms:
            root = (1 - a * s).rsqrt()
            product *= root
            exponent += h * root * root
        return product * (s * (self.constant + s * exponent)).exp()

    def slope(self, s: acb) -> acb:
        """Of log(f)."""
        found = self.constant - 1 / s
        for a, h in self.terms:
            inverse = 1 / (1 - a * s)
            found += inverse * (a / 2 + h * s * (1 + inverse))
        return found

    def bend(self, s: acb, radius: arb) -> arb:
        """A bound on the second derivative of log(f) on a disc; not finite unless f is analytic there."""
        margins = [abs(s) - radius, *(abs(1 - a * s) - abs(a) * radius for a, _ in self.terms)]
        if not all(margin > 0 for margin in margins):
            return arb("inf")
        parts = ((a * a / 2 + 2 * h / w) / (w * w) for (a, h), w in zip(self.terms, margins[1:], strict=True))
        return sum(parts, 1 / margins[0] ** 2)

    def clearance(self, s: acb) -> arb:
        """About the distance to the nearest singularity."""
        return 1 / max((1 / abs(s)).mid(), *((a.abs_upper() / abs(1 - a * s)).mid() for a, _ in self.terms))

    def beyond(self, s: acb) -> arb:
        """A bound on the integral straight up from s.

        Along that ray each abs(w) rises, one of them in proportion to the height, and Re(s^2/w) falls but for the
        part Re(1/w)/a^2, which rises to 0 where Re(w) is negative.
        """
        rise, reaches = arb(0), []
        for a, h in self.terms:
            w = 1 - a * s
            if not w.real > 0:
                rise += h * abs(w.real) / (a * a * abs(w) ** 2)
            if abs(a) > 0:
                reaches.append((abs(w) / (abs(a) * s.imag)).upper())
        return abs(self.at(s) * s) * rise.exp() * 2 * min(reaches, default=arb("inf")).sqrt()


def _saddle(f: _Integrand) -> tuple[arb | None, arb]:
    """A real point near the least value of f, if one is found, and the best of Chernoff's bounds met on the way."""
    pole = max(arb(0), *(a.upper() for a, _ in f.terms))
    t = sum((a * a / 2 + 2 * h for a, h in f.terms), arb(0)).upper().sqrt().mid()
    low, high, factor, best = None, None, arb(2), arb(1)
    for _ in range(4 * ctx.prec):
        s = acb((1 / (pole + t)).mid())
        slope, bend = f.slope(s).real, f.bend(s, arb(0))
        if not (bend.is_finite() and slope.rad() ** 2 * 64 < bend):
            if high is None or not t < high / 2:
                break
            slope, bend = arb(1), arb(0)  # too near the singularity to tell, so step back
        elif (chernoff := (f.at(s) * s).real.upper()) < best:
            best = chernoff
        if 4 * slope * slope < bend:
            return s.real, best
        low, high = (t, high) if slope.mid() > 0 else (low, t)
        if low is not None and high is not None:
            t = (low * high).sqrt().mid()
        elif factor > arb(2) ** (8 * ctx.prec):
            break
        else:
            t, factor = t * factor if high is None else t / factor, factor * factor
    return None, best


@lru_cache(maxsize=256)
def _gauss_legendre(count: int, bits: int) -> list[tuple[arb, arb]]:
    """The positive nodes of an even number, with their weights."""
    with ctx.workprec(bits):
        return [arb.legendre_p_root(count, k, weight=True) for k in range(count // 2)]


def _heading(slope: acb) -> acb:
    """Downhill, but within 60 degrees of straight up."""
    down = -slope.mid().conjugate() / abs(slope.mid())
    if down.imag.mid() >= 0.5:
        return down.mid()
    return acb(0.866 if down.real.mid() >= 0 else -0.866, 0.5)


def _integral(f: _Integrand, saddle: arb, bits: int) -> arb | None:
    """None if the caller's time runs out."""
    s, heading, whole, work = acb(saddle), acb(0, 1), acb(0), 0
    height = f.at(s).real
    if height.rel_accuracy_bits() < 16:
        raise Undecided("the quadratic form cannot be enclosed")
    tolerance = (height / f.bend(s, arb(0)).sqrt()).mid() * arb(2) ** -bits
    while work < MAX_WORK:
        if is_late():
            return None
        step = f.clearance(s).mid() / 2
        while True:
            end = (s + step * heading).mid()
            centre, half = (s + end) / 2, (end - s) / 2
            radius = 2 * abs(half)
            growth = abs(f.slope(centre)) * radius + f.bend(centre, radius) * radius**2 / 2
            if growth < bits // 3:
                break
            if not growth.is_finite():
                raise Undecided("the quadratic form cannot be enclosed")
            step /= max(arb(1.5), (growth / (bits // 3)).sqrt().mid())
        # Trefethen, Approximation Theory and Approximation Practice, Theorem 19.3, with abs(f) bounded on the disc.
        error = 64 * abs(half) * abs(f.at(centre)) * growth.exp() / (15 * (arb(_ELLIPSE) ** 2 - 1))
        count = 2
        while not (error / arb(_ELLIPSE) ** (2 * count - 2)).mid() < tolerance:
            count += 2 * (1 + count // 16)
            if count > 4 * bits:
                raise Undecided("the quadratic form cannot be enclosed")
        error = (error / arb(_ELLIPSE) ** (2 * count - 2)).upper()
        nodes = _gauss_legendre(count, ctx.prec)
        whole += half * sum(weight * (f.at(centre + half * x) + f.at(centre - half * x)) for x, weight in nodes)
        whole += acb(0, error.union(-error))
        s, work = end, work + (count + 8) * (len(f.terms) + 3) * (1 + bits // 256)
        if (rest := f.beyond(s).upper()) < tolerance:
            return (whole.imag + rest.union(-rest)) / arb.pi()
        heading = _heading(f.slope(s))
    raise OutOfReach("the integral for the quadratic form is past the limit of work; ask for fewer digits")


def positive_chance(square: arb_mat, linear: arb_mat, constant: arb, bits: int) -> arb:
    """P(z'*square*z + linear'*z + constant > 0), for a symmetric `square` that is not 0.

    The working precision should be well above `bits`.
    """
    if bits > MAX_BITS:
        raise OutOfReach("a quadratic boundary between normal laws is limited to 500 digits")
    diagonal, g = _diagonalised(square, linear, arb(2) ** -(bits + 64))
    f = _Integrand(constant, [(2 * entry, x * x / 2) for entry, x in zip(diagonal, g, strict=True)])
    if is_late():
        return arb(1).union(0)
    if not any(abs(a) > 0 for a, _ in f.terms):
        raise Undecided("cannot tell the quadratic boundary from a linear one")
    saddle, bound = _saddle(f)
    chance = None if saddle is None else _integral(f, saddle, bits)
    return bound.union(0) if chance is None else chance
