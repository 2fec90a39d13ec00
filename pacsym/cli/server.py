"""`pacsym server`."""

import argparse
import os
import sys
from contextlib import redirect_stdout, suppress

from pacsym.cli.options import add_cache_option, add_jobs_option, add_timeout_option, cache_of
from pacsym.terms.errors import InputError

USUAL_JOBS = 4  # at most, as they stay in memory for as long as the editor is open


def configure(parser: argparse.ArgumentParser) -> None:
    add_timeout_option(parser)
    add_jobs_option(parser, f"one for each core, up to {USUAL_JOBS}")
    add_cache_option(parser)
    parser.add_argument("--stdio", action="store_true", help="changes nothing; some editors always pass it")


def run(args: argparse.Namespace) -> int:
    from pacsym.checking.jobs import Search
    from pacsym.counting.work import cores
    from pacsym.server.protocol import Session

    if sys.stdin is None:
        raise InputError("cannot read standard input: it is closed")
    if sys.stdin.isatty():
        print("pacsym server speaks to an editor, which should start it; Ctrl-D ends it", file=sys.stderr)
    session = Session(Search(args.timeout, cache=cache_of(args)), args.jobs or min(cores(), USUAL_JOBS))
    # pygls closes the stream that it writes to, and nothing else may write there.
    with suppress(BrokenPipeError), open(os.dup(sys.stdout.fileno()), "wb") as output, redirect_stdout(sys.stderr):
        return session.serve(sys.stdin.buffer, output)
    return 1
