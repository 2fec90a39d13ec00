"""Start-up loads nothing heavy."""

import subprocess
import sys


def loaded_by(code):
    script = f"import sys\ntry:\n    {code}\nfinally:\n    print(*sys.modules, file=sys.stderr)"
    return set(subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stderr.split())


def test_help_loads_no_library():
    loaded = loaded_by("from pacsym.cli import main; main(['--help'])")
    assert "pacsym.cli" in loaded
    assert not loaded & {"flint", "lark", "z3", "sympy", "numpy", "rich", "matplotlib"}


def test_proving_loads_only_what_it_needs():
    loaded = loaded_by("from pacsym.cli import main; main(['prove', '1 < 2'])")
    assert "lark" in loaded
    assert not loaded & {"sympy", "numpy", "numba", "rich", "matplotlib"}
