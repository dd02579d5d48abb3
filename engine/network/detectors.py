"""Community detectors.

A detector maps a symmetric adjacency matrix to one label per node, or to a sparse nodes × labels
matrix of shares. One with the trait `incremental` also takes `known`: the nodes whose links have
not changed since the previous graph, and the shares that they had there.
"""

from collections import deque
from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Annotated, Any

import numpy as np
from scipy import sparse

from engine.errors import InputError
from engine.methods import Parameter, Registry
from engine.network.labelrank import rounds, top_labels
from engine.network.links import Links

if TYPE_CHECKING:
    import networkx as nx

DETECTORS: Registry[np.ndarray | sparse.csr_array] = Registry("detector")

Known = tuple[np.ndarray, sparse.csr_array]
Inflation = Annotated[
    float, Parameter("Inflation", "How fast strong labels win; more gives smaller groups.", 1, 10)
]
Cutoff = Annotated[float, Parameter("Cut-off", "Labels with a smaller share are dropped.", 0, 1)]
Agreement = Annotated[
    float, Parameter("Agreement", "An item settles once over this share of its links agree.", 0, 1)
]


@DETECTORS.register(
    "labelrankt",
    label="LabelRankT",
    summary="Items adopt their neighbours' labels; only those whose links changed start afresh.",
    formula=r"P_i \leftarrow \Phi_r \Gamma_{in} (AP)_i \quad \text{if } N_t(i) \ne N_{t-1}(i)",
    source="Xie, Chen and Szymanski, 2013",
    traits=["incremental", "overlapping"],
)
def labelrankt(
    adjacency: sparse.csr_array,
    *,
    inflation: Inflation = 4.0,
    cutoff: Cutoff = 0.1,
    q: Agreement = 0.6,
    known: Known | None = None,
) -> sparse.csr_array:
    """LabelRank in which the `known` nodes keep their distributions."""
    return deque(rounds(adjacency, inflation, cutoff, q, known), maxlen=1).pop()


@DETECTORS.register(
    "labelrank",
    label="LabelRank",
    summary="Items adopt their neighbours' labels, starting afresh in every snapshot.",
    formula=r"P \leftarrow \Theta_q \Phi_r \Gamma_{in} (AP)",
    source="Xie and Szymanski, 2013",
    traits=["overlapping"],
)
def labelrank(
    adjacency: sparse.csr_array,
    *,
    inflation: Inflation = 4.0,
    cutoff: Cutoff = 0.1,
    q: Agreement = 0.6,
) -> sparse.csr_array:
    """The label distributions once they have settled."""
    return labelrankt(adjacency, inflation=inflation, cutoff=cutoff, q=q)


@DETECTORS.register(
    "louvain",
    label="Louvain",
    summary="Moves and merges groups of items for as long as modularity rises.",
    formula=r"\max_c \sum_c \frac{m_c}{m} - \gamma \left(\frac{d_c}{2m}\right)^2",
    source="Blondel, Guillaume, Lambiotte and Lefebvre, 2008",
)
def louvain(
    adjacency: sparse.csr_array,
    *,
    resolution: Annotated[
        float, Parameter("Resolution", "More gives smaller communities.", 0.1, 10)
    ] = 1.0,
    seed: int = 0,
) -> np.ndarray:
    """NetworkX's Louvain."""
    import networkx as nx

    graph = nx.from_scipy_sparse_array(adjacency)
    labels = np.empty(len(graph), dtype=int)
    for label, nodes in enumerate(
        nx.community.louvain_communities(graph, resolution=resolution, seed=seed)
    ):
        labels[list(nodes)] = label
    return labels


@dataclass(frozen=True, eq=False)
class Partition:
    """A graph and each node's distribution over labels."""

    links: Links
    distributions: sparse.csr_array

    @cached_property
    def labels(self) -> np.ndarray:
        """Each node's community, from 0: the connected nodes that share its top label."""
        from scipy.sparse.csgraph import connected_components

        ends = top_labels(self.distributions)[self.links.edges]
        low, high = self.links.edges[ends[:, 0] == ends[:, 1]].T
        inside = sparse.csr_array((np.ones(len(low)), (low, high)), (len(self.links.items),) * 2)
        return connected_components(inside, directed=False)[1]

    def carried_to(self, links: Links) -> Known:
        """The nodes of a later graph whose links are as they were here, with their shares."""
        keys = [graph.items[graph.edges] @ np.array([2**31, 1]) for graph in (self.links, links)]
        changed = np.concatenate(np.divmod(np.setxor1d(*keys, assume_unique=True), 2**31))
        nodes = np.flatnonzero(~np.isin(links.items, changed))
        kept = self.distributions[np.searchsorted(self.links.items, links.items[nodes])]
        used, columns = np.unique(kept.indices, return_inverse=True)
        return nodes, sparse.csr_array((kept.data, columns, kept.indptr), (len(nodes), len(used)))


def partition(links: Links, key: str, before: Partition | None = None, **params: Any) -> Partition:
    """Run a detector on a graph, building on the graph `before` it if the detector can."""
    if before is not None and "incremental" in DETECTORS[key].traits:
        params["known"] = before.carried_to(links)
    return Partition(links, _distributions(links.adjacency, key, params))


def detect_communities(
    graph: "nx.Graph", key: str = "labelrank", *, weight: str | None = None, **params: Any
) -> dict[Hashable, int]:
    """Each node's community, numbered from the largest. `weight` names a link attribute to use.

    >>> import networkx as nx
    >>> detect_communities(nx.barbell_graph(3, 0))
    {0: 0, 1: 0, 2: 0, 3: 1, 4: 1, 5: 1}
    """
    import networkx as nx

    if not isinstance(graph, nx.Graph) or graph.is_directed():
        raise InputError("Communities are found in an undirected NetworkX graph.")
    nodes = sorted(graph, key=lambda node: (len(str(node)), str(node)))
    adjacency = sparse.csr_array((0, 0))
    if nodes:
        adjacency = nx.to_scipy_sparse_array(graph, nodes, dtype=float, weight=weight)
        adjacency = adjacency - sparse.diags_array(adjacency.diagonal())
    if not (np.isfinite(adjacency.data) & (adjacency.data >= 0)).all():
        raise InputError(f"Every link's {weight!r} must be a number that is not negative.")
    labels = top_labels(_distributions(adjacency, key, params))
    _, first, found, sizes = np.unique(labels, True, True, True)
    return dict(zip(nodes, np.argsort(np.lexsort((first, -sizes)))[found].tolist(), strict=True))


def _distributions(
    adjacency: sparse.csr_array, key: str, params: dict[str, Any]
) -> sparse.csr_array:
    found = DETECTORS[key](adjacency, **params)
    if sparse.issparse(found):
        return sparse.csr_array(found)
    used, labels = np.unique(found, return_inverse=True)
    size = len(labels)
    return sparse.csr_array((np.ones(size), labels, np.arange(size + 1)), (size, len(used)))
