"""Imports run one way, and start-up loads nothing heavy."""

import ast
import subprocess
import sys
from pathlib import Path

import pytest

PACKAGE = Path(__file__).parent.parent / "pacsym"
LAYERS = ("terms", "algebra", "counting", "values", "kernel", "search")
ALLOWED = {layer: set(LAYERS[:position]) for position, layer in enumerate(LAYERS)} | {
    "readers": {"terms"},
    "notes": {"terms", "readers"},
    "checking": {*LAYERS, "readers", "notes"},
    "reference": {*LAYERS, "readers", "checking"},
    "reports": {"terms", "counting", "values", "readers", "checking", "reference"},
}
TRUSTED = ("terms", "algebra", "counting", "values", "kernel")


def imports(layer):
    for path in sorted((PACKAGE / layer).rglob("*.py")):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                yield from ((path, alias.name) for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and node.module:
                yield from ((path, f"{node.module}.{alias.name}") for alias in node.names)


@pytest.mark.parametrize("layer", ALLOWED)
def test_imports_run_one_way(layer):
    inner = [(path, name) for path, name in imports(layer) if name.startswith("pacsym.")]
    allowed = {layer, "__version__", *ALLOWED[layer]}
    # A result prints itself through a report.
    wrong = [(path, name) for path, name in inner if name.split(".")[1] not in allowed]
    printing = [
        (path, name)
        for path, name in wrong
        if layer in ("checking", "reference") and name.startswith("pacsym.reports.")
    ]
    assert [f"{path.name}: {name}" for path, name in wrong if (path, name) not in printing] == []


@pytest.mark.parametrize("layer", TRUSTED)
def test_trusted_code_uses_neither_sympy_nor_mpmath(layer):
    assert [str(path) for path, name in imports(layer) if name.split(".")[0] in ("sympy", "mpmath")] == []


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
