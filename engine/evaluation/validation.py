"""Rating accuracy for several predictors on the same folds."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from engine.data.dataset import Dataset
from engine.data.plays import plays_to_ratings
from engine.errors import InputError, expect
from engine.evaluation import parallel
from engine.evaluation.given import check_unseen
from engine.evaluation.grid import described
from engine.evaluation.methods import Named, NamedMethod, named_predictors, several
from engine.evaluation.ranking import ranking, top_hits
from engine.evaluation.ratings import check_predicts_ratings, predict_hidden, rating_metrics
from engine.evaluation.splits import HeldOut, Split, chronological, holdout, k_fold, thin
from engine.predictors import Model, Scores
from engine.text.studies import notes as say
from engine.text.studies.papers import PROTOCOLS

FOLDS = 10
COLD = 5
"""An item is cold if it has fewer training ratings than this. The paper names no figure."""
MOST_USERS, MOST_RANKED = 5000, 300
"""Users tested: in all, and where every item must be scored for each, to rank their top ten."""
_RANKED_K = 10

Fitter = Callable[[Dataset], Mapping[str, Model]]
"""From training data to models by name. Those of one fitter can share their work."""


def evaluate_ratings(
    data: Dataset,
    predictors: Named = "stars",
    protocol: str = "10-fold",
    *,
    kept: float | Iterable[float] = 1.0,
    ranked: bool = False,
    seed: int = 0,
    jobs: int | None = None,
) -> pd.DataFrame:
    """Test how closely predictors guess ratings that they never saw.

    Parameters
    ----------
    data : Dataset
        Plays and picks are turned into ratings by the sparsity paper's ALS, for each side apart.
    predictors : one or several
        As in `evaluate`. They must predict ratings.
    protocol : {"10-fold", "chronological", "holdout"}
        With one split, ten equal blocks of its hidden ratings, in user order, stand in for folds.
    kept : one or several floats
        The share of the training ratings that models are fitted on.
    ranked : bool
        Also give the nDCG of users' own top tens. At most 300 users are then tested, and
        otherwise 5,000.
    seed : int
    jobs : int, optional
        Local processes; -1 for all cores.

    Returns
    -------
    pandas.DataFrame
        A row for each predictor, `kept` share, fold and `items`: "all", or "cold" for those with
        under five training ratings. Its measures are those of `accuracy`. `.attrs["notes"]` tells
        of any sampling.

    Raises
    ------
    InputError
        If an option makes no sense, or a predictor only ranks.

    Examples
    --------
    >>> import engine
    >>> runs = evaluate_ratings(engine.load("classroom"), "item-cf")
    >>> int(runs.query("items == 'all'")["ratings"].sum())
    57
    """
    expect(data, Dataset, "engine.load")
    models = named_predictors(data, predictors)
    for predictor in models:
        if predictor.ready_made:
            for split in _splits(data, protocol, seed):
                check_unseen(predictor.name, predictor.ready_made, split)
    with parallel.running_on(jobs):
        runs = validate(data, [partial(_fit, m) for m in models], protocol, kept, ranked, seed)
    runs.attrs |= described(predictor=models)
    return runs


def validate(
    data: Dataset,
    fitters: Sequence[Fitter],
    protocol: str,
    kept: float | Iterable[float] = 1.0,
    ranked: bool = False,
    seed: int = 0,
) -> pd.DataFrame:
    """`evaluate_ratings`, for models that are fitted together."""
    splits = _splits(data, protocol, seed)
    shares = several(kept, "share of the training data")
    folds = FOLDS if protocol == "10-fold" else 1
    most = MOST_RANKED if ranked else MOST_USERS
    notes = [say.sampled_users(most)] if len(data.users) > most else []
    if data.kind != "ratings":
        notes.append(say.estimated_ratings(data))
    truth, descriptions = as_ratings(data).matrix.data, []

    def tasks() -> Iterator[parallel.Task[tuple[list[dict[str, Any]], list[str]]]]:
        for fold, (train, whole) in enumerate(splits):
            test = _sample(whole, most, seed)
            descriptions.append(test.description)
            doing = f"Testing fold {fold + 1} of {folds}" if folds > 1 else "Testing predictions"
            for share in shares:
                about = {"kept": share, "fold": fold, "split": f"{whole.name} ({whole.id})"}
                thinned = as_ratings(thin(train, share, seed))
                task = partial(_test, thinned, Split(train, test), truth[test.cells], about, ranked)
                for fitter in fitters:
                    yield doing, partial(task, FOLDS // folds, fitter)

    results = parallel.run(tasks(), folds * len(shares) * len(fitters))
    table = pd.DataFrame([row for rows, _ in results for row in rows]).assign(data=data.name)
    table["split"] = table.pop("split")
    notes += [note for _, said in results[: len(fitters)] for note in said]
    table.attrs = {"notes": list(dict.fromkeys(notes)), "hidden": descriptions[0]}
    return table


def as_ratings(data: Dataset) -> Dataset:
    """The data with the sparsity paper's ALS ratings (Eq. 4–6) in place of any plays or picks."""
    if data.kind == "ratings":
        return data
    return replace(data, kind="ratings", observed=plays_to_ratings(data.observed, data.scale))


def _fit(predictor: NamedMethod, train: Dataset) -> dict[str, Model]:
    return {predictor.name: predictor.fit(train)}


def _splits(data: Dataset, protocol: str, seed: int) -> Iterable[Split]:
    if protocol not in PROTOCOLS:
        raise InputError(f"Unknown protocol {protocol!r}. Choose from: {', '.join(PROTOCOLS)}.")
    if protocol == "10-fold":
        return k_fold(data, FOLDS, seed)
    return [chronological(data) if protocol == "chronological" else holdout(data, seed=seed)]


def _sample(test: HeldOut, most: int, seed: int) -> HeldOut:
    users = test.user_positions
    chosen = np.random.default_rng(seed).permutation(np.unique(users))[:most]
    return replace(test, cells=test.cells[np.isin(users, chosen)])


def _test(
    train: Dataset,
    split: Split,
    truth: np.ndarray,
    about: dict[str, Any],
    ranked: bool,
    blocks: int,
    fitter: Fitter,
) -> tuple[list[dict[str, Any]], list[str]]:
    """The rows and notes of one fitter's models. `train` is `split.train`, perhaps thinned."""
    with parallel.step(0, 2):
        models = fitter(train)
    cold = np.flatnonzero(train.item_counts[split.test.item_positions] < COLD)
    rows = []
    for done, (name, model) in enumerate(models.items()):
        ndcg = None
        with parallel.at(0.5 + done / len(models) / 2):
            if ranked:
                predicted, ndcg = _predict_and_rank(model, split)
            else:
                predicted = predict_hidden(model, split.test)
        for items, cells in ("all", np.arange(len(truth))), ("cold", cold):
            for block, part in enumerate(np.array_split(cells, blocks)):
                scores = Scores(predicted.values[part], predicted.fallback[part])
                row = {"predictor": name, "kept": about["kept"], "items": items}
                row |= {"fold": about["fold"] + block, "ratings": len(part)}
                row |= rating_metrics(scores, truth[part], train.scale)
                if ndcg is not None and items == "all":
                    own = np.array_split(ndcg, blocks)[block]
                    row["ndcg"] = own.mean() if len(own) else np.nan
                rows.append(row | {"split": about["split"]})
    return rows, [note for model in models.values() for note in model.notes]


def _predict_and_rank(model: Model, split: Split) -> tuple[Scores, np.ndarray]:
    """From one pass of scoring: each hidden rating, and the nDCG of each user who has a like."""
    check_predicts_ratings(model)
    test = split.test
    users, rows = np.unique(test.user_positions, return_inverse=True)
    hits, values, fallback = [], [], []
    for part, scores, found in top_hits(model, test, _RANKED_K, users, split.train):
        own = slice(*np.searchsorted(rows, [part.start, part.stop]))
        cells = rows[own] - part.start, test.item_positions[own]
        hits.append(found)
        values.append(scores.values[cells])
        fallback.append(scores.fallback[cells])
    ndcg = ranking(np.vstack(hits), np.diff(test.liked.indptr)[users], _RANKED_K).ndcg
    return Scores(np.concatenate(values), np.concatenate(fallback)), ndcg[~np.isnan(ndcg)]
