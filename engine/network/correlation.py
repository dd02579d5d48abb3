"""How items relate: by the correlation of their ratings, and by their distance in the network."""

import numpy as np
import pandas as pd
from scipy import sparse

from engine.data.dataset import Dataset
from engine.errors import InputError
from engine.network.links import Links
from engine.network.snapshot import Snapshot
from engine.network.windows import Window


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


def neighbours(data: Dataset, snapshot: Snapshot, item: int, limit: int = 15) -> pd.DataFrame:
    """The nearest items to an item position: by path distance, then by correlation."""
    node = snapshot.node(item)
    steps = np.empty(0) if node is None else distances(snapshot.links, node)
    reached = np.flatnonzero(np.isfinite(steps) & (steps > 0))
    near = reached[np.lexsort((-snapshot.popularity[reached], steps[reached]))[: limit + 200]]
    items = snapshot.items[near]
    table = pd.DataFrame(
        {
            "item": items,
            "label": data.labels[items],
            "distance": steps[near].astype(int),
            "correlation": _within(data, snapshot, np.r_[item, items])[0, 1:],
            "community": snapshot.community[near],
        }
    )
    ranked = table.sort_values(["distance", "correlation"], ascending=[True, False])
    return ranked.head(limit).reset_index(drop=True)


def community_correlations(
    data: Dataset, snapshot: Snapshot, community: int, limit: int = 20
) -> pd.DataFrame:
    """The correlations among a community's most rated items, by label."""
    if community not in snapshot.sizes:
        raise InputError(f"There is no community {community} in {snapshot.label}.")
    items = snapshot.members(community)[:limit]
    labels = data.labels[items]
    return pd.DataFrame(_within(data, snapshot, items), index=labels, columns=labels)


def _within(data: Dataset, snapshot: Snapshot, items: np.ndarray) -> np.ndarray:
    """Correlations over the users who were active in the snapshot's window, from its ratings."""
    cells = Window(snapshot.start, snapshot.end).cells(data)
    active = np.bincount(data.rows[cells], minlength=1) > 0
    columns = np.full(len(data.items), -1, dtype=np.int32)
    columns[items] = np.arange(len(items))
    cells = cells[columns[data.observed.indices[cells]] >= 0]
    places = (active.cumsum() - 1)[data.rows[cells]], columns[data.observed.indices[cells]]
    values = data.matrix.data[cells] if data.kind == "ratings" else np.ones(len(cells))
    return correlations(sparse.csr_array((values, places), (max(active.sum(), 1), len(items))))
