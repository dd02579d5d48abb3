"""Which items vouch for which: those in one community, a short path apart."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from engine.data.dataset import Dataset
from engine.network.links import OUTSIDE
from engine.network.naming import trait_matrix
from engine.network.snapshot import Snapshot

_LARGEST, _FULL = 60, 255


@dataclass(frozen=True, eq=False)
class Trust:
    """How far the items of a shortlist trust each other. Any other item has a stand-in there."""

    stand_ins: np.ndarray
    """For every item, a place in the shortlist, or -1 if nothing is known of it."""
    levels: np.ndarray
    """Shortlist × shortlist, a byte each. A last row and column of zeros serves for -1."""

    def rows(self, places: np.ndarray) -> np.ndarray:
        """These places × all places, from 0 to 1."""
        return self.levels[places] * np.float32(1 / _FULL)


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
    shares = np.zeros((size + 1, size + 1), np.float32)
    stand_ins, places = np.full((2, len(data.items)), OUTSIDE)
    places[shortlist] = np.arange(size)
    traits = trait_matrix(data, np.arange(len(data.items)))
    for snapshot, weight in weights.items():
        anchors = np.r_[_anchors(snapshot, shortlist, similarity, traits), OUTSIDE]
        reach = _within_reach(snapshot, limit).take(anchors, axis=1)
        shares += (reach * np.float32(_FULL * weight / total))[anchors]
    if weights:
        main = max(reversed(weights), key=weights.__getitem__)
        hubs = _hubs(main, traits, np.arange(len(data.items)))
        stand_ins = np.where(hubs == OUTSIDE, OUTSIDE, places[main.item_positions[hubs]])
    stand_ins[shortlist] = np.arange(size)
    return Trust(stand_ins, np.rint(shares, out=shares).astype(np.uint8))


def _anchors(
    snapshot: Snapshot, items: np.ndarray, similarity: np.ndarray, traits: sparse.csr_array
) -> np.ndarray:
    """The node that each of `items` is, or takes the place of; -1 if there is none."""
    nodes = snapshot.links.look_up(np.arange(len(snapshot.item_positions)), items)
    linked, loose = np.flatnonzero(nodes != OUTSIDE), np.flatnonzero(nodes == OUTSIDE)
    nodes[loose] = _hubs(snapshot, traits, items[loose])
    if len(linked):
        weak = similarity[loose].take(linked, axis=1)
        tied = weak.max(axis=1) > 0
        nodes[loose[tied]] = nodes[linked[weak.argmax(axis=1)[tied]]]
    return nodes


def _hubs(snapshot: Snapshot, traits: sparse.csr_array, items: np.ndarray) -> np.ndarray:
    """For each of `items`, the most rated node of its own community, or of the best-suited one."""
    by_fame = np.argsort(-snapshot.popularity, kind="stable")
    _, first, which, sizes = np.unique(
        snapshot.community[by_fame], return_index=True, return_inverse=True, return_counts=True
    )
    cells, shape = (which, snapshot.item_positions[by_fame]), (len(sizes), traits.shape[0])
    large = np.argsort(-sizes, kind="stable")[:_LARGEST]
    held = sparse.csr_array((np.ones(len(which)), cells), shape)[large] @ traits
    # A few items' worth of doubt, so that a tiny community does not suit everything perfectly.
    fit = (traits[items] @ held.T).toarray() / (sizes[large] + 5)
    suited = np.where(fit.max(axis=1) > 0, by_fame[first[large[fit.argmax(axis=1)]]], OUTSIDE)
    own = snapshot.links.look_up(by_fame[first[which]][np.argsort(by_fame)], items)
    return np.where(own == OUTSIDE, suited, own)


def _within_reach(snapshot: Snapshot, limit: int) -> np.ndarray:
    """Nodes × nodes, 1 for community mates at most `limit` links apart, then zeros for node -1."""
    size = len(snapshot.item_positions)
    ids, which = np.unique(snapshot.community, return_inverse=True)
    mates = np.packbits(snapshot.community == ids[:, None], axis=1)[which]
    if limit:
        nodes, edges = np.arange(size), snapshot.links.adjacency
        reach = np.zeros_like(mates)
        reach[nodes, nodes // 8] = 128 >> nodes % 8
        for _ in range(limit):
            reach |= np.bitwise_or.reduceat(reach[edges.indices], edges.indptr[:-1])
        mates &= reach
    return np.unpackbits(np.pad(mates, [(0, 1), (0, 0)]), axis=1, count=size + 1)
