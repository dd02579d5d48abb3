"""Items that people rate one after another, such as sequels, are closely related."""

import numpy as np
from scipy import sparse

from engine.data.dataset import Dataset
from engine.predictors.histories import refill, spread

MOST_RATINGS = 2_000_000
_REACH = 3


def successions(data: Dataset, interests: np.ndarray) -> sparse.csr_array:
    """Items × items: how often the second was liked within three ratings of the first.

    Repeats count for more than their number, and well-known items for less. On large data, an
    even sample of the users is read.
    """
    n_items = len(data.items)
    if data.times is None:
        return sparse.csr_array((n_items, n_items), dtype=np.float32)
    stride = data.observed.nnz // MOST_RATINGS + 1
    cells = np.flatnonzero((data.rows % stride == 0) & ~np.isnat(data.times))
    cells = np.random.default_rng(0).permutation(cells)  # equal times say nothing about order
    cells = cells[np.lexsort((data.times[cells].view(np.int64), data.rows[cells]))]
    users, items = data.rows[cells], data.observed.indices[cells]
    liking = np.maximum(interests[cells], 0) ** 2
    sources, targets, strengths = [], [], []
    for gap in range(1, _REACH + 1):
        early = np.flatnonzero(users[gap:] == users[:-gap])
        for first, second in (early, early + gap), (early + gap, early):
            sources.append(items[first])
            targets.append(items[second])
            strengths.append(liking[second] * (1 - (gap - 1) / _REACH))
    pairs = np.concatenate(sources), np.concatenate(targets)
    counts = sparse.csr_array((np.concatenate(strengths), pairs), shape=(n_items, n_items))
    raters = np.bincount(items, minlength=n_items).astype(np.float32) + 10
    chance = spread(counts, raters**SA) * (raters**SB)[counts.indices]
    return refill(counts, counts.data**SP / chance)


SA, SB, SP = 1.9, 0.8, 1.5
