"""Items that people rate one after another, such as sequels, are closely related."""

import numpy as np
from scipy import sparse

from engine._sparse import repeat_rows, with_data
from engine.data.dataset import Dataset

MOST_RATINGS = 2_000_000
"""At most about this many ratings are read, which bounds the time and memory."""

# These were searched for held-out nDCG on the film sample and MovieLens 100K.
_REACH = 3
"""Ratings up to this many places apart count as a transition."""
_LONGEST_TIE = 12
"""More ratings than this with one time were imported, and are in no order."""
_REPEATS_POWER, _SOURCE_POPULARITY_POWER, _TARGET_POPULARITY_POWER = 1.5, 1.7, 0.6
_POPULARITY_SMOOTHING = 10


def stride(data: Dataset) -> int:
    """One user in this many is read."""
    return data.observed.nnz // MOST_RATINGS + 1


def transition_weights(data: Dataset, interests: np.ndarray) -> sparse.csr_array:
    """Items × items: how often the second was liked within three ratings of the first.

    Repeats count for more than their number, well-known items for less, and the weaker half of
    the links is dropped. On large data, an even sample of the users is read. Times that leave most
    ratings in no order give no links.
    """
    n_items = len(data.items)
    cells = _in_order(data)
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
    raters = np.bincount(items, minlength=n_items).astype(np.float32) + _POPULARITY_SMOOTHING
    by_chance = repeat_rows(counts, raters**_SOURCE_POPULARITY_POWER)
    by_chance *= (raters**_TARGET_POPULARITY_POWER)[counts.indices]
    links = with_data(counts, counts.data**_REPEATS_POWER / by_chance)
    if links.nnz:
        links.data[links.data < np.median(links.data)] = 0
        links.eliminate_zeros()
    return links


def _in_order(data: Dataset) -> np.ndarray:
    """Cells by user and time, less the long runs that share one time, as imports leave them."""
    if data.times is None:
        return np.zeros(0, dtype=int)
    read = np.flatnonzero(data.rows % stride(data) == 0)
    # Shuffled first, since equal times say nothing about order.
    cells = np.random.default_rng(0).permutation(read[~np.isnat(data.times[read])])
    cells = cells[np.lexsort((data.times[cells].view(np.int64), data.rows[cells]))]
    users, times = data.rows[cells], data.times[cells]
    run = np.zeros(len(cells), dtype=int)
    run[1:] = np.cumsum((users[1:] != users[:-1]) | (times[1:] != times[:-1]))
    cells = cells[np.bincount(run)[run] <= _LONGEST_TIE]
    return cells if 2 * len(cells) > len(read) else cells[:0]
