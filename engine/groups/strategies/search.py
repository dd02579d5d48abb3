"""Searching among whole lists.

`shares` is members × items, each score as a share of that member's best, so a member's
satisfaction is the mean of their row over the list. For any weights on the members, the best
weighted mean is just a top k. The search finds weights whose top k is nearly right, and then
swaps single items.
"""

from collections.abc import Callable

import numpy as np

from engine.groups.strategies.base import favourites, top

Objective = Callable[[np.ndarray], np.ndarray]
"""From satisfactions, members along the first axis, to values that should be high."""

# The breadth of the search. How these were chosen was not recorded; the fairness benchmark
# compares its results with the exact optimum.
_BY_MEAN = 250
"""How many items are shortlisted for their mean, beyond the k best."""
_REWEIGHTINGS = 30
"""How often weight is moved to the members who are behind."""
_SPARE, _PAIRS = 70, 700
"""The fewest items that may be swapped in, and the fewest swaps weighed at each step."""
_MOVABLE = 16
"""How many of a list's weakest items may be swapped out."""
_SWAPS = 60
"""The length of the walk."""


def shortlist(shares: np.ndarray, k: int) -> np.ndarray:
    """Everyone's own favourites, and the best items by mean."""
    return np.union1d(favourites(shares, k + 10), top(shares.sum(axis=0), k + _BY_MEAN))


def tops(shares: np.ndarray, k: int, weights: np.ndarray) -> np.ndarray:
    """Weightings × k: the best items under each row of weights, in no order."""
    return np.argpartition(weights @ shares, -k, axis=1)[:, -k:]


def balance(shares: np.ndarray, k: int, parties: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each party (a row that marks members), weights that lift its worst-off member.

    Weight moves to whoever the current top k serves worst. Also returns the lowest weighted mean
    that was met, which no list of these items can give to everyone in the party.
    """
    weights = parties / parties.sum(axis=1, keepdims=True)
    best, ceiling = weights.copy(), np.full(len(parties), np.inf)
    by_item = np.ascontiguousarray(shares.T)
    for step in range(_REWEIGHTINGS):
        satisfied = by_item[tops(shares, k, weights)].sum(axis=1) / k
        value = (weights * satisfied).sum(axis=1)
        lower = value < ceiling
        best[lower], ceiling[lower] = weights[lower], value[lower]
        behind = (value[:, None] - satisfied) * parties
        if step == 0:
            unit = np.abs(behind).max(axis=1, keepdims=True) + 1e-9
        weights = weights * np.exp(np.clip(behind / unit, -1, 1) * 1.5 / (1 + step) ** 0.5)
        weights /= weights.sum(axis=1, keepdims=True)
    return best, ceiling


def improve(
    shares: np.ndarray, start: np.ndarray, weights: np.ndarray, guide: Objective, goal: Objective
) -> np.ndarray:
    """The best list by `goal` within one swap of a walk from `start` that follows `guide`.

    The walk takes its best swap even when that is downhill, and may not undo it for a few steps
    (tabu search). It uses the items that are best under `weights`, and more for a short list.
    """
    k, worth = len(start), weights @ shares
    count = max(_SPARE, _PAIRS // k)
    spare = top(worth, k + count)
    spare = spare[~np.isin(spare, start)][:count]
    if not len(spare):
        return start
    start = start[np.argsort(worth[start], kind="stable")]
    listed, kept = start[:_MOVABLE].copy(), start[_MOVABLE:]
    satisfied = shares[:, start].mean(axis=1)
    best, record = listed.copy(), goal(satisfied)
    leaving, joining = shares[:, listed] / k, shares.take(spare, axis=1) / k
    stays_until, waits_until = np.zeros(len(listed)), np.zeros(len(spare))
    for step in range(_SWAPS):
        after = (satisfied[:, None] - leaving)[:, :, None] + joining[:, None, :]
        reached = goal(after)
        if reached.max() > record + 1e-12:
            out, into = divmod(reached.argmax(), len(spare))
            best, record = listed.copy(), reached.max()
            best[out] = spare[into]
        value = guide(after)
        value[stays_until > step] = -np.inf
        value[:, waits_until > step] = -np.inf
        out, into = divmod(value.argmax(), len(spare))
        satisfied = after[:, out, into]
        listed[out], spare[into] = spare[into], listed[out]
        leaving[:, out], joining[:, into] = joining[:, into], leaving[:, out].copy()
        stays_until[out] = step + 1 + min(1 + step % 2, len(listed) - 1)
        waits_until[into] = step + 1 + min(4 + step % 5, len(spare) - 1)
    return np.r_[best, kept]


def best_of(shares: np.ndarray, lists: list[np.ndarray] | np.ndarray, goal: Objective) -> int:
    """Which of the lists is best by `goal`; the first of equals."""
    return int(goal(shares[:, np.asarray(lists)].mean(axis=2)).argmax())


def reach(
    shares: np.ndarray, k: int, weights: np.ndarray, floors: np.ndarray, goal: Objective
) -> np.ndarray:
    """A list with a high mean that keeps each member at their floor, judged by `goal`.

    It starts between equal weights and `weights`, which should favour those who are hard to serve.
    """

    def guide(satisfied: np.ndarray) -> np.ndarray:
        short = np.maximum(floors - satisfied.T, 0).T
        return satisfied.mean(axis=0) - 1.5 * short.sum(axis=0)

    mix = np.linspace(0, 1, 11)[:, None]
    blends = (1 - mix) / len(shares) + mix * weights
    starts = tops(shares, k, blends)
    nearest = best_of(shares, starts, guide)
    return improve(shares, starts[nearest], blends[nearest], guide, goal)
