"""Prints random terms as LaTeX, reads them back, and compares their values.

python -m tests.soundness.latex.long_run [FIRST_SEED] [COUNT]
"""

import sys
from collections import Counter
from functools import cache
from random import Random

from flint import fmpq

from pacsym.notes.meaning import Comments, Hint, Said, Setting, read
from pacsym.readers.declarations import Context
from pacsym.readers.latex.nodes import Unreadable
from pacsym.readers.latex.parsing import parse
from pacsym.readers.latex.tokens import tokenize
from pacsym.readers.scope import Scope
from pacsym.terms.printing import show
from pacsym.terms.term import call, literal
from tests.soundness.calculus.oracle import StructureOracle
from tests.soundness.calculus.structures import Sampler
from tests.soundness.latex.terms import NAMES, Maker
from tests.soundness.latex.typeset import Typesetter
from tests.soundness.oracle import NoValue, Unsure

MODELS = 5
DECLARED = Setting(Comments(Context(Scope({name.name: name for name in NAMES}))))


def nodes(text):
    return parse(tokenize(text, "", 1, 1))


_NUMBERS = r"a, b, c, \lambda, \hat a, b', c^*, n, m"
_FIXED = rf"{_NUMBERS}, q_i, r_i, s_i, v, w, u_i, \mathbf v, \mathbf w, \mathbf u_i"
IN_PROSE = Setting(hints=(Hint(nodes(f"{_NUMBERS}, X, Y, q_i, r_i"), "real"), Hint(nodes(_FIXED), "fixed")))


@cache
def model(number):
    return Sampler(Random(number), NAMES).structure()


def is_alike(found, meant):
    """Has a name the type that was meant, but for whether its arguments are whole?"""
    return meant is not None and show(found.sort).replace("int", "real") == show(meant.sort).replace("int", "real")


def agreement(meant, found, pick):
    """True or False, or None if the reading has other unknowns or no model gives the term a value."""
    names = {name.name: name for name in NAMES}
    if not all(is_alike(name, names.get(name.name)) for name in found.free):
        return None
    close = call("abs", meant - found) <= literal(fmpq(1, 10**12)) * call("abs", meant) + literal(fmpq(1, 10**20))
    answer = None
    for number in pick.sample(range(200), MODELS):
        structure, numbers = model(number)
        numbers = numbers | {name: numbers[names[name.name]] for name in found.free if names[name.name] in numbers}
        try:
            oracle = StructureOracle(structure, numbers)
        except (NoValue, Unsure):
            continue
        if oracle.surely(call("abs", meant) >= 0) is not True:
            continue
        if (outcome := oracle.surely(close)) in (False, "undefined"):
            return False
        answer = answer or outcome
    return answer


def judged(meant, text, setting, pick):
    """What became of the text, and how it was read."""
    try:
        meanings = read(Said(nodes(rf"0 \le {text}")), (), setting)
    except Unreadable as problem:
        return "not read", str(problem)
    readings = [meaning.claim.args[1] for meaning in meanings[: 1 if meanings[0].usual else None]]
    answers = [agreement(meant, reading, pick) for reading in readings]
    shown = " or ".join(map(show, readings))
    if True in answers:
        return "same" if len(readings) == 1 else "one of its readings", shown
    return "misread" if None not in answers else "not compared", shown


def trial(seed):
    """In every other trial, comments declare the names. In the rest the prose only says which are fixed or real."""
    pick, declared = Random(seed), seed % 2 == 0
    meant = Maker(pick, sets=declared).number(pick.randint(2, 4))
    text = Typesetter(pick).text(meant)
    outcome, found = judged(meant, text, DECLARED if declared else IN_PROSE, pick)
    return outcome, f"{seed}: {text}\n    means {show(meant)}\n    read  {found}"


def main(first=0, count=5_000):
    counts = Counter()
    for seed in range(first, first + count):
        outcome, report = trial(seed)
        counts[outcome] += 1
        if outcome == "misread":
            print(report, flush=True)
    print(dict(counts))
    return bool(counts["misread"])


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
