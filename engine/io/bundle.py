"""Which of several tables holds the ratings, and what the others are for."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from pathlib import PurePosixPath

import numpy as np
import pyarrow as pa

from engine.errors import InputError
from engine.io import vocabulary
from engine.io.files import File
from engine.io.options import Options, Question
from engine.io.table import Table
from engine.io.tables import read_tables
from engine.io.vocabulary import best

_MOVIELENS_GENRES = (
    "unknown Action Adventure Animation Children's Comedy Crime Documentary Drama Fantasy "
    "Film-Noir Horror Musical Mystery Romance Sci-Fi Thriller War Western"
)
# Published files that have no header.
_PUBLISHED_COLUMNS = {
    "u.data": "user movie rating timestamp",
    "ratings.dat": "user movie rating timestamp",
    "movies.dat": "movie title genres",
    "train_triplets.txt": "user song plays",
    "unique_tracks.txt": "track_id song_id artist title",
}
# Words in a file's name, tried in this order.
_ROLES = {
    "unused": r"readme|licen|checksum|^links\b|genome|(friends|timestamps|^users)\.dat|negative",
    "taggings": r"^user_taggedartists",
    "tags": r"^tags\.(dat|csv)",
    "similar": r"similar",
    "ratings": r"^u\.data|^user_artists|ratings?(\b|_)|userrating|plays\b|triplets",
    "groups": r"group|household|team|famil",
}


@dataclass
class Bundle:
    """`choices` names the tables that could be the ratings. `companions` are the others by role,
    and a role in `required` was asked for by name.
    """

    ratings: Table
    choices: list[str] = field(default_factory=list)
    companions: dict[str, list[Table]] = field(default_factory=dict)
    required: set[str] = field(default_factory=set)
    notes: list[str] = field(default_factory=list)
    name: str = "data"


def gather(files: list[File], options: Options) -> Bundle:
    """Read the files, and sort their tables by their names and their columns."""
    tables: list[Table] = []
    notes = []
    names = {file.name.lower() for file in files}
    for file in files:
        role = _role_by_name(file.name) if len(files) > 1 else "ratings"
        if role == "unused" or (role == "tags" and "user_taggedartists.dat" not in names):
            continue
        try:
            found = read_tables(
                file, options.encoding, options.header if role == "ratings" else None
            )
        except InputError as error:
            if role == "ratings":
                raise
            notes.append(f"Left out: {error}")
        else:
            tables += map(published, found)
    if not tables:
        raise InputError(notes[0].removeprefix("Left out: ") if notes else "No file holds a table.")

    roles = {table: _role(table) if len(tables) > 1 else "ratings" for table in tables}
    candidates = [table for table in tables if roles[table] == "ratings"]
    candidates = candidates or [table for table in tables if len(table.names) > 1] or tables
    chosen = _choose(candidates, options.table)
    bundle = Bundle(_joined(chosen), [table.name for table in candidates], notes=notes)
    if len(chosen) > 1:
        notes.append(f"{' and '.join(table.name for table in chosen)} were read as one table.")
    for table in tables:
        if table not in candidates and roles[table] != "unused":
            bundle.companions.setdefault(roles[table], []).append(table)
        elif table not in chosen:
            notes.append(f"{table.name} was not used.")
    return bundle


def _role_by_name(name: str) -> str | None:
    own = name.rpartition(": ")[2].lower()
    return next((role for role, words in _ROLES.items() if re.search(words, own)), None)


def _role(table: Table) -> str:
    user, item, group = (best(table.names, role) for role in ("user", "item", "group"))
    by_name = _role_by_name(table.name)
    if by_name in ("taggings", "tags", "similar"):
        return by_name
    if len(table.names) < 2 or not table.cells.num_rows:
        return "unused"
    if (user and item) or by_name == "ratings":
        return "ratings"
    if by_name == "groups" or (group and user):
        return "groups"
    own = table.name.rpartition(": ")[2].lower()
    numeric = sum(map(table.is_numeric, table.names[1:20]))
    is_sheet = numeric > 1 and not any(map(vocabulary.is_known, table.names[1:]))
    if is_sheet:
        return "ratings"
    if user or re.search("user|people|customer|member|names", own):
        return "names"
    if item or any(map(vocabulary.is_known, table.names)) or re.search("item|movie|film|song", own):
        return "details"
    return "ratings" if numeric else "unused"


def _choose(candidates: list[Table], name: str | None) -> list[Table]:
    """One table, or the parts of one, such as train and test."""
    if name is not None:
        named = [t for t in candidates if name in (t.name, t.name.rpartition(": ")[2])]
        if not named:
            raise InputError(f"There is no table {name!r}. Choose from: {_names(candidates)}.")
        return named[:1]

    def merit(table: Table) -> tuple[bool, ...]:
        valued = bool(best(table.names, "rating") or best(table.names, "count"))
        return valued, _role_by_name(table.name) == "ratings"

    top = [table for table in candidates if merit(table) == max(map(merit, candidates))]
    wholes = {
        (re.sub(r"(?i)train|test|valid|\d", "", t.name), t.cells.schema.names[0]) for t in top
    }
    are_parts = len({table.name for table in top}) == len(top)
    if len(wholes) == 1 and are_parts and all(t.cells.schema == top[0].cells.schema for t in top):
        return top
    answers = {table.name: table.name for table in top}
    raise Question("Which table holds the ratings?", "table", answers)


def _joined(parts: list[Table]) -> Table:
    if len(parts) == 1:
        return parts[0]
    return replace(
        parts[0],
        name=" and ".join(part.name for part in parts),
        cells=pa.concat_tables([part.cells for part in parts]),
        lines=np.concatenate([part.line(np.arange(part.cells.num_rows)) for part in parts]),
        skipped=[row for part in parts for row in part.skipped],
    )


def published(table: Table) -> Table:
    """Give a published file its column names, and MovieLens 100K's genre flags their genres."""
    name = PurePosixPath(table.name).name.lower()
    columns = _PUBLISHED_COLUMNS.get(name, "").split()
    if table.header is not True and len(columns) == len(table.names):
        return replace(table, cells=table.cells.rename_columns(columns), header=False)
    genres = np.array(_MOVIELENS_GENRES.split())
    if name == "u.item" and len(table.names) == 5 + len(genres):
        flags = table.text().to_numpy()[:, 5:] == "1"
        cells = table.cells.select([0, 1]).append_column("", [["|".join(genres[f]) for f in flags]])
        return replace(table, cells=cells.rename_columns(["movie", "title", "genres"]))
    return table


def _names(tables: Iterable[Table]) -> str:
    return ", ".join(table.name for table in tables)
