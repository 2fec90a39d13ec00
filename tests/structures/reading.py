from pacsym.readers.pac import read_pac
from pacsym.terms.statements import Problem


def problem(text):
    """The last step of a theorem whose lines are parted by `;`."""
    document = read_pac("step.pac", "\n  ".join(["theorem step", *(line.strip() for line in text.split(";"))]))
    assert document.errors == []
    step = document.blocks[0].steps[-1]
    return Problem(step.claim, step.assumptions, step.declared)
