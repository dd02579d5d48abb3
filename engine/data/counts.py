"""Ratings from counts, such as plays or purchases, by each person's own counts alone."""

import numpy as np
from scipy import sparse


def ratings_from_counts(counts: sparse.csr_array, low: float, high: float) -> sparse.csr_array:
    """A rating for each count: its rank among that person's counts, over that of their highest.

    Equal counts share their mean rank. So a person's most played item gets the top of the scale,
    more plays never give a lower rating, and bare picks, which are all equal, all get the top.

    >>> ratings_from_counts(sparse.csr_array([[1, 900, 7, 2], [0, 3, 3, 0]]), 1, 5).toarray()
    array([[2., 5., 4., 3.],
           [0., 5., 5., 0.]], dtype=float32)
    """
    rows = np.repeat(np.arange(counts.shape[0], dtype=np.int64), np.diff(counts.indptr))
    # The bits of a float that is not negative sort as its value does, so one key sorts by both.
    keys = rows << 32 | counts.data.astype(np.float32).view(np.uint32)
    tied_keys, tie_of, tie_sizes = np.unique(keys, return_inverse=True, return_counts=True)
    tie_rows = tied_keys >> 32
    mean_ranks = tie_sizes.cumsum() - (tie_sizes - 1) / 2 - counts.indptr[tie_rows]
    top_ranks = mean_ranks[np.searchsorted(tie_rows, tie_rows, side="right") - 1]
    ratings = (low + (high - low) * mean_ranks / top_ranks).astype(np.float32)
    return sparse.csr_array((ratings[tie_of], counts.indices, counts.indptr), shape=counts.shape)
