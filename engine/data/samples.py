"""The data sets that come with Tastemates."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import pandas as pd
from pyarrow import csv

from engine.data.dataset import Dataset, Scale
from engine.data.generate import generate_music
from engine.data.titles import natural_titles

_INSTALLED = Path(__file__).parent / "sample_data"
FOLDER = _INSTALLED if _INSTALLED.is_dir() else Path(__file__).parents[2] / "sample_data"


@dataclass(frozen=True)
class Sample:
    """A data set that needs no file from the user."""

    label: str
    summary: str
    load: Callable[[], Dataset]


@cache
def _films() -> Dataset:
    table = csv.read_csv(FOLDER / "films/ratings.csv.gz").to_pandas()
    table.columns = ["user", "item", "rating", "time"]
    table["time"] = table["time"].to_numpy().astype("datetime64[s]")
    movies = csv.read_csv(FOLDER / "films/movies.csv.gz").to_pandas()
    genres = [() if "(" in g else tuple(g.split("|")) for g in movies["genres"].tolist()]
    catalogue = natural_titles(movies["title"]).assign(genres=genres)
    catalogue.index = pd.Index(movies["movieId"].astype("str"), name="item")
    return Dataset.build(table, "films", catalogue=catalogue, noun="film")


@cache
def _classroom() -> Dataset:
    table = pd.read_csv(FOLDER / "classroom/ratings.csv")
    return Dataset.build(table, "classroom", scale=Scale(1.0, 5.0), noun="film")


@cache
def _music() -> Dataset:
    return generate_music().data


SAMPLES = {
    "films": Sample("Films", "Real MovieLens film ratings from 1995 to 2016.", _films),
    "music": Sample(
        "Music (generated)",
        "Generated play counts, with tastes that drift, merge and split.",
        _music,
    ),
    "classroom": Sample(
        "Classroom", "The temporal paper's table, small enough to check by hand.", _classroom
    ),
}
