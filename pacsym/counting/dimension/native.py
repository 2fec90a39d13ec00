"""Calls the machine code that Numba makes of `compiled/`.

Importing Numba and loading a function from its own cache takes about a second, which is longer than most searches.
So Numba runs once, the object file is kept, and later processes load that with llvmlite alone.
"""

import ctypes
import hashlib
import os
import subprocess
import sys
import zlib
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import llvmlite
import llvmlite.binding as llvm
import numpy as np

from pacsym.counting.dimension.processor import has_fast_pext, is_portable_forced
from pacsym.counting.storage import cache_folder

_WIDE, _NARROW = np.dtype(np.int64), np.dtype(np.int32)
# The functions of `compiled/` that Python calls. A dtype stands for an array, and each returns an integer.
ENTRIES: dict[str, tuple[Any, ...]] = {
    "distinct": (_WIDE, _NARROW, int, int, _WIDE, _NARROW, _NARROW, int, _WIDE, _WIDE),
    "transpose": (_WIDE, _NARROW, _WIDE, int, int, _WIDE, _NARROW),
    "minorities": (_WIDE, _NARROW, int, int, _WIDE, _NARROW),
    "search_roots": (
        *(_WIDE, _WIDE, _NARROW, _WIDE, _NARROW, int, int, int, int),
        *(int, int, _WIDE, _WIDE),
        *(_WIDE, _WIDE, _WIDE, _NARROW, _WIDE, int),
    ),
}
# The board that searching threads share. The next task changes often, so it has a cache line of its own.
BEST, STOP, NEXT_TASK = 0, 1, 16
SORT_SCRATCH = 48


@cache
def library() -> Any:
    """An object with the `ENTRIES` as attributes. They run without the interpreter's lock."""
    engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), machine())
    engine.add_object_file(llvm.ObjectFileRef.from_data(_stored() or _compile_in_child()))
    engine.finalize_object()
    for name, arguments in ENTRIES.items():
        kinds = (ctypes.c_int64 if kind is int else np.ctypeslib.ndpointer(kind, flags="C") for kind in arguments)
        setattr(engine, name, ctypes.CFUNCTYPE(ctypes.c_int64, *kinds)(engine.get_function_address(f"pacsym_{name}")))
    return engine


def is_portable() -> bool:
    """Whether to search without `pext`. The object file holds both ways."""
    return is_portable_forced() or not has_fast_pext(*_processor())


def machine() -> Any:
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    return llvm.Target.from_triple(llvm.get_process_triple()).create_target_machine(*_processor(), opt=3, jit=True)


@cache
def _processor() -> tuple[str, str]:
    return llvm.get_host_cpu_name(), llvm.get_host_cpu_features().flatten()


def place() -> Path | None:
    """Where the object file is kept, under a name that changes with everything that it depends on."""
    here = Path(__file__)
    sources = [here, here.with_name("incidence.py"), *sorted(here.parent.glob("compiled/*.py"))]
    key = repr((llvmlite.__version__, llvm.get_process_triple(), _processor(), [path.read_bytes() for path in sources]))
    folder = cache_folder()
    return None if folder is None else folder / f"search-{hashlib.sha256(key.encode()).hexdigest()[:20]}.o.z"


def _stored() -> bytes | None:
    if (path := place()) is not None:
        # Compression is for its checksum: a damaged or half-written file must not be run.
        with suppress(OSError, zlib.error):
            return zlib.decompress(path.read_bytes())
    return None


def _compile_in_child() -> bytes:
    """A child finishes and stores its work even if this process is a worker that is killed for taking too long."""
    environment = {name: value for name, value in os.environ.items() if not name.startswith("NUMBA_")}
    environment["PYTHONPATH"] = os.pathsep.join(map(os.path.abspath, sys.path))
    child = subprocess.run(
        [sys.executable, "-P", "-m", f"{__package__}.compiled"], env=environment, capture_output=True
    )
    if child.returncode:
        raise RuntimeError(f"Numba could not compile the search:\n{child.stderr.decode(errors='replace')}")
    return child.stdout
