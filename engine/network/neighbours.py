"""An item's neighbours in a snapshot, and how the ratings of a community's items correlate."""

import numpy as np
import pandas as pd
from scipy import sparse

from engine.network.correlation import correlations, distances
from engine.network.records import Records
from engine.network.snapshot import Snapshot

_CONTENDERS = 200
"""Of many items equally far away, only this many of the most rated are correlated."""


def neighbours(snapshot: Snapshot, item: str, limit: int = 15) -> pd.DataFrame:
    """The items nearest to one, by id: by path `distance`, then by `correlation`.

    Those one link away also have the `people` and `expected` of `Snapshot.evidence`.
    """
    position = snapshot.data.positions([item])
    node = np.flatnonzero(snapshot.item_positions == position)
    steps = distances(snapshot.links, node[0]) if len(node) else np.empty(0)
    reached = np.flatnonzero(np.isfinite(steps) & (steps > 0))
    near = reached[
        np.lexsort((-snapshot.popularity[reached], steps[reached]))[: limit + _CONTENDERS]
    ]
    columns = {
        "distance": steps[near].astype(int),
        "correlation": _within(snapshot, np.r_[position, snapshot.item_positions[near]])[0, 1:],
        "community": snapshot.community[near],
    }
    table = pd.DataFrame(columns, index=snapshot.items[near])
    nearest = table.sort_values(["distance", "correlation"], ascending=[True, False])
    every_link = max(limit, int((table["distance"] == 1).sum()))
    return nearest.head(every_link).join(snapshot.evidence(item)[["people", "expected"]])


def community_correlations(snapshot: Snapshot, community: int, limit: int = 20) -> pd.DataFrame:
    """The correlations among a community's most rated items, by id."""
    items = snapshot.members(community)[:limit]
    values = _within(snapshot, snapshot.data.positions(items))
    return pd.DataFrame(values, index=items, columns=items)


def _within(snapshot: Snapshot, positions: np.ndarray) -> np.ndarray:
    """Correlations over the users who were active in the snapshot's window, from its ratings."""
    data = snapshot.data
    recent = Records.of(data).during(snapshot.window)
    active = np.bincount(recent.users, minlength=1) > 0
    columns = np.full(len(data.items), -1, dtype=np.int32)
    columns[positions] = np.arange(len(positions))
    chosen = recent.only(columns[recent.items] >= 0)
    cells = (active.cumsum() - 1)[chosen.users], columns[chosen.items]
    values = chosen.values if data.kind == "ratings" else np.ones(len(chosen.items))
    return correlations(sparse.csr_array((values, cells), (max(active.sum(), 1), len(positions))))
