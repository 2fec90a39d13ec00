"""Checking from Python."""

from __future__ import annotations

from collections.abc import Iterable
from numbers import Integral, Real
from os import PathLike, fspath
from typing import TYPE_CHECKING, Any

from pacsym.terms.errors import InputError

if TYPE_CHECKING:
    from pacsym.checking.jobs import Search
    from pacsym.checking.results import Report, Solution, StepResult

__all__ = ["InputError", "check", "prove", "solve"]


def prove(claim: Any, assume: Any = (), ints: Any = (), *, let: Any = (), timeout: float = 10) -> StepResult:
    """Decide one claim. The result is true only when it is proved.

    The claim and the assumptions are strings or SymPy relations. Every name is real, unless `ints` lists it or `let`
    declares it, as in `let=["S : sample(m)"]`. `timeout` is in seconds.
    """
    from pacsym.checking.entry import check_statement

    return check_statement(_unsettled(claim), _listed(assume), _listed(ints), _listed(let), _search(timeout)).steps[0]


def solve(condition: Any, unknown: Any, assume: Any = (), ints: Any = (), *, timeout: float = 10) -> Solution:
    """Invert a condition for one name. `.solution` is None unless every step of the derivation, `.steps`, is proved.

    `.as_sympy()` gives the solution as a SymPy relation.
    """
    from pacsym.api.asking import symbols_in
    from pacsym.checking.entry import check_statement

    assumed = _listed(assume)
    found = check_statement(_unsettled(condition), assumed, _listed(ints), (), _search(timeout), str(unknown))
    found._symbols = symbols_in([condition, unknown, assumed])
    return found


def check(*paths: Any, timeout: float = 10, jobs: int | None = None, strict: bool = False) -> Report:
    """Check files and folders. The report is true only when `ok`; bad input is listed in its `errors`."""
    from pacsym.checking.entry import check_paths

    listed = [path for group in paths for path in _listed(group)]
    if not listed or not all(isinstance(path, str | PathLike) and "\0" not in str(path) for path in listed):
        raise InputError(f"paths={listed!r} must be one or more files or folders")
    if jobs is not None and (not isinstance(jobs, Integral) or jobs < 1):
        raise InputError(f"jobs={jobs!r} must be a positive integer")
    return check_paths([fspath(path) for path in listed], _search(timeout), jobs=jobs, strict=strict)[0]


def _search(timeout: Any) -> Search:
    import pacsym.reports.text  # noqa: F401  (it gives the results their repr)
    from pacsym.checking.jobs import MAX_SECONDS, Search

    if not isinstance(timeout, Real) or not 0 < float(timeout) <= MAX_SECONDS:
        raise InputError(f"timeout={timeout!r} must be a number of seconds above 0 and at most {MAX_SECONDS:,}")
    return Search(float(timeout))


def _listed(items: Any) -> list[Any]:
    return (
        list(items) if isinstance(items, Iterable) and not isinstance(items, str) else [] if items is None else [items]
    )


def _unsettled(claim: Any) -> Any:
    """Python and SymPy settle some comparisons as they are built, and not always rightly."""
    if isinstance(claim, bool) or type(claim).__name__ in ("BooleanTrue", "BooleanFalse", "bool"):
        raise InputError(
            f"claim={claim} was evaluated before pacsym saw it: pass a string, or Eq(a, b, evaluate=False) "
            "or Le(a, b, evaluate=False) from SymPy"
        )
    return claim
