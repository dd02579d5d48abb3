"""Opening the DATA named on the command line. Nothing that a browser sends comes through here."""

from pathlib import Path
from threading import Lock

from dashboard.launch import launch
from engine.cache import stored
from engine.data import SAMPLES, Dataset
from engine.io.loading import load_with
from engine.io.options import EXTRAS

SERVED = "served"

_opened: dict[str, Dataset] = {}
_opening = Lock()


def startup_data() -> Dataset:
    """The data that the dashboard opens on. It stays in memory, as it was when first read."""
    source = startup_source()
    if source not in _opened:
        from dashboard.cache import memory

        with _opening:
            if source not in _opened:
                _opened[source] = open_source(source)
                memory.exempt(_opened[source])
    return _opened[source]


def startup_source() -> str:
    """What the dashboard opens on: the command's DATA, or else the film sample."""
    return launch().data


def startup_key() -> str:
    """What links call the data that the dashboard opens on. A path never reaches the browser."""
    return startup_source() if startup_source() in SAMPLES else SERVED


def read_options() -> dict[str, str]:
    """The command's `--read` options, which correct how its DATA is read."""
    return dict(launch().read)


def open_source(source: str) -> Dataset:
    """The command's DATA: a sample, a file or a folder."""
    if source in SAMPLES or not Path(source).exists():
        return load_with(source, read_options())
    return open_path(Path(source), **read_options())


def open_path(path: Path, /, **options: str) -> Dataset:
    """Load a file or folder, from the disk cache if none of its files has changed."""
    path = path.resolve()
    places = [path, *(Path(options[extra]).resolve() for extra in EXTRAS if extra in options)]
    files = [file for place in places for file in (place.rglob("*") if place.is_dir() else [place])]
    return stored(
        _load, str(path), options, [_stamp(file) for file in sorted(files) if file.is_file()]
    )


def _stamp(file: Path) -> tuple[str, int, int, int]:
    """Both times, as `cp -p` keeps the one and Windows gives the time of creation for the other."""
    status = file.stat()
    return str(file), status.st_size, status.st_mtime_ns, status.st_ctime_ns


def _load(path: str, options: dict[str, str], _stamps: object) -> Dataset:
    return load_with(path, options)
