"""A formula with slips of the keyboard is read or refused, and never raises anything else."""

import re
from contextlib import suppress
from random import Random

from pacsym.notes.meaning import Said, Setting, names, parameters, read, subject
from pacsym.readers.latex.nodes import Unreadable, spelt
from pacsym.readers.latex.parsing import parse
from pacsym.readers.latex.passages import Formula
from pacsym.readers.reading import read_passages
from tests.notes.test_formulas import BINDERS, MEANS, NOT_UNDERSTOOD, NUMBERS, VECTORS, table
from tests.notes.test_misreadings import FALSE, TRUE

SOURCES = [
    *(rf"0 \le {row[0].partition(';;')[0]}" for rows in (NUMBERS, BINDERS, MEANS, VECTORS) for row in table(rows)),
    *(rf"0 \le {formula}" for formula in NOT_UNDERSTOOD),
    *(row.partition("⟶")[2] for rows in (FALSE, TRUE) for row in rows.strip().splitlines()),
    r"\forall x \in A\ \exists y > 0 \text{ s.t. } f(x) \le y \wedge X \sim N(0, 1)",
    r"w_{t+1} = \arg\min_{w \in W} \ell(w; x_t) \Rightarrow f : A \to [0, 1]",
]
PIECES = [re.findall(r"\\[a-zA-Z]+|\\.|.", source) for source in SOURCES]


def damaged(pick):
    pieces = list(pick.choice(PIECES))
    for _ in range(pick.randint(0, 3)):
        at, other = pick.randrange(len(pieces)), pick.choice(PIECES)
        if pieces[at] not in "{}":
            new = [piece for piece in pick.sample(other, 2) if piece not in "{}"][: pick.randint(0, 2)]
            pieces[at : at + pick.randint(0, len(pieces) > 1)] = new
    return "".join(piece + " " * piece[1:].isalpha() for piece in pieces)


def trial(seed):
    """Whether the first of three formulas was read, with the others as facts."""
    pick, formulas = Random(seed), []
    text = "\n".join(rf"\[ {damaged(pick)} \]" for _ in range(3))
    for passage in read_passages("notes.tex", text)[0]:
        with suppress(Unreadable):
            if isinstance(passage, Formula) and (nodes := parse(list(passage.tokens))):
                formulas.append(nodes)
                for outline in (spelt, names, subject, parameters):
                    outline(nodes)
    with suppress(Unreadable):
        return formulas and read(Said(formulas[0]), list(map(Said, formulas[1:])), Setting(around=tuple(formulas)))


def test_nothing_raises():
    assert sum(bool(trial(seed)) for seed in range(200)) > 100
