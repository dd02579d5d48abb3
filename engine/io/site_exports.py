"""Sites' exports of one person's history: alone for a guest, or several as one data set."""

import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import PurePosixPath

import numpy as np
import pandas as pd
import pyarrow as pa

from engine.errors import InputError
from engine.io.aliases import plain
from engine.io.cells import read_numbers, read_texts
from engine.io.files import File, Upload, find_files, is_table
from engine.io.formats import from_frame, read_tables
from engine.io.options import Options, Question
from engine.io.presets import Site, site_of
from engine.io.table import Table, unique_names
from engine.io.times import read_times

MOST_ROWS = 20_000


def read_export(content: bytes, name: str, most_bytes: int) -> tuple[Site, pd.DataFrame]:
    """The site, and the rows of one person's ratings as `export_rows` gives them."""
    files = [f for f in without_site_extras(find_files(Upload(name, content))) if is_table(f.name)]
    if not files:
        raise InputError(
            f"{name} cannot be read. Choose the CSV file or the zip that you exported."
        )
    file = max(files, key=lambda file: (file.name == "ratings.csv", file.size))
    if file.size > most_bytes:
        raise InputError(f"One person's export is at most {most_bytes // 2**20} MB.")
    try:
        tables = read_tables(file, Options())
    except Question as doubt:  # a misread title is shown as unmatched, so the likeliest will do
        tables = read_tables(file, Options(**{doubt.option: next(iter(doubt.answers.values()))}))
    table = next(filter(site_of, tables), tables[0])
    site = site_of(table)
    if not site or not site.rating:
        raise InputError(
            f"{name} does not have the columns of a Letterboxd, IMDb, Goodreads or BoardGameGeek "
            "export."
        )
    if len(table.cells) > MOST_ROWS:
        raise InputError(f"One person's export has at most {MOST_ROWS:,} rows.")
    return site, export_rows(table, site)


def without_site_extras(files: list[File]) -> list[File]:
    """Letterboxd's zip also has a diary, reviews and a file for each list, which repeat ratings."""
    roots = {file.folder for file in files if file.name in ("watched.csv", "diary.csv")}
    roots = {root for root in roots if root and not any(root.startswith(f"{r}/") for r in roots)}
    return [
        file
        for file in files
        if not any(f"{file.folder}/".startswith(f"{root}/") for root in roots)
        or (file.name == "ratings.csv" and file.folder in roots)
    ]


def export_rows(table: Table, site: Site) -> pd.DataFrame:
    """Title, original, year, artist, type, written (the rating as text), rating and time.

    A rating of 0, which these sites write for none, is missing.
    """
    columns = {plain(name): name for name in reversed(table.names)}
    if site.rating and plain(site.rating) not in columns:
        raise InputError(
            f"{table.name} is from {site.name} but has no {site.rating!r} column. "
            "Choose the export of your ratings."
        )

    def cells(name: str) -> pa.ChunkedArray:
        if name and plain(name) in columns:
            return table.cells[columns[plain(name)]]
        return pa.chunked_array([[""] * len(table.cells)], pa.string())

    texts = {"title": site.title, "original": "Original Title", "artist": site.artist}
    texts |= {"type": "Title Type", "written": site.rating, "year": site.year}
    rows = pd.DataFrame({role: read_texts(cells(name)) for role, name in texts.items()})
    ratings, is_blank, _ = read_numbers(cells(site.rating), site.rating)
    rows["rating"] = np.where(ratings == 0, np.nan, ratings.astype(float).round(4))
    rows["written"] = rows["written"].mask(is_blank | (ratings == 0), "")
    years = rows["year"].str.replace(r"[.,]0{1,2}$|[ .,']", "", regex=True)
    rows["year"] = years.where(years.str.fullmatch(r"-?[1-9][0-9]{0,3}")).astype(float)
    rows["time"] = np.full(len(rows), np.datetime64("NaT", "ms"))
    for name in site.dates:
        try:
            rows["time"] = rows["time"].fillna(pd.Series(read_times(cells(name), name).values))
        except Question:  # re-saved with dates that could be read two ways: it stays undated
            break
    if not (rows["title"] != "").any():
        raise InputError(f"{table.name} has no titles in its {site.title!r} column.")
    return rows[rows["title"] != ""]


def join_exports(exports: Sequence[tuple[Table, Site]]) -> tuple[Table, Options]:
    """Several people's exports as one long table, and the defaults for reading it."""
    first, site = exports[0]
    people = _owners(exports)
    if len(set(people)) == 1:
        what = "history"
        if site.rating:
            what = "collection" if site.noun == "game" else "ratings"
        guest = "Import it for a guest, or give" if site.rating else "Give"
        raise InputError(
            f"{first.name} is one person's {what} from {site.name}. {guest} several people's "
            "exports together, each named for its owner, to make a data set."
        )
    if other := next((own for _, own in exports if own.noun != site.noun), None):
        raise InputError(f"{site.name} and {other.name} exports are of different kinds of item.")
    parts, notes = [], [f"{len(exports)} exports were read as one data set, a person each."]
    if len(set(people)) < len(people):
        notes = [f"{len(exports)} files were read as the histories of {len(set(people))} people."]
    for (table, own), person in zip(exports, people, strict=True):
        rows = export_rows(table, own).assign(person=person)
        if own.scale != site.scale:
            share = (rows["rating"] - own.scale.low) / own.scale.span
            rows["rating"] = site.scale.low + share * site.scale.span
            notes.append(
                f"The ratings in {table.name} were moved from {own.scale} to {site.scale}."
            )
        parts.append(rows[["person", "title", "year", "artist", "rating", "time"]])
    joined = pd.concat(parts, ignore_index=True).replace({"artist": {"": None}})
    table = from_frame(joined.dropna(axis="columns", how="all"), "The exports")
    defaults = Options(kind="ratings", scale=site.scale) if site.rating else Options(kind="plays")
    return replace(table, notes=tuple(notes)), replace(defaults, noun=site.noun)


def _owners(exports: Sequence[tuple[Table, Site]]) -> list[str]:
    """Whose each export is: its file's name, or its folder's if the site named the file."""
    owners = []
    for table, site in exports:
        stem = PurePosixPath(table.name).stem
        if re.fullmatch(site.file, stem, re.IGNORECASE) and (table.folder or not site.rating):
            folders = PurePosixPath(table.folder).parts
            # Spotify puts everyone's files in a folder of the same name.
            own = [name for name in folders if not re.match("Spotify |MyData", name)]
            stem = own[-1] if own else site.name
        owners.append(stem)
    return unique_names(owners) if exports[0][1].rating else owners  # plays come in several files
