"""The files that Letterboxd, IMDb and Goodreads export, as one kind of table."""

import re
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa

from engine.data.dataset import Scale
from engine.errors import InputError
from engine.io.cells import read_numbers, tidy
from engine.io.files import Upload, find_files
from engine.io.options import Question
from engine.io.tables import read_table
from engine.io.times import read_times

MOST_ROWS = 20_000
MOST_BYTES = 20 * 2**20


class Site(NamedTuple):
    """The columns of a site's export. `marker` is one that only this site has."""

    name: str
    scale: Scale
    marker: str
    title: str
    rating: str
    year: str = "Year"
    date: str = ""


SITES = (
    Site("Letterboxd", Scale(0.5, 5), "Letterboxd URI", "Name", "Rating", date="Date"),
    Site("IMDb", Scale(1, 10), "Const", "Title", "Your Rating", date="Date Rated"),
    Site("Goodreads", Scale(1, 5), "Book Id", "Title", "My Rating", "Original Publication Year"),
)


def read_export(content: bytes, name: str) -> tuple[Site, pd.DataFrame]:
    """The export's rows, under the same column names for every site."""
    file = max(find_files(Upload(name, content)), key=lambda f: (f.name == "ratings.csv", f.size))
    if file.size > MOST_BYTES:
        raise InputError(f"One person's export is at most {MOST_BYTES // 2**20} MB.")
    table = read_table(file.read(), file.name).rename(columns=_heading)
    if len(table) > MOST_ROWS:
        raise InputError(f"One person's export has at most {MOST_ROWS:,} rows.")
    site = _site(table, name)
    columns = {
        **{role: getattr(site, role) for role in ("title", "rating", "year", "date")},
        **{"original": "Original Title", "author": "Author", "kind": "Title Type"},
    }
    wanted = list(map(_heading, columns.values()))
    cells = table.loc[:, ~table.columns.duplicated()].reindex(columns=wanted, fill_value="")
    rows = cells.set_axis(list(columns), axis=1).astype("str").apply(tidy)
    rows = rows[rows["title"] != ""]
    if rows.empty:
        raise InputError(f"{name} has no titles in its {site.title!r} column.")
    rows["stars"], rows["blank"] = read_numbers(_column(rows["rating"]), site.rating)
    years = rows["year"].str.replace(r"[.,]0{1,2}$|[ .,']", "", regex=True)
    rows["year"] = years.where(years.str.fullmatch(r"-?[0-9]{1,4}")).astype(float)
    try:
        rows["day"] = read_times(_column(rows["date"]), site.date).values
    except Question:  # dates matter only between repeats, which are then listed as misses
        rows["day"] = np.datetime64("NaT", "ms")
    return site, rows


def _site(table: pd.DataFrame, name: str) -> Site:
    for site in SITES:
        if _heading(site.marker) in table and _heading(site.title) in table:
            if _heading(site.rating) not in table:
                raise InputError(
                    f"{name} is from {site.name} but has no {site.rating!r} column. "
                    "Choose the export of your ratings."
                )
            return site
    raise InputError(f"{name} does not have the columns of a Letterboxd, IMDb or Goodreads export.")


def _heading(name: str) -> str:
    return re.sub(r"[\W_]", "", name.casefold())


def _column(cells: pd.Series) -> pa.ChunkedArray:
    return pa.chunked_array([cells.tolist()], pa.string())
