import json
import shutil
from dataclasses import dataclass
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from pacsym.cli import main

settings.register_profile(
    "pacsym", derandomize=True, deadline=None, database=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.register_profile("long", settings.get_profile("pacsym"), derandomize=False, max_examples=5000, print_blob=True)
settings.load_profile("pacsym")

collect_ignore_glob = ["*.pac"]  # here they are fixtures, and may be wrong on purpose


def pytest_configure(config):
    config.addinivalue_line("markers", "crosscheck: sets counting against algebra, for as long as the profile says")


@pytest.fixture(autouse=True, scope="session")
def own_cache(tmp_path_factory):
    """In place of the user's. It lasts, as it also holds the compiled search of `vc`."""
    folder = tmp_path_factory.mktemp("cache")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(folder))
        patch.setenv("PACSYM_CACHE_DIR", str(folder))
        yield folder


@pytest.fixture(autouse=True)
def cache_folder(own_cache):
    """Where answers are stored. Each test starts with none."""
    shutil.rmtree(own_cache / "steps", ignore_errors=True)
    return own_cache / "steps"


@dataclass
class Output:
    code: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture
def command(capsys):
    """Runs `pacsym ARGS...` in this process."""

    def run(*args):
        try:
            code = main(list(map(str, args)))
        except SystemExit as stop:
            code = stop.code
        return Output(code, *capsys.readouterr())

    return run


@pytest.fixture
def write(tmp_path, monkeypatch):
    """Writes a file in an empty working folder, and returns its name."""
    monkeypatch.chdir(tmp_path)

    def write(name, text):
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return name

    return write
