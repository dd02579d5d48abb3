"""Opening the DATA named on the command line. Nothing that a browser sends comes through here."""

import os
from pathlib import Path
from threading import Condition

from cachetools import cached

from engine.cache import stored
from engine.data import SAMPLES, Dataset, load

SERVED = "served"


def start_on(source: str) -> None:
    """Make the dashboard open on this sample, file or folder, and load it or refuse it now."""
    is_path = source not in SAMPLES and Path(source).exists()
    os.environ["TASTEMATES_DATA"] = str(Path(source).resolve()) if is_path else source
    startup_data()


@cached({}, key=lambda: startup_source(), condition=Condition())
def startup_data() -> Dataset:
    """The data that the dashboard opens on. It stays in memory, as it was when first read."""
    return open_source(startup_source())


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
