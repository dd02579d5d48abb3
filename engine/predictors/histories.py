"""People's rating histories as the sparse rows that models multiply."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from engine.data.person import Person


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


def row_means(matrix: sparse.csr_array, prior: float, strength: float = 1e-9) -> np.ndarray:
    """The mean of each row's cells, as if it also held `strength` cells of the value `prior`."""
    totals = matrix @ np.ones(matrix.shape[1])
    return (totals + strength * prior) / (np.diff(matrix.indptr) + strength)
