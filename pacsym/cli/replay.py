"""`pacsym replay`."""

import argparse
from pathlib import Path

from pacsym.cli.options import add_file_options, paths_of, print_report, progress_bar


def configure(parser: argparse.ArgumentParser) -> None:
    add_file_options(parser)
    parser.add_argument("--certificates", type=Path, required=True, metavar="FOLDER", help="as written by check")


def run(args: argparse.Namespace) -> int:
    from pacsym.checking.certificates import Replay
    from pacsym.checking.entry import check_paths

    replay = Replay(args.certificates, args.timeout)
    report, _ = check_paths(paths_of(args), replay, jobs=args.jobs, strict=args.strict, progress=progress_bar)
    report.errors += replay.errors
    return print_report(report, args)
