"""How many of the items that people went on to like a list holds, and how near its top."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from engine.data.dataset import Dataset
from engine.evaluation.splits import HeldOut
from engine.predictors.model import Model

_CELLS_AT_ONCE = 4_000_000


class Ranking(NamedTuple):
    """One value for each person and list; NaN for someone with no hidden like to find."""

    ndcg: np.ndarray
    recall: np.ndarray
    hit_rate: np.ndarray
    hits: np.ndarray


def ranking(hits: np.ndarray, likes: np.ndarray, k: int | np.ndarray) -> Ranking:
    """Score lists of up to `k` items, given people × places of hits and each person's like count.

    nDCG counts a hit in place p as 1 / log₂(p + 1), over the same sum for a perfect list of k.
    Recall is hits over likes. The hit rate is 1 if there is any hit. Leading axes broadcast.

    >>> ranking(np.array([[False, True]]), np.array([1]), k=2).ndcg.round(3)
    array([0.631])
    """
    discounts = 1 / np.log2(np.arange(np.max(k)) + 2)
    ideal = np.r_[np.nan, discounts.cumsum()][np.minimum(likes, k)]
    found = np.where(likes > 0, hits.sum(axis=-1), np.nan)
    gain = hits @ discounts[: hits.shape[-1]]
    return Ranking(gain / ideal, found / np.maximum(likes, 1), np.minimum(found, 1), found)


def personal_ranking(
    model: Model,
    test: HeldOut,
    k: int = 10,
    users: np.ndarray | None = None,
    seen: Dataset | None = None,
) -> pd.DataFrame:
    """nDCG, recall and hit rate of each user's own top k, among all that they have not rated.

    `users` are positions, by default everyone with a hidden like. The rows are labelled by id.
    For a model of thinned data, `seen` is the data before thinning, none of which is offered.
    """
    data, liked = model.data, test.liked
    likes = np.diff(liked.indptr)
    users = np.flatnonzero(likes) if users is None else users
    length = min(k, len(data.items))
    hits = np.zeros((len(users), length), dtype=bool)
    step = max(1, _CELLS_AT_ONCE // len(data.items))
    for first in range(0, len(users), step):
        batch = users[first : first + step]
        costs = -model.score(data.people(data.users[batch])).values
        costs[(seen or data).observed[batch].tocoo().coords] = np.inf
        top = np.argsort(costs, axis=1, kind="stable")[:, :length]
        hits[first : first + step] = np.take_along_axis(liked[batch].toarray(), top, axis=1)
    return pd.DataFrame(ranking(hits, likes[users], k)._asdict(), index=data.users[users])
