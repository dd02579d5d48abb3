"""How many of the items that people went on to like a list holds, and how near its top."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd

from engine import progress
from engine._sparse import batches
from engine.data.dataset import Dataset
from engine.evaluation.splits import HeldOut
from engine.groups import top
from engine.predictors.model import Model, Scores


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
    longest = min(np.max(k), max(np.max(likes, initial=0), hits.shape[-1]))
    discounts = 1 / np.log2(np.arange(longest) + 2)
    ideal = np.r_[np.nan, discounts.cumsum()][np.minimum(likes, k)]
    found = np.where(likes > 0, hits.sum(axis=-1), np.nan)
    gain = hits @ discounts[: hits.shape[-1]]
    return Ranking(gain / ideal, found / np.maximum(likes, 1), np.minimum(found, 1), found)


def personal_ranking(
    model: Model, test: HeldOut, k: int = 10, user_positions: np.ndarray | None = None
) -> pd.DataFrame:
    """Judge each user's own top k, among all the items that they have not rated.

    Parameters
    ----------
    model : Model
        Fitted on the split's training side.
    test : HeldOut
    k : int
    user_positions : numpy.ndarray, optional
        Positions in `Dataset.users`. By default everyone with a hidden like.

    Returns
    -------
    pandas.DataFrame
        By user id: ndcg, recall, hit_rate and hits.

    Examples
    --------
    >>> import engine
    >>> train, test = engine.evaluation.holdout(engine.load("classroom"))
    >>> float(personal_ranking(engine.fit(train), test, k=15)["recall"].min())
    1.0
    """
    likes = np.diff(test.liked.indptr)
    users = np.flatnonzero(likes) if user_positions is None else user_positions
    hits = np.zeros((len(users), min(k, len(model.data.items))), dtype=bool)
    for part, _, found in top_hits(model, test, k, users, model.data):
        hits[part] = found
    return pd.DataFrame(ranking(hits, likes[users], k)._asdict(), index=model.data.users[users])


def top_hits(
    model: Model, test: HeldOut, k: int, user_positions: np.ndarray, seen: Dataset
) -> Iterator[tuple[slice, Scores, np.ndarray]]:
    """For each batch of users: their scores, and which of their top k are hidden likes.

    Nothing in `seen` is offered. For a model of thinned data, that is the data before thinning.
    """
    data = model.data
    for part in batches(np.full(len(user_positions), len(data.items))):
        progress.report(part.start / len(user_positions), "Ranking items")
        batch = user_positions[part]
        scores = model.score(data.people(data.users[batch]))
        offered = scores.values.copy()
        offered[seen.observed[batch].tocoo().coords] = -np.inf
        best = np.array([top(row, k) for row in offered])
        yield part, scores, np.take_along_axis(test.liked[batch].toarray(), best, axis=1)
