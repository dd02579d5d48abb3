"""How items relate: by the correlation of their ratings, and by their distance in the network."""

import numpy as np
from scipy import sparse

from engine.network.links import Links


def correlations(columns: sparse.csr_array) -> np.ndarray:
    """Pearson's r between columns, with an absent cell read as zero, as the temporal paper does.

    A column that never varies correlates with nothing.
    """
    columns = columns.astype(float)
    totals = columns.sum(axis=0)
    covariance = (columns.T @ columns).toarray() - np.outer(totals, totals) / columns.shape[0]
    variance = covariance.diagonal()
    spread = np.sqrt(np.where(variance > 1e-9, variance, np.inf))
    return np.clip(covariance / np.outer(spread, spread), -1, 1)


def distances(links: Links, nodes: np.ndarray | int) -> np.ndarray:
    """How many links lie between `nodes` and every node; infinite where no path leads."""
    from scipy.sparse.csgraph import dijkstra

    return dijkstra(links.adjacency, indices=nodes, unweighted=True)
