"""A workspace as a zip of JSON and Parquet, to download and to reopen.

An archive is untrusted. It holds no database and no pickle, its names never become paths, and
its rows enter a fresh workspace one checked value at a time.
"""

import io
import json
import math
import re
import sqlite3
import zipfile
import zlib
from typing import Any

import pyarrow as pa

from engine.errors import InputError
from engine.workspace import database, parquet
from engine.workspace.store import Workspace

MOST_UNPACKED_BYTES = 2**30
MOST_INDEX_BYTES = 64 * 2**20

_INDEX = "workspace.json"
_TABLES = ("groups", "members", "guests", "ratings", "edits", "rounds", "attendance")
_TYPES: dict[str, tuple[type, ...]] = {"TEXT": (str,), "INTEGER": (int,), "REAL": (int, float)}
_DAMAGE = (
    *(ValueError, LookupError, TypeError, AttributeError, ArithmeticError, RuntimeError),
    *(OSError, EOFError, zipfile.BadZipFile, zlib.error, pa.ArrowException),
)


def download(workspace: Workspace) -> bytes:
    """Everything in a workspace, except its id and its invitations."""
    buffer = io.BytesIO()
    with database.reading(workspace.path) as db, zipfile.ZipFile(buffer, "w") as archive:
        db.row_factory = sqlite3.Row
        index = {
            "format": database.FORMAT,
            "uploads": [key for (key,) in db.execute("SELECT key FROM uploads ORDER BY rowid")],
            **{
                table: [dict(row) for row in db.execute(f"SELECT * FROM {table} ORDER BY rowid")]
                for table in _TABLES
            },
        }
        archive.writestr(_INDEX, json.dumps(index, indent=1), zipfile.ZIP_DEFLATED)
        for upload, name, content in db.execute("SELECT upload, name, content FROM parts"):
            archive.writestr(f"{upload}/{name}", content)
    return buffer.getvalue()


def reopen(content: bytes) -> tuple[str, Workspace]:
    """A new workspace, with a new id, that holds what the archive holds."""
    workspace_id, workspace = Workspace.create()
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            _restore(archive, workspace)
    except _DAMAGE as error:
        database.remove(workspace.path)
        if isinstance(error, InputError):
            raise
        raise InputError("This file is not a downloaded workspace, or it is damaged.") from error
    return workspace_id, workspace


def _restore(archive: zipfile.ZipFile, workspace: Workspace) -> None:
    entries = archive.infolist()
    if any(e.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for e in entries):
        raise ValueError("a compression method that cannot be unpacked within a limit")
    present = set(archive.namelist())
    # Some browsers unzip a download, and zipping it again puts everything inside a folder.
    (folder,) = {name.removesuffix(_INDEX) for name in present if name.split("/")[-1] == _INDEX}
    if (
        sum(entry.file_size for entry in entries) > MOST_UNPACKED_BYTES
        or archive.getinfo(folder + _INDEX).file_size > MOST_INDEX_BYTES
    ):
        raise InputError("This archive unpacks to more than a workspace may hold.")
    index = json.loads(_read(archive, folder + _INDEX))
    database.check_format(index["format"])
    for key in dict.fromkeys(index["uploads"]):
        if not re.fullmatch("upload-[0-9a-f]{12}", key):
            raise ValueError("not an upload's key")
        paths = {part: f"{folder}{key}/{part}" for part in parquet.PARTS}
        parts = {part: _read(archive, path) for part, path in paths.items() if path in present}
        data = parquet.unpack(parts)
        parquet.check(data)
        workspace.keep_upload(data, key)
    with database.writing(workspace.path, database.BULK_SHARE) as db:
        for table in _TABLES:
            columns = db.execute("SELECT name, type FROM pragma_table_info(?)", (table,)).fetchall()
            rows = [[_checked(row[name], kind) for name, kind in columns] for row in index[table]]
            db.executemany(f"INSERT INTO {table} VALUES ({', '.join('?' * len(columns))})", rows)


def _read(archive: zipfile.ZipFile, name: str) -> bytes:
    """No more than the size that the archive declares, which is the size that was checked."""
    with archive.open(name) as entry:
        return entry.read(archive.getinfo(name).file_size)


def _checked(value: Any, kind: str) -> Any:
    if value is None or (type(value) in _TYPES[kind] and (kind == "TEXT" or math.isfinite(value))):
        return value
    raise TypeError(f"not {kind}")
