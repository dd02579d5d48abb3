"""A bounded disk cache for slow results, such as fitted models and timelines.

An entry is keyed by the call, the data's fingerprint, the source code and the libraries' versions,
and carries a checksum. Whatever goes wrong with the cache, the result is simply computed.
"""

import copyreg
import hashlib
import io
import logging
import pickle
import shutil
import sqlite3
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any, TypeVar

import diskcache

from engine.data.dataset import Dataset
from engine.folders import cache_folder

Result = TypeVar("Result")

SIZE_LIMIT = 2 * 2**30
_CHECKSUM_BYTES = hashlib.sha256().digest_size
_LIBRARIES = "numpy", "pandas", "scipy", "networkx", "scikit-learn", "implicit", "jellyfish"
_log = logging.getLogger(__name__)


def stored(function: Callable[..., Result], /, *args: Any, **kwargs: Any) -> Result:
    """`function(*args, **kwargs)`, read from disk if it has been computed before.

    Data sets among the arguments are never written: a result that refers to one gets it back.
    """
    datasets: dict[str, Dataset] = {}
    key = None
    with _optional():
        code = _code_digest("engine"), _code_digest(function.__module__.partition(".")[0])
        call = _dump((code, function, args, sorted(kwargs.items())), datasets, is_key=True)
        key = hashlib.sha256(call).hexdigest()
        with _open() as entries:
            entry = memoryview(entries.get(key, b""))
        checksum, payload = entry[:_CHECKSUM_BYTES], entry[_CHECKSUM_BYTES:]
        if _checksum(key, payload) == checksum:
            return _Reader(payload, datasets).load()
    result = function(*args, **kwargs)
    if key:
        with _optional(), _open() as entries:
            written = _dump(result, datasets)
            if len(written) < SIZE_LIMIT // 2:
                entries.set(key, _checksum(key, written) + written, tag=_tag(datasets))
                entries.cull()  # `set` evicts ten entries at most, however large the new one
    return result


def forget(fingerprint: str) -> None:
    """Delete every result that was computed from the data set with this fingerprint."""
    with _optional(), _open() as entries:
        entries.evict(fingerprint)


def size_of(result: object) -> int:
    """Roughly the bytes that a result holds, apart from any data set that it only refers to."""
    rest, arrays = io.BytesIO(), list[pickle.PickleBuffer]()
    with _optional():
        writer = pickle.Pickler(rest, pickle.HIGHEST_PROTOCOL, buffer_callback=arrays.append)
        if not isinstance(result, Dataset):
            writer.dispatch_table = {**copyreg.dispatch_table, Dataset: lambda _: (tuple, ())}
        writer.dump(result)
    return rest.tell() + sum(memoryview(array).nbytes for array in arrays)


@contextmanager
def _optional() -> Iterator[None]:
    try:
        yield
    except Exception:  # a full disk, a damaged entry or an object that cannot be pickled
        _log.debug("The disk cache was skipped.", exc_info=True)


def _open() -> diskcache.Cache:
    folder = cache_folder() / "results"
    options = {
        "size_limit": SIZE_LIMIT,
        "eviction_policy": "least-recently-used",
        "disk_min_file_size": 0,  # a file each, so that nothing forgotten lingers in the index
        "timeout": 5,
    }
    try:
        return diskcache.Cache(folder, **options)
    except sqlite3.DatabaseError as error:
        if error.sqlite_errorcode not in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
            raise
        shutil.rmtree(folder)
        return diskcache.Cache(folder, **options)


def _checksum(key: str, payload: bytes | memoryview) -> bytes:
    """Covers the key too, so that a damaged index cannot hand over another call's result."""
    digest = hashlib.sha256(key.encode())
    digest.update(payload)
    return digest.digest()


def _tag(datasets: dict[str, Dataset]) -> str | None:
    return next(iter(datasets), None)


@cache
def _code_digest(package: str) -> str:
    """Changes with the source of a package or module, and with the libraries under it."""
    source = Path(str(sys.modules[package].__file__))
    files = sorted(source.parent.rglob("*.py")) if source.stem == "__init__" else [source]
    digest = hashlib.sha256(repr([sys.version, *map(version, _LIBRARIES)]).encode())
    for file in files:
        digest.update(file.read_bytes())
    return digest.hexdigest()


def _dump(value: Any, datasets: dict[str, Dataset], *, is_key: bool = False) -> bytes:
    """Pickle with fingerprints in place of `datasets`, to which a key adds those that it holds."""

    class Writer(pickle.Pickler):
        def persistent_id(self, part: Any) -> str | None:
            if not isinstance(part, Dataset):
                return None
            if is_key:
                datasets[part.fingerprint] = part
            return part.fingerprint if part.fingerprint in datasets else None

    buffer = io.BytesIO()
    writer = Writer(buffer, pickle.HIGHEST_PROTOCOL)
    writer.fast = is_key  # without back-references, equal calls give equal bytes
    writer.dump(value)
    return buffer.getvalue()


class _Reader(pickle.Unpickler):
    def __init__(self, payload: memoryview, datasets: dict[str, Dataset]) -> None:
        super().__init__(io.BytesIO(payload))
        self._datasets = datasets

    def persistent_load(self, fingerprint: str) -> Dataset:
        return self._datasets[fingerprint]
