"""The ways in: a data set, a sheet of votes, and a table of scores."""

import logging
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa

from engine.data.dataset import Dataset, Kind, Scale
from engine.data.samples import SAMPLES
from engine.errors import InputError
from engine.text.grammar import counted

if TYPE_CHECKING:
    from engine.io.sources import Source

_MOST_VOTES = 10_000_000


def load(
    source: "Source",
    /,
    *,
    details: "Source | None" = None,
    people: "Source | None" = None,
    names: "Source | None" = None,
    groups: "Source | None" = None,
    choices: "Source | None" = None,
    layout: Literal["long", "wide", "wide-items"] | None = None,
    user: str | None = None,
    item: str | None = None,
    rating: str | None = None,
    time: str | None = None,
    roles: Mapping[str, str] | str | None = None,
    rows: Mapping[int, str] | str | None = None,
    kind: Kind | None = None,
    scale: tuple[float, float] | str | None = None,
    zero_is_unseen: bool | None = None,
    dates: str | None = None,
    decimal: Literal["point", "comma"] | None = None,
    exact_names: bool | None = None,
    table: str | None = None,
    header: bool | None = None,
    first_line: int | None = None,
    separator: str | None = None,
    encoding: str | None = None,
    name: str | None = None,
    noun: str | None = None,
) -> Dataset:
    """Read a data set of ratings, counts or picks.

    Ordinary files need no keywords. Each keyword corrects one thing that is otherwise worked out,
    and may also be given as text.

    Parameters
    ----------
    source : str, path, list of paths or pandas.DataFrame
        A sample ("films", "music" or "classroom"), a file, a folder, a zip or a table. In a folder,
        a zip or a list, the next five tables are found without being named.
    details : path or pandas.DataFrame, optional
        The item's id, and any of title, year, genres, artist, release, duration and hotness.
    people, names : path or pandas.DataFrame, optional
        The user's id, and a name or any other columns. The two keywords do the same.
    groups : path or pandas.DataFrame, optional
        A group and a member on each row, or a group and a list of its members.
    choices : path or pandas.DataFrame, optional
        A group and an item that it chose on each row.
    layout : {"long", "wide", "wide-items"}, optional
        Whether a row is one rating, one person or one item.
    user, item, rating, time : str, optional
        A column's name, its number if there is no header, or "none".
    roles : mapping, optional
        Column to "person", "item", "rating", "count", "time", "detail" or "ignore".
    rows : mapping, optional
        Line number to "skip" or "keep".
    kind : {"ratings", "plays", "picks"}, optional
        What the numbers are. "plays" stands for any count.
    scale : (float, float), optional
        The lowest and highest rating. Ratings outside it are dropped.
    zero_is_unseen : bool, optional
        Whether 0 stands for no rating.
    dates : str, optional
        "day-first", "month-first", "year-first", "seconds", "milliseconds" or "spreadsheet".
    decimal : {"point", "comma"}, optional
        The decimal mark of a number such as 1,500.
    exact_names : bool, optional
        Whether names that differ only in capitals stay apart.
    table : str, optional
        The file or sheet that holds the ratings.
    header : bool, optional
        Whether the table's first row names its columns.
    first_line : int, optional
        The line on which the table starts.
    separator : {"comma", "semicolon", "tab", "bar", "space"}, optional
    encoding : str, optional
        Any that Python knows, such as "cp1250".
    name, noun : str, optional
        What to call the data set, and one of its items.

    Returns
    -------
    Dataset
        Its `notes` say how it was read. Dropped and merged rows are also logged as a warning.

    Raises
    ------
    Question
        If the source can be read in more than one way. It names the keyword that settles it.
    InputError
        If it cannot be read, is past a limit, or a keyword could have no effect.

    Examples
    --------
    >>> sheet = pd.DataFrame({"film": ["Up", "Heat"], "Ann": [4, 1], "Bo": [5, None]})
    >>> load(sheet)
    <Dataset data: 3 ratings, 2 users, 2 films>
    >>> load(sheet, rows={2: "skip"}).ratings
      user item  rating
    0  Ann   Up     4.0
    1   Bo   Up     5.0
    """
    options = {key: value for key, value in locals().items() if key != "source"}
    return load_with(source, options)


def load_with(source: "Source", options: Mapping[str, Any]) -> Dataset:
    """`load`, for options that a user typed. An unknown one is an InputError."""
    if isinstance(source, str) and source in SAMPLES:
        if any(value is not None for value in options.values()):
            raise InputError(f"{source} is a sample, which takes no options for reading.")
        return SAMPLES[source].load()
    from engine.io.reader import Reader  # a start on a sample does without the readers

    reading = Reader(source, options).read()
    data, changes = reading.data, reading.ledger.sentences()
    del reading
    pa.default_memory_pool().release_unused()  # the cells took several times the data set's memory
    _warn(data, changes)
    return data


def _warn(data: Dataset, changes: list[str]) -> None:
    if changes:
        logging.getLogger(__name__).warning("%s: %s", data.name, " ".join(changes))


def read_votes(source: "Source", /, **options: Any) -> tuple[pd.DataFrame, Scale]:
    """Read people's votes on some options, for `engine.vote`.

    Parameters
    ----------
    source : path or pandas.DataFrame
        In any layout that `load` reads. Ticks count as 1, and their absence as 0.
    **options
        The keywords of `load`.

    Returns
    -------
    votes : pandas.DataFrame
        People × options in the order of the file, with NaN for no answer. A cell that says "veto"
        stays so.
    scale : Scale
        1 to 5 if that holds every vote and no other is given, or else as `load` finds it.

    Raises
    ------
    InputError
        As `load` does.

    Examples
    --------
    >>> sheet = pd.DataFrame({"name": ["Bo", "Ann"], "Thai": [4, 1], "Pizza": ["veto", None]})
    >>> read_votes(sheet)[0]
         Thai Pizza
    Bo    4.0  veto
    Ann   1.0   NaN
    """
    from engine.io.reader import Reader

    reading = Reader(source, options).read()
    data, scale = reading.data, reading.data.scale
    if len(data.users) * len(data.items) > _MOST_VOTES:
        raise InputError(f"{data.name} has too many people and options for a sheet of votes.")
    cells = np.full(data.observed.shape, np.nan if data.kind == "ratings" else 0.0)
    cells[data.rows, data.observed.indices] = data.observed.data.astype(float).round(6)
    votes = pd.DataFrame(cells, data.users, data.items).loc[reading.users, reading.items]
    for user, item in reading.vetoes:
        votes[item] = votes[item].astype(object).mask(votes.index == user, "veto")
    if data.kind != "ratings":
        scale = Scale(0.0, float(cells.max()))
    elif options.get("scale") is None and scale.low == 1 and scale.high < 5:
        scale = Scale(1.0, 5.0)
    _warn(data, [change for change in reading.ledger.sentences() if "A veto" not in change])
    return votes, scale


class Scores(NamedTuple):
    """`table` has user, item, score and any `split`. `notes` count the rows that were left out."""

    table: pd.DataFrame
    notes: tuple[str, ...]


def read_scores(source: "Source", data: Dataset) -> Scores:
    """Read the scores that a model made elsewhere gave a data set's users and items.

    Parameters
    ----------
    source : path or pandas.DataFrame
        A user, an item and a score on each row, on any scale.
    data : Dataset

    Returns
    -------
    Scores
        Its table is what `engine.predictors.ScoreTable` takes.

    Raises
    ------
    InputError
        If a column is missing, or no row is about this data.

    Examples
    --------
    >>> rows = pd.DataFrame({"user": [15, 15], "movie": [1, -1], "prediction": [0.93, 0.2]})
    >>> read_scores(rows, load("films")).notes
    ('Left out 1 row with an unknown item, from line 2.',)
    """
    from engine.io.roles import ITEMS, PEOPLE, VALUES
    from engine.io.sources import open_side

    table = open_side(source, "The DataFrame")[0]
    named = (
        [*table.named(*PEOPLE)[:1], *table.named(*ITEMS)[:1]] if table.header else table.names[:2]
    )
    others = [n for n in table.names if n not in named and table.contents[n] == "numbers"]
    unusual = [name for name in others if table.means(name) in ("", "summary")]
    scored = [n for n in others if "score" in n.lower() or "pred" in n.lower()]
    scored = scored or table.named(*VALUES, among=others) or unusual
    if len(named) < 2 or len(scored) != 1:
        raise InputError(f"{table.name} needs three columns: user, item and score.")
    user, item = (table.ids(name).each() for name in named)
    score = table.numbers(scored[0])
    rows = pd.DataFrame({"user": user, "item": item, "score": score})
    for name in table.names:
        if name.lower() == "split":
            rows["split"] = table.texts(name)
    faults = {
        "an unknown user": ~user.isin(data.users),
        "an unknown item": ~item.isin(data.items),
        "no score": rows["score"].isna(),
        "a later score for the same user and item": rows.duplicated(["user", "item"], keep="last"),
    }
    keep, notes = np.ones(len(rows), bool), []
    for fault, is_faulty in faults.items():
        if len(lines := table.lines[keep & is_faulty]):
            notes.append(
                f"Left out {counted(len(lines), 'row')} with {fault}, from line {lines[0]:,}."
            )
        keep &= ~is_faulty.to_numpy()
    if table.skipped:
        notes.append(f"Left out {counted(len(table.skipped), 'row')} outside the table's columns.")
    if not keep.any():
        raise InputError(
            " ".join([f"No row of {table.name} scores a user and an item of {data.name}.", *notes])
        )
    return Scores(rows[keep].reset_index(drop=True), tuple(notes))
