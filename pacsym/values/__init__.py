"""Certified numbers. Trusted, so neither SymPy nor floats give a result here.

`evaluator` gives a term its value at a point, and `digits` rounds it. `classes`, `bounds`, `distributions` and
`learning` each say, in `MEANINGS`, what the names of one vocabulary are worth. `probability` does so for constants
under P and E, and `models` for all else that is random. Each is imported only when a term needs it.
"""

from pacsym.terms import vocabulary
from pacsym.values.evaluator import Meanings, register


def _classes() -> Meanings:
    from pacsym.values.classes import MEANINGS

    return MEANINGS


def _bounds() -> Meanings:
    from pacsym.values.bounds import MEANINGS

    return MEANINGS


def _distributions() -> Meanings:
    from pacsym.values.distributions import MEANINGS

    return MEANINGS


def _learning() -> Meanings:
    from pacsym.values.learning import MEANINGS

    return MEANINGS


def _probability() -> Meanings:
    from pacsym.values.probability import MEANINGS

    return MEANINGS


register(vocabulary.CLASSES, _classes)
register(vocabulary.BOUNDS, _bounds)
register(vocabulary.DISTRIBUTIONS, _distributions)
register(vocabulary.LEARNING, _learning)
register(vocabulary.PROBABILITY, _probability)
