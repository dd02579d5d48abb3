"""Running a detector: on one graph, or on a graph that follows another."""

from collections.abc import Hashable
from dataclasses import dataclass
from numbers import Real
from typing import TYPE_CHECKING, Any

import numpy as np
from scipy import sparse

from engine.errors import InputError
from engine.network.detectors import DEFAULT_DETECTOR, DETECTORS, Known
from engine.network.labelrank import winners
from engine.network.links import OUTSIDE, Links, components
from engine.network.merging import join

if TYPE_CHECKING:
    import networkx as nx


@dataclass(frozen=True, eq=False)
class Partition:
    """A graph, its nodes' distributions over labels, and their communities, numbered from 0."""

    links: Links
    distributions: sparse.csr_array
    labels: np.ndarray

    def labels_at_positions(self, positions: np.ndarray) -> np.ndarray:
        """The community of each item position; -1 for an item that is not in the graph."""
        return self.links.look_up(self.labels, positions)

    def carried_to(self, links: Links) -> Known:
        """The nodes of a later graph whose links are as they were here, with their shares."""
        old, new = (g.items[g.edges] @ np.array([2**31, 1]) for g in (self.links, links))
        changed = np.concatenate(np.divmod(np.setxor1d(old, new, assume_unique=True), 2**31))
        nodes = np.flatnonzero(~np.isin(links.items, changed))
        kept = self.distributions[np.searchsorted(self.links.items, links.items[nodes])]
        used, columns = np.unique(kept.indices, return_inverse=True)
        return nodes, sparse.csr_array((kept.data, columns, kept.indptr), (len(nodes), len(used)))


def partition(
    links: Links, key: str, before: Partition | None = None, /, **parameters: Any
) -> Partition:
    """Run a detector on a graph, building on the graph `before` it if the detector can."""
    if before is None or "incremental" not in DETECTORS[key].traits:
        return Partition(links, *_detect(links.adjacency, links.edges, key, parameters))
    known, past = before.carried_to(links), before.labels_at_positions(links.items)
    if len(known[0]) == len(links.items):
        return Partition(links, known[1], components(links.edges, past))
    return Partition(links, *_detect(links.adjacency, links.edges, key, parameters, (known, past)))


def detect_communities(
    graph: "nx.Graph", key: str = DEFAULT_DETECTOR, *, weight: str | None = None, **parameters: Any
) -> dict[Hashable, int]:
    """Divide any undirected graph into communities: sets of nodes linked mostly to each other.

    The default detector is the one that `timeline` uses. A snapshot after the first also builds
    on the snapshot before it, so its communities can differ a little from those of its graph.

    Parameters
    ----------
    graph : networkx.Graph
        The nodes and their links.
    key : str, default "labelrankt-joined"
        A key of `engine.DETECTORS`.
    weight : str, optional
        The attribute that holds each link's weight. By default all links count the same.
    **parameters
        The detector's own; see ``help(engine.DETECTORS[key])``.

    Returns
    -------
    dict
        Each node's community, numbered from 0 for the largest.

    Raises
    ------
    InputError
        If the graph is directed, a weight is negative, or the key or a parameter is unknown.

    References
    ----------
    Xie, Chen and Szymanski (2013), "LabelRankT: incremental community detection in dynamic
    networks via label propagation".

    Examples
    --------
    >>> import networkx as nx
    >>> detect_communities(nx.barbell_graph(4, 0))
    {0: 0, 1: 0, 2: 0, 3: 0, 4: 1, 5: 1, 6: 1, 7: 1}
    """
    import networkx as nx

    if not isinstance(graph, nx.Graph) or graph.is_directed():
        raise InputError("Communities are found in an undirected NetworkX graph.")
    nodes = sorted(graph, key=lambda node: (len(str(node)), str(node)))
    weights = (w for *_, w in graph.edges(data=weight, default=1))
    if weight and not all(isinstance(w, Real) and 0 <= float(w) < np.inf for w in weights):
        raise InputError(f"Every link's {weight!r} must be a number that is not negative.")
    adjacency = sparse.csr_array((0, 0))
    if nodes:
        adjacency = nx.to_scipy_sparse_array(graph, nodes, dtype=float, weight=weight)
    upper = sparse.triu(adjacency, 1, format="csr")
    _, labels = _detect(upper + upper.T, np.column_stack(upper.nonzero()), key, parameters)
    by_size = np.argsort(np.argsort(-np.bincount(labels), kind="stable"))
    return dict(zip(nodes, by_size[labels].tolist(), strict=True))


def _detect(
    adjacency: sparse.csr_array,
    edges: np.ndarray,
    key: str,
    parameters: dict[str, Any],
    earlier: tuple[Known, np.ndarray] | None = None,
) -> tuple[sparse.csr_array, np.ndarray]:
    """The distributions, and the communities: connected nodes that share a top label.

    `earlier` is what is known from the previous graph, and each node's community there.
    """
    size = adjacency.shape[0]
    if earlier is None:
        found, past = DETECTORS[key](adjacency, **parameters), np.full(size, OUTSIDE)
    else:
        found, past = DETECTORS[key](adjacency, earlier[0], **parameters), earlier[1]
    if not isinstance(found, sparse.csr_array):
        used, columns = np.unique(found, return_inverse=True)
        found = sparse.csr_array((np.ones(size), columns, np.arange(size + 1)), (size, len(used)))
    labels = components(edges, winners(adjacency, found))
    if "joined" in DETECTORS[key].traits:
        labels = components(edges, join(edges, labels, past))
    return found, labels
