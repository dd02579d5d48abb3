"""EASE (Steck 2019): each item's column regressed on all the others, in closed form.

With P = (XᵀX + λI)⁻¹, the weight of item i on item j is −P_ij / P_jj, and 0 on itself.
"""

import numpy as np
from scipy import sparse

from engine._sparse import batches, dense_product, repeat_rows, top_per_row, with_data
from engine.progress import report

LARGEST_SIDE = 4096
"""No dense square is larger than this."""
TAIL_LINKS = 64

_CELLS_AT_ONCE = 4_000_000


class ByUser:
    """Exact through a users × users inverse, for few users and any number of items."""

    def __init__(self, table: sparse.csr_array, penalty: float) -> None:
        by_item = table.T.tocsr()
        self._inverse = _ridge_inverse(by_item, penalty)
        leverage = np.empty(table.shape[1], np.float32)
        for part in batches(np.full(table.shape[1], table.shape[0]), _CELLS_AT_ONCE // 16):
            block = by_item[part]
            rows = repeat_rows(block, np.arange(block.shape[0]))
            terms = (block @ self._inverse)[rows, block.indices] * block.data
            leverage[part] = np.bincount(rows, terms, block.shape[0])
        # The weights are sources · inverse · targetsᵀ + links, whose diagonals cancel.
        self._sources = by_item
        self._targets = with_data(table, table.data / (1 - leverage)[table.indices]).T
        self._links = sparse.diags_array(leverage / (leverage - 1), format="csr")

    def add(self, links: sparse.csr_array) -> None:
        """Add items × items weights from elsewhere."""
        self._links += links

    def apply(self, histories: sparse.csr_array) -> np.ndarray:
        """Histories × items."""
        sums = dense_product(histories, self._links)
        sums += (self._targets @ (dense_product(histories, self._sources) @ self._inverse).T).T
        return sums

    def weights(self, items: np.ndarray, target: int) -> np.ndarray:
        """The weight of each of `items` on `target`."""
        raters = self._inverse @ self._targets[[target]].toarray()[0]
        return self._sources[items] @ raters + _column(self._links, items, target)


class ByItem:
    """Through an items × items inverse, for any number of users. Exact up to `head` items.

    Beyond that, the most rated items form the head. Each other item is regressed on the head and
    keeps its strongest links, both ways, as the block inverse gives them when such items are
    taken to be independent of one another.
    """

    def __init__(self, table: sparse.csr_array, penalty: float, head: int) -> None:
        n_items = table.shape[1]
        ranked = np.argsort(-np.bincount(table.indices, minlength=n_items), kind="stable")
        ranked = ranked.astype(np.int32)
        self._head, tail = np.sort(ranked[:head]), np.sort(ranked[head:])
        self._place = np.full(n_items, -1, np.int32)
        self._place[self._head] = np.arange(len(self._head))
        known = table[:, self._head]
        inverse = _ridge_inverse(known, penalty)
        precision = inverse.diagonal().copy()
        self._links = sparse.csr_array((n_items, n_items), dtype=np.float32)
        if len(tail):
            weights, variances = _regress(table[:, tail].T.tocsr(), known, inverse, penalty)
            back = weights.data / variances[weights.row] / precision[weights.col]
            ends = self._head[weights.col], tail[weights.row]
            cells = np.concatenate(ends), np.concatenate(ends[::-1])
            self._links = sparse.csr_array((np.r_[weights.data, back], cells), self._links.shape)
        inverse /= -precision
        np.fill_diagonal(inverse, 0)
        self._dense = inverse

    def add(self, links: sparse.csr_array) -> None:
        """Add items × items weights from elsewhere."""
        if len(self._head) < len(self._place):
            self._links += links
        else:
            self._dense[links.tocoo().coords] += links.data

    def apply(self, histories: sparse.csr_array) -> np.ndarray:
        """Histories × items."""
        if len(self._head) == histories.shape[1]:
            return histories @ self._dense
        places = self._place[histories.indices]
        cells = histories.data * (places >= 0), np.maximum(places, 0), histories.indptr
        known = sparse.csr_array(cells, shape=(histories.shape[0], len(self._head)))
        sums = dense_product(histories, self._links)
        sums[:, self._head] += known @ self._dense
        return sums

    def weights(self, items: np.ndarray, target: int) -> np.ndarray:
        """The weight of each of `items` on `target`."""
        rows, column = self._place[items], self._place[target]
        within_head = self._dense[rows, column] * ((rows >= 0) & (column >= 0))
        return within_head + _column(self._links, items, target)


def solve(table: sparse.csr_array, penalty: float) -> ByUser | ByItem:
    """Whichever form is exact and quick for this shape of users × items."""
    n_users, n_items = table.shape
    if n_users <= LARGEST_SIDE and n_items > min(LARGEST_SIDE, 2 * n_users):
        return ByUser(table, penalty)
    return ByItem(table, penalty, LARGEST_SIDE)


def _column(links: sparse.csr_array, items: np.ndarray, target: int) -> np.ndarray:
    return links[items][:, [target]].toarray()[:, 0]


def _ridge_inverse(table: sparse.csr_array, penalty: float) -> np.ndarray:
    """(tableᵀ·table + penalty·I)⁻¹."""
    from scipy.linalg import blas, lapack

    n_rows, side = table.shape
    gram = np.zeros((side, side), np.float32, order="F")
    for part in batches(np.full(n_rows, side), _CELLS_AT_ONCE):
        report(0.6 * part.start / n_rows, "Learning what goes together")
        gram = blas.ssyrk(1, table[part].toarray().T, beta=1, c=gram, overwrite_c=True)
    gram[np.diag_indices(side)] += penalty
    upper = lapack.spotri(lapack.spotrf(gram, overwrite_a=True)[0], overwrite_c=True)[0]
    return np.ascontiguousarray(upper + np.triu(upper, 1).T)


def _regress(
    targets: sparse.csr_array, known: sparse.csr_array, inverse: np.ndarray, penalty: float
) -> tuple[sparse.coo_array, np.ndarray]:
    """Each row of `targets` on the columns of `known`: its top weights, and what is left over."""
    variances = penalty + with_data(targets, targets.data**2).sum(axis=1)
    blocks = []
    for part in batches(np.full(targets.shape[0], len(inverse)), _CELLS_AT_ONCE):
        report(0.6 + 0.4 * part.start / targets.shape[0], "Placing the less known items")
        shared = (targets[part] @ known).toarray()
        weights = shared @ inverse
        variances[part] -= np.einsum("ij,ij->i", weights, shared)
        blocks.append(top_per_row(weights, TAIL_LINKS))
    return sparse.vstack(blocks, format="coo"), variances
