"""The joining of fragments, against NetworkX's modularity."""

from itertools import product

import networkx as nx
import numpy as np
import pytest

from engine.network.merging import MEMORY, Groups, join


@pytest.mark.parametrize("seed", range(3))
def test_a_gain_is_the_change_in_modularity_once_memory_is_drawn_as_links(seed):
    rng, graph = np.random.default_rng(seed), nx.karate_club_graph()
    edges, degree = np.array(graph.edges), dict(graph.degree)
    before, labels = rng.integers(-1, 3, len(graph)), rng.permutation(len(graph)) % 5
    weights = nx.to_numpy_array(graph, weight=None)
    for i, j in product(graph, repeat=2):
        if before[i] == before[j] != -1:
            volume = sum(degree[node] for node in graph if before[node] == before[i])
            # NetworkX counts a loop twice in a degree.
            weights[i, j] += MEMORY * degree[i] * degree[j] / volume / (2 if i == j else 1)
    remembered = nx.from_numpy_array(weights)

    def modularity(labels):
        return nx.community.modularity(
            remembered, nx.utils.groups(dict(enumerate(labels))).values()
        )

    groups = Groups.of_nodes(edges, before).joined(labels)
    changes = [
        modularity(np.where(labels == a, b, labels)) - modularity(labels)
        for a, b in zip(groups.a, groups.b, strict=True)
    ]
    np.testing.assert_allclose(groups.gains() / remembered.size("weight"), changes, atol=1e-12)


@pytest.mark.parametrize("side", [0, 1])
def test_a_tie_goes_as_it_went_before(side):
    graph = nx.barbell_graph(6, 1)  # node 6 hangs between two cliques
    fragments = np.array([0] * 6 + [2] + [1] * 6)
    before = np.where(fragments == 2, side, fragments)
    labels = join(np.array(graph.edges), fragments, before)
    assert labels[6] == labels[(0, -1)[side]] != labels[(-1, 0)[side]]
