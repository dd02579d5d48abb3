"""Which items vouch for which: those in one community, a short path apart."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from engine.data.dataset import Dataset
from engine.network.links import OUTSIDE
from engine.network.naming import trait_matrix
from engine.network.snapshot import Snapshot

_LARGEST = 60


@dataclass(frozen=True, eq=False)
class Trust:
    """One snapshot's trust between all of a data set's items, linked or not.

    An item with no link stands in for a node, its anchor. The node after the last is the anchor
    of the items that found none, and trusts nothing.
    """

    anchors: np.ndarray
    bits: np.ndarray
    """Nodes × nodes, packed eight to a byte."""

    def nodes_trusted_by(self, items: np.ndarray) -> np.ndarray:
        """These items × nodes, 1 or 0. Index the columns by `anchors` to reach items."""
        return np.unpackbits(self.bits[self.anchors[items]], axis=1, count=len(self.bits))


def trusts(
    data: Dataset,
    snapshots: list[Snapshot],
    limit: int,
    shortlist: np.ndarray,
    similarity: np.ndarray,
) -> list[Trust]:
    """Trust within `limit` links (0: any distance), given the similarities of a `shortlist`.

    An item with no link is anchored to the node most similar to it. Failing that, it is anchored
    to the most rated node of the community whose genres, decade and artists suit it best.
    """
    traits = trait_matrix(data, np.arange(len(data.items)))
    found = []
    for snapshot in snapshots:
        size = len(snapshot.items)
        anchors = np.full(len(data.items), size, dtype=np.int32)
        if size:
            by_details, suited = _by_details(snapshot, traits)
            anchors[suited] = by_details[suited]
        nodes = snapshot.links.look_up(np.arange(size), shortlist)
        if len(rows := np.flatnonzero(nodes != OUTSIDE)):
            loose = np.flatnonzero(nodes == OUTSIDE)
            weak = similarity[loose].take(rows, axis=1)
            tied = weak.max(axis=1) > 0
            anchors[shortlist[loose[tied]]] = nodes[rows[weak.argmax(axis=1)[tied]]]
        anchors[snapshot.items] = np.arange(size)
        found.append(Trust(anchors, _within_reach(snapshot, limit)))
    return found


def _by_details(snapshot: Snapshot, traits: sparse.csr_array) -> tuple[np.ndarray, np.ndarray]:
    """For every item, the hub of its best-suited community, and whether any suits it at all."""
    members = [np.flatnonzero(snapshot.community == c) for c in list(snapshot.sizes)[:_LARGEST]]
    hubs = np.array([nodes[snapshot.popularity[nodes].argmax()] for nodes in members])
    rows = np.repeat(np.arange(len(members)), [len(nodes) for nodes in members])
    cells = rows, snapshot.items[np.concatenate(members)]
    held = sparse.csr_array((np.ones(len(rows)), cells), (len(members), traits.shape[0])) @ traits
    # A few items' worth of doubt, so that a tiny community does not suit everything perfectly.
    fit = (traits @ held.T).toarray() / (np.bincount(rows) + 5)
    return hubs[fit.argmax(axis=1)], fit.max(axis=1) > 0


def _within_reach(snapshot: Snapshot, limit: int) -> np.ndarray:
    """Packed rows of the nodes in the same community and at most `limit` links away."""
    size = len(snapshot.items)
    ids, which = np.unique(snapshot.community, return_inverse=True)
    mates = np.packbits(np.r_[snapshot.community, OUTSIDE] == ids[:, None], axis=1)[which]
    if limit and size:
        nodes, edges = np.arange(size), snapshot.links.adjacency
        reach = np.zeros_like(mates)
        reach[nodes, nodes // 8] = 128 >> nodes % 8
        for _ in range(limit):
            reach |= np.bitwise_or.reduceat(reach[edges.indices], edges.indptr[:-1])
        mates &= reach
    return np.pad(mates, [(0, 1), (0, 0)])
