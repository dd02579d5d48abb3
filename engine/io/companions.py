"""Beside the ratings: item details, users' names, ready-made groups and similar pairs."""

import re
from collections.abc import Iterable

import numpy as np
import pandas as pd
import pyarrow as pa

from engine.data.titles import has_filed_titles, natural_titles
from engine.errors import InputError
from engine.io import vocabulary
from engine.io.cells import distinct, read_ids, read_numbers
from engine.io.table import OVERFLOWS, Table, is_unnamed
from engine.io.vocabulary import best

DETAILS = ("title", "year", "genres", "artist", "release", "duration", "hotness")
_NO_GENRE = ("", "(no genres listed)", "unknown", "nan")


def detail_columns(names: Iterable[str]) -> dict[str, str]:
    """The column that holds each kind of item detail."""
    free, found = [name for name in names if not vocabulary.is_id(name)], {}
    for role in "artist", "release", *DETAILS:
        fitting = best(free, role)
        if role == "title":
            fitting = (
                fitting or best(free, "item") or [n for n in free if n.lower().endswith("name")]
            )
        if fitting and role not in found:
            found[role] = fitting[0]
            free.remove(fitting[0])
    return {role: found[role] for role in DETAILS if role in found}


def read_details(cells: pa.Table, ids: pd.Series, columns: dict[str, str]) -> pd.DataFrame:
    """A catalogue, from one row for each id."""
    details = pd.DataFrame(index=ids.index)
    for role, name in columns.items():
        if role in ("duration", "hotness"):
            details[role] = read_numbers(cells[name], name).values.astype(float).round(5)
        elif role == "year":
            years = texts(cells[name]).str.extract(r"\b([12]\d{3})\b")[0]
            details[role] = years.astype(float)
        elif role == "genres":
            details[role] = _genres(cells, name)
        else:
            details[role] = texts(cells[name])
    if "title" in details and has_filed_titles(details["title"]):
        natural = natural_titles(details["title"])
        year = natural["year"].fillna(details.get("year", np.nan))
        details = details.assign(title=natural["title"], year=year, aka=natural["aka"])
    details.index = pd.Index(ids, name="item")
    return details[details.index.notna() & ~details.index.duplicated()]


def read_catalogue(table: Table, items: pd.Index) -> pd.DataFrame:
    """Item details from a table of their own, joined by whichever column holds the items' ids."""
    key, ids = _key(table, items, "item")
    others = [name for name in table.names if name != key]
    columns = detail_columns(others)
    if "title" not in columns and others and is_unnamed(others[0]):
        columns["title"] = others[0]
    return read_details(table.cells, ids, columns)


def read_names(table: Table, users: pd.Index) -> dict[str, str]:
    """What to call each user; nothing if the table has no names."""
    key, ids = _key(table, users, "user")
    others = [name for name in table.names if name != key]
    named = [name for name in others if name.lower().endswith("name")]
    if not named and len(others) == 1 and not table.is_numeric(others[0]):
        named = others
    if not named:
        return {}
    in_parts = [name for name in named if re.match("(?i)first|given|last|family|sur", name)]
    parts = [texts(table.cells[name]).tolist() for name in in_parts or named[:1]]
    return user_names(ids, [" ".join(part).strip() for part in zip(*parts, strict=True)], users)


def user_names(ids: pd.Series, names: list[str], users: pd.Index) -> dict[str, str]:
    """Names in the users' order. People who share a name get their id after it."""
    found = pd.Series(names, ids.array, dtype="str")
    found = found[(found != "") & ~found.index.duplicated()].reindex(users).dropna()
    return found.mask(found.duplicated(keep=False), found + " (" + found.index + ")").to_dict()


def read_groups(table: Table, users: pd.Index) -> dict[str, tuple[str, ...]]:
    """From a row for each member, or a row for each group that lists its members."""
    cells, known = table.text(), set(users.tolist())
    key = next(iter(best(table.names, "group")), table.names[0])
    listed = best(table.names, "user") or [name for name in table.names if name != key]
    groups: dict[str, dict[str, None]] = {}
    longer = [row.cells for row in table.skipped if row.reason == OVERFLOWS]
    for group, *members in [*cells[[key, *listed]].to_numpy(), *longer]:
        if table.header is not True and (both := re.fullmatch(r"(\d+) +(\d+)", group)):
            group, members = both[1], [both[2], *members]  # CAMRa: "216 346,414"
        for cell in members:
            for member in [cell] if cell in known else re.split(r"[,;|]", cell):
                if member.strip():
                    groups.setdefault(group.strip(), {})[member.strip()] = None
    if not any(known.intersection(members) for members in groups.values()):
        raise InputError(f"No member of a group in {table.name} is among the users.")
    order = sorted(groups, key=lambda name: (len(name), name) if name.isdigit() else (99, name))
    return {name: tuple(sorted(groups[name])) for name in order}


def read_choices(table: Table) -> dict[str, tuple[str, ...]]:
    """From a row for each item that a group chose."""
    choices: dict[str, dict[str, None]] = {}
    for group, item in table.text().iloc[:, :2].to_numpy():
        choices.setdefault(group, {})[item] = None
    return {group: tuple(items) for group, items in choices.items()}


def read_similar_pairs(table: Table) -> pd.DataFrame:
    """Two items and how alike they are, from 0 to 1."""
    if len(table.names) < 3:
        raise InputError(f"{table.name} needs three columns: two items and their similarity.")
    item, other, value = table.names[:3]
    pairs = pd.DataFrame(
        {
            "item": read_ids(table.cells[item], item).each(),
            "other": read_ids(table.cells[other], other).each(),
            "similarity": read_numbers(table.cells[value], value).values.astype(float).round(6),
        }
    ).dropna()
    if not pairs["similarity"].between(0, 1).all():
        raise InputError(f"The similarities in {table.name} must run from 0 to 1.")
    return pairs.sort_values(list(pairs.columns), ignore_index=True)


def top_tags(tags: Table, taggings: Table) -> pd.Series:
    """Last.fm: the three tags that most people gave each artist."""
    names = tags.text().set_index("tagID")["tagValue"]
    counts = taggings.text().value_counts(["artistID", "tagID"]).reset_index()
    counts["tag"] = counts["tagID"].map(names)
    top = counts.dropna().sort_values(["count", "tag"], ascending=[False, True])
    by_artist: dict[str, tuple[str, ...]] = {}
    for artist, tag in top.groupby("artistID").head(3)[["artistID", "tag"]].to_numpy():
        by_artist[artist] = (*by_artist.get(artist, ()), tag)
    return pd.Series(by_artist, dtype=object)


def texts(column: pa.ChunkedArray) -> pd.Series:
    """A column as tidy text."""
    codes, cells = distinct(column)
    return cells.take(codes).reset_index(drop=True)


def _genres(cells: pa.Table, name: str) -> list[tuple[str, ...]]:
    """Split at bars, else semicolons, else commas. The Million Song artist term fills gaps."""
    listed = texts(cells[name])
    if "artist_term" in cells.column_names:
        listed = listed.mask(listed == "", texts(cells["artist_term"]))
    mark = next((mark for mark in "|;" if listed.str.contains(mark, regex=False).any()), ",")
    split = {}
    for cell in listed.unique():
        genres = (
            genre.strip(" []'\"") if cell[:1] == "[" else genre.strip()
            for genre in cell.split(mark)
        )
        split[cell] = tuple(dict.fromkeys(g for g in genres if g.lower() not in _NO_GENRE))
    return [split[cell] for cell in listed.tolist()]


def _key(table: Table, known: pd.Index, what: str) -> tuple[str, pd.Series]:
    """The column that holds the known ids: one named for them, or else the one with the most."""
    named = [*best(table.names, what), *filter(vocabulary.is_id, table.names)]
    for names in named, table.names[:4]:
        columns = {name: read_ids(table.cells[name], name) for name in names}
        shared = {name: len(ids.names.intersection(known)) for name, ids in columns.items()}
        if any(shared.values()):
            key = max(shared, key=shared.__getitem__)
            return key, columns[key].each()
    raise InputError(f"No column of {table.name} holds ids of the {what}s, such as {known[0]!r}.")
