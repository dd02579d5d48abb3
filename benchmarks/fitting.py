"""The default model's first fit beside implicit's ALS, and a fit that is to score a few people."""

from collections.abc import Iterator

from scipy import sparse
from threadpoolctl import threadpool_limits

import engine
from benchmarks.harness import Row, apart, data_sets, timed
from benchmarks.loading import generated
from engine.data import Dataset
from engine.predictors.model import fit_for_few

SIZES = 1_000_000, 2_000_000, 5_000_000


def run() -> Iterator[Row]:
    """Both libraries use their defaults and every core."""
    for name, data in data_sets("films", "ml-1m-half", "lastfm-2k"):
        yield _beside_als(name, data)
        yield _for_few(name, data)
    for size in SIZES:
        yield apart(_on_generated, size)


def _on_generated(size: int) -> Row:
    return _beside_als(f"{size // 10**6}M generated", generated(size))


def _beside_als(name: str, data: Dataset) -> Row:
    from implicit.als import AlternatingLeastSquares

    ours = timed(lambda: engine.fit(data), 1)
    with threadpool_limits(1, "blas"):  # as implicit asks; its own threads use every core
        matrix, als = sparse.csr_matrix(data.matrix, copy=True), AlternatingLeastSquares()
        theirs = timed(lambda: als.fit(matrix, show_progress=False), 1)
    return Row("Fit the default model", name, ours, "implicit's ALS", theirs, 1)


def _for_few(name: str, data: Dataset) -> Row:
    group = engine.form_group(data, 5, "random")
    ours = timed(lambda: engine.recommend(fit_for_few(data), group), 1)
    theirs = timed(lambda: engine.recommend(engine.fit(data), group), 1)
    quick, exact = (set(engine.recommend(f(data), group).items) for f in (fit_for_few, engine.fit))
    note = f"{len(quick & exact)} of the same ten"
    return Row("Fit for one group, and recommend", name, ours, "a whole fit", theirs, note=note)
