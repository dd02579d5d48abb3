"""The best trade-offs found between the group's mean satisfaction and its worst-off member's."""

from collections.abc import Iterable
from functools import partial

import numpy as np

from engine.groups.aggregation import aggregate
from engine.groups.ballots import Ballot
from engine.groups.metrics import THRESHOLD, TOLERANCE, relative
from engine.groups.recommendation import Recommendation
from engine.groups.strategies import top
from engine.groups.strategies.optimising import by_mean
from engine.groups.strategies.search import balance, reach, shortlist

_FLOORS = 10


def frontier(
    ballot: Ballot,
    k: int = 10,
    *,
    threshold: float = THRESHOLD,
    known: Iterable[Recommendation] = (),
) -> list[Recommendation]:
    """Lists that none found beats on both counts, from the highest mean to the fairest.

    Each is the best mean that `fairest`'s search finds with everyone kept above a rising floor.
    `known` lists of the same ballot and length compete too, so none lies beyond the frontier.
    """
    shares = relative(ballot.scores)
    fairest = aggregate(ballot.scores, "fairest", k, threshold=threshold)
    k = len(fairest)
    lists = [top(shares.sum(axis=0), k), fairest]
    pool = np.union1d(shortlist(shares, k), fairest)
    near = shares.take(pool, axis=1)
    weights, _ = balance(near, k, np.ones((1, len(near))))
    lowest, highest = shares[:, lists].mean(axis=2).min(axis=0)
    for floor in np.linspace(lowest, highest, _FLOORS + 2)[1:-1]:
        floors = np.full(len(near), floor)
        lists.append(pool[reach(near, k, weights[0], floors, partial(_mean_above, floor))])
    lists += [result.columns for result in known if len(result.columns) == k]

    satisfied = shares[:, lists].mean(axis=2)
    worst = satisfied.min(axis=0)
    kept: list[int] = []
    for index in top(satisfied.mean(axis=0).round(12), len(lists), then=worst):
        if not kept or worst[index] > worst[kept[-1]] + TOLERANCE:
            kept.append(index)
    scores = ballot.scores
    return [
        Recommendation(ballot, "fairest", by_mean(scores, lists[index]), scores, threshold)
        for index in kept
    ]


def _mean_above(floor: float, satisfied: np.ndarray) -> np.ndarray:
    return satisfied.mean(axis=0) - 100 * np.maximum(floor - satisfied.min(axis=0), 0)
