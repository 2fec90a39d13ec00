"""`pacsym check`."""

from __future__ import annotations

import argparse
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from pacsym.cli.options import add_cache_option, add_file_options, cache_of, paths_of, print_report, progress_bar
from pacsym.readers.selection import Selection
from pacsym.terms.errors import InputError

if TYPE_CHECKING:
    from pacsym.checking.jobs import Search
    from pacsym.checking.results import Report


def configure(parser: argparse.ArgumentParser) -> None:
    add_file_options(parser)
    parser.add_argument(
        "--at", action="append", metavar="NAME=VALUE,...", help="show each line of a chain as a number at this point"
    )
    parser.add_argument(
        "--only", action="append", default=[], metavar="FILE:FIRST-LAST", help="list only the steps on these lines"
    )
    parser.add_argument("--certificates", type=Path, metavar="FOLDER", help="write the certificates, for replay")
    add_cache_option(parser)
    parser.add_argument("--watch", action="store_true", help="check again on each save, and only what changed")


def run(args: argparse.Namespace) -> int:
    from pacsym.checking.jobs import Search
    from pacsym.checking.watching import Watch

    search = Search(args.timeout, args.certificates is not None, cache_of(args))
    if not args.watch:
        return print_report(_check(args, search), args)
    if "-" in args.paths:
        raise InputError("--watch needs files, and cannot follow standard input")
    watch = None
    while True:
        watch, search.asked = Watch(paths_of(args), watch), 0
        print_report(report := _check(args, search), args)
        watch.follow(report.inputs)
        sys.stdout.flush()
        print(f"{search.asked} checked anew; waiting for a change (Ctrl-C ends)\n", file=sys.stderr, flush=True)
        watch.wait()
        print("checking again", file=sys.stderr, flush=True)


def _check(args: argparse.Namespace, search: Search) -> Report:
    from pacsym.checking.certificates import write_certificates
    from pacsym.checking.entry import check_paths

    if args.at:
        from pacsym.reference.slack import add_sides, read_point

        point = read_point(",".join(args.at), args.timeout)
    report, done = check_paths(
        paths_of(args), search, jobs=args.jobs, strict=args.strict, only=Selection.of(args.only), progress=progress_bar
    )
    if args.at:
        add_sides(report, point, args.timeout, args.jobs)
    if args.certificates:
        try:
            write_certificates(done, args.certificates)
        except InputError as error:
            report.errors.append(error)
    return report
