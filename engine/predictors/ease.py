"""EASE (Steck 2019): each item's column regressed on all the others, in closed form.

With P = (XᵀX + λI)⁻¹, the weight of item i on item j is −P_ij / P_jj, and 0 on itself. The three
solvers here give those weights at different costs.
"""

import numpy as np
from scipy import sparse

from engine._sparse import (
    CELLS_AT_ONCE,
    batches,
    dense_product,
    from_arrays,
    repeat_rows,
    top_per_row,
    with_data,
)
from engine.errors import InputError
from engine.progress import report

LARGEST_SIDE = 4096
"""No dense square is larger than this, which takes 64 MB."""
TAIL_LINKS = 64
"""How many weights an item outside the head keeps. `benchmarks shortlists` measures the loss."""

_HEAD_PER_CUBE_ROOT = 16
"""An inverse costs the cube of its side, so this keeps its cost in step with the data's size."""
_SMALLEST_HEAD = 2000
"""Sparse data spreads its ratings over many items, and an inverse of this side is still quick."""
_SPARSE_ROW_SHARE = 1 / 32
"""A row that is emptier than this is multiplied sooner as a sparse row (timed, not tuned)."""
_UNEXPLAINED_SHARE = 0.6
"""About this much of an item's variance is its own. With it, `Iterative` comes nearest to the
exact weights on the film sample and MovieLens 100K."""


class Block:
    """Dense weights among some of the items, and none to or from the others."""

    def __init__(self, items: np.ndarray, dense: np.ndarray, n_items: int) -> None:
        self.items, self.dense = items, dense
        self._place = np.full(n_items, -1, np.int32)
        self._place[items] = np.arange(len(items))

    @classmethod
    def solve(
        cls, table: sparse.csr_array, penalty: float, items: np.ndarray, n_items: int
    ) -> "Block":
        """EASE's weights for a table whose columns are these ascending `items`."""
        return cls(items, _as_weights(_ridge_inverse(table, penalty)), n_items)

    def add(self, other: "Block") -> None:
        """Add those of another block's weights that are among this one's items."""
        places = self._place[other.items]
        shared = np.flatnonzero(places >= 0)
        self.dense[np.ix_(places[shared], places[shared])] += other.dense[np.ix_(shared, shared)]

    def apply(self, histories: sparse.csr_array) -> np.ndarray:
        """Histories × all items."""
        if len(self.items) == len(self._place):
            return histories @ self.dense
        places = self._place[histories.indices]
        inside = np.flatnonzero(places >= 0)
        indptr = inside.searchsorted(histories.indptr).astype(np.int32)
        known = from_arrays(histories.data[inside], places[inside], indptr, len(self.items))
        sums = np.zeros(histories.shape, np.float32)
        sums[:, self.items] = known @ self.dense
        return sums

    def weights(self, items: np.ndarray, target: int) -> np.ndarray:
        """The weight of each of `items` on `target`."""
        rows, column = self._place[items], self._place[target]
        return self.dense[rows, column] * ((rows >= 0) & (column >= 0))


class ByUser:
    """Exact through a users × users inverse, for few users and any number of items."""

    def __init__(self, table: sparse.csr_array, penalty: float) -> None:
        by_item = table.T.tocsr()
        self._inverse = _ridge_inverse(by_item, penalty)
        leverage = np.empty(table.shape[1], np.float32)
        # Small blocks stay in the processor's cache.
        for part in batches(np.full(table.shape[1], table.shape[0]), CELLS_AT_ONCE // 16):
            report(0.6 + 0.4 * part.start / table.shape[1], "Learning what goes together")
            block = by_item[part]
            rows = repeat_rows(block, np.arange(block.shape[0]))
            terms = (block @ self._inverse)[rows, block.indices] * block.data
            leverage[part] = np.bincount(rows, terms, block.shape[0])
        # The weights are sources · inverse · targetsᵀ, less its diagonal.
        self._sources = by_item
        self._targets = with_data(table, table.data / (1 - leverage)[table.indices]).T
        self._diagonal = leverage / (1 - leverage)
        self._added: list[Block] = []

    def add(self, block: Block) -> None:
        """Add weights from elsewhere."""
        self._added.append(block)

    def apply(self, histories: sparse.csr_array) -> np.ndarray:
        """Histories × items."""
        sums = with_data(histories, -histories.data * self._diagonal[histories.indices]).toarray()
        sums += (self._targets @ (dense_product(histories, self._sources) @ self._inverse).T).T
        for block in self._added:
            sums += block.apply(histories)
        return sums

    def weights(self, items: np.ndarray, target: int) -> np.ndarray:
        """The weight of each of `items` on `target`."""
        raters = self._inverse @ self._targets[[target]].toarray()[0]
        own = (self._sources[items] @ raters) * (items != target)
        return own + sum(block.weights(items, target) for block in self._added)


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
        kept, tail = np.sort(ranked[:head]), np.sort(ranked[head:])
        known = table[:, kept] if len(tail) else table
        inverse = _ridge_inverse(known, penalty)
        self._links = sparse.csr_array((n_items, n_items), dtype=np.float32)
        if len(tail):
            weights, variances = _regress(table[:, tail].T.tocsr(), known, inverse, penalty)
            back = weights.data / variances[weights.row] / inverse.diagonal()[weights.col]
            ends = kept[weights.col], tail[weights.row]
            cells = np.concatenate(ends), np.concatenate(ends[::-1])
            self._links = sparse.csr_array((np.r_[weights.data, back], cells), self._links.shape)
        self.head = Block(kept, _as_weights(inverse), n_items)

    def add(self, block: Block) -> None:
        """Add weights from elsewhere, as far as they lie within the head."""
        self.head.add(block)

    def apply(self, histories: sparse.csr_array) -> np.ndarray:
        """Histories × items."""
        sums = self.head.apply(histories)
        if len(self._links.data):
            sums += dense_product(histories, self._links)
        return sums

    def weights(self, items: np.ndarray, target: int) -> np.ndarray:
        """The weight of each of `items` on `target`."""
        return self.head.weights(items, target) + self._links[items][:, [target]].toarray()[:, 0]


class Iterative:
    """With no inverse and no fit: each history is solved for by conjugate gradients.

    That gives every P_ij that a history needs, but not the diagonal P_jj, which is estimated from
    the item's own sum of squares. So each item's evidence is off by a small factor.
    """

    def __init__(self, table: sparse.csr_array, penalty: float) -> None:
        self._table, self._penalty = table, np.float32(penalty)
        squares = np.bincount(table.indices, np.square(table.data), table.shape[1])
        self._variances = (penalty + _UNEXPLAINED_SHARE * squares).astype(np.float32)  # 1 / P_jj

    def apply(self, histories: sparse.csr_array) -> np.ndarray:
        """Histories × items."""
        sums = histories.toarray()
        sums -= self._solve(sums.T).T * self._variances
        return sums

    def weights(self, items: np.ndarray, target: int) -> np.ndarray:
        """The weight of each of `items` on `target`."""
        solved = self._solve(np.eye(len(self._variances), 1, -target, np.float32))[items, 0]
        return (items == target) - solved * self._variances[target]

    def _solve(self, columns: np.ndarray) -> np.ndarray:
        """P · columns. They are solved as one long vector, each at the same length."""
        from scipy.sparse.linalg import LinearOperator, cg

        def gram_times(flat: np.ndarray) -> np.ndarray:
            block = flat.reshape(columns.shape)
            return (by_item @ (self._table @ block) + self._penalty * block).ravel()

        by_item = self._table.T
        lengths = np.maximum(np.linalg.norm(columns, axis=0), np.float32(1e-12))
        gram = LinearOperator((columns.size, columns.size), gram_times, dtype=np.float32)
        solved, unfinished = cg(gram, (columns / lengths).ravel(), rtol=1e-3)
        if unfinished:
            raise _unsolvable()
        return solved.reshape(columns.shape) * lengths


def solve(table: sparse.csr_array, penalty: float) -> ByUser | ByItem:
    """Whichever form is exact and quick for this shape of users × items, or else a head."""
    n_users, n_items = table.shape
    if n_users <= LARGEST_SIDE and n_items > min(LARGEST_SIDE, 2 * n_users):
        return ByUser(table, penalty)
    if n_items <= LARGEST_SIDE:
        return ByItem(table, penalty, n_items)
    head = round(_HEAD_PER_CUBE_ROOT * table.nnz ** (1 / 3) / 100) * 100
    return ByItem(table, penalty, min(max(head, _SMALLEST_HEAD), LARGEST_SIDE))


def _as_weights(inverse: np.ndarray) -> np.ndarray:
    """From P to the weights, in place."""
    inverse /= -inverse.diagonal().copy()
    np.fill_diagonal(inverse, 0)
    return inverse


def _ridge_inverse(table: sparse.csr_array, penalty: float) -> np.ndarray:
    """(tableᵀ·table + penalty·I)⁻¹."""
    from scipy.linalg import blas, lapack

    side = table.shape[1]
    is_sparse = np.diff(table.indptr) < _SPARSE_ROW_SHARE * side
    short, long = table[is_sparse], table[~is_sparse]
    gram = (short.T @ short).toarray(order="F")
    for part in batches(np.full(long.shape[0], side)):
        report(0.6 * part.start / long.shape[0], "Learning what goes together")
        gram = blas.ssyrk(1, long[part].toarray().T, beta=1, c=gram, overwrite_c=True)
    gram[np.diag_indices(side)] += penalty
    factor, failed = lapack.spotrf(gram, overwrite_a=True)
    if not failed:
        upper, failed = lapack.spotri(factor, overwrite_c=True)
    if failed:
        raise _unsolvable()
    inverse = upper.T  # in row order, with no copy
    inverse += np.triu(upper, 1)
    return inverse


def _unsolvable() -> InputError:
    return InputError(
        "The weights cannot be computed for this data with so little regularization. Raise it."
    )


def _regress(
    targets: sparse.csr_array, known: sparse.csr_array, inverse: np.ndarray, penalty: float
) -> tuple[sparse.coo_array, np.ndarray]:
    """Each row of `targets` on the columns of `known`: its top weights, and what is left over."""
    variances = penalty + with_data(targets, targets.data**2).sum(axis=1)
    blocks = []
    for part in batches(np.full(targets.shape[0], len(inverse))):
        report(0.6 + 0.4 * part.start / targets.shape[0], "Placing the less known items")
        shared = (targets[part] @ known).toarray()
        weights = shared @ inverse
        variances[part] -= np.einsum("ij,ij->i", weights, shared)
        blocks.append(top_per_row(weights, TAIL_LINKS))
    return sparse.vstack(blocks, format="coo"), variances
