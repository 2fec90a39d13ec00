"""The relative entropy of two laws that have one form."""

from pacsym.readers.latex.expressions.alphabet import DATA_LAWS
from pacsym.readers.latex.expressions.means import law_of
from pacsym.readers.latex.expressions.reader import Reader
from pacsym.readers.latex.expressions.tree import Expr, Name, make, whole_number
from pacsym.readers.latex.nodes import Nodes


def of_like_laws(reader: Reader, first: Nodes, second: Nodes) -> Expr | None:
    """Of two Bernoulli laws, two normal laws with one variance, or the laws of equally many draws."""
    if not all(len(side) == 2 or (len(side) == 1 and side[0].sup) for side in (first, second)):
        return None
    p, q = law_of(reader, first), law_of(reader, second)
    if (p.kind, p.text) != (q.kind, q.text):
        return None
    if p.kind == "law" and "log" in reader.lexicon.own:
        return None  # it is in bits
    if (p.kind, p.text) == ("law", "Bernoulli"):
        return make("function", "kl", *p.args, *q.args)
    if len(p.args) != 2 or len(q.args) != 2 or p.args[1].shape() != q.args[1].shape():
        return None
    if (p.kind, p.text) == ("law", "Normal"):
        return _of_normal_laws(make("add", "-", p.args[0], q.args[0]), p.args[1])
    are_laws = p.kind == "power" and all(each.args[0].name.among(DATA_LAWS) for each in (p, q))
    if are_laws and p.args[1].is_plain_name and p.args[1].name in (Name("n"), Name("m")):
        return make("product", " ", p.args[1], make("divergence", "KL", p.args[0], q.args[0]))
    return None


def _of_normal_laws(gap: Expr, variance: Expr) -> Expr | None:
    """Only a square or 1 is surely a variance. An I beside it makes vectors of the means."""
    *factors, last = variance.args if variance.kind == "product" else (variance,)
    if last.kind == "name" and last.name.among("I") and not last.name.marks and len(factors) < 2:
        gap, variance = make("norm", "2", gap), factors[0] if factors else whole_number(1)
    is_square = variance.kind == "power" and variance.args[1].text == "2" and variance.args[0].name.letter.islower()
    if not is_square and (variance.kind, variance.text) != ("number", "1"):
        return None
    return make("divide", "", make("power", "", gap, whole_number(2)), make("product", " ", whole_number(2), variance))
