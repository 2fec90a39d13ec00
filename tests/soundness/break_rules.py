"""Breaks the trusted code on purpose, one fault at a time, and sees that a test fails each time.

    python tests/soundness/break_rules.py [WORD ...]

Words pick faults by name. The faults: each rule accepts everything; each rule forgets one subgoal; each scheme says
something false; each `require` lets everything pass; and the edits below. No file is changed.
"""

import ast
import multiprocessing
import os
import signal
import sys
from concurrent.futures import ProcessPoolExecutor
from importlib import import_module
from importlib.machinery import SourceFileLoader
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
# The tests that must notice a fault in a file whose path starts so. They run in this order, until one fails.
TESTS = {
    "kernel/wide/analysis": ("analysis/test_rules.py",),
    "kernel/wide/patterns": ("kernel/test_patterns.py",),
    "kernel/wide/grants": ("kernel/test_grants_of_lemmas.py", "kernel/test_what_is_granted.py"),
    "kernel/wide": ("kernel/test_wide_rules.py", "kernel/test_wide_traps.py"),
    "kernel/structures": ("structures/test_kernel.py", "kernel/test_wide_traps.py"),
    "kernel/v1": ("probability/test_kernel.py",),
    "kernel/spaces": ("probability/test_models.py",),
    "kernel/counting": ("counting/test_schemes.py",),
    "kernel/distributions": ("distributions/test_steps.py",),
    "kernel/lemmas": ("kernel/test_lemmas.py", "kernel/test_rules.py"),
    "kernel/axioms": ("kernel/test_lemmas.py",),
    "kernel/verdicts": ("kernel/test_certificates.py",),
    "kernel/grammar": ("kernel/test_certificates.py",),
    "kernel": ("kernel/test_rules.py", "kernel/test_lemmas.py"),
    "algebra": ("kernel/test_rules.py", "algebra"),
    "terms": ("terms",),
    "values": ("terms",),
}
SUBGOALS = {"have": 2, "cases": 2, "split": 2, "substitute": 2, "monotone": 4, "tail": 3, "induction": 4, "termwise": 2}
EDITS = [
    ("kernel/verdicts.py", 'call("and", defined(claim), claim)', "claim"),
    ("kernel/rules.py", 'a < b if order.value in ("<", ">") else a <= b', "a <= b"),
    ("kernel/rules.py", "is_integer(base), is_integer(n), n >= base", "is_integer(base), n >= base"),
    ("kernel/rules.py", "is_integer(base), is_integer(n), n >= base", "is_integer(base), is_integer(n)"),
    ("kernel/rules.py", "supposing(k >= base, claim)", "supposing(k > base, claim)"),
    ("kernel/rules.py", "domain.args[0] <= domain.args[1])", "domain.args[0] <= domain.args[1] + 1)"),
    ("kernel/rules.py", "(low, (low + high) / 2)}", "(low, low)}"),
    ("kernel/lemmas.py", "return implies(whole, instance(condition, values))", "return instance(condition, values)"),
    ("kernel/lemmas.py", ", *map(defined, proved.assumptions))", ")"),
    ("kernel/lemmas.py", "cut >= low - 1, cut <= high", "cut >= low - 2, cut <= high"),
    ("kernel/lemmas.py", "all_of(whole, low <= high)", "whole"),
    ("kernel/context.py", "is_integer(member), member >= domain.args[0]", "member >= domain.args[0]"),
    ("kernel/lemmas.py", "(low * unit).ceil() - 1", "(low * unit).ceil()"),
    ("kernel/axioms.py", "any_of(n <= 0, n >= 1)", "any_of(n < 0, n >= 1)"),
    ("kernel/axioms.py", "all_of(equal(x, 0), y > 0)", "all_of(equal(x, 0), y >= 0)"),
    ("kernel/context.py", "taints = not self.tainted and any(map(is_random, conditions))", "taints = False"),
    ("kernel/formulas.py", "sign = mirrored(sign)", "pass"),
    ("kernel/formulas.py", "negate(args[2]))), not holds)", "negate(args[2]))), holds)"),
    ("kernel/formulas.py", "normal.log(above) - normal.log(-below)", "normal.log(-below) - normal.log(above)"),
    ("kernel/solver.py", "elif integers and plainly_integer(base)", "elif integers"),
    ("kernel/solver.py", "sign & ~NEG if self.roots[base] > 1 else sign", "sign & ~NEG"),
    ("algebra/normal.py", "if not self.has(b, POS | NEG):", "if False:"),
    ("algebra/normal.py", "self.has(a, POS | NIL if power > 0 else POS)", "True"),
    ("algebra/normal.py", "        if self.has(a, POS):", "        if self.has(a, POS | NIL):"),
    ("algebra/normal.py", "== NIL and self.has(b, POS)", "== NIL and self.has(b, POS | NIL)"),
    ("algebra/normal.py", 'call("abs", base) if power % 2 == 0', "base if power % 2 == 0"),
    ("algebra/normal.py", "count is not None and self.has(count, POS | NIL)", "count is not None"),
    ("algebra/normal.py", "c = -c if power % 2 else c", "pass"),
    ("algebra/normal.py", "is_integral(n) and self.has(n, POS | NIL)", "is_integral(n)"),
    ("algebra/normal.py", "self.names | term.free", "term.free"),
    ("algebra/signs.py", "edge.ceil() if touches else edge.floor() + 1", "edge.floor() + 1"),
    ("algebra/signs.py", "least.ceil() if sign & NIL else least.floor() + 1", "least.floor() + 1"),
    ("algebra/signs.py", "if power < 0 or self.of_base(base) & NEG:", "if power < 0:"),
    ("algebra/signs.py", "POS if low > 0 else POS | NIL", "POS"),
    ("algebra/derivative.py", "du / v - u * dv / v**2", "du / v + u * dv / v**2"),
    ("algebra/derivative.py", "own = all_of(own, function.smooth(term.args[0]))", "pass"),
    ("algebra/limits.py", "lead[0] > 0 and lead[1] == NEG", "lead[1] == NEG"),
    ("algebra/limits.py", "sum(degrees) < 0", "sum(degrees) <= 0"),
    ("terms/functions.py", "a >= 0 if exponent > 0 else a > 0", "a >= 0"),
    ("terms/functions.py", "reach.union(-reach if b.p % 2 else arb(0))", "reach.union(arb(0))"),
    ("terms/term.py", "fresh(bound, avoid) if clash else bound", "bound"),
    ("terms/definedness.py", 'negate(arg) if op == "or" else arg', "arg"),
    ("values/evaluator.py", "False if COMPARE[NEGATED[op]](a, b) else None", "False"),
    ("values/evaluator.py", "            if unsure:", "            if False:"),
]  # fmt: skip


def source(file):
    return (ROOT / "pacsym" / file).read_text(encoding="utf-8")


def faults():
    """Each with its name, its file and the broken source."""
    found = [(f"{file}: {old} -> {new}", file, source(file).replace(old, new, 1)) for file, old, new in EDITS]
    for path in sorted((ROOT / "pacsym" / "kernel").rglob("*.py")):
        file = path.relative_to(ROOT / "pacsym").as_posix()
        text, module = source(file), import_module("pacsym." + file.removesuffix(".py").replace("/", "."))
        for name in module.RULES if "\nRULES" in text else ():
            found.append((f"{file}: {name} accepts everything", file, f"{text}RULES[{name!r}] = lambda *_: []"))
            for at in range(0 if "wide" in file else SUBGOALS.get(name, 0)):
                rule = f"lambda *xs, rule=RULES[{name!r}]: [g for n, g in enumerate(rule(*xs)) if n != {at}]"
                found.append((f"{file}: {name} forgets subgoal {at}", file, f"{text}RULES[{name!r}] = {rule}"))
        for name in module.SCHEMES if "\nSCHEMES" in text else ():
            scheme = f"lambda *xs, scheme=SCHEMES[{name!r}]: Term('not', (scheme(*xs),))"
            found.append((f"{file}: {name} says the opposite", file, f"{text}SCHEMES[{name!r}] = {scheme}"))
        tree = ast.parse(text)
        for node in ast.walk(tree):
            if isinstance(node, ast.Call) and getattr(node.func, "id", "") == "require":
                test, node.args[0] = node.args[0], ast.Constant(True)
                found.append((f"{file}: no require({ast.unparse(test)})", file, ast.unparse(tree)))
                node.args[0] = test
    return found


def run_tests(file, broken, tests):
    """In a process that has not imported pacsym yet."""
    usual, path = SourceFileLoader.get_code, str(ROOT / "pacsym" / file)
    SourceFileLoader.get_code = lambda self, name: (
        compile(broken, path, "exec") if self.path == path else usual(self, name)
    )
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    signal.setitimer(signal.ITIMER_PROF, 120)
    os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
    codes = (pytest.main(["-x", "--tb=no", "-p", "no:cacheprovider", f"tests/{path}"]) for path in tests)
    sys.exit(next(filter(None, codes), 0))


def tests_of(file):
    return next(tests for start, tests in TESTS.items() if file.startswith(start))


def exit_code(file, broken, tests):
    process = multiprocessing.get_context("fork").Process(target=run_tests, args=(file, broken, tests))
    process.start()
    process.join()
    return process.exitcode


def main(words):
    os.chdir(ROOT)
    sys.path.insert(0, str(ROOT))
    for library in ("flint", "hypothesis", "lark", "mpmath", "z3"):
        import_module(library)  # once, and not in each process
    with ProcessPoolExecutor(1, multiprocessing.get_context("fork")) as pool:
        chosen = [fault for fault in pool.submit(faults).result() if not words or any(w in fault[0] for w in words)]
    if exit_code("", "", {path for _, file, _ in chosen for path in tests_of(file)}) != 0:
        return "the tests fail with nothing broken"
    missed = 0
    for name, file, broken in chosen:
        caught = exit_code(file, broken, tests_of(file)) == pytest.ExitCode.TESTS_FAILED
        missed += not caught
        print("caught" if caught else "MISSED", name, flush=True)
    print(f"{len(chosen) - missed} of {len(chosen)} faults made a test fail")
    return int(missed > 0)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
