"""`pacsym explain`."""

import argparse
import json
import textwrap
from dataclasses import asdict
from itertools import groupby

from pacsym.readers.scope import nearest
from pacsym.reference.glossary import Entry, glossary
from pacsym.terms.errors import InputError
from pacsym.terms.vocabulary import SPELLINGS

WIDTH = 100


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", nargs="?", metavar="NAME", help="what to describe (default: list every name)")
    parser.add_argument("--output-format", choices=("text", "json"), default="text")


def run(args: argparse.Namespace) -> int:
    entries = glossary() if args.name is None else _named(args.name.partition("(")[0].strip())
    if args.output_format == "json":
        print(json.dumps({"entries": [asdict(entry) for entry in entries]}))
    elif args.name is None:
        for group, members in groupby(entries, key=lambda entry: entry.group):
            print(f"{group}:\n{_wrapped(', '.join(entry.name for entry in members))}\n")
        print("pacsym explain NAME describes one.")
    else:
        print("\n\n".join(map(_description, entries)))
    return 0


def _named(name: str) -> list[Entry]:
    """A name may be that of both a function and a theorem. `hoeffding.2` is a step of `hoeffding`."""
    entries = glossary()
    if found := [entry for entry in entries if entry.name in (name.partition(".")[0], SPELLINGS.get(name))]:
        return found
    names = list(dict.fromkeys(entry.name for entry in entries))
    holding = [other for other in names if len(name) > 2 and name.lower() in other.lower()]
    advice = nearest(name, names) or (f"; did you mean {holding[0]}?" if holding else "; pacsym explain lists them all")
    raise InputError(f"nothing is named {name[:60]}{advice}")


def _wrapped(text: str) -> str:
    return textwrap.fill(text, WIDTH, initial_indent="    ", subsequent_indent="    ", break_on_hyphens=False)


def _description(entry: Entry) -> str:
    lines = [f"{entry.usage}  [{entry.group}]", *([_wrapped(entry.summary)] if entry.summary else [])]
    for label, items in entry.details.items():
        lines += [f"    {label}: {item}" for item in (items if label in ("claim", "requires") else ["; ".join(items)])]
    return "\n".join(lines)
