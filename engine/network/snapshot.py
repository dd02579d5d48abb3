"""The item network at one moment, with its communities."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd
from scipy import sparse

from engine._lazy import lazy_property
from engine.data.dataset import Dataset
from engine.errors import InputError
from engine.network.evidence import Linked
from engine.network.labelrank import top_labels
from engine.network.links import OUTSIDE, Links, entry_rows
from engine.network.options import Options
from engine.network.quality import modularity
from engine.network.windows import Window

if TYPE_CHECKING:
    import networkx as nx

_BRIDGE_LINKS, _BRIDGE_SHARE = 2, 1 / 3
"""A bridge has at least this many of its links, and this share of them, to one other community."""


@dataclass(frozen=True, eq=False, repr=False)
class Snapshot:
    """The item network of one window of time, and its communities. `timeline` makes these.

    Its nodes are the items that have a link. Every array by node is in the order of `items`.

    Attributes
    ----------
    data : Dataset
        What it was made from.
    community : numpy.ndarray
        Each node's community. An id means the same community in every snapshot.
    stability : float or None
        Of the nodes shared with the previous snapshot, the share still in the same community.
    options : Options
        The timeline's settings.

    Examples
    --------
    >>> import engine
    >>> (snapshot,) = engine.timeline(engine.load("classroom"), minimum=1, links=0)
    >>> snapshot
    <Snapshot All of the data: 15 items, 3 communities>
    >>> "Toy Story" in snapshot.members(snapshot.communities["Toy Story"])
    True
    """

    data: Dataset
    window: Window
    linked: Linked
    community: np.ndarray
    distributions: sparse.csr_array
    """The detector's own nodes × labels, from which `shares` derives."""
    stability: float | None
    options: Options

    @property
    def start(self) -> pd.Timestamp | None:
        """When the window begins; None in a static network."""
        return self.window.start

    @property
    def end(self) -> pd.Timestamp | None:
        """The first moment after the window; None in a static network."""
        return self.window.end

    @property
    def label(self) -> str:
        """The window in words, such as "2013 – 2016"."""
        return self.window.label

    @property
    def ids(self) -> pd.Index:
        """The ids of all the data's items, linked or not."""
        return self.data.items

    @property
    def items(self) -> pd.Index:
        """The ids of the linked items."""
        return self.data.items[self.links.items]

    @property
    def item_positions(self) -> np.ndarray:
        """The linked items, as ascending positions in `data.items`."""
        return self.links.items

    @property
    def links(self) -> Links:
        """The graph as arrays of positions."""
        return self.linked.links

    @property
    def edges(self) -> np.ndarray:
        """Links × 2 node numbers (indices into `items`), the lower first."""
        return self.links.edges

    @property
    def weights(self) -> np.ndarray:
        """Each link's strength, from 0 to 1."""
        return self.links.weights

    @property
    def popularity(self) -> np.ndarray:
        """How many ratings each node got in the window."""
        return self.linked.popularity

    @property
    def people(self) -> int:
        """How many people rated anything in the window."""
        return self.linked.people

    @property
    def earlier_people(self) -> int:
        """How many more people shaped the links, by ratings from before the window alone."""
        return self.linked.earlier_people

    @property
    def coverage(self) -> float:
        """The share of the items rated in the window that are in the network."""
        return len(self.community) / max(self.linked.rated, 1)

    @lazy_property
    def sizes(self) -> dict[int, int]:
        """The number of items in each community, largest first."""
        found, counts = np.unique(self.community, return_counts=True)
        return {int(found[i]): int(counts[i]) for i in np.argsort(-counts, kind="stable")}

    @property
    def largest(self) -> float:
        """The share of the nodes that the largest community holds."""
        return max(self.sizes.values(), default=0) / max(len(self.community), 1)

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

    @property
    def communities(self) -> dict[str, int]:
        """The community of each linked item, by id."""
        return dict(zip(self.items.tolist(), self.community.tolist(), strict=True))

    @property
    def graph(self) -> "nx.Graph":
        """A new NetworkX graph on item ids.

        Nodes carry `community`. Links carry `strength`, and as `interactions` the number of
        people behind them.
        """
        import networkx as nx

        graph = nx.Graph()
        graph.add_nodes_from((item, {"community": c}) for item, c in self.communities.items())
        ends = self.items.to_numpy()[self.edges].tolist()
        facts = zip(ends, self.weights.tolist(), self.links.counts.tolist(), strict=True)
        graph.add_edges_from((*e, {"strength": w, "interactions": n}) for e, w, n in facts)
        return graph

    def members(self, community: int) -> list[str]:
        """The items of a community.

        Parameters
        ----------
        community : int
            A key of `sizes`.

        Returns
        -------
        list of str
            Their ids, the most rated in the window first.

        Raises
        ------
        InputError
            If this snapshot has no such community.
        """
        if community not in self.sizes:
            raise InputError(f"There is no community {community!r} in {self.label}.")
        nodes = np.flatnonzero(self.community == community)
        return self.items[nodes[np.argsort(-self.popularity[nodes], kind="stable")]].tolist()

    def memberships(self, item: str | int) -> dict[int, float]:
        """How much of an item belongs to each community.

        Parameters
        ----------
        item : str
            An item's id.

        Returns
        -------
        dict
            Its share by community, its main one first. Empty if it has no link here.

        Raises
        ------
        InputError
            If the data has no such item.
        """
        if (node := self._node(item)) == OUTSIDE:
            return {}
        row = self.shares[[node]]
        order = np.lexsort((-row.data, row.indices != self.community[node]))
        return {int(row.indices[i]): float(row.data[i]) for i in order}

    def evidence(self, item: str | int) -> pd.DataFrame:
        """What each of an item's links rests on.

        Parameters
        ----------
        item : str
            An item's id.

        Returns
        -------
        pandas.DataFrame
            A row for each linked item, by id, the strongest first: its `community`, the link's
            `strength`, the `people` who like both, and how many are `expected` to by chance,
            given how popular the two are and how much each person likes. Under the paper's
            rule, the people are those who rate both alike at the same time.

        Raises
        ------
        InputError
            If the data has no such item.
        """
        node = self._node(item)
        own = np.flatnonzero((self.edges == node).any(axis=1))
        own = own[np.argsort(-self.weights[own], kind="stable")]
        others = self.edges[own].sum(axis=1) - node
        columns = {
            "community": self.community[others],
            "strength": self.weights[own],
            "people": self.links.counts[own],
            "expected": self.linked.margins.expected(self.item_positions[self.edges[own]]),
        }
        return pd.DataFrame(columns, index=self.items[others].rename("item"))

    def bridges(self) -> pd.DataFrame:
        """The items that have a large part of their links to one other community.

        Returns
        -------
        pandas.DataFrame
            A row for each, by id, the most rated first: its `community`, the `other` one, its
            `links` in all and how many of them go `across` to that one.
        """
        nodes, partners = np.r_[self.edges, self.edges[:, ::-1]].T
        ends = pd.DataFrame({"node": nodes, "other": self.community[partners]})
        outward = ends[self.community[nodes] != ends["other"]]
        best = outward.value_counts().reset_index(name="across").drop_duplicates("node")
        node = best.pop("node").to_numpy()
        best = best.assign(community=self.community[node], links=np.bincount(nodes)[node])
        best = best.set_axis(self.items[node].rename("item")).iloc[
            np.lexsort((node, -self.popularity[node]))
        ]
        enough = best["across"] >= np.maximum(_BRIDGE_LINKS, _BRIDGE_SHARE * best["links"])
        return best.loc[enough, ["community", "other", "links", "across"]]

    def community_at_positions(self, positions: np.ndarray) -> np.ndarray:
        """The community of each position in `data.items`; -1 for an item with no link here."""
        return self.links.look_up(self.community, positions)

    def member_positions(self, community: int) -> np.ndarray:
        """A community's items, as ascending positions in `data.items`; none if it is not here."""
        return self.item_positions[self.community == community]

    def _node(self, item: str | int) -> int:
        nodes = np.arange(len(self.community))
        return int(self.links.look_up(nodes, self.data.positions([item]))[0])

    def __repr__(self) -> str:
        sizes = f"{len(self.community)} items, {len(self.sizes)} communities"
        return f"<Snapshot {self.label}: {sizes}>"
