"""10-fold rating accuracy: stars beside Surprise and LensKit, on the same folds.

LensKit needs an older pandas, so it runs in the interpreter that TASTEMATES_LENSKIT_PYTHON names.
"""

import json
import os
import subprocess
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import NamedTuple

import numpy as np
import pandas as pd

import engine
from benchmarks.harness import Row, data_sets
from engine.data import Dataset
from engine.evaluation import accuracy, k_fold

FOLDS, SEED = 10, 0


class Result(NamedTuple):
    """The mean over folds of the RMSE of every hidden rating, and the time for all the folds."""

    rmse: float
    seconds: float


def stars(data: Dataset) -> Result:
    """Splitting, fitting and predicting."""
    started = perf_counter()
    folds = k_fold(data, FOLDS, SEED)
    errors = [accuracy(engine.fit(train, "stars"), test)["rmse"] for train, test in folds]
    return Result(float(np.mean(errors)), perf_counter() - started)


def fold_table(data: Dataset) -> pd.DataFrame:
    """User, item, rating, and the fold in which it is hidden."""
    fold = np.empty(data.observed.nnz, dtype=int)
    for number, (_, test) in enumerate(k_fold(data, FOLDS, SEED)):
        fold[test.cells] = number
    cells = data.observed
    return pd.DataFrame(
        {"user": data.rows, "item": cells.indices, "rating": cells.data.astype(float), "fold": fold}
    )


def surprise_folds(table: pd.DataFrame, make: partial) -> Result:
    """One of Surprise's algorithms."""
    import surprise

    started, errors = perf_counter(), []
    reader = surprise.Reader(rating_scale=(table["rating"].min(), table["rating"].max()))
    for fold in range(FOLDS):
        train, test = (table[(table["fold"] == fold) == side].iloc[:, :3] for side in (False, True))
        model = make().fit(surprise.Dataset.load_from_df(train, reader).build_full_trainset())
        predictions = model.test(list(test.itertuples(index=False)))
        errors.append(surprise.accuracy.rmse(predictions, verbose=False))
    return Result(float(np.mean(errors)), perf_counter() - started)


def peers(table: pd.DataFrame) -> Iterator[tuple[str, Result]]:
    """Surprise's usual choice and its most accurate quick one, and LensKit where it is at hand."""
    import surprise

    options = {"name": "pearson_baseline", "user_based": False}
    yield "Surprise SVD", surprise_folds(table, partial(surprise.SVD, random_state=SEED))
    knn = partial(surprise.KNNBaseline, sim_options=options, verbose=False)
    yield "Surprise KNNBaseline", surprise_folds(table, knn)
    if python := os.environ.get("TASTEMATES_LENSKIT_PYTHON"):
        with TemporaryDirectory() as folder:
            table.to_csv(file := Path(folder) / "folds.csv", index=False)
            script = Path(__file__).parent / "peers" / "lenskit_folds.py"
            printed = subprocess.check_output([python, script, file])
        yield "LensKit item-kNN", Result(*json.loads(printed))


def run() -> Iterator[Row]:
    """Time and error beside each peer."""
    work = "10-fold rating accuracy"
    for name, data in data_sets("ml-100k"):
        ours = stars(data)
        for peer, theirs in peers(fold_table(data)):
            yield Row(work, name, ours.seconds, peer, theirs.seconds, 2)
            yield Row(f"{work}: RMSE", name, ours.rmse, peer, theirs.rmse, 1, "")
