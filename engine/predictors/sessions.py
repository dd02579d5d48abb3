"""Runs of consecutive ratings, as imagined users: what is rated together is closely related."""

import numpy as np
from scipy import sparse

from engine.data.dataset import Dataset

MOST_RATINGS = 2_000_000
"""At most about this many ratings are read, which bounds the time and memory."""
MOST_ITEMS = 1500
"""Only so many most rated items are read. The others are seldom in one session twice."""

_LENGTH = 24
"""Ratings in a session. Held-out nDCG on the film sample and MovieLens 100K is level near it."""
_CUTS = 4
"""Each history is cut into sessions in this many staggered ways. More gain little."""


def stride(data: Dataset) -> int:
    """One user in this many is read."""
    return data.observed.nnz // MOST_RATINGS + 1


def session_rows(data: Dataset, items: np.ndarray) -> sparse.csr_array:
    """Sessions × `items`, with the same positive value wherever a session has an item.

    Each history is put in order of time and cut into staggered sessions, so that the nearer two
    ratings are, the more they share. Times that leave most ratings in no order give no sessions.
    """
    column_of = np.full(len(data.items), -1, np.int32)
    column_of[items] = np.arange(len(items))
    cells = _in_order(data, column_of[data.observed.indices] >= 0)
    users = data.rows[cells]
    places = np.arange(len(cells)) - np.searchsorted(users, users)
    starts = []
    for cut in range(_CUTS):
        is_start = (places == 0) | (places % _LENGTH == cut * _LENGTH // _CUTS)
        starts.append(np.flatnonzero(is_start) + cut * len(cells))
    indptr = np.concatenate([*starts, [_CUTS * len(cells)]]).astype(np.int32)
    columns = np.tile(column_of[data.observed.indices[cells]], _CUTS)
    parts = np.full(len(columns), _CUTS**-0.5, np.float32), columns, indptr
    return sparse.csr_array(parts, shape=(len(indptr) - 1, len(items)))


def _in_order(data: Dataset, is_wanted: np.ndarray) -> np.ndarray:
    """Cells by user and time, less the long runs that share one time, as imports leave them."""
    if data.times is None:
        return np.zeros(0, dtype=int)
    read = np.flatnonzero(is_wanted & (data.rows % stride(data) == 0))
    # Shuffled first, since equal times say nothing about order.
    cells = np.random.default_rng(0).permutation(read[~np.isnat(data.times[read])])
    cells = cells[np.lexsort((data.times[cells].view(np.int64), data.rows[cells]))]
    users, times = data.rows[cells], data.times[cells]
    is_new_user = np.diff(users, prepend=-1) != 0
    is_new_time = is_new_user.copy()
    is_new_time[1:] |= times[1:] != times[:-1]
    run = np.cumsum(is_new_time)
    is_ordered = np.bincount(run)[run] <= _LENGTH
    has_order = 2 * is_ordered.sum() > len(read) and is_new_time.sum() > is_new_user.sum()
    return cells[is_ordered] if has_order else cells[:0]
