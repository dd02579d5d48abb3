from collections import Counter

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from engine import InputError, detect_communities
from engine.network import DEFAULT_DETECTOR, DETECTORS, labelrank
from engine.network.links import Links
from engine.network.partitions import partition
from engine.network.quality import modularity, rewired


def literal_labelrank(graph, inflation, cutoff, q, fixed):
    """The published steps, a node at a time. The nodes in `fixed` keep the shares given there."""
    near = {node: [node, *graph[node]] for node in graph}
    held = {node: dict.fromkeys(near[node], 1 / len(near[node])) for node in graph} | fixed
    seen = Counter()
    while 5 not in seen.values() and seen.total() < 100:
        top = {
            node: {label for label, p in shares.items() if p >= max(shares.values()) * (1 - 1e-9)}
            for node, shares in held.items()
        }
        changes = {}
        for node in set(graph) - set(fixed):
            agreeing = sum(top[node] <= top[other] for other in graph[node])
            if graph[node] and agreeing <= q * len(graph[node]):
                heard = sum((Counter(held[other]) for other in near[node]), Counter())
                total = sum(p**inflation for p in heard.values())
                shares = {label: p**inflation / total for label, p in heard.items()}
                least = min(cutoff, max(shares.values())) * (1 - 1e-9)
                changes[node] = {label: p for label, p in shares.items() if p >= least}
        if not changes:
            break
        held |= changes
        seen[len(changes)] += 1
    return held


def links_of(graph):
    pairs = np.sort(np.array(graph.edges), axis=1)
    return Links.between(pairs, np.ones(len(pairs)), np.ones(len(pairs)))


def score(graph, found):
    parts = [{node for node in found if found[node] == c} for c in set(found.values())]
    return nx.community.modularity(graph, parts, weight=None)


@given(
    seed=st.integers(0, 999),
    density=st.sampled_from([0.08, 0.2, 0.6]),
    inflation=st.sampled_from([1.5, 2, 4]),
    cutoff=st.sampled_from([0.1, 0.3]),
    q=st.sampled_from([0.5, 0.6, 0.9]),
    known=st.sampled_from([0, 8]),
)
def test_it_matches_the_literal_steps(seed, density, inflation, cutoff, q, known):
    graph = nx.gnp_random_graph(20, density, seed)
    shares = np.random.default_rng(seed).dirichlet([1, 1], known)
    carried = (np.arange(known), sparse.csr_array(shares)) if known else None
    adjacency = nx.to_scipy_sparse_array(graph, dtype=float)
    found = DETECTORS["labelrankt"](adjacency, carried, inflation=inflation, cutoff=cutoff, q=q)
    fixed = {node: {-2: a, -1: b} for node, (a, b) in enumerate(shares)}
    held = literal_labelrank(graph, inflation, cutoff, q, fixed)
    labels = range(-2 if known else 0, 20)
    expected = [[held[node].get(label, 0) for label in labels] for node in graph]
    np.testing.assert_allclose(found.toarray(), expected, atol=1e-9)


def test_checking_ties_in_small_batches_changes_nothing(monkeypatch):
    adjacency = nx.to_scipy_sparse_array(
        nx.relaxed_caveman_graph(10, 10, 0.02, seed=1), dtype=float
    )
    labels = labelrank.with_self_loops(adjacency)
    expected = labelrank.unsettled(adjacency, labels, 0.6)
    assert 0.1 < expected.mean() < 0.9
    monkeypatch.setattr(labelrank, "_BAND", 7)
    monkeypatch.setattr(labelrank, "_PAIRS_AT_ONCE", 10)
    assert np.array_equal(labelrank.unsettled(adjacency, labels, 0.6), expected)


@pytest.mark.parametrize(("inflation", "expected"), [(2, 0.3600), (4, 0.3715)])
def test_the_karate_club(inflation, expected):
    graph = nx.karate_club_graph()
    found = detect_communities(graph, "labelrank", inflation=inflation)
    assert score(graph, found) == pytest.approx(expected, abs=5e-5)


@pytest.mark.parametrize(("inflation", "expected"), [(2, 0.595), (4, 0.591)])
def test_college_football(outside_data, inflation, expected):
    graph = nx.read_gml(outside_data("graphs/football.gml"), label="id")
    found = detect_communities(graph, "labelrank", inflation=inflation)
    assert score(graph, found) == pytest.approx(expected, abs=5e-4)


@pytest.mark.parametrize("key", list(DETECTORS))
class TestEveryDetector:
    def test_it_finds_cliques_and_leaves_a_loner_alone(self, key):
        graph = nx.ring_of_cliques(5, 6)
        graph.add_node("loner")
        found = detect_communities(graph, key)
        assert len({(node // 6, found[node]) for node in range(30)}) == 5
        assert Counter(found.values()) == {0: 6, 1: 6, 2: 6, 3: 6, 4: 6, 5: 1}

    def test_the_order_of_nodes_and_links_does_not_matter(self, key):
        graph = nx.les_miserables_graph()
        backwards = nx.Graph([(b, a) for a, b in reversed(list(graph.edges))])
        assert detect_communities(backwards, key) == detect_communities(graph, key)

    def test_graphs_without_links(self, key):
        assert detect_communities(nx.Graph(), key) == {}
        assert detect_communities(nx.Graph([(1, 1), (2, 2)]), key) == {1: 0, 2: 1}


def test_weights_count_when_named():
    graph = nx.barbell_graph(4, 0)
    for side in 0, 4:
        graph.add_edges_from([("torn", side), ("torn", side + 1)], pull=1 if side else 0.1)
    found = detect_communities(graph, weight="pull")
    assert found["torn"] == found[7] != found[0]


@pytest.mark.parametrize(
    ("graph", "options", "cause"),
    [
        (nx.DiGraph([(0, 1)]), {}, "undirected"),
        ([(0, 1)], {}, "NetworkX"),
        (nx.Graph([(0, 1, {"w": -1})]), {"weight": "w"}, "negative"),
        (nx.Graph([(0, 1, {"w": "heavy"})]), {"weight": "w"}, "number"),
        (nx.path_graph(3), {"key": "leiden"}, "louvain"),
        (nx.path_graph(3), {"inflation": 0}, "inflation"),
        (nx.path_graph(3), {"known": 1}, "no parameter"),
    ],
)
def test_bad_input_is_refused(graph, options, cause):
    with pytest.raises(InputError, match=cause):
        detect_communities(graph, **options)


@pytest.mark.parametrize("key", ["labelrankt", DEFAULT_DETECTOR])
def test_nodes_whose_links_did_not_change_are_left_alone(key):
    graph = nx.relaxed_caveman_graph(8, 8, 0.25, seed=1)
    graph.remove_edges_from(nx.selfloop_edges(graph))
    before = partition(links_of(graph), key)
    graph.add_edges_from([(0, 20), (0, 21), (0, 22)])
    still = np.setdiff1d(np.arange(64), [0, 20, 21, 22])

    def overlaps(found):
        """Labels are renumbered between graphs, which leaves these products as they are."""
        return (found.distributions[still] @ found.distributions[still].T).toarray()

    np.testing.assert_allclose(overlaps(partition(links_of(graph), key, before)), overlaps(before))
    assert not np.allclose(overlaps(partition(links_of(graph), key)), overlaps(before))


@pytest.mark.parametrize("key", ["labelrankt", DEFAULT_DETECTOR])
def test_a_node_follows_its_new_links(key):
    graph = nx.ring_of_cliques(4, 6)
    before = partition(links_of(graph), key)
    assert partition(links_of(graph), key, before).labels.tolist() == before.labels.tolist()
    graph.remove_node(3)
    graph.add_edges_from((3, other) for other in range(13, 18))
    after = partition(links_of(graph), key, before).labels
    assert after[3] == after[15] != after[2]
    assert (after == after[20]).tolist() == [False] * 18 + [True] * 6


def test_joining_comes_close_to_louvain_where_labels_fragment_or_flood():
    for density in 0.04, 0.3:
        graph = nx.planted_partition_graph(4, 80, density, density / 8, seed=0)
        plain, joined, best = (
            score(graph, detect_communities(graph, key))
            for key in ("labelrank", DEFAULT_DETECTOR, "louvain")
        )
        assert joined > max(plain, 0.9 * best)


@given(st.integers(0, 999))
def test_modularity_matches_networkx(seed):
    graph = nx.gnm_random_graph(15, 30, seed)
    community = np.random.default_rng(seed).integers(0, 4, 15)
    expected = score(graph, dict(enumerate(community)))
    assert modularity(np.array(graph.edges), community) == pytest.approx(expected)


def test_rewiring_keeps_the_degrees_and_loses_the_communities():
    links = links_of(nx.ring_of_cliques(20, 6))
    edges = rewired(links).edges
    assert np.array_equal(np.bincount(edges.ravel()), np.bincount(links.edges.ravel()))
    assert (edges[:, 0] < edges[:, 1]).all()
    assert len(np.unique(edges, axis=0)) == len(edges)
    assert abs(modularity(edges, np.arange(120) // 6)) < 0.05
