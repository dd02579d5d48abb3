"""The sparsity paper's Figure 1: which regressor best learns how alike two items are."""

from functools import partial

import numpy as np
import pandas as pd

from engine import progress
from engine.data.dataset import Dataset
from engine.errors import InputError
from engine.evaluation import parallel
from engine.evaluation.intervals import difference, summarise
from engine.evaluation.studies import charts
from engine.evaluation.studies.outcome import PAPERS, STUDIES, Outcome
from engine.evaluation.studies.verdicts import judged_claim
from engine.figures.charts import ACCENT, MUTED
from engine.predictors.item_similarity import labelled_pairs
from engine.predictors.kernels import REGRESSORS
from engine.text.studies import notes
from engine.text.studies import papers as say

PUK, CONSTANT = REGRESSORS["puk"][0], REGRESSORS["constant"][0]
_FOLDS = 5


@STUDIES.register(
    "figure-1",
    label="Item similarity",
    summary="How well each regressor predicts the similarity of two items from their details.",
    source=f"{say.SPARSITY_PAPER}, Figure 1",
    family=PAPERS,
)
def similarity(data: Dataset, *, seed: int = 0) -> Outcome:
    """Each pair's error when its fold was left out."""
    try:
        features, target, source = labelled_pairs(data, seed=seed)
    except InputError as lack:
        raise InputError(f"{lack} Try this preset on the films or music sample.") from lack
    tasks = (
        (f"Fitting {name}", partial(_errors, key, features.to_numpy(), target, seed))
        for key, (name, _) in REGRESSORS.items()
    )
    errors = parallel.run(tasks, len(REGRESSORS))
    runs = pd.concat(
        pd.DataFrame({"regressor": name, "pair": np.arange(len(target)), "mae": missed})
        for (name, _), missed in zip(REGRESSORS.values(), errors, strict=True)
    ).assign(data=data.name, split=f"pairs in {_FOLDS} folds, seed {seed}")
    runs.attrs = {"notes": [], "sources": [say.SPARSITY_PAPER]}
    means = runs.groupby("regressor")["mae"].mean()
    rival = means.drop([PUK, CONSTANT]).idxmin()
    error = say.SIMILARITY_ERROR
    claims = [
        judged_claim("Figure 1", say.CLAIMS[claim], runs, ("regressor", PUK, other), "mae", error)
        for claim, other in (("kernel-best", rival), ("kernel-useful", CONSTANT))
    ]
    lead = difference(runs, "mae", "regressor", PUK, rival)
    summary = summarise(runs, "regressor", "mae")
    points = [
        charts.point(row.regressor, row, error, ACCENT if row.regressor == PUK else MUTED)
        for row in summary.sort_values("mean").itertuples()
    ]
    pairs = say.pairs_basis(data, len(target), _FOLDS, source == "given")
    return Outcome(
        data=data,
        finding=say.kernels(data, means[PUK], lead, rival, means[rival], means[CONSTANT]),
        runs=runs,
        summary=summary,
        measures={"mae": error},
        charts={"mae": charts.bars(error, say.HIDDEN_PAIRS, points)},
        basis=f"{notes.data_basis(data)} {pairs}",
        claims=claims,
    )


def _errors(key: str, features: np.ndarray, target: np.ndarray, seed: int) -> np.ndarray:
    folds = np.random.default_rng(seed).permutation(len(target)) % _FOLDS
    predicted = np.empty(len(target))
    for fold in range(_FOLDS):
        progress.report(fold / _FOLDS, "")
        hidden = folds == fold
        regressor = REGRESSORS[key][1]().fit(features[~hidden], target[~hidden])
        predicted[hidden] = regressor.predict(features[hidden])
    return np.abs(predicted.clip(0, 1) - target)
