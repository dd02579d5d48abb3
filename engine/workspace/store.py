"""What a user has entered: uploads, guests, what-ifs, named groups, rounds and names."""

import hashlib
import secrets
import sqlite3
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Any

import pandas as pd

from engine.data.dataset import Dataset
from engine.errors import InputError
from engine.workspace import database, parquet
from engine.workspace.database import column
from engine.workspace.records import (
    LONGEST_NAME,
    Answers,
    Edit,
    Guest,
    NamedGroup,
    Round,
    checked_name,
    is_same_group,
    unused,
)

MOST_MEMBERS = 20
LONGEST_COMMUNITY_NAME = 2 * LONGEST_NAME

_PRESENT = "SELECT person FROM attendance WHERE round = ? ORDER BY rowid"
_OUTCOME = "SELECT person, satisfaction FROM outcomes WHERE round = ? ORDER BY rowid"
_FILED_BY_DATA = "guests", "edits", "groups", "rounds", "score_files", "community_names", "polls"


@dataclass(frozen=True)
class Workspace:
    """What one visitor has entered, in one SQLite file.

    Get one from `Workspace.create`, `Workspace.open` or `reopen`. Every method is one transaction,
    so threads and processes can share it, and a kill loses nothing that was acknowledged.
    `data` arguments are any stable key of a data set, such as a sample's name or an upload's key.

    Attributes
    ----------
    path : pathlib.Path
        The file, in the data folder.

    Raises
    ------
    InputError
        From any method, if the workspace is deleted or damaged, or has no room for a change.

    Examples
    --------
    >>> key, workspace = Workspace.create()
    >>> ana = workspace.add_guest("films", "Ana")
    >>> workspace.rate(ana, {"1": 4})
    >>> Workspace.open(key).answers(ana)
    {'1': 4.0}
    >>> workspace.delete()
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
        """Delete the workspace and everything in it."""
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
        with database.writing_in_bulk(self.path) as db:
            if not db.execute("SELECT 1 FROM uploads WHERE key = ?", (key,)).fetchone():
                label = unused(data.name, column(db, "SELECT label FROM uploads"))
                db.execute("INSERT INTO uploads VALUES (?, ?, ?)", (key, label, data.fingerprint))
                db.executemany("INSERT INTO parts VALUES (?, ?, ?)", parts)
        return key

    def uploads(self) -> dict[str, str]:
        """Labels by key, oldest first."""
        return dict(self.select("SELECT key, label FROM uploads ORDER BY rowid"))

    def fingerprints(self) -> dict[str, str]:
        """The uploads' fingerprints by key, under which `engine.cache` files what it computed."""
        return dict(self.select("SELECT key, fingerprint FROM uploads"))

    def open_upload(self, key: str) -> Dataset:
        """A stored data set."""
        parts = dict(self.select("SELECT name, content FROM parts WHERE upload = ?", key))
        if not parts:
            raise InputError("That upload is not in this workspace.")
        with parquet.refusing_damage(_damaged(self.uploads()[key])):
            return parquet.unpack(parts)

    def delete_upload(self, key: str) -> None:
        """Delete an upload, with everything that is filed under it."""
        deletions = [f"DELETE FROM {table} WHERE data = ?" for table in _FILED_BY_DATA]
        database.erase(self.path, ["DELETE FROM uploads WHERE key = ?", *deletions], key)

    # Score files

    def keep_scores(self, data: str, label: str, table: pd.DataFrame) -> str:
        """Store a table of scores for a data set, and return its key. It is stored only once."""
        content = parquet.write_table(table)
        key = f"scores-{hashlib.sha256(data.encode() + content).hexdigest()[:12]}"
        with database.writing_in_bulk(self.path) as db:
            taken = column(db, "SELECT label FROM score_files WHERE data = ?", data)
            row = key, data, unused(label, taken), content
            db.execute("INSERT OR IGNORE INTO score_files VALUES (?, ?, ?, ?)", row)
        return key

    def score_files(self, data: str) -> dict[str, str]:
        """The labels of a data set's tables of scores by key, oldest first."""
        query = "SELECT key, label FROM score_files WHERE data = ? ORDER BY rowid"
        return dict(self.select(query, data))

    def open_scores(self, key: str) -> pd.DataFrame:
        """A stored table of scores."""
        for label, content in self.select(
            "SELECT label, content FROM score_files WHERE key = ?", key
        ):
            with parquet.refusing_damage(_damaged(label)):
                return parquet.read_table(content)
        raise InputError("Those scores are not in this workspace.")

    def delete_scores(self, key: str) -> None:
        """Delete a table of scores."""
        database.erase(self.path, ["DELETE FROM score_files WHERE key = ?"], key)

    # Names for communities

    def name_community(self, data: str, community: str, name: str) -> None:
        """Give a community a name of the user's own. An empty name takes it back.

        `community` is any text by which the caller will know the community again.
        """
        if name.strip():
            row = data, community, checked_name(name, LONGEST_COMMUNITY_NAME)
            self.change("INSERT OR REPLACE INTO community_names VALUES (?, ?, ?)", *row)
        else:
            deletion = "DELETE FROM community_names WHERE data = ? AND community = ?"
            self.change(deletion, data, community)

    def community_names(self, data: str) -> dict[str, str]:
        """The names that were given to a data set's communities, the latest last."""
        query = "SELECT community, name FROM community_names WHERE data = ? ORDER BY rowid"
        return dict(self.select(query, data))

    # Guests

    def add_guest(self, data: str, name: str, invited_to: str | None = None) -> str:
        """A new guest's id. A name that is taken gets a number."""
        guest = f"guest-{secrets.token_hex(6)}"
        with database.writing(self.path) as db:
            taken = column(db, "SELECT name FROM guests WHERE data = ?", data)
            row = guest, data, unused(checked_name(name), taken), invited_to
            db.execute("INSERT INTO guests (id, data, name, invited_to) VALUES (?, ?, ?, ?)", row)
            if invited_to:
                seat(db, invited_to, [guest])
        return guest

    def guests(self, data: str) -> dict[str, Guest]:
        """Guests by id, oldest first."""
        query = "SELECT id, name, number, invited_to FROM guests WHERE data = ? ORDER BY number"
        return {row[0]: Guest(*row) for row in self.select(query, data)}

    def delete_guest(self, guest: str) -> None:
        """Delete a guest and all that was recorded about them."""
        tables = "members", "edits", "attendance", "outcomes", "voters"
        deletions = [f"DELETE FROM {table} WHERE person = ?" for table in tables]
        database.erase(self.path, ["DELETE FROM guests WHERE id = ?", *deletions], guest)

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
            taken = column(db, "SELECT name FROM groups WHERE data = ?", data)
            row = group, data, unused(checked_name(name), taken)
            db.execute("INSERT INTO groups VALUES (?, ?, ?)", row)
            seat(db, group, members)
        return group

    def groups(self, data: str) -> dict[str, NamedGroup]:
        """Named groups by id, oldest first."""
        seated = "SELECT person FROM members WHERE group_id = ? ORDER BY rowid"
        with database.reading(self.path) as db:
            rows = db.execute("SELECT id, name FROM groups WHERE data = ? ORDER BY rowid", (data,))
            return {key: NamedGroup(key, name, column(db, seated, key)) for key, name in rows}

    def seat(self, group: str, members: Iterable[str], *, only: bool = False) -> None:
        """Add members to a named group, or make them its `only` members."""
        with database.writing(self.path) as db:
            if only:
                db.execute("DELETE FROM members WHERE group_id = ?", (group,))
            seat(db, group, members)

    def delete_group(self, group: str) -> None:
        """Forget a group's name and end its invitation. Its guests stay."""
        database.erase(self.path, ["DELETE FROM groups WHERE id = ?"], group)

    # Rounds

    def add_round(
        self,
        data: str,
        members: Iterable[str],
        item: str,
        satisfaction: Mapping[str, float] | None = None,
    ) -> None:
        """Record that these people picked this item today, and each one's satisfaction with it."""
        with database.writing(self.path) as db:
            row = data, item, date.today().isoformat()
            number = db.execute("INSERT INTO rounds VALUES (NULL, ?, ?, ?)", row).lastrowid
            db.executemany("INSERT INTO attendance VALUES (?, ?)", [(number, m) for m in members])
            outcomes = [(number, m, float(share)) for m, share in (satisfaction or {}).items()]
            db.executemany("INSERT INTO outcomes VALUES (?, ?, ?)", outcomes)

    def rounds(self, data: str, members: Iterable[str] | None = None) -> list[Round]:
        """The rounds of much the same group as these members, or else all, oldest first."""
        query = "SELECT number, item, day FROM rounds WHERE data = ? ORDER BY number"
        rounds = []
        with database.reading(self.path) as db:
            for number, item, day in db.execute(query, (data,)):
                outcome = tuple(db.execute(_OUTCOME, (number,)))
                rounds.append(Round(number, item, day, column(db, _PRESENT, number), outcome))
        if members is None:
            return rounds
        group = set(members)
        return [past for past in rounds if is_same_group(past.members, group)]

    def undo_round(self, number: int) -> None:
        """Take a pick back."""
        self.change("DELETE FROM rounds WHERE number = ?", number)


def _path(workspace_id: str) -> Path:
    """Named by a hash, so that an id never forms a path and a file's name never gives one away."""
    return database.location(hashlib.sha256(workspace_id.encode()).hexdigest()[:32])


def seat(db: sqlite3.Connection, group: str, members: Iterable[str]) -> None:
    db.executemany("INSERT OR IGNORE INTO members VALUES (?, ?)", [(group, m) for m in members])
    if len(column(db, "SELECT person FROM members WHERE group_id = ?", group)) > MOST_MEMBERS:
        raise InputError(f"This group is full: it holds at most {MOST_MEMBERS} people.")


def _number(rating: float | None) -> float | None:
    return None if rating is None else float(rating)


def _damaged(label: str) -> str:
    return (
        f"The stored copy of “{label}” is damaged. Delete it under Data, Workspace, and upload the "
        "file again."
    )
