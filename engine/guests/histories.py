"""One person's ratings, from a Letterboxd, IMDb or Goodreads export."""

import re
from typing import NamedTuple

import numpy as np
import pandas as pd

from engine.data.dataset import Dataset, Scale
from engine.data.tables import read_table
from engine.errors import InputError
from engine.guests.ratings import convert
from engine.guests.titles import Titles

MOST_ROWS = 20_000
MOST_BYTES = 20 * 2**20


class Site(NamedTuple):
    """The columns of a site's export. `marker` is one that only this site has."""

    name: str
    marker: str
    title: str
    rating: str
    year: str
    date: str
    scale: Scale


SITES = (
    Site("Letterboxd", "Letterboxd URI", "Name", "Rating", "Year", "Date", Scale(0.5, 5)),
    Site("IMDb", "Const", "Title", "Your Rating", "Year", "Date Rated", Scale(1, 10)),
    Site(
        "Goodreads", "Book Id", "Title", "My Rating", "Original Publication Year", "", Scale(1, 5)
    ),
)


class History(NamedTuple):
    """`ratings` are by item id, on the data's scale. `misses` has Title, Year and Why."""

    site: str
    ratings: dict[str, float]
    misses: pd.DataFrame


def read_history(content: bytes, name: str, data: Dataset, titles: Titles | None = None) -> History:
    """Match an export to the data's items by title and year. Of repeats, the latest counts."""
    if len(content) > MOST_BYTES:
        raise InputError(f"One person's export is at most {MOST_BYTES // 2**20} MB.")
    table = read_table(content, name)
    site = _site(table, name)
    if len(table) > MOST_ROWS:
        raise InputError(f"One person's export has at most {MOST_ROWS:,} rows.")
    if site.date in table:
        days = pd.to_datetime(table[site.date], format="ISO8601", errors="coerce", utc=True)
        table = table.loc[days.sort_values(kind="stable", na_position="first").index]
    columns = [site.title, "Original Title", "Author", site.year, site.rating]
    cells = table.reindex(columns=columns, fill_value="")
    titles = titles or Titles(data)
    ratings, misses = {}, []
    for title, original, author, year, rating in cells.itertuples(index=False):
        stars, when = _number(rating or "0"), _number(year)
        unnumbered = re.sub(r" \([^()]*#[\d.-]+\)$", "", title)  # "Dune (Dune, #1)"
        found = titles.match(unnumbered, when, author) or titles.match(
            original or title, when, author
        )
        if stars == 0:
            why = "Not rated"
        elif not site.scale.low <= stars <= site.scale.high:
            why = f"{rating} is not a {site.name} rating"
        elif len(found) == 1:
            ratings[found[0]] = convert(stars, site.scale, data.scale)
            continue
        else:
            why = f"Could be any of {len(found)} {data.noun}s" if found else "Not in this data"
        misses.append((title, year, why))
    return History(site.name, ratings, pd.DataFrame(misses, columns=["Title", "Year", "Why"]))


def _site(table: pd.DataFrame, name: str) -> Site:
    for site in SITES:
        if site.marker in table and site.title in table:
            if site.rating not in table:
                raise InputError(
                    f"{name} is from {site.name} but has no {site.rating!r} column. "
                    "Choose the export of your ratings."
                )
            return site
    raise InputError(f"{name} does not have the columns of a Letterboxd, IMDb or Goodreads export.")


def _number(text: str) -> float:
    try:
        return float(text.replace(",", "."))
    except ValueError:
        return np.nan
