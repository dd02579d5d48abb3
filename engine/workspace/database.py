"""A workspace's SQLite file: its format, its transactions and its share of the disk."""

import os
import sqlite3
import threading
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from functools import cache
from pathlib import Path, PurePath
from weakref import WeakValueDictionary

from engine.errors import InputError
from engine.folders import data_folder

FORMAT = 2
DEFAULT_STORAGE_MB = 4096
BULK_SHARE = 0.9
"""Uploads and new workspaces stop at this share of a limit, leaving room for ratings and votes."""

_PAGE_BYTES = 4096
_WAIT_SECONDS = 30
"""For another process to finish with the file. Writing the largest upload takes a few seconds."""
_GONE = "This link's workspace is not on this server. It may have been deleted."
_DAMAGED = (
    "The workspace could not be used, because its file is damaged. If you have downloaded a copy, "
    "reopen it under Data, Workspace."
)
_FULL = (
    "There is no room left for workspaces, so this was not saved; nothing else was touched. "
    "Delete an upload or a workspace. On a full disk, `tastemates cache --clear` frees space; "
    "otherwise raise TASTEMATES_STORAGE_MB."
)
_OVER_QUOTA = (
    "A workspace on this server may hold {} MB, and there is no room left in yours, so this was "
    "not saved; nothing else was touched. Delete an upload or an earlier vote to make room."
)
# How SQLite reports a full disk depends on which write meets it first.
_CANNOT_WRITE = sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_CANTOPEN

_one_bulk_writer = threading.Lock()  # so that two uploads cannot both take the last free space
_file_locks: "WeakValueDictionary[Path, threading.RLock]" = WeakValueDictionary()
_making_a_lock = threading.Lock()
_commits: Counter[Path] = Counter()
_default_quota: int | None = None


def location(name: str) -> Path:
    """The file of the workspace with this internal name."""
    return _folder() / f"{name}.sqlite"


def check_format(found: object) -> int:
    """The format, if this release can read it. A later one could be misread or damaged."""
    if not isinstance(found, int) or found < 1:
        raise InputError("This is not a Tastemates workspace.")
    if found > FORMAT:
        raise InputError(
            f"This workspace has format {found}, and this release reads up to format {FORMAT}. "
            "Upgrade Tastemates to open it."
        )
    return found


def create(path: Path) -> None:
    """Write an empty workspace, or else leave no file."""
    with _one_bulk_writer, closing(sqlite3.connect(":memory:", isolation_level=None)) as empty:
        empty.executescript(f"PRAGMA page_size = {_PAGE_BYTES}; PRAGMA auto_vacuum = FULL;")
        _migrate(empty)
        free_pages, refusal = _room(path, BULK_SHARE)
        if free_pages < _pragma(empty, "page_count"):
            raise InputError(refusal)
        try:
            with _plain_errors(), closing(sqlite3.connect(path)) as file:
                empty.backup(file)
        except InputError:
            remove(path)
            raise


@contextmanager
def reading(path: Path) -> Iterator[sqlite3.Connection]:
    """One consistent view of the workspace. It writes nothing, whatever the file's format."""
    with _plain_errors(), _connection(path) as db:
        db.execute("BEGIN")
        _stand_in_for_later_tables(db)
        yield db


@contextmanager
def writing(path: Path, share: float = 1.0) -> Iterator[sqlite3.Connection]:
    """One transaction: all of it is on disk afterwards, or none of it.

    A file of an earlier format is migrated in the same transaction.
    """
    with _connection(path) as db:
        free_pages, refusal = _room(path, share)
        with _plain_errors(refusal):
            db.execute("BEGIN IMMEDIATE")
            db.execute(f"PRAGMA max_page_count = {_pragma(db, 'page_count') + free_pages}")
            _migrate(db)
            yield db
            db.execute("COMMIT")
        _commits[path] += 1


@contextmanager
def writing_in_bulk(path: Path) -> Iterator[sqlite3.Connection]:
    """`writing`, for what may be large."""
    with _one_bulk_writer, writing(path, BULK_SHARE) as db:
        yield db


def erase(path: Path, deletions: Sequence[str], key: object) -> None:
    """Run DELETE statements on one key as one transaction, even when the disk is full.

    The journal that makes a transaction survive a kill is as large as what it deletes. If the
    disk has no room for that, it is kept in memory: deleting is then the only way to make room.
    """

    def attempt(journal_mode: str) -> None:
        db.execute(f"PRAGMA journal_mode = {journal_mode}")
        db.execute("BEGIN IMMEDIATE")
        _stand_in_for_later_tables(db)
        for deletion in deletions:
            db.execute(deletion, (key,))
        db.execute("COMMIT")

    with _connection(path) as db, _plain_errors():
        try:
            attempt("DELETE")
        except sqlite3.OperationalError as error:
            if _primary_code(error) not in _CANNOT_WRITE:
                raise
            db.rollback()
            attempt("MEMORY")
        _commits[path] += 1


def column(db: sqlite3.Connection, query: str, *values: object) -> tuple[str, ...]:
    """The rows of a query for one column of text."""
    return tuple(value for (value,) in db.execute(query, values))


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
    with _lock(path):
        try:
            path.unlink(missing_ok=True)
            path.with_name(f"{path.name}-journal").unlink(missing_ok=True)
        except OSError as error:  # Windows refuses while another process has the file open
            raise InputError(
                f"The workspace could not be deleted: {error.strerror}. Try again in a moment."
            ) from error
        del _commits[path]


def quota_megabytes() -> int | None:
    """The most that one workspace may hold, if the server sets a limit."""
    chosen = _megabytes("TASTEMATES_WORKSPACE_MB")
    return _default_quota if chosen is None else chosen


def set_default_quota(megabytes: int | None) -> None:
    """Limit each workspace in this process, unless TASTEMATES_WORKSPACE_MB does. None lifts it."""
    global _default_quota
    _default_quota = megabytes


def address(path: PurePath) -> str:
    r"""SQLite's URI for an existing file. It allows no host, so a share's goes into the path.

    >>> from pathlib import PureWindowsPath
    >>> address(PureWindowsPath(r"\\school\home\my films.sqlite"))
    'file:////school/home/my%20films.sqlite?mode=rw'
    >>> address(PureWindowsPath(r"C:\films.sqlite"))
    'file:///C:/films.sqlite?mode=rw'
    """
    rest = path.as_uri().removeprefix("file://")
    is_on_a_share = not rest.startswith("/")
    return f"file:////{rest}?mode=rw" if is_on_a_share else f"file://{rest}?mode=rw"


@contextmanager
def _connection(path: Path) -> Iterator[sqlite3.Connection]:
    # Threads take turns at a file. Windows cannot delete one that a reader has open, and a lock
    # wakes the next thread at once, where SQLite would sleep and try again.
    with _lock(path), _plain_errors():
        if not path.exists():
            raise InputError(_GONE)
        uri = address(path.resolve())
        db = sqlite3.connect(uri, uri=True, timeout=_WAIT_SECONDS, isolation_level=None)
        with closing(db):
            db.executescript(
                "PRAGMA foreign_keys = ON; PRAGMA secure_delete = ON; PRAGMA temp_store = MEMORY;"
            )
            check_format(_pragma(db, "user_version"))
            yield db


def _lock(path: Path) -> "threading.RLock":
    with _making_a_lock:
        return _file_locks.setdefault(path, threading.RLock())


def _migrate(db: sqlite3.Connection) -> None:
    if missing := _tables_since(_pragma(db, "user_version")):
        for statement in missing:
            db.execute(statement)
        db.execute(f"PRAGMA user_version = {FORMAT}")


def _stand_in_for_later_tables(db: sqlite3.Connection) -> None:
    """Let a file of an earlier format be read without migrating it, which takes room."""
    for statement in _tables_since(_pragma(db, "user_version")):
        db.execute(statement.replace("CREATE TABLE", "CREATE TEMP TABLE"))


@cache
def _tables_since(found: int) -> tuple[str, ...]:
    """The statements that make the tables which a file of this format lacks."""
    files = [Path(__file__).with_name(f"format_{n}.sql") for n in range(found + 1, FORMAT + 1)]
    return tuple("".join(file.read_text("utf-8") for file in files).split(";\n")[:-1])


@contextmanager
def _plain_errors(when_full: str = _FULL) -> Iterator[None]:
    try:
        yield
    except sqlite3.DatabaseError as error:
        if _primary_code(error) == sqlite3.SQLITE_FULL:
            raise InputError(when_full) from error
        if _primary_code(error) in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
            raise InputError(_DAMAGED) from error
        hint = " The disk may be full." if _primary_code(error) in _CANNOT_WRITE else ""
        raise InputError(f"The workspace could not be used: {error}.{hint}") from error


def _primary_code(error: sqlite3.Error) -> int:
    """The low byte of SQLite's extended code. Errors that Python itself raises have none."""
    return getattr(error, "sqlite_errorcode", 0) & 0xFF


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


def _room(path: Path, share: float) -> tuple[int, str]:
    """The pages by which a file may grow under the nearer limit, and what to say at that limit."""
    sizes = {}
    for file in _folder().glob("*.sqlite"):
        with suppress(FileNotFoundError):  # another process may just have deleted it
            sizes[file.name] = file.stat().st_size
    total = _megabytes("TASTEMATES_STORAGE_MB")
    total = DEFAULT_STORAGE_MB if total is None else total
    limits = [(share * total * 2**20 - sum(sizes.values()), _FULL)]
    if (quota := quota_megabytes()) is not None:
        limits.append((share * quota * 2**20 - sizes.get(path.name, 0), _OVER_QUOTA.format(quota)))
    free_bytes, refusal = min(limits)
    return max(0, int(free_bytes) // _PAGE_BYTES), refusal


def _megabytes(variable: str) -> int | None:
    if not (text := os.environ.get(variable)):
        return None
    if not text.isdecimal():
        raise InputError(f"{variable} must be a whole number, not {text!r}.")
    return int(text)
