"""Bounds, solved for m, eps or delta. Each module builds on those above it.

binomial   the binomial distribution function and its confidence limits
ranges     shows that a condition holds nowhere in a range
least      the least value at which a condition holds
solving    `sample_size`, `eps_for`, `delta_for` and `risk_for`
"""

from pacsym.values.bounds.solving import MEANINGS

__all__ = ["MEANINGS"]
