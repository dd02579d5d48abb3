"""The one disk cache, for slow results such as fitted models and timelines.

A result is one file, named by the call, the data's fingerprint, the source code and the libraries'
versions, and carrying a checksum. Whatever goes wrong with the cache, the result is computed.
"""

import hashlib
import io
import logging
import os
import pickle
import secrets
import shutil
import sys
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from types import FunctionType
from typing import Any, NamedTuple, TypeVar

import engine
from engine.data.dataset import Dataset
from engine.errors import InputError
from engine.folders import cache_folder
from engine.methods import ADDED

__all__ = ["Usage", "clear", "forget", "stored", "usage"]

Result = TypeVar("Result")

SIZE_LIMIT = 2 * 2**30
_SHARE_OF_ROOM = 0.25
"""The cache takes no more of the disk's free space than this, so that workspaces can grow."""
_TAG_LENGTH = 16
_CHECKSUM_BYTES = hashlib.sha256().digest_size
_forgotten: Counter[str] = Counter()
"""Deletions by fingerprint, so that work which was under way leaves nothing behind either."""
_log = logging.getLogger(__name__)


class Usage(NamedTuple):
    """The cache's `folder`, a number of `results` in it, and their `size` in bytes."""

    folder: Path
    results: int
    size: int


def stored(function: Callable[..., Result], /, *args: Any, **kwargs: Any) -> Result:
    """Call a function, or read its result from disk if it has been computed before.

    The least recently used results go once the cache passes 2 GB, or a quarter of the disk's free
    space. A result that used a method of your own is never kept, since the cache cannot know what
    that method reads.

    Parameters
    ----------
    function : callable
        A function at the top level of a module, whose result depends only on its arguments.
    *args, **kwargs
        Its arguments. Data sets among them are not written, and a result that refers to one gets
        it back. What is computed from ratings may still give them away.

    Returns
    -------
    object
        What the function returns. Its errors are raised, and are not kept.

    Examples
    --------
    >>> import engine
    >>> data = engine.load("classroom")
    >>> stored(engine.fit, data, "popular").data is data
    True
    """
    datasets: dict[str, Dataset] = {}
    added, forgotten, file = ADDED.copy(), _forgotten.copy(), None
    with _optional():
        call = function, args, sorted(kwargs.items()), sorted(added)
        file = _file_for(call, datasets)
        return _read(file, datasets)
    result = function(*args, **kwargs)
    if file and added == ADDED and datasets.keys().isdisjoint(_forgotten.copy() - forgotten):
        with _optional():
            _check_unchanged("engine")  # parts of it may have been imported only just now
            _write(file, result, datasets)
    return result


def forget(fingerprint: str) -> None:
    """Delete every result that was computed from one data set.

    This needs no free space, and never raises, so a broken cache cannot stop a deletion.

    Parameters
    ----------
    fingerprint : str
        The data set's `fingerprint`.

    Examples
    --------
    >>> import engine
    >>> forget(engine.load("classroom").fingerprint)
    """
    _forgotten[fingerprint] += 1
    with _optional():
        for file in _files():
            if fingerprint[:_TAG_LENGTH] in file.name:
                with _optional():
                    file.unlink()


def usage() -> Usage:
    """Say where the cache is, and how much it holds.

    Returns
    -------
    Usage

    Examples
    --------
    >>> usage().folder.name
    'results'
    """
    files = _files()
    return Usage(_folder(), len(files), sum(status.st_size for status in files.values()))


def clear() -> Usage:
    """Delete every result. Workspaces and downloads stay.

    Returns
    -------
    Usage
        What was deleted.

    Raises
    ------
    InputError
        If a file cannot be deleted.

    Examples
    --------
    >>> deleted = clear()  # doctest: +SKIP
    """
    held = usage()
    try:
        for file in _files():
            file.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"{error.filename} cannot be deleted: {error.strerror}.") from None
    return held


@contextmanager
def _optional() -> Iterator[None]:
    try:
        yield
    except Exception:  # no entry, a damaged one, a full disk or an object that cannot be pickled
        _log.debug("The disk cache was skipped.", exc_info=True)


# Files


def _folder() -> Path:
    return cache_folder() / "results"


def _files() -> dict[Path, os.stat_result]:
    """Every result, whole or being written. What version 0.1 left here is deleted on sight."""
    found = {}
    for path in _folder().glob("*"):
        with suppress(OSError):  # another process may just have deleted it
            if path.suffix in (".result", ".part"):
                found[path] = path.stat()
            elif path.name.startswith("cache.db"):
                path.unlink()
            elif len(path.name) == 2:
                shutil.rmtree(path)
    return found


def _read(file: Path, datasets: dict[str, Dataset]) -> Any:
    content = file.read_bytes()
    if _checksum(file, memoryview(content)[_CHECKSUM_BYTES:]) != content[:_CHECKSUM_BYTES]:
        raise ValueError(f"{file} is damaged.")
    with suppress(OSError):
        file.touch()

    class Reader(pickle.Unpickler):
        def persistent_load(self, fingerprint: str) -> Dataset:
            return datasets[fingerprint]

    stream = io.BytesIO(content)
    stream.seek(_CHECKSUM_BYTES)
    return Reader(stream).load()


def _write(file: Path, result: object, datasets: dict[str, Dataset]) -> None:
    class Writer(pickle.Pickler):
        def persistent_id(self, part: Any) -> str | None:
            is_argument = isinstance(part, Dataset) and part.fingerprint in datasets
            return part.fingerprint if is_argument else None

    stream = io.BytesIO()
    Writer(stream, pickle.HIGHEST_PROTOCOL).dump(result)
    payload = stream.getbuffer()
    file.parent.mkdir(exist_ok=True)
    if _make_room(_CHECKSUM_BYTES + len(payload)):
        part = file.with_suffix(f".{secrets.token_hex(4)}.part")
        try:
            with part.open("wb") as out:
                out.writelines([_checksum(file, payload), payload])
            part.replace(file)
        finally:
            part.unlink(missing_ok=True)


def _make_room(needed: int) -> bool:
    """Delete the least recently used results, one by one, until a new one fits. Does it?"""
    files = _files()
    held = sum(status.st_size for status in files.values())
    limit = min(SIZE_LIMIT, _SHARE_OF_ROOM * (held + shutil.disk_usage(_folder()).free))
    fits = needed <= limit / 2  # a larger one would push out everything else
    for file in sorted(files, key=lambda file: files[file].st_mtime_ns):
        if held + (needed if fits else 0) <= limit:
            break
        file.unlink(missing_ok=True)
        held -= files[file].st_size
    return fits


def _checksum(file: Path, payload: memoryview) -> bytes:
    """Covers the name too, so that a misplaced file cannot pass for another call's result."""
    digest = hashlib.sha256(file.name.encode())
    digest.update(payload)
    return digest.digest()


# Keys


def _file_for(call: object, datasets: dict[str, Dataset]) -> Path:
    """The file for a call's result. The data sets that the call holds are added to `datasets`."""
    packages = {"engine"}

    class Writer(pickle.Pickler):
        def persistent_id(self, part: Any) -> str | None:
            if isinstance(part, FunctionType | type):  # pickled by name, so their source counts
                packages.add(part.__module__.partition(".")[0])
            if not isinstance(part, Dataset):
                return None
            datasets[part.fingerprint] = part
            return part.fingerprint

    stream = io.BytesIO()
    writer = Writer(stream, pickle.HIGHEST_PROTOCOL)
    writer.fast = True  # without back-references, equal calls give equal bytes
    writer.dump(call)
    digest = hashlib.sha256(stream.getbuffer())
    digest.update(_libraries().encode())
    for package in sorted(packages - sys.stdlib_module_names - {"numpy", "pandas", "scipy"}):
        digest.update(_source_digest(package))
    tags = [fingerprint[:_TAG_LENGTH] for fingerprint in datasets]
    return _folder() / f"{'-'.join([*tags, digest.hexdigest()[:32]])}.result"


@cache
def _libraries() -> str:
    """Python's version and every installed library's, which the names of their folders hold."""
    installed = {info.name for entry in sys.path for info in Path(entry).glob("*.dist-info")}
    return repr([sys.version, sorted(installed)])


def _source_digest(package: str) -> bytes:
    _check_unchanged(package)
    return _source(package)[1]


def _check_unchanged(package: str) -> None:
    """After an edit or an upgrade under a running process, the files are not the code that runs."""
    began, now = vars(engine)["_imported_at"], time.time()
    if any(began < file.stat().st_mtime <= now for file in _source(package)[0]):
        raise RuntimeError(f"{package} has changed since this process began.")


@cache
def _source(package: str) -> tuple[list[Path], bytes]:
    """The files of a package or module, and their digest. A notebook has none, so this raises."""
    source = Path(str(sys.modules[package].__file__))
    files = sorted(source.parent.rglob("*.py")) if source.stem == "__init__" else [source]
    return files, hashlib.sha256(b"".join(file.read_bytes() for file in files)).digest()
