"""`pacsym check`."""

import argparse
import os
import sys
import time
from collections.abc import Iterable
from pathlib import Path

from pacsym.cli.options import add_cache_option, add_file_options, cache_of, print_report, progress_bar
from pacsym.readers.selection import Selection
from pacsym.terms.errors import InputError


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
    from pacsym.checking.certificates import write_certificates
    from pacsym.checking.entry import check_paths
    from pacsym.checking.jobs import Search
    from pacsym.reference.slack import add_sides, read_point

    if args.watch and "-" in args.paths:
        raise InputError("--watch needs files, and cannot follow standard input")
    point = read_point(",".join(args.at)) if args.at else None
    only = Selection.of(args.only)
    search = Search(args.timeout, args.certificates is not None, cache_of(args))
    while True:
        before = _stamps(args.paths) if args.watch else {}
        report, done = check_paths(
            args.paths, search, jobs=args.jobs, strict=args.strict, only=only, progress=progress_bar
        )
        if point:
            add_sides(report, point, args.timeout, args.jobs)
        if args.certificates:
            try:
                write_certificates(done, args.certificates)
            except InputError as error:
                report.errors.append(error)
        code = print_report(report, args)
        if not args.watch:
            return code
        sys.stdout.flush()
        print(f"{search.asked} checked anew; waiting for a change (Ctrl-C ends)\n", file=sys.stderr, flush=True)
        search.asked = 0
        watched = [*args.paths, *report.inputs]
        # A file that was saved during the run differs from `before`, so that save is not missed.
        seen = _stamps(watched) | before
        while _stamps(watched) == seen:
            time.sleep(0.2)
        time.sleep(0.05)  # an editor may empty a file before it writes it


def _stamps(paths: Iterable[str]) -> dict[str, tuple[int, int] | None]:
    from pacsym.checking.sources import files_under

    def stamp(name: str) -> tuple[int, int] | None:
        try:
            status = os.stat(name)
        except OSError:
            return None
        return status.st_mtime_ns, status.st_size

    return {name: stamp(name) for path in paths for name in files_under(path)}
