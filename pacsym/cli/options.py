"""The options that commands share, and how they print a report."""

from __future__ import annotations

import argparse
import os
import re
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from pacsym.checking.cache import Cache
    from pacsym.checking.results import Report


def seconds(text: str) -> float:
    from pacsym.checking.jobs import MAX_SECONDS

    if not 0 < float(text) <= MAX_SECONDS:
        raise argparse.ArgumentTypeError(f"{text.strip()} must be above 0 and at most {MAX_SECONDS:,}")
    return float(text)


def count(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text.strip()} must be at least 1")
    return int(text)


def digits(text: str) -> int:
    from pacsym.reference.evaluation import MAX_DIGITS

    if count(text) > MAX_DIGITS:
        raise argparse.ArgumentTypeError(f"{text.strip()} must be at most {MAX_DIGITS:,}")
    return int(text)


def add_timeout_option(parser: argparse.ArgumentParser, each: str = "step", timeout: float = 10.0) -> None:
    wording = f"for each {each} (default: {timeout:g})"
    parser.add_argument("--timeout", type=seconds, default=timeout, metavar="SECONDS", help=wording)


def add_jobs_option(parser: argparse.ArgumentParser, default: str = "one for each core") -> None:
    parser.add_argument("--jobs", "-j", type=count, metavar="N", help=f"worker processes (default: {default})")


def _add_common(parser: argparse.ArgumentParser, *formats: str, each: str = "step", timeout: float = 10.0) -> None:
    add_timeout_option(parser, each, timeout)
    parser.add_argument("--output-format", choices=("text", "json", *formats), default="text")


def add_value_options(parser: argparse.ArgumentParser, *formats: str) -> None:
    from pacsym.reference.computing import USUAL_SECONDS

    parser.add_argument("expressions", nargs="+", metavar="EXPR", help='such as "binomial_upper(3, 100, 0.05)"')
    parser.add_argument("--digits", type=digits, default=15, metavar="N", help="significant digits (default: 15)")
    _add_common(parser, *formats, each="value", timeout=USUAL_SECONDS)


def add_file_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("paths", nargs="+", metavar="PATH", help="a file, a folder, or - for standard input")
    _add_common(parser, "github", "junit", "html")
    add_jobs_option(parser)
    parser.add_argument("--strict", action="store_true", help="count a skipped step as unknown")
    parser.add_argument("--verbose", "-v", action="store_true", help="show every step, with its reason")


def paths_of(args: argparse.Namespace) -> list[str]:
    """The shells of Windows hand over `*.pac` as it is."""
    from glob import glob

    from pacsym.terms.errors import InputError

    if "-" in args.paths and sys.stdin is None:
        raise InputError("cannot read standard input: it is closed")
    paths = []
    for path in args.paths:
        is_pattern = ("*" in path or "?" in path) and not os.path.lexists(path)
        paths += (sorted(glob(path.replace("[", "[[]"), recursive=True)) if is_pattern else []) or [path]
    return paths


def add_cache_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--no-cache", action="store_true", help="neither read nor write the answers of other runs")


def cache_of(args: argparse.Namespace) -> Cache:
    from pacsym.checking.cache import Cache, user_folder

    return Cache(None if args.no_cache else user_folder())


def add_statement_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--assume", action="append", default=[], metavar="C", help="a condition; may be repeated")
    parser.add_argument("--int", action="append", default=[], metavar="NAME", help="a name that is an integer")
    _add_common(parser)


def in_colour() -> bool:
    return sys.stdout.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


def print_report(report: Report, args: argparse.Namespace) -> int:
    if args.output_format == "text":
        from pacsym.reports.text import render

        print(render(report, colour=in_colour(), verbose=args.verbose))
    elif args.output_format == "html":
        from pacsym.reports import html

        print(re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", "?", html.render(report)))
    else:
        from pacsym.reports import machine

        print(getattr(machine, f"render_{args.output_format}")(report))
    return report.exit_code


def run_statement(args: argparse.Namespace, claim: str, let: list[str], unknown: str | None = None) -> int:
    from pacsym.checking.entry import check_statement
    from pacsym.checking.jobs import Search
    from pacsym.checking.results import Report, Solution
    from pacsym.reports.machine import render_json
    from pacsym.reports.text import render_statement
    from pacsym.terms.errors import InputError

    try:
        report = check_statement(claim, args.assume, args.int, let, Search(args.timeout), unknown)
    except InputError as error:
        report = Solution(errors=[error])
    if args.output_format == "json":
        print(render_json(Report(**vars(report)) if unknown is None else report))
    else:
        print(render_statement(report, colour=in_colour()))
    return report.exit_code


@contextmanager
def progress_bar(total: int) -> Iterator[Callable[[], None]]:
    """On a terminal, once a run has taken a moment. It draws without a thread, which would rule out forking."""
    bar: Any = None
    done, drawn = 0, time.monotonic() + 0.2

    def advance() -> None:
        nonlocal bar, done, drawn
        done += 1
        if time.monotonic() < drawn + 0.1 or not sys.stderr.isatty():
            return
        if bar is None:
            from rich.console import Console
            from rich.progress import BarColumn, MofNCompleteColumn, Progress

            columns = "checking", BarColumn(), MofNCompleteColumn(), "steps"
            bar = Progress(*columns, console=Console(stderr=True), auto_refresh=False, transient=True)
            bar.add_task("", total=total, completed=done)
            bar.start()
        bar.update(bar.task_ids[0], completed=done, refresh=True)
        drawn = time.monotonic()

    try:
        yield advance
    finally:
        if bar is not None:
            bar.stop()
