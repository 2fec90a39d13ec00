"""`pacsym plot`."""

import argparse
from pathlib import Path
from typing import Any

from pacsym.checking.loading import with_tables
from pacsym.cli.options import count
from pacsym.readers.formula import read_term
from pacsym.readers.scope import Scope
from pacsym.reference.grids import assignments, listed
from pacsym.terms.errors import InputError, Place
from pacsym.terms.term import INT, Term, substitute
from pacsym.terms.vocabulary.distributions import COSTS
from pacsym.values.evaluator import Evaluator, Undecided, Undefined

SUFFIXES = (".svg", ".png", ".pdf")


def configure(parser: argparse.ArgumentParser) -> None:
    wording = "an .svg, .png or .pdf file (default: PICTURE.svg)"
    parser.add_argument("-o", "--output", metavar="FILE", help=wording)
    pictures = parser.add_subparsers(dest="picture", metavar="PICTURE", required=True, prog="pacsym plot")

    def picture(name: str, summary: str) -> argparse.ArgumentParser:
        own = pictures.add_parser(name, help=summary, description=summary)
        own.add_argument("-o", "--output", default=argparse.SUPPRESS, metavar="FILE", help=wording)
        return own

    bounds = picture("bounds", "bounds against m, beside the exact probability")
    bounds.add_argument("bounds", nargs="+", metavar="BOUND", help="such as consistent_bound")
    bounds.add_argument(
        "--set", action="append", default=[], metavar="NAME=V", help="eps, delta or both, and each parameter"
    )
    bounds.add_argument("--exact", metavar="EXPR", help="a curve to compare with, in m and the names that are set")
    bounds.add_argument("--up-to", type=count, metavar="M", help="the largest sample size")
    densities = picture("densities", "weighted densities, with the Bayes boundary and the error shaded")
    densities.add_argument(
        "distribution", metavar="DISTRIBUTION", help="a mixture(...) or another, in one or two dimensions"
    )
    densities.add_argument("--classifier", metavar="H", help="shade the risk of this one, such as threshold(0.4)")
    for name in COSTS:
        densities.add_argument(f"--{name.replace('_', '-')}", metavar="COST", help="what it costs (default: 1)")
    growth = picture("growth", "a growth function, beside Sauer's bound and 2^m")
    growth.add_argument("of", metavar="CLASS", help="such as intervals")
    growth.add_argument("--up-to", type=count, metavar="M", help="the largest number of points")
    labelings = picture("labelings", "all labelings of some points, with the impossible ones marked")
    labelings.add_argument("of", metavar="CLASS", help="such as halfspaces(2)")
    labelings.add_argument("points", metavar="POINTS", help="such as [(0, 0), (1, 0), (0, 1), (1, 1)]")


def run(args: argparse.Namespace) -> int:
    path = Path(args.output or f"{args.picture}.svg")
    if path.suffix.lower() not in SUFFIXES:
        raise InputError(f"--output {args.output} must end in {', '.join(SUFFIXES[:-1])} or {SUFFIXES[-1]}")
    from pacsym.reports.plots.style import save

    try:
        picture = _PICTURES[args.picture](args)
    except (Undefined, Undecided) as error:
        raise InputError(str(error)) from None
    try:
        save(picture, path)
    except OSError as error:
        raise InputError(f"cannot write it: {error.strerror}", Place(str(path))) from None
    print(f"wrote {path}")
    return 0


def _read(text: str, wanted: str, scope: Scope | None = None) -> Term:
    return with_tables(read_term(text, scope, want=(wanted,), place=Place(f"<{wanted}>", 1, 1)), Path())


def _bounds(args: argparse.Namespace) -> Any:
    from pacsym.reports.plots.bounds import draw

    bounds = [_read(text, "bound") for text in args.bounds]
    values = {name: listed("--set", name, text) for name, text in assignments("--set", args.set).items()}
    scope = Scope()
    scope.declare("m", INT)
    if "eps" not in values and "delta" not in values:
        raise InputError("set eps, delta or both, as in --set eps=0.1")
    given = {name: with_tables(terms[0], Path()) for name, terms in values.items()}
    if wrong := [name for name, terms in values.items() if terms[1:] or name == "m"]:
        raise InputError(f"--set {wrong[0]}: each name takes one value, and m none")
    numbers = {scope.declare(name): value for name, value in given.items()}
    exact = None if args.exact is None else _read(args.exact, "number", scope)
    used = {
        name.name
        for term in (exact, *(Evaluator().value(b, {}).condition for b in bounds))
        if term is not None
        for name in term.free
    }
    if unused := [name for name in given if name not in used]:
        raise InputError(f"--set {unused[0]}: no bound takes it")
    return draw(bounds, given, None if exact is None else substitute(exact, numbers), args.up_to)


def _densities(args: argparse.Namespace) -> Any:
    from pacsym.reports.plots.densities import draw

    classifier = None if args.classifier is None else _read(args.classifier, "hypothesis")
    costs = [Term("keyword", (_read(cost, "number"),), name) for name in COSTS if (cost := vars(args)[name])]
    return draw(_read(args.distribution, "distribution"), classifier, tuple(costs))


def _growth(args: argparse.Namespace) -> Any:
    from pacsym.reports.plots.classes import growth

    return growth(_read(args.of, "class"), args.up_to)


def _labelings(args: argparse.Namespace) -> Any:
    from pacsym.reports.plots.classes import labelings

    return labelings(_read(args.of, "class"), _read(args.points, "list"))


_PICTURES = {"bounds": _bounds, "densities": _densities, "growth": _growth, "labelings": _labelings}
