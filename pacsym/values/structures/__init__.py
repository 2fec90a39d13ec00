"""Counter-models for the whole calculus: an interpretation for each symbol, and the exact value of a term in it.

`objects` are the values, `structure` gathers them, and `fitting` checks them against their types. `interpreter` gives
a term its value by the rule for its operator, from `operations`, `sets`, `binders` or `chances`. A term comes down to
a scalar one, which `scalars` decides; so does a quantifier over the reals, whose variable stays as a symbol.
"""

from collections.abc import Callable, Mapping

from pacsym.terms.term import Term
from pacsym.values.structures import binders, chances, operations, sets
from pacsym.values.structures.interpreter import Interpreter
from pacsym.values.structures.structure import Structure

RULES = operations.RULES | sets.RULES | binders.RULES | chances.RULES


def interpreter(structure: Structure, numbers: Mapping[Term, Term], is_proved: Callable[[Term], bool]) -> Interpreter:
    """`numbers` has a closed term for each real or integer variable. See `Scalars` for `is_proved`."""
    return Interpreter(structure, numbers, is_proved, RULES)


__all__ = ["Interpreter", "Structure", "interpreter"]
