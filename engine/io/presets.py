"""Published layouts, and sites' exports of one person's history, known by exact names."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from engine.data.dataset import Scale
from engine.io.aliases import plain
from engine.io.table import Table


class Preset(NamedTuple):
    """A table is this one if its file's name matches `file` and it has all of `headers`.

    `columns` names those of a file with no header, and `renamed` gives usual names to unusual
    ones. `options` are the defaults for reading it. `part` is what it holds. A row is left out if
    it has anything in the column `skip[0]`, for the reason `skip[1]`.
    """

    name: str
    file: str = ".*"
    headers: str = ""
    columns: str = ""
    renamed: Mapping[str, str] = {}
    options: Mapping[str, Any] = {}
    part: str = "ratings"
    skip: tuple[str, str] | None = None


_ML_GENRES = (
    "unknown, Action, Adventure, Animation, Children's, Comedy, Crime, Documentary, Drama, "
    "Fantasy, Film-Noir, Horror, Musical, Mystery, Romance, Sci-Fi, Thriller, War, Western"
)
PRESETS = (
    Preset("MovieLens", r"u\.data|ratings\.dat", columns="user, movie, rating, timestamp"),
    Preset("MovieLens", r"movies\.dat", columns="movie, title, genres", part="details"),
    Preset(
        "MovieLens", r"u\.item", columns=f"movie, title, a, b, url, {_ML_GENRES}", part="details"
    ),
    Preset("MovieLens", r"u\.user", columns="user, age, gender, occupation, zip", part="people"),
    Preset("MovieLens", r"users\.dat", columns="user, gender, age, occupation, zip", part="people"),
    Preset("MovieLens", headers="movieId, imdbId, tmdbId", part="links"),
    Preset(
        "The Movies Dataset",
        r"movies_metadata\.csv",
        "id, title, release_date",
        renamed={"id": "tmdbId"},
        part="details",
    ),
    Preset("Million Song", r".*triplets.*\.txt", columns="user, song, plays"),
    Preset(
        "Million Song",
        r"unique_tracks\.txt",
        columns="track, song_id, artist, title",
        part="details",
    ),
    Preset("Last.fm", headers="userID, artistID, weight", options={"kind": "plays"}),
    Preset("Last.fm", headers="userID, artistID, tagID", part="taggings"),
    Preset("Last.fm", headers="tagID, tagValue", part="tags"),
    Preset("Last.fm", headers="userID, friendID", part="friendships"),
    Preset("RecBole", r".*\.inter"),
    Preset(
        "RecBole", r".*\.item", "item_id", renamed={"class": "genres:token_seq"}, part="details"
    ),
    Preset("RecBole", r".*\.user", "user_id", part="people"),
    Preset("goodbooks", headers="book_id, goodreads_book_id, authors", part="details"),
    Preset("goodbooks", headers="goodreads_book_id, tag_id, count", part="counts of tags"),
    Preset(
        "Book-Crossing",
        headers="User-ID, ISBN, Book-Rating",
        options={"zero_is_unseen": True, "scale": Scale(1, 10)},
    ),
    Preset(
        "Jester",
        r"jester.data.*",
        columns=", ".join(["Number of ratings", *map(str, range(1, 101))]),
        options={"layout": "wide", "user": "none", "scale": Scale(-10, 10), "noun": "joke"}
        | {"roles": {"Number of ratings": "ignore"}},
    ),
    Preset(
        "Netflix",
        headers="Profile Name, Start Time, Title, Supplemental Video Type",
        options={"rating": "none", "kind": "plays", "roles": {"Duration": "ignore"}},
        skip=("Supplemental Video Type", "A trailer or another extra"),
    ),
    Preset(
        "Netflix",
        headers="Profile Name, Title Name, Thumbs Value, Event Utc Ts",
        options={"rating": "Thumbs Value", "time": "Event Utc Ts", "zero_is_unseen": True},
    ),
)
_NO_PRESET = Preset("")
# Files beside published ratings that hold nothing of use, and may be far larger than they are.
UNUSED = r"genome-.*|.*-timestamps\.dat|.*negatives?\..*|checksums?\.txt"


class Site(NamedTuple):
    """The columns of one person's export. `headers` are those that it is known by.

    `file` matches the name that the site gives the file. Of `dates`, the first filled one counts.
    """

    name: str
    noun: str
    file: str
    headers: str
    title: str
    rating: str = ""
    scale: Scale = Scale(1, 5)
    year: str = "Year"
    artist: str = ""
    dates: tuple[str, ...] = ("Date",)


SITES = (
    Site("Letterboxd", "film", "ratings", "Letterboxd URI", "Name", "Rating", Scale(0.5, 5)),
    Site(
        *("IMDb", "film", "ratings", "Const", "Title", "Your Rating", Scale(1, 10)),
        dates=("Date Rated",),
    ),
    Site(
        *("Goodreads", "book", "goodreads_library_export", "Book Id, My Rating", "Title"),
        rating="My Rating",
        year="Original Publication Year",
        artist="Author",
        dates=("Date Read", "Date Added"),
    ),
    Site(
        *("BoardGameGeek", "game", "collection", "objectid", "objectname", "rating", Scale(1, 10)),
        year="yearpublished",
    ),
    Site(
        *("Spotify", "song", "streaming_?history.*", "msPlayed", "trackName"),
        artist="artistName",
        dates=("endTime",),
    ),
    Site(
        *("Spotify", "song", "streaming_?history.*", "ms_played", "master_metadata_track_name"),
        artist="master_metadata_album_artist_name",
        dates=("ts",),
    ),
    Site(
        *("Last.fm scrobbles", "song", "scrobbles", "artist, album", "track"),
        artist="artist",
        dates=("uts", "date"),
    ),
)


def preset_of(table: Table) -> Preset:
    """The published layout that a table has, or one with no name."""
    for preset in PRESETS:
        columns = _listed(preset.columns)
        fits = not columns or (table.header is not True and len(columns) == len(table.names))
        if fits and re.fullmatch(preset.file, table.name, re.I) and _has(table, preset.headers):
            return preset
    return _NO_PRESET


def with_usual_names(table: Table) -> Table:
    """A published table under the names that its preset gives, and any other as it is."""
    preset = preset_of(table)
    names = _listed(preset.columns) or [preset.renamed.get(plain(n), n) for n in table.names]
    if names == table.names or len(set(names)) < len(names):
        return table
    cells = table.cells.rename_columns(names)
    if _ML_GENRES in preset.columns:  # a column of 0 and 1 for each genre
        genres = np.array(_listed(_ML_GENRES))
        flags = table.text().to_numpy()[:, -len(genres) :] == "1"
        listed = pa.array(["|".join(genres[own]) for own in flags])
        cells = cells.select(["movie", "title"]).append_column("genres", listed)
    return replace(table, cells=cells, header=bool(table.header))


def site_of(table: Table) -> Site | None:
    """The site whose export for one person this is. A table that says who is nobody's export."""
    if not table.named("person"):
        return next((s for s in SITES if _has(table, f"{s.headers}, {s.title}")), None)
    return None


def _has(table: Table, headers: str) -> bool:
    return not headers or {*map(plain, _listed(headers))} <= {*map(plain, table.names[:100])}


def _listed(names: str) -> list[str]:
    return names.split(", ") if names else []
