"""One person's ratings from another site, matched to a data set's items."""

import re
from collections import defaultdict
from math import isnan
from typing import Any, NamedTuple

import pandas as pd

from engine.data.dataset import Dataset
from engine.guests.ratings import convert
from engine.guests.title_matching import Match, Titles, plain

MOST_EXPORT_BYTES = 20 * 2**20

# IMDb exports every kind of title, and names the kind in the language of the account.
_FILMS = r"(tv ?)?(movie|short|special)|video|(tele|fernseh|kurz)?filme?|pelicula|corto\w*|court.*"
_NO_FILMS = {
    "An episode of a series": r"episod|folge",
    "A series, not a film": r"seri|podcast",
    "A game, not a film": r"game|jeu|juego|jogo|spiel$|gioco",
}


class ImportedRow(NamedTuple):
    """A row of an export, and what became of it.

    Attributes
    ----------
    title : str
    year : int or None
        As the file has them.
    rating : float or None
        On the data's scale.
    item : str or None
        The id of the item that got the rating.
    why : str
        Why no item did, or "".
    offers : tuple of str
        The ids of near matches, the likeliest first, for the person to choose from.
    """

    title: str
    year: int | None
    rating: float | None
    item: str | None = None
    why: str = ""
    offers: tuple[str, ...] = ()


class History(NamedTuple):
    """An imported export.

    Attributes
    ----------
    site : str
    ratings : dict
        Item id to rating, on the data's scale, for the sure matches alone.
    misses : pandas.DataFrame
        The Title, Year and Why of every other row.
    rows : tuple of ImportedRow
        Every row, in the order of the file.
    """

    site: str
    ratings: dict[str, float]
    misses: pd.DataFrame
    rows: tuple[ImportedRow, ...]

    def __repr__(self) -> str:
        return f"<History from {self.site}: {len(self.ratings):,} of {len(self.rows):,} rows taken>"


def read_history(content: bytes, name: str, data: Dataset, titles: Titles | None = None) -> History:
    """Match one person's Letterboxd, IMDb, Goodreads or BoardGameGeek export to a data set.

    Only sure matches are taken, as `Titles.find` defines them. Of repeats, the latest counts.

    Parameters
    ----------
    content : bytes
        The exported CSV file, workbook or zip.
    name : str
        Its file name.
    data : Dataset
    titles : Titles, optional
        The data's index of titles, if you have made one already.

    Returns
    -------
    History

    Raises
    ------
    InputError
        If the file is no such export, or has over 20 MB or 20,000 rows.

    Examples
    --------
    >>> from engine import load
    >>> export = b"Name,Year,Letterboxd URI,Rating\\nToy Story,1995,,4.5\\nToy Storry 2,1999,,3"
    >>> history = read_history(export, "ratings.csv", load("films"))
    >>> history.ratings, history.rows[1].offers
    ({'1': 4.5}, ('3114',))
    """
    from engine.io.site_exports import read_export  # the file readers are slow to import

    site, table = read_export(content, name, MOST_EXPORT_BYTES)
    titles, rows = titles or Titles(data), []
    for source in table.itertuples():
        row = ImportedRow(source.title, None if isnan(source.year) else int(source.year), None)
        if not source.written:
            rows.append(row._replace(why="Not rated"))
        elif not site.scale.low <= source.rating <= site.scale.high:
            rows.append(row._replace(why=f"{source.written} is not a {site.name} rating"))
        else:
            rating = convert(source.rating, site.scale, data.scale)
            rows.append(_matched(row._replace(rating=rating), source, titles, data.noun))
    _settle_repeats(rows, table["time"].tolist(), data.details["year"].to_dict())
    ratings = {row.item: row.rating for row in rows if row.item and row.rating is not None}
    missed = [(row.title, row.year, row.why) for row in rows if row.why]
    misses = pd.DataFrame(missed, columns=["Title", "Year", "Why"]).astype({"Year": "Int64"})
    return History(site.name, ratings, misses, tuple(rows))


def _matched(row: ImportedRow, source: Any, titles: Titles, noun: str) -> ImportedRow:
    match = titles.find(source.title, source.year, source.artist)
    if not match.item and source.original:
        other = titles.find(source.original, source.year, source.artist)
        match = other if other.item or not match.offers else match
    kind = plain(source.type)
    if kind and not re.fullmatch(_FILMS, kind):
        why = next((why for why, words in _NO_FILMS.items() if re.search(words, kind)), "")
        if why and noun == "film":
            return row._replace(why=why)
        if match.item:
            return row._replace(why=f"Its type is {source.type}", offers=(match.item,))
    if match.item:
        return row._replace(item=match.item)
    return row._replace(why=_why_not(match, source, titles, noun), offers=match.offers)


def _why_not(match: Match, source: Any, titles: Titles, noun: str) -> str:
    if (namesakes := len(titles.match(source.title, source.year, source.artist))) > 1:
        return f"Could be any of {namesakes} {noun}s"
    return "Only a similar title is in this data" if match.offers else "Not in this data"


def _settle_repeats(rows: list[ImportedRow], times: list[Any], years: dict[str, float]) -> None:
    """Of the rows for one item, those with its very year stand, and of those the latest."""
    claims = defaultdict(list)
    for n, row in enumerate(rows):
        if row.item:
            claims[row.item].append(n)
    for item, own in claims.items():
        standing = [n for n in own if rows[n].year == years[item]] or own
        latest = max((times[n] for n in standing if times[n] is not pd.NaT), default=pd.NaT)
        standing = [n for n in standing if not times[n] < latest]
        is_settled = len({rows[n].rating for n in standing}) == 1
        for n in own:
            if n in standing and not is_settled:
                why = "Rated twice, and no date says which is later"
                rows[n] = rows[n]._replace(item=None, why=why, offers=(item,))
            elif n != standing[0]:
                rows[n] = rows[n]._replace(item=None, why="Another row takes its place")
