"""What a user has entered: uploads, guests, what-ifs, named groups and rounds."""

import hashlib
import secrets
import sqlite3
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Any

from engine import cache
from engine.data.dataset import Dataset
from engine.errors import InputError
from engine.workspace import database, parquet
from engine.workspace.records import Answers, Edit, Guest, NamedGroup, Round

LONGEST_NAME = 40
MOST_MEMBERS = 20

_PRESENT = "SELECT person FROM attendance WHERE round = ? ORDER BY rowid"


@dataclass(frozen=True)
class Workspace:
    """One SQLite file. Every method is one transaction, so threads and processes can share it.

    `data` arguments are any stable key of a data set, such as a sample's name or an upload's key.
    """

    path: Path

    @classmethod
    def create(cls) -> tuple[str, "Workspace"]:
        """A new workspace and its id, which is the only way back in and is stored nowhere."""
        workspace_id = secrets.token_hex(16)
        database.create(_path(workspace_id))
        return workspace_id, cls(_path(workspace_id))

    @classmethod
    def open(cls, workspace_id: str) -> "Workspace":
        """The workspace with this id."""
        with database.reading(_path(workspace_id)):
            return cls(_path(workspace_id))

    def delete(self) -> None:
        """Delete the workspace, and whatever was computed from its uploads."""
        for (fingerprint,) in self.select("SELECT fingerprint FROM uploads"):
            cache.forget(fingerprint)
        database.remove(self.path)

    def revision(self) -> object:
        """A value that differs after any change, and costs far less than a query."""
        return database.revision(self.path)

    def latest(self) -> tuple[str, tuple[str, ...]] | None:
        """Where to carry on: the data and people of the last round, or else of the last guests."""
        for number, data in self.select("SELECT number, data FROM rounds ORDER BY number DESC"):
            rows = self.select(_PRESENT, number)
            return data, tuple(person for (person,) in rows)
        for (data,) in self.select("SELECT data FROM guests ORDER BY number DESC"):
            return data, tuple(self.guests(data))[-MOST_MEMBERS:]
        return next(((key, ()) for key in reversed(self.uploads())), None)

    def select(self, query: str, *values: object) -> list[Any]:
        """The rows of one query."""
        with database.reading(self.path) as db:
            return db.execute(query, values).fetchall()

    def change(self, statement: str, *values: object) -> None:
        """Run one statement."""
        with database.writing(self.path) as db:
            db.execute(statement, values)

    # Uploads

    def keep_upload(self, data: Dataset, key: str | None = None) -> str:
        """Store a data set and return its key. Storing it again changes nothing."""
        key = key or f"upload-{data.fingerprint[:12]}"
        parts = [(key, *part) for part in parquet.pack(data).items()]
        with database.writing(self.path, database.BULK_SHARE) as db:
            if not db.execute("SELECT 1 FROM uploads WHERE key = ?", (key,)).fetchone():
                label = _unused(data.name, db.execute("SELECT label FROM uploads"))
                db.execute("INSERT INTO uploads VALUES (?, ?, ?)", (key, label, data.fingerprint))
                db.executemany("INSERT INTO parts VALUES (?, ?, ?)", parts)
        return key

    def uploads(self) -> dict[str, str]:
        """Labels by key, oldest first."""
        return dict(self.select("SELECT key, label FROM uploads ORDER BY rowid"))

    def open_upload(self, key: str) -> Dataset:
        """A stored data set."""
        parts = dict(self.select("SELECT name, content FROM parts WHERE upload = ?", key))
        if not parts:
            raise InputError("That upload is not in this workspace.")
        return parquet.unpack(parts)

    def delete_upload(self, key: str) -> None:
        """Delete an upload with its guests, what-ifs, groups, rounds and cached fits."""
        for (fingerprint,) in self.select("SELECT fingerprint FROM uploads WHERE key = ?", key):
            cache.forget(fingerprint)
            with database.writing(self.path) as db:
                db.execute("DELETE FROM uploads WHERE key = ?", (key,))
                for table in "guests", "edits", "groups", "rounds":
                    db.execute(f"DELETE FROM {table} WHERE data = ?", (key,))

    # Guests

    def add_guest(self, data: str, name: str, invited_to: str | None = None) -> str:
        """A new guest's id. A name that is taken gets a number."""
        guest = f"guest-{secrets.token_hex(6)}"
        with database.writing(self.path) as db:
            taken = db.execute("SELECT name FROM guests WHERE data = ?", (data,))
            row = guest, data, _unused(_clean(name), taken), invited_to
            db.execute("INSERT INTO guests (id, data, name, invited_to) VALUES (?, ?, ?, ?)", row)
            if invited_to:
                _seat(db, invited_to, [guest])
        return guest

    def guests(self, data: str) -> dict[str, Guest]:
        """Guests by id, oldest first."""
        query = "SELECT id, name, number, invited_to FROM guests WHERE data = ? ORDER BY number"
        return {row[0]: Guest(*row) for row in self.select(query, data)}

    def delete_guest(self, guest: str) -> None:
        """Delete a guest and all that was recorded about them."""
        with database.writing(self.path) as db:
            db.execute("DELETE FROM guests WHERE id = ?", (guest,))
            for table in "members", "edits", "attendance":
                db.execute(f"DELETE FROM {table} WHERE person = ?", (guest,))

    def rate(self, guest: str, answers: Answers) -> None:
        """Add to a guest's answers. Those for other items stay, whoever saved them meanwhile."""
        rows = [(guest, item, _number(rating)) for item, rating in answers.items()]
        with database.writing(self.path) as db:
            if not db.execute("SELECT 1 FROM guests WHERE id = ?", (guest,)).fetchone():
                raise InputError("That guest has been deleted.")
            db.executemany("INSERT OR REPLACE INTO ratings VALUES (?, ?, ?)", rows)

    def unrate(self, guest: str, item: str) -> None:
        """Take an answer back."""
        self.change("DELETE FROM ratings WHERE guest = ? AND item = ?", guest, item)

    def answers(self, guest: str) -> Answers:
        """A guest's answers, the latest last."""
        query = "SELECT item, rating FROM ratings WHERE guest = ? ORDER BY rowid"
        return dict(self.select(query, guest))

    # What-ifs

    def add_edit(self, data: str, person: str, item: str, rating: float | None) -> None:
        """Lay a what-if over a person's ratings, which stay as they are."""
        row = data, person, item, _number(rating)
        self.change("INSERT INTO edits VALUES (NULL, ?, ?, ?, ?)", *row)

    def edits(self, data: str) -> list[Edit]:
        """What-ifs, oldest first."""
        query = "SELECT number, person, item, rating FROM edits WHERE data = ? ORDER BY number"
        return [Edit(*row) for row in self.select(query, data)]

    def undo_edit(self, number: int) -> None:
        """Take a what-if back."""
        self.change("DELETE FROM edits WHERE number = ?", number)

    # Named groups

    def save_group(self, data: str, name: str, members: Iterable[str]) -> str:
        """A new named group's id. A name that is taken gets a number."""
        group = secrets.token_hex(4)
        with database.writing(self.path) as db:
            taken = db.execute("SELECT name FROM groups WHERE data = ?", (data,))
            row = group, data, _unused(_clean(name), taken)
            db.execute("INSERT INTO groups VALUES (?, ?, ?)", row)
            _seat(db, group, members)
        return group

    def groups(self, data: str) -> dict[str, NamedGroup]:
        """Named groups by id, oldest first."""
        seated = "SELECT person FROM members WHERE group_id = ? ORDER BY rowid"
        with database.reading(self.path) as db:
            rows = db.execute("SELECT id, name FROM groups WHERE data = ? ORDER BY rowid", (data,))
            return {key: NamedGroup(key, name, _column(db, seated, key)) for key, name in rows}

    def seat(self, group: str, members: Iterable[str], *, only: bool = False) -> None:
        """Add members to a named group, or make them its `only` members."""
        with database.writing(self.path) as db:
            if only:
                db.execute("DELETE FROM members WHERE group_id = ?", (group,))
            _seat(db, group, members)

    def delete_group(self, group: str) -> None:
        """Forget a group's name and end its invitation. Its guests stay."""
        self.change("DELETE FROM groups WHERE id = ?", group)

    # Rounds

    def add_round(self, data: str, members: Iterable[str], item: str) -> None:
        """Record that these people picked this item today."""
        with database.writing(self.path) as db:
            row = data, item, date.today().isoformat()
            number = db.execute("INSERT INTO rounds VALUES (NULL, ?, ?, ?)", row).lastrowid
            db.executemany("INSERT INTO attendance VALUES (?, ?)", [(number, m) for m in members])

    def rounds(self, data: str, members: Iterable[str]) -> list[Round]:
        """The rounds that more than half of these members took part in, oldest first."""
        query = "SELECT number, item, day FROM rounds WHERE data = ? ORDER BY number"
        with database.reading(self.path) as db:
            rounds = [
                Round(number, item, day, _column(db, _PRESENT, number))
                for number, item, day in db.execute(query, (data,))
            ]
        group = set(members)
        return [past for past in rounds if 2 * len(group & set(past.members)) > len(group)]

    def undo_round(self, number: int) -> None:
        """Take a pick back."""
        self.change("DELETE FROM rounds WHERE number = ?", number)


def _path(workspace_id: str) -> Path:
    """Named by a hash, so that an id never forms a path and a file's name never gives one away."""
    return database.location(hashlib.sha256(workspace_id.encode()).hexdigest()[:32])


def _seat(db: sqlite3.Connection, group: str, members: Iterable[str]) -> None:
    db.executemany("INSERT OR IGNORE INTO members VALUES (?, ?)", [(group, m) for m in members])
    if len(_column(db, "SELECT person FROM members WHERE group_id = ?", group)) > MOST_MEMBERS:
        raise InputError(f"This group is full: it holds at most {MOST_MEMBERS} people.")


def _column(db: sqlite3.Connection, query: str, key: object) -> tuple[str, ...]:
    return tuple(value for (value,) in db.execute(query, (key,)))


def _number(rating: float | None) -> float | None:
    return None if rating is None else float(rating)


def _clean(name: str) -> str:
    name = " ".join(name.split())
    if not 0 < len(name) <= LONGEST_NAME:
        raise InputError(f"Type a name of up to {LONGEST_NAME} characters.")
    return name


def _unused(name: str, rows: Iterable[tuple[str]]) -> str:
    taken = {other.casefold() for (other,) in rows}
    numbered = (f"{name} {number}" for number in range(2, len(taken) + 2))
    return next(option for option in (name, *numbered) if option.casefold() not in taken)
