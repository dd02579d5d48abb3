"""Opening the DATA named on the command line. Nothing that a browser sends comes through here."""

import json
import os
from pathlib import Path
from threading import Condition

from cachetools import cached

from engine.cache import stored
from engine.data import SAMPLES, Dataset
from engine.io import load
from engine.io.options import EXTRAS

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


def read_options() -> dict[str, str]:
    """The command's `--read` options, which correct how its DATA is read."""
    return json.loads(os.environ.get("TASTEMATES_READ") or "{}")


def open_source(source: str) -> Dataset:
    """The command's DATA: a sample, a file or a folder."""
    if source in SAMPLES or not Path(source).exists():
        return load(source, **read_options())
    return open_path(Path(source), **read_options())


def open_path(path: Path, /, **options: str) -> Dataset:
    """Load a file or folder, from the disk cache if none of its files has changed."""
    path = path.resolve()
    places = [path, *(Path(options[extra]).resolve() for extra in EXTRAS if extra in options)]
    files = [file for place in places for file in (place.iterdir() if place.is_dir() else [place])]
    stats = [(str(file), file.stat()) for file in sorted(files) if file.is_file()]
    return stored(_load, str(path), options, [(n, s.st_size, s.st_ctime_ns) for n, s in stats])


def _load(path: str, options: dict[str, str], _stamp: object) -> Dataset:
    return load(path, **options)
