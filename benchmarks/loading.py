"""Reading generated ratings from CSV and Parquet: time and peak memory, and how both grow."""

import resource
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import csv, parquet
from scipy import sparse

from benchmarks.harness import Row, apart, timed
from engine.data import Dataset
from engine.data.generate import generate_ratings
from engine.io.reader import read

_FORMATS = {"CSV": csv.write_csv, "Parquet": parquet.write_table}
_MOST_GIB = 4


def run() -> Iterator[Row]:
    """Each reading has a process of its own, so that its peak is its own."""
    large = 32_000_000
    with TemporaryDirectory() as scratch:
        tenth, whole = (apart(_write, Path(scratch), size) for size in (large // 10, large))
        for kind in _FORMATS:
            name = f"{large:,} generated ratings, {kind}"
            seconds, peak = apart(_measure, read, whole[kind])
            small_seconds, small_peak = apart(_measure, read, tenth[kind])
            plain_seconds, _ = apart(_measure, _with_pandas, whole[kind])
            note = "pandas is told the layout and checks no cell"
            yield Row(
                "Load", name, seconds, "pandas to a sparse matrix", plain_seconds, 1, note=note
            )
            yield Row("Load", name, seconds, "11 × a tenth of it", 11 * small_seconds, 1)
            yield Row(
                "Peak memory to load", name, peak, "10 × a tenth of it", 10 * small_peak, 1, "GiB"
            )
            yield Row("Peak memory to load", name, peak, "the budget", _MOST_GIB, 1, "GiB")


def generated(size: int) -> Dataset:
    """So many ratings, with users and items that reach 200,000 and 85,000 at 32 million."""
    return generate_ratings(size, size // 160, int(85_000 * (size / 32e6) ** 0.4))


def ratings_table(data: Dataset) -> pa.Table:
    """Generated ratings in MovieLens's columns."""
    columns = {
        "userId": data.rows + 1,
        "movieId": data.observed.indices + 1,
        "rating": data.observed.data,
        "timestamp": np.asarray(data.times).view(np.int64) // 1000,
    }
    return pa.table(columns)


def _write(folder: Path, size: int) -> dict[str, Path]:
    table = ratings_table(generated(size))
    paths = {kind: folder / f"{size}.{kind.lower()}" for kind in _FORMATS}
    for kind, write in _FORMATS.items():
        write(table, paths[kind])
    return paths


def _measure(reader: Callable[[Path], object], path: Path) -> tuple[float, float]:
    seconds = timed(lambda: reader(path), repeats=1)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return seconds, peak / (2**30 if sys.platform == "darwin" else 2**20)


def _with_pandas(path: Path) -> sparse.csr_array:
    """What an analyst would write for a file that they know to be clean."""
    table = pd.read_csv(path) if path.suffix == ".csv" else pd.read_parquet(path)
    table["timestamp"] = pd.to_datetime(table["timestamp"], unit="s")
    table = table.sort_values("timestamp").drop_duplicates(["userId", "movieId"], keep="last")
    users, items = (pd.factorize(table[name])[0] for name in ("userId", "movieId"))
    return sparse.csr_array((table["rating"], (users, items)))
