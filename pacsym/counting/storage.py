"""Where pacsym keeps what it can make again. Nothing is written into the package, where `pip` would leave it behind."""

import os
from contextlib import suppress
from pathlib import Path


def cache_folder() -> Path | None:
    """None for a user who has no home."""
    if chosen := os.environ.get("PACSYM_CACHE_DIR"):
        return Path(chosen)
    from platformdirs import user_cache_dir

    with suppress(OSError, RuntimeError, KeyError):
        if (folder := Path(user_cache_dir("pacsym", appauthor=False))).is_absolute():
            return folder
    return None
