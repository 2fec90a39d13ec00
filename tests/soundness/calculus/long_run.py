"""Proves and refutes generated statements of the wider language, each without the other, and audits both.

    python tests/soundness/calculus/long_run.py --count 20000 --jobs 2 --seed 1

Statement number i depends only on the seed, on i and on the .pac files, so `--start` resumes a run. The exit code is 1
if a verdict was wrong or something raised.
"""

import argparse
import sys
import traceback
from collections import Counter
from functools import partial
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[3]))

from pacsym.kernel import Rejected, judge
from pacsym.search.budget import WORK
from pacsym.search.wide_strategy import WideStrategy
from pacsym.terms.binders import BINDER_TABLE
from pacsym.terms.term import subterms
from tests.soundness.calculus import audit
from tests.soundness.calculus.statements import FAMILIES, as_pac, statement, written_steps
from tests.soundness.workers import results

EFFORT = 0.01
HUNT, SAMPLES, FORGERIES = 5000, 6, 8
KILL_SECONDS = 10


class ProofOnly(WideStrategy):
    """So that a counter-model does not hide a wrong proof."""

    def _refuted(self, work):
        return None


def proof_for(problem, effort):
    certificate = ProofOnly(problem, WORK * effort).run().certificate
    if certificate is None or certificate.verdict not in ("proved", "vacuous"):
        return None
    judge(problem, certificate)
    return certificate


def fault_of(problem, verdict, pick, work):
    """Of a proof that the kernel has accepted; and whether the claim was seen to hold anywhere."""
    false = problem if verdict == "proved" else audit.denied(problem)
    if (model := audit.counter_model(false, work)) is not None:
        return f"it is {model.verdict} at {audit.described(model.model, model.values)}", True
    return audit.proof_fault(problem, verdict, pick, SAMPLES)


def checked(problem, pick, effort, counts):
    """Each fault, in a line."""
    fault, both = audit.disagreement(problem, pick)
    counts["claims that both evaluators valued"] += both
    if fault:
        yield f"WRONG value: {fault}"
    if (model := audit.counter_model(problem, HUNT)) is not None:
        judge(problem, model)
        fault, confirmed = audit.counter_model_fault(problem, model)
        counts.update({model.verdict: 1, f"{model.verdict}, confirmed": confirmed})
        if fault:
            yield f"WRONG {model.verdict}, but {fault}"
    try:
        certificate = proof_for(problem, effort)
    except Rejected as error:
        yield f"NOTE the kernel refused a proof ({error})"
        return
    if certificate is None:
        return
    fault, met = fault_of(problem, certificate.verdict, pick, 4 * HUNT)
    counts.update({certificate.verdict: 1, f"{certificate.verdict}, confirmed": met})
    if fault:
        yield f"WRONG {certificate.verdict}, but {fault}"
    elif certificate.verdict == "proved":
        counts["forgeries tried"] += FORGERIES
        for mutant in audit.forgeries(problem, certificate.proof, pick, FORGERIES):
            counts["forgeries accepted"] += 1
            if fault := fault_of(mutant, "proved", pick, HUNT)[0]:
                yield f"WRONG forgery of [{as_pac(mutant)}], but {fault}"


def trial(seed, index, effort=EFFORT, only=None, files=()):
    """What was counted, and a line for each fault."""
    family, problem, pick = statement(seed, index, only, files)
    parts = list(subterms(problem.claim, *problem.assumptions))
    counts = Counter({f"family {family}": 1})
    counts.update({f"binder {part.op}" for part in parts if part.op in BINDER_TABLE})
    counts.update({f"type {part.sort.value}" for part in parts if part.op == "var"})
    lines = []
    try:
        lines.extend(checked(problem, pick, effort, counts))
    except Exception as error:
        places = [f"{Path(at.filename).name}:{at.lineno}" for at in traceback.extract_tb(error.__traceback__)[-3:]]
        lines.append(f"RAISED {error!r:.120} in {' '.join(places)}")
    return counts, [f"{line}: {as_pac(problem)}" for line in lines]


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    for name, default in (("count", 20_000), ("start", 0), ("jobs", 1), ("seed", 1), ("effort", EFFORT)):
        parser.add_argument(f"--{name}", type=type(default), default=default)
    parser.add_argument("--family", choices=FAMILIES)
    parser.add_argument("files", nargs="*", help="more .pac files whose steps are mutated")
    args = parser.parse_args()
    written_steps(*args.files)
    run = partial(trial, args.seed, effort=args.effort, only=args.family, files=tuple(args.files))
    totals, indices = Counter(), range(args.start, args.start + args.count)
    for index, found, ending in results(indices, run, lambda index: KILL_SECONDS + 20 * args.effort, args.jobs):
        counts, lines = found or (
            Counter(),
            [f"{ending}: {as_pac(statement(args.seed, index, args.family, args.files)[1])}"],
        )
        totals += counts + Counter(line.split()[0] for line in lines)
        for line in lines:
            print(f"{index} {line}", flush=True)
    print(", ".join(f"{name} {count}" for name, count in sorted(totals.items())))
    print(f"{totals['WRONG']} wrong verdicts, {totals['RAISED']} exceptions, {totals['KILLED']} killed")
    return int(totals["WRONG"] + totals["RAISED"] > 0)


if __name__ == "__main__":
    sys.exit(main())
