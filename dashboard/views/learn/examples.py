"""The made-up ratings that lessons share, and the way from a small table to a data set."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from dashboard.views.learn.inputs import Example
from engine.data.dataset import Dataset, Scale
from engine.predictors.pair_features import pair_features

STARS = Scale(1.0, 5.0)


def table(columns: list[str], **rows: str) -> pd.DataFrame:
    """From each row's numbers as text, with a dot for an empty cell."""
    values = [[np.nan if v == "." else float(v) for v in row.split()] for row in rows.values()]
    return pd.DataFrame(values, list(rows), columns)


def dataset(cells: pd.DataFrame, times: pd.Series | None = None, **known: Any) -> Dataset:
    """People × items as a data set that keeps emptied rows and columns. `times` is by person."""
    rows, columns = np.nonzero(cells.notna().to_numpy())
    long = {
        "user": cells.index[rows],
        "item": cells.columns[columns],
        "rating": cells.to_numpy()[rows, columns],
    }
    if times is not None:
        long["time"] = times[cells.index].to_numpy()[rows]
    everyone = {"users": cells.index, "items": cells.columns}
    return Dataset.build(pd.DataFrame(long), "the example", scale=STARS, **everyone, **known)


def cells_of(data: Dataset) -> pd.DataFrame:
    """The reverse of `dataset`."""
    cells = np.full(data.observed.shape, np.nan)
    cells[data.rows, data.observed.indices] = data.matrix.data
    return pd.DataFrame(cells, data.users, data.items)


GENRES = {
    "Alien": ("sci-fi", "horror", "thriller"),
    "Dune": ("sci-fi", "adventure", "drama"),
    "Jaws": ("horror", "thriller", "adventure"),
    "Up": ("cartoon", "family", "adventure"),
    "Coco": ("cartoon", "family", "musical"),
    "Grease": ("musical", "romance", "comedy"),
    "Amélie": ("romance", "comedy", "drama"),
}
SPARSE = Example(
    table(
        list(GENRES),
        Ann="5 4 . 2 . . .",
        Ben="4 5 5 1 . . .",
        Cho=". 2 . 5 4 . .",
        Dev="2 . . . . 5 1",
        Eva=". . . . 4 5 .",
    )
)

CAMPS = Example(
    table(
        list(GENRES),
        Ann="5 5 4 2 . 1 .",
        Ben="4 5 5 1 2 . 2",
        Cho="1 . 2 5 5 4 .",
        Dev="2 1 . 4 4 5 5",
        Eva="5 . . 2 . . .",
    )
)
"""Two camps of taste, and a last person who has rated little."""


def genre_similarity(genres: Mapping[str, tuple[str, ...]]) -> pd.DataFrame:
    """Films × films: the share of their genres that they have in common."""
    size, details = len(genres), pd.DataFrame({"genres": list(genres.values())})
    tags = pair_features(details, *np.divmod(np.arange(size**2), size))["tags"]
    return pd.DataFrame(tags.to_numpy().reshape(size, size), list(genres), list(genres))
