"""Community detectors.

A detector maps a symmetric adjacency matrix to one label per node, or to a sparse nodes × labels
matrix of shares. One with the trait `incremental` also takes `known`: the nodes whose links have
not changed since the previous graph, and the shares that they had there. The groups of one with
the trait `joined` are then joined by modularity.
"""

from collections import deque
from collections.abc import Iterator
from itertools import islice
from typing import Annotated

import numpy as np
from scipy import sparse

from engine.methods import Parameter, Registry
from engine.network.labelrank import rounds, top_labels

DETECTORS: Registry[np.ndarray | sparse.csr_array] = Registry("detector")
DEFAULT_DETECTOR = "labelrankt-joined"
_WIDELY = 30
"""A label that leads more nodes has spread widely. How 30 was arrived at was not recorded."""

Known = tuple[np.ndarray, sparse.csr_array]
Inflation = Annotated[
    float, Parameter("Inflation", "How fast strong labels win; more gives smaller groups.", 1, 10)
]
Cutoff = Annotated[float, Parameter("Cut-off", "Labels with a smaller share are dropped.", 0, 1)]
Agreement = Annotated[
    float, Parameter("Agreement", "An item settles once over this share of its links agree.", 0, 1)
]


@DETECTORS.register(
    "labelrankt-joined",
    label="LabelRankT, joined",
    summary="LabelRankT finds small, tight groups, which are joined while modularity rises.",
    formula=r"\text{LabelRankT, then join } a, b \text{ while } m_{ab} > d_a d_b / 2m",
    source="Xie, Chen and Szymanski, 2013; the joining is ours",
    traits=["incremental", "overlapping", "joined"],
)
def labelrankt_joined(
    adjacency: sparse.csr_array,
    known: Known | None = None,
    *,
    inflation: Inflation = 4.0,
    cutoff: Cutoff = 0.1,
    q: Agreement = 0.6,
    most_rounds: Annotated[
        int, Parameter("Rounds", "Stopping early keeps one label from flooding the rest.", 1, 100)
    ] = 4,
) -> sparse.csr_array:
    """LabelRankT, stopped after `most_rounds`.

    A label that has spread widely is not carried over, or it would flood a little more of the
    graph at each step.
    """
    if known is not None:
        nodes, top = known[0], top_labels(known[1])
        local = np.flatnonzero(np.bincount(top)[top] <= _WIDELY)
        known = nodes[local], known[1][local]
    return _last(islice(rounds(adjacency, inflation, cutoff, q, known), most_rounds + 1))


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
    known: Known | None = None,
    *,
    inflation: Inflation = 4.0,
    cutoff: Cutoff = 0.1,
    q: Agreement = 0.6,
) -> sparse.csr_array:
    """LabelRank in which the `known` nodes keep their distributions."""
    return _last(rounds(adjacency, inflation, cutoff, q, known))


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
    seed: Annotated[int, Parameter("Seed", "Sets the order of the moves.", 0, 2**32)] = 0,
) -> np.ndarray:
    """NetworkX's Louvain."""
    import networkx as nx

    graph = nx.from_scipy_sparse_array(adjacency)
    labels = np.empty(len(graph), dtype=int)
    for label, nodes in enumerate(
        nx.community.louvain_communities(graph, resolution=resolution, seed=int(seed))
    ):
        labels[list(nodes)] = label
    return labels


def _last(steps: Iterator[sparse.csr_array]) -> sparse.csr_array:
    return deque(steps, maxlen=1).pop()
