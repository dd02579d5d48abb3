"""An undirected graph as arrays, which is all that the detectors need of one."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse

from engine._lazy import lazy_property

OUTSIDE = -1
"""The community of an item that is not in the network."""


@dataclass(frozen=True, eq=False)
class Links:
    """`edges` holds pairs of indices into `items`, the lower first; the other arrays align with it.

    `items` are ascending numbers that identify the nodes from one graph to the next.
    """

    items: np.ndarray
    edges: np.ndarray
    weights: np.ndarray
    counts: np.ndarray

    @classmethod
    def between(cls, pairs: np.ndarray, weights: np.ndarray, counts: np.ndarray) -> "Links":
        """From distinct pairs of item numbers, the lower first."""
        items, nodes = np.unique(pairs, return_inverse=True)
        return cls(items, nodes.reshape(-1, 2).astype(np.int32), weights, counts)

    def matrix(self, values: np.ndarray) -> sparse.csr_array:
        """Nodes × nodes, symmetric, with one value for each link."""
        low, high = self.edges.T
        cells = np.concatenate([low, high]), np.concatenate([high, low])
        return sparse.csr_array((np.tile(values, 2), cells), shape=(len(self.items),) * 2)

    @lazy_property
    def adjacency(self) -> sparse.csr_array:
        """Nodes × nodes, 1 where there is a link."""
        return self.matrix(np.ones(len(self.edges)))

    def look_up(self, values: np.ndarray, items: np.ndarray) -> np.ndarray:
        """Given an integer for each node, that of each of `items`; `OUTSIDE` for other items."""
        table = np.full(max(self.items.max(initial=0), items.max(initial=0)) + 1, OUTSIDE)
        table[self.items] = values
        return table[items]


def components(edges: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Number the sets of nodes that share a label and are connected, in order of first node."""
    from scipy.sparse.csgraph import connected_components

    low, high = edges[labels[edges[:, 0]] == labels[edges[:, 1]]].T
    inside = sparse.csr_array((np.ones(len(low)), (low, high)), shape=(len(labels),) * 2)
    return connected_components(inside, directed=False)[1]


def scramble(numbers: np.ndarray) -> np.ndarray:
    """A fixed, random-looking number from 0 to 1 for each integer, to break ties and to sample."""
    # The multipliers are SplitMix64's (Steele, Lea and Flood 2014).
    mixed = (numbers.astype(np.uint64) + np.uint64(1)) * np.uint64(0x9E3779B97F4A7C15)
    mixed = (mixed ^ (mixed >> np.uint64(31))) * np.uint64(0xBF58476D1CE4E5B9)
    return (mixed >> np.uint64(11)) / 2.0**53


def hashed(ids: pd.Index) -> np.ndarray:
    """An integer for each id. Unlike a position, it stays the same when other ids come and go."""
    return pd.util.hash_array(ids.to_numpy(object), categorize=False)


def entry_rows(matrix: sparse.csr_array) -> np.ndarray:
    """The row of each stored entry."""
    return np.repeat(np.arange(matrix.shape[0]), matrix.indptr[1:] - matrix.indptr[:-1])
