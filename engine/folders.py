"""Where Tastemates keeps files. `TASTEMATES_HOME` moves both folders."""

import os
from contextlib import suppress
from pathlib import Path

import platformdirs


def data_folder() -> Path:
    """For what users entered, which must never be lost."""
    return _folder("data", platformdirs.user_data_path("tastemates"))


def cache_folder() -> Path:
    """For what can be computed or downloaded again."""
    return _folder("cache", platformdirs.user_cache_path("tastemates"))


def _folder(name: str, usual: Path) -> Path:
    home = os.environ.get("TASTEMATES_HOME")
    folder = Path(home) / name if home else usual
    with suppress(OSError):  # whatever needs to write there will say so
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder
