"""Rating accuracy for several predictors on the same folds."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from engine.data.dataset import Dataset
from engine.errors import InputError
from engine.evaluation import parallel
from engine.evaluation.choices import Choice, Named, choose_predictors, several
from engine.evaluation.ranking import personal_ranking
from engine.evaluation.ratings import predict_hidden, rating_metrics
from engine.evaluation.splits import HeldOut, Split, chronological, holdout, k_fold, thin
from engine.predictors import Model, Scores
from engine.text.nouns import words

PROTOCOLS = {
    "10-fold": "10 random folds",
    "chronological": "By date",
    "holdout": "One random split",
}
FOLDS = 10
COLD = 5
"""An item is cold if it has fewer training ratings than this."""
MOST_USERS = 5000
MOST_RANKED = 300


def evaluate_ratings(
    data: Dataset,
    predictors: str | Iterable[Named] = "stars",
    protocol: str = "10-fold",
    *,
    kept: float | Iterable[float] = 1.0,
    ranked: bool = False,
    seed: int = 0,
    jobs: int | None = None,
) -> pd.DataFrame:
    """A row for each predictor, `kept` share of the training data, `items` (all, cold) and fold.

    A protocol with one split has its hidden ratings cut into ten equal blocks of users, which
    stand in for folds. `ranked` adds the nDCG of users' own top tens. `.attrs["notes"]` tells of
    any sampling.
    """
    return validate(data, choose_predictors(data, predictors), protocol, kept, ranked, seed, jobs)


def validate(
    data: Dataset,
    choices: list[Choice],
    protocol: str,
    kept: float | Iterable[float] = 1.0,
    ranked: bool = False,
    seed: int = 0,
    jobs: int | None = None,
) -> pd.DataFrame:
    """`evaluate_ratings`, for methods that need not be registered."""
    if protocol not in PROTOCOLS:
        raise InputError(f"Unknown protocol {protocol!r}. Choose from: {', '.join(PROTOCOLS)}.")
    shares = several(kept, "share of the training data")
    folds = FOLDS if protocol == "10-fold" else 1
    notes = []
    if len(data.users) > MOST_USERS:
        notes.append(f"Only the hidden ratings of {MOST_USERS:,} random users are tested.")
    if data.kind != "ratings":
        notes.append(
            f"This data has {words(data).records}, so the ratings to predict are themselves "
            "estimates, made from the whole data set. Errors say less here than on real ratings."
        )

    def tasks() -> Iterator[parallel.Task[tuple[list[dict[str, Any]], list[str]]]]:
        for fold, (train, test) in enumerate(_splits(data, protocol, seed)):
            split = Split(train, _sample(test, seed))
            for share in shares:
                thinned = thin(train, share, seed)
                for choice in choices:
                    doing = f"Testing {choice.method.label}"
                    doing += f" on fold {fold + 1} of {folds}" if folds > 1 else ""
                    labels = {"predictor": choice.name, "kept": share, "items": "", "fold": fold}
                    blocks = FOLDS // folds
                    yield (
                        doing,
                        partial(_test, choice, thinned, split, labels, blocks, ranked, seed),
                    )

    with parallel.running_on(jobs):
        results = parallel.run(tasks(), folds * len(shares) * len(choices))
    table = pd.DataFrame([row for rows, _ in results for row in rows])
    notes += [note for _, said in results[: len(choices)] for note in said]
    table.attrs["notes"] = list(dict.fromkeys(notes))
    return table


def _splits(data: Dataset, protocol: str, seed: int) -> Iterable[Split]:
    if protocol == "10-fold":
        return k_fold(data, FOLDS, seed)
    return [chronological(data) if protocol == "chronological" else holdout(data, seed=seed)]


def _sample(test: HeldOut, seed: int) -> HeldOut:
    users = np.unique(test.users)
    chosen = np.random.default_rng(seed).permutation(users)[:MOST_USERS]
    return replace(test, cells=test.cells[np.isin(test.users, chosen)])


def _test(
    choice: Choice,
    train: Dataset,
    split: Split,
    labels: dict[str, Any],
    blocks: int,
    ranked: bool,
    seed: int,
) -> tuple[list[dict[str, Any]], list[str]]:
    model: Model = choice.method(train, **choice.parameters)
    test = split.test
    predicted, truth = predict_hidden(model, test), test.ratings
    cold = train.item_counts[test.items] < COLD
    rows = []
    for items, cells in ("all", np.arange(len(truth))), ("cold", np.flatnonzero(cold)):
        for block, part in enumerate(np.array_split(cells, blocks)):
            scores = Scores(predicted.values[part], predicted.fallback[part])
            place = {"items": items, "fold": labels["fold"] + block, "ratings": len(part)}
            rows.append(labels | place | rating_metrics(scores, truth[part], train.scale))
    if ranked:
        users = np.random.default_rng(seed).permutation(np.flatnonzero(np.diff(test.liked.indptr)))
        ndcg = personal_ranking(model, test, 10, users[:MOST_RANKED], split.train)["ndcg"]
        for row, part in zip(rows, np.array_split(ndcg.to_numpy(), blocks), strict=False):
            row["ndcg"] = part.mean() if len(part) else np.nan
    return rows, model.notes
