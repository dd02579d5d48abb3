"""Implicit ALS, and the sparsity paper's ratings from play counts (its Eq. 4–6).

After Hu, Koren and Volinsky (2008): the preference for an item is 1 if it was played, and the
confidence in that is 1 + α·plays. Plays enter as log(1 + plays), their other form, so that one α
serves both a handful of purchases and 350,000 listens. The paper's Eq. 5 is linear, and its
Eq. 6 sums over played cells alone, where this sums over all, as Hu, Koren and Volinsky do.
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from engine._lazy import lazy_property
from engine.data.dataset import Scale
from engine.progress import report
from engine.threads import one_blas_thread

# The fit's defaults. How they were chosen was not recorded.
FACTORS, ALPHA, REGULARIZATION, ITERATIONS = 32, 4.0, 20.0, 10


@dataclass(frozen=True, eq=False)
class Factors:
    """A taste vector for each user and item; their dot product estimates the preference."""

    users: np.ndarray
    items: np.ndarray
    alpha: float
    regularization: float

    @lazy_property
    def _gram(self) -> np.ndarray:
        items = self.items.astype(float)
        return items.T @ items + self.regularization * np.eye(items.shape[1])

    def fold_in(self, items: np.ndarray, counts: np.ndarray) -> np.ndarray:
        """The vector of someone who played the items at these positions so many times."""
        return self.shares(items, counts).sum(axis=1).astype(np.float32)

    def shares(self, items: np.ndarray, counts: np.ndarray) -> np.ndarray:
        """Factors × played items: what each item adds to that vector."""
        played, weights = self.items[items].astype(float), confidence(counts, self.alpha)
        gram = self._gram + played.T @ (played * (weights - 1)[:, None])
        return np.linalg.solve(gram, played.T * weights)


def confidence(counts: np.ndarray, alpha: float) -> np.ndarray:
    """1 + α·log(1 + plays)."""
    return 1 + alpha * np.log1p(counts, dtype=np.float32)


def fit_factors(
    counts: sparse.csr_array,
    *,
    factors: int = FACTORS,
    alpha: float = ALPHA,
    regularization: float | None = None,
    iterations: int = ITERATIONS,
    seed: int = 0,
) -> Factors:
    """Fit implicit ALS to users × items counts, which must not be negative."""
    from implicit.cpu.als import AlternatingLeastSquares

    if regularization is None:  # at full strength it leaves small data one factor: popularity
        regularization = min(REGULARIZATION, max(counts.nnz, 1) ** 0.5 / 10)
    weights = confidence(counts.data, alpha)
    parts = weights, counts.indices, counts.indptr
    matrix = sparse.csr_matrix(parts, shape=counts.shape, copy=True)  # implicit wants it writable
    # On a small table, implicit's threads (0 is all cores) spend longer waiting than working.
    threads = 1 if counts.nnz < 10_000 else 0
    with one_blas_thread():  # implicit runs its own threads
        solver = AlternatingLeastSquares(
            factors, regularization, iterations=iterations, random_state=seed, num_threads=threads
        )
        solver.fit(
            matrix,
            show_progress=False,
            callback=lambda step, *_: report((step + 1) / iterations, "Learning tastes"),
        )
    return Factors(solver.user_factors, solver.item_factors, alpha, regularization)


def played_preferences(observed: sparse.csr_array, fitted: Factors) -> np.ndarray:
    """The factors' dot product at each played cell, aligned with `observed.data`."""
    rows = observed.tocoo(copy=False).row
    products = np.empty(observed.nnz, np.float32)
    for start in range(0, observed.nnz, 100_000):
        part = slice(start, start + 100_000)
        users, items = fitted.users[rows[part]], fitted.items[observed.indices[part]]
        products[part] = np.einsum("ij,ij->i", users, items)
    return products


def plays_to_ratings(
    observed: sparse.csr_array, scale: Scale, fitted: Factors | None = None
) -> sparse.csr_array:
    """A rating for each played cell: its preference's percentile among its user's, on the scale.

    Raw products bunch near 1 for heavy listeners and near 0 for light ones. Percentiles give
    everyone favourites and also-rans, so a quarter of each person's items count as liked.
    """
    ratings = np.empty(observed.nnz, np.float32)
    if observed.nnz:
        products = played_preferences(observed, fitted or fit_factors(observed))
        sizes = np.diff(observed.indptr)
        rows = observed.tocoo(copy=False).row
        order = np.argsort(rows * 8.0 + products.clip(-3, 3))
        ranks = np.arange(1, observed.nnz + 1, dtype=np.int32) - observed.indptr[rows]
        ratings[order] = scale.low + (scale.high - scale.low) * ranks / sizes[rows]
    return sparse.csr_array((ratings, observed.indices, observed.indptr), shape=observed.shape)
