"""One person's ratings from another site, matched to a data set's items."""

from typing import NamedTuple

import pandas as pd

from engine.data.dataset import Dataset
from engine.guests.ratings import convert
from engine.guests.title_matching import Titles


class History(NamedTuple):
    """`ratings` are by item id, on the data's scale. `misses` has Title, Year and Why."""

    site: str
    ratings: dict[str, float]
    misses: pd.DataFrame


def read_history(content: bytes, name: str, data: Dataset, titles: Titles | None = None) -> History:
    """Match an export to the data's items by title and year. Of repeats, the latest counts."""
    from engine.io.guest_exports import read_export  # the file readers are slow to import

    site, rows = read_export(content, name)
    titles = titles or Titles(data)
    names = rows["title"].str.replace(r" \([^()]*#[\d.-]+\)$", "", regex=True)  # "Dune (Dune, #1)"
    found = [
        titles.match(title, row.year, row.author)
        or (titles.match(row.original, row.year, row.author) if row.original else [])
        for title, row in zip(names, rows.itertuples(), strict=True)
    ]
    matches = pd.Series(map(len, found), rows.index, int)
    rows["item"] = [items[0] if items else "" for items in found]
    rows["exact"] = names.map(titles.is_name) | rows["original"].map(titles.is_name)
    rows["why"] = pd.Series("", rows.index, "str").case_when(
        [
            (rows["blank"] | (rows["stars"] == 0), "Not rated"),
            (~rows["stars"].between(*site.scale), rows["rating"] + f" is not a {site.name} rating"),
            (rows["kind"].str.contains("episode", case=False), "An episode of a series"),
            (matches == 0, "Not in this data"),
            (matches > 1, "Could be any of " + matches.astype("str") + f" {data.noun}s"),
        ]
    )
    ratings = {}
    for item, claims in rows[rows["why"] == ""].groupby("item", sort=False):
        standing = _standing(claims)
        rows.loc[claims.index.difference(standing.index), "why"] = "Another row takes its place"
        if standing["stars"].nunique() == 1:
            ratings[str(item)] = convert(float(standing["stars"].iloc[0]), site.scale, data.scale)
        else:
            rows.loc[standing.index, "why"] = "Rated twice, and no date says which is later"
    misses = rows.loc[rows["why"] != "", ["title", "year", "why"]].astype({"year": "Int64"})
    return History(site.name, ratings, misses.rename(columns=str.title).reset_index(drop=True))


def _standing(claims: pd.DataFrame) -> pd.DataFrame:
    """Of the rows for one item: exact titles before near ones, and then the latest."""
    if len(claims) == 1:
        return claims
    claims = claims[claims["exact"] == claims["exact"].max()]
    return claims[~(claims["day"] < claims["day"].max())]
