"""The item network at one moment, with its communities."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from scipy import sparse

from engine._lazy import lazy_property
from engine.network.labelrank import top_labels
from engine.network.links import OUTSIDE, Links, entry_rows
from engine.network.options import Options
from engine.network.quality import modularity, rewired

if TYPE_CHECKING:
    import networkx as nx


@dataclass(frozen=True, eq=False, repr=False)
class Snapshot:
    """The network of the ratings from `start` up to, but not including, `end`.

    Its nodes are the items that have a link. Every per-node array aligns with `items`.
    """

    start: pd.Timestamp | None
    end: pd.Timestamp | None
    label: str
    links: Links
    community: np.ndarray
    """Each node's community. An id means the same community in every snapshot."""
    distributions: sparse.csr_array
    """The detector's own nodes × labels, from which `shares` derives."""
    popularity: np.ndarray
    """How many ratings each node got in the window."""
    rated: int
    """How many items were rated in the window, linked or not."""
    stability: float | None
    """Of the nodes shared with the previous snapshot, the share still in the same community."""
    ids: pd.Index = field(repr=False)
    options: Options = field(repr=False)

    @property
    def items(self) -> np.ndarray:
        """The nodes, as ascending positions in the data set's items."""
        return self.links.items

    @property
    def item_positions(self) -> np.ndarray:
        """The nodes, as ascending positions in the data set's items."""
        return self.links.items

    @property
    def edges(self) -> np.ndarray:
        """Links × 2 node numbers (indices into `items`), the lower first."""
        return self.links.edges

    @property
    def weights(self) -> np.ndarray:
        """Each link's strength from 0 to 1: its interactions, allowing for popularity."""
        return self.links.weights

    @property
    def coverage(self) -> float:
        """The share of the items rated in the window that are in the network."""
        return len(self.items) / max(self.rated, 1)

    @lazy_property
    def sizes(self) -> dict[int, int]:
        """The number of items in each community, largest first."""
        found, counts = np.unique(self.community, return_counts=True)
        return {int(found[i]): int(counts[i]) for i in np.argsort(-counts, kind="stable")}

    @property
    def largest(self) -> float:
        """The share of the nodes that the largest community holds."""
        return max(self.sizes.values(), default=0) / max(len(self.items), 1)

    @lazy_property
    def shares(self) -> sparse.csr_array:
        """Nodes × community ids: how much of each node belongs to each. Rows sum to 1.

        A label counts for the node's own community if it is the node's top label, and otherwise
        for the largest community that it leads. A label that leads none is dropped.
        """
        held, top = self.distributions, top_labels(self.distributions)
        led = np.full(held.shape[1], OUTSIDE)
        order = np.argsort(np.bincount(self.community)[self.community], kind="stable")
        led[top[order]] = self.community[order]
        nodes = entry_rows(held)
        ids = np.where(held.indices == top[nodes], self.community[nodes], led[held.indices])
        nodes, values, ids = (array[ids != OUTSIDE] for array in (nodes, held.data, ids))
        shape = len(top), self.community.max(initial=-1) + 1
        return sparse.csr_array((values / np.bincount(nodes, values)[nodes], (nodes, ids)), shape)

    @lazy_property
    def modularity(self) -> float | None:
        """Newman's unweighted modularity; None when there are no links."""
        return modularity(self.edges, self.community)

    @lazy_property
    def baseline(self) -> float | None:
        """The modularity that the same detector finds after the links are shuffled."""
        if not len(self.edges):
            return None
        shuffled = rewired(self.links)
        return modularity(shuffled.edges, self.options.detect(shuffled).labels)

    @property
    def communities(self) -> dict[str, int]:
        """The community of each item id."""
        return dict(zip(self.ids[self.items].tolist(), self.community.tolist(), strict=True))

    def node(self, item: int) -> int | None:
        """The node number of an item position, or None if the item has no link here."""
        node = int(np.searchsorted(self.items, item))
        return node if node < len(self.items) and self.items[node] == item else None

    def community_of(self, items: np.ndarray) -> np.ndarray:
        """The community of each item position; -1 for those with no link here."""
        return self.links.look_up(self.community, np.asarray(items))

    def members(self, community: int) -> np.ndarray:
        """A community's item positions, the most rated first."""
        nodes = np.flatnonzero(self.community == community)
        return self.items[nodes[np.argsort(-self.popularity[nodes], kind="stable")]]

    def memberships(self, item: int) -> dict[int, float]:
        """An item position's share in each of its communities, its main one first."""
        if (node := self.node(item)) is None:
            return {}
        row = self.shares[[node]]
        order = np.lexsort((-row.data, row.indices != self.community[node]))
        return {int(row.indices[i]): float(row.data[i]) for i in order}

    @property
    def graph(self) -> "nx.Graph":
        """A new NetworkX graph on item ids. Links carry `strength` and `interactions`."""
        import networkx as nx

        graph = nx.Graph()
        graph.add_nodes_from((item, {"community": c}) for item, c in self.communities.items())
        ends = self.ids[self.items].to_numpy()[self.edges].tolist()
        facts = zip(ends, self.weights.tolist(), self.links.counts.tolist(), strict=True)
        graph.add_edges_from((*e, {"strength": w, "interactions": n}) for e, w, n in facts)
        return graph

    def __repr__(self) -> str:
        return f"<Snapshot {self.label}: {len(self.items)} items, {len(self.sizes)} communities>"
