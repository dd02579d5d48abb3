"""The files behind a path or an upload, within limits. Archives are never unpacked to disk."""

import gzip
import io
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, cast

from engine.errors import InputError

MEGABYTE = 2**20
UPLOAD_BYTES = 200 * MEGABYTE
MOST_FILES = 200
TEXT = (".csv", ".tsv", ".tab", ".psv", ".txt", ".dat", ".data", ".item")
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

    def check_rows(self, name: str, rows: int) -> None:
        """Refuse more rows than the limit."""
        if rows > self.rows:
            raise InputError(f"{name} has more than the limit of {self.rows:,} rows. {self.advice}")


LOCAL = Limits(8192 * MEGABYTE, 60_000_000, "Keep a part of it, such as the latest years.")
UPLOADED = Limits(
    1024 * MEGABYTE, 12_000_000, "Open it from the command line instead: tastemates FILE"
)


@dataclass(frozen=True)
class Upload:
    """A file's content. Its name is only a label, and is never looked up on disk."""

    name: str
    content: bytes


@dataclass(frozen=True)
class File:
    """Something that can be opened again and again. `size` is unpacked."""

    name: str
    size: int
    opener: Callable[[], AbstractContextManager[IO[bytes]]]
    limits: Limits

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
        """The bytes, a megabyte at a time."""
        with self.open() as stream:
            yield from iter(partial(stream.read, MEGABYTE), b"")

    def check_lines(self) -> None:
        """Refuse too many rows at once, where reading them would be slow."""
        self.limits.check_rows(self.name, sum(block.count(b"\n") for block in self.blocks()) - 1)


def find_files(source: Path | Upload) -> list[File]:
    """A file itself, or the tables in a folder or a zip."""
    name = PurePosixPath(source.name.replace("\\", "/")).name or "data"
    with _readable(name):
        if isinstance(source, Upload):
            if len(source.content) > UPLOAD_BYTES:
                limit = f"{UPLOAD_BYTES // MEGABYTE} MB"
                raise InputError(f"{name} is over the upload limit of {limit}. {UPLOADED.advice}")
            file = File(name, len(source.content), partial(io.BytesIO, source.content), UPLOADED)
        elif source.is_dir():
            paths = [path for path in sorted(source.iterdir()) if _is_table(path.name)]
            return _some(name, [_on_disk(path) for path in paths if path.is_file()])
        else:
            file = _on_disk(source)
        file.limits.check_size(name, file.size)
        return _members(file) if file.suffix == ".zip" else [_gunzipped(file)]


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


def _members(archive: File) -> list[File]:
    entries = zip_entries(archive)
    tables = [replace(entry, name=PurePosixPath(entry.name).name) for entry in entries]
    files = _some(archive.name, [file for file in tables if _is_table(file.name)])
    archive.limits.check_size(archive.name, sum(file.size for file in files))
    return files


def _some(name: str, files: list[File]) -> list[File]:
    if not files:
        raise InputError(f"{name} holds no CSV, Excel, Parquet or JSON Lines file.")
    if len(files) > MOST_FILES:
        raise InputError(f"{name} holds more than {MOST_FILES} tables. Choose one of them.")
    return [_gunzipped(file) for file in files]


def _is_table(name: str) -> bool:
    return name.lower().removesuffix(".gz").endswith(TABLES) and not name.startswith((".", "~$"))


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
