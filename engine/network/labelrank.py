"""LabelRank's operators (Xie and Szymanski, 2013), on sparse nodes × labels distributions.

Every row of a distribution holds at least one label.
"""

from collections import Counter
from collections.abc import Iterator

import numpy as np
from scipy import sparse

from engine.network.links import entry_rows

_TIE = 1 - 1e-9
"""Shares this close to each other differ only by rounding."""
_REPEATS = 5
"""The authors stop once the same number of changes has come up this often."""
_MOST_ROUNDS = 100
_BAND, _PAIRS_AT_ONCE = 1_024, 50_000
"""Labels and pairs of nodes compared at once, which take 6 MB as bits."""


def with_self_loops(adjacency: sparse.csr_array) -> sparse.csr_array:
    """Make each node its own neighbour, and each row sum to 1.

    This is both the averaging matrix and, with nodes read as labels, the first distribution.
    """
    looped = adjacency + sparse.eye_array(adjacency.shape[0], format="csr")
    return _normalised(looped, looped.data)


def propagate(neighbours: sparse.csr_array, labels: sparse.csr_array) -> sparse.csr_array:
    """Average the neighbours' distributions. `neighbours` is rows of `with_self_loops`."""
    return neighbours @ labels


def inflate(labels: sparse.csr_array, inflation: float) -> sparse.csr_array:
    """Raise to a power and normalise, so that strong labels gain.

    >>> inflate(sparse.csr_array([[0.75, 0.25]]), 2).toarray()
    array([[0.9, 0.1]])
    """
    return _normalised(labels, labels.data**inflation)


def cut_off(labels: sparse.csr_array, cutoff: float) -> sparse.csr_array:
    """Drop the labels under `cutoff`, but never a node's top ones.

    >>> cut_off(sparse.csr_array([[0.95, 0.05]]), 0.1).toarray()
    array([[0.95, 0.  ]])
    """
    return _only(labels, (labels.data >= cutoff * _TIE) | _is_top(labels))


def unsettled(adjacency: sparse.csr_array, labels: sparse.csr_array, q: float) -> np.ndarray:
    """The conditional update: true where at most q·degree neighbours hold all of the top labels."""
    top = _only(labels, _is_top(labels))
    sizes = np.diff(top.indptr)
    node, other = entry_rows(adjacency), adjacency.indices
    first = top.indices[top.indptr[:-1]]
    agrees = (first[node] == first[other]) & (sizes[node] == 1)
    tied = np.flatnonzero((sizes[other] > 1) & (sizes[node] <= sizes[other]))
    if len(tied):
        agrees[tied] = _contained(top, node[tied], other[tied])
    degrees = np.diff(adjacency.indptr)
    return (np.bincount(node[agrees], minlength=len(sizes)) <= q * degrees) & (degrees > 0)


def top_labels(labels: sparse.csr_array) -> np.ndarray:
    """Each node's strongest label, the lowest of those that tie."""
    candidates = np.where(_is_top(labels), labels.indices, labels.shape[1])
    return np.minimum.reduceat(candidates, labels.indptr[:-1])


def winners(adjacency: sparse.csr_array, labels: sparse.csr_array) -> np.ndarray:
    """Each node's top label, or what most of the neighbours who hold it on top chose instead.

    In a clique most nodes end with a tie between all of its labels, and one with an outside link
    ends with its own. Breaking the tie alone would cut that node off.
    """
    top, tops = top_labels(labels), _only(labels, _is_top(labels))
    own, width = np.arange(len(top)), np.int64(labels.shape[1])
    node, other = np.r_[own, entry_rows(adjacency)], np.r_[own, adjacency.indices]
    holds = top[node] == top[other]
    tied = np.flatnonzero(~holds & (np.diff(tops.indptr)[other] > 1))
    if not len(tied):
        return top
    holds[tied] = np.isin(
        other[tied] * width + top[node[tied]], entry_rows(tops) * width + tops.indices
    )
    votes = np.ones(holds.sum()), (node[holds], top[other[holds]])
    return top_labels(sparse.csr_array(votes, shape=labels.shape))


def rounds(
    adjacency: sparse.csr_array,
    inflation: float,
    cutoff: float,
    q: float,
    known: tuple[np.ndarray, sparse.csr_array] | None = None,
) -> Iterator[sparse.csr_array]:
    """The distributions at the start and after each round.

    `known` is some nodes and their distributions, which then never change. Their labels come
    first, and each node's own label follows.
    """
    labels = neighbours = with_self_loops(adjacency)
    free = np.ones(adjacency.shape[0], dtype=bool)
    if known is not None:
        nodes, fixed = known
        shape = len(free), fixed.shape[1] + len(free)
        own = labels.data, labels.indices + fixed.shape[1], labels.indptr
        labels, free[nodes] = _replace_rows(sparse.csr_array(own, shape=shape), nodes, fixed), False
    seen: Counter[int] = Counter()
    yield labels
    for _ in range(_MOST_ROUNDS):
        nodes = np.flatnonzero(unsettled(adjacency, labels, q) & free)
        if not len(nodes):
            return
        heard = propagate(neighbours[nodes], labels)
        labels = _replace_rows(labels, nodes, cut_off(inflate(heard, inflation), cutoff))
        yield labels
        seen[len(nodes)] += 1
        if seen[len(nodes)] == _REPEATS:
            return


def _replace_rows(
    matrix: sparse.csr_array, rows: np.ndarray, new: sparse.csr_array
) -> sparse.csr_array:
    """A copy of `matrix` whose `rows` are those of `new`."""
    starts, sizes = matrix.indptr[:-1].copy(), np.diff(matrix.indptr)
    starts[rows], sizes[rows] = new.indptr[:-1] + matrix.nnz, np.diff(new.indptr)
    indptr = np.concatenate([[0], sizes.cumsum()])
    entries = np.repeat(starts - indptr[:-1], sizes) + np.arange(indptr[-1])
    data = np.concatenate([matrix.data, new.data])[entries]
    indices = np.concatenate([matrix.indices, new.indices])[entries]
    return sparse.csr_array((data, indices, indptr), shape=matrix.shape)


def _contained(sets: sparse.csr_array, small: np.ndarray, large: np.ndarray) -> np.ndarray:
    """For pairs of rows, whether every column of the first is in the second.

    The rows are compared as bits, a band of columns and a batch of pairs at a time.
    """
    rows, (bands, columns) = entry_rows(sets), np.divmod(sets.indices, _BAND)
    answer = np.ones(len(small), dtype=bool)
    for band in range(bands.max() + 1):
        own = np.flatnonzero(bands == band)
        words, places = np.divmod(columns[own], 64)
        bits = np.zeros((sets.shape[0], words.max(initial=0) + 1), np.uint64)
        np.add.at(bits, (rows[own], words), np.uint64(1) << places.astype(np.uint64))
        pairs = np.flatnonzero(answer & np.any(bits, axis=1)[small])
        for batch in np.array_split(pairs, len(pairs) // _PAIRS_AT_ONCE + 1):
            answer[batch] = ~(bits[small[batch]] & ~bits[large[batch]]).any(axis=1)
    return answer


def _by_row(reduce: np.ufunc, matrix: sparse.csr_array, values: np.ndarray) -> np.ndarray:
    """For each entry, the reduction of its row's values."""
    starts = matrix.indptr[:-1]
    return np.repeat(reduce.reduceat(values, starts), matrix.indptr[1:] - starts)


def _is_top(labels: sparse.csr_array) -> np.ndarray:
    return labels.data >= _by_row(np.maximum, labels, labels.data) * _TIE


def _normalised(pattern: sparse.csr_array, values: np.ndarray) -> sparse.csr_array:
    shares = values / _by_row(np.add, pattern, values)
    return sparse.csr_array((shares, pattern.indices, pattern.indptr), shape=pattern.shape)


def _only(matrix: sparse.csr_array, keep: np.ndarray) -> sparse.csr_array:
    entries = np.flatnonzero(keep)
    indptr = np.searchsorted(entries, matrix.indptr)
    return sparse.csr_array(
        (matrix.data[entries], matrix.indices[entries], indptr), shape=matrix.shape
    )
