"""Opening the DATA named on the command line. Nothing that a browser sends comes through here."""

import os
from pathlib import Path

from engine.cache import stored
from engine.data import SAMPLES, Dataset, load

SERVED = "served"


def startup_source() -> str:
    """What the dashboard opens on: the command's DATA, or else the film sample."""
    return os.environ.get("TASTEMATES_DATA") or "films"


def startup_key() -> str:
    """What links call the data that the dashboard opens on. A path never reaches the browser."""
    return startup_source() if startup_source() in SAMPLES else SERVED


def open_source(source: str) -> Dataset:
    """Load a sample, file or folder, from the disk cache if nothing in its folder has changed."""
    path = Path(source).resolve()
    if source in SAMPLES or not path.exists():
        return load(source)
    files = sorted(path.rglob("*") if path.is_dir() else path.parent.iterdir())
    stats = [(file.name, file.stat()) for file in files if file.is_file()]
    return stored(_load, str(path), tuple((n, s.st_size, s.st_ctime_ns) for n, s in stats))


def _load(path: str, _stamp: object) -> Dataset:
    return load(path)
