"""The sparsity paper's Figure 1: which regressor best learns how alike two items are."""

from functools import partial

import numpy as np
import pandas as pd

from engine.data.dataset import Dataset
from engine.errors import InputError
from engine.evaluation import parallel
from engine.evaluation.intervals import difference, summarise
from engine.evaluation.measures import Measure
from engine.evaluation.studies.outcome import STUDIES, Outcome, compared, judged_claim
from engine.predictors.item_similarity import labelled_pairs
from engine.predictors.kernels import REGRESSORS

ERROR = Measure("Mean error (MAE)", "The average miss, on similarities from 0 to 1.", better=-1)
PUK, CONSTANT = REGRESSORS["puk"][0], REGRESSORS["constant"][0]
_FOLDS = 5
_SOURCES = {"given": "came with the data", "co-rating": "come from who rated both items"}


@STUDIES.register(
    "figure-1",
    label="Item similarity",
    summary="How well each regressor predicts the similarity of two items from their details.",
    source="Sparsity paper, Figure 1",
)
def kernels(data: Dataset, *, seed: int = 0) -> Outcome:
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
    )
    runs.attrs["notes"] = [
        f"{len(target):,} pairs of {data.noun}s in {_FOLDS} folds. "
        f"Their similarities {_SOURCES[source]}."
    ]
    means = runs.groupby("regressor")["mae"].mean()
    rival = means.drop([PUK, CONSTANT]).idxmin()
    claims = [
        judged_claim("Figure 1", said, runs, ("regressor", PUK, other), "mae", ERROR)
        for said, other in [
            ("The Pearson VII kernel has the lowest error.", rival),
            ("Implied: it beats a constant guess.", CONSTANT),
        ]
    ]
    lead = difference(runs, "mae", "regressor", PUK, rival)
    standing = compared(lead, "is beaten by", "beats", "is too close to separate from")
    finding = (
        f"Guessing how alike two {data.noun}s are, from 0 to 1, the paper's kernel misses by "
        f"{means[PUK]:.3f} and {standing} the best of the rest ({rival}: {means[rival]:.3f}). "
        f"A constant guess misses by {means[CONSTANT]:.3f}."
    )
    return Outcome(finding, summarise(runs, "regressor", ["mae"]), runs, claims)


def _errors(key: str, features: np.ndarray, target: np.ndarray, seed: int) -> np.ndarray:
    folds = np.random.default_rng(seed).permutation(len(target)) % _FOLDS
    predicted = np.empty(len(target))
    for fold in range(_FOLDS):
        hidden = folds == fold
        regressor = REGRESSORS[key][1]().fit(features[~hidden], target[~hidden])
        predicted[hidden] = regressor.predict(features[hidden])
    return np.abs(predicted.clip(0, 1) - target)
