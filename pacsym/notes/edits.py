"""The small edits by which people's formulas differ from what they meant."""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import combinations

from flint import fmpq

from pacsym.terms.term import (
    BINDERS,
    INT,
    MIRRORED,
    NEGATED,
    ONE,
    REAL,
    RELATIONS,
    ZERO,
    Term,
    as_rational,
    call,
    number,
    substitute,
    subterms,
    variables,
)
from pacsym.terms.types import IllTyped, is_number, is_vector
from pacsym.terms.typing import type_of

_PAIRS = (
    ("+", "-"), ("plus", "minus"), ("sup", "inf_over"), ("max_over", "min_over"), ("max", "min"), ("sum", "prod"),
    ("max_over", "sum"), ("sup", "sum"), ("log", "log2"), ("set_union", "set_intersection"), ("union", "intersection"),
    ("and", "or"), ("exists", "forall"), ("floor", "ceil"), ("norm", "norm_one"), ("norm", "norm_inf"),
    ("norm_one", "norm_inf"), ("argmin", "argmax"),
)  # fmt: skip
_SUMS = ("+", "-", "plus", "minus")
_PRODUCTS = ("*", "/", "neg", "scale", "shrink", "opposite")
_MISTAKEN = {"+": ("*",), "*": ("+", "/"), "/": ("*",)}
LIKELY, RARE = 2, 5  # ranks
SMALL = 9  # nodes of a part that may have been miscopied
MOST_MODELS = 8  # facts whose parts a step is expected to repeat
TWO = number(2)


@dataclass(frozen=True)
class Edit:
    """`new` in the place of `old` gives `claim`. `side` is 0 or 1, or None for the relation between them."""

    kind: str  # "relation", "constant", "sign", "operator", "order", "limit", "power", "factor", "name", "mark",
    # "term" or "copy"
    old: Term
    new: Term
    claim: Term
    side: int | None
    rank: int  # 0 for the likeliest
    likeness: int = 0  # by how many nodes more, from -2 to 2, the part around it is one that also stands elsewhere

    @property
    def is_likely(self) -> bool:
        return self.rank - self.likeness <= LIKELY

    @property
    def is_rare(self) -> bool:
        """Few people slip so, and many a false bound is made true by it."""
        return self.rank >= RARE


def edits(claim: Term, facts: Sequence[Term] = ()) -> Iterator[Edit]:
    """The likeliest first. A part may have been miscopied from the other side or from one of the facts."""
    names = variables(claim)
    factors = [name for name in names if _is_number(name) and name.name[0] != '"'][:6]
    near = (fact for fact in facts[:4] if fact.op in ("=", "same", "forall"))
    factors += [name for name in variables(*near) if name.sort is REAL and name not in names][:2]
    factors += [part for part in subterms(claim) if part.op in ("count", "size") and part.free <= claim.free][:1]
    factors += [part for part in subterms(claim, *facts[:4]) if part.op == "sqrt" and part.args[0].op == "var"][:1]
    members = [part for part in subterms(claim) if _is_member(part)][:6]
    originals, known = _by_surroundings(claim, *facts), claim.free.union(*(fact.free for fact in facts))
    wholes = _by_main_part(claim, *facts[:MOST_MODELS])
    changes, counts = [], Counter(part for term in (claim, *facts[:MOST_MODELS]) for part in _occurrences(term))
    for path, term, parent, bound in _sites(claim, (), None, ()):
        local = [each for each in (*bound, *members) if each.free <= claim.free.union(bound)]
        inside = set(subterms(*term.args))
        is_index, before = _in_index(claim, path), _repeated(claim, path, inside, counts, own=1)
        own = _changes(term, parent, path, [*factors, *filter(_is_number, local)], (*names, *local))
        copies = originals.get(_surroundings(parent, path[-1]), ()) if parent is not None and path[1:] else ()
        alike = ((4, "copy", each) for each in copies if each.op == term.op or 1 in (each.size, term.size))
        fuller = ((4, "copy", each) for each in wholes.get(term, ()) if path and each is not parent)
        for rank, kind, new in (*own, *alike, *fuller):
            if not (is_index and kind in ("sign", "factor", "power", "mark", "term") and new.size > term.size):
                edited = _with(claim, path, new)
                likeness = max(-2, min(2, _repeated(edited, path, inside, counts) - before))
                changes.append(Edit(kind, term, new, edited, path[0] if path else None, rank, likeness))
    seen = {claim}
    for edit in sorted(changes, key=_order):
        if edit.claim not in seen and edit.claim.free <= known:
            seen.add(edit.claim)
            with suppress(IllTyped):
                type_of(edit.claim)
                yield edit


def _order(edit: Edit) -> tuple[int, int]:
    return edit.rank + (edit.side == 0) - edit.likeness, edit.new.size - edit.old.size


def _occurrences(term: Term) -> Iterator[Term]:
    if term.args and term.op not in ("var", "sort"):
        yield term
        for arg in term.args:
            yield from _occurrences(arg)


def _repeated(claim: Term, path: tuple[int, ...], inside: set[Term], counts: Counter[Term], *, own: int = 0) -> int:
    """How many of the nodes on the way to a site also stand elsewhere. `own` is how often they count themselves."""
    found, node = 0, claim
    for at in path:
        node = node.args[at]
        found += counts[node] > own + (node in inside)
    return found


def _surroundings(parent: Term, at: int) -> Hashable:
    return parent.op, at, parent.args[:at], parent.args[at + 1 :]


def _by_surroundings(*terms: Term) -> dict[Hashable, dict[Term, None]]:
    """The small parts of these terms, by the node above each and its other arguments, if those name something."""
    found: dict[Hashable, dict[Term, None]] = {}
    for parent in subterms(*terms):
        for at, part in enumerate(parent.args):
            others = (*parent.args[:at], *parent.args[at + 1 :])
            if (
                part.free
                and part.size <= SMALL
                and (at or parent.op not in BINDERS)
                and any(other.free for other in others)
            ):
                found.setdefault(_surroundings(parent, at), {})[part] = None
    return found


def _by_main_part(*terms: Term) -> dict[Term, dict[Term, None]]:
    """The parts of these terms that are a power of a long part, or one with a constant beside it, by that part."""
    found: dict[Term, dict[Term, None]] = {}
    for whole in subterms(*terms):
        if whole.op in ("+", "-", "*", "/", "^") and len(whole.args) == 2:
            short, long = sorted(whole.args, key=lambda part: part.size)
            if short.size <= 3 and long.size > 2 and (whole.op == "^" or not short.free):
                found.setdefault(long, {})[whole] = None
    return found


def _is_member(term: Term) -> bool:
    return term.op == "apply" and all(arg.op == "var" for arg in term.args) and term.args[-1].sort is INT


def _sites(
    term: Term, path: tuple[int, ...], parent: Term | None, bound: tuple[Term, ...]
) -> Iterator[tuple[tuple[int, ...], Term, Term | None, tuple[Term, ...]]]:
    yield path, term, parent, bound
    for at, arg in enumerate(term.args):
        if arg.op != "sort" and not (term.op in BINDERS and at == 0):
            inner = (*bound, term.args[0]) if term.op in BINDERS and at == 2 else bound
            yield from _sites(arg, (*path, at), term, inner)


def _in_index(term: Term, path: tuple[int, ...]) -> bool:
    if not path:
        return False
    inner = term.args[path[0]]
    is_subscript = term.op == "apply" and _is_number(inner) and type_of(inner) is INT
    return is_subscript or term.op in ("range", "binomial") or _in_index(inner, path[1:])


def _with(term: Term, path: tuple[int, ...], new: Term) -> Term:
    if not path:
        return new
    return term.with_args(_with(arg, path[1:], new) if at == path[0] else arg for at, arg in enumerate(term.args))


def _is_number(term: Term) -> bool:
    try:
        return is_number(type_of(term))
    except IllTyped:
        return False


def _is_vector(term: Term) -> bool:
    try:
        return is_vector(type_of(term))
    except IllTyped:
        return False


def _changes(
    term: Term, parent: Term | None, path: tuple[int, ...], factors: list[Term], names: tuple[Term, ...]
) -> Iterator[tuple[int, str, Term]]:
    op, args, above = term.op, term.args, parent.op if parent is not None else ""
    is_index = above in ("range", "onward", "binomial", "coordinate", "index") or (above == "apply" and path[-1] > 0)
    if op in RELATIONS:
        yield from ((2 if parent is None else 3, "relation", Term(other, args)) for other in _relations(op, parent))
    if op == "num":
        counts = is_index or (above == "^" and path[-1] == 1)  # such a number is off by one, if at all
        is_whole = term is ONE and above == "-" and not path[-1] and not is_index  # as in 1 - p
        yield from (
            (RARE if is_whole else rank, "limit" if is_index else "constant", number(value))
            for rank, value in _constants(term.value)
            if not _is_idle(value, above, path[-1]) and not (counts and abs(value - term.value) > 1)
        )
    for first, second in _PAIRS:
        if op in (first, second):
            kind = "sign" if op in _SUMS else "operator"
            yield 0 if kind == "sign" else 2, kind, Term(second if op == first else first, args)
    if op in ("neg", "opposite"):
        yield 0, "sign", args[0]
    if op in ("-", "minus", "/", "binomial") or (op == "apply" and len(args) == 3):
        yield 3, "order", term.with_args((*args[:-2], args[-1], args[-2]))
    yield from ((5, "operator", Term(other, args)) for other in _MISTAKEN.get(op, ()))
    if op in BINDERS and args[2].op in BINDERS and op != args[2].op:
        inner = args[2]
        yield 4, "order", inner.with_args((*inner.args[:2], term.with_args((*args[:2], inner.args[2]))))
    if op == "var":
        same = [name for name in dict.fromkeys(names) if type_of(name) is type_of(term) and name is not term]
        is_range = above in BINDERS and path[-1] == 1  # a mean under the wrong law, or a supremum over the wrong set
        yield from ((2 if is_range else 4, "name", name) for name in same[-5:])
    if op in BINDERS:
        pairs = combinations([name for name in variables(term) if name.sort is not INT][:5], 2)
        yield from ((4, "order", substitute(term, {a: b, b: a})) for a, b in pairs if a.sort is b.sort)
    if op == "-" and args[0] is ONE:
        yield 3, "term", args[1]
    if op in ("*", "/", "shrink") and (args[1] in factors or args[1].op == "num"):
        yield 1 if args[1].op == "num" else 4, "factor", args[0]
    if op in ("*", "scale") and (args[0] in factors or as_rational(args[0]) is not None):
        yield 4 if args[0].free else 1, "factor", args[1]
    if op in ("^", "sqrt"):
        yield 1 if op == "^" and args[1] is TWO else 2, "power", args[0]
    if op in ("+", "-") and args[1] is ONE:
        yield 1, "limit", args[0]
    if op == "abs":
        yield 4, "mark", args[0]
    if above in ("var", "") or not (_is_number(term) or _is_vector(term)):
        return
    if _is_vector(term):
        if above in _SUMS and op not in _SUMS:
            yield from ((4, "factor", call("scale", factor, term)) for factor in (TWO, *factors))
        return
    if (is_index or (above == "^" and path[-1] == 1)) and op != "num" and type_of(term) is INT:
        shifts = () if op in ("+", "-") and args[1] is ONE else (term + 1, term - 1)
        yield from ((2, "limit", shifted) for shifted in shifts)
    if is_index:
        if above == "apply" and op == "var" and term.sort is INT:
            yield from ((4, "limit", first) for first in (ZERO, ONE))
        return
    if op == "var":
        yield from ((5, "limit", shifted) for shifted in (term + 1, term - 1))
        yield 5, "term", ONE - term
    if op not in ("num", "^", *_PRODUCTS, *_SUMS) and not (above == "^" and path[-1] == 0):
        yield 3, "power", call("^", term, TWO)
        yield 4, "power", call("sqrt", term)
    if above in _PRODUCTS and op not in _PRODUCTS and term in factors:
        yield 4, "order", ONE / term
    if above not in _PRODUCTS and term is not ZERO and not (above in _SUMS and op in _SUMS):
        if op != "neg" and not (above in _SUMS and path[-1] == 1):
            yield RARE if op == "var" and above in RELATIONS and len(path) > 1 else 1, "sign", -term
        if op != "num":
            yield from ((2, "factor", each) for each in (TWO * term, term / TWO))
            yield from ((4, "factor", each) for each in (4 * term, term / 4))
            yield from ((5, "factor", each) for each in (8 * term, term / 8))
        if op in ("log", "log2", "sum"):
            yield 4, "term", ONE + term
        for factor in factors if term is not ONE or len(path) == 1 else ():
            yield from ((4, "factor", each) for each in (factor * term, term / factor))
        if op != "num" and above not in _SUMS:
            yield from (
                (4 + (mark != "abs"), "mark", call(mark, term))
                for mark in ("abs", "E", "exp", "log")
                if mark not in (op, above)
            )
            yield from ((4, "power", call("sqrt", term)), (3, "power", call("^", term, TWO)))


def _is_idle(value: fmpq, above: str, at: int) -> bool:
    """Would nobody write it there? Another edit takes the whole operation away."""
    is_neutral = value == 1 and (above in ("*", "scale", "^") or (above in ("/", "shrink") and at == 1))
    return is_neutral or (value == 0 and above in (*_SUMS, *_PRODUCTS, "^"))


def _relations(op: str, parent: Term | None) -> list[str]:
    if parent is None:
        return ["<=", ">="] if op == "=" else [] if op == "!=" else [MIRRORED[op], *[op + "="] * (op in "<>")]
    strictness = {"<": "<=", "<=": "<", ">": ">=", ">=": ">", "=": "!=", "!=": "="}
    return [MIRRORED[op], strictness[op], NEGATED[op]]


def _constants(value: fmpq) -> Iterator[tuple[int, fmpq]]:
    if value.q != 1:
        yield from ((2, value * factor) for factor in (fmpq(2), fmpq(1, 2)))
        return
    near = [
        (1, value * 2),
        (1, value / 2),
        (1, value + 1),
        (1, value - 1),
        (3, value * 4),
        (3, value / 4),
        (3, value + 2),
        (3, value - 2),
    ]
    yield from ((rank, each) for rank, each in near if each.q == 1 and each >= 0 and each != value)
    if value > 1:
        yield 4, 1 / value
