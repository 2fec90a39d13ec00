"""Whether the search should use `pext`, the x86 instruction that packs the bits that a mask selects."""

import os
import re

SWITCH = "PACSYM_PORTABLE"


def has_fast_pext(name: str, features: str) -> bool:
    """By LLVM's name for the processor and its list of features.

    AMD before Zen 3, and Hygon, run `pext` as microcode, in up to hundreds of cycles. Only those two makers have SSE4a,
    which gives away a model whose name LLVM does not know.
    """
    present = features.split(",")
    if "+bmi2" not in present:
        return False
    if zen := re.fullmatch(r"znver(\d+)", name):
        return int(zen[1]) >= 3
    return "+sse4a" not in present and not name.startswith(("bdver", "c86"))


def is_portable_forced() -> bool:
    return os.environ.get(SWITCH, "").strip().lower() not in ("", "0", "false", "no", "off")
