"""The files behind a path or an upload, within limits. Archives are never unpacked to disk."""

import gzip
import io
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, cast

from engine.errors import InputError

MEGABYTE = 2**20
UPLOAD_BYTES = 200 * MEGABYTE
MOST_FILES = 200
MOST_COLUMNS = 50_000
TEXT = (".csv", ".tsv", ".tab", ".psv", ".txt", ".dat", ".data", ".item", ".user", ".inter")
WORKBOOKS = (".xlsx", ".xlsm", ".xls")
JSON = (".jsonl", ".ndjson", ".json")
PARQUET = (".parquet", ".pq")
TABLES = (*TEXT, *WORKBOOKS, *JSON, *PARQUET)


@dataclass(frozen=True)
class Limits:
    """How much one source may hold. `advice` ends each refusal."""

    unpacked_bytes: int
    rows: int
    advice: str

    def check_size(self, name: str, size: int) -> None:
        """Refuse more bytes than the limit."""
        if size > self.unpacked_bytes:
            limit = f"{self.unpacked_bytes / MEGABYTE:,.0f} MB"
            raise InputError(f"{name} unpacks to more than the limit of {limit}. {self.advice}")

    def check_shape(self, name: str, rows: int, columns: int) -> None:
        """Refuse too many columns or rows. Every 40 cells of a wide row count as a row."""
        if columns > MOST_COLUMNS:
            raise InputError(f"{name} has more than {MOST_COLUMNS:,} columns.")
        if rows * max(1, columns / 40) > self.rows:
            raise InputError(f"{name} has more than the limit of {self.rows:,} rows. {self.advice}")


LOCAL = Limits(8192 * MEGABYTE, 60_000_000, "Keep a part of it, such as the latest years.")
UPLOADED = Limits(
    1024 * MEGABYTE, 12_000_000, "Open it from the command line instead: tastemates FILE"
)


@dataclass(frozen=True)
class Upload:
    """A file's content. Its name is only a label, and is never looked up on disk."""

    name: str
    content: bytes = field(repr=False)


@dataclass(frozen=True)
class File:
    """Something that can be opened again and again. `size` is unpacked.

    `folder` is the path to it from the name of the folder or zip that was given, if it is in one.
    """

    name: str
    size: int
    opener: Callable[[], AbstractContextManager[IO[bytes]]]
    limits: Limits
    folder: str = ""

    @property
    def suffix(self) -> str:
        """The ending of the name, in lower case."""
        return PurePosixPath(self.name).suffix.lower()

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        """The bytes. Trouble with the disk or the packing becomes an InputError."""
        with _readable(self.name), self.opener() as stream:
            yield stream

    @contextmanager
    def text(self, encoding: str) -> Iterator[io.TextIOWrapper]:
        """The text, with every kind of line end as "\\n"."""
        with self.open() as stream, io.TextIOWrapper(stream, encoding) as text:
            yield text

    def read(self, size: int = -1) -> bytes:
        """The first bytes, or all of them."""
        with self.open() as stream:
            return stream.read(size)

    def blocks(self) -> Iterator[bytes]:
        """The bytes, about a megabyte at a time, and in whole lines if those are shorter."""
        with self.open() as stream:
            while block := stream.read(MEGABYTE) + stream.readline(MEGABYTE):
                yield block


def find_files(source: Path | Upload) -> list[File]:
    """A file itself, or the files in a folder or a zip, whether or not they are tables."""
    name = PurePosixPath(source.name.replace("\\", "/")).name or "data"
    with _readable(name):
        if isinstance(source, Upload):
            if len(source.content) > UPLOAD_BYTES:
                limit = f"{UPLOAD_BYTES // MEGABYTE} MB"
                raise InputError(f"{name} is over the upload limit of {limit}. {UPLOADED.advice}")
            file = File(name, len(source.content), partial(io.BytesIO, source.content), UPLOADED)
        elif source.is_dir():
            paths = sorted(source.iterdir())
            if not any(is_table(path.name) for path in paths):  # a folder or a zip for each person
                inner = [path for path in paths if path.is_dir() or path.suffix.lower() == ".zip"]
                return _some(name, [file for path in inner for file in _in_one(path)])
            return _some(name, _in_one(source))
        else:
            file = _on_disk(source)
        file.limits.check_size(name, file.size)
        return _some(name, _members(file)) if file.suffix == ".zip" else [_gunzipped(file)]


def is_table(name: str) -> bool:
    """Whether a file's name ends as those of the supported formats do."""
    return name.lower().removesuffix(".gz").endswith(TABLES)


def zip_entries(file: File) -> list[File]:
    """Everything in a zip. zipfile stops at each entry's declared size, so the sum is a bound."""
    with file.open() as stream, zipfile.ZipFile(stream) as archive:
        entries = sorted(archive.infolist(), key=lambda entry: entry.filename)
    file.limits.check_size(file.name, sum(entry.file_size for entry in entries))
    if any(entry.flag_bits & 1 for entry in entries):
        raise InputError(f"{file.name} is protected by a password. Save it without one.")
    return [
        File(entry.filename, entry.file_size, partial(_open_entry, file, entry), file.limits)
        for entry in entries
    ]


@contextmanager
def _open_entry(file: File, entry: zipfile.ZipInfo) -> Iterator[IO[bytes]]:
    with file.opener() as packed, zipfile.ZipFile(packed) as archive, archive.open(entry) as stream:
        yield stream


@contextmanager
def _open_gzip(file: File) -> Iterator[IO[bytes]]:
    with file.opener() as packed, gzip.open(packed) as stream:
        yield cast(IO[bytes], stream)


def _in_one(path: Path) -> list[File]:
    if not path.is_dir():
        return _members(_on_disk(path))
    files = [_on_disk(each) for each in sorted(path.iterdir()) if each.is_file()]
    return [replace(file, folder=path.name) for file in files]


def _members(archive: File) -> list[File]:
    stem = PurePosixPath(archive.name).with_suffix("")
    paths = [(PurePosixPath(entry.name), entry) for entry in zip_entries(archive) if entry.size]
    return [replace(entry, name=path.name, folder=str(stem / path.parent)) for path, entry in paths]


def _some(name: str, files: list[File]) -> list[File]:
    files = [file for file in files if not file.name.startswith((".", "~$"))]
    if not any(is_table(file.name) for file in files):
        raise InputError(f"{name} holds no CSV, Excel, Parquet or JSON Lines file.")
    size = 0
    for position, file in enumerate(files):
        if is_table(file.name):
            files[position] = _gunzipped(file)
            size += files[position].size
            file.limits.check_size(name, size)
    return files


def _on_disk(path: Path) -> File:
    return File(path.name, path.stat().st_size, lambda: path.open("rb"), LOCAL)


def _gunzipped(file: File) -> File:
    """A .gz file as what it holds. Its own record of its size is unreliable, so it is measured."""
    if file.suffix != ".gz":
        return file
    inner, size = replace(file, name=file.name[:-3], opener=partial(_open_gzip, file)), 0
    for block in inner.blocks():
        size += len(block)
        file.limits.check_size(file.name, size)
    return replace(inner, size=size)


@contextmanager
def _readable(name: str) -> Iterator[None]:
    try:
        yield
    except (zipfile.BadZipFile, gzip.BadGzipFile, zlib.error, EOFError, NotImplementedError):
        raise InputError(f"{name} is damaged, or is not what its name says.") from None
    except OSError as error:
        raise InputError(f"{name} cannot be read: {error.strerror or 'it is damaged'}.") from None
