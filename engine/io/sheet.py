"""In a sheet of people by items, the ratings and what merely stands beside them."""

import re
from collections import Counter

import numpy as np
import pyarrow as pa

from engine.io.cells import read_numbers
from engine.io.table import Table, is_unnamed
from engine.io.vocabulary import fit, is_id, words

_SUMS = {"total", "totals", "subtotal", "sum", "average", "avg", "mean", "median", "count", "votes"}
_OF_WHAT = {"grand", "group", "overall", "our", "of", "rating", "ratings", "score", "stars"}
_COUNTERS = {"id", "no", "nr", "index", "row", "rank", "week", "round", "meeting"}
_FACTS = {
    "age",
    "gender",
    "sex",
    "year",
    "runtime",
    "duration",
    "length",
    "price",
    "rating",
    "score",
}
_CRITICS = re.compile("imdb|tmdb|letterboxd|goodreads|metacritic|metascore|rottentomatoes")


def is_total(name: str) -> bool:
    """Whether a row or a column of a sheet sums up the others.

    >>> [is_total(name) for name in ("Total:", "Avg. rating", "Total Recall")]
    [True, True, False]
    """
    parts = set(words(name))
    return bool(parts & _SUMS) and parts <= _SUMS | _OF_WHAT


def _is_counter(name: str) -> bool:
    """Whether a column numbers the rows. "Dr. No" and "Source Code" do not."""
    if name == "#" or "".join(words(name)) in _COUNTERS:
        return True
    return is_id(name) and (words(name)[-1] == "id" or bool(fit(name, "user") or fit(name, "item")))


def is_about_the_row(name: str) -> bool:
    """Whether a column's name says that it holds a total, a number or a fact such as an age."""
    plain = "".join(words(name))
    known = plain in _FACTS or bool(_CRITICS.match(plain))
    return known or is_total(name) or _is_counter(name) or is_unnamed(name)


def off_scale(table: Table, names: list[str]) -> list[str]:
    """Columns whose every value is far above the ratings in most, such as a shoe size."""
    tops, lows = {}, {}
    for name in names[:60] + names[-10:]:  # facts stand at the edges of a sheet
        values = read_numbers(pa.chunked_array([table.sample(name)], pa.string()), name).values
        if len(values := values[np.isfinite(values)]):
            lows[name], tops[name] = values.min(), values.max()
    for ceiling in 10, 100:
        above = [name for name in tops if tops[name] > ceiling]
        if 2 * len(above) < len(tops) and all(lows[name] > ceiling for name in above):
            return [name for name in above if len(table.sample(name)) > 1]
    return []


def form_items(names: list[str]) -> dict[str, str]:
    """The item that each of a form's columns asks about. Google Forms writes "Question [Item]".

    >>> form_items(["Price [EUR]", "Rate [Up]", "Rate [Heat]"])
    {'Rate [Up]': 'Up', 'Rate [Heat]': 'Heat'}
    """
    parts = {name: found for name in names if (found := re.fullmatch(r"(.*?) ?\[(.+)\]", name))}
    asked = Counter(found[1] for found in parts.values())
    return {name: found[2] for name, found in parts.items() if asked[found[1]] > 1}
