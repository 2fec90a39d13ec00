"""Compiles the search, stores the object file, and writes it to standard output for `native.py`."""

import sys
import zlib
from contextlib import suppress

from pacsym.counting.dimension.compiled import object_code
from pacsym.counting.dimension.native import machine, place

if __name__ == "__main__":
    path, code = place(), object_code(machine())
    if path is not None:
        with suppress(OSError):
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(zlib.compress(code))
    sys.stdout.buffer.write(code)
