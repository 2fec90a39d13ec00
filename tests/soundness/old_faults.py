"""Puts back each fault of the kernel that gave a wrong verdict in release 0.1.0, and sees whether the fuzzer finds it.

    python tests/soundness/old_faults.py [COUNT]

No file is changed. The faults of the LaTeX reader have their own fuzzer, in `latex/`.
"""

import multiprocessing
import sys
from importlib.machinery import SourceFileLoader
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
# Each with its file, the text that mends it, the text that stood there, and the family of statements to try.
FAULTS = {
    "a variable stands for infinity": ("kernel/context.py", "value not in (INF, MINUS_INF)", "True", "named"),
    "a random confidence counts as fixed": (
        "terms/vocabulary/probability.py", 'if term.op in ("pac_learns", "agnostically_learns"):', "if False:",
        "signature",
    ),
    "a counter-model gives a value to a compound term": (
        "kernel/verdicts.py", "is_numeric_variable(name) and not value.free", "True", "signature",
    ),
    "null sets add up over an uncountable class": (
        "kernel/context.py", "listed or finite or not is_random(binder)", "True", "probability",
    ),
}  # fmt: skip


def fuzz(name, count):
    """In a process that has not imported pacsym yet."""
    file, mended, old, family = FAULTS[name]
    usual, path = SourceFileLoader.get_code, ROOT / "pacsym" / file
    broken = compile(path.read_text(encoding="utf-8").replace(mended, old, 1), path, "exec")
    SourceFileLoader.get_code = lambda self, module: broken if self.path == str(path) else usual(self, module)
    sys.path.insert(0, str(ROOT))
    from tests.soundness.long_run import trial

    for index in range(count):
        if (line := trial(1, index, only=family)[-1]).startswith(("WRONG", "RAISED")):
            print(f"found: {name}, at statement {index}: {line}")
            return
    print(f"MISSED: {name}, in {count} statements")


if __name__ == "__main__":
    for name in FAULTS:
        process = multiprocessing.get_context("fork").Process(target=fuzz, args=(name, int((*sys.argv, 1000)[1])))
        process.start()
        process.join()
