"""Decides generated statements and mutants, and holds every verdict against the second evaluator.

    python tests/soundness/long_run.py --count 100000 --jobs 2 --seed 1

Statement number i depends only on the seed, on i and on the .pac files, so `--start` resumes a run or takes a shard of
it. The exit code is 1 if a verdict was wrong or something raised.
"""

import argparse
import sys
import traceback
from collections import Counter
from functools import partial
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[2]))

from pacsym.checking.decide import decide
from tests.soundness.audit import audit
from tests.soundness.signatures import false_instance, forged_refutation
from tests.soundness.statements import FAMILIES, command, statement, written_steps
from tests.soundness.workers import results

EFFORT = 0.002
DEEP_EVERY, DEEP_FACTOR = 50, 25  # some statements get the effort that calculus and induction need
KILL_SECONDS = 2  # of CPU time, beyond twice what the effort is meant for


def effort_at(index, effort):
    return effort * (1 if index % DEEP_EVERY else DEEP_FACTOR)


def trial(seed, index, effort=EFFORT, only=None):
    """The family, a digest of the statement, the verdict, whether it was confirmed, and a line about any fault."""
    family, problem, pick = statement(seed, index, only)
    digest = hash((problem.claim.key, *(part.key for part in problem.assumptions)))
    try:
        outcome = decide(problem, effort=effort_at(index, effort), suggest=False)
    except Exception as error:
        place = traceback.extract_tb(error.__traceback__)[-1]
        where = f"{Path(place.filename).name}:{place.lineno}"
        return family, digest, "raised", False, f"RAISED {error!r:.80} in {where}: {command(problem)}"
    if outcome.verdict == "unknown":
        refused = outcome.reason.startswith("the kernel refused")
        return family, digest, "unknown", False, f"NOTE {outcome.reason}: {command(problem)}" if refused else ""
    fault, confirmed = ("", False) if family == "named" else audit(problem, outcome, pick)
    if outcome.verdict == "proved" and family in ("named", "signature") and not fault:
        fault = false_instance(problem) if family == "named" else forged_refutation(problem, pick, effort)
    if fault:
        return family, digest, "wrong", False, f"WRONG {outcome.verdict}, but {fault}: {command(problem)}"
    return family, digest, outcome.verdict, confirmed, ""


def trials(indices, args):
    """Each index with its trial."""
    run = partial(trial, args.seed, effort=args.effort, only=args.family)
    for index, found, ending in results(
        indices, run, lambda at: KILL_SECONDS + 20 * effort_at(at, args.effort), args.jobs
    ):
        if found is None:
            family, problem, _ = statement(args.seed, index, args.family)
            found = family, None, ending.split()[0].lower(), False, f"{ending}: {command(problem)}"
        yield index, found


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    for name, default in (("count", 100_000), ("start", 0), ("jobs", 1), ("seed", 1), ("effort", EFFORT)):
        parser.add_argument(f"--{name}", type=type(default), default=default)
    parser.add_argument("--family", choices=FAMILIES)
    args = parser.parse_args()
    written_steps()
    verdicts, confirmed, families, distinct = Counter(), Counter(), Counter(), set()
    indices = range(args.start, args.start + args.count)
    for index, (family, digest, verdict, seen, line) in trials(indices, args):
        verdicts[verdict] += 1
        confirmed[verdict] += seen
        families[family] += 1
        distinct.add(digest)
        if line:
            print(f"{index} {line}", flush=True)
        if (done := verdicts.total()) % 1000 == 0 or done == args.count:
            totals = ", ".join(f"{name} {n} ({confirmed[name]} confirmed)" for name, n in sorted(verdicts.items()))
            print(f"{done} done, {len(distinct - {None})} distinct, {dict(families)}: {totals}", flush=True)
    print(f"{verdicts['wrong']} wrong verdicts, {verdicts['raised']} exceptions, {verdicts['killed']} killed")
    return int(verdicts["wrong"] + verdicts["raised"] > 0)


if __name__ == "__main__":
    sys.exit(main())
