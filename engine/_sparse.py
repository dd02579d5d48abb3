"""Small operations on CSR matrices that SciPy lacks, or does slowly."""

from collections.abc import Sequence
from copy import copy
from functools import lru_cache
from itertools import pairwise

import numpy as np
import pandas as pd
from scipy import sparse

CELLS_AT_ONCE = 4_000_000
"""The size of a dense working block: 16 MB in single precision, however large the data is."""


def from_arrays(
    values: np.ndarray, indices: np.ndarray, indptr: np.ndarray, width: int
) -> sparse.csr_array:
    """A matrix of arrays that are known to be valid.

    SciPy's constructor checks them, which takes as long as a small product does.
    """
    matrix = copy(_empty(len(indptr) - 1, width))
    matrix.data, matrix.indices, matrix.indptr = values, indices, indptr
    return matrix


@lru_cache(maxsize=16)
def _empty(rows: int, columns: int) -> sparse.csr_array:
    return sparse.csr_array((rows, columns), dtype=np.float32)


def with_data(matrix: sparse.csr_array, values: np.ndarray | float) -> sparse.csr_array:
    """The same cells, holding other values in single precision."""
    filled = np.empty(len(matrix.indices), np.float32)
    filled[:] = values
    return from_arrays(filled, matrix.indices, matrix.indptr, matrix.shape[1])


def repeat_rows(matrix: sparse.csr_array, by_row: np.ndarray) -> np.ndarray:
    """Each row's value, repeated for each of its stored cells."""
    return np.repeat(by_row, matrix.indptr[1:] - matrix.indptr[:-1], axis=0)


def flat_positions(matrix: sparse.csr_array) -> np.ndarray:
    """Where the stored cells lie in a dense array of the same shape, for its `put` and `take`."""
    rows, width = matrix.shape
    return repeat_rows(matrix, np.arange(rows) * width) + matrix.indices


def look_up(
    matrix: sparse.csr_array, rows: np.ndarray, columns: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The values at these cells, and whether each is stored, since a stored value may be zero."""
    return matrix[rows, columns], with_data(matrix, 1)[rows, columns] > 0


def dense_product(left: sparse.csr_array, right: sparse.csr_array) -> np.ndarray:
    """`left @ right` as a dense array.

    For a few rows, summing a copy of the rows of `right` that they name takes a third of the time.
    """
    if (right.indptr[left.indices + 1] - right.indptr[left.indices]).sum() > CELLS_AT_ONCE // 2:
        return (left @ right).toarray()
    rows = right[left.indices]
    cells = rows.data * repeat_rows(rows, left.data), rows.indices, rows.indptr[left.indptr]
    return from_arrays(*cells, right.shape[1]).toarray()


def row_means(matrix: sparse.csr_array, prior: float, strength: float = 1e-9) -> np.ndarray:
    """The mean of each row's cells, as if it also held `strength` cells of the value `prior`."""
    totals = matrix @ np.ones(matrix.shape[1])
    return (totals + strength * prior) / (np.diff(matrix.indptr) + strength)


def top_per_row(table: np.ndarray, count: int) -> sparse.csr_array:
    """Only the `count` largest cells of each row of a dense table."""
    rows, columns = table.shape
    if count >= columns:
        return sparse.csr_array(table)
    kept = np.sort(np.argpartition(table, -count, axis=1)[:, -count:], axis=1).astype(np.int32)
    values = np.take_along_axis(table, kept, axis=1).ravel()
    indptr = np.arange(rows + 1, dtype=np.int32) * count
    best = sparse.csr_array((values, kept.ravel(), indptr), shape=table.shape)
    best.eliminate_zeros()
    return best


def indicators(labels: Sequence[Sequence[str]]) -> sparse.csr_array:
    """Rows × distinct labels in order of first appearance, with 1 where the row has the label."""
    codes, names = pd.factorize(np.array([name for row in labels for name in row], dtype=object))
    indptr = np.cumsum([0, *map(len, labels)])
    shape = len(labels), len(names)
    return sparse.csr_array((np.ones(len(codes), np.float32), codes, indptr), shape=shape)


def batches(sizes: np.ndarray, budget: int | None = None) -> list[slice]:
    """Cut a sequence into runs whose sizes add up to about `budget`, or that hold one element.

    The budget defaults to `CELLS_AT_ONCE`.

    >>> batches(np.full(5, 10), budget=20)
    [slice(0, 2, None), slice(2, 4, None), slice(4, 5, None)]
    """
    offsets = np.cumsum(sizes) - sizes
    starts = np.flatnonzero(np.diff(offsets // (budget or CELLS_AT_ONCE), prepend=-1))
    return [slice(*edges) for edges in pairwise([*starts.tolist(), len(sizes)])]


def randomized_svd(
    matrix: sparse.csr_array, rank: int, iterations: int = 4, seed: int | np.random.Generator = 0
) -> tuple[np.ndarray, np.ndarray]:
    """The largest singular values, falling, and their right singular vectors as columns.

    This is subspace iteration (Halko, Martinsson and Tropp 2011, Algorithm 4.4). scikit-learn has
    it too, but takes longer to import than a first recommendation takes to make. Directions
    whose singular value is lost in rounding are left out, so there may be fewer than `rank`.

    >>> values, vectors = randomized_svd(sparse.diags_array([2.0, 0.0, 3.0]).tocsr(), rank=3)
    >>> values.round(3).tolist(), vectors.shape
    ([3.0, 2.0], (3, 2))
    """
    rows = matrix.shape[0]
    basis = np.random.default_rng(seed).standard_normal((rows, min(rank, rows)), dtype=np.float32)
    for _ in range(iterations):
        basis = np.linalg.qr(matrix @ (matrix.T @ basis)).Q
    projected = matrix.T @ basis
    squares, rotation = np.linalg.eigh((projected.T @ projected).astype(float))
    kept = np.flatnonzero(squares > 1e-6 * squares.max(initial=0))[::-1]
    values = np.sqrt(squares[kept])
    vectors = projected @ (rotation[:, kept] / values).astype(projected.dtype)
    return values.astype(projected.dtype), vectors
