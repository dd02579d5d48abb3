"""The made-up ratings that lessons share, and the way from a small table to a data set."""

from typing import Any

import numpy as np
import pandas as pd

from engine.data.dataset import Dataset, Scale

STARS = Scale(1.0, 5.0)


def table(columns: list[str], **rows: str) -> pd.DataFrame:
    """From each row's numbers as text, with a dot for an empty cell."""
    values = [[np.nan if v == "." else float(v) for v in row.split()] for row in rows.values()]
    return pd.DataFrame(values, list(rows), columns)


def dataset(cells: pd.DataFrame, times: pd.Series | None = None, **known: Any) -> Dataset:
    """People × items as a data set that keeps emptied rows and columns. `times` is by person."""
    long = cells.rename_axis(index="user", columns="item").stack().reset_index(name="rating")
    if times is not None:
        long["time"] = long["user"].map(times)
    whole = Dataset.build(long, "the example", scale=STARS, **known)
    return whole.subset(~np.isnan(whole.observed.data))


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
SPARSE = table(
    list(GENRES),
    Ann="5 4 . 2 . . .",
    Ben="4 5 5 1 . . .",
    Cho=". 2 . 5 4 . .",
    Dev="2 . . . . 5 1",
    Eva=". . . . 4 5 .",
)
