"""What each shortlist and sample costs in quality, forced on real data where the whole is known."""

from collections.abc import Iterator
from unittest.mock import patch

import numpy as np

import engine
from benchmarks.harness import Row, data_sets
from engine.evaluation import Split, accuracy, holdout, personal_ranking
from engine.predictors import ease, item_similarity, sessions

HEADS = 1500, 500
STRIDE_AT_32_MILLION = 17
SHORTEST = 20


def match_ndcg(split: Split) -> float:
    """Held-out nDCG@10 of users' own lists."""
    return float(personal_ranking(engine.fit(split.train), split.test)["ndcg"].mean())


def match_losses(name: str, split: Split) -> Iterator[Row]:
    """With few items modelled in full, and with sessions from few users."""
    train, whole = split.train, match_ndcg(split)

    def row(change: str, note: str = "") -> Row:
        work = f"match nDCG@10, {change}"
        return Row(work, name, match_ndcg(split), "exact", whole, None, "", False, note)

    for head in HEADS:
        covered = np.sort(train.item_counts)[-head:].sum() / train.observed.nnz
        with patch.object(ease, "LARGEST_SIDE", head):
            found = row(f"{head:,} items in full", f"they hold {covered:.0%} of the ratings")
        yield found
    if train.times is not None:
        with patch.object(sessions, "stride", return_value=STRIDE_AT_32_MILLION):
            found = row(f"sessions from one user in {STRIDE_AT_32_MILLION}")
        yield found


def sparse_cf_losses(name: str, split: Split) -> Iterator[Row]:
    """With the SVR run on a shortlist of neighbours, beside every pair."""
    n_items = len(split.train.items)

    def rmse(length: int) -> float:
        with patch.object(item_similarity, "PAIR_BUDGET", length * n_items):
            return accuracy(engine.fit(split.train, "sparse-cf"), split.test)["rmse"]

    whole = rmse(n_items)
    for length in item_similarity.PAIR_BUDGET // n_items, SHORTEST:
        work = f"sparse-cf RMSE, {length} neighbours an item"
        yield Row(work, name, rmse(length), "every pair", whole, None, "")


def run() -> Iterator[Row]:
    """A fifth of each user's ratings is hidden."""
    for name, data in data_sets("ml-1m-half", "lastfm-2k"):
        yield from match_losses(name, holdout(data, 0.2, seed=0))
    for name, data in data_sets("ml-100k"):
        yield from sparse_cf_losses(name, holdout(data, 0.2, seed=0))
