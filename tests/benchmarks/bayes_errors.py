"""15 certified digits of a Bayes error with different covariances, beside Imhof's integral in plain mpmath.

python tests/benchmarks/bayes_errors.py

Exits with 1 if the results differ, or if the time is above its target.
"""

import sys
import time

import mpmath as mp
import numpy as np

import pacsym as ps

TARGETS = {10: 2.0, 50: 20.0}  # seconds of processor time
PRIOR = 0.4


def problem(size):
    """Dense covariances whose entries are full doubles."""
    random = np.random.default_rng(size)
    factors = [np.eye(size) + random.normal(size=(size, size)) / size**0.5 / 4 for _ in range(2)]
    first, second = ((product + product.T) / 2 for product in (factor @ factor.T for factor in factors))
    return random.normal(size=size) / size**0.5, first, second


def certified(mean, first, second):
    return ps.bayes_error(ps.mixture(ps.MultiNormal(mean, first), ps.MultiNormal(0 * mean, second), PRIOR))


def above_zero(constant, squares, slopes):
    """P(constant + sum(a*z^2 + g*z) > 0), by the formula of Gil-Pelaez."""

    def wave(t):
        parts = (mp.log(w := 1 - 2j * a * t) + (g * t) ** 2 / w for a, g in zip(squares, slopes, strict=True))
        return mp.exp(1j * constant * t - mp.fsum(parts) / 2).imag / t

    return 0.5 + mp.quad(wave, [0, *(2**k for k in range(-2, 9))]) / mp.pi


def by_mpmath(mean, first, second):
    """In coordinates where the second covariance is the identity and the first is diagonal."""
    mean, first, second = (mp.matrix(np.vectorize(str)(part).tolist()) for part in (mean, first, second))
    whitening = mp.cholesky(second) ** -1
    variances, axes = mp.eigsy(whitening * first * whitening.T)
    pairs = list(zip(variances, axes.T * whitening * mean, strict=True))
    prior = mp.mpf(str(PRIOR))
    level = 2 * mp.log(prior / (1 - prior)) - mp.fsum(mp.log(v) for v, _ in pairs)
    missed = above_zero(
        -level - mp.fsum(m * m for _, m in pairs), [1 - v for v, _ in pairs], [-2 * m * mp.sqrt(v) for v, m in pairs]
    )
    accepted = above_zero(
        level - mp.fsum(m * m / v for v, m in pairs), [1 - 1 / v for v, _ in pairs], [2 * m / v for v, m in pairs]
    )
    return prior * missed + (1 - prior) * accepted


def timed(work, *args):
    started = time.process_time()
    return work(*args), time.process_time() - started


def main():
    mp.mp.dps, failed = 20, False
    certified(*problem(2))
    print(f"{'dimensions':12}{'Bayes error':>20}{'pacsym':>10}{'target':>10}{'mpmath':>10}{'ratio':>8}")
    for size, target in TARGETS.items():
        (value, seconds), (plain, baseline) = timed(certified, *problem(size)), timed(by_mpmath, *problem(size))
        print(f"{size:<12}{value.decimal:>20}{seconds:8.2f} s{target:8.0f} s{baseline:8.2f} s{seconds / baseline:8.2f}")
        if differs := abs(mp.mpf(value.decimal) / plain - 1) > 1e-13:
            print(f"    mpmath gives {plain}")
        failed |= differs or seconds > target
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
