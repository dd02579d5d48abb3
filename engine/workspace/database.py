"""A workspace's SQLite file: its format version, its transactions and its share of the disk."""

import os
import sqlite3
import threading
from collections import Counter
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from engine.errors import InputError
from engine.folders import data_folder

FORMAT = 1
DEFAULT_STORAGE_MB = 4096
BULK_SHARE = 0.9
"""Uploads and new workspaces stop at this share of the limit, leaving room for ratings."""

_PAGE_BYTES = 4096
_GONE = "This link's workspace is not on this server. It may have been deleted."
_FULL = (
    "There is no room left for workspaces, so this was not saved; nothing else was touched. "
    "Delete an upload or a workspace, free some disk space, or raise TASTEMATES_STORAGE_MB."
)
_one_writer = threading.Lock()  # so that two workspaces cannot both take the last free space
_commits: Counter[Path] = Counter()


def location(name: str) -> Path:
    """The file of the workspace with this internal name."""
    return _folder() / f"{name}.sqlite"


def check_format(found: object) -> None:
    """Refuse what a later release wrote, rather than misread or damage it."""
    if isinstance(found, int) and found > FORMAT:
        raise InputError(
            f"This workspace has format {found}, and this release reads format {FORMAT}. "
            "Upgrade Tastemates to open it."
        )
    if found != FORMAT:
        raise InputError("This is not a Tastemates workspace.")


def create(path: Path) -> None:
    """Write an empty workspace."""
    schema = Path(__file__).with_name("schema.sql").read_text(encoding="utf-8")
    with _one_writer, closing(sqlite3.connect(":memory:")) as empty:
        empty.executescript(
            f"PRAGMA page_size = {_PAGE_BYTES}; PRAGMA auto_vacuum = FULL;"
            f"PRAGMA user_version = {FORMAT}; {schema}"
        )
        if _free_pages(BULK_SHARE) < _pragma(empty, "page_count"):
            raise InputError(_FULL)
        with _plain_errors(), closing(sqlite3.connect(path)) as file:
            empty.backup(file)


@contextmanager
def reading(path: Path) -> Iterator[sqlite3.Connection]:
    """One consistent view of the workspace."""
    with _connection(path) as db:
        db.execute("BEGIN")
        yield db


@contextmanager
def writing(path: Path, share: float = 1.0) -> Iterator[sqlite3.Connection]:
    """One transaction: all of it is on disk afterwards, or none of it."""
    with _one_writer, _connection(path) as db:
        db.execute("PRAGMA foreign_keys = ON")
        db.execute("PRAGMA secure_delete = ON")
        db.execute("BEGIN IMMEDIATE")
        db.execute(f"PRAGMA max_page_count = {_pragma(db, 'page_count') + _free_pages(share)}")
        yield db
        db.execute("COMMIT")
        _commits[path] += 1


def revision(path: Path) -> object:
    """The file's time tells of other processes' writes, but is too coarse for our own.

    The file is not opened: closing it would drop every lock that this process holds on it.
    """
    try:
        status = path.stat()
    except FileNotFoundError:
        raise InputError(_GONE) from None
    return _commits[path], status.st_mtime_ns, status.st_size


def remove(path: Path) -> None:
    """Delete the file between transactions, with any journal that a kill left beside it."""
    with _one_writer:
        path.unlink(missing_ok=True)
        path.with_name(f"{path.name}-journal").unlink(missing_ok=True)
        del _commits[path]


@contextmanager
def _connection(path: Path) -> Iterator[sqlite3.Connection]:
    if not path.exists():
        raise InputError(_GONE)
    address = f"{path.resolve().as_uri()}?mode=rw"
    with (
        _plain_errors(),
        closing(sqlite3.connect(address, uri=True, timeout=30, isolation_level=None)) as db,
    ):
        check_format(_pragma(db, "user_version"))
        yield db


@contextmanager
def _plain_errors() -> Iterator[None]:
    try:
        yield
    except sqlite3.DatabaseError as error:
        if getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_FULL:
            raise InputError(_FULL) from error
        raise InputError(f"The workspace could not be used: {error}.") from error


def _pragma(db: sqlite3.Connection, name: str) -> int:
    return db.execute(f"PRAGMA {name}").fetchone()[0]


def _folder() -> Path:
    folder = data_folder() / "workspaces"
    try:
        folder.mkdir(mode=0o700, exist_ok=True)
    except OSError as error:
        raise InputError(
            f"The folder for workspaces cannot be made: {error.strerror}. "
            "Set TASTEMATES_HOME to a folder that can be written to."
        ) from None
    return folder


def _free_pages(share: float) -> int:
    megabytes = os.environ.get("TASTEMATES_STORAGE_MB", str(DEFAULT_STORAGE_MB))
    if not megabytes.isdecimal():
        raise InputError(f"TASTEMATES_STORAGE_MB must be a whole number, not {megabytes!r}.")
    free = share * int(megabytes) * 2**20
    for file in _folder().glob("*.sqlite"):
        with suppress(FileNotFoundError):  # another process may just have deleted it
            free -= file.stat().st_size
    return max(0, int(free) // _PAGE_BYTES)
