"""People's rating histories as the sparse rows that models multiply."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from scipy import sparse

from engine.data.dataset import Dataset
from engine.data.person import Person

_MOST_COPIED = 2_000_000
_CROSS_SECTION = 64


def stack(people: Sequence[Person], n_items: int) -> sparse.csr_array:
    """People × items, holding their ratings."""
    indptr = np.cumsum([0, *(len(person.items) for person in people)], dtype=np.int32)
    ratings = np.concatenate([person.ratings for person in people], dtype=np.float32)
    items = np.concatenate([person.items for person in people]).astype(np.int32)
    return sparse.csr_array((ratings, items, indptr), shape=(len(people), n_items))


def refill(matrix: sparse.csr_array, values: np.ndarray | float) -> sparse.csr_array:
    """The same cells, holding other values."""
    filled = np.broadcast_to(values, matrix.nnz).astype(np.float32)
    return sparse.csr_array((filled, matrix.indices, matrix.indptr), shape=matrix.shape)


def spread(matrix: sparse.csr_array, by_row: np.ndarray) -> np.ndarray:
    """Each row's value, repeated for each of its cells."""
    return np.repeat(by_row, np.diff(matrix.indptr), axis=0)


def product(histories: sparse.csr_array, table: sparse.csr_array) -> np.ndarray:
    """`histories @ table` as a dense array.

    For a few histories, summing a copy of the rows that they name takes a third of the time.
    """
    if (table.indptr[histories.indices + 1] - table.indptr[histories.indices]).sum() > _MOST_COPIED:
        return (histories @ table).toarray()
    rows = table[histories.indices]
    cells = rows.data * spread(rows, histories.data), rows.indices, rows.indptr[histories.indptr]
    return sparse.csr_array(cells, shape=(histories.shape[0], table.shape[1])).toarray()


def row_means(matrix: sparse.csr_array, prior: float, strength: float = 1e-9) -> np.ndarray:
    """The mean of each row's cells, as if it also held `strength` cells of the value `prior`."""
    totals = matrix @ np.ones(matrix.shape[1])
    return (totals + strength * prior) / (np.diff(matrix.indptr) + strength)


def strongest(table: np.ndarray, count: int) -> sparse.csr_array:
    """Only the `count` largest cells of each row."""
    rows, columns = table.shape
    if count >= columns:
        return sparse.csr_array(table)
    kept = np.sort(np.argpartition(table, -count, axis=1)[:, -count:], axis=1).astype(np.int32)
    values = np.take_along_axis(table, kept, axis=1).ravel()
    indptr = np.arange(rows + 1, dtype=np.int32) * count
    best = sparse.csr_array((values, kept.ravel(), indptr), shape=table.shape)
    best.eliminate_zeros()
    return best


def batches(sizes: np.ndarray, budget: int) -> list[slice]:
    """Cut a sequence into runs whose sizes add up to about `budget`, or that hold one element."""
    starts = np.flatnonzero(np.diff((np.cumsum(sizes) - sizes) // budget, prepend=-1))
    return [slice(*edges) for edges in pairwise([*starts.tolist(), len(sizes)])]


def cross_section(data: Dataset) -> list[Person]:
    """A few users, evenly spaced from the one with the fewest ratings to the most."""
    by_count = np.argsort(data.user_counts, kind="stable")
    places = (np.arange(_CROSS_SECTION) + 0.5) * len(by_count) / _CROSS_SECTION
    return data.people(data.users[by_count[np.unique(places.astype(int))]])


def mean_rating(data: Dataset) -> float:
    """The mean of all ratings, or the middle of the scale if there are none."""
    ratings = data.matrix.data
    return float(ratings.mean(dtype=float)) if len(ratings) else sum(data.scale) / 2
