"""Holds the kernel against the second evaluator, on generated statements of the wider language.

    python tests/soundness/calculus/long_run.py --count 20000 --jobs 2 --seed 1

    law, term, mutant   a short search proves it or not, with no counter-model to hide a wrong proof; both evaluators
                        value it in a random structure; a proof is forged for its mutants; one in ten is also refuted
    normal              the sides of a law equal their normal forms
    scheme              an instance of a scheme, with any well-typed arguments

Statement number i depends only on the seed, on i and on the .pac files, so `--start` resumes a run. The exit code is 1
if a verdict was wrong or something raised.
"""

import argparse
import gc
import sys
import traceback
from collections import Counter
from dataclasses import replace
from functools import partial
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[3]))

from pacsym.kernel import Certificate, Rejected, judge
from pacsym.search.budget import WORK, Budget, OutOfWork
from pacsym.search.prove.wide.tactics import WideSearch
from pacsym.terms.binders import BINDER_TABLE
from pacsym.terms.term import FALSE, subterms
from tests.soundness.calculus import audit
from tests.soundness.calculus.statements import FAMILIES, as_pac, statement, written_steps
from tests.soundness.workers import results

EFFORT = 0.001
DEEP_EVERY, DEEP_FACTOR = 10, 6  # these get more effort, and a search for a counter-model
HUNT, SAMPLES, FORGERIES = 4000, 4, 3
KILL_SECONDS = 3


def proof_for(problem, work):
    try:
        proof = WideSearch(problem, Budget(work)).proof(2, 2, recall=False)
    except OutOfWork:
        return None
    return proof and Certificate("proved", proof)


def refutation_faults(problem, counts):
    if (model := audit.counter_model(problem, HUNT)) is not None:
        judge(problem, model)
        fault, confirmed = audit.counter_model_fault(problem, model)
        counts.update({model.verdict: 1, f"{model.verdict}, confirmed": confirmed})
        if fault:
            yield f"WRONG {model.verdict}, but {fault}"


def proof_faults(problem, pick, work, counts):
    verdict = "vacuous" if problem.claim is FALSE else "proved"
    if (certificate := proof_for(problem, work)) is None:
        return
    try:
        judge(problem, certificate)
    except Rejected as error:
        yield f"NOTE the kernel refused a proof ({error})"
        return
    fault, met = audit.proof_fault(problem, verdict, pick, SAMPLES)
    counts.update({verdict: 1, f"{verdict}, confirmed": met})
    if fault:
        yield f"WRONG {verdict}, but {fault}"
    elif verdict == "proved":
        counts["forgeries tried"] += FORGERIES
        for mutant in audit.forgeries(problem, certificate.proof, pick, FORGERIES):
            counts["forgeries accepted"] += 1
            if fault := audit.proof_fault(mutant, "proved", pick, SAMPLES)[0]:
                yield f"WRONG forgery of [{as_pac(mutant)}], but {fault}"


def faults(family, problem, pick, effort, counts, *, deep):
    if family in ("normal", "scheme"):
        fault, held = audit.lemma_fault(problem, pick, 2)
        counts[f"{family}, confirmed"] += held
        yield from [f"WRONG {family}: {fault}"] if fault else []
        return
    fault, both = audit.disagreement(problem, pick)
    counts["claims that both evaluators valued"] += both
    yield from [f"WRONG value: {fault}"] if fault else []
    yield from proof_faults(problem, pick, WORK * effort * (DEEP_FACTOR if deep else 1), counts)
    if deep:
        yield from refutation_faults(problem, counts)
    if deep and problem.assumptions:
        yield from proof_faults(replace(problem, claim=FALSE), pick, WORK * effort, counts)


def trial(seed, index, effort=EFFORT, only=None, files=()):
    """What was counted, and a line for each fault."""
    family, problem, pick = statement(seed, index, only, files)
    parts = list(subterms(problem.claim, *problem.assumptions))
    counts = Counter({f"family {family}": 1})
    counts.update({f"binder {part.op}" for part in parts if part.op in BINDER_TABLE})
    counts.update({f"type {part.sort.value}" for part in parts if part.op == "var"})
    lines = []
    try:
        lines.extend(faults(family, problem, pick, effort, counts, deep=index % DEEP_EVERY == 0))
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
    gc.freeze()
    gc.set_threshold(50_000)
    run = partial(trial, args.seed, effort=args.effort, only=args.family, files=tuple(args.files))
    totals, indices = Counter(), range(args.start, args.start + args.count)
    for done, (index, found, ending) in enumerate(
        results(indices, run, lambda _: KILL_SECONDS + 100 * args.effort, args.jobs), 1
    ):
        counts, lines = found or (Counter(), [ending])
        totals += counts + Counter(line.split()[0] for line in lines)
        for line in lines:
            print(f"{index} {line}", flush=True)
        if done % 2000 == 0 or done == args.count:
            print(f"{done} done:", ", ".join(f"{name} {count}" for name, count in sorted(totals.items())), flush=True)
    print(f"{totals['WRONG']} wrong verdicts, {totals['RAISED']} exceptions, {totals['KILLED']} killed")
    return int(totals["WRONG"] + totals["RAISED"] > 0)


if __name__ == "__main__":
    sys.exit(main())
