"""The registry of strategies, and the steps that they share.

A strategy is `f(scores, k)`: from members × items to k column positions, best first. Its scores
are finite and not negative, and k is at most the number of columns. It is also handed whichever
of these keyword-only arguments it declares:

    weights     each member's say, averaging 1
    threshold   the share of their best score under which a member is unhappy
    past        what each member got in earlier rounds

Two traits are promises. "anonymous": the order of the members does not matter. "nested": a
shorter list is the start of a longer one.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from engine.methods import Registry

STRATEGIES: Registry[np.ndarray] = Registry("strategy")

ITEM_BY_ITEM = ("anonymous", "nested")
MASTHOFF = "Masthoff, Group modeling, UMUAI 2004"

_FEW_CELLS = 20_000
_PROBES = 64

Gain = Callable[[np.ndarray, np.ndarray], np.ndarray]


class Past(NamedTuple):
    """Rounds × members: the total score that each got, and its share of the most they could."""

    awarded: np.ndarray
    satisfaction: np.ndarray


def top(values: np.ndarray, k: int, then: np.ndarray | None = None) -> np.ndarray:
    """The positions of the k highest values. Ties go to the highest `then`, then to the first.

    >>> top(np.array([1, 3, 2, 3]), 3).tolist()
    [1, 3, 2]
    """
    k = min(k, len(values))
    near = np.flatnonzero(values >= np.partition(values, -k)[-k])
    keys = (-values[near],) if then is None else (-then[near], -values[near])
    return near[np.lexsort(keys)[:k]]


def favourites(scores: np.ndarray, k: int) -> np.ndarray:
    """Members × k: each member's own list."""
    return np.array([top(row, k) for row in scores])


def weighted_total(scores: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Σ w·r by item. The last bits are dropped, so that rounding error does not break a tie."""
    total = np.zeros(scores.shape[1])
    for weight, row in zip(weights, scores, strict=True):
        total += weight * row
    grain = np.spacing(np.abs(total).max()) * 2**16
    return np.rint(total / grain) * grain


def greedy(
    scores: np.ndarray, k: int, gain: Gain, ceiling: Callable[[np.ndarray], np.ndarray]
) -> np.ndarray:
    """Add the item with the highest `gain(awarded, columns of scores)`, k times.

    `awarded` is a column of each member's total so far. `ceiling(awarded)` is a cheap upper bound
    on every item's gain. It rules out most of a large catalogue without changing the result.
    """
    free = np.ones(scores.shape[1], dtype=bool)
    awarded = np.zeros((len(scores), 1))
    probes = top(ceiling(awarded), k + _PROBES)
    chosen = []
    for _ in range(k):
        hopeful = free
        if scores.size > _FEW_CELLS:
            reached = gain(awarded, scores.take(probes[free[probes]], axis=1)).max()
            hopeful = free & (ceiling(awarded) >= reached - 1e-9 * abs(reached))
        columns = np.flatnonzero(hopeful)
        best = columns[gain(awarded, scores.take(columns, axis=1)).argmax()]
        chosen.append(best)
        free[best] = False
        awarded = awarded + scores[:, [best]]
    return np.array(chosen)
