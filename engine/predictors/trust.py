"""Which items vouch for which: those in one community, a short path apart."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from engine import progress
from engine.data.dataset import Dataset
from engine.network.links import OUTSIDE
from engine.network.naming import trait_matrix
from engine.network.snapshot import Snapshot

_MOST_COMMUNITIES = 60
"""A cold item is matched against only this many of the largest communities, to bound the work."""
_PRIOR_ITEMS = 5
"""Added to a community's size, so that a tiny one does not suit everything perfectly."""
_FULL = 255
"""Full trust, as a byte holds it."""


@dataclass(frozen=True, eq=False)
class Trust:
    """How far the items of a shortlist trust each other. Any other item has a stand-in there."""

    stand_ins: np.ndarray
    """For every item, a place in the shortlist, or -1 if nothing is known of it."""
    levels: np.ndarray
    """Shortlist × shortlist, a byte each. A last row and column of zeros serves for -1."""

    def between(self, rows: np.ndarray | slice, columns: np.ndarray | slice) -> np.ndarray:
        """`levels[rows, columns]`, from 0 to 1."""
        return self.levels[rows, columns] * np.float32(1 / _FULL)


def trust(
    data: Dataset,
    snapshots: Mapping[Snapshot, float],
    limit: int,
    shortlist: np.ndarray,
    similarity: np.ndarray,
) -> Trust:
    """The weighted share of `snapshots` in which two items are community mates within `limit`.

    A limit of 0 allows any distance. An item with no link takes the place of the node that its
    `similarity` is highest with. Failing that, and off the shortlist, it takes that of the most
    rated node of the community that suits its genres, decade and artist best.
    """
    weights = {s: weight for s, weight in snapshots.items() if weight and len(s.item_positions)}
    total, size = sum(weights.values()), len(shortlist)
    # Summed in 256ths of a level: two-byte integers take half the time that floats do.
    shares = np.full((size + 1, size + 1), 128, np.uint16)
    stand_ins, places = np.full((2, len(data.items)), OUTSIDE)
    places[shortlist] = np.arange(size)
    traits = trait_matrix(data, np.arange(len(data.items)))
    for done, (snapshot, weight) in enumerate(weights.items()):
        progress.report(done / len(weights), "Finding which items trust each other")
        anchors = np.r_[_anchors(snapshot, shortlist, similarity, traits), OUTSIDE]
        reach = _within_reach(snapshot, limit).take(anchors, axis=1)
        shares += (reach * np.uint16(round(256 * _FULL * weight / total)))[anchors]
    if weights:
        main = max(reversed(weights), key=weights.__getitem__)
        hubs = _hubs(main, traits, np.arange(len(data.items)))
        stand_ins = np.where(hubs == OUTSIDE, OUTSIDE, places[main.item_positions[hubs]])
    stand_ins[shortlist] = np.arange(size)
    return Trust(stand_ins, (shares >> 8).astype(np.uint8))


def _anchors(
    snapshot: Snapshot, items: np.ndarray, similarity: np.ndarray, traits: sparse.csr_array
) -> np.ndarray:
    """The node that each of `items` is, or takes the place of; -1 if there is none."""
    nodes = snapshot.links.look_up(np.arange(len(snapshot.item_positions)), items)
    linked, loose = np.flatnonzero(nodes != OUTSIDE), np.flatnonzero(nodes == OUTSIDE)
    nodes[loose] = _hubs(snapshot, traits, items[loose])
    if len(linked):
        closest = linked[similarity.take(linked, axis=1).argmax(axis=1)[loose]]
        correlated = similarity[loose, closest] > 0
        nodes[loose[correlated]] = nodes[closest[correlated]]
    return nodes


def _hubs(snapshot: Snapshot, traits: sparse.csr_array, items: np.ndarray) -> np.ndarray:
    """For each of `items`, the most rated node of its own community, or of the best-suited one."""
    by_popularity = np.argsort(-snapshot.popularity, kind="stable")
    _, first, which, sizes = np.unique(
        snapshot.community[by_popularity],
        return_index=True,
        return_inverse=True,
        return_counts=True,
    )
    cells, shape = (which, snapshot.item_positions[by_popularity]), (len(sizes), traits.shape[0])
    large = np.argsort(-sizes, kind="stable")[:_MOST_COMMUNITIES]
    held = sparse.csr_array((np.ones(len(which)), cells), shape)[large] @ traits
    suitability = (traits[items] @ held.T).toarray() / (sizes[large] + _PRIOR_ITEMS)
    hubs = by_popularity[first]
    suited = np.where(suitability.max(axis=1) > 0, hubs[large[suitability.argmax(axis=1)]], OUTSIDE)
    own = snapshot.links.look_up(hubs[which][np.argsort(by_popularity)], items)
    return np.where(own == OUTSIDE, suited, own)


def _within_reach(snapshot: Snapshot, limit: int) -> np.ndarray:
    """Nodes × nodes, 1 for community mates at most `limit` links apart, then zeros for node -1."""
    size = len(snapshot.item_positions)
    ids, which = np.unique(snapshot.community, return_inverse=True)
    mates = np.packbits(snapshot.community == ids[:, None], axis=1)[which]
    if limit:
        # A bit for each node. Each round, a node gains all that its neighbours could reach.
        edges = snapshot.links.adjacency
        reach = np.packbits(np.eye(size, dtype=bool), axis=1)
        for _ in range(limit):
            reach |= np.bitwise_or.reduceat(reach[edges.indices], edges.indptr[:-1])
        mates &= reach
    return np.unpackbits(np.pad(mates, [(0, 1), (0, 0)]), axis=1, count=size + 1)
