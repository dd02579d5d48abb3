"""One way in for every source of data."""

from pathlib import Path
from typing import Any

import pandas as pd

from engine.data.dataset import Dataset
from engine.data.samples import SAMPLES
from engine.data.titles import natural_titles
from engine.errors import InputError

_COLUMNS = ["user", "item", "rating", "time"]


def load(source: str | Path | pd.DataFrame, **options: Any) -> Dataset:
    """Read a sample by name, a MovieLens folder or a DataFrame of user, item, rating and time."""
    if isinstance(source, pd.DataFrame):
        return Dataset.build(source, **options)
    if source in SAMPLES:
        return SAMPLES[str(source)].load()
    folder = Path(source)
    old = {"header": None, "encoding": "latin-1", "engine": "python"}
    if (folder / "u.data").exists():
        table = pd.read_csv(folder / "u.data", sep="\t", names=_COLUMNS)
        films = pd.read_csv(folder / "u.item", sep="|", **old)
        names = pd.read_csv(folder / "u.genre", sep="|", **old)[0].to_numpy()
        genres = [tuple(names[flags > 0]) for flags in films.iloc[:, 5:].to_numpy()]
    elif (folder / "ratings.dat").exists():
        table = pd.read_csv(folder / "ratings.dat", sep=":", usecols=[0, 2, 4, 6], header=None)
        table.columns = _COLUMNS
        films = pd.read_csv(folder / "movies.dat", sep="::", **old)
        genres = [tuple(g.split("|")) for g in films[2]]
    else:
        raise InputError(f"{source} is not a sample ({', '.join(SAMPLES)}) or a MovieLens folder.")
    table["time"] = table["time"].to_numpy().astype("datetime64[s]")
    catalogue = natural_titles(films[1]).assign(genres=genres).set_index(films[0].astype("str"))
    return Dataset.build(table, folder.name, catalogue=catalogue, noun="film")
