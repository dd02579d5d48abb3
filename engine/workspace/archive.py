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
from typing import Any

from engine.errors import InputError
from engine.workspace import database, parquet
from engine.workspace.store import Workspace

MOST_UNPACKED_BYTES = 2**30
MOST_INDEX_BYTES = 64 * 2**20

_INDEX = "workspace.json"
_TABLES = {
    1: ("groups", "members", "guests", "ratings", "edits", "rounds", "attendance"),
    2: (
        *("outcomes", "guest_devices", "community_names"),
        *("polls", "poll_rounds", "options", "voters", "ballots", "votes"),
    ),
}
"""The tables in the index, by the format that brought them. Each follows those that it names."""
_TYPES: dict[str, tuple[type, ...]] = {"TEXT": (str,), "INTEGER": (int,), "REAL": (int, float)}


def download(workspace: Workspace) -> bytes:
    """Everything in a workspace, except its key and its invitations.

    Parameters
    ----------
    workspace : Workspace

    Returns
    -------
    bytes
        A zip of JSON and Parquet, which `reopen` takes.

    Examples
    --------
    >>> _, workspace = Workspace.create()
    >>> zipfile.ZipFile(io.BytesIO(download(workspace))).namelist()
    ['workspace.json']
    >>> workspace.delete()
    """
    buffer = io.BytesIO()
    with database.reading(workspace.path) as db, zipfile.ZipFile(buffer, "w") as archive:
        db.row_factory = sqlite3.Row

        def rows(table: str, columns: str = "*") -> list[dict[str, Any]]:
            query = f"SELECT {columns} FROM {table} ORDER BY rowid"
            return [dict(row) for row in db.execute(query)]

        index = {
            "format": database.FORMAT,
            "uploads": [row["key"] for row in rows("uploads")],
            "score_files": rows("score_files", "key, data, label"),
            **{table: rows(table) for table in _tables(database.FORMAT)},
        }
        archive.writestr(_INDEX, json.dumps(index), zipfile.ZIP_DEFLATED)
        for upload, name, content in db.execute("SELECT upload, name, content FROM parts"):
            archive.writestr(f"{upload}/{name}", content)
        for key, content in db.execute("SELECT key, content FROM score_files"):
            archive.writestr(f"{key}.parquet", content)
    return buffer.getvalue()


def reopen(content: bytes) -> tuple[str, Workspace]:
    """Make a new workspace that holds what a downloaded one held, in this or any earlier format.

    Parameters
    ----------
    content : bytes
        The zip that `download`, or the dashboard's Download workspace, gave.

    Returns
    -------
    key : str
        The new workspace's key, for `Workspace.open` or a link's ``workspace=``.
    workspace : Workspace

    Raises
    ------
    InputError
        If the file is damaged, of a later format, or too large. Nothing is then kept.

    Examples
    --------
    >>> _, first = Workspace.create()
    >>> _ = first.add_guest("films", "Ana")
    >>> key, second = reopen(download(first))
    >>> [guest.name for guest in second.guests("films").values()]
    ['Ana']
    >>> first.delete(), second.delete()
    (None, None)
    """
    workspace_id, workspace = Workspace.create()
    try:
        with (
            parquet.refusing_damage("This file is not a downloaded workspace, or it is damaged."),
            zipfile.ZipFile(io.BytesIO(content)) as archive,
        ):
            _restore(archive, workspace)
    except InputError:
        workspace.delete()
        raise
    return workspace_id, workspace


def _tables(of_format: int) -> list[str]:
    return [table for since, tables in _TABLES.items() if since <= of_format for table in tables]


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
    found = database.check_format(index["format"])
    for key in dict.fromkeys(index["uploads"]):
        if not re.fullmatch("upload-[0-9a-f]{12}", key):
            raise ValueError("not an upload's key")
        paths = {part: f"{folder}{key}/{part}" for part in parquet.PARTS}
        parts = {part: _read(archive, path) for part, path in paths.items() if path in present}
        data = parquet.unpack(parts)
        parquet.check(data)
        workspace.keep_upload(data, key)
    with database.writing_in_bulk(workspace.path) as db:
        for file in index.get("score_files", ()):
            key, data, label = (_checked(file[name], "TEXT") for name in ("key", "data", "label"))
            if not re.fullmatch("scores-[0-9a-f]{12}", key):
                raise ValueError("not a score file's key")
            content = _read(archive, f"{folder}{key}.parquet")
            db.execute("INSERT INTO score_files VALUES (?, ?, ?, ?)", (key, data, label, content))
        for table in _tables(found):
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
